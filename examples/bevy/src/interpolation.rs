//! Smooth motion. The game moves in fixed steps, and the screen has a rate of its own. So each frame
//! draws a moving entity between its last two positions, by how much of the next step has gone by.

use bevy::prelude::{App, Component, Fixed, Query, Res, Time, Transform, Update};
use graze2d::Point;

/// An entity's position after each of the last two fixed steps.
#[derive(Component, Default)]
#[require(Transform)]
pub struct FixedPosition {
    previous: Point,
    current: Point,
}

impl FixedPosition {
    /// For an entity that has just appeared, or has been teleported.
    pub fn new(position: Point) -> Self {
        Self { previous: position, current: position }
    }

    pub fn current(&self) -> Point {
        self.current
    }

    /// Records the end of a step. Call it in every step, even if the entity has stood still.
    pub fn advance(&mut self, position: Point) {
        self.previous = self.current;
        self.current = position;
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, interpolate);
}

fn interpolate(time: Res<Time<Fixed>>, mut movers: Query<(&FixedPosition, &mut Transform)>) {
    for (position, mut transform) in &mut movers {
        let between = position.previous.lerp(position.current, time.overstep_fraction());
        transform.translation.x = between.x;
        transform.translation.y = between.y;
    }
}
