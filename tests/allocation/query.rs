//! The queries on one pair.

use crate::support::laws::all_pairs::for_all_pairs;
use allocation_counter::measure;
use graze2d::*;
use std::hint::black_box;

#[test]
fn no_query_on_one_pair_allocates() {
    for_all_pairs(40, |case, _| {
        let (a, b) = (&case.a, &case.b);
        let used = measure(|| {
            black_box((
                intersects(a, b),
                penetrates(a, b),
                contains(a, b),
                distance(a, b),
                closest_points(a, b),
            ));
            black_box((
                contact(a, b),
                sweep(a, case.motion, b),
                raycast(&Ray::new(a.center(), case.motion), b),
            ));
        });
        assert_eq!(used.count_total, 0);
    });
}
