//! The separating axis test in `f32` lanes, for two shapes of two to eight vertices. The filters
//! for contacts and for closest points both start from it.
//!
//! A *face* is an edge of a counter-clockwise core, with its outward normal. Its *separation* is
//! the height over it of the other core's lowest vertex.
//!
//! ```text
//!              \     /
//!               \   /       the other core
//!                \ /
//!                 +     ---
//!         ^              |  separation, which is negative if the vertex is below the face
//!         | normal       |
//!     +---+---------+   ---
//!     |    face     |
//! ```
//!
//! The cores are apart if any face has a positive separation (the separating axis theorem). If they
//! overlap, the greatest separation is their signed distance. If not, the face with the greatest
//! separation holds or adjoins the nearest point.
//!
//! [`overlap_filter`](super::overlap_filter) needs only the signs of the separations. Here they are
//! compared with each other, so they must be divided by the faces' lengths. That takes a square
//! root, and whatever can be decided without it is.
//!
//! A core's edges fill `QUADS` quads, which is one or two, and a [`PerEdge`] holds a number for
//! each lane. Spare lanes repeat real edges, so a least or a greatest needs no mask. A *set* of
//! lanes is a `u32` with a bit for each, and a core's `used` is the set that is not spare.

use super::distance::edge_crossing;
use super::error_bounds::{HEIGHT_ERROR, LEAST_LENGTH, SAFE_SIZES};
use super::lanes::{ALL_LANES, CoreLayout, EdgeQuad, MAX_EDGES, PackedCore, PerEdge, only_lane};
use super::minkowski::ConvexPair;
use crate::math::{greatest_lane, lane_sum, ones, out_of_line};
use crate::shape::{Convex, Point};
use core::hint::select_unpredictable;
use glam::{Vec2, Vec4, Vec4Swizzles};

/// A shape of two to eight vertices, with its edges and their unit normals in lanes.
///
/// It may be invalid, or have an edge of no length. [`FaceSeparations::of`] refuses such a shape,
/// and the searches among its faces assume that it has been accepted there.
pub(super) struct PackedShape<const QUADS: usize> {
    /// Counter-clockwise.
    pub core: PackedCore<QUADS>,
    normal_x: PerEdge<QUADS>,
    normal_y: PerEdge<QUADS>,
    /// One over the length of each edge.
    per_length: PerEdge<QUADS>,
    pub radius: f32,
}

impl PackedShape<2> {
    /// Packs a core of up to [`MAX_EDGES`] vertices in two quads. Unlike [`Self::new`], it is
    /// compiled once. It is for a pair in which either shape has more than four vertices, since
    /// both must have the same number of quads.
    ///
    /// A layout has *few* vertices, already in one quad, if it has up to four. Otherwise it borrows
    /// them as `many`.
    #[inline(never)]
    pub fn of_layout(layout: &CoreLayout<'_>, radius: f32) -> Self {
        // There are two calls, in place of one with `layout.packed()`, so that the compiler sees
        // that a doubled quad's normals need working out only once.
        if layout.is_few() {
            Self::new(layout.few.doubled(), radius)
        } else {
            Self::new(PackedCore::of_many(layout.many), radius)
        }
    }
}

