//! A grid as terrain that breaks: setting the cells under a shape, listing the cells that a shape
//! touches, and smoothing the normals of a pixel mask.
//!
//! The first two test the cells in a *window*, the rectangle of cells that the shape's box
//! overlaps. A thin or hollow shape misses most of its window, so [`TileGrid::fill`] halves the
//! window, and skips each half that the shape does not touch.
//!
//! A pixel mask's boundary is a staircase, whose normals all lie along the axes.
//! [`TileGrid::smooth_normal`] averages them over a disc. A point of the boundary at a distance `d`
//! from the centre has the weight `radius² - d²`, which falls to zero at the rim, so an edge that
//! enters the disc causes no jump. The weight is integrated along each edge in closed form.

use super::{Tile, TileGrid, Window, cells_in, halves};
use crate::composite::parts::for_each_part_near;
use crate::math::{Rect, max, min, offset, pow2, sqrt, taxicab, unit};
use crate::query::{any_pair_intersects, intersects};
use crate::shape::{Aabb, AsShape, Geometry, Point, ShapeRef, edges, point};
use glam::{DVec2, Vec2};

/// A window of at most this many cells is filled cell by cell, without first testing its box
/// against the shape. The value is empirical.
const MAX_UNTESTED_CELLS: usize = 32;

/// Normals have cancelled out if their weighted sum is at most this fraction of their total weight.
/// The value is empirical. It is far above the rounding error of the sum, which is made in `f64`.
const CANCELLED_FRACTION: f64 = pow2(-20);

impl TileGrid {
    /// Puts a tile in each cell whose centre `shape` touches, and returns how many cells changed.
    ///
    /// It takes time for those cells only. An invalid shape, or a tile that the grid lacks, changes
    /// none.
    ///
    /// ```
    /// use graze2d::{Circle, Tile, TileGrid};
    ///
    /// let (origin, cell_size) = ([0.0, 0.0], [1.0, 1.0]);
    /// let (columns, rows) = (50, 50);
    /// let mut rock = TileGrid::from_fn(origin, cell_size, columns, rows, |_, _| true)?;
    /// let blast = Circle::new([20.5, 20.5], 1.0);
    /// assert_eq!(rock.fill(&blast, Tile::EMPTY), 5);
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    #[doc(alias = "dig", alias = "carve", alias = "paint", alias = "crater")]
    pub fn fill(&mut self, shape: &impl AsShape, tile: Tile) -> u32 {
        let Some(window) = self.window_under(shape) else { return 0 };
        self.fill_window(window, &shape.as_shape(), tile)
    }

    /// Returns the column, row and tile of every cell whose tile [`intersects`] a shape, row by
    /// row.
    ///
    /// ```
    /// use graze2d::{Circle, Tile, TileGrid};
    ///
    /// let (origin, cell_size) = ([0.0, 0.0], [1.0, 1.0]);
    /// let (columns, rows) = (50, 50);
    /// let mut rock = TileGrid::from_fn(origin, cell_size, columns, rows, |_, _| true)?;
    /// let blasted: Vec<_> = rock.intersecting(&Circle::new([20.0, 20.0], 0.9)).collect();
    /// assert_eq!(blasted.len(), 4);
    /// for (column, row, _) in blasted {
    ///     rock.set(column, row, Tile::EMPTY);
    /// }
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    #[doc(alias = "cells_touching")]
    pub fn intersecting(&self, shape: &impl AsShape) -> impl Iterator<Item = (u32, u32, Tile)> {
        let grid = self.grid();
        cells_in(self.window_under(shape).unwrap_or_default())
            .filter(move |&cell| {
                grid.any_in_cell(cell, Vec2::ZERO, &mut |_, piece| {
                    any_pair_intersects(&shape.as_shape(), piece)
                })
            })
            .map(|[column, row]| (column, row, grid.tile_at([column, row])))
    }

    /// Returns the mean of the surface's normals within `radius` of a point, in which nearer ones
    /// count for more.
    ///
    /// On a pixel mask that is the normal of the slope, whereas a hit has the normal of one pixel.
    /// Six cells or so is a good radius.
    ///
    /// `None` with no surface in reach, or where the normals cancel out, as in the middle of a thin
    /// wall.
    ///
    /// ```
    /// use graze2d::{TileGrid, point};
    ///
    /// let (origin, pixel_size) = ([0.0, 0.0], [1.0, 1.0]);
    /// let (columns, rows) = (99, 99);
    /// let slope = TileGrid::from_fn(origin, pixel_size, columns, rows, |x, y| 2 * y < x)?;
    /// let radius = 6.0;
    /// let normal = slope.smooth_normal([50.0, 25.0], radius).unwrap();
    /// assert!(normal.angle_to(point([-1.0, 2.0])).abs() < 0.02);
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    #[must_use]
    pub fn smooth_normal(&self, at: impl Into<[f32; 2]>, radius: f32) -> Option<Vec2> {
        self.mean_normal(point(at), radius)
    }

