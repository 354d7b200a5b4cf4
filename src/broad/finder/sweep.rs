//! Sweep and prune within one strip, eight boxes at a time.

use super::at_least;
use super::bins::Bins;
use super::confirm::confirm;
use super::input::Item;
use super::search::{BATCH, Halt, Job};
use crate::broad::CapacityError;
use alloc::vec::Vec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, u32x8};
use glam::{Vec4, Vec4Swizzles};

pub const LANES: usize = 8;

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

/// The boxes of a strip, sorted into cells along the sweep by where they start. With two slices,
/// all of the first come before all of the second.
#[derive(Clone, Default)]
pub struct Sweep {
    /// Four columns of `stride`: the start and the end along the sweep, then those across it.
    bounds: Vec<f32>,
    tags: Vec<u32>,
    /// For each box, the range of boxes to test it against.
    partners: Vec<[u32; 2]>,
    /// Where each cell ends.
    cell_ends: Vec<u32>,
    stride: usize,
}

impl Sweep {
    /// Sorts the boxes, and returns how many tests the sweep would make.
    pub fn prepare(&mut self, items: &[Item], split: Option<usize>) -> Result<u64, CapacityError> {
        let (axis, low, high) = roomier_axis(items);
        let cells = (items.len() + 4).min(Bins::MAX);
        let bins = Bins::new(low, high, cells);
        // After each side come boxes that overlap nothing, so that a test may overrun its range.
        let (sides, second) = split.map_or((1, u32::MAX), |split| (2, split as u32));
        self.stride = items.len() + sides * LANES;
        let cell_ends = at_least(&mut self.cell_ends, sides * cells + 1)?;
        let tags = at_least(&mut self.tags, self.stride)?;
        let partners = at_least(&mut self.partners, self.stride)?;
        let [starts, ends, lows, highs] = columns(at_least(&mut self.bounds, 4 * self.stride)?);

        // A counting sort. Until the end, `partners` holds each item's cell and its rank there.
        cell_ends.fill(0);
        for (item, place) in items.iter().zip(&mut *partners) {
            let cell = bins.of(item.bounds[axis])
                + if item.tag & Item::NUMBER >= second { cells } else { 0 };
            *place = [cell as u32, cell_ends[cell + 1]];
            cell_ends[cell + 1] += 1;
        }
        let mut total = 0;
        for side in 0..sides {
            cell_ends[side * cells] = total;
            for end in &mut cell_ends[side * cells + 1..][..cells] {
                total += *end;
                *end = total;
            }
            starts[total as usize..][..LANES].fill(f32::NAN);
            total += LANES as u32;
        }
        for (item, &[cell, rank]) in items.iter().zip(&*partners) {
            let at = (cell_ends[cell as usize] + rank) as usize;
            (starts[at], ends[at], tags[at]) = (item.bounds[axis], item.bounds[axis + 2], item.tag);
            (lows[at], highs[at]) = (item.bounds[1 - axis], item.bounds[3 - axis]);
        }

        // Of two boxes that overlap, the one in the earlier cell tests the other. In one cell it is
        // the earlier box, or the one from the first slice.
        let mut tests = 0;
        if split.is_none() {
            for (at, (range, &end)) in partners.iter_mut().zip(&ends[..items.len()]).enumerate() {
                *range = [at as u32 + 1, cell_ends[bins.of(end) + 1]];
                tests += u64::from(range[1] - range[0]);
            }
            partners[items.len()..].fill([0; 2]);
            return Ok(tests);
        }
        let first_len = cell_ends[cells] - LANES as u32;
        for (at, range) in partners.iter_mut().enumerate() {
            let (first, last) = (bins.of(starts[at]), bins.of(ends[at]));
            *range = match at as u32 {
                _ if starts[at].is_nan() => [0; 2],
                at if at < first_len => [cell_ends[cells + first], cell_ends[cells + last + 1]],
                _ => [cell_ends[first + 1], cell_ends[last + 1]].map(|end| end.min(first_len)),
            };
            tests += u64::from(range[1] - range[0]);
        }
        Ok(tests)
    }

    pub fn run(&mut self, job: &mut Job<'_>) -> Result<(), Halt> {
        dispatch!(job.level, simd => self.run_with(simd, job))
    }

    #[inline(always)]
    fn run_with<S: Simd>(&mut self, simd: S, job: &mut Job<'_>) -> Result<(), Halt> {
        let len = self.stride;
        let [starts, ends, lows, highs] = columns(&mut self.bounds[..4 * len]);
        let table @ [starts, ends, lows, highs] =
            [&starts[..len], &ends[..len], &lows[..len], &highs[..len]];
        let tags = &self.tags[..len];
        let (mut own, mut other, mut found) = ([0; BATCH + LANES], [0; BATCH + LANES], 0);

        for (at, &[from, to]) in self.partners[..len].iter().enumerate() {
            let (start, end) = (f32x8::splat(simd, starts[at]), f32x8::splat(simd, ends[at]));
            let (low, high) = (f32x8::splat(simd, lows[at]), f32x8::splat(simd, highs[at]));
            let copy_bits = u32x8::splat(simd, tags[at] & !Item::NUMBER);
            let mut next = from as usize;
            while next < to as usize {
                let lanes = next..next + LANES;
                let along = f32x8::from_slice(simd, &starts[lanes.clone()]).simd_le(end)
                    & f32x8::from_slice(simd, &ends[lanes.clone()]).simd_ge(start);
                let across = f32x8::from_slice(simd, &lows[lanes.clone()]).simd_le(high)
                    & f32x8::from_slice(simd, &highs[lanes.clone()]).simd_ge(low);
                let new = (u32x8::from_slice(simd, &tags[lanes]) & copy_bits).simd_eq(0);
                let hits = (along & across & new).to_bitmask() as u8;

                // Write all eight and keep the hits, since a branch on them cannot be predicted.
                let places =
                    u32x8::from_slice(simd, &LANE_NUMBERS[usize::from(hits)]) + next as u32;
                places.store_slice(&mut other[found % BATCH..][..LANES]);
                u32x8::splat(simd, at as u32).store_slice(&mut own[found % BATCH..][..LANES]);
                found += hits.count_ones() as usize;
                if found >= BATCH {
                    confirm(job, table, tags, &own[..found], &other[..found])?;
                    found = 0;
                }
                next += LANES;
            }
        }
        confirm(job, table, tags, &own[..found], &other[..found])
    }
}

#[inline(always)]
fn columns(table: &mut [f32]) -> [&mut [f32]; 4] {
    let len = table.len() / 4;
    let (first, rest) = table.split_at_mut(len);
    let (second, rest) = rest.split_at_mut(len);
    let (third, rest) = rest.split_at_mut(len);
    [first, second, third, &mut rest[..len]]
}

/// The axis along which the boxes overlap least, and the range of their starts on it.
#[inline]
fn roomier_axis(items: &[Item]) -> (usize, f32, f32) {
    let (mut least, mut most, mut sizes) = (Vec4::INFINITY, Vec4::NEG_INFINITY, Vec4::ZERO);
    for item in items {
        let bounds = Vec4::from_array(item.bounds);
        (least, most) = (least.min(bounds), most.max(bounds));
        sizes += bounds.zwzw() - bounds;
    }
    let room = |axis: usize| {
        (most[axis] - least[axis]) / (sizes[axis] + 1e-6 * (most - least).max_element())
    };
    let axis = usize::from(room(1) > room(0) || room(0).is_nan());
    (axis, least[axis], most[axis])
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
