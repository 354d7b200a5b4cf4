//! An obstacle's faces as lines and arcs, and the points at which they cross.
//!
//! The depenetration search walks along a face from one crossing to the next. This file is the
//! geometry for that. All points here are offsets from the origin of the search, so a point's
//! length is the length of the translation that it stands for.
//!
//! A point on a face is named by one number, its *parameter*, which grows counter-clockwise round
//! the obstacle. The *foot* is the point of the whole line or circle that is nearest to the origin.
//!
//! ```text
//!              ^ normal                                  ^ middle
//!      +2  +1  |  -1  -2                             .---0---.
//!     --+---+--0---+---+--                          /    |    \
//!              : foot                             +1     +     -1
//!              * origin                                centre
//!
//!     On a line it is the length          On an arc it is the tangent of half the angle
//!     from the foot.                      from the middle, which needs no trigonometry.
//! ```
//!
//! A [`FaceCursor`] is offered crossings in any order, and keeps the nearest that lies ahead.
//!
//! A walk looks for the first point of a face at which the mover is free. When its point is not, it
//! offers the cursor the places where the reason for that may end, and then advances to the
//! nearest. An offer too many only costs a look at one more point, but a missing one may skip the
//! answer. Every `tolerance` here is a margin for rounding, and is not negative.

use crate::convex::outward;
use crate::cspace::gather::TranslationBox;
use crate::cspace::obstacle::{CObstacle, Corner};
use crate::cspace::tolerances::{
    CROSSING_ERROR_BOUNDS, MAX_CROSSING_ULPS, PARALLEL_SINE, ROUNDING_MARGIN_ULPS,
};
use crate::math::{Both, max, min, sqrt, unit};
use crate::shape::{Convex, Point};
use glam::DVec2;

/// One face of an obstacle: a straight piece, or an arc of up to half a turn.
#[derive(Clone, Copy)]
pub struct ObstacleFace {
    pub curve: Curve,
    /// The parameters of its two ends, the lesser first.
    pub range: [f64; 2],
    /// The vertex of the mover that touches all along this face. `None` if an edge of it does.
    pub own_vertex: Option<Point>,
    /// The same for the level's part.
    pub other_vertex: Option<Point>,
}

/// The whole line or circle that a face lies on.
#[derive(Clone, Copy)]
pub enum Curve {
    /// The points whose height along the outward unit `normal` is `distance`. So the distance is
    /// positive if the origin is behind the face.
    Line { normal: DVec2, distance: f64 },
    /// `middle` is the outward unit normal in the middle of the arc.
    Circle { center: DVec2, radius: f64, middle: DVec2 },
}

/// A point on a face.
#[derive(Clone, Copy)]
pub struct FacePoint {
    pub param: f64,
    /// The point, from the origin of the search.
    pub offset: DVec2,
    /// The face's outward unit normal there.
    pub normal: DVec2,
}

callback_traits! {
    /// Is called with each face of an obstacle.
    pub trait FaceVisit(face: &ObstacleFace);
}

impl CObstacle<'_> {
    /// Calls `each` with every face whose whole line or circle passes within `reach` of `origin`.
    /// These are the faces that the search walks along, or finds crossings with. `origin` is the
    /// translation at which the search starts, and the faces are given as offsets from it. `reach`
    /// may be infinite.
    pub(super) fn for_each_face(&self, origin: DVec2, reach: f64, each: &mut dyn FaceVisit) {
        if let [only] = self.corners {
            // A disc is two half circles, and a point has no face.
            if self.radius > 0.0 {
                self.visit_arc(only, [DVec2::X, DVec2::NEG_X], origin, reach, each);
                self.visit_arc(only, [DVec2::NEG_X, DVec2::X], origin, reach, each);
            }
            return;
        }
        for (index, from) in self.corners.iter().enumerate() {
            let (to, normal) = (self.after(index), from.normal);
            let distance = -self.face_separation(from, origin).length;
            if distance.abs() <= reach {
                each.call(&ObstacleFace {
                    curve: Curve::Line { normal, distance },
                    range: [from, to].both(|corner| normal.perp_dot(corner.at - origin)),
                    own_vertex: (from.own == to.own).then_some(from.own),
                    other_vertex: (from.other == to.other).then_some(from.other),
                });
            }
            // A sharp corner has no arc.
            if self.radius > 0.0 {
                self.visit_arc(to, [normal, to.normal], origin, reach, each);
            }
        }
    }

    /// Does the work of [`Self::for_each_face`] for the arc round a corner, from one unit normal
    /// counter-clockwise to another.
    #[inline(never)]
    fn visit_arc(
        &self,
        corner: &Corner,
        [from, to]: [DVec2; 2],
        origin: DVec2,
        reach: f64,
        each: &mut dyn FaceVisit,
    ) {
        let center = corner.at - origin;
        let is_in_reach = (sqrt(center.dot(center)) - self.radius).abs() <= reach;
        // A corner at which the normal does not turn has no arc.
        if from != to && is_in_reach {
            each.call(&ObstacleFace::arc(corner, center, self.radius, [from, to]));
        }
    }
}

