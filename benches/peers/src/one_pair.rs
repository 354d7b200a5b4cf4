//! Every query on every pair of convex shapes, against parry2d, Box2D and bevy_shape.

use crate::box2d::{self, Body};
use crate::common::inputs::{self, Sample};
use crate::parry::{self, ToParry};
use crate::table::{
    Pass, Table, each, geometric_mean, heading, least, nanoseconds, race, row, speedup,
};
use bevy_math::{Dir2, Vec2};
use bevy_shape::{
    Aabb2d, AabbCast2d, BoundingCircle, BoundingCircleCast, IntersectsVolume, RayCast2d,
};
use boxdd::{DistanceInput, ShapeCastPairInput, SimplexCache, Transform};
use graze2d::*;
use parry2d::query::{ClosestPoints, PointQuery, RayCast};
use std::time::Duration;

/// Half as many as for the hot pairs, so that the peers' larger inputs stay near the cache too.
const PAIRS: usize = inputs::PAIRS / 2;
const QUERIES: [&str; 8] = [
    "intersects",
    "penetrates",
    "contains",
    "distance",
    "closest_points",
    "contact",
    "raycast",
    "sweep",
];

/// One library on one query: its pass, and its answers as numbers, -1 standing for a miss.
type Entry<'a> = Option<(Pass<'a>, Vec<f32>)>;

fn entry<'a, T, R>(
    items: &'a [T],
    query: impl Fn(&T) -> R + Copy + 'a,
    answer: impl Fn(&T, R) -> Option<f32>,
) -> Entry<'a> {
    let answers = items.iter().map(|item| answer(item, query(item)).unwrap_or(-1.0)).collect();
    (!items.is_empty()).then(|| (each(items, query), answers))
}

fn yes<T>(_: &T, answer: bool) -> Option<f32> {
    answer.then_some(0.0)
}

struct Record {
    query: &'static str,
    pair: String,
    /// graze2d, parry2d, Box2D, bevy_shape.
    times: Vec<f64>,
    /// The share of each peer's answers that are not ours to within 0.02.
    differing: Vec<f64>,
}

fn record(records: &mut Vec<Record>, query: &'static str, pair: &str, entries: [Entry<'_>; 4]) {
    let (mut passes, answers): (Vec<_>, Vec<_>) =
        entries.into_iter().map(Option::unwrap_or_default).unzip();
    let differing = |theirs: &Vec<f32>| {
        theirs.iter().zip(&answers[0]).filter(|(a, b)| (*a - *b).abs() > 0.02).count() as f64
            / PAIRS as f64
    };
    let times = race(PAIRS, Duration::from_millis(2), &mut passes);
    records.push(Record {
        query,
        pair: pair.to_owned(),
        times,
        differing: answers[1..].iter().map(differing).collect(),
    });
}

fn bevy_vector(point: Point) -> Vec2 {
    point.to_array().into()
}

fn bevy_circle(shape: &(impl Clone + Into<Shape>)) -> Option<BoundingCircle> {
    match shape.clone().into() {
        Shape::Point(point) => Some(BoundingCircle::new(bevy_vector(point), 0.0)),
        Shape::Circle(circle) => {
            Some(BoundingCircle::new(bevy_vector(circle.center), circle.radius))
        }
        _ => None,
    }
}

fn bevy_box(shape: &(impl Clone + Into<Shape>)) -> Option<Aabb2d> {
    let Shape::Aabb(aabb) = shape.clone().into() else { return None };
    Some(Aabb2d { min: bevy_vector(aabb.min), max: bevy_vector(aabb.max) })
}

fn bevy_ray(origin: Point, motion: Point) -> RayCast2d {
    RayCast2d::new(bevy_vector(origin), Dir2::new(bevy_vector(motion)).unwrap(), motion.length())
}

