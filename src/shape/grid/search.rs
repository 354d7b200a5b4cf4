//! Finds the cells near a box or along its path.

use super::super::view::{Children, Test, Union, Visit};
use super::super::{Aabb, Point, ShapeRef};
use super::{BLOCK, Grid, Tile, cells};
use crate::float::{max, min, sqrt};
use crate::tree::{Metric, Rect, Region};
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
        let Aabb { min, max } = self.cell(cell);
        let moved = Aabb { min: min + offset, max: max + offset };
        match tile {
            Tile::FULL => test(number, &ShapeRef::from(moved)),
            _ => self.any_piece(tile, moved, &mut |piece| test(number, &piece.view(0.0))),
        }
    }

    fn is_buried(&self, [column, row]: [u32; 2]) -> bool {
        let is_inner = (1..self.lines[0].cells() - 1).contains(&column)
            && (1..self.lines[1].cells() - 1).contains(&row);
        is_inner
            && cells([column - 1..column + 2, row - 1..row + 2])
                .all(|cell| self.tile(self.number(cell)) == Tile::FULL)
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
        if !(self.view.skips_buried && self.grid.is_buried(cell)) {
            self.grid.any_in(cell, self.view.offset, &mut |number, shape| {
                self.limit = (self.visit)(number, shape);
                self.limit < 0.0
            });
        }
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
                    self.visit(cell);
                }
            }
        }
    }

    fn distance(&self, [columns, rows]: &[Range<u32>; 2]) -> f64 {
        let (low, high) = (
            self.grid.corner([columns.start, rows.start]),
            self.grid.corner([columns.end, rows.end]),
        );
        let gap =
            (low.as_dvec2() - self.from.max).max(self.from.min - high.as_dvec2()).max(DVec2::ZERO);
        sqrt(gap.dot(gap))
    }

    /// Halves a block of cells until it is small, and takes the nearer half first.
    fn around(&mut self, ranges: [Range<u32>; 2]) {
        let [columns, rows] = ranges.clone();
        if columns.len() * rows.len() <= 16 {
            for row in rows {
                for column in columns.clone() {
                    if self.is_solid([column, row])
                        && self.distance(&[column..column + 1, row..row + 1]) <= self.limit.into()
                    {
                        self.visit([column, row]);
                    }
                }
            }
            return;
        }
        let blocks = ranges.clone().map(|range| range.start / BLOCK..range.end.div_ceil(BLOCK));
        let is_one_block = blocks[0].len() * blocks[1].len() == 1;
        if is_one_block
            && self.grid.solid_in_block[self.grid.block([columns.start, rows.start])] == 0
        {
            return;
        }
        let (units, scale) = if is_one_block { (&ranges, 1) } else { (&blocks, BLOCK) };
        let axis = usize::from(units[1].len() > units[0].len());
        let middle = (units[axis].start + units[axis].end) / 2 * scale;
        let mut halves = [ranges.clone(), ranges];
        (halves[0][axis].end, halves[1][axis].start) = (middle, middle);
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

    fn any(&self, offset: Point, rect: Rect, test: Test<'_>) -> bool {
        let [columns, mut rows] = self.overlapping(rect.min.as_dvec2(), rect.max.as_dvec2());
        rows.any(|row| columns.clone().any(|column| self.any_in([column, row], offset, test)))
    }

    fn any_numbered(&self, number: u32, test: Test<'_>) -> bool {
        let columns = self.lines[0].cells();
        self.any_in([number % columns, number / columns], Point::ZERO, test)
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
            None => search
                .around(self.overlapping(from.min - f64::from(limit), from.max + f64::from(limit))),
        }
        search.limit
    }
}
