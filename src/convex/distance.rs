//! The distance between two small convex shapes, and their closest points.
//!
//! Two cores that do not overlap are nearest at a vertex of one and a point on an edge of the
//! other. The vector to the vertex from that point is the *gap*. The shapes' own closest points lie
//! on the gap, each one radius from its core. Shapes that intersect get one shared point, twice.
//!
//! ```text
//!         \ a /
//!          \ /
//!           +        the nearest vertex
//!        `..o..'     the closest point of a, which has a radius
//!           |
//!           | gap
//!     +-----o-----+  the closest point of b, which is sharp
//!     |     b     |
//! ```
//!
//! The simple algorithm, [`ConvexPair::nearest`], tries every vertex against every edge in `f64`.
//! It is the fallback, at the end of this file, where an exact test says whether the shapes
//! intersect. Before it come the floating-point filters, which serve shapes that are surely apart
//! or surely penetrate:
//!
//! - For a distance, the filter of [`overlap_filter`](super::overlap_filter) has all it needs.
//! - For closest points, there is a version for each family of shapes, which keeps track of where
//!   the gap is. Without these, the query takes 3 times as long or more.
//!
//! The filters take shapes that may be invalid. Their `None` says nothing about the shapes, and the
//! caller must then run the fallback. They lean on the `overlap_*` functions of that other file,
//! which return whether the shapes penetrate, or `None` if unsure, and then the squared distance
//! between the cores. A view's `points` are its vertices, with an `Aabb`'s min at 0 and max at 2.
//!
//! A [`ConvexPair`] is two valid convex shapes, `a` and `b`, with counter-clockwise vertices, and a
//! translation of `a`. Its methods here also measure the parts of composite shapes.

use super::faces::{FaceSeparations, PackedShape, shared_point};
use super::lanes::{CoreEdges, CoreLayout, EdgeQuad, MAX_EDGES, PerEdge};
use super::minkowski::ConvexPair;
use super::overlap::{any_overlap, parts_intersect};
use super::overlap_filter::{
    FilteredOverlap, WITH_DISTANCE, are_valid_boxes, gap_from_segment, measure_disc_polygon,
    overlap_boxes, overlap_by_kinds, overlap_capsules, overlap_disc_segment, overlap_discs,
    overlap_of_any_kinds, pack_in_given_order, surely_near_or_far,
};
use crate::math::exact::orientation;
use crate::math::{
    max, min, offset, ones, pow2, sqrt, sqrt_f32, taxicab, to_f32, to_positive_f32, unit_clamp,
};
use crate::shape::{AsShape, Convex, Kind, Point, ShapeRef, valid_pair};
use core::hint::select_unpredictable;
use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};

/// The closest point of the first shape, and then that of the second.
type ClosestPoints = (Point, Point);

// Entry points of the floating-point filter

