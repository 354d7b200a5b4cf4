//! The walk along one face of an obstacle, to its nearest point at which the mover is free.
//!
//! A walk starts at the face's *foot*, its nearest point to the origin of the search, and goes one
//! way, so that each point is further from the origin than the last. Whether a point is free can
//! change only where something crosses the face, so the walk jumps from crossing to crossing.
//!
//! ```text
//!          +---------+
//!          |  B   +--+------+
//!          |      :  :   C  |            0  the foot, which B covers: jump to B's side
//!     -----+---0--+--1------2------      1  C covers that: jump to C's side
//!       A      :                         2  nothing covers it: offer it to the caller
//!              * origin
//! ```
//!
//! At each point, [`DepenetrationSearch::examine`] tries the reasons for which it may not be free,
//! the cheapest first. Each reason also says where it stops being true, which is the next point:
//!
//! | The point is | Jump to |
//! |---|---|
//! | on the side of an arc that faces the origin | where the arc turns away |
//! | in a box that is known to be blocked | the side of the box |
//! | in a fill, as is all the rest of the face | nowhere: the walk ends |
//! | inside another obstacle | where the face comes out of that |
//! | one at which a witness is in a fill | where the witness meets an edge |
//! | well inside a shadow | the edge of the shadow |
//! | refused for any other reason | the next crossing with any obstacle or shadow |
//!
//! A *candidate* is a point of the walk in the form that the search's caller accepts or refuses,
//! through `accept`. A *shadow* is the candidates that such a caller refuses because one part is in
//! the way to them. A *blocked box* is a box of offsets all through which the shapes overlap, and
//! the *inner disc* is a disc inside the mover. `shortcuts.rs` finds both. A *witness* is a point
//! of one shape that is deep in a fill of the other, and `witness.rs` finds those.
//!
//! The search, in `mod.rs`, looks for the shortest move that frees the mover. It starts at the
//! translation `origin`, and an *offset* is a translation less that. It walks faces in *rounds*,
//! each out to a larger `radius`. It keeps the `best` candidate that has been accepted, and a
//! `lower_bound` on the length of any that frees the mover. It is *hard* once it has taken many
//! steps, and gives up when its budget is spent. `cspace` is the source of its obstacles.
//!
//! A candidate's first normal is the face's, and its second is that of whatever crosses there. It
//! `is_clear` if the mover is known to be free there before rounding, which spares an exact test. A
//! `float_step` is the mover's. Where a length is widened by one or two of those, or of error
//! bounds, that is a margin for rounding.

use super::boundary::{Curve, FaceCursor, FacePoint, ObstacleFace};
use super::shortcuts::{ChordFinder, stays_solid};
use super::witness::WitnessFinder;
use super::{Accept, DepenetrationSearch, HARD_STEPS, OBSTACLE_STEPS, ShadowHooks};
use crate::bvh::break_if;
use crate::composite::Part;
use crate::convex::Depenetration;
use crate::cspace::gather::{CSpace, RecentObstacles};
use crate::cspace::internal_edges::{may_be_uncovered, share_internal_edge, uncovered_part};
use crate::cspace::obstacle::CObstacle;
use crate::cspace::tolerances::{
    CHORD_INSET_ULPS, FLUSH_PROBE_ERROR_BOUNDS, FLUSH_PROBE_RATIO, NARROW_WEDGE_COSINE,
    ROUNDING_MARGIN_ULPS, SAME_CROSSING_ULPS,
};
use crate::math::{Both, max, min, sqrt};
use crate::shape::{Bounds, Convex};
use core::cell::Cell;
use core::ops::ControlFlow;
use glam::DVec2;

/// The budget's steps for one point of a walk, besides its searches of the level. Empirical.
const POINT_STEPS: i32 = 5;

/// The budget's steps for building an obstacle and crossing all its faces with the walk's.
const CROSSING_STEPS: i32 = 2 * OBSTACLE_STEPS;

/// The budget's steps for asking the caller what casts a shadow on a point. Empirical.
const SHADOW_STEPS: i32 = 24;

