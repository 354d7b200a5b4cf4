//! The shortest `f32` move that frees a shape.

use super::large;
use super::overlap::proxies_penetrate;
use super::rounding::round_exit;
use super::seam::penetrates_union;
use super::way_out::{Exit, Limits, WayOut};
use crate::float::ulp;
use crate::query::convex::Pair;
use crate::shape::{PartId, Parts, Point, Proxy, ShapeRef};
use glam::DVec2;

/// The most pairs of parts whose faces are tried.
pub const MAX_PAIRS: usize = 1 << 16;

/// `only` is `b` itself, if that is one shape.
pub fn push_out(
    shape: &ShapeRef<'_>,
    b: &dyn Parts,
    only: Option<Proxy<'_>>,
    max: f32,
) -> Option<Point> {
    let mut corners = Default::default();
    let is_blocked =
        |a: Proxy<'_>| only.map_or_else(|| penetrates_union(a, b), |b| proxies_penetrate(a, b));
    let Some(a) = shape.valid_proxy(&mut corners).filter(|&a| is_blocked(a)) else {
        return Some(Point::ZERO);
    };
    let (source, mut push) = (shape.before_translation(a), None);
    let mut frees = |exit: &Exit| {
        let rounded = round_exit(a.bounds(), DVec2::ZERO, exit, &mut |offset| {
            offset.as_dvec2().length() as f32 <= max
                && source.if_translated(offset, &mut |moved| !is_blocked(moved))
        });
        push = rounded.or(push);
        rounded.is_some()
    };
    // Large convex shapes have a quicker way than edge by edge.
    if let (Proxy::Convex(own), Some(Proxy::Convex(other))) = (a, only)
        && own.index.or(other.index).is_some()
    {
        let pair = Pair::new(own, other);
        let axis = large::axis(pair);
        frees(&Exit {
            offset: axis.normal * -pair.gap(axis),
            normals: [axis.normal; 2],
            is_flat: false,
            noise: 0.0,
            part: PartId::default(),
        });
    } else if max >= 0.0 {
        // Rounding can free a shape a little short of the surface.
        let distance = f64::from(max)
            + 2.0 * ulp(a.bounds().extent(DVec2::ZERO).max_element() + f64::from(max));
        let surface = only.map(Proxy::surface);
        WayOut::new(a.surface(), DVec2::ZERO, surface.as_ref().map_or(b, |surface| surface))
            .find(Limits { distance, pairs: MAX_PAIRS }, &mut |exit, _| frees(exit));
    }
    push
}
