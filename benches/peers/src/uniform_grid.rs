//! The broad phase that games write by hand: a uniform grid, filled by a counting sort each frame.
//!
//! A cell is at least as wide as the widest shape, so each shape goes in one cell and can only touch
//! those in the cells around it.

use graze2d::{Aabb, Point};

pub struct UniformGrid<T> {
    cells_per_shape: f32,
    columns: usize,
    /// Where each cell's items begin in `sorted`.
    starts: Vec<u32>,
    cells: Vec<u32>,
    sorted: Vec<(T, u32, u32)>,
}

impl<T: Copy + Default> UniformGrid<T> {
    pub fn new(cells_per_shape: f32) -> Self {
        Self {
            cells_per_shape,
            columns: 0,
            starts: Vec::new(),
            cells: Vec::new(),
            sorted: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn fill(
        &mut self,
        items: impl ExactSizeIterator<Item = T> + Clone,
        bounds: impl Fn(&T) -> Aabb,
    ) {
        let (mut low, mut high, mut widest) = (Point::MAX, Point::MIN, Point::ZERO);
        for Aabb { min, max } in items.clone().map(|item| bounds(&item)) {
            (low, high, widest) = (low.min(min), high.max(min), widest.max(max - min));
        }
        let (size, most) = (high - low, self.cells_per_shape * items.len() as f32);
        let coarse = (size.x.sqrt() * (size.y / most).sqrt()).max(size.max_element() / most);
        let scale = 0.999 / widest.max_element().max(coarse);
        // An empty column on each side and an empty row at the end spare the search any test of range.
        let [columns, rows] = [(size.x * scale) as usize + 3, (size.y * scale) as usize + 2];
        self.columns = columns;

        self.cells.clear();
        self.cells.extend(items.clone().map(|item| {
            let at = (bounds(&item).min - low) * scale;
            at.y as u32 * columns as u32 + at.x as u32 + 1
        }));
        self.starts.clear();
        self.starts.resize(columns * rows + 1, 0);
        self.cells.iter().for_each(|&cell| self.starts[cell as usize] += 1);
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        self.sorted.resize(items.len(), Default::default());
        for ((item, &cell), index) in items.zip(&self.cells).zip(0..) {
            let start = &mut self.starts[cell as usize];
            *start -= 1;
            self.sorted[*start as usize] = (item, index, cell);
        }
    }

    /// Visits each pair in the same or adjoining cells once, with their indices.
    #[inline(always)]
    pub fn neighbours(&self, mut visit: impl FnMut((&T, usize), (&T, usize))) {
        let start = |cell: usize| self.starts[cell] as usize;
        for (place, (a, i, cell)) in self.sorted.iter().enumerate() {
            let (cell, below) = (*cell as usize, *cell as usize + self.columns);
            for run in [place + 1..start(cell + 2), start(below - 1)..start(below + 2)] {
                for (b, j, _) in &self.sorted[run] {
                    visit((a, *i as usize), (b, *j as usize));
                }
            }
        }
    }
}
