//! The first test in a game's loop, where nearly every pair misses: whether two shapes are surely apart.
//!
//! It need not check that they are valid, since an invalid shape touches nothing either.

use super::bounds::{LEAST_LENGTH, POINT_ERROR};
use crate::shape::{Kind, Point, ShapeRef};
use glam::{Vec4, Vec4Swizzles};

const SIGNS: Vec4 = Vec4::new(-1.0, -1.0, 1.0, 1.0);

/// False if it cannot tell.
#[inline(always)]
pub fn are_apart(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    match (a.kind, b.kind) {
        (Kind::Point | Kind::Circle, Kind::Point | Kind::Circle) => {
            // The square of the least length covers underflow. A sum of -0.0 compiles to nothing.
            let other = if let Kind::Circle = b.kind { b.radius } else { -0.0 };
            let reach = (a.radius + LEAST_LENGTH) + other;
            a.points[0].distance_squared(b.points[0]) > reach * reach * (1.0 + POINT_ERROR)
        }
        _ if a.kind.class().max(b.kind.class()) >= Kind::BORROWED => false,
        // Rounding keeps order, so boxes that are apart once rounded are truly so.
        _ => extents(b).cmplt(-extents(a).zwxy()).any(),
    }
}

/// How far a shape reaches towards -x, -y, +x and +y.
#[inline(always)]
fn extents(shape: &ShapeRef<'_>) -> Vec4 {
    let of = |Point { x, y }: Point| Vec4::new(x, y, x, y) * SIGNS;
    let [a, b, c, d] = shape.points;
    match shape.kind {
        Kind::Point => of(a),
        Kind::Circle => of(a) + shape.radius,
        Kind::Segment => of(a).max(of(b)),
        Kind::Capsule => of(a).max(of(b)) + shape.radius,
        Kind::Triangle => of(a).max(of(b)).max(of(c)),
        Kind::Aabb => Vec4::new(a.x, a.y, c.x, c.y) * SIGNS,
        _ => of(a).max(of(b)).max(of(c).max(of(d))),
    }
}
