//! The first touch of any two shapes, one of which moves in a straight line.

use super::traverse::{edge_number, off_edge, padded_radius_sum, search_parts};
use crate::exact::Path;
use crate::float::{offset, taxicab};
use crate::query::convex::{Axis, Impact, NOISE, Pair};
use crate::query::fast::{self, FastCast};
use crate::query::results::Hit;
use crate::shape::Proxy;
use crate::tree::Metric;
use glam::DVec2;

/// For two parts that start apart.
fn impact(pair: Pair<'_>, path: Path) -> Option<Impact> {
    match fast::cast_pair(&pair.a, &path, &pair.b) {
        FastCast::At(impact) => Some(impact),
        FastCast::Never | FastCast::BeforeStart => None,
        FastCast::Unclear => pair.impact(path),
    }
}

/// Edges that share a corner are hit at once, and the least of these wins: a normal that leads out
/// of the corner, then the more head-on, then whatever does not depend on the order of the edges.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Rank {
    time: f64,
    corners_entered: u8,
    along_motion: f64,
    normal: [f64; 2],
    off_edge: f64,
    edge: u32,
}

/// For shapes that start apart.
pub fn first_impact(a: Proxy<'_>, path: Path, b: Proxy<'_>) -> Option<Hit> {
    if !path.is_valid() {
        return None;
    }
    let (mut first, mut first_rank) = (None, None);
    let metric = Metric::cast(path.direction(), padded_radius_sum(a, &b));
    search_parts(a, &b, metric, path.max_t, &mut |own, other| {
        let pair = Pair::new(own.convex, other.convex);
        let mut impact = impact(pair, path)?;
        // At a corner, a normal that suits this edge may point into the next one.
        let (point, shift) = (impact.point, path.direction() * impact.t);
        let blocked = |normal: DVec2| {
            u8::from(sticks_out(b, other.edge, point, normal))
                + u8::from(sticks_out(a, own.edge, point - shift, -normal))
        };
        if blocked(impact.normal) > 0 {
            let least_separation = pair.radius_sum() - 4.0 * NOISE * pair.size();
            pair.shifted(shift).for_each_face(|Axis { normal, separation }| {
                if separation >= least_separation
                    && normal.dot(path.direction()) <= 0.0
                    && blocked(normal) < blocked(impact.normal)
                {
                    impact.normal = normal;
                }
            });
        }
        let hit = Hit::after_start(impact, path, edge_number(b, other.edge));
        let normal = hit.normal.as_dvec2();
        let rank = Rank {
            time: if hit.t < f32::MAX { hit.t.into() } else { impact.t },
            corners_entered: blocked(impact.normal),
            along_motion: normal.dot(path.direction()),
            normal: normal.into(),
            off_edge: off_edge(b, other.edge, impact.point),
            edge: other.edge,
        };
        first_rank.is_none_or(|first| rank < first).then(|| {
            (first, first_rank) = (Some(hit), Some(rank));
            hit.t
        })
    });
    first
}

/// Whether, at the end of this edge that is nearer to `point`, the next goes on along `normal`.
fn sticks_out(proxy: Proxy<'_>, edge: u32, point: DVec2, normal: DVec2) -> bool {
    let Some(outline) = proxy.index() else { return false };
    let ends = outline.run(edge);
    let way =
        usize::from(taxicab(ends[1].as_dvec2() - point) < taxicab(ends[0].as_dvec2() - point));
    let onwards =
        outline.neighbours(edge)[way].map(|next| offset(ends[way], outline.run(next)[way]));
    onwards.is_some_and(|onwards| onwards.dot(normal) > f64::from(f32::EPSILON) * taxicab(onwards))
}
