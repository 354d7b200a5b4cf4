//! Exact geometric predicates on `f32` points.
//!
//! A question such as "is this point left of that line?" asks for the sign of a polynomial in the
//! coordinates. Plain floats get that sign wrong when the value is nearly zero, and in a game it
//! often is zero, because things rest on each other. The functions here return the true sign, as an
//! [`Ordering`] against zero. Their inputs must be finite.
//!
//! The simple way is to evaluate the polynomial in big integers, but that is slow. So, as in
//! Shewchuk's "Adaptive Precision Floating-Point Arithmetic and Fast Robust Geometric Predicates"
//! (1997), cheaper tries come first. A polynomial is written once, over the trait [`Number`], and
//! `sign!` evaluates it in up to three arithmetics. It stops at the first that is sure:
//!
//! 1. [`Bounded`] is `f64` with an error bound. It decides all but ties and the nearest of misses.
//! 2. [`Checked`] is `f64` that notices rounding. It decides ties between numbers with few
//!    significant bits, as on a grid.
//! 3. [`Big`] has as many digits as it takes.
//!
//! No such polynomial may have a degree above 6. Every intermediate value is then zero or lies
//! between 2^-894 and 2^790, so `f64` neither overflows nor underflows. The distance from a
//! crossing has degree 8, and is evaluated in [`Big`] alone.
//!
//! This file has the predicates on things that stand still, `path` those on a moving point, and
//! `number` the three arithmetics. A line, an edge or a direction is given as two points,
//! `[from, to]`, since their difference would be rounded. "Left" assumes that y points up.

/// Returns the true sign of `$polynomial`, as an `Ordering` against zero.
///
/// The expression is compiled once for each arithmetic, with `$number` as the name of its type. So
/// `sign!(N => N::of(a) * N::of(b) - N::of(c))` compares `a * b` with `c`.
macro_rules! sign {
    ($number:ident => $polynomial:expr) => {{
        use $crate::math::exact::{Big, Bounded, Checked};
        use $crate::math::rarely;
        let bounded: Bounded = {
            type $number = Bounded;
            $polynomial
        };
        bounded.sign().unwrap_or_else(|| {
            rarely(move || {
                let checked: Checked = {
                    type $number = Checked;
                    $polynomial
                };
                checked.sign().unwrap_or_else(|| {
                    type $number = Big;
                    let big: Big = $polynomial;
                    big.sign()
                })
            })
        })
    }};
}

mod number;
mod path;
#[cfg(test)]
mod tests;

pub use path::Path;

use super::float::{compare, ordered, unordered};
use super::list::Both;
use core::cmp::Ordering;
use glam::Vec2;
use number::{Big, Bounded, Checked, Number, Vector};

// Sides and directions. The first three are never inlined: they have so many callers that it would
// add 7 KB to a program.

/// Returns the side of the directed `line` that `point` is on: `Greater` for the left, `Less` for
/// the right, and `Equal` if the point is on the line or the line has no length.
#[inline(never)]
pub fn orientation(line: [Vec2; 2], point: Vec2) -> Ordering {
    turn(line, [line[0], point])
}

