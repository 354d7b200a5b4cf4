use super::error::ShapeError;
use super::outline::{Outline, Style};
use super::proxy::Proxy;
use crate::math::Rect;
use crate::shape;
use crate::shape::{
    Convex, Geometry, Point, Pose, Remap, Segment, direction, edges, point, scale_radius,
    turns_into_itself,
};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::f64::consts::TAU;
use core::fmt;

/// A solid convex polygon with any number of vertices, and optionally rounded.
///
/// ```
/// use graze2d::{ConvexPolygon, distance, point};
///
/// let points = [[0.0, 0.0], [4.0, 4.0], [2.0, 2.0], [4.0, 0.0], [0.0, 4.0]];
/// let square = ConvexPolygon::hull(points)?.rounded(1.0);
/// assert_eq!(square.vertices().len(), 4);
/// assert_eq!(distance(&square, &point([7.0, 2.0])), 2.0);
/// # Ok::<(), graze2d::ShapeError>(())
/// ```
pub struct ConvexPolygon {
    /// The vertices as [`hull::in_place`] leaves them, or one NaN, and then the two corners of their box. Here that
    /// box does not make every [`Shape`](super::Shape) larger.
    points: Vec<Point>,
    radius: f32,
    /// Where the vertex is that was first before any pose, from which features are numbered.
    first: u32,
    /// Up to date whenever there are more than [`Convex::SMALL`] vertices.
    index: Option<Box<Outline>>,
}

clone_by_fields!(ConvexPolygon { points, radius, first, index });

impl ConvexPolygon {
    /// The convex hull of some points, in any order. One point or a line of them is fine.
    ///
    /// # Errors
    /// If there are none, too many, or one that is not finite.
    pub fn hull(points: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Result<Self, ShapeError> {
        let mut vertices = Vec::new();
        ShapeError::read_ring(&mut vertices, 0, points)?;
        Ok(Self { first: 0, ..Self::from_vertices(vertices, 0.0) })
    }

    /// [`hull`](Self::hull), from a slice.
    ///
    /// # Errors
    /// As for that.
    pub fn from_slice(points: &[impl Into<[f32; 2]> + Copy]) -> Result<Self, ShapeError> {
        Self::hull(points.iter().copied())
    }

    /// The points within `radius` of the hull. This replaces any earlier radius.
    #[must_use]
    pub fn rounded(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// The rounding, 0 unless set.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The corners of the hull, turning from +x towards +y, from the one with the least x.
    #[inline]
    pub fn vertices(&self) -> &[Point] {
        self.points.split_last_chunk::<2>().map_or(&[], |(vertices, _)| vertices)
    }

    /// The side of the hull from each vertex to the next.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Segment> + Clone + '_ {
        edges(self.vertices()).map(Segment::from_ends)
    }

    /// Becomes `source.transformed(pose)`, without allocating if this began as a clone of `source`.
    pub fn set_transformed(&mut self, source: &Self, pose: Pose) {
        self.set_hull(source.numbered_vertices().map(|vertex| pose.apply(vertex)), source.radius);
    }

    pub(crate) fn set_hull(&mut self, points: impl Iterator<Item = Point>, radius: f32) {
        self.points.clear();
        self.points.extend(points);
        self.radius = radius;
        self.restore_hull();
    }

    pub(crate) fn from_vertices(vertices: Vec<Point>, radius: f32) -> Self {
        let mut polygon = Self { points: vertices, radius, first: 0, index: None };
        polygon.restore_hull();
        polygon.points.shrink_to_fit();
        polygon
    }

    pub(crate) fn numbered_vertices(&self) -> impl Iterator<Item = Point> {
        let (last, first) = self.vertices().split_at(self.first as usize);
        first.iter().chain(last).copied()
    }

    /// The number of a vertex that a pose does not change, though it may change its place in the list.
    pub(crate) fn vertex_number(&self, index: usize) -> usize {
        (index + self.vertices().len() - self.first as usize) % self.vertices().len()
    }

    /// Takes `points` to be any, with no box after them.
    fn restore_hull(&mut self) {
        let (first, points) = (self.points[0], &mut self.points);
        let len = if points.iter().all(|point| point.is_finite()) {
            shape::hull_in_place(points)
        } else {
            points[0] = Point::NAN;
            1
        };
        points.truncate(len);
        self.first = points.iter().position(|&vertex| vertex == first).unwrap_or(0) as u32;
        if len > Convex::SMALL {
            self.index.get_or_insert_with(|| Outline::empty(Style::Filled)).set_ring(points);
        }
        let Rect { min, max } = Rect::around(points);
        points.reserve_exact(2);
        points.extend([min, max]);
    }

    /// The box around the vertices, which is NaN if they are.
    #[inline(always)]
    pub(crate) fn core(&self) -> Rect {
        let [min, max] = self.points.last_chunk().copied().unwrap_or([Point::NAN; 2]);
        Rect { min, max }
    }

    #[inline(always)]
    pub(crate) fn proxy(&self) -> Proxy<'_> {
        let index = self.index.as_deref().filter(|_| self.vertices().len() > Convex::SMALL);
        Proxy::Convex(Convex::new(self.vertices(), self.radius), index)
    }
}

turns_into_itself!(ConvexPolygon);

impl Remap for ConvexPolygon {
    fn remapped(&self, map: impl Fn(Point) -> Point, radius_factor: f32) -> Self {
        let vertices = self.numbered_vertices().map(map).collect();
        Self::from_vertices(vertices, scale_radius(self.radius, radius_factor))
    }
}

impl PartialEq for ConvexPolygon {
    fn eq(&self, other: &Self) -> bool {
        self.points == other.points && self.radius == other.radius
    }
}

impl fmt::Debug for ConvexPolygon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ConvexPolygon")
            .field("vertices", &self.vertices())
            .field("radius", &self.radius)
            .finish()
    }
}

impl ConvexPolygon {
    /// An ellipse along the axes, as the hull of `vertices` points on it, and at least three. It lies inside
    /// the true one, by at most `r * (1 - cos(π / vertices))` for the longer half-axis `r`: 0.5% with 32.
    ///
    /// ```
    /// use graze2d::{ConvexPolygon, intersects, point};
    ///
    /// let pond = ConvexPolygon::ellipse([0.0, 0.0], [40.0, 10.0], 32)?;
    /// assert!(intersects(&pond, &point([39.0, 0.0])) && !intersects(&pond, &point([30.0, 8.0])));
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    ///
    /// # Errors
    /// If there are too many vertices, or one is not finite.
    pub fn ellipse(
        center: impl Into<[f32; 2]>,
        half_size: impl Into<[f32; 2]>,
        vertices: u32,
    ) -> Result<Self, ShapeError> {
        let (center, half_size, vertices) =
            (point(center).as_dvec2(), point(half_size).as_dvec2(), vertices.max(3));
        Self::hull((0..vertices).map(|step| {
            (center + direction(TAU * f64::from(step) / f64::from(vertices)) * half_size).as_vec2()
        }))
    }
}
