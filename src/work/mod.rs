//! Counts the parts, edges and rows of cells that a query visits, so that a test can bound its work. Outside this crate's tests it is nothing.

#[cfg(test)]
std::thread_local!(static VISITED: core::cell::Cell<usize> = const { core::cell::Cell::new(0) });

#[inline(always)]
pub fn count(_visited: usize) {
    #[cfg(test)]
    VISITED.set(VISITED.get() + _visited);
}

#[cfg(test)]
mod tests;
