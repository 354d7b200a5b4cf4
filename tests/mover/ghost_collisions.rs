//! Laws 11 to 14: a level of many parts is one surface.

use crate::support::generators::literals::{polygon, polyline, rect};
use crate::support::laws::all_pairs::for_all_pairs;
use crate::support::laws::{depenetration, excuses, ghost_collisions};
use approx::assert_abs_diff_eq;
use graze2d::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

fn space_of(shapes: impl IntoIterator<Item = impl Into<Shape>>) -> Space<usize> {
    let mut space = Space::new();
    shapes.into_iter().enumerate().for_each(|(index, shape)| _ = space.insert(shape, 1, index));
    space
}

/// A row of 16-wide tiles whose tops are at 0.
fn floor() -> impl Iterator<Item = Aabb> {
    (-4..4).map(|tile| Aabb::from_min_size([16.0 * tile as f32, -16.0], [16.0, 16.0]))
}

#[test]
fn every_pair_is_pushed_out_the_shortest_way() {
    excuses::assert_rare(|| {
        for_all_pairs(12, |case, _| _ = depenetration::way_out(&case.a, &case.b))
    });
}

#[test]
fn a_shallow_contact_with_an_outline_is_where_the_way_out_ends() {
    let cases = (0..400).map(depenetration::shallow_pair);
    let shallow = cases.filter(|case| depenetration::way_out(&case.a, &case.b));
    assert!(excuses::assert_rare(|| shallow.count()) > 150);
}

#[test]
fn tiles_push_out_as_their_polygon_does() {
    excuses::assert_rare(|| (0..150).for_each(depenetration::level_push_out));
}

#[test]
fn no_mover_or_probe_feels_a_seam() {
    let moves = (0..400).map(|seed| ghost_collisions::seamless(seed, 12));
    assert!(excuses::assert_rare(|| moves.sum::<usize>()) > 15_000);
}

#[test]
fn a_point_beside_the_origin_feels_no_seam() {
    let mut space = Space::new();
    space.insert_all(
        [rect(0.0, 0.0, 1.0, 1.0), rect(0.0, -1.0, 1.0, 0.0)].map(|tile| (tile, 1, ())),
    );
    let at = point([-1.1644373e-9, 1.164153e-9]);
    assert_eq!(space.probe(&at, [0.5, -0.5], 1, |_, _| true).unwrap().1.normal, Point::NEG_X);
}

#[test]
fn a_ray_ricochets_without_leaving_its_room() {
    (0..900).for_each(|seed| depenetration::ricochets(seed, 20));
}

#[test]
fn a_mover_that_starts_inside_takes_the_shortest_true_way_or_is_stuck() {
    let counts = (0..250).map(|seed| depenetration::starts_inside(seed, 6));
    let add = |sum: [usize; 2], count: [usize; 2]| [sum[0] + count[0], sum[1] + count[1]];
    let [freed, stuck] = excuses::assert_rare(|| counts.fold([0; 2], add));
    assert!(freed > 200 && stuck > 0, "{freed} freed, {stuck} stuck");
}

#[test]
fn a_polygon_face_on_a_wide_floor_has_its_own_depth_and_two_points() {
    let ell = polygon(&[0.0, -2.0, 20.0, -2.0, 20.0, 5.0, 5.0, 5.0, 5.0, 20.0, 0.0, 20.0]);
    let ground = rect(-200.0, -50.0, 200.0, 0.0);
    let found = contact(&ell, &ground).unwrap();
    assert_eq!((found.normal, found.depth), (Point::Y, 2.0));
    let mut across: Vec<_> = found.points().iter().map(|point| point.x).collect();
    across.sort_by(f32::total_cmp);
    assert_eq!(across, [0.0, 20.0]);
    assert_eq!(push_out(&ell, &ground, 2.0), Some(point([0.0, 2.0])));
    assert_eq!(push_out(&ell, &ground, 1.9), None);
}

