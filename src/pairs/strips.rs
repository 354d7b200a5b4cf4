//! Slices boxes into strips along one axis. A box goes into every strip that it reaches.
//!
//! Maps a coordinate to one of some equal bins, keeping order.

use super::CapacityError;
use super::input::{Boxes, CHUNK, COPY};
use super::search::at_least;
use crate::math::{Both, insertion_sort, max, min};
use alloc::vec::Vec;
use core::ops::Range;
use glam::Vec4;

const MAX_BINS: usize = 1024;
const SAMPLES: usize = 32;

/// A strip ends only once it has this many boxes of its own for each one that it would pass on.
/// So there are never more copies than one box in this many, whatever the sizes.
const OWN_PER_COPY: usize = 8;

/// A smaller strip would cost more to set up than it saves.
const LEAST_STRIP: usize = 96;

/// An axis, and bins along it.
#[derive(Clone, Copy, Default)]
pub struct Binning {
    axis: usize,
    bins: Bins,
    count: usize,
    /// Whether the scene is only a few boxes long on this axis.
    pub is_short: bool,
}

impl Binning {
    /// One for each axis, the more promising first. They span most of a sample, so that outliers
    /// fall into the end bins and do not squeeze the rest into one.
    pub fn fitted_to(boxes: &dyn Boxes) -> [Self; 2] {
        let (mut sample, mut len) = ([[0.0; 4]; SAMPLES], 0);
        // Golden-ratio steps fall into rhythm with no pattern in the input.
        for step in 0..8 * SAMPLES as u32 {
            let index =
                ((u64::from(step.wrapping_mul(0x9e37_79b9)) * boxes.len() as u64) >> 32) as usize;
            let bounds = boxes.bounds(index);
            if !bounds.is_nan() {
                sample[len] = bounds.to_array();
                len += 1;
                if len == SAMPLES {
                    break;
                }
            }
        }
        let [(x, x_room), (y, y_room)] = [0, 1].both(|axis| {
            let mut starts = sample.map(|bounds| bounds[axis].max(f32::MIN));
            insertion_sort(&mut starts[..len], |a, b| a.total_cmp(b).is_lt());
            let (low, high) =
                (f64::from(starts[len / 16]), f64::from(starts[(len - len / 16).max(1) - 1]));
            let sizes: f64 = sample
                .iter()
                .map(|bounds| f64::from(bounds[axis + 2]) - f64::from(bounds[axis]))
                .sum();
            let (margin, count) = ((high - low) / 3.0, (boxes.len() / 8).clamp(4, MAX_BINS));
            let bins = Bins::new((low - margin) as f32, (high + margin) as f32, count);
            let is_short = (high - low) * len as f64 <= OWN_PER_COPY as f64 * sizes;
            (Self { axis, bins, count, is_short }, (high - low) / (sizes + (high - low) / 1e6))
        });
        if x_room > y_room || y_room.is_nan() { [x, y] } else { [y, x] }
    }
}

/// How many boxes start and end in each bin, and the first and last bin of each.
#[derive(Clone, Default)]
pub struct Histogram {
    counts: Vec<[u32; 2]>,
    spans: Vec<[u16; 2]>,
}

impl Histogram {
    pub fn take(
        &mut self,
        binning: Binning,
        boxes: &dyn Boxes,
        range: Range<usize>,
    ) -> Result<(), CapacityError> {
        let (counts, spans) = (at_least(&mut self.counts, MAX_BINS)?, &mut self.spans);
        counts[..binning.count].fill([0; 2]);
        spans.clear();
        spans.try_reserve(range.len())?;
        let mut cell_ranges = [CellRange::NOTHING; CHUNK];
        for start in range.clone().step_by(CHUNK) {
            let cell_ranges = &mut cell_ranges[..CHUNK.min(range.end - start)];
            boxes.cell_range(start, [binning.bins; 2], true, cell_ranges);
            spans.extend(cell_ranges.iter().map(|cell_range| cell_range.span(binning.axis)));
            for &[first, last] in &spans[start - range.start..] {
                if first <= last {
                    counts[usize::from(first) % MAX_BINS][0] += 1;
                    counts[usize::from(last) % MAX_BINS][1] += 1;
                }
            }
        }
        Ok(())
    }

