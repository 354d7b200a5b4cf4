//! `raycast` and `sweep`.

use crate::support::generators::literals::{points, polygon, polyline, rect};
use crate::support::laws::all_pairs::for_all_pairs;
use crate::support::laws::one_pair;
use crate::support::oracles::model::Model;
use graze2d::*;

fn outcome(hit: Option<Hit>) -> Option<(f32, [f32; 2], [f32; 2])> {
    hit.map(|hit| (hit.t, hit.point.into(), hit.normal.into()))
}

#[test]
fn sweep_obeys_the_laws_on_every_pair() {
    for_all_pairs(600, |case, _| one_pair::sweeping(case));
}

#[test]
fn raycast_obeys_the_laws_on_every_shape() {
    for_all_pairs(600, one_pair::casting);
}

#[test]
fn a_ray_along_an_edge_hits_its_end_and_one_beside_it_misses() {
    let shapes: [Shape; 3] = [
        Segment::new([2.0, 1.0], [6.0, 1.0]).into(),
        rect(2.0, 0.0, 6.0, 1.0).into(),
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
    let corners = [0.0, 0.0, 4.0, 0.0, 4.0, 4.0, 0.0, 4.0];
    let shapes: [Shape; 3] = [
        rect(0.0, 0.0, 4.0, 4.0).into(),
        polygon(&corners).into(),
        Polyline::closed(points(&corners)).unwrap().into(),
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
fn a_ray_that_starts_inside_hits_at_once_with_a_depth() {
    let hit = raycast(
        &Ray::new([1.0, 5.0], [1.0, 0.0]),
        &polygon(&[0.0, 0.0, 9.0, 0.0, 9.0, 9.0, 0.0, 9.0]),
    )
    .unwrap();
    assert_eq!(
        (hit.t, hit.point, hit.normal, hit.depth, hit.edge),
        (0.0, point([1.0, 5.0]), Point::NEG_X, 1.0, Some(3))
    );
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

/// The box's corner lifts off the vertex by a hair and meets only the edge beyond it. The box's own
/// side is a fine normal for that edge, but points into the edge before.
#[test]
fn the_normal_at_a_vertex_suits_both_of_its_edges() {
    let (mover, ridge) = (rect(-9.0, 0.0, -5.0, 4.0), polyline(&[-4.0, -3.0, 0.0, 0.0, 12.0, 5.0]));
    let normal = point([-5.0, 12.0]) / 13.0;
    assert_eq!(sweep(&mover, [10.0, 1e-45], &ridge).unwrap().normal, normal);
    assert_eq!(sweep(&ridge, [-10.0, -1e-45], &mover).unwrap().normal, -normal);
}

#[test]
fn a_normal_leads_out_of_a_convex_shape_that_is_drawn_as_an_outline() {
    let (rng, mut checked) = (&mut fastrand::Rng::with_seed(33), 0);
    for round in 0..12_000 {
        let size = 2_f32.powi([0, -48, 48][round % 3]);
        let mut corner = |x: i8| point([(x + rng.i8(-2..=2)).into(), rng.i8(-2..=2).into()]) * size;
        let [a, b] = [-5, 0].map(|x| ConvexPolygon::hull([(); 3].map(|()| corner(x))).unwrap());
        let motion = (b.vertices()[round % b.vertices().len()]
            - a.vertices()[round / 3 % a.vertices().len()])
            * 2.0;
        let outline = |hull: &ConvexPolygon| Polygon::new(hull.vertices().iter().copied()).unwrap();
        let hit = sweep(&outline(&a), motion, &outline(&b)).unwrap();
        let lifted = motion.as_dvec2() * f64::from(hit.t) + hit.normal.as_dvec2() * f64::from(size);
        let gap = Model::float(&a.into()).moved(&lifted.into()).distance(&Model::float(&b.into()));
        assert!(gap > 0.9999 * f64::from(size), "{hit:?} in round {round}");
        checked += usize::from(hit.t == 0.5);
    }
    assert!(checked > 1000, "only {checked} met corner to corner");
}

#[test]
fn a_time_out_of_range_saturates() {
    let steps = polyline(&[3e30, -1.0, 3e30, 1.0, 2e30, 1.0, 2e30, -1.0]);
    let hit = raycast(&Ray::new([0.0, 0.0], [1e-30, 0.0]), &steps).unwrap();
    assert_eq!((hit.t, hit.point.x), (f32::MAX, 2e30));
    assert_eq!(raycast(&Ray::new([0.0, 0.0], [1e30, 0.0]), &point([1e-30, 0.0])).unwrap().t, 1e-45);
}
