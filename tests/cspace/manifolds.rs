//! Turning sweeps and manifolds.

use crate::support::generators::cases::{ALL_KINDS, Case, Source, signed, vector};
use crate::support::generators::literals::{polyline, rect};
use crate::support::laws::manifolds::{self, all_manifolds, ids};
use allocation_counter::measure;
use fastrand::Rng;
use graze2d::*;
use std::f32::consts::{PI, TAU};

fn every_pair(each: u64) -> impl Iterator<Item = (Case, u64)> {
    let kinds = |seed: u64| [seed as usize % ALL_KINDS, seed as usize / ALL_KINDS % ALL_KINDS];
    (0..each * (ALL_KINDS * ALL_KINDS) as u64).map(move |seed| (Case::new(seed, kinds(seed)), seed))
}

#[test]
fn a_turning_sweep_is_never_late_and_never_far() {
    assert!(every_pair(25).filter(|(case, seed)| manifolds::turning(case, *seed)).count() > 400);
}

#[test]
fn a_blade_meets_a_thin_target_on_its_fifth_turn() {
    // Its tip is 9 out, and the pivot closes in by 10: the point is in reach after t = 0.45.
    let (blade, to) = (Segment::new([0.0, 0.0], [9.0, 0.0]), Pose::new([10.0, 0.0], 10.0 * TAU));
    let hit = sweep_turning(&blade, Pose::IDENTITY, to, &point([13.5, 0.0])).unwrap();
    assert!((0.4999..=0.5).contains(&hit.t), "{hit:?}");
}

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

#[test]
fn a_space_gives_each_turning_hit_in_order() {
    let rng = &mut Rng::with_seed(31);
    let mut space = Space::new();
    let mut shape = |kind: usize, spread: f32| {
        Source::ordinary(vector(rng) * spread, 4.0).shape(rng, kind % ALL_KINDS)
    };
    let shapes: Vec<_> = (0..120).map(|kind| shape(kind, 25.0)).collect();
    let handles = space.insert_all(shapes.iter().map(|shape| (shape.clone(), 1, ())));
    for kind in 0..36 {
        let (local, from, to) = (
            shape(kind, 6.0),
            Pose::new([-9.0, 3.0], 1.0),
            Pose::new([kind as f32 / 2.0, 0.0], kind as f32 / 4.0),
        );
        let hit = |(&handle, shape)| Some((handle, sweep_turning(&local, from, to, shape)?));
        let mut expected: Vec<_> = handles.iter().zip(&shapes).filter_map(hit).collect();
        expected.sort_by(|a, b| a.1.t.total_cmp(&b.1.t));
        assert_eq!(space.sweep_turning(&local, from, to, 1).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn manifolds_are_complete_and_allocate_nothing() {
    for (case, _) in every_pair(25) {
        manifolds::complete(&case);
        let used = measure(|| manifolds(&case.a, &case.b, 0.5, |_| {}));
        assert!(
            used.count_total == 0
                || matches!(case.a, Shape::Compound(_))
                || matches!(case.b, Shape::Compound(_))
        );
    }
}

#[test]
fn no_manifold_has_a_hidden_normal() {
    (0..800).for_each(manifolds::seamless);
}

#[test]
fn ids_are_the_same_however_the_pair_is_posed() {
    let (rng, mut compared) = (&mut Rng::with_seed(32), 0);
    for pair in 0..3 * ALL_KINDS * (ALL_KINDS - 1) {
        // A turned grid is another shape, a compound.
        let [a, b] = [pair % ALL_KINDS, pair / ALL_KINDS % (ALL_KINDS - 1)].map(|kind| {
            Source::ordinary(vector(rng) * 3.0, 3.0).shape(rng, kind).transformed(Pose::IDENTITY)
        });
        let (before, pose) = (all_manifolds(&a, &b, 1.0), Pose::new(vector(rng), signed(rng) * PI));
        let after = all_manifolds(&a.transformed(pose), &b.transformed(pose), 1.0);
        let is_deep = before.iter().flat_map(Manifold::points).any(|point| point.separation < 0.0);
        if !is_deep {
            assert_eq!(ids(&before), ids(&after), "{a:?} and {b:?}");
            compared += usize::from(!before.is_empty());
        }
    }
    assert!(compared > 30, "{compared}");
}

#[test]
fn a_box_keeps_its_ids_as_it_slides_and_rocks_and_each_point_has_its_depth() {
    let (floor, body) = (rect(-50.0, -1.0, 50.0, 0.0), rect(-1.0, 0.0, 1.0, 1.0));
    let at = |x: f32, angle: f32| {
        all_manifolds(&body.transformed(Pose::new([x, 0.0], angle)), &floor, 0.1)
    };
    assert_eq!(ids(&at(0.0, 0.01)), ids(&at(7.0, -0.01)));
    let separations: Vec<_> =
        at(0.0, 0.01)[0].points().iter().map(|point| (point.separation * 1e4).round()).collect();
    assert_eq!(separations, [100.0, -100.0]);
}

#[test]
fn an_arch_has_points_under_both_legs() {
    let arch = polyline(&[0.0, -0.1, 0.0, 5.0, 6.0, 5.0, 6.0, -0.2]);
    let mut feet: Vec<_> = all_manifolds(&arch, &rect(-9.0, -9.0, 9.0, 0.0), 0.0)
        .iter()
        .map(|manifold| manifold.points()[0])
        .map(|point| (point.on_b.x, point.separation))
        .collect();
    feet.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert_eq!(feet, [(0.0, -0.1), (6.0, -0.2)]);
}