impl<const QUADS: usize> PackedShape<QUADS> {
    /// Works out the normals of a counter-clockwise core.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(core: PackedCore<QUADS>, radius: f32) -> Self {
        let per_length = PerEdge::from_fn(|quad| {
            let EdgeQuad { dx, dy, .. } = core.quad(quad);
            1.0 / (dx * dx + dy * dy).sqrt()
        });
        let normal_x = PerEdge::from_fn(|quad| core.quad(quad).dy * per_length.quads[quad]);
        let normal_y = PerEdge::from_fn(|quad| -core.quad(quad).dx * per_length.quads[quad]);
        Self { core, normal_x, normal_y, per_length, radius }
    }

    /// Returns the outward unit normal of the face in a lane. The index wraps round, so a face's
    /// number from [`FaceSeparations::best_faces`] will do for either shape.
    #[inline(always)]
    pub fn normal(&self, lane: usize) -> Vec2 {
        Vec2::new(self.normal_x[lane], self.normal_y[lane])
    }

    /// Unpacks this shape and another, and runs `fallback` on them. It is for when the lanes leave
    /// a result in doubt, since the `f64` and the exact code take plain lists of vertices.
    #[cold]
    #[inline(never)]
    pub fn fall_back<T>(&self, other: &Self, fallback: fn(&Convex<'_>, &Convex<'_>) -> T) -> T {
        let (mut own_buffer, mut other_buffer) = Default::default();
        fallback(
            &self.core.unpack(self.radius, &mut own_buffer),
            &other.core.unpack(other.radius, &mut other_buffer),
        )
    }

    /// Returns the vertex that is lowest along a unit vector, or `None` if another is within
    /// `error` of being so. The contact of round shapes measures its axis from the other shape's
    /// best face to this vertex, and after a `None` it falls back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lowest_vertex(&self, direction: Vec2, error: f32) -> Option<Point> {
        let first = self.core.vertex(0);
        let PackedCore { start_x: x, start_y: y, .. } = &self.core;
        let depths = PerEdge::<QUADS>::from_fn(|quad| {
            (first.x - x.quads[quad]) * direction.x + (first.y - y.quads[quad]) * direction.y
        });
        let deepest = depths.lanes_at_least(depths.greatest() - error) & self.core.used;
        Some(self.core.vertex(only_lane(deepest)?))
    }

    /// Returns the edge whose normal is nearest to a unit vector, or `None` if two are near a tie.
    /// A contact clips this edge against the other shape's best face, to find its points.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn edge_facing(&self, direction: Vec2) -> Option<[Point; 2]> {
        let cosines = PerEdge::<QUADS>::from_fn(|quad| {
            self.normal_x.quads[quad] * direction.x + self.normal_y.quads[quad] * direction.y
        });
        let best = cosines.lanes_at_least(cosines.greatest() - HEIGHT_ERROR) & self.core.used;
        // Both faces of a segment are the same edge, so a tie between them does not matter.
        let rivals = without_first_lane(best) & if self.core.is_segment() { 0 } else { u32::MAX };
        (rivals == 0).then(|| self.core.edge(best.trailing_zeros() as usize))
    }

    /// Tests the two points in lanes 0 and 1 of `x` and `y`. Returns the set of those lanes whose
    /// point is in the shape, or within about `slack` of it.
    ///
    /// They are candidates for contact points, which must lie in both shapes. `slack` is a length
    /// that allows for their rounding.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn contains_two(&self, x: Vec4, y: Vec4, slack: f32) -> u32 {
        // The code for two quads is long, so both shapes of a pair share one copy.
        if QUADS == 1 {
            self.lanes_contained(x, y, slack)
        } else {
            out_of_line(move || self.lanes_contained(x, y, slack))
        }
    }

    /// The body of [`Self::contains_two`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lanes_contained(&self, x: Vec4, y: Vec4, slack: f32) -> u32 {
        if self.core.is_segment() {
            let [from, to] = self.core.edge(0);
            let reach = Vec4::splat(self.radius + slack);
            let squared = EdgeQuad::new([from; 4], [to; 4]).squared_gaps(x - from.x, y - from.y);
            return squared.cmple(reach * reach).bitmask() & 0b11;
        }
        let first = self.contains_by_heights(x.xxxx(), y.xxxx(), slack);
        let second = self.contains_by_heights(x.yyyy(), y.yyyy(), slack);
        if self.radius == 0.0 && (first | second) <= 1 {
            first | (second << 1)
        } else {
            self.contains_two_by_distances(x, y, slack)
        }
    }

    /// Tests one point, which is in every lane, by its heights over the faces. Returns 1 if it is
    /// within `slack` of the core, 0 if it is not, and more than 1 if the heights cannot tell.
    /// It is the quick test for a sharp shape that is not a segment, and ignores the radius.
    ///
    /// They cannot tell near the lines of two faces. There a point may be only just outside each,
    /// and yet far beyond a sharp corner. The result is a number so that it needs no branch.
    #[inline(always)]
    fn contains_by_heights(&self, x: Vec4, y: Vec4, slack: f32) -> u32 {
        let PackedCore { start_x, start_y, .. } = &self.core;
        let heights = PerEdge::<QUADS>::from_fn(|quad| {
            (x - start_x.quads[quad]) * self.normal_x.quads[quad]
                + (y - start_y.quads[quad]) * self.normal_y.quads[quad]
        });
        let near_faces = heights.lanes_at_least(-slack) & self.core.used;
        let is_under_every_face = heights.lanes_at_least(slack) == 0;
        u32::from(is_under_every_face) * (without_first_lane(near_faces) | 1)
    }

    /// As [`Self::contains_two`], by each point's distance from the edges. It is slower than the
    /// heights, but right at a corner and for a round shape.
    #[inline(never)]
    fn contains_two_by_distances(&self, x: Vec4, y: Vec4, slack: f32) -> u32 {
        let reach = self.radius + slack;
        let mut contained = 0;
        // Lane 1 goes first, since its bit is shifted up.
        for point in [Point::new(x.y, y.y), Point::new(x.x, y.x)] {
            let negated_squares = PerEdge::<QUADS>::from_fn(|quad| {
                let edges = self.core.quad(quad);
                -edges.squared_gaps(point.x - edges.x, point.y - edges.y)
            });
            let is_near_edge = negated_squares.lanes_at_least(-reach * reach) != 0;
            contained = contained << 1 | u32::from(is_near_edge | self.core.surely_contains(point));
        }
        contained
    }
}

