use crate::convex;
use crate::convex::Hit;
use crate::math::Both;
use crate::math::exact::{Path, out_of_line};
use crate::shape::{AsShape, Point, Pose, ShapeRef, are_small_convex, point};
use glam::Vec2;

/// Where a ray first touches a shape. Whether it does is exact, so no ray leaks between two edges.
///
/// A ray that starts in the shape hits at `t == 0`, at its origin.
///
/// ```
/// use graze2d::{Circle, Ray, point, raycast};
///
/// let hit = raycast(&Ray::new([0.0, 0.0], [2.0, 0.0]), &Circle::new([10.0, 0.0], 4.0)).unwrap();
/// assert_eq!((hit.t, hit.point, hit.normal), (3.0, point([6.0, 0.0]), point([-1.0, 0.0])));
/// ```
#[inline]
#[must_use]
#[doc(alias = "cast_ray", alias = "ray_cast", alias = "line_of_sight")]
pub fn raycast(ray: &Ray, b: &impl AsShape) -> Option<Hit> {
    cast(&ray.origin, &ray.path, b)
}

/// When `a`, moving by `motion` from `t = 0` to `t = 1`, first touches `b`, which stands still.
/// Whether it does is exact, so nothing tunnels, and a touch at the very end counts.
///
/// For two moving shapes, pass the motion of `a` less that of `b`:
///
/// ```
/// use graze2d::{Circle, point, sweep};
///
/// let (a, a_motion) = (Circle::new([0.0, 0.0], 1.0), point([10.0, 0.0]));
/// let (b, b_motion) = (Circle::new([10.0, 0.0], 1.0), point([-6.0, 0.0]));
/// let hit = sweep(&a, a_motion - b_motion, &b).unwrap();
/// assert_eq!(hit.t, 0.5);
/// // The point is on `b` where it started, so move it along with `b`.
/// assert_eq!(hit.point + b_motion * hit.t, point([6.0, 0.0]));
/// ```
#[inline]
#[must_use]
#[doc(alias = "time_of_impact", alias = "shape_cast", alias = "cast_shapes", alias = "ccd")]
pub fn sweep(a: &impl AsShape, motion: impl Into<[f32; 2]>, b: &impl AsShape) -> Option<Hit> {
    let (motion, is_concrete) =
        (point(motion), !(a.as_shape().is_dynamic || b.as_shape().is_dynamic));
    if !cfg!(debug_assertions)
        && is_concrete
        && convex::stay_apart(&a.as_shape(), motion, &b.as_shape())
    {
        return None;
    }
    cast(a, &Path::by(motion), b)
}

#[inline]
pub fn cast(a: &impl AsShape, path: &Path, b: &impl AsShape) -> Option<Hit> {
    if cfg!(debug_assertions) {
        any_pair_cast(&a.as_shape(), path, &b.as_shape())
    } else if a.as_shape().is_dynamic || b.as_shape().is_dynamic {
        out_of_line(move || any_pair_cast(&a.as_shape(), path, &b.as_shape()))
    } else {
        decide::<true>(&a.as_shape(), path, &b.as_shape())
    }
}

#[inline(never)]
fn any_pair_cast(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    decide::<false>(a, path, b)
}

#[inline(always)]
fn decide<const KINDS_ARE_KNOWN: bool>(
    a: &ShapeRef<'_>,
    path: &Path,
    b: &ShapeRef<'_>,
) -> Option<Hit> {
    #[cfg(feature = "composite")]
    if !are_small_convex(a, b) {
        return crate::cspace::cast(&a.spilled(), path, &b.spilled());
    }
    if KINDS_ARE_KNOWN { convex::cast_in_line(a, path, b) } else { convex::cast(a, path, b) }
}

/// The points `origin + t * direction` for `t` from 0 to a limit, which may be infinite.
///
/// The direction need not be a unit vector: `t` counts in its lengths. With a zero direction the
/// ray is its origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "Form", into = "Form")
)]
pub struct Ray {
    pub(crate) origin: Point,
    pub(crate) path: Path,
}

impl Ray {
    /// A ray with no end.
    #[inline]
    pub fn new(origin: impl Into<[f32; 2]>, direction: impl Into<[f32; 2]>) -> Self {
        Self {
            origin: point(origin),
            path: Path { heading: [Point::ZERO, point(direction)], max_t: f32::INFINITY },
        }
    }

    /// The ray from `from` at `t = 0` to `to` at `t = 1`. Nothing is rounded, so it hits exactly
    /// what the [`Segment`](crate::Segment) between them intersects.
    #[inline]
    pub fn between(from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> Self {
        let origin = point(from);
        Self { origin, path: Path { heading: [origin, point(to)], max_t: 1.0 } }
    }

    /// The same ray, ending at `max_t`, which counts. A negative or NaN limit makes it invalid.
    #[inline]
    #[must_use]
    pub fn with_max_t(self, max_t: f32) -> Self {
        Self { path: Path { max_t, ..self.path }, ..self }
    }

    /// The ray turned about the origin, then moved. Its `t` keeps its meaning.
    ///
    /// ```
    /// use graze2d::{Pose, Ray, point};
    ///
    /// let laser = Ray::new([2.0, 0.0], [1.0, 0.0]).transformed(Pose::new([0.0, 5.0], core::f32::consts::PI));
    /// assert!(laser.point_at(3.0).distance(point([-5.0, 5.0])) < 1e-5);
    /// ```
    #[must_use]
    pub fn transformed(&self, pose: Pose) -> Self {
        let heading = match self.path.heading {
            [Point::ZERO, direction] => [Point::ZERO, pose.turn(direction.as_dvec2()).as_vec2()],
            ends => ends.both(|end| pose.transform_point(end)),
        };
        Self { origin: pose.transform_point(self.origin), path: Path { heading, ..self.path } }
    }

    /// Where it starts.
    #[inline]
    pub fn origin(&self) -> Point {
        self.origin
    }

    /// How far it goes for each unit of `t`.
    #[inline]
    pub fn direction(&self) -> Vec2 {
        self.path.heading[1] - self.path.heading[0]
    }

    /// The last `t`, or infinity.
    #[inline]
    pub fn max_t(&self) -> f32 {
        self.path.max_t
    }

    /// `origin + t * direction`, rounded once.
    #[inline]
    pub fn point_at(&self, t: f32) -> Point {
        (self.origin.as_dvec2() + self.path.direction() * f64::from(t)).as_vec2()
    }

    /// False if a coordinate is not finite, or the limit is negative or NaN. Such a ray hits nothing.
    #[inline]
    pub fn is_valid(&self) -> bool {
        self.origin.is_finite() && self.path.is_valid()
    }
}

/// The saved form. The direction is `heading[1] - heading[0]`, unrounded, and a ray with no end has no `max_t`.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Ray", deny_unknown_fields)]
struct Form {
    origin: Point,
    heading: [Point; 2],
    max_t: Option<f32>,
}

#[cfg(feature = "serde")]
impl From<Ray> for Form {
    fn from(Ray { origin, path: Path { heading, max_t } }: Ray) -> Self {
        // JSON would store a NaN limit as none, and so make the ray valid.
        let max_t = if max_t >= f32::MIN { max_t } else { -1.0 };
        Self { origin, heading, max_t: max_t.is_finite().then_some(max_t) }
    }
}

#[cfg(feature = "serde")]
impl From<Form> for Ray {
    fn from(Form { origin, heading, max_t }: Form) -> Self {
        Self { origin, path: Path { heading, max_t: max_t.unwrap_or(f32::INFINITY) } }
    }
}
