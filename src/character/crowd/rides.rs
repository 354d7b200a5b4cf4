//! Lets platforms carry and push the members, and through them whoever those reach.
//!
//! A member with no other in its way rides just as in a lone step. The rest ride as a group:
//!
//! 1. Those who stand on a platform are [carried](super::carry), with their riders.
//! 2. Each one that a platform has run into is [shoved](super::shove) to where a lone step would
//!    push it, with all who are in its way.
//! 3. The riders of those who were shoved are carried after them.
//!
//! A lone push is along the platform's normal, which may take a group into a wall, or into each
//! other between the arms of a plough. If it does, those pushes are undone, and all whom that
//! platform's push reaches are [moved as one](super::together) by its own move instead. Only if
//! that fails too is anyone crushed.
//!
//! A member that has walked is a platform to its riders, and goes through the same three steps.

use super::carry::Passenger;
use super::members::{Crowd, Member};
use super::moves::{Sees, View};
use crate::bvh::{Entry, Tree};
use crate::character::Platform;
use crate::character::nearby::platforms_near;
use crate::character::ride::{Footing, PlatformMove};
use crate::character::step::Outcome;
use crate::math::{Both, heap_sort, min, offset};
use crate::query::penetrates;
use crate::shape::{Point, Pose};
use crate::space::ShortList;
use alloc::vec::Vec;
use glam::DVec2;

/// A shove gets somewhere if it leaves less than this share of the way that was left before.
const PROGRESS_SHARE: f64 = 0.75;

/// A push has failed after this many shoves in a row that get nowhere. One such may still have made
/// room further on.
const MAX_STALLS: usize = 2;

/// The platforms of one ride.
pub enum Platforms {
    /// The game's, with a tree of their swept boxes.
    Level { list: Vec<PlatformMove>, tree: Tree },
    /// A member that has just walked.
    Walker(PlatformMove),
}

impl Platforms {
    /// Lists those of the game's platforms that are valid, and are not members.
    pub fn of_level(crowd: &Crowd<'_, '_>, moved: &[Platform]) -> Self {
        let valid = moved.iter().filter_map(|platform| PlatformMove::new(crowd.scene(), platform));
        let list: Vec<_> = valid.filter(|platform| crowd.find(platform.slot).is_none()).collect();
        let mut tree = Tree::default();
        tree.pack(list.len(), &mut |id| Entry { rect: list[id as usize].swept, layers: 1, id });
        Self::Level { list, tree }
    }

    fn is_empty(&self) -> bool {
        matches!(self, Self::Level { list, .. } if list.is_empty())
    }

    /// Returns those that a member can meet on its ride, sorted by slot.
    pub fn near(&self, member: &Member<'_>) -> ShortList<PlatformMove> {
        platforms_near(member.rect_at(member.ride.start), &|rect, each| match self {
            Self::Level { list, tree } => {
                tree.overlapping(rect, 1).for_each(|entry| each(list[entry.id as usize]));
            }
            Self::Walker(platform) => each(*platform),
        })
    }
}

/// What the rides remember of a member.
#[derive(Default)]
pub struct RideState {
    /// Its position when the platforms began to move.
    start: Point,
    /// Whether the platforms near it have yet to push it. Until then its moves ignore them, since
    /// they are already where they end.
    pub awaits_push: bool,
    /// Whether any of the game's platforms is near it.
    pub has_platform_near: bool,
    /// It is set only during a carry.
    pub passenger: Option<Passenger>,
    /// Where a shove means to take it. It is set only during that shove.
    pub target: Option<Point>,
}

/// One ride of a group, with a record of its moves so that they can be undone.
pub struct GroupRide<'a, 'g, 'c> {
    pub crowd: &'a mut Crowd<'g, 'c>,
    pub platforms: &'a Platforms,
    /// The member of each move so far, and where it was before.
    moves: Vec<(usize, Point)>,
}

/// A moment in a ride that it can go back to.
#[derive(Clone, Copy)]
struct Checkpoint {
    move_count: usize,
    meeting_mark: usize,
}

