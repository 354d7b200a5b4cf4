//! The floating-point filter for overlap and distance: whether two shapes surely penetrate or are
//! surely apart, and how far apart their cores are.
//!
//! The general algorithm is [`separating_axis_test`]. Two cores overlap unless an edge of one has
//! all the other's vertices outside it (the separating axis theorem). If they do not overlap, their
//! distance is the least from a vertex to an edge. So every vertex of each core is tested against
//! the other's edges, four edges at a time, and each sign is trusted only outside its error bound.
//!
//! ```text
//!          +-------+
//!          |   a   |
//!          +---+---+
//!     - - - - -:- - - - -     every vertex of b is outside the bottom edge of a,
//!              + <- nearest   so that edge separates the cores
//!             / \
//!            / b \
//!           +-----+
//! ```
//!
//! Commoner pairs have shorter code, and [`overlap_by_kinds`] chooses among it all:
//!
//! - Discs, segments, capsules and boxes have closed forms: the textbook formulas, with an error
//!   bound. A *disc* is a circle or a point.
//! - A disc and a polygon need only the disc's centre against the polygon's edges.
//!
//! Coordinates are not checked in advance. A NaN or an infinity spreads to the error bound or to
//! the size, and then fails the comparison that would make the result sure. Conditions are joined
//! with `&` and `|`, since a branch on each could not be predicted.
//!
//! An unsure result says nothing about the shapes, and the caller then runs exact code. These names
//! come from other files:
//!
//! | Name | Is |
//! |---|---|
//! | a view's `points` | a plain shape's vertices, with an `Aabb`'s min at 0 and its max at 2 |
//! | [`EdgeQuad`] | four edges, from `(x, y)` along `(dx, dy)`. Spare lanes repeat real edges. |
//! | `PackedCore<1>` | a core of *few* vertices, one to four, as one quad |
//! | [`CoreEdges`] | either that, or the slice of a convex polygon, which may have *many* |
//! | `*_ERROR` | a bound on a rounding error, as a share of the lengths that it is multiplied by |
//! | [`UNDERFLOW`] | what a bound adds for underflow, as it does `f32::MIN_POSITIVE` |
//! | [`SAFE_SIZES`] | the sizes of a pair at which overflow and underflow cannot spoil a bound |
//!
//! A set of lanes is a `u32` with a bit for each. `radius_sum` is the sum of the two shapes' radii,
//! and `(wx, wy)` is the vector to a point from the start of each edge.

use super::error_bounds::{
    DISTANCE_ERROR, POINT_ERROR, SAFE_SIZES, SEGMENT_ERROR, UNDERFLOW, UNIT_ROUNDOFF,
};
use super::lanes::{ALL_LANES, CoreEdges, CoreLayout, EdgeQuad, PackedCore};
use crate::math::exact::CROSS_ERROR;
use crate::math::{Both, lane_sum, max, min};
use crate::shape::{Convex, Kind, Point, ShapeRef};
use glam::{Vec2, Vec4, Vec4Swizzles};

/// What the filter finds: `(penetrates, squared_distance)`.
///
/// - `penetrates` is `Some(true)` if the shapes surely penetrate, `Some(false)` if they surely do
///   not even touch, and `None` if the filter is unsure.
/// - `squared_distance` is between the cores, and is 0 if they overlap. It has a meaning only if
///   the filter is sure and was asked for the distance.
///
/// It is a bare pair of scalars so that it is returned in two registers.
pub(super) type FilteredOverlap = (Option<bool>, f32);

/// The result that leaves a pair to the exact code.
const UNSURE: FilteredOverlap = (None, 0.0);

/// The value of `needs_distance` that asks for the distance between the cores too.
pub(super) const WITH_DISTANCE: bool = true;

/// The value of `needs_distance` that asks only whether the shapes overlap, which takes less work
/// if both are sharp.
pub(super) const WITHOUT_DISTANCE: bool = false;

// Entry points

