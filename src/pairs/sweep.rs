//! Sweep and prune within one strip: finds the pairs of boxes that overlap.
//!
//! The simple algorithm sorts the boxes by where they start along one axis. Each box is then tested
//! against its *partners*, which are the boxes after it that start before it ends.
//!
//! ```text
//! a  [==========]                  a is tested against b and c
//! b     [===]                      b against none
//! c            [========]          c against d
//! d                 [=====]
//! ```
//!
//! These are the departures, each made for speed:
//!
//! - The sort goes only as far as bins, about one for each box, so it is a counting sort. A box's
//!   partners are those after it up to the end of its last bin. They may be a few too many, and may
//!   start before it, so each test compares all four sides.
//! - All the ranges of partners are known before the first test. So [`prepare`] can say what the
//!   sweep would cost, and the caller may cut the strip again instead of calling [`run`].
//! - The boxes are stored by coordinate, and each is tested against eight partners at a time, with
//!   no branch on the results. The last eight may run past the range, which is harmless: the boxes
//!   there start after this one ends.
//!
//! With two slices, each is sorted apart, and a box's partners are in the other slice. Of two boxes
//! that overlap, the one that starts in the earlier bin tests the other. If they start in the same
//! bin, the one from the first slice does.

use super::input::{NUMBER_BITS, TaggedBoxes};
use super::search::{BATCH, Halt, PairJob};
use super::strips::Bins;
use super::{CapacityError, scratch};
use alloc::vec::Vec;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, u32x8};
use glam::{Mat4, Vec4, Vec4Swizzles};

/// How many partners a box is tested against at once: the lanes of an `f32x8`.
const LANES: usize = 8;

/// Sorts the boxes of a strip for [`run`], and returns how many partners they have in all, which is
/// the cost of the sweep. If that is 0, no boxes overlap.
///
/// `second_start` is the first number of the second slice, if there is one. That slice's boxes go
/// into the second of the two lists, and all others into the first.
pub fn prepare(
    [first, second]: &mut [SortedBoxes; 2],
    boxes: TaggedBoxes<'_>,
    second_start: Option<usize>,
) -> Result<u64, CapacityError> {
    let TaggedBoxes { bounds, tags } = boxes;
    debug_assert!(tags.is_sorted_by_key(|tag| tag & NUMBER_BITS));
    let axis = SweepAxis::fitted_to(bounds);
    let Some(second_start) = second_start else {
        first.sort(boxes, axis)?;
        let next_box = |position: u32, _| position + 1;
        return Ok(link_partners(&mut first.partners[..first.len], &first.bin_starts, next_box));
    };

    let middle = tags.partition_point(|tag| tag & NUMBER_BITS < second_start as u32);
    first.sort(TaggedBoxes { bounds: &bounds[..middle], tags: &tags[..middle] }, axis)?;
    second.sort(TaggedBoxes { bounds: &bounds[middle..], tags: &tags[middle..] }, axis)?;
    // Only the first slice's boxes test those that start in the same bin, so no pair comes twice.
    let from_same_bin = |_, bin: usize| second.bin_starts[bin];
    let first_tests =
        link_partners(&mut first.partners[..first.len], &second.bin_starts, from_same_bin);
    let from_next_bin = |_, bin: usize| first.bin_starts[bin + 1];
    let second_tests =
        link_partners(&mut second.partners[..second.len], &first.bin_starts, from_next_bin);
    Ok(first_tests + second_tests)
}

/// Tests each box against its partners, and has the job confirm the pairs that overlap. The lists
/// must be as [`prepare`] left them, for the same input.
pub fn run([first, second]: &[SortedBoxes; 2], job: &mut PairJob<'_>) -> Result<(), Halt> {
    let mut batch =
        SweepBatch { own_tags: [0; BATCH + LANES], other_positions: [0; BATCH + LANES], len: 0 };
    let passes: &[_] = match job.input.second_start() {
        Some(_) => &[(first, second), (second, first)],
        None => &[(first, first)],
    };
    for &(own, other) in passes {
        let mut cursor = SweepCursor { position: 0, next_partner: 0 };
        while cursor.position < own.len {
            cursor = dispatch!(job.simd_level, simd => batch.fill(simd, own, other, cursor));
            batch.confirm(&other.tags, job)?;
        }
    }
    Ok(())
}

