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
//! | a disc or an `Aabb`, against an `Aabb` | a closed form | 7 to 11 times as long |
//! | a disc against a disc, a segment or a capsule; two segments | the same | 4 to 11 times |
//! | any other, of up to 8 vertices | [`filter_contact`] | 2 to 6 times |
//!
//! A *disc* is a circle or a point. The closed forms have no error bounds of their own for a yes or
//! no: the overlap filter runs first, and they measure only shapes that it is sure penetrate. In
//! every contact, the normal is the direction in which to push `a` out of `b`.
//!
//! A closed form that returns `None` has proved nothing, and the fallback runs. An [`Axis`] is a
//! unit normal with the separation of the cores along it, which does not count the radii. `radii`
//! is the radius of `a` and then that of `b`.

use super::clip::{POINT_SLACK, clip_points};
use super::distance::edge_crossing;
use super::error_bounds::{AXIS_MARGIN, HEIGHT_ERROR, LEAST_LENGTH, SAFE_SIZES};
use super::faces::{FaceSeparations, PackedShape, shared_point};
use super::lanes::{ALL_LANES, CoreLayout, EdgeQuad, MAX_EDGES, PackedCore, PerEdge, only_lane};
use super::minkowski::{Axis, ConvexPair, RELATIVE_ERROR, outward};
use super::overlap::{any_overlap, parts_intersect, parts_penetrate};
use super::overlap_filter::{
    overlap_boxes, overlap_disc_segment, overlap_discs_by_bits, overlap_segments,
};
use super::results::Contact;
use crate::math::{
    Both, Rect, greatest_lane, lane_sum, min, offset, rarely, sqrt, sqrt_f32, taxicab, to_f32, unit,
};
use crate::shape::{AsShape, Convex, Kind, Point, ShapeRef, valid_pair};
use core::hint::select_unpredictable;
use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};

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
pub fn contact_inlined(
    own: &(impl AsShape + ?Sized),
    other: &(impl AsShape + ?Sized),
) -> Option<Contact> {
    let (a, b) = (&own.as_shape(), &other.as_shape());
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
    } else if !(a.is_plain() && b.is_plain()) {
        return contact_of_many_vertices(&{ own }, &{ other });
    }
    contact_exactly(&{ own }, &{ other })
}

// Closed forms

/// As [`filter_overlap`](super::filter_overlap), for only the pairs that have a closed form in
/// [`contact_inlined`]. Their tests are quicker than a call, so they are inlined, and leaving the
/// other pairs out spares a user's build from compiling them.
///
/// `Some(true)` means that the shapes surely penetrate, `Some(false)` that they surely have no
/// contact, and `None` that it is unsure.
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

// -------------------------------------------------------------------------------------------------
// The floating-point filter
//
// The floating-point filter for the contact of shapes of up to eight vertices.
//
// The general code tries every face and every two vertices in `f64`, and then clips two edges to
// find the points. Here lanes of `f32` pick the few edges that matter, and only those are
// measured. The filter is sure if the shapes are clearly apart, or clearly penetrate with one face
// clearly the best. Otherwise it calls the `ContactFallback` that it was given.
//
// **A disc and a polygon.** Each lane works out the normal and the separation for its own edge,
// and the edge that the centre is highest over is picked last. Without this version, these pairs
// take 4 to 6 times as long. A *disc* is a circle or a point.
//
// **Two polygons**, where a segment counts as a polygon. The *reference face* is the face of
// greatest separation, of either shape, and gives the normal. The *incident edge* is the edge that
// the other shape turns most squarely towards it. The points are at the ends of the span that both
// cover, as in `clip`. Without this version, these pairs take 2 to 4 times as long.
//
//             |             |
//     +-------o-------------o-------+   <- the reference face, with the points
//     |       +-------------+       |   <- the incident edge
//     |                             |
//
// A `CoreLayout` is a counter-clockwise core. It is packed in one quad if it has *few* vertices,
// which is up to four, and is borrowed if it has *many*. A `PackedShape` is a core in one or two
// quads, with its normals and radius. Spare lanes repeat real edges, and `used` is the set of the
// others. A *height* is a signed distance from an edge's line, and is positive outside the core.

