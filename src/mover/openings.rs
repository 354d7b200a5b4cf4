//! Looks for *openings* around a mover that starts in an overlap: colliders that were assumed to
//! block, and that the game passes when it is asked.
//!
//! A cautious depenetration assumes that every collider blocks, so it takes a pool for rock. It may
//! then push the mover much too far, or find it stuck. The simple cure is to ask about everything
//! that is nearer than that result, and to search again. But that could be every cell of a lake, so
//! the asking goes outwards in rounds of doubling radius, and stops at the first that frees the
//! mover.
//!
//! ```text
//!     # # # # # # # # # # # #
//!     # +-------------------+     #  rock       ~  water
//!     # | # # # # # # ~ ~ ~ |
//!     # | # +-------+ ~ ~ ~ |     The first round, in the inner box, finds only rock.
//!     # | # | #[M]# | ~ ~ ~ |     The second finds water, and M is pushed into it.
//!     # | # +-------+ ~ ~ ~ |     The rest of the lake is never asked about.
//! ```
//!
//! Each round asks about two kinds of collider: a sample of the cells of each grid, which finds
//! buried pockets, and all that has a C-obstacle within the radius.
//!
//! An [`Escape`] is the mover at its start, with the search for the nearest free position. A
//! responder's `known_blockers` is `None` for a character, which classifies each collider before a
//! search sees it. All that it assumes is that the buried cells of a grid are solid.

use super::colliders::{Colliders, ShapeOrder};
use super::overlap::{EnteredColliders, MANY_OVERLAPS};
use super::responses::{KnownBlockers, Responder};
use super::start::Escape;
use super::surroundings::Surroundings;
use crate::composite::{PartId, Parts, Proxy, Tile, TileGrid};
use crate::convex::Hit;
use crate::cspace::{CSpace, ContactPlane};
use crate::math::{Rect, max, min, round_up};
use crate::shape::{Point, Shape};
use crate::space::{Scene, ShortList};
use crate::work::Budget;
use alloc::vec::Vec;
use core::ops::Range;
use glam::DVec2;

/// The budget for finding the C-obstacles to ask about, which is a sixth of a query's usual one.
/// Whatever is left after that stays assumed to block.
const ASKING_STEPS: i32 = 10_000;

/// About the steps that it takes to build one C-obstacle and to ask about it.
const STEPS_PER_OBSTACLE: i32 = 6;

/// The first radius is at least the whole reach divided by this, so there are at most seven rounds.
const MAX_GROWTH: f64 = 64.0;

/// Returns a free position within `reach` that an opening makes possible. Returns `None` if there
/// is no opening that near, or none that helps. It also gives up when its budget is spent.
///
/// Call it after the cautious search. `reach` is the length of the push that this found, or the
/// longest that is allowed if it found none.
pub fn escape_through_opening(
    escape: &Escape<'_>,
    reach: f64,
    surroundings: &mut Surroundings<'_>,
    responder: &mut dyn Responder,
) -> Option<Point> {
    let budget = Budget::of(ASKING_STEPS);
    let mut radius = max(escape.mover.bounds().diagonal(), reach / MAX_GROWTH);
    // The region of the round before, whose cells need no second look.
    let mut done = None;
    let mut has_opening = false;
    loop {
        radius = min(radius, reach);
        let region = escape.rect().inflated(round_up(radius));
        let grids = grids_near(region, surroundings.colliders(responder));
        for &slot in grids.as_slice() {
            has_opening |=
                passes_any_cell(escape, surroundings.scene, slot, region, done, responder);
        }
        // A responder that classifies by itself makes assumptions only about grids.
        let has_assumptions = responder.known_blockers().is_some() || !grids.as_slice().is_empty();
        // Each collider that is passed may uncover more.
        while has_assumptions && passes_any_within(escape, radius, &budget, surroundings, responder)
        {
            has_opening = true;
        }

        if has_opening
            && let Some(free) = escape.nearest_free(surroundings, responder, radius, None)
        {
            return Some(free);
        }
        if radius == reach || budget.is_spent() {
            return None;
        }
        radius *= 2.0;
        done = Some(region);
    }
}

