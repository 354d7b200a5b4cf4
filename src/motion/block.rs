//! Finds what first stands in the way of one straight leg of a move.

use super::mover::Mover;
use crate::float::{compare, min, pow2, sqrt};
use crate::query::composite::{edge_number, off_edge, search_parts};
use crate::query::convex::{Axis, NOISE, Pair};
use crate::shape::{AsShape, Convex, Parts, Proxy};
use crate::tree::{Metric, Next, Rect};
use glam::DVec2;

/// A velocity that was parallel to a wall is still within this sine of it after rounding to `f32`.
const ROUNDED_SINE: f64 = pow2(-21);

/// Two walls within this sine of each other are one wall to a mover that is sliding along them.
const SEAM_SINE: f64 = pow2(-10);

#[derive(Clone, Copy)]
pub struct Leg {
    pub from: DVec2,
    pub step: DVec2,
    /// Whether the last leg ended in a slide.
    pub sliding: bool,
}

#[derive(Clone, Copy)]
pub struct Block {
    pub id: u32,
    pub edge: Option<usize>,
    /// The share of the leg that is free.
    pub t: f64,
    pub normal: DVec2,
    /// Where the mover is then.
    pub at: DVec2,
    /// On the obstacle.
    pub point: DVec2,
    /// Among blocks that are met together, the greatest is dealt with first. One with a single way
    /// to push goes before a corner, which may turn out to be a seam. Then comes the most head-on.
    rank: (bool, f64, f64, i64),
    /// How much of the leg counts as together.
    together: f64,
}

impl Mover<'_> {
    pub fn first_block(&self, leg: Leg) -> Option<Block> {
        let (rect, radius) = self.bounds(leg.from);
        let diagonal = [rect.min, rect.max];
        let mut first: Option<Block> = None;
        let limit = |first: Option<Block>| {
            first.map_or(1.0, |first| min(first.t + first.together, 1.0) as f32).next_up()
        };

        for next in self.scene.nearest_first(rect, Metric::cast(leg.step, radius), 1.0, self.mask) {
            let Next::Candidate { id, bound } = next else { continue };
            if bound > limit(first) {
                break;
            }
            let mut corners = Default::default();
            let obstacle = self.scene.slot(id).shape.as_shape().proxy(&mut corners);
            let Some(obstacle) = obstacle.filter(|_| !self.has_passed(id)) else { continue };
            let mover = Convex { radius: self.radius_against(obstacle), ..self.local };
            let metric = Metric::cast(leg.step, radius + f64::from(obstacle.bounds().radius));
            search_parts(
                Proxy::sharp(&diagonal),
                &obstacle,
                metric,
                limit(first),
                &mut |_, part| {
                    let mut block = self.block(Pair::new(mover, part.convex), leg)?;
                    (block.id, block.edge) = (id, edge_number(obstacle, part.edge));
                    (block.rank.2, block.rank.3) =
                        (-off_edge(obstacle, part.edge, block.point), -i64::from(id));
                    first = Some(first.map_or(block, |first| first.or_sooner(block)));
                    Some(limit(first))
                },
            );
        }
        first
    }

    /// How one convex part stops the leg, if it does.
    ///
    /// Where they meet, any axis along which they overlap by no more than a graze could be the
    /// normal. If the mover is not closing along one of those, it can never get deeper, and is free.
    /// Otherwise the normal is the one that hinders it least.
    fn block(&self, pair: Pair<'_>, leg: Leg) -> Option<Block> {
        let (t, _, meets) = pair.shifted(leg.from).advance(leg.step, 1.0);
        if !meets {
            return None;
        }
        let (mut at, length) = (leg.from + leg.step * t, sqrt(leg.step.length_squared()));
        let (there, slop) =
            (pair.shifted(at), self.slop(at, pair.a.radius, Rect::around(pair.b.vertices)));
        let (nearest, noise) = (there.axis(), NOISE * there.size());
        let closing = |axis: Axis| -axis.normal.dot(leg.step);
        let slack = |axis: Axis| axis.separation - pair.radius_sum() + slop(axis.normal);
        let is_free = |axis: Axis| {
            let sine = if leg.sliding { SEAM_SINE } else { ROUNDED_SINE };
            closing(axis) <= NOISE * length
                || closing(axis) <= sine * length && closing(axis) * (1.0 - t) <= slack(axis)
        };

        let (mut free, mut one_way) = (is_free(nearest), true);
        let mut gentlest_of = |faces: &mut dyn Iterator<Item = Axis>| {
            let faces = faces.filter(|&face| slack(face) >= 0.0).inspect(|&face| {
                free |= is_free(face);
                one_way &= face.normal.dot(nearest.normal) > 1.0 - SEAM_SINE;
            });
            faces.min_by(|&a, &b| compare(closing(a), closing(b)))
        };
        // Prefer the obstacle's normal. Flush obstacles share it, so the slide crosses their seam straight.
        let own = gentlest_of(&mut there.faces_of_b());
        let gentlest = own.or(gentlest_of(&mut there.swapped().faces_of_b().map(Axis::flipped)));
        // A round corner has an axis in every direction, so also one square to the motion.
        let aside = leg.step.perp() / length;
        if free
            || gentlest.is_none()
                && [aside, -aside].into_iter().any(|normal| slack(there.along(normal)) >= 0.0)
        {
            return None;
        }

        let axis = gentlest.unwrap_or(nearest);
        if (axis.separation - pair.radius_sum()).abs() <= 4.0 * noise {
            // Land on the surface itself. Against a level or upright one this is exact.
            at += axis.normal
                * (pair.radius_sum() - pair.along(axis.normal).separation - axis.normal.dot(at));
        }
        let point = there.nearest().1 + nearest.normal * f64::from(pair.b.radius);
        // Any later and the mover is more than a graze away, or deep enough to meet a seam.
        let together =
            min(slop(DVec2::X) + slop(DVec2::Y), slop(axis.normal) / 2.0 * length / closing(axis))
                / length;
        Some(Block {
            id: 0,
            edge: None,
            t,
            normal: axis.normal,
            at,
            point,
            rank: (one_way, closing(axis), 0.0, 0),
            together,
        })
    }
}

impl Block {
    fn or_sooner(self, other: Self) -> Self {
        let (early, late) = if other.t < self.t { (other, self) } else { (self, other) };
        if late.t > early.t + early.together || late.rank <= early.rank {
            return early;
        }
        // It goes first, but the mover may go no deeper into the earlier one to reach it.
        let is_level = late.t - early.t <= early.together * SEAM_SINE;
        Self { t: early.t, at: if is_level { late.at } else { early.at }, ..late }
    }
}
