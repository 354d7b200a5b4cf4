//! Finds the pairs between a few shapes and many, such as some players and thousands of bullets.
//!
//! Sorting the many would cost more than all the rest. The simple algorithm instead tests the box
//! of each of the few against the box of each of the many. There are two versions of it here:
//!
//! - For a handful, [`scan`] does just that, in one SIMD pass over the many for each of the few.
//! - For up to 64, [`look_up`] makes a single pass. Each of the few has a bit in a `u64`, and
//!   tables give all those that one of the many may overlap, in four look-ups.
//!
//! For the tables, each axis is divided into bins. Each bin has a mask of the few that have started
//! by then, and a mask of those that have not ended before it:
//!
//! ```text
//! bin           0    1    2    3    4
//! a            [=========]
//! b                           [=========]
//! started       a    a    a    ab   ab
//! not ended     ab   ab   b    b    b
//! ```
//!
//! A box from bin 2 to bin 3 overlaps those that have not ended before 2 and have started by 3,
//! which is only `b`. A candidate must pass that test on both axes.

use super::bins::{BinRange, Bins};
use super::input::{CHUNK, PairInput, Validity};
use super::search::{BATCH, Halt, PairJob};
use crate::math::{Both, Rect, ones};
use core::ops::Range;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x8};
use glam::{Vec2, Vec4};

/// The most shapes that count as a few: one for each bit of a mask.
const MAX_FEW: usize = u64::BITS as usize;

/// Up to this many shapes, a [`scan`] for each beats one pass that looks them up. Empirical.
const MAX_SCANS: usize = 5;

/// The bins along each axis. With this many, the four tables take 8 KB, and stay in the cache.
const BINS: usize = 256;

/// How many flags a scan skips at once if none of them is set: one for each bit of a `u32`.
const FLAGS_PER_GROUP: usize = u32::BITS as usize;

/// How many shapes a scan flags at a time: a group for each bit of a `u64`.
const FLAGS_PER_PAGE: usize = u64::BITS as usize * FLAGS_PER_GROUP;

/// An input of two slices, one of which has at most [`MAX_FEW`] shapes.
pub struct Lopsided {
    /// The numbers of the shapes in the shorter slice.
    few: Range<usize>,
    /// The numbers of the shapes in the other.
    many: Range<usize>,
}

impl Lopsided {
    /// Returns the two sides of the input. `None` if it has one slice, or two long ones.
    pub fn of(input: &dyn PairInput) -> Option<Self> {
        let second_start = input.second_start()?;
        let first = 0..second_start;
        let second = second_start..input.len();
        let (few, many) =
            if first.len() <= second.len() { (first, second) } else { (second, first) };
        (few.len() <= MAX_FEW).then_some(Self { few, many })
    }

    /// Finds the pairs of the job's input, which these must be the sides of.
    pub fn search(self, job: &mut PairJob<'_>) -> Result<(), Halt> {
        // Each scan computes the bounds of the many again, so allow only one if that is costly.
        let max_scans = if job.input.has_costly_bounds() { 1 } else { MAX_SCANS };
        if self.few.len() <= max_scans { scan(job, self) } else { look_up(job, self) }
    }
}

/// Finds the pairs by one pass over the many for each of the few.
///
/// It first writes a flag for each shape of a page, in a loop that has no branch. Most flags are
/// clear, so it then finds the groups that have any set, and reads only those.
fn scan(job: &mut PairJob<'_>, Lopsided { few, many }: Lopsided) -> Result<(), Halt> {
    let mut flags = [0; FLAGS_PER_PAGE];
    let mut candidates = [[0; 2]; BATCH + FLAGS_PER_GROUP];
    let mut len = 0;
    for one_of_few in few {
        let bounds = job.input.bounds(one_of_few);
        if bounds.is_nan() {
            continue;
        }
        let rect = rounded_outwards(bounds);
        for page_start in many.clone().step_by(FLAGS_PER_PAGE) {
            let page_len = FLAGS_PER_PAGE.min(many.end - page_start);
            job.input.flag_near(job.simd_level, rect, page_start, &mut flags[..page_len]);
            flags[page_len..].fill(0);

            let flagged_groups =
                dispatch!(job.simd_level, simd => groups_with_a_flag(simd, &flags));
            let (groups, _) = flags.as_chunks::<FLAGS_PER_GROUP>();
            for group in ones(flagged_groups) {
                let group_start = page_start as u32 + group * FLAGS_PER_GROUP as u32;
                for bit in ones(flags_to_bits(&groups[group as usize]).into()) {
                    candidates[len] = lower_first(one_of_few as u32, group_start + bit);
                    len += 1;
                }
                if len >= BATCH {
                    job.confirm(&mut candidates[..len])?;
                    len = 0;
                }
            }
        }
    }
    job.confirm(&mut candidates[..len])
}

/// Returns a box that holds all of a shape, given its bounds, which were rounded to nearest.
///
/// That rounding is harmless between two bounds, since both are rounded alike. But a scan compares
/// this box with the other shapes' cores and radii, which are not rounded.
#[inline(always)]
fn rounded_outwards(bounds: Vec4) -> Rect {
    Rect {
        min: Vec2::new(bounds.x.next_down(), bounds.y.next_down()),
        max: Vec2::new(bounds.z.next_up(), bounds.w.next_up()),
    }
}

