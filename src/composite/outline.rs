//! [`Outline`]: rings of vertices with their edges in a tree. It is the storage of a polygon or a
//! polyline, and the index of a large convex polygon.
//!
//! The vertices are kept just as the user gave them, since hits report edges by number. Edge `i`
//! goes from vertex `i` to the next vertex of its ring.
//!
//! Level editors export repeated and collinear vertices, and those must not change any result. So
//! the edges are grouped into *runs*, which are the longest chains of edges that go straight on.
//! The tree finds single edges, but a query measures the whole run of each edge that it finds.
//!
//! ```text
//!                             o 5
//!                            /          edges 0 to 3 are one run, from vertex 0 to vertex 4
//!     o------o------o-------o           edge 1 has no length, and is not in the tree
//!     0     1,2     3       4           edge 4 is a run of its own
//! ```
//!
//! A mover is tested at many positions, and copying its outline for each would be slow.
//! [`PlacedOutline`] instead translates each vertex as it is read.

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
use glam::DVec2;

/// The layer of the tree that every edge is on.
const EDGE_LAYER: u64 = 1;

/// The layer that only the first edge of each ring is on, so that a search can list the rings.
const RING_LAYER: u64 = 2;

/// One or more rings of vertices, with their edges in a tree.
///
/// To build one, start with [`Self::empty`], add each ring by [`Self::with_ring`], and finish with
/// [`Self::indexed`].
pub struct Outline {
    style: Style,
    /// The vertices of all the rings, one ring after another.
    vertices: Vec<Point>,
    /// For each ring, the index in `vertices` just past its last vertex.
    ring_ends: Vec<u32>,
    /// For each vertex, its neighbours and its run.
    links: Vec<Link>,
    /// The boxes of the edges, by edge number.
    tree: Tree,
    /// The box around the vertices. It is `None` if a transform has made one of them infinite or
    /// NaN, which makes the outline invalid.
    rect: Option<Rect>,
}

clone_by_fields!(Outline { style, vertices, ring_ends, links, tree, rect });

/// Whether an outline's rings are closed, and whether they have an inside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// A polyline with two ends. It has one ring, whose last vertex starts no edge.
    Open,
    /// A polyline that returns to its first vertex. It has one ring.
    Closed,
    /// A polygon, with a fill.
    Filled,
}

/// How one vertex is joined to the rest of its ring. All the fields are vertex numbers.
#[derive(Clone, Copy, Default)]
struct Link {
    /// The vertex before this one. At the start of an open ring, it is this one.
    previous: u32,
    /// The vertex after this one. At the end of an open ring, it is this one.
    next: u32,
    /// The first and last vertex of the run that this vertex's edge is in.
    run: [u32; 2],
}

/// An edge that is to go in the tree.
#[derive(Clone, Copy)]
struct TreeEdge {
    edge: u32,
    is_first_of_ring: bool,
}

impl TreeEdge {
    /// Returns the box, layers and number under which the tree holds this edge. The arguments are
    /// those of its outline, which cannot be lent whole while its tree is being packed.
    fn entry(self, vertices: &[Point], links: &[Link]) -> Entry {
        let Self { edge, is_first_of_ring } = self;
        let layers = if is_first_of_ring { EDGE_LAYER | RING_LAYER } else { EDGE_LAYER };
        let ends = [edge, links[edge as usize].next].both(|end| vertices[end as usize]);
        Entry { rect: Rect::around(&ends), layers, id: edge }
    }
}

/// Reading an outline.
impl Outline {
    pub(super) fn style(&self) -> Style {
        self.style
    }

    /// Whether the outline is a polygon, and so has a fill.
    #[inline]
    pub fn is_filled(&self) -> bool {
        self.style == Style::Filled
    }

    /// Whether every vertex is finite.
    #[inline]
    pub(super) fn is_valid(&self) -> bool {
        self.rect.is_some()
    }

    /// Returns the box around the vertices, or `None` if the outline is invalid.
    #[inline]
    pub fn rect(&self) -> Option<Rect> {
        self.rect
    }