/// Returns a set of lanes without its lowest. That is empty unless the set has two lanes or more,
/// so it tells without a branch whether faces tie.
#[inline(always)]
fn without_first_lane(lanes: u32) -> u32 {
    lanes & lanes.wrapping_sub(1)
}

/// The separation of every face of two shapes. In each array, shape 0 is `a` and shape 1 is `b`.
///
/// A filter asks it whether the shapes are apart or overlap, and then which face to measure. Each
/// test is true only beyond the error bound, so a `false` proves nothing.
pub(super) struct FaceSeparations<'a, const QUADS: usize> {
    shapes: [&'a PackedShape<QUADS>; 2],
    /// The separation of each face, times the face's length.
    scaled: [PerEdge<QUADS>; 2],
    /// The taxicab length of each face.
    lengths: [PerEdge<QUADS>; 2],
    /// At least every length in the pair, plus the radii.
    pub size: f32,
}

impl<'a, const QUADS: usize> FaceSeparations<'a, QUADS> {
    /// Measures each core against every face of the other. Returns `None` at an extreme scale, with
    /// an edge of no length, or for an invalid shape. The caller must then fall back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of(a: &'a PackedShape<QUADS>, b: &'a PackedShape<QUADS>) -> Option<Self> {
        let scaled = [scaled_separations(a, b), scaled_separations(b, a)];
        let lengths @ [own, other] = [taxicab_lengths(a), taxicab_lengths(b)];
        let shortest = own.reduce(Vec4::min).min(other.reduce(Vec4::min));

        // Any vertex can be reached from any other round the perimeters, and across between the
        // two first vertices.
        let (own_quad, other_quad) = (a.core.quad(0), b.core.quad(0));
        let across = (own_quad.x - other_quad.x).abs() + (own_quad.y - other_quad.y).abs();
        let perimeters = own.reduce(|a, b| a + b) + other.reduce(|a, b| a + b);
        let size = lane_sum(perimeters) + (across.x + (a.radius + b.radius));

