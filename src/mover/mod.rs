//! Moves a shape through a space, sliding, bouncing or sticking at what it meets, and asks what would
//! stop one.
//!
//! A mover snags when rounding lets it sink a hair into one tile and so run into the side of the
//! next. The cure is to keep the two concerns apart:
//!
//! 1. `travel` follows the motion in `f64`, with the shape unrounded. Each cast lets pass whatever is overlapped by no
//!    more than the rounding of `f32`.
//! 2. `rounding` then finds the nearest `f32` position at which the rounded shape, tested exactly, penetrates no blocker.
//!
//! Before that, `start` pushes out of an `overlap`. All three see the space as one source of parts, `colliders`, whose
//! rings are gathered once in the `surroundings`. A `character` puts the same steps together in another way.
//!
//! What a user tells a move, and what it tells them.

mod answers;
mod colliders;
mod overlap;
mod probe;
mod rounding;
mod shape;
mod slide;
mod start;
mod surroundings;
mod visibility;

pub use answers::{ColliderSet, Rules};
pub use colliders::{Colliders, Filter, Remains};
pub use overlap::{Cells, hit_between_boxes};
pub use rounding::{nudge, round_position};
pub use shape::Mover;
pub use slide::Progress;
pub use start::{Start, start};
pub use surroundings::{Surroundings, sliding_region};

use crate::bvh::Entry;
use crate::composite::penetrates_union;
use crate::convex::Hit;
use crate::cspace;
use crate::cspace::Manifold;
use crate::math::exact::Path;
use crate::math::{heap_sort, max, min};
use crate::query::Ray;
use crate::shape::{AsShape, Point, ShapeRef, point};
use crate::space::{Handle, Scene, ShortList, Space};
use colliders::AllBut;
use glam::Vec2;

