//! When a small convex shape that moves in a straight line first hits another. A ray is the cast of
//! a point.
//!
//! The floating-point filter finds where the whole line of motion first brings the shapes into
//! touch, and settles nearly every cast. When it is unsure, the fallback at the end of this file
//! takes three steps:
//!
//! 1. If the shapes intersect at the start, the hit is their contact, at `t = 0`.
//! 2. Exact signs decide whether any vertex reaches any edge of the other shape along the path.
//! 3. If one does, conservative advancement (Mirtich) finds the time in `f64`.
//!
//! A [`Path`] is the translations `t * direction` of `a`, for `t` from 0 to `max_t`. It is valid if
//! its direction is finite, and `max_t` is neither negative nor NaN. A [`ConvexPair`] is the two
//! shapes as counter-clockwise cores with radii. Its translation is zero unless one is added.

use super::contact::contact;
use super::error_bounds::{
    CHORD_MARGIN, CROSSING_MARGIN, FORWARD_MARGIN, LANDING_MARGIN, LEAST_SINE, PROJECTION_ERROR,
    SAFE_SIZES, SIDEWAYS_MARGIN,
};
use super::lanes::{ALL_LANES, CoreEdges, EdgeQuad, PackedCore};
use super::minkowski::{ConvexPair, MinkowskiDifference, RELATIVE_ERROR, RayEntry, outward};
use super::overlap::any_are_apart;
use super::results::Hit;
use crate::math::exact::{CROSS_ERROR, Path, RadiusSum, filter_winding};
use crate::math::{greatest_lane, lane_sum, max, min, offset, sqrt, sqrt_f32, taxicab, unit};
use crate::shape::{AsShape, Convex, Kind, Point, ShapeRef, edges, filter_pair, valid_pair};
use core::hint::select_unpredictable;
use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};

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
pub fn cast_inlined(
    a: &(impl AsShape + ?Sized),
    path: &Path,
    b: &(impl AsShape + ?Sized),
) -> Option<Hit> {
    let (a_view, b_view) = (&a.as_shape(), &b.as_shape());
    use Kind::{Aabb, Capsule, Circle, Point, Segment, Triangle};
    match (a_view.kind, b_view.kind) {
        (Point, Triangle) => {
            // `filter_cast` would find the triangle's winding first, but only a hit needs it.
            let [p, q, r, _] = b_view.points;
            let is_clockwise = || filter_winding(p, q, r).map(|winding| winding < 0.0);
            let filtered =
                cast_ray(a_view.points[0], *path, Convex::new(&[p, q, r], 0.0), is_clockwise);
            hit_after_filter(filtered, a, path, b)
        }
        (Point, _) | (Circle, Point | Circle | Segment | Capsule) | (Aabb, Aabb) => {
            hit_after_filter(filter_cast(a_view, path, b_view), a, path, b)
        }
        _ => cast(&a_view.spilled(), path, &b_view.spilled()),
    }
}

/// Turns what the filter found into the cast's result, with the fallback if that is needed.
///
/// `filtered` must be for these same shapes and path. They are the caller's own shapes and not
/// their views, so that the views need not be put in memory for calls that are seldom made.
#[inline(always)]
fn hit_after_filter(
    filtered: FilteredCast,
    a: &(impl AsShape + ?Sized),
    path: &Path,
    b: &(impl AsShape + ?Sized),
) -> Option<Hit> {
    match filtered {
        FilteredCast::Never => None,
        FilteredCast::At(impact) => Some(Hit::after_start(impact, *path)),
        FilteredCast::BeforeStart => hit_at_start(&{ a }, path, &{ b }),
        FilteredCast::Unsure => cast_exactly(&{ a }, path, &{ b }),
    }
}

/// Returns the hit at `t = 0`, if two small convex shapes intersect there and the path is valid.
/// `None` says nothing about the rest of the path.
#[inline(never)]
pub(super) fn hit_at_start(a: &dyn AsShape, path: &Path, b: &dyn AsShape) -> Option<Hit> {
    let (a, b) = (&a.as_shape(), &b.as_shape());
    if any_are_apart(a, b) || !path.is_valid() {
        return None;
    }
    Some(Hit::at_start(a, contact(a, b)?))
}