/// Runs the filter that suits the kinds of two shapes. It is unsure unless both are valid, small
/// and convex. On concrete types the choice folds away, since this is inlined.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn overlap_by_kinds(
    a: &ShapeRef<'_>,
    b: &ShapeRef<'_>,
    needs_distance: bool,
) -> FilteredOverlap {
    use Kind::{Aabb, Capsule, Circle, Point, Segment};
    // The order makes no difference, and putting any disc first halves the cases.
    let (a, b) = if matches!(b.kind, Point | Circle) { (b, a) } else { (a, b) };
    match (a.kind, b.kind) {
        (Point | Circle, Point | Circle) => overlap_discs(a, b),
        (Point | Circle, Segment | Capsule) => overlap_disc_segment(a, b),
        (Segment, Segment) if !needs_distance => overlap_segments(a, b),
        (Segment | Capsule, Segment | Capsule) => overlap_capsules(a, b),
        (Point | Circle | Aabb, Aabb) => overlap_boxes(a, b),
        (Point | Circle, _) => overlap_disc_polygon(a, b, needs_distance),
        _ => overlap_polygons(a, b, needs_distance),
    }
}

/// As [`overlap_by_kinds`], compiled once for all kinds of shape and for both questions.
#[inline(never)]
pub(super) fn overlap_of_any_kinds(
    a: &ShapeRef<'_>,
    b: &ShapeRef<'_>,
    needs_distance: bool,
) -> FilteredOverlap {
    overlap_by_kinds(a, b, needs_distance)
}

/// Returns whether two parts surely penetrate or surely do not even touch. It is always unsure of a
/// part with over four vertices or a negative radius.
///
/// It is for a caller that has no views, and so no kinds to choose by. The vertices of each part
/// must be counter-clockwise.
pub(super) fn overlap_parts(a: Convex<'_>, b: Convex<'_>) -> Option<bool> {
    let is_supported = a.vertices.len().max(b.vertices.len()) <= 4 && a.radius.min(b.radius) >= 0.0;
    if !is_supported {
        return None;
    }
    let own = PackedCore::of_slice(a.vertices);
    let other = PackedCore::of_slice(b.vertices);
    let radius_sum = a.radius + b.radius;
    let (penetrates, _) = if radius_sum == 0.0 {
        overlap_few_few_sharp(&own, &other)
    } else {
        overlap_few_few_with_distance(&own, &other, radius_sum)
    };
    penetrates
}

// Closed forms

/// The filter for two discs. It always gives the distance.
#[inline(always)]
pub(super) fn overlap_discs(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> FilteredOverlap {
    let Some(radius_sum) = safe_radius_sum(a, b) else { return UNSURE };
    let squared = a.points[0].distance_squared(b.points[0]);
    compare_squares(squared, radius_sum, squared * POINT_ERROR)
}

/// As [`overlap_discs`] in fewer instructions, for a caller that needs no distance and may take an
/// invalid shape as apart.
///
/// It compares the two squares as integers. Floats that are not negative are in the order of their
/// bits, with infinity and NaN last, and the difference of their bits counts the floats between.
#[inline(always)]
pub(super) fn overlap_discs_by_bits(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    /// The error bound in float steps, each of which is at least `UNIT_ROUNDOFF` of the value.
    const STEPS: u32 = (POINT_ERROR / UNIT_ROUNDOFF) as u32;
    let squared = a.points[0].distance_squared(b.points[0]).to_bits();
    let radius_sum = safe_radius_sum(a, b)?;
    let limit = (radius_sum * radius_sum).to_bits();
    // This is |squared - limit| > STEPS, in one comparison.
    let is_sure = squared.wrapping_sub(limit).wrapping_add(STEPS) > 2 * STEPS;
    is_sure.then_some(squared < limit)
}

/// The filter for a disc and a segment or a capsule. It always gives the distance.
///
/// It measures one edge where [`EdgeQuad::squared_gaps`] takes four. Without it, these pairs take
/// about 1.8 times as long.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn overlap_disc_segment(disc: &ShapeRef<'_>, segment: &ShapeRef<'_>) -> FilteredOverlap {
    let Some(radius_sum) = safe_radius_sum(disc, segment) else { return UNSURE };
    let along = segment.points[1] - segment.points[0];
    let to_center = disc.points[0] - segment.points[0];
    let length_squared = along.dot(along);
    let gap = gap_from_segment(disc, segment);
    let squared = gap.dot(gap);
    // The length is in the bound so that the bound overflows whenever anything else does.
    let error = (to_center.dot(to_center) + length_squared) * SEGMENT_ERROR;
    compare_squares(squared, radius_sum, error)
}

