//! Finds the boundary edges of a grid: the sides of full cells that no full cell adjoins. Sides
//! that follow each other in a straight line are joined into one *run*.
//!
//! The edges are found afresh for each query, and not stored. A query may leave some cells out, as
//! when a mover passes through water, and that exposes their neighbours.
//!
//! The simple way is to look at the four neighbours of every cell. This scan reads each row into a
//! word instead, with a bit for each cell, so that one operation compares a whole row with its
//! neighbours:
//!
//! ```text
//!   above                   . . . # # . .      Bit 0 is drawn on the left, so `<< 1`
//!   here                    . # # # # # .      moves a row one cell to the right.
//!
//!   here & !above           . 1 1 . . 1 .      exposed top sides, in two runs
//!   here & !(here << 1)     . 1 . . . . .      exposed left sides
//!   here & !(here >> 1)     . . . . . 1 .      exposed right sides
//! ```
//!
//! A horizontal run is a string of ones in one word. A vertical run is a bit that stays set from
//! row to row, so it is reported at the first row in which it is clear. Runs are cut off at the
//! border of the *window*, which is the rectangle of cells that is scanned.
//!
//! The rows themselves are read eight cells at a time, by treating a `u64` as eight bytes (SWAR).
//!
//! An added tile, such as a slope, is reported whole. It does not count as full, so the side of a
//! full cell next to it is reported too, and the caller must deal with that internal edge.

use super::{ColumnRow, Grid, Window};
use crate::composite::parts::{CellRun, Union};
use crate::math::{Both, ones};
use crate::shape::{Point, Segment, ShapeRef};
use core::ops::Range;

/// The most columns in one scan. A `u64` must have room for these and one more on each side. Within
/// that bound, the value is empirical.
pub(super) const MAX_SCAN_COLUMNS: u32 = 32;

/// The axis along which a horizontal run goes.
const ALONG_X: usize = 0;
/// The axis along which a vertical run goes.
const ALONG_Y: usize = 1;

/// One thing that a scan reports.
pub(super) enum BoundaryItem {
    /// A run of exposed sides of full cells.
    Edge {
        /// The number of the run's cell with the least column or row.
        first_cell: u32,
        /// The whole run, pointing towards +x or +y, before the union's offset is added.
        segment: Segment,
        run: CellRun,
    },
    /// A cell that is neither empty nor full. The caller must still ask whether the union keeps it.
    AddedTile(ColumnRow),
}

/// One row of a window, with a bit for each cell.
///
/// Bit 1 is the window's first column. Bit 0 and the bit after the last column are the neighbours
/// on each side, and are clear where those would be outside the grid.
#[derive(Clone, Copy, Default)]
struct RowBits {
    /// The full cells that the union keeps.
    full: u64,
    /// The cells that hold an added tile.
    added: u64,
}

impl Grid {
    /// Calls `report` with each boundary edge and each added tile in a window. A full cell that
    /// `union` does not keep counts as empty. The window must be within the grid, and at most
    /// [`MAX_SCAN_COLUMNS`] wide.
    ///
    /// A `side` is 0 for the bottom or left of a cell, and 1 for its top or right. This is a hot
    /// loop, and is one function so that the rows' words can stay in registers.
    pub(super) fn scan_boundary(
        &self,
        union: Union<'_>,
        [columns, rows]: Window,
        report: &mut dyn FnMut(BoundaryItem),
    ) {
        debug_assert!(columns.len() as u32 <= MAX_SCAN_COLUMNS);
        debug_assert!(columns.end <= self.columns() && rows.end <= self.rows());
        let in_window = ((1 << columns.len()) - 1) << 1;
        let column_of = |bit: u32| columns.start + bit - 1;
        let read = |row: u32| self.read_row(&union, &columns, row);

        // Below row 0 the index wraps to a row outside the grid, which reads as empty.
        let mut below = read(rows.start.wrapping_sub(1));
        let mut here = read(rows.start);
        // For each side, the columns in which a vertical run has started and not yet ended.
        let mut unfinished = [0_u64; 2];
        // For each side and bit, the row in which that run started.
        let mut start_rows = [[0; MAX_SCAN_COLUMNS as usize + 1]; 2];

        // One more row, taken as empty, ends the vertical runs that reach the top of the window.
        for row in rows.start..rows.end + 1 {
            let (full, added, above) = if row < rows.end {
                (here.full & in_window, here.added & in_window, read(row + 1))
            } else {
                (0, 0, RowBits::default())
            };
            // Most rows are all air or all rock, and one test skips those.
            let surrounded = below.full & above.full & (here.full << 1) & (here.full >> 1);
            if (full & !surrounded) | added | unfinished[0] | unfinished[1] == 0 {
                (below, here) = (here, above);
                continue;
            }

            for bit in ones(added) {
                report(BoundaryItem::AddedTile([column_of(bit), row]));
            }
            // The horizontal runs: pair the first bit of each string of ones with its last.
            for (side, neighbours) in [below.full, above.full].into_iter().enumerate() {
                let exposed = full & !neighbours;
                let (firsts, lasts) = (exposed & !(exposed << 1), exposed & !(exposed >> 1));
                for (first, last) in ones(firsts).zip(ones(lasts)) {
                    report(self.run_edge([column_of(first), row], ALONG_X, last + 1 - first, side));
                }
            }
            // The vertical runs: report those that ended below this row, and note those that start.
            for (side, neighbours) in [here.full << 1, here.full >> 1].into_iter().enumerate() {
                let exposed = full & !neighbours;
                for bit in ones(unfinished[side] & !exposed) {
                    let start = start_rows[side][bit as usize];
                    report(self.run_edge([column_of(bit), start], ALONG_Y, row - start, side));
                }
                for bit in ones(exposed & !unfinished[side]) {
                    start_rows[side][bit as usize] = row;
                }
                unfinished[side] = exposed;
            }
            (below, here) = (here, above);
        }
    }