// -------------------------------------------------------------------------------------------------
// The floating-point filter
//
// The floating-point filter for a cast between two small convex shapes.
//
// The translations of `a` at which it intersects `b` are a convex polygon with a radius: the
// C-obstacle, or Minkowski difference. A cast is a ray from the origin against that. The filter
// extends the ray to a whole line, finds the *entry* of the line into the obstacle, and then
// places the entry on the path.
//
//                            .-------.
//     start                 /         \
//       o------------------x- - -> end |        x  the entry
//     t = 0                 \         /
//                            `-------'
//
// It is sure if the line clearly cuts or clearly misses the obstacle, and the entry is clear of
// both ends of the path. `error_bounds` derives the margins.
//
// `cast_polygons` serves any pair. Two boxes, a ray against a sharp shape, and a disc against a
// disc or a segment have closed forms. A *disc* is a circle or a point.
//
// The shapes and the path may be invalid, and then never give `FilteredCast::At`. In the code,
// `direction` is the motion in a unit of time, in `f64`, and `heading` is the same in `f32`.
// Neither is a unit vector, and *speed* is their length.

/// The first touch of a moving shape `a` with a shape `b`, before it is rounded to a
/// [`Hit`](super::Hit).
#[derive(Clone, Copy)]
pub struct Impact {
    /// The time, in units of the path's direction.
    pub t: f64,
    /// A unit vector out of `b`.
    pub normal: DVec2,
    /// A point of the touch, on the surface of `b`.
    pub point: DVec2,
}

/// What the filter finds of a cast.
pub enum FilteredCast {
    /// There is no hit on the path.
    Never,
    /// The entry is before the start. So `a` starts inside `b`, or has left it behind.
    BeforeStart,
    /// The shapes start apart, and this is their first touch.
    At(Impact),
    /// The filter is unsure.
    Unsure,
}

impl FilteredCast {
    /// Places the line's entry on the path. The result is sure if the entry's time is more than
    /// `margin` from both ends. `margin` is a time, and must bound the error of `entry.t`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of_entry(entry: Impact, path: Path, margin: f64) -> Self {
        let time_left = f64::from(path.max_t) - entry.t;
        if entry.t > margin && time_left > margin {
            Self::At(entry)
        } else if time_left < -margin {
            Self::Never
        } else if entry.t < -margin {
            Self::BeforeStart
        } else {
            Self::Unsure
        }
    }
}

// Entry points

/// Runs the filter that suits the kinds of two shapes. It is unsure of any that is not small and
/// convex.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn filter_cast(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> FilteredCast {
    if let (Kind::Point | Kind::Aabb, Kind::Aabb) = (a.kind, b.kind) {
        return cast_boxes([a.points[0], a.points[2]], [b.points[0], b.points[2]], *path);
    }
    let mut corners = Default::default();
    let Some((a, b)) = filter_pair(a, b, &mut corners) else { return FilteredCast::Unsure };
    match (a.vertices, b.vertices) {
        (&[origin], [_, _, ..]) if a.radius + b.radius == 0.0 => {
            let is_clockwise = || Some(false);
            cast_ray(origin, *path, b, is_clockwise)
        }
        (&[center], &[from, to]) => {
            cast_disc_at_segment(center, [from, to], [a.radius, b.radius], *path)
        }
        _ => cast_convex(&a, path, &b),
    }
}

