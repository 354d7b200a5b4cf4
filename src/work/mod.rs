//! Counts work: as a [`Budget`] that limits a hard query, and in this crate's tests, to bound what any query visits.
//!
//! A limit on the work of one query, for those whose exact answer could take seconds.

#[cfg(all(test, feature = "space"))]
mod tests;

use core::cell::Cell;

#[cfg(test)]
std::thread_local!(static VISITED: core::cell::Cell<usize> = const { core::cell::Cell::new(0) });

/// Counts the parts, edges or rows of cells that a query visits. Outside this crate's tests it does nothing.
#[inline(always)]
pub fn count(_visited: usize) {
    #[cfg(test)]
    VISITED.set(VISITED.get() + _visited);
}

/// The steps that a query may take, unless it says otherwise. At about 45 ns for each, that is under 3 ms.
const STEPS: i32 = 60_000;

/// About the steps that one exact test of a position takes.
const TEST_STEPS: i32 = 10;

/// Counts work in *steps*. A step is a look at the boxes of one pair of parts, and all else is counted in those.
///
/// It counts work and not time, so that a query gives the same answer on every machine.
pub struct Budget {
    left: Cell<i32>,
}

impl Default for Budget {
    #[inline]
    fn default() -> Self {
        Self::of(STEPS)
    }
}

impl Budget {
    #[inline]
    pub fn of(steps: i32) -> Self {
        Self { left: Cell::new(steps) }
    }

    #[inline]
    pub fn spend(&self, steps: i32) {
        self.left.set(self.left.get().saturating_sub(steps));
    }

    /// Counts one exact test of a position, and passes its result on.
    #[inline]
    pub fn tested(&self, is_free: bool) -> bool {
        self.spend(TEST_STEPS);
        is_free
    }

    /// Allows more steps, for a query whose answer has grown. A budget that is spent stays so.
    #[inline]
    pub fn grant(&self, steps: i32) {
        if !self.is_spent() {
            self.left.set(self.left.get().saturating_add(steps));
        }
    }

    /// Starts afresh, for the next stage of a query. A budget that is spent stays so, since that stage would spend it too.
    pub fn renew(&self) {
        self.grant(STEPS.saturating_sub(self.left()));
    }

    #[inline]
    pub fn left(&self) -> i32 {
        self.left.get()
    }

    /// Whether half of the usual steps are gone.
    #[inline]
    pub fn is_half_spent(&self) -> bool {
        self.left.get() < STEPS / 2
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.left.get() < 0
    }
}
