//! The stored forms of the plain shapes, `Pose` and `Ray`.

use crate::support::generators::cases::PLAIN_KINDS;
use crate::support::generators::literals::rect;
use crate::support::generators::shape_lists::motley;
use graze2d::*;
use serde_json::{Value, from_str, from_value, json};

/// One shape of each plain kind, as `data/format-1.json` holds them.
fn plain_shapes() -> [Shape; PLAIN_KINDS] {
    [
        point([1.0, 2.0]).into(),
        Circle::new([1.0, 2.0], 0.1).into(),
        Segment::new([0.0, 0.0], [3.0, 4.0]).into(),
        Triangle::new([0.0, 0.0], [0.0, 3.0], [4.0, 0.0]).into(),
        rect(0.0, 1.0, 2.0, 3.0).into(),
        Obb::new([1.0, 2.0], [2.0, 1.0], 0.0).into(),
        Capsule::new([0.0, 0.0], [0.0, 2.0], 0.5).into(),
    ]
}

#[test]
fn format_1_loads_and_is_what_is_saved() {
    let file: Value = from_str(include_str!("data/format-1.json")).unwrap();
    let stored = json!([file["pose"], file["shapes"].as_array().unwrap()[..PLAIN_KINDS]]);
    let loaded: (Pose, [Shape; PLAIN_KINDS]) = from_value(stored.clone()).unwrap();
    assert_eq!(loaded, (Pose::new([1.5, -2.0], 0.25), plain_shapes()));
    assert_eq!(from_str::<Value>(&serde_json::to_string(&loaded).unwrap()).unwrap(), stored);
}

/// A `Value` forgets the order of the fields, which a binary format relies on. `Shape` is also
/// loaded by other code without the composite shapes than with them.
#[test]
fn the_stored_text_is_the_same_with_any_features() {
    const TEXT: &str = concat!(
        r#"[{"translation":[1.5,-2.0],"angle":0.25},"#,
        r#"{"origin":[1.0,2.0],"heading":[[0.0,0.0],[3.0,4.0]],"max_t":null},"#,
        r#"[{"point":[1.0,2.0]},"#,
        r#"{"circle":{"center":[1.0,2.0],"radius":0.1}},"#,
        r#"{"segment":{"a":[0.0,0.0],"b":[3.0,4.0]}},"#,
        r#"{"triangle":{"a":[0.0,0.0],"b":[0.0,3.0],"c":[4.0,0.0]}},"#,
        r#"{"aabb":{"min":[0.0,1.0],"max":[2.0,3.0]}},"#,
        r#"{"obb":{"vertices":[[-1.0,1.0],[3.0,1.0],[3.0,3.0],[-1.0,3.0]]}},"#,
        r#"{"capsule":{"a":[0.0,0.0],"b":[0.0,2.0],"radius":0.5}}]]"#,
    );
    let values = (Pose::new([1.5, -2.0], 0.25), Ray::new([1.0, 2.0], [3.0, 4.0]), plain_shapes());
    assert_eq!(serde_json::to_string(&values).unwrap(), TEXT);
    assert_eq!(values, from_str(TEXT).unwrap());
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
    let error = from_str::<Shape>(r#"{"circle": {"center": [0, 0]}}"#).unwrap_err().to_string();
    assert!(error.contains("missing field `radius`"), "{error}");
}

#[test]
fn loading_does_what_the_constructors_do() {
    let twisted: Obb = from_str(r#"{"vertices": [[0, 0], [4, 4], [4, 0], [0, 4]]}"#).unwrap();
    assert!(contains(&twisted, &rect(0.0, 0.0, 4.0, 4.0)));
    assert!(!from_str::<Circle>(r#"{"center": [0, 0], "radius": -1}"#).unwrap().is_valid());
}
