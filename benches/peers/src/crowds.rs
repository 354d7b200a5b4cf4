//! All the pairs in a crowd. Each peer finds the boxes that overlap, and then gets the cheapest
//! shape test at hand: the textbook's for circles, and ours otherwise. Only ours sorts its pairs.

use crate::common::inputs::{self, Movers};
use crate::common::textbook;
use crate::table::{Pass, Table, heading, least, median, nanoseconds, pass, race, row, speedup};
use crate::uniform_grid::UniformGrid;
use crate::{box2d, packed, parry};
use graze2d::*;
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use std::time::Duration;

type Pairs = Vec<(usize, usize)>;

/// Finds the pairs of one frame.
type Finder<'a, S> = Box<dyn FnMut(&[S], &mut Pairs) + 'a>;

trait Member: Geometry + Clone + Sync {
    /// The grid that a game would write for this kind, with at most this many cells for each shape.
    fn grid<'a>(cells_per_shape: f32) -> Finder<'a, Self> {
        let mut grid = UniformGrid::new(cells_per_shape);
        Box::new(move |shapes, pairs| {
            grid.fill(shapes.iter().map(Self::bounds), |&bounds| bounds);
            grid.neighbours(|(a, i), (b, j)| {
                if textbook::box_box(a, b) {
                    offer(shapes, pairs, i, j)
                }
            });
        })
    }

    #[inline(always)]
    fn bounds(&self) -> Aabb {
        self.aabb()
    }

    #[inline(always)]
    fn touches(&self, other: &Self) -> bool {
        intersects(self, other)
    }
}

impl Member for Shape {}
impl Member for Segment {}
impl Member for Circle {
    /// The cells hold the circles themselves.
    fn grid<'a>(cells_per_shape: f32) -> Finder<'a, Self> {
        let mut grid = UniformGrid::new(cells_per_shape);
        Box::new(move |shapes, pairs| {
            grid.fill(shapes.iter().copied(), Self::bounds);
            grid.neighbours(|(a, i), (b, j)| {
                if a.touches(b) {
                    pairs.push((i, j))
                }
            });
        })
    }

    #[inline(always)]
    fn bounds(&self) -> Aabb {
        Aabb { min: self.center - self.radius, max: self.center + self.radius }
    }

    #[inline(always)]
    fn touches(&self, other: &Self) -> bool {
        textbook::circle_circle(self, other)
    }
}

#[inline(always)]
fn offer<S: Member>(shapes: &[S], pairs: &mut Pairs, i: usize, j: usize) {
    if shapes[i].touches(&shapes[j]) {
        pairs.push((i, j));
    }
}

fn broccoli<'a, S: Member>() -> Finder<'a, S> {
    let mut boxes = Vec::new();
    Box::new(move |shapes, pairs| {
        boxes.clear();
        let rect = |Aabb { min, max }| broccoli::rect(min.x, max.x, min.y, max.y);
        boxes.extend(
            shapes
                .iter()
                .zip(0_u32..)
                .map(|(shape, index)| broccoli::aabb::ManySwappable((rect(shape.bounds()), index))),
        );
        broccoli::Tree::new(&mut boxes)
            .find_colliding_pairs(|a, b| offer(shapes, pairs, a.0.1 as usize, b.0.1 as usize));
    })
}

/// Updated in place and refitted, as Rapier's broad phase does, and optimised once in `period`
/// frames.
fn parry_tree<'a, S: Member>(first: &[S], period: usize) -> Finder<'a, S> {
    let leaves: Vec<_> = first.iter().map(|shape| parry::aabb(shape.bounds())).collect();
    let (mut tree, mut workspace) =
        (Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves), BvhWorkspace::default());
    let mut frame = 0;
    Box::new(move |shapes, pairs| {
        frame += 1;
        for (shape, index) in shapes.iter().zip(0..) {
            tree.insert_or_update_partially(parry::aabb(shape.bounds()), index, 0.0);
        }
        if frame % period == 0 {
            tree.optimize_incremental(&mut workspace);
        }
        tree.refit(&mut workspace);
        tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |i, j| {
            offer(shapes, pairs, i as usize, j as usize)
        });
    })
}

