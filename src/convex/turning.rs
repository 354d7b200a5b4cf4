//! When a small convex shape that moves and turns first comes near another.
//!
//! The time of such a touch is not the root of a polynomial, so it has no exact test. The method is
//! conservative advancement (Mirtich). Each step finds the nearest points of the cores, which give
//! a separating axis, and moves on for as long as some bound proves that the shapes stay apart. The
//! steps never reach a touch, so the shapes have hit once they are within [`TURNING_NEAR`].
//!
//! ```text
//!            arm  .+          The pivot is the origin of the turning shape's own space.
//!              .'   \         An arm goes from the pivot to one of its vertices.
//!     pivot  o-------+
//!                    ^ normal
//!          +---------+---+
//!          |      b      |
//! ```
//!
//! It departs from the textbook in three ways:
//!
//! - The textbook's bound is linear in time, and creeps along a graze. These bounds are of second
//!   order, so a graze takes few steps, or hold for any angle, so many turns take few too.
//! - A game leaves a shape where it hit, and must be able to drive it away again. So coming near is
//!   a hit only if the shape goes on to close in: to get nearer than it was at the sweep's start.
//! - The nearest points come from GJK (Gilbert, Johnson and Keerthi), which starts from those of
//!   the step before.
//!
//! [`sweep_turning_from_afar`] plays the part of the filter. Only a sweep that hits at its very
//! start needs the exact test of whether the shapes already touch.
//!
//! Tolerances are in units of e, the error that law 7 of `docs/guarantees.md` allows. Law 17 there
//! says what a turning sweep promises.
//!
//! A [`Pose`] turns a shape about its pivot and then translates it. The user applies one with
//! `transformed`, which rounds each vertex to `f32`. Throughout, `local` is the turning shape in
//! its own space, `b` is still and in world space, and time runs from 0 to 1 over the sweep.

use super::cast::hit_at_start;
use super::distance::{any_distance, distance_exactly};
use super::minkowski::{ConvexPair, RELATIVE_ERROR};
use super::results::Hit;
use crate::math::exact::Path;
use crate::math::{Both, Rect, max, min, offset, sqrt, taxicab, to_f32, to_positive_f32, unit};
use crate::shape::{Convex, Point, Pose, ShapeRef, SmallHull, filter_pair, valid_pair};
use core::f64::consts::TAU;
use core::hint::select_unpredictable;
use glam::DVec2;

/// Law 7's e, as a share of the largest coordinate.
const TOLERANCE: f64 = 8.0 * f32::EPSILON as f64;

/// The distance at which a turning shape has come near, as a share of its largest coordinate. Steps
/// aim to leave half of it, which no rounding of a posed shape can close.
pub const TURNING_NEAR: f64 = 16.0 * TOLERANCE;

/// The distance that is a hit however near the shapes began, as a share of the largest coordinate.
/// Half of it is still more than posing a shape rounds.
const NEAREST: f64 = TOLERANCE / 2.0;

/// A shape that is near has closed in once its distance is down to this share of what it was at the
/// start. The value is empirical: it must be far enough below 1 that rounding does not count.
const CLOSED_IN_SHARE: f64 = 0.75;

/// The further distance that a step keeps open for each unit by which a coordinate may grow during
/// it. That is how fast e, and with it the rounding of a posed shape, grows.
const GROWTH: f64 = TOLERANCE;

/// The most steps of one sweep. It is a backstop, past which the time so far is given as the hit.
/// That is early, and so misses nothing.
const MAX_STEPS: usize = 1 << 14;

/// After this many steps, the costlier bound of [`Turn::time_outside_annulus`] is tried as well.
/// The value is empirical: that bound matters only once the steps have proved short.
const STEPS_BEFORE_ANNULUS: usize = 8;

// Entry points