#[test]
fn a_push_along_a_straight_run_has_its_point_at_the_near_end() {
    let run = polyline(&[-29.589844, 18.148438, -4650.0, 2852.0, -1036800.0, 635904.0]);
    let found = contact(&Circle::new([-0.7507324, 0.46044922], 92.08761), &run).unwrap();
    assert_eq!((found.points(), found.edge), (&[point([-29.589844, 18.148438])][..], Some(0)));
}

#[test]
fn a_lone_vertex_that_ends_on_an_edge_does_not_lend_the_contact_its_normal() {
    // Lifting the square by 1 brings the lone vertex to the slope, which faces away from that move.
    let square = rect(0.0, 9.0, 8.0, 17.0).vertices();
    let a = Polygon::with_holes(square, [[[25.0, 4.0]]]).unwrap();
    let b = polygon(&[-20.0, 0.0, 20.0, 0.0, 30.0, 10.0, -20.0, 10.0]);
    let found = contact(&a, &b).unwrap();
    assert_eq!((found.normal, found.depth), (Point::Y, 1.0));
}

#[test]
fn a_segment_slides_its_tip_over_a_seam_in_a_line() {
    let floor = space_of([polyline(&[0.0, 1.0, 3.0, 1.0, 6.0, 1.0])]);
    let (stick, at) = (Segment::new([-0.25, -0.25], [0.25, 0.25]), [3.2499998, 1.25]);
    let moved = floor.move_shape(&stick, at, [-1.0, -2.0], 1.0, 1, |_, _| Response::Slide);
    assert_abs_diff_eq!(moved.position, point([2.25, 1.25]), epsilon = 1e-5);
}

#[test]
fn a_push_out_finds_a_gap_of_exactly_the_width() {
    let walls = space_of([rect(-99.0, -99.0, 0.0, 99.0), rect(16.0, -99.0, 99.0, 99.0)]);
    assert_eq!(walls.push_out(&rect(-5.0, 0.0, 11.0, 8.0), 50.0, 1), Some(point([5.0, 0.0])));
    assert_eq!(walls.push_out(&rect(-5.0, 0.0, 11.5, 8.0), 50.0, 1), None);
    assert_eq!(walls.push_out(&rect(-5.0, 0.0, 11.5, 8.0), 50.0, 2), Some(Point::ZERO));
}

#[test]
fn bad_input_has_no_way_out_and_no_probe_hit() {
    let (ball, space) = (Circle::new([0.0, 0.0], 4.0), space_of(floor()));
    for max in [f32::NAN, -1.0] {
        assert_eq!(space.push_out(&ball, max, 1), None);
    }
    let (bad, above) = (Circle::new([f32::NAN, 0.0], 4.0), ball.translated([0.0, 9.0]));
    assert!(space.probe(&bad, Point::NEG_Y, 1, |_, _| true).is_none());
    assert!(space.probe(&above, Point::NAN, 1, |_, _| true).is_none());
}

