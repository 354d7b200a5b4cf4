//! A few shapes against many, in one pass over the many.
//!
//! Each of the few gets a bit. For each bin along an axis, one mask says which have started by
//! then and another which have not ended before, so four look-ups give all that a box overlaps.
//!
//! One shape against many: a pass flags those that may overlap its box, and only they are tested exactly.

use super::input::{CHUNK, Input};
use super::search::{BATCH, Halt, Job};
use super::strips::{Bins, CellRange};
use crate::math::{Both, Rect, ones};
use core::ops::Range;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x8};
use glam::Vec2;

const MAX_FEW: usize = u64::BITS as usize;
const BINS: usize = 256;

/// The numbers of the few and of the many, if one of two slices is small enough.
pub fn sides(input: &dyn Input) -> Option<(Range<usize>, Range<usize>)> {
    let (a, b) = input.split().map(|split| (0..split, split..input.len()))?;
    let (few, many) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    (few.len() <= MAX_FEW).then_some((few, many))
}

pub fn search_few(job: &mut Job<'_>, few: Range<usize>, many: Range<usize>) -> Result<(), Halt> {
    let (input, first) = (job.input, few.start as u32);
    let Some(masks) = Masks::of(input, few) else { return Ok(()) };

    let (mut candidates, mut len) = ([[0; 2]; BATCH + MAX_FEW], 0);
    let (mut cell_ranges, mut overlaps) = ([CellRange::NOTHING; CHUNK], [0; 64]);
    for start in many.clone().step_by(CHUNK) {
        let cell_ranges = &mut cell_ranges[..CHUNK.min(many.end - start)];
        input.cell_range(start, masks.bins, false, cell_ranges);
        for (cell_ranges, start) in cell_ranges.chunks(64).zip((start as u32..).step_by(64)) {
            let mut near = 0_u64;
            for (overlapped, cell_range) in overlaps.iter_mut().zip(cell_ranges).rev() {
                *overlapped = masks.overlapped_by(cell_range);
                near = 2 * near + u64::from(*overlapped != 0);
            }
            for offset in ones(near) {
                for bit in ones(overlaps[offset as usize]) {
                    let (own, other) = (start + offset, first + bit);
                    candidates[len] = [own.min(other), own.max(other)];
                    len += 1;
                }
                if len >= BATCH {
                    job.confirm(&mut candidates[..core::mem::take(&mut len)])?;
                }
            }
        }
    }
    job.confirm(&mut candidates[..len])
}

struct Masks {
    bins: [Bins; 2],
    /// For each axis and bin, which of the few have not ended before it and which have started by it.
    tables: [[[u64; BINS]; 2]; 2],
}

impl Masks {
    /// `None` if none of the few is valid.
    fn of(input: &dyn Input, few: Range<usize>) -> Option<Self> {
        let all = few.clone().map(|index| input.bounds(index)).filter(|bounds| !bounds.is_nan());
        let (least, most) =
            all.map(|bounds| (bounds, bounds)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let bins = [0, 1].both(|axis| Bins::new(least[axis], most[axis + 2], BINS));
        let (cell_ranges, mut tables) =
            (&mut [CellRange::NOTHING; MAX_FEW][..few.len()], [[[0; BINS]; 2]; 2]);
        input.cell_range(few.start, bins, true, cell_ranges);
        for (axis, [unended, started]) in tables.iter_mut().enumerate() {
            for (bit, cell_range) in cell_ranges.iter().enumerate() {
                let [first, last] = cell_range.span(axis).both(usize::from);
                if first <= last {
                    started[first] |= 1 << bit;
                    unended[last] |= 1 << bit;
                }
            }
            for bin in 1..BINS {
                unended[BINS - 1 - bin] |= unended[BINS - bin];
                started[bin] |= started[bin - 1];
            }
        }
        Some(Self { bins, tables })
    }

    #[inline(always)]
    fn overlapped_by(&self, cell_range: &CellRange) -> u64 {
        let along = |axis: usize| {
            let ([first, last], [unended, started]) = (cell_range.span(axis), &self.tables[axis]);
            unended[usize::from(first) % BINS] & started[usize::from(last) % BINS]
        };
        along(0) & along(1)
    }
}

/// Up to this many shapes, a pass for each beats one that looks up which of them are near.
pub const MAX_SCANS: usize = 5;

/// How many shapes are flagged at a time.
const RUN: usize = 64 * SHORT_RUN;

/// How many flags are passed over at once, if none is set.
const SHORT_RUN: usize = 32;

pub fn scan(job: &mut Job<'_>, few: Range<usize>, many: Range<usize>) -> Result<(), Halt> {
    let (mut flags, mut candidates, mut len) = ([0; RUN], [[0; 2]; BATCH + SHORT_RUN], 0);
    for (own, bounds) in few.map(|own| (own as u32, job.input.bounds(own))) {
        // The sides were rounded to nearest, and what they are compared with is not rounded alike.
        let min = Vec2::new(bounds.x.next_down(), bounds.y.next_down());
        let rect = Rect { min, max: Vec2::new(bounds.z.next_up(), bounds.w.next_up()) };
        for start in many.clone().step_by(RUN).filter(|_| !bounds.is_nan()) {
            let count = RUN.min(many.end - start);
            job.input.flag_near(job.level, rect, start, &mut flags[..count]);
            flags[count..].fill(0);
            for run in ones(dispatch!(job.level, simd => runs_with_a_flag(simd, &flags))) {
                let (first, flags) = (
                    start as u32 + run * SHORT_RUN as u32,
                    &flags.as_chunks::<SHORT_RUN>().0[run as usize],
                );
                let mask =
                    flags.iter().enumerate().fold(0, |mask, (bit, flag)| mask | flag & 1 << bit);
                for other in ones(mask.into()).map(|bit| first + bit) {
                    candidates[len] = [own.min(other), own.max(other)];
                    len += 1;
                }
                if len >= BATCH {
                    job.confirm(&mut candidates[..core::mem::take(&mut len)])?;
                }
            }
        }
    }
    job.confirm(&mut candidates[..len])
}

#[inline(always)]
fn runs_with_a_flag<S: Simd>(simd: S, flags: &[u32; RUN]) -> u64 {
    let mut runs = 0;
    for (number, run) in flags.as_chunks::<SHORT_RUN>().0.iter().enumerate() {
        let mut any = u32x8::splat(simd, 0);
        for eight in run.as_chunks::<8>().0 {
            any |= u32x8::from_slice(simd, eight);
        }
        runs |= u64::from(any.simd_eq(0).to_bitmask() != 0xff) << number;
    }
    runs
}
