//! What holds a character up: ground, the edge or the leaning face of a step, and a wedge.
//!
//! What a character takes for ground.

use super::body::{Body, Stop};
use crate::convex::from_segment;
use crate::cspace::ContactPlane;
use crate::math::{is_greater, offset, pow2, taxicab};
use crate::mover::{Progress, sliding_region};
use glam::DVec2;

/// At how many places the top of a step is looked for, where another face rises close behind it.
const TREAD_SAMPLES: u8 = 8;

/// Says whether a wall holds the body up.
type Holds = fn(&mut Body<'_, '_>, ContactPlane) -> bool;

pub fn holds_up(body: &mut Body<'_, '_>, wall: ContactPlane) -> bool {
    is_ground_or_its_edge(body, wall) || is_face_of_step(body, wall)
}

/// Whether a wall is ground, or the edge of ground that is within a step of the feet.
fn is_ground_or_its_edge(body: &mut Body<'_, '_>, wall: ContactPlane) -> bool {
    let gait @ Gait { up, .. } = body.context.gait;
    let is_edge = || {
        let (inwards, near) = (inwards(gait, wall), 8.0 * body.slop());
        let height = near * (1.0 + gait.gradient);
        let above = wall.point + *up * height;
        body.feel(above - inwards * near, inwards * (2.0 * near)).is_none()
            && body
                .feel(above + inwards * near, *up * (-2.0 * height))
                .is_some_and(|top| gait.is_ground(top.normal))
    };
    gait.is_ground(wall.normal)
        || wall.normal.dot(*up) > Gait::LEAST_EDGE_RISE
            && wall.point.dot(*up) - body.feet() <= gait.step_height
            && is_edge()
}

/// Whether a steep face, with all its facets, rises by no more than a step from the ground at its foot.
fn is_face_of_step(body: &mut Body<'_, '_>, wall: ContactPlane) -> bool {
    let (gait @ &Gait { up, step_height, gradient, .. }, at, slop) =
        (body.context.gait, body.at, body.slop());
    if step_height == 0.0 || wall.normal.dot(up) <= Gait::LEAST_EDGE_RISE {
        return false;
    }
    let foot = descend_by(body, step_height + slop, is_ground_or_its_edge);
    body.at = at;
    let spare =
        foot.map_or(0.0, |foot| (foot.point - wall.point).dot(up) + step_height + 2.0 * slop);
    if spare <= 0.0 {
        return false;
    }
    // A face that is still steep at the height of a step crosses that height within this reach.
    let (from, reach) =
        (wall.point + up * spare + wall.normal * slop, spare / gradient.max(Gait::LEAST_EDGE_RISE));
    let Some(next) = body.feel(from, inwards(gait, wall) * (reach + 2.0 * slop)) else {
        return true;
    };
    let is_tread = |sample: u8| {
        let above = from.lerp(next.point, f64::from(sample) / f64::from(TREAD_SAMPLES));
        body.feel(above, up * -spare).is_some_and(|top| gait.is_ground(top.normal))
    };
    gait.is_ground(next.normal)
        || (next.point - wall.point).dot(wall.normal) < -4.0 * slop
            && (1..TREAD_SAMPLES).any(is_tread)
}

/// The way across `up` that leads into a wall.
fn inwards(gait: &Gait, wall: ContactPlane) -> DVec2 {
    gait.side() * -1_f64.copysign(wall.normal.dot(gait.side()))
}

/// Whether a wall faces the `last` across `up`, and the body touches both. That comes with where it was met.
pub fn is_wedge(
    body: &Body<'_, '_>,
    wall: ContactPlane,
    last: Option<(ContactPlane, DVec2)>,
) -> bool {
    let side = body.context.gait.side();
    last.is_some_and(|(other, at)| {
        other.normal.dot(side) * wall.normal.dot(side) < 0.0
            && taxicab(body.at - at) <= 4.0 * body.slop()
    })
}

/// The ground, if a wall is that or makes a wedge with the `last`.
pub fn support(
    body: &mut Body<'_, '_>,
    wall: ContactPlane,
    last: Option<(ContactPlane, DVec2)>,
) -> Option<ContactPlane> {
    support_by(body, wall, last, holds_up)
}

fn support_by(
    body: &mut Body<'_, '_>,
    wall: ContactPlane,
    last: Option<(ContactPlane, DVec2)>,
    holds: Holds,
) -> Option<ContactPlane> {
    if holds(body, wall) {
        return Some(wall);
    }
    is_wedge(body, wall, last).then_some(ContactPlane { normal: body.context.gait.up, ..wall })
}

/// Goes down to the ground if that is within `depth`, and otherwise stays.
pub fn drop_to(body: &mut Body<'_, '_>, depth: f64) -> Option<ContactPlane> {
    let start = body.at;
    let ground = descend_by(body, depth + 8.0 * body.slop(), holds_up);
    if ground.is_none() {
        body.at = start;
    }
    ground
}

