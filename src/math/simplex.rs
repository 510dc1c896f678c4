//! Exact linear programming over { x >= 0 : A x <= b }, where b >= 0.

use dashu_base::BitTest;
use dashu_int::IBig;

use super::integer::Integer;
use super::rational::{primitive_integers, quotient};
use super::tableau::Tableau;
use super::{Matrix, Q};
use crate::control::Control;
use crate::error::{Error, Result};

/// The work that choosing the entering column takes for each entry of the tableau.
const PRICING_COST: usize = 10;

/// An optimal point and the prices of the constraints.
pub struct Optimum {
    pub primal: Vec<Q>,
    pub dual: Vec<Q>,
}

/// The improving column along the steepest edge. Slopes are estimated, which cannot make the answer wrong.
fn entering_column(tableau: &Tableau<IBig>) -> Option<usize> {
    let shift = tableau.scale.bit_len().saturating_sub(60);
    let square = |value: &IBig| (value >> shift).rough() * (value >> shift).rough();
    let slope = |j: usize| {
        let length: f64 = (0..tableau.basic.len()).map(|i| square(&tableau.entries[(i, j)])).sum();
        (square(tableau.cost(j)) / (length + square(&tableau.scale))).max(0.0)
    };
    let improving = (0..tableau.nonbasic.len()).filter(|&j| tableau.cost(j).order().is_lt());
    improving.map(|j| (slope(j), j)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|steepest| steepest.1)
}

/// Maximises `gains` times x over a bounded polytope.
pub fn maximise(a: &Matrix<IBig>, b: &[IBig], gains: &[IBig], control: &Control) -> Result<Optimum> {
    let (m, n) = (a.rows(), a.columns());
    let mut tableau = Tableau::<IBig>::new(a, b, &gains.iter().map(|gain| -gain).collect::<Vec<_>>())?;
    let task = control.task("simplex pivots", 0);
    while let Some(column) = entering_column(&tableau) {
        let row = tableau
            .leaving_row(column)
            .ok_or_else(|| Error::unfinished("a linear programme has no bound"))?;
        control.spend(m * n * (tableau.scale.cost() + PRICING_COST))?;
        task.advance(1)?;
        tableau = tableau.pivoted(row, column, &tableau.scale)?;
    }
    let price = |slack: usize| match tableau.nonbasic.iter().position(|&variable| variable == slack) {
        Some(column) => quotient(tableau.cost(column).clone(), &tableau.scale),
        None => Q::ZERO,
    };
    Ok(Optimum { primal: tableau.point(), dual: (n..n + m).map(price).collect() })
}

/// Maximises `gains` times x over the x >= 0 with A x <= 0 that sum to at most 1.
pub fn maximise_on_cone(a: &Matrix<Q>, gains: &[Q], control: &Control) -> Result<Vec<Q>> {
    let (m, n) = (a.rows(), a.columns());
    let constraints = Matrix::new(m + 1, n, [primitive_integers(a.entries()), vec![IBig::ONE; n]].concat());
    let bounds = [vec![IBig::ZERO; m], vec![IBig::ONE]].concat();
    Ok(maximise(&constraints, &bounds, &primitive_integers(gains), &control.quiet())?.primal)
}
