use super::pieces::any_pieces;
use super::{fill, filter, with_bodies};
use crate::exact::{Reach, point_distance, rarely, segment_distance, side};
use crate::shape::{AsShape, Body, Convex, ShapeRef, edges};
use crate::tree::Rect;
use core::cmp::Ordering;

/// Whether two shapes share a point. Touching counts, and so does one lying inside the other.
///
/// The answer is exact for every finite input, and false if a shape is invalid.
///
/// ```
/// use graze2d::{Circle, Segment, intersects};
///
/// let floor = Segment::new([-10.0, 0.0], [10.0, 0.0]);
/// assert!(intersects(&Circle::new([0.0, 2.0], 2.0), &floor));
/// assert!(!intersects(&Circle::new([0.0, 2.0_f32.next_up()], 2.0), &floor));
/// ```
#[inline(always)]
#[must_use]
#[doc(alias = "overlaps", alias = "collides", alias = "intersection_test")]
pub fn intersects(a: &impl AsShape, b: &impl AsShape) -> bool {
    if let Some(answer) = filter::boxes_intersect(a.as_shape(), b.as_shape()) {
        return answer;
    }
    match filter::overlap(a.as_shape(), b.as_shape()) {
        Some(answer) => answer,
        None => rarely(move || exactly(a.as_shape(), b.as_shape())),
    }
}

#[inline(always)]
fn exactly(a: ShapeRef<'_>, b: ShapeRef<'_>) -> bool {
    let mut corners = Default::default();
    match super::small_pair(a, b, &mut corners) {
        Some((a, b)) => {
            a.is_valid()
                && b.is_valid()
                && convex_within(a, b, Reach(a.radius, b.radius), Ordering::is_le)
        }
        None => shapes_intersect(a, b),
    }
}

fn shapes_intersect(a: ShapeRef<'_>, b: ShapeRef<'_>) -> bool {
    with_bodies(a, b, bodies_intersect).unwrap_or(false)
}

pub fn bodies_intersect(a: Body<'_>, b: Body<'_>) -> bool {
    within(a, b, Reach(a.radius(), b.radius()), Ordering::is_le)
}

/// Whether the cores meet, or `near` accepts how their distance compares with `reach`, which is
/// at most the two radii.
pub fn within(a: Body<'_>, b: Body<'_>, reach: Reach, near: fn(Ordering) -> bool) -> bool {
    if let (Some(a), Some(b)) = (a.small(), b.small()) {
        return convex_within(a, b, reach, near);
    }
    any_pieces(a, b, &mut |a, b| convex_within(a.convex, b.convex, reach, near))
        || fill::start_inside(a, b).or_else(|| fill::start_inside(b, a)).is_some()
}

#[inline(always)]
fn convex_within(a: Convex<'_>, b: Convex<'_>, reach: Reach, near: fn(Ordering) -> bool) -> bool {
    let reaches = |from: Convex<'_>, to: Convex<'_>| {
        let distinct_edges =
            if to.vertices.len() <= 2 { to.vertices.len() - 1 } else { usize::MAX };
        let mut edges = edges(to.vertices).take(distinct_edges);
        edges.any(|edge| {
            from.vertices.iter().any(|&vertex| near(segment_distance(edge, vertex, reach)))
        })
    };
    match (a.vertices, b.vertices) {
        _ if reach.is_zero() => cores_meet(a, b),
        (&[a], &[b]) => near(point_distance(a, b, reach)),
        _ => reaches(a, b) || reaches(b, a) || cores_meet(a, b),
    }
}

/// The separating axis theorem. The boxes supply the axes that points and collinear segments lack.
#[inline]
fn cores_meet(a: Convex<'_>, b: Convex<'_>) -> bool {
    Rect::around(a.vertices).overlaps(Rect::around(b.vertices))
        && !has_separating_face(a, b, Ordering::is_lt)
}

/// Whether, for some face of either, `outside` accepts the side of all the other's vertices.
#[inline]
pub fn has_separating_face(a: Convex<'_>, b: Convex<'_>, outside: fn(Ordering) -> bool) -> bool {
    let separates = |a: Convex<'_>, b: Convex<'_>| {
        a.faces().any(|face| b.vertices.iter().all(|&v| outside(side(face, v))))
    };
    separates(a, b) || separates(b, a)
}
