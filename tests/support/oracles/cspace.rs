//! The configuration space of a convex mover among convex tiles, by brute force in `f64`. It calls
//! none of the queries.
//!
//! The positions at which the mover overlaps one tile are their Minkowski difference, a C-obstacle:
//! a convex polygon that is grown by the mover's radius. The surface is the boundary of the union
//! of all the C-obstacles. A face of one that lies inside another is internal, and no hit may have
//! its normal.
//!
//! ```text
//!     +-------+---+-------+
//!     |   A   :   :   B   |      the C-obstacles of two flush tiles overlap by the mover's width,
//!     +-------+---+-------+      so the dotted faces are internal
//! ```

use super::model::{Model, hull};
use graze2d::Shape;
use graze2d::glam::DVec2;

/// How far from the surface a hit may be, in units of law 7's e. One is for the library, and one
/// for rebuilding the place from an `f32` time and normal.
pub const REACH: f64 = 2.0;

pub struct ConfigurationSpace {
    actual: Obstacles,
    /// For a mover that is a little smaller all round. Where the mover just spans a gap, the faces
    /// inside the gap reach the surface in a single point, and for the smaller one they are
    /// exposed.
    smaller: Obstacles,
}

impl ConfigurationSpace {
    /// The mover is convex and in local space. Each tile is a convex polygon with an area.
    pub fn new(mover: &Shape, tiles: &[Shape], e: f32) -> Self {
        let e = f64::from(e);
        let mover = Model::float(mover);
        let core: Vec<_> = mover.vertices().copied().map(DVec2::from).collect();
        let center = core.iter().sum::<DVec2>() / core.len() as f64;
        let margin = REACH * e;
        let smaller = if mover.radius > 0.0 {
            Obstacles::new(core.clone(), mover.radius - margin, tiles, e)
        } else {
            let core = core.iter().map(|vertex| vertex.move_towards(center, margin)).collect();
            Obstacles::new(core, 0.0, tiles, e)
        };
        Self { actual: Obstacles::new(core, mover.radius, tiles, e), smaller }
    }

    /// Law 7's e.
    pub fn e(&self) -> f64 {
        self.actual.e
    }

    /// Whether the mover is a point or a segment.
    pub fn is_thin(&self) -> bool {
        !self.is_round() && self.actual.core.len() < 3
    }

    pub fn is_round(&self) -> bool {
        self.actual.radius > 0.0
    }

    /// For how long a round corner stays within e of the face that leads to it.
    pub fn overhang(&self) -> f64 {
        self.actual.overhang()
    }

    /// How deep the mover sinks into any one tile on a straight path. It is zero on a free one.
    pub fn depth_along(&self, from: DVec2, to: DVec2) -> f64 {
        self.actual.depth_along(from, to)
    }

    /// Whether the surface has this normal somewhere within rounding of a position.
    pub fn has_normal(&self, at: DVec2, normal: DVec2) -> bool {
        let reach = REACH * self.e();
        self.actual.has_normal(at, normal, reach)
            || self.actual.touched(at, reach).count() > 1
                && self.smaller.has_normal(at, normal, 2.0 * reach)
            || self.ends_a_shaft(at, normal)
    }

    /// Whether a face with this normal is at the closed end of a shaft of the mover's own width.
    /// The surface is a single point there, so any face that reaches it is part of it.
    fn ends_a_shaft(&self, at: DVec2, normal: DVec2) -> bool {
        let (obstacles, reach) = (&self.actual, REACH * self.e());
        let is_closed = self.shaft_at(at).is_some_and(|shaft| {
            let ahead = at - shaft * shaft.dot(normal).signum() * (4.0 * reach);
            obstacles.depth_along(ahead, ahead) > self.e()
        });
        let mut faces = obstacles.touched(at, reach).flat_map(|one| &one.faces);
        is_closed
            && faces.any(|face| {
                face.normal().distance(normal) <= obstacles.normal_error
                    && face.distance(at - normal * obstacles.radius) <= reach
            })
    }

    /// Whether a position is beside open space, and not in a gap that leaves no more room than
    /// rounding or in a wedge of under about a degree.
    pub fn has_room(&self, at: DVec2) -> bool {
        let (obstacles, clearance) = (&self.actual, self.e() / 4.0);
        let directions = (0..720).map(|step| DVec2::from_angle(f64::from(step).to_radians() / 2.0));
        directions.map(|direction| at + direction * (64.0 * self.e())).any(|beside| {
            let mut near = obstacles.near(beside, beside, clearance);
            near.all(|one| one.separation(beside, beside) - obstacles.radius > clearance)
        })
    }

