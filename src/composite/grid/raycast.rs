//! A ray through a tile grid, cell by cell (Amanatides and Woo), for as long as rounding leaves no doubt.

use super::{Grid, Tile, TileGrid};
use crate::convex::{FilteredCast, Hit, Impact, any_cast};
use crate::math::exact::Path;
use crate::math::{Both, Rect, min, pow2};
use crate::shape::{AsShape, Point};
use core::hint::select_unpredictable;
use glam::{BVec2, DVec2, Vec2Swizzles};

/// The time of a line has four roundings of 2^-53, so two that differ by more than this share are in order.
const DOUBT: f64 = pow2(-48);

/// The count of the lines that are left to cross has x in its high half and y in its low half.
const ONE_LINE: [i64; 2] = [1 << 32, 1];
const NONE_LEFT: i64 = 1 << 63 | 1 << 31;

const AXES: [usize; 2] = [0, 1];

/// A column and a row.
type Cell = [u32; 2];

/// The answer, or `None` for a start outside the grid or in a solid cell, and for a tie that matters.
#[inline(never)]
pub fn raycast_grid(origin: Point, path: &Path, grid: &TileGrid) -> Option<Option<Hit>> {
    let (Rect { min: low, max: high }, direction) = (grid.rect()?, path.direction());
    let is_inside = (low.cmplt(origin) & origin.cmplt(high)).all();
    (is_inside && path.is_valid() && direction != DVec2::ZERO).then_some(())?;
    let (grid, start, pace) = (grid.grid(), origin.as_dvec2(), direction.abs());
    let [columns, rows] = &grid.lines;
    let first = [columns.cell_at(start.x), rows.cell_at(start.y)];
    // On a line it touches the cells behind that too, and if it runs along the line it always will.
    let on_lines = grid.corner(first).cmpeq(origin);
    if on_lines.any() {
        let runs_along = (on_lines & direction.cmpeq(DVec2::ZERO)).any();
        let behind = AXES.both(|axis| first[axis] - u32::from(on_lines.test(axis)));
        let is_clear = are_empty_between(grid, first, behind)
            && is_empty(grid, first)
            && is_empty(grid, behind);
        (is_clear && !runs_along).then_some(())?;
    }

    // A zero counts as forwards, where it never reaches the next line.
    let forwards = AXES.both(|axis| u32::from(direction[axis] >= 0.0));
    let signs = forwards.both(|forwards| (2 * forwards).wrapping_sub(1));
    let exit = |cell: Cell| {
        (grid.corner(AXES.both(|axis| cell[axis] + forwards[axis])).as_dvec2() - start).abs()
    };
    // It leaves a cell by x if `lead` is negative. That is the difference of the two times, multiplied by both parts of the
    // pace. It is kept up in whole ticks, which a processor can choose between without a branch.
    let per_cell = DVec2::new(columns.spacing, rows.spacing) * pace.yx();
    let unevenness = DVec2::new(columns.unevenness, rows.unevenness);
    let off = unevenness.dot(pace.yx());
    let ticks = |time: f64| (time * pow2(50 - exponent(per_cell.element_sum() + off))) as i64;
    let (mut lead, gains) =
        (ticks(exit(first).perp_dot(pace)), [ticks(per_cell[0]), -ticks(per_cell[1])]);
    // Each of up to 2^23 steps rounds by a tick.
    let doubt = ticks(off) + (1 << 24);

    // It crosses no more lines than there are, nor than fit in its length.
    let fitting = (pace * min(f64::from(path.max_t), pow2(400)) + unevenness)
        * DVec2::new(columns.density, rows.density);
    let most = AXES.both(|axis| {
        let to_the_last = grid.lines[axis].cells() - 1 - first[axis];
        let ahead = select_unpredictable(forwards[axis] == 1, to_the_last, first[axis]);
        min(fitting[axis] + 1.5, f64::from(ahead)) as u32
    });
    let mut left = i64::from(most[0]) << 32 | i64::from(most[1]);
    let ahead_of = |cell: Cell, steps: [u32; 2]| {
        AXES.both(|axis| cell[axis].wrapping_add(steps[axis].wrapping_mul(signs[axis])))
    };
    let strides = [signs[0], signs[1].wrapping_mul(columns.cells())];

    // The sides by which it came into this cell.
    let (mut number, mut across) = (grid.number(first), BVec2::FALSE);
    loop {
        while grid.tile(number) == Tile::EMPTY && lead.abs() > doubt {
            across = BVec2::new(lead < 0, lead >= 0);
            number = number.wrapping_add(select_unpredictable(across.x, strides[0], strides[1]));
            left -= select_unpredictable(across.x, ONE_LINE[0], ONE_LINE[1]);
            lead += select_unpredictable(across.x, gains[0], gains[1]);
            if left & NONE_LEFT != 0 {
                return Some(None);
            }
        }
        let cell = ahead_of(first, [most[0] - (left >> 32) as u32, most[1] - left as u32]);
        let impact = match grid.tile(number) {
            Tile::EMPTY => None,
            Tile::FULL => {
                let corner =
                    grid.corner(AXES.both(|axis| cell[axis] + 1 - forwards[axis])).as_dvec2();
                // Multiplying by 0 and 1 picks the side without a branch.
                let (side, end) = (DVec2::from(across), f64::from(path.max_t));
                let t = (across.x != across.y)
                    .then(|| (corner - start).dot(side) / direction.dot(side))?;
                if t >= end * (1.0 - DOUBT) {
                    return (t > end * (1.0 + DOUBT)).then_some(None);
                }
                let point = corner * side + (start + direction * t) * side.yx();
                Some(Impact { t, normal: side.copysign(-direction) + 0.0, point })
            }
            _ => match on_tile(origin, path, grid, cell)? {
                // At a corner or on the cell's far side, another tile might be hit at the same time.
                Some(at)
                    if across.all()
                        || !(pace * at.t).cmplt(exit(cell) * (1.0 - pow2(-20))).all() =>
                {
                    return None;
                }
                impact => impact,
            },
        };
        if let Some(impact) = impact {
            return Some(Some(Hit {
                part: Some(number as usize),
                ..Hit::after_start(impact, *path)
            }));
        }
        // One step with the times measured afresh. At a tie it goes through the corner.
        let times = exit(cell) * pace.yx();
        across = times.cmple(times.yx() * (1.0 + DOUBT));
        (!across.all() || are_empty_between(grid, cell, ahead_of(cell, [1, 1]))).then_some(())?;
        for axis in (0..2).filter(|&axis| across.test(axis)) {
            (number, left, lead) =
                (number.wrapping_add(strides[axis]), left - ONE_LINE[axis], lead + gains[axis]);
        }
        if left & NONE_LEFT != 0 {
            return Some(None);
        }
    }
}

