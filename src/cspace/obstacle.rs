//! One C-obstacle: the translations at which one part of the mover meets one part of the level.
//!
//! The mover's part is called `own`, and the level's `other`. They meet at a translation `t` if
//! `own + t` shares a point with `other`, so the obstacle is the Minkowski difference
//! `other - own`. It is a convex polygon, its *core*, grown by the sum of the two radii.
//!
//! ```text
//!       own          other                    other - own
//!
//!      +            +------+                +---------+
//!      |\           |      |                |         |       Each face is an edge of `other`,
//!      | \          |      |                |         |       or a reflected edge of `own`, or
//!      +--+         +------+                +         |       one of each if they are parallel.
//!                                            \        |
//!                                             \       |       Each corner is a vertex of `other`
//!                                              +------+       less a vertex of `own`.
//! ```
//!
//! [`build`] makes the core in linear time, by merging the edges of both parts in order of angle
//! (de Berg et al., "Computational Geometry", chapter 13). After that the mover is a point, called
//! `at`, and the methods of [`CObstacle`] measure that point against the obstacle. An outward
//! normal of the obstacle is a direction in which to push the mover. Here `at` is always a
//! translation, and `normal` a unit vector. Separations count the radius, and are negative inside.
//!
//! Each corner remembers the two vertices that it came from, so that a result can be taken back to
//! a point on the level.

use crate::composite::{CellRun, Part, PartId};
use crate::convex::{
    self, ConvexPair, MinkowskiDifference, RELATIVE_ERROR, RayEntry, Separation,
    offset_from_segment,
};
use crate::math::{Rect, lexical, max, min, offset, taxicab, unit, unit_clamp};
use crate::shape::{Convex, Point};
use core::hint::select_unpredictable;
use glam::DVec2;

/// A view of one obstacle, whose storage is in a cache or a buffer. It derefs to its `info`.
#[derive(Clone, Copy)]
pub struct CObstacle<'a> {
    /// The corners of the core, counter-clockwise. A point has one, and a line has two.
    pub corners: &'a [Corner],
    pub(super) info: &'a ObstacleInfo,
    /// The mover's part, if that is an edge of an outline or of a grid.
    pub(super) own_edge: Option<&'a PartEdge>,
}

impl core::ops::Deref for CObstacle<'_> {
    type Target = ObstacleInfo;

    /// Lets callers write `obstacle.radius`, while the view stays small and cheap to copy.
    fn deref(&self) -> &ObstacleInfo {
        self.info
    }
}

/// An obstacle's radius, error bound, bounding box and source part.
#[derive(Clone, Copy, Default)]
pub struct ObstacleInfo {
    /// The sum of the two parts' radii.
    pub radius: f64,
    /// The radius of the level's part alone.
    pub other_radius: f32,
    /// A length that is far above the rounding of any measure of this obstacle.
    pub error_bound: f64,
    /// The low corner of the box around the obstacle, with its radius.
    pub min: DVec2,
    /// The high corner of that box.
    pub max: DVec2,
    /// The largest coordinate of the level's part on each axis, which sets its float steps.
    pub(super) extent: Point,
    /// Which part of the level it is.
    pub id: PartId,
    /// The level's part, if that is an edge of an outline or of a grid.
    pub edge: Option<PartEdge>,
}

/// A corner of an obstacle's core. It also stands for the flat face that leaves from it.
#[derive(Clone, Copy, Default)]
pub struct Corner {
    /// The translation that takes the vertex `own` to the vertex `other`.
    pub at: DVec2,
    /// The outward unit normal of the face from here to the next corner. Zero for a lone corner.
    pub normal: DVec2,
    /// A vertex of the mover's part, before any translation.
    pub own: Point,
    /// A vertex of the level's part.
    pub other: Point,
}

