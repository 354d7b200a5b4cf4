//! What an eye sees of a space.

use super::envelope::Walls;
use super::obstacles::{AllBut, Obstacles};
use crate::broad::{Scene, Space};
use crate::float::{max, min, narrow, pow2, sqrt, ulp, unit};
use crate::query::composite::{penetrates_union, proxies_intersect};
use crate::query::convex::outward;
use crate::shape::{Aabb, AsShape, Part, Parts, Point, Proxy, edges, point};
use crate::tree::{Branch, Metric, Rect};
use alloc::vec::Vec;
use glam::DVec2;

/// The lit side of a round corner is this many straight pieces, which is a power of two.
const ARC_PIECES: usize = 8;

impl<T> Space<T> {
    /// The corners of the region that an eye sees or a torch lights, counter-clockwise round the eye, so that a fan of
    /// triangles draws it. The shapes in `mask` block, and nothing leaks between two that touch.
    ///
    /// The region ends at `within`, which grows to hold the eye. A round shape casts its true shadow, and on its lit side
    /// the rim cuts a little way into it. An eye on a wall, or within rounding of one, lights its own side. The list is
    /// empty for one inside a solid, and for an invalid eye or window.
    ///
    /// ```
    /// use graze2d::{Aabb, Polygon, Segment, Space, intersects, point};
    ///
    /// let mut level = Space::new();
    /// level.insert(Segment::new([2.0, -1.0], [2.0, 1.0]), 1, ());
    /// let corners = level.visibility([0.0, 0.0], Aabb::from_corners([-8.0, -8.0], [8.0, 8.0]), 1);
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

fn visibility(scene: &Scene, eye: Point, within: Aabb, mask: u64) -> Option<Vec<Point>> {
    let window =
        within.as_shape().outer_rect().filter(|_| eye.is_finite())?.union(Rect::around(&[eye]));
    let level = Obstacles::new(scene, mask, &AllBut(None));
    let (origin, mut walls) = (off_the_wall(eye, window, level)?, Walls::default());

    // The window's own walls must keep clear of the eye, by far less than a float step there.
    let room = pow2(-30) * origin.abs().max_element() + pow2(-149);
    let low = (window.min.as_dvec2() - origin).min(DVec2::splat(-room));
    let high = (window.max.as_dvec2() - origin).max(DVec2::splat(room));
    let frame = [low, low.with_x(high.x), high, low.with_y(high.y)];
    (0..4).for_each(|side| walls.add(frame[side], frame[(side + 1) % 4]));
    level.surface().search(Branch::item(window), Metric::distance(0.0), 0.0, &mut |_, part| {
        add_part(&mut walls, &part, origin);
        None
    });

    let mut corners: Vec<Point> = Vec::new();
    walls.for_each_corner(&mut |corner| {
        // On a wall that is seen edge-on, a corner may be too far. It comes back along its own line of sight.
        let past = (corner / (high + room)).max(corner / (low - room)).max_element();
        let corner = narrow(origin + corner / max(past, 1.0)).max(window.min).min(window.max);
        corners.extend((corners.last() != Some(&corner)).then_some(corner));
    });
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    Some(corners)
}

/// The eye, moved just into the open if it touches something. `None` if it is buried.
fn off_the_wall(eye: Point, window: Rect, level: Obstacles<'_>) -> Option<DVec2> {
    let is_clear = |at: Point| {
        !level.any_shape(Rect::around(&[at]), &mut |shape| {
            proxies_intersect(Proxy::sharp(&[at]), shape)
        })
    };
    if is_clear(eye) {
        return Some(eye.as_dvec2());
    }
    let step =
        2.0 * ulp(max(eye.abs().max_element(), min(window.extent().max_element(), 1.0)).into());
    let beside = |way: DVec2| Some(narrow(eye.as_dvec2() + way * step)).filter(|&at| is_clear(at));
    let ways = [[0.0, 1.0], [1.0, 1.0], [0.5, 1.0], [1.0, 0.5]].map(DVec2::from).into_iter();
    let ways = ways.flat_map(|way| [way, -way, -way.perp(), way.perp()]);
    let mut open = ways.filter(|&way| beside(way).is_some());
    // The middle of the open side, unless there are two.
    let middle = open.clone().sum::<DVec2>().normalize_or_zero();
    let beside = beside(middle).or_else(|| beside(open.next()?))?;
    // From the very surface, the least move will do.
    let share = if penetrates_union(Proxy::sharp(&[eye]), &level) { 1.0 } else { pow2(-16) };
    Some(eye.as_dvec2().lerp(beside.as_dvec2(), share))
}

/// Adds the sides of a part that face the eye.
fn add_part(walls: &mut Walls, part: &Part<'_>, eye: DVec2) {
    let (vertices, radius) = (part.convex.vertices, f64::from(part.convex.radius));
    let seen = |vertex: Point| vertex.as_dvec2() - eye;
    if part.run.is_some_and(|run| seen(vertices[0]).dot(run.inward.as_dvec2()) <= 0.0) {
        return;
    }
    for edge @ [from, to] in edges(vertices).filter(|edge| edge[0] != edge[1]) {
        let rim = if radius > 0.0 { unit(outward(edge)) * radius } else { DVec2::ZERO };
        walls.add(seen(to) + rim, seen(from) + rim);
    }
    for center in vertices.iter().map(|&vertex| seen(vertex)).filter(|_| radius > 0.0) {
        // The normals where the two tangents from the eye touch, and between them that which faces it.
        let (distance, facing) = (center.length(), -unit(center));
        let side =
            facing.perp() * (sqrt(max((distance - radius) * (distance + radius), 0.0)) / distance);
        let mut normals = [facing; ARC_PIECES + 1];
        (normals[0], normals[ARC_PIECES]) =
            (facing * (radius / distance) + side, facing * (radius / distance) - side);
        let mut stride = ARC_PIECES / 4;
        while stride > 0 {
            for index in (stride..ARC_PIECES).step_by(2 * stride) {
                normals[index] = unit(normals[index - stride] + normals[index + stride]);
            }
            stride /= 2;
        }
        normals
            .windows(2)
            .for_each(|ends| walls.add(center + ends[0] * radius, center + ends[1] * radius));
    }
}
