//! Many shapes at once: the pair finder for crowds that all move, the space for worlds that last.

mod error;
mod finder;
mod overlaps;
mod space;

pub use error::CapacityError;
pub use finder::{PairFinder, pairs_between, pairs_within};
pub use overlaps::Overlaps;
pub use space::{Handle, InsertError, Scene, Space};
