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

    /// [`Self::of`] for the four sides of a box at once.
    #[inline(always)]
    pub fn of_box([x, y]: [Self; 2], bounds: [f32; 4]) -> [usize; 4] {
        let both = |x: f32, y: f32| Vec4::new(x, y, x, y);
        let places =
            (Vec4::from_array(bounds) - both(x.origin, y.origin)) * both(x.scale, y.scale) + 1.0;
        let places = places.max(Vec4::ZERO).min(both(x.last, y.last)) + TO_INTEGER;
        let bin = |place: f32| place.to_bits() as usize % Self::MAX;
        [bin(places.x), bin(places.y), bin(places.z), bin(places.w)]
    }
}
