//! The members' own walks, and the pushes that those pass on.
//!
//! Each member takes a *turn*: it tries its walk, and if only the level stops it, that is all. If
//! it runs into some that it calls `Push`, each of those first takes a turn of its own, in which it
//! walks the part of the run that was lost. Then the member tries again.
//!
//! ```text
//!      [a]->[b][c]          a's turn waits for b's, which waits for c's.
//!      [a]  [b] [c]         c walks, then b, and then a, each into the room that was made.
//! ```
//!
//! The waiting turns are kept in a list and not on the call stack, so a row may be of any length.

use super::links::FLUSH_ULPS;
use super::members::{Crowd, Member};
use super::moves::{Bump, Motion, Sees};
use crate::character::Surface;
use crate::character::ride::Footing;
use crate::character::step::{Contacts, Outcome, StoredContact};
use crate::math::{heap_sort, max, min, offset, sort_indices, to_f32, ulp};
use crate::shape::Point;
use alloc::vec::Vec;
use core::ops::Range;
use glam::DVec2;

/// The most pushes that one member takes in a call, which keeps the work in a jam in step with its
/// size. With one, the pressure of a crowd does not add up, and round bodies arch across a door.
const MAX_PUSHES: u8 = 2;

/// What the walks remember of a member.
#[derive(Default)]
pub struct WalkState {
    /// Whether it has a turn that is not over. No push comes round to it then.
    is_in_turn: bool,
    push_count: u8,
    /// The number of the turn that last pushed it, or 0.
    pushed_in: usize,
}

/// A walk that has begun, and may be waiting for those in its way.
struct Turn {
    /// Turns are numbered from 1, in the order in which they begin.
    number: usize,
    index: usize,
    motion: Motion,
    /// The pushes that it has yet to pass on, the next one last.
    pushes: Vec<Push>,
    /// Its latest try, if it has made one.
    tried: Option<Try>,
    /// The wall that its first try met, if it has pushed anyone since.
    pushed_wall: Option<StoredContact>,
}

/// How a walk would have ended.
struct Try {
    outcome: Outcome,
    /// [`Crowd::change_count`] at the time. The try holds for as long as that stays the same.
    change_count: usize,
    /// The marks between which its meetings were recorded.
    meetings: Range<usize>,
    /// Whether something stopped the run, and all that did has been pushed during the turn.
    has_met_only_pushed: bool,
}

/// A move that a walk has lost to a member that gives way.
struct Push {
    index: usize,
    by: DVec2,
    /// Where that member was at the time.
    from: Point,
}

/// The turns of one call.
#[derive(Default)]
struct Turns {
    /// Each waits for the one after it. The first is a member's own walk, and the rest are pushes.
    waiting: Vec<Turn>,
    /// How many have begun.
    count: usize,
}

impl Member<'_> {
    /// Returns the motion of its own walk.
    fn motion(&self, dt: f32) -> Motion {
        match self.eased_move {
            Some(velocity) => Motion { velocity, dt: 1.0 },
            None => Motion { velocity: self.character.velocity.as_dvec2(), dt: dt.into() },
        }
    }
}

impl Crowd<'_, '_> {
    /// Finds the base of each member that has no ground on record, as when it is new, but is flush
    /// against another. It is then carried from its first call on. None may have moved yet.
    pub fn find_new_bases(&mut self) {
        let mut unsure = Vec::new();
        for link in &self.links.seen {
            for index in link.members() {
                let member = &self.members[index];
                if matches!(member.footing, Footing::Unknown)
                    && f64::from(link.gap.abs()) <= FLUSH_ULPS * member.float_step()
                {
                    unsure.push(index);
                }
            }
        }
        sort_indices(&mut unsure);
        unsure.dedup();
        let mark = self.meetings.mark();
        for index in unsure {
            let standing =
                self.try_walk(index, Motion { velocity: DVec2::ZERO, dt: 1.0 }, Sees::All);
            let Some(Outcome { position, contacts, .. }) = standing else { continue };
            if let Some(footing @ Footing::On(slot, _)) =
                contacts.footing_at(position, self.scene())
                && self.find(slot).is_some()
            {
                self.set_footing(index, footing);
            }
        }
        self.meetings.forget_since(mark);
    }

    /// Gives each member its own turn, unless a platform has crushed it.
    pub fn walk_all(&mut self) {
        self.list_strangers();
        let turns = &mut Turns::default();
        for index in self.walking_order() {
            if !self.members[index].is_crushed {
                self.begin_turn(turns, index, self.members[index].motion(self.dt));
                self.finish_turns(turns);
            }
        }
    }