/// Separations of a point.
impl CObstacle<'_> {
    /// Returns the flat faces, each as the corner that it leaves from. A lone corner has none.
    #[inline]
    pub fn faces(&self) -> &[Corner] {
        if self.corners.len() > 1 { self.corners } else { &[] }
    }

    /// Returns the corner after the one at `index`, which is where that one's face ends.
    /// After the last corner comes the first.
    #[inline]
    pub fn after(&self, index: usize) -> &Corner {
        self.corners.get(index + 1).unwrap_or(&self.corners[0])
    }

    /// Returns the separation of a point along the normal of one of [`Self::faces`]. It is quicker
    /// than [`Self::separation_along`], since the furthest corner that way is known.
    #[inline]
    pub fn face_separation(&self, face: &Corner, at: DVec2) -> Separation {
        Separation { normal: face.normal, length: (at - face.at).dot(face.normal) - self.radius }
    }

    /// Returns the separation of a point along any unit vector: how far it is beyond all of the
    /// obstacle that way. A positive one proves that it is outside, and a negative one nothing.
    #[inline(never)]
    pub fn separation_along(&self, at: DVec2, normal: DVec2) -> Separation {
        let mut least = f64::INFINITY;
        for corner in self.corners {
            least = min((at - corner.at).dot(normal), least);
        }
        Separation { normal, length: least - self.radius }
    }

    /// Returns the greatest separation of a point from any flat face, and that face's index. With
    /// no flat face, the length is minus infinity, and the normal and the index mean nothing.
    ///
    /// It is a cheap lower bound on [`Self::nearest`], and falls short of that off a corner.
    #[inline]
    pub fn separating_face(&self, at: DVec2) -> (Separation, usize) {
        let mut length = f64::NEG_INFINITY;
        let mut best = 0;
        for (index, face) in self.faces().iter().enumerate() {
            let separation = self.face_separation(face, at).length;
            // Which face wins is hard to predict, so this does not branch.
            best = select_unpredictable(separation > length, index, best);
            length = max(separation, length);
        }
        let normal = self.faces().get(best).map_or(DVec2::Y, |face| face.normal);
        (Separation { normal, length }, best)
    }

    /// Returns the greatest separation of a point in any direction, which is its signed distance
    /// from the obstacle. The normal is that of a flat face, or points from the nearest corner.
    #[inline(never)]
    pub fn nearest(&self, at: DVec2) -> Separation {
        let (from_face, index) = self.separating_face(at);
        let past = |corner: &Corner| from_face.normal.perp_dot(at - corner.at);
        // `&` and `|` spare branches that are hard to predict.
        let is_over_face = (past(&self.corners[index]) >= 0.0) & (past(self.after(index)) <= 0.0);
        let is_in_core = from_face.length + self.radius < -self.error_bound;
        if self.corners.len() > 1 && is_over_face | is_in_core {
            return from_face;
        }
        let away = at - self.nearest_corner(at).at;
        let normal = if away == DVec2::ZERO { from_face.normal } else { unit(away) };
        let from_corner = self.separation_along(at, normal);
        if from_corner.length > from_face.length { from_corner } else { from_face }
    }

    /// Returns the corner that is nearest to a point, for when the point is over no face. Like
    /// [`Self::separating_face`], it does not branch.
    #[inline(always)]
    fn nearest_corner(&self, at: DVec2) -> &Corner {
        let mut least = f64::INFINITY;
        let mut best = 0;
        for (index, corner) in self.corners.iter().enumerate() {
            let squared = at.distance_squared(corner.at);
            best = select_unpredictable(squared < least, index, best);
            least = min(squared, least);
        }
        &self.corners[best]
    }

    /// Returns how far the obstacle reaches along a unit vector, from the zero translation.
    /// A contact plane with that normal is the translations `t` where `normal.dot(t)` is this.
    #[inline]
    pub(super) fn height(&self, normal: DVec2) -> f64 {
        -self.separation_along(DVec2::ZERO, normal).length
    }
}

