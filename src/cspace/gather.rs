//! Gathers the rings within reach of a shape, once for all the questions that follow.
//!
//! A short list on the stack holds them. A question that reaches past the list, or one that has too many for it, gets
//! its rings from the level as they are made, so nothing is allocated and there is no limit.

use super::obstacle::{CObstacle, Corner, Edge, ObstacleInfo, build};
use crate::bvh::{Metric, STOP};
use crate::composite::{Part, Parts, Proxy, search_parts};
use crate::math::{insertion_sort, max, round_up};
use crate::shape::Convex;
use alloc::vec::Vec;
use core::ops::Range;
use glam::DVec2;

const MAX_RINGS: usize = 24;
const MAX_CORNERS: usize = 96;

/// A ring that is further than this many of its noises from a place matters to no question about that place.
const MARGIN: f64 = 1024.0;

const NOWHERE: [DVec2; 2] = [DVec2::INFINITY, DVec2::NEG_INFINITY];

/// Gets a ring, and returns how far or how late one can still matter, or `None` for no change. Less than zero ends the search.
pub type Visit<'a> = &'a mut dyn FnMut(&CObstacle<'_>) -> Option<f64>;

/// The list. It belongs to one shape and one level, so it must be cleared when either changes.
pub struct ObstacleCache {
    /// Every ring that meets this box is listed, unless they are too many.
    region: [DVec2; 2],
    is_whole: bool,
    /// Each with the place of its corners.
    cspace: [Option<(ObstacleInfo, Range<usize>)>; MAX_RINGS],
    len: usize,
    corners: [Corner; MAX_CORNERS],
}

impl Default for ObstacleCache {
    #[inline(always)]
    fn default() -> Self {
        Self {
            region: NOWHERE,
            is_whole: true,
            cspace: core::array::from_fn(|_| None),
            len: 0,
            corners: [Corner::default(); MAX_CORNERS],
        }
    }
}

impl ObstacleCache {
    pub fn clear(&mut self) {
        (self.region, self.is_whole) = (NOWHERE, true);
    }

    #[inline]
    fn covers(&self, region: [DVec2; 2]) -> bool {
        self.is_whole && holds(self.region, region)
    }

    /// Lists the rings that meet a box, unless it has them already. False if they are too many.
    pub fn gather(&mut self, shape: Proxy<'_>, level: &dyn Parts, region: [DVec2; 2]) -> bool {
        if self.covers(region) || !self.is_whole && holds(region, self.region) {
            return self.is_whole;
        }
        let (metric, mut end) = (Metric::distance(shape.radius()).spread(region), 0);
        self.len = 0;
        let limit = search_parts(shape, level, metric, 0.0, &mut |own, other| {
            let most = end + own.convex.vertices.len() + other.convex.vertices.len();
            let is_edge = own.outline.is_some() || own.run.is_some();
            if self.len == MAX_RINGS || most > MAX_CORNERS || is_edge {
                return Some(STOP);
            }
            let (info, corners) = self.cspace[self.len].get_or_insert_default();
            *corners = end..end + build(own.convex, &other, &mut self.corners[end..], info);
            (end, self.len) = (corners.end, self.len + 1);
            None
        });
        (self.region, self.is_whole) = (region, limit != STOP);
        self.is_whole
    }

    fn obstacle(&self, index: usize) -> Option<CObstacle<'_>> {
        let (info, corners) = self.cspace[index].as_ref()?;
        Some(CObstacle { corners: &self.corners[corners.clone()], info, own_edge: None })
    }

    /// All that are listed.
    pub fn obstacles(&self) -> impl Iterator<Item = CObstacle<'_>> {
        (0..self.len).filter_map(|index| self.obstacle(index))
    }

    fn near(&self, at: DVec2, mut reach: f64, visit: Visit<'_>) {
        for (info, corners) in self.cspace[..self.len].iter().flatten() {
            if reach >= 0.0 && is_near(info, at, at, reach) {
                let corners = &self.corners[corners.clone()];
                reach = visit(&CObstacle { corners, info, own_edge: None }).unwrap_or(reach);
            }
        }
    }

    /// The hindmost box first, since that one is likely to rule out the rest.
    fn along(&self, from: DVec2, direction: DVec2, mut max_t: f64, visit: Visit<'_>) {
        let is_met = |obstacle: &ObstacleInfo, max_t: f64| {
            let to = from + direction * max_t;
            max_t >= 0.0 && is_near(obstacle, from.min(to), from.max(to), 0.0)
        };
        let (mut order, mut len) = ([(0.0, 0); MAX_RINGS], 0);
        for (index, obstacle) in self.cspace[..self.len].iter().enumerate() {
            let Some((obstacle, _)) =
                obstacle.as_ref().filter(|obstacle| is_met(&obstacle.0, max_t))
            else {
                continue;
            };
            let [low, high] =
                [(obstacle.min - from) * direction, (obstacle.max - from) * direction];
            (order[len], len) = ((low.min(high).element_sum() as f32, index as u8), len + 1);
        }
        insertion_sort(&mut order[..len], |a, b| a.0 < b.0);
        for &(_, index) in &order[..len] {
            let obstacle = self.obstacle(index.into()).filter(|obstacle| is_met(obstacle, max_t));
            max_t = obstacle.and_then(|obstacle| visit(&obstacle)).unwrap_or(max_t);
        }
    }
}