    /// How many start and end in a bin.
    pub fn at(&self, bin: usize) -> [usize; 2] {
        self.counts[bin].both(|count| count as usize)
    }
}

/// Which bins make up which strip.
#[derive(Clone, Default)]
pub struct Plan {
    binning: Binning,
    strip_of_bin: Vec<u16>,
    pub strips: usize,
}

impl Plan {
    /// Plans strips from a histogram, and returns whether the largest is well short of the whole.
    pub fn draw(
        &mut self,
        binning: Binning,
        histogram: &dyn Fn(usize) -> [usize; 2],
    ) -> Result<bool, CapacityError> {
        (self.binning, self.strips) = (binning, 1);
        let (mut total, mut largest, mut own, mut inherited, mut crossing) = (0, 0, 0, 0, 0);
        for (bin, strip) in
            at_least(&mut self.strip_of_bin, MAX_BINS)?[..binning.count].iter_mut().enumerate()
        {
            let [starting, ending] = histogram(bin);
            if starting > 0 && own >= LEAST_STRIP && own / OWN_PER_COPY >= crossing {
                (self.strips, own, inherited) = (self.strips + 1, 0, crossing);
            }
            *strip = self.strips as u16 - 1;
            (total, own, crossing) =
                (total + starting, own + starting, crossing + starting - ending);
            largest = largest.max(own + inherited);
        }
        Ok(largest < total - total / 8)
    }
}

/// Tags grouped by strip. Scattering these and gathering the boxes later beats scattering boxes.
#[derive(Clone, Default)]
pub struct Strips {
    tags: Vec<u32>,
    /// Where each strip ends in `tags`.
    ends: Vec<u32>,
}

impl Strips {
    /// Sorts the boxes of a histogram into the planned strips, keeping their order in each.
    pub fn fill(
        &mut self,
        plan: &Plan,
        histogram: &Histogram,
        own_tags: impl Iterator<Item = u32>,
    ) -> Result<(), CapacityError> {
        let (binning, strip_of_bin) = (plan.binning, &plan.strip_of_bin[..MAX_BINS]);
        let cursors = at_least(&mut self.ends, MAX_BINS)?;
        let (mut total, mut crossing) = (0, 0);
        cursors[0] = 0;
        for bin in 0..binning.count {
            if bin > 0 && strip_of_bin[bin] != strip_of_bin[bin - 1] {
                cursors[usize::from(strip_of_bin[bin])] = total as u32;
                total += crossing;
            }
            let [starting, ending] = histogram.at(bin);
            (total, crossing) = (total + starting, crossing + starting - ending);
        }

        // Room for the most copies there can be, so that another frame of as many shapes fits too.
        let len = histogram.spans.len();
        let tags = at_least(&mut self.tags, total.max(len + len / OWN_PER_COPY))?;
        let strip_of = |bin: u16| usize::from(strip_of_bin[usize::from(bin) % MAX_BINS]);
        for (&[first, last], tag) in histogram.spans.iter().zip(own_tags) {
            if first > last {
                continue;
            }
            let mut put = |strip: usize, tag: u32| {
                let cursor = &mut cursors[strip % MAX_BINS];
                tags[*cursor as usize] = tag;
                *cursor += 1;
            };
            let (first, last) = (strip_of(first), strip_of(last));
            put(first, tag);
            for strip in first..last {
                put(strip + 1, tag | COPY[binning.axis % 2]);
            }
        }
        Ok(())
    }

    pub fn get(&self, strip: usize) -> &[u32] {
        let start = strip.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.tags[start as usize..self.ends[strip] as usize]
    }
}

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
