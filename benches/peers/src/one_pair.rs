//! Every query on every pair of convex shapes, against parry2d, Box2D and bevy_shape.

use crate::box2d::{self, Body};
use crate::common::inputs::{self, Sample};
use crate::parry::{self, ToParry};
use crate::table::{
    Pass, Table, each_made, heading, least, median, nanoseconds, race, row, speedup,
};
use bevy_math::{Dir2, Vec2};
use bevy_shape::{
    Aabb2d, AabbCast2d, BoundingCircle, BoundingCircleCast, IntersectsVolume, RayCast2d,
};
use graze2d::*;
use parry2d::bounding_volume::BoundingVolume;
use parry2d::query::{ClosestPoints, PointQuery, RayCast};
use std::cell::RefCell;
use std::time::Duration;

/// Half as many as for the hot pairs, so that the peers' larger inputs stay near the cache too.
const PAIRS: usize = inputs::PAIRS / 2;

/// What a peer's distance may come to for two segments that cross.
const ROUNDING: f32 = 1e-4;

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

/// One call that answers a query: its pass, and its answers as numbers, -1 standing for a miss.
type Entry<'a> = Option<(Pass<'a>, Vec<f32>)>;

fn entry<'a, T: Clone, R>(
    items: &'a [T],
    query: impl Fn(&T) -> R + 'a,
    answer: impl Fn(&T, R) -> Option<f32>,
) -> Entry<'a> {
    entry_made(items, T::clone, query, answer)
}

