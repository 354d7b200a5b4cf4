use super::Style;
use super::geometry::{Geometry, turns_into_itself};
use super::remap::Remap;
use super::{Outline, Point, Pose, Segment, ShapeError};
use alloc::boxed::Box;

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
pub struct Polyline(pub(super) Box<Outline>);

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
