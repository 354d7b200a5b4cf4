//! [`Geometry`], the public trait that moves and measures any shape.
//!
//! A shape implements very little of it. The methods that move a shape all come down to
//! [`Remap::remapped`], which maps each vertex. The methods that measure one work on its view, and
//! are written once for all shapes, in `view`, in `mass`, and at the end of this file.

use super::aabb::Aabb;
use super::capsule::Capsule;
use super::circle::Circle;
use super::convex::{Convex, edges, exterior_angle, outward_normal};
use super::mass;
use super::obb::Obb;
use super::point::{Point, point};
use super::pose::{Pose, direction};
use super::segment::Segment;
use super::triangle::Triangle;
use super::view::{AsShape, Corners, ShapeRef};
use crate::math::{max, min, sqrt, to_f32, widened};
use alloc::vec::Vec;
use core::f64::consts::{PI, TAU};
use glam::{DVec2, Vec2};

/// What every shape can do. Bring it into scope to call these methods.
///
/// Moving a shape rounds each vertex once and never fails. An invalid shape stays invalid, and one
/// that is moved past the range of `f32` becomes invalid.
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
    /// The type of this shape after a rotation. An [`Aabb`] becomes an [`Obb`], a
    /// [`TileGrid`](crate::TileGrid) becomes a [`Compound`](crate::Compound), and any other shape
    /// keeps its type.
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

    /// Whether the shape is valid. It is not if it has a NaN or infinite field or a negative
    /// radius, or is a box with `min > max`. An invalid shape touches nothing.
    #[inline]
    fn is_valid(&self) -> bool {
        self.as_shape().is_valid()
    }

    /// The least box that holds the shape, rounded outwards and saturating at `f32::MAX`. It is
    /// invalid if the shape is. The box of a [`TileGrid`](crate::TileGrid) holds its empty cells
    /// too.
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

    /// The area, saturating at `f32::MAX`, and 0 for an invalid shape.
    ///
    /// For a [`Polygon`](crate::Polygon) it is the area of the outline less that of the holes. That
    /// is the area of the fill if no edges cross, and the holes lie side by side in the outline.
    /// For a [`Compound`](crate::Compound) it is the sum of the children's areas.
    fn area(&self) -> f32 {
        mass::area(self.as_shape())
    }

    /// The centre of the [`area`](Self::area), or of the [`aabb`](Self::aabb) if there is no area.
    /// It is NaN for an invalid shape.
    #[doc(alias = "centroid", alias = "centre")]
    fn center(&self) -> Point {
        mass::center(self.as_shape())
    }

    /// The moment of inertia about the [`center`](Self::center) at a density of 1, so that the mass
    /// is the [`area`](Self::area). Holes and children count as they do for the area. It saturates
    /// at `f32::MAX`.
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

    /// The outline as straight lines, for debug drawing. Their ends are on the outline, and they
    /// stray from it by at most `tolerance`. If that is not positive, they stray as little as `f32`
    /// allows.
    ///
    /// A point gives one line of no length, a compound gives the lines of each child, and an
    /// invalid shape gives none.
    ///
    /// ```
    /// use graze2d::{Circle, Geometry};
    ///
    /// const TOLERANCE: f32 = 0.1;
    ///
    /// let lines = Circle::new([0.0, 0.0], 10.0).to_segments(TOLERANCE);
    /// assert!(lines.len() < 30 && lines.iter().all(|line| line.center().length() >= 9.9));
    /// ```
    #[must_use]
    #[doc(alias = "to_polyline", alias = "flatten", alias = "debug_draw", alias = "outline")]
    fn to_segments(&self, tolerance: f32) -> Vec<Segment> {
        let mut lines = Vec::new();
        add_segments(&self.as_shape(), tolerance, &mut lines);
        lines
    }
}

/// The one method that a shape must write to be moved, scaled and mirrored. Users cannot name this
/// trait, so it also seals [`Geometry`].
pub trait Remap {
    /// Returns the shape with `map` applied to every vertex, and any radius multiplied by
    /// `radius_factor`. An invalid shape must stay invalid.
    ///
    /// `map` is a translation, a uniform scaling, a mirror in an axis, or a pose. A shape whose
    /// sides must stay along the axes, such as an [`Aabb`], is never given a pose.
    fn remapped(&self, map: impl Fn(Vec2) -> Vec2, radius_factor: f32) -> Self;
}

