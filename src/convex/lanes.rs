//! The edges of a core in SIMD lanes, for the floating-point filters.
//!
//! The simple way to test a point against a polygon is a loop over its edges. The filters take four
//! edges at once, one in each lane of a `Vec4`. Such a group is a *quad*. The edges seldom fill
//! their quads, and the spare lanes repeat real edges. So a least or a greatest over all lanes is
//! right without a mask, and only code that counts lanes needs [`PackedCore::used`].
//!
//! ```text
//!     core             quad 0                   quad 1
//!     segment ab       ab   ba  (ba) (ba)                               (spare lanes are
//!     triangle abc     ab   bc   ca  (ca)                                in brackets)
//!     hexagon abcdef   ab   bc   cd   de        (cd) (de)  ef   fa
//! ```
//!
//! | Type | Holds |
//! |---|---|
//! | [`EdgeQuad`] | four edges |
//! | [`PerEdge`] | one number for each edge of a core |
//! | [`PackedCore`] | all the edges of a core of up to 8 vertices, in one or two quads |
//! | [`CoreLayout`] | a core as it is taken from a view: packed, or still a slice |
//! | [`CoreEdges`] | the trait by which a filter reads either of those |
//!
//! A core has *few* vertices if they fit one quad, and otherwise *many*. Few are packed in the
//! caller, straight from its registers, because a vector load that spans two earlier stores would
//! stall. Many belong to a `ConvexPolygon` and are in memory already, so they are read from there
//! as they are needed.
//!
//! Nothing here checks that coordinates are finite. Each filter does that for itself, and leaves a
//! pair that it cannot take to the exact code.

use crate::math::exact::CROSS_ERROR;
use crate::math::{greatest_lane, ones, out_of_line};
use crate::shape::{Convex, Corners, Point, ShapeRef};
use core::ops::Index;
use glam::{Vec4, Vec4Swizzles};

/// The most edges that a [`PackedCore`] can hold, which fill two quads.
pub(super) const MAX_EDGES: usize = 8;

/// The bitmask of a comparison that holds in all four lanes.
pub(super) const ALL_LANES: u32 = 0b1111;

/// Four edges, one in each lane. Each goes from `(x, y)` to `(x + dx, y + dy)`.
#[derive(Clone, Copy)]
pub(super) struct EdgeQuad {
    pub x: Vec4,
    pub y: Vec4,
    pub dx: Vec4,
    pub dy: Vec4,
}

impl EdgeQuad {
    /// Makes the edges from four starts to four ends.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new([a, b, c, d]: [Point; 4], [e, f, g, h]: [Point; 4]) -> Self {
        let x = Vec4::new(a.x, b.x, c.x, d.x);
        let y = Vec4::new(a.y, b.y, c.y, d.y);
        Self { x, y, dx: Vec4::new(e.x, f.x, g.x, h.x) - x, dy: Vec4::new(e.y, f.y, g.y, h.y) - y }
    }

    /// Pairs each end of two segments with the segment that it is not on. For lanes that hold the
    /// ends `[p, q, r, s]` of `pq` and `rs`, it returns the edges `[rs, rs, pq, pq]`. One quad then
    /// holds all four tests of an end against a segment that the distance between them needs.
    #[inline(always)]
    pub fn opposite(ends_x: Vec4, ends_y: Vec4) -> Self {
        let (x, y) = (ends_x.zzxx(), ends_y.zzxx());
        Self { x, y, dx: ends_x.wwyy() - x, dy: ends_y.wwyy() - y }
    }

    /// Returns `|x| + |y|` of the vector from a point to the start of each edge.
    #[inline(always)]
    fn taxicab_distances(self, point: Point) -> Vec4 {
        (self.x - point.x).abs() + (self.y - point.y).abs()
    }

    /// Returns how far a point is to the left of each edge, times the edge's length, and then a
    /// bound on the error of that. The side is sure only where the first is farther from zero than
    /// the second. The left is the inside of a counter-clockwise core.
    #[inline(always)]
    pub fn side(self, point: Point) -> (Vec4, Vec4) {
        let plus = self.dx * (point.y - self.y);
        let minus = self.dy * (point.x - self.x);
        // `CROSS_ERROR` covers the roundings of a cross product, and the last term its underflow.
        (plus - minus, (plus.abs() + minus.abs()) * CROSS_ERROR + f32::MIN_POSITIVE)
    }

    /// Returns the x and the y of each lane's *gap*: the vector to a point from the nearest point
    /// of the edge. The point is given as its offset `(wx, wy)` from the edge's start, so each lane
    /// may have its own. The filters find distances and closest points from these gaps.
    ///
    /// An edge may have no length. [`DISTANCE_ERROR`](super::error_bounds::DISTANCE_ERROR) bounds
    /// the error.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn gaps(self, wx: Vec4, wy: Vec4) -> [Vec4; 2] {
        let Self { dx, dy, .. } = self;
        let per_length_squared = 1.0 / (dx * dx + dy * dy).max(Vec4::splat(f32::MIN_POSITIVE));
        let t = ((wx * dx + wy * dy) * per_length_squared).max(Vec4::ZERO).min(Vec4::ONE);
        [wx - t * dx, wy - t * dy]
    }

    /// Returns the squared lengths of [`Self::gaps`], for a filter that only compares distances and
    /// so needs no square root.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn squared_gaps(self, wx: Vec4, wy: Vec4) -> Vec4 {
        let [x, y] = self.gaps(wx, wy);
        x * x + y * y
    }
}

