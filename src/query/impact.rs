//! When a small convex shape that moves in a straight line first meets another.

use super::pair::{Axis, NOISE, Pair, face_count, outward};
use crate::exact::{Path, Reach};
use crate::float::{max, min, offset, pow2, sqrt, taxicab, unit};
use crate::shape::{Convex, edges};
use core::hint::select_unpredictable;
use glam::DVec2;

/// The share of the size by which a line must clear or cut a shape for that to be sure. The
/// rounding is 2^-50; the rest keeps the chord through a round shape from being too short to place.
const SIDEWAYS_MARGIN: f64 = pow2(-30);

/// A face met at less than this sine goes to the slow path. Otherwise the time of entry is within
/// 2^-50 / 2^-12 of the size, and on a round corner within 2^-50 / 2^-15.
const LEAST_SINE: f64 = pow2(-12);

/// The share of the size by which the entry must be clear of the ends of the path.
const FORWARD_MARGIN: f64 = pow2(-30);

/// Newton's method at worst halves the way to a tangent, and starts 2^22 times too far.
const MAX_STEPS: usize = 48;

#[derive(Clone, Copy)]
pub struct Impact {
    pub t: f64,
    pub normal: DVec2,
    /// On `b`.
    pub point: DVec2,
}

/// Where the whole line of motion enters the touching positions, if rounding leaves no doubt.
pub enum Entry {
    Never,
    /// `a` starts inside `b`, or has left it behind.
    BeforeStart,
    At(Impact),
    Unclear,
}

