//! Tiled maps, with answers derived by hand.

use crate::{Folder, as_windows_saves, check, refuses};
use graze2d::*;
use graze2d_maps::tmx::{self, Label};

type Loaded = Result<Space<Label>, Box<dyn std::error::Error>>;

/// By global id: a block, a ramp that rises to the right, grass with no shape, a ledge, an L, two squares of
/// which one hurts, and a ball.
const TILES: &str = r#"<tileset name="rock" tilewidth="16" tileheight="16" tilecount="7" columns="7" OPTIONS>
<image source="rock.png" width="112" height="16"/>
<tile id="0"><objectgroup><object x="0" y="0" width="16" height="16"/></objectgroup></tile>
<tile id="1"><objectgroup><object x="0" y="16"><polygon points="0,0 16,0 16,-16"/></object></objectgroup></tile>
<tile id="3" type="ledge"><objectgroup><object x="0" y="0"><polyline points="0,0 16,0"/></object></objectgroup></tile>
<tile id="4"><objectgroup><object><polygon points="0,0 4,0 4,12 16,12 16,16 0,16"/></object></objectgroup></tile>
<tile id="5"><objectgroup><object width="4" height="4"/><object x="8" y="8" width="4" height="4"/>
<object class="spikes" x="12" y="0" width="4" height="4"/></objectgroup></tile>
<tile id="6"><objectgroup><object width="16" height="16"><ellipse/></object></objectgroup></tile>
</tileset>"#;

fn map(options: &str, layers: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" width="2" height="2" tilewidth="16" tileheight="16" {options}>
<tileset firstgid="1" source="tiles/rock.tsx"/>
{layers}
</map>"#
    )
}

fn load_files(map: &str, tileset: &str, full: &[&str]) -> Loaded {
    let folder = Folder::new();
    folder.save("tiles/rock.tsx", tileset);
    let full: Vec<_> = full.iter().map(|name| name.to_string()).collect();
    tmx::load(&folder.save("map.tmx", map), &full)
}

const PLAIN: &str = r#"orientation="orthogonal""#;

fn load_with(tileset_options: &str, layers: &str, full: &[&str]) -> Loaded {
    load_files(&map(PLAIN, layers), &TILES.replace("OPTIONS", tileset_options), full)
}

fn load(layers: &str) -> Loaded {
    load_with("", layers, &[])
}

fn layer(name: &str, csv: &str) -> String {
    format!(
        r#"<layer name="{name}" width="2" height="2"><data encoding="csv">{csv}</data></layer>"#
    )
}