/// From the obstacle back to its two parts.
impl CObstacle<'_> {
    /// Returns the point of the level's part that the mover at `at` touches with a given normal.
    /// Where two parallel edges meet, it is the middle of the length that they share.
    ///
    /// It is the point that a hit reports, in the level's coordinates. `normal` means a flat face
    /// only if it is exactly that face's, and otherwise means the corner that is furthest along it.
    #[inline(never)]
    pub fn point(&self, at: DVec2, normal: DVec2) -> DVec2 {
        let to_surface = normal * f64::from(self.other_radius);
        let Some(index) = self.corners.iter().position(|face| face.normal == normal) else {
            return self.corners[self.support(at, normal)].other.as_dvec2() + to_surface;
        };
        let (from, to) = (&self.corners[index], self.after(index));
        // Measured along the face from `from.other`, the level's edge covers `0..length` and the
        // mover's covers `own_start..own_end`. Either may be a mere vertex.
        let edge = offset(from.other, to.other);
        let length = normal.perp_dot(edge);
        let own_end = normal.perp_dot(at - from.at);
        let own_start = own_end - normal.perp_dot(offset(to.own, from.own));
        let middle = (max(own_start, 0.0) + min(own_end, length)) / 2.0;
        // For a mere vertex this divides by zero, but `unit_clamp` makes even a NaN finite.
        from.other.as_dvec2() + edge * unit_clamp(middle / length) + to_surface
    }

    /// Returns the two ends of the span over which the parts face each other across a normal, with
    /// the mover at `at`. Each is a point of the level's part, and the mover's height above it.
    /// `contact` picks its two points from these. Where a corner faces a part, the ends are one.
    pub(super) fn facing_span(&self, at: DVec2, normal: DVec2) -> [(DVec2, f64); 2] {
        // Of each part, only the vertex that faces the other matters, with its two neighbours.
        let support = self.support(at, normal);
        let own = self.with_neighbours(support, |corner| corner.own);
        let other = self.with_neighbours(support, |corner| corner.other);
        let own = Convex::new(&own, self.own_radius() as f32);
        let other = Convex::new(&other, self.other_radius);
        convex::facing_span(&ConvexPair::new(own, other).translated_by(at), normal)
    }

    /// Returns three vertices of one of the two parts: the one at corner `index`, the next, and the
    /// previous. `vertex_of` reads that part's vertex from a corner. If the part is a segment, the
    /// last two are both its other end. If it is a point, all three are the same.
    #[inline(never)]
    fn with_neighbours(&self, index: usize, vertex_of: fn(&Corner) -> Point) -> [Point; 3] {
        let vertex = vertex_of(&self.corners[index]);
        let (mut next, mut previous) = (vertex, vertex);
        for step in 1..self.corners.len() {
            // Neighbouring corners often share a vertex, so repeats are skipped.
            let other = vertex_of(&self.corners[(index + step) % self.corners.len()]);
            if other != vertex {
                previous = other;
                if next == vertex {
                    next = other;
                }
            }
        }
        [vertex, next, previous]
    }

    /// Returns the index of the corner that is furthest along a normal. Heights are measured from
    /// `at`, which is near the obstacle, to keep their rounding small.
    #[inline(never)]
    fn support(&self, at: DVec2, normal: DVec2) -> usize {
        let height = |index: usize| (self.corners[index].at - at).dot(normal);
        (1..self.corners.len())
            .fold(0, |best, next| if height(next) > height(best) { next } else { best })
    }

    /// Returns the width of the mover's part along a unit vector, with its radius on both sides.
    /// It shows whether the mover is thin that way. For an edge, it leaves out any fill beside it.
    #[inline(never)]
    pub(super) fn own_width(&self, normal: DVec2) -> f64 {
        let (mut low, mut high) = (0.0, 0.0);
        for corner in self.corners {
            let height = offset(self.corners[0].own, corner.own).dot(normal);
            low = min(low, height);
            high = max(high, height);
        }
        high - low + 2.0 * self.own_radius()
    }

    /// Returns the radius of the mover's part alone, which is not stored.
    #[inline(always)]
    fn own_radius(&self) -> f64 {
        self.radius - f64::from(self.other_radius)
    }

    /// Returns the id of the level's part at one of its points. A run of a grid's cells is one
    /// part, and then this names the cell that the point is on, so that a hit reports that cell.
    #[inline(never)]
    pub(super) fn id_at(&self, point: DVec2) -> PartId {
        match self.edge {
            Some(PartEdge { ends, run: Some(run), .. }) => run.cell_at(self.id, ends, point),
            _ => self.id,
        }
    }

    /// Whether the boundary of the level's part is within `reach` of a point of the level. That is
    /// in the level's coordinates, and not a translation. It finds the parts that share one point
    /// of contact, when the mover touches the level in several places.
    pub(super) fn is_other_near(&self, point: DVec2, reach: f64) -> bool {
        let reach = reach + f64::from(self.other_radius);
        self.corners.iter().enumerate().any(|(index, from)| {
            let edge = offset(from.other, self.after(index).other);
            let away = offset_from_segment(edge, point - from.other.as_dvec2());
            away.dot(away) <= reach * reach
        })
    }
}

/// Rays.
impl CObstacle<'_> {
    /// Returns where the ray `from + direction * t` first comes within about an error bound of the
    /// obstacle, if it does so by `max_t`. A ray that starts that near, or inside, enters at zero.
    /// A cast asks this of each obstacle on its way. `direction` may have any length but zero.
    pub(super) fn entry(&self, from: DVec2, direction: DVec2, max_t: f64) -> Option<RayEntry> {
        self.advance(from, direction, max_t).ok()
    }
}

