//! Box2D's C functions, called directly: no wrapper checks their arguments.
#![allow(unsafe_code, reason = "every call passes pointers to live values, which C does not keep")]

use boxdd_sys::ffi::*;
use graze2d::{Aabb, Point, Shape};
use std::ffi::{c_int, c_void};

const IDENTITY: b2Transform =
    b2Transform { p: b2Vec2 { x: 0.0, y: 0.0 }, q: b2Rot { c: 1.0, s: 0.0 } };

fn vector(Point { x, y }: Point) -> b2Vec2 {
    b2Vec2 { x, y }
}

fn aabb(aabb: Aabb) -> b2AABB {
    b2AABB { lowerBound: vector(aabb.min), upperBound: vector(aabb.max) }
}

fn vertices_and_radius(shape: &Shape) -> (Vec<b2Vec2>, f32) {
    let (rings, radius, _) = crate::truth::model::parts(shape);
    (rings[0].iter().copied().map(vector).collect(), radius)
}

fn proxy(shape: &Shape) -> b2ShapeProxy {
    let (points, radius) = vertices_and_radius(shape);
    unsafe { b2MakeProxy(points.as_ptr(), points.len() as c_int, radius) }
}

/// Any two shapes, for the general distance call.
#[derive(Clone)]
pub struct Proxies(b2DistanceInput);

impl Proxies {
    pub fn new(a: &Shape, b: &Shape) -> Self {
        Self(b2DistanceInput {
            proxyA: proxy(a),
            proxyB: proxy(b),
            transform: IDENTITY,
            useRadii: true,
        })
    }

    #[inline(always)]
    pub fn distance(&self) -> b2DistanceOutput {
        let mut cache = b2SimplexCache { count: 0, indexA: [0; 3], indexB: [0; 3] };
        unsafe { b2ShapeDistance(&self.0, &mut cache, std::ptr::null_mut(), 0) }
    }
}

/// Two points, circles, segments or capsules, which have a quicker call.
#[derive(Clone)]
pub struct Lines([b2Vec2; 4], [f32; 2]);

impl Lines {
    pub fn new(a: &Shape, b: &Shape) -> Option<Self> {
        let [(a, a_radius), (b, b_radius)] = [a, b].map(vertices_and_radius);
        (a.len() <= 2 && b.len() <= 2)
            .then(|| Self([a[0], a[a.len() - 1], b[0], b[b.len() - 1]], [a_radius, b_radius]))
    }

    #[inline(always)]
    fn nearest(&self) -> b2SegmentDistanceResult {
        let [p, q, r, s] = self.0;
        unsafe { b2SegmentDistance(p, q, r, s) }
    }

    #[inline(always)]
    pub fn is_within(&self, gap: f32) -> bool {
        self.nearest().distanceSquared <= (self.1[0] + self.1[1] + gap).powi(2)
    }

    #[inline(always)]
    pub fn distance(&self) -> f32 {
        (self.nearest().distanceSquared.sqrt() - self.1[0] - self.1[1]).max(0.0)
    }

    #[inline(always)]
    pub fn closest_points(&self) -> (Point, Point) {
        let (nearest, [a_radius, b_radius]) = (self.nearest(), self.1);
        let [a, b] = [nearest.closest1, nearest.closest2].map(|at| Point::new(at.x, at.y));
        let step = (b - a) / nearest.distanceSquared.sqrt().max(a_radius + b_radius + 1e-20);
        (a + step * a_radius, b - step * b_radius)
    }
}

#[derive(Clone)]
pub struct Cast(b2ShapeCastPairInput);

impl Cast {
    /// Box2D moves its second shape.
    pub fn new(mover: &Shape, motion: Point, target: &Shape) -> Self {
        Self(b2ShapeCastPairInput {
            proxyA: proxy(target),
            proxyB: proxy(mover),
            transform: IDENTITY,
            translationB: vector(motion),
            maxFraction: 1.0,
            canEncroach: false,
        })
    }

    #[inline(always)]
    pub fn run(&self) -> b2CastOutput {
        unsafe { b2ShapeCast(&self.0) }
    }
}