/// An entry that asks about what `make` makes of each item. The making is not timed.
fn entry_made<'a, T, U: 'a, R>(
    items: &'a [T],
    make: impl Fn(&'a T) -> U + 'a,
    query: impl Fn(&U) -> R + 'a,
    answer: impl Fn(&U, R) -> Option<f32>,
) -> Entry<'a> {
    let number = |made: U| answer(&made, query(&made)).unwrap_or(-1.0);
    let answers = items.iter().map(&make).map(number).collect();
    (!items.is_empty()).then(|| (each_made(items, make, query), answers))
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

/// Races every call that each library has for a query, and keeps each library's quickest.
fn record(records: &mut Vec<Record>, query: &'static str, pair: &str, calls: [Vec<Entry<'_>>; 4]) {
    let (mut owners, mut passes, mut answers) = (Vec::new(), Vec::new(), Vec::new());
    for (library, calls) in calls.into_iter().enumerate() {
        for (pass, numbers) in calls.into_iter().flatten() {
            owners.push(library);
            passes.push(pass);
            answers.push(numbers);
        }
    }
    let (mut times, mut differing) = (vec![f64::INFINITY; 4], vec![0.0; 4]);
    for (call, time) in race(PAIRS, Duration::from_millis(2), &mut passes).into_iter().enumerate() {
        let differs = |(a, b): &(&f32, &f32)| (*a - *b).abs() > 0.02;
        let share =
            answers[call].iter().zip(&answers[0]).filter(differs).count() as f64 / PAIRS as f64;
        assert!(share < 0.05, "call {call} was asked another question: {query}, {pair}, {share}");
        if time < times[owners[call]] {
            (times[owners[call]], differing[owners[call]]) = (time, share);
        }
    }
    records.push(Record { query, pair: pair.to_owned(), times, differing: differing.split_off(1) });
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
    let as_point = |shape: &Shape| if let Shape::Point(at) = shape { Some(*at) } else { None };

    let parry = converted(&ours, |(a, b)| Some(parry::pair(a, Point::ZERO, b)));
    let parry_polygons = converted(&parry, |pair| pair.has_direct_manifold().then(|| pair.clone()));
    let manifold = RefCell::new(parry::Manifold::new());
    let parry_boxes = converted(&shapes, |pair| match pair {
        (Shape::Aabb(a), Shape::Aabb(b)) => Some((parry::aabb(*a), parry::aabb(*b))),
        _ => None,
    });
    let parry_points = converted(&ours, |(a, b)| {
        let (pose, shape) = b.to_parry();
        Some((pose.inverse_transform_point(parry::vector(as_point(&a.clone().into())?)), shape))
    });
    let proxies = converted(&shapes, |(a, b)| Some(box2d::Proxies::new(a, b)));
    let lines = converted(&shapes, |(a, b)| box2d::Lines::new(a, b));
    let bodies = converted(&shapes, |(a, b)| {
        Some((Body::of(a), Body::of(b))).filter(|(a, b)| a.collides_with(b))
    });
    let box2d_points = converted(&shapes, |(a, b)| Some((as_point(a)?, Body::of(b))));
    let circles = converted(&ours, |(a, b)| bevy_circle(a).zip(bevy_circle(b)));
    let mixed = converted(&ours, |(a, b)| bevy_circle(a).zip(bevy_box(b)));
    let boxes = converted(&ours, |(a, b)| bevy_box(a).zip(bevy_box(b)));

    let parry_touches = || {
        vec![
            entry(&parry, |pair| pair.intersects(), yes),
            entry(&parry, |pair| pair.distance() <= ROUNDING, yes),
            entry_made(
                &parry,
                parry::Proxies::new,
                |pair| pair.distance().distance <= ROUNDING,
                yes,
            ),
            entry(&parry_points, |(at, shape)| shape.contains_local_point(*at), yes),
            entry(&parry_boxes, |(a, b)| a.intersects(b), yes),
        ]
    };
    let box2d_touches = || {
        vec![
            entry(&proxies, |pair| pair.distance().distance <= ROUNDING, yes),
            entry(&lines, |pair| pair.is_within(ROUNDING), yes),
            entry(&bodies, |(a, b)| box2d::depth(&a.collide(b)).is_some(), yes),
            entry(&box2d_points, |(at, body)| body.contains(*at), yes),
        ]
    };
    let bevy_touches = || {
        vec![
            entry(&circles, |(a, b)| a.intersects(b), yes),
            entry(&mixed, |(a, b)| a.intersects(b), yes),
            entry(&boxes, |(a, b)| a.intersects(b), yes),
        ]
    };
    let mut overlap = |query: &'static str, ours: Entry<'_>| {
        record(
            records,
            query,
            name,
            [vec![ours], parry_touches(), box2d_touches(), bevy_touches()],
        );
    };
    overlap("intersects", entry(&ours, |(a, b)| intersects(a, b), yes));
    overlap("penetrates", entry(&ours, |(a, b)| penetrates(a, b), yes));
    if A::NAME == Point::NAME {
        overlap("contains", entry(&ours, |(a, b)| contains(b, a), yes));
    }

    let gjk = || entry(&proxies, |pair| pair.distance(), |_, output| Some(output.distance));
    let parry_gjk = || {
        entry_made(
            &parry,
            parry::Proxies::new,
            |pair| pair.distance(),
            |_, output| Some(output.distance),
        )
    };
    let calls = [
        vec![entry(&ours, |(a, b)| distance(a, b), |_, gap| Some(gap))],
        vec![
            entry(&parry, |pair| pair.distance(), |_, gap| Some(gap)),
            parry_gjk(),
            entry(
                &parry_points,
                |(at, b)| b.distance_to_local_point(*at, true),
                |_, gap| Some(gap),
            ),
        ],
        vec![gjk(), entry(&lines, |pair| pair.distance(), |_, gap| Some(gap))],
        vec![],
    ];
    record(records, "distance", name, calls);

    let calls = [
        vec![entry(
            &ours,
            |(a, b)| closest_points(a, b),
            |_, ends| ends.map(|(a, b)| a.distance(b)),
        )],
        vec![
            entry(
                &parry,
                |pair| pair.closest_points(),
                |pair, points| match points {
                    ClosestPoints::WithinMargin(a, b) => Some(a.distance(pair.pose * b)),
                    _ => Some(0.0),
                },
            ),
            parry_gjk(),
            entry(
                &parry_points,
                |(at, b)| b.project_local_point(*at, true),
                |(at, _), on_b| Some(at.distance(on_b.point)),
            ),
        ],
        vec![gjk(), entry(&lines, |pair| pair.closest_points(), |_, (a, b)| Some(a.distance(b)))],
        vec![],
    ];
    record(records, "closest_points", name, calls);

    let calls = [
        vec![entry(&ours, |(a, b)| contact(a, b), |_, contact| Some(contact?.depth))],
        vec![
            entry(&parry, |pair| pair.contact(), |_, contact| Some(-contact?.dist)),
            entry(
                &parry_polygons,
                |pair| pair.depth_by_manifold(&mut manifold.borrow_mut()),
                |_, depth| depth,
            ),
        ],
        vec![entry(&bodies, |(a, b)| a.collide(b), |_, manifold| box2d::depth(&manifold))],
        vec![],
    ];
    record(records, "contact", name, calls);
}

