//! Lower bounds on the distance or the time of impact between a box and the boxes of a node.

use super::Rect;
use super::node::{Node, Quad, WIDTH};
use crate::float::{max, taxicab};
use glam::{DVec2, Vec2, Vec4};

/// Coordinates are scaled by this first, so that sums of four differences stay finite.
const SHRINK: f32 = 1.0 / 16.0;

/// Boxes are padded by this share of the lengths involved. A bound must be below what the
/// queries report, and not only below the truth: their error and the rounding here are each under
/// 8 × `f32::EPSILON` of those lengths.
const PAD: f32 = 16.0 * f32::EPSILON;

/// Covers what scaling takes from subnormal coordinates.
const LEAST_PAD: f32 = 1e-37;

/// The most by which underflow in the squares can raise a length.
const UNDERFLOW: f32 = 1e-22;

/// A direction is bent to be at least this far off each axis, which moves it much less than
/// [`PAD`] and keeps 0 × ∞ out of the slab test.
const LEAST_SLOPE: f64 = 1e-12;

#[derive(Clone, Copy)]
pub struct Metric {
    /// The radii around the boxes, scaled and padded.
    reach: f32,
    /// The moves by which the first box is swept before it is measured, scaled.
    shifts: Rect,
    /// For a cast, the reciprocal of a direction whose longer coordinate is 1.
    inverse_direction: Option<Vec2>,
    /// What turns a scaled length into the caller's distance or `t`.
    unit: f64,
}

/// A padded box, and for a cast how far it moves in a unit of `t`. Neither part of that is zero.
#[derive(Clone, Copy)]
pub struct Region {
    pub min: DVec2,
    pub max: DVec2,
    pub velocity: Option<DVec2>,
}

impl Metric {
    /// Bounds the distance between boxes that are rounded by `reach` between them.
    #[inline]
    pub fn distance(reach: f64) -> Self {
        let reach = (reach * f64::from(SHRINK * (1.0 + PAD))) as f32 + LEAST_PAD;
        Self {
            reach,
            shifts: Rect::default(),
            inverse_direction: None,
            unit: f64::from(1.0 / SHRINK),
        }
    }

    /// Bounds the `t` at which a box that moves by `t * direction` comes within `reach`.
    #[inline]
    pub fn cast(direction: DVec2, reach: f64) -> Self {
        // A zero direction becomes one so slow that nothing apart is reached in finite `f32` time.
        let speed = max(max(direction.x.abs(), direction.y.abs()), 1e-200);
        let inverse_direction =
            |part: f64| (speed / max(part.abs(), speed * LEAST_SLOPE)).copysign(part + 0.0) as f32;
        let inverse_direction =
            Some(Vec2::new(inverse_direction(direction.x), inverse_direction(direction.y)));
        Self { inverse_direction, unit: f64::from(1.0 / SHRINK) / speed, ..Self::distance(reach) }
    }

    /// For boxes that are rounded by `more` as well.
    #[inline]
    pub fn widened(self, more: f64) -> Self {
        Self { reach: self.reach + (more * f64::from(SHRINK * (1.0 + PAD))) as f32, ..self }
    }

    /// For a first box that is moved by `shift`.
    #[inline]
    pub fn shifted(self, shift: DVec2) -> Self {
        self.spread([shift; 2])
    }

    /// For a first box that is moved by anything from `low` to `high`.
    #[inline]
    pub fn spread(self, [low, high]: [DVec2; 2]) -> Self {
        let scaled = |shift: DVec2| (shift * f64::from(SHRINK)).as_vec2();
        let shifts =
            Rect { min: self.shifts.min + scaled(low), max: self.shifts.max + scaled(high) };
        Self { shifts, ..self.widened(taxicab(low.abs().max(high.abs())) * f64::from(PAD)) }
    }

    /// A box that overlaps every box whose true measure from `from` is at most `limit`.
    #[inline]
    pub fn swept(&self, from: Rect, limit: f32) -> Rect {
        let length = (f64::from(limit) / self.unit) as f32;
        let (step, reach) = match self.inverse_direction {
            Some(inverse) => (length / inverse, self.reach),
            None => (Vec2::ZERO, self.reach + length),
        };
        let pad =
            reach + PAD * (from.extent() * SHRINK + self.shifts.extent() + length).element_sum();
        let (min, max) = (from.min * SHRINK + self.shifts.min, from.max * SHRINK + self.shifts.max);
        Rect {
            min: (min + step.min(Vec2::ZERO) - pad) / SHRINK,
            max: (max + step.max(Vec2::ZERO) + pad) / SHRINK,
        }
    }

