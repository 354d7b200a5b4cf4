//! Whether any shape holds all of another, exactly.

use super::fill;
use super::overlap::{enters, proxies_intersect, proxies_penetrate};
use super::traverse::any_child_view;
use super::union_boundary::any_boundary_piece;
use crate::query::convex::{contains_by_boxes, contains_disc, cuts_disc};
use crate::query::{any_pair_contains, intersects};
use crate::shape::{CompositeRef, Convex, Parts, Point, Proxy, ShapeRef, with_proxies};
use crate::tree::Rect;

/// Whether `a` holds all of `b`, where one of them is not small and convex.
#[inline(never)]
pub fn contains(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    if let Some(answer) = by_box_of_inner(a, b) {
        return answer;
    }
    if !intersects(a, b) {
        return false;
    }
    if let Some(inner) = b.union() {
        let sticks_out =
            &mut |_, child: &ShapeRef<'_>| !child.is_empty() && !any_pair_contains(a, child);
        return !inner.any_view(Rect::EVERYTHING, sticks_out);
    }
    let is_in_one_child = matches!(a.composite(), Some(CompositeRef::Compound(_)))
        && any_child_view(a, b, &mut |_, child| any_pair_contains(child, b));
    is_in_one_child || with_proxies(a, b, proxy_contains).unwrap_or(false)
}

/// The answer, if the box around `b` settles it without a look at its vertices.
fn by_box_of_inner(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    if b.is_empty() {
        return Some(false);
    }
    if let Some(answer) = contains_by_boxes(a, b) {
        // A grid's box holds its empty cells too.
        return (answer || !b.has_children()).then_some(answer);
    }
    let is_saturated = b.outer_rect()?.extent().max_element() == f32::MAX;
    let is_convex = a.composite().is_none_or(|shape| shape.convex_vertices().is_some());
    let has_many_vertices = !b.is_small_convex();
    (is_convex && has_many_vertices && !is_saturated && any_pair_contains(a, &b.aabb().into()))
        .then_some(true)
}

/// Whether `a` holds all of `b`, which must not be a union. If `a` is one, its children count without their radii.
fn proxy_contains(a: Proxy<'_>, b: Proxy<'_>) -> bool {
    debug_assert!(!matches!(b, Proxy::Union(_)));
    let radius = b.bounds().radius;
    match a {
        Proxy::Convex(convex, None) => {
            b.vertices().iter().all(|&center| contains_disc(convex, center, radius))
        }
        Proxy::Convex(..) => {
            b.vertices().iter().all(|&center| large_hull_contains_disc(a, center, radius))
        }
        // With no boundary inside it, a rounded shape is all filled or all not.
        _ if radius > 0.0 => a.fills(b.vertices()[0]) && !has_boundary_in_rounded(a, b),
        _ => contains_edges(a, b) && !(b.is_filled() && has_boundary_in_sharp(a, b)),
    }
}

/// As [`contains_disc`], with the hull's tree of edges.
fn large_hull_contains_disc(hull: Proxy<'_>, center: Point, radius: f32) -> bool {
    let rounding = hull.bounds().radius;
    if rounding >= radius {
        return proxies_intersect(hull, Convex::new(&[center], -radius).into());
    }
    let near = Rect::around(&[center]).inflated(radius);
    proxies_intersect(hull.core(), Proxy::sharp(&[center]))
        && !hull.any_edge(near, &mut |edge| cuts_disc(edge, rounding, center, radius))
}

/// Whether `b`'s edges lie in `a`, and so does its fill right beside them. An edge can only leave
/// `a` where it touches an edge of `a`.
fn contains_edges(a: Proxy<'_>, b: Proxy<'_>) -> bool {
    let holds = |point: Point| {
        a.fills(point) || a.any_edge(Rect::around(&[point]), &mut |edge| fill::is_on(point, edge))
    };
    !b.any_ring_start(Rect::EVERYTHING, &mut |start| !holds(start))
        && !fill::any_stretch(b, a, &mut |stretch| match stretch.filled_sides(a) {
            [true, true] => false,
            [false, false] if stretch.edges_along(a) == 0 => true,
            [left, right] => {
                let [own_left, own_right] = stretch.filled_sides(b);
                own_left && !left || own_right && !right
            }
        })
}

/// Whether some of the boundary of `a`'s fill, such as a hole's, is inside a rounded shape.
fn has_boundary_in_rounded(a: Proxy<'_>, b: Proxy<'_>) -> bool {
    let is_inside = |vertices: &[Point]| proxies_penetrate(Proxy::sharp(vertices), b);
    let (region, edge_is_inside) = (b.bounds().rect(), &|edge: [Point; 2]| is_inside(&edge));
    match a {
        Proxy::Union(_) => any_boundary_piece(a, region, edge_is_inside, &|piece| {
            is_inside(piece.cover().vertices())
        }),
        _ => any_outline_boundary(a, region, edge_is_inside),
    }
}

/// Whether `a` has a hole in the fill of a sharp shape, all of whose edges it holds.
fn has_boundary_in_sharp(a: Proxy<'_>, b: Proxy<'_>) -> bool {
    let region = b.bounds().rect();
    match a {
        Proxy::Union(_) => any_boundary_piece(a, region, &|_| true, &|piece| {
            let in_b = piece.first.filled_sides(b);
            (0..2).any(|side| in_b[side] && !piece.filled_sides[side])
        }),
        _ => any_outline_boundary(a, region, &|edge| enters(Proxy::sharp(&edge), b)),
    }
}

/// Whether `test` holds for a length of an outline's boundary near a box. If it does, it must for the whole edge too.
fn any_outline_boundary(
    outline: Proxy<'_>,
    region: Rect,
    test: &dyn Fn([Point; 2]) -> bool,
) -> bool {
    outline.any_edge(region, &mut |edge| test(edge) && fill::any_boundary(outline, edge, test))
}
