//! Sweep and prune within one strip, eight boxes at a time.
//!
//! Sorts the boxes of a strip for the sweep: by counting, and only as far as cells.

use super::CapacityError;
use super::input::{Items, NUMBER};
use super::search::{BATCH, Halt, Job, at_least};
use super::strips::Bins;
use alloc::vec::Vec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, u32x8};
use glam::{Mat4, Vec4, Vec4Swizzles};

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

/// How many boxes a sweep compares at once.
pub const LANES: usize = 8;

/// Boxes in the order of the cells in which they start. After them come [`LANES`] that overlap
/// nothing, so that a test may overrun its range.
#[derive(Clone, Default)]
pub struct Cells {
    pub len: usize,
    /// The start and the end along the sweep, then those across it.
    pub columns: [Vec<f32>; 4],
    pub tags: Vec<u32>,
    /// For each box, the range of boxes to test it against. Until that is known, its first and last
    /// cell.
    pub partners: Vec<[u32; 2]>,
    /// Where each cell starts, and where the last ends.
    cell_starts: Vec<u32>,
    /// For each item, its cell and its rank there.
    places: Vec<[u32; 2]>,
    /// For each box, which item it is.
    order: Vec<u32>,
}

/// Sorts one slice's boxes into the first of `sides` and the other's, if any, into the second.
/// Returns how many tests the sweep would make.
///
/// Of two boxes that overlap, the one in the earlier cell tests the other. In one cell it is the
/// earlier box, or the one from the first slice.
pub fn prepare(
    [first, second]: &mut [Cells; 2],
    Items { bounds, tags }: Items<'_>,
    split: Option<usize>,
) -> Result<u64, CapacityError> {
    let ((axis, low, high), cells) = (roomier_axis(bounds), (tags.len() + 4).min(Bins::MAX));
    let bins = Bins::new(low, high, cells);
    let Some(split) = split else {
        first.sort(Items { bounds, tags }, axis, bins, cells)?;
        return Ok(link(&mut first.partners[..first.len], &first.cell_starts, |at, _| at + 1));
    };
    let middle = tags.partition_point(|tag| tag & NUMBER < split as u32);
    first.sort(Items { bounds: &bounds[..middle], tags: &tags[..middle] }, axis, bins, cells)?;
    second.sort(Items { bounds: &bounds[middle..], tags: &tags[middle..] }, axis, bins, cells)?;
    let (of_first, of_second) = (&first.cell_starts, &second.cell_starts);
    Ok(link(&mut first.partners[..first.len], of_second, |_, cell| of_second[cell])
        + link(&mut second.partners[..second.len], of_first, |_, cell| of_first[cell + 1]))
}

/// Turns cells into ranges of partners, which begin `from` a box's place and first cell, and counts
/// the partners.
#[inline(always)]
fn link(partners: &mut [[u32; 2]], cell_starts: &[u32], from: impl Fn(u32, usize) -> u32) -> u64 {
    let mut tests = 0;
    for (range, at) in partners.iter_mut().zip(0..) {
        *range = [from(at, range[0] as usize), cell_starts[range[1] as usize + 1]];
        tests += u64::from(range[1].saturating_sub(range[0]));
    }
    tests
}

impl Cells {
    fn sort(
        &mut self,
        items: Items<'_>,
        axis: usize,
        bins: Bins,
        cells: usize,
    ) -> Result<(), CapacityError> {
        self.len = items.tags.len();
        let cell_starts = at_least(&mut self.cell_starts, cells + 1)?;
        let places = at_least(&mut self.places, self.len)?;
        let order = at_least(&mut self.order, self.len.next_multiple_of(4))?;

        for (place, bounds) in places.iter_mut().zip(items.bounds) {
            place[0] = bins.of(bounds[axis % 2]) as u32;
        }
        cell_starts.fill(0);
        for [cell, rank] in &mut *places {
            *rank = cell_starts[*cell as usize];
            cell_starts[*cell as usize] += 1;
        }
        let mut total = 0;
        for start in &mut *cell_starts {
            total += core::mem::replace(start, total);
        }
        order[self.len..].fill(0);
        for (&[cell, rank], index) in places.iter().zip(0..) {
            order[(cell_starts[cell as usize] + rank) as usize] = index;
        }
        self.gather(items, axis, bins)
    }

    /// Fills the columns in order, four boxes at a time.
    fn gather(&mut self, items: Items<'_>, axis: usize, bins: Bins) -> Result<(), CapacityError> {
        fn fours<T: Clone + Default>(
            list: &mut Vec<T>,
            len: usize,
        ) -> Result<&mut [[T; 4]], CapacityError> {
            Ok(&mut at_least(list, len + LANES)?.as_chunks_mut().0[..len.div_ceil(4)])
        }
        let (len, [starts, ends, lows, highs]) = (self.len, &mut self.columns);
        let (starts, ends) = (fours(starts, len)?, fours(ends, len)?);
        let (lows, highs) = (fours(lows, len)?, fours(highs, len)?);
        let (tags, partners) = (fours(&mut self.tags, len)?, fours(&mut self.partners, len)?);
        let (bounds, own_tags) = (&items.bounds[..len], &items.tags[..len]);

        for (at, four) in self.order.as_chunks::<4>().0[..len.div_ceil(4)].iter().enumerate() {
            let [a, b, c, d] =
                [four[0] as usize, four[1] as usize, four[2] as usize, four[3] as usize];
            let Mat4 { x_axis: min_x, y_axis: min_y, z_axis: max_x, w_axis: max_y } =
                Mat4::from_cols(bounds[a], bounds[b], bounds[c], bounds[d]).transpose();
            let [start, end, low, high] =
                if axis == 0 { [min_x, max_x, min_y, max_y] } else { [min_y, max_y, min_x, max_x] };
            (starts[at], ends[at], lows[at], highs[at]) =
                (start.into(), end.into(), low.into(), high.into());
            tags[at] = [own_tags[a], own_tags[b], own_tags[c], own_tags[d]];
            let (first, last) = (bins.of_four(start), bins.of_four(end));
            partners[at] = core::array::from_fn(|lane| [first[lane], last[lane]]);
        }
        self.columns[0][len..][..LANES].fill(f32::NAN);
        Ok(())
    }
}

/// The axis along which the boxes overlap least, and the range of their starts on it.
#[inline]
fn roomier_axis(boxes: &[Vec4]) -> (usize, f32, f32) {
    let (mut least, mut most, mut sizes) = (Vec4::INFINITY, Vec4::NEG_INFINITY, Vec4::ZERO);
    // Two at a time, as each step waits for the one before.
    for &[a, b] in boxes.as_chunks().0 {
        (least, most) = (least.min(a.min(b)), most.max(a.max(b)));
        sizes += (a.zwzw() - a) + (b.zwzw() - b);
    }
    let room = |axis: usize| {
        (most[axis] - least[axis]) / (sizes[axis] + 1e-6 * (most - least).max_element())
    };
    let axis = usize::from(room(1) > room(0) || room(0).is_nan());
    (axis, least[axis], most[axis])
}
