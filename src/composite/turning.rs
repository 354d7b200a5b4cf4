//! `sweep_turning` where either shape is composite: when a shape that moves and turns first comes
//! near another.
//!
//! `convex/turning.rs` solves this for two small convex shapes, by conservative advancement. It
//! stops while there is still a small gap, so here a *hit* means coming that near. For shapes of
//! many parts there are three steps:
//!
//! 1. Pose the moving shape at the start, and measure its exact distance from the other. If that is
//!    zero, the hit is at `t = 0`.
//! 2. Advance each moving part against each part of the other shape that it may come near, and keep
//!    the earliest time. [`turning_search_bounds`] bounds where a part goes, so that a tree can
//!    find those parts.
//! 3. Pose the winning part at that time, and take the point and the normal from the part of the
//!    other shape that is then nearest to it.
//!
//! Throughout, `local` is the moving shape in its own frame, whose origin is the pivot.

use super::part_pairs::{search_near, search_parts};
use super::parts::{Part, Parts};
use super::proxy::{Proxy, with_proxies};
use crate::bvh::{Branch, Metric};
use crate::convex::{Hit, TURNING_NEAR, Turn, sweep_turning_from_afar, turning_hit};
use crate::math::{Rect, max, round_up, sqrt, to_f32};
use crate::query::{any_pair_contact, any_pair_distance};
use crate::shape::{AsShape, Bounds, Convex, Geometry, Point, Shape, ShapeRef, SmallHull};
use core::ops::ControlFlow::Continue;

/// Returns the first hit of `local`, as it follows `turn`, on `b`. At least one of the shapes is
/// composite. Returns `None` for a miss, or if either shape is invalid.
#[inline(never)]
pub fn sweep_turning(local: &ShapeRef<'_>, turn: &Turn, b: &ShapeRef<'_>) -> Option<Hit> {
    // Two small convex shapes that start well apart need no posed copy.
    sweep_turning_from_afar(local, turn, b)
        .unwrap_or_else(|| TurningSweep::new(local, *turn)?.hit_in_general(local, b))
}

/// A turning sweep, with a copy of the moving shape at its first pose. A space makes one of these,
/// and tests it against many shapes.
pub struct TurningSweep {
    pub turn: Turn,
    start: PosedShape,
}

/// The moving shape at its first pose, rounded as `transformed` would round it.
enum PosedShape {
    /// The core of a small convex shape, which needs no allocation.
    Small(SmallHull),
    Large(Shape),
}

impl TurningSweep {
    /// Poses `local` at the start of `turn`. Returns `None` if it is empty, or is invalid before or
    /// after that.
    pub fn new(local: &ShapeRef<'_>, turn: Turn) -> Option<Self> {
        let start = match local.valid_proxy(&mut Default::default())?.small() {
            Some(convex) => PosedShape::Small(turn.hull_at_start(local.given_vertices(convex))?),
            None => {
                let posed = local.to_shape().transformed(turn.from);
                if !posed.is_valid() {
                    return None;
                }
                PosedShape::Large(posed)
            }
        };
        Some(Self { turn, start })
    }

