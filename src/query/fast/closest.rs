//! The closest points of two small shapes that are clearly apart or clearly penetrate.

use super::boundary::{MAX_EDGES, PerEdge};
use super::crossing::shared_point;
use super::edges::Edges;
use super::faces::Faces;
use super::layout::{Core, Layout};
use super::separation::Separation;
use super::verdict::near_or_far;
use super::{closed, disc};
use crate::float::{max, sqrt_f32};
use crate::query::convex::crossing;
use crate::shape::{Kind, Point, ShapeRef};
use crate::tree::ones;
use glam::{Vec2, Vec4, Vec4Swizzles};

type Points = (Point, Point);

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn closest_points(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Points> {
    use Kind::{Aabb, Capsule, Circle, Point, Segment};
    let swap = |(on_b, on_a): Points| (on_a, on_b);
    match (a.kind, b.kind) {
        (Point | Aabb, Aabb) | (Aabb, Point) => {
            closed::are_valid_boxes(a, b).then(|| nearest_of_boxes(a, b))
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
    if is_box { closed::boxes(a, b) } else { closed::discs(a, b) }.0?;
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
    closed::disc_segment(disc, segment).0?;
    Some(on_surfaces(
        disc.points[0],
        closed::gap_to_segment(disc, segment),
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
    let (_, squared) = Some(closed::capsules(a, b)).filter(|verdict| verdict.0.is_some())?;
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
        let ((verdict, _), gap) = disc::survey(center, core, radii[0] + radii[1]);
        verdict.filter(|_| radii[0] >= 0.0).map(|_| on_surfaces(center, gap, radii))
    }
    #[inline(never)]
    fn of_many(center: Point, radii: [f32; 2], core: &[Point]) -> Option<Points> {
        of(center, radii, core)
    }
    let (center, radii) = (disc.points[0], [disc.radius, other.radius]);
    match disc::unwound(other) {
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
    let separation = Separation::of(a, b)?;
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
