//! A shape of two to eight vertices, with its edges and their unit normals in lanes.

use super::boundary::{Boundary, PerEdge, only};
use super::bounds::HEIGHT_ERROR;
use super::edges::Edges;
use super::layout::Layout;
use crate::shape::{Convex, Point};
use glam::{Vec2, Vec4, Vec4Swizzles};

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
