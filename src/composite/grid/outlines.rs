//! Traces the region of a grid as polygons.

use super::{Grid, Tile, TileGrid, cells, halves};
use crate::composite::polygon::Polygon;
use crate::math::exact::orientation;
use crate::math::{Both, lexical};
use crate::shape;
use crate::shape::{Aabb, Point, edges};
use alloc::vec::Vec;
use core::ops::Range;

/// A piece of the boundary, with the solid on its left.
#[derive(Clone, Copy)]
struct Edge {
    ends: [Point; 2],
    island: u32,
    is_used: bool,
}

impl TileGrid {
    /// The same region as polygons: one for each island, with its holes and without collinear vertices.
    ///
    /// Cells that meet only at a corner are apart. An island with more than [`MAX_VERTICES`](crate::MAX_VERTICES)
    /// comes in several pieces. [`Polygon::simplified`] smooths the stairs of a pixel mask.
    #[must_use]
    #[doc(alias = "contours", alias = "trace", alias = "marching_squares")]
    pub fn outlines(&self) -> Vec<Polygon> {
        let mut polygons = Vec::new();
        if self.0.is_valid {
            self.0.trace([0..self.columns(), 0..self.rows()], &mut polygons);
        }
        polygons
    }
}

impl Grid {
    fn trace(&self, ranges: [Range<u32>; 2], polygons: &mut Vec<Polygon>) {
        let traced = islands(self.boundary(&ranges)).into_iter().map(|rings| {
            let mut rings = rings.into_iter();
            Polygon::with_holes(rings.next().unwrap_or_default(), rings)
        });
        if let Ok(traced) = traced.collect::<Result<Vec<_>, _>>() {
            return polygons.extend(traced);
        }
        // One tile alone never has too many vertices.
        halves(ranges).into_iter().for_each(|half| self.trace(half, polygons));
    }

    fn hull(&self, cell: [u32; 2], ring: &mut Vec<Point>) {
        let tile = self.tile(self.number(cell));
        ring.clear();
        if tile != Tile::EMPTY {
            ring.extend(self.vertices(tile, self.cell(cell)));
            let len = if tile == Tile::FULL { 4 } else { shape::hull_in_place(ring) };
            ring.truncate(len);
        }
    }

    /// The edges of the tiles less what neighbours share, found by flooding one island after another.
    fn boundary(&self, ranges: &[Range<u32>; 2]) -> Vec<Edge> {
        let (mut is_reached, mut found) = (alloc::vec![false; self.low.len()], Vec::new());
        let (mut waiting, mut ring, mut other, mut island) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        for start in
            cells(ranges.clone()).filter(|&cell| self.tile(self.number(cell)) != Tile::EMPTY)
        {
            if core::mem::replace(&mut is_reached[self.number(start) as usize], true) {
                continue;
            }
            waiting.push(start);
            while let Some(cell) = waiting.pop() {
                self.hull(cell, &mut ring);
                for [from, to] in edges(&ring) {
                    let next = beyond(cell, self.cell(cell), [from, to]).filter(|next| {
                        ring.len() > 2 && (0..2).all(|axis| ranges[axis].contains(&next[axis]))
                    });
                    let shared = next.and_then(|next| {
                        self.hull(next, &mut other);
                        shared([from, to], &other)
                    });
                    let Some((next, [enters, leaves])) = next.zip(shared) else {
                        found.push(Edge { ends: [from, to], island, is_used: false });
                        continue;
                    };
                    let open = [[from, enters], [leaves, to]]
                        .into_iter()
                        .filter(|ends| ends[0] != ends[1]);
                    found.extend(open.map(|ends| Edge { ends, island, is_used: false }));
                    if !core::mem::replace(&mut is_reached[self.number(next) as usize], true) {
                        waiting.push(next);
                    }
                }
            }
            island += 1;
        }
        found
    }
}

/// The cell across an edge that lies on a side of its own.
fn beyond(mut cell: [u32; 2], Aabb { min, max }: Aabb, [from, to]: [Point; 2]) -> Option<[u32; 2]> {
    let axis = (0..2)
        .find(|&axis| from[axis] == to[axis] && [min[axis], max[axis]].contains(&from[axis]))?;
    cell[axis] = if from[axis] == min[axis] { cell[axis].checked_sub(1)? } else { cell[axis] + 1 };
    Some(cell)
}

/// The stretch of a level or upright edge that a solid ring runs back along, in the edge's direction.
fn shared([from, to]: [Point; 2], ring: &[Point]) -> Option<[Point; 2]> {
    let (across, forwards) = (usize::from(from.y == to.y), lexical(from, to));
    let [end, start] = edges(ring)
        .find(|edge| ring.len() > 2 && edge.iter().all(|end| end[across] == from[across]))?;
    let enters = if lexical(from, start) == forwards { start } else { from };
    let leaves = if lexical(end, to) == forwards { end } else { to };
    (lexical(enters, leaves) == forwards).then_some([enters, leaves])
}

/// The rings of each island. Its outline has its least vertex, and so comes first.
fn islands(mut edges: Vec<Edge>) -> Vec<Vec<Vec<Point>>> {
    let order = |edge: &Edge, island: u32, at: Point| {
        edge.island.cmp(&island).then(lexical(edge.ends[0], at))
    };
    edges.sort_by(|a, b| order(a, b.island, b.ends[0]));
    let mut islands =
        alloc::vec![Vec::new(); edges.last().map_or(0, |edge| edge.island as usize + 1)];
    for first in 0..edges.len() {
        let (mut ring, mut at, Edge { ends: [start, _], island, .. }) =
            (Vec::new(), first, edges[first]);
        while !core::mem::replace(&mut edges[at].is_used, true) {
            let ends = edges[at].ends;
            let from = edges.partition_point(|edge| order(edge, island, ends[1]).is_lt());
            let leaving = (from..edges.len())
                .take_while(|&next| order(&edges[next], island, ends[1]).is_eq());
            // Where the island touches itself, the sharpest right turn keeps to the same hole.
            let is_more_right = |a: usize, b: usize| {
                let [a, b] = [a, b].both(|edge| edges[edge].ends[1]);
                orientation(ends, a)
                    .cmp(&orientation(ends, b))
                    .then(orientation([ends[1], b], a))
                    .is_lt()
            };
            at = leaving
                .reduce(|best, next| if is_more_right(next, best) { next } else { best })
                .unwrap_or(first);
            if ring.is_empty() {
                ring.push(start);
            }
            let onwards = edges[at].ends[1];
            let goes_straight_on = orientation(ends, onwards).is_eq()
                && lexical(ends[0], ends[1]) == lexical(ends[1], onwards);
            if at != first && !goes_straight_on {
                ring.push(ends[1]);
            }
        }
        if !ring.is_empty() {
            islands[island as usize].push(ring);
        }
    }
    islands
}