/// Each time the caller refuses a candidate, the stride down a narrow wedge grows by this factor,
/// so that a few tries span any length. Empirical.
const STRIDE_GROWTH: f64 = 16.0;

/// The two ways along a face, as signs of the change in its parameter.
const FORWARDS: f64 = 1.0;
const BACKWARDS: f64 = -1.0;

/// One walk along a face, in one direction.
struct FaceWalk<'a> {
    cspace: &'a CSpace<'a>,
    /// The obstacle whose face it is.
    obstacle: &'a CObstacle<'a>,
    /// Where the walk is on the face, and where it will jump to next.
    cursor: FaceCursor<'a>,
    /// The same point, in the form that the caller gets.
    candidate: Depenetration,
    /// Points that are nearer to the origin than this are known not to be free.
    inner_radius: f64,
    /// The walk ends at this distance from the origin.
    outer_radius: f64,
    /// How far to go on in a narrow wedge, after the caller has refused a candidate.
    stride: f64,
}

/// Why a point that no obstacle covers was not taken.
#[derive(Clone, Copy, PartialEq)]
enum PointRefusal {
    /// The search itself knows that the mover is not free there.
    Blocked,
    /// The caller refused it, perhaps only because it does not round to a free position.
    ByCaller,
}

/// From faces to points.
impl DepenetrationSearch<'_> {
    /// Walks each face of an obstacle that may have a candidate within `radius` of the origin. An
    /// accepted candidate is left in `best`. This is the search's only way into this file.
    /// `obstacle` must be one of those of `cspace`, and `covers` are those that have covered points
    /// of the search's earlier walks.
    #[inline(never)]
    pub(super) fn walk_faces(
        &mut self,
        cspace: &CSpace<'_>,
        covers: &mut RecentObstacles,
        obstacle: &CObstacle<'_>,
        radius: f64,
        accept: Accept<'_>,
    ) {
        let error_bound = obstacle.error_bound;
        let float_step = self.float_step(DVec2::ZERO);
        let tolerance = float_step + error_bound;
        let reach = self.best.map_or(radius, |best| min(best.length(), radius)) + 2.0 * error_bound;
        obstacle.for_each_face(self.origin, max(reach, tolerance), &mut |face: &ObstacleFace| {
            // A minimum translation ends on at least one face that the origin is behind, so there
            // is no need to walk the others.
            let least_distance = -(tolerance + self.origin_error);
            if matches!(face.curve, Curve::Line { distance, .. } if distance < least_distance) {
                return;
            }
            // Leave out what the next edges of an outline or a grid cover, as none of it is free.
            let Some(face) = &uncovered_part(obstacle, *face, tolerance) else { return };
            for_each_start(face, &mut |start, direction| {
                let mut walk = FaceWalk {
                    cspace,
                    obstacle,
                    cursor: FaceCursor::new(face, start.param, direction, float_step, error_bound),
                    candidate: Depenetration {
                        offset: start.offset,
                        normals: [start.normal; 2],
                        is_flat: matches!(face.curve, Curve::Line { .. }),
                        error_bound,
                        is_clear: false,
                    },
                    inner_radius: self.lower_bound - float_step - 2.0 * error_bound,
                    outer_radius: radius + error_bound,
                    stride: 2.0 * float_step,
                };
                self.walk(&mut walk, covers, accept);
            });
        });
    }

    /// Goes from point to point until one is accepted, or none that is left could be the best.
    /// `walk` must be at its start, with nothing offered to its cursor yet.
    fn walk(&mut self, walk: &mut FaceWalk<'_>, covers: &mut RecentObstacles, accept: Accept<'_>) {
        if !walk.skip_inner_radius() {
            return;
        }
        while self.is_worth_examining(walk) {
            self.budget.spend(POINT_STEPS);
            walk.cursor.float_step = self.float_step(walk.candidate.offset);
            // The offers at the last point may have raised this.
            walk.cursor.error_bound = walk.obstacle.error_bound;
            if self.examine(walk, covers, accept).is_break() || !walk.advance() {
                return;
            }
        }
    }

    /// Whether the walk's point is within its radius, beats the best so far and leaves the mover in
    /// the range of `f32`, and there is budget left to examine it. A false ends the walk, since its
    /// later points are further still.
    fn is_worth_examining(&self, walk: &FaceWalk<'_>) -> bool {
        let candidate = &walk.candidate;
        // Only the vertices must be finite, so the radius is left out.
        let core = Bounds { radius: 0.0, ..self.bounds };
        candidate.length() <= walk.outer_radius
            && self.best.is_none_or(|best| candidate.beats(&best))
            && core.extent(self.origin + candidate.offset).as_vec2().is_finite()
            && !self.is_spent()
    }

    /// Decides whether the walk's point is free. If it is not, the cursor is offered the points at
    /// which that may change. Breaks if the point is accepted, or the rest of the face is blocked.
    fn examine(
        &mut self,
        walk: &mut FaceWalk<'_>,
        covers: &mut RecentObstacles,
        accept: Accept<'_>,
    ) -> ControlFlow<()> {
        let Depenetration { offset, normals: [normal, _], .. } = walk.candidate;
        let tolerance = walk.cursor.float_step + walk.obstacle.error_bound;
        // A minimum translation ends on some face that the origin is behind, and is found there.
        let faces_origin = offset.dot(normal) < -(tolerance + self.origin_error);
        // Testing the fills repays its cost only once the origin is known not to be free.
        let is_origin_blocked = self.lower_bound > 0.0;
        if faces_origin {
            walk.cursor.offer_horizons();
        } else if let Some(blocked) = self.blocked.holding([offset; 2], tolerance) {
            walk.cursor.offer_box_sides(blocked);
        } else if is_origin_blocked && self.is_rest_of_face_buried(walk) {
            return ControlFlow::Break(());
        } else {
            let is_skipped = self.skip_recent_cover(walk, covers)
                || self.skip_known_witness(walk)
                || self.has_met_shadow && self.skip_shadow(walk)
                || self.skip_cover(walk, covers);
            if !is_skipped {
                return self.offer_to_caller(walk, accept);
            }
        }
        ControlFlow::Continue(())
    }

    /// Whether the mover's inner disc holds a point of a fill all along the rest of the face. If
    /// so, none of it is free, and one test ends the walk. Only the middle of the rest is tried, so
    /// a false proves nothing.
    fn is_rest_of_face_buried(&self, walk: &FaceWalk<'_>) -> bool {
        let (middle, reach) = walk.disc_around_rest();
        let float_step = walk.cursor.float_step;
        self.inner_disc.is_some_and(|disc| reach + ROUNDING_MARGIN_ULPS * float_step < disc.radius)
            && self.is_buried(middle, float_step)
    }
}

