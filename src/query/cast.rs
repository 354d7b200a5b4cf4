//! Casts: when a ray, or a shape that moves in a straight line, first touches another shape.
//!
//! A ray is a moving point, so [`raycast`] and [`sweep`] are both a [`cast`] of a shape along a
//! [`Path`]. The [parent module](super) explains the three ways in which a call is compiled.

use super::ray::Ray;
use crate::convex::{self, Hit};
use crate::math::exact::Path;
use crate::math::out_of_line;
use crate::shape::{AsShape, ShapeRef, are_small_convex, point};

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
    let motion = point(motion);
    // Most sweeps in a game's loop miss by far. For concrete types, a test of the box around the
    // whole move rejects those in a few inlined instructions.
    let is_concrete = !(a.as_shape().is_dynamic || b.as_shape().is_dynamic);
    if !cfg!(debug_assertions)
        && is_concrete
        && convex::stay_apart(&a.as_shape(), motion, &b.as_shape())
    {
        return None;
    }
    cast(a, &Path::by(motion), b)
}

/// Returns the first hit of `a` on `b` as `a` moves along `path`. It is `None` for a miss, and if a
/// shape or the path is invalid.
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

/// Does the work of [`cast`] for views of any kinds. It is compiled once, in this crate.
#[inline(never)]
fn any_pair_cast(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    decide::<false>(a, path, b)
}

/// Sends two small convex shapes to the convex cast, and any other pair to configuration space.
///
/// `KINDS_ARE_KNOWN` says that the kinds are constants where this is inlined. The convex cast is
/// then inlined too, since it folds away to the code for that pair.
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
    if KINDS_ARE_KNOWN { convex::cast_inlined(a, path, b) } else { convex::cast(a, path, b) }
}
