//! The character's own motion: along the ground, up steps, and through the air.
//!
//! Plain collide and slide feels wrong for a character. It loses speed on a slope, flies off every
//! crest, and is lifted by a steep wall that it runs into. So the motion is split into the *run*,
//! across `up`, and the *rise*, along it, and each has rules of its own.
//!
//! On the ground, the run is a distance along the ground, and the rise is not used:
//!
//! ```text
//!                         o
//!                       / | 3
//!                     /   v   4          1  Cast along the ground.
//!                2  /     o----->o       2  At a new slope, turn and cast the rest.
//!         1       /   +--------------    3  Probe down, to stay on the ground.
//!     o-------->o   /                    4  After a crest, make up the distance.
//!     ------------+
//! ```
//!
//! At a wall it tries to [step up](step_up), and otherwise the run ends. In the air, the run and
//! the rise make one straight cast, and each hit is a landing, a slope, a ceiling or a wall: see
//! [`Walk::through_air`]. In a top-down game there is no `up`, and the walk is a plain slide.
//!
//! No rule adds to the velocity. Each only takes a part of it away.
//!
//! [`Body::go`] is one cast: it leaves the body at the first hit, and returns `None` if there is
//! none. To *report* is to tell the game what the character has met, so a trial move is not
//! reported. A plane *holds up* the body if it is ground, or the edge or face of a low step.
//! Normals are unit vectors, and a *slop* is [`Body::slop`], the length that rounding can account
//! for.

use super::body::{Body, NEGLIGIBLE_SLOPS, Stop};
use super::company::note_bumps;
use super::ground::{SlopeLimits, carrying_ground, drop_to_ground, holds_up, is_wedge, landing};
use crate::cspace::ContactPlane;
use crate::math::{max, min, pow2, sqrt, taxicab};
use crate::mover::Progress;
use core::ops::ControlFlow::{self, Break, Continue};
use glam::DVec2;

/// The most times that one run makes up its distance after a crest. Each time may take it over
/// another crest. It is empirical.
const MAX_CRESTS: usize = 4;

/// A run that is within this fraction of its distance is not corrected. Under half a percent is too
/// little to see.
const RUN_TOLERANCE: f64 = 1.0 / 256.0;

/// The most parts of a ceiling that one nudge gets past. It is empirical.
const MAX_CORNERS: usize = 8;

/// The squared distance between two normals beyond which ground below a run is another slope. It
/// is a turn of about a thousandth of a radian, and is empirical.
const NEW_SLOPE_SQUARED: f64 = pow2(-20);

/// What the character stood on at the end of its last step. A walk starts along its normal, and
/// favours the shape in its slot when the character stands on several.
#[derive(Clone, Copy)]
pub struct LastGround {
    pub slot: u32,
    pub normal: DVec2,
}

/// One walk. The public fields are its result.
pub struct Walk {
    /// The velocity, less what the walk has taken from it.
    pub velocity: DVec2,
    /// What the body stands on at the end.
    pub ground: Option<ContactPlane>,
    /// The last wall that it hit.
    pub wall: Option<ContactPlane>,
    /// The last ceiling that it hit.
    pub ceiling: Option<ContactPlane>,
    /// Whether it was asked to move across `up`. If not, the step ignores a tiny move on the
    /// ground, so that the character does not creep down a slope.
    pub has_run: bool,
    limits: SlopeLimits,
    /// The distance that is left to go across `up`. It is positive along [`SlopeLimits::side`].
    run: f64,
    /// The distance that is left to go along `up`. It is negative in a fall.
    rise: f64,
}

impl Walk {
    /// Moves the body by `velocity * dt`, and reports what it meets. The body must start free, and
    /// is left unrounded. The caller should have called [`Body::focus`], which lists the shapes
    /// nearby.
    pub fn take(
        body: &mut Body<'_, '_>,
        velocity: DVec2,
        dt: f64,
        last_ground: Option<LastGround>,
    ) -> Self {
        let limits = *body.limits();
        let upward_speed = speed_along(velocity, limits.up);
        let run = speed_along(velocity, limits.side()) * dt;
        let mut walk = Self {
            velocity,
            ground: None,
            wall: None,
            ceiling: None,
            has_run: run != 0.0,
            limits,
            run,
            rise: upward_speed * dt,
        };
        if limits.is_top_down() {
            walk.top_down(body, velocity * dt);
        } else {
            // It leaves its ground if it jumps, or if the game has turned `up` away from it.
            let stays_on = |normal: &DVec2| {
                upward_speed <= 0.0 && normal.dot(limits.up) > SlopeLimits::UPRIGHT_RISE
            };
            walk.under_gravity(body, last_ground.map(|ground| ground.normal).filter(stays_on));
        }

        // On several shapes at once, choose the one that will carry it if it moves. With only one
        // shape near there is no choice to make.
        if let Some(ground) = walk.ground
            && body.context.surroundings.has_several_shapes()
        {
            let (carrier, _) = carrying_ground(body, ground, last_ground.map(|last| last.slot));
            walk.ground = Some(carrier);
        }
        body.report(walk.ground);
        walk
    }

