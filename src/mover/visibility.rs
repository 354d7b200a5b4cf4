//! The visibility polygon: the region of a space that an eye sees.
//!
//! The shapes in the window are turned into *occluders*, which are the segments of their boundaries
//! that face the eye. The four sides of the window are occluders too, so there is one in every
//! direction. An [`Envelope`] then finds the nearest in each direction.
//!
//! ```text
//!     +-------------------------+
//!     |                     ####|
//!     |                 ########|
//!     |            +---+########|     The left side of the box is its only occluder.
//!     |   eye o    |box|########|     The box and its shadow (#) are not in the region.
//!     |            +---+########|
//!     |                 ########|
//!     |                     ####|
//!     +-------------------------+
//! ```
//!
//! Two things need care. An occluder through the eye has no direction, so an eye that touches a
//! shape is first moved off it. And a round corner becomes a few chords, whose outer ends are the
//! true tangent points so that its shadow is right.

use super::colliders::{AllBut, Colliders};
use super::envelope::Envelope;
use crate::composite::{Part, Proxy, for_each_part_near, penetrates_union};
use crate::convex::outward;
use crate::math::{Rect, max, min, pow2, sqrt, to_f32, ulp, unit};
use crate::shape::{Aabb, AsShape, Point, edges, point};
use crate::space::{Scene, Space};
use alloc::vec::Vec;
use glam::DVec2;

/// The number of chords on the lit side of a round corner. It must be a power of two, since they
/// are made by halving. More would follow the arc more closely, and take longer.
const ARC_CHORDS: usize = 8;

/// The sides of the window keep at least this fraction of the eye's largest coordinate away from
/// the eye. It is far less than a float step, and far more than the rounding of `f64`.
const WINDOW_CLEARANCE: f64 = pow2(-30);

/// The least positive `f32`, which is the clearance for an eye at the origin.
const LEAST_CLEARANCE: f64 = pow2(-149);

/// An eye that is exactly on a boundary moves off it by only this fraction of two float steps. That
/// is too little to show in `f32`, and enough for `f64` to tell the side.
const LEAST_MOVE: f64 = pow2(-16);

/// The directions in which an eye tries to step off a shape. With their quarter turns they make 16,
/// which are under 30° apart.
const STEP_DIRECTIONS: [DVec2; 4] =
    [DVec2::new(0.0, 1.0), DVec2::new(1.0, 1.0), DVec2::new(0.5, 1.0), DVec2::new(1.0, 0.5)];

impl<T> Space<T> {
    /// Returns the corners of the region that an eye sees or a torch lights. They go
    /// counter-clockwise round the eye, so a fan of triangles draws the region. The shapes in
    /// `mask` block, and nothing leaks between two that touch.
    ///
    /// The region ends at the window `within`, which grows to hold the eye. A round shape casts its
    /// true shadow, and on its lit side the region's rim cuts a little way into it. An eye on a
    /// wall, or within rounding of one, lights its own side. The list is empty for an eye inside a
    /// solid, and for an invalid eye or window.
    ///
    /// ```
    /// use graze2d::{Aabb, Polygon, Segment, Space, intersects, point};
    ///
    /// const WALLS: u64 = 1;
    /// let mut level = Space::new();
    /// level.insert(Segment::new([2.0, -1.0], [2.0, 1.0]), WALLS, ());
    ///
    /// let eye = [0.0, 0.0];
    /// let window = Aabb::from_corners([-8.0, -8.0], [8.0, 8.0]);
    /// let corners = level.visibility(eye, window, WALLS);
    /// assert!(corners.len() == 8 && corners.contains(&point([8.0, 4.0])));
    ///
    /// let lit = Polygon::new(corners)?;
    /// assert!(intersects(&point([6.0, 3.1]), &lit) && !intersects(&point([6.0, 2.9]), &lit));
    /// # Ok::<(), graze2d::ShapeError>(())
    /// ```
    #[must_use]
    #[doc(alias = "field_of_view", alias = "fov", alias = "light", alias = "shadow")]
    pub fn visibility(&self, eye: impl Into<[f32; 2]>, within: Aabb, mask: u64) -> Vec<Point> {
        visibility(&self.scene, point(eye), within, mask).unwrap_or_default()
    }
}

