//! Carries members along with what they stand on.
//!
//! Each *passenger* slides by as much as its base has moved. Being carried shoves no one, so a
//! passenger stops at whoever is in its way, unless that is a passenger who has yet to move. Then
//! it waits for that one, and tries again:
//!
//! ```text
//!       [c]
//!       [a][b]      [d]       a waits for b, and c moves after a.
//!     ==========>  -----      b stops at d, who stands on the ledge.
//! ```
//!
//! A base moves before its riders, so that they go as far as it really went. If it rises they must
//! go first, and then they go as far as it means to.

use super::moves::Sees;
use super::rides::GroupRide;
use crate::character::ride::Footing;
use crate::math::offset;
use crate::shape::Point;
use alloc::vec::Vec;
use glam::DVec2;

/// A member during a carry.
#[derive(Clone, Copy)]
pub struct Passenger {
    /// Where it was before the moves that its riders must follow.
    origin: Point,
    /// How far it is to be carried. For a rider it is known only once its turn has begun.
    by: DVec2,
    /// Whether it follows its base, and not a platform.
    is_rider: bool,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    NotBegun,
    /// It is waiting for others to move.
    Waiting,
    Done,
}

impl GroupRide<'_, '_, '_> {
    /// Makes passengers of some members and of all who are stacked on them, and returns them. Those
    /// in `carried` are to go so far. Those in `moved` have come from the first position that is
    /// given for them, and go further only if their own base is a passenger.
    pub fn board(&mut self, carried: &[(usize, DVec2)], moved: &[(usize, Point)]) -> Vec<usize> {
        let walker = self.walker();
        let members = &mut self.crowd.members;
        let mut list = Vec::new();
        for &(index, by) in carried {
            let origin = members[index].position();
            if members[index]
                .ride
                .passenger
                .replace(Passenger { origin, by, is_rider: false, progress: Progress::NotBegun })
                .is_none()
            {
                list.push(index);
            }
        }
        for &(index, origin) in moved {
            if members[index].ride.passenger.is_none() {
                members[index].ride.passenger = Some(Passenger {
                    origin,
                    by: DVec2::ZERO,
                    is_rider: false,
                    progress: Progress::Done,
                });
                list.push(index);
            }
        }
        // The list grows as it is read, which makes this a breadth-first search.
        let mut next = 0;
        let mut riders = Vec::new();
        while let Some(&base) = list.get(next) {
            next += 1;
            riders.extend(self.crowd.riders_of(base).filter(|&rider| Some(rider) != walker));
            for rider in riders.drain(..) {
                let member = &mut self.crowd.members[rider];
                let origin = member.ride.passenger.map_or(member.position(), |known| known.origin);
                let passenger = Passenger {
                    origin,
                    by: DVec2::ZERO,
                    is_rider: true,
                    progress: Progress::NotBegun,
                };
                if member.ride.passenger.replace(passenger).is_none() {
                    list.push(rider);
                }
            }
        }
        list
    }

    /// Moves the `passengers`, which must be all that [`Self::board`] returned.
    pub fn carry(&mut self, passengers: &[usize]) {
        // Each of these waits for those after it.
        let mut waiting = Vec::new();
        for &first in passengers {
            waiting.push(first);
            while let Some(&index) = waiting.last() {
                let len = waiting.len();
                self.advance(index, &mut waiting);
                if waiting.len() == len {
                    waiting.pop();
                }
            }
        }
        for &index in passengers {
            self.crowd.members[index].ride.passenger = None;
        }
    }

    /// Moves a passenger that has not moved yet, or else adds those that must go first to
    /// `waiting`.
    #[inline(never)]
    fn advance(&mut self, index: usize, waiting: &mut Vec<usize>) {
        let Some(mut passenger) =
            self.passenger(index).filter(|one| one.progress != Progress::Done)
        else {
            return;
        };
        let len = waiting.len();
        let has_not_begun = |ride: &Self, other: usize| {
            ride.passenger(other).is_some_and(|one| one.progress == Progress::NotBegun)
        };
        if passenger.is_rider {
            passenger.by = self.way_to_follow(index, passenger.origin);
        }
        passenger.progress = Progress::Waiting;
        self.crowd.members[index].ride.passenger = Some(passenger);

        let is_rising = passenger.by.dot(self.crowd.members[index].character.up.as_dvec2()) > 0.0;
        if let Some(base) = self.crowd.base_of(index).filter(|&base| has_not_begun(self, base)) {
            waiting.push(base);
        } else if is_rising {
            waiting.extend(self.crowd.riders_of(index).filter(|&rider| has_not_begun(self, rider)));
        }
        if waiting.len() > len {
            return;
        }

        let mark = self.crowd.meetings.mark();
        let end = self.try_slide(index, passenger.by);
        let bumps = self.crowd.bumps.take();
        waiting.extend(
            bumps.iter().filter_map(|bump| bump.member).filter(|&other| has_not_begun(self, other)),
        );
        if waiting.len() > len {
            return self.crowd.meetings.forget_since(mark);
        }
        self.place(index, end);
        self.crowd.members[index].ride.passenger =
            Some(Passenger { progress: Progress::Done, ..passenger });
    }

    fn passenger(&self, index: usize) -> Option<Passenger> {
        self.crowd.members[index].ride.passenger
    }

    /// Returns how far a rider must go to keep its place on its base. It was at `origin` before the
    /// base moved.
    fn way_to_follow(&self, rider: usize, origin: Point) -> DVec2 {
        let Some((base, passenger)) =
            self.crowd.base_of(rider).and_then(|base| Some((base, self.passenger(base)?)))
        else {
            return DVec2::ZERO;
        };
        let to_come = if passenger.progress == Progress::Done { DVec2::ZERO } else { passenger.by };
        let by = offset(passenger.origin, self.crowd.members[base].position()) + to_come;
        // In the direction in which it has been shoved itself, it is where it must be.
        let shoved = offset(origin, self.crowd.members[rider].position()).normalize_or_zero();
        by - shoved * shoved.dot(by)
    }

    /// Returns where a slide of `by` would leave a member, and lists its bumps.
    fn try_slide(&self, index: usize, by: DVec2) -> Point {
        let position = self.crowd.members[index].position();
        if by == DVec2::ZERO {
            self.crowd.bumps.borrow_mut().clear();
            return position;
        }
        let ignored = self.ignored_by(index);
        let slid = self.crowd.with_stepper(index, Sees::All, &mut |stepper| {
            stepper.ride(ignored.as_slice(), [position; 2], Footing::Nothing, &mut |ride, body| {
                ride.drag(body, by);
                true
            })
        });
        slid.map_or(position, |(end, _)| end)
    }
}
