//! Law 18: manifolds are complete, and their ids are steady.

use crate::support::generators::cases::{ALL_KINDS, Source, every_pair, signed, vector};
use crate::support::generators::literals::{polyline, rect};
use crate::support::laws::manifolds::{self, all_manifolds, ids};
use allocation_counter::measure;
use fastrand::Rng;
use graze2d::*;
use std::f32::consts::PI;

#[test]
fn manifolds_are_complete_and_allocate_nothing() {
    for (case, _) in every_pair(3600) {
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
