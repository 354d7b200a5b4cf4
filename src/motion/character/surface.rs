//! What a game tells a character about the shapes around it.

use crate::broad::Handle;
use crate::shape::Pose;

/// What a shape, or one edge, child or cell of it, is to a [`Character`](super::Character).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Surface {
    // Binary formats store a variant's position, so new ones go at the end.
    /// It blocks from every side.
    Solid,
    /// It holds only what comes from above. Answer `Pass` for one step to drop through.
    OneWay,
    /// It does not block: a coin, a trigger, or the character's own shape.
    Pass,
    /// Another character of the same [`Space::step_all`](crate::Space::step_all), which gives way to a run. For anything
    /// else it means `Solid`.
    Push,
}

/// A shape of the space that has moved since the character's last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Platform {
    /// Which shape. A stale handle is ignored.
    pub handle: Handle,
    /// The pose that it had.
    pub from: Pose,
    /// The pose that it has now, in the space.
    pub to: Pose,
}

impl Platform {
    /// The move of a shape that is already at `to` in the space.
    #[must_use]
    pub fn new(handle: Handle, from: Pose, to: Pose) -> Self {
        Self { handle, from, to }
    }
}
