//! Rings of vertices with their edges in a tree: the inside of polygons and polylines.
//!
//! An outline as `translated` would leave it, without the copy.

use super::error::ShapeError;
use crate::bvh::{Branch, Entry, Metric, Tree};
use crate::math::exact::orientation;
use crate::math::{Both, Rect, lexical};
use crate::shape::{Point, Segment};
use alloc::borrow::ToOwned;
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

/// The layers in the tree. One edge of each ring has the second.
const EDGE: u64 = 1;
const FIRST_EDGE: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Open,
    Closed,
    Filled,
}

/// Edge `i` starts at vertex `i`, just as the user gave them.
///
/// A run is a longest chain of edges that go straight on. The queries measure whole runs, which is
/// why repeated and collinear vertices change no answer.
pub struct Outline {
    style: Style,
    vertices: Vec<Point>,
    /// Where each ring ends in `vertices`.
    ring_ends: Vec<u32>,
    /// One for each vertex.
    links: Vec<Link>,
    tree: Tree,
    /// `None` once a move has left a vertex that is not finite.
    rect: Option<Rect>,
}

clone_by_fields!(Outline { style, vertices, ring_ends, links, tree, rect });

#[derive(Clone, Copy, Default)]
struct Link {
    /// The neighbours in the ring. At an open end, the vertex itself.
    previous: u32,
    next: u32,
    /// The first and last vertex of the run that this vertex's edge is in.
    run: [u32; 2],
}

impl Outline {
    pub(crate) fn empty(style: Style) -> Box<Self> {
        let (vertices, ring_ends, links) = Default::default();
        Box::new(Self { style, vertices, ring_ends, links, tree: Tree::default(), rect: None })
    }

