//! `raycast` and `sweep`.

use crate::support::generators::literals::*;
use crate::support::laws::all_pairs::for_all_pairs;
use crate::support::laws::any_pair;
use graze2d::*;

fn outcome(hit: Option<Hit>) -> Option<(f32, [f32; 2], [f32; 2])> {
    hit.map(|hit| (hit.t, hit.point.into(), hit.normal.into()))
}

#[test]
fn sweep_obeys_the_laws_on_every_pair() {
    for_all_pairs(600, |case, _| any_pair::sweeping(case));
}

#[test]
fn raycast_obeys_the_laws_on_every_shape() {
    for_all_pairs(600, any_pair::casting);
}

#[test]
fn a_ray_along_an_edge_hits_its_end_and_one_beside_it_misses() {
    let shapes: [Shape; _] = [
        Segment::new([2.0, 1.0], [6.0, 1.0]).into(),
        rect(2.0, 0.0, 6.0, 1.0).into(),
        #[cfg(feature = "composite")]
        polygon(&[2.0, 0.0, 6.0, 0.0, 6.0, 1.0, 2.0, 1.0]).into(),
    ];
    for shape in &shapes {
        assert_eq!(
            outcome(raycast(&Ray::new([0.0, 1.0], [1.0, 0.0]), shape)),
            Some((2.0, [2.0, 1.0], [-1.0, 0.0]))
        );
        assert_eq!(raycast(&Ray::new([0.0, 1.0_f32.next_up()], [1.0, 0.0]), shape), None);
    }
}

#[test]
fn a_ray_through_a_vertex_gets_the_normal_of_an_outer_face() {
    let square = rect(0.0, 0.0, 4.0, 4.0);
    let shapes: [Shape; _] = [
        square.into(),
        #[cfg(feature = "composite")]
        Polygon::new(square.vertices()).unwrap().into(),
        #[cfg(feature = "composite")]
        Polyline::closed(square.vertices()).unwrap().into(),
    ];
    for shape in &shapes {
        // The first two only clip the corner, so one face is turned to them. The last goes in.
        let (left, bottom) = (Point::NEG_X, Point::NEG_Y);
        for (direction, normals) in
            [([1.0, -5.0], [left; 2]), ([-5.0, 1.0], [bottom; 2]), ([5.0, 1.0], [left, bottom])]
        {
            let hit = raycast(&Ray::new(-point(direction), direction), shape).unwrap();
            assert!(hit.t == 1.0 && normals.contains(&hit.normal), "{hit:?} on {shape:?}");
        }
    }
}

#[test]
fn the_limit_of_a_ray_counts_and_is_not_rounded() {
    let (ray, wall) =
        (Ray::new([0.0, 0.0], [3.0, 0.0]), |x: f32| Segment::new([x, -1.0], [x, 1.0]));
    assert_eq!(raycast(&ray.with_max_t(2.0), &wall(6.0)).unwrap().t, 2.0);
    assert_eq!(raycast(&ray.with_max_t(2.0_f32.next_down()), &wall(6.0)), None);
    // 3 × 0.1 rounds up to the float 0.3, which is past where the ray really ends.
    assert_eq!(raycast(&ray.with_max_t(0.1), &wall(3.0 * 0.1)), None);
    assert_eq!(
        (ray.origin(), ray.direction(), ray.max_t(), ray.point_at(2.0)),
        (Point::ZERO, point([3.0, 0.0]), f32::INFINITY, point([6.0, 0.0]))
    );
    assert_eq!(Ray::between([1.0, 1.0], [3.0, 2.0]).point_at(0.5), point([2.0, 1.5]));
    assert_eq!(Ray::between([1.0, 1.0], [3.0, 2.0]).direction(), point([2.0, 1.0]));
    assert_eq!(Ray::between([1.0, 1.0], [3.0, 2.0]).origin(), Point::ONE);
}

#[test]
fn a_sweep_cannot_miss_a_long_thin_target() {
    let wire = Segment::new([-1e9, 1.0], [1e9, 1.0]);
    let hit = sweep(&Circle::new([0.0, 0.0], 1e-6), [0.0, 1e6], &wire).unwrap();
    assert_eq!(hit.normal, Point::NEG_Y);
}

#[test]
fn a_sweep_that_ends_exactly_on_contact_hits() {
    let (mover, wall) = (rect(0.0, 0.0, 1.0, 1.0), rect(4.0, -9.0, 5.0, 9.0));
    assert_eq!(sweep(&mover, [3.0, 1.0], &wall).unwrap().t, 1.0);
    assert_eq!(sweep(&mover, [3.0_f32.next_down(), 1.0], &wall), None);
}

#[test]
fn a_time_out_of_range_saturates() {
    assert_eq!(raycast(&Ray::new([0.0, 0.0], [1e30, 0.0]), &point([1e-30, 0.0])).unwrap().t, 1e-45);
    #[cfg(feature = "composite")]
    {
        let steps = polyline(&[3e30, -1.0, 3e30, 1.0, 2e30, 1.0, 2e30, -1.0]);
        let hit = raycast(&Ray::new([0.0, 0.0], [1e-30, 0.0]), &steps).unwrap();
        assert_eq!((hit.t, hit.point.x), (f32::MAX, 2e30));
    }
}

#[test]
fn a_hit_that_is_built_equals_one_that_is_found() {
    for wall in (1..20).map(|x| x as f32) {
        let found = raycast(&Ray::new([0.0, 0.5], [2.0, 0.0]), &rect(wall, 0.0, 99.0, 1.0));
        assert_eq!(found, Some(Hit::new(wall / 2.0, [wall, 0.5], [-1.0, 0.0])));
    }
}
