//! When a small convex shape that moves in a straight line first meets another.
//!
//! Closed forms for the commonest casts. What they leave unclear goes to the general one.
//!
//! The fast paths of a cast between two small convex shapes.

use super::contact::contact;
use super::error_bounds::{
    CROSSING_MARGIN, FORWARD_MARGIN, LANDING_MARGIN, LEAST_SINE, SHADOW_ERROR, SIDEWAYS_MARGIN,
    SIZES,
};
use super::lanes::{Boundary, Core, Edges};
use super::minkowski::{Axis, ConvexPair, RELATIVE_ERROR, outward};
use super::overlap;
use super::results::Hit;
use crate::math::exact::{CROSS_ERROR, Path, RadiusSum, clear_winding};
use crate::math::{greatest_lane, lane_sum, max, min, offset, pow2, sqrt, sqrt_f32, taxicab, unit};
use crate::shape::{Convex, Kind, Point, ShapeRef, edges, small_pair, valid_pair};
use core::hint::select_unpredictable;
use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};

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
    finish(any_cast(a, path, b), a, path, b)
}

/// As [`cast`], for a caller that knows the kinds. The closed forms are hardly longer than a call, and go in line.
#[inline(always)]
pub fn cast_in_line(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    use Kind::{Aabb, Capsule, Circle, Point, Segment};
    match (a.kind, b.kind) {
        (Point, _) | (Circle, Point | Circle | Segment | Capsule) | (Aabb, Aabb) => {
            finish(filter_cast(a, path, b), a, path, b)
        }
        _ => cast(&a.spilled(), path, &b.spilled()),
    }
}

#[inline(always)]
fn finish(fast: FilteredCast, a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    match fast {
        FilteredCast::Never => None,
        FilteredCast::At(impact) => Some(Hit::after_start(impact, *path)),
        FilteredCast::BeforeStart => hit_at_start(&a.spilled(), path, &b.spilled()),
        FilteredCast::Unclear => cast_exactly(&a.spilled(), path, &b.spilled()),
    }
}

#[cold]
#[inline(never)]
fn cast_exactly(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    hit_at_start(a, path, b).or_else(|| {
        let mut corners = Default::default();
        let (a, b) = valid_pair(a, b, &mut corners).filter(|_| path.is_valid())?;
        Some(Hit::after_start(ConvexPair::new(a, b).impact(*path)?, *path))
    })
}

/// The hit at `t = 0`, if two small convex shapes intersect there and the path is valid.
#[inline(never)]
pub fn hit_at_start(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    if overlap::are_apart(a, b) || !path.is_valid() {
        return None;
    }
    Some(Hit::at_start(a, contact(a, b)?))
}

impl ConvexPair<'_> {
    /// The impact of two valid shapes that start apart and are not shifted. Whether there is one is
    /// exact.
    pub fn impact(self, path: Path) -> Option<Impact> {
        match cast_pair(&self.a, &path, &self.b) {
            FilteredCast::At(impact) => Some(impact),
            FilteredCast::Never | FilteredCast::BeforeStart => None,
            FilteredCast::Unclear => self.impact_exactly(path),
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
            let (_, on_b, _) = self.translated_by(path.direction() * t).nearest();
            Impact { t, normal, point: on_b + normal * f64::from(self.b.radius) }
        })
    }

    /// Conservative advancement: goes on until the gap is mere noise, never past the first touch, and returns the time
    /// and the normal.
    ///
    /// The gap is a convex function of time, so Newton's method from the left never overshoots.
    fn advance(self, direction: DVec2) -> (f64, DVec2) {
        let error_bound = self.error_bound();
        let (mut t, mut last_face) = (f64::NEG_INFINITY, None);
        for face in self.faces() {
            let closing = -face.normal.dot(direction);
            let crossing = (face.separation - self.radius_sum() - error_bound) / closing;
            if closing > RELATIVE_ERROR * taxicab(direction) && crossing > t {
                (t, last_face) = (crossing, Some(face));
            }
        }
        let (mut t, mut normal) = (max(t, 0.0), -unit(direction));
        for _ in 0..MAX_STEPS {
            let axis = self.translated_by(direction * t).axis();
            let (gap, closing) = (axis.separation - self.radius_sum(), -axis.normal.dot(direction));
            if gap <= 2.0 * error_bound {
                if self.radius_sum() > error_bound && closing >= 0.0 {
                    return (t, axis.normal);
                }
                // Between sharp shapes the face that was crossed is a better normal than a corner's.
                let touches =
                    |face: &Axis| face.separation + face.normal.dot(direction) * t >= -error_bound;
                return (t, last_face.filter(touches).map_or(normal, |face| face.normal));
            }
            if closing <= 0.0 {
                break;
            }
            (t, normal) = (t + (gap - error_bound) / closing, axis.normal);
        }
        (t, normal)
    }
}