    /// Whether the mover is between two tiles that are as far apart as it is wide, to within
    /// rounding.
    pub fn is_squeezed(&self, at: DVec2) -> bool {
        self.shaft_at(at).is_some()
    }

    /// The direction of the shaft in which the mover is squeezed, if it is.
    fn shaft_at(&self, at: DVec2) -> Option<DVec2> {
        let (obstacles, reach) = (&self.actual, REACH * self.e());
        let touched: Vec<_> = obstacles.touched(at, reach).collect();
        let is_against = |normal: DVec2| {
            let gap = |one: &Obstacle| at.dot(normal) - one.support(normal) - obstacles.radius;
            touched.iter().any(|one| gap(one).abs() <= reach)
        };
        let mut normals = touched.iter().flat_map(|one| one.faces.iter().map(Face::normal));
        let across = normals.find(|&normal| {
            obstacles.width(normal) > self.e() && is_against(normal) && is_against(-normal)
        });
        across.map(DVec2::perp)
    }
}

/// The C-obstacles of one mover with every tile.
struct Obstacles {
    all: Vec<Obstacle>,
    /// The mover's vertices, in local space.
    core: Vec<DVec2>,
    radius: f64,
    /// Law 7's e.
    e: f64,
    /// How far a reported normal may be from its face's own.
    normal_error: f64,
}

impl Obstacles {
    fn new(core: Vec<DVec2>, radius: f64, tiles: &[Shape], e: f64) -> Self {
        // A normal is an `f32`, and placing the mover rounds its vertices, which turns its edges.
        let lengths = core.iter().zip(core.iter().cycle().skip(1)).map(|(a, &b)| a.distance(b));
        let shortest_edge = lengths.filter(|&length| length > 0.0).fold(f64::INFINITY, f64::min);
        let normal_error = f64::from(f32::EPSILON) + e / shortest_edge;
        let all = tiles.iter().map(|tile| Obstacle::new(&core, tile)).collect();
        Self { all, core, radius, e, normal_error }
    }

    /// Those whose boxes are within `reach` of a segment's.
    fn near(&self, from: DVec2, to: DVec2, reach: f64) -> impl Iterator<Item = &Obstacle> {
        let min = from.min(to) - (self.radius + reach);
        let max = from.max(to) + (self.radius + reach);
        self.all.iter().filter(move |one| one.min.cmple(max).all() && one.max.cmpge(min).all())
    }

    /// Those whose boundaries are within `reach` of a position.
    fn touched(&self, at: DVec2, reach: f64) -> impl Iterator<Item = &Obstacle> {
        let near = self.near(at, at, reach);
        near.filter(move |one| (one.separation(at, at) - self.radius).abs() <= reach)
    }

    fn depth_along(&self, from: DVec2, to: DVec2) -> f64 {
        let depths = self.near(from, to, 0.0).map(|one| self.radius - one.separation(from, to));
        depths.fold(0.0, f64::max)
    }

    fn overhang(&self) -> f64 {
        (2.0 * self.e * self.radius).sqrt()
    }

    /// The mover's width along a unit vector.
    fn width(&self, direction: DVec2) -> f64 {
        let extent = |sign: f64| {
            self.core.iter().map(|own| own.dot(direction) * sign).fold(f64::NEG_INFINITY, f64::max)
        };
        extent(1.0) + extent(-1.0) + 2.0 * self.radius
    }

    /// Whether the surface has this normal somewhere within `reach` of a position.
    fn has_normal(&self, at: DVec2, normal: DVec2, reach: f64) -> bool {
        self.touched(at, reach).any(|obstacle| {
            let is_its_normal = |face: &&Face| face.normal().distance(normal) <= self.normal_error;
            let mut faces = obstacle.faces.iter().filter(is_its_normal);
            faces.any(|face| self.is_face_exposed(face, at, reach))
                || self.is_arc_exposed(obstacle, normal, at, reach)
        })
    }

