//! `contains`, exactly, where at least one shape is not small and convex. Throughout, the question
//! is whether `outer` holds all of `inner`.
//!
//! A union is contained if each of its children is. For any other `inner` there are three cases:
//!
//! - A convex `outer` holds `inner` if it holds the disc about each of its vertices.
//! - Any other `outer` holds a round `inner` if one point of `inner` is in its fill, and none of
//!   its boundary is strictly inside `inner`.
//! - It holds a sharp `inner` if no edge of `inner` leaves it, and none of its boundary is strictly
//!   inside the fill of `inner`. The second test finds a hole that the edges go around.
//!
//! ```text
//!     +-----+   +-----+         +-----------------+
//!     |  +--|---|--+  |         |  +-----------+  |
//!     |  |  +---+  |  |         |  |  +-----+  |  |
//!     |  |  inner  |  |         |  |  |hole |  |  |
//!     |  +---------+  |         |  |  +-----+  |  |
//!     |     outer     |         |  +---inner---+  |
//!     +---------------+         +------outer------+
//!
//!     All vertices are in,      All edges are in,
//!     but an edge leaves.       but the fill is not.
//! ```
//!
//! The *boundary* is not every edge. It leaves out the internal edges of a union, and the edges of
//! a polygon that lie on each other and cancel.

use super::fill::{Stretch, any_boundary_span, any_stretch, is_on_segment};
use super::overlap::{enters, proxies_intersect, proxies_penetrate};
use super::parts::Parts;
use super::proxy::{Proxy, with_proxies};
use super::traverse::any_child_view;
use super::union_boundary::{BoundaryPiece, any_boundary_piece};
use super::view::CompositeRef;
use crate::convex::{contains_by_boxes, contains_disc, cuts_disc};
use crate::math::Rect;
use crate::query::{intersects, view_contains};
use crate::shape::{Convex, Point, ShapeRef};

/// Whether every point of `inner` is a point of `outer`. It is false if either is invalid or empty.
#[inline(never)]
pub fn contains(outer: &ShapeRef<'_>, inner: &ShapeRef<'_>) -> bool {
    if let Some(is_contained) = decide_by_inner_box(outer, inner) {
        return is_contained;
    }
    if !intersects(outer, inner) {
        return false;
    }
    if let Some(union) = inner.union() {
        let sticks_out =
            &mut |_, child: &ShapeRef<'_>| !child.is_empty() && !view_contains(outer, child);
        return !union.any_view(Rect::EVERYTHING, sticks_out);
    }
    // This is the only test in which the radius of a compound's child counts.
    let is_in_one_child = matches!(outer.composite(), Some(CompositeRef::Compound(_)))
        && any_child_view(outer, inner, &mut |_, child| view_contains(child, inner));
    is_in_one_child || with_proxies(outer, inner, proxy_contains).unwrap_or(false)
}

/// Returns whether `outer` holds `inner`, if the box around `inner` settles that without a look at
/// its vertices.
fn decide_by_inner_box(outer: &ShapeRef<'_>, inner: &ShapeRef<'_>) -> Option<bool> {
    if inner.is_empty() {
        return Some(false);
    }
    match contains_by_boxes(outer, inner) {
        // A union's box may stick out though the union does not: a grid's holds its empty cells.
        Some(false) if inner.has_children() => return None,
        Some(is_contained) => return Some(is_contained),
        None => {}
    }
    // A convex shape that holds the box's four corners holds all of `inner`, unless the box has
    // been cut off at the end of the range of `f32`.
    let is_saturated = inner.bounding_rect()?.extent().max_element() == f32::MAX;
    let outer_is_convex = outer.composite().is_none_or(|shape| shape.convex_vertices().is_some());
    let is_worth_trying = outer_is_convex && !inner.is_small_convex() && !is_saturated;
    (is_worth_trying && view_contains(outer, &inner.aabb().into())).then_some(true)
}

/// Whether `outer` holds all of `inner`, which must not be a union. If `outer` is a union, its
/// children count without their radii.
fn proxy_contains(outer: Proxy<'_>, inner: Proxy<'_>) -> bool {
    debug_assert!(!matches!(inner, Proxy::Union(_)));
    let radius = inner.bounds().radius;
    let vertices = inner.vertices();
    match outer {
        Proxy::Convex(convex, None) => {
            vertices.iter().all(|&center| contains_disc(convex, center, radius))
        }
        Proxy::Convex(_, Some(_)) => {
            vertices.iter().all(|&center| large_hull_contains_disc(outer, center, radius))
        }
        _ if radius > 0.0 => outer.fills(vertices[0]) && !has_boundary_in_round(outer, inner),
        _ => {
            contains_edges(outer, inner)
                && !(inner.is_filled() && has_boundary_in_sharp(outer, inner))
        }
    }
}