fn static_index<'a, S: Member>() -> Finder<'a, S> {
    let mut stack = Vec::new();
    Box::new(move |shapes, pairs| {
        let index = crate::space::static_index(shapes.iter().map(S::bounds));
        // In the index's own order, which keeps its searches in the cache.
        for (&i, rect) in index.item_indices().iter().zip(index.item_boxes()) {
            let visit = &mut |j: usize| {
                if i < j {
                    offer(shapes, pairs, i, j)
                }
            };
            index.visit_query_with_stack(
                rect.min_x, rect.min_y, rect.max_x, rect.max_y, visit, &mut stack,
            );
        }
    })
}

fn packed_index<'a, S: Member>() -> Finder<'a, S> {
    Box::new(|shapes, pairs| {
        let index = packed::index(shapes.iter().map(S::bounds));
        _ = index.pairs_each(packed::every(|i, j| offer(shapes, pairs, i, j)));
    })
}

fn box2d_tree<'a, S: Member>(first: &[S]) -> Finder<'a, S> {
    let mut tree = box2d::FatTree::new(first.iter().map(S::bounds));
    Box::new(move |shapes, pairs| {
        tree.update(shapes.iter().map(S::bounds));
        for (i, shape) in shapes.iter().enumerate() {
            tree.tree.query(shape.bounds(), |j| {
                if i < j {
                    offer(shapes, pairs, i, j)
                }
            });
        }
    })
}

/// Frames in which every shape really moves, there and back, so that a race can go on for ever.
fn frames<S: Member>(shapes: Vec<S>, axes: Point) -> Vec<Vec<S>> {
    // A small crowd needs many frames, or the branch predictor learns it.
    let count = (40_000 / shapes.len()).clamp(3, 64);
    let mut drift = Movers::new(vec![Circle::default(); shapes.len()], f32::MIN, f32::MAX, 1.0);
    let mut frame = || {
        drift.step();
        shapes
            .iter()
            .zip(&drift.circles)
            .map(|(shape, by)| shape.translated(by.center * axes))
            .collect::<Vec<_>>()
    };
    let there: Vec<_> = (0..count).map(|_| frame()).collect();
    there.iter().chain(there[1..count - 1].iter().rev()).cloned().collect()
}

fn looping<'a, S>(frames: &'a [Vec<S>], mut find: impl FnMut(&[S]) -> usize + 'a) -> Pass<'a> {
    let mut frames = frames.iter().cycle();
    pass(move || find(frames.next().unwrap()))
}

/// This CPU's best level, then those below it that players have.
fn levels() -> impl Iterator<Item = (&'static str, PairFinder)> {
    let levels = PairFinder::at_each_simd_level().into_iter().enumerate();
    levels
        .filter(|(rank, (name, _))| *rank == 0 || ["AVX2", "SSE4.2"].contains(name))
        .map(|level| level.1)
}