    /// Whether some of a flat face that is within `reach` of a position is on the surface.
    fn is_face_exposed(&self, face: &Face, at: DVec2, reach: f64) -> bool {
        let start = face.start + face.normal() * self.radius;
        let foot = face.along.dot(at - start);
        let nearest = foot.clamp(0.0, face.length);
        let overhang = self.overhang();
        if face.normal().dot(at - start).abs() > reach || (foot - nearest).abs() > reach + overhang
        {
            return false;
        }
        // An internal face can reach the surface with an end, so the samples keep away from those.
        let samples = (-8..=8).map(|step| nearest + f64::from(step) * self.e / 2.0);
        samples
            .filter(|place| (self.e..=face.length - self.e).contains(place))
            .any(|place| self.is_exposed(start + face.along * place, face.normal()))
    }

    /// Whether the point of a round corner that has this normal is within `reach` of a position,
    /// and on the surface.
    fn is_arc_exposed(&self, obstacle: &Obstacle, normal: DVec2, at: DVec2, reach: f64) -> bool {
        let corners = obstacle.faces.iter().map(|face| face.start);
        let outermost =
            corners.filter(|corner| corner.dot(normal) >= obstacle.support(normal) - self.e);
        let mut on_arcs = outermost.map(|corner| corner + normal * self.radius);
        self.radius > 0.0
            && on_arcs.any(|on_arc| on_arc.distance(at) <= reach && self.is_exposed(on_arc, normal))
    }

    /// Whether a point of one C-obstacle's boundary is, but for rounding, in no other.
    fn is_exposed(&self, at: DVec2, normal: DVec2) -> bool {
        // For a mover with no width, two C-obstacles meet at a seam and do not overlap.
        let at = if self.width(normal) < self.e { at + normal * self.e } else { at };
        self.depth_along(at, at) <= self.e / 2.0
    }
}

/// A C-obstacle without its radius.
struct Obstacle {
    /// Counter-clockwise.
    faces: Vec<Face>,
    min: DVec2,
    max: DVec2,
}

impl Obstacle {
    fn new(core: &[DVec2], tile: &Shape) -> Self {
        let tile = Model::float(tile);
        let differences = tile
            .vertices()
            .flat_map(|&corner| core.iter().map(move |&own| (DVec2::from(corner) - own).into()));
        let corners: Vec<_> = hull(differences.collect()).into_iter().map(DVec2::from).collect();
        let next = corners.iter().cycle().skip(1);
        Self {
            faces: corners.iter().zip(next).map(|(&start, &end)| Face::new(start, end)).collect(),
            min: corners.iter().copied().fold(DVec2::INFINITY, DVec2::min),
            max: corners.iter().copied().fold(DVec2::NEG_INFINITY, DVec2::max),
        }
    }

    /// How far the obstacle extends along a unit vector.
    fn support(&self, direction: DVec2) -> f64 {
        self.faces.iter().map(|face| face.start.dot(direction)).fold(f64::NEG_INFINITY, f64::max)
    }

    /// The signed distance of a line segment, by the separating axis test.
    fn separation(&self, from: DVec2, to: DVec2) -> f64 {
        let segment = Face::new(from, to);
        let sides = [segment.normal(), -segment.normal()].into_iter().filter(|_| from != to);
        let axes = self.faces.iter().map(Face::normal).chain(sides);
        let gap = |axis: DVec2| from.dot(axis).min(to.dot(axis)) - self.support(axis);
        let widest_gap = axes.map(gap).fold(f64::NEG_INFINITY, f64::max);
        if widest_gap <= 0.0 {
            return widest_gap;
        }
        let distance = |face: &Face| {
            face.distance(from).min(face.distance(to)).min(segment.distance(face.start))
        };
        self.faces.iter().map(distance).fold(f64::INFINITY, f64::min)
    }
}

struct Face {
    start: DVec2,
    /// A unit vector, or zero if there is no length.
    along: DVec2,
    length: f64,
}

impl Face {
    fn new(start: DVec2, end: DVec2) -> Self {
        Self { start, along: (end - start).normalize_or_zero(), length: start.distance(end) }
    }

    fn normal(&self) -> DVec2 {
        -self.along.perp()
    }

    fn distance(&self, at: DVec2) -> f64 {
        let foot = self.along.dot(at - self.start).clamp(0.0, self.length);
        at.distance(self.start + self.along * foot)
    }
}
