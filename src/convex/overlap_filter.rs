//! Closed forms for the commonest pairs: the textbook formulas, with an error bound.
//!
//! A circle or a point against a polygon of either winding: the centre against four edges at a time.
//!
//! Any two small convex shapes: every vertex of each against four edges of the other at a time.
//!
//! The cores overlap unless an edge has all the other's vertices outside it (the separating axis
//! theorem), and if they do not, their distance is the least from a vertex to an edge.

use super::error_bounds::{DISTANCE_ERROR, POINT_ERROR, SEGMENT_ERROR, SIZES, U, UNDERFLOW};
use super::lanes::{
    Boundary, Core, Edges, Layout, UNSURE, Verdict, least_unless_inside, near_or_far,
};
use super::overlap::radius;
use crate::math::exact::CROSS_ERROR;
use crate::math::{Both, lane_sum, max, min};
use crate::shape::{Convex, Kind, Point, ShapeRef};
use glam::{Vec2, Vec4, Vec4Swizzles};

/// Whether a length is from +0 to 1e18, where its square is finite. As bits it is one comparison.
#[inline(always)]
fn is_ordinary(length: f32) -> bool {
    length.to_bits() <= 1e18_f32.to_bits()
}

/// The two radii together, if both are ordinary.
#[inline(always)]
fn radius_sum(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<f32> {
    (is_ordinary(a.radius) && is_ordinary(b.radius)).then_some(radius(a) + radius(b))
}

#[inline(always)]
fn compare_squares(squared: f32, radius_sum: f32, error: f32) -> Verdict {
    let excess = squared - radius_sum * radius_sum;
    ((excess.abs() > error + UNDERFLOW).then_some(excess.is_sign_negative()), squared)
}

#[inline(always)]
pub fn discs(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Verdict {
    let Some(radius_sum) = radius_sum(a, b) else { return UNSURE };
    let squared = a.points[0].distance_squared(b.points[0]);
    compare_squares(squared, radius_sum, squared * POINT_ERROR)
}

/// [`discs`] in fewer steps, for callers that may take an invalid shape as apart. Squares are in the
/// order of their bits, with infinity and NaN last, and a step between floats is at least u.
#[inline(always)]
pub fn discs_overlap(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<bool> {
    const STEPS: u32 = (POINT_ERROR / U) as u32;
    let squared = a.points[0].distance_squared(b.points[0]).to_bits();
    let limit = radius_sum(a, b).map(|radius_sum| radius_sum * radius_sum)?.to_bits();
    (squared.wrapping_sub(limit).wrapping_add(STEPS) > 2 * STEPS).then_some(squared < limit)
}

/// The vector to a disc's centre from the nearest point of a segment.
#[inline(always)]
pub fn gap_to_segment(disc: &ShapeRef<'_>, segment: &ShapeRef<'_>) -> Vec2 {
    let (along, to_center) =
        (segment.points[1] - segment.points[0], disc.points[0] - segment.points[0]);
    to_center - along * min(max(to_center.dot(along) / along.dot(along), 0.0), 1.0)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn disc_segment(disc: &ShapeRef<'_>, segment: &ShapeRef<'_>) -> Verdict {
    let Some(radius_sum) = radius_sum(disc, segment) else { return UNSURE };
    let (along, to_center) =
        (segment.points[1] - segment.points[0], disc.points[0] - segment.points[0]);
    let length_squared = along.dot(along);
    let gap = gap_to_segment(disc, segment);
    // The length is in the bound so that the bound overflows whenever anything else does.
    compare_squares(
        gap.dot(gap),
        radius_sum,
        (to_center.dot(to_center) + length_squared) * SEGMENT_ERROR,
    )
}

/// Two segments cross if each has its ends on opposite sides of the other.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn segments(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Verdict {
    let ([p, q, ..], [r, s, ..]) = (a.points, b.points);
    let (x, y) = (Vec4::new(p.x, q.x, r.x, s.x), Vec4::new(p.y, q.y, r.y, s.y));
    let (left, right) =
        ((x.wwyy() - x.zzxx()) * (y - y.zzxx()), (y.wwyy() - y.zzxx()) * (x - x.zzxx()));
    let is_clear = (left - right)
        .abs()
        .cmpgt((left.abs() + right.abs()) * CROSS_ERROR + f32::MIN_POSITIVE)
        .all();
    let sides = left.cmpgt(right).bitmask();
    (is_clear.then_some((sides ^ sides >> 1) & 0b101 == 0b101), 0.0)
}

/// Segments or capsules, whose cores cross or else are nearest at one of the four ends.
#[inline(always)]
pub fn capsules(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Verdict {
    let Some(radius_sum) = radius_sum(a, b) else { return UNSURE };
    let ([p, q, ..], [r, s, ..]) = (a.points, b.points);
    ends_to_edges(Vec4::new(p.x, q.x, r.x, s.x), Vec4::new(p.y, q.y, r.y, s.y), radius_sum)
}

/// Each lane is one end, against the other segment.
#[inline]
fn ends_to_edges(ends_x: Vec4, ends_y: Vec4, radius_sum: f32) -> Verdict {
    let edges @ Edges { x, y, dx, dy, .. } = Edges::opposite(ends_x, ends_y);
    let (wx, wy) = (ends_x - x, ends_y - y);
    let size = (wx.abs() + wy.abs()) + (dx.abs() + dy.abs()) + radius_sum;
    let (side, error) =
        (dx * wy - dy * wx, (dx.abs() + dy.abs()) * size * CROSS_ERROR + f32::MIN_POSITIVE);
    let (left, right) = (side.cmpgt(error).bitmask(), side.cmplt(-error).bitmask());
    let straddling = (left & right >> 1 | right & left >> 1) & 0b101;
    let one_sided = (left & left >> 1 | right & right >> 1) & 0b101;

    let (squared, error) = (edges.squared_gaps(wx, wy), size * DISTANCE_ERROR);
    let (near, far) = (radius_sum - error, radius_sum + error);
    let penetrating = (straddling == 0b101) | squared.cmplt(near * near.abs()).any();
    let apart = (one_sided != 0) & squared.cmpgt(far * far).all();
    let is_ordinary =
        (size.cmpge(Vec4::splat(SIZES.start)) & size.cmplt(Vec4::splat(SIZES.end))).all();
    (
        (is_ordinary & (penetrating != apart)).then_some(penetrating),
        least_unless_inside(squared, straddling * 3),
    )
}

/// The least corners of two shapes whose cores are boxes or points, and their greatest.
#[inline(always)]
fn corners(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> (Vec4, Vec4) {
    let join = |a: Point, b: Point| Vec4::new(a.x, a.y, b.x, b.y);
    (join(a.points[0], b.points[0]), join(a.points[2], b.points[2]))
}

/// Shapes whose cores are boxes or points. The gaps have one rounding, as between two points.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn boxes(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Verdict {
    let Some(radius_sum) = radius_sum(a, b) else { return UNSURE };
    let (low, high) = corners(a, b);
    let (size, gaps) = (high - low, low - high.zwxy());
    let gap = gaps.max(gaps.zwxy()).max(Vec4::ZERO);
    let squared = gap.x * gap.x + gap.y * gap.y;
    let excess = squared - radius_sum * radius_sum;
    let is_valid = (size * 0.0).cmple(size).all();
    let overlapping = gaps.cmplt(Vec4::ZERO).all();
    let penetrating = overlapping | excess.is_sign_negative();
    let is_clear = is_valid & (overlapping | (excess.abs() > squared * POINT_ERROR + UNDERFLOW));
    (is_clear.then_some(penetrating), squared)
}

#[inline(always)]
pub fn are_valid_boxes(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    let (low, high) = corners(a, b);
    (low + low * 0.0 * high).cmple(high).all()
}

/// Whether two boxes or points intersect. Comparisons do not round,
/// so this is the final answer.
#[inline(always)]
pub fn boxes_intersect(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    let (low, high) = corners(a, b);
    // Each min must be at most its own max and the other's. Zero times a field that is not
    // finite is NaN, which fails the lane.
    (low + low * 0.0 * high).cmple(high.min(high.zwxy())).all()
}

/// The edges of a shape whose winding need not be found first.
#[inline(always)]
pub fn unwound(shape: &ShapeRef<'_>) -> Option<Boundary<1>> {
    match shape.kind {
        Kind::Triangle => Some(Boundary::of_few(shape.points, 3)),
        Kind::Obb { regular: true } => Some(Boundary::of_few(shape.points, 4)),
        _ => None,
    }
}

/// For a disc and a shape that has no closed form.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn disc_verdict(disc: &ShapeRef<'_>, other: &ShapeRef<'_>, measure: bool) -> Verdict {
    #[inline]
    fn of_few(center: Point, radius_sum: f32, core: &Boundary<1>) -> Verdict {
        disc_survey(center, *core, radius_sum).0
    }
    #[inline(never)]
    fn of_many(center: Point, radius_sum: f32, core: &[Point], measure: bool) -> Verdict {
        if measure { disc_survey(center, core, radius_sum).0 } else { (holds(core, center), 0.0) }
    }
    let (center, radius_sum) = (disc.points[0], disc.radius + other.radius);
    let measure = measure || matches!(disc.kind, Kind::Circle) || other.radius != 0.0;
    match (unwound(other), other.borrowed()) {
        _ if disc.radius < 0.0 => UNSURE,
        (Some(core), _) if measure => of_few(center, radius_sum, &core),
        (Some(core), _) => (holds(core, center), 0.0),
        (_, Some(core)) => of_many(center, radius_sum, core, measure),
        _ => UNSURE,
    }
}

/// A point is inside if it is on the same side of every edge.
#[inline(always)]
fn holds(core: impl Core, point: Point) -> Option<bool> {
    let (mut clear, mut some_right, mut all_right) = (0b1111, 0, 0b1111);
    core.for_each_quad(
        #[inline(always)]
        |_, edges| {
            let (side, error) = edges.side(point);
            clear &= side.abs().cmpgt(error).bitmask();
            some_right |= side.is_negative_bitmask();
            all_right &= side.is_negative_bitmask();
        },
    );
    (clear == 0b1111).then_some((some_right == 0) | (all_right == 0b1111))
}

/// With the verdict comes the gap to the centre from the nearest point of the edges.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn disc_survey(center: Point, core: impl Core, radius_sum: f32) -> (Verdict, Vec2) {
    // Bits for the lanes in which some edge, or every edge, surely has that property.
    let (mut some_left, mut some_right, mut some_near) = (0, 0, 0);
    let (mut all_left, mut all_right, mut all_far, mut all_ordinary) =
        (0b1111, 0b1111, 0b1111, 0b1111);
    let (mut nearest, mut gaps) = (Vec4::MAX, [Vec4::ZERO; 2]);
    core.for_each_quad(
        #[inline(always)]
        |first, edges @ Edges { x, y, dx, dy }| {
            let (wx, wy, (side, error)) = (center.x - x, center.y - y, edges.side(center));
            let (left, right) = (side.cmpgt(error).bitmask(), side.cmplt(-error).bitmask());
            (some_left, some_right) = (some_left | left, some_right | right);
            (all_left, all_right) = (all_left & left, all_right & right);
            let size = (wx.abs() + wy.abs()) + (dx.abs() + dy.abs()) + (radius_sum + SIZES.start);
            let ([x, y], error) = (edges.gaps(wx, wy), size * DISTANCE_ERROR);
            let (squared, near, far) = (x * x + y * y, radius_sum - error, radius_sum + error);
            some_near |= squared.cmplt(near * near.abs()).bitmask();
            all_far &= squared.cmpgt(far * far).bitmask();
            all_ordinary &= size.cmplt(Vec4::splat(SIZES.end)).bitmask();
            let nearer = |new, old| {
                if first == 0 { new } else { Vec4::select(squared.cmplt(nearest), new, old) }
            };
            (gaps, nearest) = ([nearer(x, gaps[0]), nearer(y, gaps[1])], nearest.min(squared));
        },
    );
    let inside = all_left.max(all_right);
    let penetrating = (inside == 0b1111) | (some_near != 0);
    let apart = (some_left != 0) & (some_right != 0) & (all_far == 0b1111);
    let is_clear = (all_ordinary == 0b1111) & (penetrating != apart);
    let squared = least_unless_inside(nearest, inside);
    // Inside, no lane has that length, and the gap is the zero after them.
    let lane = (nearest.cmpeq(Vec4::splat(squared)).bitmask() | 1 << 4).trailing_zeros() as usize;
    let [x, y] = gaps.both(|lanes| [lanes.x, lanes.y, lanes.z, lanes.w, 0.0][lane]);
    ((is_clear.then_some(penetrating), squared), Vec2::new(x, y))
}

struct Survey {
    /// At least the taxicab distance between any two vertices, plus the radii.
    size: f32,
    measure: bool,
    /// The lanes in which an edge surely separates the cores.
    separating: u32,
    /// The lanes in which every edge surely fails to.
    crossed: u32,
    /// If `measure`, the least squared distances from a vertex to an edge.
    nearest: Vec4,
}

impl Survey {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(&mut self, edges @ Edges { x, y, dx, dy }: Edges, vertices: impl Core) {
        let mut outside = Vec4::MAX;
        vertices.for_each_vertex(
            #[inline(always)]
            |vertex_x, vertex_y| {
                let (wx, wy) = (vertex_x - x, vertex_y - y);
                outside = outside.min(wx * dy - wy * dx);
                if self.measure {
                    self.nearest = self.nearest.min(edges.squared_gaps(wx, wy));
                }
            },
        );
        let error = (dx.abs() + dy.abs()) * (self.size * CROSS_ERROR) + f32::MIN_POSITIVE;
        self.separating |= outside.cmpgt(error).bitmask();
        self.crossed &= outside.cmplt(-error).bitmask();
    }
}

/// The taxicab distances of the vertices from `origin`, added up in lanes.
#[cfg_attr(not(debug_assertions), inline(always))]
fn spread(polygon: impl Core, origin: Point) -> Vec4 {
    let mut sum = Vec4::splat(-0.0);
    polygon.for_each_quad(
        #[inline(always)]
        |_, edges| sum += (edges.x - origin.x).abs() + (edges.y - origin.y).abs(),
    );
    sum
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn survey(a: impl Core, b: impl Core, radius_sum: f32, measure: bool) -> Verdict {
    let spread = spread(a, b.first()) + spread(b, b.first());
    let size = lane_sum(spread) + radius_sum;

    let mut survey = Survey { size, measure, separating: 0, crossed: 0b1111, nearest: Vec4::MAX };
    a.for_each_quad(
        #[inline(always)]
        |_, edges| survey.add(edges, b),
    );
    b.for_each_quad(
        #[inline(always)]
        |_, edges| survey.add(edges, a),
    );

    let squared = least_unless_inside(survey.nearest, survey.crossed);
    let (is_near, is_far) = near_or_far(squared, radius_sum, size);
    let penetrating = (survey.crossed == 0b1111) | measure & is_near;
    let apart = (survey.separating != 0) & (!measure | is_far);
    ((SIZES.contains(&size) & (penetrating != apart)).then_some(penetrating), squared)
}

/// Neither shape is a disc. The edges of small shapes are laid out in the caller, where the
/// vertices are still in registers.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn polygons_verdict(a: &ShapeRef<'_>, b: &ShapeRef<'_>, measure: bool) -> Verdict {
    let is_round = |shape: &ShapeRef<'_>| matches!(shape.kind, Kind::Capsule) || shape.radius > 0.0;
    let (radius_sum, measure) = (a.radius + b.radius, measure || is_round(a) || is_round(b));
    let (Some(a), Some(b)) = (Layout::of(a, Convex::SMALL), Layout::of(b, Convex::SMALL)) else {
        return UNSURE;
    };
    match (a.is_few(), b.is_few()) {
        (true, true) if measure => measure_few(&a.few, &b.few, radius_sum),
        (true, true) => test_few(&a.few, &b.few),
        (true, false) => few_and_many(&a.few, b.many, radius_sum, measure),
        (false, true) => few_and_many(&b.few, a.many, radius_sum, measure),
        (false, false) => many_and_many(a.many, b.many, radius_sum, measure),
    }
}

/// Whether two parts of up to four vertices penetrate, if that is sure.
pub fn parts_overlap(a: Convex<'_>, b: Convex<'_>) -> Option<bool> {
    (a.vertices.len().max(b.vertices.len()) <= 4 && a.radius.min(b.radius) >= 0.0).then_some(())?;
    let (own, other) = (Boundary::of_slice(a.vertices), Boundary::of_slice(b.vertices));
    match a.radius + b.radius {
        0.0 => test_few(&own, &other).0,
        radius_sum => measure_few(&own, &other, radius_sum).0,
    }
}

#[inline(never)]
fn test_few(a: &Boundary<1>, b: &Boundary<1>) -> Verdict {
    survey(*a, *b, 0.0, false)
}

#[inline(never)]
fn measure_few(a: &Boundary<1>, b: &Boundary<1>, radius_sum: f32) -> Verdict {
    survey(*a, *b, radius_sum, true)
}

#[inline(never)]
fn few_and_many(a: &Boundary<1>, b: &[Point], radius_sum: f32, measure: bool) -> Verdict {
    if measure { survey(*a, b, radius_sum, true) } else { survey(*a, b, 0.0, false) }
}

#[inline(never)]
fn many_and_many(a: &[Point], b: &[Point], radius_sum: f32, measure: bool) -> Verdict {
    if measure { survey(a, b, radius_sum, true) } else { survey(a, b, 0.0, false) }
}
