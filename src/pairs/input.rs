//! Presents the user's slices of shapes as numbered boxes, and tests the candidate pairs exactly.
//!
//! This is the only part of a search that is compiled for each type of shape. The rest calls it
//! through `dyn` [`PairInput`]. A `dyn` call for each shape would be slow, so most methods are a
//! whole loop over many shapes, which the compiler can fit to their type.
//!
//! - A shape's *number* is its index in the first slice, and counts on through the second.
//! - A *tag* is a number with two flags above it. See [`COPY_FLAGS`].
//! - A shape's *bounds* are its box as one vector, `(min x, min y, max x, max y)`. The sides are
//!   rounded to nearest, not outwards. That loses no pair, since rounding keeps order: if one box
//!   truly starts before another ends, it still starts no later after rounding.
//!
//! The simple approach would compute all the bounds once and store them. Here they are computed
//! again in each pass, since a small shape takes no more memory to read than its bounds would.
//! The second half of this file stores them for the shapes where that does not hold.

use super::search::BATCH;
use super::strips::{BinRange, Bins};
use super::{CapacityError, scratch};
use crate::math::{Rect, max};
use crate::query::near_pair_intersects;
use crate::shape::{AsShape, Kind, ShapeRef};
use alloc::vec::Vec;
use fearless_simd::{Level, dispatch};
use glam::Vec4;

/// How many shapes or pairs a pass takes at a time, so that each stage of it can be a simple loop
/// of its own, with a small array between the stages. Empirical.
pub const CHUNK: usize = 128;

/// The most shapes in one search, which leaves two bits of a `u32` for [`COPY_FLAGS`].
pub const MAX_SHAPES: usize = 1 << 30;

/// The bits of a tag that hold the shape's number.
pub const NUMBER_BITS: u32 = MAX_SHAPES as u32 - 1;

/// The flags of a tag, for cuts along x and along y. A box is copied into each strip that it
/// reaches, and has the flag in all but the first. If two boxes in a strip have the same flag, an
/// earlier strip had them both, and so their pair must not be reported again.
pub const COPY_FLAGS: [u32; 2] = [1 << 30, 1 << 31];

/// Whether a method that makes boxes must look out for invalid shapes, which takes time.
#[derive(Clone, Copy, PartialEq)]
pub enum Validity {
    /// An invalid shape gets a box that says so.
    Checked,
    /// An invalid shape may get any box. This is for a caller that has left such shapes out, or
    /// that leaves it to the exact test to refuse them.
    Unchecked,
}

/// A list of boxes that can be cut into strips: all the shapes, or the boxes of one strip.
pub trait BoxList {
    fn len(&self) -> usize;

    /// Returns the bounds of one box, which are NaN for an invalid shape.
    fn bounds(&self, index: usize) -> Vec4;

    /// Fills `ranges` with the bins that each box reaches, from box `start` on. There must be
    /// enough boxes. If it is checked, an invalid shape gets [`BinRange::EMPTY`].
    fn write_bin_ranges(
        &self,
        start: usize,
        bins: [Bins; 2],
        validity: Validity,
        ranges: &mut [BinRange],
    );
}

/// All the shapes of a search, whatever their types. The index of each box is its shape's number.
pub trait PairInput: BoxList {
    /// Returns the number of the first shape of the second slice. `None` if there is only one
    /// slice, whose shapes are then paired with each other.
    fn second_start(&self) -> Option<usize>;

    /// Whether every shape is valid.
    fn all_valid(&self) -> bool;

    /// Whether computing a shape's bounds takes a branch on its kind, or a load through a pointer.
    /// It is a guess from the first shape of each slice, and affects only speed.
    fn has_costly_bounds(&self) -> bool;

    /// Writes the [`Kind::class`] of every shape into `classes`, which has one place for each.
    fn write_classes(&self, classes: &mut [u8]);

    /// Writes the bounds of the shape of each tag. If it is checked, an invalid shape gets NaN.
    fn gather_bounds(&self, tags: &[u32], validity: Validity, bounds: &mut [Vec4]);

    /// Fills `flags` for the shapes from number `start` on: with all ones if a shape's box may
    /// overlap `rect`, and otherwise with zero. An invalid shape may get either. There must be two
    /// slices, and these shapes must all be in the same one.
    fn flag_near(&self, simd_level: Level, rect: Rect, start: usize, flags: &mut [u32]);

