//! [`ShapeRef`], the view through which a query reads any shape.
//!
//! A query takes any two of twelve types. So that it need not be written for each pair, it first
//! turns each argument into a view, which is a [`Kind`], four points and a radius:
//!
//! | Kind | `points` | `radius` |
//! |---|---|---|
//! | `Point`, `Circle` | the centre, four times | the circle's, or 0 |
//! | `Segment`, `Capsule` | `a`, `b`, `b`, `b` | the capsule's, or 0 |
//! | `Triangle` | `a`, `b`, `c`, `c` | 0 |
//! | `Aabb` | the corners, counter-clockwise, with `min` first and `max` third | 0 |
//! | `Obb` | the corners | 0 |
//! | `Composite` | a translation, which only a compound's child has | a convex polygon's, or 0 |
//!
//! A view is meant to cost nothing. For a concrete type the kind is a constant, so once a query is
//! inlined, each `match` on the kind folds away and the points stay in registers. That is why so
//! much here is `inline(always)`. The longer methods ask for that only in an optimised build, since
//! in a debug build nothing would fold.
//!
//! Making a view does not check that the shape is valid, and a floating-point filter often needs no
//! such check. So there are several ways to get a view's vertices, from the cheapest:
//!
//! | Method | Has an answer for | Rejects every invalid shape |
//! |---|---|---|
//! | [`ShapeRef::hull`] | a plain shape whose winding is quickly found | no |
//! | [`ShapeRef::borrowed`] | a small convex polygon | no |
//! | [`ShapeRef::small`] | either of those | no |
//! | [`ShapeRef::convex`] | any small convex shape, even a flat one | no |
//! | [`ShapeRef::valid_convex`] | the same | yes |

use super::aabb::Aabb;
use super::any::Shape;
use super::capsule::Capsule;
use super::circle::Circle;
use super::convex::{Bounds, Convex, hull_of_four};
#[cfg(not(feature = "composite"))]
use super::no_composite::CompositeRef;
use super::obb::Obb;
use super::point::Point;
use super::segment::Segment;
use super::triangle::Triangle;
#[cfg(feature = "composite")]
use crate::composite::CompositeRef;
use crate::math::exact::{filter_winding, orientation};
use crate::math::{Rect, sorted, widened};
use alloc::boxed::Box;
use alloc::rc::Rc;
use core::cmp::Ordering;
use glam::{Vec4, Vec4Swizzles};

/// Anything that the queries accept: every shape, [`Shape`], and your own types. So is a reference,
/// `Rc` or `Arc` of any of those, and a `Box` of a shape or of `dyn AsShape`. An `[f32; 2]` or an
/// `(f32, f32)` is a point.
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
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a shape",
    label = "graze2d needs a shape here",
    note = "for a vector of another library, write `&graze2d::point(v)`",
    note = "for a `&mut` of a shape, write `&*x`",
    note = "for a type of your own, implement `graze2d::AsShape`"
)]
pub trait AsShape {
    /// A view of the shape. A query may call this more than once, and expects the same answer.
    fn as_shape(&self) -> ShapeRef<'_>;
}

/// A view of any shape, which is the form in which a query reads it.
///
/// It holds a [`Point`], [`Circle`], [`Segment`], [`Triangle`], [`Aabb`], [`Obb`] or [`Capsule`] by
/// value, and borrows any other shape. Make one with `into()` from one of those seven, or with
/// [`AsShape::as_shape`].
#[derive(Clone, Copy, Debug)]
pub struct ShapeRef<'a> {
    pub(crate) kind: Kind<'a>,
    /// The vertices of a plain shape, with the last repeated to make four. For a composite, the
    /// first point is a translation of the whole shape, and is usually zero.
    ///
    /// They are not inside `kind`, where the compiler would overlay them with pointers and shuttle
    /// them through integer registers.
    pub(crate) points: Corners,
    /// The radius of a circle, a capsule or a convex polygon, and otherwise 0.
    pub(crate) radius: f32,
    /// Whether the kind is known only at run time, as for a [`Shape`]. Inlining a query would then
    /// fold nothing away, so the query calls a shared copy of its code.
    pub(crate) is_dynamic: bool,
}

