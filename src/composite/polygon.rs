//! Drops vertices from an outline by Douglas and Peucker's method, without changing what lies on which side.
//!
//! A chain becomes one edge only if its hull holds no other vertex. Any edge or shortcut that crossed the
//! new edge would then go right through the hull, and so have crossed the chain already.

use super::error::ShapeError;
use super::outline::{Outline, Style};
use crate::math::exact::{RadiusSum, orientation, segment_distance};
use crate::math::{Rect, compare, lexical, max, min, offset, unit_clamp};
use crate::shape;
use crate::shape::{
    Geometry, Point, Pose, Remap, Segment, direction, edges, point, turns_into_itself,
};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::f64::consts::{PI, TAU};

/// A solid polygon that may be concave and have holes: its edges, and their even-odd fill.
///
/// Rings may come as a level editor exports them: in either winding, with the first vertex
/// repeated at the end, with repeated and collinear vertices. They may touch or cross. The edges
/// are indexed, so a query by a small shape takes about log n.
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
pub struct Polygon(pub(crate) Box<Outline>);

clone_by_fields!(Polygon { 0 });

impl Polygon {
    /// The polygon with this outline.
    ///
    /// # Errors
    /// If there are no vertices, too many, or one that is not finite.
    pub fn new(outline: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Result<Self, ShapeError> {
        Ok(Self(Outline::empty(Style::Filled).with_ring(outline)?.indexed()))
    }

    /// [`new`](Self::new), from a slice.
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
    /// As for that.
    pub fn from_slice(points: &[impl Into<[f32; 2]> + Copy]) -> Result<Self, ShapeError> {
        Self::new(points.iter().copied())
    }

    /// The polygon with this outline and these holes.
    ///
    /// # Errors
    /// If a ring has no vertices or one that is not finite, or all together have too many.
    pub fn with_holes(
        outline: impl IntoIterator<Item = impl Into<[f32; 2]>>,
        holes: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<[f32; 2]>>>,
    ) -> Result<Self, ShapeError> {
        let outline = Outline::empty(Style::Filled).with_ring(outline)?;
        Ok(Self(holes.into_iter().try_fold(outline, Outline::with_ring)?.indexed()))
    }

    /// Every vertex as it was given: the outline's, then each hole's.
    #[inline]
    pub fn vertices(&self) -> &[Point] {
        self.0.vertices()
    }

    /// The vertices of the outline, then of each hole.
    pub fn rings(&self) -> impl ExactSizeIterator<Item = &[Point]> + Clone {
        self.0.rings()
    }

    /// The edge from each of the [`vertices`](Self::vertices) to the next in its ring. A
    /// [`Hit::edge`](crate::Hit::edge) counts along these.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Segment> + Clone {
        self.0.segments()
    }

    /// One of the [`edges`](Self::edges), in constant time.
    pub fn edge(&self, index: usize) -> Option<Segment> {
        self.0.segment(index)
    }

    /// The same with fewer vertices. Each stays within `tolerance` of the other, and edges that did not cross
    /// still do not. Every ring keeps at least three corners, if it had them.
    ///
    /// A tolerance of 0, less or NaN drops only repeated and collinear vertices.
    ///
    /// ```
    /// use graze2d::Polygon;
    ///
    /// let dented = Polygon::new([[0.0, 0.0], [5.0, 0.2], [9.0, 0.0], [9.0, 9.0], [0.0, 9.0]])?;
    /// assert_eq!(dented.simplified(0.5).vertices().len(), 4);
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
    /// let blade = Polygon::new([[0.0, 0.0], [5.0, -1.0], [4.0, 0.0], [5.0, 1.0]])?;
    /// let mut spinning = blade.clone();
    /// for frame in 0..60 {
    ///     spinning.set_transformed(&blade, Pose::new([20.0, 20.0], frame as f32 * 0.1));
    /// }
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    pub fn set_transformed(&mut self, source: &Self, pose: Pose) {
        self.0.set_mapped(&source.0, |vertex| pose.apply(vertex));
    }
}

turns_into_itself!(Polygon);

impl Remap for Polygon {
    fn remapped(&self, map: impl Fn(Point) -> Point, _: f32) -> Self {
        Self(self.0.mapped(map))
    }
}

