//! `cargo bench`: every query, the pair finder, the space and the mover. Add a word, as in
//! `cargo bench -- sweep`, to run only the rows that contain it.

mod common;

use common::inputs::{self, Movers, PAIRS, Sample, Screen};
use common::textbook;
use criterion::{Criterion, SamplingMode, Throughput};
use fastrand::Rng;
use graze2d::*;
use std::cell::LazyCell;
use std::hint::black_box;
use std::time::{Duration, Instant};

const TILE: u64 = 1;

/// Times `work`, which handles `items` things, on input that is made only if the row is run.
fn row<I>(
    criterion: &mut Criterion,
    name: [&str; 2],
    items: usize,
    input: impl FnOnce() -> I,
    work: impl FnMut(&mut I),
) {
    varied_row(criterion, name, items, input, |_, _| (), work);
}

/// Does as [`row`], but lets `vary` change the input before each pass, while the clock is stopped.
fn varied_row<I>(
    criterion: &mut Criterion,
    name: [&str; 2],
    items: usize,
    input: impl FnOnce() -> I,
    vary: impl Fn(&mut I, &mut Rng),
    mut work: impl FnMut(&mut I),
) {
    let (mut group, mut input, mut made) = (criterion.benchmark_group(name[0]), Some(input), None);
    let rng = &mut Rng::with_seed(1);
    group.throughput(Throughput::Elements(items as u64)).sampling_mode(SamplingMode::Flat);
    group.bench_function(name[1], |bencher| {
        let input = made.get_or_insert_with(|| input.take().unwrap()());
        let mut pass = |_| {
            vary(input, rng);
            let start = Instant::now();
            work(input);
            start.elapsed()
        };
        bencher.iter_custom(|passes| (0..passes).map(&mut pass).sum());
    });
}

/// Times `query` on each of [`PAIRS`] cases, in a new order on each pass.
fn pairs_row<T: Clone, R>(
    criterion: &mut Criterion,
    name: [&str; 2],
    cases: fn(usize) -> Vec<T>,
    query: impl Fn(&T) -> R,
) {
    let shuffle = |cases: &mut Vec<T>, rng: &mut Rng| {
        rng.shuffle(cases);
        // A copy lays polygons out in memory in their new order.
        *cases = cases.clone();
    };
    varied_row(criterion, name, PAIRS, || cases(PAIRS), shuffle, |cases| each(cases, &query));
}

/// Times a game's loop, which tests each of one list against each of another and acts on the hits.
fn screen_row<A: Sample, B: Sample>(
    criterion: &mut Criterion,
    name: [&str; 2],
    side: f32,
    test: impl Fn(&A, &B) -> bool + Copy,
) {
    let (screen, tests) = (|| Screen::new(side), inputs::ON_SCREEN.pow(2));
    varied_row(criterion, name, tests, screen, Screen::shuffle, |screen| _ = screen.play(test));
}

fn each<T, R>(items: &[T], query: impl Fn(&T) -> R) {
    items.iter().for_each(|item| _ = black_box(query(item)));
}

/// Times `intersects` beside the textbook's `formula`, which has no box test in front.
fn hot_pair<A: Sample, B: Sample>(c: &mut Criterion, formula: impl Fn(&A, &B) -> bool + Copy) {
    let group = &format!("{}-{}", A::NAME, B::NAME);
    let ours = |a: &A, b: &B| intersects(a, b);
    for (crowd, side) in inputs::SCREENS {
        screen_row(c, [group, &format!("{crowd}, textbook")], side, formula);
        screen_row(c, [group, &format!("{crowd}, graze2d")], side, ours);
    }
    pairs_row(c, [group, "exact ties"], inputs::grid_pairs, |(a, b)| ours(a, b));
}

/// Times `intersects` of two rotated boxes beside the textbook's four axes.
fn rotated_boxes(c: &mut Criterion) {
    let framed = |count| {
        inputs::pairs::<Obb, Obb>(count).iter().map(|(a, b)| (a.into(), b.into())).collect()
    };
    pairs_row(c, ["rotated boxes", "textbook"], framed, |(a, b)| textbook::four_axes(a, b));
    pairs_row(c, ["rotated boxes", "graze2d"], inputs::pairs::<Obb, Obb>, |(a, b)| {
        intersects(a, b)
    });
}