/// The quickest way for these shapes, which may be invalid and then never give [`FilteredCast::At`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn filter_cast(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> FilteredCast {
    if let (Kind::Point | Kind::Aabb, Kind::Aabb) = (a.kind, b.kind) {
        return box_entry([a.points[0], a.points[2]], [b.points[0], b.points[2]], *path);
    }
    if let (Kind::Point, Kind::Triangle) = (a.kind, b.kind) {
        // Only a hit needs the winding.
        let [p, q, r, _] = b.points;
        let is_clockwise = || clear_winding(p, q, r).map(|winding| winding < 0.0);
        return point_entry(a.points[0], *path, Convex::new(&[p, q, r], 0.0), is_clockwise);
    }
    let mut corners = Default::default();
    let Some((a, b)) = small_pair(a, b, &mut corners) else { return FilteredCast::Unclear };
    match (a.vertices, b.vertices) {
        (&[origin], [_, _, ..]) if a.radius + b.radius == 0.0 => {
            point_entry(origin, *path, b, || Some(false))
        }
        (&[center], &[from, to]) => capsule_entry(center, [from, to], [a.radius, b.radius], *path),
        _ => cast_pair(&a, path, &b),
    }
}

/// Boxes or points, each given by its least and greatest corner:
/// the line is within both slabs from the later entry to the earlier exit.
#[cfg_attr(not(debug_assertions), inline(always))]
fn box_entry(a: [Point; 2], b: [Point; 2], path: Path) -> FilteredCast {
    let (direction, is_ordered) =
        (path.direction(), a[0].cmple(a[1]).all() & b[0].cmple(b[1]).all());
    let (low, high) = (offset(a[1], b[0]), offset(a[0], b[1]));
    let (first, second) = (low / direction, high / direction);
    let (near, far) = (
        DVec2::new(min(first.x, second.x), min(first.y, second.y)),
        DVec2::new(max(first.x, second.x), max(first.y, second.y)),
    );
    let (t, exit) = (max(near.x, near.y), min(far.x, far.y));
    // Sliding along a face gives 0 / 0. Otherwise each time has three roundings and the true sign.
    if !is_ordered || first.is_nan() || second.is_nan() || !(low + high + direction).is_finite() {
        return FilteredCast::Unclear;
    }
    if t * (1.0 - FORWARD_MARGIN) > exit && t > 0.0 || exit < 0.0 {
        return FilteredCast::Never;
    }
    let along = select_unpredictable(near.x > near.y, DVec2::X, DVec2::Y);
    let normal = along * -along.dot(direction).signum();

    let landed = |corner: Point| {
        (corner.as_dvec2() + direction * t).max(b[0].as_dvec2()).min(b[1].as_dvec2())
    };
    let point = (landed(a[0]) + landed(a[1])) / 2.0;
    match () {
        _ if t < 0.0 => FilteredCast::BeforeStart,
        _ if t * (1.0 + FORWARD_MARGIN) < exit => {
            FilteredCast::of(Impact { t, normal, point }, path, t * FORWARD_MARGIN)
        }
        _ => FilteredCast::Unclear,
    }
}

