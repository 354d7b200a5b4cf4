//! One valid shape as the general algorithms see it.

use super::{Bounds, Convex, Outline, Part, Parts, Point, ShapeRef, Stretch, edges};
use crate::float::sorted;
use crate::tree::{Branch, Metric, Rect, search};

/// A small convex shape is its own only part. The parts of any other are its edges.
#[derive(Clone, Copy)]
pub enum Proxy<'a> {
    Convex(Convex<'a>),
    Outline(&'a Outline),
}

impl<'a> Proxy<'a> {
    /// A point, a segment or another small shape with no radius.
    #[inline]
    pub fn sharp(vertices: &'a [Point]) -> Self {
        Self::Convex(Convex::new(vertices, 0.0))
    }

    /// The vertices of the core, ring after ring.
    #[inline]
    pub fn vertices(self) -> &'a [Point] {
        match self {
            Self::Convex(convex) => convex.vertices,
            Self::Outline(outline) => outline.vertices(),
        }
    }

    /// The indexed edges, which all but a small convex shape have.
    #[inline]
    pub fn index(self) -> Option<&'a Outline> {
        match self {
            Self::Convex(convex) => convex.index,
            Self::Outline(outline) => Some(outline),
        }
    }

    /// The shape, if it is its own only part.
    #[inline]
    pub fn small(self) -> Option<Convex<'a>> {
        match self {
            Self::Convex(convex) => convex.index.is_none().then_some(convex),
            Self::Outline(_) => None,
        }
    }

    /// Whether the edges of the core may have an area between them.
    #[inline]
    pub fn is_filled(self) -> bool {
        match self {
            Self::Convex(convex) => convex.vertices.len() > 2,
            Self::Outline(outline) => outline.is_filled(),
        }
    }

    /// The boxes of the parts, to start another source's search from.
    pub fn branch(self) -> Branch<'a> {
        self.index().map_or_else(|| Branch::item(self.bounds().core), Outline::branch)
    }

    /// The part for an item of [`Self::branch`]. `None` for a repeated vertex, which adds nothing.
    #[inline]
    pub fn part<'b>(self, edge: u32, ends: &'b mut [Point; 2]) -> Option<Part<'b>>
    where
        'a: 'b,
    {
        let (outline, radius) = match self {
            Self::Convex(convex @ Convex { index: None, .. }) => {
                return Some(Part { convex, edge });
            }
            Self::Convex(Convex { index: Some(outline), radius, .. }) => (outline, radius),
            Self::Outline(outline) => (outline, 0.0),
        };
        // Sorted, so that the arithmetic is the same for either winding.
        *ends = sorted(outline.run(edge));
        let [a, b] = outline.edge(edge);
        (a != b || ends[0] == ends[1]).then(|| Part { convex: Convex::new(ends, radius), edge })
    }

    /// Whether `test` holds for some edge of the core, among all whose boxes overlap `rect` and
    /// maybe more.
    pub fn any_edge(self, rect: Rect, test: &mut dyn FnMut([Point; 2]) -> bool) -> bool {
        match self.index() {
            Some(outline) => outline.edges_near(rect).any(|edge| test(outline.edge(edge))),
            None => edges(self.vertices()).any(test),
        }
    }

    /// Whether a point is in the fill of the core. For one on an edge, the answer is that for a
    /// point beside it.
    pub fn fills(self, point: Point) -> bool {
        Stretch::at(point, [Point::ZERO, Point::ONE]).filled_sides(self)[0]
    }
}

impl Parts for Proxy<'_> {
    fn bounds(&self) -> Bounds {
        let core =
            self.index().and_then(Outline::rect).unwrap_or_else(|| Rect::around(self.vertices()));
        match self {
            Self::Convex(convex) => Bounds { core, radius: convex.radius },
            Self::Outline(_) => Bounds { core, radius: 0.0 },
        }
    }

    fn search(
        &self,
        from: Branch<'_>,
        metric: Metric,
        mut limit: f32,
        visit: &mut dyn FnMut(u32, Part<'_>) -> Option<f32>,
    ) -> f32 {
        search(from, self.branch(), &metric, limit, &mut |item, edge| {
            let mut ends = Default::default();
            limit = self.part(edge, &mut ends).and_then(|part| visit(item, part)).unwrap_or(limit);
            limit
        })
    }

    fn encloses(&self, point: Point) -> bool {
        self.index().is_some() && self.fills(point)
    }
}

/// Runs a general algorithm on two valid shapes, or gives `None`.
pub fn with_proxies<T>(
    a: &ShapeRef<'_>,
    b: &ShapeRef<'_>,
    query: impl FnOnce(Proxy<'_>, Proxy<'_>) -> T,
) -> Option<T> {
    let (mut a_corners, mut b_corners) = Default::default();
    Some(query(a.valid_proxy(&mut a_corners)?, b.valid_proxy(&mut b_corners)?))
}
