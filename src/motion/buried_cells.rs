//! The cells of a grid that have no open side, and so are not on its surface.
//!
//! A search of a grid gives only its boundary edges, and takes all that is behind them to be solid. That is right for a
//! mover in the open, which would have to come through a boundary cell first. It is wrong for one that starts among the
//! cells: the water of a pool is as buried as its bed. So the game is also asked about the cells that the mover is in,
//! and about those that it could be pushed out into.

use crate::float::{max, min};
use crate::query::Hit;
use crate::shape::{Point, Proxy, Tile, TileGrid};
use crate::tree::Rect;

/// A convex shape holds a square whose side is at least this share of its least width: its inner circle has a third of
/// that for a radius.
const INNER_SQUARE: f64 = 0.47;

/// Some of the cells of a grid, as a mover at one place sees them.
pub struct Cells<'a> {
    pub grid: &'a TileGrid,
    /// The box around the mover.
    pub mover: Rect,
    /// Every so many columns and rows are taken.
    pub stride: u32,
}

impl Cells<'_> {
    /// Whether `test` holds for the number of a cell that is not empty, and a hit on it. It tries those that share a
    /// point with `region` and none with `done`.
    pub fn any(
        &self,
        region: Rect,
        done: Option<Rect>,
        test: &mut dyn FnMut(u32, Hit) -> bool,
    ) -> bool {
        let grid = self.grid.grid();
        let ranges = |rect: Rect| grid.overlapping(rect.min.as_dvec2(), rect.max.as_dvec2());
        let [columns, rows] = ranges(region);
        let [done_columns, done_rows] = done.map(ranges).unwrap_or_default();
        let taken = |range: &core::ops::Range<u32>| {
            (range.start.next_multiple_of(self.stride)..range.end).step_by(self.stride as usize)
        };
        taken(&rows).any(|row| {
            crate::work::count(1);
            taken(&columns).any(|column| {
                let cell = || Rect {
                    min: grid.corner([column, row]),
                    max: grid.corner([column + 1, row + 1]),
                };
                let number = grid.number([column, row]);
                grid.tile(number) != Tile::EMPTY
                    && !(done_rows.contains(&row) && done_columns.contains(&column))
                    && test(number, hit_between_boxes(self.mover, cell()))
            })
        })
    }
}

/// The greatest stride at which a mover, wherever it is among a grid's cells, is in one of those that are taken.
pub fn stride_for(mover: Proxy<'_>, grid: &TileGrid) -> u32 {
    let side = mover.small().map_or(0.0, |convex| INNER_SQUARE * convex.thickness());
    let cells = side / f64::from(grid.cell_size().max_element());
    min(max(cells, 1.0), TileGrid::MAX_SIDE.into()) as u32
}

/// The hit that a mover would have on a cell if it were its own box. Making a true one takes twenty times as long.
pub fn hit_between_boxes(mover: Rect, cell: Rect) -> Hit {
    let (before, after) = (cell.min - mover.max, mover.min - cell.max);
    let gaps = before.max(after);
    let axis = usize::from(gaps.y >= gaps.x);
    let is_after = after[axis] >= before[axis];
    let mut normal = Point::ZERO;
    let mut point = mover.center().max(cell.min).min(cell.max);
    (normal[axis], point[axis]) =
        if is_after { (1.0, cell.max[axis]) } else { (-1.0, cell.min[axis]) };
    Hit { depth: min(max(-gaps[axis], 0.0), f32::MAX), ..Hit::new(0.0, point, normal) }
}
