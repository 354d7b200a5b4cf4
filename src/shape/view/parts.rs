//! The one interface through which the general algorithms read anything that is made of parts.

use crate::float::offset;
use crate::query::Hit;
use crate::shape::{Bounds, Convex, Placed, Point, Proxy};
use crate::tree::{Branch, Metric, Rect};
use glam::DVec2;

/// A small convex shape with a radius of its own: a whole shape, or one straight run of edges.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub convex: Convex<'a>,
    pub id: PartId,
    /// The indexed edges that it is one of.
    pub outline: Option<Placed<'a>>,
    pub run: Option<Run>,
}

impl<'a> Part<'a> {
    /// A shape that is its own only part.
    pub fn whole(convex: Convex<'a>) -> Self {
        Self { convex, id: PartId::default(), outline: None, run: None }
    }

    /// The same part, as the union that holds its shape knows it. `run` is that shape's.
    pub fn in_child(self, number: u32, run: Option<Run>) -> Self {
        // All the cells of a grid that is itself a child go by the child's number.
        let run = run.or(self.run.map(|run| Run { cells: 1, ..run }));
        Self { id: self.id.child(number), run, ..self }
    }
}

/// The open sides of some full cells in a row or a column of a grid, as one edge. It goes from the cell that names it.
#[derive(Clone, Copy)]
pub struct Run {
    /// From the edge to the far side of its cells.
    pub inward: Point,
    pub cells: u32,
    /// What the number of each cell adds to that of the one before.
    pub stride: u32,
}

impl Run {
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
