//! The character during one step: where it is, unrounded, and the straight moves that it can make.
//!
//! The ride and the walk are both written in terms of a [`Body`]. Its one basic move is
//! [`go`](Body::go), a cast that leaves it at the first hit. Its place is only the `f64`
//! translation [`at`](Body::at), so a caller can try a move and take it back by restoring that.
//!
//! A move reports nothing by itself, since it may be such a trial. Once a move stands, the caller
//! calls [`report`](Body::report), which tells the game what the character has met.
//!
//! A move by `by` is an offset along the world's axes, and every normal is a unit vector. A
//! *passable* collider is one that the game's closure calls `Surface::Pass`, such as a coin.

use super::classify::{Classifier, Scope, SurfaceFilter, Viewpoint, Wanted};
use super::ground::SlopeLimits;
use super::one_way::OneWayRule;
use crate::composite::{PartId, Parts, Proxy, proxies_intersect};
use crate::convex::{Hit, Separation};
use crate::cspace::{
    CObstacle, CSpace, Cast, ContactPlane, MIN_CAST_LENGTH, ObstacleCache, SLOP_ULPS, Slop,
    time_of_impact,
};
use crate::math::exact::Path;
use crate::math::{Both, Rect, offset, pow2, taxicab, to_f32};
use crate::mover::{
    Arrival, Colliders, Mover, PreviousHit, Progress, StartOutcome, Surroundings, TouchingParts,
    round_position, start,
};
use crate::proof;
use crate::shape::Point;
use crate::space::{Handle, Scene, ShortList};
use core::ops::ControlFlow::{self, Break, Continue};
use glam::DVec2;

/// A length of up to this many [slops](Body::slop) may be only the rounding of a few casts, and
/// counts as none.
pub const NEGLIGIBLE_SLOPS: f64 = 4.0;

/// The margin around the region that [`Body::focus`] prepares, in slops. It covers the many small
/// casts and probes that reach a few slops past the motion. It is empirical.
const FOCUS_MARGIN: f64 = 256.0;

/// A slide is over once its part along the wanted move is less than this fraction of that move. It
/// is far below the precision of `f32`, and far above the rounding of `f64`.
const SPENT_SLIDE: f64 = pow2(-40);

/// What lasts for a whole step, and is shared by the bodies that are made during it.
pub struct StepContext<'a> {
    /// The space, with the two caches that [`Body::focus`] fills.
    pub surroundings: Surroundings<'a>,
    /// Asks the game's closure whether a collider is solid, one-way or passable, and remembers it.
    pub classifier: &'a Classifier<'a>,
    /// The character's `up`, steepest ground and step height.
    pub limits: &'a SlopeLimits,
    /// `None` if the game did not ask for reports.
    pub reporter: Option<Reporter<'a>>,
    /// Whether the passable colliders that the character started in have been reported.
    pub has_reported_start: bool,
}

/// The character's shape, somewhere in the middle of a step.
pub struct Body<'a, 'b> {
    pub mover: &'a Mover<'a>,
    pub context: &'a mut StepContext<'b>,
    /// The mover's translation.
    pub at: DVec2,
    /// The shapes that it can meet.
    pub scope: Scope<'a>,
    /// How deep in a one-way collider it may be and still be held, besides rounding.
    pub one_way_allowance: f64,
    /// The translation up to which what it went through has been reported.
    reported_to: DVec2,
}

/// The hit that stopped a straight move.
#[derive(Clone, Copy)]
pub struct Stop {
    pub plane: ContactPlane,
    /// The fraction of the move that was not made.
    pub fraction_left: f64,
}

impl<'a, 'b> Body<'a, 'b> {
    /// Makes a body at the translation `at`, which can meet every shape. The ride and the walk each
    /// make their own. Nothing is tested, so the body may be in an overlap.
    pub fn new(mover: &'a Mover<'a>, at: DVec2, context: &'a mut StepContext<'b>) -> Self {
        Self { mover, context, at, scope: Scope::All, one_way_allowance: 0.0, reported_to: at }
    }

