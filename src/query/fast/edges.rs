//! Four edges, one in each lane.

use super::bounds::CROSS_ERROR;
use crate::shape::Point;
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
