//! [`Overlaps`], which turns each frame's query results into enter and leave events.
//!
//! It keeps the last frame's keys in a sorted list. An update sorts the new keys, and takes the set
//! difference both ways by binary search. Sorted lists need no hasher, give the same order on every
//! run, and can reuse their memory from frame to frame.

use alloc::vec::Vec;

/// What has entered a set since the last frame, and what has left it. These are the enter and exit
/// events of a trigger.
///
/// The keys are anything that sorts, such as handles, pairs of them, or entities. Each list is
/// sorted, and has no key twice.
///
/// This needs the `space` feature.
///
/// ```
/// use graze2d::{Circle, Overlaps, Space, point};
///
/// const WATER: u64 = 1;
///
/// let mut level = Space::new();
/// let pond = level.insert(Circle::new([0.0, 0.0], 5.0), WATER, ());
/// let mut wading = Overlaps::new();
///
/// wading.update(level.intersecting(&point([4.0, 0.0]), WATER));
/// assert_eq!(wading.entered(), [pond]);
/// wading.update(level.intersecting(&point([6.0, 0.0]), WATER));
/// assert_eq!(wading.left(), [pond]);
/// assert!(wading.current().is_empty());
/// ```
#[derive(Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "SavedOverlaps<K>", bound(deserialize = "K: Ord + serde::Deserialize<'de>"))
)]
#[doc(alias = "Trigger", alias = "Sensor", alias = "CollisionEvents")]
pub struct Overlaps<K> {
    current: Vec<K>,
    entered: Vec<K>,
    left: Vec<K>,
}

clone_by_fields!(Overlaps<K> { current, entered, left });

impl<K: Ord + Copy> Overlaps<K> {
    /// Returns an empty set, so every key of the first update counts as entering.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the set with this frame's keys, which may come in any order and with any repeats.
    /// It reuses its memory.
    pub fn update(&mut self, keys: impl IntoIterator<Item = K>) {
        // Until the last line, `left` holds all of the last frame's keys, which saves a fourth
        // list.
        self.left.clone_from(&self.current);

        self.current.clear();
        self.current.extend(keys);
        self.current.sort_unstable();
        self.current.dedup();

        self.entered.clear();
        self.entered
            .extend(self.current.iter().filter(|key| self.left.binary_search(key).is_err()));
        self.left.retain(|key| self.current.binary_search(key).is_err());
    }

    /// The keys of the last update that were not in the one before.
    pub fn entered(&self) -> &[K] {
        &self.entered
    }

    /// The keys that were in the update before the last, and not in the last.
    pub fn left(&self) -> &[K] {
        &self.left
    }

    /// The keys of the last update.
    pub fn current(&self) -> &[K] {
        &self.current
    }
}

impl<K> Default for Overlaps<K> {
    fn default() -> Self {
        Self { current: Vec::new(), entered: Vec::new(), left: Vec::new() }
    }
}

/// The lists of an [`Overlaps`] as a file has them. The names and the order are part of the format.
#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
#[serde(rename = "Overlaps", deny_unknown_fields)]
struct SavedOverlaps<K> {
    current: Vec<K>,
    entered: Vec<K>,
    left: Vec<K>,
}

#[cfg(feature = "serde")]
impl<K: Ord> From<SavedOverlaps<K>> for Overlaps<K> {
    /// Sorts the lists again, since the keys of a loaded game may have another order.
    fn from(SavedOverlaps { current, entered, left }: SavedOverlaps<K>) -> Self {
        let [current, entered, left] = [current, entered, left].map(|mut keys| {
            keys.sort_unstable();
            keys.dedup();
            keys
        });
        Self { current, entered, left }
    }
}
