//! Law 9 on this machine. `.ci/cross` checks the same hash on other targets.

mod scene;

use graze2d::PairFinder;
use scene::{PINNED, hash};

#[test]
fn the_scene_has_its_pinned_hash_at_every_simd_level() {
    for (level, mut finder) in PairFinder::at_each_simd_level() {
        assert_eq!(hash(&mut |shapes| finder.within(shapes).to_vec()), PINNED, "{level}");
    }
}

#[test]
#[cfg(feature = "rayon")]
fn the_scene_has_its_pinned_hash_on_two_threads() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    assert_eq!(
        pool.install(|| hash(&mut |shapes| PairFinder::new().par_within(shapes).to_vec())),
        PINNED
    );
}
