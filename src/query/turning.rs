use super::cast::at_start;
use super::composite::{first_near, turning_hit};
use super::convex::{Approach, Turn};
use super::{Hit, distance};
use crate::exact::Path;
use crate::float::unit;
use crate::shape::{
    AsShape, Geometry, Point, Pose, Shape, ShapeRef, SmallHull, small_pair, with_proxies,
};

/// When `local`, moving and turning from the pose `from` at `t = 0` to `to` at `t = 1`, first touches `b`:
/// a sword, a flipper or a door.
///
/// The translation and the angle change evenly, by several turns if the angles say so. It never misses: the hit is
/// never later than the first touch. There the gap is at most 512 × `f32::EPSILON` × (largest coordinate + radius),
/// so a pass that near may count. A shape that has stopped there can move away again. Shapes that start touching hit at `t == 0`, as in [`sweep`](super::sweep). It
/// allocates only for a `local` of many parts.
///
/// ```
/// use graze2d::{Pose, Segment, sweep_turning};
///
/// let (sword, rope) = (Segment::new([1.0, 0.0], [9.0, 0.0]), Segment::new([0.0, 5.0], [0.0, 20.0]));
/// let hit = sweep_turning(&sword, Pose::IDENTITY, Pose::new([0.0, 0.0], std::f32::consts::PI), &rope).unwrap();
/// assert!((0.4999..=0.5).contains(&hit.t) && hit.normal.x > 0.99);
/// ```
#[inline]
#[must_use]
#[doc(alias = "cast_shapes_nonlinear", alias = "time_of_impact", alias = "swing")]
pub fn sweep_turning(local: &impl AsShape, from: Pose, to: Pose, b: &impl AsShape) -> Option<Hit> {
    general(&local.as_shape(), from, to, &b.as_shape())
}

#[inline(never)]
fn general(local: &ShapeRef<'_>, from: Pose, to: Pose, b: &ShapeRef<'_>) -> Option<Hit> {
    plain_hit(local, &Turn::between(from, to)?, b)
        .unwrap_or_else(|| Swing::new(local, from, to)?.any_hit(local, b))
}

/// The answer for two small shapes that are not even near at the start, and so need no exact test there.
#[inline]
fn plain_hit(local: &ShapeRef<'_>, turn: &Turn, b: &ShapeRef<'_>) -> Option<Option<Hit>> {
    let mut corners = Default::default();
    let (own, other) =
        small_pair(local, b, &mut corners).filter(|(a, b)| a.is_valid() && b.is_valid())?;
    let Some(Approach { t, gap, from }) = turn.first_near(own, other, 1.0, None) else {
        return Some(None);
    };
    let is_in_range = |vertex: &Point| turn.from.transform_point(*vertex).is_finite();
    (t > 0.0 && own.vertices.iter().all(is_in_range))
        .then(|| Some(turning_hit(t, from, unit(gap), other.radius)))
}

/// A turning sweep, with the shape where it starts.
pub struct Swing {
    pub turn: Turn,
    start: Start,
}

enum Start {
    Small(SmallHull),
    Other(Shape),
}

impl Swing {
    /// `None` if the shape or a pose is invalid.
    pub fn new(local: &ShapeRef<'_>, from: Pose, to: Pose) -> Option<Self> {
        let (turn, mut corners) = (Turn::between(from, to)?, Default::default());
        let start = match local.before_translation(local.valid_proxy(&mut corners)?).small() {
            Some(convex) => {
                let mut is_finite = true;
                let posed = convex.vertices.iter().map(|&vertex| from.transform_point(vertex));
                let hull = SmallHull::of(posed.inspect(|vertex| is_finite &= vertex.is_finite()));
                is_finite.then_some(Start::Small(hull))?
            }
            None => Start::Other(Some(local.to_shape().transformed(from)).filter(Shape::is_valid)?),
        };
        Some(Self { turn, start })
    }

    pub fn hit(&self, local: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Hit> {
        plain_hit(local, &self.turn, b).unwrap_or_else(|| self.any_hit(local, b))
    }

    fn any_hit(&self, local: &ShapeRef<'_>, b: &ShapeRef<'_>) -> Option<Hit> {
        let start = match &self.start {
            Start::Small(hull) => hull.view(local.radius),
            Start::Other(shape) => shape.as_shape(),
        };
        let clearance = distance(&start, b);
        if clearance == 0.0 {
            return at_start(&start, &Path::by(Point::ZERO), b);
        }
        with_proxies(local, b, |local, b| first_near(local, &self.turn, b, clearance.into()))?
    }
}
