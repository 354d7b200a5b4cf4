//! Chooses between cutting and sweeping, and passes what they find through the exact test.

use super::cut::{Census, Plan, Ruler, Strips};
use super::input::{Boxes, Input, Item, for_each_chunk};
use super::sweep::Sweep;
use super::{PairFinder, at_least, few};
use crate::broad::CapacityError;
use alloc::vec::Vec;
use fearless_simd::Level;

/// Up to this many boxes, one sweep beats cutting first.
const SWEEP_AT_ONCE: usize = 512;

/// Boxes in a row are a strip already, and up to this many of them fit the cache.
const LONGEST_ROW: usize = 1 << 14;

/// A strip is cut again if its sweep would test each box against more than this many.
const CROWDED: usize = 48;

/// A cut zooms in a few hundred times, so this many reach from any scale to a far smaller one.
const MAX_CUTS: usize = 12;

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
    pub all_discs: bool,
}

impl Job<'_> {
    /// Tests pairs of shape numbers exactly, and hands on those that intersect.
    pub fn confirm(&mut self, candidates: &mut [[u32; 2]]) -> Result<(), Halt> {
        let kept = self.input.keep_touching(candidates);
        (self.sink)(&candidates[..kept])
    }
}

/// The buffers of a search.
#[derive(Clone, Default)]
pub struct Search {
    sweep: Sweep,
    /// One for each depth of cutting.
    cuts: Vec<(Census, Plan, Strips)>,
    uncut: Vec<Item>,
}

impl Search {
    pub fn run(&mut self, level: Level, input: &dyn Input, sink: Sink<'_>) -> Result<(), Halt> {
        if input.len() > PairFinder::MAX_SHAPES {
            return Err(CapacityError::TooManyShapes { limit: PairFinder::MAX_SHAPES }.into());
        }
        let job = &mut Job { level, input, sink, all_discs: input.all_discs() };
        if let Some((few, many)) = few::sides(input) {
            return few::search(job, few, many);
        }
        let is_one_strip = input.len() <= SWEEP_AT_ONCE
            || input.len() <= LONGEST_ROW && Ruler::fitted_to(input)[1].is_short;
        if !is_one_strip && cut(at_least(&mut self.cuts, MAX_CUTS)?, &mut self.sweep, job, input)? {
            return Ok(());
        }
        let uncut = self.begin_strip(input.len())?;
        for_each_chunk(input, 0..input.len(), |items| uncut.extend_from_slice(items));
        self.finish_strip(job)
    }

    /// An empty list with room for `len` boxes, to be searched as one strip.
    pub fn begin_strip(&mut self, len: usize) -> Result<&mut Vec<Item>, CapacityError> {
        self.uncut.clear();
        self.uncut.try_reserve(len)?;
        Ok(&mut self.uncut)
    }

    pub fn finish_strip(&mut self, job: &mut Job<'_>) -> Result<(), Halt> {
        let may_cut = self.uncut.len() > SWEEP_AT_ONCE;
        let cuts = if may_cut { at_least(&mut self.cuts, MAX_CUTS)? } else { &mut [] };
        solve(cuts, &mut self.sweep, job, &self.uncut)
    }
}

fn solve(
    cuts: &mut [(Census, Plan, Strips)],
    sweep: &mut Sweep,
    job: &mut Job<'_>,
    items: &[Item],
) -> Result<(), Halt> {
    let tests = sweep.prepare(items, job.input.split())?;
    let crowded = items.len() > SWEEP_AT_ONCE && tests > (CROWDED * items.len()) as u64;
    if tests == 0 || crowded && cut(cuts, sweep, job, &items)? { Ok(()) } else { sweep.run(job) }
}

/// Searches strip by strip. Returns false, with `sweep` untouched, if neither axis is worth cutting.
fn cut(
    cuts: &mut [(Census, Plan, Strips)],
    sweep: &mut Sweep,
    job: &mut Job<'_>,
    boxes: &dyn Boxes,
) -> Result<bool, Halt> {
    let Some(((census, plan, strips), deeper)) = cuts.split_first_mut() else { return Ok(false) };
    for ruler in Ruler::fitted_to(boxes) {
        census.take(ruler, boxes, 0..boxes.len())?;
        if plan.draw(ruler, &|bin| census.at(bin))? {
            strips.fill(plan, census, boxes, 0..boxes.len())?;
            (0..plan.strips).try_for_each(|strip| solve(deeper, sweep, job, strips.get(strip)))?;
            return Ok(true);
        }
    }
    Ok(false)
}