/// The vertices of a plain shape, or room for them that a [`Convex`] can borrow.
pub type Corners = [Point; 4];

/// The type of shape that a view stands for.
#[derive(Clone, Copy, Debug)]
pub enum Kind<'a> {
    Point,
    Circle,
    Segment,
    Capsule,
    Triangle,
    Aabb,
    /// An oriented box, or any other convex quadrilateral.
    Obb {
        /// Whether the corners are finite and each turns strictly left, so that they are their own
        /// hull. It is false for a flat box, and for one so thin that rounding has bent it.
        regular: bool,
    },
    /// Any shape that is not plain. The view borrows it.
    Composite(CompositeRef<'a>),
}

impl Kind<'_> {
    /// The number of values that [`Self::class`] can return.
    pub(crate) const CLASSES: usize = 8;

    /// The least class of a composite. Every plain shape has a lower one.
    pub(crate) const FIRST_COMPOSITE_CLASS: u8 = 6;

    /// Returns a number that is the same for kinds that take the same branches in a query. The pair
    /// finder sorts a mixed list by it, so that those branches are well predicted.
    #[inline(always)]
    pub(crate) fn class(self) -> u8 {
        match self {
            Self::Point | Self::Circle => 0,
            Self::Segment => 1,
            Self::Capsule => 2,
            Self::Triangle => 3,
            Self::Aabb => 4,
            Self::Obb { .. } => 5,
            // A convex polygon is 6, and any other composite is 7.
            Self::Composite(shape) => 7 - u8::from(shape.convex_vertices().is_some()),
        }
    }
}

