//! The contact points of two convex shapes that intersect, given the contact's normal, in `f64`.
//!
//! This is the usual clipping of one edge against another. Each core turns one edge towards the
//! other shape. A position *across* the normal is measured at right angles to it. Each edge covers
//! an interval of such positions, and the *span* is the part that both cover. The contact points
//! are at the two ends of the span.
//!
//! ```text
//!                     |           a           |
//!       ^       +-----o-----------o           |      o  the contact points, on the surface of b
//!       |       |     +-----------|-----------+
//!     normal    |     :     b     |
//!                     :<- span -->:
//! ```
//!
//! Unlike the usual method, this promises that each point is in *both* shapes. So at each end it
//! tests the point on the surface of `b` against `a` and, if that fails, the point on the surface
//! of `a` against `b`. An end at which both fail is dropped.
//!
//! Throughout, the shapes must be valid, `normal` is a unit vector from `b` towards `a`, and the
//! position of a point across it is `normal.perp_dot(point)`.

use super::distance::offset_from_segment;
use super::minkowski::{ConvexPair, outward};
use crate::math::{Both, max, min, offset, pow2, taxicab, to_f32, unit_clamp};
use crate::shape::{Convex, Point};
use core::hint::select_unpredictable;
use glam::DVec2;

/// How far a contact point may be outside a shape, as a share of the coordinates. It is an eighth
/// of what law 7 of `docs/guarantees.md` allows.
pub(super) const POINT_SLACK: f64 = pow2(-23);

/// Returns one or two points that are each in both of two small shapes. A single point is stored
/// twice. It is `None` if the shapes do not meet at either end of the span. They may still meet
/// elsewhere, so the caller then looks for any point that they share.
///
/// `normal` is a unit vector from `b` towards `a`. The pair must have no translation.
pub(super) fn clip_points(pair: &ConvexPair<'_>, normal: DVec2) -> Option<[Point; 2]> {
    debug_assert!(pair.translation == DVec2::ZERO);
    clip_points_within(pair, normal, &mut |shape: usize, point, slack| {
        is_within([pair.a, pair.b][shape], point, slack)
    })
}

callback_traits! {
    /// Tests whether a point is within `slack` of one shape of a pair, as [`is_within`] does.
    /// `shape` is 0 for `a` and 1 for `b`.
    pub trait WithinTest(shape: usize, point: DVec2, slack: f64) -> bool;
}

/// As [`clip_points`], for shapes that may be too large to test edge by edge.
#[inline(never)]
pub fn clip_points_within(
    pair: &ConvexPair<'_>,
    normal: DVec2,
    is_within: &mut dyn WithinTest,
) -> Option<[Point; 2]> {
    const A: usize = 0;
    const B: usize = 1;
    let facing = Facing::of(pair, normal);
    let Facing { edges: [ref own, ref other], low, high } = facing;
    let largest_coordinate = max(own.start.abs().max_element(), other.start.abs().max_element());
    // The mean radius is at most the larger one, so this is at most an eighth of the tolerance e.
    let slack = POINT_SLACK * (largest_coordinate + pair.radius_sum() / 2.0);

    let mut point_in_both = |across: f64| {
        let [on_a, on_b] = facing.at(pair, normal, across);
        if (on_a - on_b).dot(normal) > slack {
            // The surfaces are apart at this end.
            None
        } else if is_within.call(A, on_b, slack) {
            Some(on_b)
        } else {
            is_within.call(B, on_a, slack).then_some(on_a)
        }
    };
    let at_low = point_in_both(low);
    // A disc, or a span of no width, gives only one point.
    let both_have_edges = pair.a.vertices.len() > 1 && pair.b.vertices.len() > 1;
    let at_high = if both_have_edges && high - low > slack { point_in_both(high) } else { None };
    let first = at_low.or(at_high)?;
    Some([to_f32(first), to_f32(at_high.unwrap_or(first))])
}

/// Returns the two ends of the span, each as a point on the surface of `b` and the height of the
/// surface of `a` over that. The ends are the same where a corner faces the other shape.
///
/// The contact of composite shapes picks its points from the ends that each pair of parts gives. It
/// judges them by their heights, so they are not tested here, and the shapes need not touch.
pub fn facing_span(pair: &ConvexPair<'_>, normal: DVec2) -> [(DVec2, f64); 2] {
    let facing = Facing::of(pair, normal);
    [facing.low, max(facing.low, facing.high)].both(|across| {
        let [on_a, on_b] = facing.at(pair, normal, across);
        (on_b, (on_a - on_b).dot(normal))
    })
}

/// The edges that two cores turn towards each other, and the span that both cover.
///
/// The clipping here starts from it. So does the `manifolds` query, which makes contact points for
/// a physics solver, and whose shapes may be a little apart.
pub struct Facing {
    /// The edge of `a`, with the pair's translation, and then that of `b`.
    pub edges: [FacingEdge; 2],
    /// The position across the normal at which the span starts.
    pub low: f64,
    /// The position at which it ends. It is less than `low` if the edges share no span.
    pub high: f64,
}

impl Facing {
    /// Finds the edges of a pair for a unit normal from `b` towards `a`.
    #[inline(never)]
    pub fn of(pair: &ConvexPair<'_>, normal: DVec2) -> Self {
        let mut own = FacingEdge::of(pair.a, -normal, normal);
        let other = FacingEdge::of(pair.b, normal, normal);
        own.start += pair.translation;
        own.across_start += normal.perp_dot(pair.translation);
        Self {
            low: max(own.low(), other.low()),
            high: min(own.high(), other.high()),
            edges: [own, other],
        }
    }

