//! Lower bounds on the distance, or on the time of impact, between two boxes. A search ranks the
//! lanes of a node by such a bound, and skips those whose bound is past its limit.
//!
//! The box that a search starts from is called `from`. Subtracting it from another box gives their
//! Minkowski difference, which is a box too, and turns `from` into a point at the origin. The
//! distance is then that from the origin to the difference. The time of impact is that of a ray
//! from the origin, by the slab test: the ray is in the box while it is in the range of both axes.
//!
//! ```text
//!                +-----------+ high
//!                | other box |
//!           _.-> |  - from   |
//!       _.-'     +-----------+
//!     o         low
//! ```
//!
//! These are the departures:
//!
//! - The shapes in the boxes may have radii, and `from` may be translated. Both widen the
//!   difference.
//! - A bound must never be above what the query on the shapes will report, or the search would skip
//!   the best result. The arithmetic is in `f32`, four boxes at a time, so the difference is padded
//!   by more than the rounding error of both.
//! - All lengths are first multiplied by [`SCALE`], so that nothing overflows. Such a length is
//!   called *scaled*.

use super::{BoxQuad, Node, WIDTH};
use crate::math::{Rect, max, taxicab};
use glam::{DVec2, Vec2, Vec4};

/// The factor on all coordinates, which keeps a sum of four differences finite. It is a power of
/// two, so scaling is exact unless the result is subnormal.
const SCALE: f32 = 1.0 / 16.0;

/// Boxes are padded by this fraction of the lengths involved. A bound must be below what the
/// queries report, and not only below the truth. Their error and the rounding here are each under
/// 8 × `f32::EPSILON` of those lengths.
const RELATIVE_PAD: f32 = 16.0 * f32::EPSILON;

/// The least padding. It is above the least normal `f32`, so it covers what scaling rounds away
/// from tiny coordinates.
const MIN_PAD: f32 = 1e-37;

/// The most by which a length can come out too long because its squares underflow. It is a few
/// times the square root of the least `f32`.
const UNDERFLOW_ERROR: f32 = 1e-22;

/// A cast's direction is bent to have at least this slope to each axis. That keeps its reciprocal
/// finite, and so 0 × ∞ out of the slab test, and moves the ray much less than [`RELATIVE_PAD`].
const MIN_SLOPE: f64 = 1e-12;

/// The speed that is given to a cast with a zero direction, to avoid a division by zero. It is so
/// slow that no box that is apart is reached in a time that an `f32` can hold.
const MIN_SPEED: f64 = 1e-200;

/// How a search measures a box from the box `from`: by distance, or by time of impact.
#[derive(Clone, Copy)]
pub struct Metric {
    /// The sum of the radii around the two boxes, scaled and padded.
    reach: f32,
    /// The range of translations of `from`, scaled. A bound holds for each translation in it.
    translations: Rect,
    /// For a cast, the reciprocal of each coordinate of the direction, once that has been divided
    /// by its larger coordinate's magnitude. `None` for a distance.
    inverse_direction: Option<Vec2>,
    /// The caller's distance, or time, for each unit of scaled length. For a cast, that length is
    /// measured along the axis on which the box moves faster.
    unit: f64,
}

/// A [`Metric`] and its box `from` in plain, unscaled terms, for a search that has no tree.
#[derive(Clone, Copy)]
pub struct MetricRegion {
    /// The least corner of `from`, once it is translated, grown by the radii and padded.
    pub min: DVec2,
    /// The greatest corner of that box.
    pub max: DVec2,
    /// For a cast, how far the box moves in a unit of time. Neither coordinate is zero.
    pub velocity: Option<DVec2>,
}

impl Metric {
    /// Returns the metric of the distance between two boxes, less `reach`, the sum of their radii.
    #[inline]
    pub fn distance(reach: f64) -> Self {
        Self {
            reach: scaled_radius(reach) + MIN_PAD,
            translations: Rect::default(),
            inverse_direction: None,
            unit: f64::from(1.0 / SCALE),
        }
    }

