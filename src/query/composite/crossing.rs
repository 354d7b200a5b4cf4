//! Whether one chain of segments passes through another, be it at a vertex or after running along
//! it for a while.

use super::fill::ends_that_touch;
use super::traverse::any_parts;
use crate::both::Both;
use crate::exact::{cross_properly, orientation};
use crate::float::{lexical, sorted, widened};
use crate::shape::{Part, Placed, Point, Proxy};

/// Meaningful for shapes with no area.
pub fn passes_through(a: Proxy<'_>, b: Proxy<'_>) -> bool {
    let max_steps = 2 * (a.vertices().len() + b.vertices().len());
    any_parts(a, b, &mut |a_part, b_part| {
        let (a, b) = (Run::of(a, a_part), Run::of(b, b_part));
        cross_properly(a.ends, b.ends)
            // Both ways round, since only the chain that is followed may double back.
            || ends_that_touch(a.ends, b.ends)
                .any(|at| [(a, b), (b, a)].into_iter().any(|(a, b)| changes_side(a, b, at, max_steps) == Some(true)))
    })
}

/// Follows `a` from where it joins `b` to where it leaves. `None` if it does not join at `at`, or
/// if a chain ends first.
fn changes_side(mut a: Run<'_>, mut b: Run<'_>, mut at: Point, max_steps: usize) -> Option<bool> {
    let Course::Leaves { left: came_from_left } = b.course(at, a.leaving(at, BACK)?.ends[BACK])?
    else {
        return None;
    };
    for _ in 0..max_steps {
        a = a.leaving(at, ON)?;
        match b.course(at, a.ends[ON])? {
            Course::Leaves { left } => return Some(left != came_from_left),
            Course::Follows { run, to } => {
                let nearer = usize::from(lexical(to, at).is_lt());
                (b, at) = (run, sorted([to, a.ends[ON]])[nearer]);
            }
        }
    }
    None
}

const BACK: usize = 0;
const ON: usize = 1;

/// A straight part of a chain, in the chain's direction.
#[derive(Clone, Copy)]
struct Run<'a> {
    ends: [Point; 2],
    place: Option<(Placed<'a>, u32)>,
}

enum Course<'a> {
    Leaves { left: bool },
    Follows { run: Run<'a>, to: Point },
}

impl<'a> Run<'a> {
    fn of(proxy: Proxy<'a>, part: Part<'_>) -> Self {
        if let Some(outline) = proxy.index() {
            return Self::in_outline(outline, part.id.edge);
        }
        let vertices = proxy.vertices();
        Self { ends: vertices.iter().copied().fold([vertices[0]; 2], widened), place: None }
    }

    fn in_outline(outline: Placed<'a>, edge: u32) -> Self {
        Self { ends: outline.run(edge), place: Some((outline, edge)) }
    }

    /// The run by which the chain leaves a point of this one, going `BACK` or `ON`.
    fn leaving(self, at: Point, way: usize) -> Option<Self> {
        if self.ends[way] != at {
            return Some(self);
        }
        let (outline, edge) = self.place?;
        Some(Self::in_outline(outline, outline.neighbours(edge)[way]?))
            .filter(|run| run.ends[way] != at)
    }

    /// How a step from `at` towards `target` lies to this chain. `None` where the chain ends or
    /// turns straight back, since it has no sides there.
    fn course(self, at: Point, target: Point) -> Option<Course<'a>> {
        let same_way = |a: Point, b: Point| {
            lexical(at, a) == lexical(at, b) && orientation([at, a], b).is_eq()
        };
        let runs = [self.leaving(at, BACK)?, self.leaving(at, ON)?];
        let (before, after) = (runs[BACK].ends[BACK], runs[ON].ends[ON]);
        if same_way(before, after) {
            return None;
        }
        if let Some((run, to)) =
            runs.into_iter().zip([before, after]).find(|&(_, to)| same_way(to, target))
        {
            return Some(Course::Follows { run, to });
        }
        let lefts = [[before, at], [at, after]].both(|line| orientation(line, target).is_gt());
        let turns_left = orientation([before, at], after).is_gt();
        Some(Course::Leaves {
            left: if turns_left { lefts == [true; 2] } else { lefts != [false; 2] },
        })
    }
}