/// Returns `radius * factor`, for use in [`Remap::remapped`]. A negative radius is left as it is,
/// since the product could round to zero and make an invalid shape valid.
#[inline]
pub fn scale_radius(radius: f32, factor: f32) -> f32 {
    if radius < 0.0 { radius } else { radius * factor }
}

/// Implements [`Geometry`] for shapes that keep their type when they turn. `Geometry`, [`Remap`]
/// and [`Pose`] must be in scope.
macro_rules! impl_geometry {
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

pub(crate) use impl_geometry;

impl_geometry!(Point, Circle, Segment, Triangle, Obb, Capsule);

impl Geometry for Aabb {
    type Transformed = Obb;

    #[inline]
    fn transformed(&self, pose: Pose) -> Obb {
        Obb::from_aabb(self, pose)
    }
}

// -------------------------------------------------------------------------------------------------
// Flattening
//
// The boundary of a shape as straight lines, for `Geometry::to_segments`.
//
// A sharp convex shape gives its edges. The boundary of a round one is the edges of its core,
// each moved out by the radius, with an arc about each vertex to join them. Each arc is cut into
// equal chords, as few as the tolerance allows.
//
// `Geometry::to_segments`: super::Geometry::to_segments

/// The least angle that a chord is asked to span. With 8192 chords to a circle, they are as near to
/// it as `f32` can tell.
const MIN_CHORD_ANGLE: f64 = TAU / 8192.0;

/// The greatest angle that a chord may span, so that a circle is at worst a square.
const MAX_CHORD_ANGLE: f64 = PI / 2.0;

/// Appends the boundary of any shape to `lines`, straying from it by at most `tolerance`. An
/// invalid shape adds nothing.
pub fn add_segments(shape: &ShapeRef<'_>, tolerance: f32, lines: &mut Vec<Segment>) {
    #[cfg(feature = "composite")]
    if !shape.is_plain() {
        return crate::composite::add_composite_segments(shape, tolerance, lines);
    }
    if let Some(convex) = shape.valid_convex(&mut Corners::default()) {
        add_convex_segments(convex, tolerance, lines);
    }
}

/// Appends the boundary of a valid convex shape to `lines`, straying from it by at most
/// `tolerance`.
pub fn add_convex_segments(convex: Convex<'_>, tolerance: f32, lines: &mut Vec<Segment>) {
    if convex.radius > 0.0 {
        lines.extend(edges(&round_boundary(convex, tolerance)).map(Segment::from_ends));
    } else if convex.has_solid_core() {
        lines.extend(convex.faces().map(Segment::from_ends));
    } else {
        // The vertices lie on a line, so one segment between the outermost two covers them.
        let ends = convex.vertices.iter().copied().fold([convex.vertices[0]; 2], widened);
        lines.push(Segment::from_ends(ends));
    }
}

/// Returns points on the boundary of a round shape, counter-clockwise. The ring through them strays
/// from the boundary by at most `tolerance`. The radius must be above zero.
fn round_boundary(convex: Convex<'_>, tolerance: f32) -> Vec<Point> {
    debug_assert!(convex.radius > 0.0);
    let radius = f64::from(convex.radius);
    // A chord that spans an angle a is at most r a² / 8 from its arc. A negative tolerance makes
    // the root NaN, which `max` turns into the least angle.
    let tolerated_angle = sqrt(8.0 * f64::from(tolerance) / radius);
    let chord_angle = min(max(tolerated_angle, MIN_CHORD_ANGLE), MAX_CHORD_ANGLE);

    // The points of the arc about `center` that starts in the direction `from` and turns left by
    // `angle`. Both ends are included.
    let arc = |center: Point, from: DVec2, angle: f64| {
        let chords = libm::ceil(angle / chord_angle).max(1.0);
        (0..=chords as u32).map(move |index| {
            let outwards = direction(angle * f64::from(index) / chords).rotate(from);
            to_f32(center.as_dvec2() + outwards * radius)
        })
    };

    let Some(last_face) = convex.faces().last() else {
        // The shape is a disc. Its arc ends where it starts, so one of those points is left out.
        return arc(convex.vertices[0], DVec2::X, TAU).skip(1).collect();
    };
    let mut points = Vec::new();
    let mut previous_normal = outward_normal(last_face);
    for face in convex.faces() {
        let normal = outward_normal(face);
        points.extend(arc(face[0], previous_normal, exterior_angle(previous_normal, normal)));
        previous_normal = normal;
    }
    points
}
