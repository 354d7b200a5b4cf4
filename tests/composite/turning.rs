//! Law 17: `sweep_turning` with shapes of many parts.

use crate::support::generators::literals::rect;
use graze2d::*;

#[test]
fn a_wheel_that_spins_a_hair_above_the_floor_or_round_a_pin_is_a_miss() {
    let (wheel, to) =
        (ConvexPolygon::ellipse([0.0, 0.0], [1.0, 1.0], 200).unwrap(), Pose::new([5.0, 0.0], 1e7));
    assert_eq!(sweep_turning(&wheel, Pose::IDENTITY, to, &rect(-9.0, -2.0, 9.0, -1.001)), None);
    let ring = Polyline::closed_from_slice(wheel.vertices()).unwrap();
    assert_eq!(
        sweep_turning(
            &ring,
            Pose::IDENTITY,
            Pose::new([1e-4, 0.0], 1e7),
            &Circle::new([0.0, 0.0], 0.999)
        ),
        None
    );
}

#[test]
fn a_turning_sweep_leaves_a_wall_that_it_starts_near_and_does_not_creep_up_on_it() {
    let robot = rect(-0.3, -0.2, 0.5, 0.2);
    let tiles = TileGrid::from_fn([990.0, 0.0], [0.5, 1.0], 40, 2, |_, _| true).unwrap();
    let walls: [Shape; 4] = [
        rect(990.0, 0.0, 1010.0, 2.0).into(),
        tiles.outlines().remove(0).into(),
        tiles.transformed(Pose::IDENTITY).into(),
        tiles.into(),
    ];
    let e = 8.0 * f32::EPSILON * 1010.0;
    for (wall, gap) in walls.iter().flat_map(|wall| [2.1, 4.0, 15.0, 40.0].map(|es| (wall, es * e)))
    {
        let pose = |by: [f32; 2], angle| Pose::new(point([1000.0, -0.2 - gap]) + point(by), angle);
        let sweep_to = |to| sweep_turning(&robot, pose([0.0, 0.0], 0.0), to, wall);
        // Straight away, all but along it, and turning so gently that no corner swings towards it.
        for to in [pose([0.0, -1.0], 0.0), pose([3.0, -0.001], 0.0), pose([0.5, -2.0], 1.0)] {
            assert_eq!(sweep_to(to), None, "{gap} from {wall:?}, to {to:?}");
        }
        let hit = sweep_to(pose([0.0, 1.0], 0.0)).unwrap();
        assert!(
            gap - hit.t >= 2.0 * e && hit.normal == Point::NEG_Y,
            "{hit:?}, {gap} from {wall:?}"
        );
    }
}
