//! Law 16: walks that need a particular body, unit, tilt and frame rate.

use crate::support::generators::literals::{points, rect};
use crate::support::generators::rig::Rig;
use graze2d::*;

fn capsule() -> Shape {
    Capsule::new([0.0, 6.0], [0.0, 18.0], 6.0).into()
}

fn bevelled() -> Shape {
    let corners = [[-4.0, 0.0], [4.0, 0.0], [6.0, 9.0], [3.0, 24.0], [-3.0, 24.0], [-6.0, 9.0]];
    ConvexPolygon::hull(corners).unwrap().into()
}

/// The ground under each stretch of a line of heights.
fn columns(line: &[Point]) -> Vec<ConvexPolygon> {
    let column = |ends: &[Point]| {
        ConvexPolygon::hull([ends[0], ends[1], ends[0].with_y(-900.0), ends[1].with_y(-900.0)])
    };
    line.windows(2).map(|ends| column(ends).unwrap()).collect()
}

/// Lands, and then runs for a second each way. It must stay on the ground and keep its speed.
#[track_caller]
fn assert_keeps_to_the_ground(mut rig: Rig, speed: f32) {
    rig.run(0.0, 1.0);
    for run in [speed, -speed] {
        for step in rig.run(run, 1.0).windows(2) {
            let share = step[0].0.distance(step[1].0) / (speed * rig.dt);
            // A chord is shorter than the way through a valley.
            assert!(step[1].1 && (0.8..1.02).contains(&share), "{step:?} is {share} of its speed");
        }
    }
}

/// On a crest a round foot is above neither column's top, and must still be held by a one-way one.
#[test]
fn a_round_foot_rounds_the_crest_of_a_long_one_way_slope() {
    let line =
        points(&[-40.0, 0.0, 30.267_51, 6.159_944_5, 102.402_45, -20.917_011, 155.63, 1.153]);
    let mut rig = Rig::with(&capsule(), 1.0, -0.129_270_67, 228, [0.0, 60.0]);
    rig.add(Compound::new(columns(&line)).unwrap(), Surface::OneWay);
    assert_keeps_to_the_ground(rig, 115.483_22);

    let line = points(&[
        -40.0,
        0.0,
        30.833_359,
        2.475_186_8,
        87.464_54,
        28.154_837,
        144.676_51,
        20.183_521,
        203.411_9,
        17.701_933,
    ]);
    let mut rig = Rig::with(&capsule(), 0.01, std::f32::consts::PI, 186, [0.0, 60.0]);
    columns(&line).into_iter().for_each(|column| _ = rig.add(column, Surface::OneWay));
    assert_keeps_to_the_ground(rig, 142.976_44);
}

/// The profile of four steps that start at x = 0.
fn stairs(height: f32, tread: f32) -> Vec<Point> {
    let risers = (0..4_u8).map(f32::from).flat_map(|step| {
        [point([step * tread, step * height]), point([step * tread, (step + 1.0) * height])]
    });
    [point([-500.0, 0.0])].into_iter().chain(risers).chain([point([900.0, 4.0 * height])]).collect()
}

/// Walks up four steps and down again, without leaving the ground.
#[track_caller]
fn assert_walks_the_stairs(mut rig: Rig, height: f32) {
    const SPEED: f32 = 40.0;
    rig.run(0.0, 0.2);
    assert!(rig.run(SPEED, 3.0).iter().all(|frame| frame.1), "left the ground on the way up");
    assert!((rig.at().y - 4.0 * height).abs() < 0.01, "ended at {}", rig.at());
    assert!(rig.run(-SPEED, 4.0).iter().all(|frame| frame.1), "left the ground on the way down");
    assert!(rig.at().y.abs() < 0.01, "ended at {}", rig.at());
}

/// At under half a pixel a frame, it spends many frames on each edge. In a tilted level rounding
/// makes every riser lean, and a step of 3.99 leaves no height to spare.
#[test]
fn a_slow_walk_takes_tilted_stairs() {
    let mut rig = Rig::with(&capsule(), 1.0, 2.615_091_8, 162, [-20.0, 0.5]);
    columns(&stairs(3.99, 22.106_056)).into_iter().for_each(|one| _ = rig.add(one, Surface::Solid));
    assert_walks_the_stairs(rig, 3.99);

    let mut rig = Rig::with(&bevelled(), 1.0, 2.314_023_3, 193, [-20.0, 0.5]);
    rig.add(Polyline::new(stairs(2.0, 21.235_634)).unwrap(), Surface::Solid);
    assert_walks_the_stairs(rig, 2.0);

    let block = rect(-6.0, 0.0, 6.0, 24.0).into();
    let mut rig = Rig::with(&block, 0.0625, -0.862_448_93, 83, [-20.0, 0.5]);
    columns(&stairs(3.99, 13.533_87)).into_iter().for_each(|one| _ = rig.add(one, Surface::Solid));
    assert_walks_the_stairs(rig, 3.99);
}

/// Rounding lifted it out of the wedge by more than a slop, so it sank and rose for ever.
#[test]
fn it_does_not_rock_in_a_narrow_wedge() {
    let (half_width, height) = (56.9525, 599.760_44);
    let mut rig = Rig::with(&bevelled(), 0.0625, -0.787_967_4, 199, [1.0, 200.0]);
    let wedge = [[-half_width, height], [0.0, 0.0], [half_width, height]];
    let base = [[half_width, -900.0], [-half_width, -900.0]];
    rig.add(Polygon::new(wedge.into_iter().chain(base)).unwrap(), Surface::Solid);
    rig.run(0.0, 1.2);
    // Its widest corners, at (±6, 9), rest on the sides.
    let landed = rig.at();
    assert!(landed.distance(point([0.0, 6.0 * height / half_width - 9.0])) < 0.01, "{landed}");
    assert!(rig.run(0.0, 0.2).iter().all(|&frame| frame == (landed, true)), "rocked at {landed}");
}