/// Returns the sign of the cross product of two directions: `Greater` if the second turns left from
/// the first, and `Equal` if they are parallel.
#[inline(never)]
pub fn turn([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> Ordering {
    sign!(N => N::vector(a, b).cross(&N::vector(c, d)))
}

/// Returns the sign of the dot product of two directions: `Greater` if they are less than a right
/// angle apart.
#[inline(never)]
pub fn alignment([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> Ordering {
    sign!(N => N::vector(a, b).dot(&N::vector(c, d)))
}

/// Whether two segments cross at one point that is an end of neither.
pub fn cross_properly(a: [Vec2; 2], b: [Vec2; 2]) -> bool {
    straddles(a, b) && straddles(b, a)
}

/// Whether the ends of `edge` lie strictly on opposite sides of `line`.
fn straddles(edge: [Vec2; 2], line: [Vec2; 2]) -> bool {
    are_opposite(orientation(line, edge[0]), orientation(line, edge[1]))
}

/// Whether one sign is positive and the other negative.
#[inline(always)]
fn are_opposite(a: Ordering, b: Ordering) -> bool {
    a.is_ne() && a == b.reverse()
}

// A floating-point filter for the orientation.

/// A bound on the relative error of a cross product `e × w` in `f32`, where `e` and `w` are each
/// the difference of two points.
///
/// Let u = 2^-24. Each of the two products has three roundings, and their difference has one more.
/// So the error is at most 4u times the sum of the products' magnitudes, and that sum is at most
/// `|e| |w|` in taxicab lengths. This constant is 8u, to cover the roundings in the bound itself.
pub const CROSS_ERROR: f32 = 4.0 * f32::EPSILON;

/// Returns 1 for a counter-clockwise triangle and -1 for a clockwise one, if `f32` arithmetic is
/// enough to be sure. It is `None` for a triangle that is nearly flat or not finite.
///
/// This is a filter for [`orientation`] that is short enough to inline.
#[inline(always)]
pub fn filter_winding(a: Vec2, b: Vec2, c: Vec2) -> Option<f32> {
    let left = (b.x - a.x) * (c.y - a.y);
    let right = (b.y - a.y) * (c.x - a.x);
    // The last term covers underflow.
    let error = (left.abs() + right.abs()) * CROSS_ERROR + f32::MIN_POSITIVE;
    let cross = left - right;
    (cross.abs() > error).then_some(1_f32.copysign(cross))
}

// Distances. Each is compared as its square, which is a polynomial.

/// The sum of two radii, kept as its two terms so that it is not rounded. Two round shapes touch
/// when their cores are this far apart.
///
/// One term may be negative, but the sum must not be.
#[derive(Clone, Copy)]
pub struct RadiusSum(pub f32, pub f32);

impl RadiusSum {
    /// Whether the sum is exactly zero.
    #[inline(always)]
    pub fn is_zero(self) -> bool {
        let Self(first, second) = self;
        first == -second
    }

    /// Returns the sum in the arithmetic `N`.
    #[inline(always)]
    fn value<N: Number>(self) -> N {
        let Self(first, second) = self;
        N::difference(first, -second)
    }
}

/// Compares the distance between two points with `radius_sum`.
#[inline(never)]
pub fn point_distance(a: Vec2, b: Vec2, radius_sum: RadiusSum) -> Ordering {
    sign!(N => N::vector(a, b).length_squared() - radius_sum.value::<N>().squared())
}

/// Compares the distance from a segment to `point` with `radius_sum`. The segment may have no
/// length.
pub fn segment_distance([a, b]: [Vec2; 2], point: Vec2, radius_sum: RadiusSum) -> Ordering {
    // The nearest point of the segment is `a`, or `b`, or lies between them.
    if alignment([a, b], [a, point]).is_le() {
        point_distance(a, point, radius_sum)
    } else if alignment([a, b], [b, point]).is_ge() {
        point_distance(b, point, radius_sum)
    } else {
        line_distance([a, b], point, radius_sum)
    }
}

/// Compares the distance from a line to `point` with `radius_sum`. The line's two points must
/// differ.
fn line_distance([a, b]: [Vec2; 2], point: Vec2, radius_sum: RadiusSum) -> Ordering {
    debug_assert!(a != b);
    // Resting on a floor or against a wall is the commonest tie. There the nearest point of the
    // line is an `f32` point, so a polynomial of degree 2 does the work of one of degree 4.
    if a.y == b.y {
        point_distance(point.with_y(a.y), point, radius_sum)
    } else if a.x == b.x {
        point_distance(point.with_x(a.x), point, radius_sum)
    } else {
        distance_from_line(a, [a, b], point, radius_sum)
    }
}

/// Compares with `radius_sum` the distance to `point` from the line that passes through `through`
/// in the direction from `from` to `to`. Those two must differ.
#[inline(never)]
fn distance_from_line(
    through: Vec2,
    [from, to]: [Vec2; 2],
    point: Vec2,
    radius_sum: RadiusSum,
) -> Ordering {
    sign!(N => N::vector(through, point).line_clearance(&N::vector(from, to), &radius_sum.value()))
}

// Points where lines cross.

/// A point that may have no `f32` coordinates, such as the crossing of two edges.
///
/// Rounding a crossing could move it to the wrong side of a third edge. So it is kept as the lines
/// that define it, and each test on it is a polynomial in their ends.
#[derive(Clone, Copy)]
pub enum ImplicitPoint {
    /// An ordinary point.
    At(Vec2),
    /// The point where two lines meet. They must not be parallel.
    Crossing([Vec2; 2], [Vec2; 2]),
}

impl ImplicitPoint {
    /// Returns the image of the point under `map`, which must keep lines straight and must not
    /// round. A quarter turn is such a map.
    #[inline]
    pub fn map(&self, map: impl Fn(Vec2) -> Vec2 + Copy) -> Self {
        match *self {
            Self::At(point) => Self::At(map(point)),
            Self::Crossing(first, second) => Self::Crossing(first.both(map), second.both(map)),
        }
    }

    /// Returns the side of the directed `line` that this point is on, as [`orientation`] does.
    pub fn orientation(&self, line: [Vec2; 2]) -> Ordering {
        self.side_of_line(line, line[0])
    }

    /// Compares this point's x (`axis` 0) or y (`axis` 1) with that of `point`.
    pub fn compare(&self, axis: usize, point: Vec2) -> Ordering {
        match *self {
            Self::At(at) => compare(at[axis], point[axis]),
            Self::Crossing(..) => {
                // This runs along the other axis, and has the greater values on its left.
                let direction = [Vec2::NEG_Y, Vec2::X][axis];
                self.side_of_line([Vec2::ZERO, direction], point)
            }
        }
    }

    /// Returns `Greater` if this point is ahead of `point` in the direction from `from` to `to`,
    /// `Less` if it is behind, and `Equal` if the two are level.
    pub fn compare_along(&self, [from, to]: [Vec2; 2], point: Vec2) -> Ordering {
        let (scaled, _) = self.scaled_vector_from(point);
        Big::vector(from, to).dot(&scaled).sign()
    }

    /// Compares the distance from a segment to this point with `radius_sum`, as
    /// [`segment_distance`] does for an ordinary point.
    ///
    /// The polynomial has degree 8, which is too much for `f64`. So this is always slow.
    pub fn segment_distance(&self, segment @ [a, b]: [Vec2; 2], radius_sum: RadiusSum) -> Ordering {
        let is_before_a = self.compare_along(segment, a).is_le();
        let is_past_b = self.compare_along(segment, b).is_ge();
        let (scaled, scale) = self.scaled_vector_from(if is_before_a { a } else { b });
        let scaled_radius = radius_sum.value::<Big>() * scale;
        if is_before_a || is_past_b {
            (scaled.length_squared() - scaled_radius.squared()).sign()
        } else {
            scaled.line_clearance(&Big::vector(a, b), &scaled_radius).sign()
        }
    }

    /// Returns the vector from `origin` to this point as a fraction: a vector, and the positive
    /// number to divide it by. The division is left undone, since it would round.
    fn scaled_vector_from(&self, origin: Vec2) -> (Vector<Big>, Big) {
        let ([a, b], [c, d]) = match *self {
            Self::At(at) => return (Big::vector(origin, at), Big::of(1.0)),
            Self::Crossing(first, [c, d]) if turn(first, [c, d]).is_lt() => (first, [d, c]),
            Self::Crossing(first, second) => (first, second),
        };
        // The crossing is a + t first, where t = ((c - a) × second) / (first × second).
        let (first, second) = (Big::vector(a, b), Big::vector(c, d));
        let (dividend, divisor) = (Big::vector(a, c).cross(&second), first.cross(&second));
        let to_a = Big::vector(origin, a);
        let x = to_a.x * divisor + first.x * dividend;
        let y = to_a.y * divisor + first.y * dividend;
        (Vector { x, y }, divisor)
    }

    /// Returns the least and greatest corners of the smallest `f32` box that holds this point. A
    /// crossing must lie between the ends of its first line.
    pub fn enclosing_corners(&self) -> [Vec2; 2] {
        let [from, to] = match *self {
            Self::At(at) => return [at; 2],
            Self::Crossing(first, _) => first,
        };
        let [[min_x, max_x], [min_y, max_y]] =
            [0, 1].both(|axis| self.bracket(axis, from.min(to)[axis], from.max(to)[axis]));
        [Vec2::new(min_x, min_y), Vec2::new(max_x, max_y)]
    }

    /// Narrows `low..=high`, which must hold this point's coordinate on `axis`, until its ends are
    /// equal or neighbouring floats. It bisects their bits, and so takes at most 32 tests.
    #[inline]
    fn bracket(&self, axis: usize, low: f32, high: f32) -> [f32; 2] {
        let (mut low, mut high) = (ordered(low), ordered(high));
        while high - low > 1 {
            let middle = low.midpoint(high);
            match self.compare(axis, Vec2::splat(unordered(middle))) {
                Ordering::Less => high = middle,
                Ordering::Equal => (low, high) = (middle, middle),
                Ordering::Greater => low = middle,
            }
        }
        [low, high].both(unordered)
    }

    /// Returns the side that this point is on of the line that passes through `through` in the
    /// direction from `from` to `to`. `Greater` is the left.
    fn side_of_line(&self, [from, to]: [Vec2; 2], through: Vec2) -> Ordering {
        let ([a, b], [c, d]) = match *self {
            Self::At(at) => return turn([from, to], [through, at]),
            Self::Crossing(first, second) => (first, second),
        };
        // The crossing is p = a + t first, where t = ((c - a) × second) / (first × second). The
        // side is the sign of line × (p - through), which is multiplied here by t's divisor.
        let side_times_divisor = sign!(N => {
            let line = N::vector(from, to);
            let (first, second) = (N::vector(a, b), N::vector(c, d));
            line.cross(&N::vector(through, a)) * first.cross(&second)
                + line.cross(&first) * N::vector(a, c).cross(&second)
        });
        let is_divisor_negative = turn([a, b], [c, d]).is_lt();
        if is_divisor_negative { side_times_divisor.reverse() } else { side_times_divisor }
    }
}
