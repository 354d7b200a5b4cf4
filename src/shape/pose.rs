use super::point::{Point, point};
use crate::math::offset;
use core::f64::consts::{FRAC_2_PI, FRAC_PI_2};
use glam::DVec2;

/// The most quarter turns that are recognised. At four whole turns, a float step of the angle is already 2e-6 radians.
const MAX_QUARTER_TURNS: u32 = 16;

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
    ///
    /// No `f32` is exactly a right angle. So an angle within one float step of 1 to 16 quarter turns, either way,
    /// turns by exactly that, and a turned tile stays flush with its neighbours.
    #[inline]
    pub fn new(translation: impl Into<[f32; 2]>, angle: f32) -> Self {
        Self { translation: point(translation), angle, x_axis: x_axis(angle) }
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

    /// The angle by which it really turns, which for whole quarter turns is not quite an `f32`.
    #[inline]
    pub(crate) fn true_angle(&self) -> f64 {
        quarter_turns(self.angle).map_or(self.angle.into(), |turns| f64::from(turns) * FRAC_PI_2)
    }

    /// A vector, turned and not rounded.
    #[inline]
    pub(crate) fn turn(&self, vector: DVec2) -> DVec2 {
        self.x_axis.rotate(vector)
    }

    #[inline]
    pub(crate) fn apply(&self, vertex: Point) -> Point {
        let vertex = vertex.as_dvec2();
        (self.x_axis * vertex.x + self.x_axis.perp() * vertex.y + self.translation.as_dvec2())
            .as_vec2()
    }
}

/// The direction that a turn gives to the x axis.
fn x_axis(angle: f32) -> DVec2 {
    if let Some(turns) = quarter_turns(angle) {
        return [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y][turns.rem_euclid(4) as usize];
    }
    let (sin, cos) = libm::sincos(angle.into());
    DVec2::new(cos, sin)
}

/// How many quarter turns an angle stands for, if it is the nearest `f32` to a whole number of them or next to that.
#[inline]
fn quarter_turns(angle: f32) -> Option<i32> {
    let turns = (f64::from(angle) * FRAC_2_PI + 0.5_f64.copysign(angle.into())) as i32;
    let nearest = (f64::from(turns) * FRAC_PI_2) as f32;
    let is_within_a_step = nearest.to_bits().abs_diff(angle.to_bits()) <= 1;
    (is_within_a_step && (1..=MAX_QUARTER_TURNS).contains(&turns.unsigned_abs())).then_some(turns)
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