/// Returns the distance between two shapes, or `None` if the filter is unsure. `Some(0.0)` means
/// that they penetrate.
#[inline(always)]
pub fn filter_distance(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<f32> {
    surface_distance(overlap_by_kinds(a, b, WITH_DISTANCE), a.radius + b.radius)
}

/// As [`filter_distance`], for a caller that learns the kinds only at run time, where inlining
/// would copy in the code for every pair.
#[inline]
pub fn any_distance(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<f32> {
    surface_distance(overlap_of_any_kinds(a, b, WITH_DISTANCE), a.radius + b.radius)
}

/// Turns what the overlap filter has found of two cores into the distance between their shapes.
#[inline(always)]
fn surface_distance((penetrates, squared): FilteredOverlap, radius_sum: f32) -> Option<f32> {
    // The clamp serves shapes that penetrate, so there is no branch on whether they do.
    let distance = max(sqrt_f32(squared) - radius_sum, 0.0);
    penetrates.and(Some(distance))
}

/// Returns the closest points of two shapes, on `a` and then on `b`, or `None` if the filter is
/// unsure.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn filter_closest_points(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<ClosestPoints> {
    use Kind::{Aabb, Capsule, Circle, Point, Segment};
    let swap = |(on_b, on_a): ClosestPoints| (on_a, on_b);
    match (a.kind, b.kind) {
        (Point | Aabb, Aabb) | (Aabb, Point) => {
            are_valid_boxes(a, b).then(|| closest_of_box_cores(a, b))
        }
        (Point | Circle | Aabb, Point | Circle | Aabb) => closest_of_discs_or_boxes(a, b),
        (Point | Circle, Segment | Capsule) => closest_of_disc_segment(a, b),
        (Segment | Capsule, Point | Circle) => closest_of_disc_segment(b, a).map(swap),
        (Segment | Capsule, Segment | Capsule) => closest_of_capsules(a, b),
        (Point | Circle, _) => closest_of_disc_polygon(a, b),
        (_, Point | Circle) => closest_of_disc_polygon(b, a).map(swap),
        _ => {
            // Two quads hold eight edges, so a shape with more is left to the fallback.
            let own = CoreLayout::of(a, MAX_EDGES)?;
            let other = CoreLayout::of(b, MAX_EDGES)?;
            if own.is_few() && other.is_few() {
                closest_in_one_quad(
                    &PackedShape::new(own.few, a.radius),
                    &PackedShape::new(other.few, b.radius),
                )
            } else {
                // The braces make copies, so that only this branch puts the layouts in memory.
                closest_in_two_quads(
                    &PackedShape::of_layout(&{ own }, a.radius),
                    &PackedShape::of_layout(&{ other }, b.radius),
                )
            }
        }
    }
}

// The filter for each family of shapes

/// Returns the closest points of the cores of two valid shapes that are each an `Aabb` or a disc.
/// They are found by clamping to one core and then to the other, which does not round.
#[inline(always)]
fn closest_of_box_cores(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> ClosestPoints {
    let clamp = |point: Point, shape: &ShapeRef<'_>| match shape.kind {
        Kind::Aabb => point.max(shape.points[0]).min(shape.points[2]),
        _ => shape.points[0],
    };
    let on_b = clamp(a.points[0], b);
    (clamp(on_b, a), on_b)
}

/// The filter for the closest points of two shapes that are each an `Aabb` or a disc.
#[inline(always)]
fn closest_of_discs_or_boxes(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<ClosestPoints> {
    let has_box = matches!(a.kind, Kind::Aabb) || matches!(b.kind, Kind::Aabb);
    let (penetrates, _) = if has_box { overlap_boxes(a, b) } else { overlap_discs(a, b) };
    // Either sure result will do, and shows that the shapes are valid and of a safe size.
    penetrates?;
    let (on_a, on_b) = closest_of_box_cores(a, b);

    // This is `move_to_surfaces` by a shorter formula that rounds more. The gap here has only one
    // rounding, which leaves room for that in the tolerance e. `MIN_POSITIVE` prevents 0 / 0.
    let gap = on_a - on_b;
    let (own_radius, other_radius) = (a.radius, b.radius);
    let length = sqrt_f32(gap.dot(gap));
    let step = gap / max(length, own_radius + other_radius + f32::MIN_POSITIVE);
    Some((on_a - step * own_radius, on_a - step * max(length - other_radius, own_radius)))
}

/// The filter for the closest points of a disc and a segment or a capsule.
#[inline(always)]
fn closest_of_disc_segment(disc: &ShapeRef<'_>, segment: &ShapeRef<'_>) -> Option<ClosestPoints> {
    let (penetrates, _) = overlap_disc_segment(disc, segment);
    // Either sure result will do, and shows that the shapes are valid and of a safe size.
    penetrates?;
    let gap = gap_from_segment(disc, segment);
    Some(move_to_surfaces(disc.points[0], gap, [disc.radius, segment.radius]))
}

/// The filter for the closest points of two shapes that are each a segment or a capsule. Their
/// cores cross, or else are nearest at one of the four ends.
#[inline(always)]
fn closest_of_capsules(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<ClosestPoints> {
    let ([p, q, ..], [r, s, ..]) = (a.points, b.points);
    let (Some(_), squared) = overlap_capsules(a, b) else { return None };
    if squared == 0.0 {
        // The cores meet, so their crossing is in both shapes.
        let point = edge_crossing([p, q], [r, s])?.as_vec2();
        return Some((point, point));
    }
    let ends_x = Vec4::new(p.x, q.x, r.x, s.x);
    let ends_y = Vec4::new(p.y, q.y, r.y, s.y);
    // Each lane measures one end against the other shape's core.
    let edges = EdgeQuad::opposite(ends_x, ends_y);
    let ShortestGap { gap, lane, .. } =
        ShortestGap::among::<1>(|_| edges.gaps(ends_x - edges.x, ends_y - edges.y));

    // The nearest end belongs to `a` (0) or to `b` (1). A branch on that could not be predicted, so
    // indices put the radii in that order, and the points back in the caller's.
    let owner = lane / 2;
    let radii = [a.radius, b.radius];
    let points: [Point; 2] =
        move_to_surfaces([p, q, r, s][lane], gap, [radii[owner], radii[1 - owner]]).into();
    Some((points[owner], points[1 - owner]))
}

/// The filter for the closest points of a disc and a triangle, an `Obb` or a convex polygon.
#[inline(always)]
fn closest_of_disc_polygon(disc: &ShapeRef<'_>, polygon: &ShapeRef<'_>) -> Option<ClosestPoints> {
    /// The body, for a core that is packed in lanes or is a slice. The measure sees only the sum of
    /// the radii, so a disc that is invalid by its negative radius is refused here.
    #[inline]
    fn with_core(center: Point, radii: [f32; 2], core: impl CoreEdges) -> Option<ClosestPoints> {
        let [disc_radius, polygon_radius] = radii;
        let ((penetrates, _), gap) =
            measure_disc_polygon(center, core, disc_radius + polygon_radius);
        if penetrates.is_some() && disc_radius >= 0.0 {
            Some(move_to_surfaces(center, gap, radii))
        } else {
            None
        }
    }

    /// For a `ConvexPolygon`'s own vertices. It has loops, so all callers share one copy.
    #[inline(never)]
    fn with_slice(center: Point, radii: [f32; 2], core: &[Point]) -> Option<ClosestPoints> {
        with_core(center, radii, core)
    }

    let center = disc.points[0];
    let radii = [disc.radius, polygon.radius];
    match pack_in_given_order(polygon) {
        Some(core) => with_core(center, radii, core),
        None => with_slice(center, radii, polygon.borrowed()?),
    }
}

/// The one copy of [`closest_of_polygons`] for shapes of up to four vertices. That code is long, so
/// every call site of the query shares it.
#[inline(never)]
fn closest_in_one_quad(a: &PackedShape<1>, b: &PackedShape<1>) -> Option<ClosestPoints> {
    closest_of_polygons(a, b)
}

/// As [`closest_in_one_quad`], for shapes of up to eight vertices, which take more work.
#[inline(never)]
fn closest_in_two_quads(a: &PackedShape<2>, b: &PackedShape<2>) -> Option<ClosestPoints> {
    closest_of_polygons(a, b)
}

/// The filter for the closest points of two shapes of two to eight vertices.
///
/// Cores that are apart are nearest between the face of greatest separation and some vertex of the
/// other core. So only that face needs measuring, and not every edge.
///
/// A [`PackedShape`] is a radius and a counter-clockwise core, with its edges in lanes. It may be
/// invalid: `FaceSeparations::of` refuses that, an edge of no length, and an extreme scale.
#[cfg_attr(not(debug_assertions), inline(always))]
fn closest_of_polygons<const QUADS: usize>(
    a: &PackedShape<QUADS>,
    b: &PackedShape<QUADS>,
) -> Option<ClosestPoints> {
    let separations = FaceSeparations::of(a, b)?;
    if separations.cores_overlap() {
        let point = shared_point(a, b);
        return Some((point, point));
    }

    // The face belongs to `a` (0) or to `b` (1). A branch on that could not be predicted, so the
    // shapes and the points are chosen by index.
    let shapes = [a, b];
    let mut best_squared = f32::INFINITY;
    let mut best_owner = 0;
    let mut best_vertex = Point::ZERO;
    let mut best_gap = Vec2::ZERO;
    // There is more than one face only near a tie. Those of `a` are numbered from 0 and those of
    // `b` from `MAX_EDGES`, and `edge` takes either number as it is.
    for face_number in ones(separations.best_faces().into()) {
        let face_number = face_number as usize;
        let owner = face_number / MAX_EDGES % 2;
        let [from, to] = shapes[owner].core.edge(face_number);
        let other = &shapes[1 - owner].core;
        let face = EdgeQuad::new([from; 4], [to; 4]);
        let ShortestGap { gap, lane, squared } = ShortestGap::among::<QUADS>(
            #[inline(always)]
            |quad| face.gaps(other.quad(quad).x - face.x, other.quad(quad).y - face.y),
        );
        if squared < best_squared {
            best_vertex = other.vertex(lane);
            best_squared = squared;
            best_owner = owner;
            best_gap = gap;
        }
    }

    let radii = [shapes[1 - best_owner].radius, shapes[best_owner].radius];
    let points: [Point; 2] = move_to_surfaces(best_vertex, best_gap, radii).into();
    let (is_near, is_far) = surely_near_or_far(best_squared, a.radius + b.radius, separations.size);
    let is_sure = separations.cores_are_apart() & (is_near != is_far);
    is_sure.then_some((points[1 - best_owner], points[best_owner]))
}

/// The shortest of the gaps in some lanes. Each lane measures one vertex, so the lane tells the
/// caller which vertex is the closest point of its core.
struct ShortestGap {
    gap: Vec2,
    lane: usize,
    /// The square of the gap's length.
    squared: f32,
}

impl ShortestGap {
    /// Finds the shortest gap, where `gaps` gives the x and the y of those in one quad. In a tie it
    /// takes the lowest lane. The result means nothing if a gap is NaN.
    #[inline(always)]
    fn among<const QUADS: usize>(gaps: impl Fn(usize) -> [Vec4; 2]) -> Self {
        // Once inlined, the two calls for each quad are merged.
        let x = PerEdge::<QUADS>::from_fn(|quad| gaps(quad)[0]);
        let y = PerEdge::<QUADS>::from_fn(|quad| gaps(quad)[1]);
        // `PerEdge`, a number in each lane, can find only a greatest, so the squares are negated.
        let negated_squares = PerEdge::<QUADS>::from_fn(|quad| {
            -x.quads[quad] * x.quads[quad] - y.quads[quad] * y.quads[quad]
        });
        let shortest = negated_squares.lanes_at_least(negated_squares.greatest());
        // The remainder shows the compiler that the lane is in range.
        let lane = shortest.trailing_zeros() as usize % (4 * QUADS);
        Self { gap: Vec2::new(x[lane], y[lane]), lane, squared: -negated_squares.greatest() }
    }
}

/// Returns the closest points of two shapes from those of their cores, which are `on_core` and
/// `on_core - gap`. Each point moves towards the other by its own radius.
///
/// If the radii are more than the gap, both results are the one point that divides the gap in
/// proportion to them. Neither radius may be negative, and the gap must be short enough to square.
#[inline(always)]
fn move_to_surfaces(
    on_core: Point,
    gap: Vec2,
    [own_radius, other_radius]: [f32; 2],
) -> ClosestPoints {
    let radius_sum = own_radius + other_radius;
    // Sharp shapes are their own cores, and a gap of zero would give 0 / 0 below.
    if radius_sum == 0.0 {
        return (on_core, on_core - gap);
    }
    let length = sqrt_f32(gap.dot(gap));
    let step = gap / max(length, radius_sum);
    let to_own = step * own_radius;
    let to_other = gap - step * other_radius;
    // Shapes that overlap must get the very same point twice. Lanes choose that without a branch.
    let moves = Vec4::new(to_own.x, to_own.y, to_other.x, to_other.y);
    let is_apart = Vec4::splat(length).cmpgt(Vec4::splat(radius_sum));
    let moves = Vec4::select(is_apart, moves, moves.xyxy());
    (on_core - moves.xy(), on_core - moves.zw())
}

// The exact fallback

/// Returns the distance between two small convex shapes, for when the filter is unsure. It is 0
/// exactly if they intersect, and infinite if either is invalid.
#[cold]
#[inline(never)]
pub fn distance_exactly(a: &dyn AsShape, b: &dyn AsShape) -> f32 {
    let (a, b) = (&a.as_shape(), &b.as_shape());
    let mut corners = Default::default();
    let Some((a, b)) = valid_pair(a, b, &mut corners) else { return f32::INFINITY };
    if parts_intersect(a, b) {
        return 0.0;
    }
    let pair = ConvexPair::new(a, b);
    let (_, _, squared) = pair.nearest();
    // The shapes are apart, so the result is kept above 0 however it rounds.
    to_positive_f32(sqrt(squared) - pair.radius_sum())
}

/// Returns the closest points of two small convex shapes, for when the filter is unsure. It is
/// `None` if either is invalid.
#[cold]
#[inline(never)]
pub fn closest_points_exactly(a: &dyn AsShape, b: &dyn AsShape) -> Option<ClosestPoints> {
    let (a, b) = (&a.as_shape(), &b.as_shape());
    let mut corners = Default::default();
    let (own, other) = valid_pair(a, b, &mut corners)?;
    let pair = ConvexPair::new(own, other);
    // The overlap filter takes more vertices than the filter for closest points does, so it may
    // still spare the exact test.
    if any_overlap(a, b).unwrap_or_else(|| parts_intersect(own, other)) {
        let point = to_f32(pair.common_point());
        return Some((point, point));
    }
    let (on_a, on_b) = pair.closest_points();
    Some((to_f32(on_a), to_f32(on_b)))
}

impl ConvexPair<'_> {
    /// Returns the closest points of the cores, on `a` and then on `b`, and their squared distance.
    ///
    /// It finds the nearest vertex and edge, so these are the closest points only if the cores do
    /// not overlap. The point on `a` includes the translation.
    #[inline(never)]
    pub fn nearest(&self) -> (DVec2, DVec2, f64) {
        let (squared_to_b, edge_of_b) = self.nearest_edge_of_b();
        let (squared_to_a, edge_of_a) = self.swapped().nearest_edge_of_b();
        // A core that is a single point supplies the vertex.
        let is_vertex_of_a = self.a.vertices.len() == 1
            || (self.b.vertices.len() > 1 && squared_to_b <= squared_to_a);
        if is_vertex_of_a {
            let (vertex, gap) = self.nearest_vertex_of_a(edge_of_b);
            (vertex + self.translation, vertex + self.translation - gap, squared_to_b)
        } else {
            let (vertex, gap) = self.swapped().nearest_vertex_of_a(edge_of_a);
            (vertex - gap, vertex, squared_to_a)
        }
    }

    /// Returns the closest points of the shapes themselves, given those of their cores from
    /// [`Self::nearest`]. Each point moves towards the other by its own radius.
    ///
    /// If the radii are more than the distance, the points meet where they divide it in proportion
    /// to the radii.
    #[inline(always)]
    pub fn on_surfaces(&self, (on_a, on_b, _): (DVec2, DVec2, f64)) -> (DVec2, DVec2) {
        if self.radius_sum() == 0.0 {
            return (on_a, on_b);
        }
        let step = (on_b - on_a) / max(sqrt(on_a.distance_squared(on_b)), self.radius_sum());
        (on_a + step * f64::from(self.a.radius), on_b - step * f64::from(self.b.radius))
    }

    /// Returns a point that is in both shapes, to within rounding. They must intersect, and have no
    /// translation. It serves as their closest points, or as a contact point if no other is found.
    #[inline(never)]
    pub fn common_point(&self) -> DVec2 {
        debug_assert!(self.translation == DVec2::ZERO);
        if let Some(point) = self.point_in_both_cores() {
            return point;
        }
        // The cores are no farther apart than the radii, so the two closest points are one.
        let (_, on_b) = self.closest_points();
        on_b
    }

    /// Returns the closest points of the shapes themselves, whose cores must not overlap.
    fn closest_points(&self) -> (DVec2, DVec2) {
        self.on_surfaces(self.nearest())
    }

    /// Returns the least squared distance from an edge of `b` to a vertex of `a`, and then the
    /// index of that edge.
    ///
    /// The inner loop keeps only a minimum, which is cheap. [`Self::nearest_vertex_of_a`] finds the
    /// vertex afterwards, for the one edge that needs it.
    #[inline(never)]
    fn nearest_edge_of_b(&self) -> (f64, usize) {
        let mut best_squared = f64::INFINITY;
        let mut best_edge = 0;
        for edge in 0..self.b.distinct_edges() {
            let mut squared = f64::INFINITY;
            for &vertex in self.a.vertices {
                squared = min(self.gap_from_edge(vertex, edge).length_squared(), squared);
            }
            best_edge = select_unpredictable(squared < best_squared, edge, best_edge);
            best_squared = min(squared, best_squared);
        }
        (best_squared, best_edge)
    }

    /// Returns the vertex of `a` that is nearest to an edge of `b`, without the translation, and
    /// then the gap to it, with the translation. `edge` is the index of the edge's start.
    #[inline(never)]
    fn nearest_vertex_of_a(&self, edge: usize) -> (DVec2, DVec2) {
        let mut best_squared = f64::INFINITY;
        let mut best = (Point::ZERO, DVec2::ZERO);
        for &vertex in self.a.vertices {
            let gap = self.gap_from_edge(vertex, edge);
            let squared = gap.length_squared();
            best = select_unpredictable(squared < best_squared, (vertex, gap), best);
            best_squared = min(squared, best_squared);
        }
        let (vertex, gap) = best;
        (vertex.as_dvec2(), gap)
    }

    /// Returns the vector to a vertex of `a` from the nearest point of an edge of `b`. The vertex
    /// is given without the translation, which `between` adds. A core of one vertex has one edge,
    /// of no length, which needs no projection.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn gap_from_edge(&self, vertex: Point, edge: usize) -> DVec2 {
        let [from, to] = self.b.edge(edge);
        if self.b.vertices.len() == 1 {
            self.between(from, vertex)
        } else {
            offset_from_segment(offset(from, to), self.between(from, vertex))
        }
    }

    /// Returns a point where two edges cross or, failing that, a vertex of a core that lies inside
    /// the other. With `None`, the cores are apart or all but touch at a vertex, and their closest
    /// points will do. It ignores the translation, which must be zero.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn point_in_both_cores(&self) -> Option<DVec2> {
        // A point has nothing to cross, and cannot be inside a point or a segment.
        if self.a.face_count() + self.b.face_count() <= 2 {
            return None;
        }
        // These counts give a point no edge, and a segment one.
        for own in 0..self.a.face_count().min(self.a.distinct_edges()) {
            for other in 0..self.b.face_count().min(self.b.distinct_edges()) {
                if let Some(point) = edge_crossing(self.a.edge(own), self.b.edge(other)) {
                    return Some(point);
                }
            }
        }
        // With no crossing, a core is wholly inside the other or not at all, so one vertex tells.
        // The inside is on the left of each face, which `orientation` gives as `Greater`.
        let first_vertex_if_inside = |inner: Convex<'_>, outer: Convex<'_>| {
            let is_behind = |face: [Point; 2]| orientation(face, inner.vertices[0]).is_gt();
            let is_polygon = outer.vertices.len() > 2 && outer.faces().next().is_some();
            (is_polygon && outer.faces().all(is_behind)).then(|| inner.vertices[0].as_dvec2())
        };
        first_vertex_if_inside(self.b, self.a).or_else(|| first_vertex_if_inside(self.a, self.b))
    }
}

