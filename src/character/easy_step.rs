//! The proofs that spare most steps the general walk: one for the air, and one for level ground.
//!
//! Both look once at the box that the character sweeps, with a margin. In the air, or in a top-down
//! game, that box must be empty. On the ground, all that is in it must be floor:
//!
//! ```text
//!       . . . . . . . . . . .
//!       . +---+       +---+ .       Nothing in the dotted box is higher than the feet. Each
//!       . |   | ----> |   | .       piece has a flat top at their height, and holds them up.
//!     --.-+---+-+-----+-*-+-.--     One piece is under the middle of the foot (*) at the end.
//!       . . . . | . . . . . .
//! ```
//!
//! The general walk would then cast along the floor, hit nothing, and find the same floor with its
//! ground probe. So the character just moves by its run, and keeps its height.

use super::step::StoredContact;
use super::walk::speed_along;
use super::{Character, Surface};
use crate::composite::{PartId, Tile};
use crate::convex::Hit;
use crate::math::{Both, Rect, max, min, to_f32, ulp, unit};
use crate::mover::{Clearance, Shapes, swept_box};
use crate::shape::{AsShape, Convex, Kind, Point, Shape, ShapeRef};
use crate::space::{Handle, Scene};
use glam::{DVec2, Vec2};

/// The most pieces of floor under one run. It is empirical.
const MAX_SUPPORTS: usize = 8;

/// How far, in float steps, a character must be from being thin, and the middle of its foot from
/// the end of what holds it. That is clear of every slop that the general walk allows.
const CLEAR_ULPS: f64 = 32.0;

/// One walk, before it is made.
pub struct EasyStep<'a> {
    pub character: &'a Character,
    pub shapes: Shapes<'a>,
    /// It is the character's own, unless a crowd has eased or pushed it.
    pub velocity: DVec2,
    /// The step must be valid, as `Character::can_step` tests, though the shape need not be.
    pub dt: f64,
}

/// The outcome of a step in which nothing was in the character's way.
pub struct Glide {
    pub position: Point,
    pub velocity: Vec2,
    pub ground: Option<StoredContact>,
}

