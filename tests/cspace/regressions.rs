//! Laws 11 and 15: rare pushes out of compounds and grids that the soak found, written out.

use crate::support::generators::literals::{polygon, polyline, rect};
use crate::support::generators::maps::Map;
use crate::support::laws::depenetration;
use crate::support::oracles::tolerance::tolerance;
use graze2d::*;

/// 2⁻⁹⁴.
const SPECK: f32 = 5.048_71e-29;

/// The rows go from the top down. `#` is a full cell, and a digit is one of the `tiles`.
fn grid(origin: [f32; 2], cell: [f32; 2], tiles: &[&[[f32; 2]]], rows: &[&str]) -> Shape {
    let mut grid = TileGrid::new(origin, cell, rows[0].len() as u32, rows.len() as u32).unwrap();
    let tiles: Vec<_> = tiles.iter().map(|tile| grid.add_tile(tile.to_vec()).unwrap()).collect();
    for (row, text) in (0..).zip(rows.iter().rev()) {
        for (column, letter) in (0..).zip(text.chars()).filter(|cell| cell.1 != '.') {
            let tile = letter.to_digit(10).map_or(Tile::FULL, |digit| tiles[digit as usize]);
            grid.set(column, row, tile);
        }
    }
    grid.into()
}

/// Each shape has specks about the origin and cells of size 1. Every crossing of the specks was
/// tried, though all of them round to one place, and that used up the search. It takes this many
/// parts to do so.
#[test]
fn parts_that_are_far_smaller_than_the_rounding_do_not_use_up_the_search() {
    let own_specks: [Shape; 8] = [
        point([3.0, 1.0]).into(),
        point([-1.0, 3.0]).into(),
        Segment::new([3.0, 0.0], [-2.0, -3.0]).into(),
        rect(-3.0, 0.0, 1.0, 2.0).into(),
        rect(2.0, -2.0, 3.0, 2.0).into(),
        ConvexPolygon::hull([[5.4, -1.7], [6.4, 2.2], [0.6, 3.7], [-0.4, -0.2]]).unwrap().into(),
        Capsule::new([2.0, -2.0], [-1.0, 2.0], 1.0).into(),
        polyline(&[-2.0, 2.0, -2.0, 0.0, 2.0, -1.0, 2.0, -3.0, 0.0, 3.0, 1.0, -3.0]).into(),
    ];
    let wide: [&[_]; 3] = [
        &[[0.5, 1.0], [1.0, 0.5]],
        &[[0.0, 0.5], [0.0, 1.0]],
        &[[0.0, 1.0], [0.5, 0.126_429_86], [0.990_504, 0.0], [1.0, 0.0]],
    ];
    let tall: [&[_]; 2] = [
        &[[0.0, 1.0], [0.5, 0.0], [1.0, 0.5], [1.0, 1.0]],
        &[[0.5, 1.0], [1.0, 0.486_763_48], [1.0, 1.0]],
    ];
    let own_cells = [
        grid([0.0; 2], [1.0; 2], &wide, &["#..1", ".2#0"]),
        grid([0.0; 2], [1.0; 2], &tall, &["##", ".#", "01"]),
    ];

    let small: [&[_]; 2] = [
        &[[0.0, 0.863_902_7], [1.0, 0.0], [0.890_434_44, 1.0], [0.5, 1.0]],
        &[[0.0, 0.5], [1.0, 0.0], [1.0, 1.0]],
    ];
    let other_specks: [Shape; 3] = [
        Capsule::new([0.0, 1.0], [1.0, 3.0], 1.0).into(),
        grid([-8.0, -1.0], [5.0, 1.0], &small, &["0##", "0#1"]),
        polyline(&[3.0, -3.0, 3.0, 2.0, 2.0, 0.0, -3.0, 1.0, 2.0, 2.0]).into(),
    ];
    let large: [&[_]; 3] = [
        &[[0.5, 1.0], [0.727_315_3, 0.0], [0.527_597_6, 1.0]],
        &[[0.037_178_04, 0.0], [1.0, 0.217_516_9], [1.0, 0.533_686_5], [0.797_198_4, 1.0]],
        &[[0.0, 0.5], [0.778_288_3, 0.0]],
    ];
    let other_cells = [grid([0.0; 2], [1.0; 2], &large, &["200", "##1"])];

    let joined = |specks: &[Shape], cells: &[Shape]| {
        let specks = specks.iter().map(|speck| speck.scaled(SPECK));
        Shape::from(Compound::new(specks.chain(cells.iter().cloned())).unwrap())
    };
    let (a, b) = (joined(&own_specks, &own_cells), joined(&other_specks, &other_cells));
    let push = push_out(&a, &b, f32::INFINITY).expect("there is always a way");
    assert!(!penetrates(&a.translated(push), &b), "{push} does not free");
    let length = f64::from(push.length()) - tolerance([&a, &b]);
    assert_eq!(depenetration::shorter_push(&a, &b, length), None, "is shorter than {push}");
}

