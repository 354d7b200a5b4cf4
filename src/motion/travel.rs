//! Follows a move from hit to hit, and lands it on an `f32` position.

use super::block::Leg;
use super::mover::Mover;
use super::{Moved, Response};
use crate::float::{max, min, narrow, offset, pow2, taxicab, unit};
use crate::query::Hit;
use crate::shape::Point;
use glam::DVec2;

/// The most slides and bounces in one move.
const MAX_HITS: usize = 256;

/// A slide that keeps less than this share of the speed keeps only the rounding of the velocity.
const HEAD_ON: f64 = pow2(-23);

/// A move that keeps less than this share of the speed is too slow to outrun rounding.
const STOPPED: f64 = pow2(-16);

/// Halvings that take any leg down to a float step.
const BISECTIONS: usize = 26;

/// Where the unrounded motion ended.
struct Course {
    end: DVec2,
    velocity: DVec2,
    /// The start of the last leg that went anywhere.
    last_turn: DVec2,
    bounced: bool,
}

impl Mover<'_> {
    /// `None` if the mover is outside the range of `f32` at the start.
    pub fn travel(&mut self, start: Moved, dt: f32) -> Option<Moved> {
        let Some((from, sticks)) = self.push_out(start.position)? else {
            return Some(Moved { velocity: Point::ZERO, stuck: true, ..start });
        };
        let wanted = if sticks { DVec2::ZERO } else { start.velocity.as_dvec2() };
        let course = self.follow(from.as_dvec2(), wanted, dt.into());
        let (mut position, mut velocity) = (from, course.velocity);
        if course.end != from.as_dvec2() {
            position = self.round_position(course.end).unwrap_or_else(|| {
                velocity = DVec2::ZERO;
                self.back_off(&course).unwrap_or(from)
            });
        }
        // At rest in a corner, only a step forwards is taken, so rounding cannot rock the mover.
        let at_rest = !course.bounced && taxicab(velocity) <= STOPPED * taxicab(wanted);
        if at_rest && offset(from, position).dot(wanted) <= 0.0 {
            position = from;
        }
        Some(Moved { position, velocity: narrow(velocity), stuck: false })
    }

    fn follow(&mut self, from: DVec2, mut wanted: DVec2, dt: f64) -> Course {
        let mut course = Course { end: from, velocity: wanted, last_turn: from, bounced: false };
        let (mut time_left, mut hits) = (1.0, 0);
        // The wall that the mover is sliding on, and where it met it.
        let mut wall: Option<(DVec2, DVec2)> = None;
        while hits < MAX_HITS {
            let leg = Leg {
                from: course.end,
                step: course.velocity * (dt * time_left),
                sliding: wall.is_some(),
            };
            // Far less than this is no motion in any `f32`, and its square would underflow.
            if taxicab(leg.step) < pow2(-200) {
                break;
            }
            let block = self.first_block(leg);
            course.end = block.map_or(leg.from + leg.step, |block| block.at);
            let ulps = taxicab(self.ulps(course.end));
            if taxicab(course.end - leg.from) > ulps {
                course.last_turn = leg.from;
            }
            let Some(block) = block else { break };
            time_left *= 1.0 - block.t;

            let (normal, point) = (block.normal, narrow(block.point));
            let hit = Hit {
                t: (1.0 - time_left) as f32,
                point,
                normal: normal.as_vec2(),
                depth: 0.0,
                edge: block.edge,
            };
            let into = normal * normal.dot(course.velocity);
            match self.ask(block.id, &hit) {
                Response::Pass => continue,
                Response::Stick => course.velocity = DVec2::ZERO,
                Response::Bounce(share) if share > 0.0 => {
                    let bounced = course.velocity - into * (1.0 + f64::from(min(share, f32::MAX)));
                    course.velocity =
                        bounced.map(|part| min(max(part, f32::MIN.into()), f32::MAX.into()));
                    (wanted, wall, course.bounced) = (course.velocity, None, true);
                }
                Response::Slide | Response::Bounce(_) => {
                    // An acute corner turns the mover into the wall that it came along, and an
                    // obtuse one turns it against where it wanted to go. Both are a stop.
                    let slid = course.velocity - into;
                    let wedged = wall.is_some_and(|(before, met)| {
                        before.dot(normal) < 0.0 && taxicab(course.end - met) <= ulps
                    });
                    let head_on = taxicab(slid) <= HEAD_ON * taxicab(into);
                    let stops = wedged || head_on || slid.dot(wanted) <= 0.0;
                    course.velocity = if stops { DVec2::ZERO } else { slid };
                    wall = Some((normal, course.end));
                }
            }
            hits += 1;
        }
        course
    }

    /// The mover has grazed its way into a gap that no `f32` position fits. Finds how far along the
    /// last leg it does fit, and reports the gap's mouth as a hit.
    fn back_off(&mut self, course: &Course) -> Option<Point> {
        let (mut fits, mut jams) = (course.last_turn, course.end);
        let mut position = self.round_position(fits)?;
        for _ in 0..BISECTIONS {
            let middle = (fits + jams) / 2.0;
            match self.round_position(middle) {
                Some(settled) => (fits, position) = (middle, settled),
                None => jams = middle,
            }
        }
        if let Some(overlap) =
            self.deepest_overlap(narrow(jams)).flatten().filter(|_| course.end != course.last_turn)
        {
            let normal = unit(course.last_turn - course.end).as_vec2();
            self.ask(overlap.id, &Hit { t: 1.0, normal, depth: 0.0, ..overlap.hit });
        }
        Some(position)
    }
}
