//! The laws of `docs/guarantees.md`, as functions that check one case or one seed and panic on a
//! fault. The tests run each on a fixed range of seeds, and the soak on as many as it has time for.

pub mod all_pairs;
pub mod depenetration;
pub mod excuses;
pub mod one_pair;
pub mod turning;

// With no unions to tell apart, any pair is one for `one_pair`.
#[cfg(not(feature = "composite"))]
pub use one_pair as any_pair;

#[cfg(feature = "composite")]
pub mod any_pair;
#[cfg(feature = "composite")]
pub mod manifolds;
#[cfg(feature = "composite")]
pub mod unions;

#[cfg(feature = "pairs")]
pub mod pair_finder;

#[cfg(feature = "space")]
pub mod character;
#[cfg(feature = "space")]
pub mod crowd;
#[cfg(feature = "space")]
pub mod ghost_collisions;
#[cfg(feature = "space")]
pub mod level_depenetration;
#[cfg(feature = "space")]
pub mod mover;
#[cfg(feature = "space")]
pub mod space;
#[cfg(feature = "space")]
pub mod visibility;
