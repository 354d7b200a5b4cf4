//! Law 22: the work of a query follows the boundary edges within its reach.

use super::VISITED;
use crate::*;
use std::vec;
use std::vec::Vec;

/// The games are written for any user of the crate. Only here can their work be counted.
#[path = "../../tests/alike/mod.rs"]
mod alike;

mod graze2d {
    pub use crate::*;
}

type Query = fn(&Shape, Point, &Shape, &Space<()>);

const QUERIES: [(&str, Query); 7] = [
    ("contact", |body, at, ground, _| _ = contact(&body.translated(at), ground)),
    ("raycast", |_, at, ground, _| _ = raycast(&Ray::new(at, [0.3, -1.0]), ground)),
    ("push_out", |body, at, ground, _| _ = push_out(&body.translated(at), ground, 99.0)),
    ("Space::push_out", |body, at, _, level| _ = level.push_out(&body.translated(at), 99.0, 1)),
    ("manifolds", |body, at, _, level| level.manifolds(&body.translated(at), 0.5, 1, |_, _| {})),
    ("move_shape", |body, at, _, level| {
        _ = level.move_shape(body, at, [9.0, -9.0], 1.0, 1, |_, _| Response::Slide)
    }),
    ("step", |body, at, _, level| {
        Character::new(body.clone(), at).step(level, 0.1, 1, &[], |_, _| Surface::Solid)
    }),
];

fn hill(x: f32) -> f32 {
    libm::sinf(x / 40.0) * 15.0
}

/// A hill that reaches `size` to each side of the origin, and as far down.
fn grid(size: f32, cell: f32) -> TileGrid {
    let (columns, rows) = ((2.0 * size / cell) as u32, ((size + 32.0) / cell) as u32);
    let is_solid = |column, row| row as f32 * cell - size < hill(column as f32 * cell - size);
    TileGrid::from_fn([-size; 2], [cell; 2], columns, rows, is_solid).unwrap()
}

fn tiles(size: f32) -> Shape {
    let grid = grid(size, 16.0);
    let cell = |(column, row, _)| grid.cell_aabb(column, row).unwrap();
    Compound::new(grid.intersecting(&grid.aabb()).map(cell)).unwrap().into()
}

/// The most that each query visits, for a point, a ball and a box at several depths.
fn visits(ground: impl Into<Shape>) -> [usize; QUERIES.len()] {
    let (ground, mut level) = (ground.into(), Space::new());
    level.insert(ground.clone(), 1, ());
    let crate_ = Aabb::from_corners([-6.0, 0.0], [6.0, 24.0]);
    let bodies = [Shape::from(Point::ZERO), Circle::new(Point::ZERO, 8.0).into(), crate_.into()];
    QUERIES.map(|(_, ask)| {
        let mut most = 0;
        for (body, depth) in bodies.iter().flat_map(|body| [1.0, 9.0, 40.0].map(|at| (body, at))) {
            VISITED.set(0);
            ask(body, point([20.3, hill(20.3) - depth]), &ground, &level);
            most = most.max(VISITED.get());
        }
        most
    })
}

#[track_caller]
fn assert_grows_by_at_most(factor: usize, small: impl Into<Shape>, large: impl Into<Shape>) {
    for (((name, _), small), large) in QUERIES.iter().zip(visits(small)).zip(visits(large)) {
        assert!(small > 0 && large <= factor * small, "{name} visits {small}, and then {large}");
    }
}

#[test]
fn a_level_that_is_ten_times_as_wide_and_deep_takes_no_more() {
    assert_grows_by_at_most(2, grid(160.0, 16.0), grid(1600.0, 16.0));
    assert_grows_by_at_most(2, tiles(160.0), tiles(1600.0));
    let outline = |size| grid(size, 4.0).outlines().remove(0);
    assert_grows_by_at_most(2, outline(160.0), outline(1600.0));
}

/// That is ten times the edges, and a hundred times the cells.
#[test]
fn a_grid_that_is_ten_times_as_fine_takes_as_its_edges_do() {
    assert_grows_by_at_most(30, grid(160.0, 5.0), grid(160.0, 0.5));
}

#[test]
fn a_buried_start_visits_a_few_thousand_things_at_most() {
    for ground in [Shape::from(grid(1600.0, 16.0)), tiles(1600.0)] {
        let visits = visits(ground);
        assert!(visits.iter().all(|&count| count < 3000), "{visits:?}");
    }
}

/// Long thin spikes all round the origin.
fn star(vertices: usize) -> Polygon {
    let vertex = |index: usize| {
        let (sin, cos) = libm::sincosf(index as f32 / vertices as f32 * core::f32::consts::TAU);
        point([sin, -cos]) * [100.0, 10.0][index % 2]
    };
    Polygon::new((0..vertices).map(vertex)).unwrap()
}

/// No free position is near, so the contact takes the deepest of many edges that the ball overlaps.
#[test]
fn a_contact_among_ten_times_the_spikes_takes_about_ten_times_as_much() {
    let [few, many] = [2000, 20_000].map(|count| {
        let star = star(count);
        VISITED.set(0);
        assert!(contact(&Circle::new([20.0, 20.0], 3.0), &star).is_some());
        VISITED.get()
    });
    assert!(many <= 12 * few, "it visits {few}, and then {many}");
}