    /// Adds a ring. [`Self::indexed`] must follow the last.
    pub(crate) fn with_ring(
        mut self: Box<Self>,
        points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<Box<Self>, ShapeError> {
        ShapeError::read_ring(&mut self.vertices, self.ring_ends.len(), points)?;
        self.ring_ends.push(self.vertices.len() as u32);
        Ok(self)
    }

    pub(crate) fn indexed(mut self: Box<Self>) -> Box<Self> {
        self.vertices.shrink_to_fit();
        self.link();
        // A repeated vertex adds nothing, unless it is all that its ring has.
        let mut edges = Vec::with_capacity(self.edge_count());
        for ring in (0..self.ring_ends.len()).map(|ring| self.ring(ring)) {
            let mut real = ring.clone().filter(|&id| self.vertex(id) != self.vertex(self.next(id)));
            edges.push((real.next().unwrap_or(ring.start), true));
            edges.extend(real.map(|id| (id, false)));
        }
        let mut tree = Tree::for_ids(self.vertices.len());
        tree.pack(edges.len(), &|rank| self.entry(edges[rank as usize]));
        self.tree = tree;
        self
    }

    /// Becomes one convex ring, whose order is as good as a sort. Reuses its memory.
    pub(crate) fn set_ring(&mut self, ring: &[Point]) {
        ring.clone_into(&mut self.vertices);
        [ring.len() as u32][..].clone_into(&mut self.ring_ends);
        self.link();
        let mut tree = core::mem::take(&mut self.tree);
        tree.pack_in_order(ring.len(), &|id| self.entry((id, id == 0)));
        self.tree = tree;
    }

    /// Becomes `source` with its vertices mapped. Reuses its memory, and the source's grouping.
    pub(crate) fn set_mapped(&mut self, source: &Self, map: impl Fn(Point) -> Point) {
        self.vertices.clear();
        self.vertices.extend(source.vertices.iter().map(|&vertex| map(vertex)));
        self.index_like(source);
    }

    pub(crate) fn mapped(&self, map: impl Fn(Point) -> Point) -> Box<Self> {
        let mut mapped = Self::empty(self.style);
        mapped.set_mapped(self, map);
        mapped
    }

    fn index_like(&mut self, source: &Self) {
        self.style = source.style;
        self.ring_ends.clone_from(&source.ring_ends);
        self.link();
        let mut tree = core::mem::take(&mut self.tree);
        tree.clone_from(&source.tree);
        tree.refit(|id| Rect::around(&self.edge(id)));
        self.tree = tree;
    }

    fn entry(&self, (id, is_first): (u32, bool)) -> Entry {
        Entry {
            rect: Rect::around(&self.edge(id)),
            layers: if is_first { EDGE | FIRST_EDGE } else { EDGE },
            id,
        }
    }

    fn link(&mut self) {
        let finite = self.vertices.iter().all(|vertex| vertex.is_finite());
        self.rect = finite.then(|| Rect::around(&self.vertices));
        self.links.resize(self.vertices.len(), Link::default());
        for ring in 0..self.ring_ends.len() {
            let Range { start, end } = self.ring(ring);
            for at in start..end {
                self.links[at as usize] =
                    Link { previous: at.wrapping_sub(1), next: at + 1, run: [at, at] };
            }
            let (before, after) =
                if self.style == Style::Open { (start, end - 1) } else { (end - 1, start) };
            (self.links[start as usize].previous, self.links[end as usize - 1].next) =
                (before, after);
            if finite {
                self.find_runs(start..end);
            }
        }
    }

    fn find_runs(&mut self, ring: Range<u32>) {
        // No run passes through a ring's lexically least vertex.
        let (least, len) =
            (ring.clone().min_by(|&i, &j| lexical(self.vertex(i), self.vertex(j))), ring.len());
        let mut start = least.filter(|_| self.style != Style::Open).unwrap_or(ring.start);
        let mut edges_left = len - usize::from(self.style == Style::Open);
        while edges_left > 0 {
            let (mut end, mut len) = (start, 0);
            while len < edges_left && goes_straight_on(self.vertex(start), self.edge(end)) {
                (end, len) = (self.next(end), len + 1);
            }
            let run = [start, end];
            for _ in 0..len {
                self.links[start as usize].run = run;
                start = self.next(start);
            }
            edges_left -= len;
        }
    }

    fn ring(&self, index: usize) -> Range<u32> {
        index.checked_sub(1).map_or(0, |before| self.ring_ends[before])..self.ring_ends[index]
    }

    pub fn rings(&self) -> impl ExactSizeIterator<Item = &[Point]> + Clone {
        let ranges = (0..self.ring_ends.len()).map(|index| self.ring(index));
        ranges.map(|ring| &self.vertices[ring.start as usize..ring.end as usize])
    }

    #[inline]
    pub fn vertices(&self) -> &[Point] {
        &self.vertices
    }

    #[inline]
    pub fn vertex(&self, index: u32) -> Point {
        self.vertices[index as usize]
    }

    #[inline]
    pub fn next(&self, index: u32) -> u32 {
        self.links[index as usize].next
    }

    #[inline]
    pub fn previous(&self, index: u32) -> u32 {
        self.links[index as usize].previous
    }

    /// A lone open vertex counts as an edge of no length.
    pub fn edge_count(&self) -> usize {
        (self.vertices.len() - usize::from(self.style == Style::Open)).max(1)
    }

    #[inline]
    pub fn edge(&self, index: u32) -> [Point; 2] {
        [self.vertex(index), self.vertex(self.next(index))]
    }

    pub(crate) fn segments(&self) -> impl ExactSizeIterator<Item = Segment> + Clone {
        (0..self.edge_count() as u32).map(|index| Segment::from_ends(self.edge(index)))
    }

    pub(crate) fn segment(&self, index: usize) -> Option<Segment> {
        (index < self.edge_count()).then(|| Segment::from_ends(self.edge(index as u32)))
    }

    /// The ends of the run that an edge is in.
    #[inline]
    pub fn run(&self, edge: u32) -> [Point; 2] {
        let [start, end] = self.links[edge as usize].run;
        [self.vertex(start), self.vertex(end)]
    }

    /// An edge in the run before that of `edge`, and one in the run after. `None` at an open end.
    #[inline]
    pub fn neighbours(&self, edge: u32) -> [Option<u32>; 2] {
        let [start, end] = self.links[edge as usize].run;
        [
            Some(self.previous(start)).filter(|&before| before != start),
            Some(end).filter(|&end| self.next(end) != end),
        ]
    }

    #[inline]
    pub fn is_filled(&self) -> bool {
        self.style == Style::Filled
    }

    pub(crate) fn style(&self) -> Style {
        self.style
    }

    /// `None` if the outline is invalid.
    #[inline]
    pub fn rect(&self) -> Option<Rect> {
        self.rect
    }

    /// The edges whose boxes overlap `rect`.
    #[inline]
    pub fn edges_near(&self, rect: Rect) -> impl Iterator<Item = u32> {
        self.tree.overlapping(rect, EDGE).map(|entry| entry.id)
    }

    /// One edge of each ring that lies within `rect`, and maybe of others.
    #[inline]
    pub fn rings_near(&self, rect: Rect) -> impl Iterator<Item = u32> {
        self.tree.overlapping(rect, FIRST_EDGE).map(|entry| entry.id)
    }

    #[inline]
    pub fn branch(&self) -> Branch<'_> {
        Branch::whole(&self.tree, self.rect.unwrap_or_default())
    }
}

/// Whether the edge from `corner` to `next` continues the run from `start` to `corner`.
fn goes_straight_on(start: Point, [corner, next]: [Point; 2]) -> bool {
    let forwards = lexical(start, corner) == lexical(corner, next);
    start == corner || corner == next || forwards && orientation([start, corner], next).is_eq()
}

impl PartialEq for Outline {
    fn eq(&self, other: &Self) -> bool {
        self.style == other.style
            && self.ring_ends == other.ring_ends
            && self.vertices == other.vertices
    }
}

impl fmt::Debug for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} ", self.style)?;
        f.debug_list().entries(self.rings()).finish()
    }
}

/// Each vertex is moved by `offset` and rounded when it is read. The tree stays where it was.
#[derive(Clone, Copy)]
pub struct PlacedOutline<'a> {
    pub outline: &'a Outline,
    pub offset: Point,
}

impl<'a> From<&'a Outline> for PlacedOutline<'a> {
    #[inline]
    fn from(outline: &'a Outline) -> Self {
        Self { outline, offset: -Point::ZERO }
    }
}

impl<'a> PlacedOutline<'a> {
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
            metric.translated_by(self.offset.as_dvec2() * sign).widened(self.rounding())
        } else {
            metric
        }
    }
}
