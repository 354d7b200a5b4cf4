//! Exact, fast collision geometry for 2D games: whether shapes touch, how far apart or how deep
//! they are, when they will meet, and which of a million touch. It is not a physics engine.
//!
//! ```
//! use graze2d::{Aabb, Circle, contact, intersects, point, sweep};
//!
//! let floor = Aabb::from_corners([-10.0, -1.0], [10.0, 0.0]);
//! let ball = Circle::new([0.0, 5.0], 1.0);
//! assert!(!intersects(&ball, &floor));
//! assert_eq!(sweep(&ball, [0.0, -8.0], &floor).unwrap().t, 0.5);
//!
//! let sunk = contact(&Circle::new([0.0, 0.75], 1.0), &floor).unwrap();
//! assert_eq!(sunk.normal * sunk.depth, point([0.0, 0.25]));
//! ```
//!
//! # Shapes
//!
//! [`Point`], [`Circle`], [`Segment`], [`Triangle`], [`Aabb`], [`Obb`], [`Capsule`],
//! [`ConvexPolygon`], [`Polygon`], [`Polyline`], [`Compound`] and [`TileGrid`]. Every query takes
//! any two. They live in world space, in any unit, with y up or down. A vector argument is anything
//! that is `Into<[f32; 2]>`: an array, a tuple, or a 2D `f32` vector of any version of glam, mint
//! or nalgebra.
//!
//! # Rules that hold everywhere
//!
//! - Shapes are closed and solid: touching counts, and so does lying inside.
//! - Every yes or no is the true one for the `f32`s given. There is no epsilon.
//! - A normal is the way to push the **first** shape. Box2D's and parry's contact normals point the
//!   other way.
//! - A flat or collapsed shape is ordinary. An [invalid](Geometry::is_valid) one touches nothing.
//! - The same input gives the same output on every platform that has been tested: x86-64 and
//!   aarch64 Linux, and wasm32.
//!
//! # What to use
//!
//! ## Two shapes
//!
//! | I want to… | Use |
//! |---|---|
//! | know if two shapes touch | [`intersects`] |
//! | tell resting from sinking | [`penetrates`] |
//! | know if one is wholly inside another | [`contains`] |
//! | measure a gap | [`distance`], [`closest_points`] |
//! | get a normal, a depth and points | [`contact`] |
//! | push a shape free, or find a spot to spawn | [`push_out`], [`Space::push_out`] |
//! | shoot a ray, or check a line of sight | [`raycast`], [`Space::raycast`] |
//! | know when a moving shape will hit | [`sweep`], [`Space::sweep`] |
//! | swing a sword or a door | [`sweep_turning`], [`Space::sweep_turning`] |
//! | write a physics solver | [`manifolds`], [`Space::manifolds`], [`Geometry::inertia`] |
//!
//! ## Many shapes
//!
//! | I want to… | Use |
//! |---|---|
//! | find all that touch in a crowd that moves | [`pairs_within`], [`pairs_between`], [`PairFinder`] |
//! | keep a level and ask what is there | [`Space`] |
//! | check for ground, or bounce a laser | [`Space::probe`], [`Space::probe_ray`] |
//! | light a room, or find what a guard sees | [`Space::visibility`] |
//! | know what entered or left a trigger | [`Overlaps`] |
//!
//! ## Movement
//!
//! | I want to… | Use |
//! |---|---|
//! | run a player over slopes, steps and lifts | [`Character`] |
//! | stack crates, push them, or move a crowd | [`Space::step_all`] |
//! | move a ball or a bullet through a level | [`Space::move_shape`] |
//! | test my own response to a hit | [`Hit::new`] |
//!
//! ## Making shapes
//!
//! | I want to… | Use |
//! |---|---|
//! | move, turn, scale or bound a shape | [`Geometry`], [`Pose`] |
//! | chain poses, or go to and from a pose's frame | [`Pose::inverse`], [`Pose::transform_point`], [`Ray::transformed`] |
//! | make an ellipse, a cone of vision, or a polygon from a slice | [`ConvexPolygon::ellipse`], [`Polygon::sector`], [`Polygon::from_slice`] |
//! | make a tile map, a pixel mask or a boss one shape | [`TileGrid`], [`Compound`] |
//! | trace a sprite as a polygon | [`TileGrid::outlines`], [`Polygon::simplified`] |
//! | dig a crater, and bounce off its pixels | [`TileGrid::fill`], [`Space::edit_grid`], [`TileGrid::smooth_normal`] |
//! | draw a shape | [`Geometry::to_segments`] |
//! | mix shapes in a list, or pass my own type | [`Shape`], [`AsShape`], [`ShapeRef::to_shape`] |
//!
//! The [`manual`] has recipes, the laws, limits, figures, and pages for Bevy and for porting.
//!
//! # Features
//!
//! The seven plain shapes, from [`Point`] to [`Capsule`], and the queries on a pair need no
//! feature. Features only add: no result and no stored form depends on them.
//!
//! | Feature | Gives |
//! |---|---|
//! | `full` (default) | the next three |
//! | `composite` | [`ConvexPolygon`], [`Polygon`], [`Polyline`], [`Compound`], [`TileGrid`] and [`manifolds`] |
//! | `pairs` | [`pairs_within`], [`pairs_between`] and [`PairFinder`] |
//! | `space` | [`Space`], [`Overlaps`] and [`Character`]; turns on `composite` and `pairs` |
//! | `std` (default) | the SIMD level chosen at run time; without it the crate is `no_std` with `alloc` |
//! | `serde` | saving and loading of every shape, [`Pose`], [`Ray`], [`Handle`], [`Space`], [`Overlaps`], [`Character`] and [`Surface`] |
//! | `mint` | conversions between [`Point`] and the vectors of `mint` |
//! | `approx` | the comparison traits of `approx` 0.5, for every shape and [`Pose`] |
//! | `rayon` | `PairFinder::par_within` and `par_between`; turns on `pairs` and `std` |