fn objects(objects: &str) -> String {
    format!(r#"<objectgroup name="things">{objects}</objectgroup>"#)
}

fn shapes(level: &Space<Label>) -> Vec<&Shape> {
    level.iter().filter_map(|(handle, _)| level.shape(handle)).collect()
}

#[test]
fn every_encoding_loads_and_so_does_a_file_from_windows() {
    // Each is a block, a gap, a ramp that is flipped across, and grass.
    for (encoding, data) in [
        (r#""csv""#, "1,0,\n2147483650,3"),
        (r#""base64""#, "AQAAAAAAAAACAACAAwAAAA=="),
        (r#""base64" compression="zlib""#, "eJxjZIAAJgaGBmYgDQACvACH"),
        (r#""base64" compression="gzip""#, "H4sIAAAAAAACA2NkgAAmBoYGZiANAMXCpaMQAAAA"),
        (r#""base64" compression="zstd""#, "KLUv/QRYgQAAAQAAAAAAAAACAACAAwAAAAMHgHw="),
    ] {
        let layer = format!(
            "<layer width='2' height='2'><data encoding={encoding}>\n {data}\n</data></layer>"
        );
        for save in [str::to_owned, as_windows_saves] {
            let (map, tiles) = (save(&map(PLAIN, &layer)), save(&TILES.replace("OPTIONS", "")));
            let level = load_files(&map, &tiles, &[]).unwrap();
            check(&level, &[[8.0, 8.0], [2.0, 20.0]], &[[24.0, 8.0], [14.0, 20.0], [24.0, 24.0]]);
        }
    }
}

#[test]
fn what_fits_goes_in_a_grid_and_the_rest_beside_it() {
    let level = load(&layer("ground", "1,2,5,7")).unwrap();
    let [Shape::Polygon(_), Shape::Circle(ball), Shape::TileGrid(grid)] = shapes(&level)[..] else {
        panic!("{level:?}")
    };
    assert_eq!((*ball, grid.get(0, 0)), (Circle::new([24.0, 24.0], 8.0), Some(Tile::FULL)));
    check(&level, &[[30.0, 14.0], [2.0, 18.0], [14.0, 30.0]], &[[18.0, 2.0], [7.0, 25.0]]);
}

#[test]
fn a_shape_keeps_its_layer_and_its_nearest_class() {
    let things = objects(
        r#"<object type="door" x="40" width="8" height="8"/><object x="50" width="8" height="8"/>
        <object gid="4" x="60" y="16"/><object gid="6" type="trap" x="80" y="16"/>"#,
    );
    let tiles = layer("ground", "1,4,6,0");
    let level = load(&format!(r#"<group class="stone">{tiles}{things}</group>"#)).unwrap();
    for (at, layer, class) in [
        ([8.0, 8.0], "ground", "stone"),
        ([24.0, 0.0], "ground", "ledge"),
        ([2.0, 18.0], "ground", "stone"),
        ([10.0, 26.0], "ground", "stone"),
        ([14.0, 18.0], "ground", "spikes"),
        ([44.0, 4.0], "things", "door"),
        ([54.0, 4.0], "things", "stone"),
        ([68.0, 0.0], "things", "ledge"),
        ([82.0, 2.0], "things", "trap"),
        ([94.0, 2.0], "things", "spikes"),
    ] {
        let found: Vec<_> =
            level.intersecting(&point(at), 1).map(|handle| &level[handle]).collect();
        assert_eq!(found, [&Label { layer: layer.into(), class: class.into() }], "{at:?}");
    }
}

#[test]
fn full_fills_only_the_tiles_with_no_shape_in_its_layers() {
    let things = objects(r#"<object gid="3" x="40" y="16" width="32" height="8"/>"#);
    let (walls, plants) = (layer("walls", "3,2,0,0"), layer("plants", "0,0,3,0"));
    let layers = format!(r#"{walls}{plants}<group name="props">{things}</group>"#);
    let level = load_with("", &layers, &["walls", "props"]).unwrap();
    check(&level, &[[8.0, 8.0], [70.0, 9.0]], &[[18.0, 2.0], [8.0, 24.0], [70.0, 7.0]]);
    check(&load(&layers).unwrap(), &[], &[[8.0, 8.0], [70.0, 9.0]]);
}

#[test]
fn a_hidden_layer_collides() {
    let hidden = layer("walls", "1,0,0,0").replace("name=", "visible='0' name=");
    check(&load(&hidden).unwrap(), &[[8.0, 8.0]], &[]);
}

#[test]
fn plain_objects_turn_about_their_position_and_markers_have_no_shape() {
    let level = load(&objects(
        r#"<object x="1000" y="10" width="20" height="4" rotation="90"/>
        <object x="0" y="0" width="10" height="30"><capsule/></object>
        <object x="20" y="0" width="30" height="10" rotation="-90"><capsule/></object>
        <object x="100" y="0" width="400" height="200"><ellipse/></object>
        <object x="0" y="100" width="10" height="10" rotation="45"/>
        <object x="0" y="200"><polyline points="0,0 10,0 10,10"/></object>
        <object x="7" y="7"><point/></object><object x="7" y="7"/>
        <object width="99" height="99"><text>Hello</text></object>"#,
    ))
    .unwrap();
    let exact: [Shape; 3] = [
        Aabb::from_corners([996.0, 10.0], [1000.0, 30.0]).into(),
        Capsule::new([5.0, 5.0], [5.0, 25.0], 5.0).into(),
        Capsule::new([25.0, -5.0], [25.0, -25.0], 5.0).into(),
    ];
    assert_eq!((level.len(), &shapes(&level)[..3]), (6, &exact.each_ref()[..]));
    check(&level, &[[0.0, 114.0], [10.0, 205.0]], &[[5.0, 101.0], [7.0, 203.0]]);
    for degrees in 0..360 {
        let spoke = Point::from_angle((degrees as f32).to_radians());
        let at =
            |grown: f32| (spoke * (point([200.0, 100.0]) + grown) + point([300.0, 100.0])).into();
        check(&level, &[at(-0.1)], &[at(0.1)]);
    }
}

#[test]
fn a_tile_object_is_stretched_or_fitted() {
    let ball = objects(r#"<object gid="7" x="0" y="16" width="64" height="16"/>"#);
    check(&load(&ball).unwrap(), &[[1.0, 8.0], [32.0, 0.5]], &[[4.0, 2.0]]);
    let fitted = load_with(r#"fillmode="preserve-aspect-fit""#, &ball, &[]).unwrap();
    assert_eq!(shapes(&fitted), [&Circle::new([32.0, 8.0], 8.0).into()]);
}

#[test]
fn a_tileset_can_be_drawn_at_the_size_of_the_grid() {
    let map = map(PLAIN, &layer("ground", "0,0,0,7")).replace("=\"16\"", "=\"32\"");
    let level = load_files(&map, &TILES.replace("OPTIONS", "tilerendersize='grid'"), &[]).unwrap();
    assert_eq!(shapes(&level), [&Circle::new([48.0, 48.0], 16.0).into()]);
}

#[test]
fn a_template_brings_its_tile() {
    let folder = Folder::new();
    folder.save("tiles/rock.tsx", &TILES.replace("OPTIONS", ""));
    folder.save(
        "tiles/ball.tx",
        r#"<template><tileset firstgid="1" source="rock.tsx"/><object gid="7" width="32" height="32"/></template>"#,
    );
    let map = map(PLAIN, &objects(r#"<object template="tiles/ball.tx" x="0" y="32"/>"#));
    let level = tmx::load(&folder.save("map.tmx", &map), &[]).unwrap();
    assert_eq!(shapes(&level), [&Circle::new([16.0, 16.0], 16.0).into()]);
}

#[test]
fn distant_chunks_of_an_infinite_map_get_small_grids() {
    let chunk = |at: i32| format!(r#"<chunk x="{at}" y="{at}" width="2" height="1">0,1</chunk>"#);
    let chunks = [-32, 0, 500_000].map(chunk).concat();
    let map = map("orientation='orthogonal' infinite='1'", &layer("ground", &chunks));
    let level = load_files(&map, &TILES.replace("OPTIONS", ""), &[]).unwrap();
    check(&level, &[[-490.0, -510.0], [24.0, 8.0], [8_000_024.0, 8_000_008.0]], &[[8.0, 8.0]]);
    assert_eq!(level.len(), 2);
}

#[test]
fn what_has_no_bearing_on_collision_refuses_no_map() {
    let tiles = TILES.replace("OPTIONS", "");
    let extras = "<properties><property name='fog' type='color' value=''/></properties>\
                  <imagelayer name='sky'><image source='sky.png'/></imagelayer>\
                  <objectgroup color='red'><object x='1' y='1'><text/></object></objectgroup>";
    let map = map(PLAIN, &format!("{extras}{}", layer("ground", "2,0,0,99")));
    for tileset in [
        tiles.replace(r#"tilecount="7" columns="7""#, ""),
        tiles.replace(r#"tilecount="7""#, r#"tilecount="1""#),
        tiles.replace(r#"width="112" height="16""#, ""),
        tiles.replace(
            "</tileset>",
            "<wangsets><wangset name='old' tile='-1'/></wangsets></tileset>",
        ),
    ] {
        check(
            &load_files(&map, &tileset, &[]).unwrap(),
            &[[14.0, 14.0]],
            &[[2.0, 2.0], [24.0, 24.0]],
        );
        check(&load_files(&map, &tileset, &["ground"]).unwrap(), &[[24.0, 24.0]], &[[2.0, 2.0]]);
    }
}

#[test]
fn a_tile_whose_image_states_no_size_has_that_of_the_file() {
    let folder = Folder::new();
    let tileset = "<tileset name='props' tilewidth='16' tileheight='16'><tile id='0'><image source='post.pgm'/>\
                   <objectgroup><object width='8' height='4'/></objectgroup></tile></tileset>";
    folder.save("tiles/rock.tsx", tileset);
    let map = folder.save("map.tmx", &map(PLAIN, &layer("ground", "0,0,1,0")));
    refuses(tmx::load(&map, &[]), &["\"props\"", "no size"]);
    // It is 30 high and stands on y = 32, so its top is at 2.
    folder.save("tiles/post.pgm", &format!("P2\n8 30\n1\n{}", "0 ".repeat(240)));
    check(&tmx::load(&map, &[]).unwrap(), &[[4.0, 3.0]], &[[4.0, 1.0], [4.0, 18.0]]);
}

#[test]
fn only_the_chosen_layers_and_classes_are_solid() {
    let folder = Folder::new();
    folder.save("tiles/rock.tsx", &TILES.replace("OPTIONS", ""));
    let things = objects(
        "<object type='door' x='40' width='8' height='8'/><object type='event' x='60' width='8' height='8'/>",
    );
    let layers = format!("<group name='level'>{}</group>{things}", layer("ground", "1,0,0,0"));
    let map = folder.save("map.tmx", &map(PLAIN, &layers));
    let load = |layers: &[&str], classes: &[&str]| {
        let [layers, classes] =
            [layers, classes].map(|names| names.iter().map(|name| name.to_string()).collect());
        tmx::load_only(&map, &[], &tmx::Solid { layers, classes })
    };
    let (block, door, event) = ([8.0, 8.0], [44.0, 4.0], [64.0, 4.0]);
    check(&load(&["level"], &[]).unwrap(), &[block], &[door, event]);
    check(&load(&[], &["", "door"]).unwrap(), &[block, door], &[event]);
    refuses(load(&["Level"], &[]), &["\"Level\"", "\"level\""]);
    refuses(load(&[], &["dor"]), &["\"dor\"", "\"door\""]);
}

#[test]
fn what_cannot_load_as_drawn_names_its_cause() {
    let (tiles, ground) = (TILES.replace("OPTIONS", ""), layer("ground", "1,0,0,0"));
    for kind in ["isometric", "staggered", "hexagonal", "oblique"] {
        refuses(load_files(&map(&format!("orientation='{kind}'"), &ground), &tiles, &[]), &[kind]);
    }
    let plain = map(PLAIN, &ground);
    refuses(load_files(&plain.replace("rock.tsx", "gone.tsx"), &tiles, &[]), &["gone.tsx"]);
    let isometric =
        tiles.replace("<image", "<grid orientation='isometric' width='16' height='8'/><image");
    refuses(load_files(&plain, &isometric, &[]), &["rock.tsx", "isometric"]);
    refuses(load_files(&plain, "{}", &[]), &["rock.tsx", "JSON", "Export As"]);
    refuses(load_files(plain.trim_end_matches("</map>"), &tiles, &[]), &["cut short"]);
    refuses(load_with("", &ground, &["Ground"]), &["\"Ground\"", "\"ground\""]);
    refuses(load(&layer("ground", "1,0,0")), &["\"ground\"", "too short"]);
    refuses(load("<layer width='1' height='1'><data><tile gid='1'/></data></layer>"), &["XML"]);
    refuses(
        load(&objects("<object id='7' x='inf' width='1' height='1'/>")),
        &["object 7", "finite"],
    );
}
