//! The one form of every convex shape: a few vertices and a radius.
//!
//! A convex shape is all the points within a radius of its *core*, which is the hull of its
//! vertices. So one algorithm serves every pair of convex shapes: it works on the two cores, and
//! allows for the radii at the end.
//!
//! ```text
//!       .---.         .-----------.       +---------+
//!      (  +  )       (  +-------+  )      |         |      + a vertex of the core
//!       '---'         '-----------'       +---------+
//!      circle            capsule          box, with radius 0
//! ```
//!
//! A core may be flat, and its vertices may repeat. Here an *edge* joins any vertex to the next,
//! and a *face* is an edge that has a length, and so has a normal.
//!
//! [`Bounds`] is a bounding box in the same form: a box around the core, and a radius.

use super::capsule::Capsule;
use super::circle::Circle;
use super::point::Point;
use super::triangle::Triangle;
use super::view::{Kind, ShapeRef};
use crate::math::exact::{filter_winding, orientation};
use crate::math::{Both, Rect, compare, heap_sort, lexical, max, offset, saturate, sqrt, unit};
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::hint::select_unpredictable;
use glam::DVec2;

/// A convex shape: the points within `radius` of the hull of `vertices`.
///
/// It may be invalid. Its methods other than [`is_valid`](Self::is_valid) give meaningful answers
/// only if it is not.
#[derive(Clone, Copy)]
pub struct Convex<'a> {
    /// The vertices of the core, counter-clockwise. There is at least one. They may repeat, and may
    /// all lie on a line.
    pub vertices: &'a [Point],
    /// How far the shape reaches past its core. It is 0 for a sharp shape.
    pub radius: f32,
}

impl<'a> Convex<'a> {
    /// The most vertices of a *small* convex shape. Up to about this many, testing each vertex
    /// against each edge is quicker than searching a tree. The figure is empirical.
    pub const SMALL: usize = 16;

    #[inline(always)]
    pub fn new(vertices: &'a [Point], radius: f32) -> Self {
        Self { vertices, radius }
    }

    /// Whether the vertices and the radius are finite, and the radius is not negative.
    #[inline(never)]
    pub fn is_valid(&self) -> bool {
        // Looking at four vertices is enough. A plain shape has no more, and a convex polygon that
        // is not finite is stored as a single NaN vertex.
        (0.0..=f32::MAX).contains(&self.radius)
            && self.vertices.iter().take(4).all(|vertex| vertex.is_finite())
    }

    /// Returns the shape without its radius.
    #[inline(always)]
    pub fn core(self) -> Self {
        Self { radius: 0.0, ..self }
    }

    /// Returns the box around the core, with the radius.
    #[inline]
    pub fn bounds(self) -> Bounds {
        Bounds { core: self.core_rect(), radius: self.radius }
    }

    /// Returns the box around the core. The compiler unrolls its loop, so callers share one copy.
    #[inline(never)]
    pub fn core_rect(self) -> Rect {
        Rect::around(self.vertices)
    }

    /// Returns the edge from vertex `index` to the next, or from the last vertex to the first.
    #[inline(always)]
    pub fn edge(self, index: usize) -> [Point; 2] {
        let start = self.vertices[index];
        let next = if index + 1 < self.vertices.len() { index + 1 } else { 0 };
        [start, self.vertices[next]]
    }

