//! The contact of two small convex shapes: the choice of a filter, and the exact code behind it.
//!
//! Closed forms for the contact of discs and segments that penetrate.
//!
//! Closed forms for the contact with a box, which is given by its least and its greatest corner.
//!
//! The contact of a disc and a polygon. Each lane works out the answer for its own edge, and one is picked last.

use super::distance::crossing;
use super::error_bounds::{HEIGHT_ERROR, LEAST_LENGTH, SIZES};
use super::lanes::{Boundary, Edges, Fallback, Found, Layout, MAX_EDGES, PerEdge, only};
use super::minkowski::{Axis, ConvexPair, RELATIVE_ERROR, outward};
use super::overlap::{parts_intersect, parts_penetrate};
use super::results::Contact;
use super::{clip, contact_filter, error_bounds, overlap};
use crate::math::exact::rarely;
use crate::math::{Both, Rect, lane_sum, offset, sqrt, sqrt_f32, taxicab, to_f32, unit};
use crate::shape::{Convex, Kind, Point, ShapeRef, small_pair, valid_pair};
use core::hint::select_unpredictable;
use glam::{DVec2, Vec2, Vec4};

/// The contact of two small convex shapes of any kinds, compiled once.
#[inline(never)]
pub fn contact(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Contact> {
    contact_in_line(a, b)
}

/// As [`contact`], for a caller that knows the kinds. It folds away to that pair's code.
#[inline(always)]
pub fn contact_in_line(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Contact> {
    use Kind::{Aabb, Capsule, Circle, Point, Segment};
    let ([p, q, a_max, _], [r, s, b_max, _]) = (a.points, b.points);
    let radii = [a.radius, b.radius];
    // These pairs have a test for overlap that is quicker than a call.
    if let (Point | Circle, Point | Circle | Segment | Capsule | Aabb)
    | (Aabb, Aabb)
    | (Segment, Segment) = (a.kind, b.kind)
    {
        let closed = match (overlap::closed_overlap(a, b), a.kind, b.kind) {
            (Some(false), ..) => return None,
            (None, ..) => None,
            (_, Aabb, _) => return Some(box_contact([p, a_max], [r, b_max])),
            (_, _, Aabb) => return Some(disc_box_contact(p, a.radius, [r, b_max])),
            (_, _, Point | Circle) => discs_contact([p, r], radii),
            (_, Segment, _) => segments_contact([p, q], [r, s]),
            _ => disc_line_contact(p, [r, s], radii),
        };
        if let Some(contact) = closed {
            return Some(contact);
        }
    } else if let (Some(a), Some(b)) = (Layout::of(a, MAX_EDGES), Layout::of(b, MAX_EDGES)) {
        return contact_filter::filter_contact(a, b, radii, in_doubt);
    }
    contact_exactly(&a.spilled(), &b.spilled())
}

#[cold]
#[inline(never)]
fn in_doubt(a: &Convex<'_>, b: &Convex<'_>) -> Option<Contact> {
    if !(a.is_valid() && b.is_valid()) {
        return None;
    }
    // Parallel faces tie, which is common, and no reason for the exact test.
    let pair = ConvexPair::new(*a, *b);
    let (axis, margin) = (pair.axis(), pair.size() * error_bounds::AXIS_MARGIN);
    match pair.gap(axis) {
        gap if gap > margin => None,
        gap if gap < -margin => Some(contact_along(pair, axis)),
        _ => parts_contact(*a, *b),
    }
}

#[cold]
#[inline(never)]
fn contact_exactly(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Contact> {
    if let Some((own, other)) = small_pair(a, b, &mut Default::default()) {
        match overlap::any_overlap(a, b) {
            Some(true) => return in_doubt(&own, &other),
            Some(false) => return None,
            None => {}
        }
    }
    valid_pair(a, b, &mut Default::default()).and_then(|(a, b)| parts_contact(a, b))
}

/// The contact of two valid convex forms. Whether there is one, and whether it has a depth, is exact.
pub fn parts_contact(a: Convex<'_>, b: Convex<'_>) -> Option<Contact> {
    let penetrating = parts_penetrate(a, b);
    if !penetrating && !parts_intersect(a, b) {
        return None;
    }
    let pair = ConvexPair::new(a, b);
    let contact = contact_along(pair, pair.axis());
    Some(if penetrating { contact } else { Contact { depth: 0.0, ..contact } })
}

/// The contact along an axis, of two shapes that intersect.
fn contact_along(pair: ConvexPair<'_>, axis: Axis) -> Contact {
    let points = clip::clip_points(pair, axis.normal);
    let points = points.unwrap_or_else(|| [to_f32(pair.common_point()); 2]);
    Contact::along(pair.radius_sum(), axis, points)
}

/// For discs of an ordinary size. `None` if their centres are all but the same.
#[inline(always)]
pub fn discs_contact([a, b]: [Point; 2], radii: [f32; 2]) -> Option<Contact> {
    let separation = sqrt_f32(a.distance_squared(b));
    (separation >= LEAST_LENGTH).then(|| of_disc(a, radii, (a - b) / separation, separation))
}

/// The contact of a disc, from the signed distance of its centre from the other core. The point is the nearest of
/// that shape's surface or, if that is beyond the disc, its centre.
#[inline(always)]
pub fn of_disc(center: Point, [own, other]: [f32; 2], normal: Vec2, separation: f32) -> Contact {
    let height = separation - other;
    let point = center - normal * select_unpredictable(height >= -own, height, 0.0);
    Contact { normal, depth: own + other - separation, edge: None, part: None, points: [point; 2] }
}

/// `None` if the centre is all but on the line.
#[inline(never)]
pub fn disc_line_contact(center: Point, ends: [Point; 2], radii: [f32; 2]) -> Option<Contact> {
    let Axis { normal, separation } = axis_from_edge(ends, center, true)?;
    Some(of_disc(center, radii, normal.as_vec2(), separation as f32))
}

/// `None` if the segments are all but parallel.
#[inline(never)]
pub fn segments_contact(a: [Point; 2], b: [Point; 2]) -> Option<Contact> {
    let axis = ConvexPair::new(Convex::new(&a, 0.0), Convex::new(&b, 0.0)).face_axis();
    Some(Contact::along(0.0, axis, [to_f32(crossing(a, b)?); 2]))
}

/// The axis from an edge to a point: its normal or, past an end, the direction from there. `None` if the point is
/// all but on the edge's line.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn axis_from_edge(
    edge @ [from, to]: [Point; 2],
    point: Point,
    is_two_sided: bool,
) -> Option<Axis> {
    let (along, past_start, past_end) = (offset(from, to), offset(from, point), offset(to, point));
    let height = outward(edge).dot(past_start);
    let face = outward(edge) * if is_two_sided { 1_f64.copysign(height) } else { 1.0 };
    // Indexing, since a branch on which part of the edge is nearest cannot be predicted.
    let end = usize::from(past_start.dot(along) < 0.0) + 2 * usize::from(past_end.dot(along) > 0.0);
    let regions = [(face, past_start), (past_start, past_start), (past_end, past_end)];
    let (direction, away) = regions[end.min(2)];
    let axis = Axis { normal: unit(direction), separation: unit(direction).dot(away) };
    (height.abs() > RELATIVE_ERROR * taxicab(along) * taxicab(past_start)).then_some(axis)
}

const NORMALS: [DVec2; 4] = [DVec2::NEG_Y, DVec2::X, DVec2::Y, DVec2::NEG_X];

/// The face of `b` that `a` is least deep behind, and how deep, if the boxes touch.
#[inline(always)]
fn shallowest_face(a: [Point; 2], b: [Point; 2]) -> (usize, f64) {
    let (below, above) = (offset(b[0], a[1]), offset(a[0], b[1]));
    let depths = [below.y, above.x, above.y, below.x];
    // Numbers of one sign are in the order of their bits, whose lowest two can carry the face.
    let key = |face: usize| depths[face].abs().to_bits() & !3 | face as u64;
    let face = key(0).min(key(1)).min(key(2).min(key(3))) as usize % 4;
    (face, depths[face])
}

/// For a disc that penetrates a box. The point is the nearest of the box's surface or, if that is
/// beyond the disc, its centre.
#[inline]
pub fn disc_box_contact(center: Point, radius: f32, b: [Point; 2]) -> Contact {
    let nearest = center.max(b[0]).min(b[1]);
    let (axis, point) = if nearest == center {
        let (face, depth) = shallowest_face([center; 2], b);
        let on_face = [
            center.with_y(b[0].y),
            center.with_x(b[1].x),
            center.with_y(b[1].y),
            center.with_x(b[0].x),
        ];
        let point = select_unpredictable(depth <= f64::from(radius), on_face[face], center);
        (Axis { normal: NORMALS[face], separation: -depth }, point)
    } else {
        let away = offset(nearest, center);
        let separation = sqrt(away.dot(away));
        (Axis { normal: away / separation, separation }, nearest)
    };
    Contact::along(radius.into(), axis, [point; 2])
}

/// For two boxes that penetrate. The points are the ends of the side of their overlap that is on `b`'s
/// face or, if that is beyond `a`, of the opposite side.
#[inline]
pub fn box_contact(a: [Point; 2], b: [Point; 2]) -> Contact {
    let (face, depth) = shallowest_face(a, b);
    let Rect { min, max } =
        Rect { min: a[0], max: a[1] }.intersection(Rect { min: b[0], max: b[1] });
    let overlap = [min, min.with_x(max.x), max, max.with_x(min.x)];
    let is_beyond = [b[0].y < min.y, b[1].x > max.x, b[1].y > max.y, b[0].x < min.x][face];
    let ends = [[0, 1], [3, 2]][usize::from(is_beyond)];
    Contact::along(
        0.0,
        Axis { normal: NORMALS[face], separation: -depth },
        [overlap[(face + ends[0]) % 4], overlap[(face + ends[1]) % 4]],
    )
}

/// Four edges, and the offsets of a point from their ends.
#[derive(Clone, Copy)]
struct Offsets {
    along: [Vec4; 2],
    past_start: [Vec4; 2],
    past_end: [Vec4; 2],
}

#[inline(always)]
fn dot(a: [Vec4; 2], b: [Vec4; 2]) -> Vec4 {
    a[0] * b[0] + a[1] * b[1]
}

impl Offsets {
    #[inline(always)]
    fn new<const QUADS: usize>(point: Point, boundary: &Boundary<QUADS>, quad: usize) -> Self {
        let (Edges { x, y, dx, dy, .. }, [end_x, end_y]) = (boundary.edges(quad), &boundary.ends);
        Self {
            along: [dx, dy],
            past_start: [point.x - x, point.y - y],
            past_end: [point.x - end_x.0[quad], point.y - end_y.0[quad]],
        }
    }

    /// The height over each edge, times its length.
    #[inline(always)]
    fn scaled_height(&self) -> Vec4 {
        self.past_start[0] * self.along[1] - self.past_start[1] * self.along[0]
    }

    /// The direction from the nearest point of each edge, and the distance times that direction's length. Behind
    /// the edge, the direction is the normal and the distance is negative.
    #[inline(always)]
    fn away(&self) -> ([Vec4; 2], Vec4) {
        let (Self { along, past_start, past_end }, height) = (*self, self.scaled_height());
        let is_before = dot(past_start, along).cmplt(Vec4::ZERO);
        let is_at_end =
            (is_before | dot(past_end, along).cmpgt(Vec4::ZERO)) & height.cmpgt(Vec4::ZERO);
        let from_end =
            [0, 1].both(|axis| Vec4::select(is_before, past_start[axis], past_end[axis]));
        let direction = [
            Vec4::select(is_at_end, from_end[0], along[1]),
            Vec4::select(is_at_end, from_end[1], -along[0]),
        ];
        (direction, Vec4::select(is_at_end, dot(from_end, from_end), height))
    }
}

/// The way to push a disc, and the signed distance of its centre from a core that has the `used` lanes.
#[cfg_attr(not(debug_assertions), inline(always))]
fn disc_axis<const QUADS: usize>(
    offsets: [Offsets; QUADS],
    used: u32,
    radius_sum: f32,
) -> Found<(Vec2, f32)> {
    let sizes = PerEdge::<QUADS>::new(|quad| {
        offsets[quad].past_start[0].abs() + offsets[quad].past_start[1].abs()
    });
    let size = lane_sum(sizes.merged(|a, b| a + b)) + radius_sum;
    let lengths =
        PerEdge::<QUADS>::new(|quad| dot(offsets[quad].along, offsets[quad].along).sqrt());
    let heights = PerEdge::<QUADS>::new(|quad| offsets[quad].scaled_height() / lengths.0[quad]);
    let (mut x, mut y, mut separations) = (heights, heights, heights);
    for (quad, offset) in offsets.iter().enumerate() {
        // With no radii only a point in the core penetrates, and it leaves by a face.
        let (mut direction, mut length) = ([offset.along[1], -offset.along[0]], lengths.0[quad]);
        if radius_sum > 0.0 {
            let scaled;
            (direction, scaled) = offset.away();
            length = dot(direction, direction).sqrt();
            separations.0[quad] = scaled / length;
        }
        (x.0[quad], y.0[quad]) = (direction[0] / length, direction[1] / length);
    }
    let (greatest, error) = (heights.greatest(), size * HEIGHT_ERROR);
    let is_long = lengths.merged(Vec4::min).cmpge(Vec4::splat(LEAST_LENGTH)).all();
    match only(heights.reaching(greatest - error) & used) {
        _ if !(is_long && SIZES.contains(&size)) => Found::Unsure,
        _ if greatest > radius_sum + error => Found::Apart,
        Some(lane) if greatest.abs() > error => match separations[lane] - radius_sum {
            gap if gap < -error => {
                Found::Penetrating((Vec2::new(x[lane], y[lane]), separations[lane]))
            }
            gap if gap > error => Found::Apart,
            _ => Found::Unsure,
        },
        _ => Found::Unsure,
    }
}

#[inline(always)]
fn axis_from(center: Point, core: &Layout<'_>, radius_sum: f32) -> Found<(Vec2, f32)> {
    if core.is_few() {
        return disc_axis([Offsets::new(center, &core.few, 0)], core.few.used, radius_sum);
    }
    let boundary = Boundary::of_many(core.many);
    let offsets = [Offsets::new(center, &boundary, 0), Offsets::new(center, &boundary, 1)];
    disc_axis(offsets, boundary.used, radius_sum)
}

/// For a disc `a`.
#[inline(never)]
pub fn disc_first(
    center: Point,
    b: &Layout<'_>,
    radii: [f32; 2],
    fallback: Fallback,
) -> Option<Contact> {
    let axis = axis_from(center, b, radii[0] + radii[1]);
    axis.and_then(|(normal, separation)| {
        Found::Penetrating(of_disc(center, radii, normal, separation))
    })
    .or_else(|| {
        rarely(|| {
            fallback(
                &Convex::new(&[center], radii[0]),
                &b.boundary().convex(radii[1], &mut Default::default()),
            )
        })
    })
}

/// For a disc `b`, whose points are on its own rim.
#[inline(never)]
pub fn disc_second(
    a: &Layout<'_>,
    center: Point,
    radii: [f32; 2],
    fallback: Fallback,
) -> Option<Contact> {
    let turned = disc_first(center, a, [radii[1], radii[0]], fallback)?;
    let (centers, mut room, normal) = ([center], Default::default(), -turned.normal);
    let pair =
        ConvexPair::new(a.boundary().convex(radii[0], &mut room), Convex::new(&centers, radii[1]));
    match clip::clip_points(pair, normal.as_dvec2()) {
        Some(points) => Some(Contact { normal, points, ..turned }),
        None => fallback(&pair.a, &pair.b),
    }
}