    /// Returns the first hit on `b`. `local` must be the shape that was given to [`Self::new`].
    pub fn hit(&self, local: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Hit> {
        sweep_turning_from_afar(local, &self.turn, b)
            .unwrap_or_else(|| self.hit_in_general(local, b))
    }

    /// As [`Self::hit`], by the module's three steps. The shapes may have any number of parts, and
    /// may touch at the start.
    fn hit_in_general(&self, local: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Hit> {
        let start = match &self.start {
            PosedShape::Small(hull) => hull.view(local.radius),
            PosedShape::Large(shape) => shape.as_shape(),
        };
        let clearance = any_pair_distance(&start, b);
        if clearance == 0.0 {
            return Some(Hit::at_start(&start, any_pair_contact(&start, b)?));
        }
        with_proxies(local, b, |local, b| {
            let first = first_part_to_hit(local, &self.turn, b, clearance.into())?;
            hit_on_nearest_part(&first, &self.turn, b)
        })?
    }
}

/// Returns a box and a metric with which to search for all that a turning shape may hit. The metric
/// gives a lower bound on the time of the hit. `bounds` are the shape's, in its own frame.
///
/// The motion is split in two. The box, grown by the metric's radius, holds the shape at every
/// angle of its turn about a fixed pivot. The metric then casts that box along the pivot's path.
pub fn turning_search_bounds(turn: &Turn, bounds: Bounds) -> (Rect, Metric) {
    // No point of the core is further than this from the pivot.
    let arm = sqrt(bounds.core.extent().as_dvec2().length_squared());
    // An arc of radius r and angle a strays from its chord by at most r a² / 8.
    let bulge = arm * turn.spin * turn.spin / 8.0;
    let is_short_turn = bulge < arm / 2.0 && arm < f32::MAX.into();
    let (rect, margin) = if is_short_turn {
        (rect_around_chords(turn, bounds.core), bulge)
    } else {
        // The whole disc about the pivot.
        (Rect::default(), arm)
    };

    // A hit is a gap of up to `TURNING_NEAR` times the largest coordinate. Allow for twice that.
    let pivot = turn.from.translation().as_dvec2();
    let radius = f64::from(bounds.radius);
    let largest_coordinate = (pivot.abs() + turn.velocity.abs()).max_element() + arm + radius;
    let hit_gap = 2.0 * TURNING_NEAR * max(largest_coordinate, f32::MIN_POSITIVE.into());
    (rect, Metric::cast(turn.velocity, margin + radius + hit_gap).translated_by(pivot))
}

/// Returns the box, relative to the pivot, that holds `core` at both the first and the last angle
/// of a turn. It therefore holds the chord of the arc that each point of `core` follows.
#[inline]
fn rect_around_chords(turn: &Turn, core: Rect) -> Rect {
    let Rect { min, max } = core;
    let at_start = [min, max, min.with_x(max.x), max.with_x(min.x)]
        .map(|corner| turn.from.turn(corner.as_dvec2()));
    let whole_turn = turn.rotation(1.0);
    let at_end = at_start.map(|corner| to_f32(whole_turn.rotate(corner)));
    Rect::around(&at_start.map(to_f32)).union(Rect::around(&at_end))
}

/// A part of the moving shape, and the time at which it hits. The part is copied, since a search
/// only lends it.
struct TurningImpact {
    t: f64,
    /// The part's core, in the moving shape's own frame.
    core: SmallHull,
    radius: f32,
}

/// Returns the part of `local` that hits `b` first. The shapes must not touch at the start, and
/// `clearance` is the distance between them there.
fn first_part_to_hit(
    local: &Proxy<'_>,
    turn: &Turn,
    b: &Proxy<'_>,
    clearance: f64,
) -> Option<TurningImpact> {
    debug_assert!(clearance > 0.0);
    let latest_time = |first: &Option<TurningImpact>| first.as_ref().map_or(1.0, |first| first.t);
    let mut first = None;
    let mut sweep_part = |own: Convex<'_>| {
        let limit = round_up(latest_time(&first));
        // Records a hit that is no later than `first`, and returns its time as the new limit.
        let mut sweep_against = |other: Convex<'_>| {
            let t = turn.first_near(own, other, latest_time(&first), Some(clearance))?.t;
            let core = SmallHull::of(own.vertices.iter().copied());
            first = Some(TurningImpact { t, core, radius: own.radius });
            Some(round_up(t))
        };
        if let Some(other) = b.small() {
            sweep_against(other);
        } else {
            let (rect, metric) = turning_search_bounds(turn, own.bounds());
            let _ = b.search(Branch::item(rect), &metric, limit, &mut |_, other: &Part<'_>| {
                Continue(sweep_against(other.convex))
            });
        }
    };
    // A search from the pivot with no limit visits every part of `local`.
    let pivot = Proxy::sharp(&[Point::ZERO]);
    search_parts(&pivot, local, &Metric::distance(0.0), f32::MAX, |_, own: &Part<'_>| {
        sweep_part(own.convex);
        None
    });
    first
}

/// Returns the hit on the part of `b` that is nearest to the moving part at the time of `impact`.
///
/// That need not be the part which set the time. That part may have been approached at a corner
/// beside an internal edge, and its normal would be a ghost collision. The nearest point of all is
/// always on the boundary of `b`.
fn hit_on_nearest_part(impact: &TurningImpact, turn: &Turn, b: &Proxy<'_>) -> Option<Hit> {
    let (core, translation) = turn.hull_at(impact.t, impact.core.vertices());
    let posed = Proxy::from(Convex::new(core.vertices(), impact.radius));
    let mut least_separation = f64::INFINITY;
    let mut hit = None;
    search_near(&posed, translation, b, f64::INFINITY, |pair, other| {
        let axis = pair.axis();
        let separation = pair.surface_separation(axis);
        if separation < least_separation {
            least_separation = separation;
            let (_, on_b, _) = pair.nearest();
            hit = Some(turning_hit(impact.t, on_b, axis.normal, pair.b.radius).on(other.id));
            return Some(max(separation, 0.0));
        }
        None
    });
    hit
}
