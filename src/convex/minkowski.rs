//! Measures two convex shapes in `f64`, whose 29 spare bits make rounding negligible and whose
//! range holds any product of a few `f32`s.

use crate::math::{min, offset, pow2, taxicab, unit};
use crate::shape::{Convex, Point};
use core::hint::select_unpredictable;
use glam::DVec2;

/// A share of [`ConvexPair::size`] that is far above the rounding of `f64` and far below that of `f32`.
pub const RELATIVE_ERROR: f64 = pow2(-44);

/// A direction in which to push `a`, and how far its core is beyond that of `b` along it.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub normal: DVec2,
    pub separation: f64,
}

impl Axis {
    /// Loses to every real axis.
    pub const NONE: Self = Self { normal: DVec2::Y, separation: f64::NEG_INFINITY };

    /// The one with the greater separation. An `other` that is NaN, from an edge of no length, loses.
    #[inline(always)]
    pub fn or_more_separated(self, other: Self) -> Self {
        select_unpredictable(other.separation > self.separation, other, self)
    }

    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, ..self }
    }
}

/// Shape `a`, moved by `translation` without rounding, and shape `b`.
#[derive(Clone, Copy)]
pub struct ConvexPair<'a> {
    pub a: Convex<'a>,
    pub b: Convex<'a>,
    pub translation: DVec2,
}

impl<'a> ConvexPair<'a> {
    #[inline(always)]
    pub fn new(a: Convex<'a>, b: Convex<'a>) -> Self {
        // Adding -0.0 changes nothing, so the compiler drops it. Adding 0.0 would change -0.0.
        Self { a, b, translation: -DVec2::ZERO }
    }

    #[inline(always)]
    pub fn translated_by(self, translation: DVec2) -> Self {
        Self { translation: self.translation + translation, ..self }
    }

    #[inline(always)]
    pub fn swapped(self) -> Self {
        Self { a: self.b, b: self.a, translation: -self.translation }
    }

    #[inline(always)]
    pub fn radius_sum(self) -> f64 {
        f64::from(self.a.radius) + f64::from(self.b.radius)
    }

    /// The vector from a vertex of `b` to a vertex of `a`.
    #[inline(always)]
    pub fn between(self, on_b: Point, on_a: Point) -> DVec2 {
        offset(on_b, on_a) + self.translation
    }

    /// At least every length in the pair, and not finite if a field is not.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn size(self) -> f64 {
        let origin = self.b.vertices[0];
        let mut size = self.radius_sum();
        for &vertex in self.a.vertices {
            size += taxicab(offset(origin, vertex));
        }
        for &vertex in &self.b.vertices[1..] {
            size += taxicab(offset(origin, vertex));
        }
        size
    }

    /// How far `a`'s lowest vertex along `normal` is above `origin`, in units of `normal`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn height_over(self, origin: Point, normal: DVec2) -> f64 {
        let mut height = self.between(origin, self.a.vertices[0]).dot(normal);
        for &vertex in &self.a.vertices[1..] {
            height = min(height, self.between(origin, vertex).dot(normal));
        }
        height
    }

    #[inline(never)]
    pub fn along(&self, normal: DVec2) -> Axis {
        #[inline(never)]
        fn farthest(convex: &Convex<'_>, direction: DVec2) -> Point {
            convex.vertices[convex.support(direction)]
        }
        let (on_a, on_b) = (farthest(&self.a, -normal), farthest(&self.b, normal));
        Axis { normal, separation: self.between(on_b, on_a).dot(normal) }
    }

    /// How far the shapes are apart along an axis, with their radii. Negative in an overlap.
    #[inline(always)]
    pub fn gap(self, axis: Axis) -> f64 {
        axis.separation - self.radius_sum()
    }

    /// A length that is far above the rounding of this pair's measures, wherever it nearly touches.
    #[inline(never)]
    pub fn error_bound(&self) -> f64 {
        RELATIVE_ERROR * self.size()
    }

    /// The axis of each face that has a length, those of `b` first.
    pub fn faces(self) -> impl Iterator<Item = Axis> {
        let (own, other) = (self.a.face_count(), self.b.face_count());
        (0..own + other).map(move |index| self.face(index)).filter(|axis| !axis.separation.is_nan())
    }

    #[inline(never)]
    fn face(&self, index: usize) -> Axis {
        let of_a = index.checked_sub(self.b.face_count());
        let pair = if of_a.is_some() { self.swapped() } else { *self };
        let axis = pair.face_of_b(of_a.unwrap_or(index));
        if of_a.is_some() { axis.flipped() } else { axis }
    }

    #[inline(always)]
    fn face_of_b(self, index: usize) -> Axis {
        let face = self.b.edge(index);
        let normal = unit(outward(face));
        Axis { normal, separation: self.height_over(face[0], normal) }
    }

    /// The axis with the greatest separation, which is the signed distance between the cores. It belongs
    /// to a face or, if the cores are apart, maybe to the nearest two vertices.
    #[inline(never)]
    pub fn axis(&self) -> Axis {
        if let (&[a], &[b]) = (self.a.vertices, self.b.vertices) {
            let (between, gap) = (self.between(b, a), self.between(b, a).length());
            return Axis {
                normal: if gap > 0.0 { between / gap } else { Axis::NONE.normal },
                separation: gap,
            };
        }
        let face = self.face_axis();
        let overlapping =
            face.separation.is_finite() && face.separation < -RELATIVE_ERROR * self.size();
        let best = if overlapping { face } else { face.or_more_separated(self.corner_axis()) };
        if best.separation.is_finite() { best } else { Axis { separation: 0.0, ..best } }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn face_axis(self) -> Axis {
        let mut best = Axis::NONE;
        for index in 0..self.b.face_count() {
            best = best.or_more_separated(self.face_of_b(index));
        }
        for index in 0..self.a.face_count() {
            best = best.or_more_separated(self.swapped().face_of_b(index).flipped());
        }
        best
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn corner_axis(self) -> Axis {
        let mut best = (f64::INFINITY, DVec2::ZERO);
        for &on_a in self.a.vertices {
            for &on_b in self.b.vertices {
                let between = self.between(on_b, on_a);
                best = select_unpredictable(
                    between.dot(between) < best.0,
                    (between.dot(between), between),
                    best,
                );
            }
        }
        self.along(unit(best.1))
    }
}

/// The outward normal of a counter-clockwise edge, as long as the edge.
#[inline(always)]
pub fn outward([from, to]: [Point; 2]) -> DVec2 {
    let along = offset(from, to);
    DVec2::new(along.y, -along.x)
}