    /// Returns the points on the surfaces of `a` and of `b` at a position across the normal. `pair`
    /// and `normal` must be those given to [`Self::of`].
    #[inline(never)]
    pub fn at(&self, pair: &ConvexPair<'_>, normal: DVec2, across: f64) -> [DVec2; 2] {
        let [own, other] = &self.edges;
        [
            own.at(across) - normal * f64::from(pair.a.radius),
            other.at(across) + normal * f64::from(pair.b.radius),
        ]
    }
}

/// The edge that a core turns towards the other shape, and the interval that it covers across the
/// normal. For a core that is a point, the edge has no length.
pub struct FacingEdge {
    /// The vertex that is farthest towards the other shape.
    pub start: DVec2,
    /// The index of that vertex in the core.
    start_index: usize,
    /// The vector from `start` to the edge's other end.
    pub along: DVec2,
    /// Whether that other end is the vertex before `start`, and not the one after.
    goes_back: bool,
    /// The position of `start` across the normal.
    across_start: f64,
    /// The position of the other end, less that of `start`.
    across_length: f64,
}

impl FacingEdge {
    /// Finds the vertex that is farthest along `direction`, and takes whichever of its two edges is
    /// more nearly at right angles to that. `direction` is `normal` or its opposite.
    #[inline(never)]
    fn of(convex: Convex<'_>, direction: DVec2, normal: DVec2) -> Self {
        let start_index = convex.support(direction);
        let [start, next] = convex.edge(start_index);
        let previous_index = start_index.checked_sub(1).unwrap_or(convex.vertices.len() - 1);
        let forward = offset(start, next);
        let back = offset(start, convex.vertices[previous_index]);
        // A slope is a rise along the normal over a run across it. To compare two without dividing,
        // each rise is multiplied by the other edge's run.
        let slope = |edge: DVec2, other: DVec2| (edge.dot(normal) * other.perp_dot(normal)).abs();
        let goes_back = (slope(back, forward) < slope(forward, back)) | (start == next);
        let along = select_unpredictable(goes_back, back, forward);
        let start = start.as_dvec2();
        Self {
            start,
            start_index,
            along,
            goes_back,
            across_start: normal.perp_dot(start),
            across_length: normal.perp_dot(along),
        }
    }

    /// Returns the point of the edge at a position across the normal, or the nearer end if the edge
    /// does not reach that far. The point is on the core, without the radius.
    #[inline(always)]
    pub fn at(&self, across: f64) -> DVec2 {
        self.start + self.along * unit_clamp((across - self.across_start) / self.across_length)
    }

    /// Returns the length of the interval that the edge covers across the normal. It is 0 for a
    /// point, and for an edge that runs along the normal. `manifolds` uses it to compare slopes,
    /// and to scale its tolerances to the edge.
    pub fn width(&self) -> f64 {
        self.across_length.abs()
    }

    /// Names the vertex or the edge at a position across the normal, as `(index, is_vertex)`, for
    /// the id of a manifold's point, by which a solver knows that point again in the next step.
    /// `len` must be the number of vertices of the core that this edge came from.
    ///
    /// If an end of the edge is within `near` of the position, it is that vertex. Otherwise it is
    /// the edge, by the index of the vertex from which it goes counter-clockwise.
    pub fn index_at(&self, across: f64, near: f64, len: usize) -> (usize, bool) {
        let end_index = (self.start_index + if self.goes_back { len - 1 } else { 1 }) % len;
        let from_start = across - self.across_start;
        if from_start.abs() <= near || self.across_length == 0.0 {
            (self.start_index, true)
        } else if (from_start - self.across_length).abs() <= near {
            (end_index, true)
        } else {
            (if self.goes_back { end_index } else { self.start_index }, false)
        }
    }

    /// Returns the least position across the normal that the edge covers.
    #[inline(always)]
    fn low(&self) -> f64 {
        self.across_start + min(self.across_length, 0.0)
    }

    /// Returns the greatest position across the normal that the edge covers.
    #[inline(always)]
    fn high(&self) -> f64 {
        self.across_start + max(self.across_length, 0.0)
    }
}

/// Whether a point is in a small convex shape, or within `slack` of it. It is the test that a
/// contact point must pass, and `slack` is a length that allows for rounding.
///
/// A core that repeats a vertex has an edge that nothing is behind, so there only a point within
/// the radius and `slack` of an edge passes.
pub fn is_within(convex: Convex<'_>, point: DVec2, slack: f64) -> bool {
    let reach = f64::from(convex.radius) + slack;
    if let &[center] = convex.vertices {
        return center.as_dvec2().distance_squared(point) <= reach * reach;
    }
    // The point is well behind every edge of the core, or else it must be near one.
    let mut is_inside = convex.vertices.len() > 2;
    let mut least_squared = f64::INFINITY;
    for index in 0..convex.distinct_edges() {
        let edge @ [from, to] = convex.edge(index);
        let along = offset(from, to);
        let past_start = point - from.as_dvec2();
        is_inside &= outward(edge).dot(past_start) < -slack * taxicab(along);
        least_squared = min(least_squared, offset_from_segment(along, past_start).length_squared());
    }
    is_inside | (least_squared <= reach * reach)
}
