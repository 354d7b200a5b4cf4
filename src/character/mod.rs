//! A kinematic character controller.
//!
//! One step has two halves. In the *ride*, the platforms that have moved carry and push the
//! character. In the *walk*, it makes its own motion. Both are built from straight casts in `f64`,
//! and both end by rounding to an `f32` position, as a move of `move_shape` does.
//!
//! The motion is split along `up`. The *run* is the part across `up`, and the *rise* is the part
//! along it, which is negative in a fall.
//!
//! | File | Job |
//! |---|---|
//! | `mod.rs` | the public types |
//! | [`step`] | one step from the call to the result, and the contacts that are stored after it |
//! | [`easy_step`] | the proofs that spare a step in the air or on level ground all the rest |
//! | [`nearby`] | which of the platforms can meet the character |
//! | [`ride`] | the first half: being carried and pushed |
//! | [`walk`] | the second half: along the ground, up steps, and through the air |
//! | [`ground`] | the slope limits, what holds a character up, and which ground carries it |
//! | [`body`] | the character during a step, and the straight moves that it can make |
//! | [`classify`] | calling the game's closure, and which colliders a search then sees |
//! | [`one_way`] | whether a one-way collider holds the character |
//! | [`company`] | what one step knows of the other characters of a crowd |
//! | [`crowd`] | `Space::step_all`, in which many characters take turns at the same two halves |

mod body;
mod classify;
mod company;
mod crowd;
mod easy_step;
mod ground;
mod nearby;
mod one_way;
mod ride;
mod step;
mod walk;

use crate::convex::Hit;
use crate::shape::{Point, Pose, Shape, point};
use crate::space::{Handle, Space};
use glam::Vec2;
use step::{Contacts, StoredContact};

/// A player or an enemy that runs over slopes, steps and moving platforms, with no margin or snap
/// length to tune.
///
/// Your game owns the velocity: it adds gravity, sets the horizontal speed and starts a jump.
/// [`step`](Self::step) then moves the character, and records what it stands on. A character is
/// plain data, so a copy replays bit for bit.
///
/// This needs the `space` feature.
///
/// ```
/// use graze2d::{Aabb, Capsule, Character, Space, Surface};
///
/// const WALLS: u64 = 1;
/// let mut level = Space::new();
/// level.insert(Aabb::from_corners([-99.0, -16.0], [999.0, 0.0]), WALLS, "floor");
/// level.insert(Aabb::from_corners([50.0, 0.0], [999.0, 3.0]), WALLS, "kerb");
/// let mut hero = Character::new(Capsule::new([0.0, 6.0], [0.0, 18.0], 6.0), [0.0, 5.0]);
/// hero.step_height = 4.0;
///
/// let dt = 1.0 / 60.0;
/// let moved_platforms = [];
/// for _ in 0..60 {
///     hero.velocity.x = 120.0;
///     hero.velocity.y -= 900.0 * dt;
///     hero.step(&level, dt, WALLS, &moved_platforms, |_, _| Surface::Solid);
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
    /// The character's shape, about its own origin. It may be of any kind, and a step does not turn
    /// it.
    pub shape: Shape,
    /// Where the shape's origin is.
    pub position: Point,
    /// The character's own velocity, without that of the platform under it.
    pub velocity: Vec2,
    /// The direction against gravity: +y at first. It may have any length, and may change between
    /// steps. Zero is for a top-down game, in which everything is a solid wall.
    pub up: Vec2,
    /// The angle of the steepest ground, in radians: 0.8 at first, so that 45° is ground.
    pub max_slope: f32,
    /// The height of the highest step that it walks up and down: 0 at first.
    pub step_height: f32,
    /// How far a jump may be moved sideways to get past the corner of a ceiling: 0 at first.
    pub corner_nudge: f32,
    #[cfg_attr(feature = "serde", serde(rename = "met"))]
    contacts: Contacts,
}

impl Character {
    /// A little over 45°, in radians.
    const DEFAULT_MAX_SLOPE: f32 = 0.8;

    /// Makes a character that is at rest, in the air. `shape` is in local space, and `position` is
    /// where its origin goes. Nothing is checked until a step.
    pub fn new(shape: impl Into<Shape>, position: impl Into<[f32; 2]>) -> Self {
        Self {
            shape: shape.into(),
            position: point(position),
            velocity: Vec2::ZERO,
            up: Vec2::Y,
            max_slope: Self::DEFAULT_MAX_SLOPE,
            step_height: 0.0,
            corner_nudge: 0.0,
            contacts: Contacts::default(),
        }
    }

