//! The user's slices as numbered boxes, and the exact test of the pairs whose boxes overlap.

use crate::query::intersects;
use crate::shape::{AsShape, Kind};
use core::ops::Range;

/// How many boxes are made at a time. They are made again for each pass rather than stored, since
/// the shapes are smaller than their boxes.
pub const CHUNK: usize = 128;

#[derive(Clone, Copy, Default)]
pub struct Item {
    /// The least x and y, then the greatest. Rounding keeps order, so shapes that touch have boxes
    /// that touch even though these are rounded to nearest.
    pub bounds: [f32; 4],
    /// The shape's number, counting on through the second slice, and the [`Item::COPY`] bits.
    pub tag: u32,
}

impl Item {
    /// Set on an item that began in an earlier strip along x, or along y. Two that share a bit have
    /// met before.
    pub const COPY: [u32; 2] = [1 << 30, 1 << 31];
    pub const NUMBER: u32 = (1 << 30) - 1;
}

pub trait Boxes {
    fn len(&self) -> usize;

    /// The boxes of the valid shapes in a range of at most [`CHUNK`].
    fn chunk<'a>(&'a self, range: Range<usize>, buffer: &'a mut [Item; CHUNK]) -> &'a [Item];
}

pub trait Input: Boxes {
    /// The number of the first shape of the second slice, if there are two.
    fn split(&self) -> Option<usize>;

    /// Whether every shape is a circle or a point. For most types this is known when compiling.
    fn all_discs(&self) -> bool;

    /// Takes pairs of numbers, the lower first. Moves those that intersect to the front, as indices
    /// into the slices, and counts them.
    fn keep_touching(&self, pairs: &mut [[u32; 2]]) -> usize;
}

#[inline]
pub fn for_each_chunk(boxes: &dyn Boxes, range: Range<usize>, mut each: impl FnMut(&[Item])) {
    let mut buffer = [Item::default(); CHUNK];
    for start in range.clone().step_by(CHUNK) {
        each(boxes.chunk(start..range.end.min(start + CHUNK), &mut buffer));
    }
}

impl Boxes for &[Item] {
    fn len(&self) -> usize {
        <[Item]>::len(self)
    }

    fn chunk<'a>(&'a self, range: Range<usize>, _: &'a mut [Item; CHUNK]) -> &'a [Item] {
        &self[range]
    }
}

pub struct Within<'a, A>(pub &'a [A]);

impl<A: AsShape> Boxes for Within<'_, A> {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn chunk<'a>(&'a self, range: Range<usize>, buffer: &'a mut [Item; CHUNK]) -> &'a [Item] {
        let len = load(&self.0[range.clone()], range.start, buffer, 0);
        &buffer[..len]
    }
}

impl<A: AsShape> Input for Within<'_, A> {
    fn split(&self) -> Option<usize> {
        None
    }

    fn all_discs(&self) -> bool {
        all_discs(self.0)
    }

    fn keep_touching(&self, pairs: &mut [[u32; 2]]) -> usize {
        keep_touching(self.0, self.0, 0, pairs)
    }
}

pub struct Between<'a, A, B>(pub &'a [A], pub &'a [B]);

impl<A: AsShape, B: AsShape> Boxes for Between<'_, A, B> {
    fn len(&self) -> usize {
        self.0.len().saturating_add(self.1.len())
    }

    fn chunk<'a>(
        &'a self,
        Range { start, end }: Range<usize>,
        buffer: &'a mut [Item; CHUNK],
    ) -> &'a [Item] {
        let split = self.0.len();
        let len = load(&self.0[start.min(split)..end.min(split)], start, buffer, 0);
        let len = load(
            &self.1[start.saturating_sub(split)..end.saturating_sub(split)],
            start.max(split),
            buffer,
            len,
        );
        &buffer[..len]
    }
}

impl<A: AsShape, B: AsShape> Input for Between<'_, A, B> {
    fn split(&self) -> Option<usize> {
        Some(self.0.len())
    }

    fn all_discs(&self) -> bool {
        all_discs(self.0) && all_discs(self.1)
    }

    fn keep_touching(&self, pairs: &mut [[u32; 2]]) -> usize {
        keep_touching(self.0, self.1, self.0.len() as u32, pairs)
    }
}

#[inline]
pub fn all_discs(shapes: &[impl AsShape]) -> bool {
    shapes.iter().all(|shape| matches!(shape.as_shape().kind, Kind::Point | Kind::Circle))
}

#[inline]
fn load(
    shapes: &[impl AsShape],
    first_number: usize,
    buffer: &mut [Item; CHUNK],
    mut len: usize,
) -> usize {
    for (shape, tag) in shapes.iter().zip(first_number as u32..) {
        if let Some(bounds) = shape.as_shape().nearest_bounds() {
            buffer[len % CHUNK] = Item { bounds, tag };
            len += 1;
        }
    }
    len
}

#[inline]
fn keep_touching(
    a: &[impl AsShape],
    b: &[impl AsShape],
    split: u32,
    pairs: &mut [[u32; 2]],
) -> usize {
    let mut kept = 0;
    // No branch on the answer, so that the loads of many pairs can be under way at once.
    for next in 0..pairs.len() {
        let (i, j) = (pairs[next][0], pairs[next][1] - split);
        pairs[kept] = [i, j];
        kept += usize::from(intersects(&a[i as usize], &b[j as usize]));
    }
    kept
}
