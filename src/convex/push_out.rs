//! The shortest `f32` move that frees one small convex shape from another.
//!
//! The separating axis gives that move in `f64`. Rounding it, and then each vertex, may leave the shapes a float step
//! inside each other, so the move is snapped to one that an exact test finds free.
//!
//! A place on the surface, and the way from it to an `f32` offset that is free when tested exactly.

use super::minkowski::{Axis, ConvexPair};
use super::overlap::parts_penetrate;
use crate::math::{Both, is_greater, max, sqrt, ulp, unit};
use crate::shape;
use crate::shape::{Bounds, Convex, Point, ShapeRef, valid_pair};
use glam::DVec2;

/// A push that is within this many float steps of its exit ends the search. Law 7 allows eight.
const MAX_NUDGE: f64 = 6.0;

/// The shortest move of at most `max` that frees `a` from `b`. Both are small and convex.
#[inline(never)]
pub fn push_out(a: &ShapeRef<'_>, b: &ShapeRef<'_>, max: f32) -> Option<Point> {
    let mut corners = Default::default();
    let pair = valid_pair(a, b, &mut corners).filter(|&(own, other)| parts_penetrate(own, other));
    let Some((own, other)) = pair else { return Some(Point::ZERO) };
    let is_free = &mut |push: Point| {
        let is_apart = |moved: &[Point]| !parts_penetrate(Convex::new(moved, own.radius), other);
        shape::with_translated_hull(a.given_vertices(own), push, is_apart) == Some(true)
    };

    let mut exits = exits(ConvexPair::new(own, other));
    let mut shortest = ShortestPush::new(own.bounds(), max);
    // The first is nearly always the last. It fails only if it is too long, or would leave the range of `f32`.
    while let Some(exit) = take_best(&mut exits) {
        if shortest.offer(&exit, is_free) || exit.length() > f64::from(max) {
            break;
        }
    }
    shortest.push
}

/// An exit for each face of two small shapes, and one more.
type Exits = [Option<Depenetration>; 2 * Convex::SMALL + 1];

/// The moves that leave a pair just touching: one along the normal of each face, and one along the best axis of all, which
/// may be that of two round corners.
fn exits(pair: ConvexPair<'_>) -> Exits {
    let error_bound = pair.error_bound();
    let exit = |axis: Axis, is_flat: bool| Depenetration {
        is_flat,
        error_bound,
        ..Depenetration::along(pair, axis)
    };
    let mut exits = [None; _];
    exits[0] = Some(exit(pair.axis(), false));
    for (place, face) in exits[1..].iter_mut().zip(pair.faces()) {
        *place = Some(exit(face, true));
    }
    exits
}

fn take_best(exits: &mut Exits) -> Option<Depenetration> {
    let mut best: Option<(usize, Depenetration)> = None;
    for (index, exit) in exits.iter().enumerate() {
        if let Some(exit) = exit.filter(|exit| best.is_none_or(|(_, best)| exit.beats(&best))) {
            best = Some((index, exit));
        }
    }
    exits[best?.0].take()
}

/// The shortest push that some exits have given so far.
pub struct ShortestPush {
    /// Those of the shape that is pushed.
    bounds: Bounds,
    max: f32,
    pub push: Option<Point>,
}

impl ShortestPush {
    pub fn new(bounds: Bounds, max: f32) -> Self {
        Self { bounds, max, push: None }
    }

    /// Snaps an exit to a push that `is_free`, and keeps that if it is the best. Returns whether the search may end.
    ///
    /// In a wedge the nearest room for rounding may be so far out that another exit is nearer.
    pub fn offer(&mut self, exit: &Depenetration, is_free: &mut dyn FnMut(Point) -> bool) -> bool {
        let length = |push: Point| push.as_dvec2().length();
        let is_allowed = &mut |push: Point| length(push) as f32 <= self.max && is_free(push);
        let Some(new) = exit.snapped(DVec2::ZERO, self.bounds, DVec2::ZERO, is_allowed) else {
            return false;
        };
        let nudge = MAX_NUDGE * ulp(self.bounds.extent(exit.offset).max_element());
        let is_close = |push: Point| length(push) <= exit.length() + nudge;
        let allowance = if is_close(new) { nudge } else { 0.0 };
        if self.push.is_none_or(|old| length(new) < length(old) + allowance) {
            self.push = Some(new);
        }
        self.push.is_some_and(is_close)
    }
}

