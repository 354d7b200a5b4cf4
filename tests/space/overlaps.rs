//! `Overlaps`, which says what entered or left a trigger.

use graze2d::*;
use std::collections::BTreeSet;

#[test]
fn overlaps_are_the_differences_of_two_sets() {
    let (rng, mut overlaps, mut before) =
        (&mut fastrand::Rng::with_seed(22), Overlaps::new(), BTreeSet::new());
    for _ in 0..200 {
        let keys: Vec<_> = (0..rng.usize(..12)).map(|_| rng.u8(..10)).collect();
        overlaps.update(keys.iter().copied());
        let now: BTreeSet<_> = keys.into_iter().collect();
        assert!(overlaps.current().iter().eq(&now));
        assert!(
            overlaps.entered().iter().eq(now.difference(&before))
                && overlaps.left().iter().eq(before.difference(&now))
        );
        before = now;
    }
}
