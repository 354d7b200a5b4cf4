//! What a character remembers from one step to the next. It is part of the stored form.

use crate::broad::{Handle, Scene};
use crate::float::{narrow, offset};
use crate::query::Hit;
use crate::query::surface::Wall;
use crate::shape::Point;
use glam::Vec2;

/// What the last step found.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Met {
    pub ground: Option<Touch>,
    pub wall: Option<Touch>,
    pub ceiling: Option<Touch>,
    /// Where it touches the ground, from its position.
    pub foot: Vec2,
    pub ground_velocity: Vec2,
    pub is_crushed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Touch {
    pub handle: Handle,
    pub point: Point,
    pub normal: Vec2,
    edge: Option<usize>,
    part: Option<usize>,
}

impl Met {
    /// The ground, unless the game has since put the character somewhere else.
    pub fn ground_at(&self, position: Point) -> Option<Touch> {
        self.ground.filter(|ground| ground.seen_from(position) == self.foot)
    }
}

impl Touch {
    pub fn of(scene: &Scene, wall: Wall) -> Self {
        Self {
            handle: scene.handle(wall.part.shape),
            point: narrow(wall.point),
            normal: wall.normal.as_vec2(),
            edge: wall.part.edge_number(),
            part: wall.part.child_number(),
        }
    }

    pub fn seen_from(self, position: Point) -> Vec2 {
        narrow(offset(position, self.point))
    }

    pub fn hit(self) -> (Handle, Hit) {
        (
            self.handle,
            Hit { edge: self.edge, part: self.part, ..Hit::new(0.0, self.point, self.normal) },
        )
    }
}