/// Returns the first hit on `b` of a shape that moves and turns. Both must be plain shapes, and
/// `local` is in its own space, before any pose. It is `None` for a miss, and if either is invalid.
#[inline(never)]
pub fn sweep_turning(local: &ShapeRef<'_>, turn: &Turn, b: &ShapeRef<'_>) -> Option<Hit> {
    sweep_turning_from_afar(local, turn, b)
        .unwrap_or_else(|| sweep_turning_from_near(local, turn, b))
}

/// Returns the result of a turning sweep, if it can be found with no exact test at the start. Every
/// such sweep tries this first, since it needs no posed copy of the shape.
///
/// `Some(None)` is a miss. `None` leaves the sweep to other code: the shapes are near at the start
/// and close in, or one of them is invalid, flat, or not small and convex.
#[inline(never)]
pub fn sweep_turning_from_afar(
    local: &ShapeRef<'_>,
    turn: &Turn,
    b: &ShapeRef<'_>,
) -> Option<Option<Hit>> {
    let mut corners = Default::default();
    let (own, other) = filter_pair(local, b, &mut corners)?;
    if !(own.is_valid() && other.is_valid()) {
        return None;
    }
    let Some(NearApproach { t, gap, on_other }) = turn.first_near(own, other, 1.0, None) else {
        return Some(None);
    };
    // A shape whose first pose leaves the range of `f32` is invalid there.
    let is_in_range = |vertex: &Point| turn.from.transform_point(*vertex).is_finite();
    if t > 0.0 && own.vertices.iter().all(is_in_range) {
        Some(Some(turning_hit(t, on_other, unit(gap), other.radius)))
    } else {
        None
    }
}

/// As [`sweep_turning`], for shapes that may touch at the start. Whether they do is decided
/// exactly, for the shape as `transformed` would round it. If so, the hit is their contact, at time
/// 0. It runs only where [`sweep_turning_from_afar`] has no result.
#[cold]
#[inline(never)]
fn sweep_turning_from_near(local: &ShapeRef<'_>, turn: &Turn, b: &ShapeRef<'_>) -> Option<Hit> {
    let mut corners = Default::default();
    let (own, other) = valid_pair(local, b, &mut corners)?;
    let start = turn.hull_at_start(local.given_vertices(own))?;
    let start = start.plain_view(local.radius)?;
    let clearance = any_distance(&start, b).unwrap_or_else(|| distance_exactly(&start, b));
    if clearance == 0.0 {
        return hit_at_start(&start, &Path::by(Point::ZERO), b);
    }
    let t = turn.first_near(own, other, 1.0, Some(clearance.into()))?.t;

    // Before rounding, the cores may overlap, and then GJK's gap gives no normal. So the pair is
    // measured again at that time.
    let local_hull = SmallHull::of(own.vertices.iter().copied());
    let (posed, translation) = turn.hull_at(t, local_hull.vertices());
    let pair = ConvexPair::new(Convex::new(posed.vertices(), own.radius), other)
        .translated_by(translation);
    let (_, on_other, _) = pair.nearest();
    Some(turning_hit(t, on_other, pair.axis().normal, other.radius))
}

/// Makes the hit on a shape with this radius, from the nearest point of its core. `normal` must be
/// a unit vector from that shape towards the turning one. Sweeps of composites end here too.
///
/// The time is rounded down, so that it is not late. It is kept above 0, which is only for shapes
/// that start touching.
#[inline]
pub fn turning_hit(t: f64, on_core: DVec2, normal: DVec2, radius: f32) -> Hit {
    let nearest = t as f32;
    let rounded_down = if f64::from(nearest) > t { nearest.next_down() } else { nearest };
    let point = to_f32(on_core + normal * f64::from(radius));
    Hit::new(min(to_positive_f32(rounded_down.into()), 1.0), point, normal.as_vec2())
}

// The motion

/// The motion of a turning sweep: a pose whose translation and angle change evenly as time goes
/// from 0 to 1.
#[derive(Clone, Copy)]
pub struct Turn {
    /// The pose at time 0.
    pub from: Pose,
    /// How far the pivot moves in a unit of time.
    pub velocity: DVec2,
    /// How many radians the shape turns in a unit of time, counter-clockwise.
    pub spin: f64,
}

