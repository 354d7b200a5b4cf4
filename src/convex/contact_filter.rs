//! The contact of two small shapes that are clearly apart or clearly penetrate, from the few edges that matter.
//!
//! A shape of two to eight vertices, with its edges and their unit normals in lanes.
//!
//! How far one core is beyond each face of another (the separating axis theorem).
//!
//! For cores that overlap, the greatest of these is their signed distance. For any others, its face holds or
//! adjoins the nearest point.
//!
//! Where two small shapes that penetrate meet, given the edges that they turn to each other.
//!
//! A point that two cores share, where they overlap.

use super::clip::SLACK;
use super::contact::{axis_from_edge, disc_first, disc_second};
use super::distance::crossing;
use super::error_bounds::{HEIGHT_ERROR, LEAST_LENGTH, SIZES};
use super::lanes::{Boundary, Edges, Fallback, Found, Layout, MAX_EDGES, PerEdge, only};
use super::minkowski::{Axis, ConvexPair, outward};
use super::results::Contact;
use crate::math::{Both, greatest_lane, lane_sum, min, offset, ones, unit};
use crate::shape::{Convex, Point};
use core::hint::select_unpredictable;
use glam::{Vec2, Vec4, Vec4Swizzles};

/// For two shapes with these cores and radii, which may be invalid.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn filter_contact(
    a: Layout<'_>,
    b: Layout<'_>,
    radii: [f32; 2],
    fallback: Fallback,
) -> Option<Contact> {
    if a.is_point() {
        disc_first(a.few.vertex(0), &{ b }, radii, fallback)
    } else if b.is_point() {
        disc_second(&{ a }, b.few.vertex(0), radii, fallback)
    } else if a.is_few() && b.is_few() {
        quads(&Faces::new(a.few, radii[0]), &Faces::new(b.few, radii[1]), fallback)
    } else {
        polygons(&Faces::of(&{ a }, radii[0]), &Faces::of(&{ b }, radii[1]), fallback)
    }
}

#[inline(never)]
fn quads(a: &Faces<1>, b: &Faces<1>, fallback: Fallback) -> Option<Contact> {
    of_faces(a, b).or_else(|| a.in_general(b, fallback))
}

#[inline(never)]
fn polygons(a: &Faces<2>, b: &Faces<2>, fallback: Fallback) -> Option<Contact> {
    of_faces(a, b).or_else(|| a.in_general(b, fallback))
}

/// Lanes of `f32` choose the reference face, that of greatest separation, and the incident edge that the other
/// shape turns to it. Then `f64` measures the axis.
#[cfg_attr(not(debug_assertions), inline(always))]
fn of_faces<const QUADS: usize>(a: &Faces<QUADS>, b: &Faces<QUADS>) -> Found<Contact> {
    let Some(separation) = FaceSeparations::of(a, b) else { return Found::Unsure };
    let radius_sum = f64::from(a.radius) + f64::from(b.radius);
    if separation.exceeds(a.radius + b.radius) {
        return Found::Apart;
    }
    let Some(number) = only(separation.faces()) else { return Found::Unsure };
    // Selecting and indexing, since a branch on whose face it is cannot be predicted.
    let owner = usize::from(number >= MAX_EDGES);
    let reference = select_unpredictable(owner == 0, a, b);
    let incident = select_unpredictable(owner == 0, b, a);
    let (face, mut out) = (reference.boundary.edge(number), reference.normal(number));
    let error = f64::from(separation.error());

    // With a radius, the axis may be that of two corners. Without, nothing need wait for it.
    let mut rounded = None;
    if radius_sum > 0.0 {
        let lowest = incident.lowest(out, separation.error());
        let Some(axis) = lowest.and_then(|vertex| axis_from_edge(face, vertex, false)) else {
            return Found::Unsure;
        };
        if axis.separation > radius_sum + error {
            return Found::Apart;
        }
        (rounded, out) = (Some(axis), axis.normal.as_vec2());
    }
    let are_lines = a.boundary.is_line() && b.boundary.is_line();
    let edge = if are_lines { Some(incident.boundary.edge(0)) } else { incident.facing(-out) };
    let Some(edge) = edge else { return Found::Unsure };
    let axis = rounded.unwrap_or_else(|| {
        let normal = unit(outward(face));
        let height = |vertex: Point| offset(face[0], vertex).dot(normal);
        Axis { normal, separation: min(height(edge[0]), height(edge[1])) }
    });
    if axis.separation >= radius_sum - error {
        return Found::Unsure;
    }

    let (edges, sign) = ([face, edge], [-1.0, 1.0][owner]);
    let points = points([a, b], [edges[owner], edges[1 - owner]], out * sign)
        .unwrap_or_else(|| [shared_point(a, b); 2]);
    let axis = Axis { normal: axis.normal * f64::from(sign), ..axis };
    Found::Penetrating(Contact::along(radius_sum, axis, points))
}