    /// Lets the platforms that `moved` carry and push the character, and then moves it by
    /// `velocity * dt` among the shapes in `mask`.
    ///
    /// A character on the ground runs along it, at the speed of its velocity across `up`, and stays
    /// on it until the velocity points up. Nothing adds to the velocity. It loses its part across
    /// `up` when that goes into a wall, and its part along `up` at a ceiling and on the ground.
    ///
    /// A shape is in `mask` if its layers share a bit with it. `surface` says whether such a shape,
    /// or the part of it that the hit names, blocks the character. It only classifies: it may be
    /// called more than once for one part, and for parts that the character never meets.
    ///
    /// With an invalid shape, a number that is not finite or a negative `dt`, nothing changes.
    ///
    /// A convex shape of up to 16 vertices allocates nothing, unless it starts inside more than
    /// eight solid things, or has more than eight platforms or 160 shapes near.
    #[doc(alias = "move_and_slide")]
    pub fn step<T>(
        &mut self,
        space: &Space<T>,
        dt: f32,
        mask: u64,
        moved: &[Platform],
        mut surface: impl FnMut(Handle, &Hit) -> Surface,
    ) {
        self.step_in_scene(&space.scene, dt, mask, moved, &mut surface, None);
    }

    /// Like [`step`](Self::step), and calls `meet` with what the character really meets: what stops
    /// it or holds it up, and each [`Surface::Pass`] that it goes through. A hit's `t` is 0.
    ///
    /// ```
    /// use graze2d::{Character, Circle, Space, Surface};
    ///
    /// const COINS: u64 = 1;
    /// let mut level = Space::new();
    /// let coin = level.insert(Circle::new([50.0, 0.0], 2.0), COINS, ());
    /// let mut hero = Character::new(Circle::new([0.0, 0.0], 5.0), [0.0, 0.0]);
    /// hero.velocity.x = 100.0;
    ///
    /// let (dt, moved) = (1.0, []);
    /// let mut taken = Vec::new();
    /// hero.step_with(&level, dt, COINS, &moved, |_, _| Surface::Pass, |met, _| taken.push(met));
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
        self.step_in_scene(&space.scene, dt, mask, moved, &mut surface, Some(&mut meet));
    }

    /// Returns what the character stood on at the end of the last step. It is `None` in the air,
    /// and before the first step, so it tells a game whether the character may jump.
    ///
    /// Here, as for a wall or a ceiling, the hit's point is in world space, and its `t` is 0.
    pub fn ground(&self) -> Option<(Handle, Hit)> {
        self.contacts.ground.map(StoredContact::hit)
    }

    /// Returns the last wall that the character ran into or slid down in the last step. A game can
    /// start a wall jump from it. It comes only from motion, so a character that stands still
    /// beside a wall has none.
    pub fn wall(&self) -> Option<(Handle, Hit)> {
        self.contacts.wall.map(StoredContact::hit)
    }

    /// Returns the ceiling that the character hit in the last step. A game can use it to break a
    /// block from below.
    pub fn ceiling(&self) -> Option<(Handle, Hit)> {
        self.contacts.ceiling.map(StoredContact::hit)
    }

    /// Whether a platform pushed the character where it could not go in the last step, or it is
    /// inside something and no short push frees it. The step has then set its velocity to zero, and
    /// what becomes of it is up to the game.
    pub fn is_crushed(&self) -> bool {
        self.contacts.is_crushed
    }

    /// Returns the velocity of the ground under the character's foot, for a jump to inherit. It is
    /// zero in the air. It is also zero unless the ground was a [`Platform`] of the last step, or
    /// another character of the same [`Space::step_all`].
    pub fn ground_velocity(&self) -> Vec2 {
        self.contacts.ground_velocity
    }
}

/// What a shape, or one edge, child or cell of it, is to a [`Character`].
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
    /// It holds only what comes from above. Return `Pass` for one step to drop through.
    OneWay,
    /// It does not block: a coin, a trigger, or the character's own shape.
    Pass,
    /// Another character of the same [`Space::step_all`], which gives way when this one runs into
    /// it. For anything else it means `Solid`.
    Push,
    /// Another character of the same [`Space::step_all`], which this one may overlap a little, and
    /// is eased out of. It suits a horde. For anything else it means `Solid`.
    Soft,
}

/// A shape of the space that has moved since the character's last step. A space knows only where
/// its shapes are now, so a step needs a list of these to carry and push the character.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Platform {
    /// The shape that moved. A stale handle is ignored.
    pub handle: Handle,
    /// The pose that it had.
    pub from: Pose,
    /// The pose that it has now, in the space.
    pub to: Pose,
}

impl Platform {
    /// Describes the move of a shape, which must already be at `to` in the space. Nothing is
    /// checked here: a step ignores a platform whose poses are not finite.
    #[must_use]
    pub fn new(handle: Handle, from: Pose, to: Pose) -> Self {
        Self { handle, from, to }
    }
}
