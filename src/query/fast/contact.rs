//! The contact of two small shapes that clearly penetrate, from the few edges that matter.

use super::faces;
use crate::exact::rarely;
use crate::float::{greatest_lane, max, min, narrow, offset, taxicab, unit};
use crate::query::convex::clip::{self, SLACK};
use crate::query::convex::{Axis, NOISE, Pair, outward};
use crate::shape::{Convex, Corners, Kind, Point, ShapeRef};
use crate::tree::Rect;
use core::hint::select_unpredictable;
use glam::{DVec2, Vec2, Vec4, Vec4Swizzles};

/// The shallowest axis and the points. `None` leaves a near tie to the general code.
#[inline(always)]
pub fn contact(a: ShapeRef<'_>, b: ShapeRef<'_>, pair: Pair<'_>) -> Option<(Axis, [Point; 2])> {
    match (pair.a.vertices, pair.b.vertices) {
        _ if matches!((a.kind, b.kind), (Kind::Aabb, Kind::Aabb)) => {
            Some(boxes(a.points, b.points))
        }
        (&[center], _) => {
            // The nearest point of `b`'s surface or, if that is beyond the disc, its centre.
            let axis = disc_axis(pair)?;
            let height = axis.separation - f64::from(pair.b.radius);
            let height = select_unpredictable(height >= -f64::from(pair.a.radius), height, 0.0);
            Some((axis, [narrow(center.as_dvec2() - axis.normal * height); 2]))
        }
        (_, [_]) => {
            let axis = disc_axis(pair.swapped())?.flipped();
            Some((axis, clip::points(pair, axis.normal, clip::is_within)?))
        }
        ([_, _], [_, _]) if pair.radius_sum() == 0.0 => {
            Some((pair.face_axis(), [narrow(pair.common_point()); 2]))
        }
        _ => polygons(pair),
    }
}

/// Where `a` is a disc, one edge of `b` and one square root are enough.
#[inline(always)]
fn disc_axis(pair: Pair<'_>) -> Option<Axis> {
    let (center, is_flat) = (pair.a.vertices[0], pair.b.vertices.len() == 2);
    let edge @ [from, to] = pair.b.edge(match pair.b.vertices.len() {
        1 => return Some(pair.axis()),
        2 => 0,
        _ if pair.radius_sum() == 0.0 => return Some(pair.face_axis()),
        _ => faces::max_separation_edge(pair.a, pair.b)?,
    });
    let (along, past_start, past_end) =
        (offset(from, to), offset(from, center), offset(to, center));
    let height = outward(edge).dot(past_start);
    let face = outward(edge) * if is_flat { 1_f64.copysign(height) } else { 1.0 };
    // Indexing, since a branch on which part of the edge is nearest cannot be predicted.
    let end = usize::from(past_start.dot(along) < 0.0) + 2 * usize::from(past_end.dot(along) > 0.0);
    let parts = [(face, past_start), (past_start, past_start), (past_end, past_end)];
    let (direction, away) = parts[end.min(2)];
    let axis = Axis { normal: unit(direction), separation: unit(direction).dot(away) };
    (height.abs() > NOISE * taxicab(along) * taxicab(past_start)).then_some(axis)
}

#[inline(always)]
fn polygons(pair @ Pair { a, b, .. }: Pair<'_>) -> Option<(Axis, [Point; 2])> {
    let rounded = if pair.radius_sum() > 0.0 { Some(pair.axis()) } else { None };
    let normal = match rounded {
        Some(axis) => axis.normal,
        None => {
            let face = faces::max_separation_edge(a, b)?;
            let is_of_a = face >= b.vertices.len();
            let (owner, index) =
                select_unpredictable(is_of_a, (a, face.wrapping_sub(b.vertices.len())), (b, face));
            unit(outward(owner.edge(index)) * [1.0, -1.0][usize::from(is_of_a)])
        }
    };
    let edges @ [[p, q], [r, s]] =
        [faces::facing(a, -normal.as_vec2())?, faces::facing(b, normal.as_vec2())?];
    let height = |vertex: Point| offset(r, vertex).dot(normal);
    let axis = rounded
        .unwrap_or(Axis { normal, separation: min(height(p), height(q)) - max(height(s), 0.0) });
    let shared = || [narrow(rarely(move || pair.common_point())); 2];
    Some((axis, points(a, b, edges, normal.as_vec2()).unwrap_or_else(shared)))
}

