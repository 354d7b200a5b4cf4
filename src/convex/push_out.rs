//! The shortest `f32` move that frees one small convex shape from another.
//!
//! In real numbers that is the minimum translation: along the separating axis, by the depth. But
//! the user gets an `f32` vector and adds it to `f32` vertices. Those two roundings may leave the
//! shapes a float step inside each other. So the translation is *snapped*: a few `f32` vectors
//! near it are tried in turn, until an exact test finds the moved shape free.
//!
//! ```text
//!       .     .     .     .        .  the translations that `f32` can name
//!                                  x  the minimum translation
//!       .     .     o     .        o  the snapped one
//!     -----------x-----------
//!       .     .     .     .        below the line, the shapes penetrate
//! ```
//!
//! [`Depenetration`] and [`ShortestPush`] also serve the search among many parts in `cspace`, where
//! a translation may end in a corner between two faces, or in a slot that only just fits.

use super::minkowski::{Axis, ConvexPair};
use super::overlap::parts_penetrate;
use crate::math::{Both, is_greater, max, pow2, sqrt, ulp, unit};
use crate::shape::{Bounds, Convex, Point, ShapeRef, valid_pair, with_translated_hull};
use glam::DVec2;

/// A push that is at most this many float steps longer than its depenetration ends the search. Law
/// 7 of `docs/guarantees.md` allows eight.
const MAX_EXCESS_ULPS: f64 = 6.0;

/// A slanted slot is tried for less than this many float steps along its longer axis. That finds a
/// place of whole steps for a slope of up to 5 in 6, and is about as far as law 7 allows.
const MAX_SLOT_ULPS: f64 = 6.0;

/// The greatest ratio that is allowed between how far a shape backs out of a narrow wedge and how
/// far it is sunk in either face. It is enough for a wedge of about one degree.
pub const NARROWEST_WEDGE: f64 = 128.0;

/// Returns the shortest move that frees `a` from `b`, or `None` if that is longer than `max`. It is
/// zero if `a` is free already or a shape is invalid. Both must be small and convex.
///
/// It is also `None` if no snapped move frees it, as at the edge of the range of `f32`.
#[inline(never)]
pub fn push_out(a: &ShapeRef<'_>, b: &ShapeRef<'_>, max: f32) -> Option<Point> {
    let mut corners = Default::default();
    let Some((own, other)) = valid_pair(a, b, &mut corners) else { return Some(Point::ZERO) };
    if !parts_penetrate(own, other) {
        return Some(Point::ZERO);
    }
    // A push is tested by translating the vertices just as the user will.
    let is_free = &mut |push: Point| {
        let is_free_at = |moved: &[Point]| !parts_penetrate(Convex::new(moved, own.radius), other);
        with_translated_hull(a.given_vertices(own), push, is_free_at) == Some(true)
    };

    let mut candidates = list_candidates(&ConvexPair::new(own, other));
    let mut shortest = ShortestPush::new(own.bounds(), max);
    // The first candidate nearly always ends the loop. It fails only if it is too long, or would
    // take the shape out of the range of `f32`.
    while let Some(candidate) = take_best(&mut candidates) {
        if shortest.offer(&candidate, is_free) || candidate.length() > f64::from(max) {
            break;
        }
    }
    shortest.push
}

/// The depenetrations of a pair that have not been tried yet. There is room for each face of two
/// small shapes, and one more.
type PairCandidates = [Option<Depenetration>; 2 * Convex::SMALL + 1];

/// Lists the translations that leave a pair just touching: one along the best axis of all, which
/// may be that of two round corners, and one along the normal of each face. The faces are in
/// reserve, in case the best cannot be snapped. The shapes must be small and valid, and penetrate.
fn list_candidates(pair: &ConvexPair<'_>) -> PairCandidates {
    let error_bound = pair.error_bound();
    let along = |axis: Axis| Depenetration::along(pair, axis, error_bound);
    let mut candidates = [None; _];
    candidates[0] = Some(along(pair.axis()));
    for (slot, face) in candidates[1..].iter_mut().zip(pair.faces()) {
        *slot = Some(Depenetration { is_flat: true, ..along(face) });
    }
    candidates
}