/// The items that convert. A list is of one type, so that is all of them or none.
fn converted<'a, T, U>(items: &'a [T], convert: impl Fn(&'a T) -> Option<U>) -> Vec<U> {
    items.iter().map_while(convert).collect()
}

fn still<A: Sample + ToParry, B: Sample + ToParry>(records: &mut Vec<Record>, name: &str) {
    let ours = inputs::pairs::<A, B>(PAIRS);
    let shapes: Vec<(Shape, Shape)> =
        converted(&ours, |(a, b)| Some((a.clone().into(), b.clone().into())));
    let parry = converted(&ours, |(a, b)| Some(parry::pair(a, Point::ZERO, b)));
    let proxies = converted(&shapes, |(a, b)| {
        Some(
            DistanceInput::new(box2d::proxy(a), box2d::proxy(b), Transform::IDENTITY)
                .ok()?
                .with_radii(true),
        )
    });
    let bodies = converted(&shapes, |(a, b)| {
        Some((Body::of(a), Body::of(b))).filter(|(a, b)| a.collide(b).is_some())
    });
    let circles = converted(&ours, |(a, b)| bevy_circle(a).zip(bevy_circle(b)));
    let mixed = converted(&ours, |(a, b)| bevy_circle(a).zip(bevy_box(b)));
    let boxes = converted(&ours, |(a, b)| bevy_box(a).zip(bevy_box(b)));

    let gjk = |input: &DistanceInput| boxdd::shape_distance(*input, &mut SimplexCache::new());
    let gap = |_: &_, output: boxdd::Result<boxdd::DistanceOutput>| Some(output.ok()?.distance);
    let bevy = entry(&circles, |(a, b)| a.intersects(b), yes)
        .or(entry(&mixed, |(a, b)| a.intersects(b), yes))
        .or(entry(&boxes, |(a, b)| a.intersects(b), yes));
    let touches = || entry(&parry, |pair| pair.intersects(), yes);
    record(
        records,
        "intersects",
        name,
        [entry(&ours, |(a, b)| intersects(a, b), yes), touches(), None, bevy],
    );
    record(
        records,
        "penetrates",
        name,
        [entry(&ours, |(a, b)| penetrates(a, b), yes), touches(), None, None],
    );
    if A::NAME == Point::NAME {
        let points = converted(&parry, |pair| {
            Some((pair.pose.inverse_transform_point(Default::default()), &pair.b))
        });
        let theirs = entry(&points, |(point, shape)| shape.contains_local_point(*point), yes);
        record(
            records,
            "contains",
            name,
            [entry(&ours, |(a, b)| contains(b, a), yes), theirs, None, None],
        );
    }
    record(
        records,
        "distance",
        name,
        [
            entry(&ours, |(a, b)| distance(a, b), |_, gap| Some(gap)),
            entry(&parry, |pair| pair.distance(), |_, gap| Some(gap)),
            entry(&proxies, gjk, gap),
            None,
        ],
    );
    record(
        records,
        "closest_points",
        name,
        [
            entry(
                &ours,
                |(a, b)| closest_points(a, b),
                |_, points| points.map(|(a, b)| a.distance(b)),
            ),
            entry(
                &parry,
                |pair| pair.closest_points(),
                |pair, points| match points {
                    ClosestPoints::WithinMargin(a, b) => Some(a.distance(pair.pose * b)),
                    _ => Some(0.0),
                },
            ),
            entry(&proxies, gjk, gap),
            None,
        ],
    );
    let deepest = |manifold: boxdd::LocalManifold| {
        manifold.points().iter().map(|point| -point.separation).reduce(f32::max)
    };
    record(
        records,
        "contact",
        name,
        [
            entry(&ours, |(a, b)| contact(a, b), |_, contact| Some(contact?.depth)),
            entry(&parry, |pair| pair.contact(), |_, contact| Some(-contact?.dist)),
            entry(
                &bodies,
                |(a, b)| a.collide(b),
                |_, manifold| deepest(manifold?).filter(|&depth| depth >= 0.0),
            ),
            None,
        ],
    );
}