impl ObstacleFace {
    /// Returns the arc round a corner, from one unit normal counter-clockwise to another. They must
    /// differ, by at most half a turn. `center` is the corner as an offset, and `radius` is the
    /// obstacle's, which must be above zero.
    #[inline]
    fn arc(corner: &Corner, center: DVec2, radius: f64, [from, to]: [DVec2; 2]) -> Self {
        debug_assert!(from != to);
        // The sum cancels for a wide arc, and the difference for a narrow one.
        let middle = unit(if from.dot(to) > 0.0 { from + to } else { (from - to).perp() });
        let end = middle.perp_dot(to) / (1.0 + middle.dot(to));
        Self {
            curve: Curve::Circle { center, radius, middle },
            range: [-end, end],
            own_vertex: Some(corner.own),
            other_vertex: Some(corner.other),
        }
    }

    /// Returns a piece of a line that belongs to no obstacle, for finding crossings with. `normal`
    /// must be a unit vector, and `range` must have the lesser parameter first.
    #[inline]
    fn straight(normal: DVec2, distance: f64, range: [f64; 2]) -> Self {
        let curve = Curve::Line { normal, distance };
        Self { curve, range, own_vertex: None, other_vertex: None }
    }

    /// Returns the point with a given parameter, which may be past the face's ends.
    #[inline(never)]
    pub fn at(&self, param: f64) -> FacePoint {
        match self.curve {
            Curve::Line { normal, distance } => {
                FacePoint { param, offset: normal * distance + normal.perp() * param, normal }
            }
            Curve::Circle { center, radius, middle } => {
                let squared = param * param;
                let normal =
                    (middle * (1.0 - squared) + middle.perp() * (2.0 * param)) / (1.0 + squared);
                FacePoint { param, offset: center + normal * radius, normal }
            }
        }
    }

    /// Whether a parameter is between the face's ends. A walk must not go past them, as the curve
    /// is no longer the obstacle's boundary there. The ends count, with no margin.
    pub fn has_param(&self, param: f64) -> bool {
        (self.range[0]..=self.range[1]).contains(&param)
    }

    /// Returns the nearest point of the whole curve to the origin, if that is on the face. Walks
    /// start there, so that they meet shorter translations first.
    pub fn foot(&self) -> Option<FacePoint> {
        let foot = match self.curve {
            Curve::Line { normal, distance } => {
                FacePoint { param: 0.0, offset: normal * distance, normal }
            }
            // An arc is at most half a turn, so one whose middle faces away has no foot.
            Curve::Circle { center, middle, .. } if center.dot(middle) > 0.0 => return None,
            Curve::Circle { center, radius, middle } => {
                // From the centre every point is as near, and then up or down is preferred.
                // That matches the search, which of two equally short translations takes the more
                // vertical.
                let upright = DVec2::new(0.0, if middle.y < 0.0 { -1.0 } else { 1.0 });
                let normal = if center == DVec2::ZERO { upright } else { -unit(center) };
                let param = middle.perp_dot(normal) / (1.0 + middle.dot(normal));
                FacePoint { param, offset: center + normal * radius, normal }
            }
        };
        self.has_param(foot.param).then_some(foot)
    }

    /// Returns the centre and the radius of a disc that holds the face from its point `from`
    /// onwards, for as long as that is within `reach` of the origin. `direction` is 1 for the way
    /// in which the parameter grows, and -1 for the other.
    ///
    /// With it a walk can ask one question about all that lies ahead, such as which obstacles may
    /// cross the face.
    #[inline(never)]
    pub fn disc_around_rest(&self, from: DVec2, direction: f64, reach: f64) -> (DVec2, f64) {
        let end = self.range[usize::from(direction > 0.0)];
        let end = match self.curve {
            // A point of a line is at least as far from the origin as from the foot.
            Curve::Line { .. } => min(max(end, -reach), reach),
            Curve::Circle { .. } => end,
        };
        // An arc of up to half a turn is inside the circle that has its chord for a diameter.
        let to = self.at(end).offset;
        ((from + to) / 2.0, sqrt(from.distance_squared(to)) / 2.0)
    }