/// The axis of a sweep, and the bins along it by which the boxes are sorted.
#[derive(Clone, Copy)]
struct SweepAxis {
    /// 0 for x, and 1 for y.
    index: usize,
    bins: Bins,
    bin_count: usize,
}

impl SweepAxis {
    /// Chooses the axis along which the boxes overlap least, and lays about one bin for each box
    /// over the range in which they start. Any choice gives the same pairs, so this may be rough.
    #[inline]
    fn fitted_to(boxes: &[Vec4]) -> Self {
        let mut least = Vec4::INFINITY;
        let mut greatest = Vec4::NEG_INFINITY;
        // The sum of the widths, and that of the heights, in the first two lanes.
        let mut sizes = Vec4::ZERO;
        // Two boxes at a time, since each round must wait for the one before. An odd box is left
        // out.
        let (twos, _) = boxes.as_chunks();
        for &[a, b] in twos {
            least = least.min(a.min(b));
            greatest = greatest.max(a.max(b));
            sizes += (a.zwzw() - a) + (b.zwzw() - b);
        }
        // The range in proportion to the boxes' size. The small term ranks the axes even for
        // points.
        let room = |axis: usize| {
            (greatest[axis] - least[axis]) / (sizes[axis] + 1e-6 * (greatest - least).max_element())
        };
        let index = usize::from(room(1) > room(0) || room(0).is_nan());
        let bin_count = (boxes.len() + Bins::MIN_COUNT).min(Bins::MAX_COUNT);
        Self { index, bins: Bins::new(least[index], greatest[index], bin_count), bin_count }
    }
}

/// One slice's boxes in a strip, in the order of the bins in which they start. A box's *position*
/// is its index in that order.
///
/// The columns and `tags` go on for [`LANES`] places after the last box, so that eight can be
/// loaded from any position. Those places overlap nothing.
#[derive(Clone, Default)]
pub struct SortedBoxes {
    len: usize,
    /// The boxes' starts and ends along the sweep's axis, and then their lows and highs across it.
    columns: [Vec<f32>; 4],
    tags: Vec<u32>,
    /// For each box, the position of its first partner and that after its last. Between
    /// [`Self::sort`] and [`link_partners`], it holds the box's first and last bin instead.
    partners: Vec<[u32; 2]>,
    /// The position at which each bin starts, and then the number of boxes.
    bin_starts: Vec<u32>,
    /// For each box in the order given, its first bin and its rank in that bin. Only for sorting.
    bins_and_ranks: Vec<[u32; 2]>,
    /// For each position, the index of its box in the order given. Only for sorting.
    order: Vec<u32>,
}

impl SortedBoxes {
    /// Replaces the contents with `boxes`, by a counting sort on the bin in which each starts.
    fn sort(&mut self, boxes: TaggedBoxes<'_>, axis: SweepAxis) -> Result<(), CapacityError> {
        self.len = boxes.tags.len();
        let bin_starts = scratch(&mut self.bin_starts, axis.bin_count + 1)?;
        let bins_and_ranks = scratch(&mut self.bins_and_ranks, self.len)?;
        let order = scratch(&mut self.order, self.len.next_multiple_of(4))?;

        // Each loop does one simple thing, which runs faster than one loop that does them all. The
        // `% 2` only removes a bounds check.
        for ([bin, _], bounds) in bins_and_ranks.iter_mut().zip(boxes.bounds) {
            *bin = axis.bins.of(bounds[axis.index % 2]) as u32;
        }
        // At first, `bin_starts` counts the boxes in each bin.
        bin_starts.fill(0);
        for [bin, rank] in &mut *bins_and_ranks {
            *rank = bin_starts[*bin as usize];
            bin_starts[*bin as usize] += 1;
        }
        let mut total = 0;
        for start in &mut *bin_starts {
            let count = core::mem::replace(start, total);
            total += count;
        }
        // The columns are written four boxes at a time, so make up the last four with any box.
        order[self.len..].fill(0);
        for (&[bin, rank], index) in bins_and_ranks.iter().zip(0..) {
            order[(bin_starts[bin as usize] + rank) as usize] = index;
        }
        self.write_columns(boxes, axis)
    }

