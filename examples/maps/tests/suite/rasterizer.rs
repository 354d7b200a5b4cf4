//! Random maps against Tiled's own renderer. Each tile's image is its collision shapes painted white, so a
//! pixel of the picture is white where the map is solid.

use crate::Folder;
use fastrand::Rng;
use graze2d::point;
use graze2d_maps::tmx;
use std::process::Command;

/// The size of each tile's image, and its rectangles as x, y, width and height.
const TILES: [([usize; 2], &[[usize; 4]]); 4] = [
    ([16, 16], &[[0, 0, 16, 6]]),
    ([16, 16], &[[0, 0, 6, 8], [9, 10, 7, 6]]),
    ([16, 32], &[[0, 2, 8, 9], [5, 22, 11, 10]]),
    ([32, 16], &[[12, 7, 20, 9]]),
];

fn tileset(rng: &mut Rng, folder: &Folder) -> String {
    let alignments =
        "unspecified topleft top topright left center right bottomleft bottom bottomright";
    let alignment = rng.choice(alignments.split(' ').collect::<Vec<_>>()).unwrap();
    let [x, y] = if rng.bool() { [0, 0] } else { [rng.i32(-6..7), rng.i32(-6..7)] };
    let mut text = format!(
        "<tileset firstgid='1' name='t' tilewidth='32' tileheight='32' tilecount='4' columns='0' \
         objectalignment='{alignment}'><tileoffset x='{x}' y='{y}'/>"
    );
    for (id, ([width, height], rectangles)) in TILES.into_iter().enumerate() {
        let mut pixels = vec![vec!["."; width]; height];
        text += &format!(
            "<tile id='{id}'><image width='{width}' height='{height}' source='{id}.xpm'/><objectgroup>"
        );
        for &[x, y, width, height] in rectangles {
            pixels[y..y + height].iter_mut().for_each(|row| row[x..x + width].fill("#"));
            text += &format!("<object x='{x}' y='{y}' width='{width}' height='{height}'/>");
        }
        text += "</objectgroup></tile>";
        let rows: String = pixels.iter().map(|row| format!("\"{}\",\n", row.concat())).collect();
        let head = format!("\"{width} {height} 2 1\",\n\". c None\",\n\"# c #FFFFFF\",\n");
        folder.save(
            &format!("{id}.xpm"),
            &format!("/* XPM */\nstatic char *tile[] = {{\n{head}{rows}}};\n"),
        );
    }
    text + "</tileset>"
}

fn map(rng: &mut Rng, folder: &Folder) -> String {
    let tileset = tileset(rng, folder);
    let mut cell = || if rng.u8(..8) == 0 { rng.u32(1..5) | rng.u32(..8) << 29 } else { 0 };
    let cells: Vec<_> = (0..16 * 16).map(|_| cell().to_string()).collect();
    let mut object = |id: u32| {
        let (gid, rotation) = (rng.u32(1..5) | rng.u32(..4) << 30, rng.i32(-12..12) * 15);
        let [x, y, width, height] = [30..220, 30..220, 12..60, 12..60].map(|range| rng.u32(range));
        format!(
            "<object id='{id}' gid='{gid}' x='{x}' y='{y}' width='{width}' height='{height}' rotation='{rotation}'/>"
        )
    };
    let objects: String = (1..7).map(&mut object).collect();
    // A negative offset would move the picture's origin.
    let [outer, inner, cell_height] = [rng.u32(..9), rng.u32(..9), 16 + 4 * rng.u32(..2)];
    format!(
        "<map version='1.8' orientation='orthogonal' width='16' height='16' tilewidth='16' tileheight='{cell_height}'>\
         {tileset}<group offsetx='{outer}' offsety='{inner}'>\
         <layer width='16' height='16' offsetx='{inner}'><data encoding='csv'>{}</data></layer>\
         <objectgroup offsety='{outer}'>{objects}</objectgroup></group></map>",
        cells.join(",")
    )
}

#[test]
#[ignore = "needs tmxrasterizer, which comes with Tiled"]
fn random_maps_are_solid_where_tiled_draws_them() {
    for seed in 0..30 {
        let folder = Folder::new();
        let path = folder.save("map.tmx", &map(&mut Rng::with_seed(seed), &folder));
        let (level, picture) = (tmx::load(&path, &[]).unwrap(), path.with_extension("pgm"));
        let mut render = Command::new("tmxrasterizer");
        render.env("QT_QPA_PLATFORM", "offscreen").arg("--no-smoothing").args([&path, &picture]);
        assert!(render.output().unwrap().status.success());

        let bytes = std::fs::read(picture).unwrap();
        let parts: Vec<_> = bytes.splitn(5, u8::is_ascii_whitespace).collect();
        let width: usize = str::from_utf8(parts[1]).unwrap().parse().unwrap();
        let is_white = |x: usize, y: usize| parts[4][y * width + x] > 127;
        let mut solid = 0;
        for (x, y) in (1..255).flat_map(|y| (1..255).map(move |x| (x, y))) {
            // The renderer rounds, so only a pixel amid its own colour counts.
            if (0..9).all(|near| is_white(x + near % 3 - 1, y + near / 3 - 1) == is_white(x, y)) {
                let at = point([x as f32, y as f32]) + 0.5;
                assert_eq!(
                    level.intersecting(&at, 1).next().is_some(),
                    is_white(x, y),
                    "seed {seed}, {at}"
                );
                solid += usize::from(is_white(x, y));
            }
        }
        assert!(solid > 1000, "the picture of seed {seed} is nearly blank");
    }
}
