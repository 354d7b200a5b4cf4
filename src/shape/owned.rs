//! From a view back to a shape, and shapes behind pointers.

use super::{Aabb, AsShape, Capsule, Circle, Kind, Obb, Segment, Shape, ShapeRef, Triangle};
use alloc::rc::Rc;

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