pub struct Faces<const QUADS: usize> {
    pub boundary: Boundary<QUADS>,
    normals: [PerEdge<QUADS>; 2],
    pub per_length: PerEdge<QUADS>,
    pub radius: f32,
}

impl Faces<2> {
    /// [`Faces::new`], compiled once.
    #[inline(never)]
    pub fn of(layout: &Layout<'_>, radius: f32) -> Self {
        // Apart, so that the compiler sees that two quads of few edges are the same.
        if layout.is_few() {
            Self::new(layout.few.doubled(), radius)
        } else {
            Self::new(Boundary::of_many(layout.many), radius)
        }
    }
}

impl<const QUADS: usize> Faces<QUADS> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(boundary: Boundary<QUADS>, radius: f32) -> Self {
        let per_length = PerEdge::new(|quad| {
            let Edges { dx, dy, .. } = boundary.edges(quad);
            1.0 / (dx * dx + dy * dy).sqrt()
        });
        let normals = [
            PerEdge::new(|quad| boundary.edges(quad).dy * per_length.0[quad]),
            PerEdge::new(|quad| -boundary.edges(quad).dx * per_length.0[quad]),
        ];
        Self { boundary, normals, per_length, radius }
    }

    #[inline(always)]
    pub fn normal(&self, lane: usize) -> Vec2 {
        Vec2::new(self.normals[0][lane], self.normals[1][lane])
    }

    /// Runs the general code on this shape and another.
    #[cold]
    #[inline(never)]
    pub fn in_general<T>(&self, other: &Self, query: fn(&Convex<'_>, &Convex<'_>) -> T) -> T {
        let (mut own_room, mut room) = Default::default();
        query(
            &self.boundary.convex(self.radius, &mut own_room),
            &other.boundary.convex(other.radius, &mut room),
        )
    }

    /// The vertex that is lowest along a unit vector, unless another is within `error` of it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lowest(&self, direction: Vec2, error: f32) -> Option<Point> {
        let (first, [x, y]) = (self.boundary.vertex(0), &self.boundary.starts);
        let depths = PerEdge::<QUADS>::new(|quad| {
            (first.x - x.0[quad]) * direction.x + (first.y - y.0[quad]) * direction.y
        });
        Some(
            self.boundary
                .vertex(only(depths.reaching(depths.greatest() - error) & self.boundary.used)?),
        )
    }

    /// The edge that is turned most nearly to a unit vector, unless two are near a tie.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn facing(&self, direction: Vec2) -> Option<[Point; 2]> {
        let [x, y] = &self.normals;
        let cosines =
            PerEdge::<QUADS>::new(|quad| x.0[quad] * direction.x + y.0[quad] * direction.y);
        let faces = cosines.reaching(cosines.greatest() - HEIGHT_ERROR) & self.boundary.used;
        // Both faces of a segment are the same edge.
        let rivals =
            faces & faces.wrapping_sub(1) & if self.boundary.is_line() { 0 } else { u32::MAX };
        (rivals == 0).then(|| self.boundary.edge(faces.trailing_zeros() as usize))
    }

    /// A bit for each of the first two lanes whose point is within about `slack` of the shape.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn holds(&self, x: Vec4, y: Vec4, slack: f32) -> u32 {
        if self.boundary.is_line() {
            let ([from, to], reach) = (self.boundary.edge(0), Vec4::splat(self.radius + slack));
            let gaps = Edges::new([from; 4], [to; 4]).squared_gaps(x - from.x, y - from.y);
            return gaps.cmple(reach * reach).bitmask() & 0b11;
        }
        let (first, second) = (
            self.holds_plainly(x.xxxx(), y.xxxx(), slack),
            self.holds_plainly(x.yyyy(), y.yyyy(), slack),
        );
        if self.radius == 0.0 && first | second <= 1 {
            first | second << 1
        } else {
            self.holds_by_gaps(x, y, slack)
        }
    }

    /// 1 if a point is within `slack` of the core, 0 if not, and more if it is near the lines of two faces. There it
    /// may be just outside both, and yet far beyond a sharp corner.
    #[inline(always)]
    fn holds_plainly(&self, x: Vec4, y: Vec4, slack: f32) -> u32 {
        let ([start_x, start_y], [normal_x, normal_y]) = (&self.boundary.starts, &self.normals);
        let heights = PerEdge::<QUADS>::new(|quad| {
            (x - start_x.0[quad]) * normal_x.0[quad] + (y - start_y.0[quad]) * normal_y.0[quad]
        });
        let near = heights.reaching(-slack) & self.boundary.used;
        u32::from(heights.reaching(slack) == 0) * (near & near.wrapping_sub(1) | 1)
    }

    #[inline(never)]
    fn holds_by_gaps(&self, x: Vec4, y: Vec4, slack: f32) -> u32 {
        let reach = self.radius + slack;
        [Point::new(x.y, y.y), Point::new(x.x, y.x)].into_iter().fold(0, |held, point| {
            let negated = PerEdge::<QUADS>::new(|quad| {
                let edges = self.boundary.edges(quad);
                -edges.squared_gaps(point.x - edges.x, point.y - edges.y)
            });
            held << 1
                | u32::from(
                    (negated.reaching(-reach * reach) != 0) | self.boundary.surrounds(point),
                )
        })
    }
}