/// Points that another obstacle covers.
impl DepenetrationSearch<'_> {
    /// Whether an obstacle that covered an earlier point covers this one. If so, the cursor is
    /// offered the points where the face comes out of it.
    ///
    /// The next point is often in the same obstacle, so this spares a search of the level. Only the
    /// last few are kept, so after a false [`Self::skip_cover`] must still be tried.
    fn skip_recent_cover(&self, walk: &mut FaceWalk<'_>, covers: &mut RecentObstacles) -> bool {
        let at = self.origin + walk.candidate.offset;
        let Some((cover, separation)) = covers.deepest(at) else { return false };
        let is_covered = walk.is_covered_by(&cover, separation);
        if is_covered {
            walk.cursor.offer_crossings(&cover, self.origin);
        }
        is_covered
    }

    /// Whether any obstacle of the level covers the walk's point. If so, the cursor is offered the
    /// points where the face comes out of it. If not, the candidate's `is_clear` is worked out. A
    /// false does not prove the point free: the mover may be in a fill, or overlap by less than a
    /// float step.
    fn skip_cover(&mut self, walk: &mut FaceWalk<'_>, covers: &mut RecentObstacles) -> bool {
        let FaceWalk { cspace, obstacle: walked, .. } = *walk;
        let at = self.origin + walk.candidate.offset;
        let is_solid = stays_solid(self.thickness, walk.cursor.float_step);
        // Whether the mover's part is a point or a line along the face, and no edge of an outline
        // or a grid.
        let has_no_width = !is_solid
            && walked.own_edge.is_none()
            && walked.own_width(walk.candidate.normals[0]) <= walked.error_bound;
        // A solid convex mover is surely free at a point that is inside no obstacle.
        walk.candidate.is_clear = is_solid;

        self.budget.spend(self.level_search_steps);
        cspace.any_near(at, 0.0, |obstacle| {
            self.budget.spend(1 + OBSTACLE_STEPS);
            let separation = obstacle.nearest(at).length;
            walk.candidate.is_clear &= separation >= -walk.error_bound_with(obstacle);
            let is_covered = walk.is_covered_by(obstacle, separation)
                || has_no_width && self.runs_along_internal_edge(walk, obstacle, separation);
            if !is_covered {
                return false;
            }
            walk.cursor.offer_crossings(obstacle, self.origin);
            covers.keep(obstacle);
            if self.wants_blocked_boxes() {
                self.learn_blocked_boxes(obstacle, walk);
            }
            true
        })
    }

    /// Whether `neighbour` lies flush against the face from the walk's point onwards. `separation`
    /// is that of the point from `neighbour`.
    ///
    /// A mover with no width overlaps neither part at an internal edge, but may not lie along it.
    /// So the obstacle on the far side counts as covering the face. Call it only for such a mover.
    fn runs_along_internal_edge(
        &self,
        walk: &FaceWalk<'_>,
        neighbour: &CObstacle<'_>,
        separation: f64,
    ) -> bool {
        let at = self.origin + walk.candidate.offset;
        let normal = walk.candidate.normals[0];
        let error_bound = walk.error_bound_with(neighbour);
        // A point a little way ahead, and only just off the face.
        let ahead = normal.perp() * (walk.cursor.direction * FLUSH_PROBE_RATIO);
        let probe = at + (normal + ahead) * FLUSH_PROBE_ERROR_BOUNDS * error_bound;
        // For a point, configuration space is the level itself. For a line, obstacles can be flush
        // when their parts are not.
        let is_point = || self.bounds.diagonal() == 0.0;
        // A round part makes no internal edge, however narrow the cusp beside it.
        separation <= error_bound
            && neighbour.other_radius == 0.0
            && (is_point() || share_internal_edge(walk.obstacle, neighbour, normal))
            && neighbour.nearest(probe).length < -2.0 * error_bound
    }
}

