//! [`ShapeError`], the limits on size that it reports, and the check of a ring of vertices.
//!
//! The limits are all here because the messages quote them. Users find them as constants of
//! `Compound` and `TileGrid`. Each is a round number that is chosen to be far above what a game
//! needs, and that lets a constructor refuse an endless iterator or a corrupt file.

use crate::shape::{Point, point};
use alloc::vec::Vec;
use core::fmt;

/// The most vertices in one polygon or polyline, holes included: 4,194,304.
pub const MAX_VERTICES: usize = 1 << 22;

/// The most children of one compound.
pub(crate) const MAX_CHILDREN: usize = 1 << 22;

/// The most compounds inside each other. The queries recurse into children, so this bounds their
/// use of the stack.
pub(crate) const MAX_NESTING: usize = 16;

/// The most cells in one grid. A cell's number then fits in a `u32`.
pub(crate) const MAX_CELLS: usize = 1 << 28;

/// The most columns, and the most rows, in one grid.
pub(crate) const MAX_SIDE: u32 = 1 << 22;

/// The most tiles that can be added to one grid. A tile's number has 16 bits, and two numbers are
/// taken by the empty tile and the full one.
pub(crate) const MAX_TILES: usize = u16::MAX as usize - 1;

/// Why a shape could not be made.
///
/// In a field named `ring`, 0 is the outline, and the holes count from 1. This needs the
/// `composite` feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShapeError {
    /// A ring has no vertices.
    #[non_exhaustive]
    Empty {
        /// Which ring.
        ring: usize,
    },
    /// A vertex has a NaN or infinite coordinate.
    #[non_exhaustive]
    NonFinite {
        /// Which ring.
        ring: usize,
        /// Which vertex of that ring, from 0.
        vertex: usize,
    },
    /// There are more vertices than [`MAX_VERTICES`].
    TooManyVertices,
    /// A child of a [`Compound`](crate::Compound) is invalid.
    #[non_exhaustive]
    InvalidChild {
        /// Which child, from 0.
        child: usize,
    },
    /// There are more children than [`Compound::MAX_CHILDREN`](crate::Compound::MAX_CHILDREN).
    TooManyChildren,
    /// Compounds are nested deeper than [`Compound::MAX_NESTING`](crate::Compound::MAX_NESTING).
    NestedTooDeep,
    /// The size of a grid's cells is not positive and finite.
    InvalidCellSize,
    /// There are more cells than [`TileGrid::MAX_CELLS`](crate::TileGrid::MAX_CELLS), or more
    /// columns or rows than [`TileGrid::MAX_SIDE`](crate::TileGrid::MAX_SIDE).
    TooManyCells,
    /// The allocator refused memory for a grid's cells.
    OutOfMemory,
    /// A line of a grid is NaN or past the range of `f32`.
    #[non_exhaustive]
    NonFiniteLine {
        /// 0 for x and 1 for y.
        axis: usize,
        /// Which line, from 0.
        line: usize,
    },
    /// A line of a grid rounds to the same `f32` as the one before it. The cells are too small for
    /// their distance from the origin.
    #[non_exhaustive]
    MergedLines {
        /// 0 for x and 1 for y.
        axis: usize,
        /// Which line, from 0.
        line: usize,
    },
    /// A vertex of a tile is outside the square from (0, 0) to (1, 1).
    #[non_exhaustive]
    OutsideCell {
        /// Which vertex, from 0.
        vertex: usize,
    },
    /// There are more tiles than [`TileGrid::MAX_TILES`](crate::TileGrid::MAX_TILES).
    TooManyTiles,
}

impl ShapeError {
    /// Appends the points of one ring to `vertices`, which may hold earlier rings. `ring` is the
    /// number to report in an error.
    ///
    /// It fails if there are no points, one is not finite, or `vertices` would grow past
    /// [`MAX_VERTICES`]. It reads no further than the first fault, so `points` may be endless.
    pub(crate) fn read_ring(
        vertices: &mut Vec<Point>,
        ring: usize,
        points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<(), Self> {
        let start = vertices.len();
        for (vertex, next) in points.into_iter().map(point).enumerate() {
            if !next.is_finite() {
                return Err(Self::NonFinite { ring, vertex });
            }
            if vertices.len() == MAX_VERTICES {
                return Err(Self::TooManyVertices);
            }
            vertices.push(next);
        }
        if vertices.len() == start { Err(Self::Empty { ring }) } else { Ok(()) }
    }
}

impl fmt::Display for ShapeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const AXIS_NAMES: [&str; 2] = ["x", "y"];
        match *self {
            Self::Empty { ring: 0 } => write!(f, "the outline has no vertices"),
            Self::Empty { ring } => write!(f, "hole {ring} has no vertices"),
            Self::NonFinite { ring: 0, vertex } => {
                write!(f, "vertex {vertex} of the outline is not finite")
            }
            Self::NonFinite { ring, vertex } => {
                write!(f, "vertex {vertex} of hole {ring} is not finite")
            }
            Self::TooManyVertices => write!(f, "the shape has more than {MAX_VERTICES} vertices"),
            Self::InvalidChild { child } => write!(f, "child {child} of the compound is invalid"),
            Self::TooManyChildren => {
                write!(f, "the compound has more than {MAX_CHILDREN} children")
            }
            Self::NestedTooDeep => {
                write!(f, "compounds are nested more than {MAX_NESTING} deep")
            }
            Self::InvalidCellSize => write!(f, "the cell size is not positive and finite"),
            Self::TooManyCells => write!(
                f,
                "the grid has more than {MAX_CELLS} cells, or more than {MAX_SIDE} on a side"
            ),
            Self::OutOfMemory => write!(f, "out of memory for the grid's cells"),
            Self::NonFiniteLine { axis, line } => {
                write!(f, "grid line {line} along {} is not finite", AXIS_NAMES[axis])
            }
            Self::MergedLines { axis, line } => {
                write!(f, "grid line {line} along {} rounds to the one before it", AXIS_NAMES[axis])
            }
            Self::OutsideCell { vertex } => {
                write!(f, "vertex {vertex} of the tile is outside the unit square")
            }
            Self::TooManyTiles => write!(f, "the grid has more than {MAX_TILES} tiles"),
        }
    }
}

impl core::error::Error for ShapeError {}
