//! Exact facts about points, lines and segments that stand still.

use super::number::Number;
use core::cmp::Ordering;
use glam::Vec2;

/// With u = 2^-24, each term of a cross product of two `f32` differences has 3 roundings, and their
/// difference one more. So it is within 4u of the terms' sizes added up, which is at most
/// 4u·|e|·|w| in taxicab lengths. Twice that covers the roundings in the bound itself.
pub const CROSS_ERROR: f32 = 4.0 * f32::EPSILON;

/// A distance given as the unrounded sum of two radii. The sum is never negative.
#[derive(Clone, Copy)]
pub struct RadiusSum(pub f32, pub f32);

impl RadiusSum {
    #[inline(always)]
    pub(super) fn value<N: Number>(self) -> N {
        N::difference(self.0, -self.1)
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        self.0 == -self.1
    }
}

/// `Greater` when the second direction turns left from the first.
#[inline(never)]
pub fn turn([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> Ordering {
    sign!(N => N::vector(a, b).cross(N::vector(c, d)))
}

/// 1 for a counter-clockwise triangle and -1 for a clockwise one, if plain `f32` is sure.
#[inline(always)]
pub fn clear_winding(a: Vec2, b: Vec2, c: Vec2) -> Option<f32> {
    let (left, right) = ((b.x - a.x) * (c.y - a.y), (b.y - a.y) * (c.x - a.x));
    let error = (left.abs() + right.abs()) * CROSS_ERROR + f32::MIN_POSITIVE;
    ((left - right).abs() > error).then_some(1_f32.copysign(left - right))
}

/// `Greater` when `point` is left of the directed line.
// Out of line, as are `turn` and `alignment`: inlined, their many callers add 7 KB to a program.
#[inline(never)]
pub fn orientation(line: [Vec2; 2], point: Vec2) -> Ordering {
    turn(line, [line[0], point])
}

/// `Greater` when the two directions are less than a right angle apart.
#[inline(never)]
pub fn alignment([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> Ordering {
    sign!(N => N::vector(a, b).dot(N::vector(c, d)))
}

/// Whether the ends of `edge` lie strictly on opposite sides of `line`.
pub fn straddles(edge: [Vec2; 2], line: [Vec2; 2]) -> bool {
    opposite(orientation(line, edge[0]), orientation(line, edge[1]))
}

#[inline(always)]
pub(super) fn opposite(a: Ordering, b: Ordering) -> bool {
    a.is_ne() && a == b.reverse()
}

/// Whether two segments cross at one point that is an end of neither.
pub fn cross_properly(a: [Vec2; 2], b: [Vec2; 2]) -> bool {
    straddles(a, b) && straddles(b, a)
}

/// Compares the distance between two points with `radius_sum`.
pub fn point_distance(a: Vec2, b: Vec2, radius_sum: RadiusSum) -> Ordering {
    sign!(N => N::vector(a, b).length_squared() - radius_sum.value::<N>().squared())
}

/// Compares the distance of `point` from the line through two distinct points with `radius_sum`.
pub fn line_distance([a, b]: [Vec2; 2], point: Vec2, radius_sum: RadiusSum) -> Ordering {
    // Resting on a floor or a wall is the commonest tie, and there the foot point is exact.
    if a.y == b.y {
        point_distance(point.with_y(a.y), point, radius_sum)
    } else if a.x == b.x {
        point_distance(point.with_x(a.x), point, radius_sum)
    } else {
        sign!(N => N::vector(a, point).beyond_line(N::vector(a, b), radius_sum.value()))
    }
}

/// Compares the distance of `point` from a segment, which may have no length, with `radius_sum`.
pub fn segment_distance([a, b]: [Vec2; 2], point: Vec2, radius_sum: RadiusSum) -> Ordering {
    if alignment([a, b], [a, point]).is_le() {
        point_distance(a, point, radius_sum)
    } else if alignment([a, b], [b, point]).is_ge() {
        point_distance(b, point, radius_sum)
    } else {
        line_distance([a, b], point, radius_sum)
    }
}
