//! The one interface through which the general algorithms read anything that is made of parts.

use super::{Convex, Point};
use crate::tree::{Branch, Metric, Rect};

/// Where some parts are.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    /// The box around their cores, which are the parts without their radii.
    pub core: Rect,
    /// The greatest of their radii.
    pub radius: f32,
}

impl Bounds {
    /// The box around the parts, rounded outwards and saturated.
    #[inline(always)]
    pub fn rect(self) -> Rect {
        self.core.inflated(self.radius)
    }
}

/// A small convex shape with a radius of its own: a whole shape, or one straight run of edges.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub convex: Convex<'a>,
    /// The edge that led to the run. A run of several edges is visited once for each.
    pub edge: u32,
}

/// A source of parts.
pub trait Parts {
    fn bounds(&self) -> Bounds;

    /// Visits each part with each item of `from` that `metric` cannot put beyond `limit`, the most
    /// promising first: those near a box, or along its path. The metric must allow for both radii.
    /// A visit returns a new limit, or `None` to keep it. The search returns the last limit.
    fn search(
        &self,
        from: Branch<'_>,
        metric: Metric,
        limit: f32,
        visit: &mut dyn FnMut(u32, Part<'_>) -> Option<f32>,
    ) -> f32;

    /// Whether a point is in an area that the parts only enclose, as the edges of a polygon do.
    /// For a point on such an edge, the answer is that for a point beside it.
    fn encloses(&self, point: Point) -> bool;
}
