//! When a small convex shape that moves and turns first comes near another: conservative advancement.
//!
//! Each step takes the axis that parts the two, and goes as far as some bound shows that a gap stays open.
//! The bounds are of second order, so a graze takes few steps, or hold for any angle, so many turns do too.
//!
//! A shape that comes within [`NEAR`] has hit, and a game leaves it there. It must be able to drive away again, so
//! coming near is a hit only if the shape then gets nearer than it was at the start of the sweep.
//!
//! The nearest points of two cores that are apart, from a guess (Gilbert, Johnson and Keerthi).

use super::cast::hit_at_start;
use super::distance::distance_exactly;
use super::minkowski::{ConvexPair, RELATIVE_ERROR};
use super::overlap;
use super::results::Hit;
use crate::math::exact::Path;
use crate::math::{Both, Rect, max, min, offset, sqrt, taxicab, to_f32, to_positive_f32, unit};
use crate::shape::{Convex, Point, Pose, ShapeRef, SmallHull, small_pair, valid_pair};
use glam::DVec2;

/// Law 7's e, as a share of the largest coordinate.
const TOLERANCE: f64 = 8.0 * f32::EPSILON as f64;

/// A gap of this many e is a hit. Steps aim at half of it, which no rounding of a posed shape can close.
pub const NEAR: f64 = 16.0 * TOLERANCE;

/// A gap of half an e is a hit however near the shapes began. Half of it is still more than posing a shape rounds.
const NEAREST: f64 = TOLERANCE / 2.0;

/// A shape is closing in once its gap is down to this share of what it was at the start.
const CLOSING: f64 = 0.75;

/// Of each unit that a coordinate grows by on a step, this much is kept open as well.
const GROWTH: f64 = TOLERANCE;

/// A backstop, past which the time so far is given as the hit. That is early, and so misses nothing.
const MAX_STEPS: usize = 1 << 14;

/// A pose whose translation and angle change evenly with time.
#[derive(Clone, Copy)]
pub struct Turn {
    pub from: Pose,
    pub velocity: DVec2,
    pub spin: f64,
}

/// Where a turning shape first comes near another.
#[derive(Clone, Copy)]
pub struct Approach {
    pub t: f64,
    /// From the other's core to its own, unless they overlap at the start.
    pub gap: DVec2,
    /// Where that begins.
    pub from: DVec2,
}

/// A pair at one time, seen from the pivot.
struct Moment<'a> {
    arms: &'a [DVec2],
    /// Of each arm, and the greatest.
    lengths: &'a [f64],
    longest: f64,
    others: &'a [DVec2],
    /// The gap between the cores that a step keeps open.
    keep: f64,
}

/// The first hit of a plain shape that moves and turns on another. `None` too if either is invalid.
#[inline(never)]
pub fn sweep_turning(local: &ShapeRef<'_>, turn: &Turn, b: &ShapeRef<'_>) -> Option<Hit> {
    sweep_turning_from_afar(local, turn, b)
        .unwrap_or_else(|| sweep_turning_from_near(local, turn, b))
}

/// The answer for two small convex shapes that are not even near at the start, and so need no exact test there.
#[inline(never)]
pub fn sweep_turning_from_afar(
    local: &ShapeRef<'_>,
    turn: &Turn,
    b: &ShapeRef<'_>,
) -> Option<Option<Hit>> {
    let mut corners = Default::default();
    let (own, other) =
        small_pair(local, b, &mut corners).filter(|(a, b)| a.is_valid() && b.is_valid())?;
    let Some(Approach { t, gap, from }) = turn.first_near(own, other, 1.0, None) else {
        return Some(None);
    };
    let is_in_range = |vertex: &Point| turn.from.transform_point(*vertex).is_finite();
    (t > 0.0 && own.vertices.iter().all(is_in_range))
        .then(|| Some(turning_hit(t, from, unit(gap), other.radius)))
}

