//! Begins a move: reports the overlaps that the mover starts in, and pushes it out of them.
//!
//! The simple algorithm has three steps:
//!
//! 1. Ask the game about each collider that the mover is in.
//! 2. Find the nearest free position that the mover's centre can reach, within three times the
//!    deepest overlap. An [`Escape`] does that.
//! 3. If there is none, the mover is stuck.
//!
//! The hard part is that step 2 depends on colliders which the mover is *not* in. Nobody has asked
//! about those yet, and the game should be asked about as few as possible.
//!
//! ```text
//!     +-------------b---+
//!     |                 |
//!     |                 |- - - - +     The mover M is sunk in the rock, and in nothing else.
//!     |  rock      [M]  a   ?    |     It leaves at a if the shape marked ? is passed, as
//!     |                 |- - - - +     water is. If that blocks, it has further to go, to b.
//!     |                 |
//! ```
//!
//! So [`push_out`] has two strategies:
//!
//! - *Hopeful*: search among only the known blockers, and then ask about what is at the result and
//!   on the way to it. Most often that is nothing, and the result stands.
//! - *Cautious*, if that fails or would be slow: assume that everything blocks, and search again.
//!   Then `openings` asks about the colliders that are nearer than the result.
//!
//! A character's responder classifies each collider before a search sees it, so it has no list of
//! known blockers, and goes straight to the cautious search.

use super::Response;
use super::colliders::{ColliderFilter, Colliders, ShapeOrder};
use super::openings::{escape_through_opening, passes_any_neighbour};
use super::overlap::{
    ColliderOverlap, DescribeOverlap, MANY_OVERLAPS, ask_about_overlaps, ask_at, for_each_overlap,
};
use super::responses::{ColliderSet, KnownBlockers, Responder};
use super::shape::{Mover, search_for_position};
use super::surroundings::Surroundings;
use crate::composite::{PartId, Parts, Proxy, proxies_intersect};
use crate::convex::{Depenetration, Hit};
use crate::cspace::{DepenetrationSearch, SLOP_ULPS, time_of_impact};
use crate::math::exact::Path;
use crate::math::{Both, Rect, max, offset, to_f32, unit};
use crate::shape::{AsShape, Convex, Point, ShapeRef};
use crate::space::Scene;
use crate::work::Budget;
use core::ops::ControlFlow;
use glam::DVec2;

/// The longest push, in multiples of the deepest overlap, as the docs of `move_shape` promise. A
/// longer one would take a crushed mover through what crushes it.
const LONGEST_PUSH: f64 = 3.0;

/// How a move begins.
pub enum StartOutcome {
    /// The mover is free at this position, which is the given one unless it was pushed out.
    Free(Point),
    /// It is in an overlap, and no short push frees it.
    Stuck,
    /// It is outside the range of `f32`.
    Invalid,
}

