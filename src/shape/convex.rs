//! The one form of every convex shape: a few vertices and a radius.
//!
//! A convex shape is all the points within a radius of its *core*, which is the hull of its
//! vertices. So one algorithm serves every pair of convex shapes: it works on the two cores, and
//! allows for the radii at the end.
//!
//! ```text
//!       .---.         .-----------.       +---------+
//!      (  +  )       (  +-------+  )      |         |      + a vertex of the core
//!       '---'         '-----------'       +---------+
//!      circle            capsule          box, with radius 0
//! ```
//!
//! A core may be flat, and its vertices may repeat. Here an *edge* joins any vertex to the next,
//! and a *face* is an edge that has a length, and so has a normal.
//!
//! [`Bounds`] is a bounding box in the same form: a box around the core, and a radius.

use super::point::Point;
use crate::math::exact::{filter_winding, orientation};
use crate::math::{Both, Rect, compare, max, offset, sqrt, unit};
use core::hint::select_unpredictable;
use glam::DVec2;

/// A convex shape: the points within `radius` of the hull of `vertices`.
///
/// It may be invalid. Its methods other than [`is_valid`](Self::is_valid) give meaningful answers
/// only if it is not.
#[derive(Clone, Copy)]
pub struct Convex<'a> {
    /// The vertices of the core, counter-clockwise. There is at least one. They may repeat, and may
    /// all lie on a line.
    pub vertices: &'a [Point],
    /// How far the shape reaches past its core. It is 0 for a sharp shape.
    pub radius: f32,
}

impl<'a> Convex<'a> {
    /// The most vertices of a *small* convex shape. Up to about this many, testing each vertex
    /// against each edge is quicker than searching a tree. The figure is empirical.
    pub const SMALL: usize = 16;

    #[inline(always)]
    pub fn new(vertices: &'a [Point], radius: f32) -> Self {
        Self { vertices, radius }
    }

    /// Whether the vertices and the radius are finite, and the radius is not negative.
    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        // Looking at four vertices is enough. A plain shape has no more, and a convex polygon that
        // is not finite is stored as a single NaN vertex.
        (0.0..=f32::MAX).contains(&self.radius)
            && self.vertices.iter().take(4).all(|vertex| vertex.is_finite())
    }

    /// Returns the shape without its radius.
    #[inline(always)]
    pub fn core(self) -> Self {
        Self { radius: 0.0, ..self }
    }

    /// Returns the box around the core, with the radius.
    #[inline]
    pub fn bounds(self) -> Bounds {
        Bounds { core: Rect::around(self.vertices), radius: self.radius }
    }

    /// Returns the edge from vertex `index` to the next, or from the last vertex to the first.
    #[inline(always)]
    pub fn edge(self, index: usize) -> [Point; 2] {
        let start = self.vertices[index];
        let next = if index + 1 < self.vertices.len() { index + 1 } else { 0 };
        [start, self.vertices[next]]
    }

    /// Returns the edges that have a length. A segment has two, one in each direction, and a point
    /// has none.
    #[inline(always)]
    pub fn faces(self) -> impl Iterator<Item = [Point; 2]> + 'a {
        edges(self.vertices).filter(|[a, b]| a != b)
    }

    /// Returns how many indices to give [`edge`](Self::edge) to visit every face: two for a
    /// segment, and none for a point. If vertices repeat, some of those edges have no length.
    #[inline(always)]
    pub fn face_count(self) -> usize {
        if self.vertices.len() > 1 { self.vertices.len() } else { 0 }
    }

    /// Returns how many indices to give [`edge`](Self::edge) to cover the core's boundary once. A
    /// segment needs one, since its second edge is its first reversed. A point needs one too.
    #[inline(always)]
    pub fn distinct_edges(self) -> usize {
        if self.vertices.len() == 2 { 1 } else { self.vertices.len() }
    }

    /// Whether the shape has an area, from its radius or from its core. The answer is exact.
    #[inline]
    pub fn has_area(self) -> bool {
        // A filter on the first three vertices spares most polygons the exact test.
        let is_plainly_solid =
            matches!(*self.vertices, [a, b, c, ..] if filter_winding(a, b, c).is_some());
        self.radius > 0.0 || is_plainly_solid || self.has_solid_core()
    }

    /// Whether the core has an area, so that its vertices are not all on one line. The answer is
    /// exact.
    pub fn has_solid_core(self) -> bool {
        let Some(face) = self.faces().next() else { return false };
        self.vertices.iter().any(|&vertex| orientation(face, vertex).is_ne())
    }

    /// Returns a cheap estimate of the shape's width in its narrowest direction. It is at most the
    /// true width, and at least a third of it.
    ///
    /// The width of the core is taken to be its area over the diagonal of its box.
    pub fn thickness(self) -> f64 {
        let first = self.vertices[0];
        let rect = Rect::around(self.vertices);
        let twice_area: f64 =
            edges(self.vertices).map(|[a, b]| offset(first, a).perp_dot(offset(first, b))).sum();
        let diagonal = offset(rect.min, rect.max).length();
        // For a point this is 0 / 0, which `max` turns into 0.
        let core_width = max(twice_area / 2.0 / diagonal, 0.0);
        2.0 * f64::from(self.radius) + core_width
    }

    /// Returns the index of a vertex that is farthest along `direction`, as measured in `f64`.
    #[inline(always)]
    pub fn support(self, direction: DVec2) -> usize {
        if self.vertices.len() > Self::SMALL {
            return self.support_by_bisection(direction);
        }
        // Heights are measured from the first vertex. Which vertex wins is as good as random, so a
        // branch on it would often be mispredicted.
        let (mut best_index, mut best_height) = (0, 0.0);
        for (index, &vertex) in self.vertices.iter().enumerate().skip(1) {
            let height = offset(self.vertices[0], vertex).dot(direction);
            (best_index, best_height) = select_unpredictable(
                height > best_height,
                (index, height),
                (best_index, best_height),
            );
        }
        best_index
    }

    /// Does the work of [`support`](Self::support) in logarithmic time, for a large hull.
    ///
    /// The vertices must start at the lexically least and must not repeat, as
    /// [`hull_in_place`](super::hull_in_place) leaves them. The angles of the edges then rise from
    /// just over -90° to at most 270°. The farthest vertex is the start of the first edge whose
    /// angle is at least that of the tangent, which is `direction` turned a quarter to the left.
    fn support_by_bisection(self, direction: DVec2) -> usize {
        // Whether a vector's angle is in the second half of that range: over 90°, and at most 270°.
        let is_in_second_half =
            |vector: DVec2| compare(vector.x, 0.0).then(compare(vector.y, 0.0)).is_lt();
        let tangent = direction.perp();
        let (mut low, mut high) = (0, self.vertices.len());
        while low < high {
            let middle = (low + high) / 2;
            let [a, b] = self.edge(middle);
            let edge = offset(a, b);
            // The cross product orders two angles only if they are in the same half.
            let by_half = is_in_second_half(edge).cmp(&is_in_second_half(tangent));
            let is_before_tangent = by_half.then(compare(0.0, edge.perp_dot(tangent))).is_lt();
            if is_before_tangent { low = middle + 1 } else { high = middle }
        }
        low % self.vertices.len()
    }
}

