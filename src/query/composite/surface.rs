//! The normals of the surface at a touch, without the faces that other parts hide.
//!
//! Each pair of parts that touches blocks an angle of directions, its cone. The cones that join up with
//! the one in the way make a larger one, whose two ends are the surface.

use super::touching::Faces;
use super::traverse::{PartPair, search_near};
use crate::float::{is_greater, min, narrow, offset, pow2, sqrt, taxicab, unit};
use crate::query::convex::{NOISE, Pair, clip};
use crate::shape::{Part, PartId, Parts, Point, Proxy, Stretch};
use glam::DVec2;

/// Angles that differ by less than this are the same.
pub const SAME_ANGLE: f64 = pow2(-30);

/// No slop is more than this many noises of `f64`, unless it is within [`Tolerance::most`].
pub const MOST_NOISES: f64 = 256.0;

/// How many cones can wait for one that joins them to the rest.
const WAITING: usize = 12;

/// How coarsely a touch is seen.
pub trait Tolerance {
    /// At least any slop.
    fn most(&self) -> f64;

    /// At least any gap at which a pair touches, but for the noise of `f64`, which every search allows for.
    fn reach(&self) -> f64 {
        self.most()
    }

    /// Up to what gap or overlap a pair touches along a unit vector.
    fn slop(&self, pair: &Pair<'_>, normal: DVec2) -> f64;

    /// Whether a crack of no width, with this normal, is a seam. Otherwise it is a shaft, and open.
    fn closes_cracks(&self, pair: &Pair<'_>, normal: DVec2) -> bool;
}

/// A shape, how far it is moved, and what it is among.
pub type Place<'a> = (Proxy<'a>, DVec2, &'a dyn Parts);

/// A face of the surface at a touch.
#[derive(Clone, Copy)]
pub struct Wall {
    pub normal: DVec2,
    pub part: PartId,
    /// On that part.
    pub point: DVec2,
}

#[derive(Clone, Copy)]
struct End {
    /// From the heading, in quarter turns. Only the order of angles is true, and whole quarters.
    angle: f64,
    /// How far the angle may be off. A round shape touches a corner within a slop for a long way, and
    /// there the face next to it is the truer wall.
    spread: f64,
    wall: Wall,
    closes_cracks: bool,
    /// Whether the mover is on the open side of this wall. Known only if it closes cracks.
    faces_mover: bool,
}

/// The blocked directions from the first end counter-clockwise to the second.
#[derive(Clone, Copy)]
pub struct Cone([End; 2]);

// Much here is out of line to keep the code that `contact` links small.
#[inline(never)]
fn angle(heading: DVec2, direction: DVec2) -> f64 {
    let (ahead, left) = (heading.dot(direction), heading.perp_dot(direction));
    let sideways = left / (ahead.abs() + left.abs());
    if ahead >= 0.0 { sideways } else { 2_f64.copysign(left) - sideways }
}

/// A pair that touches at `point`.
struct Touch<'a> {
    parts: &'a PartPair<'a>,
    heading: DVec2,
    tolerance: &'a dyn Tolerance,
    point: DVec2,
    spread: f64,
}

impl Touch<'_> {
    #[inline(never)]
    fn end(&self, angle: f64, normal: DVec2) -> End {
        let (pair, part) = (&self.parts.pair, self.parts.other.id);
        let closes_cracks = self.tolerance.closes_cracks(pair, normal);
        let faces_mover = closes_cracks && self.gap(normal) > 0.0;
        let wall = Wall { normal, part, point: self.point };
        End { angle, spread: self.spread, wall, closes_cracks, faces_mover }
    }

    #[inline(never)]
    fn half_plane(&self, normal: DVec2) -> Cone {
        let low = self.end(angle(self.heading, -normal) - 1.0, normal);
        Cone([low, End { angle: low.angle + 2.0, ..low }])
    }

    #[inline(never)]
    fn gap(&self, normal: DVec2) -> f64 {
        self.parts.pair.gap(self.parts.pair.along(normal))
    }

    #[inline(never)]
    fn is_tight(&self, normal: DVec2) -> bool {
        self.gap(normal) >= -self.tolerance.slop(&self.parts.pair, normal)
    }

