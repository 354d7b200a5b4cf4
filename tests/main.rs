//! The test suite: a module for each query or law.

mod common;

mod allocation;
mod casts;
mod contact;
mod contact_points;
mod containment;
mod determinism;
mod distance;
mod intersects;
mod invalid;
mod limits;
mod movement;
mod near_misses;
mod outline_contact;
mod outlines;
mod pair_finder;
mod scene;
mod shapes;
mod space;
mod storage;

use common::cases::{Case, KINDS};
use proptest::prelude::any;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Checks a law on `cases` seeded cases of each of the 100 ordered pairs of kinds.
fn for_all_pairs(cases: u32, law: impl Fn(&Case, u64)) {
    for pair in 0..KINDS * KINDS {
        let kinds = [pair / KINDS, pair % KINDS];
        // A smaller seed is no simpler a case, so there is nothing to shrink.
        let config = Config {
            cases,
            rng_seed: RngSeed::Fixed(pair as u64),
            failure_persistence: None,
            max_shrink_iters: 0,
            ..Config::default()
        };
        let strategy = proptest::strategy::Strategy::prop_map(any::<u64>(), |seed| {
            (Case::new(seed, kinds), seed)
        });
        let outcome = TestRunner::new(config).run(&strategy, |(case, seed)| {
            law(&case, seed);
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{failure}"));
    }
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
