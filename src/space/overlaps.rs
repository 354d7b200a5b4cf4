use alloc::vec::Vec;

/// What has entered a set since the last frame, and what has left it: the enter and exit of a trigger.
///
/// The keys are anything that sorts, such as handles, pairs of them, or entities. Each list is sorted, and has a key once.
///
/// ```
/// use graze2d::{Circle, Overlaps, Space, point};
///
/// let mut level = Space::new();
/// let pond = level.insert(Circle::new([0.0, 0.0], 5.0), 1, ());
/// let mut wading = Overlaps::new();
///
/// wading.update(level.intersecting(&point([4.0, 0.0]), 1));
/// assert_eq!(wading.entered(), [pond]);
/// wading.update(level.intersecting(&point([6.0, 0.0]), 1));
/// assert_eq!((wading.left(), wading.current()), (&[pond][..], &[][..]));
/// ```
#[derive(Debug, PartialEq, Eq)]
#[doc(alias = "Trigger", alias = "Sensor", alias = "CollisionEvents")]
pub struct Overlaps<K> {
    current: Vec<K>,
    entered: Vec<K>,
    left: Vec<K>,
}

clone_by_fields!(Overlaps<K> { current, entered, left });

impl<K> Default for Overlaps<K> {
    fn default() -> Self {
        Self { current: Vec::new(), entered: Vec::new(), left: Vec::new() }
    }
}

impl<K: Ord + Copy> Overlaps<K> {
    /// With nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes this frame's keys, in any order and with any repeats. It reuses its memory.
    pub fn update(&mut self, keys: impl IntoIterator<Item = K>) {
        // The last frame's keys become those that left, once those that stayed are taken out.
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

    /// The keys of the update before that were not in the last.
    pub fn left(&self) -> &[K] {
        &self.left
    }

    /// The keys of the last update.
    pub fn current(&self) -> &[K] {
        &self.current
    }
}
