//! The first half of a step, in which platforms that have moved carry and push the character.
//!
//! Carrying is simple: the character slides by as much as its ground has moved.
//!
//! Pushing is harder, because the game has already put each platform where it ends. To push the
//! character out of an overlap would miss a thin, fast platform that has jumped right over it. So
//! the move is replayed as the platform sees it. The character's *ghost* is where the character
//! would be if it had moved with the platform, and so is still on the side that it began on.
//!
//! ```text
//!       before         after the platform | has moved right
//!
//!       |  C              C      |  g         1  The ghost g starts beside the platform.
//!
//!                         C      |g <--       2  It slides towards the character C,
//!                                                and the platform stops it short.
//!                           ---> |C           3  The character is shoved to the ghost.
//! ```
//!
//! If the ghost gets all the way, the platform has missed the character. A shove may slide aside
//! along a wall, and then 2 and 3 are repeated. If it is blocked, the character goes straight to
//! where its ghost began. If that way is blocked too, it is crushed.
//!
//! The platforms push in the order of their slots, and each is solid to the shoves of those after
//! it.
//!
//! A body casts only among the shapes in its `scope`, which the functions here set as they go.
//! `Body::focus` only fills caches for the moves that follow it. To *report* is to tell the game
//! what the character has met, and a *slop* is [`Body::slop`], the length that rounding can account
//! for.

use super::Platform;
use super::body::{Body, Stop};
use super::classify::Scope;
use super::ground::{GroundRank, rank_below};
use crate::composite::{Parts, Proxy, search_near};
use crate::cspace::ContactPlane;
use crate::math::{Rect, max, min, taxicab, to_f32};
use crate::mover::snap;
use crate::shape::{Point, Pose};
use crate::space::Scene;
use core::ops::ControlFlow::{Break, Continue};
use glam::DVec2;

/// The most times that one platform shoves the character. If that has not got it clear, it is
/// squeezed between the platform and a wall. It is empirical.
const MAX_SHOVES: usize = 8;

/// A ghost has reached the character if it is within this fraction of a slop on each axis. That is
/// less than a float step, so a push that would change the position is not lost.
const GHOST_TOLERANCE: f64 = 1.0 / 8.0;

/// What may carry a character in this step.
#[derive(Clone, Copy)]
pub enum Footing {
    /// The shape in this slot, which it stood on at the end of the last step.
    On(u32, Foothold),
    /// Whatever was under it before the platforms moved. It has no ground on record, as when it is
    /// new, falling, or has been put somewhere else by the game.
    Unknown,
    /// Nothing, as when it is rising or there is no `up`.
    Nothing,
}

/// The platforms around one character, and how it stood before they moved.
pub struct Ride<'a> {
    /// Sorted by slot.
    pub platforms: &'a [PlatformMove],
    /// The character's translation before the platforms moved.
    pub start: DVec2,
    pub footing: Footing,
    /// Whether the character's own velocity points up.
    pub is_rising: bool,
}

impl<'a> Ride<'a> {
    /// Moves the body with its ground, if that is one of the platforms. Returns whether it is. It
    /// comes before [`Self::push`], and may leave the platforms out of the body's scope.
    pub fn carry(&self, body: &mut Body<'a, '_>) -> bool {
        let carrier = match self.footing {
            Footing::On(slot, _) => self.platforms.iter().find(|platform| platform.slot == slot),
            Footing::Unknown => self.find_carrier(body),
            Footing::Nothing => None,
        };
        let Some(carrier) = carrier else { return false };
        self.drag(body, self.displacement_with(body, carrier));
        true
    }

    /// Lets each platform push the body in turn. Returns false if the character is crushed. It
    /// leaves every shape in the body's scope.
    pub fn push(&self, body: &mut Body<'a, '_>) -> bool {
        let has_room = (0..self.platforms.len()).all(|index| self.push_by(body, index));
        // A platform may have passable parts, which have swept over the character.
        for platform in self.platforms {
            body.scope = Scope::Only(platform.slot);
            body.report_from(self.start + self.displacement_with(body, platform));
        }
        body.scope = Scope::All;
        has_room
    }

