//! A place in the plane that `f32` may be unable to name.

use super::number::Number;
use super::predicates::turn;
use crate::both::Both;
use crate::float::{compare, ordered, unordered};
use core::cmp::Ordering;
use glam::Vec2;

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