/// Returns the slots of the grids near `region`, whose cells are to be sampled. They are listed
/// first because asking about a cell changes the filter that `colliders` borrows.
fn grids_near(region: Rect, colliders: Colliders<'_>) -> ShortList<u32> {
    let mut slots = ShortList::default();
    colliders.any_whole(region, ShapeOrder::Repeatable, &mut |id, shape| {
        if matches!(shape, Proxy::Union(union) if union.children.are_cells()) {
            slots.push(id.shape);
        }
        false
    });
    slots
}

/// Asks about enough cells of the grid in `slot` to find any pocket that the mover fits in. It
/// looks in `region`, outside `done`, which an earlier round has sampled. Returns whether it found
/// a passable cell that had been assumed to block.
fn passes_any_cell(
    escape: &Escape<'_>,
    scene: &Scene,
    slot: u32,
    region: Rect,
    done: Option<Rect>,
    responder: &mut dyn Responder,
) -> bool {
    let Shape::TileGrid(grid) = &scene.slot(slot).shape else { return false };
    let mover = escape.rect();
    let mut ask_about_sample = |stride: u32, done: Option<Rect>| {
        let mut has_passed = false;
        CellSample { grid, mover, stride }.any(region, done, &mut |number, hit| {
            let cell = PartId::of(slot).child(number);
            has_passed |= responder.finds_passable(cell, &hit.on(cell));
            false
        });
        has_passed
    };
    let has_passed = ask_about_sample(stride_for(&escape.mover.proxy(), grid), done);
    if has_passed {
        // The sample shows that there is a pocket. It takes every cell to know its shape.
        ask_about_sample(1, None);
    }
    has_passed
}

/// Asks about each collider that is within `reach` of the mover and not known to block. Of a grid
/// it takes only the cells on the boundary. Returns whether any was passed. A pass can uncover
/// more, so the caller repeats this until it is false. It misses some once `budget` is spent.
fn passes_any_within(
    escape: &Escape<'_>,
    reach: f64,
    budget: &Budget,
    surroundings: &Surroundings<'_>,
    responder: &mut dyn Responder,
) -> bool {
    let origin = escape.position.as_dvec2();
    let colliders = surroundings.colliders(responder);
    let planes = planes_within(&escape.mover.proxy(), origin, reach, colliders, budget);

    let mut has_passed = false;
    for plane in planes {
        // It may have been passed since it was listed. A pass holds everywhere, so no region is
        // given.
        if !surroundings.colliders(responder).keeps_collider_of(plane.part, escape.rect()) {
            continue;
        }
        let hit = plane.hit(0.0);
        has_passed |= match responder.known_blockers() {
            Some(known) if known.contains(plane.part) => false,
            Some(_) => responder.ask(plane.part, &hit).is_none(),
            None => responder.finds_passable(plane.part, &hit),
        };
    }
    has_passed
}

/// Returns the nearest plane of each C-obstacle within `reach` of `shape` at the translation
/// `origin`, for as long as the budget lasts. Each names a collider to ask about, and gives the hit
/// to ask with. A run of cells gives its plane once for each cell, since the game may treat each
/// differently.
fn planes_within(
    shape: &Proxy<'_>,
    origin: DVec2,
    reach: f64,
    colliders: Colliders<'_>,
    budget: &Budget,
) -> Vec<ContactPlane> {
    let mut planes = Vec::new();
    CSpace::new(*shape, &colliders.as_boundary()).any_near(origin, reach, |obstacle| {
        budget.spend(STEPS_PER_OBSTACLE);
        if budget.is_spent() {
            return true;
        }
        let separation = obstacle.nearest(origin);
        if separation.length < reach {
            let plane = ContactPlane::of(obstacle, origin, separation.normal);
            match obstacle.edge.and_then(|edge| edge.run) {
                Some(run) => {
                    let cells = (0..run.cells).map(|index| run.cell(obstacle.id, index));
                    planes.extend(cells.map(|part| ContactPlane { part, ..plane }));
                }
                None => planes.push(plane),
            }
        }
        false
    });
    planes
}

