//! Parts, and the interfaces through which an algorithm reads anything that is made of them.
//!
//! The convex algorithms take two small convex shapes. Anything larger is handed to them one
//! [`Part`] at a time, so one algorithm can serve a polygon, a tile map and a whole space.
//!
//! ```text
//!   space --+-- small convex shape ......................... is one part
//!           +-- polygon, polyline, large convex polygon .... has a part for each edge
//!           +-- compound or grid (a `Union`)
//!                 +-- child or cell ........................ is any shape, even a union
//! ```
//!
//! | Item | Is |
//! |---|---|
//! | [`Parts`] | A source of parts: one shape ([`Proxy`]), or the shapes of a space. |
//! | [`Part`], [`PartId`] | One small convex piece, and where in its source it came from. |
//! | [`Children`] | The storage of a compound or a grid, which hands out numbered shapes. |
//! | [`Union`] | A reference to such storage, with a translation and a filter. |
//!
//! # Two ways to read a source
//!
//! [`Parts::search`] gives *parts*, and suits questions about the surface, such as what is nearest
//! or what a cast hits first. It does not show what is inside: a point deep in a polygon is near no
//! part. For that, [`Parts::any_shape`] gives *whole shapes*, whose fills can be tested.
//!
//! Both lend what they find to a closure. `callbacks.rs` explains those *tests* and *visits*, and a
//! search's *metric* and *limit*.

use super::callbacks::{
    ChildProxyTest, ChildProxyVisit, ChildTest, ChildVisit, PairTest, PairVisit, PartVisit,
    ShapeTest,
};
use super::outline::PlacedOutline;
use super::proxy::Proxy;
use crate::bvh::{Branch, Flow, Metric, break_if};
use crate::convex::{ConvexPair, Hit, RELATIVE_ERROR, offset_from_segment};
use crate::math::{Rect, offset, round_up, taxicab};
use crate::shape::{Bounds, Convex, Kind, Point, ShapeRef};
use core::ops::ControlFlow::{Break, Continue};
use glam::DVec2;

/// A source of parts: one shape, or all the shapes of a space.
pub trait Parts {
    /// Returns a box and a radius that together hold all of the parts.
    fn bounds(&self) -> Bounds;

    /// Visits each pair of an item of `from` and a part of this source that may be within `limit`
    /// by `metric`, and returns the last limit.
    ///
    /// `from` is one box, or a tree of boxes such as the edges of another shape. It is the metric's
    /// first box, which is the one that moves in a cast. `metric` must allow for any radius around
    /// `from`, and the source allows for the radii of its own parts.
    ///
    /// `visit` gets the item's number, which is 0 for a lone box, and the part. It breaks, or goes
    /// on with a new limit, or with `None` to keep the current one.
    fn search(
        &self,
        from: Branch<'_>,
        metric: &Metric,
        limit: f32,
        visit: &mut dyn PartVisit,
    ) -> Flow<f32>;

    /// Whether `test` holds for some whole shape, of those whose boxes may overlap `rect`.
    ///
    /// Unions are taken apart at every depth, so `test` gets only convex shapes and outlines.
    fn any_shape(&self, rect: Rect, test: &mut dyn ShapeTest) -> bool;
}

/// A small convex piece of a source: a whole small shape, or one straight run of edges.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    /// The geometry. A run is a segment, with the radius of its shape.
    pub convex: Convex<'a>,
    /// Where in the source the part came from.
    pub id: PartId,
    /// For a run of an outline's edges, that outline. With `id.edge`, it gives the neighbouring
    /// runs and the fill.
    pub outline: Option<PlacedOutline<'a>>,
    /// For a boundary edge of a grid, the cells behind it.
    pub run: Option<CellRun>,
}

impl<'a> Part<'a> {
    /// Returns the only part of a small convex shape.
    pub fn whole(convex: Convex<'a>) -> Self {
        Self { convex, id: PartId::default(), outline: None, run: None }
    }