fn moving<A: Sample + ToParry, B: Sample + ToParry>(records: &mut Vec<Record>, name: &str) {
    let ours = inputs::casts::<A, B>(PAIRS);
    let parry = converted(&ours, |(a, motion, b)| Some(parry::pair(a, *motion, b)));
    let box2d = converted(&ours, |(a, motion, b)| {
        ShapeCastPairInput::new(
            box2d::proxy(&b.clone().into()),
            box2d::proxy(&a.clone().into()),
            Transform::IDENTITY,
            motion.to_array(),
        )
        .ok()
    });
    let ray = |motion: &Point| bevy_ray(Point::ZERO, *motion);
    let circles = converted(&ours, |(a, motion, b)| {
        Some((BoundingCircleCast { ray: ray(motion), circle: bevy_circle(a)? }, bevy_circle(b)?))
    });
    let boxes = converted(&ours, |(a, motion, b)| {
        Some((AabbCast2d { ray: ray(motion), aabb: bevy_box(a)? }, bevy_box(b)?))
    });
    record(
        records,
        "sweep",
        name,
        [
            entry(&ours, |(a, motion, b)| sweep(a, *motion, b), |_, hit| Some(hit?.t)),
            entry(&parry, |pair| pair.sweep(), |_, hit| Some(hit?.time_of_impact)),
            entry(
                &box2d,
                |input| boxdd::shape_cast(*input),
                |_, hit| hit.ok().filter(|hit| hit.hit).map(|hit| hit.fraction),
            ),
            entry(
                &circles,
                |(cast, b)| cast.circle_collision_at(*b),
                |(cast, _), t| Some(t? / cast.ray.max),
            )
            .or(entry(
                &boxes,
                |(cast, b)| cast.aabb_collision_at(*b),
                |(cast, _), t| Some(t? / cast.ray.max),
            )),
        ],
    );
}

fn rays<B: Sample + ToParry>(records: &mut Vec<Record>) {
    let casts = inputs::casts::<Point, B>(PAIRS);
    let ours = converted(&casts, |(origin, motion, b)| {
        Some((Ray::new(*origin, *motion).with_max_t(1.0), b.clone()))
    });
    let parry = converted(&casts, |(origin, motion, b)| {
        let (pose, shape) = b.to_parry();
        Some((
            parry2d::query::Ray::new(parry::vector(*origin), parry::vector(*motion))
                .inverse_transform_by(&pose),
            shape,
        ))
    });
    let box2d = converted(&casts, |(origin, motion, b)| {
        Some((origin.to_array(), motion.to_array(), Body::of(&b.clone().into())))
    });
    let circles = converted(&casts, |(origin, motion, b)| {
        Some((bevy_ray(*origin, *motion), bevy_circle(b)?))
    });
    let boxes =
        converted(&casts, |(origin, motion, b)| Some((bevy_ray(*origin, *motion), bevy_box(b)?)));
    record(
        records,
        "raycast",
        &format!("ray–{}", B::NAME),
        [
            entry(&ours, |(ray, b)| raycast(ray, b), |_, hit| Some(hit?.t)),
            entry(
                &parry,
                |(ray, b)| b.cast_local_ray_and_get_normal(ray, 1.0, true),
                |_, hit| Some(hit?.time_of_impact),
            ),
            entry(
                &box2d,
                |(origin, motion, b)| b.raycast(*origin, *motion),
                |_, hit| hit.hit.then_some(hit.fraction),
            ),
            entry(
                &circles,
                |(ray, b)| ray.circle_intersection_at(b),
                |(ray, _), t| Some(t? / ray.max),
            )
            .or(entry(
                &boxes,
                |(ray, b)| ray.aabb_intersection_at(b),
                |(ray, _), t| Some(t? / ray.max),
            )),
        ],
    );
}

