//! A mover in a level, for law 10. A situation is written once, in pixels. It runs for a box, a
//! circle and a capsule, in three units, near the origin and 100,000 pixels from it.

use crate::support::generators::literals::rect;
use crate::support::oracles::exact;
use Response::{Pass, Slide};
use graze2d::*;

pub const DT: f32 = 1.0 / 60.0;

/// A level and a mover that is 16 by 16, with its position in the middle.
pub struct Stage {
    pub space: Space<()>,
    pub body: Shape,
    /// World units per pixel.
    pub unit: f32,
    pub origin: f32,
    pub position: Point,
    pub hits: Vec<(Handle, Hit)>,
}

pub fn on_every_stage(situation: impl Fn(&mut Stage)) {
    for (unit, origin) in
        [1.0, 1.0 / 16.0, 0.01].into_iter().flat_map(|unit| [(unit, 0.0), (unit, 100_000.0)])
    {
        let bodies: [Shape; 3] = [
            rect(-8.0, -8.0, 8.0, 8.0).into(),
            Circle::new([0.0, 0.0], 8.0).into(),
            Capsule::new([0.0, -2.0], [0.0, 2.0], 6.0).into(),
        ];
        for body in bodies {
            println!("{body:?} with {unit} units to a pixel at {origin}");
            situation(&mut Stage {
                space: Space::new(),
                body: body.scaled(unit),
                unit,
                origin,
                position: Point::ZERO,
                hits: Vec::new(),
            });
        }
    }
}

impl Stage {
    pub fn world(&self, pixels: impl Into<[f32; 2]>) -> Point {
        (point(pixels) + self.origin) * self.unit
    }

    pub fn pixels(&self) -> Point {
        (self.position.as_dvec2() / f64::from(self.unit) - f64::from(self.origin)).as_vec2()
    }

    /// Law 7's e, in pixels, for a level within 1,000 of its origin.
    pub fn e(&self) -> f32 {
        8.0 * f32::EPSILON * (self.origin + 1000.0)
    }

    /// Whether whole pixels are exact in world units.
    pub fn is_exact(&self) -> bool {
        self.unit != 0.01
    }

    pub fn half_width(&self) -> f32 {
        if let Shape::Capsule(_) = self.body { 6.0 } else { 8.0 }
    }

    pub fn block(&self, min: [f32; 2], max: [f32; 2]) -> Aabb {
        Aabb::from_corners(self.world(min), self.world(max))
    }

    pub fn add(&mut self, shape: impl Into<Shape>) -> Handle {
        self.space.insert(shape, 1, ())
    }

    pub fn tiles(&mut self, cells: impl IntoIterator<Item = (i32, i32)>) {
        for (x, y) in cells.into_iter().map(|(x, y)| (16.0 * x as f32, 16.0 * y as f32)) {
            self.add(self.block([x, y], [x + 16.0, y + 16.0]));
        }
    }

    pub fn segments(&mut self, chain: &[Point]) {
        chain
            .windows(2)
            .for_each(|ends| _ = self.add(Segment::new(self.world(ends[0]), self.world(ends[1]))));
    }

    pub fn start(&mut self, pixels: impl Into<[f32; 2]>) {
        self.position = self.world(pixels);
    }

    /// One frame, with velocities in pixels a frame. Returns the velocity, or `None` if stuck.
    pub fn try_step(
        &mut self,
        velocity: impl Into<[f32; 2]>,
        respond: impl Fn(Handle, &Hit) -> Response,
    ) -> Option<Point> {
        let (hits, scale, mut passed) = (&mut self.hits, self.unit / DT, Vec::new());
        hits.clear();
        let moved = self.space.move_shape(
            &self.body,
            self.position,
            point(velocity) * scale,
            DT,
            1,
            |handle, hit| {
                hits.push((handle, *hit));
                passed.extend((respond(handle, hit) == Pass).then_some(handle));
                respond(handle, hit)
            },
        );
        self.position = moved.position;
        let placed = self.body.translated(moved.position);
        for handle in self
            .space
            .intersecting(&placed, 1)
            .filter(|handle| !moved.stuck && !passed.contains(handle))
        {
            assert_eq!(
                exact::penetrates(&placed, self.space.shape(handle).unwrap()),
                Some(false),
                "sank at {}",
                self.pixels()
            );
        }
        (!moved.stuck).then_some(moved.velocity / scale)
    }

    #[track_caller]
    pub fn slide(&mut self, velocity: impl Into<[f32; 2]>) -> Point {
        self.try_step(velocity, |_, _| Slide).expect("stuck")
    }

    /// Exactly there if `f32` allows, and otherwise within e.
    #[track_caller]
    pub fn assert_at(&self, axis: usize, pixels: f32) {
        let error = (self.pixels()[axis] - pixels).abs();
        assert!(
            error <= if self.is_exact() { 0.0 } else { self.e() },
            "at {}, not {pixels}",
            self.pixels()
        );
    }
}

#[track_caller]
pub fn assert_near(got: Point, expected: impl Into<[f32; 2]>, tolerance: f32) {
    let expected = point(expected);
    assert!(got.distance(expected) <= tolerance, "{got}, not {expected}");
}
