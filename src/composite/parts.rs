//! The one interface through which the general algorithms read anything that is made of parts.
//!
//! A shape that is the union of others, as the general algorithms see a compound and a tile grid.

use super::outline::PlacedOutline;
use super::proxy::Proxy;
use crate::bvh::{Branch, Metric, STOP};
use crate::convex::Hit;
use crate::math::{Rect, offset};
use crate::shape::{Bounds, Convex, Point, ShapeRef};
use glam::DVec2;

/// A small convex shape with a radius of its own: a whole shape, or one straight run of edges.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub convex: Convex<'a>,
    pub id: PartId,
    /// The indexed edges that it is one of.
    pub outline: Option<PlacedOutline<'a>>,
    pub run: Option<CellRun>,
}

impl<'a> Part<'a> {
    /// A shape that is its own only part.
    pub fn whole(convex: Convex<'a>) -> Self {
        Self { convex, id: PartId::default(), outline: None, run: None }
    }

    /// The same part, as the union that holds its shape knows it. `run` is that shape's.
    pub fn in_child(self, number: u32, run: Option<CellRun>) -> Self {
        // All the cells of a grid that is itself a child go by the child's number.
        let run = run.or(self.run.map(|run| CellRun { cells: 1, ..run }));
        Self { id: self.id.child(number), run, ..self }
    }
}

/// The open sides of some full cells in a row or a column of a grid, as one edge. It goes from the cell that names it.
#[derive(Clone, Copy)]
pub struct CellRun {
    /// From the edge to the far side of its cells.
    pub inward: Point,
    pub cells: u32,
    /// What the number of each cell adds to that of the one before.
    pub stride: u32,
}

impl CellRun {
    /// The name of one of its cells, counted from the `first`.
    pub fn cell(self, first: PartId, index: u32) -> PartId {
        PartId { child: first.child.map(|number| number + index * self.stride), ..first }
    }

    /// The name of the cell that is level with a point.
    pub fn cell_at(self, first: PartId, [from, to]: [Point; 2], point: DVec2) -> PartId {
        let share =
            (point - from.as_dvec2()).dot(offset(from, to)) / offset(from, to).length_squared();
        self.cell(first, ((share * f64::from(self.cells)) as u32).min(self.cells - 1))
    }
}

/// Which part of a source.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PartId {
    /// The slot in a space, and otherwise 0.
    pub shape: u32,
    /// The child or cell of a union. If that has children too, they share its number.
    pub child: Option<u32>,
    /// The edge that led to the run. A run of several edges is visited once for each.
    pub edge: u32,
    /// Whether the user knows the edge by that number, as in a polygon or a polyline.
    pub is_numbered: bool,
}

impl PartId {
    /// The whole of the shape in a slot.
    pub fn of(shape: u32) -> Self {
        Self { shape, ..Self::default() }
    }

    pub fn child(self, number: u32) -> Self {
        Self { child: Some(number), ..self }
    }

    /// The same shape's numbered edge, if one is given.
    pub fn with_edge(self, edge: Option<usize>) -> Self {
        edge.map_or(self, |edge| Self { edge: edge as u32, is_numbered: true, ..self })
    }

    /// The name under which a user answers for it: the edges of a child or of a large hull go by their whole.
    pub fn as_answered(self) -> Self {
        if self.is_numbered && self.child.is_none() {
            self
        } else {
            Self { edge: 0, is_numbered: false, ..self }
        }
    }

    pub fn child_number(self) -> Option<usize> {
        self.child.map(|child| child as usize)
    }

    pub fn edge_number(self) -> Option<usize> {
        self.is_numbered.then_some(self.edge as usize)
    }
}

impl Hit {
    /// The same hit, naming a part.
    pub(crate) fn on(self, part: PartId) -> Self {
        Self { edge: part.edge_number(), part: part.child_number(), ..self }
    }
}

/// A source of parts.
pub trait Parts {
    fn bounds(&self) -> Bounds;

