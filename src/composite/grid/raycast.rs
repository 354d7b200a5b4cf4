//! A fast path for a ray through a tile grid. It is a filter: it gives a sure answer or none, and
//! then the caller runs the general cast, which is exact.
//!
//! The method is that of Amanatides and Woo, "A Fast Voxel Traversal Algorithm for Ray Tracing"
//! (1987). From the cell that the ray is in, compare the time `tx` at which it reaches the next
//! column with the time `ty` at which it reaches the next row. Step across whichever line comes
//! first, and stop at the first solid cell.
//!
//! ```text
//!   +-------+-------+-------+
//!   |       |   3 _.x-'  4  |      The ray visits the cells in the order of their labels.
//!   +-------+--y-'--+-------+      It crosses to the next column at each x,
//!   |  1  _.x-' 2   |       |      and to the next row at y.
//!   +---o'--+-------+-------+
//! ```
//!
//! It departs from that in two ways for exactness:
//!
//! - The grid's lines are rounded, and so only about evenly spaced. The fast loop steps as if they
//!   were even, and is trusted only while `tx` and `ty` differ by more than an error bound.
//!   Otherwise one careful step measures both times from the stored lines.
//! - If those times are tied too, the ray may pass through a corner. It goes on diagonally if both
//!   cells beside the corner are empty, and otherwise the filter gives up.
//!
//! And in three ways for speed. Which axis comes next is unpredictable, so the fast loop must not
//! branch on it, and it does as little else as it can:
//!
//! - It keeps one number for both times: `time_difference = (tx - ty) * speed.x * speed.y`, where
//!   `speed` is the direction without its signs. The product needs no division, so a ray along an
//!   axis is no special case.
//! - That number is an integer, in units called *ticks*. The compiler chooses between two integers
//!   with a conditional move, where between two floats it would branch.
//! - It tracks the cell's number, and not its column and row. The counts of the lines that are left
//!   to cross on each axis share one word, so one test finds the end of the ray or of the grid.
//! - In open air it walks from block to block, in the same way, and reads no cell.

use super::{BLOCK_SIDE, ColumnRow, Grid, Tile, TileGrid};
use crate::composite::cast::CastFilter;
use crate::convex::{FilteredCast, Hit, Impact, any_cast};
use crate::math::exact::Path;
use crate::math::{Both, Rect, min, pow2};
use crate::proof;
use crate::shape::{AsShape, Point, ShapeRef};
use core::hint::select_unpredictable;
use glam::{BVec2, DVec2, Vec2Swizzles};

/// Two times that differ by more than this fraction are surely in that order. The time of a line
/// has four roundings of 2^-53, so this is well above the error of both.
const TIME_ERROR: f64 = pow2(-48);

/// A hit on an added tile is trusted only if it comes this fraction of its time before the ray
/// leaves the cell. The value is a generous margin, at 16 roundings of `f32`.
const FAR_SIDE_MARGIN: f64 = pow2(-20);

/// A tick is so small that one step on each axis, with the error bound, comes to between 2^50 and
/// 2^51 of them. That keeps nearly all of an `f64`'s precision, and is far from overflowing `i64`.
const TICK_BITS: i32 = 50;

/// The most ticks that rounding to whole ticks can add up to, doubled for safety. Each step is off
/// by under one, and there are at most 2^23 steps, as a grid has at most 2^22 cells on a side.
const ROUNDING_TICKS: i64 = 1 << 24;

/// What an infinite `max_t` is cut down to, since multiplying that by a zero speed would give NaN.
/// The slowest ray crosses the whole range of `f32` in under 2^280.
const LONGEST_TIME: f64 = pow2(400);

/// What crossing a line on each axis takes from the packed count of the lines that are left. That
/// count has x in its high half, and y in its low half.
const ONE_LINE: [i64; 2] = [1 << 32, 1];