    /// Returns the part of the face whose normals have a dot product with `vector` of at most
    /// `tolerance`, or `None` if there is none.
    ///
    /// `uncovered_part` uses it to trim a face before it is walked. There `vector` is the way that
    /// the shape goes on from the vertex that touches, and where a normal leans that way the shapes
    /// overlap. It need not be a unit vector, and a zero one keeps the whole face.
    pub fn facing_away_from(self, vector: DVec2, tolerance: f64) -> Option<Self> {
        let middle = match self.curve {
            Curve::Line { normal, .. } => return (normal.dot(vector) <= tolerance).then_some(self),
            Curve::Circle { middle, .. } => middle,
        };
        // This is the normal that `at` gives, with its divisor moved to the other side.
        let faces_towards = |param: f64| {
            let squared = param * param;
            let height =
                middle.dot(vector) * (1.0 - squared) + middle.perp_dot(vector) * (2.0 * param);
            height > tolerance * (1.0 + squared)
        };
        let [low, high] = self.range;
        // An arc is cut where its normal is at right angles to the vector. Of the two such normals,
        // only the one on the middle's side can be on the arc.
        let cut = || {
            let at_cut = unit(vector.perp()) * 1_f64.copysign(vector.perp_dot(middle));
            min(max(middle.perp_dot(at_cut) / (1.0 + middle.dot(at_cut)), low), high)
        };
        match [low, high].both(faces_towards) {
            // Both ends of a half circle can be at right angles, with all between facing towards.
            [false, false] => (!faces_towards((low + high) / 2.0)).then_some(self),
            [true, false] => Some(Self { range: [cut(), high], ..self }),
            [false, true] => Some(Self { range: [low, cut()], ..self }),
            [true, true] => None,
        }
    }

    /// Calls `each` with the parameter of every point at which `other` crosses this face, and with
    /// `other`'s normal there. Both faces count as `tolerance` longer at each end. That keeps a
    /// crossing at a corner from being lost between the two faces that meet there.
    fn for_each_crossing(&self, other: &Self, tolerance: f64, each: &mut dyn FnMut(f64, DVec2)) {
        for point in self.curve.crossings(other.curve, tolerance).into_iter().flatten() {
            if let Some(param) = self.param_on_face(point, tolerance)
                && let Some(other_param) = other.param_on_face(point, tolerance)
            {
                each(param, other.at(other_param).normal);
            }
        }
    }

    /// Returns the parameter of a point of the whole curve, if that point is on the face or within
    /// `tolerance` of an end. The result is clamped to the face. The point must be on the curve,
    /// which is not checked.
    #[inline(never)]
    fn param_on_face(&self, point: DVec2, tolerance: f64) -> Option<f64> {
        let param = match self.curve {
            Curve::Line { normal, .. } => normal.perp_dot(point),
            Curve::Circle { center, middle, .. } => {
                let normal = unit(point - center);
                // Opposite the middle, rounding must not make the divisor negative.
                middle.perp_dot(normal) / max(1.0 + middle.dot(normal), 0.0)
            }
        };
        let [low, high] = self.range;
        let margin = self.param_change_for(tolerance);
        (low - margin..=high + margin).contains(&param).then(|| min(max(param, low), high))
    }

    /// Returns the change of parameter over a short length of the face. On an arc it may be up to
    /// twice the true change. It turns margins and strides, which are lengths, into parameters, and
    /// those need not be exact.
    fn param_change_for(&self, length: f64) -> f64 {
        match self.curve {
            Curve::Line { .. } => length,
            Curve::Circle { radius, .. } => length / radius,
        }
    }
}

