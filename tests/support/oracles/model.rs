//! A shape as plain rings and a radius, and the textbook geometry of those by brute force. It
//! reads only the shapes' public fields, and calls none of the queries.

use super::composite;
use super::int::Scalar;
use graze2d::{Point, Shape};

pub type P<S> = [S; 2];

#[inline(always)]
pub fn minus<S: Scalar>(a: &P<S>, b: &P<S>) -> P<S> {
    [a[0].sub(&b[0]), a[1].sub(&b[1])]
}

#[inline(always)]
pub fn plus<S: Scalar>(a: &P<S>, b: &P<S>) -> P<S> {
    [a[0].add(&b[0]), a[1].add(&b[1])]
}

#[inline(always)]
pub fn times<S: Scalar>(a: &P<S>, factor: &S) -> P<S> {
    [a[0].mul(factor), a[1].mul(factor)]
}

#[inline(always)]
pub fn dot<S: Scalar>(a: &P<S>, b: &P<S>) -> S {
    a[0].mul(&b[0]).add(&a[1].mul(&b[1]))
}

#[inline(always)]
pub fn cross<S: Scalar>(a: &P<S>, b: &P<S>) -> S {
    a[0].mul(&b[1]).sub(&a[1].mul(&b[0]))
}

#[inline]
pub fn orientation<S: Scalar>(a: &P<S>, b: &P<S>, c: &P<S>) -> i32 {
    cross(&minus(b, a), &minus(c, a)).sign()
}

pub fn cross_properly<S: Scalar>([a, b]: [&P<S>; 2], [c, d]: [&P<S>; 2]) -> bool {
    // In `f64`, this keeps rounding from making far-apart collinear segments cross.
    let apart = |k: usize| {
        [a, b].iter().all(|p| p[k] < c[k] && p[k] < d[k])
            || [a, b].iter().all(|p| p[k] > c[k] && p[k] > d[k])
    };
    !apart(0)
        && !apart(1)
        && orientation(a, b, c) * orientation(a, b, d) < 0
        && orientation(c, d, a) * orientation(c, d, b) < 0
}

/// The squared distance from a point to a segment, as a numerator and a denominator.
#[inline]
pub fn distance_squared<S: Scalar>(p: &P<S>, [a, b]: [&P<S>; 2]) -> (S, S) {
    let (edge, from_a) = (minus(b, a), minus(p, a));
    let (along, length) = (dot(&edge, &from_a), dot(&edge, &edge));
    if along.sign() <= 0 {
        (dot(&from_a, &from_a), S::from(1))
    } else if along >= length {
        (dot(&minus(p, b), &minus(p, b)), S::from(1))
    } else {
        let area = cross(&edge, &from_a);
        (area.mul(&area), length)
    }
}

/// Counter-clockwise, by the monotone chain.
pub fn hull<S: Scalar>(mut points: Vec<P<S>>) -> Vec<P<S>> {
    points.sort_by(|a, b| a.partial_cmp(b).unwrap());
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let mut ring: Vec<P<S>> = Vec::with_capacity(points.len() + 1);
    for _ in 0..2 {
        let floor = ring.len();
        for p in &points {
            while ring.len() >= floor + 2
                && orientation(&ring[ring.len() - 2], &ring[ring.len() - 1], p) <= 0
            {
                ring.pop();
            }
            ring.push(p.clone());
        }
        ring.pop();
        points.reverse();
    }
    ring
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Convex,
    Filled,
    Closed,
    Open,
    /// Which a [`Model`] cannot stand for.
    Union,
}

/// The shapes in a compound or a grid that have no children, each with the number of the child or
/// cell that holds it. Any other shape is its own only one.
pub fn leaves(shape: &Shape) -> Vec<(Option<usize>, Shape)> {
    composite::leaves(shape).unwrap_or_else(|| vec![(None, shape.clone())])
}

/// A shape's numbers as they are stored. For a compound or a grid, they are those of all its
/// [`leaves`].
pub fn parts(shape: &Shape) -> (Vec<Vec<Point>>, f32, Style) {
    let convex = |points: &[Point], radius: f32| (vec![points.to_vec()], radius, Style::Convex);
    match shape {
        Shape::Point(p) => convex(&[*p], 0.0),
        Shape::Circle(c) => convex(&[c.center], c.radius),
        Shape::Segment(s) => convex(&[s.a, s.b], 0.0),
        Shape::Triangle(t) => convex(&[t.a, t.b, t.c], 0.0),
        Shape::Aabb(b) => {
            convex(&[b.min, Point::new(b.max.x, b.min.y), b.max, Point::new(b.min.x, b.max.y)], 0.0)
        }
        Shape::Obb(b) => convex(&b.vertices(), 0.0),
        Shape::Capsule(c) => convex(&[c.a, c.b], c.radius),
        _ => composite::parts(shape),
    }
}

#[derive(Clone, Debug)]
pub struct Model<S> {
    pub rings: Vec<Vec<P<S>>>,
    pub radius: S,
    pub style: Style,
}

impl<S: Scalar> Model<S> {
    pub fn of(shape: &Shape, number: impl Fn(f32) -> S) -> Self {
        let (rings, radius, style) = parts(shape);
        let ring = |ring: Vec<Point>| ring.iter().map(|p| [number(p.x), number(p.y)]).collect();
        let rings = rings
            .into_iter()
            .map(ring)
            .map(|ring| if style == Style::Convex { hull(ring) } else { ring });
        Self { rings: rings.collect(), radius: number(radius), style }
    }