#[cold]
#[inline(never)]
fn sweep_turning_from_near(local: &ShapeRef<'_>, turn: &Turn, b: &ShapeRef<'_>) -> Option<Hit> {
    let mut corners = Default::default();
    let (own, other) = valid_pair(local, b, &mut corners)?;
    let start = turn.hull_at_start(local.given_vertices(own))?;
    let start = start.plain_view(local.radius)?;
    let clearance = overlap::any_distance(&start, b).unwrap_or_else(|| distance_exactly(&start, b));
    if clearance == 0.0 {
        return hit_at_start(&start, &Path::by(Point::ZERO), b);
    }
    let t = turn.first_near(own, other, 1.0, Some(clearance.into()))?.t;
    let (posed, translation) =
        turn.hull_at(t, SmallHull::of(own.vertices.iter().copied()).vertices());
    let pair = ConvexPair::new(Convex::new(posed.vertices(), own.radius), other)
        .translated_by(translation);
    Some(turning_hit(t, pair.nearest().1, pair.axis().normal, other.radius))
}

/// The hit on a core with a radius, at a time that is rounded down.
#[inline]
pub fn turning_hit(t: f64, on_core: DVec2, normal: DVec2, radius: f32) -> Hit {
    let rounded = if f64::from(t as f32) > t { (t as f32).next_down() } else { t as f32 };
    let point = to_f32(on_core + normal * f64::from(radius));
    Hit::new(min(to_positive_f32(rounded.into()), 1.0), point, normal.as_vec2())
}

/// The first time after 0 at which `gap + rate * s - bend * s² / 2` is 0, for a positive gap, or `latest` if that is sooner.
#[inline(always)]
fn first_root(gap: f64, rate: f64, bend: f64, latest: f64) -> f64 {
    if gap + latest * (rate - bend * latest / 2.0) >= 0.0 {
        return latest;
    }
    let root = sqrt(rate * rate + 2.0 * bend * gap);
    if rate <= 0.0 { 2.0 * gap / (root - rate) } else { (root + rate) / bend }
}

/// How long a gap that changes evenly stays open. 0 if it is not.
#[inline(always)]
fn lasts(gap: f64, rate: f64) -> f64 {
    if gap <= 0.0 {
        0.0
    } else if rate >= 0.0 {
        f64::INFINITY
    } else {
        gap / -rate
    }
}

impl Turn {
    /// `None` unless both poses are finite.
    pub fn between(from: Pose, to: Pose) -> Option<Self> {
        let velocity = offset(from.translation(), to.translation());
        let spin = to.true_angle() - from.true_angle();
        (velocity.is_finite() && spin.is_finite()).then_some(Self { from, velocity, spin })
    }

    /// The turn since the start.
    #[inline]
    pub fn rotation(&self, t: f64) -> DVec2 {
        if self.spin * t == 0.0 {
            return DVec2::X;
        }
        let (sin, cos) = libm::sincos(self.spin * t);
        DVec2::new(cos, sin)
    }

    /// Where the pivot is at a time, and the direction of the shape's x axis.
    #[inline]
    pub fn frame(&self, t: f64) -> (DVec2, DVec2) {
        (self.from.translation().as_dvec2() + self.velocity * t, self.from.turn(self.rotation(t)))
    }

    /// The hull of some vertices at the first pose, as `transformed` would round them. `None` if one is not finite there.
    pub fn hull_at_start(&self, vertices: &[Point]) -> Option<SmallHull> {
        let mut is_finite = true;
        let posed = vertices.iter().map(|&vertex| self.from.transform_point(vertex));
        let hull = SmallHull::of(posed.inspect(|vertex| is_finite &= vertex.is_finite()));
        is_finite.then_some(hull)
    }

    /// The hull of some vertices at a time, and its shift. It is measured from the first vertex, where `f32` holds the
    /// others well.
    pub fn hull_at(&self, t: f64, vertices: &[Point]) -> (SmallHull, DVec2) {
        let (pivot, x_axis) = self.frame(t);
        let arm = |vertex: Point| x_axis.rotate(vertex.as_dvec2());
        let first = arm(vertices[0]);
        (SmallHull::of(vertices.iter().map(|&vertex| to_f32(arm(vertex) - first))), pivot + first)
    }

