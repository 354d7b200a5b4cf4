//! The public queries on a pair of shapes. These files hold the docs and the dispatch, and leave
//! the geometry to other folders.
//!
//! | File | Asks |
//! |---|---|
//! | `intersects` | Do they share a point? |
//! | `penetrates` | Do they do more than touch? |
//! | `contains` | Is one wholly inside the other? |
//! | `distance` | How far apart are they, and at which points? |
//! | `contact` | What are the normal, the depth and the points of their overlap? |
//! | `manifolds` | What are those for each pair of their parts? |
//! | `push_out` | What is the shortest move that frees one from the other? |
//! | `cast` | When does a ray, or a shape that moves straight, first hit? |
//! | `turning` | When does a shape that moves and turns first hit? |
//!
//! # The seam
//!
//! A query makes a view ([`ShapeRef`](crate::ShapeRef)) of each shape, and then makes one decision,
//! in a function called `decide`:
//!
//! ```text
//!                                      yes    convex/
//!                                    +----->  a floating-point filter, and then exact code
//!    are both shapes small convex? --+
//!                                    +----->  composite/ or cspace/
//!                                      no     a search of their parts
//! ```
//!
//! The "no" branch is *the seam*: there the core of the crate calls up into the layer that the
//! `composite` feature adds. Without that feature every shape is small and convex, and the branch
//! is compiled out. With it, the optimiser still drops the branch for two plain types, so a game
//! that uses only those links none of the code for composites.
//!
//! # Three ways to compile a call
//!
//! A public query is generic, so it is compiled in the user's crate, where it could cost code size
//! and compile time at every call. It picks one of three ways, by conditions that are constant for
//! given types:
//!
//! ```text
//! if cfg!(debug_assertions) {
//!     any_pair_query(views)                    // a debug build
//! } else if either view is_dynamic {
//!     any_pair_query(views made out of line)   // a Shape or a ShapeRef
//! } else {
//!     decide(views)                            // concrete types
//! }
//! ```
//!
//! - **Concrete types, in an optimised build.** `decide` is inlined. The kinds of the shapes are
//!   constants, so every `match` on them folds away and leaves only the code for that pair.
//! - **A [`Shape`](crate::Shape), or another type whose kind is known only at run time.** Nothing
//!   would fold, so the call goes to `any_pair_*`, a copy of `decide` that is compiled once, in
//!   this crate. Even making the view takes a branch for each kind, which is too much to repeat at
//!   every call, so that is out of line too.
//! - **A debug build.** Nothing folds here either, so the call goes straight to `any_pair_*`. That
//!   keeps the user's build short, and the copy is optimised if the user optimises dependencies.
//!
//! `decide` takes the shapes and also their views. So `any_pair_*` can pass on the views that it
//! was given, where a copy would have to wait for the stores that had just made them.
//!
//! On the inlined path, a function that is not inlined is given
//! [`spilled`](crate::ShapeRef::spilled) copies of the views, so that the views themselves can stay
//! in registers. The exact fallback is given the shapes themselves, which takes still less code.
//!
//! # Exceptions
//!
//! `contains`, `push_out` and `sweep_turning` have no filter to inline, so they always inline just
//! the decision. `sweep_turning` asks whether both shapes are plain, rather than small and convex.
//! `manifolds` makes no decision, and needs the `composite` feature.

mod cast;
mod contact;
mod contains;
mod distance;
mod intersects;
#[cfg(feature = "composite")]
mod manifolds;
mod penetrates;
mod push_out;
mod turning;

pub use cast::{Ray, cast, raycast, sweep};
pub use contact::{any_pair_contact, contact};
pub use contains::{contains, view_contains};
pub use distance::{any_pair_distance, closest_points, distance};
pub use intersects::{any_pair_intersects, intersects, near_pair_intersects};
#[cfg(feature = "composite")]
pub use manifolds::manifolds;
pub use penetrates::penetrates;
pub use push_out::push_out;
pub use turning::sweep_turning;

use crate::shape::{AsShape, ShapeRef};

/// Makes a view with one copy of the code for each type, which all the queries share.
#[inline(never)]
fn shared_view(shape: &(impl AsShape + ?Sized)) -> ShapeRef<'_> {
    shape.as_shape()
}