/// Returns the edge from each vertex of a ring to the next, and from the last to the first. A
/// single vertex has one edge, of no length. The ring need not be convex.
#[inline(always)]
pub fn edges(ring: &[Point]) -> impl ExactSizeIterator<Item = [Point; 2]> + Clone + '_ {
    (0..ring.len()).map(|index| Convex::new(ring, 0.0).edge(index))
}

/// Returns the unit normal on the right of a face, which is the outside of a counter-clockwise
/// core. The face must have a length.
#[inline]
pub(super) fn outward_normal([a, b]: [Point; 2]) -> DVec2 {
    debug_assert!(a != b);
    -unit(offset(a, b)).perp()
}

/// Returns the angle by which a core's boundary turns at a vertex, given the normals of the faces
/// before and after it. The angle is from 0 to π.
#[inline]
pub(super) fn exterior_angle(before: DVec2, after: DVec2) -> f64 {
    // A core only turns left. Without `abs`, the half turn at the end of a segment could be -π.
    libm::atan2(before.perp_dot(after).abs(), before.dot(after))
}

/// A bound on a shape, or on several parts: they lie within `radius` of the box `core`.
///
/// Keeping the radius apart from the box means that neither has been rounded.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    /// The box around their cores, which are the parts without their radii.
    pub core: Rect,
    /// The greatest of their radii.
    pub radius: f32,
}

impl Bounds {
    /// Returns the box around the parts and their radii, rounded outwards and saturated.
    #[inline(always)]
    pub fn rect(self) -> Rect {
        self.core.inflated(self.radius)
    }

    /// Returns the largest absolute coordinate on each axis after a move by `translation`, radius
    /// included. Rounding errors at that place scale with it.
    #[inline]
    pub fn extent(self, translation: DVec2) -> DVec2 {
        let [of_min, of_max] =
            [self.core.min, self.core.max].both(|corner| (corner.as_dvec2() + translation).abs());
        of_min.max(of_max) + f64::from(self.radius)
    }

    /// Returns the length of the diagonal of the box around the parts and their radii.
    #[inline]
    pub fn diagonal(self) -> f64 {
        let size = offset(self.core.min, self.core.max) + 2.0 * f64::from(self.radius);
        sqrt(size.dot(size))
    }
}
