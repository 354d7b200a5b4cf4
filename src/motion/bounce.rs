//! The velocity after a bounce.

use super::response::Response;
use crate::float::{max, min};
use crate::shape::PartId;
use crate::short_list::ShortList;
use glam::DVec2;

/// The slots of the shapes that have added their own velocity in this move.
///
/// A paddle stands still during a move, whatever velocity it claims. A ball that is pinched against it hits it again and
/// again, and would gain that velocity each time.
#[derive(Default)]
pub struct Paddles(ShortList<u32>);

impl Paddles {
    /// The velocity after a bounce off a part with a normal, or `None` if the response is not a bounce.
    pub fn bounce(
        &mut self,
        velocity: DVec2,
        normal: DVec2,
        part: PartId,
        response: Response,
    ) -> Option<DVec2> {
        let (restitution, wall) = match response {
            Response::Bounce(share) if share > 0.0 => (share, DVec2::ZERO),
            Response::BounceOff { share, velocity } => {
                let counts = velocity.is_finite() && !self.0.as_slice().contains(&part.shape);
                (max(share, 0.0), if counts { velocity.as_dvec2() } else { DVec2::ZERO })
            }
            _ => return None,
        };
        let closing = max(normal.dot(wall - velocity), 0.0);
        if closing > 0.0 && wall != DVec2::ZERO {
            self.0.push(part.shape);
        }
        let bounced = velocity + normal * (closing * (1.0 + f64::from(min(restitution, f32::MAX))));
        Some(bounced.map(|speed| min(max(speed, f32::MIN.into()), f32::MAX.into())))
    }
}