pub struct FaceSeparations<'a, const QUADS: usize> {
    shapes: [&'a Faces<QUADS>; 2],
    /// For each face of each shape, the height of the other's lowest vertex, times the face's length.
    scaled: [PerEdge<QUADS>; 2],
    /// The taxicab length of each face.
    lengths: [PerEdge<QUADS>; 2],
    /// At least every length in the pair, plus the radii.
    pub size: f32,
}

impl<'a, const QUADS: usize> FaceSeparations<'a, QUADS> {
    /// `None` at an extreme scale, with an edge of no length, or for an invalid shape.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of(a: &'a Faces<QUADS>, b: &'a Faces<QUADS>) -> Option<Self> {
        let (scaled, lengths @ [own, other]) =
            ([lowest_over(a, b), lowest_over(b, a)], [taxicab_lengths(a), taxicab_lengths(b)]);
        let shortest = own.merged(Vec4::min).min(other.merged(Vec4::min));
        let (first, second) = (a.boundary.edges(0), b.boundary.edges(0));
        let between = (first.x - second.x).abs() + (first.y - second.y).abs();
        let perimeters = own.merged(|a, b| a + b) + other.merged(|a, b| a + b);
        let size = lane_sum(perimeters) + (between.x + (a.radius + b.radius));
        (shortest.cmpge(Vec4::splat(LEAST_LENGTH)).all() && SIZES.contains(&size)).then_some(Self {
            shapes: [a, b],
            scaled,
            lengths,
            size,
        })
    }

    /// Bounds the error of the difference of two heights, or of a height and the radii.
    #[inline(always)]
    pub fn error(&self) -> f32 {
        self.size * HEIGHT_ERROR
    }

    /// Whether the cores are surely apart. It waits for no square root, so a mispredicted branch on it costs less.
    #[inline(always)]
    pub fn are_apart(&self) -> bool {
        self.margins(-self.error()).cmpgt(Vec4::ZERO).any()
    }

    /// Whether some face surely has the other core more than `reach` beyond it.
    #[inline(always)]
    pub fn exceeds(&self, reach: f32) -> bool {
        if reach == 0.0 { self.are_apart() } else { self.greatest() > reach + self.error() }
    }

    /// Whether the cores surely overlap, which waits for no square root either.
    #[inline(always)]
    pub fn do_overlap(&self) -> bool {
        self.margins(self.error()).cmplt(Vec4::ZERO).all()
    }

    #[inline(always)]
    fn margins(&self, lift: f32) -> Vec4 {
        let of = |shape: usize| {
            PerEdge::<QUADS>::new(|quad| {
                self.scaled[shape].0[quad] + self.lengths[shape].0[quad] * lift
            })
            .merged(Vec4::max)
        };
        of(0).max(of(1))
    }

    /// The separation of each face of `a`, which is shape 0, or of `b`.
    #[inline(always)]
    pub fn heights(&self, shape: usize) -> PerEdge<QUADS> {
        PerEdge::new(|quad| self.scaled[shape].0[quad] * self.shapes[shape].per_length.0[quad])
    }

    #[inline(always)]
    fn greatest(&self) -> f32 {
        greatest_lane(self.heights(0).merged(Vec4::max).max(self.heights(1).merged(Vec4::max)))
    }

    /// A bit for each face whose separation may be the greatest. Those of `b` start at [`MAX_EDGES`].
    #[inline(always)]
    pub fn faces(&self) -> u32 {
        let least = self.greatest() - self.error();
        let of =
            |shape: usize| self.heights(shape).reaching(least) & self.shapes[shape].boundary.used;
        of(0) | of(1) << MAX_EDGES
    }
}

