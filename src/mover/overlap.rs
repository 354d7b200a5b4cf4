//! What a shape is inside of, and how deep, measured through a face that is open.
//!
//! The cells of a grid that have no open side, and so are not on its surface.
//!
//! A search of a grid gives only its boundary edges, and takes all that is behind them to be solid. That is right for a
//! mover in the open, which would have to come through a boundary cell first. It is wrong for one that starts among the
//! cells: the water of a pool is as buried as its bed. So the game is also asked about the cells that the mover is in,
//! and about those that it could be pushed out into.

use super::Response;
use super::answers::{ColliderSet, Rules};
use super::colliders::Colliders;
use super::shape::Mover;
use super::surroundings::Surroundings;
use crate::composite::{
    PartId, Parts, Proxy, Tile, TileGrid, is_enclosed, is_on_internal_edge, proxies_intersect,
    proxies_penetrate,
};
use crate::convex::{ConvexPair, Depenetration, Hit};
use crate::cspace::{
    CObstacle, ContactPlane, DepenetrationSearch, ObstacleCache, contact_within, is_free_at,
    is_internal,
};
use crate::math::{Rect, heap_sort, max, min, to_positive_f32, ulp};
use crate::shape::{Aabb, Point};
use crate::space::ShortList;
use crate::work::Budget;
use core::ops::ControlFlow;
use glam::DVec2;

/// Among more overlaps than this, as in a heap of coins, no more time goes on what their neighbours hide.
pub const CROWD: usize = 64;

/// The obstacles that a shape penetrates, or whose seam it is in, the deepest first. So a large trigger is passed before
/// it can seem to cover the floor.
#[derive(Default)]
pub struct Entered(ShortList<(f32, PartId)>);

impl Entered {
    /// Those that are `known` to block are left out. With no such list, all block, and a grid none of whose cells is
    /// passed is listed as one.
    pub fn of(shape: Proxy<'_>, colliders: Colliders<'_>, known: Option<&ColliderSet>) -> Self {
        let (mut overlaps, rect) = (Self::default(), shape.bounds().rect());
        let add_where = |overlaps: &mut Self, meets: fn(Proxy<'_>, Proxy<'_>) -> bool| {
            let mut add = |id: PartId, other: Proxy<'_>, is_cell: bool| {
                if !known.is_some_and(|known| known.contains(id)) && meets(shape, other) {
                    let depth = match (shape.small().filter(|_| !is_cell), other.small()) {
                        (_, None) => f32::MAX,
                        (Some(own), Some(other)) => {
                            let pair = ConvexPair::new(own, other);
                            -pair.gap(pair.axis()) as f32
                        }
                        (None, _) => hit_between_boxes(rect, other.bounds().rect()).depth,
                    };
                    overlaps.0.push((depth, id));
                }
                false
            };
            colliders.any_whole(rect, &mut |id, other| match other {
                Proxy::Union(union) if known.is_some() || !is_one_grid(other) => {
                    let are_cells = union.children.are_cells();
                    union.any(rect, &mut |number, child| add(id.child(number), child, are_cells))
                }
                _ => add(id, other, false),
            });
        };
        add_where(&mut overlaps, proxies_penetrate);
        if overlaps.iter().len() == 0 && is_on_internal_edge(shape, &colliders) {
            add_where(&mut overlaps, proxies_intersect);
        }
        let list = overlaps.0.as_mut_slice();
        let is_before = |a: &(f32, PartId), b: &(f32, PartId)| (b.0, a.1) < (a.0, b.1);
        if !list.is_sorted_by(is_before) {
            heap_sort(list, is_before);
        }
        overlaps
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = PartId> {
        self.0.as_slice().iter().map(|overlap| overlap.1)
    }
}

/// Whether a shape is a grid that counts as one obstacle. With some of its cells passed, each of the rest counts alone.
fn is_one_grid(shape: Proxy<'_>) -> bool {
    matches!(shape, Proxy::Union(union) if union.children.are_cells() && union.keep.is_none())
}

