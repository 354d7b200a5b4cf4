//! Finds the pairs of parts, one from each of two shapes, that matter to a query.
//!
//! The simple way is to try every part of `a` with every part of `b`. Instead, the boxes of `a`'s
//! parts are passed to `Parts::search` on `b`, which descends both trees together and skips the
//! pairs that are past a limit. `callbacks.rs` explains metrics, limits and visits.
//!
//! There are two departures from that:
//!
//! - A union has no single tree of parts to pass. `union_algorithms.rs` has the search for one.
//! - The box of a slanted segment holds far more than the segment touches. A test for touching
//!   therefore casts a point along the segment, and meets only the boxes on its way.

use super::callbacks::{PairTest, PairVisit};
use super::parts::{Part, Parts};
use super::proxy::Proxy;
use crate::bvh::{Branch, Flow, Metric, break_if};
use crate::convex::{ConvexPair, RELATIVE_ERROR};
use crate::math::{Rect, offset, round_up, taxicab};
use core::ops::ControlFlow::Continue;
use glam::DVec2;

/// How many error bounds [`padded_radius`] adds. The value is a generous margin, and the padding is
/// still only 2^-38 of the size of the pair.
const PADDING_ERROR_BOUNDS: f64 = 64.0;

/// Visits the pairs of parts that may be within `limit` by `metric`.
///
/// `metric` must allow for [`Proxy::radius`] of `a`, and in a cast it is `a` that moves. `visit`
/// gets a part of `a` and a part of `b`. It returns a new limit, or `None` to keep the current one.
#[inline]
pub fn search_parts(
    a: &Proxy<'_>,
    b: &dyn Parts,
    metric: &Metric,
    limit: f32,
    mut visit: impl FnMut(&Part<'_>, &Part<'_>) -> Option<f32>,
) {
    let _ = try_search_parts(a, b, metric, limit, &mut |own: &Part<'_>, other: &Part<'_>| {
        Continue(visit(own, other))
    });
}

/// As [`search_parts`], for a visit that may break off the search. It returns the last limit.
pub fn try_search_parts(
    a: &Proxy<'_>,
    b: &dyn Parts,
    metric: &Metric,
    limit: f32,
    visit: &mut dyn PairVisit,
) -> Flow<f32> {
    match a {
        Proxy::Union(union) => union.algorithms().search_pairs(union, b, metric, limit, visit),
        _ => search_from(a.branch(), a, b, metric, limit, visit),
    }
}

/// Visits the pairs of parts that may be within the distance `reach` of each other, once `a` is
/// moved by `translation`. Nearer boxes tend to come first.
///
/// `visit` gets the translated pair, and the part of `b`. It returns a new reach, or `None` to keep
/// the current one.
#[inline]
pub fn search_near(
    a: &Proxy<'_>,
    translation: DVec2,
    b: &dyn Parts,
    reach: f64,
    mut visit: impl FnMut(&ConvexPair<'_>, &Part<'_>) -> Option<f64>,
) {
    let _ = try_search_near(a, translation, b, reach, |pair, part| Continue(visit(pair, part)));
}

/// As [`search_near`], for a visit that may break off the search.
#[inline]
pub fn try_search_near(
    a: &Proxy<'_>,
    translation: DVec2,
    b: &dyn Parts,
    reach: f64,
    mut visit: impl FnMut(&ConvexPair<'_>, &Part<'_>) -> Flow<Option<f64>>,
) -> Flow<f32> {
    let metric = Metric::distance(a.radius()).translated_by(translation);
    try_search_parts(a, b, &metric, round_up(reach), &mut |own: &Part<'_>, other: &Part<'_>| {
        let pair = ConvexPair::new(own.convex, other.convex).translated_by(translation);
        Continue(visit(&pair, other)?.map(round_up))
    })
}

/// Whether `test` holds for some part of `a` and part of `b`, of the pairs that may touch.
#[inline(never)]
pub fn any_parts(a: &Proxy<'_>, b: &Proxy<'_>, test: &mut dyn PairTest) -> bool {
    // Search from the small shape, which is one box and may be a slanted segment.
    if a.small().is_none() && b.small().is_some() {
        return any_parts_of(b, a, &mut |b: &Part<'_>, a: &Part<'_>| test.call(a, b));
    }
    any_parts_of(a, b, test)
}

/// As [`any_parts`], where `b` is any source of parts. The search always starts from `a`.
pub fn any_parts_of(a: &Proxy<'_>, b: &dyn Parts, test: &mut dyn PairTest) -> bool {
    let visit = &mut |a: &Part<'_>, b: &Part<'_>| break_if(test.call(a, b));
    let flow = match a.slanted_ends() {
        Some([from, to]) => {
            // The cast reaches the far end at a time of 1.
            let metric = Metric::cast(offset(from, to), a.radius());
            search_from(Branch::item(Rect::around(&[from])), a, b, &metric, 1.0, visit)
        }
        None => try_search_parts(a, b, &Metric::distance(a.radius()), 0.0, visit),
    };
    flow.is_break()
}

/// Returns the radius of `a` plus an error bound, for the metric of a search that lowers its limit.
///
/// A run is measured as a whole, with a rounding error that grows with its length, but the tree
/// holds its single edges. Without the padding, a measure that came out too low could prune the
/// short edge on which the nearest point lies, and the wrong edge would be reported.
pub fn padded_radius(a: &Proxy<'_>, b: &Proxy<'_>) -> f64 {
    let (a, b) = (a.bounds(), b.bounds());
    let Rect { min, max } = a.core.union(b.core);
    let size = taxicab(offset(min, max)) + f64::from(a.radius) + f64::from(b.radius);
    f64::from(a.radius) + PADDING_ERROR_BOUNDS * RELATIVE_ERROR * size
}

/// Does [`try_search_parts`] for an `a` that is not a union, starting from the boxes `from`.
///
/// The items of `from` must be numbered as in [`Proxy::branch`] of `a`.
#[inline(never)]
fn search_from(
    from: Branch<'_>,
    a: &Proxy<'_>,
    b: &dyn Parts,
    metric: &Metric,
    limit: f32,
    visit: &mut dyn PairVisit,
) -> Flow<f32> {
    debug_assert!(!matches!(a, Proxy::Union(_)));
    let metric = match a.index() {
        Some(placed) => &placed.metric_as_first(metric),
        None => metric,
    };
    let visit_pair = &mut |item, other: &Part<'_>| match a.part(item, &mut Default::default()) {
        Some(own) => visit.call(&own, other),
        None => Continue(None),
    };
    b.search(from, metric, limit, visit_pair)
}
