//! What an eye sees of a space.
//!
//! The nearest of many walls in each direction from an eye, which is at the origin.
//!
//! The directions are cut into four quarters, one about each axis. In the one about +x a direction is `(1, slope)`,
//! and the *nearness* of a wall, `1 / x`, is linear in that slope. So the nearest walls are the upper envelope of line
//! segments, which is found by merging halves, however they cross. Walls that share an end compute the same slope for
//! it, so nothing leaks.
//!
//! Each quarter has an envelope of its own, so that slopes near its axis keep all their digits. The far corners of a
//! window that is 100 high and 10³⁸ long differ only by such slopes.

use super::colliders::{AllBut, Colliders};
use crate::bvh::{Branch, Metric};
use crate::composite::{Part, Parts, Proxy, penetrates_union, proxies_intersect};
use crate::convex::outward;
use crate::math::{Both, Rect, max, min, pow2, sqrt, to_f32, ulp, unit};
use crate::shape::{Aabb, AsShape, Point, edges, point};
use crate::space::{Scene, Space};
use alloc::vec::Vec;
use core::ops::Range;
use glam::DVec2;

/// The lit side of a round corner is this many straight pieces, which is a power of two.
const ARC_PIECES: usize = 8;

impl<T> Space<T> {
    /// The corners of the region that an eye sees or a torch lights, counter-clockwise round the eye, so that a fan of
    /// triangles draws it. The shapes in `mask` block, and nothing leaks between two that touch.
    ///
    /// The region ends at `within`, which grows to hold the eye. A round shape casts its true shadow, and on its lit side
    /// the rim cuts a little way into it. An eye on a wall, or within rounding of one, lights its own side. The list is
    /// empty for one inside a solid, and for an invalid eye or window.
    ///
    /// ```
    /// use graze2d::{Aabb, Polygon, Segment, Space, intersects, point};
    ///
    /// let mut level = Space::new();
    /// level.insert(Segment::new([2.0, -1.0], [2.0, 1.0]), 1, ());
    /// let corners = level.visibility([0.0, 0.0], Aabb::from_corners([-8.0, -8.0], [8.0, 8.0]), 1);
    /// assert!(corners.len() == 8 && corners.contains(&point([8.0, 4.0])));
    ///
    /// let lit = Polygon::new(corners)?;
    /// assert!(intersects(&point([6.0, 3.1]), &lit) && !intersects(&point([6.0, 2.9]), &lit));
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    #[must_use]
    #[doc(alias = "field_of_view", alias = "fov", alias = "light", alias = "shadow")]
    pub fn visibility(&self, eye: impl Into<[f32; 2]>, within: Aabb, mask: u64) -> Vec<Point> {
        visibility(&self.scene, point(eye), within, mask).unwrap_or_default()
    }
}

fn visibility(scene: &Scene, eye: Point, within: Aabb, mask: u64) -> Option<Vec<Point>> {
    let window =
        within.as_shape().outer_rect().filter(|_| eye.is_finite())?.union(Rect::around(&[eye]));
    let level = Colliders::new(scene, mask, &AllBut(None));
    let (origin, mut planes) = (off_the_wall(eye, window, level)?, Walls::default());

    // The window's own walls must keep clear of the eye, by far less than a float step there.
    let room = pow2(-30) * origin.abs().max_element() + pow2(-149);
    let low = (window.min.as_dvec2() - origin).min(DVec2::splat(-room));
    let high = (window.max.as_dvec2() - origin).max(DVec2::splat(room));
    let frame = [low, low.with_x(high.x), high, low.with_y(high.y)];
    (0..4).for_each(|side| planes.add(frame[side], frame[(side + 1) % 4]));
    level.as_boundary().search(Branch::item(window), Metric::distance(0.0), 0.0, &mut |_, part| {
        add_part(&mut planes, &part, origin);
        None
    });

    let mut corners: Vec<Point> = Vec::new();
    planes.for_each_corner(&mut |corner| {
        // On a wall that is seen edge-on, a corner may be too far. It comes back along its own line of sight.
        let past = (corner / (high + room)).max(corner / (low - room)).max_element();
        let corner = to_f32(origin + corner / max(past, 1.0)).max(window.min).min(window.max);
        corners.extend((corners.last() != Some(&corner)).then_some(corner));
    });
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    Some(corners)
}

