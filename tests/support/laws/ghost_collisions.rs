//! Laws 10 and 13: nothing meets an internal edge. A mover and a probe find the same in every build
//! of a level and in its mirror, and so do rays and manifolds.
//!
//! Every move must be a lawful path by itself, which `oracles::paths` judges. Two lawful paths can
//! differ only where they pass within rounding of a corner, or graze a face. The manual allows that
//! unless the path is exact, and each such move is counted as an excuse.

use crate::support::generators::levels::{Build, CELLS, Level};
use crate::support::generators::spaces::space_of;
use crate::support::laws::excuses;
use crate::support::oracles::cspace::{ConfigurationSpace, REACH};
use crate::support::oracles::paths::{Move, Outcome};
use fastrand::Rng;
use graze2d::*;

/// One mover in every build of a level.
struct Builds {
    /// In local space.
    mover: Shape,
    region: Shape,
    /// The inside of the level's border.
    room: Aabb,
    /// The polygon comes first, and the others are compared with it.
    spaces: Vec<(Build, Space<()>)>,
    /// The tiles, mirrored in x.
    mirror: Space<()>,
    configuration: ConfigurationSpace,
    has_whole_cells: bool,
    /// Law 7's e.
    e: f32,
}

/// Checks some seeded moves of one mover through one level. Returns how many were made, in all
/// builds.
pub fn seamless(seed: u64, moves: usize) -> usize {
    let rng = &mut Rng::with_seed(seed);
    let level = Level::new(rng);
    let builds = Builds::new(&level, seed, rng);
    let Some(mut from) = (0..20).map(|_| level.place(rng)).find(|&at| builds.is_free(at)) else {
        return 0;
    };
    let mut made = 0;
    for _ in 0..moves {
        let by = level.motion(rng, &builds.mover.translated(from));
        let responses = [Response::Slide, Response::Slide, Response::Bounce(1.0), Response::Stick];
        let given = Move { from, by, response: responses[rng.usize(..4)] };
        builds.check_probe(given);
        made += builds.spaces_for(given).count();
        from = builds.check_move(given);
    }
    made
}

impl Builds {
    fn new(level: &Level, seed: u64, rng: &mut Rng) -> Self {
        let mover = level.mover(rng);
        let loose = [Build::Polygon, Build::Tiles, Build::Triangles, Build::Segments];
        let mut spaces = loose.map(|build| (build, space_of(level.shapes(build, rng)))).to_vec();
        let union = [Build::Grid, Build::Compound][(seed % 2) as usize];
        spaces.push((union, space_of(level.shapes(union, &mut Rng::with_seed(seed)))));
        let tiles = level.shapes(Build::Tiles, rng);
        let e = level.tolerance();
        let far_corner = level.at(Point::splat(CELLS as f32 - 1.0));
        Self {
            configuration: ConfigurationSpace::new(&mover, &tiles, e),
            mover,
            region: level.polygon().into(),
            room: Aabb::from_corners(level.at(Point::ONE), far_corner).inflated(e),
            spaces,
            mirror: space_of(tiles.iter().map(Geometry::mirrored_x)),
            has_whole_cells: level.cell.fract() == 0.0,
            e,
        }
    }

    /// Whether the mover may start at a position in every build. A point or a segment that starts
    /// on a loose line, as `f64` sees it, is on neither side.
    fn is_free(&self, at: Point) -> bool {
        let placed = self.mover.translated(at);
        if self.configuration.is_thin() {
            distance(&placed, &self.region) > self.e * f32::EPSILON
        } else {
            !penetrates(&placed, &self.region)
        }
    }

    /// The builds in which a move has a defined result.
    fn spaces_for(&self, given: Move) -> impl Iterator<Item = &(Build, Space<()>)> {
        let is_free = self.is_free(given.from);
        self.spaces.iter().filter(move |(build, _)| is_free || *build != Build::Segments)
    }

    /// Checks a move in every build and in the mirror. Returns where it ends in the polygon.
    fn check_move(&self, given: Move) -> Point {
        let mut used = ExcusesUsed::default();
        let expected = given.run(&self.spaces[0].1, &self.mover);
        for (build, space) in self.spaces_for(given) {
            let outcome = given.run(space, &self.mover);
            let case = || format!("{:?}, {given:?} in {build:?}: {outcome:?}", self.mover);
            let end = self.mover.translated(outcome.position);
            assert!(
                !penetrates(&end, &self.region) && contains(&self.room, &end),
                "{} sank",
                case()
            );
            let is_straight = given.response == Response::Stick;
            assert!(
                !is_straight || stays_outside(&self.region, given.from, outcome.position, self.e),
                "{} went through",
                case()
            );
            self.compare(given, &outcome, &expected, &mut used, &case);
        }

        let outcome = self.run_in_mirror(given);
        let case = || format!("{:?}, {given:?} in the mirror: {outcome:?}", self.mover);
        let is_tie = is_tie(&outcome, &expected);
        self.compare(given, &outcome, if is_tie { &outcome } else { &expected }, &mut used, &case);

        excuses::record("a move is a true tie in a mirror", is_tie);
        excuses::record("a move differs between builds, by rounding", used.differs);
        excuses::record("a move jams in a gap of its own width", used.is_jammed);
        expected.position
    }