        let is_safe = shortest.cmpge(Vec4::splat(LEAST_LENGTH)).all() && SAFE_SIZES.contains(&size);
        is_safe.then_some(Self { shapes: [a, b], scaled, lengths, size })
    }

    /// Returns a bound on the error of the difference of two separations, or of a separation and
    /// the radii.
    #[inline(always)]
    pub fn error(&self) -> f32 {
        self.size * HEIGHT_ERROR
    }

    /// Whether the cores are surely apart. It waits for no square root, so a mispredicted branch on
    /// it costs less.
    #[inline(always)]
    pub fn cores_are_apart(&self) -> bool {
        self.greatest_scaled_with(-self.error()).cmpgt(Vec4::ZERO).any()
    }

    /// Whether the cores surely overlap. It waits for no square root either.
    #[inline(always)]
    pub fn cores_overlap(&self) -> bool {
        self.greatest_scaled_with(self.error()).cmplt(Vec4::ZERO).all()
    }

    /// Whether the separation of some face is surely more than `reach`. With the sum of the radii
    /// as `reach`, that shows the shapes to be apart. A sharp pair needs no square root for it.
    #[inline(always)]
    pub fn surely_exceeds(&self, reach: f32) -> bool {
        if reach == 0.0 { self.cores_are_apart() } else { self.greatest() > reach + self.error() }
    }

    /// Returns the set of faces whose separation may be the greatest. It has more than one only
    /// near a tie. The faces of `a` are numbered from 0, and those of `b` from [`MAX_EDGES`].
    #[inline(always)]
    pub fn best_faces(&self) -> u32 {
        let least = self.greatest() - self.error();
        let best_of = |shape: usize| {
            self.separations(shape).lanes_at_least(least) & self.shapes[shape].core.used
        };
        best_of(0) | (best_of(1) << MAX_EDGES)
    }

    /// Returns the separation of each face of `a` (0) or of `b` (1). These are true lengths, so
    /// that faces can be compared.
    #[inline(always)]
    pub fn separations(&self, shape: usize) -> PerEdge<QUADS> {
        PerEdge::from_fn(|quad| {
            self.scaled[shape].quads[quad] * self.shapes[shape].per_length.quads[quad]
        })
    }

    /// Returns the greatest separation of any face.
    #[inline(always)]
    fn greatest(&self) -> f32 {
        let own = self.separations(0).reduce(Vec4::max);
        let other = self.separations(1).reduce(Vec4::max);
        greatest_lane(own.max(other))
    }

    /// Adds at least `margin` to each separation, or for a negative one takes at least that off,
    /// and returns the greatest in each lane. They are still scaled, so only their signs count.
    /// With the error bound as `margin`, that gives a sure sign without a square root.
    #[inline(always)]
    fn greatest_scaled_with(&self, margin: f32) -> Vec4 {
        let greatest_of = |shape: usize| {
            let with_margin = PerEdge::<QUADS>::from_fn(|quad| {
                self.scaled[shape].quads[quad] + self.lengths[shape].quads[quad] * margin
            });
            with_margin.reduce(Vec4::max)
        };
        greatest_of(0).max(greatest_of(1))
    }
}

/// Returns `|dx| + |dy|` for each edge, which is never less than its length. It stands in for the
/// length in error bounds, and needs no square root.
#[inline(always)]
fn taxicab_lengths<const QUADS: usize>(shape: &PackedShape<QUADS>) -> PerEdge<QUADS> {
    PerEdge::from_fn(|quad| shape.core.quad(quad).dx.abs() + shape.core.quad(quad).dy.abs())
}

