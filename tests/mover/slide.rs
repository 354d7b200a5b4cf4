//! Law 10: a mover never sinks and never snags. A test on a `Stage` runs for several bodies, units
//! and places, and its numbers are pixels.

use crate::support::generators::cases::vector;
use crate::support::generators::literals::{points, rect};
use crate::support::generators::shape_lists;
use crate::support::generators::stage::*;
use crate::support::laws::mover;
use Response::{Bounce, Pass, Slide, Stick};
use graze2d::*;

#[test]
fn runs_along_tiles_while_pressed_into_them() {
    // A floor, a ceiling and both walls, at speeds that land on the seams and that do not.
    for (along, out) in [
        (Point::X, Point::Y),
        (Point::NEG_X, Point::NEG_Y),
        (Point::Y, Point::X),
        (Point::NEG_Y, Point::NEG_X),
    ] {
        for (speed, press) in [(4.0, 4.0), (1.0, 9.0), (3.7, 0.1), (37.0, 2.0)] {
            on_every_stage(|stage| {
                stage.tiles(
                    (-2..60)
                        .map(|i| (along * (i as f32 + 0.5) - out * 0.5).floor())
                        .map(|cell| (cell.x as i32, cell.y as i32)),
                );
                let height = if out.x == 0.0 { 8.0 } else { stage.half_width() };
                stage.start(out * (height + press / 2.0));
                for _ in 0..(900.0 / speed) as usize / 3 {
                    let before = stage.pixels();
                    assert_near(
                        stage.slide(along * speed - out * press),
                        along * speed,
                        1e-5 * speed,
                    );
                    assert!(
                        !stage.hits.is_empty()
                            && stage.hits.iter().all(|(_, hit)| hit.normal == out),
                        "{:?}",
                        stage.hits
                    );
                    assert!(((stage.pixels() - before).dot(along) - speed).abs() <= stage.e());
                    stage.assert_at(usize::from(out.x == 0.0), height * out.element_sum());
                }
            });
        }
    }
}

#[test]
fn leaves_and_slides_from_exact_contact() {
    on_every_stage(|stage| {
        stage.tiles((-4..4).map(|x| (x, -1)).chain((0..4).map(|y| (-1, y))));
        for velocity in [[0.0, 20.0], [20.0, 0.0], [5.0, 5.0], [0.0, 0.0]] {
            stage.start([12.0, 12.0]);
            stage.slide([-9.0, -9.0]);
            stage.assert_at(0, stage.half_width());
            stage.assert_at(1, 8.0);
            let corner = stage.pixels();
            assert_near(stage.try_step(velocity, |_, _| Stick).unwrap(), velocity, 1e-5);
            assert_near(stage.pixels(), corner + point(velocity), stage.e());
        }
    });
}

#[test]
fn drops_through_a_shaft_of_its_own_width() {
    on_every_stage(|stage| {
        // Where whole pixels round, a shaft needs a float step or two to spare.
        let half = stage.half_width() + if stage.is_exact() { 0.0 } else { stage.e() / 2.0 };
        for y in (-8..0).map(|row| 16.0 * row as f32) {
            stage.add(stage.block([-half - 16.0, y], [-half, y + 16.0]));
            stage.add(stage.block([half, y], [half + 16.0, y + 16.0]));
        }
        for push in [0.0, 1.0, -1.0] {
            stage.start([0.0, 12.0]);
            stage.slide([0.0, -12.0]);
            (0..24).for_each(|_| assert!((stage.slide([push, -5.0]).y + 5.0).abs() < 1e-5));
            assert_near(stage.pixels(), [0.0, -120.0], 4.0 * stage.e());
        }
    });
}

#[test]
fn a_shaft_that_is_one_float_step_too_narrow_is_stood_on() {
    let mut space = Space::new();
    space.insert(rect(0.0, -99.0, 100.0, 0.0), 1, ());
    space.insert(rect(116.0_f32.next_down(), -99.0, 200.0, 0.0), 1, ());
    let mut grounded = false;
    let moved = space.move_shape(
        &rect(-8.0, 0.0, 8.0, 16.0),
        [108.0, 3.0],
        [0.0, -9.0],
        1.0,
        1,
        |_, hit| {
            grounded |= hit.normal == Point::Y;
            Slide
        },
    );
    assert!(
        grounded && moved.velocity == Point::ZERO && (0.0..1e-4).contains(&moved.position.y),
        "{moved:?}"
    );
}

