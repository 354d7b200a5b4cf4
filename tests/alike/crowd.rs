//! The games with a crowd. Their other builds are the other orders in which it can be given.
//!
//! A seed picks round or square bodies, gravity or none, what they are to each other, whether some
//! start on top of others, and a platform. Places and speeds are mostly whole, so ties are common.

use super::super::graze2d::*;
use fastrand::Rng;
use std::format;
use std::vec::Vec;

const FRAMES: usize = 40;

/// The room is a square of this side, with thick walls.
const SIDE: f32 = 160.0;

/// What a shape of the space is. A character has what the others call it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Tag {
    Level,
    Platform,
    Character(Surface),
}

#[derive(Clone, Debug)]
struct Game {
    space: Space<Tag>,
    /// Each with its run.
    cast: Vec<(Handle, Character, Point)>,
    /// Its handle, its shape at the start, and its move in each frame.
    platform: Option<(Handle, Shape, Point)>,
}

/// What was seen in some games.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub frames: usize,
    /// The frames in which a platform reached a group that was free to move with it.
    pub free_groups: usize,
}

impl Game {
    fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let mut space = Space::new();
        let has_gravity = seed & 1 == 1;
        let may_overlap = seed & 2 == 2;
        let fraction = [0.0, 0.0, 1.0][rng.usize(..3)];
        let mut number = |low: i32, high: i32| rng.i32(low..=high) as f32 + fraction * rng.f32();

        for corner in [[-SIDE, 0.0], [SIDE, 0.0], [0.0, -SIDE], [0.0, SIDE]] {
            space.insert(Aabb::from_min_size(corner, [SIDE; 2]), 1, Tag::Level);
        }
        let kerb = Aabb::from_min_size([8.0 * number(14, 18), 0.0], [40.0, number(1, 8)]);
        let ramp =
            Triangle::new([SIDE, SIDE], [8.0 * number(8, 18), SIDE], [SIDE, 8.0 * number(8, 18)]);
        space.insert_all([Shape::from(kerb), ramp.into()].map(|rock| (rock, 1, Tag::Level)));

        let blade = [[0.0, 0.0], [30.0, 0.0], [6.0, 45.0], [30.0, 90.0], [0.0, 90.0]];
        let (shape, by): (Shape, _) = match seed / 4 % 6 {
            0 => (Aabb::from_corners([0.0, 0.0], [6.0, 120.0]).into(), [number(1, 5), 0.0]),
            1 => {
                (Aabb::from_corners([0.0, 0.0], [100.0, 4.0]).into(), [number(0, 1), number(1, 3)])
            }
            2 => (Polygon::new(blade).unwrap().into(), [number(1, 3), 0.0]),
            _ => (Circle::new([0.0, 30.0], 24.0).into(), [number(1, 4), number(-1, 1)]),
        };
        let platform = (seed / 4 % 6 < 4)
            .then(|| (space.insert(shape.clone(), 1, Tag::Platform), shape, point(by)));

