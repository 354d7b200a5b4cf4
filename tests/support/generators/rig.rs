//! A character in a level, for law 16. A situation is written once, in pixels with y up, and the
//! rig plays it with any body, unit, frame rate and direction of up.

use crate::support::generators::cases::signed;
use fastrand::Rng;
use graze2d::*;

/// The bit of a seed that has the terrain made as a `TileGrid`.
pub const ON_A_GRID: u64 = 1 << 63;

/// Turns a situation that is written in pixels, with y up, into one of many frames of reference.
pub struct Rig {
    pub hero: Character,
    pub level: Space<Surface>,
    pub dt: f32,
    /// While set, one-way surfaces are passed.
    pub drops: bool,
    moved: Vec<Platform>,
    pub unit: f32,
    frame: Pose,
    pub has_grid: bool,
}

impl Rig {
    /// Every body is 12 wide and at most 24 high, with its feet at its position.
    pub fn new(rng: &mut Rng, start: [f32; 2]) -> Self {
        let bevelled =
            [[-4.0, 0.0], [4.0, 0.0], [6.0, 9.0], [3.0, 24.0], [-3.0, 24.0], [-6.0, 9.0]];
        let body: Shape = match rng.u8(..4) {
            0 => Aabb::from_corners([-6.0, 0.0], [6.0, 24.0]).into(),
            1 => Capsule::new([0.0, 6.0], [0.0, 18.0], 6.0).into(),
            2 => Circle::new([0.0, 6.0], 6.0).into(),
            _ => ConvexPolygon::hull(bevelled).unwrap().into(),
        };
        let (unit, angle) = (
            [1.0, 0.01, 0.0625][rng.usize(..3)],
            [0.0, 0.0, std::f32::consts::PI, signed(rng) * 3.0][rng.usize(..4)],
        );
        Self::with(&body, unit, angle, rng.u8(30..=240), start)
    }

    /// A body in a level that is scaled by `unit` and turned by `angle`, at `rate` frames a second.
    pub fn with(body: &Shape, unit: f32, angle: f32, rate: u8, start: [f32; 2]) -> Self {
        let frame = Pose::new(Point::ZERO, angle);
        let mut hero = Character::new(
            body.scaled(unit).transformed(frame),
            frame.transform_point(point(start) * unit),
        );
        (hero.up, hero.step_height) = (frame.transform_point(Point::Y), 4.0 * unit);
        Self {
            hero,
            level: Space::new(),
            dt: 1.0 / f32::from(rate),
            drops: false,
            moved: Vec::new(),
            unit,
            frame,
            has_grid: false,
        }
    }

    /// The same, but not turned if the seed asks for a grid.
    pub fn for_terrain(seed: u64, rng: &mut Rng, start: [f32; 2]) -> Self {
        loop {
            let rig = Self { has_grid: seed & ON_A_GRID != 0, ..Self::new(rng, start) };
            if !rig.has_grid || rig.frame.angle() == 0.0 {
                return rig;
            }
        }
    }

    pub fn add(&mut self, shape: impl Into<Shape>, surface: Surface) -> Handle {
        self.level.insert(shape.into().scaled(self.unit).transformed(self.frame), 1, surface)
    }

    pub fn move_platform(&mut self, handle: Handle, local: &Shape, poses: [Pose; 2]) {
        let [from, to] =
            poses.map(|pose| self.frame * Pose::new(pose.translation() * self.unit, pose.angle()));
        self.level.set_shape(handle, local.scaled(self.unit).transformed(to));
        self.moved.push(Platform::new(handle, from, to));
    }

    pub fn in_pixels(&self, vector: Point) -> Point {
        self.frame.inverse_transform_point(vector) / self.unit
    }

    pub fn at(&self) -> Point {
        self.in_pixels(self.hero.position)
    }

    pub fn velocity(&self) -> Point {
        self.in_pixels(self.hero.velocity)
    }

    pub fn set_velocity(&mut self, velocity: [f32; 2]) {
        self.hero.velocity = self.frame.transform_point(point(velocity) * self.unit);
    }

    pub fn is_grounded(&self) -> bool {
        self.hero.ground().is_some()
    }

