//! Puts pairs in ascending order by counting: first into buckets by the high bits of `i`, so that
//! each fits the cache, then within each bucket by the low bits.

use super::CapacityError;
use super::input::CHUNK;
use super::search::{Halt, at_least};
use alloc::vec::Vec;
use core::ops::AddAssign;

/// The values of `i` in a bucket.
const BUCKET: usize = 1 << 14;

/// With fewer pairs than one for this many shapes, comparing them beats counting.
const SPARSE: usize = 16;

/// Below this many pairs that share an `i`, an insertion sort orders them fastest.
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
    ends: Vec<u64>,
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
                &self.grouped[index.checked_sub(1).map_or(0, |before| self.ends[before] as usize)
                    ..end as usize]
            }
            None => &self.pairs,
        }
    }
}

#[derive(Clone, Default)]
pub struct Sorter {
    cursors: Vec<u32>,
    /// The pairs of one bucket, with `i` in the high half.
    keys: Vec<u64>,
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
        let keys = with_slack(&mut self.keys, sorted.len())?;
        let key = |[i, j]: [u32; 2]| u64::from(i) << 32 | u64::from(j);
        if keys.len() < cursors.len() / SPARSE || u32::try_from(keys.len()).is_err() {
            keys.iter_mut().zip(parts.flatten()).for_each(|(place, &pair)| *place = key(pair));
            keys.sort_unstable();
        } else if count_sort(parts, |i| i % BUCKET, cursors, |at, pair| keys[at] = key(pair))
            < SHORT_RUN
        {
            sort_short_runs(keys);
        } else {
            keys.chunk_by_mut(|a, b| a >> 32 == b >> 32).for_each(<[_]>::sort_unstable);
        }
        for (pair, &key) in sorted.iter_mut().zip(&*keys) {
            *pair = ((key >> 32) as usize, key as u32 as usize);
        }
        Ok(())
    }
}

/// An insertion sort that takes its first step, which is usually the only one, without a branch.
fn sort_short_runs(keys: &mut [u64]) {
    let Some(&(mut greatest)) = keys.first() else { return };
    let mut before = 0;
    for next in 1..keys.len() {
        let lesser = greatest.min(keys[next]);
        greatest = greatest.max(keys[next]);
        let mut at = next - 1;
        if lesser < before {
            while at > 0 && keys[at - 1] > lesser {
                keys[at] = keys[at - 1];
                at -= 1;
            }
        }
        (keys[at], before) = (lesser, before.max(lesser));
    }
    keys[keys.len() - 1] = greatest;
}

/// Gives each pair its place by `key(i)`, and leaves in `cursors` where each key ends. Returns from one to two
/// times the most pairs with one key. Narrow cursors keep more of themselves in the cache.
#[inline]
fn count_sort<'a, Cursor>(
    parts: impl Iterator<Item = &'a [[u32; 2]]> + Clone,
    key: impl Fn(usize) -> usize,
    cursors: &mut [Cursor],
    mut put: impl FnMut(usize, [u32; 2]),
) -> usize
where
    Cursor: Copy + From<u8> + Into<u64> + AddAssign,
{
    let (zero, one) = (Cursor::from(0), Cursor::from(1));
    cursors.fill(zero);
    parts.clone().flatten().for_each(|pair| cursors[key(pair[0] as usize)] += one);
    let (mut total, mut most) = (zero, 0);
    for cursor in &mut *cursors {
        let count = core::mem::replace(cursor, total);
        total += count;
        most |= count.into();
    }
    // Two loops, so that no cursor waits to learn where the pair before it went.
    let mut places = [zero; CHUNK];
    for pairs in parts.flat_map(|part| part.chunks(CHUNK)) {
        for (place, pair) in places.iter_mut().zip(pairs) {
            let cursor = &mut cursors[key(pair[0] as usize)];
            *place = *cursor;
            *cursor += one;
        }
        places.iter().zip(pairs).for_each(|(&place, &pair)| put(place.into() as usize, pair));
    }
    most as usize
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
