//! One step of a character, from the call to the result.
//!
//! 1. A [`Stepper`] is set up: the shape as a mover, the slope limits, and the caches.
//! 2. [`Stepper::ride`] lets the platforms nearby carry and push the character.
//! 3. [`Stepper::walk`] pushes it out of any overlap, and makes its own motion.
//! 4. The [`Outcome`] is stored in the character, with the [`Contacts`] that the next step needs.
//!
//! The ride and the walk do not change the character, and only return where it would end. So a
//! crowd can take them one at a time, and can try a walk and throw the result away.
//!
//! A *crowd* is the characters of one `Space::step_all`, whose code in `crowd/` calls the same
//! functions as a lone step does.

use super::body::{Body, Report, Reporter, StepContext};
use super::classify::{Classifier, Scope};
use super::company::Company;
use super::easy_step::EasyStep;
use super::ground::SlopeLimits;
use super::nearby::{for_each_candidate, platforms_near};
use super::ride::{Foothold, Footing, PlatformMove, Ride};
use super::walk::{LastGround, Walk, speed_along};
use super::{Character, Platform, Surface};
use crate::composite::PartId;
use crate::convex::Hit;
use crate::cspace::{ContactPlane, ObstacleCache};
use crate::math::{Both, Rect, offset, taxicab, to_f32};
use crate::mover::{Arrival, Mover, Shapes, StartOutcome, Surroundings};
use crate::proof;
use crate::shape::{AsShape, Point};
use crate::space::{Handle, Scene};
use crate::work::Budget;
use core::cell::RefCell;
use glam::{DVec2, Vec2};

