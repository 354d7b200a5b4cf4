use crate::shape::{Point, point};
use alloc::vec::Vec;
use core::fmt;

// The limits that the messages name. Users find them on `Compound` and `TileGrid`.
pub(crate) const MAX_CHILDREN: usize = 1 << 22;
pub(crate) const MAX_NESTING: usize = 16;
pub(crate) const MAX_CELLS: usize = 1 << 28;
pub(crate) const MAX_SIDE: u32 = 1 << 22;
pub(crate) const MAX_TILES: usize = u16::MAX as usize - 1;

/// The most vertices in one polygon or polyline, holes included: 4,194,304.
pub const MAX_VERTICES: usize = 1 << 22;

/// Why a shape could not be made.
///
/// A `ring` is 0 for the outline and counts the holes from 1.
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
    /// There are more than [`MAX_VERTICES`].
    TooManyVertices,
    /// A child of a [`Compound`](crate::Compound) is invalid.
    #[non_exhaustive]
    InvalidChild {
        /// Which child, from 0.
        child: usize,
    },
    /// There are more than [`Compound::MAX_CHILDREN`](crate::Compound::MAX_CHILDREN).
    TooManyChildren,
    /// Compounds are nested deeper than [`Compound::MAX_NESTING`](crate::Compound::MAX_NESTING).
    NestedTooDeep,
    /// The size of a grid's cells is not positive and finite.
    InvalidCellSize,
    /// There are more than [`TileGrid::MAX_CELLS`](crate::TileGrid::MAX_CELLS), or more columns or rows than [`TileGrid::MAX_SIDE`](crate::TileGrid::MAX_SIDE).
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
    /// A line of a grid rounds to the one before it: the cells are too small for their place.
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
    /// There are more than [`TileGrid::MAX_TILES`](crate::TileGrid::MAX_TILES).
    TooManyTiles,
}

impl ShapeError {
    /// Appends ring number `ring` to `vertices`, and stops reading at the first fault.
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
                write!(f, "the compound has more than {} children", MAX_CHILDREN)
            }
            Self::NestedTooDeep => {
                write!(f, "compounds are nested more than {} deep", MAX_NESTING)
            }
            Self::InvalidCellSize => write!(f, "the cell size is not positive and finite"),
            Self::TooManyCells => write!(
                f,
                "the grid has more than {} cells, or more than {} on a side",
                MAX_CELLS, MAX_SIDE
            ),
            Self::OutOfMemory => write!(f, "out of memory for the grid's cells"),
            Self::NonFiniteLine { axis, line } => {
                write!(f, "grid line {line} along {} is not finite", ["x", "y"][axis])
            }
            Self::MergedLines { axis, line } => {
                write!(f, "grid line {line} along {} rounds to the one before it", ["x", "y"][axis])
            }
            Self::OutsideCell { vertex } => {
                write!(f, "vertex {vertex} of the tile is outside the unit square")
            }
            Self::TooManyTiles => write!(f, "the grid has more than {} tiles", MAX_TILES),
        }
    }
}

impl core::error::Error for ShapeError {}
