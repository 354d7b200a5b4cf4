//! Decides whether a one-way collider holds the character, or lets it through.
//!
//! The simple rule is that a one-way collider holds a character whose feet are above its top. That
//! fails on a slope, and for a round foot on a crest, where the feet are below the top of what they
//! stand on. So the rule here is in terms of separations, and has two cases.
//!
//! ```text
//!       +---+
//!       | a |
//!       +---+              +---+                  +---+
//!     =========          ==| c |==         =======| d |=+==========
//!       +---+              +---+           first  +---+     second
//!       | b |                                      -->
//!       +---+
//! ```
//!
//! - Ordinarily a collider is kept if the character is clear of it, or rests on it. That is so for
//!   both `a` and `b`. When `b` jumps, its cast hits the ledge with a normal that is not ground,
//!   and `Body::go` then *refuses* the ledge and casts on.
//! - A character that is part way through a one-way collider is *passing*, as `c` and `d` are. It
//!   is then held only by a collider that it is wholly above. Otherwise `d`, if it had a round
//!   foot, would land on the corner of the second ledge, and the row would have a seam.
//!
//! Nothing is stored between steps. Both cases are told from where the character is now.
//!
//! The character's collider filter asks [`OneWayRule::holds`] about each one-way collider that a
//! search comes across. A [`Viewpoint`] is the character's mover at one translation. A character is
//! *of many parts* if its shape is not small convex, and it then has a C-obstacle for each pair of
//! parts. Each corner of a C-obstacle keeps the collider's vertex as `other`. `up` is never zero
//! here, since a top-down game takes a one-way collider for solid.

use super::classify::Viewpoint;
use super::ground::SlopeLimits;
use crate::composite::{PartId, Parts, PlacedOutline, Proxy, proxies_penetrate};
use crate::convex::Separation;
use crate::cspace::{CObstacle, CSpace, SLOP_ULPS, is_outside_towards};
use crate::math::{max, to_f32};
use crate::mover::Colliders;
use crate::work::Budget;
use glam::DVec2;

/// What decides whether a one-way collider holds, besides where the character is.
#[derive(Clone, Copy)]
pub struct OneWayRule<'a> {
    pub limits: &'a SlopeLimits,
    /// How deep in a collider the character may be and still count as on it, besides rounding. It
    /// is zero, except for the ghost of a character on a platform that has turned.
    pub allowance: f64,
    /// Whether the character is part way through some one-way collider.
    pub is_passing: bool,
    /// The colliders that the present straight move has hit from the wrong side.
    pub refused: &'a [PartId],
}

