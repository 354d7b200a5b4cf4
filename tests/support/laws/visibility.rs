//! Law 20: the region that `visibility` lights, against exact lines of sight.

use crate::support::generators::cases::vector;
use crate::support::generators::levels::{CELLS, Level, clutter};
use crate::support::generators::spaces::space_of;
use crate::support::oracles::exact;
use crate::support::oracles::model::leaves;
use fastrand::Rng;
use graze2d::*;

/// The lit region against lines of sight, by big integers. Returns how many points were dark, and
/// how many lit.
pub fn light(seed: u64) -> [usize; 2] {
    let rng = &mut Rng::with_seed(seed);
    let level = Level::new(rng);
    let (shapes, e, size) = (clutter(&level, rng), level.tolerance(), CELLS as f32);
    let (space, mut counts) = (space_of(shapes.clone()), [0; 2]);
    let parts: Vec<Shape> = shapes.iter().flat_map(leaves).map(|leaf| leaf.1).collect();
    let is_clear = |shape: Shape| {
        !parts
            .iter()
            .any(|part| intersects(&part.aabb(), &shape.aabb()) && exact::intersects(part, &shape))
    };
    let anywhere = |rng: &mut Rng| point([rng.f32(), rng.f32()]) * size;
    // On half cells, an eye is in line with many corners, on a wall, or at a pinch.
    let eye = level.at([anywhere(rng), (anywhere(rng) * 2.0).round() / 2.0][rng.usize(..2)]);
    let window = match rng.u8(..3) {
        0 => Aabb::from_corners(level.at(anywhere(rng)), level.at(anywhere(rng))),
        _ => Aabb::from_corners(level.at(Point::ZERO), level.at(Point::splat(size))),
    };
    let corners = space.visibility(eye, window, 1);
    let case = format!("from {eye} in {window:?}: {corners:?}");
    // An eye on a wall sees as one just off it does, on a side that is open.
    let beside = (0..16_u8).map(|turn| eye + Point::from_angle(f32::from(turn) * 0.39 + 0.1) * e);
    let eyes: Vec<_> = match is_clear(eye.into()) {
        true => vec![eye],
        false => beside.filter(|&at| is_clear(at.into())).collect(),
    };
    if eyes.is_empty() || corners.is_empty() {
        assert!(corners.is_empty() && eyes.len() < 3, "{case}");
        return counts;
    }
    let turns = (0..corners.len()).map(|at| {
        [corners[at], corners[(at + 1) % corners.len()]].map(|end| (end - eye).as_dvec2())
    });
    assert!(
        turns.into_iter().all(|[a, b]| a.perp_dot(b) >= -f64::from(e) * (a.length() + b.length())),
        "no fan {case}"
    );

    let (lit, rim) =
        (Polygon::new(corners.clone()).unwrap(), Polyline::closed(corners.clone()).unwrap());
    let mut sides = vec![true; eyes.len()];
    for _ in 0..60 {
        // Half are just either side of the rim.
        let near_rim = rng
            .choice(rim.edges())
            .map(|edge| edge.a.lerp(edge.b, rng.f32()) + vector(rng) * 4.0 * e);
        let at = near_rim
            .filter(|_| eyes == [eye] && rng.bool())
            .unwrap_or(window.center() + vector(rng) * window.size() / 2.0);
        let margin = if eyes == [eye] { e } else { level.cell / 16.0 };
        if intersects(&at, &window) && distance(&at, &rim) > margin && is_clear(at.into()) {
            let is_lit = intersects(&at, &lit);
            counts[usize::from(is_lit)] += 1;
            for (agrees, &eye) in sides.iter_mut().zip(&eyes) {
                *agrees &= is_clear(Segment::new(eye, at).into()) == is_lit;
            }
            assert!(sides.contains(&true), "{at} is lit: {is_lit}, {case}");
        }
    }
    counts
}
