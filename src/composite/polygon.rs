//! [`Polygon`] and [`Polyline`], the two shapes that are rings of edges.
//!
//! Each is a thin public wrapper around an [`Outline`], which holds the vertices and the tree of
//! edges. They differ only in the outline's [`Style`]: a polygon has a fill and may have holes, and
//! a polyline is one ring, open or closed, with no fill.

use super::error::ShapeError;
use super::outline::{Outline, Style};
use crate::shape::{Geometry, Point, Pose, Remap, Segment, direction, impl_geometry, point};
use alloc::boxed::Box;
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