impl<T> Space<T> {
    /// Moves the shape `local.translated(position)` by `velocity * dt`, and asks `respond` what to
    /// do about each shape in `mask` that it runs into or starts inside. The space is not changed.
    ///
    /// If the mover penetrates no blocker at the start, it penetrates none at the end and has
    /// crossed none. Touching never blocks motion along or away from a surface, and the seams
    /// between flush shapes are not felt. An overlap at the start is pushed out by the shortest way
    /// that takes the mover's centre through nothing. With none within three times the deepest
    /// overlap, it is [`stuck`](Moved::stuck).
    ///
    /// In a [`Hit`], `t` is the share of `dt` gone by, and `depth` is above 0 only for an overlap at
    /// the start. After 256 bounces the rest of `dt` is dropped. With an invalid shape, a number that is not
    /// finite or a negative `dt`, the position and velocity come back unchanged.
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
    #[doc(alias = "move_and_slide", alias = "collide_and_slide")]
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
        slide::move_shape((&self.scene, mask), &local.as_shape(), start, dt, &mut respond)
            .unwrap_or(start)
    }

    /// The shortest move to a free spot, as [`push_out`](crate::push_out) gives it for all the shapes in
    /// `mask` together. A seam between flush shapes is no way out, even for a point.
    ///
    /// It is zero if `shape` is free already or invalid, and `None` if no spot is within `max`.
    ///
    /// ```
    /// use graze2d::{Aabb, Circle, Space, point};
    ///
    /// let mut level = Space::new();
    /// for x in 0..8 {
    ///     level.insert(Aabb::from_min_size([16.0 * x as f32, -16.0], [16.0, 16.0]), 1, ());
    /// }
    /// let buried = Circle::new([48.0, -3.0], 2.0);
    /// assert_eq!(level.push_out(&buried, 50.0, 1), Some(point([0.0, 5.0])));
    /// ```
    #[must_use]
    #[doc(alias = "spawn", alias = "depenetrate")]
    pub fn push_out(&self, shape: &impl AsShape, max: f32, mask: u64) -> Option<Vec2> {
        push_out(&self.scene, &shape.as_shape(), max, mask)
    }

    /// The [`manifolds`](crate::manifolds) of `shape` with each shape in `mask`. Those all hide each other's
    /// faces, so a crate slides over tiles as over one slab. Keep triggers out of the mask.
    ///
    /// ```
    /// use graze2d::{Aabb, Space, point};
    ///
    /// let mut level = Space::new();
    /// level.insert_all((0..8).map(|x| (Aabb::from_min_size([x as f32, -1.0], [1.0, 1.0]), 1, ())));
    /// let at_a_seam = Aabb::from_corners([1.5, -0.01], [3.001, 1.0]);
    /// level.manifolds(&at_a_seam, 0.1, 1, |_, manifold| assert_eq!(manifold.normal, point([0.0, 1.0])));
    /// ```
    pub fn manifolds(
        &self,
        shape: &impl AsShape,
        margin: f32,
        mask: u64,
        mut visit: impl FnMut(Handle, &Manifold),
    ) {
        manifolds(&self.scene, &shape.as_shape(), margin, mask, &mut visit);
    }

    /// The first thing in `mask` that would block `shape` from moving by `motion`: a ground check, or a
    /// look ahead.
    ///
    /// Unlike [`sweep`](Self::sweep), it ignores what the shape only touches, or overlaps by rounding, and
    /// then leaves or slides along. Its normal is the level's, never that of a face that a neighbour hides.
    /// A deeper overlap at the start is a hit at `t == 0`, with a depth.
    ///
    /// `filter` hears of each hit in order, and says whether it counts. One that does not is passed as by
    /// [`Response::PassPart`].
    ///
    /// ```
    /// use graze2d::{Aabb, Space, point};
    ///
    /// let mut level = Space::new();
    /// level.insert(Aabb::from_corners([-99.0, -9.0], [99.0, 0.0]), 1, "floor");
    /// level.insert(Aabb::from_corners([20.0, 0.0], [30.0, 50.0]), 1, "wall");
    /// let standing = Aabb::from_corners([0.0, 0.0], [10.0, 20.0]);
    ///
    /// let (ahead, hit) = level.probe(&standing, [40.0, 0.0], 1, |_, _| true).unwrap();
    /// assert_eq!((level[ahead], hit.t), ("wall", 0.25));
    /// let (_, ground) = level.probe(&standing, [0.0, -1.0], 1, |_, _| true).unwrap();
    /// assert_eq!((ground.t, ground.normal), (0.0, point([0.0, 1.0])));
    /// ```
    #[doc(alias = "ground_check", alias = "test_move")]
    pub fn probe(
        &self,
        shape: &impl AsShape,
        motion: impl Into<[f32; 2]>,
        mask: u64,
        mut filter: impl FnMut(Handle, &Hit) -> bool,
    ) -> Option<(Handle, Hit)> {
        probe::run(
            &self.scene,
            &shape.as_shape(),
            (Path::by(point(motion)), false),
            mask,
            &mut filter,
        )
    }

    /// [`probe`](Self::probe) for a ray, which cannot slip into a seam or between two shapes that meet at
    /// a corner.
    ///
    /// The hit's point is a float step or so clear of every line, on the side that the ray came from. So
    /// the next ray can start there, and stays in its room.
    ///
    /// ```
    /// use graze2d::{Aabb, Polyline, Ray, Space, point};
    ///
    /// let mut level = Space::new();
    /// level.insert(Polyline::closed(Aabb::from_corners([0.0, 0.0], [9.0, 5.0]).vertices())?, 1, ());
    /// let (mut from, mut heading) = (point([1.0, 1.0]), point([0.7, 0.3]));
    /// for _ in 0..1000 {
    ///     let (_, hit) = level.probe_ray(&Ray::new(from, heading), 1, |_, _| true).unwrap();
    ///     (from, heading) = (hit.point, heading.reflect(hit.normal));
    /// }
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    #[doc(alias = "ricochet", alias = "laser")]
    pub fn probe_ray(
        &self,
        ray: &Ray,
        mask: u64,
        mut filter: impl FnMut(Handle, &Hit) -> bool,
    ) -> Option<(Handle, Hit)> {
        probe::run(&self.scene, &ray.origin.as_shape(), (ray.path, true), mask, &mut filter)
    }
}

fn push_out(scene: &Scene, shape: &ShapeRef<'_>, max: f32, mask: u64) -> Option<Vec2> {
    let level = Colliders::new(scene, mask, &AllBut(None));
    cspace::push_out_of_level(
        shape,
        &level.as_boundary(),
        &|shape| penetrates_union(shape, &level),
        None,
        max,
    )
}

fn manifolds(
    scene: &Scene,
    shape: &ShapeRef<'_>,
    margin: f32,
    mask: u64,
    visit: &mut dyn FnMut(Handle, &Manifold),
) {
    let Some(own) = shape.outer_rect() else { return };
    let mut near = ShortList::<Entry, 32>::default();
    scene
        .overlapping(own.inflated(min(max(margin, 0.0), f32::MAX)), mask)
        .for_each(|entry| near.push(entry));
    heap_sort(near.as_mut_slice(), |a, b| a.id < b.id);
    let near = near.as_slice();
    // A body that is in the space itself would hide all that it touches.
    let others = AllBut(near.iter().find(|entry| entry.rect == own).map(|entry| entry.id));
    let level = Colliders::new(scene, mask, &others).as_boundary();
    let shapes = &|each: &mut dyn FnMut(u32, &ShapeRef<'_>)| {
        near.iter().for_each(|&entry| each(entry.id, &scene.view(entry)))
    };
    cspace::for_each_manifold(shape, shapes, Some(&level), margin, &mut |slot, manifold| {
        visit(scene.handle(slot), manifold)
    });
}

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
