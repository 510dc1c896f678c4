//! Every ESS of a matrix game.
//!
//! The support of an ESS is a concave face, and concavity passes to sub-faces, so a depth-first
//! search visits concave faces only. A concave face holds one equilibrium; hence the search stops
//! below any equilibrium, and solves a wholly concave remainder by pivoting (Murty 1974).

use dashu_int::IBig;
use rayon::prelude::*;

use super::concave::{is_singular_and_concave, one_equilibrium};
use super::face::Face;
use super::verdict::judge;
use crate::control::{Control, Task};
use crate::error::Result;
use crate::math::integer::{Integer, Overflow};
use crate::math::rational::table_of_integers;
use crate::math::{Matrix, Q};
use crate::sorting::Sorting;

/// Smaller remainders are quicker to enumerate than to solve.
const SMALLEST_CORE: usize = 4;
/// Below this many candidates a face is not worth sharing among threads.
const PARALLEL_CANDIDATES: usize = 12;
const WORK_BETWEEN_CHECKS: usize = 1 << 18;

/// The ESS in ascending order.
pub fn all_ess(a: &Matrix<Q>, control: &Control) -> Result<Vec<Vec<Q>>> {
    let n = a.rows();
    let shifted = Matrix::from_fn(n, n, |i, j| &a[(i, j)] - &a[(j, j)]);
    let integers = Matrix::new(n, n, table_of_integers(shifted.entries(), control)?);
    if n > PARALLEL_CANDIDATES && is_singular_and_concave(&integers, control)? {
        let x = one_equilibrium(a, control)?;
        return Ok(if judge(a, &x, control)?.is_ess() { vec![x] } else { Vec::new() });
    }
    let task = control.task("searching supports", 0);
    let search = Search { a, control, task: &task, found: Vec::new(), work: 0, faces: 0 };
    let from_root = |search: &mut Search, root: usize| match Face::<i64>::vertex(&integers, root) {
        Ok(face) => search.visit(&face),
        Err(Overflow) => search.visit(&Face::<IBig>::vertex(&integers, root)?),
    };
    let mut found = search.each(n, n > PARALLEL_CANDIDATES, from_root)?;
    found.order();
    Ok(found)
}

struct Search<'a> {
    a: &'a Matrix<Q>,
    control: &'a Control,
    task: &'a Task<'a>,
    found: Vec<Vec<Q>>,
    /// Work and faces not yet reported to the control.
    work: usize,
    faces: u64,
}

impl Search<'_> {
    /// Runs `count` independent searches, and gathers what they find.
    fn each(
        &self,
        count: usize,
        in_parallel: bool,
        part: impl Fn(&mut Self, usize) -> Result<()> + Sync,
    ) -> Result<Vec<Vec<Q>>> {
        let run = |parts: std::ops::Range<usize>| {
            let mut search = Self { found: Vec::new(), work: 0, faces: 0, ..*self };
            parts.into_iter().try_for_each(|index| part(&mut search, index))?;
            search.report().map(|()| search.found)
        };
        if !in_parallel {
            return run(0..count);
        }
        let parts: Result<Vec<_>> =
            (0..count).into_par_iter().with_max_len(1).map(|i| run(i..i + 1)).collect();
        Ok(parts?.into_iter().flatten().collect())
    }

    fn report(&mut self) -> Result<()> {
        self.control.spend(std::mem::take(&mut self.work))?;
        self.task.advance(std::mem::take(&mut self.faces))
    }

    fn charge(&mut self, work: usize) -> Result<()> {
        self.work += work;
        self.faces += 1;
        if self.work > WORK_BETWEEN_CHECKS { self.report() } else { Ok(()) }
    }

    fn visit<T: Integer>(&mut self, face: &Face<T>) -> Result<()> {
        self.charge(face.cost())?;
        if face.support.iter().chain(&face.candidates).all(|&i| face.values()[i].order().is_ge()) {
            return self.consider(face);
        }
        let count = face.candidates.len();
        let mut order: Vec<usize> = (0..count).collect();
        let mut branches = count;
        if count >= SMALLEST_CORE {
            let Ok((core, rest)) = face.concave_core() else { return self.visit(&face.widened()?) };
            self.work += face.core_cost(core.len());
            if core.len() >= SMALLEST_CORE {
                self.solve(face.restricted(&core))?;
                branches = rest.len();
                order = [rest, core].concat();
            }
        }
        let branch = |search: &mut Self, k: usize| search.extend(face, order[k], &order[k + 1..]);
        if count >= PARALLEL_CANDIDATES && face.support.len() <= 2 {
            let found = self.each(branches, true, branch)?;
            self.found.extend(found);
            return Ok(());
        }
        (0..branches).try_for_each(|k| branch(self, k))
    }

    fn extend<T: Integer>(&mut self, face: &Face<T>, joining: usize, later: &[usize]) -> Result<()> {
        match face.extended(joining, later) {
            Ok(Some(child)) => self.visit(&child),
            Ok(None) => Ok(()),
            Err(Overflow) => self.extend(&face.widened()?, joining, later),
        }
    }

    /// Finds the one equilibrium among candidates that are concave together.
    fn solve<T: Integer>(&mut self, mut face: Face<T>) -> Result<()> {
        let count = face.candidates.len();
        // Taking the violations in turn is quick; the least-index rule that follows must end.
        let mut next = 0;
        for step in 0.. {
            let start = if step < 4 * count { next } else { 0 };
            let is_violated = |k: &usize| face.values()[face.candidates[*k]].order().is_lt();
            let Some(k) = (start..count).chain(0..start).find(is_violated) else { break };
            self.charge(face.cost())?;
            if face.exchange(k).is_err() {
                return self.solve(face.widened()?);
            }
            next = k + 1;
        }
        // A degenerate pivot can leave a candidate in the support with no weight.
        let idle =
            |face: &Face<T>, i: usize| face.candidates.contains(&i) && face.values()[i].order().is_eq();
        face.support = face.support.iter().copied().filter(|&i| !idle(&face, i)).collect();
        self.consider(&face)
    }

    fn consider<T: Integer>(&mut self, face: &Face<T>) -> Result<()> {
        let values = face.values();
        if values.iter().any(|v| v.order().is_lt()) || face.support.iter().any(|&i| values[i].order().is_eq())
        {
            return Ok(());
        }
        let x = face.point();
        let has_ties = values.iter().any(|v| v.order().is_eq());
        if !has_ties || judge(self.a, &x, self.control)?.is_ess() {
            self.found.push(x);
        }
        Ok(())
    }
}
