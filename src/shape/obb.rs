//! [`Obb`], the oriented box.
//!
//! It stores four corners, and not a centre, a size and an angle, so that the queries have `f32`
//! vertices to be exact about. Rounding leaves the corners not quite a rectangle, so the queries
//! treat the box as any convex quadrilateral. A very thin box may even round to corners that are
//! not convex, and the queries then take their hull.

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
    /// The corners, which run counter-clockwise if the box is `regular`.
    corners: [Point; 4],
    /// Whether the corners are finite and each turns strictly left, so that they are their own
    /// hull. It is found once, here, to spare every query the test.
    pub(super) regular: bool,
}

impl Obb {
    /// A box turned about its centre by `angle` radians. A negative size makes it invalid.
    #[inline]
    pub fn new(center: impl Into<[f32; 2]>, half_size: impl Into<[f32; 2]>, angle: f32) -> Self {
        let unturned = Aabb::from_center_half_size(Point::ZERO, half_size);
        Self::from_aabb(&unturned, Pose::new(center, angle))
    }

    /// The corners, in the order that [`Aabb::vertices`] gives them in the box's own frame.
    #[inline]
    pub fn vertices(&self) -> [Point; 4] {
        self.corners
    }

    /// The side from each vertex to the next.
    #[inline]
    pub fn edges(&self) -> [Segment; 4] {
        Segment::sides(self.corners)
    }

    /// Half the width and height, measured from the rounded corners.
    pub fn half_size(&self) -> Point {
        let [first, second, _, last] = self.corners;
        let half_length = |corner: Point| (offset(first, corner).length() / 2.0) as f32;
        Point::new(half_length(second), half_length(last))
    }

    /// The direction of the width, from -π to π, measured from the rounded corners.
    pub fn angle(&self) -> f32 {
        let [first, second, _, last] = self.corners;
        let (width, height) = (offset(first, second), offset(first, last));
        // Rounding turns the longer side less, and the shorter side may have no length at all.
        let x_axis =
            if width.length_squared() >= height.length_squared() { width } else { -height.perp() };
        libm::atan2(x_axis.y, x_axis.x) as f32
    }

    /// Returns `aabb` placed at `pose`. The result is invalid if `aabb` is.
    #[inline]
    pub(super) fn from_aabb(aabb: &Aabb, pose: Pose) -> Self {
        // A box with `min > max` has finite corners, which would make a valid `Obb`.
        let aabb = if aabb.is_ordered() { aabb } else { &Aabb::INVALID };
        Self::from_vertices(aabb.vertices().map(|corner| pose.apply(corner)))
    }

    /// Returns the box with these corners, which may be any four points.
    #[inline(never)]
    pub(super) fn from_vertices(corners: [Point; 4]) -> Self {
        let turns_left = |at: usize| {
            orientation([corners[at], corners[(at + 1) % 4]], corners[(at + 2) % 4]).is_gt()
        };
        let is_finite = corners.iter().all(|corner| corner.is_finite());
        Self { corners, regular: is_finite && (0..4).all(turns_left) }
    }
}

impl Remap for Obb {
    #[inline]
    fn remapped(&self, map: impl Fn(Point) -> Point, _radius_factor: f32) -> Self {
        let [a, b, c, d] = self.corners.map(map);
        let mapped = Self::from_vertices([a, b, c, d]);
        if mapped.regular {
            return mapped;
        }
        // A mirror makes the corners run clockwise. Reversing them makes the box regular again,
        // which keeps the queries on their quick path. The first side is still the width.
        let reversed = Self::from_vertices([b, a, d, c]);
        if reversed.regular { reversed } else { mapped }
    }
}
