//! A small convex shape against a union, where it is plain that one child alone decides.

use super::{FastCast, any_cast, any_overlap};
use crate::exact::Path;
use crate::float::pow2;
use crate::query::convex::Impact;
use crate::query::results::Hit;
use crate::shape::{Point, ShapeRef};
use crate::tree::{Metric, STOP};
use glam::DVec2;

/// Impacts within this share of each other in time may be at once.
const TIE: f64 = pow2(-20);

#[inline]
fn is_at_corner(shape: &ShapeRef<'_>, point: DVec2) -> bool {
    let near = TIE * point.abs().max_element();
    let is_near = |corner: &Point| (corner.as_dvec2() - point).abs().max_element() <= near;
    shape.radius == 0.0
        && shape
            .small(&mut Default::default())
            .is_some_and(|convex| convex.vertices.iter().any(is_near))
}

/// The first hit on a union, if every child on the way has a sure answer. A face can be hidden only by a child
/// that is hit at the same time, so a tie must agree on the normal.
#[inline(never)]
pub fn cast_children(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> Option<Option<Hit>> {
    let (union, bounds) = (b.union()?, a.bounds().filter(|_| path.is_valid())?);
    let (mut first, mut is_tied, mut limit) = (None::<(Impact, u32)>, false, path.max_t);
    let metric = Metric::cast(path.direction(), bounds.radius.into());
    let end = union.search_views(bounds.core, metric, limit, &mut |number, child, _| {
        match any_cast(a, path, child) {
            FastCast::Never => {}
            FastCast::BeforeStart if any_overlap(a, child) == Some(false) => {}
            FastCast::BeforeStart | FastCast::Unclear => limit = STOP,
            // Where two corners meet, the neighbours have a say in the normal.
            FastCast::At(impact)
                if is_at_corner(child, impact.point)
                    && is_at_corner(a, impact.point - path.direction() * impact.t) =>
            {
                limit = STOP
            }
            FastCast::At(impact) => {
                let (best, its_number) =
                    first.unwrap_or((Impact { t: f64::INFINITY, ..impact }, 0));
                if (impact.t - best.t).abs() <= TIE * impact.t {
                    is_tied |= impact.normal != best.normal;
                } else if impact.t < best.t {
                    is_tied = false;
                }
                if (impact.t, number) < (best.t, its_number) {
                    first = Some((impact, number));
                    limit = limit.min((impact.t * (1.0 + 2.0 * TIE)) as f32 + f32::MIN_POSITIVE);
                }
            }
        }
        limit
    });
    let hit = |(impact, number): (Impact, u32)| Hit {
        part: Some(number as usize),
        ..Hit::after_start(impact, *path)
    };
    (end != STOP && !is_tied).then(|| first.map(hit))
}
