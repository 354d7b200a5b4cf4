//! Seeded inputs.

use fastrand::Rng;
use graze2d::*;
use std::f32::consts::TAU;

/// Pairs in one pass. A branch predictor can learn even this many, so each pass has a new order.
pub const PAIRS: usize = 1 << 15;

pub fn vector(rng: &mut Rng) -> Point {
    Point::new(rng.f32(), rng.f32()) * 2.0 - 1.0
}

pub fn direction(rng: &mut Rng) -> Point {
    Point::from_angle(rng.f32() * TAU)
}

/// A random shape about 2 across.
pub trait Sample: Sized + AsShape + Clone + Into<Shape> {
    const NAME: &str;

    /// With `snap` applied to every point and length that it is made from.
    fn snapped(rng: &mut Rng, center: Point, snap: fn(f32) -> f32) -> Self;

    fn at(rng: &mut Rng, center: Point) -> Self {
        Self::snapped(rng, center, |value| value)
    }
}

macro_rules! samples {
    ($($shape:ty, $name:literal: |$rng:ident, $center:ident, $spoke:ident, $length:ident| $make:expr;)*) => {$(
        impl Sample for $shape {
            const NAME: &str = $name;

            #[allow(unused_variables, reason = "not every shape needs every part")]
            fn snapped($rng: &mut Rng, center: Point, snap: fn(f32) -> f32) -> Self {
                let (angle, sizes) = ($rng.f32() * TAU, [(); 6].map(|()| 0.5 + $rng.f32()));
                let ($center, $length) = (center.map(snap), |index: usize| snap(sizes[index]));
                let $spoke = |turn: f32, index: usize| (center + Point::from_angle(angle + turn * TAU) * sizes[index]).map(snap);
                $make
            }
        }
    )*};
}

samples! {
    Point, "point": |rng, center, spoke, length| center;
    Circle, "circle": |rng, center, spoke, length| Circle::new(center, length(0));
    Segment, "segment": |rng, center, spoke, length| Segment::new(spoke(0.0, 0), spoke(0.5, 1));
    Triangle, "triangle": |rng, center, spoke, length| {
        let third = if rng.bool() { 0.33 } else { -0.33 };
        Triangle::new(spoke(0.0, 0), spoke(third, 1), spoke(-third, 2))
    };
    Aabb, "box": |rng, center, spoke, length| Aabb::from_center_half_size(center, [length(0), length(1)]);
    Obb, "rotated box": |rng, center, spoke, length| Obb::new(center, [length(0), length(1)], rng.f32() * TAU);
    Capsule, "capsule": |rng, center, spoke, length| Capsule::new(spoke(0.0, 0), spoke(0.5, 1), length(2) / 2.0);
    ConvexPolygon, "hexagon": |rng, center, spoke, length| ConvexPolygon::hull((0..6).map(|turn| spoke(turn as f32 / 6.0, 0))).unwrap();
}

/// `count` draws, of which half are hits if both outcomes occur at all often, in random order.
fn with_hits<T: Clone>(
    count: usize,
    mut draw: impl FnMut(&mut Rng) -> T,
    hits: impl Fn(&T) -> bool,
) -> Vec<T> {
    let rng = &mut Rng::with_seed(1);
    let mut next = |hit: bool| {
        (0..40).map(|_| draw(rng)).find(|item| hits(item) == hit).unwrap_or_else(|| draw(rng))
    };
    let mut items: Vec<T> = (0..count).map(|index| next(index % 2 == 0)).collect();
    Rng::with_seed(2).shuffle(&mut items);
    // A copy lays polygons out in memory in their new order, as the peers' copies will be.
    items.clone()
}

/// Shapes near each other, somewhere in a world 200 across. Half of them touch.
pub fn pairs<A: Sample, B: Sample>(count: usize) -> Vec<(A, B)> {
    let draw = |rng: &mut Rng| {
        let (center, apart) = (vector(rng) * 100.0, vector(rng) * 2.5);
        (A::at(rng, center), B::at(rng, center + apart))
    };
    with_hits(count, draw, |(a, b)| intersects(a, b))
}

