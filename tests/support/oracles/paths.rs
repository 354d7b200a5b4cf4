//! Laws 10 and 13 for one move: whether what `move_shape` reported is a lawful path.
//!
//! Two builds of a level cannot always be compared by where a move ends. A path that passes within
//! rounding of a corner may meet either face there, and each later bounce magnifies the difference.
//! So a move is also judged alone. Its path is rebuilt from the times and normals of its own hits,
//! which magnifies nothing, and each piece is checked in the configuration space:
//!
//! - no straight leg goes through a tile;
//! - each hit is on the surface, has the surface's normal there, and opposes the motion;
//! - the final position and velocity follow from the hits.

use super::cspace::{ConfigurationSpace, REACH};
use graze2d::glam::DVec2;
use graze2d::*;

/// After this many slides and bounces, the manual says that the rest of a move is dropped.
const MAX_HITS: usize = 256;

/// The error of a rebuilt velocity, as a share of the speed, for each `f32` normal that it met.
const SPEED_ERROR: f64 = 4.0 * f32::EPSILON as f64;

/// How far rounding may push a mover out of a wedge of under a degree, in units of law 7's e. That
/// is 128 float steps on each axis, and e is at least 8 of them.
const WEDGE_REACH: f64 = 32.0;

/// A slide that keeps less than this share of its speed is at rest. The mover's own share is half
/// of this, which it measures along the axes.
const STOPPED: f64 = 1.0 / 32_768.0;

/// A call of `move_shape` with a `dt` of 1.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub from: Point,
    pub by: Point,
    /// The response to every hit: `Slide`, `Stick` or `Bounce(1.0)`.
    pub response: Response,
}

/// Where a move ended, and the hits that it reported.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub position: Point,
    pub velocity: Point,
    pub hits: Vec<Hit>,
}

impl Move {
    /// The mover is in local space, and must start free.
    pub fn run(self, space: &Space<()>, mover: &Shape) -> Outcome {
        let mut hits = Vec::new();
        let moved = space.move_shape(mover, self.from, self.by, 1.0, 1, |_, hit| {
            hits.push(*hit);
            self.response
        });
        let started_free = !moved.stuck && hits.iter().all(|hit| hit.depth == 0.0);
        assert!(started_free, "{mover:?}, {self:?}: {moved:?} after {hits:?}");
        Outcome { position: moved.position, velocity: moved.velocity, hits }
    }

    /// The result of `probe`, as that of a move which sticks.
    pub fn probe(self, space: &Space<()>, mover: &Shape) -> Outcome {
        match space.probe(&mover.translated(self.from), self.by, 1, |_, _| true) {
            Some((_, hit)) => {
                let position = self.from + self.by * hit.t;
                Outcome { position, velocity: Point::ZERO, hits: vec![hit] }
            }
            None => Outcome { position: self.from + self.by, velocity: self.by, hits: Vec::new() },
        }
    }

    /// Checks an outcome of this move, and says what is wrong with it if anything is. For a lawful
    /// one, it returns whether the mover jammed: it stopped at the mouth of a gap that is as wide
    /// as it only to within rounding, which the manual allows.
    pub fn judge(self, space: &ConfigurationSpace, outcome: &Outcome) -> Result<bool, String> {
        let mut path = Path::new(self, space, outcome);
        let early_hits = outcome.hits.iter().take_while(|hit| hit.t < 1.0).count();
        let (on_the_way, at_the_end) = outcome.hits.split_at(early_hits);
        for hit in on_the_way {
            path.advance(hit.t)?;
            path.check_normal(hit)?;
            if path.closing_speed(hit) < -path.speed_error {
                return Err(format!("{hit:?} does not oppose the motion"));
            }
            path.respond(hit);
        }
        let is_stopped = path.may_stop
            && outcome.velocity == Point::ZERO
            && (path.ends_here() || path.is_jammed());
        if is_stopped {
            path.velocity = DVec2::ZERO;
        } else if on_the_way.len() < MAX_HITS {
            path.advance(1.0)?;
        }
        match path.finish(at_the_end) {
            Ok(()) => Ok(false),
            Err(_) if path.is_jammed() => Ok(true),
            Err(fault) => Err(fault),
        }
    }
}

/// A path, as far as it has been rebuilt.
struct Path<'a> {
    given: Move,
    space: &'a ConfigurationSpace,
    outcome: &'a Outcome,
    at: DVec2,
    time: f64,
    velocity: DVec2,
    speed_error: f64,
    /// The start and the end of each straight leg so far.
    legs: Vec<[DVec2; 2]>,
    /// The place and the normal of the last hit.
    last_hit: Option<(DVec2, DVec2)>,
    /// Whether the last hit was in a corner that ends a slide.
    may_stop: bool,
    /// The normals of the last two hits, if those were in one place and face each other.
    wedge: Option<[DVec2; 2]>,
}

impl<'a> Path<'a> {
    fn new(given: Move, space: &'a ConfigurationSpace, outcome: &'a Outcome) -> Self {
        let velocity = given.by.as_dvec2();
        Self {
            given,
            space,
            outcome,
            at: given.from.as_dvec2(),
            time: 0.0,
            velocity,
            speed_error: SPEED_ERROR * velocity.length() * (1 + outcome.hits.len()) as f64,
            legs: Vec::new(),
            last_hit: None,
            may_stop: false,
            wedge: None,
        }
    }

