//! The two halves of a step, which a crowd also takes one at a time. Neither changes the character.
//!
//! What a character remembers from one step to the next. It is part of the stored form.

use super::body::{Body, Context, Listen};
use super::filter::{Classifier, Scope};
use super::ground::Gait;
use super::ride::{Foothold, Footing, Moving, Ride};
use super::walk::{Bumps, Walk};
use super::{Character, Platform, Surface, ride};
use crate::convex::Hit;
use crate::cspace::{ContactPlane, ObstacleCache};
use crate::math::{Both, Rect, max, min, offset, taxicab, to_f32, unit};
use crate::mover::{Mover, Start, Surroundings};
use crate::shape::{AsShape, Point};
use crate::space::{Handle, Scene, ShortList};
use crate::work::Budget;
use core::cell::RefCell;
use glam::{DVec2, Vec2};

/// The shapes around a character, and the game's closures.
pub struct Setting<'a> {
    pub scene: &'a Scene,
    pub mask: u64,
    /// The slot that holds the character itself.
    pub own: Option<u32>,
    pub classify: &'a dyn Fn(Handle, &Hit) -> Surface,
    pub listen: Option<Listen<'a>>,
}

/// Where a character ends, and what it has met.
#[derive(Default)]
pub struct Outcome {
    pub position: Point,
    pub velocity: Vec2,
    pub met: Met,
    pub bumps: Bumps,
}

impl Outcome {
    pub fn crushed(position: Point) -> Self {
        Self { position, met: Met { is_crushed: true, ..Met::default() }, ..Self::default() }
    }
}

/// A character, with all that it needs to move.
pub struct Stepper<'a, 'b> {
    character: &'a Character,
    mover: &'a Mover<'a>,
    context: &'a mut Context<'b>,
}

