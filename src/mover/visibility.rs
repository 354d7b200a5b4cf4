//! The visibility polygon: the region of a space that an eye sees.
//!
//! The shapes in the window are turned into *occluders*, which are the segments of their boundaries
//! that face the eye. The four sides of the window are occluders too, so there is one in every
//! direction. An [`Envelope`] then finds the nearest in each direction.
//!
//! ```text
//!     +-------------------------+
//!     |                     ####|
//!     |                 ########|
//!     |            +---+########|     The left side of the box is its only occluder.
//!     |   eye o    |box|########|     The box and its shadow (#) are not in the region.
//!     |            +---+########|
//!     |                 ########|
//!     |                     ####|
//!     +-------------------------+
//! ```
//!
//! Two things need care. An occluder through the eye has no direction, so an eye that touches a
//! shape is first moved off it. And a round corner becomes a few chords, whose outer ends are the
//! true tangent points so that its shadow is right.

use super::colliders::{AllBut, Colliders};
use crate::composite::{Part, Proxy, for_each_part_near, penetrates_union};
use crate::convex::outward;
use crate::math::{Both, Rect, max, min, pow2, sqrt, to_f32, ulp, unit};
use crate::shape::{Aabb, AsShape, Point, edges, point};
use crate::space::{Scene, Space};
use alloc::vec::Vec;
use core::ops::Range;
use glam::DVec2;

/// The number of chords on the lit side of a round corner. It must be a power of two, since they
/// are made by halving. More would follow the arc more closely, and take longer.
const ARC_CHORDS: usize = 8;

/// The sides of the window keep at least this fraction of the eye's largest coordinate away from
/// the eye. It is far less than a float step, and far more than the rounding of `f64`.
const WINDOW_CLEARANCE: f64 = pow2(-30);

/// The least positive `f32`, which is the clearance for an eye at the origin.
const LEAST_CLEARANCE: f64 = pow2(-149);

/// An eye that is exactly on a boundary moves off it by only this fraction of two float steps. That
/// is too little to show in `f32`, and enough for `f64` to tell the side.
const LEAST_MOVE: f64 = pow2(-16);

/// The directions in which an eye tries to step off a shape. With their quarter turns they make 16,
/// which are under 30° apart.
const STEP_DIRECTIONS: [DVec2; 4] =
    [DVec2::new(0.0, 1.0), DVec2::new(1.0, 1.0), DVec2::new(0.5, 1.0), DVec2::new(1.0, 0.5)];

