//! What is around one mover, gathered once for a whole move, and the casts among it.

use super::Response;
use super::answers::Rules;
use super::colliders::{Filter, Nearby, Obstacles};
use super::shape::Mover;
use crate::composite::{PartId, Parts, Proxy};
use crate::convex::Hit;
use crate::cspace::{Block, Cast, Gathered, Rings};
use crate::math::{Both, Rect, narrow, pow2};
use crate::shape::Bounds;
use crate::space::Scene;
use crate::work::Budget;
use glam::DVec2;

/// After this many passes on one cast, the rest of a heap is sorted once and not searched for each.
const HEAP: usize = 8;

/// A move of more than this many times the mover's size meets few of the rings within its reach.
const LONGEST_GATHERED: f64 = 4.0;

/// The box in which a straight move stays, with one slide and some `room`.
pub fn sliding_region(from: DVec2, by: DVec2, room: f64) -> [DVec2; 2] {
    let (middle, reach) = (from + by / 2.0, by.length() / 2.0 + room);
    [middle - reach, middle + reach]
}

pub struct Surroundings<'a> {
    pub scene: &'a Scene,
    mask: u64,
    nearby: Nearby,
    /// For the mover and the filter of the last [`gather`](Self::gather).
    pub gathered: &'a mut Gathered,
    /// For measuring the overlaps at the start, and getting out of them.
    pub budget: &'a Budget,
}

impl<'a> Surroundings<'a> {
    #[inline]
    pub fn new(
        scene: &'a Scene,
        mask: u64,
        gathered: &'a mut Gathered,
        budget: &'a Budget,
    ) -> Self {
        Self { scene, mask, nearby: Nearby::NONE, gathered, budget }
    }

    /// Says that the next queries will keep within `reach` of a shape that is shifted to a place. This only
    /// makes them quicker.
    pub fn focus(&mut self, shape: Bounds, at: DVec2, reach: f64) {
        // Room for the padding of a search.
        let reach =
            reach + f64::from(shape.radius) + (shape.extent(at).max_element() + reach) * pow2(-15);
        let [min, max] = [(shape.core.min, -reach), (shape.core.max, reach)]
            .both(|(corner, out)| narrow(corner.as_dvec2() + at + out));
        self.nearby.list(self.scene, self.mask, Rect { min, max });
    }

    /// Makes the rings for casts within a box of shifts. False if they are left to be made as they are met.
    pub fn gather(&mut self, mover: &Mover<'_>, region: [DVec2; 2], filter: &dyn Filter) -> bool {
        let (obstacles, gathered) = self.split(filter);
        gathered.clear();
        (region[1] - region[0]).max_element() <= LONGEST_GATHERED * mover.bounds().diagonal()
            && gathered.gather(mover.proxy(), &obstacles.surface(), region)
    }

    /// Whether more than one shape is near, besides the mover's `own`.
    pub fn has_several(&self, own: Option<u32>) -> bool {
        self.nearby.has_several(own)
    }

    pub fn obstacles<'b>(&'b self, filter: &'b dyn Filter) -> Obstacles<'b> {
        Obstacles { nearby: &self.nearby, ..Obstacles::new(self.scene, self.mask, filter) }
    }

    /// The obstacles, and their rings to gather further.
    pub fn split<'b>(&'b mut self, filter: &'b dyn Filter) -> (Obstacles<'b>, &'b mut Gathered) {
        (
            Obstacles { nearby: &self.nearby, ..Obstacles::new(self.scene, self.mask, filter) },
            self.gathered,
        )
    }

    pub fn with_rings<T>(
        &self,
        shape: Proxy<'_>,
        filter: &dyn Filter,
        work: impl FnOnce(&Rings<'_>) -> T,
    ) -> T {
        work(&Rings {
            shape,
            level: &self.obstacles(filter).surface(),
            gathered: Some(self.gathered),
        })
    }

    /// The answer about an obstacle, unless it is to pass.
    pub fn ask(&mut self, rules: &mut dyn Rules, part: PartId, hit: &Hit) -> Option<Response> {
        let response = rules.ask(part, hit);
        if response.is_none() {
            self.gathered.clear();
        }
        response
    }

    /// Follows a cast to the first thing that is not passed. `describe` makes the user's hit.
    pub fn follow(
        &mut self,
        shape: Proxy<'_>,
        cast: &mut Cast,
        rules: &mut dyn Rules,
        describe: &dyn Fn(&Block, Obstacles<'_>) -> Hit,
    ) -> Option<(Block, Response)> {
        // What was said while a heap was gone through, so that it is not asked twice.
        let mut said: Option<(PartId, Response)> = None;
        for passes in 1.. {
            let block = self.with_rings(shape, rules, |rings| cast.first_block(rings))?;
            let (part, hit) = (block.wall.part, describe(&block, self.obstacles(rules)));
            let known = said.take().filter(|said| said.0 == part).map(|said| said.1);
            if let Some(response) = known.or_else(|| self.ask(rules, part, &hit)) {
                return Some((block, response));
            } else if passes % HEAP == 0 {
                // Whole cells and not edges, so that the water behind the surface is listed too.
                let size = shape.bounds().diagonal();
                said = cast
                    .plain_blocks(&Rings::new(shape, &self.obstacles(rules)), size)
                    .iter()
                    .find_map(|block| {
                        let (part, obstacles) = (block.wall.part, self.obstacles(rules));
                        let hit =
                            obstacles.with_obstacle(part.as_answered(), Rect::default(), |_| {
                                Some(describe(block, obstacles))
                            })?;
                        Some((part, self.ask(rules, part, &hit)?))
                    });
            }
        }
        None
    }
}
