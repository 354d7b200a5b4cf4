//! One way to store a game, and the playing of it.

use super::super::graze2d::*;
use super::game::{CRATE, Call, DECK, DT, Game, Storage};
use core::fmt;
use std::string::String;
use std::vec;
use std::vec::Vec;

#[derive(Clone, Copy, Debug)]
pub struct Build {
    pub storage: Storage,
    /// Which of the game's bodies.
    pub body: usize,
    pub has_passable: bool,
}

/// What a shape of the level stands for.
#[derive(Clone)]
enum Tag {
    /// A loose tile, by its number.
    Cell(usize),
    /// The number of the cell that each child is.
    Children(Vec<usize>),
    Grid,
    Whole(Surface),
}

/// How a frame ended.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// Where each mover is. For a probe it is where that would stop, and for a push its length.
    places: Vec<Point>,
    /// Their velocities, or a probe's normal, in pixels a frame.
    directions: Vec<Point>,
    /// Whether each is on the ground, or whether a probe hit.
    is_held: Vec<bool>,
    is_stuck: Vec<bool>,
    /// The cells that the body was said to have met.
    met: Vec<usize>,
    pub asks: usize,
}

impl Outcome {
    pub fn is_stuck(&self) -> bool {
        self.is_stuck.contains(&true)
    }

    pub fn is_as(&self, other: &Self, game: &Game) -> bool {
        let are_near = |a: &[Point], b: &[Point], most: f32| {
            a.iter().zip(b).all(|(a, b)| a.distance(*b) <= most)
        };
        (&self.is_held, &self.is_stuck) == (&other.is_held, &other.is_stuck)
            && are_near(&self.places, &other.places, 16.0 * game.tolerance())
            && are_near(&self.directions, &other.directions, 0.02 + 16.0 * game.tolerance())
    }
}

#[derive(Clone)]
pub struct Played<'a> {
    pub game: &'a Game,
    pub build: Build,
    level: Space<Tag>,
    /// The platform, about its origin.
    lift: Option<(Handle, Shape)>,
    /// The body, and then any crate. They are in the space only for `step_all`.
    cast: Vec<(Handle, Character)>,
    pub last: Outcome,
}

impl<'a> Played<'a> {
    pub fn new(game: &'a Game, build: Build) -> Self {
        let kinds = match game.call {
            // It has no closure, so only what is solid can be there.
            Call::PushOut => &[Surface::Solid][..],
            _ if build.has_passable => &[Surface::Solid, Surface::OneWay, Surface::Pass],
            _ => &[Surface::Solid, Surface::OneWay],
        };
        let mut level = Space::new();
        level.insert_all(
            room(game, build.storage, kinds).into_iter().map(|(shape, tag)| (shape, 1, tag)),
        );
        let lift = game.lift_pose(0).map(|pose| {
            let deck = deck(build.storage);
            (level.insert(deck.translated(pose.translation()), 1, Tag::Whole(Surface::Solid)), deck)
        });
        let layers = u64::from(game.call == Call::StepAll);
        let mut enter = |(shape, at): (Shape, Point)| {
            let mut one = Character::new(shape, at);
            (one.up, one.step_height) = (game.up, game.step_height);
            (level.insert(one.shape.translated(at), layers, Tag::Whole(Surface::Push)), one)
        };
        let mut cast = vec![enter((game.bodies[build.body].clone(), game.position))];
        cast.extend(game.crate_at.map(|at| enter((CRATE.into(), at))));
        Self { game, build, level, lift, cast, last: Outcome::default() }
    }

    pub fn cast(&self) -> Vec<(Point, Point)> {
        self.cast.iter().map(|(_, one)| (one.position, one.velocity)).collect()
    }

    fn placed(&self) -> Shape {
        self.cast[0].1.shape.translated(self.cast[0].1.position)
    }

    /// Whether the body is in no solid cell.
    pub fn is_free(&self) -> bool {
        !penetrates(&self.placed(), &self.game.rock())
    }

    /// Whether the minimum translation is more than three times the body's overlap with any one
    /// tile. Law 14 then leaves it to how the faces of the tiles are measured whether it is stuck.
    pub fn may_be_stuck(&self, frame: usize) -> bool {
        let (solids, placed) = (self.solids_at(frame), self.placed());
        let depths =
            solids.iter().filter_map(|solid| contact(&placed, solid)).map(|found| found.depth);
        let limit = 3.0 * depths.fold(0.0, f32::max);
        push_out(&placed, &Compound::new(solids).unwrap(), limit).is_none()
    }