impl<T> Space<T> {
    /// Returns the corners of the region that an eye sees or a torch lights. They go
    /// counter-clockwise round the eye, so a fan of triangles draws the region. The shapes in
    /// `mask` block, and nothing leaks between two that touch.
    ///
    /// The region ends at the window `within`, which grows to hold the eye. A round shape casts its
    /// true shadow, and on its lit side the region's rim cuts a little way into it. An eye on a
    /// wall, or within rounding of one, lights its own side. The list is empty for an eye inside a
    /// solid, and for an invalid eye or window.
    ///
    /// ```
    /// use graze2d::{Aabb, Polygon, Segment, Space, intersects, point};
    ///
    /// const WALLS: u64 = 1;
    /// let mut level = Space::new();
    /// level.insert(Segment::new([2.0, -1.0], [2.0, 1.0]), WALLS, ());
    ///
    /// let eye = [0.0, 0.0];
    /// let window = Aabb::from_corners([-8.0, -8.0], [8.0, 8.0]);
    /// let corners = level.visibility(eye, window, WALLS);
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

/// The body of [`Space::visibility`]. Returns `None` for invalid input, and for a buried eye. It is
/// not generic, so it is compiled only once.
fn visibility(scene: &Scene, eye: Point, within: Aabb, mask: u64) -> Option<Vec<Point>> {
    if !eye.is_finite() {
        return None;
    }
    let window = within.as_shape().bounding_rect()?.union(Rect::around(&[eye]));
    let level = Colliders::new(scene, mask, &AllBut::NONE);
    let eye = clear_eye(eye, window, level)?;

    // From here on, `f64` points are relative to the eye.
    let clearance = WINDOW_CLEARANCE * eye.abs().max_element() + LEAST_CLEARANCE;
    let low = (window.min.as_dvec2() - eye).min(DVec2::splat(-clearance));
    let high = (window.max.as_dvec2() - eye).max(DVec2::splat(clearance));
    let frame = [low, low.with_x(high.x), high, low.with_y(high.y)];

    let mut envelope = Envelope::default();
    for side in 0..4 {
        envelope.add(frame[side], frame[(side + 1) % 4]);
    }
    for_each_part_near(&level.as_boundary(), window, 0.0, |part| {
        add_part(&mut envelope, part, eye);
    });

    let mut corners: Vec<Point> = Vec::new();
    envelope.for_each_corner(&mut |corner| {
        // On an occluder that is seen edge-on, rounding can put a corner past the window. It comes
        // back along its own line of sight, since clamping one axis could take it past a neighbour.
        let overshoot = (corner / (high + clearance)).max(corner / (low - clearance)).max_element();
        let corner = to_f32(eye + corner / max(overshoot, 1.0)).max(window.min).min(window.max);
        if corners.last() != Some(&corner) {
            corners.push(corner);
        }
    });
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    Some(corners)
}

/// Returns the eye, moved just into free space if it touches a shape. Returns `None` if it is
/// buried, with no free space within about two float steps. An occluder through the eye has no
/// direction, so this comes first. `window` only sets the size of the step.
#[inline(never)]
fn clear_eye(eye: Point, window: Rect, level: Colliders<'_>) -> Option<DVec2> {
    if !level.any_at(eye) {
        return Some(eye.as_dvec2());
    }
    // Float steps vanish near the origin, so the scale is at least 1, or that of a smaller window.
    let scale = max(eye.abs().max_element(), min(window.extent().max_element(), 1.0));
    // Two float steps, so that a direction's component of 0.5 is still a whole one.
    let step = 2.0 * ulp(scale.into());
    let clear_point_towards = |direction: DVec2| {
        let stepped = to_f32(eye.as_dvec2() + direction * step);
        (!level.any_at(stepped)).then_some(stepped)
    };
    let mut clear_directions = STEP_DIRECTIONS
        .into_iter()
        .flat_map(|direction| [direction, -direction, -direction.perp(), direction.perp()])
        .filter(|&direction| clear_point_towards(direction).is_some());

    // The mean of the clear directions is about the shape's normal. With free space on two sides,
    // as on a line, the mean may not be clear, and the first clear direction picks a side.
    let mean = clear_directions.clone().sum::<DVec2>().normalize_or_zero();
    let clear = match clear_point_towards(mean) {
        Some(clear) => clear,
        None => clear_point_towards(clear_directions.next()?)?,
    };
    // An eye that is inside needs the whole step to get out. One on a boundary needs only a side.
    let is_inside = penetrates_union(&Proxy::sharp(&[eye]), &level);
    let fraction = if is_inside { 1.0 } else { LEAST_MOVE };
    Some(eye.as_dvec2().lerp(clear.as_dvec2(), fraction))
}

/// Adds the occluders of one convex part, which `eye` must be outside of. Both are in world space.
/// The part's vertices run counter-clockwise, and its edges are moved out by its radius.
fn add_part(envelope: &mut Envelope, part: &Part<'_>, eye: DVec2) {
    let vertices = part.convex.vertices;
    let radius = f64::from(part.convex.radius);
    let from_eye = |vertex: Point| vertex.as_dvec2() - eye;
    // A boundary edge of a grid cannot be seen from the side that its cells are on.
    if part.run.is_some_and(|run| from_eye(vertices[0]).dot(run.inward.as_dvec2()) <= 0.0) {
        return;
    }
    for edge @ [from, to] in edges(vertices) {
        if from != to {
            let out = if radius > 0.0 { unit(outward(edge)) * radius } else { DVec2::ZERO };
            // An edge that faces the eye runs clockwise round it, so it is added backwards. The
            // envelope then drops the edges that face away.
            envelope.add(from_eye(to) + out, from_eye(from) + out);
        }
    }
    if radius > 0.0 {
        for &vertex in vertices {
            add_arc(envelope, from_eye(vertex), radius);
        }
    }
}

/// Adds chords for the lit side of a circle, from one tangent point to the other. `center` is
/// relative to the eye, which must be outside the circle. The circle is a round corner of a part,
/// and is taken whole, since the rest of the part hides what is not on its boundary.
fn add_arc(envelope: &mut Envelope, center: DVec2, radius: f64) {
    let distance = center.length();
    let facing = -unit(center);
    // The normal at a tangent point is at an angle to `facing` whose cosine is radius / distance.
    let tangent_length = sqrt(max((distance - radius) * (distance + radius), 0.0));
    let forwards = facing * (radius / distance);
    let sideways = facing.perp() * (tangent_length / distance);

    // The normals at the chords' ends. The middle one is `facing`, and each round of halving fills
    // in those halfway between two that are known.
    let mut normals = [facing; ARC_CHORDS + 1];
    normals[0] = forwards + sideways;
    normals[ARC_CHORDS] = forwards - sideways;
    let mut stride = ARC_CHORDS / 4;
    while stride > 0 {
        for index in (stride..ARC_CHORDS).step_by(2 * stride) {
            normals[index] = unit(normals[index - stride] + normals[index + stride]);
        }
        stride /= 2;
    }
    for ends in normals.windows(2) {
        envelope.add(center + ends[0] * radius, center + ends[1] * radius);
    }
}

// -------------------------------------------------------------------------------------------------
// The lower envelope
//
// Finds the nearest of many segments, or *occluders*, in each direction from an eye at the origin.
//
// The directions are cut into four quarters, one about each axis. In the quarter about +x a
// direction is `(1, slope)`, with a slope from -1 to 1. Where that direction meets an occluder,
// call `1 / x` the occluder's *nearness*. Nearness is linear in the slope, so each occluder
// becomes a line segment again, and the nearest occluders are the upper envelope of those
// segments.
//
//         in the plane                      nearness
//                  / |                          ^
//                /   |                          |          A
//              /  |  |                          |       =======        == the envelope
//        eye o    |A |B                         |   B   :     :   B    .. behind A
//              \  |  |                          |=======.......=======
//                \   |                          +----------------------> slope
//                  \ |                         -1          0         1
//
// The envelope is found by divide and conquer, as merge sort sorts: find that of each half of the
// segments, and merge the two in one pass. Unlike an angular sweep, it needs no special case for
// occluders that cross or overlap.
//
// Occluders that share an end compute the same slope for it, so no light leaks between them. And
// each quarter has an envelope of its own, so that slopes near its axis keep all their digits: the
// far corners of a window that is 100 high and 10³⁸ long differ only by such slopes.

/// The slope at which a quarter begins.
const FIRST_SLOPE: f64 = -1.0;

/// The slope at which a quarter ends.
const LAST_SLOPE: f64 = 1.0;

/// In place of the index of a piece, this says that there is none. It is above every real index.
const NO_PIECE: u32 = u32::MAX;

/// The occluders around an eye, of which the nearest are wanted.
#[derive(Default)]
pub struct Envelope {
    /// The pieces in each quarter, counter-clockwise from the quarter about +x.
    quarters: [Vec<OccluderPiece>; 4],
    /// The number of occluders so far.
    occluders: u32,
}

/// The part of an occluder that is in one quarter, in a frame where that quarter is about +x.
#[derive(Clone, Copy)]
struct OccluderPiece {
    /// The slopes at which it begins and ends.
    slopes: [f64; 2],
    /// Its line: `x` is the nearness at a slope of zero, and `y` is what a unit of slope adds.
    nearness: DVec2,
    /// The number of the occluder, which its pieces in other quarters share.
    occluder: u32,
}

/// An interval of slopes in which one piece is the nearest. An envelope is a list of these that
/// covers a whole quarter, and each begins where the one before it ends.
#[derive(Clone, Copy)]
struct SlopeSpan {
    /// The slope at which it ends.
    end: f64,
    /// The index of the piece among those of the quarter, or [`NO_PIECE`].
    piece: u32,
}

impl Envelope {
    /// Adds an occluder that goes counter-clockwise round the eye. One that goes clockwise, or
    /// straight towards the eye, is ignored. Its ends are relative to the eye.
    pub fn add(&mut self, from: DVec2, to: DVec2) {
        // The occluder's line is the points `p` with `away.dot(p) == distance`. `away` is not a
        // unit vector, but its length cancels in the nearness.
        let away = (from - to).perp();
        let distance = away.dot(from);
        if distance <= 0.0 || from.perp_dot(to) < 0.0 {
            return;
        }
        let (mut quarter, mut start) = quarter_and_slope(from);
        let (last_quarter, last_slope) = quarter_and_slope(to);
        loop {
            let end = if quarter == last_quarter { last_slope } else { LAST_SLOPE };
            if start < end {
                self.quarters[quarter].push(OccluderPiece {
                    slopes: [start, end],
                    nearness: turned(away, 4 - quarter) / distance,
                    occluder: self.occluders,
                });
            }
            if quarter == last_quarter {
                break;
            }
            quarter = (quarter + 1) % 4;
            start = FIRST_SLOPE;
        }
        self.occluders += 1;
    }

