//! The character's shape during one step: where it is, unrounded, and the straight moves that it can make.

use super::filter::{Classifier, Scope, Surfaces, Wanted};
use super::ground::Gait;
use crate::composite::{PartId, Parts, Proxy, proxies_intersect};
use crate::convex::Hit;
use crate::cspace::{
    CObstacle, CSpace, Cast, ContactPlane, LEAST_STEP, SLOP_ULPS, Separation, Slop, time_of_impact,
};
use crate::math::exact::Path;
use crate::math::{Both, Rect, pow2, taxicab, to_f32};
use crate::mover::{Mover, Progress, Start, Surroundings, round_position, start};
use crate::shape::Point;
use crate::space::{Handle, ShortList};
use glam::DVec2;

pub type Listen<'a> = &'a mut dyn FnMut(Handle, &Hit);

/// What lasts for a whole step.
pub struct Context<'a> {
    pub around: Surroundings<'a>,
    pub classifier: &'a Classifier<'a>,
    pub gait: &'a Gait,
    pub listen: Option<Listen<'a>>,
    /// The last few obstacles that the user has heard of.
    pub heard: [Option<PartId>; 8],
    /// Whether they have heard of what it started in.
    pub has_begun: bool,
}

pub struct Body<'a, 'b> {
    pub mover: &'a Mover<'a>,
    pub context: &'a mut Context<'b>,
    /// The mover's shift.
    pub at: DVec2,
    pub scope: Scope<'a>,
    /// How deep in a one-way part it may be and still be held, besides rounding.
    pub allowance: f64,
    /// Up to where the user has heard of what it went through.
    heard_to: DVec2,
}

/// Where a straight move stopped.
#[derive(Clone, Copy)]
pub struct Stop {
    pub wall: ContactPlane,
    /// The share of the move that is left.
    pub left: f64,
}

impl<'a, 'b> Body<'a, 'b> {
    pub fn new(mover: &'a Mover<'a>, at: DVec2, context: &'a mut Context<'b>) -> Self {
        Self { mover, context, at, scope: Scope::All, allowance: 0.0, heard_to: at }
    }

    /// A length that rounding alone can account for.
    pub fn slop(&self) -> f64 {
        2.0 * SLOP_ULPS * self.mover.slop_at(self.at).ulps().max_element()
    }

