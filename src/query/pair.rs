//! Measures two convex shapes in `f64`, whose 29 spare bits make rounding negligible and whose
//! range holds any product of a few `f32`s.

use crate::exact::side;
use crate::float::{max, min, offset, pow2, sqrt, taxicab, unit, unit_clamp};
use crate::shape::{Convex, Point};
use core::hint::select_unpredictable;
use glam::DVec2;

/// A share of [`Pair::size`] that is far above the rounding of `f64` and far below that of `f32`.
pub const NOISE: f64 = pow2(-44);

/// A direction in which to push `a`, and how far its core is beyond that of `b` along it.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub normal: DVec2,
    pub gap: f64,
}

impl Axis {
    /// Loses to every real axis.
    pub const NONE: Self = Self { normal: DVec2::Y, gap: f64::NEG_INFINITY };

    /// The one with the greater gap. An `other` that is NaN, from an edge of no length, loses.
    #[inline(always)]
    pub fn or_wider(self, other: Self) -> Self {
        select_unpredictable(other.gap > self.gap, other, self)
    }

    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, ..self }
    }
}

/// Shape `a`, moved by `shift` without rounding, and shape `b`.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub a: Convex<'a>,
    pub b: Convex<'a>,
    pub shift: DVec2,
}

impl<'a> Pair<'a> {
    #[inline(always)]
    pub fn new(a: Convex<'a>, b: Convex<'a>) -> Self {
        // Adding -0.0 changes nothing, so the compiler drops it. Adding 0.0 would change -0.0.
        Self { a, b, shift: -DVec2::ZERO }
    }

    #[inline(always)]
    pub fn shifted(self, shift: DVec2) -> Self {
        Self { shift: self.shift + shift, ..self }
    }

    #[inline(always)]
    pub fn swapped(self) -> Self {
        Self { a: self.b, b: self.a, shift: -self.shift }
    }

    #[inline(always)]
    pub fn reach(self) -> f64 {
        f64::from(self.a.radius) + f64::from(self.b.radius)
    }

    /// The vector from a vertex of `b` to a vertex of `a`.
    #[inline(always)]
    pub fn between(self, on_b: Point, on_a: Point) -> DVec2 {
        offset(on_b, on_a) + self.shift
    }

    /// At least every length in the pair, and not finite if a field is not.
    #[inline(always)]
    pub fn size(self) -> f64 {
        let origin = self.b.vertices[0];
        let mut size = self.reach();
        for &vertex in self.a.vertices {
            size += taxicab(offset(origin, vertex));
        }
        for &vertex in &self.b.vertices[1..] {
            size += taxicab(offset(origin, vertex));
        }
        size
    }

    /// How far `a`'s lowest vertex along `normal` is above `origin`, in units of `normal`.
    #[inline(always)]
    pub fn height_over(self, origin: Point, normal: DVec2) -> f64 {
        let mut height = self.between(origin, self.a.vertices[0]).dot(normal);
        for &vertex in &self.a.vertices[1..] {
            height = min(height, self.between(origin, vertex).dot(normal));
        }
        height
    }

    #[inline(always)]
    pub fn along(self, normal: DVec2) -> Axis {
        let (on_a, on_b) =
            (self.a.vertices[self.a.support(-normal)], self.b.vertices[self.b.support(normal)]);
        Axis { normal, gap: self.between(on_b, on_a).dot(normal) }
    }

    /// Calls `each` with the axis of every face of both. One with no length has a NaN axis.
    #[inline(always)]
    pub fn for_each_face(self, mut each: impl FnMut(Axis)) {
        for index in 0..self.b.face_count() {
            each(self.face_of_b(index));
        }
        for index in 0..self.a.face_count() {
            each(self.swapped().face_of_b(index).flipped());
        }
    }

    pub fn faces_of_b(self) -> impl Iterator<Item = Axis> {
        (0..self.b.face_count()).map(move |index| self.face_of_b(index))
    }

    #[inline(always)]
    fn face_of_b(self, index: usize) -> Axis {
        let face = self.b.edge(index);
        let normal = unit(outward(face));
        Axis { normal, gap: self.height_over(face[0], normal) }
    }

    /// The axis with the greatest gap, which is the signed distance between the cores. It belongs
    /// to a face or, if the cores are apart, maybe to the nearest two vertices.
    #[inline(always)]
    pub fn axis(self) -> Axis {
        if let (&[a], &[b]) = (self.a.vertices, self.b.vertices) {
            let (between, gap) = (self.between(b, a), self.between(b, a).length());
            return Axis { normal: if gap > 0.0 { between / gap } else { Axis::NONE.normal }, gap };
        }
        let face = self.face_axis();
        let overlapping = face.gap.is_finite() && face.gap < -NOISE * self.size();
        let best = if overlapping { face } else { face.or_wider(self.corner_axis()) };
        if best.gap.is_finite() { best } else { Axis { gap: 0.0, ..best } }
    }

    #[inline(always)]
    pub fn face_axis(self) -> Axis {
        let mut best = Axis::NONE;
        self.for_each_face(
            #[inline(always)]
            |axis| best = best.or_wider(axis),
        );
        best
    }