/// Returns the height of the lowest vertex of `other` over each face of `shape`, times the face's
/// length. That is each face's separation, before the division that [`FaceSeparations`] puts off.
///
/// The loop over the vertices is written out, two at a time, so that each is a shuffle of lanes and
/// not a load. Twos that are wholly spare are skipped.
#[cfg_attr(not(debug_assertions), inline(always))]
fn scaled_separations<const QUADS: usize>(
    shape: &PackedShape<QUADS>,
    other: &PackedShape<QUADS>,
) -> PerEdge<QUADS> {
    /// The second quad is used from its end, so this lane is in use for seven or eight vertices.
    const LANE_5: u32 = 1 << 5;
    let heights = |vertex_x: Vec4, vertex_y: Vec4| {
        PerEdge::<QUADS>::from_fn(|quad| {
            let EdgeQuad { x, y, dx, dy } = shape.core.quad(quad);
            (vertex_x - x) * dy - (vertex_y - y) * dx
        })
    };
    let lower = |a: PerEdge<QUADS>, b: PerEdge<QUADS>| {
        PerEdge::from_fn(|quad| a.quads[quad].min(b.quads[quad]))
    };
    let EdgeQuad { x, y, .. } = other.core.quad(0);
    let mut lowest = lower(heights(x.xxxx(), y.xxxx()), heights(x.yyyy(), y.yyyy()));
    if !other.core.is_segment() {
        lowest = lower(lowest, lower(heights(x.zzzz(), y.zzzz()), heights(x.wwww(), y.wwww())));
    }
    if QUADS > 1 && other.core.used > ALL_LANES {
        let EdgeQuad { x, y, .. } = other.core.quad(QUADS - 1);
        lowest = lower(lowest, lower(heights(x.zzzz(), y.zzzz()), heights(x.wwww(), y.wwww())));
        if other.core.used & LANE_5 != 0 {
            lowest = lower(lowest, lower(heights(x.xxxx(), y.xxxx()), heights(x.yyyy(), y.yyyy())));
        }
    }
    lowest
}

/// Returns a point that is in both of two valid shapes, which must intersect. It serves as their
/// closest points, and as their contact point if clipping finds none.
///
/// Lanes of `f32` guess two edges that cross, and `f64` checks the guess and finds the crossing. If
/// no edges cross, one core may be inside the other, and then any of its vertices will do. What is
/// left goes to [`ConvexPair::common_point`], the general search in `f64`.
#[inline(never)]
pub(super) fn shared_point<const QUADS: usize>(
    a: &PackedShape<QUADS>,
    b: &PackedShape<QUADS>,
) -> Point {
    // For the last edge of `b` that seems to cross any: the set of lanes of `a` that it crosses
    // and, above those bits, its own lane. As one number, the two are selected together.
    let mut guess = 0;
    let own_quads = if a.core.used <= ALL_LANES { 1 } else { QUADS };
    let other_lanes = if b.core.is_segment() { 1 } else { b.core.used.into() };
    for lane in ones(other_lanes) {
        let [from, to] = b.core.edge(lane as usize);
        let along = to - from;
        let mut crossed = 0;
        for quad in (0..own_quads).rev() {
            crossed = crossed << 4 | lanes_crossed_by(a.core.quad(quad), from, along);
        }
        guess = select_unpredictable(crossed != 0, crossed | (lane << MAX_EDGES), guess);
    }

    let point = if guess == 0 {
        let is_b_in_a = a.core.surely_contains(b.core.vertex(0));
        let is_a_in_b = b.core.surely_contains(a.core.vertex(0));
        (is_a_in_b | is_b_in_a).then(|| [a, b][usize::from(is_b_in_a)].core.vertex(0).as_dvec2())
    } else {
        let own_edge = a.core.edge(guess.trailing_zeros() as usize);
        let other_edge = b.core.edge(guess as usize >> MAX_EDGES);
        edge_crossing(own_edge, other_edge)
    };
    point.unwrap_or_else(|| a.fall_back(b, |a, b| ConvexPair::new(*a, *b).common_point())).as_vec2()
}

/// Returns the set of lanes whose edge seems to cross the segment from `from` to `from + along`. It
/// has no error bound, so it is only a guess.
#[inline(always)]
fn lanes_crossed_by(edges: EdgeQuad, from: Point, along: Vec2) -> u32 {
    let (wx, wy) = (from.x - edges.x, from.y - edges.y);
    // The lines cross at the share `s / (2 * half)` of the edge, and `t / (2 * half)` of the
    // segment. Such a share is between 0 and 1 if its dividend is within `|half|` of `half`.
    let half = (edges.dx * along.y - edges.dy * along.x) * 0.5;
    let s = wx * along.y - wy * along.x;
    let t = wx * edges.dy - wy * edges.dx;
    (s - half).abs().max((t - half).abs()).cmplt(half.abs()).bitmask()
}