    /// The filter for where it is now.
    pub fn surfaces(&self) -> Surfaces<'a> {
        let has_one_way = self.context.classifier.has_one_way.get();
        let mut surfaces = Surfaces {
            classifier: self.context.classifier,
            mover: self.mover,
            gait: self.context.gait,
            scope: self.scope,
            wanted: Wanted::Blocking,
            at: self.at,
            allowance: self.allowance,
            is_starting: false,
            is_passing: false,
            refused: &[],
        };
        if has_one_way {
            let one_way = Surfaces { wanted: Wanted::OneWay, ..surfaces };
            surfaces.is_passing = one_way.is_inside_any(self.context.around.colliders(&one_way));
        }
        surfaces
    }

    /// Says that the next moves keep within `reach`, and most likely within a box about where it is.
    pub fn focus(&mut self, [low, high]: [DVec2; 2], reach: f64) {
        let room = 256.0 * self.slop();
        let region = [self.at + low - room, self.at + high + room];
        self.context.around.focus(self.mover.bounds(), self.at, reach + 2.0 * room);
        let (surfaces, around) = (self.surfaces(), &mut self.context.around);
        surfaces.classifier.solid.set(None);
        if !(around.gather(self.mover, region, &Surfaces { wanted: Wanted::Any, ..surfaces })
            && surfaces.are_solid(around.cache, region))
        {
            around.gather(self.mover, region, &surfaces);
        }
        // Whether a one-way part holds changes with each move.
        if surfaces.classifier.has_one_way.get() {
            around.cache.clear();
        }
    }

    /// Goes straight, as far as it can.
    pub fn go(&mut self, by: DVec2) -> Option<Stop> {
        // Each round but the last passes one more one-way part from the wrong side.
        let (mut left, mut refused) = (1.0, ShortList::<PartId>::default());
        loop {
            if taxicab(by * left) < LEAST_STEP {
                return None;
            }
            let had_one_way = self.context.classifier.has_one_way.get();
            let (surfaces, mut cast) = (
                Surfaces { refused: refused.as_slice(), ..self.surfaces() },
                Cast::new(self.mover.slop, self.at, by * left, 1.0),
            );
            let block = self
                .context
                .around
                .with_cspace(self.mover.proxy(), &surfaces, |cspace| cast.first_hit(cspace));
            // Only now is it known that something near is one-way, which it may be part way through.
            if surfaces.classifier.has_one_way.get() != had_one_way {
                self.context.around.cache.clear();
                continue;
            }
            let Some(block) = block else {
                self.at = cast.end();
                return None;
            };
            (self.at, left) = (block.at, left * (1.0 - block.t));
            if self.context.gait.is_ground(block.plane.normal) || !self.is_one_way(block.plane) {
                return Some(Stop { wall: block.plane, left });
            }
            debug_assert!(!refused.as_slice().contains(&block.plane.part.as_answered()));
            refused.push(block.plane.part.as_answered());
        }
    }

    pub fn is_one_way(&self, wall: ContactPlane) -> bool {
        self.context.classifier.has_one_way.get() && {
            let (one_way, near) = (
                Surfaces { wanted: Wanted::OneWay, ..self.surfaces() },
                Rect::around(&[to_f32(wall.point)]),
            );
            self.context
                .around
                .colliders(&one_way)
                .with_collider(wall.part.as_answered(), near, |_| Some(()))
                .is_some()
        }
    }

    /// Goes on along whatever it meets, and tells `met` of each wall and of the move that is lost to it.
    pub fn slide(&mut self, wanted: DVec2, met: &mut dyn FnMut(&mut Self, ContactPlane, DVec2)) {
        let (mut by, mut last) = (wanted, None::<(DVec2, DVec2)>);
        let mut progress = Progress::from(self.at);
        loop {
            let Some(Stop { wall, left }) = self.go(by) else { return };
            let into = wall.normal * wall.normal.dot(by);
            met(self, wall, into * left);
            by = (by - into) * left;
            let is_wedged = last.is_some_and(|(normal, at)| {
                normal.dot(by) < 0.0 && taxicab(self.at - at) <= self.slop()
            });
            let is_spent = by.dot(wanted) <= pow2(-40) * wanted.dot(wanted);
            if is_wedged || is_spent || !self.gets_on(&mut progress, wall) {
                return;
            }
            last = Some((wall.normal, self.at));
        }
    }

    /// Notes that it has come to a wall, and returns whether its slide may go on.
    pub fn gets_on(&self, progress: &mut Progress, wall: ContactPlane) -> bool {
        progress.goes_on(self.at, wall.part, self.slop())
    }

    /// What a point meets on a short way.
    pub fn feel(&self, from: DVec2, by: DVec2) -> Option<ContactPlane> {
        let (dot, surfaces) = (Proxy::sharp(&[Point::ZERO]), self.surfaces());
        let level = self.context.around.colliders(&surfaces).as_boundary();
        let mut cast = Cast::new(Slop::new(dot, from), from, by, 1.0).without_sidesteps();
        Some(cast.first_hit(&CSpace::new(dot, &level))?.plane)
    }

    /// The height of its lowest point.
    pub fn feet(&self) -> f64 {
        let up = self.context.gait.up;
        self.mover.lowest_along(up) + self.at.dot(up)
    }

    /// Calls `each` with the rings that it touches.
    pub fn for_each_touched(&self, each: &mut dyn FnMut(&CObstacle<'_>, Separation)) {
        let (surfaces, reach) = (self.surfaces(), 2.0 * self.slop());
        self.context.around.with_cspace(self.mover.proxy(), &surfaces, |cspace| {
            cspace.near(self.at, reach, &mut |obstacle| {
                each(obstacle, Some(obstacle.nearest(self.at)).filter(|gap| gap.length <= reach)?);
                None
            })
        });
    }

    /// The nearest `f32` position at which it is in nothing that blocks.
    pub fn rounded(&mut self) -> Option<Point> {
        let (mover, at) = (self.mover, self.at);
        self.unless_squeezed(self.surfaces(), &mut |around, surfaces| {
            round_position(mover, at, around, surfaces)
        })
    }

    /// Where its own motion starts from a position, once it is out of any overlap.
    pub fn start(&mut self, position: Point) -> Start {
        let (mover, mut outcome) = (self.mover, Start::Stuck);
        // It may be pushed into a one-way part from any side but above, as if it were passing through already.
        let surfaces = Surfaces { is_starting: true, is_passing: true, ..self.surfaces() };
        self.unless_squeezed(surfaces, &mut |around, surfaces| {
            outcome = start(mover, position, around, surfaces, &mut |_, _| {});
            (!matches!(outcome, Start::Stuck)).then_some(position)
        });
        outcome
    }

    /// The position that `find` gives. A one-way part never crushes, so one that leaves no room gives way.
    fn unless_squeezed(
        &mut self,
        mut surfaces: Surfaces<'_>,
        find: &mut dyn FnMut(&mut Surroundings<'_>, &mut Surfaces<'_>) -> Option<Point>,
    ) -> Option<Point> {
        let around = &mut self.context.around;
        find(around, &mut surfaces).or_else(|| {
            surfaces.classifier.has_one_way.get().then_some(())?;
            around.cache.clear();
            find(around, &mut Surfaces { wanted: Wanted::Solid, ..surfaces })
        })
    }

    /// Tells the user of what it is in at a shift, and of what it goes through on the straight way from there to here.
    /// For a platform, that way is the character's as the platform sees it.
    pub fn report_from(&mut self, from: DVec2) {
        let has_begun = core::mem::replace(&mut self.context.has_begun, false);
        self.heard_to = from;
        self.report(None);
        (self.heard_to, self.context.has_begun) = (self.at, has_begun);
    }

    /// Tells the user of what it has gone through on the straight way here, and then of a wall.
    pub fn report(&mut self, wall: Option<ContactPlane>) {
        if self.context.listen.is_none() {
            return;
        }
        let passed = Surfaces { wanted: Wanted::Passed, at: self.heard_to, ..self.surfaces() };
        let Context { around, listen: Some(listen), heard, has_begun, .. } = self.context else {
            return;
        };
        let mut tell = |id: PartId, hit: Hit| {
            if !heard.contains(&Some(id.as_answered())) {
                heard.rotate_right(1);
                heard[0] = Some(id.as_answered());
                listen(around.scene.handle(id.shape), &hit);
            }
        };
        let heading = [self.heard_to, self.at].both(|at| to_f32(self.mover.base + at));
        self.mover.if_placed(heading[0], &mut |placed| {
            let (start, by) = (placed.bounds().rect(), heading[1] - heading[0]);
            around.colliders(&passed).any_collider(
                start.union(start.moved_outwards(by, start.rounding(by))),
                &mut |id, part| {
                    if !proxies_intersect(placed, part) {
                        let hit = time_of_impact(placed, Path { heading, max_t: 1.0 }, part);
                        hit.inspect(|hit| {
                            tell(id, Hit { t: 0.0, ..*hit }.on(id.with_edge(hit.edge)))
                        });
                    } else if !*has_begun {
                        tell(id, passed.hit(part).on(id));
                    }
                    false
                },
            )
        });
        wall.inspect(|wall| tell(wall.part, wall.hit(0.0)));
        (self.heard_to, *has_begun) = (self.at, true);
    }
}