    /// Returns the first platform that would push the body. The body is left where it is.
    pub fn first_pusher(&self, body: &mut Body<'a, '_>) -> Option<PlatformMove> {
        let at = body.at;
        let pusher = self.platforms.iter().copied().find(|platform| {
            let ghost = self.move_to_ghost(body, platform).map(|_| body.at);
            body.at = at;
            ghost.is_some_and(|mut ghost| slide_ghost(body, &mut ghost).is_some())
        });
        body.scope = Scope::All;
        pusher
    }

    /// Slides the body by `by` among the shapes that have not moved, and reports what it meets.
    /// This is how a platform takes the character along. The platforms are left out because they
    /// are already where they end, and have their turn when they push.
    ///
    /// It tells a crowd of each shape that is in the way.
    pub fn drag(&self, body: &mut Body<'a, '_>, by: DVec2) {
        body.scope = Scope::Without(self.platforms);
        body.focus([-by.abs(), by.abs()], by.length());
        body.slide(by, &mut |body, plane, rest| {
            body.report(Some(plane));
            if let Some(company) = body.context.classifier.company {
                company.note_bump(plane.part.shape, rest);
            }
        });
        body.report(None);
    }

    /// Returns the platform that the character stood on before they moved, for one that has no
    /// ground on record. Returns `None` if there is none, or if still ground has as good a claim.
    ///
    /// The character stood on a platform if its ghost stands on it now. The body is left where it
    /// is.
    fn find_carrier(&self, body: &mut Body<'a, '_>) -> Option<&'a PlatformMove> {
        let at = body.at;
        let mut best: Option<(&PlatformMove, GroundRank)> = None;
        for platform in self.platforms {
            if let Some(dip) = self.move_to_ghost(body, platform)
                && let Some(rank) = rank_below(body, dip)
                && best.is_none_or(|(_, best_rank)| rank.beats(best_rank))
            {
                best = Some((platform, rank));
            }
        }
        body.at = at;
        body.scope = Scope::Without(self.platforms);