impl Curve {
    /// Returns the points, up to two, at which two whole curves cross. A circle and a curve that
    /// miss by less than `tolerance` count as tangent. Parallel lines have none, even if they are
    /// the same line.
    fn crossings(self, other: Self, tolerance: f64) -> [Option<DVec2>; 2] {
        // Where a circle meets the line that is `height` from its centre along `normal`.
        let chord_ends = |center: DVec2, radius: f64, normal: DVec2, height: f64| {
            let half = normal.perp() * sqrt(max((radius - height) * (radius + height), 0.0));
            let middle = center + normal * height;
            let meets = height.abs() <= radius + tolerance;
            if meets { [Some(middle - half), Some(middle + half)] } else { [None; 2] }
        };
        match (self, other) {
            (
                Self::Line { normal, distance },
                Self::Line { normal: other_normal, distance: other_distance },
            ) => {
                let sine = normal.perp_dot(other_normal);
                let param = (other_distance - distance * normal.dot(other_normal)) / sine;
                let crossing = normal * distance + normal.perp() * param;
                [(sine.abs() > PARALLEL_SINE).then_some(crossing), None]
            }
            (Self::Line { normal, distance }, Self::Circle { center, radius, .. })
            | (Self::Circle { center, radius, .. }, Self::Line { normal, distance }) => {
                chord_ends(center, radius, normal, distance - normal.dot(center))
            }
            (
                Self::Circle { center, radius, .. },
                Self::Circle { center: other_center, radius: other_radius, .. },
            ) => {
                // Two circles cross on their radical line. With one centre its height is infinite
                // or NaN, and it meets nothing.
                let apart = sqrt(center.distance_squared(other_center));
                let squares_differ_by = (radius - other_radius) * (radius + other_radius);
                let height = (apart + squares_differ_by / apart) / 2.0;
                chord_ends(center, radius, (other_center - center) / apart, height)
            }
        }
    }
}

/// A point of a face that a walk may jump to.
#[derive(Clone, Copy)]
pub struct FaceCrossing {
    pub param: f64,
    /// The outward normal of whatever crosses the face there.
    pub normal: DVec2,
}

/// A walk's position on a face, and the nearest point ahead of it that has been offered.
#[derive(Clone, Copy)]
pub struct FaceCursor<'a> {
    pub face: &'a ObstacleFace,
    /// The parameter of the position.
    pub param: f64,
    /// 1 if the walk goes the way in which the parameter grows, and -1 if it goes the other.
    pub direction: f64,
    /// The mover's float step at the position.
    pub float_step: f64,
    /// A point must be more than this length ahead to count, so that the walk always gets on.
    pub error_bound: f64,
    next: Option<FaceCrossing>,
}

impl<'a> FaceCursor<'a> {
    /// Returns a cursor that has been offered nothing yet. `param` must be on the face, `direction`
    /// must be 1 or -1, and `error_bound` is that of the face's obstacle.
    pub fn new(
        face: &'a ObstacleFace,
        param: f64,
        direction: f64,
        float_step: f64,
        error_bound: f64,
    ) -> Self {
        debug_assert!(direction.abs() == 1.0);
        Self { face, param, direction, float_step, error_bound, next: None }
    }

    /// Moves to the nearest point that has been offered since the last move, and returns it. `None`
    /// if no point ahead was offered, which ends the walk.
    pub fn advance(&mut self) -> Option<FaceCrossing> {
        let next = self.next.take()?;
        self.param = next.param;
        Some(next)
    }

    /// Offers the points at which the face crosses the boundary of an obstacle. The cursor's error
    /// bound grows to take in the obstacle's. `origin` is that of the search.
    ///
    /// Those are the only points at which that obstacle can start or stop covering the face.
    #[inline(never)]
    pub fn offer_crossings(&mut self, obstacle: &CObstacle<'_>, origin: DVec2) {
        self.error_bound = max(self.error_bound, obstacle.error_bound);
        // Near a tangent a crossing is far less sure than one error bound, so the faces get a
        // longer margin. The cap keeps it under a float step, the overlap that a walk ignores.
        let near_tangent =
            min(self.float_step * MAX_CROSSING_ULPS, self.error_bound * CROSSING_ERROR_BOUNDS);
        let tolerance = near_tangent + self.error_bound;
        let face = self.face;
        let is_line = obstacle.corners.len() == 2 && obstacle.radius == 0.0;
        obstacle.for_each_face(origin, f64::INFINITY, &mut |other: &ObstacleFace| {
            face.for_each_crossing(other, tolerance, &mut |param, normal| {
                let ahead = || face.at(param).normal.perp() * self.direction;
                // A line is entered and left at one point. Only the normal of its far side leads to
                // where the mover may be free.
                let is_near_side_of_line = is_line && normal.dot(ahead()) < 0.0;
                if !is_near_side_of_line {
                    self.offer(param, normal);
                }
            });
        });
    }

    /// Offers the points at which the face crosses the sides of a box of offsets. A walk uses it to
    /// jump out of a box in which the mover is known not to be free.
    pub fn offer_box_sides(&mut self, [low, high]: TranslationBox) {
        let corners = [low, low.with_x(high.x), high, low.with_y(high.y)];
        for (index, corner) in corners.into_iter().enumerate() {
            self.offer_segment([corner, corners[(index + 1) % 4]], self.error_bound);
        }
    }

