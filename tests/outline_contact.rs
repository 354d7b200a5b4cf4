use crate::common::cases::{Source, signed, vector};
use crate::common::laws;
use crate::common::model::Model;
use crate::{for_all_pairs, points, polygon, polyline, rect};
use approx::assert_abs_diff_eq;
use graze2d::*;

#[track_caller]
fn pushes(a: &impl AsShape, b: &impl AsShape, normal: [f32; 2], depth: f32) {
    let (there, back) = (contact(a, b).unwrap(), contact(b, a).unwrap());
    assert_abs_diff_eq!(
        there.normal.extend(there.depth),
        point(normal).extend(depth),
        epsilon = 1e-6
    );
    assert_abs_diff_eq!(
        back.normal.extend(back.depth),
        (-point(normal)).extend(depth),
        epsilon = 1e-6
    );
}

#[track_caller]
fn meets_at(a: &impl AsShape, b: &impl AsShape, expected: &[f32]) {
    let mut got = contact(a, b).unwrap().points().to_vec();
    got.sort_by(|p, q| p.x.total_cmp(&q.x));
    assert_abs_diff_eq!(got[..], points(expected)[..], epsilon = 1e-5);
}

#[test]
fn obeys_the_laws_on_every_pair() {
    for_all_pairs(600, |case, _| laws::push_out(case, intersects(&case.a, &case.b)));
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

#[test]
fn an_outline_pushes_from_its_real_edges() {
    let ell = polygon(&[0.0, 0.0, 20.0, 0.0, 20.0, 4.0, 12.0, 4.0, 4.0, 4.0, 4.0, 20.0, 0.0, 20.0]);
    // Across a collinear vertex, overhanging a corner, and in the inner corner, where the deeper wins.
    pushes(&rect(11.875, 3.5, 16.0, 8.0), &ell, [0.0, 1.0], 0.5);
    pushes(&rect(15.0, 3.5, 30.0, 8.0), &ell, [0.0, 1.0], 0.5);
    pushes(&rect(3.75, 3.5, 8.0, 8.0), &ell, [0.0, 1.0], 0.5);
    pushes(&Circle::new([5.25, 5.5], 2.0), &ell, [1.0, 0.0], 0.75);
    pushes(&Circle::new([23.0, 8.0], 6.0), &ell, [0.6, 0.8], 1.0);
    // Buried past its middle, while it brushes the wall.
    pushes(&rect(3.875, 2.5, 5.875, 4.5), &ell, [0.0, 1.0], 1.5);
    // At a bend that is only just concave, a segment by itself would push the box sideways.
    let valley = polyline(&[-64.0, 0.0, 0.0, 0.0, 64.0, 1.0]);
    assert!(contact(&rect(-7.875, -0.5, 0.125, 7.5), &valley).unwrap().normal.y > 0.999);
    pushes(&rect(-9.0, -3.0, -5.0, 1.0), &valley, [0.0, -1.0], 1.0);
    pushes(&rect(-70.0, -2.0, -63.5, 2.0), &valley, [-1.0, 0.0], 0.5);
}

#[test]
fn a_thin_wall_does_not_push_through_its_far_side() {
    let wall = polygon(&[0.0, -50.0, 1.0, -50.0, 1.0, 50.0, 0.0, 50.0]);
    pushes(&rect(-8.0, 0.0, 2.0, 10.0), &wall, [-1.0, 0.0], 2.0);
    pushes(&Circle::new([4.0, 0.0], 5.0), &wall, [1.0, 0.0], 2.0);
}

#[test]
fn a_shape_inside_a_polygon_leaves_by_the_nearest_real_edge() {
    // The bridge to the hole, at y = 10, is nearer still, but has fill on both sides.
    let frame = polygon(&[
        0., 0., 30., 0., 30., 20., 0., 20., 0., 10., 20., 10., 20., 12., 24., 12., 24., 8., 20.,
        8., 20., 10., 0., 10.,
    ]);
    pushes(&Circle::new([5.0, 10.5], 1.0), &frame, [-1.0, 0.0], 6.0);
    pushes(&rect(10.0, 1.0, 12.0, 4.0), &frame, [0.0, -1.0], 4.0);
    pushes(&polygon(&[10.0, 15.0, 12.0, 15.0, 11.0, 18.0]), &frame, [0.0, 1.0], 5.0);
    pushes(&point([27.0, 16.0]), &frame, [1.0, 0.0], 3.0);
    pushes(&point([24.75, 13.0]), &frame, [-0.6, -0.8], 1.25);
    let inside = contact(&point([22.0, 7.0]), &frame).unwrap();
    assert_eq!((inside.points(), inside.edge), (&[point([22.0, 8.0])][..], Some(8)));
}

#[test]
fn two_outlines_part_as_the_convex_shapes_that_they_draw_would() {
    let outline = |aabb: Aabb| Polygon::new(aabb.vertices()).unwrap();
    for upper in [
        rect(0.0, 3.5, 8.0, 9.0),
        rect(0.125, 3.5, 8.125, 9.0),
        rect(2.0, 3.5, 4.0, 9.0),
        rect(5.0, 3.5, 14.0, 9.0),
    ] {
        pushes(&outline(upper), &outline(rect(0.0, 0.0, 8.0, 4.0)), [0.0, 1.0], 0.5);
    }
    // The edges that cross the floor are far shorter than the overlap is deep.
    let disc = Polygon::new(
        (0..400).map(|i| Point::from_angle(i as f32 * std::f32::consts::TAU / 400.0) * 8.0),
    )
    .unwrap();
    pushes(&disc, &outline(rect(-20.0, -30.0, 20.0, -6.0)), [0.0, 1.0], 2.0);
}

#[test]
fn a_shallow_contact_with_a_convex_outline_is_the_shortest_way_out() {
    let rng = &mut fastrand::Rng::with_seed(5);
    for round in 0..3000 {
        let hull = ConvexPolygon::hull(
            (0..6).map(|turn| Point::from_angle(turn as f32 + signed(rng) * 0.3) * 20.0),
        )
        .unwrap();
        let (outline, from) = (
            Polygon::new(hull.vertices().iter().copied()).unwrap(),
            vector(rng).normalize() * 50.0,
        );
        let mover: Shape = match round % 3 {
            0 => Circle::new(from, 4.0).into(),
            1 => Obb::new(from, [3.0, 6.0], signed(rng) * 3.0).into(),
            _ => Capsule::new(
                from,
                from + Source::ordinary(Point::ZERO, 8.0).shape(rng, 0).center(),
                2.0,
            )
            .into(),
        };
        let sunk = mover.translated(-from * (sweep(&mover, -from, &hull).unwrap().t + 0.002));
        let (got, model, target) =
            (contact(&sunk, &outline).unwrap(), Model::float(&sunk), Model::float(&hull.into()));
        assert_abs_diff_eq!(f64::from(got.depth), -model.signed_distance(&target), epsilon = 4e-5);
        assert_abs_diff_eq!(
            model.moved(&(got.normal * got.depth).as_dvec2().into()).signed_distance(&target),
            0.0,
            epsilon = 4e-5
        );
    }
}
