//! Breaks two bodies into small convex pieces, and finds the pairs of pieces that matter.

use super::pair::{NOISE, from_segment};
use crate::float::{offset, sorted, taxicab};
use crate::shape::{Body, Convex, Point};
use crate::tree::{Branch, Metric, Rect, STOP, search};
use glam::DVec2;

/// A whole small convex shape, or one straight run of an indexed one.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub convex: Convex<'a>,
    /// The edge that led to the run. A run of several edges is visited once for each.
    pub edge: u32,
}

fn branch(body: Body<'_>) -> Branch<'_> {
    body.index().map_or_else(|| Branch::item(body.core_rect()), |outline| outline.branch())
}

#[inline]
fn piece<'a>(body: Body<'a>, edge: u32, ends: &'a mut [Point; 2]) -> Option<Piece<'a>> {
    let Some(outline) = body.index() else {
        return body.small().map(|convex| Piece { convex, edge });
    };
    // Sorted, so that the arithmetic is the same for either winding.
    *ends = sorted(outline.run(edge));
    let [a, b] = outline.edge(edge);
    (a != b || ends[0] == ends[1]).then(|| Piece { convex: Convex::new(ends, body.radius()), edge })
}

/// Visits the pairs of pieces that `metric` cannot put beyond `limit`. A visit returns a new
/// limit, or `None` to keep it.
pub fn search_pieces(
    a: Body<'_>,
    b: Body<'_>,
    metric: Metric,
    limit: f32,
    visit: &mut dyn FnMut(Piece<'_>, Piece<'_>) -> Option<f32>,
) -> f32 {
    search_from(branch(a), a, b, metric, limit, visit)
}

fn search_from(
    from: Branch<'_>,
    a: Body<'_>,
    b: Body<'_>,
    metric: Metric,
    mut limit: f32,
    visit: &mut dyn FnMut(Piece<'_>, Piece<'_>) -> Option<f32>,
) -> f32 {
    search(from, branch(b), &metric, limit, &mut |a_edge, b_edge| {
        let (mut a_ends, mut b_ends) = Default::default();
        let pieces = piece(a, a_edge, &mut a_ends).zip(piece(b, b_edge, &mut b_ends));
        limit = pieces.and_then(|(a, b)| visit(a, b)).unwrap_or(limit);
        limit
    })
}

/// The two radii together.
#[inline]
pub fn reach(a: Body<'_>, b: Body<'_>) -> f64 {
    f64::from(a.radius()) + f64::from(b.radius())
}

/// [`reach`] for a search that lowers its limit. A long run is measured with the noise of its whole
/// length, and that measure must not rule out the short edge of it where the answer lies.
pub fn noisy_reach(a: Body<'_>, b: Body<'_>) -> f64 {
    let Rect { min, max } = a.core_rect().union(b.core_rect());
    reach(a, b) + 64.0 * NOISE * (taxicab(offset(min, max)) + reach(a, b))
}

/// Whether `test` holds for some pair of pieces among those that may touch.
pub fn any_pieces(
    a: Body<'_>,
    b: Body<'_>,
    test: &mut dyn FnMut(Piece<'_>, Piece<'_>) -> bool,
) -> bool {
    if a.small().is_none() && b.small().is_some() {
        return any_pieces_from(b, a, &mut |b, a| test(a, b));
    }
    any_pieces_from(a, b, test)
}

fn any_pieces_from(
    a: Body<'_>,
    b: Body<'_>,
    test: &mut dyn FnMut(Piece<'_>, Piece<'_>) -> bool,
) -> bool {
    let visit = &mut |a: Piece<'_>, b: Piece<'_>| test(a, b).then_some(STOP);
    let limit = match a.small().map(|convex| convex.vertices) {
        // The box of a long slanted segment holds far more edges than the segment meets.
        Some(&[from, to]) => {
            let metric = Metric::cast(offset(from, to), reach(a, b));
            search_from(Branch::item(Rect::around(&[from])), a, b, metric, 1.0, visit)
        }
        _ => search_pieces(a, b, Metric::distance(reach(a, b)), 0.0, visit),
    };
    limit == STOP
}

/// The number by which a user knows a piece's edge. Only polygons and polylines have them.
#[inline]
pub fn edge_number(body: Body<'_>, edge: u32) -> Option<usize> {
    matches!(body, Body::Outline(_)).then_some(edge as usize)
}

/// The squared distance of a point from an edge, to tell which edge of a run it is on.
pub fn off_edge(body: Body<'_>, edge: u32, point: DVec2) -> f64 {
    let Some([from, to]) = body.index().map(|outline| outline.edge(edge)) else { return 0.0 };
    from_segment(offset(from, to), point - from.as_dvec2()).length_squared()
}