/// The function that finds a contact when the filter is unsure. Its shapes may be invalid.
///
/// The filter calls it, in place of returning "unsure". So every function here returns the query's
/// own `Option<Contact>`, which is written once and never copied. It is [`contact_in_f64`], except
/// in a test of the filter alone.
pub(super) type ContactFallback = fn(&Convex<'_>, &Convex<'_>) -> Option<Contact>;

/// Returns the contact of two shapes with these cores and radii, which may be invalid.
///
/// Each core must have at most [`MAX_EDGES`] vertices.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn filter_contact(
    a: CoreLayout<'_>,
    b: CoreLayout<'_>,
    radii: [f32; 2],
    fallback: ContactFallback,
) -> Option<Contact> {
    // `&{ a }` borrows a copy. Then only the branch that passes it puts the layout in memory.
    if a.is_point() {
        contact_of_disc_polygon(a.few.vertex(0), &{ b }, radii, fallback)
    } else if b.is_point() {
        contact_of_polygon_disc(&{ a }, b.few.vertex(0), radii, fallback)
    } else if a.is_few() && b.is_few() {
        let own = PackedShape::new(a.few, radii[0]);
        let other = PackedShape::new(b.few, radii[1]);
        contact_in_one_quad(&own, &other, fallback)
    } else {
        let own = PackedShape::of_layout(&{ a }, radii[0]);
        let other = PackedShape::of_layout(&{ b }, radii[1]);
        contact_in_two_quads(&own, &other, fallback)
    }
}

/// What the filter finds of two shapes. `T` is what it has measured if they penetrate. It lets the
/// inlined steps say "unsure", and leave the call of the fallback to the function around them.
enum FilteredContact<T> {
    Apart,
    Penetrating(T),
    /// Near a touch or a tie, at an extreme scale, or for an invalid shape.
    Unsure,
}

impl<T> FilteredContact<T> {
    /// Applies a function to the measure, if there is one, as to make a contact from an axis.
    #[inline(always)]
    fn map<U>(self, map: impl FnOnce(T) -> U) -> FilteredContact<U> {
        match self {
            Self::Apart => FilteredContact::Apart,
            Self::Penetrating(measure) => FilteredContact::Penetrating(map(measure)),
            Self::Unsure => FilteredContact::Unsure,
        }
    }

    /// Returns the measure, `None` for shapes that are apart, or if unsure what `fallback` returns.
    #[inline(always)]
    fn or_fall_back(self, fallback: impl FnOnce() -> Option<T>) -> Option<T> {
        match self {
            Self::Apart => None,
            Self::Penetrating(measure) => Some(measure),
            Self::Unsure => fallback(),
        }
    }
}

// A disc and a polygon

/// Returns the contact of a disc `a` and a polygon `b` of up to eight vertices, or `None` if they
/// are apart or either is invalid.
#[inline(never)]
fn contact_of_disc_polygon(
    center: Point,
    polygon: &CoreLayout<'_>,
    radii: [f32; 2],
    fallback: ContactFallback,
) -> Option<Contact> {
    let [disc_radius, polygon_radius] = radii;
    disc_axis(center, polygon, disc_radius + polygon_radius)
        .map(|DiscAxis { normal, separation }| disc_contact(center, radii, normal, separation))
        .or_fall_back(|| {
            rarely(|| {
                fallback(
                    &Convex::new(&[center], radii[0]),
                    &polygon.packed().unpack(radii[1], &mut Default::default()),
                )
            })
        })
}

/// Returns the contact of a polygon `a` and a disc `b`.
///
/// The normal and the depth are those of the swapped pair. Its point will not do, because a
/// contact's points are on `b`, which is now the disc.
#[inline(never)]
fn contact_of_polygon_disc(
    polygon: &CoreLayout<'_>,
    center: Point,
    [polygon_radius, disc_radius]: [f32; 2],
    fallback: ContactFallback,
) -> Option<Contact> {
    let swapped =
        contact_of_disc_polygon(center, polygon, [disc_radius, polygon_radius], fallback)?;
    let normal = -swapped.normal;
    let mut buffer = Default::default();
    let disc_core = [center];
    let pair = ConvexPair::new(
        polygon.packed().unpack(polygon_radius, &mut buffer),
        Convex::new(&disc_core, disc_radius),
    );
    match clip_points(&pair, normal.as_dvec2()) {
        Some(points) => Some(Contact { normal, points, ..swapped }),
        None => fallback(&pair.a, &pair.b),
    }
}