#[test]
fn one_game_has_one_outcome_however_it_is_built() {
    let seeds = 0..600;
    let kinds: std::collections::BTreeSet<_> = seeds.clone().map(alike::kind_of).collect();
    assert_eq!(kinds.len(), 4 * 5 * 2, "each start and each call, with and without a platform");

    let tally = seeds
        .map(|seed| alike::play(seed, &|| VISITED.get()))
        .fold(Default::default(), alike::Tally::with);
    assert!(tally.frames > 50_000 && tally.excused * 1000 < tally.frames, "{tally:?}");
    let [free, sunk] = tally.most_work;
    assert!(free <= MOST_WORK / 5 && sunk <= MOST_WORK / 3, "{tally:?}");
}

/// In each game a body of many parts starts buried among small loose tiles, and its nearest free
/// places are behind a wall. In the second, the body is a C with its centre in the open.
#[test]
fn a_buried_body_of_many_parts_gets_out_alike_in_every_build() {
    for seed in [7_391_115, 26_381_787] {
        let tally = alike::play(seed, &|| VISITED.get());
        assert!(tally.frames > 0 && tally.excused == 0, "{tally:?}");
    }
}

/// A stick is 1 deep in a grid's floor, with its tip in water. A straight way out of both ends with
/// the tip sliding under the water, and that face gave it no depth, so it was stuck.
#[test]
fn a_stick_that_is_sunk_under_water_gets_out_alike_in_every_build() {
    let tally = alike::play(107_771_857, &|| VISITED.get());
    assert!(tally.frames > 0 && tally.excused == 0, "{tally:?}");
}

#[test]
fn a_crowd_keeps_its_laws_in_any_order() {
    let tallies: Vec<_> = (0..300).map(alike::crowd::play).collect();
    let frames: usize = tallies.iter().map(|tally| tally.frames).sum();
    let free_groups: usize = tallies.iter().map(|tally| tally.free_groups).sum();
    assert!(frames > 8000 && free_groups > 2000, "{frames} frames, {free_groups} free groups");
}

/// In this game a round platform moves a jam of discs by exactly 3, and one of them passes x = 64,
/// where its position is rounded.
#[test]
fn a_group_is_not_crushed_by_the_rounding_of_a_whole_move() {
    let tally = alike::crowd::play(11_031_063);
    assert!(tally.free_groups > 12, "{tally:?}");
}

/// Returns the work of a few calls for a block of crates, so many across and 5 high, of which the
/// first column runs. They stand on a lift that rises if `has_lift`, and are otherwise seen from
/// above. Each call of the closure counts too.
fn work_of_a_crowd(across: u16, spacing: f32, surface: Surface, has_lift: bool) -> usize {
    let (mut space, body) = (Space::new(), Aabb::from_corners([0.0, 0.0], [10.0, 10.0]));
    let deck = Aabb::from_corners([-99.0, -9.0], [9999.0, 0.0]);
    let lift = space.insert(deck, u64::from(has_lift), ());
    let enter = |index: u16| {
        let mut one = Character::new(body, point([index / 5, index % 5].map(f32::from)) * spacing);
        one.up = if has_lift { Point::Y } else { Point::ZERO };
        (space.insert(body, 1, ()), one)
    };
    let mut cast: Vec<_> = (0..5 * across).map(enter).collect();
    VISITED.set(0);
    for frame in 0..3_u8 {
        let [from, to] =
            [frame, frame + 1].map(|frame| Pose::new([0.0, 1.3 * f32::from(frame)], 0.0));
        space.set_shape(lift, deck.transformed(to));
        let moved = has_lift.then(|| Platform::new(lift, from, to));
        cast[..5].iter_mut().for_each(|(_, one)| one.velocity = point([1.1, 0.0]));
        let all = cast.iter_mut().map(|(handle, one)| (*handle, one));
        space.step_all(all, 1.0, 1, moved.as_slice(), |_, _, _, _| {
            super::count(1);
            surface
        });
    }
    VISITED.get()
}

#[test]
fn the_work_of_a_crowd_follows_its_members_and_their_contacts() {
    for (spacing, surface) in
        [(10.0, Surface::Solid), (10.0, Surface::Push), (8.0, Surface::Soft), (8.0, Surface::Push)]
    {
        for has_lift in [false, true] {
            let [few, many] =
                [60, 600].map(|across| work_of_a_crowd(across, spacing, surface, has_lift));
            assert!(few > 0 && many <= 12 * few, "{surface:?}, {has_lift}: {few}, and then {many}");
        }
    }
}

