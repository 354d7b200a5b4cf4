//! Finds the pairs of parts, one from each of two shapes, that matter to a query.
//!
//! The simple way is to try every part of `a` with every part of `b`. Instead, the boxes of `a`'s
//! parts are passed to [`Parts::search`] on `b`, which descends both trees together and skips the
//! pairs that are past a limit. `parts.rs` explains metrics, limits and visits.
//!
//! There are two departures from that:
//!
//! - A union has no single tree of parts to pass. With few children, each child searches `b`. With
//!   many, each nearby part of `b` searches the union.
//! - The box of a slanted segment holds far more than the segment touches. A test for touching
//!   therefore casts a point along the segment, and meets only the boxes on its way.

use super::parts::{Part, Parts, Union};
use super::proxy::Proxy;
use crate::bvh::{Branch, Flow, Metric, break_if};
use crate::convex::{ConvexPair, RELATIVE_ERROR, offset_from_segment};
use crate::math::{Rect, offset, round_up, taxicab};
use crate::shape::{Kind, Point, ShapeRef};
use core::ops::ControlFlow::Continue;
use glam::DVec2;

/// The most children for which each child of a union makes its own search of the other source.
/// The value is empirical.
const FEW_CHILDREN: usize = 8;

/// How many error bounds [`padded_radius`] adds. The value is a generous margin, and the padding is
/// still only 2^-38 of the size of the pair.
const PADDING_ERROR_BOUNDS: f64 = 64.0;

/// The visit of [`try_search_parts`].
type PairVisit<'a> = &'a mut dyn FnMut(Part<'_>, Part<'_>) -> Flow<Option<f32>>;

/// Visits the pairs of parts that may be within `limit` by `metric`.
///
/// `metric` must allow for [`Proxy::radius`] of `a`, and in a cast it is `a` that moves. `visit`
/// gets a part of `a` and a part of `b`. It returns a new limit, or `None` to keep the current one.
#[inline]
pub fn search_parts(
    a: Proxy<'_>,
    b: &dyn Parts,
    metric: Metric,
    limit: f32,
    mut visit: impl FnMut(Part<'_>, Part<'_>) -> Option<f32>,
) {
    let _ = try_search_parts(a, b, metric, limit, &mut |own, other| Continue(visit(own, other)));
}

/// As [`search_parts`], for a visit that may break off the search. It returns the last limit.
pub fn try_search_parts(
    a: Proxy<'_>,
    b: &dyn Parts,
    metric: Metric,
    limit: f32,
    visit: PairVisit<'_>,
) -> Flow<f32> {
    let Proxy::Union(union) = a else { return search_from(a.branch(), a, b, metric, limit, visit) };
    if union.children.len() > FEW_CHILDREN {
        return search_large_union(union, b, metric, limit, visit);
    }
    // The children are found from the box of `b`, which sees the motion reversed.
    let from = b.bounds().rect().for_tree();
    union.search_children(from, metric.reversed(), limit, &mut |number, child, run, limit| {
        let metric = metric.widened(child.radius());
        try_search_parts(child, b, metric, limit, &mut |own, other| {
            visit(own.in_child(number, run), other)
        })
    })
}

/// Visits the pairs of parts that may be within the distance `reach` of each other, once `a` is
/// moved by `translation`. Nearer boxes tend to come first.
///
/// `visit` gets the translated pair, and the part of `b`. It returns a new reach, or `None` to keep
/// the current one.
#[inline]
pub fn search_near(
    a: Proxy<'_>,
    translation: DVec2,
    b: &dyn Parts,
    reach: f64,
    mut visit: impl FnMut(ConvexPair<'_>, Part<'_>) -> Option<f64>,
) {
    let _ =
        try_search_near(a, translation, b, reach, &mut |pair, part| Continue(visit(pair, part)));
}

/// As [`search_near`], for a visit that may break off the search.
pub fn try_search_near(
    a: Proxy<'_>,
    translation: DVec2,
    b: &dyn Parts,
    reach: f64,
    visit: &mut dyn FnMut(ConvexPair<'_>, Part<'_>) -> Flow<Option<f64>>,
) -> Flow<f32> {
    let metric = Metric::distance(a.radius()).translated_by(translation);
    try_search_parts(a, b, metric, round_up(reach), &mut |own, other| {
        let pair = ConvexPair::new(own.convex, other.convex).translated_by(translation);
        Continue(visit(pair, other)?.map(round_up))
    })
}

