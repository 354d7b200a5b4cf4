//! The contact of any two shapes. With many parts it is a face of the surface, found by the way out.

use super::large;
use super::overlap::{proxies_intersect, proxies_penetrate};
use super::push_out::MAX_PAIRS;
use super::rounding::round_exit;
use super::surface::{Cone, Exacting, SAME_ANGLE, facing, is_open_towards};
use super::traverse::{PartPair, either_union, off_edge, search_near};
use super::way_out::{Exit, Judge, Limits, WayOut};
use crate::float::{compare, is_greater, max, min, narrow, positive, ulp, unit};
use crate::query::convex::{Axis, Pair, clip, outward};
use crate::query::results::Contact;
use crate::shape::{PartId, Parts, Proxy};
use glam::DVec2;

/// A way out is shallow up to this share of the smaller shape's diagonal.
const SHALLOW: f64 = 0.25;

/// The most nearby parts of each shape among which a contact finds the way out.
const MAX_PARTS: usize = 512;

pub fn proxy_contact(a: Proxy<'_>, b: Proxy<'_>) -> Option<Contact> {
    let penetrating = proxies_penetrate(a, b);
    if !penetrating && !proxies_intersect(a, b) {
        return None;
    }
    let contact = match (a, b) {
        (Proxy::Convex(a), Proxy::Convex(b)) => {
            large::contact(Pair::new(a, b), large::axis(Pair::new(a, b)))
        }
        (Proxy::Outline(_) | Proxy::Union(_), _) | (_, Proxy::Outline(_) | Proxy::Union(_)) => {
            with_parts(a, b, penetrating)
        }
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

fn with_parts(a: Proxy<'_>, b: Proxy<'_>, penetrating: bool) -> Contact {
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
    let push = if compare(rank(a), rank(b)).is_le() {
        push(a, b, penetrating)
    } else {
        let Push { normal, depth, offset } = push(b, a, penetrating);
        Push { normal: -normal, depth, offset: -offset }
    };
    along(a, b, push)
}

/// The way out of one shape, as far as a contact looks for it, or else how short it cannot be. `is_open`
/// may rule faces out.
pub fn shallow_way_out(
    a: Proxy<'_>,
    origin: DVec2,
    b: Proxy<'_>,
    is_open: Judge<'_>,
) -> Result<Exit, f64> {
    let are_convex = a.small().is_some() && b.small().is_some();
    let judge = &mut |exit: &Exit, pair: Pair<'_>| {
        let is_free = &mut |offset| {
            a.if_translated_unindexed(offset, &mut |moved| !proxies_penetrate(moved, b))
        };
        // Most exits are plainly free a little further out, which is quicker to test than a touch.
        let clear = Exit {
            offset: exit.offset
                + (exit.normals[0] + exit.normals[1])
                    * ulp(a.bounds().extent(origin + exit.offset).max_element()),
            ..*exit
        };
        is_open(exit, pair)
            && (are_convex
                || is_free((origin + clear.offset).as_vec2())
                || round_exit(a.bounds(), origin, exit, is_free).is_some())
    };
    // Among solid parts, only the whole search can tell a real face from a hidden one.
    let most = if either_union(a, b).is_some() { MAX_PAIRS } else { MAX_PARTS };
    let pairs =
        if a.index().is_some() && b.index().is_some() { MAX_PARTS * MAX_PARTS / 4 } else { most };
    let shallow =
        Limits { distance: SHALLOW * min(a.bounds().diagonal(), b.bounds().diagonal()), pairs };
    let surface = b.surface();
    let mut search = WayOut::new(a.surface(), origin, &surface);
    let found = search.find(shallow, judge);
    found
        .or_else(|| search.find(Limits { distance: f64::INFINITY, pairs: most }, judge))
        .ok_or(search.at_least)
}

fn push(a: Proxy<'_>, b: Proxy<'_>, penetrating: bool) -> Push {
    let way =
        if penetrating { shallow_way_out(a, DVec2::ZERO, b, &mut |_, _| true) } else { Err(0.0) };
    let exit = match way {
        Ok(exit) if exit.length() > exit.noise => exit,
        Ok(_) => return nearest_face(a, b, 0.0),
        Err(at_least) => return nearest_face(a, b, at_least),
    };
    let (offset, length) = (exit.offset, exit.length());
    let is_foot = exit.normals[0].perp_dot(offset).abs() <= exit.noise;
    let normal = match a.bounds().diagonal() {
        _ if is_foot => exit.normals[0],
        // A point is not between two faces, but at the nearest point of the nearest edge.
        0.0 => offset / length,
        _ => most_facing(a, offset, b, offset / length, exit.noise)
            .filter(|normal| normal.dot(offset) > 0.0)
            .unwrap_or_else(|| facing(exit.normals, offset / length)),
    };
    Push { normal, depth: normal.dot(offset), offset }
}

/// Of the two ends of the surface where `a` touches it, the normal that is nearer to `outwards`.
fn most_facing(
    a: Proxy<'_>,
    shift: DVec2,
    b: Proxy<'_>,
    outwards: DVec2,
    noise: f64,
) -> Option<DVec2> {
    let tolerance = Exacting(16.0 * noise);
    let mut first: Option<(Cone, DVec2)> = None;
    search_near(a, shift, &b, tolerance.0, &mut |parts| {
        let cone = Cone::of(parts, -outwards, &tolerance)?;
        let normal = facing(cone.walls().map(|wall| wall.normal), outwards);
        if first.is_none_or(|first| facing([first.1, normal], outwards) != first.1) {
            first = Some((cone, normal));
        }
        None
    });
    // In a shaft no direction is open but along it, and then the nearest of any pair will do.
    let (cone, own) = first?;
    let whole = cone.with_neighbours((a, shift, &b), -outwards, &tolerance).0;
    let normal = whole.map(|cone| facing(cone.walls().map(|wall| wall.normal), outwards));
    Some(normal.filter(|normal| normal.dot(outwards) > SAME_ANGLE).unwrap_or(own))
}

/// For a mere touch, or where the way out is too far to find: a face of the deepest or the nearest pair
/// of parts, with a depth of at most `at_least`.
fn nearest_face(a: Proxy<'_>, b: Proxy<'_>, at_least: f64) -> Push {
    let (mut best, mut best_key, mut noise) = (Axis::NONE, [f64::NEG_INFINITY; 5], 0.0);
    search_near(
        a,
        DVec2::ZERO,
        &b,
        f64::INFINITY,
        &mut |parts @ &PartPair { pair, own, other }| {
            let nearest = pair.axis();
            let (depth, own_noise) = (-pair.gap(nearest), pair.noise());
            if depth < best_key[0] - own_noise {
                return None;
            }
            let near = pair.nearest().1;
            let mut offer = |normal: DVec2| {
                let is_open =
                    is_open_towards(other, normal, near) && is_open_towards(own, -normal, near);
                let key = [
                    depth,
                    f64::from(u8::from(is_open)) * f64::MAX,
                    normal.y.abs(),
                    normal.y,
                    normal.x,
                ];
                let is_deeper = is_greater([depth], [best_key[0]], own_noise);
                if is_deeper
                    || is_greater(
                        [key[1], key[2], key[3], key[4]],
                        [best_key[1], best_key[2], best_key[3], best_key[4]],
                        SAME_ANGLE,
                    )
                {
                    (best, best_key, noise) = (pair.along(normal), key, own_noise);
                    best.separation = pair.gap(best);
                }
            };
            if at_least > 0.0 {
                real_normals(parts).into_iter().for_each(&mut offer);
            } else {
                let mut touching =
                    pair.faces().filter(|&face| pair.gap(face) >= -depth - own_noise).peekable();
                if touching.peek().is_none() {
                    offer(nearest.normal);
                }
                touching.for_each(|face| offer(face.normal));
            }
            Some(max(-depth, 0.0) + own_noise)
        },
    );
    if at_least > 0.0 {
        let depth = -best.separation;
        return Push {
            normal: best.normal,
            depth: min(depth, at_least),
            offset: best.normal * depth,
        };
    }
    let normal = most_facing(a, DVec2::ZERO, b, best.normal, noise).unwrap_or(best.normal);
    Push { normal, depth: 0.0, offset: DVec2::ZERO }
}

/// Both normals of the pair's edge of an outline, which is `b`'s if both are.
fn real_normals(parts: &PartPair<'_>) -> [DVec2; 2] {
    let edge = if parts.other.id.is_numbered { parts.other } else { parts.own }.convex.edge(0);
    let normal = if edge[0] == edge[1] { parts.pair.axis().normal } else { unit(outward(edge)) };
    [normal, -normal]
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
fn along(a: Proxy<'_>, b: Proxy<'_>, Push { normal, depth, offset: shift }: Push) -> Contact {
    let slack = ulp(a.bounds().extent(shift).max_element());
    let [mut first, mut last, mut sunk, mut nearest] = [None; 4];
    search_near(a, shift, &b, f64::INFINITY, &mut |&PartPair { pair, other, .. }| {
        let (gap, slack) = (pair.gap(pair.axis()), slack + pair.noise());
        let mark = |point: DVec2, rank: [f64; 2]| Mark {
            point,
            part: other.id,
            rank: [
                rank[0],
                rank[1],
                off_edge(other, point),
                other.id.child.unwrap_or(other.id.edge).into(),
            ],
        };
        if gap > slack || pair.gap(pair.along(normal)) < -slack {
            if first.is_none() {
                mark(
                    pair.nearest().1 + pair.axis().normal * f64::from(pair.b.radius),
                    [max(gap, 0.0), 0.0],
                )
                .offer(&mut nearest);
            }
            return Some(if first.is_none() {
                nearest.map_or(gap, |nearest: Mark| nearest.rank[0]) + slack
            } else {
                slack
            });
        }
        let mut ends = clip::span(pair, normal);
        // An edge that runs along the normal has no span across it.
        if min(ends[0].1, ends[1].1) > slack {
            ends = [(pair.nearest().1 + normal * f64::from(pair.b.radius), 0.0); 2];
        }
        for (point, height) in ends {
            if height <= slack {
                mark(point, [normal.perp_dot(point), 0.0]).offer(&mut first);
                mark(point, [-normal.perp_dot(point), 0.0]).offer(&mut last);
            } else if height <= depth {
                mark(
                    point,
                    [height / normal.perp_dot(ends[0].0 - ends[1].0).abs(), normal.perp_dot(point)],
                )
                .offer(&mut sunk);
            }
        }
        Some(slack)
    });
    let fallback =
        Mark { point: b.bounds().core.min.as_dvec2(), part: PartId::default(), rank: [0.0; 4] };
    let first = first.or(nearest).unwrap_or(fallback);
    let is_apart = |other: &Mark| normal.perp_dot(other.point - first.point).abs() > 2.0 * slack;
    let second = last.filter(is_apart).or(sunk.filter(is_apart)).unwrap_or(first);
    Contact {
        normal: normal.as_vec2(),
        depth: positive(depth),
        edge: first.part.edge_number(),
        part: first.part.child_number(),
        points: [narrow(first.point), narrow(second.point)],
    }
}
