//! One shape against many: a pass flags those that may overlap its box, and only they are tested exactly.

use super::job::{BATCH, Halt, Job};
use crate::tree::{Rect, ones};
use core::ops::Range;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x8};
use glam::Vec2;

/// Up to this many shapes, a pass for each beats one that looks up which of them are near.
pub const MAX_SCANS: usize = 5;

/// How many shapes are flagged at a time.
const RUN: usize = 64 * SHORT_RUN;

/// How many flags are passed over at once, if none is set.
const SHORT_RUN: usize = 32;

pub fn search(job: &mut Job<'_>, few: Range<usize>, many: Range<usize>) -> Result<(), Halt> {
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
