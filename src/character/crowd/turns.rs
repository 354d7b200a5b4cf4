//! The members' own walks, one after another. A walk that is stopped by one that gives way pushes
//! that, and is tried again.

use super::cast::Crowd;
use crate::character::Surface;
use crate::character::step::{Outcome, StoredContact};
use crate::math::{offset, to_f32};
use crate::query::penetrates;
use alloc::vec::Vec;
use glam::DVec2;

/// The most bodies that one run pushes.
const MAX_PUSHED: usize = 8;

/// The most pushes that one body takes in a call, which keeps the work in a jam in step with its
/// size. With one, the pressure of a crowd does not add up, and round bodies arch across a door.
const MAX_PUSHES: u8 = 2;

/// A member's own motion, or a push.
#[derive(Clone, Copy)]
struct Motion {
    velocity: DVec2,
    dt: f64,
    is_own: bool,
}

impl Crowd<'_, '_> {
    /// Each walks after those that it follows, so that a queue does not trip over itself.
    pub fn walk_all(&mut self) {
        let (mut has_begun, mut waiting) = (alloc::vec![false; self.members.len()], Vec::new());
        for first in 0..self.members.len() {
            waiting.extend((!core::mem::replace(&mut has_begun[first], true)).then_some(first));
            while let Some(&index) = waiting.last() {
                if let Some(leader) = self.leader_of(index, &has_begun) {
                    has_begun[leader] = true;
                    waiting.push(leader);
                    continue;
                }
                waiting.pop();
                if !self.members[index].is_crushed {
                    let velocity = self.members[index].character.velocity.as_dvec2();
                    self.walk(index, Motion { velocity, dt: self.dt.into(), is_own: true }, &mut {
                        MAX_PUSHED
                    });
                }
            }
        }
    }

    /// One that is ahead of a member and going the same way.
    fn leader_of(&self, index: usize, has_begun: &[bool]) -> Option<usize> {
        let state = |index: usize| {
            let character = &self.members[index].character;
            (character.position, character.velocity.as_dvec2())
        };
        let (position, velocity) = state(index);
        let way = [position, to_f32(position.as_dvec2() + velocity * f64::from(self.dt))];
        let center = |index: usize| self.rect_of(index, state(index).0).center();
        self.neighbours(index, way).as_slice().iter().copied().find(|&other| {
            !has_begun[other]
                && state(other).1.dot(velocity) > 0.0
                && offset(center(index), center(other)).dot(velocity) > 0.0
        })
    }

    /// `budget` is how many more bodies may be pushed.
    fn walk(&mut self, index: usize, motion: Motion, budget: &mut usize) {
        let start = self.members[index].character.position;
        let Some(mut outcome) = self.pushing(index, motion, budget) else { return };
        if self.place(index, outcome.position)
            && self.members[index].has_riders
            && !self.carry_riders(index, start)
        {
            // They have no room, so they are in its way.
            self.place(index, start);
            let Some(hindered) = self.attempt(index, motion, &|_| true) else { return };
            outcome = hindered;
            if self.place(index, outcome.position) {
                self.carry_riders(index, start);
            }
        }
        let character = &mut *self.members[index].character;
        if motion.is_own {
            (character.velocity, character.contacts) = (outcome.velocity, outcome.contacts);
        } else {
            (character.contacts.ground, character.contacts.foot) =
                (outcome.contacts.ground, outcome.contacts.foot);
        }
        self.members[index].footing = self.members[index].character.footing(self.game.scene());
        self.note_base(index);
    }

    fn attempt(
        &self,
        index: usize,
        motion: Motion,
        sees: &dyn Fn(usize) -> bool,
    ) -> Option<Outcome> {
        let position = self.members[index].character.position;
        let outcome = self.with_stepper(index, (sees, Surface::OneWay), &mut |stepper| {
            stepper.walk(position, motion.velocity, motion.dt)
        });
        match outcome? {
            outcome if !outcome.contacts.is_crushed => Some(outcome),
            _ if !motion.is_own => None,
            _ if self.is_hemmed_in(index) => Some(Outcome { position, ..Outcome::default() }),
            outcome => Some(outcome),
        }
    }

    /// Whether a member with no way out is in none of the others. They have walked flush up to a
    /// body with no width.
    fn is_hemmed_in(&self, index: usize) -> bool {
        let (scene, member) = (self.game.scene(), &self.members[index]);
        let (own, position) = (&scene.slot(member.slot).shape, member.character.position);
        let mut near = scene.overlapping(self.rect_of(index, position), self.mask);
        !self.neighbours(index, [position; 2]).as_slice().is_empty()
            && near.all(|other| {
                other.id == member.slot || !penetrates(own, &scene.slot(other.id).shape)
            })
    }

    /// Where a member's walk ends once it has pushed what it can. It does not see those who stand
    /// on it.
    fn pushing(&mut self, index: usize, motion: Motion, budget: &mut usize) -> Option<Outcome> {
        let attempt = |crowd: &Self| {
            let first = crowd.mark();
            let outcome =
                crowd.attempt(index, motion, &|other| crowd.base_of(other) != Some(index))?;
            Some((outcome, first..crowd.mark()))
        };
        let (stopped, heard) = attempt(self)?;
        // No push comes round to it again.
        let pusher = self.members[index].pusher.replace(index);
        let has_pushed = self.push_all(index, &stopped, budget);
        self.members[index].pusher = pusher;
        if !has_pushed {
            return Some(stopped);
        }
        self.forget(heard);
        let (mut outcome, _) = attempt(self)?;
        let has_yielded = |&(slot, _): &(u32, DVec2)| {
            self.find(slot).is_some_and(|other| self.members[other].pusher == Some(index))
        };
        // What gives way takes nothing from the run, and is met all the same.
        if outcome.bumps[0].is_some() && outcome.bumps.iter().flatten().all(has_yielded) {
            let up = self.members[index].character.up.as_dvec2().normalize_or_zero();
            let lost = motion.velocity - outcome.velocity.as_dvec2();
            outcome.velocity = to_f32(motion.velocity - up * lost.dot(up));
        }
        if let Some(((other, hit), heard)) =
            stopped.contacts.wall.map(StoredContact::hit).zip(self.heard.as_ref())
        {
            heard.borrow_mut().push((index, other, hit));
        }
        outcome.contacts.wall = outcome.contacts.wall.or(stopped.contacts.wall);
        Some(outcome)
    }

    /// Pushes those that a walk bumped into. Returns whether anyone has moved.
    fn push_all(&mut self, index: usize, outcome: &Outcome, budget: &mut usize) -> bool {
        let pushes = outcome.bumps.map(|bump| {
            let (slot, lost) = bump?;
            Some((self.find(slot).filter(|other| self.pushable.borrow().contains(other))?, lost))
        });
        let moves = self.moves;
        for (other, lost) in pushes.into_iter().flatten() {
            let member = &mut self.members[other];
            if member.is_crushed
                || member.pusher == Some(other)
                || member.pushes == MAX_PUSHES
                || *budget == 0
            {
                continue;
            }
            (member.pusher, member.pushes, *budget) = (Some(index), member.pushes + 1, *budget - 1);
            self.walk(other, Motion { velocity: lost, dt: 1.0, is_own: false }, budget);
        }
        self.moves != moves
    }
}