impl OneWayRule<'_> {
    /// Whether the one-way collider `id`, whose shape is `collider`, is solid to the next cast. An
    /// edge comes with its `outline`.
    pub fn holds(
        &self,
        viewpoint: Viewpoint<'_>,
        id: PartId,
        collider: &Proxy<'_>,
        outline: Option<PlacedOutline<'_>>,
    ) -> bool {
        // A character of many parts can have the collider inside it, and be clear of all its edges.
        let has_swallowed =
            || viewpoint.mover.proxy().small().is_none() && self.is_sunk_in(viewpoint, collider);
        self.nearest_obstacle_holds(viewpoint, collider)
            && !self.refused.contains(&id)
            && !has_swallowed()
            && outline.is_none_or(|outline| self.faces_up(id.edge, collider, outline))
    }

    /// Whether the character is part way through any of `colliders`, which should be the one-way
    /// ones. This is what sets `is_passing`.
    pub fn is_inside_any(&self, viewpoint: Viewpoint<'_>, colliders: Colliders<'_>) -> bool {
        let Viewpoint { mover, at } = viewpoint;
        if mover.proxy().small().is_none() {
            let rect = viewpoint.rect();
            // C-obstacles would miss a collider that is wholly inside the character.
            return colliders.any_collider(rect, &mut |_, other| self.is_sunk_in(viewpoint, other));
        }
        CSpace::new(mover.proxy(), &colliders.as_boundary()).any_near(at, 0.0, |obstacle| {
            obstacle.nearest(at).length < -self.tolerance(viewpoint, obstacle)
        })
    }

    /// Whether the nearest C-obstacle of the character and `collider` holds, by the module's two
    /// cases. Of several that are equally near, any one will do.
    fn nearest_obstacle_holds(&self, viewpoint: Viewpoint<'_>, collider: &Proxy<'_>) -> bool {
        let mut any_holds = false;
        viewpoint.for_each_nearest(collider, &mut |obstacle, separation, is_nearer| {
            if is_nearer {
                any_holds = false;
            }
            any_holds |= if self.is_passing {
                self.is_wholly_above(viewpoint, obstacle)
            } else {
                self.is_clear_of_or_on(viewpoint, obstacle, separation)
            };
        });
        any_holds
    }

    /// The ordinary case: whether the character is clear of a C-obstacle on any side, or touches it
    /// from above. `nearest` is its separation from the obstacle.
    fn is_clear_of_or_on(
        &self,
        viewpoint: Viewpoint<'_>,
        obstacle: &CObstacle<'_>,
        nearest: Separation,
    ) -> bool {
        let at = viewpoint.at;
        let tolerance = self.tolerance(viewpoint, obstacle);
        let is_above = |separation| self.is_above(separation, tolerance);
        // At a corner the nearest normal may be too steep, though a face or `up` still shows that
        // the character is above.
        nearest.length > tolerance
            || is_above(nearest)
            || obstacle.faces().iter().any(|face| is_above(obstacle.face_separation(face, at)))
            || is_above(obstacle.separation_along(at, self.limits.up))
    }

    /// The passing case: whether the whole character is above one of the collider's own faces that
    /// is ground, or above the collider's highest point.
    fn is_wholly_above(&self, viewpoint: Viewpoint<'_>, obstacle: &CObstacle<'_>) -> bool {
        let at = viewpoint.at;
        let tolerance = self.tolerance(viewpoint, obstacle);
        let is_all_above = |separation| {
            self.is_above(separation, tolerance)
                && self.is_above(separation_of_whole(viewpoint, obstacle, separation), tolerance)
        };
        for (index, face) in obstacle.faces().iter().enumerate() {
            // Each face of a C-obstacle comes from an edge of the character or of the collider.
            let is_colliders_face = face.other != obstacle.after(index).other;
            if is_colliders_face && is_all_above(obstacle.face_separation(face, at)) {
                return true;
            }
        }
        is_all_above(obstacle.separation_along(at, self.limits.up))
    }

    /// Whether a separation shows the character to be above a collider: its normal is ground, and
    /// it is no overlap, or one within `tolerance`. `tolerance` is the depth that
    /// [`Self::tolerance`] gives.
    fn is_above(&self, separation: Separation, tolerance: f64) -> bool {
        self.limits.is_ground(separation.normal) && separation.length >= -tolerance
    }

    /// Returns the depth in a C-obstacle up to which the character still counts as on it.
    ///
    /// It includes the slop with that obstacle, since a cast may sink into a long part by more than
    /// the character's own rounding.
    fn tolerance(&self, viewpoint: Viewpoint<'_>, obstacle: &CObstacle<'_>) -> f64 {
        let slop = viewpoint.mover.slop_at(viewpoint.at);
        // Along (1, 1) the slops of both axes add up, which bounds the slop in any direction. The
        // total is doubled, so that a character that a cast left a whole slop deep is still held.
        let (obstacle_slop, _) = slop.along(obstacle, DVec2::ONE);
        self.allowance + 2.0 * (SLOP_ULPS * slop.ulps().max_element() + obstacle_slop)
    }

    /// Whether the character still penetrates `collider` once it is lifted out of any overlap that
    /// is allowed. It is for a character of many parts, whose C-obstacles show only where edges
    /// cross.
    fn is_sunk_in(&self, viewpoint: Viewpoint<'_>, collider: &Proxy<'_>) -> bool {
        let Viewpoint { mover, at } = viewpoint;
        let slop = mover.slop_at(at);
        // The character and the collider have both been rounded. As in `tolerance`, the slop that
        // comes of that is doubled for a margin.
        let float_steps = slop.ulps().max_element()
            + slop.ulps_with(collider.bounds().core.extent()).element_sum();
        // On a slope, it takes a longer lift to undo the same depth.
        let depth = self.allowance + 2.0 * SLOP_ULPS * float_steps;
        let lift = depth * (1.0 + self.limits.max_gradient);
        let lifted = to_f32(mover.base + at + self.limits.up * lift);
        // This is false if the lifted shape is outside the range of `f32`, where it meets nothing.
        mover.if_placed(lifted, &mut |placed: &Proxy<'_>| proxies_penetrate(placed, collider))
    }

    /// Whether an edge of an outline has no fill above it. `segment` is that edge as a shape. The
    /// underside of a one-way polygon must not hold a character that is falling through the
    /// polygon. `edge` is its number in `outline`. The test is a vanishingly short step along `up`
    /// from the edge's middle.
    fn faces_up(&self, edge: u32, segment: &Proxy<'_>, outline: PlacedOutline<'_>) -> bool {
        let middle = segment.bounds().core.center().as_dvec2();
        let fill = Proxy::Outline(outline);
        is_outside_towards(outline.edge(edge), self.limits.up, middle, &fill, &Budget::default())
    }
}

/// Returns the separation of the whole character from the collider's part in `obstacle`, along the
/// normal of `separation`. That one is for only the character's part in `obstacle`. A character of
/// many parts may have that part above the collider while another hangs below. For one of a single
/// part, the two separations are the same.
fn separation_of_whole(
    viewpoint: Viewpoint<'_>,
    obstacle: &CObstacle<'_>,
    separation: Separation,
) -> Separation {
    let Viewpoint { mover, at } = viewpoint;
    if mover.proxy().small().is_some() {
        return separation;
    }
    let normal = separation.normal;
    let heights = obstacle.corners.iter().map(|corner| corner.other.as_dvec2().dot(normal));
    let top = heights.fold(f64::NEG_INFINITY, max) + f64::from(obstacle.other_radius);
    Separation { normal, length: mover.lowest_along(normal) + at.dot(normal) - top }
}
