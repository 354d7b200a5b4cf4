//! What the examples with a window share.

use graze2d::{Point, Segment, Shape};
use macroquad::prelude::{Color, Conf, draw_circle, draw_line};

/// macroquad needs X11 on these systems, and panics without it.
fn has_display() -> bool {
    let needs_x11 = cfg!(all(unix, not(any(target_vendor = "apple", target_os = "android"))));
    !needs_x11 || std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty())
}

/// Runs a game in a window, or says that there is no display and returns false.
pub fn open(title: &str, size: Point, game: impl Future<Output = ()> + 'static) -> bool {
    if !has_display() {
        eprintln!("There is no display to open a window on.");
        return false;
    }
    let (window_width, window_height) = (size.x as i32, size.y as i32);
    let window_title = title.to_owned();
    let conf = Conf {
        window_title,
        window_width,
        window_height,
        window_resizable: false,
        sample_count: 4,
        ..Conf::default()
    };
    macroquad::Window::from_config(conf, game);
    true
}

pub fn line(a: Point, b: Point, color: Color) {
    draw_line(a.x, a.y, b.x, b.y, 2.0, color);
}

/// A shape's edges, and the radius around them. A point is an edge of no length.
fn skeleton(shape: &Shape) -> (Vec<Segment>, f32) {
    match shape {
        Shape::Point(point) => (vec![Segment::new(*point, *point)], 0.0),
        Shape::Circle(circle) => (vec![Segment::new(circle.center, circle.center)], circle.radius),
        Shape::Segment(segment) => (vec![*segment], 0.0),
        Shape::Triangle(triangle) => (triangle.edges().into(), 0.0),
        Shape::Aabb(aabb) => (aabb.edges().into(), 0.0),
        Shape::Obb(obb) => (obb.edges().into(), 0.0),
        Shape::Capsule(capsule) => (
            Vec::from([Segment::new(capsule.a, capsule.b), Segment::new(capsule.b, capsule.a)]),
            capsule.radius,
        ),
        Shape::ConvexPolygon(polygon) => (polygon.edges().collect(), polygon.radius()),
        Shape::Polygon(polygon) => (polygon.edges().collect(), 0.0),
        Shape::Polyline(polyline) => (polyline.edges().collect(), 0.0),
        _ => (Vec::new(), 0.0),
    }
}

/// A shape's boundary as straight lines, with its round corners cut into short ones.
pub fn boundary(shape: &Shape) -> Vec<Segment> {
    match shape {
        Shape::Compound(compound) => {
            return compound.children().iter().flat_map(boundary).collect();
        }
        Shape::TileGrid(grid) => {
            return grid.outlines().iter().flat_map(|polygon| polygon.edges()).collect();
        }
        _ => {}
    }
    let (edges, radius) = skeleton(shape);
    if radius == 0.0 {
        return edges;
    }
    let outward = |edge: &Segment| -(edge.b - edge.a).normalize_or(Point::X).perp() * radius;
    let mut ring = Vec::new();
    for (edge, next) in edges.iter().zip(edges.iter().cycle().skip(1)) {
        let turn = if edge.a == edge.b {
            std::f32::consts::TAU
        } else {
            outward(edge).angle_to(outward(next)).abs()
        };
        ring.extend((0..=32).map(|step| {
            edge.b + Point::from_angle(turn * step as f32 / 32.0).rotate(outward(edge))
        }));
    }
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&a, &b)| Segment::new(a, b)).collect()
}

pub fn outline(shape: impl Into<Shape>, color: Color) {
    match shape.into() {
        Shape::Point(point) => draw_circle(point.x, point.y, 3.0, color),
        shape => boundary(&shape).iter().for_each(|edge| line(edge.a, edge.b, color)),
    }
}
