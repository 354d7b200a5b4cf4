use super::intersects::bodies_intersect;
use super::pair::Pair;
use super::pieces::{Piece, any_pieces, noisy_reach, off_edge, reach, search_pieces};
use super::{fill, filter, small_pair, with_bodies};
use crate::exact::rarely;
use crate::float::{max, narrow, positive, sqrt};
use crate::shape::{AsShape, Body, Point};
use crate::tree::Metric;
use glam::DVec2;

/// The gap between two shapes: exactly 0 when they [`intersects`](super::intersects), and above 0
/// otherwise, however near they are.
///
/// It saturates at `f32::MAX`, and is infinite only if a shape is invalid.
///
/// ```
/// use graze2d::{Aabb, Circle, distance};
///
/// let wall = Aabb::from_corners([10.0, -5.0], [11.0, 5.0]);
/// assert_eq!(distance(&Circle::new([0.0, 0.0], 2.0), &wall), 8.0);
/// ```
#[inline]
#[must_use]
pub fn distance(a: &impl AsShape, b: &impl AsShape) -> f32 {
    match filter::distance(a.as_shape(), b.as_shape()) {
        Some(distance) => distance,
        None => rarely(move || {
            with_bodies(a.as_shape(), b.as_shape(), body_distance).unwrap_or(f32::INFINITY)
        }),
    }
}

pub fn body_distance(a: Body<'_>, b: Body<'_>) -> f32 {
    if bodies_intersect(a, b) {
        0.0
    } else {
        positive(sqrt(nearest_pieces(a, b, &|_| true).squared) - reach(a, b))
    }
}

/// A point of `a` and a point of `b` that are as near as any. For shapes that intersect, it is one
/// shared point twice.
///
/// `None` only if a shape is invalid.
///
/// ```
/// use graze2d::{Circle, Segment, closest_points, point};
///
/// let road = Segment::new([0.0, 0.0], [10.0, 0.0]);
/// let pond = Circle::new([4.0, 5.0], 2.0);
/// assert_eq!(closest_points(&road, &pond), Some((point([4.0, 0.0]), point([4.0, 3.0]))));
/// ```
#[inline]
#[must_use]
#[doc(alias = "nearest_points", alias = "project_point")]
pub fn closest_points(a: &impl AsShape, b: &impl AsShape) -> Option<(Point, Point)> {
    let (clear, mut corners) =
        (filter::overlap_if_valid(a.as_shape(), b.as_shape()), Default::default());
    let (on_a, on_b) = match (clear, small_pair(a.as_shape(), b.as_shape(), &mut corners)) {
        (Some(false), Some((a, b))) => Pair::new(a, b).closest_points(),
        (Some(true), Some((a, b))) => [Pair::new(a, b).common_point(); 2].into(),
        _ => rarely(move || with_bodies(a.as_shape(), b.as_shape(), body_points))?,
    };
    Some((narrow(on_a), narrow(on_b)))
}

fn body_points(a: Body<'_>, b: Body<'_>) -> (DVec2, DVec2) {
    common_point(a, b)
        .map_or_else(|| nearest_pieces(a, b, &|_| true).points, |point| (point, point))
}

/// A point of both, if they intersect.
pub fn common_point(a: Body<'_>, b: Body<'_>) -> Option<DVec2> {
    let mut found = None;
    any_pieces(a, b, &mut |a, b| {
        let touch = bodies_intersect(Body::Convex(a.convex), Body::Convex(b.convex));
        found = touch.then(|| Pair::new(a.convex, b.convex).common_point());
        touch
    });
    found.or_else(|| {
        fill::start_inside(a, b).or_else(|| fill::start_inside(b, a)).map(|point| point.as_dvec2())
    })
}

pub struct Nearest {
    /// The squared distance between the cores. Infinite if no piece was accepted.
    pub squared: f64,
    /// On `a`, on `b`.
    pub points: (DVec2, DVec2),
    /// From `b` towards `a`.
    pub normal: DVec2,
    pub edge_of_b: u32,
}

/// The nearest two pieces, among those whose piece of `b` is accepted. No two may cross.
pub fn nearest_pieces(a: Body<'_>, b: Body<'_>, accept: &dyn Fn(Piece<'_>) -> bool) -> Nearest {
    let mut best = Nearest {
        squared: f64::INFINITY,
        points: Default::default(),
        normal: DVec2::Y,
        edge_of_b: 0,
    };
    // Equally near pieces are told apart by their points, so the order of the edges does not matter.
    let mut best_key = [f64::INFINITY; 6];
    search_pieces(a, b, Metric::distance(noisy_reach(a, b)), f32::MAX, &mut |a_piece, b_piece| {
        let pair = Pair::new(a_piece.convex, b_piece.convex);
        let (on_a, on_b, squared) = pair.nearest();
        let key = [squared, on_b.x, on_b.y, on_a.x, on_a.y, off_edge(b, b_piece.edge, on_b)];
        if key < best_key && accept(b_piece) {
            best_key = key;
            best = Nearest {
                squared,
                points: pair.closest_points(),
                normal: pair.axis().normal,
                edge_of_b: b_piece.edge,
            };
            return Some(max(sqrt(squared) - pair.reach(), 0.0) as f32);
        }
        None
    });
    best
}