/// As [`filter_cast`], compiled once for all kinds of shape. Besides [`cast`], it serves the casts
/// at a compound's children and a grid's cells, which have their own fallback.
#[inline(never)]
pub fn any_cast(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> FilteredCast {
    filter_cast(a, path, b)
}

/// The filter for any two small shapes that are given as cores and radii. It takes the pairs that
/// [`filter_cast`] has no shortcut for, and parts, which have no kind to choose by.
#[inline(always)]
pub(super) fn cast_convex(a: &Convex<'_>, path: &Path, b: &Convex<'_>) -> FilteredCast {
    match (a.vertices, b.vertices) {
        (&[own], &[other]) => cast_discs(ConvexPair::new(*a, *b), own, other, *path),
        (own, other) if own.len().max(other.len()) <= 4 => cast_packed_polygons(a, path, b),
        _ => cast_sliced_polygons(a, path, b),
    }
}

/// The one copy of [`cast_convex`], for the callers that know nothing of their shapes.
#[inline(never)]
fn cast_parts(a: &Convex<'_>, path: &Path, b: &Convex<'_>) -> FilteredCast {
    cast_convex(a, path, b)
}

// Closed forms

/// The filter for two axis-aligned boxes or points, each given as `[min, max]`.
///
/// This is the slab method (Kay and Kajiya). On each axis the boxes overlap for an interval of
/// time, and they touch from the later start of those to the earlier end.
#[cfg_attr(not(debug_assertions), inline(always))]
fn cast_boxes([a_min, a_max]: [Point; 2], [b_min, b_max]: [Point; 2], path: Path) -> FilteredCast {
    let direction = path.direction();
    let is_ordered = a_min.cmple(a_max).all() & b_min.cmple(b_max).all();
    // The corners of the C-obstacle, and the times at which the line crosses its sides.
    let (low, high) = (offset(a_max, b_min), offset(a_min, b_max));
    let (at_low, at_high) = (low / direction, high / direction);
    let starts = DVec2::new(min(at_low.x, at_high.x), min(at_low.y, at_high.y));
    let ends = DVec2::new(max(at_low.x, at_high.x), max(at_low.y, at_high.y));
    let t = max(starts.x, starts.y);
    let end = min(ends.x, ends.y);
    // Sliding along a face gives 0 / 0. Otherwise each time has three roundings and the true sign.
    if !is_ordered || at_low.is_nan() || at_high.is_nan() || !(low + high + direction).is_finite() {
        return FilteredCast::Unsure;
    }
    // The line misses the obstacle, or has left it before the start.
    if (t * (1.0 - FORWARD_MARGIN) > end && t > 0.0) || end < 0.0 {
        return FilteredCast::Never;
    }

    let axis = select_unpredictable(starts.x > starts.y, DVec2::X, DVec2::Y);
    let normal = axis * -axis.dot(direction).signum();
    // The point is the middle of where the boxes touch.
    let clamped_to_b = |corner: Point| {
        (corner.as_dvec2() + direction * t).max(b_min.as_dvec2()).min(b_max.as_dvec2())
    };
    let point = (clamped_to_b(a_min) + clamped_to_b(a_max)) / 2.0;
    if t < 0.0 {
        FilteredCast::BeforeStart
    } else if t * (1.0 + FORWARD_MARGIN) < end {
        FilteredCast::of_entry(Impact { t, normal, point }, path, t * FORWARD_MARGIN)
    } else {
        FilteredCast::Unsure
    }
}

/// The filter for a moving point and a sharp shape of two vertices or more.
///
/// It finds each vertex's side of the line. The line enters a counter-clockwise shape through the
/// one edge that goes from its left to its right, and only that edge is measured.
///
/// `is_clockwise` gives the target's winding, or `None` if that is in doubt. It is called only if
/// the line cuts the target.
#[cfg_attr(not(debug_assertions), inline(always))]
fn cast_ray(
    origin: Point,
    path: Path,
    target: Convex<'_>,
    is_clockwise: impl Fn() -> Option<bool>,
) -> FilteredCast {
    /// A vertex takes two lanes, so in a set of vertices, vertex `i` has bit `2 * i`.
    const EVEN_BITS: u64 = 0x5555_5555;
    debug_assert!((2..=Convex::SMALL).contains(&target.vertices.len()));
    let heading = path.heading[1] - path.heading[0];
    let last = target.vertices.len() - 1;

    // Two vertices at a time fill the lanes just as they lie in memory. An odd last one is doubled.
    let join = |a: Point, b: Point| Vec4::new(a.x, a.y, b.x, b.y);
    let mut left = 0_u64;
    let mut all_sure = ALL_LANES;
    for first in (0..=last / 2).map(|couple| 2 * couple) {
        let vertices = join(target.vertices[first], target.vertices[last.min(first + 1)]);
        // The even lanes of `side` are `heading × (vertex - origin)`, and the odd ones minus that.
        let terms = (vertices - join(origin, origin)) * join(heading, heading).yxwz();
        let side = terms.yxwz() - terms;
        let error = (terms.abs() + terms.abs().yxwz()) * CROSS_ERROR + f32::MIN_POSITIVE;
        all_sure &= side.abs().cmpgt(error).bitmask();
        left |= u64::from(side.cmpgt(Vec4::ZERO).bitmask()) << (2 * first);
    }
    let left = left & EVEN_BITS & ((2 << (2 * last)) - 1);
    let next_is_left = (left >> 2) | ((left & 1) << (2 * last));
    // The edges that cross the line, each by the vertex that it starts from.
    let crossing = left ^ next_is_left;
    if all_sure != ALL_LANES {
        return FilteredCast::Unsure;
    } else if crossing == 0 {
        return FilteredCast::Never;
    }

    // A clockwise shape is entered through the other crossing edge, which is then turned round.
    let Some(is_clockwise) = is_clockwise() else { return FilteredCast::Unsure };
    let entered = crossing & select_unpredictable(is_clockwise, !left, left);
    let ends = target.edge(entered.trailing_zeros() as usize / 2);
    let edge = [ends[usize::from(is_clockwise)], ends[usize::from(!is_clockwise)]];
    cast_ray_at_edge(origin, path, edge)
}

/// Finishes [`cast_ray`], for an edge that surely goes from the left of the line to its right. The
/// ray starts at `origin`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn cast_ray_at_edge(origin: Point, path: Path, edge @ [from, to]: [Point; 2]) -> FilteredCast {
    let direction = path.direction();
    let along = offset(from, to);
    let ahead = offset(origin, from);
    // The time is `(along × ahead) / (along × direction)`, and the divisor is positive.
    let per_divisor = 1.0 / along.perp_dot(direction);
    let (plus, minus) = (along.x * ahead.y, along.y * ahead.x);
    let point = from.as_dvec2() + along * (direction.perp_dot(ahead) * per_divisor);
    let entry = Impact { t: (plus - minus) * per_divisor, normal: unit(outward(edge)), point };
    FilteredCast::of_entry(entry, path, CROSSING_MARGIN * (plus.abs() + minus.abs()) * per_divisor)
}

