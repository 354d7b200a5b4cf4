//! A grid as terrain that breaks: setting the cells under a shape, listing the cells that a shape
//! touches, and smoothing the normals of a pixel mask.
//!
//! The first two test the cells in a *window*, the rectangle of cells that the shape's box
//! overlaps. [`TileGrid::fill`] tests few of them. A convex shape covers one span of each row,
//! whose ends are found by bisection. For an outline it halves the window, until no edge is near a
//! half or the half is small. A union is filled child by child.
//!
//! A pixel mask's boundary is a staircase, whose normals all lie along the axes.
//! [`TileGrid::smooth_normal`] averages them over a disc. A point of the boundary at a distance `d`
//! from the centre has the weight `radius² - d²`, which falls to zero at the rim, so an edge that
//! enters the disc causes no jump. The weight is integrated along each edge in closed form.

use super::{Grid, Tile, TileGrid, Window, cells_in, halves};
use crate::composite::parts::for_each_part_near;
use crate::composite::{PlacedOutline, Proxy, proxies_intersect};
use crate::math::{Rect, max, min, offset, pow2, sqrt, taxicab, unit};
use crate::query::any_pair_intersects;
use crate::shape::{Aabb, AsShape, Point, Segment, ShapeRef, edges, point};
use core::ops::Range;
use glam::{DVec2, Vec2};

/// A window of at most this many cells is filled cell by cell, and is not halved again. The value
/// is empirical.
const MAX_UNTESTED_CELLS: usize = 4;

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
    pub fn fill(&mut self, shape: &(impl AsShape + ?Sized), tile: Tile) -> u32 {
        self.fill_view(&shape.as_shape(), tile)
    }

    /// Returns the column, row and tile of every cell whose tile
    /// [`intersects`](crate::intersects) a shape, row by row.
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
    pub fn intersecting(
        &self,
        shape: &(impl AsShape + ?Sized),
    ) -> impl Iterator<Item = (u32, u32, Tile)> {
        let grid = self.grid();
        cells_in(self.window_under(shape).unwrap_or_default())
            .filter(move |&cell| {
                grid.any_in_cell(cell, Vec2::ZERO, &mut |_, piece: &ShapeRef<'_>| {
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
    fn window_under(&self, shape: &(impl AsShape + ?Sized)) -> Option<Window> {
        let rect = shape.as_shape().bounding_rect()?;
        self.grid.is_valid.then(|| self.grid.overlapping(rect.min.as_dvec2(), rect.max.as_dvec2()))
    }

    /// The body of [`Self::fill`]. It is not generic, so it is compiled once.
    fn fill_view(&mut self, shape: &ShapeRef<'_>, tile: Tile) -> u32 {
        let Some(window) = self.window_under(shape) else { return 0 };
        if window.iter().any(Range::is_empty) || !self.grid.has_tile(tile) {
            return 0;
        }
        let grid = &mut *self.grid;
        match shape.proxy(&mut Default::default()) {
            None => 0,
            Some(Proxy::Convex(..)) => {
                let [columns, rows] = window;
                let fill_row = |row: u32| {
                    let span = grid.span_in_convex(shape, columns.clone(), row);
                    grid.set_cells([span, row..row + 1], tile, |_| true)
                };
                rows.map(fill_row).sum()
            }
            Some(Proxy::Outline(outline)) => grid.fill_outline(window, outline, tile),
            Some(Proxy::Union(union)) => {
                let mut changed = 0;
                union.any_view(grid.bounding_rect(), &mut |_, child: &ShapeRef<'_>| {
                    changed += self.fill_view(child, tile);
                    false
                });
                changed
            }
        }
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

/// The steps of [`TileGrid::fill`]. Those that set cells return how many they have changed.
impl Grid {
    /// Returns those of `columns` at which the centre of a row's cell is in a convex shape.
    fn span_in_convex(&self, shape: &ShapeRef<'_>, columns: Range<u32>, row: u32) -> Range<u32> {
        let center = |column: u32| self.cell_aabb([column, row]).middle();
        let from = center(columns.start);
        let is_before_shape = |column: u32| {
            !any_pair_intersects(&Segment { a: from, b: center(column) }.as_shape(), shape)
        };
        let start = partition_point(columns.clone(), is_before_shape);
        // The shape begins at or before this centre, so any centres that it holds start here.
        let end = partition_point(start..columns.end, |column| {
            any_pair_intersects(&center(column).as_shape(), shape)
        });
        start..end
    }

    /// Puts a tile in each cell of a window whose centre a polygon or a polyline touches.
    fn fill_outline(&mut self, window: Window, outline: PlacedOutline<'_>, tile: Tile) -> u32 {
        let [columns, rows] = &window;
        let min = self.corner([columns.start, rows.start]);
        let max = self.corner([columns.end, rows.end]);
        let rect = Rect { min, max };
        let is_crossed =
            outline.edges_near(rect).any(|edge| !rect.is_clear_of_line(outline.edge(edge)));
        let shape = Proxy::Outline(outline);
        if !is_crossed {
            // The window is all inside, or all outside.
            return if shape.fills(min) { self.set_cells(window, tile, |_| true) } else { 0 };
        }
        if columns.len() * rows.len() <= MAX_UNTESTED_CELLS {
            let is_touched =
                |cell: Aabb| proxies_intersect(&Proxy::sharp(&[cell.middle()]), &shape);
            return self.set_cells(window, tile, is_touched);
        }
        let [low, high] = halves(window);
        self.fill_outline(low, outline, tile) + self.fill_outline(high, outline, tile)
    }

    /// Puts a tile in each cell of a window that holds another, and whose box passes `test`.
    #[inline]
    fn set_cells(
        &mut self,
        [columns, rows]: Window,
        tile: Tile,
        test: impl Fn(Aabb) -> bool,
    ) -> u32 {
        let mut changed = 0;
        for row in rows {
            for column in columns.clone() {
                let old = self.tile_at([column, row]);
                if old != tile && test(self.cell_aabb([column, row])) {
                    self.replace_tile([column, row], old, tile);
                    changed += 1;
                }
            }
        }
        changed
    }
}

/// Returns the first number of a range that fails `test`, or the range's end if none does. All that
/// pass must come before all that fail.
fn partition_point(Range { mut start, mut end }: Range<u32>, test: impl Fn(u32) -> bool) -> u32 {
    while start < end {
        let middle = start.midpoint(end);
        if test(middle) { start = middle + 1 } else { end = middle }
    }
    start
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
