//! Cases with a composite shape that sit inside the error bounds of the filters, which the general
//! generator hits too rarely.

use crate::support::generators::cases::{Case, Source, vector};
use crate::support::generators::literals::{points, polygon, rect};
use crate::support::laws::one_pair::{self, obeys_the_laws};
use graze2d::*;

#[test]
fn a_ray_that_ends_on_an_edge_which_it_meets_almost_edge_on() {
    let rng = &mut fastrand::Rng::with_seed(35);
    for _ in 0..2000 {
        // The start is a hair off the edge's line, and so small that `f64` rounds its offsets.
        let heading = (vector(rng) * 1e6).round();
        let edge = Polyline::new([heading * 2.0, heading * 4.0]).unwrap();
        let ray = Ray::between(vector(rng) * 0.1, heading * 3.0);
        assert!(raycast(&ray, &edge).is_some(), "{ray:?} {edge:?}");
    }
}

#[test]
fn a_hit_on_a_short_edge_of_a_very_long_straight_run_names_that_edge() {
    let along = |distance: f32| point([33.0, 61.0]) * distance;
    let line = Polyline::new([0.125, 1.0, 2048.0, 2_f32.powi(29)].map(along)).unwrap();
    let hit = raycast(&Ray::new(along(-0.0625), along(2_f32.powi(25))), &line).unwrap();
    assert_eq!((hit.point, hit.edge), (along(0.125), Some(0)));
}

#[test]
fn a_round_shape_whose_core_all_but_touches_a_large_one() {
    let arc = (1..20).map(|step| {
        point([0.5, 1.5]) + point([1.5, 4.5]).rotate(Point::from_angle(step as f32 * 0.15))
    });
    let half_disc = ConvexPolygon::hull(arc.chain(points(&[-1.0, -3.0, 2.0, 6.0]))).unwrap();
    for way in [1.0, -1.0] {
        let hull =
            ConvexPolygon::hull(half_disc.vertices().iter().map(|vertex| vertex * way)).unwrap();
        obeys_the_laws(Circle::new([way * 1e-30, 0.0], 1.0), [0.0; 2], hull);
    }
}

#[test]
fn an_edge_so_short_that_its_square_underflows() {
    let rng = &mut fastrand::Rng::with_seed(31);
    for round in 0..3000 {
        let tiny = [(); 2].map(|()| vector(rng) * [1e-22, 1e-24][round % 2]);
        let corners = tiny.into_iter().chain([(); 2].map(|()| vector(rng) * 3.0));
        let (other, hull) = (
            Source::ordinary(Point::ZERO, 1.0).shape(rng, 1 + round % 3),
            ConvexPolygon::hull(corners).unwrap(),
        );
        let case = Case { a: other, b: hull.into(), motion: Point::ZERO, max_t: 1.0 };
        one_pair::contacts(&case, one_pair::overlap(&case));
    }
}

#[test]
fn shapes_of_very_different_sizes() {
    let hull = |coordinates: &[f32]| ConvexPolygon::hull(points(coordinates)).unwrap();
    obeys_the_laws(
        point([-3.8582296e20, -1.0847821e-34]),
        [8.086621e26, 1.5865517e-15],
        hull(&[f32::MIN, 4.763976e33, 3759.683, -1.8040246e33, 1.2792082e35, 1e-45])
            .rounded(3668.1418),
    );
    obeys_the_laws(
        hull(&[-1e-45, -7.1776767e-6, 0.0, -8186086.5, 2.4923967e-23, 0.0]),
        [0.0; 2],
        Capsule::new([1e-45, -1.7158662e-33], [3.6406343, 0.0], 1.5412852e29),
    );
    obeys_the_laws(
        hull(&[-7.7585826e10, 1.0, 3.4579415e15, -5.544196e-9, 4.9433757e22, 4847107.5])
            .rounded(2740.4272),
        [0.0; 2],
        Capsule::new([0.007342447, 1.069142e29], [-3.1555319e-21, -5.547584e19], 7.479442e27),
    );
    obeys_the_laws(
        Capsule::new([-2.8196927e21, -6.588629e-25], [-4.702924e-36, -1.6731611e22], 4.0035433e-5),
        [0.0; 2],
        rect(2.2128848e-29, -9.265952e-20, 8.319782e13, 9.3718945e-35),
    );
    obeys_the_laws(
        Capsule::new([1.7467791e12, 0.0], [5.903356e-21, -414.55002], 6674.2705),
        [0.0; 2],
        hull(&[1.1754944e-38, -5.65042e28]),
    );
    obeys_the_laws(
        point([0.024673462, -0.0014953613]),
        [-2365444.3, 143360.23],
        hull(&[
            -316800.0,
            19200.0,
            57.905094,
            -27.889906,
            1.6194208e10,
            -9.8146714e8,
            121.72432,
            9.3259535,
        ])
        .rounded(0.006581713),
    );
    obeys_the_laws(
        polygon(&[
            -8.356729e-23,
            -5.327124e-23,
            2.84833e-23,
            -7.1550176e-23,
            6.843009e-23,
            -4.2449804e-24,
        ]),
        [-2.0218286e-23, -1.4890541e-22],
        Capsule::new(
            [-7.6558484e-23, 7.9254735e-23],
            [-9.677677e-23, -6.9650675e-23],
            1.0885601e-23,
        ),
    );
}

/// The filters lay up to four edges out in one way, up to eight in another, and leave more to the
/// general code.
#[test]
fn polygons_of_every_size_near_a_tie_or_a_touch() {
    let rng = &mut fastrand::Rng::with_seed(42);
    for round in 0..2000 {
        let center = vector(rng) * [0.0, 3.0, 500.0][round % 3];
        let [a, b] = [round % 10, round / 10 % 10].map(|more| {
            // Whole eighths of a turn make faces parallel, and a hair more makes them all but so.
            let turn = rng.u8(..8) as f32 / 8.0 + [0.0, 1e-7, 1e-5, rng.f32()][rng.usize(..4)];
            let (at, size) =
                (center + vector(rng) * 1.5, point([1.0, [1.0, 0.02][rng.usize(..2)]]));
            let vertex = |i: usize| {
                at + Point::from_angle(
                    (turn + i as f32 / (more + 1) as f32) * std::f32::consts::TAU,
                ) * size
            };
            ConvexPolygon::hull((0..=more).map(vertex))
                .unwrap()
                .rounded([0.0, rng.f32()][rng.usize(..2)])
        });
        let depth = [0.0, 1e-6, 1e-4, 0.1][rng.usize(..4)];
        let push =
            contact(&a, &b).map_or(Point::ZERO, |contact| contact.normal * (contact.depth - depth));
        for a in [a.translated(push), a] {
            let case = Case { a: a.into(), b: b.clone().into(), motion: Point::ZERO, max_t: 1.0 };
            let touch = one_pair::overlap(&case);
            one_pair::separation(&case, touch);
            one_pair::contacts(&case, touch);
        }
    }
}

/// The side of so short an edge is unsure, and that was taken to mean outside.
#[test]
fn a_point_in_a_polygon_with_a_subnormal_edge_is_its_own_closest_point() {
    let cup = ConvexPolygon::hull([[0.0, 0.0], [1e-40, 0.0], [1.0, 1.0], [-1.0, 1.0]]).unwrap();
    let inside = point([0.0, 0.5]);
    assert_eq!(closest_points(&inside, &cup), Some((inside, inside)));
}