    /// Prepares the caches for moves that stay within `reach` of here, and most likely within the
    /// box of offsets from `low` to `high`. Moves that go further are only slower.
    ///
    /// One cache lists the shapes within `reach`, and the other holds the C-obstacles in the box.
    /// Without them each cast searches the space's tree and builds its own. They are filled for the
    /// present `scope`, so set that first.
    pub fn focus(&mut self, [low, high]: [DVec2; 2], reach: f64) {
        let margin = FOCUS_MARGIN * self.slop();
        let region = [self.at + low - margin, self.at + high + margin];
        // The list gets a second margin, since searches at the region's edge look a little past it.
        self.context.surroundings.focus(self.mover.bounds(), self.at, reach + 2.0 * margin);

        let filter = self.filter();
        filter.classifier.set_solid_region(None);
        // Most often everything near is solid. So gather it all, and classify it from the gathered
        // C-obstacles, which give cheap hits.
        let keeps_all = &filter.wanting(Wanted::Any);
        let are_solid = |cache: &ObstacleCache| filter.classify_gathered(cache, region);
        self.context
            .surroundings
            .gather_hopefully(self.mover, region, &filter, keeps_all, are_solid);
    }

    /// Pushes the character out of any overlap at `position`, which is where the body must be.
    /// Returns where its own motion starts, and does not move the body. The mover's `base` must be
    /// zero, so that a position is also a translation.
    pub fn leave_overlaps(&mut self, position: Point) -> StartOutcome {
        let mover = self.mover;
        let mut filter = self.filter();
        let surroundings = &self.context.surroundings;
        let is_plainly_free = || {
            let touching =
                TouchingParts::of(mover, self.at, Arrival::Unknown, surroundings, &filter)?;
            touching.is_free(mover, position)?.then_some(StartOutcome::Free(position))
        };
        if let Some(outcome) = proof::attempt(is_plainly_free) {
            return outcome;
        }
        // Two characters who walk flush up to one with no width put it in their seam. That is no
        // overlap to be pushed out of, though the seam of two tiles is.
        if mover.slop_at(self.at).may_be_thin(0.0) && self.is_only_among_company(position) {
            return StartOutcome::Free(position);
        }
        filter.is_starting = true;
        // The push may take it into a one-way collider from any side but above, just as if it were
        // passing through one already.
        filter.one_way.is_passing = true;
        match self.push_out(position, filter) {
            // Only the level crushes.
            StartOutcome::Stuck if self.is_only_among_company(position) => {
                StartOutcome::Free(position)
            }
            outcome => outcome,
        }
    }

    /// Pushes the character out of what `filter` keeps. A one-way collider never crushes, so one
    /// that leaves no room nearby gives way.
    ///
    /// So it first finds the push out of the solid colliders alone. It then looks for one that also
    /// keeps out of the one-way colliders, and is at most three times as long. Without that limit,
    /// a character with its head in the ceiling could be thrown to the end of a ledge under it.
    fn push_out(&mut self, position: Point, mut filter: SurfaceFilter<'_>) -> StartOutcome {
        let (mover, surroundings) = (self.mover, &mut self.context.surroundings);
        let only_solid = &mut filter.wanting(Wanted::Solid);
        let out_of_solid = start(mover, position, surroundings, only_solid, &mut |_, _| {}, None);
        let StartOutcome::Free(free) = out_of_solid else { return out_of_solid };
        if !filter.classifier.has_seen_one_way() {
            return out_of_solid;
        }
        let depth = (free != position).then(|| offset(position, free).length());
        let outcome = start(mover, position, surroundings, &mut filter, &mut |_, _| {}, depth);
        let StartOutcome::Free(on_one_way) = outcome else { return out_of_solid };
        // A foot with no thickness may have hit a ceiling that is level with the top of a ledge.
        // It is not lifted onto the ledge, since there is no gap between the two to stand in.
        let is_only_lifted = free == position && on_one_way != position;
        let solid = surroundings.colliders(only_solid);
        let is_pinched = is_only_lifted && !mover.keeps_its_side(self.at, on_one_way, solid);
        if is_pinched { out_of_solid } else { outcome }
    }

    /// Whether the character is in a crowd, and at `position` is free of all but its members.
    fn is_only_among_company(&self, position: Point) -> bool {
        let level = SurfaceFilter { scope: Scope::Level, ..self.filter() };
        self.context.classifier.company.is_some()
            && self.mover.is_free(position, self.context.surroundings.colliders(&level))
    }

