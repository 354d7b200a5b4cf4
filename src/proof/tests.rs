//! Runs each query with and without the proofs, on random levels, and compares the results.
//!
//! Each test also asserts that a proof held in a fair share of its cases, since it would otherwise
//! compare the general code with itself.

use super::PROVED;
use crate::*;
use alloc::vec::Vec;
use core::cell::Cell;
use core::fmt::Debug;
use fastrand::Rng;

/// How many levels each test makes, and how many cases it tries on each.
const LEVELS: u64 = 60;
const CASES: usize = 50;

/// The side of a cell, and the count of cells along each side of a level.
const CELL: f32 = 8.0;
const CELLS: u32 = 12;

/// How far two lengths may differ. It is about 16 float steps of a level's largest coordinate.
const TOLERANCE: f32 = 1.3e-4;

const ALL_LAYERS: u64 = u64::MAX;

/// Counts the cases of one test, and those in which some proof held.
#[derive(Default)]
struct Tally {
    cases: usize,
    proved: usize,
}

impl Tally {
    /// Runs `query` with the proofs and without, asserts that the results `agree`, and returns the
    /// first. `case` is printed if they do not.
    fn compare<R: Debug>(
        &mut self,
        case: impl Debug,
        query: impl Fn() -> R,
        agree: impl Fn(&R, &R) -> bool,
    ) -> R {
        PROVED.set(None);
        let general = query();
        PROVED.set(Some(0));
        let quick = query();
        self.cases += 1;
        self.proved += usize::from(PROVED.get() != Some(0));
        assert!(agree(&quick, &general), "{case:?}\nproved  {quick:?}\ngeneral {general:?}");
        quick
    }

    fn assert_share_proved(&self, least: f64) {
        let Self { cases, proved } = *self;
        assert!(proved as f64 >= least * cases as f64, "{proved} of {cases} were proved");
    }
}

fn is_near(a: Point, b: Point) -> bool {
    a.abs_diff_eq(b, TOLERANCE)
}

/// Whether both results are missing, or both are there and `agree`.
fn both<T>(a: &Option<T>, b: &Option<T>, agree: impl Fn(&T, &T) -> bool) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => agree(a, b),
        _ => a.is_none() && b.is_none(),
    }
}

fn hits_agree(a: &Hit, b: &Hit) -> bool {
    (a.t - b.t).abs() <= TOLERANCE
        && (a.depth - b.depth).abs() <= TOLERANCE
        && is_near(a.point, b.point)
        && a.normal.abs_diff_eq(b.normal, 1e-3)
}

/// Returns a number up to `range`. Half are whole, so that exact touches and ties are common.
fn number(rng: &mut Rng, range: f32) -> f32 {
    let value = rng.f32() * range;
    if rng.bool() { libm::roundf(value) } else { value }
}

fn place(rng: &mut Rng) -> Point {
    Point::new(number(rng, CELL * CELLS as f32), number(rng, CELL * CELLS as f32))
}

fn motion(rng: &mut Rng, length: f32) -> Point {
    Point::new(number(rng, 2.0 * length), number(rng, 2.0 * length)) - length
}

/// Returns a convex shape about the origin, of up to about a cell across.
fn body(rng: &mut Rng) -> Shape {
    let [x, y] = [(); 2].map(|()| 1.0 + number(rng, 3.0));
    match rng.u8(..6) {
        0 | 1 => Aabb::from_center_half_size(Point::ZERO, [x, y]).into(),
        2 => Circle::new(Point::ZERO, x).into(),
        3 => Capsule::new([0.0, -y], [0.0, y], x).into(),
        4 => Obb::new(Point::ZERO, [x, y], rng.f32()).into(),
        _ => Triangle::new([-x, -y], [x, -y], [0.0, y]).into(),
    }
}

/// Returns hills with flat stretches, and some stray tiles and slopes above them.
fn grid(rng: &mut Rng) -> TileGrid {
    let heights = [(); CELLS as usize / 3].map(|()| rng.u32(1..5));
    let is_solid = |column: u32, row| row < heights[column as usize / 3];
    let mut grid = TileGrid::from_fn(Point::ZERO, [CELL; 2], CELLS, CELLS, is_solid).unwrap();
    let slope = grid.add_tile([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]]).unwrap();
    for tile in [Tile::FULL, Tile::FULL, slope].repeat(3) {
        grid.set(rng.u32(..CELLS), rng.u32(..CELLS), tile);
    }
    grid
}