    fn check_probe(&self, given: Move) {
        let given = Move { response: Response::Stick, ..given };
        let mut used = ExcusesUsed::default();
        let expected = given.probe(&self.spaces[0].1, &self.mover);
        for (build, space) in self.spaces_for(given) {
            let outcome = given.probe(space, &self.mover);
            let case = || format!("{:?}, probe {given:?} in {build:?}: {outcome:?}", self.mover);
            self.compare(given, &outcome, &expected, &mut used, &case);
            if let Some(hit) = outcome.hits.first() {
                let normal = hit.normal.as_dvec2();
                // Rounding a slope's normal to `f32` can turn it just past square to a grazing
                // motion.
                let closing = -normal.dot(given.by.as_dvec2().normalize());
                let opposes = closing != 0.0 && closing > -f64::from(f32::EPSILON);
                assert!(opposes, "{} does not oppose the motion", case());
            }
        }
        excuses::record("a probe differs between builds, by rounding", used.differs);
    }

    /// The outcome in the mirrored level, mirrored back.
    fn run_in_mirror(&self, given: Move) -> Outcome {
        let mirrored = Move { from: given.from.mirrored_x(), by: given.by.mirrored_x(), ..given };
        let mut outcome = mirrored.run(&self.mirror, &self.mover.mirrored_x());
        outcome.position.x *= -1.0;
        outcome.velocity.x *= -1.0;
        outcome.hits.iter_mut().for_each(|hit| hit.normal.x *= -1.0);
        outcome
    }

    /// Checks that an outcome is lawful, and that it is the polygon's unless rounding may decide.
    fn compare(
        &self,
        given: Move,
        outcome: &Outcome,
        expected: &Outcome,
        used: &mut ExcusesUsed,
        case: &dyn Fn() -> String,
    ) {
        let is_jammed = given
            .judge(&self.configuration, outcome)
            .unwrap_or_else(|fault| panic!("{fault}, for {}", case()));
        let differs = !self.is_same(given, outcome, expected);
        if self.is_exact(given, expected) {
            assert!(!differs, "an exact path differs from {expected:?}, for {}", case());
            assert!(!is_jammed, "an exact fit jams, for {}", case());
        }
        used.differs |= differs;
        used.is_jammed |= is_jammed;
    }

    /// Whether two outcomes of a move end alike.
    fn is_same(&self, given: Move, a: &Outcome, b: &Outcome) -> bool {
        let close = 2.0 * REACH as f32 * self.e;
        let speed = given.by.length();
        // Rounding decides whether a touch at the very end is a hit.
        let is_at_the_end = |hit: &Hit| (1.0 - hit.t) * speed <= close;
        let ends_at_a_hit = a.hits.iter().chain(&b.hits).any(is_at_the_end);
        // A mover that sticks has no velocity left to show the normal.
        let has_same_normal = match (given.response, a.hits.first(), b.hits.first()) {
            (Response::Stick, Some(a), Some(b)) => a.normal.distance(b.normal) <= SAME_DIRECTION,
            _ => a.velocity.distance(b.velocity) <= SAME_DIRECTION * speed,
        };
        a.position.distance(b.position) <= close && (has_same_normal || ends_at_a_hit)
    }

    /// Whether a move goes through each corner exactly or well clear of it, as it does when its
    /// numbers and the level's are small fractions.
    fn is_exact(&self, given: Move, outcome: &Outcome) -> bool {
        let is_on_grid = |vector: Point| (vector * 64.0).fract() == Point::ZERO;
        let stays_on_grid = match outcome.hits.len() {
            0 | 1 => true,
            // A thin mover passes a corner a float step aside, and is off the grid from then on.
            2..=6 => !self.configuration.is_thin(),
            // Many bounces off round corners magnify even the rounding of `f64`.
            _ => !self.configuration.is_thin() && !self.configuration.is_round(),
        };
        self.has_whole_cells && is_on_grid(given.from) && is_on_grid(given.by) && stays_on_grid
    }
}