    /// Moves the body straight by `by`, as far as it can go. Returns the hit that stopped it, or
    /// `None` if it went all the way.
    ///
    /// A one-way collider stops it only with a normal that is ground. If it is hit with any other,
    /// it is *refused*: left out for the rest of this move, which then goes on.
    pub fn go(&mut self, by: DVec2) -> Option<Stop> {
        let classifier = self.context.classifier;
        let mut fraction_left = 1.0;
        let mut refused = ShortList::<PartId>::default();
        loop {
            let rest = by * fraction_left;
            if taxicab(rest) < MIN_CAST_LENGTH {
                return None;
            }
            let had_seen_one_way = classifier.has_seen_one_way();
            let mut filter = self.filter();
            filter.one_way.refused = refused.as_slice();
            let mut cast = Cast::new(self.mover.slop, self.at, rest, 1.0);
            let surroundings = &self.context.surroundings;
            let hit =
                surroundings.with_cspace(self.mover, &filter, |cspace| cast.first_hit(cspace));
            // If this cast found the step's first one-way collider, the filter was made without
            // checking whether the body is part way through one. So the cast is made again.
            if classifier.has_seen_one_way() != had_seen_one_way {
                continue;
            }

            let Some(hit) = hit else {
                self.at = cast.end();
                return None;
            };
            self.at = hit.at;
            fraction_left *= 1.0 - hit.t;
            if self.limits().is_ground(hit.plane.normal) || !self.is_one_way(hit.plane) {
                return Some(Stop { plane: hit.plane, fraction_left });
            }
            // Each round refuses a new collider, which is what ends the loop.
            debug_assert!(!refused.as_slice().contains(&hit.plane.part.collider_id()));
            refused.push(hit.plane.part.collider_id());
        }
    }

    /// The loop of every slide. It moves the body by `by`, and calls `turn` at each hit, with the
    /// hit before that. `turn` gives the next move, or ends the slide with a result.
    ///
    /// Returns `None` if a move goes all the way. A slide that has stopped getting anywhere ends
    /// with the default result.
    pub fn slide_with<T: Default>(
        &mut self,
        mut by: DVec2,
        mut turn: impl FnMut(&mut Self, Stop, Option<PreviousHit>) -> ControlFlow<T, DVec2>,
    ) -> Option<T> {
        let mut previous = None;
        let mut progress = Progress::new(self.at);
        loop {
            let stop = self.go(by)?;
            let hit = PreviousHit { normal: stop.plane.normal, at: self.at };
            by = match turn(self, stop, previous.replace(hit)) {
                Continue(next) => next,
                Break(result) => return Some(result),
            };
            if !self.may_go_on(&mut progress, stop.plane) {
                return Some(T::default());
            }
        }
    }

    /// Moves the body by `wanted`, sliding along whatever it hits, with no regard for `up`.
    ///
    /// `on_hit` is called with each contact plane, and the part of the move that is left there. It
    /// serves a top-down walk, and the moves that platforms cause.
    pub fn slide(&mut self, wanted: DVec2, on_hit: &mut dyn FnMut(&mut Self, ContactPlane, DVec2)) {
        let mut by = wanted;
        self.slide_with(wanted, |body, Stop { plane, fraction_left }, previous| {
            let into = plane.normal * plane.normal.dot(by);
            on_hit(body, plane, by * fraction_left);
            by = (by - into) * fraction_left;

            // In a corner, this plane turns it back into the previous one, which it still touches.
            let is_wedged = previous.is_some_and(|previous| {
                previous.normal.dot(by) < 0.0 && taxicab(body.at - previous.at) <= body.slop()
            });
            let is_spent = by.dot(wanted) <= SPENT_SLIDE * wanted.dot(wanted);
            if is_wedged || is_spent { Break(()) } else { Continue(by) }
        });
    }

    /// Records in `progress` that the body has hit `plane` here. Returns whether its slide may go
    /// on, which it may not after too many hits that got nowhere.
    ///
    /// Every loop of casts needs this, or one in a wedge could meet the same two faces for ever.
    /// `progress` must have been made where that loop began.
    pub fn may_go_on(&self, progress: &mut Progress, plane: ContactPlane) -> bool {
        progress.goes_on(self.at, plane.part, self.slop())
    }

    /// Returns the nearest `f32` position to the body at which it is free, if one is within
    /// rounding. It does not move the body. The ride and the walk end with this, when casts have
    /// left the body at most a slop deep in anything.
    pub fn rounded(&mut self, arrival: Arrival) -> Option<Point> {
        let Self { mover, at, .. } = *self;
        let mut filter = self.filter();
        let surroundings = &mut self.context.surroundings;
        let position = round_position(mover, at, arrival, surroundings, &mut filter);
        if position.is_some() || !filter.classifier.has_seen_one_way() {
            return position;
        }
        // A one-way collider never crushes, so one that leaves no room gives way.
        round_position(mover, at, arrival, surroundings, &mut filter.wanting(Wanted::Solid))
    }
}

