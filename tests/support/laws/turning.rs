//! Law 17: a turning sweep, against many fine steps along its path.

use crate::support::generators::cases::{Case, signed};
use crate::support::oracles::model::parts;
use crate::support::oracles::tolerance::tolerance;
use crate::support::oracles::turning::pose_at;
use fastrand::Rng;
use graze2d::*;

/// Law 17. Returns whether there was a hit after the start.
pub fn sweeping(case: &Case, seed: u64) -> bool {
    let (rng, b) = (&mut Rng::with_seed(seed), &case.b);
    let pivot =
        if rng.bool() { case.a.center() } else { parts(&case.a).0[0][0] + case.motion / 4.0 };
    let (local, angle) = (case.a.translated(-pivot), [0.0, signed(rng)][rng.usize(..2)]);
    let from = Pose::new(pivot, angle);
    let to = Pose::new(
        pivot + case.motion * f32::from(rng.u8(..3).min(1)),
        angle + signed(rng) * [0.0, 0.3, 3.0, 20.0][rng.usize(..4)],
    );
    let (hit, start) = (sweep_turning(&local, from, to, b), local.transformed(from));
    if !(start.is_valid() && b.is_valid() && to.translation().is_finite()) {
        assert_eq!(hit, None);
        return false;
    }
    assert_eq!(hit.is_some_and(|hit| hit.t == 0.0), intersects(&start, b), "{hit:?}");
    let (at, end) =
        (|t: f32| local.transformed(pose_at(from, to, t)), hit.map_or(1.0, |hit| hit.t));
    // A step's own pose is rounded to the pivot's coordinates, which can be coarser than the
    // shapes'.
    let blur = f32::EPSILON
        * (pivot.abs().max(to.translation().abs()).max_element()
            + (to.angle().abs() + 1.0)
                * local.aabb().min.abs().max(local.aabb().max.abs()).length());
    for t in (0..=100).map(|step| end * step as f32 / 100.0).filter(|&t| hit.is_none() || t < end) {
        let depth = contact(&at(t), b).map(|found| found.depth);
        let is_blurred = || f64::from(blur) > tolerance([&at(t)]) && depth <= Some(4.0 * blur);
        assert!(
            depth.is_none() || is_blurred(),
            "{hit:?} from {from:?} to {to:?} misses a touch at {t}"
        );
    }
    let Some(hit) = hit.filter(|hit| {
        hit.t > 0.0 && at(hit.t).is_valid() && hit.point.abs().max_element() < f32::MAX
    }) else {
        return false;
    };
    let near = 64.0 * tolerance([&at(hit.t), b]) as f32 + 4.0 * blur;
    assert!(
        hit.t <= 1.0 && hit.normal.is_normalized() && distance(&at(hit.t), b) <= near,
        "{hit:?} from {from:?} to {to:?} is early"
    );
    assert!(
        distance(&hit.point, b) <= near && distance(&hit.point, &at(hit.t)) <= near,
        "{hit:?} is not where they meet"
    );
    true
}