/// Makes the contact of a disc `a` that penetrates a shape `b`. `separation` is the signed distance
/// of the disc's centre from the core of `b`, along the unit vector `normal`.
///
/// The point is the nearest one on the surface of `b` or, if the disc does not reach that, the
/// disc's centre.
#[inline(always)]
pub(super) fn disc_contact(
    center: Point,
    [disc_radius, other_radius]: [f32; 2],
    normal: Vec2,
    separation: f32,
) -> Contact {
    let over_surface = separation - other_radius;
    let reaches_surface = over_surface >= -disc_radius;
    let point = center - normal * select_unpredictable(reaches_surface, over_surface, 0.0);
    let depth = disc_radius + other_radius - separation;
    Contact { normal, depth, edge: None, part: None, points: [point; 2] }
}

/// The separating axis of a disc and a polygon: an [`Axis`] in `f32`.
struct DiscAxis {
    /// The unit vector along which to push the disc.
    normal: Vec2,
    /// The signed distance of the disc's centre from the polygon's core.
    separation: f32,
}

/// Finds the separating axis of a disc and a polygon, in one quad or two as the polygon needs.
#[inline(always)]
fn disc_axis(center: Point, core: &CoreLayout<'_>, radius_sum: f32) -> FilteredContact<DiscAxis> {
    if core.is_few() {
        let offsets = [CenterOffsets::new(center, &core.few, 0)];
        return disc_axis_in_lanes(offsets, core.few.used, radius_sum);
    }
    let packed = PackedCore::of_many(core.many);
    let offsets = [CenterOffsets::new(center, &packed, 0), CenterOffsets::new(center, &packed, 1)];
    disc_axis_in_lanes(offsets, packed.used, radius_sum)
}

/// The body of [`disc_axis`], for a core whose edges are in the `used` lanes.
///
/// The edge that the centre is highest over holds or adjoins the nearest point of the core. Every
/// lane works out its axis before that edge is known, so the square roots and divisions of the two
/// steps run side by side.
#[cfg_attr(not(debug_assertions), inline(always))]
fn disc_axis_in_lanes<const QUADS: usize>(
    offsets: [CenterOffsets; QUADS],
    used: u32,
    radius_sum: f32,
) -> FilteredContact<DiscAxis> {
    let taxicab_distances = PerEdge::<QUADS>::from_fn(|quad| {
        offsets[quad].past_start[0].abs() + offsets[quad].past_start[1].abs()
    });
    let size = lane_sum(taxicab_distances.reduce(|a, b| a + b)) + radius_sum;
    let lengths =
        PerEdge::<QUADS>::from_fn(|quad| dot(offsets[quad].along, offsets[quad].along).sqrt());
    let heights =
        PerEdge::<QUADS>::from_fn(|quad| offsets[quad].scaled_heights() / lengths.quads[quad]);

    // The loop overwrites all of the normals, and the separations if there is a radius.
    let (mut normal_x, mut normal_y) = (heights, heights);
    let mut separations = heights;
    for (quad, offset) in offsets.iter().enumerate() {
        // With no radius, only a centre inside the core penetrates, and it leaves through a face.
        let mut direction = [offset.along[1], -offset.along[0]];
        let mut length = lengths.quads[quad];
        if radius_sum > 0.0 {
            let scaled_separations;
            (direction, scaled_separations) = offset.scaled_axes();
            length = dot(direction, direction).sqrt();
            separations.quads[quad] = scaled_separations / length;
        }
        normal_x.quads[quad] = direction[0] / length;
        normal_y.quads[quad] = direction[1] / length;
    }

    let greatest_height = heights.greatest();
    let error = size * HEIGHT_ERROR;
    let are_edges_long = lengths.reduce(Vec4::min).cmpge(Vec4::splat(LEAST_LENGTH)).all();
    let best_lane = only_lane(heights.lanes_at_least(greatest_height - error) & used);
    match best_lane {
        _ if !(are_edges_long && SAFE_SIZES.contains(&size)) => FilteredContact::Unsure,
        _ if greatest_height > radius_sum + error => FilteredContact::Apart,
        // One edge is surely the best, and the centre is surely on one side of it.
        Some(lane) if greatest_height.abs() > error => {
            let between_surfaces = separations[lane] - radius_sum;
            if between_surfaces < -error {
                let normal = Vec2::new(normal_x[lane], normal_y[lane]);
                FilteredContact::Penetrating(DiscAxis { normal, separation: separations[lane] })
            } else if between_surfaces > error {
                FilteredContact::Apart
            } else {
                FilteredContact::Unsure
            }
        }
        _ => FilteredContact::Unsure,
    }
}

