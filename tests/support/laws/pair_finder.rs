//! Laws 8 and 9 for the pair finder, against brute force with `intersects`.

use graze2d::*;

/// The indices of each shape of `a` and each of `b` that intersect, in order.
pub fn all_pairs<A: AsShape, B: AsShape>(a: &[A], b: &[B]) -> Vec<(usize, usize)> {
    (0..a.len())
        .flat_map(|i| (0..b.len()).map(move |j| (i, j)))
        .filter(|&(i, j)| intersects(&a[i], &b[j]))
        .collect()
}

/// Every form of the pair finder, with the shapes split in two at `split`.
pub fn finds_pairs<A: AsShape + Sync>(
    finders: &mut [(&str, PairFinder)],
    shapes: &[A],
    split: usize,
) {
    let later = |i: usize| {
        (i + 1..shapes.len())
            .filter(move |&j| intersects(&shapes[i], &shapes[j]))
            .map(move |j| (i, j))
    };
    let within: Vec<_> = (0..shapes.len()).flat_map(later).collect();
    let between: Vec<_> = within
        .iter()
        .filter(|&&(i, j)| i < split && j >= split)
        .map(|&(i, j)| (i, j - split))
        .collect();
    for (level, finder) in finders {
        assert!(finder.within(shapes) == within, "within at {level}");
        assert!(
            finder.between(&shapes[..split], &shapes[split..]) == between,
            "between at {level}"
        );
    }
}
