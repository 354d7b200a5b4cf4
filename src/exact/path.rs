//! Exact facts about a point that moves along a straight line.

use super::number::{Number, Vector};
use super::predicates::{RadiusSum, alignment, opposite, orientation, turn};
use crate::float::offset;
use core::cmp::Ordering;
use glam::{DVec2, Vec2};

/// The moves `t * (heading[1] - heading[0])` for `t` in `0..=max_t`, none of them rounded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Path {
    pub heading: [Vec2; 2],
    /// Infinite for a path with no end.
    pub max_t: f32,
}

impl Path {
    /// The whole of one motion.
    #[inline]
    pub fn by(motion: Vec2) -> Self {
        Self { heading: [Vec2::ZERO, motion], max_t: 1.0 }
    }

    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        self.heading[0].is_finite() && self.heading[1].is_finite() && self.max_t >= 0.0
    }

    #[inline(always)]
    pub fn direction(&self) -> DVec2 {
        offset(self.heading[0], self.heading[1])
    }

    /// The same motion as the other shape sees it.
    #[inline]
    pub fn reversed(&self) -> Self {
        Self { heading: [self.heading[1], self.heading[0]], ..*self }
    }

    /// Whether a point that leaves from `start`, which is out of reach of `edge`, comes within it.
    ///
    /// Two segments are nearest where they cross or at an end of one, and the start is ruled out.
    pub fn reaches(self, start: Vec2, edge: [Vec2; 2], radius_sum: RadiusSum) -> bool {
        self.passes(start, edge[0], radius_sum)
            || edge[0] != edge[1]
                && (self.passes(start, edge[1], radius_sum)
                    || self.crosses(start, edge)
                    || self.ends_beside(start, edge, radius_sum))
    }

    fn ends(self) -> bool {
        self.max_t.is_finite()
    }

    #[inline]
    fn step<N: Number>(self) -> Vector<N> {
        N::vector(self.heading[0], self.heading[1])
    }

    /// The vector from `point` to where a mover from `start` ends.
    #[inline]
    fn end_from<N: Number>(self, point: Vec2, start: Vec2) -> Vector<N> {
        let (base, step, t) = (N::vector(point, start), self.step::<N>(), N::of(self.max_t));
        Vector { x: base.x + t * step.x, y: base.y + t * step.y }
    }

    fn passes(self, start: Vec2, point: Vec2, radius_sum: RadiusSum) -> bool {
        if alignment(self.heading, [start, point]).is_le() {
            return false;
        }
        let stops_short =
            self.ends() && sign!(N => self.end_from::<N>(point, start).dot(self.step())).is_lt();
        if stops_short {
            sign!(N => self.end_from::<N>(point, start).length_squared() - radius_sum.value::<N>().squared()).is_le()
        } else {
            sign!(N => N::vector(start, point).beyond_line(self.step(), radius_sum.value())).is_le()
        }
    }

    fn crosses(self, start: Vec2, [a, b]: [Vec2; 2]) -> bool {
        let final_side = || match self.ends() {
            true => sign!(N => N::vector(a, b).cross(self.end_from(a, start))),
            false => turn([a, b], self.heading),
        };
        opposite(turn(self.heading, [start, a]), turn(self.heading, [start, b]))
            && opposite(orientation([a, b], start), final_side())
    }

    fn ends_beside(self, start: Vec2, [a, b]: [Vec2; 2], radius_sum: RadiusSum) -> bool {
        let past =
            |end: Vec2| -> Ordering { sign!(N => N::vector(a, b).dot(self.end_from(end, start))) };
        self.ends()
            && opposite(past(a), past(b))
            && sign!(N => self.end_from::<N>(a, start).beyond_line(N::vector(a, b), radius_sum.value()))
                .is_le()
    }
}