/// Rays in each peer's form. They also answer the sweep of a point.
struct PeerRays<B> {
    parry: Vec<(parry2d::query::Ray, B)>,
    box2d: Vec<(box2d::Ray, Body)>,
    circles: Vec<(RayCast2d, BoundingCircle)>,
    boxes: Vec<(RayCast2d, Aabb2d)>,
}

impl<S: RayCast + Clone> PeerRays<S> {
    fn new<B: Sample + ToParry<Shape = S>>(casts: &[(Point, Point, B)]) -> Self {
        Self {
            parry: converted(casts, |(origin, motion, b)| {
                let (pose, shape) = b.to_parry();
                let ray = parry2d::query::Ray::new(parry::vector(*origin), parry::vector(*motion));
                Some((ray.inverse_transform_by(&pose), shape))
            }),
            box2d: converted(casts, |(origin, motion, b)| {
                Some((box2d::ray(*origin, *motion), Body::of(&b.clone().into())))
            }),
            circles: converted(casts, |(at, by, b)| Some((bevy_ray(*at, *by), bevy_circle(b)?))),
            boxes: converted(casts, |(at, by, b)| Some((bevy_ray(*at, *by), bevy_box(b)?))),
        }
    }

    fn calls<'a>(&'a self, ours: Entry<'a>) -> [Vec<Entry<'a>>; 4] {
        [
            vec![ours],
            vec![entry(
                &self.parry,
                |(ray, b)| b.cast_local_ray_and_get_normal(ray, 1.0, true),
                |_, hit| Some(hit?.time_of_impact),
            )],
            vec![entry(
                &self.box2d,
                |(ray, b)| b.raycast(ray),
                |_, hit| hit.hit.then_some(hit.fraction),
            )],
            vec![
                entry(
                    &self.circles,
                    |(ray, b)| ray.circle_intersection_at(b),
                    |(ray, _), t| Some(t? / ray.max),
                ),
                entry(
                    &self.boxes,
                    |(ray, b)| ray.aabb_intersection_at(b),
                    |(ray, _), t| Some(t? / ray.max),
                ),
            ],
        ]
    }
}

fn moving<A: Sample + ToParry, B: Sample + ToParry>(records: &mut Vec<Record>, name: &str) {
    let ours = inputs::casts::<A, B>(PAIRS);
    let rays = PeerRays::new(&converted(&ours, |(a, motion, b)| match a.clone().into() {
        Shape::Point(origin) => Some((origin, *motion, b.clone())),
        _ => None,
    }));
    let parry = converted(&ours, |(a, motion, b)| Some(parry::pair(a, *motion, b)));
    let box2d = converted(&ours, |(a, motion, b)| {
        Some(box2d::Cast::new(&a.clone().into(), *motion, &b.clone().into()))
    });
    let ray = |motion: &Point| bevy_ray(Point::ZERO, *motion);
    let circles = converted(&ours, |(a, motion, b)| {
        Some((BoundingCircleCast { ray: ray(motion), circle: bevy_circle(a)? }, bevy_circle(b)?))
    });
    let boxes = converted(&ours, |(a, motion, b)| {
        Some((AabbCast2d { ray: ray(motion), aabb: bevy_box(a)? }, bevy_box(b)?))
    });
    let mut calls =
        rays.calls(entry(&ours, |(a, motion, b)| sweep(a, *motion, b), |_, hit| Some(hit?.t)));
    calls[1].push(entry(&parry, |pair| pair.sweep(), |_, hit| Some(hit?.time_of_impact)));
    calls[1].push(entry_made(&parry, parry::Swing::straight, |swing| swing.time(), |_, time| time));
    calls[2].push(entry(&box2d, |cast| cast.run(), |_, hit| hit.hit.then_some(hit.fraction)));
    calls[3].extend([
        entry(
            &circles,
            |(cast, b)| cast.circle_collision_at(*b),
            |(cast, _), t| Some(t? / cast.ray.max),
        ),
        entry(
            &boxes,
            |(cast, b)| cast.aabb_collision_at(*b),
            |(cast, _), t| Some(t? / cast.ray.max),
        ),
    ]);
    record(records, "sweep", name, calls);
}