    #[inline(never)]
    fn is_open(&self, normal: DVec2) -> bool {
        is_open_towards(self.parts.other, normal, self.point)
            && is_open_towards(self.parts.own, -normal, self.point - self.parts.pair.shift)
    }

    /// The cone where the difference is a mere line. It hides all that is behind it from the mover's side.
    fn line(&self, normal: DVec2) -> Option<Cone> {
        let (pair, heading) = (&self.parts.pair, self.heading);
        let (ahead, noise) = (self.gap(normal) - self.gap(-normal), pair.noise());
        let is_open = self.is_open(normal);
        let is_one_sided = is_open != self.is_open(-normal);
        let is_in_front = match ahead.abs() > noise {
            true => ahead > 0.0,
            false if is_one_sided => is_open,
            false => normal.dot(heading) < 0.0,
        };
        let normal = if is_in_front { normal } else { -normal };
        let tangent = normal.perp();
        let ray = match [self.is_tight(tangent), self.is_tight(-tangent)] {
            [false, false] => return Some(self.half_plane(normal)),
            [true, true] => return None,
            [true, false] => -tangent,
            [false, true] => tangent,
        };
        // A shape that lies along the line has sides that meet the line's neighbours.
        if !self.tolerance.closes_cracks(pair, tangent) {
            let turn = angle(heading, ray);
            return Some(Cone([self.end(turn, -ray.perp()), self.end(turn, ray.perp())]));
        }
        // At an end of the line, that is from the heading round to the line, by the way that does not
        // pass the mover.
        let nearest = pair.axis();
        let mover = match pair.gap(nearest) > noise / 2.0 {
            true => nearest.normal,
            false if is_one_sided || heading.dot(ray) < SAME_ANGLE - 1.0 => normal,
            false => -heading,
        };
        let leftwards = |direction: DVec2| match angle(heading, direction) {
            turn if turn < -SAME_ANGLE => turn + 4.0,
            turn => turn,
        };
        let turn = leftwards(ray);
        let (low, high) = match turn <= SAME_ANGLE || turn < leftwards(mover) {
            true => ((0.0, heading), (turn, ray)),
            false => ((turn - 4.0, ray), (0.0, heading)),
        };
        Some(Cone([self.end(low.0, -low.1.perp()), self.end(high.0, high.1.perp())]))
    }
}

impl Cone {
    /// The cone of a pair that touches. `None` if it does not, or is too small to tell.
    pub fn of(parts: &PartPair<'_>, heading: DVec2, tolerance: &dyn Tolerance) -> Option<Self> {
        let pair = &parts.pair;
        let Faces { normals, len, corner } = Faces::near(pair, tolerance)?;
        let first = if len > 0 { normals[0] } else { corner? };
        let [(from, low), (to, high)] = clip::span(*pair, first);
        let point = if (low - high).abs() <= pair.noise() {
            (from + to) / 2.0
        } else if low < high {
            from
        } else {
            to
        };
        let spread =
            if len > 0 { 0.0 } else { 2.0 * sqrt(tolerance.slop(pair, first) / pair.radius_sum()) };
        let touch = Touch { parts, heading, tolerance, point, spread };
        let mut cone = touch.half_plane(first);
        for &normal in &normals[..len] {
            // Only a shape that is thin this way can touch the far side as well.
            if tolerance.closes_cracks(pair, normal) && touch.is_tight(-normal) {
                return touch.line(normal);
            }
            cone = cone.within(touch.half_plane(normal));
        }
        Some(cone.centered()).filter(|cone| cone.span() >= 0.0)
    }

    /// How much it is in the way. A whole face is surely on the surface, where a corner's may be hidden.
    #[inline(never)]
    fn squareness(&self) -> [f64; 4] {
        let (margin, normal) = (min(-self.0[0].angle, self.0[1].angle), self.0[0].wall.normal);
        [
            f64::from(u8::from(margin > SAME_ANGLE) + u8::from(margin >= -SAME_ANGLE)),
            self.span(),
            margin,
            normal.y.abs(),
        ]
    }

    fn closes_cracks(&self) -> bool {
        self.0[0].closes_cracks && self.0[1].closes_cracks
    }

    fn span(&self) -> f64 {
        self.0[1].angle - self.0[0].angle
    }