/// Returns the vector to a disc's centre from the nearest point of a segment, or of a capsule's
/// core. The filter for closest points uses it too. It checks nothing, so the result can be trusted
/// only if [`overlap_disc_segment`] is sure of the pair.
#[inline(always)]
pub(super) fn gap_from_segment(disc: &ShapeRef<'_>, segment: &ShapeRef<'_>) -> Vec2 {
    let along = segment.points[1] - segment.points[0];
    let to_center = disc.points[0] - segment.points[0];
    // A segment of no length gives NaN, which `max` turns to 0.
    let share = min(max(to_center.dot(along) / along.dot(along), 0.0), 1.0);
    to_center - along * share
}

/// With the ends of two segments in the four lanes, the lanes of each segment's first end. A fact
/// about both ends of a segment is gathered in that lane's bit.
const BOTH_SEGMENTS: u32 = 0b0101;

/// The filter for two segments, which cross if each has its ends on opposite sides of the other. It
/// gives no distance and ignores any radius, which makes it shorter than [`overlap_capsules`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn overlap_segments(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> FilteredOverlap {
    let ([p, q, ..], [r, s, ..]) = (a.points, b.points);
    let ends_x = Vec4::new(p.x, q.x, r.x, s.x);
    let ends_y = Vec4::new(p.y, q.y, r.y, s.y);
    // The two terms of the cross product that gives each end's side of the other segment.
    let plus = (ends_x.wwyy() - ends_x.zzxx()) * (ends_y - ends_y.zzxx());
    let minus = (ends_y.wwyy() - ends_y.zzxx()) * (ends_x - ends_x.zzxx());
    let error = (plus.abs() + minus.abs()) * CROSS_ERROR + f32::MIN_POSITIVE;
    let is_sure = (plus - minus).abs().cmpgt(error).all();
    let left = plus.cmpgt(minus).bitmask();
    let straddling = (left ^ (left >> 1)) & BOTH_SEGMENTS;
    (is_sure.then_some(straddling == BOTH_SEGMENTS), 0.0)
}

