//! How closely a number of the report must agree with the one expected.

use std::cell::OnceCell;

use crate::error::Result;
use crate::expr::{Exact, Expr};
use crate::math::rational::{from_float, ratio};
use crate::math::{Q, Real};
use crate::models::common::Role;
use crate::report::Value;
use crate::run::keys::tables;
use crate::scenario::field::Field;

/// Approximate values may be off by one of this many parts of the number 1.
const PARTS_OF_A_UNIT: u64 = 1_000_000;
/// Relative to an expected value so large that floats cannot keep to that.
const OF_A_LARGE_VALUE: f64 = 1e-12;
/// Relative to an expected value so small that it would match zero. Two correct digits always pass.
const OF_A_SMALL_VALUE: f64 = 0.05;
/// That of exact values once something has been rounded, relative to the expected value.
const AFTER_ROUNDING: f64 = 1e-25;
/// How much the analysis may magnify an error in its input, and still be taken to mean zero.
const MAGNIFICATION: i64 = 100_000;

pub struct Numbers<'a> {
    root: Field<'a>,
    /// The parameters, with more digits kept of each irrational value. The difference is the error of rounding.
    finer_values: OnceCell<Vec<Q>>,
    residue: OnceCell<Q>,
}

impl<'a> Numbers<'a> {
    pub fn new(root: Field<'a>) -> Self {
        Self { root, finer_values: OnceCell::new(), residue: OnceCell::new() }
    }

    /// `within` is the tolerance, if one is stated.
    pub fn is_near(&self, expected: Field, within: Option<&Q>, found: &Value) -> Result<bool> {
        let (value, usual) = (expected.number()?, ratio(1, PARTS_OF_A_UNIT));
        let within = match (within, value.float().abs()) {
            (Some(within), _) => within.clone(),
            (_, size) if value.magnitude() >= usual => usual.max(from_float(OF_A_LARGE_VALUE * size)),
            _ if value.magnitude() <= self.error_of(expected) * Q::from(2) => usual,
            _ => value.magnitude() * from_float(OF_A_SMALL_VALUE),
        };
        Ok(self.lies_in([(expected, &value - &within), (expected, value + within)], found))
    }

    pub fn is_between(&self, [low, high]: [Field; 2], found: &Value) -> Result<bool> {
        let least = low.number()?;
        let most = if std::ptr::eq(low.node, high.node) { least.clone() } else { high.number()? };
        Ok(self.lies_in([(low, least), (high, most)], found))
    }

    /// Each end comes with the expression that it was made from.
    fn lies_in(&self, ends: [(Field, Q); 2], found: &Value) -> bool {
        let [low, high] = [&ends[0].1, &ends[1].1];
        let found = match found {
            Value::Float(float) => return (low.float()..=high.float()).contains(float),
            Value::Integer(integer) => &Q::from(*integer),
            Value::Exact(exact) => exact,
            _ => return false,
        };
        let (field, end) = &ends[usize::from(found > high)];
        low <= found && found <= high || (found - end).magnitude() <= self.blur(*field, end)
    }

    /// How far rounding may have parted an exact result from the expected `value`.
    fn blur(&self, expected: Field, value: &Q) -> Q {
        let rounded = self.root.scope.rounded();
        if rounded.is_empty() {
            return Q::ZERO;
        }
        let own_error = self.error_of(expected);
        // An irrational number in another expectation is no excuse.
        if own_error.is_zero() && rounded.iter().all(|key| key.starts_with("expect.")) {
            return Q::ZERO;
        }
        let residue = self.residue.get_or_init(|| self.least_residue()).clone();
        (value.magnitude() * from_float(AFTER_ROUNDING)).max(residue).max(own_error * Q::from(2))
    }

    /// What may be left where rounded values cancel, as in sqrt(2)^2 - 2. It goes by the most precisely
    /// known input, so that a result which is small because an input is small does not pass for zero.
    fn least_residue(&self) -> Q {
        let defines_a_game = |role: Role| matches!(role, Role::Subject | Role::ChangesGame);
        let names = tables(defines_a_game).map(|table| table.key.name).chain(["parameters"]);
        let fields = names.filter_map(|name| self.root.get(name)).flat_map(Field::descendants);
        let errors = fields.map(|field| self.error_of(field)).filter(|error| !error.is_zero());
        let least = errors.min().unwrap_or_default();
        (least * Q::from(MAGNIFICATION)).min(from_float(AFTER_ROUNDING))
    }

    /// The error of rounding in an expression; 0 for anything else.
    fn error_of(&self, field: Field) -> Q {
        let scope = self.root.scope;
        let Some(expr) = field.node.expression().ok().flatten().filter(|_| !scope.rounded().is_empty())
        else {
            return Q::ZERO;
        };
        let plain = expr.evaluate(&Exact::new(|name: &str| scope.value(name)));
        match (plain, self.finer(expr, self.finer_values.get_or_init(|| self.finer_parameters()))) {
            (Ok(plain), Ok(finer)) => (plain - finer).magnitude(),
            _ => Q::ZERO,
        }
    }

    fn finer(&self, expr: &Expr, values: &[Q]) -> Result<Q> {
        expr.evaluate(&Exact::finer(|name: &str| Ok(values[self.root.scope.parameters.find(name)?].clone())))
    }

    fn finer_parameters(&self) -> Vec<Q> {
        let (scope, parameters) = (self.root.scope, self.root.scope.parameters);
        let mut values = scope.values.clone();
        for &index in &parameters.order {
            // A swept parameter does not have the value of its definition.
            if let Ok(Some(expr)) = parameters.definition(index).expression()
                && expr
                    .evaluate(&Exact::new(|name: &str| scope.value(name)))
                    .is_ok_and(|plain| plain == values[index])
                && let Ok(finer) = self.finer(expr, &values)
            {
                values[index] = finer;
            }
        }
        values
    }
}
