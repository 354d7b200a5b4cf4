//! One move of one member, among the level and those of the other members that it sees.
//!
//! This is where a crowd calls the code of a lone step. Nothing here moves a member: each function
//! only returns where it would end, and leaves what stopped it in [`Crowd::bumps`].

use super::links::{blocks, has_parts};
use super::members::Crowd;
use crate::character::Surface;
use crate::character::body::Report;
use crate::character::company::Company;
use crate::character::easy_step::{EasyStep, Glide};
use crate::character::step::{Outcome, Setting, Stepper};
use crate::convex::Hit;
use crate::math::to_f32;
use crate::mover::Shapes;
use crate::proof;
use crate::space::Handle;
use glam::DVec2;

/// A shape that stopped a move.
#[derive(Clone, Copy)]
pub struct Bump {
    /// `None` for a shape of the level.
    pub member: Option<usize>,
    /// The part of the move that was lost to it.
    pub lost: DVec2,
}

/// Which of the other members a move sees. It never sees one that it is eased out of.
#[derive(Clone, Copy, PartialEq)]
pub enum Sees {
    All,
    /// All but those who stand on it, since it will take them along.
    AllButRiders,
    /// Those that make way for a shove. Any other would leave it crushed by a mere character.
    Shoved,
    /// None but any `walker` that it rides on, as if it were alone with that and the level. Unless
    /// `has_one_way`, it passes every one-way shape.
    Level {
        walker: Option<usize>,
        has_one_way: bool,
    },
}

/// A velocity and a time. For a move that is not the member's own, the time is 1.
#[derive(Clone, Copy)]
pub struct Motion {
    pub velocity: DVec2,
    pub dt: f64,
}

/// The crowd, as one member sees it during one move.
pub struct View<'a, 'g, 'c> {
    pub crowd: &'a Crowd<'g, 'c>,
    pub index: usize,
    pub sees: Sees,
}

impl View<'_, '_, '_> {
    /// Whether the move leaves out a member.
    pub fn hides_member(&self, other: usize) -> bool {
        let Self { crowd, index, sees } = *self;
        if let Sees::Level { walker, .. } = sees {
            return Some(other) != walker;
        }
        if other == index || sees == Sees::AllButRiders && crowd.base_of(other) == Some(index) {
            return true;
        }
        let stance = crowd.stance(index, other);
        match stance.says {
            // The move must see what it passes if it is to report that, or if some part may block.
            Surface::Pass => !crowd.meetings.are_recorded() && !has_parts(crowd.shape(other)),
            Surface::OneWay => false,
            says => {
                stance.is_eased()
                    || sees == Sees::Shoved && !(blocks(says) && blocks(stance.is_called))
            }
        }
    }

    /// Asks the game what a collider is to the member.
    fn surface(&self, other: Handle, hit: &Hit) -> Surface {
        match self.crowd.game.surface(self.crowd.members[self.index].handle, other, hit) {
            Surface::OneWay if matches!(self.sees, Sees::Level { has_one_way: false, .. }) => {
                Surface::Pass
            }
            surface => surface,
        }
    }
}

impl Company for View<'_, '_, '_> {
    fn has_member(&self, slot: u32) -> bool {
        self.crowd.find(slot).is_some()
    }

    fn hides(&self, slot: u32) -> bool {
        self.crowd.find(slot).is_some_and(|other| self.hides_member(other))
    }

    fn note_bump(&self, slot: u32, lost: DVec2) {
        self.crowd.bumps.borrow_mut().push(Bump { member: self.crowd.find(slot), lost });
    }
}

impl Crowd<'_, '_> {
    /// Runs `work` on a stepper for a member, and records what it meets.
    pub fn with_stepper<T>(
        &self,
        index: usize,
        sees: Sees,
        work: &mut dyn FnMut(&mut Stepper<'_, '_>) -> Option<T>,
    ) -> Option<T> {
        let member = &self.members[index];
        let view = &View { crowd: self, index, sees };
        let classify = &|other: Handle, hit: &Hit| view.surface(other, hit);
        let report = &mut |other: Handle, hit: &Hit| self.meetings.add(member.handle, other, *hit);
        let report = self.meetings.are_recorded().then_some(report as Report<'_>);
        self.bumps.borrow_mut().clear();
        let setting =
            Setting { scene: self.scene(), mask: self.mask, company: Some(view), classify, report };
        member.character.with_stepper(setting, work)
    }

    /// Returns how a member's walk would end. `None` if it is outside the range of `f32`.
    pub fn try_walk(&self, index: usize, motion: Motion, sees: Sees) -> Option<Outcome> {
        let position = self.members[index].position();
        proof::attempt(|| self.try_easy_walk(index, motion, sees)).or_else(|| {
            self.with_stepper(index, sees, &mut |stepper| {
                stepper.walk(position, motion.velocity, motion.dt)
            })
        })
    }

    /// Does the work of [`Self::try_walk`], if nothing but level floor is near the member's way.
    fn try_easy_walk(
        &self,
        index: usize,
        Motion { velocity, dt }: Motion,
        sees: Sees,
    ) -> Option<Outcome> {
        let member = &self.members[index];
        // A lone step tries no proof then, and one alone must move just as that does.
        if member.ride.has_platform_near {
            return None;
        }
        let view = View { crowd: self, index, sees };
        let (is_hidden, is_member) = (|slot| view.hides(slot), |slot| view.has_member(slot));
        let all = Shapes::all(self.scene(), self.mask);
        // On level floor it keeps its height, and so may end anywhere in its range but no further.
        let stays_in_range = member.position() == member.began
            && member.has_in_range(to_f32(member.began.as_dvec2() + velocity * dt));
        let shapes = if stays_in_range && self.has_only_scenery_near(index) {
            Shapes { trees: &all.trees[..1], hides: Some(&is_member), ..all }
        } else {
            Shapes { hides: Some(&is_hidden), ..all }
        };
        let easy = EasyStep { character: member.character, shapes, velocity, dt };
        let glide = easy.outcome(&mut |other, hit| view.surface(other, hit))?;
        // Only the general walk notes that one member has bumped into another.
        let wall_slot = glide.wall.and_then(|wall| self.scene().find(wall.hit().0));
        if wall_slot.is_some_and(is_member) {
            return None;
        }
        glide.report(|other, hit| self.meetings.add(member.handle, other, *hit));
        self.bumps.borrow_mut().clear();
        let Glide { position, velocity, .. } = glide;
        Some(Outcome { position, velocity, contacts: glide.contacts() })
    }
}