/// Points at which a witness shows an overlap.
impl DepenetrationSearch<'_> {
    /// Whether the last witness is deep in a fill at the walk's point too. If so, the cursor is
    /// offered the points where it may come out.
    fn skip_known_witness(&self, walk: &mut FaceWalk<'_>) -> bool {
        self.witness.is_some_and(|witness| {
            let finder = self.witness_finder(walk);
            finder.holds(witness, &mut walk.cursor)
        })
    }

    /// Does the same for any witness that it can find, and keeps that. It is for a point that was
    /// refused though no obstacle covers it, and an easy search does not even try.
    fn skip_new_witness(&mut self, walk: &mut FaceWalk<'_>) -> bool {
        if !self.is_harder_than(HARD_STEPS) {
            return false;
        }
        let found = self.witness_finder(walk).find(&mut walk.cursor);
        self.witness = found.or(self.witness);
        found.is_some()
    }

    /// Returns a finder for the walk's point, which looks ahead as far as the walk can go.
    #[inline(never)]
    fn witness_finder(&self, walk: &FaceWalk<'_>) -> WitnessFinder<'_> {
        let (_, radius_of_rest) = walk.disc_around_rest();
        WitnessFinder {
            mover: &self.shape,
            level: self.level,
            origin: self.origin,
            offset: walk.candidate.offset,
            reach: 2.0 * radius_of_rest,
            rounding: self.rounding_in_both_frames(walk, walk.obstacle),
            budget: self.budget,
        }
    }

    /// Returns a bound on the rounding of a point of `obstacle`'s parts, with the mover at the
    /// walk's point. A point is tested against the mover in the mover's own frame, which rounds it
    /// too.
    fn rounding_in_both_frames(&self, walk: &FaceWalk<'_>, obstacle: &CObstacle<'_>) -> f64 {
        walk.cursor.float_step + self.float_step(-self.origin) + obstacle.error_bound
    }
}

