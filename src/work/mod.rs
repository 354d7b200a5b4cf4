//! Counts work: as a [`Budget`] that limits a hard query, and in this crate's tests, to bound what any query visits.

mod budget;

pub use budget::Budget;

#[cfg(test)]
std::thread_local!(static VISITED: core::cell::Cell<usize> = const { core::cell::Cell::new(0) });

/// Counts the parts, edges or rows of cells that a query visits. Outside this crate's tests it does nothing.
#[inline(always)]
pub fn count(_visited: usize) {
    #[cfg(test)]
    VISITED.set(VISITED.get() + _visited);
}

#[cfg(test)]
mod tests;
