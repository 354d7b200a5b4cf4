//! Finds the cells near a box or along its path. This is how the general algorithms read a grid:
//! as a union whose [`Children`] are the solid cells, each under its number.
//!
//! A grid needs no tree. The simple search tests every cell in the *window*, or rectangle of cells,
//! that a box overlaps, and [`Children::any`] does just that. [`Children::search`] has a limit,
//! which is a distance or a time of impact that each visit may lower. To gain from that, it takes
//! the nearest cells first, in one of two ways:
//!
//! - By distance, it halves the window again and again, as if descending a k-d tree, and takes the
//!   nearer half first. The counts of the grid's blocks let it skip a window with nothing to find.
//! - For a cast, it takes the *slabs* (columns or rows) across the box's main direction in the
//!   order in which the box enters them, and in each slab only the cells that the box sweeps.
//!
//! ```text
//!             |   |   |   | x | x |
//!             |   | x | x | x | x |      A box that moves right and a little up.
//!      +---+  | x | x | x |   |   |      Each column is a slab, and x marks
//!      |box|->| x | x |   |   |   |      the cells that are tried in it.
//!      +---+    1   2   3   4   5
//! ```
//!
//! A search may ask for the boundary edges of the full cells in place of the cells themselves
//! (`Union::boundary_only`), so that it never sees an internal edge. The last part of this file
//! finds those.

use super::{BLOCK_SIDE, Block, ColumnRow, Grid, Tile, TileGrid, Window, cells_in, halves};
use crate::bvh::{Flow, Metric, MetricRegion, break_if};
use crate::composite::callbacks::{ChildTest, ChildVisit};
use crate::composite::parts::CellRun;
use crate::composite::union::{Children, Union};
use crate::math::{Both, Rect, max, min, ones, rarely, sqrt};
use crate::shape::{Aabb, Kind, Point, Segment, ShapeRef};
use core::ops::ControlFlow::{self, Continue};
use core::ops::Range;
use glam::DVec2;

/// A window of at most this many cells is searched cell by cell, without halving it or looking at
/// its blocks. The value is empirical.
const MAX_LEAF_CELLS: u32 = 16;

impl Children for Grid {
    fn rect(&self) -> Rect {
        self.bounding_rect()
    }

    fn len(&self) -> usize {
        self.solid_count
    }

    fn any(&self, offset: Point, rect: Rect, test: &mut dyn ChildTest) -> bool {
        let [columns, mut rows] = self.overlapping(rect.min.as_dvec2(), rect.max.as_dvec2());
        rows.any(|row| {
            // Reading the row as a slice of bytes is the quickest way past its empty cells.
            let first = self.number([columns.start, row]) as usize;
            let low_bytes = &self.low_bytes[first..][..columns.len()];
            (columns.start..).zip(low_bytes).any(|(column, &low_byte)| {
                let may_be_solid = low_byte != 0 || !self.high_bytes.is_empty();
                may_be_solid && self.any_in_cell([column, row], offset, test)
            })
        })
    }

    /// Gives full cells that follow each other in a row as one box, and other tiles one by one.
    fn any_merged(&self, offset: Point, rect: Rect, test: &mut dyn ChildTest) -> bool {
        let [columns, mut rows] = self.overlapping(rect.min.as_dvec2(), rect.max.as_dvec2());
        rows.any(|row| {
            let is_full = |&column: &u32| self.tile_at([column, row]) == Tile::FULL;
            let mut column = columns.start;
            while column < columns.end {
                let full_count = (column..columns.end).take_while(is_full).count() as u32;
                let is_found = if full_count > 0 {
                    crate::work::count(1);
                    let min = self.corner([column, row]) + offset;
                    let max = self.corner([column + full_count, row + 1]) + offset;
                    test.call(self.number([column, row]), &Aabb { min, max }.into())
                } else {
                    self.any_in_cell([column, row], offset, test)
                };
                if is_found {
                    return true;
                }
                column += full_count.max(1);
            }
            false
        })
    }

    fn any_numbered(&self, number: u32, test: &mut dyn ChildTest) -> bool {
        self.any_in_cell(self.column_row(number), Point::ZERO, test)
    }

    fn are_cells(&self) -> bool {
        true
    }

    fn search(
        &self,
        union: &Union<'_>,
        from: Rect,
        metric: &Metric,
        limit: f32,
        visit: &mut dyn ChildVisit,
    ) -> Flow<f32> {
        let from = metric.region(from, self.bounding_rect());
        let mut search = CellSearch { grid: self, union, from, limit, visit };
        match from.velocity {
            Some(velocity) => search.by_time_of_impact(velocity)?,
            None => {
                // A limit of `f32::MAX` means no limit.
                let reach = if limit < f32::MAX { limit.into() } else { f64::INFINITY };
                search.by_distance(self.overlapping(from.min - reach, from.max + reach))?;
            }
        }
        Continue(search.limit)
    }
}

