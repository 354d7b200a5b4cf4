//! Law 17: `sweep_turning`.

use crate::support::generators::cases::every_pair;
use crate::support::laws::turning;
use graze2d::*;
use std::f32::consts::TAU;

#[test]
fn a_turning_sweep_is_never_late_and_never_far() {
    assert!(every_pair(3600).filter(|(case, seed)| turning::sweeping(case, *seed)).count() > 400);
}

#[test]
fn a_blade_meets_a_thin_target_on_its_fifth_turn() {
    // Its tip is 9 out, and the pivot closes in by 10: the point is in reach after t = 0.45.
    let (blade, to) = (Segment::new([0.0, 0.0], [9.0, 0.0]), Pose::new([10.0, 0.0], 10.0 * TAU));
    let hit = sweep_turning(&blade, Pose::IDENTITY, to, &point([13.5, 0.0])).unwrap();
    assert!((0.4999..=0.5).contains(&hit.t), "{hit:?}");
}
