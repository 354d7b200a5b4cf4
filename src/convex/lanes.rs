//! Four edges, one in each lane.
//!
//! The edges of a shape of up to eight vertices, in one or two groups of four lanes.
//!
//! The core of a small convex shape, with its edges four at a time.
//!
//! Up to four edges are laid out in the caller, straight from its registers. Through memory, a load that spans two
//! stores would stall. More are read from the polygon's own vertices as they are needed.
//!
//! What an `f32` test concludes.

use super::error_bounds::DISTANCE_ERROR;
use super::results::Contact;
use crate::math::exact::CROSS_ERROR;
use crate::math::{greatest_lane, min, ones};
use crate::shape::{Convex, Corners, Point, ShapeRef};
use core::ops::Index;
use glam::{Vec4, Vec4Swizzles};

/// Four edges. In a ring with fewer, spare lanes repeat the last.
#[derive(Clone, Copy)]
pub struct Edges {
    pub x: Vec4,
    pub y: Vec4,
    pub dx: Vec4,
    pub dy: Vec4,
}

impl Edges {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new([a, b, c, d]: [Point; 4], [e, f, g, h]: [Point; 4]) -> Self {
        let (x, y) = (Vec4::new(a.x, b.x, c.x, d.x), Vec4::new(a.y, b.y, c.y, d.y));
        Self { x, y, dx: Vec4::new(e.x, f.x, g.x, h.x) - x, dy: Vec4::new(e.y, f.y, g.y, h.y) - y }
    }

    /// The lanes hold the ends of one segment and then of another. Gives each the segment that it is not on.
    #[inline(always)]
    pub fn opposite(ends_x: Vec4, ends_y: Vec4) -> Self {
        let (x, y) = (ends_x.zzxx(), ends_y.zzxx());
        Self { x, y, dx: ends_x.wwyy() - x, dy: ends_y.wwyy() - y }
    }

    /// How far a point is to the left of each edge, times the edge's length, and a bound on the error of that.
    #[inline(always)]
    pub fn side(self, point: Point) -> (Vec4, Vec4) {
        let (plus, minus) = (self.dx * (point.y - self.y), self.dy * (point.x - self.x));
        (plus - minus, (plus.abs() + minus.abs()) * CROSS_ERROR + f32::MIN_POSITIVE)
    }

    /// The vector from the nearest point of each edge to the point that is `(wx, wy)` from its start.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn gaps(self, wx: Vec4, wy: Vec4) -> [Vec4; 2] {
        let Self { dx, dy, .. } = self;
        let per_length_squared = 1.0 / (dx * dx + dy * dy).max(Vec4::splat(f32::MIN_POSITIVE));
        let t = ((wx * dx + wy * dy) * per_length_squared).max(Vec4::ZERO).min(Vec4::ONE);
        [wx - t * dx, wy - t * dy]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn squared_gaps(self, wx: Vec4, wy: Vec4) -> Vec4 {
        let [x, y] = self.gaps(wx, wy);
        x * x + y * y
    }
}

/// The most vertices, which fill two quads.
pub const MAX_EDGES: usize = 8;

/// A number for each edge of a shape, or for the vertex that the edge starts from.
#[derive(Clone, Copy)]
pub struct PerEdge<const QUADS: usize>(pub [Vec4; QUADS]);

impl<const QUADS: usize> PerEdge<QUADS> {
    /// Unlike `array::from_fn`, this is sure to be inlined.
    #[inline(always)]
    pub fn new(quad: impl Fn(usize) -> Vec4) -> Self {
        let mut quads = [quad(0); QUADS];
        for (index, lanes) in quads.iter_mut().enumerate().skip(1) {
            *lanes = quad(index);
        }
        Self(quads)
    }

    #[inline(always)]
    pub fn merged(self, merge: impl Fn(Vec4, Vec4) -> Vec4) -> Vec4 {
        self.0[1..].iter().fold(self.0[0], |merged, &quad| merge(merged, quad))
    }

    #[inline(always)]
    pub fn greatest(self) -> f32 {
        greatest_lane(self.merged(Vec4::max))
    }

    /// A bit for each lane that is at least `least`.
    #[inline(always)]
    pub fn reaching(self, least: f32) -> u32 {
        let quads = self.0.iter().rev();
        quads.fold(0, |bits, quad| bits << 4 | quad.cmpge(Vec4::splat(least)).bitmask())
    }
}

impl<const QUADS: usize> Index<usize> for PerEdge<QUADS> {
    type Output = f32;

    #[inline(always)]
    fn index(&self, lane: usize) -> &f32 {
        &self.0[lane / 4 % QUADS].as_ref()[lane % 4]
    }
}

/// The number of the one bit that is set.
#[inline(always)]
pub fn only(bits: u32) -> Option<usize> {
    bits.is_power_of_two().then(|| bits.trailing_zeros() as usize)
}

