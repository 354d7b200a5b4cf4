//! A level of 100,000 tiles. Every tree is built in bulk, but for ours in the rows that say otherwise.

use crate::box2d::{self, FatTree};
use crate::common::inputs::{self, Movers};
use crate::common::textbook;
use crate::table::{Table, each, heading, least, nanoseconds, pass, race, row, speedup};
use crate::{packed, parry};
use Library::*;
use graze2d::*;
use packed_spatial_index::{NeighborWorkspace, Point2D, Ray2D, SimdIndex2D};
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry2d::query::RayCast;
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

const TILES: usize = 100_000;
const PROBES: usize = 10_000;
const TILE: u64 = 1;
const MOVER: u64 = 2;

/// The columns of the table.
#[derive(Clone, Copy)]
enum Library {
    Graze2d,
    Parry2d,
    Box2d,
    StaticIndex,
    PackedIndex,
}

const LIBRARIES: [&str; 5] =
    ["graze2d", "parry2d", "Box2D", "static_aabb2d_index", "packed_spatial_index"];

/// One library's way to do a pass, which returns a sum of its answers.
type Entry<'a> = (Library, Box<dyn FnMut() -> f64 + 'a>);

fn entry<'a>(library: Library, work: impl FnMut() -> f64 + 'a) -> Entry<'a> {
    (library, Box::new(work))
}

fn print(table: &mut Table, name: &str, times: &[f64]) {
    let ratio = least(&times[1..]) / times[0];
    row([name.to_owned()]
        .into_iter()
        .chain(times.iter().copied().map(nanoseconds))
        .chain([speedup(ratio)]));
    table.headlines.push((format!("space: {name}"), ratio));
}

