//! How often each library is wrong about shapes that rest on each other, by the big-integer oracle.
//!
//! Every library gets the very same `f32` numbers: the shapes are in world space, and a circle's
//! centre is the translation of a pose whose partner is the identity.

use crate::box2d;
use crate::common::inputs::{self, Sample};
use crate::common::textbook;
use crate::parry::vector;
use crate::table::{Table, heading, row};
use crate::truth::exact as oracle;
use bevy_shape::{BoundingCircle, IntersectsVolume};
use graze2d::*;
use parry2d::math::Pose as ParryPose;
use parry2d::shape::SharedShape;

const CASES: usize = 20_000;

fn in_world(shape: &Shape) -> (ParryPose, SharedShape) {
    match shape {
        Shape::Circle(circle) => {
            (ParryPose::from_translation(vector(circle.center)), SharedShape::ball(circle.radius))
        }
        Shape::Segment(segment) => {
            (ParryPose::IDENTITY, SharedShape::segment(vector(segment.a), vector(segment.b)))
        }
        Shape::Capsule(capsule) => (
            ParryPose::IDENTITY,
            SharedShape::capsule(vector(capsule.a), vector(capsule.b), capsule.radius),
        ),
        Shape::Triangle(triangle) => {
            let [a, b, c] = triangle.vertices().map(vector);
            let [b, c] = if (b - a).perp_dot(c - a) > 0.0 { [b, c] } else { [c, b] };
            (ParryPose::IDENTITY, SharedShape::triangle(a, b, c))
        }
        _ => unreachable!("parry2d stores the other shapes in a form that rounds differently"),
    }
}

type Test<'a, A, B> = Option<&'a dyn Fn(&A, &B) -> bool>;

/// Each shape is moved until it meets the other, as a game would leave it.
fn count<A: Sample + Geometry, B: Sample>(bevy: Test<'_, A, B>, formula: Test<'_, A, B>) {
    let casts = inputs::casts::<A, B>(2 * CASES).into_iter();
    let cases: Vec<_> = casts
        .filter_map(|(a, motion, b)| Some((a.translated(motion * sweep(&a, motion, &b)?.t), b)))
        .collect();
    let shapes = |a: &A, b: &B| -> [Shape; 2] { [a.clone().into(), b.clone().into()] };
    let truths: Vec<_> =
        cases.iter().map(|(a, b)| shapes(a, b)).map(|[a, b]| oracle::intersects(&a, &b)).collect();
    let parry = |a: &A, b: &B| {
        let [(pose_a, a), (pose_b, b)] = shapes(a, b).map(|shape| in_world(&shape));
        parry2d::query::intersection_test(&pose_a, &*a, &pose_b, &*b).unwrap().intersecting
    };
    let box2d = |a: &A, b: &B| {
        let [a, b] = shapes(a, b);
        box2d::Proxies::new(&a, &b).distance().distance == 0.0
    };
    let tests: [Test<'_, A, B>; 5] =
        [Some(&|a, b| intersects(a, b)), Some(&parry), Some(&box2d), bevy, formula];
    let wrong = |test: &dyn Fn(&A, &B) -> bool| {
        cases.iter().zip(&truths).filter(|&((a, b), &truth)| test(a, b) != truth).count()
    };
    let cells = tests.map(|test| test.map_or("–".to_owned(), |test| wrong(test).to_string()));
    row([format!("{}–{}", A::NAME, B::NAME), cases.len().to_string()].into_iter().chain(cells));
}

pub fn run(_: &mut Table) {
    heading(
        "Wrong answers to \"do they touch?\" at rest",
        &["Pair", "Cases", "graze2d", "parry2d", "Box2D", "bevy_shape", "Textbook"],
    );
    let volume =
        |circle: &Circle| BoundingCircle::new(circle.center.to_array().into(), circle.radius);
    count::<Circle, Circle>(
        Some(&|a, b| volume(a).intersects(&volume(b))),
        Some(&textbook::circle_circle),
    );
    count::<Circle, Segment>(None, Some(&textbook::circle_segment));
    count::<Circle, Triangle>(None, Some(&textbook::circle_triangle));
    count::<Capsule, Segment>(None, None);
    count::<Segment, Segment>(None, None);
    count::<Triangle, Triangle>(None, None);
}
