//! What is around one mover, gathered once for a whole move, and the casts among it.

use super::Response;
use super::answers::Rules;
use super::colliders::{Colliders, Filter, Nearby};
use super::shape::Mover;
use crate::composite::{PartId, Parts, Proxy};
use crate::convex::Hit;
use crate::cspace::{CSpace, Cast, CastHit, ObstacleCache};
use crate::math::{Both, Rect, pow2, to_f32};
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
    pub cache: &'a mut ObstacleCache,
    /// For measuring the overlaps at the start, and getting out of them.
    pub budget: &'a Budget,
}

impl<'a> Surroundings<'a> {
    #[inline]
    pub fn new(
        scene: &'a Scene,
        mask: u64,
        cache: &'a mut ObstacleCache,
        budget: &'a Budget,
    ) -> Self {
        Self { scene, mask, nearby: Nearby::NONE, cache, budget }
    }

    /// Says that the next queries will keep within `reach` of a shape that is shifted to a place. This only
    /// makes them quicker.
    pub fn focus(&mut self, shape: Bounds, at: DVec2, reach: f64) {
        // Room for the padding of a search.
        let reach =
            reach + f64::from(shape.radius) + (shape.extent(at).max_element() + reach) * pow2(-15);
        let [min, max] = [(shape.core.min, -reach), (shape.core.max, reach)]
            .both(|(corner, out)| to_f32(corner.as_dvec2() + at + out));
        self.nearby.list(self.scene, self.mask, Rect { min, max });
    }

    /// Makes the rings for casts within a box of shifts. False if they are left to be made as they are met.
    pub fn gather(&mut self, mover: &Mover<'_>, region: [DVec2; 2], filter: &dyn Filter) -> bool {
        let (colliders, cache) = self.split(filter);
        cache.clear();
        (region[1] - region[0]).max_element() <= LONGEST_GATHERED * mover.bounds().diagonal()
            && cache.gather(mover.proxy(), &colliders.as_boundary(), region)
    }

    /// Whether more than one shape is near, besides the mover's `own`.
    pub fn has_several(&self, own: Option<u32>) -> bool {
        self.nearby.has_several(own)
    }

    pub fn colliders<'b>(&'b self, filter: &'b dyn Filter) -> Colliders<'b> {
        Colliders { nearby: &self.nearby, ..Colliders::new(self.scene, self.mask, filter) }
    }

    /// The obstacles, and their rings to gather further.
    pub fn split<'b>(
        &'b mut self,
        filter: &'b dyn Filter,
    ) -> (Colliders<'b>, &'b mut ObstacleCache) {
        (
            Colliders { nearby: &self.nearby, ..Colliders::new(self.scene, self.mask, filter) },
            self.cache,
        )
    }

    pub fn with_cspace<T>(
        &self,
        shape: Proxy<'_>,
        filter: &dyn Filter,
        work: impl FnOnce(&CSpace<'_>) -> T,
    ) -> T {
        work(&CSpace {
            shape,
            level: &self.colliders(filter).as_boundary(),
            cache: Some(self.cache),
        })
    }

    /// The answer about an obstacle, unless it is to pass.
    pub fn ask(&mut self, rules: &mut dyn Rules, part: PartId, hit: &Hit) -> Option<Response> {
        let response = rules.ask(part, hit);
        if response.is_none() {
            self.cache.clear();
        }
        response
    }

    /// Follows a cast to the first thing that is not passed. `describe` makes the user's hit.
    pub fn follow(
        &mut self,
        shape: Proxy<'_>,
        cast: &mut Cast,
        rules: &mut dyn Rules,
        describe: &dyn Fn(&CastHit, Colliders<'_>) -> Hit,
    ) -> Option<(CastHit, Response)> {
        // What was said while a heap was gone through, so that it is not asked twice.
        let mut said: Option<(PartId, Response)> = None;
        for passes in 1.. {
            let block = self.with_cspace(shape, rules, |cspace| cast.first_hit(cspace))?;
            let (part, hit) = (block.plane.part, describe(&block, self.colliders(rules)));
            let known = said.take().filter(|said| said.0 == part).map(|said| said.1);
            if let Some(response) = known.or_else(|| self.ask(rules, part, &hit)) {
                return Some((block, response));
            } else if passes % HEAP == 0 {
                // Whole cells and not edges, so that the water behind the surface is listed too.
                let size = shape.bounds().diagonal();
                said = cast
                    .plain_hits(&CSpace::new(shape, &self.colliders(rules)), size)
                    .iter()
                    .find_map(|block| {
                        let (part, colliders) = (block.plane.part, self.colliders(rules));
                        let hit =
                            colliders.with_collider(part.as_answered(), Rect::default(), |_| {
                                Some(describe(block, colliders))
                            })?;
                        Some((part, self.ask(rules, part, &hit)?))
                    });
            }
        }
        None
    }
}