    /// The solid tiles about the body, and the platform where a frame takes it.
    fn solids_at(&self, frame: usize) -> Vec<Shape> {
        let (rock, near) = (self.game.rock(), self.placed().aabb().inflated(48.0));
        let tiles =
            rock.intersecting(&near).map(|(column, row, _)| rock.cell_aabb(column, row).unwrap());
        let deck = self.game.lift_pose(frame + 1).map(|pose| DECK.translated(pose.translation()));
        tiles.chain(deck).map(Shape::from).collect()
    }

    pub fn nudge(&mut self, by: Point) {
        self.cast[0].1.position += by;
    }

    /// Takes on the velocities and places of another build, so that rounding does not add up over
    /// the frames. A stack keeps its own places, since a character that the game moves forgets whom
    /// it stood on.
    pub fn follow(&mut self, leader: &Self) {
        let is_member = |handle: Handle| self.cast.iter().any(|member| member.0 == handle);
        let mut grounds = self.cast.iter().filter_map(|(_, one)| one.ground());
        let is_stack = grounds.any(|(handle, _)| is_member(handle));
        for ((_, one), (_, other)) in self.cast.iter_mut().zip(&leader.cast) {
            one.velocity = other.velocity;
            if !is_stack {
                one.position = other.position;
            }
        }
    }

    pub fn play(&mut self, frame: usize) -> Outcome {
        let is_free = self.solids_at(frame).iter().all(|solid| !penetrates(&self.placed(), solid));
        let Self { game, level, lift, cast, .. } = self;
        let mut moved = Vec::new();
        if let Some(((handle, deck), to)) = lift.as_ref().zip(game.lift_pose(frame + 1)) {
            level.set_shape(*handle, deck.translated(to.translation()));
            moved.extend(game.lift_pose(frame).map(|from| Platform::new(*handle, from, to)));
        }
        cast[0].1.velocity = game.steer(cast[0].1.velocity, frame);
        cast[1..].iter_mut().for_each(|(_, one)| one.velocity -= game.up * 29.1);

        let (mut asks, mut met) = (0, Vec::new());
        let mut surface = |level: &Space<Tag>, handle: Handle, hit: &Hit| {
            asks += 1;
            match &level[handle] {
                Tag::Whole(surface) => *surface,
                tag => game.cells[cell_of(tag, hit).unwrap()].unwrap(),
            }
        };
        // What is asked about during a depenetration has no depth either, and no one true normal.
        let blocks = |surface: Surface, hit: &Hit| match surface {
            Surface::OneWay => is_free && hit.normal.y > 0.7 && hit.depth == 0.0,
            _ => surface != Surface::Pass,
        };
        let (own, hero) = &mut cast[0];
        let (own, placed) = (*own, hero.shape.translated(hero.position));
        let mut outcome = Outcome::default();
        match game.call {
            Call::Step => hero.step_with(
                level,
                DT,
                1,
                &moved,
                |handle, hit| surface(level, handle, hit),
                |handle, hit| met.extend(cell_of(&level[handle], hit)),
            ),
            Call::StepAll => level.step_all_with(
                cast.iter_mut().map(|(handle, one)| (*handle, one)),
                DT,
                1,
                &moved,
                |level, _, handle, hit| surface(level, handle, hit),
                |level, one, handle, hit| {
                    met.extend(cell_of(&level[handle], hit).filter(|_| one == own))
                },
            ),
            Call::MoveShape => {
                let end = level.move_shape(
                    &hero.shape,
                    hero.position,
                    hero.velocity,
                    DT,
                    1,
                    |handle, hit| {
                        met.extend(cell_of(&level[handle], hit));
                        if blocks(surface(level, handle, hit), hit) {
                            Response::Slide
                        } else {
                            Response::PassPart
                        }
                    },
                );
                (hero.position, hero.velocity) = (end.position, end.velocity);
                outcome.is_stuck.push(end.stuck);
            }
            Call::Probe => {
                let motion = hero.velocity * DT;
                let found = level.probe(&placed, motion, 1, |handle, hit| {
                    blocks(surface(level, handle, hit), hit)
                });
                outcome.places.push(motion * found.map_or(1.0, |(_, hit)| hit.t));
                // Which of the overlaps at the start comes first depends on how the level is split.
                outcome
                    .directions
                    .extend(found.filter(|(_, hit)| hit.depth == 0.0).map(|(_, hit)| hit.normal));
                outcome.is_held = vec![found.is_some(), outcome.directions.is_empty()];
            }
            Call::PushOut => {
                let push = level.push_out(&placed, f32::INFINITY, 1).unwrap();
                outcome.places.push(Point::X * push.length());
                hero.position += push;
                assert!(!penetrates(&placed.translated(push), &game.rock()));
            }
        }
        if matches!(game.call, Call::Step | Call::StepAll | Call::MoveShape) {
            for (_, one) in cast.iter() {
                outcome.places.push(one.position);
                outcome.directions.push(one.velocity * DT);
                outcome.is_held.push(one.ground().is_some());
                outcome.is_stuck.push(one.is_crushed());
            }
        }
        self.last = Outcome { asks, met, ..outcome };
        self.last.clone()
    }

