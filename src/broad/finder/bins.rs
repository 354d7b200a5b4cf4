//! Maps a coordinate to one of some equal bins, keeping order.

use crate::float::{max, min};
use glam::Vec4;

/// Adding this to a small positive number leaves it, rounded, in the low bits.
const TO_INTEGER: f32 = (1 << 23) as f32;

#[derive(Clone, Copy, Default)]
pub struct Bins {
    origin: f32,
    scale: f32,
    last: f32,
}

impl Bins {
    pub const MAX: usize = 1 << 22;

    /// `count` bins, at least 4. The first and last are for what lies outside `low..=high`.
    #[inline]
    pub fn new(low: f32, high: f32, count: usize) -> Self {
        let (low, high) = (min(max(low, f32::MIN), f32::MAX), min(max(high, f32::MIN), f32::MAX));
        // Finite and not zero, so that no product below is NaN.
        let scale =
            min(((count - 3) as f64 / (f64::from(high) - f64::from(low))).abs() as f32, f32::MAX);
        Self { origin: low, scale, last: (count - 1) as f32 }
    }

    #[inline(always)]
    pub fn of(self, value: f32) -> usize {
        let place = min(max((value - self.origin) * self.scale + 1.0, 0.0), self.last);
        (place + TO_INTEGER).to_bits() as usize % Self::MAX
    }

    /// [`Self::of`] in each of four lanes.
    #[inline(always)]
    pub fn of_four(self, values: Vec4) -> [u32; 4] {
        let places = Self::places([self; 2], values);
        let bin = |place: f32| place.to_bits() % Self::MAX as u32;
        [bin(places.x), bin(places.y), bin(places.z), bin(places.w)]
    }

    /// The even lanes by the first bins and the odd ones by the second, in the low bits.
    #[inline(always)]
    fn places([even, odd]: [Self; 2], values: Vec4) -> Vec4 {
        let both = |even: f32, odd: f32| Vec4::new(even, odd, even, odd);
        let places = (values - both(even.origin, odd.origin)) * both(even.scale, odd.scale) + 1.0;
        places.max(Vec4::ZERO).min(both(even.last, odd.last)) + TO_INTEGER
    }
}

/// The bins that a box reaches along x and along y, where there are at most 2^16. They are left in
/// the low bits of floats, so that a loop which makes ranges need not take the lanes apart.
#[derive(Clone, Copy)]
pub struct CellRange([f32; 4]);

impl CellRange {
    /// Ends before it starts.
    pub const NOTHING: Self =
        Self([TO_INTEGER + 65535.0, TO_INTEGER + 65535.0, TO_INTEGER, TO_INTEGER]);

    #[inline(always)]
    pub fn of(bounds: Vec4, bins: [Bins; 2]) -> Self {
        Self(Bins::places(bins, bounds).into())
    }

    /// The first and the last bin along an axis.
    #[inline(always)]
    pub fn span(&self, axis: usize) -> [u16; 2] {
        [self.0[axis % 2].to_bits() as u16, self.0[axis % 2 + 2].to_bits() as u16]
    }
}
