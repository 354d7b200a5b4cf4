//! Finds the colliders that a shape is in, measures each overlap, and asks the game about it.
//!
//! The simple algorithm takes the contact of the shape with each collider alone. But the shallowest
//! face of one tile may be an internal edge, whose normal the game must not see. So an overlap is
//! measured through the nearest face of the collider that is on the boundary of the whole level:
//!
//! ```text
//!          +---------+
//!          |  shape  |  ^
//!          |         |  |         B alone would push the shape left, through the dotted
//!     +----|-------+-|------+     internal edge. The hit on B is on its top instead.
//!     |    |       : |      |
//!     |    +-------:-+      |
//!     |  A         :    B   |
//!     +------------+--------+
//! ```
//!
//! These are the other departures:
//!
//! - The deepest overlap is asked about first. A large trigger is then passed before it can seem to
//!   cover the floor.
//! - The cells of a grid share one measure, so that the grid acts as its polygon would.
//! - Among very many overlaps, or late in the budget, colliders are measured alone after all.
//!
//! The start of a move, the rounding of its end and a probe all use this. Each `shape` here is
//! valid and already placed in the space. A shape *of many parts* is one for which `Proxy::small`
//! is `None`, such as an outline or a union. A *tile* is any small convex collider.

use super::Response;
use super::colliders::{Colliders, ShapeOrder};
use super::openings::hit_between_boxes;
use super::responses::{ColliderSet, Responder};
use super::shape::Mover;
use super::surroundings::Surroundings;
use crate::composite::{
    PartId, Parts, Proxy, is_enclosed, is_on_internal_edge, proxies_intersect, proxies_penetrate,
};
use crate::convex::{ConvexPair, Depenetration, Hit};
use crate::cspace::{
    CObstacle, ContactPlane, DepenetrationSearch, ObstacleCache, contact_within, is_free_at,
    is_internal,
};
use crate::math::{heap_sort, max, to_positive_f32, ulp};
use crate::shape::{Aabb, Point};
use crate::space::ShortList;
use crate::work::Budget;
use core::ops::ControlFlow;
use glam::DVec2;

/// With more overlaps than this, as in a heap of coins, it would take too long to check each
/// against its neighbours. It is empirical.
pub const MANY_OVERLAPS: usize = 64;

/// A collider that a shape is in, with the measure of that overlap.
#[derive(Clone, Copy)]
pub struct ColliderOverlap {
    /// The collider, with the number of the edge that is hit if it is an outline.
    pub part: PartId,
    /// The hit at `t == 0`, with a depth.
    pub hit: Hit,
    /// The minimum translation out of this collider alone, if it has many parts and the measure
    /// found that. No depenetration from the whole level is shorter, so it is a good first guess.
    pub depenetration: Option<Depenetration>,
}

