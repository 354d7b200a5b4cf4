//! A straight motion, and the exact test of whether a point that follows it comes near an edge.
//!
//! Two convex shapes first touch where a vertex of one meets an edge of the other. So whether a
//! cast hits comes down to one question: does a moving point come within a radius of an edge?
//!
//! The point traces a segment, or a ray if the path has no end. Two segments are nearest where they
//! cross, or else at an end of one of them. The start is known to be too far away, which leaves:
//!
//! ```text
//!    passes a vertex        crosses the edge       ends beside the edge
//!
//!          |                       |                        |
//!          |                       |                        v
//!          | a------b          a---+---b                a-------b
//!          v                       v
//! ```
//!
//! The end of the path is seldom an `f32` point, so it is never computed. Each test has the formula
//! for it inside its polynomial, and `sign!` finds the true sign of the whole.

use super::number::{Number, Vector};
use super::{RadiusSum, alignment, are_opposite, distance_from_line, orientation, turn};
use crate::math::offset;
use core::cmp::Ordering;
use glam::{DVec2, Vec2};

/// A straight motion: the translations `t * (heading[1] - heading[0])` for `t` in `0..=max_t`, none
/// of them rounded. It does not say where the moving shape starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Path {
    /// Two points whose difference is the motion for each unit of `t`. They are kept apart so that
    /// a ray between two points ends exactly at the second.
    pub heading: [Vec2; 2],
    /// The last `t`, which is infinite for a path with no end.
    pub max_t: f32,
}

impl Path {
    /// Returns the path that moves by `motion` from `t = 0` to `t = 1`.
    #[inline]
    pub fn by(motion: Vec2) -> Self {
        Self { heading: [Vec2::ZERO, motion], max_t: 1.0 }
    }

    /// Whether the heading is finite, and `max_t` is neither negative nor NaN.
    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        self.heading[0].is_finite() && self.heading[1].is_finite() && self.max_t >= 0.0
    }

    /// Returns the motion for each unit of `t`, rounded to `f64`.
    #[inline(always)]
    pub fn direction(&self) -> DVec2 {
        offset(self.heading[0], self.heading[1])
    }

    /// Returns the opposite motion, which is how the shape that stands still seems to move when it
    /// is seen from the moving one.
    #[inline]
    pub fn reversed(&self) -> Self {
        Self { heading: [self.heading[1], self.heading[0]], ..*self }
    }

    /// Whether a point that follows the path from `start` comes within `radius_sum` of `edge`,
    /// which may have no length. The answer is exact.
    ///
    /// The path must be valid, and `start` must be more than `radius_sum` from the edge.
    pub fn reaches(&self, start: Vec2, edge: [Vec2; 2], radius_sum: RadiusSum) -> bool {
        if self.passes_vertex(start, edge[0], radius_sum) {
            return true;
        }
        if edge[0] == edge[1] {
            return false;
        }
        self.passes_vertex(start, edge[1], radius_sum)
            || self.crosses_edge(start, edge)
            || self.ends_beside_edge(start, edge, radius_sum)
    }

    /// Whether the path from `start` comes within `radius_sum` of `vertex`. The start itself must
    /// be farther away than that.
    fn passes_vertex(&self, start: Vec2, vertex: Vec2, radius_sum: RadiusSum) -> bool {
        let approaches = alignment(self.heading, [start, vertex]).is_gt();
        if !approaches {
            return false;
        }
        // A path that is still approaching when it ends is nearest to the vertex at its end. Any
        // other comes as near as its line does.
        let stops_short = self.has_end() && self.end_alignment(self.heading, vertex, start).is_lt();
        let clearance = if stops_short {
            sign!(N => {
                let to_end = self.vector_to_end::<N>(vertex, start);
                to_end.length_squared() - radius_sum.value::<N>().squared()
            })
        } else {
            distance_from_line(start, self.heading, vertex, radius_sum)
        };
        clearance.is_le()
    }

    /// Whether the path from `start` crosses the edge at a point that is an end of neither.
    fn crosses_edge(&self, start: Vec2, [a, b]: [Vec2; 2]) -> bool {
        // The side of the edge's line that the path ends on, or heads for if it has no end.
        let final_side = || {
            if self.has_end() {
                // Turning the edge a quarter to the left, which is exact, gives its normal.
                self.end_alignment([a.perp(), b.perp()], a, start)
            } else {
                turn([a, b], self.heading)
            }
        };
        let aims_between_ends =
            are_opposite(turn(self.heading, [start, a]), turn(self.heading, [start, b]));
        aims_between_ends && are_opposite(orientation([a, b], start), final_side())
    }

    /// Whether the path from `start` ends within `radius_sum` of the edge, at a place where the
    /// nearest point of the edge lies strictly between `a` and `b`.
    fn ends_beside_edge(&self, start: Vec2, [a, b]: [Vec2; 2], radius_sum: RadiusSum) -> bool {
        // `Greater` if the path ends past `vertex`, as measured along the edge.
        let end_along_edge = |vertex: Vec2| self.end_alignment([a, b], vertex, start);
        if !(self.has_end() && are_opposite(end_along_edge(a), end_along_edge(b))) {
            return false;
        }
        // This polynomial has degree 6, the highest of all.
        let clearance = sign!(N => {
            self.vector_to_end::<N>(a, start).line_clearance(&N::vector(a, b), &radius_sum.value())
        });
        clearance.is_le()
    }

    /// Returns whether the path from `start` ends past `point` (`Greater`), level with it or short
    /// of it, as measured along the direction from `from` to `to`. The path must have an end.
    #[inline(never)]
    fn end_alignment(&self, [from, to]: [Vec2; 2], point: Vec2, start: Vec2) -> Ordering {
        sign!(N => N::vector(from, to).dot(&self.vector_to_end(point, start)))
    }

    /// Whether the path stops at a finite `t`.
    fn has_end(&self) -> bool {
        self.max_t.is_finite()
    }

    /// Returns the vector from `point` to where the path from `start` ends, in the arithmetic `N`.
    /// The path must have an end.
    #[inline(never)]
    fn vector_to_end<N: Number>(&self, point: Vec2, start: Vec2) -> Vector<N> {
        debug_assert!(self.has_end());
        let to_start = N::vector(point, start);
        let velocity = N::vector(self.heading[0], self.heading[1]);
        let t = N::of(self.max_t);
        Vector { x: to_start.x + t * velocity.x, y: to_start.y + t * velocity.y }
    }
}
