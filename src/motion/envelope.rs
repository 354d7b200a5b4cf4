//! The nearest of many walls in each direction from an eye, which is at the origin.
//!
//! The directions are cut into four quarters, one about each axis. In the one about +x a direction is `(1, slope)`,
//! and the *nearness* of a wall, `1 / x`, is linear in that slope. So the nearest walls are the upper envelope of line
//! segments, which is found by merging halves, however they cross. Walls that share an end compute the same slope for
//! it, so nothing leaks.
//!
//! Each quarter has an envelope of its own, so that slopes near its axis keep all their digits. The far corners of a
//! window that is 100 high and 10³⁸ long differ only by such slopes.

use crate::both::Both;
use alloc::vec::Vec;
use core::ops::Range;
use glam::DVec2;

/// The slopes at which a quarter begins and ends.
const FIRST: f64 = -1.0;
const LAST: f64 = 1.0;

/// The part of a wall that is in one quarter.
#[derive(Clone, Copy)]
struct Piece {
    slopes: [f64; 2],
    /// The nearness on the quarter's axis, and what a unit of slope adds.
    nearness: DVec2,
    wall: u32,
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
                let piece = Piece { slopes: [start, stop], nearness, wall: self.len };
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
                .map(|piece| (piece.wall, turned(piece.point_at(span.end), quarter)))
        };
        let mut before = envelopes[3].last().and_then(|span| ending(3, span));
        for (quarter, spans) in envelopes.iter().enumerate() {
            let mut start = FIRST;
            for span in spans {
                if let Some((next, (wall, end))) = piece(quarter, span).zip(before)
                    && next.wall != wall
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
