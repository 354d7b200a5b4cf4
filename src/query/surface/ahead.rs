//! Where a walk along a face goes next.

use super::face::{Curve, Face};
use super::ring::Ring;
use crate::both::Both;
use crate::float::{max, min, pow2, sqrt, unit};
use crate::shape::Convex;
use glam::DVec2;

/// The nearest crossing of a face that lies ahead of a place.
#[derive(Clone, Copy)]
pub struct Ahead<'a> {
    pub face: &'a Face,
    pub place: f64,
    pub sign: f64,
    pub slack: f64,
    pub noise: f64,
    /// The place, and the normal of what crosses there.
    pub next: Option<(f64, DVec2)>,
}

impl Ahead<'_> {
    #[inline(never)]
    pub fn add(&mut self, ring: &Ring<'_>, origin: DVec2) {
        let (face, noise) = (self.face, max(self.noise, ring.noise));
        // Crossings of arcs lose half their digits near a tangent.
        let slack = min(self.slack / 4.0, noise * pow2(16)) + noise;
        self.noise = noise;
        ring.for_each_face(origin, f64::INFINITY, &mut |other| {
            face.crossings(other, slack, &mut |place, normal| self.offer(place, normal))
        });
    }

    /// Offers the places where the face crosses the sides of a box.
    pub fn add_box(&mut self, [low, high]: [DVec2; 2]) {
        let corners = [low, low.with_x(high.x), high, low.with_y(high.y)];
        for (side, normal) in
            [DVec2::NEG_Y, DVec2::X, DVec2::Y, DVec2::NEG_X].into_iter().enumerate()
        {
            let ends = [corners[side], corners[(side + 1) % 4]];
            let side = Face {
                curve: Curve::Line { normal, distance: normal.dot(ends[0]) },
                range: ends.both(|end| normal.perp_dot(end)),
                vertices: [None; 2],
            };
            let face = self.face;
            face.crossings(&side, self.noise, &mut |place, normal| self.offer(place, normal));
        }
    }

    /// Offers the places just to each side of the rays that graze a part's corners.
    pub fn add_shadow(&mut self, part: Convex<'_>, from: DVec2) {
        let (face, radius) = (self.face, f64::from(part.radius));
        for (vertex, side) in
            part.vertices.iter().flat_map(|vertex| [(vertex, 1.0), (vertex, -1.0)])
        {
            let to = vertex.as_dvec2() - from;
            let tangent =
                to * sqrt(max(to.dot(to) - radius * radius, 0.0)) + to.perp() * (side * radius);
            let normal = -unit(tangent).perp();
            let curve = Curve::Line { normal, distance: -side * 4.0 * self.slack };
            let ray = Face { curve, range: [0.0, f64::INFINITY], vertices: [None; 2] };
            face.crossings(&ray, self.noise, &mut |place, _| self.offer(place, normal * -side));
        }
    }

    #[inline(never)]
    pub fn offer(&mut self, place: f64, normal: DVec2) {
        let is_ahead = (place - self.place) * self.sign > self.face.places(self.noise);
        if is_ahead && self.next.is_none_or(|next| (next.0 - place) * self.sign > 0.0) {
            self.next = Some((place, normal));
        }
    }
}
