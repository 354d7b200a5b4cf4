//! The Minkowski difference of two convex parts: the shifts of one, the mover's `own`, at which it meets the `other`.
//! It is a convex polygon with a radius, and the mover is a point beside it.

use crate::composite::{CellRun, Part, PartId};
use crate::convex;
use crate::convex::{ConvexPair, RELATIVE_ERROR, from_segment};
use crate::math::{Both, Rect, lexical, max, min, offset, sqrt, taxicab, unit, unit_clamp};
use crate::shape::{Convex, Point};
use core::hint::select_unpredictable;
use glam::DVec2;

/// Newton's method at worst halves the way to a tangent, and starts 2^22 times too far.
const MAX_STEPS: usize = 48;

/// The shift at which a vertex of each part meet.
#[derive(Clone, Copy, Default)]
pub struct Corner {
    pub at: DVec2,
    /// Of the face from here to the next corner, counter-clockwise. Zero if this is the only corner.
    pub normal: DVec2,
    pub own: Point,
    pub other: Point,
}

/// What there is to know about a part that is an edge of something larger.
#[derive(Clone, Copy)]
pub struct Edge {
    pub ends: [Point; 2],
    /// Where the larger thing goes on to from each end, which is that end if it stops.
    beyond: [Point; 2],
    /// Of a straight run of an outline's edges, the one that names it.
    pub named: [Point; 2],
    /// Whether there may be a fill beside it.
    pub is_filled: bool,
    pub run: Option<CellRun>,
}

impl Edge {
    #[inline]
    pub fn of(part: &Part<'_>) -> Option<Self> {
        let ends: [Point; 2] = part.convex.vertices.try_into().ok()?;
        if part.run.is_some() {
            return Some(Self { ends, beyond: ends, named: ends, is_filled: true, run: part.run });
        }
        let (outline, edge) = (part.outline?, part.id.edge);
        let [before, start, end, after] = outline.run_and_beyond(edge);
        // The part's ends are sorted, and may lie within the run.
        let sides = if lexical(start, end).is_gt() {
            [[end, after], [start, before]]
        } else {
            [[start, before], [end, after]]
        };
        let beyond = |side: usize| sides[side][usize::from(sides[side][0] == ends[side])];
        let (named, is_filled) = (outline.edge(edge), outline.is_filled());
        Some(Self { ends, beyond: [beyond(0), beyond(1)], named, is_filled, run: None })
    }

    /// The way in which the larger thing goes on from an end. Zero where it stops.
    pub fn onwards(&self, end: usize) -> DVec2 {
        self.run.map_or(offset(self.ends[end], self.beyond[end]), |run| run.inward.as_dvec2())
    }
}

/// All of a ring but its corners.
#[derive(Clone, Copy, Default)]
pub struct ObstacleInfo {
    /// Of the two parts together, and of the other alone.
    pub radius: f64,
    pub other_radius: f32,
    /// A length that is far above the rounding of the ring's measures, and far below that of `f32`.
    pub error_bound: f64,
    /// The box around the ring.
    pub min: DVec2,
    pub max: DVec2,
    /// The largest coordinates of the other part's core.
    pub extent: Point,
    pub id: PartId,
    pub edge: Option<Edge>,
}

#[derive(Clone, Copy)]
pub struct CObstacle<'a> {
    pub corners: &'a [Corner],
    pub info: &'a ObstacleInfo,
    pub own_edge: Option<&'a Edge>,
}

impl core::ops::Deref for CObstacle<'_> {
    type Target = ObstacleInfo;

    fn deref(&self) -> &ObstacleInfo {
        self.info
    }
}

/// A direction out of a ring, and how far a point is beyond it that way. Negative inside.
#[derive(Clone, Copy)]
pub struct Separation {
    pub normal: DVec2,
    pub length: f64,
}

/// The edges of a core, or of its reflection, in the order of their angles from just past -90°.
struct Turning<'a> {
    vertices: &'a [Point],
    /// The index of the edge's end, and how many vertices there are after that.
    at: usize,
    left: usize,
    /// Where the edge starts.
    vertex: Point,
    edge: DVec2,
    /// 0 while the edges go right, 1 while they go left, and `DONE` once all have been given.
    half: u8,
}

const DONE: u8 = 2;

impl<'a> Turning<'a> {
    #[inline(always)]
    fn new<const SIGN: i8>(vertices: &'a [Point]) -> Self {
        let (mut at, mut vertex) = (0, vertices[0]);
        for (index, &next) in vertices.iter().enumerate().skip(1) {
            let [a, b] = if SIGN > 0 { [next, vertex] } else { [vertex, next] };
            if a.x < b.x || a.x == b.x && a.y < b.y {
                (at, vertex) = (index, next);
            }
        }
        let mut turning =
            Self { vertices, at, left: vertices.len(), vertex, edge: DVec2::ZERO, half: DONE };
        turning.advance::<SIGN>();
        turning
    }