/// As [`pairs`] on whole numbers, 8 to a shape's width, where exact touches are common.
pub fn grid_pairs<A: Sample, B: Sample>(count: usize) -> Vec<(A, B)> {
    let snap = |value: f32| (value * 4.0).round();
    let draw = |rng: &mut Rng| {
        let (center, apart) = (vector(rng) * 100.0, vector(rng) * 2.5);
        (A::snapped(rng, center, snap), B::snapped(rng, center + apart, snap))
    };
    with_hits(count, draw, |(a, b)| intersects(a, b))
}

/// How many shapes of each of two kinds a [`Screen`] has.
pub const ON_SCREEN: usize = 300;

/// The side of a screen on which about one pair in a hundred touches, and that of a dense crowd.
pub const SCREENS: [(&str, f32); 2] = [("a game's loop", 30.0), ("a dense crowd", 5.0)];

pub struct Screen<A, B>(Vec<A>, Vec<B>, Vec<(usize, usize)>);

impl<A: Sample, B: Sample> Screen<A, B> {
    pub fn new(side: f32) -> Self {
        let (rng, places) = (&mut Rng::with_seed(4), &mut Rng::with_seed(5));
        let a = (0..ON_SCREEN).map(|_| A::at(rng, vector(places) * side / 2.0)).collect();
        Self(
            a,
            (0..ON_SCREEN).map(|_| B::at(rng, vector(places) * side / 2.0)).collect(),
            Vec::new(),
        )
    }

    /// Puts both lists in a new order, so that no frame's hits come where the last one's did.
    pub fn shuffle(&mut self, rng: &mut Rng) {
        rng.shuffle(&mut self.0);
        rng.shuffle(&mut self.1);
    }

    /// Tests each of one kind against each of the other, and acts on the hits. Returns how many there are.
    #[inline(never)]
    pub fn play(&mut self, test: impl Fn(&A, &B) -> bool) -> usize {
        let Self(own, others, hits) = std::hint::black_box(self);
        hits.clear();
        for (i, a) in own.iter().enumerate() {
            for (j, b) in others.iter().enumerate() {
                if test(a, b) {
                    hits.push((i, j));
                }
            }
        }
        hits.len()
    }
}

/// A shape, a motion roughly towards another, and that other. They start apart.
pub fn casts<A: Sample, B: Sample>(count: usize) -> Vec<(A, Point, B)> {
    let draw = |rng: &mut Rng| {
        let (center, away) = (vector(rng) * 100.0, direction(rng) * (4.5 + 2.0 * rng.f32()));
        (
            A::at(rng, center + away),
            (vector(rng) * 2.5 - away) * (0.7 + rng.f32()),
            B::at(rng, center),
        )
    };
    with_hits(count, draw, |(a, motion, b)| sweep(a, *motion, b).is_some())
}

/// Half the side of a square with 12 units of area for each shape.
pub fn half_side(len: usize) -> f32 {
    (len as f32 * 3.0).sqrt()
}

pub const LAYOUTS: [&str; 7] = [
    "uniform",
    "clusters",
    "horizontal line",
    "vertical line",
    "a few huge",
    "mixed sizes",
    "one at 1e30",
];

/// Circles in one of the [`LAYOUTS`], of radius 0.5 to 1.5 unless it is about sizes.
pub fn circles(layout: &str, len: usize) -> Vec<Circle> {
    let (rng, half) = (&mut Rng::with_seed(3), half_side(len));
    let clusters = [(); 16].map(|()| vector(rng) * half * 8.0);
    let mut circle = |index: usize| {
        let (spot, radius) = (vector(rng), 0.5 + rng.f32());
        match layout {
            "clusters" => {
                Circle::new(clusters[index % 16] + (spot + vector(rng)) * half / 6.0, radius)
            }
            "horizontal line" => Circle::new(spot.with_y(0.0) * 2.0 * len as f32, radius),
            "vertical line" => Circle::new(spot.with_x(0.0) * 2.0 * len as f32, radius),
            "a few huge" if index < 8 => Circle::new(spot * half, half / 4.0),
            "mixed sizes" => Circle::new(spot * half * 200.0, 10f32.powf(rng.f32() * 6.0 - 3.0)),
            "one at 1e30" if index == 0 => Circle::new([1e30, 1e30], radius),
            _ => Circle::new(spot * half, radius),
        }
    };
    (0..len).map(&mut circle).collect()
}