impl Character {
    pub(super) fn run(
        &mut self,
        scene: &Scene,
        dt: f32,
        mask: u64,
        moved: &[Platform],
        classify: &mut dyn FnMut(Handle, &Hit) -> Surface,
        listen: Option<Listen<'_>>,
    ) {
        let Some(rect) = self.rect_at(self.position).filter(|_| self.can_step(dt)) else { return };
        let near = (!moved.is_empty()).then(|| {
            ride::near(rect, &|_, each| {
                moved.iter().filter_map(|one| Moving::new(scene, one)).for_each(each)
            })
        });
        let near = near.as_ref().map_or(&[][..], ShortList::as_slice);
        let classify = RefCell::new(classify);
        let classify = &|handle, hit: &Hit| classify.borrow_mut()(handle, hit);
        let listen = listen.map(|listen| listen as Listen<'_>);
        let outcome = self.with_stepper(
            Setting { scene, mask, own: None, classify, listen },
            &mut |stepper| {
                let (position, is_whole) = match near {
                    [] => (self.position, true),
                    _ => stepper.ride(
                        near,
                        [self.position; 2],
                        self.footing(scene),
                        &mut |ride, body| {
                            ride.carry(body);
                            ride.push(body)
                        },
                    )?,
                };
                match is_whole {
                    true => stepper.walk(position, self.velocity.as_dvec2(), dt.into()),
                    false => Some(Outcome::crushed(position)),
                }
            },
        );
        if let Some(Outcome { position, velocity, met, .. }) = outcome {
            (self.position, self.velocity, self.met) = (position, velocity, met);
            self.note_ground_velocity(scene, near, dt);
        }
    }

    pub(super) fn can_step(&self, dt: f32) -> bool {
        let numbers = [dt, self.max_slope, self.step_height, self.corner_nudge];
        numbers.iter().all(|number| number.is_finite())
            && [self.position, self.velocity, self.up].iter().all(|vector| vector.is_finite())
            && dt >= 0.0
    }

    /// About its box at a position. `None` for an invalid shape.
    pub(super) fn rect_at(&self, position: Point) -> Option<Rect> {
        let Rect { min, max } = self.shape.as_shape().outer_rect()?;
        Some(Rect::around(&[min, max].both(|corner| to_f32(offset(-position, corner)))))
    }

    pub(super) fn footing(&self, scene: &Scene) -> Footing {
        let ground = self.met.ground_at(self.position);
        match ground.and_then(|ground| Some((scene.find(ground.handle)?, ground))) {
            Some((slot, ground)) => {
                let (foot, normal) = (self.met.foot.as_dvec2(), ground.normal.as_dvec2());
                Footing::On(slot, Foothold { foot, normal })
            }
            None if self.up == Vec2::ZERO || self.is_rising() => Footing::Nothing,
            None => Footing::Unknown,
        }
    }

    fn is_rising(&self) -> bool {
        self.velocity.as_dvec2().dot(self.up.as_dvec2()) > 0.0
    }

    /// `platforms` have the ground among them, if that moved.
    pub(super) fn note_ground_velocity(&mut self, scene: &Scene, platforms: &[Moving], dt: f32) {
        if let Some(ground) = self.met.ground.filter(|_| dt > 0.0)
            && let Some(platform) =
                platforms.iter().find(|one| scene.handle(one.slot) == ground.handle)
        {
            self.met.ground_velocity = to_f32(platform.brought(ground.point) / f64::from(dt));
        }
    }

    /// `None` for an invalid shape.
    pub(super) fn with_stepper<T>(
        &self,
        Setting { scene, mask, own, classify, listen }: Setting<'_>,
        work: &mut dyn FnMut(&mut Stepper<'_, '_>) -> Option<T>,
    ) -> Option<T> {
        let up = self.up.as_dvec2();
        let (sin, cos) = libm::sincos(min(max(self.max_slope.into(), 0.0), Gait::STEEPEST));
        let gait = &Gait {
            up: if up == DVec2::ZERO { up } else { unit(up) },
            least_rise: cos - Gait::LEEWAY,
            gradient: sin / cos,
            step_height: max(self.step_height, 0.0).into(),
            nudge: max(self.corner_nudge, 0.0).into(),
        };
        let (cache, budget) = (&mut ObstacleCache::default(), &Budget::default());
        let context = &mut Context {
            around: Surroundings::new(scene, mask, cache, budget),
            classifier: &Classifier::new(scene, own, classify),
            gait,
            listen: listen.map(|listen| listen as Listen<'_>),
            heard: [None; 8],
            has_begun: false,
        };
        Mover::with(&self.shape.as_shape(), &mut |mover| {
            work(&mut Stepper { character: self, mover, context })
        })
    }
}

impl Stepper<'_, '_> {
    /// Lets `work` move it from the second position. The first is where it was before the platforms moved. Returns
    /// where it ends, and what `work` said.
    pub fn ride(
        &mut self,
        platforms: &[Moving],
        [before, position]: [Point; 2],
        footing: Footing,
        work: &mut dyn for<'r> FnMut(&Ride<'r>, &mut Body<'r, '_>) -> bool,
    ) -> Option<(Point, bool)> {
        let is_rising = self.character.is_rising();
        self.mover.setting_out(position, 0.0, &mut |mover, at| {
            let ride = Ride { platforms, start: at + offset(position, before), footing, is_rising };
            let body = &mut Body::new(mover, at, self.context);
            let verdict = work(&ride, body);
            // With no room between a platform and a wall, it must still keep to its side of the wall.
            let rounded = body.rounded().or_else(|| {
                body.scope = Scope::Without(platforms);
                body.context.around.cache.clear();
                body.rounded()
            });
            (rounded.unwrap_or(position), verdict)
        })
    }

    /// Its own motion from a position. `None` if that is outside the range of `f32`.
    pub fn walk(&mut self, position: Point, velocity: DVec2, dt: f64) -> Option<Outcome> {
        let Self { character, mover, context } = self;
        let (scene, gait) = (context.around.scene, *context.gait);
        let stood = character
            .met
            .ground
            .and_then(|ground| Some((scene.find(ground.handle)?, ground.normal.as_dvec2())));
        let reach =
            velocity.length() * dt * (1.0 + gait.gradient) + 2.0 * gait.step_height + gait.nudge;
        let body = &mut Body::new(mover, position.as_dvec2(), context);
        body.focus(gait.likely_region(velocity * dt, stood.is_some()), reach);
        let mut position = match body.start(position) {
            Start::Free(position) => position,
            Start::Stuck => return Some(Outcome::crushed(position)),
            Start::Invalid => return None,
        };

        let walk = mover.setting_out(position, 0.0, &mut |mover, before| {
            if mover.base != DVec2::ZERO {
                context.around.cache.clear();
            }
            let body = &mut Body::new(mover, before, context);
            let walk = Walk::take(body, gait, velocity, dt, stood);
            // Settling by less than rounding is no move, or it would creep down a slope.
            let is_settling = walk.ground.is_some() && !walk.has_run;
            if taxicab(body.at - before) > if is_settling { body.slop() } else { 0.0 } {
                // Nor is settling upwards, as rounding may in a wedge, or it would rock there.
                let is_a_move =
                    |&to: &Point| !is_settling || offset(position, to).dot(gait.up) < 0.0;
                position = body.rounded().filter(is_a_move).unwrap_or(position);
            }
            walk
        })?;
        let touch = |wall: Option<ContactPlane>| wall.map(|wall| Touch::of(scene, wall));
        let ground = touch(walk.ground);
        let foot = ground.map_or(Vec2::ZERO, |ground| ground.seen_from(position));
        let met = Met {
            ground,
            wall: touch(walk.wall),
            ceiling: touch(walk.ceiling),
            foot,
            ..Met::default()
        };
        Some(Outcome { position, velocity: to_f32(walk.velocity), met, bumps: walk.bumps })
    }
}

/// What the last step found.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Met {
    pub ground: Option<Touch>,
    pub wall: Option<Touch>,
    pub ceiling: Option<Touch>,
    /// Where it touches the ground, from its position.
    pub foot: Vec2,
    pub ground_velocity: Vec2,
    pub is_crushed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Touch {
    pub handle: Handle,
    pub point: Point,
    pub normal: Vec2,
    edge: Option<usize>,
    part: Option<usize>,
}

impl Met {
    /// The ground, unless the game has since put the character somewhere else.
    pub fn ground_at(&self, position: Point) -> Option<Touch> {
        self.ground.filter(|ground| ground.seen_from(position) == self.foot)
    }
}

impl Touch {
    pub fn of(scene: &Scene, wall: ContactPlane) -> Self {
        Self {
            handle: scene.handle(wall.part.shape),
            point: to_f32(wall.point),
            normal: wall.normal.as_vec2(),
            edge: wall.part.edge_number(),
            part: wall.part.child_number(),
        }
    }

    pub fn seen_from(self, position: Point) -> Vec2 {
        to_f32(offset(position, self.point))
    }

    pub fn hit(self) -> (Handle, Hit) {
        (
            self.handle,
            Hit { edge: self.edge, part: self.part, ..Hit::new(0.0, self.point, self.normal) },
        )
    }
}