    /// Slides the body by `by`, with every plane taken for a wall. It is the whole walk when `up`
    /// is zero.
    fn top_down(&mut self, body: &mut Body<'_, '_>, by: DVec2) {
        body.slide(by, &mut |body, wall, rest| {
            note_bumps(body, wall, rest);
            body.report(Some(wall));
            self.velocity -= wall.normal * min(wall.normal.dot(self.velocity), 0.0);
            self.wall = Some(wall);
        });
    }

    /// Makes the run and the rise. `ground_normal` is that of the ground that the body starts on,
    /// or `None` if it starts in the air. It is the whole walk when `up` is not zero, and sets
    /// `self.ground`.
    fn under_gravity(&mut self, body: &mut Body<'_, '_>, mut ground_normal: Option<DVec2>) {
        let is_rising = self.rise > 0.0;
        // A run on the ground uses up the whole run, so the longest walk has two rounds: it falls
        // and lands, and then it runs off an edge and falls again.
        for _ in 0..2 {
            if let Some(normal) = ground_normal {
                self.ground = self.on_ground(body, normal);
                if self.ground.is_some() {
                    break;
                }
            }
            self.ground = self.through_air(body);
            match self.ground {
                Some(ground) if self.run != 0.0 => ground_normal = Some(ground.normal),
                _ => break,
            }
        }
        // With no fall, no cast has gone down. It may be resting on ground all the same.
        if self.ground.is_none() && !is_rising && self.rise == 0.0 {
            self.ground = drop_to_ground(body, 0.0);
        }
        if self.ground.is_some() {
            self.velocity -= self.limits.up * self.velocity.dot(self.limits.up);
        }
    }

    /// Runs along ground that starts with this `normal`, and uses up the whole run. Returns the
    /// ground that the body ends on, or `None` if it has run off into the air.
    #[inline(never)]
    fn on_ground(&mut self, body: &mut Body<'_, '_>, normal: DVec2) -> Option<ContactPlane> {
        let mut run = GroundRun::new(core::mem::take(&mut self.run), normal, body.at);
        let mut progress = Progress::new(body.at);
        loop {
            let by = self.limits.along_ground(run.normal, run.sign) * run.left;
            if let Some(Stop { plane, fraction_left }) = body.go(by) {
                // After too many hits that get nowhere, as in a wedge, the run ends here.
                if !body.may_go_on(&mut progress, plane) {
                    return stay_on_ground(body, run.from);
                }
                run.left *= fraction_left;
                if let Break(ground) = self.meet_on_ground(body, &mut run, plane) {
                    return ground;
                }
            } else {
                let ground = stay_on_ground(body, run.from)?;
                if !run.corrects_for_crest(body, ground.normal) {
                    return Some(ground);
                }
            }
        }
    }

