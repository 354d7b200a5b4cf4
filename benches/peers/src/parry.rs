//! Our shapes as parry2d's, and its direct calls for each pair, without its dispatcher.

use graze2d::{Geometry, Point};
use parry2d::math::{Pose, Vector};
use parry2d::query::details as direct;
use parry2d::query::sweep_toi::{self, ProxyDistanceOutput, Sweep, SweepToiStatus, ToiProxy};
use parry2d::query::{ClosestPoints, Contact, ContactManifold, ShapeCastHit, ShapeCastOptions};
use parry2d::shape::{Ball, Capsule, ConvexPolygon, Cuboid, Segment, Shape, SupportMap, Triangle};

pub fn vector(point: Point) -> Vector {
    Vector::new(point.x, point.y)
}

pub fn aabb(aabb: graze2d::Aabb) -> parry2d::bounding_volume::Aabb {
    parry2d::bounding_volume::Aabb::new(vector(aabb.min), vector(aabb.max))
}

/// A shape about its own origin, and its pose.
pub trait ToParry {
    type Shape: Shape + SupportMap + Clone;

    fn to_parry(&self) -> (Pose, Self::Shape);
}

macro_rules! to_parry {
    ($($ours:ident => $theirs:ident: |$shape:ident, $local:ident| $angle:expr, $make:expr;)*) => {$(
        impl ToParry for graze2d::$ours {
            type Shape = $theirs;

            #[allow(unused_variables, reason = "not every shape has vertices")]
            fn to_parry(&self) -> (Pose, $theirs) {
                let ($shape, center) = (self, self.center());
                let $local = |point: Point| vector(point - center);
                (Pose::new(vector(center), $angle), $make)
            }
        }
    )*};
}

to_parry! {
    Point => Ball: |point, local| 0.0, Ball::new(0.0);
    Circle => Ball: |circle, local| 0.0, Ball::new(circle.radius);
    Segment => Segment: |segment, local| 0.0, Segment::new(local(segment.a), local(segment.b));
    Aabb => Cuboid: |aabb, local| 0.0, Cuboid::new(vector(aabb.size() / 2.0));
    Obb => Cuboid: |obb, local| obb.angle(), Cuboid::new(vector(obb.half_size()));
    Capsule => Capsule: |capsule, local| 0.0, Capsule::new(local(capsule.a), local(capsule.b), capsule.radius);
    Triangle => Triangle: |triangle, local| 0.0, {
        let [a, b, c] = triangle.vertices().map(local);
        if (b - a).perp_dot(c - a) > 0.0 { Triangle::new(a, b, c) } else { Triangle::new(a, c, b) }
    };
    ConvexPolygon => ConvexPolygon: |polygon, local| 0.0,
        ConvexPolygon::from_convex_polyline(polygon.vertices().iter().copied().map(local).collect()).unwrap();
}

/// Two shapes, with the second's pose in the first's frame already worked out.
#[derive(Clone)]
pub struct Pair<A, B> {
    pub pose: Pose,
    pub motion: Vector,
    pub a: A,
    pub b: B,
}

pub fn pair<A: ToParry, B: ToParry>(a: &A, motion: Point, b: &B) -> Pair<A::Shape, B::Shape> {
    let ((pose_a, a), (pose_b, b)) = (a.to_parry(), b.to_parry());
    Pair {
        pose: pose_a.inv_mul(&pose_b),
        motion: pose_a.rotation.inverse() * vector(-motion),
        a,
        b,
    }
}

/// A downcast of a concrete type, which costs nothing.
#[inline(always)]
fn is<T: 'static>(shape: &impl std::any::Any) -> Option<&T> {
    (shape as &dyn std::any::Any).downcast_ref()
}

impl<A: Shape + SupportMap, B: Shape + SupportMap> Pair<A, B> {
    #[inline(always)]
    pub fn intersects(&self) -> bool {
        let Self { pose, a, b, .. } = self;
        match (is::<Ball>(a), is::<Ball>(b), is::<Cuboid>(b)) {
            (Some(a), Some(b), _) => direct::intersection_test_ball_ball(pose.translation, a, b),
            (Some(a), ..) if a.radius == 0.0 => {
                b.contains_local_point(pose.inverse_transform_point(Vector::ZERO))
            }
            (Some(a), ..) => direct::intersection_test_ball_point_query(pose, a, b).intersecting,
            (.., Some(b)) if let Some(a) = is(a) => {
                direct::intersection_test_cuboid_cuboid(pose, a, b)
            }
            (.., Some(b)) if let Some(a) = is(a) => {
                direct::intersection_test_triangle_cuboid(pose, a, b)
            }
            (.., Some(b)) if let Some(a) = is(a) => {
                direct::intersection_test_segment_cuboid(pose, a, b)
            }
            _ => direct::intersection_test_support_map_support_map(pose, a, b),
        }
    }

    #[inline(always)]
    pub fn distance(&self) -> f32 {
        let Self { pose, a, b, .. } = self;
        match (is::<Ball>(a), is::<Ball>(b)) {
            (Some(a), Some(b)) => direct::distance_ball_ball(a, pose.translation, b),
            (Some(a), _) => direct::distance_ball_convex_polyhedron(pose, a, b),
            _ if let (Some(a), Some(b)) = (is(a), is(b)) => {
                direct::distance_cuboid_cuboid(pose, a, b)
            }
            _ if let (Some(a), Some(b)) = (is(a), is(b)) => {
                direct::distance_segment_segment(pose, a, b)
            }
            _ => direct::distance_support_map_support_map(pose, a, b),
        }
    }

