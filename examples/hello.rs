//! The four basic tests. Run it with `cargo run --example hello`.

use graze2d::{Aabb, Circle, Point, Segment, Triangle, intersects};

fn main() {
    let ball = Circle::new([0.0, 0.0], 2.0);

    // A point inside the ball.
    let cursor = Point::new(1.0, 1.0);
    println!("circle and point:    {}", intersects(&ball, &cursor));

    // Touching counts, and this floor is exactly one radius below the centre.
    let floor = Segment::new([-10.0, -2.0], [10.0, -2.0]);
    println!("circle and segment:  {}", intersects(&ball, &floor));

    // The nearest corner of this spike is 3 from the centre, so it misses.
    let spike = Triangle::new([3.0, 0.0], [6.0, -1.0], [6.0, 1.0]);
    println!("circle and triangle: {}", intersects(&ball, &spike));

    // Any two shapes go to the same function, in either order.
    let player = Aabb::from_corners([0.0, 0.0], [1.0, 2.0]);
    let door = Aabb::from_corners([0.5, 0.0], [3.0, 3.0]);
    println!("box and box:         {}", intersects(&player, &door));
}
