//! How a move begins: out of any overlap, by the shortest way on which the mover's centre goes through nothing.

use super::Response;
use super::answers::{ColliderSet, Known, Rules};
use super::colliders::{Colliders, Filter};
use super::overlap::{
    CROWD, Cells, Describe, Entered, Overlap, ask_about_overlaps, ask_at, for_each_overlap,
    hit_between_boxes, stride_for,
};
use super::rounding::position_found_by;
use super::shape::Mover;
use super::surroundings::Surroundings;
use crate::composite::{PartId, Parts, Proxy, proxies_intersect};
use crate::convex::{Depenetration, Hit};
use crate::cspace::{CSpace, ContactPlane, DepenetrationSearch, SLOP_ULPS, time_of_impact};
use crate::math::exact::Path;
use crate::math::{Both, Rect, max, min, offset, round_up, to_f32, unit};
use crate::shape::{AsShape, Convex, Point, Shape};
use crate::space::{Scene, ShortList};
use crate::work::Budget;
use alloc::vec::Vec;
use core::ops::ControlFlow;
use glam::DVec2;

/// A way out is short if it is within this many times the deepest overlap. A longer one would take
/// a crushed mover through what crushes it.
const SHORT_WAY: f64 = 3.0;

/// The budget for asking about what is within reach of a way out. Whatever is left after that is taken to block.
const ASKING_STEPS: i32 = 10_000;

pub enum Start {
    Free(Point),
    Stuck,
    /// The mover is outside the range of `f32`.
    Invalid,
}

/// `overlapped` is told of each overlap that blocks, and of the answer to it. The mover is about the origin.
pub fn start(
    mover: &Mover<'_>,
    position: Point,
    around: &mut Surroundings<'_>,
    rules: &mut dyn Rules,
    overlapped: &mut dyn FnMut(&Overlap, Response),
) -> Start {
    debug_assert!(mover.base == DVec2::ZERO);
    if mover.is_free(position, around.colliders(rules)) {
        return Start::Free(position);
    }
    let (scene, mut overlaps) = (around.scene, Overlaps::new(mover, position));
    let mut has_passed = false;
    let is_valid = mover.if_placed(position, &mut |placed| {
        let report = &mut |overlap: &Overlap, response| {
            overlaps.add(overlap, scene);
            overlapped(overlap, response);
            ControlFlow::Continue(())
        };
        has_passed = ask_about_overlaps(placed, around, rules, &|_, hit, _| hit, report);
        true
    });
    if !is_valid {
        return Start::Invalid;
    } else if mover.is_free(position, around.colliders(rules)) {
        return Start::Free(position);
    }
    loop {
        // What has been passed was still there, hiding faces, when the overlaps were measured.
        if has_passed {
            overlaps = Overlaps::new(mover, position);
            mover.if_placed(position, &mut |placed| {
                let add = &mut |overlap: &Overlap| overlaps.add(overlap, scene);
                for_each_overlap(placed, around.colliders(rules), around.budget, add);
                true
            });
        }
        if let Some(free) = Search::new(mover, position, &overlaps).run(around, rules) {
            return Start::Free(free);
        }
        has_passed = rules.blockers().is_some()
            && overlaps.count <= CROWD
            && mover.if_placed(position, &mut |placed| passes_any_beside(placed, around, rules));
        if !has_passed {
            return Start::Stuck;
        }
    }
}

/// Asks about what adjoins the tiles that a mover is stuck in, and returns whether any of that is passed. Water hides a
/// tile's face as another tile does, until it is known to be water.
fn passes_any_beside(
    placed: Proxy<'_>,
    around: &mut Surroundings<'_>,
    rules: &mut dyn Rules,
) -> bool {
    let (colliders, rect) = (around.colliders(rules), placed.bounds().rect());
    let entered = Entered::of(placed, colliders, None);
    let rect_of =
        |id| colliders.with_collider(id, rect, |tile| tile.small().map(|_| tile.bounds().rect()));
    let Some(tiles) = entered.iter().filter_map(rect_of).reduce(Rect::union) else { return false };
    let mut unknown = Vec::new();
    colliders.any_collider(tiles, &mut |id, shape| {
        if !Known(rules).has(id) {
            let hit = hit_between_boxes(rect, shape.bounds().rect());
            unknown.push((id, Hit { depth: 0.0, ..hit }.on(id)));
        }
        unknown.len() > CROWD
    });
    // With more, the tile is a floor with half the level on it.
    unknown.len() <= CROWD
        && unknown.iter().filter(|(id, hit)| around.ask(rules, *id, hit).is_none()).count() > 0
}

