use crate::convex::{
    any_overlap, are_apart, are_valid_boxes, filter_intersects as door, intersects_exactly,
};
use crate::math::exact::{out_of_line, rarely};
use crate::shape::{AsShape, Kind, ShapeRef, are_small_convex};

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
#[cfg_attr(debug_assertions, inline(always))]
#[cfg_attr(not(debug_assertions), inline)]
#[must_use]
#[doc(alias = "overlaps", alias = "collides", alias = "intersection_test")]
pub fn intersects(a: &impl AsShape, b: &impl AsShape) -> bool {
    if cfg!(debug_assertions) {
        return any_pair_intersects(&a.as_shape(), &b.as_shape());
    }
    if a.as_shape().is_dynamic || b.as_shape().is_dynamic {
        return out_of_line(move || unless_apart(&a.as_shape(), &b.as_shape()));
    }
    let views = (&a.as_shape(), &b.as_shape());
    match (views.0.kind, views.1.kind) {
        (Kind::Aabb, Kind::Aabb) => {
            !are_apart(views.0, views.1) && are_valid_boxes(views.0, views.1)
        }
        // Four sides are as quick to test as their box.
        (Kind::Point, Kind::Obb { .. } | Kind::Triangle)
        | (Kind::Obb { .. } | Kind::Triangle, Kind::Point) => near_pair_intersects(a, b),
        _ => !are_apart(views.0, views.1) && near_pair_intersects(a, b),
    }
}

#[inline(never)]
fn unless_apart(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    !are_apart(a, b) && any_pair_intersects(a, b)
}

/// [`intersects`] without the first test, for a pair whose boxes are known to overlap.
#[inline(always)]
pub fn near_pair_intersects(a: &impl AsShape, b: &impl AsShape) -> bool {
    if cfg!(debug_assertions) || a.as_shape().is_dynamic || b.as_shape().is_dynamic {
        return out_of_line(move || any_pair_intersects(&a.as_shape(), &b.as_shape()));
    }
    // New views, so that the quick path need not keep its own in registers.
    decide(&a.as_shape(), &b.as_shape(), door, move || {
        rarely(move || intersects_exactly(&a.as_shape(), &b.as_shape()))
    })
}

/// [`near_pair_intersects`] for views of any kind, compiled once. It leaves an unoptimised caller nothing to do but make
/// the views.
#[inline(never)]
pub fn any_pair_intersects(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    decide(a, b, any_filter, || intersects_exactly(a, b))
}

/// The filter for views of any kind. The commonest pairs are spared a second call.
#[inline(always)]
fn any_filter(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    match (a.kind, b.kind) {
        (Kind::Point | Kind::Circle, Kind::Point | Kind::Circle) | (Kind::Aabb, Kind::Aabb) => {
            door(a, b)
        }
        _ => any_overlap(a, b),
    }
}

#[inline(always)]
fn decide(
    a: &ShapeRef<'_>,
    b: &ShapeRef<'_>,
    filter: impl FnOnce(&ShapeRef<'_>, &ShapeRef<'_>) -> Option<bool>,
    exactly: impl FnOnce() -> bool,
) -> bool {
    #[cfg(feature = "composite")]
    if !are_small_convex(a, b) {
        return crate::composite::intersects(&a.spilled(), &b.spilled());
    }
    filter(a, b).unwrap_or_else(exactly)
}
