//! Singular points as formulas in the parameters: the roots of the gradient's factors that are linear in the trait.

use std::cell::RefCell;
use std::cmp::Ordering;

use super::{Landscape, Trait};
use crate::error::{Error, Result};
use crate::expr::{Algebra, Function, Operator, Symbolic};
use crate::math::factor::Factors;
use crate::math::formula::Formula;
use crate::math::multivariate::{Meter, Multivariate};
use crate::math::scalar::Scalar;
use crate::math::{Q, Real};

/// How far a formula's value may be from a point that was found in floats, relative to the width of the range.
const NUMERICAL_PLACE: f64 = 1e-7;
/// The same for a point that was isolated exactly, relative to the point itself.
const EXACT_PLACE: f64 = 4.0 * f64::EPSILON;

/// A quantity at x = y, and its slope in x there.
struct Sloped {
    value: Formula,
    slope: Formula,
}

impl Sloped {
    fn flat(value: Formula) -> Self {
        Self { value, slope: Formula::zero() }
    }
}

/// Differentiates by the chain rule. A value that is no rational function, such as exp(y), becomes a further
/// variable, so a factor without such variables makes the gradient zero whatever they stand for.
struct Gradient<'a, F> {
    parameters: Symbolic<F>,
    /// The number of the trait's variable. The parameters come before it, and the further variables after it.
    y: usize,
    /// What each further variable stands for: a function of its first part, or that part to the power of the second.
    further: RefCell<Vec<(Option<Function>, [Formula; 2])>>,
    meter: &'a Meter,
}

impl<F: Fn(&str) -> Result<Formula>> Gradient<'_, F> {
    fn variable(&self, function: Option<Function>, parts: [Formula; 2]) -> Formula {
        let mut further = self.further.borrow_mut();
        let is_same = |known: &(Option<Function>, [Formula; 2])| {
            known.0 == function && known.1.iter().zip(&parts).all(|(a, b)| a.is_same_as(b))
        };
        // The search is charged, and the next operation fails if that was too much.
        let place = self.meter.spend(further.len()).and_then(|()| further.iter().position(is_same));
        let place = place.unwrap_or_else(|| {
            further.push((function, parts));
            further.len() - 1
        });
        Formula::variable(self.y + 1 + place, self.meter)
    }

    fn function(&self, function: Function, argument: &Formula) -> Formula {
        let rational = self.parameters.call(function, argument.clone());
        rational.unwrap_or_else(|_| self.variable(Some(function), [argument.clone(), Formula::one()]))
    }

    fn power(&self, base: &Formula, exponent: &Formula) -> Formula {
        let rational = self.parameters.apply(Operator::Power, base.clone(), exponent.clone());
        rational.unwrap_or_else(|_| self.variable(None, [base.clone(), exponent.clone()]))
    }
}

