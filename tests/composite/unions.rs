//! Compounds and tile grids.

use crate::support::generators::cases::Case;
use crate::support::generators::literals::{polygon, polyline, rect};
use crate::support::laws::{depenetration, excuses, unions};
use allocation_counter::measure;
use graze2d::*;

/// Cells of 16, from the top row down. `#` is full, and `/` rises to the right.
fn grid(rows: &[&str]) -> TileGrid {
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

#[test]
fn a_union_answers_as_its_leaves_do_together() {
    (0..1200).map(unions::case).for_each(|case| unions::as_its_leaves(&case));
}

#[test]
fn a_heap_of_shapes_contains_what_their_union_does() {
    let across_children = (0..3000).map(unions::heap).filter(unions::containment).count();
    assert!(across_children > 100, "only {across_children} lay across children");
}

#[test]
fn a_compound_does_not_contain_the_hole_between_its_children() {
    // Three planks that cross each other leave a triangle open about the origin, with no vertex of theirs on it.
    let plank = |turn: f32| rect(-20.0, 1.0, 20.0, 9.0).transformed(Pose::new([0.0, 0.0], turn));
    let planks = Compound::new([0.0, 2.1, 4.2].map(plank)).unwrap();
    let (lid, ball) = (rect(-3.0, -3.0, 3.0, 3.0), Circle::new([0.0, 0.0], 3.0));
    assert!(contains(&planks, &Polyline::closed(lid.vertices()).unwrap()));
    assert!(!contains(&planks, &lid) && !contains(&planks, &ball));
}

#[test]
fn a_union_is_pushed_out_the_shortest_way() {
    let count_shallow = |seeds: u64, case: fn(u64) -> Case| {
        let shallow = (0..seeds).map(case).filter(|case| depenetration::way_out(&case.a, &case.b));
        excuses::assert_rare(|| shallow.count())
    };
    assert!(count_shallow(1200, unions::case) > 10);
    let shallow = count_shallow(500, unions::shallow_pair);
    assert!(shallow > 200, "only {shallow} were shallow");
}

#[test]
fn a_speck_in_a_huge_cell_is_not_sent_through_a_seam() {
    // The seam above is 1e7 away, and the nearest real face, on the left, 1e8.
    let grid = TileGrid::from_fn([-1e8, -4.9e8], [4e8, 5e8], 1, 2, |_, _| true).unwrap();
    let found = contact(&Aabb::from_corners([-1.0, 0.0], [0.0, 1.0]), &grid).unwrap();
    assert_eq!((found.normal, found.depth), (Point::NEG_X, 1e8));
}

#[test]
fn a_grid_and_a_compound_answer_as_their_polygon_does() {
    (0..60).for_each(|seed| unions::as_its_polygon(seed, 10));
}

#[test]
fn outlines_hold_the_same_region_and_simplify_without_crossing() {
    (0..150).for_each(unions::outlines);
}

#[test]
fn outlines_have_islands_and_holes() {
    let polygons = grid(&["###  ", "# #  ", "###  ", "   #/"]).outlines();
    let rings: Vec<Vec<_>> =
        polygons.iter().map(|polygon| polygon.rings().map(<[_]>::len).collect()).collect();
    assert_eq!(rings, [vec![4], vec![3], vec![4, 4]]);
}

#[test]
fn simplifying_does_not_cut_a_hole_off() {
    let outline = [[0.0, 0.0], [10.0, -1.0], [20.0, 0.0], [20.0, 20.0], [0.0, 20.0]];
    let hole = [[9.5, -0.5], [10.5, -0.5], [10.0, -0.2]];
    assert_eq!(Polygon::new(outline).unwrap().simplified(2.0).vertices().len(), 4);
    assert_eq!(Polygon::with_holes(outline, [hole]).unwrap().simplified(2.0).vertices().len(), 8);
    let line = polyline(&[0.0, 0.0, 1.0, 0.1, 2.0, 0.0, 2.0, 0.0, 3.0, 0.0]);
    assert_eq!(line.simplified(0.2), polyline(&[0.0, 0.0, 3.0, 0.0]));
    assert_eq!(line.simplified(f32::NAN).vertices().len(), 4);
    assert_eq!(polygon(&[1.0, 1.0]).simplified(f32::INFINITY), polygon(&[1.0, 1.0]));
}

#[test]
fn a_ray_does_not_slip_between_cells_that_meet_at_a_corner() {
    let map = grid(&["# ", " #"]);
    let hit = raycast(&Ray::new([8.0, 8.0], [1.0, 1.0]), &map).unwrap();
    assert_eq!((hit.t, hit.point), (8.0, point([16.0, 16.0])));
}

#[test]
fn a_seam_is_inside_and_what_lies_across_it_is_contained() {
    let (map, seam) = (grid(&["##"]), Segment::new([16.0, 4.0], [16.0, 9.0]));
    let halves = Compound::new([rect(0.0, 0.0, 16.0, 16.0), rect(16.0, 0.0, 32.0, 16.0)]).unwrap();
    assert!(penetrates(&seam, &map) && penetrates(&seam.a, &halves));
    let ball = Circle::new([16.0, 8.0], 8.0);
    assert!(contains(&map, &ball) && contains(&halves, &ball) && contains(&map, &halves));
    let found = contact(&point([16.0, 13.0]), &halves).unwrap();
    assert_eq!((found.normal, found.depth), (Point::Y, 3.0));
}

#[test]
fn a_point_deep_in_solid_rock_leaves_by_the_nearest_face() {
    let rock = TileGrid::from_fn(Point::ZERO, Point::ONE, 400, 300, |_, _| true).unwrap();
    let found = contact(&point([200.5, 180.0]), &rock).unwrap();
    assert_eq!((found.normal, found.depth, found.part), (Point::Y, 120.0, Some(299 * 400 + 200)));
}

#[test]
fn a_union_of_nothing_is_valid_and_touches_nothing() {
    let everything = rect(-99.0, -99.0, 99.0, 99.0);
    let no_cells = TileGrid::new(Point::ZERO, Point::ONE, 0, 3).unwrap();
    for empty in
        [Shape::from(grid(&["  "])), no_cells.into(), Compound::new([grid(&[" "])]).unwrap().into()]
    {
        assert!(empty.is_valid() && !intersects(&empty, &everything) && empty.area() == 0.0);
        assert_eq!(distance(&everything, &empty), f32::INFINITY);
        let mut space = Space::new();
        space.insert(empty.clone(), 1, ());
        assert_eq!(space.intersecting(&everything, 1).count(), 0);
        let moved = space.move_shape(&empty, Point::ZERO, Point::X, 2.0, 1, |_, _| Response::Stick);
        assert_eq!(moved.position, point([2.0, 0.0]));
    }
}

#[test]
fn each_cell_is_answered_for_by_itself() {
    let mut space = Space::new();
    space.insert(grid(&["  # ##"]), 1, ());
    for (start, heard) in [(8.0, [(2, 0.0), (4, 0.0)]), (31.0, [(2, 3.0), (4, 0.0)])] {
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
        assert_eq!((moved.position, &hits[..]), (point([60.0, 8.0]), &heard[..]));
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

#[test]
fn a_grid_mirrors_turns_and_becomes_invalid_when_its_lines_merge() {
    let map = grid(&["/# "]);
    assert!(
        intersects(&map.mirrored_x(), &point([-12.0, 11.0]))
            && !intersects(&map.mirrored_x(), &point([-4.0, 5.0]))
    );
    assert_eq!(map.mirrored_x().mirrored_x(), map);
    assert_eq!((map.cell_at([16.0, 16.0]), map.cell_at([49.0, 0.0])), (Some((1, 0)), None));
    assert_eq!(map.transformed(Pose::new([1.0, 0.0], 0.5)).children().len(), 2);
    assert!(
        !map.translated([1e9, 0.0]).is_valid()
            && !map.scaled(0.0).transformed(Pose::IDENTITY).is_valid()
    );
}

#[test]
fn a_tile_of_many_vertices_and_a_grid_of_many_tiles_are_whole() {
    let mut map = TileGrid::new(Point::ZERO, [100.0, 100.0], 1, 1).unwrap();
    (0..300).for_each(|_| _ = map.add_tile([Point::ZERO]).unwrap());
    let disc = map
        .add_tile((0..60).map(|turn| Point::from_angle(turn as f32 * 0.1047) * 0.49 + 0.5))
        .unwrap();
    assert!(map.set(0, 0, disc) && map.get(0, 0) == Some(disc) && !grid(&["#"]).set(0, 0, disc));
    assert!(
        contains(&map, &Circle::new([50.0, 50.0], 48.0))
            && !contains(&map, &Circle::new([50.0, 50.0], 49.5))
    );
}

#[test]
fn bad_grids_and_compounds_say_what_is_wrong() {
    let new = |origin: f32, size: f32, side: u32| {
        TileGrid::new([0.0, origin], [1.0, size], side, side).unwrap_err().to_string()
    };
    for size in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(new(0.0, size, 4), "the cell size is not positive and finite");
    }
    assert_eq!(new(1e9, 1.0, 4), "grid line 1 along y rounds to the one before it");
    assert_eq!(new(0.0, 2e38, 4), "grid line 2 along y is not finite");
    assert!(new(0.0, 1.0, u32::MAX).contains("more than 268435456 cells"));
    let outside = grid(&["#"]).add_tile([[0.0, 0.0], [1.5, 0.0]]).unwrap_err();
    assert_eq!(outside.to_string(), "vertex 1 of the tile is outside the unit square");
    assert!(matches!(
        Compound::new([Point::ZERO, Point::NAN]),
        Err(ShapeError::InvalidChild { child: 1, .. })
    ));
    let nested = |depth: usize| {
        (0..depth)
            .try_fold(Shape::from(Point::ZERO), |inner, _| Compound::new([inner]).map(Shape::from))
    };
    assert!(
        intersects(&nested(16).unwrap(), &Point::ZERO)
            && nested(17) == Err(ShapeError::NestedTooDeep)
    );
}

#[test]
fn digging_and_posing_allocate_nothing_and_a_cell_takes_a_byte() {
    let (mut space, mut handle) = (Space::new(), None);
    let held = measure(|| {
        handle =
            Some(space.insert(TileGrid::new(Point::ZERO, Point::ONE, 1000, 700).unwrap(), 1, ()))
    });
    assert!(held.bytes_current < 750_000, "{held:?}");
    let children = [
        Shape::from(rect(0.0, 0.0, 1.0, 2.0)),
        polygon(&[0.0, 0.0, 4.0, 1.0, 1.0, 1.0, 1.0, 4.0]).into(),
        grid(&["/#"]).into(),
    ];
    let (boss, pose) = (Compound::new(children).unwrap(), Pose::new([3.0, 4.0], 0.7));
    let mut posed = boss.transformed(Pose::IDENTITY);
    let used = measure(|| {
        space.edit_shape(handle.unwrap(), |shape| {
            let Shape::TileGrid(map) = shape else { unreachable!() };
            map.set(5, 5, Tile::FULL);
        });
        posed.set_transformed(&boss, pose);
        assert!(contact(&posed, &boss).is_some() && sweep(&boss, [9.0, 9.0], &posed).is_some());
    });
    assert_eq!((used.count_total, space.intersecting(&point([5.5, 5.5]), 1).count()), (0, 1));
    assert_eq!(posed, boss.transformed(pose));
    assert_eq!(
        distance(&posed, &point([50.0, 0.0])),
        distance(&boss.transformed(pose), &point([50.0, 0.0]))
    );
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

#[test]
fn an_exact_fit_is_a_way_out_for_a_shape_of_many_parts() {
    // The block slides left in a shaft of its own height, until it is clear of the spike.
    let spike = Shape::from(Triangle::new([4.0, 40.0], [16.0, 32.0], [16.0, 48.0]));
    let shaft = Compound::new([spike, grid(&["#", " ", " ", "#"]).into()]).unwrap();
    let outline = polygon(&[0.0, 16.0, 16.0, 16.0, 16.0, 48.0, 0.0, 48.0]);
    for block in [Shape::from(grid(&["#", "#", " "])), outline.into()] {
        assert_eq!(push_out(&block, &shaft, 99.0), Some(point([-12.0, 0.0])));
    }
}

#[test]
fn a_grid_that_is_further_away_than_f32_can_say_has_a_closest_point() {
    let grid = TileGrid::from_fn([3e38, 0.0], [1e37, 1e37], 2, 2, |_, _| true).unwrap();
    let far = point([-3e38, 0.0]);
    assert_eq!(closest_points(&far, &grid), Some((far, point([3e38, 0.0]))));
}