/// Asks about the overlaps of the mover at `position`, and pushes it out of those that block.
/// `move_shape` and a character's step call this before they move, since a cast must start from a
/// free position.
///
/// `on_overlap` is called with each overlap that blocks, and the response to it. `mover.base`, the
/// position at a translation of zero, must be zero, so that a position is also a translation.
///
/// The push is at most [`LONGEST_PUSH`] times the depth of the deepest overlap. A caller that has a
/// better measure of how deep the mover is passes that as `depth`.
pub fn start(
    mover: &Mover<'_>,
    position: Point,
    surroundings: &mut Surroundings<'_>,
    responder: &mut dyn Responder,
    on_overlap: &mut dyn FnMut(&ColliderOverlap, Response),
    depth: Option<f64>,
) -> StartOutcome {
    debug_assert!(mover.base == DVec2::ZERO);
    if mover.is_free(position, surroundings.colliders(responder)) {
        return StartOutcome::Free(position);
    }

    let scene = surroundings.scene;
    let mut overlaps = StartOverlaps::new(mover, position);
    let mut has_passed = false;
    let is_valid = mover.if_placed(position, &mut |placed: &Proxy<'_>| {
        let on_blocker = &mut |overlap: &ColliderOverlap, response| {
            overlaps.add(overlap, scene);
            on_overlap(overlap, response);
            ControlFlow::Continue(())
        };
        has_passed =
            ask_about_overlaps(placed, surroundings, responder, &|_, hit, _| Some(hit), on_blocker);
        true
    });
    if !is_valid {
        return StartOutcome::Invalid;
    }
    if mover.is_free(position, surroundings.colliders(responder)) {
        return StartOutcome::Free(position);
    }

    loop {
        // What has been passed was still covering faces when the overlaps were measured.
        if has_passed {
            overlaps = StartOverlaps::measure(mover, position, surroundings, responder);
        }
        overlaps.deepest = depth.unwrap_or(overlaps.deepest);
        if let Some(free) = push_out(mover, position, &overlaps, surroundings, responder) {
            return StartOutcome::Free(free);
        }
        // The last hope is that a neighbour is passable, which changes the overlaps' depths.
        has_passed = overlaps.are_worth_asking_around(responder)
            && mover.if_placed(position, &mut |placed: &Proxy<'_>| {
                passes_any_neighbour(placed, surroundings, responder)
            });
        if !has_passed {
            return StartOutcome::Stuck;
        }
    }
}

/// Returns the position that the mover is pushed to, out of the `overlaps` that it has at
/// `position`, or `None` if no short push frees it. The module's docs give the two strategies.
fn push_out(
    mover: &Mover<'_>,
    position: Point,
    overlaps: &StartOverlaps,
    surroundings: &mut Surroundings<'_>,
    responder: &mut dyn Responder,
) -> Option<Point> {
    // The second term is how far the mover may have to go to undo an overlap of mere rounding.
    let limit = LONGEST_PUSH * overlaps.deepest + mover.rounding_reach(position.as_dvec2());
    let escape = &Escape::new(mover, position, &overlaps.entered);
    // Most pushes are about as long as the deepest overlap, so half the limit covers them. This
    // lists the shapes within it, only for speed: a longer push still sees every shape.
    surroundings.focus(mover.bounds(), position.as_dvec2(), limit / 2.0);
    surroundings.budget.renew();
    let mut guess = overlaps.sole.map(|sole| sole.depenetration);

    // Deep in a grid, the few cells that are known say nothing of where the rock ends.
    let is_deep_in_grid = overlaps.has_cells && overlaps.deepest > mover.bounds().diagonal();
    if overlaps.are_worth_asking_around(responder) && !is_deep_in_grid {
        // A guess for a grid was measured with all of its cells, and few of those are known.
        let hopeful_guess = if overlaps.has_cells { None } else { guess };
        let known = KnownBlockers::of(responder);
        // If the known blockers leave no room, more blockers cannot make any.
        let hopeful = escape.nearest_free(surroundings, &known, limit, hopeful_guess)?;
        if !finds_blocker_on_way_to(hopeful, escape, surroundings, responder) {
            return Some(hopeful);
        }
        guess = None;
    }

    let cautious = escape.nearest_free(surroundings, responder, limit, guess);
    let reach = cautious.map_or(limit, |cautious| offset(position, cautious).length());
    escape_through_opening(escape, reach, surroundings, responder).or(cautious)
}

/// Asks about the colliders that the mover would be in at `target`, and then about those that its
/// centre would go through to get there. Returns whether any of them blocks. If one does, the
/// hopeful search chose `target` without seeing it, and the result cannot stand.
fn finds_blocker_on_way_to(
    target: Point,
    escape: &Escape<'_>,
    surroundings: &Surroundings<'_>,
    responder: &mut dyn Responder,
) -> bool {
    // The mover does not start in these, so their hits have no depth.
    let describe: DescribeOverlap<'_> = &|_, hit, _| Some(Hit { depth: 0.0, ..hit });
    if ask_at(escape.mover, target, describe, surroundings, responder) {
        return true;
    }
    // A collider that is passed drops out of `colliders`, so each round finds a new one.
    while let Some((part, hit)) =
        first_in_the_way(target, escape, surroundings.colliders(responder))
    {
        let is_known = KnownBlockers::of(responder).contains(part);
        if is_known || responder.ask(part, &hit).is_some() {
            return true;
        }
    }
    false
}

