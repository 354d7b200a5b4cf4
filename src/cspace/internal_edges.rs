//! Which faces are not on the surface, because a fill or a neighbour covers them.

use super::depenetrate::{Curve, Face, is_filled};
use super::gather::CSpace;
use super::obstacle::{CObstacle, Edge};
use super::tolerances::MAX_SLOP_ERROR_BOUNDS;
use crate::composite::{Part, Parts, Proxy, Stretch, proxies_intersect, search_near};
use crate::convex::RELATIVE_ERROR;
use crate::math::{Both, Rect, offset, pow2, taxicab, to_f32, unit};
use crate::shape::Point;
use crate::work::Budget;
use glam::DVec2;

/// Whether a step in a direction, from the place on an edge that is level with `near`, enters no fill. It is exact.
#[inline(never)]
pub fn is_outside_towards(
    [from, to]: [Point; 2],
    direction: DVec2,
    near: DVec2,
    fills: &dyn Parts,
    budget: &Budget,
) -> bool {
    let filled_sides = |stretch: Stretch| {
        let mut sides = [false; 2];
        fills.any_shape(stretch.rect, &mut |shape| {
            let [left, right] = stretch.filled_sides_within(shape, budget);
            sides = [sides[0] || left, sides[1] || right];
            sides == [true; 2]
        });
        sides
    };
    // Next to the origin, `f32` is finer than the noise in `near`.
    let error_bound =
        MAX_SLOP_ERROR_BOUNDS * RELATIVE_ERROR * f64::from(from.abs().max(to.abs()).max_element());
    let is_at = |end: Point| to_f32(near) == end || taxicab(near - end.as_dvec2()) <= error_bound;
    if let Some(end) = [from, to].into_iter().find(|&end| is_at(end)) {
        return filled_sides(Stretch::at(end, [Point::ZERO, direction.as_vec2()])) != [true; 2];
    }
    let (stretch, is_turned) = Stretch::on([from, to], to_f32(near));
    !filled_sides(stretch)[usize::from((offset(from, to).perp_dot(direction) < 0.0) != is_turned)]
}

impl CSpace<'_> {
    /// Whether the mover, which touches a ring from a place, can leave along a normal with neither part entering a fill.
    #[inline(never)]
    pub fn is_open(
        &self,
        obstacle: &CObstacle<'_>,
        at: DVec2,
        normal: DVec2,
        point: DVec2,
    ) -> bool {
        let is_open = |edge: Option<&Edge>, direction: DVec2, near: DVec2, fills: &dyn Parts| {
            edge.is_none_or(|edge| {
                !edge.is_filled
                    || is_outside_towards(edge.ends, direction, near, fills, &Budget::default())
            })
        };
        is_open(obstacle.edge.as_ref(), normal, point, self.level)
            && is_open(obstacle.own_edge, -normal, point - at, &self.shape)
    }

    /// Whether an obstacle with no width along a normal is level with a seam between two children of the mover. Each
    /// child alone would let it slide by.
    #[inline]
    pub fn is_at_own_seam(
        &self,
        obstacle: &CObstacle<'_>,
        at: DVec2,
        normal: DVec2,
        slop: f64,
    ) -> bool {
        let is_child = matches!(self.shape, Proxy::Union(_)) && obstacle.own_edge.is_none();
        if !is_child || obstacle.edge.is_some_and(|edge| edge.is_filled) {
            return false;
        }
        let both_widths = -obstacle.gap(at, normal).length - obstacle.gap(at, -normal).length;
        let nearest = obstacle.nearest(at);
        let on_child = obstacle.point(at, nearest.normal) + nearest.normal * nearest.length - at;
        both_widths - obstacle.own_width(normal) <= 2.0 * slop
            && is_internal(&self.shape, on_child, -normal, slop, &Budget::default())
    }
}