impl TileGrid {
    /// Returns whether a shape intersects the grid, if the tiles under the shape's box show that at
    /// a glance. They do if they are all empty, or if the shape is a box and one of them is full.
    #[inline(always)]
    pub(crate) fn try_intersects(&self, shape: &ShapeRef<'_>) -> Option<bool> {
        let grid = self.grid();
        let is_box = matches!(shape.kind, Kind::Aabb);
        // Only the bounds of a box are short enough to inline.
        let rect = if is_box { shape.bounding_rect()? } else { shape.any_bounds()?.rect() };
        (grid.try_intersects)(grid, rect, is_box)
    }

    /// Whether a glance shows that every cell which shares a point with a box is empty. The grid
    /// must be valid.
    #[inline]
    pub(crate) fn is_plainly_empty_in(&self, Rect { min, max }: Rect) -> bool {
        let grid = self.grid();
        grid.glance(grid.overlapping(min.as_dvec2(), max.as_dvec2()))
            .is_some_and(|seen| !seen.has_solid)
    }
}

/// What the cells of a window hold.
struct Glance {
    /// Whether any is not empty.
    has_solid: bool,
    /// Whether any is full.
    has_full: bool,
}

impl Grid {
    /// Does the work of [`TileGrid::try_intersects`], given the shape's box and whether the shape
    /// is that box.
    pub(super) fn intersects_at_a_glance(
        &self,
        Rect { min, max }: Rect,
        is_box: bool,
    ) -> Option<bool> {
        if !self.is_valid {
            return None;
        }
        let seen = self.glance(self.overlapping(min.as_dvec2(), max.as_dvec2()))?;
        (!seen.has_solid | (seen.has_full & is_box)).then_some(seen.has_solid)
    }

    /// Looks at all the cells of a small window, a row at a time and with no branch on what they
    /// hold. `None` if the window is too large for that, or the tiles do not fit in bytes.
    #[inline(always)]
    fn glance(&self, [columns, rows]: Window) -> Option<Glance> {
        /// The most columns and rows. A row must fit in a word.
        const MAX_SIDE: usize = 8;

        if columns.len().max(rows.len()) > MAX_SIDE || !self.high_bytes.is_empty() {
            return None;
        }
        let in_window = u64::MAX.unbounded_shr(u64::BITS - u8::BITS * columns.len() as u32);
        let mut any_bits = 0;
        let mut full_flags = 0;
        for row in rows {
            let first = self.number([columns.start, row]) as usize;
            let word = first_word(self.low_bytes.get(first..)?) & in_window;
            any_bits |= word;
            // The id of a full tile is 1, so this makes its byte zero. Taking one from each byte
            // then sets a top bit that was clear if, and only if, some byte is zero.
            let flipped = word ^ EACH_BYTE_ONE;
            full_flags |= flipped.wrapping_sub(EACH_BYTE_ONE) & !flipped;
        }
        Some(Glance { has_solid: any_bits != 0, has_full: full_flags & (EACH_BYTE_ONE << 7) != 0 })
    }

    /// Whether some columns of a row, which must be in the grid, are surely empty. It reads their
    /// bytes together, and so is much quicker than a look at each cell.
    #[inline]
    pub fn is_row_plainly_empty(&self, row: u32, columns: Range<u32>) -> bool {
        let first = self.number([columns.start, row]) as usize;
        let bytes = &self.low_bytes[first..][..columns.len()];
        self.high_bytes.is_empty() && bytes.iter().fold(0, |any, byte| any | byte) == 0
    }

    /// Whether `test` holds for some shape in a cell, when the grid is moved by `offset`.
    ///
    /// An empty cell has no shape and a full one has its box. An added tile has one convex piece,
    /// or several if it has many vertices. `test` is called with the cell's number and the shape.
    #[inline]
    pub(super) fn any_in_cell(
        &self,
        cell: ColumnRow,
        offset: Point,
        test: &mut dyn ChildTest,
    ) -> bool {
        let number = self.number(cell);
        let tile = self.tile(number);
        if tile == Tile::EMPTY {
            return false;
        }
        crate::work::count(1);
        let Aabb { min, max } = self.cell_aabb(cell);
        let moved = Aabb { min: min + offset, max: max + offset };
        match tile {
            Tile::FULL => test.call(number, &ShapeRef::from(moved)),
            _ => self.any_piece(tile, moved, &mut |piece| test.call(number, &piece.view(0.0))),
        }
    }