pub fn mixed_shapes(len: usize) -> Vec<Shape> {
    let rng = &mut Rng::with_seed(4);
    let kinds: [fn(&mut Rng, Point) -> Shape; 5] = [
        |rng, center| Circle::at(rng, center).into(),
        |rng, center| Aabb::at(rng, center).into(),
        |rng, center| Triangle::at(rng, center).into(),
        |rng, center| Capsule::at(rng, center).into(),
        |rng, center| Obb::at(rng, center).into(),
    ];
    let mut shape = || {
        let (kind, center) = (kinds[rng.usize(..kinds.len())], vector(rng) * half_side(len));
        kind(rng, center)
    };
    (0..len).map(|_| shape()).collect()
}

/// Nearly parallel and 28 long, so that dozens of boxes overlap for each pair that touches.
pub fn diagonals(len: usize) -> Vec<Segment> {
    let rng = &mut Rng::with_seed(5);
    let starts: Vec<_> = (0..len).map(|_| vector(rng) * half_side(len)).collect();
    starts.into_iter().map(|start| Segment::new(start, start + 20.0 + vector(rng))).collect()
}

/// Rocks of radius 10 to 40 and bullets, on a 1920 by 1080 screen.
pub fn rocks_and_bullets(rocks: usize, bullets: usize, seed: u64) -> (Vec<Circle>, Vec<Point>) {
    let (rng, screen) = (&mut Rng::with_seed(seed), Point::new(960.0, 540.0));
    let rocks =
        (0..rocks).map(|_| Circle::new(vector(rng) * screen, 10.0 + 30.0 * rng.f32())).collect();
    (rocks, (0..bullets).map(|_| vector(rng) * screen).collect())
}

/// Unit tiles on a quarter of the cells of a square, row by row as a level loads, and its side.
pub fn tiles(len: usize) -> (Vec<Aabb>, f32) {
    let (rng, side) = (&mut Rng::with_seed(6), (4.0 * len as f32).sqrt() as usize);
    let cells =
        (0..).map(|cell| [(cell % side) as f32, (cell / side) as f32]).filter(|_| rng.u8(..4) == 0);
    (cells.take(len).map(|min| Aabb::from_min_size(min, [1.0, 1.0])).collect(), side as f32)
}

/// The same tiles as one shape.
pub fn grid(tiles: &[Aabb]) -> TileGrid {
    let size = tiles
        .iter()
        .fold(Point::ZERO, |size, tile| size.max(tile.max))
        .to_array()
        .map(|side| side as u32);
    let mut grid = TileGrid::new(Point::ZERO, Point::ONE, size[0], size[1]).unwrap();
    tiles.iter().for_each(|tile| _ = grid.set(tile.min.x as u32, tile.min.y as u32, Tile::FULL));
    grid
}

/// Circles that drift in a square and turn back at its sides.
pub struct Movers {
    pub circles: Vec<Circle>,
    velocities: Vec<Point>,
    low: f32,
    high: f32,
}

impl Movers {
    /// Each moves up to a fifth of the typical radius in a frame.
    pub fn new(circles: Vec<Circle>, low: f32, high: f32, radius: f32) -> Self {
        let rng = &mut Rng::with_seed(7);
        Self {
            velocities: circles.iter().map(|_| direction(rng) * rng.f32() * radius / 5.0).collect(),
            circles,
            low,
            high,
        }
    }

    pub fn among_tiles(len: usize, side: f32) -> Self {
        let rng = &mut Rng::with_seed(8);
        Self::new(
            (0..len).map(|_| Circle::new((vector(rng) + 1.0) * side / 2.0, 0.5)).collect(),
            0.0,
            side,
            0.5,
        )
    }

    pub fn step(&mut self) {
        for (circle, velocity) in self.circles.iter_mut().zip(&mut self.velocities) {
            circle.center += *velocity;
            for axis in
                (0..2).filter(|&axis| !(self.low..=self.high).contains(&circle.center[axis]))
            {
                velocity[axis] = velocity[axis].abs().copysign(self.low - circle.center[axis]);
            }
        }
    }
}