/// A point enters a sharp shape through the edge that runs from the left of its line to the right.
#[cfg_attr(not(debug_assertions), inline(always))]
fn point_entry(
    origin: Point,
    path: Path,
    target: Convex<'_>,
    is_clockwise: impl Fn() -> Option<bool>,
) -> FilteredCast {
    let (heading, last) = (path.heading[1] - path.heading[0], target.vertices.len() - 1);
    // Two vertices at a time, so each has two bits.
    let twice = |a: Point, b: Point| Vec4::new(a.x, a.y, b.x, b.y);
    let (mut left, mut clear) = (0_u64, 0b1111);
    for first in (0..=last / 2).map(|couple| 2 * couple) {
        let couple = twice(target.vertices[first], target.vertices[last.min(first + 1)]);
        let terms = (couple - twice(origin, origin)) * twice(heading, heading).yxwz();
        let (side, size) = (terms.yxwz() - terms, terms.abs());
        clear &= side.abs().cmpgt((size + size.yxwz()) * CROSS_ERROR + f32::MIN_POSITIVE).bitmask();
        left |= u64::from(side.cmpgt(Vec4::ZERO).bitmask()) << (2 * first);
    }
    let left = left & 0x5555_5555 & ((2 << (2 * last)) - 1);
    let crossed = left ^ (left >> 2 | (left & 1) << (2 * last));
    if clear != 0b1111 {
        return FilteredCast::Unclear;
    } else if crossed == 0 {
        return FilteredCast::Never;
    }
    let Some(backwards) = is_clockwise() else { return FilteredCast::Unclear };
    let ends = target.edge(
        (crossed & select_unpredictable(backwards, !left, left)).trailing_zeros() as usize / 2,
    );
    let edge @ [from, to] = [ends[usize::from(backwards)], ends[usize::from(!backwards)]];
    let (direction, along, ahead) = (path.direction(), offset(from, to), offset(origin, from));
    let per_closing = 1.0 / along.perp_dot(direction);
    let (plus, minus) = (along.x * ahead.y, along.y * ahead.x);
    let point = from.as_dvec2() + along * (direction.perp_dot(ahead) * per_closing);
    let impact = Impact { t: (plus - minus) * per_closing, normal: unit(outward(edge)), point };
    FilteredCast::of(impact, path, CROSSING_MARGIN * (plus.abs() + minus.abs()) * per_closing)
}

/// A disc meets the nearer side of a segment or, if it crosses that past an end, that end.
#[cfg_attr(not(debug_assertions), inline(always))]
fn capsule_entry(center: Point, ends: [Point; 2], radii: [f32; 2], path: Path) -> FilteredCast {
    let centers = [center];
    let pair = ConvexPair::new(Convex::new(&centers, radii[0]), Convex::new(&ends, radii[1]));
    let (direction, radius_sum) = (path.direction(), pair.radius_sum());
    let (along, relative) = (offset(ends[0], ends[1]), offset(ends[0], center));
    let (speed, length) = (sqrt(direction.dot(direction)), sqrt(along.dot(along)));
    let (size, sine) = (taxicab(relative) + length + radius_sum, along.perp_dot(direction));
    let from_middle = (direction.perp_dot(relative) + sine / 2.0).abs();
    let (overlap, margin) =
        (radius_sum * speed + sine.abs() / 2.0 - from_middle, SIDEWAYS_MARGIN * size * speed);
    if overlap < -margin {
        return FilteredCast::Never;
    }
    if !(overlap > margin && sine.abs() > LEAST_SINE * speed * length) {
        return edge_on(center, ends, radii, path);
    }
    let face = outward(ends) * 1_f64.copysign(sine);
    let t = (face.dot(relative) - radius_sum * length) / sine.abs();
    let place = (relative + direction * t).dot(along) / along.dot(along);
    if (place - 0.5).abs() > 0.5 {
        return pair.disc_entry(center, ends[usize::from(place > 0.5)], path);
    }
    let normal = face / length;
    let point = ends[0].as_dvec2() + along * place + normal * f64::from(pair.b.radius);
    FilteredCast::of(Impact { t, normal, point }, path, FORWARD_MARGIN * size / speed)
}

#[cold]
#[inline(never)]
fn edge_on(center: Point, ends: [Point; 2], radii: [f32; 2], path: Path) -> FilteredCast {
    cast_pair(&Convex::new(&[center], radii[0]), &path, &Convex::new(&ends, radii[1]))
}

