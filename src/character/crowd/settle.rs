//! Passes a move on from one member to the next. One that has moved is a platform: it carries those
//! on it, and where it has run into another, one of the two gives way and is a platform in turn.

use super::cast::{Crowd, Platforms, Shift};
use crate::character::Surface;
use crate::character::ride::Footing;
use crate::character::step::Outcome;
use crate::math::{Both, offset};
use crate::mover::Arrival;
use crate::query::penetrates;
use crate::shape::Point;
use alloc::collections::VecDeque;
use alloc::vec::Vec;

/// One that has given way this many times in one settling is squeezed.
const MAX_SHIFTS: u8 = 16;

/// One settling.
#[derive(Default)]
pub struct Ripple {
    /// Those whose moves have yet to be passed on.
    queue: VecDeque<usize>,
    /// Those that have a [`Shift`].
    shifted: Vec<usize>,
    /// One whose own walk began it, and who does not give way.
    walker: Option<usize>,
}

impl Crowd<'_, '_> {
    pub fn ride_all(&mut self, platforms: &Platforms) {
        let ripple = &mut Ripple::default();
        for index in (0..self.members.len()).filter(|_| !platforms.is_empty()) {
            let (position, footing) = (self.members[index].began, self.members[index].footing);
            let (near, mut is_carried) = (platforms.near(self.rect_of(index, position)), false);
            if near.as_slice().is_empty() {
                continue;
            }
            let ridden = self.with_stepper(index, (&|_| false, Surface::OneWay), &mut |stepper| {
                stepper.ride(near.as_slice(), [position; 2], footing, &mut |ride, body| {
                    is_carried = ride.carry(body);
                    ride.push(body)
                })
            });
            let (position, is_whole) = ridden.unwrap_or((position, true));
            self.shift(ripple, index, position).is_carried = is_carried;
            if !is_whole {
                self.crush(index);
            }
        }
        self.settle(ripple);
        ripple.shifted.iter().for_each(|&index| self.members[index].shift = None);
    }

    /// Moves those that stand on a member, which has walked from a position. If that would crush
    /// any, none moves.
    pub fn carry_riders(&mut self, walker: usize, start: Point) -> bool {
        let ripple =
            &mut Ripple { queue: [walker].into(), shifted: [walker].into(), walker: Some(walker) };
        self.members[walker].shift = Some(Shift { start, is_carried: true, ..Shift::default() });
        let heard = self.mark();
        let is_whole = self.settle(ripple);
        if !is_whole {
            self.forget(heard..self.mark());
        }
        for &index in &ripple.shifted {
            if let Some(shift) =
                self.members[index].shift.take().filter(|_| !is_whole && index != walker)
            {
                self.place(index, shift.start);
            }
        }
        is_whole
    }

    fn crush(&mut self, index: usize) {
        let member = &mut self.members[index];
        let Outcome { velocity, contacts, .. } = Outcome::crushed(member.character.position);
        (member.character.velocity, member.character.contacts) = (velocity, contacts);
        (member.is_crushed, member.footing) = (true, Footing::Nothing);
    }

    fn shift_of(&self, index: usize) -> Shift {
        let member = &self.members[index];
        member.shift.unwrap_or(Shift { start: member.character.position, ..Shift::default() })
    }

    fn shift(&mut self, ripple: &mut Ripple, index: usize, position: Point) -> &mut Shift {
        let shift = self.shift_of(index);
        ripple.shifted.extend(self.members[index].shift.is_none().then_some(index));
        ripple.queue.extend(self.place(index, position).then_some(index));
        self.members[index].shift.insert(shift)
    }

    /// False if a walk has left one with nowhere to go.
    fn settle(&mut self, ripple: &mut Ripple) -> bool {
        while let Some(mover) = ripple.queue.pop_front() {
            let way = [self.shift_of(mover).start, self.members[mover].character.position];
            for &other in self.neighbours(mover, way).as_slice() {
                if self.members[other].is_crushed {
                    continue;
                }
                self.carry(ripple, mover, other);
                if !self.part(ripple, mover, other) {
                    return false;
                }
            }
        }
        true
    }

