//! A ray through a tile grid, cell by cell (Amanatides and Woo), for as long as rounding leaves no doubt.

use super::{FastCast, any_cast};
use crate::exact::Path;
use crate::float::{min, pow2};
use crate::query::convex::Impact;
use crate::query::results::Hit;
use crate::shape::{AsShape, Point, Tile, TileGrid};
use crate::tree::Rect;
use core::hint::select_unpredictable;
use glam::{BVec2, DVec2};

/// The time of a line has four roundings of 2^-53, so two that differ by more than this share are in order.
const DOUBT: f64 = pow2(-48);

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Start,
    X,
    Y,
    Corner,
}

/// The answer, or `None` for a start outside the grid or in a solid cell, and for a tie that matters.
#[inline(never)]
pub fn walk(origin: Point, path: &Path, grid: &TileGrid) -> Option<Option<Hit>> {
    let Rect { min: low, max: high } = grid.rect()?;
    if !(path.is_valid()
        && path.direction() != DVec2::ZERO
        && (low.cmplt(origin) & origin.cmplt(high)).all())
    {
        return None;
    }
    let (grid, start, direction) = (grid.grid(), origin.as_dvec2(), path.direction());
    let [columns, rows] = &grid.lines;
    let (mut column, mut row) = (columns.cell_at(start.x), rows.cell_at(start.y));
    let is_empty = |column: u32, row: u32| {
        column >= columns.cells()
            || row >= rows.cells()
            || grid.tile(grid.number([column, row])) == Tile::EMPTY
    };

    // On a line it touches the cells behind that too, and if it runs along the line it always will.
    let (on_x, on_y) = (columns.at(column) == origin.x, rows.at(row) == origin.y);
    if on_x | on_y {
        let (left, below) = (column - u32::from(on_x), row - u32::from(on_y));
        let is_clear = is_empty(column, row)
            && is_empty(left, row)
            && is_empty(column, below)
            && is_empty(left, below);
        if !is_clear || on_x && direction.x == 0.0 || on_y && direction.y == 0.0 {
            return None;
        }
    }

    // A zero counts as forwards, where the next line is infinitely late.
    let (slowness, end) = (1.0 / (direction + 0.0), min(f64::from(path.max_t), f64::MAX / 2.0));
    let (right, up) = (u32::from(slowness.x > 0.0), u32::from(slowness.y > 0.0));
    let (step_x, step_y) = ((2 * right).wrapping_sub(1), (2 * up).wrapping_sub(1));
    let time_x = |column: u32| (f64::from(columns.at(column + right)) - start.x) * slowness.x;
    let time_y = |row: u32| (f64::from(rows.at(row + up)) - start.y) * slowness.y;
    // Times are added up from cell to cell in whole ticks, which a processor can choose between without a branch.
    // They are measured afresh only where that leaves doubt.
    let per_cell = slowness.abs() * DVec2::new(columns.spacing, rows.spacing);
    let rate = pow2(50)
        / min(per_cell.x * f64::from(columns.cells()), per_cell.y * f64::from(rows.cells()));
    let ticks = |time: f64| min(time * rate, pow2(60)) as i64;
    let finite = DVec2::select(direction.cmpeq(DVec2::ZERO), DVec2::ZERO, slowness.abs());
    let doubt = ticks(finite.dot(DVec2::new(columns.unevenness, rows.unevenness))) + (1 << 24);
    let (cell_x, cell_y, last) = (ticks(per_cell.x), ticks(per_cell.y), ticks(end) + doubt);
    let (mut next_x, mut next_y) = (ticks(time_x(column)), ticks(time_y(row)));
    // The side by which it came into this cell.
    let mut side = Side::Start;
    loop {
        let number = grid.number([column, row]);
        match grid.tile(number) {
            Tile::EMPTY => {}
            Tile::FULL => {
                let across = BVec2::new(side == Side::X, side == Side::Y);
                let corner = Point::new(columns.at(column + 1 - right), rows.at(row + 1 - up));
                let times = (corner.as_dvec2() - start) * slowness;
                let t = across.any().then_some(if across.x { times.x } else { times.y })?;
                let normal = DVec2::select(across, DVec2::ONE.copysign(-slowness), DVec2::ZERO);
                let point = DVec2::select(across, corner.as_dvec2(), start + direction * t);
                let hit = Hit::after_start(Impact { t, normal, point }, *path);
                return (t < end * (1.0 - DOUBT))
                    .then_some(Some(Hit { part: Some(number as usize), ..hit }));
            }
            _ => {
                let mut outcome = FastCast::Never;
                let mut pieces = 0;
                grid.any_in([column, row], Point::ZERO, &mut |_, piece| {
                    (outcome, pieces) = (any_cast(&origin.as_shape(), path, piece), pieces + 1);
                    false
                });
                match outcome {
                    FastCast::Never if pieces == 1 => {}
                    // On the cell's far side, the next tile might be hit at the same time.
                    FastCast::At(impact)
                        if pieces == 1
                            && side != Side::Corner
                            && impact.t < min(time_x(column), time_y(row)) * (1.0 - pow2(-20)) =>
                    {
                        return Some(Some(Hit {
                            part: Some(number as usize),
                            ..Hit::after_start(impact, *path)
                        }));
                    }
                    _ => return None,
                }
            }
        }
        if next_x.min(next_y) > last {
            return Some(None);
        }
        let (mut is_x, mut is_tie) = (next_x < next_y, false);
        if (next_x - next_y).abs() <= doubt {
            let (x, y) = (time_x(column), time_y(row));
            (is_x, is_tie) = (x < y, (x - y).abs() <= DOUBT * min(x, y));
        }
        if is_tie {
            let (across, above) = (column.wrapping_add(step_x), row.wrapping_add(step_y));
            (is_empty(across, row) && is_empty(column, above)).then_some(())?;
            (column, row, side) = (across, above, Side::Corner);
            (next_x, next_y) = (next_x + cell_x, next_y + cell_y);
        } else {
            // Without a branch, which would be wrong half the time.
            column = column.wrapping_add(select_unpredictable(is_x, step_x, 0));
            row = row.wrapping_add(select_unpredictable(is_x, 0, step_y));
            next_x += select_unpredictable(is_x, cell_x, 0);
            next_y += select_unpredictable(is_x, 0, cell_y);
            side = select_unpredictable(is_x, Side::X, Side::Y);
        }
        if (column >= columns.cells()) | (row >= rows.cells()) {
            return Some(None);
        }
    }
}
