//! Traces the region of a grid as polygons.
//!
//! An *island* is a set of tiles that are joined along their sides, and it becomes one polygon. The
//! trace has two stages:
//!
//! 1. Flood fill each island. Take the edges of each tile counter-clockwise, and drop what two
//!    neighbours share. What is left is the boundary, with the solid on the left of every edge.
//! 2. Link those edges end to start into rings, and leave out each vertex at which a ring goes
//!    straight on.
//!
//! ```text
//!   +---<---+
//!   |       ^               Tile B is half as high as A, so they share only the dotted part
//!   v   A   +---<---+       of A's right side. The rest of that side is on the boundary.
//!   |       :   B   ^
//!   +--->---+--->---+
//! ```
//!
//! Tiles that meet on a line have exactly its coordinate, so no step needs a tolerance. If an
//! island has too many vertices for a polygon, each half of the grid is traced by itself.

use super::{ColumnRow, Grid, Tile, TileGrid, Window, cells_in, halves};
use crate::composite::polygon::Polygon;
use crate::math::exact::orientation;
use crate::math::lexical;
use crate::shape::{self, Aabb, Point, edges};
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::mem;

impl TileGrid {
    /// Returns the same region as polygons: one for each island, with its holes and without
    /// collinear vertices.
    ///
    /// Cells that meet only at a corner are apart. An island with more than
    /// [`MAX_VERTICES`](crate::MAX_VERTICES) comes in several pieces. [`Polygon::simplified`]
    /// smooths the stairs of a pixel mask.
    #[must_use]
    #[doc(alias = "contours", alias = "trace", alias = "marching_squares")]
    pub fn outlines(&self) -> Vec<Polygon> {
        let mut polygons = Vec::new();
        if self.grid.is_valid {
            self.grid.trace([0..self.columns(), 0..self.rows()], &mut polygons);
        }
        polygons
    }
}

/// A boundary edge of one tile.
#[derive(Clone, Copy)]
struct IslandEdge {
    /// Its start and its end. The solid is on the left.
    ends: [Point; 2],
    /// The island that the tile belongs to. Islands count from 0, in the order they are found.
    island: u32,
    /// Whether the second stage has put it in a ring yet.
    is_linked: bool,
}

/// The part of a tile's edge that lies against the tile in the next cell, and so is internal.
struct SharedSide {
    neighbour: ColumnRow,
    /// The start and the end of the shared part, in the direction of the edge.
    ends: [Point; 2],
}

/// The rings of one island: its outside, and then its holes.
type IslandRings = Vec<Vec<Point>>;

impl Grid {
    /// Appends a polygon for each island in a window, which is a rectangle of cells. The cells
    /// outside the window count as empty.
    fn trace(&self, window: Window, polygons: &mut Vec<Polygon>) {
        let islands = link_into_rings(self.boundary_edges(&window));
        let count_before = polygons.len();
        for rings in islands {
            let mut rings = rings.into_iter();
            let outside = rings.next().unwrap_or_default();
            let Ok(polygon) = Polygon::with_holes(outside, rings) else {
                // It has too many vertices. The halving ends, since one tile alone never has.
                polygons.truncate(count_before);
                for half in halves(window) {
                    self.trace(half, polygons);
                }
                return;
            };
            polygons.push(polygon);
        }
    }