/// Four vectors: their x in one `Vec4`, and their y in another.
type LaneVectors = [Vec4; 2];

/// Returns the dot product in each lane.
#[inline(always)]
fn dot(a: LaneVectors, b: LaneVectors) -> Vec4 {
    a[0] * b[0] + a[1] * b[1]
}

/// Where a disc's centre is, relative to each of four edges of a counter-clockwise core. It is all
/// that [`disc_axis_in_lanes`] needs to measure the four at once.
#[derive(Clone, Copy)]
struct CenterOffsets {
    /// From the edge's start to its end.
    along: LaneVectors,
    /// From the edge's start to the centre.
    past_start: LaneVectors,
    /// From the edge's end to the centre.
    past_end: LaneVectors,
}

impl CenterOffsets {
    /// Measures a centre from the edges in one quad of a core. `quad` must be less than `QUADS`.
    #[inline(always)]
    fn new<const QUADS: usize>(center: Point, core: &PackedCore<QUADS>, quad: usize) -> Self {
        let EdgeQuad { x, y, dx, dy } = core.quad(quad);
        Self {
            along: [dx, dy],
            past_start: [center.x - x, center.y - y],
            past_end: [center.x - core.end_x.quads[quad], center.y - core.end_y.quads[quad]],
        }
    }

    /// Returns the centre's height over each edge, times the edge's length. It is negative behind
    /// the edge.
    #[inline(always)]
    fn scaled_heights(&self) -> Vec4 {
        self.past_start[0] * self.along[1] - self.past_start[1] * self.along[0]
    }

    /// Returns the axis from each edge to the centre: a direction of any length, and the separation
    /// times that length.
    ///
    /// If the centre is in front of the edge and past an end of it, the axis comes from that end.
    /// Otherwise it is the edge's normal, along which a centre behind the edge has a negative
    /// separation. Only a round pair needs this, since it can meet at a corner.
    #[inline(always)]
    fn scaled_axes(&self) -> (LaneVectors, Vec4) {
        let Self { along, past_start, past_end } = *self;
        let heights = self.scaled_heights();
        let is_before_start = dot(past_start, along).cmplt(Vec4::ZERO);
        let is_after_end = dot(past_end, along).cmpgt(Vec4::ZERO);
        let is_at_corner = (is_before_start | is_after_end) & heights.cmpgt(Vec4::ZERO);
        let from_corner =
            [0, 1].both(|axis| Vec4::select(is_before_start, past_start[axis], past_end[axis]));
        let direction = [
            Vec4::select(is_at_corner, from_corner[0], along[1]),
            Vec4::select(is_at_corner, from_corner[1], -along[0]),
        ];
        (direction, Vec4::select(is_at_corner, dot(from_corner, from_corner), heights))
    }
}

// Two polygons

/// The one copy of [`contact_of_polygons`] for shapes of up to four vertices, with its fallback.
/// Every plain shape fits one quad, and so is spared the work of a second.
#[inline(never)]
fn contact_in_one_quad(
    a: &PackedShape<1>,
    b: &PackedShape<1>,
    fallback: ContactFallback,
) -> Option<Contact> {
    contact_of_polygons(a, b).or_fall_back(|| a.fall_back(b, fallback))
}

