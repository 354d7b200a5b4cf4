//! Law 16: one character among platforms, and on rough ground.

use crate::support::generators::literals::{polygon, rect};
use graze2d::*;

const DT: f32 = 1.0 / 60.0;

fn bodies() -> [Shape; 2] {
    [rect(-6.0, 0.0, 6.0, 24.0).into(), Capsule::new([0.0, 6.0], [0.0, 18.0], 6.0).into()]
}

fn floor() -> Shape {
    rect(-999.0, -16.0, 999.0, 0.0).into()
}

fn level(shapes: impl IntoIterator<Item = Shape>) -> Space<()> {
    let mut space = Space::new();
    shapes.into_iter().for_each(|shape| _ = space.insert(shape, 1, ()));
    space
}

fn walk(hero: &mut Character, level: &Space<()>, run: f32, moved: &[Platform]) {
    hero.velocity = point([run, hero.velocity.y - 900.0 * DT]);
    hero.step(level, DT, 1, moved, |_, _| Surface::Solid);
}

/// Takes the shape of `handle`, which is about the origin, from one pose to another.
fn moving(level: &mut Space<()>, handle: Handle, local: &Shape, poses: [Pose; 2]) -> [Platform; 1] {
    level.set_shape(handle, local.transformed(poses[1]));
    [Platform::new(handle, poses[0], poses[1])]
}

/// The poses of a frame, for a platform that goes the same way in each.
fn steady(by: [f32; 2], frame: u8) -> [Pose; 2] {
    [frame - 1, frame].map(|frame| Pose::new(point(by) * f32::from(frame), 0.0))
}

#[test]
fn an_overlap_is_not_dragged_by_a_block_that_leaves_and_is_pushed_by_one_that_comes() {
    for (speed, end) in [(3.0, -6.0), (-3.0, -66.0)] {
        let (mut level, block) = (level([floor()]), rect(0.0, 0.0, 50.0, 30.0).into());
        let (handle, mut hero) =
            (level.insert(Point::ZERO, 1, ()), Character::new(bodies()[0].clone(), [-5.5, 0.0]));
        for frame in 1..=20 {
            let moved = moving(&mut level, handle, &block, steady([speed, 0.0], frame));
            walk(&mut hero, &level, 0.0, &moved);
        }
        assert!((hero.position.x - end).abs() <= 0.5 && !hero.is_crushed(), "{hero:?}");
    }
}

#[test]
fn a_respawn_is_carried_only_by_what_is_under_it() {
    let deck = rect(-40.0, -8.0, 40.0, 0.0).into();
    // Far off, beside the deck that it left, and at another place on that.
    for (respawn, end) in [([900.0, -50.0], 900.0), ([47.0, -50.0], 47.0), ([20.0, 0.0], 23.0)] {
        let mut level = level([floor().translated([0.0, -50.0])]);
        let (handle, mut hero) = (
            level.insert(Shape::clone(&deck), 1, ()),
            Character::new(bodies()[0].clone(), [0.0, 0.0]),
        );
        walk(&mut hero, &level, 0.0, &[]);
        hero.position = respawn.into();
        let moved = moving(&mut level, handle, &deck, steady([3.0, 0.0], 1));
        walk(&mut hero, &level, 0.0, &moved);
        assert_eq!(hero.position, point([end, respawn[1]]));
    }
}

#[test]
fn the_ground_under_the_middle_of_the_foot_carries_in_any_order() {
    let (ledge, deck) = (rect(-99.0, -9.0, 0.0, 0.0), rect(0.0, -9.0, 50.0, 0.0).into());
    for ((start, end), order) in [(-1.0, -1.0), (1.0, 2.0)]
        .into_iter()
        .flat_map(|case| (0..4).map(move |order| (case, order)))
    {
        let mut level = level([ledge.into(), ledge.into()]);
        let handle = level.iter().nth(order % 2).unwrap().0;
        level.set_shape(handle, Shape::clone(&deck));
        let mut hero = Character::new(bodies()[0].clone(), [start, 0.0]);
        (0..order / 2).for_each(|_| walk(&mut hero, &level, 0.0, &[]));
        let moved = moving(&mut level, handle, &deck, steady([1.0, 0.0], 1));
        walk(&mut hero, &level, 0.0, &moved);
        assert_eq!(
            (hero.position.x, hero.ground_velocity().x.round()),
            (end, (end - start) * 60.0)
        );
    }
}

