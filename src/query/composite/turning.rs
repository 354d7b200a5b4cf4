//! The first touch of any two shapes, one of which moves and turns.

use super::traverse::{search_near, search_parts};
use crate::float::{max, min, narrow, positive, round_up, sqrt};
use crate::query::Hit;
use crate::query::convex::{NEAR, Turn};
use crate::shape::{Bounds, Convex, Part, Parts, Point, Proxy, SmallHull};
use crate::tree::{Branch, Metric, Rect};
use glam::DVec2;

/// A box and a metric that bound the time at which something within `bounds` comes near another box.
pub fn swept(turn: &Turn, bounds: Bounds) -> (Rect, Metric) {
    let Rect { min: low, max: high } = bounds.core;
    let corners = [low, high, low.with_x(high.x), high.with_x(low.x)]
        .map(|corner| turn.from.turn(corner.as_dvec2()));
    let (arm, start) =
        (sqrt(bounds.core.extent().as_dvec2().length_squared()), turn.from.translation());
    // An arc strays from its chord by at most this, and never leaves the disc.
    let (bulge, mut rect) = (arm * turn.spin * turn.spin / 8.0, Rect::default());
    let reach = if bulge < arm / 2.0 && arm < f32::MAX.into() {
        let rotation = turn.rotation(1.0);
        rect = Rect::around(&corners.map(narrow))
            .union(Rect::around(&corners.map(|corner| narrow(rotation.rotate(corner)))));
        bulge
    } else {
        arm
    };
    let extent = (start.as_dvec2().abs() + turn.velocity.abs()).max_element()
        + arm
        + f64::from(bounds.radius);
    let reach =
        reach + f64::from(bounds.radius) + 2.0 * NEAR * max(extent, f32::MIN_POSITIVE.into());
    (rect, Metric::cast(turn.velocity, reach).shifted(start.as_dvec2()))
}

/// The first hit of a turning shape on `b`. They must not touch at the start, when the gap between them is `clearance`.
pub fn first_near(local: Proxy<'_>, turn: &Turn, b: Proxy<'_>, clearance: f64) -> Option<Hit> {
    let mut first: Option<(f64, (SmallHull, f32))> = None;
    let mut try_part = |own: Part<'_>| {
        let latest = |first: &Option<(f64, _)>| first.as_ref().map_or(1.0, |first| first.0);
        let limit = round_up(latest(&first));
        let mut try_pair = |other: Convex<'_>| {
            let t = turn.first_near(own.convex, other, latest(&first), Some(clearance))?.t;
            first =
                Some((t, (SmallHull::of(own.convex.vertices.iter().copied()), own.convex.radius)));
            Some(round_up(t))
        };
        if let Some(other) = b.small() {
            try_pair(other);
        } else {
            let (rect, metric) = swept(turn, Proxy::Convex(own.convex).bounds());
            b.search(Branch::item(rect), metric, limit, &mut |_, other| try_pair(other.convex));
        }
    };
    search_parts(
        Proxy::sharp(&[Point::ZERO]),
        &local,
        Metric::distance(0.0),
        f32::MAX,
        &mut |_, own| {
            try_part(own);
            None
        },
    );

    let (t, (own, radius)) = first?;
    // From the first vertex, where `f32` holds the others well.
    let ((pivot, x_axis), vertices) = (turn.frame(t), own.vertices());
    let arm = |vertex: Point| x_axis.rotate(vertex.as_dvec2());
    let posed =
        SmallHull::of(vertices.iter().map(|&vertex| narrow(arm(vertex) - arm(vertices[0]))));
    let (posed, shift) =
        (Proxy::Convex(Convex::new(posed.vertices(), radius)), pivot + arm(vertices[0]));
    // The part that came near first may be a corner beside a seam. The nearest of all is on the surface.
    let (mut least, mut hit) = (f64::INFINITY, None);
    search_near(posed, shift, &b, f64::INFINITY, &mut |pair, other| {
        let axis = pair.axis();
        (pair.gap(axis) < least).then(|| {
            let found = turning_hit(t, pair.nearest().1, axis.normal, pair.b.radius);
            (least, hit) = (pair.gap(axis), Some(found.on(other.id)));
            max(least, 0.0)
        })
    });
    hit
}

/// The hit on a core with a radius, at a time that is rounded down.
#[inline]
pub fn turning_hit(t: f64, on_core: DVec2, normal: DVec2, radius: f32) -> Hit {
    let rounded = if f64::from(t as f32) > t { (t as f32).next_down() } else { t as f32 };
    let point = narrow(on_core + normal * f64::from(radius));
    Hit::new(min(positive(rounded.into()), 1.0), point, normal.as_vec2())
}