/// Returns a collider that bars the way of the mover's centre to `target`, and the hit with which
/// to ask the game about it. It is the first that is found, and need not be the nearest. The hit
/// has `t == 0`, since a push takes none of the move's time.
fn first_in_the_way(
    target: Point,
    escape: &Escape<'_>,
    colliders: Colliders<'_>,
) -> Option<(PartId, Hit)> {
    let mut first = None;
    escape.any_in_the_way(target, colliders, &mut |part, hit, _| {
        first = Some((part, Hit { t: 0.0, ..hit }.on(part)));
        true
    });
    first
}

/// A summary of the overlaps with blockers that the mover starts in. From it [`push_out`] takes the
/// limit of the push, its strategy and its first guess.
#[derive(Default)]
struct StartOverlaps {
    count: usize,
    /// The greatest depth.
    deepest: f64,
    /// An overlap of up to this depth is only rounding.
    rounding: f64,
    /// The blockers that the mover is in by more than `rounding`. A grid is listed whole.
    entered: ColliderSet,
    /// Whether any of the blockers is a grid or a cell.
    has_cells: bool,
    /// The blocker, if there is only one and its minimum translation is known.
    sole: Option<SoleBlocker>,
}

/// The one blocker that a mover is in. A grid counts as one.
#[derive(Clone, Copy)]
struct SoleBlocker {
    id: PartId,
    /// The minimum translation out of it, which is likely to free the mover altogether.
    depenetration: Depenetration,
}

impl StartOverlaps {
    /// Makes a summary with no overlaps in it yet, for the mover at `position`.
    fn new(mover: &Mover<'_>, position: Point) -> Self {
        let float_step = mover.slop_at(position.as_dvec2()).ulps().max_element();
        // The slop is `SLOP_ULPS` float steps on each axis, so twice that bounds it on any normal.
        Self { rounding: 2.0 * SLOP_ULPS * float_step, ..Self::default() }
    }

    /// Measures the overlaps afresh, for use after a collider has been passed, which can uncover a
    /// nearer face. The game must have been asked about all of them already.
    fn measure(
        mover: &Mover<'_>,
        position: Point,
        surroundings: &Surroundings<'_>,
        responder: &dyn Responder,
    ) -> Self {
        let mut overlaps = Self::new(mover, position);
        mover.if_placed(position, &mut |placed: &Proxy<'_>| {
            let add = &mut |overlap: &ColliderOverlap| overlaps.add(overlap, surroundings.scene);
            for_each_overlap(placed, surroundings.colliders(responder), surroundings.budget, add);
            true
        });
        overlaps
    }

    /// Counts in an overlap, which must be with a blocker of `scene`. The cells of a grid each add
    /// to `count`, but are one blocker in `entered` and `sole`.
    fn add(&mut self, overlap: &ColliderOverlap, scene: &Scene) {
        let ColliderOverlap { part, hit, depenetration } = *overlap;
        let is_cell = scene.slot(part.shape).shape.as_shape().has_cells();
        let id = if is_cell { PartId::of(part.shape) } else { part };

        let is_sole = self.count == 0 || self.sole.is_some_and(|sole| sole.id == id);
        self.sole = match depenetration {
            Some(depenetration) if is_sole => Some(SoleBlocker { id, depenetration }),
            _ => None,
        };
        self.has_cells |= is_cell;
        self.count += 1;
        self.deepest = max(hit.depth.into(), self.deepest);
        if f64::from(hit.depth) > self.rounding {
            self.entered.insert(id);
        }
    }

    /// Whether to ask about the colliders around these overlaps one by one. That is too slow in a
    /// heap of many overlaps, and a character's responder has classified them all already.
    fn are_worth_asking_around(&self, responder: &dyn Responder) -> bool {
        responder.known_blockers().is_some() && self.count <= MANY_OVERLAPS
    }
}

