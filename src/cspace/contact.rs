//! The contact of any two shapes. With many parts it is a face of the surface, found by the way out.
//!
//! The shortest `f32` move that frees a shape from many parts.

use super::cone::{Cone, SAME_ANGLE, Touch, facing};
use super::depenetrate::DepenetrationSearch;
use super::gather::{CSpace, ObstacleCache};
use super::obstacle::{CObstacle, Separation};
use super::tolerances::Slop;
use crate::composite;
use crate::composite::{
    Hulls, PartId, Parts, Proxy, proxies_intersect, proxies_penetrate, with_proxies,
};
use crate::convex::{Contact, Depenetration, ShortestPush, from_segment, outward, parts_contact};
use crate::math::{
    Both, compare, is_greater, max, min, offset, to_f32, to_positive_f32, ulp, unit,
};
use crate::shape::{Point, ShapeRef};
use crate::work::Budget;
use glam::DVec2;

/// The contact of two shapes, of which one is not small and convex.
#[inline(never)]
pub fn contact(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Contact> {
    with_proxies(a, b, |a, b| contact_within(a, b, &Budget::default()))?
}

/// The contact of two shapes, as one of many that share a budget.
pub fn contact_within(a: Proxy<'_>, b: Proxy<'_>, budget: &Budget) -> Option<Contact> {
    if let (Some(a), Some(b)) = (a.small(), b.small()) {
        return parts_contact(a, b);
    }
    let penetrating = proxies_penetrate(a, b);
    if !penetrating && !proxies_intersect(a, b) {
        return None;
    }
    let contact = match Hulls::of(a, b) {
        Some(hulls) => composite::hulls_contact(hulls),
        None => with_parts(a, b, penetrating, budget),
    };
    Some(if penetrating { contact } else { Contact { depth: 0.0, ..contact } })
}

/// A face of the surface, and where `a` must move to be on it.
#[derive(Clone, Copy)]
struct Push {
    normal: DVec2,
    depth: f64,
    offset: DVec2,
}

fn with_parts(a: Proxy<'_>, b: Proxy<'_>, penetrating: bool, budget: &Budget) -> Contact {
    // The same shape moves in either order of the arguments, so both give one answer. A large convex shape
    // never does, as that would allocate.
    let rank = |shape: Proxy<'_>| {
        let (bounds, kind) = (
            shape.bounds(),
            if shape.small().is_some() {
                0
            } else if let Proxy::Outline(_) = shape {
                1
            } else {
                2 + u8::from(shape.index().is_some())
            },
        );
        (kind, bounds.diagonal(), bounds.core.min.to_array(), shape.is_filled())
    };
    // Two sprites of one size at one place have the same box.
    let center = |shape: Proxy<'_>| shape.center().to_array();
    let is_swapped = compare(rank(a), rank(b)).then_with(|| compare(center(a), center(b))).is_gt();
    let cache = &mut ObstacleCache::default();
    let mut push = if is_swapped {
        push(b, a, penetrating, cache, budget)
    } else {
        push(a, b, penetrating, cache, budget)
    };
    if is_swapped {
        push = Push { normal: -push.normal, depth: push.depth, offset: -push.offset };
        cache.clear();
    }
    along(&CSpace { shape: a.as_boundary(), level: &b.as_boundary(), cache: Some(cache) }, push)
}

/// Whether a shape is free of another at an exit, once that is rounded. It is taken to be if both are small and convex.
pub fn is_free_at(a: Proxy<'_>, b: Proxy<'_>, exit: &Depenetration, budget: &Budget) -> bool {
    let is_free =
        &mut |offset| a.if_translated_unindexed(offset, &mut |moved| !proxies_penetrate(moved, b));
    // Most exits are plainly free a little further out, which is quicker to test than a touch.
    let further = || {
        let step = ulp(a.bounds().extent(exit.offset).max_element());
        (exit.offset + (exit.normals[0] + exit.normals[1]) * step).as_vec2()
    };
    let are_convex = a.small().is_some() && b.small().is_some();
    are_convex
        || exit.is_clear
        || is_free(further())
        || exit
            .snapped(DVec2::ZERO, a.bounds(), DVec2::ZERO, &mut |by| budget.tested(is_free(by)))
            .is_some()
}

