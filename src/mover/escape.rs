//! Finds the nearest free position that an overlapping mover can reach without going through
//! anything. This is law 14 in `docs/guarantees.md`.
//!
//! A plain depenetration search takes the nearest free position wherever it is, even on the far
//! side of a thin floor. So each candidate must pass one more test: the straight path of the
//! mover's centre to it may cross no line, and enter no shape that the mover was not in.
//!
//! ```text
//!     ################
//!     ### crusher ####
//!     ##+-----+#######+-----+
//!     ##|  c  |#######|  a  |        The mover, with centre c, is sunk in the crusher.
//!     ==+=====+=======+=====+====    The nearest free position is b, but c would cross
//!       |  b  |       thin floor     the floor to get there. So the result is a.
//!       +-----+
//! ```
//!
//! The exact rules are with [`Escape::any_in_the_way`]. When a candidate is refused, the search is
//! told which part was in the way, so that it can skip to the edge of that part's shadow.
//!
//! Nothing here asks the game about a collider. The caller's filter decides what blocks.

use super::colliders::{ColliderFilter, Colliders, ShapeOrder};
use super::responses::ColliderSet;
use super::rounding::search_for_position;
use super::shape::Mover;
use super::surroundings::Surroundings;
use crate::composite::{PartId, Parts, Proxy, proxies_intersect};
use crate::convex::{Depenetration, Hit};
use crate::cspace::{DepenetrationSearch, time_of_impact};
use crate::math::exact::Path;
use crate::math::{Rect, offset, to_f32, unit};
use crate::shape::{Convex, Point};
use crate::work::Budget;
use glam::DVec2;

/// How far apart the positions that one candidate snaps to can be, in multiples of
/// [`Mover::rounding_reach`]. It is a generous bound.
const SNAP_SPREAD: f64 = 4.0;

/// A mover that is in an overlap, and has to get out.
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
    pub fn new(mover: &'a Mover<'a>, position: Point, entered: &'a ColliderSet) -> Self {
        debug_assert!(mover.base == DVec2::ZERO);
        let shape = mover.proxy();
        let center = shape.center();
        let contains_its_center = shape.small().is_some() || shape.fills(center);
        Self { mover, position, center: center.as_dvec2(), contains_its_center, entered }
    }

    /// The box around the mover where it starts.
    pub fn rect(&self) -> Rect {
        self.mover.rect_at(self.position.as_dvec2())
    }

    /// Returns the nearest position within `limit` that is free of the colliders that `filter`
    /// keeps, and that the centre can reach.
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
            self.add_shadow(to_f32(origin + by), colliders, add);
        };
        let level = colliders.as_boundary();
        let mut search = DepenetrationSearch::new(self.mover.proxy(), origin, &level, budget)
            .with_occluders(&shadow);
        search_for_position(&mut search, limit, cache, &snap)
    }

    /// Returns an `f32` position next to `candidate` that is free and that the centre can reach.
    fn snap(
        &self,
        candidate: &Depenetration,
        colliders: Colliders<'_>,
        budget: &Budget,
    ) -> Option<Point> {
        // Set once the way is so clearly barred that no other position nearby needs testing.
        let mut is_barred = false;
        let accept = &mut |target| {
            budget.spend_on_test(!is_barred)
                && self.mover.is_free(target, colliders)
                && !self.any_in_the_way(target, colliders, &mut |_, hit, shape| {
                    is_barred = self.clearly_crosses(target, &hit, shape);
                    true
                })
        };
        candidate.snapped(DVec2::ZERO, self.mover.local.bounds(), self.position.as_dvec2(), accept)
    }

    /// Calls `add` with a convex part that bars the way to `target`, if there is one, and with the
    /// point from which that part casts its shadow: the centre at the start.
    fn add_shadow(
        &self,
        target: Point,
        colliders: Colliders<'_>,
        add: &mut dyn FnMut(Convex<'_>, DVec2),
    ) {
        self.any_in_the_way(target, colliders, &mut |_, hit, shape| {
            let mut ends = Default::default();
            let edge = hit.edge.unwrap_or(0) as u32;
            let Some(part) = shape.part(edge, &mut ends) else { return false };
            add(part.convex, self.center_at(self.position).as_dvec2());
            true
        });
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
        test: &mut dyn FnMut(PartId, Hit, Proxy<'_>) -> bool,
    ) -> bool {
        let ends = [self.center_at(self.position), self.center_at(target)];
        let segment = Proxy::sharp(&ends);
        let center = Proxy::sharp(&ends[..1]);
        let is_exempt = |id, shape: Proxy<'_>| self.may_go_through(id, shape, center, colliders);
        let mut test_if_hit = |id: PartId, shape: Proxy<'_>| {
            let path = Path { heading: ends, max_t: 1.0 };
            let Some(hit) = time_of_impact(center, path, shape) else { return false };
            let counts = self.contains_its_center || self.mover_meets(target, shape);
            counts && test(id.with_edge(hit.edge), hit, shape)
        };
        let rect = segment.bounds().core;
        colliders.any_whole(rect, ShapeOrder::Repeatable, &mut |id, shape| match shape {
            // A grid is one shape here, so all of its cells are exempt together.
            Proxy::Union(grid) if grid.children.are_cells() && is_exempt(id, shape) => false,
            Proxy::Union(union) => {
                union.any_near(segment.bounds(), Some(ends), &mut |number, child| {
                    let id = id.child(number);
                    child.test_proxy(&mut |child| !is_exempt(id, child) && test_if_hit(id, child))
                })
            }
            _ => {
                proxies_intersect(segment, shape) && !is_exempt(id, shape) && test_if_hit(id, shape)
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
        shape: Proxy<'_>,
        center: Proxy<'_>,
        colliders: Colliders<'_>,
    ) -> bool {
        if proxies_intersect(center, shape) {
            return true;
        }
        let is_buried = || {
            colliders.any_shape(center.bounds().core, &mut |other| {
                other.is_solid() && proxies_intersect(center, other)
            })
        };
        let has_inside = || shape.is_solid() || matches!(shape, Proxy::Union(_));
        self.entered.contains(id) && has_inside() && is_buried()
    }

    /// Whether the mover itself touches `shape` anywhere on its straight way to `target`.
    fn mover_meets(&self, target: Point, shape: Proxy<'_>) -> bool {
        let path = Path { heading: [self.position, target], max_t: 1.0 };
        self.mover.if_placed(self.position, &mut |placed| {
            proxies_intersect(placed, shape) || time_of_impact(placed, path, shape).is_some()
        })
    }

    /// Whether the centre's path to `target`, which has this `hit` on `shape`, would still meet the
    /// shape if `target` were snapped differently: a little nearer, or a little to either side.
    fn clearly_crosses(&self, target: Point, hit: &Hit, shape: Proxy<'_>) -> bool {
        let from = self.center_at(self.position);
        let to = self.center_at(target);
        let path = offset(from, to);
        let spread = SNAP_SPREAD * self.mover.rounding_reach(target.as_dvec2());
        let is_well_before_the_end = path.length() * (1.0 - f64::from(hit.t)) > spread;
        let crosses_when_moved = |aside: f64| {
            let end = to_f32(to.as_dvec2() + unit(path).perp() * aside);
            proxies_intersect(Proxy::sharp(&[from, end]), shape)
        };
        is_well_before_the_end && crosses_when_moved(spread) && crosses_when_moved(-spread)
    }

    /// Where the centre is when the mover is at `position`.
    fn center_at(&self, position: Point) -> Point {
        to_f32(self.center + position.as_dvec2())
    }
}