    /// Checks what must hold in any build: it ends in nothing solid, and it has been told of the
    /// water that it is in.
    pub fn assert_lawful(&self, outcome: &Outcome, case: &dyn Fn() -> String) {
        if matches!(self.game.call, Call::Probe | Call::PushOut) || outcome.is_stuck() {
            return;
        }
        assert!(self.is_free(), "it sank, to {outcome:?}, in {}", case());
        let (water, placed) = (self.game.grid_of(&[Surface::Pass]), self.placed());
        let is_by_cells = self.build.storage != Storage::Polygons;
        for (column, row, _) in water.intersecting(&placed).filter(|_| is_by_cells) {
            let inside =
                water.cell_aabb(column, row).unwrap().inflated(-4.0 * self.game.tolerance());
            let is_met = outcome.met.contains(&((row * water.columns() + column) as usize));
            assert!(
                is_met || !intersects(&placed, &inside),
                "no word of cell {column}, {row} in {}",
                case()
            );
        }
    }
}

fn cell_of(tag: &Tag, hit: &Hit) -> Option<usize> {
    match tag {
        Tag::Cell(number) => Some(*number),
        Tag::Children(numbers) => Some(numbers[hit.part.unwrap()]),
        Tag::Grid => Some(hit.part.unwrap()),
        Tag::Whole(_) => None,
    }
}

/// The cells of some kinds, as shapes.
fn room(game: &Game, storage: Storage, kinds: &[Surface]) -> Vec<(Shape, Tag)> {
    let grid = game.grid_of(kinds);
    let (tiles, numbers): (Vec<_>, Vec<_>) = grid
        .intersecting(&grid.aabb())
        .map(|(column, row, _)| {
            (grid.cell_aabb(column, row).unwrap(), (row * grid.columns() + column) as usize)
        })
        .unzip();
    let outlines = |&kind: &Surface| {
        game.grid_of(&[kind])
            .outlines()
            .into_iter()
            .map(move |outline| (outline.into(), Tag::Whole(kind)))
    };
    match storage {
        Storage::Loose => {
            tiles.into_iter().map(Shape::from).zip(numbers.into_iter().map(Tag::Cell)).collect()
        }
        Storage::Compound => vec![(Compound::new(tiles).unwrap().into(), Tag::Children(numbers))],
        Storage::Grid => vec![(grid.into(), Tag::Grid)],
        // Passing one edge of an outline leaves the others, so a closure cannot make a whole one
        // one-way by its hits.
        Storage::Polygons if matches!(game.call, Call::MoveShape | Call::Probe) => {
            let whole = kinds.iter().filter(|&&kind| kind != Surface::OneWay).flat_map(outlines);
            whole.chain(room(game, Storage::Loose, &[Surface::OneWay])).collect()
        }
        Storage::Polygons => kinds.iter().flat_map(outlines).collect(),
        Storage::OnePolygon => {
            let islands = game.rock().outlines();
            let mut rings = islands.iter().flat_map(Polygon::rings).map(<[Point]>::to_vec);
            let rock = Polygon::with_holes(rings.next().unwrap(), rings).unwrap();
            let mut shapes = Vec::new();
            // With no up, the shelves are part of the rock.
            if kinds.contains(&Surface::OneWay) && !game.is_top_down() {
                shapes = room(game, Storage::Loose, &[Surface::OneWay]);
            }
            shapes.push((rock.into(), Tag::Whole(Surface::Solid)));
            shapes
        }
    }
}

/// The platform, stored as the room is.
fn deck(storage: Storage) -> Shape {
    let grid =
        TileGrid::from_fn(DECK.min, DECK.size() / point([3.0, 1.0]), 3, 1, |_, _| true).unwrap();
    match storage {
        Storage::Loose => DECK.into(),
        Storage::Compound => grid.transformed(Pose::IDENTITY).into(),
        Storage::Polygons | Storage::OnePolygon => grid.outlines().remove(0).into(),
        Storage::Grid => grid.into(),
    }
}

impl fmt::Debug for Played<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} with {:?}", self.build, self.cast[0].1.shape)
    }
}
