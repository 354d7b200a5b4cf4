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
//! | [`Parts`] | A source of parts: one shape (a `Proxy`), or the shapes of a space. |
//! | [`Part`], [`PartId`] | One small convex piece, and where in its source it came from. |
//!
//! `union.rs` reads a compound or a grid, and `part_pairs.rs` searches two sources together.
//!
//! # Two ways to read a source
//!
//! [`Parts::search`] gives *parts*, and suits questions about the surface, such as what is nearest
//! or what a cast hits first. It does not show what is inside: a point deep in a polygon is near no
//! part. For that, [`Parts::any_shape`] gives *whole shapes*, whose fills can be tested.
//!
//! Both lend what they find to a closure. `callbacks.rs` explains those *tests* and *visits*, and a
//! search's *metric* and *limit*.

use super::callbacks::{PartVisit, ShapeTest};
use super::outline::PlacedOutline;
use crate::bvh::{Branch, Flow, Metric, break_if};
use crate::convex::{Hit, offset_from_segment};
use crate::math::{Rect, offset};
use crate::shape::{Bounds, Convex, Point};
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
/// `Union::boundary_only`). The part's id names the first cell, and this tells how to name the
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
    #[inline(never)]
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
