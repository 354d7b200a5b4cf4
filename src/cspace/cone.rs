//! The normals of the surface at a touch, without the faces that other parts hide.
//!
//! Each ring that is touched blocks an angle of directions, its cone. The cones that join up with
//! the one in the way make a larger one, whose two ends are the surface.

use super::gather::CSpace;
use super::obstacle::CObstacle;
use super::tolerances::{MAX_SLOP_ERROR_BOUNDS, Slop};
use crate::composite::PartId;
use crate::convex::Hit;
use crate::math::{Both, is_greater, max, min, pow2, sqrt, to_f32};
use core::cell::Cell;
use glam::DVec2;

/// Angles that differ by less than this are the same.
pub const SAME_ANGLE: f64 = pow2(-30);

/// A face bounds the touch if the shape is no more than this many slops behind it.
const BEHIND: f64 = 2.0;

/// A part is touched from up to this many slops away. It is more than [`BEHIND`], so that where one
/// part's cone ends at a seam, the next part is there to go on with it.
const APART: f64 = 3.0;

/// A part is also touched from this many noises away. One is reached from [`MAX_SLOP_ERROR_BOUNDS`], and then the others at its
/// corner must be touched, though each measures to its own faces and with its own noise. The factor is empirical, and
/// must stay well under [`CLEARANCE`](super::slop::CLEARANCE).
const NEIGHBOUR_NOISES: f64 = 4.0 * MAX_SLOP_ERROR_BOUNDS;

/// A corner can be this many times as far away as a face that leads to it at a shallow angle.
const SHALLOW: f64 = 16.0;

/// How many cones can wait for one that joins them to the rest.
const WAITING: usize = 12;

/// A face of the surface at a touch.
#[derive(Clone, Copy)]
pub struct ContactPlane {
    pub normal: DVec2,
    pub part: PartId,
    /// On that part.
    pub point: DVec2,
    /// How far along the normal the mover is shifted when it lies on the face.
    pub height: f64,
}

impl ContactPlane {
    /// The face of a ring with a normal, for a mover at a place.
    pub fn of(obstacle: &CObstacle<'_>, at: DVec2, normal: DVec2) -> Self {
        let point = obstacle.point(at, normal);
        Self {
            normal,
            part: obstacle.id_at(point),
            point,
            height: -obstacle.gap(DVec2::ZERO, normal).length,
        }
    }

    pub fn hit(&self, t: f32) -> Hit {
        Hit::new(t, to_f32(self.point), self.normal.as_vec2()).on(self.part)
    }
}

#[derive(Clone, Copy)]
struct End {
    /// From the heading, in quarter turns. Only the order of angles is true, and whole quarters.
    angle: f64,
    /// How far the angle may be off. A round shape touches a corner within a slop for a long way, and
    /// there the face next to it is the truer wall.
    spread: f64,
    plane: ContactPlane,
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

/// Where a mover touches some rings, and how it sees them.
#[derive(Clone, Copy)]
pub struct Touch<'a> {
    pub cspace: &'a CSpace<'a>,
    pub at: DVec2,
    /// The unit vector from which angles are measured.
    pub heading: DVec2,
    pub slop: &'a Slop,
}

/// One ring at a touch.
struct Touched<'a> {
    touch: Touch<'a>,
    obstacle: &'a CObstacle<'a>,
    /// Of the first face that is touched.
    plane: ContactPlane,
    spread: f64,
}