/// Removes and returns the candidate that [beats](Depenetration::beats) the rest. One is nearly
/// always enough, so they are not sorted.
fn take_best(candidates: &mut PairCandidates) -> Option<Depenetration> {
    let mut best: Option<(usize, Depenetration)> = None;
    for (index, candidate) in candidates.iter().enumerate() {
        if let Some(candidate) = *candidate
            && best.is_none_or(|(_, best)| candidate.beats(&best))
        {
            best = Some((index, candidate));
        }
    }
    let (index, _) = best?;
    candidates[index].take()
}

/// The shortest push that has come from snapping some depenetrations, which are offered shortest
/// first.
///
/// The first is not always enough. In a wedge, the nearest place with room for rounding may be so
/// far out that another depenetration gives a shorter push.
pub struct ShortestPush {
    /// The bounds of the shape that is pushed.
    bounds: Bounds,
    /// The length of the longest push that is allowed.
    max: f32,
    /// The best push so far.
    pub push: Option<Point>,
}

impl ShortestPush {
    /// Starts a search for a push of at most `max`, for a shape with these bounds. They are its box
    /// and radius before the push, and set the size of a float step.
    pub fn new(bounds: Bounds, max: f32) -> Self {
        Self { bounds, max, push: None }
    }

    /// Snaps a depenetration to a push that `is_free` accepts, and keeps that if it is the best.
    /// `is_free` tests exactly whether the shape is free after a push, and the depenetration must
    /// be measured from where the shape is.
    ///
    /// Returns whether the search may end. That is so when the best push is hardly longer than this
    /// depenetration, since no later one is shorter.
    pub fn offer(
        &mut self,
        depenetration: &Depenetration,
        is_free: &mut dyn FnMut(Point) -> bool,
    ) -> bool {
        let length = |push: Point| push.as_dvec2().length();
        let is_allowed = &mut |push: Point| length(push) as f32 <= self.max && is_free(push);
        let snapped = depenetration.snapped(DVec2::ZERO, self.bounds, DVec2::ZERO, is_allowed);
        let Some(new) = snapped else { return false };

        let largest_coordinate = self.bounds.extent(depenetration.offset).max_element();
        let max_excess = MAX_EXCESS_ULPS * ulp(largest_coordinate);
        let is_tight = |push: Point| length(push) <= depenetration.length() + max_excess;
        // A push that stayed at its own depenetration wins a near tie with one that did not.
        let allowance = if is_tight(new) { max_excess } else { 0.0 };
        if self.push.is_none_or(|old| length(new) < length(old) + allowance) {
            self.push = Some(new);
        }
        self.push.is_some_and(is_tight)
    }
}

/// A translation in `f64` that leaves a shape just touching what it overlapped. In configuration
/// space, it is a point on the boundary of the C-obstacles.
#[derive(Clone, Copy)]
pub struct Depenetration {
    /// The translation, from where the search for it began.
    pub offset: DVec2,
    /// The unit normal of the face that it ends on, and that of another face that crosses there. If
    /// there is no other, the two are the same.
    pub normals: [DVec2; 2],
    /// Whether the face that it ends on is known to be straight, and not the arc of a round corner.
    pub is_flat: bool,
    /// A length that is far above the error of `offset`.
    pub error_bound: f64,
    /// Whether the shape is known to be free there, before any rounding. If so, a caller that
    /// needs no `f32` position skips its exact test. A `false` proves nothing.
    pub is_clear: bool,
}

impl Depenetration {
    /// Returns the translation of `a` along an axis that leaves a pair just touching along it. The
    /// axis must have been measured on this pair.
    ///
    /// `error_bound` is the pair's, which a caller with many axes works out only once. The result
    /// is not known to be flat or clear, and a caller that knows more sets those fields.
    pub fn along(pair: &ConvexPair<'_>, axis: Axis, error_bound: f64) -> Self {
        Self {
            offset: axis.normal * -pair.surface_separation(axis),
            normals: [axis.normal; 2],
            is_flat: false,
            error_bound,
            is_clear: false,
        }
    }