/// The filter for a moving disc and a segment or a capsule. Without it, these pairs take about
/// twice as long.
///
/// The C-obstacle is a capsule. The line enters the flat side that faces it or, if it crosses the
/// line of that side past an end, the round cap at that end. `radii` has the disc's radius first.
#[inline(never)]
fn cast_disc_at_segment(
    center: Point,
    ends: [Point; 2],
    radii: [f32; 2],
    path: Path,
) -> FilteredCast {
    let disc_core = [center];
    let pair = ConvexPair::new(Convex::new(&disc_core, radii[0]), Convex::new(&ends, radii[1]));
    let direction = path.direction();
    let radius_sum = pair.radius_sum();
    let along = offset(ends[0], ends[1]);
    let to_center = offset(ends[0], center);
    let speed = sqrt(direction.dot(direction));
    let length = sqrt(along.dot(along));
    let size = taxicab(to_center) + length + radius_sum;

    // How deep the line cuts the capsule: half its width across the line, less the distance of its
    // middle from the line. Each is times the speed.
    let cross = along.perp_dot(direction);
    let from_middle = (direction.perp_dot(to_center) + cross / 2.0).abs();
    let overlap = radius_sum * speed + cross.abs() / 2.0 - from_middle;
    let margin = SIDEWAYS_MARGIN * size * speed;
    if overlap < -margin {
        return FilteredCast::Never;
    }
    if !(overlap > margin && cross.abs() > LEAST_SINE * speed * length) {
        return cast_disc_grazing_segment(center, ends, radii, path);
    }

    let scaled_normal = outward(ends) * 1_f64.copysign(cross);
    let t = (scaled_normal.dot(to_center) - radius_sum * length) / cross.abs();
    // Where the centre is then: from 0 at the segment's start to 1 at its end.
    let share = (to_center + direction * t).dot(along) / along.dot(along);
    if (share - 0.5).abs() > 0.5 {
        return cast_discs(pair, center, ends[usize::from(share > 0.5)], path);
    }
    let normal = scaled_normal / length;
    let point = ends[0].as_dvec2() + along * share + normal * f64::from(pair.b.radius);
    FilteredCast::of_entry(Impact { t, normal, point }, path, FORWARD_MARGIN * size / speed)
}

/// Gives the general filter a cast that [`cast_disc_at_segment`] cannot measure: one that all but
/// misses, or runs nearly parallel to the segment. The arguments are by value, so that the caller's
/// stay in registers.
#[cold]
#[inline(never)]
fn cast_disc_grazing_segment(
    center: Point,
    ends: [Point; 2],
    radii: [f32; 2],
    path: Path,
) -> FilteredCast {
    cast_parts(&Convex::new(&[center], radii[0]), &path, &Convex::new(&ends, radii[1]))
}

