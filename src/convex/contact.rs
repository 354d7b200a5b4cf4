//! The contact of two small convex shapes: the normal, the depth, and one or two points.
//!
//! The simple algorithm takes the axis of greatest separation from [`ConvexPair::axis`], which
//! gives the normal and the depth, and then the points from [`clip`](super::clip). An exact test
//! says whether there is a contact at all, and whether it has a depth. That is the fallback, at the
//! end of this file.
//!
//! Shapes that are surely apart or surely penetrate take a floating-point filter:
//!
//! | Pair | Filter | Without it, the pair takes |
//! |---|---|--:|
//! | a disc or an `Aabb`, against an `Aabb` | a closed form, here | 7 to 11 times as long |
//! | a disc against a disc, a segment or a capsule; two segments | the same | 4 to 11 times |
//! | any other, of up to 8 vertices | [`contact_filter`](super::contact_filter) | 2 to 6 times |
//!
//! A *disc* is a circle or a point. The closed forms have no error bounds of their own for a yes or
//! no: the overlap filter runs first, and they measure only shapes that it is sure penetrate. In
//! every contact, the normal is the direction in which to push `a` out of `b`.

use super::clip::clip_points;
use super::contact_filter::{EdgeSides, axis_from_edge, disc_contact, filter_contact};
use super::distance::edge_crossing;
use super::error_bounds::{AXIS_MARGIN, LEAST_LENGTH};
use super::lanes::{CoreLayout, MAX_EDGES};
use super::minkowski::{Axis, ConvexPair};
use super::overlap::{any_overlap, parts_intersect, parts_penetrate};
use super::overlap_filter::{
    overlap_boxes, overlap_disc_segment, overlap_discs_by_bits, overlap_segments,
};
use super::results::Contact;
use crate::math::{Rect, offset, sqrt, sqrt_f32, to_f32};
use crate::shape::{Convex, Kind, Point, ShapeRef, filter_pair, valid_pair};
use core::hint::select_unpredictable;
use glam::DVec2;

// Entry points