        let (platform, rank) = best?;
        body.focus([DVec2::ZERO; 2], 0.0);
        let still_rank = rank_below(body, 0.0);
        still_rank.is_none_or(|still_rank| rank.beats(still_rank)).then_some(platform)
    }

    /// Returns how far the character would go from `self.start` if it moved with `platform`.
    ///
    /// The character does not turn, so on a platform that does, only one point of it can keep its
    /// place. That *anchor* comes from its foothold if it stands there, and is otherwise its
    /// middle. Added to `self.start`, it gives the ghost's translation.
    fn displacement_with(&self, body: &Body<'_, '_>, platform: &PlatformMove) -> DVec2 {
        let shape = body.mover.local;
        let anchor = match self.footing {
            // Without a turn, every point goes the same way.
            _ if platform.angle_turned() == 0.0 => DVec2::ZERO,
            Footing::On(slot, foothold) if slot == platform.slot => {
                foothold.anchor(&shape, platform.rotation())
            }
            _ => shape.bounds().core.center().as_dvec2(),
        };
        platform.displacement_from(body.mover.base + self.start + anchor)
    }

    /// Puts the body at its ghost for `platform`, with only that platform in scope.
    ///
    /// The ghost does not turn, so its corners may *dip* into a platform that has. It is pushed out
    /// of that, and of any overlap that the character had before. Returns a bound on the dip, or
    /// `None` if the ghost is too deep to be freed.
    fn move_to_ghost(&self, body: &mut Body<'a, '_>, platform: &PlatformMove) -> Option<f64> {
        let mover = body.mover;
        let size = mover.local.bounds().diagonal();
        // No point of the character is further than its size from the anchor. So a turn moves it by
        // at most the angle times that, and no dip counts as deeper than the size.
        let dip = min(platform.angle_turned(), 1.0) * size;
        let displacement = self.displacement_with(body, platform);
        body.at = self.start + displacement;
        body.scope = Scope::Only(platform.slot);

        // A one-way platform must still hold a ghost that has only dipped into it.
        body.one_way_allowance = dip;
        let reach = displacement.abs() + dip;
        body.focus([-reach, reach], reach.length());
        let filter = body.filter();
        body.one_way_allowance = 0.0;

        let (colliders, cache) = body.context.surroundings.colliders_and_cache(mover, &filter);
        let is_free = |position| mover.is_free(position, colliders);
        let limit = size + mover.rounding_reach(body.at);
        // Find the nearest `f32` position within `limit` at which the ghost is free.
        let free = snap(mover, body.at, limit, colliders, Some(cache), &is_free)?;
        // A ghost that is free already stays unrounded.
        if free != to_f32(mover.base + body.at) {
            body.at = free.as_dvec2() - mover.base;
        }
        Some(dip)
    }

    /// Lets the platform at `index` push the body, as the module's docs draw it. Returns false if
    /// the character is crushed. Those before `index` must have had their turn.
    fn push_by(&self, body: &mut Body<'a, '_>, index: usize) -> bool {
        let platform = &self.platforms[index];
        let at = body.at;
        let has_ghost = self.move_to_ghost(body, platform).is_some();
        let is_ghost_passing = body.is_passing();
        let ghost = core::mem::replace(&mut body.at, at);
        // The character was buried in the platform already. The walk deals with that overlap.
        if !has_ghost {
            return true;
        }

        // A character that was dropping through a one-way platform must not be caught again because
        // the platform sank faster. It is taken down with the platform instead.
        let up = body.limits().up;
        let platform_fall = min(self.displacement_with(body, platform).dot(up), 0.0);
        if is_ghost_passing && !self.is_rising && platform_fall < 0.0 && !body.is_passing() {
            self.drag(body, up * platform_fall);
            return true;
        }

        let whole_move = ghost - at;
        self.shove_clear(body, index, ghost) || self.take_along(body, index, at, whole_move)
    }

    /// Moves a body that the platform at `index` has shoved into a wedge straight to its ghost
    /// instead, by `by` from the translation `from`. Returns false, and leaves it in the wedge, if
    /// something is in the way of that too.
    fn take_along(&self, body: &mut Body<'a, '_>, index: usize, from: DVec2, by: DVec2) -> bool {
        let wedged_at = core::mem::replace(&mut body.at, from);
        body.scope = Scope::Without(&self.platforms[index..]);
        body.focus([-by.abs(), by.abs()], by.length());
        let has_room = body.go(by).is_none();
        if !has_room {
            body.at = wedged_at;
        }
        has_room
    }

    /// Shoves the body towards its `ghost` until the platform at `index` is clear of it. Returns
    /// false if it has no room for that.
    fn shove_clear(&self, body: &mut Body<'a, '_>, index: usize, mut ghost: DVec2) -> bool {
        let platform = &self.platforms[index];
        for _ in 0..MAX_SHOVES {
            body.scope = Scope::Only(platform.slot);
            let Some(contact) = slide_ghost(body, &mut ghost) else { return true };
            // The platforms that have had their turn are solid, and the others are not there yet.
            body.scope = Scope::Without(&self.platforms[index..]);
            let has_yielded = shove(body, ghost - body.at);
            body.report(Some(contact.plane));
            if !has_yielded {
                return contact.is_one_way;
            }
            if taxicab(ghost - body.at) <= body.slop() {
                return true;
            }
        }
        body.scope = Scope::Only(platform.slot);
        // The shoves are used up. It is crushed if a solid part of the platform is still in the
        // way.
        slide_ghost(body, &mut ghost).is_none_or(|contact| contact.is_one_way)
    }
}

/// Where a platform stopped a ghost, which is where it pushes the character.
#[derive(Clone, Copy)]
struct GhostContact {
    plane: ContactPlane,
    /// Whether the platform is one-way there. If so it lets through what it cannot push, and never
    /// crushes.
    is_one_way: bool,
}

/// Slides `ghost`, which is a translation, towards the body. If it falls short, returns the first
/// contact on its way. The body stays where it is, and must have only the platform in scope.
fn slide_ghost(body: &mut Body<'_, '_>, ghost: &mut DVec2) -> Option<GhostContact> {
    // The body stands in for the ghost during the slide.
    let target = core::mem::replace(&mut body.at, *ghost);
    let by = target - *ghost;
    let mut first = None;
    body.focus([-by.abs(), by.abs()], by.length());
    body.slide(by, &mut |body, plane, _| {
        first.get_or_insert(GhostContact { plane, is_one_way: body.is_one_way(plane) });
    });
    *ghost = core::mem::replace(&mut body.at, target);

    let falls_short = (*ghost - target).abs().max_element() > GHOST_TOLERANCE * body.slop();
    if falls_short { first } else { None }
}

