//! A shortcut for a cast at a union, for the common case where one child decides the result.
//!
//! The general cast (`cspace/sweep.rs`) must avoid ghost collisions on the internal edges between
//! children, which is slow. But a child's edge can be internal at the point of impact only if a
//! neighbour is hit at the same time. So this shortcut casts at each child on the way with the
//! floating-point filter, and keeps the earliest impact. It gives up if:
//!
//! - the filter is unsure about a child, or the shapes may overlap at the start;
//! - two children are hit at about the same time, with different normals;
//! - a corner hits a corner, where the normal depends on the neighbours.
//!
//! ```text
//!         +---+               +---+
//!         | a |               | a |
//!         +---+               +---+
//!           |                      \
//!           v                       v
//!     +-----+-----+           +-----+-----+
//!     |  0  |  1  |           |  0  |  1  |
//!     +-----+-----+           +-----+-----+
//!
//!     Both children give      A corner of `a` lands on the joint, and may seem
//!     the same normal.        to hit the left side of 1. The shortcut gives up.
//! ```

use super::union::Union;
use crate::bvh::Metric;
use crate::convex::{FilteredCast, Hit, Impact, any_overlap};
use crate::math::exact::Path;
use crate::math::pow2;
use crate::shape::{Point, ShapeRef};
use core::ops::ControlFlow::{Break, Continue};
use glam::DVec2;

/// The relative difference below which two times, or two points, may be the same. It is eight times
/// `f32::EPSILON`, like the tolerance e.
const TIE: f64 = pow2(-20);

/// The filter for a cast between two convex shapes, which is always `convex::any_cast`. It is
/// passed as an argument, so that a program that has a union and casts nothing does not link it.
pub type CastFilter = fn(&ShapeRef<'_>, &Path, &ShapeRef<'_>) -> FilteredCast;

/// Tries to find the first hit of `a` on `union`, as `a` moves along `path`.
///
/// Returns `Some(None)` for a sure miss. Returns `None` if the general cast must decide, which it
/// also must if `a` or the path is invalid.
pub fn cast_children(
    a: &ShapeRef<'_>,
    path: &Path,
    union: &Union<'_>,
    filter: CastFilter,
) -> Option<Option<Hit>> {
    let bounds = a.any_bounds()?;
    if !path.is_valid() {
        return None;
    }
    let mut earliest = EarliestImpact { best: None, has_conflict: false, limit: path.max_t };
    let metric = Metric::cast(path.direction(), bounds.radius.into());
    let cast_at_child = &mut |number, child: &ShapeRef<'_>, _| {
        match filter(a, path, child) {
            FilteredCast::Never => {}
            // The child is behind `a`.
            FilteredCast::BeforeStart if any_overlap(a, child) == Some(false) => {}
            FilteredCast::BeforeStart | FilteredCast::Unsure => return Break(()),
            FilteredCast::At(impact) => {
                let is_corner_to_corner = is_at_corner(child, impact.point)
                    && is_at_corner(a, impact.point - path.direction() * impact.t);
                if is_corner_to_corner {
                    return Break(());
                }
                earliest.offer(impact, number);
            }
        }
        Continue(earliest.limit)
    };
    let flow = union.search_views(bounds.core, &metric, path.max_t, cast_at_child);
    if flow.is_break() || earliest.has_conflict {
        return None;
    }
    Some(earliest.best.map(|(impact, number)| Hit {
        part: Some(number as usize),
        ..Hit::after_start(impact, *path)
    }))
}

/// The earliest of the impacts that the search has found so far.
struct EarliestImpact {
    /// The impact, and the number of its child. Of two at the same time, the lower number wins.
    best: Option<(Impact, u32)>,
    /// Whether another impact, at about the same time as `best`, has a different normal.
    has_conflict: bool,
    /// The time past which no child matters.
    limit: f32,
}

impl EarliestImpact {
    /// Takes account of an impact on child `number`.
    #[inline]
    fn offer(&mut self, impact: Impact, number: u32) {
        let never = Impact { t: f64::INFINITY, ..impact };
        let (best, best_number) = self.best.unwrap_or((never, 0));
        if (impact.t - best.t).abs() <= TIE * impact.t {
            self.has_conflict |= impact.normal != best.normal;
        } else if impact.t < best.t {
            self.has_conflict = false;
        }
        if (impact.t, number) < (best.t, best_number) {
            self.best = Some((impact, number));
            // Search a little past the impact, to find every child that ties with it.
            let past_ties = (impact.t * (1.0 + 2.0 * TIE)) as f32 + f32::MIN_POSITIVE;
            self.limit = self.limit.min(past_ties);
        }
    }
}

/// Whether `shape` is small, convex and sharp, and has a vertex at about `point`.
#[inline(never)]
fn is_at_corner(shape: &ShapeRef<'_>, point: DVec2) -> bool {
    let tolerance = TIE * point.abs().max_element();
    let is_near = |corner: &Point| (corner.as_dvec2() - point).abs().max_element() <= tolerance;
    shape.radius == 0.0
        && shape
            .small(&mut Default::default())
            .is_some_and(|convex| convex.vertices.iter().any(is_near))
}
