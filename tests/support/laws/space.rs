//! The queries of a space, against brute force with the queries on one pair.

use crate::support::generators::cases::Case;
use crate::support::oracles::model::parts;
use graze2d::*;

/// Every query of a space for one probe. `entries` is all that it should hold.
pub fn searches_space<T>(
    space: &Space<T>,
    entries: &[(Handle, Shape, u64)],
    probe: &Case,
    mask: u64,
) {
    let seen = || entries.iter().filter(|entry| entry.2 & mask != 0);
    let sorted = |mut handles: Vec<Handle>| {
        handles.sort();
        handles
    };
    let touching = seen().filter(|entry| intersects(&probe.a, &entry.1)).map(|entry| entry.0);
    assert_eq!(
        sorted(space.intersecting(&probe.a, mask).collect()),
        sorted(touching.collect()),
        "intersecting"
    );

    let by_time = |cast: &dyn Fn(&Shape) -> Option<Hit>| {
        let mut hits: Vec<_> =
            seen().filter_map(|entry| Some((entry.0, cast(&entry.1)?))).collect();
        hits.sort_by(|a, b| a.1.t.total_cmp(&b.1.t).then(a.0.cmp(&b.0)));
        hits
    };
    let swept: Vec<_> = space.sweep(&probe.a, probe.motion, mask).collect();
    assert_eq!(swept, by_time(&|other| sweep(&probe.a, probe.motion, other)), "sweep");
    let endless = Ray::new(parts(&probe.a).0[0][0], probe.motion);
    for ray in [endless, endless.with_max_t(probe.max_t)] {
        assert_eq!(
            space.raycast(&ray, mask).collect::<Vec<_>>(),
            by_time(&|other| raycast(&ray, other)),
            "raycast"
        );
    }

    let mut nearest: Vec<_> = seen()
        .map(|entry| (entry.0, distance(&probe.a, &entry.1)))
        .filter(|near| near.1.is_finite())
        .collect();
    nearest.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
    assert_eq!(space.nearest(&probe.a, mask).collect::<Vec<_>>(), nearest, "nearest");
}