    /// Goes on to the next edge that has a length.
    #[inline(always)]
    fn advance<const SIGN: i8>(&mut self) {
        (self.vertex, self.half) = (self.vertices[self.at], DONE);
        while self.left > 0 {
            self.at = if self.at + 1 < self.vertices.len() { self.at + 1 } else { 0 };
            self.left -= 1;
            let [from, to] = [self.vertex, self.vertices[self.at]];
            self.edge = if SIGN > 0 { offset(from, to) } else { offset(to, from) };
            let forwards = if self.edge.x != 0.0 { self.edge.x } else { self.edge.y };
            if forwards != 0.0 {
                return self.half = u8::from(forwards < 0.0);
            }
        }
    }
}

/// Makes the ring of two parts by merging their edges in order of angle, and returns how many corners it has.
/// There must be room for as many as they have vertices.
pub fn build(
    own: Convex<'_>,
    other: &Part<'_>,
    corners: &mut [Corner],
    info: &mut ObstacleInfo,
) -> usize {
    crate::work::count(1);
    let mut mine = Turning::new::<-1>(own.vertices);
    let mut theirs = Turning::new::<1>(other.convex.vertices);
    let radius = f64::from(own.radius) + f64::from(other.convex.radius);
    let (mut len, mut size, mut low, mut high) = (0, radius, DVec2::INFINITY, DVec2::NEG_INFINITY);
    while len == 0 || mine.half.min(theirs.half) != DONE {
        // Positive if the mover's edge comes first.
        let lead = match theirs.half.wrapping_sub(mine.half) as i8 {
            0 => mine.edge.perp_dot(theirs.edge),
            halves => halves.into(),
        };
        let (own, other, edge) =
            (mine.vertex, theirs.vertex, if lead > 0.0 { mine.edge } else { theirs.edge });
        let at = offset(own, other);
        corners[len] = Corner { at, normal: unit(-edge.perp()), own, other };
        (len, size) = (len + 1, size + taxicab(at));
        low = DVec2::new(min(low.x, at.x), min(low.y, at.y));
        high = DVec2::new(max(high.x, at.x), max(high.y, at.y));
        if lead >= 0.0 {
            mine.advance::<-1>();
        }
        if lead <= 0.0 {
            theirs.advance::<1>();
        }
    }
    if len == 1 {
        corners[0].normal = DVec2::ZERO;
    }
    (info.radius, info.other_radius, info.error_bound) =
        (radius, other.convex.radius, RELATIVE_ERROR * size);
    (info.min, info.max) = (low - radius, high + radius);
    info.extent = Rect::around(other.convex.vertices).extent();
    (info.id, info.edge) = (other.id, Edge::of(other));
    len
}

