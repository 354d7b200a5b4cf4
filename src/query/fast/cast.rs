//! The fast paths of a cast between two small convex shapes, in `f64` with margins.

use crate::exact::Path;
use crate::float::{max, min, offset, pow2, sqrt, unit};
use crate::query::convex::{Impact, NOISE, Pair, outward};
use crate::shape::Point;
use core::hint::select_unpredictable;
use glam::DVec2;

/// The share of the size by which a line must clear or cut a shape for that to be sure. The
/// rounding is 2^-50; the rest keeps the chord through a round shape from being too short to place.
pub const SIDEWAYS_MARGIN: f64 = pow2(-30);

/// A face met at less than this sine goes to the slow path. Otherwise the time of entry is within
/// 2^-50 / 2^-12 of the size, and on a round corner within 2^-50 / 2^-15.
pub const LEAST_SINE: f64 = pow2(-12);

/// The share of the size by which the entry must be clear of the ends of the path.
pub const FORWARD_MARGIN: f64 = pow2(-30);

/// Where the whole line of motion enters the touching positions, if rounding leaves no doubt.
pub enum FastCast {
    Never,
    /// `a` starts inside `b`, or has left it behind.
    BeforeStart,
    At(Impact),
    Unclear,
}

impl FastCast {
    /// Places an impact of the line on the path, if it is more than `margin` in `t` from its ends.
    #[inline(always)]
    pub fn of(impact: Impact, path: Path, margin: f64) -> Self {
        let room = f64::from(path.max_t) - impact.t;
        match () {
            _ if impact.t > margin && room > margin => Self::At(impact),
            _ if room < -margin => Self::Never,
            _ if impact.t < -margin => Self::BeforeStart,
            _ => Self::Unclear,
        }
    }
}

/// [`Pair::entry`], compiled once for any numbers of vertices.
#[inline(never)]
pub fn cast_pair(pair: Pair<'_>, path: Path) -> FastCast {
    pair.entry(path)
}

impl Pair<'_> {
    /// The fast path. The shapes and the path may be invalid, and then never give [`FastCast::At`].
    #[inline(always)]
    pub fn entry(self, path: Path) -> FastCast {
        if let (&[a], &[b]) = (self.a.vertices, self.b.vertices) {
            return self.disc_entry(a, b, path);
        }
        let (direction, size) = (path.direction(), self.size());
        let speed = sqrt(direction.dot(direction));

        // Seen along the motion, the shapes are two intervals, and they meet if those overlap.
        let across = direction.perp();
        let (origin, a, b) = (self.b.vertices[0], self, Self { a: self.b, ..self });
        let over = -a.height_over(origin, across) - b.height_over(origin, -across);
        let under = -a.height_over(origin, -across) - b.height_over(origin, across);
        let (overlap, margin) =
            (min(over, under) + self.radius_sum() * speed, SIDEWAYS_MARGIN * size * speed);
        if overlap < -margin {
            return FastCast::Never;
        }
        let impact = if overlap > margin { self.line_entry(direction, speed, size) } else { None };
        let Some(impact) = impact else { return FastCast::Unclear };
        FastCast::of(impact, path, FORWARD_MARGIN * size / speed)
    }

    /// The closed form for two discs, with one square root.
    #[inline(always)]
    pub fn disc_entry(self, a: Point, b: Point, path: Path) -> FastCast {
        let (direction, between, radius_sum) =
            (path.direction(), self.between(b, a), self.radius_sum());
        let (speed_squared, aside) = (direction.dot(direction), direction.perp_dot(between));
        let chord_squared = radius_sum * radius_sum * speed_squared - aside * aside;
        let margin =
            SIDEWAYS_MARGIN * (between.dot(between) + radius_sum * radius_sum) * speed_squared;
        if chord_squared > margin {
            let (chord, per_speed_squared) = (sqrt(chord_squared), 1.0 / speed_squared);
            let t = (-direction.dot(between) - chord) * per_speed_squared;
            let normal = (between + direction * t) * (1.0 / radius_sum);
            let point = b.as_dvec2() + normal * f64::from(self.b.radius);
            // The chord is at least 2^-15 of the size, so this is at least `FORWARD_MARGIN` of it.
            FastCast::of(Impact { t, normal, point }, path, pow2(-15) * chord * per_speed_squared)
        } else if chord_squared < -margin {
            FastCast::Never
        } else {
            FastCast::Unclear
        }
    }

    /// The line enters through the last face that it crosses inwards (Cyrus and Beck), or else
    /// through the first round corner.
    #[inline(always)]
    fn line_entry(self, direction: DVec2, speed: f64, size: f64) -> Option<Impact> {
        let (on_b, on_a) =
            (self.last_face_of_b(direction), self.swapped().last_face_of_b(-direction));
        let on_face = if self.a.face_count() > 0 && on_a.0 > on_b.0 {
            let impact = self.swapped().landing(on_a, -direction, speed, size);
            impact.map(|Impact { t, normal, point }| Impact {
                t,
                normal: -normal,
                point: point + direction * t,
            })
        } else if self.b.face_count() > 0 {
            self.landing(on_b, direction, speed, size)
        } else {
            None
        };
        if on_face.is_some() || self.radius_sum() == 0.0 {
            return on_face;
        }

        let (mut first, radius_sum) =
            ((f64::INFINITY, DVec2::ZERO, self.b.vertices[0]), self.radius_sum() * speed);
        for &on_a in self.a.vertices {
            for &on_b in self.b.vertices {
                let between = self.between(on_b, on_a);
                let aside = direction.perp_dot(between);
                // NaN, which is never first, for a corner that the line misses.
                let entry =
                    -direction.dot(between) - sqrt((radius_sum - aside) * (radius_sum + aside));
                first = select_unpredictable(entry < first.0, (entry, between, on_b), first);
            }
        }
        let t = first.0 / direction.dot(direction);
        let normal = unit(first.1 + direction * t);
        let is_outermost = self.shifted(direction * t).along(normal).separation
            >= self.radius_sum() - SIDEWAYS_MARGIN * size;
        // A radius that is lost in the rounding can make a corner on the far side look outermost.
        (is_outermost && normal.dot(direction) < 0.0).then(|| Impact {
            t,
            normal,
            point: first.2.as_dvec2() + normal * f64::from(self.b.radius),
        })
    }

    /// The time at which `a` crosses the last of the faces of `b` that it approaches, and which.
    #[inline(always)]
    fn last_face_of_b(self, direction: DVec2) -> (f64, usize) {
        let mut last = (f64::NEG_INFINITY, 0);
        for index in 0..self.b.face_count() {
            let face = self.b.edge(index);
            let normal = outward(face);
            let rounding = if self.radius_sum() > 0.0 {
                self.radius_sum() * sqrt(normal.dot(normal))
            } else {
                0.0
            };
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
            let lands = self.a.vertices.len() == 1
                || relative.dot(normal) <= self.radius_sum() + NOISE * size;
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
}
