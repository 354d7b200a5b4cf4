//! The shortest `f32` move that frees a shape from many parts.

use super::near::Gathered;
use super::ring::Ring;
use super::way_out::WayOut;
use crate::float::ulp;
use crate::query::composite::{Hulls, large, proxies_penetrate};
use crate::query::convex::{Exit, ShortestPush};
use crate::shape::{Parts, Point, Proxy, ShapeRef};
use crate::work::Budget;
use glam::DVec2;

/// The shortest move of at most `max` that frees `a` from `b`, where one of them is not small and convex.
#[inline(never)]
pub fn push_out(a: &ShapeRef<'_>, b: &ShapeRef<'_>, max: f32) -> Option<Point> {
    let mut corners = Default::default();
    let Some(b) = b.valid_proxy(&mut corners) else { return Some(Point::ZERO) };
    push_out_of_level(a, &b.surface(), &|a| proxies_penetrate(a, b), Some(b), max)
}

/// `b` gives its parts as a surface. `only` is `b` itself, if that is one shape.
pub fn push_out_of_level(
    shape: &ShapeRef<'_>,
    b: &dyn Parts,
    penetrates: &dyn Fn(Proxy<'_>) -> bool,
    only: Option<Proxy<'_>>,
    max: f32,
) -> Option<Point> {
    let mut corners = Default::default();
    let Some(a) = shape.valid_proxy(&mut corners).filter(|&a| penetrates(a)) else {
        return Some(Point::ZERO);
    };
    let (source, budget) = (shape.before_translation(a), &Budget::default());
    let is_free =
        &mut |push| budget.tested(source.if_translated(push, &mut |moved| !penetrates(moved)));
    let mut shortest = ShortestPush::new(a.bounds(), max);
    // Large convex shapes have a quicker way than edge by edge.
    if let Some(hulls) = only.and_then(|other| Hulls::of(a, other)) {
        shortest.offer(&Exit::along(hulls.pair, large::axis(hulls)), is_free);
    } else if max >= 0.0 {
        // Rounding can free a shape a little short of the surface.
        let distance = f64::from(max)
            + 2.0 * ulp(a.bounds().extent(DVec2::ZERO).max_element() + f64::from(max));
        let accept = &mut |exit: &Exit, _: &Ring<'_>| shortest.offer(exit, is_free);
        let mut search = WayOut::new(a.surface(), DVec2::ZERO, b, budget);
        search.find_or_settle(&mut Gathered::default(), distance, accept);
    }
    shortest.push
}
