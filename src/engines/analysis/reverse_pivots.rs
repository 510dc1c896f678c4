//! The children of a basis in reverse search: the pivots after which the least-index rule leads straight back.

use crate::math::float_tableau::FloatTableau;
use crate::math::integer::Integer;
use crate::math::tableau::Tableau;

/// A row and a column.
pub type Pivot = (usize, usize);

pub fn exact_pivots<T: Integer>(tableau: &Tableau<T>) -> impl Iterator<Item = Pivot> {
    let n = tableau.nonbasic.len();
    (0..n).filter(|&column| tableau.cost(column).order().is_gt()).filter_map(move |column| {
        let row = tableau.leaving_row(column)?;
        let entries = tableau.entries.row(row);
        let would_improve = |j: usize| {
            T::compare_products(tableau.cost(j), &entries[column], tableau.cost(column), &entries[j]).is_lt()
        };
        let mut earlier = (0..n).filter(|&j| j != column && tableau.nonbasic[j] < tableau.basic[row]);
        (!earlier.any(would_improve)).then_some((row, column))
    })
}

/// Adds the same to `pivots`, from entries that may each be off by `error`. `None` if that leaves any doubt,
/// as it does at a degenerate vertex. The bound is ample enough to cover the rounding of these comparisons too.
#[inline(always)]
pub fn float_pivots(tableau: &FloatTableau, error: f64, pivots: &mut Vec<Pivot>) -> Option<()> {
    let (m, costs) = (tableau.basic.len(), tableau.costs());
    // How far a b - c d can be from its true value.
    let margin = |[a, b, c, d]: [f64; 4]| error * (a.abs() + b.abs() + c.abs() + d.abs() + 2.0 * error);
    let is_clear = (0..m).fold(true, |is_clear, row| is_clear & (tableau.level(row) > error))
        & costs.iter().fold(true, |is_clear, cost| is_clear & (cost.abs() > error));
    if !is_clear {
        return None;
    }
    for column in (0..costs.len()).filter(|&column| costs[column] > 0.0) {
        // The first constraint met has the largest entry for its level.
        let (mut row, mut steepest) = (0, f64::NEG_INFINITY);
        for i in 0..m {
            let slope = tableau.entry(i, column) / tableau.level(i);
            row = if slope > steepest { i } else { row };
            steepest = if slope > steepest { slope } else { steepest };
        }
        let (entries, pivot, level) = (tableau.row(row), tableau.entry(row, column), tableau.level(row));
        let is_later = |i: usize| {
            let terms @ [a, b, c, d] = [pivot, tableau.level(i), tableau.entry(i, column), level];
            a * b - c * d > margin(terms)
        };
        if pivot <= error || (0..m).map(|i| usize::from(is_later(i))).sum::<usize>() < m - 1 {
            return None;
        }
        let (mut improves, mut may_improve) = (false, false);
        for (j, ((&cost, &entry), &variable)) in costs.iter().zip(entries).zip(&tableau.nonbasic).enumerate()
        {
            let is_earlier = (j != column) & (variable < tableau.basic[row]);
            let terms @ [a, b, c, d] = [cost, pivot, costs[column], entry];
            improves |= is_earlier & (a * b - c * d < -margin(terms));
            may_improve |= is_earlier & (a * b - c * d <= margin(terms));
        }
        match (improves, may_improve) {
            (true, _) => {}
            (false, true) => return None,
            (false, false) => pivots.push((row, column)),
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use dashu_int::IBig;
    use fearless_simd::{Level, dispatch};
    use rand::RngExt;

    use super::*;
    use crate::math::Matrix;
    use crate::math::float_tableau::Scratch;
    use crate::math::random::Seed;

    #[test]
    fn floats_give_the_exact_pivots_or_say_that_they_are_in_doubt() {
        let mut generator = Seed(1).generator();
        // For each kind of game: its coarse steps, the size of one, and the least share of bases that floats must decide.
        for (steps, step, least) in [(1000, 1000i64, 0.97), (3, 1, 0.0), (3, 10_000, 0.3), (3, 1 << 50, 0.0)]
        {
            let mut entry =
                |_, _| step * generator.random_range(1..=steps) + generator.random_range(0..step.min(100));
            let a = Matrix::from_fn(9, 8, &mut entry);
            let (mut origin, ones) = (FloatTableau::default(), vec![IBig::ONE; 9]);
            origin.reset(9, 8, |i, j| a[(i, j)] as f64 / (step * (steps + 1)) as f64, 1.0);
            let exact = Tableau::<IBig>::new(&a.map(|&entry| entry.into()), &ones, &ones).unwrap();
            let (mut pending, mut seen, mut decided) = (vec![(exact, origin.clone())], 0.0, 0.0);
            while let Some((exact, rough)) = pending.pop() {
                let (expected, mut found): (Vec<Pivot>, _) = (exact_pivots(&exact).collect(), Vec::new());
                let error = dispatch!(Level::new(), simd => rough.error_bound(simd, &origin, &mut Scratch::default()));
                if float_pivots(&rough, error, &mut found).is_some() {
                    assert_eq!(found, expected);
                    decided += 1.0;
                }
                seen += 1.0;
                for (row, column) in expected {
                    let mut next = rough.clone();
                    dispatch!(Level::new(), simd => next.pivot(simd, row, column));
                    pending.push((exact.pivoted(row, column, &exact.scale).unwrap(), next));
                }
            }
            assert!(seen > 50.0 && decided >= least * seen, "{decided} of {seen} with steps of {step}");
        }
    }
}
