//! A disc inside a mover. While its centre is in an obstacle the mover is not free, and must move by the disc's radius
//! at least. That is how the search for a way out knows that a mover is buried, when no edges are near to show it.

use super::chords::is_filled;
use crate::float::{min, narrow, round_up, sqrt, unit};
use crate::query::composite::{proxies_intersect, search_near};
use crate::query::convex::outward;
use crate::shape::{Aabb, Convex, Parts, Point, Proxy};
use crate::tree::Rect;
use crate::work::Budget;
use glam::DVec2;

/// A shape is thick if it is this many times as wide as the rounding of its vertices.
const THICK: f64 = 32.0;

#[derive(Clone, Copy)]
pub struct InnerDisc {
    /// In the mover's own frame.
    pub center: DVec2,
    /// Zero for a point or a line.
    pub radius: f64,
}

impl InnerDisc {
    /// A disc about the middle of a shape. `None` if the middle is not in the shape.
    #[inline(never)]
    pub fn of(shape: Proxy<'_>, budget: &Budget) -> Option<Self> {
        if let Some(convex) = shape.small() {
            return Some(Self::of_convex(convex));
        }
        let center = shape.bounds().core.center();
        is_filled(&shape, center, budget).then_some(())?;
        let mut radius = f64::INFINITY;
        search_near(Proxy::sharp(&[center]), DVec2::ZERO, &shape, radius, &mut |pair, _| {
            budget.spend(2);
            radius = min(sqrt(pair.nearest().2), radius);
            Some(radius)
        });
        Some(Self { center: center.as_dvec2(), radius })
    }

    pub fn of_convex(convex: Convex<'_>) -> Self {
        let sum = convex.vertices.iter().fold(DVec2::ZERO, |sum, vertex| sum + vertex.as_dvec2());
        let center = sum / convex.vertices.len() as f64;
        let depth = |face: [Point; 2]| (face[0].as_dvec2() - center).dot(unit(outward(face)));
        let in_core = convex.faces().map(depth).reduce(min).unwrap_or(0.0);
        Self { center, radius: in_core + f64::from(convex.radius) }
    }

    /// Whether the mover is surely not free at a translation, even once its vertices are rounded by up to `slack`.
    #[inline(never)]
    pub fn is_buried(self, at: DVec2, slack: f64, level: &dyn Parts, budget: &Budget) -> bool {
        let center = narrow(self.center + at);
        if is_thick(2.0 * self.radius, slack) {
            return is_filled(level, center, budget);
        }
        // A thin shape has no room round its middle, so the fill must have it.
        is_deep_in_fill(center, slack, level, budget)
    }
}

/// Whether a point is in a fill, and stays there if it is moved by a few times `slack`.
pub fn is_deep_in_fill(point: Point, slack: f64, level: &dyn Parts, budget: &Budget) -> bool {
    let room = Rect::around(&[point]).inflated(round_up(4.0 * slack));
    let corners = Aabb::from_rect(room).vertices();
    let is_in_room = &mut |edge: [Point; 2]| {
        budget.spend(1);
        proxies_intersect(Proxy::sharp(&edge), Proxy::sharp(&corners))
    };
    level.any_shape(room, &mut |shape| {
        shape.is_filled() && !shape.any_edge(room, is_in_room) && is_filled(&shape, point, budget)
    })
}

/// Whether a shape of some least width keeps a solid middle when its vertices are rounded by up to `slack`.
pub fn is_thick(width: f64, slack: f64) -> bool {
    width > THICK * slack
}
