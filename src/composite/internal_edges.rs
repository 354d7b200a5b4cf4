//! Exact tests of what lies between shapes that adjoin.
//!
//! A shape with an area penetrates a union only if it penetrates one of the union's shapes. A point
//! or a line is different. It can lie on an internal edge, where it only touches each shape and yet
//! is inside their union:
//!
//! ```text
//!     +-----+-----+         +-----|                +-----|
//!     |     |     |         |  A  |-----+          |  A  |
//!     |  A  o  B  |         +-----|  B  |          +-----x-----+
//!     |     |     |               |-----+                |  B  |
//!     +-----+-----+               |                      |-----+
//!
//!     A point, with fill    A segment, touched     A segment through a *pinch*, where
//!     all around it.        from both sides        the shapes on its two sides share
//!                           along some length.     only the point x.
//! ```
//!
//! The tests for these cases assume that the point or line penetrates no single shape, which the
//! caller checks first. Whether a pinch counts depends on the caller: see [`Pinches`]. A round
//! shape never helps to close a gap.
//!
//! [`is_enclosed`] is for the opposite need. It recognises a tile that has only internal edges, so
//! that a search for the boundary can skip it.

use super::fill::{Stretch, is_on_segment};
use super::outline::PlacedOutline;
use super::part_pairs::{any_parts_of, try_search_parts};
use super::parts::{Part, Parts};
use super::proxy::Proxy;
use super::union::Union;
use crate::bvh::{Metric, break_if};
use crate::math::exact::orientation;
use crate::math::{Rect, lexical, sorted, widened};
use crate::shape::{Convex, Point};
use core::cmp::Ordering;
use core::ops::ControlFlow::Continue;

/// Whether a point or a line of `a` lies between shapes of `level`, or passes through a pinch.
/// `a` must penetrate none of those shapes.
///
/// This is the rule for a shape that moves through a level. It is false at once if `a`
/// [is solid](Proxy::is_solid), since an area cannot be in the union without penetrating a shape.
pub fn is_on_internal_edge(a: &Proxy<'_>, level: &dyn Parts) -> bool {
    !a.is_solid() && lies_between(a, level, Pinches::Closed)
}

/// Whether a point or a line of `a` lies between children of `union`. `a` must penetrate none of
/// those children.
///
/// This is the rule for `penetrates`, where a union must act as the polygon of its region would.
/// Unlike [`is_on_internal_edge`], it leaves pinches open. It also tests the edges of a polygon
/// `a`, which may have no area.
pub fn is_on_internal_edge_of_union(a: &Proxy<'_>, union: &Union<'_>) -> bool {
    !is_convex_with_area(a) && lies_between(a, &Proxy::Union(*union), Pinches::Open)
}

/// How to treat a segment that two solid shapes touch at the same single point, one from each side.
#[derive(Clone, Copy, PartialEq)]
enum Pinches {
    /// The segment is between the shapes, so a thin mover cannot slip through a diagonal of tiles.
    Closed,
    /// The segment only touches, since the point is on the boundary of the union.
    Open,
}

#[inline]
fn is_convex_with_area(shape: &Proxy<'_>) -> bool {
    shape.convex().is_some_and(Convex::has_area)
}

/// Whether some part of `a` that has no area lies between shapes of `level`.
#[inline(never)]
fn lies_between(a: &Proxy<'_>, level: &dyn Parts, pinches: Pinches) -> bool {
    if let Proxy::Union(union) = a {
        return union.any_merged(level.bounds().rect(), &mut |child: &Proxy<'_>| {
            !is_convex_with_area(child) && lies_between(child, level, pinches)
        });
    }
    // The search only picks out the parts of `a` that are near the level. It gives each of them
    // once for every part of the level that it is near, so repeats in a row are skipped.
    let mut previous_ends = None;
    let visit = &mut |own: &Part<'_>, _: &Part<'_>| {
        let vertices = own.convex.vertices;
        let ends @ [low, high] = vertices.iter().copied().fold([vertices[0]; 2], widened);
        let is_repeat = previous_ends.replace(ends) == Some(ends);
        if is_repeat || own.convex.has_area() {
            return Continue(None);
        }
        let is_between = if low == high {
            is_surrounded(low, level)
        } else {
            is_touched_from_both_sides(ends, level, pinches)
        };
        break_if(is_between)
    };
    try_search_parts(a, level, &Metric::distance(0.0), 0.0, visit).is_break()
}