/// Returns the shapes of a level: one grid, polygon, polyline or compound, or many loose ones.
fn level(rng: &mut Rng) -> Vec<Shape> {
    let skyline = |rng: &mut Rng| {
        let heights = [(); CELLS as usize / 2 + 1].map(|()| CELL + number(rng, 3.0 * CELL));
        let top = (0..=CELLS).map(|i| Point::new(i as f32 * CELL, heights[i as usize / 2]));
        top.chain([Point::X * CELL * CELLS as f32, Point::ZERO]).collect::<Vec<_>>()
    };
    let loose = |rng: &mut Rng| {
        let tile = |i| Aabb::from_min_size([i as f32 * CELL, CELL], [CELL; 2]).into();
        let clutter = (0..16).map(|_| body(rng).translated(place(rng)));
        (0..CELLS).map(tile).chain(clutter).collect::<Vec<Shape>>()
    };
    match rng.u8(..6) {
        0 | 1 => [grid(rng).into()].into(),
        2 => [Polygon::new(skyline(rng)).unwrap().into()].into(),
        3 => [Polyline::new(skyline(rng)).unwrap().into()].into(),
        4 => [Compound::new(loose(rng)).unwrap().into()].into(),
        _ => loose(rng),
    }
}

/// Calls `test` with each case's seed and random numbers, the first shape of its level, and all of
/// that level in a space.
fn for_each_case(mut test: impl FnMut((u64, usize), &mut Rng, &Shape, &Space<()>)) {
    for seed in 0..LEVELS {
        let rng = &mut Rng::with_seed(seed);
        let shapes = level(rng);
        let mut space = Space::new();
        space.insert_all(shapes.iter().map(|shape| (shape.clone(), 1, ())));
        (0..CASES).for_each(|case| test((seed, case), rng, &shapes[0], &space));
    }
}

/// Returns a body that has been dropped on the level, and then sunk by up to 2.
fn sunk_body(rng: &mut Rng, space: &Space<()>) -> Shape {
    let start = body(rng).translated(place(rng));
    let fall = Point::new(number(rng, 1.0) * 40.0, -100.0);
    let t = space.sweep(&start, fall, ALL_LAYERS).next().map_or(0.0, |(_, hit)| hit.t);
    start.translated(fall * t + motion(rng, 2.0))
}

#[test]
fn a_shallow_contact_is_that_of_the_search() {
    let mut tally = Tally::default();
    for_each_case(|case, rng, level, space| {
        let body = sunk_body(rng, space);
        let agree = |a: &Option<Contact>, b: &Option<Contact>| {
            both(a, b, |a, b| {
                (a.depth - b.depth).abs() <= TOLERANCE
                    && a.normal.abs_diff_eq(b.normal, 1e-3)
                    && is_near(a.points[0], b.points[0])
                    && is_near(a.points[1], b.points[1])
                    && (a.edge, a.part) == (b.edge, b.part)
            })
        };
        tally.compare((case, &body), || contact(&body, level), agree);
        tally.compare((case, &body), || contact(level, &body), agree);
    });
    tally.assert_share_proved(0.4);
}

#[test]
fn a_shallow_push_is_that_of_the_search() {
    let mut tally = Tally::default();
    for_each_case(|case, rng, level, space| {
        let (body, max) = (sunk_body(rng, space), [1.0, 99.0][rng.usize(..2)]);
        let agree = |a: &Option<Point>, b: &Option<Point>| both(a, b, |a, b| is_near(*a, *b));
        tally.compare((case, &body), || push_out(&body, level, max), agree);
        tally.compare((case, &body), || space.push_out(&body, max, ALL_LAYERS), agree);
    });
    tally.assert_share_proved(0.3);
}

#[test]
fn a_glance_at_a_grid_gives_what_its_cells_do() {
    let mut tally = Tally::default();
    for seed in 0..LEVELS {
        let rng = &mut Rng::with_seed(seed);
        // Far from the origin, rounding makes the lines uneven.
        let offset = motion(rng, [0.0, 10.0, 1e7][seed as usize % 3]);
        let grid = grid(rng).translated(offset);
        for _ in 0..10 * CASES {
            let body = body(rng).translated(place(rng) * 1.25 - CELL + offset);
            tally.compare((seed, &body), || intersects(&body, &grid), bool::eq);
        }
    }
    tally.assert_share_proved(0.5);
}

#[test]
fn one_search_of_an_outline_gives_what_three_do() {
    let mut tally = Tally::default();
    for_each_case(|case, rng, level, space| {
        if matches!(level, Shape::Polygon(_) | Shape::Polyline(_)) {
            let large = body(rng).scaled(12.0).translated(place(rng));
            for body in [sunk_body(rng, space), body(rng).translated(place(rng)), large] {
                tally.compare((case, &body), || intersects(&body, level), bool::eq);
                tally.compare((case, &body), || crate::penetrates(level, &body), bool::eq);
            }
        }
    });
    tally.assert_share_proved(0.3);
}