    /// Calls `each` with the corners of the region that the eye sees, counter-clockwise. The
    /// occluders must go all round the eye. The corners are relative to the eye.
    ///
    /// Wherever the nearest occluder changes there are two corners, one on each. They are the same
    /// point, but for rounding, if the two occluders meet there.
    pub fn for_each_corner(&self, each: &mut dyn FnMut(DVec2)) {
        let envelopes = self.quarters.each_ref().map(|pieces| {
            debug_assert!(!pieces.is_empty());
            let mut spans = Vec::with_capacity(2 * pieces.len());
            push_envelope(pieces, 0..pieces.len(), &mut spans);
            spans
        });
        // The walk round the eye is closed, so the span before the first is the very last.
        let mut previous = envelopes[3].last().and_then(|span| self.end_of(3, span));
        for (quarter, spans) in envelopes.iter().enumerate() {
            let mut start = FIRST_SLOPE;
            for span in spans {
                if let Some(piece) = self.piece_of(quarter, span)
                    && let Some((previous_occluder, previous_end)) = previous
                    && piece.occluder != previous_occluder
                {
                    each(previous_end);
                    each(turned(piece.point_at(start), quarter));
                }
                previous = self.end_of(quarter, span);
                start = span.end;
            }
        }
    }

    /// Returns the piece that is seen in a span, which must be of the envelope of `quarter`, from 0
    /// to 3. It is `None` for [`NO_PIECE`], which is past the end of any list.
    fn piece_of(&self, quarter: usize, span: &SlopeSpan) -> Option<&OccluderPiece> {
        self.quarters[quarter].get(span.piece as usize)
    }

