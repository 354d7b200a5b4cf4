//! The character's shape during one step: where it is, unrounded, and the straight legs that it can take.

use super::super::answers::obstacle;
use super::super::depenetrate::round_position;
use super::super::encounter::Encounter;
use super::super::leg::Leg;
use super::super::mover::Mover;
use super::super::slop::{SLOP_ULPS, Slop};
use super::Listen;
use super::sieve::{Surfaces, Wanted, answered_as};
use crate::exact::Path;
use crate::float::{narrow, pow2, taxicab};
use crate::query::Hit;
use crate::query::composite::{Wall, first_impact, proxies_intersect};
use crate::shape::{PartId, Parts, Point, Proxy};
use glam::DVec2;

/// The most one-way parts that one leg passes from the wrong side.
const MAX_REFUSALS: usize = 256;

/// The most slides in one move.
pub const MAX_LEGS: usize = 64;

/// Far less than this is no motion in any `f32`, and its square would underflow.
const LEAST_STEP: f64 = pow2(-200);

pub struct Body<'a, 'b> {
    pub mover: Mover<'a>,
    /// The mover's shift.
    pub at: DVec2,
    pub encounter: Encounter<'a>,
    pub surfaces: &'a Surfaces<'a>,
    /// How deep in a one-way part it may be and still be held, besides rounding.
    pub allowance: f64,
    listen: Option<Listen<'b>>,
    /// Up to where the user has heard of what it went through, if of anything yet.
    heard_to: (DVec2, bool),
    /// The last few obstacles that they heard of.
    heard: [Option<(u64, u32)>; 8],
}

/// Where a leg stopped.
#[derive(Clone, Copy)]
pub struct Stop {
    pub wall: Wall,
    /// The share of the leg that is left.
    pub left: f64,
}

impl<'a, 'b> Body<'a, 'b> {
    pub fn new(
        mover: Mover<'a>,
        at: DVec2,
        encounter: Encounter<'a>,
        surfaces: &'a Surfaces<'a>,
        listen: Option<Listen<'b>>,
    ) -> Self {
        Self {
            mover,
            at,
            encounter,
            surfaces,
            allowance: 0.0,
            listen,
            heard_to: (at, false),
            heard: [None; 8],
        }
    }

    /// A length that rounding alone can account for.
    pub fn slop(&self) -> f64 {
        2.0 * SLOP_ULPS * self.mover.slop_at(self.at).ulps().max_element()
    }

    /// Says that the next legs keep within `reach`.
    pub fn focus(&mut self, reach: f64) {
        self.surfaces.region.set(self.encounter.focus(
            self.mover.proxy().bounds(),
            self.at,
            reach + 64.0 * self.slop(),
        ));
        self.stand();
    }

    fn stand(&self) {
        self.surfaces.stand_at(self.at, self.slop() + self.allowance);
    }

    /// Goes straight, as far as it can.
    pub fn go(&mut self, by: DVec2) -> Option<Stop> {
        let mut left = 1.0;
        let mut refused = None;
        for _ in 0..MAX_REFUSALS {
            if taxicab(by * left) < LEAST_STEP {
                return None;
            }
            self.stand();
            self.surfaces.refused.set(refused);
            let obstacles = self.encounter.obstacles();
            let mut leg = Leg::new(self.mover.proxy(), self.mover.slop, self.at, by * left, 1.0);
            let (unused, mut block) = (leg, leg.first_block(&obstacles));
            // Only now is it known whether anything near is one-way.
            if block.is_some() && self.surfaces.look_for_passing(obstacles) {
                leg = unused;
                block = leg.first_block(&obstacles);
            }
            let Some(block) = block else {
                self.at = leg.end();
                return None;
            };
            (self.at, left) = (block.at, left * (1.0 - block.t));
            if self.surfaces.is_ground(block.wall.normal)
                || !self.surfaces.is_one_way(block.wall.part, obstacles)
            {
                return Some(Stop { wall: block.wall, left });
            }
            refused = Some(answered_as(block.wall.part));
        }
        None
    }

    /// Goes on along whatever it meets, and tells `met` of each wall.
    pub fn slide(&mut self, wanted: DVec2, met: &mut dyn FnMut(&mut Self, Wall)) {
        let (mut by, mut last) = (wanted, None::<(DVec2, DVec2)>);
        for _ in 0..MAX_LEGS {
            let Some(Stop { wall, left }) = self.go(by) else { return };
            met(self, wall);
            by = (by - wall.normal * wall.normal.dot(by)) * left;
            let is_wedged = last.is_some_and(|(normal, at)| {
                normal.dot(by) < 0.0 && taxicab(self.at - at) <= self.slop()
            });
            if is_wedged || by.dot(wanted) <= pow2(-40) * wanted.dot(wanted) {
                return;
            }
            last = Some((wall.normal, self.at));
        }
    }

    /// The normal of what a point meets on a short way.
    pub fn feel(&self, from: DVec2, by: DVec2) -> Option<DVec2> {
        let dot = Proxy::sharp(&[Point::ZERO]);
        Some(
            Leg::new(dot, Slop::new(dot, from), from, by, 1.0)
                .without_lanes()
                .first_block(&self.encounter.obstacles())?
                .wall
                .normal,
        )
    }

    pub fn nearest(&self) -> Point {
        narrow(self.mover.base + self.at)
    }

    /// The nearest `f32` position at which it is in nothing that blocks.
    pub fn rounded(&mut self) -> Option<Point> {
        self.stand();
        self.surfaces.look_for_passing(self.encounter.obstacles());
        round_position(self.mover, self.at, &mut self.encounter)
    }

    /// Tells the user of what it has gone through on the straight way here, and then of a wall.
    pub fn report(&mut self, wall: Option<Wall>) {
        let Some(listen) = &mut self.listen else { return };
        let (heard, scene) = (&mut self.heard, self.surfaces.scene);
        let mut tell = |id: PartId, hit: Hit| {
            let key = Some((obstacle(id), answered_as(id).edge));
            if !heard.contains(&key) {
                heard.rotate_right(1);
                heard[0] = key;
                listen(scene.handle(id.shape), &hit);
            }
        };
        let (from, has_begun) = core::mem::replace(&mut self.heard_to, (self.at, true));
        let (heading, wanted) = (
            [from, self.at].map(|at| narrow(self.mover.base + at)),
            self.surfaces.wanted.replace(Wanted::Passed),
        );
        self.mover.if_placed(heading[0], &mut |placed| {
            let (start, by) = (placed.bounds().rect(), heading[1] - heading[0]);
            self.encounter.obstacles().any_obstacle(
                start.union(start.moved_outwards(by, start.rounding(by))),
                &mut |id, part| {
                    if !proxies_intersect(placed, part) {
                        let hit = first_impact(placed, Path { heading, max_t: 1.0 }, part);
                        hit.into_iter().for_each(|hit| {
                            tell(id, Hit { t: 0.0, ..hit }.on(id.with_edge(hit.edge)))
                        });
                    } else if !has_begun {
                        tell(id, self.surfaces.hit(id, part));
                    }
                    false
                },
            )
        });
        self.surfaces.wanted.set(wanted);
        wall.into_iter().for_each(|wall| {
            tell(wall.part, Hit::new(0.0, narrow(wall.point), wall.normal.as_vec2()).on(wall.part))
        });
    }
}
