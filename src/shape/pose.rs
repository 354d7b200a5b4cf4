use super::{Point, point};
use crate::float::offset;
use glam::DVec2;

/// A rigid motion: a turn about the origin, then a move.
///
/// ```
/// use graze2d::{Geometry, Pose, Triangle};
///
/// let ship = Triangle::new([10.0, 0.0], [-10.0, 7.5], [-10.0, -7.5]);
/// let placed = ship.transformed(Pose::new([400.0, 300.0], core::f32::consts::FRAC_PI_2));
/// assert_eq!(placed.a, [400.0, 310.0].into());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "Transform", alias = "Isometry")]
pub struct Pose {
    translation: Point,
    angle: f32,
    /// The cosine and sine, wide so that a vertex is rounded only once.
    x_axis: DVec2,
}

impl Pose {
    /// The pose that changes nothing.
    pub const IDENTITY: Self = Self { translation: Point::ZERO, angle: 0.0, x_axis: DVec2::X };

    /// A turn by `angle` radians from +x towards +y, then a move by `translation`.
    #[inline]
    pub fn new(translation: impl Into<[f32; 2]>, angle: f32) -> Self {
        let (sin, cos) = libm::sincos(angle.into());
        Self { translation: point(translation), angle, x_axis: DVec2::new(cos, sin) }
    }

    /// Where the origin goes.
    #[inline]
    pub fn translation(&self) -> Point {
        self.translation
    }

    /// The turn, in radians.
    #[inline]
    pub fn angle(&self) -> f32 {
        self.angle
    }

    /// A point of the pose's own frame, in the world.
    ///
    /// ```
    /// use graze2d::{Pose, point};
    ///
    /// let ship = Pose::new([10.0, 0.0], core::f32::consts::FRAC_PI_2);
    /// let muzzle = ship.transform_point([2.0, 0.0]);
    /// assert!(muzzle.distance(point([10.0, 2.0])) < 1e-6);
    /// assert!(ship.inverse_transform_point(muzzle).distance(point([2.0, 0.0])) < 1e-6);
    /// ```
    #[inline]
    #[must_use]
    pub fn transform_point(&self, local: impl Into<[f32; 2]>) -> Point {
        self.apply(point(local))
    }

    /// A point of the world, in the pose's own frame. It undoes [`transform_point`](Self::transform_point).
    #[inline]
    #[must_use]
    pub fn inverse_transform_point(&self, world: impl Into<[f32; 2]>) -> Point {
        let relative = offset(self.translation, point(world));
        DVec2::new(self.x_axis.dot(relative), self.x_axis.perp_dot(relative)).as_vec2()
    }

    /// The pose that undoes this one.
    ///
    /// ```
    /// use graze2d::Pose;
    ///
    /// let (ship, turret) = (Pose::new([10.0, 0.0], 1.0), Pose::new([2.0, 0.0], 0.5));
    /// let in_world = ship * turret;
    /// assert_eq!(in_world.angle(), 1.5);
    /// assert!((ship.inverse() * in_world).translation().distance(turret.translation()) < 1e-5);
    /// ```
    #[must_use]
    pub fn inverse(&self) -> Self {
        Self::new(self.inverse_transform_point(Point::ZERO), -self.angle)
    }

    /// A vector, turned and not rounded.
    #[inline]
    pub(crate) fn turn(&self, vector: DVec2) -> DVec2 {
        self.x_axis.rotate(vector)
    }

    #[inline]
    pub(super) fn apply(&self, vertex: Point) -> Point {
        let vertex = vertex.as_dvec2();
        (self.x_axis * vertex.x + self.x_axis.perp() * vertex.y + self.translation.as_dvec2())
            .as_vec2()
    }
}

/// The pose that applies the right one first, and then the left. The angles add up, and are not wrapped.
impl core::ops::Mul for Pose {
    type Output = Self;

    #[allow(clippy::suspicious_arithmetic_impl, reason = "turns multiply by adding their angles")]
    fn mul(self, first: Self) -> Self {
        Self::new(self.apply(first.translation), self.angle + first.angle)
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}
