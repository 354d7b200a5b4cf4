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
use super::internal_edges::is_enclosed;
use super::overlap::{enters, proxies_intersect, proxies_penetrate};
use super::parts::{Parts, any_part_near};
use super::proxy::{Proxy, with_proxies};
use super::view::CompositeRef;
use crate::convex::{contains_by_boxes, contains_disc, cuts_disc, parts_penetrate};
use crate::math::exact::{ImplicitPoint, RadiusSum, cross_properly, orientation, segment_distance};
use crate::math::{Rect, lexical};
use crate::query::{any_pair_intersects, view_contains};
use crate::shape::{Aabb, Convex, Point, ShapeRef, edges};

/// Whether every point of `inner` is a point of `outer`. It is false if either is invalid or empty.
#[inline(never)]
pub fn contains(outer: &ShapeRef<'_>, inner: &ShapeRef<'_>) -> bool {
    if let Some(is_contained) = decide_by_inner_box(outer, inner) {
        return is_contained;
    }
    if !any_pair_intersects(outer, inner) {
        return false;
    }
    if let Some(union) = inner.union() {
        let sticks_out =
            &mut |_, child: &ShapeRef<'_>| !child.is_empty() && !view_contains(outer, child);
        return !union.any_view(Rect::EVERYTHING, sticks_out);
    }
    // This is the only test in which the radius of a compound's child counts.
    let is_in_one_child = matches!(outer.composite(), Some(CompositeRef::Compound(_)))
        && outer.union().is_some_and(|union| {
            let holds_inner = &mut |_, child: &ShapeRef<'_>| view_contains(child, inner);
            union.algorithms().any_child_view(&union, inner, holds_inner)
        });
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
fn proxy_contains(outer: &Proxy<'_>, inner: &Proxy<'_>) -> bool {
    debug_assert!(!matches!(inner, Proxy::Union(_)));
    let radius = inner.bounds().radius;
    let vertices = inner.vertices();
    match outer {
        Proxy::Convex(convex, None) => {
            vertices.iter().all(|&center| contains_disc(*convex, center, radius))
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
fn large_hull_contains_disc(hull: &Proxy<'_>, center: Point, radius: f32) -> bool {
    let hull_radius = hull.bounds().radius;
    if hull_radius >= radius {
        // The centre must be within `hull_radius - radius` of the core. The exact test sums the two
        // radii without rounding, so a negative radius gives that difference.
        return proxies_intersect(hull, &Convex::new(&[center], -radius).into());
    }
    // The centre must be in the core, and at least `radius - hull_radius` from each of its edges.
    let disc_rect = Rect::around(&[center]).inflated(radius);
    proxies_intersect(&hull.core(), &Proxy::sharp(&[center]))
        && !hull.any_edge(disc_rect, &mut |edge| cuts_disc(edge, hull_radius, center, radius))
}

/// Whether the edges of a sharp `inner` lie in `outer`, and so does its fill just beside them.
///
/// An edge can leave `outer` only where it meets an edge of `outer`. So it is enough to test one
/// vertex of each ring, and the stretches that leave those meeting points.
fn contains_edges(outer: &Proxy<'_>, inner: &Proxy<'_>) -> bool {
    let holds = |point: Point| {
        outer.fills(point)
            || outer.any_edge(Rect::around(&[point]), &mut |edge| is_on_segment(point, edge))
    };
    let sticks_out = &mut |stretch: &Stretch| match stretch.filled_sides(outer) {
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
fn has_boundary_in_round(outer: &Proxy<'_>, inner: &Proxy<'_>) -> bool {
    let region = inner.bounds().rect();
    let edge_penetrates = &|edge: [Point; 2]| proxies_penetrate(&Proxy::sharp(&edge), inner);
    match outer {
        Proxy::Union(_) => {
            any_boundary_piece(outer, region, edge_penetrates, &|piece| piece.enters_round(inner))
        }
        _ => any_polygon_boundary(outer, region, edge_penetrates),
    }
}

/// Whether `outer`, an outline or a union, has a hole within the fill of the sharp shape `inner`.
/// [`contains_edges`] must hold for the two.
fn has_boundary_in_sharp(outer: &Proxy<'_>, inner: &Proxy<'_>) -> bool {
    let region = inner.bounds().rect();
    let has_uncovered_side = |piece: &BoundaryPiece<'_>| {
        let [inner_left, inner_right] = piece.first_stretch.filled_sides(inner);
        let [outer_left, outer_right] = piece.filled_sides;
        (inner_left && !outer_left) || (inner_right && !outer_right)
    };
    match outer {
        Proxy::Union(_) => any_boundary_piece(outer, region, &|_| true, &has_uncovered_side),
        _ => any_polygon_boundary(outer, region, &|span| enters(&Proxy::sharp(&span), inner)),
    }
}

/// Whether `test` holds for some span of the boundary of `polygon`, on an edge near `region`. A
/// polyline gets here only if the inner shape has no area, and then `test` holds for no edge.
///
/// Cutting an edge into spans is slow, so each whole edge is tested first. `test` must therefore
/// hold for an edge whenever it holds for a span of that edge.
fn any_polygon_boundary(
    polygon: &Proxy<'_>,
    region: Rect,
    test: &dyn Fn([Point; 2]) -> bool,
) -> bool {
    polygon.any_edge(region, &mut |edge| test(edge) && any_boundary_span(polygon, edge, test))
}

// -------------------------------------------------------------------------------------------------
// The boundary of a union
//
// The boundary of a union, exactly. Radii are ignored.
//
// A union stores only its children, which may adjoin or overlap. An edge of a child is on the
// boundary wherever one of its two sides is in no child. That can change only where another edge
// crosses it or ends on it. So the edge is *cut* at those points into *pieces*, and one test of
// the `Stretch` at the start of each piece decides the whole piece.
//
//     +---------+
//     | A       |
//     |    o....x=======o      The top edge of B is cut at x.
//     |    :    :       |      .... has A on both sides, so it is internal.
//     +----+....+     B |      ==== has nothing above it, so it is a boundary piece.
//          |            |
//          +------------+
//
// A cut at a crossing is rarely an `f32` point, so it is kept as the two edges that cross
// (`ImplicitPoint`). The cuts are never stored or sorted, so nothing is allocated. Only what
// lies in a given box, the *region*, is examined.

/// Whether `test` holds for some piece of the boundary of `union` that is in `region`. The pieces
/// come in no particular order, and may come more than once.
///
/// `may_matter` is asked about each whole edge first. An edge that it rejects is not cut up.
pub fn any_boundary_piece(
    union: &Proxy<'_>,
    region: Rect,
    may_matter: &dyn Fn([Point; 2]) -> bool,
    test: &dyn Fn(&BoundaryPiece<'_>) -> bool,
) -> bool {
    any_part_near(&union.as_boundary(), region, 0.0, |part| {
        // A buried tile has no boundary, and this is far quicker than cutting up its edges.
        if is_enclosed(part.convex, union) {
            return false;
        }
        edges(part.convex.vertices).take(part.convex.distinct_edges()).any(|edge| {
            edge[0] != edge[1] && may_matter(edge) && any_piece_of_edge(edge, union, region, test)
        })
    })
}

/// A piece of a child's edge that has no fill on at least one side.
pub struct BoundaryPiece<'a> {
    /// The first stretch of the piece that is in the region. Its heading is the whole edge.
    pub first_stretch: Stretch,
    /// Whether the union is filled on the left of the piece, and whether it is on the right.
    pub filled_sides: [bool; 2],
    union: Proxy<'a>,
    region: Rect,
}

impl BoundaryPiece<'_> {
    /// Whether a point of the piece is strictly inside a round convex shape, which must lie in the
    /// region.
    ///
    /// It is if the piece starts in the shape's core, or comes nearer than the radius to an edge of
    /// that core.
    fn enters_round(&self, shape: &Proxy<'_>) -> bool {
        let radius = shape.bounds().radius;
        let edge = self.first_stretch.heading;
        let ends = [self.first_stretch.start, self.end()];
        if let [ImplicitPoint::At(start), ImplicitPoint::At(end)] = ends {
            return proxies_penetrate(&Proxy::sharp(&[start, end]), shape);
        }
        self.first_stretch.filled_sides(shape).contains(&true)
            || shape.any_edge(Rect::around(&edge).inflated(radius), &mut |side: [Point; 2]| {
                // The whole edge is far quicker to test, and rules out most sides.
                parts_penetrate(Convex::new(&edge, 0.0), Convex::new(&side, radius))
                    && is_span_near(edge, ends, side, radius)
            })
    }

    /// Returns where the piece ends: at the next cut, or else where its edge does. Cuts outside the
    /// region may be missed.
    fn end(&self) -> ImplicitPoint {
        let edge = self.first_stretch.heading;
        let mut end = ImplicitPoint::At(edge[1]);
        any_cut(edge, &self.union, self.region, &mut |cut| {
            if is_before(edge, self.first_stretch.start, cut) && is_before(edge, cut, end) {
                end = cut;
            }
            false
        });
        end
    }
}

/// Whether the span of `edge` from `start` to `end` comes nearer than `radius` to the segment
/// `side`. Those two points must be on the edge, in its order, and the radius must be above zero.
///
/// Two segments either cross, or are nearest at an end of one of them.
fn is_span_near(
    edge: [Point; 2],
    [start, end]: [ImplicitPoint; 2],
    side: [Point; 2],
    radius: f32,
) -> bool {
    let radius = RadiusSum(radius, 0.0);
    let crosses = cross_properly(edge, side) && start.orientation(side) != end.orientation(side);
    // If a point is level with the span, it is as far from that as from the whole edge.
    let is_beside_span = |point: Point| {
        start.compare_along(edge, point).is_lt()
            && end.compare_along(edge, point).is_gt()
            && segment_distance(edge, point, radius).is_lt()
    };
    crosses
        || side.into_iter().any(is_beside_span)
        || [start, end].iter().any(|point| point.segment_distance(side, radius).is_lt())
}

/// Whether `test` holds for some piece of `edge` that is in `region` and on the boundary of
/// `union`. The edge must have a length.
fn any_piece_of_edge(
    edge: [Point; 2],
    union: &Proxy<'_>,
    region: Rect,
    test: &dyn Fn(&BoundaryPiece<'_>) -> bool,
) -> bool {
    debug_assert!(edge[0] != edge[1]);
    // Tests the piece whose first point in the region is `first`.
    let test_piece = |first: &ImplicitPoint| {
        let first_stretch = Stretch { start: *first, rect: least_rect(first), heading: edge };
        let filled_sides = first_stretch.filled_sides(union);
        let is_internal = filled_sides == [true; 2];
        !is_internal && test(&BoundaryPiece { first_stretch, filled_sides, union: *union, region })
    };
    let Some(entry) = first_point_in(region, edge) else { return false };
    test_piece(&entry)
        || any_cut(edge, union, region, &mut |cut| {
            region.contains(least_rect(&cut)) && test_piece(&cut)
        })
}

/// Returns the first point of `edge` that is in `region`. Returns `None` if there is none, or if
/// that point is the edge's last, where no piece can start.
fn first_point_in(region: Rect, edge: [Point; 2]) -> Option<ImplicitPoint> {
    if region.contains(Rect::around(&[edge[0]])) {
        return Some(ImplicitPoint::At(edge[0]));
    }
    // The edge starts outside, so it enters at its earliest cut by the region's own sides.
    let corners = Aabb::from_rect(region).vertices();
    let mut entry = None;
    any_cut(edge, &Proxy::sharp(&corners), region, &mut |cut| {
        if entry.is_none_or(|entry| is_before(edge, cut, entry)) {
            entry = Some(cut);
        }
        false
    });
    entry
}

/// Whether `test` holds for some cut of `edge`: a point strictly between its ends, at which an edge
/// of `shape` crosses it or ends.
///
/// Every cut in `region` is tried, in no particular order, and some outside it may be too.
fn any_cut(
    edge: [Point; 2],
    shape: &Proxy<'_>,
    region: Rect,
    test: &mut dyn FnMut(ImplicitPoint) -> bool,
) -> bool {
    let edge_rect = Rect::around(&edge);
    if !edge_rect.overlaps(region) {
        return false;
    }
    let is_between_ends = |point: Point| !edge.contains(&point) && is_on_segment(point, edge);
    shape.any_edge(edge_rect.intersection(region), &mut |other| {
        if cross_properly(edge, other) {
            return test(ImplicitPoint::Crossing(edge, other));
        }
        other.into_iter().any(|end| is_between_ends(end) && test(ImplicitPoint::At(end)))
    })
}

/// Whether `first` comes strictly before `second` along `edge`. Both must be on the edge, and if
/// `second` is a crossing it must be one that [`any_cut`] gave for this edge.
fn is_before(edge: [Point; 2], first: ImplicitPoint, second: ImplicitPoint) -> bool {
    match second {
        // Along one line, lexical order is the order of the points or its reverse.
        ImplicitPoint::At(point) => {
            let order = first.compare(0, point).then_with(|| first.compare(1, point));
            order == lexical(edge[0], edge[1])
        }
        // The points before a crossing are on the same side of the other edge as this edge's start.
        ImplicitPoint::Crossing(_, other) => {
            first.orientation(other) == orientation(other, edge[0])
        }
    }
}

/// Returns the smallest box with `f32` corners that holds `point`.
fn least_rect(point: &ImplicitPoint) -> Rect {
    let [min, max] = point.enclosing_corners();
    Rect { min, max }
}
