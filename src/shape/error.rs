use super::{Point, point};
use alloc::vec::Vec;
use core::fmt;

/// The most vertices in one polygon or polyline, holes included: 4,194,304.
pub const MAX_VERTICES: usize = 1 << 22;

/// Why a list of vertices makes no shape.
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
}

impl ShapeError {
    /// Appends ring number `ring` to `vertices`, and stops reading at the first fault.
    pub(super) fn read_ring(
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
        }
    }
}

impl core::error::Error for ShapeError {}