impl Polygon {
    /// A slice of a disc, such as a cone of vision, from the angle `start` through a `sweep` of up to a full
    /// turn either way. Its arc is cut into `segments` chords, and at least one for each quarter turn. It lies
    /// inside the true one, by at most `radius * (1 - cos(sweep / (2 * segments)))`.
    ///
    /// ```
    /// use graze2d::{Polygon, intersects, point};
    ///
    /// let sight = Polygon::sector([0.0, 0.0], 100.0, -0.5, 1.0, 8)?;
    /// assert!(intersects(&sight, &point([80.0, 20.0])) && !intersects(&sight, &point([20.0, 80.0])));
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
        let (center, sweep) = (point(center), f64::from(sweep).clamp(-TAU, TAU));
        let segments = segments.max(libm::ceil(sweep.abs() / (PI / 2.0)) as u32).max(1);
        let at = |step: u32| {
            let angle = f64::from(start) + sweep * f64::from(step) / f64::from(segments);
            (center.as_dvec2() + direction(angle) * f64::from(radius)).as_vec2()
        };
        if sweep.abs() == TAU {
            Self::new((0..segments).map(at))
        } else {
            Self::new([center].into_iter().chain((0..=segments).map(at)))
        }
    }
}

/// A chain of segments, open or closed, with no inside: terrain, or the walls of a room.
///
/// Like a [`Polygon`](super::Polygon) it is indexed, and takes repeated and collinear vertices.
///
/// ```
/// use graze2d::{Polyline, Ray, raycast};
///
/// let ground = Polyline::new([[0.0, 0.0], [10.0, 0.0], [20.0, 10.0]])?;
/// let hit = raycast(&Ray::new([15.0, 20.0], [0.0, -1.0]), &ground).unwrap();
/// assert_eq!((hit.t, hit.edge), (15.0, Some(1)));
/// # Ok::<(), graze2d::ShapeError>(())
/// ```
#[derive(Debug, PartialEq)]
#[doc(alias = "Chain", alias = "LineString")]
pub struct Polyline(pub(crate) Box<Outline>);

clone_by_fields!(Polyline { 0 });

impl Polyline {
    /// The chain through these points. A single one is just that point.
    ///
    /// # Errors
    /// If there are none, too many, or one that is not finite.
    pub fn new(points: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Result<Self, ShapeError> {
        Ok(Self(Outline::empty(Style::Open).with_ring(points)?.indexed()))
    }

    /// The chain through these points and back to the first.
    ///
    /// # Errors
    /// If there are none, too many, or one that is not finite.
    pub fn closed(
        points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<Self, ShapeError> {
        Ok(Self(Outline::empty(Style::Closed).with_ring(points)?.indexed()))
    }

    /// [`new`](Self::new), from a slice.
    ///
    /// # Errors
    /// As for that.
    pub fn from_slice(points: &[impl Into<[f32; 2]> + Copy]) -> Result<Self, ShapeError> {
        Self::new(points.iter().copied())
    }

    /// [`closed`](Self::closed), from a slice.
    ///
    /// # Errors
    /// As for that.
    pub fn closed_from_slice(points: &[impl Into<[f32; 2]> + Copy]) -> Result<Self, ShapeError> {
        Self::closed(points.iter().copied())
    }

    /// Whether it was made by [`closed`](Self::closed).
    pub fn is_closed(&self) -> bool {
        self.0.style() == Style::Closed
    }

    /// The points as they were given.
    #[inline]
    pub fn vertices(&self) -> &[Point] {
        self.0.vertices()
    }

    /// The edge from each vertex to the next. A [`Hit::edge`](crate::Hit::edge) counts along these.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Segment> + Clone {
        self.0.segments()
    }

    /// One of the [`edges`](Self::edges), in constant time.
    pub fn edge(&self, index: usize) -> Option<Segment> {
        self.0.segment(index)
    }

    /// The same with fewer vertices. Each stays within `tolerance` of the other, and edges that did not cross
    /// still do not. An open one keeps its ends.
    ///
    /// A tolerance of 0, less or NaN drops only repeated and collinear vertices.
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

turns_into_itself!(Polyline);

impl Remap for Polyline {
    fn remapped(&self, map: impl Fn(Point) -> Point, _: f32) -> Self {
        Self(self.0.mapped(map))
    }
}

/// Past this depth a chain is cut in the middle, which bounds the time.
const DEEPEST: u32 = 48;

struct Ring<'a> {
    outline: &'a Outline,
    /// The number of its first vertex in the outline.
    first: usize,
    vertices: &'a [Point],
    tolerance: f32,
    kept: Vec<Point>,
}

impl Outline {
    pub(crate) fn simplified(&self, tolerance: f32) -> Box<Self> {
        let (mut simpler, mut first) = (Self::empty(self.style()), 0);
        for vertices in self.rings() {
            let ring = Ring {
                outline: self,
                first,
                vertices,
                tolerance: min(max(tolerance, 0.0), f32::MAX),
                kept: Vec::new(),
            };
            let kept = self.rect().and_then(|_| simpler.with_ring(ring.simplified()).ok());
            let Some(kept) = kept else { return Box::new(self.clone()) };
            (simpler, first) = (kept, first + vertices.len());
        }
        simpler.indexed()
    }
}

impl Ring<'_> {
    /// Places count on past the end of a closed ring.
    fn at(&self, place: usize) -> Point {
        self.vertices[place % self.vertices.len()]
    }