/// The filter for two shapes that are each a segment or a capsule. It always gives the distance.
#[inline(always)]
pub(super) fn overlap_capsules(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> FilteredOverlap {
    let Some(radius_sum) = safe_radius_sum(a, b) else { return UNSURE };
    let ([p, q, ..], [r, s, ..]) = (a.points, b.points);
    overlap_capsule_ends(Vec4::new(p.x, q.x, r.x, s.x), Vec4::new(p.y, q.y, r.y, s.y), radius_sum)
}

/// The body of [`overlap_capsules`], for lanes that hold the two ends of one core and then those of
/// the other. The cores cross, or else are nearest at one of the four ends, so each lane tests its
/// end against the other core. `radius_sum` must come from [`safe_radius_sum`].
#[inline]
fn overlap_capsule_ends(ends_x: Vec4, ends_y: Vec4, radius_sum: f32) -> FilteredOverlap {
    // Each lane gets the segment that its end is not on.
    let edges @ EdgeQuad { x, y, dx, dy } = EdgeQuad::opposite(ends_x, ends_y);
    let (wx, wy) = (ends_x - x, ends_y - y);
    let size = (wx.abs() + wy.abs()) + (dx.abs() + dy.abs()) + radius_sum;

    let side = dx * wy - dy * wx;
    let side_error = (dx.abs() + dy.abs()) * size * CROSS_ERROR + f32::MIN_POSITIVE;
    let left = side.cmpgt(side_error).bitmask();
    let right = side.cmplt(-side_error).bitmask();
    // The segments whose ends are surely on opposite sides of the other, and surely on one side.
    let straddling = ((left & (right >> 1)) | (right & (left >> 1))) & BOTH_SEGMENTS;
    let one_sided = ((left & (left >> 1)) | (right & (right >> 1))) & BOTH_SEGMENTS;

    let squared = edges.squared_gaps(wx, wy);
    let error = size * DISTANCE_ERROR;
    // As in `surely_near_or_far`, the square of `near` keeps its sign.
    let (near, far) = (radius_sum - error, radius_sum + error);
    let penetrates = (straddling == BOTH_SEGMENTS) | squared.cmplt(near * near.abs()).any();
    let is_apart = (one_sided != 0) & squared.cmpgt(far * far).all();
    let is_safe =
        (size.cmpge(Vec4::splat(SAFE_SIZES.start)) & size.cmplt(Vec4::splat(SAFE_SIZES.end))).all();
    let is_sure = is_safe & (penetrates != is_apart);
    // Times 0b11 copies each segment's bit to the lane of its second end.
    (is_sure.then_some(penetrates), least_unless_overlapping(squared, straddling * 0b11))
}

/// The filter for two shapes that are each an `Aabb` or a disc. It always gives the distance.
///
/// The gap on each axis has one rounding, as between two points, so it has the same error bound.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn overlap_boxes(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> FilteredOverlap {
    let Some(radius_sum) = safe_radius_sum(a, b) else { return UNSURE };
    let (low, high) = box_corners(a, b);
    let sizes = high - low;
    // How far `a` is beyond `b` in x and in y, and then how far `b` is beyond `a`.
    let separations = low - high.zwxy();
    let gap = separations.max(separations.zwxy()).max(Vec4::ZERO);
    let squared = gap.x * gap.x + gap.y * gap.y;
    let excess = squared - radius_sum * radius_sum;
    // Zero times a size that is not finite is NaN, which fails as a negative size does.
    let is_valid = (sizes * 0.0).cmple(sizes).all();
    let cores_overlap = separations.cmplt(Vec4::ZERO).all();
    let penetrates = cores_overlap | excess.is_sign_negative();
    let is_sure = is_valid & (cores_overlap | (excess.abs() > squared * POINT_ERROR + UNDERFLOW));
    (is_sure.then_some(penetrates), squared)
}

/// Whether two shapes that are each an `Aabb` or a point are valid and intersect. Comparisons do
/// not round, so this is exact, and `intersects` needs no fallback even for boxes that only touch.
#[inline(always)]
pub fn boxes_intersect(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    let (low, high) = box_corners(a, b);
    // Each min must be at most its own max and the other's. Zero times a field that is not finite
    // is NaN, which fails the lane.
    (low + low * 0.0 * high).cmple(high.min(high.zwxy())).all()
}

/// Whether two shapes that are each an `Aabb` or a point are both valid: finite, and with no min
/// above its max. It is for a caller that answers by comparisons alone, and so has no error bound
/// to catch an invalid shape.
#[inline(always)]
pub fn are_valid_boxes(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    let (low, high) = box_corners(a, b);
    // Zero times a field that is not finite is NaN, which fails the lane.
    (low + low * 0.0 * high).cmple(high).all()
}