impl Character {
    /// The body of [`Self::step`] and [`Self::step_with`]. It is not generic, so it is compiled
    /// only once. `classify` and `report` are their `surface` and `meet`. With invalid input it
    /// changes nothing.
    pub(super) fn step_in_scene(
        &mut self,
        scene: &Scene,
        dt: f32,
        mask: u64,
        moved: &[Platform],
        classify: &mut dyn FnMut(Handle, &Hit) -> Surface,
        report: Option<Report<'_>>,
    ) {
        if !self.can_step(dt) {
            return;
        }
        // The list is large, so a step with no platforms does not make one.
        let near;
        let platforms = if moved.is_empty() {
            &[]
        } else {
            let Some(rect) = self.rect_at(self.position) else { return };
            near = platforms_near(rect, &|region, each| {
                for_each_candidate(scene, moved, region, each)
            });
            near.as_slice()
        };

        let easy = EasyStep {
            character: self,
            shapes: Shapes::all(scene, mask),
            velocity: self.velocity.as_dvec2(),
            dt: dt.into(),
        };
        if platforms.is_empty()
            && let Some(glide) = proof::attempt(|| easy.outcome(classify))
        {
            self.position = glide.position;
            self.velocity = glide.velocity;
            self.contacts = glide.contacts();
            if let Some(report) = report {
                glide.report(report);
            }
            return;
        }

        // A collider filter is shared by reference, so it needs an `Fn`.
        let classify = RefCell::new(classify);
        let classify = &|handle, hit: &Hit| classify.borrow_mut()(handle, hit);
        // The cast shortens the closure's lifetime to that of the other fields.
        let report = report.map(|report| report as Report<'_>);
        let setting = Setting { scene, mask, company: None, classify, report };

        let outcome = self.with_stepper(setting, &mut |stepper| stepper.step(platforms, dt));
        if let Some(outcome) = outcome {
            self.position = outcome.position;
            self.velocity = outcome.velocity;
            self.contacts = outcome.contacts;
            self.note_ground_velocity(scene, platforms, dt);
        }
    }

    /// Whether `dt` and the character's numbers are valid. It does not check the shape. The rest of
    /// a step assumes that they are, so a character that fails this is left as it is.
    pub(super) fn can_step(&self, dt: f32) -> bool {
        let numbers = [dt, self.max_slope, self.step_height, self.corner_nudge];
        numbers.iter().all(|number| number.is_finite())
            && [self.position, self.velocity, self.up].iter().all(|vector| vector.is_finite())
            && dt >= 0.0
    }

    /// Returns the character's box at `position`, to the nearest `f32`, or `None` if its shape is
    /// invalid. It serves to find the platforms that are near.
    pub(super) fn rect_at(&self, position: Point) -> Option<Rect> {
        let Rect { min, max } = self.shape.bounding_rect()?;
        let translated = |corner| to_f32(offset(-position, corner));
        Some(Rect::around(&[min, max].both(translated)))
    }

    /// Runs `work` on a stepper for this character. Returns `None` if its shape is invalid. It
    /// takes a closure because the stepper borrows caches on this function's stack. The character
    /// must have passed [`Self::can_step`].
    pub(super) fn with_stepper<T>(
        &self,
        Setting { scene, mask, company, classify, report }: Setting<'_>,
        work: &mut dyn FnMut(&mut Stepper<'_, '_>) -> Option<T>,
    ) -> Option<T> {
        let limits = &SlopeLimits::of(self);
        let cache = &mut ObstacleCache::default();
        let budget = &Budget::default();
        let context = &mut StepContext {
            surroundings: Surroundings::new(scene, mask, cache, budget),
            classifier: &Classifier::new(scene, company, limits, classify),
            limits,
            reporter: report.map(|report| Reporter::new(scene, report)),
            has_reported_start: false,
        };
        Mover::with(&self.shape.as_shape(), &mut |mover| {
            work(&mut Stepper { character: self, mover, context })
        })
    }

    /// Returns what may carry the character in this step, going by how the last one ended. Call it
    /// before anything moves the character, since ground counts only at the position where it was
    /// recorded.
    pub(super) fn footing(&self, scene: &Scene) -> Footing {
        if let Some(footing) = self.contacts.footing_at(self.position, scene) {
            return footing;
        }
        if self.up == Vec2::ZERO || self.is_rising() { Footing::Nothing } else { Footing::Unknown }
    }

    /// Sets the ground's velocity in the contacts, if the ground is one of `platforms`. Call it
    /// after the step's contacts are stored, in which that velocity is zero. It stays so if `dt` is
    /// zero.
    pub(super) fn note_ground_velocity(
        &mut self,
        scene: &Scene,
        platforms: &[PlatformMove],
        dt: f32,
    ) {
        let Some(ground) = self.contacts.ground else { return };
        let is_ground = |platform: &&PlatformMove| scene.handle(platform.slot) == ground.handle;
        if dt > 0.0
            && let Some(platform) = platforms.iter().find(is_ground)
        {
            let displacement = platform.displacement_to(ground.point);
            self.contacts.ground_velocity = to_f32(displacement / f64::from(dt));
        }
    }

    /// Whether the character's own velocity points up, as in a jump. A ride then looks for no new
    /// ground to carry it, and a sinking one-way platform does not take it down. It is false if
    /// `up` is zero.
    fn is_rising(&self) -> bool {
        speed_along(self.velocity.as_dvec2(), self.up.as_dvec2().normalize_or_zero()) > 0.0
    }

    /// Returns the ground of the last step, unless that has been removed from the space. The walk
    /// starts along it. Unlike [`Self::footing`], it does not ask whether the game has moved the
    /// character since, for the walk probes for its ground again.
    fn last_ground(&self, scene: &Scene) -> Option<LastGround> {
        let ground = self.contacts.ground?;
        Some(LastGround { slot: scene.find(ground.handle)?, normal: ground.normal.as_dvec2() })
    }
}

/// What a step takes from its caller: the shapes around the character, and the game's closures.
pub struct Setting<'a> {
    pub scene: &'a Scene,
    pub mask: u64,
    /// The crowd that the character is in, if any.
    pub company: Option<&'a dyn Company>,
    /// Says what each collider is to the character.
    pub classify: &'a dyn Fn(Handle, &Hit) -> Surface,
    pub report: Option<Report<'a>>,
}

/// The state in which a step leaves a character.
#[derive(Default)]
pub struct Outcome {
    pub position: Point,
    pub velocity: Vec2,
    pub contacts: Contacts,
}

impl Outcome {
    /// The outcome for a character that is crushed at `position`. It has no velocity. It has no
    /// ground, wall or ceiling either, since it makes no walk.
    pub fn crushed(position: Point) -> Self {
        let contacts = Contacts { is_crushed: true, ..Contacts::default() };
        Self { position, contacts, ..Self::default() }
    }
}