/// The slots of the grids near a box.
fn grids_in(region: Rect, colliders: Colliders<'_>) -> ShortList<u32> {
    let mut slots = ShortList::default();
    colliders.any_in_order(region, true, &mut |id, shape| {
        if matches!(shape, Proxy::Union(union) if union.children.are_cells()) {
            slots.push(id.shape);
        }
        false
    });
    slots
}

/// The blockers that a mover starts in.
#[derive(Default)]
struct Overlaps {
    count: usize,
    deepest: f64,
    /// Those that it is really in, and not only by `rounding`. A grid is listed whole.
    entered: ColliderSet,
    rounding: f64,
    has_cells: bool,
    /// If it is in just one shape, of many parts, that and the way out of it.
    only: Option<(PartId, Depenetration)>,
}

impl Overlaps {
    fn new(mover: &Mover<'_>, position: Point) -> Self {
        let step = mover.slop_at(position.as_dvec2()).ulps().max_element();
        Self { rounding: 2.0 * SLOP_ULPS * step, ..Self::default() }
    }

    fn add(&mut self, &Overlap { part, hit, exit }: &Overlap, scene: &Scene) {
        let is_cell = scene.slot(part.shape).shape.as_shape().has_cells();
        let whole = if is_cell { PartId::of(part.shape) } else { part };
        let is_the_only_one = self.count == 0 || self.only.is_some_and(|only| only.0 == whole);
        self.only = exit.filter(|_| is_the_only_one).map(|exit| (whole, exit));
        self.has_cells |= is_cell;
        self.count += 1;
        self.deepest = max(hit.depth.into(), self.deepest);
        if f64::from(hit.depth) > self.rounding {
            self.entered.insert(whole);
        }
    }
}

struct Search<'a> {
    mover: &'a Mover<'a>,
    position: Point,
    /// The mover's, about the origin.
    center: DVec2,
    /// False if that is in the hollow of an arch or a ring.
    holds_its_center: bool,
    limit: f64,
    overlaps: &'a Overlaps,
}

impl<'a> Search<'a> {
    fn new(mover: &'a Mover<'a>, position: Point, overlaps: &'a Overlaps) -> Self {
        let center = mover.proxy().center();
        Self {
            mover,
            position,
            center: center.as_dvec2(),
            holds_its_center: mover.proxy().small().is_some() || mover.proxy().fills(center),
            limit: SHORT_WAY * overlaps.deepest + mover.rounding_way(position.as_dvec2()),
            overlaps,
        }
    }

    fn run(&self, around: &mut Surroundings<'_>, rules: &mut dyn Rules) -> Option<Point> {
        around.focus(self.mover.bounds(), self.position.as_dvec2(), self.limit / 2.0);
        around.budget.renew();
        let mut guess = self.overlaps.only.map(|only| only.1);
        // The user should hear of nothing but what is on the way out, and most often nothing more is.
        let is_deep_in_a_grid =
            self.overlaps.has_cells && self.overlaps.deepest > self.mover.bounds().diagonal();
        if rules.blockers().is_some() && self.overlaps.count <= CROWD && !is_deep_in_a_grid {
            // The way out of a grid was measured with all its cells, and few of those are known.
            let found = self.among(
                around,
                &Known(rules),
                self.limit,
                guess.filter(|_| !self.overlaps.has_cells),
            )?;
            let describe: Describe<'_> = &|_, hit, _| Hit { depth: 0.0, ..hit };
            if !(ask_at(self.mover, found, describe, around, rules)
                || self.ask_on_the_way(found, around, rules))
            {
                return Some(found);
            }
            guess = None;
        }
        // In a pile, all is taken to block. Then whatever is nearer than the way out is asked about.
        let found = self.among(around, rules, self.limit, guess);
        let reach = found.map_or(self.limit, |found| offset(self.position, found).length());
        self.through_an_opening(reach, around, rules).or(found)
    }

