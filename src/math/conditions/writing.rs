//! A constraint as the shortest of several comparisons that say the same.

use super::constraint::Constraint;
use super::signs::Signs;
use crate::control::Control;
use crate::math::factor::Factors;
use crate::math::formula::{sides, sum_text};
use crate::math::integer::Integer;
use crate::math::multivariate::{Meter, Multivariate};
use crate::math::{Q, Real};
use crate::sorting::Sorting;

/// A longer polynomial is not worth regrouping, since nobody will read it.
const MOST_TERMS_TO_REGROUP: usize = 24;
/// The work that looking for a shorter form may take.
const WRITING_WORK: i64 = 1_000_000;

/// Its signs are chosen to read well at the `values`.
pub fn written(constraint: &Constraint, names: &[String], values: &[Q]) -> String {
    let writer = Writer { names, values, meter: Meter::limited(&Control::default(), WRITING_WORK) };
    let symbol = |is_turned: bool| {
        if is_turned { constraint.signs.times(Signs::NEGATIVE) } else { constraint.signs }.symbol()
    };
    let (factors, is_negated) = writer.oriented(&constraint.factors);
    let factored = format!("{} {} 0", writer.product(&factors), symbol(is_negated));
    let multiply = |product: Multivariate, (factor, power): &(Multivariate, u32)| {
        product.times(&factor.raised(*power as usize, &writer.meter)?, &writer.meter)
    };
    let product = || constraint.factors.iter().try_fold(Multivariate::constant(1), multiply);
    let Some(expanded) = constraint.single().cloned().or_else(product) else { return factored };
    let ([left, right], is_swapped) = sides(expanded.clone(), names);
    let mut forms = vec![format!("{left} {} {right}", symbol(is_swapped)), factored];
    if expanded.degree() > 1 && expanded.0.len() <= MOST_TERMS_TO_REGROUP {
        let variables = expanded.variables().into_iter();
        forms.extend(variables.flat_map(|variable| writer.regrouped(&expanded, variable, constraint.signs)));
    }
    // Spaces are not counted, and a pair of brackets counts once. The plain sums win a tie.
    forms
        .into_iter()
        .min_by_key(|form| form.chars().filter(|c| !" )".contains(*c)).count())
        .unwrap_or_default()
}

struct Writer<'a> {
    names: &'a [String],
    values: &'a [Q],
    meter: Meter,
}

impl Writer<'_> {
    /// Factors that are positive at the values, as `1 - e` is for a chance, and whether that negated their product.
    fn oriented(&self, factors: &[(Multivariate, u32)]) -> (Vec<(Multivariate, u32)>, bool) {
        let (mut factors, mut is_negated) = (factors.to_vec(), false);
        factors.order_by(|a, b| (a.0.0.len() > 1).cmp(&(b.0.0.len() > 1)).then(b.cmp(a)));
        for (factor, power) in factors.iter_mut().filter(|(factor, _)| is_difference(factor)) {
            if factor.at(&|k| self.values.get(k).cloned().unwrap_or_default()).is_below_zero() {
                *factor = factor.negated();
                is_negated ^= *power % 2 == 1;
            }
        }
        (factors, is_negated)
    }

    fn product(&self, factors: &[(Multivariate, u32)]) -> String {
        let factor_text = |(factor, power): &(Multivariate, u32)| {
            let text = sum_text(factor, self.names);
            let text = if factor.0.len() > 1 { format!("({text})") } else { text };
            if *power > 1 { format!("{text}^{power}") } else { text }
        };
        factors.iter().map(factor_text).collect::<Vec<_>>().join("*")
    }

    /// The terms with one variable against those without it, as in `m*(b - c) > b`, and the same turned round.
    fn regrouped(&self, polynomial: &Multivariate, variable: usize, signs: Signs) -> Vec<String> {
        let (with, without) =
            polynomial.0.clone().into_iter().partition(|term| term.0.power_of(variable) > 0);
        let (left, right) = (Multivariate(with), Multivariate(without).negated());
        let turned = (left.negated(), right.negated(), signs.times(Signs::NEGATIVE));
        let text = |(left, right, signs): (Multivariate, Multivariate, Signs)| {
            Some(format!("{} {} {}", self.side(&left)?, signs.symbol(), self.side(&right)?))
        };
        [(left, right, signs), turned].into_iter().filter_map(text).collect()
    }

    /// A polynomial as a sum or as a product, unless it is zero or would begin with a minus sign.
    fn side(&self, polynomial: &Multivariate) -> Option<String> {
        let (sum, mut found) = (sum_text(polynomial, self.names), Factors::default());
        found.include(Some(polynomial).filter(|polynomial| !polynomial.is_zero())?, 1, &self.meter)?;
        let (factors, is_negated) = self.oriented(&found.0);
        let content = polynomial.common_term().0.into_values().next()?;
        let product = if content.is_one() {
            self.product(&factors)
        } else {
            format!("{content}*{}", self.product(&factors))
        };
        let is_better = !factors.is_empty()
            && is_negated == polynomial.leading_sign().is_lt()
            && product.len() < sum.len();
        Some(if is_better { product } else { sum }).filter(|text| !text.starts_with('-'))
    }
}

fn is_difference(polynomial: &Multivariate) -> bool {
    polynomial.0.values().any(|c| c.order().is_lt())
}
