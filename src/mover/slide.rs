//! Collide and slide: follows a move from hit to hit, and lands it on an `f32` position.
//!
//! The simple algorithm is a loop. Cast the mover along its velocity for the time that is left. At
//! a hit, bounce, or take away the part of the velocity that goes into the contact plane.
//!
//! ```text
//!     o  from
//!      \
//!       \  cast 1                 |
//!        \           cast 2       |
//!         o---------------------->o  head on, so it stops
//!     ----------------------------+
//! ```
//!
//! These are the departures:
//!
//! - The loop runs in `f64`, and only its end is rounded. If no `f32` position fits there, the
//!   mover backs off along its last cast.
//! - There is no fixed limit on the casts, since a slide through a smooth valley meets a new face
//!   at every vertex and may need thousands. [`Progress`] limits those that get nowhere.
//! - A slide stops in a corner, and a mover at rest there ignores rounding that would rock it.
//! - A move through open air, as most are, is recognised by one box query.
//!
//! The mover's position is `mover.base` plus its translation. A translation *fits* if there is a
//! free `f32` position within rounding of it. A normal is a unit vector that points out of the
//! level, towards the mover. `taxicab` is `|x| + |y|`, which is a cheap upper bound on a length.

use super::clearance::{Clearance, Shapes, swept_box};
use super::colliders::Colliders;
use super::overlap::{ColliderOverlap, Effort, EnteredColliders, measure};
use super::responses::{ColliderSet, Responder, Responses};
use super::shape::{Mover, round_position, round_without_asking};
use super::start::{StartOutcome, start};
use super::surroundings::{Surroundings, sliding_region};
use super::touching::Arrival;
use super::{Moved, Response};
use crate::composite::{PartId, Proxy};
use crate::convex::Hit;
use crate::cspace::{Cast, CastHit, ContactPlane, MIN_CAST_LENGTH, ObstacleCache};
use crate::math::{max, min, offset, pow2, taxicab, to_f32, unit};
use crate::proof;
use crate::shape::{Point, ShapeRef};
use crate::space::{Handle, Scene, ShortList};
use crate::work::Budget;
use glam::DVec2;

/// The most bounces in one move, as the docs of `move_shape` promise. A ball between two walls can
/// make any number of them, each with progress.
const MAX_BOUNCES: usize = 256;

/// The most hits in a row that make no progress. A corner of the level takes two or three, so this
/// leaves plenty to spare.
const MAX_STALLS: usize = 64;

/// A hit is head on if a slide would keep less than this fraction of the speed. It is the precision
/// of `f32`, so what is kept is only the rounding of the given velocity.
const HEAD_ON: f64 = pow2(-23);

/// A mover is at rest if it keeps less than this fraction of its speed, which is too slow to outrun
/// rounding. It is empirical.
const AT_REST: f64 = pow2(-16);

/// A mover at rest moves only by at least this fraction of a float step of its largest coordinate.
/// A position that is nearer to zero has finer steps than that, which are only rounding.
const LEAST_REAL_STEP: f64 = 1.0 / 8.0;

/// This many halvings take a cast down to a float step: the 24 bits of an `f32`, and two to spare.
const BISECTIONS: usize = 26;

/// The margin around a move's C-obstacles, in slops, for the sidesteps of its casts and for its
/// rounding. Too small a margin would cost only time.
const GATHER_MARGIN: f64 = 16.0;