fn queries<A: Sample, B: Sample>(c: &mut Criterion) {
    let (name, side) = (&format!("{}-{}", A::NAME, B::NAME), inputs::SCREENS[0].1);
    macro_rules! rows {
        ($($query:ident),*) => {$(
            pairs_row(c, [stringify!($query), name], inputs::pairs::<A, B>, |(a, b)| $query(a, b));
        )*};
    }
    screen_row(c, ["contact in a game's loop", name], side, |a: &A, b: &B| {
        black_box(contact(a, b)).is_some()
    });
    screen_row(c, ["sweep in a game's loop", name], side, |a: &A, b: &B| {
        black_box(sweep(a, [0.4, 0.3], b)).is_some()
    });
    rows!(intersects, penetrates, contains, distance, closest_points, contact);
    pairs_row(c, ["sweep", name], inputs::casts::<A, B>, |(a, motion, b)| sweep(a, *motion, b));
    pairs_row(c, ["raycast", B::NAME], inputs::casts::<Point, B>, |(origin, direction, b)| {
        raycast(&Ray::new(*origin, *direction), b)
    });
}

/// A ring with edges about 1 long and hills about 4 high, and its radius.
fn coast(len: usize, hills: f32) -> (impl Iterator<Item = Point>, f32) {
    let radius = len as f32 / std::f32::consts::TAU;
    let vertex = move |i: usize| {
        Point::from_angle(i as f32 / radius) * (radius + hills * (i as f32 * 0.3).sin())
    };
    ((0..len).map(vertex), radius)
}

fn outlines(c: &mut Criterion, len: usize) {
    let (group, radius, rng) =
        (&format!("outline of {len}"), coast(len, 0.0).1, &mut Rng::with_seed(1));
    let probes: Vec<_> = (0..1000)
        .map(|_| Circle::new(inputs::direction(rng) * (radius + 6.0 * inputs::vector(rng).x), 2.0))
        .collect();
    let (concave, convex) = (
        || Polygon::new(coast(len, 2.0).0).unwrap(),
        || ConvexPolygon::hull(coast(len, 0.0).0).unwrap(),
    );
    row(c, [group, "build"], 1, || (), |()| _ = black_box(concave()));
    row(
        c,
        [group, "pose"],
        1,
        || (concave(), concave()),
        |(posed, source)| posed.set_transformed(source, Pose::new([1.0, 2.0], 3.0)),
    );
    row(c, [group, "circle intersects"], 1000, concave, |shape| {
        each(&probes, |probe| intersects(probe, shape))
    });
    row(c, [group, "circle distance"], 1000, concave, |shape| {
        each(&probes, |probe| distance(probe, shape))
    });
    row(c, [group, "circle contact"], 1000, concave, |shape| {
        each(&probes, |probe| contact(probe, shape))
    });
    // Each is sunk by a tenth of its radius, as after one frame's move.
    let resting = || {
        let shape = concave();
        let sink = |probe: &Circle| {
            let start = Circle::new(probe.center.normalize() * (radius + 9.0), 2.0);
            let motion = start.center.normalize() * -20.0;
            let hit = sweep(&start, motion, &shape).unwrap();
            start.translated(motion * hit.t - hit.normal * 0.2)
        };
        (probes.iter().map(sink).collect::<Vec<_>>(), shape)
    };
    row(c, [group, "shallow contact"], 1000, resting, |(balls, shape)| {
        each(balls, |ball| contact(ball, shape))
    });
    row(c, [group, "shallow push_out"], 1000, resting, |(balls, shape)| {
        each(balls, |ball| push_out(ball, shape, 4.0))
    });
    row(c, [group, "circle contact, convex"], 1000, convex, |shape| {
        each(&probes, |probe| contact(probe, shape))
    });
    let inwards = |probe: &Circle| Ray::between(probe.center * 1.5, Point::ZERO);
    row(c, [group, "raycast"], 1000, concave, |shape| {
        each(&probes, |probe| raycast(&inwards(probe), shape))
    });
    let two = |gap: f32| {
        move || (concave(), concave().transformed(Pose::new([2.0 * radius + gap, 0.0], 1.0)))
    };
    row(c, [group, "large-large intersects"], 1, two(5.0), |(a, b)| {
        _ = black_box(intersects(a, b))
    });
    row(c, [group, "large-large distance"], 1, two(5.0), |(a, b)| _ = black_box(distance(a, b)));
    row(c, [group, "large-large contact"], 1, two(-1.0), |(a, b)| _ = black_box(contact(a, b)));
}

