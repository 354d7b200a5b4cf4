//! Finds the cells near a box or along its path.
//!
//! The open edges of a grid: the sides of full cells that no full cell adjoins, merged in straight runs.
//!
//! They are found while they are gathered, since a cell that does not count uncovers its neighbours. Each row is
//! read into a word, a bit for a cell, so that comparing two words finds a whole row's edges.

use super::{BLOCK, Block, Grid, Tile, cells, halves};
use crate::bvh::{Metric, Region};
use crate::composite::parts::{CellRun, Children, Test, Union, Visit};
use crate::math::{Both, Rect, max, min, ones, sqrt};
use crate::shape::{Aabb, Point, Segment, ShapeRef};
use core::ops::Range;
use glam::DVec2;

impl Grid {
    /// The columns and rows whose cells share a point with a box.
    #[inline]
    pub fn overlapping(&self, min: DVec2, max: DVec2) -> [Range<u32>; 2] {
        [self.lines[0].overlapping(min.x, max.x), self.lines[1].overlapping(min.y, max.y)]
    }

    /// Whether `test` holds for a shape in a cell.
    #[inline(always)]
    pub fn any_in(&self, cell: [u32; 2], offset: Point, test: Test<'_>) -> bool {
        let number = self.number(cell);
        let tile = self.tile(number);
        if tile == Tile::EMPTY {
            return false;
        }
        crate::work::count(1);
        let Aabb { min, max } = self.cell(cell);
        let moved = Aabb { min: min + offset, max: max + offset };
        match tile {
            Tile::FULL => test(number, &ShapeRef::from(moved)),
            _ => self.any_piece(tile, moved, &mut |piece| test(number, &piece.view(0.0))),
        }
    }

    /// Whether a cell and the eight around it are full.
    pub fn is_buried(&self, number: u32) -> bool {
        let [columns, rows] = self.lines.each_ref().both(|lines| lines.cells());
        let (column, row) = (number % columns, number / columns);
        (1..columns - 1).contains(&column)
            && (1..rows - 1).contains(&row)
            && cells([column - 1..column + 2, row - 1..row + 2])
                .all(|cell| self.tile(self.number(cell)) == Tile::FULL)
    }

    /// Whether `test` holds for every block that has a cell in some ranges. It does not outside the grid.
    fn all_blocks(&self, [columns, rows]: [Range<u32>; 2], test: fn(Block) -> bool) -> bool {
        let blocks = |range: Range<u32>| range.start / BLOCK..range.end.div_ceil(BLOCK);
        columns.end <= self.lines[0].cells()
            && rows.end <= self.lines[1].cells()
            && cells([blocks(columns), blocks(rows)])
                .all(|block| test(self.blocks[self.block(block.both(|at| at * BLOCK))]))
    }
}

struct Search<'a> {
    grid: &'a Grid,
    view: Union<'a>,
    from: Region,
    limit: f32,
    visit: Visit<'a>,
}

