//! Loads the collision shapes of a Tiled map. Copy this file. It needs `graze2d`, `tiled`,
//! `quick-xml` 0.31 and `imagesize`.
//!
//! Coordinates are the editor's pixels, so y points down.

use graze2d::glam::{DAffine2, DMat2, DVec2, dvec2};
use graze2d::{
    Aabb, Capsule, Circle, ConvexPolygon, Geometry, Point, Polygon, Polyline, Segment, Shape,
    Space, Tile, TileGrid, contains, point,
};
use quick_xml::events::{BytesStart, Event};
use std::collections::{BTreeMap, BTreeSet, HashMap, hash_map::Entry};
use std::error::Error;
use std::io::{self, Cursor};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use tiled::{
    ChunkData, FillMode, Layer, LayerTile, LayerType, ObjectAlignment, ObjectData, ObjectShape,
    Orientation, TileLayer, TileRenderSize, Tileset,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What a shape was in the editor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// The name of its layer.
    pub layer: String,
    /// The first class that is set, of the shape, its tile object, its tile, its layer and its groups.
    pub class: String,
}

/// Which of a map's shapes are solid. An empty list chooses them all.
#[derive(Clone, Debug, Default)]
pub struct Solid {
    /// The names of layers, or of groups of layers.
    pub layers: Vec<String>,
    /// Classes, as a [`Label`] has them.
    pub classes: Vec<String>,
}

/// How far an ellipse's polygon may be from the curve, in pixels.
const TOLERANCE: f64 = 0.05;

/// The most cells along a grid, so that distant chunks of an infinite map do not share a vast one.
const GRID_SIDE: f64 = 1024.0;

/// Puts a map's shapes on layer 1 of a space. In the layers and groups named by `full`, a tile with no
/// collision shape fills its cell.
pub fn load(path: &Path, full: &[String]) -> Result<Space<Label>> {
    load_only(path, full, &Solid::default())
}

/// Does as [`load`], but leaves out the shapes that are not `solid`, such as doors and events.
pub fn load_only(path: &Path, full: &[String], solid: &Solid) -> Result<Space<Label>> {
    let map = tiled::Loader::with_reader(read_for_collision).load_tmx_map(path).map_err(explain)?;
    if map.orientation != Orientation::Orthogonal {
        return Err(format!("the map is {}, and only orthogonal ones load", map.orientation).into());
    }
    let cell = dvec2(map.tile_width.into(), map.tile_height.into());
    let mut loader = Loader { cell, full, solid, names: Vec::new(), shapes: Vec::new() };
    let root = Context { is_solid: solid.layers.is_empty(), ..Context::default() };
    map.layers().try_for_each(|layer| loader.layer(layer, &root))?;
    if let Some(name) = full.iter().chain(&solid.layers).find(|name| !loader.names.contains(name)) {
        return Err(format!("no layer is named {name:?}; there are {:?}", loader.names).into());
    }
    let classes: BTreeSet<_> = loader.shapes.iter().map(|(_, label)| &label.class).collect();
    if let Some(class) = solid.classes.iter().find(|class| !classes.contains(class)) {
        return Err(format!("no shape has the class {class:?}; there are {classes:?}").into());
    }
    loader
        .shapes
        .retain(|(_, label)| solid.classes.is_empty() || solid.classes.contains(&label.class));
    let mut space = Space::new();
    space.insert_all(loader.shapes.into_iter().map(|(shape, label)| (shape, 1, label)));
    Ok(space)
}

/// Adds the usual cause to those of the parser's errors that do not name one.
fn explain(error: tiled::Error) -> String {
    match &error {
        tiled::Error::InvalidEncodingFormat { encoding: None, .. } => {
            "a tile layer has the old XML encoding: choose CSV or Base64 in Map Properties".into()
        }
        tiled::Error::MalformedAttributes(text) if text.starts_with("Missing attribute") => {
            format!(
                "the map or a tileset is too old, or damaged: save it again in a current Tiled ({text})"
            )
        }
        tiled::Error::PrematureEnd(text) => {
            format!("the map, a tileset or a template is cut short, or is not UTF-8 XML ({text})")
        }
        tiled::Error::ResourceLoadingError { path, err } => format!("{}: {err}", path.display()),
        _ => error.to_string(),
    }
}

/// The elements that have no bearing on collision.
const IGNORED_ELEMENTS: [&str; 6] =
    ["properties", "wangsets", "terraintypes", "animation", "transformations", "editorsettings"];

