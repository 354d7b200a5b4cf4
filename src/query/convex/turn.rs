//! When a small convex shape that moves and turns first comes near another: conservative advancement.
//!
//! Each step takes the axis that parts the two, and goes as far as some bound shows that a gap stays open.
//! The bounds are of second order, so a graze takes few steps, or hold for any angle, so many turns do too.

use super::pair::{NOISE, Pair};
use crate::float::{max, min, offset, sqrt};
use crate::shape::{Convex, Point, Pose};
use crate::tree::Rect;
use glam::DVec2;

/// Law 7's e, as a share of the largest coordinate.
const TOLERANCE: f64 = 8.0 * f32::EPSILON as f64;

/// A gap of this many e is a hit. Steps aim at half of it, which no rounding of a posed shape can close.
pub const NEAR: f64 = 16.0 * TOLERANCE;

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

/// A shape at one time.
pub struct Moment {
    /// Each vertex, from the pivot.
    arms: [DVec2; Convex::SMALL],
    /// The same from the first vertex, where `f32` holds them well.
    points: [Point; Convex::SMALL],
    len: usize,
    radius: f32,
    pivot: DVec2,
}

impl Moment {
    pub fn convex(&self) -> Convex<'_> {
        Convex::new(&self.points[..self.len], self.radius)
    }

    /// Where [`Self::convex`] must be moved to.
    pub fn shift(&self) -> DVec2 {
        self.pivot + self.arms[0]
    }

    /// The gap that counts as a hit.
    pub fn near(&self) -> f64 {
        let extent = self.arms[..self.len]
            .iter()
            .fold(0.0, |most, arm| max(most, (*arm + self.pivot).abs().max_element()));
        NEAR * max(extent + f64::from(self.radius), f32::MIN_POSITIVE.into())
    }
}