#[test]
fn a_ray_that_skips_blocks_hits_what_the_walk_does() {
    let mut tally = Tally::default();
    for seed in 0..LEVELS {
        let rng = &mut Rng::with_seed(seed);
        let cell = [1.0, 0.7][seed as usize % 2];
        let mut mask = TileGrid::new(motion(rng, 3.0), [cell; 2], 150, 130).unwrap();
        for _ in 0..8 {
            mask.fill(&body(rng).translated(place(rng)), Tile::FULL);
            mask.set(16 * rng.u32(1..8) - rng.u32(..2), 16 * rng.u32(1..8), Tile::FULL);
        }
        for _ in 0..4 * CASES {
            let ray = Ray::new(place(rng), motion(rng, 2.0)).with_max_t(number(rng, 200.0));
            tally.compare((seed, ray), || raycast(&ray, &mask), Option::eq);
        }
    }
    tally.assert_share_proved(0.4);
}

#[test]
fn a_plain_probe_is_that_of_the_general_code() {
    let mut tally = Tally::default();
    for_each_case(|case, rng, _, space| {
        let ray = Ray::new(place(rng), motion(rng, 2.0)).with_max_t(number(rng, 60.0));
        let (body, passed) = (body(rng).translated(ray.origin), rng.u64(..4));
        let by = motion(rng, 9.0);
        let filter = |handle: Handle, _: &Hit| handle.to_bits() % 4 != passed;
        let agree = |a: &Option<(Handle, Hit)>, b: &Option<(Handle, Hit)>| {
            both(a, b, |a, b| a.0 == b.0 && hits_agree(&a.1, &b.1))
        };
        tally.compare((case, ray), || space.probe_ray(&ray, ALL_LAYERS, filter), agree);
        tally.compare((case, &body, by), || space.probe(&body, by, ALL_LAYERS, filter), agree);
    });
    tally.assert_share_proved(0.4);
}

#[test]
fn a_proved_move_ends_where_the_general_one_does() {
    let mut tally = Tally::default();
    for_each_case(|case, rng, _, space| {
        let (body, mut position) = (body(rng), place(rng));
        for _ in 0..4 {
            let velocity = motion(rng, 9.0) - Point::Y * 4.0;
            let slide = |_: Handle, _: &Hit| Response::Slide;
            let make = || space.move_shape(&body, position, velocity, 1.0, ALL_LAYERS, slide);
            let agree = |a: &Moved, b: &Moved| {
                is_near(a.position, b.position)
                    && is_near(a.velocity, b.velocity)
                    && a.stuck == b.stuck
            };
            position = tally.compare((case, &body, position, velocity), make, agree).position;
        }
    });
    tally.assert_share_proved(0.7);
}

/// Whether two characters have the same ground, wall and ceiling.
///
/// A flat side touches a floor or a wall along a length, and any point of that is its contact. Now
/// and then the general code chooses an end of it, or another child or edge, by how its casts
/// round. `ties` counts those times.
fn contacts_agree(a: &Character, b: &Character, ties: &Cell<usize>) -> bool {
    let is_tie = |a: &Hit, b: &Hit| {
        ties.set(ties.get() + 1);
        let apart = a.point - b.point;
        a.normal == b.normal && apart.dot(a.normal) == 0.0 && apart.length() <= CELL
    };
    let contacts = |one: &Character| [one.ground(), one.wall(), one.ceiling()];
    contacts(a).iter().zip(&contacts(b)).all(|(a, b)| {
        both(a, b, |a, b| a.0 == b.0 && (hits_agree(&a.1, &b.1) || is_tie(&a.1, &b.1)))
    })
}

/// Asserts that the point of a contact is on both the character and the level.
fn assert_touches(hero: &Character, contact: Option<(Handle, Hit)>, space: &Space<()>) {
    if let Some((other, Hit { point, .. })) = contact {
        assert!(distance(&point, space.shape(other).unwrap()) <= TOLERANCE, "{hero:?}");
        assert!(distance(&(point - hero.position), &hero.shape) <= TOLERANCE, "{hero:?}");
    }
}

