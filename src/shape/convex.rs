//! The one form of every convex shape: a few vertices and a radius.

use super::point::Point;
use crate::math::exact::{clear_winding, orientation};
use crate::math::{Both, Rect, compare, max, offset, sqrt};
use glam::DVec2;

/// The points within `radius` of the hull of `vertices`, which is called the core.
#[derive(Clone, Copy)]
pub struct Convex<'a> {
    /// At least one, counter-clockwise. They may repeat, and may all lie on a line.
    pub vertices: &'a [Point],
    pub radius: f32,
}

impl<'a> Convex<'a> {
    /// Up to this many vertices, testing each against each edge beats searching a tree.
    pub const SMALL: usize = 16;

    #[inline(always)]
    pub fn new(vertices: &'a [Point], radius: f32) -> Self {
        Self { vertices, radius }
    }

    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        // A polygon with one vertex that is not finite has no other, so four are enough to look at.
        (0.0..=f32::MAX).contains(&self.radius)
            && self.vertices.iter().take(4).all(|v| v.is_finite())
    }

    #[inline(always)]
    pub fn core(self) -> Self {
        Self { radius: 0.0, ..self }
    }

    #[inline]
    pub fn bounds(self) -> Bounds {
        Bounds { core: Rect::around(self.vertices), radius: self.radius }
    }

    /// The edges that have a length, so both directions of a segment and nothing for a point.
    #[inline(always)]
    pub fn faces(self) -> impl Iterator<Item = [Point; 2]> + 'a {
        edges(self.vertices).filter(|[a, b]| a != b)
    }

    /// Whether the core is more than a segment.
    pub fn has_solid_core(self) -> bool {
        self.faces()
            .next()
            .is_some_and(|face| self.vertices.iter().any(|&v| orientation(face, v).is_ne()))
    }

    #[inline]
    pub fn has_area(self) -> bool {
        let is_plainly_solid =
            matches!(*self.vertices, [a, b, c, ..] if clear_winding(a, b, c).is_some());
        self.radius > 0.0 || is_plainly_solid || self.has_solid_core()
    }

    /// At most the least width, and at least a third of it.
    pub fn thickness(self) -> f64 {
        let (first, Rect { min, max: most }) = (self.vertices[0], Rect::around(self.vertices));
        let twice_area: f64 =
            edges(self.vertices).map(|[a, b]| offset(first, a).perp_dot(offset(first, b))).sum();
        2.0 * f64::from(self.radius) + max(twice_area / 2.0 / offset(min, most).length(), 0.0)
    }

    /// How many edges there are, counting a segment's two and none for a point.
    #[inline(always)]
    pub fn face_count(self) -> usize {
        if self.vertices.len() > 1 { self.vertices.len() } else { 0 }
    }

    /// How many edges it takes to cover the boundary: a segment's second is its first again.
    #[inline(always)]
    pub fn distinct_edges(self) -> usize {
        if self.vertices.len() == 2 { 1 } else { self.vertices.len() }
    }

    /// The edge from vertex `index` to the next.
    #[inline(always)]
    pub fn edge(self, index: usize) -> [Point; 2] {
        [
            self.vertices[index],
            self.vertices[if index + 1 < self.vertices.len() { index + 1 } else { 0 }],
        ]
    }

    /// The index of a vertex that is farthest along `direction`.
    #[inline(always)]
    pub fn support(self, direction: DVec2) -> usize {
        if self.vertices.len() > Self::SMALL {
            return self.support_by_bisection(direction);
        }
        let mut best = (0, 0.0);
        for (index, &vertex) in self.vertices.iter().enumerate().skip(1) {
            let height = offset(self.vertices[0], vertex).dot(direction);
            best = core::hint::select_unpredictable(height > best.1, (index, height), best);
        }
        best.0
    }

    /// A hull starts at its lexically least vertex, so its edges are sorted by angle from -90°.
    fn support_by_bisection(self, direction: DVec2) -> usize {
        let leftwards = |v: DVec2| compare(v.x, 0.0).then(compare(v.y, 0.0)).is_lt();
        let tangent = direction.perp();
        let (mut low, mut high) = (0, self.vertices.len());
        while low < high {
            let middle = (low + high) / 2;
            let [a, b] = self.edge(middle);
            let edge = offset(a, b);
            let order =
                leftwards(edge).cmp(&leftwards(tangent)).then(compare(0.0, edge.perp_dot(tangent)));
            if order.is_lt() { low = middle + 1 } else { high = middle }
        }
        low % self.vertices.len()
    }
}

/// The edge from each vertex of a ring to the next. A single vertex has one edge, of no length.
#[inline(always)]
pub fn edges(ring: &[Point]) -> impl ExactSizeIterator<Item = [Point; 2]> + Clone + '_ {
    (0..ring.len()).map(|index| Convex::new(ring, 0.0).edge(index))
}

/// Where a shape, or some parts, are.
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
    pub fn extent(self, translation: DVec2) -> DVec2 {
        let [min, max] =
            [self.core.min, self.core.max].both(|corner| (corner.as_dvec2() + translation).abs());
        min.max(max) + f64::from(self.radius)
    }

    #[inline]
    pub fn diagonal(self) -> f64 {
        let size = offset(self.core.min, self.core.max) + 2.0 * f64::from(self.radius);
        sqrt(size.dot(size))
    }
}
