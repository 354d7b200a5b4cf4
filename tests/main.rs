//! The test suite: a module for each query or law.

mod common;

mod allocation;
mod casts;
mod character;
mod contact;
mod contact_points;
mod containment;
mod conveniences;
mod crowd;
mod determinism;
mod distance;
mod dynamics;
mod intersects;
mod invalid;
mod limits;
mod movement;
mod near_misses;
mod outline_contact;
mod outlines;
mod pair_finder;
mod platforms;
mod regressions;
mod scene;
mod shapes;
mod sight;
mod space;
mod stage;
mod storage;
mod strategies;
mod surface;
mod terrain;
mod unions;

use common::cases::{ALL_KINDS, Case, KINDS};
use proptest::prelude::any;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

/// Checks a law on `cases` seeded cases of each of the 144 ordered pairs of kinds. A union is many pairs, so it gets fewer.
fn for_all_pairs(cases: u32, law: impl Fn(&Case, u64)) {
    for kinds in (0..ALL_KINDS * ALL_KINDS).map(|pair| [pair / ALL_KINDS, pair % ALL_KINDS]) {
        let cases = if kinds[0].max(kinds[1]) < KINDS { cases } else { cases / 20 + 8 };
        if let Some(failure) = check(cases, kinds, &law) {
            panic!("{failure}");
        }
    }
}

/// The failure, if there is one, shrunk. The law also gets a number, with which to choose among its forms.
fn check(
    cases: u32,
    kinds: [usize; 2],
    law: impl Fn(&Case, u64),
) -> Option<TestError<(Case, u64)>> {
    let rng_seed = RngSeed::Fixed((kinds[0] * KINDS + kinds[1]) as u64);
    let config = Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 20_000,
        ..Config::default()
    };
    TestRunner::new(config)
        .run(&(strategies::cases(kinds), any::<u64>()), |(case, form)| {
            law(&case, form);
            Ok(())
        })
        .err()
}

/// A list of points from a flat list of coordinates.
fn points(coordinates: &[f32]) -> Vec<graze2d::Point> {
    coordinates.chunks_exact(2).map(graze2d::Point::from_slice).collect()
}

fn polygon(coordinates: &[f32]) -> graze2d::Polygon {
    graze2d::Polygon::new(points(coordinates)).unwrap()
}

fn polyline(coordinates: &[f32]) -> graze2d::Polyline {
    graze2d::Polyline::new(points(coordinates)).unwrap()
}

fn rect(min_x: f32, min_y: f32, max_x: f32, max_y: f32) -> graze2d::Aabb {
    graze2d::Aabb::from_corners([min_x, min_y], [max_x, max_y])
}
