//! Which point of a character keeps its place on ground that turns.
//!
//! On a seesaw the character stays upright, so only one point of it can keep its place. That is its foot or, if the foot
//! is round, the centre of that, so that it does not roll. On a planet the game turns the character's shape with the
//! ground, about its origin. Then the origin must keep its place, and the rest follows.
//!
//! The shape that it had in the last step is not stored, but where that touched the ground is. So the two cases are told
//! apart by whether the shape's foot is still there, or has turned as the ground has.

use crate::float::narrow;
use crate::query::composite::search_near;
use crate::shape::Proxy;
use glam::DVec2;

/// Where a character touched the ground in its last step.
#[derive(Clone, Copy)]
pub struct Foothold {
    /// From the character's position.
    pub foot: DVec2,
    /// The ground's, there.
    pub normal: DVec2,
}

/// How a foothold suits a shape.
struct Fit {
    /// Zero if the shape's surface passes through the foot, facing the ground.
    error: f64,
    /// The radius of the shape's part there.
    radius: f64,
}

impl Foothold {
    /// The point of a shape, from its position, that ground carries when it turns by a `rotation`, as a unit complex number.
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

    fn fit(self, shape: Proxy<'_>) -> Fit {
        let mut best = Fit { error: f64::INFINITY, radius: 0.0 };
        let foot = [narrow(self.foot)];
        search_near(Proxy::sharp(&foot), DVec2::ZERO, &shape, f64::INFINITY, &mut |pair, _| {
            let radius = pair.radius_sum();
            // Moved in by the radius, the foot should be on the part's core, and as low as any of that.
            let core = pair.shifted(self.normal * radius);
            let error = core.axis().separation.abs() + core.along(-self.normal).separation.abs();
            (error < best.error).then(|| {
                best = Fit { error, radius };
                error
            })
        });
        best
    }
}