/// Whether `point` is on an edge of `level`, and has fill all around it.
///
/// The edges that leave the point divide its surroundings into wedges, and each wedge is beside one
/// of those edges. So it is enough that each has fill on both sides, from any of the shapes.
fn is_surrounded(point: Point, level: &dyn Parts) -> bool {
    let rect = Rect::around(&[point]);
    let is_internal_towards = |end: Point| {
        let mut sides = [false; 2];
        level.any_shape(rect, &mut |shape: &Proxy<'_>| {
            let [left, right] = Stretch::at(point, [point, end]).filled_sides(shape);
            sides = [sides[0] || left, sides[1] || right];
            sides == [true; 2]
        })
    };
    let mut is_on_an_edge = false;
    let is_on_boundary = level.any_shape(rect, &mut |shape: &Proxy<'_>| {
        shape.any_edge(rect, &mut |edge| {
            for end in edge {
                if end != point && is_on_segment(point, edge) {
                    is_on_an_edge = true;
                    if !is_internal_towards(end) {
                        return true;
                    }
                }
            }
            false
        })
    });
    is_on_an_edge && !is_on_boundary
}

/// Whether a part of `level` on the left of `segment` meets one on its right, somewhere between the
/// segment's ends. Those ends must be distinct, and in lexical order.
///
/// Two lines that meet in one point always count, whatever `pinches` says, since together they are
/// a chain that passes through the segment.
#[inline(never)]
fn is_touched_from_both_sides(segment: [Point; 2], level: &dyn Parts, pinches: Pinches) -> bool {
    debug_assert!(lexical(segment[0], segment[1]).is_le());
    let is_line = |part: &Part<'_>| {
        !part.convex.has_area() && !part.outline.is_some_and(PlacedOutline::is_filled)
    };
    any_parts_of(&Proxy::sharp(&segment), level, &mut |_: &Part<'_>, left: &Part<'_>| {
        let Some(left_span) = touched_span(segment, left, LEFT) else { return false };
        any_parts_of(&Proxy::sharp(&left_span), level, &mut |_: &Part<'_>, right: &Part<'_>| {
            let Some(right_span) = touched_span(segment, right, RIGHT) else { return false };
            let [low, high] = common_span(right_span, left_span);
            match lexical(low, high) {
                Ordering::Less => true,
                Ordering::Equal => pinches == Pinches::Closed || (is_line(left) && is_line(right)),
                Ordering::Greater => false,
            }
        })
    })
}

/// What [`orientation`] returns for a point on the left of a line.
const LEFT: Ordering = Ordering::Greater;

/// What [`orientation`] returns for a point on the right of a line.
const RIGHT: Ordering = Ordering::Less;

/// Returns the span of `segment` that `part` touches from `side`, which may be a single point. The
/// segment and the span both have their ends in lexical order.
///
/// Returns `None` if the part is round, is not on that side, or touches at most an end of the
/// segment. The part must not cross the segment.
fn touched_span(segment: [Point; 2], part: &Part<'_>, side: Ordering) -> Option<[Point; 2]> {
    // The part meets the segment's line between the extremes of its vertices on that line.
    let mut on_line: Option<[Point; 2]> = None;
    let mut has_vertex_on_side = false;
    for &vertex in part.convex.vertices {
        match orientation(segment, vertex) {
            Ordering::Equal => on_line = Some(widened(on_line.unwrap_or([vertex; 2]), vertex)),
            vertex_side => has_vertex_on_side |= vertex_side == side,
        }
    }
    let [low, high] = on_line?;
    let reaches_between_ends =
        lexical(low, segment[1]).is_lt() && lexical(segment[0], high).is_lt();
    if part.convex.radius != 0.0 || !reaches_between_ends {
        return None;
    }
    let span = common_span([low, high], segment);
    // A polygon's edge that lies along the segment is on whichever side its fill is.
    let is_filled_on_side = |outline| {
        let [left, right] = Stretch::at(span[0], segment).filled_sides(&Proxy::Outline(outline));
        if side == LEFT { left } else { right }
    };
    let is_on_side =
        has_vertex_on_side || (low != high && part.outline.is_some_and(is_filled_on_side));
    is_on_side.then_some(span)
}

