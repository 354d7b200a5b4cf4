//! The nearest of many walls in each direction from an eye, which is at the origin.
//!
//! The directions are cut into four quarters. In the one about +x a direction is `(1, slope)`, and the *nearness* of a
//! wall, `1 / x`, is linear in that slope. So the nearest walls are the upper envelope of line segments, which is found
//! by merging halves, however they cross. Walls that share an end compute the same number for it, so nothing leaks.

use crate::both::Both;
use alloc::vec::Vec;
use glam::DVec2;

/// A direction's *angle* runs from -1 to 7: its slope in its quarter, plus 2 for each quarter before.
const FIRST: f64 = -1.0;
const LAST: f64 = 7.0;

/// The part of a wall that is in one quarter.
#[derive(Clone, Copy)]
struct Piece {
    angles: [f64; 2],
    /// The nearness at the middle of the quarter, and what a unit of slope adds.
    nearness: DVec2,
    quarter: u8,
    wall: u32,
}

impl Piece {
    fn nearness_at(&self, angle: f64) -> f64 {
        self.nearness.x + self.nearness.y * (angle - 2.0 * f64::from(self.quarter))
    }

    fn point_at(&self, angle: f64) -> DVec2 {
        turned(DVec2::new(1.0, angle - 2.0 * f64::from(self.quarter)), self.quarter)
            / self.nearness_at(angle)
    }
}

/// The angles from the end of the span before to `end`, and the piece that is nearest there, if any.
#[derive(Clone, Copy)]
struct Span {
    end: f64,
    piece: u32,
}

const NO_PIECE: u32 = u32::MAX;

#[derive(Default)]
pub struct Walls {
    pieces: Vec<Piece>,
    len: u32,
}

fn turned(vector: DVec2, quarters: u8) -> DVec2 {
    [vector, vector.perp(), -vector, -vector.perp()][usize::from(quarters % 4)]
}

fn quarter_and_angle(direction: DVec2) -> (u8, f64) {
    let quarter = u8::from(direction.y > direction.x) ^ (3 * u8::from(direction.y < -direction.x));
    let DVec2 { x, y } = turned(direction, 4 - quarter);
    (quarter, y / x + 2.0 * f64::from(quarter))
}

impl Walls {
    /// Adds a wall, unless it goes clockwise round the eye or straight towards it.
    pub fn add(&mut self, from: DVec2, to: DVec2) {
        let away = (from - to).perp();
        let distance = away.dot(from);
        if distance <= 0.0 || from.perp_dot(to) < 0.0 {
            return;
        }
        let ((mut quarter, mut start), (last, end)) =
            (quarter_and_angle(from), quarter_and_angle(to));
        loop {
            let stop = if quarter == last { end } else { 2.0 * f64::from(quarter) + 1.0 };
            if start < stop {
                let nearness = turned(away, 4 - quarter) / distance;
                self.pieces.push(Piece {
                    angles: [start, stop],
                    nearness,
                    quarter,
                    wall: self.len,
                });
            }
            if quarter == last {
                return self.len += 1;
            }
            quarter = (quarter + 1) % 4;
            start = 2.0 * f64::from(quarter) - 1.0;
        }
    }

    /// Calls `each` with the corners of what the eye sees, counter-clockwise. The walls must go all round it.
    pub fn for_each_corner(&self, each: &mut dyn FnMut(DVec2)) {
        let (mut spans, mut start) = (Vec::with_capacity(2 * self.pieces.len()), FIRST);
        self.envelope(0..self.pieces.len(), &mut spans);
        let piece = |span: &Span| self.pieces.get(span.piece as usize);
        let mut before = spans.last().and_then(piece).map(|last| (last, LAST));
        for span in &spans {
            if let Some((next, (last, end))) = piece(span).zip(before)
                && next.wall != last.wall
            {
                each(last.point_at(end));
                each(next.point_at(start));
            }
            (before, start) = (piece(span).map(|piece| (piece, span.end)), span.end);
        }
    }

    /// Appends the spans for some of the pieces.
    fn envelope(&self, range: core::ops::Range<usize>, spans: &mut Vec<Span>) {
        if range.len() == 1 {
            let [start, end] = self.pieces[range.start].angles;
            spans.extend((start > FIRST).then_some(Span { end: start, piece: NO_PIECE }));
            spans.push(Span { end, piece: range.start as u32 });
            return spans.extend((end < LAST).then_some(Span { end: LAST, piece: NO_PIECE }));
        }
        let (middle, first) = (range.start + range.len() / 2, spans.len());
        self.envelope(range.start..middle, spans);
        let second = spans.len();
        self.envelope(middle..range.end, spans);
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
                let [own, other] = [a, b].both(|span| &self.pieces[span.piece as usize]);
                let leads =
                    [start, end].both(|angle| own.nearness_at(angle) - other.nearness_at(angle));
                let nearer = |lead: f64| if lead >= 0.0 { a.piece } else { b.piece };
                piece = nearer(leads[0] + leads[1]);
                let crossing = start + (end - start) * (leads[0] / (leads[0] - leads[1]));
                if start < crossing && crossing < end {
                    push(crossing, nearer(leads[0]));
                    piece = nearer(leads[1]);
                }
            }
            push(end, piece);
            (left, right, start) =
                (left + usize::from(a.end == end), right + usize::from(b.end == end), end);
        }
        spans.drain(first..merged);
    }
}
