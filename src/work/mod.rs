//! Counts the work that a query does, for two separate purposes.
//!
//! - A [`Budget`] limits a hard query. The shortest depenetration of a shape that is deep in a mask
//!   of noise could take seconds to find. So such a search spends *steps* as it goes, and settles
//!   for a lesser answer when it has none left.
//! - [`count`] tallies what a query visits. The tests in `tests` read the tally, to check that the
//!   work follows what is near the query and not the size of the level.

#[cfg(all(test, feature = "space"))]
mod tests;

use core::cell::Cell;

/// The steps in a default budget. At about 45 ns for each, they take under 3 ms.
const DEFAULT_STEPS: i32 = 60_000;

/// The cost in steps of one exact test of a position. It is a rough, empirical figure.
const STEPS_PER_TEST: i32 = 10;

/// The steps that a query may still take. A step is about one look at the boxes of a pair of parts,
/// and other work is priced in those.
///
/// It counts work and not time, so that a query gives the same answer on every machine. It stops
/// nothing itself: a search asks [`is_spent`](Self::is_spent) wherever it is able to give up.
pub struct Budget {
    /// The steps that are left, which go below zero once the budget is overspent. The `Cell` lets
    /// the nested closures of one search share the budget.
    left: Cell<i32>,
}

impl Default for Budget {
    #[inline]
    fn default() -> Self {
        Self::of(DEFAULT_STEPS)
    }
}

impl Budget {
    /// Returns a budget of `steps`.
    #[inline]
    pub fn of(steps: i32) -> Self {
        Self { left: Cell::new(steps) }
    }

    /// Takes `steps` from the budget, even if fewer are left.
    #[inline]
    pub fn spend(&self, steps: i32) {
        self.left.set(self.left.get().saturating_sub(steps));
    }

    /// Spends the cost of one exact test of a position, and returns that test's result unchanged.
    /// It wraps the test, as in `budget.spend_on_test(is_free(position))`.
    #[inline]
    pub fn spend_on_test(&self, is_free: bool) -> bool {
        self.spend(STEPS_PER_TEST);
        is_free
    }

    /// Adds `steps`, for a query whose work may fairly grow with the size of its answer. A budget
    /// that is spent stays spent.
    #[inline]
    pub fn grant(&self, steps: i32) {
        if !self.is_spent() {
            self.left.set(self.left.get().saturating_add(steps));
        }
    }

    /// Resets the budget to the default, for the next stage of a query. A budget that is spent
    /// stays spent, since the next stage would only spend it again.
    pub fn renew(&self) {
        self.grant(DEFAULT_STEPS.saturating_sub(self.left()));
    }

    /// Returns the steps that are left. A negative number tells by how much it is overspent.
    #[inline]
    pub fn left(&self) -> i32 {
        self.left.get()
    }

    /// Whether less than half of a default budget is left, whatever this one started with.
    #[inline]
    pub fn is_half_spent(&self) -> bool {
        self.left.get() < DEFAULT_STEPS / 2
    }

    /// Whether more steps have been spent than the budget allowed.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.left.get() < 0
    }
}

#[cfg(test)]
std::thread_local! {
    /// The total that [`count`] has been given on this thread.
    static VISITED: Cell<usize> = const { Cell::new(0) };
}

/// Records that a query has visited some parts, edges or rows of cells. It has no effect on any
/// budget, and outside this crate's unit tests it compiles to nothing.
#[inline(always)]
pub fn count(_visited: usize) {
    #[cfg(test)]
    VISITED.set(VISITED.get() + _visited);
}
