//! Chooses between cutting and sweeping, and passes what they find through the exact test.
//!
//! What every step of a search shares.
//!
//! Spreads boxes evenly over each axis, however they were spread, keeping which overlap.

use super::input::{Boxes, Input, Items, MAX_SHAPES};
use super::mixed::Store;
use super::strips::{Binning, Histogram, Plan, Strips};
use super::sweep::Cells;
use super::{CapacityError, small, sweep};
use crate::math::ordered;
use alloc::vec::Vec;
use fearless_simd::Level;
use glam::Vec4;

/// Up to this many boxes, one sweep beats cutting first.
const SWEEP_AT_ONCE: usize = 512;

/// Boxes in a row are a strip already, and up to this many of them fit the cache.
const LONGEST_ROW: usize = 1 << 14;

/// A strip is cut again if its sweep would test each box against more than this many.
const CROWDED: usize = 48;

/// A cut zooms in a few hundred times, so this many reach from any scale to a far smaller one.
const MAX_CUTS: usize = 12;

/// The buffers of a search.
#[derive(Clone, Default)]
pub struct Search {
    store: Store,
    crowd: Crowd,
}

impl Search {
    pub fn run(&mut self, level: Level, input: &dyn Input, sink: Sink<'_>) -> Result<(), Halt> {
        if input.len() > MAX_SHAPES {
            return Err(CapacityError::TooManyShapes { limit: MAX_SHAPES }.into());
        }
        let (job, is_costly) = (&mut Job { level, input, sink }, input.is_costly());
        match small::sides(input) {
            Some((few, many)) if few.len() <= if is_costly { 1 } else { small::MAX_SCANS } => {
                small::scan(job, few, many)
            }
            Some((few, many)) => small::search_few(job, few, many),
            None if is_costly => {
                self.crowd.run(&mut Job { level, input: &self.store.fill(input)?, sink: job.sink })
            }
            None => self.crowd.run(job),
        }
    }
}

/// The buffers for cutting and sweeping.
#[derive(Clone, Default)]
pub struct Crowd {
    strip: Strip,
    /// One for each depth of cutting.
    cuts: Vec<Cut>,
    /// The tags of the outermost strip.
    tags: Vec<u32>,
}

impl Crowd {
    fn run(&mut self, job: &mut Job<'_>) -> Result<(), Halt> {
        let input = job.input;
        if input.len() > SWEEP_AT_ONCE {
            let binnings = Binning::fitted_to(input);
            let is_row = input.len() <= LONGEST_ROW && binnings[1].is_short;
            if let [cut, deeper @ ..] = at_least(&mut self.cuts, MAX_CUTS)?
                && !is_row
                && cut.make(binnings, input, 0..)?
            {
                return self.strip.solve_each(cut, deeper, job);
            }
        }
        self.tags.clear();
        self.tags.try_reserve(input.len()).map_err(CapacityError::from)?;

        self.tags.extend(0..input.len() as u32);
        if !input.all_valid() {
            self.tags.retain(|&tag| !input.bounds(tag as usize).is_nan());
        }
        self.strip.solve(&self.tags, &mut self.cuts, job)
    }

    /// Searches the strip that these lists of tags make up.
    #[cfg(feature = "rayon")]
    pub fn run_strip<'a>(
        &mut self,
        job: &mut Job<'_>,
        parts: impl Iterator<Item = &'a [u32]> + Clone,
    ) -> Result<(), Halt> {
        self.tags.clear();
        self.tags.try_reserve(parts.clone().map(<[_]>::len).sum()).map_err(CapacityError::from)?;
        parts.for_each(|part| self.tags.extend_from_slice(part));
        self.strip.solve(&self.tags, at_least(&mut self.cuts, MAX_CUTS)?, job)
    }
}

#[derive(Clone, Default)]
struct Cut {
    histogram: Histogram,
    plan: Plan,
    strips: Strips,
}

