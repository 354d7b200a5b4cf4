//! Where the edges of one shape meet the even-odd fill of another, exactly. Radii are ignored.

use super::traverse::{any_child, any_parts};
use crate::exact::{ImplicitPoint, cross_properly, orientation};
use crate::float::{lexical, sorted};
use crate::shape::{Convex, Point, Proxy, Stretch, edges};
use crate::tree::Rect;

/// A vertex of `a` in the fill of an indexed `b`, which there must be if no parts touch and `a` is
/// partly in `b`.
fn start_inside(a: Proxy<'_>, b: Proxy<'_>) -> Option<Point> {
    let (rect, mut found) = (b.index().filter(|outline| outline.is_filled())?.rect(), None);
    a.any_ring_start(rect, &mut |start| {
        found = b.fills(start).then_some(start);
        found.is_some()
    });
    found
}

/// The same either way round.
pub fn either_inside(a: Proxy<'_>, b: Proxy<'_>) -> Option<Point> {
    start_inside(a, b).or_else(|| start_inside(b, a))
}

/// Whether the fill surrounds a point: it is in the fill, and any edge through it is a seam.
pub fn is_strictly_inside(point: Point, proxy: Proxy<'_>) -> bool {
    let bounds_fill = |end: Point| {
        end != point && Stretch::at(point, [point, end]).filled_sides(proxy) != [true; 2]
    };
    proxy.fills(point)
        && !proxy.any_edge(Rect::around(&[point]), &mut |edge| {
            is_on(point, edge) && edge.into_iter().any(bounds_fill)
        })
}

pub fn is_on(point: Point, edge: [Point; 2]) -> bool {
    Rect::around(&edge).contains(Rect::around(&[point])) && orientation(edge, point).is_eq()
}

/// The ends of each segment that lie on the other.
pub fn ends_that_touch(a: [Point; 2], b: [Point; 2]) -> impl Iterator<Item = Point> {
    let own = a.into_iter().filter(move |&end| is_on(end, b));
    own.chain(b.into_iter().filter(move |&end| !a.contains(&end) && is_on(end, a)))
}

/// Whether `test` holds for some stretch of an edge of `a` that leaves from an edge of `b`.
pub fn any_stretch(a: Proxy<'_>, b: Proxy<'_>, test: &mut dyn FnMut(Stretch) -> bool) -> bool {
    // Doubled edges give the same few stretches again and again.
    let mut recent: [Option<Stretch>; 4] = [None; 4];
    let mut test = |stretch: Stretch| {
        if recent.iter().flatten().any(|known| known.is_same(stretch)) {
            return false;
        }
        recent.rotate_right(1);
        recent[0] = Some(stretch);
        test(stretch)
    };
    let mut from_edges = |own: [Point; 2], other: [Point; 2]| {
        let headings = [own, [own[1], own[0]]];
        if cross_properly(own, other) {
            let rect = Rect::around(&own).intersection(Rect::around(&other));
            return headings.into_iter().any(|heading| {
                test(Stretch { start: ImplicitPoint::Crossing(own, other), rect, heading })
            });
        }
        ends_that_touch(own, other).any(|at| {
            headings.into_iter().any(|heading| heading[1] != at && test(Stretch::at(at, heading)))
        })
    };
    // A small shape is taken apart too, so that every part is a segment.
    let mut from_parts = |a: Proxy<'_>, b: Proxy<'_>| {
        any_parts(a, b, &mut |own, other| {
            let ends = |proxy: Proxy<'_>, edge: u32| {
                proxy
                    .index()
                    .map_or_else(|| Convex::new(proxy.vertices(), 0.0).edge(0), |o| o.edge(edge))
            };
            from_edges(ends(a, own.id.edge), ends(b, other.id.edge))
        })
    };
    any_segment(a, b, &mut |a| any_segment(b, a, &mut |b| from_parts(a, b)))
}

fn any_segment(proxy: Proxy<'_>, near: Proxy<'_>, test: &mut dyn FnMut(Proxy<'_>) -> bool) -> bool {
    if let Proxy::Union(union) = proxy {
        return any_child(union, near, &mut |child| any_segment(child, near, test));
    }
    match proxy.small() {
        Some(convex) => edges(convex.vertices).any(|ends| test(Proxy::sharp(&ends))),
        None => test(proxy),
    }
}

/// Whether `test` holds for some part of `edge` that has the fill on just one side, which is so
/// where an odd number of edges lie on each other.
pub fn any_boundary(shape: Proxy<'_>, edge: [Point; 2], test: &dyn Fn([Point; 2]) -> bool) -> bool {
    let [mut from, end] = sorted(edge);
    while from != end {
        let (mut to, mut odd) = (end, false);
        shape.any_edge(Rect::around(&[from, end]), &mut |other| {
            let other = sorted(other);
            if other.iter().all(|&point| orientation(edge, point).is_eq()) {
                odd ^= lexical(other[0], from).is_le() && lexical(from, other[1]).is_lt();
                let change = other.into_iter().find(|&point| lexical(from, point).is_lt());
                to = change.map_or(to, |change| sorted([change, to])[0]);
            }
            false
        });
        if odd && test([from, to]) {
            return true;
        }
        from = to;
    }
    false
}

pub fn has_area(proxy: Proxy<'_>) -> bool {
    match proxy {
        Proxy::Convex(convex, _) => convex.has_solid_core(),
        Proxy::Outline(_) | Proxy::Union(_) => {
            proxy.is_filled()
                && proxy
                    .any_edge(Rect::EVERYTHING, &mut |edge| any_boundary(proxy, edge, &|_| true))
        }
    }
}
