//! When a small convex shape that moves in a straight line first hits another. A ray is the cast of
//! a point.
//!
//! The floating-point filter, in [`cast_filter`](super::cast_filter), finds where the whole line of
//! motion first brings the shapes into touch, and settles nearly every cast. This file has the
//! entry points, and the fallback for when the filter is unsure. That has three steps:
//!
//! 1. If the shapes intersect at the start, the hit is their contact, at `t = 0`.
//! 2. Exact signs decide whether any vertex reaches any edge of the other shape along the path.
//! 3. If one does, conservative advancement (Mirtich) finds the time in `f64`.

use super::cast_filter::{FilteredCast, Impact, any_cast, cast_convex, filter_cast};
use super::contact::contact;
use super::minkowski::{ConvexPair, MinkowskiDifference, RayEntry};
use super::overlap::are_apart;
use super::results::Hit;
use crate::math::exact::{Path, RadiusSum};
use crate::shape::{Convex, Kind, ShapeRef, edges, valid_pair};
use glam::DVec2;

// Entry points

/// Returns the first hit of `a` on `b` as `a` moves along a path. Both must be small and convex. It
/// is `None` for a miss, and if a shape or the path is invalid.
///
/// It is compiled once for all kinds of shape.
#[inline(never)]
pub fn cast(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    hit_after_filter(any_cast(a, path, b), a, path, b)
}

/// As [`cast`], for a caller that knows the kinds at compile time. Rays and the closed forms are
/// hardly longer than a call, so they are inlined.
#[inline(always)]
pub fn cast_inlined(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    use Kind::{Aabb, Capsule, Circle, Point, Segment};
    match (a.kind, b.kind) {
        (Point, _) | (Circle, Point | Circle | Segment | Capsule) | (Aabb, Aabb) => {
            hit_after_filter(filter_cast(a, path, b), a, path, b)
        }
        _ => cast(&a.spilled(), path, &b.spilled()),
    }
}

/// Turns what the filter found into the cast's result, with the fallback if that is needed.
#[inline(always)]
fn hit_after_filter(
    filtered: FilteredCast,
    a: &ShapeRef<'_>,
    path: &Path,
    b: &ShapeRef<'_>,
) -> Option<Hit> {
    // The calls get copies of the views, so that the other arms can keep those in registers.
    match filtered {
        FilteredCast::Never => None,
        FilteredCast::At(impact) => Some(Hit::after_start(impact, *path)),
        FilteredCast::BeforeStart => hit_at_start(&a.spilled(), path, &b.spilled()),
        FilteredCast::Unsure => cast_exactly(&a.spilled(), path, &b.spilled()),
    }
}

/// Returns the hit at `t = 0`, if two small convex shapes intersect there and the path is valid.
#[inline(never)]
pub(super) fn hit_at_start(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    if are_apart(a, b) || !path.is_valid() {
        return None;
    }
    Some(Hit::at_start(a, contact(a, b)?))
}

// The exact fallback

/// As [`cast`], for when the filter is unsure.
#[cold]
#[inline(never)]
fn cast_exactly(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    if let Some(hit) = hit_at_start(a, path, b) {
        return Some(hit);
    }
    let mut corners = Default::default();
    let (a, b) = valid_pair(a, b, &mut corners)?;
    if !path.is_valid() {
        return None;
    }
    let impact = ConvexPair::new(a, b).impact(*path)?;
    Some(Hit::after_start(impact, *path))
}

impl ConvexPair<'_> {
    /// Returns the first impact of `a` on `b` along a path, by the filter or else the exact code.
    /// Whether there is one is exact.
    ///
    /// The shapes and the path must be valid. The shapes must be small, start apart, and have no
    /// translation.
    pub fn impact(self, path: Path) -> Option<Impact> {
        debug_assert!(self.translation == DVec2::ZERO && path.is_valid());
        match cast_convex(&self.a, &path, &self.b) {
            FilteredCast::At(impact) => Some(impact),
            // The shapes start apart, so after an entry before the start `a` has left `b` behind.
            FilteredCast::Never | FilteredCast::BeforeStart => None,
            FilteredCast::Unsure => self.impact_exactly(path),
        }
    }

    /// As [`Self::impact`], without the filter.
    fn impact_exactly(self, path: Path) -> Option<Impact> {
        // A first touch is always between a vertex of one core and an edge of the other.
        let radius_sum = RadiusSum(self.a.radius, self.b.radius);
        let vertex_reaches_edge = |mover: Convex<'_>, target: Convex<'_>, path: Path| {
            edges(target.vertices).any(|edge| {
                mover.vertices.iter().any(|&vertex| path.reaches(vertex, edge, radius_sum))
            })
        };
        let hits = vertex_reaches_edge(self.a, self.b, path)
            || vertex_reaches_edge(self.b, self.a, path.reversed());
        if !hits {
            return None;
        }
        // The exact signs have the last word, so what `f64` takes for a near miss is a graze.
        let (Ok(RayEntry { t, normal }) | Err(RayEntry { t, normal })) =
            self.advance(DVec2::ZERO, path.direction(), f64::INFINITY);
        let (_, on_core, _) = self.translated_by(path.direction() * t).nearest();
        Some(Impact { t, normal, point: on_core + normal * f64::from(self.b.radius) })
    }
}