/// The body of [`Space::move_shape`](crate::Space::move_shape). `given` holds the position and the
/// velocity at the start. `respond` is the game's closure, and `mask` selects the shapes by layer.
///
/// Returns `None` for an invalid shape, a number that is not finite or a negative `dt`, and for a
/// mover that starts outside the range of `f32`. The caller then gives `given` back.
pub fn move_shape(
    scene: &Scene,
    mask: u64,
    shape: &ShapeRef<'_>,
    given: Moved,
    dt: f32,
    respond: &mut dyn FnMut(Handle, &Hit) -> Response,
) -> Option<Moved> {
    let is_valid =
        given.position.is_finite() && given.velocity.is_finite() && (0.0..=f32::MAX).contains(&dt);
    if !is_valid {
        return None;
    }
    let dt = f64::from(dt);
    let velocity = given.velocity.as_dvec2();
    let from = given.position.as_dvec2();
    let to = from + velocity * dt;
    let unhindered = Moved { position: to_f32(to), ..given };
    // A compound or a grid with nothing solid in it touches nothing.
    if shape.is_empty() && shape.is_valid() {
        return Some(unhindered);
    }

    let in_open_air = || {
        let rect = swept_box(shape.bounds()?, [given.position, unhindered.position])?;
        Clearance { shapes: Shapes::all(scene, mask), rect }.is_empty().then_some(unhindered)
    };
    if let Some(moved) = proof::attempt(in_open_air) {
        return Some(moved);
    }

    let cache = &mut ObstacleCache::default();
    let budget = &Budget::default();
    let surroundings = &mut Surroundings::new(scene, mask, cache, budget);
    let responses = &mut Responses::new(scene, respond);
    Mover::with(shape, &mut |mover| {
        // List the shapes within reach once, so that the queries below need not walk the tree.
        surroundings.focus(mover.bounds(), from, velocity.length() * dt);
        move_among_colliders(mover, given, dt, surroundings, responses)
    })
}

/// Pushes the mover out of what it starts in, and then slides it. Returns `None` if it is outside
/// the range of `f32`. `mover.base` must be zero, and `given` and `dt` must be valid.
fn move_among_colliders(
    mover: &Mover<'_>,
    given: Moved,
    dt: f64,
    surroundings: &mut Surroundings<'_>,
    responder: &mut dyn Responder,
) -> Option<Moved> {
    let paddles = &mut Paddles::default();
    let mut velocity = given.velocity.as_dvec2();
    let mut sticks = false;
    // Only these two responses to an overlap change the velocity.
    let on_overlap = &mut |&ColliderOverlap { part, hit, .. }: &ColliderOverlap, response| {
        sticks |= response == Response::Stick;
        if let Response::BounceOff { .. } = response {
            let normal = hit.normal.as_dvec2();
            velocity = paddles.bounce(velocity, normal, part, response).unwrap_or(velocity);
        }
    };
    let position = match start(mover, given.position, surroundings, responder, on_overlap, None) {
        StartOutcome::Free(position) => position,
        StartOutcome::Stuck => return Some(Moved { velocity: Point::ZERO, stuck: true, ..given }),
        StartOutcome::Invalid => return None,
    };
    if sticks {
        velocity = DVec2::ZERO;
    }
    // A thin mover is made anew from its vertices as placed at `position`. `from` is the
    // translation that puts the resulting mover there.
    mover.starting_at(position, taxicab(velocity) * dt, &mut |mover, from| {
        Slider { mover, surroundings, responder, paddles, dt }.travel(from, velocity)
    })
}

/// A mover that is free, with all that it needs to slide.
struct Slider<'a, 'b> {
    mover: &'a Mover<'a>,
    surroundings: &'a mut Surroundings<'b>,
    responder: &'a mut dyn Responder,
    paddles: &'a mut Paddles,
    /// The duration of the whole move.
    dt: f64,
}

impl Slider<'_, '_> {
    /// Makes the move from the translation `from`, and rounds its end to a position.
    ///
    /// `from` must stand for an `f32` position at which the mover is free. The mover falls back on
    /// that position if the end does not fit and backing off fails too.
    fn travel(&mut self, from: DVec2, velocity: DVec2) -> Moved {
        let slop = self.mover.slop_at(from);
        // Build the C-obstacles that the move is likely to meet once, for all of its casts.
        let region = sliding_region(from, velocity * self.dt, GATHER_MARGIN * slop.upper_bound);
        self.surroundings.gather(self.mover, region, self.responder);
        let mut state = self.follow(from, velocity);

        let old_position = to_f32(self.mover.base + from);
        let mut position = old_position;
        if state.at != from {
            position = self.round(state.at).unwrap_or_else(|| {
                let position = self.back_off(&state);
                state.velocity = DVec2::ZERO;
                position.unwrap_or(old_position)
            });
        }

        // A mover at rest in a corner takes only a real step forwards. Otherwise rounding could
        // rock it between two positions, frame after frame.
        let is_at_rest =
            state.bounces == 0 && taxicab(state.velocity) <= AT_REST * taxicab(velocity);
        let is_step_forwards = |by: DVec2| {
            by.dot(velocity) > 0.0 && by.abs().cmpge(slop.ulps() * LEAST_REAL_STEP).any()
        };
        // A slide that was turned sideways can end far away, and yet no further along `velocity`.
        // That is a real step too.
        let distance_to_end = |at: Point| (self.mover.base + state.at).distance(at.as_dvec2());
        let is_nearer_to_end =
            distance_to_end(position) + taxicab(slop.ulps()) < distance_to_end(old_position);
        if is_at_rest && !is_step_forwards(offset(old_position, position)) && !is_nearer_to_end {
            position = old_position;
        }
        Moved { position, velocity: to_f32(state.velocity), stuck: false }
    }

