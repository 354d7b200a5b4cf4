//! What holds a character up, and the ground probe that finds it.
//!
//! The simple rule is that a contact plane is *ground* if its normal is within the steepest slope
//! of `up`. Three steeper things hold a character up too, or it would slide off stairs, and never
//! land in a V-shaped ditch:
//!
//! ```text
//!                              +---+  +-----
//!        .-.                   |   | /               \  .-.  /
//!       (   )                  +---+/                 \(   )/
//!        `-'+------                /                   \`-'/
//!     ------+             --------+                     \ /
//!
//!     the edge of a step    the leaning face of one    a wedge
//! ```
//!
//! The ground probe, [`drop_to_ground`], casts the body down. If it hits something that does not
//! hold it up, it slides on down that, so that a wall beside the foot does not hide the floor:
//!
//! ```text
//!     \    o             -+-
//!       \  |              |
//!         \v              | depth     The probe ends on ground within the depth,
//!           \ \           |           or else the body goes back to where it was.
//!             \ o         |
//!               +------   |
//!                        -+-
//! ```
//!
//! A character may stand on several shapes at once. [`carrying_ground`] picks the one that carries
//! it.
//!
//! Every normal here is a unit vector that points out of the level, and a plane's point is in world
//! space. A depth is a distance against `up`, and is not negative. A *slop* is [`Body::slop`], the
//! length that rounding can account for where the body is. Nothing probes for ground in a top-down
//! game, so the functions that take a body assume that `up` is not zero.

use super::Character;
use super::body::{Body, NEGLIGIBLE_SLOPS, Stop};
use crate::convex::offset_from_segment;
use crate::cspace::{CObstacle, ContactPlane};
use crate::math::{is_greater, max, min, offset, pow2, taxicab, unit};
use crate::mover::{PreviousHit, sliding_region};
use core::ops::ControlFlow::{Break, Continue};
use glam::DVec2;

/// The number of intervals into which the search for a narrow tread cuts its span. It is empirical.
const TREAD_SAMPLES: u8 = 8;

/// How many slops deeper than it was asked the ground probe goes. A cast ignores an overlap of a
/// slop, so even ground that the body rests on is hit only by a longer one.
const PROBE_OVERSHOOT: f64 = 8.0;

/// How many slops from a contact the rays that look for an edge begin. That is clear of rounding,
/// and still too near for any real feature of the level.
const EDGE_PROBE_OFFSET: f64 = 8.0;

/// What a character can stand on and climb: its settings, in the form that a step uses.
#[derive(Clone, Copy)]
pub struct SlopeLimits {
    /// A unit vector, or zero in a top-down game.
    pub up: DVec2,
    /// The least part along `up` of a normal that is ground: the cosine of the steepest slope, less
    /// [`Self::LEEWAY`].
    least_ground_rise: f64,
    /// The rise of the steepest ground for each unit of run: the tangent of its slope.
    pub max_gradient: f64,
    /// At least zero.
    pub step_height: f64,
    /// At least zero.
    pub corner_nudge: f64,
}

impl SlopeLimits {
    /// No ground is steeper than this many radians, about 87°, so that a run along the ground
    /// always makes headway across `up`.
    const STEEPEST: f64 = 1.52;

    /// A few float steps of a unit vector. It covers the rounding of an `up` or a slope that was
    /// meant to be exact.
    pub const LEEWAY: f64 = pow2(-20);

    /// A plane whose normal has no more than this along `up` is *upright*, to within about 3.6°. It
    /// cannot be stood on as the edge or face of a step, and is climbed in one go instead.
    pub const UPRIGHT_RISE: f64 = 1.0 / 16.0;

    /// The sine and the cosine of the default `max_slope`, which spare most steps the call.
    const DEFAULT_SIN_COS: (f64, f64) = (0.717_356_099_204_913_8, 0.696_706_700_795_614_4);