/// Returns the point where two edges cross, if they do, for a query that needs a point in both of
/// two shapes. It is not an exact test, so `None` does not prove that the edges are apart.
///
/// Edges that are so nearly parallel that rounding would hide the crossing give `None`. If such
/// edges do cross, an end of one is within 2^-26 of their length from the other.
#[inline(never)]
pub(super) fn edge_crossing([a, b]: [Point; 2], [c, d]: [Point; 2]) -> Option<DVec2> {
    /// The least sine between the edges. It is about the root of `f64`'s precision, which balances
    /// the error of a crossing that is found against the distance by which one is missed.
    const LEAST_CROSSING_SINE: f64 = pow2(-26);
    let (first, second) = (offset(a, b), offset(c, d));
    let between_starts = offset(a, c);
    // The lines cross at the share `s / cross` of the first edge, and `t / cross` of the second.
    let cross = first.perp_dot(second);
    let s = between_starts.perp_dot(second);
    let t = between_starts.perp_dot(first);
    let is_steep = cross.abs() > LEAST_CROSSING_SINE * taxicab(first) * taxicab(second);
    // Both shares are from 0 to 1. This form needs no division, and suits either sign of `cross`.
    let is_on_both = max((2.0 * s - cross).abs(), (2.0 * t - cross).abs()) <= cross.abs();
    (is_steep & is_on_both).then(|| c.as_dvec2() + second * (t / cross))
}

/// Returns the vector to `point` from the nearest point of the segment from the origin to `end`.
/// So the caller measures both `end` and `point` from the segment's start. The segment may have no
/// length, since `unit_clamp`, which clamps to `0..=1`, turns NaN into 0.
#[inline(always)]
pub fn offset_from_segment(end: DVec2, point: DVec2) -> DVec2 {
    point - end * unit_clamp(point.dot(end) * (1.0 / end.dot(end)))
}