/// Makes the [`Hit`] that the game's closure gets from the measured hit of an overlap with a part.
/// A caller uses it to set the time and the depth of an overlap that the mover does not start in.
/// With `None` the game is not asked, and the collider is still assumed to block.
pub type DescribeOverlap<'a> = &'a dyn Fn(PartId, Hit, Colliders<'_>) -> Option<Hit>;

/// Asks about every collider that `shape` is in and that is not yet known to block. Returns whether
/// any was passed.
///
/// `on_blocker` is called with each overlap that blocks and the response to it, and may end the
/// asking early.
pub fn ask_about_overlaps(
    shape: &Proxy<'_>,
    surroundings: &Surroundings<'_>,
    responder: &mut dyn Responder,
    describe: DescribeOverlap<'_>,
    on_blocker: &mut dyn FnMut(&ColliderOverlap, Response) -> ControlFlow<()>,
) -> bool {
    let budget = surroundings.budget;
    let mut has_thin_parts = false;
    shape.for_each_shape(&mut |part| has_thin_parts |= !part.is_solid());

    let mut has_passed = false;
    let mut needs_listing = true;
    while core::mem::take(&mut needs_listing) {
        let known = responder.known_blockers();
        let entered = EnteredColliders::of(shape, surroundings.colliders(responder), known);
        let mut grid = None;
        for (index, id) in entered.iter().enumerate() {
            let colliders = surroundings.colliders(responder);
            let effort = entered.effort_for(shape, index);
            let overlap = measure_as_part_of_grid(shape, id, colliders, budget, &mut grid)
                .or_else(|| measure(shape, id, colliders, budget, effort));
            let Some(overlap @ ColliderOverlap { part, hit, .. }) = overlap else { continue };

            let Some(hit) = describe(part, hit, colliders) else { continue };
            if let Some(response) = responder.ask(part, &hit) {
                if on_blocker(&overlap, response).is_break() {
                    return has_passed;
                }
                continue;
            }
            has_passed = true;
            grid = None;
            // A pass can bring new overlaps to light. The other edges of an outline are now
            // colliders of their own. And a thin shape may lie on an internal edge, which is
            // looked for only once it penetrates nothing.
            let is_outline_edge = part.is_numbered && part.child.is_none();
            needs_listing |= is_outline_edge || has_thin_parts;
        }
    }
    has_passed
}

/// Asks about what the mover would be in at `position`, as [`ask_about_overlaps`] does, to vet a
/// position that a push or a rounding has chosen. Returns whether any that it asks about blocks. So
/// a false says nothing of the blockers that were known already, nor of a position out of range.
pub fn ask_at(
    mover: &Mover<'_>,
    position: Point,
    describe: DescribeOverlap<'_>,
    surroundings: &Surroundings<'_>,
    responder: &mut dyn Responder,
) -> bool {
    let mut blocks = false;
    mover.if_placed(position, &mut |placed: &Proxy<'_>| {
        ask_about_overlaps(placed, surroundings, responder, describe, &mut |_, _| {
            blocks = true;
            ControlFlow::Continue(())
        })
    });
    blocks
}

/// Measures the overlap with every collider that `shape` is in, without asking about any. The
/// caller must know already that all of them block. The start of a move uses it to measure again
/// after a collider has been passed, which can uncover a nearer face.
pub fn for_each_overlap(
    shape: &Proxy<'_>,
    colliders: Colliders<'_>,
    budget: &Budget,
    each: &mut dyn FnMut(&ColliderOverlap),
) {
    let entered = EnteredColliders::of(shape, colliders, None);
    for (index, id) in entered.iter().enumerate() {
        let effort = entered.effort_for(shape, index);
        if let Some(overlap) = measure(shape, id, colliders, budget, effort) {
            each(&overlap);
        }
    }
}

/// The colliders that a shape is in, the deepest first. They are listed before any is asked about,
/// since each answer can change what the collider filter keeps.
#[derive(Default)]
pub struct EnteredColliders {
    list: ShortList<EnteredCollider>,
}

#[derive(Clone, Copy, Default)]
struct EnteredCollider {
    id: PartId,
    /// A quick estimate, which is only for sorting.
    depth: f32,
}

impl EnteredColliders {
    /// Lists the colliders that `shape` penetrates. A thin shape can be inside the level and yet
    /// penetrate none, by lying on an internal edge. Then it lists those that the shape touches.
    ///
    /// With a set of `known` blockers, those are left out, and a grid is listed cell by cell so
    /// that each can be asked about. With `None`, an [intact](is_intact_grid) grid is listed once.
    pub fn of(shape: &Proxy<'_>, colliders: Colliders<'_>, known: Option<&ColliderSet>) -> Self {
        let mut entered = Self::default();
        entered.add_where(proxies_penetrate, shape, colliders, known);
        if entered.list.as_slice().is_empty() && is_on_internal_edge(shape, &colliders) {
            entered.add_where(proxies_intersect, shape, colliders, known);
        }
        // By falling depth, and then by rising id.
        let is_before =
            |a: &EnteredCollider, b: &EnteredCollider| (b.depth, a.id) < (a.depth, b.id);
        let list = entered.list.as_mut_slice();
        if !list.is_sorted_by(is_before) {
            heap_sort(list, is_before);
        }
        entered
    }

