//! The fast paths of a cast between two small convex shapes.

use super::boundary::Boundary;
use super::bounds::{LANDING_MARGIN, LEAST_SINE, SHADOW_ERROR, SIDEWAYS_MARGIN, SIZES};
use super::edges::Edges;
use super::layout::Core;
use crate::exact::Path;
use crate::float::{greatest_lane, lane_sum, max, min, offset, pow2, sqrt, sqrt_f32};
use crate::query::convex::{Impact, NOISE, Pair, outward};
use crate::shape::{Convex, Point};
use core::hint::select_unpredictable;
use glam::{DVec2, Vec2, Vec4};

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
    #[cfg_attr(not(debug_assertions), inline(always))]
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

/// For any two small shapes. They and the path may be invalid, and then never give [`FastCast::At`].
#[inline(always)]
pub fn cast_pair(a: &Convex<'_>, path: &Path, b: &Convex<'_>) -> FastCast {
    match (a.vertices, b.vertices) {
        (&[own], &[other]) => Pair::new(*a, *b).disc_entry(own, other, *path),
        (own, other) if own.len().max(other.len()) <= 4 => quads(a, path, b),
        _ => polygons(a, path, b),
    }
}

#[inline(never)]
fn quads(a: &Convex<'_>, path: &Path, b: &Convex<'_>) -> FastCast {
    entry(Pair::new(*a, *b), [Boundary::of_slice(a.vertices), Boundary::of_slice(b.vertices)], path)
}

#[inline(never)]
fn polygons(a: &Convex<'_>, path: &Path, b: &Convex<'_>) -> FastCast {
    entry(Pair::new(*a, *b), [a.vertices, b.vertices], path)
}

/// The line enters through the last face that it crosses inwards (Cyrus and Beck), or else through
/// the first round corner. Lanes of `f32` guess which, and need no error bound: `f64` then measures
/// the guess, and refuses it unless the shapes really meet there.
#[cfg_attr(not(debug_assertions), inline(always))]
fn entry(pair: Pair<'_>, [a, b]: [impl Core; 2], path: &Path) -> FastCast {
    let (heading, radius_sum) = (path.heading[1] - path.heading[0], pair.a.radius + pair.b.radius);

    let (overlap, size) = shadow_overlap([a, b], radius_sum, heading);
    let pace = heading.x.abs() + heading.y.abs();
    let error = size * pace * SHADOW_ERROR;
    if !(SIZES.contains(&size) & SIZES.contains(&pace) & (overlap.abs() > error)) {
        return FastCast::Unclear;
    } else if overlap < 0.0 {
        return FastCast::Never;
    }

    let (direction, size) = (path.direction(), f64::from(size));
    let speed = sqrt(direction.dot(direction));
    let last_face = |cores, heading| {
        a.run(
            #[inline(always)]
            move || last_face(cores, radius_sum, heading),
        )
    };
    let on_b = last_face([b, a], heading);
    let on_a = if pair.a.face_count() > 0 { last_face([a, b], -heading) } else { (f32::MIN, 0) };
    let (is_on_a, swapped) = (on_a.0 > on_b.0, pair.swapped());
    let (seen, face, sign) =
        select_unpredictable(is_on_a, (&swapped, on_a.1, -1.0), (&pair, on_b.1, 1.0));
    let impact = match seen.landing(face, direction * sign, speed, size) {
        Some(Impact { t, normal, point }) => {
            let travelled = select_unpredictable(is_on_a, t, 0.0);
            Impact { t, normal: normal * sign, point: point + direction * travelled }
        }
        None if radius_sum > 0.0 => {
            let corner = first_corner(pair, b, heading);
            let Some(impact) = pair.corner_landing(corner, direction, speed, size) else {
                return FastCast::Unclear;
            };
            impact
        }
        None => return FastCast::Unclear,
    };
    FastCast::of(impact, *path, LANDING_MARGIN * size / speed)
}

/// Seen along the motion, the shapes are two intervals, and they meet if those overlap. Returns by how
/// much, times the heading's length, and a size that is at least every length in the pair.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn shadow_overlap([a, b]: [impl Core; 2], radius_sum: f32, heading: Vec2) -> (f32, f32) {
    let (own, other) = (Shadow::of(a, b.first(), heading), Shadow::of(b, b.first(), heading));
    let cores = min(own.high - other.low, other.high - own.low);
    (cores + radius_sum * sqrt_f32(heading.dot(heading)), own.size + other.size + radius_sum)
}

/// The interval that a core covers across a heading, times the heading's length.
struct Shadow {
    low: f32,
    high: f32,
    /// At least the taxicab distance of each vertex from the origin of the measure.
    size: f32,
}

impl Shadow {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of(core: impl Core, origin: Point, heading: Vec2) -> Self {
        let (mut low, mut high, mut sizes) = (Vec4::MAX, Vec4::MIN, Vec4::ZERO);
        core.for_each_quad(|_, edges| {
            let (x, y) = (edges.x - origin.x, edges.y - origin.y);
            let across = y * heading.x - x * heading.y;
            (low, high, sizes) = (low.min(across), high.max(across), sizes + (x.abs() + y.abs()));
        });
        Self { low: -greatest_lane(-low), high: greatest_lane(high), size: lane_sum(sizes) }
    }
}