    /// Returns the boundary edges of the tiles in a window, island by island. This is stage 1.
    fn boundary_edges(&self, window: &Window) -> Vec<IslandEdge> {
        let mut is_reached = alloc::vec![false; self.cell_count()];
        // Marks a cell as reached, and returns whether this is the first time.
        let mut reach = |cell| !mem::replace(&mut is_reached[self.number(cell) as usize], true);
        let mut boundary = Vec::new();
        // The cells of the current island that have been reached, and whose edges are still to do.
        let mut stack = Vec::new();
        // These two are buffers, which save an allocation for each cell.
        let mut hull = Vec::new();
        let mut neighbour_hull = Vec::new();

        let mut island = 0;
        for seed in cells_in(window.clone()) {
            if self.tile_at(seed) == Tile::EMPTY || !reach(seed) {
                continue;
            }
            let mut add_edge = |ends| boundary.push(IslandEdge { ends, island, is_linked: false });
            stack.push(seed);
            while let Some(cell) = stack.pop() {
                self.write_hull(cell, &mut hull);
                for edge @ [from, to] in edges(&hull) {
                    // A flat tile joins nothing, so it is an island of its own.
                    let shared = if has_area(&hull) {
                        self.shared_side(cell, edge, window, &mut neighbour_hull)
                    } else {
                        None
                    };
                    let Some(SharedSide { neighbour, ends: [start, end] }) = shared else {
                        add_edge(edge);
                        continue;
                    };
                    if from != start {
                        add_edge([from, start]);
                    }
                    if end != to {
                        add_edge([end, to]);
                    }
                    if reach(neighbour) {
                        stack.push(neighbour);
                    }
                }
            }
            island += 1;
        }
        boundary
    }

    /// Returns the part of `edge`, an edge of the tile in `cell`, that a tile in the window lies
    /// against. `None` if all of the edge is on the boundary. `buffer` is overwritten.
    #[inline]
    fn shared_side(
        &self,
        cell: ColumnRow,
        edge: [Point; 2],
        [columns, rows]: &Window,
        buffer: &mut Vec<Point>,
    ) -> Option<SharedSide> {
        let neighbour @ [column, row] = cell_across(cell, self.cell_aabb(cell), edge)?;
        if !(columns.contains(&column) && rows.contains(&row)) {
            return None;
        }
        self.write_hull(neighbour, buffer);
        let ends = overlap_with_hull(edge, buffer)?;
        Some(SharedSide { neighbour, ends })
    }

    /// Overwrites `hull` with the convex hull of the tile in a cell, counter-clockwise. An empty
    /// cell leaves it empty.
    fn write_hull(&self, cell: ColumnRow, hull: &mut Vec<Point>) {
        hull.clear();
        let tile = self.tile_at(cell);
        if tile == Tile::EMPTY {
            return;
        }
        hull.extend(self.placed_vertices(tile, self.cell_aabb(cell)));
        // A full cell's corners are exact. Rounding may have put an added tile's inside its hull.
        if tile != Tile::FULL {
            let len = shape::hull_in_place(hull);
            hull.truncate(len);
        }
    }
}

/// Whether a convex hull is more than a point or a segment.
#[inline]
fn has_area(hull: &[Point]) -> bool {
    hull.len() > 2
}

/// Returns the cell on the other side of an edge that lies on a side of `cell`, whose box is given.
///
/// `None` if the edge lies on no side, or that cell would come before the first column or row. It
/// may come after the last, which the caller must check.
fn cell_across(
    mut cell: ColumnRow,
    Aabb { min, max }: Aabb,
    [from, to]: [Point; 2],
) -> Option<ColumnRow> {
    let is_on_side = |&axis: &usize| {
        from[axis] == to[axis] && (from[axis] == min[axis] || from[axis] == max[axis])
    };
    let axis = (0..2).find(is_on_side)?;
    cell[axis] = if from[axis] == min[axis] { cell[axis].checked_sub(1)? } else { cell[axis] + 1 };
    Some(cell)
}