/// Moves the body until it has gone the whole length of `push` in that direction, and reports what
/// it hits. Returns false if it cannot get that far.
///
/// Unlike a slide, a shove loses nothing at a wall. It goes along the wall for as far as it takes
/// to make up the distance, unless the wall is nearly square to the push. `push` must not be zero.
pub fn shove(body: &mut Body<'_, '_>, push: DVec2) -> bool {
    let start = body.at;
    let length = push.length();
    let direction = push / length;
    body.focus([-push.abs(), push.abs()], length / LEAST_ESCAPE);

    let has_yielded = body.slide_with(push, |body, Stop { plane, .. }, _| {
        body.report(Some(plane));
        let left = length - (body.at - start).dot(direction);
        if left <= body.slop() {
            return Break(true);
        }
        let along = plane.normal.perp();
        // What a unit of distance along the wall gains in the push's direction.
        let gain = along.dot(direction);
        if gain.abs() >= LEAST_ESCAPE { Continue(along * (left / gain)) } else { Break(false) }
    });
    // `None` means that a move went all the way. A slide that stalls gives false.
    has_yielded.unwrap_or(true)
}

// -------------------------------------------------------------------------------------------------
// The geometry of a platform's move
//
// The geometry of a platform's move: how far it takes a point (`PlatformMove`), which platforms
// can reach a character (`platforms_near`), and which point of a character keeps its place on
// ground that turns (`Foothold`).
//
// These are only measures, and move no character.

/// A pushed character slides along a wall only if each unit of the slide gains at least this much
/// in the direction of the push. That is a wall about 15° off square, and a squarer one crushes it.
///
/// So no push moves a character by more than the platform's move divided by this.
pub const LEAST_ESCAPE: f64 = 0.25;

/// The move of a platform that is in the space, and has finite poses. It is the game's [`Platform`]
/// once checked, with the bounds that decide which characters it can reach. Its points are in world
/// space.
#[derive(Clone, Copy, Default)]
pub struct PlatformMove {
    pub slot: u32,
    from: Pose,
    to: Pose,
    /// The box around where it was and where it is.
    pub swept: Rect,
    /// An upper bound on how far any point of it went.
    pub reach: f64,
}

impl PlatformMove {
    /// Checks a platform that the game gave. Returns `None` if its handle is stale, a pose is not
    /// finite, or its shape is invalid.
    #[inline]
    pub fn new(scene: &Scene, &Platform { handle, from, to }: &Platform) -> Option<Self> {
        let is_finite = |pose: Pose| pose.translation().is_finite() && pose.angle().is_finite();
        let slot = scene.find(handle)?;
        if !(is_finite(from) && is_finite(to)) {
            return None;
        }
        let now @ Rect { min: low, max: high } = scene.slot(slot).shape.bounding_rect()?;

        // Take the corners of its box back to where they were. Without a turn, two are enough.
        let corners = [low, high, low.with_x(high.x), low.with_y(high.y)];
        let count = if from.angle() == to.angle() { 2 } else { 4 };
        let mut swept = now;
        let mut reach = 0.0;
        for corner in &corners[..count] {
            let back = displacement(to, from, corner.as_dvec2());
            swept = swept.union(Rect::around(&[to_f32(corner.as_dvec2() + back)]));
            reach = max(taxicab(back), reach);
        }
        Some(Self { slot, from, to, swept, reach })
    }

    /// Returns how far the platform took a point that was at `start` before the move. A ride uses
    /// it to move the character with the platform.
    pub fn displacement_from(&self, start: DVec2) -> DVec2 {
        displacement(self.from, self.to, start)
    }

    /// Returns how far the platform took the point that is at `end` after the move. A contact is
    /// found after the move, so this is what gives the ground's velocity there.
    pub fn displacement_to(&self, end: Point) -> DVec2 {
        -displacement(self.to, self.from, end.as_dvec2())
    }