#[inline(always)]
fn taxicab_lengths<const QUADS: usize>(faces: &Faces<QUADS>) -> PerEdge<QUADS> {
    PerEdge::new(|quad| faces.boundary.edges(quad).dx.abs() + faces.boundary.edges(quad).dy.abs())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn lowest_over<const QUADS: usize>(faces: &Faces<QUADS>, other: &Faces<QUADS>) -> PerEdge<QUADS> {
    let heights = |vertex_x: Vec4, vertex_y: Vec4| {
        PerEdge::<QUADS>::new(|quad| {
            let Edges { x, y, dx, dy, .. } = faces.boundary.edges(quad);
            (vertex_x - x) * dy - (vertex_y - y) * dx
        })
    };
    let lower =
        |a: PerEdge<QUADS>, b: PerEdge<QUADS>| PerEdge::new(|quad| a.0[quad].min(b.0[quad]));
    let Edges { x, y, .. } = other.boundary.edges(0);
    let mut lowest = lower(heights(x.xxxx(), y.xxxx()), heights(x.yyyy(), y.yyyy()));
    if !other.boundary.is_line() {
        lowest = lower(lowest, lower(heights(x.zzzz(), y.zzzz()), heights(x.wwww(), y.wwww())));
    }
    if QUADS > 1 && other.boundary.used > 0xf {
        // The second quad is used from its end.
        let Edges { x, y, .. } = other.boundary.edges(QUADS - 1);
        lowest = lower(lowest, lower(heights(x.zzzz(), y.zzzz()), heights(x.wwww(), y.wwww())));
        if other.boundary.used & 0x20 != 0 {
            lowest = lower(lowest, lower(heights(x.xxxx(), y.xxxx()), heights(x.yyyy(), y.yyyy())));
        }
    }
    lowest
}

/// [`clip::points`](crate::query::convex::clip::points) in `f32`, with all four candidates at once. Rounding can move one along its
/// face, which does no harm, since it is tested afterwards.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn points<const QUADS: usize>(
    [a, b]: [&Faces<QUADS>; 2],
    [[p, q], [r, s]]: [[Point; 2]; 2],
    normal: Vec2,
) -> Option<[Point; 2]> {
    // The lanes are the two ends on `b`, then those on `a`.
    let (x, y) = (Vec4::new(r.x, s.x, p.x, q.x), Vec4::new(r.y, s.y, p.y, q.y));
    let across = (y - r.y) * normal.x - (x - r.x) * normal.y;
    let (lows, highs) = (across.min(across.yxwz()), across.max(across.yxwz()));
    let (low, high) = (lows.max(lows.zwxy()).x, highs.min(highs.zwxy()).x);
    let share = (Vec4::new(low, high, low, high) - across.xxzz()) / (across.yyww() - across.xxzz());
    // An edge along the normal gives NaN, which `max` turns to 0.
    let share = share.max(Vec4::ZERO).min(Vec4::ONE);
    let lift = Vec4::new(b.radius, b.radius, -a.radius, -a.radius);
    let at =
        |ends: Vec4, normal: f32| ends.xxzz() + (ends.yyww() - ends.xxzz()) * share + lift * normal;
    let (xs, ys) = (at(x, normal.x), at(y, normal.y));
    let candidate = |lane: usize| Point::new(xs.as_ref()[lane], ys.as_ref()[lane]);

    let slack = (greatest_lane(x.abs().max(y.abs())) + a.radius + b.radius) * (2.0 * SLACK) as f32;
    let heights = (xs - xs.zwxy()) * normal.x + (ys - ys.zwxy()) * normal.y;
    let sunk = heights.xyxy().cmpge(Vec4::splat(-slack)).bitmask();
    let held = sunk & (a.holds(xs, ys, slack) | b.holds(xs.zwzw(), ys.zwzw(), slack) << 2);
    let held = held & select_unpredictable(high - low > slack, 0b1111, 0b0101);
    let [first, second] = PICKS[held as usize % 16].both(usize::from);
    (held != 0).then(|| [candidate(first % 4), candidate(second % 4)])
}