/// Goes straight down, or down a wall, until something holds it up.
fn descend_by(body: &mut Body<'_, '_>, mut depth: f64, holds: Holds) -> Option<ContactPlane> {
    let (gait, mut last) = (body.context.gait, None);
    let mut by = gait.up * -depth;
    let mut progress = Progress::from(body.at);
    loop {
        let Stop { wall, left } = body.go(by)?;
        if let Some(ground) = support_by(body, wall, last, holds) {
            return Some(ground);
        }
        body.gets_on(&mut progress, wall).then_some(())?;
        depth *= left;
        (by, last) = (gait.along_wall(wall.normal, -depth), Some((wall, body.at)));
    }
}

/// How good a claim some ground has to carry the character: the nearest to the middle of the foot, then the one that
/// has carried it so far, and then the larger.
#[derive(Clone, Copy)]
pub struct Rank {
    key: [f64; 3],
    slop: f64,
}

impl Rank {
    pub fn beats(self, other: Self) -> bool {
        is_greater(self.key, other.key, self.slop)
    }
}

/// Of the shapes that the body stands on, the one that carries it, and its rank. `ground` is one of them.
/// `last` is the slot of the one that carried it in the last step.
pub fn under_middle(
    body: &Body<'_, '_>,
    ground: ContactPlane,
    last: Option<u32>,
) -> (ContactPlane, Rank) {
    let (gait, slop) = (body.context.gait, body.slop());
    let center = body.mover.bounds().core.center().as_dvec2() + body.at;
    let middle = center + gait.up * (body.feet() - center.dot(gait.up));
    let mut best = (ground, Rank { key: [f64::NEG_INFINITY; 3], slop });
    body.for_each_touched(&mut |obstacle, gap| {
        let is_known = obstacle.id.shape == ground.part.shape;
        if is_known || gait.is_ground(gap.normal) {
            let off = (0..obstacle.corners.len()).map(|index| {
                let [from, to] = [obstacle.corners[index].other, obstacle.after(index).other];
                from_segment(offset(from, to), middle - from.as_dvec2()).length()
            });
            let off = off.fold(f64::INFINITY, f64::min) - f64::from(obstacle.other_radius);
            let loyalty = if last == Some(obstacle.id.shape) { f64::MAX } else { 0.0 };
            let rank = Rank { key: [-off, loyalty, taxicab(obstacle.max - obstacle.min)], slop };
            if rank.beats(best.1) {
                best = (
                    if is_known { ground } else { ContactPlane::of(obstacle, body.at, gap.normal) },
                    rank,
                );
            }
        }
    });
    best
}

/// The rank of the ground that is within `depth` below the body, which stays where it is.
pub fn rank_below(body: &mut Body<'_, '_>, depth: f64) -> Option<Rank> {
    let at = body.at;
    let rank = drop_to(body, depth).map(|ground| under_middle(body, ground, None).1);
    body.at = at;
    rank
}

#[derive(Clone, Copy)]
pub struct Gait {
    /// A unit vector, or zero.
    pub up: DVec2,
    /// The least part along `up` of a normal that is ground.
    pub least_rise: f64,
    /// The rise of the steepest ground over its run.
    pub gradient: f64,
    pub step_height: f64,
    pub nudge: f64,
}

impl Gait {
    /// No ground is steeper than this, about 87°, so that a run always makes headway across `up`.
    pub const STEEPEST: f64 = 1.52;
    /// Covers the rounding of an `up` or a slope that was meant to be exact.
    pub const LEEWAY: f64 = pow2(-20);

    /// The edge or the face of a step is ground only if its normal has this much along `up`. A steeper one is climbed in one go.
    pub const LEAST_EDGE_RISE: f64 = 1.0 / 16.0;

    /// The move along a wall that gains exactly `rise`, so that the wall neither lifts nor holds it.
    pub fn along_wall(&self, normal: DVec2, rise: f64) -> DVec2 {
        let steepness = normal.perp().dot(self.up);
        normal.perp() * (rise / steepness.abs().max(Self::LEAST_EDGE_RISE).copysign(steepness))
    }

    pub fn is_ground(&self, normal: DVec2) -> bool {
        normal.dot(self.up) >= self.least_rise
    }

    pub fn side(&self) -> DVec2 {
        -self.up.perp()
    }

    /// The box of shifts in which a walk most likely stays.
    pub fn likely_region(&self, by: DVec2, is_on_ground: bool) -> [DVec2; 2] {
        if !is_on_ground || by.dot(self.up) > 0.0 {
            return sliding_region(DVec2::ZERO, by, 0.0);
        }
        let run = self.side() * by.dot(self.side());
        let drop = by.dot(self.side()).abs() * self.gradient * 2.0 + self.step_height;
        let height = self.up.abs() * drop;
        [run.min(DVec2::ZERO) - height, run.max(DVec2::ZERO) + height]
    }
}
