//! One game, built in different ways, has one outcome.
//!
//! A `game` is a room of solid, one-way and passable cells, a body, a start and a call. A `build`
//! stores the room and the body in one of several ways. Each frame of each build must end as that
//! of the plainest does, in which the room is loose tiles, the passable cells are left out, and the
//! body is of the simplest kind. The games with many bodies are in [`crowd`].

mod build;
pub mod crowd;
mod game;

use super::graze2d::*;
use build::{Build, Outcome, Played};
use game::{Call, Game, Start, Storage};
use std::format;
use std::vec::Vec;

/// The most times that one call may ask the game's closure. A room has 900 cells at most.
const MAX_ASKS: usize = 60_000;

/// What was compared, and how much of that was excused because a few float steps decide it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub frames: usize,
    pub excused: usize,
    /// The most work that one call took, as the meter counts it, among those that began free and
    /// those that did not.
    pub most_work: [usize; 2],
}

impl Tally {
    pub fn with(self, other: Self) -> Self {
        Self {
            frames: self.frames + other.frames,
            excused: self.excused + other.excused,
            most_work: [0, 1].map(|kind| self.most_work[kind].max(other.most_work[kind])),
        }
    }
}

/// Plays the game of a seed in every storage of its room. `meter` reads a count of work that only
/// goes up.
pub fn play(seed: u64, meter: &dyn Fn() -> usize) -> Tally {
    let game = Game::new(seed);
    let plainest = |storage| Played::new(&game, Build { storage, body: 0, has_passable: false });
    let mut tiles = plainest(Storage::Loose);
    let mut others: Vec<_> = (0..)
        .zip([Storage::Grid, Storage::Compound, Storage::Loose, Storage::Polygons])
        .map(|(index, storage)| {
            let body = (seed as usize / 5 + index) % game.bodies.len();
            Played::new(&game, Build { storage, body, has_passable: true })
        })
        .collect();

    let mut tally = Tally::default();
    for frame in 0..game.frames {
        let before = tiles.clone();
        let is_free = tiles.is_free();
        let expected = tiles.play(frame);
        for other in &mut others {
            let work = meter();
            let got = other.play(frame);
            let most = &mut tally.most_work[usize::from(!is_free)];
            *most = (*most).max(meter() - work);
            let case = || {
                format!("seed {seed}, frame {frame}, {other:?}\nfrom {:?}\n{game:?}", before.cast())
            };
            assert!(got.asks <= MAX_ASKS, "{} asks for {}", got.asks, case());
            other.assert_lawful(&got, &case);

            // By law 14, a mover may get further out of one large shape than out of loose tiles.
            let is_as_in_one_shape = || {
                let storage = match other.build.storage {
                    Storage::Grid => Storage::OnePolygon,
                    Storage::Polygons => Storage::Polygons,
                    _ => return false,
                };
                got.is_as(&plainest(storage).play(frame), &game)
            };
            let agrees =
                got.is_as(&expected, &game) || frame == 0 && !is_free && is_as_in_one_shape();
            tally.frames += 1;
            if !agrees {
                let is_excused = is_up_to_rounding(&before, frame, &expected)
                    || (frame > 0 || game.start == Start::Buried)
                        && got.is_stuck() != expected.is_stuck()
                        && before.may_be_stuck(frame);
                assert!(is_excused, "{got:?},\nnot {expected:?}\nin {}", case());
                tally.excused += 1;
            }
        }
        // From here on the builds would each be playing another game.
        if expected.is_stuck() || !others.iter().all(|other| other.last.is_as(&expected, &game)) {
            break;
        }
        others.iter_mut().for_each(|other| other.follow(&tiles));
    }
    tally
}

/// Whether the plainest build itself ends a frame in another way when it starts a few float steps
/// aside.
fn is_up_to_rounding(before: &Played<'_>, frame: usize, expected: &Outcome) -> bool {
    let nudges = [Point::X, Point::Y, Point::NEG_X, Point::NEG_Y];
    nudges.into_iter().any(|nudge| {
        let mut nudged = before.clone();
        nudged.nudge(nudge * before.game.tolerance());
        nudged.is_free() == before.is_free() && !nudged.play(frame).is_as(expected, before.game)
    })
}

/// Every start and every call, for a test to see that its seeds cover them all.
pub fn kind_of(seed: u64) -> (usize, usize, bool) {
    let game = Game::new(seed);
    let start = Start::ALL.iter().position(|&start| start == game.start);
    let call = Call::ALL.iter().position(|&call| call == game.call);
    (start.unwrap(), call.unwrap(), game.lift.is_some())
}