#[test]
fn keeps_its_speed_along_a_slanted_wall_and_across_its_joins() {
    for (angle, pieces) in [(0.3, 1), (1.0, 1), (0.02, 40), (0.6, 40), (-0.785, 40)] {
        on_every_stage(|stage| {
            let (along, out) = (Point::from_angle(angle), Point::from_angle(angle).perp());
            let chain: Vec<_> =
                (0..=pieces).map(|i| along * (1900.0 * i as f32 / pieces as f32 - 950.0)).collect();
            if angle == 0.6 {
                _ = stage.add(Polyline::new(chain.iter().map(|&p| stage.world(p))).unwrap())
            } else {
                stage.segments(&chain)
            }
            stage.start(along * -900.0 + out * 12.0);
            stage.slide(out * -9.0);
            let start = stage.pixels();
            for _ in 0..2000 {
                let before = stage.pixels();
                // The wall's ends are rounded, which tilts each piece of it by up to e over its
                // length.
                let speed = stage.slide(along * 0.9 - out * 0.9).dot(along);
                assert!(
                    (speed - 0.9).abs() <= 1e-5 + stage.e() / 47.0,
                    "{speed} at {angle} from {before}: {:?}",
                    stage.hits
                );
                assert!(((stage.pixels() - before).dot(along) - 0.9).abs() <= stage.e());
            }
            assert_near(stage.pixels(), start + along * 1800.0, 18.0);
        });
    }
}

#[test]
fn comes_to_rest_in_acute_and_obtuse_corners() {
    for (half_angle, tilt) in [0.1, 0.4, 0.785, 1.1, 1.45]
        .into_iter()
        .flat_map(|half| [(half, 0.0), (half, 0.7), (half, 2.0)])
    {
        on_every_stage(|stage| {
            let (up, wall) = (Point::from_angle(tilt).perp(), |side: f32| {
                Point::from_angle(tilt + side * half_angle).perp() * 400.0
            });
            stage.segments(&[wall(-1.0), Point::ZERO, wall(1.0)]);
            stage.start(up * 200.0 + up.perp() * 5.0);
            let push = Point::from_angle(0.05).rotate(up) * -7.0;
            (0..200).for_each(|_| _ = stage.slide(push));
            let rest = stage.position;
            for _ in 0..50 {
                assert_eq!(
                    (stage.slide(push), stage.position),
                    (Point::ZERO, rest),
                    "{half_angle} {tilt}"
                );
            }
            let gaps: Vec<_> = stage
                .space
                .nearest(&stage.body.translated(rest), 1)
                .map(|near| near.1 / stage.unit)
                .collect();
            assert!(gaps.iter().all(|&gap| gap <= stage.e()), "{gaps:?} from the walls");
        });
    }
}

#[test]
fn the_normal_of_a_corner_to_corner_hit_is_the_one_acted_on() {
    for velocity in [[6.0, -6.0], [8.0, -4.0], [4.0, -8.0]].map(point) {
        on_every_stage(|stage| {
            stage.tiles([(0, -1)]);
            let corner = match stage.body {
                Shape::Aabb(_) => point([8.0, -8.0]),
                _ => {
                    velocity.normalize() * stage.half_width()
                        - Point::Y * (8.0 - stage.half_width())
                }
            };
            stage.start(-corner - velocity / 2.0);
            let after = stage.slide(velocity);
            let [(_, hit)] = stage.hits[..] else { panic!("{:?}", stage.hits) };
            assert_near(after, velocity - hit.normal * velocity.dot(hit.normal), 1e-4);
            assert_near(stage.pixels(), -corner + after / 2.0, 4.0 * stage.e());
            assert!(hit.normal.dot(velocity) < 0.0 && (hit.t - 0.5).abs() <= stage.e(), "{hit:?}");
            assert_near(hit.point, stage.world([0.0, 0.0]), 2.0 * stage.e() * stage.unit);
        });
    }
}

#[test]
fn never_bounces_out_of_a_room_of_thin_segments() {
    on_every_stage(|stage| {
        let room = points(&[
            -90.0, -70.0, 95.0, -60.0, 300.0, 0.0, 40.0, 80.0, 0.0, 30.0, -80.0, 75.0, -90.0, -70.0,
        ]);
        stage.segments(&room);
        let inside = Polygon::new(room.iter().map(|&p| stage.world(p))).unwrap();
        let mut bodies = vec![stage.body.clone()];
        bodies.extend(matches!(stage.body, Shape::Circle(_)).then_some(Point::ZERO.into()));
        for body in bodies {
            stage.body = body;
            stage.start([0.0, 0.0]);
            let speed = 1e6 * DT / stage.unit;
            let mut velocity = point([0.8, 0.6]) * speed;
            for _ in 0..60 {
                velocity = stage.try_step(velocity, |_, _| Bounce(1.0)).unwrap();
                assert!(
                    contains(&inside, &stage.body.translated(stage.position))
                        && (velocity.length() / speed - 1.0).abs() < 1e-4,
                    "{velocity}"
                );
            }
        }
    });
}

#[test]
fn rides_a_lift_until_it_is_crushed() {
    on_every_stage(|stage| {
        stage.segments(&[point([-200.0, 100.0]), point([200.0, 100.0])]);
        let lift = stage.add(stage.block([-40.0, -8.0], [40.0, 0.0]));
        stage.start([3.0, 9.0]);
        for top in (0..118).map(|frame| 0.75 * frame as f32 + 0.125) {
            stage.space.set_shape(lift, stage.block([-40.0, top - 8.0], [40.0, top]));
            let velocity = stage.try_step([0.0, -1.0], |_, _| Slide);
            assert_eq!(velocity, (top <= 84.0).then_some(Point::ZERO), "with the lift at {top}");
            stage.assert_at(0, 3.0);
            stage.assert_at(1, top.min(83.375) + 8.0);
        }
    });
}

