use crate::support::laws::all_pairs::for_all_pairs;
use crate::support::laws::one_pair;
use graze2d::*;

#[test]
fn distance_and_closest_points_obey_the_laws_on_every_pair() {
    for_all_pairs(600, |case, _| one_pair::separation(case, intersects(&case.a, &case.b)));
}

#[test]
fn a_distance_is_clamped_positive_and_finite() {
    let slope = Segment::new([0.0, 0.0], [3e-45, 1e-45]);
    assert_eq!(distance(&point([1e-45, 0.0]), &slope), 1e-45);
    assert_eq!(distance(&Point::MIN, &Point::MAX), f32::MAX);
}

/// The side of so short an edge is unsure, and that was taken to mean outside.
#[test]
fn a_point_in_a_polygon_with_a_subnormal_edge_is_its_own_closest_point() {
    let cup = ConvexPolygon::hull([[0.0, 0.0], [1e-40, 0.0], [1.0, 1.0], [-1.0, 1.0]]).unwrap();
    let inside = point([0.0, 0.5]);
    assert_eq!(closest_points(&inside, &cup), Some((inside, inside)));
}
