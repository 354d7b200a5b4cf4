//! The `serde` form. `data/format-1.json` is what a release stored: it must load forever, unedited.

use crate::common::crowds::motley;
use crate::{points, rect};
use graze2d::*;
use serde_json::{Value, from_str, from_value, json};

#[test]
fn format_1_loads_and_is_what_is_saved() {
    let file: Value = from_str(include_str!("data/format-1.json")).unwrap();
    let (pose, shapes): (Pose, Vec<Shape>) =
        (from_value(file["pose"].clone()).unwrap(), from_value(file["shapes"].clone()).unwrap());
    let expected: [Shape; 10] = [
        point([1.0, 2.0]).into(),
        Circle::new([1.0, 2.0], 0.1).into(),
        Segment::new([0.0, 0.0], [3.0, 4.0]).into(),
        Triangle::new([0.0, 0.0], [0.0, 3.0], [4.0, 0.0]).into(),
        rect(0.0, 1.0, 2.0, 3.0).into(),
        Obb::new([1.0, 2.0], [2.0, 1.0], 0.0).into(),
        Capsule::new([0.0, 0.0], [0.0, 2.0], 0.5).into(),
        ConvexPolygon::hull(points(&[0., 0., 4., 0., 0., 4.])).unwrap().rounded(1.0).into(),
        Polygon::with_holes(
            points(&[0., 0., 9., 0., 0., 9., 0., 0.]),
            [points(&[1., 1., 2., 1., 1., 2.])],
        )
        .unwrap()
        .into(),
        Polyline::closed(points(&[0., 0., 5., 0., 5., 5.])).unwrap().into(),
    ];
    assert_eq!((pose, &shapes[..]), (Pose::new([1.5, -2.0], 0.25), &expected[..]));
    let saved = from_str::<Value>(&serde_json::to_string(&(pose, shapes)).unwrap()).unwrap();
    assert_eq!(saved, json!([file["pose"], file["shapes"]]));
}

#[test]
fn every_valid_shape_comes_back_the_same() {
    for shape in motley(&mut fastrand::Rng::with_seed(24), 2000).into_iter().filter(Shape::is_valid)
    {
        assert_eq!(from_str::<Shape>(&serde_json::to_string(&shape).unwrap()).unwrap(), shape);
    }
}

#[test]
fn a_hand_edited_file_gets_an_error_that_names_the_cause() {
    let faults = [
        (r#"{"polyline": {"vertices": []}}"#, "the outline has no vertices"),
        (r#"{"polygon": {"outline": [[0, 0]], "holes": [[]]}}"#, "hole 1 has no vertices"),
        (r#"{"polygon": {"outline": [[0, 0]], "hole": []}}"#, "unknown field `hole`"),
        (r#"{"circle": {"center": [0, 0]}}"#, "missing field `radius`"),
    ];
    for (text, cause) in faults {
        let error = from_str::<Shape>(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let overflowing = from_value::<ConvexPolygon>(json!({"vertices": [[0, 0], [1e39, 0]]}));
    assert_eq!(overflowing.unwrap_err().to_string(), "vertex 1 of the outline is not finite");
    let too_long = format!(r#"{{"vertices": [{}[0,0]]}}"#, "[0,0],".repeat(MAX_VERTICES));
    assert!(
        from_str::<Polyline>(&too_long)
            .unwrap_err()
            .to_string()
            .contains("more than 4194304 vertices")
    );
}

#[test]
fn loading_does_what_the_constructors_do() {
    let dented: ConvexPolygon =
        from_str(r#"{"vertices": [[0, 4], [1, 1], [4, 0], [0, 0]]}"#).unwrap();
    assert_eq!((dented.vertices(), dented.radius()), (&points(&[0., 0., 4., 0., 0., 4.])[..], 0.0));
    let twisted: Obb = from_str(r#"{"vertices": [[0, 0], [4, 4], [4, 0], [0, 4]]}"#).unwrap();
    assert!(contains(&twisted, &rect(0.0, 0.0, 4.0, 4.0)));
    assert!(!from_str::<Circle>(r#"{"center": [0, 0], "radius": -1}"#).unwrap().is_valid());
}
