//! A way out for when the shortest would take too long to find: the shortest of eight straight ones.
//!
//! It tries the shape at growing distances in each direction. From the first place that is free, a cast goes back
//! towards the start, so that the shape ends flush. That may skip a pocket on the way, and so be longer than need be.

use super::near::Rings;
use super::way_out::Accept;
use crate::float::{max, min, narrow, pow2, unit};
use crate::query::composite::penetrates_union;
use crate::query::convex::Exit;
use crate::shape::Parts;
use glam::DVec2;

/// The second distance that is tried is this many times the first.
const FIRST_GROWTH: f64 = 1.25;

/// That factor grows too, so that 16 distances span a millionfold range and 60 span all of `f32`.
const ACCELERATION: f64 = 1.1;

const DIRECTIONS: [[f64; 2]; 8] = [
    [0.0, 1.0],
    [0.0, -1.0],
    [1.0, 0.0],
    [-1.0, 0.0],
    [1.0, 1.0],
    [-1.0, 1.0],
    [1.0, -1.0],
    [-1.0, -1.0],
];

/// The shortest straight way from `origin` that is accepted, of those between two lengths.
pub fn straight_out(
    rings: &Rings<'_>,
    origin: DVec2,
    [shortest, longest]: [f64; 2],
    accept: Accept<'_>,
) -> Option<Exit> {
    let size = rings.shape.bounds().diagonal();
    let mut distance = max(max(shortest, size / 8.0), longest * pow2(-24));
    let mut growth = FIRST_GROWTH;
    let mut is_tried = [false; DIRECTIONS.len()];
    loop {
        distance = min(distance * growth, longest);
        growth *= ACCELERATION;
        let mut best: Option<Exit> = None;
        for (direction, is_tried) in DIRECTIONS.into_iter().zip(&mut is_tried) {
            let far = unit(direction.into()) * distance;
            if !*is_tried && is_free(rings, origin + far) {
                *is_tried = true;
                best = come_back(rings, origin, far, best, accept).or(best);
            }
        }
        if best.is_some() || distance >= longest {
            return best;
        }
    }
}

fn is_free(rings: &Rings<'_>, at: DVec2) -> bool {
    rings
        .shape
        .if_translated_unindexed(narrow(at), &mut |moved| !penetrates_union(moved, rings.level))
}

/// Where the shape first touches on its way back from a free offset, if that beats `best` and is accepted.
fn come_back(
    rings: &Rings<'_>,
    origin: DVec2,
    far: DVec2,
    best: Option<Exit>,
    accept: Accept<'_>,
) -> Option<Exit> {
    let from = origin + far;
    let mut first = 1.0;
    rings.along(from, -far, first, &mut |ring| {
        first = ring.entry(from, -far, first)?.0;
        Some(first)
    });
    // The caller wants to see the ring too, which lasts only for a visit.
    let mut found = None;
    rings.along(from, -far, first, &mut |ring| {
        let (time, normal) = ring.entry(from, -far, first)?;
        let exit = Exit {
            offset: far * (1.0 - time),
            normals: [normal; 2],
            is_flat: false,
            noise: ring.noise,
            is_clear: false,
        };
        let is_better = best.is_none_or(|best| exit.beats(&best));
        found = (is_better && accept(&exit, ring)).then_some(exit);
        Some(-1.0)
    });
    found
}
