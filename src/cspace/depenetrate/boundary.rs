//! The pieces of a ring's boundary as curves, measured from an origin, for the way out to walk along.
//!
//! Where a walk along a face goes next.

use crate::cspace::obstacle::{CObstacle, Corner};
use crate::math::{Both, max, min, pow2, sqrt, unit};
use crate::shape::{Convex, Point};
use glam::DVec2;

/// A straight piece, or an arc of up to half a turn. A place on it is a number in
/// `range`: the length from the origin's foot, or the tangent of half the angle from the arc's middle.
#[derive(Clone, Copy)]
pub struct Face {
    pub curve: Curve,
    pub range: [f64; 2],
    /// The vertex of the mover, and that of the other part, that touches all along this face.
    pub vertices: [Option<Point>; 2],
}

#[derive(Clone, Copy)]
pub enum Curve {
    /// The points whose height along `normal` is `distance`.
    Line {
        normal: DVec2,
        distance: f64,
    },
    Circle {
        center: DVec2,
        radius: f64,
        middle: DVec2,
    },
}

impl Face {
    /// The point at a place, and the outward normal there.
    #[inline(never)]
    pub fn at(&self, place: f64) -> (DVec2, DVec2) {
        match self.curve {
            Curve::Line { normal, distance } => (normal * distance + normal.perp() * place, normal),
            Curve::Circle { center, radius, middle } => {
                let normal = (middle * (1.0 - place * place) + middle.perp() * (2.0 * place))
                    / (1.0 + place * place);
                (center + normal * radius, normal)
            }
        }
    }

    fn place_of(&self, point: DVec2) -> f64 {
        match self.curve {
            Curve::Line { normal, .. } => normal.perp_dot(point),
            Curve::Circle { center, middle, .. } => {
                let normal = unit(point - center);
                middle.perp_dot(normal) / max(1.0 + middle.dot(normal), 0.0)
            }
        }
    }

    /// About how many places a length is.
    pub fn places(&self, length: f64) -> f64 {
        match self.curve {
            Curve::Line { .. } => length,
            Curve::Circle { radius, .. } => length / radius,
        }
    }

    /// The place of a point of the whole curve, if that is on the face or within `slack` of its ends.
    #[inline(never)]
    fn holding(&self, point: DVec2, slack: f64) -> Option<f64> {
        let ([low, high], place) = (self.range, self.place_of(point));
        (low - self.places(slack)..=high + self.places(slack))
            .contains(&place)
            .then(|| min(max(place, low), high))
    }

    /// The point of the whole curve that is nearest to the origin, if the face holds it, with its place
    /// and its normal.
    pub fn foot(&self) -> Option<(f64, DVec2, DVec2)> {
        let (point, normal) = match self.curve {
            Curve::Line { normal, distance } => (normal * distance, normal),
            Curve::Circle { center, radius, middle } => {
                // From the centre all of it is as near, and up or down is preferred.
                let upright = DVec2::new(0.0, if middle.y < 0.0 { -1.0 } else { 1.0 });
                let normal = if center == DVec2::ZERO { upright } else { -unit(center) };
                (center + normal * radius, normal)
            }
        };
        Some((self.holding(point, 0.0)?, point, normal))
    }

    /// The middle and the radius of a disc that holds the face from a point of it onwards, in the direction
    /// of `sign`, for as long as that is within `reach` of the origin.
    #[inline(never)]
    pub fn around(&self, from: DVec2, sign: f64, reach: f64) -> (DVec2, f64) {
        let end = self.range[usize::from(sign > 0.0)];
        let end =
            if let Curve::Line { .. } = self.curve { min(max(end, -reach), reach) } else { end };
        let to = self.at(end).0;
        ((from + to) / 2.0, sqrt(from.distance_squared(to)) / 2.0)
    }

    /// The part of the face whose normals do not point along `direction` by more than `error_bound`.
    pub fn facing_away_from(self, direction: DVec2, error_bound: f64) -> Option<Self> {
        let points_along = |place: f64| self.at(place).1.dot(direction) > error_bound;
        let (Curve::Circle { middle, .. }, [low, high]) = (self.curve, self.range) else {
            return (!points_along(0.0)).then_some(self);
        };
        let square = unit(direction.perp()) * 1_f64.copysign(direction.perp_dot(middle));
        let cut = min(max(middle.perp_dot(square) / (1.0 + middle.dot(square)), low), high);
        match [low, high].both(points_along) {
            [false, false] => (!points_along((low + high) / 2.0)).then_some(self),
            [true, false] => Some(Self { range: [cut, high], ..self }),
            [false, true] => Some(Self { range: [low, cut], ..self }),
            [true, true] => None,
        }
    }

    /// Calls `each` with the places at which a line from the origin is tangent to an arc.
    pub fn horizons(&self, each: &mut dyn FnMut(f64)) {
        let Curve::Circle { center, radius, .. } = self.curve else { return };
        let squared = center.dot(center);
        for tangent in
            [1.0, -1.0].both(|side| center.perp() * (side * sqrt(squared - radius * radius)))
        {
            let point = center + (tangent - center * radius) * (radius / squared);
            self.holding(point, 0.0).into_iter().for_each(&mut *each);
        }
    }