/// The filter for two discs, with the given centres and the pair's radii. The C-obstacle is a
/// circle, and the entry is the first root of a quadratic.
///
/// The pair's vertices are not read, so a centre may be one end of a capsule.
#[cfg_attr(not(debug_assertions), inline(always))]
fn cast_discs(pair: ConvexPair<'_>, a_center: Point, b_center: Point, path: Path) -> FilteredCast {
    let direction = path.direction();
    let between = pair.between(b_center, a_center);
    let radius_sum = pair.radius_sum();
    let speed_squared = direction.dot(direction);
    // `aside` is the line's distance from the circle's centre, and `chord` is half of what the
    // circle cuts from the line. Each is times the speed.
    let aside = direction.perp_dot(between);
    let chord_squared = radius_sum * radius_sum * speed_squared - aside * aside;
    let margin = SIDEWAYS_MARGIN * (between.dot(between) + radius_sum * radius_sum) * speed_squared;
    if chord_squared > margin {
        let chord = sqrt(chord_squared);
        let per_speed_squared = 1.0 / speed_squared;
        let t = (-direction.dot(between) - chord) * per_speed_squared;
        let normal = (between + direction * t) * (1.0 / radius_sum);
        let point = b_center.as_dvec2() + normal * f64::from(pair.b.radius);
        let time_margin = CHORD_MARGIN * chord * per_speed_squared;
        FilteredCast::of_entry(Impact { t, normal, point }, path, time_margin)
    } else if chord_squared < -margin {
        FilteredCast::Never
    } else {
        FilteredCast::Unsure
    }
}

// Any two shapes

/// The one copy of [`cast_polygons`] for shapes of up to four vertices, which all callers share.
/// Each core is packed in one quad, so the filter needs no loop over quads.
#[inline(never)]
fn cast_packed_polygons(a: &Convex<'_>, path: &Path, b: &Convex<'_>) -> FilteredCast {
    let cores = [PackedCore::of_slice(a.vertices), PackedCore::of_slice(b.vertices)];
    cast_polygons(ConvexPair::new(*a, *b), cores, path)
}

/// The one copy of [`cast_polygons`] for shapes of up to 16 vertices. They may not fit one quad, so
/// it loops over their slices.
#[inline(never)]
fn cast_sliced_polygons(a: &Convex<'_>, path: &Path, b: &Convex<'_>) -> FilteredCast {
    cast_polygons(ConvexPair::new(*a, *b), [a.vertices, b.vertices], path)
}

/// The filter for any pair of small shapes. `a` and `b` are the pair's cores again, in the form
/// that the lanes read: a quad of edges at a time. The pair must have no translation.
///
/// The faces of the C-obstacle are those of the two cores. The line enters through the last face
/// that it crosses inwards (Cyrus and Beck), or else through the first round corner. Lanes of `f32`
/// guess which, and need no error bound: `f64` then measures the guess, and refuses it unless the
/// shapes really meet there.
#[cfg_attr(not(debug_assertions), inline(always))]
fn cast_polygons(pair: ConvexPair<'_>, [a, b]: [impl CoreEdges; 2], path: &Path) -> FilteredCast {
    let heading = path.heading[1] - path.heading[0];
    let radius_sum = pair.a.radius + pair.b.radius;

    // Decide whether the line cuts the obstacle at all.
    let ProjectedOverlap { overlap, size } = ProjectedOverlap::of([a, b], radius_sum, heading);
    let taxicab_speed = heading.x.abs() + heading.y.abs();
    let error = size * taxicab_speed * PROJECTION_ERROR;
    let is_safe = SAFE_SIZES.contains(&size) & SAFE_SIZES.contains(&taxicab_speed);
    if !(is_safe & (overlap.abs() > error)) {
        return FilteredCast::Unsure;
    } else if overlap < 0.0 {
        return FilteredCast::Never;
    }

    // Guess the face. Both calls go through one closure, so that for slices they share their code.
    let direction = path.direction();
    let size = f64::from(size);
    let speed = sqrt(direction.dot(direction));
    let last_face = |target_and_mover, heading| {
        a.inline_if_packed(
            #[inline(always)]
            move || guess_last_face(target_and_mover, radius_sum, heading),
        )
    };
    let face_of_b = last_face([b, a], heading);
    let face_of_a =
        if pair.a.face_count() > 0 { last_face([a, b], -heading) } else { BestGuess::NONE };

    // A face of `a` is measured as `b` sees the cast: with the shapes swapped and the motion
    // reversed. A branch on whose face it is could not be predicted.
    let is_on_a = face_of_a.score > face_of_b.score;
    let swapped = pair.swapped();
    let (seen, face, sign) = select_unpredictable(
        is_on_a,
        (&swapped, face_of_a.index, -1.0),
        (&pair, face_of_b.index, 1.0),
    );
    let entry = match land_on_face(seen, face, direction * sign, speed, size) {
        Some(Impact { t, normal, point }) => {
            // A point on a face of `a` was found where `a` starts, and moves with it.
            let moved_for = select_unpredictable(is_on_a, t, 0.0);
            Impact { t, normal: normal * sign, point: point + direction * moved_for }
        }
        None if radius_sum > 0.0 => {
            let corner = guess_first_corner(pair, b, heading);
            let Some(entry) = land_on_corner(pair, corner, direction, speed, size) else {
                return FilteredCast::Unsure;
            };
            entry
        }
        None => return FilteredCast::Unsure,
    };
    FilteredCast::of_entry(entry, *path, LANDING_MARGIN * size / speed)
}

