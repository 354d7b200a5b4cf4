//! Any two small convex shapes: every vertex of each against four edges of the other at a time.
//!
//! The cores overlap unless an edge has all the other's vertices outside it (the separating axis
//! theorem), and if they do not, their distance is the least from a vertex to an edge.

use super::{CROSS_ERROR, U, UNSURE, Verdict};
use crate::float::lane_sum;
use crate::shape::{Convex, Kind, Point, ShapeRef};
use glam::{Vec4, Vec4Swizzles};

/// The foot on an edge lands within 10u·|w| of the true one, and squaring and adding the radii
/// bring 4u more. Beyond 32u, the part of the error that lies along the edge is also too small to
/// show in the distance.
const DISTANCE_ERROR: f32 = 32.0 * U;

/// Between these sizes nothing overflows, and what underflows is below the error bounds.
const SIZES: core::ops::Range<f32> = 1e-10..1e18;

/// Four edges. In a ring with fewer, spare lanes repeat the last.
#[derive(Clone, Copy)]
struct Edges {
    x: Vec4,
    y: Vec4,
    dx: Vec4,
    dy: Vec4,
    /// 1 for a counter-clockwise ring, and -1 for a clockwise one.
    winding: f32,
}

impl Edges {
    #[inline(always)]
    fn new([a, b, c, d]: [Point; 4], [e, f, g, h]: [Point; 4], winding: f32) -> Self {
        let (x, y) = (Vec4::new(a.x, b.x, c.x, d.x), Vec4::new(a.y, b.y, c.y, d.y));
        Self {
            x,
            y,
            dx: Vec4::new(e.x, f.x, g.x, h.x) - x,
            dy: Vec4::new(e.y, f.y, g.y, h.y) - y,
            winding,
        }
    }
}

/// A shape of up to four vertices, in registers, or the slice of a polygon with more.
trait Ring: Copy {
    fn len(self) -> usize;
    fn first(self) -> Point;
    fn for_each_edges(self, each: impl FnMut(Edges));
    /// With x and y in every lane.
    fn for_each_vertex(self, each: impl FnMut(Vec4, Vec4));
}

#[derive(Clone, Copy)]
struct Few(Edges, usize);

impl Few {
    #[inline(always)]
    fn of(shape: ShapeRef<'_>) -> Option<Self> {
        let [a, b, c, _] = shape.points;
        let (([a, b, c, d], len), winding) = match shape.kind {
            // Far cheaper than the exact winding, which only a nearly flat triangle needs.
            Kind::Triangle => {
                let (left, right) = ((b.x - a.x) * (c.y - a.y), (b.y - a.y) * (c.x - a.x));
                let error = (left.abs() + right.abs()) * CROSS_ERROR + f32::MIN_POSITIVE;
                ((left - right).abs() > error)
                    .then_some(((shape.points, 3), 1_f32.copysign(left - right)))?
            }
            Kind::ConvexPolygon(polygon) => {
                let ring = Some(polygon.vertices())
                    .filter(|ring| ring.len() < 4 && shape.radius >= 0.0)?;
                let last = ring[ring.len() - 1];
                (([ring[0], ring[ring.len() / 2], last, last], ring.len()), 1.0)
            }
            _ => (shape.ring()?, 1.0),
        };
        let next = |lane: usize, vertex: Point| if lane < len { vertex } else { a };
        Some(Self(Edges::new([a, b, c, d], [next(1, b), next(2, c), next(3, d), a], winding), len))
    }
}

impl Ring for Few {
    #[inline(always)]
    fn len(self) -> usize {
        self.1
    }

    #[inline(always)]
    fn first(self) -> Point {
        Point::new(self.0.x.x, self.0.y.x)
    }

    #[inline(always)]
    fn for_each_edges(self, mut each: impl FnMut(Edges)) {
        each(self.0);
    }

    #[inline(always)]
    fn for_each_vertex(self, mut each: impl FnMut(Vec4, Vec4)) {
        let Self(Edges { x, y, .. }, len) = self;
        each(x.xxxx(), y.xxxx());
        if len > 1 {
            each(x.yyyy(), y.yyyy());
        }
        if len > 2 {
            each(x.zzzz(), y.zzzz());
        }
        if len > 3 {
            each(x.wwww(), y.wwww());
        }
    }
}

impl Ring for &[Point] {
    #[inline(always)]
    fn len(self) -> usize {
        <[Point]>::len(self)
    }

    #[inline(always)]
    fn first(self) -> Point {
        self[0]
    }

    /// The last four may overlap the four before.
    #[inline(always)]
    fn for_each_edges(self, mut each: impl FnMut(Edges)) {
        let mut rest = self;
        while let [a, b, c, d, e, ..] = *rest {
            each(Edges::new([a, b, c, d], [b, c, d, e], 1.0));
            rest = &rest[4..];
        }
        if let [.., a, b, c, d] = *self {
            each(Edges::new([a, b, c, d], [b, c, d, self[0]], 1.0));
        }
    }

