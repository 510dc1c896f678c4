//! A constraint as the shortest of several comparisons that say the same.

use super::constraint::Constraint;
use super::signs::Signs;
use crate::control::Control;
use crate::math::factor::Factors;
use crate::math::formula::{sides, sum_text};
use crate::math::multivariate::{Meter, Multivariate};

/// A longer polynomial is not worth regrouping, since nobody will read it.
const MOST_TERMS_TO_REGROUP: usize = 24;
/// The work that looking for a shorter form may take.
const WRITING_WORK: i64 = 1_000_000;

pub fn written(constraint: &Constraint, names: &[String]) -> String {
    let (meter, signs) = (Meter::limited(&Control::default(), WRITING_WORK), constraint.signs);
    let multiply = |product: Multivariate, (factor, power): &(Multivariate, u32)| {
        product.times(&factor.raised(*power as usize, &meter)?, &meter)
    };
    let expanded = constraint
        .single()
        .cloned()
        .or_else(|| constraint.factors.iter().try_fold(Multivariate::constant(1), multiply));
    let factored = format!("{} {} 0", product_text(&constraint.factors, names), signs.symbol());
    let Some(expanded) = expanded else { return factored };
    let ([left, right], is_swapped) = sides(expanded.clone(), names);
    let symbol = if is_swapped { signs.times(Signs::NEGATIVE) } else { signs }.symbol();
    let mut forms = vec![format!("{left} {symbol} {right}"), factored];
    if expanded.degree() > 1 && expanded.0.len() <= MOST_TERMS_TO_REGROUP {
        forms.extend(
            expanded.variables().into_iter().filter_map(|v| regrouped(&expanded, v, signs, names, &meter)),
        );
    }
    // Spaces are not counted, and a pair of brackets counts once. The plain sums win a tie.
    forms
        .into_iter()
        .min_by_key(|form| form.chars().filter(|c| !" )".contains(*c)).count())
        .unwrap_or_default()
}

/// Single letters come first.
fn product_text(factors: &[(Multivariate, u32)], names: &[String]) -> String {
    let factor_text = |(factor, power): &(Multivariate, u32)| {
        let text = sum_text(factor, names);
        let text = if factor.0.len() > 1 { format!("({text})") } else { text };
        if *power > 1 { format!("{text}^{power}") } else { text }
    };
    let mut factors = factors.to_vec();
    factors.sort_by(|a, b| (a.0.0.len() > 1).cmp(&(b.0.0.len() > 1)).then(b.cmp(a)));
    factors.iter().map(factor_text).collect::<Vec<_>>().join("*")
}

/// The terms with one variable against those without it, as in `m*(b - c) > b`.
fn regrouped(
    polynomial: &Multivariate,
    variable: usize,
    signs: Signs,
    names: &[String],
    meter: &Meter,
) -> Option<String> {
    let (with, without) = polynomial.0.clone().into_iter().partition(|term| term.0.power_of(variable) > 0);
    let (left, right) = (Multivariate(with), Multivariate(without).negated());
    if right.is_zero() {
        return None;
    }
    // A minus sign before both sides turns the comparison round.
    let forms = [(left.negated(), right.negated(), signs.times(Signs::NEGATIVE)), (left, right, signs)];
    let texts = forms.into_iter().rev().filter_map(|(left, right, signs)| {
        let [left, right] = [side(&left, names, meter)?, side(&right, names, meter)?];
        (!left.starts_with('-') && !right.starts_with('-'))
            .then(|| format!("{left} {} {right}", signs.symbol()))
    });
    texts.min_by_key(String::len)
}

/// A polynomial other than zero, as a sum or as a product.
fn side(polynomial: &Multivariate, names: &[String], meter: &Meter) -> Option<String> {
    let (sum, mut found) = (sum_text(polynomial, names), Factors::default());
    found.include(polynomial, 1, meter)?;
    let mut factors = found.0;
    if polynomial.leading_sign().is_lt() {
        let has_both_signs = |factor: &Multivariate| factor.0.values().any(|c| *c < 0.into());
        match factors.iter_mut().find(|(factor, power)| power % 2 == 1 && has_both_signs(factor)) {
            Some((factor, _)) => *factor = factor.negated(),
            None => return Some(sum),
        }
    }
    let content = Multivariate::constant(polynomial.common_term().0.into_values().next()?);
    let number =
        if content == Multivariate::constant(1) { String::new() } else { sum_text(&content, names) + "*" };
    let product = number + &product_text(&factors, names);
    Some(if !factors.is_empty() && product.len() < sum.len() { product } else { sum })
}
