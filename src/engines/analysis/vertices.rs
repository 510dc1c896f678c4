//! Every vertex of { x >= 0 : A x <= 1 } for a positive matrix A, by reverse search (Avis and
//! Fukuda 1992): the simplex method leads from every basis to the origin, and that tree is walked backward.

use dashu_int::IBig;
use rayon::prelude::*;

use crate::control::{Control, Task};
use crate::error::Result;
use crate::math::integer::{Integer, Overflow};
use crate::math::tableau::Tableau;
use crate::math::{Matrix, Q, Real};
use crate::sorting::Sorting;

/// Subtrees this near the origin are shared among threads.
const PARALLEL_DEPTH: usize = 4;
const PARALLEL_SIZE: usize = 81;
/// The work of reducing and storing one coordinate of a vertex that is kept.
const FRACTION_COST: usize = 150;

/// A vertex, seen through one of its bases.
pub struct Vertex<'a, T>(&'a Tableau<T>);

impl<T: Integer> Vertex<'_, T> {
    /// The coordinates that are positive, and the constraints that are tight.
    pub fn labels(&self) -> (Vec<usize>, Vec<usize>) {
        let (m, n) = (self.0.basic.len(), self.0.nonbasic.len());
        let mut is_positive = vec![false; m + n];
        for row in 0..m {
            is_positive[self.0.basic[row]] = self.0.level(row).order().is_gt();
        }
        ((0..n).filter(|&j| is_positive[j]).collect(), (0..m).filter(|&i| !is_positive[n + i]).collect())
    }

    pub fn point(&self) -> Vec<Q> {
        self.0.point()
    }
}

/// Hadamard's bound on the length of every entry of every tableau.
pub fn bits_needed(a: &Matrix<IBig>) -> usize {
    let squared_norm =
        |row: &[IBig]| Q::from(row.iter().map(|entry| entry.sqr()).sum::<dashu_int::UBig>() + 1u8);
    let mut logs: Vec<f64> = a.each_row().map(|row| squared_norm(row).log()).collect();
    logs.push(libm::log(a.columns() as f64 + 1.0));
    logs.order_by(|u, v| v.total_cmp(u));
    (logs.iter().take(a.columns() + 1).sum::<f64>() / 2.0 / std::f64::consts::LN_2) as usize + 2
}

struct Walk<'a, F> {
    keep: F,
    control: &'a Control,
    task: Task<'a>,
}

/// The outer result is the control's, the inner one says whether `T` was wide enough.
type Found<R> = Result<Result<Vec<R>, Overflow>>;

impl<F> Walk<'_, F> {
    fn below<T: Integer, R: Send>(&self, tableau: &Tableau<T>, depth: usize) -> Found<R>
    where
        F: Fn(Vertex<T>) -> Option<R> + Sync,
    {
        let (size, n) = (tableau.entries.entries().len(), tableau.nonbasic.len());
        // At a degenerate vertex, each row that ties must be compared entry by entry, for each column.
        let ties = (0..tableau.basic.len()).filter(|&row| tableau.level(row).order().is_eq()).count();
        self.control.spend(500 + size * (2 * tableau.scale.cost() + ties / 2))?;
        let mut found: Vec<R> = (self.keep)(Vertex(tableau)).into_iter().collect();
        self.control.spend(found.len() * n * FRACTION_COST)?;
        let divisor = tableau.scale.divisor();
        let child = |column: usize| -> Found<R> {
            let Some(row) = reverse_row(tableau, column) else { return Ok(Ok(Vec::new())) };
            match tableau.pivoted(row, column, &divisor) {
                Ok(next) => self.below(&next, depth + 1),
                Err(overflow) => Ok(Err(overflow)),
            }
        };
        let shared: Vec<Found<R>>;
        let children: &mut dyn Iterator<Item = Found<R>> = if depth < PARALLEL_DEPTH && size > PARALLEL_SIZE {
            shared = (0..n).into_par_iter().with_max_len(1).map(child).collect();
            &mut shared.into_iter()
        } else {
            &mut (0..n).map(child)
        };
        for part in children {
            match part? {
                Ok(more) => found.extend(more),
                Err(overflow) => return Ok(Err(overflow)),
            }
        }
        self.task.advance(1).map(|()| Ok(found))
    }
}

/// The row to pivot on, if the least-index rule would lead straight back from there.
fn reverse_row<T: Integer>(tableau: &Tableau<T>, column: usize) -> Option<usize> {
    if tableau.cost(column).order().is_le() {
        return None;
    }
    let row = tableau.leaving_row(column)?;
    let entries = tableau.entries.row(row);
    let would_improve = |j: usize| {
        T::compare_products(tableau.cost(j), &entries[column], tableau.cost(column), &entries[j]).is_lt()
    };
    let mut earlier =
        (0..tableau.nonbasic.len()).filter(|&j| j != column && tableau.nonbasic[j] < tableau.basic[row]);
    (!earlier.any(would_improve)).then_some(row)
}

/// What `keep` makes of each vertex. A degenerate vertex may be seen more than once.
pub fn visit<T: Integer, R: Send>(
    a: &Matrix<IBig>,
    control: &Control,
    keep: impl Fn(Vertex<T>) -> Option<R> + Sync,
) -> Found<R> {
    match Tableau::<T>::new(a, &vec![IBig::ONE; a.rows()], &vec![IBig::ONE; a.columns()]) {
        Ok(origin) => Walk { keep, control, task: control.task("vertices", 0) }.below(&origin, 0),
        Err(overflow) => Ok(Err(overflow)),
    }
}
