//! Laws 11 and 12: `push_out` with outlines and unions.

use crate::support::generators::cases::{Case, vector};
use crate::support::generators::composite_cases;
use crate::support::generators::literals::{polygon, rect};
use crate::support::generators::maps::{Map, grid};
use crate::support::laws::{depenetration, excuses};
use graze2d::*;

#[test]
fn a_shallow_contact_with_an_outline_is_where_the_push_ends() {
    let cases = (0..400).map(composite_cases::sunk_in_an_outline);
    let shallow = cases.filter(|case| depenetration::pushes_out(&case.a, &case.b));
    assert!(excuses::assert_rare(|| shallow.count()) > 150);
}

/// The pebble touches no edge of the house. The house's right wall, at x = 9, must pass the
/// pebble's left side, at x = -0.25.
#[test]
fn an_outline_is_pushed_off_a_shape_in_its_middle_by_the_shortest_way() {
    let house = polygon(&[-9.0, -10.0, 9.0, -10.0, 9.0, 10.0, 0.0, 9.75, -9.0, 10.0]);
    let pebble = Aabb::from_corners([-0.25, -0.5], [0.5, 0.5]);
    assert_eq!(push_out(&house, &pebble, 99.0), Some(point([-9.25, 0.0])));

    let cases = (0..600).map(composite_cases::around_a_small_shape);
    let overlapping = cases.filter(|case| penetrates(&case.a, &case.b));
    let pushed = overlapping.map(|case| depenetration::pushes_out(&case.a, &case.b));
    assert!(excuses::assert_rare(|| pushed.count()) > 200);
}

/// In a wedge the room for rounding was taken, however far out, though another push was shorter.
#[test]
fn a_shape_of_a_few_float_steps_is_not_pushed_far_down_a_wedge() {
    let at = |x: f32, y: f32| [8e6 + x, 8e6 + y];
    let star = [at(2.0, -2.0), at(1.0, 2.0), at(1.0, -3.0), at(-1.0, -2.0), at(3.0, 1.0)];
    let line = Segment::new(at(1.0, 1.0), at(2.0, 2.0));
    depenetration::pushes_out(&Polygon::new(star).unwrap().into(), &line.into());
}

/// Three edges lie against the polygon, and the rounding error in a zero was enough to sink one.
#[test]
fn an_exact_fit_along_an_axis_counts_as_free() {
    let line = Polyline::new([[0.0, 3.0], [-2.0, 1.0], [0.0, -3.0], [2.0, 1.0]]).unwrap();
    let solid = ConvexPolygon::hull([[-2.0, 2.0], [1.0, 0.0], [1.0, 2.0], [-1.0, 3.0]]).unwrap();
    assert_eq!(push_out(&line, &solid, 9.0), Some(point([0.0, 1.0])));
}

/// Their edges line up at every translation that is tried, which must not make the search give up.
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

#[test]
fn a_union_is_pushed_out_the_shortest_way() {
    let count_shallow = |seeds: u64, case: fn(u64) -> Case| {
        let shallow =
            (0..seeds).map(case).filter(|case| depenetration::pushes_out(&case.a, &case.b));
        excuses::assert_rare(|| shallow.count())
    };
    assert!(count_shallow(1200, composite_cases::with_a_union) > 10);
    let shallow = count_shallow(500, composite_cases::sunk_in_a_union);
    assert!(shallow > 200, "only {shallow} were shallow");
}

#[test]
fn an_exact_fit_counts_as_free_for_a_shape_of_many_parts() {
    // The block slides left in a shaft of its own height, until it is clear of the spike.
    let spike = Shape::from(Triangle::new([4.0, 40.0], [16.0, 32.0], [16.0, 48.0]));
    let shaft = Compound::new([spike, grid(&["#", " ", " ", "#"]).into()]).unwrap();
    let outline = polygon(&[0.0, 16.0, 16.0, 16.0, 16.0, 48.0, 0.0, 48.0]);
    for block in [Shape::from(grid(&["#", "#", " "])), outline.into()] {
        assert_eq!(push_out(&block, &shaft, 99.0), Some(point([-12.0, 0.0])));
    }
}

/// The polygon's second ring is a line, which blocks the polyline without penetrating it. A
/// straight move left the two lines crossed, and so was shorter than the contact's depth.
#[test]
fn a_push_does_not_leave_a_line_across_a_spike() {
    let triangle = [[1.0, 3.0], [-2.0, -3.0], [-1.0, 1.0]];
    let spiked = Polygon::with_holes(triangle, [[[0.0, 3.0], [2.0, -3.0]]]).unwrap();
    let line = Polyline::new([[-1.0, 1.0], [0.0, 1.0], [-1.0, -2.0], [1.0, 0.0], [-1.0, -2.0]]);
    depenetration::pushes_out(&spiked.into(), &line.unwrap().into());
}

