//! Where two convex shapes that intersect meet, given the normal.

use super::distance::from_segment;
use super::minkowski::{ConvexPair, outward};
use crate::math::{Both, max, min, offset, pow2, taxicab, to_f32, unit_clamp};
use crate::shape::{Convex, Point};
use core::hint::select_unpredictable;
use glam::DVec2;

/// The share of the coordinates by which a point may miss a shape: an eighth of what law 7 allows.
pub const SLACK: f64 = pow2(-23);

/// One or two points, each in both shapes. One is stored twice. `None` if the faces do not meet.
///
/// Each shape turns one edge to the other. Where the two edges face each other, both ends of that
/// span are candidates, first on `b`'s surface and failing that on `a`'s.
pub fn clip_points(pair: ConvexPair<'_>, normal: DVec2) -> Option<[Point; 2]> {
    clip_points_within(pair, normal, &|side, point, slack| {
        is_within([pair.a, pair.b][side], point, slack)
    })
}

/// As [`points`], for shapes that may be large. `is_within` gets 0 for `a` and 1 for `b`, and answers as [`is_within`] does.
#[inline(never)]
pub fn clip_points_within(
    pair: ConvexPair<'_>,
    normal: DVec2,
    is_within: &dyn Fn(usize, DVec2, f64) -> bool,
) -> Option<[Point; 2]> {
    let facing = Facing::of(pair, normal);
    let Facing { edges: [ref a_face, ref b_face], low, high } = facing;
    let slack = SLACK
        * (max(a_face.start.abs().max_element(), b_face.start.abs().max_element())
            + pair.radius_sum() / 2.0);
    let meet_at = |across: f64| {
        let [on_a, on_b] = facing.at(pair, normal, across);
        if (on_a - on_b).dot(normal) > slack {
            None
        } else if is_within(0, on_b, slack) {
            Some(on_b)
        } else {
            is_within(1, on_a, slack).then_some(on_a)
        }
    };
    let first = meet_at(low);
    let has_faces = pair.a.vertices.len() > 1 && pair.b.vertices.len() > 1;
    let second = if has_faces && high - low > slack { meet_at(high) } else { None };
    let first = first.or(second)?;
    Some([to_f32(first), to_f32(second.unwrap_or(first))])
}

/// The edges that two shapes turn to each other, and the span across the normal that they share.
pub struct Facing {
    /// Of `a`, then of `b`.
    pub edges: [Feature; 2],
    pub low: f64,
    /// Less than `low` if they share none.
    pub high: f64,
}

impl Facing {
    #[inline(never)]
    pub fn of(pair: ConvexPair<'_>, normal: DVec2) -> Self {
        let (mut own, other) =
            (Feature::of(pair.a, -normal, normal), Feature::of(pair.b, normal, normal));
        own.start += pair.translation;
        own.across_start += normal.perp_dot(pair.translation);
        Self {
            low: max(own.low(), other.low()),
            high: min(own.high(), other.high()),
            edges: [own, other],
        }
    }

    /// The points of the two surfaces at a place across the normal.
    #[inline(always)]
    pub fn at(&self, pair: ConvexPair<'_>, normal: DVec2, across: f64) -> [DVec2; 2] {
        [
            self.edges[0].at(across) - normal * f64::from(pair.a.radius),
            self.edges[1].at(across) + normal * f64::from(pair.b.radius),
        ]
    }
}

/// The two ends of the span in which the shapes face each other, each as a point of `b`'s surface and how
/// far `a` is above that. They are the same where a corner faces the other shape.
pub fn facing_span(pair: ConvexPair<'_>, normal: DVec2) -> [(DVec2, f64); 2] {
    let facing = Facing::of(pair, normal);
    [facing.low, max(facing.low, facing.high)].both(|across| {
        let [on_a, on_b] = facing.at(pair, normal, across);
        (on_b, (on_a - on_b).dot(normal))
    })
}

/// An edge of a core, and its span across the normal.
pub struct Feature {
    /// The vertex that is farthest towards the other shape, and its index.
    pub start: DVec2,
    vertex: usize,
    pub along: DVec2,
    /// Whether the edge is the one before that vertex.
    goes_back: bool,
    across_start: f64,
    across_length: f64,
}

impl Feature {
    /// Of the two edges at the vertex farthest along `direction`, the one more nearly square to it.
    #[inline(never)]
    fn of(convex: Convex<'_>, direction: DVec2, normal: DVec2) -> Self {
        let index = convex.support(direction);
        let [start, next] = convex.edge(index);
        let previous = convex.vertices[index.checked_sub(1).unwrap_or(convex.vertices.len() - 1)];
        let (forward, back) = (offset(start, next), offset(start, previous));
        let slope = |edge: DVec2, other: DVec2| (edge.dot(normal) * other.perp_dot(normal)).abs();
        let takes_back = (slope(back, forward) < slope(forward, back)) | (start == next);
        let along = select_unpredictable(takes_back, back, forward);
        let start = start.as_dvec2();
        Self {
            start,
            vertex: index,
            along,
            goes_back: takes_back,
            across_start: normal.perp_dot(start),
            across_length: normal.perp_dot(along),
        }
    }

    pub fn width(&self) -> f64 {
        self.across_length.abs()
    }

    /// The index of the edge's end that is within `near` of a place, and `true`. Failing that, the index of
    /// the vertex that the edge leaves from, counter-clockwise. The core has `len` vertices.
    pub fn index_at(&self, across: f64, near: f64, len: usize) -> (usize, bool) {
        let end = (self.vertex + if self.goes_back { len - 1 } else { 1 }) % len;
        match across - self.across_start {
            from_start if from_start.abs() <= near || self.across_length == 0.0 => {
                (self.vertex, true)
            }
            from_start if (from_start - self.across_length).abs() <= near => (end, true),
            _ => (if self.goes_back { end } else { self.vertex }, false),
        }
    }

    #[inline(always)]
    fn low(&self) -> f64 {
        self.across_start + min(self.across_length, 0.0)
    }

    #[inline(always)]
    fn high(&self) -> f64 {
        self.across_start + max(self.across_length, 0.0)
    }

    #[inline(always)]
    pub fn at(&self, across: f64) -> DVec2 {
        self.start + self.along * unit_clamp((across - self.across_start) / self.across_length)
    }
}

/// Whether a point is within `slack` of a small shape.
pub fn is_within(convex: Convex<'_>, point: DVec2, slack: f64) -> bool {
    let reach = f64::from(convex.radius) + slack;
    if let &[center] = convex.vertices {
        return center.as_dvec2().distance_squared(point) <= reach * reach;
    }
    let (mut inside, mut nearest) = (convex.vertices.len() > 2, f64::INFINITY);
    for index in 0..convex.distinct_edges() {
        let edge = convex.edge(index);
        let (along, relative) = (offset(edge[0], edge[1]), point - edge[0].as_dvec2());
        inside &= outward(edge).dot(relative) < -slack * taxicab(along);
        nearest = min(nearest, from_segment(along, relative).length_squared());
    }
    inside | (nearest <= reach * reach)
}
