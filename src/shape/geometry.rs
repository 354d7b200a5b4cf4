//! Any shape's outline as straight lines.

use super::aabb::Aabb;
use super::circle::Circle;
use super::convex::{Convex, edges};
use super::mass;
use super::obb::Obb;
use super::point::{Point, point};
use super::pose::Pose;
use super::segment::Segment;
use super::view::{AsShape, ShapeRef};
use crate::math::{max, min, sqrt, to_f32, unit, widened};
use alloc::vec::Vec;
use core::f64::consts::{PI, TAU};
use glam::{DVec2, Vec2};

/// What every shape can do. Bring it into scope to call these methods.
///
/// Moving a shape rounds each vertex once and never fails. An invalid shape stays invalid, and one
/// that is moved past the range of `f32` becomes so.
///
/// The trait is sealed: a type of your own implements [`AsShape`].
///
/// ```
/// use graze2d::{Aabb, Geometry, Obb, Pose};
///
/// let sprite = Aabb::from_center_half_size([0.0, 0.0], [8.0, 4.0]);
/// let turned: Obb = sprite.transformed(Pose::new([100.0, 50.0], 0.3));
/// assert!(turned.aabb().min.x < 92.0);
/// assert_eq!(sprite.area(), 128.0);
/// ```
pub trait Geometry: AsShape + Remap + Sized {
    /// What a rotation makes of this shape: an [`Obb`] of an [`Aabb`], a
    /// [`Compound`](super::Compound) of a [`TileGrid`](super::TileGrid), otherwise itself.
    type Transformed: Geometry;

    /// The shape turned about the origin, then moved.
    #[must_use]
    fn transformed(&self, pose: Pose) -> Self::Transformed;

    /// The shape moved by `offset`.
    #[inline]
    #[must_use]
    fn translated(&self, offset: impl Into<[f32; 2]>) -> Self {
        let offset = point(offset);
        self.remapped(|vertex| vertex + offset, 1.0)
    }

    /// The shape scaled about the origin. A negative factor also gives it a half turn.
    #[inline]
    #[must_use]
    fn scaled(&self, factor: f32) -> Self {
        self.remapped(|vertex| vertex * factor, factor.abs())
    }

    /// The shape with every x negated, as for a sprite that faces the other way.
    #[inline]
    #[must_use]
    fn mirrored_x(&self) -> Self {
        self.remapped(|vertex| Point::new(-vertex.x, vertex.y), 1.0)
    }

    /// The shape with every y negated.
    #[inline]
    #[must_use]
    fn mirrored_y(&self) -> Self {
        self.remapped(|vertex| Point::new(vertex.x, -vertex.y), 1.0)
    }

    /// False for a NaN or infinite field, a negative radius, or a box with `min > max`. An invalid
    /// shape touches nothing.
    #[inline]
    fn is_valid(&self) -> bool {
        self.as_shape().is_valid()
    }

    /// The least box that holds the shape, rounded outwards and saturating at `f32::MAX`. It is
    /// invalid if the shape is. A [`TileGrid`](super::TileGrid)'s holds its empty cells too.
    #[inline]
    #[doc(alias = "bounds", alias = "bounding_box")]
    fn aabb(&self) -> Aabb {
        self.as_shape().aabb()
    }

    /// A circle that holds the shape, centred on its [`aabb`](Self::aabb): tight for that centre,
    /// but not always the smallest. It is invalid if the shape is.
    fn bounding_circle(&self) -> Circle {
        mass::bounding_circle(self.as_shape())
    }

    /// The area, saturating at `f32::MAX`, and 0 for an invalid shape. For a
    /// [`Polygon`](super::Polygon) it is the outline's less the holes', which is the area of the
    /// fill if no edges cross and the holes lie side by side in the outline. For a
    /// [`Compound`](super::Compound) it is the sum of the children's.
    fn area(&self) -> f32 {
        mass::area(self.as_shape())
    }

    /// The centre of the [`area`](Self::area), or of the [`aabb`](Self::aabb) if there is no area.
    /// NaN for an invalid shape.
    #[doc(alias = "centroid", alias = "centre")]
    fn center(&self) -> Point {
        mass::center(self.as_shape())
    }

    /// The moment of inertia about the [`center`](Self::center) at a density of 1, so that the mass is the
    /// [`area`](Self::area), and counted as that is. It saturates at `f32::MAX`.
    ///
    /// ```
    /// use graze2d::{Aabb, Geometry};
    ///
    /// let plank = Aabb::from_corners([0.0, 0.0], [6.0, 2.0]);
    /// assert_eq!(plank.inertia(), plank.area() * (36.0 + 4.0) / 12.0);
    /// ```
    #[doc(alias = "moment_of_inertia", alias = "mass_properties")]
    fn inertia(&self) -> f32 {
        mass::inertia(self.as_shape())
    }