    /// Returns the number of the occluder that is seen in a span of the envelope of `quarter`, and
    /// its point at the span's end, relative to the eye. That point is a corner of the region if
    /// the next span shows another occluder.
    fn end_of(&self, quarter: usize, span: &SlopeSpan) -> Option<(u32, DVec2)> {
        let piece = self.piece_of(quarter, span)?;
        Some((piece.occluder, turned(piece.point_at(span.end), quarter)))
    }
}

impl OccluderPiece {
    /// Returns `1 / x` where the direction `(1, slope)` meets the piece's line. Of two pieces that
    /// both cover the slope, the one with the greater nearness hides the other.
    fn nearness_at(&self, slope: f64) -> f64 {
        self.nearness.x + self.nearness.y * slope
    }

    /// The point of the occluder at a slope, in the frame of its quarter, for a corner of the
    /// region. The slope must be within `slopes`, where the nearness is above zero.
    fn point_at(&self, slope: f64) -> DVec2 {
        DVec2::new(1.0, slope) / self.nearness_at(slope)
    }
}

/// Returns a vector turned counter-clockwise by some quarter turns. It is exact. Turning by
/// `quarter` takes a vector out of that quarter's frame, and turning by `4 - quarter` takes one
/// into it.
fn turned(vector: DVec2, quarter_turns: usize) -> DVec2 {
    [vector, vector.perp(), -vector, -vector.perp()][quarter_turns % 4]
}

/// Returns the quarter that a direction is in, and its slope in the frame of that quarter. The
/// quarters are 0 to 3, counter-clockwise from +x. The direction may have any length but zero.
fn quarter_and_slope(direction: DVec2) -> (usize, f64) {
    // The two diagonals tell the quarters apart with no branch: +x is 0 ^ 0, +y is 1 ^ 0, -x is
    // 1 ^ 3, and -y is 0 ^ 3.
    let is_above_rising = direction.y > direction.x;
    let is_below_falling = direction.y < -direction.x;
    let quarter = usize::from(is_above_rising) ^ (3 * usize::from(is_below_falling));
    let DVec2 { x, y } = turned(direction, 4 - quarter);
    (quarter, y / x)
}

/// Appends to `spans` the upper envelope of `pieces[range]`. The range must not be empty.
///
/// `spans` is also the stack of the recursion, so that no call needs a list of its own. The
/// envelopes of the two halves are pushed, their merge is pushed after them, and they are removed.
fn push_envelope(pieces: &[OccluderPiece], range: Range<usize>, spans: &mut Vec<SlopeSpan>) {
    if range.len() == 1 {
        let [start, end] = pieces[range.start].slopes;
        if start > FIRST_SLOPE {
            spans.push(SlopeSpan { end: start, piece: NO_PIECE });
        }
        spans.push(SlopeSpan { end, piece: range.start as u32 });
        if end < LAST_SLOPE {
            spans.push(SlopeSpan { end: LAST_SLOPE, piece: NO_PIECE });
        }
        return;
    }
    let middle = range.start + range.len() / 2;
    let first = spans.len();
    push_envelope(pieces, range.start..middle, spans);
    let second = spans.len();
    push_envelope(pieces, middle..range.end, spans);
    let merged = spans.len();
    push_merged(pieces, first, second, spans);
    spans.drain(first..merged);
}

/// Appends to `spans` the upper envelope of the two envelopes that begin at its indices `first` and
/// `second`. It is the merge step of [`push_envelope`]. Each must cover the whole quarter, and
/// refer to `pieces`.
fn push_merged(
    pieces: &[OccluderPiece],
    mut first: usize,
    mut second: usize,
    spans: &mut Vec<SlopeSpan>,
) {
    let merged = spans.len();
    let mut start = FIRST_SLOPE;
    while start < LAST_SLOPE {
        // From `start` to `end`, neither envelope changes its piece.
        let (a, b) = (spans[first], spans[second]);
        let end = min(a.end, b.end);
        for_each_nearer(pieces, [a.piece, b.piece], [start, end], |span| {
            match spans[merged..].last_mut() {
                Some(last) if last.piece == span.piece => last.end = span.end,
                _ => spans.push(span),
            }
        });
        first += usize::from(a.end == end);
        second += usize::from(b.end == end);
        start = end;
    }
}

/// Calls `each` with the upper envelope of two pieces between two slopes. That is one span, or two
/// if the pieces cross. Either index may be [`NO_PIECE`]. A real piece must cover all the slopes
/// from `start` to `end`, as it does in a step of [`push_merged`].
#[inline]
fn for_each_nearer(
    pieces: &[OccluderPiece],
    [a, b]: [u32; 2],
    [start, end]: [f64; 2],
    mut each: impl FnMut(SlopeSpan),
) {
    // `NO_PIECE` is the greatest index, so the lesser is the real piece, if there is one.
    if a.max(b) == NO_PIECE {
        return each(SlopeSpan { end, piece: a.min(b) });
    }
    let [piece_a, piece_b] = [a, b].both(|index| &pieces[index as usize]);
    // A lead is how much nearer `a` is than `b`. A tie goes to `a`.
    let nearer = |lead: f64| if lead >= 0.0 { a } else { b };
    let lead_at = |slope: f64| piece_a.nearness_at(slope) - piece_b.nearness_at(slope);
    let difference = piece_a.nearness - piece_b.nearness;
    // For parallel lines this is infinite or NaN, and so fails the test below.
    let crossing = -difference.x / difference.y;
    let piece = if start < crossing && crossing < end {
        // The one whose nearness rises faster is the nearer after they cross.
        each(SlopeSpan { end: crossing, piece: nearer(-difference.y) });
        nearer(difference.y)
    } else {
        // The sum decides even where they meet at one end.
        nearer(lead_at(start) + lead_at(end))
    };
    each(SlopeSpan { end, piece });
}
