//! Draws the space with gizmos.

use crate::game::{Hero, Lamp, Level, Score};
use bevy::color::palettes::css;
use bevy::prelude::*;
use graze2d::{Geometry, Surface};

pub fn plugin(app: &mut App) {
    let window = Window { resolution: (800, 480).into(), ..default() };
    app.add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }));
    app.add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d));
    app.add_systems(Update, (draw, show_score.run_if(resource_changed::<Score>)));
}

fn draw(level: Res<Level>, heroes: Query<&Hero>, lamps: Query<&Lamp>, mut gizmos: Gizmos) {
    for (handle, &(entity, surface)) in level.0.iter() {
        let color = match surface {
            _ if heroes.contains(entity) => css::SKY_BLUE,
            _ if lamps.get(entity).is_ok_and(|lamp| !lamp.0) => css::DIM_GRAY,
            Surface::Pass => css::GOLD,
            Surface::Push => css::TAN,
            Surface::OneWay => css::LIME,
            _ => css::SILVER,
        };
        for edge in level.0.shape(handle).iter().flat_map(|shape| shape.to_segments(0.2)) {
            gizmos.line_2d(edge.a.to_array().into(), edge.b.to_array().into(), color);
        }
    }
}

fn show_score(score: Res<Score>, mut window: Single<&mut Window>) {
    window.title = format!("coins {} of 3: cursor keys run, space jumps", score.0);
}