/// As [`cast`], compiled once.
#[inline(never)]
pub fn any_cast(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> FilteredCast {
    filter_cast(a, path, b)
}

/// Where the whole line of motion enters the touching positions, if rounding leaves no doubt.
pub enum FilteredCast {
    Never,
    /// `a` starts inside `b`, or has left it behind.
    BeforeStart,
    At(Impact),
    Unclear,
}

impl FilteredCast {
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

/// For any two small shapes. They and the path may be invalid, and then never give [`FilteredCast::At`].
#[inline(always)]
pub fn cast_pair(a: &Convex<'_>, path: &Path, b: &Convex<'_>) -> FilteredCast {
    match (a.vertices, b.vertices) {
        (&[own], &[other]) => ConvexPair::new(*a, *b).disc_entry(own, other, *path),
        (own, other) if own.len().max(other.len()) <= 4 => quads(a, path, b),
        _ => polygons(a, path, b),
    }
}

#[inline(never)]
fn quads(a: &Convex<'_>, path: &Path, b: &Convex<'_>) -> FilteredCast {
    entry(
        ConvexPair::new(*a, *b),
        [Boundary::of_slice(a.vertices), Boundary::of_slice(b.vertices)],
        path,
    )
}

#[inline(never)]
fn polygons(a: &Convex<'_>, path: &Path, b: &Convex<'_>) -> FilteredCast {
    entry(ConvexPair::new(*a, *b), [a.vertices, b.vertices], path)
}

/// The line enters through the last face that it crosses inwards (Cyrus and Beck), or else through
/// the first round corner. Lanes of `f32` guess which, and need no error bound: `f64` then measures
/// the guess, and refuses it unless the shapes really meet there.
#[cfg_attr(not(debug_assertions), inline(always))]
fn entry(pair: ConvexPair<'_>, [a, b]: [impl Core; 2], path: &Path) -> FilteredCast {
    let (heading, radius_sum) = (path.heading[1] - path.heading[0], pair.a.radius + pair.b.radius);

    let (overlap, size) = shadow_overlap([a, b], radius_sum, heading);
    let pace = heading.x.abs() + heading.y.abs();
    let error = size * pace * SHADOW_ERROR;
    if !(SIZES.contains(&size) & SIZES.contains(&pace) & (overlap.abs() > error)) {
        return FilteredCast::Unclear;
    } else if overlap < 0.0 {
        return FilteredCast::Never;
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
                return FilteredCast::Unclear;
            };
            impact
        }
        None => return FilteredCast::Unclear,
    };
    FilteredCast::of(impact, *path, LANDING_MARGIN * size / speed)
}

/// Seen along the motion, the shapes are two intervals, and they meet if those overlap. Returns by how
/// much, times the heading's length, and a size that is at least every length in the pair.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn shadow_overlap([a, b]: [impl Core; 2], radius_sum: f32, heading: Vec2) -> (f32, f32) {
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
fn first_corner(pair: ConvexPair<'_>, b: impl Core, heading: Vec2) -> [Point; 2] {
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

impl ConvexPair<'_> {
    /// The closed form for two discs, with one square root.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn disc_entry(self, a: Point, b: Point, path: Path) -> FilteredCast {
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
            FilteredCast::of(
                Impact { t, normal, point },
                path,
                pow2(-15) * chord * per_speed_squared,
            )
        } else if chord_squared < -margin {
            FilteredCast::Never
        } else {
            FilteredCast::Unclear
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
        let is_outermost = lowest >= between.dot(normal) - RELATIVE_ERROR * size;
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
        let lowest = ConvexPair::new(self.a, self.b).height_over(face[0], out);
        let closing = -out.dot(direction);
        let rounding = if self.radius_sum() > 0.0 { self.radius_sum() * length } else { 0.0 };
        let t = (lowest - rounding) / closing;
        let (mut from, mut to) = (f64::INFINITY, f64::NEG_INFINITY);
        for &vertex in self.a.vertices {
            let relative = offset(face[0], vertex);
            let lands = relative.dot(out) <= lowest + RELATIVE_ERROR * size * length;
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