    /// A way out of up to `reach` through something that was taken to block and does not. It asks about the nearest
    /// things first, and stops at the first way, since that may lead into a whole lake.
    fn through_an_opening(
        &self,
        reach: f64,
        around: &mut Surroundings<'_>,
        rules: &mut dyn Rules,
    ) -> Option<Point> {
        let mut radius = max(self.mover.bounds().diagonal(), reach / 64.0);
        let (budget, mut done) = (Budget::of(ASKING_STEPS), None);
        let mut has_opened = false;
        loop {
            radius = min(radius, reach);
            let region = self.mover.rect_at(self.position.as_dvec2()).inflated(round_up(radius));
            let grids = grids_in(region, around.colliders(rules));
            for &slot in grids.as_slice() {
                has_opened |= self.opens_a_buried_cell(around.scene, slot, (region, done), rules);
            }
            // Each part that is passed may uncover more.
            let may_ask = rules.blockers().is_some() || !grids.as_slice().is_empty();
            while may_ask && self.opens_a_face(radius, &budget, around, rules) {
                has_opened = true;
            }
            let found = has_opened.then(|| self.among(around, rules, radius, None)).flatten();
            if found.is_some() || radius == reach || budget.is_spent() {
                return found;
            }
            (radius, done) = (2.0 * radius, Some(region));
        }
    }

    /// Asks about enough cells of a grid, in a region and not in one that is done, to find any pocket that the mover fits in.
    fn opens_a_buried_cell(
        &self,
        scene: &Scene,
        slot: u32,
        (region, done): (Rect, Option<Rect>),
        rules: &mut dyn Rules,
    ) -> bool {
        let Shape::TileGrid(grid) = &scene.slot(slot).shape else { return false };
        let mover = self.mover.rect_at(self.position.as_dvec2());
        let mut opens_any = |stride: u32, done: Option<Rect>| {
            let mut has_opened = false;
            Cells { grid, mover, stride }.any(region, done, &mut |number, hit| {
                let cell = PartId::of(slot).child(number);
                has_opened |= rules.opens(cell, &hit.on(cell));
                false
            });
            has_opened
        };
        let has_opened = opens_any(stride_for(self.mover.proxy(), grid), done);
        if has_opened {
            // It takes every cell to know the pocket's shape.
            opens_any(1, None);
        }
        has_opened
    }

    /// The way out of what a filter keeps. A `guess` is one that no other can be shorter than.
    fn among(
        &self,
        around: &mut Surroundings<'_>,
        filter: &dyn Filter,
        limit: f64,
        guess: Option<Depenetration>,
    ) -> Option<Point> {
        let (budget, origin) = (around.budget, self.position.as_dvec2());
        let (colliders, cache) = around.split(filter);
        let position_at = |exit: &Depenetration| {
            // What the centre plainly goes through is in the way to every position near the exit.
            let mut is_barred = false;
            exit.snapped(DVec2::ZERO, self.mover.source.bounds(), origin, &mut |position| {
                budget.tested(!is_barred)
                    && self.mover.is_free(position, colliders)
                    && !self.any_in_the_way(position, colliders, &mut |_, hit, shape| {
                        is_barred = self.plainly_crosses(position, &hit, shape);
                        true
                    })
            })
        };
        if let Some(position) =
            guess.filter(|exit| exit.length() <= limit).as_ref().and_then(position_at)
        {
            return Some(position);
        }
        let shadow = |offset: DVec2, add: &mut dyn FnMut(Convex<'_>, DVec2)| {
            self.any_in_the_way(to_f32(origin + offset), colliders, &mut |_, hit, shape| {
                let mut ends = Default::default();
                let part = shape.part(hit.edge.unwrap_or(0) as u32, &mut ends);
                part.inspect(|part| add(part.convex, self.way_to(self.position)[0].as_dvec2()))
                    .is_some()
            });
        };
        cache.clear();
        let surface = colliders.as_boundary();
        let search = &mut DepenetrationSearch::new(self.mover.proxy(), origin, &surface, budget)
            .with_shadow(&shadow);
        let found = position_found_by(search, limit, cache, &position_at);
        cache.clear();
        found
    }

    fn way_to(&self, position: Point) -> [Point; 2] {
        [self.position, position].both(|end| to_f32(self.center + end.as_dvec2()))
    }

