//! Puts the pairs `(i, j)` in ascending order, so that the result does not depend on how they were
//! found.
//!
//! A comparison sort is the simple way, but can take longer than finding the pairs did. Each `i` is
//! a small integer that is in only a few pairs, so this is a radix sort on `i`, high digit first:
//!
//! 1. A counting sort groups the pairs into *buckets* by the high bits of `i`, so that the next
//!    step works within the cache. It is skipped if there is only one bucket.
//! 2. In each bucket, a counting sort orders the pairs by the low bits of `i`.
//! 3. The few pairs that share an `i` are ordered by `j`, with an insertion sort.
//!
//! A comparison sort takes over for a bucket with very few pairs, and for step 3 if some `i` is in
//! many pairs.

use super::input::CHUNK;
use super::search::Halt;
use super::{CapacityError, scratch};
use alloc::vec::Vec;
use core::ops::AddAssign;

/// The number of values of `i` in a bucket. Their cursors take 64 KB, which stays in the cache.
const BUCKET_WIDTH: usize = 1 << 14;

/// If a bucket has fewer pairs than one for this many values of `i`, comparing the pairs beats
/// going through all the cursors. Empirical.
const SPARSE_SHAPES_PER_PAIR: usize = 16;

/// An insertion sort is fastest if each `i` is in fewer than this many pairs. Empirical, but it
/// must be a power of two, to be compared with the result of [`counting_sort`].
const INSERTION_SORT_BELOW: usize = 16;

/// Returns the number of buckets for pairs whose `i` is below `first_len`. It is at least 1.
pub fn bucket_count(first_len: usize) -> usize {
    first_len.div_ceil(BUCKET_WIDTH).max(1)
}

/// The pairs that a search has found, which can then be read a bucket at a time.
#[derive(Clone, Default)]
pub struct UnsortedPairs {
    /// In the order in which they were found.
    pairs: Vec<[u32; 2]>,
    /// The same pairs, bucket after bucket, if there is more than one bucket.
    grouped: Vec<[u32; 2]>,
    /// Where each bucket ends in `grouped`. Empty if there is one bucket, which is all of `pairs`.
    bucket_ends: Vec<u64>,
}

impl UnsortedPairs {
    pub fn clear(&mut self) {
        self.pairs.clear();
    }

    pub fn len(&self) -> usize {
        self.pairs.len()
    }

    /// Appends a batch of pairs. This is the sink of a search whose pairs are to be sorted.
    pub fn add(&mut self, pairs: &[[u32; 2]]) -> Result<(), Halt> {
        self.pairs.try_reserve(pairs.len()).map_err(CapacityError::from)?;
        self.pairs.extend_from_slice(pairs);
        Ok(())
    }

    /// Groups the pairs into buckets. Each `i` must be below `first_len`.
    pub fn group_into_buckets(&mut self, first_len: usize) -> Result<(), CapacityError> {
        self.bucket_ends.clear();
        let buckets = bucket_count(first_len);
        if buckets > 1 {
            let cursors = scratch(&mut self.bucket_ends, buckets)?;
            let grouped = scratch_with_slack(&mut self.grouped, self.pairs.len())?;
            let parts = core::iter::once(&self.pairs[..]);
            counting_sort(parts, |i| i / BUCKET_WIDTH, cursors, |rank, pair| grouped[rank] = pair);
        }
        Ok(())
    }

    /// Returns the pairs of one bucket, in no useful order. [`Self::group_into_buckets`] must have
    /// been called since the last pair was added.
    pub fn bucket(&self, index: usize) -> &[[u32; 2]] {
        let Some(&end) = self.bucket_ends.get(index) else {
            debug_assert_eq!(index, 0);
            return &self.pairs;
        };
        let start = if index == 0 { 0 } else { self.bucket_ends[index - 1] };
        &self.grouped[start as usize..end as usize]
    }
}

/// The buffers for sorting one bucket.
#[derive(Clone, Default)]
pub struct PairSorter {
    /// One for each value of `i` in the bucket. They are narrow, so that more of them fit the
    /// cache.
    cursors: Vec<u32>,
    /// The pairs of the bucket, each with `i` in the high half and `j` in the low half, so that one
    /// comparison of integers orders two pairs.
    keys: Vec<u64>,
}

impl PairSorter {
    /// Replaces `sorted` with all the pairs, in ascending order. Each `i` must be below
    /// `first_len`.
    pub fn sort(
        &mut self,
        unsorted: &mut UnsortedPairs,
        first_len: usize,
        sorted: &mut Vec<(usize, usize)>,
    ) -> Result<(), CapacityError> {
        unsorted.group_into_buckets(first_len)?;
        let mut unwritten = resize_output(sorted, unsorted.len())?;
        for index in 0..bucket_count(first_len) {
            let bucket = unsorted.bucket(index);
            let output = unwritten.split_off_mut(..bucket.len()).unwrap_or_default();
            self.sort_bucket(core::iter::once(bucket), first_len, output)?;
        }
        Ok(())
    }