    /// Returns the cells that a shape's box overlaps. `None` if the grid or the shape is invalid.
    #[inline]
    fn window_under(&self, shape: &impl AsShape) -> Option<Window> {
        let rect = shape.as_shape().bounding_rect()?;
        self.grid.is_valid.then(|| self.grid.overlapping(rect.min.as_dvec2(), rect.max.as_dvec2()))
    }

    /// Does what [`Self::fill`] does, to the cells of one window.
    fn fill_window(&mut self, window: Window, shape: &ShapeRef<'_>, tile: Tile) -> u32 {
        let [columns, rows] = &window;
        if columns.len() * rows.len() <= MAX_UNTESTED_CELLS {
            let mut changed = 0;
            for [column, row] in cells_in(window) {
                let should_change = self.get(column, row) != Some(tile)
                    && intersects(&self.grid.cell_aabb([column, row]).center(), shape);
                if should_change && self.set(column, row, tile) {
                    changed += 1;
                }
            }
            return changed;
        }
        let min = self.grid.corner([columns.start, rows.start]);
        let max = self.grid.corner([columns.end, rows.end]);
        if !intersects(&Aabb { min, max }, shape) {
            return 0;
        }
        let [low, high] = halves(window);
        self.fill_window(low, shape, tile) + self.fill_window(high, shape, tile)
    }

    /// The body of [`Self::smooth_normal`]. It is not generic, so it is compiled once.
    fn mean_normal(&self, center: Point, radius: f32) -> Option<Vec2> {
        if !(center.is_finite() && radius.is_finite() && radius > 0.0) {
            return None;
        }
        let mut corners = Default::default();
        let boundary = self.as_shape().valid_proxy(&mut corners)?.as_boundary();

        let mut normal_sum = DVec2::ZERO;
        let mut total_weight = 0.0;
        let mut add_edge = |edge: [Point; 2], normal: DVec2| {
            let weight = edge_weight(edge, normal, center, radius);
            normal_sum += normal * weight;
            total_weight += weight;
        };
        for_each_part_near(&boundary, Rect::around(&[center]), radius, |part| {
            let vertices = part.convex.vertices;
            match part.run {
                // The part is a boundary edge of some full cells.
                Some(run) => add_edge([vertices[0], vertices[1]], -unit(run.inward.as_dvec2())),
                // The part is a piece of an added tile, and all of its edges are counted. Where it
                // adjoins another tile, their opposite normals cancel.
                None => {
                    for [from, to] in edges(vertices) {
                        if from != to {
                            add_edge([from, to], unit(offset(to, from).perp()));
                        }
                    }
                }
            }
        });

        let has_direction = taxicab(normal_sum) > total_weight * CANCELLED_FRACTION;
        has_direction.then(|| unit(normal_sum).as_vec2())
    }
}

/// Returns the integral of `radius² - d²` along the part of an edge that is inside a disc, where
/// `d` is the distance from its centre. The edge must have some length, and `normal` must be a unit
/// vector at right angles to it.
///
/// ```text
///            center
///              |\
///       height | \ d          At s along the line, d² = height² + s²,
///              |  \           so the weight is (radius² - height²) - s².
///     ---------+---*------
///              0   s
/// ```
fn edge_weight([from, to]: [Point; 2], normal: DVec2, center: Point, radius: f32) -> f64 {
    let direction = unit(offset(from, to));
    let (start, end) = (offset(center, from), offset(center, to));
    let height = normal.dot(start);
    let half_chord_squared = f64::from(radius) * f64::from(radius) - height * height;
    let half_chord = sqrt(max(half_chord_squared, 0.0));

    // The values of s at the edge's ends, clipped to the disc.
    let clipped = |point: DVec2| min(max(direction.dot(point), -half_chord), half_chord);
    let (low, high) = (clipped(start), clipped(end));
    half_chord_squared * (high - low) - (high * high * high - low * low * low) / 3.0
}
