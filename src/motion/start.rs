//! How a move begins: out of any overlap, by the shortest way on which the mover's centre goes through nothing.

use super::answers::{Known, ObstacleSet, Rules};
use super::buried_cells::{Cells, stride_for};
use super::mover::Mover;
use super::obstacles::{Filter, Obstacles};
use super::overlap::{CROWD, Overlap, ask_about_overlaps, ask_at, for_each_overlap};
use super::response::Response;
use super::rounding::position_found_by;
use super::surroundings::Surroundings;
use crate::both::Both;
use crate::broad::Scene;
use crate::exact::Path;
use crate::float::{max, min, narrow, offset, round_up};
use crate::query::Hit;
use crate::query::composite::proxies_intersect;
use crate::query::surface::{Rings, SLOP_ULPS, Wall, WayOut, first_impact};
use crate::shape::{AsShape, Convex, PartId, Parts, Point, Proxy, Shape, mass};
use crate::short_list::ShortList;
use crate::tree::Rect;
use alloc::vec::Vec;
use glam::DVec2;

/// A way out is short if it is within this many times the deepest overlap. A longer one would take
/// a crushed mover through what crushes it.
const SHORT_WAY: f64 = 3.0;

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
    if mover.is_free(position, around.obstacles(rules)) {
        return Start::Free(position);
    }
    let rounding = mover.slop_at(position.as_dvec2()).ulps().max_element() * SLOP_ULPS;
    let (scene, mut overlaps) = (around.scene, Overlaps::default());
    let mut is_free = false;
    let is_valid = mover.if_placed(position, &mut |placed| {
        let report = &mut |overlap: &Overlap, response| {
            overlaps.add(overlap, scene, rounding);
            overlapped(overlap, response);
        };
        let has_passed = ask_about_overlaps(placed, around, rules, &|hit| hit, report);
        is_free = mover.is_free(position, around.obstacles(rules));
        // What has been passed was still there when the first of them were measured.
        if has_passed && !is_free {
            overlaps = Overlaps::default();
            let add = &mut |overlap: &Overlap| overlaps.add(overlap, scene, rounding);
            for_each_overlap(placed, around.obstacles(rules), around.budget, add);
        }
        true
    });
    if !is_valid {
        return Start::Invalid;
    } else if is_free {
        return Start::Free(position);
    }
    let limit = SHORT_WAY * overlaps.deepest + mover.rounding_way(position.as_dvec2());
    around.focus(mover.bounds(), position.as_dvec2(), limit / 2.0);
    let center = mass::center_of(mover.proxy());
    let search = Search {
        mover,
        position,
        center: center.as_dvec2(),
        holds_its_center: mover.proxy().small().is_some() || mover.proxy().fills(center),
        limit,
        entered: overlaps.entered,
    };
    search.run(around, rules, overlaps.count).map_or(Start::Stuck, Start::Free)
}

/// The blockers that a mover starts in.
#[derive(Default)]
struct Overlaps {
    count: usize,
    deepest: f64,
    /// Those that it is really in, and not only by rounding. A grid is listed whole.
    entered: ObstacleSet,
}

