//! Checks every law on seeded cases for as long as asked, and prints the seed of any that fails.
//!
//! `cargo run --release --example soak -- [--cases N] [--seconds S] [--seed FIRST] [--threads T]`

#[path = "../tests/common/mod.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod common;

use common::cases::{Case, KINDS};
use common::{crowds, laws};
use graze2d::{PairFinder, Space};
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

const USAGE: &str = "usage: soak [--cases N] [--seconds S] [--seed FIRST] [--threads T]";
const MAX_FAILURES: u64 = 10;

fn case(seed: u64) -> Case {
    let mut rng = fastrand::Rng::with_seed(seed);
    Case::new(rng.u64(..), [rng.usize(..KINDS), rng.usize(..KINDS)])
}

/// Every case meets the overlap laws and those of one measure, in turn. The checks with a slow oracle
/// come round at prime intervals.
fn check(seed: u64) {
    let case = case(seed);
    let touch = laws::overlap(&case);
    match seed % 4 {
        0 => laws::separation(&case, touch),
        1 => laws::push_out(&case, touch),
        2 => laws::sweeping(&case),
        _ => laws::casting(&case, seed / 4),
    }
    if seed.is_multiple_of(53) {
        laws::penetration(&case);
        laws::containment(&case);
    }
    if seed.is_multiple_of(4001) {
        crowds::walks(seed, 24);
    }
    if seed.is_multiple_of(10_007) {
        let (rng, mut space) = (&mut fastrand::Rng::with_seed(seed), Space::new());
        let shapes = crowds::motley(rng, 80);
        crowds::finds_pairs(&mut PairFinder::at_each_simd_level(), &shapes, rng.usize(..80));
        let entries: Vec<_> = shapes
            .into_iter()
            .map(|shape| (space.insert(shape.clone(), 1, ()), shape, 1))
            .collect();
        crowds::searches_space(&space, &entries, &case, 1);
    }
}

fn main() -> ExitCode {
    let (mut cases, mut seconds, mut first, mut threads) = (None, None, 0, 1);
    let mut arguments = std::env::args().skip(1);
    while let Some(flag) = arguments.next() {
        match (flag.as_str(), arguments.next().and_then(|value| value.parse::<u64>().ok())) {
            ("--cases", Some(value)) => cases = Some(value),
            ("--seconds", Some(value)) => seconds = Some(value),
            ("--seed", Some(value)) => first = value,
            ("--threads", Some(value @ 1..=1024)) => threads = value,
            _ => {
                eprintln!("{USAGE}");
                return ExitCode::from(2);
            }
        }
    }
    let cases = cases.unwrap_or(if seconds.is_some() { u64::MAX } else { 1_000_000 });
    let (started, next, done, failed) =
        (Instant::now(), AtomicU64::new(0), AtomicU64::new(0), AtomicU64::new(0));
    let goes_on = || {
        failed.load(Relaxed) < MAX_FAILURES
            && seconds.is_none_or(|limit| started.elapsed().as_secs() < limit)
    };
    std::thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| {
                while let Some(index) =
                    Some(next.fetch_add(1, Relaxed)).filter(|&index| index < cases && goes_on())
                {
                    let seed = first.wrapping_add(index);
                    if std::panic::catch_unwind(|| check(seed)).is_err() {
                        eprintln!(
                            "FAILED, repeat with --seed {seed} --cases 1\n{:?}\n",
                            case(seed)
                        );
                        failed.fetch_add(1, Relaxed);
                    }
                    done.fetch_add(1, Relaxed);
                }
            });
        }
    });
    let (done, failed) = (done.into_inner(), failed.into_inner());
    println!("{done} cases from seed {first} in {:.0?}: {failed} failed", started.elapsed());
    if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
