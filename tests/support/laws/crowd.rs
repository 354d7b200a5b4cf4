//! Laws 16 and 19: crowds of characters in random rooms, with platforms of every kind that move and
//! turn.

use crate::support::generators::cases::{ALL_KINDS, Source, signed, vector};
use crate::support::laws::excuses;
use fastrand::Rng;
use graze2d::*;

const DT: f32 = 1.0 / 60.0;
const FRAMES: usize = 50;

/// The walls are mere lines, and a line down the middle parts the room in two.
const HALF_WIDTH: f32 = 90.0;
const HEIGHT: f32 = 120.0;

/// Two plays have parted once a character is this many pixels from its place in the other.
const VISIBLE: f32 = 0.01;

/// A room as it is written: in pixels, with y up.
#[derive(Clone, Debug)]
struct Room {
    rocks: Vec<Shape>,
    /// Each about its origin, with its pose at first, and what a frame adds to that.
    platforms: Vec<(Shape, Pose, Point, f32)>,
    /// Each with its start, its run and what it is to the others.
    cast: Vec<(Shape, Point, f32, Surface)>,
    is_top_down: bool,
    step_height: f32,
    /// From pixels to the units of the game.
    scale: Point,
}

/// Where each is after each frame, in pixels, until one is crushed.
type Paths = Vec<Vec<Point>>;

impl Room {
    fn new(rng: &mut Rng, platforms: usize, characters: usize) -> Self {
        let piece = |rng: &mut Rng| {
            let kind = rng.usize(1..ALL_KINDS);
            Source::ordinary(Point::ZERO, 22.0).shape(rng, kind)
        };
        let place = |rng: &mut Rng| point([signed(rng) * (HALF_WIDTH - 20.0), rng.f32() * 50.0]);
        let rocks: Vec<_> =
            (0..rng.usize(..2)).map(|_| piece(rng).translated(place(rng))).collect();
        let platform = |rng: &mut Rng| {
            let (speed, turn) = ([0.7, 2.0, 9.0][rng.usize(..3)], [0.0, 0.04][rng.usize(..2)]);
            let deck = Aabb::from_corners([-40.0, -4.0], [40.0, 0.0]).into();
            let (shape, from) = if rng.u8(..3) == 0 {
                (deck, place(rng).with_y(0.0))
            } else {
                (piece(rng), place(rng))
            };
            (shape, Pose::new(from, 0.0), vector(rng) * speed, signed(rng) * turn)
        };
        let platforms: Vec<_> = (0..platforms).map(|_| platform(rng)).collect();
        let mut taken: Vec<Shape> =
            platforms.iter().map(|one| one.0.transformed(one.1)).chain(rocks.clone()).collect();
        taken.push(Segment::new([0.0, 0.0], [0.0, HEIGHT]).into());
        let mut cast = Vec::new();
        for _ in 0..8 * characters {
            let (body, at) = (body(rng), place(rng) + Point::Y);
            if cast.len() < characters
                && taken.iter().all(|other| distance(&body.translated(at), other) > 0.1)
            {
                taken.push(body.translated(at));
                let run = [0.0, signed(rng) * 200.0][rng.usize(..2)];
                cast.push((body, at, run, [Surface::Solid, Surface::Push][rng.usize(..2)]));
            }
        }
        let (step_height, scale) =
            ([0.0, 4.0][rng.usize(..2)], [Point::ONE, point([0.01, -0.01])][rng.usize(..2)]);
        Self { rocks, platforms, cast, is_top_down: rng.u8(..5) == 0, step_height, scale }
    }

    fn in_units(&self, shape: &Shape) -> Shape {
        let shape = shape.scaled(self.scale.x.abs());
        let shape = if self.scale.x < 0.0 { shape.mirrored_x() } else { shape };
        if self.scale.y < 0.0 { shape.mirrored_y() } else { shape }
    }

    fn pose(&self, platform: usize, frame: usize) -> Pose {
        let (_, from, by, turn) = self.platforms[platform];
        let turn = turn * (self.scale.x * self.scale.y).signum();
        Pose::new((from.translation() + by * frame as f32) * self.scale, turn * frame as f32)
    }