/// The eye, moved just into the open if it touches something. `None` if it is buried.
fn off_the_wall(eye: Point, window: Rect, level: Colliders<'_>) -> Option<DVec2> {
    let is_clear = |at: Point| {
        !level.any_shape(Rect::around(&[at]), &mut |shape| {
            proxies_intersect(Proxy::sharp(&[at]), shape)
        })
    };
    if is_clear(eye) {
        return Some(eye.as_dvec2());
    }
    let step =
        2.0 * ulp(max(eye.abs().max_element(), min(window.extent().max_element(), 1.0)).into());
    let beside = |way: DVec2| Some(to_f32(eye.as_dvec2() + way * step)).filter(|&at| is_clear(at));
    let ways = [[0.0, 1.0], [1.0, 1.0], [0.5, 1.0], [1.0, 0.5]].map(DVec2::from).into_iter();
    let ways = ways.flat_map(|way| [way, -way, -way.perp(), way.perp()]);
    let mut open = ways.filter(|&way| beside(way).is_some());
    // The middle of the open side, unless there are two.
    let middle = open.clone().sum::<DVec2>().normalize_or_zero();
    let beside = beside(middle).or_else(|| beside(open.next()?))?;
    // From the very surface, the least move will do.
    let share = if penetrates_union(Proxy::sharp(&[eye]), &level) { 1.0 } else { pow2(-16) };
    Some(eye.as_dvec2().lerp(beside.as_dvec2(), share))
}

/// Adds the sides of a part that face the eye.
fn add_part(planes: &mut Walls, part: &Part<'_>, eye: DVec2) {
    let (vertices, radius) = (part.convex.vertices, f64::from(part.convex.radius));
    let seen = |vertex: Point| vertex.as_dvec2() - eye;
    if part.run.is_some_and(|run| seen(vertices[0]).dot(run.inward.as_dvec2()) <= 0.0) {
        return;
    }
    for edge @ [from, to] in edges(vertices).filter(|edge| edge[0] != edge[1]) {
        let rim = if radius > 0.0 { unit(outward(edge)) * radius } else { DVec2::ZERO };
        planes.add(seen(to) + rim, seen(from) + rim);
    }
    for center in vertices.iter().map(|&vertex| seen(vertex)).filter(|_| radius > 0.0) {
        // The normals where the two tangents from the eye touch, and between them that which faces it.
        let (distance, facing) = (center.length(), -unit(center));
        let side =
            facing.perp() * (sqrt(max((distance - radius) * (distance + radius), 0.0)) / distance);
        let mut normals = [facing; ARC_PIECES + 1];
        (normals[0], normals[ARC_PIECES]) =
            (facing * (radius / distance) + side, facing * (radius / distance) - side);
        let mut stride = ARC_PIECES / 4;
        while stride > 0 {
            for index in (stride..ARC_PIECES).step_by(2 * stride) {
                normals[index] = unit(normals[index - stride] + normals[index + stride]);
            }
            stride /= 2;
        }
        normals
            .windows(2)
            .for_each(|ends| planes.add(center + ends[0] * radius, center + ends[1] * radius));
    }
}

/// The slopes at which a quarter begins and ends.
const FIRST: f64 = -1.0;
const LAST: f64 = 1.0;

/// The part of a wall that is in one quarter.
#[derive(Clone, Copy)]
struct Piece {
    slopes: [f64; 2],
    /// The nearness on the quarter's axis, and what a unit of slope adds.
    nearness: DVec2,
    plane: u32,
}

impl Piece {
    fn nearness_at(&self, slope: f64) -> f64 {
        self.nearness.x + self.nearness.y * slope
    }

    /// Where the wall is at a slope, in the frame of its quarter.
    fn point_at(&self, slope: f64) -> DVec2 {
        DVec2::new(1.0, slope) / self.nearness_at(slope)
    }
}

/// The slopes from the end of the span before to `end`, and the piece that is nearest there, if any.
#[derive(Clone, Copy)]
struct Span {
    end: f64,
    piece: u32,
}

const NO_PIECE: u32 = u32::MAX;

#[derive(Default)]
pub struct Walls {
    /// The pieces in each quarter, counter-clockwise from the one about +x.
    quarters: [Vec<Piece>; 4],
    len: u32,
}

fn turned(vector: DVec2, quarters: usize) -> DVec2 {
    [vector, vector.perp(), -vector, -vector.perp()][quarters % 4]
}