    #[inline(never)]
    fn turned(mut self, quarters: f64) -> Self {
        self.0.iter_mut().for_each(|end| end.angle += quarters);
        self
    }

    /// The part of this cone that is also in a half-plane.
    #[inline(never)]
    fn within(self, other: Self) -> Self {
        let apart = (self.0[0].angle + self.0[1].angle - other.0[0].angle - other.0[1].angle) / 2.0;
        let Self([low, high]) =
            other.turned(if apart.abs() > 2.0 { 4_f64.copysign(apart) } else { 0.0 });
        let low = if low.angle > self.0[0].angle + SAME_ANGLE { low } else { self.0[0] };
        Self([low, if high.angle < self.0[1].angle - SAME_ANGLE { high } else { self.0[1] }])
    }

    /// Takes in another cone, if the two join up.
    #[inline(never)]
    fn absorb(&mut self, other: Self) -> bool {
        let mut joined = false;
        for quarters in [0.0, -4.0, 4.0] {
            let Self([low, high]) = other.turned(quarters);
            let reaches = |from: End, to: End| {
                let overlap = to.angle - from.angle;
                overlap > SAME_ANGLE
                    || overlap >= -SAME_ANGLE && (from.closes_cracks || to.closes_cracks)
            };
            if reaches(low, self.0[1]) && reaches(self.0[0], high) {
                joined = true;
                self.widen(Self([low, high]));
            }
        }
        joined
    }

    #[inline(never)]
    fn widen(&mut self, Self([low, high]): Self) {
        if low.angle + low.spread < self.0[0].angle + self.0[0].spread - SAME_ANGLE {
            self.0[0] = low;
        }
        if high.angle - high.spread > self.0[1].angle - self.0[1].spread + SAME_ANGLE {
            self.0[1] = high;
        }
    }

    /// The same directions, with their middle within half a turn of the heading.
    #[inline(never)]
    fn centered(self) -> Self {
        let middle = (self.0[0].angle + self.0[1].angle) / 2.0;
        self.turned(if middle.abs() > 2.0 { -4_f64.copysign(middle) } else { 0.0 })
    }

    /// Of the two walls, the one that turns a motion aside less, so long as it `hinders` it. Left and
    /// right are treated alike.
    pub fn gentlest(&self, hinders: &dyn Fn(DVec2) -> bool) -> Option<Wall> {
        let key = |End { angle, wall: Wall { normal, .. }, .. }: End| {
            [f64::from(u8::from(hinders(normal))), -angle.abs(), normal.y.abs(), normal.y]
        };
        let [first, second] = self.0;
        Some(if is_greater(key(second), key(first), SAME_ANGLE) { second } else { first }.wall)
            .filter(|wall| hinders(wall.normal))
    }

    pub fn is_hollow(&self) -> bool {
        self.span() > 2.0 + SAME_ANGLE
    }

    pub fn walls(&self) -> [Wall; 2] {
        self.0.map(|end| end.wall)
    }