    /// Reads some columns of a row as bits, with one more column on each side. It asks `union`
    /// about each full cell among them. A row outside the grid is empty.
    fn read_row(&self, union: &Union<'_>, columns: &Range<u32>, row: u32) -> RowBits {
        if row >= self.rows() {
            return RowBits::default();
        }
        crate::work::count(1);
        let first_column = columns.start.saturating_sub(1);
        let end_column = self.columns().min(columns.end + 1);
        let start = self.number([first_column, row]) as usize;
        let len = (end_column - first_column) as usize;

        // The id of an empty tile is 0, and that of a full one is 1.
        let ByteFlags { not_zero: mut solid, not_one: mut not_full } =
            classify_bytes(&self.low_bytes[start..], len);
        if !self.high_bytes.is_empty() {
            let has_high_byte = classify_bytes(&self.high_bytes[start..], len).not_zero;
            solid |= has_high_byte;
            not_full |= has_high_byte;
        }
        let mut full = solid & !not_full;
        let added = solid & not_full;

        if let Some(keep) = union.keep {
            for bit in ones(full) {
                let cell = [first_column + bit, row];
                let is_kept = keep(self.number(cell), &ShapeRef::from(self.cell_aabb(cell)));
                // This clears the bit without a branch on the closure's result.
                full &= !(u64::from(!is_kept) << bit);
            }
        }
        // Column 0 has no neighbour on its left to fill bit 0, so the bits move up to make room.
        let padding = u32::from(columns.start == 0);
        RowBits { full: full << padding, added: added << padding }
    }

    /// Returns the edge along one side of `len` cells, which go along `axis` from the cell `first`.
    /// `side` is 0 for their bottom or left, and 1 for their top or right.
    fn run_edge(&self, first: ColumnRow, axis: usize, len: u32, side: usize) -> BoundaryItem {
        let point_at = |along: f32, across: f32| {
            if axis == ALONG_X { Point::new(along, across) } else { Point::new(across, along) }
        };
        let other_axis = 1 - axis;
        // The two lines that the cells lie between. The edge is on one of them.
        let sides = [0, 1].both(|step| self.lines[other_axis].at(first[other_axis] + step));
        let [a, b] = [first[axis], first[axis] + len]
            .both(|line| point_at(self.lines[axis].at(line), sides[side]));
        let run = CellRun {
            inward: point_at(0.0, sides[1 - side] - sides[side]),
            cells: len,
            stride: [1, self.columns()][axis],
        };
        BoundaryItem::Edge { first_cell: self.number(first), segment: Segment { a, b }, run }
    }
}

/// Two facts about each of some bytes. Bit `i` of each word is about byte `i`.
struct ByteFlags {
    /// The bytes that are not 0. The bits past the last byte are clear.
    not_zero: u64,
    /// The bytes that are not 1. The bits past the last byte are arbitrary.
    not_one: u64,
}

/// Finds which of the first `len` bytes are not 0 and which are not 1, eight at a time. `len` must
/// be under 64, and at most the length of `bytes`.
///
/// Pass all of the array that follows, and not only `len` bytes of it. Then each read is one whole
/// word, except at the very end of the grid.
#[inline(always)]
fn classify_bytes(bytes: &[u8], len: usize) -> ByteFlags {
    const EACH_BYTE_ONE: u64 = u64::from_le_bytes([1; 8]);

    debug_assert!(len < 64 && len <= bytes.len());
    let mut not_zero = 0;
    let mut not_one = 0;
    let mut start = 0;
    while start < len {
        let rest = &bytes[start..];
        let word = match rest.first_chunk() {
            Some(&eight) => u64::from_le_bytes(eight),
            None => rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        not_zero |= nonzero_bytes(word) << start;
        not_one |= nonzero_bytes(word ^ EACH_BYTE_ONE) << start;
        start += 8;
    }
    ByteFlags { not_zero: not_zero & ((1 << len) - 1), not_one }
}

/// Returns eight bits, of which bit `i` is set if byte `i` of `word` is not zero.
#[inline(always)]
fn nonzero_bytes(word: u64) -> u64 {
    const LOW_SEVEN_BITS: u64 = u64::from_le_bytes([0x7f; 8]);
    /// Every seventh bit, from 0 to 49. Multiplying by this moves the top bit of byte `i`, which is
    /// bit `8 * i + 7`, to bit `56 + i`. No two partial products share a bit, so nothing carries.
    const GATHER_TOP_BITS: u64 = 0x0002_0408_1020_4081;

    // Adding 0x7f carries into a byte's top bit if any of its low seven bits is set.
    let top_bits = (((word & LOW_SEVEN_BITS) + LOW_SEVEN_BITS) | word) & !LOW_SEVEN_BITS;
    top_bits.wrapping_mul(GATHER_TOP_BITS) >> 56
}