    /// Plays it, and checks every frame. With a `shuffle` the characters and the platforms are
    /// given in a random order. With `is_alone` the one character goes by `step`.
    fn play(&self, mut shuffle: Option<&mut Rng>, is_alone: bool) -> Paths {
        let mut level = Space::new();
        let corners = Aabb::from_corners([-HALF_WIDTH, 0.0], [HALF_WIDTH, HEIGHT]).vertices();
        let walls = [
            Polyline::closed(corners).unwrap().into(),
            Segment::new([0.0, 0.0], [0.0, HEIGHT]).into(),
        ];
        level.insert_all(
            walls.iter().chain(&self.rocks).map(|wall| (self.in_units(wall), 1, Surface::Solid)),
        );
        let decks: Vec<_> =
            self.platforms.iter().map(|platform| self.in_units(&platform.0)).collect();
        let handles: Vec<_> =
            decks.iter().map(|deck| level.insert(deck.clone(), 1, Surface::Solid)).collect();
        let enter = |(body, at, _, surface): &(Shape, Point, f32, Surface)| {
            let mut one = Character::new(self.in_units(body), *at * self.scale);
            one.up = if self.is_top_down { Point::ZERO } else { Point::Y * self.scale.y };
            one.step_height = self.step_height * self.scale.x.abs();
            (level.insert(Point::ZERO, u64::from(!is_alone), *surface), one)
        };
        let (mut cast, mut paths): (Vec<_>, Paths) =
            (self.cast.iter().map(enter).collect(), Vec::new());

        for frame in 1..=FRAMES {
            let mut moved = Vec::new();
            for (index, (&handle, deck)) in handles.iter().zip(&decks).enumerate() {
                level.set_shape(handle, deck.transformed(self.pose(index, frame)));
                moved.push(Platform::new(
                    handle,
                    self.pose(index, frame - 1),
                    self.pose(index, frame),
                ));
            }
            for ((_, one), (.., run, _)) in cast.iter_mut().zip(&self.cast) {
                let fall = if self.is_top_down {
                    -run.abs() / 3.0
                } else {
                    one.velocity.y / self.scale.y - 900.0 * DT
                };
                let jumps = one.ground().is_some() && (frame + run.abs() as usize) % 40 == 39;
                one.velocity = point([*run, if jumps { 200.0 } else { fall }]) * self.scale;
            }
            let asked: Vec<_> = cast.iter().map(|one| one.1.velocity).collect();
            let mut all: Vec<_> = cast.iter_mut().map(|(handle, one)| (*handle, one)).collect();
            if let Some(rng) = &mut shuffle {
                rng.shuffle(&mut all);
                rng.shuffle(&mut moved);
            }
            if is_alone {
                all.into_iter()
                    .for_each(|one| one.1.step(&level, DT, 1, &moved, |other, _| level[other]));
            } else {
                level.step_all(all, DT, 1, &moved, |level, own, other, _| {
                    assert_ne!(own, other, "asked about itself");
                    level[other]
                });
            }

            let is_crushed =
                |handle: Handle| cast.iter().any(|one| one.0 == handle && one.1.is_crushed());
            for (((own, one), (_, start, ..)), asked) in cast.iter().zip(&self.cast).zip(asked) {
                let (placed, at) = (one.shape.translated(one.position), one.position / self.scale);
                let case = || format!("frame {frame}: {one:?} in {self:?}");
                let is_in = |other: Handle| {
                    other != *own
                        && !is_crushed(other)
                        && penetrates(&placed, level.shape(other).unwrap())
                };
                assert!(
                    one.is_crushed() || !level.intersecting(&placed, 1).any(is_in),
                    "sank at {}",
                    case()
                );
                assert!(
                    is_alone || level.shape(*own) == Some(&placed),
                    "left behind at {}",
                    case()
                );
                let is_in_room = (0.0..=HALF_WIDTH).contains(&(at.x * start.x.signum()))
                    && (-0.01..=HEIGHT).contains(&at.y);
                assert!(is_in_room, "changed sides at {}", case());
                assert!(one.velocity.length() <= asked.length() * 1.0001, "sped up at {}", case());
                assert!(
                    !one.is_crushed() || !self.platforms.is_empty(),
                    "crushed by a walk at {}",
                    case()
                );
            }
            if cast.iter().any(|one| one.1.is_crushed()) {
                break;
            }
            paths.push(cast.iter().map(|one| one.1.position / self.scale).collect());
        }
        paths
    }

    /// Plays it in other units. A negative factor mirrors it.
    fn play_scaled(&self, factors: Point) -> Paths {
        Self { scale: self.scale * factors, ..self.clone() }.play(None, false)
    }

