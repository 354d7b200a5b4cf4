//! Any shape's outline as straight lines.

use crate::float::{max, min, narrow, sqrt, unit, widened};
use crate::shape::{Convex, Point, Segment, ShapeRef, edges};
use alloc::vec::Vec;
use core::f64::consts::{PI, TAU};
use glam::DVec2;

/// The most lines in a full circle. With that many, they are as near to it as `f32` can tell.
const FINEST: f64 = 8192.0;

pub fn direction(angle: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin)
}

pub fn add_lines(shape: &ShapeRef<'_>, tolerance: f32, lines: &mut Vec<Segment>) {
    if !shape.is_plain() {
        return crate::shape::measures::add_lines(shape, tolerance, lines);
    }
    shape
        .valid_convex(&mut Default::default())
        .inspect(|&convex| add_convex_lines(convex, tolerance, lines));
}

pub fn add_convex_lines(convex: Convex<'_>, tolerance: f32, lines: &mut Vec<Segment>) {
    if convex.radius > 0.0 {
        lines.extend(edges(&rim(convex, tolerance)).map(Segment::from_ends));
    } else if convex.has_solid_core() {
        lines.extend(convex.faces().map(Segment::from_ends));
    } else {
        let vertices = convex.vertices.iter().copied();
        lines.push(Segment::from_ends(vertices.fold([convex.vertices[0]; 2], widened)));
    }
}

/// Points on the boundary of a rounded shape, counter-clockwise.
fn rim(convex: Convex<'_>, tolerance: f32) -> Vec<Point> {
    // A chord of angle a is at most r a² / 8 from its arc.
    let radius = f64::from(convex.radius);
    let widest = min(max(sqrt(8.0 * f64::from(tolerance) / radius), TAU / FINEST), PI / 2.0);
    let arc = |center: Point, from: DVec2, angle: f64| {
        let steps = libm::ceil(angle / widest).max(1.0);
        (0..=steps as u32).map(move |step| {
            narrow(
                center.as_dvec2()
                    + direction(angle * f64::from(step) / steps).rotate(from) * radius,
            )
        })
    };
    let outward = |[a, b]: [Point; 2]| -unit(b.as_dvec2() - a.as_dvec2()).perp();
    let Some(mut before) = convex.faces().last().map(outward) else {
        return arc(convex.vertices[0], DVec2::X, TAU).skip(1).collect();
    };
    let mut rim = Vec::new();
    for face in convex.faces() {
        let normal = outward(face);
        rim.extend(arc(
            face[0],
            before,
            libm::atan2(before.perp_dot(normal).abs(), before.dot(normal)),
        ));
        before = normal;
    }
    rim
}
