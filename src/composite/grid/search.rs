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
//! (`Union::boundary_only`), so that it never sees an internal edge. `boundary.rs` finds those.

use super::boundary::{BoundaryItem, MAX_SCAN_COLUMNS};
use super::{BLOCK_SIDE, Block, ColumnRow, Grid, Tile, Window, cells_in, halves};
use crate::bvh::{Flow, Metric, MetricRegion, break_if};
use crate::composite::parts::{CellRun, ChildTest, ChildVisit, Children, Union};
use crate::math::{Both, Rect, max, min, sqrt};
use crate::shape::{Aabb, Point, Segment, ShapeRef};
use core::ops::ControlFlow::{self, Continue};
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

    fn any(&self, offset: Point, rect: Rect, test: ChildTest<'_>) -> bool {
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
    fn any_merged(&self, offset: Point, rect: Rect, test: ChildTest<'_>) -> bool {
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
                    test(self.number([column, row]), &Aabb { min, max }.into())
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

    fn any_numbered(&self, number: u32, test: ChildTest<'_>) -> bool {
        self.any_in_cell(self.column_row(number), Point::ZERO, test)
    }

    fn are_cells(&self) -> bool {
        true
    }

    fn search(
        &self,
        union: Union<'_>,
        from: Rect,
        metric: &Metric,
        limit: f32,
        visit: ChildVisit<'_>,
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

impl Grid {
    /// Whether `test` holds for some shape in a cell, when the grid is moved by `offset`.
    ///
    /// An empty cell has no shape and a full one has its box. An added tile has one convex piece,
    /// or several if it has many vertices. `test` is called with the cell's number and the shape.
    #[inline(always)]
    pub(super) fn any_in_cell(&self, cell: ColumnRow, offset: Point, test: ChildTest<'_>) -> bool {
        let number = self.number(cell);
        let tile = self.tile(number);
        if tile == Tile::EMPTY {
            return false;
        }
        crate::work::count(1);
        let Aabb { min, max } = self.cell_aabb(cell);
        let moved = Aabb { min: min + offset, max: max + offset };
        match tile {
            Tile::FULL => test(number, &ShapeRef::from(moved)),
            _ => self.any_piece(tile, moved, &mut |piece| test(number, &piece.view(0.0))),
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
    union: Union<'a>,
    /// The box that is searched from, padded by the radius and the error bound, with its velocity
    /// if the search is a cast.
    from: MetricRegion,
    /// The greatest distance or time that is still of interest.
    limit: f32,
    /// The caller's closure, which is called with each shape found and returns the new limit.
    visit: ChildVisit<'a>,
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
        let is_over = self.grid.any_in_cell(cell, self.union.offset, &mut |number, shape| {
            self.union.keeps(number, shape) && self.visit_shape(number, shape, None).is_break()
        });
        break_if(is_over)
    }

    /// Passes a window's boundary edges that are within the limit to the caller's closure, and its
    /// added tiles whole. The window must be at most [`MAX_SCAN_COLUMNS`] wide.
    fn visit_boundary(&mut self, window: Window) -> ControlFlow<()> {
        let mut flow = Continue(());
        self.grid.scan_boundary(self.union, window, &mut |item| {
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
        self.limit = (self.visit)(number, shape, run)?;
        Continue(())
    }
}

/// Returns the window that holds just one cell.
#[inline(always)]
fn window_of(cell: ColumnRow) -> Window {
    cell.both(|index| index..index + 1)
}
