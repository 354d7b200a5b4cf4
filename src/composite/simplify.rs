//! Removes vertices from an outline, without making edges cross that did not cross before.
//!
//! The method is Douglas and Peucker's. A *chain* of vertices is replaced by one edge, its
//! *shortcut*, if all of them are within the tolerance of that edge. Otherwise the chain is split
//! at its farthest vertex, and each half is tried in turn.
//!
//! There are three departures from that:
//!
//! - A chain is replaced only if its convex hull holds no other vertex of the outline. Any edge or
//!   shortcut that crossed the new edge would then go right through the hull, and so would have
//!   crossed the chain already.
//! - A closed ring has no ends to start from. It is first split at three corners of its hull, so
//!   that it keeps an inside.
//! - Past a fixed depth, chains are split in the middle, which bounds the time.
//!
//! ```text
//!            o                      o
//!          /   \                  / x \            Both chains are within the tolerance. The
//!     ---o - - - o---        ---o -/-\- o---       second is kept, since its hull holds x, and
//!                                 /   \            its shortcut would cross the edges at x.
//! ```

use super::outline::{Outline, Style};
use crate::math::exact::{RadiusSum, orientation, segment_distance};
use crate::math::{Rect, compare, lexical, max, min, offset, unit_clamp};
use crate::shape::{Point, edges, hull_in_place};
use alloc::boxed::Box;
use alloc::vec::Vec;

/// The depth of recursion past which a chain is split in the middle.
///
/// Splitting at the farthest vertex may take off only one vertex each time, which could take
/// quadratic time and overflow the stack. The value is empirical. It is over twice the depth that
/// even splits need for the largest outline.
const MAX_UNEVEN_DEPTH: u32 = 48;

impl Outline {
    /// Returns an outline with fewer vertices that stays within `tolerance` of this one. A negative
    /// or NaN tolerance counts as 0, and an invalid outline is returned unchanged.
    pub(super) fn simplified(&self, tolerance: f32) -> Box<Self> {
        let tolerance = min(max(tolerance, 0.0), f32::MAX);
        let unchanged = || Box::new(self.clone());
        if !self.is_valid() {
            return unchanged();
        }
        let mut simpler = Self::empty(self.style());
        let mut first_vertex = 0;
        for ring in self.rings() {
            let simplifier =
                RingSimplifier { outline: self, ring, first_vertex, tolerance, kept: Vec::new() };
            let Ok(with_ring) = simpler.with_ring(simplifier.run()) else { return unchanged() };
            simpler = with_ring;
            first_vertex += ring.len();
        }
        simpler.indexed()
    }
}

/// The work of simplifying one ring of a valid outline.
///
/// Its methods name a vertex by its *position*: an index into `ring` that may count on into a
/// second lap, so that a chain can wrap past the end of a closed ring.
struct RingSimplifier<'a> {
    /// The whole original outline, any vertex of which may be in the way of a shortcut.
    outline: &'a Outline,
    /// The vertices of this ring.
    ring: &'a [Point],
    /// The number, in the outline, of the ring's first vertex.
    first_vertex: usize,
    /// How far a removed vertex may be from its shortcut. It is finite and not negative.
    tolerance: f32,
    /// The vertices that have been kept so far, in order.
    kept: Vec<Point>,
}

