//! The game without its window: a `Space` in a resource, and characters as components.

use crate::interpolation::{self, FixedPosition};
use bevy::prelude::{
    App, ButtonInput, Commands, Component, Entity, EntityCommands, FixedUpdate,
    IntoScheduleConfigs, KeyCode, Local, Message, MessageReader, MessageWriter, On, Query, Remove,
    Res, ResMut, Resource, Startup, Time, Transform, With,
};
use graze2d::{
    Aabb, Capsule, Character, Circle, Geometry, Handle, Overlaps, Platform, Pose, Segment, Shape,
    Space, Surface, Triangle,
};

const SOLID: u64 = 1;
const TRIGGER: u64 = 2;

const GRAVITY: f32 = 1500.0;
const RUN_SPEED: f32 = 200.0;
const JUMP_SPEED: f32 = 560.0;

/// Each shape has its entity, and what it is to a character.
#[derive(Resource, Default)]
pub struct Level(pub Space<(Entity, Surface)>);

/// The platforms that have moved in this tick.
#[derive(Resource, Default)]
struct Moved(Vec<Platform>);

#[derive(Resource, Default)]
pub struct Score(pub u32);

#[derive(Component)]
pub struct Collider(pub Handle);

/// An entity's shape in its own space, which is drawn where its `Transform` puts it.
#[derive(Component)]
#[require(Transform)]
pub struct Outline(pub Shape);

#[derive(Component)]
pub struct Body(pub Character);

#[derive(Component)]
pub struct Hero;

#[derive(Component)]
pub struct Coin;

/// A zone that is lit while the hero is in it.
#[derive(Component)]
pub struct Lamp(pub bool);

#[derive(Component)]
struct Lift;

/// The hero has begun to touch a trigger.
#[derive(Message)]
pub struct Entered(pub Entity);

/// The hero no longer does, or the trigger is gone.
#[derive(Message)]
pub struct Exited(pub Entity);

pub fn plugin(app: &mut App) {
    app.init_resource::<Level>().init_resource::<Moved>().init_resource::<Score>();
    app.add_message::<Entered>().add_message::<Exited>();
    app.add_observer(remove_shape);
    app.add_plugins(interpolation::plugin);
    app.add_systems(Startup, spawn_level);
    app.add_systems(FixedUpdate, (steer, move_lifts, step_bodies, find_triggers, react).chain());
}

/// Takes an entity's shape out of the space when it loses its collider, as it does when despawned.
fn remove_shape(
    event: On<Remove, Collider>,
    colliders: Query<&Collider>,
    mut level: ResMut<Level>,
) {
    if let Ok(collider) = colliders.get(event.entity) {
        level.0.remove(collider.0);
    }
}

/// Spawns an entity, and puts its shape in the space.
fn spawn<'a>(
    commands: &'a mut Commands,
    level: &mut Level,
    shape: impl Into<Shape>,
    surface: Surface,
) -> EntityCommands<'a> {
    let shape = shape.into();
    let layer = if surface == Surface::Pass { TRIGGER } else { SOLID };
    let mut entity = commands.spawn(Outline(shape.clone()));
    let handle = level.0.insert(shape, layer, (entity.id(), surface));
    entity.insert(Collider(handle));
    entity
}

fn spawn_body<'a>(
    commands: &'a mut Commands,
    level: &mut Level,
    body: Character,
) -> EntityCommands<'a> {
    // `step_all` moves the shape in the space to where the character is.
    let mut entity = spawn(commands, level, body.shape.clone(), Surface::Push);
    entity.insert((FixedPosition::new(body.position), Body(body)));
    entity
}

fn spawn_level(mut commands: Commands, mut level: ResMut<Level>) {
    let commands = &mut commands;
    let level = &mut *level;

    let floor = Aabb::from_corners([-400.0, -220.0], [400.0, -200.0]);
    let left_wall = Aabb::from_corners([-400.0, -200.0], [-380.0, 220.0]);
    let right_wall = Aabb::from_corners([380.0, -200.0], [400.0, 220.0]);
    for wall in [floor, left_wall, right_wall] {
        spawn(commands, level, wall, Surface::Solid);
    }
    let hill = Triangle::new([-100.0, -200.0], [100.0, -200.0], [0.0, -170.0]);
    spawn(commands, level, hill, Surface::Solid);
    spawn(commands, level, Segment::new([-200.0, -110.0], [-60.0, -110.0]), Surface::OneWay);
    spawn(commands, level, Segment::new([0.0, -20.0], [240.0, -20.0]), Surface::OneWay);

    let deck = Aabb::from_corners([260.0, -210.0], [380.0, -200.0]);
    spawn(commands, level, deck, Surface::OneWay).insert((Lift, FixedPosition::default()));
    let zone = Aabb::from_corners([-300.0, -200.0], [-240.0, -130.0]);
    spawn(commands, level, zone, Surface::Pass).insert(Lamp(false));
    for center in [[0.0, -150.0], [-130.0, -80.0], [120.0, 10.0]] {
        spawn(commands, level, Circle::new(center, 8.0), Surface::Pass).insert(Coin);
    }

    let hero = Capsule::new([0.0, 12.0], [0.0, 32.0], 12.0);
    spawn_body(commands, level, Character::new(hero, [-340.0, -200.0])).insert(Hero);
    let wooden_crate = Aabb::from_corners([-16.0, 0.0], [16.0, 32.0]);
    for y in [-200.0, -168.0] {
        spawn_body(commands, level, Character::new(wooden_crate, [-180.0, y]));
    }
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut heroes: Query<&mut Body, With<Hero>>) {
    let held = |key| f32::from(keys.pressed(key));
    for mut body in &mut heroes {
        let hero = &mut body.0;
        hero.velocity.x = RUN_SPEED * (held(KeyCode::ArrowRight) - held(KeyCode::ArrowLeft));
        if keys.pressed(KeyCode::Space) && hero.ground().is_some() {
            hero.velocity.y = hero.ground_velocity().y.max(0.0) + JUMP_SPEED;
        }
    }
}

