//! The contact of two small shapes that are clearly apart or clearly penetrate, from the few edges that matter.

use super::boundary::{MAX_EDGES, only};
use super::contact_closed::axis_from_edge;
use super::contact_disc::{disc_first, disc_second};
use super::contact_points::points;
use super::crossing::shared_point;
use super::faces::Faces;
use super::layout::Layout;
use super::separation::Separation;
use super::verdict::{Fallback, Found};
use crate::float::{min, offset, unit};
use crate::query::convex::{Axis, outward};
use crate::query::results::Contact;
use crate::shape::Point;
use core::hint::select_unpredictable;

/// For two shapes with these cores and radii, which may be invalid.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn contact(
    a: Layout<'_>,
    b: Layout<'_>,
    radii: [f32; 2],
    fallback: Fallback,
) -> Option<Contact> {
    if a.is_point() {
        disc_first(a.few.vertex(0), &{ b }, radii, fallback)
    } else if b.is_point() {
        disc_second(&{ a }, b.few.vertex(0), radii, fallback)
    } else if a.is_few() && b.is_few() {
        quads(&Faces::new(a.few, radii[0]), &Faces::new(b.few, radii[1]), fallback)
    } else {
        polygons(&Faces::of(&{ a }, radii[0]), &Faces::of(&{ b }, radii[1]), fallback)
    }
}

#[inline(never)]
fn quads(a: &Faces<1>, b: &Faces<1>, fallback: Fallback) -> Option<Contact> {
    of_faces(a, b).or_else(|| a.in_general(b, fallback))
}

#[inline(never)]
fn polygons(a: &Faces<2>, b: &Faces<2>, fallback: Fallback) -> Option<Contact> {
    of_faces(a, b).or_else(|| a.in_general(b, fallback))
}

/// Lanes of `f32` choose the reference face, that of greatest separation, and the incident edge that the other
/// shape turns to it. Then `f64` measures the axis.
#[cfg_attr(not(debug_assertions), inline(always))]
fn of_faces<const QUADS: usize>(a: &Faces<QUADS>, b: &Faces<QUADS>) -> Found<Contact> {
    let Some(separation) = Separation::of(a, b) else { return Found::Unsure };
    let radius_sum = f64::from(a.radius) + f64::from(b.radius);
    if separation.exceeds(a.radius + b.radius) {
        return Found::Apart;
    }
    let Some(number) = only(separation.faces()) else { return Found::Unsure };
    // Selecting and indexing, since a branch on whose face it is cannot be predicted.
    let owner = usize::from(number >= MAX_EDGES);
    let reference = select_unpredictable(owner == 0, a, b);
    let incident = select_unpredictable(owner == 0, b, a);
    let (face, mut out) = (reference.boundary.edge(number), reference.normal(number));
    let error = f64::from(separation.error());

    // With a radius, the axis may be that of two corners. Without, nothing need wait for it.
    let mut rounded = None;
    if radius_sum > 0.0 {
        let lowest = incident.lowest(out, separation.error());
        let Some(axis) = lowest.and_then(|vertex| axis_from_edge(face, vertex, false)) else {
            return Found::Unsure;
        };
        if axis.separation > radius_sum + error {
            return Found::Apart;
        }
        (rounded, out) = (Some(axis), axis.normal.as_vec2());
    }
    let are_lines = a.boundary.is_line() && b.boundary.is_line();
    let edge = if are_lines { Some(incident.boundary.edge(0)) } else { incident.facing(-out) };
    let Some(edge) = edge else { return Found::Unsure };
    let axis = rounded.unwrap_or_else(|| {
        let normal = unit(outward(face));
        let height = |vertex: Point| offset(face[0], vertex).dot(normal);
        Axis { normal, separation: min(height(edge[0]), height(edge[1])) }
    });
    if axis.separation >= radius_sum - error {
        return Found::Unsure;
    }

    let (edges, sign) = ([face, edge], [-1.0, 1.0][owner]);
    let points = points([a, b], [edges[owner], edges[1 - owner]], out * sign)
        .unwrap_or_else(|| [shared_point(a, b); 2]);
    let axis = Axis { normal: axis.normal * f64::from(sign), ..axis };
    Found::Penetrating(Contact::along(radius_sum, axis, points))
}