/// Whether `test` holds for some part of `parts`, of those that may be within `reach` of a box.
#[inline]
pub fn any_part_near(
    parts: &dyn Parts,
    rect: Rect,
    reach: f32,
    mut test: impl FnMut(Part<'_>) -> bool,
) -> bool {
    let visit = &mut |_, part: Part<'_>| break_if(test(part));
    parts.search(Branch::item(rect), Metric::distance(0.0), reach, visit).is_break()
}

/// Calls `each` with every part of `parts` that may be within `reach` of a box.
#[inline]
pub fn for_each_part_near(
    parts: &dyn Parts,
    rect: Rect,
    reach: f32,
    mut each: impl FnMut(Part<'_>),
) {
    any_part_near(parts, rect, reach, |part| {
        each(part);
        false
    });
}

/// Whether `test` holds for some part of `a` and part of `b`, of the pairs that may touch.
pub fn any_parts(
    a: Proxy<'_>,
    b: Proxy<'_>,
    test: &mut dyn FnMut(Part<'_>, Part<'_>) -> bool,
) -> bool {
    // Search from the small shape, which is one box and may be a slanted segment.
    if a.small().is_none() && b.small().is_some() {
        return any_parts_of(b, &a, &mut |b, a| test(a, b));
    }
    any_parts_of(a, &b, test)
}

/// As [`any_parts`], where `b` is any source of parts. The search always starts from `a`.
pub fn any_parts_of(
    a: Proxy<'_>,
    b: &dyn Parts,
    test: &mut dyn FnMut(Part<'_>, Part<'_>) -> bool,
) -> bool {
    let visit = &mut |a: Part<'_>, b: Part<'_>| break_if(test(a, b));
    let flow = match a.slanted_ends() {
        Some([from, to]) => {
            // The cast reaches the far end at a time of 1.
            let metric = Metric::cast(offset(from, to), a.radius());
            search_from(Branch::item(Rect::around(&[from])), a, b, metric, 1.0, visit)
        }
        None => try_search_parts(a, b, Metric::distance(a.radius()), 0.0, visit),
    };
    flow.is_break()
}

/// Whether `test` holds for some child of `union`, of those that may touch `other`. A row of full
/// cells may come as one box.
#[inline(never)]
pub fn any_child(
    union: Union<'_>,
    other: Proxy<'_>,
    test: &mut dyn FnMut(Proxy<'_>) -> bool,
) -> bool {
    match other.slanted_ends() {
        None => union.any_merged(other.bounds().rect(), test),
        ends => union.any_near(other.bounds(), ends, &mut |_, child| child.test_proxy(test)),
    }
}

/// As [`any_child`], on views, so that `test` can use the floating-point filters of the plain
/// shapes. `test` gets each child's number and view, and no cells are merged.
///
/// Returns false if either shape is invalid, or if `shape` is not a union. `shape` must not be a
/// translated view.
#[inline(never)]
pub fn any_child_view(
    shape: &ShapeRef<'_>,
    other: &ShapeRef<'_>,
    test: &mut dyn FnMut(u32, &ShapeRef<'_>) -> bool,
) -> bool {
    let Some(union) = shape.union() else { return false };
    let Some(bounds) = other.bounds() else { return false };
    debug_assert!(union.offset == Point::ZERO);
    if let Kind::Segment = other.kind {
        union.any_near(bounds, Some([other.points[0], other.points[1]]), test)
    } else {
        union.children.any(Point::ZERO, bounds.rect(), test)
    }
}

/// Returns whichever shape is a union, and then the other shape. If both are, the union is `b`.
#[inline]
pub fn either_union<'a>(a: Proxy<'a>, b: Proxy<'a>) -> Option<(Union<'a>, Proxy<'a>)> {
    match (a, b) {
        (other, Proxy::Union(union)) | (Proxy::Union(union), other) => Some((union, other)),
        _ => None,
    }
}

/// Returns the radius of `a` plus an error bound, for the metric of a search that lowers its limit.
///
/// A run is measured as a whole, with a rounding error that grows with its length, but the tree
/// holds its single edges. Without the padding, a measure that came out too low could prune the
/// short edge on which the nearest point lies, and the wrong edge would be reported.
pub fn padded_radius(a: Proxy<'_>, b: Proxy<'_>) -> f64 {
    let (a, b) = (a.bounds(), b.bounds());
    let Rect { min, max } = a.core.union(b.core);
    let size = taxicab(offset(min, max)) + f64::from(a.radius) + f64::from(b.radius);
    f64::from(a.radius) + PADDING_ERROR_BOUNDS * RELATIVE_ERROR * size
}

/// Returns the squared distance from `point` to the edge through which a part was found, or 0 if
/// the part is not from an outline.
///
/// All the edges of a run give the same part, and so the same result. Breaking that tie by this
/// distance picks the edge that the point is on.
#[inline(never)]
pub fn squared_distance_to_edge(part: Part<'_>, point: DVec2) -> f64 {
    let Some(outline) = part.outline else { return 0.0 };
    let [from, to] = outline.edge(part.id.edge);
    offset_from_segment(offset(from, to), point - from.as_dvec2()).length_squared()
}

/// Does [`try_search_parts`] for an `a` that is not a union, starting from the boxes `from`.
///
/// The items of `from` must be numbered as in [`Proxy::branch`] of `a`.
fn search_from(
    from: Branch<'_>,
    a: Proxy<'_>,
    b: &dyn Parts,
    metric: Metric,
    limit: f32,
    visit: PairVisit<'_>,
) -> Flow<f32> {
    debug_assert!(!matches!(a, Proxy::Union(_)));
    let metric = a.index().map_or(metric, |placed| placed.metric_as_first(metric));
    b.search(from, metric, limit, &mut |item, other| match a.part(item, &mut Default::default()) {
        Some(own) => visit(own, other),
        None => Continue(None),
    })
}

/// Does [`try_search_parts`] for a union of many children, such as a sprite's pixel mask.
///
/// Most of those children are near nothing. So `b` is searched once, from the box of the whole
/// union, and each part that it gives then searches the union.
fn search_large_union(
    union: Union<'_>,
    b: &dyn Parts,
    metric: Metric,
    mut limit: f32,
    visit: PairVisit<'_>,
) -> Flow<f32> {
    b.search(Branch::item(union.rect().for_tree()), metric, limit, &mut |_, other| {
        let from = Branch::item(Rect::around(other.convex.vertices));
        let metric = metric.reversed().widened(other.convex.radius.into());
        limit = union.search(from, metric, limit, &mut |_, own| visit(own, other))?;
        Continue(Some(limit))
    })
}
