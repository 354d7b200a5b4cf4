//! Which obstacles count for a character: the solid ones, and the one-way ones that it is above.

use super::Surface;
use super::ground::Gait;
use super::ride::Moving;
use crate::bvh::{Branch, Metric, STOP};
use crate::composite::{
    CellRun, Part, PartId, Parts, PlacedOutline, Proxy, Union, proxies_penetrate,
};
use crate::convex::Hit;
use crate::cspace::{
    CObstacle, CSpace, ObstacleBuffer, ObstacleCache, SLOP_ULPS, Separation, is_outside_towards,
};
use crate::math::{Rect, max, min, to_f32};
use crate::mover::{
    Cells, ColliderSet, Colliders, Filter, Mover, Remains, Response, Rules, hit_between_boxes,
};
use crate::shape::Shape;
use crate::space::{Handle, Scene};
use crate::work::Budget;
use core::cell::Cell;
use glam::DVec2;

/// A slot, a box, and what all of that large shape is in the box, if its parts there agree.
type Uniform = (u32, Rect, Option<Surface>);

/// A step that has asked this many times is in a thicket, and from then on makes its hits from boxes. One among tiles
/// asks a few dozen times.
const MANY_ASKS: usize = 2048;

/// The user's closure, with its latest answers.
pub struct Classifier<'a> {
    pub scene: &'a Scene,
    /// The slot that holds the character itself.
    pub own: Option<u32>,
    classify: &'a dyn Fn(Handle, &Hit) -> Surface,
    /// By a hash of the part.
    parts: [Cell<Option<(PartId, Surface)>>; 16],
    /// By slot.
    shapes: [Cell<Option<Uniform>>; 4],
    /// A box in which every open edge is solid, as is every cell that the character is in.
    pub solid: Cell<Option<Rect>>,
    pub has_one_way: Cell<bool>,
    /// A bit for each grid, by its slot, that has shown a cell which is not solid. Every cell of those is asked about.
    mixed_grids: Cell<u64>,
    /// How many times the closure has been called.
    asks: Cell<usize>,
}

impl<'a> Classifier<'a> {
    pub fn new(
        scene: &'a Scene,
        own: Option<u32>,
        classify: &'a dyn Fn(Handle, &Hit) -> Surface,
    ) -> Self {
        Self {
            scene,
            own,
            classify,
            parts: Default::default(),
            shapes: Default::default(),
            solid: Cell::new(None),
            has_one_way: Cell::new(false),
            mixed_grids: Cell::new(0),
            asks: Cell::new(0),
        }
    }

    fn is_grid(&self, slot: u32) -> bool {
        matches!(self.scene.slot(slot).shape, Shape::TileGrid(_))
    }

    fn is_mixed(&self, slot: u32) -> bool {
        self.mixed_grids.get() >> (slot % 64) & 1 == 1
    }

    fn set_mixed(&self, slot: u32) {
        self.mixed_grids.set(self.mixed_grids.get() | 1 << (slot % 64));
    }
}

/// Which shapes are looked at.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    All,
    /// All but these platforms.
    Without(&'a [Moving]),
    Only(u32),
}

/// Which parts of those are kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Any,
    Blocking,
    Solid,
    OneWay,
    Passed,
}

#[derive(Clone, Copy)]
pub struct Surfaces<'a> {
    pub classifier: &'a Classifier<'a>,
    pub mover: &'a Mover<'a>,
    pub gait: &'a Gait,
    pub scope: Scope<'a>,
    pub wanted: Wanted,
    /// The shift from which one-way parts are seen, and how deep in one still counts as on it, besides rounding.
    pub at: DVec2,
    pub allowance: f64,
    /// Whether the search is for a way out of an overlap. That may range over a whole grid, and asks for itself about the
    /// cells that turn out to matter.
    pub is_starting: bool,
    /// Whether the character is part way through a one-way part.
    pub is_passing: bool,
    /// The one-way parts that the present straight move has met from the wrong side.
    pub refused: &'a [PartId],
}