    /// Whether the laws let a play and its mirror visibly part in a frame. Nearly all are the same
    /// number for number, so the excuse has to be found in the frame where the two first differ at
    /// all.
    fn may_part_in_a_mirror(&self, paths: &Paths, mirrored: &Paths, frame: usize) -> bool {
        let first = first_difference(paths, mirrored, 0.0).unwrap_or(frame);
        // A body with no width that is square on to a corner, or between two others, has to pick a
        // side. It is then elsewhere at the same height, or a float step aside and on the other
        // side of a corner.
        let is_tie = paths.get(first).zip(mirrored.get(first)).is_some_and(|(own, other)| {
            self.cast.iter().zip(own.iter().zip(other)).any(|((body, ..), (own, other))| {
                let is_aside = own.x != other.x && (*own - *other).abs().min_element() <= VISIBLE;
                matches!(body, Shape::Segment(_)) && is_aside
            })
        });
        // One that lands midway between two heads has to pick which of them carries it.
        let is_on_two_heads = |places: &Vec<Point>| {
            let body = |index: usize| self.cast[index].0.translated(places[index]);
            (0..places.len()).any(|own| {
                let is_under = |&other: &usize| {
                    places[other].y + 1.0 < places[own].y
                        && distance(&body(own), &body(other)) <= VISIBLE
                };
                (0..places.len()).filter(is_under).count() > 1
            })
        };
        let is_tie = is_tie
            || [paths, mirrored].iter().any(|play| play.get(first).is_some_and(is_on_two_heads));
        // Where a float step decides between two outcomes, a slightly different unit shows it. It
        // must do so in the same frame, unless the mirror was already a float step off.
        let is_sensitive = |steps: u8| {
            let rescaled = self.play_scaled(Point::splat(1.0 + f32::EPSILON * f32::from(steps)));
            first_difference(paths, &rescaled, VISIBLE)
                .is_some_and(|own| own == frame || first < frame)
        };
        is_tie || (1..9).any(is_sensitive)
    }
}

/// With its feet at its position.
fn body(rng: &mut Rng) -> Shape {
    let block = Shape::from(Aabb::from_corners([-6.0, 0.0], [6.0, 24.0]));
    match rng.u8(..8) {
        0 | 1 => block,
        2 => Aabb::from_corners([-8.0, 0.0], [8.0, 12.0]).into(),
        3 | 4 => Capsule::new([0.0, 6.0], [0.0, 18.0], 6.0).into(),
        5 => Circle::new([0.0, 6.0], 6.0).into(),
        6 => Segment::new([0.0, 0.0], [0.0, 12.0]).into(),
        _ => Compound::new([block, Segment::new([0.0, 12.0], [14.0, 12.0]).into()]).unwrap().into(),
    }
}

/// Each ends every frame free or crushed and on its own side of the walls, in any order, in a
/// mirror, and alone as by `step`. Returns how many frames were played.
pub fn play(seed: u64) -> usize {
    let rng = &mut Rng::with_seed(seed);
    let (platforms, characters) = (rng.usize(..4), [1, 1, 3, 8][rng.usize(..4)]);
    let room = Room::new(rng, platforms, characters);
    let paths = room.play(None, false);
    assert_eq!(paths, room.play(Some(rng), characters == 1), "in another order: {room:?}");
    let mirrored = room.play_scaled(point([-1.0, 1.0]));
    let parting = first_difference(&paths, &mirrored, VISIBLE);
    assert!(
        parting.is_none_or(|frame| room.may_part_in_a_mirror(&paths, &mirrored, frame)),
        "in a mirror, from frame {parting:?}: {room:?}"
    );
    excuses::record("a room differs in a mirror, after a tie or by rounding", parting.is_some());
    paths.len()
}

/// The first frame in which a character is further than `tolerance` from its place in another play,
/// or in which only one of the two has ended.
fn first_difference(a: &Paths, b: &Paths, tolerance: f32) -> Option<usize> {
    let differs = |(a, b): (&Vec<Point>, &Vec<Point>)| {
        a.iter().zip(b).any(|(a, b)| a.distance(*b) > tolerance)
    };
    let shorter = (a.len() != b.len()).then_some(a.len().min(b.len()));
    a.iter().zip(b).position(differs).or(shorter)
}