impl Overlaps {
    fn add(&mut self, &(part, hit): &Overlap, scene: &Scene, rounding: f64) {
        self.count += 1;
        self.deepest = max(hit.depth.into(), self.deepest);
        if f64::from(hit.depth) > 2.0 * rounding {
            let is_cell = scene.slot(part.shape).shape.as_shape().has_cells();
            self.entered.insert(if is_cell { PartId::of(part.shape) } else { part });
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
    /// The blockers that it is really in, and not only by rounding.
    entered: ObstacleSet,
}

impl Search<'_> {
    fn run(
        &self,
        around: &mut Surroundings<'_>,
        rules: &mut dyn Rules,
        overlaps: usize,
    ) -> Option<Point> {
        // The user should hear of nothing but what is on the way out, and most often nothing more is.
        if rules.blockers().is_some() && overlaps <= CROWD {
            let found = self.among(around, &Known(rules))?;
            if !(ask_at(self.mover, found, 0.0, around, rules)
                || self.ask_on_the_way(found, around, rules))
            {
                return Some(found);
            }
        }
        // In a pile, all is taken to block. Then whatever is nearer than the way out is asked about.
        loop {
            let found = self.among(around, rules);
            let reach = found.map_or(self.limit, |found| offset(self.position, found).length());
            if around.budget.is_spent() || !self.opens_any_within(reach, around, rules) {
                return found;
            }
        }
    }

    /// Asks about what has been taken to block within `reach`, and returns whether any of that does not. It begins with
    /// the nearest and stops at the first opening, since that may be the edge of a lake.
    fn opens_any_within(
        &self,
        reach: f64,
        around: &mut Surroundings<'_>,
        rules: &mut dyn Rules,
    ) -> bool {
        let mut radius = max(self.mover.bounds().diagonal(), reach / 64.0);
        let mut done = None;
        loop {
            radius = min(radius, reach);
            let region = self.mover.rect_at(self.position.as_dvec2()).inflated(round_up(radius));
            let mut has_opened = self.opens_a_buried_cell(region, done, around, rules);
            // Each part that is passed may uncover more.
            while rules.blockers().is_some() && self.passes_any_within(radius, around, rules) {
                has_opened = true;
            }
            if has_opened || radius == reach {
                return has_opened;
            }
            (radius, done) = (4.0 * radius, Some(region));
        }
    }

    /// Asks about enough cells of each grid, in `region` and not in `done`, to find any pocket that the mover fits in.
    fn opens_a_buried_cell(
        &self,
        region: Rect,
        done: Option<Rect>,
        around: &mut Surroundings<'_>,
        rules: &mut dyn Rules,
    ) -> bool {
        let (scene, mut slots) = (around.scene, ShortList::<u32>::default());
        around.obstacles(rules).any_in_order(region, true, &mut |id, shape| {
            if matches!(shape, Proxy::Union(union) if union.children.are_cells()) {
                slots.push(id.shape);
            }
            false
        });
        let mut has_opened = false;
        for &slot in slots.as_slice() {
            let Shape::TileGrid(grid) = &scene.slot(slot).shape else { continue };
            let mover = self.mover.rect_at(self.position.as_dvec2());
            let cells = Cells { grid, mover, stride: stride_for(self.mover.proxy(), grid) };
            cells.any(region, done, &mut |number, hit| {
                let cell = PartId::of(slot).child(number);
                has_opened |= rules.opens(cell, &hit.on(cell));
                false
            });
        }
        has_opened
    }

    fn among(&self, around: &mut Surroundings<'_>, filter: &dyn Filter) -> Option<Point> {
        let (budget, origin) = (around.budget, self.position.as_dvec2());
        let (obstacles, gathered) = around.split(filter);
        let is_sound = |position: Point| {
            self.mover.is_free(position, obstacles)
                && !self.any_in_the_way(position, obstacles, &mut |_, _, _| true)
        };
        let shadow = |offset: DVec2, add: &mut dyn FnMut(Convex<'_>, DVec2)| {
            self.any_in_the_way(narrow(origin + offset), obstacles, &mut |_, hit, shape| {
                let mut ends = Default::default();
                let part = shape.part(hit.edge.unwrap_or(0) as u32, &mut ends);
                part.inspect(|part| add(part.convex, self.way_to(self.position)[0].as_dvec2()))
                    .is_some()
            });
        };
        gathered.clear();
        let surface = obstacles.surface();
        let search =
            &mut WayOut::new(self.mover.proxy(), origin, &surface, budget).with_shadow(&shadow);
        let found = position_found_by(search, self.mover, self.limit, gathered, &is_sound);
        gathered.clear();
        found
    }

    fn way_to(&self, position: Point) -> [Point; 2] {
        [self.position, position].both(|end| narrow(self.center + end.as_dvec2()))
    }

    /// Whether `test` holds for something that the centre may not go through on its way to a position: a line, or a
    /// shape that it is not in. From inside a blocker, it may go on into one that the mover has entered.
    fn any_in_the_way(
        &self,
        position: Point,
        obstacles: Obstacles<'_>,
        test: &mut dyn FnMut(PartId, Hit, Proxy<'_>) -> bool,
    ) -> bool {
        let way = self.way_to(position);
        let (path, from) = (Proxy::sharp(&way), Proxy::sharp(&way[..1]));
        let is_buried = || {
            obstacles.any_shape(from.bounds().core, &mut |shape| {
                shape.is_solid() && proxies_intersect(from, shape)
            })
        };
        let is_open = |id: PartId, shape: Proxy<'_>| {
            proxies_intersect(from, shape)
                || self.entered.contains(id)
                    && (shape.is_solid() || matches!(shape, Proxy::Union(_)))
                    && is_buried()
        };
        let mut test = |id: PartId, shape: Proxy<'_>| {
            let hit = first_impact(from, Path { heading: way, max_t: 1.0 }, shape);
            hit.is_some_and(|hit| {
                (self.holds_its_center || self.meets_on_the_way(position, shape))
                    && test(id.with_edge(hit.edge), hit, shape)
            })
        };
        obstacles.any_in_order(path.bounds().core, true, &mut |id, shape| match shape {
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

    /// Whether the mover itself touches a shape on its way to a position.
    fn meets_on_the_way(&self, position: Point, shape: Proxy<'_>) -> bool {
        let path = Path { heading: [self.position, position], max_t: 1.0 };
        self.mover.if_placed(self.position, &mut |placed| {
            proxies_intersect(placed, shape) || first_impact(placed, path, shape).is_some()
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
            self.any_in_the_way(position, around.obstacles(rules), &mut |part, hit, _| {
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
    fn passes_any_within(
        &self,
        reach: f64,
        around: &mut Surroundings<'_>,
        rules: &mut dyn Rules,
    ) -> bool {
        let (origin, mut walls) = (self.position.as_dvec2(), Vec::new());
        Rings::new(self.mover.proxy(), &around.obstacles(rules).surface()).near(
            origin,
            reach,
            &mut |ring| {
                let gap = ring.nearest(origin);
                let wall = (gap.length < reach).then(|| Wall::of(ring, origin, gap.normal))?;
                match ring.edge.and_then(|edge| edge.run) {
                    Some(run) => walls.extend(
                        (0..run.cells).map(|cell| Wall { part: run.cell(ring.id, cell), ..wall }),
                    ),
                    None => walls.push(wall),
                }
                None
            },
        );
        let mut has_passed = false;
        for wall in walls {
            let counts = around.obstacles(rules).with_obstacle(
                wall.part.as_answered(),
                Default::default(),
                |_| Some(()),
            );
            if counts.is_some() && !Known(rules).has(wall.part) {
                has_passed |= around.ask(rules, wall.part, &wall.hit(0.0)).is_none();
            }
        }
        has_passed
    }
}