/// The attributes that have none. A tileset's counts are among them, since Tiled itself goes by the
/// image, which may have grown.
const IGNORED_ATTRIBUTES: [&str; 15] = [
    "tilecount",
    "columns",
    "version",
    "color",
    "backgroundcolor",
    "tintcolor",
    "trans",
    "opacity",
    "visible",
    "parallaxx",
    "parallaxy",
    "probability",
    "terrain",
    "renderorder",
    "draworder",
];

/// Reads a map, a tileset or a template for the parser, with only what bears on collision.
///
/// The parser refuses a whole map for any part that it cannot read, such as an unset colour or an
/// old Wang set. So those parts are left out, and what it requires in their place is put in.
fn read_for_collision(path: &Path) -> io::Result<Cursor<Vec<u8>>> {
    let text = std::fs::read_to_string(path)?;
    if text.trim_start_matches('\u{feff}').trim_start().starts_with('{') {
        return Err(io::Error::other(
            "it is JSON: open it in Tiled, and use File > Export As to make an XML .tmx, .tsx or .tx",
        ));
    }
    let kept = keep_collision(&text, path).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(Cursor::new(kept))
}

/// Does the work of [`read_for_collision`] on the text of the file at `path`.
fn keep_collision(text: &str, path: &Path) -> Result<Vec<u8>> {
    let mut reader = quick_xml::Reader::from_str(text);
    let mut writer = quick_xml::Writer::new(Vec::new());
    // The names of the elements that the reader is in, the innermost last.
    let mut open: Vec<String> = Vec::new();
    loop {
        let (element, is_empty) = match reader.read_event()? {
            Event::Start(element) => (element, false),
            Event::Empty(element) => (element, true),
            Event::Eof => return Ok(writer.into_inner()),
            event => {
                open.pop_if(|_| matches!(event, Event::End(_)));
                writer.write_event(event)?;
                continue;
            }
        };
        let name = String::from_utf8_lossy(element.name().as_ref()).into_owned();
        let is_picture = name == "image" && open.last().is_none_or(|parent| parent != "tile");
        // A text has no shape, and nor has a point.
        if name == "text" {
            writer.write_event(Event::Empty(BytesStart::new("point")))?;
        }
        if is_picture || name == "text" || IGNORED_ELEMENTS.contains(&&*name) {
            if !is_empty {
                reader.read_to_end(element.name())?;
            }
        } else if is_empty {
            writer.write_event(Event::Empty(for_the_parser(&name, &element, path)?))?;
        } else {
            writer.write_event(Event::Start(for_the_parser(&name, &element, path)?))?;
            open.push(name);
        }
    }
}

/// Returns the start of an element in the file at `path`, with the attributes that the parser needs.
fn for_the_parser(name: &str, element: &BytesStart, path: &Path) -> Result<BytesStart<'static>> {
    let mut values = BTreeMap::new();
    for attribute in element.attributes() {
        let attribute = attribute?;
        let key = String::from_utf8_lossy(attribute.key.as_ref()).into_owned();
        if !IGNORED_ATTRIBUTES.contains(&&*key) {
            values.insert(key, attribute.unescape_value()?.into_owned());
        }
    }
    let mut defaults = Vec::new();
    match name {
        "map" => defaults.push(("version", "1.0".to_owned())),
        "tileset" if !values.contains_key("source") => {
            defaults.extend(
                [("tilecount", "0"), ("columns", "1"), ("name", "")]
                    .map(|(key, value)| (key, value.to_owned())),
            );
        }
        "grid" if values.get("orientation").is_some_and(|kind| kind == "isometric") => {
            return Err("a tileset's grid is isometric, and only orthogonal ones load".into());
        }
        // A tile's own image gives its size. Where that cannot be found, it is 0 by 0.
        "image" if !(values.contains_key("width") && values.contains_key("height")) => {
            let file = values.get("source").map(|source| path.with_file_name(source));
            let size = file.and_then(|file| imagesize::size(file).ok());
            let [width, height] = size.map_or([0; 2], |size| [size.width, size.height]);
            defaults.extend([("width", width.to_string()), ("height", height.to_string())]);
        }
        _ => {}
    }
    if name == "image" {
        defaults.push(("source", "embedded".to_owned()));
    }
    for (key, value) in defaults {
        values.entry(key.to_owned()).or_insert(value);
    }
    let attributes = values.iter().map(|(key, value)| (&**key, &**value));
    Ok(BytesStart::new(name.to_owned()).with_attributes(attributes))
}

