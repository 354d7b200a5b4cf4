//! A tile grid beside parry2d's `Voxels` and its `Compound` of the same tiles, and a compound beside parry2d's.

use crate::common::inputs::{self, Movers, Sample};
use crate::common::textbook;
use crate::parry::{ToParry, vector};
use crate::table::{Table, each, heading, nanoseconds, race, row, speedup};
use graze2d::*;
use parry2d::math::IVector;
use parry2d::query::details as direct;
use parry2d::query::{DefaultQueryDispatcher as Dispatcher, RayCast, ShapeCastOptions};
use parry2d::shape::{SharedShape, Voxels};
use std::cell::RefCell;
use std::time::Duration;

const CASES: usize = 4000;

/// Times two ways to answer each case. They give a time or a depth, or 0 for a mere yes.
fn compare<T: Clone>(
    name: &str,
    cases: &[T],
    ours: impl Fn(&T) -> Option<f32>,
    theirs: impl Fn(&T) -> Option<f32>,
) {
    let differs = |case: &&T| match (ours(case), theirs(case)) {
        (Some(ours), Some(theirs)) => (ours - theirs).abs() > 0.01,
        (ours, theirs) => ours.is_some() != theirs.is_some(),
    };
    let differing = 100.0 * cases.iter().filter(differs).count() as f64 / cases.len() as f64;
    let times = race(
        cases.len(),
        Duration::from_millis(20),
        &mut [each(cases, &ours), each(cases, &theirs)],
    );
    row([
        name.to_owned(),
        nanoseconds(times[0]),
        nanoseconds(times[1]),
        speedup(times[1] / times[0]),
        format!("{differing:.1}%"),
    ]);
}

fn ray(origin: Point, motion: Point) -> parry2d::query::Ray {
    parry2d::query::Ray::new(vector(origin), vector(motion))
}

fn grid() {
    let (tiles, side) = inputs::tiles(100_000);
    let (grid, mut single) = (inputs::grid(&tiles), Space::new());
    let keys: Vec<_> =
        tiles.iter().map(|tile| IVector::new(tile.min.x as _, tile.min.y as _)).collect();
    let voxels = Voxels::new(vector(Point::ONE), &keys);
    let cell = SharedShape::cuboid(0.5, 0.5);
    let boxes = tiles.iter().map(|tile| (tile.to_parry().0, cell.clone())).collect();
    let boxes = parry2d::shape::Compound::new(boxes);
    single.insert_all(tiles.iter().map(|&tile| (tile, 1, ())));
    let rng = &mut fastrand::Rng::with_seed(1);
    let places: Vec<_> = Movers::among_tiles(CASES, side)
        .circles
        .iter()
        .map(|at| (at.center, inputs::direction(rng)))
        .collect();

    let rays: Vec<_> = places
        .iter()
        .filter(|case| !intersects(&case.0, &grid))
        .map(|&(at, heading)| (at, heading * 100.0))
        .collect();
    let ours = |&(at, by): &(Point, Point)| {
        std::hint::black_box(raycast(&Ray::new(at, by).with_max_t(1.0), &grid)).map(|hit| hit.t)
    };
    let solid: Vec<_> = (0..grid.rows())
        .flat_map(|row| (0..grid.columns()).map(move |column| (column, row)))
        .map(|(column, row)| grid.get(column, row) == Some(Tile::FULL))
        .collect();
    compare("grid: ray, against the textbook walk", &rays, ours, |&(at, by)| {
        textbook::cell_walk(&solid, grid.columns() as usize, at, by)
    });
    compare("grid: ray, against `Voxels`", &rays, ours, |&(at, by)| {
        voxels.cast_local_ray_and_get_normal(&ray(at, by), 1.0, true).map(|hit| hit.time_of_impact)
    });
    compare("grid: ray, against `Compound`", &rays, ours, |&(at, by)| {
        boxes.cast_local_ray_and_get_normal(&ray(at, by), 1.0, true).map(|hit| hit.time_of_impact)
    });
    let body = Aabb::from_center_half_size(Point::ZERO, [0.3, 0.4]);
    let bodies: Vec<_> = places.iter().map(|&(at, _)| body.translated(at)).collect();
    let columns = grid.columns() as usize;
    compare(
        "grid: box overlap, against a loop over the cells",
        &bodies,
        |body| intersects(body, &grid).then_some(0.0),
        |body| textbook::box_on_cells(&solid, columns, body).then_some(0.0),
    );
    on_tiles("box", body, &places, &grid, &voxels, &boxes);
    on_tiles("circle", Circle::new(Point::ZERO, 0.4), &places, &grid, &voxels, &boxes);

    let mut whole = Space::new();
    let moves: Vec<_> = places
        .iter()
        .map(|&(at, by)| (at.floor() + 0.5, by))
        .filter(|case| !intersects(&case.0, &grid))
        .collect();
    whole.insert(grid, 1, ());
    let slide = |space: &Space<()>, &(at, by): &(Point, Point)| {
        Some(space.move_shape(&body, at, by, 0.5, 1, |_, _| Response::Slide).position.element_sum())
    };
    compare(
        "grid: `move_shape`, against our single tiles",
        &moves,
        |case| slide(&whole, case),
        |case| slide(&single, case),
    );
}