    /// Returns this part of child `number`, relabelled as a part of the union that holds the child.
    ///
    /// `run` is what the union's search gave with the child, if that is a boundary edge of a grid.
    pub fn in_child(&self, number: u32, run: Option<CellRun>) -> Self {
        // A part that has a run already is from a grid inside a compound. All of that grid's cells
        // share the one child number, so the run must not count on from it.
        let nested_run = self.run.map(|run| CellRun { cells: 1, ..run });
        Self { id: self.id.child(number), run: run.or(nested_run), ..*self }
    }
}

/// The full cells behind one boundary edge of a grid.
///
/// A search can give the exposed sides of a row or a column of full cells as one long edge (see
/// [`Union::boundary_only`]). The part's id names the first cell, and this tells how to name the
/// others.
///
/// ```text
///     o===============o     the edge
///     | 7 | 8 | 9 |10 |     |             id.child = 7, cells = 4, stride = 1
///     +---+---+---+---+     v inward
/// ```
#[derive(Clone, Copy)]
pub struct CellRun {
    /// The vector from the edge to the opposite side of its cells.
    pub inward: Point,
    /// How many cells there are, which is at least one.
    pub cells: u32,
    /// The step from one cell's number to the next: 1 in a row, and the grid's width in a column.
    pub stride: u32,
}

impl CellRun {
    /// Returns the id of the cell that is `index` cells on from the run's `first`.
    pub fn cell(self, first: PartId, index: u32) -> PartId {
        debug_assert!(index < self.cells);
        PartId { child: first.child.map(|number| number + index * self.stride), ..first }
    }

    /// Returns the id of the cell that `point` projects onto, or of the nearer end's cell.
    ///
    /// `[from, to]` is the run's edge, which starts at the cell `first`.
    pub fn cell_at(self, first: PartId, [from, to]: [Point; 2], point: DVec2) -> PartId {
        let along = offset(from, to);
        let fraction = (point - from.as_dvec2()).dot(along) / along.length_squared();
        // The cast takes a negative number or a NaN to 0.
        let index = (fraction * f64::from(self.cells)) as u32;
        self.cell(first, index.min(self.cells - 1))
    }
}

/// Where a part came from: which shape, which child of that, and which edge of that.
///
/// Ids are ordered, so that they can break a tie in a way that does not depend on any tree.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PartId {
    /// The shape's slot, if the source is a space, and otherwise 0.
    pub shape: u32,
    /// The child or cell, if the shape is a union. In nested unions it is the outermost one's.
    pub child: Option<u32>,
    /// The edge through which a run was found, and 0 for other parts. A search visits a run once
    /// for each of its edges that is in reach.
    pub edge: u32,
    /// Whether the user knows `edge` by that number. This is so in a polygon or a polyline, but a
    /// large convex polygon's edges are parts only for speed.
    pub is_numbered: bool,
}

impl PartId {
    /// Returns the id of the whole shape in a slot.
    pub fn of(shape: u32) -> Self {
        Self { shape, ..Self::default() }
    }

    /// Returns this id with its child set to `number`.
    pub fn child(self, number: u32) -> Self {
        Self { child: Some(number), ..self }
    }

    /// Returns this id with a numbered edge, or unchanged if `edge` is `None`.
    pub fn with_edge(self, edge: Option<usize>) -> Self {
        edge.map_or(self, |edge| Self { edge: edge as u32, is_numbered: true, ..self })
    }

    /// Returns the id of the collider that this part belongs to, which is the unit that a game's
    /// closure is asked about.
    ///
    /// Each edge of a polygon or a polyline is a collider. A union's child and a large convex
    /// polygon are each one collider as a whole, so there the edge is cleared.
    pub fn collider_id(self) -> Self {
        if self.is_numbered && self.child.is_none() {
            self
        } else {
            Self { edge: 0, is_numbered: false, ..self }
        }
    }

    /// Returns the child's number as [`Hit::part`] reports it.
    pub fn child_number(self) -> Option<usize> {
        self.child.map(|child| child as usize)
    }