#[test]
fn those_outside_the_mask_cost_each_other_nothing() {
    let [few, many] = [50, 500].map(|count| {
        let (mut space, body) = (Space::new(), Aabb::from_corners([0.0, 0.0], [10.0, 10.0]));
        let lift = space.insert(Aabb::from_corners([-99.0, -9.0], [99.0, 1.0]), 1, ());
        let moved = [Platform::new(lift, Pose::IDENTITY, Pose::new([0.0, 1.0], 0.0))];
        let enter = |_| (space.insert(body, 2, ()), Character::new(body, Point::ZERO));
        let mut cast: Vec<_> = (0..count).map(enter).collect();
        VISITED.set(0);
        let all = cast.iter_mut().map(|(handle, one)| (*handle, one));
        space.step_all(all, 1.0, 1, &moved, |_, _, _, _| Surface::Solid);
        assert!(cast.iter().all(|(_, one)| one.position == Point::Y));
        VISITED.get()
    });
    assert!(few > 0 && many == 10 * few, "it visits {few}, and then {many}");
}

/// A mover measures its overlaps and then searches for a depenetration, each within a budget of
/// 60,000 steps. This allows half as much again for what it then asks, and for the straight way
/// that it may settle for.
const MOST_WORK: usize = 150_000;

/// A round pixel mask about its centre.
fn sprite(side: u32) -> TileGrid {
    let half = side as f32 / 2.0;
    let is_solid = |x, y| (point([x as f32, y as f32]) + 0.5 - half).length() < half;
    TileGrid::from_fn([-half; 2], [1.0; 2], side, side, is_solid).unwrap()
}

#[test]
fn no_query_stalls_on_sprites_noise_spikes_or_a_heap() {
    let rng = &mut fastrand::Rng::with_seed(27);
    let traced = Shape::from(sprite(32).outlines().remove(0));
    let slope = TileGrid::from_fn([-200.0; 2], [1.0; 2], 400, 400, |x, y| 2 * y < x + 200).unwrap();
    let noise = TileGrid::from_fn([-300.0; 2], [1.0; 2], 600, 600, |_, _| rng.bool()).unwrap();
    let ellipse = ConvexPolygon::ellipse(Point::ZERO, [40.0, 40.0], 17).unwrap();
    let (grenade, block) =
        (Circle::new(Point::ZERO, 4.0), Aabb::from_corners([-6.0, 0.0], [6.0, 24.0]));
    let cases: [(&str, Shape, [f32; 2], Vec<Shape>); 8] = [
        ("traced sprites", traced.clone(), [28.0, 3.25], vec![traced.clone()]),
        ("sprites at one place", traced.clone(), [1.0, 3.25], vec![traced]),
        ("a mask in a slope", sprite(16).into(), [0.25, 6.75], vec![slope.clone().into()]),
        ("an ellipse in a slope", ellipse.into(), [0.0, 35.0], vec![slope.into()]),
        ("a grenade in noise", grenade.into(), [0.3, 0.2], vec![noise.clone().into()]),
        ("a mask in noise", sprite(16).into(), [0.3, 0.2], vec![noise.into()]),
        ("a box across spikes", block.into(), [40.0, 30.0], vec![star(2000).into()]),
        ("a heap of boxes", block.into(), [0.0, 23.5], vec![block.into(); 1000]),
    ];
    for (case, body, at, shapes) in cases {
        let mut level = Space::new();
        level.insert_all(shapes.iter().map(|shape| (shape.clone(), 1, ())));
        for (query, ask) in QUERIES {
            VISITED.set(0);
            ask(&body, at.into(), &shapes[0], &level);
            assert!(VISITED.get() <= MOST_WORK, "{query} visits {} for {case}", VISITED.get());
        }
    }
}

/// The closure has to be called with each cell of water that is entered, but with no more than
/// that.
#[test]
fn a_swim_through_a_lake_of_pixels_takes_as_the_cells_that_are_entered_do() {
    let visits =
        |size: u32, height: f32| {
            let mut level = Space::new();
            level.insert(
                TileGrid::from_fn([0.0; 2], [1.0; 2], size, size, |_, _| true).unwrap(),
                1,
                (),
            );
            let is_bed = |hit: &Hit| hit.part < Some(100 * size as usize);
            let mut hero =
                Character::new(Aabb::from_corners([-6.0, 0.0], [6.0, 24.0]), [100.3, height]);
            hero.velocity = point([120.0, -120.0]);
            VISITED.set(0);
            let respond =
                |_, hit: &Hit| if is_bed(hit) { Response::Slide } else { Response::PassPart };
            let moved =
                level.move_shape(&hero.shape, hero.position, hero.velocity, 0.02, 1, respond);
            hero.step(&level, 0.02, 1, &[], |_, hit| {
                if is_bed(hit) { Surface::Solid } else { Surface::Pass }
            });
            let end = point([102.7, (height - 2.4).max(100.0)]);
            assert!(
                moved.position.distance(end) < 1e-4 && hero.position.distance(end) < 1e-4,
                "{moved:?}, {hero:?}"
            );
            VISITED.get()
        };
    // In open water, on the bed, sunk in that, and buried under it.
    for height in [150.0, 100.0, 99.0, 60.0] {
        let [small, large] = [300, 3000].map(|size| visits(size, height));
        assert!(
            large <= MOST_WORK / 5 && large <= 4 * small,
            "at {height}: {small}, and then {large}"
        );
    }
}