/// What a layer has from itself and from the groups around it.
#[derive(Default)]
struct Context {
    label: Label,
    offset: DVec2,
    is_full: bool,
    is_solid: bool,
}

impl Context {
    fn label(&self, class: &str) -> Label {
        Label { layer: self.label.layer.clone(), class: or(class, &self.label.class).into() }
    }
}

fn or<'a>(class: &'a str, otherwise: &'a str) -> &'a str {
    if class.is_empty() { otherwise } else { class }
}

struct Loader<'a> {
    cell: DVec2,
    full: &'a [String],
    solid: &'a Solid,
    names: Vec<String>,
    shapes: Vec<(Shape, Label)>,
}

impl Loader<'_> {
    fn layer(&mut self, layer: Layer, parent: &Context) -> Result<()> {
        let class = or(&layer.user_type, &parent.label.class).into();
        let context = Context {
            label: Label { layer: layer.name.clone(), class },
            offset: parent.offset + point([layer.offset_x, layer.offset_y]).as_dvec2(),
            is_full: parent.is_full || self.full.contains(&layer.name),
            is_solid: parent.is_solid || self.solid.layers.contains(&layer.name),
        };
        self.names.push(layer.name.clone());
        let loaded = match layer.layer_type() {
            LayerType::Tiles(_) | LayerType::Objects(_) if !context.is_solid => Ok(()),
            LayerType::Tiles(tiles) => self.tiles(tiles, &context),
            LayerType::Objects(objects) => objects.objects().try_for_each(|object| {
                let named = |error| format!("object {}: {error}", object.id()).into();
                self.object(&object, &context).map_err(named)
            }),
            LayerType::Group(group) => {
                group.layers().try_for_each(|layer| self.layer(layer, &context))
            }
            LayerType::Image(_) => Ok(()),
        };
        loaded.map_err(|error| format!("layer {:?}: {error}", layer.name).into())
    }

    fn object(&mut self, object: &tiled::Object, context: &Context) -> Result<()> {
        let to_map = DAffine2::from_translation(context.offset);
        let (Some(used), &ObjectShape::Rect { width, height }) = (object.get_tile(), &object.shape)
        else {
            let label = context.label(&object.user_type);
            self.shapes.extend(drawn(object, to_map)?.map(|shape| (shape, label)));
            return Ok(());
        };
        let (tileset, tile) = (used.get_tileset(), find(used.get_tileset(), used.id()));
        // A side that is left out is the image's.
        let size = point([width, height]).as_dvec2();
        let size = DVec2::select(size.cmpeq(DVec2::ZERO), image_size(&tile), size);
        let frame = to_map * pose(object) * DAffine2::from_translation(-anchor(tileset) * size);
        let to_map = frame * fit(&tile, size, [used.flip_d, used.flip_h, used.flip_v]);

        let mut shapes = collision(&tile, to_map)?;
        if shapes.is_empty() && context.is_full {
            shapes.push((rectangle(image_size(&tile), to_map)?, String::new()));
        }
        let inherited = or(&object.user_type, &tile.user_type);
        for (shape, class) in shapes {
            self.shapes.push((shape, context.label(or(&class, inherited))));
        }
        Ok(())
    }

    fn tiles(&mut self, layer: TileLayer, context: &Context) -> Result<()> {
        let cells = cells(layer)?;
        let first = cells.iter().fold(DVec2::MAX, |first, (at, _)| first.min(*at));

        // Each tile's shapes are made once for each way that it is flipped.
        let (mut known, mut pieces) = (HashMap::new(), Vec::new());
        let mut grids = BTreeMap::<_, Vec<_>>::new();
        for (at, used) in cells {
            let key = (used.tileset_index(), used.id(), used.flip_d, used.flip_h, used.flip_v);
            let numbers = match known.entry(key) {
                Entry::Occupied(numbers) => numbers.into_mut(),
                Entry::Vacant(numbers) => {
                    let start = pieces.len();
                    pieces.extend(self.pieces(&used, context)?);
                    numbers.insert(start..pieces.len())
                }
            };
            for number in numbers.clone() {
                let Piece { shape, label, shares } = &pieces[number];
                if shares.is_some() {
                    let region = whole((at - first) / GRID_SIDE);
                    grids.entry((label.class.clone(), region)).or_default().push((at, number));
                } else {
                    self.shapes.push((shape.translated(self.corner(at, context)), label.clone()));
                }
            }
        }
        grids.values().try_for_each(|cells| self.grid(cells, &pieces, context))
    }

    fn corner(&self, at: DVec2, context: &Context) -> Point {
        (context.offset + at * self.cell).as_vec2()
    }

    fn pieces(&self, used: &LayerTile, context: &Context) -> Result<Vec<Piece>> {
        let tile = find(used.get_tileset(), used.id());
        let size = match used.get_tileset().tile_render_size {
            TileRenderSize::Tile => image_size(&tile),
            TileRenderSize::Grid => self.cell,
        };
        // A tile stands on the bottom left corner of its cell.
        let frame = DAffine2::from_translation(dvec2(0.0, self.cell.y - size.y));
        let to_cell = frame * fit(&tile, size, [used.flip_d, used.flip_h, used.flip_v]);
        let mut shapes = collision(&tile, to_cell)?;
        if shapes.is_empty() && context.is_full {
            shapes.push((rectangle(self.cell, DAffine2::IDENTITY)?, String::new()));
        }
        let piece = |(shape, class): (Shape, String)| Piece {
            shares: shares(&shape, self.cell.as_vec2()),
            label: context.label(or(&class, &tile.user_type)),
            shape,
        };
        Ok(shapes.into_iter().map(piece).collect())
    }

    /// Makes a grid of some cells, each with the number of its piece. All are of one class.
    fn grid(
        &mut self,
        cells: &[(DVec2, usize)],
        pieces: &[Piece],
        context: &Context,
    ) -> Result<()> {
        let first = cells.iter().fold(DVec2::MAX, |first, (at, _)| first.min(*at));
        let last = cells.iter().fold(DVec2::MIN, |last, (at, _)| last.max(*at));
        let (origin, size) = (self.corner(first, context), whole(last - first + 1.0));
        let mut grid = TileGrid::new(origin, self.cell.as_vec2(), size[0], size[1])?;
        let mut tiles = HashMap::new();
        for &(at, number) in cells {
            let Piece { shape, label, shares } = &pieces[number];
            let [column, row] = whole(at - first);
            // A cell holds one shape, so a tile's second goes beside the grid.
            if grid.get(column, row) != Some(Tile::EMPTY) {
                self.shapes.push((shape.translated(self.corner(at, context)), label.clone()));
                continue;
            }
            let tile = match tiles.entry(number) {
                Entry::Occupied(tile) => *tile.get(),
                Entry::Vacant(tile) => *tile.insert(add(&mut grid, shares.as_deref())?),
            };
            grid.set(column, row, tile);
        }
        self.shapes.push((grid.into(), pieces[cells[0].1].label.clone()));
        Ok(())
    }
}

