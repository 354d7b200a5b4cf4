//! Law 13: no move, probe, ray or manifold meets an internal edge of a level.

use crate::support::generators::literals::{polyline, rect};
use crate::support::generators::spaces::space_of;
use crate::support::generators::stage::*;
use crate::support::laws::{excuses, ghost_collisions};
use approx::assert_abs_diff_eq;
use graze2d::*;

#[test]
fn no_mover_or_probe_meets_an_internal_edge() {
    let moves = (0..400).map(|seed| ghost_collisions::seamless(seed, 12));
    assert!(excuses::assert_rare(|| moves.sum::<usize>()) > 15_000);
}

#[test]
fn a_point_beside_the_origin_meets_no_internal_edge() {
    let mut space = Space::new();
    space.insert_all(
        [rect(0.0, 0.0, 1.0, 1.0), rect(0.0, -1.0, 1.0, 0.0)].map(|tile| (tile, 1, ())),
    );
    let at = point([-1.1644373e-9, 1.164153e-9]);
    assert_eq!(space.probe(&at, [0.5, -0.5], 1, |_, _| true).unwrap().1.normal, Point::NEG_X);
}

#[test]
fn a_ray_ricochets_without_leaving_its_room() {
    (0..900).for_each(|seed| ghost_collisions::ricochets(seed, 20));
}

#[test]
fn a_segment_slides_its_tip_over_a_seam_in_a_line() {
    let floor = space_of([polyline(&[0.0, 1.0, 3.0, 1.0, 6.0, 1.0])]);
    let (stick, at) = (Segment::new([-0.25, -0.25], [0.25, 0.25]), [3.2499998, 1.25]);
    let moved = floor.move_shape(&stick, at, [-1.0, -2.0], 1.0, 1, |_, _| Response::Slide);
    assert_abs_diff_eq!(moved.position, point([2.25, 1.25]), epsilon = 1e-5);
}

#[test]
fn no_manifold_has_the_normal_of_an_internal_edge() {
    (0..800).for_each(ghost_collisions::level_manifolds);
}

#[test]
fn a_point_slides_over_seams_and_does_not_slip_into_them() {
    on_every_stage(|stage| {
        stage.tiles((-1..20).map(|x| (x, -1)));
        stage.body = Point::ZERO.into();
        stage.start([0.0, 0.0]);
        for speed in [0.0, 4.0].repeat(60) {
            assert_near(stage.slide([speed, -3.0]), [speed, 0.0], 1e-5);
            assert!(stage.pixels().y.abs() <= stage.e());
        }
    });
}

#[test]
fn the_end_of_a_line_does_not_slip_into_a_seam_of_the_mover() {
    let mut space = Space::new();
    space.insert(Segment::new([20.0, 10.0], [99.0, 10.0]), 1, ());
    let body = Compound::new([rect(-6.0, 0.0, 6.0, 10.0), rect(-6.0, 10.0, 6.0, 24.0)]).unwrap();
    let found = space.probe(&body, [28.0, 0.0], 1, |_, _| true).map(|(_, hit)| (hit.t, hit.normal));
    assert_eq!(found, Some((0.5, Point::NEG_X)));
    let mut hero = Character::new(body, [0.0, 0.0]);
    (hero.up, hero.velocity) = (Point::ZERO, point([200.0, 0.0]));
    hero.step(&space, 1.0, 1, &[], |_, _| Surface::Solid);
    assert_eq!((hero.position, hero.velocity), (point([14.0, 0.0]), Point::ZERO));
}
