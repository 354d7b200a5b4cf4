//! Area, centre and inertia, against sums over a fine grid of points.

use crate::support::generators::cases::{ALL_KINDS, CONVEX_KINDS, Source};
use crate::support::oracles::model::Model;
use approx::{assert_abs_diff_eq, assert_relative_eq};
use fastrand::Rng;
use graze2d::*;
use std::f32::consts::PI;

/// A box with a hole, each from two corners.
#[cfg(feature = "composite")]
fn frame(outside: [[f32; 2]; 2], hole: [[f32; 2]; 2]) -> Shape {
    let ring = |[min, max]: [[f32; 2]; 2]| Aabb::from_corners(min, max).vertices();
    Polygon::with_holes(ring(outside), [ring(hole)]).unwrap().into()
}

#[test]
fn inertia_is_the_sum_over_a_fine_grid() {
    let rng = &mut Rng::with_seed(43);
    let kinds = [0, 1, 2, 3, 4, 5, 6, 6, 7, 7, 7, 7, 7, 7, 11].into_iter();
    let shapes = kinds
        .filter(|&kind| kind < ALL_KINDS)
        .map(|kind| Source::ordinary(Point::X, 3.0).shape(rng, kind));
    #[cfg(feature = "composite")]
    let shapes = shapes.chain([frame([[-4.0, -3.0], [4.0, 3.0]], [[0.0, 0.0], [3.0, 2.0]])]);
    for shape in shapes {
        let (Aabb { min, max }, center) = (shape.aabb(), shape.center());
        let (step, mut sum) = ((max - min) / 300.0, 0.0);
        for at in (0..90_000)
            .map(|cell| min + step * point([(cell % 300) as f32 + 0.5, (cell / 300) as f32 + 0.5]))
        {
            sum += if penetrates(&at, &shape) {
                f64::from(at.distance_squared(center) * step.x * step.y)
            } else {
                0.0
            };
        }
        assert!(
            (f64::from(shape.inertia()) - sum).abs() <= 0.02 * sum + 1e-4,
            "{shape:?}: {}, not {sum}",
            shape.inertia()
        );
    }
}

#[test]
fn area_and_centre_match_counting_grid_points() {
    let rng = &mut fastrand::Rng::with_seed(10);
    let shapes =
        (0..32).map(|round| Source::ordinary(Point::ZERO, 2.0).shape(rng, round % CONVEX_KINDS));
    #[cfg(feature = "composite")]
    let shapes = shapes.chain([frame([[-2.0, -2.0], [2.0, 3.0]], [[0.0, 0.0], [1.0, 2.0]])]);
    for shape in shapes {
        let (grid, model) = (
            (0..160 * 160)
                .map(|i| (point([(i % 160) as f32, (i / 160) as f32]) + 0.5) / 16.0 - 5.0),
            Model::float(&shape),
        );
        let inside: Vec<_> = grid.filter(|&p| Model::point(p).distance(&model) == 0.0).collect();
        // Each unit of perimeter can miscount about a cell's width.
        assert_abs_diff_eq!(shape.area(), inside.len() as f32 / 256.0, epsilon = 0.25);
        if shape.area() > 2.0 {
            assert_abs_diff_eq!(
                shape.center(),
                inside.iter().sum::<Point>() / inside.len() as f32,
                epsilon = 0.03
            );
        }
    }
    assert_relative_eq!(Capsule::new([0.0, 0.0], [3.0, 4.0], 2.0).area(), 20.0 + 4.0 * PI);
    assert_eq!(Segment::new([0.0, 2.0], [4.0, 4.0]).center(), point([2.0, 3.0]));
}