/// Points that no obstacle covers.
impl DepenetrationSearch<'_> {
    /// Offers the walk's point to the caller, unless it is known to be blocked. Breaks if it is
    /// accepted. Otherwise the cursor is offered the points at which the answer may change.
    /// [`Self::skip_cover`] must just have found that nothing covers the point.
    fn offer_to_caller(&mut self, walk: &mut FaceWalk<'_>, accept: Accept<'_>) -> ControlFlow<()> {
        // On the face of a vast part, the error of the walk's point can be more than a float step.
        let rounding = walk.cursor.float_step + walk.obstacle.error_bound;
        // Nearer points were offered in an earlier round.
        let may_be_free = walk.candidate.length() > walk.inner_radius + walk.obstacle.error_bound
            && !self.proves_overlap(walk)
            && !self.is_buried(walk.candidate.offset, rounding);
        let refusal = if !may_be_free {
            PointRefusal::Blocked
        } else if accept(&walk.candidate, walk.obstacle) {
            self.best = Some(walk.candidate);
            return ControlFlow::Break(());
        } else {
            walk.stride *= STRIDE_GROWTH;
            PointRefusal::ByCaller
        };
        self.skip_refused(walk, refusal);
        ControlFlow::Continue(())
    }

    /// Whether a hard search can show that the shapes overlap at the walk's point, though no
    /// obstacle covers it. That happens where edges line up, and this spares the caller's exact
    /// test. A false proves nothing, and an easy search does not even try.
    fn proves_overlap(&mut self, walk: &FaceWalk<'_>) -> bool {
        if walk.candidate.is_clear || !self.wants_blocked_boxes() {
            return false;
        }
        let at = self.origin + walk.candidate.offset;
        let float_step = walk.cursor.float_step;
        let mut is_proved = false;
        self.budget.spend(self.level_search_steps);
        walk.cspace.any_near(at, 0.0, |obstacle| {
            self.budget.spend(1 + OBSTACLE_STEPS);
            let touches = obstacle.nearest(at).length <= float_step;
            is_proved = touches && self.learn_blocked_boxes(obstacle, walk);
            is_proved || self.is_spent()
        });
        is_proved
    }

    /// Offers the cursor every point at which a refusal may stop being true: where another obstacle
    /// or the edge of a shadow crosses the face, where a witness comes out, and a stride further
    /// down a narrow wedge. It is for a point that was not taken though no obstacle covers it, so
    /// that no one obstacle says where to jump.
    #[inline(never)]
    fn skip_refused(&mut self, walk: &mut FaceWalk<'_>, refusal: PointRefusal) {
        let (middle, reach) = walk.disc_around_rest();
        let cursor = &mut walk.cursor;
        // Points that are this close round to the same translation, and would be refused too. If
        // the rest of the walk is about that short, nothing is offered, and the walk ends.
        cursor.error_bound = max(cursor.error_bound, cursor.float_step * SAME_CROSSING_ULPS);
        if reach <= cursor.error_bound {
            return;
        }
        // Nothing that crosses the face before the shadow ends can make a point that will do.
        if self.skip_shadow(walk) {
            self.has_met_shadow = true;
            return;
        }
        // Nor can anything before a witness comes out of its fill.
        if self.skip_new_witness(walk) {
            return;
        }
        let is_squeezed = self.offer_all_crossings(walk, middle, reach);
        // In a wedge that is all but a shaft, room for the rounding to `f32` opens only further on,
        // where nothing crosses the face.
        let [normal, crossing_normal] = walk.candidate.normals;
        let is_in_wedge = is_squeezed || normal.dot(crossing_normal) < NARROW_WEDGE_COSINE;
        if is_in_wedge && refusal == PointRefusal::ByCaller {
            walk.cursor.offer_stride(walk.stride, crossing_normal);
        }
    }

    /// Whether the walk's point is well inside a shadow, all of which is refused. The cursor is
    /// offered the edges of any shadow that the point is in, even if the answer is false.
    #[inline(never)]
    fn skip_shadow(&self, walk: &mut FaceWalk<'_>) -> bool {
        self.shadows.is_some_and(|ShadowHooks { find_occluder, offer_edges }| {
            self.budget.spend(SHADOW_STEPS);
            find_occluder(walk.candidate.offset, &mut |part, from| {
                offer_edges(&mut walk.cursor, part, from);
            })
        })
    }

    /// Offers the cursor its crossings with every obstacle within `reach` of the offset `middle`, a
    /// disc that must hold the rest of the walk. Returns whether one of those obstacles
    /// [`squeezes`] the walk's point.
    ///
    /// It may skip an obstacle whose faces are all covered by the next edges of its outlines, and
    /// it stops early if the budget is spent.
    fn offer_all_crossings(&self, walk: &mut FaceWalk<'_>, middle: DVec2, reach: f64) -> bool {
        let at = self.origin + walk.candidate.offset;
        let normal = walk.candidate.normals[0];
        let float_step = walk.cursor.float_step;
        let pairs = Cell::new(0);
        let is_worth_building = &mut |own: &Part<'_>, other: &Part<'_>| {
            self.count_pair(&pairs);
            // Only a visit can end the search of the level, so a spent budget lets one through.
            self.is_spent() || may_be_uncovered(own, other, float_step)
        };
        let mut is_squeezed = false;
        let visit = &mut |obstacle: &CObstacle<'_>| {
            is_squeezed |= squeezes(obstacle, at, normal, float_step);
            walk.cursor.offer_crossings(obstacle, self.origin);
            self.budget.spend(CROSSING_STEPS);
            break_if(self.is_spent())
        };
        self.budget.spend(self.level_search_steps);
        walk.cspace.try_near(self.origin + middle, reach + float_step, is_worth_building, visit);
        is_squeezed
    }
}

