//! The Minkowski difference of two convex shapes in `f64`: their separating axis, and the time at
//! which one that moves meets the other.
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
//!
//! A pair that is measured many times repays building the difference, which `cspace` does. The
//! trait [`MinkowskiDifference`] is what the two forms share.

use super::error_bounds::{ENTRY_ERROR_BOUNDS, MISS_ERROR_BOUNDS};
use crate::math::{max, min, offset, pow2, taxicab, unit};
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

    /// Returns the same axis for the pair with `a` and `b` swapped. It brings back a result that
    /// was measured on [`ConvexPair::swapped`].
    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, ..self }
    }
}

/// Two convex shapes to be measured against each other, of which `a` may be translated.
///
/// Each is a counter-clockwise core of at least one vertex, with a radius. A measure means nothing
/// unless both are valid, and no method here checks that.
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

    /// Returns the pair with `a` translated further, so that it can be measured at another place,
    /// such as a point of a path, without rounding any vertex.
    #[inline(always)]
    pub fn translated_by(&self, translation: DVec2) -> Self {
        Self { translation: self.translation + translation, ..*self }
    }

    /// Returns the pair with the roles of `a` and `b` swapped, in the same relative position.
    /// Code that is written for the faces of `b` then serves those of `a` too.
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
        // The best axis of cores that overlap is always a face's, so they skip the corners.
        let cores_overlap =
            face.separation.is_finite() && face.separation < -RELATIVE_ERROR * self.size();
        let best = if cores_overlap { face } else { face.or_more_separated(self.corner_axis()) };
        // It is still `Axis::NONE` if all the vertices are at one point.
        if best.separation.is_finite() { best } else { Axis { separation: 0.0, ..best } }
    }

    /// Returns the axis along a given unit normal from `b` towards `a`, with the cores' separation
    /// along it. It is for a caller that has chosen the normal, which need not be the best.
    #[inline(never)]
    pub fn along(&self, normal: DVec2) -> Axis {
        /// Returns the vertex that is farthest along `direction`. It is one copy of `support`,
        /// which is always inlined, for both shapes.
        #[inline(never)]
        fn farthest(convex: &Convex<'_>, direction: DVec2) -> Point {
            convex.vertices[convex.support(direction)]
        }
        let on_a = farthest(&self.a, -normal);
        let on_b = farthest(&self.b, normal);
        Axis { normal, separation: self.between(on_b, on_a).dot(normal) }
    }

    /// Returns the axis of each face that has a length, those of `b` first. It is for callers that
    /// need more than the best: the clip of a ray, or a search that may refuse the best.
    pub fn faces(self) -> impl Iterator<Item = Axis> {
        let count = self.a.face_count() + self.b.face_count();
        (0..count).map(move |index| self.face_axis(index)).filter(|axis| !axis.separation.is_nan())
    }

    /// Returns the separation of the shapes themselves along an axis: that of the cores, less the
    /// radii. It is negative in an overlap.
    #[inline(always)]
    pub fn surface_separation(&self, axis: Axis) -> f64 {
        axis.separation - self.radius_sum()
    }

    /// Converts an axis of the cores to the form that [`MinkowskiDifference`] returns, which has
    /// the radii taken off.
    #[inline(always)]
    fn separation(&self, axis: Axis) -> Separation {
        Separation { normal: axis.normal, length: self.surface_separation(axis) }
    }

    /// Returns the distance between the cores at which the shapes just touch.
    #[inline(always)]
    pub fn radius_sum(&self) -> f64 {
        f64::from(self.a.radius) + f64::from(self.b.radius)
    }

    /// Returns the vector from a vertex of `b` to a vertex of `a`, with the translation.
    #[inline(always)]
    pub fn between(&self, on_b: Point, on_a: Point) -> DVec2 {
        offset(on_b, on_a) + self.translation
    }

    /// Returns a length that is at least every length in the pair, as it is without the
    /// translation. It is not finite if a vertex or a radius is not. Error bounds are shares of it,
    /// since every measure is made from differences of vertices.
    #[inline(never)]
    pub fn size(&self) -> f64 {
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
    #[inline]
    pub fn error_bound(&self) -> f64 {
        RELATIVE_ERROR * self.size()
    }

    /// Returns the axis of the face with the greatest separation, or [`Axis::NONE`] if no edge has
    /// a length. If the cores overlap, that is the best axis of all.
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
    /// at the same point. It beats every face where cores that are apart are nearest at corners.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn corner_axis(&self) -> Axis {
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
    /// That lets [`Self::faces`] be one loop. `index` must be below the sum of their face counts.
    #[inline]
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
    /// of `normal`. `a` has its translation, and `origin` does not. For the start and the unit
    /// normal of a face of `b`, this is that face's separation.
    #[inline(never)]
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

// Rays

/// The most steps of Newton's method in [`MinkowskiDifference::advance`].
///
/// The worst case is a ray that grazes a round corner, where each step only halves the distance
/// that is left. That starts up to 2²² times too long, so this is about twice what it needs.
const MAX_NEWTON_STEPS: usize = 48;

/// How far a point is outside a Minkowski difference along some direction.
#[derive(Clone, Copy)]
pub struct Separation {
    /// A unit vector that leads out of the difference.
    pub normal: DVec2,
    /// How far the point is beyond all of the difference that way. Negative if it is not beyond it.
    pub length: f64,
}

/// Where a ray reaches a Minkowski difference.
#[derive(Clone, Copy)]
pub struct RayEntry {
    /// The time, in units of the ray's direction.
    pub t: f64,
    /// The difference's outward normal there.
    pub normal: DVec2,
}

/// The translations of one convex shape at which it meets another. That is a convex polygon, its
/// core, grown by a radius. A moving shape is a ray against it.
///
/// The trait exists so that [`Self::advance`] is written once, for a [`ConvexPair`] and for a
/// C-obstacle. Each point here is a translation of the moving shape, on top of any that a pair has.
/// Each separation is from the grown polygon, so the radius is already taken off.
pub trait MinkowskiDifference {
    /// The sum of the two shapes' radii.
    fn radius(&self) -> f64;

    /// A length that is far above the rounding of any measure of the difference.
    fn error_bound(&self) -> f64;

    /// Returns the separation of the point `at` along the normal of each flat face.
    fn face_separations(&self, at: DVec2) -> impl Iterator<Item = Separation>;

    /// Returns the greatest separation of the point `at` in any direction.
    fn signed_distance(&self, at: DVec2) -> Separation;

    /// Returns where the ray `from + direction * t` first comes within about an error bound of the
    /// difference. A ray that starts that near, or inside, enters at zero. If it does not get there
    /// by `max_t`, the error says how far it came. `direction` may have any length, but if it is
    /// zero the normal may be NaN.
    ///
    /// It clips the ray to the flat faces, and then closes in on any round corner by conservative
    /// advancement (Mirtich), which is Newton's method on the distance:
    ///
    /// ```text
    ///      distance
    ///         |\
    ///         | \.              The distance is a convex function of time, so each
    ///         |  \ `.           tangent reaches zero no later than the curve does.
    ///         |   \   `-._
    ///       --+----+------`+--- t
    ///         0   next    hit
    /// ```
    #[inline(always)]
    fn advance(&self, from: DVec2, direction: DVec2, max_t: f64) -> Result<RayEntry, RayEntry> {
        let error_bound = self.error_bound();
        let clip = FaceClip::of(self.face_separations(from), direction, max_t, error_bound);
        let mut t = max(clip.earliest, 0.0);
        let mut last_normal = None;
        // The normal of the last step never points along the motion. Before any, it is head on.
        let or_head_on = |normal: Option<DVec2>| normal.unwrap_or_else(|| -unit(direction));
        for _ in 0..MAX_NEWTON_STEPS {
            let is_in_time = t <= clip.latest;
            if !is_in_time {
                break;
            }
            let separation = self.signed_distance(from + direction * t);
            let closing_speed = -separation.normal.dot(direction);
            if separation.length <= ENTRY_ERROR_BOUNDS * error_bound {
                // The cores of round shapes are still well apart, so this is a good normal.
                if self.radius() > error_bound && closing_speed >= 0.0 {
                    return Ok(RayEntry { t, normal: separation.normal });
                }
                // At a sharp corner the direction to the nearest point is mostly rounding error, so
                // the face that the ray has just crossed is better, unless the ray is behind it.
                let crossed = clip.last_face.filter(|face| {
                    face.length + self.radius() + face.normal.dot(direction) * t >= -error_bound
                });
                let normal = crossed.map(|face| face.normal).or(last_normal);
                return Ok(RayEntry { t, normal: or_head_on(normal) });
            }
            // The distance is convex, so once it has stopped falling it never falls again.
            if closing_speed <= 0.0 {
                break;
            }
            // Aim one error bound short. The test above allows one more, for this step's error.
            t += (separation.length - error_bound) / closing_speed;
            last_normal = Some(separation.normal);
        }
        Err(RayEntry { t, normal: or_head_on(last_normal) })
    }
}

/// The difference is not built, so each call measures the two cores afresh. That suits the exact
/// fallback of a cast, which follows only one ray.
impl MinkowskiDifference for ConvexPair<'_> {
    fn radius(&self) -> f64 {
        self.radius_sum()
    }

    fn error_bound(&self) -> f64 {
        ConvexPair::error_bound(self)
    }

    fn face_separations(&self, at: DVec2) -> impl Iterator<Item = Separation> {
        self.translated_by(at).faces().map(|axis| self.separation(axis))
    }

    fn signed_distance(&self, at: DVec2) -> Separation {
        self.separation(self.translated_by(at).axis())
    }
}

