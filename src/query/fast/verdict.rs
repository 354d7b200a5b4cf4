//! What an `f32` test concludes.

use super::bounds::DISTANCE_ERROR;
use crate::float::min;
use crate::query::results::Contact;
use crate::shape::Convex;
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

/// Whether a squared gap between cores is surely under the radii, and whether it is surely over. `size` is at least
/// every length in the pair.
#[inline(always)]
pub fn near_or_far(squared: f32, radius_sum: f32, size: f32) -> (bool, bool) {
    let (near, far) = (radius_sum - size * DISTANCE_ERROR, radius_sum + size * DISTANCE_ERROR);
    (squared < near * near.abs(), squared > far * far)
}

/// What a routine finds of two shapes, with what it has measured if they penetrate.
pub enum Found<T> {
    Apart,
    Penetrating(T),
    /// Near a touch or a tie, at an extreme scale, or for an invalid shape.
    Unsure,
}

/// What to do when unsure of a contact. Each routine calls it itself, so that no result has to be copied.
pub type Fallback = fn(&Convex<'_>, &Convex<'_>) -> Option<Contact>;

impl<T> Found<T> {
    #[inline(always)]
    pub fn and_then<U>(self, next: impl FnOnce(T) -> Found<U>) -> Found<U> {
        match self {
            Self::Apart => Found::Apart,
            Self::Penetrating(measure) => next(measure),
            Self::Unsure => Found::Unsure,
        }
    }

    #[inline(always)]
    pub fn or_else(self, fallback: impl FnOnce() -> Option<T>) -> Option<T> {
        match self {
            Self::Apart => None,
            Self::Penetrating(measure) => Some(measure),
            Self::Unsure => fallback(),
        }
    }
}
