//! Whether two shapes share a point.
//!
//! A pair goes through up to three tests, each slower than the one before:
//!
//! 1. A cheap test of their bounds, [`convex::are_apart`], rejects most pairs in a game's loop.
//! 2. For two small convex shapes, a floating-point filter settles all but the near ties. Any other
//!    pair goes to a search of its parts instead.
//! 3. Exact code settles what the filter was unsure of.
//!
//! Two discs and two boxes skip the first test, since their filters are as quick.
//!
//! The [parent module](super) explains the three ways in which a call is compiled. A broad phase
//! has already compared the bounds, so it starts at the second test: with [`near_pair_intersects`]
//! for any types, or with [`any_pair_intersects`], which takes views and is compiled once.

use crate::convex;
use crate::math::out_of_line;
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
pub fn intersects(a: &(impl AsShape + ?Sized), b: &(impl AsShape + ?Sized)) -> bool {
    if cfg!(debug_assertions) {
        any_pair_intersects(&a.as_shape(), &b.as_shape())
    } else if a.as_shape().is_dynamic || b.as_shape().is_dynamic {
        out_of_line(move || {
            let (a, b) = (&a.as_shape(), &b.as_shape());
            !convex::any_are_apart(a, b) && any_pair_intersects(a, b)
        })
    } else {
        let (a_view, b_view) = (&a.as_shape(), &b.as_shape());
        match (a_view.kind, b_view.kind) {
            // The filter for two discs or two boxes is as quick as a test of their bounds, and has
            // no branch on its answer, which a loop over many near pairs could not predict.
            (Kind::Point | Kind::Circle, Kind::Point | Kind::Circle)
            | (Kind::Point | Kind::Aabb, Kind::Point | Kind::Aabb) => near_pair_intersects(a, b),
            // Testing a point against four sides is as quick as testing it against their bounds.
            (Kind::Point, Kind::Obb { .. } | Kind::Triangle)
            | (Kind::Obb { .. } | Kind::Triangle, Kind::Point) => near_pair_intersects(a, b),
            _ => !convex::are_apart(a_view, b_view) && near_pair_intersects(a, b),
        }
    }
}

/// Whether two shapes intersect, without the first test of their bounds. It is right for any pair,
/// but is meant for one whose boxes are known to overlap.
#[inline(always)]
pub fn near_pair_intersects(a: &(impl AsShape + ?Sized), b: &(impl AsShape + ?Sized)) -> bool {
    if cfg!(debug_assertions) || a.as_shape().is_dynamic || b.as_shape().is_dynamic {
        out_of_line(move || any_pair_intersects(&a.as_shape(), &b.as_shape()))
    } else {
        decide::<true>(a, b, [&a.as_shape(), &b.as_shape()])
    }
}

/// Does the work of [`near_pair_intersects`] for views of any kinds. It is compiled once, in this
/// crate, so an unoptimised caller has nothing to do but make the views.
#[inline(never)]
pub fn any_pair_intersects(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    // Two discs are the commonest pair, and their filter costs less than the rest's stack frame.
    if convex::are_discs(a, b)
        && let Some(answer) = convex::filter_overlap(a, b)
    {
        return answer;
    }
    out_of_line(move || decide::<false>(a, b, [a, b]))
}

/// Runs the filter on two small convex views whose kinds are known only at run time. It is `None`
/// if the filter is unsure.
///
/// Two boxes have a test that is sure even of a touch. The rest share the filter of `penetrates`.
#[inline(always)]
fn any_pair_filter(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    match (a.kind, b.kind) {
        (Kind::Aabb, Kind::Aabb) => Some(convex::boxes_intersect(a, b)),
        _ => convex::any_overlap(a, b),
    }
}

/// Tests two small convex shapes with a filter, or with the exact test if that is unsure. Any other
/// pair goes to a search of its parts.
///
/// `KINDS_ARE_KNOWN` says that the kinds are constants where this is inlined. The whole filter is
/// then inlined too, since it folds away to the code for that pair.
#[inline(always)]
fn decide<const KINDS_ARE_KNOWN: bool>(
    a: &(impl AsShape + ?Sized),
    b: &(impl AsShape + ?Sized),
    [a_view, b_view]: [&ShapeRef<'_>; 2],
) -> bool {
    #[cfg(feature = "composite")]
    if !are_small_convex(a_view, b_view) {
        return crate::composite::intersects(&a_view.spilled(), &b_view.spilled());
    }
    let filtered = if KINDS_ARE_KNOWN {
        convex::filter_intersects(a_view, b_view)
    } else {
        any_pair_filter(a_view, b_view)
    };
    match filtered {
        Some(answer) => answer,
        None => convex::intersects_exactly(&{ a }, &{ b }),
    }
}
