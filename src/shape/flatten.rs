//! The boundary of a shape as straight lines, for [`Geometry::to_segments`].
//!
//! A sharp convex shape gives its edges. The boundary of a round one is the edges of its core,
//! each moved out by the radius, with an arc about each vertex to join them. Each arc is cut into
//! equal chords, as few as the tolerance allows.
//!
//! [`Geometry::to_segments`]: super::Geometry::to_segments

use super::convex::{Convex, edges, exterior_angle, outward_normal};
use super::point::Point;
use super::pose::direction;
use super::segment::Segment;
use super::view::{Corners, ShapeRef};
use crate::math::{max, min, sqrt, to_f32, widened};
use alloc::vec::Vec;
use core::f64::consts::{PI, TAU};
use glam::DVec2;

/// The least angle that a chord is asked to span. With 8192 chords to a circle, they are as near to
/// it as `f32` can tell.
const MIN_CHORD_ANGLE: f64 = TAU / 8192.0;

/// The greatest angle that a chord may span, so that a circle is at worst a square.
const MAX_CHORD_ANGLE: f64 = PI / 2.0;

/// Appends the boundary of any shape to `lines`, straying from it by at most `tolerance`. An
/// invalid shape adds nothing.
pub fn add_segments(shape: &ShapeRef<'_>, tolerance: f32, lines: &mut Vec<Segment>) {
    #[cfg(feature = "composite")]
    if !shape.is_plain() {
        return crate::composite::add_composite_segments(shape, tolerance, lines);
    }
    if let Some(convex) = shape.valid_convex(&mut Corners::default()) {
        add_convex_segments(convex, tolerance, lines);
    }
}

/// Appends the boundary of a valid convex shape to `lines`, straying from it by at most
/// `tolerance`.
pub fn add_convex_segments(convex: Convex<'_>, tolerance: f32, lines: &mut Vec<Segment>) {
    if convex.radius > 0.0 {
        lines.extend(edges(&round_boundary(convex, tolerance)).map(Segment::from_ends));
    } else if convex.has_solid_core() {
        lines.extend(convex.faces().map(Segment::from_ends));
    } else {
        // The vertices lie on a line, so one segment between the outermost two covers them.
        let ends = convex.vertices.iter().copied().fold([convex.vertices[0]; 2], widened);
        lines.push(Segment::from_ends(ends));
    }
}

/// Returns points on the boundary of a round shape, counter-clockwise. The ring through them strays
/// from the boundary by at most `tolerance`. The radius must be above zero.
fn round_boundary(convex: Convex<'_>, tolerance: f32) -> Vec<Point> {
    debug_assert!(convex.radius > 0.0);
    let radius = f64::from(convex.radius);
    // A chord that spans an angle a is at most r a² / 8 from its arc. A negative tolerance makes
    // the root NaN, which `max` turns into the least angle.
    let tolerated_angle = sqrt(8.0 * f64::from(tolerance) / radius);
    let chord_angle = min(max(tolerated_angle, MIN_CHORD_ANGLE), MAX_CHORD_ANGLE);

    // The points of the arc about `center` that starts in the direction `from` and turns left by
    // `angle`. Both ends are included.
    let arc = |center: Point, from: DVec2, angle: f64| {
        let chords = libm::ceil(angle / chord_angle).max(1.0);
        (0..=chords as u32).map(move |index| {
            let outwards = direction(angle * f64::from(index) / chords).rotate(from);
            to_f32(center.as_dvec2() + outwards * radius)
        })
    };

    let Some(last_face) = convex.faces().last() else {
        // The shape is a disc. Its arc ends where it starts, so one of those points is left out.
        return arc(convex.vertices[0], DVec2::X, TAU).skip(1).collect();
    };
    let mut points = Vec::new();
    let mut previous_normal = outward_normal(last_face);
    for face in convex.faces() {
        let normal = outward_normal(face);
        points.extend(arc(face[0], previous_normal, exterior_angle(previous_normal, normal)));
        previous_normal = normal;
    }
    points
}
