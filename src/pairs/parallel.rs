//! The search for pairs on rayon's threads.
//!
//! It has the three phases of the search on one thread, and shares out the work of each:
//!
//! 1. Cut. Each worker counts a share of the shapes into bins. One plan of strips is drawn up from
//!    the sum of the counts, and each worker then deals its own shapes into those strips.
//! 2. Sweep. Each worker takes whole strips, one at a time, and joins up all the workers' parts of
//!    each. It groups the pairs that it finds into buckets, by their first index.
//! 3. Sort. Each worker takes whole buckets, and sorts all the workers' parts of each straight into
//!    that bucket's place in the output.
//!
//! A worker writes only to its own buffers and its own part of the output, so nothing is locked.
//! The pairs end up sorted, so the result does not depend on which worker found which.

use super::input::{PairInput, between, within};
use super::search::{Halt, Lopsided, PairJob, SweepAndPrune};
use super::sort::{self, PairSorter, UnsortedPairs};
use super::strips::{BinCounts, Binning, Histogram, StripPlan, Strips};
use super::{CapacityError, PairFinder, first_slice_len, or_panic};
use crate::shape::AsShape;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering};
use rayon::prelude::*;

/// The fewest shapes for each thread that repay waking it. Empirical.
const MIN_SHAPES_PER_THREAD: usize = 4096;

/// The buffers of one thread.
#[derive(Clone, Default)]
pub struct Worker {
    /// The bins of this worker's share of the shapes.
    histogram: Histogram,
    /// That share, dealt into strips.
    strips: Strips,
    sweeper: SweepAndPrune,
    /// The pairs in the strips that this worker has swept.
    unsorted: UnsortedPairs,
    sorter: PairSorter,
}

impl PairFinder {
    /// Does as [`within`](Self::within) on rayon's thread pool, with identical output. It needs the
    /// `rayon` feature. It is faster from some tens of thousands of shapes on, and makes a few
    /// small allocations.
    pub fn par_within<A: AsShape + Sync>(&mut self, shapes: &[A]) -> &[(usize, usize)] {
        or_panic(self.par_find_sorted(&within(shapes)))
    }

    /// Does as [`between`](Self::between) on rayon's thread pool. See
    /// [`par_within`](Self::par_within).
    pub fn par_between<A: AsShape + Sync, B: AsShape + Sync>(
        &mut self,
        a: &[A],
        b: &[B],
    ) -> &[(usize, usize)] {
        or_panic(self.par_find_sorted(&between(a, b)))
    }

    /// Runs the three phases. It leaves to one thread an input that is too small, that is too large
    /// and so an error, that has only a few shapes on one side, or that cannot be cut into strips.
    fn par_find_sorted(
        &mut self,
        input: &(dyn PairInput + Sync),
    ) -> Result<&[(usize, usize)], CapacityError> {
        let threads = rayon::current_num_threads().min(input.len() / MIN_SHAPES_PER_THREAD);
        if threads < 2 || input.len() > Self::MAX_SHAPES || Lopsided::of(input).is_some() {
            return self.find_sorted(input);
        }
        self.workers.resize_with(threads, Worker::default);
        let Some(plan) = self.par_cut(input)? else { return self.find_sorted(input) };
        let outcome =
            self.par_sweep(input, &plan).and_then(|()| self.par_sort(first_slice_len(input)));
        self.pairs_or_reset(outcome)
    }