    /// The platform's turn, as a unit complex number. That is the cosine and sine of the angle from
    /// its old pose to its new one, the form in which [`Foothold::anchor`] takes it.
    pub fn rotation(&self) -> DVec2 {
        let undo_from = self.from.turn(DVec2::X) * DVec2::new(1.0, -1.0);
        self.to.turn(undo_from)
    }

    /// The size of the platform's turn, in radians. It is never negative. It is not wrapped, so it
    /// may be more than a whole turn. Zero means that all points move alike, and otherwise it
    /// bounds how far a ghost dips into the platform.
    pub fn angle_turned(&self) -> f64 {
        (f64::from(self.to.angle()) - f64::from(self.from.angle())).abs()
    }
}

/// Returns how far a world point goes if it is fixed to a shape that moves between two poses.
/// `point` is where it is with the shape at `from`, so swapping the poses takes a point back.
#[inline(never)]
fn displacement(from: Pose, to: Pose, point: DVec2) -> DVec2 {
    let translation = to.translation().as_dvec2() - from.translation().as_dvec2();
    // Without a turn, this spares the rounding of rotating there and back.
    if from.angle() == to.angle() {
        return translation;
    }
    let arm = point - from.translation().as_dvec2();
    let x_axis = from.turn(DVec2::X);
    let local = DVec2::new(x_axis.dot(arm), x_axis.perp_dot(arm));
    translation + to.turn(local) - arm
}

/// Where a character touched the ground at the end of its last step. It decides which point of the
/// character follows ground that turns.
#[derive(Clone, Copy)]
pub struct Foothold {
    /// The contact point, relative to the character's position.
    pub foot: DVec2,
    /// The ground's normal there.
    pub normal: DVec2,
}

/// How well a foothold matches a shape.
struct FootFit {
    /// A length that is zero if the shape's boundary passes through the foot, facing the ground.
    error: f64,
    /// The radius of the shape's part that matches best.
    radius: f64,
}

impl Foothold {
    /// Returns the point of the character that keeps its place on ground that turns by `rotation`,
    /// which is a unit complex number. The point and `shape` are in local space.
    ///
    /// There are two cases:
    ///
    /// - On a seesaw the character stays upright. The anchor is its foot or, if the foot is round,
    ///   the centre of that, so that it does not roll.
    /// - On a planet the game turns the shape with the ground, about its origin. The anchor is then
    ///   the origin, and the foot follows.
    ///
    /// The shape of the last step is not stored, but the foothold is. So the cases are told apart
    /// by whether the shape now fits the foothold better as it was, or turned as the ground has.
    pub fn anchor(self, shape: &Proxy<'_>, rotation: DVec2) -> DVec2 {
        let turned =
            Self { foot: rotation.rotate(self.foot), normal: rotation.rotate(self.normal) };
        let upright = self.fit(shape);
        if turned.fit(shape).error < upright.error {
            DVec2::ZERO
        } else {
            self.foot + self.normal * upright.radius
        }
    }

    /// Returns the best match of this foothold with any part of `shape`. `shape` is the
    /// character's, in local space. [`Self::anchor`] compares two fits to tell whether the game has
    /// turned the shape.
    fn fit(self, shape: &Proxy<'_>) -> FootFit {
        let mut best = FootFit { error: f64::INFINITY, radius: 0.0 };
        let foot = [to_f32(self.foot)];
        search_near(&Proxy::sharp(&foot), DVec2::ZERO, shape, f64::INFINITY, |pair, _| {
            let radius = pair.radius_sum();
            // Moved in by the radius, the foot should be on the part's core, and be as low along
            // the normal as any point of that.
            let moved_in = pair.translated_by(self.normal * radius);
            let off_the_core = moved_in.axis().separation.abs();
            let off_the_bottom = moved_in.along(-self.normal).separation.abs();
            let error = off_the_core + off_the_bottom;
            if error < best.error {
                best = FootFit { error, radius };
                // A part that is further from the foot than this cannot match better.
                return Some(error);
            }
            None
        });
        best
    }
}
