//! The `serde` form. The files in `data` are what releases stored: they must load forever, unedited.

use crate::support::generators::literals::{points, rect};
use crate::support::laws::space::motley;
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

#[test]
fn format_2_loads_and_is_what_is_saved() {
    let file: Value = from_str(include_str!("data/format-2.json")).unwrap();
    let parts = json!([file["ray"], file["handle"], file["space"]]);
    let (ray, handle, space): (Ray, Handle, Space<String>) = from_value(parts.clone()).unwrap();
    let mut map = TileGrid::from_fn(Point::ZERO, [16.0, 8.0], 3, 2, |_, row| row == 0).unwrap();
    let ramp = map.add_tile(points(&[0., 0., 1., 0., 1., 1.])).unwrap();
    map.set(1, 1, ramp);
    assert_eq!((ray, space.len(), &*space[handle]), (Ray::new([1.0, 2.0], [3.0, 4.0]), 2, "map"));
    assert_eq!((space.shape(handle), space.layers(handle)), (Some(&map.into()), Some(6)));
    let hero: Character = from_value(file["character"].clone()).unwrap();
    assert_eq!(
        (hero.position, hero.ground().map(|ground| (ground.0, ground.1.part))),
        (point([8.0, 9.0]), Some((handle, Some(0))))
    );
    assert_eq!(serde_json::to_value(hero).unwrap(), file["character"]);
    assert_eq!(serde_json::to_value((ray, handle, space)).unwrap(), parts);
}

#[test]
fn a_level_whose_values_are_surfaces_can_be_saved() {
    let (surfaces, mut level) = ([Surface::Solid, Surface::OneWay, Surface::Pass], Space::new());
    assert_eq!(serde_json::to_value(surfaces).unwrap(), json!(["solid", "one_way", "pass"]));
    let handles = surfaces.map(|surface| level.insert(Point::ZERO, 1, surface));
    let loaded: Space<Surface> = from_str(&serde_json::to_string(&level).unwrap()).unwrap();
    assert_eq!(handles.map(|handle| loaded[handle]), surfaces);
}

#[test]
fn a_loaded_space_has_the_same_handles_and_gives_the_same_next_ones() {
    let (rng, mut space) = (&mut fastrand::Rng::with_seed(25), Space::new());
    let handles =
        space.insert_all((0..).zip(motley(rng, 300)).map(|(value, shape)| (shape, 1, value)));
    (0..150).for_each(|_| _ = space.remove(handles[rng.usize(..300)]));
    space.shrink_to_fit();
    let mut loaded: Space<u32> = from_str(&serde_json::to_string(&space).unwrap()).unwrap();
    assert!(space.iter().eq(loaded.iter()));
    assert!(space.nearest(&Point::ZERO, 1).eq(loaded.nearest(&Point::ZERO, 1)));
    (0..200).for_each(|value| {
        assert_eq!(space.insert(Point::X, 1, value), loaded.insert(Point::X, 1, value))
    });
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

#[test]
fn a_damaged_level_gets_an_error_that_names_the_cause() {
    let file: Value = from_str(include_str!("data/format-2.json")).unwrap();
    let deep = (0..17).fold(json!({"point": [0, 0]}), |inner, _| json!({"compound": [inner]}));
    let faults = [
        ("/generations", json!([1, 1, 1]), "3 slots in use and 2 entries"),
        ("/free", json!([1, 4_000_000_000_u32]), "free list"),
        ("/entries/0/shape", deep, "nested more than 16 deep"),
        ("/entries/1/shape/tile_grid/columns", json!(4_000_000), "4000000 by 2 lists 6 cells"),
        ("/entries/1/shape/tile_grid/rows", json!(u32::MAX), "more than 268435456 cells"),
        (
            "/entries/1/shape/tile_grid/cells",
            json!("5#b"),
            "cell (2, 1) holds a tile that the grid lacks",
        ),
        ("/entries/1/shape/tile_grid/cells", json!("99999999999é"), "not runs of tiles"),
        ("/entries/1/shape/tile_grid/lines", json!([[], []]), "lines do not match"),
        ("/entries/1/shape/tile_grid/lines", json!([[0, 1, 1, 2], [0, 1, 2]]), "line 2 along x"),
    ];
    for (place, damage, cause) in faults {
        let mut space = file["space"].clone();
        *space.pointer_mut(place).unwrap() = damage;
        let error = from_value::<Space<String>>(space).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
