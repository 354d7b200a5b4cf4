//! The separating axis of two convex shapes, measured in `f64`.
//!
//! The *separation* of two cores along a unit normal is how far the lowest vertex of `a` is above
//! the highest vertex of `b`. The greatest separation along any normal is the signed distance
//! between the cores: their distance if they are apart, and minus the depth if they overlap. Less
//! the radii, it is the signed distance between the shapes.
//!
//! That is the signed distance of the origin from the cores' Minkowski difference, a convex polygon
//! whose edges are the edges of the two cores. So the best normal is that of a face, or else runs
//! between two vertices. The difference is never built: [`ConvexPair::axis`] just tries them all.
//!
//! ```text
//!        \  a  /                          | a
//!         \   /                           +---
//!          \ /                           /
//!           +                           / normal
//!           ^ normal               ----+
//!     +-----+-----+                  b |
//!     |     b     |
//!
//!      a face's axis               two corners' axis, only if the cores are apart
//! ```
//!
//! This is the general code behind every filter. It needs no care for scale, since `f64` has 29
//! spare bits, which make rounding negligible, and a range that holds any product of a few `f32`s.
//! [`ConvexPair`] has more methods in [`distance`](super::distance) and [`cast`](mod@super::cast).

use crate::math::{min, offset, pow2, taxicab, unit};
use crate::shape::{Convex, Point};
use core::hint::select_unpredictable;
use glam::DVec2;

/// The error bound of an `f64` measure, as a share of [`ConvexPair::size`]. It is far above the
/// rounding of `f64`, 2^-53, and far below that of `f32`, 2^-24.
pub const RELATIVE_ERROR: f64 = pow2(-44);

/// A candidate for the separating axis of two shapes.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    /// A unit vector from `b` towards `a`: the direction in which to push `a`.
    pub normal: DVec2,
    /// How far the core of `a` is beyond that of `b` along the normal. It is negative if they
    /// overlap along it, and does not count the radii.
    pub separation: f64,
}

impl Axis {
    /// The start of a search for the greatest separation, which loses to every real axis.
    pub const NONE: Self = Self { normal: DVec2::Y, separation: f64::NEG_INFINITY };

    /// Returns the axis with the greater separation. `other` loses a tie, and loses if it is NaN,
    /// as the axis of an edge of no length is.
    #[inline(always)]
    pub fn or_more_separated(self, other: Self) -> Self {
        select_unpredictable(other.separation > self.separation, other, self)
    }

    /// Returns the same axis for the pair with `a` and `b` swapped.
    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, ..self }
    }
}

/// Two convex shapes to be measured against each other, of which `a` may be translated.
#[derive(Clone, Copy)]
pub struct ConvexPair<'a> {
    pub a: Convex<'a>,
    pub b: Convex<'a>,
    /// How far `a` is from where its vertices say. It is added in `f64`, so the vertices are not
    /// rounded.
    pub translation: DVec2,
}

impl<'a> ConvexPair<'a> {
    /// Pairs two shapes with no translation.
    #[inline(always)]
    pub fn new(a: Convex<'a>, b: Convex<'a>) -> Self {
        // Adding -0.0 changes nothing, so the compiler drops it. Adding 0.0 would change -0.0.
        Self { a, b, translation: -DVec2::ZERO }
    }

    /// Returns the pair with `a` translated further.
    #[inline(always)]
    pub fn translated_by(self, translation: DVec2) -> Self {
        Self { translation: self.translation + translation, ..self }
    }

    /// Returns the pair with the roles of `a` and `b` swapped, in the same relative position.
    #[inline(always)]
    pub fn swapped(self) -> Self {
        Self { a: self.b, b: self.a, translation: -self.translation }
    }

    /// Returns the axis with the greatest separation, which is the signed distance between the
    /// cores. The shapes must be valid.
    ///
    /// Two cores at one and the same point have no such axis, and get the normal +y.
    #[inline(never)]
    pub fn axis(&self) -> Axis {
        if let (&[a], &[b]) = (self.a.vertices, self.b.vertices) {
            let between = self.between(b, a);
            let distance = between.length();
            let normal = if distance > 0.0 { between / distance } else { Axis::NONE.normal };
            return Axis { normal, separation: distance };
        }
        let face = self.best_face_axis();
        let cores_overlap =
            face.separation.is_finite() && face.separation < -RELATIVE_ERROR * self.size();
        let best = if cores_overlap { face } else { face.or_more_separated(self.corner_axis()) };
        // It is still `Axis::NONE` if all the vertices are at one point.
        if best.separation.is_finite() { best } else { Axis { separation: 0.0, ..best } }
    }

