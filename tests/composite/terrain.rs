//! A grid that is dug and built on.

use crate::support::generators::cases::{ALL_KINDS, Source, vector};
use crate::support::oracles::exact;
use crate::support::oracles::model::leaves;
use graze2d::*;

#[test]
fn fill_sets_the_cells_whose_centres_it_touches() {
    let rng = &mut fastrand::Rng::with_seed(22);
    let mut grid =
        TileGrid::from_fn([-9.0, -8.0], [1.0, 0.75], 18, 20, |x, y| (x + y) % 3 > 0).unwrap();
    for round in 0..5 * ALL_KINDS {
        let shape = Source::ordinary(vector(rng) * 9.0, 8.0).shape(rng, round % ALL_KINDS);
        let (tile, parts) = ([Tile::EMPTY, Tile::FULL][rng.usize(..2)], leaves(&shape));
        let (mut expected, mut changed) = (grid.clone(), 0);
        for (column, row) in (0..18 * 20).map(|part| grid.cell_of(part).unwrap()) {
            let center = point([column as f32 - 8.5, row as f32 * 0.75 - 7.625]).into();
            if grid.get(column, row) != Some(tile)
                && parts.iter().any(|part| exact::intersects(&center, &part.1))
            {
                changed += u32::from(expected.set(column, row, tile));
            }
        }
        assert_eq!((grid.fill(&shape, tile), &grid), (changed, &expected), "{shape:?}");
    }
    let foreign =
        TileGrid::new(Point::ZERO, Point::ONE, 1, 1).unwrap().add_tile([Point::ZERO]).unwrap();
    assert_eq!(
        grid.fill(&grid.aabb(), foreign) + grid.fill(&Circle::new(Point::NAN, 9.0), Tile::FULL),
        0
    );
    assert_eq!(
        (grid.cell_of(19), grid.cell_of(18 * 20), grid.cell_of(usize::MAX)),
        (Some((1, 1)), None, None)
    );
}

#[test]
fn a_pixel_disc_has_the_normals_of_a_disc() {
    let mut mask = TileGrid::new([-60.0, -60.0], Point::ONE, 120, 120).unwrap();
    mask.fill(&Circle::new(Point::ZERO, 50.0), Tile::FULL);
    for way in (0..200).map(|turn| Point::from_angle(turn as f32 * 0.0315)) {
        assert!(mask.smooth_normal(way * 50.0, 6.0).unwrap().angle_to(way).abs() < 0.1, "{way}");
        assert_eq!(
            (mask.smooth_normal(way * 58.0, 6.0), mask.smooth_normal(way * 40.0, 6.0)),
            (None, None)
        );
    }
    for radius in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(mask.smooth_normal([50.0, 0.0], radius), None);
    }
}

#[test]
fn a_ramp_of_tiles_has_its_own_normal_whatever_is_under_it() {
    let mut map = TileGrid::from_fn(Point::ZERO, [4.0, 2.0], 20, 20, |x, y| y < x).unwrap();
    let ramp = map.add_tile([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]]).unwrap();
    (0..20).for_each(|step| _ = map.set(step, step, ramp));
    assert!(
        map.smooth_normal([41.0, 20.5], 9.0).unwrap().angle_to(point([-1.0, 2.0])).abs() < 1e-6
    );
}