impl Surfaces<'_> {
    /// A cast may sink into a long part by more than the character's own rounding.
    pub fn allowance(&self, obstacle: &CObstacle<'_>) -> f64 {
        let slop = self.mover.slop_at(self.at);
        self.allowance
            + 2.0 * (SLOP_ULPS * slop.ulps().max_element() + slop.along(obstacle, DVec2::ONE).0)
    }

    /// Calls `each` with the rings of the character and an obstacle that are about as near as any before, the gap to
    /// each, and whether that is plainly less than those before.
    fn nearest_obstacles(
        &self,
        part: Proxy<'_>,
        each: &mut dyn FnMut(&CObstacle<'_>, Separation, bool),
    ) {
        if let Some((own, other)) = self.mover.proxy().small().zip(part.small()) {
            let mut scratch = ObstacleBuffer::default();
            let obstacle = scratch.obstacle(&Part::whole(own), &Part::whole(other));
            return each(&obstacle, obstacle.nearest(self.at), true);
        }
        let (mut least, tie) = (f64::INFINITY, self.mover.slop_at(self.at).ulps().max_element());
        CSpace::new(self.mover.proxy(), &part.as_boundary()).near(
            self.at,
            f64::INFINITY,
            &mut |obstacle| {
                let gap =
                    Some(obstacle.nearest(self.at)).filter(|gap| gap.length <= least + tie)?;
                each(obstacle, gap, gap.length < least - tie);
                least = min(gap.length, least);
                Some(max(least + tie, 0.0))
            },
        );
    }

    /// What the user is told about some cells of a grid. A sprite among pixels cannot afford a search for each.
    fn hit_on_cells(&self, cells: Proxy<'_>) -> Hit {
        match self.mover.proxy().small() {
            Some(_) => self.hit(cells),
            None => hit_between_boxes(self.mover.rect_at(self.at), cells.bounds().core),
        }
    }

    /// What the user is told about an obstacle.
    pub fn hit(&self, part: Proxy<'_>) -> Hit {
        let mut hit = Hit::new(0.0, [0.0; 2], [0.0, 1.0]);
        self.nearest_obstacles(part, &mut |obstacle, gap, is_nearer| {
            if is_nearer {
                hit = self.hit_on(obstacle, gap);
            }
        });
        hit
    }

    fn hit_on(&self, obstacle: &CObstacle<'_>, Separation { normal, length }: Separation) -> Hit {
        let hit = Hit::new(0.0, to_f32(obstacle.point(self.at, normal)), normal.as_vec2());
        Hit { depth: min(max(-length, 0.0) as f32, f32::MAX), ..hit }
    }

    /// Classifies the parts that were gathered for a box of shifts, so that no later search there has to.
    pub fn are_solid(&self, cache: &ObstacleCache, [low, high]: [DVec2; 2]) -> bool {
        let Classifier { solid, shapes, mixed_grids, .. } = self.classifier;
        let mut are_solid = mixed_grids.get() == 0;
        let near = self.mover.rect_at(low).union(self.mover.rect_at(high));
        for obstacle in cache.obstacles() {
            let (id, hit) =
                (obstacle.id.as_answered(), self.hit_on(&obstacle, obstacle.nearest(self.at)));
            let is_solid = match obstacle.edge.and_then(|edge| edge.run) {
                Some(run) => self.is_solid(id, run, hit),
                None => self.remembered(id, || hit) == Surface::Solid,
            };
            are_solid &= is_solid;
            // An outline is solid there if all its edges are.
            if id.is_numbered && id.child.is_none() {
                shapes[id.shape as usize % 4].set(Some((id.shape, near, Some(Surface::Solid))));
            }
        }
        // What is out of scope has not been looked at.
        solid.set((are_solid && matches!(self.scope, Scope::All)).then_some(near));
        if !are_solid {
            shapes.iter().for_each(|place| place.set(None));
        }
        are_solid
    }

    /// Whether all the cells of a run are.
    fn is_solid(&self, first: PartId, run: CellRun, hit: Hit) -> bool {
        (0..run.cells).all(|cell| self.classify(run.cell(first, cell), hit) == Surface::Solid)
    }

    /// Whether all the cells of a grid that the character's box is in are solid, as they are if there are none.
    fn is_only_in_solid_cells(&self, slot: u32) -> bool {
        let Shape::TileGrid(grid) = &self.classifier.scene.slot(slot).shape else { return true };
        let mover = self.mover.rect_at(self.at);
        !Cells { grid, mover, stride: 1 }.any(mover, None, &mut |number, hit| {
            self.classify(PartId::of(slot).child(number), hit) != Surface::Solid
        })
    }

    fn classify(&self, id: PartId, hit: Hit) -> Surface {
        let Classifier { scene, classify, has_one_way, asks, .. } = self.classifier;
        asks.set(asks.get() + 1);
        match classify(scene.handle(id.shape), &hit.on(id)) {
            Surface::OneWay if self.gait.up == DVec2::ZERO => Surface::Solid,
            Surface::Push => Surface::Solid,
            surface => {
                has_one_way.set(has_one_way.get() || surface == Surface::OneWay);
                surface
            }
        }
    }

    fn surface(&self, id: PartId, part: Proxy<'_>) -> Surface {
        self.remembered(id, || {
            let is_cell = id.child.is_some() && self.classifier.is_grid(id.shape);
            let is_hurried = self.classifier.asks.get() > MANY_ASKS;
            if is_hurried {
                hit_between_boxes(self.mover.rect_at(self.at), part.bounds().rect())
            } else if is_cell {
                self.hit_on_cells(part)
            } else {
                self.hit(part)
            }
        })
    }

    fn remembered(&self, id: PartId, hit: impl FnOnce() -> Hit) -> Surface {
        let hash = (id.shape ^ id.child.unwrap_or(id.edge) << 8).wrapping_mul(0x9e37_79b9) >> 28;
        let place = &self.classifier.parts[hash as usize];
        let known = place.get().filter(|known| known.0 == id);
        let known = known.unwrap_or_else(|| (id, self.classify(id, hit())));
        place.set(Some(known));
        known.1
    }

    /// What `find` says that all of a large shape is near a box.
    fn uniform(
        &self,
        slot: u32,
        near: Rect,
        find: impl FnOnce() -> Option<Surface>,
    ) -> Option<Surface> {
        let place = &self.classifier.shapes[slot as usize % 4];
        let known = place.get().filter(|known| known.0 == slot && known.1.contains(near));
        let known = known.unwrap_or_else(|| (slot, near, find()));
        place.set(Some(known));
        known.2
    }

    /// The fill counts if the edges that are near agree. With none near, the first speaks for it.
    fn of_outline(&self, slot: u32, outline: PlacedOutline<'_>, near: Rect) -> Option<Surface> {
        let surface = |edge: u32| {
            self.surface(
                PartId::of(slot).with_edge(Some(edge as usize)),
                Proxy::sharp(&outline.edge(edge)),
            )
        };
        let mut near = outline.edges_near(near).map(surface);
        let first = near.next().unwrap_or_else(|| surface(0));
        near.all(|surface| surface == first).then_some(first)
    }

    /// `Solid` if no cell of a grid near a box needs asking about.
    ///
    /// A buried cell can be reached only through one that has an open edge, or from one that the character starts in.
    /// If all those are solid, the rest may be taken to be.
    fn of_grid(&self, slot: u32, grid: Union<'_>, near: Rect) -> Option<Surface> {
        if self.classifier.is_mixed(slot) {
            return None;
        }
        let near = if self.is_starting { self.mover.rect_at(self.at) } else { near };
        let known = self.classifier.solid.get().filter(|solid| solid.contains(near));
        self.uniform(slot, known.unwrap_or(near), || {
            let is_solid = known.is_some()
                || self.is_only_in_solid_cells(slot) && self.has_solid_edges(slot, grid, near);
            if !is_solid {
                self.classifier.set_mixed(slot);
            }
            is_solid.then_some(Surface::Solid)
        })
    }

    /// Whether every cell of a grid that has an open edge near a box is solid.
    fn has_solid_edges(&self, slot: u32, grid: Union<'_>, near: Rect) -> bool {
        let edges = Proxy::Union(grid).as_boundary();
        let limit = edges.search(Branch::item(near), Metric::distance(0.0), 0.0, &mut |_, part| {
            let first = PartId { shape: slot, ..part.id };
            let hit = self.hit_on_cells(part.convex.into());
            let is_solid = match part.run {
                Some(run) => self.is_solid(first, run, hit),
                None => self.classify(first, hit) == Surface::Solid,
            };
            (!is_solid).then_some(STOP)
        });
        limit != STOP
    }

    /// Whether the character is part way through some of the one-way obstacles that are given.
    pub fn is_inside_any(&self, colliders: Colliders<'_>) -> bool {
        if self.mover.proxy().small().is_none() {
            let rect = self.mover.rect_at(self.at);
            return colliders.any_collider(rect, &mut |_, part| self.is_sunk_in(part));
        }
        let mut is_inside = false;
        CSpace::new(self.mover.proxy(), &colliders.as_boundary()).near(
            self.at,
            0.0,
            &mut |obstacle| {
                is_inside = obstacle.nearest(self.at).length < -self.allowance(obstacle);
                is_inside.then_some(-1.0)
            },
        );
        is_inside
    }

    /// Whether a character of many parts penetrates an obstacle even when it is lifted out of any overlap that is allowed.
    /// Its rings cannot tell, since its edges need not cross those of what is inside it.
    fn is_sunk_in(&self, part: Proxy<'_>) -> bool {
        let slop = self.mover.slop_at(self.at);
        let steps =
            slop.ulps().max_element() + slop.ulps_with(part.bounds().core.extent()).element_sum();
        let lift = (self.allowance + 2.0 * SLOP_ULPS * steps) * (1.0 + self.gait.gradient);
        let lifted = to_f32(self.mover.base + self.at + self.gait.up * lift);
        self.mover.if_placed(lifted, &mut |placed| proxies_penetrate(placed, part))
    }

    /// The gap between the whole character and the obstacle in a ring, along the normal of a gap to that ring.
    fn gap_of_whole(
        &self,
        obstacle: &CObstacle<'_>,
        gap @ Separation { normal, .. }: Separation,
    ) -> Separation {
        if self.mover.proxy().small().is_some() {
            return gap;
        }
        let heights = obstacle.corners.iter().map(|corner| corner.other.as_dvec2().dot(normal));
        let top = heights.fold(f64::NEG_INFINITY, max) + f64::from(obstacle.other_radius);
        Separation { normal, length: self.mover.lowest_along(normal) + self.at.dot(normal) - top }
    }

    /// One that it is part way through does not hold it, and then nor do the corners of the next in the row.
    fn holds(&self, id: PartId, part: Proxy<'_>, outline: Option<PlacedOutline<'_>>) -> bool {
        let (up, mut is_held) = (self.gait.up, false);
        self.nearest_obstacles(part, &mut |obstacle, nearest, is_nearer| {
            let allowance = self.allowance(obstacle);
            let is_beyond =
                |gap: Separation| self.gait.is_ground(gap.normal) && gap.length >= -allowance;
            let faces = obstacle.faces().iter().map(|face| obstacle.face_gap(face, self.at));
            let may_land =
                nearest.length > allowance || is_beyond(nearest) || faces.clone().any(is_beyond);
            // The faces of the ring that are the obstacle's own.
            let is_its_face =
                |index: usize| obstacle.corners[index].other != obstacle.after(index).other;
            let its_faces = faces.enumerate().filter(|face| is_its_face(face.0)).map(|face| face.1);
            let mut planes = its_faces.chain([obstacle.gap(self.at, up)]);
            let holds = match self.is_passing {
                true => {
                    planes.any(|gap| is_beyond(gap) && is_beyond(self.gap_of_whole(obstacle, gap)))
                }
                false => may_land || planes.any(is_beyond),
            };
            // Of rings that are as near as each other, any one may hold it.
            is_held = is_held && !is_nearer || holds;
        });
        let is_swallowed = || self.mover.proxy().small().is_none() && self.is_sunk_in(part);
        let faces_up = |outline: PlacedOutline<'_>| {
            is_outside_towards(
                outline.edge(id.edge),
                up,
                part.bounds().core.center().as_dvec2(),
                &Proxy::Outline(outline),
                &Budget::default(),
            )
        };
        !self.refused.contains(&id) && is_held && !is_swallowed() && outline.is_none_or(faces_up)
    }
}

