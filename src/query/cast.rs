//! Casts: when a ray, or a shape that moves in a straight line, first touches another shape.
//!
//! A ray is a moving point, so [`raycast`] and [`sweep`] are both a [`cast`] of a shape along a
//! [`Path`]. The [parent module](super) explains the three ways in which a call is compiled.

use super::shared_view;
use crate::convex::{self, Hit};
use crate::math::Both;
use crate::math::exact::Path;
use crate::shape::{AsShape, Point, Pose, ShapeRef, are_small_convex, point};
use glam::Vec2;

/// Where a ray first touches a shape. Whether it does is exact, so no ray leaks between two edges.
///
/// A ray that starts in the shape hits at `t == 0`, at its origin.
///
/// ```
/// use graze2d::{Circle, Ray, point, raycast};
///
/// let ray = Ray::new([0.0, 0.0], [2.0, 0.0]);
/// let hit = raycast(&ray, &Circle::new([10.0, 0.0], 4.0)).unwrap();
/// assert_eq!((hit.t, hit.point, hit.normal), (3.0, point([6.0, 0.0]), point([-1.0, 0.0])));
/// ```
#[inline]
#[must_use]
#[doc(alias = "cast_ray", alias = "ray_cast", alias = "line_of_sight")]
pub fn raycast(ray: &Ray, b: &(impl AsShape + ?Sized)) -> Option<Hit> {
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
pub fn sweep(
    a: &(impl AsShape + ?Sized),
    motion: impl Into<[f32; 2]>,
    b: &(impl AsShape + ?Sized),
) -> Option<Hit> {
    let motion = point(motion);
    // Most sweeps in a game's loop miss by far, and a test of the box around the whole move rejects
    // those. For concrete types it is a few inlined instructions.
    let is_concrete = !(a.as_shape().is_dynamic || b.as_shape().is_dynamic);
    if cfg!(debug_assertions) || !is_concrete {
        return any_pair_sweep(&shared_view(a), motion, &shared_view(b));
    }
    if convex::stay_apart(&a.as_shape(), motion, &b.as_shape()) {
        return None;
    }
    cast(a, &Path::by(motion), b)
}

/// Does the work of [`sweep`] for views of any kinds. It is compiled once, in this crate.
#[inline(never)]
fn any_pair_sweep(a: &ShapeRef<'_>, motion: Point, b: &ShapeRef<'_>) -> Option<Hit> {
    if convex::stay_apart(a, motion, b) { None } else { any_pair_cast(a, &Path::by(motion), b) }
}

/// Returns the first hit of `a` on `b` as `a` moves along `path`. It is `None` for a miss, and if a
/// shape or the path is invalid.
#[inline]
pub fn cast(a: &(impl AsShape + ?Sized), path: &Path, b: &(impl AsShape + ?Sized)) -> Option<Hit> {
    if cfg!(debug_assertions) {
        any_pair_cast(&a.as_shape(), path, &b.as_shape())
    } else if a.as_shape().is_dynamic || b.as_shape().is_dynamic {
        any_pair_cast(&shared_view(a), path, &shared_view(b))
    } else {
        decide::<true>(a, path, b, [&a.as_shape(), &b.as_shape()])
    }
}

/// Does the work of [`cast`] for views of any kinds. It is compiled once, in this crate.
#[inline(never)]
fn any_pair_cast(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    decide::<false>(a, path, b, [a, b])
}

/// Sends two small convex shapes to the convex cast, and any other pair to configuration space.
///
/// `KINDS_ARE_KNOWN` says that the kinds are constants where this is inlined. The convex cast is
/// then inlined too, since it folds away to the code for that pair.
#[inline(always)]
fn decide<const KINDS_ARE_KNOWN: bool>(
    a: &(impl AsShape + ?Sized),
    path: &Path,
    b: &(impl AsShape + ?Sized),
    [a_view, b_view]: [&ShapeRef<'_>; 2],
) -> Option<Hit> {
    #[cfg(feature = "composite")]
    if !are_small_convex(a_view, b_view) {
        return crate::cspace::cast(&a_view.spilled(), path, &b_view.spilled());
    }
    if KINDS_ARE_KNOWN {
        convex::cast_inlined(a, path, b)
    } else {
        convex::cast(a_view, path, b_view)
    }
}

// -------------------------------------------------------------------------------------------------
// Rays
//
// `Ray`, the argument of a raycast, and its stored form.
//
// A ray is a point with a `Path` to follow, so a raycast is the cast of a point. The path keeps
// its direction as two points, which lets `Ray::between` end exactly at its target.

/// The points `origin + t * direction` for `t` from 0 to a limit, which may be infinite.
///
/// The direction need not be a unit vector: `t` counts in its lengths. With a zero direction the
/// ray is its origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "RayForm", into = "RayForm")
)]
pub struct Ray {
    /// The point at `t = 0`.
    pub(crate) origin: Point,
    /// The direction, and the limit on `t`.
    pub(crate) path: Path,
}