// -------------------------------------------------------------------------------------------------
// The escape
//
// Finds the nearest free position that an overlapping mover can reach without going through
// anything. This is law 14 in `docs/guarantees.md`.
//
// A plain depenetration search takes the nearest free position wherever it is, even on the far
// side of a thin floor. So each candidate must pass one more test: the straight path of the
// mover's centre to it may cross no line, and enter no shape that the mover was not in.
//
//     ################
//     ### crusher ####
//     ##+-----+#######+-----+
//     ##|  c  |#######|  a  |        The mover, with centre c, is sunk in the crusher.
//     ==+=====+=======+=====+====    The nearest free position is b, but c would cross
//       |  b  |       thin floor     the floor to get there. So the result is a.
//       +-----+
//
// The exact rules are with `Escape::any_in_the_way`. When a candidate is refused, the search is
// told which part was in the way, so that it can skip to the edge of that part's shadow.
//
// Nothing here asks the game about a collider. The caller's filter decides what blocks.

/// How far apart the positions that one candidate snaps to can be, in multiples of
/// [`Mover::rounding_reach`], the longest push that undoes mere rounding. It is a generous bound.
const SNAP_SPREAD: f64 = 4.0;

/// A mover that is in an overlap, and has to get out. It holds what stays the same over the
/// searches of one push, each of which may have a different collider filter.
pub struct Escape<'a> {
    /// Its `base` is zero.
    pub mover: &'a Mover<'a>,
    /// The position that it starts at.
    pub position: Point,
    /// Its centre, in local space.
    center: DVec2,
    /// Whether the centre is inside the mover. It is not in the hollow of an arch or a hoop.
    contains_its_center: bool,
    /// The blockers that it starts in by more than rounding. A grid is listed whole.
    entered: &'a ColliderSet,
}

impl<'a> Escape<'a> {
    /// Prepares the searches for `mover` at `position`, where it is in the blockers `entered` by
    /// more than rounding. `mover.base` must be zero, so that a position is also a translation.
    pub fn new(mover: &'a Mover<'a>, position: Point, entered: &'a ColliderSet) -> Self {
        debug_assert!(mover.base == DVec2::ZERO);
        let shape = mover.proxy();
        let center = shape.center();
        // A small convex shape always holds its centre.
        let contains_its_center = shape.small().is_some() || shape.fills(center);
        Self { mover, position, center: center.as_dvec2(), contains_its_center, entered }
    }

    /// The box around the mover where it starts. `openings` asks about the cells around this box.
    pub fn rect(&self) -> Rect {
        self.mover.rect_at(self.position.as_dvec2())
    }

    /// Returns the nearest position within `limit` that is free of the colliders that `filter`
    /// keeps, and that the centre can reach. If the budget runs out, the result may not be the
    /// nearest, and `None` does not prove that there is none.
    ///
    /// A `guess` is tried before any search, so no other depenetration may be shorter than it.
    pub fn nearest_free(
        &self,
        surroundings: &mut Surroundings<'_>,
        filter: &dyn ColliderFilter,
        limit: f64,
        guess: Option<Depenetration>,
    ) -> Option<Point> {
        let budget = surroundings.budget;
        let (colliders, cache) = surroundings.colliders_and_cache(self.mover, filter);
        let snap = |candidate: &Depenetration| self.snap(candidate, colliders, budget);
        if let Some(guess) = guess
            && guess.length() <= limit
            && let Some(position) = snap(&guess)
        {
            return Some(position);
        }

        let origin = self.position.as_dvec2();
        let shadow = |by: DVec2, add: &mut dyn FnMut(Convex<'_>, DVec2)| {
            self.add_shadow(to_f32(origin + by), colliders, budget, add)
        };
        let level = colliders.as_boundary();
        let mut search = DepenetrationSearch::new(self.mover.proxy(), origin, &level, budget)
            .with_occluders(&shadow);
        search_for_position(&mut search, limit, cache, &snap)
    }

