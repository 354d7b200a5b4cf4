//! Which faces are not on the surface, because a fill or a neighbour covers them.

use super::depenetrate::{Curve, Face, is_filled};
use super::gather::Rings;
use super::obstacle::{Edge, Ring};
use super::tolerances::MOST_NOISES;
use crate::composite::{Part, Parts, Proxy, Stretch, proxies_intersect, search_near};
use crate::convex::NOISE;
use crate::math::{Both, Rect, narrow, offset, pow2, taxicab, unit};
use crate::shape::Point;
use crate::work::Budget;
use glam::DVec2;

/// Whether a step in a direction, from the place on an edge that is level with `near`, enters no fill. It is exact.
#[inline(never)]
pub fn is_open_towards(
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
    let noise = MOST_NOISES * NOISE * f64::from(from.abs().max(to.abs()).max_element());
    let is_at = |end: Point| narrow(near) == end || taxicab(near - end.as_dvec2()) <= noise;
    if let Some(end) = [from, to].into_iter().find(|&end| is_at(end)) {
        return filled_sides(Stretch::at(end, [Point::ZERO, direction.as_vec2()])) != [true; 2];
    }
    let (stretch, is_turned) = Stretch::on([from, to], narrow(near));
    !filled_sides(stretch)[usize::from((offset(from, to).perp_dot(direction) < 0.0) != is_turned)]
}

impl Rings<'_> {
    /// Whether the mover, which touches a ring from a place, can leave along a normal with neither part entering a fill.
    #[inline(never)]
    pub fn is_open(&self, ring: &Ring<'_>, at: DVec2, normal: DVec2, point: DVec2) -> bool {
        let is_open = |edge: Option<&Edge>, direction: DVec2, near: DVec2, fills: &dyn Parts| {
            edge.is_none_or(|edge| {
                !edge.is_filled
                    || is_open_towards(edge.ends, direction, near, fills, &Budget::default())
            })
        };
        is_open(ring.edge.as_ref(), normal, point, self.level)
            && is_open(ring.own_edge, -normal, point - at, &self.shape)
    }

    /// Whether an obstacle with no width along a normal is level with a seam between two children of the mover. Each
    /// child alone would let it slide by.
    #[inline]
    pub fn is_at_own_seam(&self, ring: &Ring<'_>, at: DVec2, normal: DVec2, slop: f64) -> bool {
        let is_child = matches!(self.shape, Proxy::Union(_)) && ring.own_edge.is_none();
        if !is_child || ring.edge.is_some_and(|edge| edge.is_filled) {
            return false;
        }
        let both_widths = -ring.gap(at, normal).length - ring.gap(at, -normal).length;
        let nearest = ring.nearest(at);
        let on_child = ring.point(at, nearest.normal) + nearest.normal * nearest.length - at;
        both_widths - ring.own_width(normal) <= 2.0 * slop
            && is_covered(&self.shape, on_child, -normal, slop, &Budget::default())
    }
}

/// Whether a part adjoins a place and rises above it along a normal, or a fill lies over it. Parts that are
/// `slop` apart still adjoin.
pub fn is_covered(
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
    let above = [narrow(place + normal * (2.0 * slop))];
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
pub fn exposed(ring: &Ring<'_>, mut face: Face, slack: f64) -> Option<Face> {
    for (edge, vertex, sign) in
        [(ring.own_edge, face.vertices[0], -1.0), (ring.edge.as_ref(), face.vertices[1], 1.0)]
    {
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
        face = face.facing_away_from(onwards, slack + NOISE * taxicab(onwards))?;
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
            let (rise, noise) =
                (line.perp_dot(edge), taxicab(line) * (slack + NOISE * taxicab(edge)));
            i8::from(rise > noise) - i8::from(rise < -noise)
        };
        side(along) == 0
            || side(edge.onwards(1)) != side(along)
            || side(edge.onwards(0)) != -side(along)
    };
    turns_back(own, other) || turns_back(other, own)
}

/// Whether the side of one ring's other part that has a normal is level, for some length, with a side of the next that faces it.
pub fn is_seam(ring: &Ring<'_>, next: &Ring<'_>, normal: DVec2) -> bool {
    let side = |ring: &Ring<'_>, facing: DVec2| {
        let index = ring
            .faces()
            .iter()
            .position(|face| face.normal.distance_squared(facing) < pow2(-80))?;
        let rim = facing * f64::from(ring.other_radius);
        Some([&ring.corners[index], ring.after(index)].both(|end| end.other.as_dvec2() + rim))
    };
    side(ring, normal).zip(side(next, -normal)).is_some_and(|(first, second)| {
        let along = |end: DVec2| normal.perp_dot(end);
        let ([low, high], [its_high, its_low]) = (first.both(along), second.both(along));
        // Two lines of one mover may lie on sides that are far apart.
        let is_level =
            normal.dot(first[0] - second[0]).abs() <= MOST_NOISES * (ring.noise + next.noise);
        is_level && high.min(its_high) - low.max(its_low) > ring.noise
    })
}
