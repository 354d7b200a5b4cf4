//! A point that two cores share, where they overlap.

use super::boundary::MAX_EDGES;
use super::faces::Faces;
use crate::query::convex::{Pair, crossing};
use crate::shape::Point;
use crate::tree::ones;
use core::hint::select_unpredictable;

/// Lanes of `f32` guess two edges that cross, and `f64` checks the guess. Without any, one core may be in the other.
#[inline(never)]
pub fn shared_point<const QUADS: usize>(a: &Faces<QUADS>, b: &Faces<QUADS>) -> Point {
    // The lanes of `a` that cross one edge of `b`, and above them that edge's lane.
    let (mut found, quads) = (0, if a.boundary.used <= 0xf { 1 } else { QUADS });
    for index in ones(if b.boundary.is_line() { 1 } else { b.boundary.used.into() }) {
        let [from, to] = b.boundary.edge(index as usize);
        let (along, mut crossed) = (to - from, 0);
        for edges in (0..quads).rev().map(|quad| a.boundary.edges(quad)) {
            let (wx, wy) = (from.x - edges.x, from.y - edges.y);
            let half = (edges.dx * along.y - edges.dy * along.x) * 0.5;
            let (s, t) = (wx * along.y - wy * along.x, wx * edges.dy - wy * edges.dx);
            // Both shares of the way along, `s` and `t` over twice `half`, are from 0 to 1.
            crossed =
                crossed << 4 | (s - half).abs().max((t - half).abs()).cmplt(half.abs()).bitmask();
        }
        found = select_unpredictable(crossed != 0, crossed | index << MAX_EDGES, found);
    }
    let point = if found == 0 {
        let (holds_b, holds_a) = (
            a.boundary.surrounds(b.boundary.vertex(0)),
            b.boundary.surrounds(a.boundary.vertex(0)),
        );
        (holds_a | holds_b).then(|| [a, b][usize::from(holds_b)].boundary.vertex(0).as_dvec2())
    } else {
        crossing(
            a.boundary.edge(found.trailing_zeros() as usize),
            b.boundary.edge(found as usize >> MAX_EDGES),
        )
    };
    point.unwrap_or_else(|| a.in_general(b, |a, b| Pair::new(*a, *b).common_point())).as_vec2()
}