/// A character, with all that it needs to move.
pub struct Stepper<'a, 'b> {
    character: &'a Character,
    /// The character's shape, with a `base` of zero.
    mover: &'a Mover<'a>,
    context: &'a mut StepContext<'b>,
}

impl Stepper<'_, '_> {
    /// Makes both halves of a step. Returns `None` if the character is outside the range of `f32`.
    /// `platforms` are those near the character, sorted by slot.
    fn step(&mut self, platforms: &[PlatformMove], dt: f32) -> Option<Outcome> {
        let Character { mut position, velocity, .. } = *self.character;
        if !platforms.is_empty() {
            let footing = self.character.footing(self.context.surroundings.scene);
            let has_room;
            (position, has_room) =
                self.ride(platforms, [position; 2], footing, &mut |ride, body| {
                    ride.carry(body);
                    ride.push(body)
                })?;
            if !has_room {
                return Some(Outcome::crushed(position));
            }
        }
        self.walk(position, velocity.as_dvec2(), dt.into())
    }

    /// Lets `work` move the character on a ride of `platforms`, which must be sorted by slot.
    /// Returns the position where it ends and the result of `work`, or `None` outside the range of
    /// `f32`.
    ///
    /// The character starts at `position`, and was at `before` when the platforms began to move.
    /// Those differ only in a crowd, where it may have been moved by something else since.
    ///
    /// `work` carries the body, pushes it or both, and its result is only handed on. If no `f32`
    /// position fits where it leaves the body, the character stays at `position`.
    pub fn ride(
        &mut self,
        platforms: &[PlatformMove],
        [before, position]: [Point; 2],
        footing: Footing,
        work: &mut dyn for<'r> FnMut(&Ride<'r>, &mut Body<'r, '_>) -> bool,
    ) -> Option<(Point, bool)> {
        debug_assert!(platforms.is_sorted_by_key(|platform| platform.slot));
        let is_rising = self.character.is_rising();
        self.mover.starting_at(position, 0.0, &mut |mover, at| {
            let ride = Ride { platforms, start: at + offset(position, before), footing, is_rising };
            let body = &mut Body::new(mover, at, self.context);
            let result = work(&ride, body);
            // With no room between a platform and a wall, it must still keep to its side of the
            // wall. So it is rounded again without the platforms.
            let rounded = body.rounded(Arrival::Unknown).or_else(|| {
                body.scope = Scope::Without(platforms);
                body.rounded(Arrival::Unknown)
            });
            (rounded.unwrap_or(position), result)
        })
    }

    /// Makes the character's own motion from `position`, after pushing it out of any overlap there.
    /// Returns `None` if it is outside the range of `f32`. `velocity` and `dt` are parameters
    /// because a crowd also uses a walk to pass on a push.
    pub fn walk(&mut self, position: Point, velocity: DVec2, dt: f64) -> Option<Outcome> {
        let Self { character, mover, context } = self;
        let scene = context.surroundings.scene;
        let limits = context.limits;
        let last_ground = character.last_ground(scene);

        let body = &mut Body::new(mover, position.as_dvec2(), context);
        // These only size the caches of shapes and C-obstacles. A walk that leaves them is just
        // slower.
        let likely_region = limits.likely_region(velocity * dt, last_ground.is_some());
        body.focus(likely_region, limits.reach(velocity.length() * dt));
        let start = match body.leave_overlaps(position) {
            StartOutcome::Free(start) => start,
            StartOutcome::Stuck => return Some(Outcome::crushed(position)),
            StartOutcome::Invalid => return None,
        };

        // A thin mover is made anew from its vertices as placed at `start`, so it needs a new body.
        mover.starting_at(start, 0.0, &mut |mover, from| {
            let body = &mut Body::new(mover, from, context);
            let walk = Walk::take(body, velocity, dt, last_ground);
            let position = position_after(&walk, body, from, start);
            Outcome {
                position,
                velocity: to_f32(walk.velocity),
                contacts: Contacts::after(&walk, position, scene),
            }
        })
    }
}

