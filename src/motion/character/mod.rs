//! A character controller. `ride` deals with the platforms that moved, and `walk` with its own motion. Both
//! make straight moves of its `body`, among the obstacles that `filter` lets count.

mod body;
mod filter;
mod gait;
mod ride;
mod surface;
mod walk;

use super::mover::Mover;
use super::start::{Start, start};
use super::surroundings::Surroundings;
use crate::broad::{Handle, Scene, Space};
use crate::float::{max, min, narrow, sqrt};
use crate::query::Hit;
use crate::query::surface::{Gathered, Wall};
use crate::shape::{AsShape, Point, Shape, point};
use body::{Body, Context};
use core::cell::RefCell;
use filter::Classifier;
use gait::Gait;
use glam::{DVec2, Vec2};
pub use surface::{Platform, Surface};
use walk::Walk;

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
    /// About its own origin. It does not turn, and a concave one acts as its hull.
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

/// What the last step found.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
struct Met {
    ground: Option<Touch>,
    wall: Option<Touch>,
    ceiling: Option<Touch>,
    /// Where it touches the ground, from its position.
    foot: Vec2,
    ground_velocity: Vec2,
    is_crushed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
struct Touch {
    handle: Handle,
    point: Point,
    normal: Vec2,
    edge: Option<usize>,
    part: Option<usize>,
}

impl Touch {
    fn hit(self) -> (Handle, Hit) {
        (
            self.handle,
            Hit { edge: self.edge, part: self.part, ..Hit::new(0.0, self.point, self.normal) },
        )
    }
}

type Classify<'a> = &'a mut dyn FnMut(Handle, &Hit) -> Surface;
type Listen<'a> = &'a mut dyn FnMut(Handle, &Hit);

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
    /// 16 vertices allocates nothing, unless it starts inside more than eight solid things.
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

    fn run(
        &mut self,
        scene: &Scene,
        dt: f32,
        mask: u64,
        moved: &[Platform],
        classify: Classify<'_>,
        mut listen: Option<Listen<'_>>,
    ) {
        let numbers = [dt, self.max_slope, self.step_height, self.corner_nudge];
        let vectors = [self.position, self.velocity, self.up];
        if !(numbers.iter().all(|number| number.is_finite())
            && vectors.iter().all(|vector| vector.is_finite())
            && dt >= 0.0)
        {
            return;
        }
        let up = self.up.as_dvec2();
        let (sin, cos) = libm::sincos(min(max(self.max_slope.into(), 0.0), Gait::STEEPEST));
        let gait = Gait {
            up: if up == DVec2::ZERO { up } else { up / sqrt(up.dot(up)) },
            least_rise: cos - Gait::LEEWAY,
            gradient: sin / cos,
            step_height: max(self.step_height, 0.0).into(),
            nudge: max(self.corner_nudge, 0.0).into(),
        };
        let classify = RefCell::new(classify);
        let classify = |handle, hit: &Hit| classify.borrow_mut()(handle, hit);
        let gathered = &mut Gathered::default();
        let context = &mut Context {
            around: Surroundings::new(scene, mask, gathered),
            classifier: &Classifier::new(scene, &classify),
            gait: &gait,
            listen: listen.as_mut().map(|listen| &mut **listen as Listen<'_>),
            heard: [None; 8],
            has_begun: false,
        };
        let stepped = Mover::with(&self.shape.as_shape(), &mut |mover| {
            self.stepped(mover, context, dt.into(), moved)
        });
        (self.position, self.velocity, self.met) =
            stepped.unwrap_or((self.position, self.velocity, self.met));
    }

    fn stepped(
        &self,
        mover: Mover<'_>,
        context: &mut Context<'_>,
        dt: f64,
        moved: &[Platform],
    ) -> Option<(Point, Vec2, Met)> {
        let (velocity, scene, gait) =
            (self.velocity.as_dvec2(), context.around.scene, *context.gait);
        let stood = self.met.ground.filter(|ground| scene.find(ground.handle).is_some());
        let crushed =
            |position| Some((position, Vec2::ZERO, Met { is_crushed: true, ..Met::default() }));
        let mut position = self.position;
        if !moved.is_empty() {
            let rider = stood.map(|ground| (ground.handle, self.met.foot.as_dvec2()));
            let is_crushed = mover.setting_out(position, 0.0, &mut |mover, at| {
                let body = &mut Body::new(&mover, at, context);
                let is_crushed = ride::platforms(body, moved, rider);
                if body.at != at {
                    position = body.rounded().unwrap_or(narrow(mover.base + body.at));
                }
                is_crushed
            })?;
            if is_crushed {
                return crushed(position);
            }
        }

        let length = sqrt(velocity.dot(velocity)) * dt;
        let reach = length * (1.0 + gait.gradient) + 2.0 * gait.step_height + gait.nudge;
        let body = &mut Body::new(&mover, position.as_dvec2(), context);
        body.focus(gait.likely_region(velocity * dt, stood.is_some()), reach);
        let mut surfaces = body.surfaces();
        position =
            match start(mover, position, &mut body.context.around, &mut surfaces, &mut |_, _| {}) {
                Start::Free(position) => position,
                Start::Stuck => return crushed(position),
                Start::Invalid => return None,
            };

        let walk = mover.setting_out(position, 0.0, &mut |mover, before| {
            if mover.base != DVec2::ZERO {
                context.around.gathered.clear();
            }
            let body = &mut Body::new(&mover, before, context);
            let walk =
                Walk::take(body, gait, velocity, dt, stood.map(|ground| ground.normal.as_dvec2()));
            // Settling by less than rounding is no move, or it would creep down a slope.
            let is_still = walk.ground.is_some()
                && !walk.has_run
                && (body.at - before).abs().element_sum() <= body.slop();
            if body.at != before && !is_still {
                position = body.rounded().unwrap_or(position);
            }
            walk
        })?;
        let touch = |wall: Option<Wall>| {
            wall.map(|wall| Touch {
                handle: scene.handle(wall.part.shape),
                point: narrow(wall.point),
                normal: wall.normal.as_vec2(),
                edge: wall.part.edge_number(),
                part: wall.part.child_number(),
            })
        };
        let ground = touch(walk.ground);
        let carrier = ground.and_then(|ground| {
            ride::valid(scene, moved).find(|(_, platform)| platform.handle == ground.handle)
        });
        let ground_velocity =
            ground.zip(carrier).filter(|_| dt > 0.0).map(|(ground, (_, platform))| {
                narrow(
                    -ride::displacement(platform.to, platform.from, ground.point.as_dvec2()) / dt,
                )
            });
        let met = Met {
            ground,
            wall: touch(walk.wall),
            ceiling: touch(walk.ceiling),
            foot: ground
                .map_or(Vec2::ZERO, |ground| narrow(ground.point.as_dvec2() - position.as_dvec2())),
            ground_velocity: ground_velocity.unwrap_or_default(),
            is_crushed: false,
        };
        Some((position, narrow(walk.velocity), met))
    }
}