/// Whether a large convex shape holds a disc. It works as [`contains_disc`] does, but reads only
/// the edges near the disc.
fn large_hull_contains_disc(hull: Proxy<'_>, center: Point, radius: f32) -> bool {
    let hull_radius = hull.bounds().radius;
    if hull_radius >= radius {
        // The centre must be within `hull_radius - radius` of the core. The exact test sums the two
        // radii without rounding, so a negative radius gives that difference.
        return proxies_intersect(hull, Convex::new(&[center], -radius).into());
    }
    // The centre must be in the core, and at least `radius - hull_radius` from each of its edges.
    let disc_rect = Rect::around(&[center]).inflated(radius);
    proxies_intersect(hull.core(), Proxy::sharp(&[center]))
        && !hull.any_edge(disc_rect, &mut |edge| cuts_disc(edge, hull_radius, center, radius))
}

/// Whether the edges of a sharp `inner` lie in `outer`, and so does its fill just beside them.
///
/// An edge can leave `outer` only where it meets an edge of `outer`. So it is enough to test one
/// vertex of each ring, and the stretches that leave those meeting points.
fn contains_edges(outer: Proxy<'_>, inner: Proxy<'_>) -> bool {
    let holds = |point: Point| {
        outer.fills(point)
            || outer.any_edge(Rect::around(&[point]), &mut |edge| is_on_segment(point, edge))
    };
    let sticks_out = &mut |stretch: Stretch| match stretch.filled_sides(outer) {
        [true, true] => false,
        [false, false] if stretch.edges_along(outer) == 0 => true,
        // The stretch is on an edge of `outer`, so only the fill beside it can stick out.
        [outer_left, outer_right] => {
            let [inner_left, inner_right] = stretch.filled_sides(inner);
            (inner_left && !outer_left) || (inner_right && !outer_right)
        }
    };
    !inner.any_ring_start(Rect::EVERYTHING, &mut |start| !holds(start))
        && !any_stretch(inner, outer, sticks_out)
}

/// Whether some of the boundary of `outer`, a polygon or a union, is strictly inside the round
/// shape `inner`.
///
/// For a union this may also be true if the boundary passes within a float step of `inner`. See
/// [`BoundaryPiece::cover`].
fn has_boundary_in_round(outer: Proxy<'_>, inner: Proxy<'_>) -> bool {
    let region = inner.bounds().rect();
    let penetrates_inner = |hull: &[Point]| proxies_penetrate(Proxy::sharp(hull), inner);
    let edge_penetrates = &|edge: [Point; 2]| penetrates_inner(&edge);
    match outer {
        Proxy::Union(_) => any_boundary_piece(outer, region, edge_penetrates, &|piece| {
            penetrates_inner(piece.cover().vertices())
        }),
        _ => any_polygon_boundary(outer, region, edge_penetrates),
    }
}

/// Whether `outer`, an outline or a union, has a hole within the fill of the sharp shape `inner`.
/// [`contains_edges`] must hold for the two.
fn has_boundary_in_sharp(outer: Proxy<'_>, inner: Proxy<'_>) -> bool {
    let region = inner.bounds().rect();
    let has_uncovered_side = |piece: &BoundaryPiece<'_>| {
        let [inner_left, inner_right] = piece.first_stretch.filled_sides(inner);
        let [outer_left, outer_right] = piece.filled_sides;
        (inner_left && !outer_left) || (inner_right && !outer_right)
    };
    match outer {
        Proxy::Union(_) => any_boundary_piece(outer, region, &|_| true, &has_uncovered_side),
        _ => any_polygon_boundary(outer, region, &|span| enters(Proxy::sharp(&span), inner)),
    }
}

/// Whether `test` holds for some span of the boundary of `polygon`, on an edge near `region`. A
/// polyline gets here only if the inner shape has no area, and then `test` holds for no edge.
///
/// Cutting an edge into spans is slow, so each whole edge is tested first. `test` must therefore
/// hold for an edge whenever it holds for a span of that edge.
fn any_polygon_boundary(
    polygon: Proxy<'_>,
    region: Rect,
    test: &dyn Fn([Point; 2]) -> bool,
) -> bool {
    polygon.any_edge(region, &mut |edge| test(edge) && any_boundary_span(polygon, edge, test))
}