/// For each set of candidates that hold, the lane to take at each end of the span: that on `b` before that on `a`,
/// and the other end's if neither holds.
const PICKS: [[u8; 2]; 16] = {
    let (mut picks, mut held) = ([[0; 2]; 16], 1_usize);
    while held < picks.len() {
        let (low, high) = (held & 0b0101, held & 0b1010);
        let ends = [if low == 0 { high } else { low }, if high == 0 { low } else { high }];
        picks[held] = [ends[0].trailing_zeros() as u8, ends[1].trailing_zeros() as u8];
        held += 1;
    }
    picks
};

/// Lanes of `f32` guess two edges that cross, and `f64` checks the guess. Without any, one core may be in the other.
#[inline(never)]
pub fn shared_point<const QUADS: usize>(a: &Faces<QUADS>, b: &Faces<QUADS>) -> Point {
    // The lanes of `a` that cross one edge of `b`, and above them that edge's lane.
    let (mut found, quads) = (0, if a.boundary.used <= 0xf { 1 } else { QUADS });
    for index in ones(if b.boundary.is_line() { 1 } else { b.boundary.used.into() }) {
        let [from, to] = b.boundary.edge(index as usize);
        let (along, mut crossed) = (to - from, 0);
        for edges in (0..quads).rev().map(|quad| a.boundary.edges(quad)) {
            let (wx, wy) = (from.x - edges.x, from.y - edges.y);
            let half = (edges.dx * along.y - edges.dy * along.x) * 0.5;
            let (s, t) = (wx * along.y - wy * along.x, wx * edges.dy - wy * edges.dx);
            // Both shares of the way along, `s` and `t` over twice `half`, are from 0 to 1.
            crossed =
                crossed << 4 | (s - half).abs().max((t - half).abs()).cmplt(half.abs()).bitmask();
        }
        found = select_unpredictable(crossed != 0, crossed | index << MAX_EDGES, found);
    }
    let point = if found == 0 {
        let (holds_b, holds_a) = (
            a.boundary.surrounds(b.boundary.vertex(0)),
            b.boundary.surrounds(a.boundary.vertex(0)),
        );
        (holds_a | holds_b).then(|| [a, b][usize::from(holds_b)].boundary.vertex(0).as_dvec2())
    } else {
        crossing(
            a.boundary.edge(found.trailing_zeros() as usize),
            b.boundary.edge(found as usize >> MAX_EDGES),
        )
    };
    point
        .unwrap_or_else(|| a.in_general(b, |a, b| ConvexPair::new(*a, *b).common_point()))
        .as_vec2()
}
