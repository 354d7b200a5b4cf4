//! The comparison traits of the `approx` crate, for the plain shapes, [`Shape`] and [`Pose`].
//!
//! Two shapes are close when they have the same structure and each pair of their numbers is close.
//! `approx` has three traits, which differ only in when two numbers are close. So each shape says
//! once, in [`Numbers`], how its numbers pair up, and a macro writes the three traits from that.
//! The composite shapes use the same macros.

use super::aabb::Aabb;
use super::any::Shape;
use super::capsule::Capsule;
use super::circle::Circle;
use super::obb::Obb;
use super::point::Point;
use super::pose::Pose;
use super::segment::Segment;
use super::triangle::Triangle;
use approx::{AbsDiffEq, RelativeEq, UlpsEq};

/// A test of whether two numbers are close.
pub type Close<'a> = &'a dyn Fn(f32, f32) -> bool;

/// A shape that can be compared with another of its type, number by number.
pub trait Numbers {
    /// Whether the shapes have the same structure, and `close` holds for each pair of numbers.
    fn all_close(&self, other: &Self, close: Close<'_>) -> bool;
}

/// Whether two lists of points have the same length, and `close` holds for each pair of
/// coordinates.
pub fn points(a: &[Point], b: &[Point], close: Close<'_>) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| close(a.x, b.x) && close(a.y, b.y))
}

// glam implements approx's traits for a point. This is for the point inside a `Shape`.
impl Numbers for Point {
    fn all_close(&self, other: &Self, close: Close<'_>) -> bool {
        points(&[*self], &[*other], close)
    }
}

/// Implements approx's three traits for a type that implements [`Numbers`]. All four traits must be
/// in scope.
macro_rules! compare {
    ($shape:ty) => {
        impl AbsDiffEq for $shape {
            type Epsilon = f32;

            fn default_epsilon() -> f32 {
                f32::default_epsilon()
            }

            fn abs_diff_eq(&self, other: &Self, epsilon: f32) -> bool {
                self.all_close(other, &|a, b| a.abs_diff_eq(&b, epsilon))
            }
        }

        impl RelativeEq for $shape {
            fn default_max_relative() -> f32 {
                f32::default_max_relative()
            }

            fn relative_eq(&self, other: &Self, epsilon: f32, max_relative: f32) -> bool {
                self.all_close(other, &|a, b| a.relative_eq(&b, epsilon, max_relative))
            }
        }

        impl UlpsEq for $shape {
            fn default_max_ulps() -> u32 {
                f32::default_max_ulps()
            }

            fn ulps_eq(&self, other: &Self, epsilon: f32, max_ulps: u32) -> bool {
                self.all_close(other, &|a, b| a.ulps_eq(&b, epsilon, max_ulps))
            }
        }
    };
}

/// Implements [`Numbers`] and approx's traits for some types. Each entry is `Type: |a, b, close|`
/// followed by the body of [`Numbers::all_close`], in which `a` and `b` are the two shapes.
macro_rules! impl_approx_by {
    ($($shape:ty: |$a:ident, $b:ident, $close:ident| $test:expr;)*) => {$(
        impl Numbers for $shape {
            fn all_close(&self, $b: &Self, $close: Close<'_>) -> bool {
                let $a = self;
                $test
            }
        }

        compare!($shape);
    )*};
}

pub(crate) use compare;
pub(crate) use impl_approx_by;

impl_approx_by! {
    Pose: |a, b, close| points(&[a.translation()], &[b.translation()], close)
        && close(a.angle(), b.angle());
    Circle: |a, b, close| points(&[a.center], &[b.center], close)
        && close(a.radius, b.radius);
    Segment: |a, b, close| points(&a.vertices(), &b.vertices(), close);
    Triangle: |a, b, close| points(&a.vertices(), &b.vertices(), close);
    Aabb: |a, b, close| points(&[a.min, a.max], &[b.min, b.max], close);
    Obb: |a, b, close| points(&a.vertices(), &b.vertices(), close);
    Capsule: |a, b, close| points(&[a.a, a.b], &[b.a, b.b], close)
        && close(a.radius, b.radius);
}

compare!(Shape);
