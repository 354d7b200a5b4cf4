//! Two shapes to drag and turn, with every query drawn live.
//!
//! `-- --figures DIRECTORY` writes the pictures of `docs/queries.md` instead, with the same code.

mod common;

use graze2d::{
    Aabb, Capsule, Circle, Compound, ConvexPolygon, Geometry, Hit, Obb, Point, Polygon, Polyline,
    Pose, Ray, Segment, Shape, TileGrid, Triangle, closest_points, contact, contains, distance,
    intersects, penetrates, point, push_out, raycast, sweep, sweep_turning,
};
use macroquad::prelude::{self as mq, Color, KeyCode, MouseButton};
use std::process::ExitCode;

const A: u32 = 0x2a7ab0;
const B: u32 = 0x444444;
const RESULT: u32 = 0xd1402a;
const MOTION: u32 = 0x2e9a55;
const FREED: u32 = 0xe08a1e;
const GHOST: u32 = 0x9cc3de;

/// Coloured lines: all that a window or an SVG file needs.
#[derive(Default)]
struct Picture(Vec<(Segment, u32)>);

impl Picture {
    fn shape(&mut self, shape: impl Into<Shape>, color: u32) {
        match shape.into() {
            Shape::Point(point) => [1.0, 3.0]
                .into_iter()
                .for_each(|radius| self.shape(Circle::new(point, radius), color)),
            shape => self.0.extend(shape.to_segments(0.1).into_iter().map(|edge| (edge, color))),
        }
    }

    fn arrow(&mut self, from: Point, by: Point, color: u32) {
        let barb = |angle: f32| Point::from_angle(angle).rotate(by.normalize_or_zero()) * 8.0;
        self.0.extend(
            [-by, barb(2.7), barb(-2.7)]
                .map(|back| (Segment::new(from + by, from + by + back), color)),
        );
    }

    fn distance(&mut self, a: &Shape, b: &Shape) -> String {
        if let Some((on_a, on_b)) = closest_points(a, b).filter(|_| !intersects(a, b)) {
            self.shape(Segment::new(on_a, on_b), RESULT);
            [on_a, on_b].into_iter().for_each(|point| self.shape(point, RESULT));
        }
        format!("distance {:.1}", distance(a, b))
    }

    fn contact(&mut self, a: &Shape, b: &Shape) -> String {
        let Some(contact) = contact(a, b) else { return "no contact".to_owned() };
        self.shape(a.translated(contact.normal * contact.depth), GHOST);
        for &point in contact.points() {
            self.shape(point, RESULT);
            self.arrow(point, contact.normal * contact.depth, RESULT);
        }
        format!("depth {:.1}, normal {:.2}", contact.depth, contact.normal)
    }

    fn push_out(&mut self, a: &Shape, b: &Shape) -> String {
        let Some(push) = push_out(a, b, f32::INFINITY) else { return "no way out".to_owned() };
        if push != Point::ZERO {
            self.shape(a.translated(push), FREED);
            self.arrow(a.center(), push, FREED);
        }
        format!("push_out {push:.1}")
    }

    /// A ray is the sweep of its origin.
    fn cast(&mut self, a: &Shape, motion: Point, hit: Option<Hit>) -> String {
        self.arrow(a.center(), motion, MOTION);
        let Some(hit) = hit else { return "miss".to_owned() };
        self.shape(a.translated(motion * hit.t), GHOST);
        self.shape(hit.point, RESULT);
        self.arrow(hit.point, hit.normal * 30.0, RESULT);
        format!(
            "t {:.3}, normal {:.2}, edge {:?}, part {:?}",
            hit.t, hit.normal, hit.edge, hit.part
        )
    }

    fn swing(&mut self, local: &Shape, from: Pose, to: Pose, b: &Shape) -> String {
        let hit = sweep_turning(local, from, to, b);
        let pose = |t: f32| {
            Pose::new(
                from.translation().lerp(to.translation(), t),
                from.angle() + (to.angle() - from.angle()) * t,
            )
        };
        for step in 1..=6 {
            self.shape(
                local.transformed(pose(hit.map_or(1.0, |hit| hit.t) * step as f32 / 6.0)),
                GHOST,
            );
        }
        let Some(hit) = hit else { return "miss".to_owned() };
        self.shape(hit.point, RESULT);
        self.arrow(hit.point, hit.normal * 30.0, RESULT);
        format!("t {:.3}, normal {:.2}", hit.t, hit.normal)
    }