    /// Returns the members in an order in which each comes after those that it follows, so that a
    /// queue does not trip over itself. Where some follow each other in a ring, one goes first.
    #[inline(never)]
    fn walking_order(&self) -> Vec<usize> {
        let follows = self.followers_and_leaders();
        let mut order = Vec::with_capacity(self.members.len());
        let mut has_begun = alloc::vec![false; self.members.len()];
        // This is a depth-first search. Each member in `waiting` has its leaders that are left.
        let mut waiting = Vec::new();
        let leaders_of = |index: usize| {
            let rest = &follows[follows.partition_point(|&[follower, _]| follower < index)..];
            rest.iter()
                .take_while(move |&&[follower, _]| follower == index)
                .map(|&[_, leader]| leader)
        };
        for first in 0..self.members.len() {
            let mut next = Some(first).filter(|&first| !has_begun[first]);
            loop {
                if let Some(index) = next {
                    has_begun[index] = true;
                    waiting.push((index, leaders_of(index)));
                }
                let Some((index, leaders)) = waiting.last_mut() else { break };
                next = leaders.find(|&leader| !has_begun[leader]);
                if next.is_none() {
                    order.push(*index);
                    waiting.pop();
                }
            }
        }
        order
    }

    /// Returns each member that would walk into another who is going the same way, with that other.
    /// They are sorted.
    #[inline(never)]
    fn followers_and_leaders(&self) -> Vec<[usize; 2]> {
        let move_of =
            |member: &Member<'_>| member.eased_move.unwrap_or_else(|| member.own_move(self.dt));
        let mut follows = Vec::new();
        for link in &self.links.seen {
            let [first, second] = link.members();
            for ([own, other], stance) in
                [[first, second], [second, first]].into_iter().zip(link.stances())
            {
                if stance.is_eased() || stance.says == Surface::Pass {
                    continue;
                }
                let (follower, leader) = (&self.members[own], &self.members[other]);
                let by = move_of(follower);
                if by.dot(move_of(leader)) > 0.0
                    && by.dot(leader.center() - follower.center()) > 0.0
                    && f64::from(link.gap) <= by.length()
                {
                    follows.push([own, other]);
                }
            }
        }
        heap_sort(&mut follows, |a, b| a < b);
        follows
    }

    fn begin_turn(&mut self, turns: &mut Turns, index: usize, motion: Motion) {
        self.members[index].walk.is_in_turn = true;
        turns.count += 1;
        let number = turns.count;
        turns.waiting.push(Turn {
            number,
            index,
            motion,
            pushes: Vec::new(),
            tried: None,
            pushed_wall: None,
        });
    }

    /// Works on the last of the waiting turns, again and again, until all are over.
    #[inline(never)]
    fn finish_turns(&mut self, turns: &mut Turns) {
        let first_number = turns.count;
        while let Some(turn) = turns.waiting.last_mut() {
            if let Some(push) = turn.pushes.pop() {
                if let Some(motion) = self.accept(&push, turn.number) {
                    self.begin_turn(turns, push.index, motion);
                }
                continue;
            }
            if turn.tried.as_ref().is_none_or(|tried| tried.change_count != self.change_count()) {
                self.try_turn(turn);
            }
            if let Some(turn) = turns.waiting.pop_if(|turn| turn.pushes.is_empty()) {
                self.members[turn.index].walk.is_in_turn = false;
                self.end_turn(turn, first_number);
            }
        }
    }

    /// Counts the changes that can alter a walk. A walk does not see its riders, so one that gets
    /// off is in its way from then on, though it may not have moved.
    fn change_count(&self) -> usize {
        self.move_count + self.base_changes
    }

    /// Tries a turn's walk from where all are now, and lists the pushes that it would give.
    fn try_turn(&self, turn: &mut Turn) {
        if let Some(earlier) = turn.tried.take() {
            self.meetings.forget(earlier.meetings);
            turn.pushed_wall = turn.pushed_wall.or(earlier.outcome.contacts.wall);
        }
        let mark = self.meetings.mark();
        let Some(outcome) = self.try_walk(turn.index, turn.motion, Sees::AllButRiders) else {
            return;
        };
        let bumps = self.bumps.take();
        let pushed_in = |index: usize| self.members[index].walk.pushed_in;
        for &Bump { member, lost } in bumps.iter().rev() {
            if let Some(index) = member
                && pushed_in(index) != turn.number
                && self.stance(turn.index, index).says == Surface::Push
            {
                turn.pushes.push(Push { index, by: lost, from: self.members[index].position() });
            }
        }
        let is_pushed =
            |bump: &Bump| bump.member.is_some_and(|index| pushed_in(index) >= turn.number);
        let has_met_only_pushed =
            turn.pushed_wall.is_some() && !bumps.is_empty() && bumps.iter().all(is_pushed);
        let meetings = mark..self.meetings.mark();
        turn.tried =
            Some(Try { outcome, change_count: self.change_count(), meetings, has_met_only_pushed });
        self.bumps.replace(bumps);
    }

