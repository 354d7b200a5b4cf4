//! The exact convex hull of some points, found in place.
//!
//! Besides building convex polygons, hulls are needed whenever a convex shape is moved. Rounding
//! its vertices can put one of them inside the others, and the exact queries rely on convexity.
//!
//! The method is Andrew's monotone chain (1979). The line from the lexically least point to the
//! greatest splits the points into two chains. Each chain is sorted, so that together they make one
//! counter-clockwise loop. A scan along the loop then drops each point where it does not turn left.
//!
//! ```text
//!                 o<------o
//!               /     x     \         upper chain, from right to left
//!       least  o - - - - - - o  greatest
//!               \   x       /         lower chain, from left to right
//!                 o------>o
//!                                     x: dropped by the scan
//! ```
//!
//! A moved hull is nearly always still a hull, so two shortcuts come first. [`is_plainly_hull`] is
//! an `f32` filter for up to four points, and [`is_strictly_convex`] is an exact linear pass.

use super::capsule::Capsule;
use super::circle::Circle;
use super::convex::{Convex, edges};
use super::point::Point;
use super::triangle::Triangle;
use super::view::{Kind, ShapeRef};
use crate::math::exact::{filter_winding, orientation};
use crate::math::{heap_sort, lexical, saturate};
use alloc::vec::Vec;
use core::cmp::Ordering;

/// The sign that [`orientation`] gives to each corner of a counter-clockwise convex ring.
const LEFT_TURN: Ordering = Ordering::Greater;

/// The sign that [`orientation`] gives to each corner of a clockwise convex ring.
const RIGHT_TURN: Ordering = Ordering::Less;

/// Moves the vertices of the hull of `points` to the front, and returns how many there are. What is
/// left behind them means nothing.
///
/// The hull runs counter-clockwise from the lexically least point, and has no repeated or collinear
/// vertices. There must be at least one point, and all must be finite.
pub fn hull_in_place(points: &mut [Point]) -> usize {
    debug_assert!(!points.is_empty());
    let least_at = (0..points.len()).min_by(|&i, &j| lexical(points[i], points[j])).unwrap_or(0);
    rotate_left(points, least_at);
    if is_strictly_convex(points, LEFT_TURN) {
        return points.len();
    }
    let least = points[0];
    let greatest = points.iter().copied().max_by(|&a, &b| lexical(a, b)).unwrap_or(least);
    if least == greatest {
        return 1;
    }
    let lower_len = sort_into_chains(points, [least, greatest]);
    scan_chains(points, lower_len, least)
}

/// Orders `points` as the lower chain and then the upper one, and returns the length of the lower.
///
/// `line` runs from the lexically least point to the greatest. The lower chain has the points on or
/// under it, ascending, and the upper chain has those over it, descending.
fn sort_into_chains(points: &mut [Point], line: [Point; 2]) -> usize {
    let mut lower_len = 0;
    for index in 0..points.len() {
        if orientation(line, points[index]).is_le() {
            points.swap(index, lower_len);
            lower_len += 1;
        }
    }
    let (lower, upper) = points.split_at_mut(lower_len);
    // One call in a loop, so that the sort is compiled once.
    for chain in [lower, &mut *upper] {
        heap_sort(chain, |&a, &b| lexical(a, b).is_lt());
    }
    upper.reverse();
    lower_len
}

/// Keeps the points where the loop turns left, at the front of `points`, and returns how many there
/// are. The points must be as [`sort_into_chains`] leaves them, starting at `least`.
fn scan_chains(points: &mut [Point], lower_len: usize, least: Point) -> usize {
    // `points[..len]` is a stack that holds the hull so far. Its first `settled` points are never
    // popped: at first the least point, and later the whole lower hull.
    let mut len = 1;
    let mut settled = 1;
    // One more round, with the least point again, closes the loop.
    for index in 1..=points.len() {
        let next = points.get(index).copied().unwrap_or(least);
        if index == lower_len {
            settled = len;
        }
        while len > settled && orientation([points[len - 2], points[len - 1]], next).is_le() {
            len -= 1;
        }
        if index < points.len() {
            points[len] = next;
            len += 1;
        }
    }
    len
}

/// Rotates `points` so that the one at index `middle` comes first.
///
/// It works by swaps alone, which compiles to far less code than the slice's own `rotate_left`.
fn rotate_left(points: &mut [Point], mut middle: usize) {
    // All before `front` is in place. What remains is to exchange the blocks `front..middle` and
    // `middle..`, and `source` is the next point of the second block to bring forward.
    let mut front = 0;
    let mut source = middle;
    while front != source {
        points.swap(front, source);
        front += 1;
        source += 1;
        if source == points.len() {
            source = middle;
        } else if front == middle {
            middle = source;
        }
    }
}

/// Returns the hull of four points, with its last vertex repeated to make four again. Points that
/// are not all finite are returned as they are.
///
/// It is for an [`Obb`](super::Obb) whose corners are not their own hull, which is rare.
#[cold]
pub(super) fn hull_of_four(mut points: [Point; 4]) -> [Point; 4] {
    if points.iter().all(|point| point.is_finite()) {
        let len = hull_in_place(&mut points);
        let last = points[len - 1];
        points[len..].fill(last);
    }
    points
}