    /// Returns the length of the translation, by which depenetrations are ranked.
    pub fn length(&self) -> f64 {
        sqrt(self.offset.dot(self.offset))
    }

    /// Whether this is to be preferred to another depenetration from the same start. The shorter
    /// one wins.
    ///
    /// Of two that are equally short to within the error bound, the more nearly vertical one wins.
    /// That favours no side, so a mirrored level gives a mirrored result. Only if that ties too
    /// does +y win, and then +x.
    #[inline(never)]
    pub fn beats(&self, other: &Self) -> bool {
        let key = |candidate: &Self| {
            let DVec2 { x, y } = candidate.offset;
            // The last two keys choose between the normals of one and the same translation. Where
            // an arc ends on a flat face, the flat face has the truer normal.
            let flatness = if candidate.is_flat { f64::MAX } else { 0.0 };
            // A corner belongs to the deeper of its two faces.
            let depth = candidate.offset.dot(candidate.normals[0]);
            [-candidate.length(), y.abs(), y, x, flatness, depth]
        };
        is_greater(key(self), key(other), max(self.error_bound, other.error_bound))
    }

    /// Snaps `origin + self.offset` to `f32`. Returns the first vector that `is_free` accepts, of
    /// the nearest one, those a few float steps from it that [`SnapNudges`] lists, and those that
    /// [`Self::snapped_in_slot`] tries. `None` means only that it refused those few.
    ///
    /// `origin` is zero if the caller wants a push. If it wants a position, `origin` is the one at
    /// which the search began.
    ///
    /// `bounds` are those of the shape that the vector will move, and so set the size of a step.
    ///
    /// `base` is zero, unless the depenetration was found for the shape as it was rounded at some
    /// position. It is then that position, whose float step may be far larger than the one here.
    pub fn snapped(
        &self,
        base: DVec2,
        bounds: Bounds,
        origin: DVec2,
        is_free: &mut dyn FnMut(Point) -> bool,
    ) -> Option<Point> {
        /// The least step, in error bounds, so that a step always outweighs the `f64` error. The
        /// value is empirical.
        const LEAST_STEP: f64 = 8.0;
        // Rounding to `f32` removes the `f64` error from any number but zero, and an exact fit has
        // no room for that error. So what is within the error bound of zero is made zero.
        let target = origin + self.offset;
        let is_zero = target.abs().cmple(DVec2::splat(self.error_bound));
        let target = DVec2::select(is_zero, DVec2::ZERO, target);

        let extents = bounds.extent(target).max(target.abs()).max(base.abs());
        let ulps = extents.map(|extent| max(ulp(extent), LEAST_STEP * self.error_bound));
        let nudges = SnapNudges::new(self.normals, ulps);
        let mut previous = Point::NAN;
        for index in 0..SnapNudges::COUNT {
            let snapped = (target + nudges.get(index)).as_vec2();
            // Small nudges often round alike, and the exact test is costly.
            if snapped != previous && is_free(snapped) {
                return Some(snapped);
            }
            previous = snapped;
        }
        self.snapped_in_slot(target, ulps.max_element(), is_free)
    }

    /// Tries the points near `target` that are exactly on a slanted face, and whose coordinates are
    /// multiples of `float_step`. Returns the first that `is_free` accepts. If a second face
    /// crosses at `target`, the tries lead away from that.
    ///
    /// A slanted slot that a shape fits exactly has no room for any rounding. But a move by whole
    /// float steps of the shape's largest coordinate seldom rounds a vertex.
    #[cold]
    #[inline(never)]
    fn snapped_in_slot(
        &self,
        target: DVec2,
        float_step: f64,
        is_free: &mut dyn FnMut(Point) -> bool,
    ) -> Option<Point> {
        let [normal, crossing_normal] = self.normals;
        // The nudges have tried all the whole steps that are near, if the face is along an axis.
        if normal.x * normal.y == 0.0 {
            return None;
        }
        let along = normal.perp() / normal.abs().max_element();
        let ahead = along * 1_f64.copysign(along.dot(crossing_normal));
        // An `f64` of this size counts in units of `float_step`, so a sum with it rounds to those.
        let large = 1.5 * pow2(52) * float_step;
        let mut gone = 0.0;
        while gone < MAX_SLOT_ULPS * float_step {
            let whole = (target + ahead * gone + large) - large;
            let is_on_face = (whole - target).dot(normal).abs() <= self.error_bound;
            if is_on_face && is_free(whole.as_vec2()) {
                return Some(whole.as_vec2());
            }
            gone += float_step;
        }
        None
    }
}

