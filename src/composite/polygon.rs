//! [`Polygon`] and [`Polyline`], the two shapes that are rings of edges.
//!
//! Each is a thin public wrapper around an [`Outline`], which holds the vertices and the tree of
//! edges. They differ only in the outline's [`Style`]: a polygon has a fill and may have holes, and
//! a polyline is one ring, open or closed, with no fill.

use super::error::ShapeError;
use super::outline::{Outline, Style};
use crate::math::exact::{RadiusSum, orientation, segment_distance};
use crate::math::{Rect, compare, lexical, max, min, offset, unit_clamp};
use crate::shape::{
    Geometry, Point, Pose, Remap, Segment, direction, edges, hull_in_place, impl_geometry, point,
};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::f64::consts::{FRAC_PI_2, TAU};

/// A solid polygon that may be concave and have holes. It is its edges, and what they fill by the
/// even-odd rule.
///
/// Rings may come as a level editor exports them: in either winding, with the first vertex repeated
/// at the end, and with repeated and collinear vertices. They may touch or cross. The edges are
/// indexed, so a query by a small shape takes about log n time. This needs the `composite` feature.
///
/// ```
/// use graze2d::{Polygon, intersects, point};
///
/// let outline = [[0.0, 0.0], [9.0, 0.0], [9.0, 9.0], [0.0, 9.0]];
/// let hole = [[3.0, 3.0], [6.0, 3.0], [6.0, 6.0], [3.0, 6.0]];
/// let frame = Polygon::with_holes(outline, [hole])?;
/// assert!(intersects(&frame, &point([1.0, 4.0])));
/// assert!(!intersects(&frame, &point([4.0, 4.0])));
/// # Ok::<(), graze2d::ShapeError>(())
/// ```
#[derive(Debug, PartialEq)]
pub struct Polygon(pub(super) Box<Outline>);

clone_by_fields!(Polygon { 0 });

impl Polygon {
    /// Returns the polygon with this outline, and no holes.
    ///
    /// # Errors
    /// If there are no vertices, too many, or one that is not finite.
    pub fn new(outline: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Result<Self, ShapeError> {
        Ok(Self(Outline::empty(Style::Filled).with_ring(outline)?.indexed()))
    }

    /// As [`new`](Self::new), from a slice.
    ///
    /// ```
    /// use graze2d::{ConvexPolygon, Polygon};
    ///
    /// let points = vec![[0.0, 0.0], [5.0, -1.0], [4.0, 0.0], [5.0, 1.0]];
    /// let blade = Polygon::from_slice(&points)?;
    /// assert_eq!(ConvexPolygon::from_slice(blade.vertices())?.vertices().len(), 3);
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    ///
    /// # Errors
    /// If there are no vertices, too many, or one that is not finite.
    pub fn from_slice(points: &[impl Into<[f32; 2]> + Copy]) -> Result<Self, ShapeError> {
        Self::new(points.iter().copied())
    }

    /// Returns the polygon with this outline and these holes.
    ///
    /// # Errors
    /// If a ring has no vertices or one that is not finite, or all together have too many.
    pub fn with_holes(
        outline: impl IntoIterator<Item = impl Into<[f32; 2]>>,
        holes: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<[f32; 2]>>>,
    ) -> Result<Self, ShapeError> {
        let mut rings = Outline::empty(Style::Filled).with_ring(outline)?;
        for hole in holes {
            rings = rings.with_ring(hole)?;
        }
        Ok(Self(rings.indexed()))
    }

    /// Returns a slice of a disc, such as a cone of vision. It begins at the angle `start`, and
    /// turns through the angle `sweep`, which may be up to a full turn either way.
    ///
    /// The arc is cut into `segments` chords, and at least one for each quarter turn. The polygon
    /// lies inside the true sector, by at most `radius * (1 - cos(sweep / (2 * segments)))`.
    ///
    /// ```
    /// use graze2d::{Polygon, intersects, point};
    ///
    /// const EYE: [f32; 2] = [0.0, 0.0];
    /// const RANGE: f32 = 100.0;
    /// const FIELD_OF_VIEW: f32 = 1.0;
    /// const SEGMENTS: u32 = 8;
    ///
    /// let sight = Polygon::sector(EYE, RANGE, -FIELD_OF_VIEW / 2.0, FIELD_OF_VIEW, SEGMENTS)?;
    /// assert!(intersects(&sight, &point([80.0, 20.0])));
    /// assert!(!intersects(&sight, &point([20.0, 80.0])));
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    ///
    /// # Errors
    /// If there are too many vertices, or one is not finite.
    #[doc(alias = "pie", alias = "cone", alias = "wedge")]
    pub fn sector(
        center: impl Into<[f32; 2]>,
        radius: f32,
        start: f32,
        sweep: f32,
        segments: u32,
    ) -> Result<Self, ShapeError> {
        let center = point(center);
        let sweep = f64::from(sweep).clamp(-TAU, TAU);
        let quarter_turns = libm::ceil(sweep.abs() / FRAC_PI_2) as u32;
        let segments = segments.max(quarter_turns).max(1);
        let on_arc = |step: u32| {
            let angle = f64::from(start) + sweep * f64::from(step) / f64::from(segments);
            (center.as_dvec2() + direction(angle) * f64::from(radius)).as_vec2()
        };
        if sweep.abs() == TAU {
            // A whole disc has no corner at its centre.
            Self::new((0..segments).map(on_arc))
        } else {
            Self::new([center].into_iter().chain((0..=segments).map(on_arc)))
        }
    }

    /// Returns every vertex as it was given: the outline's, and then each hole's.
    #[inline]
    pub fn vertices(&self) -> &[Point] {
        self.0.vertices()
    }

    /// Returns the vertices of the outline, and then those of each hole.
    pub fn rings(&self) -> impl ExactSizeIterator<Item = &[Point]> + Clone {
        self.0.rings()
    }

    /// Returns the edge from each of the [`vertices`](Self::vertices) to the next in its ring.
    /// [`Hit::edge`](crate::Hit::edge) is an index into these.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Segment> + Clone {
        self.0.segments()
    }

