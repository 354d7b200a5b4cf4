//! When a small convex shape that moves in a straight line first meets another.

use super::contact::contact;
use super::pair::{Axis, NOISE, Pair};
use crate::exact::{Path, RadiusSum};
use crate::float::{max, taxicab, unit};
use crate::query::fast::{self, FastCast};
use crate::query::results::Hit;
use crate::shape::{Convex, Kind, ShapeRef, edges, valid_pair};
use glam::DVec2;

/// Newton's method at worst halves the way to a tangent, and starts 2^22 times too far.
const MAX_STEPS: usize = 48;

#[derive(Clone, Copy)]
pub struct Impact {
    pub t: f64,
    pub normal: DVec2,
    /// On `b`.
    pub point: DVec2,
}

/// The first hit of a small convex shape that moves along a path on another, compiled once for all kinds.
#[inline(never)]
pub fn cast(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    finish(fast::any_cast(a, path, b), a, path, b)
}

/// As [`cast`], for a caller that knows the kinds. The closed forms are hardly longer than a call, and go in line.
#[inline(always)]
pub fn cast_in_line(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    use Kind::{Aabb, Capsule, Circle, Point, Segment};
    match (a.kind, b.kind) {
        (Point, _) | (Circle, Point | Circle | Segment | Capsule) | (Aabb, Aabb) => {
            finish(fast::cast(a, path, b), a, path, b)
        }
        _ => cast(&a.spilled(), path, &b.spilled()),
    }
}

#[inline(always)]
fn finish(fast: FastCast, a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    match fast {
        FastCast::Never => None,
        FastCast::At(impact) => Some(Hit::after_start(impact, *path)),
        FastCast::BeforeStart => hit_at_start(&a.spilled(), path, &b.spilled()),
        FastCast::Unclear => cast_exactly(&a.spilled(), path, &b.spilled()),
    }
}

#[cold]
#[inline(never)]
fn cast_exactly(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    hit_at_start(a, path, b).or_else(|| {
        let mut corners = Default::default();
        let (a, b) = valid_pair(a, b, &mut corners).filter(|_| path.is_valid())?;
        Some(Hit::after_start(Pair::new(a, b).impact(*path)?, *path))
    })
}

/// The hit at `t = 0`, if two small convex shapes intersect there and the path is valid.
#[inline(never)]
pub fn hit_at_start(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    if fast::are_apart(a, b) || !path.is_valid() {
        return None;
    }
    Some(Hit::at_start(a, contact(a, b)?))
}

impl Pair<'_> {
    /// The impact of two valid shapes that start apart and are not shifted. Whether there is one is
    /// exact.
    pub fn impact(self, path: Path) -> Option<Impact> {
        match fast::cast_pair(&self.a, &path, &self.b) {
            FastCast::At(impact) => Some(impact),
            FastCast::Never | FastCast::BeforeStart => None,
            FastCast::Unclear => self.impact_exactly(path),
        }
    }

    fn impact_exactly(self, path: Path) -> Option<Impact> {
        // A first touch is always between a vertex and an edge.
        let radius_sum = RadiusSum(self.a.radius, self.b.radius);
        let lands = |a: Convex<'_>, b: Convex<'_>, path: Path| {
            edges(b.vertices)
                .any(|edge| a.vertices.iter().any(|&vertex| path.reaches(vertex, edge, radius_sum)))
        };
        (lands(self.a, self.b, path) || lands(self.b, self.a, path.reversed())).then(|| {
            let (t, normal) = self.advance(path.direction());
            let (_, on_b, _) = self.shifted(path.direction() * t).nearest();
            Impact { t, normal, point: on_b + normal * f64::from(self.b.radius) }
        })
    }

    /// Conservative advancement: goes on until the gap is mere noise, never past the first touch, and returns the time
    /// and the normal.
    ///
    /// The gap is a convex function of time, so Newton's method from the left never overshoots.
    fn advance(self, direction: DVec2) -> (f64, DVec2) {
        let noise = self.noise();
        let (mut t, mut last_face) = (f64::NEG_INFINITY, None);
        for face in self.faces() {
            let closing = -face.normal.dot(direction);
            let crossing = (face.separation - self.radius_sum() - noise) / closing;
            if closing > NOISE * taxicab(direction) && crossing > t {
                (t, last_face) = (crossing, Some(face));
            }
        }
        let (mut t, mut normal) = (max(t, 0.0), -unit(direction));
        for _ in 0..MAX_STEPS {
            let axis = self.shifted(direction * t).axis();
            let (gap, closing) = (axis.separation - self.radius_sum(), -axis.normal.dot(direction));
            if gap <= 2.0 * noise {
                if self.radius_sum() > noise && closing >= 0.0 {
                    return (t, axis.normal);
                }
                // Between sharp shapes the face that was crossed is a better normal than a corner's.
                let touches =
                    |face: &Axis| face.separation + face.normal.dot(direction) * t >= -noise;
                return (t, last_face.filter(touches).map_or(normal, |face| face.normal));
            }
            if closing <= 0.0 {
                break;
            }
            (t, normal) = (t + (gap - noise) / closing, axis.normal);
        }
        (t, normal)
    }
}