/// The slot runs along a whole vector, and the parallelogram is exactly as wide. It has been moved
/// up into the ceiling, so the way out is that rise times the cosine of the slope.
#[test]
fn a_slanted_slot_of_exactly_the_width_counts_as_free() {
    for along in [[1.0, 1.0], [2.0, 1.0], [3.0, -1.0], [5.0, 1.0], [3.0, 2.0], [5.0, -3.0]] {
        let along = point(along);
        let band = |half_length: f32, low: f32, high: f32| {
            let ends = [-half_length, half_length].map(|length| along * length);
            let corners = ends.into_iter().flat_map(|end| [low, high].map(|y| end + Point::Y * y));
            ConvexPolygon::hull(corners).unwrap()
        };
        let slot = Compound::new([band(8.0, -9.0, 0.0), band(8.0, 3.0, 12.0)]).unwrap();
        for step in 1..40_u8 {
            let rise = f32::from(step) / 64.0;
            let sunk = band(1.0, rise, 3.0 + rise).translated(along * f32::from(step % 5));
            let push = push_out(&sunk, &slot, f32::INFINITY).unwrap();
            let expected = rise * along.normalize().x;
            assert!((push.length() - expected).abs() < 1e-4, "{push} for {rise} along {along}");
            assert!(!penetrates(&sunk.translated(push), &slot));
        }
    }
}

/// The box is a float step wider than the shaft, but rounding its vertices takes that away.
#[test]
fn a_box_that_rounding_fits_into_a_shaft_goes_there_in_every_build() {
    let map = Map::new(1.0, [0, 1], &["#..", "#.#", "#.."]);
    let sunk = rect(1.399_577, 1.646_243, 2.399_577_1, 2.646_243);
    let sideways = point([-0.399_577_02, 0.0]);
    for level in [map.polygon(), Compound::new(map.tiles()).unwrap().into()] {
        assert!(!penetrates(&sunk.translated(sideways), &level));
        let push = push_out(&sunk, &level, f32::INFINITY).unwrap();
        assert!(push.distance(sideways) < 1e-6, "{push} out of {level:?}");
    }
}

/// Two heaps of crates at all angles have hundreds of pairs of parts, and a few of those cover most
/// of the rest. The second scale is subnormal, where a tree must still tell near from far.
#[test]
fn two_heaps_of_crates_part_by_the_shortest_way() {
    for seed in 0..6 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut crate_ = |_| Obb::new(vector(rng) * 6.0, vector(rng).abs() * 4.0, rng.f32() * 7.0);
        let heaps = [(); 2].map(|()| Compound::new((0..28).map(&mut crate_)).unwrap());
        for scale in [1.0, 1e-40] {
            let [a, b] = heaps.each_ref().map(|heap| Shape::from(heap.scaled(scale)));
            depenetration::pushes_out(&a, &b);
        }
    }
}

/// A speck of many cells is in the fill of a square, and touches no edge of it. The square's left
/// side is the nearest, at 49, and must also pass the speck's width of 0.004. The lines make many
/// nearer faces to try, on which no obstacle shows that the speck is still in the square.
#[test]
fn a_speck_in_one_child_of_a_tangle_leaves_by_the_nearest_side() {
    let square = polygon(&[-49.0, -50.0, 50.0, -50.0, 50.0, 50.0, -49.0, 50.0]);
    let lines = (0..24_u8).map(|turn| {
        let across = Point::from_angle(f32::from(turn) * 0.27);
        let middle = across * f32::from(turn);
        Segment::new(middle - across.perp() * 20.0, middle + across.perp() * 20.0).into()
    });
    let others = [Shape::from(square), point([400.0, 400.0]).into()];
    let tangle = Compound::new(lines.chain(others)).unwrap();
    let speck = TileGrid::from_fn([0.0; 2], [1e-3; 2], 4, 4, |x, y| (x + y) % 2 == 0).unwrap();
    let push = push_out(&tangle, &speck, f32::INFINITY).unwrap();
    assert!(push.distance(point([49.004, 0.0])) < 1e-4, "{push}");
    let depth = contact(&tangle, &speck).unwrap().depth;
    assert!((depth - 49.004).abs() < 1e-4, "{depth}");
}
