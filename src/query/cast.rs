use super::fast::{self, FastCast};
use super::surface::first_impact;
use super::{Hit, Ray, contact};
use crate::exact::{Path, out_of_line};
use crate::shape::{AsShape, Kind, ShapeRef, point, with_proxies};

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
        && fast::stay_apart(&a.as_shape(), motion, &b.as_shape())
    {
        return None;
    }
    cast(a, &Path::by(motion), b)
}

#[inline]
pub fn cast(a: &impl AsShape, path: &Path, b: &impl AsShape) -> Option<Hit> {
    // As `through_door`, sharing the compiled copy with the children of a union.
    if cfg!(debug_assertions) {
        return shared(&a.as_shape(), &b.as_shape(), path);
    } else if a.as_shape().is_dynamic || b.as_shape().is_dynamic {
        return out_of_line(move || shared(&a.as_shape(), &b.as_shape(), path));
    }
    let (a, b) = (&a.as_shape(), &b.as_shape());
    use Kind::{Aabb, Capsule, Circle, Compound, Point, Segment, TileGrid};
    match (a.kind, b.kind) {
        (_, Compound(_) | TileGrid(_)) => of_children(&a.spilled(), path, &b.spilled()),
        // These have closed forms, which are hardly longer than a call.
        (Point, _) | (Circle, Point | Circle | Segment | Capsule) | (Aabb, Aabb) => {
            finish(fast::cast(a, path, b), a, b, path)
        }
        _ => shared(&a.spilled(), &b.spilled(), path),
    }
}

#[inline(never)]
fn shared(a: &ShapeRef<'_>, b: &ShapeRef<'_>, path: &Path) -> Option<Hit> {
    if b.has_children() {
        of_children(a, path, b)
    } else {
        finish(fast::any_cast(a, path, b), a, b, path)
    }
}

#[inline(always)]
fn finish(fast: FastCast, a: &ShapeRef<'_>, b: &ShapeRef<'_>, path: &Path) -> Option<Hit> {
    match fast {
        FastCast::Never => None,
        FastCast::At(impact) => Some(Hit::after_start(impact, *path)),
        FastCast::BeforeStart => at_start(&a.spilled(), path, &b.spilled()),
        FastCast::Unclear => general(&a.spilled(), path, &b.spilled()),
    }
}

#[inline]
fn of_children(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    if let (Kind::Point, Kind::TileGrid(grid)) = (a.kind, b.kind)
        && let Some(hit) = fast::walk(a.points[0], path, grid)
    {
        return hit;
    }
    fast::cast_children(a, path, b).unwrap_or_else(|| general(a, path, b))
}

#[cold]
#[inline(never)]
fn general(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    at_start(a, path, b).or_else(|| with_proxies(a, b, |a, b| first_impact(a, *path, b))?)
}

#[inline(never)]
pub(super) fn at_start(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    let contact = contact(a, b).filter(|_| path.is_valid())?;
    let point = if let Kind::Point = a.kind { a.points[0] } else { contact.points[0] };
    Some(Hit {
        t: 0.0,
        point,
        normal: contact.normal,
        depth: contact.depth,
        edge: contact.edge,
        part: contact.part,
    })
}