/// Returns the least corners of two cores, and then their greatest, each as `[a.x, a.y, b.x, b.y]`.
/// Each shape must be an `Aabb` or a disc, whose view repeats its centre for every corner.
/// In this form, one comparison covers both axes of both shapes.
#[inline(always)]
fn box_corners(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> (Vec4, Vec4) {
    let join = |a: Point, b: Point| Vec4::new(a.x, a.y, b.x, b.y);
    (join(a.points[0], b.points[0]), join(a.points[2], b.points[2]))
}

// A disc and a polygon

/// The filter for a disc and a triangle, an `Obb` or a convex polygon. It is unsure of a collapsed
/// `Obb`, of a polygon that is not small and convex, and of a negative radius, which is invalid.
#[cfg_attr(not(debug_assertions), inline(always))]
fn overlap_disc_polygon(
    disc: &ShapeRef<'_>,
    polygon: &ShapeRef<'_>,
    needs_distance: bool,
) -> FilteredOverlap {
    /// Measures a plain shape, and drops the gap. The compiler may inline it or share it.
    #[inline]
    fn with_packed(center: Point, radius_sum: f32, core: &PackedCore<1>) -> FilteredOverlap {
        let (overlap, _) = measure_disc_polygon(center, *core, radius_sum);
        overlap
    }

    /// For a convex polygon's own vertices. It has loops, so all callers share one copy. Unless
    /// `needs_distance` is set, both shapes must be sharp.
    #[inline(never)]
    fn with_slice(
        center: Point,
        radius_sum: f32,
        core: &[Point],
        needs_distance: bool,
    ) -> FilteredOverlap {
        if needs_distance {
            let (overlap, _) = measure_disc_polygon(center, core, radius_sum);
            overlap
        } else {
            (is_point_in_core(center, core), 0.0)
        }
    }

    let center = disc.points[0];
    let radius_sum = disc.radius + polygon.radius;
    // With a radius, even a yes or no depends on the distance. The disc's kind is tested, and not
    // its radius, because the kind is known at compile time.
    let needs_distance =
        needs_distance || matches!(disc.kind, Kind::Circle) || polygon.radius != 0.0;
    match (pack_in_given_order(polygon), polygon.borrowed()) {
        _ if disc.radius < 0.0 => UNSURE,
        (Some(core), _) if needs_distance => with_packed(center, radius_sum, &core),
        (Some(core), _) => (is_point_in_core(center, core), 0.0),
        (_, Some(core)) => with_slice(center, radius_sum, core, needs_distance),
        _ => UNSURE,
    }
}

/// Packs the core of a triangle or of a *regular* `Obb`, which is one that has not collapsed: each
/// corner turns strictly left. Any other shape gives `None`.
///
/// Unlike [`CoreLayout::of`], this leaves a clockwise triangle as it is. The tests of a disc take
/// either winding, so they need not wait for it to be found.
#[inline(always)]
pub(super) fn pack_in_given_order(shape: &ShapeRef<'_>) -> Option<PackedCore<1>> {
    match shape.kind {
        Kind::Triangle => Some(PackedCore::of_few(shape.points, 3)),
        Kind::Obb { regular: true } => Some(PackedCore::of_few(shape.points, 4)),
        _ => None,
    }
}

/// Returns whether a point is inside a core of either winding, which it is if it is on the same
/// side of every edge. It is `None` if the side of any edge is in doubt.
///
/// This is the whole filter for a point and a sharp polygon, when no distance is needed.
#[inline(always)]
fn is_point_in_core(point: Point, core: impl CoreEdges) -> Option<bool> {
    // The lanes in which every quad so far, or some quad, has the property.
    let mut all_sure = ALL_LANES;
    let mut some_right = 0;
    let mut all_right = ALL_LANES;
    core.for_each_quad(
        #[inline(always)]
        |_, edges| {
            let (side, error) = edges.side(point);
            all_sure &= side.abs().cmpgt(error).bitmask();
            some_right |= side.is_negative_bitmask();
            all_right &= side.is_negative_bitmask();
        },
    );
    (all_sure == ALL_LANES).then_some((some_right == 0) | (all_right == ALL_LANES))
}

/// The filter for a disc and a core of either winding, with the distance.
///
/// It also returns the gap: the vector to the centre from the nearest point of the core, which is
/// zero if the centre is inside. Where a caller drops the gap, the compiler drops the work for it.
/// Only the filter for closest points keeps it, and it has a meaning only if the result is sure.
/// The caller must check that neither radius is negative.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn measure_disc_polygon(
    center: Point,
    core: impl CoreEdges,
    radius_sum: f32,
) -> (FilteredOverlap, Vec2) {
    // The lanes in which some quad so far, or every quad, surely has the property.
    let (mut some_left, mut some_right, mut some_near) = (0, 0, 0);
    let (mut all_left, mut all_right) = (ALL_LANES, ALL_LANES);
    let (mut all_far, mut all_safe) = (ALL_LANES, ALL_LANES);
    // The shortest gap in each lane, and its squared length.
    let mut nearest_gaps = [Vec4::ZERO; 2];
    let mut nearest = Vec4::MAX;
    core.for_each_quad(
        #[inline(always)]
        |first_edge, edges @ EdgeQuad { x, y, dx, dy }| {
            let (wx, wy) = (center.x - x, center.y - y);
            let (side, side_error) = edges.side(center);
            let left = side.cmpgt(side_error).bitmask();
            let right = side.cmplt(-side_error).bitmask();
            some_left |= left;
            some_right |= right;
            all_left &= left;
            all_right &= right;

            // Adding the least safe size spares a test against it.
            let size =
                (wx.abs() + wy.abs()) + (dx.abs() + dy.abs()) + (radius_sum + SAFE_SIZES.start);
            let [gap_x, gap_y] = edges.gaps(wx, wy);
            let error = size * DISTANCE_ERROR;
            let squared = gap_x * gap_x + gap_y * gap_y;
            let (near, far) = (radius_sum - error, radius_sum + error);
            some_near |= squared.cmplt(near * near.abs()).bitmask();
            all_far &= squared.cmpgt(far * far).bitmask();
            all_safe &= size.cmplt(Vec4::splat(SAFE_SIZES.end)).bitmask();

            // The first quad needs no selection, so a packed core has none at all.
            let nearer = |new, old| {
                if first_edge == 0 { new } else { Vec4::select(squared.cmplt(nearest), new, old) }
            };
            nearest_gaps = [nearer(gap_x, nearest_gaps[0]), nearer(gap_y, nearest_gaps[1])];
            nearest = nearest.min(squared);
        },
    );

    // This is `ALL_LANES` if either is, which means that the centre is surely inside.
    let same_side = all_left.max(all_right);
    let penetrates = (same_side == ALL_LANES) | (some_near != 0);
    // A centre that is left of one edge and right of another is outside, whatever the winding.
    let is_apart = (some_left != 0) & (some_right != 0) & (all_far == ALL_LANES);
    let is_sure = (all_safe == ALL_LANES) & (penetrates != is_apart);
    let squared = least_unless_overlapping(nearest, same_side);
    // If the centre is inside, no lane has that length, and a fifth lane of zero is chosen.
    let lane = (nearest.cmpeq(Vec4::splat(squared)).bitmask() | 1 << 4).trailing_zeros() as usize;
    let [x, y] = nearest_gaps.both(|lanes| [lanes.x, lanes.y, lanes.z, lanes.w, 0.0][lane]);
    ((is_sure.then_some(penetrates), squared), Vec2::new(x, y))
}