        let bodies = [
            Shape::from(Aabb::from_corners([-6.0, 0.0], [6.0, 12.0])),
            Circle::new([0.0, 6.0], 6.0).into(),
            Aabb::from_corners([-4.0, 0.0], [4.0, 24.0]).into(),
            Capsule::new([0.0, 6.0], [0.0, 18.0], 6.0).into(),
        ];
        let surfaces = [Surface::Solid, Surface::Push, Surface::Soft];
        let [body_choice, surface_choice] = [rng.usize(..3), rng.usize(..4)];
        let mut cast: Vec<(Handle, Character, Point)> = Vec::new();
        for _ in 0..rng.usize(4..40) {
            let body = &bodies[if body_choice < 2 { body_choice } else { rng.usize(..4) }];
            let spot = point([rng.u8(2..14), rng.u8(..8)].map(f32::from)) * 6.0 + point([0.0, 4.0]);
            let at = spot + point([rng.f32(), rng.f32()]) * fraction;
            let placed = body.translated(at);
            let is_in = |other: Handle| {
                let is_allowed = may_overlap && matches!(space[other], Tag::Character(_));
                !is_allowed && penetrates(&placed, space.shape(other).unwrap())
            };
            if space.intersecting(&placed, 1).any(is_in) {
                continue;
            }
            let mut one = Character::new(body.clone(), at);
            one.up = if has_gravity { Point::Y } else { Point::ZERO };
            one.step_height = 2.0;
            let run = point([rng.i8(-2..=2), rng.i8(-2..=2)].map(f32::from))
                * f32::from(rng.u8(..3) == 0);
            let surface =
                surfaces[if surface_choice < 3 { surface_choice } else { rng.usize(..3) }];
            cast.push((space.insert(placed, 1, Tag::Character(surface)), one, run));
        }
        Self { space, cast, platform }
    }

    fn shape(&self, handle: Handle) -> &Shape {
        self.space.shape(handle).unwrap()
    }

    /// Plays one frame, which takes a time of 1, with the cast given in the order that `rng` picks.
    fn step(&mut self, frame: usize, rng: Option<&mut Rng>) {
        let mut moved = Vec::new();
        if let Some((handle, shape, by)) = &self.platform {
            let [from, to] = [frame, frame + 1].map(|frame| Pose::new(*by * frame as f32, 0.0));
            self.space.set_shape(*handle, shape.transformed(to));
            moved.push(Platform::new(*handle, from, to));
        }
        for (_, one, run) in &mut self.cast {
            one.velocity =
                if one.up == Point::ZERO { *run } else { run.with_y(one.velocity.y - 0.25) };
        }
        let mut all: Vec<_> = self.cast.iter_mut().map(|(handle, one, _)| (*handle, one)).collect();
        if let Some(rng) = rng {
            rng.shuffle(&mut all);
        }
        self.space.step_all(all, 1.0, 1, &moved, |space, _, other, _| match space[other] {
            Tag::Character(surface) => surface,
            _ => Surface::Solid,
        });
    }

    /// Whether the platform is about to reach some characters, all of whom have room to move as it
    /// does. It reaches those that are within its move of it, or of one that it reaches.
    fn has_free_group(&self) -> bool {
        let Some((platform, _, by)) = self.platform else { return false };
        let mut reached = Vec::from([platform]);
        let mut next = 0;
        while let Some(&handle) = reached.get(next) {
            next += 1;
            for &(other, ..) in &self.cast {
                if !reached.contains(&other)
                    && distance(self.shape(handle), self.shape(other)) <= by.length() + 0.01
                {
                    reached.push(other);
                }
            }
        }
        // The way is a little longer than the move, to leave room for rounding.
        let has_room = |&handle: &Handle| {
            let way = swept(self.shape(handle), by * 1.001);
            let is_in = |rock| self.space[rock] == Tag::Level && penetrates(&way, self.shape(rock));
            !self.space.intersecting(&way, 1).any(is_in)
        };
        reached.len() > 1 && reached[1..].iter().all(has_room)
    }
}

/// All that a body covers on a straight move.
fn swept(body: &Shape, by: Point) -> ConvexPolygon {
    let (core, radius) = match body {
        Shape::Aabb(aabb) => (aabb.vertices().to_vec(), 0.0),
        Shape::Circle(circle) => (Vec::from([circle.center]), circle.radius),
        Shape::Capsule(capsule) => (Vec::from([capsule.a, capsule.b]), capsule.radius),
        _ => unreachable!("the games have no other bodies"),
    };
    let ends = core.iter().flat_map(|&vertex| [vertex, vertex + by]);
    ConvexPolygon::hull(ends).unwrap().rounded(radius)
}

/// Plays the game of a seed until someone is crushed, and checks every frame.
pub fn play(seed: u64) -> Tally {
    let mut game = Game::new(seed);
    let (mut shuffled, rng) = (game.clone(), &mut Rng::with_seed(seed));
    let mut tally = Tally::default();
    for frame in 0..FRAMES {
        let before = game.clone();
        game.step(frame, None);
        shuffled.step(frame, Some(rng));
        let case = |one: &Character| format!("seed {seed}, frame {frame}: {one:?}");
        assert!(game.cast == shuffled.cast, "seed {seed}, frame {frame}: the order mattered");

        let is_group_free = before.has_free_group();
        tally.frames += 1;
        tally.free_groups += usize::from(is_group_free);
        if let Some((_, one, _)) = game.cast.iter().find(|(_, one, _)| one.is_crushed()) {
            assert!(game.platform.is_some() && !is_group_free, "crushed with room, {}", case(one));
            break;
        }
        for (own, one, _) in &game.cast {
            let body = game.shape(*own);
            assert_eq!(*body, one.shape.translated(one.position));
            let others = game.space.intersecting(body, 1).filter(|other| other != own);
            for other in others.filter(|&other| penetrates(body, game.shape(other))) {
                assert!(
                    matches!(game.space[other], Tag::Character(_)),
                    "in the level, {}",
                    case(one)
                );
                let is_soft = [*own, other]
                    .map(|one| game.space[one])
                    .contains(&Tag::Character(Surface::Soft));
                let was_in = penetrates(before.shape(*own), before.shape(other));
                assert!(is_soft || was_in, "in {:?}, {}", game.shape(other), case(one));
            }
        }
    }
    tally
}