    /// The outline as straight lines, for debug drawing. Their ends are on it, and they stray from it by at
    /// most `tolerance`, or as little as `f32` can if that is not positive.
    ///
    /// A point is a line of no length, a compound gives each child's, and an invalid shape gives none.
    ///
    /// ```
    /// use graze2d::{Circle, Geometry};
    ///
    /// let lines = Circle::new([0.0, 0.0], 10.0).to_segments(0.1);
    /// assert!(lines.len() < 30 && lines.iter().all(|line| line.center().length() >= 9.9));
    /// ```
    #[must_use]
    #[doc(alias = "to_polyline", alias = "flatten", alias = "debug_draw", alias = "outline")]
    fn to_segments(&self, tolerance: f32) -> Vec<Segment> {
        let mut lines = Vec::new();
        add_lines(&self.as_shape(), tolerance, &mut lines);
        lines
    }
}

/// Implements [`Geometry`] for shapes that keep their type when they turn.
macro_rules! turns_into_itself {
    ($($shape:ty),*) => {$(
        impl Geometry for $shape {
            type Transformed = Self;

            #[inline]
            fn transformed(&self, pose: Pose) -> Self {
                self.remapped(|vertex| pose.apply(vertex), 1.0)
            }
        }
    )*};
}

pub(crate) use turns_into_itself;

turns_into_itself!(Point, Circle, Segment, super::triangle::Triangle, Obb, super::capsule::Capsule);

impl Geometry for Aabb {
    type Transformed = Obb;

    #[inline]
    fn transformed(&self, pose: Pose) -> Obb {
        Obb::turned(self, pose)
    }
}

/// Seals `Geometry`, and is all that a shape must write to be moved, scaled and mirrored.
pub trait Remap {
    /// Maps every vertex and multiplies any radius. `map` keeps axes parallel, except for a pose,
    /// which is never given to an `Aabb`.
    fn remapped(&self, map: impl Fn(Vec2) -> Vec2, radius_factor: f32) -> Self;
}

/// A radius times a factor. A negative one must stay invalid even if the product rounds to zero.
#[inline]
pub fn scale_radius(radius: f32, factor: f32) -> f32 {
    if radius < 0.0 { radius } else { radius * factor }
}

/// The most lines in a full circle. With that many, they are as near to it as `f32` can tell.
const FINEST: f64 = 8192.0;

pub fn direction(angle: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin)
}

pub fn add_lines(shape: &ShapeRef<'_>, tolerance: f32, lines: &mut Vec<Segment>) {
    #[cfg(feature = "composite")]
    if !shape.is_plain() {
        return crate::composite::add_composite_lines(shape, tolerance, lines);
    }
    shape
        .valid_convex(&mut Default::default())
        .inspect(|&convex| add_convex_lines(convex, tolerance, lines));
}

pub fn add_convex_lines(convex: Convex<'_>, tolerance: f32, lines: &mut Vec<Segment>) {
    if convex.radius > 0.0 {
        lines.extend(edges(&rim(convex, tolerance)).map(Segment::from_ends));
    } else if convex.has_solid_core() {
        lines.extend(convex.faces().map(Segment::from_ends));
    } else {
        let vertices = convex.vertices.iter().copied();
        lines.push(Segment::from_ends(vertices.fold([convex.vertices[0]; 2], widened)));
    }
}

/// Points on the boundary of a rounded shape, counter-clockwise.
fn rim(convex: Convex<'_>, tolerance: f32) -> Vec<Point> {
    // A chord of angle a is at most r a² / 8 from its arc.
    let radius = f64::from(convex.radius);
    let widest = min(max(sqrt(8.0 * f64::from(tolerance) / radius), TAU / FINEST), PI / 2.0);
    let arc = |center: Point, from: DVec2, angle: f64| {
        let steps = libm::ceil(angle / widest).max(1.0);
        (0..=steps as u32).map(move |step| {
            to_f32(
                center.as_dvec2()
                    + direction(angle * f64::from(step) / steps).rotate(from) * radius,
            )
        })
    };
    let outward = |[a, b]: [Point; 2]| -unit(b.as_dvec2() - a.as_dvec2()).perp();
    let Some(mut before) = convex.faces().last().map(outward) else {
        return arc(convex.vertices[0], DVec2::X, TAU).skip(1).collect();
    };
    let mut rim = Vec::new();
    for face in convex.faces() {
        let normal = outward(face);
        rim.extend(arc(
            face[0],
            before,
            libm::atan2(before.perp_dot(normal).abs(), before.dot(normal)),
        ));
        before = normal;
    }
    rim
}