/// Returns a bit for each group of flags, which is set if any flag in the group is.
#[inline(always)]
fn groups_with_a_flag<S: Simd>(simd: S, flags: &[u32; FLAGS_PER_PAGE]) -> u64 {
    /// The bit mask of a comparison that holds in all eight lanes.
    const ALL_LANES: u64 = 0xff;

    let mut flagged_groups = 0;
    let (groups, _) = flags.as_chunks::<FLAGS_PER_GROUP>();
    for (index, group) in groups.iter().enumerate() {
        let mut any = u32x8::splat(simd, 0);
        let (vectors, _) = group.as_chunks::<8>();
        for vector in vectors {
            any |= u32x8::from_slice(simd, vector);
        }
        flagged_groups |= u64::from(any.simd_eq(0).to_bitmask() != ALL_LANES) << index;
    }
    flagged_groups
}

/// Returns a bit for each flag of a group. A flag is all ones or zero, so `&` picks out its bit.
#[inline(always)]
fn flags_to_bits(flags: &[u32; FLAGS_PER_GROUP]) -> u32 {
    flags.iter().enumerate().fold(0, |bits, (bit, flag)| bits | flag & 1 << bit)
}

/// Finds the pairs by one pass over the many, which looks up the few that each may overlap.
fn look_up(job: &mut PairJob<'_>, Lopsided { few, many }: Lopsided) -> Result<(), Halt> {
    /// How many of the many are looked up together: one for each bit of a `u64`.
    const GROUP: usize = u64::BITS as usize;

    let input = job.input;
    let few_start = few.start as u32;
    let Some(tables) = OverlapTables::of(input, few) else { return Ok(()) };

    let mut candidates = [[0; 2]; BATCH + MAX_FEW];
    let mut len = 0;
    let mut ranges = [BinRange::EMPTY; CHUNK];
    let mut masks = [0; GROUP];
    for chunk_start in many.clone().step_by(CHUNK) {
        let ranges = &mut ranges[..CHUNK.min(many.end - chunk_start)];
        // An invalid shape may become a candidate, which the exact test then refuses.
        input.write_bin_ranges(chunk_start, tables.bins, Validity::Unchecked, ranges);
        for (group, group_start) in ranges.chunks(GROUP).zip((chunk_start as u32..).step_by(GROUP))
        {
            // A bit for each of the group that overlaps any of the few. Gathering these takes no
            // branch, and going backwards leaves the first shape in the lowest bit.
            let mut near = 0_u64;
            for (mask, range) in masks.iter_mut().zip(group).rev() {
                *mask = tables.overlapped_by(range);
                near = 2 * near + u64::from(*mask != 0);
            }
            for offset in ones(near) {
                for bit in ones(masks[offset as usize]) {
                    candidates[len] = lower_first(group_start + offset, few_start + bit);
                    len += 1;
                }
                if len >= BATCH {
                    job.confirm(&mut candidates[..len])?;
                    len = 0;
                }
            }
        }
    }
    job.confirm(&mut candidates[..len])
}

/// Returns two shapes' numbers as a candidate pair.
#[inline(always)]
fn lower_first(a: u32, b: u32) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

/// The tables from which [`look_up`] reads which of the few a box may overlap.
struct OverlapTables {
    /// The bins along x and along y, which span the boxes of the few.
    bins: [Bins; 2],
    axes: [AxisMasks; 2],
}

/// Two masks for each bin of one axis. Bit `i` is for shape `i` of the few, and is never set if
/// that shape is invalid.
#[derive(Clone, Copy)]
struct AxisMasks {
    /// The shapes whose last bin is this one or a later one.
    not_ended: [u64; BINS],
    /// The shapes whose first bin is this one or an earlier one.
    started: [u64; BINS],
}

impl OverlapTables {
    /// Builds the tables for the shapes numbered `few`. `None` if none of them is valid.
    fn of(input: &dyn PairInput, few: Range<usize>) -> Option<Self> {
        let valid_bounds =
            few.clone().map(|number| input.bounds(number)).filter(|bounds| !bounds.is_nan());
        let (least, greatest) = valid_bounds
            .map(|bounds| (bounds, bounds))
            .reduce(|(least, greatest), (low, high)| (least.min(low), greatest.max(high)))?;
        let bins = [0, 1].both(|axis| Bins::new(least[axis], greatest[axis + 2], BINS));
        let ranges = &mut [BinRange::EMPTY; MAX_FEW][..few.len()];
        input.write_bin_ranges(few.start, bins, Validity::Checked, ranges);

        let mut axes = [AxisMasks { not_ended: [0; BINS], started: [0; BINS] }; 2];
        for (axis, AxisMasks { not_ended, started }) in axes.iter_mut().enumerate() {
            // Mark where each shape starts and ends, and then carry the marks along the bins.
            for (bit, range) in ranges.iter().enumerate() {
                let [first, last] = range.span(axis).both(usize::from);
                let is_valid = first <= last;
                if is_valid {
                    started[first] |= 1 << bit;
                    not_ended[last] |= 1 << bit;
                }
            }
            for bin in 1..BINS {
                not_ended[BINS - 1 - bin] |= not_ended[BINS - bin];
                started[bin] |= started[bin - 1];
            }
        }
        Some(Self { bins, axes })
    }

    /// Returns a bit for each of the few that shares a bin with `range` on both axes.
    #[inline(always)]
    fn overlapped_by(&self, range: &BinRange) -> u64 {
        let along = |axis: usize| {
            let [first, last] = range.span(axis);
            let AxisMasks { not_ended, started } = &self.axes[axis];
            // The `%` removes the bounds checks, and makes even an invalid shape's range safe.
            not_ended[usize::from(first) % BINS] & started[usize::from(last) % BINS]
        };
        along(0) & along(1)
    }
}
