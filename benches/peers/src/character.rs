//! `Character` beside Rapier's controller: the same situations, and the time of a step.
//!
//! Rapier's has its default offset and snap, and an autostep of our step height. It is moved by velocity times
//! `dt`, and its fall is zeroed when it reports ground. Units are metres: a pixel is 1/16.

use crate::parry::vector;
use crate::table::{Table, heading, nanoseconds, pass, race, row, speedup};
use graze2d::*;
use rapier2d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier2d::prelude::{self as rp, ColliderBuilder, PhysicsWorld, RigidBodyBuilder, SharedShape};
use std::time::Duration;

const DT: f32 = 1.0 / 60.0;
const PIXEL: f32 = 1.0 / 16.0;

/// One level in both libraries, and a hero that one of them moves. What it takes and gives is in pixels.
struct Rig {
    is_ours: bool,
    hero: Character,
    level: Space<()>,
    moved: Vec<Platform>,
    world: PhysicsWorld,
    controller: KinematicCharacterController,
    body: SharedShape,
    is_grounded: bool,
}

impl Rig {
    fn new(is_ours: bool, is_box: bool, start: [f32; 2]) -> Self {
        let (shape, body): (Shape, _) = match is_box {
            true => (
                Aabb::from_center_half_size(Point::ZERO, [6.0, 12.0]).into(),
                SharedShape::cuboid(6.0 * PIXEL, 12.0 * PIXEL),
            ),
            false => (
                Capsule::new([0.0, -6.0], [0.0, 6.0], 6.0).into(),
                SharedShape::capsule_y(6.0 * PIXEL, 6.0 * PIXEL),
            ),
        };
        let mut hero =
            Character::new(shape.scaled(PIXEL), (point(start) + Point::Y * 12.0) * PIXEL);
        hero.step_height = 4.0 * PIXEL;
        let autostep = CharacterAutostep {
            max_height: CharacterLength::Absolute(hero.step_height),
            ..Default::default()
        };
        let controller = KinematicCharacterController {
            autostep: Some(autostep),
            max_slope_climb_angle: 0.8,
            min_slope_slide_angle: 0.8,
            ..Default::default()
        };
        Self {
            is_ours,
            hero,
            level: Space::new(),
            moved: Vec::new(),
            world: PhysicsWorld::new(),
            controller,
            body,
            is_grounded: false,
        }
    }

    fn ground(&mut self, line: &[[f32; 2]]) {
        let line = Polyline::from_slice(line).unwrap().scaled(PIXEL);
        self.world.insert_collider(
            ColliderBuilder::polyline(line.vertices().iter().copied().map(vector).collect(), None),
            None,
        );
        self.level.insert(line, 1, ());
        self.world.step();
    }

    /// Plays with a box that moves, and says whether `holds` of the hero and the box's centre after every frame.
    /// Rapier goes in the order of its own example: set the platform's speed, move the character, then step.
    fn with_platform(
        &mut self,
        half: [f32; 2],
        path: impl Fn(f32) -> Point,
        frames: u16,
        holds: fn(Point, Point) -> bool,
    ) -> bool {
        let (half, pose) =
            (point(half) * PIXEL, |frame: f32| Pose::new(path(frame.max(0.0)) * PIXEL, 0.0));
        let local = Aabb::from_center_half_size(Point::ZERO, half);
        let ours = self.level.insert(local.transformed(pose(0.0)), 1, ());
        let theirs = self.world.bodies.insert(
            RigidBodyBuilder::kinematic_velocity_based()
                .translation(vector(pose(0.0).translation())),
        );
        self.world.insert_collider(ColliderBuilder::cuboid(half.x, half.y), Some(theirs));
        self.world.step();
        (0..frames + 10).map(|frame| f32::from(frame) - 9.0).all(|frame| {
            self.level.set_shape(ours, local.transformed(pose(frame)));
            self.moved.push(Platform::new(ours, pose(frame - 1.0), pose(frame)));
            let velocity = (pose(frame).translation() - pose(frame - 1.0).translation()) / DT;
            self.world.bodies[theirs].set_linvel(vector(velocity), true);
            let (at, _) = self.step(0.0);
            self.world.step();
            frame < 1.0 || holds(at, path(frame))
        })
    }

