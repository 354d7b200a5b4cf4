//! A grid as terrain that breaks.

use super::{Tile, TileGrid, cells, halves};
use crate::bvh::{Branch, Metric};
use crate::composite::parts::Parts;
use crate::math::{Both, Rect, max, min, offset, pow2, sqrt, taxicab, unit};
use crate::query::{any_pair_intersects, intersects};
use crate::shape::{Aabb, AsShape, Geometry, Point, ShapeRef, edges, point};
use core::ops::Range;
use glam::{DVec2, Vec2};

/// Up to this many cells are tested one by one, without first testing their box.
const FEW_CELLS: usize = 32;

impl TileGrid {
    /// Puts a tile in each cell whose centre `shape` touches, and returns how many changed. It takes time for those
    /// cells only. An invalid shape, or a tile that the grid lacks, changes none.
    ///
    /// ```
    /// use graze2d::{Circle, Tile, TileGrid};
    ///
    /// let mut rock = TileGrid::from_fn([0.0, 0.0], [1.0, 1.0], 50, 50, |_, _| true)?;
    /// assert_eq!(rock.fill(&Circle::new([20.5, 20.5], 1.0), Tile::EMPTY), 5);
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    #[doc(alias = "dig", alias = "carve", alias = "paint", alias = "crater")]
    pub fn fill(&mut self, shape: &impl AsShape, tile: Tile) -> u32 {
        let Some(rect) = self.rect().and(shape.as_shape().outer_rect()) else { return 0 };
        let ranges = self.grid().overlapping(rect.min.as_dvec2(), rect.max.as_dvec2());
        self.fill_among(ranges, &shape.as_shape(), tile)
    }

    fn fill_among(&mut self, ranges: [Range<u32>; 2], shape: &ShapeRef<'_>, tile: Tile) -> u32 {
        let [columns, rows] = &ranges;
        if columns.len() * rows.len() <= FEW_CELLS {
            let changes = |&[column, row]: &[u32; 2]| {
                self.get(column, row) != Some(tile)
                    && intersects(&self.grid().cell([column, row]).center(), shape)
                    && self.set(column, row, tile)
            };
            return cells(ranges).filter(changes).count() as u32;
        }
        let [min, max] = [[columns.start, rows.start], [columns.end, rows.end]]
            .both(|at| self.grid().corner(at));
        if !intersects(&Aabb { min, max }, shape) {
            return 0;
        }
        let [low, high] = halves(ranges);
        self.fill_among(low, shape, tile) + self.fill_among(high, shape, tile)
    }

    /// The lie of the surface around a point: the mean of its normals within `radius`, the nearer counting for more. On
    /// a pixel mask that is the slope's normal, where a hit's is that of one pixel. Six cells or so is a good radius.
    ///
    /// `None` with no surface in reach, or where its sides cancel out, as in the middle of a thin wall.
    ///
    /// ```
    /// use graze2d::{TileGrid, point};
    ///
    /// let slope = TileGrid::from_fn([0.0, 0.0], [1.0, 1.0], 99, 99, |x, y| 2 * y < x)?;
    /// let normal = slope.smooth_normal([50.0, 25.0], 6.0).unwrap();
    /// assert!(normal.angle_to(point([-1.0, 2.0])).abs() < 0.02);
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    #[must_use]
    pub fn smooth_normal(&self, at: impl Into<[f32; 2]>, radius: f32) -> Option<Vec2> {
        self.mean_normal(point(at), radius)
    }

    fn mean_normal(&self, at: Point, radius: f32) -> Option<Vec2> {
        let (view, mut corners) = (self.as_shape(), Default::default());
        let grid = view
            .valid_proxy(&mut corners)
            .filter(|_| at.is_finite() && radius.is_finite() && radius > 0.0)?;
        let (mut sum, mut total) = (DVec2::ZERO, 0.0);
        // Each point of an edge counts for the square of the radius, less that of its distance.
        let mut add = |from: Point, to: Point, outwards: DVec2| {
            let (along, start) = (unit(offset(from, to)), offset(at, from));
            let height =
                f64::from(radius) * f64::from(radius) - outwards.dot(start) * outwards.dot(start);
            let half = sqrt(max(height, 0.0));
            let [low, high] =
                [start, offset(at, to)].both(|end| min(max(along.dot(end), -half), half));
            let weight = height * (high - low) - (high * high * high - low * low * low) / 3.0;
            (sum, total) = (sum + outwards * weight, total + weight);
        };
        grid.as_boundary().search(
            Branch::item(Rect::around(&[at])),
            Metric::distance(0.0),
            radius,
            &mut |_, part| {
                let vertices = part.convex.vertices;
                match part.run {
                    Some(run) => add(vertices[0], vertices[1], -unit(run.inward.as_dvec2())),
                    // Where such a tile adjoins another, their two sides cancel.
                    None => {
                        for [from, to] in edges(vertices).filter(|edge| edge[0] != edge[1]) {
                            add(from, to, unit(offset(to, from).perp()));
                        }
                    }
                }
                None
            },
        );
        (taxicab(sum) > total * pow2(-20)).then(|| unit(sum).as_vec2())
    }
}

impl TileGrid {
    /// The column, row and tile of every cell whose tile [`intersects`] a shape, row by row.
    ///
    /// ```
    /// use graze2d::{Circle, Tile, TileGrid};
    ///
    /// let mut rock = TileGrid::from_fn([0.0, 0.0], [1.0, 1.0], 50, 50, |_, _| true)?;
    /// let blasted: Vec<_> = rock.intersecting(&Circle::new([20.0, 20.0], 0.9)).collect();
    /// assert_eq!(blasted.len(), 4);
    /// for (column, row, _) in blasted {
    ///     rock.set(column, row, Tile::EMPTY);
    /// }
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    #[doc(alias = "cells_touching")]
    pub fn intersecting(&self, shape: &impl AsShape) -> impl Iterator<Item = (u32, u32, Tile)> {
        let (grid, rect) = (self.grid(), self.rect().and(shape.as_shape().outer_rect()));
        let ranges = rect.map(|rect| grid.overlapping(rect.min.as_dvec2(), rect.max.as_dvec2()));
        cells(ranges.unwrap_or_default())
            .filter(move |&cell| {
                grid.any_in(cell, Vec2::ZERO, &mut |_, tile| {
                    any_pair_intersects(&shape.as_shape(), tile)
                })
            })
            .map(|[column, row]| (column, row, grid.tile(grid.number([column, row]))))
    }
}