// Two polygons

/// The filter for any two small convex shapes of which neither is a disc.
///
/// Only the packing is inlined, since it must be done while the vertices are still in registers.
/// The test itself is in the four shared functions that follow.
#[cfg_attr(not(debug_assertions), inline(always))]
fn overlap_polygons(a: &ShapeRef<'_>, b: &ShapeRef<'_>, needs_distance: bool) -> FilteredOverlap {
    let is_round = |shape: &ShapeRef<'_>| matches!(shape.kind, Kind::Capsule) || shape.radius > 0.0;
    let radius_sum = a.radius + b.radius;
    // With a radius, even a yes or no depends on the distance.
    let needs_distance = needs_distance || is_round(a) || is_round(b);
    // A layout is a counter-clockwise core, in `few` or in `many`. There is none for a shape that
    // is not small and convex, nor for some flat or invalid ones.
    let (Some(a), Some(b)) = (CoreLayout::of(a, Convex::SMALL), CoreLayout::of(b, Convex::SMALL))
    else {
        return UNSURE;
    };
    match (a.is_few(), b.is_few()) {
        (true, true) if needs_distance => overlap_few_few_with_distance(&a.few, &b.few, radius_sum),
        (true, true) => overlap_few_few_sharp(&a.few, &b.few),
        (true, false) => overlap_few_many(&a.few, b.many, radius_sum, needs_distance),
        (false, true) => overlap_few_many(&b.few, a.many, radius_sum, needs_distance),
        (false, false) => overlap_many_many(a.many, b.many, radius_sum, needs_distance),
    }
}