#[test]
fn a_plough_with_a_roof_crushes_and_does_not_pass_through() {
    let plough = Compound::new([rect(-20.0, 1.0, -8.0, 44.0), rect(-20.0, 34.0, 60.0, 44.0)])
        .unwrap()
        .into();
    let mut level =
        level([floor(), Triangle::new([20.0, 0.0], [120.0, 0.0], [120.0, 60.0]).into()]);
    let (handle, mut hero) =
        (level.insert(Point::ZERO, 1, ()), Character::new(bodies()[0].clone(), [0.0, 0.0]));
    // Its head meets the roof once it has climbed 10, which its corner does at 20 + 10 / 0.6.
    let crushed = (1..=60).find(|&frame| {
        let moved = moving(&mut level, handle, &plough, steady([1.0, 0.0], frame));
        walk(&mut hero, &level, 0.0, &moved);
        hero.is_crushed()
    });
    assert_eq!(crushed, Some(33));
}

#[test]
fn one_step_of_pass_drops_through_a_lift_at_any_speed() {
    for rise in [3.0, 0.0, -0.4, -2.0] {
        let (mut level, deck) = (Space::new(), rect(-40.0, -4.0, 40.0, 0.0).into());
        let (lift, mut hero) =
            (level.insert(Point::ZERO, 1, ()), Character::new(bodies()[1].clone(), [0.0, 0.0]));
        for frame in 1..=40 {
            let moved = moving(&mut level, lift, &deck, steady([0.0, rise], frame));
            hero.velocity.y -= 900.0 * DT;
            hero.step(&level, DT, 1, &moved, |_, _| {
                if frame == 9 { Surface::Pass } else { Surface::OneWay }
            });
            assert_eq!(hero.ground().is_some(), frame < 9, "frame {frame} at {rise}");
        }
    }
}

#[test]
fn a_round_foot_keeps_its_spot_on_a_turning_planet() {
    let (mut level, mut hero) =
        (Space::new(), Character::new(Circle::new(Point::ZERO, 9.0), [0.0, 49.0]));
    let planet = level.insert(Circle::new(Point::ZERO, 40.0), 1, ());
    for frame in 0..=100_u8 {
        let [from, to] = [frame.saturating_sub(1), frame]
            .map(|frame| Pose::new(Point::ZERO, 0.03 * f32::from(frame)));
        (hero.up, hero.velocity) = (hero.position, -hero.position * 0.1);
        hero.step(&level, DT, 1, &[Platform::new(planet, from, to)], |_, _| Surface::Solid);
    }
    assert!(hero.position.distance(Point::from_angle(3.0).perp() * 49.0) < 0.1, "{hero:?}");
}

#[test]
fn a_step_is_climbed_by_its_height_however_its_face_leans() {
    // Each is the profile of a face of height 1, from its foot.
    let faces: [&[f32]; 7] = [
        &[0.02, 1.0],
        &[0.2, 1.0],
        &[0.9, 1.0],
        &[-0.2, 1.0],
        &[0.0, 0.5, 0.3, 1.0],
        &[0.3, 0.5, 0.3, 1.0],
        &[0.1, 0.2, 0.12, 0.4, 0.25, 0.6, 0.3, 0.8, 0.45, 1.0],
    ];
    for (face, body) in faces.iter().flat_map(|face| bodies().map(|body| (face, body))) {
        for (height, run) in [(7.9, 20.0), (7.9, 300.0), (3.0, 60.0), (8.6, 20.0), (8.6, 300.0)] {
            let profile = face.iter().map(|share| share * height);
            let corners: Vec<_> =
                [0.0, 0.0].into_iter().chain(profile).chain([999.0, height, 999.0, 0.0]).collect();
            let (level, mut hero) = (
                level([floor(), polygon(&corners).into()]),
                Character::new(body.clone(), [-12.0, 0.0]),
            );
            hero.step_height = 8.0;
            for _ in 0..(2400.0 / run) as usize {
                let before = hero.position.x;
                walk(&mut hero, &level, run, &[]);
                assert!(
                    hero.position.x - before < run * DT + 0.51 && hero.ground().is_some(),
                    "{face:?}: {hero:?}"
                );
            }
            let top = if height < 8.0 { height } else { 0.0 };
            assert!(
                (hero.position.y - top).abs() < 1e-3,
                "{face:?} of {height} at {run}: {hero:?}"
            );
        }
    }
}

