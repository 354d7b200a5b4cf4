//! The boundary of the Minkowski difference of a convex pair: the further moves of `a` that leave the two
//! just touching. The origin is inside it when they penetrate.

use super::pair::Pair;
use crate::float::{compare, lexical, max, min, offset, pow2, sqrt, unit};
use crate::shape::{Convex, Point};
use core::cmp::Ordering;
use glam::DVec2;

/// A straight piece of that boundary, or an arc of up to half a turn. A place on it is a number in
/// `range`: the length from the origin's foot, or the tangent of half the angle from the arc's middle.
#[derive(Clone, Copy)]
pub struct Face {
    pub curve: Curve,
    pub range: [f64; 2],
    /// The vertex of `a`, and that of `b`, that touches the other shape all along this face.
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
    pub fn around(&self, from: DVec2, sign: f64, reach: f64) -> (DVec2, f64) {
        let end = self.range[usize::from(sign > 0.0)];
        let end =
            if let Curve::Line { .. } = self.curve { min(max(end, -reach), reach) } else { end };
        let to = self.at(end).0;
        ((from + to) / 2.0, sqrt(from.distance_squared(to)) / 2.0)
    }

    /// The part of the face whose normals do not point along `direction` by more than `noise`.
    pub fn facing_away_from(self, direction: DVec2, noise: f64) -> Option<Self> {
        let points_along = |place: f64| self.at(place).1.dot(direction) > noise;
        let (Curve::Circle { middle, .. }, [low, high]) = (self.curve, self.range) else {
            return (!points_along(0.0)).then_some(self);
        };
        let square = unit(direction.perp()) * 1_f64.copysign(direction.perp_dot(middle));
        let cut = min(max(middle.perp_dot(square) / (1.0 + middle.dot(square)), low), high);
        match [low, high].map(points_along) {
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
            [1.0, -1.0].map(|side| center.perp() * (side * sqrt(squared - radius * radius)))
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

/// The edges of a core or of its reflection, in the order of their angles from just past -90°.
struct Edges<'a> {
    convex: Convex<'a>,
    sign: f64,
    at: usize,
    left: usize,
}

impl<'a> Edges<'a> {
    fn new(convex: Convex<'a>, sign: f64) -> Self {
        let sooner = if sign > 0.0 { Ordering::Less } else { Ordering::Greater };
        let vertices = convex.vertices;
        let at = (1..vertices.len()).fold(0, |at, next| {
            if lexical(vertices[next], vertices[at]) == sooner { next } else { at }
        });
        Self { convex, sign, at, left: convex.face_count() }
    }

    fn vertex(&self) -> Point {
        self.convex.vertices[self.at]
    }

    /// The next edge that has a length.
    fn peek(&mut self) -> Option<DVec2> {
        while self.left > 0 {
            let [from, to] = self.convex.edge(self.at);
            if from != to {
                return Some(offset(from, to) * self.sign);
            }
            self.advance();
        }
        None
    }

    fn advance(&mut self) {
        self.left -= 1;
        self.at = if self.at + 1 < self.convex.vertices.len() { self.at + 1 } else { 0 };
    }
}

impl Pair<'_> {
    /// Calls `each` with every face of the difference, by merging the edges of the two in order of angle.
    pub fn for_each_difference_face(&self, each: &mut dyn FnMut(&Face)) {
        let (mut own, mut other, radius) =
            (Edges::new(self.a, -1.0), Edges::new(self.b, 1.0), self.radius_sum());
        let arc = |from: DVec2, to: DVec2, [on_a, on_b]: [Point; 2]| {
            // Of the two ways to the middle, the one that does not cancel.
            let middle = unit(if from.dot(to) > 0.0 { from + to } else { (from - to).perp() });
            let half = middle.perp_dot(to) / (1.0 + middle.dot(to));
            let curve = Curve::Circle { center: -self.between(on_b, on_a), radius, middle };
            Face { curve, range: [-half, half], vertices: [Some(on_a), Some(on_b)] }
        };
        let (mut first, mut last) = (None, None);
        loop {
            let order = match (own.peek(), other.peek()) {
                (None, None) => break,
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (Some(own), Some(other)) => by_angle(own, other),
            };
            let start = [own.vertex(), other.vertex()];
            let edge = if order.is_lt() { own.peek() } else { other.peek() }.unwrap_or_default();
            let normal = unit(DVec2::new(edge.y, -edge.x));
            if order.is_le() {
                own.advance();
            }
            if order.is_ge() {
                other.advance();
            }
            if let Some(before) = last.filter(|&before| radius > 0.0 && before != normal) {
                each(&arc(before, normal, start));
            }
            let (from, to) =
                (-self.between(start[1], start[0]), -self.between(other.vertex(), own.vertex()));
            each(&Face {
                curve: Curve::Line { normal, distance: from.dot(normal) + radius },
                range: [normal.perp_dot(from), normal.perp_dot(to)],
                vertices: [order.is_gt().then_some(start[0]), order.is_lt().then_some(start[1])],
            });
            (first, last) = (first.or(Some(normal)), Some(normal));
        }
        let corner = [own.vertex(), other.vertex()];
        match last.zip(first) {
            Some((last, first)) if radius > 0.0 => each(&arc(last, first, corner)),
            Some(_) => {}
            None if radius > 0.0 => [DVec2::X, DVec2::NEG_X]
                .into_iter()
                .for_each(|side| each(&arc(side, -side, corner))),
            None => {}
        }
    }
}

/// Orders directions by their angle from just past -90°.
fn by_angle(a: DVec2, b: DVec2) -> Ordering {
    let is_leftwards = |edge: DVec2| edge.x < 0.0 || edge.x == 0.0 && edge.y < 0.0;
    is_leftwards(a).cmp(&is_leftwards(b)).then(compare(0.0, a.perp_dot(b)))
}