/// Questions about the body where it is.
impl<'a, 'b> Body<'a, 'b> {
    /// The character's slope limits. The result does not borrow the body, so a caller can keep it
    /// while it moves the body.
    pub fn limits(&self) -> &'b SlopeLimits {
        self.context.limits
    }

    /// A length that rounding alone can account for here: a cast's slop on both axes. The other
    /// tolerances of a step are small multiples of it.
    #[inline(never)]
    pub fn slop(&self) -> f64 {
        2.0 * SLOP_ULPS * self.mover.slop_at(self.at).ulps().max_element()
    }

    /// The height of the body's lowest point, along `up`. It is measured from the world's origin,
    /// to compare with `point.dot(up)` of a contact when judging a step. `up` should not be zero.
    pub fn feet_height(&self) -> f64 {
        let up = self.limits().up;
        self.mover.lowest_along(up) + self.at.dot(up)
    }

    /// Returns the collider filter that keeps what blocks the body here. Whether a one-way collider
    /// blocks depends on where the body is, so make a new filter after each move.
    #[inline(never)]
    pub fn filter(&self) -> SurfaceFilter<'a> {
        let mut filter = SurfaceFilter {
            classifier: self.context.classifier,
            scope: self.scope,
            wanted: Wanted::Blocking,
            viewpoint: Viewpoint { mover: self.mover, at: self.at },
            one_way: OneWayRule {
                limits: self.context.limits,
                allowance: self.one_way_allowance,
                is_passing: false,
                refused: &[],
            },
            is_starting: false,
        };
        if filter.classifier.has_seen_one_way() {
            let only_one_way = filter.wanting(Wanted::OneWay);
            let colliders = self.context.surroundings.colliders(&only_one_way);
            filter.one_way.is_passing = filter.one_way.is_inside_any(filter.viewpoint, colliders);
        }
        filter
    }

    /// Whether the body is part way through a one-way collider. A ride asks, so that a sinking
    /// platform does not catch a character that is dropping through it. It is false until a search
    /// or [`Self::focus`] has classified some collider as one-way.
    pub fn is_passing(&self) -> bool {
        self.filter().one_way.is_passing
    }

    /// Whether a contact plane belongs to a one-way collider. Such a collider may let the body
    /// through where a solid one would stop or crush it. The plane must come from a cast of this
    /// step, so that its collider has been classified.
    pub fn is_one_way(&self, plane: ContactPlane) -> bool {
        if !self.context.classifier.has_seen_one_way() {
            return false;
        }
        let only_one_way = self.filter().wanting(Wanted::OneWay);
        let near = Rect::around(&[to_f32(plane.point)]);
        self.context.surroundings.colliders(&only_one_way).keeps_collider_of(plane.part, near)
    }

    /// Casts a ray from the world point `from` by `by`, among what blocks the body, and returns the
    /// first contact plane. It shows the shape of the level near a contact. `by` should not be
    /// zero.
    pub fn ray_probe(&self, from: DVec2, by: DVec2) -> Option<ContactPlane> {
        let point = Proxy::sharp(&[Point::ZERO]);
        let filter = self.filter();
        let level = self.context.surroundings.colliders(&filter).as_boundary();
        let mut cast = Cast::new(Slop::new(&point, from), from, by, 1.0).without_sidesteps();
        let hit = cast.first_hit(&CSpace::new(point, &level))?;
        Some(hit.plane)
    }

    /// Calls `each` with the C-obstacle of every blocker that is within two slops of the body, and
    /// the separation from it. A cast gives only one plane, so this is how to find all that the
    /// body stands on or is under. The second slop is a margin, so that rounding loses no contact.
    pub fn for_each_touched(&self, each: &mut dyn FnMut(&CObstacle<'_>, Separation)) {
        let filter = self.filter();
        let reach = 2.0 * self.slop();
        self.context.surroundings.with_cspace(self.mover, &filter, |cspace| {
            cspace.near(self.at, reach, |obstacle| {
                let separation = obstacle.nearest(self.at);
                if separation.length <= reach {
                    each(obstacle, separation);
                }
                None
            })
        });
    }
}

