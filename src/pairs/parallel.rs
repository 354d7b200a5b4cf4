//! The same search on rayon's threads: each takes a share of the shapes to cut, then whole strips
//! to sweep, then whole buckets to sort.

use super::input::{Input, between, within};
use super::search::{Crowd, Halt, Job};
use super::sort::{Found, Sorter};
use super::strips::{Binning, Histogram, Plan, Strips};
use super::{CapacityError, PairFinder, firsts, or_panic, small, sort};
use crate::math::Both;
use crate::shape::AsShape;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicUsize, Ordering};
use rayon::prelude::*;

/// Fewer shapes than this for each thread are not worth waking it.
const LEAST_SHARE: usize = 4096;

#[derive(Clone, Default)]
pub struct Worker {
    histogram: Histogram,
    strips: Strips,
    search: Crowd,
    found: Found,
    sorter: Sorter,
}

impl PairFinder {
    /// [`within`](Self::within) on rayon's thread pool, with identical output. Needs the `rayon`
    /// feature. It pays from some tens of thousands of shapes, and makes a few small allocations.
    pub fn par_within<A: AsShape + Sync>(&mut self, shapes: &[A]) -> &[(usize, usize)] {
        or_panic(self.par_collect(&within(shapes)))
    }

    /// [`between`](Self::between) on rayon's thread pool, as [`par_within`](Self::par_within).
    pub fn par_between<A: AsShape + Sync, B: AsShape + Sync>(
        &mut self,
        a: &[A],
        b: &[B],
    ) -> &[(usize, usize)] {
        or_panic(self.par_collect(&between(a, b)))
    }

    fn par_collect(
        &mut self,
        input: &(dyn Input + Sync),
    ) -> Result<&[(usize, usize)], CapacityError> {
        let threads = rayon::current_num_threads().min(input.len() / LEAST_SHARE);
        if threads < 2 || input.len() > Self::MAX_SHAPES || small::sides(input).is_some() {
            return self.collect(input);
        }
        self.workers.resize_with(threads, Worker::default);
        let Some(plan) = self.par_cut(input)? else { return self.collect(input) };
        let outcome = self.par_sweep(input, &plan).and_then(|()| self.par_sort(firsts(input)));
        self.conclude(outcome)
    }

    fn par_cut(&mut self, input: &(dyn Input + Sync)) -> Result<Option<Plan>, CapacityError> {
        let share_len = input.len().div_ceil(self.workers.len());
        let share = |index: usize| index * share_len..input.len().min((index + 1) * share_len);
        let mut plan = Plan::default();
        for binning in Binning::fitted_to(input) {
            let workers = self.workers.par_iter_mut().enumerate();
            workers.try_for_each(|(index, worker)| {
                worker.histogram.take(binning, input, share(index))
            })?;
            let all = |bin: usize| {
                [0, 1].both(|end| {
                    self.workers.iter().map(|worker| worker.histogram.at(bin)[end]).sum()
                })
            };
            if plan.draw(binning, &all)? {
                self.workers.par_iter_mut().enumerate().try_for_each(|(index, worker)| {
                    worker.strips.fill(&plan, &worker.histogram, share(index).start as u32..)
                })?;
                return Ok(Some(plan));
            }
        }
        Ok(None)
    }

    fn par_sweep(&mut self, input: &(dyn Input + Sync), plan: &Plan) -> Result<(), CapacityError> {
        let (shares, searches): (Vec<_>, Vec<_>) = self
            .workers
            .iter_mut()
            .map(|Worker { strips, search, found, .. }| (&*strips, (search, found)))
            .unzip();
        let (level, next_strip) = (self.level, AtomicUsize::new(0));
        searches.into_par_iter().try_for_each(|(search, found)| {
            found.clear();
            let job = &mut Job { level, input, sink: &mut |pairs| found.add(pairs) };
            let mut strips = core::iter::repeat_with(|| next_strip.fetch_add(1, Ordering::Relaxed))
                .take_while(|&strip| strip < plan.strips);
            Halt::error(strips.try_for_each(|strip| {
                search.run_strip(job, shares.iter().map(|share| share.get(strip)))
            }))?;
            found.group(firsts(input))
        })
    }

    fn par_sort(&mut self, shapes: usize) -> Result<(), CapacityError> {
        let (found, sorters): (Vec<_>, Vec<_>) =
            self.workers.iter_mut().map(|Worker { found, sorter, .. }| (&*found, sorter)).unzip();
        let parts = |bucket: usize| found.iter().map(move |found| found.bucket(bucket));
        let mut rest = sort::resized(&mut self.pairs, found.iter().map(|found| found.len()).sum())?;
        // Low numbers are first in more pairs, so the buckets are dealt out in turn.
        let mut shares: Vec<_> = sorters.into_iter().map(|sorter| (sorter, Vec::new())).collect();
        for bucket in 0..sort::buckets(shapes) {
            let output =
                rest.split_off_mut(..parts(bucket).map(<[_]>::len).sum()).unwrap_or_default();
            shares[bucket % found.len()].1.push((bucket, output));
        }
        shares.into_par_iter().try_for_each(|(sorter, share)| {
            share
                .into_iter()
                .try_for_each(|(bucket, output)| sorter.sort_bucket(parts(bucket), shapes, output))
        })
    }
}