    /// Returns the edges that have a length. A segment has two, one in each direction, and a point
    /// has none.
    #[inline(always)]
    pub fn faces(self) -> impl Iterator<Item = [Point; 2]> + 'a {
        edges(self.vertices).filter(|[a, b]| a != b)
    }

    /// Returns how many indices to give [`edge`](Self::edge) to visit every face: two for a
    /// segment, and none for a point. If vertices repeat, some of those edges have no length.
    #[inline(always)]
    pub fn face_count(self) -> usize {
        if self.vertices.len() > 1 { self.vertices.len() } else { 0 }
    }

    /// Returns how many indices to give [`edge`](Self::edge) to cover the core's boundary once. A
    /// segment needs one, since its second edge is its first reversed. A point needs one too.
    #[inline(always)]
    pub fn distinct_edges(self) -> usize {
        if self.vertices.len() == 2 { 1 } else { self.vertices.len() }
    }

    /// Whether the shape has an area, from its radius or from its core. The answer is exact.
    #[inline(never)]
    pub fn has_area(self) -> bool {
        // A filter on the first three vertices spares most polygons the exact test.
        let is_plainly_solid =
            matches!(*self.vertices, [a, b, c, ..] if filter_winding(a, b, c).is_some());
        self.radius > 0.0 || is_plainly_solid || self.has_solid_core()
    }

    /// Whether the core has an area, so that its vertices are not all on one line. The answer is
    /// exact.
    #[inline(never)]
    pub fn has_solid_core(self) -> bool {
        let Some(face) = self.faces().next() else { return false };
        self.vertices.iter().any(|&vertex| orientation(face, vertex).is_ne())
    }

    /// Returns a cheap estimate of the shape's width in its narrowest direction. It is at most the
    /// true width, and at least a third of it.
    ///
    /// The width of the core is taken to be its area over the diagonal of its box.
    pub fn thickness(self) -> f64 {
        let first = self.vertices[0];
        let rect = self.core_rect();
        let twice_area: f64 =
            edges(self.vertices).map(|[a, b]| offset(first, a).perp_dot(offset(first, b))).sum();
        let diagonal = offset(rect.min, rect.max).length();
        // For a point this is 0 / 0, which `max` turns into 0.
        let core_width = max(twice_area / 2.0 / diagonal, 0.0);
        2.0 * f64::from(self.radius) + core_width
    }

    /// Returns the index of a vertex that is farthest along `direction`, as measured in `f64`.
    #[inline(never)]
    pub fn support(self, direction: DVec2) -> usize {
        if self.vertices.len() > Self::SMALL {
            return self.support_by_bisection(direction);
        }
        // Heights are measured from the first vertex. Which vertex wins is as good as random, so a
        // branch on it would often be mispredicted.
        let (mut best_index, mut best_height) = (0, 0.0);
        for (index, &vertex) in self.vertices.iter().enumerate().skip(1) {
            let height = offset(self.vertices[0], vertex).dot(direction);
            (best_index, best_height) = select_unpredictable(
                height > best_height,
                (index, height),
                (best_index, best_height),
            );
        }
        best_index
    }

    /// Does the work of [`support`](Self::support) in logarithmic time, for a large hull.
    ///
    /// The vertices must start at the lexically least and must not repeat, as
    /// [`hull_in_place`](super::hull_in_place) leaves them. The angles of the edges then rise from
    /// just over -90° to at most 270°. The farthest vertex is the start of the first edge whose
    /// angle is at least that of the tangent, which is `direction` turned a quarter to the left.
    fn support_by_bisection(self, direction: DVec2) -> usize {
        // Whether a vector's angle is in the second half of that range: over 90°, and at most 270°.
        let is_in_second_half =
            |vector: DVec2| compare(vector.x, 0.0).then(compare(vector.y, 0.0)).is_lt();
        let tangent = direction.perp();
        let (mut low, mut high) = (0, self.vertices.len());
        while low < high {
            let middle = (low + high) / 2;
            let [a, b] = self.edge(middle);
            let edge = offset(a, b);
            // The cross product orders two angles only if they are in the same half.
            let by_half = is_in_second_half(edge).cmp(&is_in_second_half(tangent));
            let is_before_tangent = by_half.then(compare(0.0, edge.perp_dot(tangent))).is_lt();
            if is_before_tangent { low = middle + 1 } else { high = middle }
        }
        low % self.vertices.len()
    }
}

/// Returns the edge from each vertex of a ring to the next, and from the last to the first. A
/// single vertex has one edge, of no length. The ring need not be convex.
#[inline(always)]
pub fn edges(ring: &[Point]) -> impl ExactSizeIterator<Item = [Point; 2]> + Clone + '_ {
    (0..ring.len()).map(|index| Convex::new(ring, 0.0).edge(index))
}

/// Returns the unit normal on the right of a face, which is the outside of a counter-clockwise
/// core. The face must have a length.
#[inline]
pub(super) fn outward_normal([a, b]: [Point; 2]) -> DVec2 {
    debug_assert!(a != b);
    -unit(offset(a, b)).perp()
}

/// Returns the angle by which a core's boundary turns at a vertex, given the normals of the faces
/// before and after it. The angle is from 0 to π.
#[inline]
pub(super) fn exterior_angle(before: DVec2, after: DVec2) -> f64 {
    // A core only turns left. Without `abs`, the half turn at the end of a segment could be -π.
    libm::atan2(before.perp_dot(after).abs(), before.dot(after))
}

/// A bound on a shape, or on several parts: they lie within `radius` of the box `core`.
///
/// Keeping the radius apart from the box means that neither has been rounded.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    /// The box around their cores, which are the parts without their radii.
    pub core: Rect,
    /// The greatest of their radii.
    pub radius: f32,
}

impl Bounds {
    /// Returns the box around the parts and their radii, rounded outwards and saturated.
    #[inline(never)]
    pub fn rect(self) -> Rect {
        self.core.inflated(self.radius)
    }

    /// Returns the largest absolute coordinate on each axis after a move by `translation`, radius
    /// included. Rounding errors at that place scale with it.
    #[inline]
    pub fn extent(self, translation: DVec2) -> DVec2 {
        let [of_min, of_max] =
            [self.core.min, self.core.max].both(|corner| (corner.as_dvec2() + translation).abs());
        of_min.max(of_max) + f64::from(self.radius)
    }

    /// Returns the length of the diagonal of the box around the parts and their radii.
    #[inline(never)]
    pub fn diagonal(self) -> f64 {
        let size = offset(self.core.min, self.core.max) + 2.0 * f64::from(self.radius);
        sqrt(size.dot(size))
    }
}

// -------------------------------------------------------------------------------------------------
// Convex hulls
//
// The exact convex hull of some points, found in place.
//
// Besides building convex polygons, hulls are needed whenever a convex shape is moved. Rounding
// its vertices can put one of them inside the others, and the exact queries rely on convexity.
//
// The method is Andrew's monotone chain (1979). The line from the lexically least point to the
// greatest splits the points into two chains. Each chain is sorted, so that together they make one
// counter-clockwise loop. A scan along the loop then drops each point where it does not turn left.
//
//                 o<------o
//               /     x     \         upper chain, from right to left
//       least  o - - - - - - o  greatest
//               \   x       /         lower chain, from left to right
//                 o------>o
//                                     x: dropped by the scan
//
// A moved hull is nearly always still a hull, so two shortcuts come first. `is_plainly_hull` is
// an `f32` filter for up to four points, and `is_strictly_convex` is an exact linear pass.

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