/// Unit vectors that are closer than this are the same. Two faces of a level differ by far more.
const SAME_DIRECTION: f32 = 1e-3;

/// The excuses that one move needed in any build.
#[derive(Default)]
struct ExcusesUsed {
    differs: bool,
    is_jammed: bool,
}

/// Whether two paths part at a tip that one passes on the left and the other on the right.
fn is_tie(a: &Outcome, b: &Outcome) -> bool {
    let mut pairs = a.hits.iter().zip(&b.hits);
    let parting = pairs.find(|(a, b)| a.normal.distance(b.normal) > SAME_DIRECTION);
    parting.is_some_and(|(a, b)| {
        (a.t - b.t).abs() <= f32::EPSILON
            && a.normal.mirrored_x().distance(b.normal) <= SAME_DIRECTION
    })
}

/// Whether the straight way between two places keeps the centre out of the region.
fn stays_outside(region: &Shape, from: Point, to: Point, e: f32) -> bool {
    (0..=16)
        .map(|step| from.lerp(to, step as f32 / 16.0))
        .all(|at| !contains(region, &Circle::new(at, 4.0 * e)))
}

/// Law 13: a ray that goes on from each hit stays in its room.
pub fn ricochets(seed: u64, bounces: usize) {
    let rng = &mut Rng::with_seed(seed);
    let level = Level::new(rng);
    let (region, e) = (Shape::from(level.polygon()), level.tolerance());
    let build = [Build::Polygon, Build::Tiles, Build::Triangles, Build::Segments][rng.usize(..4)];
    let build = if seed % 5 == 4 { Build::Grid } else { build };
    let space = space_of(level.shapes(build, rng));
    let Some(mut at) = (0..20).map(|_| level.place(rng)).find(|at| !intersects(at, &region)) else {
        return;
    };
    let mut heading = level.motion(rng, &at.into());
    for _ in 0..bounces {
        if heading == Point::ZERO || rng.u8(..4) == 0 {
            heading = level.motion(rng, &at.into());
            continue;
        }
        let ray = Ray::new(at, heading);
        let (_, hit) = space
            .probe_ray(&ray, 1, |_, _| true)
            .unwrap_or_else(|| panic!("{ray:?} left the {build:?}"));
        let is_clear = !intersects(&hit.point, &region) && distance(&hit.point, &region) <= e;
        assert!(
            is_clear && hit.point.distance(ray.point_at(hit.t)) <= 2.0 * e,
            "{ray:?} in {build:?}: {hit:?}"
        );
        assert!(
            stays_outside(&region, at, hit.point, e) && hit.normal.dot(heading) < 0.0,
            "{ray:?} in {build:?}: {hit:?}"
        );
        (at, heading) = (hit.point, heading.reflect(hit.normal));
    }
}

/// Law 13 for manifolds: a body that has sunk a little into a level is pushed as the level's
/// surface faces.
pub fn level_manifolds(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let level = Level::new(rng);
    let (region, body, depth) =
        (Shape::from(level.polygon()), level.mover(rng), level.cell / 100.0);
    let Some(at) = (0..20)
        .map(|_| level.place(rng))
        .find(|&at| body.area() > 0.0 && !intersects(&body.translated(at), &region))
    else {
        return;
    };
    let by = level.motion(rng, &body.translated(at));
    let Some(hit) = sweep(&body.translated(at), by, &region) else { return };
    let placed = body.translated(at + by * hit.t + by.normalize() * depth);
    for build in [Build::Polygon, Build::Tiles, Build::Triangles, Build::Grid, Build::Compound] {
        let mut count = 0;
        space_of(level.shapes(build, rng)).manifolds(&placed, 4.0 * depth, 1, |_, manifold| {
            count += 1;
            // From some point near it, the level is straight down the normal.
            let is_on_boundary = |point: &ManifoldPoint| {
                (-8..=8)
                    .map(|step| point.on_b + manifold.normal.perp() * (step as f32 * depth))
                    .any(|foot| {
                        distance(&foot, &region) <= level.tolerance()
                            && distance(&(foot + manifold.normal * depth), &region) >= 0.9 * depth
                    })
            };
            assert!(
                manifold.points().iter().any(is_on_boundary),
                "{placed:?} in {build:?}: {manifold:?}"
            );
            assert!(
                manifold.points().iter().all(|point| point.separation >= -8.0 * depth),
                "{placed:?} in {build:?}: {manifold:?}"
            );
        });
        assert!(count > 0, "{placed:?} in {build:?} has no manifold");
    }
}
