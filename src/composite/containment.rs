//! Whether any shape holds all of another, exactly.
//!
//! The boundary of a union of shapes, exactly. Radii are ignored.
//!
//! An edge of a child is on the boundary wherever one of its sides is in no child. That can change only where another
//! edge meets it, so the edge is cut there, and one test beside the start of each piece speaks for all of the piece.
//!
//! ```text
//!     +-----+
//!     |  A  |
//!     |   +=x===+      B's top edge is cut at x. Left of x both of its sides are in A.
//!     +---|-+ B |      Right of x nothing is above it, so that piece is boundary.
//!         +-----+
//! ```

use super::fill;
use super::fill::{Stretch, is_on};
use super::overlap::{enters, is_enclosed, proxies_intersect, proxies_penetrate};
use super::parts::{Part, Parts};
use super::proxy::{Proxy, with_proxies};
use super::traverse::any_child_view;
use super::view::CompositeRef;
use crate::bvh::{Branch, Metric, STOP};
use crate::convex::{contains_by_boxes, contains_disc, cuts_disc};
use crate::math::exact::{ImplicitPoint, cross_properly, orientation};
use crate::math::{Rect, lexical};
use crate::query::{any_pair_contains, intersects};
use crate::shape::{Aabb, Convex, Point, ShapeRef, SmallHull, edges};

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

/// A piece of a child's edge that has no fill on at least one side.
pub struct BoundaryPiece<'a> {
    union: Proxy<'a>,
    /// The box in which the pieces were looked for.
    region: Rect,
    /// The piece's first stretch in that box. Its heading is the whole edge.
    pub first: Stretch,
    /// Where the piece begins or, if that is outside the box, where its edge does.
    start: ImplicitPoint,
    /// Whether the union is filled to its left, and to its right.
    pub filled_sides: [bool; 2],
}

impl BoundaryPiece<'_> {
    /// A convex shape that holds the piece. Within the box it is just the piece, unless that ends at a crossing which
    /// is not an `f32` point. It is then up to a float step too large.
    pub fn cover(&self) -> SmallHull {
        let edge = self.first.heading;
        let mut end = ImplicitPoint::At(edge[1]);
        any_cut(edge, self.union, self.region, &mut |cut| {
            if is_before(edge, self.first.start, cut) && is_before(edge, cut, end) {
                end = cut;
            }
            false
        });
        let corners = |point: ImplicitPoint| Aabb::from_rect(least_rect(point)).vertices();
        SmallHull::of(corners(self.start).into_iter().chain(corners(end)))
    }
}

/// Whether `test` holds for a piece of a union's boundary that is in a box. Edges that `may_matter` refuses are skipped.
pub fn any_boundary_piece(
    union: Proxy<'_>,
    region: Rect,
    may_matter: &dyn Fn([Point; 2]) -> bool,
    test: &dyn Fn(&BoundaryPiece<'_>) -> bool,
) -> bool {
    let visit = &mut |_, part: Part<'_>| {
        if is_enclosed(part.convex, &union) {
            return None;
        }
        let mut sides = edges(part.convex.vertices).take(part.convex.distinct_edges());
        let is_found = sides.any(|edge| {
            edge[0] != edge[1] && may_matter(edge) && any_piece_of(edge, union, region, test)
        });
        is_found.then_some(STOP)
    };
    union.as_boundary().search(Branch::item(region), Metric::distance(0.0), 0.0, visit) == STOP
}

/// Whether `test` holds for a piece of one edge that is on the boundary and in a box.
fn any_piece_of(
    edge: [Point; 2],
    union: Proxy<'_>,
    region: Rect,
    test: &dyn Fn(&BoundaryPiece<'_>) -> bool,
) -> bool {
    let test_from = |first: ImplicitPoint, start: ImplicitPoint| {
        let first = Stretch { start: first, rect: least_rect(first), heading: edge };
        let filled_sides = first.filled_sides(union);
        filled_sides != [true; 2]
            && test(&BoundaryPiece { union, region, first, start, filled_sides })
    };
    let Some(entry) = entry_into(region, edge) else { return false };
    test_from(entry, ImplicitPoint::At(edge[0]))
        || any_cut(edge, union, region, &mut |cut| {
            region.contains(least_rect(cut)) && test_from(cut, cut)
        })
}

/// The first point of an edge that is in a box, unless that is only its last end.
fn entry_into(region: Rect, edge: [Point; 2]) -> Option<ImplicitPoint> {
    if region.contains(Rect::around(&edge[..1])) {
        return Some(ImplicitPoint::At(edge[0]));
    }
    let mut entry = None;
    any_cut(edge, Proxy::sharp(&Aabb::from_rect(region).vertices()), region, &mut |cut| {
        if entry.is_none_or(|entry| is_before(edge, cut, entry)) {
            entry = Some(cut);
        }
        false
    });
    entry
}

/// Whether `test` holds for a point between the ends of `edge` at which an edge of `shape` crosses it or ends. All such
/// points within `region` are tried, and maybe more.
fn any_cut(
    edge: [Point; 2],
    shape: Proxy<'_>,
    region: Rect,
    test: &mut dyn FnMut(ImplicitPoint) -> bool,
) -> bool {
    let rect = Rect::around(&edge);
    rect.overlaps(region)
        && shape.any_edge(rect.intersection(region), &mut |other| {
            if cross_properly(edge, other) {
                return test(ImplicitPoint::Crossing(edge, other));
            }
            let is_between = |end: Point| !edge.contains(&end) && is_on(end, edge);
            other.into_iter().any(|end| is_between(end) && test(ImplicitPoint::At(end)))
        })
}

/// Whether one point of an edge comes before another. A crossing must be a proper one, with `edge` as its first line.
fn is_before(edge: [Point; 2], first: ImplicitPoint, second: ImplicitPoint) -> bool {
    match second {
        ImplicitPoint::At(point) => {
            first.compare(0, point).then_with(|| first.compare(1, point))
                == lexical(edge[0], edge[1])
        }
        ImplicitPoint::Crossing(_, other) => {
            first.orientation(other) == orientation(other, edge[0])
        }
    }
}

fn least_rect(point: ImplicitPoint) -> Rect {
    let [min, max] = point.least_box();
    Rect { min, max }
}
