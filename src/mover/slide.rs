//! Follows a move from hit to hit, and lands it on an `f32` position.
//!
//! Ends a slide that has stopped getting anywhere.
//!
//! A slide through a smooth valley meets a new face at every vertex, and may need thousands of casts. One in a wedge
//! meets the same two faces for ever. So it is not the casts that are limited, but those in a row that make no progress.
//!
//! The velocity after a bounce.

use super::answers::{Answers, ColliderSet, Rules};
use super::colliders::Colliders;
use super::overlap::{Entered, Overlap, measure};
use super::rounding::round_position;
use super::shape::Mover;
use super::start::{Start, start};
use super::surroundings::{Surroundings, sliding_region};
use super::{Moved, Response};
use crate::composite::{PartId, Parts};
use crate::convex::Hit;
use crate::cspace::{Cast, CastHit, LEAST_STEP, ObstacleCache};
use crate::math::{Rect, max, min, offset, pow2, taxicab, to_f32, unit};
use crate::shape::{Point, ShapeRef};
use crate::space::{Handle, Scene, ShortList};
use crate::work::Budget;
use glam::DVec2;

/// The most bounces in one move. A ball between two walls can make any number, each with progress.
const MAX_BOUNCES: usize = 256;

/// A slide that keeps less than this share of the speed keeps only the rounding of the velocity.
const HEAD_ON: f64 = pow2(-23);

/// A move that keeps less than this share of the speed is too slow to outrun rounding.
const STOPPED: f64 = pow2(-16);

/// Halvings that take any cast down to a float step.
const BISECTIONS: usize = 26;

/// Where the unrounded motion ended.
struct Course {
    end: DVec2,
    velocity: DVec2,
    /// The start of the last cast that went anywhere.
    last_turn: DVec2,
    bounced: bool,
}

/// `None` for invalid input.
pub fn move_shape(
    (scene, mask): (&Scene, u64),
    shape: &ShapeRef<'_>,
    given: Moved,
    dt: f32,
    respond: &mut dyn FnMut(Handle, &Hit) -> Response,
) -> Option<Moved> {
    if !(given.position.is_finite() && given.velocity.is_finite() && (0.0..=f32::MAX).contains(&dt))
    {
        return None;
    }
    let (dt, mut wanted) = (f64::from(dt), given.velocity.as_dvec2());
    let (from, to) = (given.position.as_dvec2(), given.position.as_dvec2() + wanted * dt);
    if shape.is_empty() && shape.is_valid() {
        return Some(Moved { position: to_f32(to), ..given });
    }
    let (cache, budget) = (&mut ObstacleCache::default(), &Budget::default());
    let (around, rules) =
        (&mut Surroundings::new(scene, mask, cache, budget), &mut Answers::new(scene, respond));
    Mover::with(shape, &mut |mover| {
        let (bounds, way) = (mover.bounds(), Rect::around(&[to_f32(from), to_f32(to)]));
        around.focus(bounds, from, wanted.length() * dt);
        // Most moves are through open air.
        let rounding = 2.0 * mover.slop_at(to).most.max(mover.slop_at(from).most);
        let swept = Rect { min: bounds.core.min + way.min, max: bounds.core.max + way.max }
            .inflated(bounds.radius + rounding as f32);
        if swept.extent().max_element() < f32::MAX
            && !around.colliders(rules).any_shape(swept, &mut |_| true)
        {
            return Some(Moved { position: to_f32(to), ..given });
        }
        let (mut sticks, paddles) = (false, &mut Paddles::default());
        let overlapped = &mut |&Overlap { part, hit, .. }: &Overlap, response| {
            sticks |= response == Response::Stick;
            if let Response::BounceOff { .. } = response {
                wanted =
                    paddles.bounce(wanted, hit.normal.as_dvec2(), part, response).unwrap_or(wanted);
            }
        };
        let position = match start(mover, given.position, around, rules, overlapped) {
            Start::Free(position) => position,
            Start::Stuck => return Some(Moved { velocity: Point::ZERO, stuck: true, ..given }),
            Start::Invalid => return None,
        };
        let wanted = if sticks { DVec2::ZERO } else { wanted };
        mover.setting_out(position, taxicab(wanted) * dt, &mut |mover, at| {
            travel(mover, at, wanted, dt, around, rules, paddles)
        })
    })
}

