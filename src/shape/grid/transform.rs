//! Moving, mirroring and turning a grid.

use super::super::remap::Remap;
use super::super::{Compound, ConvexPolygon, Geometry, Point, Pose, Shape, hull};
use super::{Grid, Lines, Tile, TileGrid};
use crate::both::Both;
use alloc::vec::Vec;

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
                hull::in_place(tile);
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
    pub(in crate::shape) fn nesting(&self) -> usize {
        1 + usize::from(self.0.solid > Compound::MAX_CHILDREN)
    }

    /// Makes `target` this grid, transformed, in the memory that it has if it was so before.
    pub(in crate::shape) fn transform_into(&self, target: &mut Compound, pose: Pose) {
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
