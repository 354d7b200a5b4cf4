//! Rounds coordinates to *bins*: intervals of equal width along an axis, numbered from 0. This
//! turns sorting into counting, and a search into a look-up in a table.
//!
//! ```text
//!           low                     high
//!            v                       v
//! ... 0   |  1  |  2  |  3  |  4  |  5  |   6 ...        seven bins
//! ```
//!
//! The first and the last bin take all that lies beyond the others. What the callers rely on is
//! that the mapping keeps order: if `a <= b`, the bin of `a` is not after that of `b`. Each float
//! operation keeps order in spite of its rounding. So boxes that overlap always share a bin, and a
//! poor choice of range costs time but never loses a pair.
//!
//! The simple way to get the integer is a cast, but that must saturate, which is slow and keeps a
//! loop from using SIMD. Here the float is clamped and then added to [`TO_INTEGER`].

use crate::math::{max, min};
use glam::Vec4;

/// 2^23, from where floats are 1 apart. Adding it to a smaller number that is not negative rounds
/// that number to the nearest integer, and leaves the integer in the low bits of the sum.
const TO_INTEGER: f32 = (1 << 23) as f32;

/// A mapping from the coordinates along one axis to bins.
#[derive(Clone, Copy, Default)]
pub struct Bins {
    /// The coordinate in the middle of bin 1.
    origin: f32,
    /// The number of bins in a unit of length.
    scale: f32,
    /// The number of the last bin.
    last: f32,
}

impl Bins {
    /// The fewest bins: one for each end of the range, and one beyond each.
    pub const MIN_COUNT: usize = 4;

    /// The most bins. It is a power of two, and few enough for [`TO_INTEGER`].
    pub const MAX_COUNT: usize = 1 << 22;

    /// Returns `count` bins, with `low` in the second and `high` in the last but one. Any `low` and
    /// `high` give a mapping that keeps order, even if they are equal, reversed, infinite or NaN.
    #[inline]
    pub fn new(low: f32, high: f32, count: usize) -> Self {
        debug_assert!((Self::MIN_COUNT..=Self::MAX_COUNT).contains(&count));
        let low = min(max(low, f32::MIN), f32::MAX);
        let high = min(max(high, f32::MIN), f32::MAX);
        let bins_apart = (count - 3) as f64;
        // The scale is finite and above zero, so that multiplying by it never makes a NaN.
        let scale = min((bins_apart / (f64::from(high) - f64::from(low))).abs() as f32, f32::MAX);
        Self { origin: low, scale, last: (count - 1) as f32 }
    }

    /// Returns the bin of a coordinate.
    #[inline(always)]
    pub fn of(self, value: f32) -> usize {
        let unrounded = min(max((value - self.origin) * self.scale + 1.0, 0.0), self.last);
        (unrounded + TO_INTEGER).to_bits() as usize % Self::MAX_COUNT
    }

    /// Returns the bins of four coordinates, each exactly as [`Self::of`] would.
    #[inline(always)]
    pub fn of_four(self, values: Vec4) -> [u32; 4] {
        let biased = biased_bins([self; 2], values);
        let bin = |biased: f32| biased.to_bits() % Self::MAX_COUNT as u32;
        [bin(biased.x), bin(biased.y), bin(biased.z), bin(biased.w)]
    }
}

/// The bins that a box reaches along x and along y, where an axis has at most 2^16.
///
/// It holds the bin of each side of the box with [`TO_INTEGER`] still added, so that a loop which
/// makes these stores one vector for each box, and need not take the lanes apart.
#[derive(Clone, Copy)]
pub struct BinRange([f32; 4]);

impl BinRange {
    /// The range of an invalid shape. On both axes its first bin is after its last.
    pub const EMPTY: Self = {
        let first = TO_INTEGER + u16::MAX as f32;
        Self([first, first, TO_INTEGER, TO_INTEGER])
    };

    /// Returns the range of the box `(min x, min y, max x, max y)`, given the bins of x and of y.
    #[inline(always)]
    pub fn of(bounds: Vec4, bins: [Bins; 2]) -> Self {
        Self(biased_bins(bins, bounds).into())
    }

    /// Returns the first and the last bin along axis 0 or 1. The `% 2` only removes a bounds check.
    #[inline(always)]
    pub fn span(&self, axis: usize) -> [u16; 2] {
        [self.0[axis % 2].to_bits() as u16, self.0[axis % 2 + 2].to_bits() as u16]
    }
}

/// Returns the bins of four coordinates, each with [`TO_INTEGER`] added. Lanes 0 and 2 use the
/// first of the two mappings, and lanes 1 and 3 the second, which suits the sides of a box.
#[inline(always)]
fn biased_bins([even, odd]: [Bins; 2], values: Vec4) -> Vec4 {
    let alternating = |even: f32, odd: f32| Vec4::new(even, odd, even, odd);
    let origin = alternating(even.origin, odd.origin);
    let scale = alternating(even.scale, odd.scale);
    let last = alternating(even.last, odd.last);
    ((values - origin) * scale + 1.0).max(Vec4::ZERO).min(last) + TO_INTEGER
}
