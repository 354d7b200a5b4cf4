//! The shortest way out: the nearest point that is outside the differences of all pairs of parts.
//!
//! That point is on a face of one difference: at the origin's foot, or where the face comes out of
//! another difference. So the search walks each face outwards from its foot, jumping over whatever covers
//! it, and offers the first uncovered place to a judge. The judge knows what parts cannot show: fills,
//! seams and rounding. Faces are taken within a radius that grows, and nothing is stored.

use super::traverse::{PartPair, search_near};
use crate::float::{is_greater, max, min, narrow, offset, pow2, sorted, sqrt, taxicab, ulp, unit};
use crate::query::convex::{Curve, Face, NOISE, Pair};
use crate::shape::{Bounds, Convex, OwnPart, Part, PartId, Parts, Proxy, StoredPart};
use crate::tree::Rect;
use glam::DVec2;

/// Each round looks this many times as far as the last.
const GROWTH: f64 = 3.0;

/// Bounds the time where a few parts cross each other again and again.
const MAX_LOOKS: usize = 1 << 19;

/// A place on the surface.
#[derive(Clone, Copy)]
pub struct Exit {
    /// From the origin of the search.
    pub offset: DVec2,
    /// Of the face that it is on, and of the one that crosses there. At a foot they are the same.
    pub normals: [DVec2; 2],
    /// Whether the face that it is on is straight.
    pub is_flat: bool,
    /// Far above the error of `offset`.
    pub noise: f64,
    /// The part of `b` whose face it is on.
    pub part: PartId,
}

impl Exit {
    pub fn length(&self) -> f64 {
        sqrt(self.offset.dot(self.offset))
    }

    /// Equally short ways are told apart without favouring left or right, nor up or down, until nothing
    /// else is left. So a mirrored level gives a mirrored way.
    #[inline(never)]
    fn beats(&self, other: &Self) -> bool {
        let key = |exit: &Self| {
            // Where an arc ends on a flat face, that has the truer normal.
            let flatness = if exit.is_flat { f64::MAX } else { 0.0 };
            [-exit.length(), exit.offset.y.abs(), exit.offset.y, exit.offset.x, flatness]
        };
        is_greater(key(self), key(other), max(self.noise, other.noise))
    }
}