/// Long rays through the caverns of a pixel mask, and craters that are dug in it and filled again.
fn pixel_mask() {
    const SIDE: usize = 1024;
    let is_rock =
        |x: f32, y: f32| (x / 90.0).sin() * (y / 70.0).cos() + ((x + y) / 150.0).sin() > 0.9;
    let solid: Vec<_> =
        (0..SIDE * SIDE).map(|cell| is_rock((cell % SIDE) as f32, (cell / SIDE) as f32)).collect();
    let is_solid = |column, row| solid[row as usize * SIDE + column as usize];
    let mask =
        TileGrid::from_fn(Point::ZERO, Point::ONE, SIDE as u32, SIDE as u32, is_solid).unwrap();
    let rng = &mut fastrand::Rng::with_seed(3);
    let mut place = || ((inputs::vector(rng) + 1.0) * SIDE as f32 / 2.0, inputs::direction(rng));
    let rays: Vec<_> =
        (0..CASES).map(|_| place()).filter(|ray| !intersects(&ray.0, &mask)).collect();
    compare(
        "mask: long ray, against the textbook walk",
        &rays,
        |&(at, by)| raycast(&Ray::new(at, by * 800.0).with_max_t(1.0), &mask).map(|hit| hit.t),
        |&(at, by)| textbook::cell_walk(&solid, SIDE, at, by * 800.0),
    );

    let craters: Vec<_> = (0..100).map(|_| Circle::new(place().0, 40.0)).collect();
    let (mask, solid) = (RefCell::new(mask), RefCell::new(solid));
    compare(
        "mask: `fill` a radius of 40 twice, against a loop",
        &craters,
        |crater| {
            let mut mask = mask.borrow_mut();
            mask.fill(crater, Tile::EMPTY);
            Some(mask.fill(crater, Tile::FULL) as f32)
        },
        |crater| {
            let solid = &mut solid.borrow_mut();
            textbook::fill_cells(solid, SIDE, crater, false);
            Some(textbook::fill_cells(solid, SIDE, crater, true) as f32)
        },
    );
}

