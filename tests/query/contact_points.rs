//! Which points a contact of two convex shapes has, against a brute-force reading of the docs.

use crate::support::generators::cases::{CONVEX_KINDS, Regime, Source, vector};
use crate::support::oracles::model::Model;
use graze2d::glam::DVec2;
use graze2d::*;

/// The edge whose outer side is turned most nearly to `direction`, if that is clear.
fn face(shape: &Model<f64>, direction: DVec2) -> Option<[DVec2; 2]> {
    let facing = |[from, to]: &[DVec2; 2]| direction.perp_dot((*to - *from).normalize_or_zero());
    let mut edges: Vec<_> = shape.edges().map(|ends| ends.map(|&end| DVec2::from(end))).collect();
    edges.sort_by(|a, b| facing(b).total_cmp(&facing(a)));
    let is_clear = edges.get(1).is_none_or(|next| facing(&edges[0]) - facing(next) > 1e-2);
    is_clear.then_some(edges[0])
}

/// Whether a length is 0 or less, unless rounding could change that.
fn is_nil(length: f64) -> Option<bool> {
    (!(2e-7..1e-4).contains(&length)).then_some(length < 1e-4)
}

/// The ends of the span in which the two faces are opposite, if they have met there: on `b`'s
/// surface where that is in `a`, and otherwise on `a`'s where that is in `b`. `None` if rounding
/// could change the outcome.
fn expected(a: &Model<f64>, b: &Model<f64>, normal: DVec2) -> Option<Vec<DVec2>> {
    let (own, other) = (face(a, -normal)?, face(b, normal)?);
    let span = |ends: [DVec2; 2]| ends.map(|end| normal.perp_dot(end));
    let ([p, q], [r, s]) = (span(own), span(other));
    let (low, high) = (p.min(q).max(r.min(s)), p.max(q).min(r.max(s)));
    let at = |ends: [DVec2; 2], across: f64| {
        let [from, to] = span(ends);
        ends[0].lerp(
            ends[1],
            if from == to { 0.0 } else { ((across - from) / (to - from)).clamp(0.0, 1.0) },
        )
    };
    let holds = |shape: &Model<f64>, point: DVec2| {
        is_nil(Model::convex(vec![point.into()], 0.0).distance(shape))
    };
    let mut points = Vec::new();
    for across in [low, high].into_iter().take(if is_nil(high - low)? { 1 } else { 2 }) {
        let (on_a, on_b) =
            (at(own, across) - normal * a.radius, at(other, across) + normal * b.radius);
        if !is_nil((on_a - on_b).dot(normal))? {
            continue;
        } else if holds(a, on_b)? {
            points.push(on_b);
        } else if a.vertices().count() == 1 {
            // The point of a disc that is wholly inside may be its centre.
            return None;
        } else if holds(b, on_a)? {
            points.push(on_a);
        }
    }
    Some(points).filter(|points| !points.is_empty())
}

#[test]
fn the_points_are_the_ends_of_where_the_faces_are_opposite() {
    let (rng, mut checked) = (&mut fastrand::Rng::with_seed(27), [0; 3]);
    for round in 0..30_000 {
        let on_grid = round % 4 == 0;
        let [a, b] = [(); 2].map(|()| {
            let (kind, center) = (rng.usize(..CONVEX_KINDS), vector(rng));
            match on_grid {
                true => Source { regime: Regime::Grid, center: center.round(), size: 1.0 }
                    .shape(rng, kind.min(4)),
                false => Source::ordinary(center, 2.0).shape(rng, kind),
            }
        });
        // The filters leave extreme sizes to the general code.
        for scale in [1.0, 2_f32.powi(-70), 2_f32.powi(70)] {
            let Some(got) = contact(&a.scaled(scale), &b.scaled(scale)) else { continue };
            let Some(expected) =
                expected(&Model::float(&a), &Model::float(&b), got.normal.as_dvec2())
            else {
                continue;
            };
            let matches = |(got, expected): (&Point, &DVec2)| {
                (got / scale).as_dvec2().distance(*expected) < 1e-3
            };
            assert!(
                got.points().len() == expected.len()
                    && got.points().iter().zip(&expected).all(matches),
                "{got:?}, not {expected:?}, at scale {scale} for {a:?} and {b:?}"
            );
            checked[expected.len()] += 1;
        }
    }
    assert!(checked[1] > 5000 && checked[2] > 5000, "{checked:?}");
}
