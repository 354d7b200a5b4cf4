//! Law 19: crowds with a character of no width, which `f32` cannot place flush against anything.

use crate::support::generators::literals::rect;
use crate::support::generators::spaces::space_of;
use graze2d::*;

const DT: f32 = 1.0 / 60.0;
const MASK: u64 = 1;

/// A room of mere lines, and the characters in it. It is written in pixels, with y up.
struct Game {
    level: Space<Surface>,
    /// Each with its run.
    cast: Vec<(Handle, Character, f32)>,
    /// From pixels to the units of the game.
    scale: Point,
}

impl Game {
    fn new(scale: Point) -> Self {
        let mut level = Space::new();
        let walls = rect(-90.0, 0.0, 90.0, 120.0).vertices().map(|corner| corner * scale);
        level.insert(Polyline::closed(walls).unwrap(), MASK, Surface::Solid);
        Self { level, cast: Vec::new(), scale }
    }

    /// Adds a box with its feet at a place. With no width it is a segment.
    fn enter(&mut self, [width, height]: [f32; 2], at: [f32; 2], run: f32, surface: Surface) {
        let foot = point([-width / 2.0, 0.0]) * self.scale;
        let head = point([width / 2.0, height]) * self.scale;
        let body: Shape = if width == 0.0 {
            Segment::new(foot, head).into()
        } else {
            Aabb::from_corners(foot, head).into()
        };
        let mut character = Character::new(body, point(at) * self.scale);
        character.up = Point::Y * self.scale.y;
        self.cast.push((self.level.insert(Point::ZERO, MASK, surface), character, run));
    }

    /// One frame under a gravity of 900.
    fn step(&mut self, moved: &[Platform]) {
        for (_, character, run) in &mut self.cast {
            let fall = character.velocity.y / self.scale.y - 900.0 * DT;
            character.velocity = point([*run, fall]) * self.scale;
        }
        let all = self.cast.iter_mut().map(|(handle, character, _)| (*handle, character));
        self.level.step_all(all, DT, MASK, moved, |level, _, other, _| level[other]);
    }
}

/// A piston shoves a box, which shoves the stick. With no room left, its position was rounded to
/// the far side of the wall.
#[test]
fn a_stick_that_is_crushed_against_a_line_stays_on_its_side() {
    let mut game = Game::new(Point::ONE);
    let head = Capsule::new([-6.374_623, 14.176_296], [-6.619_089, -20.607_172], 20.252_018);
    let piston = game.level.insert(head, MASK, Surface::Solid);
    game.enter([0.0, 12.0], [63.060_53, 42.449_62], 68.932_96, Surface::Solid);
    game.enter([16.0, 12.0], [65.055_43, 4.457_269_7], -155.338_97, Surface::Solid);
    let pose = |frame: u8| {
        let travel = point([1.325_946_3, 0.184_873_1]) * f32::from(frame);
        Pose::new(point([9.371_151, 8.146_756]) + travel, 0.0)
    };
    for frame in 1..=50 {
        game.level.set_shape(piston, head.transformed(pose(frame)));
        game.step(&[Platform::new(piston, pose(frame - 1), pose(frame))]);
        let stick = game.cast[0].1.position;
        assert!(stick.x <= 90.0 && stick.y >= 0.0, "at {stick} in frame {frame}");
        if game.cast.iter().any(|one| one.1.is_crushed()) {
            return;
        }
    }
    panic!("the piston is within a box's width of the wall, and has crushed no one");
}

/// One box walks the stick flush up to another. Their sides then make a seam that it lies in, and
/// no push frees it.
#[test]
fn a_stick_that_walkers_have_hemmed_in_is_not_crushed() {
    let mut game = Game::new(point([0.01, -0.01]));
    game.enter([12.0, 24.0], [-14.146_936, 27.433_527], 0.0, Surface::Solid);
    game.enter([0.0, 12.0], [-30.977_612, 44.705_55], -45.212_555, Surface::Push);
    game.enter([16.0, 12.0], [-44.873_825, 40.766_373], 141.412_61, Surface::Solid);
    game.enter([0.0, 12.0], [-11.268_925, 4.248_376], 0.0, Surface::Solid);
    for frame in 1..=50 {
        game.step(&[]);
        assert!(game.cast.iter().all(|one| !one.1.is_crushed()), "frame {frame}: {:?}", game.cast);
    }
}