/// One shape of a tile, about the top left corner of its cell.
struct Piece {
    shape: Shape,
    label: Label,
    /// Its corners in shares of the cell, if it can be a grid's tile.
    shares: Option<Vec<Point>>,
}

fn shares(shape: &Shape, cell: Point) -> Option<Vec<Point>> {
    let corners = match shape {
        Shape::Aabb(aabb) => aabb.vertices().to_vec(),
        Shape::Segment(segment) => segment.vertices().to_vec(),
        Shape::ConvexPolygon(polygon) => polygon.vertices().to_vec(),
        _ => return None,
    };
    let is_inside = contains(&Aabb::from_corners(Point::ZERO, cell), shape);
    is_inside.then(|| corners.into_iter().map(|corner| corner / cell).collect())
}

fn add(grid: &mut TileGrid, shares: Option<&[Point]>) -> Result<Tile> {
    let shares = shares.unwrap_or_default();
    let is_full =
        [Point::ZERO, Point::X, Point::Y, Point::ONE].iter().all(|at| shares.contains(at));
    Ok(if is_full { Tile::FULL } else { grid.add_tile(shares.iter().copied())? })
}

fn whole(counts: DVec2) -> [u32; 2] {
    counts.to_array().map(|count| count as u32)
}

/// The column and row of each cell of a layer that has a tile, row by row.
fn cells(layer: TileLayer<'_>) -> Result<Vec<(DVec2, LayerTile<'_>)>> {
    let (chunks, width, height) = match &layer {
        TileLayer::Finite(finite) => {
            let (width, height) = (finite.width() as i32, finite.height() as i32);
            // The parser does not count a layer's cells, and panics when asked for one that is missing.
            catch_unwind(AssertUnwindSafe(|| finite.get_tile(width - 1, height - 1)))
                .map_err(|_| format!("its data is too short for {width} by {height} cells"))?;
            (vec![(0, 0)], width, height)
        }
        TileLayer::Infinite(infinite) => {
            let chunks = infinite.chunks().map(|(at, _)| at).collect();
            (chunks, ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32)
        }
    };
    let mut cells = Vec::new();
    for (across, down) in chunks {
        for row in (0..height).map(|row| down * height + row) {
            for column in (0..width).map(|column| across * width + column) {
                cells.extend(layer.get_tile(column, row).map(|tile| ((row, column), tile)));
            }
        }
    }
    // Chunks come in a random order, and handles should be the same in every run.
    cells.sort_by_key(|&(at, _)| at);
    Ok(cells
        .into_iter()
        .map(|((row, column), tile)| (dvec2(column.into(), row.into()), tile))
        .collect())
}