    fn svg(&self, caption: &str) -> String {
        let mut svg = "<svg xmlns='http://www.w3.org/2000/svg' width='480' viewBox='0 0 480 250'>\n<rect width='480' height='250' fill='white'/>\n".to_owned();
        for lines in self.0.chunk_by(|a, b| a.1 == b.1) {
            let (mut path, mut pen) = (String::new(), None);
            for (Segment { a, b }, _) in lines {
                if pen.replace(b) != Some(a) {
                    path += &format!("M{:.1} {:.1}", a.x, a.y);
                }
                path += &format!(" {:.1} {:.1}", b.x, b.y);
            }
            svg += &format!(
                "<path fill='none' stroke-linejoin='round' stroke='#{:06x}' stroke-width='2' stroke-linecap='round' d='{path}'/>\n",
                lines[0].1
            );
        }
        svg + &format!(
            "<text x='10' y='240' font-family='sans-serif' font-size='14'>{caption}</text>\n</svg>\n"
        )
    }
}

fn relation(a: &Shape, b: &Shape) -> String {
    format!(
        "intersects {}, penetrates {}, b contains a {}",
        intersects(a, b),
        penetrates(a, b),
        contains(b, a)
    )
}

fn catalogue() -> [Shape; 12] {
    let spoke = |turn: u8, turns: f32, length: f32| {
        Point::from_angle(f32::from(turn) / turns * std::f32::consts::TAU) * length
    };
    let star = (0..10).map(|turn| spoke(turn, 10.0, if turn % 2 == 0 { 105.0 } else { 60.0 }));
    let tank: [Shape; 3] = [
        Aabb::from_corners([-70.0, 0.0], [70.0, 40.0]).into(),
        Circle::new(Point::ZERO, 32.0).into(),
        Capsule::new([0.0, -15.0], [90.0, -35.0], 6.0).into(),
    ];
    let mut map = TileGrid::from_fn([-120.0, -80.0], [40.0, 40.0], 6, 4, |x, y| {
        y == 3 || x == 5 || (x, y) == (1, 0)
    })
    .unwrap();
    let ramp = map.add_tile([[0.0, 1.0], [1.0, 1.0], [1.0, 0.0]]).unwrap();
    map.set(4, 2, ramp);
    [
        Point::ZERO.into(),
        Circle::new(Point::ZERO, 40.0).into(),
        Segment::new([-70.0, 0.0], [70.0, 0.0]).into(),
        Triangle::new([60.0, 0.0], [-30.0, 45.0], [-30.0, -45.0]).into(),
        Aabb::from_center_half_size(Point::ZERO, [80.0, 45.0]).into(),
        Obb::new(Point::ZERO, [45.0, 25.0], 0.5).into(),
        Capsule::new([-35.0, 0.0], [35.0, 0.0], 22.0).into(),
        ConvexPolygon::hull((0..5).map(|turn| spoke(turn, 5.0, 50.0)))
            .unwrap()
            .rounded(12.0)
            .into(),
        Polygon::with_holes(star, [(0..4).map(|turn| spoke(turn, 4.0, 30.0))]).unwrap().into(),
        Polyline::new([[-90.0, 30.0], [-40.0, -30.0], [10.0, 20.0], [90.0, -20.0]]).unwrap().into(),
        Compound::new(tank).unwrap().into(),
        map.into(),
    ]
}

fn write_figures(directory: &str) -> std::io::Result<()> {
    type Query = fn(&mut Picture, &Shape, &Shape) -> String;
    const SHOT: Point = Point::new(360.0, 45.0);
    let figures: [(&str, _, Query); 7] = [
        ("overlap", [(1, 130.0, 110.0), (4, 250.0, 110.0)], |_, a, b| relation(a, b)),
        ("distance", [(3, 90.0, 70.0), (7, 340.0, 130.0)], Picture::distance),
        ("contact", [(6, 290.0, 92.0), (4, 240.0, 145.0)], Picture::contact),
        ("push_out", [(5, 315.0, 75.0), (8, 240.0, 115.0)], Picture::push_out),
        ("raycast", [(0, 40.0, 60.0), (8, 320.0, 115.0)], |picture, a, b| {
            picture.cast(a, SHOT, raycast(&Ray::new(a.center(), SHOT), b))
        }),
        ("sweep", [(5, 70.0, 70.0), (9, 340.0, 130.0)], |picture, a, b| {
            picture.cast(a, SHOT, sweep(a, SHOT, b))
        }),
        ("sweep_turning", [(2, 110.0, 110.0), (1, 330.0, 140.0)], |picture, a, b| {
            let (from, to) = (Pose::new(a.center(), 0.0), Pose::new(a.center() + SHOT / 2.0, 4.0));
            picture.swing(&a.transformed(from.inverse()), from, to, b)
        }),
    ];
    figures.into_iter().try_for_each(|(name, shapes, query)| {
        let ([a, b], mut picture) =
            (shapes.map(|(kind, x, y)| catalogue()[kind].translated([x, y])), Picture::default());
        picture.shape(a.clone(), A);
        picture.shape(b.clone(), B);
        let caption = query(&mut picture, &a, &b);
        std::fs::write(format!("{directory}/{name}.svg"), picture.svg(&caption))
    })
}