    #[inline(always)]
    pub fn closest_points(&self) -> ClosestPoints {
        let Self { pose, a, b, .. } = self;
        match (is::<Ball>(a), is::<Ball>(b)) {
            (Some(a), Some(b)) => direct::closest_points_ball_ball(pose, a, b, f32::MAX),
            (Some(a), _) => direct::closest_points_ball_convex_polyhedron(pose, a, b, f32::MAX),
            _ if let (Some(a), Some(b)) = (is(a), is(b)) => {
                direct::closest_points_segment_segment(pose, a, b, f32::MAX)
            }
            _ if let (Some(a), Some(b)) = (is(a), is(b)) => {
                direct::closest_points_triangle_cuboid(pose, a, b, f32::MAX)
            }
            _ if let (Some(a), Some(b)) = (is(a), is(b)) => {
                direct::closest_points_cuboid_cuboid(pose, a, b, f32::MAX)
            }
            _ => direct::closest_points_support_map_support_map(pose, a, b, f32::MAX),
        }
    }

    #[inline(always)]
    pub fn contact(&self) -> Option<Contact> {
        let Self { pose, a, b, .. } = self;
        match (is::<Ball>(a), is::<Ball>(b)) {
            (Some(a), Some(b)) => direct::contact_ball_ball(pose, a, b, 0.0),
            (Some(a), _) => direct::contact_ball_convex_polyhedron(pose, a, b, 0.0),
            _ => direct::contact_support_map_support_map(pose, a, b, 0.0),
        }
    }

    #[inline(always)]
    pub fn sweep(&self) -> Option<ShapeCastHit> {
        let (Self { pose, motion, a, b }, options) =
            (self, ShapeCastOptions::with_max_time_of_impact(1.0));
        match (is::<Ball>(a), is::<Ball>(b)) {
            (Some(a), Some(b)) => direct::cast_shapes_ball_ball(pose, *motion, a, b, options),
            _ => direct::cast_shapes_support_map_support_map(pose, *motion, a, b, options),
        }
    }
}

/// The manifold that parry2d's direct calls fill in.
pub type Manifold = ContactManifold<(), ()>;

impl<A: Shape, B: Shape> Pair<A, B> {
    /// Whether [`Self::depth_by_manifold`] has a call for these shapes.
    pub fn has_direct_manifold(&self) -> bool {
        let is_polygonal = is::<Cuboid>(&self.a).is_some() || is::<Triangle>(&self.a).is_some();
        is_polygonal && is::<Cuboid>(&self.b).is_some()
    }

    /// Returns the depth by the separating axis test, which for a box is quicker than
    /// [`Self::contact`]. The manifold lends only its memory, since the pair is a new one.
    #[inline(always)]
    pub fn depth_by_manifold(&self, manifold: &mut Manifold) -> Option<f32> {
        let (pose, b) = (&self.pose, is::<Cuboid>(&self.b)?);
        manifold.clear();
        if let Some(a) = is(&self.a) {
            direct::contact_manifold_cuboid_cuboid(pose, a, b, 0.0, manifold);
        } else {
            let (a, back) = (is(&self.a)?, &pose.inverse());
            direct::contact_manifold_cuboid_triangle(
                back, pose, b, a, None, None, 0.0, manifold, true,
            );
        }
        manifold.find_deepest_contact().map(|deepest| -deepest.dist).filter(|&depth| depth >= 0.0)
    }
}

/// Two shapes as points with a radius, for the calls that parry2d took over from Box2D.
pub struct Proxies<'a> {
    pose: Pose,
    a: ToiProxy<'a>,
    b: ToiProxy<'a>,
}

impl<'a> Proxies<'a> {
    pub fn new<A: Shape, B: Shape>(pair: &'a Pair<A, B>) -> Self {
        Self { pose: pair.pose, a: proxy(&pair.a), b: proxy(&pair.b) }
    }

    #[inline(always)]
    pub fn distance(&self) -> ProxyDistanceOutput {
        sweep_toi::proxy_distance(&self.pose, &self.a, &self.b, true, &mut Default::default())
    }
}

fn proxy(shape: &dyn Shape) -> ToiProxy<'_> {
    ToiProxy::from_shape(shape).expect("a convex shape")
}

/// A shape that goes from one pose to another, against one that stands still.
pub struct Swing<'a> {
    target: (ToiProxy<'a>, Sweep),
    mover: (ToiProxy<'a>, Sweep),
}

impl<'a> Swing<'a> {
    /// The mover turns about `pivot`, which is in its own frame.
    pub fn new(
        mover: &'a dyn Shape,
        [from, to]: [Pose; 2],
        pivot: Vector,
        target: &'a dyn Shape,
        pose: Pose,
    ) -> Self {
        Self {
            target: (proxy(target), Sweep::constant(&pose, Vector::ZERO)),
            mover: (proxy(mover), Sweep::from_poses(&from, &to, pivot)),
        }
    }

    pub fn straight<A: Shape, B: Shape>(pair: &'a Pair<A, B>) -> Self {
        let end = Pose::from_translation(pair.motion) * pair.pose;
        Self::new(&pair.b, [pair.pose, end], Vector::ZERO, &pair.a, Pose::IDENTITY)
    }

    #[inline(always)]
    pub fn time(&self) -> Option<f32> {
        /// The value that its documentation gives.
        const SLOP: f32 = 0.005;
        let Self { target, mover } = self;
        let output =
            sweep_toi::sweep_time_of_impact(&target.0, &target.1, &mover.0, &mover.1, 1.0, SLOP);
        (output.status != SweepToiStatus::Separated).then_some(output.fraction)
    }
}