/// The greatest lane, unless `best` is greater, and its number counted from `first`.
#[inline(always)]
fn or_greater(best: (f32, usize), lanes: Vec4, first: usize) -> (f32, usize) {
    let greatest = greatest_lane(lanes);
    let lane = lanes.cmpeq(Vec4::splat(greatest)).bitmask().trailing_zeros() as usize % 4;
    (max(greatest, best.0), select_unpredictable(greatest > best.0, first + lane, best.1))
}

/// About when `mover` crosses the last of the faces of `target` that it approaches, and which.
#[cfg_attr(not(debug_assertions), inline(always))]
fn last_face([target, mover]: [impl Core; 2], radius_sum: f32, heading: Vec2) -> (f32, usize) {
    let mut last = (f32::MIN, 0);
    target.for_each_quad(|first, Edges { x, y, dx, dy }| {
        // The height of the lowest vertex over each edge, times the edge's length.
        let mut lowest = Vec4::INFINITY;
        mover.for_each_vertex(|at_x, at_y| lowest = lowest.min((at_x - x) * dy - (at_y - y) * dx));
        if radius_sum > 0.0 {
            lowest -= radius_sum * (dx * dx + dy * dy).sqrt();
        }
        let closing = dx * heading.y - dy * heading.x;
        let times = Vec4::select(closing.cmpgt(Vec4::ZERO), lowest / closing, Vec4::MIN);
        last = or_greater(last, times, first);
    });
    last
}

/// The vertex of `a` and the vertex of `b` whose round corner the line seems to enter first.
#[cfg_attr(not(debug_assertions), inline(always))]
fn first_corner(pair: Pair<'_>, b: impl Core, heading: Vec2) -> [Point; 2] {
    let reach = (pair.a.radius + pair.b.radius) * sqrt_f32(heading.dot(heading));
    let mut first = (f32::MIN, 0);
    b.for_each_quad(|number, edges| {
        for (index, vertex) in pair.a.vertices.iter().enumerate() {
            let (x, y) = (vertex.x - edges.x, vertex.y - edges.y);
            let aside = y * heading.x - x * heading.y;
            let chord = (reach - aside) * (reach + aside);
            let earliness = x * heading.x + y * heading.y + chord.sqrt();
            let lanes = Vec4::select(chord.cmpge(Vec4::ZERO), earliness, Vec4::MIN);
            first = or_greater(first, lanes, index * Convex::SMALL + number);
        }
    });
    [pair.a.vertices[first.1 / Convex::SMALL], pair.b.vertices[first.1 % Convex::SMALL]]
}

impl Pair<'_> {
    /// The closed form for two discs, with one square root.
    #[cfg_attr(not(debug_assertions), inline(always))]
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

    /// The impact on the round corner of two vertices, if nothing else is in the way then.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn corner_landing(
        self,
        [on_a, on_b]: [Point; 2],
        direction: DVec2,
        speed: f64,
        size: f64,
    ) -> Option<Impact> {
        let (between, reach) = (offset(on_b, on_a), self.radius_sum() * speed);
        let aside = direction.perp_dot(between);
        let chord = sqrt((reach - aside) * (reach + aside));
        let t = (-direction.dot(between) - chord) / direction.dot(direction);
        // From the chord, since `between + direction * t` would cancel.
        let normal = (direction.perp() * aside - direction * chord) / (reach * speed);
        let lowest =
            self.height_over(on_b, normal) + Self { a: self.b, ..self }.height_over(on_b, -normal);
        let is_outermost = lowest >= between.dot(normal) - NOISE * size;
        let point = on_b.as_dvec2() + normal * f64::from(self.b.radius);
        (is_outermost && chord >= LEAST_SINE * reach).then_some(Impact { t, normal, point })
    }

    /// The impact on a face of `b`, if `a` really lands on it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn landing(&self, index: usize, direction: DVec2, speed: f64, size: f64) -> Option<Impact> {
        let face = self.b.edge(index);
        let along = offset(face[0], face[1]);
        // Heights and places are times the face's length, so that nothing waits for a square root.
        let (out, length_squared) = (outward(face), along.dot(along));
        let length = sqrt(length_squared);
        let lowest = Pair::new(self.a, self.b).height_over(face[0], out);
        let closing = -out.dot(direction);
        let rounding = if self.radius_sum() > 0.0 { self.radius_sum() * length } else { 0.0 };
        let t = (lowest - rounding) / closing;
        let (mut from, mut to) = (f64::INFINITY, f64::NEG_INFINITY);
        for &vertex in self.a.vertices {
            let relative = offset(face[0], vertex);
            let lands = relative.dot(out) <= lowest + NOISE * size * length;
            from = min(from, select_unpredictable(lands, relative.dot(along), f64::INFINITY));
            to = max(to, select_unpredictable(lands, relative.dot(along), f64::NEG_INFINITY));
        }
        let drift = direction.dot(along) * t;
        let (from, to) = (max(from + drift, 0.0), min(to + drift, length_squared));
        let normal = out / length;
        let point = face[0].as_dvec2()
            + along * ((from + to) * (0.5 / length_squared))
            + normal * f64::from(self.b.radius);
        (from <= to && closing >= LEAST_SINE * speed * length && t.is_finite()).then_some(Impact {
            t,
            normal,
            point,
        })
    }
}