/// How two shapes overlap when they are seen along the motion. Each is then an interval, and the
/// line of motion brings them together just if those overlap. So [`cast_polygons`] can settle a
/// miss before it looks for a face.
pub(super) struct ProjectedOverlap {
    /// By how much the intervals overlap, times the heading's length. It is negative for a miss.
    pub overlap: f32,
    /// At least every length in the pair, plus the radii. The filter's error bounds scale with it.
    size: f32,
}

impl ProjectedOverlap {
    /// Projects two cores across a heading of any length, and adds the radii.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of([a, b]: [impl CoreEdges; 2], radius_sum: f32, heading: Vec2) -> Self {
        let origin = b.first_vertex();
        // Both calls go through one closure, so that for slices they share their code.
        let project = |core| {
            a.inline_if_packed(
                #[inline(always)]
                move || CoreProjection::of(core, origin, heading),
            )
        };
        let (own, other) = (project(a), project(b));
        let of_cores = min(own.high - other.low, other.high - own.low);
        Self {
            overlap: of_cores + radius_sum * sqrt_f32(heading.dot(heading)),
            size: own.size + other.size + radius_sum,
        }
    }
}

/// The interval that a core covers across a heading, times the heading's length. It is one shape's
/// half of a [`ProjectedOverlap`], so both must be measured from the same origin.
struct CoreProjection {
    low: f32,
    high: f32,
    /// At least the taxicab distance of each vertex from the origin of the measure.
    size: f32,
}

impl CoreProjection {
    /// Measures a core from `origin`, a vertex of the pair. So the error follows the pair's size,
    /// and not its coordinates.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of(core: impl CoreEdges, origin: Point, heading: Vec2) -> Self {
        let (mut low, mut high) = (Vec4::MAX, Vec4::MIN);
        let mut sizes = Vec4::ZERO;
        core.for_each_quad(|_, edges| {
            let (x, y) = (edges.x - origin.x, edges.y - origin.y);
            let across = y * heading.x - x * heading.y;
            low = low.min(across);
            high = high.max(across);
            sizes += x.abs() + y.abs();
        });
        Self { low: -greatest_lane(-low), high: greatest_lane(high), size: lane_sum(sizes) }
    }
}

/// The candidate with the greatest score so far, in a search of four candidates at a time. It lets
/// [`guess_last_face`] and [`guess_first_corner`] pick a face or a corner without a branch.
#[derive(Clone, Copy)]
struct BestGuess {
    score: f32,
    index: usize,
}

impl BestGuess {
    /// The start of a search. A lane that is no candidate has the same score.
    const NONE: Self = Self { score: f32::MIN, index: 0 };

    /// Returns the best of this candidate and four more, whose indices start at `first_index`.
    #[inline(always)]
    fn or_greater(self, scores: Vec4, first_index: usize) -> Self {
        let greatest = greatest_lane(scores);
        // The remainder keeps the lane in range if a NaN equals none.
        let lane = scores.cmpeq(Vec4::splat(greatest)).bitmask().trailing_zeros() as usize % 4;
        Self {
            score: max(greatest, self.score),
            index: select_unpredictable(greatest > self.score, first_index + lane, self.index),
        }
    }
}

