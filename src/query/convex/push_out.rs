//! The shortest `f32` move that frees one small convex shape from another.
//!
//! The separating axis gives that move in `f64`. Rounding it, and then each vertex, may leave the shapes a float step
//! inside each other, so the move is snapped to one that an exact test finds free.

use super::exit::Exit;
use super::overlap::parts_penetrate;
use super::pair::{Axis, Pair};
use crate::float::ulp;
use crate::shape::{Bounds, Convex, Point, ShapeRef, hull, valid_pair};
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
        hull::translated(a.given_vertices(own), push, is_apart) == Some(true)
    };

    let mut exits = exits(Pair::new(own, other));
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
type Exits = [Option<Exit>; 2 * Convex::SMALL + 1];

/// The moves that leave a pair just touching: one along the normal of each face, and one along the best axis of all, which
/// may be that of two round corners.
fn exits(pair: Pair<'_>) -> Exits {
    let noise = pair.noise();
    let exit = |axis: Axis, is_flat: bool| Exit { is_flat, noise, ..Exit::along(pair, axis) };
    let mut exits = [None; _];
    exits[0] = Some(exit(pair.axis(), false));
    for (place, face) in exits[1..].iter_mut().zip(pair.faces()) {
        *place = Some(exit(face, true));
    }
    exits
}

fn take_best(exits: &mut Exits) -> Option<Exit> {
    let mut best: Option<(usize, Exit)> = None;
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
    pub fn offer(&mut self, exit: &Exit, is_free: &mut dyn FnMut(Point) -> bool) -> bool {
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