/// Says whether an exit is really free. It also gets the pair whose face that is, before the move.
pub type Judge<'a> = &'a mut dyn FnMut(&Exit, Pair<'_>) -> bool;

/// For a judge that also wants a clear straight way: the part that is in the way to an offset, and the
/// point from which the way sets out.
pub type Shadow<'a> = &'a dyn Fn(DVec2) -> Option<(StoredPart, DVec2)>;

type AddShadow = fn(&mut Ahead<'_>, Convex<'_>, DVec2);

/// How far to look, and at how much.
#[derive(Clone, Copy)]
pub struct Limits {
    pub distance: f64,
    /// The most pairs of parts whose faces are walked in one round.
    pub pairs: usize,
}

/// One search, which can be taken up again with other limits.
pub struct WayOut<'a> {
    a: Proxy<'a>,
    bounds: Bounds,
    origin: DVec2,
    b: &'a dyn Parts,
    /// With the code that uses it, which only its users then link.
    shadow: Option<(Shadow<'a>, AddShadow)>,
    /// No way is shorter than this.
    pub at_least: f64,
    /// How far the next round looks.
    radius: f64,
    best: Option<Exit>,
    walked: usize,
    /// How many pairs have been looked at for the places that the judge refused.
    looks: usize,
}

impl<'a> WayOut<'a> {
    /// For `a`, moved by `origin` without rounding.
    pub fn new(a: Proxy<'a>, origin: DVec2, b: &'a dyn Parts) -> Self {
        Self {
            a,
            bounds: a.bounds(),
            origin,
            b,
            shadow: None,
            at_least: 0.0,
            radius: 0.0,
            best: None,
            walked: 0,
            looks: 0,
        }
    }

    pub fn with_shadow(self, shadow: Option<Shadow<'a>>) -> Self {
        let add: AddShadow = |ahead, part, from| ahead.add_shadow(part, from);
        Self { shadow: shadow.map(|shadow| (shadow, add)), ..self }
    }

    /// The nearest exit that the judge accepts, unless a limit comes first.
    pub fn find(&mut self, limits: Limits, judge: Judge<'_>) -> Option<Exit> {
        if self.radius == 0.0 {
            self.leave_deepest_pair(limits.distance, judge)?;
        }
        // By then `a` has left the box of `b`.
        let (own, other) = (self.bounds, self.b.bounds());
        let between = offset(other.core.center(), own.core.center()) + self.origin;
        let farthest =
            min(limits.distance, 2.0 * (own.diagonal() + other.diagonal() + taxicab(between)));
        while self.best.is_none() && self.at_least <= farthest {
            let radius = min(self.radius, farthest);
            if !self.round(radius, limits.pairs, judge) {
                self.best = None;
                return None;
            }
            if self.best.is_none() {
                self.at_least = radius;
                if radius == farthest {
                    break;
                }
                self.radius = radius * GROWTH;
            }
        }
        self.best
    }

    /// Overlaps of less than this may be gone once a move is rounded, so they are left to the judge.
    #[inline(never)]
    fn slack(&self, offset: DVec2) -> f64 {
        ulp(self.bounds.extent(self.origin + offset).max_element())
    }

    /// No way is shorter than that out of any one pair, and most often that of the deepest is free.
    /// `None` if no part is within `reach`.
    fn leave_deepest_pair(&mut self, reach: f64, judge: Judge<'_>) -> Option<()> {
        let (mut least, mut deepest) = (f64::INFINITY, None);
        search_near(self.a, self.origin, self.b, reach, &mut |&PartPair { pair, own, other }| {
            let gap = pair.gap(pair.axis());
            (gap < least).then(|| {
                (least, deepest) = (gap, Some((OwnPart::of(own), StoredPart::of(other))));
                max(gap, 0.0)
            })
        });
        let ((own, other), mut ends) = (deepest?, Default::default());
        let other = other.part();
        let parts = PartPair::new(own.part(self.a, &mut ends)?, self.origin, other);
        let (slack, noise) = (self.slack(DVec2::ZERO), parts.pair.noise());
        if -least > reach + slack {
            self.at_least = -least;
            return None;
        }
        if least <= slack {
            self.walk_faces(&parts, least.abs() + 2.0 * noise, judge);
        }
        self.at_least = max(-least, 0.0);
        self.radius =
            max(1.5 * least.abs(), Proxy::Convex(parts.pair.a).bounds().diagonal() / 16.0)
                + slack
                + noise;
        Some(())
    }

    /// Looks within `radius`. False if that is more than `most` pairs.
    fn round(&mut self, radius: f64, most: usize, judge: Judge<'_>) -> bool {
        self.walked = 0;
        search_near(self.a, self.origin, self.b, radius, &mut |parts| {
            self.walk_faces(parts, radius, judge);
            if self.walked > most || self.looks > MAX_LOOKS {
                Some(-1.0)
            } else {
                self.best.map(|best| best.length() + best.noise)
            }
        });
        self.walked <= most && self.looks <= MAX_LOOKS
    }

    fn walk_faces(&mut self, parts: &PartPair<'_>, radius: f64, judge: Judge<'_>) {
        if !may_be_exposed(parts, self.slack(DVec2::ZERO)) {
            return;
        }
        let (noise, slack, mut took_steps) = (parts.pair.noise(), self.slack(DVec2::ZERO), false);
        parts.pair.for_each_difference_face(&mut |face| {
            let reach = self.best.map_or(radius, |best| best.length()) + 2.0 * noise;
            let is_in_reach = match face.curve {
                // The way out ends on at least one face that the origin is behind.
                Curve::Line { distance, .. } => (-slack - noise..=reach).contains(&distance),
                Curve::Circle { center, radius, .. } => {
                    (sqrt(center.dot(center)) - radius).abs() <= reach
                }
            };
            let Some(face) = &is_in_reach.then(|| exposed(parts, *face, slack + noise)).flatten()
            else {
                return;
            };
            let mut walk = |start, sign| {
                took_steps |= self.walk(parts, face, start, sign, radius + noise, judge)
            };
            let [low, high] = face.range;
            let end = |place: f64| (place, face.at(place).0, face.at(place).1);
            match (face.foot(), face.curve) {
                (Some(foot), _) => walk(foot, &[1.0, -1.0][..]),
                (None, Curve::Line { .. }) if low > 0.0 => walk(end(low), &[1.0]),
                (None, Curve::Line { .. }) => walk(end(high), &[-1.0]),
                // The distance may rise from both ends.
                (None, Curve::Circle { .. }) => {
                    walk(end(low), &[1.0]);
                    walk(end(high), &[-1.0]);
                }
            }
        });
        self.walked += usize::from(took_steps);
    }

    /// Goes along a face from a place, its point and its normal, in the direction of each sign, to the
    /// first free place. Returns whether it had to go on from the start.
    fn walk(
        &mut self,
        parts: &PartPair<'_>,
        face: &Face,
        (start, offset, normal): (f64, DVec2, DVec2),
        signs: &[f64],
        radius: f64,
        judge: Judge<'_>,
    ) -> bool {
        let noise = parts.pair.noise();
        let is_flat = matches!(face.curve, Curve::Line { .. });
        let first = Exit { offset, normals: [normal; 2], is_flat, noise, part: parts.other.id };
        let (core, origin, mut took_steps) =
            (Bounds { radius: 0.0, ..self.bounds }, self.origin, false);
        for &sign in signs {
            let (mut place, mut exit, mut stride) = (start, first, 2.0 * self.slack(offset));
            // Nothing is free nearer than the last round looked.
            let known = self.at_least - self.slack(offset) - 2.0 * noise;
            if let Curve::Line { distance, .. } = face.curve
                && first.length() < known
            {
                place = sign * sqrt(known * known - distance * distance);
                if !(face.range[0]..=face.range[1]).contains(&place) {
                    continue;
                }
                exit.offset = face.at(place).0;
            }
            let is_in_range = |exit: &Exit| {
                core.extent(origin + exit.offset).max_element() <= f64::from(f32::MAX)
            };
            while exit.length() <= radius
                && is_in_range(&exit)
                && self.best.is_none_or(|best| exit.beats(&best))
            {
                let mut ahead =
                    Ahead { face, place, sign, slack: self.slack(exit.offset), noise, next: None };
                if exit.offset.dot(exit.normals[0]) < -ahead.slack - noise {
                    // The near side of an arc faces the origin.
                    face.horizons(&mut |place| ahead.offer(place, face.at(place).1));
                } else if !self.skip_cover(exit.offset, &mut ahead) {
                    // Nearer exits were judged in an earlier round.
                    let is_new = exit.length() > known + noise;
                    if is_new
                        && !self.is_buried(exit.offset, ahead.slack)
                        && judge(&exit, parts.pair)
                    {
                        self.best = Some(exit);
                        break;
                    }
                    // The verdict can change only where another face, or the edge of a shadow, crosses this one.
                    let mut is_squeezed = exit.normals[0].dot(exit.normals[1]) < -0.99;
                    let (middle, reach) = face.around(exit.offset, sign, radius);
                    search_near(
                        self.a,
                        self.origin + middle,
                        self.b,
                        reach + ahead.slack,
                        &mut |other| {
                            let pair = Pair { shift: self.origin, ..other.pair };
                            let across = pair
                                .shifted(exit.offset)
                                .gap(pair.shifted(exit.offset).along(-exit.normals[0]));
                            is_squeezed |= across.abs() <= 2.0 * ahead.slack;
                            ahead.add(pair);
                            self.looks += 1;
                            None
                        },
                    );
                    if let Some((shadow, add)) = self.shadow
                        && let Some((part, from)) = shadow(exit.offset)
                    {
                        add(&mut ahead, part.part().convex, from);
                    }
                    // In a wedge that is all but a shaft, room for the rounding opens only further on.
                    stride *= 4.0;
                    let further = place + sign * face.places(stride);
                    if is_squeezed && (face.range[0]..=face.range[1]).contains(&further) {
                        ahead.offer(further, exit.normals[1]);
                    }
                }
                took_steps = true;
                let Some((next, crossing)) = ahead.next else { break };
                let (offset, normal) = face.at(next);
                (place, exit) = (next, Exit { offset, normals: [normal, crossing], ..first });
            }
        }
        took_steps
    }

    /// Whether the middle of a thick convex shape is in a fill. That settles most places on the inner
    /// side of an edge more quickly than the judge could.
    fn is_buried(&self, offset: DVec2, slack: f64) -> bool {
        let Some(convex) = self.a.small().filter(|convex| convex.thickness() > 32.0 * slack) else {
            return false;
        };
        let sum = convex.vertices.iter().fold(DVec2::ZERO, |sum, vertex| sum + vertex.as_dvec2());
        let middle = narrow(sum / convex.vertices.len() as f64 + self.origin + offset);
        self.b.any_shape(Rect::around(&[middle]), &mut |shape| {
            shape.index().is_some() && shape.fills(middle)
        })
    }

    /// Whether some pair overlaps at `offset`. If so, `ahead` learns where the face comes out of it.
    fn skip_cover(&self, offset: DVec2, ahead: &mut Ahead<'_>) -> bool {
        let mut is_covered = false;
        search_near(
            self.a,
            self.origin + offset,
            self.b,
            0.0,
            &mut |&PartPair { pair, .. }| {
                // Any one face can tell sharp shapes apart, which is quicker than finding the best.
                let slack = ahead.slack + pair.noise();
                is_covered = match pair.radius_sum() {
                    0.0 => {
                        pair.faces().all(|face| face.separation < -slack)
                            && pair.faces().next().is_some()
                    }
                    _ => pair.gap(pair.axis()) < -slack,
                };
                is_covered.then(|| {
                    ahead.add(Pair { shift: self.origin, ..pair });
                    -1.0
                })
            },
        );
        is_covered
    }
}

/// The nearest crossing of a face that lies ahead of a place.
struct Ahead<'a> {
    face: &'a Face,
    place: f64,
    sign: f64,
    slack: f64,
    noise: f64,
    /// The place, and the normal of what crosses there.
    next: Option<(f64, DVec2)>,
}

