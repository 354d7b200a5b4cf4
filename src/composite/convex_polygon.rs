//! [`ConvexPolygon`]: the convex hull of some points, with a radius.
//!
//! The queries rely on the vertices being an exact hull: counter-clockwise from the lexically least
//! one, with none repeated or collinear. Rounding in a transform can break that, so the hull is
//! taken afresh after every change.
//!
//! A rotation therefore changes which vertex comes first. But the ids in a manifold must not change
//! with the pose, so the polygon also gives each vertex a *number*, counted from the vertex that
//! was first before any transform.
//!
//! A polygon of up to [`Convex::SMALL`] vertices is a single part. A larger one also keeps its
//! edges in a tree.

use super::error::ShapeError;
use super::large_hulls::EdgeTree;
use super::proxy::Proxy;
use crate::math::Rect;
use crate::shape::{
    Convex, Geometry, Point, Pose, Remap, Segment, direction, edges, hull_in_place, impl_geometry,
    point, scale_radius,
};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::f64::consts::TAU;
use core::fmt;

/// A solid convex polygon with any number of vertices, and optionally rounded.
///
/// This needs the `composite` feature.
///
/// ```
/// use graze2d::{ConvexPolygon, distance, point};
///
/// const RADIUS: f32 = 1.0;
///
/// let points = [[0.0, 0.0], [4.0, 4.0], [2.0, 2.0], [4.0, 0.0], [0.0, 4.0]];
/// let square = ConvexPolygon::hull(points)?.rounded(RADIUS);
/// assert_eq!(square.vertices().len(), 4);
/// assert_eq!(distance(&square, &point([7.0, 2.0])), 2.0);
/// # Ok::<(), graze2d::ShapeError>(())
/// ```
pub struct ConvexPolygon {
    /// The vertices of the hull, and then the least and greatest corners of their box. As a field
    /// of its own, the box would make every [`Shape`](crate::Shape) larger.
    ///
    /// If a transform makes any vertex infinite or NaN, the hull becomes a single NaN vertex.
    points: Vec<Point>,
    radius: f32,
    /// The index in `points` of the vertex whose number is 0.
    first_numbered: u32,
    /// The edges in a tree. It is up to date only while there are more than [`Convex::SMALL`]
    /// vertices. If the hull shrinks below that, it is kept so that its memory can be used again.
    edge_tree: Option<Box<EdgeTree>>,
}

clone_by_fields!(ConvexPolygon { points, radius, first_numbered, edge_tree });

impl ConvexPolygon {
    /// Returns the convex hull of some points, which may be in any order. A single point is
    /// allowed, and so are points that all lie on a line.
    ///
    /// # Errors
    /// If there are no points, too many, or one that is not finite.
    pub fn hull(points: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Result<Self, ShapeError> {
        let mut vertices = Vec::new();
        ShapeError::read_ring(&mut vertices, 0, points)?;
        // The numbers start at the hull's own first vertex, whatever the order of the points.
        Ok(Self { first_numbered: 0, ..Self::from_vertices(vertices, 0.0) })
    }

    /// As [`hull`](Self::hull), from a slice.
    ///
    /// # Errors
    /// If there are no points, too many, or one that is not finite.
    pub fn from_slice(points: &[impl Into<[f32; 2]> + Copy]) -> Result<Self, ShapeError> {
        Self::hull(points.iter().copied())
    }

    /// Returns an ellipse along the axes, as the hull of `vertices` points on it, and at least
    /// three.
    ///
    /// The polygon lies inside the true ellipse, by at most `r * (1 - cos(π / vertices))`, where
    /// `r` is the longer half-axis. With 32 vertices that is 0.5% of `r`.
    ///
    /// ```
    /// use graze2d::{ConvexPolygon, intersects, point};
    ///
    /// const CENTER: [f32; 2] = [0.0, 0.0];
    /// const HALF_SIZE: [f32; 2] = [40.0, 10.0];
    /// const VERTICES: u32 = 32;
    ///
    /// let pond = ConvexPolygon::ellipse(CENTER, HALF_SIZE, VERTICES)?;
    /// assert!(intersects(&pond, &point([39.0, 0.0])));
    /// assert!(!intersects(&pond, &point([30.0, 8.0])));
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
        let center = point(center).as_dvec2();
        let half_size = point(half_size).as_dvec2();
        let vertices = vertices.max(3);
        Self::hull((0..vertices).map(|step| {
            let angle = TAU * f64::from(step) / f64::from(vertices);
            (center + direction(angle) * half_size).as_vec2()
        }))
    }

