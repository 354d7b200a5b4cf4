//! From a place on the surface to an `f32` offset that is free when tested exactly.

use super::way_out::Exit;
use crate::float::{max, ulp, unit};
use crate::shape::{Bounds, Point};
use glam::DVec2;

/// In a narrow wedge a shape must back out much further than it is sunk. This is how many times, at most.
pub const NARROWEST_WEDGE: f64 = 128.0;

/// The first offset that `is_free` accepts, among the nearest to `origin + exit.offset` and some more that
/// are a little further out. `bounds` are those of the shape that it will move.
pub fn round_exit(
    bounds: Bounds,
    origin: DVec2,
    exit: &Exit,
    is_free: &mut dyn FnMut(Point) -> bool,
) -> Option<Point> {
    let (target, [first, second]) = (origin + exit.offset, exit.normals);
    let ulps =
        bounds.extent(target).max(target.abs()).map(|extent| max(ulp(extent), 8.0 * exit.noise));
    // The move that clears both faces by one float step. Rounding the offset and then each vertex takes
    // at most that much away.
    let margin = max(first.abs().dot(ulps), second.abs().dot(ulps));
    let half_angle_sine = (first + second).length() / 2.0;
    let outwards = if half_angle_sine * NARROWEST_WEDGE > 1.0 {
        unit(first + second) * (margin / half_angle_sine)
    } else {
        first * margin
    };
    // An exact fit may need the rounding to be used up, by aiming just under half a step too deep.
    const SHARES: [f64; 7] = [0.0, 0.25, 0.5, -0.24, -0.49, 1.0, 2.0];
    // A third face, as in a shaft, may leave only a step in some other direction.
    const AROUND: [[i8; 2]; 8] =
        [[0, 1], [0, -1], [1, 0], [-1, 0], [1, 1], [-1, 1], [1, -1], [-1, -1]];
    // The end of a face may be barred where the face itself is not.
    let along = first.perp() * (4.0 * ulps.max_element());
    let mut last = Point::NAN;
    for index in 0..SHARES.len() + 2 * AROUND.len() + 2 {
        let step = index.saturating_sub(SHARES.len());
        let nudge = match (SHARES.get(index), step) {
            (Some(&share), _) => outwards * share,
            (None, 16) => outwards + along,
            (None, 17) => outwards - along,
            _ => DVec2::from(AROUND[step % 8].map(f64::from)) * ulps * (1 + step / 8) as f64,
        };
        let offset = (target + nudge).as_vec2();
        if offset != last && is_free(offset) {
            return Some(offset);
        }
        last = offset;
    }
    None
}