/// The one copy of [`contact_of_polygons`] for shapes of up to eight vertices, with its fallback.
#[inline(never)]
fn contact_in_two_quads(
    a: &PackedShape<2>,
    b: &PackedShape<2>,
    fallback: ContactFallback,
) -> Option<Contact> {
    contact_of_polygons(a, b).or_fall_back(|| a.fall_back(b, fallback))
}

/// The filter for the contact of two shapes of two to eight vertices. Lanes of `f32` choose the
/// reference face and the incident edge, and then `f64` measures the axis.
#[cfg_attr(not(debug_assertions), inline(always))]
fn contact_of_polygons<const QUADS: usize>(
    a: &PackedShape<QUADS>,
    b: &PackedShape<QUADS>,
) -> FilteredContact<Contact> {
    use FilteredContact::{Apart, Penetrating, Unsure};
    let Some(separations) = FaceSeparations::of(a, b) else { return Unsure };
    let radius_sum = f64::from(a.radius) + f64::from(b.radius);
    if separations.surely_exceeds(a.radius + b.radius) {
        return Apart;
    }

    // The reference face belongs to `a` (0) or to `b` (1). A branch on that could not be predicted,
    // so all that depends on it is selected or indexed.
    let Some(face_number) = only_lane(separations.best_faces()) else { return Unsure };
    let owner = usize::from(face_number >= MAX_EDGES);
    let reference = select_unpredictable(owner == 0, a, b);
    let incident = select_unpredictable(owner == 0, b, a);
    let face = reference.core.edge(face_number);
    // The axis in `f32`, from the reference shape towards the incident one.
    let mut outwards = reference.normal(face_number);
    let error = f64::from(separations.error());

    // Round shapes may meet corner to corner, so their axis must be found before the incident edge.
    // For sharp ones it is the face's normal, and the search for the edge need not wait for `f64`.
    let mut round_axis = None;
    if radius_sum > 0.0 {
        let Some(vertex) = incident.lowest_vertex(outwards, separations.error()) else {
            return Unsure;
        };
        let Some(axis) = axis_from_edge(face, vertex, EdgeSides::Outer) else { return Unsure };
        if axis.separation > radius_sum + error {
            return Apart;
        }
        round_axis = Some(axis);
        outwards = axis.normal.as_vec2();
    }

    // A segment has only one edge to turn, so two of them skip the search.
    let are_segments = a.core.is_segment() && b.core.is_segment();
    let incident_edge =
        if are_segments { Some(incident.core.edge(0)) } else { incident.edge_facing(-outwards) };
    let Some(incident_edge) = incident_edge else { return Unsure };
    let axis = round_axis.unwrap_or_else(|| {
        let normal = unit(outward(face));
        let height = |vertex: Point| offset(face[0], vertex).dot(normal);
        Axis { normal, separation: min(height(incident_edge[0]), height(incident_edge[1])) }
    });
    // Near a touch, only the fallback can tell whether there is a contact, or a depth.
    if axis.separation >= radius_sum - error {
        return Unsure;
    }

    // Go back from the reference and the incident shape to `a` and `b`. The normal points to `a`.
    let edges = [face, incident_edge];
    let sign = [-1.0, 1.0][owner];
    let points = clip_in_lanes([a, b], [edges[owner], edges[1 - owner]], outwards * sign)
        .unwrap_or_else(|| [shared_point(a, b); 2]);
    let axis = Axis { normal: axis.normal * f64::from(sign), ..axis };
    Penetrating(Contact::along(radius_sum, axis, points))
}

/// Which sides of an edge a normal may point from.
#[derive(Clone, Copy)]
pub(super) enum EdgeSides {
    /// The edge is a face of a counter-clockwise core. A point behind it has a negative separation.
    Outer,
    /// The edge is a segment, and the normal is on the point's side.
    Both,
}

