//! Whether one small convex shape holds all of another, exactly.

use super::overlap::parts_intersect;
use crate::exact::{RadiusSum, segment_distance};
use crate::shape::{Convex, Kind, Point, ShapeRef, edges, valid_pair};

/// Whether `a` holds all of `b`. Both are small and convex. False if either is invalid.
#[inline(never)]
pub fn contains(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    contains_by_boxes(a, b).unwrap_or_else(|| {
        valid_pair(a, b, &mut Default::default()).is_some_and(|(outer, inner)| {
            inner.vertices.iter().all(|&center| contains_disc(outer, center, inner.radius))
        })
    })
}

/// Whether `a` holds all of `b`, if their boxes settle it. The box of `b` must be tight, as that of a grid is not.
pub fn contains_by_boxes(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    let (Some(outer), Some(inner)) = (a.outer_rect(), b.outer_rect()) else { return Some(false) };
    if !outer.contains(inner) {
        return Some(false);
    }
    let is_saturated = inner.extent().max_element() == f32::MAX;
    (matches!(a.kind, Kind::Aabb) && !is_saturated).then_some(true)
}

/// Whether a convex shape holds a disc. Taking the disc's radius off both leaves a point in a thinner or an eroded shape.
pub fn contains_disc(outer: Convex<'_>, center: Point, radius: f32) -> bool {
    if outer.radius >= radius {
        return parts_intersect(outer, Convex::new(&[center], -radius));
    }
    parts_intersect(outer.core(), Convex::new(&[center], 0.0))
        && !edges(outer.vertices).any(|edge| cuts_disc(edge, outer.radius, center, radius))
}

/// Whether a disc reaches more than `rounding` past an edge of a core that holds its centre.
pub fn cuts_disc(edge: [Point; 2], rounding: f32, center: Point, radius: f32) -> bool {
    segment_distance(edge, center, RadiusSum(radius, -rounding)).is_lt()
}
