//! The moving shape, and the tests of a position for it.

use super::colliders::Colliders;
use crate::composite::{Proxy, penetrates_union};
use crate::convex::NARROWEST_WEDGE;
use crate::cspace::{CObstacle, CSpace, ContactPlane, Slop};
use crate::math::{Both, Rect, min, sqrt, taxicab, to_f32};
use crate::shape;
use crate::shape::{Bounds, Convex, Point, ShapeRef};
use glam::DVec2;

/// A shape that is at `base + translation` when its vertices are moved by `translation`, without rounding.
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
        Self { shape: shape.as_boundary(), base, source, slop: Slop::new(shape, DVec2::ZERO) }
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
    pub fn rounding_way(&self, translation: DVec2) -> f64 {
        NARROWEST_WEDGE * taxicab(self.slop_at(translation).ulps())
    }

    /// The slop for a move that ends at `translation`.
    pub fn slop_at(&self, translation: DVec2) -> Slop {
        self.slop.towards(translation).at(translation)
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
    pub fn rect_at(&self, translation: DVec2) -> Rect {
        let Rect { min, max } = self.bounds().rect();
        Rect {
            min: to_f32(min.as_dvec2() + translation),
            max: to_f32(max.as_dvec2() + translation),
        }
    }

    /// Whether the mover is free at a position, exactly.
    pub fn is_free(&self, position: Point, colliders: Colliders<'_>) -> bool {
        self.if_placed(position, &mut |placed| !penetrates_union(placed, &colliders))
    }

    /// Whether going from `translation` to a nearby position leaves the mover on the same side of everything.
    /// Where it is thin it must also stay strictly clear, or the next move could not tell the side.
    pub fn keeps_its_side(
        &self,
        translation: DVec2,
        position: Point,
        colliders: Colliders<'_>,
    ) -> bool {
        self.plane_crossed(translation, position, colliders).is_none()
    }

    /// The wall that keeps the mover from [keeping its side](Self::keeps_its_side).
    pub fn plane_crossed(
        &self,
        translation: DVec2,
        position: Point,
        colliders: Colliders<'_>,
    ) -> Option<ContactPlane> {
        let (slop, by) = (self.slop_at(translation), position.as_dvec2() - self.base - translation);
        let reach = sqrt(by.dot(by)) + 2.0 * slop.ulps().element_sum();
        if !slop.may_be_thin(reach) {
            return None;
        }
        let mut plane = None;
        self.if_placed(position, &mut |placed| {
            CSpace::new(self.shape, &colliders.as_boundary()).near(
                translation,
                reach,
                &mut |obstacle| {
                    let before = obstacle.nearest(translation);
                    let after = (before.length <= reach)
                        .then(|| gap_after(placed, obstacle, translation + by, before.normal))?;
                    let crosses = match slop.along(obstacle, before.normal) {
                        (_, true) => {
                            before.length > obstacle.error_bound / 2.0
                                && after <= 2.0 * obstacle.error_bound
                        }
                        (_, false) => after < -slop.width(obstacle, before.normal) / 2.0,
                    };
                    plane = crosses.then(|| ContactPlane::of(obstacle, translation, before.normal));
                    crosses.then_some(-1.0)
                },
            );
            true
        });
        plane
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

/// A ring's gap along a normal once the mover is `placed`, which is its `translation` with each vertex rounded.
fn gap_after(
    placed: Proxy<'_>,
    obstacle: &CObstacle<'_>,
    translation: DVec2,
    normal: DVec2,
) -> f64 {
    let mut least = f64::INFINITY;
    for corner in obstacle.corners {
        // A shape of many parts cannot find a vertex by its number, so it is the one that is nearest to where it would be.
        let (unrounded, mut nearest) =
            (corner.own.as_dvec2() + translation, (f64::INFINITY, DVec2::ZERO));
        let near = Rect::around(&[to_f32(unrounded)]);
        placed.any_edge(near.inflated(8.0 * near.rounding(Point::ZERO) as f32), &mut |edge| {
            for vertex in edge.both(|vertex| vertex.as_dvec2()) {
                let off = taxicab(vertex - unrounded);
                nearest = if off < nearest.0 { (off, vertex) } else { nearest };
            }
            false
        });
        least = min((nearest.1 - corner.other.as_dvec2()).dot(normal), least);
    }
    least - obstacle.radius
}