/// Returns the axis from an edge to a point: the edge's normal or, if the point is past an end, the
/// direction from that end. It is `None` if the point is too near the edge's line to tell the side.
///
/// It gives the axis of a disc and a segment, or of a round polygon's lowest vertex and a reference
/// face. The separation from an end is never negative, even with [`EdgeSides::Outer`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn axis_from_edge(
    edge @ [from, to]: [Point; 2],
    point: Point,
    sides: EdgeSides,
) -> Option<Axis> {
    let along = offset(from, to);
    let past_start = offset(from, point);
    let past_end = offset(to, point);
    let scaled_height = outward(edge).dot(past_start);
    let side = match sides {
        EdgeSides::Outer => 1.0,
        EdgeSides::Both => 1_f64.copysign(scaled_height),
    };
    let face_normal = outward(edge) * side;

    // The point is beside the edge (0), before its start (1) or after its end (2). A branch on that
    // could not be predicted, so an index picks the axis's direction and the offset to the point.
    let region =
        usize::from(past_start.dot(along) < 0.0) + 2 * usize::from(past_end.dot(along) > 0.0);
    let regions = [(face_normal, past_start), (past_start, past_start), (past_end, past_end)];
    let (direction, to_point) = regions[region.min(2)];
    let normal = unit(direction);
    let axis = Axis { normal, separation: normal.dot(to_point) };
    let is_side_sure = scaled_height.abs() > RELATIVE_ERROR * taxicab(along) * taxicab(past_start);
    is_side_sure.then_some(axis)
}

/// The candidates of [`clip_in_lanes`] that are at the low end of the span.
const LOW_END: u32 = 0b0101;

/// The candidates of [`clip_in_lanes`] that are at the high end of the span.
const HIGH_END: u32 = 0b1010;

/// As [`clip_points`], in `f32` and given the edges that `a` and `b` turn to each other. `normal`
/// is a unit vector from `b` towards `a`. It returns two points that are in both shapes, which may
/// be the same. `None` means only that no candidate passed, and the caller must find another point.
///
/// All four candidate points are found and tested at once:
///
/// | | low end of the span | high end |
/// |---|---|---|
/// | on the surface of `b` | lane 0 | lane 1 |
/// | on the surface of `a` | lane 2 | lane 3 |
///
/// Rounding can move a candidate along its edge. That does no harm, since it is tested afterwards.
#[cfg_attr(not(debug_assertions), inline(always))]
fn clip_in_lanes<const QUADS: usize>(
    [a, b]: [&PackedShape<QUADS>; 2],
    [[a_from, a_to], [b_from, b_to]]: [[Point; 2]; 2],
    normal: Vec2,
) -> Option<[Point; 2]> {
    // Find the span across the normal that both edges cover.
    let ends_x = Vec4::new(b_from.x, b_to.x, a_from.x, a_to.x);
    let ends_y = Vec4::new(b_from.y, b_to.y, a_from.y, a_to.y);
    let across = (ends_y - b_from.y) * normal.x - (ends_x - b_from.x) * normal.y;
    let (lows, highs) = (across.min(across.yxwz()), across.max(across.yxwz()));
    let (low, high) = (lows.max(lows.zwxy()).x, highs.min(highs.zwxy()).x);

    // Place each candidate on its edge, and lift it to the surface. `xxzz` gives each lane the
    // start of its edge, and `yyww` the end.
    let share = (Vec4::new(low, high, low, high) - across.xxzz()) / (across.yyww() - across.xxzz());
    // An edge along the normal gives NaN, which `max` turns to 0.
    let share = share.max(Vec4::ZERO).min(Vec4::ONE);
    let lift = Vec4::new(b.radius, b.radius, -a.radius, -a.radius);
    let place =
        |ends: Vec4, normal: f32| ends.xxzz() + (ends.yyww() - ends.xxzz()) * share + lift * normal;
    let (x, y) = (place(ends_x, normal.x), place(ends_y, normal.y));

    // A candidate is good if the surfaces meet at its end, and it is in the other shape. The slack
    // for that is double `POINT_SLACK`, the share of the coordinates that `clip_points` allows in
    // `f64`, as these candidates carry `f32` rounding. It is still at most half of the tolerance e.
    let largest_coordinate = greatest_lane(ends_x.abs().max(ends_y.abs()));
    let slack = (largest_coordinate + a.radius + b.radius) * (2.0 * POINT_SLACK) as f32;
    let depths = (x - x.zwxy()) * normal.x + (y - y.zwxy()) * normal.y;
    let meeting = depths.xyxy().cmpge(Vec4::splat(-slack)).bitmask();
    let contained = a.contains_two(x, y, slack) | (b.contains_two(x.zwzw(), y.zwzw(), slack) << 2);
    // A span of no width has only one end.
    let ends = select_unpredictable(high - low > slack, ALL_LANES, LOW_END);
    let good = meeting & contained & ends;

    // The remainders change nothing, and spare the bounds checks.
    let [first, second] = LANES_TO_TAKE[good as usize % 16].both(usize::from);
    let candidate = |lane: usize| Point::new(x.as_ref()[lane], y.as_ref()[lane]);
    (good != 0).then(|| [candidate(first % 4), candidate(second % 4)])
}