    /// How far apart two places may be and count as one.
    fn reach(&self) -> f64 {
        REACH * self.space.e()
    }

    /// Goes straight on until a time.
    fn advance(&mut self, time: f32) -> Result<(), String> {
        let from = self.at;
        self.at += self.velocity * (f64::from(time) - self.time);
        self.time = time.into();
        self.legs.push([from, self.at]);
        let depth = self.space.depth_along(from, self.at);
        if depth > self.reach() {
            return Err(format!("the leg from {from} to {} sinks by {depth}", self.at));
        }
        Ok(())
    }

    fn check_normal(&self, hit: &Hit) -> Result<(), String> {
        if !self.space.has_normal(self.at, hit.normal.as_dvec2()) {
            return Err(format!("the surface at {} has no normal {}", self.at, hit.normal));
        }
        Ok(())
    }

    fn closing_speed(&self, hit: &Hit) -> f64 {
        -self.velocity.dot(hit.normal.as_dvec2())
    }

    /// Changes the velocity as the response to a hit does.
    fn respond(&mut self, hit: &Hit) {
        let normal = hit.normal.as_dvec2().normalize();
        // An `f32` time can be late, and over hundreds of bounces that would add up.
        let depth = |at: DVec2| self.space.depth_along(at, at);
        let lifted = self.at + normal * depth(self.at);
        // In a dead end the depth may be in another face, and the lift would only add an error.
        if depth(lifted) < depth(self.at) {
            self.at = lifted;
        }
        let slid = self.velocity.reject_from_normalized(normal);
        self.velocity = match self.given.response {
            Response::Stick => DVec2::ZERO,
            Response::Slide => slid,
            _ => self.velocity.reflect(normal),
        };
        // An acute corner turns a slide into the face that it came along, and an obtuse one turns
        // it back.
        self.wedge = self.last_hit.and_then(|(at, before)| {
            let is_acute = before.dot(normal) < SPEED_ERROR;
            (is_acute && at.distance(self.at) <= self.reach()).then_some([before, normal])
        });
        let is_wedged = self.wedge.is_some();
        let is_turned_back = slid.dot(self.given.by.as_dvec2().normalize()) <= self.speed_error;
        self.may_stop = self.given.response == Response::Slide && (is_wedged || is_turned_back);
        self.last_hit = Some((self.at, normal));
    }

    /// Whether the final position is this one, rounded. In a narrow wedge that can be much further
    /// back, as long as it is still flush with both faces.
    fn ends_here(&self) -> bool {
        let off = self.outcome.position.as_dvec2() - self.at;
        let is_flush = |normals: [DVec2; 2]| {
            normals.iter().all(|normal| normal.dot(off).abs() <= self.space.e())
        };
        off.length() <= self.reach()
            || off.length() <= WEDGE_REACH * self.space.e() && self.wedge.is_some_and(is_flush)
    }

    /// Whether the mover stayed at its start, because a slide that is all but head-on kept next to
    /// none of its speed. That keeps rounding from rocking it in a corner.
    fn is_too_slow_to_leave(&self) -> bool {
        let way = self.at.distance(self.given.from.as_dvec2());
        let is_slide = self.given.response == Response::Slide && self.last_hit.is_some();
        is_slide
            && self.outcome.position == self.given.from
            && way <= STOPPED * f64::from(self.given.by.length())
    }

    fn is_at_rest_here(&self) -> bool {
        self.outcome.velocity == Point::ZERO && self.ends_here()
    }

    fn has_final_velocity(&self) -> bool {
        self.velocity.distance(self.outcome.velocity.as_dvec2()) <= self.speed_error
            || self.may_stop && self.is_at_rest_here()
    }

    /// Checks the final position and velocity, and the hits at `t == 1`. The last of those may have
    /// been found by rounding the position, and then they leave the velocity as it is.
    fn finish(&mut self, hits: &[Hit]) -> Result<(), String> {
        if !self.ends_here() && !self.is_too_slow_to_leave() {
            return Err(format!("its hits lead to {}", self.at));
        }
        let mut is_velocity_right = self.has_final_velocity();
        for hit in hits {
            self.check_normal(hit)?;
            self.respond(hit);
            is_velocity_right |= self.has_final_velocity();
        }
        if !is_velocity_right {
            return Err(format!("its hits lead to a velocity of {}", self.velocity));
        }
        Ok(())
    }

    /// Whether the path led into a gap of the mover's own width, and the mover was left where it
    /// fits: at rest on the way there, or just outside the gap's mouth.
    fn is_jammed(&self) -> bool {
        let position = self.outcome.position.as_dvec2();
        // The mouth of the gap is a wedge, and rounding may push the mover out of that.
        let reach = WEDGE_REACH * self.space.e() + self.space.overhang();
        let is_near_leg = |&[from, to]: &[DVec2; 2]| {
            let share = (position - from).dot(to - from) / from.distance_squared(to).max(1e-300);
            position.distance(from.lerp(to, share.clamp(0.0, 1.0))) <= reach
        };
        let has_backed_off =
            self.outcome.velocity == Point::ZERO && self.legs.iter().any(is_near_leg);
        self.space.is_squeezed(self.at) && (has_backed_off || position.distance(self.at) <= reach)
    }
}
