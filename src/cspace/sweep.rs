//! The `sweep` and `raycast` queries, for shapes of many parts.
//!
//! Unlike a mover's cast (`cast.rs`), a sweep allows no slop: the first touch of any pair of parts
//! is the hit, and the convex code finds that exactly. So the simple algorithm gives the right
//! time. What it can get wrong is the normal, when the touch is at a vertex that parts share.
//!
//! ```text
//!          \
//!           \  ray            The ray meets A and B at once, at a corner of each. A corner has
//!            v                many normals, and one may be that of the dotted internal edge.
//!     +------*------+         Only "up" is a normal of the union.
//!     |  A   :  B   |
//!     +------+------+
//! ```
//!
//! So at such a vertex, the normal is taken from the cones of all the parts there (see `cone.rs`).
//!
//! A `Path` is the translations `t * direction`, for times `t` from 0 to its `max_t`. It is valid
//! if its direction is finite, and `max_t` is neither negative nor NaN. An `Impact` is the time,
//! normal and point of a first touch in `f64`, and a `Hit` is its public form in `f32`.

use super::cone::{Cone, ContactPlane, TouchSite};
use super::gather::{CSpace, ObstacleBuffer};
use super::tolerances::{IMPACT_SLOP_SHARE, SAME_ANGLE, Slop};
use crate::bvh::Metric;
use crate::composite::{
    self, CompositeRef, Part, PartId, Proxy, padded_radius, search_parts, squared_distance_to_edge,
    with_proxies,
};
use crate::convex::{ConvexPair, Hit, Impact, any_cast};
use crate::math::exact::Path;
use crate::math::{min, taxicab, unit};
use crate::shape::{Kind, ShapeRef};
use glam::DVec2;

/// Returns the first hit of `a` on `b` as `a` moves along a path, for the public queries when the
/// shapes are not both small and convex. `None` for a miss, or an invalid shape or path.
///
/// Two cases have quicker code of their own: a ray at a grid, and any shape at a union. Each gives
/// a sure hit or miss, or else `None` to leave the answer to the general code.
#[inline]
pub fn cast(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    if let (Kind::Point, Some(CompositeRef::TileGrid(grid))) = (a.kind, b.composite())
        && let Some(hit) = composite::try_raycast_grid(a.points[0], path, grid)
    {
        return hit;
    }
    if b.has_children()
        && let Some(union) = &b.union()
        && let Some(hit) = union.algorithms().try_cast(a, path, union, any_cast)
    {
        return hit;
    }
    cast_in_general(a, path, b)
}

/// Does the same as [`cast`] for any two shapes, with no shortcut. If they touch at the start,
/// their contact is the hit, at `t = 0`.
#[inline]
fn cast_in_general(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Hit> {
    if let Some(contact) = crate::query::any_pair_contact(a, b) {
        return path.is_valid().then(|| Hit::at_start(a, contact));
    }
    with_proxies(a, b, |a, b| time_of_impact(a, *path, b))?
}

/// Returns the first hit of `a` on `b` as `a` moves along a path, with a normal of the surface and
/// not of an internal edge. `None` for a miss, or an invalid path.
///
/// The shapes must not touch at `t = 0`. Movers and characters that hold proxies call it directly,
/// for an exact cast with no slop.
pub fn time_of_impact(a: &Proxy<'_>, path: Path, b: &Proxy<'_>) -> Option<Hit> {
    if !path.is_valid() {
        return None;
    }
    let cspace = &CSpace::new(*a, b);
    let direction = path.direction();
    let sweep = PartSweep { cspace, path, direction, heading: unit(direction) };
    // The padding keeps rounding from pruning the edge of a run that the hit is on.
    let metric = Metric::cast(direction, padded_radius(a, b));
    let FirstImpact { rank, mut impact, corner } = sweep.first_impact(&metric)?;

    let mut part = rank.part;
    if let Some(corner) = corner
        && let Some(plane) = sweep.surface_plane(&corner, impact.t)
    {
        impact.normal = plane.normal;
        // Within one outline, the rank has chosen the edge, and the point is the same.
        if plane.part.child != part.child {
            impact.point = plane.point;
            part = plane.part;
        }
    }
    Some(Hit::after_start(impact, path).on(part))
}

/// One sweep of the parts of a mover against those of a level. It holds what the two steps of
/// [`time_of_impact`] share: finding the first impact, and then mending its normal.
///
/// The path must be valid, and the shapes must start apart.
struct PartSweep<'a> {
    cspace: &'a CSpace<'a>,
    path: Path,
    /// The path's motion in one unit of time.
    direction: DVec2,
    /// `direction` as a unit vector. It is NaN if there is no motion, but then there is no impact.
    heading: DVec2,
}

/// The first impact of any pair of parts.
struct FirstImpact {
    rank: ImpactRank,
    impact: Impact,
    /// Set if the impact is at a shared vertex, where its normal may be internal.
    corner: Option<SharedCorner>,
}