fn move_lifts(
    time: Res<Time>,
    mut level: ResMut<Level>,
    mut moved: ResMut<Moved>,
    mut lifts: Query<(&Collider, &Outline, &mut FixedPosition), With<Lift>>,
) {
    moved.0.clear();
    for (collider, outline, mut position) in &mut lifts {
        let from = Pose::new(position.current(), 0.0);
        position.advance([0.0, 90.0 - 90.0 * time.elapsed_secs().cos()].into());
        let to = Pose::new(position.current(), 0.0);
        level.0.set_shape(collider.0, outline.0.transformed(to));
        moved.0.push(Platform::new(collider.0, from, to));
    }
}

fn step_bodies(
    time: Res<Time>,
    mut level: ResMut<Level>,
    moved: Res<Moved>,
    mut bodies: Query<(&Collider, &mut Body, &mut FixedPosition)>,
) {
    let dt = time.delta_secs();
    for (_, mut body, _) in &mut bodies {
        body.0.velocity.y -= GRAVITY * dt;
    }
    let all = bodies.iter_mut().map(|(collider, body, _)| (collider.0, &mut body.into_inner().0));
    level.0.step_all(all, dt, SOLID, &moved.0, |space, _, other, _| space[other].1);
    for (_, body, mut position) in &mut bodies {
        position.advance(body.0.position);
    }
}

fn find_triggers(
    level: Res<Level>,
    heroes: Query<&Collider, With<Hero>>,
    mut overlaps: Local<Overlaps<Entity>>,
    mut entered: MessageWriter<Entered>,
    mut exited: MessageWriter<Exited>,
) {
    let shapes = heroes.iter().filter_map(|hero| level.0.shape(hero.0));
    overlaps.update(
        shapes
            .flat_map(|hero| level.0.intersecting(hero, TRIGGER))
            .map(|trigger| level.0[trigger].0),
    );
    entered.write_batch(overlaps.entered().iter().copied().map(Entered));
    exited.write_batch(overlaps.left().iter().copied().map(Exited));
}

fn react(
    mut commands: Commands,
    mut entered: MessageReader<Entered>,
    mut exited: MessageReader<Exited>,
    mut lamps: Query<&mut Lamp>,
    coins: Query<&Coin>,
    mut score: ResMut<Score>,
) {
    let changes = exited
        .read()
        .map(|exit| (exit.0, false))
        .chain(entered.read().map(|entry| (entry.0, true)));
    for (entity, is_in) in changes {
        if let Ok(mut lamp) = lamps.get_mut(entity) {
            lamp.0 = is_in;
        } else if coins.contains(entity) {
            commands.entity(entity).despawn();
            score.0 += 1;
        }
    }
}

#[test]
fn a_run_lights_the_lamp_pushes_the_crates_over_the_hill_and_takes_a_coin() {
    use bevy::time::{TimePlugin, TimeUpdateStrategy};

    let (mut app, mut keys) = (App::new(), ButtonInput::default());
    keys.press(KeyCode::ArrowRight);
    app.add_plugins((TimePlugin, plugin)).insert_resource(keys);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(std::time::Duration::from_millis(20)));
    let mut lit = Vec::new();
    for _ in 0..130 {
        app.update();
        let world = app.world_mut();
        lit.push(world.query::<&Lamp>().single(world).unwrap().0);
    }
    lit.dedup();
    let world = app.world_mut();
    assert_eq!((lit, world.resource::<Score>().0), (vec![false, true, false], 1));
    let mut bodies = world.query::<&Body>();
    assert!(bodies.iter(world).all(|body| body.0.position.x > 100.0 && body.0.ground().is_some()));
}

#[test]
fn a_despawned_entity_leaves_no_shape_behind() {
    let mut app = App::new();
    app.add_plugins((bevy::time::TimePlugin, plugin)).init_resource::<ButtonInput<KeyCode>>();
    app.update();
    let world = app.world_mut();
    let (wall, &(entity, _)) = world.resource::<Level>().0.iter().next().unwrap();
    world.despawn(entity);
    assert!(!world.resource::<Level>().0.contains(wall));
}

#[test]
fn the_hero_is_drawn_at_an_even_speed_when_frames_do_not_match_steps() {
    use bevy::time::{TimePlugin, TimeUpdateStrategy};

    let (mut app, mut keys) = (App::new(), ButtonInput::default());
    keys.press(KeyCode::ArrowRight);
    app.add_plugins((TimePlugin, plugin)).insert_resource(keys);
    // A step is 15.6 ms, so most of these frames have none.
    app.insert_resource(TimeUpdateStrategy::ManualDuration(std::time::Duration::from_millis(5)));
    let mut drawn_at = Vec::new();
    for _ in 0..40 {
        app.update();
        let world = app.world_mut();
        let mut heroes = world.query_filtered::<&Transform, With<Hero>>();
        drawn_at.push(heroes.single(world).unwrap().translation.x);
    }
    assert_eq!(drawn_at[0], -340.0);
    // 200 pixels a second is one pixel a frame, once the first step is over.
    assert!(drawn_at[5..].windows(2).all(|x| (x[1] - x[0] - 1.0).abs() < 0.01), "{drawn_at:?}");
}
