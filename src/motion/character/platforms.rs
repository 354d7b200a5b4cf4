//! Which of the platforms that moved can matter to a character.

use super::surface::Platform;
use crate::broad::Scene;
use crate::float::{heap_sort, max, narrow, round_up, taxicab};
use crate::shape::{AsShape, Point, Pose};
use crate::short_list::ShortList;
use crate::tree::Rect;
use glam::DVec2;

/// A push slides along a wall only if at least this share of the slide is away from the platform.
pub const LEAST_ESCAPE: f64 = 0.25;

/// A platform that is in the space and has finite poses.
#[derive(Clone, Copy, Default)]
pub struct Moving {
    pub slot: u32,
    from: Pose,
    to: Pose,
    /// The box around where it was and where it is.
    pub swept: Rect,
    /// At least how far any point of it went.
    reach: f64,
}

/// Gives the platforms whose boxes overlap one, and maybe more.
pub type Source<'a> = &'a dyn Fn(Rect, &mut dyn FnMut(Moving));

impl Moving {
    #[inline]
    pub fn new(scene: &Scene, &Platform { handle, from, to }: &Platform) -> Option<Self> {
        let is_finite = |pose: Pose| pose.translation().is_finite() && pose.angle().is_finite();
        let slot = scene.find(handle).filter(|_| is_finite(from) && is_finite(to))?;
        let now @ Rect { min, max: high } = scene.slot(slot).shape.as_shape().outer_rect()?;
        let (mut swept, mut reach) = (now, 0.0);
        let corners = [min, high, min.with_x(high.x), min.with_y(high.y)];
        for corner in &corners[..if from.angle() == to.angle() { 2 } else { 4 }] {
            let back = displacement(to, from, corner.as_dvec2());
            swept = swept.union(Rect::around(&[narrow(corner.as_dvec2() + back)]));
            reach = max(taxicab(back), reach);
        }
        Some(Self { slot, from, to, swept, reach })
    }

    /// How far a point goes if it is fixed to the platform.
    pub fn carries(&self, point: DVec2) -> DVec2 {
        displacement(self.from, self.to, point)
    }

    /// How far the point of it that is now at a place has come.
    pub fn brought(&self, point: Point) -> DVec2 {
        -displacement(self.to, self.from, point.as_dvec2())
    }

    /// Its turn, as a unit complex number.
    pub fn rotation(&self) -> DVec2 {
        self.to.turn(self.from.turn(DVec2::X) * DVec2::new(1.0, -1.0))
    }

    pub fn turn(&self) -> f64 {
        (f64::from(self.to.angle()) - f64::from(self.from.angle())).abs()
    }
}

fn displacement(from: Pose, to: Pose, point: DVec2) -> DVec2 {
    let step = to.translation().as_dvec2() - from.translation().as_dvec2();
    if from.angle() == to.angle() {
        return step;
    }
    let (arm, x_axis) = (point - from.translation().as_dvec2(), from.turn(DVec2::X));
    step + to.turn(DVec2::new(x_axis.dot(arm), x_axis.perp_dot(arm))) - arm
}

/// The platforms that a body can meet on its ride, in the order of their slots.
pub fn near(body: Rect, source: Source<'_>) -> ShortList<Moving> {
    let mut margin =
        taxicab(body.max.as_dvec2() - body.min.as_dvec2()) + body.rounding(Point::ZERO);
    loop {
        let (mut list, mut reach) = (ShortList::default(), 0.0);
        let region = body.inflated(round_up(margin));
        source(region, &mut |moving| {
            if moving.swept.overlaps(region) {
                list.push(moving);
                reach = max(moving.reach / LEAST_ESCAPE, reach);
            }
        });
        if reach <= margin {
            heap_sort(list.as_mut_slice(), |a, b| a.slot < b.slot);
            return list;
        }
        // A fast one may take it to others.
        margin = 2.0 * reach;
    }
}
