//! The one interface through which the general algorithms read anything that is made of parts.

use crate::float::{offset, sqrt};
use crate::shape::{Convex, Placed, Point, Proxy};
use crate::tree::{Branch, Metric, Rect};
use glam::DVec2;

/// Where some parts are.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    /// The box around their cores, which are the parts without their radii.
    pub core: Rect,
    /// The greatest of their radii.
    pub radius: f32,
}

impl Bounds {
    /// The box around the parts, rounded outwards and saturated.
    #[inline(always)]
    pub fn rect(self) -> Rect {
        self.core.inflated(self.radius)
    }

    /// The largest coordinate on each axis, without its sign, after a move.
    #[inline]
    pub fn extent(self, shift: DVec2) -> DVec2 {
        let [min, max] =
            [self.core.min, self.core.max].map(|corner| (corner.as_dvec2() + shift).abs());
        min.max(max) + f64::from(self.radius)
    }

    #[inline]
    pub fn diagonal(self) -> f64 {
        let size = offset(self.core.min, self.core.max) + 2.0 * f64::from(self.radius);
        sqrt(size.dot(size))
    }
}

/// A small convex shape with a radius of its own: a whole shape, or one straight run of edges.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub convex: Convex<'a>,
    pub id: PartId,
    /// The indexed edges that it is one of.
    pub outline: Option<Placed<'a>>,
}

/// A copy of a part that outlasts the search, without its outline.
#[derive(Clone, Copy)]
pub struct StoredPart {
    vertices: [Point; Convex::SMALL],
    len: usize,
    radius: f32,
    pub id: PartId,
}

impl StoredPart {
    #[inline(never)]
    pub fn of(Part { convex, id, .. }: Part<'_>) -> Self {
        let mut vertices = [Point::ZERO; Convex::SMALL];
        vertices[..convex.vertices.len()].copy_from_slice(convex.vertices);
        Self { vertices, len: convex.vertices.len(), radius: convex.radius, id }
    }

    pub fn part(&self) -> Part<'_> {
        Part {
            convex: Convex::new(&self.vertices[..self.len], self.radius),
            id: self.id,
            outline: None,
        }
    }
}

/// What it takes to get a part of one shape back after a search.
#[derive(Clone, Copy)]
pub struct OwnPart {
    edge: u32,
    /// A union cannot find a part by its number.
    copy: Option<StoredPart>,
}

impl OwnPart {
    pub fn of(part: Part<'_>) -> Self {
        Self { edge: part.id.edge, copy: part.id.child.map(|_| StoredPart::of(part)) }
    }

    pub fn part<'a>(&'a self, shape: Proxy<'a>, ends: &'a mut [Point; 2]) -> Option<Part<'a>> {
        self.copy.as_ref().map(StoredPart::part).or_else(|| shape.part(self.edge, ends))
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
    /// The same shape's numbered edge, if one is given.
    pub fn with_edge(self, edge: Option<usize>) -> Self {
        edge.map_or(self, |edge| Self { edge: edge as u32, is_numbered: true, ..self })
    }

    pub fn child_number(self) -> Option<usize> {
        self.child.map(|child| child as usize)
    }

    pub fn edge_number(self) -> Option<usize> {
        self.is_numbered.then_some(self.edge as usize)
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
