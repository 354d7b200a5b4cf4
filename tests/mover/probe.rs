//! `probe` and `probe_ray`.

use crate::support::generators::literals::{rect, tiled_floor};
use crate::support::generators::spaces::space_of;
use graze2d::*;

#[test]
fn bad_input_has_no_push_and_no_probe_hit() {
    let (ball, space) = (Circle::new([0.0, 0.0], 4.0), space_of(tiled_floor()));
    for max in [f32::NAN, -1.0] {
        assert_eq!(space.push_out(&ball, max, 1), None);
    }
    let (bad, above) = (Circle::new([f32::NAN, 0.0], 4.0), ball.translated([0.0, 9.0]));
    assert!(space.probe(&bad, Point::NEG_Y, 1, |_, _| true).is_none());
    assert!(space.probe(&above, Point::NAN, 1, |_, _| true).is_none());
}

#[test]
fn a_probe_finds_the_ground_but_does_not_trip_on_it() {
    let (space, body) = (space_of(tiled_floor()), rect(-8.0, 0.0, 8.0, 16.0));
    let probe = |motion: [f32; 2]| space.probe(&body, motion, 1, |_, _| true).map(|found| found.1);
    assert_eq!(probe([0.0, -1.0]).map(|hit| (hit.t, hit.normal)), Some((0.0, Point::Y)));
    assert!(probe([40.0, 0.0]).is_none() && probe([0.0, 1.0]).is_none());
    assert!(space.probe(&body, [0.0, -1.0], 1, |_, _| false).is_none());

    let ray = Ray::new([-6.0, 3.0], [2.0, -1.0]);
    let (_, hit) = space.probe_ray(&ray, 1, |_, _| true).unwrap();
    assert_eq!((hit.t, hit.normal), (3.0, Point::Y));
}
