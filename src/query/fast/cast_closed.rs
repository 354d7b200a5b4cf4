//! Closed forms for the commonest casts. What they leave unclear goes to the general one.

use super::bounds::{CROSS_ERROR, CROSSING_MARGIN, FORWARD_MARGIN, LEAST_SINE, SIDEWAYS_MARGIN};
use super::cast::{FastCast, cast_pair};
use crate::exact::{Path, clear_winding};
use crate::float::{max, min, offset, sqrt, taxicab, unit};
use crate::query::convex::{Impact, Pair, outward};
use crate::shape::{Convex, Kind, Point, ShapeRef, small_pair};
use core::hint::select_unpredictable;
use glam::{DVec2, Vec4, Vec4Swizzles};

/// The quickest way for these shapes, which may be invalid and then never give [`FastCast::At`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn cast(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> FastCast {
    if let (Kind::Point | Kind::Aabb, Kind::Aabb) = (a.kind, b.kind) {
        return box_entry([a.points[0], a.points[2]], [b.points[0], b.points[2]], *path);
    }
    if let (Kind::Point, Kind::Triangle) = (a.kind, b.kind) {
        // Only a hit needs the winding.
        let [p, q, r, _] = b.points;
        let is_clockwise = || clear_winding(p, q, r).map(|winding| winding < 0.0);
        return point_entry(a.points[0], *path, Convex::new(&[p, q, r], 0.0), is_clockwise);
    }
    let mut corners = Default::default();
    let Some((a, b)) = small_pair(a, b, &mut corners) else { return FastCast::Unclear };
    match (a.vertices, b.vertices) {
        (&[origin], [_, _, ..]) if a.radius + b.radius == 0.0 => {
            point_entry(origin, *path, b, || Some(false))
        }
        (&[center], &[from, to]) => capsule_entry(center, [from, to], [a.radius, b.radius], *path),
        _ => cast_pair(&a, path, &b),
    }
}

/// Boxes or points, each given by its least and greatest corner:
/// the line is within both slabs from the later entry to the earlier exit.
#[cfg_attr(not(debug_assertions), inline(always))]
fn box_entry(a: [Point; 2], b: [Point; 2], path: Path) -> FastCast {
    let (direction, is_ordered) =
        (path.direction(), a[0].cmple(a[1]).all() & b[0].cmple(b[1]).all());
    let (low, high) = (offset(a[1], b[0]), offset(a[0], b[1]));
    let (first, second) = (low / direction, high / direction);
    let (near, far) = (
        DVec2::new(min(first.x, second.x), min(first.y, second.y)),
        DVec2::new(max(first.x, second.x), max(first.y, second.y)),
    );
    let (t, exit) = (max(near.x, near.y), min(far.x, far.y));
    // Sliding along a face gives 0 / 0. Otherwise each time has three roundings and the true sign.
    if !is_ordered || first.is_nan() || second.is_nan() || !(low + high + direction).is_finite() {
        return FastCast::Unclear;
    }
    if t * (1.0 - FORWARD_MARGIN) > exit && t > 0.0 || exit < 0.0 {
        return FastCast::Never;
    }
    let along = select_unpredictable(near.x > near.y, DVec2::X, DVec2::Y);
    let normal = along * -along.dot(direction).signum();

    let landed = |corner: Point| {
        (corner.as_dvec2() + direction * t).max(b[0].as_dvec2()).min(b[1].as_dvec2())
    };
    let point = (landed(a[0]) + landed(a[1])) / 2.0;
    match () {
        _ if t < 0.0 => FastCast::BeforeStart,
        _ if t * (1.0 + FORWARD_MARGIN) < exit => {
            FastCast::of(Impact { t, normal, point }, path, t * FORWARD_MARGIN)
        }
        _ => FastCast::Unclear,
    }
}