/// The shortest way out of one shape or, if that takes too long to find, how short it cannot be.
fn shortest_way(
    a: Proxy<'_>,
    b: Proxy<'_>,
    cache: &mut ObstacleCache,
    budget: &Budget,
) -> Result<Depenetration, f64> {
    let surface = b.as_boundary();
    let mut search = DepenetrationSearch::new(a.as_boundary(), DVec2::ZERO, &surface, budget);
    let found = search.find(cache, f64::INFINITY, &mut |exit, _| is_free_at(a, b, exit, budget));
    found.ok_or(search.at_least)
}

fn push(
    a: Proxy<'_>,
    b: Proxy<'_>,
    penetrating: bool,
    cache: &mut ObstacleCache,
    budget: &Budget,
) -> Push {
    let way = if penetrating { shortest_way(a, b, cache, budget) } else { Err(0.0) };
    let cspace = &CSpace { shape: a.as_boundary(), level: &b.as_boundary(), cache: Some(cache) };
    let exit = match way {
        Ok(exit) if exit.length() > exit.error_bound => exit,
        Ok(_) => return nearest_face(cspace, 0.0),
        Err(at_least) => return nearest_face(cspace, at_least),
    };
    let (offset, length) = (exit.offset, exit.length());
    let is_foot = exit.normals[0].perp_dot(offset).abs() <= exit.error_bound;
    let normal = match a.bounds().diagonal() {
        _ if is_foot => exit.normals[0],
        // A point is not between two faces, but at the nearest point of the nearest edge.
        0.0 => offset / length,
        _ => most_facing(cspace, offset, offset / length, exit.error_bound)
            .filter(|normal| normal.dot(offset) > 0.0)
            .unwrap_or_else(|| facing(exit.normals, offset / length)),
    };
    Push { normal, depth: normal.dot(offset), offset }
}

/// Of the two ends of the surface where the mover touches it, the normal that is nearer to `outwards`.
fn most_facing(cspace: &CSpace<'_>, at: DVec2, outwards: DVec2, error_bound: f64) -> Option<DVec2> {
    let touch = Touch { cspace, at, heading: -outwards, slop: &Slop::fixed(16.0 * error_bound) };
    let mut first: Option<(Cone, DVec2)> = None;
    cspace.near(at, touch.slop.most, &mut |obstacle| {
        let cone = touch.cone(obstacle)?;
        let normal = facing(cone.planes().both(|plane| plane.normal), outwards);
        if first.is_none_or(|first| facing([first.1, normal], outwards) != first.1) {
            first = Some((cone, normal));
        }
        None
    });
    // In a shaft no direction is open but along it, and then the nearest of any pair will do.
    let (cone, own) = first?;
    let whole = touch.with_neighbours(&cone).0;
    let normal = whole.map(|cone| facing(cone.planes().both(|plane| plane.normal), outwards));
    Some(normal.filter(|normal| normal.dot(outwards) > SAME_ANGLE).unwrap_or(own))
}