/// The boxes walk flush up to the stick, which is then in their seam. That is no overlap.
#[test]
fn a_stick_between_two_walkers_is_not_thrown_aside() {
    let mut level = space_of([rect(-99.0, -9.0, 99.0, 0.0)]);
    let block = Shape::from(rect(-6.0, 0.0, 6.0, 24.0));
    let stick = Segment::new([0.0, 0.0], [0.0, 12.0]).into();
    let starts = [(block.clone(), 37.0, 60.0), (block, 57.0, -60.0), (stick, 46.831_66, 0.0)];
    let mut cast = starts.map(|(body, x, run)| {
        (level.insert(Point::ZERO, 1, ()), Character::new(body, [x, 0.0]), run)
    });
    for frame in 0..20 {
        for (_, one, run) in &mut cast {
            one.velocity = point([*run, one.velocity.y - 15.0]);
        }
        let all = cast.iter_mut().map(|(handle, one, _)| (*handle, one));
        level.step_all(all, 1.0 / 60.0, 1, &[], |_, _, _, _| Surface::Solid);
        let stick = cast[2].1.position;
        assert!((stick.x - 46.831_66).abs() < 0.01, "at {stick} in frame {frame}");
    }
}

/// The box is wedged between a rock and the ball, which counts as its base. The ball's
/// walk pushes the stick, and that the box, which then got off without moving. The ball ended the
/// walk that it had tried while the box was its rider, and so not in its way.
#[test]
fn one_that_gets_off_a_walker_is_in_its_way() {
    let mut game = Game::new(Point::ONE);
    let blade = Segment::new([11.29, -13.514_799], [-9.828_083, -19.866_867]);
    let rock = [
        [-19.799_671, -13.234_993],
        [5.762_530_3, -21.533_83],
        [5.824_668, 12.709_099],
        [-14.648_037, 20.981_4],
        [-17.081_223, 20.311_275],
    ];
    let rock = ConvexPolygon::hull(rock).unwrap().rounded(0.001_270_333_9);
    let platforms = [
        (
            Shape::from(rock),
            [-5.552_142, 22.557_14],
            [-0.288_125_46, 0.288_831_62],
            0.002_529_687_7,
        ),
        (blade.into(), [-42.320_477, 27.756_823], [5.280_218, -1.572_575_9], 0.0),
    ];
    let handles = [(); 2].map(|()| game.level.insert(Point::ZERO, MASK, Surface::Solid));
    game.enter([12.0, 12.0], [-52.193_794, 29.428_73], 178.722_47, Surface::Solid);
    game.cast[0].1.shape = Circle::new([0.0, 6.0], 6.0).into();
    game.enter([12.0, 24.0], [-34.049_522, 18.167_027], 90.827_61, Surface::Push);
    game.enter([0.0, 12.0], [-40.689_09, 36.856_86], -65.287_78, Surface::Push);
    game.enter([12.0, 24.0], [-67.742_5, 16.741_375], 167.243_84, Surface::Solid);
    for frame in 1..=8_u8 {
        let mut moved = Vec::new();
        for (&handle, (shape, start, by, turn)) in handles.iter().zip(&platforms) {
            let pose = |time: f32| Pose::new(point(*start) + point(*by) * time, turn * time);
            let [from, to] = [frame - 1, frame].map(f32::from).map(pose);
            game.level.set_shape(handle, shape.transformed(to));
            moved.push(Platform::new(handle, from, to));
        }
        game.step(&moved);
        let [ball, block] = [0, 1].map(|index| game.level.shape(game.cast[index].0).unwrap());
        assert!(!penetrates(ball, block), "frame {frame}: {ball:?} in {block:?}");
    }
}
