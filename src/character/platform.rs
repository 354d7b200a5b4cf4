//! The geometry of a platform's move: how far it takes a point ([`PlatformMove`]), which platforms
//! can reach a character ([`platforms_near`]), and which point of a character keeps its place on
//! ground that turns ([`Foothold`]).
//!
//! Nothing here moves a character. `ride` does that, with these measures.

use super::Platform;
use crate::composite::{Proxy, search_near};
use crate::math::{Rect, heap_sort, max, round_up, taxicab, to_f32};
use crate::shape::{AsShape, Point, Pose};
use crate::space::{Scene, ShortList};
use glam::DVec2;

/// A pushed character slides along a wall only if each unit of the slide gains at least this much
/// in the direction of the push. That is a wall about 15° off square, and a squarer one crushes it.
///
/// So no push moves a character by more than the platform's move divided by this.
pub const LEAST_ESCAPE: f64 = 0.25;

/// The move of a platform that is in the space, and has finite poses.
#[derive(Clone, Copy, Default)]
pub struct PlatformMove {
    pub slot: u32,
    from: Pose,
    to: Pose,
    /// The box around where it was and where it is.
    pub swept: Rect,
    /// An upper bound on how far any point of it went.
    reach: f64,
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
        let now @ Rect { min: low, max: high } =
            scene.slot(slot).shape.as_shape().bounding_rect()?;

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

    /// Returns how far the platform took a point that was at `start` before the move.
    pub fn displacement_from(&self, start: DVec2) -> DVec2 {
        displacement(self.from, self.to, start)
    }

    /// Returns how far the platform took the point that is at `end` after the move.
    pub fn displacement_to(&self, end: Point) -> DVec2 {
        -displacement(self.to, self.from, end.as_dvec2())
    }

    /// The platform's turn, as a unit complex number.
    pub fn rotation(&self) -> DVec2 {
        let undo_from = self.from.turn(DVec2::X) * DVec2::new(1.0, -1.0);
        self.to.turn(undo_from)
    }

    /// The size of the platform's turn, in radians. It is never negative.
    pub fn angle_turned(&self) -> f64 {
        (f64::from(self.to.angle()) - f64::from(self.from.angle())).abs()
    }
}

/// Returns how far a world point goes if it is fixed to a shape that moves between two poses.
fn displacement(from: Pose, to: Pose, point: DVec2) -> DVec2 {
    let translation = to.translation().as_dvec2() - from.translation().as_dvec2();
    if from.angle() == to.angle() {
        return translation;
    }
    let arm = point - from.translation().as_dvec2();
    let x_axis = from.turn(DVec2::X);
    let local = DVec2::new(x_axis.dot(arm), x_axis.perp_dot(arm));
    translation + to.turn(local) - arm
}

/// Calls its second argument with each platform whose swept box overlaps the first, and maybe more.
pub type PlatformSource<'a> = &'a dyn Fn(Rect, &mut dyn FnMut(PlatformMove));

/// Returns the platforms that a character with the box `body` can meet on its ride, sorted by slot.
///
/// It first looks within the character's own size. A fast platform there may push the character on
/// to others, so the margin grows until it covers the longest push of any platform within it.
pub fn platforms_near(body: Rect, source: PlatformSource<'_>) -> ShortList<PlatformMove> {
    let size = taxicab(body.max.as_dvec2() - body.min.as_dvec2());
    let mut margin = size + body.rounding(Point::ZERO);
    loop {
        let region = body.inflated(round_up(margin));
        let mut near = ShortList::default();
        let mut longest_push = 0.0;
        source(region, &mut |platform| {
            if platform.swept.overlaps(region) {
                near.push(platform);
                longest_push = max(platform.reach / LEAST_ESCAPE, longest_push);
            }
        });
        if longest_push <= margin {
            heap_sort(near.as_mut_slice(), |a, b| a.slot < b.slot);
            return near;
        }
        // At least doubling the margin keeps the rounds few.
        margin = 2.0 * longest_push;
    }
}

/// Where a character touched the ground at the end of its last step.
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
    pub fn anchor(self, shape: Proxy<'_>, rotation: DVec2) -> DVec2 {
        let turned =
            Self { foot: rotation.rotate(self.foot), normal: rotation.rotate(self.normal) };
        let upright = self.fit(shape);
        if turned.fit(shape).error < upright.error {
            DVec2::ZERO
        } else {
            self.foot + self.normal * upright.radius
        }
    }

    /// Returns the best match of this foothold with any part of `shape`.
    fn fit(self, shape: Proxy<'_>) -> FootFit {
        let mut best = FootFit { error: f64::INFINITY, radius: 0.0 };
        let foot = [to_f32(self.foot)];
        search_near(Proxy::sharp(&foot), DVec2::ZERO, &shape, f64::INFINITY, |pair, _| {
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