    /// This cone with those of all the parts that join it where `a` is moved by `shift`. `None` if that
    /// leaves no direction open. With it comes the one cone that is most in the way.
    pub fn with_neighbours(
        self,
        place: Place<'_>,
        heading: DVec2,
        tolerance: &dyn Tolerance,
    ) -> (Option<Self>, Self) {
        // A part that is only within a slop goes on with a corner's cone, and does not tilt a whole face.
        let is_reached = |pair: &Pair<'_>| {
            pair.radius_sum() > 0.0 || pair.face_axis().separation <= MOST_NOISES * pair.noise()
        };
        match self.with_those(place, heading, tolerance, &is_reached) {
            (Some(cone), _) if cone.span() < 2.0 - SAME_ANGLE => {
                self.with_those(place, heading, tolerance, &|_| true)
            }
            whole => whole,
        }
    }

    /// The same with only the parts that are at this cone's own point.
    pub fn with_those_at_its_point(
        self,
        place: Place<'_>,
        heading: DVec2,
        tolerance: &dyn Tolerance,
    ) -> Option<Self> {
        let is_there =
            |pair: &Pair<'_>| clip::is_within(pair.b, self.0[0].wall.point, tolerance.most());
        self.with_those(place, heading, tolerance, &is_there).0
    }

    #[inline(never)]
    fn with_those(
        mut self,
        (a, shift, b): Place<'_>,
        heading: DVec2,
        tolerance: &dyn Tolerance,
        counts: &dyn Fn(&Pair<'_>) -> bool,
    ) -> (Option<Self>, Self) {
        let mut squarest = self;
        let (mut waiting, mut len) = ([self; WAITING], 0);
        search_near(a, shift, b, 3.0 * tolerance.reach(), &mut |parts| {
            let cone = counts(&parts.pair).then(|| Self::of(parts, heading, tolerance))??;
            if is_greater(cone.squareness(), squarest.squareness(), SAME_ANGLE) {
                squarest = cone;
            }
            if !self.absorb(cone) {
                *waiting.get_mut(len)? = cone;
                len += 1;
            }
            None
        });
        while let Some(joined) = waiting[..len].iter().position(|&cone| self.absorb(cone)) {
            len -= 1;
            waiting.swap(joined, len);
        }
        // Two parts that meet in a mere point are a crack too, so all that lies behind it is shut off.
        for &other in &waiting[..len] {
            let [low, high] = other.0;
            if self.closes_cracks() && other.closes_cracks() {
                // One that lies right behind the mover goes on the side that leaves the mover outside.
                let is_behind = low.angle < -2.0 - SAME_ANGLE || high.angle > 2.0 + SAME_ANGLE;
                match (is_behind, low.faces_mover, high.faces_mover) {
                    (false, ..) => self.widen(other),
                    (true, true, false) => {
                        self.widen(other.turned(if low.angle > 0.0 { -4.0 } else { 0.0 }))
                    }
                    (true, false, true) => {
                        self.widen(other.turned(if low.angle > 0.0 { 0.0 } else { 4.0 }))
                    }
                    _ => {}
                }
            }
        }
        let is_shaft = !self.0[0].closes_cracks && !self.0[1].closes_cracks;
        let widest = if is_shaft { 4.0 + SAME_ANGLE } else { 4.0 - SAME_ANGLE };
        ((self.span() < widest).then_some(self), squarest)
    }
}

/// Whether a step in a direction, from the place on a part that is level with `near`, enters no fill.
/// Only an edge of a polygon has one beside it.
#[inline(never)]
pub fn is_open_towards(part: Part<'_>, direction: DVec2, near: DVec2) -> bool {
    let (Some(outline), &[from, to]) =
        (part.outline.filter(|outline| outline.is_filled()), part.convex.vertices)
    else {
        return true;
    };
    let (polygon, along) = (Proxy::Outline(outline), unit(offset(from, to)));
    // Next to the origin, `f32` is finer than the noise in `near`.
    let noise = MOST_NOISES * NOISE * f64::from(from.abs().max(to.abs()).max_element());
    let is_at = |end: Point| narrow(near) == end || taxicab(near - end.as_dvec2()) <= noise;
    if let Some(end) = [from, to].into_iter().find(|&end| is_at(end)) {
        return Stretch::at(end, [Point::ZERO, direction.as_vec2()]).filled_sides(polygon)
            != [true; 2];
    }
    let (stretch, is_turned) = Stretch::on([from, to], narrow(near));
    !stretch.filled_sides(polygon)[usize::from((along.perp_dot(direction) < 0.0) != is_turned)]
}

/// The tolerance of a measure on one pair of shapes, where only `f64` has rounded.
pub struct Exacting(pub f64);

impl Tolerance for Exacting {
    fn most(&self) -> f64 {
        self.0
    }

    fn slop(&self, _: &Pair<'_>, _: DVec2) -> f64 {
        self.0
    }

    fn closes_cracks(&self, _: &Pair<'_>, _: DVec2) -> bool {
        true
    }
}

/// The normal that is nearer to a direction. A tie goes the same way in any order.
#[inline(never)]
pub fn facing(normals: [DVec2; 2], direction: DVec2) -> DVec2 {
    let key = |normal: DVec2| [normal.dot(direction), normal.y.abs(), normal.y, normal.x];
    normals[usize::from(is_greater(key(normals[1]), key(normals[0]), SAME_ANGLE))]
}