    /// Returns the vertices of all the rings, one ring after another.
    #[inline]
    pub fn vertices(&self) -> &[Point] {
        &self.vertices
    }

    /// Returns the vertices of each ring.
    pub fn rings(&self) -> impl ExactSizeIterator<Item = &[Point]> + Clone {
        let ranges = (0..self.ring_ends.len()).map(|ring| self.ring_range(ring));
        ranges.map(|range| &self.vertices[range.start as usize..range.end as usize])
    }

    #[inline]
    pub(super) fn vertex(&self, index: u32) -> Point {
        self.vertices[index as usize]
    }

    /// Returns the number of the next vertex in the ring, or `index` itself at an open end.
    #[inline]
    pub(super) fn next(&self, index: u32) -> u32 {
        self.links[index as usize].next
    }

    /// Returns the number of the previous vertex in the ring, or `index` itself at an open end.
    #[inline]
    fn previous(&self, index: u32) -> u32 {
        self.links[index as usize].previous
    }

    /// Returns the number of edges. An open ring of one vertex counts as one edge, of no length.
    pub fn edge_count(&self) -> usize {
        (self.vertices.len() - usize::from(self.style == Style::Open)).max(1)
    }

    /// Returns the ends of an edge, in the ring's direction.
    #[inline]
    pub fn edge(&self, index: u32) -> [Point; 2] {
        [self.vertex(index), self.vertex(self.next(index))]
    }

    /// Returns all the edges in order, for the public API.
    pub(super) fn segments(&self) -> impl ExactSizeIterator<Item = Segment> + Clone {
        (0..self.edge_count() as u32).map(|index| Segment::from_ends(self.edge(index)))
    }

    /// Returns one edge for the public API, or `None` if `index` is out of range.
    pub(super) fn segment(&self, index: usize) -> Option<Segment> {
        (index < self.edge_count()).then(|| Segment::from_ends(self.edge(index as u32)))
    }

    /// Returns the ends of the run that an edge is in, in the ring's direction.
    #[inline]
    fn run(&self, edge: u32) -> [Point; 2] {
        let [start, end] = self.links[edge as usize].run;
        [self.vertex(start), self.vertex(end)]
    }

    /// Returns an edge of the run before that of `edge`, and an edge of the run after it. Each is
    /// `None` at an open end.
    #[inline]
    fn neighbours(&self, edge: u32) -> [Option<u32>; 2] {
        let [start, end] = self.links[edge as usize].run;
        let before = self.previous(start);
        [(before != start).then_some(before), (self.next(end) != end).then_some(end)]
    }

    /// Returns the numbers of the edges in the tree whose boxes overlap `rect`.
    #[inline]
    pub fn edges_near(&self, rect: Rect) -> impl Iterator<Item = u32> {
        self.tree.overlapping(rect, EDGE_LAYER).map(|entry| entry.id)
    }

    /// Returns the first edge of each ring that lies within `rect`, and maybe of other rings.
    #[inline]
    fn rings_near(&self, rect: Rect) -> impl Iterator<Item = u32> {
        self.tree.overlapping(rect, RING_LAYER).map(|entry| entry.id)
    }

    /// Returns the whole tree of edges, for one side of a search.
    #[inline]
    pub(super) fn branch(&self) -> Branch<'_> {
        Branch::whole(&self.tree, self.rect.unwrap_or_default())
    }

    /// Returns the numbers of the vertices of one ring.
    fn ring_range(&self, ring: usize) -> Range<u32> {
        let start = if ring == 0 { 0 } else { self.ring_ends[ring - 1] };
        start..self.ring_ends[ring]
    }
}

/// Building an outline.
impl Outline {
    /// Returns an outline with no rings. It is boxed, as every owner keeps it.
    pub(super) fn empty(style: Style) -> Box<Self> {
        Box::new(Self {
            style,
            vertices: Vec::new(),
            ring_ends: Vec::new(),
            links: Vec::new(),
            tree: Tree::default(),
            rect: None,
        })
    }