/// An obstacle that a shape is in.
#[derive(Clone, Copy)]
pub struct Overlap {
    /// With any edge of it that is met.
    pub part: PartId,
    pub hit: Hit,
    /// The way out of it, if it has many parts. No way out of everything is shorter.
    pub exit: Option<Depenetration>,
}

/// Measures an obstacle against what is still in the way. `None` if it has been passed since it was listed.
///
/// In a crowd of overlaps, or once half the budget is spent, a convex obstacle is measured alone, and a shape of many parts
/// stands for its box.
pub fn measure(
    shape: Proxy<'_>,
    id: PartId,
    colliders: Colliders<'_>,
    budget: &Budget,
    is_crowded: bool,
) -> Option<Overlap> {
    let rect = shape.bounds().rect();
    colliders.with_collider(id, rect, |other| {
        let is_hurried = is_crowded || budget.is_half_spent() && other.small().is_some();
        let is_hidden =
            is_hurried || other.small().is_some_and(|other| is_enclosed(other, &colliders));
        let open =
            (!is_hidden).then(|| through_open_face(shape, other, colliders, budget)).flatten();
        let exit = open.and_then(|open| open.2).filter(|_| other.small().is_none());
        let (edge, hit) = open.map(|(edge, hit, _)| (edge, hit)).or_else(|| {
            let corners = Aabb::from_rect(rect).vertices();
            let is_boxed = is_hurried && shape.small().is_none() && other.small().is_some();
            let shape = if is_boxed { Proxy::sharp(&corners) } else { shape };
            let contact = contact_within(shape, other, budget)?;
            let hit = Hit::new(0.0, contact.points()[0], contact.normal);
            Some((contact.edge, Hit { depth: to_positive_f32(contact.depth.into()), ..hit }))
        })?;
        let part = if id.is_numbered { id } else { id.with_edge(edge) };
        Some(Overlap { part, hit: hit.on(part), exit })
    })
}

/// The edge of the nearest face of `other` that no obstacle covers, the hit on it, and the way out if that is the shortest
/// out of `other` alone.
fn through_open_face(
    shape: Proxy<'_>,
    other: Proxy<'_>,
    colliders: Colliders<'_>,
    budget: &Budget,
) -> Option<(Option<usize>, Hit, Option<Depenetration>)> {
    let (mut open, mut has_skipped_one) = (None, false);
    let is_open = &mut |exit: &Depenetration, obstacle: &CObstacle<'_>| {
        let rounding = ulp(shape.bounds().extent(exit.offset).max_element());
        // A round corner that is within rounding of a flat face counts as that.
        let (flat, _) = obstacle.face_of(exit.offset);
        let normal =
            if !exit.is_flat && flat.length >= -rounding { flat.normal } else { exit.normals[0] };
        let plane = ContactPlane::of(obstacle, exit.offset, normal);
        let slop = 2.0 * max(rounding, ulp(plane.point.abs().max_element()));
        // A shape of many parts can slip off the corner of a tile with any normal, which says nothing of its depth.
        let can_slip = shape.small().is_none() && other.small().is_some();
        let is_straight = !can_slip || normal.perp_dot(exit.offset).abs() <= slop;
        let is_hidden = !is_straight || is_internal(&colliders, plane.point, normal, slop, budget);
        let is_free = || is_free_at(shape, other, exit, budget);
        has_skipped_one = has_skipped_one || is_hidden && other.small().is_none() && is_free();
        let is_open = !is_hidden && is_free();
        open = if is_open { Some(plane) } else { open };
        is_open
    };
    let surface = other.as_boundary();
    let mut search = DepenetrationSearch::new(shape.as_boundary(), DVec2::ZERO, &surface, budget);
    let exit = search.find_or_settle(&mut ObstacleCache::default(), f64::INFINITY, is_open)?;
    let plane = open?;
    Some((
        plane.part.edge_number(),
        Hit { depth: to_positive_f32(plane.normal.dot(exit.offset)), ..plane.hit(0.0) },
        (!has_skipped_one).then_some(exit),
    ))
}

