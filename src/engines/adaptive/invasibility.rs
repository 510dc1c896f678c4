//! The sign of the invasion fitness s(x, y) = G(x, y) - G(y, y) over a grid.

use super::Trait;
use crate::math::Matrix;

impl Trait {
    /// Whether the row's mutant invades the column's residents, at the middles of `cells` equal parts of the range.
    pub fn pairwise_invasibility(&self, cells: usize) -> Matrix<bool> {
        let model = self.relative();
        let ((low, high), resolution) = (model.ends(), model.resolution());
        let middle = |k: usize| low + (high - low) * (k as f64 + 0.5) / cells as f64;
        let own: Vec<f64> = (0..cells).map(|k| model.at(middle(k), middle(k))).collect();
        Matrix::from_fn(cells, cells, |mutant, resident| {
            model.at(middle(mutant), middle(resident)) - own[resident] > resolution
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::expr::Expr;
    use crate::math::Q;

    #[test]
    fn a_large_baseline_does_not_hide_who_invades() {
        // s(x, y) = (x - y)(1/2 - y): a mutant invades if it deviates toward 1/2.
        let payoff = Expr::parse("1e20 + x*(1/2 - y)").unwrap();
        let model = Trait { payoff, parameters: Default::default(), range: [Q::ZERO, Q::ONE] };
        let expected = Matrix::from_fn(6, 6, |x, y| if y < 3 { x > y } else { x < y });
        assert_eq!(model.pairwise_invasibility(6).entries(), expected.entries());
    }
}