/// The small moves that [`Depenetration::snapped`] tries, in order:
///
/// 1. None, and then some shares of the move away from the faces.
/// 2. One float step in each of eight directions, and then two. A third face, as in a shaft, may
///    leave room only in some other direction.
/// 3. Away from the faces and a little along the first, each way. The end of a face may be blocked
///    where the face itself is not.
struct SnapNudges {
    /// The float step on each axis.
    ulps: DVec2,
    /// The move that clears both faces by one float step. Rounding the translation and then each
    /// vertex takes at most that much away.
    outwards: DVec2,
    /// The move that clears the first face alone.
    off_first: DVec2,
    /// A move of a few float steps along the first face.
    sideways: DVec2,
}

impl SnapNudges {
    /// The shares of `outwards` to try. The negative ones are shares of `off_first`, and are for an
    /// exact fit. That may need the rounding to be used up, by aiming just under a quarter or a
    /// half of a step behind the face.
    const SHARES: [f64; 7] = [0.0, 0.25, 0.5, -0.24, -0.49, 1.0, 2.0];

    /// The eight directions to step in, those along an axis first.
    const DIRECTIONS: [[i8; 2]; 8] =
        [[0, 1], [0, -1], [1, 0], [-1, 0], [1, 1], [-1, 1], [1, -1], [-1, -1]];

    /// The length of `sideways` in float steps. The value is empirical.
    const SIDEWAYS_ULPS: f64 = 4.0;

    /// How many nudges there are.
    const COUNT: usize = Self::SHARES.len() + 2 * Self::DIRECTIONS.len() + 2;

    /// Works out the nudges for a depenetration with these unit normals. `ulps` is the float step
    /// on each axis, at the place where it ends.
    #[inline]
    fn new([first, second]: [DVec2; 2], ulps: DVec2) -> Self {
        // The most that a float step on each axis can move the shape along either normal.
        let margin = max(first.abs().dot(ulps), second.abs().dot(ulps));
        // The sine of half the angle of the free wedge between the faces. It is 1 for one face.
        let half_angle_sine = (first + second).length() / 2.0;
        let outwards = if half_angle_sine * NARROWEST_WEDGE > 1.0 {
            unit(first + second) * (margin / half_angle_sine)
        } else {
            // The faces are all but opposite, as in a slot, so no short move clears both.
            first * margin
        };
        let off_first = first * first.abs().dot(ulps);
        let sideways = first.perp() * (Self::SIDEWAYS_ULPS * ulps.max_element());
        Self { ulps, outwards, off_first, sideways }
    }

    /// Returns the nudge with an index below [`Self::COUNT`]. Each is worked out only when it is
    /// asked for, since the search stops at the first that frees the shape.
    #[inline]
    fn get(&self, index: usize) -> DVec2 {
        if let Some(&share) = Self::SHARES.get(index) {
            return if share < 0.0 { self.off_first * share } else { self.outwards * share };
        }
        let index = index - Self::SHARES.len();
        let (round, direction) = (index / Self::DIRECTIONS.len(), index % Self::DIRECTIONS.len());
        // Rounds 0 and 1 take one float step and two. Round 2 has only the two sideways nudges.
        match (round, direction) {
            (2, 0) => self.outwards + self.sideways,
            (2, _) => self.outwards - self.sideways,
            _ => {
                let steps = (1 + round) as f64;
                DVec2::from(Self::DIRECTIONS[direction].both(f64::from)) * self.ulps * steps
            }
        }
    }
}
