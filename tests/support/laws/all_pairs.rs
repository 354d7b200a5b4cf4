//! Runs a law on seeded cases of every ordered pair of kinds of shape, and shrinks a failure.

use crate::support::generators::cases::{ALL_KINDS, Case, KINDS};
use crate::support::generators::shrinking;
use proptest::prelude::any;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

/// Turns a pair of kinds into a seed. It does not follow the features, so that a pair of plain
/// shapes gets the same cases in every build.
const SEED_STRIDE: usize = 10;

/// Checks a law on `cases` seeded cases of each ordered pair of kinds: 144 pairs, or 49 with only
/// the plain shapes. A union is many pairs, so it gets fewer cases.
pub fn for_all_pairs(cases: u32, law: impl Fn(&Case, u64)) {
    for kinds in (0..ALL_KINDS * ALL_KINDS).map(|pair| [pair / ALL_KINDS, pair % ALL_KINDS]) {
        let cases = if kinds[0].max(kinds[1]) < KINDS { cases } else { cases / 20 + 8 };
        if let Some(failure) = check(cases, kinds, &law) {
            panic!("{failure}");
        }
    }
}

/// Checks a law on one pair of kinds, and returns the shrunk failure if there is one. The law also
/// gets a random number, with which to choose among its forms.
pub fn check(
    cases: u32,
    kinds: [usize; 2],
    law: impl Fn(&Case, u64),
) -> Option<TestError<(Case, u64)>> {
    let rng_seed = RngSeed::Fixed((kinds[0] * SEED_STRIDE + kinds[1]) as u64);
    let config = Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 20_000,
        ..Config::default()
    };
    TestRunner::new(config)
        .run(&(shrinking::cases(kinds), any::<u64>()), |(case, form)| {
            law(&case, form);
            Ok(())
        })
        .err()
}
