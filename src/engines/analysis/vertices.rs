//! Every vertex of { x >= 0 : A x <= 1 } for a matrix A >= 0, by reverse search (Avis and
//! Fukuda 1992): the simplex method leads from every basis to the origin, and that tree is walked backward.
//!
//! The walk is made in floats. Wherever their error bound leaves a step in doubt, or a vertex is wanted,
//! the same pivots are made in integers, from the nearest basis above that has been through that.

use std::sync::OnceLock;

use dashu_int::IBig;
use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use super::reverse_pivots::{Pivot, exact_pivots, float_pivots};
use crate::control::{Control, Task};
use crate::error::Result;
use crate::math::float_tableau::{FloatTableau, Scratch};
use crate::math::integer::{Integer, Overflow};
use crate::math::rational::quotient;
use crate::math::tableau::Tableau;
use crate::math::wide::Wide;
use crate::math::{Matrix, Q, Real};
use crate::sorting::{Sorting, distinct};

/// Subtrees this near the origin are shared among threads.
const PARALLEL_DEPTH: usize = 4;
const PARALLEL_SIZE: usize = 81;
const VERTICES_BETWEEN_REPORTS: u64 = 32;
/// The work of reducing and storing one coordinate of a vertex that is kept.
const FRACTION_COST: usize = 150;

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Labels {
    /// The coordinates that are positive.
    pub used: Vec<usize>,
    /// The constraints that are tight.
    pub tight: Vec<usize>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Vertex {
    pub labels: Labels,
    pub point: Vec<Q>,
}

/// Tells which vertices are wanted. Each thread makes its own, so that it can keep memory.
pub type Filter<'a> = Box<dyn FnMut(&Labels) -> bool + 'a>;
type NewFilter<'a> = &'a (dyn Fn() -> Filter<'a> + Sync);

/// The entries over the largest of them.
pub fn scaled_floats(a: &Matrix<IBig>) -> Matrix<f64> {
    let largest = a.entries().iter().max().cloned().unwrap_or_default().max(IBig::ONE);
    a.map(|entry| quotient(entry.clone(), &largest).float())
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

/// The outer result is the control's, the inner one says whether the integers were wide enough.
type Attempt<T> = Result<Result<T, Overflow>>;

struct Basis<'a, T> {
    /// The basis above, and the pivot that leads here from it.
    parent: Option<(&'a Self, Pivot)>,
    depth: usize,
    rough: FloatTableau,
    exact: OnceLock<Option<Tableau<T>>>,
}

impl<T: Integer> Basis<'_, T> {
    /// `None` on overflow. The work is added to `work` by the one thread that does it.
    fn exact(&self, work: &mut usize) -> Option<&Tableau<T>> {
        let pivoted = || {
            let (parent, (row, column)) = self.parent?;
            let above = parent.exact(work)?;
            *work += 2 * above.entries.entries().len() * above.scale.cost();
            above.pivoted(row, column, &above.scale.divisor()).ok()
        };
        self.exact.get_or_init(pivoted).as_ref()
    }
}

/// What one thread reuses from vertex to vertex, and what it has found.
struct Walker<'a> {
    filter: Filter<'a>,
    scratch: Scratch,
    spare: Vec<FloatTableau>,
    is_positive: Vec<bool>,
    labels: Labels,
    /// The pivots still to be made, from all the bases above.
    pivots: Vec<Pivot>,
    found: Vec<Vertex>,
    /// The vertices that progress does not yet include.
    untold: u64,
}

impl<'a> Walker<'a> {
    fn new(filter: NewFilter<'a>) -> Self {
        Self {
            filter: filter(),
            scratch: Scratch::default(),
            spare: Vec::new(),
            is_positive: Vec::new(),
            labels: Labels::default(),
            pivots: Vec::new(),
            found: Vec::new(),
            untold: 0,
        }
    }

    fn label(&mut self, tableau: &FloatTableau, is_above_zero: impl Fn(usize) -> bool) {
        let (m, n) = (tableau.basic.len(), tableau.nonbasic.len());
        self.is_positive.clear();
        self.is_positive.resize(m + n, false);
        for (row, &variable) in tableau.basic.iter().enumerate() {
            self.is_positive[variable] = is_above_zero(row);
        }
        let places = |list: &mut Vec<usize>, flags: &[bool], wanted: bool| {
            // No branch depends on a flag, because none could be predicted.
            let mut count = 0;
            list.resize(flags.len(), 0);
            for (place, &flag) in flags.iter().enumerate() {
                list[count] = place;
                count += usize::from(flag == wanted);
            }
            list.truncate(count);
        };
        places(&mut self.labels.used, &self.is_positive[..n], true);
        places(&mut self.labels.tight, &self.is_positive[n..], false);
    }

    /// Makes the pivot in floats and lists those that follow, and tells whether that left no doubt.
    #[inline(always)]
    fn try_floats<S: Simd>(
        &mut self,
        simd: S,
        rough: &mut FloatTableau,
        pivot: Option<Pivot>,
        origin: &FloatTableau,
    ) -> bool {
        if let Some((row, column)) = pivot {
            rough.pivot(simd, row, column);
        }
        let error = rough.error_bound(simd, origin, &mut self.scratch);
        float_pivots(rough, error, &mut self.pivots).is_some()
    }
}

struct Walk<'a> {
    origin: FloatTableau,
    filter: NewFilter<'a>,
    control: &'a Control,
    task: Task<'a>,
}