fn on_tiles<A: Geometry + ToParry + Clone>(
    name: &str,
    local: A,
    places: &[(Point, Point)],
    grid: &TileGrid,
    voxels: &Voxels,
    boxes: &parry2d::shape::Compound,
) {
    let mut cases: Vec<_> = places
        .iter()
        .map(|&(at, heading)| {
            (local.translated(at), local.translated(at).to_parry(), heading * 5.0)
        })
        .collect();
    compare(
        &format!("grid: {name} overlap, against `Voxels`"),
        &cases,
        |case| intersects(&case.0, grid).then_some(0.0),
        |(_, (pose, shape), _)| {
            direct::intersection_test_voxels_shape(&Dispatcher, pose, voxels, shape)
                .intersecting
                .then_some(0.0)
        },
    );
    compare(
        &format!("grid: {name} overlap, against `Compound`"),
        &cases,
        |case| intersects(&case.0, grid).then_some(0.0),
        |(_, (pose, shape), _)| {
            direct::intersection_test_composite_shape_shape(&Dispatcher, pose, boxes, shape)
                .intersecting
                .then_some(0.0)
        },
    );
    cases.retain(|case| !intersects(&case.0, grid));
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
    compare(
        &format!("grid: {name} sweep, against `Voxels`"),
        &cases,
        |case| sweep(&case.0, case.2, grid).map(|hit| hit.t),
        |(_, (pose, shape), by)| {
            direct::cast_shapes_voxels_shape(&Dispatcher, pose, vector(*by), voxels, shape, options)
                .map(|hit| hit.time_of_impact)
        },
    );
    compare(
        &format!("grid: {name} sweep, against `Compound`"),
        &cases,
        |case| sweep(&case.0, case.2, grid).map(|hit| hit.t),
        |(_, (pose, shape), by)| {
            let by = vector(*by);
            direct::cast_shapes_composite_shape_shape(&Dispatcher, pose, by, boxes, shape, options)
                .map(|hit| hit.time_of_impact)
        },
    );
}

fn child<A: Sample + ToParry + Into<Shape>>(
    rng: &mut fastrand::Rng,
    at: Point,
) -> (Shape, (parry2d::math::Pose, SharedShape)) {
    let shape = A::at(rng, at);
    let (pose, theirs) = shape.to_parry();
    (shape.into(), (pose, SharedShape::new(theirs)))
}

fn compound(len: usize) {
    let (rng, half) = (&mut fastrand::Rng::with_seed(2), 2.0 * (len as f32).sqrt());
    let kinds = [child::<Circle>, child::<Aabb>, child::<Triangle>, child::<Capsule>];
    let (ours, theirs): (Vec<_>, Vec<_>) = (0..len)
        .map(|index| {
            let at = inputs::vector(rng) * half;
            kinds[index % 4](rng, at)
        })
        .unzip();
    let (ours, theirs) = (Compound::new(ours).unwrap(), parry2d::shape::Compound::new(theirs));
    let mut cases: Vec<_> = (0..CASES)
        .map(|_| {
            let shape = Aabb::from_center_half_size(inputs::vector(rng) * half, [0.3, 0.4]);
            (shape, shape.to_parry(), inputs::direction(rng) * 8.0, shape.center())
        })
        .collect();
    let name = |query: &str| format!("compound of {len}: {query}");
    compare(
        &name("box overlap"),
        &cases,
        |case| intersects(&case.0, &ours).then_some(0.0),
        |(_, (pose, shape), ..)| {
            direct::intersection_test_composite_shape_shape(&Dispatcher, pose, &theirs, shape)
                .intersecting
                .then_some(0.0)
        },
    );
    compare(
        &name("box contact"),
        &cases,
        |case| contact(&case.0, &ours).map(|contact| contact.depth),
        |(_, (pose, shape), ..)| {
            direct::contact_composite_shape_shape(&Dispatcher, pose, &theirs, shape, 0.0)
                .map(|contact| -contact.dist)
        },
    );
    cases.retain(|case| !intersects(&case.0, &ours));
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
    compare(
        &name("box sweep"),
        &cases,
        |case| sweep(&case.0, case.2, &ours).map(|hit| hit.t),
        |(_, (pose, shape), by, _)| {
            direct::cast_shapes_composite_shape_shape(
                &Dispatcher,
                pose,
                vector(*by),
                &theirs,
                shape,
                options,
            )
            .map(|hit| hit.time_of_impact)
        },
    );
    compare(
        &name("ray"),
        &cases,
        |case| raycast(&Ray::new(case.3, case.2).with_max_t(1.0), &ours).map(|hit| hit.t),
        |case| {
            theirs
                .cast_local_ray_and_get_normal(&ray(case.3, case.2), 1.0, true)
                .map(|hit| hit.time_of_impact)
        },
    );
}

pub fn run(_: &mut Table) {
    heading(
        "Tile grids and compounds, ns",
        &["Work", "graze2d", "parry2d, or as named", "Over that", "Answers that differ"],
    );
    grid();
    pixel_mask();
    [8, 1000].into_iter().for_each(compound);
}