fn rays<B: Sample + ToParry>(records: &mut Vec<Record>) {
    let casts = inputs::casts::<Point, B>(PAIRS);
    let ours = converted(&casts, |(origin, motion, b)| {
        Some((Ray::new(*origin, *motion).with_max_t(1.0), b.clone()))
    });
    let theirs = PeerRays::new(&casts);
    let calls = theirs.calls(entry(&ours, |(ray, b)| raycast(ray, b), |_, hit| Some(hit?.t)));
    record(records, "raycast", &format!("ray–{}", B::NAME), calls);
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
    list_losses(records);

    let shown = ["intersects", "distance", "closest_points", "contact", "sweep", "raycast"];
    heading(
        "Each pair: graze2d's ns (times the speed of parry2d, of Box2D, of the fastest peer)",
        &[&["Pair"], &shown[..5]].concat(),
    );
    let cell = |record: &Record| {
        let ours = record.times[0];
        let peers = [record.times[1], record.times[2], least(&record.times[1..])];
        format!("{} ({})", nanoseconds(ours), peers.map(|time| speedup(time / ours)).join(", "))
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
        "Worst over fastest",
        "Worst but for bevy_shape",
        "Pairs lost",
        "Answers that differ",
    ];
    heading("One pair, medians", &columns);
    for query in QUERIES {
        let records = records.iter().filter(|record| record.query == query);
        let over = |peer: usize| {
            records
                .clone()
                .map(move |record| record.times[peer] / record.times[0])
                .filter(|ratio| ratio.is_finite())
        };
        let middle = |peer: usize| {
            if over(peer).count() == 0 { "–".to_owned() } else { speedup(median(over(peer))) }
        };
        let over_fastest: Vec<_> =
            records.clone().map(|record| least(&record.times[1..]) / record.times[0]).collect();
        let median_over_fastest = median(over_fastest.iter().copied());
        let differing = |peer: usize| {
            100.0 * records.clone().map(|record| record.differing[peer - 1]).sum::<f64>()
                / over(peer).count() as f64
        };
        let differing: Vec<_> = (1..4).map(differing).filter(|share| share.is_finite()).collect();
        row([
            format!("`{query}`"),
            records.clone().count().to_string(),
            nanoseconds(median(records.clone().map(|record| record.times[0]))),
            middle(1),
            middle(2),
            middle(3),
            speedup(median_over_fastest),
            speedup(least(&over_fastest)),
            speedup(over(1).chain(over(2)).fold(f64::INFINITY, f64::min)),
            over_fastest.iter().filter(|&&ratio| ratio < 1.0).count().to_string(),
            differing.iter().map(|share| format!("{share:.2}%")).collect::<Vec<_>>().join(", "),
        ]);
        table.headlines.push((format!("{query}, median over pairs"), median_over_fastest));
    }
}

/// Prints every pair on which some peer is quicker, with the quickest peer.
fn list_losses(records: &[Record]) {
    const PEERS: [&str; 3] = ["parry2d", "Box2D", "bevy_shape"];
    heading("One pair, every loss", &["Query", "Pairs, with our speed over the peer named"]);
    for query in QUERIES {
        let loss = |Record { pair, times, .. }: &Record| {
            let (time, peer) = times[1..].iter().zip(PEERS).min_by(|a, b| a.0.total_cmp(b.0))?;
            (*time < times[0]).then(|| format!("{pair} {} ({peer})", speedup(time / times[0])))
        };
        let losses: Vec<_> =
            records.iter().filter(|record| record.query == query).filter_map(loss).collect();
        row([format!("`{query}`"), losses.join(", ")]);
    }
}
