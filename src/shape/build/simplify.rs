//! Drops vertices from an outline by Douglas and Peucker's method, without changing what lies on which side.
//!
//! A chain becomes one edge only if its hull holds no other vertex. Any edge or shortcut that crossed the
//! new edge would then go right through the hull, and so have crossed the chain already.

use crate::exact::{RadiusSum, orientation, segment_distance};
use crate::float::{compare, lexical, max, min, offset, unit_clamp};
use crate::shape::{Outline, Point, Style, edges, hull};
use crate::tree::Rect;
use alloc::boxed::Box;
use alloc::vec::Vec;

/// Past this depth a chain is cut in the middle, which bounds the time.
const DEEPEST: u32 = 48;

struct Ring<'a> {
    outline: &'a Outline,
    /// The number of its first vertex in the outline.
    first: usize,
    vertices: &'a [Point],
    tolerance: f32,
    kept: Vec<Point>,
}

impl Outline {
    pub(in crate::shape) fn simplified(&self, tolerance: f32) -> Box<Self> {
        let (mut simpler, mut first) = (Self::empty(self.style()), 0);
        for vertices in self.rings() {
            let ring = Ring {
                outline: self,
                first,
                vertices,
                tolerance: min(max(tolerance, 0.0), f32::MAX),
                kept: Vec::new(),
            };
            let kept = self.rect().and_then(|_| simpler.with_ring(ring.simplified()).ok());
            let Some(kept) = kept else { return Box::new(self.clone()) };
            (simpler, first) = (kept, first + vertices.len());
        }
        simpler.indexed()
    }
}

impl Ring<'_> {
    /// Places count on past the end of a closed ring.
    fn at(&self, place: usize) -> Point {
        self.vertices[place % self.vertices.len()]
    }

    fn simplified(mut self) -> Vec<Point> {
        let len = self.vertices.len();
        if self.outline.style() == Style::Open {
            self.keep(0, len - 1, 0);
            self.kept.push(self.at(len - 1));
            return self.kept;
        }
        // Three corners of the hull stay, so that a ring keeps its inside.
        let start = (0..len).min_by(|&i, &j| lexical(self.at(i), self.at(j))).unwrap_or(0);
        let far = self.farthest([self.at(start); 2], start, start + len);
        let off_line = |place: usize| {
            offset(self.at(start), self.at(far))
                .perp_dot(offset(self.at(start), self.at(place)))
                .abs()
        };
        let third = (start..start + len)
            .max_by(|&i, &j| compare(off_line(i), off_line(j)))
            .filter(|&third| off_line(third) > 0.0)
            .unwrap_or(far);
        for span in [start, far.min(third), far.max(third), start + len].windows(2) {
            self.keep(span[0], span[1], 0);
        }
        self.kept
    }

    /// The place after `from` and before `to` that is farthest from a segment, or `from` if there is none.
    fn farthest(&self, [a, b]: [Point; 2], from: usize, to: usize) -> usize {
        let distance = |place: usize| {
            let (along, point) = (offset(a, b), offset(a, self.at(place)));
            (point - along * unit_clamp(point.dot(along) / along.dot(along))).length_squared()
        };
        (from + 1..to).max_by(|&i, &j| compare(distance(i), distance(j))).unwrap_or(from)
    }

    /// Keeps the vertex at `from`, and those before `to` that are needed.
    fn keep(&mut self, from: usize, to: usize, depth: u32) {
        if to == from + 1 || to > from && self.can_skip(from, to) {
            self.kept.push(self.at(from));
        } else if to > from {
            let cut = if depth < DEEPEST {
                self.farthest([self.at(from), self.at(to)], from, to)
            } else {
                (from + to) / 2
            };
            self.keep(from, cut, depth + 1);
            self.keep(cut, to, depth + 1);
        }
    }

    fn can_skip(&self, from: usize, to: usize) -> bool {
        let (ends, len) = ([self.at(from), self.at(to)], self.vertices.len());
        if !(from + 1..to).all(|place| {
            segment_distance(ends, self.at(place), RadiusSum(self.tolerance, 0.0)).is_le()
        }) {
            return false;
        }
        let mut chain: Vec<_> = (from..=to).map(|place| self.at(place)).collect();
        let corners = hull::in_place(&mut chain);
        let (rect, is_own) = (Rect::around(&chain[..corners]), |vertex: usize| {
            (self.first..self.first + len).contains(&vertex)
                && (vertex - self.first + 2 * len - from) % len <= to - from
        });
        let is_in_the_way = |vertex: u32| {
            let point = self.outline.vertex(vertex);
            !is_own(vertex as usize)
                && !ends.contains(&point)
                && rect.contains(Rect::around(&[point]))
                && edges(&chain[..corners]).all(|edge| orientation(edge, point).is_ge())
        };
        !self
            .outline
            .edges_near(rect)
            .any(|edge| is_in_the_way(edge) || is_in_the_way(self.outline.next(edge)))
    }
}