/// Each lane has both ends of its edge, so spare ones can repeat any other.
#[derive(Clone, Copy)]
pub struct Boundary<const QUADS: usize> {
    /// The x and the y.
    pub starts: [PerEdge<QUADS>; 2],
    pub ends: [PerEdge<QUADS>; 2],
    /// A bit for each lane that is not spare.
    pub used: u32,
}

#[inline(always)]
fn lanes<const QUADS: usize>(quads: [[Point; 4]; QUADS]) -> [PerEdge<QUADS>; 2] {
    [
        PerEdge::new(|quad| {
            Vec4::new(quads[quad][0].x, quads[quad][1].x, quads[quad][2].x, quads[quad][3].x)
        }),
        PerEdge::new(|quad| {
            Vec4::new(quads[quad][0].y, quads[quad][1].y, quads[quad][2].y, quads[quad][3].y)
        }),
    ]
}

impl Boundary<1> {
    /// For `len` vertices, the last repeated to make four.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of_few(corners: Corners, len: usize) -> Self {
        let starts @ [x, y] = lanes([corners]);
        let next = |PerEdge([lanes]): PerEdge<1>| {
            PerEdge([match len {
                4 => lanes.yzwx(),
                3 => lanes.yzxx(),
                _ => lanes.yxxx(),
            }])
        };
        Self { starts, ends: [next(x), next(y)], used: (1 << len) - 1 }
    }

    /// For one to four vertices.
    #[inline(always)]
    pub fn of_slice(vertices: &[Point]) -> Self {
        let at = |index: usize| vertices[index.min(vertices.len() - 1)];
        Self::of_few([at(0), at(1), at(2), at(3)], vertices.len())
    }

    #[inline(always)]
    pub fn doubled(self) -> Boundary<2> {
        let twice = |[x, y]: [PerEdge<1>; 2]| [PerEdge([x.0[0]; 2]), PerEdge([y.0[0]; 2])];
        Boundary { starts: twice(self.starts), ends: twice(self.ends), used: self.used }
    }
}

impl Boundary<2> {
    /// For five to eight vertices: the first four edges and the last four.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of_many(vertices: &[Point]) -> Self {
        let (&[a, b, c, d, e, ..], &[.., p, q, r, s]) = (vertices, vertices) else {
            unreachable!("there are at least five")
        };
        Self {
            starts: lanes([[a, b, c, d], [p, q, r, s]]),
            ends: lanes([[b, c, d, e], [q, r, s, a]]),
            used: 0xf | 0xf0 << (MAX_EDGES - vertices.len()) & 0xf0,
        }
    }
}

impl<const QUADS: usize> Boundary<QUADS> {
    /// The shape with this core, for the general code.
    #[inline(never)]
    pub fn convex<'a>(&self, radius: f32, room: &'a mut [Point; MAX_EDGES]) -> Convex<'a> {
        let mut len = 0;
        for (vertex, lane) in room.iter_mut().zip(ones(self.used.into())) {
            (*vertex, len) = (self.vertex(lane as usize), len + 1);
        }
        Convex::new(&room[..len], radius)
    }

    /// Whether it is a segment, whose two edges are the same one.
    #[inline(always)]
    pub fn is_line(&self) -> bool {
        self.used == 0b11
    }

    #[inline(always)]
    pub fn edges(&self, quad: usize) -> Edges {
        let (x, y) = (self.starts[0].0[quad], self.starts[1].0[quad]);
        Edges { x, y, dx: self.ends[0].0[quad] - x, dy: self.ends[1].0[quad] - y }
    }

    #[inline(always)]
    pub fn vertex(&self, lane: usize) -> Point {
        Point::new(self.starts[0][lane], self.starts[1][lane])
    }

    #[inline(always)]
    pub fn edge(&self, lane: usize) -> [Point; 2] {
        [self.vertex(lane), Point::new(self.ends[0][lane], self.ends[1][lane])]
    }

    /// Whether a point is surely inside the core.
    #[inline(always)]
    pub fn surrounds(&self, point: Point) -> bool {
        (0..QUADS).fold(true, |inside, quad| {
            let (side, error) = self.edges(quad).side(point);
            inside & side.cmpgt(error).all()
        })
    }
}

/// It is no enum, where the compiler would overlay floats with a pointer and take them through memory.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    /// One to four vertices, or none in use.
    pub few: Boundary<1>,
    /// Five vertices or more, or none.
    pub many: &'a [Point],
}

impl<'a> Layout<'a> {
    /// `None` for a shape that is not convex or has more vertices than `most`, and for some invalid or flat ones.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of(shape: &ShapeRef<'a>, most: usize) -> Option<Self> {
        let Some(vertices) = shape.borrowed() else {
            let (corners, len) = shape.hull()?;
            return Some(Self::of_corners(corners, len));
        };
        match vertices.len() {
            ..=4 => Some(Self { few: Boundary::of_slice(vertices), many: &[] }),
            len => (len <= most)
                .then_some(Self { many: vertices, ..Self::of_corners(Corners::default(), 0) }),
        }
    }

    #[inline(always)]
    pub fn of_corners(corners: Corners, len: usize) -> Self {
        Self { few: Boundary::of_few(corners, len), many: &[] }
    }

    #[inline(always)]
    pub fn is_point(&self) -> bool {
        self.few.used == 1
    }

    #[inline(always)]
    pub fn is_few(&self) -> bool {
        self.many.is_empty()
    }

    /// In two quads, for up to [`MAX_EDGES`] vertices.
    #[inline(always)]
    pub fn boundary(&self) -> Boundary<2> {
        debug_assert!(self.many.len() <= MAX_EDGES);
        if self.is_few() { self.few.doubled() } else { Boundary::of_many(self.many) }
    }
}