impl Cut {
    /// Returns false if neither axis is worth cutting.
    fn make(
        &mut self,
        binnings: [Binning; 2],
        boxes: &dyn Boxes,
        tags: impl Iterator<Item = u32>,
    ) -> Result<bool, CapacityError> {
        for binning in binnings {
            self.histogram.take(binning, boxes, 0..boxes.len())?;
            if self.plan.draw(binning, &|bin| self.histogram.at(bin))? {
                self.strips.fill(&self.plan, &self.histogram, tags)?;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The buffers of the strip at hand.
#[derive(Clone, Default)]
struct Strip {
    bounds: Vec<Vec4>,
    sides: [Cells; 2],
    keys: Vec<u64>,
}

impl Strip {
    fn solve_each(&mut self, cut: &Cut, deeper: &mut [Cut], job: &mut Job<'_>) -> Result<(), Halt> {
        (0..cut.plan.strips).try_for_each(|strip| self.solve(cut.strips.get(strip), deeper, job))
    }

    fn solve(&mut self, tags: &[u32], cuts: &mut [Cut], job: &mut Job<'_>) -> Result<(), Halt> {
        job.input.gather(tags, false, at_least(&mut self.bounds, tags.len())?);
        let items = Items { bounds: &self.bounds[..tags.len()], tags };
        let tests = sweep::prepare(&mut self.sides, items, job.input.split())?;
        let crowded = tags.len() > SWEEP_AT_ONCE && tests > (CROWDED * tags.len()) as u64;
        if let [cut, deeper @ ..] = cuts
            && crowded
            && cut.make(Binning::fitted_to(&items), &items, tags.iter().copied())?
        {
            return self.solve_each(cut, deeper, job);
        }
        if crowded {
            // Bins of one width cannot tell apart what spans many orders of magnitude, but ranks can.
            to_ranks(&mut self.bounds[..tags.len()], &mut self.keys)?;
            sweep::prepare(
                &mut self.sides,
                Items { bounds: &self.bounds[..tags.len()], tags },
                job.input.split(),
            )?;
        }
        if tests == 0 { Ok(()) } else { sweep::run(&self.sides, job) }
    }
}

/// How many candidate pairs gather before the exact test.
pub const BATCH: usize = 256;

/// Why a search ended early.
pub enum Halt {
    Asked,
    Failed(CapacityError),
}

impl Halt {
    pub fn error(outcome: Result<(), Self>) -> Result<(), CapacityError> {
        if let Err(Self::Failed(error)) = outcome { Err(error) } else { Ok(()) }
    }
}

impl From<CapacityError> for Halt {
    fn from(error: CapacityError) -> Self {
        Self::Failed(error)
    }
}

/// Takes pairs that intersect, a batch at a time.
pub type Sink<'a> = &'a mut dyn FnMut(&[[u32; 2]]) -> Result<(), Halt>;

/// Where one search gets its shapes and leaves its pairs.
pub struct Job<'a> {
    pub level: Level,
    pub input: &'a dyn Input,
    pub sink: Sink<'a>,
}

impl Job<'_> {
    /// Tests pairs of shape numbers exactly, and hands on those that intersect.
    pub fn confirm(&mut self, candidates: &mut [[u32; 2]]) -> Result<(), Halt> {
        let kept = self.input.keep_touching(candidates);
        (self.sink)(&candidates[..kept])
    }
}

/// Makes a buffer at least `len` long, with whatever was in it, and gives that much of it.
pub fn at_least<T: Clone + Default>(
    buffer: &mut Vec<T>,
    len: usize,
) -> Result<&mut [T], CapacityError> {
    if buffer.len() < len {
        buffer.try_reserve(len - buffer.len())?;
        buffer.resize(len, T::default());
    }
    Ok(&mut buffer[..len])
}

/// Replaces each coordinate by how many different ones are below it. Past 2^24 that rounds, which keeps
/// order too, so boxes that touch still do.
pub fn to_ranks(boxes: &mut [Vec4], keys: &mut Vec<u64>) -> Result<(), CapacityError> {
    let keys = at_least(keys, 2 * boxes.len())?;
    for axis in 0..2 {
        // The coordinate, then the number of its box, then whether it is the box's end.
        for (key, side) in keys.iter_mut().zip(0..) {
            *key = u64::from(ordered(boxes[side / 2][axis + 2 * (side % 2)])) << 32 | side as u64;
        }
        keys.sort_unstable();
        for (rank, equals) in keys.chunk_by(|a, b| a >> 32 == b >> 32).enumerate() {
            for side in equals.iter().map(|&key| key as u32 as usize) {
                boxes[side / 2][axis + 2 * (side % 2)] = rank as f32;
            }
        }
    }
    Ok(())
}