impl Turn {
    /// Returns the motion from one pose to another, or `None` unless both are finite.
    ///
    /// The angles are not wrapped, so the shape may turn many times. `true_angle` is a pose's angle
    /// in `f64`, with whole quarter turns taken as multiples of π/2.
    pub fn between(from: Pose, to: Pose) -> Option<Self> {
        let velocity = offset(from.translation(), to.translation());
        let spin = to.true_angle() - from.true_angle();
        (velocity.is_finite() && spin.is_finite()).then_some(Self { from, velocity, spin })
    }

    /// Returns the cosine and the sine of the angle turned by time `t`, which leaves out the first
    /// pose's own angle. Its `rotate` takes an arm from where it starts to where it is then.
    #[inline]
    pub fn rotation(&self, t: f64) -> DVec2 {
        // This spares the first step, and a sweep with no spin, the cost of a sine and a cosine.
        if self.spin * t == 0.0 {
            return DVec2::X;
        }
        let (sin, cos) = libm::sincos(self.spin * t);
        DVec2::new(cos, sin)
    }

    /// Returns where the pivot is at time `t`, and then the unit vector along the shape's x axis.
    /// Both are in world space. This is the pose at that time, not rounded to `f32`.
    #[inline]
    fn frame(&self, t: f64) -> (DVec2, DVec2) {
        let pivot = self.from.translation().as_dvec2() + self.velocity * t;
        (pivot, self.from.turn(self.rotation(t)))
    }

    /// Returns the hull of up to 16 vertices at the first pose, as `transformed` would round them.
    /// It is `None` if one of them is not finite there.
    ///
    /// The exact test of a touch at the start runs on this, so that it agrees with the user's own
    /// queries. Rounding may put a vertex inside the others, which is why the hull is found again.
    /// The vertices are in the shape's own space, and there must be at least one.
    pub fn hull_at_start(&self, vertices: &[Point]) -> Option<SmallHull> {
        let posed = &mut [Point::ZERO; Convex::SMALL][..vertices.len()];
        for (posed, &vertex) in posed.iter_mut().zip(vertices) {
            *posed = self.from.transform_point(vertex);
            if !posed.is_finite() {
                return None;
            }
        }
        Some(SmallHull::of(posed.iter().copied()))
    }

    /// Returns the hull of up to 16 vertices at time `t`, and the translation to add to it.
    ///
    /// It is for measuring the point and the normal of a hit, once its time is known. The vertices
    /// are in the shape's own space, and there must be at least one. The hull is relative to the
    /// first of them, where `f32` holds the others well.
    pub fn hull_at(&self, t: f64, vertices: &[Point]) -> (SmallHull, DVec2) {
        let (pivot, x_axis) = self.frame(t);
        let arm = |vertex: Point| x_axis.rotate(vertex.as_dvec2());
        let first = arm(vertices[0]);
        (SmallHull::of(vertices.iter().map(|&vertex| to_f32(arm(vertex) - first))), pivot + first)
    }
}

// Conservative advancement

/// When and where a turning shape comes near another.
#[derive(Clone, Copy)]
pub struct NearApproach {
    /// The time, from 0 to 1.
    pub t: f64,
    /// The vector from the nearest point of the other core to that of the turning one. It has no
    /// meaning if the cores overlap, which they can only at the start.
    gap: DVec2,
    /// The nearest point of the other core.
    on_other: DVec2,
}

/// The two cores at the time of one step, relative to the pivot.
struct StepGeometry<'a> {
    /// The vertices of the turning core.
    arms: &'a [DVec2],
    arm_lengths: &'a [f64],
    longest_arm: f64,
    /// The vertices of the other core.
    others: &'a [DVec2],
    /// The distance that the step must leave between the cores.
    keep_open: f64,
}