    /// Copies the boxes into the columns and `tags` as `order` says, and writes each one's first
    /// and last bin into `partners`. It takes four boxes at a time, which one transpose turns into
    /// four values for each column.
    fn write_columns(
        &mut self,
        boxes: TaggedBoxes<'_>,
        axis: SweepAxis,
    ) -> Result<(), CapacityError> {
        /// Makes room for `len` values and the padding, and returns the values in fours.
        fn fours<T: Clone + Default>(
            list: &mut Vec<T>,
            len: usize,
        ) -> Result<&mut [[T; 4]], CapacityError> {
            let (fours, _) = scratch(list, len + LANES)?.as_chunks_mut();
            Ok(&mut fours[..len.div_ceil(4)])
        }
        // All are sliced to the same lengths here, so that the loop needs few bounds checks.
        let len = self.len;
        let [starts, ends, lows, highs] = &mut self.columns;
        let (starts, ends) = (fours(starts, len)?, fours(ends, len)?);
        let (lows, highs) = (fours(lows, len)?, fours(highs, len)?);
        let tags = fours(&mut self.tags, len)?;
        let partners = fours(&mut self.partners, len)?;
        let bounds = &boxes.bounds[..len];
        let box_tags = &boxes.tags[..len];
        let (order, _) = self.order.as_chunks::<4>();

        for (at, four) in order[..len.div_ceil(4)].iter().enumerate() {
            let [a, b, c, d] =
                [four[0] as usize, four[1] as usize, four[2] as usize, four[3] as usize];
            let Mat4 { x_axis: min_x, y_axis: min_y, z_axis: max_x, w_axis: max_y } =
                Mat4::from_cols(bounds[a], bounds[b], bounds[c], bounds[d]).transpose();
            let [start, end, low, high] = if axis.index == 0 {
                [min_x, max_x, min_y, max_y]
            } else {
                [min_y, max_y, min_x, max_x]
            };
            (starts[at], ends[at]) = (start.into(), end.into());
            (lows[at], highs[at]) = (low.into(), high.into());
            tags[at] = [box_tags[a], box_tags[b], box_tags[c], box_tags[d]];
            let first_bins = axis.bins.of_four(start);
            let last_bins = axis.bins.of_four(end);
            partners[at] = core::array::from_fn(|lane| [first_bins[lane], last_bins[lane]]);
        }
        // A NaN start fails every test, whatever the other columns hold.
        let [starts, ..] = &mut self.columns;
        starts[len..][..LANES].fill(f32::NAN);
        Ok(())
    }

    /// Returns the first `len` values of each column. The compiler then knows that the four are
    /// equally long, so one bounds check serves them all.
    #[inline(always)]
    fn columns(&self, len: usize) -> [&[f32]; 4] {
        let [starts, ends, lows, highs] = &self.columns;
        [&starts[..len], &ends[..len], &lows[..len], &highs[..len]]
    }
}

/// Turns each box's first and last bin, in `partners`, into the range of its partners' positions,
/// and returns how many partners there are in all.
///
/// `bin_starts` is that of the list which the partners are in. A range begins at
/// `first_partner(position, first_bin)`, and ends with the box's last bin.
#[inline(always)]
fn link_partners(
    partners: &mut [[u32; 2]],
    bin_starts: &[u32],
    first_partner: impl Fn(u32, usize) -> u32,
) -> u64 {
    let mut tests = 0;
    for (range, position) in partners.iter_mut().zip(0..) {
        let [first_bin, last_bin] = *range;
        let from = first_partner(position, first_bin as usize);
        let to = bin_starts[last_bin as usize + 1];
        *range = [from, to];
        tests += u64::from(to.saturating_sub(from));
    }
    tests
}

/// Where a sweep is to go on, once it has stopped with a full batch.
#[derive(Clone, Copy)]
struct SweepCursor {
    /// The position of the box whose partners are being tested.
    position: usize,
    /// The position of the first of them that is still untested, or 0 if all are.
    next_partner: u32,
}

/// Candidate pairs, in the form that is cheapest for the sweep to write. There is room for one more
/// store of [`LANES`] values when the batch is all but full.
struct SweepBatch {
    /// The tag of the box that was being tested.
    own_tags: [u32; BATCH + LANES],
    /// The position of the partner that it overlaps.
    other_positions: [u32; BATCH + LANES],
    len: usize,
}

