//! Poses, and the shapes that they transform.

use crate::support::generators::cases::{KINDS, Source, signed, vector};
use crate::support::oracles::model::{Model, Style, parts};
use fastrand::Rng;
use graze2d::*;

#[test]
fn poses_compose_invert_and_load_as_they_were_saved() {
    let rng = &mut Rng::with_seed(41);
    for _ in 0..500 {
        let ([a, b], at) =
            ([(); 2].map(|()| Pose::new(vector(rng) * 9.0, signed(rng) * 7.0)), vector(rng) * 9.0);
        let by_hand = Point::from_angle(a.angle()).rotate(at) + a.translation();
        assert!(
            a.transform_point(at).distance(by_hand) < 1e-5
                && a.inverse_transform_point(by_hand).distance(at) < 1e-5
        );
        assert!((b * a).transform_point(at).distance(b.transform_point(by_hand)) < 3e-5);
        assert!(a.inverse().transform_point(by_hand).distance(at) < 1e-5);
        for pose in [a.inverse(), b * a] {
            assert_eq!(
                serde_json::from_str::<Pose>(&serde_json::to_string(&pose).unwrap()).unwrap(),
                pose
            );
        }
        for ray in [Ray::new(at, by_hand).with_max_t(3.0), Ray::between(at, by_hand)] {
            let moved = ray.transformed(b);
            assert!(
                moved.max_t() == ray.max_t()
                    && moved.point_at(0.7).distance(b.transform_point(ray.point_at(0.7))) < 3e-5
            );
        }
    }
}

#[test]
fn a_pose_rounds_each_vertex_once() {
    let rng = &mut fastrand::Rng::with_seed(9);
    for round in 0..2000 {
        let shape = Source::ordinary(Point::ZERO, 50.0).shape(rng, round % KINDS);
        // Far enough away, rounding dents the convex ones.
        let (by, angle) = (vector(rng) * [100.0, 3e8][round / KINDS % 2], signed(rng) * 7.0);
        let (sin, cos) = f64::from(angle).sin_cos();
        let posed =
            |p: &Point| (glam::DVec2::new(cos, sin).rotate(p.as_dvec2()) + by.as_dvec2()).as_vec2();
        let expected: Vec<_> = parts(&shape).0.concat().iter().map(posed).collect();
        let got = shape.transformed(Pose::new(by, angle));
        let (_, radius, style) = parts(&shape);
        if style == Style::Convex {
            let vertices = expected.iter().map(|vertex| vertex.as_dvec2().into()).collect();
            let (model, hull) = (Model::float(&got), Model::convex(vertices, radius.into()));
            assert_eq!((model.rings, model.radius), (hull.rings, hull.radius), "{got:?}");
            #[cfg(feature = "composite")]
            {
                let expected = ConvexPolygon::hull(expected).unwrap().rounded(radius);
                assert!(
                    contains(&got, &expected) && contains(&expected, &got),
                    "{got:?} is not {expected:?}"
                );
            }
        } else {
            assert_eq!(parts(&got).0.concat(), expected);
        }
        assert_eq!(
            Model::float(&shape.translated(by)).rings,
            Model::float(&shape.transformed(Pose::new(by, 0.0))).rings
        );
    }
}

#[test]
fn whole_quarter_turns_are_exact_and_no_other_angle_is_changed() {
    let corner = point([16.0, 3.0e6]);
    for turns in (-17..=17_i32).filter(|&turns| turns != 0) {
        let exact = (0..turns.rem_euclid(4)).fold(corner, |turned, _| turned.perp());
        let nearest = (f64::from(turns) * std::f64::consts::FRAC_PI_2) as f32;
        for steps in -2..=2 {
            let angle = f32::from_bits(nearest.to_bits().wrapping_add_signed(steps));
            let (sin, cos) = f64::from(angle).sin_cos();
            let unsnapped = glam::DVec2::new(cos, sin).rotate(corner.as_dvec2()).as_vec2();
            let is_snapped = turns.abs() <= 16 && steps.abs() <= 1;
            let pose = Pose::new(Point::ZERO, angle);
            assert_ne!(exact, unsnapped);
            assert_eq!(pose.transform_point(corner), if is_snapped { exact } else { unsnapped });
            assert_eq!(pose.angle(), angle);
        }
    }
}