/// Returns each library's nanoseconds per item, by the quickest of its entries.
fn times<const N: usize>(items: usize, mut entries: [Entry<'_>; N]) -> Vec<f64> {
    let sums = entries.each_mut().map(|(_, work)| work());
    assert!(
        sums.iter().all(|sum| (sum - sums[0]).abs() <= 1e-3 * sums[0]),
        "the answers differ: {sums:?}"
    );
    let libraries = entries.each_ref().map(|entry| entry.0 as usize);
    let times = race(items, Duration::from_millis(100), &mut entries.map(|(_, work)| pass(work)));
    let mut best = vec![f64::INFINITY; LIBRARIES.len()];
    for (library, time) in libraries.into_iter().zip(times) {
        best[library] = best[library].min(time);
    }
    best
}

pub fn static_index(boxes: impl ExactSizeIterator<Item = Aabb>) -> StaticAABB2DIndex<f32> {
    let mut builder = StaticAABB2DIndexBuilder::new(boxes.len());
    boxes.for_each(|Aabb { min, max }| _ = builder.add(min.x, min.y, max.x, max.y));
    builder.build().unwrap()
}

fn parry_tree(boxes: impl Iterator<Item = Aabb>) -> Bvh {
    Bvh::from_iter(BvhBuildStrategy::Binned, boxes.map(parry::aabb).enumerate())
}

fn bounds(circle: &Circle) -> Aabb {
    Aabb { min: circle.center - circle.radius, max: circle.center + circle.radius }
}

/// The tiles in every library's structure.
struct Level {
    tiles: Vec<Aabb>,
    side: f32,
    space: Space<()>,
    parry: Bvh,
    box2d: FatTree,
    index: StaticAABB2DIndex<f32>,
    packed: SimdIndex2D,
}

impl Level {
    fn new(len: usize) -> Self {
        let ((tiles, side), mut space) = (inputs::tiles(len), Space::new());
        space.insert_all(tiles.iter().map(|&tile| (tile, TILE, ())));
        let all = || tiles.iter().copied();
        Self {
            parry: parry_tree(all()),
            box2d: FatTree::new(all()),
            index: static_index(all()),
            packed: packed::index(all()),
            tiles,
            side,
            space,
        }
    }

    /// The same, with our space filled one tile at a time.
    fn inserted(mut self) -> Self {
        self.space = Space::new();
        self.tiles.iter().for_each(|&tile| _ = self.space.insert(tile, TILE, ()));
        self
    }

    /// Returns the origin and the motion of some rays that start in no tile.
    fn open_rays(&self) -> Vec<(Point, Point)> {
        let (rng, length) = (&mut fastrand::Rng::with_seed(1), 100.0);
        let origins = Movers::among_tiles(2 * PROBES, self.side)
            .circles
            .into_iter()
            .map(|circle| circle.center);
        let open = origins.filter(|origin| self.space.intersecting(origin, TILE).next().is_none());
        open.take(PROBES).map(|origin| (origin, inputs::direction(rng) * length)).collect()
    }

    fn rays(&self) -> Vec<f64> {
        let rays = self.open_rays();
        let sum = |first: &mut dyn FnMut(Point, Point) -> Option<f32>| {
            rays.iter()
                .map(|&(origin, motion)| f64::from(first(origin, motion).unwrap_or(1.0)))
                .sum()
        };
        let parry_ray =
            |origin, motion| parry2d::query::Ray::new(parry::vector(origin), parry::vector(motion));
        let tile = |index: usize| parry::aabb(self.tiles[index]);
        times(
            PROBES,
            [
                entry(Graze2d, || {
                    sum(&mut |origin, motion| {
                        Some(
                            self.space
                                .raycast(&Ray::new(origin, motion).with_max_t(1.0), TILE)
                                .next()?
                                .1
                                .t,
                        )
                    })
                }),
                entry(Parry2d, || {
                    sum(&mut |origin, motion| {
                        let ray = parry_ray(origin, motion);
                        let (index, _) = self.parry.cast_ray(&ray, 1.0, |index, best| {
                            tile(index as usize).cast_local_ray(&ray, best, true)
                        })?;
                        Some(
                            tile(index as usize)
                                .cast_local_ray_and_get_normal(&ray, 1.0, true)?
                                .time_of_impact,
                        )
                    })
                }),
                entry(Box2d, || {
                    sum(&mut |origin, motion| {
                        let (ray, mut first) = (parry_ray(origin, motion), None);
                        self.box2d.tree.raycast(origin, motion, |index, limit| {
                            let hit = tile(index).cast_local_ray(&ray, limit, true);
                            first = hit.or(first);
                            hit
                        });
                        first
                    })
                }),
                entry(PackedIndex, || {
                    let workspace = &mut NeighborWorkspace::default();
                    sum(&mut |origin, motion| {
                        let (origin, motion) = (origin.as_dvec2(), motion.as_dvec2());
                        let ray =
                            Ray2D::new(Point2D::new(origin.x, origin.y), motion.x, motion.y, 1.0);
                        Some(self.packed.raycast_closest_with(ray, workspace)?.1 as f32)
                    })
                }),
            ],
        )
    }

    /// Prints the cost of `probe_ray`, which no peer has, beside that of the first hit of `raycast`.
    fn probes(&self) {
        let rays: Vec<_> = (self.open_rays().into_iter())
            .map(|(origin, motion)| Ray::new(origin, motion).with_max_t(1.0))
            .collect();
        let passes = &mut [
            each(&rays, |ray| self.space.probe_ray(ray, TILE, |_, _| true)),
            each(&rays, |ray| self.space.raycast(ray, TILE).next()),
        ];
        let times = race(PROBES, Duration::from_millis(50), passes);
        heading("A probe among those tiles, ns", &["Query", "graze2d", "Over our `raycast`"]);
        row(["`probe_ray`".to_owned(), nanoseconds(times[0]), speedup(times[1] / times[0])]);
    }

    /// The peers' boxes are the tiles themselves, so they need no shape test here.
    fn regions(&self) -> Vec<f64> {
        let regions: Vec<_> = Movers::among_tiles(PROBES, self.side)
            .circles
            .iter()
            .map(|at| Aabb::from_min_size(at.center, [6.0, 6.0]))
            .collect();
        let sum =
            |count: &mut dyn FnMut(&Aabb) -> usize| regions.iter().map(count).sum::<usize>() as f64;
        let mut stack = Vec::new();
        let compact = packed::index_f32(self.tiles.iter().copied());
        times(
            PROBES,
            [
                entry(Graze2d, || {
                    sum(&mut |region| {
                        self.space.intersecting(region, TILE).map(std::hint::black_box).count()
                    })
                }),
                entry(Parry2d, || {
                    sum(&mut |region| {
                        self.parry
                            .intersect_aabb(&parry::aabb(*region))
                            .map(std::hint::black_box)
                            .count()
                    })
                }),
                entry(Box2d, || {
                    sum(&mut |region| {
                        let mut count = 0;
                        self.box2d.tree.query(*region, |_| count += 1);
                        count
                    })
                }),
                entry(StaticIndex, || {
                    sum(&mut |Aabb { min, max }| {
                        let mut count = 0;
                        self.index.visit_query_with_stack(
                            min.x,
                            min.y,
                            max.x,
                            max.y,
                            &mut |_| count += 1,
                            &mut stack,
                        );
                        count
                    })
                }),
                entry(PackedIndex, || {
                    let found = &mut Vec::new();
                    sum(&mut |region| {
                        compact.search_into(packed::rect(*region), found);
                        found.len()
                    })
                }),
                entry(PackedIndex, || {
                    sum(&mut |region| {
                        let mut count = 0;
                        _ = self.packed.visit(packed::rect(*region), |_| {
                            count += 1;
                            ControlFlow::<()>::Continue(())
                        });
                        count
                    })
                }),
            ],
        )
    }

    /// Moves the movers and, if `pairs`, counts the tiles and other movers that each touches.
    fn frame(&self, len: usize, pairs: bool) -> Vec<f64> {
        let movers = || Movers::among_tiles(len, self.side);
        let [mut a, mut c, mut d, mut e] = [(); 4].map(|()| movers());
        let mut space = self.space.clone();
        let handles: Vec<_> =
            a.circles.iter().map(|&circle| space.insert(circle, MOVER, ())).collect();
        let (mut fat, mut stack) = (FatTree::new(c.circles.iter().map(bounds)), Vec::new());
        let on_tile = |circle: &Circle, tile: usize| {
            u32::from(textbook::circle_point(
                circle,
                &circle.center.max(self.tiles[tile].min).min(self.tiles[tile].max),
            ))
        };
        let on_mover = |circles: &[Circle], i: usize, j: usize| {
            u32::from(i < j && textbook::circle_circle(&circles[i], &circles[j]))
        };
        // It optimises its tree once in `period` frames.
        let parry_frames = |period: usize| {
            let (mut b, mut frame) = (movers(), 0);
            let (mut bvh, mut workspace) =
                (parry_tree(b.circles.iter().map(bounds)), BvhWorkspace::default());
            entry(Parry2d, move || {
                b.step();
                b.circles.iter().zip(0..).for_each(|(circle, i)| {
                    _ = bvh.insert_or_update_partially(parry::aabb(bounds(circle)), i, 0.0)
                });
                frame += 1;
                if frame % period == 0 {
                    bvh.optimize_incremental(&mut workspace);
                }
                bvh.refit(&mut workspace);
                let mut count = 0;
                if pairs {
                    bvh.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |i, j| {
                        count += on_mover(&b.circles, i.min(j) as usize, i.max(j) as usize)
                    });
                    count += bvh
                        .leaf_pairs(&self.parry, |a, b| a.intersects(b))
                        .map(|(i, tile)| on_tile(&b.circles[i as usize], tile as usize))
                        .sum::<u32>();
                }
                count.into()
            })
        };
        times(
            len,
            [
                entry(Graze2d, || {
                    a.step();
                    handles
                        .iter()
                        .zip(&a.circles)
                        .for_each(|(&handle, &circle)| _ = space.set_shape(handle, circle));
                    if pairs { space.pairs(MOVER, TILE | MOVER).count() as f64 } else { 0.0 }
                }),
                parry_frames(1),
                parry_frames(8),
                entry(Box2d, || {
                    c.step();
                    fat.update(c.circles.iter().map(bounds));
                    let mut count = 0;
                    for (i, circle) in c.circles.iter().enumerate().filter(|_| pairs) {
                        fat.tree.query(bounds(circle), |j| count += on_mover(&c.circles, i, j));
                        self.box2d
                            .tree
                            .query(bounds(circle), |tile| count += on_tile(circle, tile));
                    }
                    count.into()
                }),
                entry(StaticIndex, || {
                    d.step();
                    let (movers, mut count) = (static_index(d.circles.iter().map(bounds)), 0);
                    for (&i, r) in
                        movers.item_indices().iter().zip(movers.item_boxes()).filter(|_| pairs)
                    {
                        movers.visit_query_with_stack(
                            r.min_x,
                            r.min_y,
                            r.max_x,
                            r.max_y,
                            &mut |j| count += on_mover(&d.circles, i, j),
                            &mut stack,
                        );
                        self.index.visit_query_with_stack(
                            r.min_x,
                            r.min_y,
                            r.max_x,
                            r.max_y,
                            &mut |tile| count += on_tile(&d.circles[i], tile),
                            &mut stack,
                        );
                    }
                    count.into()
                }),
                entry(PackedIndex, || {
                    e.step();
                    let (movers, mut count) = (packed::index(e.circles.iter().map(bounds)), 0);
                    if pairs {
                        _ = movers.pairs_each(packed::every(|i, j| {
                            count += on_mover(&e.circles, i.min(j), i.max(j))
                        }));
                        _ = movers.join_each(
                            &self.packed,
                            packed::every(|i, tile| count += on_tile(&e.circles[i], tile)),
                        );
                    }
                    count.into()
                }),
            ],
        )
    }

    /// Inserts every tile one by one into an empty structure, then removes them in random order.
    fn edits(&self) -> [Vec<f64>; 2] {
        fn timed<S, H: Copy>(
            tiles: &[Aabb],
            new: impl Fn() -> S,
            insert: impl Fn(&mut S, Aabb, u32) -> H,
            remove: impl Fn(&mut S, H),
        ) -> [f64; 2] {
            let rounds = [(); 3].map(|()| {
                let (mut structure, start) = (new(), Instant::now());
                let mut handles: Vec<_> = tiles
                    .iter()
                    .zip(0..)
                    .map(|(&tile, index)| insert(&mut structure, tile, index))
                    .collect();
                let inserted = start.elapsed();
                fastrand::Rng::with_seed(2).shuffle(&mut handles);
                let start = Instant::now();
                handles.into_iter().for_each(|handle| remove(&mut structure, handle));
                [inserted, start.elapsed()].map(|time| time.as_nanos() as f64 / tiles.len() as f64)
            });
            [0, 1].map(|edit| least(&rounds.map(|round| round[edit])))
        }
        let insert_leaf = |tree: &mut Bvh, tile, index| {
            tree.insert(parry::aabb(tile), index);
            index
        };
        let all = [
            timed(
                &self.tiles,
                Space::new,
                |space, tile, _| space.insert(tile, TILE, ()),
                |space, handle| space.remove(handle).unwrap(),
            ),
            timed(&self.tiles, Bvh::new, insert_leaf, Bvh::remove),
            timed(&self.tiles, box2d::Tree::new, box2d::Tree::insert, box2d::Tree::remove),
            [f64::INFINITY; 2],
            [f64::INFINITY; 2],
        ];
        [0, 1].map(|edit| all.map(|times| times[edit]).into())
    }
}

