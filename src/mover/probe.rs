//! Finds the first collider that would block a shape or a ray.
//!
//! The simple algorithm has two steps: report an overlap at the start, or else make one cast. There
//! are two departures, both for rounding:
//!
//! - An overlap of up to e, the tolerance of law 7 in `docs/guarantees.md`, is *shallow*. It counts
//!   as a touch, so it is no hit, and the shape is lifted out of it before the cast.
//! - A ray's hit point is moved to an `f32` point that is clear of every line, on the ray's side,
//!   so that the next ray can start there.
//!
//! ```text
//!        +-----+                  +-----+          |
//!        |     |       lift       |     | -------> |  the hit is the wall, and not the floor
//!     ---|-----|---    ===>    ---+-----+----------+
//!        +-----+
//! ```

use super::Response;
use super::clearance::{Clearance, Shapes, swept_box};
use super::colliders::Colliders;
use super::overlap::{ColliderOverlap, ask_about_overlaps};
use super::responses::{KnownBlockers, Responder, Responses};
use super::shape::{Mover, snap};
use super::surroundings::Surroundings;
use crate::composite::{PartId, Parts, Proxy, penetrates_union};
use crate::convex::{ConvexPair, Hit};
use crate::cspace::{Cast, CastHit, DepenetrationSearch, ObstacleCache};
use crate::math::exact::Path;
use crate::math::{Rect, max, min, pow2, to_f32, ulp, unit};
use crate::proof;
use crate::shape::{AsShape, Bounds, Convex, Point, ShapeRef};
use crate::space::{Handle, Scene, ShortList};
use crate::work::Budget;
use core::cell::Cell;
use core::ops::ControlFlow;
use glam::DVec2;

/// Law 7's e, as a fraction of the largest coordinate.
const TOLERANCE: f64 = 8.0 * f32::EPSILON as f64;

/// The least normal `f32`. Below it float steps stop shrinking, and so does e.
const LEAST_NORMAL: f64 = pow2(-126);

/// The longest lift, in multiples of e. It is above 1 because a lift out of a corner is longer than
/// either overlap there. It is empirical.
const MAX_LIFT: f64 = 4.0;

/// How far to the side of a ray a clear point is looked for, in float steps. It is empirical.
const CLEAR_POINT_REACH: f64 = 4.0;

/// A ray that meets a face at less than this sine all but slides along it, and is left to the
/// general cast. It is empirical.
const LEAST_PLAIN_SINE: f64 = pow2(-10);

/// A point is clear of a face if it is this many error bounds in front. A thin mover takes less
/// than that for a touch.
const CLEAR_ERROR_BOUNDS: f64 = 32.0;

/// Which of the two public methods was called.
#[derive(Clone, Copy, PartialEq)]
pub enum ProbeKind {
    Shape,
    /// The shape is a single point, the ray's origin.
    Ray,
}

/// The body of `Space::probe` and `Space::probe_ray`. Returns the first hit of `shape` along `path`
/// for which `filter` returns true, or `None` if there is none or the input is invalid.
///
/// `path` is the motion from where `shape` is, and `mask` chooses the shapes of `scene` that count.
/// With [`ProbeKind::Ray`], `shape` must be a point.
pub fn first_hit(
    scene: &Scene,
    mask: u64,
    shape: &ShapeRef<'_>,
    path: Path,
    kind: ProbeKind,
    filter: &mut dyn FnMut(Handle, &Hit) -> bool,
) -> Option<(Handle, Hit)> {
    let mut corners = Default::default();
    let proxy = shape.valid_proxy(&mut corners)?;
    if !path.is_valid() {
        return None;
    }
    let probe = Probe {
        scene,
        shape,
        proxy,
        path,
        kind,
        result: Cell::new(None),
        shallow_depth: Cell::new(0.0),
        is_squeezed: Cell::new(false),
    };
    let respond = &mut |handle: Handle, hit: &Hit| probe.respond(handle, hit, filter);
    let responses = &mut Responses::new(scene, respond);
    match proof::attempt(|| probe.plain_hit(mask)) {
        Some(None) => return None,
        Some(Some((part, hit))) if responses.ask(part, &hit).is_some() => {
            return probe.result.get();
        }
        // If the game has passed that collider, the general code goes on without it.
        _ => {}
    }
    let cache = &mut ObstacleCache::default();
    let budget = &Budget::default();
    let surroundings = &Surroundings::new(scene, mask, cache, budget);

    let shallow = probe.check_overlaps(surroundings, responses);
    let has_motion = path.direction() != DVec2::ZERO && path.max_t != 0.0;
    if probe.result.get().is_none() && has_motion {
        let from = probe.lift(&shallow, surroundings, responses);
        probe.cast(from, surroundings, responses);
    }
    probe.result.get()
}

