//! Plans how members that block each other, and yet overlap, will end exactly apart.
//!
//! Such members make a *tangle*, as when a wave comes from one spawn point. Each pair is eased to a
//! hair's breadth apart, and is solid from then on. That is enough for two, and for those that can
//! push each other. But in a heap of `Solid` ones the outermost would come free first, and then
//! stand in a ring around the rest:
//!
//! ```text
//!      [a][b[]c][d]       a and d are free and solid, so b and c have no room.
//! ```
//!
//! So such a heap is eased only until its overlaps are half as deep as its deepest, call after
//! call, which keeps it soft throughout. Once they are shallow enough, the whole heap is spread
//! from its middle, which parts every pair at once.

use super::ease::{EasedMove, Spring};
use super::links::FLUSH_ULPS;
use super::members::Crowd;
use crate::character::Surface;
use crate::math::{Both, max, min};
use alloc::vec::Vec;
use glam::DVec2;

/// The gap that a tangled pair is eased to, as a share of their width. If a wall holds one of them,
/// their overlap only halves in each call, and would never reach a goal of zero.
const CLEARANCE_SHARE: f64 = 1.0 / 1024.0;

impl Crowd<'_, '_> {
    /// Sets the goal of each tangled spring, and the ease of each heap that is ready to be spread.
    pub fn plan_tangles(&self, springs: &mut [Spring], moves: &mut [EasedMove]) {
        let mut tangled: Vec<_> =
            springs.iter_mut().filter(|spring| spring.surface != Surface::Soft).collect();
        if tangled.is_empty() {
            return;
        }
        let mut sets = DisjointSets { parents: (0..self.members.len()).collect() };
        for spring in &mut tangled {
            let [first, second] = spring.indices().both(|index| &self.members[index]);
            let clearance = CLEARANCE_SHARE * min(first.width(), second.width());
            spring.goal = max(clearance, FLUSH_ULPS * first.float_step()) as f32;
            sets.join(spring.indices());
        }
        let mut tangles: Vec<Vec<&mut Spring>> = self.members.iter().map(|_| Vec::new()).collect();
        for spring in tangled {
            tangles[sets.root(spring.indices()[0])].push(spring);
        }
        for tangle in &mut tangles {
            if tangle.len() > 1 && tangle.iter().any(|spring| spring.surface == Surface::Solid) {
                self.plan_heap(tangle, moves);
            }
        }
    }

    /// Plans a tangle of more than two, of which some are `Solid`. The goal of each spring must be
    /// its clearance.
    #[inline(never)]
    fn plan_heap(&self, springs: &mut [&mut Spring], moves: &mut [EasedMove]) {
        let ends = || springs.iter().flat_map(|spring| spring.indices());
        let middle = self.middle_of(&ends);
        let growth = springs.iter().map(|spring| self.growth_to_part(spring)).fold(0.0, max);
        let spread = |index: usize| (self.members[index].center() - middle) * growth;
        let can_spread =
            ends().all(|index| spread(index).length() <= self.members[index].max_ease());
        if can_spread {
            for index in ends() {
                moves[index].ease = spread(index);
            }
        }
        let deepest = springs.iter().map(|spring| -spring.gap).fold(0.0, max);
        for spring in springs {
            if can_spread {
                spring.gives_way = [false; 2];
            } else if deepest > spring.goal {
                spring.goal = -deepest / 2.0;
            }
        }
    }

    /// Returns the point that some members spread from. It is the mean of those that the level
    /// stopped in their last step, since they cannot move, or else the mean of all.
    fn middle_of<I: Iterator<Item = usize>>(&self, indices: &dyn Fn() -> I) -> DVec2 {
        let is_at_wall = |&index: &usize| {
            let wall =
                self.members[index].character.wall().and_then(|(wall, _)| self.scene().find(wall));
            wall.is_some_and(|slot| self.find(slot).is_none())
        };
        let has_wall = indices().any(|index| is_at_wall(&index));
        let counted = || indices().filter(|index| !has_wall || is_at_wall(index));
        counted().map(|index| self.members[index].center()).sum::<DVec2>()
            / counted().count() as f64
    }

    /// Returns the share by which the distance between a spring's members must grow, for it to
    /// reach its goal. It is infinite if no growth would do that.
    fn growth_to_part(&self, spring: &Spring) -> f64 {
        let [first, second] = spring.indices().both(|index| self.members[index].center());
        f64::from(spring.goal - spring.gap)
            / max((first - second).dot(spring.normal.as_dvec2()), 0.0)
    }
}

/// Sets of indices that can be joined (union-find). Each set is named by its *root*.
struct DisjointSets {
    /// For each index, one that is nearer to its root, or itself if it is the root.
    parents: Vec<usize>,
}

impl DisjointSets {
    fn root(&mut self, mut index: usize) -> usize {
        while self.parents[index] != index {
            // Skipping a generation keeps the paths short.
            self.parents[index] = self.parents[self.parents[index]];
            index = self.parents[index];
        }
        index
    }

    fn join(&mut self, indices: [usize; 2]) {
        let [first, second] = indices.both(|index| self.root(index));
        self.parents[first.max(second)] = first.min(second);
    }
}
