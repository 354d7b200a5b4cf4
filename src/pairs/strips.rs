//! Cuts a list of boxes into strips along one axis, so that each strip can be searched alone.
//!
//! A box goes into every strip that it reaches, so two boxes that overlap always share a strip. In
//! all but its first strip a box is a *copy*, and its tag has one of the [`COPY_FLAGS`]. The sweep
//! skips a pair of two copies, and so finds each pair once.
//!
//! ```text
//! bins      | 0 | 1 | 2 | 3 | 4 | 5 | 6 |
//!            [a] [b]  [==c==]     [e]
//!                 [====d====]  [f]
//! strips    |  a b c d  |   c' d' e f   |        c' and d' are copies
//! ```
//!
//! The simple way is to make all strips equally wide, but no width suits every scene: thin strips
//! copy large boxes many times, and wide ones hold too many small boxes. Here the widths follow the
//! boxes, in four steps:
//!
//! 1. [`Binning`] lays narrow bins over an axis, where a sample says that the boxes are.
//! 2. [`Histogram`] counts the boxes that start and that end in each bin.
//! 3. [`StripPlan`] joins bins into strips, and ends a strip only where few boxes cross.
//! 4. [`Strips`] deals the boxes' tags into those strips, by a counting sort.
//!
//! An index that is taken `% MAX_BINS` or `% 2` is below that already. The `%` lets the compiler
//! drop a bounds check from a loop over all the boxes.

use super::input::{BoxList, CHUNK, COPY_FLAGS, Validity};
use super::{CapacityError, scratch};
use crate::math::{Both, insertion_sort, max, min};
use alloc::vec::Vec;
use core::ops::Range;
use glam::Vec4;

/// The most bins along an axis, and so the most strips in one cut. It is few enough that the counts
/// stay in the cache.
const MAX_BINS: usize = 1024;

/// With fewer boxes, there is one bin for this many. Empirical.
const BOXES_PER_BIN: usize = 8;

/// How many boxes the bins are fitted to. A poor fit costs only time. Empirical.
const SAMPLE_LEN: usize = 32;

/// A strip ends only once this many boxes have started in it for each one that would be copied into
/// the next. So whatever the boxes' sizes, there is at most one copy for this many boxes.
/// Empirical.
const BOXES_PER_COPY: usize = 8;

/// The fewest boxes that must start in a strip before it ends. A smaller strip would cost more to
/// set up than it saves. Empirical.
const MIN_STRIP_LEN: usize = 96;

/// An axis to cut along, and bins on it.
#[derive(Clone, Copy, Default)]
pub struct Binning {
    /// 0 for x, and 1 for y.
    axis: usize,
    bins: Bins,
    bin_count: usize,
    /// Whether the scene seems only a few boxes long on this axis, and so too short to cut.
    pub is_short: bool,
}

impl Binning {
    /// Returns a binning for each axis. The first is for the axis on which the scene is more boxes
    /// long, which is the more promising to cut. The list must not be empty.
    pub fn fitted_to(boxes: &dyn BoxList) -> [Self; 2] {
        let sample = BoxSample::of(boxes);
        let bin_count = (boxes.len() / BOXES_PER_BIN).clamp(Bins::MIN_COUNT, MAX_BINS);
        let [(x, x_room), (y, y_room)] = [0, 1].both(|axis| {
            let [low, high] = sample.range_of_starts(axis);
            let length = high - low;
            // The sample misses the ends of the scene, so the bins reach further. Empirical.
            let margin = length / 3.0;
            let bins = Bins::new((low - margin) as f32, (high + margin) as f32, bin_count);
            // A strip must be about `BOXES_PER_COPY` mean boxes wide, so a short axis has room for
            // only one.
            let total_size = sample.total_size(axis);
            let is_short = length * sample.len as f64 <= BOXES_PER_COPY as f64 * total_size;
            // The length in proportion to the boxes' size. The small term keeps it finite for
            // points.
            let room = length / (total_size + length / 1e6);
            (Self { axis, bins, bin_count, is_short }, room)
        });
        // The room is NaN if the sample has no extent at all on that axis.
        if x_room > y_room || y_room.is_nan() { [x, y] } else { [y, x] }
    }
}

/// The bounds of a few valid boxes from all over a list.
struct BoxSample {
    /// Each is `[min x, min y, max x, max y]`. Those past `len` are zero.
    bounds: [[f32; 4]; SAMPLE_LEN],
    len: usize,
}