/// One tile of a tileset, whether or not the tileset says anything of it.
struct SetTile<'a> {
    tileset: &'a Tileset,
    id: u32,
    /// `None` for a tile with no shape, no class and no image of its own.
    data: Option<tiled::Tile<'a>>,
    user_type: String,
}

fn find(tileset: &Tileset, id: u32) -> SetTile<'_> {
    let data = tileset.get_tile(id);
    let user_type = data.as_ref().map(|data| data.user_type.clone()).unwrap_or_default();
    SetTile { tileset, id, data, user_type }
}

fn image_size(tile: &SetTile) -> DVec2 {
    match tile.data.as_ref().and_then(|data| data.image_rect) {
        Some(rect) => dvec2(rect.width.into(), rect.height.into()),
        None => dvec2(tile.tileset.tile_width.into(), tile.tileset.tile_height.into()),
    }
}

/// Where a tile object's position is, in shares of its size.
fn anchor(tileset: &Tileset) -> DVec2 {
    match tileset.object_alignment {
        ObjectAlignment::TopLeft => dvec2(0.0, 0.0),
        ObjectAlignment::Top => dvec2(0.5, 0.0),
        ObjectAlignment::TopRight => dvec2(1.0, 0.0),
        ObjectAlignment::Left => dvec2(0.0, 0.5),
        ObjectAlignment::Center => dvec2(0.5, 0.5),
        ObjectAlignment::Right => dvec2(1.0, 0.5),
        ObjectAlignment::BottomLeft | ObjectAlignment::Unspecified => dvec2(0.0, 1.0),
        ObjectAlignment::Bottom => dvec2(0.5, 1.0),
        ObjectAlignment::BottomRight => dvec2(1.0, 1.0),
    }
}

/// Takes a tile's image to where Tiled draws it in a frame from (0, 0) to `size`.
fn fit(tile: &SetTile, size: DVec2, [diagonal, across, down]: [bool; 3]) -> DAffine2 {
    let (tileset, image) = (tile.tileset, image_size(tile));
    let scale = match tileset.fill_mode {
        FillMode::Stretch => size / image,
        FillMode::PreserveAspectFit => DVec2::splat((size / image).min_element()),
    };
    // The tileset's offset is scaled with the image, but not flipped.
    let mut center = size / 2.0 + dvec2(tileset.offset_x.into(), tileset.offset_y.into()) * scale;
    let mut matrix = DMat2::from_diagonal(scale);
    if diagonal {
        // Width and height change places, and the bottom left corner stays.
        matrix = DMat2::from_cols(DVec2::Y, DVec2::X) * matrix;
        center += (size.y - size.x) / 2.0;
    }
    let signs = [across, down].map(|is_flipped| if is_flipped { -1.0 } else { 1.0 });
    DAffine2::from_mat2_translation(DMat2::from_diagonal(signs.into()) * matrix, center)
        * DAffine2::from_translation(-image / 2.0)
}

/// An object turns about its position. Quarter turns are exact, so that a turned wall stays upright.
fn pose(object: &ObjectData) -> DAffine2 {
    let axis = DVec2::from_angle(f64::from(object.rotation).to_radians());
    let axis = if object.rotation % 90.0 == 0.0 { axis.round() } else { axis };
    DAffine2::from_cols(axis, axis.perp(), point([object.x, object.y]).as_dvec2())
}

