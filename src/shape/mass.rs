//! Area, centre, inertia and bounding circle, for every shape at once.

use super::aabb::Aabb;
use super::circle::Circle;
use super::convex::{Convex, edges};
use super::point::Point;
use super::view::{Corners, ShapeRef};
use crate::math::{max, min, offset, sqrt, to_f32, unit};
use core::f64::consts::PI;
use glam::DVec2;

/// An area, and its first and second moments about some origin.
#[derive(Default)]
pub struct Mass {
    pub area: f64,
    moment: DVec2,
    second: f64,
}

impl Mass {
    /// `inertia` is about `center`.
    fn add(&mut self, area: f64, center: DVec2, inertia: f64) {
        self.second += inertia + center.dot(center) * area;
        self.area += area;
        self.moment += center * area;
    }

    fn inertia(&self) -> f64 {
        self.second - self.moment.dot(self.moment) / self.area
    }

    /// Adds a ring of either winding, or with `sign` -1 takes it away.
    pub fn add_ring(&mut self, origin: Point, ring: &[Point], sign: f64) {
        let mut fan = Self::default();
        for [a, b] in edges(ring) {
            let (a, b) = (offset(ring[0], a), offset(ring[0], b));
            fan.add(
                a.perp_dot(b) / 2.0,
                (a + b) / 3.0,
                a.perp_dot(b) * (a.dot(a) + b.dot(b) - a.dot(b)) / 36.0,
            );
        }
        if fan.area != 0.0 {
            self.add(
                fan.area.abs() * sign,
                offset(origin, ring[0]) + fan.moment / fan.area,
                fan.inertia().abs() * sign,
            );
        }
    }

    /// Adds what a radius puts around a convex core: a strip on each edge, a sector at each corner.
    fn add_rounding(&mut self, origin: Point, core: &[Point], radius: f64) {
        let sides = || edges(core).filter(|[a, b]| a != b);
        let outward = |[a, b]: [Point; 2]| -unit(offset(a, b)).perp();
        let Some(mut before) = sides().last().map(outward) else {
            return self.add(
                PI * radius * radius,
                offset(origin, core[0]),
                PI * radius * radius * radius * radius / 2.0,
            );
        };
        for [a, b] in sides() {
            let (corner, along, normal) = (offset(origin, a), offset(a, b), outward([a, b]));
            let strip = sqrt(along.dot(along)) * radius;
            self.add(
                strip,
                corner + (along + normal * radius) / 2.0,
                strip * (along.dot(along) + radius * radius) / 12.0,
            );
            let angle = libm::atan2(before.perp_dot(normal).abs(), before.dot(normal));
            self.add(
                angle * radius * radius / 2.0,
                corner,
                angle * radius * radius * radius * radius / 4.0,
            );
            // The sectors' first moments about their own corners cancel, as together they are a disc.
            self.second +=
                2.0 * corner.dot((before - normal).perp()) * radius * radius * radius / 3.0;
            before = normal;
        }
    }

    pub fn add_convex(&mut self, origin: Point, convex: Convex<'_>) {
        self.add_ring(origin, convex.vertices, 1.0);
        self.add_rounding(origin, convex.vertices, convex.radius.into());
    }

    /// The mass of a valid shape.
    fn of(shape: ShapeRef<'_>, origin: Point) -> Self {
        #[cfg(feature = "composite")]
        if !shape.is_plain() {
            return crate::composite::composite_mass(shape, origin);
        }
        let mut mass = Self::default();
        shape.convex(&mut Corners::default()).inspect(|&convex| mass.add_convex(origin, convex));
        mass
    }

    /// The centre, for a mass about `origin`. With no area it is that origin.
    pub fn center(&self, origin: Point) -> Point {
        if self.area > 0.0 { to_f32(origin.as_dvec2() + self.moment / self.area) } else { origin }
    }
}

fn measure(shape: ShapeRef<'_>, measure: fn(Mass) -> f64) -> f32 {
    let value = shape.outer_rect().map_or(0.0, |rect| measure(Mass::of(shape, rect.center())));
    min(max(value as f32, 0.0), f32::MAX)
}

pub fn area(shape: ShapeRef<'_>) -> f32 {
    measure(shape, |mass| mass.area)
}

pub fn inertia(shape: ShapeRef<'_>) -> f32 {
    measure(shape, |mass| if mass.area > 0.0 { mass.inertia() } else { 0.0 })
}

pub fn center(shape: ShapeRef<'_>) -> Point {
    let Some(rect) = shape.outer_rect() else { return Point::NAN };
    let middle = Aabb::from_rect(rect).middle();
    Mass::of(shape, middle).center(middle)
}

pub fn bounding_circle(shape: ShapeRef<'_>) -> Circle {
    let Some(bounds) = shape.bounds() else { return Circle::new(Point::NAN, f32::NAN) };
    let center = Aabb::from_rect(bounds.core).middle();
    #[cfg(feature = "composite")]
    if !shape.is_plain() {
        return Circle::new(center, crate::composite::composite_reach(shape, center));
    }
    let mut corners = Corners::default();
    let convex = shape.convex(&mut corners);
    Circle::new(center, convex.map_or(0.0, |convex| reach(convex.vertices, convex.radius, center)))
}

/// At least the greatest distance from `center` to some vertices with a rounding.
pub fn reach(vertices: &[Point], rounding: f32, center: Point) -> f32 {
    let squared =
        vertices.iter().map(|&vertex| offset(center, vertex).length_squared()).fold(0.0, max);
    if squared == 0.0 {
        return rounding;
    }
    // One step up covers the roundings in between.
    min(((sqrt(squared) + f64::from(rounding)) as f32).next_up(), f32::MAX)
}
