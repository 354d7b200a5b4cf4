//! How far a measure may be from the truth.

use super::model::parts;
use graze2d::Shape;

/// Law 7's e for some shapes: eight times `f32::EPSILON` times their largest coordinate and radius.
pub fn tolerance<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> f64 {
    let (mut coordinate, mut radius) = (0.0_f32, 0.0_f32);
    for (rings, own_radius, _) in shapes.into_iter().map(parts) {
        coordinate =
            rings.iter().flatten().fold(coordinate, |most, p| most.max(p.abs().max_element()));
        radius = radius.max(own_radius);
    }
    8.0 * (f64::from(f32::EPSILON) * (f64::from(coordinate) + f64::from(radius)))
        .max(2f64.powi(-149))
}