/// The overlaps that a probe starts in and that are taken to block. The `Option` is always `Some`,
/// and is there to give the list a default element.
type BlockingOverlaps = ShortList<Option<(PartId, Hit)>>;

/// One probe. The fields in cells are shared with [`Self::respond`], which the other steps call
/// through a responder.
struct Probe<'a> {
    scene: &'a Scene,
    /// The shape, where it starts. A translation of zero leaves it there.
    shape: &'a ShapeRef<'a>,
    proxy: Proxy<'a>,
    path: Path,
    kind: ProbeKind,
    /// The hit that the game's filter has accepted, which ends the probe.
    result: Cell<Option<(Handle, Hit)>>,
    /// A bound on the depth of the shallow overlaps: the largest e among them. Zero with none.
    shallow_depth: Cell<f64>,
    /// Whether no lift frees the shape from all of its shallow overlaps. Only then is the game
    /// asked which of them count.
    is_squeezed: Cell<bool>,
}

/// The proofs that spare most probes the general cast.
impl Probe<'_> {
    /// Returns the first hit on any shape in `mask`, or `Some(None)` for a sure miss, if a proof
    /// holds. A shape misses if the box that it sweeps is empty.
    #[inline(always)]
    fn plain_hit(&self, mask: u64) -> Option<Option<(PartId, Hit)>> {
        if self.kind == ProbeKind::Ray {
            return self.plain_ray_hit(mask);
        }
        let end = to_f32(self.path.direction() * f64::from(self.path.max_t));
        let rect = swept_box(self.proxy.bounds(), [Point::ZERO, end])?;
        Clearance { shapes: Shapes::all(self.scene, mask), rect }.is_empty().then_some(None)
    }

    /// The proof for a ray. The first hit of a plain raycast is the probe's too, if the ray starts
    /// clear and hits the middle of a face with nothing else near. No edge there can be internal.
    fn plain_ray_hit(&self, mask: u64) -> Option<Option<(PartId, Hit)>> {
        let origin = self.shape.points[0];
        let Some((_, hit)) = self.scene.cast(origin, self.path, mask).next() else {
            return Some(None);
        };
        let direction = self.path.direction();
        let is_head_on =
            -hit.normal.as_dvec2().dot(direction) > LEAST_PLAIN_SINE * direction.length();
        let rect = swept_box(Bounds::default(), [hit.point; 2])?;
        if !is_head_on || hit.t == 0.0 || rect.overlaps(Rect::around(&[origin])) {
            return None;
        }
        // This point is in the box and in front of the face, so no fill may hold it.
        let in_front = hit.point + hit.normal * ((rect.max.x - rect.min.x) / 4.0);
        let is_in_box = |&point: &Point| rect.overlaps(Rect::around(&[point]));
        let mut found = None;
        let clearance = Clearance { shapes: Shapes::all(self.scene, mask), rect };
        let is_plain = clearance.all_pieces(in_front, &mut |id, piece| {
            if found.is_some()
                || piece.vertices.len() > Convex::SMALL
                || piece.vertices.iter().any(is_in_box)
            {
                return false;
            }
            // Only the box is proved to hold nothing else, and next to the origin it is tiny.
            let point = point_clear_of(piece, &hit).filter(is_in_box);
            found = point.map(|point| (id, Hit { point, ..hit }));
            found.is_some()
        });
        found.filter(|_| is_plain).map(Some)
    }
}

