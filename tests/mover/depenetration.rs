//! Laws 11 and 14: a shape that starts inside a level is pushed out, or is stuck.

use crate::support::generators::literals::{polygon, rect};
use crate::support::generators::spaces::space_of;
use crate::support::generators::stage::*;
use crate::support::laws::{excuses, level_depenetration};
use Response::{Pass, Slide};
use graze2d::*;

#[test]
fn tiles_push_out_as_their_polygon_does() {
    excuses::assert_rare(|| (0..150).for_each(level_depenetration::level_push_out));
}

#[test]
fn a_mover_that_starts_inside_takes_the_shortest_true_way_or_is_stuck() {
    let counts = (0..250).map(|seed| level_depenetration::starts_inside(seed, 6));
    let add = |sum: [usize; 2], count: [usize; 2]| [sum[0] + count[0], sum[1] + count[1]];
    let [freed, stuck] = excuses::assert_rare(|| counts.fold([0; 2], add));
    assert!(freed > 200 && stuck > 0, "{freed} freed, {stuck} stuck");
}

#[test]
fn a_push_out_finds_a_gap_of_exactly_the_width() {
    let walls = space_of([rect(-99.0, -99.0, 0.0, 99.0), rect(16.0, -99.0, 99.0, 99.0)]);
    assert_eq!(walls.push_out(&rect(-5.0, 0.0, 11.0, 8.0), 50.0, 1), Some(point([5.0, 0.0])));
    assert_eq!(walls.push_out(&rect(-5.0, 0.0, 11.5, 8.0), 50.0, 1), None);
    assert_eq!(walls.push_out(&rect(-5.0, 0.0, 11.5, 8.0), 50.0, 2), Some(Point::ZERO));
}

#[test]
fn a_crushed_mover_is_not_put_through_a_thin_floor() {
    let (thin, press) = (Segment::new([-99.0, 0.0], [99.0, 0.0]), rect(-99.0, 6.0, 99.0, 99.0));
    let space = space_of([Shape::from(thin), press.into()]);
    let (body, at) = (rect(-4.0, -5.0, 4.0, 5.0), point([0.0, 5.0]));
    let moved = space.move_shape(&body, at, Point::ZERO, 1.0, 1, |_, _| Response::Slide);
    assert_eq!((moved.position, moved.stuck), (at, true));
}

#[test]
fn starts_inside_tiles_and_leaves_the_short_way_or_is_stuck() {
    on_every_stage(|stage| {
        stage.tiles(
            (-5..5).flat_map(|x| (-7..0).map(move |y| (x, y))).chain((0..3).map(|y| (-3, y))),
        );
        // One pixel over a seam, where the nearer side of that tile is an internal edge.
        for (from, to) in [
            ([7.0, 5.0], [7.0, 8.0]),
            ([16.0, -2.0], [16.0, 8.0]),
            ([-28.0, 6.0], [stage.half_width() - 32.0, 8.0]),
        ] {
            stage.start(from);
            stage.slide([0.0, 0.0]);
            assert!(stage.hits.iter().any(|(_, hit)| hit.t == 0.0 && hit.depth > 0.0));
            (0..2).for_each(|axis| stage.assert_at(axis, to[axis]));
        }
        stage.start([3.0, -60.0]);
        assert_eq!(
            (stage.try_step([1.0, 1.0], |_, _| Slide), stage.position),
            (None, stage.world([3.0, -60.0]))
        );
    });
}

#[test]
fn a_mover_of_many_vertices_that_is_shut_in_reports_its_overlap() {
    let corners = (0..40).map(|turn| Point::from_angle(turn as f32 * 0.157) * 5.0);
    let (mut space, mut depths) = (Space::new(), Vec::new());
    space.insert(polygon(&[-9.0, -9.0, 9.0, -9.0, 9.0, 0.0, -9.0, 0.0]), 1, ());
    space.insert(polygon(&[-99.0, -99.0, 99.0, -99.0, 99.0, 99.0, -99.0, 99.0]), 1, ());
    space.move_shape(
        &ConvexPolygon::hull(corners).unwrap(),
        [0.0, 4.0],
        Point::ZERO,
        1.0,
        1,
        |_, hit| {
            depths.push(hit.depth.round());
            Slide
        },
    );
    assert_eq!(depths, [1.0, 100.0]);
}

#[test]
fn a_mover_of_many_parts_reports_its_true_depth_and_is_pushed_out() {
    let mut space = Space::new();
    space.insert(rect(-999.0, -999.0, 999.0, 100.0), 1, ());
    let mask = TileGrid::from_fn([-6.0, 0.0], [6.0, 8.0], 2, 3, |x, y| x == 0 || y == 2).unwrap();
    let balls = Compound::new([6.0, 18.0].map(|y| Circle::new([0.0, y], 6.0))).unwrap();
    for body in [Shape::from(balls), mask.outlines().remove(0).into(), mask.into()] {
        let mut depths = Vec::new();
        let moved = space.move_shape(&body, [500.0, 99.0], [0.0, 0.0], DT, 1, |_, hit| {
            depths.push(hit.depth);
            Slide
        });
        assert_eq!(
            (moved.position, moved.stuck, depths),
            (point([500.0, 100.0]), false, vec![1.0])
        );
    }
}

/// The water made the tile's top look like an internal edge, so the depth was measured through a
/// seam.
#[test]
fn a_speck_in_a_tile_under_water_is_pushed_up_into_that() {
    let mut space = Space::new();
    space.insert_all([-16.0, 0.0, 16.0].map(|x| (rect(x, -16.0, x + 16.0, 0.0), 1, Slide)));
    space.insert(rect(-99.0, -99.0, 99.0, -16.0), 1, Slide);
    space.insert(rect(-99.0, 0.0, 99.0, 99.0), 1, Pass);
    let speck = Circle::new(Point::ZERO, 0.25);
    let moved = space.move_shape(&speck, [0.5, -5.0], [0.0, 0.0], DT, 1, |other, _| space[other]);
    assert_eq!((moved.position, moved.stuck), (point([0.5, 0.25]), false));
}
