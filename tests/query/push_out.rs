//! Laws 11 and 12: `push_out`, and the contact that goes with it.

use crate::support::laws::all_pairs::for_all_pairs;
use crate::support::laws::{depenetration, excuses};
use graze2d::*;

#[test]
fn every_pair_is_pushed_out_the_shortest_way() {
    excuses::assert_rare(|| {
        for_all_pairs(12, |case, _| _ = depenetration::pushes_out(&case.a, &case.b))
    });
}

/// Rounding needs more room beside a far larger shape, and its far side was then taken.
#[test]
fn a_speck_leaves_a_vast_capsule_by_its_near_side() {
    let line = Capsule::new(
        [2_558_525_400.0, 24_561_844_000.0],
        [-10_485_760.0, -100_663_300.0],
        19.317_577,
    );
    depenetration::pushes_out(&Circle::new([-75.0, -720.0], 0.003_850_4).into(), &line.into());
}

/// The short way adds far less than a float step to a coordinate of `f32::MAX`.
#[test]
fn a_shape_at_the_end_of_the_range_is_pushed_out_the_short_way() {
    let sail = Triangle::new([0.0, f32::MIN], [f32::MAX, 1.0], [1.0, 2e22]);
    let line = Segment::new([7e25, 1e-8], [-1.5e35, 0.0]);
    assert!(!intersects(&sail.translated([8e25, 0.0]), &line));
    let push = push_out(&sail, &line, f32::INFINITY);
    assert!(push.is_some_and(|push| push.as_dvec2().length() < 1e33), "{push:?}");
}