/// The order of impacts, in which the least wins. Edges that share a vertex are hit at the same
/// time, and the later fields choose among them in a way that does not depend on their order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct ImpactRank {
    time: f64,
    /// The normal's part along the motion, which is least for the most head-on.
    along_motion: f64,
    normal: [f64; 2],
    /// The squared distance of the point from the edge whose number is in `part`. A straight run is
    /// hit once for each of its edges, and this picks the one that the point is on.
    squared_distance_to_edge: f64,
    part: PartId,
}

/// An impact at a vertex that other parts may share.
struct SharedCorner {
    /// The directions that the pair which was hit blocks.
    cone: Cone,
    /// How near another pair must be to count as touching then.
    slop: Slop,
}

impl PartSweep<'_> {
    /// Returns the impact of least rank among all pairs of parts, or `None` if no pair is hit.
    /// `metric` ranks their boxes, and must be a cast along `direction` with the mover's radius.
    #[inline(always)]
    fn first_impact(&self, metric: &Metric) -> Option<FirstImpact> {
        let CSpace { shape, level, .. } = *self.cspace;
        let mut first: Option<FirstImpact> = None;
        search_parts(&shape, level, metric, self.path.max_t, |own, other| {
            let impact = ConvexPair::new(own.convex, other.convex).impact(self.path)?;
            let hit = Hit::after_start(impact, self.path);
            let rank = ImpactRank {
                time: impact.t,
                along_motion: hit.normal.as_dvec2().dot(self.direction),
                normal: hit.normal.as_dvec2().into(),
                squared_distance_to_edge: squared_distance_to_edge(other, impact.point),
                part: other.id,
            };
            let is_first = first.as_ref().is_none_or(|first| rank < first.rank);
            if !is_first {
                return None;
            }
            let corner = self.shared_corner(own, other, &impact);
            first = Some(FirstImpact { rank, impact, corner });
            // This is the search's new limit. Pairs that tie with this one must still be visited.
            Some(min(hit.t.next_up(), self.path.max_t))
        });
        first
    }

    /// Returns the cone at an impact of two parts, if a neighbour could make its normal internal.
    /// `impact` must be that of `own` on `other`. With `None` its normal stands, which spares most
    /// hits a search for neighbours.
    ///
    /// That takes a sharp vertex of an outline, or a vertex on a vertex where a part is a child of
    /// a union. With a radius a touch has only one normal, and a first touch is on the surface.
    fn shared_corner(
        &self,
        own: &Part<'_>,
        other: &Part<'_>,
        impact: &Impact,
    ) -> Option<SharedCorner> {
        let pair = ConvexPair::new(own.convex, other.convex);
        let slop = Slop::fixed(IMPACT_SLOP_SHARE * pair.size());
        let has_vertex_at = |part: &Part<'_>, point: DVec2| {
            let is_at = |vertex: DVec2| taxicab(vertex - point) <= slop.upper_bound;
            part.convex.vertices.iter().any(|vertex| is_at(vertex.as_dvec2()))
        };
        let is_own_vertex = has_vertex_at(own, impact.point - self.direction * impact.t);
        let is_other_vertex = has_vertex_at(other, impact.point);
        let is_either_a_child = own.id.child.is_some() || other.id.child.is_some();
        let may_be_shared = is_own_vertex && own.outline.is_some()
            || is_other_vertex && other.outline.is_some()
            || is_own_vertex && is_other_vertex && is_either_a_child;
        let is_sharp = pair.radius_sum() <= slop.upper_bound;
        if !(is_sharp && may_be_shared) {
            return None;
        }
        let cone =
            self.site(impact.t, &slop).cone(&ObstacleBuffer::default().obstacle(own, other))?;
        Some(SharedCorner { cone, slop })
    }

    /// Returns the plane of the surface that opposes the motion at a corner that is hit at time
    /// `t`. `None` if the joined cones block every direction, or have no such side. The caller then
    /// keeps the impact's own normal.
    ///
    /// At a convex corner it is the one that deflects the motion least. In a concave one, where two
    /// faces are hit at once, it is the more head-on.
    fn surface_plane(&self, corner: &SharedCorner, t: f64) -> Option<ContactPlane> {
        let union = self.site(t, &corner.slop).join_neighbours(&corner.cone)?;
        let most_head_on = union.normal_nearest_to(-self.heading);
        union.least_deflecting(|normal| {
            let opposes = normal.dot(self.heading) < -SAME_ANGLE;
            opposes && (!union.is_concave() || normal == most_head_on)
        })
    }

    /// Returns the place of the mover at time `t`, from which the cones of the obstacles that it
    /// touches are found and joined. `t` is that of an impact, and `slop` is how near counts as a
    /// touch.
    fn site<'b>(&'b self, t: f64, slop: &'b Slop) -> TouchSite<'b> {
        TouchSite { cspace: self.cspace, at: self.direction * t, heading: self.heading, slop }
    }
}