impl Touched<'_> {
    #[inline(never)]
    fn end(&self, angle: f64, normal: DVec2) -> End {
        let closes_cracks = self.touch.slop.closes_cracks(self.obstacle, normal);
        let faces_mover = closes_cracks && self.gap(normal) > 0.0;
        let height = if normal == self.plane.normal {
            self.plane.height
        } else {
            -self.obstacle.gap(DVec2::ZERO, normal).length
        };
        End {
            angle,
            spread: self.spread,
            plane: ContactPlane { normal, height, ..self.plane },
            closes_cracks,
            faces_mover,
        }
    }

    #[inline(never)]
    fn half_plane(&self, normal: DVec2) -> Cone {
        let low = self.end(angle(self.touch.heading, -normal) - 1.0, normal);
        Cone([low, End { angle: low.angle + 2.0, ..low }])
    }

    fn gap(&self, normal: DVec2) -> f64 {
        self.obstacle.gap(self.touch.at, normal).length
    }

    #[inline(never)]
    fn is_tight(&self, normal: DVec2) -> bool {
        self.gap(normal) >= -self.touch.slop.allowed(self.obstacle, normal).0
    }

    /// The cone where the ring is a mere line. It hides all that is behind it from the mover's side.
    #[inline(never)]
    fn line(&self, normal: DVec2) -> Option<Cone> {
        let (obstacle, Touch { cspace, at, heading, slop }) = (self.obstacle, self.touch);
        let (ahead, error_bound) = (self.gap(normal) - self.gap(-normal), obstacle.error_bound);
        let is_open = cspace.is_open(obstacle, at, normal, self.plane.point);
        let is_one_sided = is_open != cspace.is_open(obstacle, at, -normal, self.plane.point);
        let is_in_front = match ahead.abs() > error_bound {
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
        if !slop.closes_cracks(obstacle, tangent) {
            let turn = angle(heading, ray);
            return Some(Cone([self.end(turn, -ray.perp()), self.end(turn, ray.perp())]));
        }
        // At an end of the line, that is from the heading round to the line, by the way that does not
        // pass the mover.
        let nearest = obstacle.nearest(at);
        let mover = match nearest.length > error_bound / 2.0 {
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

impl Touch<'_> {
    /// The cone of one ring. `None` if that is not touched, or is too small to tell.
    pub fn cone(self, obstacle: &CObstacle<'_>) -> Option<Cone> {
        let (normals, len, corner) = self.normals(obstacle)?;
        let first = if len > 0 { normals[0] } else { corner? };
        let spread = if len > 0 {
            0.0
        } else {
            2.0 * sqrt(self.slop.allowed(obstacle, first).0 / obstacle.radius)
        };
        let touched = Touched {
            touch: self,
            obstacle,
            plane: ContactPlane::of(obstacle, self.at, first),
            spread,
        };
        let mut cone = touched.half_plane(first);
        for (index, &normal) in normals[..len].iter().enumerate() {
            // Only a shape that is thin this way can touch the far side as well.
            if self.slop.closes_cracks(obstacle, normal) && touched.is_tight(-normal) {
                return touched.line(normal);
            } else if index > 0 {
                cone.intersect(touched.half_plane(normal));
            }
        }
        cone.center_on(0.0);
        (cone.span() >= 0.0).then_some(cone)
    }

    /// The normals of the flat faces that are touched and their count or, with none, that of a round corner.
    fn normals(self, obstacle: &CObstacle<'_>) -> Option<([DVec2; 4], usize, Option<DVec2>)> {
        let (at, radius, margin) =
            (self.at, obstacle.radius, NEIGHBOUR_NOISES * obstacle.error_bound);
        let (most, outside) =
            (max(self.slop.most, margin), max(obstacle.face_of(at).0.length, 0.0));
        if outside > APART * most + margin {
            return None;
        }
        let slop = |normal: DVec2| self.slop.allowed(obstacle, normal).0;
        // A part that is not quite reached may be a hidden corner, which must not pass for a whole face.
        // One slop for all sharp faces, so that those which share a corner agree on whether it is near.
        let (coarsest, shallow) = if radius == 0.0 {
            (max(slop(DVec2::X), slop(DVec2::Y)), SHALLOW * outside)
        } else {
            (0.0, 0.0)
        };
        let (mut normals, mut len) = ([DVec2::ZERO; 4], 0);
        for (index, face) in obstacle.faces().iter().enumerate() {
            let (normal, behind) = (face.normal, -obstacle.face_gap(face, at).length);
            if behind > BEHIND * most + shallow {
                continue;
            }
            let beyond =
                max(normal.perp_dot(face.at - at), normal.perp_dot(at - obstacle.after(index).at));
            let across = if radius == 0.0 { coarsest } else { slop(normal) };
            // Each ring has a noise of its own, so the margin must cover a neighbour's.
            if behind < -APART * across - margin {
                return None;
            }
            let counts = if radius == 0.0 {
                max(behind, beyond) <= BEHIND * across + shallow
            } else {
                // A flat face counts for as long as the round corner after it does. Flush parts share
                // the flat one, so a slide then goes straight on.
                behind.abs() <= across
                    && (beyond <= 0.0
                        || beyond <= slop(normal.perp()) + sqrt(2.0 * across * radius))
            };
            if counts && len < normals.len() {
                (normals[len], len) = (normal, len + 1);
            }
        }
        let corner = (len == 0 && radius > 0.0).then(|| obstacle.nearest(at));
        Some((
            normals,
            len,
            corner.filter(|gap| gap.length.abs() <= slop(gap.normal)).map(|gap| gap.normal),
        ))
    }

    /// A cone with those of all the rings that join it. `None` if that leaves no direction open. With it comes the
    /// one cone that is most in the way.
    pub fn with_neighbours(self, cone: &Cone) -> (Option<Cone>, Cone) {
        // A ring that is wholly behind a flat face adds nothing to it. That is so of its own, and of the next tile's.
        let End { plane: ContactPlane { normal, height, .. }, spread, .. } = cone.0[0];
        let is_flat = cone.is_face() && spread == 0.0;
        let matters = |obstacle: &CObstacle<'_>| {
            !is_flat || -obstacle.gap(DVec2::ZERO, normal).length > height + obstacle.error_bound
        };
        // A part that is only within a slop goes on with a corner's cone, and does not tilt a whole face.
        let has_left_out = Cell::new(false);
        let is_reached = |obstacle: &CObstacle<'_>| {
            if !matters(obstacle) {
                return false;
            }
            let is_reached = obstacle.radius > 0.0
                || obstacle.face_of(self.at).0.length
                    <= MAX_SLOP_ERROR_BOUNDS * obstacle.error_bound;
            has_left_out.set(has_left_out.get() || !is_reached);
            is_reached
        };
        // The parts that share a corner are not all reached at once, and the faces between them are hidden only if
        // all of them count. That is as true of a concave corner as of a convex one.
        match cone.with_those(self, &is_reached) {
            (Some(whole), _) if has_left_out.get() && !whole.is_face() => {
                cone.with_those(self, &matters)
            }
            whole => whole,
        }
    }

    /// The same with only the parts that are at the cone's own point.
    pub fn with_those_at_its_point(self, cone: Cone) -> Option<Cone> {
        let point = cone.0[0].plane.point;
        let is_there = |obstacle: &CObstacle<'_>| obstacle.is_other_near(point, self.slop.most);
        cone.with_those(self, &is_there).0
    }
}