/// What the collision editor shows for a tile, with each shape's own class.
fn collision(tile: &SetTile, to_map: DAffine2) -> Result<Vec<(Shape, String)>> {
    let mut shapes = Vec::new();
    let layer = tile.data.as_ref().and_then(|data| data.collision.as_ref());
    for object in layer.iter().flat_map(|layer| layer.object_data()) {
        if image_size(tile).min_element() == 0.0 {
            let SetTile { tileset, id, .. } = tile;
            let cause = "its image states no size, and cannot be read";
            return Err(format!("tile {id} of tileset {:?}: {cause}", tileset.name).into());
        }
        shapes.extend(drawn(object, to_map)?.map(|shape| (shape, object.user_type.clone())));
    }
    Ok(shapes)
}

/// The shape of a plain object. Points, text and objects with no size are markers, and have none.
fn drawn(object: &ObjectData, to_map: DAffine2) -> Result<Option<Shape>> {
    let to_map = to_map * pose(object);
    let placed = |points: &[(f32, f32)]| -> Vec<Point> {
        points.iter().map(|&at| place(to_map, point(at).as_dvec2())).collect()
    };
    let shape = match object.shape {
        ObjectShape::Point(..)
        | ObjectShape::Text { .. }
        | ObjectShape::Rect { width: 0.0, height: 0.0 }
        | ObjectShape::Ellipse { width: 0.0, height: 0.0 }
        | ObjectShape::Capsule { width: 0.0, height: 0.0 } => return Ok(None),
        ObjectShape::Rect { width, height } => {
            rectangle(point([width, height]).as_dvec2(), to_map)?
        }
        ObjectShape::Ellipse { width, height } => {
            let stretch = DAffine2::from_scale(point([width, height]).as_dvec2());
            round(Capsule::new([0.5, 0.5], [0.5, 0.5], 0.5), to_map * stretch)?
        }
        ObjectShape::Capsule { width, height } => {
            let half = point([width, height]) / 2.0;
            let radius = half.abs().min_element();
            let arm = half.abs() - radius;
            round(Capsule::new(half - arm, half + arm, radius), to_map)?
        }
        ObjectShape::Polygon { ref points } => polygon(&placed(points))?,
        ObjectShape::Polyline { ref points } => match placed(points)[..] {
            [a, b] => Segment::new(a, b).into(),
            ref points => Polyline::from_slice(points)?.into(),
        },
    };
    if shape.is_valid() { Ok(Some(shape)) } else { Err("a coordinate is not finite".into()) }
}

fn place(to_map: DAffine2, at: DVec2) -> Point {
    to_map.transform_point2(at).as_vec2()
}

fn rectangle(size: DVec2, to_map: DAffine2) -> Result<Shape> {
    polygon(&[DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|at| place(to_map, at * size)))
}

/// The simplest kind of shape with this outline.
fn polygon(corners: &[Point]) -> Result<Shape> {
    let (outline, hull) = (Polygon::from_slice(corners)?, ConvexPolygon::hull(corners.to_vec())?);
    Ok(if !contains(&outline, &hull) {
        outline.into()
    } else if contains(&hull, &hull.aabb()) {
        hull.aabb().into()
    } else {
        hull.into()
    })
}

/// A circle or a capsule stays one unless it is stretched, and then becomes a polygon.
fn round(capsule: Capsule, to_map: DAffine2) -> Result<Shape> {
    let DMat2 { x_axis, y_axis } = to_map.matrix2;
    let (scale, radius) = (x_axis.length().max(y_axis.length()), f64::from(capsule.radius));
    let stretch = (x_axis.perp() - y_axis).length().min((x_axis.perp() + y_axis).length());
    if stretch * radius <= TOLERANCE {
        let [a, b] = [capsule.a, capsule.b].map(|end| place(to_map, end.as_dvec2()));
        let radius = (radius * scale) as f32;
        return Ok(if a == b {
            Circle::new(a, radius).into()
        } else {
            Capsule::new(a, b, radius).into()
        });
    }
    let lines = capsule.to_segments((TOLERANCE / scale) as f32);
    Ok(ConvexPolygon::hull(lines.iter().map(|line| place(to_map, line.a.as_dvec2())))?.into())
}
