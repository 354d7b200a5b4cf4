//! What a shape is inside of, and how deep, measured through a face that is open.

use super::answers::{ObstacleSet, Rules};
use super::mover::Mover;
use super::obstacles::Obstacles;
use super::response::Response;
use super::surroundings::Surroundings;
use crate::float::{heap_sort, max, positive, ulp};
use crate::query::Hit;
use crate::query::composite::{is_enclosed, is_in_seam, proxies_intersect, proxies_penetrate};
use crate::query::convex::Pair;
use crate::query::surface::{Exit, Ring, Wall, is_covered, proxy_contact, way_out_of};
use crate::shape::{AsShape, PartId, Parts, Point, Proxy};
use crate::short_list::ShortList;

/// Among more overlaps than this, as in a heap of coins, no more time goes on what their neighbours hide.
pub const CROWD: usize = 64;

/// The obstacles that a shape penetrates, or whose seam it is in, the deepest first. So a large trigger is passed before
/// it can seem to cover the floor.
#[derive(Default)]
pub struct Entered(ShortList<(f32, PartId)>);

impl Entered {
    /// Those that are `known` to block are left out. With no such list, all block, and a grid is listed as one.
    pub fn of(shape: Proxy<'_>, obstacles: Obstacles<'_>, known: Option<&ObstacleSet>) -> Self {
        let mut overlaps = Self::default();
        let add_where = |overlaps: &mut Self, meets: fn(Proxy<'_>, Proxy<'_>) -> bool| {
            let rect = shape.bounds().rect();
            let mut add = |id: PartId, other: Proxy<'_>, is_cell: bool| {
                if !known.is_some_and(|known| known.contains(id)) && meets(shape, other) {
                    let pair = shape.small().zip(other.small()).filter(|_| !is_cell);
                    let pair = pair.map(|(own, other)| Pair::new(own, other));
                    overlaps
                        .0
                        .push((pair.map_or(f32::MAX, |pair| -pair.gap(pair.axis()) as f32), id));
                }
                false
            };
            obstacles.any_whole(rect, &mut |id, other| match other {
                Proxy::Union(union) if known.is_some() || !union.children.are_cells() => {
                    let are_cells = union.children.are_cells();
                    union.any(rect, &mut |number, child| add(id.child(number), child, are_cells))
                }
                _ => add(id, other, false),
            });
        };
        add_where(&mut overlaps, proxies_penetrate);
        if overlaps.iter().len() == 0 && is_in_seam(shape, &obstacles) {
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

/// An obstacle, with any edge of it that is met, and the hit on it.
pub type Overlap = (PartId, Hit);

/// Measures an obstacle against what is still in the way. `None` if it has been passed since it was listed.
pub fn measure(
    shape: Proxy<'_>,
    id: PartId,
    obstacles: Obstacles<'_>,
    is_crowded: bool,
) -> Option<Overlap> {
    obstacles.with_obstacle(id, shape.bounds().rect(), |other| {
        let is_hidden =
            is_crowded || other.small().is_some_and(|other| is_enclosed(other, &obstacles));
        let open = (!is_hidden).then(|| through_open_face(shape, other, obstacles)).flatten();
        let (edge, hit) = open.or_else(|| {
            let contact = proxy_contact(shape, other)?;
            let hit = Hit::new(0.0, contact.points()[0], contact.normal);
            Some((contact.edge, Hit { depth: positive(contact.depth.into()), ..hit }))
        })?;
        let part = if id.is_numbered { id } else { id.with_edge(edge) };
        Some((part, hit.on(part)))
    })
}

/// The edge of the nearest face of `other` that no obstacle covers, and the hit on it.
fn through_open_face(
    shape: Proxy<'_>,
    other: Proxy<'_>,
    obstacles: Obstacles<'_>,
) -> Option<(Option<usize>, Hit)> {
    let mut open = None;
    let is_open = &mut |exit: &Exit, ring: &Ring<'_>| {
        let rounding = ulp(shape.bounds().extent(exit.offset).max_element());
        // A round corner that is within rounding of a flat face counts as that.
        let (flat, _) = ring.face_of(exit.offset);
        let normal =
            if !exit.is_flat && flat.length >= -rounding { flat.normal } else { exit.normals[0] };
        let wall = Wall::of(ring, exit.offset, normal);
        let slop = 2.0 * max(rounding, ulp(wall.point.abs().max_element()));
        let is_open =
            !is_covered(&obstacles, wall.point, normal, slop, &crate::work::Budget::default());
        open = if is_open { Some(wall) } else { open };
        is_open
    };
    let exit = way_out_of(shape, other, &crate::work::Budget::default(), is_open)?;
    let wall = open?;
    Some((
        wall.part.edge_number(),
        Hit { depth: positive(wall.normal.dot(exit.offset)), ..wall.hit(0.0) },
    ))
}

/// Asks about every obstacle that a shape is in and that is not known to block, and reports those that block. `describe` makes
/// the user's hit from the overlap's. Returns how many there were.
pub fn ask_about_overlaps(
    shape: Proxy<'_>,
    around: &mut Surroundings<'_>,
    rules: &mut dyn Rules,
    describe: &dyn Fn(Hit) -> Hit,
    report: &mut dyn FnMut(&Overlap, Response),
) -> usize {
    let (rect, mut count) = (shape.bounds().rect(), 0);
    loop {
        let overlaps = Entered::of(shape, around.obstacles(rules), rules.blockers());
        // A grid is one shape, so its cells share the hit on that.
        let (mut on_grid, mut has_passed, mut has_passed_an_edge) = (None::<Overlap>, false, false);
        for (left, id) in (1..=overlaps.iter().len()).rev().zip(overlaps.iter()) {
            let (obstacles, whole) = (around.obstacles(rules), PartId::of(id.shape));
            let overlap = if obstacles.scene.slot(id.shape).shape.as_shape().has_cells() {
                on_grid = on_grid
                    .filter(|grid| grid.0.shape == id.shape)
                    .or_else(|| measure(shape, whole, obstacles, false));
                let counts =
                    !has_passed || obstacles.with_obstacle(id, rect, |_| Some(())).is_some();
                on_grid.filter(|_| counts).map(|(_, hit)| (id, hit.on(id)))
            } else {
                measure(shape, id, obstacles, left > CROWD)
            };
            let Some(overlap @ (part, hit)) = overlap else { continue };
            count += 1;
            match around.ask(rules, part, &describe(hit)) {
                Some(response) => report(&overlap, response),
                None => {
                    has_passed = true;
                    has_passed_an_edge |= part.is_numbered && part.child.is_none();
                    on_grid = on_grid.filter(|_| left > CROWD);
                }
            }
        }
        // The other edges of that shape are now obstacles of their own.
        if !has_passed_an_edge {
            return count;
        }
    }
}

/// Asks about what the mover would be in at a position. Returns whether any of that blocks.
pub fn ask_at(
    mover: &Mover<'_>,
    position: Point,
    t: f32,
    around: &mut Surroundings<'_>,
    rules: &mut dyn Rules,
) -> bool {
    let mut blocks = false;
    mover.if_placed(position, &mut |placed| {
        ask_about_overlaps(
            placed,
            around,
            rules,
            &|hit| Hit { t, depth: 0.0, ..hit },
            &mut |_, _| blocks = true,
        ) > 0
    });
    blocks
}