/// Where the platforms would push a member if it were alone.
#[derive(Clone, Copy, PartialEq)]
struct LonePush {
    target: Point,
    /// False if they would crush it there.
    has_room: bool,
}

impl Crowd<'_, '_> {
    /// Lets the game's platforms carry and push the members. None may have moved yet.
    pub fn ride_all(&mut self, platforms: &Platforms) {
        if platforms.is_empty() {
            return;
        }
        let mut group = Vec::new();
        let mut carried = Vec::new();
        for index in 0..self.members.len() {
            let member = &mut self.members[index];
            member.ride.start = member.began;
            let near = platforms.near(member);
            member.ride.has_platform_near = !near.as_slice().is_empty();
            if !member.ride.has_platform_near {
                continue;
            }
            let mark = self.meetings.mark();
            let Some((LonePush { target, has_room }, carried_by)) =
                self.lone_ride(index, near.as_slice())
            else {
                continue;
            };
            if self.is_alone(index, target) {
                self.place(index, target);
                if !has_room {
                    self.crush(index);
                }
            } else {
                self.meetings.forget_since(mark);
                group.push(index);
                carried.extend(carried_by.map(|by| (index, by)));
            }
        }
        GroupRide { crowd: self, platforms, moves: Vec::new() }.run(group, &carried);
    }

    /// Returns how a member's ride would end if it were alone, and how far a platform would carry
    /// it in that, if it stands on one.
    fn lone_ride(&self, index: usize, near: &[PlatformMove]) -> Option<(LonePush, Option<DVec2>)> {
        let Member { began, footing, .. } = self.members[index];
        let mut carried_by = None;
        let (target, has_room) = self.with_stepper(
            index,
            Sees::Level { walker: None, has_one_way: true },
            &mut |stepper| {
                stepper.ride(near, [began; 2], footing, &mut |ride, body| {
                    carried_by = ride.carry(body).then(|| body.at - ride.start);
                    ride.push(body)
                })
            },
        )?;
        Some((LonePush { target, has_room }, carried_by))
    }

    /// Whether a member can go to `target` without a thought for the others.
    fn is_alone(&self, index: usize, target: Point) -> bool {
        let view = View { crowd: self, index, sees: Sees::All };
        let is_ignored = |other| view.hides_member(other) && !self.stance(other, index).is_shoved();
        self.base_of(index).is_none()
            && self.riders_of(index).next().is_none()
            && self.members_on_way(index, target).all(is_ignored)
    }

