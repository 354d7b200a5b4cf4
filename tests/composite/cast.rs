//! `raycast` and `sweep` against polygons and polylines.

use crate::support::generators::literals::{polygon, polyline, rect};
use crate::support::oracles::model::Model;
use graze2d::*;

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