impl Turn {
    /// Returns when `local` comes near `b` and goes on to close in, if that is by `latest`, which
    /// is at most 1. Both shapes must be valid and small. Shapes that start touching give time 0.
    ///
    /// `clearance` is the distance at the start, against which closing in is judged. For parts of
    /// larger shapes it is that between the whole shapes. With `None`, it is measured here.
    pub fn first_near(
        &self,
        local: Convex<'_>,
        b: Convex<'_>,
        latest: f64,
        mut clearance: Option<f64>,
    ) -> Option<NearApproach> {
        let squared_length = |vertex: &Point| vertex.as_dvec2().length_squared();
        let longest_arm = sqrt(local.vertices.iter().map(squared_length).fold(0.0, max));
        let radius_sum = f64::from(local.radius) + f64::from(b.radius);
        let other_box = b.core_rect();
        if self.stays_out_of_reach(other_box, longest_arm + radius_sum) {
            return None;
        }
        let error_bound = self.error_bound(other_box);
        // With no translation, every later revolution repeats the first.
        let latest =
            if self.velocity == DVec2::ZERO { min(latest, TAU / self.spin.abs()) } else { latest };

        let arms = &mut [DVec2::ZERO; Convex::SMALL][..local.vertices.len()];
        let others = &mut [DVec2::ZERO; Convex::SMALL][..b.vertices.len()];
        let arm_lengths = &mut [0.0; Convex::SMALL][..local.vertices.len()];
        for (length, vertex) in arm_lengths.iter_mut().zip(local.vertices) {
            *length = sqrt(squared_length(vertex));
        }

        let mut t = 0.0;
        let mut simplex = Simplex::default();
        // Where the shape came near, for as long as it stays so. This is the hit if it closes in.
        let mut came_near = None;
        for step in 1.. {
            let (pivot, x_axis) = self.frame(t);
            let extent = turn_arms(local, pivot, x_axis, arms);
            for (other, vertex) in others.iter_mut().zip(b.vertices) {
                *other = vertex.as_dvec2() - pivot;
            }
            let (gap, on_other) = simplex.find_nearest(arms, others);
            let distance = sqrt(gap.dot(gap)) - radius_sum;
            let here = NearApproach { t, gap, on_other: pivot + on_other };

            // The steps aim for `near` and, once they are within that, for `closed_in`.
            let clearance = *clearance.get_or_insert(distance);
            let near = TURNING_NEAR * extent + error_bound;
            let nearest = NEAREST * extent + error_bound;
            let closed_in = min(max(CLOSED_IN_SHARE * clearance, nearest), near);
            came_near = if distance <= near { came_near.or(Some(here)) } else { None };
            let hit_distance = if came_near.is_some() { closed_in } else { near };

            // A step aims at half the hit distance, so that the steps get within the whole of it.
            let keep_open = radius_sum + hit_distance / 2.0;
            let geometry = StepGeometry { arms, arm_lengths, longest_arm, others, keep_open };
            // This is twice the time left, so that a step which meets nothing is plainly the last.
            // The tiny last term keeps that true when no time is left.
            let longest_step = 2.0 * (latest - t) + RELATIVE_ERROR;
            let safe_time = match self.time_apart(&geometry, unit(gap), hit_distance, longest_step)
            {
                Some(time) if step < MAX_STEPS => time,
                _ => return came_near.or(Some(here)),
            };
            t += if step > STEPS_BEFORE_ANNULUS {
                max(safe_time, self.time_outside_annulus(local, b, &geometry, pivot))
            } else {
                safe_time
            };
            if t > latest {
                break;
            }
        }
        None
    }

    /// Whether nothing within `reach` of the pivot can come near a box during the whole sweep. It
    /// compares that box with the box around the pivot's path, and spares a far pair any steps.
    /// `false` proves nothing. `reach` must cover the longest arm and both radii.
    #[inline]
    fn stays_out_of_reach(&self, other_box: Rect, reach: f64) -> bool {
        /// A round number above `f32::MIN_POSITIVE`, the least extent that [`turn_arms`] returns.
        const TINY_EXTENT: f64 = 1e-37;
        let middle = self.from.translation().as_dvec2() + self.velocity / 2.0;
        let half_size = self.velocity.abs() / 2.0;
        let from_middle =
            (other_box.min.as_dvec2() - middle).max(middle - other_box.max.as_dvec2());
        let gap = (from_middle - half_size).max(DVec2::ZERO);
        let greatest_extent = reach + (middle.abs() + half_size).max_element() + TINY_EXTENT;
        let reach = reach + TURNING_NEAR * greatest_extent;
        gap.length_squared() > reach * reach
    }