    /// Returns one of the [`edges`](Self::edges) in constant time, or `None` if there is no such
    /// edge.
    pub fn edge(&self, index: usize) -> Option<Segment> {
        self.0.segment(index)
    }

    /// Returns a copy with fewer vertices. The copy and the original stay within `tolerance` of
    /// each other, and edges that did not cross still do not. Every ring keeps at least three
    /// corners, if it had them.
    ///
    /// A tolerance that is 0, negative or NaN drops only repeated and collinear vertices.
    ///
    /// ```
    /// use graze2d::Polygon;
    ///
    /// const TOLERANCE: f32 = 0.5;
    ///
    /// let dented = Polygon::new([[0.0, 0.0], [5.0, 0.2], [9.0, 0.0], [9.0, 9.0], [0.0, 9.0]])?;
    /// assert_eq!(dented.simplified(TOLERANCE).vertices().len(), 4);
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    #[must_use]
    #[doc(alias = "douglas_peucker", alias = "decimate")]
    pub fn simplified(&self, tolerance: f32) -> Self {
        Self(self.0.simplified(tolerance))
    }

    /// Becomes `source.transformed(pose)`, without allocating if this began as a clone of `source`.
    ///
    /// ```
    /// use graze2d::{Polygon, Pose};
    ///
    /// const HUB: [f32; 2] = [20.0, 20.0];
    ///
    /// let blade = Polygon::new([[0.0, 0.0], [5.0, -1.0], [4.0, 0.0], [5.0, 1.0]])?;
    /// let mut spinning = blade.clone();
    /// for frame in 0..60 {
    ///     let angle = frame as f32 * 0.1;
    ///     spinning.set_transformed(&blade, Pose::new(HUB, angle));
    /// }
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    pub fn set_transformed(&mut self, source: &Self, pose: Pose) {
        self.0.set_mapped(&source.0, |vertex| pose.apply(vertex));
    }
}