/// What the flat faces of a Minkowski difference alone say about a ray. It gives
/// [`MinkowskiDifference::advance`] a time to start from, which is the entry itself on a flat face,
/// and a time at which to give up.
struct FaceClip {
    /// The ray is outside some face until this time, which may be negative.
    earliest: f64,
    /// After this time the ray is past its end, or outside some face for good.
    latest: f64,
    /// The separation of the ray's start from the face that it crosses at `earliest`.
    last_face: Option<Separation>,
}

impl FaceClip {
    /// Clips a ray to the half-plane behind each face (the method of Cyrus and Beck). `faces` are
    /// the separations of the ray's start.
    ///
    /// Every doubt favours a hit. The ray crosses a face one error bound early, and has missed only
    /// when it is several beyond one. A face that it approaches too slowly to time is left out.
    #[inline(always)]
    fn of(
        faces: impl Iterator<Item = Separation>,
        direction: DVec2,
        max_t: f64,
        error_bound: f64,
    ) -> Self {
        let mut clip = Self { earliest: f64::NEG_INFINITY, latest: max_t, last_face: None };
        let least_speed = RELATIVE_ERROR * taxicab(direction);
        for face in faces {
            let closing_speed = -face.normal.dot(direction);
            if closing_speed > least_speed {
                let crosses_at = (face.length - error_bound) / closing_speed;
                if crosses_at > clip.earliest {
                    clip.earliest = crosses_at;
                    clip.last_face = Some(face);
                }
            } else if closing_speed <= 0.0 {
                // Once the ray is beyond a face that it does not approach, it stays beyond. For a
                // parallel ray this divides by -0.0, to give "always" or "never".
                let beyond = face.length - MISS_ERROR_BOUNDS * error_bound;
                clip.latest = min(beyond / -closing_speed.abs(), clip.latest);
            }
        }
        clip
    }
}
