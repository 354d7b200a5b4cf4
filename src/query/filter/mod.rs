//! Answers in plain `f32`, given only when rounding cannot have changed them.
//!
//! `Some(true)` means that the shapes penetrate and `Some(false)` that they are apart. `None` is a
//! touch, a near miss, an extreme scale or an invalid shape, and goes to the exact code. Every
//! test is written so that a NaN or an infinity fails it.
//!
//! The error bounds are in u = 2^-24, the relative error of one rounding.

mod closed;
mod lanes;

use super::small_pair;
use crate::shape::{Kind, ShapeRef};
pub use closed::boxes_intersect;

const U: f32 = f32::EPSILON / 2.0;

#[inline(always)]
pub fn overlap(a: ShapeRef<'_>, b: ShapeRef<'_>) -> Option<bool> {
    use Kind::{Aabb, Circle, Point, Segment};
    match (a.0, b.0) {
        (Circle(a), Circle(b)) => closed::circles(a, b),
        (Circle(circle), Point(point)) | (Point(point), Circle(circle)) => {
            closed::circle_point(circle, point)
        }
        (Circle(circle), Segment(segment)) | (Segment(segment), Circle(circle)) => {
            closed::circle_segment(circle, segment)
        }
        (Circle(circle), Aabb(aabb)) | (Aabb(aabb), Circle(circle)) => {
            closed::circle_box(circle, aabb)
        }
        _ => {
            let mut corners = Default::default();
            let (a, b) = small_pair(a, b, &mut corners)?;
            lanes::overlap(a, b)
        }
    }
}

/// `Some(0.0)` means that the shapes penetrate.
#[inline(always)]
pub fn distance(a: ShapeRef<'_>, b: ShapeRef<'_>) -> Option<f32> {
    let mut corners = Default::default();
    let (a, b) = small_pair(a, b, &mut corners)?;
    lanes::distance(a, b)
}
