use crate::convex;
use crate::convex::{Hit, Turn};
use crate::shape::{AsShape, Pose};

/// When `local`, moving and turning from the pose `from` at `t = 0` to `to` at `t = 1`, first touches `b`:
/// a sword, a flipper or a door.
///
/// The translation and the angle change evenly, by several turns if the angles say so. It never misses: the hit is
/// never later than the first touch. There the gap is at most 512 × `f32::EPSILON` × (largest coordinate + radius),
/// so a pass that near may count. A shape that has stopped there can move away again. Shapes that start touching hit at `t == 0`, as in [`sweep`](super::sweep). It
/// allocates only for a `local` of many parts.
///
/// ```
/// use graze2d::{Pose, Segment, sweep_turning};
///
/// let (sword, rope) = (Segment::new([1.0, 0.0], [9.0, 0.0]), Segment::new([0.0, 5.0], [0.0, 20.0]));
/// let hit = sweep_turning(&sword, Pose::IDENTITY, Pose::new([0.0, 0.0], std::f32::consts::PI), &rope).unwrap();
/// assert!((0.4999..=0.5).contains(&hit.t) && hit.normal.x > 0.99);
/// ```
#[inline]
#[must_use]
#[doc(alias = "cast_shapes_nonlinear", alias = "time_of_impact", alias = "swing")]
pub fn sweep_turning(local: &impl AsShape, from: Pose, to: Pose, b: &impl AsShape) -> Option<Hit> {
    let (local, b) = (&local.as_shape(), &b.as_shape());
    let turn = &Turn::between(from, to)?;
    #[cfg(feature = "composite")]
    if !(local.is_plain() && b.is_plain()) {
        return crate::composite::sweep_turning(local, turn, b);
    }
    convex::sweep_turning(local, turn, b)
}