fn crowds(c: &mut Criterion) {
    let mut finder = PairFinder::new();
    let sizes = [100, 1000, 10_000, 100_000, 1_000_000].map(|len| ("uniform", len));
    for (layout, len) in
        sizes.into_iter().chain(inputs::LAYOUTS[1..].iter().map(|&layout| (layout, 100_000)))
    {
        row(
            c,
            ["pairs", &format!("{layout} {len}")],
            len,
            || inputs::circles(layout, len),
            |circles| _ = black_box(finder.within(circles)),
        );
    }
    row(
        c,
        ["pairs", "mixed shapes 10000"],
        10_000,
        || inputs::mixed_shapes(10_000),
        |shapes| _ = black_box(finder.within(shapes)),
    );
    row(
        c,
        ["pairs", "diagonals 10000"],
        10_000,
        || inputs::diagonals(10_000),
        |shapes| _ = black_box(finder.within(shapes)),
    );
    let scene = || (inputs::rocks_and_bullets(50, 20_000, 1), Vec::new());
    row(c, ["50 rocks, 20000 bullets", "graze2d"], 20_000, scene, |((rocks, bullets), _)| {
        _ = black_box(finder.between(rocks, bullets))
    });
    row(c, ["50 rocks, 20000 bullets", "textbook"], 20_000, scene, |((rocks, bullets), pairs)| {
        textbook::nested_loop(
            rocks,
            bullets,
            |&rock| move |bullet: &Point| textbook::circle_point(&rock, bullet),
            pairs,
        )
    });
}