    /// Adds a ring, or fails if it is empty, is not finite, or makes too many vertices.
    /// [`Self::indexed`] must be called after the last ring.
    pub(super) fn with_ring(
        mut self: Box<Self>,
        points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<Box<Self>, ShapeError> {
        ShapeError::read_ring(&mut self.vertices, self.ring_ends.len(), points)?;
        self.ring_ends.push(self.vertices.len() as u32);
        Ok(self)
    }

    /// Finishes an outline of at least one ring: finds its runs, and builds its tree.
    pub(super) fn indexed(mut self: Box<Self>) -> Box<Self> {
        debug_assert!(!self.ring_ends.is_empty());
        self.vertices.shrink_to_fit();
        self.link_vertices();

        // An edge of no length is left out of the tree, unless its ring has no other kind.
        let has_length = |&edge: &u32| self.vertex(edge) != self.vertex(self.next(edge));
        let mut edges = Vec::with_capacity(self.edge_count());
        for ring in 0..self.ring_ends.len() {
            let range = self.ring_range(ring);
            let first = edges.len();
            for edge in range.clone().filter(has_length) {
                edges.push(TreeEdge { edge, is_first_of_ring: edges.len() == first });
            }
            if edges.len() == first {
                edges.push(TreeEdge { edge: range.start, is_first_of_ring: true });
            }
        }
        let Self { vertices, links, tree, .. } = &mut *self;
        tree.reserve_ids(vertices.len());
        tree.pack(edges.len(), &mut |index| edges[index as usize].entry(vertices, links));
        self
    }

    /// Becomes the single ring of a convex hull, reusing its own memory.
    ///
    /// A hull has no repeated vertex, and edges that are close in its order are close in space. So
    /// the tree can be packed without sorting, which would allocate.
    pub(super) fn set_convex_ring(&mut self, ring: &[Point]) {
        ring.clone_into(&mut self.vertices);
        [ring.len() as u32][..].clone_into(&mut self.ring_ends);
        self.link_vertices();
        self.tree.pack_in_order(ring.len(), &mut |edge| {
            TreeEdge { edge, is_first_of_ring: edge == 0 }.entry(&self.vertices, &self.links)
        });
    }

    /// Returns a copy with `map` applied to each vertex.
    pub(super) fn mapped(&self, map: impl Fn(Point) -> Point) -> Box<Self> {
        let mut mapped = Self::empty(self.style);
        mapped.set_mapped(self, map);
        mapped
    }

    /// Becomes `source` with `map` applied to each vertex, reusing its own memory.
    pub(super) fn set_mapped(&mut self, source: &Self, map: impl Fn(Point) -> Point) {
        self.vertices.clear();
        self.vertices.extend(source.vertices.iter().map(|&vertex| map(vertex)));
        self.index_like(source);
    }

    /// Rebuilds all but `vertices`, which must be those of `source` after some map. It is apart
    /// from [`Self::set_mapped`] so that it is compiled once, and not for each closure.
    ///
    /// The tree keeps the source's grouping of edges, and only gets new boxes. The runs are found
    /// afresh, since rounding may have bent or straightened them.
    fn index_like(&mut self, source: &Self) {
        debug_assert_eq!(self.vertices.len(), source.vertices.len());
        self.style = source.style;
        self.ring_ends.clone_from(&source.ring_ends);
        self.link_vertices();
        let mut tree = core::mem::take(&mut self.tree);
        tree.clone_from(&source.tree);
        tree.refit(|edge| Rect::around(&self.edge(edge)));
        self.tree = tree;
    }

    /// Works out `rect` and `links` from `style`, `vertices` and `ring_ends`.
    fn link_vertices(&mut self) {
        let is_finite = self.vertices.iter().all(|vertex| vertex.is_finite());
        self.rect = is_finite.then(|| Rect::around(&self.vertices));
        self.links.resize(self.vertices.len(), Link::default());
        for ring in 0..self.ring_ends.len() {
            let range = self.ring_range(ring);
            for at in range.clone() {
                self.links[at as usize] =
                    Link { previous: at.wrapping_sub(1), next: at + 1, run: [at, at] };
            }
            // The two ends lead to each other or, in an open ring, each to itself.
            let (first, last) = (range.start, range.end - 1);
            let is_open = self.style == Style::Open;
            self.links[first as usize].previous = if is_open { first } else { last };
            self.links[last as usize].next = if is_open { last } else { first };
            // The exact tests need finite input, and no query reads an invalid outline's runs.
            if is_finite {
                self.find_runs(range);
            }
        }
    }

    /// Sets the run of each edge of one ring. The ring's vertices must be finite, and linked to
    /// their neighbours.
    fn find_runs(&mut self, ring: Range<u32>) {
        // A run may wrap past the first vertex of a closed ring. The lexically least vertex is a
        // corner of the hull, so no run passes through it, and it is a safe place to start.
        let is_open = self.style == Style::Open;
        let least = ring.clone().min_by(|&i, &j| lexical(self.vertex(i), self.vertex(j)));
        let mut start = if is_open { ring.start } else { least.unwrap_or(ring.start) };
        let mut edges_left = ring.len() - usize::from(is_open);
        while edges_left > 0 {
            let mut end = start;
            let mut run_edges = 0;
            while run_edges < edges_left && continues_run(self.vertex(start), self.edge(end)) {
                end = self.next(end);
                run_edges += 1;
            }
            let mut edge = start;
            for _ in 0..run_edges {
                self.links[edge as usize].run = [start, end];
                edge = self.next(edge);
            }
            start = end;
            edges_left -= run_edges;
        }
    }
}

/// Whether the edge from `end` to `next` goes straight on from the run from `start` to `end`. It
/// always does if the run or the edge has no length.
fn continues_run(start: Point, [end, next]: [Point; 2]) -> bool {
    let keeps_direction = lexical(start, end) == lexical(end, next);
    start == end || end == next || (keeps_direction && orientation([start, end], next).is_eq())
}

/// Compares only what the user gave. The rest is derived from that.
impl PartialEq for Outline {
    fn eq(&self, other: &Self) -> bool {
        self.style == other.style
            && self.ring_ends == other.ring_ends
            && self.vertices == other.vertices
    }
}

impl fmt::Debug for Outline {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} ", self.style)?;
        f.debug_list().entries(self.rings()).finish()
    }
}

