//! Law 16: seeded situations for one character, each of which checks what a player would expect.

use crate::support::generators::cases::signed;
use crate::support::generators::levels::{Build, CELLS, Level};
use crate::support::generators::rig::{Rig, terrain};
use crate::support::generators::spaces::space_of;
use fastrand::Rng;
use graze2d::*;

fn rect(min: [f32; 2], max: [f32; 2]) -> Shape {
    Aabb::from_corners(min, max).into()
}

/// It does not creep, stays on the ground over crests, and runs at its speed along the ground.
pub fn hills(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let (mut rig, mut line) = (Rig::for_terrain(seed, rng, [0.0, 30.0]), vec![point([-40.0, 0.0])]);
    for _ in 0..12 {
        line.push(
            line[line.len() - 1] + Point::from_angle(signed(rng) * 0.6) * (50.0 + 30.0 * rng.f32()),
        );
    }
    if rig.has_grid {
        // Wider apart than they were, so that no slope gets steeper.
        line.iter_mut()
            .zip(0_u8..)
            .for_each(|(corner, index)| corner.x = 80.0 * f32::from(index) - 48.0);
    }
    let surface = if rng.u8(..4) == 0 { Surface::OneWay } else { Surface::Solid };
    terrain(&mut rig, rng, &line, surface);
    rig.hero.position *= 2.0;
    let landed = rig.run(0.0, 0.7).pop().unwrap().0;
    assert!(
        landed.x.abs() < 0.01 && rig.run(0.0, 0.3).iter().all(|&frame| frame == (landed, true)),
        "crept from {landed}"
    );
    let speed = 30.0 + 270.0 * rng.f32();
    for run in [speed, -speed] {
        for step in rig.run(run, 1.0).windows(2) {
            let share = step[0].0.distance(step[1].0) / (speed * rig.dt);
            // A chord is shorter than the way through a valley.
            assert!(step[1].1 && (0.8..1.02).contains(&share), "{step:?} is {share} of its speed");
        }
    }
}

/// It walks up and down steps of its height at any speed, and not up higher ones.
pub fn stairs(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let (mut rig, height, tread) = (
        Rig::for_terrain(seed, rng, [-20.0, 0.5]),
        [0.05, 2.0, 3.99, 4.3, 9.0][rng.usize(..5)],
        13.0 + 20.0 * rng.f32(),
    );
    let tread = if rig.has_grid { (tread / 16.0).round() * 16.0 } else { tread };
    let mut line = vec![point([-500.0, 0.0])];
    for step in (0..4).map(|step| step as f32) {
        line.extend(
            [[step * tread, step * height], [step * tread, (step + 1.0) * height]].map(point),
        );
    }
    line.push(point([900.0, 4.0 * height]));
    terrain(&mut rig, rng, &line, Surface::Solid);
    rig.run(0.0, 0.2);
    let speed = [40.0, 120.0, 400.0][rng.usize(..3)];
    let (up, top) = (rig.run(speed, 300.0 / speed), rig.at());
    assert!(up.iter().all(|frame| frame.1), "left the ground on steps of {height}");
    if height < 4.0 {
        assert!((top.y - 4.0 * height).abs() < 0.01 && top.x > 200.0, "{top} on steps of {height}");
        assert!(
            rig.run(-speed, 350.0 / speed).iter().all(|frame| frame.1) && rig.at().y.abs() < 0.01,
            "down steps of {height}"
        );
    } else {
        assert!(
            top.x < 0.0 && top.y.abs() < 0.01 && rig.hero.wall().is_some(),
            "{top} on steps of {height}"
        );
    }
}