/// Returns the `f32` position at which a walk leaves the body. It began at the translation `from`,
/// which is the position `start`, and stays there if no position fits at its end.
fn position_after(walk: &Walk, body: &mut Body<'_, '_>, from: DVec2, start: Point) -> Point {
    // A character that stands still only settles onto its ground. Settling by less than rounding is
    // no move, or it would creep down a slope.
    let is_settling = walk.ground.is_some() && !walk.has_run;
    let least_move = if is_settling { body.slop() } else { 0.0 };
    let has_moved = taxicab(body.at - from) > least_move;
    if !has_moved {
        return start;
    }
    let Some(end) = body.rounded(Arrival::ByCasts) else { return start };
    // Nor may it settle upwards, as rounding can make it in a wedge, or it would rock there.
    let is_downwards = offset(start, end).dot(body.limits().up) < 0.0;
    if is_settling && !is_downwards { start } else { end }
}

/// What a character touched in its last step. It is part of a character's stored form.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Met", deny_unknown_fields)
)]
pub struct Contacts {
    pub ground: Option<StoredContact>,
    pub wall: Option<StoredContact>,
    pub ceiling: Option<StoredContact>,
    /// The ground's point, relative to the position at which that step ended. Zero in the air.
    pub foot: Vec2,
    pub ground_velocity: Vec2,
    pub is_crushed: bool,
}

impl Contacts {
    /// The contacts of a step that ended at `position`, and met nothing but any `ground`. The
    /// ground's velocity is left at zero.
    #[inline(always)]
    pub fn on(ground: Option<StoredContact>, position: Point) -> Self {
        let foot = ground.map_or(Vec2::ZERO, |ground| ground.relative_to(position));
        Self { ground, foot, ..Self::default() }
    }

    /// The contacts of a walk that ended at `position`, as the character keeps them until its next
    /// step. The ground's velocity is left at zero, for `note_ground_velocity` to fill in.
    fn after(walk: &Walk, position: Point, scene: &Scene) -> Self {
        let stored = |plane: Option<ContactPlane>| Some(StoredContact::of(scene, plane?));
        Self {
            wall: stored(walk.wall),
            ceiling: stored(walk.ceiling),
            ..Self::on(stored(walk.ground), position)
        }
    }

    /// Returns the footing of a character that is now at `position`, if it has ground that is still
    /// in `scene`. Returns `None` if the game has put it somewhere else since the step, as on a
    /// respawn, for then the foot no longer matches.
    pub fn footing_at(&self, position: Point, scene: &Scene) -> Option<Footing> {
        let ground = self.ground.filter(|ground| ground.relative_to(position) == self.foot)?;
        let foothold = Foothold { foot: self.foot.as_dvec2(), normal: ground.normal.as_dvec2() };
        Some(Footing::On(scene.find(ground.handle)?, foothold))
    }
}

/// One contact plane, in a form that outlasts the step: in `f32`, and with a handle for a slot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Touch", deny_unknown_fields)
)]
pub struct StoredContact {
    handle: Handle,
    point: Point,
    normal: Vec2,
    /// As [`Hit::edge`].
    edge: Option<usize>,
    /// As [`Hit::part`].
    part: Option<usize>,
}

impl StoredContact {
    /// Converts a plane that was found in `scene` in this step. It keeps a handle because by the
    /// next step the slot may hold another shape.
    fn of(scene: &Scene, plane: ContactPlane) -> Self {
        Self::new(scene, plane.part, to_f32(plane.point), plane.normal.as_vec2())
    }

    /// Makes a contact with a part of one of the shapes of `scene`.
    #[inline]
    pub fn new(scene: &Scene, part: PartId, point: Point, normal: Vec2) -> Self {
        let handle = scene.handle(part.shape);
        Self { handle, point, normal, edge: part.edge_number(), part: part.child_number() }
    }

    /// Returns the contact as the game gets it. It is the result of `Character::ground`, `wall` and
    /// `ceiling`. A stored contact has no time, so `t` is 0.
    pub fn hit(self) -> (Handle, Hit) {
        let Self { handle, point, normal, edge, part } = self;
        (handle, Hit { edge, part, ..Hit::new(0.0, point, normal) })
    }

    /// Returns the offset from `position` to the contact's point. [`Contacts::foot`] is both stored
    /// and checked through this, so the two are exactly equal for a character that has not been
    /// moved.
    fn relative_to(self, position: Point) -> Vec2 {
        to_f32(offset(position, self.point))
    }
}
