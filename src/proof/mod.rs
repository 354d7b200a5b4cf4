//! Proofs: cheap arguments that the obvious answer to a query on a level is the right one.
//!
//! The general code for a level must be ready for the hardest case, such as a shape that is buried
//! in noise. Most calls are nothing like that. So each query first tries a proof, which gives
//! either a sure answer or none, just as a floating-point filter does for two convex shapes.
//!
//! | Query | The proof | Is in |
//! |---|---|---|
//! | `intersects` with a grid | The cells under the shape's box are all empty, or a box meets a full one. | `composite/grid/search.rs` |
//! | `intersects` with an outline | The few edges in the shape's box miss it, so one vertex decides. | `composite/overlap.rs` |
//! | a ray through a grid | A block of cells has no solid one. | `composite/grid/raycast.rs` |
//! | `contact`, `push_out` | The push out of the deepest part frees the shape from all of them. | `cspace/shallow/` |
//! | a step, a move or a probe in the open | Nothing lies in the box that the shape sweeps. | `mover/clearance.rs` |
//! | a step on level ground | Nothing in that box is above the floor, which holds the foot. | `character/easy_step.rs` |
//! | a step into a wall | The same, but for a flat wall that it touches and cannot step up. | `character/easy_step.rs` |
//! | the start and the end of any other move | The shape penetrates none of the parts that were gathered. | `mover/touching.rs` |
//! | `probe_ray` | The first hit is on the middle of a face, with nothing else near. | `mover/probe.rs` |
//!
//! `manifolds` and the start of a move measure their overlaps with `contact`, and so share its
//! proof.
//!
//! Every proof is tried through [`attempt`], so that the tests can run each query with and without
//! it, and compare the results.

#[cfg(all(test, feature = "space"))]
mod tests;

#[cfg(test)]
std::thread_local! {
    /// How many proofs have held on this thread, or `None` while a test has turned them off.
    static PROVED: core::cell::Cell<Option<usize>> = const { core::cell::Cell::new(Some(0)) };
}

/// Runs a proof, which returns `None` if it does not hold. Outside this crate's unit tests, that is
/// all that it does.
#[inline(always)]
pub fn attempt<T>(proof: impl FnOnce() -> Option<T>) -> Option<T> {
    #[cfg(test)]
    PROVED.get()?;
    let answer = proof()?;
    #[cfg(test)]
    PROVED.set(PROVED.get().map(|count| count + 1));
    Some(answer)
}
