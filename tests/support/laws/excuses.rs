//! Counts how often a check accepts an answer under one of the manual's limits, and not under the
//! law itself. A check that does so often can hide a fault, so a high rate fails as a wrong answer
//! does.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;

/// The highest rate that passes. It is empirical: the soak prints the rates, which are 2% at most.
const MAX_RATE: f64 = 0.03;

/// A few uses say nothing about a rate, as in a soak of one seed.
const ALWAYS_ALLOWED: u64 = 3;

#[derive(Clone, Copy, Default)]
struct Count {
    used: u64,
    cases: u64,
}

/// How often each excuse was used, and in how many cases.
#[derive(Default)]
pub struct Tally(BTreeMap<&'static str, Count>);

thread_local! {
    /// Tests run side by side, so each thread counts for itself.
    static TALLY: RefCell<Tally> = RefCell::default();
}

/// Counts one case of a check, and whether it used the excuse.
pub fn record(excuse: &'static str, is_used: bool) {
    TALLY.with_borrow_mut(|tally| tally.add(excuse, Count { used: is_used.into(), cases: 1 }));
}

/// Runs some checks, and panics if they use any excuse too often.
#[track_caller]
pub fn assert_rare<T>(checks: impl FnOnce() -> T) -> T {
    TALLY.take();
    let result = checks();
    let mut tally = Tally::default();
    tally.collect();
    print!("{tally}");
    assert!(tally.is_acceptable(), "an excuse is used too often");
    result
}

impl Tally {
    /// Moves this thread's counts into the tally.
    pub fn collect(&mut self) {
        for (excuse, count) in TALLY.take().0 {
            self.add(excuse, count);
        }
    }

    pub fn is_acceptable(&self) -> bool {
        self.0.values().all(Count::is_acceptable)
    }

    fn add(&mut self, excuse: &'static str, count: Count) {
        let total = self.0.entry(excuse).or_default();
        total.used += count.used;
        total.cases += count.cases;
    }
}

impl Count {
    fn rate(&self) -> f64 {
        self.used as f64 / self.cases as f64
    }

    fn is_acceptable(&self) -> bool {
        self.used <= ALWAYS_ALLOWED || self.rate() <= MAX_RATE
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (excuse, count @ Count { used, cases }) in &self.0 {
            let percent = 100.0 * count.rate();
            let flag = if count.is_acceptable() { "" } else { " TOO OFTEN" };
            writeln!(out, "{used:>12}  excused, {percent:.2}% of {cases}: {excuse}{flag}")?;
        }
        Ok(())
    }
}