    /// Counts a push that the turn with this `number` gives, and returns the motion that it asks
    /// for. `None` if the member does not take it.
    fn accept(&mut self, push: &Push, number: usize) -> Option<Motion> {
        let member = &mut self.members[push.index];
        // It may have been carried or pushed along since, as the top of a stack is.
        let gone = offset(push.from, member.position()).dot(push.by) / push.by.length_squared();
        let is_free =
            !member.is_crushed && !member.walk.is_in_turn && member.walk.push_count < MAX_PUSHES;
        if !(is_free && gone < 1.0) {
            return None;
        }
        member.walk.push_count += 1;
        member.walk.pushed_in = number;
        let by = push.by * (1.0 - max(gone, 0.0));
        Some(Motion { velocity: rounded_forwards(member.position(), by), dt: 1.0 })
    }

    /// Moves a member as its turn's last try found, with its riders, and stores what it met.
    /// `first_number` is that of the turn in which the run began.
    #[inline(never)]
    fn end_turn(&mut self, turn: Turn, first_number: usize) {
        let Turn { number, index, motion, tried, pushed_wall, .. } = turn;
        let Some(Try { mut outcome, has_met_only_pushed, .. }) = tried else { return };
        // A rider that the same run has pushed is where it should be already.
        let is_carried =
            |rider: &Member<'_>| !rider.walk.is_in_turn && rider.walk.pushed_in < first_number;
        if !self.move_with_riders(index, outcome.position, &is_carried) {
            // They have no room, so they are in its way.
            let Some(hindered) = self.try_walk(index, motion, Sees::All) else { return };
            outcome = hindered;
            if !self.move_with_riders(index, outcome.position, &is_carried) {
                self.place(index, outcome.position);
            }
        }
        if let Some((other, hit)) = pushed_wall.map(StoredContact::hit) {
            self.meetings.add(self.members[index].handle, other, hit);
        }

        let member = &mut self.members[index];
        let Outcome { velocity, contacts, .. } = outcome;
        if number == first_number {
            let velocity = if member.eased_move.is_some() || has_met_only_pushed {
                // What gives way takes nothing from the run.
                member.velocity_after(Contacts {
                    wall: contacts.wall.filter(|_| !has_met_only_pushed),
                    ..contacts
                })
            } else {
                velocity
            };
            member.character.velocity = velocity;
            member.character.contacts =
                Contacts { wall: contacts.wall.or(pushed_wall), ..contacts };
        } else if !contacts.is_crushed {
            member.character.contacts.ground = contacts.ground;
            member.character.contacts.foot = contacts.foot;
        }
        let footing = self.members[index].character.footing(self.scene());
        self.set_footing(index, footing);
    }
}

impl Member<'_> {
    /// Returns what is left of its own velocity after a walk with these `contacts`, by the rules of
    /// a lone step. It serves a walk that was made at some other velocity.
    fn velocity_after(&self, contacts: Contacts) -> Point {
        if contacts.is_crushed {
            return Point::ZERO;
        }
        let mut velocity = self.character.velocity.as_dvec2();
        let up = self.character.up.as_dvec2().normalize_or_zero();
        if let Some((_, wall)) = contacts.wall.map(StoredContact::hit) {
            let normal = wall.normal.as_dvec2();
            let across_up = (normal - up * normal.dot(up)).normalize_or_zero();
            velocity -= across_up * min(velocity.dot(across_up), 0.0);
        }
        let is_rising = velocity.dot(up) > 0.0;
        if contacts.ground.is_some() || is_rising && contacts.ceiling.is_some() {
            velocity -= up * velocity.dot(up);
        }
        to_f32(velocity)
    }
}

/// Returns a push of `by` from a position, made a little longer so that it ends at an `f32` one.
/// Rounding then takes nothing from the runner behind it, however long the row. A slanted push is
/// left as it is, since that would turn it.
fn rounded_forwards(position: Point, by: DVec2) -> DVec2 {
    /// In float steps. It is under a half, so a push that needs no rounding stays as it is.
    const EXTRA: f64 = 0.45;

    if by.x != 0.0 && by.y != 0.0 {
        return by;
    }
    let end = position.as_dvec2() + by;
    offset(position, to_f32(end + by.normalize_or_zero() * end.abs().map(ulp) * EXTRA))
}