    /// Whether the cell with a number and the eight around it are all full. Such a cell has no
    /// point on the boundary, so it gives no manifold.
    pub fn is_buried(&self, number: u32) -> bool {
        let [column, row] = self.column_row(number);
        let has_all_neighbours =
            (1..self.columns() - 1).contains(&column) && (1..self.rows() - 1).contains(&row);
        has_all_neighbours
            && cells_in([column - 1..column + 2, row - 1..row + 2])
                .all(|cell| self.tile_at(cell) == Tile::FULL)
    }

    /// Whether the blocks show that every cell of a window, and every cell next to it, is full. It
    /// may be false though they are, since a block also counts cells outside the window.
    fn is_surely_buried(&self, window: &Window) -> bool {
        if window.iter().any(|range| range.start == 0) {
            return false;
        }
        let with_neighbours = window.clone().both(|range| range.start - 1..range.end + 1);
        self.all_blocks(with_neighbours, |block| {
            u32::from(block.full_count) == BLOCK_SIDE * BLOCK_SIDE
        })
    }

    /// Whether `test` holds for every block that has a cell in a window. It is false if the window
    /// reaches past the last column or row.
    fn all_blocks(&self, [columns, rows]: Window, test: fn(Block) -> bool) -> bool {
        if columns.end > self.columns() || rows.end > self.rows() {
            return false;
        }
        let in_blocks =
            [columns, rows].both(|cells| cells.start / BLOCK_SIDE..cells.end.div_ceil(BLOCK_SIDE));
        cells_in(in_blocks).all(|block| {
            let first_cell = block.both(|index| index * BLOCK_SIDE);
            test(self.blocks[self.block_index(first_cell)])
        })
    }
}

/// The state of one call of [`Children::search`] on a grid.
///
/// It measures in the grid's own coordinates. The union's offset is already allowed for in `from`,
/// and is added only to the shapes that are passed to `visit`.
struct CellSearch<'a> {
    grid: &'a Grid,
    /// How the caller sees the grid: its offset, which cells count, and whether it wants edges.
    union: &'a Union<'a>,
    /// The box that is searched from, padded by the radius and the error bound, with its velocity
    /// if the search is a cast.
    from: MetricRegion,
    /// The greatest distance or time that is still of interest.
    limit: f32,
    /// The caller's closure, which is called with each shape found and returns the new limit.
    visit: &'a mut dyn ChildVisit,
}

/// The times between which a moving box overlaps a column or a row.
struct SlabTimes {
    /// It is 0 if the box starts in the slab.
    enters: f64,
    leaves: f64,
}

/// The search by distance.
impl CellSearch<'_> {
    /// Visits what is within the limit in a window, roughly nearest first. It halves the window
    /// until that is small enough for one scan of its edges, or to try each of its cells.
    fn by_distance(&mut self, window: Window) -> ControlFlow<()> {
        let [width, height] = window.clone().both(|range| range.len() as u32);
        if width == 0 || height == 0 {
            return Continue(());
        }
        if width.max(height) <= MAX_SCAN_COLUMNS {
            let is_leaf = width * height <= MAX_LEAF_CELLS;
            if !is_leaf && self.can_skip(&window) {
                return Continue(());
            }
            if self.union.boundary_only {
                return self.visit_boundary(window);
            }
            if is_leaf {
                return self.visit_near_cells(window);
            }
        }
        let mut halves = halves(window);
        if self.distance_to_window(&halves[1]) < self.distance_to_window(&halves[0]) {
            halves.reverse();
        }
        for half in halves {
            // The nearer half may have lowered the limit.
            if self.distance_to_window(&half) <= self.limit.into() {
                self.by_distance(half)?;
            }
        }
        Continue(())
    }

    /// Whether the blocks show that a window has nothing to visit. Either its cells are all empty,
    /// or the search is for boundary edges and they are all buried.
    fn can_skip(&self, window: &Window) -> bool {
        if self.grid.all_blocks(window.clone(), |block| block.solid_count == 0) {
            return true;
        }
        // A cell that the union leaves out would expose its neighbours, which no block shows.
        self.union.boundary_only && self.union.keep.is_none() && self.grid.is_surely_buried(window)
    }

    /// Visits each solid cell of a window that is within the limit, row by row.
    #[inline]
    fn visit_near_cells(&mut self, window: Window) -> ControlFlow<()> {
        for cell in cells_in(window) {
            if self.is_solid(cell) && self.distance_to_window(&window_of(cell)) <= self.limit.into()
            {
                self.visit_cell(cell)?;
            }
        }
        Continue(())
    }

    /// Returns the distance from the search's box to the box around a window.
    fn distance_to_window(&self, [columns, rows]: &Window) -> f64 {
        self.distance_to_box(
            self.grid.corner([columns.start, rows.start]),
            self.grid.corner([columns.end, rows.end]),
        )
    }

    /// Returns the distance from the search's box to the box from `low` to `high`. It saturates at
    /// `f32::MAX`, so that a limit of `f32::MAX` lets everything through.
    fn distance_to_box(&self, low: Point, high: Point) -> f64 {
        let separation =
            (low.as_dvec2() - self.from.max).max(self.from.min - high.as_dvec2()).max(DVec2::ZERO);
        min(sqrt(separation.dot(separation)), f32::MAX.into())
    }
}