    /// Returns the shape of all the points within `radius` of the hull. This replaces any earlier
    /// radius.
    #[must_use]
    pub fn rounded(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Returns the radius, which is 0 unless [`rounded`](Self::rounded) has set it.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Returns the corners of the hull. They start at the one with the least x, and go round in the
    /// direction that turns +x towards +y.
    #[inline]
    pub fn vertices(&self) -> &[Point] {
        self.points.split_last_chunk::<2>().map_or(&[], |(vertices, _box)| vertices)
    }

    /// Returns the side of the hull from each vertex to the next.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Segment> + Clone + '_ {
        edges(self.vertices()).map(Segment::from_ends)
    }

    /// Becomes `source.transformed(pose)`, without allocating if this began as a clone of `source`.
    pub fn set_transformed(&mut self, source: &Self, pose: Pose) {
        self.set_hull(source.numbered_vertices().map(|vertex| pose.apply(vertex)), source.radius);
    }

    /// Returns the hull of at least one point. Unlike [`Self::hull`], it gives an invalid polygon
    /// if a point is not finite, and numbers the vertices from the first point that is given.
    pub(crate) fn from_vertices(vertices: Vec<Point>, radius: f32) -> Self {
        let mut polygon = Self { points: vertices, radius, first_numbered: 0, edge_tree: None };
        polygon.rebuild_from_points();
        polygon.points.shrink_to_fit();
        polygon
    }

    /// Becomes what [`Self::from_vertices`] would return, reusing its own memory.
    pub(crate) fn set_hull(&mut self, points: impl Iterator<Item = Point>, radius: f32) {
        self.points.clear();
        self.points.extend(points);
        self.radius = radius;
        self.rebuild_from_points();
    }

    /// Returns the vertices in the order of their numbers. A polygon that is built from them, in
    /// this order, has the same numbers.
    pub(super) fn numbered_vertices(&self) -> impl Iterator<Item = Point> {
        let (before_first, from_first) = self.vertices().split_at(self.first_numbered as usize);
        from_first.iter().chain(before_first).copied()
    }

    /// Returns the number of the vertex at `index` in [`Self::vertices`]. A pose may change a
    /// vertex's index, but not its number.
    pub(crate) fn vertex_number(&self, index: usize) -> usize {
        let len = self.vertices().len();
        (index + len - self.first_numbered as usize) % len
    }

    /// Returns the box around the vertices, without the radius. It is NaN if they are.
    #[inline(always)]
    pub(super) fn core_rect(&self) -> Rect {
        let [min, max] = self.points.last_chunk().copied().unwrap_or([Point::NAN; 2]);
        Rect { min, max }
    }

    /// Returns the polygon as the general algorithms take it, without checking that it is valid.
    #[inline(always)]
    pub(crate) fn proxy(&self) -> Proxy<'_> {
        let is_large = self.vertices().len() > Convex::SMALL;
        let edge_tree = if is_large { self.edge_tree.as_deref() } else { None };
        Proxy::Convex(Convex::new(self.vertices(), self.radius), edge_tree)
    }

    /// Replaces `points` by their hull and its box, and brings the other fields up to date.
    ///
    /// On entry `points` must hold at least one point, in any order, and no box. The first point
    /// gets the number 0, if it is a corner of the hull.
    fn rebuild_from_points(&mut self) {
        debug_assert!(!self.points.is_empty());
        let points = &mut self.points;
        let first = points[0];
        let len = if points.iter().all(|point| point.is_finite()) {
            hull_in_place(points)
        } else {
            points[0] = Point::NAN;
            1
        };
        points.truncate(len);
        self.first_numbered = points.iter().position(|&vertex| vertex == first).unwrap_or(0) as u32;
        if len > Convex::SMALL {
            let edge_tree = self.edge_tree.get_or_insert_with(EdgeTree::empty);
            edge_tree.outline.set_convex_ring(points);
        }
        let Rect { min, max } = Rect::around(points);
        points.reserve_exact(2);
        points.extend([min, max]);
    }
}

impl_geometry!(ConvexPolygon);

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
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ConvexPolygon")
            .field("vertices", &self.vertices())
            .field("radius", &self.radius)
            .finish()
    }
}
