//! Speeds up a search over shapes whose kinds are known only at run time, as in a slice of `Shape`,
//! or whose data is behind a pointer.
//!
//! A search computes each shape's bounds several times, and tests the candidate pairs in whatever
//! order it finds them. For these shapes each of those steps branches on the kind, and the branch
//! is mostly mispredicted. [`MixedInput`] wraps the input and makes two changes:
//!
//! - The bounds are computed once, and stored.
//! - Shapes and pairs are taken a group at a time, sorted by *class*. The shapes of one class take
//!   the same branches (see [`Kind::class`]), so each branch goes one way many times in a row.

use super::bins::{BinRange, Bins};
use super::input::{BoxList, NUMBER_BITS, PairInput, Validity};
use super::search::BATCH;
use super::{CapacityError, scratch};
use crate::math::Rect;
use crate::shape::Kind;
use alloc::vec::Vec;
use fearless_simd::Level;
use glam::Vec4;

/// The most shapes or pairs that are sorted together. It must hold a batch of candidates, which can
/// be somewhat over [`BATCH`], and is a power of two so that `% GROUP` is cheap.
const GROUP: usize = 2 * BATCH;

/// The memory that a [`MixedInput`] borrows, which lasts from one search to the next.
#[derive(Clone, Default)]
pub struct MixedBuffers {
    bounds: Vec<Vec4>,
    classes: Vec<u8>,
}

/// An input with the bounds and the class of each shape stored, by number. It gives the same pairs
/// as the input that it wraps.
pub struct MixedInput<'a> {
    shapes: &'a dyn PairInput,
    /// NaN for an invalid shape.
    bounds: &'a [Vec4],
    classes: &'a [u8],
}

impl<'a> MixedInput<'a> {
    /// Computes the class and the bounds of every shape, and stores them in `buffers`.
    pub fn new(
        shapes: &'a dyn PairInput,
        buffers: &'a mut MixedBuffers,
    ) -> Result<Self, CapacityError> {
        let bounds = scratch(&mut buffers.bounds, shapes.len())?;
        let classes = scratch(&mut buffers.classes, shapes.len())?;
        shapes.write_classes(classes);

        let mut sorted_numbers = [0; GROUP];
        let mut sorted_bounds = [Vec4::ZERO; GROUP];
        for (group, first_number) in classes.chunks(GROUP).zip((0..).step_by(GROUP)) {
            counting_sort::<{ Kind::CLASSES }>(group, |index, rank| {
                sorted_numbers[rank] = first_number + index as u32;
            });
            let numbers = &sorted_numbers[..group.len()];
            shapes.gather_bounds(numbers, Validity::Checked, &mut sorted_bounds);
            for (&number, &shape_bounds) in numbers.iter().zip(&sorted_bounds) {
                bounds[number as usize] = shape_bounds;
            }
        }
        Ok(Self { shapes, bounds, classes })
    }
}

impl BoxList for MixedInput<'_> {
    fn len(&self) -> usize {
        self.bounds.len()
    }

    fn bounds(&self, index: usize) -> Vec4 {
        self.bounds[index]
    }

    fn write_bin_ranges(
        &self,
        start: usize,
        bins: [Bins; 2],
        _: Validity,
        ranges: &mut [BinRange],
    ) {
        for (range, &bounds) in ranges.iter_mut().zip(&self.bounds[start..]) {
            *range = if bounds.is_nan() { BinRange::EMPTY } else { BinRange::of(bounds, bins) };
        }
    }
}

impl PairInput for MixedInput<'_> {
    fn second_start(&self) -> Option<usize> {
        self.shapes.second_start()
    }

    fn all_valid(&self) -> bool {
        !self.bounds.iter().any(|bounds| bounds.is_nan())
    }

    fn has_costly_bounds(&self) -> bool {
        false
    }

    fn write_classes(&self, classes: &mut [u8]) {
        classes.copy_from_slice(self.classes);
    }

    fn gather_bounds(&self, tags: &[u32], _: Validity, bounds: &mut [Vec4]) {
        for (tag, place) in tags.iter().zip(bounds) {
            *place = self.bounds[(tag & NUMBER_BITS) as usize];
        }
    }

    fn flag_near(&self, simd_level: Level, rect: Rect, start: usize, flags: &mut [u32]) {
        self.shapes.flag_near(simd_level, rect, start, flags);
    }

    /// Sorts the pairs by the classes of both shapes, and then has the wrapped input test them.
    /// There must be at most [`GROUP`] of them.
    fn keep_intersecting(&self, pairs: &mut [[u32; 2]]) -> usize {
        debug_assert!(pairs.len() <= GROUP);
        let mut keys = [0; GROUP];
        for (key, &[i, j]) in keys.iter_mut().zip(&*pairs) {
            *key = self.classes[i as usize] * Kind::CLASSES as u8 + self.classes[j as usize];
        }
        let mut sorted = [[0; 2]; GROUP];
        counting_sort::<{ Kind::CLASSES * Kind::CLASSES }>(&keys[..pairs.len()], |index, rank| {
            sorted[rank] = pairs[index];
        });
        pairs.copy_from_slice(&sorted[..pairs.len()]);
        self.shapes.keep_intersecting(pairs)
    }
}

/// Calls `put(index, rank)` for each key, with the rank that a stable sort would give it.
///
/// There must be at most [`GROUP`] keys, each below `KEYS`. So neither `%` changes a value. They
/// let the compiler drop the bounds checks, here and in `put`.
#[inline(always)]
fn counting_sort<const KEYS: usize>(keys: &[u8], mut put: impl FnMut(usize, usize)) {
    debug_assert!(keys.len() <= GROUP && keys.iter().all(|&key| usize::from(key) < KEYS));
    // Each cursor is first the count of a key, and then the next rank to give to that key.
    let mut cursors = [0_u16; KEYS];
    for &key in keys {
        cursors[usize::from(key) % KEYS] += 1;
    }
    let mut total = 0;
    for cursor in &mut cursors {
        let count = core::mem::replace(cursor, total);
        total += count;
    }
    for (index, &key) in keys.iter().enumerate() {
        let cursor = &mut cursors[usize::from(key) % KEYS];
        put(index, usize::from(*cursor) % GROUP);
        *cursor += 1;
    }
}