    /// Follows the unrounded motion from hit to hit, until the time is spent or the mover stops.
    /// It also ends after too many bounces or stalls. The end may be a slop inside a blocker, so
    /// the caller must round it.
    fn follow(&mut self, from: DVec2, velocity: DVec2) -> SlideState {
        let mut state = SlideState::new(from, velocity);
        let mut progress = Progress::new(from);
        while state.bounces < MAX_BOUNCES
            && let Some((ContactPlane { normal, part, .. }, response)) = self.advance(&mut state)
        {
            if let Some(bounced) = self.paddles.bounce(state.velocity, normal, part, response) {
                state.bounce(bounced, normal);
                continue;
            }
            let rounding = self.float_step_at(state.at);
            state.slide(normal, response, rounding);
            if !progress.goes_on(state.at, part, rounding) {
                break;
            }
        }
        state
    }

    /// Casts the mover for the time that is left, and moves `state` to the first blocker. Returns
    /// its contact plane and the response to it, or `None` if the motion has come to its end.
    ///
    /// The game is asked about each collider that is hit. The caller must then turn the velocity.
    fn advance(&mut self, state: &mut SlideState) -> Option<(ContactPlane, Response)> {
        let from = state.at;
        let time_left = state.time_left;
        let by = state.cast_velocity * (self.dt * time_left);
        // The mover has stopped or is out of time, and a cast of no length would have no heading.
        if taxicab(by) < MIN_CAST_LENGTH {
            return None;
        }
        let mut cast = Cast::new(self.mover.slop, from, by, 1.0);
        // The game gets the time as a fraction of the whole move, and not of this cast.
        let describe = |hit: &CastHit, _: Colliders<'_>| {
            hit.plane.hit((1.0 - time_left * (1.0 - hit.t)) as f32)
        };
        let blocker =
            self.surroundings.first_blocker(self.mover, &mut cast, self.responder, &describe);