/// The four measures that [`MinkowskiDifference::advance`] needs to cast a ray, for
/// [`CObstacle::entry`]. The trait lets this share that code with `convex/`, which never builds the
/// difference. Each method only passes on a field or a measure from above.
impl MinkowskiDifference for CObstacle<'_> {
    #[inline(always)]
    fn radius(&self) -> f64 {
        self.radius
    }

    #[inline(always)]
    fn error_bound(&self) -> f64 {
        self.error_bound
    }

    #[inline(always)]
    fn face_separations(&self, at: DVec2) -> impl Iterator<Item = Separation> {
        self.faces().iter().map(move |face| self.face_separation(face, at))
    }

    #[inline(always)]
    fn signed_distance(&self, at: DVec2) -> Separation {
        self.nearest(at)
    }
}

/// A part that is an edge of an outline or of a grid, with what the tests for internal edges need
/// to know about the shape around it.
///
/// A part only lasts for one visit of a search, so an obstacle keeps this copy. An edge's obstacle
/// has faces all round, and the tests drop those that a fill or the next edge covers.
#[derive(Clone, Copy)]
pub struct PartEdge {
    /// The two ends of the part.
    pub ends: [Point; 2],
    /// For each end, the vertex that the outline goes on to. It is the end itself if there is none.
    beyond: [Point; 2],
    /// The ends of the one edge whose number is in the part's id. The part may be a run of several.
    pub(super) numbered_ends: [Point; 2],
    /// Whether there may be a fill beside it, as there is not beside a polyline.
    pub(super) is_filled: bool,
    /// The cells that it is the side of, if it belongs to a grid.
    pub run: Option<CellRun>,
}

impl PartEdge {
    /// Returns the edge that a part is, or `None` if the part is a whole convex shape.
    /// A lone segment is a whole shape, as it has neither neighbours nor a fill.
    #[inline]
    pub(super) fn of(part: &Part<'_>) -> Option<Self> {
        let ends: [Point; 2] = part.convex.vertices.try_into().ok()?;
        if let run @ Some(_) = part.run {
            return Some(Self { ends, beyond: ends, numbered_ends: ends, is_filled: true, run });
        }
        let outline = part.outline?;
        let [before, start, end, after] = outline.run_and_beyond(part.id.edge);
        // The part's ends are sorted, so put the two ends of its run in the same order.
        let run_ends = if lexical(start, end).is_gt() {
            [[end, after], [start, before]]
        } else {
            [[start, before], [end, after]]
        };
        // Where the part stops short of its run's end, the outline goes on along the run.
        let beyond = |side: usize| {
            let [run_end, next] = run_ends[side];
            if run_end == ends[side] { next } else { run_end }
        };
        Some(Self {
            ends,
            beyond: [beyond(0), beyond(1)],
            numbered_ends: outline.edge(part.id.edge),
            is_filled: outline.is_filled(),
            run: None,
        })
    }

    /// Returns a vector along which the shape goes on from end 0 or 1: the next edge of an outline,
    /// or the way into a grid's cells. It is zero at the end of a polyline.
    /// It is no unit vector. The depenetration search skips the faces that it shows to be covered.
    pub(super) fn onwards(&self, end: usize) -> DVec2 {
        match self.run {
            Some(run) => run.inward.as_dvec2(),
            None => offset(self.ends[end], self.beyond[end]),
        }
    }
}