    pub fn convex(points: Vec<P<S>>, radius: S) -> Self {
        Self { rings: vec![hull(points)], radius, style: Style::Convex }
    }

    pub fn map(&self, point: impl Fn(&P<S>) -> P<S>, radius: S) -> Self {
        Self {
            rings: self.rings.iter().map(|ring| ring.iter().map(&point).collect()).collect(),
            radius,
            style: self.style,
        }
    }

    pub fn scaled(&self, factor: &S) -> Self {
        self.map(|p| times(p, factor), self.radius.mul(factor))
    }

    pub fn moved(&self, by: &P<S>) -> Self {
        self.map(|p| plus(p, by), self.radius.clone())
    }

    pub fn vertices(&self) -> impl Iterator<Item = &P<S>> {
        self.rings.iter().flatten()
    }

    pub fn edges(&self) -> impl Iterator<Item = [&P<S>; 2]> {
        self.rings.iter().flat_map(|ring| {
            let count = (ring.len() - usize::from(self.style == Style::Open)).max(1);
            (0..count).map(|i| [&ring[i], &ring[(i + 1) % ring.len()]])
        })
    }

    /// The even-odd rule, for a point that is on no edge.
    pub fn fills(&self, p: &P<S>) -> bool {
        let crosses = |[a, b]: &[&P<S>; 2]| {
            (a[1] > p[1]) != (b[1] > p[1]) && (orientation(a, b, p) > 0) == (b[1] > a[1])
        };
        matches!(self.style, Style::Convex | Style::Filled)
            && self.edges().filter(crosses).count() % 2 == 1
    }

    /// Whether a point is in the core, which is the shape without its radius.
    pub fn holds(&self, p: &P<S>) -> bool {
        self.fills(p) || self.edges().any(|edge| distance_squared(p, edge).0.sign() == 0)
    }

    /// Whether the cores overlap in a way that no distance from a vertex to an edge shows.
    pub fn tangles(&self, other: &Self) -> bool {
        let starts_in = |a: &Self, b: &Self| a.rings.iter().any(|ring| b.fills(&ring[0]));
        self.edges().any(|a| other.edges().any(|b| cross_properly(a, b)))
            || starts_in(self, other)
            || starts_in(other, self)
    }

    /// Every squared distance between a vertex of one and an edge of the other.
    pub fn gaps<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (S, S)> {
        let one_way = |a: &'a Self, b: &'a Self| {
            a.vertices().flat_map(move |p| b.edges().map(move |edge| distance_squared(p, edge)))
        };
        one_way(self, other).chain(one_way(other, self))
    }

    /// Whether the cores are within `reach`, or strictly so.
    pub fn within(&self, other: &Self, reach: &S, strictly: bool) -> bool {
        let squared = reach.mul(reach);
        self.tangles(other)
            || self
                .gaps(other)
                .any(|(top, bottom)| squared.mul(&bottom).sub(&top).sign() >= i32::from(strictly))
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.within(other, &self.radius.add(&other.radius), false)
    }

    /// Whether this shape touches `other` anywhere on its way along `motion`.
    pub fn swept_intersects(&self, motion: &P<S>, other: &Self) -> bool {
        let trail = |points: &mut dyn Iterator<Item = &P<S>>| {
            Self::convex(
                points.flat_map(|p| [p.clone(), plus(p, motion)]).collect(),
                self.radius.clone(),
            )
            .intersects(other)
        };
        match self.style {
            Style::Convex => trail(&mut self.vertices()),
            _ => self.intersects(other) || self.edges().any(|edge| trail(&mut edge.into_iter())),
        }
    }
}

impl Model<f64> {
    pub fn float(shape: &Shape) -> Self {
        Self::of(shape, Into::into)
    }

    pub fn point(p: Point) -> Self {
        Self::float(&p.into())
    }

    /// The distance between the edges, whatever is filled, less the radii.
    pub fn edge_distance(&self, other: &Self) -> f64 {
        self.gaps(other).map(|(top, bottom)| top / bottom).fold(f64::INFINITY, f64::min).sqrt()
            - self.radius
            - other.radius
    }

    pub fn distance(&self, other: &Self) -> f64 {
        if self.tangles(other) { 0.0 } else { self.edge_distance(other).max(0.0) }
    }

    /// For convex shapes: the distance, or minus the depth, from their Minkowski difference.
    pub fn signed_distance(&self, other: &Self) -> f64 {
        let differences = other.vertices().flat_map(|b| self.vertices().map(move |a| minus(b, a)));
        let (difference, origin) =
            (Self::convex(differences.collect(), 0.0), Self::point(Point::ZERO));
        let gap = difference.edge_distance(&origin);
        (if difference.fills(&[0.0; 2]) { -gap } else { gap }) - self.radius - other.radius
    }
}

/// Whether law 8 calls a shape valid, judged from its fields.
pub fn is_valid(shape: &Shape) -> bool {
    if let Some(is_valid) = composite::is_valid_union(shape) {
        return is_valid;
    }
    let (rings, radius, _) = parts(shape);
    let inverted = matches!(shape, Shape::Aabb(b) if b.min.x > b.max.x || b.min.y > b.max.y);
    rings.iter().flatten().all(|p| p.is_finite())
        && radius.is_finite()
        && radius >= 0.0
        && !inverted
}
