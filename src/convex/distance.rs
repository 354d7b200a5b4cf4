//! The closest points of two small shapes that are clearly apart or clearly penetrate.
//!
//! The nearest points of two convex shapes, or a point that they share.

use super::contact_filter::{FaceSeparations, Faces, shared_point};
use super::lanes::{Core, Edges, Layout, MAX_EDGES, PerEdge, near_or_far};
use super::minkowski::ConvexPair;
use super::overlap::{any_overlap, parts_intersect};
use super::overlap_filter;
use crate::math::exact::orientation;
use crate::math::{
    max, min, offset, ones, pow2, sqrt, sqrt_f32, taxicab, to_f32, to_positive_f32, unit_clamp,
};
use crate::shape::{Convex, Kind, Point, ShapeRef, valid_pair};
use core::hint::select_unpredictable;
use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};

type Points = (Point, Point);

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn filter_closest_points(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Points> {
    use Kind::{Aabb, Capsule, Circle, Point, Segment};
    let swap = |(on_b, on_a): Points| (on_a, on_b);
    match (a.kind, b.kind) {
        (Point | Aabb, Aabb) | (Aabb, Point) => {
            overlap_filter::are_valid_boxes(a, b).then(|| nearest_of_boxes(a, b))
        }
        (Point | Circle | Aabb, Point | Circle | Aabb) => round_boxes(a, b),
        (Point | Circle, Segment | Capsule) => disc_segment(a, b),
        (Segment | Capsule, Point | Circle) => disc_segment(b, a).map(swap),
        (Segment | Capsule, Segment | Capsule) => segments(a, b),
        (Point | Circle, _) => disc_polygon(a, b),
        (_, Point | Circle) => disc_polygon(b, a).map(swap),
        _ => {
            let (own, other) = (Layout::of(a, MAX_EDGES)?, Layout::of(b, MAX_EDGES)?);
            if own.is_few() && other.is_few() {
                quads(&Faces::new(own.few, a.radius), &Faces::new(other.few, b.radius))
            } else {
                polygons(&Faces::of(&{ own }, a.radius), &Faces::of(&{ other }, b.radius))
            }
        }
    }
}

/// Cores that are boxes or points are nearest where each is clamped to the other.
#[inline(always)]
fn nearest_of_boxes(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Points {
    let clamp = |point: Point, shape: &ShapeRef<'_>| match shape.kind {
        Kind::Aabb => point.max(shape.points[0]).min(shape.points[2]),
        _ => shape.points[0],
    };
    let on_b = clamp(a.points[0], b);
    (clamp(on_b, a), on_b)
}

/// As [`on_surfaces`], for discs and boxes.
#[inline(always)]
fn round_boxes(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Points> {
    let is_box = matches!(a.kind, Kind::Aabb) || matches!(b.kind, Kind::Aabb);
    if is_box { overlap_filter::boxes(a, b) } else { overlap_filter::discs(a, b) }.0?;
    let (on_a, on_b) = nearest_of_boxes(a, b);
    // This gap has only one rounding, which leaves room in law 7 for the shorter formula.
    let (gap, [own, other]) = (on_a - on_b, [a.radius, b.radius]);
    let length = sqrt_f32(gap.dot(gap));
    let step = gap / max(length, own + other + f32::MIN_POSITIVE);
    Some((on_a - step * own, on_a - step * max(length - other, own)))
}

/// Takes the nearest point of one core and the gap to it from the other, and moves out from both by their radii.
/// Where those overlap, the gap is shared out in proportion to them.
#[inline(always)]
fn on_surfaces(on_a: Point, gap: Vec2, [own, other]: [f32; 2]) -> Points {
    if own + other == 0.0 {
        return (on_a, on_a - gap);
    }
    let length = sqrt_f32(gap.dot(gap));
    let step = gap / max(length, own + other);
    let (first, second) = (step * own, gap - step * other);
    // With no room between the surfaces, the two are the very same point. Lanes choose without a branch.
    let steps = Vec4::new(first.x, first.y, second.x, second.y);
    let is_apart = Vec4::splat(length).cmpgt(Vec4::splat(own + other));
    let steps = Vec4::select(is_apart, steps, steps.xyxy());
    (on_a - steps.xy(), on_a - steps.zw())
}

#[inline(always)]
fn disc_segment(disc: &ShapeRef<'_>, segment: &ShapeRef<'_>) -> Option<Points> {
    overlap_filter::disc_segment(disc, segment).0?;
    Some(on_surfaces(
        disc.points[0],
        overlap_filter::gap_to_segment(disc, segment),
        [disc.radius, segment.radius],
    ))
}

/// The shortest of the gaps in some lanes, its lane, and its squared length.
#[inline(always)]
fn shortest<const QUADS: usize>(gaps: impl Fn(usize) -> [Vec4; 2]) -> (Vec2, usize, f32) {
    let (x, y) =
        (PerEdge::<QUADS>::new(|quad| gaps(quad)[0]), PerEdge::<QUADS>::new(|quad| gaps(quad)[1]));
    let negated = PerEdge::<QUADS>::new(|quad| -x.0[quad] * x.0[quad] - y.0[quad] * y.0[quad]);
    let lane = negated.reaching(negated.greatest()).trailing_zeros() as usize % (4 * QUADS);
    (Vec2::new(x[lane], y[lane]), lane, -negated.greatest())
}

/// Cores that do not cross are nearest at one of the four ends.
#[inline(always)]
fn segments(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Points> {
    let ([p, q, ..], [r, s, ..]) = (a.points, b.points);
    let (_, squared) =
        Some(overlap_filter::capsules(a, b)).filter(|verdict| verdict.0.is_some())?;
    if squared == 0.0 {
        return crossing([p, q], [r, s]).map(|point| (point.as_vec2(), point.as_vec2()));
    }
    let (ends_x, ends_y) = (Vec4::new(p.x, q.x, r.x, s.x), Vec4::new(p.y, q.y, r.y, s.y));
    let edges @ Edges { x, y, .. } = Edges::opposite(ends_x, ends_y);
    let (gap, end, _) = shortest::<1>(|_| edges.gaps(ends_x - x, ends_y - y));
    let radii = [a.radius, b.radius];
    let points: [Point; 2] =
        on_surfaces([p, q, r, s][end], gap, [radii[end / 2], radii[1 - end / 2]]).into();
    Some((points[end / 2], points[1 - end / 2]))
}

#[inline(always)]
fn disc_polygon(disc: &ShapeRef<'_>, other: &ShapeRef<'_>) -> Option<Points> {
    #[inline]
    fn of(center: Point, radii: [f32; 2], core: impl Core) -> Option<Points> {
        let ((verdict, _), gap) = overlap_filter::disc_survey(center, core, radii[0] + radii[1]);
        verdict.filter(|_| radii[0] >= 0.0).map(|_| on_surfaces(center, gap, radii))
    }
    #[inline(never)]
    fn of_many(center: Point, radii: [f32; 2], core: &[Point]) -> Option<Points> {
        of(center, radii, core)
    }
    let (center, radii) = (disc.points[0], [disc.radius, other.radius]);
    match overlap_filter::unwound(other) {
        Some(core) => of(center, radii, core),
        None => of_many(center, radii, other.borrowed()?),
    }
}

#[inline(never)]
fn quads(a: &Faces<1>, b: &Faces<1>) -> Option<Points> {
    of_faces(a, b)
}

#[inline(never)]
fn polygons(a: &Faces<2>, b: &Faces<2>) -> Option<Points> {
    of_faces(a, b)
}

/// Cores that are apart are nearest between the face of greatest separation and some vertex of the other.
#[cfg_attr(not(debug_assertions), inline(always))]
fn of_faces<const QUADS: usize>(a: &Faces<QUADS>, b: &Faces<QUADS>) -> Option<Points> {
    let separation = FaceSeparations::of(a, b)?;
    if separation.do_overlap() {
        let point = shared_point(a, b);
        return Some((point, point));
    }
    let shapes = [a, b];
    let mut best = (f32::INFINITY, 0, Point::ZERO, Vec2::ZERO);
    // There is more than one only near a tie.
    for number in ones(separation.faces().into()).map(|number| number as usize) {
        let owner = number / MAX_EDGES % 2;
        let ([from, to], other) =
            (shapes[owner].boundary.edge(number), &shapes[1 - owner].boundary);
        let face = Edges::new([from; 4], [to; 4]);
        let (gap, lane, squared) = shortest::<QUADS>(
            #[inline(always)]
            |quad| face.gaps(other.edges(quad).x - face.x, other.edges(quad).y - face.y),
        );
        if squared < best.0 {
            best = (squared, owner, other.vertex(lane), gap);
        }
    }
    let (squared, owner, vertex, gap) = best;
    let points: [Point; 2] =
        on_surfaces(vertex, gap, [shapes[1 - owner].radius, shapes[owner].radius]).into();
    let (is_near, is_far) = near_or_far(squared, a.radius + b.radius, separation.size);
    (separation.are_apart() & (is_near != is_far)).then_some((points[1 - owner], points[owner]))
}

/// The distance between two small convex shapes, for when the filter is unsure. Infinite if either is invalid.
#[cold]
#[inline(never)]
pub fn distance_exactly(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> f32 {
    let mut corners = Default::default();
    let Some((a, b)) = valid_pair(a, b, &mut corners) else { return f32::INFINITY };
    if parts_intersect(a, b) {
        return 0.0;
    }
    let pair = ConvexPair::new(a, b);
    to_positive_f32(sqrt(pair.nearest().2) - pair.radius_sum())
}

/// The closest points of two small convex shapes, for when the filter is unsure. `None` if either is invalid.
#[cold]
#[inline(never)]
pub fn closest_points_exactly(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<(Point, Point)> {
    let mut corners = Default::default();
    let (own, other) = valid_pair(a, b, &mut corners)?;
    let pair = ConvexPair::new(own, other);
    if any_overlap(a, b).unwrap_or_else(|| parts_intersect(own, other)) {
        let point = to_f32(pair.common_point());
        return Some((point, point));
    }
    let (on_a, on_b) = pair.closest_points();
    Some((to_f32(on_a), to_f32(on_b)))
}

impl ConvexPair<'_> {
    /// The nearest points of the cores' edges, on `a` and on `b`, and their squared distance.
    #[inline(never)]
    pub fn nearest(self) -> (DVec2, DVec2, f64) {
        let (of_b, of_a) = (self.nearest_edge_of_b(), self.swapped().nearest_edge_of_b());
        if self.a.vertices.len() == 1 || self.b.vertices.len() > 1 && of_b.0 <= of_a.0 {
            let (vertex, gap) = self.nearest_vertex_of_a(of_b.1);
            (vertex + self.translation, vertex + self.translation - gap, of_b.0)
        } else {
            let (vertex, gap) = self.swapped().nearest_vertex_of_a(of_a.1);
            (vertex - gap, vertex, of_a.0)
        }
    }

    /// The vector to a vertex of `a` from an edge of `b`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn gap_to(self, vertex: Point, edge: usize) -> DVec2 {
        let [from, to] = self.b.edge(edge);
        if self.b.vertices.len() == 1 {
            self.between(from, vertex)
        } else {
            from_segment(offset(from, to), self.between(from, vertex))
        }
    }

    /// The least squared distance from an edge of `b` to a vertex of `a`, and which edge.
    #[cfg_attr(not(debug_assertions), inline(always))]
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn nearest_vertex_of_a(self, edge: usize) -> (DVec2, DVec2) {
        let mut best = (f64::INFINITY, 0);
        for (index, &vertex) in self.a.vertices.iter().enumerate() {
            let squared = self.gap_to(vertex, edge).length_squared();
            best = (min(squared, best.0), select_unpredictable(squared < best.0, index, best.1));
        }
        (self.a.vertices[best.1].as_dvec2(), self.gap_to(self.a.vertices[best.1], edge))
    }

    /// The nearest points of the shapes themselves, or one point that they share.
    pub fn closest_points(self) -> (DVec2, DVec2) {
        self.on_surfaces(self.nearest())
    }

    /// The same, from the result of [`Self::nearest`].
    #[inline(always)]
    pub fn on_surfaces(self, (on_a, on_b, _): (DVec2, DVec2, f64)) -> (DVec2, DVec2) {
        if self.radius_sum() == 0.0 {
            (on_a, on_b)
        } else {
            share_out(on_a, on_b, [self.a.radius, self.b.radius])
        }
    }

    /// A point of both shapes, which intersect and are not shifted.
    #[inline(never)]
    pub fn common_point(self) -> DVec2 {
        self.where_cores_overlap().unwrap_or_else(|| self.closest_points().1)
    }

    /// A crossing of two edges, or a vertex inside.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn where_cores_overlap(self) -> Option<DVec2> {
        if self.a.face_count() + self.b.face_count() <= 2 {
            return None;
        }
        for own in 0..self.a.face_count().min(self.a.distinct_edges()) {
            for other in 0..self.b.face_count().min(self.b.distinct_edges()) {
                if let Some(point) = crossing(self.a.edge(own), self.b.edge(other)) {
                    return Some(point);
                }
            }
        }
        let starts_in = |a: Convex<'_>, b: Convex<'_>| {
            let inside = |edge: [Point; 2]| orientation(edge, a.vertices[0]).is_gt();
            (b.vertices.len() > 2 && b.faces().next().is_some() && b.faces().all(inside))
                .then(|| a.vertices[0].as_dvec2())
        };
        starts_in(self.b, self.a).or_else(|| starts_in(self.a, self.b))
    }
}

/// Where two edges cross. Those so nearly parallel that rounding hides it give `None`, and have an end within
/// 2^-26 of their length from each other.
#[inline(always)]
pub fn crossing([a, b]: [Point; 2], [c, d]: [Point; 2]) -> Option<DVec2> {
    let (first, second, between) = (offset(a, b), offset(c, d), offset(a, c));
    let sine = first.perp_dot(second);
    let (s, t) = (between.perp_dot(second), between.perp_dot(first));
    let clear = sine.abs() > pow2(-26) * taxicab(first) * taxicab(second);
    (clear & (max((2.0 * s - sine).abs(), (2.0 * t - sine).abs()) <= sine.abs()))
        .then(|| c.as_dvec2() + second * (t / sine))
}

/// The vector to `point` from the nearest point of the segment from the origin to `end`.
#[inline(always)]
pub fn from_segment(end: DVec2, point: DVec2) -> DVec2 {
    point - end * unit_clamp(point.dot(end) * (1.0 / end.dot(end)))
}

/// Moves the nearest points of two cores out by their radii, which are not both 0. Where those overlap,
/// the way between the cores is shared out in proportion to them.
#[inline(always)]
fn share_out(on_a: DVec2, on_b: DVec2, radii: [f32; 2]) -> (DVec2, DVec2) {
    let (own, other) = (f64::from(radii[0]), f64::from(radii[1]));
    let step = (on_b - on_a) / max(sqrt(on_a.distance_squared(on_b)), own + other);
    (on_a + step * own, on_b - step * other)
}