impl Filter for Surfaces<'_> {
    fn remains(&self, slot: u32, shape: Proxy<'_>, near: Rect) -> Remains {
        let is_in_scope = match self.scope {
            Scope::All => true,
            Scope::Without(platforms) => {
                platforms.binary_search_by_key(&slot, |platform| platform.slot).is_err()
            }
            Scope::Only(only) => slot == only,
        };
        let uniform = match shape {
            _ if !is_in_scope || self.classifier.own == Some(slot) => return Remains::Nothing,
            _ if self.wanted == Wanted::Any => {
                // No edge may be near to show that it is under water.
                if !self.is_only_in_solid_cells(slot) {
                    self.classifier.set_mixed(slot);
                }
                return Remains::All;
            }
            Proxy::Convex(..) if self.keeps(PartId::of(slot), shape, None) => return Remains::All,
            Proxy::Convex(..) => return Remains::Nothing,
            Proxy::Outline(outline) => {
                let within =
                    |rect: Rect| self.uniform(slot, rect, || self.of_outline(slot, outline, rect));
                // In a thicket it is quicker to ask about all of the edges once than about most of them at each place.
                let has_asked_as_much =
                    self.classifier.asks.get() > MANY_ASKS.max(outline.outline.edge_count());
                within(if has_asked_as_much { Rect::EVERYTHING } else { near })
            }
            Proxy::Union(grid) if grid.children.are_cells() => self.of_grid(slot, grid, near),
            Proxy::Union(_) => None,
        };
        match (uniform, self.wanted) {
            (None | Some(Surface::OneWay), _) => Remains::Some,
            (Some(Surface::Solid), Wanted::Blocking | Wanted::Solid)
            | (Some(Surface::Pass), Wanted::Passed) => Remains::All,
            _ => Remains::Nothing,
        }
    }

    fn keeps(&self, id: PartId, part: Proxy<'_>, outline: Option<PlacedOutline<'_>>) -> bool {
        match (self.surface(id, part), self.wanted) {
            (Surface::OneWay, Wanted::Blocking) => self.holds(id, part, outline),
            (Surface::Solid, Wanted::Blocking | Wanted::Solid)
            | (Surface::OneWay, Wanted::OneWay)
            | (Surface::Pass, Wanted::Passed) => true,
            _ => false,
        }
    }
}

/// All that is kept blocks, so there is nothing to learn but that a grid is not all solid.
impl Rules for Surfaces<'_> {
    fn ask(&mut self, _: PartId, _: &Hit) -> Option<Response> {
        Some(Response::Slide)
    }

    fn opens(&mut self, cell: PartId, hit: &Hit) -> bool {
        let opens = self.classifier.is_grid(cell.shape)
            && !self.classifier.is_mixed(cell.shape)
            && self.classify(cell, *hit) != Surface::Solid;
        if opens {
            self.classifier.set_mixed(cell.shape);
        }
        opens
    }

    fn blockers(&self) -> Option<&ColliderSet> {
        None
    }
}