    /// Takes the limits from a character's settings, and clamps them to their ranges. The settings
    /// must be finite. A step does this once, so that each test of a normal is only a dot product.
    pub fn of(character: &Character) -> Self {
        let up = character.up.as_dvec2();
        let max_slope = min(max(character.max_slope.into(), 0.0), Self::STEEPEST);
        let (sin, cos) = if character.max_slope == Character::DEFAULT_MAX_SLOPE {
            Self::DEFAULT_SIN_COS
        } else {
            libm::sincos(max_slope)
        };
        Self {
            up: if up == DVec2::ZERO { up } else { unit(up) },
            least_ground_rise: cos - Self::LEEWAY,
            max_gradient: sin / cos,
            step_height: max(character.step_height, 0.0).into(),
            corner_nudge: max(character.corner_nudge, 0.0).into(),
        }
    }

    /// Whether there is no `up`, so that nothing is ground. A walk is then a plain slide, and a
    /// one-way collider is solid.
    pub fn is_top_down(&self) -> bool {
        self.up == DVec2::ZERO
    }

    /// The direction of a positive run: a quarter turn clockwise from `up`, so +x if that is +y. It
    /// is a unit vector, or zero if `up` is.
    pub fn side(&self) -> DVec2 {
        -self.up.perp()
    }

    /// Whether a plane with this normal is flat enough to stand on.
    pub fn is_ground(&self, normal: DVec2) -> bool {
        normal.dot(self.up) >= self.least_ground_rise
    }

    /// Whether a plane with this normal would be ground if it were upside down. Such a plane ends a
    /// jump, where a steeper overhang is a wall that the jump slides along.
    pub fn is_ceiling(&self, normal: DVec2) -> bool {
        self.is_ground(-normal)
    }

    /// Returns the unit vector along a plane that goes across `up` in the direction of `run`. Only
    /// the sign of `run` matters. A run follows it, and so keeps its speed on a slope. The plane
    /// should not be parallel to `up`, or neither way along it goes across.
    pub fn along_ground(&self, normal: DVec2, run: f64) -> DVec2 {
        -normal.perp() * 1_f64.copysign(run * normal.dot(self.up))
    }

    /// Returns the move along a wall that gains exactly `rise`, so that the wall neither lifts the
    /// character nor slows its fall. Along a plane that is all but level, it gains less, since the
    /// move would have no bound. `rise` is a distance along `up`, and is negative in a fall.
    pub fn along_wall(&self, normal: DVec2, rise: f64) -> DVec2 {
        let steepness = normal.perp().dot(self.up);
        normal.perp() * (rise / steepness.abs().max(Self::UPRIGHT_RISE).copysign(steepness))
    }

    /// Returns about how far a walk can go whose motion has this `length`, with its climbs, drops
    /// and nudges. The step height counts twice, as the body is lifted and then lowered.
    ///
    /// [`Body::focus`] lists the shapes within this distance, to spare each cast a search of the
    /// space's tree. A cast that goes further searches the tree, and is only slower.
    pub fn reach(&self, length: f64) -> f64 {
        length * (1.0 + self.max_gradient) + 2.0 * self.step_height + self.corner_nudge
    }

    /// Returns the lowest and highest corner of the box of offsets in which a walk by `by` most
    /// likely stays. `is_on_ground` is whether the last step ended on ground.
    ///
    /// [`Body::focus`] builds the C-obstacles in this box once for the whole walk. They cost more
    /// than a list of shapes, so the box is meant to be tighter than [`Self::reach`]. A cast that
    /// leaves it builds its own, and is only slower.
    pub fn likely_region(&self, by: DVec2, is_on_ground: bool) -> [DVec2; 2] {
        if !is_on_ground || by.dot(self.up) > 0.0 {
            // In the air, it is the box that holds the move however it slides.
            return sliding_region(DVec2::ZERO, by, 0.0);
        }
        let run = by.dot(self.side());
        let across = self.side() * run;
        // The ground probe's depth, after a run up the steepest slope. The gradient counts twice:
        // for the height gained, and for ground that falls away as steeply.
        let depth = run.abs() * self.max_gradient * 2.0 + self.step_height;
        let height = self.up.abs() * depth;
        [across.min(DVec2::ZERO) - height, across.max(DVec2::ZERO) + height]
    }