/// Each shape against itself and all that follow it.
macro_rules! each_pair {
    ($records:ident:) => {};
    ($records:ident: $a:ty $(, $rest:ty)*) => {
        each_pair!($records, $a: $a $(, $rest)*);
        rays::<$a>($records);
        each_pair!($records: $($rest),*);
    };
    ($records:ident, $a:ty: $($b:ty),*) => {$({
        let name = format!("{}–{}", <$a>::NAME, <$b>::NAME);
        still::<$a, $b>($records, &name);
        moving::<$a, $b>($records, &name);
    })*};
}

pub fn run(table: &mut Table) {
    let records = &mut Vec::new();
    each_pair!(records, Point: Circle, Capsule, Triangle, Aabb, Obb, ConvexPolygon);
    each_pair!(records: Circle, Segment, Capsule, Triangle, Aabb, Obb, ConvexPolygon);
    summarize(table, records);

    let shown = ["intersects", "distance", "closest_points", "contact", "sweep", "raycast"];
    heading(
        "Each pair: graze2d's ns (times parry2d's speed, times the fastest peer's)",
        &[&["Pair"], &shown[..5]].concat(),
    );
    let cell = |record: &Record| {
        let [ours, parry, best] = [record.times[0], record.times[1], least(&record.times[1..])];
        format!("{} ({}, {})", nanoseconds(ours), speedup(parry / ours), speedup(best / ours))
    };
    for pair in records.iter().filter(|record| record.query == "sweep").map(|record| &record.pair) {
        let find = |query: &&str| {
            records.iter().find(|record| record.query == *query && record.pair == *pair)
        };
        row([pair.clone()].into_iter().chain(shown.iter().filter_map(find).map(cell)));
    }
    heading("Rays, ns", &["Pair", "graze2d", "parry2d", "Box2D", "bevy_shape", "Over fastest"]);
    for Record { pair, times, .. } in records.iter().filter(|record| record.query == "raycast") {
        row([pair.clone()]
            .into_iter()
            .chain(times.iter().copied().map(nanoseconds))
            .chain([speedup(least(&times[1..]) / times[0])]));
    }
}

fn summarize(table: &mut Table, records: &[Record]) {
    let columns = [
        "Query",
        "Pairs",
        "graze2d, ns",
        "Over parry2d",
        "Over Box2D",
        "Over bevy_shape",
        "Over fastest",
        "Worst over parry2d",
        "Answers that differ",
    ];
    heading("One pair, geometric means", &columns);
    for query in QUERIES {
        let records = records.iter().filter(|record| record.query == query);
        let over = |peer: usize| {
            records
                .clone()
                .map(move |record| record.times[peer] / record.times[0])
                .filter(|ratio| ratio.is_finite())
        };
        let mean = |peer: usize| {
            if over(peer).count() == 0 {
                "–".to_owned()
            } else {
                speedup(geometric_mean(over(peer)))
            }
        };
        let over_fastest = geometric_mean(
            records.clone().map(|record| least(&record.times[1..]) / record.times[0]),
        );
        let differing = |peer: usize| {
            100.0 * records.clone().map(|record| record.differing[peer - 1]).sum::<f64>()
                / over(peer).count() as f64
        };
        let differing: Vec<_> = (1..4).map(differing).filter(|share| share.is_finite()).collect();
        assert!(
            differing.iter().all(|&share| share < 5.0),
            "a peer was asked another question: {query} {differing:?}"
        );
        row([
            format!("`{query}`"),
            records.clone().count().to_string(),
            nanoseconds(geometric_mean(records.clone().map(|record| record.times[0]))),
            mean(1),
            mean(2),
            mean(3),
            speedup(over_fastest),
            speedup(least(&over(1).collect::<Vec<_>>())),
            differing.iter().map(|share| format!("{share:.2}%")).collect::<Vec<_>>().join(", "),
        ]);
        table.headlines.push((format!("{query}, mean over pairs"), over_fastest));
    }
}
