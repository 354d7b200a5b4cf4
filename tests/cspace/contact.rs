//! `contact` with polygons and polylines, where it is local.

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
        // Where two outlines meet corner to corner, the deeper of the two ways out is the contact.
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

/// Their edges line up at every way out that is tried, and the search used to give up and say 21.6.
#[test]
fn two_traced_sprites_that_are_half_sunk_part_by_the_shortest_way() {
    let is_solid = |x, y| (point([x as f32, y as f32]) - 15.5).length() < 16.0;
    let mask = TileGrid::from_fn([-16.0; 2], [1.0; 2], 32, 32, is_solid).unwrap();
    let at = point([16.0, 3.25]);
    // Pixels come free only at whole offsets, along one axis or both.
    let offsets = || (-40..=40_i8).map(f32::from);
    let whole = offsets().flat_map(|x| offsets().map(move |y| point([x, y])));
    let places = whole.chain(offsets().flat_map(|to| [at.with_x(to), at.with_y(to)]));
    let free = places.filter(|&place| !penetrates(&mask.translated(place), &mask));
    let shortest = free.map(|place| place.distance(at)).fold(f32::MAX, f32::min);
    let sprites = [Shape::from(mask.outlines().remove(0)), mask.into()];
    for (a, b) in [(0, 0), (1, 1), (0, 1), (1, 0)].map(|(a, b)| (&sprites[a], &sprites[b])) {
        let push = push_out(&a.translated(at), b, 99.0).unwrap();
        assert!((push.length() - shortest).abs() < 1e-4, "{push}, not {shortest} long");
    }
}

/// The shortest way is hundreds of pixels long, and would take seconds to prove.
#[test]
fn a_search_that_runs_out_of_work_still_frees_by_a_straight_way() {
    let rng = &mut fastrand::Rng::with_seed(3);
    let noise = TileGrid::from_fn([-200.0, -300.0], [1.0; 2], 600, 600, |_, _| rng.bool()).unwrap();
    let grenade = Circle::new([0.25, 0.25], 6.0);
    let push = push_out(&grenade, &noise, f32::INFINITY).unwrap();
    assert!(!penetrates(&grenade.translated(push), &noise) && push.length() <= 206.25, "{push}");
    assert!(push_out(&grenade, &noise, 150.0).is_none());
    assert!(contact(&grenade, &noise).unwrap().depth <= push.length());
}
