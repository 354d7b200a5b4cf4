//! Law 12: `contact` with outlines and unions, whose normal must be that of a boundary edge.

use crate::support::generators::cases::{KINDS, Source, signed, vector};
use crate::support::generators::literals::{polygon, polyline, rect};
use crate::support::oracles::model::Model;
use approx::assert_abs_diff_eq;
use graze2d::*;

/// Checks a push in both orders, mirrored every way, and at other sizes.
#[track_caller]
fn pushes(
    a: &(impl Clone + Into<Shape>),
    b: &(impl Clone + Into<Shape>),
    normal: [f32; 2],
    depth: f32,
) {
    for (way, scale) in (0..8).flat_map(|way| [0, -60, 60].map(|power| (way, 2_f32.powi(power)))) {
        let [a, b] =
            [a.clone().into(), b.clone().into()].map(|shape| oriented(&shape, way).scaled(scale));
        let Shape::Point(normal) = oriented(&point(normal).into(), way) else { unreachable!() };
        for (got, normal) in
            [(contact(&a, &b).unwrap(), normal), (contact(&b, &a).unwrap(), -normal)]
        {
            assert_abs_diff_eq!(
                got.normal.extend(got.depth / scale),
                normal.extend(depth),
                epsilon = 1e-6
            );
        }
    }
}

/// One of the eight symmetries of a square.
fn oriented(shape: &Shape, way: u8) -> Shape {
    let sign = |bit: u8| if way & bit == 0 { 1.0 } else { -1.0 };
    let map =
        |p: &Point| Point::new(sign(1), sign(2)) * if way < 4 { *p } else { Point::new(p.y, p.x) };
    match shape {
        Shape::Point(at) => map(at).into(),
        Shape::Circle(circle) => Circle::new(map(&circle.center), circle.radius).into(),
        Shape::Aabb(aabb) => Aabb::from_corners(map(&aabb.min), map(&aabb.max)).into(),
        Shape::Polygon(polygon) => Polygon::new(polygon.vertices().iter().map(map)).unwrap().into(),
        Shape::Polyline(line) => Polyline::new(line.vertices().iter().map(map)).unwrap().into(),
        _ => unreachable!("no such case below"),
    }
}

