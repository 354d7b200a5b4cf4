//! The view of any shape that a query is given.
//!
//! From a view back to a shape, and shapes behind pointers.

use super::aabb::Aabb;
use super::any::Shape;
use super::capsule::Capsule;
use super::circle::Circle;
use super::convex::{Bounds, Convex};
use super::hull;
#[cfg(not(feature = "composite"))]
use super::no_composite::CompositeRef;
use super::obb::Obb;
use super::point::Point;
use super::segment::Segment;
use super::triangle::Triangle;
#[cfg(feature = "composite")]
use crate::composite::CompositeRef;
use crate::math::exact::{clear_winding, orientation};
use crate::math::{Rect, sorted, widened};
use alloc::rc::Rc;
use core::cmp::Ordering;
use glam::{Vec4, Vec4Swizzles};

/// Anything that the queries accept: every shape, [`Shape`](crate::Shape), your own types, a
/// reference, `Rc` or `Arc` of any of those, and a `Box` of a shape.
///
/// ```
/// use graze2d::{AsShape, Circle, Point, ShapeRef, intersects};
///
/// struct Rock { position: Point, size: f32 }
///
/// impl AsShape for Rock {
///     fn as_shape(&self) -> ShapeRef<'_> {
///         Circle::new(self.position, self.size).into()
///     }
/// }
///
/// let rock = Rock { position: Point::ZERO, size: 5.0 };
/// assert!(intersects(&rock, &Point::new(3.0, 4.0)));
/// ```
pub trait AsShape {
    /// A view of the shape. A query may call this more than once, and expects the same answer.
    fn as_shape(&self) -> ShapeRef<'_>;
}

/// A view of any shape, which holds a small one by value and borrows any other.
///
/// Make one with `into()` from a small shape, or with [`AsShape::as_shape`].
#[derive(Clone, Copy, Debug)]
pub struct ShapeRef<'a> {
    pub(crate) kind: Kind<'a>,
    /// A small shape's vertices, the last repeated to make four. They are not inside `kind`, where the
    /// compiler would overlay them with pointers and shuttle them through integer registers.
    pub(crate) points: Corners,
    pub(crate) radius: f32,
    /// Whether the kind is known only at run time, so that inlining a query would fold nothing away.
    pub(crate) is_dynamic: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind<'a> {
    Point,
    Circle,
    Segment,
    Capsule,
    Triangle,
    Aabb,
    Obb { regular: bool },
    Composite(CompositeRef<'a>),
}

impl Kind<'_> {
    /// How many values [`Self::class`] has.
    pub(crate) const CLASSES: usize = 8;

    /// The least class of a shape that a view borrows.
    pub(crate) const BORROWED: u8 = 6;

    /// The same for shapes that take the same branches.
    #[inline(always)]
    pub(crate) fn class(self) -> u8 {
        match self {
            Self::Point | Self::Circle => 0,
            Self::Segment => 1,
            Self::Capsule => 2,
            Self::Triangle => 3,
            Self::Aabb => 4,
            Self::Obb { .. } => 5,
            Self::Composite(shape) => 7 - u8::from(shape.convex_vertices().is_some()),
        }
    }
}

/// Room for the vertices of a small shape, for a [`Convex`] to borrow.
pub type Corners = [Point; 4];

impl<'a> ShapeRef<'a> {
    #[inline(always)]
    pub(crate) fn new(kind: Kind<'a>, points: Corners, radius: f32) -> Self {
        Self { kind, points, radius, is_dynamic: false }
    }

    /// A copy to pass by reference. Made only where the call is, it lets the view itself stay in registers.
    #[inline(always)]
    pub(crate) fn spilled(&self) -> Self {
        Self::new(self.kind, self.points, self.radius)
    }

