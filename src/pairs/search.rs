//! Chooses how to find the pairs of an input, and runs the search.
//!
//! The simple way is one sweep over all the boxes. But a sweep along x tests each box against all
//! those that share its range of x, however far away they are in y, and in a large scene those are
//! many. So the boxes are first cut into strips, and each strip is swept alone. The cut is fitted
//! to a sample, and may leave a dense cluster in one strip. Such a strip is cut again:
//!
//! ```text
//! +--------------------------+
//! |  .    .     .    .    .  |    swept
//! +------+--+--+--+----------+
//! | .    |::|::|::|    .   . |    crowded, so cut again, and each part is swept
//! +------+--+--+--+----------+
//! |   .     .    .    .    . |    swept
//! +--------------------------+
//! ```
//!
//! If a crowded strip cannot be cut, its coordinates are replaced by their ranks before the sweep.
//! Two kinds of input take other paths: those with only a few shapes on one side, as the last part
//! of this file explains, and those whose bounds are costly to compute, which `input` wraps.
//!
//! Every path finds *candidates*, which are pairs whose boxes may overlap, and hands them in
//! batches to [`PairJob::confirm`] for the exact test. Each pair is found once.

use super::input::{
    BoxList, CHUNK, MAX_SHAPES, MixedBuffers, MixedInput, PairInput, TaggedBoxes, Validity,
};
use super::strips::{BinRange, Binning, Bins, Histogram, StripPlan, Strips};
use super::sweep::{self, SortedBoxes};
use super::{CapacityError, scratch};
use crate::math::{Both, Rect, ones, ordered};
use alloc::vec::Vec;
use core::ops::Range;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};
use glam::{Vec2, Vec4};

/// How many candidates are gathered before they get the exact test. A batch may go over this by
/// what its last step adds, which is at most 64. Empirical.
pub const BATCH: usize = 256;

/// Up to this many boxes, one sweep beats cutting first. Empirical.
const SWEEP_AT_ONCE: usize = 512;

/// A scene that is only a few boxes high is a strip already. It is not cut if it has at most this
/// many boxes, whose sweep still fits the cache. Empirical.
const MAX_UNCUT_ROW: usize = 1 << 14;

/// A strip is *crowded* if its sweep would make more than this many tests for each box. Empirical.
const CROWDED_TESTS_PER_BOX: usize = 48;

/// The deepest nesting of cuts. Each can narrow the range a few hundred times, so this is enough
/// for clusters within clusters at very different scales, and it bounds the time on any input.
const MAX_CUT_DEPTH: usize = 12;

/// The buffers of a search, which last from one call to the next.
#[derive(Clone, Default)]
pub struct PairSearch {
    mixed: MixedBuffers,
    sweeper: SweepAndPrune,
}

impl PairSearch {
    /// Gives `sink` every pair of the input that intersects, once each and in no useful order.
    pub fn run(
        &mut self,
        simd_level: Level,
        input: &dyn PairInput,
        sink: PairSink<'_>,
    ) -> Result<(), Halt> {
        if input.len() > MAX_SHAPES {
            return Err(CapacityError::TooManyShapes { limit: MAX_SHAPES }.into());
        }
        if let Some(lopsided) = Lopsided::of(input) {
            lopsided.search(&mut PairJob { simd_level, input, sink })
        } else if input.has_costly_bounds() {
            let input = &MixedInput::new(input, &mut self.mixed)?;
            self.sweeper.search_all(&mut PairJob { simd_level, input, sink })
        } else {
            self.sweeper.search_all(&mut PairJob { simd_level, input, sink })
        }
    }
}

/// What every step of one search needs: where the shapes come from, and where the pairs go.
pub struct PairJob<'a> {
    pub simd_level: Level,
    pub input: &'a dyn PairInput,
    pub sink: PairSink<'a>,
}

impl PairJob<'_> {
    /// Tests a batch of candidates exactly, and gives the sink those that intersect. Each candidate
    /// is two shapes' numbers, the lower first. The slice is overwritten.
    pub fn confirm(&mut self, candidates: &mut [[u32; 2]]) -> Result<(), Halt> {
        let kept = self.input.keep_intersecting(candidates);
        (self.sink)(&candidates[..kept])
    }
}

