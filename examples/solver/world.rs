//! Sequential impulses with warm starting, as Erin Catto teaches them. Units are metres, and y is up.

use graze2d::{Geometry, Handle, Manifold, Point, Pose, Shape, Space, manifolds, pairs_within};
use std::collections::HashMap;

pub const DT: f32 = 1.0 / 240.0;
const GRAVITY: Point = Point::new(0.0, -10.0);
const FRICTION: f32 = 0.5;
const ITERATIONS: usize = 40;
/// Points this far apart are already solved for, so that nothing sinks before it is seen.
const MARGIN: f32 = 0.1;
/// An overlap beyond `SLOP` is pushed out at this rate a second.
const STIFFNESS: f32 = 20.0;
const SLOP: f32 = 0.002;

pub struct Body {
    /// About its centre of mass.
    local: Shape,
    pub placed: Shape,
    pub position: Point,
    pub angle: f32,
    pub velocity: Point,
    pub spin: f32,
    inverse_mass: f32,
    inverse_inertia: f32,
}

impl Body {
    fn velocity_at(&self, point: Point) -> Point {
        self.velocity + (point - self.position).perp() * self.spin
    }

    /// The speed that a unit impulse at a point gives that point, along the impulse.
    fn give(&self, point: Point, direction: Point) -> f32 {
        self.inverse_mass
            + self.inverse_inertia * (point - self.position).perp_dot(direction).powi(2)
    }

    fn push(&mut self, point: Point, impulse: Point) {
        self.velocity += impulse * self.inverse_mass;
        self.spin += (point - self.position).perp_dot(impulse) * self.inverse_inertia;
    }
}

/// A body, what it touches, and the point's id.
type Key = (usize, Other, u64);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Other {
    Body(usize),
    Level(Handle),
}

struct Constraint {
    key: Key,
    point: Point,
    normal: Point,
    /// The least speed at which the two must part.
    target: f32,
    /// So far, along the normal and the tangent.
    impulses: [f32; 2],
}

#[derive(Default)]
pub struct World {
    pub level: Space<()>,
    pub bodies: Vec<Body>,
    last_impulses: HashMap<Key, [f32; 2]>,
}

impl World {
    pub fn add(&mut self, shape: impl Into<Shape>) -> &mut Body {
        let placed: Shape = shape.into();
        let (position, inverse_mass, inverse_inertia) =
            (placed.center(), 1.0 / placed.area(), 1.0 / placed.inertia());
        let (local, velocity) = (placed.translated(-position), Point::ZERO);
        self.bodies.push(Body {
            local,
            placed,
            position,
            angle: 0.0,
            velocity,
            spin: 0.0,
            inverse_mass,
            inverse_inertia,
        });
        self.bodies.last_mut().unwrap()
    }

    fn constraints(&self) -> Vec<Constraint> {
        let mut constraints = Vec::new();
        let mut add = |body: usize, other: Other, manifold: &Manifold| {
            for point in manifold.points() {
                let (key, gap) = ((body, other, point.id), point.separation);
                constraints.push(Constraint {
                    key,
                    point: point.on_a.midpoint(point.on_b),
                    normal: manifold.normal,
                    target: if gap > 0.0 { -gap / DT } else { (-gap - SLOP).max(0.0) * STIFFNESS },
                    impulses: self.last_impulses.get(&key).copied().unwrap_or_default(),
                });
            }
        };
        for (index, body) in self.bodies.iter().enumerate() {
            self.level.manifolds(&body.placed, MARGIN, 1, |wall, manifold| {
                add(index, Other::Level(wall), manifold)
            });
        }
        let boxes: Vec<_> =
            self.bodies.iter().map(|body| body.placed.aabb().inflated(MARGIN)).collect();
        for (a, b) in pairs_within(&boxes) {
            manifolds(&self.bodies[a].placed, &self.bodies[b].placed, MARGIN, |manifold| {
                add(a, Other::Body(b), manifold)
            });
        }
        constraints
    }

    fn apply(&mut self, constraint: &Constraint, impulse: Point) {
        self.bodies[constraint.key.0].push(constraint.point, impulse);
        if let Other::Body(other) = constraint.key.1 {
            self.bodies[other].push(constraint.point, -impulse);
        }
    }

    fn solve(&mut self, constraint: &mut Constraint) {
        let (point, normal) = (constraint.point, constraint.normal);
        for (axis, direction, target) in [(0, normal, constraint.target), (1, normal.perp(), 0.0)] {
            let body = &self.bodies[constraint.key.0];
            let (mut velocity, mut give) = (body.velocity_at(point), body.give(point, direction));
            if let Other::Body(other) = constraint.key.1 {
                velocity -= self.bodies[other].velocity_at(point);
                give += self.bodies[other].give(point, direction);
            }
            let (before, grip) = (constraint.impulses[axis], FRICTION * constraint.impulses[0]);
            let wanted = before + (target - velocity.dot(direction)) / give;
            constraint.impulses[axis] =
                if axis == 0 { wanted.max(0.0) } else { wanted.clamp(-grip, grip) };
            self.apply(constraint, direction * (constraint.impulses[axis] - before));
        }
    }

    pub fn step(&mut self) {
        let mut constraints = self.constraints();
        self.bodies.iter_mut().for_each(|body| body.velocity += GRAVITY * DT);
        for constraint in &constraints {
            self.apply(constraint, constraint.normal.rotate(constraint.impulses.into()));
        }
        for _ in 0..ITERATIONS {
            constraints.iter_mut().for_each(|constraint| self.solve(constraint));
        }
        self.last_impulses =
            constraints.iter().map(|constraint| (constraint.key, constraint.impulses)).collect();
        for body in &mut self.bodies {
            body.position += body.velocity * DT;
            body.angle += body.spin * DT;
            body.placed.set_transformed(&body.local, Pose::new(body.position, body.angle));
        }
    }
}