    /// Tests candidate pairs exactly, moves those that intersect to the front, and returns how many
    /// they are. A pair comes in as two numbers, the lower first, and goes out as an index into
    /// each slice. With two slices, it must have a shape from each.
    fn keep_intersecting(&self, pairs: &mut [[u32; 2]]) -> usize;
}

/// The user's shapes. If `TWO`, those of `first` are paired with those of `second`. Otherwise they
/// are paired with each other, and `second` is the same slice again.
///
/// `TWO` is a constant so that a search within one slice compiles no code for a second.
pub struct Slices<'a, A, B, const TWO: bool> {
    first: &'a [A],
    second: &'a [B],
}

/// Returns the input for the pairs within one slice.
pub fn within<A>(shapes: &[A]) -> Slices<'_, A, A, false> {
    Slices { first: shapes, second: shapes }
}

/// Returns the input for the pairs that have a shape from each of two slices.
pub fn between<'a, A, B>(first: &'a [A], second: &'a [B]) -> Slices<'a, A, B, true> {
    Slices { first, second }
}

impl<A: AsShape, B: AsShape, const TWO: bool> BoxList for Slices<'_, A, B, TWO> {
    fn len(&self) -> usize {
        self.first.len().saturating_add(if TWO { self.second.len() } else { 0 })
    }

    fn bounds(&self, index: usize) -> Vec4 {
        let (bounds, is_valid) = self.unchecked_bounds(index);
        if is_valid { bounds } else { Vec4::NAN }
    }

    fn write_bin_ranges(
        &self,
        start: usize,
        bins: [Bins; 2],
        validity: Validity,
        ranges: &mut [BinRange],
    ) {
        /// Writes a range for each shape, until the shapes or the ranges run out.
        fn write(
            shapes: &[impl AsShape],
            bins: [Bins; 2],
            validity: Validity,
            ranges: &mut [BinRange],
        ) {
            for (range, shape) in ranges.iter_mut().zip(shapes) {
                let (bounds, is_valid) = shape.as_shape().bounds_in_lanes();
                *range = if validity == Validity::Unchecked || is_valid {
                    BinRange::of(bounds, bins)
                } else {
                    BinRange::EMPTY
                };
            }
        }
        // The boxes may begin in the first slice and go on in the second.
        let in_first = self.first.get(start..).unwrap_or_default();
        write(in_first, bins, validity, ranges);
        if TWO && let Some(rest) = ranges.get_mut(in_first.len()..) {
            let in_second = &self.second[start.saturating_sub(self.first.len())..];
            write(in_second, bins, validity, rest);
        }
    }
}

