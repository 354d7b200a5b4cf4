//! Law 15: a compound or a grid acts as the union of its parts. Also their constructors and
//! outlines.

use crate::support::generators::composite_cases;
use crate::support::generators::literals::{polygon, polyline, rect};
use crate::support::generators::maps::grid;
use crate::support::laws::unions;
use graze2d::*;

#[test]
fn a_union_answers_as_its_leaves_do_together() {
    (0..1200).map(composite_cases::with_a_union).for_each(|case| unions::as_its_leaves(&case));
}

#[test]
fn a_heap_of_shapes_contains_what_their_union_does() {
    let across_children = (0..3000).map(composite_cases::heap).filter(unions::containment).count();
    assert!(across_children > 100, "only {across_children} lay across children");
}

#[test]
fn a_compound_does_not_contain_the_hole_between_its_children() {
    // Three planks that cross each other leave a triangle open about the origin, with no vertex of
    // theirs on it.
    let plank = |turn: f32| rect(-20.0, 1.0, 20.0, 9.0).transformed(Pose::new([0.0, 0.0], turn));
    let planks = Compound::new([0.0, 2.1, 4.2].map(plank)).unwrap();
    let (lid, ball) = (rect(-3.0, -3.0, 3.0, 3.0), Circle::new([0.0, 0.0], 3.0));
    assert!(contains(&planks, &Polyline::closed(lid.vertices()).unwrap()));
    assert!(!contains(&planks, &lid) && !contains(&planks, &ball));
}

#[test]
fn a_grid_and_a_compound_answer_as_their_polygon_does() {
    (0..60).for_each(|seed| unions::as_its_polygon(seed, 10));
}

#[test]
fn outlines_hold_the_same_region_and_simplify_without_crossing() {
    (0..150).for_each(unions::outlines);
}

#[test]
fn outlines_have_islands_and_holes() {
    let polygons = grid(&["###  ", "# #  ", "###  ", "   #/"]).outlines();
    let rings: Vec<Vec<_>> =
        polygons.iter().map(|polygon| polygon.rings().map(<[_]>::len).collect()).collect();
    assert_eq!(rings, [vec![4], vec![3], vec![4, 4]]);
}

#[test]
fn simplifying_does_not_cut_a_hole_off() {
    let outline = [[0.0, 0.0], [10.0, -1.0], [20.0, 0.0], [20.0, 20.0], [0.0, 20.0]];
    let hole = [[9.5, -0.5], [10.5, -0.5], [10.0, -0.2]];
    assert_eq!(Polygon::new(outline).unwrap().simplified(2.0).vertices().len(), 4);
    assert_eq!(Polygon::with_holes(outline, [hole]).unwrap().simplified(2.0).vertices().len(), 8);
    let line = polyline(&[0.0, 0.0, 1.0, 0.1, 2.0, 0.0, 2.0, 0.0, 3.0, 0.0]);
    assert_eq!(line.simplified(0.2), polyline(&[0.0, 0.0, 3.0, 0.0]));
    assert_eq!(line.simplified(f32::NAN).vertices().len(), 4);
    assert_eq!(polygon(&[1.0, 1.0]).simplified(f32::INFINITY), polygon(&[1.0, 1.0]));
}

#[test]
fn a_ray_does_not_slip_between_cells_that_meet_at_a_corner() {
    let map = grid(&["# ", " #"]);
    let hit = raycast(&Ray::new([8.0, 8.0], [1.0, 1.0]), &map).unwrap();
    assert_eq!((hit.t, hit.point), (8.0, point([16.0, 16.0])));
}

#[test]
fn a_seam_is_inside_and_what_lies_across_it_is_contained() {
    let (map, seam) = (grid(&["##"]), Segment::new([16.0, 4.0], [16.0, 9.0]));
    let halves = Compound::new([rect(0.0, 0.0, 16.0, 16.0), rect(16.0, 0.0, 32.0, 16.0)]).unwrap();
    assert!(penetrates(&seam, &map) && penetrates(&seam.a, &halves));
    let ball = Circle::new([16.0, 8.0], 8.0);
    assert!(contains(&map, &ball) && contains(&halves, &ball) && contains(&map, &halves));
    let found = contact(&point([16.0, 13.0]), &halves).unwrap();
    assert_eq!((found.normal, found.depth), (Point::Y, 3.0));
}

