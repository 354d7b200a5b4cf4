//! The shortest way out: the nearest point that is outside every ring and every fill.
//!
//! That point is on a face of one ring: at the origin's foot, or where the face comes out of another ring. So the
//! search walks each face outwards from its foot, jumping over whatever covers it, and offers the first uncovered place
//! to the caller, who tests what rings cannot show. Faces are taken within a radius that grows.

use super::ahead::Ahead;
use super::exit::Exit;
use super::face::Curve;
use super::hidden::{exposed, is_seam, may_be_exposed};
use super::near::{Gathered, Recent, Rings};
use super::ring::Ring;
use crate::both::Both;
use crate::float::{max, min, narrow, offset, pow2, sqrt, taxicab, ulp, unit};
use crate::query::composite::is_enclosed;
use crate::query::convex::outward;
use crate::shape::{Bounds, Convex, Parts, Point, Proxy};
use crate::tree::Rect;
use glam::DVec2;

/// The most rings whose faces are walked in one round.
pub const MAX_PAIRS: usize = 1 << 16;

/// Each round looks this many times as far as the last.
const GROWTH: f64 = 3.0;

/// Bounds the time where a few parts cross each other again and again.
const MAX_LOOKS: usize = 1 << 19;

/// Says whether an exit will do. It also gets the ring whose face that is.
pub type Accept<'a> = &'a mut dyn FnMut(&Exit, &Ring<'_>) -> bool;

/// For a caller who also wants a clear straight way. It gets an offset, and gives the part that is in the way to it
/// and the point from which the way sets out.
pub type Shadow<'a> = &'a dyn Fn(DVec2, &mut dyn FnMut(Convex<'_>, DVec2));

type AddShadow = fn(&mut Ahead<'_>, Convex<'_>, DVec2);

/// How far to look, and at how much.
#[derive(Clone, Copy)]
pub struct Limits {
    pub distance: f64,
    /// The most rings whose faces are walked in one round.
    pub pairs: usize,
}

/// One search, which can be taken up again with other limits.
pub struct WayOut<'a> {
    shape: Proxy<'a>,
    bounds: Bounds,
    origin: DVec2,
    level: &'a dyn Parts,
    /// The mean of a small convex shape's vertices, and its thickness.
    middle: Option<(DVec2, f64)>,
    /// With the code that uses it, which only its users then link.
    shadow: Option<(Shadow<'a>, AddShadow)>,
    /// No way is shorter than this.
    pub at_least: f64,
    /// How far the next round looks.
    radius: f64,
    best: Option<Exit>,
    /// Rings that have covered a face.
    covers: Recent,
    walked: usize,
    /// How many rings have been looked at for the places that were refused.
    looks: usize,
}

impl<'a> WayOut<'a> {
    /// For a shape that is shifted by `origin` without rounding.
    pub fn new(shape: Proxy<'a>, origin: DVec2, level: &'a dyn Parts) -> Self {
        let bounds = shape.bounds();
        let middle = shape.small().map(|convex @ Convex { vertices, .. }| {
            let sum = vertices.iter().fold(DVec2::ZERO, |sum, vertex| sum + vertex.as_dvec2());
            (sum / vertices.len() as f64, convex.thickness())
        });
        Self {
            shape,
            bounds,
            origin,
            level,
            middle,
            shadow: None,
            at_least: 0.0,
            radius: 0.0,
            best: None,
            covers: Recent::default(),
            walked: 0,
            looks: 0,
        }
    }

    pub fn with_shadow(self, shadow: Option<Shadow<'a>>) -> Self {
        let add: AddShadow = |ahead, part, from| ahead.add_shadow(part, from);
        Self { shadow: shadow.map(|shadow| (shadow, add)), ..self }
    }

    /// The nearest exit that is accepted, unless a limit comes first. `gathered` is left with the rings of the last round.
    pub fn find(
        &mut self,
        gathered: &mut Gathered,
        limits: Limits,
        accept: Accept<'_>,
    ) -> Option<Exit> {
        // By then the shape has left the level's box.
        let farthest = |search: &Self| {
            let (own, other) = (search.bounds, search.level.bounds());
            let between = offset(other.core.center(), own.core.center()) + search.origin;
            min(limits.distance, 2.0 * (own.diagonal() + other.diagonal() + taxicab(between)))
        };
        if self.radius == 0.0 {
            let mut reach = min(self.bounds.diagonal() / 8.0, limits.distance);
            self.rings(gathered, reach);
            // In a fill, no ring may be near.
            while !self.leave_deepest_ring(gathered, reach, limits.distance, accept)? {
                let farthest = Some(farthest(self)).filter(|&farthest| reach < farthest)?;
                reach = min(max(reach * GROWTH, farthest * pow2(-12)), farthest);
            }
        }
        while self.best.is_none() {
            let farthest = Some(farthest(self)).filter(|&farthest| self.at_least <= farthest)?;
            let radius = min(self.radius, farthest);
            if !self.round(gathered, radius, limits.pairs, accept) {
                self.best = None;
                return None;
            } else if self.best.is_none() {
                self.at_least = radius;
                self.radius = (radius < farthest).then_some(radius * GROWTH)?;
            }
        }
        self.best
    }

    /// Overlaps of less than this may be gone once a move is rounded, so they are left to the caller.
    #[inline(never)]
    fn slack(&self, offset: DVec2) -> f64 {
        ulp(self.bounds.extent(self.origin + offset).max_element())
    }

    fn rings<'b>(&self, gathered: &'b mut Gathered, reach: f64) -> Rings<'b>
    where
        'a: 'b,
    {
        let reach = reach + 4.0 * self.slack(DVec2::ZERO);
        gathered.gather(self.shape, self.level, [self.origin - reach, self.origin + reach]);
        Rings { shape: self.shape, level: self.level, gathered: Some(gathered) }
    }

    /// No way is shorter than that out of any one ring, and most often that of the deepest is free. Returns whether
    /// there is a ring within `reach`, or `None` if the way out is longer than `limit`.
    fn leave_deepest_ring(
        &mut self,
        gathered: &mut Gathered,
        reach: f64,
        limit: f64,
        accept: Accept<'_>,
    ) -> Option<bool> {
        let (origin, slack) = (self.origin, self.slack(DVec2::ZERO));
        let (mut least, mut noise, mut size) = (f64::INFINITY, 0.0, 0.0);
        let rings = Rings { shape: self.shape, level: self.level, gathered: Some(gathered) };
        rings.near(origin, reach, &mut |ring| {
            let gap = ring.nearest(origin).length;
            (gap < least).then(|| {
                (least, noise, size) = (gap, ring.noise, ring.own_width(DVec2::ONE.normalize()));
                min(max(gap, 0.0), reach)
            })
        });
        if least == f64::INFINITY {
            return Some(false);
        }
        self.at_least = max(-least, 0.0);
        if -least > limit + slack {
            return None;
        } else if least <= slack {
            let (rings, depth) =
                (&self.rings(gathered, least.abs()), core::mem::take(&mut self.at_least));
            rings.near(origin, max(least, 0.0), &mut |ring| {
                (ring.nearest(origin).length <= least).then(|| {
                    self.walk_faces(rings, ring, least.abs() + 2.0 * noise, accept);
                    -1.0
                })
            });
            self.at_least = depth;
        }
        // From inside a fill, all of the shape has to pass the nearest edge.
        let is_buried = self.best.is_none() && self.is_buried(DVec2::ZERO, slack);
        if is_buried {
            self.at_least = max(self.inner_radius() - 4.0 * slack, self.at_least);
        }
        let passing = match least > slack {
            true => least + size,
            false if is_buried => 1.25 * (least + size),
            false => size / 16.0,
        };
        self.radius = max(1.5 * self.at_least, passing) + slack + noise;
        Some(true)
    }

    /// Looks within `radius`. False if that is more than `most` rings.
    fn round(
        &mut self,
        gathered: &mut Gathered,
        radius: f64,
        most: usize,
        accept: Accept<'_>,
    ) -> bool {
        let (rings, slack) = (&self.rings(gathered, radius), self.slack(DVec2::ZERO));
        // Nothing is free nearer than the last round looked.
        let (origin, known) = (self.origin, self.at_least - 2.0 * slack);
        let reaches_further = |own: Convex<'_>, other: Convex<'_>| {
            let [a, b] = [own, other].both(|convex| Rect::around(convex.vertices));
            let far = (offset(a.min, b.max) - origin).max(origin - offset(a.max, b.min));
            far.length() + f64::from(own.radius) + f64::from(other.radius) >= known
        };
        // The near side of a round ring is no way out, and the rest of it is at least a tangent's length away.
        let round = self.shape.radius();
        let reach = |way: f64| min(sqrt(way * way + round * round) - round + 2.0 * slack, way);
        self.walked = 0;
        rings.near_where(
            self.origin,
            reach(radius),
            &|own, other| {
                reaches_further(own.convex, other.convex)
                    && may_be_exposed(own, other, slack)
                    && !is_enclosed(other.convex, rings.level)
            },
            &mut |ring| {
                self.walk_faces(rings, ring, radius, accept);
                if self.walked > most || self.looks > MAX_LOOKS {
                    Some(-1.0)
                } else {
                    self.best.map(|best| reach(best.length()) + best.noise)
                }
            },
        );
        self.walked <= most && self.looks <= MAX_LOOKS
    }

    fn walk_faces(&mut self, rings: &Rings<'_>, ring: &Ring<'_>, radius: f64, accept: Accept<'_>) {
        let (noise, slack, mut took_steps) = (ring.noise, self.slack(DVec2::ZERO), false);
        let reach = self.best.map_or(radius, |best| best.length()) + 2.0 * noise;
        ring.for_each_face(self.origin, max(reach, slack + noise), &mut |face| {
            // The way out ends on at least one face that the origin is behind.
            let is_behind =
                !matches!(face.curve, Curve::Line { distance, .. } if distance < -slack - noise);
            let Some(face) = &is_behind.then(|| exposed(ring, *face, slack + noise)).flatten()
            else {
                return;
            };
            let mut walk = |(place, offset, normal), signs: &[f64]| {
                let is_flat = matches!(face.curve, Curve::Line { .. });
                let exit = Exit { offset, normals: [normal; 2], is_flat, noise, is_clear: false };
                for &sign in signs {
                    let ahead = Ahead { face, place, sign, slack, noise, next: None };
                    took_steps |= self.walk(rings, ring, ahead, exit, radius + noise, accept);
                }
            };
            let [low, high] = face.range;
            let end = |place: f64| (place, face.at(place).0, face.at(place).1);
            match (face.foot(), face.curve) {
                (Some(foot), _) => walk(foot, &[1.0, -1.0]),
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

    /// Goes along a face from an exit to the first free one. Returns whether it had to go on from the start.
    fn walk(
        &mut self,
        rings: &Rings<'_>,
        ring: &Ring<'_>,
        mut ahead: Ahead<'_>,
        mut exit: Exit,
        radius: f64,
        accept: Accept<'_>,
    ) -> bool {
        let Ahead { face, sign, noise, slack, .. } = ahead;
        // Nothing is free nearer than the last round looked.
        let known = self.at_least - slack - 2.0 * noise;
        if let Curve::Line { distance, .. } = face.curve
            && exit.length() < known
        {
            ahead.place = sign * sqrt(known * known - distance * distance);
            if !(face.range[0]..=face.range[1]).contains(&ahead.place) {
                return false;
            }
            exit.offset = face.at(ahead.place).0;
        }
        let (core, origin) = (Bounds { radius: 0.0, ..self.bounds }, self.origin);
        let (mut stride, mut took_steps) = (2.0 * slack, false);
        while exit.length() <= radius
            && self.best.is_none_or(|best| exit.beats(&best))
            && core.extent(origin + exit.offset).max_element() <= f64::from(f32::MAX)
        {
            (ahead.slack, ahead.noise) = (self.slack(exit.offset), noise);
            if exit.offset.dot(exit.normals[0]) < -ahead.slack - noise {
                // The near side of an arc faces the origin.
                face.horizons(&mut |place| ahead.offer(place, face.at(place).1));
            } else if self.at_least > 0.0 && self.is_buried_ahead(&exit, &ahead, radius) {
                return true;
            } else if !self.skip_cover(rings, ring, &mut exit, &mut ahead) {
                // Nearer exits were offered in an earlier round.
                if exit.length() > known + noise
                    && !self.is_buried(exit.offset, ahead.slack)
                    && accept(&exit, ring)
                {
                    self.best = Some(exit);
                    break;
                }
                stride *= 4.0;
                self.skip_refused(rings, &exit, &mut ahead, radius, stride);
            }
            took_steps = true;
            let Some((next, crossing)) = ahead.next.take() else { break };
            let (offset, normal) = face.at(next);
            (ahead.place, exit) = (next, Exit { offset, normals: [normal, crossing], ..exit });
        }
        took_steps
    }

    /// A point that stays well inside the shape when that is rounded by `slack`, if it has one.
    fn middle(&self, slack: f64) -> Option<DVec2> {
        self.middle.filter(|&(_, thickness)| thickness > 32.0 * slack).map(|(middle, _)| middle)
    }

    /// Whether the shape's middle is in a fill.
    #[inline(never)]
    fn is_buried(&self, offset: DVec2, slack: f64) -> bool {
        self.middle(slack).map(|middle| narrow(middle + self.origin + offset)).is_some_and(
            |middle| {
                self.level.any_shape(Rect::around(&[middle]), &mut |shape| shape.fills(middle))
            },
        )
    }

    /// Whether the shape has some of a fill in it all along the rest of a face.
    fn is_buried_ahead(&self, exit: &Exit, ahead: &Ahead<'_>, radius: f64) -> bool {
        let (middle, reach) = ahead.face.around(exit.offset, ahead.sign, radius);
        reach + 4.0 * ahead.slack < self.inner_radius() && self.is_buried(middle, ahead.slack)
    }

    /// The radius of a disc about the middle that is in the shape. A buried shape must move that far to be free.
    fn inner_radius(&self) -> f64 {
        let (Some(convex), Some((middle, _))) = (self.shape.small(), self.middle) else {
            return 0.0;
        };
        let depth = |face: [Point; 2]| (face[0].as_dvec2() - middle).dot(unit(outward(face)));
        convex.faces().map(depth).reduce(min).unwrap_or(0.0) + f64::from(convex.radius)
    }

    /// Whether some ring covers an exit. If so, `ahead` learns where the face comes out of it.
    fn skip_cover(
        &mut self,
        rings: &Rings<'_>,
        own: &Ring<'_>,
        exit: &mut Exit,
        ahead: &mut Ahead<'_>,
    ) -> bool {
        let (at, normal, mut is_covered) = (self.origin + exit.offset, exit.normals[0], false);
        if let Some((ring, gap)) = self.covers.deepest(at)
            && gap < -ahead.slack - max(ring.noise, own.noise)
        {
            ahead.add(&ring, self.origin);
            return true;
        }
        exit.is_clear = self.middle(ahead.slack).is_some();
        // A shape with no width may not lie in a seam, so the ring on the far side of one covers the way along it.
        let is_thin =
            !exit.is_clear && own.own_edge.is_none() && own.own_width(normal) <= own.noise;
        let beside = (normal + normal.perp() * (ahead.sign * pow2(10))) * 8.0;
        rings.near(at, 0.0, &mut |ring| {
            let (gap, noise) = (ring.nearest(at).length, max(ring.noise, own.noise));
            exit.is_clear &= gap >= -noise;
            is_covered = gap < -ahead.slack - noise
                || is_thin
                    && gap <= noise
                    && (self.bounds.diagonal() == 0.0 || is_seam(own, ring, normal))
                    && ring.nearest(at + beside * noise).length < -2.0 * noise;
            is_covered.then(|| {
                ahead.add(ring, self.origin);
                self.covers.keep(ring);
                -1.0
            })
        });
        is_covered
    }

    /// Tells `ahead` where the verdict on an exit can change: where another face, or the edge of a shadow, crosses this one.
    fn skip_refused(
        &mut self,
        rings: &Rings<'_>,
        exit: &Exit,
        ahead: &mut Ahead<'_>,
        radius: f64,
        stride: f64,
    ) {
        let (face, mut is_squeezed) = (ahead.face, exit.normals[0].dot(exit.normals[1]) < -0.99);
        let (middle, reach) = face.around(exit.offset, ahead.sign, radius);
        // Places that are this close round alike, however small the parts are that cross there.
        ahead.noise = max(ahead.noise, ahead.slack * pow2(-20));
        if reach <= ahead.noise {
            return;
        }
        rings.near(self.origin + middle, reach + ahead.slack, &mut |ring| {
            is_squeezed |= ring.gap(self.origin + exit.offset, -exit.normals[0]).length.abs()
                <= 2.0 * ahead.slack;
            ahead.add(ring, self.origin);
            self.looks += 1;
            None
        });
        if let Some((shadow, add)) = self.shadow {
            shadow(exit.offset, &mut |part, from| add(ahead, part, from));
        }
        // In a wedge that is all but a shaft, room for the rounding opens only further on.
        let further = ahead.place + ahead.sign * face.places(stride);
        if is_squeezed && (face.range[0]..=face.range[1]).contains(&further) {
            ahead.offer(further, exit.normals[1]);
        }
    }
}