    /// Calls `each` with every place at which `other` crosses this face, and with `other`'s normal there.
    /// Both faces count as `slack` longer at each end.
    pub fn crossings(&self, other: &Self, slack: f64, each: &mut dyn FnMut(f64, DVec2)) {
        for point in self.curve.crossings(other.curve, slack).into_iter().flatten() {
            if let (Some(own), Some(theirs)) =
                (self.holding(point, slack), other.holding(point, slack))
            {
                each(own, other.at(theirs).1);
            }
        }
    }
}

impl Curve {
    /// Curves that miss each other by less than `slack` touch.
    fn crossings(self, other: Self, slack: f64) -> [Option<DVec2>; 2] {
        // Where a line that is `height` above a circle's centre meets it.
        let chord = |center: DVec2, radius: f64, normal: DVec2, height: f64| {
            let half = normal.perp() * sqrt(max((radius - height) * (radius + height), 0.0));
            let middle = (height.abs() <= radius + slack).then(|| center + normal * height);
            [middle.map(|middle| middle - half), middle.map(|middle| middle + half)]
        };
        match (self, other) {
            (Self::Line { normal, distance }, Self::Line { normal: second, distance: height }) => {
                let (along, rate) = (normal.perp(), normal.perp_dot(second));
                let place = (height - distance * normal.dot(second)) / rate;
                [(rate.abs() > pow2(-48)).then(|| normal * distance + along * place), None]
            }
            (Self::Line { normal, distance }, Self::Circle { center, radius, .. })
            | (Self::Circle { center, radius, .. }, Self::Line { normal, distance }) => {
                chord(center, radius, normal, distance - normal.dot(center))
            }
            (
                Self::Circle { center, radius, .. },
                Self::Circle { center: second, radius: size, .. },
            ) => {
                // NaN, which meets nothing, for circles with one centre.
                let apart = sqrt(center.distance_squared(second));
                let height = (apart + (radius - size) * (radius + size) / apart) / 2.0;
                chord(center, radius, (second - center) / apart, height)
            }
        }
    }
}

impl CObstacle<'_> {
    /// Calls `each` with every face whose whole curve passes within `reach` of `origin`.
    pub fn for_each_face(&self, origin: DVec2, reach: f64, each: &mut dyn FnMut(&Face)) {
        let radius = self.radius;
        let arc = |from: DVec2, to: DVec2, corner: &Corner, each: &mut dyn FnMut(&Face)| {
            let center = corner.at - origin;
            if radius > 0.0 && from != to && (sqrt(center.dot(center)) - radius).abs() <= reach {
                // Of the two ways to the middle, the one that does not cancel.
                let middle = unit(if from.dot(to) > 0.0 { from + to } else { (from - to).perp() });
                let half = middle.perp_dot(to) / (1.0 + middle.dot(to));
                let (curve, vertices) = (
                    Curve::Circle { center, radius, middle },
                    [Some(corner.own), Some(corner.other)],
                );
                each(&Face { curve, range: [-half, half], vertices });
            }
        };
        if let [only] = self.corners {
            return [DVec2::X, DVec2::NEG_X]
                .into_iter()
                .for_each(|side| arc(side, -side, only, each));
        }
        for (index, from) in self.corners.iter().enumerate() {
            let (to, normal) = (self.after(index), from.normal);
            let distance = -self.face_gap(from, origin).length;
            if distance.abs() <= reach {
                let still = |a: Point, b: Point| (a == b).then_some(a);
                each(&Face {
                    curve: Curve::Line { normal, distance },
                    range: [from, to].both(|corner| normal.perp_dot(corner.at - origin)),
                    vertices: [still(from.own, to.own), still(from.other, to.other)],
                });
            }
            arc(normal, to.normal, to, each);
        }
    }
}

/// The nearest crossing of a face that lies ahead of a place.
#[derive(Clone, Copy)]
pub struct Ahead<'a> {
    pub face: &'a Face,
    pub place: f64,
    pub sign: f64,
    pub slack: f64,
    pub error_bound: f64,
    /// The place, and the normal of what crosses there.
    pub next: Option<(f64, DVec2)>,
}

impl Ahead<'_> {
    #[inline(never)]
    pub fn add(&mut self, obstacle: &CObstacle<'_>, origin: DVec2) {
        let (face, error_bound) = (self.face, max(self.error_bound, obstacle.error_bound));
        // Crossings of arcs lose half their digits near a tangent.
        let slack = min(self.slack / 4.0, error_bound * pow2(16)) + error_bound;
        self.error_bound = error_bound;
        obstacle.for_each_face(origin, f64::INFINITY, &mut |other| {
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
            face.crossings(&side, self.error_bound, &mut |place, normal| self.offer(place, normal));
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
            face.crossings(&ray, self.error_bound, &mut |place, _| {
                self.offer(place, normal * -side)
            });
        }
    }

    #[inline(never)]
    pub fn offer(&mut self, place: f64, normal: DVec2) {
        let is_ahead = (place - self.place) * self.sign > self.face.places(self.error_bound);
        if is_ahead && self.next.is_none_or(|next| (next.0 - place) * self.sign > 0.0) {
            self.next = Some((place, normal));
        }
    }
}
