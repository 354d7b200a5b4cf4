//! Checks every law on seeded cases for as long as asked, and prints the seed of any that fails.
//!
//! `cargo test --release --test soak -- [--cases N] [--seconds S] [--seed FIRST] [--threads T]`
//!
//! It has no test harness, and a plain `cargo test` skips it.

#[allow(dead_code, reason = "the unit tests use the rest")]
mod alike;
#[allow(dead_code, reason = "the suite uses the rest")]
mod support;

// `alike` reaches the crate through its parent, since the crate's own unit tests include it too.
use ::graze2d;
use graze2d::{PairFinder, Space};
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;
use support::generators::cases::{Case, KINDS};
use support::generators::{composite_cases, rig, shape_lists};
use support::laws::{
    character, crowd, depenetration, excuses, ghost_collisions, level_depenetration, manifolds,
    mover, one_pair, pair_finder, space, turning, unions, visibility,
};

const USAGE: &str = "usage: soak [--cases N] [--seconds S] [--seed FIRST] [--threads T]";
const MAX_FAILURES: u64 = 10;

/// The rows of the report, each with the numbers of its laws in front.
const ROWS: [&str; 20] = [
    "1 to 3, 8: intersects",
    "2, 4 to 8: one of distance, contact, sweep and raycast",
    "2: penetrates and contains",
    "10: moves among any shapes",
    "8, 9: crowds of 80",
    "11, 12: any pair",
    "11, 12: shallow overlaps with an outline",
    "11, 13: pushes out of a level",
    "10, 13: moves and probes in a level",
    "13: ricochets of up to 30 bounces",
    "14: starts inside a level",
    "1 to 8, 11, 12, 15: pairs with a compound or a grid",
    "13, 15: shapes against a level's grid and compound",
    "17, 18: turning sweeps and manifolds of any pair",
    "13, 18: manifolds in five builds of a level",
    "10, 16: a character's situations",
    "16, 19: frames in rooms with platforms and several characters",
    "20: points in or out of the light",
    "10, 13 to 16: frames of one game in every build",
    "19, 23: frames of a crowd in any order",
];

static COUNTS: [AtomicU64; ROWS.len()] = [const { AtomicU64::new(0) }; ROWS.len()];

/// Adds to the count of one of the [`ROWS`].
fn count(row: usize, cases: usize) {
    COUNTS[row].fetch_add(cases as u64, Relaxed);
}

/// The laws of shapes that are made of many parts.
fn check_surfaces(seed: u64, case: &Case) {
    if seed.is_multiple_of(29) {
        depenetration::pushes_out(&case.a, &case.b);
        count(5, 1);
    }
    if seed.is_multiple_of(503) {
        let Case { a, b, .. } = composite_cases::sunk_in_an_outline(seed);
        count(6, depenetration::pushes_out(&a, &b).into());
        let Case { a, b, .. } = composite_cases::sunk_in_a_union(seed);
        count(11, depenetration::pushes_out(&a, &b).into());
        let Case { a, b, .. } = composite_cases::around_a_small_shape(seed);
        depenetration::pushes_out(&a, &b);
        count(5, 1);
    }
    if seed.is_multiple_of(1009) {
        level_depenetration::level_push_out(seed);
        count(7, 16);
    }
    if seed.is_multiple_of(101) {
        count(8, ghost_collisions::seamless(seed, 12));
    }
    if seed.is_multiple_of(499) {
        ghost_collisions::ricochets(seed, 30);
        count(9, 1);
    }
    if seed.is_multiple_of(997) {
        count(10, level_depenetration::starts_inside(seed, 6).iter().sum());
    }
    if seed.is_multiple_of(211) {
        let case = composite_cases::with_a_union(seed);
        unions::as_its_leaves(&case);
        unions::containment(&composite_cases::heap(seed));
        depenetration::pushes_out(&case.a, &case.b);
        count(11, 2);
    }
    if seed.is_multiple_of(1013) {
        unions::as_its_polygon(seed, 10);
        unions::outlines(seed);
        count(12, 10);
        ghost_collisions::level_manifolds(seed);
        count(14, 1);
    }
    if seed.is_multiple_of(1019) {
        let situations = [
            character::hills,
            character::stairs,
            character::walls,
            character::one_way,
            character::platforms,
            |seed| character::rooms(seed, 200),
        ];
        let grid = if seed.is_multiple_of(5) { rig::ON_A_GRID } else { 0 };
        situations[(seed % 6) as usize](seed | grid);
        count(15, 1);
    }
    if seed.is_multiple_of(1021) {
        count(16, crowd::play(seed));
    }
    if seed.is_multiple_of(1031) {
        count(17, visibility::light(seed).iter().sum());
    }
    if seed.is_multiple_of(1033) {
        let tally = alike::play(seed, &|| 0);
        count(18, tally.frames);
        for frame in 0..tally.frames {
            excuses::record("a frame differs between builds, by rounding", frame < tally.excused);
        }
    }
    if seed.is_multiple_of(1039) {
        count(19, alike::crowd::play(seed).frames);
    }
    if seed.is_multiple_of(59) {
        let with_union = seed.is_multiple_of(3).then(|| composite_cases::with_a_union(seed));
        turning::sweeping(with_union.as_ref().unwrap_or(case), seed);
        manifolds::complete(with_union.as_ref().unwrap_or(case));
        count(13, 1);
    }
}

fn case(seed: u64) -> Case {
    let mut rng = fastrand::Rng::with_seed(seed);
    Case::new(rng.u64(..), [rng.usize(..KINDS), rng.usize(..KINDS)])
}

/// Every case meets the overlap laws and those of one measure, in turn. The checks with a slow
/// oracle come round at prime intervals.
fn check(seed: u64) {
    let case = case(seed);
    let touch = one_pair::overlap(&case);
    match seed % 4 {
        0 => one_pair::separation(&case, touch),
        1 => one_pair::contacts(&case, touch),
        2 => one_pair::sweeping(&case),
        _ => one_pair::casting(&case, seed / 4),
    }
    (0..2).for_each(|row| count(row, 1));
    check_surfaces(seed, &case);
    if seed.is_multiple_of(53) {
        count(2, 1);
        one_pair::penetration(&case);
        one_pair::containment(&case);
    }
    if seed.is_multiple_of(4001) {
        mover::walks(seed, 24);
        count(3, 24);
    }
    if seed.is_multiple_of(10_007) {
        let (rng, mut space) = (&mut fastrand::Rng::with_seed(seed), Space::new());
        let shapes = shape_lists::motley(rng, 80);
        pair_finder::finds_pairs(&mut PairFinder::at_each_simd_level(), &shapes, rng.usize(..80));
        let entries: Vec<_> = shapes
            .into_iter()
            .map(|shape| (space.insert(shape.clone(), 1, ()), shape, 1))
            .collect();
        space::searches_space(&space, &entries, &case, 1);
        count(4, 1);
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
    let excused = Mutex::new(excuses::Tally::default());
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
                excused.lock().unwrap().collect();
            });
        }
    });
    let (done, failed) = (done.into_inner(), failed.into_inner());
    ROWS.iter()
        .zip(&COUNTS)
        .for_each(|(row, count)| println!("{:>12}  {row}", count.load(Relaxed)));
    let excused = excused.into_inner().unwrap();
    print!("{excused}");
    println!("{done} cases from seed {first} in {:.0?}: {failed} failed", started.elapsed());
    if failed == 0 && excused.is_acceptable() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
