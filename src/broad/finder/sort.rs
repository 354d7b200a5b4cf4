//! Puts pairs in ascending order by counting: first into buckets by the high bits of `i`, so that
//! each fits the cache, then within each bucket by the low bits.

use super::at_least;
use super::search::Halt;
use crate::broad::CapacityError;
use alloc::vec::Vec;

/// The values of `i` in a bucket.
const BUCKET: usize = 1 << 14;

/// Up to this many pairs that share an `i`, an insertion sort orders them fastest.
const SHORT_RUN: usize = 16;

pub fn buckets(shapes: usize) -> usize {
    shapes.div_ceil(BUCKET).max(1)
}

/// Pairs as they were found.
#[derive(Clone, Default)]
pub struct Found {
    pairs: Vec<[u32; 2]>,
    grouped: Vec<[u32; 2]>,
    /// Where each bucket ends in `grouped`. Empty if one bucket holds all of `pairs`.
    ends: Vec<usize>,
}

impl Found {
    pub fn clear(&mut self) {
        self.pairs.clear();
    }

    pub fn len(&self) -> usize {
        self.pairs.len()
    }

    pub fn add(&mut self, pairs: &[[u32; 2]]) -> Result<(), Halt> {
        self.pairs.try_reserve(pairs.len()).map_err(CapacityError::from)?;
        self.pairs.extend_from_slice(pairs);
        Ok(())
    }

    pub fn group(&mut self, shapes: usize) -> Result<(), CapacityError> {
        self.ends.clear();
        if buckets(shapes) > 1 {
            let (cursors, grouped) = (
                at_least(&mut self.ends, buckets(shapes))?,
                with_slack(&mut self.grouped, self.pairs.len())?,
            );
            count_sort(
                core::iter::once(&self.pairs[..]),
                |i| i / BUCKET,
                cursors,
                |at, pair| grouped[at] = pair,
            );
        }
        Ok(())
    }

    pub fn bucket(&self, index: usize) -> &[[u32; 2]] {
        match self.ends.get(index) {
            Some(&end) => {
                &self.grouped[index.checked_sub(1).map_or(0, |before| self.ends[before])..end]
            }
            None => &self.pairs,
        }
    }
}

#[derive(Clone, Default)]
pub struct Sorter {
    cursors: Vec<usize>,
}

impl Sorter {
    /// Sorts pairs whose `i` is below `shapes`.
    pub fn sort(
        &mut self,
        found: &mut Found,
        shapes: usize,
        sorted: &mut Vec<(usize, usize)>,
    ) -> Result<(), CapacityError> {
        found.group(shapes)?;
        let mut rest = resized(sorted, found.len())?;
        for bucket in (0..buckets(shapes)).map(|index| found.bucket(index)) {
            let part = rest.split_off_mut(..bucket.len()).unwrap_or_default();
            self.sort_bucket(core::iter::once(bucket), shapes, part)?;
        }
        Ok(())
    }

    /// Sorts the parts of one bucket into `sorted`, which is as long as they are together.
    pub fn sort_bucket<'a>(
        &mut self,
        parts: impl Iterator<Item = &'a [[u32; 2]]> + Clone,
        shapes: usize,
        sorted: &mut [(usize, usize)],
    ) -> Result<(), CapacityError> {
        let cursors = at_least(&mut self.cursors, shapes.min(BUCKET))?;
        let longest_run = count_sort(
            parts,
            |i| i % BUCKET,
            cursors,
            |at, [i, j]| sorted[at] = (i as usize, j as usize),
        );
        if longest_run > SHORT_RUN {
            sorted
                .chunk_by_mut(|a, b| a.0 == b.0)
                .for_each(|run| run.sort_unstable_by_key(|pair| pair.1));
            return Ok(());
        }
        for mut at in 1..sorted.len() {
            let (i, j) = sorted[at];
            while at > 0 && (sorted[at - 1].0 == i) & (sorted[at - 1].1 > j) {
                sorted.swap(at - 1, at);
                at -= 1;
            }
        }
        Ok(())
    }
}

/// Gives each pair its place by `key(i)`, leaves in `cursors` where each key ends, and returns the
/// most pairs with one key.
#[inline]
fn count_sort<'a>(
    parts: impl Iterator<Item = &'a [[u32; 2]]> + Clone,
    key: impl Fn(usize) -> usize,
    cursors: &mut [usize],
    mut put: impl FnMut(usize, [u32; 2]),
) -> usize {
    cursors.fill(0);
    parts.clone().flatten().for_each(|pair| cursors[key(pair[0] as usize)] += 1);
    let (mut total, mut most) = (0, 0);
    for cursor in &mut *cursors {
        let count = core::mem::replace(cursor, total);
        (total, most) = (total + count, most.max(count));
    }
    parts.flatten().for_each(|&pair| {
        let cursor = &mut cursors[key(pair[0] as usize)];
        put(*cursor, pair);
        *cursor += 1;
    });
    most
}

/// The number of pairs changes from frame to frame, so a buffer for them grows with room to spare.
fn with_slack<T: Clone + Default>(
    buffer: &mut Vec<T>,
    len: usize,
) -> Result<&mut [T], CapacityError> {
    if buffer.capacity() < len {
        buffer.try_reserve_exact(len + len / 2 - buffer.len())?;
    }
    at_least(buffer, len)
}

pub fn resized(
    sorted: &mut Vec<(usize, usize)>,
    len: usize,
) -> Result<&mut [(usize, usize)], CapacityError> {
    sorted.truncate(len);
    with_slack(sorted, len)
}