impl SweepBatch {
    /// Tests the boxes of `own` against their partners in `other`, from `cursor` on, and replaces
    /// the batch with the pairs that overlap. It stops when the batch is full or the boxes run out,
    /// and returns where to go on.
    ///
    /// It returns, and does not confirm the batch itself, because a call anywhere in this loop
    /// would make the compiler keep the vectors in memory. It must be inlined, to be compiled for
    /// each SIMD level.
    #[inline(always)]
    fn fill<S: Simd>(
        &mut self,
        simd: S,
        own: &SortedBoxes,
        other: &SortedBoxes,
        cursor: SweepCursor,
    ) -> SweepCursor {
        // All are sliced to known lengths here, so that the loops need few bounds checks.
        let len = own.len;
        let partners = &own.partners[..len];
        let own_tags = &own.tags[..len];
        let tags = &other.tags[..other.len + LANES];
        let [own_starts, own_ends, own_lows, own_highs] = own.columns(len);
        let [starts, ends, lows, highs] = other.columns(tags.len());

        let mut found = 0;
        let mut resume_at = cursor.next_partner;
        for position in cursor.position..len {
            let start = f32x8::splat(simd, own_starts[position]);
            let end = f32x8::splat(simd, own_ends[position]);
            let low = f32x8::splat(simd, own_lows[position]);
            let high = f32x8::splat(simd, own_highs[position]);
            let tag = u32x8::splat(simd, own_tags[position]);
            let [from, to] = partners[position];
            // Only the first box can have been tested in part. For the others, `resume_at` is 0.
            let mut next = from.max(core::mem::take(&mut resume_at));
            // Test once even if there is no partner. That costs less than a mispredicted branch.
            loop {
                if found >= BATCH {
                    self.len = found;
                    return SweepCursor { position, next_partner: next };
                }
                let lanes = next as usize..next as usize + LANES;
                let along = f32x8::from_slice(simd, &starts[lanes.clone()]).simd_le(end)
                    & f32x8::from_slice(simd, &ends[lanes.clone()]).simd_ge(start);
                let across = f32x8::from_slice(simd, &lows[lanes.clone()]).simd_le(high)
                    & f32x8::from_slice(simd, &highs[lanes.clone()]).simd_ge(low);
                // If two boxes have a copy flag in common, an earlier strip has found their pair.
                let shared_flags = u32x8::from_slice(simd, &tags[lanes]) & (tag & !NUMBER_BITS);
                let hits = (along & across & shared_flags.simd_eq(0)).to_bitmask() as u8;

                // Store eight values, with the hits first, and count only the hits. The next store
                // overwrites the rest. A branch on the hits could not be predicted.
                let positions = u32x8::from_slice(simd, &SET_LANES[usize::from(hits)]) + next;
                positions.store_slice(&mut self.other_positions[found..][..LANES]);
                tag.store_slice(&mut self.own_tags[found..][..LANES]);
                found += hits.count_ones() as usize;
                next += LANES as u32;
                if next >= to {
                    break;
                }
            }
        }
        self.len = found;
        SweepCursor { position: len, next_partner: 0 }
    }

    /// Turns the batch into pairs of shapes' numbers, and has the job test them exactly.
    /// `other_tags` is the tags of the list that the partners were in.
    fn confirm(&self, other_tags: &[u32], job: &mut PairJob<'_>) -> Result<(), Halt> {
        let mut pairs = [[0; 2]; BATCH + LANES];
        let pairs = &mut pairs[..self.len];
        let candidates = self.own_tags.iter().zip(&self.other_positions);
        for (pair, (own_tag, &other_position)) in pairs.iter_mut().zip(candidates) {
            let own = own_tag & NUMBER_BITS;
            let other = other_tags[other_position as usize] & NUMBER_BITS;
            *pair = [own.min(other), own.max(other)];
        }
        job.confirm(pairs)
    }
}

/// For each set of lanes, as a bit mask, the numbers of those lanes and then zeros. For example,
/// entry `0b0010_0110` is `[1, 2, 5, 0, 0, 0, 0, 0]`. One load from it packs a test's hits
/// together.
static SET_LANES: [[u32; LANES]; 1 << LANES] = {
    let mut table = [[0; LANES]; 1 << LANES];
    let mut set = 1;
    while set < table.len() {
        let mut rest = set;
        let mut len = 0;
        while rest != 0 {
            table[set][len] = rest.trailing_zeros();
            rest &= rest - 1;
            len += 1;
        }
        set += 1;
    }
    table
};