fn travel(
    mover: &Mover<'_>,
    start: DVec2,
    wanted: DVec2,
    dt: f64,
    around: &mut Surroundings<'_>,
    rules: &mut dyn Rules,
    paddles: &mut Paddles,
) -> Moved {
    let region = sliding_region(start, wanted * dt, 16.0 * mover.slop_at(start).most);
    around.gather(mover, region, rules);
    let (from, course) =
        (to_f32(mover.base + start), follow(mover, start, wanted, dt, around, rules, paddles));
    let (mut position, mut velocity) = (from, course.velocity);
    if course.end != start {
        position = round_position(mover, course.end, around, rules).unwrap_or_else(|| {
            velocity = DVec2::ZERO;
            back_off(mover, &course, around, rules).unwrap_or(from)
        });
    }
    // At rest in a corner, only a step forwards is taken, so rounding cannot rock the mover.
    let at_rest = !course.bounced && taxicab(velocity) <= STOPPED * taxicab(wanted);
    let is_a_step =
        |by: DVec2| by.dot(wanted) > 0.0 && by.abs().cmpge(mover.slop_at(start).ulps() / 8.0).any();
    if at_rest && !is_a_step(offset(from, position)) {
        position = from;
    }
    Moved { position, velocity: to_f32(velocity), stuck: false }
}

fn follow(
    mover: &Mover<'_>,
    from: DVec2,
    mut wanted: DVec2,
    dt: f64,
    around: &mut Surroundings<'_>,
    rules: &mut dyn Rules,
    paddles: &mut Paddles,
) -> Course {
    let mut course = Course { end: from, velocity: wanted, last_turn: from, bounced: false };
    // The velocity of the motion. It is less than the mover's behind a wall that is itself moving away.
    let (mut travelling, mut time_left) = (wanted, 1.0);
    // The wall that the mover is sliding on, and where it met it.
    let mut plane: Option<(DVec2, DVec2)> = None;
    let (mut progress, mut bounces) = (Progress::from(from), 0);
    while bounces < MAX_BOUNCES {
        let (start, step) = (course.end, travelling * (dt * time_left));
        if taxicab(step) < LEAST_STEP {
            break;
        }
        let mut cast = Cast::new(mover.slop, start, step, 1.0);
        let describe = |block: &CastHit, _: Colliders<'_>| {
            block.plane.hit((1.0 - time_left * (1.0 - block.t)) as f32)
        };
        let met = around.follow(mover.proxy(), &mut cast, rules, &describe);
        course.end = met.map_or_else(|| end_of(mover, &cast, around, rules), |met| met.0.at);
        let rounding = taxicab(mover.slop_at(course.end).ulps());
        if taxicab(course.end - start) > rounding {
            course.last_turn = start;
        }
        let Some((block, response)) = met else { break };
        let normal = block.plane.normal;
        time_left *= 1.0 - block.t;

        if let Some(bounced) = paddles.bounce(course.velocity, normal, block.plane.part, response) {
            bounces += 1;
            travelling = bounced - normal * min(normal.dot(bounced), 0.0);
            (course.velocity, course.bounced, wanted, plane) = (bounced, true, bounced, None);
            continue;
        }
        // An acute corner turns the mover into the wall that it came along, and an obtuse one turns it
        // against where it wanted to go. Both are a stop.
        let into = normal * normal.dot(travelling);
        let slid = travelling - into;
        let wedged = plane.is_some_and(|(before, met)| {
            before.dot(normal) < 0.0 && taxicab(course.end - met) <= rounding
        });
        let head_on = taxicab(slid) <= HEAD_ON * taxicab(into);
        let stops = response == Response::Stick || wedged || head_on || slid.dot(wanted) <= 0.0;
        travelling = if stops { DVec2::ZERO } else { slid };
        (course.velocity, plane) = (travelling, Some((normal, course.end)));
        if !progress.goes_on(course.end, block.plane.part, rounding) {
            break;
        }
    }
    course
}