/// Either half of a [`Layout`].
pub trait Core: Copy {
    fn first(self) -> Point;

    /// With the number of the edge in the first lane. Spare lanes repeat the last edge.
    fn for_each_quad(self, each: impl FnMut(usize, Edges));

    /// With x and y in every lane.
    fn for_each_vertex(self, each: impl FnMut(Vec4, Vec4));

    /// Runs `work` in line for a few edges. For more it is a loop, compiled once for both shapes.
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

impl Core for Boundary<1> {
    #[inline(always)]
    fn first(self) -> Point {
        self.vertex(0)
    }

    #[inline(always)]
    fn for_each_quad(self, mut each: impl FnMut(usize, Edges)) {
        each(0, self.edges(0));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn for_each_vertex(self, mut each: impl FnMut(Vec4, Vec4)) {
        let Edges { x, y, .. } = self.edges(0);
        each(x.xxxx(), y.xxxx());
        each(x.yyyy(), y.yyyy());
        if self.used > 0b11 {
            each(x.zzzz(), y.zzzz());
        }
        if self.used > 0b111 {
            each(x.wwww(), y.wwww());
        }
    }
}

impl Core for &[Point] {
    #[inline(always)]
    fn first(self) -> Point {
        self[0]
    }

    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        crate::math::exact::out_of_line(work)
    }

    /// The last four may overlap the four before.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn for_each_quad(self, mut each: impl FnMut(usize, Edges)) {
        let mut first = 0;
        loop {
            let (number, edges) = match (&self[first..], self) {
                (&[a, b, c, d, e, ..], _) => (first, Edges::new([a, b, c, d], [b, c, d, e])),
                (_, &[.., a, b, c, d]) => {
                    (self.len() - 4, Edges::new([a, b, c, d], [b, c, d, self[0]]))
                }
                _ => (0, under_four(self)),
            };
            each(number, edges);
            first += 4;
            if first >= self.len() {
                break;
            }
        }
    }

    #[inline(always)]
    fn for_each_vertex(self, mut each: impl FnMut(Vec4, Vec4)) {
        for vertex in self {
            each(Vec4::splat(vertex.x), Vec4::splat(vertex.y));
        }
    }
}

#[inline(never)]
fn under_four(vertices: &[Point]) -> Edges {
    Boundary::of_slice(vertices).edges(0)
}

/// Whether the shapes penetrate and, if it was asked for, the squared distance
/// between their cores. A pair, unlike a struct, stays in two registers.
pub type Verdict = (Option<bool>, f32);

pub const UNSURE: Verdict = (None, 0.0);

/// The least lane, or 0 if `inside` has all four bits. A branch would be mispredicted half the time.
#[inline(always)]
pub fn least_unless_inside(lanes: Vec4, inside: u32) -> f32 {
    let halves = lanes.min(lanes.zwxy());
    min(halves.min(halves.yxwz()).x, (0b1111 - inside as i32) as f32 * f32::MAX)
}

/// Whether a squared gap between cores is surely under the radii, and whether it is surely over. `size` is at least
/// every length in the pair.
#[inline(always)]
pub fn near_or_far(squared: f32, radius_sum: f32, size: f32) -> (bool, bool) {
    let (near, far) = (radius_sum - size * DISTANCE_ERROR, radius_sum + size * DISTANCE_ERROR);
    (squared < near * near.abs(), squared > far * far)
}

/// What a routine finds of two shapes, with what it has measured if they penetrate.
pub enum Found<T> {
    Apart,
    Penetrating(T),
    /// Near a touch or a tie, at an extreme scale, or for an invalid shape.
    Unsure,
}

/// What to do when unsure of a contact. Each routine calls it itself, so that no result has to be copied.
pub type Fallback = fn(&Convex<'_>, &Convex<'_>) -> Option<Contact>;

impl<T> Found<T> {
    #[inline(always)]
    pub fn and_then<U>(self, next: impl FnOnce(T) -> Found<U>) -> Found<U> {
        match self {
            Self::Apart => Found::Apart,
            Self::Penetrating(measure) => next(measure),
            Self::Unsure => Found::Unsure,
        }
    }

    #[inline(always)]
    pub fn or_else(self, fallback: impl FnOnce() -> Option<T>) -> Option<T> {
        match self {
            Self::Apart => None,
            Self::Penetrating(measure) => Some(measure),
            Self::Unsure => fallback(),
        }
    }
}