    /// Returns the edge's number as [`Hit::edge`] reports it.
    pub fn edge_number(self) -> Option<usize> {
        self.is_numbered.then_some(self.edge as usize)
    }
}

impl Hit {
    /// Returns this hit with its edge and child set to those of `part`.
    pub(crate) fn on(self, part: PartId) -> Self {
        Self { edge: part.edge_number(), part: part.child_number(), ..self }
    }
}

/// A compound or a grid, seen as the union of its children or cells.
///
/// It borrows the storage, and adds three options that would otherwise need a copy of the shape.
/// All the boxes and metrics that its methods take are in the translated frame.
///
/// | To get | In a box | By a metric |
/// |---|---|---|
/// | children as views | [`any_view`](Self::any_view) | [`search_views`](Self::search_views) |
/// | children as proxies | [`any`](Self::any) | [`search_children`](Self::search_children) |
/// | the children's parts | | [`search`](Self::search) |
///
/// A view keeps the kind of a plain shape, which the floating-point filters need. A proxy is what
/// the general algorithms take.
#[derive(Clone, Copy)]
pub struct Union<'a> {
    /// The storage of the compound or the grid.
    pub children: &'a dyn Children,
    /// How far the union is translated. Each child is given as `translated(offset)` would round it.
    pub offset: Point,
    /// Whether a search of a grid gives its boundary edges in place of its full cells, so that it
    /// meets no internal edge between those. The `any...` methods always give cells.
    pub boundary_only: bool,
    /// If set, the children that this rejects are left out of the union.
    pub keep: Option<ChildFilter<'a>>,
}

impl<'a> Union<'a> {
    /// Returns the union of all of `children`, translated by `offset`.
    pub fn new(children: &'a dyn Children, offset: Point) -> Self {
        Self { children, offset, boundary_only: false, keep: None }
    }

    /// Whether a child passes the filter, if there is one.
    #[inline]
    pub fn keeps(&self, number: u32, child: &ShapeRef<'_>) -> bool {
        self.keep.is_none_or(|keep| keep(number, child))
    }

    /// Returns a box that holds all of the translated children. It may not be tight.
    #[inline(never)]
    pub fn rect(&self) -> Rect {
        let rect = self.children.rect();
        if self.offset == Point::ZERO {
            rect
        } else {
            rect.translated_outwards(self.offset, self.rounding())
        }
    }