    /// The colliders, the deepest first by a quick estimate. One may have been passed since it was
    /// listed, and [`measure`] then returns `None` for it.
    pub fn iter(&self) -> impl Iterator<Item = PartId> {
        self.list.as_slice().iter().map(|entered| entered.id)
    }

    /// Adds each collider for which `meets(shape, collider)` holds, and leaves the list unsorted.
    /// `meets` must hold only for shapes that share a point. See [`Self::of`] for `known`.
    fn add_where(
        &mut self,
        meets: fn(&Proxy<'_>, &Proxy<'_>) -> bool,
        shape: &Proxy<'_>,
        colliders: Colliders<'_>,
        known: Option<&ColliderSet>,
    ) {
        let rect = shape.bounds().rect();
        let mut add = |id: PartId, other: &Proxy<'_>, is_cell: bool| {
            let is_known = known.is_some_and(|known| known.contains(id));
            if !is_known && meets(shape, other) {
                let depth = match (shape.small(), other.small()) {
                    // A collider of many parts has no quick estimate, and goes first.
                    (_, None) => f32::MAX,
                    (Some(own), Some(other)) if !is_cell => {
                        let pair = ConvexPair::new(own, other);
                        // The depth along the axis on which the two overlap least.
                        -pair.surface_separation(pair.axis()) as f32
                    }
                    _ => hit_between_boxes(rect, other.bounds().rect()).depth,
                };
                self.list.push(EnteredCollider { id, depth });
            }
            false
        };
        colliders.any_whole(rect, ShapeOrder::Any, &mut |id, other| match other {
            Proxy::Union(union) if known.is_some() || !is_intact_grid(other) => {
                let are_cells = union.children.are_cells();
                union.any(rect, &mut |number, child: &Proxy<'_>| {
                    add(id.child(number), child, are_cells)
                })
            }
            _ => add(id, other, false),
        });
    }

    /// Returns the effort with which to measure the overlap of `shape` at `index` in the list.
    ///
    /// Among too many overlaps, a convex shape can still afford full effort for the shallowest,
    /// which include the floor under a heap of coins. A shape of many parts can afford it for none.
    fn effort_for(&self, shape: &Proxy<'_>, index: usize) -> Effort {
        let count = self.list.as_slice().len();
        let competing = if shape.small().is_some() { count - index } else { count };
        if competing > MANY_OVERLAPS { Effort::Quick } else { Effort::Full }
    }
}

/// Whether a shape, as `Colliders` hands it out, is a grid of which the filter keeps every cell: it
/// sets `keep` only on a union that may lack some. Such a grid is measured as one shape. Once a
/// cell of it is passed, each of the others is measured alone.
fn is_intact_grid(shape: &Proxy<'_>) -> bool {
    matches!(shape, Proxy::Union(union) if union.children.are_cells() && union.keep.is_none())
}

/// If `id` is a cell of an [intact](is_intact_grid) grid, returns the overlap with that whole grid,
/// under the cell's name. Otherwise returns `None`.
///
/// `grid` remembers the last such overlap, so that a grid is not measured again for each cell. The
/// caller must reset it when a collider is passed.
fn measure_as_part_of_grid(
    shape: &Proxy<'_>,
    id: PartId,
    colliders: Colliders<'_>,
    budget: &Budget,
    grid: &mut Option<ColliderOverlap>,
) -> Option<ColliderOverlap> {
    if grid.is_some_and(|grid| grid.part.shape != id.shape) {
        *grid = None;
    }
    if grid.is_none() && id.child.is_some() {
        let rect = shape.bounds().rect();
        if colliders.with_shape(id.shape, rect, |other, _| is_intact_grid(other)) == Some(true) {
            *grid = measure(shape, PartId::of(id.shape), colliders, budget, Effort::Full);
        }
    }
    grid.map(|grid| ColliderOverlap { part: id, hit: grid.hit.on(id), ..grid })
}

/// How carefully an overlap is measured.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Through a face on the level's boundary, if the collider has one and the budget allows.
    Full,
    /// With the collider alone, so the normal may be that of an internal edge.
    Quick,
}

