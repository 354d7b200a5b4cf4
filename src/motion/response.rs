//! What a user tells a move, and what it tells them.

use crate::shape::Point;
use glam::Vec2;

/// What a mover does about a shape that it meets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Response {
    /// Go through it, for the rest of this move: a trigger, or a one-way platform from below.
    Pass,
    /// Lose the speed into it, and go on along it.
    Slide,
    /// Leave with this share of the speed into it: 1 is elastic. 0, less, or NaN is a slide.
    Bounce(f32),
    /// Stop on it.
    Stick,
    /// Go through this edge of a [`Polygon`](crate::Polygon) or [`Polyline`](crate::Polyline) only, or this
    /// child of a [`Compound`](crate::Compound) or cell of a [`TileGrid`](crate::TileGrid), for the rest of
    /// this move. A polygon's other edges still block, as lines. For any other shape it is `Pass`.
    PassPart,
    /// Bounce off a surface that moves, such as a paddle. It also applies to an overlap at the start,
    /// which is what a paddle that has moved into the ball leaves. A shape adds its velocity once in a move, and later
    /// bounces off it are plain ones.
    BounceOff {
        /// The share of the speed towards each other with which they part. Less than 0, or NaN, is 0.
        share: f32,
        /// The surface's own. If that is not finite, it stands still.
        velocity: Vec2,
    },
}

/// The outcome of [`Space::move_shape`](crate::Space::move_shape).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moved {
    /// Where the mover is now. Keep it as it is: adding a difference would round again.
    pub position: Point,
    /// The velocity after every slide and bounce.
    pub velocity: Vec2,
    /// It began inside blockers with no short way out, as when it is crushed. It has not moved, and
    /// its velocity is zero.
    pub stuck: bool,
}