impl Search<'_> {
    #[inline(always)]
    fn is_solid(&self, cell: [u32; 2]) -> bool {
        self.grid.tile(self.grid.number(cell)) != Tile::EMPTY
    }

    #[inline(never)]
    fn visit(&mut self, cell: [u32; 2]) {
        self.grid.any_in(cell, self.view.offset, &mut |number, shape| {
            if self.limit >= 0.0 && self.view.keeps(number, shape) {
                self.limit = (self.visit)(number, shape, None);
            }
            self.limit < 0.0
        });
    }

    /// Visits the open edges of some cells.
    fn edges(&mut self, ranges: [Range<u32>; 2]) {
        let (grid, offset) = (self.grid, self.view.offset);
        grid.scan(self.view, ranges, &mut |found| match found {
            Found::Tile(cell) => self.visit(cell),
            Found::Edge(number, Segment { a, b }, run) => {
                // A cast has chosen its cells already.
                let gap = if self.from.velocity.is_some() { 0.0 } else { self.gap(a, b) };
                if gap <= self.limit.into() {
                    let edge = Segment { a: a + offset, b: b + offset };
                    self.limit = (self.visit)(number, &edge.into(), Some(run));
                }
            }
        });
    }

    /// When the moving box starts and stops overlapping a column or row.
    #[inline(always)]
    fn times(&self, axis: usize, index: u32, slowness: f64) -> (f64, f64) {
        let lines = &self.grid.lines[axis];
        let a = (f64::from(lines.at(index)) - self.from.max[axis]) * slowness;
        let b = (f64::from(lines.at(index + 1)) - self.from.min[axis]) * slowness;
        (max(min(a, b), 0.0), max(a, b))
    }

    /// The cells on one axis that the box overlaps between two times, in the order that it meets them.
    #[inline(always)]
    fn swept(
        &self,
        axis: usize,
        speed: f64,
        from: f64,
        to: f64,
    ) -> impl Iterator<Item = u32> + use<> {
        let (a, b) = (speed * from, speed * to);
        let range = self.grid.lines[axis]
            .overlapping(self.from.min[axis] + min(a, b), self.from.max[axis] + max(a, b));
        let sum = range.start + range.end;
        range.map(move |index| if speed < 0.0 { sum - 1 - index } else { index })
    }

    /// Walks the columns that a moving box crosses, or the rows if it moves more along y.
    fn along(&mut self, velocity: DVec2) {
        let major = usize::from(velocity.y.abs() > velocity.x.abs());
        let (minor, slowness) = (1 - major, 1.0 / velocity);
        for slab in self.swept(major, velocity[major], 0.0, self.limit.into()) {
            let (enters, leaves) = self.times(major, slab, slowness[major]);
            if enters > self.limit.into() {
                return;
            }
            for across in self.swept(minor, velocity[minor], enters, min(leaves, self.limit.into()))
            {
                let cell = if major == 0 { [slab, across] } else { [across, slab] };
                if self.is_solid(cell)
                    && self.times(minor, across, slowness[minor]).0 <= self.limit.into()
                {
                    match self.view.as_edges {
                        true => self.edges(cell.both(|at| at..at + 1)),
                        false => self.visit(cell),
                    }
                }
            }
        }
    }

    /// The distance to a box. It saturates, since the greatest limit stands for any.
    fn gap(&self, low: Point, high: Point) -> f64 {
        let gap =
            (low.as_dvec2() - self.from.max).max(self.from.min - high.as_dvec2()).max(DVec2::ZERO);
        min(sqrt(gap.dot(gap)), f32::MAX.into())
    }

    fn distance(&self, [columns, rows]: &[Range<u32>; 2]) -> f64 {
        self.gap(
            self.grid.corner([columns.start, rows.start]),
            self.grid.corner([columns.end, rows.end]),
        )
    }

    /// Whether some cells have nothing to find: their blocks are empty or, for edges, full all round.
    fn is_blank(&self, ranges: &[Range<u32>; 2]) -> bool {
        let is_buried = || {
            let grown = ranges.clone().both(|range| range.start.saturating_sub(1)..range.end + 1);
            ranges.iter().all(|range| range.start > 0)
                && self.grid.all_blocks(grown, |block| u32::from(block.full) == BLOCK * BLOCK)
        };
        self.grid.all_blocks(ranges.clone(), |block| block.solid == 0)
            || self.view.as_edges && self.view.keep.is_none() && is_buried()
    }

    /// Halves some cells until they are few, and takes the nearer half first.
    fn around(&mut self, ranges: [Range<u32>; 2]) {
        let [columns, rows] = ranges.clone().both(|range| range.len() as u32);
        let is_small = columns.max(rows) <= MAX_COLUMNS;
        if columns.min(rows) == 0 || is_small && columns * rows > BLOCK && self.is_blank(&ranges) {
            return;
        } else if is_small && self.view.as_edges {
            return self.edges(ranges);
        } else if is_small && columns * rows <= BLOCK {
            for cell in cells(ranges) {
                if self.is_solid(cell)
                    && self.distance(&cell.both(|at| at..at + 1)) <= self.limit.into()
                {
                    self.visit(cell);
                }
            }
            return;
        }
        let mut halves = halves(ranges);
        if self.distance(&halves[1]) < self.distance(&halves[0]) {
            halves.reverse();
        }
        for half in halves {
            if self.distance(&half) <= self.limit.into() {
                self.around(half);
            }
        }
    }
}

impl Children for Grid {
    fn rect(&self) -> Rect {
        self.around()
    }

    fn len(&self) -> usize {
        self.solid
    }

    fn any(&self, offset: Point, rect: Rect, test: Test<'_>) -> bool {
        let [columns, mut rows] = self.overlapping(rect.min.as_dvec2(), rect.max.as_dvec2());
        rows.any(|row| {
            let first = self.number([columns.start, row]) as usize;
            let mut cells = (columns.start..).zip(&self.low[first..][..columns.len()]);
            cells.any(|(column, &low)| {
                (low != 0 || !self.high.is_empty()) && self.any_in([column, row], offset, test)
            })
        })
    }

    fn any_merged(&self, offset: Point, rect: Rect, test: Test<'_>) -> bool {
        let [columns, mut rows] = self.overlapping(rect.min.as_dvec2(), rect.max.as_dvec2());
        rows.any(|row| {
            let is_full = |&column: &u32| self.tile(self.number([column, row])) == Tile::FULL;
            let mut column = columns.start;
            while column < columns.end {
                let end = column + (column..columns.end).take_while(is_full).count() as u32;
                let is_found = if end > column {
                    crate::work::count(1);
                    let [min, max] =
                        [[column, row], [end, row + 1]].both(|at| self.corner(at) + offset);
                    test(self.number([column, row]), &Aabb { min, max }.into())
                } else {
                    self.any_in([column, row], offset, test)
                };
                if is_found {
                    return true;
                }
                column = end.max(column + 1);
            }
            false
        })
    }

    fn any_numbered(&self, number: u32, test: Test<'_>) -> bool {
        let columns = self.lines[0].cells();
        self.any_in([number % columns, number / columns], Point::ZERO, test)
    }

    fn are_cells(&self) -> bool {
        true
    }

    fn search(
        &self,
        view: Union<'_>,
        from: Rect,
        metric: &Metric,
        limit: f32,
        visit: Visit<'_>,
    ) -> f32 {
        let from = metric.region(from, self.around());
        let mut search = Search { grid: self, view, from, limit, visit };
        match from.velocity {
            Some(velocity) => search.along(velocity),
            None => {
                let reach = if limit < f32::MAX { limit.into() } else { f64::INFINITY };
                search.around(self.overlapping(from.min - reach, from.max + reach))
            }
        }
        search.limit
    }
}

/// The most columns in one scan. A word has room for these and one on each side.
pub const MAX_COLUMNS: u32 = 32;

/// What a scan finds.
pub enum Found {
    /// An edge, with the number of its first cell.
    Edge(u32, Segment, CellRun),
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
    pub(crate) fn scan(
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
        Found::Edge(self.number(first), Segment { a, b }, CellRun { inward, cells, stride })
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
