//! The area, centre, moment of inertia and bounding circle of any shape.
//!
//! The first three come from integrals over the shape, which add up piece by piece in a [`Mass`].
//! A polygon is a fan of triangles from its first vertex. A round shape is its core, a strip along
//! each edge, and a sector at each vertex:
//!
//! ```text
//!        .-+-----------+-.
//!       / s|   strip   |s \
//!      +---+-----------+---+
//!      |   |   core    |   |      s: sector
//!      +---+-----------+---+
//!       \ s|   strip   |s /
//!        '-+-----------+-'
//! ```
//!
//! The sums are in `f64`, about an origin in the middle of the shape. About the world's origin, the
//! inertia of a small, distant shape would be the difference of two huge numbers.

use super::aabb::Aabb;
use super::circle::Circle;
use super::convex::{Convex, edges, exterior_angle, outward_normal};
use super::point::Point;
use super::view::{Corners, ShapeRef};
use crate::math::{max, min, offset, sqrt, to_f32};
use core::f64::consts::PI;
use glam::DVec2;

/// Returns the area of a shape, or 0 if it is invalid.
pub(super) fn area(shape: ShapeRef<'_>) -> f32 {
    measure(shape, |mass| mass.area)
}

/// Returns the moment of inertia of a shape about its centre, at a density of 1. It is 0 if the
/// shape is invalid or has no area.
pub(super) fn inertia(shape: ShapeRef<'_>) -> f32 {
    measure(shape, |mass| if mass.area > 0.0 { mass.inertia() } else { 0.0 })
}

/// Returns the figure that `read` takes from the shape's mass, rounded and clamped to
/// `0..=f32::MAX`. It is 0 for an invalid shape.
fn measure(shape: ShapeRef<'_>, read: fn(Mass) -> f64) -> f32 {
    let Some(rect) = shape.bounding_rect() else { return 0.0 };
    let value = read(Mass::of(shape, rect.center()));
    min(max(value as f32, 0.0), f32::MAX)
}

/// Returns the centroid of a shape, or the middle of its box if it has no area. It is NaN for an
/// invalid shape.
pub(super) fn center(shape: ShapeRef<'_>) -> Point {
    let Some(rect) = shape.bounding_rect() else { return Point::NAN };
    let middle = Aabb::from_rect(rect).middle();
    Mass::of(shape, middle).center(middle)
}