/// The sign bits of both halves of the packed count. One is set once either half goes below zero.
const OUT_OF_LINES: i64 = 1 << 63 | 1 << 31;

/// The walk looks for open air each time that it has passed this many cells. It is empirical, and
/// spares a short ray the look.
const STEPS_BETWEEN_LOOKS: u32 = 12;

const AXES: [usize; 2] = [0, 1];

/// Casts a ray from `origin` along `path` at a grid, if the answer is sure.
///
/// It returns `Some(Some(hit))` for a sure hit and `Some(None)` for a sure miss. `None` leaves the
/// ray to the general cast. That happens if the grid or the ray is invalid, the direction is zero,
/// the ray does not start strictly inside the grid and clear of its solid, or a tie matters.
#[inline]
pub fn try_raycast_grid(origin: Point, path: &Path, grid: &TileGrid) -> Option<Option<Hit>> {
    (grid.grid().walk_ray)(origin, path, grid, any_cast)
}

/// The type of [`walk_ray`].
pub(super) type WalkRay = fn(Point, &Path, &TileGrid, CastFilter) -> Option<Option<Hit>>;

/// Does the work of [`try_raycast_grid`].
///
/// The set-up and the walk are tuned together, and are one function so that the walk's state stays
/// in registers. Time any change to it.
pub(super) fn walk_ray(
    origin: Point,
    path: &Path,
    grid: &TileGrid,
    filter: CastFilter,
) -> Option<Option<Hit>> {
    const UNSURE: Option<Option<Hit>> = None;
    const MISS: Option<Option<Hit>> = Some(None);

    let Some(Rect { min: low, max: high }) = grid.rect() else { return UNSURE };
    let direction = path.direction();
    let starts_inside = (low.cmplt(origin) & origin.cmplt(high)).all();
    if !(starts_inside && path.is_valid() && direction != DVec2::ZERO) {
        return UNSURE;
    }
    let grid = grid.grid();
    let [columns, rows] = &grid.lines;
    let start = origin.as_dvec2();
    let speed = direction.abs();

    // Find the first cell. A start on its low line touches the cells before that line too, so they
    // must all be empty. A ray that runs along the line would touch two cells at every step.
    let first_cell = [columns.cell_at(start.x), rows.cell_at(start.y)];
    let on_lines = grid.corner(first_cell).cmpeq(origin);
    if on_lines.any() {
        let runs_along_line = (on_lines & direction.cmpeq(DVec2::ZERO)).any();
        let cell_before = AXES.both(|axis| first_cell[axis] - u32::from(on_lines.test(axis)));
        let is_clear = are_other_corners_empty(grid, first_cell, cell_before)
            && is_empty(grid, first_cell)
            && is_empty(grid, cell_before);
        if !is_clear || runs_along_line {
            return UNSURE;
        }
    }

    // On each axis, `forwards` is 1 or 0, and `signs` is +1 or a wrapped -1. A direction of zero
    // counts as forwards, where the ray never reaches the next line.
    let forwards = AXES.both(|axis| u32::from(direction[axis] >= 0.0));
    let signs = forwards.both(|forwards| (2 * forwards).wrapping_sub(1));
    // How far the start is, along each axis, from the lines by which the ray can leave a cell.
    let to_far_lines = |cell: ColumnRow| {
        (grid.corner(AXES.both(|axis| cell[axis] + forwards[axis])).as_dvec2() - start).abs()
    };

    // Set up `time_difference`, which is negative if the ray reaches the next column before the
    // next row. A step to the next column raises it, and a step to the next row lowers it.
    let per_cell = DVec2::new(columns.spacing, rows.spacing) * speed.yx();
    let unevenness = DVec2::new(columns.unevenness, rows.unevenness);
    let spacing_error = unevenness.dot(speed.yx());
    let ticks_per_unit = pow2(TICK_BITS - floor_log2(per_cell.element_sum() + spacing_error));
    let to_ticks = |value: f64| (value * ticks_per_unit) as i64;
    let mut time_difference = to_ticks(to_far_lines(first_cell).perp_dot(speed));
    let tick_steps = [to_ticks(per_cell.x), -to_ticks(per_cell.y)];
    let error_bound = to_ticks(spacing_error) + ROUNDING_TICKS;

    // Bound the lines that the ray crosses on each axis: no more than lie ahead inside the grid,
    // and no more than fit in its length. A length of n cells holds up to n + 1 lines, and another
    // half allows for rounding. One too many is harmless, since a hit is checked against `max_t`.
    let length_in_cells = (speed * min(f64::from(path.max_t), LONGEST_TIME) + unevenness)
        * DVec2::new(columns.density, rows.density);
    let max_lines = AXES.both(|axis| {
        let cells_after = grid.lines[axis].cell_count() - 1 - first_cell[axis];
        let cells_ahead = select_unpredictable(forwards[axis] == 1, cells_after, first_cell[axis]);
        min(length_in_cells[axis] + 1.5, f64::from(cells_ahead)) as u32
    });
    let mut lines_left = i64::from(max_lines[0]) << 32 | i64::from(max_lines[1]);

    // The cell that is some steps along the ray from another, on each axis.
    let advanced = |cell: ColumnRow, steps: [u32; 2]| {
        AXES.both(|axis| cell[axis].wrapping_add(steps[axis].wrapping_mul(signs[axis])))
    };
    // What a step on each axis adds to the cell's number.
    let number_steps = [signs[0], signs[1].wrapping_mul(columns.cell_count())];
    let mut number = grid.number(first_cell);
    // The axes on which the last step crossed a line: neither at the start, and both at a corner.
    let mut crossed = BVec2::FALSE;
    loop {
        // The fast loop passes empty cells for as long as the order of the two times is sure.
        let mut steps_left = STEPS_BETWEEN_LOOKS;
        while grid.tile(number) == Tile::EMPTY && time_difference.abs() > error_bound {
            if steps_left == 0 {
                break;
            }
            steps_left -= 1;
            crossed = BVec2::new(time_difference < 0, time_difference >= 0);
            let step = select_unpredictable(crossed.x, number_steps[0], number_steps[1]);
            number = number.wrapping_add(step);
            lines_left -= select_unpredictable(crossed.x, ONE_LINE[0], ONE_LINE[1]);
            time_difference += select_unpredictable(crossed.x, tick_steps[0], tick_steps[1]);
            if lines_left & OUT_OF_LINES != 0 {
                return MISS;
            }
        }

        // Recover the column and the row from the lines crossed, and test the tile there.
        let lines_crossed =
            [max_lines[0] - (lines_left >> 32) as u32, max_lines[1] - lines_left as u32];
        let cell = advanced(first_cell, lines_crossed);
        let impact = match grid.tile(number) {
            Tile::EMPTY if steps_left == 0 => {
                let lines_ahead = [(lines_left >> 32) as u32, lines_left as u32];
                let ray = BlockWalk { forwards, time_difference, tick_steps, error_bound };
                match proof::attempt(|| ray.skip_empty_blocks(grid, cell, lines_ahead)) {
                    Some(Skip::ToEnd) => return MISS,
                    Some(Skip::Lines(lines)) => {
                        number = grid.number(advanced(cell, lines));
                        for axis in AXES {
                            lines_left -= ONE_LINE[axis] * i64::from(lines[axis]);
                            time_difference = time_difference
                                .wrapping_add(tick_steps[axis].wrapping_mul(lines[axis].into()));
                        }
                    }
                    None => {}
                }
                continue;
            }
            Tile::EMPTY => None,
            Tile::FULL => {
                // If the ray started in this cell or came in by its corner, no one side was hit.
                if crossed.x == crossed.y {
                    return UNSURE;
                }
                let near_corner =
                    grid.corner(AXES.both(|axis| cell[axis] + 1 - forwards[axis])).as_dvec2();
                // This is (1, 0) or (0, 1), so multiplying by it picks the axis without a branch.
                let hit_axis = DVec2::from(crossed);
                let t = (near_corner - start).dot(hit_axis) / direction.dot(hit_axis);
                let max_t = f64::from(path.max_t);
                if t >= max_t * (1.0 - TIME_ERROR) {
                    return if t > max_t * (1.0 + TIME_ERROR) { MISS } else { UNSURE };
                }
                // Taking one coordinate from the line puts the point exactly on the cell's side.
                let point = near_corner * hit_axis + (start + direction * t) * hit_axis.yx();
                // Adding zero turns a -0.0 into 0.0.
                Some(Impact { t, normal: hit_axis.copysign(-direction) + 0.0, point })
            }
            _ => {
                let Some(impact) = cast_at_added_tile(origin, path, grid, cell, filter) else {
                    return UNSURE;
                };
                // After a corner, or near the cell's far side, another tile might be hit at the
                // same time.
                if let Some(Impact { t, .. }) = impact
                    && (crossed.all()
                        || !(speed * t).cmplt(to_far_lines(cell) * (1.0 - FAR_SIDE_MARGIN)).all())
                {
                    return UNSURE;
                }
                impact
            }
        };
        if let Some(impact) = impact {
            let hit = Hit { part: Some(number as usize), ..Hit::after_start(impact, *path) };
            return Some(Some(hit));
        }

        // Take one careful step, with both times measured from the stored lines and scaled as
        // `time_difference` is. At a tie it crosses both lines, and so goes through the corner.
        let times = to_far_lines(cell) * speed.yx();
        crossed = times.cmple(times.yx() * (1.0 + TIME_ERROR));
        if crossed.all() && !are_other_corners_empty(grid, cell, advanced(cell, [1, 1])) {
            return UNSURE;
        }
        for axis in 0..2 {
            if crossed.test(axis) {
                number = number.wrapping_add(number_steps[axis]);
                lines_left -= ONE_LINE[axis];
                time_difference += tick_steps[axis];
            }
        }
        if lines_left & OUT_OF_LINES != 0 {
            return MISS;
        }
    }
}