impl Ray {
    /// The ray from `origin` along `direction`, with no end.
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

    /// The same ray, ending at `max_t`. A hit at exactly `max_t` counts. A negative or NaN limit
    /// makes the ray invalid.
    #[inline]
    #[must_use]
    pub fn with_max_t(self, max_t: f32) -> Self {
        Self { path: Path { max_t, ..self.path }, ..self }
    }

    /// The ray turned about `(0, 0)` and then moved, as `pose` says. Its `t` keeps its meaning.
    ///
    /// ```
    /// use graze2d::{Pose, Ray, point};
    ///
    /// let ship = Pose::new([0.0, 5.0], core::f32::consts::PI);
    /// let laser = Ray::new([2.0, 0.0], [1.0, 0.0]).transformed(ship);
    /// assert!(laser.point_at(3.0).distance(point([-5.0, 5.0])) < 1e-5);
    /// ```
    #[must_use]
    pub fn transformed(&self, pose: Pose) -> Self {
        let heading = match self.path.heading {
            // A direction is only turned.
            [Point::ZERO, direction] => [Point::ZERO, pose.turn(direction.as_dvec2()).as_vec2()],
            // The ends of a ray between two points go where those points go.
            ends => ends.both(|end| pose.transform_point(end)),
        };
        Self { origin: pose.transform_point(self.origin), path: Path { heading, ..self.path } }
    }

    /// Where the ray starts.
    #[inline]
    pub fn origin(&self) -> Point {
        self.origin
    }

    /// How far the ray goes for each unit of `t`.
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

    /// Whether every coordinate is finite, and the limit is neither negative nor NaN. An invalid
    /// ray hits nothing.
    #[inline]
    pub fn is_valid(&self) -> bool {
        self.origin.is_finite() && self.path.is_valid()
    }
}

/// The form in which serde stores a [`Ray`].
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Ray", deny_unknown_fields)]
struct RayForm {
    origin: Point,
    /// The direction is `heading[1] - heading[0]`, unrounded.
    heading: [Point; 2],
    /// `None` for a ray with no end, since JSON has no infinity.
    max_t: Option<f32>,
}

#[cfg(feature = "serde")]
impl From<Ray> for RayForm {
    fn from(Ray { origin, path: Path { heading, max_t } }: Ray) -> Self {
        // A limit of NaN or -infinity makes a ray invalid. Stored as `None`, it would load as a
        // valid ray with no end, so it is stored as a finite limit that is invalid too.
        const INVALID_LIMIT: f32 = -1.0;
        let max_t = if max_t >= f32::MIN { max_t } else { INVALID_LIMIT };
        Self { origin, heading, max_t: max_t.is_finite().then_some(max_t) }
    }
}

#[cfg(feature = "serde")]
impl From<RayForm> for Ray {
    fn from(RayForm { origin, heading, max_t }: RayForm) -> Self {
        Self { origin, path: Path { heading, max_t: max_t.unwrap_or(f32::INFINITY) } }
    }
}