/// In a narrow wedge a shape must back out much further than it is sunk. This is how many times, at most.
pub const NARROWEST_WEDGE: f64 = 128.0;

/// A place on the surface.
#[derive(Clone, Copy)]
pub struct Depenetration {
    /// From the origin of the search.
    pub offset: DVec2,
    /// Of the face that it is on, and of the one that crosses there. At a foot they are the same.
    pub normals: [DVec2; 2],
    /// Whether the face that it is on is straight.
    pub is_flat: bool,
    /// Far above the error of `offset`.
    pub error_bound: f64,
    /// Whether the shape is surely free there, before any rounding.
    pub is_clear: bool,
}

impl Depenetration {
    /// The move along an axis that leaves a pair just touching.
    pub fn along(pair: ConvexPair<'_>, axis: Axis) -> Self {
        let offset = axis.normal * -pair.gap(axis);
        Self {
            offset,
            normals: [axis.normal; 2],
            is_flat: false,
            error_bound: 0.0,
            is_clear: false,
        }
    }

    pub fn length(&self) -> f64 {
        sqrt(self.offset.dot(self.offset))
    }

    /// Equally short ways are told apart without favouring left or right, nor up or down, until nothing
    /// else is left. So a mirrored level gives a mirrored way.
    #[inline(never)]
    pub fn beats(&self, other: &Self) -> bool {
        let key = |exit: &Self| {
            // Where an arc ends on a flat face, that has the truer normal.
            let flatness = if exit.is_flat { f64::MAX } else { 0.0 };
            // A corner belongs to the deeper of its two faces.
            let (DVec2 { x, y }, depth) = (exit.offset, exit.offset.dot(exit.normals[0]));
            [-exit.length(), y.abs(), y, x, flatness, depth]
        };
        is_greater(key(self), key(other), max(self.error_bound, other.error_bound))
    }

    /// The first offset that `is_free` accepts, among the nearest to `origin + self.offset` and some more that
    /// are a little further out. `bounds` are those of the shape that it will move.
    ///
    /// If the exit was found with the shape as it was rounded at some `base`, it may be off by a float step of that place,
    /// which can be far more than one here. Otherwise `base` is zero.
    pub fn snapped(
        &self,
        base: DVec2,
        bounds: Bounds,
        origin: DVec2,
        is_free: &mut dyn FnMut(Point) -> bool,
    ) -> Option<Point> {
        let (target, [first, second]) = (origin + self.offset, self.normals);
        // Rounding to `f32` takes the noise off any number but zero, and an exact fit has no room for it.
        let target =
            DVec2::select(target.abs().cmple(DVec2::splat(self.error_bound)), DVec2::ZERO, target);
        let ulps = bounds
            .extent(target)
            .max(target.abs())
            .max(base.abs())
            .map(|extent| max(ulp(extent), 8.0 * self.error_bound));
        // The move that clears both faces by one float step. Rounding the offset and then each vertex takes
        // at most that much away.
        let margin = max(first.abs().dot(ulps), second.abs().dot(ulps));
        let half_angle_sine = (first + second).length() / 2.0;
        let outwards = if half_angle_sine * NARROWEST_WEDGE > 1.0 {
            unit(first + second) * (margin / half_angle_sine)
        } else {
            first * margin
        };
        // An exact fit may need the rounding to be used up, by aiming just under half a step too deep.
        const SHARES: [f64; 7] = [0.0, 0.25, 0.5, -0.24, -0.49, 1.0, 2.0];
        // A third face, as in a shaft, may leave only a step in some other direction.
        const AROUND: [[i8; 2]; 8] =
            [[0, 1], [0, -1], [1, 0], [-1, 0], [1, 1], [-1, 1], [1, -1], [-1, -1]];
        // The end of a face may be barred where the face itself is not.
        let along = first.perp() * (4.0 * ulps.max_element());
        let mut last = Point::NAN;
        for index in 0..SHARES.len() + 2 * AROUND.len() + 2 {
            let step = index.saturating_sub(SHARES.len());
            let nudge = match (SHARES.get(index), step) {
                (Some(&share), _) => outwards * share,
                (None, 16) => outwards + along,
                (None, 17) => outwards - along,
                _ => DVec2::from(AROUND[step % 8].both(f64::from)) * ulps * (1 + step / 8) as f64,
            };
            let offset = (target + nudge).as_vec2();
            if offset != last && is_free(offset) {
                return Some(offset);
            }
            last = offset;
        }
        None
    }
}
