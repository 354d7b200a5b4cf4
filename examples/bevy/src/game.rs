//! The game without its window: a `Space` in a resource, and characters as components.

use bevy::prelude::{
    App, ButtonInput, Commands, Component, Entity, FixedUpdate, IntoScheduleConfigs, KeyCode,
    Local, Message, MessageReader, MessageWriter, On, Query, Remove, Res, ResMut, Resource,
    Startup, Time, With,
};
use graze2d::{
    Aabb, Capsule, Character, Circle, Geometry, Handle, Overlaps, Platform, Pose, Segment, Shape,
    Space, Surface, Triangle,
};

const SOLID: u64 = 1;
const TRIGGER: u64 = 2;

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
struct Lift {
    deck: Aabb,
    pose: Pose,
}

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

fn spawn_level(mut commands: Commands, mut level: ResMut<Level>) {
    let mut spawn = |shape: Shape, surface: Surface| {
        let (entity, layer) =
            (commands.spawn_empty().id(), if surface == Surface::Pass { TRIGGER } else { SOLID });
        commands.entity(entity).insert(Collider(level.0.insert(shape, layer, (entity, surface))));
        entity
    };
    let rect = |min: [f32; 2], max: [f32; 2]| Aabb::from_corners(min, max);
    for wall in [
        rect([-400.0, -220.0], [400.0, -200.0]),
        rect([-400.0, -200.0], [-380.0, 220.0]),
        rect([380.0, -200.0], [400.0, 220.0]),
    ] {
        spawn(wall.into(), Surface::Solid);
    }
    spawn(Triangle::new([-100.0, -200.0], [100.0, -200.0], [0.0, -170.0]).into(), Surface::Solid);
    spawn(Segment::new([-200.0, -110.0], [-60.0, -110.0]).into(), Surface::OneWay);
    spawn(Segment::new([0.0, -20.0], [240.0, -20.0]).into(), Surface::OneWay);

    let deck = rect([260.0, -210.0], [380.0, -200.0]);
    let lift = spawn(deck.into(), Surface::OneWay);
    let lamp = spawn(rect([-300.0, -200.0], [-240.0, -130.0]).into(), Surface::Pass);
    let coins = [[0.0, -150.0], [-130.0, -80.0], [120.0, 10.0]]
        .map(|at| spawn(Circle::new(at, 8.0).into(), Surface::Pass));
    let hero = Character::new(Capsule::new([0.0, 12.0], [0.0, 32.0], 12.0), [-340.0, -200.0]);
    let crates =
        [-200.0, -168.0].map(|y| Character::new(rect([-16.0, 0.0], [16.0, 32.0]), [-180.0, y]));
    // `step_all` puts their shapes in place.
    let bodies = [hero]
        .into_iter()
        .chain(crates)
        .map(|body| (spawn(body.position.into(), Surface::Push), body));
    let bodies: Vec<_> = bodies.collect();

    commands.entity(lift).insert(Lift { deck, pose: Pose::IDENTITY });
    commands.entity(lamp).insert(Lamp(false));
    commands.entity(bodies[0].0).insert(Hero);
    coins.into_iter().for_each(|coin| _ = commands.entity(coin).insert(Coin));
    bodies.into_iter().for_each(|(entity, body)| _ = commands.entity(entity).insert(Body(body)));
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut heroes: Query<&mut Body, With<Hero>>) {
    for mut body in &mut heroes {
        let hero = &mut body.0;
        hero.velocity.x = 200.0
            * (f32::from(keys.pressed(KeyCode::ArrowRight))
                - f32::from(keys.pressed(KeyCode::ArrowLeft)));
        if keys.pressed(KeyCode::Space) && hero.ground().is_some() {
            hero.velocity.y = hero.ground_velocity().y.max(0.0) + 560.0;
        }
    }
}

fn move_lifts(
    time: Res<Time>,
    mut level: ResMut<Level>,
    mut moved: ResMut<Moved>,
    mut lifts: Query<(&Collider, &mut Lift)>,
) {
    moved.0.clear();
    for (collider, mut lift) in &mut lifts {
        let pose = Pose::new([0.0, 90.0 - 90.0 * time.elapsed_secs().cos()], 0.0);
        level.0.set_shape(collider.0, lift.deck.transformed(pose));
        moved.0.push(Platform::new(collider.0, std::mem::replace(&mut lift.pose, pose), pose));
    }
}

fn step_bodies(
    time: Res<Time>,
    mut level: ResMut<Level>,
    moved: Res<Moved>,
    mut bodies: Query<(&Collider, &mut Body)>,
) {
    bodies.iter_mut().for_each(|(_, mut body)| body.0.velocity.y -= 1500.0 * time.delta_secs());
    let all = bodies.iter_mut().map(|(collider, body)| (collider.0, &mut body.into_inner().0));
    level.0.step_all(all, time.delta_secs(), SOLID, &moved.0, |space, _, other, _| space[other].1);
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
