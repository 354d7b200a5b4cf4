//! The first touch of any two shapes, one of which moves in a straight line.

use super::cone::{Cone, SAME_ANGLE, Touch, facing};
use super::gather::{CSpace, ObstacleBuffer};
use super::tolerances::Slop;
use crate::bvh::Metric;
use crate::composite;
use crate::composite::{
    CompositeRef, Part, PartId, Proxy, off_edge, padded_radius, search_parts, with_proxies,
};
use crate::convex::{ConvexPair, Hit, Impact};
use crate::math::exact::Path;
use crate::math::{Both, min, pow2, taxicab, unit};
use crate::shape::{Kind, ShapeRef};
use glam::DVec2;

/// At the time of an impact, a pair is within this share of its size of touching.
const TIMING: f64 = pow2(-36);

/// The first hit of a shape that moves along a path on another, where one of them is not small and convex.
#[inline]
pub fn cast(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    if let (Kind::Point, Some(CompositeRef::TileGrid(grid))) = (a.kind, b.composite())
        && let Some(hit) = composite::raycast_grid(a.points[0], path, grid)
    {
        return hit;
    }
    if b.has_children()
        && let Some(hit) = composite::cast_children(a, path, b)
    {
        return hit;
    }
    cast_in_general(a, path, b)
}

#[inline(never)]
fn cast_in_general(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    if let Some(contact) = crate::query::contact(a, b) {
        return path.is_valid().then(|| Hit::at_start(a, contact));
    }
    with_proxies(a, b, |a, b| time_of_impact(a, *path, b))?
}

/// Edges that share a corner are hit at once, and the least of these wins: the more head-on, then
/// whatever does not depend on the order of the edges.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Rank {
    time: f64,
    along_motion: f64,
    normal: [f64; 2],
    off_edge: f64,
    part: PartId,
}

struct First {
    rank: Rank,
    impact: Impact,
    /// Where the hit is not plainly on one face, the cone of its pair and the tolerance for it.
    corner: Option<(Cone, Slop)>,
}

/// For shapes that start apart.
pub fn time_of_impact(a: Proxy<'_>, path: Path, b: Proxy<'_>) -> Option<Hit> {
    if !path.is_valid() {
        return None;
    }
    let (direction, mut first): (_, Option<First>) = (path.direction(), None);
    let (metric, heading) = (Metric::cast(direction, padded_radius(a, b)), unit(direction));
    let cspace = &CSpace::new(a, &b);
    search_parts(a, &b, metric, path.max_t, &mut |own, other| {
        let pair = ConvexPair::new(own.convex, other.convex);
        let impact = pair.impact(path)?;
        let hit = Hit::after_start(impact, path);
        let rank = Rank {
            time: impact.t,
            along_motion: hit.normal.as_dvec2().dot(direction),
            normal: hit.normal.as_dvec2().into(),
            off_edge: off_edge(other, impact.point),
            part: other.id,
        };
        first.as_ref().is_none_or(|first| rank < first.rank).then(|| {
            let tolerance = Slop::fixed(TIMING * pair.size());
            let is_at_end = |part: Part<'_>, point: DVec2| {
                part.convex
                    .vertices
                    .iter()
                    .any(|end| taxicab(end.as_dvec2() - point) <= tolerance.most)
            };
            let ends = [
                is_at_end(own, impact.point - direction * impact.t),
                is_at_end(other, impact.point),
            ];
            // With a radius there is one normal at any touch, and the first touch is on the surface.
            let may_be_hidden = pair.radius_sum() <= tolerance.most
                && (ends[0] && own.outline.is_some()
                    || ends[1] && other.outline.is_some()
                    || ends == [true; 2] && own.id.child.or(other.id.child).is_some());
            let touch = Touch { cspace, at: direction * impact.t, heading, slop: &tolerance };
            let cone = may_be_hidden
                .then(|| touch.cone(&ObstacleBuffer::default().obstacle(&own, &other)))
                .flatten();
            let corner = cone.map(|cone| (cone, tolerance));
            first = Some(First { rank, impact, corner });
            min(hit.t.next_up(), path.max_t)
        })
    });
    let First { mut rank, mut impact, corner } = first?;
    if let Some((cone, tolerance)) = corner
        && let (Some(cone), _) =
            (Touch { cspace, at: direction * impact.t, heading, slop: &tolerance })
                .with_neighbours(&cone)
    {
        // In a hollow, as between two faces that are hit at once, it is the more head-on.
        let hinders = |normal: DVec2| normal.dot(heading) < -SAME_ANGLE;
        let head_on = facing(cone.planes().both(|plane| plane.normal), -heading);
        let is_wanted = |normal: DVec2| hinders(normal) && (!cone.is_hollow() || normal == head_on);
        if let Some(plane) = cone.gentlest(&is_wanted) {
            impact.normal = plane.normal;
            if plane.part.child != rank.part.child {
                (impact.point, rank.part) = (plane.point, plane.part);
            }
        }
    }
    Some(Hit::after_start(impact, path).on(rank.part))
}
