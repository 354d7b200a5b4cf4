//! Seeded levels of tiles and slopes, each built in several ways that cover the same region.

use crate::support::generators::cases::{ALL_KINDS, Source, vector};
use crate::support::oracles::model::parts;
use fastrand::Rng;
use graze2d::*;
use std::collections::BTreeSet;

/// Cells along each side, a solid border included.
pub const CELLS: i32 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Build {
    /// One polygon, with holes.
    Polygon,
    Tiles,
    Triangles,
    /// The boundary alone, as loose lines.
    Segments,
    Grid,
    /// The triangles, as one shape.
    Compound,
}

const BUILDS: [Build; 6] =
    [Build::Polygon, Build::Tiles, Build::Triangles, Build::Segments, Build::Grid, Build::Compound];

#[derive(Clone, Debug)]
pub struct Level {
    /// The solid part of each cell, counter-clockwise, in cells.
    tiles: Vec<Vec<[i32; 2]>>,
    pub cell: f32,
    /// In cells.
    origin: [i32; 2],
}

impl Level {
    pub fn new(rng: &mut Rng) -> Self {
        let (mut tiles, density, slopes) = (Vec::new(), rng.u8(2..5), rng.bool());
        for (x, y) in (0..CELLS * CELLS).map(|cell| (cell % CELLS, cell / CELLS)) {
            let mut corners = vec![[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
            let is_border = [x, y].iter().any(|&at| at == 0 || at == CELLS - 1);
            if !is_border && slopes && rng.bool() {
                corners.remove(rng.usize(..4));
            }
            tiles.extend((is_border || rng.u8(..10) < density).then_some(corners));
        }
        let origin = [[0, 0], [-4, -4], [-3, -1], [700, -90]][rng.usize(..4)];
        Self { tiles, cell: [16.0, 1.0, 0.16][rng.usize(..3)], origin }
    }

    /// A place given in cells. Each line of the grid is rounded once, so the cells are flush.
    pub fn at(&self, cells: Point) -> Point {
        (cells + Point::from(self.origin.map(|at| at as f32))) * self.cell
    }

    fn corner(&self, cell: [i32; 2]) -> Point {
        self.at(cell.map(|at| at as f32).into())
    }

    /// Law 7's e for anything in the level.
    pub fn tolerance(&self) -> f32 {
        8.0 * f32::EPSILON
            * self.corner([-2; 2]).abs().max(self.corner([CELLS + 2; 2]).abs()).max_element()
    }

    /// The edges that only one tile has, with the solid on their left.
    fn boundary(&self) -> BTreeSet<[[i32; 2]; 2]> {
        let edges = self
            .tiles
            .iter()
            .flat_map(|tile| (0..tile.len()).map(|i| [tile[i], tile[(i + 1) % tile.len()]]));
        let all: BTreeSet<_> = edges.collect();
        all.iter().copied().filter(|&[from, to]| !all.contains(&[to, from])).collect()
    }

    pub fn polygon(&self) -> Polygon {
        let (mut edges, mut rings) = (self.boundary(), Vec::new());
        while let Some([start, mut at]) = edges.pop_first() {
            let mut ring = vec![self.corner(start)];
            while at != start {
                ring.push(self.corner(at));
                let next = *edges.iter().find(|edge| edge[0] == at).unwrap();
                edges.remove(&next);
                at = next[1];
            }
            rings.push(ring);
        }
        Polygon::with_holes(rings.remove(0), rings).unwrap()
    }

    pub fn grid(&self) -> TileGrid {
        // Scaling rounds each line as `at` does.
        let mut grid =
            TileGrid::new(self.origin.map(|at| at as f32), Point::ONE, CELLS as u32, CELLS as u32)
                .unwrap();
        for corners in &self.tiles {
            let [x, y] =
                [0, 1].map(|axis| corners.iter().map(|corner| corner[axis]).min().unwrap());
            let shares =
                corners.iter().map(|corner| [(corner[0] - x) as f32, (corner[1] - y) as f32]);
            let tile = if corners.len() == 4 { Tile::FULL } else { grid.add_tile(shares).unwrap() };
            grid.set(x as u32, y as u32, tile);
        }
        grid.scaled(self.cell)
    }

    /// The solid part of each cell.
    pub fn tiles(&self) -> Vec<Shape> {
        let hull = |tile: &Vec<_>| ConvexPolygon::hull(tile.iter().map(|&cell| self.corner(cell)));
        self.tiles.iter().map(|tile| hull(tile).unwrap().into()).collect()
    }

    pub fn compound(&self, rng: &mut Rng) -> Compound {
        Compound::new(self.shapes(Build::Triangles, rng)).unwrap()
    }

    /// In a shuffled order.
    pub fn shapes(&self, build: Build, rng: &mut Rng) -> Vec<Shape> {
        let tiles = self
            .tiles
            .iter()
            .map(|tile| tile.iter().map(|&cell| self.corner(cell)).collect::<Vec<_>>());
        let mut shapes: Vec<Shape> = Vec::new();
        match build {
            Build::Polygon => shapes.push(self.polygon().into()),
            Build::Grid => shapes.push(self.grid().into()),
            Build::Compound => shapes.push(self.compound(rng).into()),
            Build::Segments => shapes.extend(
                self.boundary()
                    .into_iter()
                    .map(|[a, b]| Segment::new(self.corner(a), self.corner(b)).into()),
            ),
            Build::Tiles | Build::Triangles => {
                for mut tile in tiles {
                    if tile.len() == 4 && build == Build::Tiles {
                        shapes.push(Aabb::from_corners(tile[0], tile[2]).into());
                        continue;
                    }
                    tile.rotate_left(rng.usize(..2));
                    shapes.extend(
                        tile[1..]
                            .windows(2)
                            .map(|edge| Triangle::new(tile[0], edge[0], edge[1]).into()),
                    );
                }
            }
        }
        rng.shuffle(&mut shapes);
        shapes
    }

    /// A convex shape about the origin, of any kind. Many are a whole or half a cell wide.
    pub fn mover(&self, rng: &mut Rng) -> Shape {
        let mut size = || [0.125, 0.25, 0.25, 0.5, 0.375][rng.usize(..5)];
        let (x, y) = (size(), size());
        let shape: Shape = match rng.u8(..9) {
            0 => Point::ZERO.into(),
            1 => Circle::new(Point::ZERO, x).into(),
            2 => {
                let end = [point([x, 0.0]), point([0.0, y]), point([x, x]), point([x, -y])]
                    [rng.usize(..4)];
                Segment::new(-end, end).into()
            }
            3 => Capsule::new([0.0, -y / 2.0], [0.0, y / 2.0], x).into(),
            4 => ConvexPolygon::hull([[x, 0.0], [0.0, y], [-x, 0.0], [0.0, -y]]).unwrap().into(),
            5 => Obb::new(Point::ZERO, [x, y], rng.f32() * 3.0).into(),
            6 => Triangle::new([-x, -y], [x, -y], [0.0, y]).into(),
            _ => Aabb::from_center_half_size(Point::ZERO, [x, y]).into(),
        };
        shape.scaled(self.cell)
    }

    /// Most places are on an eighth of a cell, where shapes line up with seams and corners.
    pub fn place(&self, rng: &mut Rng) -> Point {
        let snap = [2.0, 4.0, 8.0, 1e6][rng.usize(..4)];
        self.at(
            ((Point::new(rng.f32(), rng.f32()) * (CELLS - 2) as f32 + 1.0) * snap).round() / snap
        )
    }

    /// A motion along the grid, or one that takes a vertex of the placed mover through a corner of
    /// a cell.
    pub fn motion(&self, rng: &mut Rng, placed: &Shape) -> Point {
        let vertex = rng.choice(parts(placed).0.concat()).unwrap();
        let near =
            (vertex / self.cell).round() + Point::new(rng.i8(-2..=2).into(), rng.i8(-2..=2).into());
        match rng.u8(..4) {
            0 => Point::new(rng.i8(-3..=3).into(), rng.i8(-3..=3).into()) * self.cell / 2.0,
            1 => vector(rng) * 3.0 * self.cell,
            _ => (near * self.cell - vertex) * [1.0, 1.5, 2.0][rng.usize(..3)],
        }
    }
}

/// Whether a shape is as wide as a cell whose size `f32` does not hold. Rounding then decides which
/// gaps it fits, and how far.
pub fn fits_by_rounding(level: &Level, shape: &Shape) -> bool {
    level.cell.fract() != 0.0
        && (shape.aabb().size() - level.cell).abs().min_element() <= level.tolerance()
}

/// A level of tiles in any build, with shapes of any kind across it.
pub fn clutter(level: &Level, rng: &mut Rng) -> Vec<Shape> {
    let mut shapes = level.shapes(BUILDS[rng.usize(..6)], rng);
    for _ in 0..rng.usize(..5) {
        let (at, kind) = (level.place(rng), rng.usize(..ALL_KINDS));
        shapes.push(Source::ordinary(at, level.cell * 0.7).shape(rng, kind));
    }
    shapes
}