fn space(c: &mut Criterion) {
    const MOVER: u64 = 2;
    let level = |tiles: usize, movers: usize| {
        let ((tiles, side), mut space) = (inputs::tiles(tiles), Space::new());
        let movers = Movers::among_tiles(movers, side);
        let mut handles: Vec<_> = tiles.iter().map(|&tile| space.insert(tile, TILE, ())).collect();
        if !movers.circles.is_empty() {
            handles =
                movers.circles.iter().map(|&circle| space.insert(circle, MOVER, ())).collect();
        }
        (space, movers, handles)
    };
    let advance = |(space, movers, handles): &mut (Space<()>, Movers, Vec<Handle>)| {
        movers.step();
        handles
            .iter()
            .zip(&movers.circles)
            .for_each(|(&handle, &circle)| _ = space.set_shape(handle, circle));
    };
    row(c, ["space", "insert 100000"], 100_000, || (), |()| _ = black_box(level(100_000, 0)));
    row(
        c,
        ["space", "clone and remove 100000"],
        100_000,
        || level(100_000, 0),
        |(space, ..)| space.clone().clear(),
    );
    row(c, ["space", "move 10000"], 10_000, || level(100_000, 10_000), advance);
    for (tiles, movers) in [(10_000, 1000), (100_000, 1000), (100_000, 10_000)] {
        row(
            c,
            ["space", &format!("frame of {movers} movers among {tiles} tiles")],
            movers,
            || level(tiles, movers),
            |level| {
                advance(level);
                black_box(level.0.pairs(MOVER, TILE | MOVER).count());
            },
        );
    }

    let (level, rng) = (LazyCell::new(|| level(100_000, 10_000)), &mut Rng::with_seed(2));
    let headings: Vec<_> = (0..10_000).map(|_| inputs::direction(rng)).collect();
    let mut probe = |name: &str, query: &dyn Fn(&Space<()>, Point, Point)| {
        row(
            c,
            ["space", name],
            10_000,
            || &*level,
            |(space, movers, _)| {
                movers
                    .circles
                    .iter()
                    .zip(&headings)
                    .for_each(|(circle, &heading)| query(space, circle.center, heading));
            },
        );
    };
    probe("first-hit ray", &|space, at, heading| {
        _ = black_box(space.raycast(&Ray::new(at, heading), TILE).next())
    });
    probe("region", &|space, at, _| {
        _ = black_box(space.intersecting(&Aabb::from_min_size(at, [6.0, 6.0]), TILE).count())
    });
    probe("nearest", &|space, at, _| _ = black_box(space.nearest(&at, TILE).next()));
    let body = Aabb::from_center_half_size([0.0, 0.0], [0.4, 0.4]);
    probe("probe_ray", &|space, at, heading| {
        _ = black_box(space.probe_ray(&Ray::new(at, heading), TILE, |_, _| true))
    });
    let in_cell = |at: Point| at.floor() + 0.5;
    probe("move_shape", &|space, at, heading| {
        _ = black_box(
            space.move_shape(&body, in_cell(at), heading, 0.5, TILE, |_, _| Response::Slide),
        )
    });

    let grid = inputs::grid(&inputs::tiles(100_000).0);
    probe("ray at a grid", &|_, at, heading| _ = black_box(raycast(&Ray::new(at, heading), &grid)));
    let (columns, rows) = (grid.columns(), grid.rows());
    let solid: Vec<_> = (0..columns * rows)
        .map(|cell| grid.get(cell % columns, cell / columns) == Some(Tile::FULL))
        .collect();
    probe("textbook cell walk", &|_, at, heading| {
        _ = black_box(textbook::cell_walk(&solid, columns as usize, at, heading * 1e3))
    });

    let cell_body = |at: Point| body.translated(at);
    probe("box on a grid", &|_, at, _| _ = black_box(intersects(&cell_body(at), &grid)));
    probe("textbook loop over cells", &|_, at, _| {
        _ = black_box(textbook::box_on_cells(&solid, columns as usize, &cell_body(at)))
    });
    let crater = Circle::new([300.3, 300.1], 40.0);
    row(
        c,
        ["space", "fill twice"],
        1,
        || grid.clone(),
        |grid| {
            black_box([Tile::FULL, Tile::EMPTY].map(|tile| grid.fill(&crater, tile)));
        },
    );
    row(
        c,
        ["space", "textbook fill twice"],
        1,
        || solid.clone(),
        |solid| {
            black_box(
                [true, false]
                    .map(|value| textbook::fill_cells(solid, columns as usize, &crater, value)),
            );
        },
    );

    let floor = || {
        let mut space = Space::new();
        (0..1000).for_each(|x| {
            _ = space.insert(Aabb::from_min_size([x as f32, -1.0], [1.0, 1.0]), TILE, ())
        });
        space
    };
    row(c, ["space", "move_shape along tiles"], 1000, floor, |space| {
        for at in (0..1000).map(|step| [0.5 + step as f32 * 0.99, 0.4]) {
            black_box(space.move_shape(&body, at, [0.3, -0.1], 1.0, TILE, |_, _| Response::Slide));
        }
    });
}

