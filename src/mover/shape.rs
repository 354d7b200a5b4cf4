//! The moving shape, and the tests of a position for it.

use super::colliders::Obstacles;
use crate::composite::{Proxy, penetrates_union};
use crate::convex::NARROWEST_WEDGE;
use crate::cspace::{Ring, Rings, Slop, Wall};
use crate::math::{Both, Rect, min, narrow, sqrt, taxicab};
use crate::shape;
use crate::shape::{Bounds, Convex, Point, ShapeRef};
use glam::DVec2;

/// A shape that is at `base + shift` when its vertices are moved by `shift`, without rounding.
pub struct Mover<'a> {
    /// A convex shape is one part, however many vertices it has. A grid is its boundary edges.
    shape: Proxy<'a>,
    pub base: DVec2,
    /// What `translated` would round, about the origin.
    pub source: Proxy<'a>,
    pub slop: Slop,
}

impl<'a> Mover<'a> {
    pub fn new(shape: Proxy<'a>, base: DVec2, source: Proxy<'a>) -> Self {
        Self { shape: shape.surface(), base, source, slop: Slop::new(shape, DVec2::ZERO) }
    }

    /// Runs `work` on the mover for a shape. `None` if that is invalid.
    pub fn with<T>(
        shape: &ShapeRef<'_>,
        work: &mut dyn FnMut(&Mover<'_>) -> Option<T>,
    ) -> Option<T> {
        let mut corners = Default::default();
        let proxy = shape.valid_proxy(&mut corners)?;
        let source = shape.before_translation(proxy);
        if proxy.small().is_some_and(Convex::has_area) || !is_convex(proxy) {
            return work(&Mover::new(proxy, DVec2::ZERO, source));
        }
        let source = Proxy::from(Convex::new(source.vertices(), shape.radius));
        let mut result = None;
        source.if_translated_unindexed(Point::ZERO, &mut |hull| {
            result = work(&Mover::new(hull, DVec2::ZERO, source));
            true
        });
        result
    }

    /// Runs `work` on the mover that sets out from a position to go up to `reach`, and on its shift there. A thin
    /// one sets out as it was rounded, since only that is known to be on its side of a line.
    pub fn setting_out<T>(
        &self,
        position: Point,
        reach: f64,
        work: &mut dyn FnMut(&Mover<'_>, DVec2) -> T,
    ) -> Option<T> {
        let (at, mut result) = (position.as_dvec2(), None);
        if !self.slop.towards(at.abs() + reach).at(at).may_be_thin(0.0) {
            return Some(work(self, at));
        }
        self.if_placed(position, &mut |placed| {
            result = Some(work(&Mover::new(placed, at, self.source), DVec2::ZERO));
            true
        });
        result
    }

    /// How far rounding alone may push the mover, as it does out of a narrow wedge.
    pub fn rounding_way(&self, shift: DVec2) -> f64 {
        NARROWEST_WEDGE * taxicab(self.slop_at(shift).ulps())
    }

    /// The slop for a move that ends at `shift`.
    pub fn slop_at(&self, shift: DVec2) -> Slop {
        self.slop.towards(shift).at(shift)
    }

    pub fn bounds(&self) -> Bounds {
        self.slop.bounds
    }

    pub fn proxy(&self) -> Proxy<'a> {
        self.shape
    }

    /// Whether the shape, as `translated(position)` would round it, is valid and passes `test`.
    pub fn if_placed(&self, position: Point, test: &mut dyn FnMut(Proxy<'_>) -> bool) -> bool {
        self.source.if_translated_unindexed(position, test)
    }

    /// The height of the mover's lowest point along a unit vector, before any shift.
    pub fn lowest_along(&self, up: DVec2) -> f64 {
        let mut lowest = f64::INFINITY;
        self.shape.for_each_shape(&mut |shape| {
            shape.any_edge(Rect::EVERYTHING, &mut |ends| {
                let [from, to] = ends.both(|end| end.as_dvec2().dot(up));
                lowest = min(lowest, min(from, to) - shape.radius());
                false
            });
        });
        lowest
    }

    /// The box around the mover at a shift, to the nearest `f32`.
    pub fn rect_at(&self, shift: DVec2) -> Rect {
        let Rect { min, max } = self.bounds().rect();
        Rect { min: narrow(min.as_dvec2() + shift), max: narrow(max.as_dvec2() + shift) }
    }

    /// Whether the mover is free at a position, exactly.
    pub fn is_free(&self, position: Point, obstacles: Obstacles<'_>) -> bool {
        self.if_placed(position, &mut |placed| !penetrates_union(placed, &obstacles))
    }

    /// Whether going from `shift` to a nearby position leaves the mover on the same side of everything.
    /// Where it is thin it must also stay strictly clear, or the next move could not tell the side.
    pub fn keeps_its_side(&self, shift: DVec2, position: Point, obstacles: Obstacles<'_>) -> bool {
        self.wall_crossed(shift, position, obstacles).is_none()
    }

    /// The wall that keeps the mover from [keeping its side](Self::keeps_its_side).
    pub fn wall_crossed(
        &self,
        shift: DVec2,
        position: Point,
        obstacles: Obstacles<'_>,
    ) -> Option<Wall> {
        let (slop, by) = (self.slop_at(shift), position.as_dvec2() - self.base - shift);
        let reach = sqrt(by.dot(by)) + 2.0 * slop.ulps().element_sum();
        if !slop.may_be_thin(reach) {
            return None;
        }
        let mut wall = None;
        self.if_placed(position, &mut |placed| {
            Rings::new(self.shape, &obstacles.surface()).near(shift, reach, &mut |ring| {
                let before = ring.nearest(shift);
                let after = (before.length <= reach)
                    .then(|| gap_after(placed, ring, shift + by, before.normal))?;
                let crosses = match slop.along(ring, before.normal) {
                    (_, true) => before.length > ring.noise / 2.0 && after <= 2.0 * ring.noise,
                    (_, false) => after < -slop.width(ring, before.normal) / 2.0,
                };
                wall = crosses.then(|| Wall::of(ring, shift, before.normal));
                crosses.then_some(-1.0)
            });
            true
        });
        wall
    }
}

/// Whether a shape is convex, as many a polygon is. It then moves much more quickly as one part.
fn is_convex(shape: Proxy<'_>) -> bool {
    match shape {
        Proxy::Convex(..) => true,
        Proxy::Outline(placed) => {
            placed.is_filled()
                && placed.outline.rings().len() == 1
                && shape::is_convex_ring(shape.vertices())
        }
        Proxy::Union(_) => false,
    }
}

/// A ring's gap along a normal once the mover is `placed`, which is its `shift` with each vertex rounded.
fn gap_after(placed: Proxy<'_>, ring: &Ring<'_>, shift: DVec2, normal: DVec2) -> f64 {
    let mut least = f64::INFINITY;
    for corner in ring.corners {
        // A shape of many parts cannot find a vertex by its number, so it is the one that is nearest to where it would be.
        let (unrounded, mut nearest) =
            (corner.own.as_dvec2() + shift, (f64::INFINITY, DVec2::ZERO));
        let near = Rect::around(&[narrow(unrounded)]);
        placed.any_edge(near.inflated(8.0 * near.rounding(Point::ZERO) as f32), &mut |edge| {
            for vertex in edge.both(|vertex| vertex.as_dvec2()) {
                let off = taxicab(vertex - unrounded);
                nearest = if off < nearest.0 { (off, vertex) } else { nearest };
            }
            false
        });
        least = min((nearest.1 - corner.other.as_dvec2()).dot(normal), least);
    }
    least - ring.radius
}