impl_geometry!(Polygon);

impl Remap for Polygon {
    fn remapped(&self, map: impl Fn(Point) -> Point, _radius_factor: f32) -> Self {
        Self(self.0.mapped(map))
    }
}

/// A chain of segments, open or closed, with no inside: terrain, or the walls of a room.
///
/// As in a [`Polygon`], the edges are indexed, and vertices may be repeated or collinear. This
/// needs the `composite` feature.
///
/// ```
/// use graze2d::{Polyline, Ray, raycast};
///
/// const DOWN: [f32; 2] = [0.0, -1.0];
///
/// let ground = Polyline::new([[0.0, 0.0], [10.0, 0.0], [20.0, 10.0]])?;
/// let hit = raycast(&Ray::new([15.0, 20.0], DOWN), &ground).unwrap();
/// assert_eq!((hit.t, hit.edge), (15.0, Some(1)));
/// # Ok::<(), graze2d::ShapeError>(())
/// ```
#[derive(Debug, PartialEq)]
#[doc(alias = "Chain", alias = "LineString")]
pub struct Polyline(pub(super) Box<Outline>);

clone_by_fields!(Polyline { 0 });

impl Polyline {
    /// Returns the open chain through these points. A chain of one point is just that point.
    ///
    /// # Errors
    /// If there are no points, too many, or one that is not finite.
    pub fn new(points: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Result<Self, ShapeError> {
        Ok(Self(Outline::empty(Style::Open).with_ring(points)?.indexed()))
    }

    /// Returns the chain through these points and back to the first.
    ///
    /// # Errors
    /// If there are no points, too many, or one that is not finite.
    pub fn closed(
        points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<Self, ShapeError> {
        Ok(Self(Outline::empty(Style::Closed).with_ring(points)?.indexed()))
    }

    /// As [`new`](Self::new), from a slice.
    ///
    /// # Errors
    /// If there are no points, too many, or one that is not finite.
    pub fn from_slice(points: &[impl Into<[f32; 2]> + Copy]) -> Result<Self, ShapeError> {
        Self::new(points.iter().copied())
    }

    /// As [`closed`](Self::closed), from a slice.
    ///
    /// # Errors
    /// If there are no points, too many, or one that is not finite.
    pub fn closed_from_slice(points: &[impl Into<[f32; 2]> + Copy]) -> Result<Self, ShapeError> {
        Self::closed(points.iter().copied())
    }

    /// Whether the chain was made by [`closed`](Self::closed).
    pub fn is_closed(&self) -> bool {
        self.0.style() == Style::Closed
    }

    /// Returns the points as they were given.
    #[inline]
    pub fn vertices(&self) -> &[Point] {
        self.0.vertices()
    }

    /// Returns the edge from each vertex to the next. [`Hit::edge`](crate::Hit::edge) is an index
    /// into these.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Segment> + Clone {
        self.0.segments()
    }

    /// Returns one of the [`edges`](Self::edges) in constant time, or `None` if there is no such
    /// edge.
    pub fn edge(&self, index: usize) -> Option<Segment> {
        self.0.segment(index)
    }

    /// Returns a copy with fewer vertices. The copy and the original stay within `tolerance` of
    /// each other, and edges that did not cross still do not. An open chain keeps its ends.
    ///
    /// A tolerance that is 0, negative or NaN drops only repeated and collinear vertices.
    #[must_use]
    #[doc(alias = "douglas_peucker", alias = "decimate")]
    pub fn simplified(&self, tolerance: f32) -> Self {
        Self(self.0.simplified(tolerance))
    }

    /// Becomes `source.transformed(pose)`, without allocating if this began as a clone of `source`.
    pub fn set_transformed(&mut self, source: &Self, pose: Pose) {
        self.0.set_mapped(&source.0, |vertex| pose.apply(vertex));
    }
}

impl_geometry!(Polyline);

impl Remap for Polyline {
    fn remapped(&self, map: impl Fn(Point) -> Point, _radius_factor: f32) -> Self {
        Self(self.0.mapped(map))
    }
}

// -------------------------------------------------------------------------------------------------
// Simplification
//
// Removes vertices from an outline, without making edges cross that did not cross before.
//
// The method is Douglas and Peucker's. A *chain* of vertices is replaced by one edge, its
// *shortcut*, if all of them are within the tolerance of that edge. Otherwise the chain is split
// at its farthest vertex, and each half is tried in turn.
//
// There are three departures from that:
//
// - A chain is replaced only if its convex hull holds no other vertex of the outline. Any edge or
//   shortcut that crossed the new edge would then go right through the hull, and so would have
//   crossed the chain already.
// - A closed ring has no ends to start from. It is first split at three corners of its hull, so
//   that it keeps an inside.
// - Past a fixed depth, chains are split in the middle, which bounds the time.
//
//            o                      o
//          /   \                  / x \            Both chains are within the tolerance. The
//     ---o - - - o---        ---o -/-\- o---       second is kept, since its hull holds x, and
//                                 /   \            its shortcut would cross the edges at x.

/// The depth of recursion past which a chain is split in the middle.
///
/// Splitting at the farthest vertex may take off only one vertex each time, which could take
/// quadratic time and overflow the stack. The value is empirical. It is over twice the depth that
/// even splits need for the largest outline.
const MAX_UNEVEN_DEPTH: u32 = 48;

impl Outline {
    /// Returns an outline with fewer vertices that stays within `tolerance` of this one. A negative
    /// or NaN tolerance counts as 0, and an invalid outline is returned unchanged.
    pub(super) fn simplified(&self, tolerance: f32) -> Box<Self> {
        let tolerance = min(max(tolerance, 0.0), f32::MAX);
        let unchanged = || Box::new(self.clone());
        if !self.is_valid() {
            return unchanged();
        }
        let mut simpler = Self::empty(self.style());
        let mut first_vertex = 0;
        for ring in self.rings() {
            let simplifier =
                RingSimplifier { outline: self, ring, first_vertex, tolerance, kept: Vec::new() };
            let Ok(with_ring) = simpler.with_ring(simplifier.run()) else { return unchanged() };
            simpler = with_ring;
            first_vertex += ring.len();
        }
        simpler.indexed()
    }
}

/// The work of simplifying one ring of a valid outline.
///
/// Its methods name a vertex by its *position*: an index into `ring` that may count on into a
/// second lap, so that a chain can wrap past the end of a closed ring.
struct RingSimplifier<'a> {
    /// The whole original outline, any vertex of which may be in the way of a shortcut.
    outline: &'a Outline,
    /// The vertices of this ring.
    ring: &'a [Point],
    /// The number, in the outline, of the ring's first vertex.
    first_vertex: usize,
    /// How far a removed vertex may be from its shortcut. It is finite and not negative.
    tolerance: f32,
    /// The vertices that have been kept so far, in order.
    kept: Vec<Point>,
}

