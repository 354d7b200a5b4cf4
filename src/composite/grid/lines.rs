//! The lines of a grid along one axis.
//!
//! Moving, mirroring and turning a grid.

use super::{Grid, Tile, TileGrid};
use crate::composite::compound::Compound;
use crate::composite::convex_polygon::ConvexPolygon;
use crate::composite::error::ShapeError;
use crate::math::{Both, max, min, pow2};
use crate::shape;
use crate::shape::{Geometry, Point, Pose, Remap, Shape};
use alloc::vec::Vec;
use core::ops::Range;

/// Cell `i` lies between lines `i` and `i + 1`. They are about evenly spaced.
#[derive(Debug)]
pub struct Lines {
    at: Vec<f32>,
    /// Cells in a unit of length.
    pub density: f64,
    /// The mean size of a cell, and at least the error of adding that up from one line to find another.
    pub spacing: f64,
    pub unevenness: f64,
}

clone_by_fields!(Lines { at, density, spacing, unevenness });

impl Lines {
    /// Each line is rounded once.
    pub fn even(origin: f32, size: f32, cells: u32) -> impl Iterator<Item = f32> + Clone {
        (0..=cells).map(move |line| (f64::from(origin) + f64::from(size) * f64::from(line)) as f32)
    }

    /// There is at least one line.
    pub fn new(at: Vec<f32>) -> Self {
        let length = f64::from(at[at.len() - 1]) - f64::from(at[0]);
        let (cells, first) = ((at.len() - 1) as f64, f64::from(at[0]));
        let spacing = length / cells;
        let off = (0_u32..).zip(&at).fold(0.0, |off, (line, &at)| {
            max((f64::from(at) - first - spacing * f64::from(line)).abs(), off)
        });
        let unevenness = 2.0 * off + length * (cells + 8.0) * pow2(-50);
        Self { density: cells / length, spacing, unevenness, at }
    }

