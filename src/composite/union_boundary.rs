//! The boundary of a union, exactly. Radii are ignored.
//!
//! A union stores only its children, which may adjoin or overlap. An edge of a child is on the
//! boundary wherever one of its two sides is in no child. That can change only where another edge
//! crosses it or ends on it. So the edge is *cut* at those points into *pieces*, and one test of
//! the [`Stretch`] at the start of each piece decides the whole piece.
//!
//! ```text
//!     +---------+
//!     | A       |
//!     |    o....x=======o      The top edge of B is cut at x.
//!     |    :    :       |      .... has A on both sides, so it is internal.
//!     +----+....+     B |      ==== has nothing above it, so it is a boundary piece.
//!          |            |
//!          +------------+
//! ```
//!
//! A cut at a crossing is rarely an `f32` point, so it is kept as the two edges that cross
//! ([`ImplicitPoint`]). The cuts are never stored or sorted, so nothing is allocated. Only what
//! lies in a given box, the *region*, is examined.

use super::fill::{Stretch, is_on_segment};
use super::internal_edges::is_enclosed;
use super::proxy::Proxy;
use super::traverse::any_part_near;
use crate::math::exact::{ImplicitPoint, cross_properly, orientation};
use crate::math::{Rect, lexical};
use crate::shape::{Aabb, Point, SmallHull, edges};

/// Whether `test` holds for some piece of the boundary of `union` that is in `region`. The pieces
/// come in no particular order, and may come more than once.
///
/// `may_matter` is asked about each whole edge first. An edge that it rejects is not cut up.
pub fn any_boundary_piece(
    union: Proxy<'_>,
    region: Rect,
    may_matter: &dyn Fn([Point; 2]) -> bool,
    test: &dyn Fn(&BoundaryPiece<'_>) -> bool,
) -> bool {
    any_part_near(&union.as_boundary(), region, 0.0, |part| {
        // A buried tile has no boundary, and this is far quicker than cutting up its edges.
        if is_enclosed(part.convex, &union) {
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
    /// The cut at which the piece starts. For the first piece in the region, it is the start of the
    /// edge, even if that is outside the region.
    start: ImplicitPoint,
    union: Proxy<'a>,
    region: Rect,
}

impl BoundaryPiece<'_> {
    /// Returns a convex shape that holds the piece, for tests that need `f32` vertices.
    ///
    /// Within the region it is exactly the piece, unless an end of the piece is a crossing that is
    /// not an `f32` point. That end is then replaced by the smallest box around it, so the shape is
    /// up to a float step too large.
    pub fn cover(&self) -> SmallHull {
        // The piece ends at the next cut, or else where its edge does.
        let edge = self.first_stretch.heading;
        let mut end = ImplicitPoint::At(edge[1]);
        any_cut(edge, self.union, self.region, &mut |cut| {
            if is_before(edge, self.first_stretch.start, cut) && is_before(edge, cut, end) {
                end = cut;
            }
            false
        });
        let corners = |point: ImplicitPoint| Aabb::from_rect(least_rect(point)).vertices();
        SmallHull::of(corners(self.start).into_iter().chain(corners(end)))
    }
}

/// Whether `test` holds for some piece of `edge` that is in `region` and on the boundary of
/// `union`. The edge must have a length.
fn any_piece_of_edge(
    edge: [Point; 2],
    union: Proxy<'_>,
    region: Rect,
    test: &dyn Fn(&BoundaryPiece<'_>) -> bool,
) -> bool {
    debug_assert!(edge[0] != edge[1]);
    // Tests the piece that begins at `start`, and whose first point in the region is `first`.
    let test_piece = |first: ImplicitPoint, start: ImplicitPoint| {
        let first_stretch = Stretch { start: first, rect: least_rect(first), heading: edge };
        let filled_sides = first_stretch.filled_sides(union);
        let is_internal = filled_sides == [true; 2];
        !is_internal && test(&BoundaryPiece { first_stretch, filled_sides, start, union, region })
    };
    let Some(entry) = first_point_in(region, edge) else { return false };
    test_piece(entry, ImplicitPoint::At(edge[0]))
        || any_cut(edge, union, region, &mut |cut| {
            region.contains(least_rect(cut)) && test_piece(cut, cut)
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
    any_cut(edge, Proxy::sharp(&corners), region, &mut |cut| {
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
    shape: Proxy<'_>,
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
fn least_rect(point: ImplicitPoint) -> Rect {
    let [min, max] = point.enclosing_corners();
    Rect { min, max }
}