/// Guesses which face of `target` is the last that `mover` reaches, of those that it approaches.
/// The score is about the time at which it does. It is [`BestGuess::NONE`] if it approaches none.
///
/// The guess may be wrong, so [`land_on_face`] must check it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn guess_last_face(
    [target, mover]: [impl CoreEdges; 2],
    radius_sum: f32,
    heading: Vec2,
) -> BestGuess {
    let mut last = BestGuess::NONE;
    target.for_each_quad(|first_edge, EdgeQuad { x, y, dx, dy }| {
        // Each face's separation and closing speed are both times the face's length.
        let mut separations = Vec4::INFINITY;
        mover.for_each_vertex(|vertex_x, vertex_y| {
            separations = separations.min((vertex_x - x) * dy - (vertex_y - y) * dx);
        });
        if radius_sum > 0.0 {
            separations -= radius_sum * (dx * dx + dy * dy).sqrt();
        }
        let closing = dx * heading.y - dy * heading.x;
        let times = Vec4::select(closing.cmpgt(Vec4::ZERO), separations / closing, Vec4::MIN);
        last = last.or_greater(times, first_edge);
    });
    last
}

/// Guesses the vertex of `a` and the vertex of `b` whose round corners meet first. It casts a disc
/// at a disc for every two vertices, as [`cast_discs`] does. `b` is the core of `pair.b`.
///
/// It returns two vertices even if no corners meet, so [`land_on_corner`] must check them.
#[cfg_attr(not(debug_assertions), inline(always))]
fn guess_first_corner(pair: ConvexPair<'_>, b: impl CoreEdges, heading: Vec2) -> [Point; 2] {
    debug_assert!(pair.b.vertices.len() <= Convex::SMALL);
    let reach = (pair.a.radius + pair.b.radius) * sqrt_f32(heading.dot(heading));
    // An index holds both vertices, as two digits in base `Convex::SMALL`.
    let mut first = BestGuess::NONE;
    b.for_each_quad(|b_index, edges| {
        for (a_index, vertex) in pair.a.vertices.iter().enumerate() {
            let (x, y) = (vertex.x - edges.x, vertex.y - edges.y);
            let aside = y * heading.x - x * heading.y;
            let chord_squared = (reach - aside) * (reach + aside);
            // This is minus the time of entry, times the squared speed.
            let earliness = x * heading.x + y * heading.y + chord_squared.sqrt();
            let scores = Vec4::select(chord_squared.cmpge(Vec4::ZERO), earliness, Vec4::MIN);
            first = first.or_greater(scores, a_index * Convex::SMALL + b_index);
        }
    });
    [pair.a.vertices[first.index / Convex::SMALL], pair.b.vertices[first.index % Convex::SMALL]]
}

/// Returns the impact of `a` on the face of `b` with this index. It is `None` if `a` reaches the
/// face's line only beyond its ends, or at too flat an angle. That refuses the guess, and does not
/// prove a miss.
///
/// `speed` is the length of `direction`, and `size` is at least every length in the pair. The pair
/// must have no translation.
#[cfg_attr(not(debug_assertions), inline(always))]
fn land_on_face(
    pair: &ConvexPair<'_>,
    index: usize,
    direction: DVec2,
    speed: f64,
    size: f64,
) -> Option<Impact> {
    let face @ [start, end] = pair.b.edge(index);
    let along = offset(start, end);
    // Heights over the face and positions along it are times its length, so that the time of a
    // sharp pair waits for no square root.
    let scaled_normal = outward(face);
    let length_squared = along.dot(along);
    let length = sqrt(length_squared);
    // A new pair shows the compiler that there is no translation to add.
    let lowest = ConvexPair::new(pair.a, pair.b).height_over(start, scaled_normal);
    let closing = -scaled_normal.dot(direction);
    let scaled_radii = if pair.radius_sum() > 0.0 { pair.radius_sum() * length } else { 0.0 };
    let t = (lowest - scaled_radii) / closing;

    // Find the interval along the face on which `a` lands, with one vertex or with a parallel edge.
    let (mut from, mut to) = (f64::INFINITY, f64::NEG_INFINITY);
    for &vertex in pair.a.vertices {
        let past_start = offset(start, vertex);
        let lands = past_start.dot(scaled_normal) <= lowest + RELATIVE_ERROR * size * length;
        from = min(from, select_unpredictable(lands, past_start.dot(along), f64::INFINITY));
        to = max(to, select_unpredictable(lands, past_start.dot(along), f64::NEG_INFINITY));
    }
    // Move that interval on to time `t`, and clip it to the face. The point is its middle.
    let drift = direction.dot(along) * t;
    let (from, to) = (max(from + drift, 0.0), min(to + drift, length_squared));
    let normal = scaled_normal / length;
    let point = start.as_dvec2()
        + along * ((from + to) * (0.5 / length_squared))
        + normal * f64::from(pair.b.radius);
    let is_sound = from <= to && closing >= LEAST_SINE * speed * length && t.is_finite();
    is_sound.then_some(Impact { t, normal, point })
}

