//! Finds the nearest of many segments, or *occluders*, in each direction from an eye at the origin.
//!
//! The directions are cut into four quarters, one about each axis. In the quarter about +x a
//! direction is `(1, slope)`, with a slope from -1 to 1. Where that direction meets an occluder,
//! call `1 / x` the occluder's *nearness*. Nearness is linear in the slope, so each occluder
//! becomes a line segment again, and the nearest occluders are the upper envelope of those
//! segments.
//!
//! ```text
//!         in the plane                      nearness
//!                  / |                          ^
//!                /   |                          |          A
//!              /  |  |                          |       =======        == the envelope
//!        eye o    |A |B                         |   B   :     :   B    .. behind A
//!              \  |  |                          |=======.......=======
//!                \   |                          +----------------------> slope
//!                  \ |                         -1          0         1
//! ```
//!
//! The envelope is found by divide and conquer, as merge sort sorts: find that of each half of the
//! segments, and merge the two in one pass. Unlike an angular sweep, it needs no special case for
//! occluders that cross or overlap.
//!
//! Occluders that share an end compute the same slope for it, so no light leaks between them. And
//! each quarter has an envelope of its own, so that slopes near its axis keep all their digits: the
//! far corners of a window that is 100 high and 10³⁸ long differ only by such slopes.

use crate::math::{Both, min};
use alloc::vec::Vec;
use core::ops::Range;
use glam::DVec2;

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
    /// straight towards the eye, is ignored.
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
    /// occluders must go all round the eye.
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

    /// Returns the piece that is seen in a span of a quarter's envelope, if there is one.
    fn piece_of(&self, quarter: usize, span: &SlopeSpan) -> Option<&OccluderPiece> {
        self.quarters[quarter].get(span.piece as usize)
    }

    /// Returns the number of the occluder that is seen in a span, and its point at the span's end.
    fn end_of(&self, quarter: usize, span: &SlopeSpan) -> Option<(u32, DVec2)> {
        let piece = self.piece_of(quarter, span)?;
        Some((piece.occluder, turned(piece.point_at(span.end), quarter)))
    }
}

impl OccluderPiece {
    fn nearness_at(&self, slope: f64) -> f64 {
        self.nearness.x + self.nearness.y * slope
    }

    /// The point of the occluder at a slope, in the frame of its quarter.
    fn point_at(&self, slope: f64) -> DVec2 {
        DVec2::new(1.0, slope) / self.nearness_at(slope)
    }
}

/// Returns a vector turned counter-clockwise by some quarter turns. It is exact.
fn turned(vector: DVec2, quarter_turns: usize) -> DVec2 {
    [vector, vector.perp(), -vector, -vector.perp()][quarter_turns % 4]
}

/// Returns the quarter that a direction is in, and its slope in the frame of that quarter.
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
/// `second`.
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
/// if the pieces cross. Either index may be [`NO_PIECE`].
#[inline]
fn for_each_nearer(
    pieces: &[OccluderPiece],
    [a, b]: [u32; 2],
    [start, end]: [f64; 2],
    mut each: impl FnMut(SlopeSpan),
) {
    if a.max(b) == NO_PIECE {
        return each(SlopeSpan { end, piece: a.min(b) });
    }
    let [piece_a, piece_b] = [a, b].both(|index| &pieces[index as usize]);
    // A lead is how much nearer `a` is than `b`. A tie goes to `a`.
    let nearer = |lead: f64| if lead >= 0.0 { a } else { b };
    let lead_at = |slope: f64| piece_a.nearness_at(slope) - piece_b.nearness_at(slope);
    let difference = piece_a.nearness - piece_b.nearness;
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