/// For each set of good candidates in [`clip_in_lanes`], the lanes of the two contact points. Each
/// end takes its candidate on `b` before that on `a`, and the other end's if neither is good. A
/// table spares the branches.
const LANES_TO_TAKE: [[u8; 2]; 16] = {
    let mut table = [[0; 2]; 16];
    let mut good = 1;
    while good < table.len() {
        let at_low = good as u32 & LOW_END;
        let at_high = good as u32 & HIGH_END;
        let first = if at_low == 0 { at_high } else { at_low };
        let second = if at_high == 0 { at_low } else { at_high };
        table[good] = [first.trailing_zeros() as u8, second.trailing_zeros() as u8];
        good += 1;
    }
    table
};

// -------------------------------------------------------------------------------------------------
// The exact fallback

/// Returns the contact of two shapes, of which one is a convex polygon that the filter for contacts
/// has refused, as it does any of more than eight vertices. The overlap filter takes up to 16, so
/// it may still spare the exact test. Both shapes must be small and convex.
#[cold]
#[inline(never)]
fn contact_of_many_vertices(a: &dyn AsShape, b: &dyn AsShape) -> Option<Contact> {
    let (a, b) = (&a.as_shape(), &b.as_shape());
    let penetrates = any_overlap(a, b);
    if penetrates == Some(false) {
        return None;
    }
    let mut corners = Default::default();
    let (own, other) = valid_pair(a, b, &mut corners)?;
    if penetrates.is_some() { contact_in_f64(&own, &other) } else { parts_contact(own, other) }
}

/// Returns the contact of two shapes that no filter has settled: a closed form was unsure, or a
/// shape is flat or invalid. Both must be small and convex.
#[cold]
#[inline(never)]
fn contact_exactly(a: &dyn AsShape, b: &dyn AsShape) -> Option<Contact> {
    let (a, b) = (&a.as_shape(), &b.as_shape());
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
        Some(contact_along_axis(&pair, axis))
    } else {
        parts_contact(*a, *b)
    }
}

/// Returns the contact of two valid parts. Whether there is one, and whether its depth is above 0,
/// are both exact.
#[inline(never)]
pub fn parts_contact(a: Convex<'_>, b: Convex<'_>) -> Option<Contact> {
    let penetrates = parts_penetrate(a, b);
    if !penetrates && !parts_intersect(a, b) {
        return None;
    }
    let pair = ConvexPair::new(a, b);
    let contact = contact_along_axis(&pair, pair.axis());
    Some(if penetrates { contact } else { Contact { depth: 0.0, ..contact } })
}

/// Returns the contact along the axis from [`ConvexPair::axis`], with a depth above 0. The shapes
/// must intersect, and have no translation. If clipping finds no point, any shared one is used.
#[inline(never)]
fn contact_along_axis(pair: &ConvexPair<'_>, axis: Axis) -> Contact {
    let points = clip_points(pair, axis.normal).unwrap_or_else(|| [to_f32(pair.common_point()); 2]);
    Contact::along(pair.radius_sum(), axis, points)
}
