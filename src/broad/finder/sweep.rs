//! Sweep and prune within one strip, eight boxes at a time.

use super::cells::{Cells, LANES};
use super::input::NUMBER;
use super::job::{BATCH, Halt, Job};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, u32x8};

/// For each set of lanes, their numbers moved to the front.
static LANE_NUMBERS: [[u32; LANES]; 1 << LANES] = {
    let mut table = [[0; LANES]; 1 << LANES];
    let mut set = 1;
    while set < table.len() {
        let (mut rest, mut len) = (set, 0);
        while rest != 0 {
            table[set][len] = rest.trailing_zeros();
            (rest, len) = (rest & (rest - 1), len + 1);
        }
        set += 1;
    }
    table
};

/// The candidates found so far: a tag from one side, and a place in the other.
struct Batch {
    own: [u32; BATCH + LANES],
    other: [u32; BATCH + LANES],
    len: usize,
}

/// Tests each box of the prepared `sides` against its partners.
pub fn run([first, second]: &[Cells; 2], job: &mut Job<'_>) -> Result<(), Halt> {
    let mut batch = Batch { own: [0; BATCH + LANES], other: [0; BATCH + LANES], len: 0 };
    let turns: &[_] = match job.input.split() {
        Some(_) => &[(first, second), (second, first)],
        None => &[(first, first)],
    };
    for &(own, other) in turns {
        let mut resume = (0, 0);
        while resume.0 < own.len {
            resume = dispatch!(job.level, simd => batch.fill(simd, own, other, resume));
            batch.confirm(&other.tags, job)?;
        }
    }
    Ok(())
}

impl Batch {
    /// Sweeps from box `at`, whose partners before `done` have been tested, until the batch is full.
    /// Returns where to go on. A call in this loop would send its vectors through memory.
    #[inline(always)]
    fn fill<S: Simd>(
        &mut self,
        simd: S,
        own: &Cells,
        other: &Cells,
        (first, mut done): (usize, u32),
    ) -> (usize, u32) {
        let (len, mut found) = (own.len, 0);
        let (partners, own_tags, tags) =
            (&own.partners[..len], &own.tags[..len], &other.tags[..other.len + LANES]);
        let ([own_starts, own_ends, own_lows, own_highs], [starts, ends, lows, highs]) =
            (columns(own, len), columns(other, tags.len()));

        for at in first..len {
            let (start, end) =
                (f32x8::splat(simd, own_starts[at]), f32x8::splat(simd, own_ends[at]));
            let (low, high) = (f32x8::splat(simd, own_lows[at]), f32x8::splat(simd, own_highs[at]));
            let (tag, [from, to]) = (u32x8::splat(simd, own_tags[at]), partners[at]);
            let mut next = from.max(core::mem::take(&mut done));
            // Always testing once costs less than guessing wrong whether to.
            loop {
                if found >= BATCH {
                    self.len = found;
                    return (at, next);
                }
                let lanes = next as usize..next as usize + LANES;
                let along = f32x8::from_slice(simd, &starts[lanes.clone()]).simd_le(end)
                    & f32x8::from_slice(simd, &ends[lanes.clone()]).simd_ge(start);
                let across = f32x8::from_slice(simd, &lows[lanes.clone()]).simd_le(high)
                    & f32x8::from_slice(simd, &highs[lanes.clone()]).simd_ge(low);
                let new = (u32x8::from_slice(simd, &tags[lanes]) & (tag & !NUMBER)).simd_eq(0);
                let hits = (along & across & new).to_bitmask() as u8;

                // Write all eight and keep the hits, since a branch on them cannot be predicted.
                let places = u32x8::from_slice(simd, &LANE_NUMBERS[usize::from(hits)]) + next;
                places.store_slice(&mut self.other[found..][..LANES]);
                tag.store_slice(&mut self.own[found..][..LANES]);
                (found, next) = (found + hits.count_ones() as usize, next + LANES as u32);
                if next >= to {
                    break;
                }
            }
        }
        self.len = found;
        (len, 0)
    }

    fn confirm(&self, other_tags: &[u32], job: &mut Job<'_>) -> Result<(), Halt> {
        let mut pairs = [[0; 2]; BATCH + LANES];
        let pairs = &mut pairs[..self.len];
        for (pair, (own, &other)) in pairs.iter_mut().zip(self.own.iter().zip(&self.other)) {
            let (a, b) = (own & NUMBER, other_tags[other as usize] & NUMBER);
            *pair = [a.min(b), a.max(b)];
        }
        job.confirm(pairs)
    }
}

/// Of one known length, so that one bounds check serves all four.
#[inline(always)]
fn columns(cells: &Cells, len: usize) -> [&[f32]; 4] {
    let [starts, ends, lows, highs] = &cells.columns;
    [&starts[..len], &ends[..len], &lows[..len], &highs[..len]]
}

/// `best` and every level below it, with their names.
pub fn levels(best: Level) -> impl Iterator<Item = (&'static str, Level)> {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let known = [
        ("AVX-512", best.as_avx512().map(Level::Avx512)),
        ("AVX2", best.as_avx2().map(Level::Avx2)),
        ("SSE4.2", best.as_sse4_2().map(Level::Sse4_2)),
        ("SSE2", best.as_sse2().map(Level::Sse2)),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let known = [("128-bit", Some(best).filter(|best| !best.is_fallback()))];
    let scalar = ("scalar", Some(best).filter(|best| best.is_fallback()));
    known.into_iter().chain([scalar]).filter_map(|(name, level)| Some((name, level?)))
}
