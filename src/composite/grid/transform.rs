//! Moving, scaling, mirroring and rotating a grid.
//!
//! The first three keep the lines parallel to the axes, so the result is a grid again: each line is
//! mapped and rounded as a vertex would be. Columns and rows must still count towards +x and +y, so
//! a mirror also reverses the order of the cells, and mirrors each added tile. Moving a grid so far
//! that two of its lines round to the same `f32` makes it invalid.
//!
//! A grid cannot be slanted, so applying a [`Pose`] gives a [`Compound`] of its solid cells.

use super::lines::Lines;
use super::{ColumnRow, Grid, Tile, TileGrid};
use crate::composite::compound::Compound;
use crate::composite::convex_polygon::ConvexPolygon;
use crate::math::Both;
use crate::shape::{self, Geometry, Point, Pose, Remap, Shape};
use alloc::vec::Vec;

impl Remap for TileGrid {
    /// Returns the grid with each line mapped. `map` must act on x and y separately, as a
    /// translation, a scale and a mirror do. `scale` is the factor by which it changes lengths.
    fn remapped(&self, map: impl Fn(Point) -> Point, scale: f32) -> Self {
        self.with_lines_mapped(&map, scale)
    }
}

impl Geometry for TileGrid {
    /// A compound with a child for each cell that is not empty, row by row.
    type Transformed = Compound;

    fn transformed(&self, pose: Pose) -> Compound {
        let grid = &self.grid;
        if !grid.is_valid {
            // An invalid child makes the compound invalid too.
            return Compound::of(alloc::vec![Point::NAN.into()]);
        }
        let mut children = grid.solid_cells().map(|(cell, tile)| {
            let mut child = Point::ZERO.into();
            grid.write_posed_cell(cell, tile, pose, &mut child);
            child
        });
        if grid.solid_count <= Compound::MAX_CHILDREN {
            return Compound::of(children.collect());
        }
        // There are too many cells for one compound, so they go into a compound of compounds.
        let group_count = grid.solid_count.div_ceil(Compound::MAX_CHILDREN);
        let next_group =
            |_| Compound::of(children.by_ref().take(Compound::MAX_CHILDREN).collect()).into();
        Compound::of((0..group_count).map(next_group).collect())
    }
}

impl TileGrid {
    /// The body of [`Remap::remapped`]. It is not generic, so all maps share one copy.
    fn with_lines_mapped(&self, map: &dyn Fn(Point) -> Point, scale: f32) -> Self {
        let mut mapped = self.clone();
        let mut lines = [0, 1].both(|axis| {
            let map_line = |&coordinate: &f32| map(Point::splat(coordinate))[axis];
            self.grid.lines[axis].coordinates().iter().map(map_line).collect::<Vec<_>>()
        });

        let is_mirrored = lines.each_ref().both(|lines| lines[0] > lines[lines.len() - 1]);
        for axis in 0..2 {
            if is_mirrored[axis] {
                lines[axis].reverse();
                mapped.grid.mirror_added_tiles(axis);
            }
        }
        if is_mirrored != [false; 2] {
            mapped.copy_cells_mirrored(&self.grid, is_mirrored);
        }

        // An invalid grid stays invalid, whatever the map does to its lines.
        mapped.grid.is_valid &=
            (0..2).all(|axis| Lines::check(lines[axis].iter().copied(), axis).is_ok());
        mapped.grid.lines = lines.both(Lines::new);
        // The cell size must stay positive and finite, or a saved copy could not be loaded.
        let least_positive = Point::splat(f32::from_bits(1));
        mapped.grid.cell_size = (self.grid.cell_size * scale).clamp(least_positive, Point::MAX);
        mapped
    }

    /// Sets `target` to `self.transformed(pose)`. If `target` already has a child for each solid
    /// cell, as it has after an earlier call, its memory is reused.
    pub(crate) fn transform_into(&self, target: &mut Compound, pose: Pose) {
        let grid = &self.grid;
        if !grid.is_valid || target.children().len() != grid.solid_count {
            *target = self.transformed(pose);
            return;
        }
        target.edit(|children| {
            for (child, (cell, tile)) in children.iter_mut().zip(grid.solid_cells()) {
                grid.write_posed_cell(cell, tile, pose, child);
            }
        });
    }

    /// Returns how many levels of compounds [`Geometry::transformed`] makes of this grid: 1 or 2.
    ///
    /// A compound counts a grid among its children as nested this deep, so that rotating the
    /// compound cannot take it past [`Compound::MAX_NESTING`].
    pub(crate) fn nesting(&self) -> usize {
        1 + usize::from(self.grid.solid_count > Compound::MAX_CHILDREN)
    }

    /// Copies every cell of `source`, in reverse order along each axis that is mirrored. This grid
    /// must have the same columns, rows and tile ids as `source`.
    fn copy_cells_mirrored(&mut self, source: &Grid, is_mirrored: [bool; 2]) {
        debug_assert!(self.columns() == source.columns() && self.rows() == source.rows());
        for (cell, tile) in source.all_cells() {
            let [column, row] = [0, 1].both(|axis| {
                let last = source.lines[axis].cell_count() - 1;
                if is_mirrored[axis] { last - cell[axis] } else { cell[axis] }
            });
            self.set(column, row, tile);
        }
    }
}

impl Grid {
    /// Mirrors each added tile within its cell, along one axis.
    #[inline(never)]
    fn mirror_added_tiles(&mut self, axis: usize) {
        for hull in &mut self.added_tiles {
            for vertex in hull.iter_mut() {
                vertex[axis] = 1.0 - vertex[axis];
            }
            // This restores the counter-clockwise order. No vertex drops out, since `add_tile`
            // rounded them so that the subtraction is exact.
            shape::hull_in_place(hull);
        }
    }

    /// Sets `target` to the shape of a solid cell, which holds `tile`, after a pose. A full cell
    /// gives an `Obb`. Any other gives a convex polygon, in the memory of `target` if that is one.
    fn write_posed_cell(&self, cell: ColumnRow, tile: Tile, pose: Pose, target: &mut Shape) {
        debug_assert!(tile != Tile::EMPTY);
        let aabb = self.cell_aabb(cell);
        if tile == Tile::FULL {
            *target = aabb.transformed(pose).into();
            return;
        }
        let vertices = self.placed_vertices(tile, aabb).map(|vertex| pose.apply(vertex));
        let radius = 0.0;
        match target {
            Shape::ConvexPolygon(polygon) => polygon.set_hull(vertices, radius),
            _ => *target = ConvexPolygon::from_vertices(vertices.collect(), radius).into(),
        }
    }
}