    /// Sorts the pairs of one bucket into `sorted`, which must be exactly as long as they are many.
    /// The bucket comes in `parts`, one from each thread that found pairs.
    pub fn sort_bucket<'a>(
        &mut self,
        parts: impl Iterator<Item = &'a [[u32; 2]]> + Clone,
        first_len: usize,
        sorted: &mut [(usize, usize)],
    ) -> Result<(), CapacityError> {
        debug_assert_eq!(parts.clone().map(<[_]>::len).sum::<usize>(), sorted.len());
        let cursors = scratch(&mut self.cursors, first_len.min(BUCKET_WIDTH))?;
        let keys = scratch_with_slack(&mut self.keys, sorted.len())?;
        let key_of = |[i, j]: [u32; 2]| u64::from(i) << 32 | u64::from(j);

        let is_sparse = keys.len() < cursors.len() / SPARSE_SHAPES_PER_PAIR;
        let overflows_cursors = u32::try_from(keys.len()).is_err();
        if is_sparse || overflows_cursors {
            for (key, &pair) in keys.iter_mut().zip(parts.flatten()) {
                *key = key_of(pair);
            }
            keys.sort_unstable();
        } else {
            let put = |rank: usize, pair| keys[rank] = key_of(pair);
            let most_with_one_i = counting_sort(parts, |i| i % BUCKET_WIDTH, cursors, put);
            if most_with_one_i < INSERTION_SORT_BELOW {
                sort_nearly_sorted(keys);
            } else {
                for with_one_i in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32) {
                    with_one_i.sort_unstable();
                }
            }
        }

        for (pair, &key) in sorted.iter_mut().zip(&*keys) {
            *pair = ((key >> 32) as usize, key as u32 as usize);
        }
        Ok(())
    }
}

/// Calls `put(rank, pair)` for each pair, with the rank that a stable sort by `digit(i)` would give
/// it. There must be a cursor for each digit, and each is left at the rank after its digit's last.
///
/// It returns a bound on the most pairs that have one digit. That is the `|` of all the counts,
/// which is cheaper than their maximum, and has the same highest bit.
#[inline]
fn counting_sort<'a, Cursor>(
    parts: impl Iterator<Item = &'a [[u32; 2]]> + Clone,
    digit: impl Fn(usize) -> usize,
    cursors: &mut [Cursor],
    mut put: impl FnMut(usize, [u32; 2]),
) -> usize
where
    Cursor: Copy + From<u8> + Into<u64> + AddAssign,
{
    let zero = Cursor::from(0);
    let one = Cursor::from(1);
    // Each cursor is first the count of a digit, and then the next rank to give to that digit.
    cursors.fill(zero);
    for part in parts.clone() {
        for &[i, _] in part {
            cursors[digit(i as usize)] += one;
        }
    }
    let mut total = zero;
    let mut count_bound = 0;
    for cursor in &mut *cursors {
        let count = core::mem::replace(cursor, total);
        total += count;
        count_bound |= count.into();
    }

    // The ranks of a chunk are found in one loop, and used in another. In a single loop, the load
    // of each cursor would wait to learn where the pair before it was stored.
    let mut ranks = [zero; CHUNK];
    for chunk in parts.flat_map(|part| part.chunks(CHUNK)) {
        for (rank, &[i, _]) in ranks.iter_mut().zip(chunk) {
            let cursor = &mut cursors[digit(i as usize)];
            *rank = *cursor;
            *cursor += one;
        }
        for (&rank, &pair) in ranks.iter().zip(chunk) {
            put(rank.into() as usize, pair);
        }
    }
    count_bound as usize
}

/// Sorts any keys, and is fast if each is at most a few places from where it belongs.
///
/// It is an insertion sort. Whether a key must move back one place cannot be predicted, so that
/// move is made with `min` and `max`. Only a key that must go further takes a branch.
fn sort_nearly_sorted(keys: &mut [u64]) {
    // Before each round, `keys[..next - 1]` is sorted, and ends with `second_greatest`. The
    // greatest key so far belongs after those, and is held here instead of being stored.
    let Some(&(mut greatest)) = keys.first() else { return };
    let mut second_greatest = 0;
    for next in 1..keys.len() {
        let lesser = greatest.min(keys[next]);
        greatest = greatest.max(keys[next]);
        let mut place = next - 1;
        if lesser < second_greatest {
            while place > 0 && keys[place - 1] > lesser {
                keys[place] = keys[place - 1];
                place -= 1;
            }
        }
        keys[place] = lesser;
        second_greatest = second_greatest.max(lesser);
    }
    keys[keys.len() - 1] = greatest;
}

/// Makes the vector of results exactly `len` long, and returns it to be overwritten.
pub fn resize_output(
    sorted: &mut Vec<(usize, usize)>,
    len: usize,
) -> Result<&mut [(usize, usize)], CapacityError> {
    sorted.truncate(len);
    scratch_with_slack(sorted, len)
}

/// Does as [`scratch`], but a buffer that must grow gets half as much room again. The number of
/// pairs changes from frame to frame, and a few more should not cause an allocation.
fn scratch_with_slack<T: Clone + Default>(
    buffer: &mut Vec<T>,
    len: usize,
) -> Result<&mut [T], CapacityError> {
    if buffer.capacity() < len {
        buffer.try_reserve_exact(len + len / 2 - buffer.len())?;
    }
    scratch(buffer, len)
}