/// The measure of an overlap, before it is given its collider's name.
struct OverlapMeasure {
    /// The number of the edge that is hit, if the collider is an outline.
    edge: Option<usize>,
    hit: Hit,
    /// As in [`ColliderOverlap`].
    depenetration: Option<Depenetration>,
}

/// Measures the overlap of `shape` with the collider `id`. Returns `None` if the collider has been
/// passed since it was listed.
///
/// Once half the budget is spent, a convex collider gets only a quick measure, whatever `effort`.
pub fn measure(
    shape: &Proxy<'_>,
    id: PartId,
    colliders: Colliders<'_>,
    budget: &Budget,
    effort: Effort,
) -> Option<ColliderOverlap> {
    let rect = shape.bounds().rect();
    colliders.with_collider(id, rect, |other| {
        let is_quick = effort == Effort::Quick || budget.is_half_spent() && other.small().is_some();
        // A tile with neighbours all round has no face on the boundary to look for.
        let is_buried = || other.small().is_some_and(|other| is_enclosed(other, &colliders));
        let on_boundary = if is_quick || is_buried() {
            None
        } else {
            measure_through_boundary(shape, other, colliders, budget)
        };
        let OverlapMeasure { edge, hit, depenetration } = on_boundary.or_else(|| {
            // In a quick measure with a convex collider, a shape of many parts stands for its box.
            let corners = Aabb::from_rect(rect).vertices();
            let is_boxed = is_quick && shape.small().is_none() && other.small().is_some();
            let measured = if is_boxed { Proxy::sharp(&corners) } else { *shape };
            measure_alone(&measured, other, budget)
        })?;
        // An edge that was listed as a collider of its own keeps its number.
        let part = if id.is_numbered { id } else { id.with_edge(edge) };
        Some(ColliderOverlap { part, hit: hit.on(part), depenetration })
    })
}

/// Measures an overlap as the plain contact of two shapes, with no regard for neighbours. It is the
/// fallback when a face on the boundary is not found or not looked for. Returns `None` if the two
/// are apart.
fn measure_alone(shape: &Proxy<'_>, other: &Proxy<'_>, budget: &Budget) -> Option<OverlapMeasure> {
    let contact = contact_within(shape, other, budget)?;
    // Never zero, since a depth above zero is what marks a hit as an overlap.
    let depth = to_positive_f32(contact.depth.into());
    let hit = Hit { depth, ..Hit::new(0.0, contact.points()[0], contact.normal) };
    Some(OverlapMeasure { edge: contact.edge, hit, depenetration: None })
}

/// Measures an overlap through the nearest face of `other` that is on the boundary of all the
/// `colliders`. Returns `None` if it finds no such face.
///
/// It runs a depenetration search against `other` alone, and refuses each candidate that leaves
/// through an internal edge.
fn measure_through_boundary(
    shape: &Proxy<'_>,
    other: &Proxy<'_>,
    colliders: Colliders<'_>,
    budget: &Budget,
) -> Option<OverlapMeasure> {
    let has_many_parts = other.small().is_none();
    let mut accepted = None;
    // For a collider of many parts, the face of the best way out that has been refused.
    let mut refused: Option<CandidateFace> = None;
    let accept = &mut |candidate: &Depenetration, obstacle: &CObstacle<'_>| {
        let face = CandidateFace::of(shape, candidate, obstacle);
        let frees = || is_free_at(shape, other, candidate, budget);
        if face.is_slip_off_corner(shape, other) || face.is_internal(colliders, budget) {
            let is_best = refused.as_ref().is_none_or(|best| candidate.beats(&best.candidate));
            if has_many_parts && is_best && frees() {
                refused = Some(face);
            }
            return false;
        }
        // When the shortest way out is refused, a longer one may end on a face that the shape is
        // hardly behind. To measure by that face would make a deep overlap seem a mere touch.
        let understates_depth = refused.as_ref().is_some_and(|refused| {
            face.depth() < refused.depth() - face.slop && !face.ends_with(&refused.candidate)
        });
        if understates_depth || !frees() {
            return false;
        }
        accepted = Some(face);
        true
    };
    let level = other.as_boundary();
    let mut search = DepenetrationSearch::new(shape.as_boundary(), DVec2::ZERO, &level, budget);
    let best = search.find_or_settle(&mut ObstacleCache::default(), f64::INFINITY, accept)?;

    // Where the way out ends in a corner, as between a floor and a wall, the deeper face counts. It
    // may have been refused as internal, only because the other face rises right beside it.
    let plane = match &refused {
        Some(face) if face.ends_with(&best) && face.candidate.beats(&best) => face.plane,
        _ => accepted.filter(|face| !face.is_only_slid_along())?.plane,
    };
    let is_minimum = has_many_parts && refused.is_none();
    let depth = to_positive_f32(plane.normal.dot(best.offset));
    Some(OverlapMeasure {
        edge: plane.part.edge_number(),
        hit: Hit { depth, ..plane.hit(0.0) },
        depenetration: is_minimum.then_some(best),
    })
}

