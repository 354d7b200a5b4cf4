//! How the five composite shapes are generated and shrunk. `no_composite.rs` stands in for this
//! file in a build without them.

use crate::support::generators::cases::{ALL_KINDS, Source};
use crate::support::oracles::model::{Style, is_valid, leaves, parts};
use fastrand::Rng;
use graze2d::*;

/// A random shape of a composite kind, for [`Source::shape`], which has drawn `a` and `radius`.
pub fn shape(source: Source, rng: &mut Rng, kind: usize, a: Point, radius: f32) -> Shape {
    match kind {
        7 => {
            // Now and then, enough vertices to be indexed.
            let round = |turn: usize| a + Point::from_angle(turn as f32 * 0.3) * radius;
            let large: Vec<_> = (0..if rng.u8(..24) == 0 { 21 } else { 0 }).map(round).collect();
            let hull = ConvexPolygon::hull(large)
                .or_else(|_| ConvexPolygon::hull(source.ring(rng, 8)))
                .unwrap();
            hull.rounded(if rng.u8(..3) == 0 { source.radius(rng) } else { 0.0 }).into()
        }
        8 => {
            let holes: Vec<_> = (0..rng.usize(..4) / 3).map(|_| source.ring(rng, 4)).collect();
            Polygon::with_holes(source.ring(rng, 7), holes).unwrap().into()
        }
        10 => source.compound(rng).into(),
        11 => source.grid(rng, a, radius).into(),
        _ if rng.bool() => Polyline::new(source.ring(rng, 6)).unwrap().into(),
        _ => Polyline::closed(source.ring(rng, 5)).unwrap().into(),
    }
}

impl Source {
    /// The constructors refuse what is not finite, and have tests of their own for that.
    fn ring(self, rng: &mut Rng, most: usize) -> Vec<Point> {
        let finite = |p: Point| if p.is_finite() { p } else { Point::ZERO };
        (0..rng.usize(1..=most).max(rng.usize(1..=most))).map(|_| finite(self.point(rng))).collect()
    }

    fn compound(self, rng: &mut Rng) -> Compound {
        let child = |rng: &mut Rng| {
            let kind = rng.usize(..ALL_KINDS);
            self.shape(rng, kind)
        };
        let len = [0, 1, 2, 2, 3, 3, 4, 9][rng.usize(..8)];
        let children: Vec<_> = (0..len).map(|_| child(rng)).filter(is_valid).collect();
        Compound::new(children.iter().filter(|child| leaves(child).len() < 9).cloned())
            .or_else(|_| Compound::new([self.center]))
            .unwrap()
    }

    fn grid(self, rng: &mut Rng, corner: Point, size: f32) -> TileGrid {
        let (columns, rows, size) =
            (rng.u32(1..5), rng.u32(1..5), Point::new(size, self.radius(rng)));
        let mut grid = TileGrid::new(corner - size, size, columns, rows)
            .or_else(|_| TileGrid::new(Point::ZERO, Point::ONE, columns, rows))
            .unwrap();
        let mut tiles = vec![Tile::EMPTY, Tile::EMPTY, Tile::FULL, Tile::FULL, Tile::FULL];
        for _ in 0..3 {
            let share = |rng: &mut Rng| [0.0, 1.0, 0.0, 1.0, 0.5, rng.f32()][rng.usize(..6)];
            tiles.push(
                grid.add_tile((0..rng.usize(2..7)).map(|_| [share(rng), share(rng)])).unwrap(),
            );
        }
        (0..columns * rows)
            .for_each(|cell| _ = grid.set(cell % columns, cell / columns, tiles[rng.usize(..8)]));
        grid
    }
}

/// A composite shape of the same kind as `shape`, if these rings and this radius make one.
pub fn like(shape: &Shape, rings: &[Vec<Point>], radius: f32) -> Option<Shape> {
    let ring = || rings[0].iter().copied();
    Some(match shape {
        // No rotated box has corners of one's choosing, but a hull does.
        Shape::Obb(_) | Shape::ConvexPolygon(_) => {
            ConvexPolygon::hull(ring()).ok()?.rounded(radius).into()
        }
        Shape::Polygon(_) => Polygon::with_holes(ring(), rings[1..].to_vec()).ok()?.into(),
        Shape::Polyline(_) if parts(shape).2 == Style::Closed => {
            Polyline::closed(ring()).ok()?.into()
        }
        Shape::Polyline(_) => Polyline::new(ring()).ok()?.into(),
        _ => return None,
    })
}