/// Returns the impact of the round corners at a vertex of `a` and a vertex of `b`. It is `None` if
/// they miss or meet at too flat an angle, or if some other part of the shapes meets sooner.
///
/// The other arguments are as for [`land_on_face`].
#[inline(never)]
fn land_on_corner(
    pair: ConvexPair<'_>,
    [on_a, on_b]: [Point; 2],
    direction: DVec2,
    speed: f64,
    size: f64,
) -> Option<Impact> {
    // As in `cast_discs`, `reach`, `aside` and `chord` are times the speed. A miss gives NaN.
    let between = offset(on_b, on_a);
    let reach = pair.radius_sum() * speed;
    let aside = direction.perp_dot(between);
    let chord = sqrt((reach - aside) * (reach + aside));
    let t = (-direction.dot(between) - chord) / direction.dot(direction);
    // The normal comes from the chord, since `between + direction * t` would cancel.
    let normal = (direction.perp() * aside - direction * chord) / (reach * speed);

    // The corners meet first if, along that normal, their separation is that of the whole cores.
    let b_alone = ConvexPair { a: pair.b, ..pair };
    let separation = pair.height_over(on_b, normal) + b_alone.height_over(on_b, -normal);
    let are_outermost = separation >= between.dot(normal) - RELATIVE_ERROR * size;
    let point = on_b.as_dvec2() + normal * f64::from(pair.b.radius);
    (are_outermost && chord >= LEAST_SINE * reach).then_some(Impact { t, normal, point })
}

// -------------------------------------------------------------------------------------------------
// The exact fallback

/// As [`cast`], for when the filter is unsure.
#[cold]
#[inline(never)]
fn cast_exactly(a: &dyn AsShape, path: &Path, b: &dyn AsShape) -> Option<Hit> {
    let (a, b) = (&a.as_shape(), &b.as_shape());
    if let Some(hit) = hit_at_start(a, path, b) {
        return Some(hit);
    }
    let mut corners = Default::default();
    let (a, b) = valid_pair(a, b, &mut corners)?;
    if !path.is_valid() {
        return None;
    }
    let impact = ConvexPair::new(a, b).impact_exactly(*path)?;
    Some(Hit::after_start(impact, *path))
}

impl ConvexPair<'_> {
    /// Returns the first impact of `a` on `b` along a path, by the filter or else the exact code.
    /// Whether there is one is exact. The sweep of composite shapes calls it on each pair of parts.
    ///
    /// The shapes and the path must be valid. The shapes must be small, start apart, and have no
    /// translation.
    pub fn impact(self, path: Path) -> Option<Impact> {
        debug_assert!(self.translation == DVec2::ZERO && path.is_valid());
        match cast_parts(&self.a, &path, &self.b) {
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
        // `advance` is the conservative advancement, and its `Err` is where it gave up. The exact
        // signs have the last word, so what `f64` takes for a near miss is a graze.
        let (Ok(RayEntry { t, normal }) | Err(RayEntry { t, normal })) =
            self.advance(DVec2::ZERO, path.direction(), f64::INFINITY);
        let (_, on_core, _) = self.translated_by(path.direction() * t).nearest();
        Some(Impact { t, normal, point: on_core + normal * f64::from(self.b.radius) })
    }
}

/// The queries of a debug build never call [`cast_inlined`], so its shortcut is tested here.
#[cfg(test)]
#[test]
fn a_ray_hits_a_triangle_of_either_winding_as_it_does_without_the_shortcut() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let mut hit_count = 0;
    for round in 0..4000 {
        // Points on a small lattice give flat triangles and exact ties.
        let mut coordinate = || if round % 2 == 0 { f32::from(rng.i8(-3..4)) } else { rng.f32() };
        let [origin, end, a, b, c] = [(); 5].map(|()| Point::new(coordinate(), coordinate()));
        let (path, triangle) = (Path::by(end - origin), crate::Triangle { a, b, c });
        let expected = cast(&origin.as_shape(), &path, &triangle.as_shape());
        assert_eq!(cast_inlined(&origin, &path, &triangle), expected, "{origin} {triangle:?}");
        hit_count += usize::from(expected.is_some_and(|hit| hit.t > 0.0));
    }
    assert!(hit_count > 1000, "{hit_count}");
}