    /// When `local` comes near `b` and goes on closing in, if that is by `latest`.
    ///
    /// If the two are parts of larger shapes, `clearance` is the gap between those at the start.
    pub fn first_near(
        &self,
        local: Convex<'_>,
        b: Convex<'_>,
        latest: f64,
        mut clearance: Option<f64>,
    ) -> Option<Approach> {
        let squared = |vertex: &Point| vertex.as_dvec2().length_squared();
        let longest = sqrt(local.vertices.iter().map(squared).fold(0.0, max));
        let (start, Rect { min: low, max: high }) =
            (self.from.translation().as_dvec2(), Rect::around(b.vertices));
        let (middle, half) = (start + self.velocity / 2.0, self.velocity.abs() / 2.0);
        let apart =
            ((low.as_dvec2() - middle).max(middle - high.as_dvec2()) - half).max(DVec2::ZERO);
        let radii = f64::from(local.radius) + f64::from(b.radius);
        let reach = longest + radii;
        let reach = reach + NEAR * (reach + (middle.abs() + half).max_element() + 1e-37);
        if apart.length_squared() > reach * reach {
            return None;
        }
        let size =
            (low.as_dvec2() - start).abs().max((high.as_dvec2() - start).abs()).element_sum();
        // With no translation, every turn is as the first.
        let latest = if self.velocity == DVec2::ZERO {
            min(latest, core::f64::consts::TAU / self.spin.abs())
        } else {
            latest
        };
        let (arms, others, lengths) = (
            &mut [DVec2::ZERO; Convex::SMALL][..local.vertices.len()],
            &mut [DVec2::ZERO; Convex::SMALL][..b.vertices.len()],
            &mut [0.0; Convex::SMALL][..local.vertices.len()],
        );
        lengths.iter_mut().zip(local.vertices).for_each(|(length, at)| *length = sqrt(squared(at)));
        let (mut t, mut simplex) = (0.0, Simplex::default());
        // Where it came near, for as long as it stays so.
        let mut came_near = None;
        for step in 1.. {
            let ((pivot, x_axis), mut extent) = (self.frame(t), DVec2::ZERO);
            for (arm, vertex) in arms.iter_mut().zip(local.vertices) {
                *arm = x_axis.rotate(vertex.as_dvec2());
                extent = extent.max((*arm + pivot).abs());
            }
            others
                .iter_mut()
                .zip(b.vertices)
                .for_each(|(other, at)| *other = at.as_dvec2() - pivot);
            let extent =
                max(extent.max_element() + f64::from(local.radius), f32::MIN_POSITIVE.into());
            let (gap, from) = simplex.settle(arms, others);
            let distance = sqrt(gap.dot(gap)) - radii;
            let clearance = *clearance.get_or_insert(distance);
            let near = NEAR * extent + RELATIVE_ERROR * size;
            let closed_in =
                min(max(CLOSING * clearance, NEAREST * extent + RELATIVE_ERROR * size), near);
            let here = Approach { t, gap, from: pivot + from };
            came_near = (distance <= near).then(|| came_near.unwrap_or(here));

            let hit_gap = if came_near.is_some() { closed_in } else { near };
            let moment = Moment { arms, lengths, longest, others, keep: radii + hit_gap / 2.0 };
            // Twice what is left, so that a step which meets nothing is plainly the last.
            let ahead =
                self.along(&moment, unit(gap), hit_gap, 2.0 * (latest - t) + RELATIVE_ERROR);
            let Some(ahead) = ahead.filter(|_| step < MAX_STEPS) else {
                return came_near.or(Some(here));
            };
            // The other bound matters only once the steps have proved short.
            t += if step > 8 {
                max(ahead, self.by_distances(local, b, &moment, pivot))
            } else {
                ahead
            };
            if t > latest {
                break;
            }
        }
        None
    }