/// Where a free cast ends: on its path, unless something keeps it aside, which is then a hit.
fn end_of(
    mover: &Mover<'_>,
    cast: &Cast,
    around: &mut Surroundings<'_>,
    rules: &mut dyn Rules,
) -> DVec2 {
    let hit = cast.step_back().and_then(|mut step| {
        around.follow(mover.proxy(), &mut step, rules, &|block, _| block.plane.hit(1.0))
    });
    if hit.is_none() { cast.end_of_path() } else { cast.end() }
}

/// The mover has slid into a gap that no `f32` position fits. Finds how far along the last cast it does
/// fit, and reports the gap's mouth as a hit.
fn back_off(
    mover: &Mover<'_>,
    course: &Course,
    around: &mut Surroundings<'_>,
    rules: &mut dyn Rules,
) -> Option<Point> {
    let (mut fits, mut jams) = (course.last_turn, course.end);
    let mut position = round_position(mover, fits, around, rules)?;
    for _ in 0..BISECTIONS {
        let middle = (fits + jams) / 2.0;
        match round_position(mover, middle, around, rules) {
            Some(rounded) => (fits, position) = (middle, rounded),
            None => jams = middle,
        }
    }
    mover.if_placed(to_f32(mover.base + jams), &mut |placed| {
        let colliders = around.colliders(rules);
        let deepest = Entered::of(placed, colliders, Some(&ColliderSet::default())).iter().next();
        let overlap = deepest.and_then(|id| measure(placed, id, colliders, around.budget, false));
        if let Some(Overlap { part, hit, .. }) = overlap.filter(|_| course.end != course.last_turn)
        {
            let normal = unit(course.last_turn - course.end).as_vec2();
            around.ask(rules, part, &Hit { t: 1.0, normal, depth: 0.0, ..hit });
        }
        true
    });
    Some(position)
}

/// The most hits in a row that make no progress. A corner of the level takes two or three.
const MAX_STALLS: usize = 64;

pub struct Progress {
    /// Where it last made progress.
    at: DVec2,
    /// The parts at which it last did, the latest first.
    parts: [Option<PartId>; 4],
    stalls: usize,
}

impl Progress {
    pub fn from(at: DVec2) -> Self {
        Self { at, parts: [None; 4], stalls: 0 }
    }

    /// Notes a hit, and returns whether the slide may go on. It is progress to meet a new part further than `rounding` away.
    pub fn goes_on(&mut self, at: DVec2, part: PartId, rounding: f64) -> bool {
        if taxicab(at - self.at) > rounding && !self.parts.contains(&Some(part)) {
            self.parts.rotate_right(1);
            self.parts[0] = Some(part);
            self.at = at;
            self.stalls = 0;
        } else {
            self.stalls += 1;
        }
        self.stalls < MAX_STALLS
    }
}

/// The slots of the shapes that have added their own velocity in this move.
///
/// A paddle stands still during a move, whatever velocity it claims. A ball that is pinched against it hits it again and
/// again, and would gain that velocity each time.
#[derive(Default)]
pub struct Paddles(ShortList<u32>);

impl Paddles {
    /// The velocity after a bounce off a part with a normal, or `None` if the response is not a bounce.
    pub fn bounce(
        &mut self,
        velocity: DVec2,
        normal: DVec2,
        part: PartId,
        response: Response,
    ) -> Option<DVec2> {
        let (restitution, plane) = match response {
            Response::Bounce(share) if share > 0.0 => (share, DVec2::ZERO),
            Response::BounceOff { share, velocity } => {
                let counts = velocity.is_finite() && !self.0.as_slice().contains(&part.shape);
                (max(share, 0.0), if counts { velocity.as_dvec2() } else { DVec2::ZERO })
            }
            _ => return None,
        };
        let closing = max(normal.dot(plane - velocity), 0.0);
        if closing > 0.0 && plane != DVec2::ZERO {
            self.0.push(part.shape);
        }
        let bounced = velocity + normal * (closing * (1.0 + f64::from(min(restitution, f32::MAX))));
        Some(bounced.map(|speed| min(max(speed, f32::MIN.into()), f32::MAX.into())))
    }
}
