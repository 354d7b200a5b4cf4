//! A seeded game, apart from how it is stored. Lengths are pixels, and y is up.

use super::super::graze2d::*;
use core::fmt;
use fastrand::Rng;
use std::string::String;
use std::vec;
use std::vec::Vec;

/// The length of a frame. A power of two, so that whole speeds give exact places.
pub const DT: f32 = 1.0 / 64.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    Loose,
    Compound,
    Grid,
    /// The outlines of each kind of cell.
    Polygons,
    /// All the rock as one polygon, which is what law 14 compares a grid with.
    OnePolygon,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    Free,
    Touching,
    Sunk,
    Buried,
}

impl Start {
    pub const ALL: [Self; 4] = [Self::Free, Self::Touching, Self::Sunk, Self::Buried];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    Step,
    /// With a crate to push.
    StepAll,
    MoveShape,
    Probe,
    PushOut,
}

impl Call {
    pub const ALL: [Self; 5] =
        [Self::Step, Self::StepAll, Self::MoveShape, Self::Probe, Self::PushOut];
}

pub struct Game {
    /// A full grid with the room's lines.
    pub lines: TileGrid,
    /// Row by row. `None` is empty.
    pub cells: Vec<Option<Surface>>,
    /// One region, as each kind of shape that can be it. The first is the plainest.
    pub bodies: Vec<Shape>,
    pub start: Start,
    pub position: Point,
    pub call: Call,
    /// Where a moving platform starts, and how far it goes in a frame.
    pub lift: Option<(Point, Point)>,
    /// Where the crate starts, if there is room for one.
    pub crate_at: Option<Point>,
    pub up: Point,
    pub step_height: f32,
    pub frames: usize,
    seed: u64,
}

/// The platform and the crate, about their origins.
pub const DECK: Aabb = Aabb { min: Point::new(-15.0, -4.0), max: Point::new(15.0, 0.0) };
pub const CRATE: Aabb = Aabb { min: Point::new(-5.0, 0.0), max: Point::new(5.0, 9.0) };

impl Game {
    pub fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let (cell, side) = [(16.0, 10), (16.0, 10), (4.0, 30)][rng.usize(..3)];
        let origin = [-64.0, 0.0, 8192.0][rng.usize(..3)];
        let call = Call::ALL[seed as usize % 5];
        let mut game = Self {
            lines: TileGrid::from_fn([origin; 2], [cell; 2], side, side, |_, _| true).unwrap(),
            cells: room(rng, side as usize),
            bodies: bodies(rng),
            start: Start::ALL[rng.usize(..4)],
            position: Point::ZERO,
            call,
            lift: None,
            crate_at: None,
            up: if rng.u8(..6) == 0 { Point::ZERO } else { Point::Y },
            step_height: [0.0, 4.5][rng.usize(..2)],
            frames: if matches!(call, Call::Probe | Call::PushOut) { 1 } else { 40 },
            seed,
        };
        game.place(rng);
        game
    }

    /// Chooses where the body, the platform and the crate start.
    fn place(&mut self, rng: &mut Rng) {
        let (rock, room, body) = (self.rock(), self.lines.aabb(), &self.bodies[0]);
        // Off the lines of the grid by an odd amount, so that a corner is seldom met exactly.
        let anywhere = |rng: &mut Rng| {
            let inside = room.min + 24.0 + Point::new(rng.f32(), rng.f32()) * (room.size() - 48.0);
            inside.round() + point([rng.u8(1..32), rng.u8(1..32)].map(f32::from)) / 32.0
        };
        let free = |rng: &mut Rng, shape: &Shape, others: &[Shape]| {
            let is_free = |&at: &Point| {
                let placed = shape.translated(at);
                distance(&placed, &rock) > 0.5
                    && others.iter().all(|other| distance(&placed, other) > 0.5)
            };
            (0..50).map(|_| anywhere(rng)).find(is_free)
        };
        let in_the_open = free(rng, body, &[]).unwrap_or_else(|| anywhere(rng));
        let way = [Point::NEG_Y, Point::NEG_Y, Point::X, Point::NEG_X, Point::Y][rng.usize(..5)];
        let mut level = Space::new();
        level.insert(rock.clone(), 1, ());
        let against_rock =
            level.move_shape(body, in_the_open, way * 999.0, 1.0, 1, |_, _| Response::Stick);
        self.position = match self.start {
            Start::Free => in_the_open,
            Start::Touching => against_rock.position,
            Start::Sunk => against_rock.position + way * [0.25, 1.0, 2.5][rng.usize(..3)],
            Start::Buried => against_rock.position + way * (6.25 + f32::from(rng.u8(..24))),
        };

        let mut taken = vec![body.translated(self.position)];
        if rng.bool() {
            let is_underfoot = self.start == Start::Free && rng.bool();
            let underfoot = self.position + Point::Y * body.aabb().min.y;
            let at = if is_underfoot { Some(underfoot) } else { free(rng, &DECK.into(), &taken) };
            let speed = point([rng.i8(-40..=40), rng.i8(-40..=40)].map(f32::from)) / 32.0;
            self.lift = at.map(|at| (at, speed + 1.0 / 128.0));
            taken.extend(at.map(|at| Shape::from(DECK.translated(at))));
        }
        // A crate on a body with no height would stand on the floor as well, and either might carry
        // it.
        let has_crate = self.call == Call::StepAll && body.area() > 0.0;
        self.crate_at = free(rng, &CRATE.into(), &taken).filter(|_| has_crate);
    }

    /// The cells that block from every side. With no up, a character takes the shelves for such.
    pub fn rock(&self) -> TileGrid {
        self.grid_of(&[Surface::Solid, Surface::OneWay][..1 + usize::from(self.is_top_down())])
    }

    /// Whether the body is a character with no up.
    pub fn is_top_down(&self) -> bool {
        self.up == Point::ZERO && matches!(self.call, Call::Step | Call::StepAll)
    }

    /// A grid of the cells that are of some kinds.
    pub fn grid_of(&self, kinds: &[Surface]) -> TileGrid {
        let (lines, side) = (&self.lines, self.lines.columns());
        let is_there = |column, row| {
            self.cells[(row * side + column) as usize].is_some_and(|kind| kinds.contains(&kind))
        };
        TileGrid::from_fn(lines.origin(), lines.cell_size(), side, side, is_there).unwrap()
    }

    /// Law 7's e for anything in the room.
    pub fn tolerance(&self) -> f32 {
        let room = self.lines.aabb();
        8.0 * f32::EPSILON * (room.min.abs().max(room.max.abs()).max_element() + 32.0)
    }

    /// What the player makes of a velocity in a frame: it runs this way and that, falls, and
    /// sometimes jumps.
    pub fn steer(&self, velocity: Point, frame: usize) -> Point {
        let rng = &mut Rng::with_seed(self.seed.wrapping_mul(64).wrapping_add(frame as u64 / 10));
        let mut odd_speed = || f32::from(rng.i8(-12..=12)) * 16.0 + 7.3;
        let (run, other) = (odd_speed(), odd_speed());
        match frame {
            _ if self.call == Call::Probe => point([run, other]) * 16.0,
            _ if self.up == Point::ZERO => point([run, other]),
            15 | 32 => point([run, 301.7]),
            _ => point([run, velocity.y - 29.1]),
        }
    }

    pub fn lift_pose(&self, frame: usize) -> Option<Pose> {
        self.lift.map(|(at, speed)| Pose::new(at + speed * frame as f32, 0.0))
    }
}

