//! Whether any shape holds all of another, exactly.

use super::fill;
use super::overlap::{enters, proxies_intersect, proxies_penetrate};
use crate::exact::{RadiusSum, segment_distance};
use crate::shape::{Convex, Parts, Point, Proxy};
use crate::tree::Rect;

/// `b` is no union, and `a` is one only if its children do not overlap, so that their edges have an even-odd fill.
pub fn proxy_contains(a: Proxy<'_>, b: Proxy<'_>) -> bool {
    match a {
        Proxy::Convex(a) => {
            b.vertices().iter().all(|&center| contains_disc(a, center, b.bounds().radius))
        }
        Proxy::Outline(_) | Proxy::Union(_) if b.bounds().radius > 0.0 => contains_rounded(a, b),
        Proxy::Outline(_) | Proxy::Union(_) => {
            contains_edges(a, b) && !(b.is_filled() && any_boundary_in(a, b, enters))
        }
    }
}

/// Takes the disc's radius off both: what is left is a point in a thinner or an eroded shape.
fn contains_disc(a: Convex<'_>, center: Point, radius: f32) -> bool {
    let is_near = |core: Convex<'_>, margin: f32| {
        proxies_intersect(Proxy::Convex(core), Proxy::Convex(Convex::new(&[center], margin)))
    };
    if a.radius >= radius {
        return is_near(a, -radius);
    }
    let too_near = &mut |edge| segment_distance(edge, center, RadiusSum(radius, -a.radius)).is_lt();
    is_near(a.core(), 0.0)
        && !Proxy::Convex(a).any_edge(Rect::around(&[center]).inflated(radius), too_near)
}

/// With no boundary inside it, a rounded shape is all filled or all not.
fn contains_rounded(a: Proxy<'_>, b: Proxy<'_>) -> bool {
    a.fills(b.vertices()[0]) && !any_boundary_in(a, b, proxies_penetrate)
}

/// Whether `b`'s edges lie in `a`, and so does its fill right beside them. An edge can only leave
/// `a` where it touches an edge of `a`.
fn contains_edges(a: Proxy<'_>, b: Proxy<'_>) -> bool {
    !b.any_ring_start(Rect::EVERYTHING, &mut |start| !proxies_intersect(a, Proxy::sharp(&[start])))
        && !fill::any_stretch(b, a, &mut |stretch| match stretch.filled_sides(a) {
            [true, true] => false,
            [false, false] if stretch.edges_along(a) == 0 => true,
            [left, right] => {
                let [own_left, own_right] = stretch.filled_sides(b);
                own_left && !left || own_right && !right
            }
        })
}

/// Whether a part of the boundary of `a`'s fill, such as a hole's, is `inside` of `b`.
fn any_boundary_in(a: Proxy<'_>, b: Proxy<'_>, inside: fn(Proxy<'_>, Proxy<'_>) -> bool) -> bool {
    let is_inside = |ends: [Point; 2]| inside(Proxy::sharp(&ends), b);
    let rect = b.bounds().rect();
    a.any_edge(rect, &mut |edge| is_inside(edge) && fill::any_boundary(a, edge, &is_inside))
}