/// A number for each edge of a core, or for the vertex that the edge starts from. It lets a filter
/// be written once for cores of one quad and of two, which are the values of `QUADS`.
///
/// Lanes are numbered through the quads, so lane 5 is the second of quad 1. A set of lanes is a
/// `u32` with a bit for each.
#[derive(Clone, Copy)]
pub(super) struct PerEdge<const QUADS: usize> {
    pub quads: [Vec4; QUADS],
}

impl<const QUADS: usize> PerEdge<QUADS> {
    /// Makes each quad from its index. Unlike `array::from_fn`, this is sure to be inlined.
    #[inline(always)]
    pub fn from_fn(quad: impl Fn(usize) -> Vec4) -> Self {
        let mut quads = [quad(0); QUADS];
        for (index, lanes) in quads.iter_mut().enumerate().skip(1) {
            *lanes = quad(index);
        }
        Self { quads }
    }

    /// Merges the quads into one, lane by lane, as the first step to a least, a greatest or a sum
    /// over all edges. Spare lanes are included, so a sum counts some edges more than once.
    #[inline(always)]
    pub fn reduce(self, merge: impl Fn(Vec4, Vec4) -> Vec4) -> Vec4 {
        self.quads[1..].iter().fold(self.quads[0], |merged, &quad| merge(merged, quad))
    }

    /// Returns the greatest number in any lane. None may be NaN.
    #[inline(always)]
    pub fn greatest(self) -> f32 {
        greatest_lane(self.reduce(Vec4::max))
    }

    /// Returns the set of lanes whose number is at least `least`, spare ones included. Given the
    /// greatest number less an error bound, it finds every edge that may truly be the best.
    #[inline(always)]
    pub fn lanes_at_least(self, least: f32) -> u32 {
        let last_first = self.quads.iter().rev();
        last_first.fold(0, |bits, quad| bits << 4 | quad.cmpge(Vec4::splat(least)).bitmask())
    }
}

impl<const QUADS: usize> Index<usize> for PerEdge<QUADS> {
    type Output = f32;

    /// Returns the number in a lane. The index wraps round, so there is no bounds check, and a
    /// caller that numbers a second shape's lanes from [`MAX_EDGES`] need not take that off.
    #[inline(always)]
    fn index(&self, lane: usize) -> &f32 {
        &self.quads[lane / 4 % QUADS].as_ref()[lane % 4]
    }
}

/// Returns the one lane in a set, or `None` if it has none or several.
///
/// A filter uses it to insist on a clear winner among the edges. The caller must first take out the
/// spare lanes, which would tie with the edges that they repeat.
#[inline(always)]
pub(super) fn only_lane(lanes: u32) -> Option<usize> {
    lanes.is_power_of_two().then(|| lanes.trailing_zeros() as usize)
}

/// All the edges of a core, in one or two quads.
///
/// Each lane has both ends of its edge, so a spare lane can repeat any other. A point has one edge,
/// of no length, and a segment has two, one in each direction.
#[derive(Clone, Copy)]
pub(super) struct PackedCore<const QUADS: usize> {
    pub start_x: PerEdge<QUADS>,
    pub start_y: PerEdge<QUADS>,
    pub end_x: PerEdge<QUADS>,
    pub end_y: PerEdge<QUADS>,
    /// The set of lanes that are not spare.
    pub used: u32,
}