    /// Deals with a `plane` that a run along the ground has hit. Either the run continues, with
    /// `run` set for its next leg, or it breaks with the ground that the body ends on, if any. The
    /// body must be at the hit, and `run.left` must be what remains from there.
    fn meet_on_ground(
        &mut self,
        body: &mut Body<'_, '_>,
        run: &mut GroundRun,
        plane: ContactPlane,
    ) -> ControlFlow<Option<ContactPlane>> {
        // 1. It is a new slope, so the run turns along it.
        if holds_up(body, plane) && plane.normal != run.normal {
            body.report(Some(plane));
            run.begin_leg(plane.normal, body.at);
            return Continue(());
        }

        // 2. The body left the ground at a crest, and hit the plane in the air. Down on the ground
        //    the way may be clear, and in any case a step is measured from there.
        let hit_at = body.at;
        let below = stay_on_ground(body, run.from);
        let drop = taxicab(body.at - hit_at);
        let negligible = NEGLIGIBLE_SLOPS * body.slop();
        if let Some(below) = below
            && below.normal.distance_squared(run.normal) > NEW_SLOPE_SQUARED
            && drop > negligible
        {
            run.begin_leg(below.normal, body.at);
            return Continue(());
        }

        // 3. It is a step, so the run goes on from its top.
        if run.left > 0.0
            && below.is_some()
            && let Some(Climb { top, stride }) = step_up(body, run.left.copysign(run.sign))
        {
            body.report(Some(top));
            run.left = max(run.left - stride, 0.0);
            run.begin_leg(top.normal, body.at);
            return Continue(());
        }

        // 4. It is a wall, which ends the run. If the body had to drop to the ground beside it, the
        //    ground is probed once more from where it came down.
        self.stop_at_wall(body, plane, run.left.copysign(run.sign));
        if below.is_none() || drop <= negligible {
            return Break(below);
        }
        Break(stay_on_ground(body, run.from))
    }

    /// Flies until the motion is spent, or until the body lands. Returns the ground that it landed
    /// on, and leaves in `self.run` what is still to be run along that.
    #[inline(never)]
    fn through_air(&mut self, body: &mut Body<'_, '_>) -> Option<ContactPlane> {
        let limits = self.limits;
        let is_rising = self.rise > 0.0;
        let mut may_nudge = limits.corner_nudge > 0.0;
        let by = limits.side() * self.run + limits.up * self.rise;
        body.slide_with(by, |body, Stop { plane, fraction_left }, previous| {
            self.run *= fraction_left;
            self.rise *= fraction_left;

            if !is_rising && let Some(ground) = landing(body, plane, previous) {
                body.report(Some(ground));
                return Break(Some(ground));
            }
            if limits.is_ground(plane.normal) {
                // A slope that climbs faster than the jump is run up, and the jump goes on.
                body.report(Some(plane));
                return Continue(limits.along_ground(plane.normal, self.run) * self.run.abs());
            }
            if limits.is_ceiling(plane.normal) && self.rise > 0.0 {
                if core::mem::take(&mut may_nudge) && nudge_past_corner(body, self.run, self.rise) {
                    return Continue(limits.up * self.rise);
                }
                self.stop_at_ceiling(body, plane);
                return Continue(limits.side() * self.run);
            }

            self.stop_at_wall(body, plane, self.run);
            if is_wedge(body, plane, previous) {
                // Two walls that close in above are a ceiling.
                self.velocity -= limits.up * max(self.velocity.dot(limits.up), 0.0);
                self.ceiling = Some(ContactPlane { normal: -limits.up, ..plane });
                return Break(None);
            }
            self.run = 0.0;
            Continue(limits.along_wall(plane.normal, self.rise))
        })?
    }

    /// Records and reports a plane that is in the way of the run, of which `run_left` remains. The
    /// velocity loses its part across `up`, if that goes into the plane.
    ///
    /// The plane is most often a wall, but may be a sloping ceiling.
    #[inline(never)]
    fn stop_at_wall(&mut self, body: &mut Body<'_, '_>, plane: ContactPlane, run_left: f64) {
        let side = self.limits.side();
        if plane.normal.dot(side) * self.velocity.dot(side) < 0.0 {
            note_bumps(body, plane, side * run_left);
            self.velocity -= side * self.velocity.dot(side);
        }
        if self.limits.is_ceiling(plane.normal) {
            self.ceiling = Some(plane);
        } else {
            self.wall = Some(plane);
        }
        body.report(Some(plane));
    }

    /// Records and reports a ceiling, and ends the jump. The run is kept as it is, so that a
    /// sloping ceiling does not turn the jump aside. The body must be rising, since the velocity
    /// loses all of its part along `up`.
    fn stop_at_ceiling(&mut self, body: &mut Body<'_, '_>, ceiling: ContactPlane) {
        body.report(Some(ceiling));
        self.velocity -= self.limits.up * self.velocity.dot(self.limits.up);
        self.ceiling = Some(ceiling);
        self.rise = 0.0;
    }
}