/// Queries that start in the ground, and steps on it, with tiles of 16 and with a pixel mask.
fn terrain(c: &mut Criterion, name: &str, cell: f32) {
    let hill = |x: f32| 400.0 + 60.0 * (x / 170.0).sin() + 12.0 * (x / 47.0).sin();
    let level = LazyCell::new(|| {
        let is_solid = |column, row| row as f32 * cell < hill(column as f32 * cell);
        let (columns, rows) = ((2048.0 / cell) as u32, (512.0 / cell) as u32);
        let grid = TileGrid::from_fn(Point::ZERO, [cell; 2], columns, rows, is_solid).unwrap();
        let mut space = Space::new();
        space.insert(grid.clone(), TILE, ());
        (grid, space)
    });
    let mut ask = |query: &str, depth: f32, work: &dyn Fn(&TileGrid, &Space<()>, Point)| {
        let places = (0..20).map(|i| 500.3 + 47.1 * i as f32).map(|x| point([x, hill(x) - depth]));
        row(
            c,
            [name, query],
            20,
            || &*level,
            |(grid, space)| places.clone().for_each(|at| work(grid, space, at)),
        );
    };
    let (grenade, blast) = (Circle::new(Point::ZERO, 4.0), Circle::new(Point::ZERO, 40.0));
    ask("buried ray", 30.0, &|grid, _, at| {
        _ = black_box(raycast(&Ray::new(at, [0.3, -1.0]), grid))
    });
    ask("buried grenade", 5.0, &|_, space, at| {
        black_box(space.move_shape(&grenade, at, [3.0, -2.0], 1.0, TILE, |_, _| Response::Slide));
    });
    ask("blast contact", 0.0, &|grid, _, at| _ = black_box(contact(&blast.translated(at), grid)));
    ask("blast push_out", 0.0, &|_, space, at| {
        black_box(space.push_out(&blast.translated(at), 256.0, TILE));
    });
    ask("blast move_shape", 0.0, &|_, space, at| {
        black_box(space.move_shape(&blast, at, [3.0, -2.0], 1.0, TILE, |_, _| Response::Slide));
    });
    ask("a second of running", -20.0, &|_, space, at| {
        let mut hero = Character::new(Capsule::new([0.0, 6.0], [0.0, 18.0], 6.0), at);
        hero.step_height = 16.0;
        for _ in 0..60 {
            hero.velocity = point([120.0, hero.velocity.y - 15.0]);
            hero.step(space, 1.0 / 60.0, TILE, &[], |_, _| Surface::Solid);
        }
        black_box(hero);
    });
}

/// Characters who never meet, discs that press at a door, and a horde that presses on a point.
fn characters(c: &mut Criterion) {
    type Cast = (Space<()>, Vec<(Handle, Character)>);
    let cast = |walls: &[Aabb], body: Shape, places: &mut dyn Iterator<Item = Point>| -> Cast {
        let mut space = Space::new();
        space.insert_all(walls.iter().map(|&wall| (wall, TILE, ())));
        let enter =
            |at| (space.insert(body.translated(at), 2, ()), Character::new(body.clone(), at));
        let all = places.map(enter).collect();
        (space, all)
    };
    let step_all = |(space, all): &mut Cast, surface: Surface| {
        let all = all.iter_mut().map(|(handle, one)| (*handle, one));
        space.step_all(all, 1.0 / 60.0, 3, &[], |_, _, _, _| surface);
    };

    let apart = || {
        let (floor, body) = (
            Aabb::from_corners([-99.0, -16.0], [1e5, 0.0]),
            Aabb::from_corners([-6.0, 0.0], [6.0, 24.0]),
        );
        cast(&[floor], body.into(), &mut (0..1000).map(|i| point([50.0 * i as f32, 0.0])))
    };
    let pace =
        |one: &mut Character| one.velocity = point([-120_f32.copysign(one.velocity.x), -15.0]);
    row(c, ["characters", "1,000 apart, step"], 1000, apart, |(space, all)| {
        for (_, one) in all {
            pace(one);
            one.step(space, 1.0 / 60.0, TILE, &[], |_, _| Surface::Solid);
        }
    });
    row(c, ["characters", "1,000 apart, step_all"], 1000, apart, |cast| {
        cast.1.iter_mut().for_each(|one| pace(&mut one.1));
        step_all(cast, Surface::Solid);
    });

    for (name, surface) in
        [("300 at a door, Solid", Surface::Solid), ("300 at a door, Push", Surface::Push)]
    {
        let press = |cast: &mut Cast| {
            for (_, one) in &mut cast.1 {
                let heading =
                    if one.position.x < 0.0 { point([12.0, 0.0]) - one.position } else { Point::X };
                (one.up, one.velocity) = (Point::ZERO, 60.0 * heading.normalize());
            }
            step_all(cast, surface);
        };
        // From when the jam has formed.
        let jammed = || {
            let walls = [24.0, -999.0].map(|y| Aabb::from_min_size([0.0, y], [8.0, 975.0]));
            let place = |i: u16| {
                point([-40.0 - 18.0 * f32::from(i / 17), 18.3 * f32::from(i % 17) - 150.0])
            };
            let mut cast =
                cast(&walls, Circle::new(Point::ZERO, 6.0).into(), &mut (0..300).map(place));
            (0..200).for_each(|_| press(&mut cast));
            cast
        };
        row(c, ["characters", name], 3000, jammed, |jam| {
            let mut cast = jam.clone();
            (0..10).for_each(|_| press(&mut cast));
        });
    }

    let chase = |cast: &mut Cast| {
        for (_, one) in &mut cast.1 {
            (one.up, one.velocity) = (Point::ZERO, -60.0 * one.position.normalize_or_zero());
        }
        step_all(cast, Surface::Soft);
    };
    // From when they have closed up.
    let horde = || {
        let rng = &mut Rng::with_seed(1);
        let rank = |i: u16| point([i % 100, i / 100].map(f32::from)) * 16.0 - 800.0;
        let places = &mut (0..10_000).map(|i| rank(i) + inputs::vector(rng));
        let mut cast = cast(&[], Circle::new(Point::ZERO, 6.0).into(), places);
        (0..600).for_each(|_| chase(&mut cast));
        cast
    };
    row(c, ["characters", "10,000 on a point, Soft"], 10_000, horde, chase);
}