/// Returns the later start and the earlier end of two spans of one line, whose ends are in lexical
/// order. The result is out of order if the spans are disjoint.
#[inline]
fn common_span(a: [Point; 2], b: [Point; 2]) -> [Point; 2] {
    let [_, later_start] = sorted([a[0], b[0]]);
    let [earlier_end, _] = sorted([a[1], b[1]]);
    [later_start, earlier_end]
}

/// Whether `part`, which is one of the shapes of `level`, is buried in a mesh of convex shapes that
/// share their edges exactly, as tiles do. False means only that this quick test cannot tell.
///
/// Convex shapes all run counter-clockwise, so two that share an edge run along it in opposite
/// directions. If every edge with an end in the part's box has such a twin, then the mesh has no
/// boundary at the part's edges or corners.
///
/// ```text
///     +---<---+ +---<---+
///     |       | |       |     Two flush tiles, drawn apart. The two middle edges are twins.
///     v part  ^ v other ^     The other edges have none, so `part` is not enclosed.
///     |       | |       |
///     +--->---+ +--->---+
/// ```
pub fn is_enclosed(part: Convex<'_>, level: &dyn Parts) -> bool {
    if part.vertices.len() < 3 || part.radius > 0.0 {
        return false;
    }
    let rect = part.core_rect();
    let classify = |vertex: Point| MeshVertex {
        key: vertex_key(vertex),
        is_in_rect: rect.contains(Rect { min: vertex, max: vertex }),
    };
    let mut unpaired = UnpairedEdges::default();
    let ran_out_of_room = level.any_shape(rect, &mut |shape: &Proxy<'_>| {
        // Only small convex shapes of three or more vertices can be cells of the mesh.
        let Some(ring @ &[_, _, .., last]) = shape.small().map(|convex| convex.vertices) else {
            return false;
        };
        let mut from = classify(last);
        for &vertex in ring {
            let to = classify(vertex);
            let matters = (from.is_in_rect || to.is_in_rect) && from.key != to.key;
            if matters && !unpaired.try_add(from.key, to.key) {
                return true;
            }
            from = to;
        }
        false
    });
    !ran_out_of_room && unpaired.has_paired_any && unpaired.len == 0 && part.has_area()
}

/// A vertex as [`is_enclosed`] needs it, worked out once for both of its edges.
#[derive(Clone, Copy)]
struct MeshVertex {
    key: u64,
    /// Whether it is in the box of the part that is being tested.
    is_in_rect: bool,
}

/// Packs a point into an integer, so that one comparison tells whether two points are equal.
#[inline]
fn vertex_key(vertex: Point) -> u64 {
    // Adding zero turns -0.0 into 0.0.
    u64::from((vertex.x + 0.0).to_bits()) << 32 | u64::from((vertex.y + 0.0).to_bits())
}

/// The most edges that can wait for their twins. With more, [`is_enclosed`] gives up. The value is
/// empirical: twice the twelve sides that end at the corners of one cell in a grid of squares.
const MAX_UNPAIRED: usize = 24;

/// The directed edges whose twins have not been seen yet. It has a fixed size, so as not to
/// allocate.
#[derive(Default)]
struct UnpairedEdges {
    /// The keys of each edge's start and end. Only the first `len` are in use.
    edges: [(u64, u64); MAX_UNPAIRED],
    len: usize,
    /// Whether any edge has met its twin. This tells a closed mesh from no edges at all.
    has_paired_any: bool,
}

impl UnpairedEdges {
    /// Removes the twin of an edge if that is waiting, and otherwise adds the edge. Returns false
    /// if there is no room for it.
    #[inline]
    fn try_add(&mut self, from: u64, to: u64) -> bool {
        if let Some(twin) = self.edges[..self.len].iter().position(|&edge| edge == (to, from)) {
            self.len -= 1;
            self.edges[twin] = self.edges[self.len];
            self.has_paired_any = true;
        } else if self.len == MAX_UNPAIRED {
            return false;
        } else {
            self.edges[self.len] = (from, to);
            self.len += 1;
        }
        true
    }
}