/// Returns the part of `velocity` along the unit vector `axis`, or zero if that is so small as to
/// be only rounding. Otherwise a run on a planet, where `up` is never exact, would be a jump.
#[inline]
pub fn speed_along(velocity: DVec2, axis: DVec2) -> f64 {
    let speed = velocity.dot(axis);
    if speed.abs() > SlopeLimits::LEEWAY * taxicab(velocity) { speed } else { 0.0 }
}

/// A run along the ground. It is made of *legs*, and a new one begins wherever it meets new ground.
struct GroundRun {
    /// A number with the sign of the run.
    sign: f64,
    /// The normal of the ground that the next cast goes along.
    normal: DVec2,
    /// The distance left to go. It is negative if a crest took the body too far.
    left: f64,
    /// The translation at which this leg began, on the ground.
    from: DVec2,
    /// The distance that was left when this leg began.
    asked: f64,
    /// The number of corrections for crests so far.
    crests: usize,
}

impl GroundRun {
    /// Starts a run of the signed distance `run`, with its first leg at the translation `from`, on
    /// ground with this `normal`.
    fn new(run: f64, normal: DVec2, from: DVec2) -> Self {
        Self { sign: run, normal, left: run.abs(), from, asked: run.abs(), crests: 0 }
    }

    /// Begins a leg at the translation `from`, on ground with this `normal`. `left` must be up to
    /// date, since a correction for a crest measures the leg against it.
    fn begin_leg(&mut self, normal: DVec2, from: DVec2) {
        self.normal = normal;
        self.from = from;
        self.asked = self.left;
    }

    /// Checks a leg that has ended on ground with this `normal`. Returns whether the body has more
    /// to go, in which case the run is set up for that.
    ///
    /// A body that goes straight over a crest and then drops ends up too near to where the leg
    /// began, or too far. It goes on or back along the new ground, until that distance is what was
    /// asked.
    fn corrects_for_crest(&mut self, body: &Body<'_, '_>, normal: DVec2) -> bool {
        let has_turned =
            normal.distance_squared(self.normal) > SlopeLimits::LEEWAY * SlopeLimits::LEEWAY;
        // Ground with the same normal means that there was no crest.
        if !has_turned || self.crests == MAX_CRESTS || self.asked < 0.0 {
            return false;
        }
        // Solve |chord + more * along| = asked. It is NaN if the new ground never comes that near.
        let chord = body.at - self.from;
        let along = body.limits().along_ground(normal, self.sign);
        let ahead = chord.dot(along);
        let more = sqrt(ahead * ahead - chord.dot(chord) + self.asked * self.asked) - ahead;
        let tolerance = max(NEGLIGIBLE_SLOPS * body.slop(), self.asked * RUN_TOLERANCE);
        if more.is_nan() || more.abs() <= tolerance {
            return false;
        }
        self.normal = normal;
        // It never goes back by more than half of the leg.
        self.left = max(more, -self.asked / 2.0);
        self.crests += 1;
        true
    }
}

/// Moves the body down to the ground, which it was last on at the translation `from`, and returns
/// that ground. Returns `None` if there is none in reach, so that the body is in the air.
///
/// The reach is as far as the steepest ground could have fallen away since `from`, plus a step.
///
/// This is what keeps a run from flying off a crest or a stair.
fn stay_on_ground(body: &mut Body<'_, '_>, from: DVec2) -> Option<ContactPlane> {
    let limits @ &SlopeLimits { up, max_gradient, step_height, .. } = body.limits();
    let side = limits.side();
    let start = body.at;
    let gone = start - from;
    let run = gone.dot(side);
    let depth = max(gone.dot(up) + run.abs() * max_gradient, 0.0) + step_height;
    let ground = drop_to_ground(body, depth)?;

    // On the way down the body may have slid forwards off a corner. That *lurch* must not add to
    // the run, so it is taken back along the ground. If it cannot be, the drop is really a fall.
    let sign = if run.abs() > body.slop() { run.signum() } else { 0.0 };
    let lurch = |body: &Body<'_, '_>| (body.at - start).dot(side) * sign;
    // It may keep a 256th of a step's height, which is too little to see.
    let allowed = step_height * SlopeLimits::UPRIGHT_RISE * SlopeLimits::UPRIGHT_RISE
        + NEGLIGIBLE_SLOPS * body.slop();
    let lurches = |body: &Body<'_, '_>| lurch(body) > allowed;
    if !lurches(body) {
        return Some(ground);
    }
    body.go(limits.along_ground(ground.normal, -sign) * lurch(body));
    if lurches(body) {
        body.at = start;
        return None;
    }
    drop_to_ground(body, depth)
}