#[test]
fn a_drop_adds_nothing_to_a_run() {
    for (drop, step_height) in [(3.0, 0.0), (7.5, 0.0), (7.5, 4.0), (7.5, 8.0), (11.0, 8.0)] {
        let level = level([rect(-99.0, -16.0, 0.0, 0.0).into(), floor().translated([0.0, -drop])]);
        for start in 1..40 {
            let mut hero = Character::new(bodies()[1].clone(), [-0.25 * start as f32, 0.0]);
            hero.step_height = step_height;
            for run in [0.0, 400.0, 400.0, 400.0, 400.0] {
                let before = hero.position.x;
                walk(&mut hero, &level, run, &[]);
                assert!(
                    hero.position.x - before < run * DT + 0.05,
                    "{drop} from {before}: {hero:?}"
                );
                assert!(
                    drop > step_height || hero.ground().is_some(),
                    "{drop} from {before}: {hero:?}"
                );
            }
        }
    }
}

#[test]
fn any_clip_within_the_nudge_gets_into_a_shaft_that_fits() {
    for (width, clip) in [(14.0, 0.25), (14.0, -1.0), (14.0, 3.5), (16.0, 0.5), (16.0, -4.0)] {
        let level =
            level([rect(-99.0, 30.0, -8.0, 60.0).into(), rect(8.0, 30.0, 99.0, 60.0).into()]);
        let flush = (8.0_f32 - width / 2.0).copysign(clip);
        let mut hero =
            Character::new(rect(-width / 2.0, 0.0, width / 2.0, 24.0), [flush + clip, 0.0]);
        (hero.corner_nudge, hero.velocity.y) = (4.0, 10.0);
        hero.step(&level, 1.0, 1, &[], |_, _| Surface::Solid);
        assert_eq!(hero.position, point([flush, 10.0]));
    }
}

#[test]
fn a_floor_or_a_wall_without_end_is_as_any_other() {
    for (far, body) in
        [1e9, 1e12, 1e30, f32::MAX].into_iter().flat_map(|far| bodies().map(|body| (far, body)))
    {
        let line = Segment::new([-far, 0.0], [far, 0.0]).into();
        for ground in [rect(-far, -far, far, 0.0).into(), line] {
            let (level, mut hero) = (
                level([ground, rect(100.0, -far, far, far).into()]),
                Character::new(body.clone(), [0.0, 3.0]),
            );
            let slid =
                level.move_shape(&body, [0.0, 3.0], [50.0, -9.0], 1.0, 1, |_, _| Response::Slide);
            (0..60).for_each(|_| walk(&mut hero, &level, 120.0, &[]));
            assert_eq!(
                (hero.position, slid.position),
                (point([94.0, 0.0]), point([50.0, 0.0])),
                "{far}"
            );
        }
    }
}

#[test]
fn what_a_platform_takes_it_through_is_reported_at_any_speed() {
    let (deck, plough) = (rect(-40.0, -4.0, 40.0, 0.0), rect(-9.0, 0.0, -6.0, 30.0));
    let coin = Circle::new([70.0, 12.0], 2.0);
    // It is carried through the coin, it is pushed through it, and the coin flies through it.
    let movers = [Shape::from(deck), plough.into(), coin.translated([-140.0, 0.0]).into()];
    for (kind, speed) in (0..3).flat_map(|kind| [1.0, 10.0, 50.0, 200.0].map(|speed| (kind, speed)))
    {
        for is_in_a_crowd in [false, true] {
            let mut level = level([floor().translated([0.0, if kind == 0 { -9.0 } else { 0.0 }])]);
            let platform = level.insert(movers[kind].clone(), 1, ());
            let coin = if kind == 2 { platform } else { level.insert(coin, 1, ()) };
            let surface = |other| if other == coin { Surface::Pass } else { Surface::Solid };
            let mut hero = Character::new(bodies()[0].clone(), [0.0, 0.0]);
            let (own, mut is_taken) = (level.insert(Point::ZERO, 2, ()), false);
            for frame in 1..=(100.0 / speed) as u8 + 1 {
                let moved =
                    moving(&mut level, platform, &movers[kind], steady([speed, 0.0], frame));
                hero.velocity = point([0.0, -15.0]);
                let mut meet = |other| is_taken |= other == coin;
                if is_in_a_crowd {
                    let surface = |_: &_, _, other, _: &_| surface(other);
                    level.step_all_with(
                        [(own, &mut hero)],
                        DT,
                        1,
                        &moved,
                        surface,
                        |_, _, other, _| meet(other),
                    );
                } else {
                    hero.step_with(
                        &level,
                        DT,
                        1,
                        &moved,
                        |other, _| surface(other),
                        |other, _| meet(other),
                    );
                }
            }
            assert!(is_taken, "kind {kind} at {speed}: {hero:?}");
        }
    }
}