/// The [`separating_axis_test`] of two sharp shapes of up to four vertices, with no distance.
#[inline(never)]
fn overlap_few_few_sharp(a: &PackedCore<1>, b: &PackedCore<1>) -> FilteredOverlap {
    separating_axis_test(*a, *b, 0.0, WITHOUT_DISTANCE)
}

/// The [`separating_axis_test`] of two shapes of up to four vertices, with the distance.
#[inline(never)]
fn overlap_few_few_with_distance(
    a: &PackedCore<1>,
    b: &PackedCore<1>,
    radius_sum: f32,
) -> FilteredOverlap {
    separating_axis_test(*a, *b, radius_sum, WITH_DISTANCE)
}

/// The [`separating_axis_test`] of a shape of up to four vertices and a larger one. It holds a copy
/// for each value of `needs_distance`, so that the loops do not test that.
#[inline(never)]
fn overlap_few_many(
    a: &PackedCore<1>,
    b: &[Point],
    radius_sum: f32,
    needs_distance: bool,
) -> FilteredOverlap {
    if needs_distance {
        separating_axis_test(*a, b, radius_sum, WITH_DISTANCE)
    } else {
        separating_axis_test(*a, b, 0.0, WITHOUT_DISTANCE)
    }
}

/// The [`separating_axis_test`] of two shapes of over four vertices.
#[inline(never)]
fn overlap_many_many(
    a: &[Point],
    b: &[Point],
    radius_sum: f32,
    needs_distance: bool,
) -> FilteredOverlap {
    separating_axis_test(a, b, radius_sum, needs_distance)
}

/// The general filter, which tests every vertex of each core against every edge of the other.
///
/// The cores must be counter-clockwise. Unless `needs_distance` is set, the shapes must be sharp.
#[cfg_attr(not(debug_assertions), inline(always))]
fn separating_axis_test(
    a: impl CoreEdges,
    b: impl CoreEdges,
    radius_sum: f32,
    needs_distance: bool,
) -> FilteredOverlap {
    let origin = b.first_vertex();
    let size = lane_sum(a.taxicab_sums(origin) + b.taxicab_sums(origin)) + radius_sum;

    let mut tally = EdgeTally {
        size,
        needs_distance,
        some_separate: 0,
        all_crossed: ALL_LANES,
        nearest: Vec4::MAX,
    };
    tally.add_all(a, b);
    tally.add_all(b, a);

    let squared = least_unless_overlapping(tally.nearest, tally.all_crossed);
    let (is_near, is_far) = surely_near_or_far(squared, radius_sum, size);
    let penetrates = (tally.all_crossed == ALL_LANES) | (needs_distance & is_near);
    let is_apart = (tally.some_separate != 0) & (!needs_distance | is_far);
    let is_sure = SAFE_SIZES.contains(&size) & (penetrates != is_apart);
    (is_sure.then_some(penetrates), squared)
}

/// What [`separating_axis_test`] has learned from the edges so far. The cores must be
/// counter-clockwise, and the tally proves an overlap only once the edges of both are in it.
struct EdgeTally {
    /// At least the taxicab distance between any two vertices, plus the radii.
    size: f32,
    /// Whether to keep `nearest`.
    needs_distance: bool,
    /// The lanes in which some edge surely has all the other core outside it.
    some_separate: u32,
    /// The lanes in which every edge surely has a vertex of the other core behind it.
    all_crossed: u32,
    /// The least squared distance in each lane from an edge to a vertex of the other core.
    nearest: Vec4,
}

