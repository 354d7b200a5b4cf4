//! How far one core is beyond each face of another (the separating axis theorem).
//!
//! For cores that overlap, the greatest of these is their signed distance. For any others, its face holds or
//! adjoins the nearest point.

use super::boundary::{MAX_EDGES, PerEdge};
use super::bounds::{HEIGHT_ERROR, LEAST_LENGTH, SIZES};
use super::edges::Edges;
use super::faces::Faces;
use crate::float::{greatest_lane, lane_sum};
use glam::{Vec4, Vec4Swizzles};

pub struct Separation<'a, const QUADS: usize> {
    shapes: [&'a Faces<QUADS>; 2],
    /// For each face of each shape, the height of the other's lowest vertex, times the face's length.
    scaled: [PerEdge<QUADS>; 2],
    /// The taxicab length of each face.
    lengths: [PerEdge<QUADS>; 2],
    /// At least every length in the pair, plus the radii.
    pub size: f32,
}

impl<'a, const QUADS: usize> Separation<'a, QUADS> {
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