/// Prints a row, and returns how many times as fast as the fastest peer our best level is.
fn compare<S: Member>(name: &str, shapes: Vec<S>) -> f64 {
    let axes = if name.contains("horizontal") {
        Point::X
    } else if name.contains("vertical") {
        Point::Y
    } else {
        Point::ONE
    };
    let (len, frames) = (shapes.len(), frames(shapes, axes));
    let (first, expected) = (&frames[0], pairs_within(&frames[1]));
    let mut passes: Vec<Pass<'_>> = Vec::new();
    for (_, mut finder) in levels() {
        assert!(finder.within(&frames[1]) == expected);
        passes.push(looping(&frames, move |shapes| finder.within(shapes).len()));
    }
    let ours = passes.len();
    // Box2D refuses coordinates this large, and the Hilbert sorts of the static indices collapse.
    let ordinary = !name.contains("1e30");
    // One huge or distant shape leaves a grid with a few cells, which is the nested loop.
    let suits_a_grid = len <= 10_000 || !["1e30", "huge"].iter().any(|word| name.contains(word));
    let peers = [
        Some(broccoli()),
        Some(parry_tree(first, 1)),
        Some(parry_tree(first, 8)),
        Some(parry_tree(first, usize::MAX)),
        (ordinary || len <= 10_000).then(packed_index),
        (ordinary || len <= 10_000).then(static_index),
        (ordinary && len <= 100_000).then(|| box2d_tree(first)),
        suits_a_grid.then(|| S::grid(0.5)),
        suits_a_grid.then(|| S::grid(2.0)),
        suits_a_grid.then(|| S::grid(16.0)),
    ];
    for peer in peers {
        passes.push(peer.and_then(|mut find| {
            let mut pairs = Pairs::new();
            find(&frames[1], &mut pairs);
            let found = pairs
                .iter()
                .filter(|&&(i, j)| expected.binary_search(&(i.min(j), i.max(j))).is_ok())
                .count();
            assert!(
                expected.len() + pairs.len() - 2 * found <= 2 + expected.len() / 10_000,
                "the answers differ on {name}"
            );
            looping(&frames, move |shapes| {
                pairs.clear();
                find(shapes, &mut pairs);
                pairs.len()
            })
        }));
    }
    let mut times = race(len, Duration::from_millis(25), &mut passes);
    // parry2d and the grid each keep the best of their three settings.
    for first in [ours + 1, ours + 5] {
        let best = least(&times[first..first + 3]);
        times.splice(first..first + 3, [best]);
    }
    let over_fastest = |level: usize| least(&times[ours..]) / times[level];
    let cells = times
        .iter()
        .copied()
        .map(nanoseconds)
        .chain((0..ours).map(|level| speedup(over_fastest(level))));
    row([format!("{name}, {len}")].into_iter().chain(cells));
    over_fastest(0)
}

fn two_threads() {
    let (circles, pool) = (
        inputs::circles("uniform", 1_000_000),
        rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap(),
    );
    let (mut one, mut two) = (PairFinder::new(), PairFinder::new());
    assert!(pool.install(|| two.par_within(&circles) == one.within(&circles)));
    let times = race(
        circles.len(),
        Duration::from_millis(100),
        &mut [
            pass(|| pool.install(|| two.par_within(&circles).len())),
            pass(|| one.within(&circles).len()),
        ],
    );
    heading("With `rayon`, ns a shape", &["Crowd", "Two threads", "One thread", "Speed-up"]);
    row([
        "uniform, 1000000".to_owned(),
        nanoseconds(times[0]),
        nanoseconds(times[1]),
        speedup(times[1] / times[0]),
    ]);
}

pub fn run(table: &mut Table) {
    let ratios: Vec<_> = levels().map(|(name, _)| format!("{name} over fastest")).collect();
    let peers = [
        "broccoli",
        "parry2d",
        "packed_spatial_index",
        "static_aabb2d_index",
        "Box2D",
        "Uniform grid",
    ];
    let columns = ["Crowd"]
        .into_iter()
        .chain(levels().map(|level| level.0))
        .chain(peers)
        .chain(ratios.iter().map(String::as_str));
    heading("All pairs, ns a shape", &columns.collect::<Vec<_>>());
    let mut ratios = Vec::new();
    for layout in inputs::LAYOUTS.into_iter().chain(["mixed shapes", "long diagonals"]) {
        let sizes: &[usize] = if layout == "uniform" {
            &[100, 1000, 10_000, 100_000, 1_000_000]
        } else {
            &[100, 10_000, 100_000]
        };
        for &len in sizes {
            let ratio = match layout {
                "mixed shapes" => compare(layout, inputs::mixed_shapes(len)),
                "long diagonals" => compare(layout, inputs::diagonals(len)),
                _ => compare(layout, inputs::circles(layout, len)),
            };
            ratios.push((len, ratio));
        }
    }
    let columns = ["Shapes", "Layouts", "Median", "Worst", "Best"];
    heading("All pairs, over the fastest peer", &columns);
    for len in [100, 10_000, 100_000] {
        let ratios = ratios.iter().filter(|row| row.0 == len).map(|row| row.1);
        let middle = median(ratios.clone());
        let range = [ratios.clone().fold(f64::MAX, f64::min), ratios.clone().fold(0.0, f64::max)];
        let counts = [len, ratios.count()].map(|count| count.to_string());
        row(counts.into_iter().chain([middle, range[0], range[1]].map(speedup)));
        table.headlines.push((format!("all pairs of {len}, median over layouts"), middle));
    }
    two_threads();
}
