//! What each `Response` does to a move.

use crate::support::generators::literals::{polyline, rect, tiled_floor};
use crate::support::generators::spaces::space_of;
use crate::support::generators::stage::*;
use Response::{Bounce, Pass, Stick};
use approx::assert_abs_diff_eq;
use graze2d::*;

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
    // They close at 10 + 4, so the ball leaves at 4 + 14 / 2. Only the part along the normal
    // counts.
    let response = Response::BounceOff { share: 0.5, velocity: point([7.0, 4.0]) };
    let ball = Circle::new(Point::ZERO, 1.0);
    let moved =
        space_of(tiled_floor())
            .move_shape(&ball, [0.0, 6.0], [2.0, -10.0], 1.0, 1, |_, _| response);
    assert_abs_diff_eq!(moved.velocity.y, 11.0);
    assert_abs_diff_eq!(moved.position.y, 6.5);
    assert_eq!((moved.position.x, moved.velocity.x), (2.0, 2.0));
}

#[test]
fn each_of_a_heap_of_coins_is_reported_once() {
    let mut space = Space::new();
    for coin in 0..300 {
        space.insert(Circle::new([5.0 + coin as f32 / 64.0, 0.0], 1.0), 1, coin);
    }
    let (mut reported, ball) = (Vec::new(), Circle::new(Point::ZERO, 1.0));
    space.move_shape(&ball, Point::ZERO, [30.0, 0.0], 1.0, 1, |coin, _| {
        reported.push(space[coin]);
        Response::Pass
    });
    assert_eq!(reported, (0..300).collect::<Vec<_>>());
}

#[test]
fn passes_bounces_and_sticks_as_told() {
    on_every_stage(|stage| {
        let (coin, wall) = (
            stage.add(Circle::new(stage.world([0.0, 30.0]), stage.unit)),
            stage.add(stage.block([-99.0, 58.0], [99.0, 70.0])),
        );
        for (response, height, speed) in [
            (Stick, 50.0, 0.0),
            (Bounce(0.5), 25.0, -50.0),
            (Bounce(f32::NAN), 50.0, 0.0),
            (Pass, 100.0, 100.0),
        ] {
            stage.start([0.0, 0.0]);
            let velocity = stage
                .try_step([0.0, 100.0], |handle, _| if handle == coin { Pass } else { response })
                .unwrap();
            assert_near(velocity, [0.0, speed], 1e-4);
            assert_near(stage.pixels(), [0.0, height], stage.e());
            let [(first, _), (second, hit)] = stage.hits[..] else { panic!("{:?}", stage.hits) };
            assert!([first, second] == [coin, wall] && (hit.t - 0.5).abs() < 1e-3);
        }
    });
}

#[test]
fn a_paddle_adds_its_velocity_once_to_a_ball_that_it_pinches() {
    let paddle = Response::BounceOff { share: 1.0, velocity: point([-300.0, 0.0]) };
    let mut space = Space::new();
    space.insert(rect(-20.0, -50.0, 0.0, 50.0), 1, Bounce(1.0));
    space.insert(rect(12.5, -50.0, 99.0, 50.0), 1, paddle);
    // They close at 600, so the ball leaves at 900. The second start is inside the paddle.
    for x in [6.0, 6.75] {
        let ball = Circle::new(Point::ZERO, 6.0);
        let moved = space.move_shape(&ball, [x, 0.0], [300.0, 0.0], DT, 1, |wall, _| space[wall]);
        assert_eq!(moved.velocity.abs(), point([900.0, 0.0]));
    }
}