    fn carry(&mut self, ripple: &mut Ripple, base: usize, rider: usize) {
        let (member, shift) = (&self.members[rider], self.shift_of(rider));
        let may_stand =
            self.base_of(rider) == Some(base) || matches!(member.footing, Footing::Unknown);
        // Where one run pushes both, it has moved already.
        let has_moved = member.pusher.is_some() && member.pusher == self.members[base].pusher;
        if !may_stand || shift.is_carried || has_moved {
            return;
        }
        let (platform, way) = (
            self.as_platform(base, self.shift_of(base).start),
            [shift.start, member.character.position],
        );
        let carried =
            self.with_stepper(rider, (&|other| other == base, Surface::OneWay), &mut |stepper| {
                stepper.ride(platform.as_slice(), way, member.footing, &mut |ride, body| {
                    ride.carry(body)
                })
            });
        if let Some((position, true)) = carried {
            self.shift(ripple, rider, position).is_carried = true;
        }
    }

    /// Parts two members. The one that has moved into the other backs off if it can, and otherwise
    /// shoves.
    fn part(&mut self, ripple: &mut Ripple, a: usize, b: usize) -> bool {
        let [step_a, step_b] = [a, b]
            .both(|one| offset(self.shift_of(one).start, self.members[one].character.position));
        let shape = |index: usize| &self.game.scene().slot(self.members[index].slot).shape;
        if step_a == step_b && !penetrates(shape(a), shape(b)) {
            return true;
        }
        let [from, to] = [a, b].both(|one| self.rect_of(one, self.shift_of(one).start).center());
        let is_b_first = ripple.walker == Some(a)
            || ripple.walker != Some(b) && (step_a + step_b).dot(offset(from, to)) < 0.0;
        let [first, second] = if is_b_first { [b, a] } else { [a, b] };
        let is_walker = ripple.walker == Some(second);
        let holder = self.shift_of(first).holder.filter(|_| !is_walker);
        let heard = self.mark();
        let (position, has_room) = self.giving_way(first, second, holder, Surface::OneWay);
        if has_room {
            self.give_way(ripple, first, second, position);
        } else {
            self.forget(heard..self.mark());
        }
        if is_walker {
            return has_room;
        }
        let (position, has_room) = self.giving_way(second, first, None, Surface::OneWay);
        if !has_room && ripple.walker.is_some() {
            return false;
        }
        self.give_way(ripple, second, first, position);
        if has_room {
            return true;
        }
        // The pressure goes back the way that it came, to where it can escape, as through a one-way
        // lift.
        match self.giving_way(first, second, None, Surface::Pass) {
            (position, true) => self.shift(ripple, first, position).times = MAX_SHIFTS,
            _ => self.crush(second),
        }
        true
    }

    /// Where a member must go to be out of the way of another, and whether it can get there.
    /// One-way things count as `one_way`.
    fn giving_way(
        &self,
        index: usize,
        to: usize,
        holder: Option<usize>,
        one_way: Surface,
    ) -> (Point, bool) {
        let (member, shift) = (&self.members[index], self.shift_of(index));
        let (platform, position) =
            (self.as_platform(to, self.shift_of(to).start), member.character.position);
        let pushed = self.with_stepper(
            index,
            (&|other| other == to || Some(other) == holder, one_way),
            &mut |stepper| {
                stepper.ride(
                    platform.as_slice(),
                    [shift.start, position],
                    Footing::Nothing,
                    &mut |ride, body| ride.push(body) && body.rounded(Arrival::Unknown).is_some(),
                )
            },
        );
        let pushed = pushed.filter(|_| !member.is_crushed).unwrap_or((position, true));
        if shift.times < MAX_SHIFTS { pushed } else { (position, pushed == (position, true)) }
    }

    fn give_way(&mut self, ripple: &mut Ripple, index: usize, to: usize, position: Point) {
        if position != self.members[index].character.position {
            let shift = self.shift(ripple, index, position);
            (shift.holder, shift.times) = (Some(to), shift.times + 1);
        }
    }
}