/// Blocked boxes.
impl DepenetrationSearch<'_> {
    /// Whether the search has taken long enough that blocked boxes repay finding them, and the
    /// mover's core has an inside for their chords to go through.
    #[inline(never)]
    fn wants_blocked_boxes(&self) -> bool {
        self.is_harder_than(HARD_STEPS)
            && self.shape.is_filled()
            && self.shape.small().is_none_or(Convex::has_solid_core)
    }

    /// Learns the boxes that are blocked if the shapes overlap where the two parts of `obstacle`
    /// meet, with the mover at the walk's point. Returns whether that proves the point blocked.
    /// Later points and obstacles that lie in those boxes are skipped. It is costly, so call it
    /// only if [`Self::wants_blocked_boxes`].
    fn learn_blocked_boxes(&mut self, obstacle: &CObstacle<'_>, walk: &FaceWalk<'_>) -> bool {
        let offset = walk.candidate.offset;
        let float_step = walk.cursor.float_step;
        let finder = ChordFinder {
            mover: &self.shape,
            level: self.level,
            at: self.origin + offset,
            // The diameter of the round, so that a box can span it from any point in it.
            reach: 2.0 * self.radius,
            budget: self.budget,
        };
        let inset = CHORD_INSET_ULPS * self.rounding_in_both_frames(walk, obstacle);
        let Some(boxes) = finder.blocked_boxes(obstacle, inset) else { return false };
        for blocked in boxes {
            self.blocked.add(blocked.both(|corner| corner - self.origin));
        }
        self.blocked.holding([offset; 2], float_step + obstacle.error_bound).is_some()
    }
}