        state.at = match blocker {
            Some((hit, _)) => hit.at,
            None => self.end_of_free_cast(&cast),
        };
        if taxicab(state.at - from) > self.float_step_at(state.at) {
            state.last_turn = from;
        }
        let (hit, response) = blocker?;
        state.time_left *= 1.0 - hit.t;
        Some((hit.plane, response))
    }

    /// Returns the translation at which a cast ends that nothing blocked.
    ///
    /// A thin mover may have sidestepped on the way. It steps back onto its path, unless a collider
    /// is in the way of that, which is then reported as a hit at the end of the move.
    fn end_of_free_cast(&mut self, cast: &Cast) -> DVec2 {
        let Some(mut step_back) = cast.step_back() else { return cast.end_of_path() };
        let describe = |hit: &CastHit, _: Colliders<'_>| hit.plane.hit(1.0);
        match self.surroundings.first_blocker(self.mover, &mut step_back, self.responder, &describe)
        {
            Some(_) => cast.end(),
            None => cast.end_of_path(),
        }
    }

    /// Returns the furthest position that fits on the last leg of a slide, at whose end none does.
    /// Returns `None` if none fits at the start of that leg either.
    ///
    /// The slop lets a cast slide into a shaft that is a float step too narrow for the mover. This
    /// finds the shaft's mouth by bisection, and reports it as a hit. The mover stops there,
    /// whatever the game responds.
    fn back_off(&mut self, state: &SlideState) -> Option<Point> {
        let (from, to) = (state.last_turn, state.at);
        let mut fits = from;
        let mut jams = to;
        let mut position = self.round(fits)?;
        for _ in 0..BISECTIONS {
            let middle = (fits + jams) / 2.0;
            match round_without_asking(self.mover, middle, self.surroundings, self.responder) {
                Some(rounded) => {
                    fits = middle;
                    position = rounded;
                }
                None => jams = middle,
            }
        }
        // In a narrow wedge the game has had a hit on each face, and backing off is only rounding.
        let is_in_wedge =
            state.velocity == DVec2::ZERO && taxicab(to - fits) <= self.mover.rounding_reach(to);
        if !is_in_wedge
            && to != from
            && let Some(ColliderOverlap { part, hit, .. }) = self.deepest_overlap(jams)
        {
            // The shaft's own normals are sideways. What stops the mover faces back along its path.
            let normal = unit(from - to).as_vec2();
            self.responder.ask(part, &Hit { t: 1.0, normal, depth: 0.0, ..hit });
        }
        Some(position)
    }

    /// Returns the deepest overlap of the mover, placed at the position nearest to `translation`.
    ///
    /// It names the collider that [`Self::back_off`] reports, and asks the game nothing. It is
    /// `None` if the mover is in no collider there, or is invalid.
    fn deepest_overlap(&self, translation: DVec2) -> Option<ColliderOverlap> {
        let colliders = self.surroundings.colliders(self.responder);
        let mut overlap = None;
        self.mover.if_placed(to_f32(self.mover.base + translation), &mut |placed: &Proxy<'_>| {
            // An empty set leaves nothing out, and has a grid listed cell by cell.
            let entered = EnteredColliders::of(placed, colliders, Some(&ColliderSet::default()));
            if let Some(deepest) = entered.iter().next() {
                let budget = self.surroundings.budget;
                overlap = measure(placed, deepest, colliders, budget, Effort::Full);
            }
            true
        });
        overlap
    }

    /// Returns the nearest free position to a translation, if one is within rounding. The mover
    /// should be at most a slop inside a blocker there, as it is anywhere along a cast.
    ///
    /// The game may be asked about a collider that only the rounding takes the mover into.
    fn round(&mut self, translation: DVec2) -> Option<Point> {
        round_position(self.mover, translation, Arrival::ByCasts, self.surroundings, self.responder)
    }

    /// The length of one float step on both axes at a translation. A shorter move is only rounding.
    fn float_step_at(&self, translation: DVec2) -> f64 {
        taxicab(self.mover.slop_at(translation).ulps())
    }
}

/// The unrounded motion so far, which [`Slider::follow`] carries from one cast to the next.
struct SlideState {
    /// The mover's translation.
    at: DVec2,
    /// The start of the last cast that went further than rounding. If the end of the move does not
    /// fit, the mover backs off towards here.
    last_turn: DVec2,
    /// The fraction of `dt` that is left.
    time_left: f64,
    /// The velocity that the game gets back.
    velocity: DVec2,
    /// The velocity of the next cast. It is `velocity`, except after a bounce off a paddle that is
    /// moving away. The mover may then still head into the paddle, which stands still for the move.
    cast_velocity: DVec2,
    /// The velocity at the start, or after the last bounce. No slide may turn against it.
    wanted: DVec2,
    /// The hit that the mover is sliding along.
    previous: Option<PreviousHit>,
    bounces: usize,
}

impl SlideState {
    /// The state at the start of a move from the translation `at`, with all of `dt` left.
    fn new(at: DVec2, velocity: DVec2) -> Self {
        Self {
            at,
            last_turn: at,
            time_left: 1.0,
            velocity,
            cast_velocity: velocity,
            wanted: velocity,
            previous: None,
            bounces: 0,
        }
    }

    /// Sets off afresh with the `velocity` that a bounce off a plane with this `normal` gave.
    fn bounce(&mut self, velocity: DVec2, normal: DVec2) {
        self.bounces += 1;
        self.velocity = velocity;
        self.wanted = velocity;
        // Take away any part that still heads into the plane, or the next cast would hit it again.
        self.cast_velocity = velocity - normal * min(normal.dot(velocity), 0.0);
        self.previous = None;
    }