/// A step that has been climbed.
struct Climb {
    /// What the body now stands on.
    top: ContactPlane,
    /// How much of the run the climb counts for.
    stride: f64,
}

/// Climbs the step that the body has run into, if it is one. Otherwise the body stays where it is.
/// `run` is the signed distance that it has left to go.
///
/// ```text
///             2
///         o------>o               1  Up by the step height, or to a ceiling.
///         ^       | 3             2  Forwards by a short stride.
///       1 |       v               3  Down again. What it lands on must hold it up,
///         |    +--o--------          and be at most a step above where the feet were.
///         o    |
///     ---------+
/// ```
///
/// The body must be on the ground, since the step is measured from its feet.
fn step_up(body: &mut Body<'_, '_>, run: f64) -> Option<Climb> {
    let limits @ &SlopeLimits { up, step_height, .. } = body.limits();
    if step_height == 0.0 {
        return None;
    }
    let start = body.at;
    let slop = body.slop();
    let highest_top = body.feet_height() + step_height + slop;
    // The longest stride is short, so as not to overshoot a narrow tread. The shortest gets a foot
    // on the step however slow the run, even past a face that leans by all that counts as upright.
    let longest = step_height / 4.0;
    let shortest = step_height * SlopeLimits::UPRIGHT_RISE;
    let stride = max(min(run.abs(), longest), shortest) + NEGLIGIBLE_SLOPS * slop;

    body.go(up * (step_height + slop));
    let lifted = body.at;
    body.go(limits.side() * stride.copysign(run));
    // A cast may sink a slop into a wall, so only more than that, with a margin, is headway.
    let has_advanced = taxicab(body.at - lifted) > 2.0 * slop;
    let back_down = up * ((start - lifted).dot(up) - NEGLIGIBLE_SLOPS * slop);
    if has_advanced
        && let Some(Stop { plane: top, .. }) = body.go(back_down)
        && top.point.dot(up) <= highest_top
        && holds_up(body, top)
    {
        return Some(Climb { top, stride });
    }
    body.at = start;
    None
}

/// Moves a body that has jumped into a ceiling sideways, by the least that lets it go on rising.
/// Returns whether it did. `run` and `rise` are what is left of the motion.
///
/// The move is at most the character's corner nudge, and never against the run. It saves a jump
/// that only just clips a corner.
fn nudge_past_corner(body: &mut Body<'_, '_>, run: f64, rise: f64) -> bool {
    let start = body.at;
    let mut best: Option<f64> = None;
    for sign in [1.0, -1.0] {
        if sign * run >= 0.0
            && let Some(distance) = distance_past_ceiling(body, start, sign, rise)
            && best.is_none_or(|best| distance.abs() < best.abs())
        {
            best = Some(sign * distance);
        }
    }
    body.at = start;
    let Some(best) = best else { return false };
    body.go(body.limits().side() * best).is_none()
}

/// Returns how far the body must go from the translation `start`, to the side that `sign` gives,
/// before it can rise by `rise`. Returns `None` if that is more than a nudge, or the way is
/// blocked.
///
/// It leaves the body wherever its last trial ended. `sign` is 1 or -1, along
/// [`SlopeLimits::side`], and the result is not negative. It also gives up after [`MAX_CORNERS`]
/// trials, so `None` does not prove that there is no way past.
fn distance_past_ceiling(
    body: &mut Body<'_, '_>,
    start: DVec2,
    sign: f64,
    rise: f64,
) -> Option<f64> {
    let limits @ &SlopeLimits { up, corner_nudge, .. } = body.limits();
    let side = limits.side();
    let mut distance = 0.0;
    for _ in 0..MAX_CORNERS {
        body.at = start;
        let gets_there = distance <= corner_nudge && body.go(side * (sign * distance)).is_none();
        if !gets_there {
            return None;
        }
        // The way up must be clear for at least a nudge, even if little of the rise is left.
        if body.go(up * max(rise, corner_nudge)).is_none() {
            return Some(distance);
        }
        // Next, try from just past the far end of all that it now touches.
        let mut more = 0.0;
        body.for_each_touched(&mut |obstacle, _| {
            more = max(-obstacle.separation_along(body.at, side * sign).length, more);
        });
        distance += more;
    }
    None
}
