//! Answers in plain `f32`, given only when rounding cannot have changed them.
//!
//! `Some(true)` means that the shapes penetrate and `Some(false)` that they are apart. `None` is a
//! touch, a near miss, an extreme scale or an invalid shape, and goes to the exact code. Every
//! test is written so that a NaN or an infinity fails it.
//!
//! The error bounds are in u = 2^-24, the relative error of one rounding.

mod closed;
mod lanes;

use crate::float::sqrt_f32;
use crate::shape::{Kind, ShapeRef};
pub use closed::boxes_intersect;

const U: f32 = f32::EPSILON / 2.0;

/// A cross product e × w has 3 roundings in each term, so it is within 4u·|e|·|w| in taxicab
/// lengths. Twice that covers the roundings in the bound itself.
const CROSS_ERROR: f32 = 8.0 * U;

/// Whether the shapes penetrate and, if they are apart and it was asked for, the squared distance
/// between their cores. A pair, unlike a struct, stays in two registers.
type Verdict = (Option<bool>, f32);

const UNSURE: Verdict = (None, 0.0);

#[inline(always)]
fn verdict(a: ShapeRef<'_>, b: ShapeRef<'_>, measure: bool) -> Verdict {
    use Kind::{Aabb, Capsule, Circle, Point, Segment};
    match (a.kind, b.kind) {
        (Point | Circle, Point | Circle) => closed::discs(a, b),
        (Point | Circle, Segment | Capsule) => closed::disc_segment(a, b),
        (Segment | Capsule, Point | Circle) => closed::disc_segment(b, a),
        (Segment, Segment) if !measure => closed::segments(a, b),
        (Point | Circle | Aabb, Point | Circle | Aabb) => closed::boxes(a, b),
        _ => lanes::verdict(a, b, measure),
    }
}

#[inline(always)]
pub fn overlap(a: ShapeRef<'_>, b: ShapeRef<'_>) -> Option<bool> {
    verdict(a, b, false).0
}

/// `Some(0.0)` means that the shapes penetrate.
#[inline(always)]
pub fn distance(a: ShapeRef<'_>, b: ShapeRef<'_>) -> Option<f32> {
    let (penetrating, squared) = verdict(a, b, true);
    let gap = sqrt_f32(squared) - (a.radius + b.radius);
    // Masking, as a branch here would be mispredicted half the time.
    Some(f32::from_bits(gap.to_bits() & u32::from(penetrating?).wrapping_sub(1)))
}
