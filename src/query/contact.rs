//! The contact of two shapes that intersect: a normal, a depth and points.
//!
//! The [parent module](super) explains the three ways in which a call is compiled.

use super::shared_view;
use crate::convex::{self, Contact};
use crate::shape::{AsShape, ShapeRef, are_small_convex};

/// How to push `a` out of `b`, or `None` if [`intersects`](crate::intersects) is false for them.
///
/// For two convex shapes, `normal * depth` is the shortest move that leaves them just touching.
///
/// With a [`Polygon`](crate::Polygon) or any other shape of many parts, use
/// [`push_out`](crate::push_out) to get the whole of the shortest move that frees `a`. For a
/// shallow overlap, the contact is the face on which that move ends, or the deeper of two faces in
/// a corner. The depth is never more than the length of that move.
///
/// ```
/// use graze2d::{Aabb, contact, point};
///
/// let floor = Aabb::from_corners([0.0, -5.0], [20.0, 0.0]);
/// let sunk = Aabb::from_corners([4.0, -0.5], [6.0, 1.5]);
/// let contact = contact(&sunk, &floor).unwrap();
/// assert_eq!((contact.normal, contact.depth), (point([0.0, 1.0]), 0.5));
/// assert_eq!(contact.points(), [point([6.0, 0.0]), point([4.0, 0.0])]);
/// ```
#[inline]
#[must_use]
#[doc(alias = "mtv", alias = "penetration")]
pub fn contact(a: &(impl AsShape + ?Sized), b: &(impl AsShape + ?Sized)) -> Option<Contact> {
    if cfg!(debug_assertions) {
        any_pair_contact(&a.as_shape(), &b.as_shape())
    } else if a.as_shape().is_dynamic || b.as_shape().is_dynamic {
        any_pair_contact(&shared_view(a), &shared_view(b))
    } else {
        decide::<true>(a, b, [&a.as_shape(), &b.as_shape()])
    }
}

/// Does the work of [`contact`] for views of any kinds. It is compiled once, in this crate.
#[inline(never)]
pub fn any_pair_contact(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Contact> {
    decide::<false>(a, b, [a, b])
}

/// Rejects a pair that is plainly apart. Then it sends two small convex shapes to the convex
/// contact, and any other pair to configuration space.
///
/// `KINDS_ARE_KNOWN` says that the kinds are constants where this is inlined. The convex contact is
/// then inlined too, since it folds away to the code for that pair.
#[inline(always)]
fn decide<const KINDS_ARE_KNOWN: bool>(
    a: &(impl AsShape + ?Sized),
    b: &(impl AsShape + ?Sized),
    [a_view, b_view]: [&ShapeRef<'_>; 2],
) -> Option<Contact> {
    let are_apart = if KINDS_ARE_KNOWN {
        convex::are_apart(a_view, b_view)
    } else {
        convex::any_are_apart(a_view, b_view)
    };
    if are_apart {
        return None;
    }
    #[cfg(feature = "composite")]
    if !are_small_convex(a_view, b_view) {
        return crate::cspace::contact(&a_view.spilled(), &b_view.spilled());
    }
    if KINDS_ARE_KNOWN { convex::contact_inlined(a, b) } else { convex::contact(a_view, b_view) }
}