/// Returns the first of a few `f32` points, from that of a ray's `hit` outwards along its normal,
/// that is strictly in front of the `piece` which was hit.
fn point_clear_of(piece: Convex<'_>, hit: &Hit) -> Option<Point> {
    /// How far out the points are, in the float steps that can round them back towards the face.
    /// Each is a little over a half or a whole, so that it does not round to even.
    const STEPS_OUT: [f64; 3] = [0.0, 0.51, 1.01];

    let (point, normal) = (hit.point.as_dvec2(), hit.normal.as_dvec2());
    let origin = [Point::ZERO];
    let pair = ConvexPair::new(Convex::new(&origin, 0.0), piece);
    // A little way out there is no doubt about the side. The face is flat or convex, so this axis
    // separates it from any point that is beyond it.
    let float_steps = point.abs().map(ulp);
    let probe = point + normal * (4.0 * float_steps.max_element());
    let axis = pair.translated_by(probe).axis();
    let least = CLEAR_ERROR_BOUNDS * pair.error_bound();
    let height = |candidate: Point| {
        pair.surface_separation(axis) + (candidate.as_dvec2() - probe).dot(axis.normal)
    };
    let step = max(normal.abs().dot(float_steps), 2.0 * least);
    let candidates = STEPS_OUT.into_iter().map(|steps| to_f32(point + normal * (steps * step)));
    candidates
        .take_while(|_| axis.normal.dot(normal) > 0.5)
        .find(|&candidate| height(candidate) > least)
}

/// The general code.
impl Probe<'_> {
    /// Turns the game's `filter` into a response to one hit, and records the hit if it is the
    /// result. A shallow overlap is never the result.
    ///
    /// It stands in for the closure of `move_shape`, so that a probe can share that code: `Stick`
    /// makes the collider block, and `PassPart` passes it. A shallow overlap blocks without a call
    /// of `filter`, unless the shape is squeezed, so that the lift takes the shape out of it.
    fn respond(
        &self,
        handle: Handle,
        hit: &Hit,
        filter: &mut dyn FnMut(Handle, &Hit) -> bool,
    ) -> Response {
        let tolerance = self.tolerance(handle);
        let is_overlap = hit.depth > 0.0;
        if is_overlap && f64::from(hit.depth) <= tolerance {
            self.shallow_depth.set(max(self.shallow_depth.get(), tolerance));
            let counts = !self.is_squeezed.get() || filter(handle, hit);
            return if counts { Response::Stick } else { Response::PassPart };
        }
        let mut hit = *hit;
        if is_overlap && self.kind == ProbeKind::Ray {
            // A ray that starts inside something hits it at its own origin.
            hit.point = self.shape.points[0];
        }
        if !filter(handle, &hit) {
            return Response::PassPart;
        }
        self.result.set(Some((handle, hit)));
        Response::Stick
    }

    /// Returns law 7's e for the probe's shape and the shape of `handle`, which is the greatest
    /// depth at which their overlap is shallow. It is zero if the handle names no shape.
    fn tolerance(&self, handle: Handle) -> f64 {
        let Some(slot) = self.scene.find(handle) else { return 0.0 };
        let largest_coordinate = |shape: ShapeRef<'_>| {
            shape.bounds().unwrap_or_default().extent(DVec2::ZERO).max_element()
        };
        let own = largest_coordinate(*self.shape);
        let other = largest_coordinate(self.scene.slot(slot).shape.as_shape());
        TOLERANCE * max(max(own, other), LEAST_NORMAL)
    }

    /// Responds to each overlap at the start, until one is the result. If none is, the overlaps
    /// that it returns are the shallow ones. It is the first step, and `responder` must be the one
    /// that calls [`Self::respond`].
    fn check_overlaps(
        &self,
        surroundings: &Surroundings<'_>,
        responder: &mut dyn Responder,
    ) -> BlockingOverlaps {
        let mut blocking = BlockingOverlaps::default();
        let on_blocker = &mut |overlap: &ColliderOverlap, _| {
            blocking.push(Some((overlap.part, overlap.hit)));
            match self.result.get() {
                Some(_) => ControlFlow::Break(()),
                None => ControlFlow::Continue(()),
            }
        };
        ask_about_overlaps(
            &self.proxy,
            surroundings,
            responder,
            &|_, hit, _| Some(hit),
            on_blocker,
        );
        blocking
    }

    /// Returns the translation that lifts the shape out of its `shallow` overlaps, from which the
    /// cast starts. It is zero if no short one does. `shallow` is what [`Self::check_overlaps`]
    /// returned, having found no result. Without the lift, the cast could hit the floor that the
    /// shape is sunk in.
    fn lift(
        &self,
        shallow: &BlockingOverlaps,
        surroundings: &Surroundings<'_>,
        responder: &mut dyn Responder,
    ) -> DVec2 {
        if let Some(lift) = self.lift_out_of(surroundings.colliders(responder)) {
            return lift;
        }
        // Any lift would push the shape into something else. So now it matters which overlaps
        // count, and the shape is lifted out of only those.
        self.is_squeezed.set(true);
        for (part, hit) in shallow.as_slice().iter().flatten() {
            responder.ask(*part, hit);
        }
        let known = KnownBlockers::of(responder);
        self.lift_out_of(surroundings.colliders(&known)).unwrap_or(DVec2::ZERO)
    }

    /// Returns the minimum translation that frees the shape from `colliders`, or `None` if that is
    /// too long to be the undoing of a shallow overlap. It is also `None` if the budget runs out.
    /// [`Self::check_overlaps`] must have run, since that sets `shallow_depth`.
    fn lift_out_of(&self, colliders: Colliders<'_>) -> Option<DVec2> {
        let depth = self.shallow_depth.get();
        if depth == 0.0 {
            return Some(DVec2::ZERO);
        }
        let budget = &Budget::default();
        // A candidate is tested on the vertices that the game's `translated` would round.
        let original = self.shape.before_translation(self.proxy);
        let is_free = &mut |by| {
            let is_free = original
                .test_translated(by, &mut |moved: &Proxy<'_>| !penetrates_union(moved, &colliders));
            budget.spend_on_test(is_free)
        };
        let level = colliders.as_boundary();
        let mut search =
            DepenetrationSearch::new(self.proxy.as_boundary(), DVec2::ZERO, &level, budget);
        let cache = &mut ObstacleCache::default();
        let lift = search.find(cache, MAX_LIFT * depth, &mut |candidate, _| {
            candidate.snapped(DVec2::ZERO, self.proxy.bounds(), DVec2::ZERO, is_free).is_some()
        })?;
        Some(lift.offset)
    }

    /// Casts the shape along its path from the translation `from`. The first hit that the game's
    /// filter accepts is left in `self.result`. `from` is the lift, the path must have some motion,
    /// and `responder` must be the one that calls [`Self::respond`].
    fn cast(&self, from: DVec2, surroundings: &Surroundings<'_>, responder: &mut dyn Responder) {
        let Self { proxy, path, .. } = *self;
        let describe = |cast_hit: &CastHit, colliders: Colliders<'_>| {
            // Rounding must not take the time past the end of the path, or to infinity.
            let mut hit = cast_hit.plane.hit(min(cast_hit.t as f32, min(path.max_t, f32::MAX)));
            if self.kind == ProbeKind::Ray {
                hit.point = clear_point(&proxy, cast_hit.at, path, colliders);
            }
            hit
        };
        let mover = &Mover::new(proxy, DVec2::ZERO, proxy);
        let mut cast = Cast::new(mover.slop, from, path.direction(), path.max_t.into());
        surroundings.first_blocker(mover, &mut cast, responder, &describe);
    }
}