impl EasyStep<'_> {
    /// Returns the outcome of the step, if one of the proofs holds. `classify` is the game's
    /// closure, and is asked only about floor. Nothing is reported.
    #[inline(always)]
    pub fn outcome(&self, classify: &mut dyn FnMut(Handle, &Hit) -> Surface) -> Option<Glide> {
        let Character { position, up, ref shape, .. } = *self.character;
        let shape = &shape.as_shape();
        let wanted = self.velocity;
        let by = if up == Vec2::ZERO {
            wanted * self.dt
        } else {
            let up = if up == Vec2::Y { DVec2::Y } else { unit(up.as_dvec2()) };
            let side = -up.perp();
            let run = speed_along(wanted, side) * self.dt;
            let upward_speed = speed_along(wanted, up);
            if upward_speed <= 0.0 && self.character.contacts.ground.is_some() {
                return self.along_floor(shape, up, side * run, classify);
            }
            side * run + up * (upward_speed * self.dt)
        };
        let end = to_f32(position.as_dvec2() + by);
        let is_open = !shape.is_empty() && self.clearance(shape, end)?.is_empty();
        is_open.then_some(Glide { position: end, velocity: to_f32(wanted), ground: None })
    }

    /// Returns what lies in the box that the shape sweeps on its way to the position `end`. `None`
    /// if the shape is invalid, or the box is out of range.
    #[inline(always)]
    fn clearance(&self, shape: &ShapeRef<'_>, end: Point) -> Option<Clearance<'_>> {
        let rect = swept_box(shape.bounds()?, [self.character.position, end])?;
        Some(Clearance { shapes: self.shapes, rect })
    }

    /// The proof on level ground, for a character that ended its last step on some ground and does
    /// not jump. `up` is a unit vector, and `run` is the move across it.
    #[inline(never)]
    fn along_floor(
        &self,
        shape: &ShapeRef<'_>,
        up: DVec2,
        run: DVec2,
        classify: &mut dyn FnMut(Handle, &Hit) -> Surface,
    ) -> Option<Glide> {
        let Character { position, ref contacts, .. } = *self.character;
        let (scene, velocity) = (self.shapes.scene, to_f32(self.velocity));
        let (ground, last) = contacts.ground?.hit();
        let axes = Axes::of(up).filter(|axes| last.normal == axes.up)?;
        scene.find(ground)?;
        let mut corners = Default::default();
        let convex = shape.small(&mut corners)?;
        let end_unrounded = position.as_dvec2() + run;
        let end = to_f32(end_unrounded);
        let clearance = self.clearance(shape, end)?;
        let clear = CLEAR_ULPS * ulp(clearance.rect.extent().max_element().into());
        let thickness = match shape.kind {
            Kind::Aabb => (shape.points[2] - shape.points[0]).min_element().into(),
            _ if f64::from(convex.radius) > clear => convex.radius.into(),
            _ => convex.thickness(),
        };
        if thickness <= clear {
            return None;
        }

        let mut floor = Floor { axes, height: None, supports: Default::default(), len: 0 };
        let middle = convex.bounds().core.center();
        if !clearance.all_pieces(middle + end, &mut |id, piece| floor.add(scene, id, piece)) {
            return None;
        }
        let height = floor.height?;
        let foot = axes.span_at(convex, -1.0);
        if !is_flush(foot.height, convex.radius, position.dot(axes.up), height) {
            return None;
        }

        let across = end_unrounded.dot(axes.side.as_dvec2());
        let sole = [foot.low, foot.high].both(|end| f64::from(end) + across);
        let (id, contact) =
            floor.contact(sole, f64::from(middle.dot(axes.side)) + across, clear)?;
        let point_at = |across: f32| axes.side * across + axes.up * height;
        for support in floor.supports() {
            let nearest = min(max(contact as f32, support.low), support.high);
            let hit = Hit::new(0.0, point_at(nearest), axes.up).on(support.id);
            match classify(scene.handle(support.id.shape), &hit) {
                Surface::Pass => return None,
                // The general walk does not join one-way cells into one face.
                Surface::OneWay if support.is_cell && floor.len > 1 => return None,
                _ => {}
            }
        }
        let ground = StoredContact::new(scene, id, point_at(contact as f32), axes.up);
        let velocity = velocity - axes.up * velocity.dot(axes.up);
        Some(Glide { position: end, velocity, ground: Some(ground) })
    }
}

/// Whether a shape rests on a floor as nearly as `f32` allows. All four numbers are along `up`: the
/// local height of its lowest vertex, its radius, its position, and the height of the floor.
#[inline(always)]
fn is_flush(lowest: f32, radius: f32, position: f32, floor: f32) -> bool {
    // The vertex is rounded as the game will round it. The rest is exact.
    let feet_at = |position: f32| {
        let vertex = Point::splat(lowest + position);
        Rect { min: vertex, max: vertex }.inflated(radius).min.x
    };
    let feet = feet_at(position);
    feet == floor || feet > floor && feet_at(position.next_down()) < floor
}

/// `up` and the direction of a positive run, where both lie along the axes. A dot product with
/// either is then exact.
#[derive(Clone, Copy)]
struct Axes {
    up: Vec2,
    side: Vec2,
}

/// The vertices of a core that are highest, or lowest.
struct Span {
    /// Their height along `up`.
    height: f32,
    /// The least and the greatest of their places along `side`.
    low: f32,
    high: f32,
}

impl Axes {
    /// Returns `None` unless the unit vector `up` lies along an axis.
    #[inline(always)]
    fn of(up: DVec2) -> Option<Self> {
        (up.x == 0.0 || up.y == 0.0).then(|| Self { up: up.as_vec2(), side: -up.as_vec2().perp() })
    }

    /// Returns the top of a core if `sign` is 1, and its bottom if that is -1.
    #[inline(always)]
    fn span_at(self, convex: Convex<'_>, sign: f32) -> Span {
        let outwards = self.up * sign;
        let mut span = Span { height: f32::NEG_INFINITY, low: 0.0, high: 0.0 };
        for vertex in convex.vertices {
            let (height, place) = (vertex.dot(outwards), vertex.dot(self.side));
            if height > span.height {
                span = Span { height, low: place, high: place };
            } else if height == span.height {
                span.low = min(span.low, place);
                span.high = max(span.high, place);
            }
        }
        span.height *= sign;
        span
    }
}