    /// Where the feet are, and whether on the ground.
    fn step(&mut self, run: f32) -> (Point, bool) {
        let hero = &mut self.hero;
        hero.velocity = point([run * PIXEL, hero.velocity.y - 900.0 * PIXEL * DT]);
        if self.is_ours {
            hero.step(&self.level, DT, 1, &self.moved, |_, _| Surface::Solid);
            self.is_grounded = hero.ground().is_some();
        } else {
            let (pose, wanted) =
                (rp::Pose::from_translation(vector(hero.position)), vector(hero.velocity * DT));
            let moved = self.controller.move_shape(
                DT,
                &self.world.query_pipeline(),
                &*self.body,
                &pose,
                wanted,
                |_| {},
            );
            hero.position += point([moved.translation.x, moved.translation.y]);
            hero.velocity.y =
                if moved.grounded { hero.velocity.y.max(0.0) } else { hero.velocity.y };
            self.is_grounded = moved.grounded;
        }
        self.moved.clear();
        (hero.position / PIXEL - Point::Y * 12.0, self.is_grounded)
    }

    fn run(&mut self, run: f32, frames: usize) -> Vec<(Point, bool)> {
        (0..frames).map(|_| self.step(run)).collect()
    }

    /// The lift swings along one axis every 3.1 seconds, at up to `speed` metres a second. A rider may be
    /// 2 pixels off its spot, since Rapier's lags by its offset and by a frame of the lift's motion.
    fn rides(&mut self, axis: Point, speed: f32) -> bool {
        let reach = 30.0 * speed * DT / PIXEL;
        let path = |frame: f32| axis * reach * (frame / 30.0).sin();
        self.with_platform([40.0, 2.0], path, 400, |at, lift| {
            (at - lift - Point::Y * 2.0).abs().max_element() < 2.0
        })
    }

    /// The piston is a quarter of a metre thick, and goes 120 pixels at `speed` metres a second.
    fn is_pushed(&mut self, speed: f32) -> bool {
        self.ground(&[[-500.0, 0.0], [500.0, 0.0]]);
        let stride = speed * DT / PIXEL;
        let path = |frame: f32| point([stride * frame - 35.0, 100.0]);
        self.with_platform([2.0, 99.0], path, (120.0 / stride) as u16, |at, piston| {
            at.x > piston.x + 7.5
        })
    }

    fn passes_step(&mut self, height: f32, run: f32) -> bool {
        self.ground(&[[-99.0, 0.0], [0.0, 0.0], [0.0, height], [999.0, height]]);
        self.run(run, 120)[119].0.x > 10.0
    }
}