    /// Returns the metric of the time `t` at which `from`, moved by `t * direction`, first comes
    /// within `reach` of a box.
    #[inline]
    pub fn cast(direction: DVec2, reach: f64) -> Self {
        let speed = max(max(direction.x.abs(), direction.y.abs()), MIN_SPEED);
        let inverse = |coordinate: f64| {
            let magnitude = speed / max(coordinate.abs(), speed * MIN_SLOPE);
            // Adding zero turns -0.0 into 0.0, so that both zeros bend the same way.
            magnitude.copysign(coordinate + 0.0) as f32
        };
        Self {
            inverse_direction: Some(Vec2::new(inverse(direction.x), inverse(direction.y))),
            unit: f64::from(1.0 / SCALE) / speed,
            ..Self::distance(reach)
        }
    }

    /// Returns this metric with `radius` added to its reach.
    #[inline]
    pub fn widened(self, radius: f64) -> Self {
        Self { reach: self.reach + scaled_radius(radius), ..self }
    }

    /// Returns this metric for a `from` that is first moved by `translation`.
    #[inline]
    pub fn translated_by(self, translation: DVec2) -> Self {
        self.translated_within([translation; 2])
    }

    /// Returns this metric for a `from` that is first moved by any translation in the box from
    /// `low` to `high`. A bound then holds for all of them.
    #[inline]
    pub fn translated_within(self, [low, high]: [DVec2; 2]) -> Self {
        let scaled = |translation: DVec2| (translation * f64::from(SCALE)).as_vec2();
        let translations = Rect {
            min: self.translations.min + scaled(low),
            max: self.translations.max + scaled(high),
        };
        // The translations have been rounded to `f32`, which more reach makes up for.
        let rounding = taxicab(low.abs().max(high.abs())) * f64::from(RELATIVE_PAD);
        Self { translations, ..self.widened(rounding) }
    }

    /// Returns the metric with the two boxes' roles swapped, in which the other box moves the
    /// opposite way and `from` stays still.
    #[inline]
    pub fn reversed(self) -> Self {
        Self {
            translations: Rect { min: -self.translations.max, max: -self.translations.min },
            inverse_direction: self.inverse_direction.map(|inverse| -inverse),
            ..self
        }
    }

    /// Returns a box that overlaps every box whose true distance or time of impact from `from` is
    /// at most `limit`. It lets a plain test for overlap stand in for the metric.
    #[inline]
    pub fn swept(&self, from: Rect, limit: f32) -> Rect {
        let length = (f64::from(limit) / self.unit) as f32;
        // A cast spends the limit on moving the box, and a distance on growing it.
        let (motion, reach) = match self.inverse_direction {
            Some(inverse) => (length / inverse, self.reach),
            None => (Vec2::ZERO, self.reach + length),
        };
        let magnitude = (from.extent() * SCALE + self.translations.extent() + length).element_sum();
        let pad = reach + RELATIVE_PAD * magnitude;
        let min = from.min * SCALE + self.translations.min;
        let max = from.max * SCALE + self.translations.max;
        Rect {
            min: (min + motion.min(Vec2::ZERO) - pad) / SCALE,
            max: (max + motion.max(Vec2::ZERO) + pad) / SCALE,
        }
    }

    /// Returns the metric in plain terms, for a source of boxes that is not a tree, such as a grid.
    /// The padding grows with distance, so it is made enough for any box within `others`.
    #[inline]
    pub fn region(&self, from: Rect, others: Rect) -> MetricRegion {
        let unscale = f64::from(1.0 / SCALE);
        let min = from.min.as_dvec2() + self.translations.min.as_dvec2() * unscale;
        let max = from.max.as_dvec2() + self.translations.max.as_dvec2() * unscale;
        let lengths = (others.min.as_dvec2() - max).abs() + (others.max.as_dvec2() - min).abs();
        let pad =
            f64::from(self.reach) * unscale + 2.0 * f64::from(RELATIVE_PAD) * lengths.element_sum();
        let velocity =
            self.inverse_direction.map(|inverse| unscale / self.unit / inverse.as_dvec2());
        MetricRegion { min: min - pad, max: max + pad, velocity }
    }