    /// How long the shapes stay apart along a normal, be it fixed to the other or to the one that turns, up to `most`.
    /// `None` if they are near already.
    #[inline]
    fn along(&self, moment: &Moment<'_>, normal: DVec2, near: f64, most: f64) -> Option<f64> {
        let &Moment { arms, lengths, longest, others, keep } = moment;
        let top = others.iter().fold(f64::NEG_INFINITY, |top, at| max(top, at.dot(normal))) + keep;
        let bottom = arms.iter().fold(f64::INFINITY, |bottom, arm| min(bottom, arm.dot(normal)));
        // Cores that touch have no normal, and the NaN fails this.
        (bottom - top > near / 2.0).then_some(())?;
        // The gap that counts as a hit grows with the coordinates, so the bounds allow for that too.
        let (speed, spin) = (self.velocity.abs().element_sum(), self.spin);
        let rise = self.velocity.dot(normal) - GROWTH * speed;
        let curved_rise = rise - GROWTH * spin.abs() * longest;
        let (mut fixed, mut turning) = (most, most);
        for (arm, &length) in arms.iter().zip(lengths) {
            let rate = curved_rise + spin * arm.perp_dot(normal);
            let curved = first_root(arm.dot(normal) - top, rate, spin * spin * length, fixed);
            fixed = min(fixed, max(curved, lasts(-length - top - 2.0 * GROWTH * longest, rise)));
        }
        if arms.len() == 1 || fixed == most {
            return Some(fixed);
        }
        for other in others {
            let bend = spin * spin * (taxicab(*other) + speed) + 2.0 * spin.abs() * speed;
            let rate = curved_rise + spin * other.perp_dot(normal);
            turning = first_root(bottom - keep - other.dot(normal), rate, bend, turning);
        }
        Some(max(fixed, turning))
    }

    /// How long `b` stays outside the ring that the shape sweeps round its pivot, or in the hole of that.
    fn by_distances(
        &self,
        local: Convex<'_>,
        b: Convex<'_>,
        moment: &Moment<'_>,
        pivot: DVec2,
    ) -> f64 {
        let (&Moment { longest, others, keep, .. }, origin) =
            (moment, Convex::new(&[Point::ZERO], 0.0));
        let (keep, growth) = (keep + 2.0 * GROWTH * longest, GROWTH * taxicab(self.velocity));
        let outside = ConvexPair::new(origin, b).translated_by(pivot).axis();
        let farthest = others.iter().fold(0.0, |most, other| max(most, other.length_squared()));
        let hole = ConvexPair::new(origin, local).axis().separation - sqrt(farthest) - keep;
        max(
            lasts(outside.separation - longest - keep, self.velocity.dot(outside.normal) - growth),
            lasts(hole, -sqrt(self.velocity.length_squared()) - growth),
        )
    }
}

/// Two corners of the cores' Minkowski difference, each as a vertex of the one and of the other.
#[derive(Clone, Copy, Default)]
pub struct Simplex([[usize; 2]; 2]);

impl Simplex {
    /// Goes on to the nearest edge. Returns the gap to `a` from `b`, and the point of `b` that it starts at.
    #[inline]
    pub fn settle(&mut self, a: &[DVec2], b: &[DVec2]) -> (DVec2, DVec2) {
        let corner = |[own, other]: [usize; 2]| a[own] - b[other];
        let nearest = |from: DVec2, to: DVec2| {
            let (along, per_squared) = (to - from, 1.0 / from.distance_squared(to));
            match -from.dot(along) * per_squared {
                share if share >= 1.0 => (to, 1.0),
                // Square to the edge, since adding a share of that to its end would cancel.
                share if share > 0.0 => {
                    (along.perp() * (along.perp_dot(from) * per_squared), share)
                }
                _ => (from, 0.0),
            }
        };
        let (mut gap, mut share) = nearest(corner(self.0[0]), corner(self.0[1]));
        loop {
            let next = [support(a, -gap), support(b, gap)];
            if self.0.contains(&next) {
                break;
            }
            let [first, second] = self.0.both(|kept| (nearest(corner(kept), corner(next)), kept));
            let (better, kept) = if second.0.0.length_squared() < first.0.0.length_squared() {
                second
            } else {
                first
            };
            // Each round shortens the gap, so it ends.
            if better.0.length_squared() >= gap.length_squared() {
                break;
            }
            ((gap, share), self.0) = (better, [kept, next]);
        }
        (gap, b[self.0[0][1]].lerp(b[self.0[1][1]], share))
    }
}

#[inline(always)]
fn support(vertices: &[DVec2], direction: DVec2) -> usize {
    let mut best = (0, vertices[0].dot(direction));
    for (index, vertex) in vertices.iter().enumerate().skip(1) {
        let height = vertex.dot(direction);
        best = core::hint::select_unpredictable(height > best.1, (index, height), best);
    }
    best.0
}