/// Returns the contact of two small convex shapes, or `None` if they are apart or either is
/// invalid. It is compiled once for all kinds of shape.
#[inline(never)]
pub fn contact(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Contact> {
    contact_inlined(a, b)
}

/// As [`contact`], for a caller that knows the kinds at compile time. It folds away to the code for
/// that pair.
#[inline(always)]
pub fn contact_inlined(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Contact> {
    use Kind::{Aabb, Capsule, Circle, Point, Segment};
    // A disc's centre, a segment's start and a box's least corner are all the first vertex.
    let [a_first, a_second, a_max, _] = a.points;
    let [b_first, b_second, b_max, _] = b.points;
    let radii = [a.radius, b.radius];
    let has_closed_form = matches!(
        (a.kind, b.kind),
        (Point | Circle, Point | Circle | Segment | Capsule | Aabb)
            | (Aabb, Aabb)
            | (Segment, Segment)
    );
    if has_closed_form {
        let contact = match (closed_form_overlap(a, b), a.kind, b.kind) {
            (Some(false), ..) => return None,
            (None, ..) => None,
            // In the other arms, the shapes surely penetrate.
            (_, Aabb, _) => return Some(contact_of_boxes([a_first, a_max], [b_first, b_max])),
            (_, _, Aabb) => return Some(contact_of_disc_box(a_first, a.radius, [b_first, b_max])),
            (_, _, Point | Circle) => contact_of_discs([a_first, b_first], radii),
            (_, Segment, _) => contact_of_segments([a_first, a_second], [b_first, b_second]),
            _ => contact_of_disc_segment(a_first, [b_first, b_second], radii),
        };
        if let Some(contact) = contact {
            return Some(contact);
        }
    } else if let (Some(a), Some(b)) = (CoreLayout::of(a, MAX_EDGES), CoreLayout::of(b, MAX_EDGES))
    {
        return filter_contact(a, b, radii, contact_in_f64);
    }
    // Passing copies lets the views stay in registers on the paths above.
    contact_exactly(&a.spilled(), &b.spilled())
}

// Closed forms

/// As [`filter_overlap`](super::filter_overlap), for only the pairs that have a closed form in
/// [`contact_inlined`]. Their tests are quicker than a call, so they are inlined, and leaving the
/// other pairs out spares a user's build from compiling them.
#[inline(always)]
fn closed_form_overlap(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    let (penetrates, _) = match (a.kind, b.kind) {
        (_, Kind::Point | Kind::Circle) => return overlap_discs_by_bits(a, b),
        (_, Kind::Aabb) => overlap_boxes(a, b),
        (Kind::Segment, _) => overlap_segments(a, b),
        _ => overlap_disc_segment(a, b),
    };
    penetrates
}

/// Returns the contact of two discs that surely penetrate, or `None` if their centres are too near
/// to give a normal.
#[inline(always)]
fn contact_of_discs([a, b]: [Point; 2], radii: [f32; 2]) -> Option<Contact> {
    let separation = sqrt_f32(a.distance_squared(b));
    (separation >= LEAST_LENGTH).then(|| disc_contact(a, radii, (a - b) / separation, separation))
}

/// Returns the contact of a disc with a segment or a capsule that it surely penetrates, or `None`
/// if the centre is too near the segment's line to tell the side.
#[inline(never)]
fn contact_of_disc_segment(center: Point, ends: [Point; 2], radii: [f32; 2]) -> Option<Contact> {
    let Axis { normal, separation } = axis_from_edge(ends, center, EdgeSides::Both)?;
    Some(disc_contact(center, radii, normal.as_vec2(), separation as f32))
}

/// Returns the contact of two segments that surely cross, or `None` if they are too nearly parallel
/// to find the crossing.
#[inline(never)]
fn contact_of_segments(a: [Point; 2], b: [Point; 2]) -> Option<Contact> {
    let axis = ConvexPair::new(Convex::new(&a, 0.0), Convex::new(&b, 0.0)).best_face_axis();
    let point = to_f32(edge_crossing(a, b)?);
    Some(Contact::along(0.0, axis, [point; 2]))
}

/// The outward normals of a box's faces, which are numbered counter-clockwise from the bottom. Face
/// `i` goes from corner `i` to the next.
///
/// ```text
///     3 +---2---+ 2
///       3       1
///     0 +---0---+ 1
/// ```
const BOX_NORMALS: [DVec2; 4] = [DVec2::NEG_Y, DVec2::X, DVec2::Y, DVec2::NEG_X];

/// Returns the contact of a disc with a box that it surely penetrates.
///
/// The point is the nearest one on the box's surface or, if the disc does not reach that, the
/// disc's centre.
#[inline]
fn contact_of_disc_box(center: Point, radius: f32, [min, max]: [Point; 2]) -> Contact {
    let nearest = center.max(min).min(max);
    let is_center_inside = nearest == center;
    let (axis, point) = if is_center_inside {
        let (face, depth) = shallowest_face([center; 2], [min, max]);
        let on_faces = [
            center.with_y(min.y),
            center.with_x(max.x),
            center.with_y(max.y),
            center.with_x(min.x),
        ];
        let point = select_unpredictable(depth <= f64::from(radius), on_faces[face], center);
        (Axis { normal: BOX_NORMALS[face], separation: -depth }, point)
    } else {
        let gap = offset(nearest, center);
        let separation = sqrt(gap.dot(gap));
        (Axis { normal: gap / separation, separation }, nearest)
    };
    Contact::along(radius.into(), axis, [point; 2])
}

/// Returns the contact of two boxes that surely penetrate, each given as `[min, max]`.
///
/// The points are the ends of one side of the boxes' overlap. That is the side on the shallowest
/// face of `b` or, if `a` does not reach that face, the opposite side.
#[inline]
fn contact_of_boxes(a: [Point; 2], b: [Point; 2]) -> Contact {
    /// The two corners of a face, and those of the opposite face, counted from the face's number.
    const ENDS: [[usize; 2]; 2] = [[0, 1], [3, 2]];
    let (face, depth) = shallowest_face(a, b);
    let own = Rect { min: a[0], max: a[1] };
    let other = Rect { min: b[0], max: b[1] };
    let Rect { min, max } = own.intersection(other);
    let corners = [min, min.with_x(max.x), max, max.with_x(min.x)];
    // The face cannot be predicted, so all four cases are worked out and an index picks one.
    let is_face_beyond_a =
        [other.min.y < min.y, other.max.x > max.x, other.max.y > max.y, other.min.x < min.x][face];
    let [first, second] = ENDS[usize::from(is_face_beyond_a)];
    let axis = Axis { normal: BOX_NORMALS[face], separation: -depth };
    Contact::along(0.0, axis, [corners[(face + first) % 4], corners[(face + second) % 4]])
}

/// Returns the [number](BOX_NORMALS) of the face of box `b` through which box `a` leaves it
/// soonest, and how far `a` must move for that. The boxes must intersect.
#[inline(always)]
fn shallowest_face([a_min, a_max]: [Point; 2], [b_min, b_max]: [Point; 2]) -> (usize, f64) {
    const FACE_BITS: u64 = 0b11;
    let to_leave_by_min = offset(b_min, a_max);
    let to_leave_by_max = offset(a_min, b_max);
    let depths = [to_leave_by_min.y, to_leave_by_max.x, to_leave_by_max.y, to_leave_by_min.x];
    // Floats of one sign are in the order of their bits, and the lowest two bits can be spared to
    // carry the face. So an integer `min` finds the face without a branch. `abs` is for -0.0.
    let key = |face: usize| (depths[face].abs().to_bits() & !FACE_BITS) | face as u64;
    let least_key = key(0).min(key(1)).min(key(2).min(key(3)));
    let face = (least_key & FACE_BITS) as usize;
    (face, depths[face])
}

// The exact fallback

/// Returns the contact of two views that no filter has settled: a closed form was unsure, or a
/// shape is flat, invalid or has over 8 vertices.
#[cold]
#[inline(never)]
fn contact_exactly(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Contact> {
    // The overlap filter takes up to 16 vertices, so it may still spare the exact test.
    if let Some((own, other)) = filter_pair(a, b, &mut Default::default()) {
        match any_overlap(a, b) {
            Some(true) => return contact_in_f64(&own, &other),
            Some(false) => return None,
            None => {}
        }
    }
    let mut corners = Default::default();
    let (own, other) = valid_pair(a, b, &mut corners)?;
    parts_contact(own, other)
}

/// Returns the contact of two shapes that an `f32` filter could not measure. They may be invalid.
///
/// Most often two faces tied because they are parallel, which is no reason for an exact test. So
/// that runs only if the separation in `f64` is near zero.
#[cold]
#[inline(never)]
fn contact_in_f64(a: &Convex<'_>, b: &Convex<'_>) -> Option<Contact> {
    if !(a.is_valid() && b.is_valid()) {
        return None;
    }
    let pair = ConvexPair::new(*a, *b);
    let axis = pair.axis();
    let margin = pair.size() * AXIS_MARGIN;
    let separation = pair.surface_separation(axis);
    if separation > margin {
        None
    } else if separation < -margin {
        Some(contact_along_axis(pair, axis))
    } else {
        parts_contact(*a, *b)
    }
}

/// Returns the contact of two valid parts. Whether there is one, and whether its depth is above 0,
/// are both exact.
pub fn parts_contact(a: Convex<'_>, b: Convex<'_>) -> Option<Contact> {
    let penetrates = parts_penetrate(a, b);
    if !penetrates && !parts_intersect(a, b) {
        return None;
    }
    let pair = ConvexPair::new(a, b);
    let contact = contact_along_axis(pair, pair.axis());
    Some(if penetrates { contact } else { Contact { depth: 0.0, ..contact } })
}

/// Returns the contact along a given axis, with a depth above 0. The shapes must intersect.
fn contact_along_axis(pair: ConvexPair<'_>, axis: Axis) -> Contact {
    let points = clip_points(pair, axis.normal).unwrap_or_else(|| [to_f32(pair.common_point()); 2]);
    Contact::along(pair.radius_sum(), axis, points)
}