/// Receives the pairs that intersect, a batch at a time, as indices into the user's slices. It
/// returns an error to end the search.
pub type PairSink<'a> = &'a mut dyn FnMut(&[[u32; 2]]) -> Result<(), Halt>;

/// The reason why a search ended early.
pub enum Halt {
    /// The user's closure wants no more pairs.
    Requested,
    Failed(CapacityError),
}

impl Halt {
    /// Returns the outcome of a search, with a halt on request counted as a success.
    pub fn only_errors(outcome: Result<(), Self>) -> Result<(), CapacityError> {
        match outcome {
            Ok(()) | Err(Self::Requested) => Ok(()),
            Err(Self::Failed(error)) => Err(error),
        }
    }
}

impl From<CapacityError> for Halt {
    fn from(error: CapacityError) -> Self {
        Self::Failed(error)
    }
}

/// The buffers for cutting boxes into strips and sweeping those.
#[derive(Clone, Default)]
pub struct SweepAndPrune {
    strip_search: StripSearch,
    /// One for each depth of nesting, since a cut's strips must last while each is cut again.
    cuts: Vec<StripCut>,
    /// The tags of a strip that is in none of `cuts`: the whole input, or one joined from parts.
    tags: Vec<u32>,
}

impl SweepAndPrune {
    /// Finds all the pairs of the job's input. A large input is cut at once, straight from the
    /// shapes. Any other is searched as a single strip.
    fn search_all(&mut self, job: &mut PairJob<'_>) -> Result<(), Halt> {
        let input = job.input;
        if input.len() > SWEEP_AT_ONCE {
            let binnings = Binning::fitted_to(input);
            let [_, on_shorter_axis] = binnings;
            let is_one_row = input.len() <= MAX_UNCUT_ROW && on_shorter_axis.is_short;
            let numbers = 0..;
            if let [cut, deeper @ ..] = scratch(&mut self.cuts, MAX_CUT_DEPTH)?
                && !is_one_row
                && cut.try_cut(binnings, input, numbers)?
            {
                return self.strip_search.search_each(cut, deeper, job);
            }
        }
        self.tags.clear();
        self.tags.try_reserve(input.len()).map_err(CapacityError::from)?;
        self.tags.extend(0..input.len() as u32);
        // A cut leaves invalid shapes out. Without one, that must be done here.
        if !input.all_valid() {
            self.tags.retain(|&number| !input.bounds(number as usize).is_nan());
        }
        self.strip_search.search(&self.tags, &mut self.cuts, job)
    }

    /// Finds the pairs in one strip whose tags come in several lists, one from each thread. Joined
    /// end to end, the lists must be in the order of the shapes' numbers.
    #[cfg(feature = "rayon")]
    pub fn search_joined_strip<'a>(
        &mut self,
        job: &mut PairJob<'_>,
        parts: impl Iterator<Item = &'a [u32]> + Clone,
    ) -> Result<(), Halt> {
        self.tags.clear();
        self.tags.try_reserve(parts.clone().map(<[_]>::len).sum()).map_err(CapacityError::from)?;
        for part in parts {
            self.tags.extend_from_slice(part);
        }
        self.strip_search.search(&self.tags, scratch(&mut self.cuts, MAX_CUT_DEPTH)?, job)
    }
}

/// One cut of some boxes into strips, with the buffers for making it.
#[derive(Clone, Default)]
struct StripCut {
    histogram: Histogram,
    plan: StripPlan,
    strips: Strips,
}