    /// Returns the unit vector across `up` that leads into a plane. The rays that look for the top
    /// of a step go this way. The plane should not be level.
    fn towards(&self, plane: ContactPlane) -> DVec2 {
        self.side() * -1_f64.copysign(plane.normal.dot(self.side()))
    }
}

/// The ground probe. Moves the body down to whatever holds it up within `depth`, and returns that
/// plane. If nothing does, the body stays where it is. A `depth` of zero finds the ground that it
/// already rests on.
pub fn drop_to_ground(body: &mut Body<'_, '_>, depth: f64) -> Option<ContactPlane> {
    let start = body.at;
    let ground = descend(body, depth + PROBE_OVERSHOOT * body.slop(), holds_up);
    if ground.is_none() {
        body.at = start;
    }
    ground
}

/// A test of whether a plane that the body touches holds it up. It leaves the body where it is. It
/// is a parameter because [`is_face_of_step`] makes a descent of its own, which must not call it
/// again.
type SupportTest = fn(&mut Body<'_, '_>, ContactPlane) -> bool;

/// Moves the body down by up to `depth`, sliding down any wall, until it is in a wedge or on a
/// plane that passes `test`. Returns that ground. If there is none, the body is left where the
/// descent ended.
fn descend(body: &mut Body<'_, '_>, mut depth: f64, test: SupportTest) -> Option<ContactPlane> {
    let limits = body.limits();
    body.slide_with(limits.up * -depth, |body, Stop { plane, fraction_left }, previous| {
        if test(body, plane) {
            return Break(Some(plane));
        }
        if is_wedge(body, plane, previous) {
            return Break(Some(wedge_as_ground(limits, plane)));
        }
        depth *= fraction_left;
        Continue(limits.along_wall(plane.normal, -depth))
    })?
}

/// Returns the ground that a falling body has landed on, if the `plane` that it has just hit holds
/// it up, or makes a wedge with the `previous` one.
pub fn landing(
    body: &mut Body<'_, '_>,
    plane: ContactPlane,
    previous: Option<PreviousHit>,
) -> Option<ContactPlane> {
    if holds_up(body, plane) {
        return Some(plane);
    }
    is_wedge(body, plane, previous).then(|| wedge_as_ground(body.limits(), plane))
}

/// Whether the `plane` that the body has just hit and the `previous` one face each other across
/// `up`, and the body touches both. Sliding along either then leads into the other, so a fall or a
/// jump ends there. `previous` is the hit before it in the same slide, or `None` at the first.
pub fn is_wedge(body: &Body<'_, '_>, plane: ContactPlane, previous: Option<PreviousHit>) -> bool {
    let Some(previous) = previous else { return false };
    let side = body.limits().side();
    let face_each_other = previous.normal.dot(side) * plane.normal.dot(side) < 0.0;
    face_each_other && taxicab(body.at - previous.at) <= NEGLIGIBLE_SLOPS * body.slop()
}

/// Returns the ground that stands for a wedge, given one of its planes. It counts as level. Both of
/// its planes are too steep to stand on, so the normal is replaced with `up`.
fn wedge_as_ground(limits: &SlopeLimits, plane: ContactPlane) -> ContactPlane {
    ContactPlane { normal: limits.up, ..plane }
}

/// Whether a plane that the body touches holds it up by itself: it is ground, or the edge or the
/// face of a step. The body is left where it is.
pub fn holds_up(body: &mut Body<'_, '_>, plane: ContactPlane) -> bool {
    is_ground_or_its_edge(body, plane) || is_face_of_step(body, plane)
}

