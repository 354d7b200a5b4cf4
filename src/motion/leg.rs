//! Finds what first stands in the way of one straight leg of a motion.
//!
//! A part is clear if some axis keeps it from the shape all along the leg. A shape with width may overlap
//! by a slop along that axis, so it glides over seams and fits a shaft of its own width. One that is thin in
//! any direction may not, or it would lose track of which side of a line it is on. It passes what it only touches by stepping
//! a slop aside, into a lane to the left or the right of its path. That step is itself tested as a leg, so
//! it crosses nothing.

use super::slop::{CLEARANCE, SLOP_ULPS, Slop};
use crate::float::{is_greater, max, min, round_up, sqrt};
use crate::query::composite::{
    Cone, MOST_NOISES, PartPair, SAME_ANGLE, Tolerance, Wall, is_open_towards, search_near,
    search_parts,
};
use crate::query::convex::{Axis, NOISE, Pair};
use crate::shape::{OwnPart, Parts, Proxy, StoredPart};
use crate::tree::Metric;
use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use glam::DVec2;

/// How many slops before a touch a thin shape steps aside.
const RUN_UP: f64 = 8.0;

/// At a shallower angle than this, a thin shape does not back off by all of its clearance.
const SHALLOWEST: f64 = 1.0 / 64.0;

/// A shape, moved by `from + direction * t` for `t` from `t` to `max_t`.
#[derive(Clone, Copy)]
pub struct Leg<'a> {
    shape: Proxy<'a>,
    from: DVec2,
    direction: DVec2,
    speed: f64,
    heading: DVec2,
    /// How far it has come.
    t: f64,
    max_t: f64,
    /// How far it has stepped to its left.
    lane: f64,
    /// When it did so.
    entered_lane: f64,
    has_lanes: bool,
    slop: Slop,
}

#[derive(Clone, Copy)]
pub struct Block {
    pub t: f64,
    /// How far the shape is moved then.
    pub at: DVec2,
    pub wall: Wall,
}

/// Where the leg meets a part that is not clear.
#[derive(Clone, Copy)]
pub struct Touch {
    t: f64,
    normal: DVec2,
    /// Which part of the shape.
    own: OwnPart,
    other: StoredPart,
    /// The offset of the lanes, if this part alone leaves one of them open.
    lanes: Option<f64>,
}

impl<'a> Leg<'a> {
    /// The direction is not zero.
    pub fn new(shape: Proxy<'a>, slop: Slop, from: DVec2, direction: DVec2, max_t: f64) -> Self {
        let speed = sqrt(direction.dot(direction));
        let slop =
            slop.towards(from + direction * min(max_t, f64::from(f32::MAX) / speed)).at(from);
        Self {
            shape,
            from,
            direction,
            speed,
            heading: direction / speed,
            t: 0.0,
            max_t,
            lane: 0.0,
            entered_lane: 0.0,
            has_lanes: true,
            slop,
        }
    }

    /// The same, for a shape that may not step round anything.
    pub fn without_lanes(self) -> Self {
        Self { has_lanes: false, ..self }
    }

    fn at(&self, t: f64) -> DVec2 {
        let on_path = self.from + self.direction * t;
        if self.lane == 0.0 { on_path } else { on_path + self.heading.perp() * self.lane }
    }

    /// Goes on to the first thing that blocks. Its wall is one of the surface of all the obstacles.
    pub fn first_block(&mut self, obstacles: &dyn Parts) -> Option<Block> {
        // A third step aside with no headway would be back into a lane that was left.
        let (mut steps, mut farthest) = (0, -1.0);
        loop {
            let mut first: Option<Touch> = None;
            self.search(obstacles, &mut |touch| {
                if first
                    .as_ref()
                    .is_none_or(|first| (touch.t, touch.other.id) < (first.t, first.other.id))
                {
                    first = Some(touch);
                }
                first.as_ref().map(|first| first.t)
            });
            let touch = first?;
            steps = if touch.t > farthest { 1 } else { steps + 1 };
            (self.t, farthest) = (touch.t, max(farthest, touch.t));
            self.slop = self.slop.at(self.at(self.t));
            if !touch.lanes.is_some_and(|offset| steps <= 2 && self.change_lane(obstacles, offset))
            {
                return self.block(&touch, Some(obstacles));
            }
        }
    }