/// The body of [`Space::visibility`]. Returns `None` for invalid input, and for a buried eye.
fn visibility(scene: &Scene, eye: Point, within: Aabb, mask: u64) -> Option<Vec<Point>> {
    if !eye.is_finite() {
        return None;
    }
    let window = within.as_shape().bounding_rect()?.union(Rect::around(&[eye]));
    let level = Colliders::new(scene, mask, &AllBut::NONE);
    let eye = clear_eye(eye, window, level)?;

    // From here on, `f64` points are relative to the eye.
    let clearance = WINDOW_CLEARANCE * eye.abs().max_element() + LEAST_CLEARANCE;
    let low = (window.min.as_dvec2() - eye).min(DVec2::splat(-clearance));
    let high = (window.max.as_dvec2() - eye).max(DVec2::splat(clearance));
    let frame = [low, low.with_x(high.x), high, low.with_y(high.y)];

    let mut envelope = Envelope::default();
    for side in 0..4 {
        envelope.add(frame[side], frame[(side + 1) % 4]);
    }
    for_each_part_near(&level.as_boundary(), window, 0.0, |part| {
        add_part(&mut envelope, &part, eye);
    });

    let mut corners: Vec<Point> = Vec::new();
    envelope.for_each_corner(&mut |corner| {
        // On an occluder that is seen edge-on, rounding can put a corner past the window. It comes
        // back along its own line of sight, since clamping one axis could take it past a neighbour.
        let overshoot = (corner / (high + clearance)).max(corner / (low - clearance)).max_element();
        let corner = to_f32(eye + corner / max(overshoot, 1.0)).max(window.min).min(window.max);
        if corners.last() != Some(&corner) {
            corners.push(corner);
        }
    });
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    Some(corners)
}

/// Returns the eye, moved just into free space if it touches a shape. Returns `None` if it is
/// buried, with no free space within about two float steps.
fn clear_eye(eye: Point, window: Rect, level: Colliders<'_>) -> Option<DVec2> {
    if !level.any_at(eye) {
        return Some(eye.as_dvec2());
    }
    // Float steps vanish near the origin, so the scale is at least 1, or that of a smaller window.
    let scale = max(eye.abs().max_element(), min(window.extent().max_element(), 1.0));
    let step = 2.0 * ulp(scale.into());
    let clear_point_towards = |direction: DVec2| {
        let stepped = to_f32(eye.as_dvec2() + direction * step);
        (!level.any_at(stepped)).then_some(stepped)
    };
    let mut clear_directions = STEP_DIRECTIONS
        .into_iter()
        .flat_map(|direction| [direction, -direction, -direction.perp(), direction.perp()])
        .filter(|&direction| clear_point_towards(direction).is_some());

    // The mean of the clear directions is about the shape's normal. With free space on two sides,
    // as on a line, the mean may not be clear, and the first clear direction picks a side.
    let mean = clear_directions.clone().sum::<DVec2>().normalize_or_zero();
    let clear = match clear_point_towards(mean) {
        Some(clear) => clear,
        None => clear_point_towards(clear_directions.next()?)?,
    };
    let is_inside = penetrates_union(Proxy::sharp(&[eye]), &level);
    let fraction = if is_inside { 1.0 } else { LEAST_MOVE };
    Some(eye.as_dvec2().lerp(clear.as_dvec2(), fraction))
}

/// Adds the occluders of one convex part, which `eye` must be outside of.
fn add_part(envelope: &mut Envelope, part: &Part<'_>, eye: DVec2) {
    let vertices = part.convex.vertices;
    let radius = f64::from(part.convex.radius);
    let from_eye = |vertex: Point| vertex.as_dvec2() - eye;
    // A boundary edge of a grid cannot be seen from the side that its cells are on.
    if part.run.is_some_and(|run| from_eye(vertices[0]).dot(run.inward.as_dvec2()) <= 0.0) {
        return;
    }
    for edge @ [from, to] in edges(vertices) {
        if from != to {
            let out = if radius > 0.0 { unit(outward(edge)) * radius } else { DVec2::ZERO };
            // An edge that faces the eye runs clockwise round it, so it is added backwards. The
            // envelope then drops the edges that face away.
            envelope.add(from_eye(to) + out, from_eye(from) + out);
        }
    }
    if radius > 0.0 {
        for &vertex in vertices {
            add_arc(envelope, from_eye(vertex), radius);
        }
    }
}

/// Adds chords for the lit side of a circle, from one tangent point to the other. `center` is
/// relative to the eye, which must be outside the circle.
fn add_arc(envelope: &mut Envelope, center: DVec2, radius: f64) {
    let distance = center.length();
    let facing = -unit(center);
    // The normal at a tangent point is at an angle to `facing` whose cosine is radius / distance.
    let tangent_length = sqrt(max((distance - radius) * (distance + radius), 0.0));
    let forwards = facing * (radius / distance);
    let sideways = facing.perp() * (tangent_length / distance);

    // The normals at the chords' ends. The middle one is `facing`, and each round of halving fills
    // in those halfway between two that are known.
    let mut normals = [facing; ARC_CHORDS + 1];
    normals[0] = forwards + sideways;
    normals[ARC_CHORDS] = forwards - sideways;
    let mut stride = ARC_CHORDS / 4;
    while stride > 0 {
        for index in (stride..ARC_CHORDS).step_by(2 * stride) {
            normals[index] = unit(normals[index - stride] + normals[index + stride]);
        }
        stride /= 2;
    }
    for ends in normals.windows(2) {
        envelope.add(center + ends[0] * radius, center + ends[1] * radius);
    }
}