/// For a mere touch, or where the way out is too far to find: a face of the deepest or the nearest ring,
/// with a depth of at most `at_least`.
fn nearest_face(cspace: &CSpace<'_>, at_least: f64) -> Push {
    let origin = DVec2::ZERO;
    let (mut best, mut error_bound) = (Separation { normal: DVec2::Y, length: 0.0 }, 0.0);
    // Gives the least gap. It meets the same rings each time, though a grid's edges depend on the reach.
    let search = |visit: &mut dyn FnMut(&CObstacle<'_>, Separation)| {
        let mut least = f64::INFINITY;
        cspace.near(origin, least, &mut |obstacle| {
            let nearest = obstacle.nearest(origin);
            visit(obstacle, nearest);
            (nearest.length < least).then(|| {
                least = nearest.length;
                max(least, 0.0) + obstacle.error_bound
            })
        });
        least
    };
    // The depth comes first, as asking whether a face is open may read a whole outline.
    let (least, mut best_key) = (search(&mut |_, _| {}), [f64::NEG_INFINITY; 4]);
    // Of the deepest, one that is open wins, and then whatever is the same in any order.
    search(&mut |obstacle, nearest| {
        if nearest.length > least + obstacle.error_bound {
            return;
        }
        let mut offer = |normal: DVec2| {
            let is_open =
                cspace.is_open(obstacle, origin, normal, obstacle.point(origin, nearest.normal));
            let key = [f64::from(u8::from(is_open)), normal.y.abs(), normal.y, normal.x];
            if is_greater(key, best_key, SAME_ANGLE) {
                (best, best_key, error_bound) =
                    (obstacle.gap(origin, normal), key, obstacle.error_bound);
            }
        };
        if at_least > 0.0 {
            let edge = obstacle
                .edge
                .as_ref()
                .or(obstacle.own_edge)
                .filter(|edge| edge.ends[0] != edge.ends[1]);
            let normal = edge.map_or(nearest.normal, |edge| unit(outward(edge.ends)));
            [normal, -normal].into_iter().for_each(offer);
        } else {
            let touches = |face: &&_| {
                obstacle.face_gap(face, origin).length >= nearest.length - obstacle.error_bound
            };
            match obstacle.faces().iter().any(|face| touches(&face)) {
                true => obstacle.faces().iter().filter(touches).for_each(|face| offer(face.normal)),
                false => offer(nearest.normal),
            }
        }
    });
    if at_least > 0.0 {
        return Push {
            normal: best.normal,
            depth: min(-best.length, at_least),
            offset: best.normal * -best.length,
        };
    }
    let normal = most_facing(cspace, origin, best.normal, error_bound).unwrap_or(best.normal);
    Push { normal, depth: 0.0, offset: origin }
}

/// A point of `b`'s surface that `a` is on or under.
#[derive(Clone, Copy)]
struct Mark {
    point: DVec2,
    part: PartId,
    /// The least of these is the best.
    rank: [f64; 4],
}

impl Mark {
    #[inline(never)]
    fn offer(self, best: &mut Option<Self>) {
        if best.is_none_or(|best| self.rank < best.rank) {
            *best = Some(self);
        }
    }
}