/// Whether a plane is ground, or is the edge of some ground that is at most a step above the feet.
///
/// A round foot touches an edge with a steep normal. Two tiny rays tell that from a steep face:
///
/// ```text
///       1 ---->  2         Ray 1 passes just above the contact (*), and must hit nothing.
///                |         Ray 2 comes down just behind it, and must hit ground.
///          *-----v----
///          |
/// ```
fn is_ground_or_its_edge(body: &mut Body<'_, '_>, plane: ContactPlane) -> bool {
    let limits = body.limits();
    let up = limits.up;
    if limits.is_ground(plane.normal) {
        return true;
    }
    // An upright plane, or a contact more than a step above the feet, is no edge to stand on.
    let may_be_edge = plane.normal.dot(up) > SlopeLimits::UPRIGHT_RISE
        && plane.point.dot(up) - body.feet_height() <= limits.step_height;
    if !may_be_edge {
        return false;
    }
    let inwards = limits.towards(plane);
    let near = EDGE_PROBE_OFFSET * body.slop();
    // High enough to clear the steepest ground at that distance.
    let height = near * (1.0 + limits.max_gradient);
    let above = plane.point + up * height;
    // Each ray goes as far past the contact as it began short of it, or above it.
    body.ray_probe(above - inwards * near, inwards * (2.0 * near)).is_none()
        && is_ground_below(body, above + inwards * near, 2.0 * height)
}

/// Whether a steep plane is part of a face that rises by no more than a step from the ground at its
/// foot. The face may have several facets. The body is left where it is.
///
/// ```text
///       from o----------->     -+-       A ray at the height of a step above the foot passes
///                 +------       | spare  over a face that is low enough, and hits a higher one.
///                /              |
///       contact *              -+-
///              /
///     --------+ foot
/// ```
fn is_face_of_step(body: &mut Body<'_, '_>, plane: ContactPlane) -> bool {
    let limits @ &SlopeLimits { up, step_height, max_gradient, .. } = body.limits();
    if step_height == 0.0 || plane.normal.dot(up) <= SlopeLimits::UPRIGHT_RISE {
        return false;
    }
    let start = body.at;
    let slop = body.slop();
    let foot = descend(body, step_height + slop, is_ground_or_its_edge);
    body.at = start;
    let Some(foot) = foot else { return false };
    // Two slops lift the ray clear of a face that is exactly one step high.
    let spare_height = (foot.point - plane.point).dot(up) + step_height + 2.0 * slop;
    // The contact itself is more than a step above the foot.
    if spare_height <= 0.0 {
        return false;
    }

    // A face that stays too steep for ground gets to the height of the ray within this reach.
    let reach = spare_height / max_gradient.max(SlopeLimits::UPRIGHT_RISE);
    let from = plane.point + up * spare_height + plane.normal * slop;
    let Some(next) = body.ray_probe(from, limits.towards(plane) * (reach + 2.0 * slop)) else {
        return true;
    };
    if limits.is_ground(next.normal) {
        return true;
    }

    // The ray hit something steep. If that is set back from this face, it may be the next step of a
    // stair, with a narrow tread between the two.
    let is_set_back = (next.point - plane.point).dot(plane.normal) < -NEGLIGIBLE_SLOPS * slop;
    let has_tread_at = |sample: u8| {
        let above = from.lerp(next.point, f64::from(sample) / f64::from(TREAD_SAMPLES));
        is_ground_below(body, above, spare_height)
    };
    is_set_back && (1..TREAD_SAMPLES).any(has_tread_at)
}

/// Whether a ray that goes down by `depth` from the world point `from` first hits ground. It is how
/// the tests above find the top of a step. `depth` must be above zero.
fn is_ground_below(body: &Body<'_, '_>, from: DVec2, depth: f64) -> bool {
    let limits = body.limits();
    body.ray_probe(from, limits.up * -depth).is_some_and(|plane| limits.is_ground(plane.normal))
}

