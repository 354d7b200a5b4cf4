use alloc::collections::TryReserveError;
use core::fmt;

/// Why a [`PairFinder`](super::PairFinder) or a [`Space`](super::Space) could not take on more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CapacityError {
    /// There would be more than [`PairFinder::MAX_SHAPES`](super::PairFinder::MAX_SHAPES) or
    /// [`Space::MAX_SHAPES`](super::Space::MAX_SHAPES).
    #[non_exhaustive]
    TooManyShapes {
        /// The limit that was passed.
        limit: usize,
    },
    /// The allocator refused memory for the shapes or their pairs.
    OutOfMemory,
}

impl From<TryReserveError> for CapacityError {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

impl fmt::Display for CapacityError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooManyShapes { limit } => write!(f, "more than {limit} shapes"),
            Self::OutOfMemory => f.write_str("out of memory for the shapes or their pairs"),
        }
    }
}

impl core::error::Error for CapacityError {}
