//! Small levels that are drawn as text, as a grid or as any of the shapes that cover the same
//! region.

use graze2d::*;
use std::collections::BTreeSet;

/// A point where grid lines cross, in cells.
type Corner = [i32; 2];

pub struct Map {
    /// The solid part of each cell, counter-clockwise.
    tiles: Vec<Vec<Corner>>,
    cell: f32,
}

impl Map {
    /// The rows go from the top down. `#` is a full cell, and `◢`, `◣`, `◤` and `◥` are half of
    /// one. `origin` is the lower left corner, in cells.
    pub fn new(cell: f32, origin: [i32; 2], rows: &[&str]) -> Self {
        let mut tiles = Vec::new();
        for (y, row) in (origin[1]..).zip(rows.iter().rev()) {
            for (x, letter) in (origin[0]..).zip(row.chars()).filter(|cell| cell.1 != '.') {
                let mut corners = vec![[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
                if let Some(missing) = "◥◤◣◢".chars().position(|half| half == letter) {
                    corners.remove(missing);
                }
                tiles.push(corners);
            }
        }
        Self { tiles, cell }
    }

    /// Each line of the grid is rounded once, so the cells are flush.
    fn at(&self, corner: Corner) -> Point {
        point(corner.map(|cells| cells as f32)) * self.cell
    }

    pub fn tiles(&self) -> Vec<Shape> {
        let hull = |tile: &Vec<Corner>| ConvexPolygon::hull(tile.iter().map(|&at| self.at(at)));
        self.tiles.iter().map(|tile| hull(tile).unwrap().into()).collect()
    }

    /// Each full cell is cut along a diagonal. `pattern` is one of four: all rise to the right, all
    /// fall, or they alternate in either way.
    pub fn triangles(&self, pattern: i32) -> Vec<Shape> {
        let mut triangles = Vec::new();
        for tile in &self.tiles {
            let falls = if pattern < 2 { pattern } else { pattern + tile[0][0] + tile[0][1] } & 1;
            let mut fan: Vec<_> = tile.iter().map(|&corner| self.at(corner)).collect();
            fan.rotate_left(falls as usize);
            let edges = fan[1..].windows(2);
            triangles
                .extend(edges.map(|edge| Shape::from(Triangle::new(fan[0], edge[0], edge[1]))));
        }
        triangles
    }

    /// The edges that only one tile has.
    fn boundary(&self) -> BTreeSet<[Corner; 2]> {
        let edges_of = |tile: &Vec<Corner>| {
            (0..tile.len()).map(|i| [tile[i], tile[(i + 1) % tile.len()]]).collect::<Vec<_>>()
        };
        let all: BTreeSet<_> = self.tiles.iter().flat_map(edges_of).collect();
        all.iter().copied().filter(|&[from, to]| !all.contains(&[to, from])).collect()
    }

    /// The boundary, as loose lines.
    pub fn segments(&self) -> Vec<Shape> {
        let segment = |[from, to]: [Corner; 2]| Segment::new(self.at(from), self.at(to)).into();
        self.boundary().into_iter().map(segment).collect()
    }

    /// It has a vertex at every corner of a cell on the boundary.
    pub fn polygon(&self) -> Shape {
        let (mut edges, mut rings) = (self.boundary(), Vec::new());
        while let Some([start, mut at]) = edges.pop_first() {
            let mut ring = vec![self.at(start)];
            while at != start {
                ring.push(self.at(at));
                let next = *edges.iter().find(|edge| edge[0] == at).unwrap();
                edges.remove(&next);
                at = next[1];
            }
            rings.push(ring);
        }
        Polygon::with_holes(rings.remove(0), rings).unwrap().into()
    }
}

/// A `TileGrid` with cells of 16, from the top row down. `#` is full, and `/` rises to the right.
pub fn grid(rows: &[&str]) -> TileGrid {
    let mut grid =
        TileGrid::new(Point::ZERO, [16.0, 16.0], rows[0].len() as u32, rows.len() as u32).unwrap();
    let ramp = grid.add_tile([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]]).unwrap();
    for (row, text) in (0..).zip(rows.iter().rev()) {
        for (column, letter) in (0..).zip(text.chars()).filter(|cell| cell.1 != ' ') {
            assert!(grid.set(column, row, if letter == '#' { Tile::FULL } else { ramp }));
        }
    }
    grid
}