/// Far from the origin, each shape is sunk into a cell whose nearest side is an internal edge.
#[test]
fn a_grid_and_a_compound_push_out_through_the_surface_and_not_a_seam() {
    let rows = ["####", "##..", "##.#", "##.#"];
    let map = Map::new(16.0, [700, -86], &rows);
    let unions = [
        map.polygon(),
        grid([11_200.0, -1376.0], [16.0; 2], &[], &rows),
        Compound::new(map.triangles(2)).unwrap().into(),
    ];
    let sliver = polygon(&[11_238.0, -1364.0, 11_226.0, -1358.0, 11_226.0, -1362.0]);
    let sunk: [(Shape, [f32; 2]); 3] = [
        // It fits the shaft exactly.
        (Circle::new([11_220.0, -1348.0], 8.0).into(), [20.0, 0.0]),
        (Circle::new([11_248.0, -1332.0], 6.0).into(), [0.0, -2.0]),
        (sliver.into(), [6.0, 0.0]),
    ];
    for (shape, push) in sunk {
        for union in &unions {
            assert_eq!(push_out(&shape, union, f32::INFINITY), Some(point(push)), "{shape:?}");
        }
    }
}

/// With too little budget to find the minimum translation, the depth depends on which of the two is
/// moved, and their boxes cannot decide.
#[test]
fn two_masks_with_one_box_have_one_contact_in_either_order() {
    let noise = |seed: u64| {
        let rng = std::cell::RefCell::new(fastrand::Rng::with_seed(seed));
        let is_solid = |column, row| column == row || rng.borrow_mut().bool();
        TileGrid::from_fn([0.0, 0.0], [1.0, 1.0], 24, 24, is_solid).unwrap()
    };
    for seed in 0..8 {
        let (a, b) = (noise(seed), noise(seed + 8));
        let [there, back] = [contact(&a, &b), contact(&b, &a)].map(Option::unwrap);
        assert_eq!((there.depth, there.normal), (back.depth, -back.normal));
    }
}

/// The shortest push ends at the mouth of a gap that the disc fits only by rounding, and the next
/// is right beside it.
#[test]
fn a_disc_is_pushed_out_beside_a_gap_of_its_own_width() {
    let is_solid = |column, row| column == 2 || (column, row) == (0, 1);
    let grid = TileGrid::from_fn([2.0, 3.0], [1.0, 1.0], 3, 4, is_solid).unwrap().scaled(0.16);
    let disc = Circle::new([0.52, 0.719_999_97], 0.08);
    assert!(!intersects(&disc.translated([0.0399, 0.085]), &grid));
    let push = push_out(&disc, &grid, 1.0).unwrap();
    assert!(push.length() < 0.094, "{push}");
}

/// Each line ends up on a side of the box, and those are not internal edges.
#[test]
fn two_lines_are_pushed_to_the_sides_of_a_box_that_just_fits_between_them() {
    let lines = [Segment::new([-3.0, 3.0], [3.0, 3.0]), Segment::new([-7.0, -3.0], [3.0, -3.0])];
    let (lines, block) = (Compound::new(lines).unwrap(), rect(-4.0, -5.0, 2.0, 1.0));
    assert!(!penetrates(&lines.translated([0.0, -2.0]), &block));
    assert_eq!(push_out(&lines, &block, 9.0), Some(point([0.0, -2.0])));
}