async fn play() {
    let (catalogue, mut kinds, mut angles, mut held) = (catalogue(), [6, 8], [0.4, 0.0], 0);
    // The two shapes, the tip of the sweep, and the two ends of the ray.
    let mut handles =
        [[200.0, 330.0], [560.0, 340.0], [760.0, 250.0], [180.0, 540.0], [800.0, 360.0]].map(point);
    while !common::should_quit() {
        let mouse = point(mq::mouse_position());
        if mq::is_mouse_button_pressed(MouseButton::Left) {
            held = (0..handles.len())
                .min_by_key(|&handle| handles[handle].distance(mouse) as u32)
                .unwrap_or(0);
        }
        if mq::is_mouse_button_down(MouseButton::Left) {
            handles[held] = mouse;
        }
        for (shape, [next, left, right]) in
            [[KeyCode::Key1, KeyCode::Q, KeyCode::W], [KeyCode::Key2, KeyCode::A, KeyCode::S]]
                .into_iter()
                .enumerate()
        {
            kinds[shape] = (kinds[shape] + usize::from(mq::is_key_pressed(next))) % catalogue.len();
            angles[shape] += (f32::from(mq::is_key_down(right)) - f32::from(mq::is_key_down(left)))
                * 1.5
                * mq::get_frame_time();
        }

        let [a, b] = [0, 1].map(|shape| {
            // A turn would make a compound of a grid.
            match angles[shape] {
                0.0 => catalogue[kinds[shape]].translated(handles[shape]),
                angle => catalogue[kinds[shape]].transformed(Pose::new(handles[shape], angle)),
            }
        });
        let (mut picture, motion, ray) =
            (Picture::default(), handles[2] - a.center(), Ray::between(handles[3], handles[4]));
        let text = [
            "drag a shape, an arrow's tip or the ray's start; 1 and 2 change a shape, Q W and A S turn it".to_owned(),
            relation(&a, &b),
            format!("{}, {}", picture.distance(&a, &b), picture.contact(&a, &b)),
            picture.push_out(&a, &b),
            if mq::is_key_down(KeyCode::T) {
                let (from, to) = (Pose::new(handles[0], angles[0]), Pose::new(handles[2], angles[0] + 4.0));
                format!("sweep_turning: {}", picture.swing(&catalogue[kinds[0]], from, to, &b))
            } else {
                format!("sweep: {}; hold T to turn on the way", picture.cast(&a, motion, sweep(&a, motion, &b)))
            },
            format!("ray: {}", picture.cast(&ray.origin().into(), ray.direction(), raycast(&ray, &b))),
        ];
        mq::clear_background(mq::WHITE);
        picture
            .0
            .iter()
            .for_each(|&(Segment { a, b }, color)| common::line(a, b, Color::from_hex(color)));
        [(a, A), (b, B), (ray.origin().into(), MOTION)]
            .into_iter()
            .for_each(|(shape, color)| common::outline(shape, Color::from_hex(color)));
        for (row, text) in text.iter().enumerate() {
            mq::draw_text(text, 12.0, 24.0 * (row + 1) as f32, 21.0, mq::DARKGRAY);
        }
        mq::next_frame().await;
    }
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let worked = match &arguments[..] {
        [] => common::open("graze2d playground", Point::new(900.0, 620.0), play()),
        [flag, directory] if flag == "--figures" => {
            write_figures(directory).map_err(|error| eprintln!("{directory}: {error}")).is_ok()
        }
        _ => {
            eprintln!("usage: playground [--figures DIRECTORY]");
            false
        }
    };
    if worked { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