/// The state of a ray's walk, as [`walk_ray`] explains it, for a walk from block to block.
struct BlockWalk {
    forwards: [u32; 2],
    time_difference: i64,
    tick_steps: [i64; 2],
    error_bound: i64,
}

/// How far a ray surely goes through empty blocks.
enum Skip {
    /// It ends in one, or leaves the grid.
    ToEnd,
    /// The walk may go on from the cell that is so many lines ahead on each axis.
    Lines([u32; 2]),
}

impl BlockWalk {
    /// Walks from the block of `cell` to the last empty block on the ray's way. `None` if that
    /// first block is not empty. The ray crosses at most `lines_ahead` more lines on each axis.
    ///
    /// The cell that it gives is in that last block, but may be short of the ray on one axis or on
    /// both. The walk through the cells then crosses the lines that it is late for first, all of
    /// which are inside the block, and so rejoins the ray before it leaves.
    #[inline(never)]
    fn skip_empty_blocks(
        &self,
        grid: &Grid,
        cell: ColumnRow,
        lines_ahead: [u32; 2],
    ) -> Option<Skip> {
        let Self { forwards, tick_steps, error_bound, .. } = *self;
        let mut block = grid.block_index(cell);
        if grid.blocks[block].solid_count != 0 {
            return None;
        }
        // The lines from `cell` up to and including the one by which the ray would leave the block.
        let mut to_exit = AXES.both(|axis| {
            let in_block = cell[axis] % BLOCK_SIDE;
            if forwards[axis] == 1 { BLOCK_SIDE - in_block } else { in_block + 1 }
        });
        let [later_in_x, later_in_y] =
            AXES.both(|axis| tick_steps[axis] * i64::from(to_exit[axis] - 1));
        let mut time_difference = self.time_difference + later_in_x + later_in_y;
        let strides = [1, grid.columns().div_ceil(BLOCK_SIDE) as usize];
        let block_steps = AXES.both(|axis| {
            if forwards[axis] == 1 { strides[axis] } else { strides[axis].wrapping_neg() }
        });

        let to_near_corner =
            |to_exit: [u32; 2]| to_exit.both(|lines| lines.saturating_sub(BLOCK_SIDE));
        while time_difference.abs() > error_bound {
            let leaves_by_x = time_difference < 0;
            let axis = usize::from(!leaves_by_x);
            let [in_x, in_y] = AXES.both(|axis| to_exit[axis] > lines_ahead[axis]);
            if select_unpredictable(leaves_by_x, in_x, in_y) {
                return Some(Skip::ToEnd);
            }
            block = block.wrapping_add(block_steps[axis]);
            if grid.blocks[block].solid_count != 0 {
                let mut lines = to_near_corner(to_exit);
                lines[axis] = to_exit[axis] - 1;
                return Some(Skip::Lines(lines));
            }
            let ticks = select_unpredictable(leaves_by_x, tick_steps[0], tick_steps[1]);
            time_difference += ticks * i64::from(BLOCK_SIDE);
            to_exit[0] += u32::from(leaves_by_x) * BLOCK_SIDE;
            to_exit[1] += u32::from(!leaves_by_x) * BLOCK_SIDE;
        }
        // The ray may leave by a corner, which the walk through the cells must decide.
        Some(Skip::Lines(to_near_corner(to_exit)))
    }
}

