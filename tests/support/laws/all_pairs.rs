use crate::support::generators::cases::{ALL_KINDS, Case, KINDS};
use crate::support::generators::shrinking;
use proptest::prelude::any;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

/// Checks a law on `cases` seeded cases of each of the 144 ordered pairs of kinds. A union is many pairs, so it gets fewer.
pub fn for_all_pairs(cases: u32, law: impl Fn(&Case, u64)) {
    for kinds in (0..ALL_KINDS * ALL_KINDS).map(|pair| [pair / ALL_KINDS, pair % ALL_KINDS]) {
        let cases = if kinds[0].max(kinds[1]) < KINDS { cases } else { cases / 20 + 8 };
        if let Some(failure) = check(cases, kinds, &law) {
            panic!("{failure}");
        }
    }
}

/// The failure, if there is one, shrunk. The law also gets a number, with which to choose among its forms.
pub fn check(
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
        .run(&(shrinking::cases(kinds), any::<u64>()), |(case, form)| {
            law(&case, form);
            Ok(())
        })
        .err()
}