    /// Puts a member that has walked at its new `position`, and moves those who stand on it. Those
    /// that are not `is_carried` are only pushed. If any has no room, it moves no one and returns
    /// false.
    pub fn move_with_riders(
        &mut self,
        index: usize,
        position: Point,
        is_carried: &dyn Fn(&Member<'_>) -> bool,
    ) -> bool {
        let start = self.members[index].position();
        let riders: Vec<_> = self.riders_of(index).collect();
        if !self.place(index, position) || riders.is_empty() {
            return true;
        }
        let Some(platform) = self.as_platform(index, start) else { return true };
        let carried = riders.iter().filter(|&&rider| is_carried(&self.members[rider]));
        let carried: Vec<_> = carried.map(|&rider| (rider, offset(start, position))).collect();
        let platforms = &Platforms::Walker(platform);
        let has_room =
            GroupRide { crowd: self, platforms, moves: Vec::new() }.run(riders, &carried);
        if !has_room {
            self.place(index, start);
        }
        has_room
    }

    /// Returns a member as a platform that has come from a position.
    fn as_platform(&self, index: usize, from: Point) -> Option<PlatformMove> {
        let member = &self.members[index];
        let [from, to] = [from, member.position()].both(|at| Pose::new(at, 0.0));
        PlatformMove::new(self.scene(), &Platform::new(member.handle, from, to))
    }

    /// Ends a member's part in the call as a crushed one.
    fn crush(&mut self, index: usize) {
        let member = &mut self.members[index];
        let Outcome { velocity, contacts, .. } = Outcome::crushed(member.position());
        member.character.velocity = velocity;
        member.character.contacts = contacts;
        member.is_crushed = true;
        member.footing = Footing::Nothing;
    }

    /// Gives each member the velocity of its ground, if that is a member or one of the game's
    /// `platforms`. All must have walked.
    pub fn note_ground_velocities(&mut self, platforms: &Platforms) {
        for index in 0..self.members.len() {
            let mut grounds;
            if let Some(base) = self.base_of(index) {
                grounds = ShortList::default();
                self.as_platform(base, self.members[base].began)
                    .into_iter()
                    .for_each(|base| grounds.push(base));
            } else if !platforms.is_empty() && self.members[index].character.ground().is_some() {
                grounds = platforms.near(&self.members[index]);
            } else {
                continue;
            }
            let character = &mut self.members[index].character;
            character.note_ground_velocity(self.game.scene(), grounds.as_slice(), self.dt);
        }
    }
}

impl GroupRide<'_, '_, '_> {
    /// Makes the three steps for the members of `group`, some of whom are `carried` by so much.
    /// Returns false, and moves no one, if the platform is a walker and leaves someone no room.
    fn run(mut self, mut group: Vec<usize>, carried: &[(usize, DVec2)]) -> bool {
        let start = self.checkpoint();
        let passengers = self.board(carried, &[]);
        group.extend(&passengers);
        group.retain(|&index| {
            let member = &mut self.crowd.members[index];
            member.ride.start = member.character.position;
            !member.is_crushed && !core::mem::replace(&mut member.ride.awaits_push, true)
        });
        self.carry(&passengers);

        let before_pushes = self.moves.len();
        let pushed = self.list_pushed(&group);
        let mut has_room = true;
        for same_platform in pushed.chunk_by(|a, b| a.platform.slot == b.platform.slot) {
            has_room = has_room && self.push_all(same_platform);
        }
        for index in group {
            self.crowd.members[index].ride.awaits_push = false;
            has_room = has_room && !self.is_in_walker(index);
        }
        if !has_room {
            self.go_back(start);
            return false;
        }
        let shoved = self.moves[before_pushes..].to_vec();
        let passengers = self.board(&[], &shoved);
        self.carry(&passengers);
        true
    }

    /// Whether a member is left in the walker that it rides on. A push can succeed and still leave
    /// it there by a float step, if it is flush against a wall.
    fn is_in_walker(&self, index: usize) -> bool {
        self.walker().is_some_and(|walker| {
            self.crowd.stance(index, walker).is_shoved()
                && penetrates(self.crowd.shape(index), self.crowd.shape(walker))
        })
    }

    /// Returns those of a group that some platform has run into, sorted by that platform. The rest
    /// await no push from now on.
    #[inline(never)]
    fn list_pushed(&mut self, group: &[usize]) -> Vec<Pushed> {
        let mut pushed = Vec::new();
        for &index in group {
            let member = &self.crowd.members[index];
            let (way, footing) = ([member.ride.start, member.position()], member.footing);
            if self.lone_push(index, true) == (LonePush { target: way[1], has_room: true }) {
                self.crowd.members[index].ride.awaits_push = false;
                continue;
            }
            let near = self.platforms.near(member);
            let mut pusher = None;
            self.crowd.with_stepper(index, self.sees_level(true), &mut |stepper| {
                stepper.ride(near.as_slice(), way, footing, &mut |ride, body| {
                    pusher = ride.first_pusher(body);
                    true
                })
            });
            // One that is in a platform only by rounding goes with the first that is near.
            let platform = pusher.or(near.as_slice().first().copied());
            pushed.extend(platform.map(|platform| Pushed { platform, index }));
        }
        heap_sort(&mut pushed, |a, b| (a.platform.slot, a.index) < (b.platform.slot, b.index));
        pushed
    }