/// Fills a space, moves everything for five frames and empties it. Each call counts with its least time in
/// three such rounds, which leaves out the system's own pauses.
fn longest_edits(len: usize) -> [Duration; 3] {
    let mut least = [len, 5 * len, len].map(|calls| vec![Duration::MAX; calls]);
    for _ in 0..3 {
        let mut timed = |edit: usize, call: usize, work: &mut dyn FnMut()| {
            let start = Instant::now();
            work();
            least[edit][call] = least[edit][call].min(start.elapsed());
        };
        let (mut movers, mut space) =
            (Movers::among_tiles(len, (4.0 * len as f32).sqrt()), Space::new());
        let mut handles = Vec::with_capacity(len);
        (0..len).for_each(|i| {
            timed(0, i, &mut || handles.push(space.insert(movers.circles[i], MOVER, ())))
        });
        for frame in 0..5 {
            movers.step();
            (0..len).for_each(|i| {
                timed(1, frame * len + i, &mut || {
                    _ = space.set_shape(handles[i], movers.circles[i])
                })
            });
        }
        (0..len).for_each(|i| timed(2, i, &mut || _ = space.remove(handles[i])));
    }
    least.map(|times| times.into_iter().max().unwrap_or_default())
}

pub fn run(table: &mut Table) {
    let columns = [&["Work"], &LIBRARIES[..], &["Over fastest"]].concat();
    heading("`Space` with 100,000 tiles, ns a query or a shape", &columns);
    let level = Level::new(TILES);
    print(table, "first-hit ray", &level.rays());
    print(table, "region", &level.regions());
    print(table, "frame of 10,000 movers", &level.frame(10_000, true));
    let unlisted = &mut Table::default();
    print(unlisted, "frame of 1,000 movers", &level.frame(1000, true));
    print(unlisted, "the same among 10,000 tiles", &Level::new(TILES / 10).frame(1000, true));
    print(table, "move", &level.frame(10_000, false));
    let [insert, remove] = level.edits();
    print(table, "insert", &insert);
    print(table, "remove", &remove);
    let load = |tiles: &[Aabb]| {
        let mut space = Space::new();
        space.insert_all(tiles.iter().map(|&tile| (tile, TILE, ()))).len() as f64
    };
    let all = || level.tiles.iter().copied();
    let loads = [
        entry(Graze2d, || load(&level.tiles)),
        entry(Parry2d, || parry_tree(all()).leaf_count().into()),
        entry(StaticIndex, || static_index(all()).count() as f64),
        entry(PackedIndex, || packed::index(all()).num_items() as f64),
        entry(PackedIndex, || packed::index_f32(all()).num_items() as f64),
    ];
    print(unlisted, "bulk load", &times(TILES, loads));
    let level = level.inserted();
    print(unlisted, "ray, ours filled by `insert`", &level.rays());
    print(unlisted, "region, likewise", &level.regions());
    print(unlisted, "frame of 10,000, likewise", &level.frame(10_000, true));

    level.probes();

    heading(
        "The longest edit of a `Space`, µs",
        &["Shapes", "`insert`", "`set_shape`", "`remove`"],
    );
    for len in [100_000, 1_000_000] {
        row([len.to_string()]
            .into_iter()
            .chain(longest_edits(len).map(|time| time.as_micros().to_string())));
    }
}
