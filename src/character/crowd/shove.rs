//! Shoves a member to a position, with all who are in its way.
//!
//! There are two passes. The first goes from the back to the front, and only plans. Whoever a
//! member would run into gets a *target*, as far on as the rest of that member's move. The second
//! goes from the front to the back, and each really moves, by casts among the level and the others.
//!
//! ```text
//!      |[a] [b][c]      [d]         a is to go 3, so b and c go 2, and d is not reached.
//!         |[a][b][c]    [d]         c moves first, then b, then a.
//! ```
//!
//! So the group moves as one, unless the level stops some of it. Those slide along the level, and
//! whoever is behind them slides along them in turn, or falls short.

use super::links::FLUSH_ULPS;
use super::members::Member;
use super::moves::Sees;
use super::rides::GroupRide;
use crate::character::classify::Scope;
use crate::character::ride::{self, Footing};
use crate::math::{max, min, offset, ordered, taxicab, to_f32, ulp};
use crate::query::{contact, sweep};
use crate::shape::{Point, Shape};
use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use glam::DVec2;

/// How far past their first touch, as a share of a member's width, two are tested to tell a real
/// hit from a graze.
const GRAZE_SHARE: f64 = 1.0 / 16.0;

/// How many times a plan may visit its members, on average. A visit is repeated only if a member's
/// target has changed, which could go on for ever among shapes that interlock. It is empirical.
pub const MAX_VISITS_EACH: usize = 8;

/// How many times a target is moved a float step or so, to find one that rounding leaves clear.
const MAX_NUDGES: usize = 4;

impl GroupRide<'_, '_, '_> {
    /// Moves a member as near to `target` as it can get by shoving those in its way.
    pub fn shove(&mut self, first: usize, target: Point) {
        if self.crowd.members[first].position() == target {
            return;
        }
        let mark = self.crowd.meetings.mark();
        let visits = self.plan(first, target);
        self.crowd.meetings.forget_since(mark);
        // A member that was visited more than once moves in the place of its last visit.
        for index in visits.into_iter().rev() {
            if let Some(target) = self.crowd.members[index].ride.target.take() {
                self.place(index, self.try_shove(index, target, Sees::Shoved));
            }
        }
    }

    /// Gives a target to each member that must move for `first` to get to its own. Returns them in
    /// the order of their visits, in which each comes after those who shove it.
    #[inline(never)]
    fn plan(&mut self, first: usize, target: Point) -> Vec<usize> {
        let heading = offset(self.crowd.members[first].position(), target).normalize_or_zero();
        // Taking the rearmost first means that a member's target has seldom to be changed later.
        let rank = |member: &Member<'_>| ordered(member.center().dot(heading) as f32);
        self.crowd.members[first].ride.target = Some(target);
        let mut queue = BinaryHeap::from([Reverse((0, first))]);
        let mut visits = Vec::new();
        let mut reached_count = 1;
        let mut others = Vec::new();
        while let Some(Reverse((_, index))) = queue.pop() {
            // One that was given a target twice is in the queue twice, side by side.
            if queue.peek().is_some_and(|&Reverse((_, next))| next == index) {
                continue;
            }
            visits.push(index);
            if visits.len() > MAX_VISITS_EACH * reached_count {
                continue;
            }
            self.crowd.list_members_on_way(index, self.target_of(index), &mut others);
            for &other in others.iter().filter(|&&other| other != first) {
                let Some(target) = self.making_way(other, index) else { continue };
                let member = &mut self.crowd.members[other];
                reached_count += usize::from(member.ride.target.replace(target).is_none());
                queue.push(Reverse((rank(member), other)));
            }
        }
        visits
    }

    /// Returns where a member will be once the plan so far is carried out.
    fn target_of(&self, index: usize) -> Point {
        let member = &self.crowd.members[index];
        member.ride.target.unwrap_or(member.position())
    }

    /// Returns a new target for a member that is in the way of `shover`, as far as the level lets
    /// it go. `None` if it need not go any further, or cannot.
    #[inline(never)]
    fn making_way(&self, index: usize, shover: usize) -> Option<Point> {
        let crowd = &*self.crowd;
        let (member, old_target) = (&crowd.members[index], self.target_of(index));
        let own_move = offset(member.position(), old_target);
        let shover_move = offset(crowd.members[shover].position(), self.target_of(shover));
        // No one is shoved back the way that it came, or two could shove each other for ever.
        let can_move =
            !member.is_crushed && Some(index) != self.walker() && own_move.dot(shover_move) >= 0.0;
        if !can_move || !crowd.stance(index, shover).is_shoved() {
            return None;
        }

        let mut target = old_target;
        let closing = shover_move - own_move;
        if let Some(time) = self.time_of_impact(shover, closing, index) {
            target = to_f32(target.as_dvec2() + closing * (1.0 - time));
        }
        let target =
            clear_of(member, target, &crowd.members[shover].shape_at(self.target_of(shover)));
        if target == old_target {
            return None;
        }
        Some(self.try_shove(index, target, self.sees_level(true))).filter(|&end| end != old_target)
    }

    /// Returns the share of a move `by` after which one member would run into another that stays
    /// where it is. `None` if it would miss, or only graze it or sink in by rounding.
    pub fn time_of_impact(&self, index: usize, by: DVec2, other: usize) -> Option<f64> {
        let crowd = &*self.crowd;
        let flush = FLUSH_ULPS * crowd.members[other].float_step();
        if by.length() <= flush {
            return None;
        }
        let time = f64::from(sweep(crowd.shape(index), to_f32(by), crowd.shape(other))?.t);
        let further = min(time + GRAZE_SHARE * crowd.members[other].width() / by.length(), 1.0);
        let member = &crowd.members[index];
        let sunk = member.shape_at(to_f32(member.position().as_dvec2() + by * further));
        (f64::from(contact(&sunk, crowd.shape(other))?.depth) > flush).then_some(time)
    }

    /// Returns where a member would end if it were shoved towards `target`.
    pub fn try_shove(&self, index: usize, target: Point, sees: Sees) -> Point {
        let position = self.crowd.members[index].position();
        if position == target {
            return position;
        }
        let ignored = self.ignored_by(index);
        let shoved = self.crowd.with_stepper(index, sees, &mut |stepper| {
            stepper.ride(ignored.as_slice(), [position; 2], Footing::Nothing, &mut |ride, body| {
                body.scope = Scope::Without(ride.platforms);
                let end = body.at + offset(position, target);
                let has_yielded = ride::shove(body, offset(position, target));
                // A cast is unrounded, so it stops just short of a target that is flush only once
                // its shape is rounded. A thin body might pass through a line in that last step.
                if taxicab(end - body.at) <= body.slop()
                    && !body.mover.slop_at(end).may_be_thin(0.0)
                {
                    body.at = end;
                }
                body.report(None);
                has_yielded
            })
        });
        shoved.map_or(position, |(end, _)| end)
    }
}

/// Returns a position near `position` at which a member does not penetrate `other`. It makes up for
/// rounding, so that a row that is flush before a shove has room to be so after it.
pub fn clear_of(member: &Member<'_>, mut position: Point, other: &Shape) -> Point {
    for _ in 0..MAX_NUDGES {
        let Some(contact) =
            contact(&member.shape_at(position), other).filter(|contact| contact.depth > 0.0)
        else {
            break;
        };
        let normal = contact.normal.as_dvec2();
        let float_step = normal.abs().dot(position.as_dvec2().abs().map(ulp));
        position = to_f32(position.as_dvec2() + normal * max(contact.depth.into(), float_step));
    }
    position
}