type Situation = (&'static str, [f32; 2], fn(&mut Rig) -> bool);

/// Half a pixel is allowed for Rapier's offset, and more on the lifts.
const SITUATIONS: [Situation; 17] = [
    ("stands still on a slope", [0.0, 9.0], |rig| {
        rig.ground(&[[-900.0, -450.0], [900.0, 450.0]]);
        let path = rig.run(0.0, 330);
        path[329].0.distance(path[30].0) < 0.5
    }),
    ("stays on a hill at 15 m/s", [-50.0, 1.0], |rig| {
        over_a_hill(rig, 240.0).iter().all(|frame| frame.1)
    }),
    ("keeps that speed, to 10%", [-50.0, 1.0], |rig| keeps_speed(rig, 240.0)),
    ("stays on it at 2 m/s", [-50.0, 1.0], |rig| {
        over_a_hill(rig, 32.0).iter().all(|frame| frame.1)
    }),
    ("keeps that speed, to 10%", [-50.0, 1.0], |rig| keeps_speed(rig, 32.0)),
    ("does not climb an 80° wall at 15 m/s", [-30.0, 1.0], |rig| {
        rig.ground(&[[-99.0, 0.0], [0.0, 0.0], [500.0, 2835.0]]);
        rig.run(240.0, 180).iter().all(|frame| frame.0.y <= 1.5)
    }),
    ("takes a step of 3 pixels at 1.9 m/s", [-20.0, 0.5], |rig| rig.passes_step(3.0, 30.0)),
    ("takes one of 3.9 at 15 m/s", [-20.0, 0.5], |rig| rig.passes_step(3.9, 240.0)),
    ("stops at one of 5 at 15 m/s", [-20.0, 0.5], |rig| !rig.passes_step(5.0, 240.0)),
    ("rides a lift up and down, 1 m/s", [0.0, 2.5], |rig| rig.rides(Point::Y, 1.0)),
    ("rides a lift up and down, 2 m/s", [0.0, 2.5], |rig| rig.rides(Point::Y, 2.0)),
    ("rides a lift up and down, 12.5 m/s", [0.0, 2.5], |rig| rig.rides(Point::Y, 12.5)),
    ("rides one sideways, 1 m/s", [0.0, 2.5], |rig| rig.rides(Point::X, 1.0)),
    ("rides one sideways, 2 m/s", [0.0, 2.5], |rig| rig.rides(Point::X, 2.0)),
    ("rides one sideways, 12.5 m/s", [0.0, 2.5], |rig| rig.rides(Point::X, 12.5)),
    ("is pushed by a thin piston, 1 m/s", [0.0, 0.5], |rig| rig.is_pushed(1.0)),
    ("is pushed by a thin piston, 75 m/s", [0.0, 0.5], |rig| rig.is_pushed(75.0)),
];

fn keeps_speed(rig: &mut Rig, run: f32) -> bool {
    let is_kept =
        |step: &[(Point, bool)]| (0.9..1.1).contains(&(step[0].0.distance(step[1].0) / DT / run));
    over_a_hill(rig, run).windows(2).all(is_kept)
}

fn over_a_hill(rig: &mut Rig, run: f32) -> Vec<(Point, bool)> {
    rig.ground(&[
        [-999.0, 0.0],
        [0.0, 0.0],
        [64.0, 64.0],
        [128.0, 64.0],
        [256.0, 0.0],
        [999.0, 0.0],
    ]);
    rig.run(0.0, 10);
    rig.run(run, (480.0 / DT / run) as usize)
}

/// Runs and jumps over rough ground, in a grid for us and for Rapier in its `Voxels` or as single boxes.
fn stepper(is_ours: bool, is_box: bool, has_voxels: bool) -> impl FnMut() -> Point {
    let (mut rig, rng) =
        (Rig::new(is_ours, is_box, [40.0, 50.0]), &mut fastrand::Rng::with_seed(1));
    let grid = TileGrid::from_fn(Point::ZERO, Point::ONE, 300, 4, |_, row| {
        row < 2 || row == 2 && rng.u8(..12) == 0
    })
    .unwrap();
    let cells: Vec<_> =
        grid.intersecting(&grid.aabb()).map(|(x, y, _)| rp::IVector::new(x as _, y as _)).collect();
    if has_voxels {
        rig.world.insert_collider(ColliderBuilder::voxels(vector(Point::ONE), &cells), None);
    } else {
        for cell in cells {
            rig.world.insert_collider(
                ColliderBuilder::cuboid(0.5, 0.5)
                    .translation(vector(point([cell.x as f32, cell.y as f32]) + 0.5)),
                None,
            );
        }
    }
    rig.level.insert(grid, 1, ());
    rig.world.step();
    let start = rig.hero.clone();
    move || {
        rig.hero = start.clone();
        for frame in 0..1000 {
            rig.hero.velocity.y = if frame % 80 == 79 && rig.is_grounded {
                250.0 * PIXEL
            } else {
                rig.hero.velocity.y
            };
            rig.step(120.0);
        }
        rig.hero.position
    }
}

pub fn run(_: &mut Table) {
    heading("A character: which bodies pass", &["Situation", "graze2d", "Rapier"]);
    for (name, start, play) in SITUATIONS {
        let passing = |is_ours: bool| match [true, false]
            .map(|is_box| play(&mut Rig::new(is_ours, is_box, start)))
        {
            [true, true] => "both",
            [true, false] => "box",
            [false, true] => "capsule",
            [false, false] => "neither",
        };
        row([name, passing(true), passing(false)].map(str::to_owned));
    }
    heading(
        "A character's step on tiles, ns",
        &[
            "Body",
            "graze2d",
            "Rapier, `Voxels`",
            "Rapier, boxes",
            "Over fastest",
            "Metres that each ran",
        ],
    );
    for (name, is_box) in [("Box", true), ("Capsule", false)] {
        let mut steppers = [(true, true), (false, true), (false, false)]
            .map(|(is_ours, has_voxels)| stepper(is_ours, is_box, has_voxels));
        let ran = steppers.each_mut().map(|stepper| format!("{:.0}", stepper().x)).join(", ");
        let times = race(1000, Duration::from_millis(30), &mut steppers.map(pass));
        row([name.to_owned()]
            .into_iter()
            .chain(times.iter().copied().map(nanoseconds))
            .chain([speedup(times[1].min(times[2]) / times[0]), ran]));
    }
}