impl<'a> ShapeRef<'a> {
    /// The shape's [`aabb`](super::Geometry::aabb). With [`to_shape`](Self::to_shape), this gives a
    /// type of your own all that a shape can do.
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
        self.bounding_rect().map_or(Aabb::INVALID, Aabb::from_rect)
    }

    /// A copy of the shape, of the same kind.
    #[must_use]
    pub fn to_shape(&self) -> Shape {
        let [a, b, c, _] = self.points;
        let radius = self.radius;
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

    /// Returns a view whose kind is taken to be known at compile time.
    #[inline(always)]
    pub(crate) fn new(kind: Kind<'a>, points: Corners, radius: f32) -> Self {
        Self { kind, points, radius, is_dynamic: false }
    }

    /// Returns a copy of the view, to pass by reference to a function that is not inlined.
    ///
    /// Passing the view itself would force it into memory on every path. The copy is stored only on
    /// the path that makes the call, so on the others the view stays in registers.
    #[inline(always)]
    pub(crate) fn spilled(&self) -> Self {
        Self::new(self.kind, self.points, self.radius)
    }

    /// Whether the shape is one of the seven that a view holds by value.
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        !matches!(self.kind, Kind::Composite(_))
    }

    /// Whether the shape is plain, or is a convex polygon of at most [`Convex::SMALL`] vertices.
    #[inline(always)]
    pub(crate) fn is_small_convex(&self) -> bool {
        match self.kind {
            Kind::Composite(shape) => {
                shape.convex_vertices().is_some_and(|vertices| vertices.len() <= Convex::SMALL)
            }
            _ => true,
        }
    }

    // The vertices.

    /// Returns the vertices of a plain shape, counter-clockwise, and how many there are. The last
    /// is repeated to make four. They may not be finite.
    ///
    /// It is for the filters, and does no exact arithmetic. So it is `None` for a nearly flat
    /// triangle and an [`Obb`] that is not regular, as well as for a composite and for some invalid
    /// shapes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn hull(&self) -> Option<(Corners, usize)> {
        let [a, b, c, d] = self.points;
        match self.kind {
            Kind::Point | Kind::Circle if self.radius >= 0.0 => Some(([a, a, a, a], 1)),
            Kind::Segment | Kind::Capsule if self.radius >= 0.0 => Some(([a, b, b, b], 2)),
            Kind::Triangle => {
                // A clockwise triangle has `b` and `c` swapped. Doing that in lanes needs no
                // branch, and keeps the points in their registers.
                let is_clockwise = Vec4::splat(filter_winding(a, b, c)?).cmplt(Vec4::ZERO);
                let given = Vec4::new(b.x, b.y, c.x, c.y);
                let wound = Vec4::select(is_clockwise, given.zwxy(), given);
                let (b, c) = (wound.xy(), wound.zw());
                Some(([a, b, c, c], 3))
            }
            Kind::Aabb if a.x <= c.x && a.y <= c.y => Some(([a, b, c, d], 4)),
            Kind::Obb { regular: true } => Some(([a, b, c, d], 4)),
            // These failed their guards above, and so are invalid.
            Kind::Point | Kind::Circle | Kind::Segment | Kind::Capsule | Kind::Aabb => None,
            Kind::Obb { regular: false } | Kind::Composite(_) => None,
        }
    }

    /// Returns the vertices of a small convex polygon, which may not be finite. It is `None` for
    /// any other shape, and if the radius is negative or NaN.
    #[inline(always)]
    pub(crate) fn borrowed(&self) -> Option<&'a [Point]> {
        let Kind::Composite(shape) = self.kind else { return None };
        let vertices = shape.convex_vertices()?;
        (vertices.len() <= Convex::SMALL && self.radius >= 0.0).then_some(vertices)
    }

    /// Returns the convex form of the shape, if [`borrowed`](Self::borrowed) or
    /// [`hull`](Self::hull) has its vertices. The form may not be finite.
    ///
    /// The vertices of a plain shape are written to `corners`, for the result to borrow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn small<'b>(&self, corners: &'b mut Corners) -> Option<Convex<'b>>
    where
        'a: 'b,
    {
        if let Some(vertices) = self.borrowed() {
            return Some(Convex::new(vertices, self.radius));
        }
        let (vertices, len) = self.hull()?;
        *corners = vertices;
        Some(Convex::new(&corners[..len], self.radius))
    }

    /// Returns the convex form of a small convex shape. Unlike [`small`](Self::small), it has an
    /// answer for a flat triangle or box too, since it finds the winding exactly.
    ///
    /// It is `None` for any other shape. An invalid shape gives `None`, or a form that is not
    /// finite.
    #[inline(never)]
    pub(crate) fn convex(&self, corners: &'a mut Corners) -> Option<Convex<'a>> {
        match self.kind {
            Kind::Obb { regular: false } => {
                *corners = hull_of_four(self.points);
                Some(Convex::new(corners, 0.0))
            }
            Kind::Triangle => {
                let [a, b, c, _] = self.points;
                if !(a.is_finite() && b.is_finite() && c.is_finite()) {
                    return None;
                }
                *corners = match orientation([a, b], c) {
                    Ordering::Greater => [a, b, c, c],
                    Ordering::Less => [a, c, b, b],
                    // A flat triangle loses its middle vertex, so that each face spans all of it.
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

    /// Returns the convex form of a small convex shape, or `None` if the shape is invalid.
    pub(crate) fn valid_convex(self, corners: &'a mut Corners) -> Option<Convex<'a>> {
        self.convex(corners).filter(Convex::is_valid)
    }

    /// Returns the vertices that moving the shape would move. `convex` must be its convex form.
    ///
    /// A query that checks a position must round the same vertices as the user will. The convex
    /// form of a flat triangle or box leaves some out, and rounding may put those back on the hull.
    pub(crate) fn given_vertices<'b>(&'b self, convex: Convex<'b>) -> &'b [Point] {
        match self.kind {
            Kind::Triangle | Kind::Obb { .. } => &self.points,
            _ => convex.vertices,
        }
    }

    // The bounds. A shape's validity is found along with them.

    /// Whether every number is finite, the radius is not negative, and a box has `min <= max`.
    #[inline]
    pub(crate) fn is_valid(self) -> bool {
        self.bounds().is_some()
    }

    /// Returns the box around the core, with the radius. It is `None` if the shape is invalid.
    #[inline(always)]
    pub(crate) fn bounds(self) -> Option<Bounds> {
        let (core, is_valid) = self.unchecked_bounds();
        is_valid.then_some(Bounds { core, radius: self.radius })
    }

    /// As [`Self::bounds`], compiled once for all kinds of shape.
    #[inline(never)]
    pub(crate) fn any_bounds(&self) -> Option<Bounds> {
        self.bounds()
    }

    /// Returns the box around the shape and its radius, rounded outwards and saturated. It is
    /// `None` if the shape is invalid.
    #[inline(always)]
    pub(crate) fn bounding_rect(self) -> Option<Rect> {
        let Bounds { core, radius } = self.bounds()?;
        Some(core.inflated(radius))
    }

    /// Returns the box around the core, and whether the shape is valid. The box means nothing if it
    /// is not. For a composite, the box leaves out the view's translation.
    ///
    /// Unlike an `Option`, the flag costs nothing to a caller that ignores it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn unchecked_bounds(self) -> (Rect, bool) {
        let [a, b, c, d] = self.points;
        // Zero times a finite number is zero, and times any other is NaN. So one product tests all
        // the coordinates, without a branch.
        let (zero_if_finite, rect) = match self.kind {
            Kind::Point | Kind::Circle => (a * 0.0, Rect { min: a, max: a }),
            Kind::Segment | Kind::Capsule => (a * 0.0 * b, Rect::around(&[a, b])),
            Kind::Aabb if a.x <= c.x && a.y <= c.y => (a * 0.0 * c, Rect { min: a, max: c }),
            Kind::Triangle | Kind::Obb { .. } => {
                ((a * 0.0 * b) * (c * 0.0 * d), Rect::around(&[a, b, c, d]))
            }
            Kind::Composite(shape) => {
                // The box of an invalid composite is NaN.
                let rect = shape.core_rect();
                (rect.min * 0.0, rect)
            }
            Kind::Aabb => (Point::NAN, Rect::default()),
        };
        // This is `0 <= radius` if all is finite, the radius included. Otherwise a NaN fails it.
        let is_valid = zero_if_finite.x * zero_if_finite.y * self.radius <= self.radius;
        (rect, is_valid)
    }

    /// Returns the box around the shape and its radius as the lanes `[min.x, min.y, max.x, max.y]`,
    /// and whether the shape is valid. The box means nothing if it is not.
    ///
    /// The sides are rounded to nearest, which is cheaper than outwards. It is enough for comparing
    /// two such boxes: rounding keeps order, so boxes that overlap still do.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn bounds_in_lanes(self) -> (Vec4, bool) {
        let (Rect { min, max }, is_valid) = self.unchecked_bounds();
        // Subtracting a radius that is known to be 0 compiles to nothing. Adding it does not, since
        // that would turn -0.0 into 0.0. So all four lanes subtract.
        let negated = 0.0 - self.radius;
        let radii = Vec4::new(self.radius, self.radius, negated, negated);
        (Vec4::new(min.x, min.y, max.x, max.y) - radii, is_valid)
    }
}

/// Whether both shapes are small and convex, which is the one decision that each query makes.
///
/// For plain types it is known at compile time, so a game that uses only those links no code for
/// the others.
#[inline(always)]
pub fn are_small_convex(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    a.is_small_convex() && b.is_small_convex()
}

/// Returns the convex forms of two shapes for a filter, if [`ShapeRef::small`] has both. They may
/// not be finite.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn filter_pair<'a>(
    a: &ShapeRef<'a>,
    b: &ShapeRef<'a>,
    corners: &'a mut [Corners; 2],
) -> Option<(Convex<'a>, Convex<'a>)> {
    let [a_corners, b_corners] = corners;
    Some((a.small(a_corners)?, b.small(b_corners)?))
}

/// Returns the convex forms of two shapes for exact code, or `None` if either is invalid. Both must
/// be small and convex.
pub fn valid_pair<'a>(
    a: &ShapeRef<'a>,
    b: &ShapeRef<'a>,
    corners: &'a mut [Corners; 2],
) -> Option<(Convex<'a>, Convex<'a>)> {
    debug_assert!(are_small_convex(a, b));
    let [a_corners, b_corners] = corners;
    Some((a.valid_convex(a_corners)?, b.valid_convex(b_corners)?))
}

// Views of the plain shapes.

/// Implements `AsShape`, and the conversion into a view, for the plain shapes. Each entry is
/// `Type: |pattern| kind, points, radius;`, where the pattern binds the shape.
macro_rules! viewed_by_value {
    ($($name:ident: |$shape:pat_param| $kind:expr, $points:expr, $radius:expr;)*) => {$(
        impl From<$name> for ShapeRef<'_> {
            #[inline(always)]
            fn from($shape: $name) -> Self {
                Self::new($kind, $points, $radius)
            }
        }

        impl AsShape for $name {
            // In a debug build, a call to this crate's copy beats inlined code, since the user may
            // have optimised their dependencies.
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

/// Returns the same corners as [`Aabb::vertices`], made by shuffles.
///
/// They are then stored as two whole vectors. A later load of a vector would stall if it spanned
/// two smaller stores.
#[inline(always)]
fn box_corners(Aabb { min, max }: Aabb) -> Corners {
    let sides = Vec4::new(min.x, min.y, max.x, max.y);
    let (bottom, top) = (sides.xyzy(), sides.zwxw());
    [bottom.xy(), bottom.zw(), top.xy(), top.zw()]
}

impl AsShape for [f32; 2] {
    #[inline(always)]
    fn as_shape(&self) -> ShapeRef<'_> {
        Point::from(*self).into()
    }
}

impl AsShape for (f32, f32) {
    #[inline(always)]
    fn as_shape(&self) -> ShapeRef<'_> {
        Point::from(*self).into()
    }
}

// Views of views, and of shapes behind pointers.

impl AsShape for ShapeRef<'_> {
    #[inline(always)]
    fn as_shape(&self) -> ShapeRef<'_> {
        // The type no longer says which kind this is.
        ShapeRef { is_dynamic: true, ..*self }
    }
}

impl<T: AsShape + ?Sized> AsShape for &T {
    #[inline(always)]
    fn as_shape(&self) -> ShapeRef<'_> {
        (**self).as_shape()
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

/// Implements [`AsShape`] for a `Box` of each of some trait objects.
macro_rules! boxed_trait_objects {
    ($($object:ty),*) => {$(
        impl AsShape for Box<$object> {
            #[inline(always)]
            fn as_shape(&self) -> ShapeRef<'_> {
                ShapeRef { is_dynamic: true, ..(**self).as_shape() }
            }
        }
    )*};
}

boxed_trait_objects!(dyn AsShape + '_, dyn AsShape + Send + '_, dyn AsShape + Send + Sync + '_);

impl<'a, T: AsShape + ?Sized> From<&'a T> for ShapeRef<'a> {
    #[inline(always)]
    fn from(shape: &'a T) -> Self {
        shape.as_shape()
    }
}

impl From<ShapeRef<'_>> for Shape {
    fn from(view: ShapeRef<'_>) -> Self {
        view.to_shape()
    }
}