    /// Whether `test` holds for some child, of those whose boxes may overlap `rect`.
    #[inline(never)]
    pub fn any_view(&self, rect: Rect, test: &mut dyn ChildTest) -> bool {
        let rect = self.in_stored_frame(rect);
        let Some(keep) = self.keep else { return self.children.any(self.offset, rect, test) };
        self.children.any(self.offset, rect, &mut |number, child: &ShapeRef<'_>| {
            keep(number, child) && test.call(number, child)
        })
    }

    /// As [`Self::any_view`], with each child as a proxy. Empty children are skipped.
    #[inline(never)]
    pub fn any(&self, rect: Rect, test: &mut dyn ChildProxyTest) -> bool {
        self.any_view(rect, &mut |number, child: &ShapeRef<'_>| {
            child.test_proxy(&mut |child: &Proxy<'_>| test.call(number, child))
        })
    }

    /// As [`Self::any`], for a test that cares only about the region that the children cover.
    ///
    /// A row of full cells may come as one box, which spares a pixel mask a test for each pixel.
    #[inline(never)]
    pub fn any_merged(&self, rect: Rect, test: &mut dyn ShapeTest) -> bool {
        let test = &mut |_, child: &ShapeRef<'_>| child.test_proxy(test);
        match self.keep {
            // The filter must see each cell alone.
            Some(_) => self.any_view(rect, test),
            None => self.children.any_merged(self.offset, self.in_stored_frame(rect), test),
        }
    }

    /// Whether `test` holds for some child, of those that may touch a shape with these `bounds`.
    ///
    /// If the shape's core is a segment, pass its `ends`. The children are then found by a cast
    /// along it, since the box of a slanted segment holds far more children than the segment meets.
    #[inline(never)]
    pub fn any_near(
        &self,
        bounds: Bounds,
        ends: Option<[Point; 2]>,
        test: &mut dyn ChildTest,
    ) -> bool {
        let Some([from, to]) = ends else { return self.any_view(bounds.rect(), test) };
        // The cast reaches the far end at a time of 1.
        let metric = Metric::cast(offset(from, to), bounds.radius.into());
        let visit = &mut |number, child: &ShapeRef<'_>, _| {
            if test.call(number, child) { Break(()) } else { Continue(1.0) }
        };
        let as_cells = Self { boundary_only: false, ..*self };
        as_cells.search_views(Rect::around(&[from]), &metric, 1.0, visit).is_break()
    }

    /// Visits the children that may be within `limit` of the box `from` by `metric`, and returns
    /// the last limit.
    #[inline(never)]
    pub fn search_views(
        &self,
        from: Rect,
        metric: &Metric,
        limit: f32,
        visit: &mut dyn ChildVisit,
    ) -> Flow<f32> {
        // The stored boxes have not moved, so `from` moves the opposite way.
        let metric = if self.offset == Point::ZERO {
            metric
        } else {
            &metric.translated_by(-self.offset.as_dvec2()).widened(self.rounding())
        };
        self.children.search(self, from, metric, limit, visit)
    }

    /// As [`Self::search_views`], with each child as a proxy. Empty children are skipped, and a
    /// child that is a union inherits [`Self::boundary_only`].
    #[inline(never)]
    pub fn search_children(
        &self,
        from: Rect,
        metric: &Metric,
        mut limit: f32,
        visit: &mut dyn ChildProxyVisit,
    ) -> Flow<f32> {
        self.search_views(from, metric, limit, &mut |number, child: &ShapeRef<'_>, run| {
            if let Some(child) = child.proxy(&mut Default::default()) {
                let child = if self.boundary_only { child.as_boundary() } else { child };
                limit = visit.call(number, &child, run, limit)?;
            }
            Continue(limit)
        })
    }

    /// Does [`Parts::search`] for a union: finds the children in reach, and searches each of those.
    pub fn search(
        &self,
        from: Branch<'_>,
        metric: &Metric,
        limit: f32,
        visit: &mut dyn PartVisit,
    ) -> Flow<f32> {
        self.search_children(
            from.rect(),
            metric,
            limit,
            &mut |number, child: &Proxy<'_>, run, limit| {
                child.search(from, metric, limit, &mut |item, part: &Part<'_>| {
                    visit.call(item, &part.in_child(number, run))
                })
            },
        )
    }

    /// Returns a box in the frame of the storage that holds every point which the translation takes
    /// into `rect`.
    #[inline]
    fn in_stored_frame(&self, rect: Rect) -> Rect {
        if self.offset == Point::ZERO {
            rect
        } else {
            rect.translated_outwards(-self.offset, self.rounding())
        }
    }

    /// Returns a bound on how far rounding takes a translated vertex from its exact position.
    fn rounding(&self) -> f64 {
        self.children.rect().rounding(self.offset)
    }
}

/// The storage of a compound or a grid: a collection of numbered shapes with a spatial index.
/// Algorithms read it through a [`Union`].
///
/// Several shapes may share a number, as the pieces of one tile do, and a shape may itself be a
/// union. The index never moves. So where a method has an `offset`, it takes its boxes and metrics
/// in the stored frame, but gives each shape as `translated(offset)` would round it.
pub trait Children {
    /// Returns a box that holds all of the children. A grid's holds its empty cells too.
    fn rect(&self) -> Rect;

    /// Returns the number of children, or of cells that are not empty.
    fn len(&self) -> usize;

    /// Whether the children are the cells of a grid.
    fn are_cells(&self) -> bool;

    /// Whether `test` holds for some child, of those whose boxes overlap `rect`.
    fn any(&self, offset: Point, rect: Rect, test: &mut dyn ChildTest) -> bool;

