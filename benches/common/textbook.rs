//! The usual inexact `f32` formulas, written without branches where that is faster.

use graze2d::{Aabb, Circle, Obb, Point, Segment, Triangle};

#[inline(always)]
pub fn circle_point(circle: &Circle, point: &Point) -> bool {
    circle.center.distance_squared(*point) <= circle.radius * circle.radius
}

#[inline(always)]
pub fn circle_circle(a: &Circle, b: &Circle) -> bool {
    circle_point(&Circle { radius: a.radius + b.radius, ..*a }, &b.center)
}

#[inline(always)]
pub fn circle_segment(circle: &Circle, segment: &Segment) -> bool {
    let along = segment.b - segment.a;
    let t = ((circle.center - segment.a).dot(along) / along.length_squared()).clamp(0.0, 1.0);
    circle_point(circle, &(segment.a + along * t))
}

#[inline(always)]
pub fn circle_triangle(circle: &Circle, &Triangle { a, b, c }: &Triangle) -> bool {
    let left = |from: Point, to: Point| (to - from).perp_dot(circle.center - from) > 0.0;
    let near = |a: Point, b: Point| circle_segment(circle, &Segment { a, b });
    (left(a, b) == left(b, c)) & (left(b, c) == left(c, a)) | near(a, b) | near(b, c) | near(c, a)
}

#[inline(always)]
pub fn box_box(a: &Aabb, b: &Aabb) -> bool {
    (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.y <= b.max.y) & (b.min.y <= a.max.y)
}

/// A rotated box as the textbook stores it.
#[derive(Clone, Copy)]
pub struct FramedBox {
    center: Point,
    /// The unit vector along its own x axis.
    axis: Point,
    half_size: Point,
}

impl From<&Obb> for FramedBox {
    fn from(obb: &Obb) -> Self {
        let [a, _, c, _] = obb.vertices();
        let axis = Point::from_angle(obb.angle());
        Self { center: a.midpoint(c), axis, half_size: obb.half_size() }
    }
}

/// The separating axis test on the two axes of each box.
#[inline(always)]
pub fn four_axes(a: &FramedBox, b: &FramedBox) -> bool {
    let (cos, sin) = (a.axis.dot(b.axis).abs(), a.axis.perp_dot(b.axis).abs());
    let apart = b.center - a.center;
    let overlaps_on_axes_of = |own: &FramedBox, other: Point| {
        let reach = own.half_size + other * cos + Point::new(other.y, other.x) * sin;
        (own.axis.dot(apart).abs() <= reach.x) & (own.axis.perp_dot(apart).abs() <= reach.y)
    };
    overlaps_on_axes_of(a, b.half_size) & overlaps_on_axes_of(b, a.half_size)
}

/// Every shape of `a` against every one of `b`. `test_against` does what can be done once for each of the first.
#[inline(always)]
pub fn nested_loop<A, B, Test: Fn(&B) -> bool>(
    a: &[A],
    b: &[B],
    test_against: impl Fn(&A) -> Test,
    pairs: &mut Vec<(usize, usize)>,
) {
    pairs.clear();
    for (i, touches) in a.iter().map(test_against).enumerate() {
        for (j, shape) in b.iter().enumerate() {
            if touches(shape) {
                pairs.push((i, j));
            }
        }
    }
}

/// When a ray first enters a solid unit cell, up to `t == 1`.
pub fn cell_walk(solid: &[bool], columns: usize, origin: Point, motion: Point) -> Option<f32> {
    let (mut column, mut row, rows) = (origin.x as usize, origin.y as usize, solid.len() / columns);
    let (step, delta) = (motion.signum(), motion.recip().abs());
    let mut next =
        (Point::new(column as f32, row as f32) + step.max(Point::ZERO) - origin).abs() * delta;
    loop {
        let t = next.x.min(next.y);
        if next.x < next.y {
            (column, next.x) = (column.wrapping_add_signed(step.x as isize), next.x + delta.x);
        } else {
            (row, next.y) = (row.wrapping_add_signed(step.y as isize), next.y + delta.y);
        }
        if t > 1.0 || column >= columns || row >= rows {
            return None;
        } else if solid[row * columns + column] {
            return Some(t);
        }
    }
}

/// Whether a box is over a solid unit cell.
pub fn box_on_cells(solid: &[bool], columns: usize, Aabb { min, max }: &Aabb) -> bool {
    let last_column = (max.x as usize).min(columns - 1);
    let last_row = (max.y as usize).min(solid.len() / columns - 1);
    (min.y as usize..last_row + 1)
        .any(|row| (min.x as usize..last_column + 1).any(|column| solid[row * columns + column]))
}

/// Sets each unit cell whose centre is in a circle, and returns how many have changed.
pub fn fill_cells(solid: &mut [bool], columns: usize, circle: &Circle, value: bool) -> u32 {
    let (min, max) = (circle.center - circle.radius, circle.center + circle.radius);
    let mut changed = 0;
    for row in min.y as usize..(max.y as usize + 1).min(solid.len() / columns) {
        for column in min.x as usize..(max.x as usize + 1).min(columns) {
            if circle_point(circle, &(Point::new(column as f32, row as f32) + 0.5)) {
                changed += u32::from(solid[row * columns + column] != value);
                solid[row * columns + column] = value;
            }
        }
    }
    changed
}