    pub fn check(lines: impl Iterator<Item = f32>, axis: usize) -> Result<(), ShapeError> {
        let mut last = f32::NEG_INFINITY;
        for (line, at) in lines.enumerate() {
            if !at.is_finite() {
                return Err(ShapeError::NonFiniteLine { axis, line });
            } else if at <= last {
                return Err(ShapeError::MergedLines { axis, line });
            }
            last = at;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn all(&self) -> &[f32] {
        &self.at
    }

    #[inline(always)]
    pub fn cells(&self) -> u32 {
        self.at.len() as u32 - 1
    }

    #[inline(always)]
    pub fn at(&self, line: u32) -> f32 {
        self.at[line as usize]
    }

    /// The last cell that starts at or before a place, or else the first.
    #[inline(always)]
    pub fn cell_at(&self, place: f64) -> u32 {
        let last = self.cells().saturating_sub(1);
        // Adding 2^52 leaves the nearest whole number in the low bits, which is quicker than a cast.
        let share =
            min(max((place - f64::from(self.at[0])) * self.density - 0.4999, 0.0), last.into());
        let guess = (share + pow2(52)).to_bits() as u32;
        match self.at.get(guess as usize..guess as usize + 2) {
            Some(&[low, high])
                if ((f64::from(low) <= place) | (guess == 0))
                    & ((place < f64::from(high)) | (guess == last)) =>
            {
                guess
            }
            _ => self.cell_by_bisection(place),
        }
    }

    #[inline(never)]
    fn cell_by_bisection(&self, place: f64) -> u32 {
        let starts = &self.at[..self.at.len() - 1];
        starts.partition_point(|&line| f64::from(line) <= place).saturating_sub(1) as u32
    }

    /// The cells that share a point with an interval.
    #[inline(always)]
    pub fn overlapping(&self, low: f64, high: f64) -> Range<u32> {
        if !(low <= f64::from(self.at(self.cells())) && high >= f64::from(self.at[0])) {
            return 0..0;
        }
        let start = self.cell_at(low);
        start - u32::from((start > 0) & (f64::from(self.at(start)) == low))
            ..(self.cell_at(high) + 1).min(self.cells())
    }
}

impl Remap for TileGrid {
    fn remapped(&self, map: impl Fn(Point) -> Point, radius_factor: f32) -> Self {
        let mut moved = self.clone();
        let mut lines = [0, 1].both(|axis| {
            let at = |&line: &f32| map(Point::splat(line))[axis];
            self.0.lines[axis].all().iter().map(at).collect::<Vec<_>>()
        });
        // Columns and rows always count upwards, so a mirror turns the cells and the tiles round.
        let flips = lines.each_ref().both(|lines| lines[0] > lines[lines.len() - 1]);
        for axis in (0..2).filter(|&axis| flips[axis]) {
            lines[axis].reverse();
            for tile in &mut moved.0.tiles {
                tile.iter_mut().for_each(|share| share[axis] = 1.0 - share[axis]);
                shape::hull_in_place(tile);
            }
        }
        if flips != [false; 2] {
            for (cell, tile) in self.0.all() {
                let at = |axis: usize| {
                    if flips[axis] {
                        self.0.lines[axis].cells() - 1 - cell[axis]
                    } else {
                        cell[axis]
                    }
                };
                moved.set(at(0), at(1), tile);
            }
        }
        moved.0.is_valid &=
            lines.iter().all(|lines| Lines::check(lines.iter().copied(), 0).is_ok());
        moved.0.lines = lines.both(Lines::new);
        moved.0.cell_size =
            (self.0.cell_size * radius_factor).clamp(Point::splat(f32::from_bits(1)), Point::MAX);
        moved
    }
}

impl Geometry for TileGrid {
    /// With a child for each cell that is not empty, row by row.
    type Transformed = Compound;

    fn transformed(&self, pose: Pose) -> Compound {
        if !self.0.is_valid {
            return Compound::of(alloc::vec![Point::NAN.into()]);
        }
        let mut shapes = self.0.solid_cells().map(|(cell, tile)| {
            let mut shape = Point::ZERO.into();
            self.0.pose_cell(cell, tile, pose, &mut shape);
            shape
        });
        if self.0.solid <= Compound::MAX_CHILDREN {
            return Compound::of(shapes.collect());
        }
        let group = |_| Compound::of(shapes.by_ref().take(Compound::MAX_CHILDREN).collect()).into();
        Compound::of((0..self.0.solid.div_ceil(Compound::MAX_CHILDREN)).map(group).collect())
    }
}

impl TileGrid {
    /// How deeply the compound that a turn makes of it is nested.
    pub(crate) fn nesting(&self) -> usize {
        1 + usize::from(self.0.solid > Compound::MAX_CHILDREN)
    }

    /// Makes `target` this grid, transformed, in the memory that it has if it was so before.
    pub(crate) fn transform_into(&self, target: &mut Compound, pose: Pose) {
        if !self.0.is_valid || target.children().len() != self.0.solid {
            return *target = self.transformed(pose);
        }
        target.edit(|children| {
            for (child, (cell, tile)) in children.iter_mut().zip(self.0.solid_cells()) {
                self.0.pose_cell(cell, tile, pose, child);
            }
        });
    }
}

impl Grid {
    fn solid_cells(&self) -> impl Iterator<Item = ([u32; 2], Tile)> {
        self.all().filter(|&(_, tile)| tile != Tile::EMPTY)
    }

    fn pose_cell(&self, cell: [u32; 2], tile: Tile, pose: Pose, shape: &mut Shape) {
        let vertices = self.vertices(tile, self.cell(cell)).map(|vertex| pose.apply(vertex));
        match shape {
            _ if tile == Tile::FULL => *shape = self.cell(cell).transformed(pose).into(),
            Shape::ConvexPolygon(polygon) => polygon.set_hull(vertices, 0.0),
            _ => *shape = ConvexPolygon::from_vertices(vertices.collect(), 0.0).into(),
        }
    }
}
