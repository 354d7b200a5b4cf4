//! The contact of two small shapes that clearly penetrate, from the few edges that matter.

use super::faces::Faces;
use super::hull::MAX_QUADS;
use super::sized::sized;
use crate::float::{greatest_lane, max, min, narrow, offset, taxicab, unit};
use crate::query::convex::clip::{self, SLACK};
use crate::query::convex::{Axis, NOISE, Pair, outward};
use crate::query::results::Contact;
use crate::shape::{Convex, Point};
use core::hint::select_unpredictable;
use glam::{Vec2, Vec4, Vec4Swizzles};

/// What to do about a near tie. Each routine calls it itself, so that no result has to be copied.
type Fallback = fn(&Convex<'_>, &Convex<'_>) -> Option<Contact>;

/// Evaluates `$work` out of line, with the fallback if that gives nothing.
macro_rules! out_of_line {
    ($a:ident, $b:ident, $fallback:ident => $work:expr) => {{
        #[inline(never)]
        fn routine($a: &Convex<'_>, $b: &Convex<'_>, fallback: Fallback) -> Option<Contact> {
            match $work {
                Some(contact) => Some(contact),
                None => fallback($a, $b),
            }
        }
        routine($a, $b, $fallback)
    }};
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn contact(a: &Convex<'_>, b: &Convex<'_>, fallback: Fallback) -> Option<Contact> {
    match (a.vertices.len(), b.vertices.len()) {
        (1, 1) => {
            let pair = Pair::new(sized::<1>(*a), sized::<1>(*b));
            Some(of_disc(pair, pair.axis_inline()))
        }
        (1, 2) => out_of_line!(a, b, fallback => disc_first::<1>(*a, sized::<2>(*b))),
        (1, 3) => out_of_line!(a, b, fallback => disc_first::<1>(*a, sized::<3>(*b))),
        (1, 4) => out_of_line!(a, b, fallback => disc_first::<1>(*a, sized::<4>(*b))),
        (1, _) => out_of_line!(a, b, fallback => disc_first::<MAX_QUADS>(*a, *b)),
        (_, 1) => out_of_line!(a, b, fallback => disc_second(*a, *b)),
        (2, 2) => out_of_line!(a, b, fallback => lines(Pair::new(sized::<2>(*a), sized::<2>(*b)))),
        (..=4, ..=4) => {
            out_of_line!(a, b, fallback => of_faces::<1>(Pair::new(*a, *b), round_axis(a, b)))
        }
        _ => {
            out_of_line!(a, b, fallback => of_faces::<MAX_QUADS>(Pair::new(*a, *b), round_axis(a, b)))
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn disc_first<const QUADS: usize>(a: Convex<'_>, b: Convex<'_>) -> Option<Contact> {
    let pair = Pair::new(sized::<1>(a), b);
    Some(of_disc(pair, disc_axis::<QUADS>(pair)?))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn disc_second(a: Convex<'_>, b: Convex<'_>) -> Option<Contact> {
    let pair = Pair::new(a, sized::<1>(b));
    let axis = disc_axis::<MAX_QUADS>(pair.swapped())?.flipped();
    Some(Contact::along(pair.radius_sum(), axis, clip::points(pair, axis.normal, clip::is_within)?))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn lines(pair: Pair<'_>) -> Option<Contact> {
    if pair.radius_sum() == 0.0 {
        return Some(Contact::along(
            0.0,
            pair.face_axis(),
            [narrow(pair.where_cores_overlap()?); 2],
        ));
    }
    of_faces::<1>(pair, Some(pair.axis_inline()))
}

/// With a radius, the axis may be that of two corners and of no edge.
#[inline(always)]
fn round_axis(a: &Convex<'_>, b: &Convex<'_>) -> Option<Axis> {
    #[inline(never)]
    fn of_capsule(a: &Convex<'_>, b: &Convex<'_>) -> Axis {
        Pair::new(sized::<2>(*a), *b).axis_inline()
    }
    let axis = || if a.vertices.len() == 2 { of_capsule(a, b) } else { Pair::new(*a, *b).axis() };
    (a.radius + b.radius > 0.0).then(axis)
}

/// The point is the nearest of `b`'s surface or, if that is beyond the disc `a`, its centre.
#[cfg_attr(not(debug_assertions), inline(always))]
fn of_disc(pair: Pair<'_>, axis: Axis) -> Contact {
    let height = axis.separation - f64::from(pair.b.radius);
    let height = select_unpredictable(height >= -f64::from(pair.a.radius), height, 0.0);
    let point = narrow(pair.a.vertices[0].as_dvec2() - axis.normal * height);
    Contact::along(pair.radius_sum(), axis, [point; 2])
}

/// Where `a` is a disc, one edge of `b` and one square root are enough.
#[cfg_attr(not(debug_assertions), inline(always))]
fn disc_axis<const QUADS: usize>(pair: Pair<'_>) -> Option<Axis> {
    let (center, is_flat) = (pair.a.vertices[0], pair.b.vertices.len() == 2);
    let edge @ [from, to] = pair.b.edge(match is_flat {
        true => 0,
        false if QUADS == 1 && pair.radius_sum() == 0.0 => return Some(pair.face_axis()),
        false => Faces::<QUADS>::new(pair.b)
            .max_separation_edge_from(center, pair.a.radius + pair.b.radius)?,
    });
    let (along, past_start, past_end) =
        (offset(from, to), offset(from, center), offset(to, center));
    let height = outward(edge).dot(past_start);
    let face = outward(edge) * if is_flat { 1_f64.copysign(height) } else { 1.0 };
    // Indexing, since a branch on which part of the edge is nearest cannot be predicted.
    let end = usize::from(past_start.dot(along) < 0.0) + 2 * usize::from(past_end.dot(along) > 0.0);
    let regions = [(face, past_start), (past_start, past_start), (past_end, past_end)];
    let (direction, away) = regions[end.min(2)];
    let axis = Axis { normal: unit(direction), separation: unit(direction).dot(away) };
    (height.abs() > NOISE * taxicab(along) * taxicab(past_start)).then_some(axis)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn of_faces<const QUADS: usize>(
    pair @ Pair { a, b, .. }: Pair<'_>,
    rounded: Option<Axis>,
) -> Option<Contact> {
    let faces = [&Faces::<QUADS>::new(a), &Faces::new(b)];
    let normal = match rounded {
        Some(axis) => axis.normal,
        None => {
            let face = faces[1].max_separation_edge(faces[0])?;
            let is_of_a = face >= b.vertices.len();
            let (owner, index) =
                select_unpredictable(is_of_a, (a, face.wrapping_sub(b.vertices.len())), (b, face));
            unit(outward(owner.edge(index)) * [1.0, -1.0][usize::from(is_of_a)])
        }
    };
    let edges @ [[p, q], [r, s]] =
        [faces[0].facing(-normal.as_vec2())?, faces[1].facing(normal.as_vec2())?];
    let height = |vertex: Point| offset(r, vertex).dot(normal);
    let axis = rounded
        .unwrap_or(Axis { normal, separation: min(height(p), height(q)) - max(height(s), 0.0) });
    let points = points(pair, faces, edges, normal.as_vec2());
    Some(Contact::along(
        pair.radius_sum(),
        axis,
        points.unwrap_or_else(|| [narrow(pair.common_point()); 2]),
    ))
}

/// [`clip::points`] in `f32`, with all four candidates at once. Rounding can move one along its
/// face, which does no harm, since it is tested afterwards.
#[cfg_attr(not(debug_assertions), inline(always))]
fn points<const QUADS: usize>(
    Pair { a, b, .. }: Pair<'_>,
    [own, other]: [&Faces<'_, QUADS>; 2],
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
    let within = |lane: usize, is_within: bool| u32::from(is_within) << lane;
    let heights = (xs - xs.zwxy()) * normal.x + (ys - ys.zwxy()) * normal.y;
    let sunk = heights.xyxy().cmpge(Vec4::splat(-slack)).bitmask();
    let held = sunk
        & (within(0, own.is_within(candidate(0), slack))
            | within(1, own.is_within(candidate(1), slack))
            | within(2, other.is_within(candidate(2), slack))
            | within(3, other.is_within(candidate(3), slack)));
    let (first, second) =
        (held & 0b0101, held & select_unpredictable(high - low > slack, 0b1010, 0));
    let pick = |own: u32, other: u32| {
        candidate(select_unpredictable(own != 0, own, other).trailing_zeros() as usize % 4)
    };
    (first | second != 0).then(|| [pick(first, second), pick(second, first)])
}
