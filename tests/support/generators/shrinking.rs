//! proptest strategies for shapes and cases. They start from the generators that aim at the
//! boundary, and shrink a failure to fewer vertices and shorter numbers.

use crate::support::generators::cases::Case;
use crate::support::generators::composite;
use crate::support::oracles::model::parts;
use graze2d::*;
use proptest::prelude::{Rng, Strategy};
use proptest::strategy::{NewTree, ValueTree};
use proptest::test_runner::TestRunner;
use std::fmt::Debug;

pub trait Simplify: Clone + Debug {
    /// Values that are each strictly simpler, the boldest first.
    fn simpler(&self) -> Vec<Self>;
}

impl Simplify for f32 {
    /// 0, 1, the whole part, then fewer significant bits.
    fn simpler(&self) -> Vec<Self> {
        let truncated = [23, 20, 16, 8].map(|bits| f32::from_bits(self.to_bits() >> bits << bits));
        let mut values = vec![0.0, 1.0, self.trunc()];
        values.extend(truncated);
        values.truncate(if *self == 0.0 {
            0
        } else if *self == 1.0 {
            1
        } else {
            usize::MAX
        });
        values.retain(|value| value.is_finite() && value != self);
        values
    }
}

impl Simplify for Point {
    fn simpler(&self) -> Vec<Self> {
        let xs = self.x.simpler().into_iter().map(|x| self.with_x(x));
        xs.chain(self.y.simpler().into_iter().map(|y| self.with_y(y))).collect()
    }
}

impl<T: Simplify> Simplify for Vec<T> {
    /// Without one item, then with one item simpler.
    fn simpler(&self) -> Vec<Self> {
        let with =
            |at: usize, item: Option<T>| [&self[..at], item.as_slice(), &self[at + 1..]].concat();
        let shorter = (0..self.len()).filter(|_| self.len() > 1).map(|at| with(at, None));
        let plainer = (0..self.len())
            .flat_map(|at| self[at].simpler().into_iter().map(move |item| with(at, Some(item))));
        shorter.chain(plainer).collect()
    }
}

/// A shape of the same kind, if these numbers make one.
fn like(shape: &Shape, rings: &[Vec<Point>], radius: f32) -> Option<Shape> {
    Some(match (shape, &rings[0][..]) {
        (Shape::Point(_), &[at]) => at.into(),
        (Shape::Circle(_), &[center]) => Circle { center, radius }.into(),
        (Shape::Segment(_), &[a, b]) => Segment { a, b }.into(),
        (Shape::Triangle(_), &[a, b, c]) => Triangle { a, b, c }.into(),
        (Shape::Aabb(_), &[min, _, max, _]) => Aabb { min, max }.into(),
        (Shape::Capsule(_), &[a, b]) => Capsule { a, b, radius }.into(),
        _ => return composite::like(shape, rings, radius),
    })
}

impl Simplify for Shape {
    fn simpler(&self) -> Vec<Self> {
        let (rings, radius, _) = parts(self);
        let plainer = rings.simpler().into_iter().filter_map(|rings| like(self, &rings, radius));
        let thinner = radius.simpler().into_iter().filter_map(|radius| like(self, &rings, radius));
        // As text, since a NaN equals nothing.
        thinner.chain(plainer).filter(|shape| format!("{shape:?}") != format!("{self:?}")).collect()
    }
}

impl Simplify for Case {
    fn simpler(&self) -> Vec<Self> {
        let mut cases = Vec::new();
        cases.extend(
            self.motion.simpler().into_iter().map(|motion| Self { motion, ..self.clone() }),
        );
        cases.extend(self.max_t.simpler().into_iter().map(|max_t| Self { max_t, ..self.clone() }));
        cases.extend(self.a.simpler().into_iter().map(|a| Self { a, ..self.clone() }));
        cases.extend(self.b.simpler().into_iter().map(|b| Self { b, ..self.clone() }));
        cases
    }
}

/// Two shapes of these kinds, and a motion.
pub fn cases(kinds: [usize; 2]) -> impl Strategy<Value = Case> {
    Cases(kinds)
}

#[derive(Debug)]
struct Cases([usize; 2]);

impl Strategy for Cases {
    type Tree = Shrinking<Case>;
    type Value = Case;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let case = Case::new(runner.rng().next_u64(), self.0);
        Ok(Shrinking { current: case.clone(), failing: case, untried: Vec::new() })
    }
}

/// Tries each simpler form of the last value that failed, and starts again from the first that
/// fails too.
struct Shrinking<T> {
    current: T,
    failing: T,
    untried: Vec<T>,
}

impl<T: Simplify> ValueTree for Shrinking<T> {
    type Value = T;

    fn current(&self) -> T {
        self.current.clone()
    }

    fn simplify(&mut self) -> bool {
        self.failing = self.current.clone();
        self.untried = self.failing.simpler().into_iter().rev().collect();
        self.complicate()
    }

    fn complicate(&mut self) -> bool {
        let next = self.untried.pop();
        let goes_on = next.is_some();
        self.current = next.unwrap_or_else(|| self.failing.clone());
        goes_on
    }
}
