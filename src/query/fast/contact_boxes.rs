//! Closed forms for the contact with a box, which is given by its least and its greatest corner.

use crate::float::{offset, sqrt};
use crate::query::convex::Axis;
use crate::query::results::Contact;
use crate::shape::Point;
use crate::tree::Rect;
use core::hint::select_unpredictable;
use glam::DVec2;

const NORMALS: [DVec2; 4] = [DVec2::NEG_Y, DVec2::X, DVec2::Y, DVec2::NEG_X];

/// The face of `b` that `a` is least deep behind, and how deep, if the boxes touch.
#[inline(always)]
fn shallowest_face(a: [Point; 2], b: [Point; 2]) -> (usize, f64) {
    let (below, above) = (offset(b[0], a[1]), offset(a[0], b[1]));
    let depths = [below.y, above.x, above.y, below.x];
    // Numbers of one sign are in the order of their bits, whose lowest two can carry the face.
    let key = |face: usize| depths[face].abs().to_bits() & !3 | face as u64;
    let face = key(0).min(key(1)).min(key(2).min(key(3))) as usize % 4;
    (face, depths[face])
}

/// For a disc that penetrates a box. The point is the nearest of the box's surface or, if that is
/// beyond the disc, its centre.
#[inline]
pub fn disc_box_contact(center: Point, radius: f32, b: [Point; 2]) -> Contact {
    let nearest = center.max(b[0]).min(b[1]);
    let (axis, point) = if nearest == center {
        let (face, depth) = shallowest_face([center; 2], b);
        let on_face = [
            center.with_y(b[0].y),
            center.with_x(b[1].x),
            center.with_y(b[1].y),
            center.with_x(b[0].x),
        ];
        let point = select_unpredictable(depth <= f64::from(radius), on_face[face], center);
        (Axis { normal: NORMALS[face], separation: -depth }, point)
    } else {
        let away = offset(nearest, center);
        let separation = sqrt(away.dot(away));
        (Axis { normal: away / separation, separation }, nearest)
    };
    Contact::along(radius.into(), axis, [point; 2])
}

/// For two boxes that penetrate. The points are the ends of the side of their overlap that is on `b`'s
/// face or, if that is beyond `a`, of the opposite side.
#[inline]
pub fn box_contact(a: [Point; 2], b: [Point; 2]) -> Contact {
    let (face, depth) = shallowest_face(a, b);
    let Rect { min, max } =
        Rect { min: a[0], max: a[1] }.intersection(Rect { min: b[0], max: b[1] });
    let overlap = [min, min.with_x(max.x), max, max.with_x(min.x)];
    let is_beyond = [b[0].y < min.y, b[1].x > max.x, b[1].y > max.y, b[0].x < min.x][face];
    let ends = [[0, 1], [3, 2]][usize::from(is_beyond)];
    Contact::along(
        0.0,
        Axis { normal: NORMALS[face], separation: -depth },
        [overlap[(face + ends[0]) % 4], overlap[(face + ends[1]) % 4]],
    )
}