impl Cone {
    /// Whether it is that of one smooth face, which no neighbour can hide.
    pub fn is_face(&self) -> bool {
        self.0[0].plane.normal == self.0[1].plane.normal
    }

    /// How much it is in the way. A whole face is surely on the surface, where a corner's may be hidden.
    #[inline(never)]
    fn squareness(&self) -> [f64; 4] {
        let (margin, normal) = (min(-self.0[0].angle, self.0[1].angle), self.0[0].plane.normal);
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

    fn middle(&self) -> f64 {
        (self.0[0].angle + self.0[1].angle) / 2.0
    }

    /// Adds or takes a whole turn, so that the middle is within half a turn of an angle.
    #[inline(never)]
    fn center_on(&mut self, angle: f64) {
        let apart = angle - self.middle();
        let quarters = if apart.abs() > 2.0 { 4_f64.copysign(apart) } else { 0.0 };
        self.0.iter_mut().for_each(|end| end.angle += quarters);
    }

    /// Keeps the part of this cone that is also in a half-plane.
    #[inline(never)]
    fn intersect(&mut self, mut other: Self) {
        other.center_on(self.middle());
        if other.0[0].angle > self.0[0].angle + SAME_ANGLE {
            self.0[0] = other.0[0];
        }
        if other.0[1].angle < self.0[1].angle - SAME_ANGLE {
            self.0[1] = other.0[1];
        }
    }

    /// Takes in another cone, if the two join up.
    #[inline(never)]
    fn absorb(&mut self, other @ Self([low, high]): &Self) -> bool {
        let mut joined = false;
        for quarters in [0.0, -4.0, 4.0] {
            let reaches = |from: &End, to: &End, turn: f64| {
                let overlap = to.angle - from.angle + turn;
                overlap > SAME_ANGLE
                    || overlap >= -SAME_ANGLE && (from.closes_cracks || to.closes_cracks)
            };
            if reaches(low, &self.0[1], -quarters) && reaches(&self.0[0], high, quarters) {
                joined = true;
                self.widen(other, quarters);
            }
        }
        joined
    }

    /// Takes whichever ends of another cone lie further out, once that is turned.
    #[inline(never)]
    fn widen(&mut self, Self([low, high]): &Self, quarters: f64) {
        let (from, to) = (low.angle + quarters, high.angle + quarters);
        if from + low.spread < self.0[0].angle + self.0[0].spread - SAME_ANGLE {
            self.0[0] = End { angle: from, ..*low };
        }
        if to - high.spread > self.0[1].angle - self.0[1].spread + SAME_ANGLE {
            self.0[1] = End { angle: to, ..*high };
        }
    }

    /// Of the two walls, the one that turns a motion aside less, so long as it `hinders` it. Left and
    /// right are treated alike.
    pub fn gentlest(&self, hinders: &dyn Fn(DVec2) -> bool) -> Option<ContactPlane> {
        let key = |&End { angle, plane: ContactPlane { normal, .. }, .. }: &End| {
            [f64::from(u8::from(hinders(normal))), -angle.abs(), normal.y.abs(), normal.y]
        };
        let [first, second] = &self.0;
        let is_second = !self.is_face() && is_greater(key(second), key(first), SAME_ANGLE);
        Some(if is_second { second } else { first }.plane).filter(|plane| hinders(plane.normal))
    }

    pub fn is_hollow(&self) -> bool {
        self.span() > 2.0 + SAME_ANGLE
    }

    pub fn planes(&self) -> [ContactPlane; 2] {
        self.0.both(|end| end.plane)
    }

    #[inline(never)]
    fn with_those(
        mut self,
        touch: Touch<'_>,
        counts: &dyn Fn(&CObstacle<'_>) -> bool,
    ) -> (Option<Self>, Self) {
        let mut squarest = self;
        let (mut waiting, mut len) = ([None; WAITING], 0);
        touch.cspace.near(touch.at, 3.0 * touch.slop.reach(), &mut |obstacle| {
            let cone = counts(obstacle).then(|| touch.cone(obstacle))??;
            if is_greater(cone.squareness(), squarest.squareness(), SAME_ANGLE) {
                squarest = cone;
            }
            if !self.absorb(&cone) {
                *waiting.get_mut(len)? = Some(cone);
                len += 1;
            }
            None
        });
        while let Some(joined) = waiting[..len].iter().flatten().position(|cone| self.absorb(cone))
        {
            len -= 1;
            waiting.swap(joined, len);
        }
        // Two parts that meet in a mere point are a crack too, so all that lies behind it is shut off.
        for other @ Cone([low, high]) in waiting[..len].iter().flatten() {
            if self.closes_cracks() && other.closes_cracks() {
                // One that lies right behind the mover goes on the side that leaves the mover outside.
                let is_behind = low.angle < -2.0 - SAME_ANGLE || high.angle > 2.0 + SAME_ANGLE;
                match (is_behind, low.faces_mover, high.faces_mover) {
                    (false, ..) => self.widen(other, 0.0),
                    (true, true, false) => {
                        self.widen(other, if low.angle > 0.0 { -4.0 } else { 0.0 })
                    }
                    (true, false, true) => {
                        self.widen(other, if low.angle > 0.0 { 0.0 } else { 4.0 })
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

/// The normal that is nearer to a direction. A tie goes the same way in any order.
#[inline(never)]
pub fn facing(normals: [DVec2; 2], direction: DVec2) -> DVec2 {
    let key = |normal: DVec2| [normal.dot(direction), normal.y.abs(), normal.y, normal.x];
    normals[usize::from(is_greater(key(normals[1]), key(normals[0]), SAME_ANGLE))]
}
