//! The moving shape, and the tests of a position for it.

use super::obstacles::Obstacles;
use super::slop::Slop;
use crate::float::sqrt;
use crate::query::composite::{Wall, penetrates_union, search_near};
use crate::query::convex::Pair;
use crate::shape::{Convex, Point, Proxy, hull};
use glam::DVec2;

/// A convex shape that is at `base + shift` when its vertices are moved by `shift`, without rounding.
#[derive(Clone, Copy)]
pub struct Mover<'a> {
    pub hull: Convex<'a>,
    pub base: DVec2,
    /// The vertices that `translated` would round, about the origin.
    pub source: &'a [Point],
    pub slop: Slop,
}

impl<'a> Mover<'a> {
    pub fn new(hull: Convex<'a>, base: DVec2, source: &'a [Point]) -> Self {
        Self { hull, base, source, slop: Slop::new(Proxy::Convex(hull), DVec2::ZERO) }
    }

    /// The slop for a move that ends at `shift`.
    pub fn slop_at(&self, shift: DVec2) -> Slop {
        self.slop.towards(shift).at(shift)
    }

    pub fn proxy(&self) -> Proxy<'a> {
        Proxy::Convex(self.hull)
    }

    /// Whether the shape, as `translated(position)` would round it, is valid and passes `test`.
    pub fn if_placed(&self, position: Point, test: &mut dyn FnMut(Convex<'_>) -> bool) -> bool {
        let radius = self.hull.radius;
        hull::translated(self.source, position, |core| test(Convex::new(core, radius)))
            == Some(true)
    }

    /// Whether the mover is free at a position, exactly.
    pub fn is_free(&self, position: Point, obstacles: Obstacles<'_>) -> bool {
        self.if_placed(position, &mut |placed| !penetrates_union(Proxy::Convex(placed), &obstacles))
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
                let (before, after) = (parts.pair, Pair::new(placed, parts.pair.b));
                let axis = before.axis();
                let (gap, new_gap) = (before.gap(axis), after.gap(after.along(axis.normal)));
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