    /// As [`Self::any`], but neighbours may be merged into one shape, with the first one's number.
    fn any_merged(&self, offset: Point, rect: Rect, test: &mut dyn ChildTest) -> bool {
        self.any(offset, rect, test)
    }

    /// Whether `test` holds for some shape with this number, which must be in range. The shape is
    /// not translated.
    fn any_numbered(&self, number: u32, test: &mut dyn ChildTest) -> bool;

    /// Visits the children that may be within `limit` of the box `from` by `metric`, and returns
    /// the last limit. `union` gives the offset, the filter, and whether to give boundary edges.
    fn search(
        &self,
        union: &Union<'_>,
        from: Rect,
        metric: &Metric,
        limit: f32,
        visit: &mut dyn ChildVisit,
    ) -> Flow<f32>;
}

/// A filter on children. It gets a child's number and view, and returns whether to keep the child.
type ChildFilter<'a> = &'a dyn Fn(u32, &ShapeRef<'_>) -> bool;

// -------------------------------------------------------------------------------------------------
// Pairs of parts
//
// Finds the pairs of parts, one from each of two shapes, that matter to a query.
//
// The simple way is to try every part of `a` with every part of `b`. Instead, the boxes of `a`'s
// parts are passed to `Parts::search` on `b`, which descends both trees together and skips the
// pairs that are past a limit. `callbacks.rs` explains metrics, limits and visits.
//
// There are two departures from that:
//
// - A union has no single tree of parts to pass. With few children, each child searches `b`. With
//   many, each nearby part of `b` searches the union.
// - The box of a slanted segment holds far more than the segment touches. A test for touching
//   therefore casts a point along the segment, and meets only the boxes on its way.

/// The most children for which each child of a union makes its own search of the other source.
/// The value is empirical.
const FEW_CHILDREN: usize = 8;

/// How many error bounds [`padded_radius`] adds. The value is a generous margin, and the padding is
/// still only 2^-38 of the size of the pair.
const PADDING_ERROR_BOUNDS: f64 = 64.0;

/// Visits the pairs of parts that may be within `limit` by `metric`.
///
/// `metric` must allow for [`Proxy::radius`] of `a`, and in a cast it is `a` that moves. `visit`
/// gets a part of `a` and a part of `b`. It returns a new limit, or `None` to keep the current one.
#[inline]
pub fn search_parts(
    a: &Proxy<'_>,
    b: &dyn Parts,
    metric: &Metric,
    limit: f32,
    mut visit: impl FnMut(&Part<'_>, &Part<'_>) -> Option<f32>,
) {
    let _ = try_search_parts(a, b, metric, limit, &mut |own: &Part<'_>, other: &Part<'_>| {
        Continue(visit(own, other))
    });
}

/// As [`search_parts`], for a visit that may break off the search. It returns the last limit.
pub fn try_search_parts(
    a: &Proxy<'_>,
    b: &dyn Parts,
    metric: &Metric,
    limit: f32,
    visit: &mut dyn PairVisit,
) -> Flow<f32> {
    let Proxy::Union(union) = a else { return search_from(a.branch(), a, b, metric, limit, visit) };
    if union.children.len() > FEW_CHILDREN {
        return search_large_union(union, b, metric, limit, visit);
    }
    // The children are found from the box of `b`, which sees the motion reversed.
    let from = b.bounds().rect().for_tree();
    union.search_children(
        from,
        &metric.reversed(),
        limit,
        &mut |number, child: &Proxy<'_>, run, limit| {
            let metric = metric.widened(child.radius());
            try_search_parts(child, b, &metric, limit, &mut |own: &Part<'_>, other: &Part<'_>| {
                visit.call(&own.in_child(number, run), other)
            })
        },
    )
}