/// Calls `work` with the hull of `vertices` after each is moved by `translation` and rounded, as
/// [`translated`](super::Geometry::translated) would round it. Returns `None`, without the call, if
/// a vertex leaves the range of `f32`.
///
/// It allocates only for more than [`Convex::SMALL`] vertices.
pub fn with_translated_hull<T>(
    vertices: &[Point],
    translation: Point,
    work: impl FnOnce(&[Point]) -> T,
) -> Option<T> {
    let mut on_stack = [Point::ZERO; Convex::SMALL];
    let mut on_heap = Vec::new();
    let moved = on_stack.get_mut(..vertices.len()).unwrap_or_else(|| {
        on_heap.resize(vertices.len(), Point::ZERO);
        &mut on_heap
    });
    for (moved, &vertex) in moved.iter_mut().zip(vertices) {
        *moved = vertex + translation;
    }
    if !moved.iter().all(|vertex| vertex.is_finite()) {
        return None;
    }
    let len = if is_plainly_hull(moved) { moved.len() } else { hull_in_place(moved) };
    Some(work(&moved[..len]))
}

/// A hull of at most [`Convex::SMALL`] vertices, on the stack. A query makes one when it must move
/// or turn a small convex shape without allocating.
#[derive(Clone, Copy, Debug)]
pub struct SmallHull {
    /// The first `len` of these are the vertices, counter-clockwise.
    points: [Point; Convex::SMALL],
    len: usize,
}

impl SmallHull {
    /// Returns the hull of `points`, of which there must be from 1 to [`Convex::SMALL`]. A point
    /// that is not finite is saturated first.
    pub fn of(points: impl Iterator<Item = Point>) -> Self {
        let mut hull = Self { points: [Point::ZERO; Convex::SMALL], len: 0 };
        for point in points {
            hull.points[hull.len] = saturate(point);
            hull.len += 1;
        }
        if !is_plainly_hull(hull.vertices()) {
            hull.len = hull_in_place(&mut hull.points[..hull.len]);
        }
        hull
    }

    /// Returns the vertices, counter-clockwise.
    #[inline(always)]
    pub fn vertices(&self) -> &[Point] {
        // The `min` changes nothing, but lets the compiler drop the bounds check.
        &self.points[..self.len.min(Convex::SMALL)]
    }

    /// Returns the hull with `radius` as the view of a plain shape, for which the queries are
    /// quickest. It is `None` if no plain shape has that many vertices and such a radius.
    #[inline]
    pub fn plain_view(&self, radius: f32) -> Option<ShapeRef<'static>> {
        match *self.vertices() {
            [center] => Some(Circle { center, radius }.into()),
            [a, b] => Some(Capsule { a, b, radius }.into()),
            [a, b, c] if radius == 0.0 => Some(Triangle { a, b, c }.into()),
            // To the queries, an `Obb` is any convex quadrilateral.
            [a, b, c, d] if radius == 0.0 => {
                Some(ShapeRef::new(Kind::Obb { regular: true }, [a, b, c, d], 0.0))
            }
            _ => None,
        }
    }
}

/// Whether a ring of either winding is its own hull, with no repeated or collinear vertex.
pub fn is_convex_ring(ring: &[Point]) -> bool {
    is_strictly_convex(ring, LEFT_TURN) || is_strictly_convex(ring, RIGHT_TURN)
}

/// Whether every corner of a ring has the sign `turn`, and the ring goes round only once. The
/// answer is exact.
///
/// A five-pointed star turns the same way at every corner, but goes round twice. Each time round
/// has one peak, which is a vertex that is lexically greater than both its neighbours.
fn is_strictly_convex(ring: &[Point], turn: Ordering) -> bool {
    // Each corner is an edge, and the vertex after it.
    let corners = || edges(ring).zip(ring.iter().cycle().skip(2));
    let is_peak =
        |&([a, b], &c): &([Point; 2], &Point)| lexical(a, b).is_lt() && lexical(b, c).is_gt();
    corners().all(|(edge, &next)| orientation(edge, next) == turn)
        && corners().filter(is_peak).count() == 1
}

/// Whether a ring of up to four points can surely serve as the vertices of a [`Convex`] as it is.
/// It is false in doubt, and for a longer ring.
///
/// Such a short ring cannot go round twice, so it is enough that every corner turns left. Unlike
/// the result of [`hull_in_place`], it may start at any vertex, and two points may be the same.
fn is_plainly_hull(ring: &[Point]) -> bool {
    let turns_left = |a, b, c| filter_winding(a, b, c) == Some(1.0);
    match *ring {
        [a, b, c] => turns_left(a, b, c),
        // All four nearly always hold, so `&` saves the branches between them.
        [a, b, c, d] => {
            turns_left(a, b, c) & turns_left(b, c, d) & turns_left(c, d, a) & turns_left(d, a, b)
        }
        _ => ring.len() < 3,
    }
}