impl PackedCore<1> {
    /// Packs `len` vertices, which must come with the last repeated to make four, as a view holds
    /// them. Their order is kept. A `len` of 0 makes a placeholder, in which no lane is used.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of_few(corners: Corners, len: usize) -> Self {
        debug_assert!(len <= 4);
        let [start_x, start_y] = split_coordinates([corners]);
        let of_next_vertex = |PerEdge { quads: [lanes] }: PerEdge<1>| {
            let next = match len {
                4 => lanes.yzwx(),
                3 => lanes.yzxx(),
                _ => lanes.yxxx(),
            };
            PerEdge { quads: [next] }
        };
        let (end_x, end_y) = (of_next_vertex(start_x), of_next_vertex(start_y));
        Self { start_x, start_y, end_x, end_y, used: (1 << len) - 1 }
    }

    /// As [`Self::of_few`], for a slice, which must have one to four vertices.
    #[inline(always)]
    pub fn of_slice(vertices: &[Point]) -> Self {
        let at = |index: usize| vertices[index.min(vertices.len() - 1)];
        Self::of_few([at(0), at(1), at(2), at(3)], vertices.len())
    }

    /// Repeats the quad as a spare one, so that the core can be paired with one of two quads.
    #[inline(always)]
    pub fn doubled(self) -> PackedCore<2> {
        let twice = |one: PerEdge<1>| PerEdge { quads: [one.quads[0]; 2] };
        PackedCore {
            start_x: twice(self.start_x),
            start_y: twice(self.start_y),
            end_x: twice(self.end_x),
            end_y: twice(self.end_y),
            used: self.used,
        }
    }
}

impl PackedCore<2> {
    /// Packs five to eight vertices, as the first four edges and the last four. The spare lanes are
    /// therefore at the *start* of the second quad.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of_many(vertices: &[Point]) -> Self {
        const FIRST_QUAD: u32 = ALL_LANES;
        const SECOND_QUAD: u32 = ALL_LANES << 4;
        debug_assert!(vertices.len() <= MAX_EDGES);
        let (&[a, b, c, d, e, ..], &[.., p, q, r, s]) = (vertices, vertices) else {
            unreachable!("there are at least five")
        };
        let [start_x, start_y] = split_coordinates([[a, b, c, d], [p, q, r, s]]);
        let [end_x, end_y] = split_coordinates([[b, c, d, e], [q, r, s, a]]);
        let spare = MAX_EDGES - vertices.len();
        let used = FIRST_QUAD | ((SECOND_QUAD << spare) & SECOND_QUAD);
        Self { start_x, start_y, end_x, end_y, used }
    }
}

impl<const QUADS: usize> PackedCore<QUADS> {
    /// Whether the core has just two vertices. Its two edges are then the same one and it has no
    /// inside, so the filters treat it apart. A flat core of more vertices does not count.
    #[inline(always)]
    pub fn is_segment(&self) -> bool {
        self.used == 0b11
    }

    /// Returns the four edges of one quad, whose index must be under `QUADS`.
    #[inline(always)]
    pub fn quad(&self, quad: usize) -> EdgeQuad {
        let (x, y) = (self.start_x.quads[quad], self.start_y.quads[quad]);
        EdgeQuad { x, y, dx: self.end_x.quads[quad] - x, dy: self.end_y.quads[quad] - y }
    }

    /// Returns the vertex at which the edge in a lane starts, as when a filter has chosen that
    /// lane. The lane may be spare, and its number wraps round as an index of [`PerEdge`] does.
    #[inline(always)]
    pub fn vertex(&self, lane: usize) -> Point {
        Point::new(self.start_x[lane], self.start_y[lane])
    }

    /// Returns the start and the end of the edge in a lane, numbered as for [`Self::vertex`].
    #[inline(always)]
    pub fn edge(&self, lane: usize) -> [Point; 2] {
        [self.vertex(lane), Point::new(self.end_x[lane], self.end_y[lane])]
    }

