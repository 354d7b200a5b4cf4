//! A swung blade, beside parry2d's nonlinear cast, and its and Box2D's time of impact.

use crate::box2d::Swing;
use crate::common::inputs::{self, Sample};
use crate::parry::{self, ToParry, vector};
use crate::table::{Table, each, each_made, heading, least, nanoseconds, race, row, speedup};
use crate::truth::turning::pose_at;
use graze2d::*;
use parry2d::query::details::{
    NonlinearShapeCastMode, cast_shapes_nonlinear_support_map_support_map,
};
use parry2d::query::{DefaultQueryDispatcher, NonlinearRigidMotion};
use std::time::Duration;

const CASES: usize = 2000;

/// A true hit is one that 2,000 steps find. The blade's hilt is at its origin.
fn compare<B: Sample + ToParry>(name: &str, turn: f32) {
    let (rng, blade) =
        (&mut fastrand::Rng::with_seed(1), Aabb::from_corners([0.0, -0.05], [4.0, 0.05]));
    let case = |_| {
        let (from, at) = (
            Pose::new(Point::ZERO, 3.0 * inputs::vector(rng).x),
            inputs::direction(rng) * (1.5 + 4.0 * rng.f32()),
        );
        (from, Pose::new(inputs::vector(rng) * 0.5, from.angle() + turn), B::at(rng, at))
    };
    let cases: Vec<_> = (0..CASES)
        .map(case)
        .filter(|(from, _, target)| !intersects(&blade.transformed(*from), target))
        .collect();
    let swings: Vec<_> = cases
        .iter()
        .map(|(from, to, target)| Swing::new(&blade.into(), [*from, *to], &target.clone().into()))
        .collect();
    let (offset, cuboid) = blade.to_parry();
    let motions: Vec<_> = cases
        .iter()
        .map(|(from, to, target)| {
            let (start, (pose, shape)) = (
                parry2d::math::Pose::new(vector(from.translation()), from.angle()) * offset,
                target.to_parry(),
            );
            let motion = NonlinearRigidMotion::new(
                start,
                -offset.translation,
                vector(to.translation()),
                turn,
            );
            (motion, NonlinearRigidMotion::constant_position(pose), shape)
        })
        .collect();

    let indices: Vec<_> = (0..cases.len()).collect();
    let parry_swing = |&index: &usize| {
        let ((from, to, _), (_, still, shape)) = (&cases[index], &motions[index]);
        let poses = [from, to].map(|pose| {
            parry2d::math::Pose::new(vector(pose.translation()), pose.angle()) * offset
        });
        parry::Swing::new(&cuboid, poses, -offset.translation, shape, still.start)
    };

    let ours = |(from, to, target): &(Pose, Pose, B)| sweep_turning(&blade, *from, *to, target);
    let parry = |(motion, still, shape): &(_, _, B::Shape)| {
        let mode = NonlinearShapeCastMode::StopAtPenetration;
        cast_shapes_nonlinear_support_map_support_map(
            &DefaultQueryDispatcher,
            motion,
            &cuboid,
            &cuboid,
            still,
            shape,
            shape,
            0.0,
            1.0,
            mode,
        )
    };
    let times = race(
        cases.len(),
        Duration::from_millis(20),
        &mut [
            each(&cases, ours),
            each(&motions, parry),
            each_made(&indices, parry_swing, parry::Swing::time),
            each(&swings, Swing::hits),
        ],
    );
    let is_hit = |&index: &usize| {
        let (from, to, target) = &cases[index];
        (0..=2000).any(|step| {
            intersects(&blade.transformed(pose_at(*from, *to, step as f32 / 2000.0)), target)
        })
    };
    let hits: Vec<_> = (0..cases.len()).filter(is_hit).collect();
    let missed =
        |finds: &dyn Fn(usize) -> bool| hits.iter().filter(|&&index| !finds(index)).count();
    let misses = [
        missed(&|i| ours(&cases[i]).is_some()),
        missed(&|i| parry(&motions[i]).is_some()),
        missed(&|i| parry_swing(&i).time().is_some()),
        missed(&|i| swings[i].hits()),
    ];
    let last = [
        speedup(least(&times[1..]) / times[0]),
        format!("{} of {}", misses.map(|count| count.to_string()).join(", "), hits.len()),
    ];
    row([format!("{name}, {turn} radians")]
        .into_iter()
        .chain(times.iter().copied().map(nanoseconds))
        .chain(last));
}

pub fn run(_: &mut Table) {
    heading(
        "A swung blade, ns",
        &[
            "Target",
            "graze2d",
            "parry2d, nonlinear cast",
            "parry2d, time of impact",
            "Box2D",
            "Over fastest",
            "Hits that each misses",
        ],
    );
    for turn in [0.5, 2.5] {
        compare::<Circle>("Circle", turn);
        compare::<Segment>("Segment", turn);
        compare::<Obb>("Obb", turn);
    }
}
