//! A character controller. A `step` is a `ride` on the `platforms` that moved, and then a `walk`. Both make straight
//! moves of its `body`, among the obstacles that `filter` lets count. A `crowd` takes turns at the same two.
//!
//! What a game tells a character about the shapes around it.

mod body;
mod crowd;
mod filter;
mod ground;
mod ride;
mod step;
mod walk;

use crate::convex::Hit;
use crate::shape::{Point, Pose, Shape, point};
use crate::space::{Handle, Space};
use glam::Vec2;
use step::{Met, Touch};

/// A player or an enemy that runs over slopes, steps and moving platforms, with no margin or snap length to tune.
///
/// Your game owns the velocity: it adds gravity, sets the run and starts a jump. [`step`](Self::step) then moves
/// the character, and says what it stands on. It is plain data, so a copy replays bit for bit.
///
/// ```
/// use graze2d::{Aabb, Capsule, Character, Space, Surface};
///
/// let mut level = Space::new();
/// level.insert(Aabb::from_corners([-99.0, -16.0], [999.0, 0.0]), 1, "floor");
/// level.insert(Aabb::from_corners([50.0, 0.0], [999.0, 3.0]), 1, "kerb");
/// let mut hero = Character::new(Capsule::new([0.0, 6.0], [0.0, 18.0], 6.0), [0.0, 5.0]);
/// hero.step_height = 4.0;
///
/// let dt = 1.0 / 60.0;
/// for _ in 0..60 {
///     hero.velocity.x = 120.0;
///     hero.velocity.y -= 900.0 * dt;
///     hero.step(&level, dt, 1, &[], |_, _| Surface::Solid);
/// }
/// assert_eq!((level[hero.ground().unwrap().0], hero.position.y), ("kerb", 3.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[non_exhaustive]
#[doc(alias = "CharacterBody2D", alias = "KinematicCharacterController", alias = "player")]
pub struct Character {
    /// About its own origin. It may be of any kind, and a step does not turn it.
    pub shape: Shape,
    /// Where that origin is.
    pub position: Point,
    /// Its own, without that of the platform under it.
    pub velocity: Vec2,
    /// Against gravity, of any length, and free to change: +y at first. Zero is for a top-down game, in which
    /// everything is a solid wall.
    pub up: Vec2,
    /// The steepest ground, in radians: 0.8 at first, so that 45° is ground.
    pub max_slope: f32,
    /// The highest step that it walks up and down: 0 at first.
    pub step_height: f32,
    /// How far a jump may be moved sideways to get past the corner of a ceiling: 0 at first.
    pub corner_nudge: f32,
    met: Met,
}

impl Character {
    /// One that is at rest, in the air.
    pub fn new(shape: impl Into<Shape>, position: impl Into<[f32; 2]>) -> Self {
        Self {
            shape: shape.into(),
            position: point(position),
            velocity: Vec2::ZERO,
            up: Vec2::Y,
            max_slope: 0.8,
            step_height: 0.0,
            corner_nudge: 0.0,
            met: Met::default(),
        }
    }

    /// Lets the platforms that `moved` carry and push the character, and then moves it by `velocity * dt` among the
    /// shapes in `mask`.
    ///
    /// On the ground it runs along that, at the part of its velocity that is across `up`, and stays on it until
    /// the velocity points up. The velocity loses its run into a wall, its rise into a ceiling and, on the ground,
    /// its part along `up`. Nothing adds to it.
    ///
    /// `surface` only classifies. It may be asked more than once, and about parts that are never met.
    ///
    /// With an invalid shape, a number that is not finite or a negative `dt`, nothing changes. A convex shape of up to
    /// 16 vertices allocates nothing, unless it starts inside more than eight solid things or has more than eight platforms or 160 shapes near.
    #[doc(alias = "move_and_slide")]
    pub fn step<T>(
        &mut self,
        space: &Space<T>,
        dt: f32,
        mask: u64,
        moved: &[Platform],
        mut surface: impl FnMut(Handle, &Hit) -> Surface,
    ) {
        self.run(&space.scene, dt, mask, moved, &mut surface, None);
    }

    /// [`step`](Self::step), with a closure that hears of what is really met: what stops or holds the character, and
    /// each thing that it goes through for [`Surface::Pass`]. A hit's `t` is 0.
    ///
    /// ```
    /// use graze2d::{Character, Circle, Space, Surface};
    ///
    /// let mut level = Space::new();
    /// let coin = level.insert(Circle::new([50.0, 0.0], 2.0), 1, ());
    /// let (mut hero, mut taken) = (Character::new(Circle::new([0.0, 0.0], 5.0), [0.0, 0.0]), Vec::new());
    /// hero.velocity.x = 100.0;
    /// hero.step_with(&level, 1.0, 1, &[], |_, _| Surface::Pass, |handle, _| taken.push(handle));
    /// assert_eq!(taken, [coin]);
    /// ```
    pub fn step_with<T>(
        &mut self,
        space: &Space<T>,
        dt: f32,
        mask: u64,
        moved: &[Platform],
        mut surface: impl FnMut(Handle, &Hit) -> Surface,
        mut meet: impl FnMut(Handle, &Hit),
    ) {
        self.run(&space.scene, dt, mask, moved, &mut surface, Some(&mut meet));
    }

    /// What it stood on at the end of the last step.
    pub fn ground(&self) -> Option<(Handle, Hit)> {
        self.met.ground.map(Touch::hit)
    }

    /// The last wall that it ran into or slid down in that step.
    pub fn wall(&self) -> Option<(Handle, Hit)> {
        self.met.wall.map(Touch::hit)
    }

    /// The ceiling that it hit in that step.
    pub fn ceiling(&self) -> Option<(Handle, Hit)> {
        self.met.ceiling.map(Touch::hit)
    }

    /// Whether a platform pushed it where it could not go, or it is inside something with no short way out.
    pub fn is_crushed(&self) -> bool {
        self.met.is_crushed
    }

    /// The velocity of the ground under its foot, for a jump to inherit. Zero in the air.
    pub fn ground_velocity(&self) -> Vec2 {
        self.met.ground_velocity
    }
}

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