    /// Gets the members that one platform has run into out of its way, or crushes them. For a
    /// walker it crushes no one, and returns false if it would have to.
    #[inline(never)]
    fn push_all(&mut self, pushed: &[Pushed]) -> bool {
        let start = self.checkpoint();
        let push_each = |ride: &mut Self| pushed.iter().all(|one| ride.push(one.index));
        let start_again = |ride: &mut Self| {
            ride.go_back(start);
            for one in pushed {
                ride.crowd.members[one.index].ride.awaits_push = true;
            }
        };
        if push_each(self) {
            return true;
        }
        if self.walker().is_some() {
            return false;
        }
        start_again(self);
        let indices = pushed.iter().map(|one| one.index).collect();
        if self.move_as_one(indices, &pushed[0].platform) && push_each(self) {
            return true;
        }
        start_again(self);
        for one in pushed {
            if !self.push(one.index) {
                self.crowd.crush(one.index);
            }
        }
        true
    }

    /// Shoves a member until it is clear of the platforms. Returns false if it cannot get there.
    fn push(&mut self, index: usize) -> bool {
        let mut least_left = f64::INFINITY;
        let mut stalls = 0;
        let is_clear = loop {
            let LonePush { target, has_room } = self.lone_push(index, true);
            let move_count = self.moves.len();
            self.shove(index, target);
            let position = self.crowd.members[index].position();
            if position == target || !has_room {
                break has_room;
            }
            // Others are in its way. It may have slid along them, so its push is found afresh.
            let left = offset(position, target).length();
            stalls = if left < PROGRESS_SHARE * least_left { 0 } else { stalls + 1 };
            least_left = min(left, least_left);
            if stalls == MAX_STALLS || self.moves.len() == move_count {
                // A one-way platform lets through what it cannot push.
                break self.lone_push(index, false)
                    == LonePush { target: position, has_room: true };
            }
        };
        self.crowd.members[index].ride.awaits_push = false;
        is_clear
    }

    /// Returns where the platforms would push a member from where it is, if it were alone with
    /// them. It passes one-way shapes unless `has_one_way`.
    #[inline(never)]
    fn lone_push(&self, index: usize, has_one_way: bool) -> LonePush {
        let member = &self.crowd.members[index];
        let near = self.platforms.near(member);
        let way = [member.ride.start, member.position()];
        let pushed = (!near.as_slice().is_empty()).then(|| {
            self.crowd.with_stepper(index, self.sees_level(has_one_way), &mut |stepper| {
                stepper
                    .ride(near.as_slice(), way, member.footing, &mut |ride, body| ride.push(body))
            })
        });
        let (target, has_room) = pushed.flatten().unwrap_or((way[1], true));
        LonePush { target, has_room }
    }

    /// Returns what a member sees that is alone with the level and the platforms.
    pub fn sees_level(&self, has_one_way: bool) -> Sees {
        Sees::Level { walker: self.walker(), has_one_way }
    }

    /// Returns the member whose walk this ride follows, if any. Its riders must not move it.
    #[inline(never)]
    pub fn walker(&self) -> Option<usize> {
        let Platforms::Walker(platform) = self.platforms else { return None };
        self.crowd.find(platform.slot)
    }

    /// Returns the platforms that a member's moves leave out, since they have yet to push it.
    pub fn ignored_by(&self, index: usize) -> ShortList<PlatformMove> {
        let member = &self.crowd.members[index];
        if member.ride.awaits_push { self.platforms.near(member) } else { ShortList::default() }
    }

    /// Moves a member, in a way that can be undone.
    #[inline(never)]
    pub fn place(&mut self, index: usize, position: Point) {
        let before = self.crowd.members[index].position();
        if self.crowd.place(index, position) {
            self.moves.push((index, before));
        }
    }

    fn checkpoint(&self) -> Checkpoint {
        Checkpoint { move_count: self.moves.len(), meeting_mark: self.crowd.meetings.mark() }
    }

    /// Undoes the moves since a checkpoint, and forgets what they met.
    fn go_back(&mut self, to: Checkpoint) {
        for (index, position) in self.moves.drain(to.move_count..).rev() {
            self.crowd.place(index, position);
        }
        self.crowd.meetings.forget_since(to.meeting_mark);
    }
}

/// A member that a platform has run into.
struct Pushed {
    /// The first platform that has.
    platform: PlatformMove,
    index: usize,
}