    /// Fills each worker's `strips` from its share of the shapes, and returns the plan that they
    /// all follow. `None` if neither axis is worth cutting.
    fn par_cut(
        &mut self,
        input: &(dyn PairInput + Sync),
    ) -> Result<Option<StripPlan>, CapacityError> {
        let share_len = input.len().div_ceil(self.workers.len());
        let share = |index: usize| index * share_len..input.len().min((index + 1) * share_len);
        let mut plan = StripPlan::default();
        for binning in Binning::fitted_to(input) {
            self.workers.par_iter_mut().enumerate().try_for_each(|(index, worker)| {
                worker.histogram.count(binning, input, share(index))
            })?;
            let total_counts = |bin: usize| {
                let mut total = BinCounts::default();
                for worker in &self.workers {
                    let counts = worker.histogram.at(bin);
                    total.starting += counts.starting;
                    total.ending += counts.ending;
                }
                total
            };
            let is_worth_cutting = plan.draw_up(binning, &total_counts)?;
            if is_worth_cutting {
                self.workers.par_iter_mut().enumerate().try_for_each(|(index, worker)| {
                    let numbers = share(index).start as u32..;
                    worker.strips.fill(&plan, &worker.histogram, numbers)
                })?;
                return Ok(Some(plan));
            }
        }
        Ok(None)
    }

    /// Sweeps every strip that [`Self::par_cut`] made, and leaves the pairs in the workers'
    /// `unsorted`, grouped into buckets.
    fn par_sweep(
        &mut self,
        input: &(dyn PairInput + Sync),
        plan: &StripPlan,
    ) -> Result<(), CapacityError> {
        // Every thread reads all the workers' strips, and writes to one worker's other buffers.
        let (all_strips, own_buffers): (Vec<_>, Vec<_>) = self
            .workers
            .iter_mut()
            .map(|Worker { strips, sweeper, unsorted, .. }| (&*strips, (sweeper, unsorted)))
            .unzip();
        let simd_level = self.simd_level;
        // Strips differ in cost, so each thread takes the next one whenever it is free.
        let next_strip = AtomicUsize::new(0);
        own_buffers.into_par_iter().try_for_each(|(sweeper, unsorted)| {
            unsorted.clear();
            let job = &mut PairJob { simd_level, input, sink: &mut |pairs| unsorted.add(pairs) };
            loop {
                let strip = next_strip.fetch_add(1, Ordering::Relaxed);
                if strip >= plan.strip_count {
                    break;
                }
                // The shares are in the order of the shapes' numbers, and so the joined tags are
                // too.
                let parts = all_strips.iter().map(|strips| strips.get(strip));
                Halt::only_errors(sweeper.search_joined_strip(job, parts))?;
            }
            unsorted.group_into_buckets(first_slice_len(input))
        })
    }

    /// Sorts the pairs that [`Self::par_sweep`] left into `self.pairs`. Each pair's first index is
    /// below `first_len`.
    fn par_sort(&mut self, first_len: usize) -> Result<(), CapacityError> {
        // Every thread reads all the workers' pairs, and writes with one worker's sorter.
        let (all_unsorted, sorters): (Vec<_>, Vec<_>) = self
            .workers
            .iter_mut()
            .map(|Worker { unsorted, sorter, .. }| (&*unsorted, sorter))
            .unzip();
        let parts = |bucket: usize| all_unsorted.iter().map(move |pairs| pairs.bucket(bucket));
        let pair_count = all_unsorted.iter().map(|pairs| pairs.len()).sum();
        let mut unassigned = sort::resize_output(&mut self.pairs, pair_count)?;

        // Give each sorter a list of buckets, each with its place in the output. Within one slice,
        // the early buckets have the most pairs, so the buckets are dealt out in turn.
        let mut shares: Vec<_> = sorters.into_iter().map(|sorter| (sorter, Vec::new())).collect();
        for bucket in 0..sort::bucket_count(first_len) {
            let len: usize = parts(bucket).map(<[_]>::len).sum();
            let output = unassigned.split_off_mut(..len).unwrap_or_default();
            let (_, buckets) = &mut shares[bucket % all_unsorted.len()];
            buckets.push((bucket, output));
        }
        shares.into_par_iter().try_for_each(|(sorter, buckets)| {
            for (bucket, output) in buckets {
                sorter.sort_bucket(parts(bucket), first_len, output)?;
            }
            Ok(())
        })
    }
}
