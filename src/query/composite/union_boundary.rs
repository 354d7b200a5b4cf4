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

use super::fill::is_on;
use super::seam::is_enclosed;
use crate::exact::{ImplicitPoint, cross_properly, orientation};
use crate::float::lexical;
use crate::shape::{Aabb, Part, Parts, Point, Proxy, SmallHull, Stretch, edges};
use crate::tree::{Branch, Metric, Rect, STOP};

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
    union.surface().search(Branch::item(region), Metric::distance(0.0), 0.0, visit) == STOP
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
