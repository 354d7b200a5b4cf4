//! Whether two shapes overlap by more than a touch.
//!
//! The [parent module](super) explains the three ways in which a call is compiled.

use crate::convex;
use crate::math::out_of_line;
use crate::shape::{AsShape, ShapeRef, are_small_convex};

/// Whether two shapes do more than touch: a point of one is strictly inside the other. If neither
/// has an area, they penetrate when one passes through the other, even if it does so at a vertex.
///
/// The answer is exact for every finite input, and false if a shape is invalid.
///
/// ```
/// use graze2d::{Aabb, intersects, penetrates};
///
/// let floor = Aabb::from_corners([0.0, -1.0], [10.0, 0.0]);
/// let resting = Aabb::from_corners([4.0, 0.0], [5.0, 1.0]);
/// assert!(intersects(&resting, &floor) && !penetrates(&resting, &floor));
/// ```
#[inline]
#[must_use]
pub fn penetrates(a: &(impl AsShape + ?Sized), b: &(impl AsShape + ?Sized)) -> bool {
    if cfg!(debug_assertions) {
        any_pair_penetrates(&a.as_shape(), &b.as_shape())
    } else if a.as_shape().is_dynamic || b.as_shape().is_dynamic {
        out_of_line(move || any_pair_penetrates(&a.as_shape(), &b.as_shape()))
    } else {
        decide::<true>(a, b, [&a.as_shape(), &b.as_shape()])
    }
}

/// Does the work of [`penetrates`] for views of any kinds. It is compiled once, in this crate.
#[inline(never)]
fn any_pair_penetrates(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    decide::<false>(a, b, [a, b])
}

/// Rejects a pair that is plainly apart. Then it tests two small convex shapes with the filter, or
/// with exact code if the filter is unsure. Any other pair goes to a search of its parts.
///
/// Unless the kinds are known at compile time, the filter is the shared copy.
#[inline(always)]
fn decide<const KINDS_ARE_KNOWN: bool>(
    a: &(impl AsShape + ?Sized),
    b: &(impl AsShape + ?Sized),
    [a_view, b_view]: [&ShapeRef<'_>; 2],
) -> bool {
    // The filter for two discs is as quick as a test of their bounds, and has no branch on its
    // answer.
    if !convex::are_discs(a_view, b_view) && convex::are_apart(a_view, b_view) {
        return false;
    }
    #[cfg(feature = "composite")]
    if !are_small_convex(a_view, b_view) {
        return crate::composite::penetrates(&a_view.spilled(), &b_view.spilled());
    }
    let filtered = if KINDS_ARE_KNOWN {
        convex::filter_overlap(a_view, b_view)
    } else {
        convex::any_overlap(a_view, b_view)
    };
    match filtered {
        Some(answer) => answer,
        None => convex::penetrates_exactly(&{ a }, &{ b }),
    }
}