#[test]
fn a_union_of_nothing_is_valid_and_touches_nothing() {
    let everything = rect(-99.0, -99.0, 99.0, 99.0);
    let no_cells = TileGrid::new(Point::ZERO, Point::ONE, 0, 3).unwrap();
    for empty in
        [Shape::from(grid(&["  "])), no_cells.into(), Compound::new([grid(&[" "])]).unwrap().into()]
    {
        assert!(empty.is_valid() && !intersects(&empty, &everything) && empty.area() == 0.0);
        assert_eq!(distance(&everything, &empty), f32::INFINITY);
        #[cfg(feature = "space")]
        {
            let mut space = Space::new();
            space.insert(empty.clone(), 1, ());
            assert_eq!(space.intersecting(&everything, 1).count(), 0);
            let moved =
                space.move_shape(&empty, Point::ZERO, Point::X, 2.0, 1, |_, _| Response::Stick);
            assert_eq!(moved.position, point([2.0, 0.0]));
        }
    }
}

#[test]
fn a_grid_mirrors_turns_and_becomes_invalid_when_its_lines_merge() {
    let map = grid(&["/# "]);
    assert!(
        intersects(&map.mirrored_x(), &point([-12.0, 11.0]))
            && !intersects(&map.mirrored_x(), &point([-4.0, 5.0]))
    );
    assert_eq!(map.mirrored_x().mirrored_x(), map);
    assert_eq!((map.cell_at([16.0, 16.0]), map.cell_at([49.0, 0.0])), (Some((1, 0)), None));
    assert_eq!(map.transformed(Pose::new([1.0, 0.0], 0.5)).children().len(), 2);
    assert!(
        !map.translated([1e9, 0.0]).is_valid()
            && !map.scaled(0.0).transformed(Pose::IDENTITY).is_valid()
    );
}

#[test]
fn a_tile_of_many_vertices_and_a_grid_of_many_tiles_are_whole() {
    let mut map = TileGrid::new(Point::ZERO, [100.0, 100.0], 1, 1).unwrap();
    (0..300).for_each(|_| _ = map.add_tile([Point::ZERO]).unwrap());
    let disc = map
        .add_tile((0..60).map(|turn| Point::from_angle(turn as f32 * 0.1047) * 0.49 + 0.5))
        .unwrap();
    assert!(map.set(0, 0, disc) && map.get(0, 0) == Some(disc) && !grid(&["#"]).set(0, 0, disc));
    assert!(
        contains(&map, &Circle::new([50.0, 50.0], 48.0))
            && !contains(&map, &Circle::new([50.0, 50.0], 49.5))
    );
}

#[test]
fn bad_grids_and_compounds_say_what_is_wrong() {
    let new = |origin: f32, size: f32, side: u32| {
        TileGrid::new([0.0, origin], [1.0, size], side, side).unwrap_err().to_string()
    };
    for size in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(new(0.0, size, 4), "the cell size is not positive and finite");
    }
    assert_eq!(new(1e9, 1.0, 4), "grid line 1 along y rounds to the one before it");
    assert_eq!(new(0.0, 2e38, 4), "grid line 2 along y is not finite");
    assert!(new(0.0, 1.0, u32::MAX).contains("more than 268435456 cells"));
    let outside = grid(&["#"]).add_tile([[0.0, 0.0], [1.5, 0.0]]).unwrap_err();
    assert_eq!(outside.to_string(), "vertex 1 of the tile is outside the unit square");
    assert!(matches!(
        Compound::new([Point::ZERO, Point::NAN]),
        Err(ShapeError::InvalidChild { child: 1, .. })
    ));
    let nested = |depth: usize| {
        (0..depth)
            .try_fold(Shape::from(Point::ZERO), |inner, _| Compound::new([inner]).map(Shape::from))
    };
    assert!(
        intersects(&nested(16).unwrap(), &Point::ZERO)
            && nested(17) == Err(ShapeError::NestedTooDeep)
    );
}

#[test]
fn a_grid_that_is_further_away_than_f32_can_say_has_a_closest_point() {
    let grid = TileGrid::from_fn([3e38, 0.0], [1e37, 1e37], 2, 2, |_, _| true).unwrap();
    let far = point([-3e38, 0.0]);
    assert_eq!(closest_points(&far, &grid), Some((far, point([3e38, 0.0]))));
}

#[test]
fn an_outline_that_is_further_away_than_f32_can_say_has_a_closest_point() {
    let near_end = point([-2e38, -3e38]);
    let line = Polyline::new([near_end, point([-3e38, -3e38])]).unwrap();
    let far = point([3e38, 3e38]);
    assert_eq!(closest_points(&far, &line), Some((far, near_end)));
}
