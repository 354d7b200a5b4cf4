//! Laws 17 and 18, by fine steps and by brute force over the parts.

use crate::support::generators::cases::{Case, signed, tolerance};
use crate::support::generators::levels::{Build, Level, space_of};
use crate::support::oracles::model::{Model, Style, leaves, parts};
use crate::support::oracles::turning::pose_at;
use fastrand::Rng;
use graze2d::*;

/// Law 17. Returns whether there was a hit after the start.
pub fn turning(case: &Case, seed: u64) -> bool {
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
    // A step's own pose is rounded to the pivot's coordinates, which can be coarser than the shapes'.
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

pub fn all_manifolds(a: &impl AsShape, b: &impl AsShape, margin: f32) -> Vec<Manifold> {
    let mut all = Vec::new();
    manifolds(a, b, margin, |manifold| all.push(*manifold));
    all
}

pub fn ids(all: &[Manifold]) -> Vec<u64> {
    let mut ids: Vec<_> = all.iter().flat_map(Manifold::points).map(|point| point.id).collect();
    ids.sort_unstable();
    ids
}

/// Law 18 for one pair.
pub fn complete(case: &Case) {
    let (Case { a, b, .. }, margin) =
        (case, if case.max_t > 0.4 { case.motion.length() / 4.0 } else { 0.0 });
    let (all, gap) = (all_manifolds(a, b, margin), distance(a, b));
    if !case.is_valid() || margin.is_nan() {
        return assert_eq!(all, []);
    }
    let e = 2.0 * tolerance([a, b]);
    assert!(ids(&all).windows(2).all(|pair| pair[0] != pair[1]), "ids repeat in {all:?}");
    let is_on = |point: Point, shape: &Shape| {
        leaves(shape).iter().any(|leaf| Model::point(point).distance(&Model::float(&leaf.1)) <= e)
    };
    for (manifold, point) in all
        .iter()
        .flat_map(|manifold| manifold.points().iter().map(move |point| (manifold, point)))
        .filter(|_| e < 1e30)
    {
        let between = point.on_a.as_dvec2() - point.on_b.as_dvec2();
        assert!(
            manifold.normal.is_normalized() && point.separation <= margin && is_on(point.on_b, b),
            "{manifold:?}"
        );
        assert!(point.id == 0 || is_on(point.on_a, a), "{manifold:?} is off a");
        assert!(
            (between.dot(manifold.normal.as_dvec2()) - f64::from(point.separation)).abs() <= e,
            "{manifold:?}"
        );
    }
    let least = all
        .iter()
        .flat_map(Manifold::points)
        .map(|point| point.separation)
        .fold(f32::INFINITY, f32::min);
    // The nearest two parts of shapes that are apart hide behind nothing.
    if f64::from(gap) > 16.0 * e && f64::from(gap) + e < margin.into() && e < 1e30 {
        assert!(f64::from(least - gap).abs() <= 2.0 * e, "{all:?} at a distance of {gap}");
    }
    assert!(!all.is_empty() || !penetrates(a, b), "none in an overlap");
    if [a, b].iter().all(|shape| parts(shape).2 == Style::Convex) {
        let found = contact(a, b);
        assert!(
            all.len() <= 1 && (margin > 0.0 || all.len() == usize::from(found.is_some())),
            "{all:?}"
        );
        if let Some(found) = found {
            assert!(
                all[0].normal.distance(found.normal) < 1e-6 && least == -found.depth,
                "{all:?}, but {found:?}"
            );
        }
    }
}

/// Law 13 for manifolds: a body that has sunk a little into a level is pushed as the level's surface faces.
pub fn seamless(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let level = Level::new(rng);
    let (region, body, depth) =
        (Shape::from(level.polygon()), level.mover(rng), level.cell / 100.0);
    let Some(at) = (0..20)
        .map(|_| level.place(rng))
        .find(|&at| body.area() > 0.0 && !intersects(&body.translated(at), &region))
    else {
        return;
    };
    let by = level.motion(rng, &body.translated(at));
    let Some(hit) = sweep(&body.translated(at), by, &region) else { return };
    let placed = body.translated(at + by * hit.t + by.normalize() * depth);
    for build in [Build::Polygon, Build::Tiles, Build::Triangles, Build::Grid, Build::Compound] {
        let mut count = 0;
        space_of(&level.shapes(build, rng)).manifolds(&placed, 4.0 * depth, 1, |_, manifold| {
            count += 1;
            // From some point near it, the level is straight down the normal.
            let is_open = |point: &ManifoldPoint| {
                (-8..=8)
                    .map(|step| point.on_b + manifold.normal.perp() * (step as f32 * depth))
                    .any(|foot| {
                        distance(&foot, &region) <= level.tolerance()
                            && distance(&(foot + manifold.normal * depth), &region) >= 0.9 * depth
                    })
            };
            assert!(manifold.points().iter().any(is_open), "{placed:?} in {build:?}: {manifold:?}");
            assert!(
                manifold.points().iter().all(|point| point.separation >= -8.0 * depth),
                "{placed:?} in {build:?}: {manifold:?}"
            );
        });
        assert!(count > 0, "{placed:?} in {build:?} has no manifold");
    }
}
