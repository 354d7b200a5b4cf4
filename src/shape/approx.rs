//! approx's comparisons: two shapes are close when they have the same structure and each pair of
//! their numbers is close.

use super::{
    Aabb, Capsule, Circle, Compound, ConvexPolygon, Obb, Point, Polygon, Polyline, Pose, Segment,
    Shape, TileGrid, Triangle,
};
use approx::{AbsDiffEq, RelativeEq, UlpsEq};

type Close<'a> = &'a dyn Fn(f32, f32) -> bool;

trait Numbers {
    fn all_close(&self, other: &Self, close: Close<'_>) -> bool;
}

fn points(a: &[Point], b: &[Point], close: Close<'_>) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| close(a.x, b.x) && close(a.y, b.y))
}

macro_rules! compare_by {
    ($($shape:ty: |$a:ident, $b:ident, $close:ident| $test:expr;)*) => {$(
        impl Numbers for $shape {
            fn all_close(&self, $b: &Self, $close: Close<'_>) -> bool {
                let $a = self;
                $test
            }
        }

        impl AbsDiffEq for $shape {
            type Epsilon = f32;

            fn default_epsilon() -> f32 {
                f32::default_epsilon()
            }

            fn abs_diff_eq(&self, other: &Self, epsilon: f32) -> bool {
                self.all_close(other, &|a, b| a.abs_diff_eq(&b, epsilon))
            }
        }

        impl RelativeEq for $shape {
            fn default_max_relative() -> f32 {
                f32::default_max_relative()
            }

            fn relative_eq(&self, other: &Self, epsilon: f32, max_relative: f32) -> bool {
                self.all_close(other, &|a, b| a.relative_eq(&b, epsilon, max_relative))
            }
        }

        impl UlpsEq for $shape {
            fn default_max_ulps() -> u32 {
                f32::default_max_ulps()
            }

            fn ulps_eq(&self, other: &Self, epsilon: f32, max_ulps: u32) -> bool {
                self.all_close(other, &|a, b| a.ulps_eq(&b, epsilon, max_ulps))
            }
        }
    )*};
}

compare_by! {
    Pose: |a, b, close| points(&[a.translation()], &[b.translation()], close) && close(a.angle(), b.angle());
    Circle: |a, b, close| points(&[a.center], &[b.center], close) && close(a.radius, b.radius);
    Segment: |a, b, close| points(&a.vertices(), &b.vertices(), close);
    Triangle: |a, b, close| points(&a.vertices(), &b.vertices(), close);
    Aabb: |a, b, close| points(&[a.min, a.max], &[b.min, b.max], close);
    Obb: |a, b, close| points(&a.vertices(), &b.vertices(), close);
    Capsule: |a, b, close| points(&[a.a, a.b], &[b.a, b.b], close) && close(a.radius, b.radius);
    // The least nudge can change which vertex a hull starts at.
    ConvexPolygon: |a, b, close| close(a.radius(), b.radius()) && a.vertices().len() == b.vertices().len()
        && (0..a.vertices().len()).any(|start| {
            let (a_head, a_tail) = a.vertices().split_at(start);
            let (b_head, b_tail) = b.vertices().split_at(a_tail.len());
            points(a_tail, b_head, close) && points(a_head, b_tail, close)
        });
    Polygon: |a, b, close| a.rings().len() == b.rings().len() && a.rings().zip(b.rings()).all(|(a, b)| points(a, b, close));
    Polyline: |a, b, close| a.is_closed() == b.is_closed() && points(a.vertices(), b.vertices(), close);
    Compound: |a, b, close| a.children().len() == b.children().len() && a.children().iter().zip(b.children()).all(|(a, b)| a.all_close(b, close));
    TileGrid: |a, b, close| a.has_cells_of(b) && a.numbers().zip(b.numbers()).all(|(a, b)| close(a, b));
    Shape: |a, b, close| match (a, b) {
        (Shape::Point(a), Shape::Point(b)) => points(&[*a], &[*b], close),
        (Shape::Circle(a), Shape::Circle(b)) => a.all_close(b, close),
        (Shape::Segment(a), Shape::Segment(b)) => a.all_close(b, close),
        (Shape::Triangle(a), Shape::Triangle(b)) => a.all_close(b, close),
        (Shape::Aabb(a), Shape::Aabb(b)) => a.all_close(b, close),
        (Shape::Obb(a), Shape::Obb(b)) => a.all_close(b, close),
        (Shape::Capsule(a), Shape::Capsule(b)) => a.all_close(b, close),
        (Shape::ConvexPolygon(a), Shape::ConvexPolygon(b)) => a.all_close(b, close),
        (Shape::Polygon(a), Shape::Polygon(b)) => a.all_close(b, close),
        (Shape::Polyline(a), Shape::Polyline(b)) => a.all_close(b, close),
        (Shape::Compound(a), Shape::Compound(b)) => a.all_close(b, close),
        (Shape::TileGrid(a), Shape::TileGrid(b)) => a.all_close(b, close),
        _ => false,
    };
}
