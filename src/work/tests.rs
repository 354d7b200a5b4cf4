//! Law 22: the work of a query follows the open edges within its reach.

use super::VISITED;
use crate::*;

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

/// No way out is near, so the contact takes the deepest of many edges that the ball overlaps.
#[test]
fn a_contact_among_ten_times_the_spikes_takes_about_ten_times_as_much() {
    let [few, many] = [2000, 20_000].map(|count| {
        let vertex = |index: usize| {
            let (sin, cos) = libm::sincosf(index as f32 / count as f32 * core::f32::consts::TAU);
            point([sin, -cos]) * [100.0, 10.0][index % 2]
        };
        let star = Polygon::new((0..count).map(vertex)).unwrap();
        VISITED.set(0);
        assert!(contact(&Circle::new([20.0, 20.0], 3.0), &star).is_some());
        VISITED.get()
    });
    assert!(many <= 12 * few, "it visits {few}, and then {many}");
}
