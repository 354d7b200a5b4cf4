//! Shapes whose kinds are known only at run time. A branch on a kind is mispredicted most times, so each box is
//! made once, and shapes and pairs are taken in the order of their kinds.

use super::CapacityError;
use super::input::{Boxes, Input, NUMBER};
use super::search::{BATCH, at_least};
use super::strips::{Bins, CellRange};
use crate::math::Rect;
use crate::shape::Kind;
use alloc::vec::Vec;
use fearless_simd::Level;
use glam::Vec4;

/// The most shapes or pairs that are put in order together.
const GROUP: usize = 2 * BATCH;

#[derive(Clone, Default)]
pub struct Store {
    bounds: Vec<Vec4>,
    classes: Vec<u8>,
}

pub struct Mixed<'a> {
    shapes: &'a dyn Input,
    bounds: &'a [Vec4],
    classes: &'a [u8],
}

impl Store {
    pub fn fill<'a>(&'a mut self, shapes: &'a dyn Input) -> Result<Mixed<'a>, CapacityError> {
        let bounds = at_least(&mut self.bounds, shapes.len())?;
        let classes = at_least(&mut self.classes, shapes.len())?;
        shapes.write_classes(classes);
        let (mut numbers, mut boxes) = ([0; GROUP], [Vec4::ZERO; GROUP]);
        for (group, first) in classes.chunks(GROUP).zip((0..).step_by(GROUP)) {
            in_order::<{ Kind::CLASSES }>(group, |at, place| numbers[place] = first + at as u32);
            shapes.gather(&numbers[..group.len()], true, &mut boxes);
            numbers[..group.len()]
                .iter()
                .zip(boxes)
                .for_each(|(&number, rect)| bounds[number as usize] = rect);
        }
        Ok(Mixed { shapes, bounds, classes })
    }
}

/// A counting sort, which calls `put` with the index of each key and its place.
#[inline(always)]
fn in_order<const KEYS: usize>(keys: &[u8], mut put: impl FnMut(usize, usize)) {
    let (mut cursors, mut total) = ([0_u16; KEYS], 0);
    keys.iter().for_each(|&key| cursors[usize::from(key) % KEYS] += 1);
    cursors.iter_mut().for_each(|cursor| total += core::mem::replace(cursor, total));
    for (at, &key) in keys.iter().enumerate() {
        let cursor = &mut cursors[usize::from(key) % KEYS];
        put(at, usize::from(*cursor) % GROUP);
        *cursor += 1;
    }
}

impl Boxes for Mixed<'_> {
    fn len(&self) -> usize {
        self.bounds.len()
    }

    fn bounds(&self, index: usize) -> Vec4 {
        self.bounds[index]
    }

    fn cell_range(&self, start: usize, bins: [Bins; 2], _: bool, cell_ranges: &mut [CellRange]) {
        for (cell_range, &bounds) in cell_ranges.iter_mut().zip(&self.bounds[start..]) {
            *cell_range =
                if bounds.is_nan() { CellRange::NOTHING } else { CellRange::of(bounds, bins) };
        }
    }
}

impl Input for Mixed<'_> {
    fn split(&self) -> Option<usize> {
        self.shapes.split()
    }

    fn is_costly(&self) -> bool {
        false
    }

    fn write_classes(&self, classes: &mut [u8]) {
        classes.copy_from_slice(self.classes);
    }

    fn all_valid(&self) -> bool {
        !self.bounds.iter().any(|bounds| bounds.is_nan())
    }

    fn gather(&self, tags: &[u32], _: bool, bounds: &mut [Vec4]) {
        tags.iter()
            .zip(bounds)
            .for_each(|(tag, bounds)| *bounds = self.bounds[(tag & NUMBER) as usize]);
    }

    fn flag_near(&self, level: Level, rect: Rect, start: usize, flags: &mut [u32]) {
        self.shapes.flag_near(level, rect, start, flags);
    }

    fn keep_touching(&self, pairs: &mut [[u32; 2]]) -> usize {
        debug_assert!(pairs.len() <= GROUP);
        let (mut keys, mut sorted) = ([0; GROUP], [[0; 2]; GROUP]);
        for (key, &[i, j]) in keys.iter_mut().zip(&*pairs) {
            *key = self.classes[i as usize] * Kind::CLASSES as u8 + self.classes[j as usize];
        }
        in_order::<{ Kind::CLASSES * Kind::CLASSES }>(&keys[..pairs.len()], |at, place| {
            sorted[place] = pairs[at]
        });
        pairs.copy_from_slice(&sorted[..pairs.len()]);
        self.shapes.keep_touching(pairs)
    }
}