/// The contact for a push. Its points are the two outermost at which the shapes touch after it. If that
/// is one, the second is where the flattest face beside it has also sunk in.
fn along(cspace: &CSpace<'_>, Push { normal, depth, offset: at }: Push) -> Contact {
    let slack = ulp(cspace.shape.bounds().extent(at).max_element());
    let mark = |obstacle: &CObstacle<'_>, point: DVec2, rank: [f64; 2]| {
        // The edge of a straight run that the point is on.
        let off = |[from, to]: [_; 2]| {
            from_segment(offset(from, to), point - from.as_dvec2()).length_squared()
        };
        let (part, off_edge) =
            (obstacle.id_at(point), obstacle.edge.map_or(0.0, |edge| off(edge.named)));
        Mark {
            point,
            part,
            rank: [rank[0], rank[1], off_edge, part.child.unwrap_or(part.edge).into()],
        }
    };
    let [mut first, mut last, mut sunk] = [None; 3];
    cspace.near(at, slack, &mut |obstacle| {
        let (nearest, slack) = (obstacle.nearest(at), slack + obstacle.error_bound);
        (nearest.length <= slack && obstacle.gap(at, normal).length >= -slack).then_some(())?;
        let mut ends = obstacle.span(at, normal);
        // An edge that runs along the normal has no span across it.
        if min(ends[0].1, ends[1].1) > slack {
            ends = [(obstacle.point(at, nearest.normal), 0.0); 2];
        }
        for (point, height) in ends {
            if height <= slack {
                mark(obstacle, point, [normal.perp_dot(point), 0.0]).offer(&mut first);
                mark(obstacle, point, [-normal.perp_dot(point), 0.0]).offer(&mut last);
            } else if height <= depth {
                let slope = height / normal.perp_dot(ends[0].0 - ends[1].0).abs();
                mark(obstacle, point, [slope, normal.perp_dot(point)]).offer(&mut sunk);
            }
        }
        None
    });
    // A push that stops short of the way out may leave no face touching.
    if first.is_none() {
        cspace.near(at, f64::INFINITY, &mut |obstacle| {
            let nearest = obstacle.nearest(at);
            mark(obstacle, obstacle.point(at, nearest.normal), [max(nearest.length, 0.0), 0.0])
                .offer(&mut first);
            first.map(|first: Mark| first.rank[0] + slack + obstacle.error_bound)
        });
    }
    let corner = || Mark {
        point: cspace.level.bounds().core.min.as_dvec2(),
        part: PartId::default(),
        rank: [0.0; 4],
    };
    let first = first.unwrap_or_else(corner);
    let is_apart = |other: &Mark| normal.perp_dot(other.point - first.point).abs() > 2.0 * slack;
    let second = last.filter(is_apart).or(sunk.filter(is_apart)).unwrap_or(first);
    Contact {
        normal: normal.as_vec2(),
        depth: to_positive_f32(depth),
        edge: first.part.edge_number(),
        part: first.part.child_number(),
        points: [to_f32(first.point), to_f32(second.point)],
    }
}

/// The shortest move of at most `max` that frees `a` from `b`, where one of them is not small and convex.
#[inline(never)]
pub fn push_out(a: &ShapeRef<'_>, b: &ShapeRef<'_>, max: f32) -> Option<Point> {
    let mut corners = Default::default();
    let Some(b) = b.valid_proxy(&mut corners) else { return Some(Point::ZERO) };
    push_out_of_level(a, &b.as_boundary(), &|a| proxies_penetrate(a, b), Some(b), max)
}

/// `b` gives its parts as a surface. `only` is `b` itself, if that is one shape.
pub fn push_out_of_level(
    shape: &ShapeRef<'_>,
    b: &dyn Parts,
    penetrates: &dyn Fn(Proxy<'_>) -> bool,
    only: Option<Proxy<'_>>,
    max: f32,
) -> Option<Point> {
    let mut corners = Default::default();
    let Some(a) = shape.valid_proxy(&mut corners).filter(|&a| penetrates(a)) else {
        return Some(Point::ZERO);
    };
    let (source, budget) = (shape.before_translation(a), &Budget::default());
    let is_free =
        &mut |push| budget.tested(source.if_translated(push, &mut |moved| !penetrates(moved)));
    let mut shortest = ShortestPush::new(a.bounds(), max);
    // Large convex shapes have a quicker way than edge by edge.
    if let Some(hulls) = only.and_then(|other| Hulls::of(a, other)) {
        shortest.offer(&Depenetration::along(hulls.pair, composite::hulls_axis(hulls)), is_free);
    } else if max >= 0.0 {
        // Rounding can free a shape a little short of the surface.
        let distance = f64::from(max)
            + 2.0 * ulp(a.bounds().extent(DVec2::ZERO).max_element() + f64::from(max));
        let accept = &mut |exit: &Depenetration, _: &CObstacle<'_>| shortest.offer(exit, is_free);
        let mut search = DepenetrationSearch::new(a.as_boundary(), DVec2::ZERO, b, budget);
        search.find_or_settle(&mut ObstacleCache::default(), distance, accept);
    }
    shortest.push
}