    #[inline(always)]
    pub fn corner_axis(self) -> Axis {
        let mut best = (f64::INFINITY, DVec2::ZERO);
        for &on_a in self.a.vertices {
            for &on_b in self.b.vertices {
                let between = self.between(on_b, on_a);
                best = select_unpredictable(
                    between.dot(between) < best.0,
                    (between.dot(between), between),
                    best,
                );
            }
        }
        self.along(unit(best.1))
    }

    /// The nearest points of the cores' edges, on `a` and on `b`, and their squared distance.
    #[inline(always)]
    pub fn nearest(self) -> (DVec2, DVec2, f64) {
        let (of_b, of_a) = (self.nearest_edge_of_b(), self.swapped().nearest_edge_of_b());
        if self.a.vertices.len() == 1 || self.b.vertices.len() > 1 && of_b.0 <= of_a.0 {
            let (vertex, gap) = self.nearest_vertex_of_a(of_b.1);
            (vertex + self.shift, vertex + self.shift - gap, of_b.0)
        } else {
            let (vertex, gap) = self.swapped().nearest_vertex_of_a(of_a.1);
            (vertex - gap, vertex, of_a.0)
        }
    }

    /// The vector to a vertex of `a` from an edge of `b`.
    #[inline(always)]
    fn gap_to(self, vertex: Point, edge: usize) -> DVec2 {
        let [from, to] = self.b.edge(edge);
        if self.b.vertices.len() == 1 {
            self.between(from, vertex)
        } else {
            from_segment(offset(from, to), self.between(from, vertex))
        }
    }

    /// The least squared distance from an edge of `b` to a vertex of `a`, and which edge.
    #[inline(always)]
    fn nearest_edge_of_b(self) -> (f64, usize) {
        let mut best = (f64::INFINITY, 0);
        for edge in 0..self.b.distinct_edges() {
            let mut least = f64::INFINITY;
            for &vertex in self.a.vertices {
                least = min(self.gap_to(vertex, edge).length_squared(), least);
            }
            best = (min(least, best.0), select_unpredictable(least < best.0, edge, best.1));
        }
        best
    }

    /// The vertex of `a` that is nearest to an edge of `b`, and the vector to it.
    #[inline(always)]
    fn nearest_vertex_of_a(self, edge: usize) -> (DVec2, DVec2) {
        let mut best = (f64::INFINITY, 0);
        for (index, &vertex) in self.a.vertices.iter().enumerate() {
            let squared = self.gap_to(vertex, edge).length_squared();
            best = (min(squared, best.0), select_unpredictable(squared < best.0, index, best.1));
        }
        (self.a.vertices[best.1].as_dvec2(), self.gap_to(self.a.vertices[best.1], edge))
    }

    /// The nearest points of the shapes themselves, or one point that they share.
    #[inline(always)]
    pub fn closest_points(self) -> (DVec2, DVec2) {
        let (on_a, on_b, squared) = self.nearest();
        let (distance, reach) = (sqrt(squared), self.reach());
        if reach == 0.0 {
            return (on_a, on_b);
        }
        // Where the radii overlap, the way between the cores is shared out in proportion to them.
        let step = (on_b - on_a) / max(distance, reach);
        (on_a + step * f64::from(self.a.radius), on_b - step * f64::from(self.b.radius))
    }

    /// A point of both shapes, which intersect and are not shifted.
    #[inline(always)]
    pub fn common_point(self) -> DVec2 {
        if self.a.face_count() + self.b.face_count() > 2
            && let Some(point) = self.where_cores_overlap()
        {
            return point;
        }
        self.closest_points().1
    }

    /// A crossing of two edges, or a vertex inside. Edges so nearly parallel that rounding hides
    /// their crossing have an end within 2^-26 of their length from each other, and are skipped.
    #[inline(always)]
    fn where_cores_overlap(self) -> Option<DVec2> {
        for own in 0..self.a.face_count().min(self.a.distinct_edges()) {
            let [a, b] = self.a.edge(own);
            for other in 0..self.b.face_count().min(self.b.distinct_edges()) {
                let [c, d] = self.b.edge(other);
                let (first, second, between) = (offset(a, b), offset(c, d), offset(a, c));
                let sine = first.perp_dot(second);
                let (s, t) = (between.perp_dot(second), between.perp_dot(first));
                let clear = sine.abs() > pow2(-26) * taxicab(first) * taxicab(second);
                if clear & (max((2.0 * s - sine).abs(), (2.0 * t - sine).abs()) <= sine.abs()) {
                    return Some(c.as_dvec2() + second * (t / sine));
                }
            }
        }
        let starts_in = |a: Convex<'_>, b: Convex<'_>| {
            let inside = |edge: [Point; 2]| side(edge, a.vertices[0]).is_gt();
            (b.vertices.len() > 2 && b.faces().next().is_some() && b.faces().all(inside))
                .then(|| a.vertices[0].as_dvec2())
        };
        starts_in(self.b, self.a).or_else(|| starts_in(self.a, self.b))
    }
}

/// The outward normal of a counter-clockwise edge, as long as the edge.
#[inline(always)]
pub fn outward([from, to]: [Point; 2]) -> DVec2 {
    let along = offset(from, to);
    DVec2::new(along.y, -along.x)
}

/// The vector to `point` from the nearest point of the segment from the origin to `end`.
#[inline(always)]
pub fn from_segment(end: DVec2, point: DVec2) -> DVec2 {
    point - end * unit_clamp(point.dot(end) * (1.0 / end.dot(end)))
}
