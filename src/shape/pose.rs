use super::{Point, point};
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

    #[inline]
    pub(super) fn apply(&self, vertex: Point) -> Point {
        let vertex = vertex.as_dvec2();
        (self.x_axis * vertex.x + self.x_axis.perp() * vertex.y + self.translation.as_dvec2())
            .as_vec2()
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}
