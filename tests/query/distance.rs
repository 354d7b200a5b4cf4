//! `distance` and `closest_points`.

use crate::support::laws::all_pairs::for_all_pairs;
use crate::support::laws::any_pair;
use graze2d::*;

#[test]
fn distance_and_closest_points_obey_the_laws_on_every_pair() {
    for_all_pairs(600, |case, _| any_pair::separation(case, intersects(&case.a, &case.b)));
}

#[test]
fn a_distance_is_clamped_positive_and_finite() {
    let slope = Segment::new([0.0, 0.0], [3e-45, 1e-45]);
    assert_eq!(distance(&point([1e-45, 0.0]), &slope), 1e-45);
    assert_eq!(distance(&Point::MIN, &Point::MAX), f32::MAX);
}
