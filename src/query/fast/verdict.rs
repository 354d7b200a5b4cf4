//! What an `f32` test concludes.

use crate::float::min;
use glam::{Vec4, Vec4Swizzles};

/// Whether the shapes penetrate and, if it was asked for, the squared distance
/// between their cores. A pair, unlike a struct, stays in two registers.
pub type Verdict = (Option<bool>, f32);

pub const UNSURE: Verdict = (None, 0.0);

/// The least lane, or 0 if `inside` has all four bits. A branch would be mispredicted half the time.
#[inline(always)]
pub fn least_unless_inside(lanes: Vec4, inside: u32) -> f32 {
    let halves = lanes.min(lanes.zwxy());
    min(halves.min(halves.yxwz()).x, (0b1111 - inside as i32) as f32 * f32::MAX)
}
