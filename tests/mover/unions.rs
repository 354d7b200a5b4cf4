//! Law 15 for `move_shape`: levels and movers that are made of many parts.

use crate::support::generators::literals::{polygon, rect};
use crate::support::generators::maps::grid;
use graze2d::*;

#[test]
fn each_cell_is_answered_for_by_itself() {
    let mut space = Space::new();
    space.insert(grid(&["  # ##"]), 1, ());
    for (start, reported) in [(8.0, [(2, 0.0), (4, 0.0)]), (31.0, [(2, 3.0), (4, 0.0)])] {
        let mut hits = Vec::new();
        let moved = space.move_shape(
            &rect(-4.0, -4.0, 4.0, 4.0),
            [start, 8.0],
            [99.0, 0.0],
            1.0,
            1,
            |_, hit| {
                hits.push((hit.part.unwrap(), hit.depth));
                if hit.part == Some(2) { Response::PassPart } else { Response::Slide }
            },
        );
        assert_eq!((moved.position, &hits[..]), (point([60.0, 8.0]), &reported[..]));
    }
}

#[test]
fn a_concave_mover_moves_as_its_own_shape() {
    let mut space = Space::new();
    space.insert(rect(-1.0, -9.0, 1.0, 0.0), 1, ());
    let notched = polygon(&[-5.0, 0.0, 0.0, 2.0, 5.0, 0.0, 0.0, 4.0]);
    let arch = Compound::new([
        rect(-5.0, 0.0, -3.0, 6.0),
        rect(3.0, 0.0, 5.0, 6.0),
        rect(-5.0, 6.0, 5.0, 7.0),
    ]);
    // The notch is 1.6 deep at the sides of the post.
    let bodies = [
        Shape::from(arch.unwrap()),
        Compound::new([notched.clone()]).unwrap().into(),
        notched.into(),
    ];
    for (body, y) in bodies.iter().zip([-6.0, -1.6, -1.6]) {
        let moved =
            space.move_shape(body, [0.0, 5.0], [0.0, -20.0], 1.0, 1, |_, _| Response::Slide);
        assert!(moved.position.distance(point([0.0, y])) < 1e-6, "{body:?}: {moved:?}");
    }
}

#[test]
fn an_arch_is_pushed_down_over_a_crate_that_only_its_centre_would_enter() {
    // The centre is at a height of 4.1, in the hollow, and the ceiling is 1 too low.
    let arch = polygon(&[-5., 0., -3., 0., -3., 6., 3., 6., 3., 0., 5., 0., 5., 7., -5., 7.]);
    let mut space = Space::new();
    space.insert_all(
        [rect(-99.0, 6.0, 99.0, 99.0), rect(-2.0, -9.0, 2.0, 3.5)].map(|wall| (wall, 1, ())),
    );
    let moved = space.move_shape(&arch, [0.0, 0.0], [0.0, 0.0], 1.0, 1, |_, _| Response::Slide);
    assert_eq!((moved.position, moved.stuck), (point([0.0, -1.0]), false));
}

/// Laws 14 and 15, at depths of many cells.
#[test]
fn a_buried_shape_leaves_a_grid_as_it_leaves_its_polygon() {
    let rng = &mut fastrand::Rng::with_seed(14);
    let hill = |x: f32| 150.0 + 40.0 * (x / 90.0).sin() + 9.0 * (x / 17.0).sin();
    let bodies: [Shape; 4] = [
        rect(-6.0, 0.0, 6.0, 24.0).into(),
        Capsule::new([0.0, 6.0], [0.0, 18.0], 6.0).into(),
        Circle::new(Point::ZERO, 20.0).into(),
        Point::ZERO.into(),
    ];
    for cell in [16.0, 4.0, 1.0] {
        let is_solid = |column: u32, row: u32| row as f32 * cell < hill(column as f32 * cell);
        let (columns, rows) = ((640.0 / cell) as u32, (208.0 / cell) as u32);
        let grid = TileGrid::from_fn(Point::ZERO, [cell; 2], columns, rows, is_solid).unwrap();
        let [mut polygon, mut cells] = [Space::new(), Space::new()];
        polygon.insert_all(grid.outlines().into_iter().map(|outline| (outline, 1, ())));
        cells.insert(grid, 1, ());
        for body in bodies.iter().cycle().take(40) {
            let x = 200.0 + 240.0 * rng.f32();
            let at = point([x, hill(x) - 60.0 * rng.f32()]);
            let [expected, got] = [&polygon, &cells].map(|level| {
                let moved = level.move_shape(body, at, Point::ZERO, 1.0, 1, |_, _| Response::Slide);
                let push = level.push_out(&body.translated(at), 999.0, 1).unwrap();
                point([moved.position.distance(at), push.length()])
            });
            assert!(
                got.distance(expected) < 1e-3,
                "{body:?} at {at} in {cell}: {got}, not {expected}"
            );
        }
    }
}

#[test]
fn a_passed_tile_has_the_normal_of_the_surface_however_many_came_before() {
    // Each wall is two triangles, and the mover's corner meets it where they join.
    let mut space = Space::new();
    for x in (0..30).map(|wall| 10.0 * wall as f32) {
        space.insert(Triangle::new([x, 0.0], [x + 4.0, 0.0], [x, 9.0]), 1, ());
        space.insert(Triangle::new([x, 0.0], [x + 4.0, 0.0], [x, -9.0]), 1, ());
    }
    let (mut normals, tip) = (Vec::new(), Triangle::new([0.0, 0.0], [-1.0, 1.0], [-1.0, -1.0]));
    space.move_shape(&tip, [-5.0, 0.0], [400.0, 0.0], 1.0, 1, |_, hit| {
        normals.push(hit.normal);
        Response::Pass
    });
    assert_eq!(normals.len(), 60);
    // The second of each pair is met alone, once the first has been passed.
    assert!(normals.iter().step_by(2).all(|&normal| normal == Point::NEG_X), "{normals:?}");
}