/// Makes the user's hit from that of an overlap with a part.
pub type Describe<'a> = &'a dyn Fn(PartId, Hit, Colliders<'_>) -> Hit;

/// Asks about every obstacle that a shape is in and that is not known to block, and reports those that block.
/// Returns whether any was passed.
pub fn ask_about_overlaps(
    shape: Proxy<'_>,
    around: &mut Surroundings<'_>,
    rules: &mut dyn Rules,
    describe: Describe<'_>,
    report: &mut dyn FnMut(&Overlap, Response) -> ControlFlow<()>,
) -> bool {
    let (rect, budget, mut has_passed) = (shape.bounds().rect(), around.budget, false);
    let mut has_thin_parts = false;
    shape.for_each_shape(&mut |part| has_thin_parts |= !part.is_solid());
    loop {
        let overlaps = Entered::of(shape, around.colliders(rules), rules.blockers());
        let count = overlaps.iter().len();
        let (mut on_grid, mut may_be_more) = (None::<Overlap>, false);
        for (index, id) in overlaps.iter().enumerate() {
            let colliders = around.colliders(rules);
            let is_in_one_grid =
                || colliders.with_shape(id.shape, rect, |grid, _| is_one_grid(grid));
            on_grid = on_grid.filter(|grid| grid.part.shape == id.shape);
            if on_grid.is_none() && id.child.is_some() && is_in_one_grid() == Some(true) {
                on_grid = measure(shape, PartId::of(id.shape), colliders, budget, false);
            }
            let overlap = match on_grid {
                // The cells of one grid share the hit on that.
                Some(grid) => Some(Overlap { part: id, hit: grid.hit.on(id), ..grid }),
                None => measure(shape, id, colliders, budget, is_crowded(shape, index, count)),
            };
            let Some(overlap @ Overlap { part, hit, .. }) = overlap else { continue };
            let hit = describe(part, hit, colliders);
            match around.ask(rules, part, &hit) {
                Some(response) if report(&overlap, response).is_break() => return has_passed,
                Some(_) => {}
                None => {
                    has_passed = true;
                    // The other edges of an outline are now obstacles of their own. And a shape with no width may lie
                    // in a seam, which is looked for only when it penetrates nothing.
                    may_be_more |= part.is_numbered && part.child.is_none() || has_thin_parts;
                    on_grid = None;
                }
            }
        }
        if !may_be_more {
            return has_passed;
        }
    }
}

/// Measures every obstacle that a shape is in. All of them must be known to block.
pub fn for_each_overlap(
    shape: Proxy<'_>,
    colliders: Colliders<'_>,
    budget: &Budget,
    each: &mut dyn FnMut(&Overlap),
) {
    let overlaps = Entered::of(shape, colliders, None);
    for (index, id) in overlaps.iter().enumerate() {
        let is_crowded = is_crowded(shape, index, overlaps.iter().len());
        measure(shape, id, colliders, budget, is_crowded).inspect(|overlap| each(overlap));
    }
}

/// Whether one of `count` overlaps is measured in a hurry. A convex shape can afford care for the shallowest few, among
/// which is the floor under a heap of coins.
fn is_crowded(shape: Proxy<'_>, index: usize, count: usize) -> bool {
    count - if shape.small().is_some() { index } else { 0 } > CROWD
}

/// Asks about what the mover would be in at a position. Returns whether any of that blocks.
pub fn ask_at(
    mover: &Mover<'_>,
    position: Point,
    describe: Describe<'_>,
    around: &mut Surroundings<'_>,
    rules: &mut dyn Rules,
) -> bool {
    let mut blocks = false;
    mover.if_placed(position, &mut |placed| {
        ask_about_overlaps(placed, around, rules, describe, &mut |_, _| {
            blocks = true;
            ControlFlow::Continue(())
        })
    });
    blocks
}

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