    /// Calls `visit(lane, bound)` for each lane of `node` that has a layer in `mask` and a bound of
    /// at most `limit`, from the lowest lane up. A limit of `f32::MAX` admits any bound.
    ///
    /// A bound is finite and has no sign bit, so bounds sort as their bits do.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn for_each_lane_within(
        &self,
        from: Rect,
        node: &Node,
        mask: u64,
        limit: f32,
        mut visit: impl FnMut(usize, f32),
    ) {
        let low = self.measure_quad(from, node.quad(0));
        let high = self.measure_quad(from, node.quad(1));
        let mut lengths = [0.0; WIDTH];
        low.lengths.write_to_slice(&mut lengths[..4]);
        high.lengths.write_to_slice(&mut lengths[4..]);

        // Most lanes are far, so drop those four at a time, against the limit as a scaled length.
        // `next_up` allows for the rounding of a bound, and turns `f32::MAX` into infinity.
        let max_length = (f64::from(limit.next_up()) / self.unit) as f32;
        let near = |quad: QuadLengths| {
            quad.reachable & !quad.lengths.cmpgt(Vec4::splat(max_length)).bitmask()
        };
        let near_lanes = node.used_lanes(near(low) | near(high) << 4);
        for lane in node.on_layers(near_lanes, mask) {
            let unclamped = (f64::from(lengths[lane]) * self.unit) as f32;
            // `abs` clears the sign of -0.0. Clamping the bits catches both infinity and NaN.
            let bound = f32::from_bits(unclamped.abs().to_bits().min(f32::MAX.to_bits()));
            if bound <= limit {
                visit(lane, bound);
            }
        }
    }

    /// Returns lower bounds from `from` to each of four boxes, as scaled lengths.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn measure_quad(&self, from: Rect, quad: BoxQuad) -> QuadLengths {
        // The Minkowski difference of each box and `from`, over all the translations.
        let from_min = from.min * SCALE;
        let from_max = from.max * SCALE;
        let low_x = quad.min_x * SCALE - from_max.x - self.translations.max.x;
        let high_x = quad.max_x * SCALE - from_min.x - self.translations.min.x;
        let low_y = quad.min_y * SCALE - from_max.y - self.translations.max.y;
        let high_y = quad.max_y * SCALE - from_min.y - self.translations.min.y;
        let magnitude = (low_x.abs() + high_x.abs()) + (low_y.abs() + high_y.abs());
        let pad = magnitude * RELATIVE_PAD + self.reach;

        let Some(inverse) = self.inverse_direction else {
            // The distance from the origin, along each axis and then in all.
            let x = low_x.max(-high_x).max(Vec4::ZERO);
            let y = low_y.max(-high_y).max(Vec4::ZERO);
            let length = (x * x + y * y).min(Vec4::MAX).sqrt() - UNDERFLOW_ERROR;
            // Where the squares overflow or underflow, the larger of `x` and `y` is a better bound.
            let lengths = (length.max(x.max(y)) - pad).max(Vec4::ZERO);
            return QuadLengths { lengths, reachable: 0b1111 };
        };
        // The slab test. These are the times at which the ray crosses each padded side.
        let (x0, x1) = ((low_x - pad) * inverse.x, (high_x + pad) * inverse.x);
        let (y0, y1) = ((low_y - pad) * inverse.y, (high_y + pad) * inverse.y);
        let enters = x0.min(x1).max(y0.min(y1)).max(Vec4::ZERO);
        let leaves = x0.max(x1).min(y0.max(y1));
        QuadLengths { lengths: enters, reachable: enters.cmple(leaves).bitmask() }
    }
}

/// The result of [`Metric::measure_quad`] for four boxes.
struct QuadLengths {
    /// The lower bounds, which [`Metric::unit`] turns into distances or times.
    lengths: Vec4,
    /// A bit for each box, which is clear if a cast misses it. Its length then means nothing.
    reachable: u32,
}

/// Returns a radius as a scaled length, padded so that rounding cannot make it too short.
#[inline(always)]
fn scaled_radius(radius: f64) -> f32 {
    (radius * f64::from(SCALE * (1.0 + RELATIVE_PAD))) as f32
}
