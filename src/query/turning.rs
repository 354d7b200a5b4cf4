//! The cast of a shape that turns as it moves.
//!
//! It has no filter to inline, so only the decision that the [parent module](super) describes is
//! compiled into the caller.

use crate::convex::{self, Hit, Turn};
use crate::shape::{AsShape, Pose, ShapeRef};

/// When the shape `local` first touches `b`, as it moves and turns from the pose `from` at `t = 0`
/// to the pose `to` at `t = 1`. Use it for a sword, a flipper or a door.
///
/// The translation and the angle change evenly, by several turns if the angles say so.
///
/// It never misses: the hit is never later than the first touch. At the hit, the gap is at most
/// 512 × `f32::EPSILON` × (largest coordinate + radius), so a pass that comes that near may count
/// as a hit. A shape that has stopped there can move away again.
///
/// Shapes that touch at the start hit at `t == 0`, as in [`sweep`](crate::sweep). It allocates only
/// if `local` has many parts.
///
/// ```
/// use graze2d::{Pose, Segment, sweep_turning};
///
/// let sword = Segment::new([1.0, 0.0], [9.0, 0.0]);
/// let rope = Segment::new([0.0, 5.0], [0.0, 20.0]);
/// let half_turn = Pose::new([0.0, 0.0], std::f32::consts::PI);
/// let hit = sweep_turning(&sword, Pose::IDENTITY, half_turn, &rope).unwrap();
/// assert!((0.4999..=0.5).contains(&hit.t) && hit.normal.x > 0.99);
/// ```
#[inline]
#[must_use]
#[doc(alias = "cast_shapes_nonlinear", alias = "time_of_impact", alias = "swing")]
pub fn sweep_turning(
    local: &(impl AsShape + ?Sized),
    from: Pose,
    to: Pose,
    b: &(impl AsShape + ?Sized),
) -> Option<Hit> {
    decide(&local.as_shape(), from, to, &b.as_shape())
}

/// Sends two plain shapes to the convex turning cast, and any other pair to the one on parts. It is
/// `None` if a pose is invalid.
///
/// The other queries send a small convex polygon to the convex code too. Here that code tests
/// `local` at its first pose as a plain shape, which a polygon may have too many vertices to be.
#[inline(always)]
fn decide(local: &ShapeRef<'_>, from: Pose, to: Pose, b: &ShapeRef<'_>) -> Option<Hit> {
    let turn = &Turn::between(from, to)?;
    #[cfg(feature = "composite")]
    if !(local.is_plain() && b.is_plain()) {
        return crate::composite::sweep_turning(local, turn, b);
    }
    convex::sweep_turning(local, turn, b)
}