    /// The hull of a shape that is held by value, counter-clockwise, and how many vertices it has.
    /// `None` for the other shapes, for a collapsed [`Obb`], a nearly flat triangle, and for some invalid ones.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn hull(&self) -> Option<(Corners, usize)> {
        let [a, b, c, d] = self.points;
        match self.kind {
            Kind::Point | Kind::Circle if self.radius >= 0.0 => Some(([a, a, a, a], 1)),
            Kind::Segment | Kind::Capsule if self.radius >= 0.0 => Some(([a, b, b, b], 2)),
            Kind::Triangle => {
                // In lanes, which need no branch and stay in their registers.
                let is_clockwise = Vec4::splat(clear_winding(a, b, c)?).cmplt(Vec4::ZERO);
                let both = Vec4::new(b.x, b.y, c.x, c.y);
                let both = Vec4::select(is_clockwise, both.zwxy(), both);
                let (b, c) = (both.xy(), both.zw());
                Some(([a, b, c, c], 3))
            }
            Kind::Aabb if a.x <= c.x && a.y <= c.y => Some(([a, b, c, d], 4)),
            Kind::Obb { regular: true } => Some(([a, b, c, d], 4)),
            Kind::Point | Kind::Circle | Kind::Segment | Kind::Capsule | Kind::Aabb => None,
            Kind::Obb { regular: false } | Kind::Composite(_) => None,
        }
    }

    /// The vertices of a small convex shape that the view borrows. They may not be finite.
    #[inline(always)]
    pub(crate) fn borrowed(&self) -> Option<&'a [Point]> {
        match self.kind {
            Kind::Composite(shape) => shape
                .convex_vertices()
                .filter(|vertices| vertices.len() <= Convex::SMALL && self.radius >= 0.0),
            _ => None,
        }
    }

    /// A convex shape that has no index, and may not be finite.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn small<'b>(&self, corners: &'b mut Corners) -> Option<Convex<'b>>
    where
        'a: 'b,
    {
        if let Some(vertices) = self.borrowed() {
            return Some(Convex::new(vertices, self.radius));
        }
        let len;
        (*corners, len) = self.hull()?;
        Some(Convex::new(&corners[..len], self.radius))
    }

    /// Whether it is one of the seven shapes that a view holds by value.
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        !matches!(self.kind, Kind::Composite(_))
    }

    /// Whether it is one of the seven plain shapes, or a convex polygon of at most [`Convex::SMALL`] vertices.
    #[inline(always)]
    pub(crate) fn is_small_convex(&self) -> bool {
        match self.kind {
            Kind::Composite(shape) => {
                shape.convex_vertices().is_some_and(|vertices| vertices.len() <= Convex::SMALL)
            }
            _ => true,
        }
    }

    /// The convex form of a small convex shape, even if it is flat or collapsed. `None` for any other shape, and for some
    /// invalid ones; the others have a form that is not finite.
    #[inline(never)]
    pub(crate) fn convex(self, corners: &'a mut Corners) -> Option<Convex<'a>> {
        match self.kind {
            Kind::Obb { regular: false } => {
                *corners = hull::hull_of_four(self.points);
                Some(Convex::new(corners, 0.0))
            }
            Kind::Triangle => {
                let [a, b, c, _] = self.points;
                (a.is_finite() && b.is_finite() && c.is_finite()).then_some(())?;
                *corners = match orientation([a, b], c) {
                    Ordering::Greater => [a, b, c, c],
                    Ordering::Less => [a, c, b, b],
                    // Without its middle vertex, so that a face is the whole of it.
                    Ordering::Equal => {
                        let [low, high] = widened(sorted([a, b]), c);
                        [low, high, high, high]
                    }
                };
                Some(Convex::new(&corners[..3], 0.0))
            }
            _ => self.small(corners),
        }
    }

    /// The convex form of a small convex shape. `None` if the shape is invalid.
    pub(crate) fn valid_convex(self, corners: &'a mut Corners) -> Option<Convex<'a>> {
        self.convex(corners).filter(Convex::is_valid)
    }

    /// The vertices to translate or pose in place of those of its convex form. The hull of a flat shape leaves vertices
    /// out, which rounding may put on it again.
    pub(crate) fn given_vertices<'b>(&'b self, convex: Convex<'b>) -> &'b [Point] {
        if let Kind::Triangle | Kind::Obb { .. } = self.kind {
            &self.points
        } else {
            convex.vertices
        }
    }

    #[inline]
    pub(crate) fn is_valid(self) -> bool {
        self.bounds().is_some()
    }

    /// `None` if the shape is invalid.
    #[inline(always)]
    pub(crate) fn bounds(self) -> Option<Bounds> {
        let (core, is_valid) = self.unchecked_bounds();
        is_valid.then_some(Bounds { core, radius: self.radius })
    }

    /// The box around the vertices, which means nothing unless the shape is valid, and whether it is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn unchecked_bounds(self) -> (Rect, bool) {
        let [a, b, c, d] = self.points;
        // Zero times a number is NaN unless that is finite, and a NaN fails the last comparison.
        let (zero, rect) = match self.kind {
            Kind::Point | Kind::Circle => (a * 0.0, Rect { min: a, max: a }),
            Kind::Segment | Kind::Capsule => (a * 0.0 * b, Rect::around(&[a, b])),
            Kind::Aabb if a.x <= c.x && a.y <= c.y => (a * 0.0 * c, Rect { min: a, max: c }),
            Kind::Triangle | Kind::Obb { .. } => {
                ((a * 0.0 * b) * (c * 0.0 * d), Rect::around(&[a, b, c, d]))
            }
            Kind::Composite(shape) => {
                let rect = shape.core_rect();
                (rect.min * 0.0, rect)
            }
            Kind::Aabb => (Point::NAN, Rect::default()),
        };
        (rect, zero.x * zero.y * self.radius <= self.radius)
    }

    /// The least x and y, then the greatest, rounded to nearest, and whether the shape is valid.
    /// Unlike an `Option`, this costs nothing where validity is known.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn nearest_bounds(self) -> (Vec4, bool) {
        let ((Rect { min, max }, is_valid), radius) = (self.unchecked_bounds(), self.radius);
        // Subtracting a radius that is known to be 0 compiles to nothing, and adding it does not.
        let negated = 0.0 - radius;
        (
            Vec4::new(min.x, min.y, max.x, max.y) - Vec4::new(radius, radius, negated, negated),
            is_valid,
        )
    }

    /// The box around the shape, rounded outwards and saturated. `None` if the shape is invalid.
    #[inline(always)]
    pub(crate) fn outer_rect(self) -> Option<Rect> {
        self.bounds().map(Bounds::rect)
    }
}