/// A valid outline with a translation, which gives the vertices that `translated(offset)` would.
///
/// Each vertex is translated and rounded when it is read. The tree is not translated, so a box or a
/// metric is taken back to the stored frame for a search, with a margin for that rounding.
#[derive(Clone, Copy)]
pub struct PlacedOutline<'a> {
    /// The outline as it is stored, without the translation.
    pub outline: &'a Outline,
    /// The translation.
    pub offset: Point,
}

impl<'a> From<&'a Outline> for PlacedOutline<'a> {
    #[inline]
    fn from(outline: &'a Outline) -> Self {
        // Adding -0.0 changes no float, so the compiler can drop it. Adding 0.0 would change -0.0.
        Self { outline, offset: -Point::ZERO }
    }
}

impl<'a> PlacedOutline<'a> {
    /// Whether the outline is a polygon, and so has a fill.
    #[inline]
    pub fn is_filled(self) -> bool {
        self.outline.is_filled()
    }

    /// Returns the box around the translated vertices. It is tight, since rounding keeps order.
    #[inline]
    pub fn rect(self) -> Rect {
        let rect = self.outline.rect().unwrap_or_default();
        Rect { min: rect.min + self.offset, max: rect.max + self.offset }
    }

    /// Returns the translated ends of an edge, in the ring's direction.
    #[inline]
    pub fn edge(self, index: u32) -> [Point; 2] {
        let [from, to] = self.outline.edge(index);
        [from + self.offset, to + self.offset]
    }