/// Telling the game what the character has met.
impl Body<'_, '_> {
    /// Reports the passable colliders on the straight way from the last report to here, and then
    /// `plane`. The first report of a step includes those that the character started in. Call it at
    /// each bend of the body's path and at its end, since the way between two reports is taken to
    /// be straight.
    #[inline(never)]
    pub fn report(&mut self, plane: Option<ContactPlane>) {
        if self.context.reporter.is_none() {
            return;
        }
        let mut passable = self.filter().wanting(Wanted::Passable);
        passable.viewpoint.at = self.reported_to;
        let StepContext { surroundings, reporter: Some(reporter), has_reported_start, .. } =
            self.context
        else {
            return;
        };
        let colliders = surroundings.colliders(&passable);
        reporter.report_sweep(passable.viewpoint, self.at, colliders, *has_reported_start);
        if let Some(plane) = plane {
            reporter.report(plane.part, plane.hit(0.0));
        }
        *has_reported_start = true;
        self.reported_to = self.at;
    }

    /// Reports the passable colliders that the body is in at the translation `from`, and those on
    /// the straight way from there to here.
    ///
    /// A ride uses it for the character's path as a platform sees it, which starts at the ghost.
    pub fn report_from(&mut self, from: DVec2) {
        let has_reported_start = core::mem::replace(&mut self.context.has_reported_start, false);
        self.reported_to = from;
        self.report(None);
        self.reported_to = self.at;
        self.context.has_reported_start = has_reported_start;
    }
}

/// The game's closure that is called with what the character really meets.
pub type Report<'a> = &'a mut dyn FnMut(Handle, &Hit);

/// Calls the game's [`Report`] closure, and leaves out most repeats.
pub struct Reporter<'a> {
    scene: &'a Scene,
    report: Report<'a>,
    /// The last few colliders that were reported, the latest first. A step meets the same few again
    /// and again, and a fixed number needs no allocation.
    recent: [Option<PartId>; 8],
}

impl<'a> Reporter<'a> {
    /// Makes a reporter for one step, with nothing reported yet. `scene` must be the one that the
    /// step searches, since it turns a part's slot into the handle that the game knows.
    pub fn new(scene: &'a Scene, report: Report<'a>) -> Self {
        Self { scene, report, recent: [None; 8] }
    }

    /// Reports a hit on a part, unless its collider was reported recently.
    fn report(&mut self, part: PartId, hit: Hit) {
        let collider = Some(part.collider_id());
        if !self.recent.contains(&collider) {
            let oldest = self.recent.len() - 1;
            self.recent.copy_within(..oldest, 1);
            self.recent[0] = collider;
            (self.report)(self.scene.handle(part.shape), &hit);
        }
    }

    /// Reports each of `colliders` that the character meets on the straight way from `from` to the
    /// translation `to`. If `has_reported_start`, it skips those that are touched at `from`. Casts
    /// leave out passable colliders, so only this sweep finds them. A touch at `from` was reported
    /// with the stretch of path before it.
    fn report_sweep(
        &mut self,
        from: Viewpoint<'_>,
        to: DVec2,
        colliders: Colliders<'_>,
        has_reported_start: bool,
    ) {
        let ends @ [start, end] = [from.at, to].both(|at| to_f32(from.mover.base + at));
        // The shape is rounded anew at the end, and may then touch what the sweep just misses.
        let touches_at_end = |collider: &Proxy<'_>| {
            from.mover.if_placed(end, &mut |placed: &Proxy<'_>| proxies_intersect(placed, collider))
        };
        from.mover.if_placed(start, &mut |placed: &Proxy<'_>| {
            let rect = placed.bounds().rect();
            let by = end - start;
            let swept = rect.union(rect.translated_outwards(by, rect.rounding(by)));
            colliders.any_collider(swept, &mut |id, collider| {
                let path = Path { heading: ends, max_t: 1.0 };
                if proxies_intersect(placed, collider) {
                    if !has_reported_start {
                        self.report(id, from.hit(collider).on(id));
                    }
                } else if let Some(hit) = time_of_impact(placed, path, collider) {
                    self.report(id, Hit { t: 0.0, ..hit }.on(id.with_edge(hit.edge)));
                } else if touches_at_end(collider) {
                    self.report(id, Viewpoint { at: to, ..from }.hit(collider).on(id));
                }
                false
            })
        });
    }
}