impl<A: AsShape, B: AsShape, const TWO: bool> PairInput for Slices<'_, A, B, TWO> {
    fn second_start(&self) -> Option<usize> {
        TWO.then_some(self.first.len())
    }

    fn all_valid(&self) -> bool {
        /// Has no early exit, so that it can use SIMD. The result is nearly always true.
        fn all(shapes: &[impl AsShape]) -> bool {
            shapes.iter().fold(true, |all, shape| all & shape.as_shape().is_valid())
        }
        all(self.first) && (!TWO || all(self.second))
    }

    fn has_costly_bounds(&self) -> bool {
        let is_costly = |shape: ShapeRef<'_>| {
            shape.is_dynamic || shape.kind.class() >= Kind::FIRST_COMPOSITE_CLASS
        };
        self.first.first().is_some_and(|shape| is_costly(shape.as_shape()))
            || self.second.first().is_some_and(|shape| is_costly(shape.as_shape()))
    }

    fn write_classes(&self, classes: &mut [u8]) {
        fn write(shapes: &[impl AsShape], classes: &mut [u8]) {
            for (class, shape) in classes.iter_mut().zip(shapes) {
                *class = shape.as_shape().kind.class();
            }
        }
        debug_assert_eq!(classes.len(), self.len());
        write(self.first, classes);
        if TWO {
            write(self.second, &mut classes[self.first.len()..]);
        }
    }

    fn gather_bounds(&self, tags: &[u32], validity: Validity, bounds: &mut [Vec4]) {
        for (tag, place) in tags.iter().zip(bounds) {
            let (bounds, is_valid) = self.unchecked_bounds((tag & NUMBER_BITS) as usize);
            *place = if validity == Validity::Unchecked || is_valid { bounds } else { Vec4::NAN };
        }
    }

    fn flag_near(&self, simd_level: Level, rect: Rect, start: usize, flags: &mut [u32]) {
        /// Compiles the loop once for each SIMD level. It is out of line so that two slices of one
        /// type share that code.
        #[inline(never)]
        fn flag(simd_level: Level, shapes: &[impl AsShape], rect: Rect, flags: &mut [u32]) {
            dispatch!(simd_level, _simd => write_near_flags(shapes, rect, flags));
        }
        debug_assert!(TWO);
        match start.checked_sub(self.first.len()) {
            // This is never called for one slice. The `const` keeps the loop from being compiled.
            _ if const { !TWO } => flags.fill(u32::MAX),
            Some(start) => flag(simd_level, &self.second[start..], rect, flags),
            None => flag(simd_level, &self.first[start..], rect, flags),
        }
    }

    fn keep_intersecting(&self, pairs: &mut [[u32; 2]]) -> usize {
        let second_start = self.second_start().unwrap_or(0) as u32;
        let mut kept = 0;
        // Each pair is written, and overwritten if it fails. With no branch on the result, the
        // loads of many pairs' shapes can be under way at once.
        for next in 0..pairs.len() {
            let i = pairs[next][0];
            let j = pairs[next][1] - second_start;
            pairs[kept] = [i, j];
            let is_hit = near_pair_intersects(&self.first[i as usize], &self.second[j as usize]);
            kept += usize::from(is_hit);
        }
        kept
    }
}

impl<A: AsShape, B: AsShape, const TWO: bool> Slices<'_, A, B, TWO> {
    /// Returns the bounds of the shape with this number, and whether the shape is valid. If it is
    /// not, the bounds mean nothing.
    #[inline(always)]
    fn unchecked_bounds(&self, number: usize) -> (Vec4, bool) {
        if TWO && number >= self.first.len() {
            self.second[number - self.first.len()].as_shape().bounds_in_lanes()
        } else {
            self.first[number].as_shape().bounds_in_lanes()
        }
    }
}

/// The loop of [`PairInput::flag_near`]. It has no branch, and its flags are as wide as its floats,
/// so that the compiler can turn it into SIMD.
///
/// It compares the gap between `rect` and the box of a shape's core with the shape's radius.
/// Rounding keeps order, so a gap that is truly at most the radius still is after rounding.
#[inline(always)]
fn write_near_flags(shapes: &[impl AsShape], rect: Rect, flags: &mut [u32]) {
    for (flag, shape) in flags.iter_mut().zip(shapes) {
        let (core, _) = shape.as_shape().unchecked_bounds();
        let radius = shape.as_shape().radius;
        let gap_x = max(rect.min.x - core.max.x, core.min.x - rect.max.x);
        let gap_y = max(rect.min.y - core.max.y, core.min.y - rect.max.y);
        *flag = if max(gap_x, gap_y) <= radius { u32::MAX } else { 0 };
    }
}

/// The boxes of one strip, with a tag for each, in the order of their numbers. All are of valid
/// shapes.
#[derive(Clone, Copy)]
pub struct TaggedBoxes<'a> {
    pub bounds: &'a [Vec4],
    pub tags: &'a [u32],
}

impl BoxList for TaggedBoxes<'_> {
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
            *range = BinRange::of(bounds, bins);
        }
    }
}

// -------------------------------------------------------------------------------------------------
// Shapes of mixed kinds
//
// Speeds up a search over shapes whose kinds are known only at run time, as in a slice of `Shape`,
// or whose data is behind a pointer.
//
// A search computes each shape's bounds several times, and tests the candidate pairs in whatever
// order it finds them. For these shapes each of those steps branches on the kind, and the branch
// is mostly mispredicted. `MixedInput` wraps the input and makes two changes:
//
// - The bounds are computed once, and stored.
// - Shapes and pairs are taken a group at a time, sorted by *class*. The shapes of one class take
//   the same branches (see `Kind::class`), so each branch goes one way many times in a row.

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