/// How good a claim some ground has to carry the character.
#[derive(Clone, Copy)]
pub struct GroundRank {
    /// Three measures, of which the first that differs decides, and the greater wins:
    ///
    /// 1. Minus the distance from the middle of the foot.
    /// 2. Whether it carried the character in the last step, as `f64::MAX` or zero.
    /// 3. Its size.
    key: [f64; 3],
    /// Two measures that are within this of each other are equal.
    slop: f64,
}

impl GroundRank {
    /// Whether this ground has a clearly better claim than `other`. A tie is false, so a search for
    /// the best keeps the first of equals.
    pub fn beats(self, other: Self) -> bool {
        is_greater(self.key, other.key, self.slop)
    }
}

/// Of the shapes that the body stands on, returns the contact with the one that carries it, and its
/// rank. Without this choice, the carrier would be whichever shape a cast happened to hit first.
///
/// `ground` is the contact that a cast found. `last_slot` is the slot of the last step's ground.
/// The body must be resting on `ground`.
pub fn carrying_ground(
    body: &Body<'_, '_>,
    ground: ContactPlane,
    last_slot: Option<u32>,
) -> (ContactPlane, GroundRank) {
    let limits = body.limits();
    let slop = body.slop();
    let center = body.mover.bounds().core.center().as_dvec2() + body.at;
    let middle_of_foot = center + limits.up * (body.feet_height() - center.dot(limits.up));

    let mut best = ground;
    let mut best_rank = GroundRank { key: [f64::NEG_INFINITY; 3], slop };
    body.for_each_touched(&mut |obstacle, separation| {
        // The shape of `ground` is known to hold the body up, even if its normal is steep.
        let is_given_shape = obstacle.id.shape == ground.part.shape;
        if !is_given_shape && !limits.is_ground(separation.normal) {
            return;
        }
        let distance = distance_to_collider(obstacle, middle_of_foot);
        // `f64::MAX` is more than any slop, so this measure never ties by rounding.
        let loyalty = if last_slot == Some(obstacle.id.shape) { f64::MAX } else { 0.0 };
        let size = taxicab(obstacle.max - obstacle.min);
        let rank = GroundRank { key: [-distance, loyalty, size], slop };
        if rank.beats(best_rank) {
            best_rank = rank;
            best = if is_given_shape {
                ground
            } else {
                ContactPlane::of(obstacle, body.at, separation.normal)
            };
        }
    });
    (best, best_rank)
}

/// Returns the rank of the ground that is within `depth` below the body, which stays where it is. A
/// ride compares these to learn which platform, if any, carries a character that has no ground on
/// record.
pub fn rank_below(body: &mut Body<'_, '_>, depth: f64) -> Option<GroundRank> {
    let start = body.at;
    let ground = drop_to_ground(body, depth)?;
    let (_, rank) = carrying_ground(body, ground, None);
    body.at = start;
    Some(rank)
}

/// Returns the distance from a world point to the level's part in a C-obstacle. The point should be
/// outside that part's core. That is because it measures to the core's edges, whose ends are the
/// `other` of each corner. It ranks ground by how near it is to the middle of the foot.
fn distance_to_collider(obstacle: &CObstacle<'_>, point: DVec2) -> f64 {
    let mut least = f64::INFINITY;
    for (index, corner) in obstacle.corners.iter().enumerate() {
        let edge = offset(corner.other, obstacle.after(index).other);
        least = least.min(offset_from_segment(edge, point - corner.other.as_dvec2()).length());
    }
    least - f64::from(obstacle.other_radius)
}

#[cfg(test)]
#[test]
fn the_default_slope_has_the_sine_and_cosine_that_any_other_would_get() {
    assert_eq!(SlopeLimits::DEFAULT_SIN_COS, libm::sincos(Character::DEFAULT_MAX_SLOPE.into()));
}
