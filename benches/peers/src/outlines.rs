//! Shallow contacts with a long outline, beside parry2d's `Polyline`.

use crate::common::inputs;
use crate::parry::ToParry;
use crate::table::{Table, each, heading, nanoseconds, race, row, speedup};
use graze2d::*;
use parry2d::query::DefaultQueryDispatcher;
use parry2d::query::details::contact_composite_shape_shape;
use std::time::Duration;

const CASES: usize = 1000;
const SUNK: f32 = 0.1;

/// `local` is dropped on a wavy ring from all round, and sunk a little.
fn compare<A: Geometry + ToParry + Clone>(name: &str, local: A, len: usize) {
    let radius = len as f32 / std::f32::consts::TAU;
    let vertex =
        |i: usize| Point::from_angle(i as f32 / radius) * (radius + 2.0 * (i as f32 * 0.3).sin());
    let (ours, rng) =
        (Polyline::closed((0..len).map(vertex)).unwrap(), &mut fastrand::Rng::with_seed(1));
    let theirs = parry2d::shape::Polyline::new(
        (0..=len).map(|i| crate::parry::vector(vertex(i % len))).collect(),
        None,
    );
    let drop = |up: Point| {
        let start = local.translated(up * (radius + 9.0));
        let hit = sweep(&start, up * -20.0, &ours).unwrap();
        start.translated(up * (-20.0 * hit.t) - hit.normal * SUNK)
    };
    let shapes: Vec<_> = (0..CASES).map(|_| drop(inputs::direction(rng))).collect();
    let posed: Vec<_> = shapes.iter().map(ToParry::to_parry).collect();
    let parry = |(pose, shape): &(_, A::Shape)| {
        contact_composite_shape_shape(&DefaultQueryDispatcher, pose, &theirs, shape, 0.0)
    };
    let differs = |&(shape, posed): &(&A, &_)| match (contact(shape, &ours), parry(posed)) {
        (Some(ours), Some(theirs)) => (ours.depth + theirs.dist).abs() > SUNK / 10.0,
        (ours, theirs) => ours.is_some() != theirs.is_some(),
    };
    let differing = shapes.iter().zip(&posed).filter(differs).count();
    let passes = &mut [
        each(&shapes, |shape| contact(shape, &ours)),
        each(&posed, parry),
        each(&shapes, |shape| push_out(shape, &ours, 4.0)),
    ];
    let times = race(CASES, Duration::from_millis(20), passes);
    row([
        format!("{name}, {len} edges"),
        nanoseconds(times[0]),
        nanoseconds(times[1]),
        speedup(times[1] / times[0]),
        format!("{:.1}%", 100.0 * differing as f64 / CASES as f64),
        nanoseconds(times[2]),
    ]);
}

pub fn run(_: &mut Table) {
    heading(
        "Shallow contact with an outline, ns",
        &["Shape", "graze2d", "parry2d", "Over parry2d", "Depths that differ", "`push_out`"],
    );
    for len in [1000, 10_000] {
        compare("Circle", Circle::new(Point::ZERO, 2.0), len);
        compare("Box", Aabb::from_center_half_size(Point::ZERO, [1.0, 2.0]), len);
    }
}