#[test]
fn a_probe_finds_the_ground_but_does_not_trip_on_it() {
    let (space, body) = (space_of(floor()), rect(-8.0, 0.0, 8.0, 16.0));
    let probe = |motion: [f32; 2]| space.probe(&body, motion, 1, |_, _| true).map(|found| found.1);
    assert_eq!(probe([0.0, -1.0]).map(|hit| (hit.t, hit.normal)), Some((0.0, Point::Y)));
    assert!(probe([40.0, 0.0]).is_none() && probe([0.0, 1.0]).is_none());
    assert!(space.probe(&body, [0.0, -1.0], 1, |_, _| false).is_none());

    let ray = Ray::new([-6.0, 3.0], [2.0, -1.0]);
    let (_, hit) = space.probe_ray(&ray, 1, |_, _| true).unwrap();
    assert_eq!((hit.t, hit.normal), (3.0, Point::Y));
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
fn pass_part_passes_one_edge_and_pass_the_whole_shape() {
    let space = space_of([polyline(&[5.0, -9.0, 5.0, 9.0, 12.0, 9.0, 12.0, -9.0])]);
    for (response, x) in [(Response::PassPart, 11.0), (Response::Pass, 20.0)] {
        let ball = Circle::new(Point::ZERO, 1.0);
        let respond = |_, hit: &Hit| if hit.edge == Some(0) { response } else { Response::Stick };
        let moved = space.move_shape(&ball, Point::ZERO, [20.0, 0.0], 1.0, 1, respond);
        assert_eq!(moved.position, point([x, 0.0]));
    }
}

#[test]
fn bounce_off_adds_the_speed_of_the_wall() {
    // They close at 10 + 4, so the ball leaves at 4 + 14 / 2. Only the part along the normal counts.
    let response = Response::BounceOff { share: 0.5, velocity: point([7.0, 4.0]) };
    let ball = Circle::new(Point::ZERO, 1.0);
    let moved =
        space_of(floor()).move_shape(&ball, [0.0, 6.0], [2.0, -10.0], 1.0, 1, |_, _| response);
    assert_abs_diff_eq!(moved.velocity.y, 11.0);
    assert_abs_diff_eq!(moved.position.y, 6.5);
    assert_eq!((moved.position.x, moved.velocity.x), (2.0, 2.0));
}

#[test]
fn each_of_a_heap_of_coins_is_reported_once() {
    let space = space_of((0..300).map(|coin| Circle::new([5.0 + coin as f32 / 64.0, 0.0], 1.0)));
    let (mut heard, ball) = (Vec::new(), Circle::new(Point::ZERO, 1.0));
    space.move_shape(&ball, Point::ZERO, [30.0, 0.0], 1.0, 1, |coin, _| {
        heard.push(space[coin]);
        Response::Pass
    });
    assert_eq!(heard, (0..300).collect::<Vec<_>>());
}

#[test]
fn a_panic_while_editing_leaves_the_index_true() {
    let mut space = Space::new();
    let handle = space.insert(rect(0.0, 0.0, 1.0, 1.0), 1, ());
    let edit = |shape: &mut Shape| {
        *shape = rect(50.0, 0.0, 51.0, 1.0).into();
        panic!("the game's own fault");
    };
    assert!(catch_unwind(AssertUnwindSafe(|| _ = space.edit_shape(handle, edit))).is_err());
    assert_eq!(space.intersecting(&point([50.5, 0.5]), 1).collect::<Vec<_>>(), [handle]);
    assert_eq!(space.intersecting(&point([0.5, 0.5]), 1).count(), 0);
}

/// In a wedge the room for rounding was taken, however far out, though another exit was nearer.
#[test]
fn a_shape_of_a_few_float_steps_is_not_pushed_far_down_a_wedge() {
    let at = |x: f32, y: f32| [8e6 + x, 8e6 + y];
    let star = [at(2.0, -2.0), at(1.0, 2.0), at(1.0, -3.0), at(-1.0, -2.0), at(3.0, 1.0)];
    let line = Segment::new(at(1.0, 1.0), at(2.0, 2.0));
    depenetration::way_out(&Polygon::new(star).unwrap().into(), &line.into());
}

/// Rounding needs more room beside a far larger shape, and its far side was then taken.
#[test]
fn a_speck_leaves_a_vast_capsule_by_its_near_side() {
    let line = Capsule::new(
        [2_558_525_400.0, 24_561_844_000.0],
        [-10_485_760.0, -100_663_300.0],
        19.317_577,
    );
    depenetration::way_out(&Circle::new([-75.0, -720.0], 0.003_850_4).into(), &line.into());
}

/// Three edges lie against the polygon, and the noise in a zero was enough to sink one.
#[test]
fn an_exact_fit_along_an_axis_is_a_way_out() {
    let line = Polyline::new([[0.0, 3.0], [-2.0, 1.0], [0.0, -3.0], [2.0, 1.0]]).unwrap();
    let solid = ConvexPolygon::hull([[-2.0, 2.0], [1.0, 0.0], [1.0, 2.0], [-1.0, 3.0]]).unwrap();
    assert_eq!(push_out(&line, &solid, 9.0), Some(point([0.0, 1.0])));
}