    /// Whether a point is surely inside the core, which must be counter-clockwise. `false` proves
    /// nothing: it is also the result within rounding of an edge.
    ///
    /// The filters use it for a point deep in a shape, where no edge is near and none crosses.
    #[inline(always)]
    pub fn surely_contains(&self, point: Point) -> bool {
        (0..QUADS).fold(true, |is_inside, quad| {
            let (side, error) = self.quad(quad).side(point);
            is_inside & side.cmpgt(error).all()
        })
    }

    /// Unpacks the vertices into `buffer`, and returns the shape with this core and a radius. That
    /// is the form that the `f64` and the exact code take, when a filter hands a pair on to them.
    #[inline(always)]
    pub fn unpack<'a>(&self, radius: f32, buffer: &'a mut [Point; MAX_EDGES]) -> Convex<'a> {
        Convex::new(gather(&self.start_x.quads, &self.start_y.quads, self.used, buffer), radius)
    }
}

/// Copies the points in a set of lanes to the start of `buffer`, and returns that part of it. The
/// set must have no lane beyond the quads.
#[inline(never)]
fn gather<'a>(x: &[Vec4], y: &[Vec4], lanes: u32, buffer: &'a mut [Point]) -> &'a [Point] {
    let mut len = 0;
    for (point, lane) in buffer.iter_mut().zip(ones(lanes.into())) {
        let of = |quads: &[Vec4]| quads[lane as usize / 4].as_ref()[lane as usize % 4];
        *point = Point::new(of(x), of(y));
        len += 1;
    }
    &buffer[..len]
}

/// Returns the x of each point in lanes, and then the y, which is how a [`PackedCore`] holds them.
#[inline(always)]
fn split_coordinates<const QUADS: usize>(points: [[Point; 4]; QUADS]) -> [PerEdge<QUADS>; 2] {
    let x = PerEdge::from_fn(|quad| {
        Vec4::new(points[quad][0].x, points[quad][1].x, points[quad][2].x, points[quad][3].x)
    });
    let y = PerEdge::from_fn(|quad| {
        Vec4::new(points[quad][0].y, points[quad][1].y, points[quad][2].y, points[quad][3].y)
    });
    [x, y]
}

/// A counter-clockwise core as it is taken from a view: packed if it has few vertices, and borrowed
/// if it has many.
///
/// Just one of the fields is in use. It is not an enum, because there the compiler would overlay
/// the floats with the pointer, and take them through memory.
#[derive(Clone, Copy)]
pub(super) struct CoreLayout<'a> {
    /// A core of one to four vertices. For a larger one, no lane is used.
    pub few: PackedCore<1>,
    /// A core of five vertices or more. For a smaller one, it is empty.
    pub many: &'a [Point],
}

impl<'a> CoreLayout<'a> {
    /// Lays out the core of a shape, whose coordinates may not be finite.
    ///
    /// Returns `None` for a shape that is not convex or has more than `max_vertices`, and for some
    /// invalid or flat ones. The caller must then use other code. `max_vertices` is the most that
    /// the calling filter can take, from 4 to 16.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of(shape: &ShapeRef<'a>, max_vertices: usize) -> Option<Self> {
        let Some(vertices) = shape.borrowed() else {
            let (corners, len) = shape.hull()?;
            return Some(Self::of_corners(corners, len));
        };
        match vertices.len() {
            ..=4 => Some(Self { few: PackedCore::of_slice(vertices), many: &[] }),
            len => {
                let unused = PackedCore::of_few(Corners::default(), 0);
                (len <= max_vertices).then_some(Self { few: unused, many: vertices })
            }
        }
    }

    /// Lays out the one to four vertices of a plain shape. They must be counter-clockwise, with the
    /// last repeated to make four.
    #[inline(always)]
    pub fn of_corners(corners: Corners, len: usize) -> Self {
        Self { few: PackedCore::of_few(corners, len), many: &[] }
    }

    /// Whether the core is a single vertex, so that the shape is a disc. That has no faces, so the
    /// filter for contacts gives it code of its own.
    #[inline(always)]
    pub fn is_point(&self) -> bool {
        self.few.used == 1
    }

    /// Whether [`Self::few`] is the field in use. A filter must ask before it reads either field.
    #[inline(always)]
    pub fn is_few(&self) -> bool {
        self.many.is_empty()
    }

    /// Packs the core in two quads, for a caller that wants one type whichever field is in use. It
    /// must have at most [`MAX_EDGES`] vertices.
    #[inline(never)]
    pub fn packed(&self) -> PackedCore<2> {
        if self.is_few() { self.few.doubled() } else { PackedCore::of_many(self.many) }
    }
}