impl BoxSample {
    /// Takes a sample of a list that is not empty. It may have a box twice. If most shapes are
    /// invalid, it is short or even empty.
    #[inline(always)]
    fn of(boxes: &dyn BoxList) -> Self {
        /// 2^32 divided by the golden ratio. Its multiples, as fractions of 2^32, cover the list
        /// evenly, and unlike a fixed stride they do not fall into step with rows of tiles.
        const GOLDEN_STRIDE: u32 = 0x9e37_79b9;
        /// It gives up after this many boxes, so that invalid shapes cannot make it slow.
        const MAX_TRIES: u32 = 8 * SAMPLE_LEN as u32;

        debug_assert!(boxes.len() > 0);
        let mut sample = Self { bounds: [[0.0; 4]; SAMPLE_LEN], len: 0 };
        for attempt in 0..MAX_TRIES {
            let fraction = attempt.wrapping_mul(GOLDEN_STRIDE);
            let index = ((u64::from(fraction) * boxes.len() as u64) >> 32) as usize;
            let bounds = boxes.bounds(index);
            if bounds.is_nan() {
                continue;
            }
            sample.bounds[sample.len] = bounds.to_array();
            sample.len += 1;
            if sample.len == SAMPLE_LEN {
                break;
            }
        }
        sample
    }

    /// Returns the finite range in which the boxes start on an axis, or zeros for an empty sample.
    ///
    /// It leaves out a sixteenth of the boxes at each end. Outliers then fall into the end bins,
    /// and do not squeeze all the other boxes into one.
    #[inline(always)]
    fn range_of_starts(&self, axis: usize) -> [f64; 2] {
        // A large radius can take a side of a valid shape to minus infinity.
        let mut starts = self.bounds.map(|bounds| bounds[axis].max(f32::MIN));
        insertion_sort(&mut starts[..self.len], |a, b| a.total_cmp(b).is_lt());
        let outliers = self.len / 16;
        let last = (self.len - outliers).max(1) - 1;
        [f64::from(starts[outliers]), f64::from(starts[last])]
    }

    /// Returns the sum of the boxes' sizes along an axis.
    #[inline(always)]
    fn total_size(&self, axis: usize) -> f64 {
        self.bounds.iter().map(|bounds| f64::from(bounds[axis + 2]) - f64::from(bounds[axis])).sum()
    }
}

/// How many boxes have their first bin, and how many their last bin, in one bin.
#[derive(Clone, Copy, Default)]
pub struct BinCounts {
    pub starting: u32,
    pub ending: u32,
}

/// Where some boxes lie among the bins of one axis.
#[derive(Clone, Default)]
pub struct Histogram {
    /// One for each bin.
    counts: Vec<BinCounts>,
    /// The first and last bin of each box, kept so that [`Strips::fill`] need not read the shapes
    /// again. For an invalid shape, the first is after the last.
    spans: Vec<[u16; 2]>,
}

impl Histogram {
    /// Replaces the contents with those of the boxes at `indices`. Invalid shapes are not counted.
    pub fn count(
        &mut self,
        binning: Binning,
        boxes: &dyn BoxList,
        indices: Range<usize>,
    ) -> Result<(), CapacityError> {
        let counts = scratch(&mut self.counts, MAX_BINS)?;
        counts[..binning.bin_count].fill(BinCounts::default());
        let spans = &mut self.spans;
        spans.clear();
        spans.try_reserve(indices.len())?;

        let mut ranges = [BinRange::EMPTY; CHUNK];
        for start in indices.clone().step_by(CHUNK) {
            let ranges = &mut ranges[..CHUNK.min(indices.end - start)];
            // One vector holds both axes, so the other is binned too, at no cost, and is ignored.
            boxes.write_bin_ranges(start, [binning.bins; 2], Validity::Checked, ranges);
            spans.extend(ranges.iter().map(|range| range.span(binning.axis)));
            for &[first, last] in &spans[start - indices.start..] {
                let is_valid = first <= last;
                if is_valid {
                    counts[usize::from(first) % MAX_BINS].starting += 1;
                    counts[usize::from(last) % MAX_BINS].ending += 1;
                }
            }
        }
        Ok(())
    }

    /// Returns the counts of one bin.
    pub fn at(&self, bin: usize) -> BinCounts {
        self.counts[bin]
    }
}

/// Which bins make up which strip. A strip is one or more bins in a row.
#[derive(Clone, Default)]
pub struct StripPlan {
    binning: Binning,
    strip_of_bin: Vec<u16>,
    pub strip_count: usize,
}

impl StripPlan {
    /// Plans the strips, given the counts of each bin. It goes along the axis, and starts a new
    /// strip wherever [`MIN_STRIP_LEN`] and [`BOXES_PER_COPY`] allow.
    ///
    /// It returns whether the cut is worth making, which it is if even the largest strip has under
    /// seven eighths of the boxes. So strips that are cut again always shrink.
    pub fn draw_up(
        &mut self,
        binning: Binning,
        counts_of_bin: &dyn Fn(usize) -> BinCounts,
    ) -> Result<bool, CapacityError> {
        self.binning = binning;
        self.strip_count = 1;
        let strip_of_bin = &mut scratch(&mut self.strip_of_bin, MAX_BINS)?[..binning.bin_count];

        let mut total = 0;
        let mut largest_strip = 0;
        // The boxes that have started in the current strip, and those that were copied into it.
        let mut originals = 0;
        let mut copies = 0;
        // The boxes that have started before the current bin, and reach it.
        let mut crossing = 0;
        for (bin, strip) in strip_of_bin.iter_mut().enumerate() {
            let counts = counts_of_bin(bin);
            let starting = counts.starting as usize;
            let may_end = originals >= MIN_STRIP_LEN && originals / BOXES_PER_COPY >= crossing;
            if starting > 0 && may_end {
                self.strip_count += 1;
                originals = 0;
                copies = crossing;
            }
            *strip = self.strip_count as u16 - 1;
            total += starting;
            originals += starting;
            crossing = crossing + starting - counts.ending as usize;
            largest_strip = largest_strip.max(originals + copies);
        }
        Ok(largest_strip < total - total / 8)
    }
}

