//! A shape among obstacles, and the user who says what to do about each. A move and a probe share this.

use super::answers::Answers;
use super::leg::{Block, Leg};
use super::obstacles::{Known, Nearby, Obstacles, Sieve};
use super::response::Response;
use crate::broad::{Handle, Scene};
use crate::float::{narrow, pow2};
use crate::query::Hit;
use crate::shape::{Bounds, PartId};
use crate::tree::Rect;
use glam::DVec2;

/// After this many passes on one leg, the rest of a heap is sorted once and not searched for each.
const HEAP: usize = 8;

pub type Respond<'a> = &'a mut dyn FnMut(Handle, &Hit) -> Response;

pub struct Encounter<'a> {
    scene: &'a Scene,
    mask: u64,
    respond: Respond<'a>,
    pub answers: Answers,
    nearby: Nearby,
    pub sieve: Option<&'a dyn Sieve>,
}

impl<'a> Encounter<'a> {
    pub fn new(scene: &'a Scene, mask: u64, respond: Respond<'a>) -> Self {
        Self {
            scene,
            mask,
            respond,
            answers: Answers::default(),
            nearby: Nearby::NONE,
            sieve: None,
        }
    }

    /// Says that the next queries will keep within `reach` of a shape that is moved by `shift`. This only
    /// makes them quicker. Returns the box that they keep within.
    pub fn focus(&mut self, shape: Bounds, shift: DVec2, reach: f64) -> Rect {
        // Room for the padding of a search.
        let reach = reach
            + f64::from(shape.radius)
            + (shape.extent(shift).max_element() + reach) * pow2(-15);
        let [min, max] = [(shape.core.min, -reach), (shape.core.max, reach)]
            .map(|(corner, out)| narrow(corner.as_dvec2() + shift + out));
        self.nearby.gather(self.scene, self.mask, Rect { min, max });
        Rect { min, max }
    }

    /// All that has not been passed.
    pub fn obstacles(&self) -> Obstacles<'_> {
        Obstacles {
            answers: &self.answers,
            nearby: &self.nearby,
            sieve: self.sieve,
            ..Obstacles::all(self.scene, self.mask)
        }
    }

    /// Only what the user has said blocks.
    pub fn blockers(&self) -> Obstacles<'_> {
        Obstacles { known: Known::Blockers, ..self.obstacles() }
    }

    /// The answer, unless it is to pass.
    pub fn ask(&mut self, part: PartId, hit: &Hit) -> Option<Response> {
        match (self.respond)(self.scene.handle(part.shape), hit) {
            Response::Pass => self.answers.pass(part.shape),
            Response::PassPart => self.answers.pass_part(part),
            response => {
                self.answers.block(part);
                return Some(response);
            }
        }
        None
    }

    /// Follows a leg to the first thing that the user does not pass. `describe` makes the user's hit.
    pub fn follow(
        &mut self,
        leg: &mut Leg<'_>,
        describe: &dyn Fn(&Block, Obstacles<'_>) -> Hit,
    ) -> Option<(Block, Hit, Response)> {
        // What the user said while a heap was gone through, so that they are not asked twice.
        let mut said: Option<(PartId, Response)> = None;
        for passes in 1.. {
            let block = leg.first_block(&self.obstacles())?;
            let hit = describe(&block, self.obstacles());
            let known = said.take().filter(|said| said.0 == block.wall.part).map(|said| said.1);
            if let Some(response) = known.or_else(|| self.ask(block.wall.part, &hit)) {
                return Some((block, hit, response));
            }
            if passes % HEAP == 0 {
                for block in leg.lone_blocks(&self.obstacles()) {
                    if !self.answers.has_passed(block.wall.part)
                        && let Some(response) =
                            self.ask(block.wall.part, &describe(&block, self.obstacles()))
                    {
                        said = Some((block.wall.part, response));
                        break;
                    }
                }
            }
        }
        None
    }
}

impl Block {
    pub fn hit(&self, t: f32) -> Hit {
        let wall = self.wall;
        Hit {
            t,
            point: narrow(wall.point),
            normal: wall.normal.as_vec2(),
            depth: 0.0,
            edge: wall.part.edge_number(),
            part: wall.part.child_number(),
        }
    }
}
