//! LDtk projects, with answers derived by hand.

use crate::{Folder, as_windows_saves, check, refuses};
use graze2d::*;
use graze2d_maps::ldtk::{self, Label};
use serde_json::{Value, json};

/// 32 by 16 pixels. Its right half is solid, and shifted by (1, 2).
pub fn level(name: &str, [x, y]: [i32; 2], depth: i32) -> Value {
    let layer = |kind: &str, values: &[u32]| {
        json!({
            "__identifier": "Walls", "__type": kind, "__cWid": 2, "__cHei": 1, "__gridSize": 16,
            "__pxTotalOffsetX": 1, "__pxTotalOffsetY": 2, "intGridCsv": values,
        })
    };
    json!({
        "identifier": name, "worldX": x, "worldY": y, "worldDepth": depth, "pxWid": 32, "pxHei": 16,
        "externalRelPath": null, "layerInstances": [layer("Entities", &[]), layer("IntGrid", &[0, 3])],
    })
}

pub fn project(layout: &str, levels: &[Value]) -> Value {
    json!({ "worldLayout": layout, "levels": levels, "worlds": [] })
}

fn load(project: &Value, level: Option<&str>) -> Result<Space<Label>, Box<dyn std::error::Error>> {
    ldtk::load(&Folder::new().save("game.ldtk", &project.to_string()), level)
}

#[test]
fn levels_of_depth_0_lie_at_their_places_and_a_named_one_at_the_origin() {
    let project = project("Free", &[level("A", [-100, 50], 0), level("Cellar", [200, 0], -1)]);
    check(
        &load(&project, None).unwrap(),
        &[[-82.5, 52.5]],
        &[[-83.5, 52.5], [-82.5, 51.5], [224.0, 8.0]],
    );

    let cellar = load(&project, Some("Cellar")).unwrap();
    let (grid, hit) = cellar.raycast(&Ray::new([0.0, 8.0], [1.0, 0.0]), 1).next().unwrap();
    let Label { level, layer, values, .. } = &cellar[grid];
    assert_eq!(
        (hit.t, &**level, &**layer, values[hit.part.unwrap()]),
        (17.0, "Cellar", "Walls", 3)
    );
}

#[test]
fn only_the_chosen_layers_and_values_are_solid() {
    let mut game = project("Free", &[level("A", [0, 0], 0)]);
    game["levels"][0]["layerInstances"][1]["intGridCsv"] = json!([1, 3]);
    let values =
        json!([{ "value": 1, "identifier": "dirt" }, { "value": 3, "identifier": "ladder" }]);
    game["defs"] = json!({ "layers": [{ "identifier": "Walls", "intGridValues": values }, { "identifier": "Sky" }] });
    let load = |layers: &[&str], values: &[&str]| {
        let [layers, values] =
            [layers, values].map(|names| names.iter().map(|name| name.to_string()).collect());
        let folder = Folder::new();
        ldtk::load_only(
            &folder.save("game.ldtk", &game.to_string()),
            None,
            &ldtk::Solid { layers, values },
        )
    };
    let (dirt, ladder) = ([8.0, 8.0], [24.0, 8.0]);
    let level = load(&["Walls"], &["dirt"]).unwrap();
    check(&level, &[dirt], &[ladder]);
    assert_eq!(level.iter().next().unwrap().1.names[&3], "ladder");
    check(&load(&[], &["3"]).unwrap(), &[ladder], &[dirt]);
    check(&load(&["Sky"], &[]).unwrap(), &[], &[dirt, ladder]);
    refuses(load(&[], &["Dirt"]), &["\"Dirt\"", "\"dirt\""]);
    refuses(load(&["Wall"], &[]), &["\"Wall\"", "\"Walls\""]);
}

#[test]
fn a_linear_layout_lies_end_to_end() {
    let levels = ["A", "B", "C"].map(|name| level(name, [-1, -1], 0));
    let across = load(&project("LinearHorizontal", &levels), None).unwrap();
    check(&across, &[[17.5, 2.5], [49.5, 2.5], [81.5, 2.5]], &[[80.5, 2.5], [24.0, 24.0]]);
    let down = load(&project("LinearVertical", &levels), None).unwrap();
    check(&down, &[[24.0, 2.5], [24.0, 49.5]], &[[24.0, 50.5], [56.0, 8.0]]);
}

#[test]
fn the_first_world_loads_and_a_level_of_any() {
    let world = |name: &str, levels: &[Value]| json!({ "identifier": name, "worldLayout": "GridVania", "levels": levels });
    let worlds = [
        world("Day", &[level("Start", [100, 0], 0)]),
        world("Night", &[level("Start", [200, 0], 0), level("End", [300, 0], 0)]),
    ];
    let project = json!({ "worldLayout": null, "levels": [], "worlds": worlds });
    check(&load(&project, None).unwrap(), &[[124.0, 8.0]], &[[224.0, 8.0], [324.0, 8.0]]);
    for name in ["End", "Night/Start"] {
        check(&load(&project, Some(name)).unwrap(), &[[24.0, 8.0]], &[[8.0, 8.0]]);
    }
    refuses(load(&project, Some("Start")), &["Day/Start", "Night/Start"]);
    refuses(load(&project, Some("Middle")), &["\"Middle\"", "Night/End"]);
}

#[test]
fn separate_level_files_load_also_as_windows_saves_them() {
    let mut stub = level("A", [100, 0], 0);
    (stub["layerInstances"], stub["externalRelPath"]) = (Value::Null, "game/A.ldtkl".into());
    for save in [str::to_owned, as_windows_saves] {
        let folder = Folder::new();
        let path =
            folder.save("game.ldtk", &save(&format!("{:#}", project("Free", &[stub.clone()]))));
        refuses(ldtk::load(&path, None), &["A.ldtkl"]);
        folder.save("game/A.ldtkl", &save(&format!("{:#}", level("A", [100, 0], 0))));
        check(&ldtk::load(&path, None).unwrap(), &[[124.0, 8.0]], &[[108.0, 8.0]]);
    }
}

#[test]
fn an_old_or_damaged_project_names_its_cause() {
    let text = project("Free", &[level("A", [0, 0], 0)]).to_string();
    let load = |text: &str| ldtk::load(&Folder::new().save("game.ldtk", text), None);
    refuses(load(&text.replace("intGridCsv", "intGrid")), &["too old", "intGridCsv"]);
    refuses(load(&text.replace("[0,3]", "[3]")), &["\"A\"", "\"Walls\"", "1 values"]);
    refuses(load(&text.replace("Size\":16", "Size\":0")), &["\"Walls\"", "cell size"]);
    refuses(load(&text[..40]), &["JSON"]);
}
