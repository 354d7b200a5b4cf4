//! The shortest `f32` move that frees a shape.

use super::exit::Exit;
use super::near::Gathered;
use super::ring::Ring;
use super::way_out::WayOut;
use crate::float::ulp;
use crate::query::composite::large;
use crate::query::convex::Pair;
use crate::shape::{Convex, Parts, Point, Proxy, ShapeRef};
use crate::work::Budget;
use glam::DVec2;

/// A push that is within this many float steps of its exit ends the search. Law 7 allows eight.
const MAX_NUDGE: f64 = 6.0;

/// `b` gives its parts as a surface. `only` is `b` itself, if that is convex.
pub fn push_out(
    shape: &ShapeRef<'_>,
    b: &dyn Parts,
    penetrates: &dyn Fn(Proxy<'_>) -> bool,
    only: Option<Convex<'_>>,
    max: f32,
) -> Option<Point> {
    let mut corners = Default::default();
    let Some(a) = shape.valid_proxy(&mut corners).filter(|&a| penetrates(a)) else {
        return Some(Point::ZERO);
    };
    let (source, mut push) = (shape.before_translation(a), None);
    let length = |push: Point| push.as_dvec2().length();
    let budget = &Budget::default();
    let mut frees = |exit: &Exit| {
        let rounded = exit.rounded(a.bounds(), DVec2::ZERO, budget, &mut |offset| {
            length(offset) as f32 <= max
                && source.if_translated(offset, &mut |moved| !penetrates(moved))
        });
        // In a wedge the nearest room for rounding may be so far out that another exit is nearer.
        let nudge = MAX_NUDGE * ulp(a.bounds().extent(exit.offset).max_element());
        let is_close = |push: Point| length(push) <= exit.length() + nudge;
        let is_better = |&new: &Point| {
            push.is_none_or(|old| {
                length(new) < length(old) + if is_close(new) { nudge } else { 0.0 }
            })
        };
        push = rounded.filter(is_better).or(push);
        rounded.is_some() && push.is_some_and(is_close)
    };
    // Large convex shapes have a quicker way than edge by edge.
    if let (Proxy::Convex(own), Some(other)) = (a, only)
        && own.index.or(other.index).is_some()
    {
        let pair = Pair::new(own, other);
        let axis = large::axis(pair);
        frees(&Exit {
            offset: axis.normal * -pair.gap(axis),
            normals: [axis.normal; 2],
            is_flat: false,
            noise: 0.0,
            is_clear: false,
        });
    } else if max >= 0.0 {
        // Rounding can free a shape a little short of the surface.
        let distance = f64::from(max)
            + 2.0 * ulp(a.bounds().extent(DVec2::ZERO).max_element() + f64::from(max));
        let accept = &mut |exit: &Exit, _: &Ring<'_>| frees(exit);
        let mut search = WayOut::new(a.surface(), DVec2::ZERO, b, budget);
        search.find_or_settle(&mut Gathered::default(), distance, accept);
    }
    push
}
