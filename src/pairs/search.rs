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
//! Two kinds of input take other paths: `small` has those with only a few shapes on one side, and
//! `mixed` wraps those whose bounds are costly to compute.
//!
//! Every path finds *candidates*, which are pairs whose boxes may overlap, and hands them in
//! batches to [`PairJob::confirm`] for the exact test. Each pair is found once.

use super::input::{BoxList, MAX_SHAPES, PairInput, TaggedBoxes, Validity};
use super::mixed::{MixedBuffers, MixedInput};
use super::small::Lopsided;
use super::strips::{Binning, Histogram, StripPlan, Strips};
use super::sweep::{self, SortedBoxes};
use super::{CapacityError, scratch};
use crate::math::ordered;
use alloc::vec::Vec;
use fearless_simd::Level;
use glam::Vec4;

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