/// Builds the obstacle of two parts into `corners` and `info`, and returns the number of corners.
///
/// `corners` must have room for as many as the two parts have vertices. Each part's vertices are
/// counter-clockwise, there is one at least, and those of `own` are before any translation.
pub fn build(
    own: Convex<'_>,
    other: &Part<'_>,
    corners: &mut [Corner],
    info: &mut ObstacleInfo,
) -> usize {
    debug_assert!(corners.len() >= own.vertices.len() + other.convex.vertices.len());
    // Only unit tests read this tally of work.
    crate::work::count(1);
    let mut own_edges = EdgesByAngle::<REFLECTED>::new(own.vertices);
    let mut other_edges = EdgesByAngle::<AS_GIVEN>::new(other.convex.vertices);
    let radius = f64::from(own.radius) + f64::from(other.convex.radius);
    // At least every length in the obstacle, so its rounding errors scale with this.
    let mut size = radius;
    let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
    let mut len = 0;
    // Two points have no edges, but still make one corner.
    while len == 0 || own_edges.half.min(other_edges.half) != FINISHED {
        // Positive if the mover's edge comes first, and zero if the two make one face.
        let own_lead = match other_edges.half.wrapping_sub(own_edges.half) as i8 {
            0 => own_edges.edge.perp_dot(other_edges.edge),
            halves => halves.into(),
        };
        let edge = if own_lead > 0.0 { own_edges.edge } else { other_edges.edge };
        let (own, other) = (own_edges.start, other_edges.start);
        let at = offset(own, other);
        corners[len] = Corner { at, normal: unit(-edge.perp()), own, other };
        len += 1;
        size += taxicab(at);
        low = DVec2::new(min(low.x, at.x), min(low.y, at.y));
        high = DVec2::new(max(high.x, at.x), max(high.y, at.y));
        if own_lead >= 0.0 {
            own_edges.advance();
        }
        if own_lead <= 0.0 {
            other_edges.advance();
        }
    }
    // A lone corner has no edge, so the loop gave it a normal of NaN.
    if len == 1 {
        corners[0].normal = DVec2::ZERO;
    }
    info.radius = radius;
    info.other_radius = other.convex.radius;
    info.error_bound = RELATIVE_ERROR * size;
    info.min = low - radius;
    info.max = high + radius;
    info.extent = Rect::around(other.convex.vertices).extent();
    info.id = other.id;
    info.edge = PartEdge::of(other);
    len
}

/// A cursor over the edges of a convex core, or of its reflection through the origin.
///
/// It starts at the leftmost vertex and goes counter-clockwise, so the edges come in order of
/// angle, from just past straight down. Edges of no length are skipped. [`build`] merges two of
/// these, and reflects the mover's because the obstacle is `other - own`.
struct EdgesByAngle<'a, const IS_REFLECTED: bool> {
    vertices: &'a [Point],
    /// The index of the vertex at which the current edge ends.
    end_index: usize,
    /// How many edges come after the current one.
    remaining: usize,
    /// The vertex at which the current edge starts. It is never reflected.
    start: Point,
    /// The current edge, reflected if the core is.
    edge: DVec2,
    /// Which half turn the edge is in: 0 if it goes right or straight up, 1 if it goes left or
    /// straight down, or [`FINISHED`]. A cross product orders two edges only within one half turn.
    half: u8,
}

/// The two forms of [`EdgesByAngle`].
const REFLECTED: bool = true;
const AS_GIVEN: bool = false;

/// The `half` of a cursor that has no edges left. It sorts after both real halves.
const FINISHED: u8 = 2;

impl<'a, const IS_REFLECTED: bool> EdgesByAngle<'a, IS_REFLECTED> {
    /// Returns a cursor at the first edge. The vertices are counter-clockwise, and there is one at
    /// least.
    #[inline(always)]
    fn new(vertices: &'a [Point]) -> Self {
        let (mut end_index, mut start) = (0, vertices[0]);
        for (index, &next) in vertices.iter().enumerate().skip(1) {
            let [a, b] = if IS_REFLECTED { [start, next] } else { [next, start] };
            if a.x < b.x || a.x == b.x && a.y < b.y {
                (end_index, start) = (index, next);
            }
        }
        let remaining = vertices.len();
        let mut cursor =
            Self { vertices, end_index, remaining, start, edge: DVec2::ZERO, half: FINISHED };
        cursor.advance();
        cursor
    }

    /// Goes on to the next edge that has a length. If there is none, `half` becomes [`FINISHED`],
    /// and `start` is back at the first vertex, to pair with the other cursor's remaining edges.
    #[inline(always)]
    fn advance(&mut self) {
        self.start = self.vertices[self.end_index];
        self.half = FINISHED;
        while self.remaining > 0 {
            self.remaining -= 1;
            let next = self.end_index + 1;
            self.end_index = if next < self.vertices.len() { next } else { 0 };
            let [from, to] = [self.start, self.vertices[self.end_index]];
            self.edge = if IS_REFLECTED { offset(to, from) } else { offset(from, to) };
            let forwards = if self.edge.x != 0.0 { self.edge.x } else { self.edge.y };
            if forwards != 0.0 {
                self.half = u8::from(forwards < 0.0);
                return;
            }
        }
    }
}
