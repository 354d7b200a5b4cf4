//! Moves a shape through a space, and asks what would stop one.
//!
//! The simple algorithm is collide and slide: cast the shape along its velocity, stop at the first
//! hit, take away the velocity into the surface, and cast again. In `f32` that snags. Rounding lets
//! the mover sink a little into one tile, and it then runs into the side of the next. So a move has
//! three stages, which keep the motion apart from the rounding:
//!
//! 1. [`start`](mod@start) pushes the mover out of whatever it starts in.
//! 2. [`slide`] follows the motion in `f64`, with the shape unrounded. Each cast ignores an overlap
//!    that is no deeper than the rounding of `f32`, which is the mover's *slop*.
//! 3. [`shape`] finds the nearest `f32` position at which the shape, tested exactly, is free.
//!
//! The character controller uses the first and the last stage too, with a walk of its own between.
//!
//! Each shape of a space has a set of layers, one to a bit. It is *in* a `mask` if the two share a
//! bit, and the methods here ignore every other shape.
//!
//! | File | Job |
//! |---|---|
//! | `mod.rs` | the public methods and types |
//! | [`clearance`] | the proof that a move is through open air |
//! | [`shape`] | the mover, the exact tests of a position for it, and stage 3 |
//! | [`touching`] | the proof that a mover is free, from what its move has gathered |
//! | [`colliders`] | a space as one source of parts, less those that a collider filter leaves out |
//! | [`responses`] | asking the game's closure what blocks, and remembering what it returned |
//! | [`surroundings`] | the shapes and C-obstacles near the mover, gathered once for many casts |
//! | [`overlap`] | which colliders a shape is in, and how deep |
//! | [`start`](mod@start) | stage 1: what to ask about, and the nearest free position |
//! | [`openings`] | for stage 1, colliders and cells that were assumed to block and do not |
//! | [`slide`] | stage 2, which is the body of `move_shape` |
//! | [`probe`] | `probe` and `probe_ray`, which are one cast each |
//! | [`visibility`] | `visibility`: the nearest edge in each direction from an eye |

mod clearance;
mod colliders;
mod openings;
mod overlap;
mod probe;
mod responses;
mod shape;
mod slide;
mod start;
mod surroundings;
mod touching;
mod visibility;

pub use clearance::{Clearance, Shapes, swept_box};
pub use colliders::{ColliderFilter, Colliders, FilterKey, Kept};
pub use openings::{CellSample, hit_between_boxes};
pub use responses::{ColliderSet, Responder};
pub use shape::{Mover, round_position, snap};
pub use slide::{PreviousHit, Progress};
pub use start::{StartOutcome, start};
pub use surroundings::{Surroundings, sliding_region};
pub use touching::{Arrival, TouchingParts};

use crate::bvh::Entry;
use crate::convex::Hit;
use crate::cspace::{self, Manifold};
use crate::math::exact::Path;
use crate::math::{heap_sort, max, min};
use crate::query::Ray;
use crate::shape::{AsShape, Point, ShapeRef, point};
use crate::space::{Handle, Scene, ShortList, Space};
use colliders::AllBut;
use glam::Vec2;
use probe::ProbeKind;

impl<T> Space<T> {
    /// Moves the shape `local.translated(position)` by `velocity * dt`, and asks `respond` what to
    /// do about each shape in `mask` that it runs into or starts inside. The space is not changed.
    ///
    /// If the mover penetrates no blocker at the start, it penetrates none at the end and has
    /// crossed none. Touching never blocks motion along or away from a surface, and the mover does
    /// not catch on the seams between flush shapes.
    ///
    /// A mover that starts in an overlap is pushed out by the shortest translation that takes its
    /// centre through nothing. If there is none within three times the deepest overlap, it is
    /// [`stuck`](Moved::stuck).
    ///
    /// In a [`Hit`], `t` is the fraction of `dt` gone by, and `depth` is above 0 only for an
    /// overlap at the start. After 256 bounces the rest of `dt` is dropped. With an invalid shape,
    /// a number that is not finite or a negative `dt`, the position and velocity come back
    /// unchanged.
    ///
    /// ```
    /// use graze2d::{Aabb, Response, Space, point};
    ///
    /// const WALLS: u64 = 1;
    /// let mut level = Space::new();
    /// for x in 0..8 {
    ///     level.insert(Aabb::from_min_size([16.0 * x as f32, -16.0], [16.0, 16.0]), WALLS, ());
    /// }
    /// let body = Aabb::from_corners([-6.0, 0.0], [6.0, 24.0]);
    /// let (position, velocity, dt) = ([8.0, 5.0], [60.0, -40.0], 1.0);
    ///
    /// let mut on_ground = false;
    /// let moved = level.move_shape(&body, position, velocity, dt, WALLS, |_, hit| {
    ///     on_ground |= hit.normal.y > 0.7;
    ///     Response::Slide
    /// });
    /// assert!(on_ground);
    /// assert_eq!((moved.position, moved.velocity), (point([68.0, 0.0]), point([60.0, 0.0])));
    /// ```
    #[doc(alias = "move_and_slide", alias = "collide_and_slide")]
    pub fn move_shape(
        &self,
        local: &(impl AsShape + ?Sized),
        position: impl Into<[f32; 2]>,
        velocity: impl Into<[f32; 2]>,
        dt: f32,
        mask: u64,
        mut respond: impl FnMut(Handle, &Hit) -> Response,
    ) -> Moved {
        let given = Moved { position: point(position), velocity: point(velocity), stuck: false };
        slide::move_shape(&self.scene, mask, &local.as_shape(), given, dt, &mut respond)
            .unwrap_or(given)
    }

