//! Laws 14 and 16: characters that start in or against the level, with a ledge or water near.

use crate::support::generators::literals::{polyline, rect};
use crate::support::generators::maps::grid;
use crate::support::generators::spaces::space_of;
use graze2d::*;

/// The head is 8 deep in the ceiling, and the feet are 3 above a ledge. The overlap was measured as
/// the way out over the roof, and that allowed a push of 78 to the end of the ledge.
#[test]
fn a_head_in_the_ceiling_is_pushed_down_through_the_ledge_under_it() {
    let room = space_of([grid(&["##########", "#        #", "######## #", "#        #"])]);
    // The ledge is the second row from the bottom, less the walls at its ends.
    let is_ledge = |hit: &Hit| (11..=17).contains(&hit.part.unwrap());
    let surface = |_, hit: &Hit| if is_ledge(hit) { Surface::OneWay } else { Surface::Solid };
    let mut hero = Character::new(rect(-7.0, 0.0, 7.0, 21.0), [57.0, 35.0]);
    hero.step(&room, 0.0, 1, &[], surface);
    assert_eq!(hero.position, point([57.0, 27.0]));
}

/// The foot has jumped through the ledge and hit the rock, whose underside is level with the
/// ledge's top. No gap is there for it to stand in, however the ledge is stored.
#[test]
fn a_line_under_a_ceiling_is_not_lifted_onto_a_ledge_of_the_same_height() {
    let ledge = rect(112.0, 16.0, 128.0, 32.0);
    for ledge in [Shape::from(ledge), Polygon::new(ledge.vertices()).unwrap().into()] {
        let mut level = Space::new();
        level.insert(rect(96.0, 32.0, 112.0, 48.0), 1, Surface::Solid);
        level.insert(ledge, 1, Surface::OneWay);
        let boot = polyline(&[-6.0, 0.0, 5.0, 0.0, 5.0, 14.0]);
        let mut hero = Character::new(boot, [113.0, 31.999_998]);
        hero.velocity = point([-3.0, -0.5]);
        hero.step(&level, 1.0, 1, &[], |other, _| level[other]);
        assert!(hero.position.y < 31.6 && hero.ground().is_none(), "{hero:?}");
    }
}

/// The search for a way out comes back to each tile many times, for a body of lines that is buried
/// among them.
#[test]
fn a_buried_body_of_lines_does_not_ask_about_each_tile_again_and_again() {
    let is_solid = |column: u32, row: u32| row < 3 || row < 5 && (13..19).contains(&column);
    let grid = TileGrid::from_fn(Point::ZERO, [4.0; 2], 30, 5, is_solid).unwrap();
    let mut level = Space::new();
    level.insert(grid.transformed(Pose::IDENTITY), 1, ());
    let mut hero = Character::new(polyline(&[-6.0, 0.0, 5.0, 0.0, 5.0, 14.0]), [59.75, 6.75]);
    let mut asks = 0;
    hero.step(&level, 1.0, 1, &[], |_, _| {
        asks += 1;
        Surface::Solid
    });
    assert!(asks < 3000, "{asks}");
}

/// The arch lands with its underside flush on a cell of water, and then its leg runs into that. The
/// fall missed the cell by a float step, and the run took it to have been reported already.
#[test]
fn water_that_is_first_touched_at_a_landing_is_reported() {
    let mut level = Space::new();
    level.insert(rect(69.0, 44.0, 80.0, 53.0), 1, Surface::Solid);
    let water = level.insert(rect(64.0, 56.0, 68.0, 60.0), 1, Surface::Pass);
    let arch = Compound::new([rect(-7.0, 7.0, 7.0, 14.0), rect(3.5, 0.0, 7.0, 7.0)]).unwrap();
    let mut hero = Character::new(arch, [67.056_23, 58.534_374]);
    hero.velocity = point([-168.7, -378.300_05]);
    let mut met = Vec::new();
    let surface = |other: Handle, _: &Hit| level[other];
    hero.step_with(&level, 1.0 / 64.0, 1, &[], surface, |other, _| met.push(other));
    assert!(penetrates(&hero.shape.translated(hero.position), level.shape(water).unwrap()));
    assert!(met.contains(&water), "{met:?}");
}
