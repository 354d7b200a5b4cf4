//! The moving shape, and the tests of a position for it.

use super::obstacles::Obstacles;
use super::slop::Slop;
use crate::float::{min, narrow, sqrt};
use crate::query::composite::{PartPair, Wall, penetrates_union, search_near};
use crate::query::convex::Pair;
use crate::shape::{AsShape, Convex, Kind, Parts, Point, Proxy, ShapeRef};
use crate::tree::Rect;
use glam::DVec2;

/// A convex shape, or a union of them, that is at `base + shift` when its vertices are moved by `shift`,
/// without rounding.
#[derive(Clone, Copy)]
pub struct Mover<'a> {
    hull: Proxy<'a>,
    pub base: DVec2,
    /// What `translated` would round, about the origin.
    pub source: Proxy<'a>,
    pub slop: Slop,
}

impl<'a> Mover<'a> {
    pub fn new(hull: Proxy<'a>, base: DVec2, source: Proxy<'a>) -> Self {
        Self { hull, base, source, slop: Slop::new(hull, DVec2::ZERO) }
    }

    /// Runs `work` on the mover for a valid shape, in which whatever is concave is its hull.
    pub fn with<T>(
        shape: &ShapeRef<'_>,
        work: &mut dyn FnMut(Mover<'_>) -> Option<T>,
    ) -> Option<T> {
        if let Kind::Compound(compound) = shape.kind
            && let Some(hulls) = shape.union().and_then(|_| compound.with_convex_children())
        {
            return Mover::with(&hulls.as_shape(), work);
        }
        let (mut corners, mut result) = Default::default();
        let proxy = shape.valid_proxy(&mut corners)?;
        let source = match shape.before_translation(proxy) {
            union @ Proxy::Union(_) => union,
            one => Proxy::Convex(Convex::new(one.vertices(), shape.radius)),
        };
        source.if_translated_unindexed(Point::ZERO, &mut |hull| {
            result = work(Mover::new(hull, DVec2::ZERO, source));
            true
        });
        result
    }

    /// The slop for a move that ends at `shift`.
    pub fn slop_at(&self, shift: DVec2) -> Slop {
        self.slop.towards(shift).at(shift)
    }

    pub fn proxy(&self) -> Proxy<'a> {
        self.hull
    }

    /// Whether the shape, as `translated(position)` would round it, is valid and passes `test`.
    pub fn if_placed(&self, position: Point, test: &mut dyn FnMut(Proxy<'_>) -> bool) -> bool {
        self.source.if_translated_unindexed(position, test)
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
            search_near(self.proxy(), shift, &obstacles, reach, &mut |parts| {
                let (before, axis) = (parts.pair, parts.pair.axis());
                let place = narrow(before.a.vertices[0].as_dvec2() + shift + by);
                let (gap, new_gap) =
                    (before.gap(axis), gap_after(placed, place, parts, axis.normal));
                let crosses = gap <= reach
                    && match slop.along(&before, axis.normal) {
                        (_, true) => gap > before.noise() / 2.0 && new_gap <= 2.0 * before.noise(),
                        (_, false) => new_gap < -slop.width(&before, axis.normal) / 2.0,
                    };
                crosses.then(|| {
                    let point = before.nearest().1 + axis.normal * f64::from(before.b.radius);
                    wall = Some(Wall { normal: axis.normal, part: parts.other.id, point });
                    -1.0
                })
            });
            true
        });
        wall
    }
}

/// The gap along `normal` of a pair of parts once the mover is `placed`, and its own part has a vertex near `place`.
fn gap_after(placed: Proxy<'_>, place: Point, parts: &PartPair<'_>, normal: DVec2) -> f64 {
    let (near, mut best) = (Rect::around(&[place]), (f64::INFINITY, f64::INFINITY));
    let (own, size) = (parts.pair.a, Rect::around(parts.pair.a.vertices));
    let size = |rect: Rect| (rect.max - rect.min - (size.max - size.min)).abs().element_sum();
    // A union cannot find a part by its number, so it is the child that is most like it.
    placed.any_shape(near.inflated(8.0 * near.rounding(Point::ZERO) as f32), &mut |child| {
        if let Proxy::Convex(convex) = child {
            let off = convex
                .vertices
                .iter()
                .fold(f32::MAX, |off, vertex| min(off, (*vertex - place).abs().element_sum()));
            let (unlike, after) = (
                off + size(child.bounds().core) + (convex.radius - own.radius).abs(),
                Pair::new(convex, parts.pair.b),
            );
            if f64::from(unlike) < best.0 {
                best = (unlike.into(), after.gap(after.along(normal)));
            }
        }
        false
    });
    best.1
}
