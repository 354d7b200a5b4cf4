//! Questions about one pair of shapes. None allocates.
//!
//! | File | Answers |
//! |---|---|
//! | `intersects`, `penetrates`, `contains` | yes or no, exactly |
//! | `distance`, `contact`, `cast` | how far, how deep, when |
//!
//! Each tries `filter`, `clear_contact` or `entry` first. Behind them, `pair`, `manifold` and
//! `impact` measure two convex shapes in `f64`, and `pieces` reduces an outline to such pairs, one
//! edge at a time. `fill`, `crossing`, `side` and `concave` add what an outline has that its edges
//! alone do not show.

mod cast;
mod clear_contact;
mod concave;
mod contact;
mod contains;
mod crossing;
mod distance;
mod entry;
mod fill;
mod filter;
mod impact;
mod intersects;
mod large;
mod manifold;
mod pair;
mod penetrates;
mod pieces;
mod ray;
mod side;

pub use cast::{Hit, cast, raycast, sweep};
pub use contact::{Contact, body_contact, contact};
pub use contains::contains;
pub use distance::{closest_points, distance};
pub use intersects::intersects;
pub use pair::{Axis, NOISE, Pair};
pub use penetrates::{bodies_penetrate, penetrates};
pub use pieces::{edge_number, off_edge, search_pieces};
pub use ray::Ray;

use crate::shape::{Body, Convex, Corners, ShapeRef};

/// Runs a general algorithm on two valid shapes, or gives `None`.
#[inline]
pub fn with_bodies<T>(
    a: ShapeRef<'_>,
    b: ShapeRef<'_>,
    query: impl FnOnce(Body<'_>, Body<'_>) -> T,
) -> Option<T> {
    #[inline(never)]
    fn body<'a>(shape: ShapeRef<'a>, corners: &'a mut Corners) -> Option<Body<'a>> {
        shape.valid_body(corners)
    }
    let (mut a_corners, mut b_corners) = Default::default();
    Some(query(body(a, &mut a_corners)?, body(b, &mut b_corners)?))
}

/// Two small convex shapes, which may not be finite, for a fast path. Inlined into a call on
/// concrete types, the numbers of vertices are constants and the loops over them unroll.
#[inline(always)]
fn small_pair<'a>(
    a: ShapeRef<'a>,
    b: ShapeRef<'a>,
    corners: &'a mut [Corners; 2],
) -> Option<(Convex<'a>, Convex<'a>)> {
    let [a_corners, b_corners] = corners;
    Some((a.small(a_corners)?, b.small(b_corners)?))
}

/// Lets a closure be marked `#[inline(always)]`, which only an argument can be.
#[inline(always)]
fn inlined<F>(closure: F) -> F {
    closure
}
