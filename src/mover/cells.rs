//! Goes through the cells of a grid directly, including the buried ones that no cast can hit.
//!
//! A search of a grid gives only its boundary edges, and takes all that is behind them to be solid.
//! That is right for a mover in the open, which would have to come through a boundary cell first.
//! It is wrong for one that starts among the cells, since the water of a pool is as buried as the
//! rock under it:
//!
//! ```text
//!     +---------------+  <- the only boundary edge that is near
//!     | # ~ ~ ~ ~ ~ # |
//!     | # ~ ~ ~ ~ ~ # |     ~  water, which the game passes
//!     | # # #[M]# # # |     #  rock
//!     | # # # # # # # |     M  the mover, which should be pushed up into the water
//! ```
//!
//! So the game is also asked about the cells that the mover is in, and about those that it could be
//! pushed out into. There may be thousands, so they can be sampled, and their hits are made from
//! boxes.

use crate::composite::{Proxy, Tile, TileGrid};
use crate::convex::Hit;
use crate::math::{Rect, max, min};
use crate::shape::Point;
use core::ops::Range;

/// A convex shape holds an axis-aligned square whose side is at least this fraction of its least
/// width. The radius of its largest inner circle is at least a third of that width (Blaschke's
/// theorem), and the square in that circle has a side of √2 / 3.
const INNER_SQUARE: f64 = 0.47;

/// The cells of a grid that are in every `stride`-th column and row.
pub struct CellSample<'a> {
    pub grid: &'a TileGrid,
    /// The box around the mover, from which the hits are made.
    pub mover: Rect,
    /// At least 1, which takes every cell.
    pub stride: u32,
}

impl CellSample<'_> {
    /// Whether `test` holds for one of the sampled cells that are not empty, that share a point
    /// with `region`, and that share none with `done`. It gets the cell's number and a hit on it.
    pub fn any(
        &self,
        region: Rect,
        done: Option<Rect>,
        test: &mut dyn FnMut(u32, Hit) -> bool,
    ) -> bool {
        debug_assert!(self.stride >= 1);
        let grid = self.grid.grid();
        let ranges = |rect: Rect| grid.overlapping(rect.min.as_dvec2(), rect.max.as_dvec2());
        let [columns, rows] = ranges(region);
        let [done_columns, done_rows] = done.map(ranges).unwrap_or_default();
        for row in self.sampled(&rows) {
            crate::work::count(1);
            for column in self.sampled(&columns) {
                let number = grid.number([column, row]);
                if grid.tile(number) == Tile::EMPTY
                    || done_rows.contains(&row) && done_columns.contains(&column)
                {
                    continue;
                }
                let min = grid.corner([column, row]);
                let max = grid.corner([column + 1, row + 1]);
                if test(number, hit_between_boxes(self.mover, Rect { min, max })) {
                    return true;
                }
            }
        }
        false
    }

    /// The multiples of the stride in a range of columns or rows.
    fn sampled(&self, range: &Range<u32>) -> impl Iterator<Item = u32> {
        (range.start.next_multiple_of(self.stride)..range.end).step_by(self.stride as usize)
    }
}

/// Returns a stride at which the mover, wherever it is among a grid's cells, is in a sampled one.
/// Such a sample finds every pocket that the mover fits in. It is 1 for a mover of many parts.
pub fn stride_for(mover: Proxy<'_>, grid: &TileGrid) -> u32 {
    let inner_side = mover.small().map_or(0.0, |convex| INNER_SQUARE * convex.thickness());
    let cells = inner_side / f64::from(grid.cell_size().max_element());
    min(max(cells, 1.0), TileGrid::MAX_SIDE.into()) as u32
}

/// Returns the hit that a mover would have on a collider if both were their boxes. The normal is
/// along the axis of greatest separation, and the depth is zero if the boxes are apart.
///
/// It serves where a hit is needed only to ask the game what something is. A true hit takes twenty
/// times as long to make.
pub fn hit_between_boxes(mover: Rect, collider: Rect) -> Hit {
    // The separation on each axis, for a mover on the collider's low side and on its high side.
    let below = collider.min - mover.max;
    let above = mover.min - collider.max;
    let separations = below.max(above);
    let axis = usize::from(separations.y >= separations.x);
    let is_above = above[axis] >= below[axis];

    let mut normal = Point::ZERO;
    normal[axis] = if is_above { 1.0 } else { -1.0 };
    let mut point = mover.center().max(collider.min).min(collider.max);
    point[axis] = if is_above { collider.max[axis] } else { collider.min[axis] };
    let depth = min(max(-separations[axis], 0.0), f32::MAX);
    Hit { depth, ..Hit::new(0.0, point, normal) }
}