/// A wall gives no height and does not hold it up, a wedge does, and a ceiling ends a jump without
/// turning it.
pub fn walls(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let (mut rig, lean) = (
        Rig::for_terrain(seed, rng, [-30.0, 0.5]),
        Point::from_angle(0.95 + 0.6 * rng.f32()) * 600.0,
    );
    let lean = if rig.has_grid { lean * (lean.x / 16.0).ceil() * 16.1 / lean.x } else { lean };
    terrain(&mut rig, rng, &[point([-500.0, 0.0]), Point::ZERO, lean], Surface::Solid);
    assert!(
        rig.run(240.0, 0.5).iter().all(|frame| frame.0.y < 0.51)
            && rig.is_grounded()
            && rig.hero.wall().is_some(),
        "at {}",
        rig.at()
    );
    rig.set_velocity([0.0, 300.0]);
    let highest = rig.run(240.0, 0.8).iter().map(|frame| frame.0.y).fold(0.0, f32::max);
    assert!(
        (40.0..50.1).contains(&highest) && rig.is_grounded() && rig.at().y.abs() < 0.01,
        "rose to {highest}, and is at {}",
        rig.at()
    );

    let mut rig = Rig::for_terrain(seed, rng, [1.0, 200.0]);
    terrain(
        &mut rig,
        rng,
        &[lean.with_x(-lean.x - 40.0), Point::ZERO, lean.with_x(lean.x + 40.0)],
        Surface::Solid,
    );
    let landed = rig.run(0.0, 1.2).pop().unwrap().0;
    assert!(
        rig.run(0.0, 0.2).iter().all(|&frame| frame == (landed, true))
            && rig.velocity().length() < 0.01,
        "in a wedge at {landed}"
    );

    let (mut rig, tilt) = (Rig::new(rng, [0.0, 0.5]), signed(rng) * 60.0);
    rig.add(Segment::new([-100.0, 45.0 - tilt], [100.0, 45.0 + tilt]), Surface::Solid);
    rig.set_velocity([0.0, 500.0]);
    while rig.hero.ceiling().is_none() {
        rig.step(0.0);
        assert!(rig.at().y > 0.0 && rig.at().x.abs() < 0.01, "at {} under a ceiling", rig.at());
    }
    assert!(rig.velocity().length() < 0.01);
}

/// A one-way row holds only what comes from above, has no seams, and is dropped through in one
/// frame.
pub fn one_way(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let (x, run) = (signed(rng) * 9.0, [0.0, 100.0][rng.usize(..2)]);
    let mut rig = Rig::for_terrain(seed, rng, [x, -30.0]);
    let row =
        (-9..30).map(|tile| rect([16.0 * tile as f32, -4.0], [16.0 * tile as f32 + 16.0, 0.0]));
    match rng.u8(..3) {
        _ if rig.has_grid => {
            let cells = TileGrid::from_fn([-144.0, -4.0], [16.0, 4.0], 39, 1, |_, _| true);
            rig.level.insert(cells.unwrap().scaled(rig.unit), 1, Surface::OneWay);
        }
        0 => row.for_each(|tile| _ = rig.add(tile, Surface::OneWay)),
        1 => _ = rig.add(Compound::new(row).unwrap(), Surface::OneWay),
        _ => _ = rig.add(Polyline::new(row.map(|tile| tile.aabb().max)).unwrap(), Surface::OneWay),
    }
    let is_enough = rng.bool();
    // The lower jump peaks with the feet just short of the top.
    rig.set_velocity([0.0, if is_enough { 320.0 } else { 228.0 }]);
    let path = rig.run(run, 0.8);
    assert_eq!(path.iter().any(|frame| frame.1), is_enough, "from {x}");
    assert!(
        (rig.at().x - x - run * rig.dt * path.len() as f32).abs() < 0.05,
        "turned aside to {}",
        rig.at()
    );
    if is_enough {
        assert!(rig.is_grounded() && rig.at().y.abs() < 0.01, "at {}", rig.at());
        rig.drops = true;
        rig.step(run);
        rig.drops = false;
        assert!(rig.run(run, 0.3).iter().all(|frame| !frame.1), "did not drop, at {}", rig.at());
    }
}