    /// Returns the shortest move to a free spot, as [`push_out`](crate::push_out) gives it for all
    /// the shapes in `mask` together. A seam between flush shapes is not free, even for a point.
    ///
    /// It is zero if `shape` is free already or invalid, and `None` if no spot is within `max`.
    ///
    /// ```
    /// use graze2d::{Aabb, Circle, Space, point};
    ///
    /// const WALLS: u64 = 1;
    /// let mut level = Space::new();
    /// for x in 0..8 {
    ///     level.insert(Aabb::from_min_size([16.0 * x as f32, -16.0], [16.0, 16.0]), WALLS, ());
    /// }
    /// let buried = Circle::new([48.0, -3.0], 2.0);
    /// let max = 50.0;
    /// assert_eq!(level.push_out(&buried, max, WALLS), Some(point([0.0, 5.0])));
    /// ```
    #[must_use]
    #[doc(alias = "spawn", alias = "depenetrate")]
    pub fn push_out(&self, shape: &(impl AsShape + ?Sized), max: f32, mask: u64) -> Option<Vec2> {
        push_out(&self.scene, &shape.as_shape(), max, mask)
    }

    /// Calls `visit` with the [`manifolds`](crate::manifolds) of `shape` with each shape in `mask`.
    /// These are the contact points that a physics solver needs, for the parts that are within the
    /// distance `margin` of each other. An invalid shape or a NaN margin gives none.
    ///
    /// A face that another of those shapes covers gives no manifold, so a crate slides over tiles
    /// as over one slab. Keep triggers out of the mask, since they would cover faces too.
    ///
    /// ```
    /// use graze2d::{Aabb, Space, point};
    ///
    /// const WALLS: u64 = 1;
    /// let mut level = Space::new();
    /// let tile = |x| Aabb::from_min_size([x as f32, -1.0], [1.0, 1.0]);
    /// level.insert_all((0..8).map(|x| (tile(x), WALLS, ())));
    ///
    /// let at_a_seam = Aabb::from_corners([1.5, -0.01], [3.001, 1.0]);
    /// let margin = 0.1;
    /// level.manifolds(&at_a_seam, margin, WALLS, |_, manifold| {
    ///     assert_eq!(manifold.normal, point([0.0, 1.0]));
    /// });
    /// ```
    pub fn manifolds(
        &self,
        shape: &(impl AsShape + ?Sized),
        margin: f32,
        mask: u64,
        mut visit: impl FnMut(Handle, &Manifold),
    ) {
        manifolds(&self.scene, &shape.as_shape(), margin, mask, &mut visit);
    }

    /// Returns the first thing in `mask` that would block `shape` from moving by `motion`: a ground
    /// check, or a look ahead. The hit's `t` is a fraction of `motion`. With an invalid shape or a
    /// motion that is not finite, there is no hit.
    ///
    /// Unlike [`sweep`](Self::sweep), it ignores what the shape only touches, or overlaps by
    /// rounding, and then leaves or slides along. Its normal is the level's, never that of a face
    /// that a neighbour covers. A deeper overlap at the start is a hit at `t == 0`, with a depth.
    ///
    /// `filter` is called with each hit in order, and returns whether it counts. One that does not
    /// is passed as by [`Response::PassPart`].
    ///
    /// ```
    /// use graze2d::{Aabb, Space, point};
    ///
    /// const WALLS: u64 = 1;
    /// let mut level = Space::new();
    /// level.insert(Aabb::from_corners([-99.0, -9.0], [99.0, 0.0]), WALLS, "floor");
    /// level.insert(Aabb::from_corners([20.0, 0.0], [30.0, 50.0]), WALLS, "wall");
    /// let standing = Aabb::from_corners([0.0, 0.0], [10.0, 20.0]);
    /// let (forwards, down) = ([40.0, 0.0], [0.0, -1.0]);
    ///
    /// let (ahead, hit) = level.probe(&standing, forwards, WALLS, |_, _| true).unwrap();
    /// assert_eq!((level[ahead], hit.t), ("wall", 0.25));
    /// let (_, ground) = level.probe(&standing, down, WALLS, |_, _| true).unwrap();
    /// assert_eq!((ground.t, ground.normal), (0.0, point([0.0, 1.0])));
    /// ```
    #[doc(alias = "ground_check", alias = "test_move")]
    pub fn probe(
        &self,
        shape: &(impl AsShape + ?Sized),
        motion: impl Into<[f32; 2]>,
        mask: u64,
        mut filter: impl FnMut(Handle, &Hit) -> bool,
    ) -> Option<(Handle, Hit)> {
        let shape = shape.as_shape();
        let path = Path::by(point(motion));
        probe::first_hit(&self.scene, mask, &shape, path, ProbeKind::Shape, &mut filter)
    }

