use super::composite::proxies_intersect;
use super::convex::overlap;
use super::fast::intersects as door;
use crate::exact::rarely;
use crate::shape::{AsShape, ShapeRef, small_pair, with_proxies};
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
#[cfg_attr(debug_assertions, inline(always))]
#[cfg_attr(not(debug_assertions), inline)]
#[must_use]
#[doc(alias = "overlaps", alias = "collides", alias = "intersection_test")]
pub fn intersects(a: &impl AsShape, b: &impl AsShape) -> bool {
    if cfg!(debug_assertions) {
        return whole(&a.as_shape(), &b.as_shape());
    }
    match through_door!(door(a, b) -> Option<bool>) {
        Some(answer) => answer,
        // New views, so that the quick path need not keep its own in registers.
        None => rarely(move || general(&a.as_shape(), &b.as_shape())),
    }
}

/// The commonest query leaves an unoptimised caller nothing to do but make the views.
#[inline(never)]
fn whole(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    door(a, b).unwrap_or_else(|| general(a, b))
}

#[cold]
#[inline(never)]
fn general(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    // Ties are common on a grid, and between small shapes they need no proxies.
    match small_pair(a, b, &mut Default::default()) {
        Some((a, b)) => a.is_valid() && b.is_valid() && overlap::within(a, b, Ordering::is_le),
        None => with_proxies(a, b, proxies_intersect).unwrap_or(false),
    }
}