impl EdgeTally {
    /// Tests all the edges of one core against all the vertices of the other.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_all(&mut self, core: impl CoreEdges, other: impl CoreEdges) {
        core.for_each_quad(
            #[inline(always)]
            |_, edges| self.add(edges, other),
        );
    }

    /// Tests four edges of one core against all the vertices of the other.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(&mut self, edges @ EdgeQuad { x, y, dx, dy }: EdgeQuad, other: impl CoreEdges) {
        // The height of the lowest vertex over each edge, times the edge's length. It is positive
        // outside the edge.
        let mut lowest = Vec4::MAX;
        other.for_each_vertex(
            #[inline(always)]
            |vertex_x, vertex_y| {
                let (wx, wy) = (vertex_x - x, vertex_y - y);
                lowest = lowest.min(wx * dy - wy * dx);
                if self.needs_distance {
                    self.nearest = self.nearest.min(edges.squared_gaps(wx, wy));
                }
            },
        );
        let error = (dx.abs() + dy.abs()) * (self.size * CROSS_ERROR) + f32::MIN_POSITIVE;
        self.some_separate |= lowest.cmpgt(error).bitmask();
        self.all_crossed &= lowest.cmplt(-error).bitmask();
    }
}

// Radii and distances

/// Returns a shape's radius, or -0.0 for a kind that is always sharp. Adding -0.0 changes no
/// number, so the compiler drops the addition, which it may not do for 0.0.
#[inline(always)]
pub(super) fn radius_to_add(shape: &ShapeRef<'_>) -> f32 {
    match shape.kind {
        Kind::Circle | Kind::Capsule | Kind::Composite(_) => shape.radius,
        _ => -0.0,
    }
}

/// Returns the sum of two shapes' radii, if both radii are valid and small enough to square. The
/// closed forms start with it, and are unsure of a pair that gives `None`.
#[inline(always)]
fn safe_radius_sum(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<f32> {
    (is_safe_radius(a.radius) && is_safe_radius(b.radius))
        .then_some(radius_to_add(a) + radius_to_add(b))
}

/// Whether a radius is from +0 to the greatest safe size. As bits, NaN and negative numbers are
/// above that, so it takes one comparison.
#[inline(always)]
fn is_safe_radius(radius: f32) -> bool {
    radius.to_bits() <= SAFE_SIZES.end.to_bits()
}

/// Decides a pair by the squared distance between its cores. `error` bounds the error of that
/// square less the squared radii, and `radius_sum` must come from [`safe_radius_sum`]. It is the
/// last step of the filters for two discs, and for a disc and a segment.
#[inline(always)]
fn compare_squares(squared: f32, radius_sum: f32, error: f32) -> FilteredOverlap {
    let excess = squared - radius_sum * radius_sum;
    let is_sure = excess.abs() > error + UNDERFLOW;
    (is_sure.then_some(excess.is_sign_negative()), squared)
}

/// Returns whether the distance between two cores is surely under the radii, and then whether it is
/// surely over. Both are `false` if it is too near to call. `squared` is the square of that
/// distance. `size` must be at least every length in the pair, and the results count only if it is
/// in [`SAFE_SIZES`].
#[inline(always)]
pub(super) fn surely_near_or_far(squared: f32, radius_sum: f32, size: f32) -> (bool, bool) {
    let near = radius_sum - size * DISTANCE_ERROR;
    let far = radius_sum + size * DISTANCE_ERROR;
    // The square of `near` keeps its sign, so that no distance is under a negative one.
    (squared < near * near.abs(), squared > far * far)
}

/// Returns the squared distance between two cores: the least lane of `squared`, or 0 if the cores
/// overlap, which the caller shows by passing [`ALL_LANES`] as `overlap_lanes`.
///
/// A branch on the overlap would be mispredicted half the time, so a `min` makes the choice.
#[inline(always)]
fn least_unless_overlapping(squared: Vec4, overlap_lanes: u32) -> f32 {
    let halves = squared.min(squared.zwxy());
    let least = halves.min(halves.yxwz()).x;
    // Any other set of four lanes is a smaller number, and gives at least `f32::MAX`.
    let zero_or_huge = (ALL_LANES as i32 - overlap_lanes as i32) as f32 * f32::MAX;
    min(least, zero_or_huge)
}
