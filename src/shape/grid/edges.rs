//! The open edges of a grid: the sides of full cells that no full cell adjoins, merged in straight runs.
//!
//! They are found while they are gathered, since a cell that does not count uncovers its neighbours. Each row is
//! read into a word, a bit for a cell, so that comparing two words finds a whole row's edges.

use super::Grid;
use crate::both::Both;
use crate::shape::{Point, Run, Segment, ShapeRef, Union};
use crate::tree::ones;
use core::ops::Range;

/// The most columns in one scan. A word has room for these and one on each side.
pub const MAX_COLUMNS: u32 = 32;

/// What a scan finds.
pub enum Found {
    /// An edge, with the number of its first cell.
    Edge(u32, Segment, Run),
    /// The column and row of a tile that is not full, which is given whole.
    Tile([u32; 2]),
}

/// A bit for each of some cells in a row.
#[derive(Clone, Copy, Default)]
struct Row {
    full: u64,
    partial: u64,
}

impl Grid {
    /// Finds the open edges of the cells in some columns and rows that `view` keeps.
    pub(super) fn scan(
        &self,
        view: Union<'_>,
        [columns, rows]: [Range<u32>; 2],
        each: &mut dyn FnMut(Found),
    ) {
        debug_assert!(columns.len() as u32 <= MAX_COLUMNS);
        let inner = ((1 << columns.len()) - 1) << 1;
        let column = |bit: u32| columns.start + bit - 1;
        let read = |row: u32| self.read_row(&view, &columns, row);
        let (mut below, mut here) = (read(rows.start.wrapping_sub(1)), read(rows.start));
        // The cells whose left and right sides were open in the row before, and the row where each such run began.
        let (mut upright, mut since) = ([0_u64; 2], [[0; MAX_COLUMNS as usize + 1]; 2]);
        for row in rows.start..rows.end + 1 {
            let (full, partial, above) = match row < rows.end {
                true => (here.full & inner, here.partial & inner, read(row + 1)),
                false => (0, 0, Row::default()),
            };
            // Most rows are all air or all rock.
            let is_open = full & !(below.full & above.full & here.full << 1 & here.full >> 1);
            if is_open | partial | upright[0] | upright[1] == 0 {
                (below, here) = (here, above);
                continue;
            }
            ones(partial).for_each(|bit| each(Found::Tile([column(bit), row])));
            for (side, neighbours) in [below.full, above.full].into_iter().enumerate() {
                let open = full & !neighbours;
                for (first, last) in ones(open & !(open << 1)).zip(ones(open & !(open >> 1))) {
                    each(self.edge([column(first), row], 0, last + 1 - first, side));
                }
            }
            for (side, neighbours) in [here.full << 1, here.full >> 1].into_iter().enumerate() {
                let open = full & !neighbours;
                for bit in ones(upright[side] & !open) {
                    let first = since[side][bit as usize];
                    each(self.edge([column(bit), first], 1, row - first, side));
                }
                ones(open & !upright[side]).for_each(|bit| since[side][bit as usize] = row);
                upright[side] = open;
            }
            (below, here) = (here, above);
        }
    }

    /// The cells that `view` keeps, starting one before the first column.
    fn read_row(&self, view: &Union<'_>, columns: &Range<u32>, row: u32) -> Row {
        if row >= self.lines[1].cells() {
            return Row::default();
        }
        let (first, end) =
            (columns.start.saturating_sub(1), self.lines[0].cells().min(columns.end + 1));
        crate::work::count(1);
        let (start, len) = (self.number([first, row]) as usize, (end - first) as usize);
        let [mut solid, mut other] = nonzero_and_not_one(&self.low[start..], len);
        if !self.high.is_empty() {
            let [added, _] = nonzero_and_not_one(&self.high[start..], len);
            (solid, other) = (solid | added, other | added);
        }
        let (mut full, partial) = (solid & !other, solid & other);
        if let Some(keep) = view.keep {
            for bit in ones(full) {
                let cell = [first + bit, row];
                full &=
                    !(u64::from(!keep(self.number(cell), &ShapeRef::from(self.cell(cell)))) << bit);
            }
        }
        let shift = u32::from(columns.start == 0);
        Row { full: full << shift, partial: partial << shift }
    }

    /// The edge along an axis of some cells from the `first`, on their low side (0) or their high side (1).
    fn edge(&self, first: [u32; 2], axis: usize, cells: u32, side: usize) -> Found {
        let (along, across) = (&self.lines[axis], &self.lines[1 - axis]);
        let sides = [across.at(first[1 - axis]), across.at(first[1 - axis] + 1)];
        let at = |along: f32, across: f32| {
            if axis == 0 { Point::new(along, across) } else { Point::new(across, along) }
        };
        let [a, b] =
            [first[axis], first[axis] + cells].both(|line| at(along.at(line), sides[side]));
        let (inward, stride) =
            (at(0.0, sides[1 - side] - sides[side]), [1, self.lines[0].cells()][axis]);
        Found::Edge(self.number(first), Segment { a, b }, Run { inward, cells, stride })
    }
}

/// A bit for each of the first `len` bytes that is not 0, and one for each that is not 1, found eight at a time.
#[inline(always)]
fn nonzero_and_not_one(bytes: &[u8], len: usize) -> [u64; 2] {
    const LOW: u64 = u64::from_le_bytes([0x7f; 8]);
    // The top bit of each byte that is not zero, and then those eight side by side.
    let nonzero = |word: u64| {
        ((((word & LOW) + LOW) | word) & !LOW).wrapping_mul(0x0002_0408_1020_4081) >> 56
    };
    let (mut found, mut start) = ([0; 2], 0);
    while start < len {
        let word = bytes[start..].first_chunk().map_or_else(
            || bytes[start..].iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
            |&eight| u64::from_le_bytes(eight),
        );
        found[0] |= nonzero(word) << start;
        found[1] |= nonzero(word ^ u64::from_le_bytes([1; 8])) << start;
        start += 8;
    }
    [found[0] & ((1 << len) - 1), found[1]]
}