/// A shape that moves and turns, against one that stands still.
#[derive(Clone)]
pub struct Swing(b2TOIInput);

impl Swing {
    pub fn new(local: &Shape, poses: [graze2d::Pose; 2], target: &Shape) -> Self {
        let [(c1, q1), (c2, q2)] = poses.map(|pose| {
            (vector(pose.translation()), b2Rot { c: pose.angle().cos(), s: pose.angle().sin() })
        });
        let (origin, still) = (IDENTITY.p, IDENTITY.q);
        Self(b2TOIInput {
            proxyA: proxy(target),
            proxyB: proxy(local),
            sweepA: b2Sweep { localCenter: origin, c1: origin, c2: origin, q1: still, q2: still },
            sweepB: b2Sweep { localCenter: origin, c1, c2, q1, q2 },
            maxFraction: 1.0,
        })
    }

    #[inline(always)]
    pub fn hits(&self) -> bool {
        let state = unsafe { b2TimeOfImpact(&self.0) }.state;
        state == b2TOIState_b2_toiStateHit || state == b2TOIState_b2_toiStateOverlapped
    }
}

pub type Ray = b2RayCastInput;

pub fn ray(origin: Point, motion: Point) -> Ray {
    Ray { origin: vector(origin), translation: vector(motion), maxFraction: 1.0 }
}

/// A polygon is boxed, so that a list of circles is as compact as Box2D's own would be.
#[derive(Clone)]
pub enum Body {
    Circle(b2Circle),
    Capsule(b2Capsule),
    Segment(b2Segment),
    Polygon(Box<b2Polygon>),
}

impl Body {
    pub fn of(shape: &Shape) -> Self {
        let (points, radius) = vertices_and_radius(shape);
        match points[..] {
            [center] => Self::Circle(b2Circle { center, radius }),
            [point1, point2] if radius == 0.0 => Self::Segment(b2Segment { point1, point2 }),
            [center1, center2] => Self::Capsule(b2Capsule { center1, center2, radius }),
            _ => Self::Polygon(Box::new(unsafe {
                b2MakePolygon(&b2ComputeHull(points.as_ptr(), points.len() as c_int), radius)
            })),
        }
    }

    /// Box2D has no manifold for two segments.
    pub fn collides_with(&self, other: &Self) -> bool {
        !matches!((self, other), (Self::Segment(_), Self::Segment(_)))
    }

    #[inline(always)]
    pub fn collide(&self, other: &Self) -> b2LocalManifold {
        use Body::{Capsule, Circle, Polygon, Segment};
        unsafe {
            match (self, other) {
                (Circle(a), Circle(b)) => b2CollideCircles(a, b, IDENTITY),
                (Circle(b), Capsule(a)) => b2CollideCapsuleAndCircle(a, b, IDENTITY),
                (Circle(b), Segment(a)) => b2CollideSegmentAndCircle(a, b, IDENTITY),
                (Circle(b), Polygon(a)) => b2CollidePolygonAndCircle(&**a, b, IDENTITY),
                (Capsule(a), Capsule(b)) => b2CollideCapsules(a, b, IDENTITY),
                (Capsule(b), Polygon(a)) => b2CollidePolygonAndCapsule(&**a, b, IDENTITY),
                (Segment(a), Capsule(b)) => b2CollideSegmentAndCapsule(a, b, IDENTITY),
                (Segment(a), Polygon(b)) => b2CollideSegmentAndPolygon(a, &**b, IDENTITY),
                (Polygon(a), Polygon(b)) => b2CollidePolygons(&**a, &**b, IDENTITY),
                _ => unreachable!("the simpler shape comes first"),
            }
        }
    }

    #[inline(always)]
    pub fn contains(&self, point: Point) -> bool {
        unsafe {
            match self {
                Self::Circle(shape) => b2PointInCircle(shape, vector(point)),
                Self::Capsule(shape) => b2PointInCapsule(shape, vector(point)),
                Self::Polygon(shape) => b2PointInPolygon(&**shape, vector(point)),
                Self::Segment(_) => false,
            }
        }
    }