impl Ahead<'_> {
    #[inline(never)]
    fn add(&mut self, pair: Pair<'_>) {
        let (face, noise) = (self.face, max(self.noise, pair.noise()));
        // Crossings of arcs lose half their digits near a tangent.
        let slack = min(self.slack / 4.0, noise * pow2(16)) + noise;
        self.noise = noise;
        pair.for_each_difference_face(&mut |other| {
            face.crossings(other, slack, &mut |place, normal| self.offer(place, normal))
        });
    }

    /// Offers the places just to each side of the rays that graze a part's corners.
    fn add_shadow(&mut self, part: Convex<'_>, from: DVec2) {
        let (face, radius) = (self.face, f64::from(part.radius));
        for (vertex, side) in
            part.vertices.iter().flat_map(|vertex| [(vertex, 1.0), (vertex, -1.0)])
        {
            let to = vertex.as_dvec2() - from;
            let tangent =
                to * sqrt(max(to.dot(to) - radius * radius, 0.0)) + to.perp() * (side * radius);
            let normal = -unit(tangent).perp();
            let curve = Curve::Line { normal, distance: -side * 4.0 * self.slack };
            let ray = Face { curve, range: [0.0, f64::INFINITY], vertices: [None; 2] };
            face.crossings(&ray, self.noise, &mut |place, _| self.offer(place, normal * -side));
        }
    }

    #[inline(never)]
    fn offer(&mut self, place: f64, normal: DVec2) {
        let is_ahead = (place - self.place) * self.sign > self.face.places(self.noise);
        if is_ahead && self.next.is_none_or(|next| (next.0 - place) * self.sign > 0.0) {
            self.next = Some((place, normal));
        }
    }
}