/// The power of two that a positive number is at least.
fn exponent(value: f64) -> i32 {
    (value.to_bits() >> 52) as i32 - 1023
}

fn is_empty(grid: &Grid, cell: Cell) -> bool {
    cell[0] >= grid.lines[0].cells()
        || cell[1] >= grid.lines[1].cells()
        || grid.tile(grid.number(cell)) == Tile::EMPTY
}

/// Whether the other two corners of a block of cells are.
#[inline(never)]
fn are_empty_between(grid: &Grid, from: Cell, to: Cell) -> bool {
    is_empty(grid, [to[0], from[1]]) && is_empty(grid, [from[0], to[1]])
}

/// The impact on a tile that is not full, if that is sure.
#[inline(never)]
fn on_tile(origin: Point, path: &Path, grid: &Grid, cell: Cell) -> Option<Option<Impact>> {
    let (mut outcome, mut pieces) = (FilteredCast::Never, 0);
    grid.any_in(cell, Point::ZERO, &mut |_, piece| {
        (outcome, pieces) = (any_cast(&origin.as_shape(), path, piece), pieces + 1);
        false
    });
    match outcome {
        FilteredCast::Never if pieces == 1 => Some(None),
        FilteredCast::At(impact) if pieces == 1 => Some(Some(impact)),
        _ => None,
    }
}