    /// Returns a bound on the `f64` rounding error that comes from the other core's vertices, which
    /// are in `other_box`. They may be far larger than the turning shape's, which [`TURNING_NEAR`]
    /// follows. So the distances that count as near are widened by this. [`RELATIVE_ERROR`] is the
    /// crate's bound for an `f64` measure, as a share of the lengths that went into it.
    #[inline]
    fn error_bound(&self, other_box: Rect) -> f64 {
        let start = self.from.translation().as_dvec2();
        let to_min = (other_box.min.as_dvec2() - start).abs();
        let to_max = (other_box.max.as_dvec2() - start).abs();
        RELATIVE_ERROR * to_min.max(to_max).element_sum()
    }

    /// Returns how long the cores surely stay `keep_open` apart along a normal, up to
    /// `longest_step`. It is `None` if the shapes are within `hit_distance` along it already.
    ///
    /// This is the length of one step. The normal is a unit vector, or NaN, and points towards the
    /// turning shape. It can be held still, which suits a face of the other shape, or be turned
    /// with the turning one, which suits a face of that. Either proves that the cores stay apart,
    /// so the longer time counts. `keep_open` must be the radii plus half of `hit_distance`.
    #[inline]
    fn time_apart(
        &self,
        geometry: &StepGeometry<'_>,
        normal: DVec2,
        hit_distance: f64,
        longest_step: f64,
    ) -> Option<f64> {
        let &StepGeometry { arms, arm_lengths, longest_arm, others, keep_open } = geometry;
        // Along the normal, every arm must stay above `floor`.
        let highest_other =
            others.iter().fold(f64::NEG_INFINITY, |highest, other| max(highest, other.dot(normal)));
        let floor = highest_other + keep_open;
        let lowest_arm =
            arms.iter().fold(f64::INFINITY, |lowest, arm| min(lowest, arm.dot(normal)));
        // `floor` holds the other half of the distance. Cores that touch have a NaN normal.
        let is_apart = lowest_arm - floor > hit_distance / 2.0;
        if !is_apart {
            return None;
        }

        // The distance that counts as a hit grows with the coordinates, so the rate at which the
        // pivot rises is docked for its own motion, and then for that of the arms.
        let spin = self.spin;
        let speed = self.velocity.abs().element_sum();
        let pivot_rise = self.velocity.dot(normal) - GROWTH * speed;
        let rise = pivot_rise - GROWTH * spin.abs() * longest_arm;

        // With the normal still, each arm has two bounds. Its height is above a parabola and, at
        // any angle, no lower than if it pointed straight down. For the second, a turn can grow a
        // coordinate by twice the longest arm.
        let mut while_still = longest_step;
        for (arm, &length) in arms.iter().zip(arm_lengths) {
            let rate = rise + spin * arm.perp_dot(normal);
            let bend = spin * spin * length;
            let by_parabola =
                time_to_close_curved(arm.dot(normal) - floor, rate, bend, while_still);
            let pointing_down = -length - floor - 2.0 * GROWTH * longest_arm;
            let at_any_angle = time_to_close_evenly(pointing_down, pivot_rise);
            while_still = min(while_still, max(by_parabola, at_any_angle));
        }
        // A single vertex has no face to suit a turning normal, and a full step cannot be bettered.
        if arms.len() == 1 || while_still == longest_step {
            return Some(while_still);
        }

        // With the normal turning, the arms keep their heights, and the other vertices move.
        let mut while_turning = longest_step;
        for other in others {
            // This bounds the vertex's acceleration as the turning shape sees it: the centrifugal
            // term, at the farthest that it gets from the pivot, and then the Coriolis term.
            let bend = spin * spin * (taxicab(*other) + speed) + 2.0 * spin.abs() * speed;
            let rate = rise + spin * other.perp_dot(normal);
            let room = lowest_arm - keep_open - other.dot(normal);
            while_turning = time_to_close_curved(room, rate, bend, while_turning);
        }
        Some(max(while_still, while_turning))
    }