#[test]
fn a_body_that_the_game_turns_with_its_planet_keeps_its_spot() {
    let planets: [Shape; 2] =
        [Circle::new(Point::ZERO, 100.0).into(), rect(-100.0, -100.0, 100.0, 100.0).into()];
    let [block, capsule] = bodies();
    let parts =
        Compound::new([capsule.clone(), rect(0.0, 12.0, 14.0, 14.0).into()]).unwrap().into();
    // The body's origin is at its feet, or at its middle.
    for (body, height) in
        [block, capsule, parts].iter().flat_map(|body| [(body, 0.0), (body, 12.0)])
    {
        for planet in &planets {
            let (body, spot) = (body.translated([0.0, -height]), point([0.0, 100.0 + height]));
            let mut level = Space::new();
            let handle = level.insert(planet.clone(), 1, ());
            let mut hero = Character::new(body.clone(), spot);
            let pose = |frame: i16| Pose::new(Point::ZERO, f32::from(frame.max(0)) * 0.01);
            for frame in 0..=628 {
                let moved = moving(&mut level, handle, planet, [pose(frame - 1), pose(frame)]);
                hero.shape = body.transformed(pose(frame));
                hero.up = pose(frame).transform_point(Point::Y);
                hero.velocity = hero.up * -15.0;
                hero.step(&level, DT, 1, &moved, |_, _| Surface::Solid);
            }
            let on_planet = pose(628).inverse_transform_point(hero.position);
            assert!(on_planet.distance(spot) < 0.1, "{body:?} is at {on_planet} on {planet:?}");
        }
    }
}

/// The ghost of a round foot dips into a platform that turns. The search that lifts it out must not
/// leave the platform solid to later casts, which would then hit it from the side for ever.
#[test]
fn a_one_way_platform_that_turns_beside_a_round_foot_lets_it_fall() {
    let mut level = level([]);
    let handle = level.insert(Point::ZERO, 1, ());
    let mut hero = Character::new(Circle::new([0.0, 6.0], 6.0), [2.0, -0.5]);
    hero.max_slope = 0.3;
    hero.velocity = point([0.0, -60.0]);
    let poses = [0.0, 0.03].map(|angle| Pose::new([0.0, 0.0], angle));
    let moved = moving(&mut level, handle, &Point::ZERO.into(), poses);
    hero.step(&level, DT, 1, &moved, |_, _| Surface::OneWay);
    // It is in the point, at a slope that is too steep to stand on, so nothing holds it.
    assert!(hero.position.distance(point([2.0, -1.5])) < 1e-4, "{hero:?}");
    assert!(hero.ground().is_none() && !hero.is_crushed(), "{hero:?}");
}

#[test]
fn a_run_across_a_slanted_up_is_no_jump_and_so_a_platform_carries_it() {
    for degrees in 1..90 {
        let turn = Pose::new([0.0, 0.0], (degrees as f32).to_radians());
        let [along, up] = [Point::X, Point::Y].map(|axis| axis.transformed(turn));
        let deck = Shape::from(rect(-50.0, -4.0, 50.0, 0.0)).transformed(turn);
        let mut level = level([]);
        let handle = level.insert(Point::ZERO, 1, ());
        let mut hero = Character::new(Circle::new([0.0, 0.0], 6.0), up * 6.0);
        hero.up = up;
        hero.velocity = along * 60.0;
        let moved = moving(&mut level, handle, &deck, steady((along * 2.0).into(), 1));
        hero.step(&level, DT, 1, &moved, |_, _| Surface::Solid);
        // The platform goes 2, and the run 1.
        assert!((hero.position.dot(along) - 3.0).abs() < 0.01, "{degrees}: {hero:?}");
    }
}