/// The pieces in a character's box, all of which have flat tops at one height.
struct Floor {
    axes: Axes,
    /// That height, or `None` while there is no piece.
    height: Option<f32>,
    /// The first `len` are in use.
    supports: [Support; MAX_SUPPORTS],
    len: usize,
}

/// The top of one piece of a floor.
#[derive(Clone, Copy, Default)]
struct Support {
    id: PartId,
    /// Its two ends, along `side`.
    low: f32,
    high: f32,
    /// Whether it is a full cell of a grid. Those that adjoin are one face to the general walk.
    is_cell: bool,
}

impl Floor {
    #[inline(always)]
    fn supports(&self) -> &[Support] {
        &self.supports[..self.len]
    }

    /// Adds a piece. Returns false if it has no flat top at the floor's height, or there is no
    /// room.
    #[inline(always)]
    fn add(&mut self, scene: &Scene, id: PartId, piece: Convex<'_>) -> bool {
        let Span { height, low, high } = self.axes.span_at(piece, 1.0);
        let is_floor =
            piece.radius == 0.0 && low < high && *self.height.get_or_insert(height) == height;
        let Some(place) = self.supports.get_mut(self.len).filter(|_| is_floor) else {
            return false;
        };
        let is_cell = id.child.is_some_and(|number| match &scene.slot(id.shape).shape {
            Shape::TileGrid(grid) => grid.grid().tile(number) == Tile::FULL,
            _ => false,
        });
        *place = Support { id, low, high, is_cell };
        self.len += 1;
        true
    }

    /// Returns the part and the place along `side` that the general walk would give for the ground.
    /// `sole` is the two ends of the foot, and `middle` is the middle of the character's box.
    ///
    /// The shape under `middle` carries the character. The place is the middle of the length that
    /// the foot shares with a face of that. `None` if there is any doubt, as when `middle` is
    /// within `clear` of a joint between two shapes, or one shape lies on another.
    #[inline(always)]
    fn contact(&self, [heel, toe]: [f64; 2], middle: f64, clear: f64) -> Option<(PartId, f64)> {
        let is_near = |support: &Support, [low, high]: [f64; 2]| {
            f64::from(support.low) - clear <= high && low <= f64::from(support.high) + clear
        };
        let carrier =
            self.supports().iter().find(|support| is_near(support, [middle; 2]))?.id.shape;
        let mut face: Option<Support> = None;
        for support in self.supports() {
            if support.id.shape != carrier {
                if is_near(support, [middle; 2]) {
                    return None;
                }
            } else if is_near(support, [heel, toe]) {
                face = Some(face.map_or(Some(*support), |face| face.joined(support))?);
            }
        }
        let face = face?;
        let (low, high) = (f64::from(face.low), f64::from(face.high));
        let place = (max(low, heel) + min(high, toe)) / 2.0;
        if !(low + clear < place && place < high - clear) {
            return None;
        }
        // The cells come in the order of their numbers. A line between two belongs to the later.
        let holds_place = |cell: &&Support| {
            cell.id.shape == carrier
                && f64::from(cell.low) <= place
                && place <= f64::from(cell.high)
        };
        let support = if face.is_cell { self.supports().iter().rfind(holds_place)? } else { &face };
        Some((support.id, place))
    }
}

impl Support {
    /// Returns the face that the ground probe would report, of this and another of the same shape
    /// that it hits at once. Full cells are one face, and otherwise the least id wins. `None` for
    /// cells that do not adjoin, or a cell and some other tile.
    #[inline(always)]
    fn joined(self, other: &Self) -> Option<Self> {
        if !(self.is_cell || other.is_cell) {
            return Some(if self.id < other.id { self } else { *other });
        }
        let adjoin = other.low == self.high || other.high == self.low;
        let both = Self { low: min(self.low, other.low), high: max(self.high, other.high), ..self };
        (self.is_cell && other.is_cell && adjoin).then_some(both)
    }
}
