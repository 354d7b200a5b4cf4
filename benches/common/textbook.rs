//! The usual inexact `f32` formulas, written without branches where that is faster.

use graze2d::{Aabb, Circle, Point, Segment, Triangle};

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