/// A window with about 400 open edges, lit exactly and by as many rays.
fn sight(c: &mut Criterion) {
    let window = Aabb::from_corners([0.0, 0.0], [512.0, 512.0]);
    let cave = || {
        let (mut space, mut rng) = (Space::new(), Rng::with_seed(20));
        let grid =
            TileGrid::from_fn(window.min, [16.0; 2], 32, 32, |_, _| rng.u8(..100) < 14).unwrap();
        let edges: usize = grid.outlines().iter().map(|rock| rock.edges().len()).sum();
        assert!((390..440).contains(&edges), "{edges} edges");
        let eyes = std::iter::repeat_with(|| point([rng.f32(), rng.f32()]) * 512.0);
        let eyes: Vec<_> = eyes.filter(|eye| !intersects(eye, &grid)).take(50).collect();
        space.insert(grid, TILE, ());
        (space, eyes)
    };
    row(c, ["sight", "visibility"], 50, cave, |(space, eyes)| {
        each(eyes, |&eye| space.visibility(eye, window, TILE))
    });
    let headings: Vec<_> =
        (0..400).map(|i| Point::from_angle(i as f32 / 400.0 * std::f32::consts::TAU)).collect();
    row(c, ["sight", "400 rays"], 50, cave, |(space, eyes)| {
        each(eyes, |&eye| {
            each(&headings, |&heading| space.raycast(&Ray::new(eye, heading), TILE).next())
        })
    });
}

fn main() {
    let (warm_up, measurement) = (Duration::from_millis(200), Duration::from_millis(700));
    let quick = Criterion::default()
        .sample_size(10)
        .nresamples(10_000)
        .warm_up_time(warm_up)
        .measurement_time(measurement);
    let c = &mut quick.configure_from_args();
    hot_pair(c, textbook::circle_point);
    hot_pair(c, textbook::circle_circle);
    hot_pair(c, textbook::circle_segment);
    hot_pair(c, textbook::circle_triangle);
    hot_pair(c, textbook::box_box);
    rotated_boxes(c);
    queries::<Circle, Circle>(c);
    queries::<Circle, Aabb>(c);
    queries::<Triangle, Triangle>(c);
    queries::<Capsule, Obb>(c);
    queries::<Segment, ConvexPolygon>(c);
    [1000, 10_000, 100_000].into_iter().for_each(|len| outlines(c, len));
    crowds(c);
    space(c);
    characters(c);
    sight(c);
    terrain(c, "tiles", 16.0);
    terrain(c, "pixel mask", 1.0);
    c.final_summary();
}
