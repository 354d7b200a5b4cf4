//! `contact`.

use crate::support::generators::literals::*;
use crate::support::laws::all_pairs::for_all_pairs;
use crate::support::laws::any_pair;
use approx::assert_abs_diff_eq;
use graze2d::*;

#[track_caller]
fn meets_at(a: &impl AsShape, b: &impl AsShape, expected: &[f32]) {
    let mut got = contact(a, b).unwrap().points().to_vec();
    got.sort_by(|p, q| p.x.total_cmp(&q.x));
    assert_abs_diff_eq!(got[..], points(expected)[..], epsilon = 1e-5);
}

#[test]
fn obeys_the_laws_on_every_pair() {
    for_all_pairs(600, |case, _| any_pair::contacts(case, intersects(&case.a, &case.b)));
}

#[test]
fn concentric_and_collapsed_shapes_have_a_normal() {
    let middle = point([1.0, 2.0]);
    let collapsed: [Shape; 4] = [
        middle.into(),
        Circle::new(middle, 0.0).into(),
        Triangle::new(middle, middle, middle).into(),
        Aabb::from_corners(middle, middle).into(),
    ];
    for shape in &collapsed {
        for (radius, got) in
            [0.0, 3.0].map(|radius| (radius, contact(&Circle::new(middle, radius), shape).unwrap()))
        {
            assert_eq!((got.normal.length(), got.depth), (1.0, radius));
        }
    }
}

#[test]
fn faces_meet_at_two_points_and_corners_at_one() {
    let floor = rect(0.0, -5.0, 10.0, 0.0);
    meets_at(&rect(8.0, -0.5, 14.0, 4.0), &floor, &[8.0, 0.0, 10.0, 0.0]);
    meets_at(&floor, &rect(2.0, -0.5, 4.0, 4.0), &[2.0, -0.5, 4.0, -0.5]);
    meets_at(&rect(2.0, 0.0, 4.0, 4.0), &floor, &[2.0, 0.0, 4.0, 0.0]);
    meets_at(&Capsule::new([2.0, 0.75], [5.0, 0.75], 1.0), &floor, &[2.0, 0.0, 5.0, 0.0]);
    meets_at(&floor, &Capsule::new([2.0, 0.75], [5.0, 0.75], 1.0), &[2.0, -0.25, 5.0, -0.25]);
    #[cfg(feature = "composite")]
    meets_at(
        &rect(2.0, -0.5, 4.0, 4.0),
        &polyline(&[0.0, 0.0, 3.0, 0.0, 9.0, 0.0]),
        &[2.0, 0.0, 4.0, 0.0],
    );
    meets_at(&Triangle::new([5.0, -0.5], [9.0, 3.0], [1.0, 3.0]), &floor, &[5.0, 0.0]);
    meets_at(&Circle::new([5.0, 0.5], 1.0), &floor, &[5.0, 0.0]);
    meets_at(&floor, &Circle::new([5.0, 0.5], 1.0), &[5.0, -0.5]);
    // The floor's surface above a wedge's corners is outside the wedge, so the corners serve.
    meets_at(&Triangle::new([2.0, -0.5], [6.0, -0.5], [4.0, 3.0]), &floor, &[2.0, -0.5, 6.0, -0.5]);
    // A tilted box rests on both of its corners once both are in.
    assert_eq!(contact(&Obb::new([5.0, 0.9], [2.0, 1.0], 0.01), &floor).unwrap().points().len(), 2);
    assert_eq!(contact(&Obb::new([5.0, 1.0], [2.0, 1.0], 0.01), &floor).unwrap().points().len(), 1);
}