/// A walled room with blocks of rock, pools, ladders and shelves, any of which may be in another.
fn room(rng: &mut Rng, side: usize) -> Vec<Option<Surface>> {
    let mut cells = vec![None; side * side];
    let mut paint = |rng: &mut Rng, kind, [width, height]: [usize; 2]| {
        let (left, bottom) = (rng.usize(..side), rng.usize(..side));
        for row in bottom..side.min(bottom + height) {
            cells[row * side..][left..side.min(left + width)].fill(Some(kind));
        }
    };
    let size = |rng: &mut Rng, most: usize| rng.usize(1..=most * side / 10);
    for kind in [
        Surface::Pass,
        Surface::Pass,
        Surface::Solid,
        Surface::Solid,
        Surface::Solid,
        Surface::Pass,
    ] {
        let most = if kind == Surface::Pass { 9 } else { 3 };
        let size = [size(rng, most), size(rng, most)];
        paint(rng, kind, size);
    }
    for _ in 0..4 {
        let width = size(rng, 5);
        paint(rng, Surface::OneWay, [width, 1]);
    }
    for (number, column, row) in
        (0..side * side).map(|number| (number, number % side, number / side))
    {
        if column.min(row) < side / 10 || column.max(row) >= side - side / 10 {
            cells[number] = Some(Surface::Solid);
        // The outline of a stack of shelves has only the top one, so it would be another game.
        } else if [cells[number], cells[number - side]] == [Some(Surface::OneWay); 2] {
            cells[number] = None;
        }
    }
    // A shelf with rock on it has no top to stand on.
    for number in 0..side * (side - 1) {
        if [cells[number], cells[number + side]] == [Some(Surface::OneWay), Some(Surface::Solid)] {
            cells[number] = Some(Surface::Pass);
        }
    }
    cells
}

