//! [`Pose`], a rotation and a translation.
//!
//! A pose is applied in `f64`, so each vertex is rounded only once. Its sine and cosine come from
//! `libm`, which gives the same bits on every platform. An angle that is as near to a multiple of a
//! right angle as `f32` allows is taken as exactly that multiple.

use super::point::{Point, point};
use crate::math::offset;
use core::f64::consts::{FRAC_2_PI, FRAC_PI_2};
use glam::DVec2;

/// The most quarter turns that an angle is taken to be exactly. At four whole turns a float step of
/// the angle is already 2e-6 radians, and the correction would grow with the angle.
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
    /// The angle as it was given, in radians.
    angle: f32,
    /// The cosine and sine of the turn. They are `f64` so that a vertex is rounded only once.
    x_axis: DVec2,
}

impl Pose {
    /// The pose that changes nothing.
    pub const IDENTITY: Self = Self { translation: Point::ZERO, angle: 0.0, x_axis: DVec2::X };

    /// A turn by `angle` radians from +x towards +y, then a move by `translation`.
    ///
    /// No `f32` is exactly a right angle. So an angle within one float step of 1 to 16 quarter
    /// turns, either way, turns by exactly that, and a turned tile stays flush with its neighbours.
    #[inline]
    pub fn new(translation: impl Into<[f32; 2]>, angle: f32) -> Self {
        Self { translation: point(translation), angle, x_axis: turned_x_axis(angle) }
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

    /// Converts a point from the pose's own frame to the world.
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

    /// Converts a point from the world to the pose's own frame. It undoes
    /// [`transform_point`](Self::transform_point).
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

    /// Returns the angle by which the pose really turns. For whole quarter turns that is a multiple
    /// of π/2, which [`angle`](Self::angle) only comes near to.
    #[inline]
    pub(crate) fn true_angle(&self) -> f64 {
        match quarter_turns(self.angle) {
            Some(turns) => f64::from(turns) * FRAC_PI_2,
            None => self.angle.into(),
        }
    }

    /// Rotates a vector, without translating it or rounding it to `f32`.
    #[inline]
    pub(crate) fn turn(&self, vector: DVec2) -> DVec2 {
        self.x_axis.rotate(vector)
    }

    /// Rotates and translates a vertex, and rounds it once. The result is infinite if it is past
    /// the range of `f32`.
    #[inline]
    pub(crate) fn apply(&self, vertex: Point) -> Point {
        let vertex = vertex.as_dvec2();
        let turned = self.x_axis * vertex.x + self.x_axis.perp() * vertex.y;
        (turned + self.translation.as_dvec2()).as_vec2()
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// The pose that applies the right one first, and then the left. The angles add up, and are not
/// wrapped.
impl core::ops::Mul for Pose {
    type Output = Self;

    #[allow(clippy::suspicious_arithmetic_impl, reason = "turns multiply by adding their angles")]
    fn mul(self, first: Self) -> Self {
        Self::new(self.apply(first.translation), self.angle + first.angle)
    }
}

/// Returns the unit vector at `angle` radians from +x towards +y.
pub fn direction(angle: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin)
}

/// Returns the direction of the x axis after a turn by `angle`. It is exact for quarter turns.
fn turned_x_axis(angle: f32) -> DVec2 {
    const AXES: [DVec2; 4] = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
    match quarter_turns(angle) {
        Some(turns) => AXES[turns.rem_euclid(4) as usize],
        None => direction(angle.into()),
    }
}

/// Returns the number of quarter turns that `angle` stands for, with its sign. The angle must be
/// within a float step of the `f32` nearest to 1 to [`MAX_QUARTER_TURNS`] of them, or it is `None`.
#[inline]
fn quarter_turns(angle: f32) -> Option<i32> {
    // The cast truncates, so adding a half away from zero first rounds to nearest.
    let turns = (f64::from(angle) * FRAC_2_PI + 0.5_f64.copysign(angle.into())) as i32;
    let nearest = (f64::from(turns) * FRAC_PI_2) as f32;
    let is_within_a_step = nearest.to_bits().abs_diff(angle.to_bits()) <= 1;
    let is_recognised = is_within_a_step && (1..=MAX_QUARTER_TURNS).contains(&turns.unsigned_abs());
    is_recognised.then_some(turns)
}