/// Whether a part adjoins a place and rises above it along a normal, or a fill lies over it. Parts that are
/// `slop` apart still adjoin.
pub fn is_internal(
    around: &dyn Parts,
    place: DVec2,
    normal: DVec2,
    slop: f64,
    budget: &Budget,
) -> bool {
    let (origin, mut rises) = ([Point::ZERO], false);
    search_near(Proxy::sharp(&origin), place, around, slop, &mut |pair, part| {
        budget.spend(3);
        let height = -pair.gap(pair.along(normal));
        rises = height > 2.0 * slop && !is_level(part, normal) && pair.gap(pair.axis()) <= slop;
        rises.then_some(-1.0)
    });
    let above = [to_f32(place + normal * (2.0 * slop))];
    rises
        || around.any_shape(Rect::around(&above), &mut |shape| {
            budget.spend(1);
            match shape.small() {
                Some(_) => shape.is_filled() && proxies_intersect(Proxy::sharp(&above), shape),
                None => is_filled(&shape, above[0], budget),
            }
        })
}

/// Whether a part is an edge that is square to a normal but for the rounding of that, which a long one magnifies.
fn is_level(part: Part<'_>, normal: DVec2) -> bool {
    part.convex.radius == 0.0
        && matches!(*part.convex.vertices, [from, to] if unit(offset(from, to)).dot(normal).abs() <= pow2(-22))
}

/// What is left of a face where the edges next to its vertices do not stick out further, and so cut through the other
/// shape. This spares most walks along an outline, and all those inside a grid.
pub fn exposed(obstacle: &CObstacle<'_>, mut face: Face, slack: f64) -> Option<Face> {
    for (edge, vertex, sign) in [
        (obstacle.own_edge, face.vertices[0], -1.0),
        (obstacle.edge.as_ref(), face.vertices[1], 1.0),
    ] {
        let Some(edge) = edge else { continue };
        let onwards = match (vertex, face.curve) {
            // Beside the end of a grid's edge there is more of the grid, or another edge that has the same face.
            (_, Curve::Line { normal, .. }) if edge.run.is_some() => {
                (normal.dot(edge.onwards(0) * sign) < 0.0).then_some(())?;
                continue;
            }
            (Some(vertex), _) => edge.onwards(usize::from(vertex != edge.ends[0])) * sign,
            (None, _) => continue,
        };
        face = face.facing_away_from(onwards, slack + RELATIVE_ERROR * taxicab(onwards))?;
    }
    Some(face)
}

/// A quick form of [`exposed`] for two sharp edges: each of their faces needs an end of one edge at which
/// its outline turns back from the line of the other.
pub fn may_be_exposed(own: &Part<'_>, other: &Part<'_>, slack: f64) -> bool {
    if own.outline.is_none()
        || other.outline.is_none()
        || own.convex.radius + other.convex.radius > 0.0
    {
        return true;
    }
    let turns_back = |part: &Part<'_>, other: &Part<'_>| {
        let (Some(edge), [from, to]) = (Edge::of(part), other.convex.edge(0)) else { return true };
        let (line, along) = (offset(from, to), offset(edge.ends[0], edge.ends[1]));
        let side = |edge: DVec2| {
            let (rise, error_bound) =
                (line.perp_dot(edge), taxicab(line) * (slack + RELATIVE_ERROR * taxicab(edge)));
            i8::from(rise > error_bound) - i8::from(rise < -error_bound)
        };
        side(along) == 0
            || side(edge.onwards(1)) != side(along)
            || side(edge.onwards(0)) != -side(along)
    };
    turns_back(own, other) || turns_back(other, own)
}

/// Whether the side of one ring's other part that has a normal is level, for some length, with a side of the next that faces it.
pub fn is_seam(obstacle: &CObstacle<'_>, next: &CObstacle<'_>, normal: DVec2) -> bool {
    let side = |obstacle: &CObstacle<'_>, facing: DVec2| {
        let index = obstacle
            .faces()
            .iter()
            .position(|face| face.normal.distance_squared(facing) < pow2(-80))?;
        let rim = facing * f64::from(obstacle.other_radius);
        Some(
            [&obstacle.corners[index], obstacle.after(index)]
                .both(|end| end.other.as_dvec2() + rim),
        )
    };
    side(obstacle, normal).zip(side(next, -normal)).is_some_and(|(first, second)| {
        let along = |end: DVec2| normal.perp_dot(end);
        let ([low, high], [its_high, its_low]) = (first.both(along), second.both(along));
        // Two lines of one mover may lie on sides that are far apart.
        let is_level = normal.dot(first[0] - second[0]).abs()
            <= MAX_SLOP_ERROR_BOUNDS * (obstacle.error_bound + next.error_bound);
        is_level && high.min(its_high) - low.max(its_low) > obstacle.error_bound
    })
}