/// The tags of some boxes, grouped by strip. To scatter tags, and gather the bounds for one strip
/// at a time, is faster than to scatter the bounds, which are four times as large.
#[derive(Clone, Default)]
pub struct Strips {
    /// The tags, strip after strip.
    tags: Vec<u32>,
    /// Where each strip ends in `tags`.
    ends: Vec<u32>,
}

impl Strips {
    /// Deals the boxes of a histogram into the strips of a plan, and leaves out invalid shapes. In
    /// each strip the boxes keep their order. `box_tags` gives the tag of each box in turn.
    ///
    /// The plan must have the histogram's binning, but may have been drawn up for more boxes.
    pub fn fill(
        &mut self,
        plan: &StripPlan,
        histogram: &Histogram,
        box_tags: impl Iterator<Item = u32>,
    ) -> Result<(), CapacityError> {
        // Each strip's cursor goes from its start to its end, and so ends up as its entry in
        // `ends`.
        let cursors = scratch(&mut self.ends, MAX_BINS)?;
        let tag_count = write_strip_starts(plan, histogram, cursors);
        // Make room for the most copies that there can be, so that another frame with as many
        // shapes allocates nothing.
        let box_count = histogram.spans.len();
        let tags = scratch(&mut self.tags, tag_count.max(box_count + box_count / BOXES_PER_COPY))?;

        let strip_of_bin = &plan.strip_of_bin[..MAX_BINS];
        let strip_of = |bin: u16| usize::from(strip_of_bin[usize::from(bin) % MAX_BINS]);
        let copy_flag = COPY_FLAGS[plan.binning.axis % 2];
        let mut put = |strip: usize, tag: u32| {
            let cursor = &mut cursors[strip % MAX_BINS];
            tags[*cursor as usize] = tag;
            *cursor += 1;
        };
        for (&[first_bin, last_bin], tag) in histogram.spans.iter().zip(box_tags) {
            let is_invalid = first_bin > last_bin;
            if is_invalid {
                continue;
            }
            let first_strip = strip_of(first_bin);
            let last_strip = strip_of(last_bin);
            put(first_strip, tag);
            for previous in first_strip..last_strip {
                put(previous + 1, tag | copy_flag);
            }
        }
        Ok(())
    }

    /// Returns the tags of one strip of the plan that was last filled.
    pub fn get(&self, strip: usize) -> &[u32] {
        let start = if strip == 0 { 0 } else { self.ends[strip - 1] };
        &self.tags[start as usize..self.ends[strip] as usize]
    }
}

/// Writes where each strip will start in the list of tags, and returns the length of that list. A
/// strip has the boxes that start in it, and a copy of each that crosses into it.
#[inline(always)]
fn write_strip_starts(plan: &StripPlan, histogram: &Histogram, starts: &mut [u32]) -> usize {
    let strip_of_bin = &plan.strip_of_bin[..MAX_BINS];
    let mut total = 0;
    // The boxes that have started before the current bin, and reach it.
    let mut crossing = 0;
    starts[0] = 0;
    for bin in 0..plan.binning.bin_count {
        if bin > 0 && strip_of_bin[bin] != strip_of_bin[bin - 1] {
            starts[usize::from(strip_of_bin[bin])] = total as u32;
            total += crossing;
        }
        let BinCounts { starting, ending } = histogram.at(bin);
        total += starting as usize;
        crossing = crossing + starting as usize - ending as usize;
    }
    total
}

// -------------------------------------------------------------------------------------------------
// Bins
//
// Rounds coordinates to *bins*: intervals of equal width along an axis, numbered from 0. This
// turns sorting into counting, and a search into a look-up in a table.
//
//           low                     high
//            v                       v
// ... 0   |  1  |  2  |  3  |  4  |  5  |   6 ...        seven bins
//
// The first and the last bin take all that lies beyond the others. What the callers rely on is
// that the mapping keeps order: if `a <= b`, the bin of `a` is not after that of `b`. Each float
// operation keeps order in spite of its rounding. So boxes that overlap always share a bin, and a
// poor choice of range costs time but never loses a pair.
//
// The simple way to get the integer is a cast, but that must saturate, which is slow and keeps a
// loop from using SIMD. Here the float is clamped and then added to `TO_INTEGER`.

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