impl CObstacle<'_> {
    /// Each corner that a flat face leaves from.
    #[inline]
    pub fn faces(&self) -> &[Corner] {
        if self.corners.len() > 1 { self.corners } else { &[] }
    }

    #[inline]
    pub fn after(&self, index: usize) -> &Corner {
        self.corners.get(index + 1).unwrap_or(&self.corners[0])
    }

    #[inline]
    pub fn face_gap(&self, face: &Corner, at: DVec2) -> Separation {
        Separation { normal: face.normal, length: (at - face.at).dot(face.normal) - self.radius }
    }

    /// The gap of a point along any unit vector.
    #[inline(never)]
    pub fn gap(&self, at: DVec2, normal: DVec2) -> Separation {
        let least = self
            .corners
            .iter()
            .fold(f64::INFINITY, |least, corner| min((at - corner.at).dot(normal), least));
        Separation { normal, length: least - self.radius }
    }

    /// The greatest gap of a flat face, and which face.
    #[inline]
    pub fn face_of(&self, at: DVec2) -> (Separation, usize) {
        let (mut length, mut best) = (f64::NEG_INFINITY, 0);
        for (index, face) in self.faces().iter().enumerate() {
            let gap = self.face_gap(face, at).length;
            (length, best) = (max(gap, length), select_unpredictable(gap > length, index, best));
        }
        (
            Separation {
                normal: self.faces().get(best).map_or(DVec2::Y, |face| face.normal),
                length,
            },
            best,
        )
    }

    /// The greatest gap of all, which is the signed distance. It belongs to a flat face or to the nearest corner.
    #[inline(never)]
    pub fn nearest(&self, at: DVec2) -> Separation {
        let (face, index) = self.face_of(at);
        let along = |corner: &Corner| face.normal.perp_dot(at - corner.at);
        let is_over_face = (along(&self.corners[index]) >= 0.0) & (along(self.after(index)) <= 0.0);
        if self.corners.len() > 1 && is_over_face | (face.length + self.radius < -self.error_bound)
        {
            return face;
        }
        let (mut least, mut best) = (f64::INFINITY, 0);
        for (index, corner) in self.corners.iter().enumerate() {
            let squared = at.distance_squared(corner.at);
            (least, best) =
                (min(squared, least), select_unpredictable(squared < least, index, best));
        }
        let away = at - self.corners[best].at;
        let corner = self.gap(at, if away == DVec2::ZERO { face.normal } else { unit(away) });
        if corner.length > face.length { corner } else { face }
    }

    /// The width of the mover's own part along a unit vector.
    #[inline(never)]
    pub fn own_width(&self, normal: DVec2) -> f64 {
        let height = |corner: &Corner| offset(self.corners[0].own, corner.own).dot(normal);
        let (low, high) = self
            .corners
            .iter()
            .map(height)
            .fold((0.0, 0.0), |(low, high), at| (min(low, at), max(high, at)));
        high - low + 2.0 * (self.radius - f64::from(self.other_radius))
    }

    /// Where on the other part the mover at a place touches with a normal. Between two faces it is the middle.
    #[inline(never)]
    pub fn point(&self, at: DVec2, normal: DVec2) -> DVec2 {
        let rim = normal * f64::from(self.other_radius);
        let Some(index) = self.corners.iter().position(|face| face.normal == normal) else {
            return self.corners[self.top(at, normal)].other.as_dvec2() + rim;
        };
        let (from, to) = (&self.corners[index], self.after(index));
        let (edge, own_end) = (offset(from.other, to.other), normal.perp_dot(at - from.at));
        let (length, own_start) =
            (normal.perp_dot(edge), own_end - normal.perp_dot(offset(to.own, from.own)));
        let middle = (max(own_start, 0.0) + min(own_end, length)) / 2.0;
        from.other.as_dvec2() + edge * unit_clamp(middle / length) + rim
    }

    /// The name of the other part, or of its cell that is level with a point.
    pub fn id_at(&self, point: DVec2) -> PartId {
        match self.edge {
            Some(Edge { ends, run: Some(run), .. }) => run.cell_at(self.id, ends, point),
            _ => self.id,
        }
    }

    /// Whether the other part's boundary is within `reach` of a point.
    pub fn is_other_near(&self, point: DVec2, reach: f64) -> bool {
        let reach = reach + f64::from(self.other_radius);
        self.corners.iter().enumerate().any(|(index, from)| {
            let gap = from_segment(
                offset(from.other, self.after(index).other),
                point - from.other.as_dvec2(),
            );
            gap.dot(gap) <= reach * reach
        })
    }

    /// As [`clip::span`] gives it for the two parts. Only the vertex of each that faces the other matters, with its two neighbours.
    pub fn span(&self, at: DVec2, normal: DVec2) -> [(DVec2, f64); 2] {
        let (before, after) = self.corners.split_at(self.top(at, normal));
        let [own, other] =
            [|corner: &Corner| corner.own, |corner: &Corner| corner.other].both(|of| {
                let (vertex, all) = (of(&after[0]), after.iter().chain(before).map(of));
                let mut others = all.filter(|&other| other != vertex);
                let next = others.next().unwrap_or(vertex);
                [vertex, next, others.next_back().unwrap_or(next)]
            });
        let own = Convex::new(&own, (self.radius - f64::from(self.other_radius)) as f32);
        convex::facing_span(
            ConvexPair::new(own, Convex::new(&other, self.other_radius)).translated_by(at),
            normal,
        )
    }

    /// The corner that is furthest along a normal.
    #[inline(never)]
    fn top(&self, at: DVec2, normal: DVec2) -> usize {
        let height = |index: usize| (self.corners[index].at - at).dot(normal);
        (1..self.corners.len())
            .fold(0, |top, next| if height(next) > height(top) { next } else { top })
    }

    /// When a point that moves from a place first comes within noise of the ring, if that is by `max_t`, and the normal there.
    ///
    /// The gap is a convex function of time, so Newton's method from the last face to be crossed never overshoots.
    pub fn entry(&self, from: DVec2, direction: DVec2, max_t: f64) -> Option<(f64, DVec2)> {
        let (error_bound, mut t, mut last_face, mut max_t) =
            (self.error_bound, f64::NEG_INFINITY, None, max_t);
        let least_speed = RELATIVE_ERROR * taxicab(direction);
        for face in self.faces().iter().map(|face| self.face_gap(face, from)) {
            let closing = -face.normal.dot(direction);
            if closing > least_speed && (face.length - error_bound) / closing > t {
                (t, last_face) = ((face.length - error_bound) / closing, Some(face));
            } else if closing <= 0.0 {
                // Once it is beyond a face that it does not approach, it stays so.
                max_t = min((face.length - 4.0 * error_bound) / -closing.abs(), max_t);
            }
        }
        let (mut t, mut normal) = (max(t, 0.0), None);
        for _ in 0..MAX_STEPS {
            let gap = (t <= max_t).then(|| self.nearest(from + direction * t))?;
            let closing = -gap.normal.dot(direction);
            if gap.length <= 2.0 * error_bound {
                if self.radius > error_bound && closing >= 0.0 {
                    return Some((t, gap.normal));
                }
                // Between sharp shapes the face that was crossed is a better normal than a corner's.
                let touches = |face: &Separation| {
                    face.length + self.radius + face.normal.dot(direction) * t >= -error_bound
                };
                let normal = last_face.filter(touches).map(|face| face.normal).or(normal);
                return Some((
                    t,
                    normal.unwrap_or_else(|| -direction / sqrt(direction.dot(direction))),
                ));
            } else if closing <= 0.0 {
                break;
            }
            (t, normal) = (t + (gap.length - error_bound) / closing, Some(gap.normal));
        }
        None
    }
}