impl Pair<'_> {
    /// The fast path. The shapes and the path may be invalid, and then never give [`Entry::At`].
    #[inline(always)]
    pub fn entry(self, path: Path) -> Entry {
        let (direction, size) = (path.direction(), self.size());
        let speed = sqrt(direction.dot(direction));

        // Seen along the motion, the shapes are two intervals, and they meet if those overlap.
        let across = direction.perp();
        let (origin, a, b) = (self.b.vertices[0], self, Self { a: self.b, ..self });
        let over = -a.height_over(origin, across) - b.height_over(origin, -across);
        let under = -a.height_over(origin, -across) - b.height_over(origin, across);
        let (overlap, margin) =
            (min(over, under) + self.reach() * speed, SIDEWAYS_MARGIN * size * speed);
        if overlap < -margin {
            return Entry::Never;
        }
        let Some(impact) = (overlap > margin).then_some(()).and_then(
            #[inline(always)]
            |()| self.line_entry(direction, speed, size),
        ) else {
            return Entry::Unclear;
        };
        let (travel, room, margin) =
            (impact.t * speed, (f64::from(path.max_t) - impact.t) * speed, FORWARD_MARGIN * size);
        match () {
            _ if travel > margin && room > margin => Entry::At(impact),
            _ if room < -margin => Entry::Never,
            _ if travel < -margin => Entry::BeforeStart,
            _ => Entry::Unclear,
        }
    }

    /// The line enters through the last face that it crosses inwards (Cyrus and Beck), or else
    /// through the first round corner.
    #[inline(always)]
    fn line_entry(self, direction: DVec2, speed: f64, size: f64) -> Option<Impact> {
        let (on_b, on_a) =
            (self.last_face_of_b(direction), self.swapped().last_face_of_b(-direction));
        let on_face = if face_count(self.a) > 0 && on_a.0 > on_b.0 {
            let impact = self.swapped().landing(on_a, -direction, speed, size);
            impact.map(|Impact { t, normal, point }| Impact {
                t,
                normal: -normal,
                point: point + direction * t,
            })
        } else if face_count(self.b) > 0 {
            self.landing(on_b, direction, speed, size)
        } else {
            None
        };
        if on_face.is_some() || self.reach() == 0.0 {
            return on_face;
        }

        let (mut first, reach) =
            ((f64::INFINITY, DVec2::ZERO, self.b.vertices[0]), self.reach() * speed);
        for &on_a in self.a.vertices {
            for &on_b in self.b.vertices {
                let between = self.between(on_b, on_a);
                let aside = direction.perp_dot(between);
                // NaN, which is never first, for a corner that the line misses.
                let entry = -direction.dot(between) - sqrt((reach - aside) * (reach + aside));
                first = select_unpredictable(entry < first.0, (entry, between, on_b), first);
            }
        }
        let t = first.0 / direction.dot(direction);
        let normal = unit(first.1 + direction * t);
        let is_outermost = face_count(self.a) + face_count(self.b) == 0
            || self.shifted(direction * t).along(normal).gap
                >= self.reach() - SIDEWAYS_MARGIN * size;
        is_outermost.then(|| Impact {
            t,
            normal,
            point: first.2.as_dvec2() + normal * f64::from(self.b.radius),
        })
    }

    /// The time at which `a` crosses the last of the faces of `b` that it approaches, and which.
    #[inline(always)]
    fn last_face_of_b(self, direction: DVec2) -> (f64, usize) {
        let mut last = (f64::NEG_INFINITY, 0);
        for index in 0..face_count(self.b) {
            let face = self.b.edge(index);
            let normal = outward(face);
            let rounding =
                if self.reach() > 0.0 { self.reach() * sqrt(normal.dot(normal)) } else { 0.0 };
            let closing = -normal.dot(direction);
            let t = (self.height_over(face[0], normal) - rounding) / closing;
            last = select_unpredictable((closing > 0.0) & (t > last.0), (t, index), last);
        }
        last
    }

    /// The impact on a face of `b` at time `t`, if `a` really lands on it then.
    #[inline(always)]
    fn landing(
        self,
        (t, index): (f64, usize),
        direction: DVec2,
        speed: f64,
        size: f64,
    ) -> Option<Impact> {
        let face = self.b.edge(index);
        let along = offset(face[0], face[1]);
        let (length, normal) = (sqrt(along.dot(along)), unit(outward(face)));
        let (mut from, mut to) = (f64::INFINITY, f64::NEG_INFINITY);
        for &vertex in self.a.vertices {
            let relative = self.between(face[0], vertex) + direction * t;
            let lands =
                self.a.vertices.len() == 1 || relative.dot(normal) <= self.reach() + NOISE * size;
            let place = relative.dot(normal.perp());
            (from, to) =
                select_unpredictable(lands, (min(from, place), max(to, place)), (from, to));
        }
        let (from, to) = (max(from, 0.0), min(to, length));
        let point = face[0].as_dvec2()
            + normal.perp() * ((from + to) / 2.0)
            + normal * f64::from(self.b.radius);
        (from <= to && -normal.dot(direction) >= LEAST_SINE * speed && t.is_finite())
            .then_some(Impact { t, normal, point })
    }

    /// The impact of two valid shapes that start apart and are not shifted. Whether there is one is
    /// exact.
    pub fn impact(self, path: Path) -> Option<Impact> {
        match self.entry(path) {
            Entry::At(impact) => return Some(impact),
            Entry::Never | Entry::BeforeStart => return None,
            Entry::Unclear => {}
        }
        // A first touch is always between a vertex and an edge.
        let reach = Reach(self.a.radius, self.b.radius);
        let lands = |a: Convex<'_>, b: Convex<'_>, path: Path| {
            edges(b.vertices)
                .any(|edge| a.vertices.iter().any(|&vertex| path.reaches(vertex, edge, reach)))
        };
        (lands(self.a, self.b, path) || lands(self.b, self.a, path.reversed())).then(|| {
            let (t, normal, _) = self.approach(path.direction(), f64::INFINITY);
            let (_, on_b, _) = self.shifted(path.direction() * t).nearest();
            Impact { t, normal, point: on_b + normal * f64::from(self.b.radius) }
        })
    }

    /// Advances until the gap is mere noise, never past the first touch, and returns the time, the
    /// normal, and whether it got there by `max_t`.
    ///
    /// The gap is a convex function of time, so Newton's method from the left never overshoots.
    pub fn approach(self, direction: DVec2, max_t: f64) -> (f64, DVec2, bool) {
        let noise = NOISE * self.size();
        let (mut t, mut last_face) = (f64::NEG_INFINITY, None);
        self.for_each_face(|face| {
            let closing = -face.normal.dot(direction);
            let crossing = (face.gap - self.reach() - noise) / closing;
            if closing > NOISE * taxicab(direction) && crossing > t {
                (t, last_face) = (crossing, Some(face));
            }
        });
        let (mut t, mut normal) = (max(t, 0.0), -unit(direction));
        for _ in 0..MAX_STEPS {
            if t > max_t {
                break;
            }
            let axis = self.shifted(direction * t).axis();
            let (gap, closing) = (axis.gap - self.reach(), -axis.normal.dot(direction));
            if gap <= 2.0 * noise {
                if self.reach() > noise && closing >= 0.0 {
                    return (t, axis.normal, true);
                }
                // Between sharp shapes the face that was crossed is a better normal than a corner's.
                let touches = |face: &Axis| face.gap + face.normal.dot(direction) * t >= -noise;
                return (t, last_face.filter(touches).map_or(normal, |face| face.normal), true);
            }
            if closing <= 0.0 {
                break;
            }
            (t, normal) = (t + (gap - noise) / closing, axis.normal);
        }
        (t, normal, false)
    }
}