impl RingSimplifier<'_> {
    /// Returns the vertices to keep.
    fn run(mut self) -> Vec<Point> {
        let len = self.ring.len();
        if self.outline.style() == Style::Open {
            self.simplify_chain(0, len - 1, 0);
            self.kept.push(self.at(len - 1));
            return self.kept;
        }
        let [first, second, third] = self.hull_corners();
        for (from, to) in [(first, second), (second, third), (third, first + len)] {
            self.simplify_chain(from, to, 0);
        }
        self.kept
    }

    /// Returns the positions of three corners of a closed ring's hull, in increasing order and
    /// within one lap. If the ring is flat, some of them are the same.
    ///
    /// They are the lexically least vertex, the vertex farthest from that, and the vertex farthest
    /// from the line through those two.
    fn hull_corners(&self) -> [usize; 3] {
        let len = self.ring.len();
        let least = (0..len).min_by(|&i, &j| lexical(self.at(i), self.at(j))).unwrap_or(0);
        let origin = self.at(least);
        let opposite = self.farthest_from([origin; 2], least, least + len);
        // This is the distance from the line, times a constant.
        let off_line = |position: usize| {
            offset(origin, self.at(opposite)).perp_dot(offset(origin, self.at(position))).abs()
        };
        let widest = (least..least + len).max_by(|&i, &j| compare(off_line(i), off_line(j)));
        let apex = match widest {
            Some(position) if off_line(position) > 0.0 => position,
            _ => opposite,
        };
        [least, opposite.min(apex), opposite.max(apex)]
    }

    /// Appends to `kept` the vertex at `from`, and those before `to` that cannot be removed. It
    /// appends nothing if `from == to`. `depth` counts the splits that led to this chain.
    fn simplify_chain(&mut self, from: usize, to: usize, depth: u32) {
        debug_assert!(from <= to);
        if from == to {
            return;
        }
        if to == from + 1 || self.can_take_shortcut(from, to) {
            self.kept.push(self.at(from));
            return;
        }
        let split = if depth < MAX_UNEVEN_DEPTH {
            self.farthest_from([self.at(from), self.at(to)], from, to)
        } else {
            (from + to) / 2
        };
        self.simplify_chain(from, split, depth + 1);
        self.simplify_chain(split, to, depth + 1);
    }

    /// Whether the chain from `from` to `to` can be replaced by one edge. The test is exact.
    fn can_take_shortcut(&self, from: usize, to: usize) -> bool {
        let shortcut = [self.at(from), self.at(to)];
        let is_within_tolerance = |position: usize| {
            segment_distance(shortcut, self.at(position), RadiusSum(self.tolerance, 0.0)).is_le()
        };
        (from + 1..to).all(is_within_tolerance) && !self.hull_holds_other_vertex(from, to)
    }

    /// Whether the convex hull of a chain holds a vertex of the outline that is not in the chain.
    /// A vertex at the same point as an end of the chain does not count, since the ends stay.
    fn hull_holds_other_vertex(&self, from: usize, to: usize) -> bool {
        let ends = [self.at(from), self.at(to)];
        let mut chain: Vec<_> = (from..=to).map(|position| self.at(position)).collect();
        let corner_count = hull_in_place(&mut chain);
        let hull = &chain[..corner_count];
        let rect = Rect::around(hull);
        let is_in_the_way = |vertex: u32| {
            let point = self.outline.vertex(vertex);
            !self.is_in_chain(vertex as usize, from, to)
                && !ends.contains(&point)
                // For a flat hull, the edges alone would accept the whole of its line.
                && rect.contains(Rect::around(&[point]))
                && edges(hull).all(|edge| orientation(edge, point).is_ge())
        };
        // An edge has the number of the vertex that it starts at.
        self.outline
            .edges_near(rect)
            .any(|edge| is_in_the_way(edge) || is_in_the_way(self.outline.next(edge)))
    }

    /// Whether the outline's vertex with this number is in the chain from `from` to `to`.
    #[inline]
    fn is_in_chain(&self, vertex: usize, from: usize, to: usize) -> bool {
        let len = self.ring.len();
        if !(self.first_vertex..self.first_vertex + len).contains(&vertex) {
            return false;
        }
        // `from` is under two laps, so adding those keeps the difference positive.
        let steps_past_from = (vertex - self.first_vertex + 2 * len - from) % len;
        steps_past_from <= to - from
    }

    /// Returns the position strictly between `from` and `to` whose vertex is farthest from the
    /// segment `[a, b]`, or `from` if there is none between them.
    fn farthest_from(&self, [a, b]: [Point; 2], from: usize, to: usize) -> usize {
        let along = offset(a, b);
        let squared_distance = |position: usize| {
            let point = offset(a, self.at(position));
            (point - along * unit_clamp(point.dot(along) / along.dot(along))).length_squared()
        };
        (from + 1..to)
            .max_by(|&i, &j| compare(squared_distance(i), squared_distance(j)))
            .unwrap_or(from)
    }

    /// Returns the vertex at a position.
    fn at(&self, position: usize) -> Point {
        self.ring[position % self.ring.len()]
    }
}