/// One region, with its feet at the origin, as each kind of shape that can be it.
fn bodies(rng: &mut Rng) -> Vec<Shape> {
    let hull = |points: &[Point]| Shape::from(ConvexPolygon::from_slice(points).unwrap());
    // The repeated vertex keeps it from being seen to be convex.
    let outline =
        |ring: &[Point]| Shape::from(Polygon::new(ring.iter().chain(&ring[..1]).copied()).unwrap());
    let fan = |ring: &[Point]| {
        let triangles = ring[1..].windows(2).map(|edge| Triangle::new(ring[0], edge[0], edge[1]));
        Shape::from(Compound::new(triangles).unwrap())
    };
    let convex = |plain: Shape, ring: &[Point]| {
        vec![plain, hull(ring), Polygon::from_slice(ring).unwrap().into(), outline(ring), fan(ring)]
    };
    let alone = |plain: Shape| vec![plain.clone(), Compound::new([plain]).unwrap().into()];
    match rng.u8(..13) {
        0 => alone(Point::ZERO.into()),
        1 => alone(Circle::new([0.0, 5.0], 5.0).into()),
        2 => {
            let [low, middle, high] = [6.0, 11.0, 18.0].map(|height| point([0.0, height]));
            let halves = [Capsule::new(low, middle, 6.0), Capsule::new(middle, high, 6.0)];
            let rounded = ConvexPolygon::hull([low, high]).unwrap().rounded(6.0);
            vec![
                Capsule::new(low, high, 6.0).into(),
                rounded.into(),
                Compound::new(halves).unwrap().into(),
            ]
        }
        3 => {
            let ends = [Point::ZERO, point([3.0, 13.0])];
            vec![
                Segment::new(ends[0], ends[1]).into(),
                Polyline::new(ends).unwrap().into(),
                hull(&ends),
            ]
        }
        4 => {
            let triangle = Triangle::new([-7.0, 0.0], [6.0, 0.0], [1.0, 15.0]);
            convex(triangle.into(), &triangle.vertices())
        }
        5 => {
            let tilted = Obb::new([0.0, 9.0], [5.0, 8.0], 0.25);
            convex(tilted.into(), &tilted.vertices())
        }
        6 => {
            let ring =
                [[-4.0, 0.0], [4.0, 0.0], [6.5, 9.0], [3.0, 22.0], [-3.0, 22.0], [-6.5, 9.0]]
                    .map(point);
            convex(hull(&ring), &ring)
        }
        7 => {
            let corner = [[-6.0, 0.0], [5.0, 0.0], [5.0, 14.0]].map(point);
            let sides = [Segment::new(corner[0], corner[1]), Segment::new(corner[1], corner[2])];
            vec![Compound::new(sides).unwrap().into(), Polyline::new(corner).unwrap().into()]
        }
        8 | 9 => {
            let mut all = vec![Aabb::from_corners([-7.0, 0.0], [7.0, 21.0]).into()];
            all.extend(pixels(&["####", "####", "####", "####", "####", "####"]));
            all
        }
        10 => pixels(&["####", "#   ", "#   ", "##  "]),
        11 => pixels(&["####", "####", "#  #", "#  #"]),
        _ => pixels(&[" ## ", "####", "####", "####", " ## "]),
    }
}

/// A sprite of pixels that are 3.5 wide, from its top row down: as its rows, its pixels, its mask
/// and its outline.
fn pixels(rows: &[&str]) -> Vec<Shape> {
    let height = rows.len() as u32;
    let is_solid = |x: u32, y: u32| rows[(height - 1 - y) as usize].as_bytes()[x as usize] == b'#';
    let mask = TileGrid::from_fn([-7.0, 0.0], [3.5; 2], 4, height, is_solid).unwrap();
    let cells = || mask.intersecting(&mask).map(|(x, y, _)| mask.cell_aabb(x, y).unwrap());
    let mut runs: Vec<Aabb> = Vec::new();
    for cell in cells() {
        match runs.last_mut() {
            Some(run) if point([run.max.x, run.min.y]) == cell.min => run.max = cell.max,
            _ => runs.push(cell),
        }
    }
    let compounds = [Compound::new(runs), Compound::new(cells())].map(|all| all.unwrap().into());
    compounds.into_iter().chain([mask.outlines().remove(0).into(), mask.clone().into()]).collect()
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { start, call, lift, up, step_height, .. } = self;
        let (origin, cell) = (self.lines.origin(), self.lines.cell_size().x);
        writeln!(
            f,
            "{start:?}, {call:?}, lift {lift:?}, up {up}, step {step_height}, cells of {cell} from {origin}"
        )?;
        let letter = |cell: &Option<Surface>| match cell {
            None => ' ',
            Some(Surface::Solid) => '#',
            Some(Surface::OneWay) => '-',
            Some(_) => '~',
        };
        let mut rows = self.cells.chunks(self.lines.columns() as usize).rev();
        rows.try_for_each(|row| writeln!(f, "{}", row.iter().map(letter).collect::<String>()))
    }
}
