//! Chooses the `f32` test for two shapes.

use super::verdict::Verdict;
use super::{closed, disc, lanes};
use crate::float::{max, sqrt_f32};
use crate::shape::{Kind, ShapeRef};

#[cfg_attr(not(debug_assertions), inline(always))]
fn verdict<const MEASURE: bool>(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Verdict {
    use Kind::{Aabb, Capsule, Circle, Point, Segment};
    match (a.kind, b.kind) {
        (Point | Circle, Point | Circle) => closed::discs(a, b),
        (Point | Circle, Segment | Capsule) => closed::disc_segment(a, b),
        (Segment | Capsule, Point | Circle) => closed::disc_segment(b, a),
        (Segment, Segment) if !MEASURE => closed::segments(a, b),
        (Segment | Capsule, Segment | Capsule) => closed::capsules(a, b),
        (Point | Circle | Aabb, Point | Circle | Aabb) => closed::boxes(a, b),
        (Point | Circle, _) => disc::verdict(a, b, MEASURE),
        (_, Point | Circle) => disc::verdict(b, a, MEASURE),
        _ => lanes::verdict(a, b, MEASURE),
    }
}

/// As [`overlap`], and sure of boxes that only touch.
#[inline(always)]
pub fn intersects(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    match (a.kind, b.kind) {
        (Kind::Aabb, Kind::Aabb | Kind::Point) | (Kind::Point, Kind::Aabb) => {
            Some(closed::boxes_intersect(a, b))
        }
        _ => overlap(a, b),
    }
}

/// An invalid shape may also be `Some(false)`.
#[inline(always)]
pub fn overlap(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    match (a.kind, b.kind) {
        (Kind::Point | Kind::Circle, Kind::Point | Kind::Circle) => closed::discs_overlap(a, b),
        _ => verdict::<false>(a, b).0,
    }
}

/// As [`overlap`], for only a disc with a disc, a segment, a capsule or a box, two boxes, or two segments. A caller that
/// inlines this spares its users' builds the other tests.
#[inline(always)]
pub fn closed_overlap(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    match (a.kind, b.kind) {
        (_, Kind::Point | Kind::Circle) => closed::discs_overlap(a, b),
        (_, Kind::Aabb) => closed::boxes(a, b).0,
        (Kind::Segment, _) => closed::segments(a, b).0,
        _ => closed::disc_segment(a, b).0,
    }
}

/// `Some(0.0)` means that the shapes penetrate.
#[inline(always)]
pub fn distance(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<f32> {
    let (penetrating, squared) = verdict::<true>(a, b);
    penetrating.and(Some(max(sqrt_f32(squared) - (a.radius + b.radius), 0.0)))
}

/// As [`overlap`], compiled once.
#[inline(never)]
pub fn any_overlap(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    overlap(a, b)
}

/// As [`distance`], compiled once.
#[inline(never)]
pub fn any_distance(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<f32> {
    distance(a, b)
}
