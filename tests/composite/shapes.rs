//! The constructors of the polygons and the polyline, and posing them in place.

use crate::support::generators::cases::{signed, vector};
use crate::support::generators::literals::polygon;
use crate::support::generators::shape_lists::motley;
use crate::support::oracles::int::Int;
use crate::support::oracles::model::{hull, leaves};
use fastrand::Rng;
use graze2d::*;
use std::f32::consts::PI;

#[test]
fn a_bad_vertex_list_says_what_and_where() {
    let (none, bad): ([Point; 0], _) = ([], [[0.0, 0.0], [1.0, f32::NAN]]);
    let message = |error: Option<ShapeError>| error.unwrap().to_string();
    assert_eq!(message(ConvexPolygon::hull(none).err()), "the outline has no vertices");
    assert_eq!(message(Polyline::new(bad).err()), "vertex 1 of the outline is not finite");
    assert_eq!(
        message(Polygon::with_holes([Point::X], [&[Point::X][..], &[]].map(<[_]>::to_vec)).err()),
        "hole 2 has no vertices"
    );
    let error = Polygon::with_holes([Point::X], [bad]).unwrap_err();
    assert!(matches!(error, ShapeError::NonFinite { ring: 1, vertex: 1, .. }));
}

#[test]
fn the_hull_is_that_of_whole_number_arithmetic() {
    let rng = &mut fastrand::Rng::with_seed(8);
    for round in 0..5000 {
        let spread = [2, 4, 100][round % 3];
        let cloud: Vec<_> =
            (0..rng.usize(1..12)).map(|_| [(); 2].map(|()| rng.u8(..spread) as f32)).collect();
        let whole = |points: &mut dyn Iterator<Item = [f32; 2]>| {
            points.map(|p| p.map(|n| Int::of(n, 0))).collect::<Vec<_>>()
        };
        let got = ConvexPolygon::hull(cloud.iter().copied()).unwrap();
        assert_eq!(
            whole(&mut got.vertices().iter().map(|&p| p.into())),
            hull(whole(&mut cloud.into_iter()))
        );
    }
    // A five-pointed star turns left at every corner, and is no hull.
    assert!(contains(
        &ConvexPolygon::hull((0..5).map(|i| Point::from_angle(i as f32 * 0.8 * PI))).unwrap(),
        &Circle::new([0.0, 0.0], 0.8)
    ));
}

#[test]
fn posing_in_place_equals_posing_anew() {
    let ring = || (0..40).map(|i| Point::from_angle(i as f32 * PI / 20.0) * 9.0);
    let (hull, outline, line) = (
        ConvexPolygon::hull(ring()).unwrap().rounded(1.0),
        Polygon::new(ring()).unwrap(),
        Polyline::closed(ring()).unwrap(),
    );
    let mut posed = (
        ConvexPolygon::hull([Point::X]).unwrap(),
        polygon(&[0.0, 0.0]),
        Polyline::new([Point::X]).unwrap(),
    );
    for pose in [
        Pose::new([50.0, 0.0], 1.0),
        Pose::new([1e8, 0.0], 2.0),
        Pose::new([f32::NAN, 0.0], 0.0),
        Pose::IDENTITY,
    ] {
        posed.0.set_transformed(&hull, pose);
        posed.1.set_transformed(&outline, pose);
        posed.2.set_transformed(&line, pose);
        let probe = pose.translation() + point([24.0, 0.0]);
        assert_eq!(distance(&posed.0, &probe), distance(&hull.transformed(pose), &probe));
        assert_eq!(
            [distance(&posed.1, &probe), distance(&posed.2, &probe)],
            [distance(&outline.transformed(pose), &probe); 2]
        );
    }
    assert_eq!(posed, (hull, outline, line));
}

#[test]
fn an_ellipse_and_a_sector_are_within_their_stated_errors() {
    let rng = &mut Rng::with_seed(44);
    for _ in 0..200 {
        let (half, count, start, sweep) =
            (vector(rng).abs() * 9.0, rng.u32(4..40), signed(rng) * 4.0, signed(rng) * 6.2);
        let (ellipse, sector) = (
            ConvexPolygon::ellipse(Point::X, half, count).unwrap(),
            Polygon::sector(Point::X, 5.0, start, sweep, count).unwrap(),
        );
        let on_rim = Point::from_angle(start + sweep * rng.f32());
        assert!(
            distance(&(Point::X + on_rim * half), &ellipse)
                <= half.max_element() * (1.0 - (PI / count as f32).cos()) + 1e-5
        );
        assert!(
            distance(&(Point::X + on_rim * 5.0), &sector)
                <= 5.0 * (1.0 - (sweep / 2.0 / count as f32).cos()) + 1e-5
        );
        assert!(
            ellipse.area() <= PI * half.x * half.y && sector.area() <= 12.5 * sweep.abs() + 1e-4
        );
    }
    assert!(Polygon::sector(Point::ZERO, 1.0, 0.0, f32::NAN, 4).is_err());
}

#[test]
fn a_slice_and_an_iterator_give_the_same_shape() {
    for shape in motley(&mut Rng::with_seed(45), 600).into_iter().filter(Shape::is_valid) {
        for (_, leaf) in leaves(&shape) {
            let Shape::Polyline(line) = leaf else { continue };
            let (slice, owned) = (line.vertices(), || line.vertices().to_vec());
            assert_eq!(
                (Polygon::from_slice(slice), ConvexPolygon::from_slice(slice)),
                (Polygon::new(owned()), ConvexPolygon::hull(owned()))
            );
            assert_eq!(
                [Polyline::from_slice(slice), Polyline::closed_from_slice(slice)],
                [Polyline::new(owned()), Polyline::closed(owned())]
            );
        }
    }
}