/// The way out ends in a wedge of 16°, between an edge of the polygon and the lone point. The
/// point's obstacle is a line, and the normal of its near side led the rounding away from the
/// wedge.
#[test]
fn a_wedge_beside_a_lone_point_is_found() {
    let tangle = polygon(&[
        -9.643_928,
        -5.459_128_4,
        4.108_962,
        -2.924_938_2,
        -3.850_603_6,
        7.979_152,
        2.050_153,
        -6.327_556_6,
        -8.645_229,
        7.124_556_5,
        -4.196_940_4,
        -8.956_609,
    ]);
    let sliver = Triangle::new(
        [-3.887_752, 0.974_354_3],
        [-1.541_359_4, -0.470_813_45],
        [-1.960_721_7, -0.575_471_4],
    );
    let ring = [
        [-3.474_453_2, -0.351_273_9],
        [-3.610_367_3, 0.822_021_84],
        [-3.891_721_2, 0.673_096_66],
        [-2.872_047, 0.378_885_5],
        [-3.555_342_7, 0.327_133_72],
    ];
    let lone = Shape::from(point([-1.364_704_8, 1.623_327_6]));
    let specks =
        Compound::new([lone, sliver.into(), Polyline::closed(ring).unwrap().into()]).unwrap();
    // The tip of the wedge is at (0.5516, -1.6661).
    let push = push_out(&tangle, &specks, f32::INFINITY).unwrap();
    assert!(push.length() < 1.76 && !penetrates(&tangle.translated(push), &specks), "{push}");
}

/// The edge through (0, 0) and (3, 7) × 2³⁸ is known only to 0.1, which is far more than the
/// point's float step. The point's foot on it seemed to be in the fill, and the depth was to
/// another edge.
#[test]
fn a_point_just_inside_a_vast_polygon_leaves_by_the_near_edge() {
    let vast = polygon(&[-3.0, -7.0, 3.0, 7.0, -9.0, 7.0]).scaled(2_f32.powi(38));
    for step in 0..64_u8 {
        let inside = point([-15.135_082, -13.246_405 + f32::from(step)]);
        let depth = (3.0 * inside.y - 7.0 * inside.x) / 58_f32.sqrt();
        let found = contact(&inside, &vast).unwrap();
        assert!((found.depth - depth).abs() < 1.0, "{found:?}, not {depth} deep");
    }
}

/// The nearest free point is the top of the cusp between the circle and the lower box.
#[test]
fn a_point_leaves_for_a_cusp_beside_a_round_child() {
    let parts = [
        Shape::from(rect(-3.0, 0.0, 2.0, 5.0)),
        rect(0.0, -3.0, 6.0, 3.0).into(),
        Circle::new([-1.0, 0.0], 1.0).into(),
    ];
    let found = contact(&point([1.0, 0.0]), &Compound::new(parts).unwrap()).unwrap();
    assert!(found.depth <= 1.0, "{found:?}");
}

/// The box is 10⁶⁴ times the hull's size, so the error of the depth is more than the whole hull.
#[test]
fn a_large_hull_is_pushed_out_of_a_vast_box() {
    let corners = (0..21_u8).map(|turn| Point::from_angle(f32::from(turn) * 0.299) * 2e-29);
    let hull = ConvexPolygon::hull(corners).unwrap();
    let vast = rect(-1.507_249_5, -1.544_631_6e35, 1.465_484_6e-5, 1.156_192e-16);
    let push = push_out(&hull, &vast, f32::INFINITY).unwrap();
    assert!(!penetrates(&hull.translated(push), &vast));
}

/// The first two edges are in line, and the third runs back along them. The disc is on the second.
#[test]
fn a_disc_on_a_vast_run_names_an_edge_that_it_is_on() {
    let run =
        [[-22_855_680.0, 67_805_180.0], [-0.300_292_97, 0.890_869_14], [48.281_25, -143.234_38]];
    let disc = Circle::new([93.740_97, -49.229_565], 76.182_69);
    let found = contact(&disc, &Polyline::closed(run).unwrap()).unwrap();
    assert!(matches!(found.edge, Some(1 | 2)), "{found:?}");
}

/// The bar must stay right of the corner at (2, 2), and the triangle's tip left of the crossing at
/// (1, 1/3). So the nearest free place is the lone point (0, 1/3). Only a push that is under half a
/// float step to the left of it rounds both shapes clear.
#[test]
fn a_push_uses_up_the_rounding_against_one_face_of_a_corner() {
    let bar = Segment::new([2.0, 1.0], [2.0, 2.0]);
    let triangle = Triangle::new([-2.0, 3.0], [-1.0, -1.0], [1.0, 0.0]);
    let mover = Compound::new([Shape::from(bar), triangle.into()]).unwrap();
    let bow = Polyline::closed([[-1.0, -3.0], [2.0, 2.0], [0.0, 2.0], [3.0, -3.0]]).unwrap();
    let push = push_out(&mover, &bow, f32::INFINITY).unwrap();
    assert!(push.distance(point([0.0, 1.0 / 3.0])) < 1e-6, "{push}");
    assert!(!penetrates(&mover.translated(push), &bow));
}
