//! The stored forms of the composite shapes.

use crate::support::generators::cases::PLAIN_KINDS;
use crate::support::generators::literals::points;
use graze2d::*;
use serde_json::{Value, from_str, from_value, json};

#[test]
fn format_1_loads_and_is_what_is_saved() {
    let file: Value = from_str(include_str!("data/format-1.json")).unwrap();
    let stored = json!(file["shapes"].as_array().unwrap()[PLAIN_KINDS..]);
    let shapes: Vec<Shape> = from_value(stored.clone()).unwrap();
    let expected: [Shape; 3] = [
        ConvexPolygon::hull(points(&[0., 0., 4., 0., 0., 4.])).unwrap().rounded(1.0).into(),
        Polygon::with_holes(
            points(&[0., 0., 9., 0., 0., 9., 0., 0.]),
            [points(&[1., 1., 2., 1., 1., 2.])],
        )
        .unwrap()
        .into(),
        Polyline::closed(points(&[0., 0., 5., 0., 5., 5.])).unwrap().into(),
    ];
    assert_eq!(shapes, expected);
    assert_eq!(from_str::<Value>(&serde_json::to_string(&shapes).unwrap()).unwrap(), stored);
}

#[test]
fn a_hand_edited_file_gets_an_error_that_names_the_cause() {
    let faults = [
        (r#"{"polyline": {"vertices": []}}"#, "the outline has no vertices"),
        (r#"{"polygon": {"outline": [[0, 0]], "holes": [[]]}}"#, "hole 1 has no vertices"),
        (r#"{"polygon": {"outline": [[0, 0]], "hole": []}}"#, "unknown field `hole`"),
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
}

#[test]
fn a_grid_with_many_tiles_or_moved_lines_comes_back_the_same() {
    let mut map = TileGrid::new([0.3, 0.1], [0.16, 0.7], 40, 25).unwrap();
    for cell in 0..1000 {
        let tile = map.add_tile([[0.0, 0.1], [1.0, cell as f32 / 1000.0]]).unwrap();
        map.set(cell % 40, cell / 40, tile);
    }
    for map in [map.translated([77.7, 0.3]).mirrored_y(), map] {
        assert_eq!(from_str::<TileGrid>(&serde_json::to_string(&map).unwrap()).unwrap(), map);
    }
}