    /// Whether `test` holds for something that the centre may not go through on its way to a position: a line, or a
    /// shape that it is not in. From inside a blocker, it may go on into one that the mover has entered.
    fn any_in_the_way(
        &self,
        position: Point,
        colliders: Colliders<'_>,
        test: &mut dyn FnMut(PartId, Hit, Proxy<'_>) -> bool,
    ) -> bool {
        let way = self.way_to(position);
        let (path, from) = (Proxy::sharp(&way), Proxy::sharp(&way[..1]));
        let is_buried = || {
            colliders.any_shape(from.bounds().core, &mut |shape| {
                shape.is_solid() && proxies_intersect(from, shape)
            })
        };
        let is_open = |id: PartId, shape: Proxy<'_>| {
            proxies_intersect(from, shape)
                || self.overlaps.entered.contains(id)
                    && (shape.is_solid() || matches!(shape, Proxy::Union(_)))
                    && is_buried()
        };
        let mut test = |id: PartId, shape: Proxy<'_>| {
            let hit = time_of_impact(from, Path { heading: way, max_t: 1.0 }, shape);
            hit.is_some_and(|hit| {
                (self.holds_its_center || self.meets_on_the_way(position, shape))
                    && test(id.with_edge(hit.edge), hit, shape)
            })
        };
        colliders.any_in_order(path.bounds().core, true, &mut |id, shape| match shape {
            // A grid is one shape.
            Proxy::Union(grid) if grid.children.are_cells() && is_open(id, shape) => false,
            Proxy::Union(union) => {
                union.any_near(path.bounds(), Some(way), &mut |number, child| {
                    child.if_proxy(&mut |child| {
                        !is_open(id.child(number), child) && test(id.child(number), child)
                    })
                })
            }
            _ => proxies_intersect(path, shape) && !is_open(id, shape) && test(id, shape),
        })
    }

    /// Whether the centre's way to a position, which has a hit on a shape, would still meet it with any rounding.
    fn plainly_crosses(&self, position: Point, hit: &Hit, shape: Proxy<'_>) -> bool {
        let [from, to] = self.way_to(position);
        let (way, room) = (offset(from, to), 4.0 * self.mover.rounding_way(position.as_dvec2()));
        let is_well_before_the_end = way.length() * (1.0 - f64::from(hit.t)) > room;
        is_well_before_the_end
            && [room, -room].into_iter().all(|aside| {
                let end = to_f32(to.as_dvec2() + unit(way).perp() * aside);
                proxies_intersect(Proxy::sharp(&[from, end]), shape)
            })
    }

    /// Whether the mover itself touches a shape on its way to a position.
    fn meets_on_the_way(&self, position: Point, shape: Proxy<'_>) -> bool {
        let path = Path { heading: [self.position, position], max_t: 1.0 };
        self.mover.if_placed(self.position, &mut |placed| {
            proxies_intersect(placed, shape) || time_of_impact(placed, path, shape).is_some()
        })
    }

    /// Asks about what the centre would go through. Returns whether any of that blocks.
    fn ask_on_the_way(
        &self,
        position: Point,
        around: &mut Surroundings<'_>,
        rules: &mut dyn Rules,
    ) -> bool {
        loop {
            let mut first = None;
            self.any_in_the_way(position, around.colliders(rules), &mut |part, hit, _| {
                first = Some((part, Hit { t: 0.0, ..hit }.on(part)));
                true
            });
            let Some((part, hit)) = first else { return false };
            if Known(rules).has(part) || around.ask(rules, part, &hit).is_some() {
                return true;
            }
        }
    }

    /// Asks about what is on the surface within `reach`. Returns whether any of that is passed.
    fn opens_a_face(
        &self,
        reach: f64,
        budget: &Budget,
        around: &mut Surroundings<'_>,
        rules: &mut dyn Rules,
    ) -> bool {
        let (origin, mut planes) = (self.position.as_dvec2(), Vec::new());
        CSpace::new(self.mover.proxy(), &around.colliders(rules).as_boundary()).near(
            origin,
            reach,
            &mut |obstacle| {
                budget.spend(6);
                if budget.is_spent() {
                    return Some(-1.0);
                }
                let gap = obstacle.nearest(origin);
                let plane =
                    (gap.length < reach).then(|| ContactPlane::of(obstacle, origin, gap.normal))?;
                match obstacle.edge.and_then(|edge| edge.run) {
                    Some(run) => {
                        planes.extend((0..run.cells).map(|cell| ContactPlane {
                            part: run.cell(obstacle.id, cell),
                            ..plane
                        }))
                    }
                    None => planes.push(plane),
                }
                None
            },
        );
        let mut has_passed = false;
        for plane in planes {
            let counts = around.colliders(rules).with_collider(
                plane.part.as_answered(),
                Default::default(),
                |_| Some(()),
            );
            let is_unknown = rules.blockers().is_none_or(|known| !known.contains(plane.part));
            if counts.is_some() && is_unknown {
                let hit = plane.hit(0.0);
                has_passed |= match rules.blockers() {
                    Some(_) => around.ask(rules, plane.part, &hit).is_none(),
                    None => rules.opens(plane.part, &hit),
                };
            }
        }
        has_passed
    }
}