fn quarter_and_slope(direction: DVec2) -> (usize, f64) {
    let quarter =
        usize::from(direction.y > direction.x) ^ (3 * usize::from(direction.y < -direction.x));
    let DVec2 { x, y } = turned(direction, 4 - quarter);
    (quarter, y / x)
}

impl Walls {
    /// Adds a wall, unless it goes clockwise round the eye or straight towards it.
    pub fn add(&mut self, from: DVec2, to: DVec2) {
        let away = (from - to).perp();
        let distance = away.dot(from);
        if distance <= 0.0 || from.perp_dot(to) < 0.0 {
            return;
        }
        let (mut quarter, mut start) = quarter_and_slope(from);
        let (last, end) = quarter_and_slope(to);
        loop {
            let stop = if quarter == last { end } else { LAST };
            if start < stop {
                let nearness = turned(away, 4 - quarter) / distance;
                let piece = Piece { slopes: [start, stop], nearness, plane: self.len };
                self.quarters[quarter].push(piece);
            }
            if quarter == last {
                return self.len += 1;
            }
            quarter = (quarter + 1) % 4;
            start = FIRST;
        }
    }

    /// Calls `each` with the corners of what the eye sees, counter-clockwise. The walls must go all round it.
    pub fn for_each_corner(&self, each: &mut dyn FnMut(DVec2)) {
        let envelopes = self.quarters.each_ref().map(|pieces| {
            debug_assert!(!pieces.is_empty());
            let mut spans = Vec::with_capacity(2 * pieces.len());
            add_envelope(pieces, 0..pieces.len(), &mut spans);
            spans
        });
        let piece = |quarter: usize, span: &Span| self.quarters[quarter].get(span.piece as usize);
        // The wall that is seen in a span, and the last point of it that is.
        let ending = |quarter: usize, span: &Span| {
            piece(quarter, span)
                .map(|piece| (piece.plane, turned(piece.point_at(span.end), quarter)))
        };
        let mut before = envelopes[3].last().and_then(|span| ending(3, span));
        for (quarter, spans) in envelopes.iter().enumerate() {
            let mut start = FIRST;
            for span in spans {
                if let Some((next, (plane, end))) = piece(quarter, span).zip(before)
                    && next.plane != plane
                {
                    each(end);
                    each(turned(next.point_at(start), quarter));
                }
                before = ending(quarter, span);
                start = span.end;
            }
        }
    }
}

/// Appends the spans of the upper envelope of some of a quarter's pieces.
fn add_envelope(pieces: &[Piece], range: Range<usize>, spans: &mut Vec<Span>) {
    if range.len() == 1 {
        let [start, end] = pieces[range.start].slopes;
        spans.extend((start > FIRST).then_some(Span { end: start, piece: NO_PIECE }));
        spans.push(Span { end, piece: range.start as u32 });
        return spans.extend((end < LAST).then_some(Span { end: LAST, piece: NO_PIECE }));
    }
    let (middle, first) = (range.start + range.len() / 2, spans.len());
    add_envelope(pieces, range.start..middle, spans);
    let second = spans.len();
    add_envelope(pieces, middle..range.end, spans);
    let merged = spans.len();
    let (mut left, mut right, mut start) = (first, second, FIRST);
    while start < LAST {
        let (a, b) = (spans[left], spans[right]);
        let end = if a.end < b.end { a.end } else { b.end };
        let (mut piece, len) = (a.piece.min(b.piece), spans.len());
        let mut push = |end: f64, piece: u32| match spans.last_mut() {
            Some(last) if len > merged && last.piece == piece => last.end = end,
            _ => spans.push(Span { end, piece }),
        };
        if a.piece.max(b.piece) != NO_PIECE {
            let [own, other] = [a, b].both(|span| &pieces[span.piece as usize]);
            let leads =
                [start, end].both(|slope| own.nearness_at(slope) - other.nearness_at(slope));
            let nearer = |lead: f64| if lead >= 0.0 { a.piece } else { b.piece };
            piece = nearer(leads[0] + leads[1]);
            let difference = own.nearness - other.nearness;
            let crossing = -difference.x / difference.y;
            if start < crossing && crossing < end {
                // The one whose nearness rises faster is the nearer after they cross.
                push(crossing, nearer(-difference.y));
                piece = nearer(difference.y);
            }
        }
        push(end, piece);
        (left, right, start) =
            (left + usize::from(a.end == end), right + usize::from(b.end == end), end);
    }
    spans.drain(first..merged);
}