impl StripCut {
    /// Cuts the boxes by the first of the two binnings that divides them well, and returns true. If
    /// neither does, it returns false. `tags` gives the tag of each box in turn.
    fn try_cut(
        &mut self,
        binnings: [Binning; 2],
        boxes: &dyn BoxList,
        tags: impl Iterator<Item = u32>,
    ) -> Result<bool, CapacityError> {
        for binning in binnings {
            self.histogram.count(binning, boxes, 0..boxes.len())?;
            let is_worth_cutting = self.plan.draw_up(binning, &|bin| self.histogram.at(bin))?;
            if is_worth_cutting {
                self.strips.fill(&self.plan, &self.histogram, tags)?;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The buffers for searching one strip. All strips share them, at any depth, since a strip that is
/// cut again has no more use for them.
#[derive(Clone, Default)]
struct StripSearch {
    /// The bounds of the strip's boxes, in the order of its tags.
    bounds: Vec<Vec4>,
    /// Those boxes sorted for the sweep: the first slice's, and the second's.
    sorted: [SortedBoxes; 2],
    /// Memory for [`replace_by_ranks`].
    rank_keys: Vec<u64>,
}

impl StripSearch {
    /// Finds the pairs in each strip of a cut. `deeper` is the buffers for cutting those again.
    fn search_each(
        &mut self,
        cut: &StripCut,
        deeper: &mut [StripCut],
        job: &mut PairJob<'_>,
    ) -> Result<(), Halt> {
        for strip in 0..cut.plan.strip_count {
            self.search(cut.strips.get(strip), deeper, job)?;
        }
        Ok(())
    }

    /// Finds the pairs in one strip. It sweeps the strip, unless the strip is crowded and can be
    /// cut again with one of `cuts`. The tags must be of valid shapes, in the order of their
    /// numbers.
    fn search(
        &mut self,
        tags: &[u32],
        cuts: &mut [StripCut],
        job: &mut PairJob<'_>,
    ) -> Result<(), Halt> {
        let bounds = scratch(&mut self.bounds, tags.len())?;
        job.input.gather_bounds(tags, Validity::Unchecked, bounds);
        let boxes = TaggedBoxes { bounds, tags };
        let second_start = job.input.second_start();
        let tests = sweep::prepare(&mut self.sorted, boxes, second_start)?;
        if tests == 0 {
            return Ok(());
        }

        let is_crowded =
            tags.len() > SWEEP_AT_ONCE && tests > (CROWDED_TESTS_PER_BOX * tags.len()) as u64;
        if is_crowded {
            if let [cut, deeper @ ..] = cuts
                && cut.try_cut(Binning::fitted_to(&boxes), &boxes, tags.iter().copied())?
            {
                return self.search_each(cut, deeper, job);
            }
            // The sweep sorts only as far as bins of one width. Where the coordinates span many
            // orders of magnitude, most boxes fall into one bin, but their ranks do not.
            replace_by_ranks(bounds, &mut self.rank_keys)?;
            sweep::prepare(&mut self.sorted, TaggedBoxes { bounds, tags }, second_start)?;
        }
        sweep::run(&self.sorted, job)
    }
}

/// Replaces each coordinate of the boxes by its rank: the number of different coordinates below it
/// on that axis. That spaces the boxes evenly, however they were placed, and boxes that overlapped
/// still do. Ranks past 2^24 are rounded, but rounding keeps order too.
fn replace_by_ranks(boxes: &mut [Vec4], keys: &mut Vec<u64>) -> Result<(), CapacityError> {
    let keys = scratch(keys, 2 * boxes.len())?;
    for axis in 0..2 {
        // Side `2 * i` is the start of box `i` on this axis, and side `2 * i + 1` is its end.
        let lane_of = |side: usize| axis + 2 * (side % 2);
        // A key has the coordinate in its high half, and the side in its low half.
        for (side, key) in keys.iter_mut().enumerate() {
            *key = u64::from(ordered(boxes[side / 2][lane_of(side)])) << 32 | side as u64;
        }
        keys.sort_unstable();
        for (rank, equals) in keys.chunk_by(|a, b| a >> 32 == b >> 32).enumerate() {
            for &key in equals {
                let side = key as u32 as usize;
                boxes[side / 2][lane_of(side)] = rank as f32;
            }
        }
    }
    Ok(())
}

// -------------------------------------------------------------------------------------------------
// A few against many
//
// Finds the pairs between a few shapes and many, such as some players and thousands of bullets.
//
// Sorting the many would cost more than all the rest. The simple algorithm instead tests the box
// of each of the few against the box of each of the many. There are two versions of it here:
//
// - For a handful, `scan` does just that, in one SIMD pass over the many for each of the few.
// - For up to 64, `look_up` makes a single pass. Each of the few has a bit in a `u64`, and
//   tables give all those that one of the many may overlap, in four look-ups.
//
// For the tables, each axis is divided into bins. Each bin has a mask of the few that have started
// by then, and a mask of those that have not ended before it:
//
// bin           0    1    2    3    4
// a            [=========]
// b                           [=========]
// started       a    a    a    ab   ab
// not ended     ab   ab   b    b    b
//
// A box from bin 2 to bin 3 overlaps those that have not ended before 2 and have started by 3,
// which is only `b`. A candidate must pass that test on both axes.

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
