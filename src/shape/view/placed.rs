//! An outline as `translated` would leave it, without the copy.

use crate::both::Both;
use crate::shape::{Outline, Point};
use crate::tree::{Metric, Rect};

/// Each vertex is moved by `offset` and rounded when it is read. The tree stays where it was.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub outline: &'a Outline,
    pub offset: Point,
}

impl<'a> From<&'a Outline> for Placed<'a> {
    #[inline]
    fn from(outline: &'a Outline) -> Self {
        Self { outline, offset: -Point::ZERO }
    }
}

impl<'a> Placed<'a> {
    #[inline]
    fn is_moved(self) -> bool {
        self.offset != Point::ZERO
    }

    #[inline]
    pub fn is_filled(self) -> bool {
        self.outline.is_filled()
    }

    #[inline]
    pub fn edge(self, index: u32) -> [Point; 2] {
        let [from, to] = self.outline.edge(index);
        [from + self.offset, to + self.offset]
    }

    /// As [`Outline::run`]. Rounding may bend a run, so after a move each edge is its own.
    #[inline]
    pub fn run(self, edge: u32) -> [Point; 2] {
        if self.is_moved() { self.edge(edge) } else { self.outline.run(edge) }
    }

    /// As [`Outline::neighbours`].
    #[inline]
    pub fn neighbours(self, edge: u32) -> [Option<u32>; 2] {
        if self.is_moved() { self.next_with_a_length(edge) } else { self.outline.neighbours(edge) }
    }

    fn next_with_a_length(self, edge: u32) -> [Option<u32>; 2] {
        [Outline::previous, Outline::next].both(|step| {
            let mut at = edge;
            loop {
                let next =
                    Some(step(self.outline, at)).filter(|&next| next != at && next != edge)?;
                let [from, to] = self.edge(next);
                if from != to {
                    return Some(next);
                }
                at = next;
            }
        })
    }

    /// The ends of an edge's run, between the far ends of the runs next to it. An open end is repeated.
    #[inline]
    pub fn run_and_beyond(self, edge: u32) -> [Point; 4] {
        let (run, neighbours) = (self.run(edge), self.neighbours(edge));
        let beyond = |end: usize| neighbours[end].map_or(run[end], |next| self.run(next)[end]);
        [beyond(0), run[0], run[1], beyond(1)]
    }

    /// Rounding keeps order, so this is exact.
    #[inline]
    pub fn rect(self) -> Rect {
        let rect = self.outline.rect().unwrap_or_default();
        Rect { min: rect.min + self.offset, max: rect.max + self.offset }
    }

    fn rounding(self) -> f64 {
        self.outline.rect().unwrap_or_default().rounding(self.offset)
    }

    /// A box that holds, in the tree's frame, whatever is moved into `rect`.
    #[inline(never)]
    fn unmoved(self, rect: Rect) -> Rect {
        if self.is_moved() { rect.moved_outwards(-self.offset, self.rounding()) } else { rect }
    }

    /// The edges whose boxes overlap `rect`, and maybe more.
    #[inline]
    pub fn edges_near(self, rect: Rect) -> impl Iterator<Item = u32> + 'a {
        self.outline.edges_near(self.unmoved(rect))
    }

    /// A vertex of each ring that lies within `rect`, and maybe of others.
    pub fn ring_starts(self, rect: Rect) -> impl Iterator<Item = Point> + 'a {
        self.outline.rings_near(self.unmoved(rect)).map(move |edge| self.edge(edge)[0])
    }

    /// Corrects a metric for the move, if this is its first box (`sign` 1) or its second (-1).
    #[inline]
    pub fn correct(self, metric: Metric, sign: f64) -> Metric {
        if self.is_moved() {
            metric.shifted(self.offset.as_dvec2() * sign).widened(self.rounding())
        } else {
            metric
        }
    }
}
