//! Moves a shape through a space, sliding, bouncing or sticking at what it meets.
//!
//! A mover snags when rounding lets it sink a hair into one tile and so run into the side of the
//! next. The cure is to keep the two concerns apart:
//!
//! 1. `travel` follows the motion in `f64`, with the shape unrounded. `block` says what stands in
//!    the way, and lets pass whatever is only grazed by less than the rounding of `f32`.
//! 2. `depenetrate` then finds the nearest `f32` position at which the rounded shape, tested exactly,
//!    penetrates no blocker. It also pushes out of an overlap at the start.

mod block;
mod depenetrate;
mod mover;
mod travel;

use crate::broad::{Handle, Space};
use crate::query::Hit;
use crate::shape::{AsShape, Point, point};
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
}

/// The outcome of [`Space::move_shape`].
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

impl<T> Space<T> {
    /// Moves the shape `local.translated(position)` by `velocity * dt`, and asks `respond` what to
    /// do about each shape in `mask` that it runs into or starts inside. The space is not changed.
    ///
    /// If the mover penetrates no blocker at the start, it penetrates none at the end and has
    /// crossed none. Touching never blocks motion along or away from a surface, and the seams
    /// between flush shapes are not felt. An overlap at the start is pushed out the short way, or
    /// reported as [`stuck`](Moved::stuck).
    ///
    /// In a [`Hit`], `t` is the share of `dt` gone by, and `depth` is above 0 only for an overlap at
    /// the start. After 256 hits the rest of `dt` is dropped. A concave `local` moves as its convex
    /// hull. With an invalid shape, a number that is not finite or a negative `dt`, the position
    /// and velocity come back unchanged.
    ///
    /// ```
    /// use graze2d::{Aabb, Response, Space, point};
    ///
    /// let mut level = Space::new();
    /// for x in 0..8 {
    ///     level.insert(Aabb::from_min_size([16.0 * x as f32, -16.0], [16.0, 16.0]), 1, ());
    /// }
    /// let body = Aabb::from_corners([-6.0, 0.0], [6.0, 24.0]);
    ///
    /// let mut on_ground = false;
    /// let moved = level.move_shape(&body, [8.0, 5.0], [60.0, -40.0], 1.0, 1, |_, hit| {
    ///     on_ground |= hit.normal.y > 0.7;
    ///     Response::Slide
    /// });
    /// assert!(on_ground);
    /// assert_eq!((moved.position, moved.velocity), (point([68.0, 0.0]), point([60.0, 0.0])));
    /// ```
    #[doc(alias = "move_and_slide", alias = "character_controller", alias = "collide_and_slide")]
    pub fn move_shape(
        &self,
        local: &impl AsShape,
        position: impl Into<[f32; 2]>,
        velocity: impl Into<[f32; 2]>,
        dt: f32,
        mask: u64,
        mut respond: impl FnMut(Handle, &Hit) -> Response,
    ) -> Moved {
        let start = Moved { position: point(position), velocity: point(velocity), stuck: false };
        mover::run(&self.scene, local.as_shape(), start, dt, mask, &mut respond).unwrap_or(start)
    }
}