/// Returns a circle that holds the shape, centred on its box. It is invalid if the shape is.
pub(super) fn bounding_circle(shape: ShapeRef<'_>) -> Circle {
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

/// Returns an upper bound on the distance from `center` to any point that is within `radius` of one
/// of `vertices`. It saturates at `f32::MAX`.
pub fn reach(vertices: &[Point], radius: f32, center: Point) -> f32 {
    let farthest_squared =
        vertices.iter().map(|&vertex| offset(center, vertex).length_squared()).fold(0.0, max);
    if farthest_squared == 0.0 {
        // Nothing needs rounding, so a circle is its own bounding circle.
        return radius;
    }
    let nearest = (sqrt(farthest_squared) + f64::from(radius)) as f32;
    // One float step up covers all the roundings so far.
    min(nearest.next_up(), f32::MAX)
}

/// The area of a region, and its first and second moments about some origin.
///
/// The origin is not stored. Every call on one `Mass` must be given the same one.
#[derive(Default)]
pub struct Mass {
    /// The area, which is the mass at a density of 1.
    pub area: f64,
    /// The integral of the position over the region, which is the area times the centroid.
    first_moment: DVec2,
    /// The integral of the squared distance from the origin over the region.
    second_moment: f64,
}

impl Mass {
    /// Returns the mass of a shape about `origin`. The shape must be valid.
    fn of(shape: ShapeRef<'_>, origin: Point) -> Self {
        debug_assert!(shape.is_valid());
        #[cfg(feature = "composite")]
        if !shape.is_plain() {
            return crate::composite::composite_mass(shape, origin);
        }
        let mut mass = Self::default();
        if let Some(convex) = shape.convex(&mut Corners::default()) {
            mass.add_convex(origin, convex);
        }
        mass
    }

    /// Returns the centroid in world space, or `origin` if there is no area.
    pub fn center(&self, origin: Point) -> Point {
        if self.area > 0.0 {
            to_f32(origin.as_dvec2() + self.first_moment / self.area)
        } else {
            origin
        }
    }

    /// Returns the moment of inertia about the centroid, by the parallel axis theorem. The area
    /// must not be zero.
    fn inertia(&self) -> f64 {
        debug_assert!(self.area != 0.0);
        self.second_moment - self.first_moment.dot(self.first_moment) / self.area
    }

    /// Adds a convex shape, with its radius.
    pub fn add_convex(&mut self, origin: Point, convex: Convex<'_>) {
        self.add_ring(origin, convex.vertices, 1.0);
        self.add_rim(origin, convex);
    }

    /// Adds the inside of a ring of either winding if `sign` is 1. If `sign` is -1, it takes the
    /// inside away, as for a hole.
    pub fn add_ring(&mut self, origin: Point, ring: &[Point], sign: f64) {
        // The fan is summed about the first vertex. Its triangles have signed areas, so that what
        // lies outside a concave ring cancels.
        let mut fan = Self::default();
        for [a, b] in edges(ring) {
            let (a, b) = (offset(ring[0], a), offset(ring[0], b));
            let twice_area = a.perp_dot(b);
            let centroid = (a + b) / 3.0;
            let inertia = twice_area * (a.dot(a) + b.dot(b) - a.dot(b)) / 36.0;
            fan.add_piece(twice_area / 2.0, centroid, inertia);
        }
        if fan.area != 0.0 {
            // The area and the inertia of a clockwise ring come out negative.
            let centroid = offset(origin, ring[0]) + fan.first_moment / fan.area;
            self.add_piece(fan.area.abs() * sign, centroid, fan.inertia().abs() * sign);
        }
    }

    /// Adds what the radius of a convex shape puts around its core: a strip along each edge, and a
    /// sector at each vertex.
    fn add_rim(&mut self, origin: Point, convex: Convex<'_>) {
        let radius = f64::from(convex.radius);
        let Some(last_face) = convex.faces().last() else {
            // The core is a point, so the shape is a disc.
            let area = PI * radius * radius;
            let inertia = area * radius * radius / 2.0;
            self.add_piece(area, offset(origin, convex.vertices[0]), inertia);
            return;
        };
        let mut previous_normal = outward_normal(last_face);
        for [a, b] in convex.faces() {
            let vertex = offset(origin, a);
            let normal = outward_normal([a, b]);
            self.add_strip(vertex, offset(a, b), normal, radius);
            self.add_sector(vertex, [previous_normal, normal], radius);
            previous_normal = normal;
        }
    }

    /// Adds the rectangle that stands on the edge from `start` to `start + along`, and reaches out
    /// by `radius` along the unit `normal`. `start` is measured from the origin.
    fn add_strip(&mut self, start: DVec2, along: DVec2, normal: DVec2, radius: f64) {
        let area = sqrt(along.dot(along)) * radius;
        let centroid = start + (along + normal * radius) / 2.0;
        let inertia = area * (along.dot(along) + radius * radius) / 12.0;
        self.add_piece(area, centroid, inertia);
    }

    /// Adds the sector about `apex` that turns left from one unit normal to the next. `apex` is
    /// measured from the origin.
    ///
    /// The result is right only once all the sectors of a shape are added. Each leaves out its
    /// first moment about its own apex, and those cancel because the sectors make up one disc.
    fn add_sector(&mut self, apex: DVec2, [from, to]: [DVec2; 2], radius: f64) {
        let angle = exterior_angle(from, to);
        let area = angle * radius * radius / 2.0;
        let inertia_about_apex = angle * radius * radius * radius * radius / 4.0;
        self.add_piece(area, apex, inertia_about_apex);
        // The apex is not the centroid, so the second moment has a cross term: twice the dot
        // product of the apex with that first moment, which is (from - to).perp() r³ / 3.
        self.second_moment += 2.0 * apex.dot((from - to).perp()) * radius * radius * radius / 3.0;
    }

    /// Adds a piece, given its area, its centroid as measured from the origin, and its moment of
    /// inertia about that centroid.
    fn add_piece(&mut self, area: f64, centroid: DVec2, inertia: f64) {
        self.second_moment += inertia + centroid.dot(centroid) * area;
        self.area += area;
        self.first_moment += centroid * area;
    }
}
