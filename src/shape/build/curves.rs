//! Round things as straight lines: any shape's outline, the ellipse and the sector.

use crate::float::{max, min, narrow, sqrt, unit};
use crate::shape::{
    AsShape, Convex, ConvexPolygon, Kind, Point, Polygon, Proxy, Segment, ShapeError, ShapeRef,
    edges, point,
};
use alloc::vec::Vec;
use core::f64::consts::{PI, TAU};
use glam::DVec2;

/// The most lines in a full circle. With that many, they are as near to it as `f32` can tell.
const FINEST: f64 = 8192.0;

fn direction(angle: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin)
}

pub fn add_lines(shape: &ShapeRef<'_>, tolerance: f32, lines: &mut Vec<Segment>) {
    match (shape.kind, shape.valid_proxy(&mut Default::default())) {
        (_, None) => {}
        (Kind::Compound(compound), _) => compound
            .children()
            .iter()
            .for_each(|child| add_lines(&child.as_shape(), tolerance, lines)),
        (Kind::TileGrid(grid), _) => {
            grid.outlines().iter().for_each(|polygon| lines.extend(polygon.edges()))
        }
        (_, Some(Proxy::Outline(placed))) => lines.extend(placed.outline.segments()),
        (_, Some(Proxy::Convex(convex))) if convex.radius > 0.0 => {
            lines.extend(edges(&rim(convex, tolerance)).map(Segment::from_ends))
        }
        (_, Some(Proxy::Convex(convex))) if convex.has_solid_core() => {
            lines.extend(convex.faces().map(Segment::from_ends))
        }
        (_, Some(flat)) => {
            let vertices = flat.vertices();
            lines.push(Segment::from_ends(
                vertices.iter().copied().fold([vertices[0]; 2], crate::float::widened),
            ));
        }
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

impl ConvexPolygon {
    /// An ellipse along the axes, as the hull of `vertices` points on it, and at least three. It lies inside
    /// the true one, by at most `r * (1 - cos(π / vertices))` for the longer half-axis `r`: 0.5% with 32.
    ///
    /// ```
    /// use graze2d::{ConvexPolygon, intersects, point};
    ///
    /// let pond = ConvexPolygon::ellipse([0.0, 0.0], [40.0, 10.0], 32)?;
    /// assert!(intersects(&pond, &point([39.0, 0.0])) && !intersects(&pond, &point([30.0, 8.0])));
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    ///
    /// # Errors
    /// If there are too many vertices, or one is not finite.
    pub fn ellipse(
        center: impl Into<[f32; 2]>,
        half_size: impl Into<[f32; 2]>,
        vertices: u32,
    ) -> Result<Self, ShapeError> {
        let (center, half_size, vertices) =
            (point(center).as_dvec2(), point(half_size).as_dvec2(), vertices.max(3));
        Self::hull((0..vertices).map(|step| {
            (center + direction(TAU * f64::from(step) / f64::from(vertices)) * half_size).as_vec2()
        }))
    }
}

impl Polygon {
    /// A slice of a disc, such as a cone of vision, from the angle `start` through a `sweep` of up to a full
    /// turn either way. Its arc is cut into `segments` chords, and at least one for each quarter turn. It lies
    /// inside the true one, by at most `radius * (1 - cos(sweep / (2 * segments)))`.
    ///
    /// ```
    /// use graze2d::{Polygon, intersects, point};
    ///
    /// let sight = Polygon::sector([0.0, 0.0], 100.0, -0.5, 1.0, 8)?;
    /// assert!(intersects(&sight, &point([80.0, 20.0])) && !intersects(&sight, &point([20.0, 80.0])));
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    ///
    /// # Errors
    /// If there are too many vertices, or one is not finite.
    #[doc(alias = "pie", alias = "cone", alias = "wedge")]
    pub fn sector(
        center: impl Into<[f32; 2]>,
        radius: f32,
        start: f32,
        sweep: f32,
        segments: u32,
    ) -> Result<Self, ShapeError> {
        let (center, sweep) = (point(center), f64::from(sweep).clamp(-TAU, TAU));
        let segments = segments.max(libm::ceil(sweep.abs() / (PI / 2.0)) as u32).max(1);
        let at = |step: u32| {
            let angle = f64::from(start) + sweep * f64::from(step) / f64::from(segments);
            (center.as_dvec2() + direction(angle) * f64::from(radius)).as_vec2()
        };
        if sweep.abs() == TAU {
            Self::new((0..segments).map(at))
        } else {
            Self::new([center].into_iter().chain((0..=segments).map(at)))
        }
    }
}