    /// Returns how long the core of `b` surely stays `keep_open` away from the annulus that `local`
    /// sweeps round its pivot: either outside it, or in its hole.
    ///
    /// This holds at any angle, so it lets a shape that spins fast take long steps. It is 0, which
    /// proves nothing, if `b` is neither. `geometry` and `pivot` must be those of the same step.
    fn time_outside_annulus(
        &self,
        local: Convex<'_>,
        b: Convex<'_>,
        geometry: &StepGeometry<'_>,
        pivot: DVec2,
    ) -> f64 {
        let &StepGeometry { longest_arm, others, keep_open, .. } = geometry;
        // A turn can grow a coordinate by twice the longest arm, and the pivot's motion evenly.
        let keep_open = keep_open + 2.0 * GROWTH * longest_arm;
        let growth_rate = GROWTH * taxicab(self.velocity);
        let origin = Convex::new(&[Point::ZERO], 0.0);

        // An `axis` has the signed distance between two cores, and the normal towards the first.
        let to_pivot = ConvexPair::new(origin, b).translated_by(pivot).axis();
        let room_outside = to_pivot.separation - longest_arm - keep_open;
        let outside_rate = self.velocity.dot(to_pivot.normal) - growth_rate;

        let farthest_squared =
            others.iter().fold(0.0, |farthest, other| max(farthest, other.length_squared()));
        let hole_radius = ConvexPair::new(origin, local).axis().separation;
        let room_in_hole = hole_radius - sqrt(farthest_squared) - keep_open;
        let hole_rate = -sqrt(self.velocity.length_squared()) - growth_rate;

        max(
            time_to_close_evenly(room_outside, outside_rate),
            time_to_close_evenly(room_in_hole, hole_rate),
        )
    }
}

/// Fills `arms` for one step with the vertices of `local`, turned so that its x axis is the unit
/// vector `x_axis`. It must have a place for each. `pivot` counts only towards the result.
///
/// Returns the shape's extent there: its largest coordinate plus its radius, of which the
/// tolerances are shares. That is at least `f32::MIN_POSITIVE`, below which float steps do not
/// shrink.
#[inline]
fn turn_arms(local: Convex<'_>, pivot: DVec2, x_axis: DVec2, arms: &mut [DVec2]) -> f64 {
    let mut largest = DVec2::ZERO;
    for (arm, vertex) in arms.iter_mut().zip(local.vertices) {
        *arm = x_axis.rotate(vertex.as_dvec2());
        largest = largest.max((*arm + pivot).abs());
    }
    max(largest.max_element() + f64::from(local.radius), f32::MIN_POSITIVE.into())
}

/// Returns the first time `s` at which `room + rate * s - bend * s² / 2` falls to 0, or `latest` if
/// that is sooner. `room` must be positive, and `bend` must not be negative.
///
/// The parabola is a lower bound on a gap that opens at `rate`, and whose acceleration is at most
/// `bend` in size. So a step of this length cannot close the gap.
#[inline(always)]
fn time_to_close_curved(room: f64, rate: f64, bend: f64, latest: f64) -> f64 {
    if room + latest * (rate - bend * latest / 2.0) >= 0.0 {
        return latest;
    }
    // Of the two forms of the quadratic formula, take the one in which nothing cancels.
    let root = sqrt(rate * rate + 2.0 * bend * room);
    if rate <= 0.0 { 2.0 * room / (root - rate) } else { (root + rate) / bend }
}

