use super::Style;
use super::curves::direction;
use super::geometry::{Geometry, turns_into_itself};
use super::point;
use super::remap::Remap;
use super::{Outline, Point, Pose, Segment, ShapeError};
use alloc::boxed::Box;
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
pub struct Polygon(pub(super) Box<Outline>);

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