/// Whether both shapes are small and convex. This is the one decision that each query makes. On concrete types it is known
/// at compile time, so a game that uses only the plain shapes links no code for the others.
#[inline(always)]
pub fn are_small_convex(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    a.is_small_convex() && b.is_small_convex()
}

/// The convex forms of two small convex shapes. `None` if either is invalid.
pub fn valid_pair<'a>(
    a: &ShapeRef<'a>,
    b: &ShapeRef<'a>,
    corners: &'a mut [Corners; 2],
) -> Option<(Convex<'a>, Convex<'a>)> {
    debug_assert!(are_small_convex(a, b));
    let [a_corners, b_corners] = corners;
    Some((a.valid_convex(a_corners)?, b.valid_convex(b_corners)?))
}

/// Two small convex shapes, which may not be finite, for a fast path.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn small_pair<'a>(
    a: &ShapeRef<'a>,
    b: &ShapeRef<'a>,
    corners: &'a mut [Corners; 2],
) -> Option<(Convex<'a>, Convex<'a>)> {
    let [a_corners, b_corners] = corners;
    Some((a.small(a_corners)?, b.small(b_corners)?))
}

/// [`Aabb::vertices`] by shuffles, so that they are stored whole. A load that spans two stores stalls.
#[inline(always)]
fn box_corners(Aabb { min, max }: Aabb) -> Corners {
    let both = Vec4::new(min.x, min.y, max.x, max.y);
    let (bottom, top) = (both.xyzy(), both.zwxw());
    [bottom.xy(), bottom.zw(), top.xy(), top.zw()]
}