impl<'a> Walk<'a> {
    fn below<T: Integer>(&self, mut basis: Basis<T>, walker: &mut Walker<'a>) -> Attempt<()> {
        let (m, n) = (self.origin.basic.len(), self.origin.nonbasic.len());
        let (size, first, pivot) =
            ((m + 1) * (n + 1), walker.pivots.len(), basis.parent.map(|above| above.1));
        basis.rough = walker.spare.pop().unwrap_or_default();
        basis.rough.copy(basis.parent.map_or(&self.origin, |above| &above.0.rough));
        let mut work = 200 + 2 * size;
        if dispatch!(Level::new(), simd => walker.try_floats(simd, &mut basis.rough, pivot, &self.origin)) {
            walker.label(&basis.rough, |_| true);
        } else {
            let Some(exact) = basis.exact(&mut work) else { return Ok(Err(Overflow)) };
            walker.pivots.truncate(first);
            walker.pivots.extend(exact_pivots(exact));
            walker.label(&basis.rough, |row| exact.level(row).order().is_gt());
            // At a degenerate vertex, each row that ties must be compared entry by entry, for each column.
            work += 300 + size * (0..m).filter(|&row| exact.level(row).order().is_eq()).count() / 2;
        }
        if (walker.filter)(&walker.labels) {
            let Some(exact) = basis.exact(&mut work) else { return Ok(Err(Overflow)) };
            walker.found.push(Vertex { labels: walker.labels.clone(), point: exact.point() });
            work += n * FRACTION_COST;
        }
        self.control.spend(work)?;
        walker.untold += 1;
        if walker.untold == VERTICES_BETWEEN_REPORTS || basis.depth <= PARALLEL_DEPTH {
            self.task.advance(std::mem::take(&mut walker.untold))?;
        }
        let child = |pivot: Pivot| Basis {
            parent: Some((&basis, pivot)),
            depth: basis.depth + 1,
            rough: FloatTableau::default(),
            exact: OnceLock::new(),
        };
        if basis.depth < PARALLEL_DEPTH && size > PARALLEL_SIZE {
            let subtree = |pivot: Pivot| -> Attempt<Vec<Vertex>> {
                let mut own = Walker::new(self.filter);
                Ok(self.below(child(pivot), &mut own)?.map(|()| own.found))
            };
            let pivots = walker.pivots.split_off(first);
            for part in pivots.into_par_iter().with_max_len(1).map(subtree).collect::<Vec<_>>() {
                let Ok(found) = part? else { return Ok(Err(Overflow)) };
                walker.found.extend(found);
            }
        }
        while walker.pivots.len() > first
            && let Some(pivot) = walker.pivots.pop()
        {
            if self.below(child(pivot), walker)?.is_err() {
                return Ok(Err(Overflow));
            }
        }
        walker.spare.push(basis.rough);
        Ok(Ok(()))
    }

    fn all<T: Integer>(&self, a: &Matrix<IBig>) -> Attempt<Vec<Vertex>> {
        let ones = vec![IBig::ONE; a.rows().max(a.columns())];
        let exact = OnceLock::from(Tableau::<T>::new(a, &ones, &ones).ok());
        let mut walker = Walker::new(self.filter);
        let origin = Basis { parent: None, depth: 0, rough: FloatTableau::default(), exact };
        Ok(self.below(origin, &mut walker)?.map(|()| walker.found))
    }
}

/// The vertices that the filter wants, in ascending order. The polytope must be bounded.
pub fn vertices<'a>(a: &Matrix<IBig>, filter: NewFilter<'a>, control: &'a Control) -> Result<Vec<Vertex>> {
    let (rough, mut origin) = (scaled_floats(a), FloatTableau::default());
    origin.reset(a.rows(), a.columns(), |i, j| rough[(i, j)], 1.0);
    let (walk, bits) = (Walk { origin, filter, control, task: control.task("vertices", 0) }, bits_needed(a));
    let mut found = if bits < 90 { walk.all::<i64>(a)? } else { Err(Overflow) };
    if found.is_err() && bits <= Wide::<256, 4>::CAPACITY {
        found = walk.all::<Wide<256, 4>>(a)?;
    } else if found.is_err() && bits <= Wide::<512, 8>::CAPACITY {
        found = walk.all::<Wide<512, 8>>(a)?;
    }
    if found.is_err() {
        found = walk.all::<IBig>(a)?;
    }
    // A degenerate vertex is seen once for each of its bases.
    Ok(distinct(found?))
}
