//! Finds the nearest `f32` position at which the mover penetrates no blocker, tested exactly.
//!
//! Each way out of a convex obstacle is a half-plane of positions. The search picks one for the
//! deepest obstacle, moves to the nearest point of all that it has picked, and looks again.

use super::Response;
use super::mover::{Mover, with_hull};
use crate::float::{max, min, narrow, pow2, taxicab};
use crate::query::Hit;
use crate::query::composite::{proxies_penetrate, proxy_contact};
use crate::query::convex::{Axis, Pair};
use crate::shape::{AsShape, Convex, Parts, Point, Proxy};
use crate::tree::Rect;
use glam::DVec2;

const MAX_PLANES: usize = 16;

/// The most ways out of one obstacle that are tried, the shortest first.
const MAX_EXITS: usize = 4;

/// The most positions that one search tests.
const MAX_TRIES: usize = 96;

/// A way out is short if it is within this many times the deepest overlap. A longer one would take
/// a crushed mover through what crushes it.
const SHORT_WAY: f64 = 3.0;

/// How many float steps rounding alone may push the mover, as it does out of a narrow wedge.
const ROUNDING_WAY: f64 = 128.0;

#[derive(Clone, Copy)]
pub struct Overlap {
    pub id: u32,
    /// The contact, as the user would measure it: without the padding of a thin mover.
    pub hit: Hit,
    /// With the padding.
    depth: f64,
    radius: f32,
}

/// The positions that are at least `distance` from the origin of the search along `normal`.
#[derive(Clone, Copy, Default)]
struct Plane {
    normal: DVec2,
    distance: f64,
}

struct Depenetration {
    origin: DVec2,
    /// Whether this is the start of the move, where the mover may be well inside something.
    starting: bool,
    planes: [Plane; MAX_PLANES],
    /// Shrinks to the best way found.
    max_distance: f64,
    found: Option<Point>,
    tries: usize,
}