    /// One frame under a gravity of 900. It never sinks, and nothing adds to its velocity.
    pub fn step(&mut self, run: f32) {
        let asked = point([run, self.velocity().y - 900.0 * self.dt]);
        self.set_velocity(asked.into());
        let surface = |handle, _: &Hit| {
            if self.drops && self.level[handle] == Surface::OneWay {
                Surface::Pass
            } else {
                self.level[handle]
            }
        };
        self.hero.step(&self.level, self.dt, 1, &self.moved, surface);
        self.moved.clear();
        let placed = self.hero.shape.translated(self.hero.position);
        let is_in = |handle: Handle| {
            self.level[handle] == Surface::Solid
                && penetrates(&placed, self.level.shape(handle).unwrap())
        };
        assert!(
            self.hero.is_crushed() || !self.level.intersecting(&placed, 1).any(is_in),
            "sank at {}",
            self.at()
        );
        assert!(
            (self.velocity().abs() - asked.abs()).max_element() < 0.01,
            "{} from {asked}",
            self.velocity()
        );
    }

    /// Where it is after each frame of some seconds, and whether on the ground.
    pub fn run(&mut self, run: f32, seconds: f32) -> Vec<(Point, bool)> {
        let frames = 0..(seconds / self.dt).ceil() as usize;
        frames
            .map(|_| {
                self.step(run);
                (self.at(), self.is_grounded())
            })
            .collect()
    }
}

/// The ground under a line of heights, as one of the kinds of shape.
pub fn terrain(rig: &mut Rig, rng: &mut Rng, line: &[Point], surface: Surface) {
    if rig.has_grid {
        rig.level.insert(tiled(line, 16.0).scaled(rig.unit), 1, surface);
        return;
    }
    let base = |at: &Point| at.with_y(-900.0);
    let columns = line.windows(2).map(|ends| {
        ConvexPolygon::hull([ends[0], ends[1], base(&ends[0]), base(&ends[1])]).unwrap()
    });
    match rng.u8(..4) {
        0 => _ = rig.add(Polyline::from_slice(line).unwrap(), surface),
        1 => {
            _ = rig.add(
                Polygon::new(
                    line.iter().copied().chain([base(&line[line.len() - 1]), base(&line[0])]),
                )
                .unwrap(),
                surface,
            )
        }
        2 => _ = rig.add(Compound::new(columns).unwrap(), surface),
        _ => columns.for_each(|column| _ = rig.add(column, surface)),
    }
}

/// The ground under a line of heights whose corners are on the lines of the grid, in full cells and
/// cut ones.
fn tiled(line: &[Point], cell: f32) -> TileGrid {
    let bounds = Polyline::from_slice(line).unwrap().aabb();
    let first = (bounds.min / cell).ceil() - Point::Y * 3.0;
    let [columns, rows] =
        ((bounds.max / cell).floor() + Point::Y - first).to_array().map(|count| count as u32);
    let mut grid = TileGrid::new(first * cell, [cell; 2], columns, rows).unwrap();
    for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row))) {
        let Aabb { min, max } = grid.cell_aabb(column, row).unwrap();
        let ends = line.windows(2).find(|ends| ends[1].x > (min.x + max.x) / 2.0).unwrap();
        let (from, by) = (ends[0].as_dvec2(), ends[1].as_dvec2() - ends[0].as_dvec2());
        let [left, right] = [min.x, max.x].map(|x| {
            (from.y + by.y * (f64::from(x) - from.x) / by.x - f64::from(min.y)) / f64::from(cell)
        });
        let crossings = [0.0, 1.0].map(|y| [(y - left) / (right - left), y]);
        let sides = [[0.0, 0.0], [0.0, left.min(1.0)], [1.0, 0.0], [1.0, right.min(1.0)]];
        let is_under = |&[x, y]: &[f64; 2]| y >= 0.0 && y <= left + (right - left) * x + 1e-9;
        let corners = sides
            .into_iter()
            .filter(is_under)
            .chain(crossings.into_iter().filter(|at| (0.0..=1.0).contains(&at[0])));
        let tile = match (left.min(right) >= 1.0, left.max(right) > 0.0) {
            (true, _) => Tile::FULL,
            (_, true) => grid.add_tile(corners.map(|at| at.map(|share| share as f32))).unwrap(),
            _ => Tile::EMPTY,
        };
        grid.set(column, row, tile);
    }
    grid
}
