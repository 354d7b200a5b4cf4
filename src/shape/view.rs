//! How the queries see a shape.

use super::{Aabb, Capsule, Circle, Convex, ConvexPolygon, Obb, Outline, Point};
use super::{Polygon, Polyline, Segment, Triangle};
use crate::exact::side;
use crate::tree::Rect;
use core::hint::select_unpredictable;

/// Anything that the queries accept: every shape, [`Shape`](super::Shape), references to them, and
/// your own types.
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

/// A view of any shape, which holds a small one by value and borrows a polygon or polyline.
///
/// Make one with `into()` from a small shape, or with [`AsShape::as_shape`].
#[derive(Clone, Copy, Debug)]
pub struct ShapeRef<'a>(pub(crate) Kind<'a>);

#[derive(Clone, Copy, Debug)]
#[repr(u32)]
pub enum Kind<'a> {
    Point(Point),
    Circle(Circle),
    Segment(Segment),
    Triangle(Triangle),
    Aabb(Aabb),
    Obb(Obb),
    Capsule(Capsule),
    ConvexPolygon(&'a ConvexPolygon),
    Outline(&'a Outline),
}

/// Room for the vertices of a small shape, for a [`Body`] to borrow.
pub type Corners = [Point; 4];

/// The two forms that the general algorithms know.
#[derive(Clone, Copy)]
pub enum Body<'a> {
    Convex(Convex<'a>),
    Outline(&'a Outline),
}

impl<'a> ShapeRef<'a> {
    /// `None` for some invalid shapes; the others have a body that is not finite.
    #[inline(always)]
    pub(crate) fn body(self, corners: &'a mut Corners) -> Option<Body<'a>> {
        #[inline(always)]
        fn small<const N: usize>(
            corners: &mut Corners,
            vertices: [Point; N],
            radius: f32,
        ) -> Option<Body<'_>> {
            corners[..N].copy_from_slice(&vertices);
            (radius >= 0.0).then_some(Body::Convex(Convex::new(&corners[..N], radius)))
        }
        match self.0 {
            Kind::Point(point) => small(corners, [point], 0.0),
            Kind::Circle(circle) => small(corners, [circle.center], circle.radius),
            Kind::Segment(segment) => small(corners, segment.vertices(), 0.0),
            Kind::Capsule(capsule) => small(corners, [capsule.a, capsule.b], capsule.radius),
            Kind::Triangle(Triangle { a, b, c }) => {
                let [b, c] = select_unpredictable(side([a, b], c).is_lt(), [c, b], [b, c]);
                small(corners, [a, b, c], 0.0)
            }
            Kind::Aabb(aabb) => small(corners, aabb.vertices(), 0.0).filter(|_| aabb.is_ordered()),
            Kind::Obb(obb) => small(corners, obb.hull(), 0.0),
            Kind::ConvexPolygon(polygon) => {
                (polygon.radius() >= 0.0).then_some(Body::Convex(polygon.convex()))
            }
            Kind::Outline(outline) => outline.rect().map(|_| Body::Outline(outline)),
        }
    }

    #[inline(always)]
    pub(crate) fn valid_body(self, corners: &'a mut Corners) -> Option<Body<'a>> {
        self.body(corners)
            .filter(|body| !matches!(body, Body::Convex(convex) if !convex.is_valid()))
    }

    #[inline]
    pub(crate) fn is_valid(self) -> bool {
        self.core().is_some()
    }

    /// The box around the vertices, and the radius around that. `None` if the shape is invalid.
    #[inline(always)]
    pub(crate) fn core(self) -> Option<(Rect, f32)> {
        #[inline(always)]
        fn around(vertices: &[Point], radius: f32) -> Option<(Rect, f32)> {
            Convex::new(vertices, radius).is_valid().then(|| (Rect::around(vertices), radius))
        }
        match self.0 {
            Kind::Point(point) => around(&[point], 0.0),
            Kind::Circle(circle) => around(&[circle.center], circle.radius),
            Kind::Segment(segment) => around(&segment.vertices(), 0.0),
            Kind::Capsule(capsule) => around(&[capsule.a, capsule.b], capsule.radius),
            Kind::Triangle(triangle) => around(&triangle.vertices(), 0.0),
            Kind::Aabb(aabb) => around(&[aabb.min, aabb.max], 0.0).filter(|_| aabb.is_ordered()),
            Kind::Obb(obb) => around(&obb.vertices(), 0.0),
            Kind::ConvexPolygon(polygon) => {
                let convex = polygon.convex();
                convex.is_valid().then(|| (Body::Convex(convex).core_rect(), convex.radius))
            }
            Kind::Outline(outline) => outline.rect().map(|rect| (rect, 0.0)),
        }
    }

    /// The least x and y, then the greatest, rounded to nearest. `None` if the shape is invalid.
    #[inline(always)]
    pub(crate) fn nearest_bounds(self) -> Option<[f32; 4]> {
        let (Rect { min, max }, radius) = self.core()?;
        Some([min.x - radius, min.y - radius, max.x + radius, max.y + radius])
    }

    /// The box around the shape, rounded outwards and saturated. `None` if the shape is invalid.
    #[inline(always)]
    pub(crate) fn outer_rect(self) -> Option<Rect> {
        self.core().map(|(core, radius)| core.inflated(radius))
    }
}

impl<'a> Body<'a> {
    #[inline(always)]
    pub fn vertices(self) -> &'a [Point] {
        match self {
            Self::Convex(convex) => convex.vertices,
            Self::Outline(outline) => outline.vertices(),
        }
    }

    #[inline(always)]
    pub fn radius(self) -> f32 {
        match self {
            Self::Convex(convex) => convex.radius,
            Self::Outline(_) => 0.0,
        }
    }

    /// The indexed edges, which all but a small convex shape have.
    #[inline(always)]
    pub fn index(self) -> Option<&'a Outline> {
        match self {
            Self::Convex(convex) => convex.index,
            Self::Outline(outline) => Some(outline),
        }
    }

    #[inline(always)]
    pub fn small(self) -> Option<Convex<'a>> {
        match self {
            Self::Convex(convex) if convex.index.is_none() => {
                Some(Convex { index: None, ..convex })
            }
            _ => None,
        }
    }

    /// The box around the vertices of a valid body.
    #[inline]
    pub fn core_rect(self) -> Rect {
        self.index().and_then(Outline::rect).unwrap_or_else(|| Rect::around(self.vertices()))
    }
}

macro_rules! viewed_by_value {
    ($($name:ident),*) => {$(
        impl From<$name> for ShapeRef<'_> {
            #[inline(always)]
            fn from(shape: $name) -> Self {
                Self(Kind::$name(shape))
            }
        }

        impl AsShape for $name {
            #[inline(always)]
            fn as_shape(&self) -> ShapeRef<'_> {
                (*self).into()
            }
        }
    )*};
}

viewed_by_value!(Point, Circle, Segment, Triangle, Aabb, Obb, Capsule);

impl AsShape for ConvexPolygon {
    #[inline(always)]
    fn as_shape(&self) -> ShapeRef<'_> {
        ShapeRef(Kind::ConvexPolygon(self))
    }
}

impl AsShape for Polygon {
    #[inline(always)]
    fn as_shape(&self) -> ShapeRef<'_> {
        ShapeRef(Kind::Outline(&self.0))
    }
}

impl AsShape for Polyline {
    #[inline(always)]
    fn as_shape(&self) -> ShapeRef<'_> {
        ShapeRef(Kind::Outline(&self.0))
    }
}

impl AsShape for ShapeRef<'_> {
    #[inline(always)]
    fn as_shape(&self) -> ShapeRef<'_> {
        *self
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