/// A quick form of [`exposed`] for two sharp edges: each of their faces needs an end of one edge at which
/// its outline turns back from the line of the other.
fn may_be_exposed(parts: &PartPair<'_>, slack: f64) -> bool {
    let turns_back = |part: Part<'_>, other: Part<'_>| {
        let (Some(outline), &[from, to]) = (part.outline, other.convex.vertices) else {
            return true;
        };
        let (line, run) = (offset(from, to), outline.run(part.id.edge));
        let along = offset(run[0], run[1]);
        if sorted(run)[..] != *part.convex.vertices {
            return true;
        }
        outline.neighbours(part.id.edge).into_iter().any(|next| {
            let Some(next) = next else { return true };
            let [before, after] = outline.run(next);
            let (onwards, tolerance) = (offset(before, after), taxicab(line));
            let rises = [along, onwards]
                .map(|edge| (line.perp_dot(edge), tolerance * (slack + NOISE * taxicab(edge))));
            !(rises.iter().all(|&(rise, noise)| rise > noise)
                || rises.iter().all(|&(rise, noise)| rise < -noise))
        })
    };
    parts.pair.radius_sum() > 0.0
        || turns_back(parts.own, parts.other)
        || turns_back(parts.other, parts.own)
}

/// What is left of a face where the edges next to its vertices do not stick out further, and so cut
/// through the other shape. This spares most walks along an outline.
fn exposed(parts: &PartPair<'_>, mut face: Face, slack: f64) -> Option<Face> {
    for (part, vertex, sign) in
        [(parts.own, face.vertices[0], -1.0), (parts.other, face.vertices[1], 1.0)]
    {
        let (Some(outline), Some(vertex)) = (part.outline, vertex) else { continue };
        let end = outline.run(part.id.edge).iter().position(|&end| end == vertex);
        let Some((end, Some(next))) = end.map(|end| (end, outline.neighbours(part.id.edge)[end]))
        else {
            continue;
        };
        let onwards = offset(vertex, outline.run(next)[end]) * sign;
        face = face.facing_away_from(onwards, slack + NOISE * taxicab(onwards))?;
    }
    Some(face)
}