#[test]
fn enters_a_one_way_platform_from_below_and_from_the_side_without_a_jump() {
    let one_way =
        |_: Handle, hit: &Hit| if hit.normal.y > 0.7 && hit.depth == 0.0 { Slide } else { Pass };
    on_every_stage(|stage| {
        stage.add(stage.block([-40.0, -4.0], [40.0, 0.0]));
        for (from, velocity) in
            [([-70.0, 3.0], point([3.0, -0.05])), ([0.0, -30.0], point([0.0, 1.25]))]
        {
            stage.start(from);
            for _ in 0..45 {
                let before = stage.pixels();
                stage.try_step(velocity, one_way).unwrap();
                assert_near(stage.pixels(), before + velocity, stage.e());
            }
        }
        (0..30).for_each(|_| _ = stage.try_step([0.5, -2.0], one_way).unwrap());
        stage.assert_at(1, 8.0);
    });
}

#[test]
fn bad_input_moves_nothing() {
    let (mut space, ball) = (Space::new(), Circle::new([0.0, 0.0], 1.0));
    space.insert(ball, 1, ());
    let bad = [
        (Circle::new([0.0, 0.0], -1.0), 1.0, 1.0),
        (ball, f32::INFINITY, 1.0),
        (ball, 1.0, f32::NAN),
        (ball, 1.0, -1.0),
    ];
    for (body, speed, dt) in bad {
        let moved =
            space.move_shape(&body, [0.5, 0.0], [speed, 0.0], dt, 1, |_, _| panic!("asked"));
        assert_eq!(
            (moved.position, moved.velocity, moved.stuck),
            (point([0.5, 0.0]), point([speed, 0.0]), false)
        );
    }
    let rng = &mut fastrand::Rng::with_seed(25);
    shape_lists::motley(rng, 40).into_iter().for_each(|shape| _ = space.insert(shape, 1, ()));
    for body in shape_lists::motley(rng, 300) {
        let [position, velocity] = [(); 2].map(|()| vector(rng) * 10f32.powi(rng.i32(-40..39)));
        let moved = space.move_shape(&body, position, velocity, 2.0, 1, |_, _| {
            [Slide, Bounce(f32::INFINITY), Pass][rng.usize(..3)]
        });
        assert!(moved.position.is_finite() && moved.velocity.is_finite());
    }
}

#[test]
fn a_random_walk_never_penetrates_anything() {
    (0..300).for_each(|seed| mover::walks(seed, 120));
}

/// A parabola with a vertex at each pixel.
fn valley() -> Space<()> {
    let mut space = Space::new();
    space.insert(
        Polyline::new((-50..900).map(|x| [x as f32, (x * x) as f32 / 20_000.0])).unwrap(),
        1,
        (),
    );
    space
}

#[test]
fn a_long_slide_through_a_smooth_valley_keeps_its_distance() {
    let ball = Circle::new([0.0, 6.0], 6.0);
    // The valley turns by 0.06 in 600 even bends, which together take 3e-6 of the speed.
    let moved = valley().move_shape(&ball, [0.0, 0.001], [600.0, 0.0], 1.0, 1, |_, _| Slide);
    assert!((moved.position.length() - 600.0).abs() < 0.5, "{moved:?}");

    for up in [Point::Y, Point::ZERO] {
        let mut hero = Character::new(ball, [0.0, 0.001]);
        (hero.up, hero.velocity) = (up, point([6000.0, -1.0]));
        hero.step(&valley(), 0.1, 1, &[], |_, _| Surface::Solid);
        assert!((hero.position.length() - 600.0).abs() < 0.5, "{hero:?}");
    }
}

/// The slope's normal is rounded, which must not decide whether the mover sets off down it.
#[test]
fn a_mover_that_is_pressed_squarely_into_a_slope_does_not_slide_down_it_from_a_wall() {
    for size in (1..40).map(|size| size as f32 * 1.7) {
        let mut space = Space::new();
        space.insert(Aabb::from_corners([0.0, -99.0], [9.0, 99.0]), 1, ());
        space.insert(Triangle::new([-size, -size], [size, -size], [size, size]), 1, ());
        let body = Aabb::from_corners([-1.0, 0.0], [0.0, 1.0]);
        let mut places = Vec::new();
        let moved = space.move_shape(&body, [-0.25, 0.75], [24.0, -24.0], 1.0, 1, |_, hit| {
            places.push(hit.point);
            Slide
        });
        assert!(moved.position.length() < 1e-4, "{moved:?}");
        assert_eq!(moved.velocity, Point::ZERO);
        assert!(places.iter().all(|place| place.length() < 2.0), "{places:?}");
    }
}
