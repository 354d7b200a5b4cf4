//! Moves a whole group at once, by a platform's own move.
//!
//! Members that move one at a time can jam though the group has room, as when discs hook round each
//! other. Members that all make the same move cannot get in each other's way, so each needs only
//! one cast, against the level. It is the last resort before a crush, since it moves those at the
//! far end further than they need go.

use super::links::FLUSH_ULPS;
use super::rides::GroupRide;
use super::shove::{MAX_VISITS_EACH, clear_of};
use crate::character::ride::PlatformMove;
use crate::math::{max, offset, to_f32};
use alloc::vec::Vec;
use glam::DVec2;

/// How many float steps further than the platform a group moves, if any member's new position has
/// to be rounded. The gap keeps that rounding, and the platform's own, from causing an overlap.
const SPARE_ULPS: f64 = 4.0;

impl GroupRide<'_, '_, '_> {
    /// Takes some members, and all whom they would run into, to where they would be if they had
    /// moved with one of the game's platforms. Returns false, and moves no one, if the level leaves
    /// some of them no room for that.
    #[inline(never)]
    pub fn move_as_one(&mut self, mut group: Vec<usize>, platform: &PlatformMove) -> bool {
        self.add_those_in_the_way(&mut group, platform);
        let float_step =
            group.iter().map(|&index| self.crowd.members[index].float_step()).fold(0.0, max);
        let is_exact = group.iter().all(|&index| {
            let end = self.crowd.members[index].began.as_dvec2() + self.move_with(platform, index);
            to_f32(end).as_dvec2() == end
        });
        let mut ends = Vec::with_capacity(group.len());
        for &index in &group {
            let member = &self.crowd.members[index];
            let mut by = self.move_with(platform, index);
            if !is_exact {
                by = by.map(|part| with_room_for_rounding(part, 2.0 * float_step));
            }
            let target = to_f32(member.began.as_dvec2() + by);
            let end = self.try_shove(index, target, self.sees_level(true));
            if member.is_crushed || offset(end, target).length() > FLUSH_ULPS * float_step {
                return false;
            }
            ends.push(end);
        }
        for (&index, end) in group.iter().zip(ends) {
            self.place(index, end);
        }
        self.undo_rounding(group);
        true
    }

    /// Parts the members of a group that has moved, where rounding has left one in another. That
    /// happens when a coordinate passes a power of two, and so gets coarser. Each one that is
    /// nudged clear passes the nudge on, as far as the first gap.
    #[inline(never)]
    fn undo_rounding(&mut self, mut queue: Vec<usize>) {
        let max_visits = MAX_VISITS_EACH * queue.len();
        let mut others = Vec::new();
        for visit in 0..max_visits {
            let Some(&index) = queue.get(visit) else { break };
            self.crowd.list_members_on_way(
                index,
                self.crowd.members[index].position(),
                &mut others,
            );
            for &other in &others {
                let member = &self.crowd.members[other];
                let clear = clear_of(member, member.position(), self.crowd.shape(index));
                if clear != member.position() && self.crowd.stance(other, index).is_shoved() {
                    self.place(other, self.try_shove(other, clear, self.sees_level(true)));
                    queue.push(other);
                }
            }
        }
    }

    /// Adds to a group everyone whom it would run into if it moved with a platform, and so on.
    #[inline(never)]
    fn add_those_in_the_way(&mut self, group: &mut Vec<usize>, platform: &PlatformMove) {
        // A target marks those who are in the group.
        let target_of = |ride: &Self, index: usize| {
            to_f32(ride.crowd.members[index].began.as_dvec2() + ride.move_with(platform, index))
        };
        for &index in group.iter() {
            self.crowd.members[index].ride.target = Some(target_of(self, index));
        }
        let mut next = 0;
        let mut others = Vec::new();
        while let Some(&index) = group.get(next) {
            next += 1;
            let target = target_of(self, index);
            let by = offset(self.crowd.members[index].position(), target);
            self.crowd.list_members_on_way(index, target, &mut others);
            for &other in &others {
                if self.crowd.members[other].ride.target.is_none()
                    && self.crowd.stance(other, index).is_shoved()
                    && self.time_of_impact(index, by, other).is_some()
                {
                    self.crowd.members[other].ride.target = Some(target_of(self, other));
                    group.push(other);
                }
            }
        }
        for &index in group.iter() {
            self.crowd.members[index].ride.target = None;
        }
    }

    /// Returns how far a platform's move takes the place where a member began.
    #[inline(never)]
    fn move_with(&self, platform: &PlatformMove, index: usize) -> DVec2 {
        let member = &self.crowd.members[index];
        platform.displacement_from(member.center() + offset(member.position(), member.began))
    }
}

/// Returns a length that is a few steps longer than the one given, and is a whole number of steps.
/// Adding it to coordinates with that float step or less rounds none of them, so shapes that were
/// flush stay so. A length of zero stays zero.
fn with_room_for_rounding(length: f64, step: f64) -> f64 {
    if length == 0.0 {
        return length;
    }
    ((libm::ceil(length.abs() / step) + SPARE_ULPS) * step).copysign(length)
}