#![no_std]
#![warn(missing_docs)]
#![cfg_attr(docsrs, feature(doc_cfg))]
// Each layer has helpers that only a later one calls, and docs that link to it. The full build
// lints them all.
#![cfg_attr(
    not(feature = "space"),
    allow(dead_code, unused_imports, rustdoc::broken_intra_doc_links)
)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[macro_use]
mod callback;
#[cfg(feature = "composite")]
#[macro_use]
mod clone;

// The convex core.
mod convex;
mod math;
mod query;
mod shape;

#[cfg(feature = "composite")]
mod bvh;
#[cfg(feature = "composite")]
mod composite;
#[cfg(feature = "composite")]
mod cspace;
#[cfg(feature = "composite")]
mod proof;
#[cfg(feature = "composite")]
mod work;

#[cfg(feature = "pairs")]
mod pairs;

#[cfg(feature = "space")]
mod character;
#[cfg(feature = "space")]
mod mover;
#[cfg(feature = "space")]
mod space;

#[cfg(all(doc, not(doctest), feature = "full"))]
pub mod manual;

pub use convex::{Contact, Hit};
pub use glam;
pub use query::{
    Ray, closest_points, contact, contains, distance, intersects, penetrates, push_out, raycast,
    sweep, sweep_turning,
};
pub use shape::{
    Aabb, AsShape, Capsule, Circle, Geometry, Obb, Point, Pose, Segment, Shape, ShapeRef, Triangle,
    point,
};

#[cfg(feature = "composite")]
pub use {
    composite::{
        Compound, ConvexPolygon, MAX_VERTICES, Polygon, Polyline, ShapeError, Tile, TileGrid,
    },
    cspace::{Manifold, ManifoldPoint},
    query::manifolds,
};

#[cfg(feature = "pairs")]
pub use pairs::{CapacityError, PairFinder, pairs_between, pairs_within};

#[cfg(feature = "space")]
pub use {
    character::{Character, Platform, Surface},
    mover::{Moved, Response},
    space::{Handle, InsertError, Overlaps, Space},
};

/// Runs the examples in the manual as doctests.
#[cfg(all(doctest, feature = "full"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/queries.md")]
#[doc = include_str!("../docs/movement.md")]
#[doc = include_str!("../docs/shapes.md")]
#[doc = include_str!("../docs/recipes.md")]
struct Manual;
