//! Finds the first thing that would block a shape or a ray.

use super::Response;
use super::answers::{Answers, Known};
use super::colliders::Colliders;
use super::overlap::{Overlap, ask_about_overlaps};
use super::rounding::nudge;
use super::shape::Mover;
use super::surroundings::Surroundings;
use crate::composite::{Parts, Proxy, penetrates_union, proxies_intersect};
use crate::convex::Hit;
use crate::cspace::{Cast, CastHit, DepenetrationSearch, ObstacleCache, Slop};
use crate::math::exact::Path;
use crate::math::{Rect, max, min, pow2, to_f32, unit};
use crate::shape::{AsShape, Point, Shape, ShapeRef};
use crate::space::{Handle, Scene, ShortList};
use crate::work::Budget;
use core::cell::Cell;
use core::ops::ControlFlow;
use glam::DVec2;

/// Law 7's e, as a share of the largest coordinate.
const TOLERANCE: f64 = 8.0 * f32::EPSILON as f64;

/// For a ray, the shape is its origin.
pub fn run(
    scene: &Scene,
    shape: &ShapeRef<'_>,
    (path, is_ray): (Path, bool),
    mask: u64,
    filter: &mut dyn FnMut(Handle, &Hit) -> bool,
) -> Option<(Handle, Hit)> {
    let mut corners = Default::default();
    let proxy = shape.valid_proxy(&mut corners).filter(|_| path.is_valid())?;
    let tolerance = |other: &Shape| {
        let extent = |shape: ShapeRef<'_>| {
            shape.bounds().unwrap_or_default().extent(DVec2::ZERO).max_element()
        };
        TOLERANCE * max(max(extent(*shape), extent(other.as_shape())), pow2(-126))
    };
    let (found, lift) = (Cell::new(None), Cell::new(0.0));
    let is_squeezed = Cell::new(false);
    let respond = &mut |handle: Handle, hit: &Hit| {
        let e = scene.find(handle).map_or(0.0, |slot| tolerance(&scene.slot(slot).shape));
        if hit.depth > 0.0 && f64::from(hit.depth) <= e {
            lift.set(max(lift.get(), e));
            let counts = !is_squeezed.get() || filter(handle, hit);
            return if counts { Response::Stick } else { Response::PassPart };
        }
        let hit =
            if is_ray && hit.depth > 0.0 { Hit { point: shape.points[0], ..*hit } } else { *hit };
        if filter(handle, &hit) {
            found.set(Some((handle, hit)));
            Response::Stick
        } else {
            Response::PassPart
        }
    };
    let (cache, budget) = (&mut ObstacleCache::default(), &Budget::default());
    let around = &mut Surroundings::new(scene, mask, cache, budget);
    let (rules, mut shallow) = (&mut Answers::new(scene, respond), ShortList::<_>::default());
    let report = &mut |overlap: &Overlap, _| {
        shallow.push(Some((overlap.part, overlap.hit)));
        if found.get().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    ask_about_overlaps(proxy, around, rules, &|_, hit, _| hit, report);
    if found.get().is_some() || path.direction() == DVec2::ZERO || path.max_t == 0.0 {
        return found.get();
    }

    // An overlap within e is rounding, and no hit, so the probe sets out from the surface.
    let lift_among = |colliders: Colliders<'_>| match lift.get() {
        0.0 => Some(DVec2::ZERO),
        depth => lifted(shape.before_translation(proxy), proxy, depth, colliders),
    };
    let from = lift_among(around.colliders(rules)).or_else(|| {
        // That would push it into something else, so now it matters which of the two count.
        is_squeezed.set(true);
        shallow
            .as_slice()
            .iter()
            .flatten()
            .for_each(|(part, hit)| _ = around.ask(rules, *part, hit));
        lift_among(around.colliders(&Known(rules)))
    });
    let from = from.unwrap_or(DVec2::ZERO);
    let describe = |block: &CastHit, colliders: Colliders<'_>| {
        let hit = block.plane.hit(min(block.t as f32, min(path.max_t, f32::MAX)));
        if is_ray {
            Hit { point: clear_point(proxy, block.at, path, colliders), ..hit }
        } else {
            hit
        }
    };
    let cast = &mut Cast::new(Slop::new(proxy, from), from, path.direction(), path.max_t.into());
    around.follow(proxy.as_boundary(), cast, rules, &describe);
    found.get()
}

/// The way out of overlaps of up to `depth`.
fn lifted(
    source: Proxy<'_>,
    shape: Proxy<'_>,
    depth: f64,
    colliders: Colliders<'_>,
) -> Option<DVec2> {
    let budget = &Budget::default();
    let exit = DepenetrationSearch::new(
        shape.as_boundary(),
        DVec2::ZERO,
        &colliders.as_boundary(),
        budget,
    )
    .find(&mut ObstacleCache::default(), 4.0 * depth, &mut |exit, _| {
        let is_free = &mut |offset| {
            source.if_translated(offset, &mut |moved| !penetrates_union(moved, &colliders))
        };
        exit.snapped(DVec2::ZERO, shape.bounds(), DVec2::ZERO, &mut |by| budget.tested(is_free(by)))
            .is_some()
    });
    exit.map(|exit| exit.offset)
}

/// The nearest `f32` point to where a ray stopped that is clear of everything, on the ray's side. In a
/// wedge too narrow for that, it is one from further back along the ray.
fn clear_point(
    origin: Proxy<'_>,
    translation: DVec2,
    path: Path,
    colliders: Colliders<'_>,
) -> Point {
    let start = origin.vertices()[0];
    let mover = &Mover::new(origin, start.as_dvec2(), Proxy::sharp(&[Point::ZERO]));
    let touches = |point: Point| {
        colliders.any_shape(Rect::around(&[point]), &mut |shape| {
            proxies_intersect(Proxy::sharp(&[point]), shape)
        })
    };
    // Only a ray that starts on a surface may end on one.
    let is_clear =
        |point: Point| !touches(point) || touches(start) && mover.is_free(point, colliders);
    let (mut back, length) = (0.0, translation.length());
    while back < length {
        let at = translation - unit(path.direction()) * back;
        let step = mover.slop_at(at).ulps().max_element();
        let is_sound = |point: Point| is_clear(point) && mover.keeps_its_side(at, point, colliders);
        let nearest = Some(to_f32(mover.base + at)).filter(|&point| is_sound(point));
        let cache = &mut ObstacleCache::default();
        if let Some(point) =
            nearest.or_else(|| nudge(mover, at, 4.0 * step, colliders, cache, &is_sound))
        {
            return point;
        }
        back = max(2.0 * back, step);
    }
    start
}
