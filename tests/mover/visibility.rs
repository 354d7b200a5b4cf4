//! Law 20: light never leaks.

use crate::support::generators::cases::Case;
use crate::support::generators::literals::rect;
use crate::support::laws::visibility;
use graze2d::*;

#[test]
fn the_lit_region_is_what_a_line_of_sight_reaches() {
    let [dark, lit] = (0..400)
        .map(visibility::light)
        .fold([0; 2], |sum, count| [sum[0] + count[0], sum[1] + count[1]]);
    assert!(dark > 1000 && lit > 1000, "{dark} dark, {lit} lit");
}

#[test]
fn a_window_that_is_huge_on_some_sides_lights_what_a_line_of_sight_reaches() {
    let mut space = Space::new();
    let pillars = [[25.0, 0.0], [-20.0, 9.0], [3.0, 30.0], [-7.0, -24.0]];
    space.insert_all(pillars.map(|at| (Aabb::from_center_half_size(at, [5.0, 5.0]), 1, ())));
    space.insert(Segment::new([40.0, 20.0], [90.0, 70.0]), 1, ());
    // Each bit of `sides` makes one side huge. The second eye is on the window's rim unless that
    // side is.
    for (sides, huge) in (1..16).flat_map(|sides| [1e9, 1e20, f32::MAX].map(|huge| (sides, huge))) {
        let reach = |side: u8| if sides >> side & 1 == 1 { huge } else { 50.0 };
        let window = rect(-reach(0), -reach(1), reach(2), reach(3));
        for eye in [point([0.0, 0.0]), point([-50.0, 1.0])] {
            let lit = Polygon::new(space.visibility(eye, window, 1)).unwrap();
            for at in (0..400).map(|step| Point::from_angle(step as f32) * (step as f32 + 0.5)) {
                let is_blocked = space.raycast(&Ray::between(eye, at), 1).next().is_some();
                let is_seen = intersects(&at, &window) && !is_blocked;
                assert_eq!(intersects(&at, &lit), is_seen, "{at} from {eye} in {window:?}");
            }
        }
    }
}

#[test]
fn a_disc_casts_the_shadow_of_its_tangents() {
    let mut space = Space::new();
    space.insert(Circle::new([5.0, 0.0], 3.0), 1, ());
    let corners = space.visibility(Point::ZERO, rect(-20.0, -20.0, 20.0, 20.0), 1);
    // The tangents are 4 long, and rise 3 in 4.
    for corner in [[3.2, 2.4], [3.2, -2.4], [20.0, 15.0], [20.0, -15.0], [2.0, 0.0]] {
        assert!(corners.contains(&corner.into()), "{corners:?}");
    }
}

#[test]
fn a_torch_where_a_ray_hit_a_slanted_wall_lights_that_side() {
    let mut space = Space::new();
    space.insert(Triangle::new([-99.0, -30.1], [99.0, 41.7], [0.0, -99.0]), 1, ());
    for x in -20..20 {
        let (_, hit) =
            space.raycast(&Ray::new([x as f32 * 1.37, 50.0], [0.1, -1.0]), 1).next().unwrap();
        let lit =
            Polygon::new(space.visibility(hit.point, rect(-60.0, -60.0, 60.0, 60.0), 1)).unwrap();
        assert!(intersects(&point([0.0, 40.0]), &lit) && !intersects(&point([0.0, -40.0]), &lit));
    }
}

#[test]
fn a_torch_on_a_disc_lights_the_half_that_it_faces() {
    let mut space = Space::new();
    space.insert(Circle::new([1.0, 2.0], 5.0), 1, ());
    for way in [[5.0, 0.0], [0.0, 5.0], [-5.0, 0.0], [0.0, -5.0], [3.0, -4.0]].map(point) {
        let eye = point([1.0, 2.0]) + way;
        let lit = Polygon::new(space.visibility(eye, rect(-60.0, -60.0, 60.0, 60.0), 1)).unwrap();
        for at in (0..60).map(|turn| Point::from_angle(0.05 + turn as f32 * 0.1) * 30.0) {
            assert_eq!(intersects(&(eye + at), &lit), at.dot(way) > 0.0, "{at} from {eye}");
        }
    }
}

#[test]
fn no_eye_or_window_makes_it_panic_and_an_invalid_one_sees_nothing() {
    let (mut space, window) = (Space::new(), rect(-1.0, -1.0, 1.0, 1.0));
    assert_eq!(space.visibility(Point::ZERO, window, 1).len(), 4);
    let inverted = Aabb { min: window.max, max: window.min };
    for (eye, window) in [
        (Point::NAN, window),
        (Point::ZERO, inverted),
        (Point::ZERO, Aabb { max: Point::INFINITY, ..window }),
    ] {
        assert_eq!(space.visibility(eye, window, 1), []);
    }
    for case in (0..3000).map(|seed| Case::new(seed, [4, seed as usize % 12])) {
        let (wall, window) = (space.insert(case.b, 1, ()), case.a.aabb());
        for eye in [window.min, window.center(), case.motion] {
            assert!(space.visibility(eye, window, 1).iter().all(|corner| corner.is_finite()));
        }
        space.remove(wall);
    }
}
