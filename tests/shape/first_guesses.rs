//! What a new user is likely to write first must compile, and mean what it seems to.

use graze2d::*;

const BALL: Circle = Circle { center: Point::ZERO, radius: 5.0 };

#[test]
fn an_array_or_a_tuple_is_a_point() {
    assert!(intersects(&BALL, &[3.0, 4.0]) && !intersects(&(3.0, 4.1), &BALL));
    assert_eq!(distance(&[0.0, 0.0], &(3.0, 4.0)), 5.0);
}

#[test]
fn a_trait_object_is_a_shape_with_or_without_its_box() {
    let boxed: Box<dyn AsShape> = Box::new(BALL);
    let shared: Box<dyn AsShape + Send + Sync> = Box::new([8.0, 0.0]);
    let bare: &dyn AsShape = &*boxed;
    assert_eq!([distance(&boxed, &shared), distance(bare, &*shared)], [3.0; 2]);
    assert!(intersects(bare, bare) && penetrates(bare, bare) && contains(bare, bare));
    assert_eq!(closest_points(bare, &*shared).unwrap().0, point([5.0, 0.0]));
    assert_eq!(contact(bare, bare).unwrap().depth, 10.0);
    assert_eq!(push_out(bare, &*shared, 1.0), Some(Point::ZERO));
    assert_eq!(sweep(bare, [6.0, 0.0], &*shared).unwrap().t, 0.5);
    assert_eq!(raycast(&Ray::new([9.0, 0.0], [-1.0, 0.0]), bare).unwrap().t, 4.0);
}

#[test]
fn a_box_around_no_points_or_a_bad_one_is_invalid() {
    assert!(!Aabb::from_points([Point::ZERO; 0]).is_valid());
    assert!(!Aabb::from_points([Point::ZERO, Point::NAN, Point::ONE]).is_valid());
    assert_eq!(Aabb::from_points([(1.0, 2.0)]), Aabb::from_corners([1.0, 2.0], [1.0, 2.0]));
}

#[cfg(feature = "space")]
#[test]
fn a_for_loop_goes_through_a_space() {
    let mut space = Space::new();
    let [a, b, c] = ["a", "b", "c"].map(|name| space.insert(BALL, 1, name));
    space.remove(b);
    let mut seen = Vec::new();
    for (handle, name) in &space {
        seen.push((handle, *name));
    }
    assert_eq!(seen, [(a, "a"), (c, "c")]);
    assert_eq!(space.intersecting(&BALL as &dyn AsShape, 1).count(), 2);
}