#[test]
fn a_proved_step_ends_where_the_general_one_does() {
    let mut tally = Tally::default();
    let ties = Cell::new(0);
    for_each_case(|case, rng, _, space| {
        let mut hero = Character::new(body(rng), place(rng));
        hero.up = [Point::Y, Point::Y, Point::Y, Point::ZERO][rng.usize(..4)];
        hero.step_height = number(rng, 2.0);
        let surfaces = [Surface::Solid, Surface::Solid, Surface::OneWay, Surface::Pass];
        let shift = rng.u64(..4);
        let surface_of =
            |handle: Handle, _: &Hit| surfaces[(handle.to_bits() + shift) as usize % 4];
        let run = number(rng, 6.0) - 3.0;
        for _ in 0..12 {
            hero.velocity = Point::new(run, hero.velocity.y - 3.0);
            let step = || {
                let mut after = hero.clone();
                let mut met = Vec::new();
                after
                    .step_with(space, 1.0, ALL_LAYERS, &[], surface_of, |other, _| met.push(other));
                (after, met)
            };
            let agree = |(a, a_met): &(Character, Vec<Handle>),
                         (b, b_met): &(Character, Vec<Handle>)| {
                is_near(a.position, b.position)
                    && is_near(a.velocity, b.velocity)
                    && contacts_agree(a, b, &ties)
                    && (a.is_crushed(), a_met) == (b.is_crushed(), b_met)
            };
            (hero, _) = tally.compare((case, &hero), step, agree);
            assert_touches(&hero, hero.ground(), space);
        }
    });
    assert!(ties.get() < tally.cases / 200, "{} ties", ties.get());
    tally.assert_share_proved(0.7);
}

#[test]
fn a_proved_step_into_a_wall_ends_as_the_general_one_does() {
    let mut tally = Tally::default();
    let ties = Cell::new(0);
    for seed in 0..20 * LEVELS {
        let rng = &mut Rng::with_seed(seed);
        let (space, up) = room(rng);
        let mut hero = Character::new(body(rng), Point::splat(CELL * CELLS as f32 / 2.0));
        hero.up = up;
        hero.step_height = [0.0, number(rng, 4.0), number(rng, 20.0)][rng.usize(..3)];
        let run = up.perp() * (1.0 + number(rng, 12.0)) * if rng.bool() { 1.0 } else { -1.0 };
        let odd_surface = [Surface::Solid, Surface::Push, Surface::OneWay, Surface::Pass];
        let odd_surface = odd_surface[rng.usize(..4)];
        let odd_part = rng.usize(..16);
        let surface_of = |_, hit: &Hit| match hit.part {
            Some(part) if part % 16 == odd_part => odd_surface,
            _ => Surface::Solid,
        };
        for frame in 0..16 {
            hero.velocity = run - up * 30.0;
            let step = || {
                let mut after = hero.clone();
                let mut met = Vec::new();
                after.step_with(&space, 1.0, ALL_LAYERS, &[], surface_of, |other, hit| {
                    met.push((other, hit.normal))
                });
                (after, met)
            };
            if hero.wall().is_none() {
                (hero, _) = step();
                continue;
            }
            let agree = |(a, a_met): &(Character, Vec<_>), (b, b_met): &(Character, Vec<_>)| {
                is_near(a.position, b.position)
                    && (a.velocity, a_met) == (b.velocity, b_met)
                    && contacts_agree(a, b, &ties)
            };
            let before = hero.position;
            (hero, _) = tally.compare((seed, frame, &hero), step, agree);
            assert_touches(&hero, hero.ground(), &space);
            // One that has moved may have hit its wall on the way.
            assert_touches(&hero, hero.wall().filter(|_| hero.position == before), &space);
        }
    }
    assert!(ties.get() < tally.cases / 50, "{} ties", ties.get());
    tally.assert_share_proved(0.4);
}

/// Returns a closed room with kerbs and pillars along its sides, and an `up` along some axis. It is
/// one grid, one compound, its outlines or loose tiles.
fn room(rng: &mut Rng) -> (Space<()>, Point) {
    let from_rim = |index: u32| index.min(CELLS - 1 - index);
    let is_solid = |column, row| match from_rim(column).min(from_rim(row)) {
        0 => true,
        1 | 2 => rng.u8(..6) == 0,
        _ => false,
    };
    let grid = TileGrid::from_fn(Point::ZERO, [CELL; 2], CELLS, CELLS, is_solid).unwrap();
    let cells = (0..CELLS * CELLS).map(|cell| (cell % CELLS, cell / CELLS));
    let solid = cells.filter(|&(column, row)| grid.get(column, row) == Some(Tile::FULL));
    let tiles = solid.filter_map(|(column, row)| grid.cell_aabb(column, row)).map(Shape::from);
    let shapes: Vec<Shape> = match rng.u8(..5) {
        0 | 1 => [grid.clone().into()].into(),
        2 => [Compound::new(tiles).unwrap().into()].into(),
        3 => grid.outlines().into_iter().map(Shape::from).collect(),
        _ => tiles.collect(),
    };
    let mut space = Space::new();
    space.insert_all(shapes.into_iter().map(|shape| (shape, 1, ())));
    (space, [Point::Y, Point::NEG_Y, Point::X, Point::NEG_X][rng.usize(..4)])
}
