//! The user's slices as numbered boxes, and the exact test of the pairs whose boxes overlap.

use super::strips::{Bins, CellRange};
use crate::math::{Rect, max};
use crate::query::near_pair_intersects;
use crate::shape::{AsShape, Kind, ShapeRef};
use fearless_simd::{Level, dispatch};
use glam::Vec4;

/// How many shapes a pass takes at a time, so that each step can be a loop of its own.
pub const CHUNK: usize = 128;

pub const MAX_SHAPES: usize = 1 << 30;

/// The bits of a tag that hold the shape's number, which counts on through the second slice.
pub const NUMBER: u32 = MAX_SHAPES as u32 - 1;

/// The bits of a tag for a box that began in an earlier strip along x, or along y. Two that share
/// one have met before.
pub const COPY: [u32; 2] = [1 << 30, 1 << 31];

/// Boxes, and a tag for each, in the order of their numbers.
#[derive(Clone, Copy)]
pub struct Items<'a> {
    /// The least x and y, then the greatest. Rounding keeps order, so shapes that touch have boxes
    /// that touch even though these are rounded to nearest.
    pub bounds: &'a [Vec4],
    pub tags: &'a [u32],
}

pub trait Boxes {
    fn len(&self) -> usize;

    /// NaN for an invalid shape.
    fn bounds(&self, index: usize) -> Vec4;

    /// Writes which bins each box covers, from box `start` on. An invalid shape covers none if
    /// `checked`, and otherwise any.
    fn cell_range(
        &self,
        start: usize,
        bins: [Bins; 2],
        checked: bool,
        cell_ranges: &mut [CellRange],
    );
}

/// Boxes are made again when needed rather than stored, since small shapes are smaller.
pub trait Input: Boxes {
    /// The number of the first shape of the second slice, if there are two.
    fn split(&self) -> Option<usize>;

    fn all_valid(&self) -> bool;

    /// Whether making a box seems to take a branch on the kind of shape, or a load from elsewhere.
    fn is_costly(&self) -> bool;

    /// Writes the [`Kind::class`](crate::shape::Kind::class) of every shape.
    fn write_classes(&self, classes: &mut [u8]);

    /// Writes the box of each tag's shape. That of an invalid one is NaN if `checked`, and otherwise anything.
    fn gather(&self, tags: &[u32], checked: bool, bounds: &mut [Vec4]);

    /// [`flag_near`] for some shapes of one of two slices, from number `start` on.
    fn flag_near(&self, level: Level, rect: Rect, start: usize, flags: &mut [u32]);

    /// Takes pairs of numbers, the lower first. Moves those that intersect to the front, as indices
    /// into the slices, and counts them.
    fn keep_touching(&self, pairs: &mut [[u32; 2]]) -> usize;
}

impl Boxes for Items<'_> {
    fn len(&self) -> usize {
        self.bounds.len()
    }

    fn bounds(&self, index: usize) -> Vec4 {
        self.bounds[index]
    }

    fn cell_range(&self, start: usize, bins: [Bins; 2], _: bool, cell_ranges: &mut [CellRange]) {
        for (cell_range, bounds) in cell_ranges.iter_mut().zip(&self.bounds[start..]) {
            *cell_range = CellRange::of(*bounds, bins);
        }
    }
}

/// The shapes to pair: those of the first slice with those of the second if `TWO`, and otherwise
/// with each other, the second being the same slice.
pub struct Slices<'a, A, B, const TWO: bool>(&'a [A], &'a [B]);

pub fn within<A>(shapes: &[A]) -> Slices<'_, A, A, false> {
    Slices(shapes, shapes)
}

pub fn between<'a, A, B>(a: &'a [A], b: &'a [B]) -> Slices<'a, A, B, true> {
    Slices(a, b)
}

impl<A: AsShape, B: AsShape, const TWO: bool> Slices<'_, A, B, TWO> {
    #[inline(always)]
    fn unchecked_bounds(&self, index: usize) -> (Vec4, bool) {
        if TWO && index >= self.0.len() {
            self.1[index - self.0.len()].as_shape().nearest_bounds()
        } else {
            self.0[index].as_shape().nearest_bounds()
        }
    }
}