/// Casts the ray at the added tile in a cell, with the filter for two convex shapes.
///
/// It returns `Some(Some(impact))` for a sure hit and `Some(None)` for a sure miss. It gives `None`
/// if the filter is unsure, the ray starts in or past the tile, or the tile has so many vertices
/// that it comes in several pieces. It is out of line, to keep the walk small.
#[inline(never)]
fn cast_at_added_tile(
    origin: Point,
    path: &Path,
    grid: &Grid,
    cell: ColumnRow,
    filter: CastFilter,
) -> Option<Option<Impact>> {
    let mut outcome = FilteredCast::Never;
    let mut piece_count = 0;
    grid.any_in_cell(cell, Point::ZERO, &mut |_, piece: &ShapeRef<'_>| {
        outcome = filter(&origin.as_shape(), path, piece);
        piece_count += 1;
        false
    });
    match outcome {
        FilteredCast::Never if piece_count == 1 => Some(None),
        FilteredCast::At(impact) if piece_count == 1 => Some(Some(impact)),
        _ => None,
    }
}

/// Whether the other two corner cells are empty, in the rectangle of cells that has `a` and `b` at
/// opposite corners. For diagonal neighbours, those are the two cells that a ray grazes in passing
/// from one to the other. It is rarely needed, and is out of line to keep the walk small.
#[inline(never)]
fn are_other_corners_empty(grid: &Grid, a: ColumnRow, b: ColumnRow) -> bool {
    is_empty(grid, [b[0], a[1]]) && is_empty(grid, [a[0], b[1]])
}

/// Whether a cell is empty or outside the grid. A column or row that wrapped below 0 is outside.
fn is_empty(grid: &Grid, cell @ [column, row]: ColumnRow) -> bool {
    column >= grid.columns() || row >= grid.rows() || grid.tile_at(cell) == Tile::EMPTY
}

/// Returns the exponent of the greatest power of two that is at most `value`, read from its bits.
/// `value` must be positive, finite and not subnormal.
fn floor_log2(value: f64) -> i32 {
    const MANTISSA_BITS: u32 = 52;
    const EXPONENT_BIAS: i32 = 1023;

    debug_assert!(value > 0.0 && value.is_normal());
    (value.to_bits() >> MANTISSA_BITS) as i32 - EXPONENT_BIAS
}
