//! The 7 nearest of 10,000 points, as each bird of a flock asks.

use crate::common::inputs;
use crate::packed;
use crate::table::{Table, each, heading, least, nanoseconds, race, row, speedup};
use graze2d::*;
use packed_spatial_index::{NeighborWorkspace, Point2D};
use std::cell::RefCell;
use std::time::Duration;

const POINTS: usize = 10_000;
const WANTED: usize = 7;

/// The side of the square that the points are in, and so the count of unit cells across it.
const SIDE: usize = 50;

/// The grid that a game would write, which suits points that are spread evenly.
struct Cells(Vec<Vec<Point>>);

impl Cells {
    fn new(points: &[Point]) -> Self {
        let mut cells = vec![Vec::new(); SIDE * SIDE];
        points.iter().for_each(|&at| cells[at.y as usize * SIDE + at.x as usize].push(at));
        Self(cells)
    }

    /// Returns the distance to the furthest of the nearest points. It searches ring after ring of
    /// cells, until the next ring can have no nearer one.
    fn furthest_neighbour(&self, at: Point) -> f32 {
        let mut nearest = [f32::INFINITY; WANTED];
        let (column, row) = (at.x as usize, at.y as usize);
        for ring in 0..SIDE {
            let around = |middle: usize| middle.saturating_sub(ring)..(middle + ring + 1).min(SIDE);
            for y in around(row) {
                for x in around(column).filter(|x| x.abs_diff(column).max(y.abs_diff(row)) == ring)
                {
                    for point in &self.0[y * SIDE + x] {
                        let mut squared = point.distance_squared(at);
                        for kept in &mut nearest {
                            (*kept, squared) =
                                if squared < *kept { (squared, *kept) } else { (*kept, squared) };
                        }
                    }
                }
            }
            if nearest[WANTED - 1] <= (ring * ring) as f32 {
                break;
            }
        }
        nearest[WANTED - 1].sqrt()
    }
}

pub fn run(_: &mut Table) {
    let rng = &mut fastrand::Rng::with_seed(1);
    let points: Vec<_> =
        (0..POINTS).map(|_| (inputs::vector(rng) * 0.4999 + 0.5) * SIDE as f32).collect();
    let mut space = Space::new();
    space.insert_all(points.iter().map(|&point| (point, 1, ())));
    let cells = Cells::new(&points);
    let index = packed::index(points.iter().map(|point| point.aabb()));
    let workspace = RefCell::new(NeighborWorkspace::default());

    let ours = |at: &Point| space.nearest(at, 1).nth(WANTED - 1).unwrap().1;
    let by_hand = |at: &Point| cells.furthest_neighbour(*at);
    let by_index = |at: &Point| {
        let (from, workspace) =
            (Point2D::new(at.x.into(), at.y.into()), &mut workspace.borrow_mut());
        points[index.neighbors_with(from, WANTED, f64::INFINITY, workspace)[WANTED - 1]]
            .distance(*at)
    };
    let agree =
        |at| [by_hand(at), by_index(at)].iter().all(|theirs| (theirs - ours(at)).abs() < 1e-4);
    assert!(points.iter().all(agree), "the answers differ");

    let passes = &mut [each(&points, ours), each(&points, by_hand), each(&points, by_index)];
    let times = race(POINTS, Duration::from_millis(50), passes);
    let columns = ["Work", "graze2d", "A grid by hand", "packed_spatial_index", "Over fastest"];
    heading("Nearest neighbours, ns", &columns);
    let cells =
        times.iter().copied().map(nanoseconds).chain([speedup(least(&times[1..]) / times[0])]);
    row([format!("{WANTED} of {POINTS} points")].into_iter().chain(cells));
}
