//! Our shapes as Box2D's, through the `boxdd` crate, whose calls validate their arguments.

use boxdd::shapes::{Capsule, Circle, Polygon, Segment};
use boxdd::{CastOutput, LocalManifold, ShapeProxy, Transform};
use graze2d::{Point, Shape};

#[derive(Clone, Copy)]
pub enum Body {
    Circle(Circle),
    Capsule(Capsule),
    Segment(Segment),
    Polygon(Polygon),
}

fn core(shape: &Shape) -> (Vec<[f32; 2]>, f32) {
    let (rings, radius, _) = crate::truth::model::parts(shape);
    (rings[0].iter().map(Point::to_array).collect(), radius)
}

pub fn proxy(shape: &Shape) -> ShapeProxy {
    let (points, radius) = core(shape);
    ShapeProxy::new(points, radius).unwrap()
}

pub fn aabb(aabb: graze2d::Aabb) -> boxdd::Aabb {
    boxdd::Aabb::new(aabb.min.to_array(), aabb.max.to_array()).unwrap()
}

impl Body {
    pub fn of(shape: &Shape) -> Self {
        match core(shape) {
            (points, radius) if points.len() == 1 => {
                Self::Circle(Circle::new(points[0], radius).unwrap())
            }
            (points, 0.0) if points.len() == 2 => {
                Self::Segment(Segment::new(points[0], points[1]).unwrap())
            }
            (points, radius) if points.len() == 2 => {
                Self::Capsule(Capsule::new(points[0], points[1], radius).unwrap())
            }
            (points, radius) => Self::Polygon(Polygon::from_points(points, radius).unwrap()),
        }
    }

    /// `None` for two segments, which Box2D does not collide.
    #[inline(always)]
    pub fn collide(&self, other: &Self) -> Option<LocalManifold> {
        let same = Transform::IDENTITY;
        match (*self, *other) {
            (Self::Circle(a), Self::Circle(b)) => boxdd::collide_circles(a, b, same),
            (Self::Circle(b), Self::Capsule(a)) => boxdd::collide_capsule_and_circle(a, b, same),
            (Self::Circle(b), Self::Segment(a)) => boxdd::collide_segment_and_circle(a, b, same),
            (Self::Circle(b), Self::Polygon(a)) => boxdd::collide_polygon_and_circle(a, b, same),
            (Self::Capsule(a), Self::Capsule(b)) => boxdd::collide_capsules(a, b, same),
            (Self::Capsule(b), Self::Polygon(a)) => boxdd::collide_polygon_and_capsule(a, b, same),
            (Self::Segment(a), Self::Capsule(b)) => boxdd::collide_segment_and_capsule(a, b, same),
            (Self::Segment(a), Self::Polygon(b)) => boxdd::collide_segment_and_polygon(a, b, same),
            (Self::Polygon(a), Self::Polygon(b)) => boxdd::collide_polygons(a, b, same),
            _ => return None,
        }
        .ok()
    }

    #[inline(always)]
    pub fn raycast(&self, origin: [f32; 2], motion: [f32; 2]) -> CastOutput {
        match *self {
            Self::Circle(shape) => shape.ray_cast(origin, motion),
            Self::Capsule(shape) => shape.ray_cast(origin, motion),
            Self::Segment(shape) => shape.ray_cast(origin, motion, false),
            Self::Polygon(shape) => shape.ray_cast(origin, motion),
        }
        .unwrap_or(CastOutput::MISS)
    }
}

/// A dynamic tree kept as Box2D's broad phase keeps its own: boxes have a margin, one that is left
/// is enlarged, and a partial rebuild follows each step.
pub struct FatTree {
    pub tree: boxdd::DynamicTree,
    pub proxies: Vec<(boxdd::TreeProxyId, graze2d::Aabb)>,
}

const MARGIN: f32 = 0.1;

impl FatTree {
    pub fn new(boxes: impl Iterator<Item = graze2d::Aabb>) -> Self {
        let mut tree = boxdd::DynamicTree::new().unwrap();
        let proxies = boxes
            .zip(0..)
            .map(|(tight, index)| (tree.create_proxy(aabb(tight), 1, index).unwrap(), tight))
            .collect();
        tree.rebuild(true).unwrap();
        Self { tree, proxies }
    }

    pub fn update(&mut self, boxes: impl Iterator<Item = graze2d::Aabb>) {
        for ((proxy, fat), tight) in self.proxies.iter_mut().zip(boxes) {
            if tight.min.cmplt(fat.min).any() || tight.max.cmpgt(fat.max).any() {
                *fat = tight.inflated(MARGIN);
                // `boxdd` refuses to enlarge a box that does not hold the old one.
                self.tree
                    .enlarge_proxy(*proxy, aabb(*fat))
                    .or_else(|_| self.tree.move_proxy(*proxy, aabb(*fat)))
                    .unwrap();
            }
        }
        self.tree.rebuild(false).unwrap();
    }
}

#[inline(always)]
pub fn query(tree: &boxdd::DynamicTree, bounds: graze2d::Aabb, mut visit: impl FnMut(usize)) {
    let visit = &mut |_, index: u64| {
        visit(index as usize);
        true
    };
    tree.query_all(aabb(bounds), visit).unwrap();
}