/// Asks about the neighbours of the convex colliders, or *tiles*, that a stuck mover is in. Returns
/// whether any was passed. `placed` is the mover at its position.
///
/// Until water is known to be water, it covers a tile's face as another tile does. The overlap is
/// then measured through the wrong face, and the push that its depth allows may be too short.
pub fn passes_any_neighbour(
    placed: &Proxy<'_>,
    surroundings: &Surroundings<'_>,
    responder: &mut dyn Responder,
) -> bool {
    let colliders = surroundings.colliders(responder);
    let rect = placed.bounds().rect();
    let rect_if_convex = |collider: &Proxy<'_>| collider.small().map(|_| collider.bounds().rect());
    let around_tiles = EnteredColliders::of(placed, colliders, None)
        .iter()
        .filter_map(|id| colliders.with_collider(id, rect, rect_if_convex))
        .reduce(Rect::union);
    let Some(around_tiles) = around_tiles else { return false };

    let mut neighbours = Vec::new();
    colliders.any_collider(around_tiles, &mut |id, shape| {
        if !KnownBlockers::of(responder).contains(id) {
            let hit = hit_between_boxes(rect, shape.bounds().rect());
            neighbours.push((id, Hit { depth: 0.0, ..hit }.on(id)));
        }
        neighbours.len() > MANY_OVERLAPS
    });
    // With so many neighbours, the tile is really a floor with half the level standing on it.
    if neighbours.len() > MANY_OVERLAPS {
        return false;
    }

    let mut has_passed = false;
    for (id, hit) in &neighbours {
        // It may have been passed since it was listed, with the rest of its shape.
        if surroundings.colliders(responder).keeps_collider_of(*id, rect) {
            has_passed |= responder.ask(*id, hit).is_none();
        }
    }
    has_passed
}

// -------------------------------------------------------------------------------------------------
// Samples of cells
//
// Goes through the cells of a grid directly, including the buried ones that no cast can hit.
//
// A search of a grid gives only its boundary edges, and takes all that is behind them to be solid.
// That is right for a mover in the open, which would have to come through a boundary cell first.
// It is wrong for one that starts among the cells, since the water of a pool is as buried as the
// rock under it:
//
//     +---------------+  <- the only boundary edge that is near
//     | # ~ ~ ~ ~ ~ # |
//     | # ~ ~ ~ ~ ~ # |     ~  water, which the game passes
//     | # # #[M]# # # |     #  rock
//     | # # # # # # # |     M  the mover, which should be pushed up into the water
//
// So the game is also asked about the cells that the mover is in, and about those that it could be
// pushed out into. There may be thousands, so they can be sampled, and their hits are made from
// boxes.

/// A convex shape holds an axis-aligned square whose side is at least this fraction of its least
/// width. The radius of its largest inner circle is at least a third of that width (Blaschke's
/// theorem), and the square in that circle has a side of √2 / 3.
const INNER_SQUARE: f64 = 0.47;

/// The cells of a grid that are in every `stride`-th column and row. With it the game can be asked
/// about buried cells, here and by a character's filter. Its boxes are in world space.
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
            if grid.is_row_plainly_empty(row, columns.clone()) {
                continue;
            }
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

    /// The multiples of the stride in a range of columns or rows. They count from the grid's first
    /// cell and not from the range's, so that a larger region samples the same cells as a smaller
    /// one did.
    fn sampled(&self, range: &Range<u32>) -> impl Iterator<Item = u32> {
        (range.start.next_multiple_of(self.stride)..range.end).step_by(self.stride as usize)
    }
}

/// Returns a stride at which the mover, wherever it is among a grid's cells, is in a sampled one.
/// Such a sample finds every pocket that the mover fits in. It is 1 for a mover of many parts.
pub fn stride_for(mover: &Proxy<'_>, grid: &TileGrid) -> u32 {
    // `thickness` is at most the least width, so the mover holds a square of this side.
    let inner_side = mover.small().map_or(0.0, |convex| INNER_SQUARE * convex.thickness());
    let cells = inner_side / f64::from(grid.cell_size().max_element());
    min(max(cells, 1.0), TileGrid::MAX_SIDE.into()) as u32
}

/// Returns the hit that a mover would have on a collider if both were their boxes. The normal is
/// along the axis of greatest separation, and the depth is zero if the boxes are apart. Both boxes
/// are in world space, and the normal points out of the collider.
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