impl<F: Fn(&str) -> Result<Formula>> Algebra for Gradient<'_, F> {
    type Value = Sloped;

    fn number(&self, value: &Q) -> Sloped {
        Sloped::flat(Formula::of(value))
    }

    fn name(&self, name: &str) -> Result<Sloped> {
        Ok(match name {
            "x" => Sloped { value: Formula::variable(self.y, self.meter), slope: Formula::one() },
            "y" => Sloped::flat(Formula::variable(self.y, self.meter)),
            _ => Sloped::flat(self.parameters.name(name)?),
        })
    }

    fn apply(&self, operator: Operator, a: Sloped, b: Sloped) -> Result<Sloped> {
        let value = match operator {
            Operator::Power => self.power(&a.value, &b.value),
            _ => self.parameters.apply(operator, a.value.clone(), b.value.clone())?,
        };
        let slope = match operator {
            Operator::Add => a.slope.plus(&b.slope),
            Operator::Subtract => a.slope.minus(&b.slope),
            Operator::Multiply => a.slope.times(&b.value).plus(&b.slope.times(&a.value)),
            Operator::Divide => a.slope.minus(&b.slope.times(&value)).over(&b.value),
            Operator::Power => {
                // A whole power of what is zero at x = y still has a slope.
                let is_whole =
                    b.value.as_constant().is_some_and(|power| power.is_int() && power.is_above_zero());
                let lower = if is_whole {
                    self.power(&a.value, &b.value.minus(&Formula::one()))
                } else {
                    value.over(&a.value)
                };
                let growth = b.slope.times(&value).times(&self.function(Function::Ln, &a.value));
                a.slope.times(&b.value).times(&lower).plus(&growth)
            }
        };
        Ok(Sloped { value, slope })
    }

    fn call(&self, function: Function, inner: Sloped) -> Result<Sloped> {
        let value = self.function(function, &inner.value);
        let rate = match function {
            Function::Exp => value.clone(),
            Function::Ln => Formula::one().over(&inner.value),
            Function::Sqrt => value.over(&inner.value.plus(&inner.value)),
        };
        Ok(Sloped { value, slope: inner.slope.times(&rate) })
    }

    fn compare(&self, a: &Sloped, b: &Sloped) -> Result<Ordering> {
        let is_fixed = |side: &Sloped| side.slope.vanishes();
        match self.parameters.compare(&a.value, &b.value)? {
            Ordering::Equal if !is_fixed(a) || !is_fixed(b) => {
                Err(Error::input("the payoff has a kink at x = y"))
            }
            order => Ok(order),
        }
    }
}

impl Trait {
    /// A formula for each point of the `landscape`, if it has one. `parameter` gives each name as a formula in
    /// variables whose present `values` are given.
    pub fn singular_formulas(
        &self,
        landscape: &Landscape,
        parameter: impl Fn(&str) -> Result<Formula>,
        values: &[Q],
        meter: &Meter,
    ) -> Vec<Option<Formula>> {
        let gradient =
            Gradient { parameters: Symbolic(parameter), y: values.len(), further: RefCell::default(), meter };
        let slope = self.payoff.evaluate(&gradient).ok().map(|payoff| payoff.slope);
        let roots = slope.and_then(|slope| linear_roots(&slope, values.len(), meter)).unwrap_or_default();
        let places: Vec<Option<f64>> =
            roots.iter().map(|root| root.at(values).map(|place| place.float())).collect();
        let (low, high) = self.ends();
        let formula = |value: f64| {
            let reach =
                if landscape.is_exact { EXACT_PLACE * value.abs() } else { NUMERICAL_PLACE * (high - low) };
            let is_near = |place: f64| (place - value).abs() <= reach;
            let mut near = (0..roots.len()).filter(|&k| places[k].is_some_and(is_near));
            // Where two points or two formulas meet, it is not known which belongs to which.
            let is_alone =
                landscape.points.iter().filter(|other| (other.value - value).abs() <= 2.0 * reach).count()
                    == 1;
            near.next().filter(|_| is_alone && near.next().is_none()).map(|k| roots[k].clone())
        };
        landscape.points.iter().map(|point| formula(point.value)).collect()
    }
}

/// The roots in the variable `y` of the factors that are linear in it, and have no later variable.
fn linear_roots(gradient: &Formula, y: usize, meter: &Meter) -> Option<Vec<Formula>> {
    let mut factors = Factors::default();
    factors.include(gradient.parts().filter(|(top, _)| !top.is_zero())?.0, 1, meter)?;
    let factors = factors.refined([].iter(), meter).unwrap_or(factors);
    let root = |(factor, _): &(Multivariate, u32)| {
        let [rest, slope]: [Multivariate; 2] = factor.in_powers_of(y).try_into().ok()?;
        let root = || Formula::polynomial(rest.negated(), meter).over(&Formula::polynomial(slope, meter));
        (factor.variables().last() == Some(&y)).then(root)
    };
    Some(factors.0.iter().filter_map(root).collect())
}
