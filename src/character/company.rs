//! What one step needs to know of the other characters of a crowd, and what it tells of them.

use super::body::{Body, NEGLIGIBLE_SLOPS};
use crate::convex::Separation;
use crate::cspace::ContactPlane;
use crate::math::{taxicab, unit};
use glam::DVec2;

/// How far ahead, in slops, a body looks to tell what is in its way from what it only slides past.
const LOOK_AHEAD_SLOPS: f64 = 16.0;

/// Two contacts are abreast if the cosine between their normals is above this.
const ABREAST_COSINE: f64 = 0.99;

/// The crowd, as one of its members sees it during one move. A lone step has none.
pub trait Company {
    /// Whether the shape in `slot` is a member of the crowd.
    fn has_member(&self, slot: u32) -> bool;

    /// Whether every search must leave out the shape in `slot`, as it does the member's own.
    fn hides(&self, slot: u32) -> bool;

    /// Records that the shape in `slot` stopped the run, which lost the move `lost` to it.
    fn note_bump(&self, slot: u32, lost: DVec2);
}

/// Tells the crowd, if there is one, of all that has just stopped a run. The body must be where it
/// hit `plane`, and `rest` is the part of the run that it has not made.
///
/// A cast names only one shape. But the body may be up against several at once: two crates side by
/// side, or a kerb and the crate on top of it. Each of them must get its push.
pub fn note_bumps(body: &Body<'_, '_>, plane: ContactPlane, rest: DVec2) {
    let Some(company) = body.context.classifier.company else { return };
    let limits = body.limits();
    // Seen from above, the body slides on with the part of the run that is along the plane.
    let lost = |normal: DVec2| if limits.is_top_down() { normal * normal.dot(rest) } else { rest };
    company.note_bump(plane.part.shape, lost(plane.normal));

    let slop = body.slop();
    if taxicab(rest) <= slop {
        return;
    }
    let ahead = body.at + unit(rest) * (LOOK_AHEAD_SLOPS * slop);
    body.for_each_touched(&mut |obstacle, _| {
        let slot = obstacle.id.shape;
        let Separation { normal, length } = obstacle.nearest(ahead);
        // A slide comes to the faces that are not abreast in their turn.
        let is_hit_now = if limits.is_top_down() {
            normal.dot(plane.normal) > ABREAST_COSINE
        } else {
            !limits.is_ground(normal)
        };
        let is_in_the_way = is_hit_now && length < -NEGLIGIBLE_SLOPS * slop;
        if is_in_the_way && slot != plane.part.shape && company.has_member(slot) {
            company.note_bump(slot, lost(normal));
        }
    });
}
