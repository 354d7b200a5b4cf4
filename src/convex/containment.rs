//! Whether one small convex shape contains all of another, exactly.
//!
//! The inner shape is the hull of some discs: one at each vertex, with the shape's radius. The
//! outer shape is convex, so it contains that hull if it contains each disc. The bounding boxes are
//! compared first, which settles most pairs.

use super::overlap::parts_intersect;
use crate::math::exact::{RadiusSum, segment_distance};
use crate::shape::{Convex, Kind, Point, ShapeRef, edges, valid_pair};

/// Whether `a` contains all of `b`. Both must be small and convex. It is `false` if either is
/// invalid.
#[inline(never)]
pub fn contains(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    if let Some(is_contained) = contains_by_boxes(a, b) {
        return is_contained;
    }
    let mut corners = Default::default();
    let Some((outer, inner)) = valid_pair(a, b, &mut corners) else { return false };
    inner.vertices.iter().all(|&center| contains_disc(outer, center, inner.radius))
}

/// Returns whether `a` contains all of `b`, if their bounding boxes settle it. The shapes may be of
/// any kinds, and an invalid one gives `Some(false)`.
///
/// `Some(false)` can be trusted only if the box of `b` is tight. That of a grid is not.
pub fn contains_by_boxes(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    let (Some(outer), Some(inner)) = (a.bounding_rect(), b.bounding_rect()) else {
        return Some(false);
    };
    if !outer.contains(inner) {
        return Some(false);
    }
    // An `Aabb` is its own box. But if the inner box was cut off at `f32::MAX`, `b` may stick out.
    let is_saturated = inner.extent().max_element() == f32::MAX;
    (matches!(a.kind, Kind::Aabb) && !is_saturated).then_some(true)
}

/// Whether a valid convex shape contains a disc.
///
/// Taking the disc's radius off both shapes leaves a point, which must lie in what is left of the
/// outer shape.
pub fn contains_disc(outer: Convex<'_>, center: Point, radius: f32) -> bool {
    if outer.radius >= radius {
        // What is left is the core with a smaller radius. Giving the point a negative radius
        // subtracts the two without rounding.
        return parts_intersect(outer, Convex::new(&[center], -radius));
    }
    // What is left is the core with its edges moved inwards.
    parts_intersect(outer.core(), Convex::new(&[center], 0.0))
        && !edges(outer.vertices).any(|edge| cuts_disc(edge, outer.radius, center, radius))
}

/// Whether a disc reaches more than `outer_radius` past an edge of a core, and so sticks out of the
/// shape with that core and radius.
///
/// The core must contain the disc's centre, and `radius` must be at least `outer_radius`.
pub fn cuts_disc(edge: [Point; 2], outer_radius: f32, center: Point, radius: f32) -> bool {
    debug_assert!(radius >= outer_radius);
    segment_distance(edge, center, RadiusSum(radius, -outer_radius)).is_lt()
}