/// The first time after 0 at which `gap + rate * s - bend * s² / 2` is 0, for a positive gap.
#[inline(always)]
fn first_root(gap: f64, rate: f64, bend: f64) -> f64 {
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
        let (velocity, spin) = (
            offset(from.translation(), to.translation()),
            f64::from(to.angle()) - f64::from(from.angle()),
        );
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

    #[inline]
    pub fn moment(&self, local: Convex<'_>, t: f64) -> Moment {
        let pivot = self.from.translation().as_dvec2() + self.velocity * t;
        let (len, x_axis) = (local.vertices.len(), self.from.turn(self.rotation(t)));
        let mut moment = Moment {
            arms: Default::default(),
            points: Default::default(),
            len,
            radius: local.radius,
            pivot,
        };
        for (index, vertex) in local.vertices.iter().enumerate() {
            moment.arms[index] = x_axis.rotate(vertex.as_dvec2());
            moment.points[index] = crate::float::narrow(moment.arms[index] - moment.arms[0]);
        }
        moment
    }

    /// The time at which `local` comes near `b`, if that is by `latest`.
    pub fn first_near(&self, local: Convex<'_>, b: Convex<'_>, latest: f64) -> Option<f64> {
        let (mut lengths, mut longest) = ([0.0; Convex::SMALL], 0.0);
        for (length, vertex) in lengths.iter_mut().zip(local.vertices) {
            *length = sqrt(vertex.as_dvec2().length_squared());
            longest = max(longest, *length);
        }
        let lengths = &lengths[..local.vertices.len()];
        let (start, Rect { min: low, max: high }) =
            (self.from.translation().as_dvec2(), Rect::around(b.vertices));
        let (middle, half) = (start + self.velocity / 2.0, self.velocity.abs() / 2.0);
        let apart =
            ((low.as_dvec2() - middle).max(middle - high.as_dvec2()) - half).max(DVec2::ZERO);
        let reach = longest + f64::from(local.radius) + f64::from(b.radius);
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
        let mut t = 0.0;
        for step in 0..MAX_STEPS {
            let moment = self.moment(local, t);
            let pair = Pair::new(moment.convex(), b).shifted(moment.shift());
            let near = moment.near() + NOISE * size;
            // The line between the nearest points is quicker to find than the best axis, and mostly as good.
            let (on_a, on_b, squared) = pair.nearest();
            let quick = (squared > 0.0)
                .then(|| self.along(&moment, lengths, b, (on_a - on_b) / sqrt(squared), near))
                .flatten();
            let Some(mut ahead) =
                quick.or_else(|| self.along(&moment, lengths, b, pair.axis().normal, near))
            else {
                return Some(t);
            };
            // The other bound matters only once the steps have proved short.
            if step >= 8 {
                ahead = max(ahead, self.by_distances(local, &moment, lengths, b, near));
            }
            t += ahead;
            if t > latest {
                return None;
            }
        }
        Some(t)
    }

    /// How long the shapes stay apart along a normal, be it fixed to `b` or to the one that turns. `None` if
    /// they are near already.
    fn along(
        &self,
        moment: &Moment,
        lengths: &[f64],
        b: Convex<'_>,
        normal: DVec2,
        near: f64,
    ) -> Option<f64> {
        let arms = &moment.arms[..moment.len];
        let others = || b.vertices.iter().map(|vertex| vertex.as_dvec2() - moment.pivot);
        let keep = f64::from(moment.radius) + f64::from(b.radius) + near / 2.0;
        let top = others().fold(f64::NEG_INFINITY, |top, other| max(top, other.dot(normal))) + keep;
        let bottom = arms.iter().fold(f64::INFINITY, |bottom, arm| min(bottom, arm.dot(normal)));
        if bottom - top <= near / 2.0 {
            return None;
        }
        // The gap that counts as a hit grows with the coordinates, so the bounds allow for that too.
        let (speed, spin) = (self.velocity.abs().element_sum(), self.spin);
        let rise = self.velocity.dot(normal) - GROWTH * speed;
        let longest = lengths.iter().copied().fold(0.0, max);
        let curved_rise = rise - GROWTH * spin.abs() * longest;
        let fixed = arms.iter().zip(lengths).fold(f64::INFINITY, |least, (arm, &length)| {
            let curved = first_root(
                arm.dot(normal) - top,
                curved_rise + spin * arm.perp_dot(normal),
                spin * spin * length,
            );
            min(least, max(curved, lasts(-length - top - 2.0 * GROWTH * longest, rise)))
        });
        if moment.len == 1 || fixed > 1.0 {
            return Some(fixed);
        }
        let turning = others().fold(f64::INFINITY, |least, other| {
            let bend = spin * spin * (other.abs().element_sum() + speed) + 2.0 * spin.abs() * speed;
            min(
                least,
                first_root(
                    bottom - keep - other.dot(normal),
                    curved_rise + spin * other.perp_dot(normal),
                    bend,
                ),
            )
        });
        Some(max(fixed, turning))
    }

    /// How long `b` stays outside the ring that the shape sweeps round its pivot, or in the hole of that.
    fn by_distances(
        &self,
        local: Convex<'_>,
        moment: &Moment,
        lengths: &[f64],
        b: Convex<'_>,
        near: f64,
    ) -> f64 {
        let (pivot, longest) =
            (Convex::new(&[Point::ZERO], 0.0), lengths.iter().copied().fold(0.0, max));
        let keep =
            f64::from(local.radius) + f64::from(b.radius) + near / 2.0 + 2.0 * GROWTH * longest;
        let growth = GROWTH * self.velocity.abs().element_sum();
        let outside = Pair::new(pivot, b).shifted(moment.pivot).axis();
        let farthest = b
            .vertices
            .iter()
            .fold(0.0, |most, vertex| max(most, vertex.as_dvec2().distance_squared(moment.pivot)));
        let hole = Pair::new(pivot, local).axis().separation - sqrt(farthest) - keep;
        max(
            lasts(outside.separation - longest - keep, self.velocity.dot(outside.normal) - growth),
            lasts(hole, -sqrt(self.velocity.length_squared()) - growth),
        )
    }
}
