//! The first test in a game's loop, where nearly every pair misses: whether two shapes are surely apart.
//!
//! It need not check that they are valid, since an invalid shape touches nothing either.

use super::bounds::{LEAST_LENGTH, POINT_ERROR, U};
use crate::shape::{Kind, Point, ShapeRef};
use crate::tree::Rect;
use glam::{Vec2, Vec4, Vec4Swizzles};

const SIGNS: Vec4 = Vec4::new(-1.0, -1.0, 1.0, 1.0);

/// False if it cannot tell.
#[inline(always)]
pub fn are_apart(a: &ShapeRef<'_>, b: &ShapeRef<'_>) -> bool {
    if let (Kind::Point | Kind::Circle, Kind::Point | Kind::Circle) = (a.kind, b.kind) {
        // The square of the least length covers underflow.
        let reach = (a.radius + LEAST_LENGTH) + radius(b);
        return a.points[0].distance_squared(b.points[0]) > reach * reach * (1.0 + POINT_ERROR);
    }
    is_beyond(extents(a).map(|core| core + radius(a)), b)
}

/// The same for the whole of a straight move of `a`.
#[inline(always)]
pub fn stay_apart(a: &ShapeRef<'_>, motion: Vec2, b: &ShapeRef<'_>) -> bool {
    // The factor outweighs two roundings, so that only the last sum can fall short.
    let reach = (signed(motion, motion).max(Vec4::ZERO) + radius(a)) * (1.0 + 4.0 * U);
    is_beyond(extents(a).map(|core| core + reach), b)
}

/// Each side is a sum that is rounded once. Rounding keeps order, so boxes that are apart once rounded are truly so.
#[inline(always)]
fn is_beyond(own: Option<Vec4>, b: &ShapeRef<'_>) -> bool {
    own.zip(extents(b)).is_some_and(|(own, core)| (core + radius(b)).cmplt(-own.zwxy()).any())
}

/// For a sharp kind it is -0.0, which adds nothing and so compiles to nothing.
#[inline(always)]
pub fn radius(shape: &ShapeRef<'_>) -> f32 {
    match shape.kind {
        Kind::Circle | Kind::Capsule | Kind::Composite(_) => shape.radius,
        _ => -0.0,
    }
}

#[inline(always)]
fn signed(min: Point, max: Point) -> Vec4 {
    Vec4::new(min.x, min.y, max.x, max.y) * SIGNS
}

/// How far a core reaches towards -x, -y, +x and +y, if that is at hand.
#[inline(always)]
fn extents(shape: &ShapeRef<'_>) -> Option<Vec4> {
    let ([a, b, c, d], of) = (shape.points, |point: Point| signed(point, point));
    match shape.kind {
        Kind::Point | Kind::Circle => Some(of(a)),
        Kind::Segment | Kind::Capsule => Some(of(a).max(of(b))),
        Kind::Triangle => Some(of(a).max(of(b)).max(of(c))),
        Kind::Aabb => Some(signed(a, c)),
        Kind::Obb { .. } => Some(of(a).max(of(b)).max(of(c).max(of(d)))),
        Kind::Composite(shape) => shape.rect_at_hand(a).map(|Rect { min, max }| signed(min, max)),
    }
}