/// Visits the pairs of parts that may be within the distance `reach` of each other, once `a` is
/// moved by `translation`. Nearer boxes tend to come first.
///
/// `visit` gets the translated pair, and the part of `b`. It returns a new reach, or `None` to keep
/// the current one.
#[inline]
pub fn search_near(
    a: &Proxy<'_>,
    translation: DVec2,
    b: &dyn Parts,
    reach: f64,
    mut visit: impl FnMut(&ConvexPair<'_>, &Part<'_>) -> Option<f64>,
) {
    let _ =
        try_search_near(a, translation, b, reach, &mut |pair, part| Continue(visit(pair, part)));
}

/// As [`search_near`], for a visit that may break off the search.
pub fn try_search_near(
    a: &Proxy<'_>,
    translation: DVec2,
    b: &dyn Parts,
    reach: f64,
    visit: &mut dyn FnMut(&ConvexPair<'_>, &Part<'_>) -> Flow<Option<f64>>,
) -> Flow<f32> {
    let metric = Metric::distance(a.radius()).translated_by(translation);
    try_search_parts(a, b, &metric, round_up(reach), &mut |own: &Part<'_>, other: &Part<'_>| {
        let pair = ConvexPair::new(own.convex, other.convex).translated_by(translation);
        Continue(visit(&pair, other)?.map(round_up))
    })
}