impl FaceWalk<'_> {
    /// On a flat face, jumps ahead to the inner radius if the walk starts within it. Returns false
    /// if the face ends first.
    ///
    /// No point within it is free, so this spares the crossings there. Call it before the first
    /// point is examined. On an arc it does nothing, and such points are passed one by one.
    fn skip_inner_radius(&mut self) -> bool {
        let (face, radius) = (self.cursor.face, self.inner_radius);
        if let Curve::Line { distance, .. } = face.curve
            && self.candidate.length() < radius
        {
            let param = self.cursor.direction * sqrt(radius * radius - distance * distance);
            if !face.has_param(param) {
                return false;
            }
            self.cursor.param = param;
            self.candidate.offset = face.at(param).offset;
        }
        true
    }

    /// Jumps to the nearest point that the cursor has been offered. Returns false if there is none.
    /// It keeps the candidate's offset and normals in step with the cursor.
    fn advance(&mut self) -> bool {
        let Some(crossing) = self.cursor.advance() else { return false };
        let FacePoint { offset, normal, .. } = self.cursor.face.at(crossing.param);
        self.candidate.offset = offset;
        self.candidate.normals = [normal, crossing.normal];
        true
    }

    /// Returns the centre, as an offset, and the radius of a disc that holds the rest of the walk.
    /// With it, one query of the level takes in all that lies ahead.
    fn disc_around_rest(&self) -> (DVec2, f64) {
        let FaceCursor { face, direction, .. } = self.cursor;
        face.disc_around_rest(self.candidate.offset, direction, self.outer_radius)
    }

    /// Whether the walk's point, at `separation` from another obstacle, is too deep in it for
    /// rounding to free the mover. A shallower point is left for the search's caller to test.
    fn is_covered_by(&self, other: &CObstacle<'_>, separation: f64) -> bool {
        separation < -self.cursor.float_step - self.error_bound_with(other)
    }

    /// Returns the error bound for a measure of the walk's point against another obstacle. The
    /// point has the error of its own obstacle, so the larger of the two counts.
    fn error_bound_with(&self, other: &CObstacle<'_>) -> f64 {
        max(other.error_bound, self.obstacle.error_bound)
    }
}

/// Calls `each` with the first point and the direction of each walk that a face needs. Each starts
/// where the distance from the origin is locally least.
fn for_each_start(face: &ObstacleFace, each: &mut dyn FnMut(FacePoint, f64)) {
    let [low, high] = face.range;
    match (face.foot(), face.curve) {
        (Some(foot), _) => {
            each(foot, FORWARDS);
            each(foot, BACKWARDS);
        }
        (None, Curve::Line { .. }) if low > 0.0 => each(face.at(low), FORWARDS),
        (None, Curve::Line { .. }) => each(face.at(high), BACKWARDS),
        // On an arc the distance may rise from both ends.
        (None, Curve::Circle { .. }) => {
            each(face.at(low), FORWARDS);
            each(face.at(high), BACKWARDS);
        }
    }
}

/// Whether an obstacle all but touches the point `at` from the front of a face with this normal, so
/// that the two make a narrow wedge there.
///
/// A candidate there may have no room to be rounded to `f32`, so after a refusal the walk also
/// tries a stride further on. `at` is a translation on the face, `normal` is a unit vector, and a
/// gap of up to two float steps counts as a touch.
fn squeezes(obstacle: &CObstacle<'_>, at: DVec2, normal: DVec2, float_step: f64) -> bool {
    // An obstacle with no width is exactly parallel to whatever lies along it, and makes no wedge.
    let has_width = obstacle.corners.len() > 2 || obstacle.radius > 0.0;
    let nearest = obstacle.nearest(at);
    // At a corner of the obstacle the nearest normal may point elsewhere, so it also counts if its
    // nearest extent towards the face is level with the point.
    let is_opposite = nearest.normal.dot(normal) < NARROW_WEDGE_COSINE
        || obstacle.separation_along(at, -normal).length.abs() <= 2.0 * float_step;
    has_width && is_opposite && nearest.length <= 2.0 * float_step
}
