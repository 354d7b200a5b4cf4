//! Closed forms for the contact of discs and segments that penetrate.

use super::bounds::LEAST_LENGTH;
use crate::float::{narrow, offset, sqrt_f32, taxicab, unit};
use crate::query::convex::{Axis, NOISE, Pair, crossing, outward};
use crate::query::results::Contact;
use crate::shape::{Convex, Point};
use core::hint::select_unpredictable;
use glam::Vec2;

/// For discs of an ordinary size. `None` if their centres are all but the same.
#[inline(always)]
pub fn discs_contact([a, b]: [Point; 2], radii: [f32; 2]) -> Option<Contact> {
    let separation = sqrt_f32(a.distance_squared(b));
    (separation >= LEAST_LENGTH).then(|| of_disc(a, radii, (a - b) / separation, separation))
}

/// The contact of a disc, from the signed distance of its centre from the other core. The point is the nearest of
/// that shape's surface or, if that is beyond the disc, its centre.
#[inline(always)]
pub fn of_disc(center: Point, [own, other]: [f32; 2], normal: Vec2, separation: f32) -> Contact {
    let height = separation - other;
    let point = center - normal * select_unpredictable(height >= -own, height, 0.0);
    Contact { normal, depth: own + other - separation, edge: None, part: None, points: [point; 2] }
}

/// `None` if the centre is all but on the line.
#[inline(never)]
pub fn disc_line_contact(center: Point, ends: [Point; 2], radii: [f32; 2]) -> Option<Contact> {
    let Axis { normal, separation } = axis_from_edge(ends, center, true)?;
    Some(of_disc(center, radii, normal.as_vec2(), separation as f32))
}

/// `None` if the segments are all but parallel.
#[inline(never)]
pub fn segments_contact(a: [Point; 2], b: [Point; 2]) -> Option<Contact> {
    let axis = Pair::new(Convex::new(&a, 0.0), Convex::new(&b, 0.0)).face_axis();
    Some(Contact::along(0.0, axis, [narrow(crossing(a, b)?); 2]))
}

/// The axis from an edge to a point: its normal or, past an end, the direction from there. `None` if the point is
/// all but on the edge's line.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn axis_from_edge(
    edge @ [from, to]: [Point; 2],
    point: Point,
    is_two_sided: bool,
) -> Option<Axis> {
    let (along, past_start, past_end) = (offset(from, to), offset(from, point), offset(to, point));
    let height = outward(edge).dot(past_start);
    let face = outward(edge) * if is_two_sided { 1_f64.copysign(height) } else { 1.0 };
    // Indexing, since a branch on which part of the edge is nearest cannot be predicted.
    let end = usize::from(past_start.dot(along) < 0.0) + 2 * usize::from(past_end.dot(along) > 0.0);
    let regions = [(face, past_start), (past_start, past_start), (past_end, past_end)];
    let (direction, away) = regions[end.min(2)];
    let axis = Axis { normal: unit(direction), separation: unit(direction).dot(away) };
    (height.abs() > NOISE * taxicab(along) * taxicab(past_start)).then_some(axis)
}
