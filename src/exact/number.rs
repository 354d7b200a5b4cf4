use core::ops::{Add, Mul, Sub};
use glam::Vec2;

/// An arithmetic in which polynomials can be evaluated.
pub trait Number: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    fn of(value: f32) -> Self;

    /// `a - b`, for which `Bounded` has a tighter bound than for other subtractions.
    #[inline]
    fn difference(a: f32, b: f32) -> Self {
        Self::of(a) - Self::of(b)
    }

    #[inline]
    fn squared(self) -> Self {
        self * self
    }

    /// `to - from`.
    #[inline]
    fn vector(from: Vec2, to: Vec2) -> Vector<Self> {
        Vector { x: Self::difference(to.x, from.x), y: Self::difference(to.y, from.y) }
    }
}

#[derive(Clone, Copy)]
pub struct Vector<N> {
    pub x: N,
    pub y: N,
}

impl<N: Number> Vector<N> {
    #[inline]
    pub fn dot(self, other: Self) -> N {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    pub fn cross(self, other: Self) -> N {
        self.x * other.y - self.y * other.x
    }

    #[inline]
    pub fn length_squared(self) -> N {
        self.dot(self)
    }

    /// The squared distance of this point from the line through the origin along `line`, less
    /// `radius_sum` squared, all times the squared length of `line`.
    #[inline]
    pub fn beyond_line(self, line: Self, radius_sum: N) -> N {
        line.cross(self).squared() - radius_sum.squared() * line.length_squared()
    }
}