/// The search along the path of a moving box.
impl CellSearch<'_> {
    /// Visits the solid cells that the box enters within the limit, roughly in the order in which
    /// it enters them. Neither part of `velocity` is zero, which [`MetricRegion`] ensures.
    fn by_time_of_impact(&mut self, velocity: DVec2) -> ControlFlow<()> {
        // The slabs are the columns if the box moves mostly along x, and otherwise the rows.
        let major = usize::from(velocity.y.abs() > velocity.x.abs());
        let minor = 1 - major;
        let inverse_velocity = 1.0 / velocity;
        for slab in self.swept_slabs(major, velocity[major], 0.0, self.limit.into()) {
            let SlabTimes { enters, leaves } =
                self.slab_times(major, slab, inverse_velocity[major]);
            if enters > self.limit.into() {
                return Continue(());
            }
            let until = min(leaves, self.limit.into());
            for across in self.swept_slabs(minor, velocity[minor], enters, until) {
                let cell = if major == 0 { [slab, across] } else { [across, slab] };
                // The time is checked again, since each visit may lower the limit.
                if self.is_solid(cell)
                    && self.slab_times(minor, across, inverse_velocity[minor]).enters
                        <= self.limit.into()
                {
                    if self.union.boundary_only {
                        self.visit_boundary(window_of(cell))?;
                    } else {
                        self.visit_cell(cell)?;
                    }
                }
            }
        }
        Continue(())
    }

    /// Returns the columns (on axis 0) or rows (on axis 1) that the box overlaps between two times,
    /// in the order in which it meets them. `velocity` is the part along that axis.
    #[inline(always)]
    fn swept_slabs(
        &self,
        axis: usize,
        velocity: f64,
        start_time: f64,
        end_time: f64,
    ) -> impl Iterator<Item = u32> + use<> {
        let (at_start, at_end) = (velocity * start_time, velocity * end_time);
        let low = self.from.min[axis] + min(at_start, at_end);
        let high = self.from.max[axis] + max(at_start, at_end);
        let slabs = self.grid.lines[axis].overlapping(low, high);
        // Reflecting the index reverses the range, and gives both directions one iterator type.
        let sum_of_ends = slabs.start + slabs.end;
        slabs.map(move |slab| if velocity < 0.0 { sum_of_ends - 1 - slab } else { slab })
    }

    /// Returns when the box starts and stops overlapping a column (on axis 0) or a row (on axis 1).
    /// `inverse_velocity` is the reciprocal of its velocity along that axis.
    #[inline(always)]
    fn slab_times(&self, axis: usize, slab: u32, inverse_velocity: f64) -> SlabTimes {
        let lines = &self.grid.lines[axis];
        let at_low_line = (f64::from(lines.at(slab)) - self.from.max[axis]) * inverse_velocity;
        let at_high_line = (f64::from(lines.at(slab + 1)) - self.from.min[axis]) * inverse_velocity;
        SlabTimes {
            enters: max(min(at_low_line, at_high_line), 0.0),
            leaves: max(at_low_line, at_high_line),
        }
    }
}