impl RingSimplifier<'_> {
    /// Returns the vertices to keep.
    fn run(mut self) -> Vec<Point> {
        let len = self.ring.len();
        if self.outline.style() == Style::Open {
            self.simplify_chain(0, len - 1, 0);
            self.kept.push(self.at(len - 1));
            return self.kept;
        }
        let [first, second, third] = self.hull_corners();
        for (from, to) in [(first, second), (second, third), (third, first + len)] {
            self.simplify_chain(from, to, 0);
        }
        self.kept
    }

    /// Returns the positions of three corners of a closed ring's hull, in increasing order and
    /// within one lap. If the ring is flat, some of them are the same.
    ///
    /// They are the lexically least vertex, the vertex farthest from that, and the vertex farthest
    /// from the line through those two.
    fn hull_corners(&self) -> [usize; 3] {
        let len = self.ring.len();
        let least = (0..len).min_by(|&i, &j| lexical(self.at(i), self.at(j))).unwrap_or(0);
        let origin = self.at(least);
        let opposite = self.farthest_from([origin; 2], least, least + len);
        // This is the distance from the line, times a constant.
        let off_line = |position: usize| {
            offset(origin, self.at(opposite)).perp_dot(offset(origin, self.at(position))).abs()
        };
        let widest = (least..least + len).max_by(|&i, &j| compare(off_line(i), off_line(j)));
        let apex = match widest {
            Some(position) if off_line(position) > 0.0 => position,
            _ => opposite,
        };
        [least, opposite.min(apex), opposite.max(apex)]
    }

    /// Appends to `kept` the vertex at `from`, and those before `to` that cannot be removed. It
    /// appends nothing if `from == to`. `depth` counts the splits that led to this chain.
    fn simplify_chain(&mut self, from: usize, to: usize, depth: u32) {
        debug_assert!(from <= to);
        if from == to {
            return;
        }
        if to == from + 1 || self.can_take_shortcut(from, to) {
            self.kept.push(self.at(from));
            return;
        }
        let split = if depth < MAX_UNEVEN_DEPTH {
            self.farthest_from([self.at(from), self.at(to)], from, to)
        } else {
            (from + to) / 2
        };
        self.simplify_chain(from, split, depth + 1);
        self.simplify_chain(split, to, depth + 1);
    }

    /// Whether the chain from `from` to `to` can be replaced by one edge. The test is exact.
    fn can_take_shortcut(&self, from: usize, to: usize) -> bool {
        let shortcut = [self.at(from), self.at(to)];
        let is_within_tolerance = |position: usize| {
            segment_distance(shortcut, self.at(position), RadiusSum(self.tolerance, 0.0)).is_le()
        };
        (from + 1..to).all(is_within_tolerance) && !self.hull_holds_other_vertex(from, to)
    }

    /// Whether the convex hull of a chain holds a vertex of the outline that is not in the chain.
    /// A vertex at the same point as an end of the chain does not count, since the ends stay.
    fn hull_holds_other_vertex(&self, from: usize, to: usize) -> bool {
        let ends = [self.at(from), self.at(to)];
        let mut chain: Vec<_> = (from..=to).map(|position| self.at(position)).collect();
        let corner_count = hull_in_place(&mut chain);
        let hull = &chain[..corner_count];
        let rect = Rect::around(hull);
        let is_in_the_way = |vertex: u32| {
            let point = self.outline.vertex(vertex);
            !self.is_in_chain(vertex as usize, from, to)
                && !ends.contains(&point)
                // For a flat hull, the edges alone would accept the whole of its line.
                && rect.contains(Rect::around(&[point]))
                && edges(hull).all(|edge| orientation(edge, point).is_ge())
        };
        // An edge has the number of the vertex that it starts at.
        self.outline
            .edges_near(rect)
            .any(|edge| is_in_the_way(edge) || is_in_the_way(self.outline.next(edge)))
    }

    /// Whether the outline's vertex with this number is in the chain from `from` to `to`.
    #[inline]
    fn is_in_chain(&self, vertex: usize, from: usize, to: usize) -> bool {
        let len = self.ring.len();
        if !(self.first_vertex..self.first_vertex + len).contains(&vertex) {
            return false;
        }
        // `from` is under two laps, so adding those keeps the difference positive.
        let steps_past_from = (vertex - self.first_vertex + 2 * len - from) % len;
        steps_past_from <= to - from
    }

    /// Returns the position strictly between `from` and `to` whose vertex is farthest from the
    /// segment `[a, b]`, or `from` if there is none between them.
    fn farthest_from(&self, [a, b]: [Point; 2], from: usize, to: usize) -> usize {
        let along = offset(a, b);
        let squared_distance = |position: usize| {
            let point = offset(a, self.at(position));
            (point - along * unit_clamp(point.dot(along) / along.dot(along))).length_squared()
        };
        (from + 1..to)
            .max_by(|&i, &j| compare(squared_distance(i), squared_distance(j)))
            .unwrap_or(from)
    }

    /// Returns the vertex at a position.
    fn at(&self, position: usize) -> Point {
        self.ring[position % self.ring.len()]
    }
}