/// The face of a collider that a candidate depenetration would leave the shape resting on.
/// [`measure_through_boundary`] judges the candidate by it, and takes the hit from it.
struct CandidateFace {
    candidate: Depenetration,
    plane: ContactPlane,
    /// A length that rounding can account for there: two float steps.
    slop: f64,
}

impl CandidateFace {
    /// Finds the face for a `candidate` that lies on the boundary of `obstacle`, the C-obstacle of
    /// `shape` with one part of the collider. The search must have begun at a translation of zero,
    /// so that the candidate's offset is a point in configuration space.
    fn of(shape: &Proxy<'_>, candidate: &Depenetration, obstacle: &CObstacle<'_>) -> Self {
        let rounding = ulp(shape.bounds().extent(candidate.offset).max_element());
        // A place on a round corner that is within rounding of a flat face counts as on that face.
        let (flat_face, _) = obstacle.separating_face(candidate.offset);
        let is_nearly_flat = !candidate.is_flat && flat_face.length >= -rounding;
        let normal = if is_nearly_flat { flat_face.normal } else { candidate.normals[0] };
        let plane = ContactPlane::of(obstacle, candidate.offset, normal);
        let slop = 2.0 * max(rounding, ulp(plane.point.abs().max_element()));
        Self { candidate: *candidate, plane, slop }
    }

    /// How far the shape is behind this face.
    fn depth(&self) -> f64 {
        self.plane.normal.dot(self.candidate.offset)
    }

    /// Whether the candidate moves the shape along this face, and not at all out of it. The
    /// search may give such a candidate when it tries moves along the axes and diagonals. The face
    /// then says nothing of how deep the shape is.
    fn is_only_slid_along(&self) -> bool {
        self.depth() <= self.slop && self.candidate.length() > 2.0 * self.slop
    }

    /// Whether the candidate leaves the shape at the same place as another, to within rounding.
    fn ends_with(&self, other: &Depenetration) -> bool {
        self.candidate.offset.distance(other.offset) <= self.slop
    }

    /// Whether the candidate takes a shape of many parts off the convex collider `other` in some
    /// direction other than the face's normal. Such a shape can slip off the corner of a tile with
    /// any normal, which says nothing of its depth, so the candidate is refused.
    fn is_slip_off_corner(&self, shape: &Proxy<'_>, other: &Proxy<'_>) -> bool {
        let can_slip = shape.small().is_none() && other.small().is_some();
        let is_along_normal = self.plane.normal.perp_dot(self.candidate.offset).abs() <= self.slop;
        can_slip && !is_along_normal
    }

    /// Whether one of `colliders` covers the face, so that it is an internal edge of the level. It
    /// looks only at the point of contact, and colliders that are `slop` apart count as flush.
    fn is_internal(&self, colliders: Colliders<'_>, budget: &Budget) -> bool {
        is_internal(&colliders, self.plane.point, self.plane.normal, self.slop, budget)
    }
}
