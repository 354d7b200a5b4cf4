//! Questions about one pair of shapes.
//!
//! The files named after the questions hold the docs and the dispatch. The work is done in four
//! tiers, each of which uses only those below it:
//!
//! | Tier | Knows |
//! |---|---|
//! | `surface` | many parts as one surface: rings, the cast, hidden faces, the way out |
//! | `composite` | many parts, exactly: traversal, the even-odd fill, crossings, seams |
//! | `fast` | `f32` and closed forms, which give a sure answer or "unsure" |
//! | `convex` | one convex pair in general: exact overlap, separation, closest points, clipping, advancement |
//!
//! A public function is generic, so it is compiled in the user's crate. It is kept thin by `through_door`.

/// Calls `$door`, which chooses the code for two shapes and holds the smallest closed forms itself.
///
/// For concrete types in an optimised build it is inlined, and folds away to one pair's code. Anywhere
/// else that would only cost compile time, so the call goes to a copy that is compiled in this crate.
macro_rules! through_door {
    ($door:ident($a:expr, $b:expr) -> $result:ty) => {{
        #[inline(never)]
        fn shared(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> $result {
            $door(a, b)
        }
        if cfg!(debug_assertions) {
            shared(&$a.as_shape(), &$b.as_shape())
        } else if $a.as_shape().is_dynamic || $b.as_shape().is_dynamic {
            // The view of a `Shape` takes a branch for each kind, too much to repeat at every call.
            crate::math::exact::out_of_line(move || shared(&$a.as_shape(), &$b.as_shape()))
        } else {
            $door(&$a.as_shape(), &$b.as_shape())
        }
    }};
}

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
pub use contact::contact;
pub use contains::{any_pair_contains, contains};
pub use distance::{closest_points, distance};
pub use intersects::{any_pair_intersects, intersects, near_pair_intersects};
#[cfg(feature = "composite")]
pub use manifolds::manifolds;
pub use penetrates::penetrates;
pub use push_out::push_out;
pub use turning::sweep_turning;