    /// Like [`probe`](Self::probe), for a ray. The ray cannot slip into a seam, or between two
    /// shapes that meet at a corner. The hit's `t` counts in lengths of the ray's direction.
    ///
    /// The hit's point is a float step or so clear of every line, on the side that the ray came
    /// from. So the next ray can start there, and stays on the same side of every wall.
    ///
    /// ```
    /// use graze2d::{Aabb, Polyline, Ray, Space, point};
    ///
    /// const WALLS: u64 = 1;
    /// let room = Polyline::closed(Aabb::from_corners([0.0, 0.0], [9.0, 5.0]).vertices())?;
    /// let mut level = Space::new();
    /// level.insert(room, WALLS, ());
    ///
    /// let (mut from, mut heading) = (point([1.0, 1.0]), point([0.7, 0.3]));
    /// for _ in 0..1000 {
    ///     let (_, hit) = level.probe_ray(&Ray::new(from, heading), WALLS, |_, _| true).unwrap();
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
        let origin = ray.origin.as_shape();
        probe::first_hit(&self.scene, mask, &origin, ray.path, ProbeKind::Ray, &mut filter)
    }
}

/// What a mover does about a shape that it meets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Response {
    /// Go through it, for the rest of this move: a trigger, or a one-way platform from below.
    Pass,
    /// Lose the speed into it, and go on along it.
    Slide,
    /// Bounce with this restitution, which is the fraction of the speed into it that the mover
    /// leaves with: 1 is elastic. 0, less, or NaN is a slide.
    Bounce(f32),
    /// Stop on it.
    Stick,
    /// Go through only this edge of a [`Polygon`](crate::Polygon) or [`Polyline`](crate::Polyline),
    /// this child of a [`Compound`](crate::Compound) or this cell of a
    /// [`TileGrid`](crate::TileGrid), for the rest of this move. A polygon's other edges still
    /// block, as lines. For any other shape it is `Pass`.
    PassPart,
    /// Bounce off a surface that moves, such as a paddle. It also applies to an overlap at the
    /// start, as when the paddle has been moved into the ball. A shape adds its velocity once in a
    /// move, and later bounces off it are plain ones.
    BounceOff {
        /// The restitution: the fraction of their speed towards each other with which the two part.
        /// Less than 0, or NaN, is 0.
        share: f32,
        /// The velocity of the surface. If it is not finite, the surface stands still.
        velocity: Vec2,
    },
}

/// The outcome of [`Space::move_shape`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moved {
    /// Where the mover is now. Store it as it is: adding a difference to the old position would
    /// round again.
    pub position: Point,
    /// The velocity after every slide and bounce.
    pub velocity: Vec2,
    /// Whether the mover began inside blockers and no short push frees it, as when it is crushed.
    /// It has then not moved, and its velocity is zero.
    pub stuck: bool,
}

/// The body of [`Space::push_out`]. It is not generic, so it is compiled only once.
fn push_out(scene: &Scene, shape: &ShapeRef<'_>, max: f32, mask: u64) -> Option<Vec2> {
    let level = Colliders::new(scene, mask, &AllBut::NONE);
    // The search needs grids as their boundary edges. The `None` says that the level is not one
    // shape, for which there would be a shortcut.
    cspace::push_out_of_level(shape, &level.as_boundary(), None, max)
}

/// The body of [`Space::manifolds`]. It is not generic, so it is compiled only once.
fn manifolds(
    scene: &Scene,
    shape: &ShapeRef<'_>,
    margin: f32,
    mask: u64,
    visit: &mut dyn FnMut(Handle, &Manifold),
) {
    let Some(own_rect) = shape.bounding_rect() else { return };
    // A margin that is negative or NaN counts as zero here, and an infinite one is made finite.
    let reach = min(max(margin, 0.0), f32::MAX);
    let mut near = ShortList::<Entry, 32>::default();
    for entry in scene.overlapping(own_rect.inflated(reach), mask) {
        near.push(entry);
    }
    // By slot, so that the order does not depend on the history of the space.
    heap_sort(near.as_mut_slice(), |a, b| a.id < b.id);
    let near = near.as_slice();

    // A body that is in the space itself would cover every face that it touches. So a shape with
    // exactly the body's box is taken to be the body, and covers nothing.
    let own_slot = near.iter().find(|entry| entry.rect == own_rect).map(|entry| entry.id);
    let others = AllBut { slot: own_slot };
    let level = Colliders::new(scene, mask, &others).as_boundary();

    let shapes = &|each: &mut dyn FnMut(u32, &ShapeRef<'_>)| {
        for &entry in near {
            each(entry.id, &scene.view(entry));
        }
    };
    // `shapes` gives the shapes to make manifolds with, and `level` all that may cover their faces.
    cspace::for_each_manifold(shape, shapes, Some(&level), margin, &mut |slot, manifold| {
        visit(scene.handle(slot), manifold)
    });
}
