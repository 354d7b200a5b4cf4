//! The proof that a mover is free, from the C-obstacles that its move has gathered already.
//!
//! A move tests its start and its end exactly, and each test would search the level again. But a
//! solid convex shape is free just if it penetrates no part, and is not inside a fill. The few
//! parts that it all but touches are in the cache. And a mover that has come by casts from a free
//! start has crossed no edge, so it is known to be in no fill.

use super::colliders::ColliderFilter;
use super::shape::Mover;
use super::surroundings::Surroundings;
use crate::composite::Proxy;
use crate::convex::parts_penetrate;
use crate::cspace::{CObstacle, is_in_fill};
use crate::math::{to_f32, ulp};
use crate::shape::{Convex, Corners, Point};
use crate::work::Budget;
use glam::DVec2;

/// How far from the translation, in float steps, a position can be tested. That is enough for the
/// rounding of a move's end, unless it is in a narrow wedge.
const REACH_ULPS: f64 = 8.0;

/// The most parts that a mover can all but touch, for the proof to hold. It is empirical.
const MAX_TOUCHING: usize = 6;

/// How a mover has come to a translation.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    /// By casts from a free start, among all of the colliders that it is now tested against.
    ByCasts,
    /// In any other way, so it may be inside a fill.
    Unknown,
}

/// The parts that a mover all but touches at one translation, where it is in no fill.
pub struct TouchingParts {
    /// The unrounded position.
    position: DVec2,
    /// A position that is within this of that one on both axes can be tested.
    reach: f64,
    /// The first `len` are in use.
    parts: [TouchingPart; MAX_TOUCHING],
    len: usize,
}

/// A copy of a part of up to four vertices.
#[derive(Clone, Copy, Default)]
struct TouchingPart {
    /// The first `len` are in use.
    vertices: Corners,
    len: usize,
    radius: f32,
}

impl TouchingParts {
    /// Lists the parts around a translation, of the colliders that `filter` keeps. `None` unless
    /// they are cached, and the mover is small, convex, thick and in no fill.
    pub fn of(
        mover: &Mover<'_>,
        translation: DVec2,
        arrival: Arrival,
        surroundings: &Surroundings<'_>,
        filter: &dyn ColliderFilter,
    ) -> Option<Self> {
        let shape = mover.proxy().small()?;
        let slop = mover.slop_at(translation);
        let position = mover.base + translation;
        let float_step = slop.ulps().max(position.abs().map(ulp)).max_element();
        let reach = REACH_ULPS * float_step;
        // A vertex goes as far as the position does on both axes, and is then rounded.
        let listed_reach = 2.0 * reach;
        if slop.may_be_thin(2.0 * listed_reach) {
            return None;
        }

        let mut touching = Self { position, reach, parts: Default::default(), len: 0 };
        let has_failed = surroundings.with_cspace(mover, filter, |cspace| {
            !cspace.is_cached(translation, listed_reach)
                || cspace.any_near(translation, listed_reach, |obstacle| {
                    let (separation, _) = obstacle.separating_face(translation);
                    separation.length <= listed_reach && touching.add(obstacle).is_none()
                })
        });
        let is_in_fill = || {
            let sum =
                shape.vertices.iter().fold(DVec2::ZERO, |sum, vertex| sum + vertex.as_dvec2());
            let center = to_f32(sum / shape.vertices.len() as f64 + translation);
            is_in_fill(&surroundings.colliders(filter), center, &Budget::default())
        };
        (!has_failed && (arrival == Arrival::ByCasts || !is_in_fill())).then_some(touching)
    }

    /// Returns what [`Mover::is_free`] would for the same mover, if `position` is within reach.
    pub fn is_free(&self, mover: &Mover<'_>, position: Point) -> Option<bool> {
        let is_in_reach = (position.as_dvec2() - self.position).abs().max_element() <= self.reach;
        is_in_reach.then(|| {
            mover.if_placed(position, &mut |placed: &Proxy<'_>| {
                let is_penetrated = |placed: Convex<'_>| {
                    let mut parts = self.parts[..self.len].iter();
                    parts.any(|part| {
                        parts_penetrate(
                            placed,
                            Convex::new(&part.vertices[..part.len], part.radius),
                        )
                    })
                };
                placed.small().is_some_and(|placed| !is_penetrated(placed))
            })
        })
    }

    /// Adds the level's part in an obstacle. `None` if there is no room for it.
    fn add(&mut self, obstacle: &CObstacle<'_>) -> Option<()> {
        let part = self.parts.get_mut(self.len)?;
        part.radius = obstacle.other_radius;
        // The corners go once round the part, and stay at each of its vertices for a while.
        for (index, corner) in obstacle.corners.iter().enumerate() {
            if corner.other != obstacle.after(index).other {
                *part.vertices.get_mut(part.len)? = corner.other;
                part.len += 1;
            }
        }
        if part.len == 0 {
            part.vertices[0] = obstacle.corners[0].other;
            part.len = 1;
        }
        self.len += 1;
        Some(())
    }
}
