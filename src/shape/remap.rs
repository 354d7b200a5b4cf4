use glam::Vec2;

/// Seals `Geometry`, and is all that a shape must write to be moved, scaled and mirrored.
pub trait Remap {
    /// Maps every vertex and multiplies any radius. `map` keeps axes parallel, except for a pose,
    /// which is never given to an `Aabb`.
    fn remapped(&self, map: impl Fn(Vec2) -> Vec2, radius_factor: f32) -> Self;
}

/// A radius times a factor. A negative one must stay invalid even if the product rounds to zero.
#[inline]
pub(super) fn scale_radius(radius: f32, factor: f32) -> f32 {
    if radius < 0.0 { radius } else { radius * factor }
}