    #[inline(always)]
    pub fn raycast(&self, ray: &Ray) -> b2CastOutput {
        unsafe {
            match self {
                Self::Circle(shape) => b2RayCastCircle(shape, ray),
                Self::Capsule(shape) => b2RayCastCapsule(shape, ray),
                Self::Segment(shape) => b2RayCastSegment(shape, ray, false),
                Self::Polygon(shape) => b2RayCastPolygon(&**shape, ray),
            }
        }
    }
}

/// `None` for shapes that are apart, which Box2D gives points for while they are near.
#[inline(always)]
pub fn depth(manifold: &b2LocalManifold) -> Option<f32> {
    let points = manifold.points.iter().take(manifold.pointCount as usize);
    points.map(|point| -point.separation).reduce(f32::max).filter(|&depth| depth >= 0.0)
}

pub struct Tree(b2DynamicTree);

impl Tree {
    pub fn new() -> Self {
        Self(unsafe { b2DynamicTree_Create(16) })
    }

    pub fn insert(&mut self, bounds: Aabb, index: u32) -> c_int {
        unsafe { b2DynamicTree_CreateProxy(&mut self.0, aabb(bounds), 1, index.into()) }
    }

    pub fn remove(&mut self, proxy: c_int) {
        unsafe { b2DynamicTree_DestroyProxy(&mut self.0, proxy) }
    }

    #[inline(always)]
    pub fn query<F: FnMut(usize)>(&self, bounds: Aabb, mut visit: F) {
        unsafe extern "C" fn call<F: FnMut(usize)>(
            _: c_int,
            index: u64,
            visit: *mut c_void,
        ) -> bool {
            unsafe { (*visit.cast::<F>())(index as usize) };
            true
        }
        unsafe {
            b2DynamicTree_QueryAll(&self.0, aabb(bounds), Some(call::<F>), (&raw mut visit).cast())
        };
    }

    /// `cast` takes an index and the limit so far, and gives the time of any hit.
    #[inline(always)]
    pub fn raycast<F: FnMut(usize, f32) -> Option<f32>>(
        &self,
        origin: Point,
        motion: Point,
        mut cast: F,
    ) {
        unsafe extern "C" fn call<F: FnMut(usize, f32) -> Option<f32>>(
            ray: *const Ray,
            _: c_int,
            index: u64,
            cast: *mut c_void,
        ) -> f32 {
            unsafe { (*cast.cast::<F>())(index as usize, (*ray).maxFraction) }.unwrap_or(-1.0)
        }
        unsafe {
            b2DynamicTree_RayCast(
                &self.0,
                &ray(origin, motion),
                1,
                Some(call::<F>),
                (&raw mut cast).cast(),
            )
        };
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        unsafe { b2DynamicTree_Destroy(&mut self.0) }
    }
}

/// A tree kept as Box2D's broad phase keeps its own: boxes have a margin, one that is left is
/// enlarged, and a partial rebuild follows each step.
pub struct FatTree {
    pub tree: Tree,
    proxies: Vec<(c_int, Aabb)>,
}

/// Box2D's `B2_MAX_AABB_MARGIN`.
const MARGIN: f32 = 0.05;

impl FatTree {
    pub fn new(boxes: impl Iterator<Item = Aabb>) -> Self {
        let mut tree = Tree::new();
        let proxies =
            boxes.zip(0..).map(|(tight, index)| (tree.insert(tight, index), tight)).collect();
        unsafe { b2DynamicTree_Rebuild(&mut tree.0, true) };
        Self { tree, proxies }
    }

    pub fn update(&mut self, boxes: impl Iterator<Item = Aabb>) {
        for ((proxy, fat), tight) in self.proxies.iter_mut().zip(boxes) {
            if tight.min.cmplt(fat.min).any() || tight.max.cmpgt(fat.max).any() {
                *fat = Aabb { min: tight.min - MARGIN, max: tight.max + MARGIN };
                unsafe { b2DynamicTree_EnlargeProxy(&mut self.tree.0, *proxy, aabb(*fat)) };
            }
        }
        unsafe { b2DynamicTree_Rebuild(&mut self.tree.0, false) };
    }
}