    /// The blocks from here on, the soonest first, up to any that a lane might pass. Each has a wall of its
    /// own part, which a neighbour may hide.
    pub fn lone_blocks(self, obstacles: &dyn Parts) -> impl Iterator<Item = Block> + use<'a> {
        let mut touches = Vec::new();
        self.search(obstacles, &mut |touch| {
            touches.push(touch);
            None
        });
        // Times are not negative, so they sort as their bits do.
        let keys = touches
            .iter()
            .enumerate()
            .map(|(index, touch)| Reverse(((touch.t + 0.0).to_bits(), index)));
        let mut order: BinaryHeap<_> = keys.collect();
        core::iter::from_fn(move || {
            let Reverse((_, index)) = order.pop()?;
            self.block(Some(&touches[index]).filter(|touch| touch.lanes.is_none())?, None)
        })
    }

    /// A visit returns the latest time that still matters, or `None` for no change.
    fn search(&self, obstacles: &dyn Parts, visit: &mut dyn FnMut(Touch) -> Option<f64>) {
        let (start, mut latest) = (self.at(self.t), self.max_t);
        let metric = Metric::cast(self.direction, self.shape.bounds().radius.into()).shifted(start);
        search_parts(
            self.shape,
            obstacles,
            metric,
            round_up(latest - self.t),
            &mut |own, other| {
                latest = visit(self.touch(PartPair::new(own, start, other), latest)?)?;
                Some(round_up(latest - self.t))
            },
        );
    }

    fn touch(&self, parts: PartPair<'_>, latest: f64) -> Option<Touch> {
        if self.is_clear(&parts, &self.slop, self.t, 0.0) {
            return None;
        }
        let tie = 4.0 * parts.pair.noise() / self.speed;
        let (time, normal, meets) = parts.pair.advance(self.direction, latest - self.t + tie);
        if !meets {
            return None;
        }
        let t = min(self.t + time, self.max_t);
        let parts = PartPair { pair: parts.pair.shifted(self.direction * (t - self.t)), ..parts };
        let slop = self.slop.at(parts.pair.shift);
        if t > self.t && self.is_clear(&parts, &slop, t, 0.0) {
            return None;
        }
        let lanes = (self.has_lanes && slop.may_be_thin(0.0))
            .then(|| slop.along(&parts.pair, self.heading.perp()))
            .and_then(|(offset, _)| {
                // With some to spare, since an earlier lane can leave the path just one offset from a corner.
                let opens = |lane: f64| {
                    lane != self.lane && self.is_clear(&parts, &slop, t, lane * 0.875 - self.lane)
                };
                (opens(offset) || opens(-offset)).then_some(offset)
            });
        Some(Touch {
            t,
            normal,
            own: OwnPart::of(parts.own),
            other: StoredPart::of(parts.other),
            lanes,
        })
    }

    /// Whether a pair, which is where the leg has it at time `t`, keeps apart from then on if the shape
    /// first steps `aside` to its left.
    fn is_clear(&self, parts: &PartPair<'_>, slop: &Slop, t: f64, aside: f64) -> bool {
        let (pair, left, noise) = (&parts.pair, self.heading.perp(), parts.pair.noise());
        let most = max(slop.most(), MOST_NOISES * noise);
        let keeps_apart = |axis: Axis| {
            let gap = pair.gap(axis) + aside * axis.normal.dot(left);
            if gap < -most {
                return false;
            }
            let closing = -axis.normal.dot(self.direction);
            let is_closing = closing > NOISE * self.speed;
            let least_gap = if is_closing { gap - closing * (self.max_t - t) } else { gap };
            if least_gap < -most {
                return false;
            } else if least_gap > noise / 2.0 && aside == 0.0 {
                return true;
            }
            let (slop, is_thin) = slop.allowed(pair, axis.normal);
            let opposite_gap = || pair.gap(pair.along(-axis.normal));
            let is_open = || {
                let near = pair.nearest();
                is_open_towards(parts.other, axis.normal, near.1)
                    && is_open_towards(parts.own, -axis.normal, near.0 - pair.shift)
            };
            if is_thin {
                // It leaves, or has stepped clear, on the side that it was on.
                // Only what touches now gets the benefit of the doubt, or it could leave through an end.
                let touches = || pair.gap(pair.axis()) <= noise / 2.0;
                let leaves =
                    closing < -NOISE * self.speed && gap >= -noise && (aside != 0.0 || touches());
                // A lane is no way round if it gets clear only by going through the part.
                let is_on_this_side = match aside {
                    0.0 => opposite_gap() <= noise / 2.0,
                    _ => closing >= -NOISE * self.speed || pair.gap(axis) > 0.0 || touches(),
                };
                // The step into a lane is tested as a leg, so only a touch can lead into a fill.
                (leaves || least_gap > noise / 2.0)
                    && is_on_this_side
                    && (gap > noise / 2.0 || is_open())
            } else {
                // It leaves, or slides along: all that the leg ever closes is rounding.
                let slides = closing * self.max_t <= slop * axis.normal.dot(left).abs();
                least_gap >= -slop
                    && (!is_closing || slides || least_gap > noise / 2.0)
                    && (parts.own.outline.is_none() || opposite_gap() < -slop || is_open())
            }
        };
        // The end of a line is no face, and nor is a round corner.
        let ends =
            pair.faces().take(1).filter(|_| pair.a.vertices.len() + pair.b.vertices.len() <= 4);
        let others = [left, -left]
            .into_iter()
            .chain(ends.flat_map(|face| [face.normal.perp(), -face.normal.perp()]));
        pair.faces().any(keeps_apart)
            || others.map(|normal| pair.along(normal)).any(keeps_apart)
            || pair.radius_sum() > 0.0 && keeps_apart(pair.axis())
    }

    /// Steps into a lane in which every part that is near is clear, if the way there is free. The upper is
    /// preferred, as it is in a mirror.
    fn change_lane(&mut self, obstacles: &dyn Parts, offset: f64) -> bool {
        let left = self.heading.perp();
        let upper = if is_greater([left.y, left.x], [0.0; 2], 0.0) { offset } else { -offset };
        for lane in [upper, -upper] {
            let (aside, mut is_open) = (lane - self.lane, lane != self.lane);
            let reach = aside.abs() + offset;
            search_near(self.shape, self.at(self.t), obstacles, reach, &mut |parts| {
                is_open = is_open
                    && (parts.pair.gap(parts.pair.axis()) > reach
                        || self.is_clear(parts, &self.slop, self.t, aside));
                (!is_open).then_some(-1.0)
            });
            // Step early enough to go round a corner. With a wall at its back, it steps forwards as well.
            let early = max(self.t - RUN_UP * offset / self.speed, self.entered_lane);
            for t in [early, min(early + offset / self.speed, self.max_t)] {
                let stepped = Self { lane, t, entered_lane: t, ..*self };
                let passed = min(self.t + offset / self.speed, self.max_t);
                if is_open
                    && self.is_free(obstacles, self.at(early), stepped.at(t))
                    && (passed <= t || self.is_free(obstacles, stepped.at(t), stepped.at(passed)))
                {
                    *self = stepped;
                    return true;
                }
            }
        }
        false
    }

    /// Whether nothing is touched on a short straight way.
    fn is_free(&self, obstacles: &dyn Parts, from: DVec2, to: DVec2) -> bool {
        let mut is_free = true;
        Leg::new(self.shape, self.slop, from, to - from, 1.0).search(obstacles, &mut |_| {
            is_free = false;
            Some(0.0)
        });
        is_free
    }

    /// Where the leg ends if nothing blocks it.
    pub fn end(&self) -> DVec2 {
        self.at(self.max_t)
    }

    /// The straight step from there back onto its path, if it ends in a lane.
    pub fn step_back(&self) -> Option<Self> {
        let step = self.end_of_path() - self.end();
        (step != DVec2::ZERO)
            .then(|| Self::new(self.shape, self.slop, self.end(), step, 1.0).without_lanes())
    }

    pub fn end_of_path(&self) -> DVec2 {
        self.from + self.direction * self.max_t
    }

    /// The block at a touch, with a wall that none of the `neighbours` hides.
    fn block(
        &self,
        &Touch { t, normal, ref own, ref other, .. }: &Touch,
        neighbours: Option<&dyn Parts>,
    ) -> Option<Block> {
        let (at, mut ends) = (self.at(t), Default::default());
        let parts @ PartPair { pair, .. } =
            PartPair::new(own.part(self.shape, &mut ends)?, at, other.part());
        let slop = self.slop.at(at);
        let hinders = |normal: DVec2| {
            let (closing, rounding) =
                (-normal.dot(self.heading), normal.abs().dot(slop.ulps()) * SLOP_ULPS);
            closing > SAME_ANGLE
                && closing * self.speed * self.max_t
                    > rounding * normal.perp_dot(self.heading).abs()
        };
        let gentlest = |cone: Cone| {
            cone.gentlest(&hinders)
                .or_else(|| cone.gentlest(&|normal| normal.dot(self.heading) < -SAME_ANGLE))
        };
        let cone = Cone::of(&parts, self.heading, &slop);
        let on_surface = cone.zip(neighbours).and_then(|(cone, parts)| {
            let place = (self.shape, at, parts);
            let (whole, squarest) = cone.with_neighbours(place, self.heading, &slop);
            // In a dead end neither side is in the way. The parts at one point of it still have a surface.
            whole.and_then(gentlest).or_else(|| {
                let local = squarest.with_those_at_its_point(place, self.heading, &slop);
                local.and_then(gentlest).or_else(|| gentlest(squarest))
            })
        });
        let wall = on_surface.or_else(|| gentlest(cone?)).unwrap_or_else(|| Wall {
            normal,
            part: other.id,
            point: pair.nearest().1 + normal * f64::from(pair.b.radius),
        });

        Some(Block { t, at: self.resting_place(t, pair, wall), wall })
    }

    /// Where to leave the shape when `pair` meets at time `t`, so that it can slide along the wall.
    fn resting_place(&self, t: f64, pair: Pair<'_>, Wall { normal, point, .. }: Wall) -> DVec2 {
        let (at, slop) = (pair.shift, self.slop.at(pair.shift));
        if slop.may_be_thin(0.0) {
            let steepness = max(-normal.dot(self.heading), SHALLOWEST);
            let back = CLEARANCE * pair.noise() / (steepness * self.speed);
            return self.at(max(t - back, min(self.entered_lane, t)));
        }
        let unmoved = Pair::new(pair.a, pair.b);
        let gap = unmoved.gap(unmoved.along(normal)) + normal.dot(at);
        if gap.abs() <= 4.0 * pair.noise() {
            // On the face itself. Against a level or upright one this is exact.
            return at - normal * gap;
        }
        // Past a corner whose slop is coarser than the wall's, it may have sunk in too far.
        let lowest = pair.a.vertices[pair.a.support(-normal)].as_dvec2() + at;
        let (gap, allowed) =
            (normal.dot(lowest - point) - f64::from(pair.a.radius), slop.slop(&pair, normal));
        let is_sunk = (-slop.most()..-allowed).contains(&gap) && self.shape.small().is_some();
        if is_sunk { at - normal * (gap + allowed / 2.0) } else { at }
    }
}