    /// Returns the axis along a given unit normal, with the cores' separation along it.
    #[inline(never)]
    pub fn along(&self, normal: DVec2) -> Axis {
        /// One copy of `support`, which is always inlined, for both shapes.
        #[inline(never)]
        fn farthest(convex: &Convex<'_>, direction: DVec2) -> Point {
            convex.vertices[convex.support(direction)]
        }
        let on_a = farthest(&self.a, -normal);
        let on_b = farthest(&self.b, normal);
        Axis { normal, separation: self.between(on_b, on_a).dot(normal) }
    }

    /// Returns the axis of each face that has a length, those of `b` first.
    pub fn faces(self) -> impl Iterator<Item = Axis> {
        let count = self.a.face_count() + self.b.face_count();
        (0..count).map(move |index| self.face_axis(index)).filter(|axis| !axis.separation.is_nan())
    }

    /// Returns the separation of the shapes themselves along an axis: that of the cores, less the
    /// radii. It is negative in an overlap.
    #[inline(always)]
    pub fn surface_separation(self, axis: Axis) -> f64 {
        axis.separation - self.radius_sum()
    }

    #[inline(always)]
    pub fn radius_sum(self) -> f64 {
        f64::from(self.a.radius) + f64::from(self.b.radius)
    }

    /// Returns the vector from a vertex of `b` to a vertex of `a`, with the translation.
    #[inline(always)]
    pub fn between(self, on_b: Point, on_a: Point) -> DVec2 {
        offset(on_b, on_a) + self.translation
    }

    /// Returns a length that is at least every length in the pair, as it is without the
    /// translation. It is not finite if a vertex or a radius is not.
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

    /// Returns a length that is far above the rounding error of this pair's measures, at any
    /// translation where the shapes nearly touch.
    #[inline(never)]
    pub fn error_bound(&self) -> f64 {
        RELATIVE_ERROR * self.size()
    }

    /// Returns the axis of the face with the greatest separation, or [`Axis::NONE`] if no edge has
    /// a length.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn best_face_axis(self) -> Axis {
        let mut best = Axis::NONE;
        for index in 0..self.b.face_count() {
            best = best.or_more_separated(self.face_axis_of_b(index));
        }
        for index in 0..self.a.face_count() {
            best = best.or_more_separated(self.swapped().face_axis_of_b(index).flipped());
        }
        best
    }

    /// Returns the axis through the nearest two vertices, one of each core. It is NaN if they are
    /// at the same point.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn corner_axis(self) -> Axis {
        // The squared length of the shortest vector, and that vector. One select chooses both.
        let mut best = (f64::INFINITY, DVec2::ZERO);
        for &on_a in self.a.vertices {
            for &on_b in self.b.vertices {
                let between = self.between(on_b, on_a);
                let squared = between.dot(between);
                let (best_squared, _) = best;
                best = select_unpredictable(squared < best_squared, (squared, between), best);
            }
        }
        let (_, shortest) = best;
        self.along(unit(shortest))
    }

    /// Returns the axis of one face, where those of `b` are counted first and then those of `a`.
    #[inline(never)]
    fn face_axis(&self, index: usize) -> Axis {
        // Both cases go through one call, so that it is inlined only once.
        let index_in_a = index.checked_sub(self.b.face_count());
        let pair = if index_in_a.is_some() { self.swapped() } else { *self };
        let axis = pair.face_axis_of_b(index_in_a.unwrap_or(index));
        if index_in_a.is_some() { axis.flipped() } else { axis }
    }

    /// Returns the axis of one face of `b`. It is NaN if that edge has no length.
    #[inline(always)]
    fn face_axis_of_b(self, index: usize) -> Axis {
        let face = self.b.edge(index);
        let normal = unit(outward(face));
        Axis { normal, separation: self.height_over(face[0], normal) }
    }

    /// Returns how far the lowest vertex of `a` is above `origin` along `normal`, times the length
    /// of `normal`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn height_over(self, origin: Point, normal: DVec2) -> f64 {
        let mut height = self.between(origin, self.a.vertices[0]).dot(normal);
        for &vertex in &self.a.vertices[1..] {
            height = min(height, self.between(origin, vertex).dot(normal));
        }
        height
    }
}

/// Returns the outward normal of an edge of a counter-clockwise polygon. It is as long as the edge.
#[inline(always)]
pub fn outward([from, to]: [Point; 2]) -> DVec2 {
    let along = offset(from, to);
    DVec2::new(along.y, -along.x)
}