impl<A: AsShape, B: AsShape, const TWO: bool> Boxes for Slices<'_, A, B, TWO> {
    fn len(&self) -> usize {
        self.0.len().saturating_add(if TWO { self.1.len() } else { 0 })
    }

    fn bounds(&self, index: usize) -> Vec4 {
        let (bounds, is_valid) = self.unchecked_bounds(index);
        if is_valid { bounds } else { Vec4::NAN }
    }

    fn cell_range(
        &self,
        start: usize,
        bins: [Bins; 2],
        checked: bool,
        cell_ranges: &mut [CellRange],
    ) {
        fn write(
            shapes: &[impl AsShape],
            bins: [Bins; 2],
            checked: bool,
            cell_ranges: &mut [CellRange],
        ) {
            for (cell_range, shape) in cell_ranges.iter_mut().zip(shapes) {
                let (bounds, is_valid) = shape.as_shape().nearest_bounds();
                *cell_range = if !checked || is_valid {
                    CellRange::of(bounds, bins)
                } else {
                    CellRange::NOTHING
                };
            }
        }
        let first = self.0.get(start..).unwrap_or_default();
        write(first, bins, checked, cell_ranges);
        if TWO && let Some(rest) = cell_ranges.get_mut(first.len()..) {
            write(&self.1[start.saturating_sub(self.0.len())..], bins, checked, rest);
        }
    }
}

impl<A: AsShape, B: AsShape, const TWO: bool> Input for Slices<'_, A, B, TWO> {
    fn split(&self) -> Option<usize> {
        TWO.then_some(self.0.len())
    }

    fn all_valid(&self) -> bool {
        fn all(shapes: &[impl AsShape]) -> bool {
            shapes.iter().fold(true, |all, shape| all & shape.as_shape().is_valid())
        }
        all(self.0) && (!TWO || all(self.1))
    }

    fn is_costly(&self) -> bool {
        let is_costly =
            |first: ShapeRef<'_>| first.is_dynamic || first.kind.class() >= Kind::BORROWED;
        self.0.first().is_some_and(|first| is_costly(first.as_shape()))
            || self.1.first().is_some_and(|first| is_costly(first.as_shape()))
    }

    fn write_classes(&self, classes: &mut [u8]) {
        fn write(shapes: &[impl AsShape], classes: &mut [u8]) {
            classes
                .iter_mut()
                .zip(shapes)
                .for_each(|(class, shape)| *class = shape.as_shape().kind.class());
        }
        write(self.0, classes);
        if TWO {
            write(self.1, &mut classes[self.0.len()..]);
        }
    }

    fn gather(&self, tags: &[u32], checked: bool, bounds: &mut [Vec4]) {
        for (tag, bounds) in tags.iter().zip(bounds) {
            let (found, is_valid) = self.unchecked_bounds((tag & NUMBER) as usize);
            *bounds = if !checked || is_valid { found } else { Vec4::NAN };
        }
    }

    fn flag_near(&self, level: Level, rect: Rect, start: usize, flags: &mut [u32]) {
        #[inline(never)]
        fn flag(level: Level, shapes: &[impl AsShape], rect: Rect, flags: &mut [u32]) {
            dispatch!(level, _simd => flag_near(shapes, rect, flags));
        }
        match start.checked_sub(self.0.len()) {
            // One slice is never scanned, so it compiles none of this.
            _ if const { !TWO } => flags.fill(u32::MAX),
            Some(start) => flag(level, &self.1[start..], rect, flags),
            None => flag(level, &self.0[start..], rect, flags),
        }
    }

    fn keep_touching(&self, pairs: &mut [[u32; 2]]) -> usize {
        let (split, mut kept) = (self.split().unwrap_or(0) as u32, 0);
        // No branch on the answer, so that the loads of many pairs can be under way at once.
        for next in 0..pairs.len() {
            let (i, j) = (pairs[next][0], pairs[next][1] - split);
            pairs[kept] = [i, j];
            kept += usize::from(near_pair_intersects(&self.0[i as usize], &self.1[j as usize]));
        }
        kept
    }
}

/// Flags each shape that may overlap `rect`, and maybe invalid ones. The compiler turns this loop into SIMD.
/// Rounding keeps order, so a gap that is at most a radius still is.
#[inline(always)]
fn flag_near(shapes: &[impl AsShape], rect: Rect, flags: &mut [u32]) {
    for (flag, shape) in flags.iter_mut().zip(shapes) {
        let (core, radius) = (shape.as_shape().unchecked_bounds().0, shape.as_shape().radius);
        let x = max(rect.min.x - core.max.x, core.min.x - rect.max.x);
        let y = max(rect.min.y - core.max.y, core.min.y - rect.max.y);
        *flag = if max(x, y) <= radius { u32::MAX } else { 0 };
    }
}