macro_rules! viewed_by_value {
    ($($name:ident: |$shape:pat_param| $kind:expr, $points:expr, $radius:expr;)*) => {$(
        impl From<$name> for ShapeRef<'_> {
            #[inline(always)]
            fn from($shape: $name) -> Self {
                Self::new($kind, $points, $radius)
            }
        }

        impl AsShape for $name {
            // A debug build is quicker if it calls this crate's copy, which may be optimised.
            #[cfg_attr(debug_assertions, inline(never))]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn as_shape(&self) -> ShapeRef<'_> {
                (*self).into()
            }
        }
    )*};
}

viewed_by_value! {
    Point: |point| Kind::Point, [point, point, point, point], 0.0;
    Circle: |Circle { center, radius }| Kind::Circle, [center, center, center, center], radius;
    Segment: |Segment { a, b }| Kind::Segment, [a, b, b, b], 0.0;
    Capsule: |Capsule { a, b, radius }| Kind::Capsule, [a, b, b, b], radius;
    Triangle: |Triangle { a, b, c }| Kind::Triangle, [a, b, c, c], 0.0;
    Aabb: |aabb| Kind::Aabb, box_corners(aabb), 0.0;
    Obb: |obb| Kind::Obb { regular: obb.regular }, obb.vertices(), 0.0;
}

impl AsShape for ShapeRef<'_> {
    #[inline(always)]
    fn as_shape(&self) -> ShapeRef<'_> {
        ShapeRef { is_dynamic: true, ..*self }
    }
}

impl<T: AsShape + ?Sized> AsShape for &T {
    #[inline(always)]
    fn as_shape(&self) -> ShapeRef<'_> {
        (**self).as_shape()
    }
}

impl<'a, T: AsShape + ?Sized> From<&'a T> for ShapeRef<'a> {
    #[inline(always)]
    fn from(shape: &'a T) -> Self {
        shape.as_shape()
    }
}

impl ShapeRef<'_> {
    /// The shape's [`aabb`](super::Geometry::aabb). With [`to_shape`](Self::to_shape), this gives a type of your
    /// own all that a shape can do.
    ///
    /// ```
    /// use graze2d::{AsShape, Circle, Point, Shape, ShapeRef};
    ///
    /// struct Rock(Point);
    ///
    /// impl AsShape for Rock {
    ///     fn as_shape(&self) -> ShapeRef<'_> {
    ///         Circle::new(self.0, 5.0).into()
    ///     }
    /// }
    ///
    /// let rock = std::rc::Rc::new(Rock(Point::ZERO));
    /// assert_eq!(rock.as_shape().aabb().size(), Point::splat(10.0));
    /// assert_eq!(rock.as_shape().to_shape(), Shape::Circle(Circle::new(Point::ZERO, 5.0)));
    /// ```
    #[inline]
    #[must_use]
    pub fn aabb(&self) -> Aabb {
        self.outer_rect().map_or(Aabb::INVALID, Aabb::from_rect)
    }

    /// A copy of the shape, of the same kind.
    #[must_use]
    pub fn to_shape(&self) -> Shape {
        let ([a, b, c, _], radius) = (self.points, self.radius);
        match self.kind {
            Kind::Point => a.into(),
            Kind::Circle => Circle { center: a, radius }.into(),
            Kind::Segment => Segment { a, b }.into(),
            Kind::Capsule => Capsule { a, b, radius }.into(),
            Kind::Triangle => Triangle { a, b, c }.into(),
            Kind::Aabb => Aabb { min: a, max: c }.into(),
            Kind::Obb { .. } => Obb::from_vertices(self.points).into(),
            Kind::Composite(shape) => shape.to_shape(radius),
        }
    }
}

impl From<ShapeRef<'_>> for Shape {
    fn from(view: ShapeRef<'_>) -> Self {
        view.to_shape()
    }
}

impl<T: AsShape + ?Sized> AsShape for Rc<T> {
    #[inline(always)]
    fn as_shape(&self) -> ShapeRef<'_> {
        (**self).as_shape()
    }
}

#[cfg(target_has_atomic = "ptr")]
impl<T: AsShape + ?Sized> AsShape for alloc::sync::Arc<T> {
    #[inline(always)]
    fn as_shape(&self) -> ShapeRef<'_> {
        (**self).as_shape()
    }
}