/// Returns for how long `room + rate * s` stays above 0, which is 0 if it does not start so. It
/// gives the safe step for the bounds that hold at any angle, which are linear in the time `s`.
#[inline(always)]
fn time_to_close_evenly(room: f64, rate: f64) -> f64 {
    if room <= 0.0 {
        0.0
    } else if rate >= 0.0 {
        f64::INFINITY
    } else {
        room / -rate
    }
}

// The nearest points, by GJK

/// A vertex of each of two cores, by their indices. Their difference is a point of the cores'
/// Minkowski difference.
#[derive(Clone, Copy, Default, PartialEq)]
struct VertexPair {
    own: usize,
    other: usize,
}

/// The state of GJK: a segment in the Minkowski difference of two cores, which is moved towards the
/// origin. Only cores that are apart need a result, so it never grows to a triangle.
///
/// It holds indices, so it is still a good guess after the cores have moved a little.
#[derive(Clone, Copy, Default)]
struct Simplex {
    ends: [VertexPair; 2],
}

impl Simplex {
    /// Moves the segment as near to the origin as it will go. Returns the vector from the nearest
    /// point of core `b` to that of core `a`, and then that point of `b`.
    ///
    /// If the cores overlap, it still ends, and the result has no meaning. `a` and `b` are their
    /// vertices, in one frame. Neither may be empty, or change its length between calls.
    #[inline]
    fn find_nearest(&mut self, a: &[DVec2], b: &[DVec2]) -> (DVec2, DVec2) {
        let point = |pair: VertexPair| a[pair.own] - b[pair.other];
        let mut best = SegmentPoint::nearest_to_origin(point(self.ends[0]), point(self.ends[1]));
        loop {
            let next = VertexPair { own: support(a, -best.point), other: support(b, best.point) };
            // No point of the difference is farther towards the origin, so this is the nearest.
            if self.ends.contains(&next) {
                break;
            }
            // Try the new point with each of the old ends.
            let [with_first, with_second] =
                self.ends.both(|kept| SegmentPoint::nearest_to_origin(point(kept), point(next)));
            let (better, kept) =
                if with_second.point.length_squared() < with_first.point.length_squared() {
                    (with_second, self.ends[1])
                } else {
                    (with_first, self.ends[0])
                };
            // Every round must come nearer, so the loop ends.
            if better.point.length_squared() >= best.point.length_squared() {
                break;
            }
            best = better;
            self.ends = [kept, next];
        }
        let [first, second] = self.ends;
        (best.point, b[first.other].lerp(b[second.other], best.share))
    }
}

/// A point on a segment of the Minkowski difference. GJK keeps its share too, since the same share
/// between the two vertices of a core gives that core's nearest point.
#[derive(Clone, Copy)]
struct SegmentPoint {
    point: DVec2,
    /// How far along the segment it is, from 0 to 1.
    share: f64,
}

impl SegmentPoint {
    /// Returns the point of a segment that is nearest to the origin.
    #[inline]
    fn nearest_to_origin(from: DVec2, to: DVec2) -> Self {
        let along = to - from;
        let per_length_squared = 1.0 / from.distance_squared(to);
        let share = -from.dot(along) * per_length_squared;
        if share >= 1.0 {
            Self { point: to, share: 1.0 }
        } else if share > 0.0 {
            // The point is found along the normal, since `from + along * share` would cancel.
            Self { point: along.perp() * (along.perp_dot(from) * per_length_squared), share }
        } else {
            // A segment of no length comes here too, with a NaN share.
            Self { point: from, share: 0.0 }
        }
    }
}

/// Returns the index of the first vertex that is farthest along a direction, which is how GJK finds
/// its next point. There must be a vertex, and the direction may have any length.
#[inline(always)]
fn support(vertices: &[DVec2], direction: DVec2) -> usize {
    // The index and the height of the best vertex. One select chooses both.
    let mut best = (0, vertices[0].dot(direction));
    for (index, vertex) in vertices.iter().enumerate().skip(1) {
        let height = vertex.dot(direction);
        let (_, best_height) = best;
        best = select_unpredictable(height > best_height, (index, height), best);
    }
    let (best_index, _) = best;
    best_index
}
