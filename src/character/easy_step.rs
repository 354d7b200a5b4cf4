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
//!
//! A character that a wall stopped in its last step often pushes on into it. Then the box is the one
//! around where it stands, and what is higher than the feet must be wall. That is the same proof as
//! for the floor, turned on its side. If the wall is too high to step up, the character stays put.

use super::step::{Contacts, StoredContact};
use super::walk::speed_along;
use super::{Character, Surface};
use crate::composite::{PartId, Tile};
use crate::convex::Hit;
use crate::math::{Both, Rect, max, min, taxicab, to_f32, ulp, unit};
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

/// The outcome of a step that a proof has settled.
pub struct Glide {
    pub position: Point,
    pub velocity: Vec2,
    pub ground: Option<StoredContact>,
    /// The wall that kept it where it was.
    pub wall: Option<StoredContact>,
}

impl Glide {
    /// Reports what the character met, in the general walk's order.
    #[inline(always)]
    pub fn report(&self, mut report: impl FnMut(Handle, &Hit)) {
        for contact in [self.wall, self.ground].into_iter().flatten() {
            let (handle, hit) = contact.hit();
            report(handle, &hit);
        }
    }

    /// Returns the contacts for the character to keep.
    #[inline(always)]
    pub fn contacts(&self) -> Contacts {
        Contacts { wall: self.wall, ..Contacts::on(self.ground, self.position) }
    }
}

impl EasyStep<'_> {
    /// Returns the outcome of the step, if one of the proofs holds. `classify` is the game's
    /// closure, and is asked only about floor and wall. Nothing is reported.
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
        is_open.then_some(Glide {
            position: end,
            velocity: to_f32(wanted),
            ground: None,
            wall: None,
        })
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
        let mut wall = self.wall_ahead(axes, run);
        let end_unrounded = position.as_dvec2() + if wall.is_some() { DVec2::ZERO } else { run };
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

        let mut floor = Floor::new(axes);
        let above_feet = last.point.dot(axes.up) + clear as f32;
        let add_piece = &mut |id, piece: Convex<'_>| {
            let is_high = |_: &&mut Floor| axes.span_at(piece, 1.0).height > above_feet;
            wall.as_mut().filter(is_high).unwrap_or(&mut floor).add(scene, id, piece)
        };
        let middle = convex.bounds().core.center();
        if !clearance.all_pieces(middle + end, add_piece) {
            return None;
        }

        let body = &RestingBody { scene, convex, position: end_unrounded, clear };
        let ground = floor.touch(body, middle, classify)?;
        let Some(wall) = &wall else {
            let velocity = velocity - axes.up * velocity.dot(axes.up);
            return Some(Glide { position: end, velocity, ground: Some(ground), wall: None });
        };
        // A run that is within rounding of zero may not hit the wall at all.
        if taxicab(run) <= clear || !wall.is_too_high(body, axes.up, self.character.step_height) {
            return None;
        }
        let only_solid = &mut |handle, hit: &Hit| match classify(handle, hit) {
            Surface::Solid => Surface::Solid,
            _ => Surface::Pass,
        };
        let wall = wall.touch(body, middle, only_solid)?;
        Some(Glide { position, velocity: Vec2::ZERO, ground: Some(ground), wall: Some(wall) })
    }

    /// Returns an empty list for the pieces of a wall, if the last step ended against an upright
    /// one, and `run` goes into that. `floor` is the axes of the ground.
    #[inline(always)]
    fn wall_ahead(&self, floor: Axes, run: DVec2) -> Option<Floor> {
        let (_, Hit { normal, .. }) = self.character.contacts.wall?.hit();
        let is_upright = normal == floor.side || normal == -floor.side;
        let is_ahead = normal.as_dvec2().dot(run) < 0.0;
        (is_upright && is_ahead).then(|| Floor::new(Axes { up: normal, side: -normal.perp() }))
    }
}

/// The character, where its step will end.
struct RestingBody<'a> {
    scene: &'a Scene,
    /// Its shape, in local space.
    convex: Convex<'a>,
    /// Its position, before that is rounded.
    position: DVec2,
    /// A length of [`CLEAR_ULPS`] float steps.
    clear: f64,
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

/// Some pieces in a character's box, all of which have flat tops at one height. It also serves for a
/// wall, whose `up` is the wall's normal.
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
    fn new(axes: Axes) -> Self {
        Self { axes, height: None, supports: Default::default(), len: 0 }
    }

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

    /// Returns the contact that the general walk would give, if the body is flush with this floor
    /// and every piece of it blocks. `middle` is the middle of the body's box, in local space.
    #[inline(never)]
    fn touch(
        &self,
        &RestingBody { scene, convex, position, clear }: &RestingBody<'_>,
        middle: Point,
        classify: &mut dyn FnMut(Handle, &Hit) -> Surface,
    ) -> Option<StoredContact> {
        let Axes { up, side } = self.axes;
        let height = self.height?;
        let foot = self.axes.span_at(convex, -1.0);
        if !is_flush(foot.height, convex.radius, to_f32(position).dot(up), height) {
            return None;
        }

        let across = position.dot(side.as_dvec2());
        let sole = [foot.low, foot.high].both(|end| f64::from(end) + across);
        let (id, contact) = self.contact(sole, f64::from(middle.dot(side)) + across, clear)?;
        let point_at = |across: f32| side * across + up * height;
        for support in self.supports() {
            let nearest = min(max(contact as f32, support.low), support.high);
            let hit = Hit::new(0.0, point_at(nearest), up).on(support.id);
            match classify(scene.handle(support.id.shape), &hit) {
                Surface::Pass => return None,
                // The general walk does not join one-way cells into one face.
                Surface::OneWay if support.is_cell && self.len > 1 => return None,
                _ => {}
            }
        }
        Some(StoredContact::new(scene, id, point_at(contact as f32), up))
    }

    /// Whether this wall is one face, which is still in the body's way when the body is lifted by
    /// `step_height`. `up` is the character's. A false proves nothing.
    #[inline(always)]
    fn is_too_high(&self, body: &RestingBody<'_>, up: Vec2, step_height: f32) -> bool {
        let Some((&first, rest)) = self.supports().split_first() else { return false };
        let is_one_grid = |cell: &Support| cell.is_cell && cell.id.shape == first.id.shape;
        let join = |face: Support, cell| face.joined(cell).filter(|_| is_one_grid(cell));
        let Some(face) = rest.iter().try_fold(first, join) else { return false };

        // `side` is `up` or its opposite, so this gives the height of a place along the wall.
        let height_of = |place: f32| f64::from(place * self.axes.side.dot(up));
        let front = self.axes.span_at(body.convex, -1.0);
        let front_bottom = min(height_of(front.low), height_of(front.high));
        let lifted = front_bottom + body.position.dot(up.as_dvec2()) + f64::from(step_height);
        max(height_of(face.low), height_of(face.high)) > lifted + body.clear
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