/// A core that can be read a quad or a vertex at a time: either field of a [`CoreLayout`].
///
/// A filter that is written over this trait compiles to straight-line code for a [`PackedCore`],
/// and to loops for a slice. An edge or a vertex may be visited more than once. A slice holds the
/// vertices in order round the core, and must not be empty.
pub(super) trait CoreEdges: Copy {
    /// Returns the first vertex. The filters measure a pair from it, so that their error bounds
    /// follow the pair's size and not its coordinates.
    fn first_vertex(self) -> Point;

    /// Returns the taxicab distances of the vertices from `origin`, added up in each lane. Unlike
    /// the greatest distance, the sum keeps any NaN.
    ///
    /// A taxicab distance is `|x| + |y|`. The sums make the size of a pair, which scales its error
    /// bounds and may safely be too large, so it does not matter that some vertices count twice.
    fn taxicab_sums(self, origin: Point) -> Vec4;

    /// Calls `each` with every quad, and before it the index of the edge in the quad's first lane.
    /// Adding a lane's number to that gives the index of its edge, unless the lane is spare.
    fn for_each_quad(self, each: impl FnMut(usize, EdgeQuad));

    /// Calls `each` with the x and the y of every vertex, each copied to all four lanes, so that
    /// the vertex can be tested against a quad of another core's edges at once.
    fn for_each_vertex(self, each: impl FnMut(Vec4, Vec4));

    /// Runs `work`, which reads cores of this type. It is inlined for packed cores, which then stay
    /// in registers. For slices it has loops, so it is compiled once for both shapes of a pair.
    /// Only the type of `self` matters.
    #[inline(always)]
    fn inline_if_packed<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

impl CoreEdges for PackedCore<1> {
    #[inline(always)]
    fn first_vertex(self) -> Point {
        self.vertex(0)
    }

    #[inline(always)]
    fn taxicab_sums(self, origin: Point) -> Vec4 {
        self.quad(0).taxicab_distances(origin)
    }

    #[inline(always)]
    fn for_each_quad(self, mut each: impl FnMut(usize, EdgeQuad)) {
        each(0, self.quad(0));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn for_each_vertex(self, mut each: impl FnMut(Vec4, Vec4)) {
        let EdgeQuad { x, y, .. } = self.quad(0);
        each(x.xxxx(), y.xxxx());
        each(x.yyyy(), y.yyyy());
        // Lanes 2 and 3 are skipped if they are spare, since their vertex has been visited.
        if self.used > 0b11 {
            each(x.zzzz(), y.zzzz());
        }
        if self.used > 0b111 {
            each(x.wwww(), y.wwww());
        }
    }
}

impl CoreEdges for &[Point] {
    #[inline(always)]
    fn first_vertex(self) -> Point {
        self[0]
    }

    #[inline(never)]
    fn taxicab_sums(self, origin: Point) -> Vec4 {
        let mut sums = Vec4::ZERO;
        self.for_each_quad(|_, edges| sums += edges.taxicab_distances(origin));
        sums
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn for_each_quad(self, mut each: impl FnMut(usize, EdgeQuad)) {
        // `each` is called from one place, so that it is inlined only once.
        let mut next = 0;
        loop {
            // The last four edges may overlap the quad before.
            let first_edge = next.min(self.len().saturating_sub(4));
            let edges = match self[first_edge..] {
                [a, b, c, d, ref rest @ ..] => {
                    EdgeQuad::new([a, b, c, d], [b, c, d, *rest.first().unwrap_or(&self[0])])
                }
                _ => quad_of_short_slice(self),
            };
            each(first_edge, edges);
            next += 4;
            if next >= self.len() {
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

    fn inline_if_packed<T>(self, work: impl FnOnce() -> T) -> T {
        // This calls `work` from a function that is never inlined.
        out_of_line(work)
    }
}

/// Returns the edges of one to three vertices. So small a core is seldom read as a slice, so this
/// is kept out of the loop's code.
#[inline(never)]
fn quad_of_short_slice(vertices: &[Point]) -> EdgeQuad {
    PackedCore::of_slice(vertices).quad(0)
}
