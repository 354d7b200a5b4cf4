//! The nearest points of two cores that are apart, from a guess (Gilbert, Johnson and Keerthi).

use crate::both::Both;
use glam::DVec2;

/// Two corners of the cores' Minkowski difference, each as a vertex of the one and of the other.
#[derive(Clone, Copy, Default)]
pub struct Simplex([[usize; 2]; 2]);

impl Simplex {
    /// Goes on to the nearest edge. Returns the gap to `a` from `b`, and the point of `b` that it starts at.
    #[inline]
    pub fn settle(&mut self, a: &[DVec2], b: &[DVec2]) -> (DVec2, DVec2) {
        let corner = |[own, other]: [usize; 2]| a[own] - b[other];
        let nearest = |from: DVec2, to: DVec2| {
            let (along, per_squared) = (to - from, 1.0 / from.distance_squared(to));
            match -from.dot(along) * per_squared {
                share if share >= 1.0 => (to, 1.0),
                // Square to the edge, since adding a share of that to its end would cancel.
                share if share > 0.0 => {
                    (along.perp() * (along.perp_dot(from) * per_squared), share)
                }
                _ => (from, 0.0),
            }
        };
        let (mut gap, mut share) = nearest(corner(self.0[0]), corner(self.0[1]));
        loop {
            let next = [support(a, -gap), support(b, gap)];
            if self.0.contains(&next) {
                break;
            }
            let [first, second] = self.0.both(|kept| (nearest(corner(kept), corner(next)), kept));
            let (better, kept) = if second.0.0.length_squared() < first.0.0.length_squared() {
                second
            } else {
                first
            };
            // Each round shortens the gap, so it ends.
            if better.0.length_squared() >= gap.length_squared() {
                break;
            }
            ((gap, share), self.0) = (better, [kept, next]);
        }
        (gap, b[self.0[0][1]].lerp(b[self.0[1][1]], share))
    }
}

#[inline(always)]
fn support(vertices: &[DVec2], direction: DVec2) -> usize {
    let mut best = (0, vertices[0].dot(direction));
    for (index, vertex) in vertices.iter().enumerate().skip(1) {
        let height = vertex.dot(direction);
        best = core::hint::select_unpredictable(height > best.1, (index, height), best);
    }
    best.0
}
