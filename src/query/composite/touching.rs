//! Which faces of a pair's difference a shape touches, when a slop counts as a touch.

use super::surface::{MOST_NOISES, Tolerance};
use crate::float::{max, sqrt, taxicab};
use crate::query::convex::{Curve, Pair};
use glam::DVec2;

/// A face bounds the touch if the shape is no more than this many slops behind it.
const BEHIND: f64 = 2.0;

/// A part is touched from up to this many slops away. It is more than [`BEHIND`], so that where one
/// part's cone ends at a seam, the next part is there to go on with it.
const APART: f64 = 3.0;

/// A corner can be this many times as far away as a face that leads to it at a shallow angle.
const SHALLOW: f64 = 16.0;

/// The normals of the flat faces at a touch or, with none, that of a round corner.
pub struct Faces {
    pub normals: [DVec2; 4],
    pub len: usize,
    pub corner: Option<DVec2>,
}

impl Faces {
    /// `None` if the pair is plainly apart.
    pub fn near(pair: &Pair<'_>, tolerance: &dyn Tolerance) -> Option<Self> {
        let (most, radius) = (max(tolerance.most(), MOST_NOISES * pair.noise()), pair.radius_sum());
        let noise = pair.noise();
        let slop = |normal: DVec2| tolerance.slop(pair, normal);
        // A part that is not quite reached may be a hidden corner, which must not pass for a whole face.
        // One slop for all sharp faces, so that those which share a corner agree on whether it is near.
        let coarsest = max(slop(DVec2::X), slop(DVec2::Y));
        let gap = if radius == 0.0 { max(pair.gap(pair.face_axis()), 0.0) } else { 0.0 };
        let (mut faces, mut is_apart) =
            (Self { normals: [DVec2::ZERO; 4], len: 0, corner: None }, false);
        pair.for_each_difference_face(&mut |face| match face.curve {
            Curve::Line { normal, distance } if distance <= BEHIND * most + SHALLOW * gap => {
                let beyond = max(face.range[0], -face.range[1]);
                let across = if radius == 0.0 { coarsest } else { slop(normal) };
                // Each pair has a noise of its own, so the margin must cover a neighbour's.
                is_apart |= distance < -APART * across - MOST_NOISES * noise;
                let counts = if radius == 0.0 {
                    max(distance, beyond) <= BEHIND * across + SHALLOW * gap
                } else {
                    // A flat face counts for as long as the round corner after it does. Flush parts share
                    // the flat one, so a slide then goes straight on.
                    distance.abs() <= across
                        && (beyond <= 0.0
                            || beyond <= slop(normal.perp()) + sqrt(2.0 * across * radius))
                };
                if counts && faces.len < faces.normals.len() {
                    (faces.normals[faces.len], faces.len) = (normal, faces.len + 1);
                }
            }
            Curve::Circle { .. } if faces.len == 0 => {
                let is_near = |&(_, point, normal): &(f64, DVec2, DVec2)| {
                    taxicab(point) <= 2.0 * most && point.dot(normal).abs() <= slop(normal)
                };
                faces.corner = faces.corner.or(face.foot().filter(is_near).map(|foot| foot.2));
            }
            Curve::Line { .. } | Curve::Circle { .. } => {}
        });
        (!is_apart).then_some(faces)
    }
}
