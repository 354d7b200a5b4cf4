//! A point or a circle against a rotated box. parry2d works in the box's frame, so it is timed with the change of frame
//! and without.

use crate::common::inputs::{self, PAIRS, Sample};
use crate::common::textbook;
use crate::parry::{ToParry, vector};
use crate::table::{Table, each, heading, nanoseconds, race, row, speedup};
use graze2d::*;
use parry2d::math::Vector;
use parry2d::query::PointQuery;
use parry2d::shape::Cuboid;
use std::time::Duration;

/// `theirs` gets a centre in the box's frame, and a radius.
fn compare<A: Sample + Geometry, R: Into<f32>>(
    query: &str,
    ours: impl Fn(&A, &Obb) -> R,
    theirs: impl Fn(&Cuboid, Vector, f32) -> R,
) {
    let pairs = inputs::pairs::<A, Obb>(PAIRS / 2);
    let disc = |a: &A| (vector(a.center()), a.aabb().size().x / 2.0);
    let posed: Vec<_> = pairs.iter().map(|(a, b)| (disc(a), b.to_parry())).collect();
    let local: Vec<_> = (posed.iter())
        .map(|&((center, radius), (pose, b))| (b, pose.inverse_transform_point(center), radius))
        .collect();
    let differing = pairs.iter().zip(&local).filter(|&((a, b), (cuboid, center, radius))| {
        (ours(a, b).into() - theirs(cuboid, *center, *radius).into()).abs() > 0.001
    });
    assert!(differing.count() <= 2, "the answers differ");
    let passes = &mut [
        each(&pairs, |(a, b)| ours(a, b)),
        each(&posed, |((center, radius), (pose, b))| {
            theirs(b, pose.inverse_transform_point(*center), *radius)
        }),
        each(&local, |(b, center, radius)| theirs(b, *center, *radius)),
    ];
    let times = race(pairs.len(), Duration::from_millis(10), passes);
    let ratios = [times[1], times[2]].map(|time| speedup(time / times[0]));
    row([format!("{}: `{query}`", A::NAME), nanoseconds(times[0])].into_iter().chain(ratios));
}

/// Two rotated boxes, beside the textbook's test on their centres, axes and sizes.
fn two_boxes() {
    let pairs = inputs::pairs::<Obb, Obb>(PAIRS / 2);
    let framed: Vec<_> = pairs.iter().map(|(a, b)| (a.into(), b.into())).collect();
    let differing = (pairs.iter().zip(&framed))
        .filter(|((a, b), (c, d))| intersects(a, b) != textbook::four_axes(c, d));
    assert!(differing.count() <= 2, "the answers differ");
    let passes = &mut [
        each(&pairs, |(a, b)| intersects(a, b)),
        each(&framed, |(a, b)| textbook::four_axes(a, b)),
    ];
    let times = race(pairs.len(), Duration::from_millis(10), passes);
    heading(
        "Two rotated boxes, half hits",
        &["Query", "graze2d, ns", "Over the textbook's four axes"],
    );
    row(["`intersects`".to_owned(), nanoseconds(times[0]), speedup(times[1] / times[0])]);
}

pub fn run(_: &mut Table) {
    let columns = [
        "Query",
        "graze2d, ns",
        "Over parry2d, which changes frame",
        "Over parry2d, in the frame already",
    ];
    heading("Against a rotated box, half hits", &columns);
    let gap = |b: &Cuboid, at: Vector| b.distance_to_local_point(at, true);
    compare::<Point, _>("intersects", intersects, |b, at, _| b.contains_local_point(at));
    compare::<Circle, _>("intersects", intersects, |b, at, radius| gap(b, at) <= radius);
    compare::<Point, _>("distance", distance, |b, at, _| gap(b, at));
    compare::<Circle, _>("distance", distance, |b, at, radius| (gap(b, at) - radius).max(0.0));
    two_boxes();
}
