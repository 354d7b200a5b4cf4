//! The true signs of small polynomials in `f32` inputs.
//!
//! A polynomial is written once, over `Number`, and `sign!` evaluates it in up to three
//! arithmetics, stopping at the first that is sure:
//!
//! 1. [`Bounded`]: `f64` with an error bound. Decides everything but ties and the nearest of misses.
//! 2. [`Checked`]: `f64` that notices rounding. Decides ties between short numbers, as on a grid.
//! 3. [`Big`]: as many digits as it takes.
//!
//! No polynomial has a degree above 6, so every intermediate value is zero or lies between
//! 2^-894 and 2^790: `f64` neither overflows nor underflows.
//!
//! Exact facts about points, lines and segments that stand still.
//!
//! A place in the plane that `f32` may be unable to name.
//!
//! Exact facts about a point that moves along a straight line.

/// The sign of `$polynomial`, in which `$number` names the arithmetic.
macro_rules! sign {
    ($number:ident => $polynomial:expr) => {{
        use $crate::math::exact::{Big, Bounded, Checked, rarely};
        let bounded: Bounded = {
            type $number = Bounded;
            $polynomial
        };
        bounded.sign().unwrap_or_else(|| {
            rarely(move || {
                type $number = Checked;
                let checked: Checked = $polynomial;
                checked.sign().unwrap_or_else(|| {
                    rarely(move || {
                        type $number = Big;
                        let big: Big = $polynomial;
                        big.sign()
                    })
                })
            })
        })
    }};
}

mod number;
#[cfg(test)]
mod tests;

use super::float::{compare, offset, ordered, unordered};
use super::list::Both;
use core::cmp::Ordering;
use glam::{DVec2, Vec2};
use number::{Big, Bounded, Checked, Number, Vector};

/// Runs `work` out of line, so that the common path around it stays small.
#[cold]
#[inline(never)]
pub fn rarely<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// As [`rarely`], for work that is common but long. Every call from one place in the source shares the code.
#[inline(never)]
pub fn out_of_line<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// With u = 2^-24, each term of a cross product of two `f32` differences has 3 roundings, and their
/// difference one more. So it is within 4u of the terms' sizes added up, which is at most
/// 4u·|e|·|w| in taxicab lengths. Twice that covers the roundings in the bound itself.
pub const CROSS_ERROR: f32 = 4.0 * f32::EPSILON;

/// A distance given as the unrounded sum of two radii. The sum is never negative.
#[derive(Clone, Copy)]
pub struct RadiusSum(pub f32, pub f32);

impl RadiusSum {
    #[inline(always)]
    pub(crate) fn value<N: Number>(self) -> N {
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
pub(crate) fn opposite(a: Ordering, b: Ordering) -> bool {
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

#[derive(Clone, Copy)]
pub enum ImplicitPoint {
    At(Vec2),
    /// Where two lines that are not parallel meet: `a + t (b - a)` on the first, with
    /// `t = (c - a) × (d - c) / (b - a) × (d - c)`. Each test is multiplied through by that divisor.
    Crossing([Vec2; 2], [Vec2; 2]),
}

impl ImplicitPoint {
    /// Applies an exact map, such as a quarter turn.
    #[inline]
    pub fn map(self, map: impl Fn(Vec2) -> Vec2 + Copy) -> Self {
        match self {
            Self::At(point) => Self::At(map(point)),
            Self::Crossing(first, second) => Self::Crossing(first.both(map), second.both(map)),
        }
    }

    /// Compares this point's x (axis 0) or y (axis 1) with that of `point`.
    pub fn compare(self, axis: usize, point: Vec2) -> Ordering {
        match self {
            Self::At(at) => compare(at[axis], point[axis]),
            // A line through `point` along the other axis, with larger values on its left.
            Self::Crossing(..) => {
                self.orientation_from([Vec2::ZERO, [Vec2::NEG_Y, Vec2::X][axis]], point)
            }
        }
    }

    /// The corners of the least `f32` box that holds this point. A crossing must lie between the ends of its first line.
    pub fn least_box(self) -> [Vec2; 2] {
        let [from, to] = match self {
            Self::At(at) => return [at; 2],
            Self::Crossing(first, _) => first,
        };
        let [x, y] = [0, 1].both(|axis| {
            let (mut low, mut high) = (ordered(from.min(to)[axis]), ordered(from.max(to)[axis]));
            while high - low > 1 {
                let middle = low.midpoint(high);
                match self.compare(axis, Vec2::splat(unordered(middle))) {
                    Ordering::Less => high = middle,
                    Ordering::Equal => (low, high) = (middle, middle),
                    Ordering::Greater => low = middle,
                }
            }
            [low, high].both(unordered)
        });
        [Vec2::new(x[0], y[0]), Vec2::new(x[1], y[1])]
    }

    /// `Greater` when this point is left of the directed line.
    pub fn orientation(self, line: [Vec2; 2]) -> Ordering {
        self.orientation_from(line, line[0])
    }

    fn orientation_from(self, [from, to]: [Vec2; 2], through: Vec2) -> Ordering {
        let ([a, b], [c, d]) = match self {
            Self::At(at) => return turn([from, to], [through, at]),
            Self::Crossing(first, second) => (first, second),
        };
        let scaled = sign!(N => {
            let (line, first, second) = (N::vector(from, to), N::vector(a, b), N::vector(c, d));
            line.cross(N::vector(through, a)) * first.cross(second)
                + line.cross(first) * N::vector(a, c).cross(second)
        });
        if turn([a, b], [c, d]).is_lt() { scaled.reverse() } else { scaled }
    }
}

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
