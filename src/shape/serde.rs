//! The stored forms of [`Pose`] and [`Obb`].
//!
//! The other plain shapes derive serde's traits. These two also hold a field that is computed from
//! the rest, and a file must not be able to make that field wrong. So it is not stored, and loading
//! goes through a constructor, which computes it again.

use super::obb::Obb;
use super::point::Point;
use super::pose::Pose;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A [`Pose`] without its cosine and sine.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Pose", deny_unknown_fields)]
struct PoseForm {
    translation: Point,
    angle: f32,
}

impl Serialize for Pose {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        PoseForm { translation: self.translation(), angle: self.angle() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Pose {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        PoseForm::deserialize(deserializer).map(|form| Self::new(form.translation, form.angle))
    }
}

/// An [`Obb`] without the flag that says whether its corners are their own hull.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Obb", deny_unknown_fields)]
struct ObbForm {
    vertices: [Point; 4],
}

impl Serialize for Obb {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ObbForm { vertices: self.vertices() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Obb {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        ObbForm::deserialize(deserializer).map(|form| Self::from_vertices(form.vertices))
    }
}