/// A point enters a sharp shape through the edge that runs from the left of its line to the right.
#[cfg_attr(not(debug_assertions), inline(always))]
fn point_entry(
    origin: Point,
    path: Path,
    target: Convex<'_>,
    is_clockwise: impl Fn() -> Option<bool>,
) -> FastCast {
    let (heading, last) = (path.heading[1] - path.heading[0], target.vertices.len() - 1);
    // Two vertices at a time, so each has two bits.
    let twice = |a: Point, b: Point| Vec4::new(a.x, a.y, b.x, b.y);
    let (mut left, mut clear) = (0_u64, 0b1111);
    for first in (0..=last / 2).map(|couple| 2 * couple) {
        let couple = twice(target.vertices[first], target.vertices[last.min(first + 1)]);
        let terms = (couple - twice(origin, origin)) * twice(heading, heading).yxwz();
        let (side, size) = (terms.yxwz() - terms, terms.abs());
        clear &= side.abs().cmpgt((size + size.yxwz()) * CROSS_ERROR + f32::MIN_POSITIVE).bitmask();
        left |= u64::from(side.cmpgt(Vec4::ZERO).bitmask()) << (2 * first);
    }
    let left = left & 0x5555_5555 & ((2 << (2 * last)) - 1);
    let crossed = left ^ (left >> 2 | (left & 1) << (2 * last));
    if clear != 0b1111 {
        return FastCast::Unclear;
    } else if crossed == 0 {
        return FastCast::Never;
    }
    let Some(backwards) = is_clockwise() else { return FastCast::Unclear };
    let ends = target.edge(
        (crossed & select_unpredictable(backwards, !left, left)).trailing_zeros() as usize / 2,
    );
    let edge @ [from, to] = [ends[usize::from(backwards)], ends[usize::from(!backwards)]];
    let (direction, along, ahead) = (path.direction(), offset(from, to), offset(origin, from));
    let per_closing = 1.0 / along.perp_dot(direction);
    let (plus, minus) = (along.x * ahead.y, along.y * ahead.x);
    let point = from.as_dvec2() + along * (direction.perp_dot(ahead) * per_closing);
    let impact = Impact { t: (plus - minus) * per_closing, normal: unit(outward(edge)), point };
    FastCast::of(impact, path, CROSSING_MARGIN * (plus.abs() + minus.abs()) * per_closing)
}

/// A disc meets the nearer side of a segment or, if it crosses that past an end, that end.
#[cfg_attr(not(debug_assertions), inline(always))]
fn capsule_entry(center: Point, ends: [Point; 2], radii: [f32; 2], path: Path) -> FastCast {
    let centers = [center];
    let pair = Pair::new(Convex::new(&centers, radii[0]), Convex::new(&ends, radii[1]));
    let (direction, radius_sum) = (path.direction(), pair.radius_sum());
    let (along, relative) = (offset(ends[0], ends[1]), offset(ends[0], center));
    let (speed, length) = (sqrt(direction.dot(direction)), sqrt(along.dot(along)));
    let (size, sine) = (taxicab(relative) + length + radius_sum, along.perp_dot(direction));
    let from_middle = (direction.perp_dot(relative) + sine / 2.0).abs();
    let (overlap, margin) =
        (radius_sum * speed + sine.abs() / 2.0 - from_middle, SIDEWAYS_MARGIN * size * speed);
    if overlap < -margin {
        return FastCast::Never;
    }
    if !(overlap > margin && sine.abs() > LEAST_SINE * speed * length) {
        return edge_on(center, ends, radii, path);
    }
    let face = outward(ends) * 1_f64.copysign(sine);
    let t = (face.dot(relative) - radius_sum * length) / sine.abs();
    let place = (relative + direction * t).dot(along) / along.dot(along);
    if (place - 0.5).abs() > 0.5 {
        return pair.disc_entry(center, ends[usize::from(place > 0.5)], path);
    }
    let normal = face / length;
    let point = ends[0].as_dvec2() + along * place + normal * f64::from(pair.b.radius);
    FastCast::of(Impact { t, normal, point }, path, FORWARD_MARGIN * size / speed)
}

#[cold]
#[inline(never)]
fn edge_on(center: Point, ends: [Point; 2], radii: [f32; 2], path: Path) -> FastCast {
    cast_pair(&Convex::new(&[center], radii[0]), &path, &Convex::new(&ends, radii[1]))
}

/// As [`cast`], compiled once.
#[inline(never)]
pub fn any_cast(a: &ShapeRef<'_>, path: &Path, b: &ShapeRef<'_>) -> FastCast {
    cast(a, path, b)
}