/// Returns the nearest `f32` point to where a ray stopped that is clear of every collider, on the
/// ray's side. `origin` is the ray's origin as a shape, and `translation` is how far it came. The
/// direction of `path` must not be zero.
///
/// In a wedge that is too narrow to hold such a point, it tries further back along the ray, and
/// doubles that distance each time. The last resort is the origin.
fn clear_point(
    origin: &Proxy<'_>,
    translation: DVec2,
    path: Path,
    colliders: Colliders<'_>,
) -> Point {
    let start = origin.vertices()[0];
    // A point at the local origin, so that the mover's position is the point itself.
    let mover = &Mover::new(*origin, start.as_dvec2(), Proxy::sharp(&[Point::ZERO]));
    // Only a ray that starts on a surface may end on one.
    let is_clear = |point: Point| {
        !colliders.any_at(point) || colliders.any_at(start) && mover.is_free(point, colliders)
    };
    let length = translation.length();
    let mut back = 0.0;
    while back < length {
        let at = translation - unit(path.direction()) * back;
        let accept = |point: Point| is_clear(point) && mover.keeps_its_side(at, point, colliders);
        let float_step = mover.slop_at(at).ulps().max_element();
        let reach = CLEAR_POINT_REACH * float_step;
        if let Some(point) = snap(mover, at, reach, colliders, None, &accept) {
            return point;
        }
        back = max(2.0 * back, float_step);
    }
    start
}
