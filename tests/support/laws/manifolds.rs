//! Law 18 for one pair, by brute force over the leaves of the shapes.

use crate::support::generators::cases::Case;
use crate::support::oracles::model::{Model, Style, leaves, parts};
use crate::support::oracles::tolerance::tolerance;
use graze2d::*;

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
    // Between shapes that are apart, the nearest two parts do not meet at an internal edge.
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