/// The rings of a shape with a level.
#[derive(Clone, Copy)]
pub struct CSpace<'a> {
    pub shape: Proxy<'a>,
    pub level: &'a dyn Parts,
    pub cache: Option<&'a ObstacleCache>,
}

impl<'a> CSpace<'a> {
    /// With none gathered.
    pub fn new(shape: Proxy<'a>, level: &'a dyn Parts) -> Self {
        Self { shape, level, cache: None }
    }

    /// Visits the rings that may be within `reach` of a place.
    pub fn near(&self, at: DVec2, reach: f64, visit: Visit<'_>) {
        self.near_where(at, reach, &|_, _| true, visit);
    }

    /// The same, where `may_matter` can spare the making of a ring.
    pub fn near_where(
        &self,
        at: DVec2,
        reach: f64,
        may_matter: &dyn Fn(&Part<'_>, &Part<'_>) -> bool,
        visit: Visit<'_>,
    ) {
        match self.cache.filter(|cache| cache.covers([at - reach, at + reach])) {
            Some(cache) => cache.near(at, reach, visit),
            None => self.search(
                Metric::distance(self.shape.radius()).translated_by(at),
                reach,
                may_matter,
                visit,
            ),
        }
    }

    /// Visits the rings that a point may meet if it moves from a place by up to `max_t` times a direction.
    pub fn along(&self, from: DVec2, direction: DVec2, max_t: f64, visit: Visit<'_>) {
        let to = from + direction * max_t;
        match self.cache.filter(|cache| cache.covers([from; 2]) && cache.covers([to; 2])) {
            Some(cache) => cache.along(from, direction, max_t, visit),
            None => self.search(
                Metric::cast(direction, self.shape.radius()).translated_by(from),
                max_t,
                &|_, _| true,
                visit,
            ),
        }
    }

    #[inline(never)]
    fn search(
        &self,
        metric: Metric,
        limit: f64,
        may_matter: &dyn Fn(&Part<'_>, &Part<'_>) -> bool,
        visit: Visit<'_>,
    ) {
        let mut scratch = ObstacleBuffer::default();
        search_parts(self.shape, self.level, metric, round_up(limit), &mut |own, other| {
            let limit =
                may_matter(&own, &other).then(|| visit(&scratch.obstacle(&own, &other)))??;
            Some(if limit < 0.0 { STOP } else { round_up(limit) })
        });
    }
}

#[inline]
fn holds(outer: [DVec2; 2], [low, high]: [DVec2; 2]) -> bool {
    (outer[0].cmple(low) & high.cmple(outer[1])).all()
}

/// Whether a ring's box is within `reach` of another box.
#[inline]
fn is_near(obstacle: &ObstacleInfo, low: DVec2, high: DVec2, reach: f64) -> bool {
    let gaps = (obstacle.min - high).max(low - obstacle.max);
    max(gaps.x, gaps.y) <= reach + MARGIN * obstacle.error_bound
}

/// Room for one ring.
#[derive(Default)]
pub struct ObstacleBuffer {
    corners: [Corner; 2 * Convex::SMALL],
    /// Only for a mover of many vertices.
    more: Vec<Corner>,
    info: ObstacleInfo,
    own_edge: Option<Edge>,
}

impl ObstacleBuffer {
    pub fn obstacle(&mut self, own: &Part<'_>, other: &Part<'_>) -> CObstacle<'_> {
        let most = own.convex.vertices.len() + other.convex.vertices.len();
        let corners = self.corners.get_mut(..most).unwrap_or_else(|| {
            self.more.resize(most, Corner::default());
            &mut self.more
        });
        let len = build(own.convex, other, corners, &mut self.info);
        self.own_edge = Edge::of(own);
        CObstacle { corners: &corners[..len], info: &self.info, own_edge: self.own_edge.as_ref() }
    }
}

/// The last few rings that a search found useful. The next question is often about a place nearby.
#[derive(Default)]
pub struct Recent {
    cspace: [Option<(ObstacleInfo, [Corner; 6], usize)>; 6],
    next: usize,
}

impl Recent {
    #[inline(never)]
    pub fn keep(&mut self, obstacle: &CObstacle<'_>) {
        let mut corners = [Corner::default(); 6];
        if let Some(room) = corners.get_mut(..obstacle.corners.len()) {
            room.copy_from_slice(obstacle.corners);
            self.cspace[self.next] = Some((*obstacle.info, corners, obstacle.corners.len()));
            self.next = (self.next + 1) % self.cspace.len();
        }
    }

    /// The one that a place is deepest in, and the gap to it.
    pub fn deepest(&self, at: DVec2) -> Option<(CObstacle<'_>, f64)> {
        let mut deepest: Option<(CObstacle<'_>, f64)> = None;
        for (info, corners, len) in self.cspace.iter().flatten() {
            let obstacle = CObstacle { corners: &corners[..*len], info, own_edge: None };
            let gap = if is_near(info, at, at, 0.0) { obstacle.nearest(at).length } else { 0.0 };
            if gap < deepest.map_or(0.0, |deepest| deepest.1) {
                deepest = Some((obstacle, gap));
            }
        }
        deepest
    }
}