/// [`clip::points`] in `f32`, with all four candidates at once. Rounding can move one along its
/// face, which does no harm, since it is tested afterwards.
#[inline(always)]
fn points(
    a: Convex<'_>,
    b: Convex<'_>,
    [[p, q], [r, s]]: [[Point; 2]; 2],
    normal: Vec2,
) -> Option<[Point; 2]> {
    // The lanes are the two ends on `b`, then those on `a`.
    let (x, y) = (Vec4::new(r.x, s.x, p.x, q.x), Vec4::new(r.y, s.y, p.y, q.y));
    let across = (y - r.y) * normal.x - (x - r.x) * normal.y;
    let (lows, highs) = (across.min(across.yxwz()), across.max(across.yxwz()));
    let (low, high) = (lows.max(lows.zwxy()).x, highs.min(highs.zwxy()).x);
    let share = (Vec4::new(low, high, low, high) - across.xxzz()) / (across.yyww() - across.xxzz());
    let share = Vec4::select(share.cmpgt(Vec4::ZERO), share, Vec4::ZERO).min(Vec4::ONE);
    let lift = Vec4::new(b.radius, b.radius, -a.radius, -a.radius);
    let at =
        |ends: Vec4, normal: f32| ends.xxzz() + (ends.yyww() - ends.xxzz()) * share + lift * normal;
    let (xs, ys) = (at(x, normal.x), at(y, normal.y));
    let candidate = |lane: usize| Point::new(xs[lane], ys[lane]);

    let slack = (greatest_lane(x.abs().max(y.abs())) + a.radius + b.radius) * (2.0 * SLACK) as f32;
    let is_within = |shape: Convex<'_>, lane: usize| {
        u32::from(faces::is_within(shape, candidate(lane), slack)) << lane
    };
    let heights = (xs - xs.zwxy()) * normal.x + (ys - ys.zwxy()) * normal.y;
    let sunk = heights.xyxy().cmpge(Vec4::splat(-slack)).bitmask();
    let held = sunk & (is_within(a, 0) | is_within(a, 1) | is_within(b, 2) | is_within(b, 3));
    let (first, second) =
        (held & 0b0101, held & select_unpredictable(high - low > slack, 0b1010, 0));
    let pick = |own: u32, other: u32| {
        candidate(select_unpredictable(own != 0, own, other).trailing_zeros() as usize % 4)
    };
    (first | second != 0).then(|| [pick(first, second), pick(second, first)])
}

/// The shallowest axis of two boxes that penetrate, and the ends of the side of their overlap that
/// is on `b`'s face or, if that is beyond `a`, the opposite side.
#[inline(always)]
fn boxes(a: Corners, b: Corners) -> (Axis, [Point; 2]) {
    let (below, above) = (offset(b[0], a[2]), offset(a[0], b[2]));
    let depths = [below.y, above.x, above.y, below.x];
    // Positive numbers are in the order of their bits, whose lowest two can carry the face.
    let face = (0..4).map(|face| depths[face].to_bits() & !3 | face as u64).fold(u64::MAX, u64::min)
        as usize
        % 4;
    let normal = [DVec2::NEG_Y, DVec2::X, DVec2::Y, DVec2::NEG_X][face];

    let Rect { min, max } =
        Rect { min: a[0], max: a[2] }.intersection(Rect { min: b[0], max: b[2] });
    let overlap = [min, min.with_x(max.x), max, max.with_x(min.x)];
    let is_beyond = [b[0].y < min.y, b[2].x > max.x, b[2].y > max.y, b[0].x < min.x][face];
    let ends = [[0, 1], [3, 2]][usize::from(is_beyond)];
    (
        Axis { normal, separation: -depths[face] },
        [overlap[(face + ends[0]) % 4], overlap[(face + ends[1]) % 4]],
    )
}
