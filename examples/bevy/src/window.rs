//! Gives each entity a picture. Here that is a gizmo, which follows the entity's `Transform` as a sprite would.

use crate::game::{Collider, Hero, Lamp, Level, Outline, Score};
use bevy::color::palettes::css;
use bevy::prelude::*;
use graze2d::{Geometry, Surface};

pub fn plugin(app: &mut App) {
    let window = Window { resolution: (800, 480).into(), ..default() };
    app.add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }));
    app.add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d));
    app.add_systems(Update, (draw_outlines, show_score.run_if(resource_changed::<Score>)));
}

/// The entities whose picture is missing or out of date.
type NeedsDrawing = Or<(Added<Outline>, Changed<Lamp>)>;

fn draw_outlines(
    mut commands: Commands,
    level: Res<Level>,
    outlines: Query<(&Collider, &Outline, Option<&Lamp>), NeedsDrawing>,
    heroes: Query<&Hero>,
    mut gizmos: ResMut<Assets<GizmoAsset>>,
) {
    for (collider, outline, lamp) in &outlines {
        let (entity, surface) = level.0[collider.0];
        let color = match surface {
            _ if heroes.contains(entity) => css::SKY_BLUE,
            _ if lamp.is_some_and(|lamp| !lamp.0) => css::DIM_GRAY,
            Surface::Pass => css::GOLD,
            Surface::Push => css::TAN,
            Surface::OneWay => css::LIME,
            _ => css::SILVER,
        };
        let mut lines = GizmoAsset::new();
        for edge in outline.0.to_segments(0.2) {
            lines.line_2d(edge.a.to_array().into(), edge.b.to_array().into(), color);
        }
        commands.entity(entity).insert(Gizmo { handle: gizmos.add(lines), ..default() });
    }
}

fn show_score(score: Res<Score>, mut window: Single<&mut Window>) {
    window.title = format!("coins {} of 3: cursor keys run, space jumps", score.0);
}