/// Returns the part of an edge that an edge of `hull` covers, in the direction of the first edge.
/// `None` if they share no more than a point, or the hull has no area.
///
/// The edge must be horizontal or vertical, and `hull` must be the counter-clockwise hull of the
/// tile across it. An edge of the hull on the same line then runs the opposite way.
fn overlap_with_hull([from, to]: [Point; 2], hull: &[Point]) -> Option<[Point; 2]> {
    debug_assert!(from.x == to.x || from.y == to.y);
    if !has_area(hull) {
        return None;
    }
    let fixed_axis = usize::from(from.y == to.y);
    let is_on_line = |edge: &[Point; 2]| edge.iter().all(|end| end[fixed_axis] == from[fixed_axis]);
    let [other_to, other_from] = edges(hull).find(is_on_line)?;

    // Intersect the two intervals. Along a line, the lexical order is the order of position.
    let direction = lexical(from, to);
    let is_before = |a: Point, b: Point| lexical(a, b) == direction;
    let start = if is_before(from, other_from) { other_from } else { from };
    let end = if is_before(other_to, to) { other_to } else { to };
    is_before(start, end).then_some([start, end])
}

/// Links boundary edges into rings, and returns the rings of each island. This is stage 2.
#[inline(never)]
fn link_into_rings(mut edges: Vec<IslandEdge>) -> Vec<IslandRings> {
    // Sorting lets a binary search find the edges that start at a point. It also puts an island's
    // least vertex first, and that is on its outside, so the outside is linked before the holes.
    edges.sort_by(|a, b| a.compare_start(b.island, b.ends[0]));
    let island_count = edges.last().map_or(0, |edge| edge.island as usize + 1);
    let mut islands = alloc::vec![Vec::new(); island_count];
    for first in 0..edges.len() {
        let IslandEdge { island, is_linked, .. } = edges[first];
        if !is_linked {
            islands[island as usize].push(link_ring(&mut edges, first));
        }
    }
    islands
}

/// Follows the sorted edges from `first` until they close, marks them as linked, and returns the
/// corners of that ring.
///
/// `first` must be the first edge that is not yet linked. It then starts at the ring's least
/// vertex, which is always a corner.
fn link_ring(edges: &mut [IslandEdge], first: usize) -> Vec<Point> {
    debug_assert!(!edges[first].is_linked);
    let mut ring = Vec::new();
    let mut current = first;
    ring.push(edges[first].ends[0]);
    while !edges[current].is_linked {
        edges[current].is_linked = true;
        let next = next_edge(edges, edges[current]).unwrap_or(first);
        let [from, vertex] = edges[current].ends;
        let [_, onwards] = edges[next].ends;
        let goes_straight_on = orientation([from, vertex], onwards).is_eq()
            && lexical(from, vertex) == lexical(vertex, onwards);
        if next != first && !goes_straight_on {
            ring.push(vertex);
        }
        current = next;
    }
    ring
}

/// Returns the index in the sorted `edges` of the one that follows `incoming` in its ring. `None`
/// if no edge of the island starts where `incoming` ends.
///
/// Where an island touches itself at a point, several edges start there. Empty space is on the
/// right, so the sharpest right turn is the one that stays with the same hole, or with the outside.
fn next_edge(edges: &[IslandEdge], incoming: IslandEdge) -> Option<usize> {
    let [_, vertex] = incoming.ends;
    let compare = |edge: &IslandEdge| edge.compare_start(incoming.island, vertex);
    let first = edges.partition_point(|edge| compare(edge).is_lt());
    let outgoing = (first..edges.len()).take_while(|&index| compare(&edges[index]).is_eq());

    let turns_further_right = |a: usize, b: usize| {
        let (a_end, b_end) = (edges[a].ends[1], edges[b].ends[1]);
        // Right comes before straight on, and that before left. Two edges that turn to the same
        // side are compared with each other.
        let by_side = orientation(incoming.ends, a_end).cmp(&orientation(incoming.ends, b_end));
        by_side.then(orientation([vertex, b_end], a_end)).is_lt()
    };
    outgoing.reduce(|best, index| if turns_further_right(index, best) { index } else { best })
}

impl IslandEdge {
    /// Compares this edge's island and start with the given ones, in the order by which the edges
    /// are sorted: by island, and then lexically by start.
    #[inline]
    fn compare_start(&self, island: u32, start: Point) -> Ordering {
        self.island.cmp(&island).then(lexical(self.ends[0], start))
    }
}