    /// Offers the points at which the face crosses the segment between two offsets, which bounds a
    /// region that the walk is in. Both count as `tolerance` longer at each end.
    #[inline(never)]
    pub fn offer_segment(&mut self, ends: [DVec2; 2], tolerance: f64) {
        let face = self.face;
        // For a segment of no length this is NaN, and it crosses nothing.
        let normal = unit((ends[0] - ends[1]).perp());
        let range = ends.both(|end| normal.perp_dot(end));
        let segment = ObstacleFace::straight(normal, normal.dot(ends[0]), range);
        face.for_each_crossing(&segment, tolerance, &mut |param, normal| {
            // The walk leaves the region there, so the outward normal is the one that leads ahead.
            let ahead = face.at(param).normal.perp() * self.direction;
            self.offer(param, normal * 1_f64.copysign(normal.dot(ahead)));
        });
    }

    /// Offers the points of an arc at which a line from the origin is tangent to it. That is where
    /// the arc stops facing the origin. A flat face has none.
    ///
    /// The search has no use for a point whose normal faces the origin, and jumps from one to here.
    /// The origin must be outside the circle, as it is if any point faces it.
    #[inline]
    pub fn offer_horizons(&mut self) {
        let Curve::Circle { center, radius, .. } = self.face.curve else { return };
        let squared = center.dot(center);
        let tangent_length = sqrt(squared - radius * radius);
        for side in [1.0, -1.0] {
            let sideways = center.perp() * (side * tangent_length);
            let point = center + (sideways - center * radius) * (radius / squared);
            if let Some(param) = self.face.param_on_face(point, 0.0) {
                self.offer(param, self.face.at(param).normal);
            }
        }
    }

    /// Offers the points at which the face may come out of a part's shadow: the offsets that would
    /// take the point `from` through that part. The search's caller refuses those, so as not to
    /// push the mover through a wall. `from` is a point of the mover where the search starts, in
    /// the level's frame as `part` is.
    ///
    /// The shadow's sides are among the rays that graze the part's corners, so both rays at every
    /// corner are tried. Each is moved a little outwards, to leave room for rounding. The shadow
    /// begins at the part itself, so the lines of its edges are tried too. Its arcs are not.
    pub fn offer_shadow_edges(&mut self, part: Convex<'_>, from: DVec2) {
        let face = self.face;
        let radius = f64::from(part.radius);
        for edge in part.faces() {
            let normal = unit(outward(edge));
            let to_edge = normal.dot(edge[0].as_dvec2() - from);
            let distance = to_edge + radius + ROUNDING_MARGIN_ULPS * self.float_step;
            let front = ObstacleFace::straight(normal, distance, [f64::MIN, f64::MAX]);
            face.for_each_crossing(&front, self.error_bound, &mut |param, normal| {
                self.offer(param, normal);
            });
        }
        for vertex in part.vertices {
            let to_vertex = vertex.as_dvec2() - from;
            let tangent_length = sqrt(max(to_vertex.dot(to_vertex) - radius * radius, 0.0));
            // 1 is the ray that passes to the left of the corner, and -1 the one to its right.
            for side in [1.0, -1.0] {
                let along = to_vertex * tangent_length + to_vertex.perp() * (side * radius);
                let right = -unit(along).perp();
                let distance = -side * ROUNDING_MARGIN_ULPS * self.float_step;
                let ray = ObstacleFace::straight(right, distance, [0.0, f64::INFINITY]);
                face.for_each_crossing(&ray, self.error_bound, &mut |param, _| {
                    self.offer(param, right * -side);
                });
            }
        }
    }

    /// Offers the point that is about `length` ahead, if the face goes that far. Nothing crosses
    /// there, so `normal` is that of whatever crossed last.
    ///
    /// It is for a narrow wedge, where a point that has no room to be rounded to `f32` may have
    /// some further on. `length` must be positive.
    pub fn offer_stride(&mut self, length: f64, normal: DVec2) {
        let param = self.param + self.direction * self.face.param_change_for(length);
        if self.face.has_param(param) {
            self.offer(param, normal);
        }
    }

    /// Keeps a point as the next, if it is ahead and is nearer than any that was offered before.
    /// `param` must be on the face, and `normal` is that of whatever crosses there.
    #[inline(never)]
    fn offer(&mut self, param: f64, normal: DVec2) {
        let is_ahead =
            (param - self.param) * self.direction > self.face.param_change_for(self.error_bound);
        let is_nearest = self.next.is_none_or(|next| (next.param - param) * self.direction > 0.0);
        if is_ahead && is_nearest {
            self.next = Some(FaceCrossing { param, normal });
        }
    }
}