    /// Returns the ends of the run that an edge is in, in the ring's direction.
    ///
    /// The rounding of a translation may bend a run, so after one each edge is a run of its own.
    #[inline(always)]
    pub fn run(self, edge: u32) -> [Point; 2] {
        if self.is_translated() { self.edge(edge) } else { self.outline.run(edge) }
    }

    /// Returns an edge of the run before that of `edge`, and an edge of the run after it. Each is
    /// `None` at an open end.
    #[inline(never)]
    pub(super) fn neighbours(self, edge: u32) -> [Option<u32>; 2] {
        if self.is_translated() {
            self.neighbours_with_length(edge)
        } else {
            self.outline.neighbours(edge)
        }
    }

    /// Returns four points in the ring's direction: the start of the previous run, the two ends of
    /// the run that `edge` is in, and the end of the next run. They show how the outline turns at
    /// each end of the run. At an open end, that end is repeated.
    #[inline(never)]
    pub fn run_and_beyond(self, edge: u32) -> [Point; 4] {
        let [start, end] = self.run(edge);
        let [previous, next] = self.neighbours(edge);
        let before = previous.map_or(start, |previous| self.run(previous)[0]);
        let after = next.map_or(end, |next| self.run(next)[1]);
        [before, start, end, after]
    }

    /// Returns the numbers of the edges whose boxes may overlap `rect`.
    #[inline]
    pub fn edges_near(self, rect: Rect) -> impl Iterator<Item = u32> + 'a {
        self.outline.edges_near(self.in_stored_frame(rect))
    }

    /// Returns the first vertex of each ring that lies within `rect`, and maybe of other rings.
    pub(super) fn ring_starts(self, rect: Rect) -> impl Iterator<Item = Point> + 'a {
        self.outline.rings_near(self.in_stored_frame(rect)).map(move |edge| self.edge(edge)[0])
    }

    /// Adjusts `metric` for the translation, in a search where this tree gives the first boxes.
    #[inline]
    pub(super) fn metric_as_first(self, metric: &Metric) -> Metric {
        self.adjust_metric(metric, self.offset.as_dvec2())
    }

    /// Adjusts `metric` for the translation, in a search where this tree gives the second boxes. A
    /// metric can move only its first box, so that is moved the opposite way.
    #[inline]
    pub(super) fn metric_as_second(self, metric: &Metric) -> Metric {
        self.adjust_metric(metric, -self.offset.as_dvec2())
    }

    /// Moves the first box of `metric` by `translation`, and allows for the rounding of the
    /// vertices. It does neither if the outline is not translated.
    #[inline]
    fn adjust_metric(self, metric: &Metric, translation: DVec2) -> Metric {
        if self.is_translated() {
            metric.translated_by(translation).widened(self.rounding())
        } else {
            *metric
        }
    }

    #[inline]
    fn is_translated(self) -> bool {
        self.offset != Point::ZERO
    }

    /// Returns the nearest edges before and after `edge` that have a length once translated. Each
    /// is `None` if the walk reaches an open end, or comes back to `edge`.
    fn neighbours_with_length(self, edge: u32) -> [Option<u32>; 2] {
        [Outline::previous, Outline::next].both(|step| {
            let mut current = edge;
            loop {
                let next = step(self.outline, current);
                if next == current || next == edge {
                    return None;
                }
                let [from, to] = self.edge(next);
                if from != to {
                    return Some(next);
                }
                current = next;
            }
        })
    }

    /// Returns a box in the frame of the tree that holds every point which the translation takes
    /// into `rect`.
    #[inline(never)]
    fn in_stored_frame(self, rect: Rect) -> Rect {
        if self.is_translated() {
            rect.translated_outwards(-self.offset, self.rounding())
        } else {
            rect
        }
    }

    /// Returns a bound on how far rounding takes a translated vertex from its exact position.
    fn rounding(self) -> f64 {
        self.outline.rect().unwrap_or_default().rounding(self.offset)
    }
}
