//! The stored forms of a space, its handles and its characters.

use crate::support::generators::literals::points;
use crate::support::generators::shape_lists::motley;
use graze2d::*;
use serde_json::{Value, from_str, from_value, json};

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
    use Surface::*;
    let (surfaces, mut level) = ([Solid, OneWay, Pass, Push, Soft], Space::new());
    let names = json!(["solid", "one_way", "pass", "push", "soft"]);
    assert_eq!(serde_json::to_value(surfaces).unwrap(), names);
    // A binary format stores these positions.
    assert_eq!(surfaces.map(|surface| surface as u8), [0, 1, 2, 3, 4]);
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

#[test]
fn loaded_overlaps_go_on_as_the_saved_ones_would() {
    let mut saved = Overlaps::new();
    saved.update([1, 2]);
    saved.update([3, 2]);
    let stored = json!({ "current": [2, 3], "entered": [3], "left": [1] });
    assert_eq!(serde_json::to_value(&saved).unwrap(), stored);
    assert_eq!(from_value::<Overlaps<u8>>(stored).unwrap(), saved);

    let mut unsorted: Overlaps<u8> =
        from_value(json!({ "current": [9, 2, 5, 2], "entered": [], "left": [] })).unwrap();
    unsorted.update([2, 9, 4]);
    assert_eq!((unsorted.entered(), unsorted.left()), (&[4][..], &[5][..]));
}
