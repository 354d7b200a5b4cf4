use super::aabb::Aabb;
use super::geometry::Remap;
use super::point::Point;
use super::pose::Pose;
use super::segment::Segment;
use crate::math::exact::orientation;
use crate::math::offset;

/// A solid box at any angle: what a sprite's box becomes when the sprite turns.
///
/// It is the convex hull of its four corners, each rounded to `f32`.
///
/// ```
/// use graze2d::{Obb, intersects, point};
///
/// let diamond = Obb::new([0.0, 0.0], [1.0, 1.0], core::f32::consts::FRAC_PI_4);
/// assert!(intersects(&diamond, &point([1.4, 0.0])));
/// assert!(!intersects(&diamond, &point([1.0, 1.0])));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "Cuboid", alias = "OrientedBox", alias = "RotatedRect")]
pub struct Obb {
    corners: [Point; 4],
    /// Whether every corner turns left, so that the corners are their own hull.
    pub(crate) regular: bool,
}

impl Obb {
    /// A box turned about its centre by `angle` radians. A negative size makes it invalid.
    #[inline]
    pub fn new(center: impl Into<[f32; 2]>, half_size: impl Into<[f32; 2]>, angle: f32) -> Self {
        Self::turned(&Aabb::from_center_half_size(Point::ZERO, half_size), Pose::new(center, angle))
    }

    #[inline]
    pub(crate) fn turned(aabb: &Aabb, pose: Pose) -> Self {
        let valid = if aabb.is_ordered() { aabb } else { &Aabb::INVALID };
        Self::from_vertices(valid.vertices().map(|corner| pose.apply(corner)))
    }

    /// The corners, in the order of [`Aabb::vertices`] as the box itself sees them.
    #[inline]
    pub fn vertices(&self) -> [Point; 4] {
        self.corners
    }

    /// The side from each vertex to the next.
    #[inline]
    pub fn edges(&self) -> [Segment; 4] {
        Segment::ring(self.corners)
    }

    /// Half the width and height, measured from the rounded corners.
    pub fn half_size(&self) -> Point {
        let half =
            |corner: usize| (offset(self.corners[0], self.corners[corner]).length() / 2.0) as f32;
        Point::new(half(1), half(3))
    }

    /// The direction of the width, from -π to π, measured from the rounded corners.
    pub fn angle(&self) -> f32 {
        let [first, second, _, last] = self.corners;
        // The longer side has the better direction, and the other may have none.
        let (width, height) = (offset(first, second), offset(first, last));
        let axis =
            if width.length_squared() >= height.length_squared() { width } else { -height.perp() };
        libm::atan2(axis.y, axis.x) as f32
    }

    #[inline]
    pub(crate) fn from_vertices(corners: [Point; 4]) -> Self {
        let turns_left = |at: usize| {
            orientation([corners[at], corners[(at + 1) % 4]], corners[(at + 2) % 4]).is_gt()
        };
        Self {
            corners,
            regular: corners.iter().all(|corner| corner.is_finite()) && (0..4).all(turns_left),
        }
    }
}

impl Remap for Obb {
    #[inline]
    fn remapped(&self, map: impl Fn(Point) -> Point, _: f32) -> Self {
        let [a, b, c, d] = self.corners.map(map);
        let moved = Self::from_vertices([a, b, c, d]);
        // A mirror turns the corners clockwise; reading them backwards keeps the queries quick.
        let backwards = || Some(Self::from_vertices([b, a, d, c])).filter(|obb| obb.regular);
        if moved.regular { moved } else { backwards().unwrap_or(moved) }
    }
}