    /// Turns the velocity along a plane with this `normal`, or makes it zero if the mover stops
    /// there. Two hits that are within `rounding` of each other count as one place.
    ///
    /// It is for a hit at `self.at` whose `response` is no bounce.
    fn slide(&mut self, normal: DVec2, response: Response, rounding: f64) {
        let into = normal * normal.dot(self.cast_velocity);
        let along = self.cast_velocity - into;
        // An acute corner would turn the mover back into the plane that it came along.
        let is_wedged = self.previous.is_some_and(|previous| {
            previous.normal.dot(normal) < 0.0 && taxicab(self.at - previous.at) <= rounding
        });
        // An obtuse corner would turn it against where it wanted to go, or at right angles to that.
        let turns_back = along.dot(self.wanted) <= HEAD_ON * taxicab(along) * taxicab(self.wanted);
        let is_head_on = taxicab(along) <= HEAD_ON * taxicab(into);
        let stops = response == Response::Stick || is_wedged || is_head_on || turns_back;

        self.velocity = if stops { DVec2::ZERO } else { along };
        self.cast_velocity = self.velocity;
        self.previous = Some(PreviousHit { normal, at: self.at });
    }
}

/// The hit before the present one in a slide. The two together tell whether the mover is wedged.
#[derive(Clone, Copy)]
pub struct PreviousHit {
    pub normal: DVec2,
    /// The mover's translation at that hit.
    pub at: DVec2,
}

/// Ends a slide that has stopped getting anywhere, as one in a wedge that meets the same two faces
/// for ever. The character's slides use it too.
///
/// A hit makes progress if it is on a new part, and further than rounding from the last hit that
/// made progress.
pub struct Progress {
    /// The translation at the last hit that made progress.
    at: DVec2,
    /// The parts of the last few such hits, the latest first. A part that is not among them is new.
    parts: [Option<PartId>; 4],
    /// The number of hits since then.
    stalls: usize,
}

impl Progress {
    /// Starts to watch a slide from the translation `at`.
    pub fn new(at: DVec2) -> Self {
        Self { at, parts: [None; 4], stalls: 0 }
    }

    /// Records a hit on `part` at the translation `at`, and returns whether the slide may go on.
    ///
    /// Call it once for each hit, in order. `rounding` is the longest distance that counts as no
    /// motion, such as a float step or a slop.
    pub fn goes_on(&mut self, at: DVec2, part: PartId, rounding: f64) -> bool {
        if taxicab(at - self.at) > rounding && !self.parts.contains(&Some(part)) {
            let [first, second, third, _] = self.parts;
            self.parts = [Some(part), first, second, third];
            self.at = at;
            self.stalls = 0;
        } else {
            self.stalls += 1;
        }
        self.stalls < MAX_STALLS
    }
}

/// Works out bounces, and lets each moving surface, or *paddle*, add its velocity once in a move.
///
/// A paddle stands still during a move, whatever velocity it claims. A ball that is pinched against
/// it hits it again and again, and would otherwise gain that velocity each time.
#[derive(Default)]
struct Paddles {
    /// The slots of the shapes that have added their velocity.
    spent: ShortList<u32>,
}

impl Paddles {
    /// Returns the velocity after a bounce off `part`, or `None` if `response` is not a bounce.
    /// A `Bounce` with no restitution is not one, and the caller then slides.
    ///
    /// A mover that is not closing on the surface keeps its velocity, and spends no paddle.
    fn bounce(
        &mut self,
        velocity: DVec2,
        normal: DVec2,
        part: PartId,
        response: Response,
    ) -> Option<DVec2> {
        let (restitution, surface_velocity) = match response {
            Response::Bounce(restitution) if restitution > 0.0 => (restitution, DVec2::ZERO),
            Response::BounceOff { share, velocity: claimed } => {
                let counts = claimed.is_finite() && !self.spent.as_slice().contains(&part.shape);
                (max(share, 0.0), if counts { claimed.as_dvec2() } else { DVec2::ZERO })
            }
            _ => return None,
        };
        let closing_speed = max(normal.dot(surface_velocity - velocity), 0.0);
        if closing_speed > 0.0 && surface_velocity != DVec2::ZERO {
            self.spent.push(part.shape);
        }
        // Both are kept within the range of `f32`, so that no series of bounces overflows.
        let restitution = f64::from(min(restitution, f32::MAX));
        let bounced = velocity + normal * (closing_speed * (1.0 + restitution));
        Some(bounced.map(|speed| min(max(speed, f32::MIN.into()), f32::MAX.into())))
    }
}