    /// Returns an `f32` position next to `candidate` that is free and that the centre can reach. It
    /// tries only a few, within some float steps, and `None` makes the search refuse the candidate.
    /// The candidate's offset is from `self.position`.
    fn snap(
        &self,
        candidate: &Depenetration,
        colliders: Colliders<'_>,
        budget: &Budget,
    ) -> Option<Point> {
        // Set once the way is so clearly barred that no other position nearby needs testing.
        let mut is_barred = false;
        let accept = &mut |target| {
            !is_barred
                && budget.spend_on_test(self.mover.is_free(target, colliders))
                && !self.any_in_the_way(target, colliders, &mut |_, _, shape| {
                    is_barred = self.clearly_crosses(self.center, target, shape);
                    true
                })
        };
        candidate.snapped(DVec2::ZERO, self.mover.local.bounds(), self.position.as_dvec2(), accept)
    }

    /// Calls `add` with a convex part that bars the way to `target`, if there is one, and with the
    /// point from which that part casts its shadow: the centre at the start. The search then skips
    /// to the edge of the shadow.
    ///
    /// A centre that is outside the mover is stopped only if the mover meets the part too. So `add`
    /// is then also called with a vertex that does, and the search stops at the edge of either
    /// shadow.
    ///
    /// Returns whether every target up to that edge is barred too, so that the search need try none
    /// of them. It is false if no such vertex is found. It is also false for a round part, since
    /// the search cannot find where its arcs begin the shadow.
    fn add_shadow(
        &self,
        target: Point,
        colliders: Colliders<'_>,
        budget: &Budget,
        add: &mut dyn FnMut(Convex<'_>, DVec2),
    ) -> bool {
        let mut stays_barred = false;
        self.any_in_the_way(target, colliders, &mut |_, hit, shape| {
            let mut ends = Default::default();
            let edge = hit.edge.unwrap_or(0) as u32;
            // Of an outline, this is the run that was hit. An edge of no length may give none.
            let Some(part) = shape.part(edge, &mut ends) else { return false };
            add(part.convex, point_at(self.center, self.position).as_dvec2());
            let mut add_from_a_vertex = || {
                let vertex = self.vertex_that_crosses(target, part.convex, budget)?;
                add(part.convex, point_at(vertex, self.position).as_dvec2());
                Some(())
            };
            stays_barred = part.convex.radius == 0.0
                && self.clearly_crosses(self.center, target, shape)
                && (self.contains_its_center || add_from_a_vertex().is_some());
            true
        });
        stays_barred
    }

    /// Returns a vertex of the mover, in local space, whose path to `target` [clearly
    /// crosses](Self::clearly_crosses) a sharp `part`. `None` does not prove that the mover misses
    /// the part, which may pass between two vertices.
    fn vertex_that_crosses(
        &self,
        target: Point,
        part: Convex<'_>,
        budget: &Budget,
    ) -> Option<DVec2> {
        // The part's box in local space, at the start and at the end.
        let [first, last] =
            [self.position, target].both(|at| part.core_rect().translated_outwards(-at, 0.0));
        let mut found = None;
        self.mover.proxy().any_edge(first.union(last), &mut |[vertex, _]: [Point; 2]| {
            budget.spend(1);
            let vertex = vertex.as_dvec2();
            found = self.clearly_crosses(vertex, target, &part.into()).then_some(vertex);
            found.is_some()
        });
        found
    }

    /// Whether `test` holds for some collider that bars the way of the centre to `target`. It gets
    /// the collider's name, the centre's hit on it, and its shape.
    ///
    /// A collider bars the way if the centre's path meets it, with two exceptions:
    ///
    /// - The centre [may go through](Self::may_go_through) some colliders that the mover is in.
    /// - A centre that is outside the mover is stopped only by what the mover itself touches too.
    pub fn any_in_the_way(
        &self,
        target: Point,
        colliders: Colliders<'_>,
        test: &mut dyn FnMut(PartId, Hit, &Proxy<'_>) -> bool,
    ) -> bool {
        let ends = [point_at(self.center, self.position), point_at(self.center, target)];
        let segment = Proxy::sharp(&ends);
        let center = Proxy::sharp(&ends[..1]);
        let is_exempt = |id, shape: &Proxy<'_>| self.may_go_through(id, shape, &center, colliders);
        let mut test_if_hit = |id: PartId, shape: &Proxy<'_>| {
            let path = Path { heading: ends, max_t: 1.0 };
            // This needs the two to start apart. They do, since what the centre touches is exempt.
            let Some(hit) = time_of_impact(&center, path, shape) else { return false };
            let counts = self.contains_its_center || self.mover_meets(target, shape);
            counts && test(id.with_edge(hit.edge), hit, shape)
        };
        let rect = segment.bounds().core;
        colliders.any_whole(rect, ShapeOrder::Repeatable, &mut |id, shape| match shape {
            // A grid is one shape here, so all of its cells are exempt together.
            Proxy::Union(grid) if grid.children.are_cells() && is_exempt(id, shape) => false,
            Proxy::Union(union) => {
                union.any_near(segment.bounds(), Some(ends), &mut |number, child: &ShapeRef<'_>| {
                    let id = id.child(number);
                    child.test_proxy(&mut |child: &Proxy<'_>| {
                        !is_exempt(id, child) && test_if_hit(id, child)
                    })
                })
            }
            _ => {
                proxies_intersect(&segment, shape)
                    && !is_exempt(id, shape)
                    && test_if_hit(id, shape)
            }
        })
    }

    /// Whether the centre, which starts at the point `center`, may go through the collider `id`.
    ///
    /// It may leave a collider that it starts in. If it starts buried in something solid, it may
    /// also go on through any solid that the mover has entered, as from one tile into the next.
    fn may_go_through(
        &self,
        id: PartId,
        shape: &Proxy<'_>,
        center: &Proxy<'_>,
        colliders: Colliders<'_>,
    ) -> bool {
        if proxies_intersect(center, shape) {
            return true;
        }
        let is_buried = || {
            colliders.any_shape(center.bounds().core, &mut |other: &Proxy<'_>| {
                other.is_solid() && proxies_intersect(center, other)
            })
        };
        let has_inside = || shape.is_solid() || matches!(shape, Proxy::Union(_));
        self.entered.contains(id) && has_inside() && is_buried()
    }

    /// Whether the mover itself touches `shape` anywhere on its straight way to `target`. It spares
    /// a mover such as a hoop from being stopped by what only its empty centre would meet.
    fn mover_meets(&self, target: Point, shape: &Proxy<'_>) -> bool {
        let path = Path { heading: [self.position, target], max_t: 1.0 };
        self.mover.if_placed(self.position, &mut |placed: &Proxy<'_>| {
            proxies_intersect(placed, shape) || time_of_impact(placed, path, shape).is_some()
        })
    }

    /// Whether the path of a point, as the mover goes to `target`, would meet `shape` however
    /// `target` were snapped: a little nearer, or a little to either side. If that is so for the
    /// centre, [`Self::snap`] need not test the candidate's other positions. The point is in local
    /// space, and a false proves nothing.
    fn clearly_crosses(&self, point: DVec2, target: Point, shape: &Proxy<'_>) -> bool {
        let from = point_at(point, self.position);
        let path = offset(from, point_at(point, target));
        let spread = SNAP_SPREAD * self.mover.rounding_reach(target.as_dvec2());
        let crosses_when_moved = |aside: f64| {
            let heading = unit(path);
            let end = point_at(path - heading * spread + heading.perp() * aside, from);
            proxies_intersect(&Proxy::sharp(&[from, end]), shape)
        };
        path.length() > spread && crosses_when_moved(spread) && crosses_when_moved(-spread)
    }
}

/// Returns where a point in the mover's local space is when the mover is at `position`. It is
/// rounded to `f32`, for the exact tests of its path.
fn point_at(point: DVec2, position: Point) -> Point {
    to_f32(point + position.as_dvec2())
}