    /// Visits each part with each item of `from` that `metric` cannot put beyond `limit`, the most
    /// promising first: those near a box, or along its path. The metric allows for the radius of `from`.
    /// A visit returns a new limit, or `None` to keep it. The search returns the last limit.
    fn search(
        &self,
        from: Branch<'_>,
        metric: Metric,
        limit: f32,
        visit: &mut dyn FnMut(u32, Part<'_>) -> Option<f32>,
    ) -> f32;

    /// Whether `test` holds for some whole shape that is no union, among all whose boxes overlap `rect` and maybe more.
    /// This is how to ask what is inside, which the edges of a polygon do not show.
    fn any_shape(&self, rect: Rect, test: &mut dyn FnMut(Proxy<'_>) -> bool) -> bool;
}

/// Gets a child's number and its shape, and says whether the answer is found.
pub type Test<'a> = &'a mut dyn FnMut(u32, &ShapeRef<'_>) -> bool;

/// Gets the same, or an open edge of a grid with its cells, and returns the limit of a search from then on.
pub type Visit<'a> = &'a mut dyn FnMut(u32, &ShapeRef<'_>, Option<CellRun>) -> f32;

/// The same for the general algorithms, which also get the limit so far.
type VisitChild<'a> = dyn FnMut(u32, Proxy<'_>, Option<CellRun>, f32) -> f32 + 'a;

/// Gets a child's number and its shape, and says whether it counts.
pub type Keep<'a> = &'a dyn Fn(u32, &ShapeRef<'_>) -> bool;

/// A source of numbered shapes. Each is shown as `translated(offset)` would leave it. Several may share
/// a number, and one may be a union itself.
pub trait Children {
    /// The box around them all, before any move.
    fn rect(&self) -> Rect;

    /// How many there are.
    fn len(&self) -> usize;

    /// Whether `test` holds for one of those whose boxes overlap `rect`, which is given before the move.
    fn any(&self, offset: Point, rect: Rect, test: Test<'_>) -> bool;

    /// The same where only their union matters. Neighbours may come as one shape, under the number of the first.
    fn any_merged(&self, offset: Point, rect: Rect, test: Test<'_>) -> bool {
        self.any(offset, rect, test)
    }

    /// Whether `test` holds for one of those with this number.
    fn any_numbered(&self, number: u32, test: Test<'_>) -> bool;

    /// Whether they are the cells of a grid.
    fn are_cells(&self) -> bool;

    /// Visits those that `view` keeps and `metric` cannot put beyond `limit`, and returns the last limit.
    fn search(
        &self,
        view: Union<'_>,
        from: Rect,
        metric: &Metric,
        limit: f32,
        visit: Visit<'_>,
    ) -> f32;
}

#[derive(Clone, Copy)]
pub struct Union<'a> {
    pub children: &'a dyn Children,
    pub offset: Point,
    /// Whether a search of a grid gives its open edges in place of its full cells.
    pub as_edges: bool,
    /// Which children there are, if not all.
    pub keep: Option<Keep<'a>>,
}

impl<'a> Union<'a> {
    pub fn new(children: &'a dyn Children, offset: Point) -> Self {
        Self { children, offset, as_edges: false, keep: None }
    }

    #[inline]
    pub fn keeps(self, number: u32, child: &ShapeRef<'_>) -> bool {
        self.keep.is_none_or(|keep| keep(number, child))
    }

    /// At least the box around the children.
    #[inline(never)]
    pub fn rect(self) -> Rect {
        let rect = self.children.rect();
        if self.offset == Point::ZERO {
            rect
        } else {
            rect.moved_outwards(self.offset, self.rounding())
        }
    }

    fn rounding(self) -> f64 {
        self.children.rect().rounding(self.offset)
    }

    /// Whether `test` holds for some child, among all whose boxes overlap `rect` and maybe more.
    #[inline(never)]
    pub fn any_view(self, rect: Rect, test: Test<'_>) -> bool {
        let rect = self.unmoved(rect);
        let Some(keep) = self.keep else { return self.children.any(self.offset, rect, test) };
        let test = &mut |number, child: &ShapeRef<'_>| keep(number, child) && test(number, child);
        self.children.any(self.offset, rect, test)
    }

    /// Whether `test` holds for one of some shapes that together are the union, within `rect` and maybe beyond. A row
    /// of full cells comes as one box, which spares a pixel mask a test for each pixel.
    #[inline(never)]
    pub fn any_merged(self, rect: Rect, test: &mut dyn FnMut(Proxy<'_>) -> bool) -> bool {
        let test = &mut |_, child: &ShapeRef<'_>| child.if_proxy(test);
        match self.keep {
            Some(_) => self.any_view(rect, test),
            None => self.children.any_merged(self.offset, self.unmoved(rect), test),
        }
    }

    /// A box that holds, before the move, whatever is moved into `rect`.
    #[inline]
    fn unmoved(self, rect: Rect) -> Rect {
        if self.offset == Point::ZERO {
            rect
        } else {
            rect.moved_outwards(-self.offset, self.rounding())
        }
    }

    /// As [`Self::any_view`], for the general algorithms.
    #[inline(never)]
    pub fn any(self, rect: Rect, test: &mut dyn FnMut(u32, Proxy<'_>) -> bool) -> bool {
        self.any_view(rect, &mut |number, child| child.if_proxy(&mut |child| test(number, child)))
    }

    /// Whether `test` holds for some child among those that may touch a shape. `ends` are those of its core,
    /// if that is a segment, whose box holds far more children than it meets.
    #[inline(never)]
    pub fn any_near(self, shape: Bounds, ends: Option<[Point; 2]>, test: Test<'_>) -> bool {
        let Some([from, to]) = ends else { return self.any_view(shape.rect(), test) };
        let metric = Metric::cast(offset(from, to), shape.radius.into());
        let visit =
            &mut |number, child: &ShapeRef<'_>, _| if test(number, child) { STOP } else { 1.0 };
        Self { as_edges: false, ..self }.search_views(Rect::around(&[from]), metric, 1.0, visit)
            == STOP
    }

    #[inline(never)]
    pub fn search_views(self, from: Rect, mut metric: Metric, limit: f32, visit: Visit<'_>) -> f32 {
        if self.offset != Point::ZERO {
            metric = metric.translated_by(-self.offset.as_dvec2()).widened(self.rounding());
        }
        self.children.search(self, from, &metric, limit, visit)
    }

    /// Searches the children from a box. A visit gets the limit so far, and returns the next.
    #[inline(never)]
    pub fn search_children(
        self,
        from: Rect,
        metric: Metric,
        mut limit: f32,
        visit: &mut VisitChild<'_>,
    ) -> f32 {
        self.search_views(from, metric, limit, &mut |number, child, run| {
            if let Some(child) = child.proxy(&mut Default::default()) {
                limit = visit(
                    number,
                    if self.as_edges { child.as_boundary() } else { child },
                    run,
                    limit,
                );
            }
            limit
        })
    }

    /// As [`Parts::search`].
    pub fn search(
        self,
        from: Branch<'_>,
        metric: Metric,
        limit: f32,
        visit: &mut dyn FnMut(u32, Part<'_>) -> Option<f32>,
    ) -> f32 {
        self.search_children(from.rect(), metric, limit, &mut |number, child, run, limit| {
            child.search(from, metric, limit, &mut |item, part| {
                visit(item, part.in_child(number, run))
            })
        })
    }
}
