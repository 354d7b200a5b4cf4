use super::intersects::{bodies_intersect, within};
use super::penetrates::{bodies_penetrate, enters};
use super::{fill, filter, with_bodies};
use crate::exact::{Reach, segment_distance};
use crate::shape::{AsShape, Body, Convex, Kind, Outline, Point};
use crate::tree::Rect;
use core::cmp::Ordering;

/// Whether every point of `b` is a point of `a`. Their boundaries may touch.
///
/// The answer is exact for every finite input, and false if a shape is invalid.
///
/// ```
/// use graze2d::{Aabb, Circle, contains};
///
/// let goal = Aabb::from_corners([0.0, 0.0], [10.0, 4.0]);
/// assert!(contains(&goal, &Circle::new([2.0, 2.0], 2.0)));
/// assert!(!contains(&goal, &Circle::new([1.0, 2.0], 2.0)));
/// ```
#[inline]
#[must_use]
pub fn contains(a: &impl AsShape, b: &impl AsShape) -> bool {
    if let Kind::Point = b.as_shape().kind {
        return super::intersects(a, b);
    }
    filter::overlap(a.as_shape(), b.as_shape()) != Some(false)
        && with_bodies(a.as_shape(), b.as_shape(), body_contains).unwrap_or(false)
}

fn body_contains(a: Body<'_>, b: Body<'_>) -> bool {
    match a {
        Body::Convex(a) => b.vertices().iter().all(|&center| holds_disc(a, center, b.radius())),
        Body::Outline(a) if b.radius() > 0.0 => holds_rounded(a, b),
        Body::Outline(a) => {
            holds_edges(Body::Outline(a), b)
                && !(fill::is_filled(b) && any_boundary_in(a, b, enters))
        }
    }
}

/// Takes the disc's radius off both: what is left is a point in a thinner or an eroded shape.
fn holds_disc(a: Convex<'_>, center: Point, radius: f32) -> bool {
    let near_core = |reach| {
        within(Body::Convex(a), Body::Convex(Convex::new(&[center], 0.0)), reach, Ordering::is_le)
    };
    if a.radius >= radius {
        return near_core(Reach(a.radius, -radius));
    }
    let too_near = &mut |edge| segment_distance(edge, center, Reach(radius, -a.radius)).is_lt();
    near_core(Reach(0.0, 0.0))
        && !fill::any_edge(Body::Convex(a), Rect::around(&[center]).inflated(radius), too_near)
}

/// With no boundary inside it, a rounded shape is all filled or all not.
fn holds_rounded(a: &Outline, b: Body<'_>) -> bool {
    fill::is_inside(b.vertices()[0], Body::Outline(a)) && !any_boundary_in(a, b, bodies_penetrate)
}

/// Whether `b`'s edges lie in `a`, and so does its fill right beside them. An edge can only leave
/// `a` where it touches an edge of `a`.
fn holds_edges(a: Body<'_>, b: Body<'_>) -> bool {
    fill::ring_starts(b).all(|start| bodies_intersect(a, Body::Convex(Convex::new(&[start], 0.0))))
        && !fill::any_stretch(b, a, &mut |stretch| match stretch.filled_sides(a) {
            [true, true] => false,
            [false, false] if !stretch.runs_along(a) => true,
            [left, right] => {
                let [own_left, own_right] = stretch.filled_sides(b);
                own_left && !left || own_right && !right
            }
        })
}

/// Whether a part of the boundary of `a`'s fill, such as a hole's, is `inside` of `b`.
fn any_boundary_in(a: &Outline, b: Body<'_>, inside: fn(Body<'_>, Body<'_>) -> bool) -> bool {
    let is_inside = |ends: [Point; 2]| inside(Body::Convex(Convex::new(&ends, 0.0)), b);
    let rect = b.core_rect().inflated(b.radius());
    fill::any_edge(Body::Outline(a), rect, &mut |edge| {
        is_inside(edge) && fill::any_boundary(a, edge, &is_inside)
    })
}
