//! Loads the IntGrid layers of an LDtk project. Copy this file; it needs `graze2d`, `serde` and `serde_json`.
//!
//! Coordinates are the editor's pixels, so y points down.

use graze2d::{Point, Space, TileGrid, point};
use serde::{Deserialize, de::DeserializeOwned};
use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::Path;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What a grid was in the editor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The name of its level.
    pub level: String,
    /// The name of its layer.
    pub layer: String,
    /// The value of each cell. A hit's `part` is an index into it.
    pub values: Vec<u32>,
    /// The name of each value that has one.
    pub names: BTreeMap<u32, String>,
}

/// Which of a project's cells are solid. An empty list chooses them all.
#[derive(Clone, Debug, Default)]
pub struct Solid {
    /// The names of IntGrid layers.
    pub layers: Vec<String>,
    /// IntGrid values, each by its name or its number.
    pub values: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Project {
    #[serde(default)]
    defs: Definitions,
    #[serde(default)]
    worlds: Vec<World>,
    /// A project with one world has its levels and layout here, and none in `worlds`.
    levels: Vec<Level>,
    world_layout: Option<Layout>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct World {
    identifier: String,
    levels: Vec<Level>,
    world_layout: Option<Layout>,
}

#[derive(Default, Deserialize)]
struct Definitions {
    layers: Vec<LayerDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LayerDefinition {
    identifier: String,
    #[serde(default)]
    int_grid_values: Vec<ValueDefinition>,
}

#[derive(Deserialize)]
struct ValueDefinition {
    /// An old project leaves it out, and then the values count from 1.
    value: Option<u32>,
    identifier: Option<String>,
}

impl Definitions {
    /// Returns the name of each value of a layer that has one.
    fn names_in(&self, layer: &str) -> BTreeMap<u32, String> {
        let layers = self.layers.iter().filter(|known| known.identifier == layer);
        let named = |(rank, known): (u32, &ValueDefinition)| {
            Some((known.value.unwrap_or(rank), known.identifier.clone()?))
        };
        layers.flat_map(|layer| (1..).zip(&layer.int_grid_values)).filter_map(named).collect()
    }

    /// Checks that the project has all that `solid` names, so that a slip of the pen is no silent
    /// hole in the level.
    fn check(&self, solid: &Solid) -> Result<()> {
        let layers: Vec<_> = self.layers.iter().map(|layer| &layer.identifier).collect();
        if let Some(name) = solid.layers.iter().find(|name| !layers.contains(name)) {
            return Err(format!("no layer is named {name:?}; there are {layers:?}").into());
        }
        let names: BTreeSet<_> =
            layers.iter().flat_map(|layer| self.names_in(layer).into_values()).collect();
        let is_unknown = |value: &&String| value.parse::<u32>().is_err() && !names.contains(*value);
        match solid.values.iter().find(is_unknown) {
            Some(name) => Err(format!("no value is named {name:?}; there are {names:?}").into()),
            None => Ok(()),
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
enum Layout {
    Free,
    GridVania,
    LinearHorizontal,
    LinearVertical,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Level {
    identifier: String,
    world_x: f32,
    world_y: f32,
    #[serde(default)]
    world_depth: i32,
    px_wid: f32,
    px_hei: f32,
    /// `None` if they are in the file at `external_rel_path`.
    layer_instances: Option<Vec<Layer>>,
    external_rel_path: Option<String>,
}

#[derive(Deserialize)]
struct Layer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid")]
    columns: u32,
    #[serde(rename = "__cHei")]
    rows: u32,
    #[serde(rename = "__gridSize")]
    cell: f32,
    #[serde(rename = "__pxTotalOffsetX")]
    x: f32,
    #[serde(rename = "__pxTotalOffsetY")]
    y: f32,
    #[serde(rename = "intGridCsv")]
    values: Vec<u32>,
}

/// Puts a grid for each IntGrid layer on layer 1 of a space. A cell is solid unless it is 0.
///
/// A level that is named, as `Level` or `World/Level`, is loaded alone, in its own pixels. Otherwise the first
/// world's levels of depth 0 lie at their places, or end to end in a linear layout.
pub fn load(path: &Path, level: Option<&str>) -> Result<Space<Label>> {
    load_only(path, level, &Solid::default())
}

/// Does as [`load`], but leaves empty the cells that are not `solid`, such as ladders and water.
/// Their values are still in the labels.
pub fn load_only(path: &Path, level: Option<&str>, solid: &Solid) -> Result<Space<Label>> {
    let Project { defs, mut worlds, levels, world_layout } = read(path)?;
    defs.check(solid)?;
    if worlds.is_empty() {
        worlds.push(World { identifier: "World".into(), levels, world_layout });
    }
    let placed = match level {
        Some(name) => vec![(Point::ZERO, named(worlds, name)?)],
        None => laid_out(worlds.swap_remove(0)),
    };
    let mut space = Space::new();
    for (origin, level) in placed {
        let name = level.identifier.clone();
        add(&mut space, origin, level, path, &defs, solid)
            .map_err(|error| format!("level {name:?}: {error}"))?;
    }
    Ok(space)
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = std::fs::read_to_string(path)?;
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
        let cause = match error.is_data() {
            true => "the file is too old, or not LDtk's: save it again in LDtk 1.0 or later",
            false => "the file is not valid JSON",
        };
        format!("{cause} ({error})").into()
    })
}

fn named(worlds: Vec<World>, name: &str) -> Result<Level> {
    let (mut all, mut found) = (Vec::new(), Vec::new());
    for world in worlds {
        for level in world.levels {
            let in_full = format!("{}/{}", world.identifier, level.identifier);
            if name == level.identifier || name == in_full {
                found.push((in_full.clone(), level));
            }
            all.push(in_full);
        }
    }
    match found.len() {
        0 => Err(format!("no level is named {name:?}; there are {all:?}").into()),
        1 => Ok(found.remove(0).1),
        _ => {
            let names: Vec<_> = found.into_iter().map(|(in_full, _)| in_full).collect();
            Err(format!("several levels are named {name:?}; choose one of {names:?}").into())
        }
    }
}

fn laid_out(world: World) -> Vec<(Point, Level)> {
    // A linear layout stores no places.
    let along = match world.world_layout {
        Some(Layout::LinearHorizontal) => Some(Point::X),
        Some(Layout::LinearVertical) => Some(Point::Y),
        Some(Layout::Free | Layout::GridVania) | None => None,
    };
    let (mut placed, mut end) = (Vec::new(), Point::ZERO);
    for level in world.levels.into_iter().filter(|level| level.world_depth == 0) {
        let origin = if along.is_some() { end } else { point([level.world_x, level.world_y]) };
        end += along.unwrap_or_default() * point([level.px_wid, level.px_hei]);
        placed.push((origin, level));
    }
    placed
}

fn add(
    space: &mut Space<Label>,
    origin: Point,
    mut level: Level,
    project: &Path,
    defs: &Definitions,
    solid: &Solid,
) -> Result<()> {
    if let (None, Some(file)) = (&level.layer_instances, &level.external_rel_path) {
        let file = project.with_file_name(file);
        level = read(&file).map_err(|error| format!("{}: {error}", file.display()))?;
    }
    let layers = level.layer_instances.ok_or("it has neither layers nor a file of its own")?;
    let is_chosen = |layer: &Layer| solid.layers.is_empty() || solid.layers.contains(&layer.name);
    for layer in layers.into_iter().filter(|layer| layer.kind == "IntGrid" && is_chosen(layer)) {
        let Layer { name, columns, rows, cell, x, y, values, .. } = layer;
        if values.len() as u64 != u64::from(columns) * u64::from(rows) {
            let len = values.len();
            return Err(
                format!("layer {name:?} has {len} values for {columns} by {rows} cells").into()
            );
        }
        let names = defs.names_in(&name);
        let named =
            names.iter().filter(|(_, name)| solid.values.contains(name)).map(|(&value, _)| value);
        let numbered = solid.values.iter().filter_map(|value| value.parse().ok());
        let chosen: BTreeSet<u32> = named.chain(numbered).collect();
        let is_solid = |column, row| {
            let value = values[(row * columns + column) as usize];
            value != 0 && (solid.values.is_empty() || chosen.contains(&value))
        };
        let grid = TileGrid::from_fn(origin + point([x, y]), [cell, cell], columns, rows, is_solid)
            .map_err(|error| format!("layer {name:?}: {error}"))?;
        space.insert(
            grid,
            1,
            Label { level: level.identifier.clone(), layer: name, values, names },
        );
    }
    Ok(())
}
