//! Laws 13 and 20: rays and lines of sight that run all but along a wall.

use crate::support::generators::literals::rect;
use crate::support::generators::spaces::space_of;
use graze2d::*;

/// The ray comes down by one float step of x on its way into the wedge. Its point was tested only
/// for penetration, so it was left on the floor.
#[test]
fn a_ray_that_grazes_the_floor_into_a_wedge_ends_clear_of_the_floor() {
    let mut grid = TileGrid::from_fn([32.0, -16.0], [16.0, 16.0], 2, 2, |_, row| row == 0).unwrap();
    let overhang = grid.add_tile([[0.0, 0.0], [1.0, 1.0], [0.0, 1.0]]).unwrap();
    grid.set(1, 1, overhang);
    let ray = Ray::new([63.999_996, 3.890_402e-6], [-63.999_977, -1.556_160_2e-5]);
    let (_, hit) = space_of([grid.clone()]).probe_ray(&ray, 1, |_, _| true).unwrap();
    assert!(!intersects(&hit.point, &grid), "{hit:?}");
    assert!(hit.point.distance(point([48.0, 0.0])) < 1e-4, "{hit:?}");
}

/// The slope on the line x + y = 4 is seen edge-on, and leaves the window at the bottom. Moving its
/// corner back along one axis took it past its neighbour.
#[test]
fn a_wall_that_leaves_the_window_edge_on_keeps_the_fan_in_order() {
    let walls: [Shape; 3] = [
        Triangle::new([-1.0, 4.0], [-1.0, 5.0], [-2.0, 5.0]).into(),
        Triangle::new([3.0, 1.0], [2.0, 2.0], [2.0, 1.0]).into(),
        rect(-2.0, 5.0, -1.0, 6.0).into(),
    ];
    let eye = point([-1.0, 5.0]);
    let window = rect(0.618_019_6, 1.969_358_4, 2.797_327, 4.220_546_7);
    let corners = space_of(walls).visibility(eye, window, 1);
    assert!(corners.len() > 3, "{corners:?}");
    // Law 7's e.
    let e = 8.0 * f64::from(f32::EPSILON) * 6.0;
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let [from, to] = [from, to].map(|corner| (*corner - eye).as_dvec2());
        let turn = from.perp_dot(to);
        assert!(turn >= -e * (from.length() + to.length()), "{corners:?} turns backwards");
    }
}

/// The ray hits the wall a hair above the tip of the notch, which is at the origin. Its point was
/// moved clear of the wall, and into the slope.
#[test]
fn a_ray_into_a_notch_at_the_origin_ends_clear_of_both_sides() {
    let slope = Shape::from(Triangle::new([-1.0, 0.0], [0.0, 0.0], [-1.0, 1.0]));
    let wall = Shape::from(rect(0.0, 0.0, 1.0, 1.0));
    let space = space_of([slope.clone(), wall.clone()]);
    for height in [1e-13, 1e-12, 1e-11, 1e-6] {
        let ray = Ray::between([-0.25, 0.5], [0.0, height]).with_max_t(2.0);
        let (_, hit) = space.probe_ray(&ray, 1, |_, _| true).unwrap();
        assert!(!intersects(&hit.point, &slope) && !intersects(&hit.point, &wall), "{hit:?}");
        assert!(hit.point.length() < 1e-5, "{hit:?}");
    }
}