impl Mover<'_> {
    /// Where the move begins, and whether an overlap there asked it to stick. `Some(None)` if there
    /// is no short way out, and `None` if the mover is outside the range of `f32`.
    pub fn push_out(&mut self, start: Point) -> Option<Option<(Point, bool)>> {
        let (mut deepest, mut sticks) = (None, false);
        self.for_each_overlap(
            start,
            &mut |mover, overlap| match mover.ask(overlap.id, &overlap.hit) {
                Response::Pass => {}
                response => {
                    deepest = Some(max(overlap.depth, deepest.unwrap_or(0.0)));
                    sticks |= response == Response::Stick && overlap.hit.depth > 0.0;
                }
            },
        )?;
        let free = deepest
            .map_or(Some(start), |deepest| self.depenetrate(start.as_dvec2(), Some(deepest)));
        Some(free.map(|position| (position, sticks)))
    }

    /// Rounds a position that grazes blockers at most.
    pub fn round_position(&mut self, at: DVec2) -> Option<Point> {
        self.depenetrate(at, None)
    }

    fn depenetrate(&mut self, origin: DVec2, depth_at_start: Option<f64>) -> Option<Point> {
        let max_distance =
            SHORT_WAY * depth_at_start.unwrap_or(0.0) + ROUNDING_WAY * taxicab(self.ulps(origin));
        let starting = depth_at_start.is_some();
        let mut search = Depenetration {
            origin,
            starting,
            planes: Default::default(),
            max_distance,
            found: None,
            tries: 0,
        };
        self.explore(&mut search, 0, DVec2::ZERO);
        search.found
    }

    /// Tests the position `push` from the origin, which is the nearest within the first `len` planes.
    fn explore(&mut self, search: &mut Depenetration, len: usize, push: DVec2) {
        search.tries += 1;
        let position = narrow(search.origin + push);
        let Some(overlap) = self.deepest_blocker(position, search.starting) else { return };
        let Some(overlap) = overlap else {
            (search.found, search.max_distance) = (Some(position), push.length());
            return;
        };
        for exit in self.exits(search, position, overlap).into_iter().flatten() {
            // If only rounding put the mover inside, go a little farther each time that it does.
            let repeats = search.planes[..len]
                .iter()
                .filter(|plane| plane.normal.dot(exit.normal) > 0.99)
                .count();
            let nudge = exit.normal.abs().dot(self.ulps(search.origin)) * pow2(repeats as i32 - 3);
            let plane =
                Plane { distance: max(exit.distance, exit.normal.dot(push) + nudge), ..exit };
            let next = nearest_within(plane, &search.planes[..len])
                .filter(|next| next.length() < search.max_distance);
            if let Some(next) = next.filter(|_| len < MAX_PLANES && search.tries < MAX_TRIES) {
                search.planes[len] = plane;
                self.explore(search, len + 1, next);
            }
        }
    }

    /// The shortest ways out of an obstacle. If the mover was not in it at the origin, only those
    /// on the origin's side count, so that nothing is crossed.
    fn exits(
        &self,
        search: &Depenetration,
        position: Point,
        overlap: Overlap,
    ) -> [Option<Plane>; MAX_EXITS] {
        let (mut exits, mut corners): ([Option<Plane>; MAX_EXITS], _) = Default::default();
        let Some(obstacle) = self.scene.slot(overlap.id).shape.as_shape().proxy(&mut corners)
        else {
            return exits;
        };
        let is_in = |core: &[Point]| {
            proxies_penetrate(Proxy::Convex(Convex::new(core, self.local.radius)), obstacle)
        };
        let began_inside =
            search.starting && with_hull(self.source, narrow(search.origin), is_in) == Some(true);
        let (slop, skin) = (
            self.slop(search.origin, overlap.radius, obstacle.bounds().core),
            overlap.radius - self.local.radius,
        );

        let mut offer = |normal: DVec2, depth: f64| {
            let mut plane =
                Plane { normal, distance: depth + normal.dot(position.as_dvec2() - search.origin) };
            let own_side =
                if skin > 0.0 { f64::from(skin) * (1.0 + pow2(-10)) } else { 2.0 * slop(normal) };
            let is_new = exits.iter().flatten().all(|known| known.normal != normal);
            if is_new && plane.distance <= if began_inside { f64::MAX } else { own_side } {
                for exit in &mut exits {
                    if exit.is_none_or(|exit| plane.distance < exit.distance) {
                        let Some(longer) = exit.replace(plane) else { break };
                        plane = longer;
                    }
                }
            }
        };
        match obstacle.small() {
            Some(obstacle) => {
                _ = with_hull(self.source, position, |core| {
                    let pair = Pair::new(Convex::new(core, overlap.radius), obstacle);
                    let mut offer =
                        |axis: Axis| offer(axis.normal, pair.radius_sum() - axis.separation);
                    offer(pair.axis());
                    pair.for_each_face(offer);
                })
            }
            None => offer(overlap.hit.normal.as_dvec2().normalize_or_zero(), overlap.depth),
        }
        exits
    }

    /// [`Self::deepest_overlap`], asking about new shapes until one blocks.
    fn deepest_blocker(&mut self, position: Point, starting: bool) -> Option<Option<Overlap>> {
        loop {
            let Some(overlap) = self.deepest_overlap(position)? else { return Some(None) };
            let hit =
                if starting { overlap.hit } else { Hit { t: 1.0, depth: 0.0, ..overlap.hit } };
            if self.is_known_blocker(overlap.id) || self.ask(overlap.id, &hit) != Response::Pass {
                return Some(Some(overlap));
            }
        }
    }

    pub fn deepest_overlap(&mut self, position: Point) -> Option<Option<Overlap>> {
        let mut deepest: Option<Overlap> = None;
        self.for_each_overlap(position, &mut |_, overlap| {
            if deepest
                .is_none_or(|deepest| (overlap.depth, deepest.id) > (deepest.depth, overlap.id))
            {
                deepest = Some(overlap);
            }
        })?;
        Some(deepest)
    }

    /// Visits what the mover penetrates and has not passed. `None` outside the range of `f32`.
    fn for_each_overlap(
        &mut self,
        position: Point,
        visit: &mut dyn FnMut(&mut Self, Overlap),
    ) -> Option<()> {
        let (scene, (_, reach)) = (self.scene, self.bounds(position.as_dvec2()));
        with_hull(self.source, position, |core| {
            for entry in scene
                .overlapping(Rect::around(core).inflated(min(reach as f32, f32::MAX)), self.mask)
            {
                let mut corners = Default::default();
                let obstacle = scene.slot(entry.id).shape.as_shape().proxy(&mut corners);
                let overlap = obstacle
                    .filter(|_| !self.has_passed(entry.id))
                    .and_then(|obstacle| self.overlap(core, entry.id, obstacle));
                if let Some(overlap) = overlap {
                    visit(self, overlap);
                }
            }
        })
    }

    fn overlap(&self, core: &[Point], id: u32, obstacle: Proxy<'_>) -> Option<Overlap> {
        let (radius, proxy) =
            (self.radius_against(obstacle), |radius| Proxy::Convex(Convex::new(core, radius)));
        let contact = proxies_penetrate(proxy(radius), obstacle)
            .then(|| proxy_contact(proxy(radius), obstacle))??;
        let depth = match radius > self.local.radius {
            true => proxy_contact(proxy(self.local.radius), obstacle)
                .map_or(0.0, |unpadded| unpadded.depth),
            false => contact.depth,
        };
        let hit = Hit {
            t: 0.0,
            point: contact.points()[0],
            normal: contact.normal,
            depth,
            edge: contact.edge,
        };
        Some(Overlap { id, hit, depth: contact.depth.into(), radius })
    }
}

/// The point nearest the origin that is within all the planes, given that the best for the
/// `earlier` ones is outside `newest`: it then lies on the edge of `newest` (Seidel's method).
fn nearest_within(newest: Plane, earlier: &[Plane]) -> Option<DVec2> {
    let (foot, along) = (newest.normal * newest.distance, newest.normal.perp());
    let (mut least, mut most) = (f64::NEG_INFINITY, f64::INFINITY);
    for plane in earlier {
        let (shortfall, rate) = (plane.distance - plane.normal.dot(foot), plane.normal.dot(along));
        match rate {
            _ if rate.abs() <= pow2(-40) && shortfall > 0.0 => return None,
            _ if rate.abs() <= pow2(-40) => {}
            _ if rate > 0.0 => least = max(least, shortfall / rate),
            _ => most = min(most, shortfall / rate),
        }
    }
    (least <= most).then(|| foot + along * min(max(0.0, least), most))
}