/// Whether `test` holds for some part of `parts`, of those that may be within `reach` of a box.
#[inline]
pub fn any_part_near(
    parts: &dyn Parts,
    rect: Rect,
    reach: f32,
    mut test: impl FnMut(&Part<'_>) -> bool,
) -> bool {
    let visit = &mut |_, part: &Part<'_>| break_if(test(part));
    parts.search(Branch::item(rect), &Metric::distance(0.0), reach, visit).is_break()
}

/// Calls `each` with every part of `parts` that may be within `reach` of a box.
#[inline]
pub fn for_each_part_near(
    parts: &dyn Parts,
    rect: Rect,
    reach: f32,
    mut each: impl FnMut(&Part<'_>),
) {
    any_part_near(parts, rect, reach, |part| {
        each(part);
        false
    });
}

/// Whether `test` holds for some part of `a` and part of `b`, of the pairs that may touch.
#[inline(never)]
pub fn any_parts(a: &Proxy<'_>, b: &Proxy<'_>, test: &mut dyn PairTest) -> bool {
    // Search from the small shape, which is one box and may be a slanted segment.
    if a.small().is_none() && b.small().is_some() {
        return any_parts_of(b, a, &mut |b: &Part<'_>, a: &Part<'_>| test.call(a, b));
    }
    any_parts_of(a, b, test)
}

/// As [`any_parts`], where `b` is any source of parts. The search always starts from `a`.
pub fn any_parts_of(a: &Proxy<'_>, b: &dyn Parts, test: &mut dyn PairTest) -> bool {
    let visit = &mut |a: &Part<'_>, b: &Part<'_>| break_if(test.call(a, b));
    let flow = match a.slanted_ends() {
        Some([from, to]) => {
            // The cast reaches the far end at a time of 1.
            let metric = Metric::cast(offset(from, to), a.radius());
            search_from(Branch::item(Rect::around(&[from])), a, b, &metric, 1.0, visit)
        }
        None => try_search_parts(a, b, &Metric::distance(a.radius()), 0.0, visit),
    };
    flow.is_break()
}

/// Whether `test` holds for some child of `union`, of those that may touch `other`. A row of full
/// cells may come as one box.
#[inline(never)]
pub fn any_child(union: &Union<'_>, other: &Proxy<'_>, test: &mut dyn ShapeTest) -> bool {
    match other.slanted_ends() {
        None => union.any_merged(other.bounds().rect(), test),
        ends => union
            .any_near(other.bounds(), ends, &mut |_, child: &ShapeRef<'_>| child.test_proxy(test)),
    }
}

/// As [`any_child`], on views, so that `test` can use the floating-point filters of the plain
/// shapes. `test` gets each child's number and view, and no cells are merged.
///
/// Returns false if either shape is invalid, or if `shape` is not a union. `shape` must not be a
/// translated view.
#[inline(never)]
pub fn any_child_view(
    shape: &ShapeRef<'_>,
    other: &ShapeRef<'_>,
    test: &mut dyn ChildTest,
) -> bool {
    let Some(union) = shape.union() else { return false };
    let Some(bounds) = other.any_bounds() else { return false };
    debug_assert!(union.offset == Point::ZERO);
    if let Kind::Segment = other.kind {
        union.any_near(bounds, Some([other.points[0], other.points[1]]), test)
    } else {
        union.children.any(Point::ZERO, bounds.rect(), test)
    }
}

/// Returns whichever shape is a union, and then the other shape. If both are, the union is `b`.
#[inline]
pub fn either_union<'a>(
    a: &'a Proxy<'a>,
    b: &'a Proxy<'a>,
) -> Option<(&'a Union<'a>, &'a Proxy<'a>)> {
    match (a, b) {
        (other, Proxy::Union(union)) | (Proxy::Union(union), other) => Some((union, other)),
        _ => None,
    }
}

/// Returns the radius of `a` plus an error bound, for the metric of a search that lowers its limit.
///
/// A run is measured as a whole, with a rounding error that grows with its length, but the tree
/// holds its single edges. Without the padding, a measure that came out too low could prune the
/// short edge on which the nearest point lies, and the wrong edge would be reported.
pub fn padded_radius(a: &Proxy<'_>, b: &Proxy<'_>) -> f64 {
    let (a, b) = (a.bounds(), b.bounds());
    let Rect { min, max } = a.core.union(b.core);
    let size = taxicab(offset(min, max)) + f64::from(a.radius) + f64::from(b.radius);
    f64::from(a.radius) + PADDING_ERROR_BOUNDS * RELATIVE_ERROR * size
}

/// Returns the squared distance from `point` to the edge through which a part was found, or 0 if
/// the part is not from an outline.
///
/// All the edges of a run give the same part, and so the same result. Breaking that tie by this
/// distance picks the edge that the point is on.
#[inline(never)]
pub fn squared_distance_to_edge(part: &Part<'_>, point: DVec2) -> f64 {
    let Some(outline) = part.outline else { return 0.0 };
    let [from, to] = outline.edge(part.id.edge);
    offset_from_segment(offset(from, to), point - from.as_dvec2()).length_squared()
}

/// Does [`try_search_parts`] for an `a` that is not a union, starting from the boxes `from`.
///
/// The items of `from` must be numbered as in [`Proxy::branch`] of `a`.
#[inline(never)]
fn search_from(
    from: Branch<'_>,
    a: &Proxy<'_>,
    b: &dyn Parts,
    metric: &Metric,
    limit: f32,
    visit: &mut dyn PairVisit,
) -> Flow<f32> {
    debug_assert!(!matches!(a, Proxy::Union(_)));
    let metric = match a.index() {
        Some(placed) => &placed.metric_as_first(metric),
        None => metric,
    };
    b.search(from, metric, limit, &mut |item, other: &Part<'_>| match a
        .part(item, &mut Default::default())
    {
        Some(own) => visit.call(&own, other),
        None => Continue(None),
    })
}

/// Does [`try_search_parts`] for a union of many children, such as a sprite's pixel mask.
///
/// Most of those children are near nothing. So `b` is searched once, from the box of the whole
/// union, and each part that it gives then searches the union.
#[inline(never)]
fn search_large_union(
    union: &Union<'_>,
    b: &dyn Parts,
    metric: &Metric,
    mut limit: f32,
    visit: &mut dyn PairVisit,
) -> Flow<f32> {
    b.search(Branch::item(union.rect().for_tree()), metric, limit, &mut |_, other: &Part<'_>| {
        let from = Branch::item(other.convex.core_rect());
        let metric = metric.reversed().widened(other.convex.radius.into());
        limit =
            union.search(from, &metric, limit, &mut |_, own: &Part<'_>| visit.call(own, other))?;
        Continue(Some(limit))
    })
}
