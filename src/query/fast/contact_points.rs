//! Where two small shapes that penetrate meet, given the edges that they turn to each other.

use super::faces::Faces;
use crate::both::Both;
use crate::float::greatest_lane;
use crate::query::convex::clip::SLACK;
use crate::shape::Point;
use core::hint::select_unpredictable;
use glam::{Vec2, Vec4, Vec4Swizzles};

/// [`clip::points`](crate::query::convex::clip::points) in `f32`, with all four candidates at once. Rounding can move one along its
/// face, which does no harm, since it is tested afterwards.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn points<const QUADS: usize>(
    [a, b]: [&Faces<QUADS>; 2],
    [[p, q], [r, s]]: [[Point; 2]; 2],
    normal: Vec2,
) -> Option<[Point; 2]> {
    // The lanes are the two ends on `b`, then those on `a`.
    let (x, y) = (Vec4::new(r.x, s.x, p.x, q.x), Vec4::new(r.y, s.y, p.y, q.y));
    let across = (y - r.y) * normal.x - (x - r.x) * normal.y;
    let (lows, highs) = (across.min(across.yxwz()), across.max(across.yxwz()));
    let (low, high) = (lows.max(lows.zwxy()).x, highs.min(highs.zwxy()).x);
    let share = (Vec4::new(low, high, low, high) - across.xxzz()) / (across.yyww() - across.xxzz());
    // An edge along the normal gives NaN, which `max` turns to 0.
    let share = share.max(Vec4::ZERO).min(Vec4::ONE);
    let lift = Vec4::new(b.radius, b.radius, -a.radius, -a.radius);
    let at =
        |ends: Vec4, normal: f32| ends.xxzz() + (ends.yyww() - ends.xxzz()) * share + lift * normal;
    let (xs, ys) = (at(x, normal.x), at(y, normal.y));
    let candidate = |lane: usize| Point::new(xs.as_ref()[lane], ys.as_ref()[lane]);

    let slack = (greatest_lane(x.abs().max(y.abs())) + a.radius + b.radius) * (2.0 * SLACK) as f32;
    let heights = (xs - xs.zwxy()) * normal.x + (ys - ys.zwxy()) * normal.y;
    let sunk = heights.xyxy().cmpge(Vec4::splat(-slack)).bitmask();
    let held = sunk & (a.holds(xs, ys, slack) | b.holds(xs.zwzw(), ys.zwzw(), slack) << 2);
    let held = held & select_unpredictable(high - low > slack, 0b1111, 0b0101);
    let [first, second] = PICKS[held as usize % 16].both(usize::from);
    (held != 0).then(|| [candidate(first % 4), candidate(second % 4)])
}

/// For each set of candidates that hold, the lane to take at each end of the span: that on `b` before that on `a`,
/// and the other end's if neither holds.
const PICKS: [[u8; 2]; 16] = {
    let (mut picks, mut held) = ([[0; 2]; 16], 1_usize);
    while held < picks.len() {
        let (low, high) = (held & 0b0101, held & 0b1010);
        let ends = [if low == 0 { high } else { low }, if high == 0 { low } else { high }];
        picks[held] = [ends[0].trailing_zeros() as u8, ends[1].trailing_zeros() as u8];
        held += 1;
    }
    picks
};
