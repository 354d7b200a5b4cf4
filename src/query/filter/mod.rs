//! Answers in plain `f32`, given only when rounding cannot have changed them.
//!
//! `Some(true)` means that the shapes penetrate and `Some(false)` that they are apart. `None` is a
//! touch, a near miss, an extreme scale or an invalid shape, and goes to the exact code. Every
//! test is written so that a NaN or an infinity fails it.
//!
//! The error bounds are in u = 2^-24, the relative error of one rounding.

mod closed;
mod disc;
mod faces;
mod lanes;
mod ring;

use crate::float::{max, min, sqrt_f32};
use crate::shape::{Kind, ShapeRef};
pub use closed::boxes_intersect;
pub use faces::{facing, holds, widest_face};
use glam::{Vec4, Vec4Swizzles};

const U: f32 = f32::EPSILON / 2.0;

/// A cross product e × w has 3 roundings in each term, so it is within 4u·|e|·|w| in taxicab
/// lengths. Twice that covers the roundings in the bound itself.
pub const CROSS_ERROR: f32 = 8.0 * U;

/// The foot on an edge lands within 10u·|w| of the true one, and squaring and adding the radii
/// bring 4u more. Beyond 32u, the part of the error that lies along the edge is also too small to
/// show in the distance.
const DISTANCE_ERROR: f32 = 32.0 * U;

/// Between these sizes nothing overflows, and what underflows is below the error bounds.
const SIZES: core::ops::Range<f32> = 1e-10..1e18;

/// Whether the shapes penetrate and, if it was asked for, the squared distance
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
        (Segment | Capsule, Segment | Capsule) => closed::capsules(a, b),
        (Point | Circle | Aabb, Point | Circle | Aabb) => closed::boxes(a, b),
        _ => lanes::verdict(a, b, measure),
    }
}

/// An invalid shape may also be `Some(false)`.
#[inline(always)]
pub fn overlap(a: ShapeRef<'_>, b: ShapeRef<'_>) -> Option<bool> {
    match (a.kind, b.kind) {
        (Kind::Point | Kind::Circle, Kind::Point | Kind::Circle) => closed::discs_overlap(a, b),
        _ => overlap_if_valid(a, b),
    }
}

#[inline(always)]
pub fn overlap_if_valid(a: ShapeRef<'_>, b: ShapeRef<'_>) -> Option<bool> {
    verdict(a, b, false).0
}

/// `Some(0.0)` means that the shapes penetrate.
#[inline(always)]
pub fn distance(a: ShapeRef<'_>, b: ShapeRef<'_>) -> Option<f32> {
    let (penetrating, squared) = verdict(a, b, true);
    penetrating.and(Some(max(sqrt_f32(squared) - (a.radius + b.radius), 0.0)))
}

/// The least lane, or 0 if `inside` has all four bits. A branch would be mispredicted half the time.
#[inline(always)]
fn least_unless_inside(lanes: Vec4, inside: u32) -> f32 {
    let halves = lanes.min(lanes.zwxy());
    min(halves.min(halves.yxwz()).x, (0b1111 - inside as i32) as f32 * f32::MAX)
}