    fn simplified(mut self) -> Vec<Point> {
        let len = self.vertices.len();
        if self.outline.style() == Style::Open {
            self.keep(0, len - 1, 0);
            self.kept.push(self.at(len - 1));
            return self.kept;
        }
        // Three corners of the hull stay, so that a ring keeps its inside.
        let start = (0..len).min_by(|&i, &j| lexical(self.at(i), self.at(j))).unwrap_or(0);
        let far = self.farthest([self.at(start); 2], start, start + len);
        let off_line = |place: usize| {
            offset(self.at(start), self.at(far))
                .perp_dot(offset(self.at(start), self.at(place)))
                .abs()
        };
        let third = (start..start + len)
            .max_by(|&i, &j| compare(off_line(i), off_line(j)))
            .filter(|&third| off_line(third) > 0.0)
            .unwrap_or(far);
        for span in [start, far.min(third), far.max(third), start + len].windows(2) {
            self.keep(span[0], span[1], 0);
        }
        self.kept
    }

    /// The place after `from` and before `to` that is farthest from a segment, or `from` if there is none.
    fn farthest(&self, [a, b]: [Point; 2], from: usize, to: usize) -> usize {
        let distance = |place: usize| {
            let (along, point) = (offset(a, b), offset(a, self.at(place)));
            (point - along * unit_clamp(point.dot(along) / along.dot(along))).length_squared()
        };
        (from + 1..to).max_by(|&i, &j| compare(distance(i), distance(j))).unwrap_or(from)
    }

    /// Keeps the vertex at `from`, and those before `to` that are needed.
    fn keep(&mut self, from: usize, to: usize, depth: u32) {
        if to == from + 1 || to > from && self.can_skip(from, to) {
            self.kept.push(self.at(from));
        } else if to > from {
            let cut = if depth < DEEPEST {
                self.farthest([self.at(from), self.at(to)], from, to)
            } else {
                (from + to) / 2
            };
            self.keep(from, cut, depth + 1);
            self.keep(cut, to, depth + 1);
        }
    }

    fn can_skip(&self, from: usize, to: usize) -> bool {
        let (ends, len) = ([self.at(from), self.at(to)], self.vertices.len());
        if !(from + 1..to).all(|place| {
            segment_distance(ends, self.at(place), RadiusSum(self.tolerance, 0.0)).is_le()
        }) {
            return false;
        }
        let mut chain: Vec<_> = (from..=to).map(|place| self.at(place)).collect();
        let corners = shape::hull_in_place(&mut chain);
        let (rect, is_own) = (Rect::around(&chain[..corners]), |vertex: usize| {
            (self.first..self.first + len).contains(&vertex)
                && (vertex - self.first + 2 * len - from) % len <= to - from
        });
        let is_in_the_way = |vertex: u32| {
            let point = self.outline.vertex(vertex);
            !is_own(vertex as usize)
                && !ends.contains(&point)
                && rect.contains(Rect::around(&[point]))
                && edges(&chain[..corners]).all(|edge| orientation(edge, point).is_ge())
        };
        !self
            .outline
            .edges_near(rect)
            .any(|edge| is_in_the_way(edge) || is_in_the_way(self.outline.next(edge)))
    }
}
