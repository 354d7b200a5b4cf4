//! [`Union`], through which an algorithm reads a compound or a grid without knowing which it is.
//!
//! | Item | Is |
//! |---|---|
//! | [`Children`] | The storage of a compound or a grid, which hands out numbered shapes. |
//! | [`Union`] | A reference to such storage, with a translation and a filter. |
//!
//! The children are lent to a closure. `callbacks.rs` explains those *tests* and *visits*, and a
//! search's *metric* and *limit*.

use super::callbacks::{ChildProxyTest, ChildTest, ChildVisit, ShapeTest};
use super::proxy::Proxy;
use super::union_algorithms::{SharedAlgorithms, UnionAlgorithms};
use crate::bvh::{Flow, Metric};
use crate::math::{Rect, offset};
use crate::shape::{Bounds, Point, ShapeRef};
use core::ops::ControlFlow::{Break, Continue};

/// A compound or a grid, seen as the union of its children or cells.
///
/// It borrows the storage, and adds three options that would otherwise need a copy of the shape.
/// All the boxes and metrics that its methods take are in the translated frame.
///
/// | To get | In a box | By a metric |
/// |---|---|---|
/// | children as views | [`any_view`](Self::any_view) | [`search_views`](Self::search_views) |
/// | children as proxies | [`any`](Self::any) | |
/// | the children's parts | | [`UnionAlgorithms::search_parts`] |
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

    /// Returns the algorithms that only a union needs.
    #[inline]
    pub fn algorithms(&self) -> &'static dyn UnionAlgorithms {
        self.children.algorithms()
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
    #[inline]
    pub fn any(&self, rect: Rect, test: &mut dyn ChildProxyTest) -> bool {
        self.algorithms().any_child_in(self, rect, test)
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

    /// Returns the algorithms that every union shares. They are named only here, so they are linked
    /// only with this trait's other methods: when a program makes a compound or a grid.
    fn algorithms(&self) -> &'static dyn UnionAlgorithms {
        &SharedAlgorithms
    }
}

/// A filter on children. It gets a child's number and view, and returns whether to keep the child.
type ChildFilter<'a> = &'a dyn Fn(u32, &ShapeRef<'_>) -> bool;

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