#[test]
fn an_outline_pushes_from_its_real_edges() {
    let ell = polygon(&[0.0, 0.0, 20.0, 0.0, 20.0, 4.0, 12.0, 4.0, 4.0, 4.0, 4.0, 20.0, 0.0, 20.0]);
    // Across a collinear vertex, overhanging a corner, and in the inner corner, where the deeper
    // wins.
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
fn a_floor_between_two_inner_corners_pushes_up() {
    let cup = polygon(&[0., 0., 30., 0., 30., 20., 25., 20., 25., 5., 5., 5., 5., 20., 0., 20.]);
    pushes(&rect(10.0, 4.5, 14.0, 9.0), &cup, [0.0, 1.0], 0.5);
    pushes(&Circle::new([15.0, 6.0], 2.0), &cup, [0.0, 1.0], 1.0);
}

#[test]
fn a_shape_that_is_mostly_inside_leaves_by_the_shorter_way() {
    let block = polygon(&[0., 0., 20., 0., 20., 20., 0., 20.]);
    pushes(&rect(-0.5, -1.0, 5.0, 6.0), &block, [-1.0, 0.0], 5.0);
    // It sticks out of both sides, by 1 and by 2.
    let tower = polygon(&[0., -90., 20., -90., 20., 90., 0., 90.]);
    pushes(&rect(-1.0, 8.0, 22.0, 9.0), &tower, [1.0, 0.0], 21.0);
}

#[test]
fn a_chain_of_short_edges_is_pushed_out_of_a_slope_by_its_deepest_vertex() {
    // Along the slope and above it, in units of 5.
    let at = |[along, up]: [f32; 2]| point([4.0, -3.0]) * along + point([3.0, 4.0]) * up;
    let slope = Polygon::new([[-20., 0.], [20., 0.], [0., -30.]].map(at)).unwrap();
    let chain = [[-6., 1.], [-5., -1.], [-3., -2.], [0., -3.], [3., -2.], [5., -1.], [6., 1.]];
    pushes(&Polyline::new(chain.map(at)).unwrap(), &slope, [0.6, 0.8], 15.0);
}

#[test]
fn an_edge_that_crosses_another_pushes_to_the_side_that_is_empty_there() {
    // The edge from (-8, -6) to (8, 6) has the fill above it on the left, and below on the right.
    let bow_tie = polygon(&[-8., -6., 8., 6., 8., -6., -8., 6.]);
    pushes(&Circle::new([4.0 - 3.0 / 8.0, 3.5], 1.0), &bow_tie, [-0.6, 0.8], 0.375);
    pushes(&Circle::new([-4.0 + 3.0 / 8.0, -3.5], 1.0), &bow_tie, [0.6, -0.8], 0.375);
    // The same for an edge along an axis, and at its very ends.
    let zigzag = polygon(&[-8., 0., 8., 0., 8., -6., -8., 6.]);
    for x in [4.0, 8.0] {
        pushes(&Circle::new([x, 0.5], 1.0), &zigzag, [0.0, 1.0], 0.5);
        pushes(&Circle::new([-x, -0.5], 1.0), &zigzag, [0.0, -1.0], 0.5);
    }
}

#[test]
fn swapping_the_shapes_reverses_the_push() {
    let (rng, mut checked) = (&mut fastrand::Rng::with_seed(32), 0);
    for round in 0..6000 {
        let center = vector(rng) * 3.0;
        let a = Source::ordinary(center, 2.0).shape(rng, 1 + round % (KINDS - 3));
        let spoke = |turn: u8| Point::from_angle(f32::from(turn) * 0.9) * (1.0 + 3.0 * rng.f32());
        let star = Polygon::new((0..7).map(spoke)).unwrap();
        let Some((there, back)) = contact(&a, &star).zip(contact(&star, &a)) else { continue };
        assert_abs_diff_eq!(
            there.normal.extend(there.depth),
            (-back.normal).extend(back.depth),
            epsilon = 1e-5
        );
        checked += 1;
    }
    assert!(checked > 3000);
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
    let floor = outline(rect(8.0 - 1.5, -20.0, 30.0, 20.0));
    pushes(&disc, &floor, [-1.0, 0.0], 1.5);
    assert_eq!(
        (contact(&disc, &floor).unwrap().edge, contact(&floor, &disc).unwrap().edge),
        (Some(3), Some(0))
    );
}

#[test]
fn a_vertex_counts_only_if_it_is_inside_and_is_pushed_the_same_way() {
    // A clamp whose lower jaw bites 1 into a bar. Its upper jaw hovers 2 above the bar.
    let bar =
        polygon(&[0., 0., 40., 0., 40., 10., 30., 10., 30., 30., 25., 30., 25., 10., 0., 10.]);
    let clamp = polygon(&[
        -9., -9., 12., -9., 10., 1., 8., -3., -3., -3., -3., 15., 8., 15., 10., 12., 12., 20., -9.,
        20.,
    ]);
    pushes(&clamp, &bar, [0.0, -1.0], 1.0);
}

#[test]
fn a_shallow_contact_with_a_convex_outline_is_the_minimum_translation() {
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
        let mover: Shape = match round % 4 {
            3 => Polygon::new(Obb::new(from, [3.0, 6.0], signed(rng) * 3.0).vertices())
                .unwrap()
                .into(),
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
        let model = Model::convex(model.vertices().copied().collect(), model.radius);
        // Where two outlines meet corner to corner, the deeper of the two pushes is the contact.
        if !matches!(sunk, Shape::Polygon(_)) {
            assert_abs_diff_eq!(
                f64::from(got.depth),
                -model.signed_distance(&target),
                epsilon = 4e-5
            );
        }
        assert_abs_diff_eq!(
            model.moved(&(got.normal * got.depth).as_dvec2().into()).signed_distance(&target),
            0.0,
            epsilon = 4e-5
        );
    }
}

#[test]
fn a_polygon_face_on_a_wide_floor_has_its_own_depth_and_two_points() {
    let ell = polygon(&[0.0, -2.0, 20.0, -2.0, 20.0, 5.0, 5.0, 5.0, 5.0, 20.0, 0.0, 20.0]);
    let ground = rect(-200.0, -50.0, 200.0, 0.0);
    let found = contact(&ell, &ground).unwrap();
    assert_eq!((found.normal, found.depth), (Point::Y, 2.0));
    let mut across: Vec<_> = found.points().iter().map(|point| point.x).collect();
    across.sort_by(f32::total_cmp);
    assert_eq!(across, [0.0, 20.0]);
    assert_eq!(push_out(&ell, &ground, 2.0), Some(point([0.0, 2.0])));
    assert_eq!(push_out(&ell, &ground, 1.9), None);
}

#[test]
fn a_push_along_a_straight_run_has_its_point_at_the_near_end() {
    let run = polyline(&[-29.589844, 18.148438, -4650.0, 2852.0, -1036800.0, 635904.0]);
    let found = contact(&Circle::new([-0.7507324, 0.46044922], 92.08761), &run).unwrap();
    assert_eq!((found.points(), found.edge), (&[point([-29.589844, 18.148438])][..], Some(0)));
}

#[test]
fn a_lone_vertex_that_ends_on_an_edge_does_not_lend_the_contact_its_normal() {
    // Lifting the square by 1 brings the lone vertex to the slope, which faces away from that move.
    let square = rect(0.0, 9.0, 8.0, 17.0).vertices();
    let a = Polygon::with_holes(square, [[[25.0, 4.0]]]).unwrap();
    let b = polygon(&[-20.0, 0.0, 20.0, 0.0, 30.0, 10.0, -20.0, 10.0]);
    let found = contact(&a, &b).unwrap();
    assert_eq!((found.normal, found.depth), (Point::Y, 1.0));
}

#[test]
fn a_speck_in_a_huge_cell_is_not_sent_through_a_seam() {
    // The seam above is 1e7 away, and the nearest real face, on the left, 1e8.
    let grid = TileGrid::from_fn([-1e8, -4.9e8], [4e8, 5e8], 1, 2, |_, _| true).unwrap();
    let found = contact(&Aabb::from_corners([-1.0, 0.0], [0.0, 1.0]), &grid).unwrap();
    assert_eq!((found.normal, found.depth), (Point::NEG_X, 1e8));
}

#[test]
fn a_point_deep_in_solid_rock_leaves_by_the_nearest_face() {
    let rock = TileGrid::from_fn(Point::ZERO, Point::ONE, 400, 300, |_, _| true).unwrap();
    let found = contact(&point([200.5, 180.0]), &rock).unwrap();
    assert_eq!((found.normal, found.depth, found.part), (Point::Y, 120.0, Some(299 * 400 + 200)));
}