/// What both searches do with the cells that they choose.
impl CellSearch<'_> {
    #[inline(always)]
    fn is_solid(&self, cell: ColumnRow) -> bool {
        self.grid.tile_at(cell) != Tile::EMPTY
    }

    /// Passes each shape in a cell to the caller's closure, unless the union leaves it out. It is
    /// out of line, to keep the loops that skip empty cells small.
    #[inline(never)]
    fn visit_cell(&mut self, cell: ColumnRow) -> ControlFlow<()> {
        let (grid, offset) = (self.grid, self.union.offset);
        let ends_search = &mut |number, shape: &ShapeRef<'_>| {
            self.union.keeps(number, shape) && self.visit_shape(number, shape, None).is_break()
        };
        let is_over = grid.any_in_cell(cell, offset, ends_search);
        break_if(is_over)
    }

    /// Passes a window's boundary edges that are within the limit to the caller's closure, and its
    /// added tiles whole. The window must be at most [`MAX_SCAN_COLUMNS`] wide.
    fn visit_boundary(&mut self, window: Window) -> ControlFlow<()> {
        let mut flow = Continue(());
        let union = self.union;
        self.grid.scan_boundary(union, window, &mut |item| {
            if flow.is_continue() {
                flow = self.visit_boundary_item(item);
            }
        });
        flow
    }

    /// Passes one item of a boundary to the caller's closure, unless it is past the limit.
    #[inline]
    fn visit_boundary_item(&mut self, item: BoundaryItem) -> ControlFlow<()> {
        match item {
            BoundaryItem::AddedTile(cell) => self.visit_cell(cell),
            BoundaryItem::Edge { first_cell, segment: Segment { a, b }, run } => {
                // A cast has checked the cell's time already.
                let is_cast = self.from.velocity.is_some();
                let is_within_limit = is_cast || self.distance_to_box(a, b) <= self.limit.into();
                if !is_within_limit {
                    return Continue(());
                }
                let edge = Segment { a: a + self.union.offset, b: b + self.union.offset };
                self.visit_shape(first_cell, &edge.into(), Some(run))
            }
        }
    }

    /// Calls the caller's closure, and takes the limit that it gives.
    #[inline(always)]
    fn visit_shape(
        &mut self,
        number: u32,
        shape: &ShapeRef<'_>,
        run: Option<CellRun>,
    ) -> ControlFlow<()> {
        self.limit = self.visit.call(number, shape, run)?;
        Continue(())
    }
}

/// Returns the window that holds just one cell.
#[inline(always)]
fn window_of(cell: ColumnRow) -> Window {
    cell.both(|index| index..index + 1)
}

// -------------------------------------------------------------------------------------------------
// Boundary edges
//
// Finds the boundary edges of a grid: the sides of full cells that no full cell adjoins. Sides
// that follow each other in a straight line are joined into one *run*.
//
// The edges are found afresh for each query, and not stored. A query may leave some cells out, as
// when a mover passes through water, and that exposes their neighbours.
//
// The simple way is to look at the four neighbours of every cell. This scan reads each row into a
// word instead, with a bit for each cell, so that one operation compares a whole row with its
// neighbours:
//
//   above                   . . . # # . .      Bit 0 is drawn on the left, so `<< 1`
//   here                    . # # # # # .      moves a row one cell to the right.
//
//   here & !above           . 1 1 . . 1 .      exposed top sides, in two runs
//   here & !(here << 1)     . 1 . . . . .      exposed left sides
//   here & !(here >> 1)     . . . . . 1 .      exposed right sides
//
// A horizontal run is a string of ones in one word. A vertical run is a bit that stays set from
// row to row, so it is reported at the first row in which it is clear. Runs are cut off at the
// border of the *window*, which is the rectangle of cells that is scanned.
//
// The rows themselves are read eight cells at a time, by treating a `u64` as eight bytes (SWAR).
//
// An added tile, such as a slope, is reported whole. It does not count as full, so the side of a
// full cell next to it is reported too, and the caller must deal with that internal edge.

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
        union: &Union<'_>,
        [columns, rows]: Window,
        report: &mut dyn FnMut(BoundaryItem),
    ) {
        debug_assert!(columns.len() as u32 <= MAX_SCAN_COLUMNS);
        debug_assert!(columns.end <= self.columns() && rows.end <= self.rows());
        let in_window = ((1 << columns.len()) - 1) << 1;
        let column_of = |bit: u32| columns.start + bit - 1;
        let read = |row: u32| self.read_row(union, &columns, row);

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

const EACH_BYTE_ONE: u64 = u64::from_le_bytes([1; 8]);

/// Returns the first eight bytes as a word, the first in its low bits. Any that are missing are 0.
#[inline(always)]
fn first_word(bytes: &[u8]) -> u64 {
    match bytes.first_chunk() {
        Some(&eight) => u64::from_le_bytes(eight),
        None => rarely(|| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))),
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
    debug_assert!(len < 64 && len <= bytes.len());
    let mut not_zero = 0;
    let mut not_one = 0;
    let mut start = 0;
    while start < len {
        let word = first_word(&bytes[start..]);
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