    #[inline(always)]
    fn for_each_vertex(self, mut each: impl FnMut(Vec4, Vec4)) {
        for vertex in self {
            each(Vec4::splat(vertex.x), Vec4::splat(vertex.y));
        }
    }
}

struct Survey {
    /// At least the taxicab distance between any two vertices, plus the radii.
    size: f32,
    measure: bool,
    /// The lanes in which an edge surely separates the cores.
    separating: u32,
    /// The lanes in which every edge surely fails to.
    crossed: u32,
    /// If `measure`, the least squared distances from a vertex to an edge.
    nearest: Vec4,
}

impl Survey {
    #[inline(always)]
    fn add(&mut self, Edges { x, y, dx, dy, winding }: Edges, vertices: impl Ring) {
        let per_length_squared = 1.0 / (dx * dx + dy * dy).max(Vec4::splat(f32::MIN_POSITIVE));
        let (normal_x, normal_y, mut outside) = (dy * winding, dx * -winding, Vec4::MAX);
        vertices.for_each_vertex(
            #[inline(always)]
            |vertex_x, vertex_y| {
                let (wx, wy) = (vertex_x - x, vertex_y - y);
                outside = outside.min(wx * normal_x + wy * normal_y);
                if self.measure {
                    let t =
                        ((wx * dx + wy * dy) * per_length_squared).max(Vec4::ZERO).min(Vec4::ONE);
                    let (gap_x, gap_y) = (wx - t * dx, wy - t * dy);
                    self.nearest = self.nearest.min(gap_x * gap_x + gap_y * gap_y);
                }
            },
        );
        let error = (dx.abs() + dy.abs()) * (self.size * CROSS_ERROR) + f32::MIN_POSITIVE;
        self.separating |= outside.cmpgt(error).bitmask();
        self.crossed &= outside.cmplt(-error).bitmask();
    }
}

/// The taxicab distances of the vertices from `origin`, added up in lanes.
#[inline(always)]
fn spread(ring: impl Ring, origin: Point) -> Vec4 {
    let mut sum = Vec4::splat(-0.0);
    ring.for_each_edges(
        #[inline(always)]
        |edges| sum += (edges.x - origin.x).abs() + (edges.y - origin.y).abs(),
    );
    sum
}

#[inline(always)]
fn survey(a: impl Ring, b: impl Ring, reach: f32, measure: bool) -> Verdict {
    let spread = spread(a, b.first()) + spread(b, b.first());
    let size = lane_sum(spread) + reach;

    let mut survey = Survey { size, measure, separating: 0, crossed: 0b1111, nearest: Vec4::MAX };
    if a.len() > 1 || b.len() == 1 {
        a.for_each_edges(
            #[inline(always)]
            |edges| survey.add(edges, b),
        );
    }
    if b.len() > 1 {
        b.for_each_edges(
            #[inline(always)]
            |edges| survey.add(edges, a),
        );
    }

    let halves = survey.nearest.min(survey.nearest.zwxy());
    let (squared, error) = (halves.min(halves.yxwz()).x, size * DISTANCE_ERROR);
    let (near, far) = (reach - error, reach + error);
    let penetrating = (survey.crossed == 0b1111) | measure & (squared < near * near.abs());
    let apart = (survey.separating != 0) & (!measure | (squared > far * far));
    ((SIZES.contains(&size) & (penetrating != apart)).then_some(penetrating), squared)
}

#[inline(always)]
pub fn verdict(a: ShapeRef<'_>, b: ShapeRef<'_>, measure: bool) -> Verdict {
    #[inline(always)]
    fn many(shape: ShapeRef<'_>) -> Option<&[Point]> {
        let Kind::ConvexPolygon(polygon) = shape.kind else { return None };
        Some(polygon.vertices())
            .filter(|ring| (4..=Convex::SMALL).contains(&ring.len()) && shape.radius >= 0.0)
    }
    let is_round = |shape: ShapeRef<'_>| {
        matches!(shape.kind, Kind::Circle | Kind::Capsule) || shape.radius > 0.0
    };
    let (reach, measure) = (a.radius + b.radius, measure || is_round(a) || is_round(b));
    let (polygon, other) = match (many(a), many(b)) {
        (Some(a), Some(b)) => return survey(a, b, reach, measure),
        (Some(polygon), None) => (polygon, Few::of(b)),
        (None, Some(polygon)) => (polygon, Few::of(a)),
        (None, None) => {
            return if let (Some(a), Some(b)) = (Few::of(a), Few::of(b)) {
                survey(a, b, reach, measure)
            } else {
                UNSURE
            };
        }
    };
    if let Some(other) = other { survey(other, polygon, reach, measure) } else { UNSURE }
}
