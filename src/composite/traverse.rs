//! Finds the pairs of parts that matter to a question.

use super::parts::{Part, Parts, Union};
use super::proxy::Proxy;
use crate::bvh::{Branch, Metric, STOP};
use crate::convex::{ConvexPair, RELATIVE_ERROR, from_segment};
use crate::math::{Rect, offset, round_up, taxicab};
use crate::shape::{Kind, Point, ShapeRef};
use glam::DVec2;

/// Visits the pairs of parts that `metric` cannot put beyond `limit`. A visit returns a new
/// limit, or `None` to keep it.
pub fn search_parts(
    a: Proxy<'_>,
    b: &dyn Parts,
    metric: Metric,
    limit: f32,
    visit: &mut dyn FnMut(Part<'_>, Part<'_>) -> Option<f32>,
) -> f32 {
    let Proxy::Union(union) = a else { return search_from(a.branch(), a, b, metric, limit, visit) };
    if union.children.len() > FEW_CHILDREN {
        return search_union_from_parts(union, b, metric, limit, visit);
    }
    let from = b.bounds().rect().for_index();
    union.search_children(from, metric.reversed(), limit, &mut |number, child, run, limit| {
        let metric = metric.widened(child.radius());
        search_parts(child, b, metric, limit, &mut |own, other| {
            visit(own.in_child(number, run), other)
        })
    })
}

/// Up to this many children of a union each search the other source for themselves.
const FEW_CHILDREN: usize = 8;

/// As [`search_parts`], for a union of many children, such as a sprite's mask. Most of those are near nothing, so `b`
/// is searched once for the whole union, and each part that it gives then searches the union.
fn search_union_from_parts(
    union: Union<'_>,
    b: &dyn Parts,
    metric: Metric,
    mut limit: f32,
    visit: &mut dyn FnMut(Part<'_>, Part<'_>) -> Option<f32>,
) -> f32 {
    b.search(Branch::item(union.rect().for_index()), metric, limit, &mut |_, other| {
        let from = Branch::item(Rect::around(other.convex.vertices));
        let metric = metric.reversed().widened(other.convex.radius.into());
        limit = union.search(from, metric, limit, &mut |_, own| visit(own, other));
        Some(limit)
    })
}

fn search_from(
    from: Branch<'_>,
    a: Proxy<'_>,
    b: &dyn Parts,
    metric: Metric,
    limit: f32,
    visit: &mut dyn FnMut(Part<'_>, Part<'_>) -> Option<f32>,
) -> f32 {
    let metric = a.index().map_or(metric, |placed| placed.correct(metric, 1.0));
    b.search(from, metric, limit, &mut |item, other| {
        visit(a.part(item, &mut Default::default())?, other)
    })
}

/// Visits the pairs of parts that may be within `reach` of each other once `a` is moved by `translation`, the
/// nearest boxes first. A visit also gets the part of `b`, and returns a new reach, or `None` to keep it. A negative one ends the search.
pub fn search_near(
    a: Proxy<'_>,
    translation: DVec2,
    b: &dyn Parts,
    reach: f64,
    visit: &mut dyn FnMut(ConvexPair<'_>, Part<'_>) -> Option<f64>,
) {
    let metric = Metric::distance(a.radius()).translated_by(translation);
    search_parts(a, b, metric, round_up(reach), &mut |own, other| {
        visit(ConvexPair::new(own.convex, other.convex).translated_by(translation), other)
            .map(|reach| if reach < 0.0 { STOP } else { round_up(reach) })
    });
}

/// The radius of `a`, for a search that lowers its limit. A long run is measured with the noise of its
/// whole length, and that measure must not rule out the short edge of it where the answer lies.
pub fn padded_radius(a: Proxy<'_>, b: Proxy<'_>) -> f64 {
    let (a, b) = (a.bounds(), b.bounds());
    let Rect { min, max } = a.core.union(b.core);
    f64::from(a.radius)
        + 64.0
            * RELATIVE_ERROR
            * (taxicab(offset(min, max)) + f64::from(a.radius) + f64::from(b.radius))
}

/// Whether `test` holds for some pair of parts among those that may touch.
pub fn any_parts(
    a: Proxy<'_>,
    b: Proxy<'_>,
    test: &mut dyn FnMut(Part<'_>, Part<'_>) -> bool,
) -> bool {
    if a.small().is_none() && b.small().is_some() {
        return any_parts_of(b, &a, &mut |b, a| test(a, b));
    }
    any_parts_of(a, &b, test)
}

/// The same for any source, which is searched from the parts of `a`.
pub fn any_parts_of(
    a: Proxy<'_>,
    b: &dyn Parts,
    test: &mut dyn FnMut(Part<'_>, Part<'_>) -> bool,
) -> bool {
    let visit = &mut |a: Part<'_>, b: Part<'_>| test(a, b).then_some(STOP);
    let limit = match a.slanted_ends() {
        Some([from, to]) => {
            let metric = Metric::cast(offset(from, to), a.radius());
            search_from(Branch::item(Rect::around(&[from])), a, b, metric, 1.0, visit)
        }
        _ => search_parts(a, b, Metric::distance(a.radius()), 0.0, visit),
    };
    limit == STOP
}

/// Whether `test` holds for some child of a union, among those that may touch `other`. Neighbours may come as one.
#[inline(never)]
pub fn any_child(
    union: Union<'_>,
    other: Proxy<'_>,
    test: &mut dyn FnMut(Proxy<'_>) -> bool,
) -> bool {
    match other.slanted_ends() {
        None => union.any_merged(other.bounds().rect(), test),
        ends => union.any_near(other.bounds(), ends, &mut |_, child| child.if_proxy(test)),
    }
}

/// Whether `test` holds for some child of `union` that may touch `other`. It gets each child's number and view.
#[inline(never)]
pub fn any_child_view(
    union: &ShapeRef<'_>,
    other: &ShapeRef<'_>,
    test: &mut dyn FnMut(u32, &ShapeRef<'_>) -> bool,
) -> bool {
    let ends = matches!(other.kind, Kind::Segment).then(|| [other.points[0], other.points[1]]);
    union.union().zip(other.bounds()).is_some_and(|(union, bounds)| match ends {
        None => union.children.any(Point::ZERO, bounds.rect(), test),
        Some(_) => union.any_near(bounds, ends, test),
    })
}

/// Either shape that is a union, `b` first, with the other.
#[inline]
pub fn either_union<'a>(a: Proxy<'a>, b: Proxy<'a>) -> Option<(Union<'a>, Proxy<'a>)> {
    match (a, b) {
        (other, Proxy::Union(union)) | (Proxy::Union(union), other) => Some((union, other)),
        _ => None,
    }
}

/// The squared distance of a point from a part's own edge, to tell which edge of a run it is on.
#[inline(never)]
pub fn off_edge(part: Part<'_>, point: DVec2) -> f64 {
    let Some([from, to]) = part.outline.map(|outline| outline.edge(part.id.edge)) else {
        return 0.0;
    };
    from_segment(offset(from, to), point - from.as_dvec2()).length_squared()
}