/// A platform carries it, turning too, and a thin fast one pushes it until it is crushed, on its
/// side of the wall.
pub fn platforms(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let (mut rig, deck, sway) =
        (Rig::new(rng, [20.0, 0.5]), rect([-60.0, -4.0], [60.0, 0.0]), [0.0, 0.4][rng.usize(..2)]);
    let (lift, reach) = (
        rig.add(deck.clone(), [Surface::Solid, Surface::OneWay][rng.usize(..2)]),
        point([signed(rng), signed(rng)]) * 150.0,
    );
    rig.run(0.0, 0.2);
    let pose = |time: f32| Pose::new(reach * (3.0 * time).sin(), sway * (2.0 * time).sin());
    for (before, now) in
        (0..(2.0 / rig.dt) as usize).map(|frame| (frame as f32, frame as f32 + 1.0))
    {
        let poses = [before, now].map(|frame| pose(frame * rig.dt));
        rig.move_platform(lift, &deck, poses);
        rig.step(0.0);
        let on_deck = poses[1].inverse_transform_point(rig.at());
        assert!(
            rig.is_grounded() && on_deck.distance(point([20.0, 0.0])) < 0.05 + 15.0 * sway,
            "at {on_deck} on the deck"
        );
        let speed = (poses[1].translation() - poses[0].translation()) / rig.dt;
        assert!(rig.in_pixels(rig.hero.ground_velocity()).distance(speed) < 0.1 + 80.0 * sway);
    }

    let (mut rig, head, stride) = (
        Rig::new(rng, [0.0, 0.5]),
        Segment::new([0.0, 0.0], [0.0, 90.0]).into(),
        3.0 + 60.0 * rng.f32(),
    );
    rig.add(
        Polyline::closed(Aabb::from_corners([-500.0, 0.0], [100.0, 500.0]).vertices()).unwrap(),
        Surface::Solid,
    );
    let pose = |frame: i32| Pose::new([frame as f32 * stride - 30.0, 0.0], 0.0);
    let piston = rig.add(Shape::transformed(&head, pose(0)), Surface::Solid);
    rig.run(0.0, 0.2);
    for frame in 1.. {
        rig.move_platform(piston, &head, [pose(frame - 1), pose(frame)]);
        rig.step(0.0);
        let ahead = pose(frame).translation().x + 6.0;
        assert!(
            rig.at().distance(point([ahead.clamp(0.0, 94.0), 0.0])) < 0.01,
            "at {} before a piston at {ahead}",
            rig.at()
        );
        if ahead > 93.99 {
            return assert!(rig.hero.is_crushed() || ahead < 94.01);
        }
        assert!(!rig.hero.is_crushed());
    }
}

/// Law 10, in a closed room of tiles and slopes, in any build, with or without an up.
pub fn rooms(seed: u64, frames: usize) {
    let rng = &mut Rng::with_seed(seed);
    let level = Level::new(rng);
    let (region, body) = (Shape::from(level.polygon()), level.mover(rng));
    let builds = [
        Build::Polygon,
        Build::Tiles,
        Build::Triangles,
        Build::Segments,
        Build::Grid,
        Build::Compound,
    ];
    let (build, up) =
        (builds[rng.usize(..6)], [Point::Y, Point::NEG_Y, Point::ZERO, Point::X][rng.usize(..4)]);
    let space = space_of(level.shapes(build, rng));
    let Some(at) =
        (0..20).map(|_| level.place(rng)).find(|&at| !intersects(&body.translated(at), &region))
    else {
        return;
    };
    let (mut hero, mut run, dt) = (Character::new(body, at), 0.0, 1.0 / rng.u8(30..=240) as f32);
    (hero.up, hero.step_height, hero.corner_nudge) =
        (up, level.cell * rng.f32() * 0.6, level.cell * rng.f32() * 0.3);
    let room = Aabb::from_corners(level.at(Point::ONE), level.at(Point::splat(CELLS as f32 - 1.0)))
        .inflated(level.tolerance());
    for frame in 0..frames {
        run = if rng.u8(..12) == 0 { signed(rng) * 30.0 * level.cell } else { run };
        let rise = if rng.u8(..25) == 0 {
            20.0 * level.cell
        } else {
            hero.velocity.dot(up) - 60.0 * level.cell * dt
        };
        hero.velocity = if up == Point::ZERO {
            Point::from_angle(run / level.cell) * run
        } else {
            up * rise + up.perp() * run
        };
        let (before, mut replay) = (hero.clone(), hero.clone());
        hero.step(&space, dt, 1, &[], |_, _| Surface::Solid);
        replay.step_with(&space, dt, 1, &[], |_, _| Surface::Solid, |_, _| {});
        let placed = hero.shape.translated(hero.position);
        assert!(
            hero == replay
                && !hero.is_crushed()
                && !penetrates(&placed, &region)
                && contains(&room, &placed),
            "frame {frame} in {build:?}: {before:?} to {hero:?}"
        );
    }
}