    /// The same measure in plain terms, for a source of boxes within `others` that is no tree.
    #[inline]
    pub fn region(&self, from: Rect, others: Rect) -> Region {
        let scale = f64::from(1.0 / SHRINK);
        let min = from.min.as_dvec2() + self.shifts.min.as_dvec2() * scale;
        let max = from.max.as_dvec2() + self.shifts.max.as_dvec2() * scale;
        let lengths = (others.min.as_dvec2() - max).abs() + (others.max.as_dvec2() - min).abs();
        let pad = f64::from(self.reach) * scale + 2.0 * f64::from(PAD) * lengths.element_sum();
        let velocity = self.inverse_direction.map(|inverse| scale / self.unit / inverse.as_dvec2());
        Region { min: min - pad, max: max + pad, velocity }
    }

    /// The same metric as the other box sees it.
    #[inline]
    pub fn reversed(self) -> Self {
        Self {
            shifts: Rect { min: -self.shifts.max, max: -self.shifts.min },
            inverse_direction: self.inverse_direction.map(|inverse_direction| -inverse_direction),
            ..self
        }
    }

    /// Calls `each` with every lane on a layer of `mask` whose bound is at most `limit`, and that bound, which is 0 or more.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn measure(
        &self,
        from: Rect,
        node: &Node,
        (mask, limit): (u64, f32),
        mut each: impl FnMut(usize, f32),
    ) {
        let mut lengths = [0.0; WIDTH];
        let (low, high) =
            (self.measure_quad(from, node.quad(0)), self.measure_quad(from, node.quad(1)));
        low.0.write_to_slice(&mut lengths[..4]);
        high.0.write_to_slice(&mut lengths[4..]);
        // Most lanes are far, and are dropped four at a time. The greatest limit stands for any.
        let far = (f64::from(limit.next_up()) / self.unit) as f32;
        let near = |(lengths, met): (Vec4, u32)| met & !lengths.cmpgt(Vec4::splat(far)).bitmask();
        for lane in node.on_layers(node.lanes(near(low), near(high)), mask) {
            // Clamp as an integer: non-negative floats sort like their bits, which are the queue's key.
            let bound = ((f64::from(lengths[lane]) * self.unit) as f32).abs().to_bits();
            let bound = f32::from_bits(bound.min(f32::MAX.to_bits()));
            if bound <= limit {
                each(lane, bound);
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn measure_quad(&self, from: Rect, quad: Quad) -> (Vec4, u32) {
        // The box of all differences between a point of the lane and a point of `from`.
        let (from_min, from_max) = (from.min * SHRINK, from.max * SHRINK);
        let (low_x, high_x) = (quad.min_x * SHRINK - from_max.x, quad.max_x * SHRINK - from_min.x);
        let (low_y, high_y) = (quad.min_y * SHRINK - from_max.y, quad.max_y * SHRINK - from_min.y);
        let (low_x, high_x) = (low_x - self.shifts.max.x, high_x - self.shifts.min.x);
        let (low_y, high_y) = (low_y - self.shifts.max.y, high_y - self.shifts.min.y);
        let pad = ((low_x.abs() + high_x.abs()) + (low_y.abs() + high_y.abs())) * PAD + self.reach;

        let Some(inverse_direction) = self.inverse_direction else {
            let (x, y) = (low_x.max(-high_x).max(Vec4::ZERO), low_y.max(-high_y).max(Vec4::ZERO));
            let length = (x * x + y * y).min(Vec4::MAX).sqrt() - UNDERFLOW;
            return ((length.max(x.max(y)) - pad).max(Vec4::ZERO), 0b1111);
        };
        let (x0, x1) = ((low_x - pad) * inverse_direction.x, (high_x + pad) * inverse_direction.x);
        let (y0, y1) = ((low_y - pad) * inverse_direction.y, (high_y + pad) * inverse_direction.y);
        let enter = x0.min(x1).max(y0.min(y1)).max(Vec4::ZERO);
        (enter, enter.cmple(x0.max(x1).min(y0.max(y1))).bitmask())
    }
}
