//! Finds the pairs of parts that matter to a question.

use crate::float::{offset, taxicab};
use crate::query::convex::{NOISE, from_segment};
use crate::shape::{Part, Parts, Proxy};
use crate::tree::{Branch, Metric, Rect, STOP};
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
    search_from(a.branch(), a, b, metric, limit, visit)
}

fn search_from(
    from: Branch<'_>,
    a: Proxy<'_>,
    b: &dyn Parts,
    metric: Metric,
    limit: f32,
    visit: &mut dyn FnMut(Part<'_>, Part<'_>) -> Option<f32>,
) -> f32 {
    b.search(from, metric, limit, &mut |item, other| {
        visit(a.part(item, &mut Default::default())?, other)
    })
}

/// At least the radii of any two parts together.
#[inline]
pub fn radius_sum(a: Proxy<'_>, b: &dyn Parts) -> f64 {
    f64::from(a.bounds().radius) + f64::from(b.bounds().radius)
}

/// [`radius_sum`] for a search that lowers its limit. A long run is measured with the noise of its whole
/// length, and that measure must not rule out the short edge of it where the answer lies.
pub fn padded_radius_sum(a: Proxy<'_>, b: &dyn Parts) -> f64 {
    let Rect { min, max } = a.bounds().core.union(b.bounds().core);
    radius_sum(a, b) + 64.0 * NOISE * (taxicab(offset(min, max)) + radius_sum(a, b))
}

/// Whether `test` holds for some pair of parts among those that may touch.
pub fn any_parts(
    a: Proxy<'_>,
    b: Proxy<'_>,
    test: &mut dyn FnMut(Part<'_>, Part<'_>) -> bool,
) -> bool {
    if a.small().is_none() && b.small().is_some() {
        return any_parts_from(b, &a, &mut |b, a| test(a, b));
    }
    any_parts_from(a, &b, test)
}

fn any_parts_from(
    a: Proxy<'_>,
    b: &dyn Parts,
    test: &mut dyn FnMut(Part<'_>, Part<'_>) -> bool,
) -> bool {
    let visit = &mut |a: Part<'_>, b: Part<'_>| test(a, b).then_some(STOP);
    let limit = match a.small().map(|convex| convex.vertices) {
        // The box of a long slanted segment holds far more edges than the segment meets.
        Some(&[from, to]) => {
            let metric = Metric::cast(offset(from, to), radius_sum(a, b));
            search_from(Branch::item(Rect::around(&[from])), a, b, metric, 1.0, visit)
        }
        _ => search_parts(a, b, Metric::distance(radius_sum(a, b)), 0.0, visit),
    };
    limit == STOP
}

/// The number by which a user knows a part's edge. Only polygons and polylines have them.
#[inline]
pub fn edge_number(proxy: Proxy<'_>, edge: u32) -> Option<usize> {
    matches!(proxy, Proxy::Outline(_)).then_some(edge as usize)
}

/// The squared distance of a point from an edge, to tell which edge of a run it is on.
pub fn off_edge(proxy: Proxy<'_>, edge: u32, point: DVec2) -> f64 {
    let Some([from, to]) = proxy.index().map(|outline| outline.edge(edge)) else { return 0.0 };
    from_segment(offset(from, to), point - from.as_dvec2()).length_squared()
}
