//! A series of values: listed, in equal steps, or in equal ratios.

use super::field::Field;
use super::schema::{Key, Literal, NUMBERS, Shape, key};
use crate::error::{Error, Result};
use crate::expr::{Algebra, Exact, Operator, to_digits};
use crate::math::Q;
use crate::math::rational::ratio;
use crate::named::{Named, named_enum};

pub const MAX_VALUES: u64 = 1_000_000_000;
const MAX_LOGARITHMIC_VALUES: u64 = 10_000;
/// A float holds this many, so a table shows the very value that was used.
pub const KEPT_DIGITS: usize = 15;

named_enum! {
    pub enum Spacing {
        Linear = "linear",
        Log = "log",
    }
}

const FROM: Key = key("from", Shape::Number, "the first value");
const TO: Key = key("to", Shape::Number, "the last value");
const COUNT: Key = key("count", Shape::Count, "how many evenly spaced values, the ends included");
const SCALE: Key =
    key("scale", Shape::Choice(Spacing::NAMES), "whether the values have equal steps or equal ratios")
        .or(Literal::Word("linear"));

pub const VALUES: Shape = Shape::Either(&[NUMBERS, Shape::Table(&[FROM, TO, COUNT])]);
pub const SCALED_VALUES: Shape = Shape::Either(&[NUMBERS, Shape::Table(&[FROM, TO, COUNT, SCALE])]);

named_enum! {
    /// What became of the values of a logarithmic series.
    pub enum Rounding {
        /// Those that are irrational have [`KEPT_DIGITS`].
        Digits = "digits",
        /// All are whole, and none is there twice.
        Whole = "whole",
    }
}

pub enum Values {
    Listed(Vec<Q>),
    Even { from: Q, step: Q, count: u64 },
    Logarithmic { values: Vec<Q>, rounding: Option<Rounding> },
}

impl Values {
    pub fn read(field: Field) -> Result<Self> {
        if field.is_list() {
            return Ok(Self::Listed(field.each(Field::number)?));
        }
        let is_logarithmic = field.optional("scale", Field::variant)? == Some(Spacing::Log);
        let most = if is_logarithmic { MAX_LOGARITHMIC_VALUES } else { MAX_VALUES };
        let count = field.require("count", "11")?.count(1..=most)?;
        let end = |key: &str, example: &str| match field.require(key, example)? {
            end if is_logarithmic && end.number()? <= Q::ZERO => Err(end.error(
                format!("`{}` must be positive on a logarithmic scale", end.path()),
                "start at a small value such as 0.001, or list the values",
            )),
            end => end.number(),
        };
        let (from, to) = (end("from", "0")?, end("to", "1")?);
        if count == 1 && from != to {
            return Err(field.error("one value cannot include both ends", "raise `count`, or give a list"));
        }
        if is_logarithmic {
            return Self::in_equal_ratios(&from, &to, count, field).map_err(|error| field.locate(error));
        }
        Ok(Self::Even { step: (to - &from) / Q::from(count.max(2) - 1), from, count })
    }

    fn in_equal_ratios(from: &Q, to: &Q, count: u64, field: Field) -> Result<Self> {
        let (mut values, mut rounding) = (Vec::new(), None);
        for index in 0..count {
            field.scope.control.check()?;
            let algebra = Exact::new(|name: &str| Err(Error::input(name)));
            let value =
                from * algebra.apply(Operator::Power, to / from, ratio(index as i64, count.max(2) - 1))?;
            if algebra.has_rounded() {
                rounding = Some(Rounding::Digits);
            }
            values.push(if algebra.has_rounded() { to_digits(&value, KEPT_DIGITS) } else { value });
        }
        Ok(Self::Logarithmic { values, rounding })
    }

    pub fn count(&self) -> u64 {
        match self {
            Self::Listed(values) | Self::Logarithmic { values, .. } => values.len() as u64,
            Self::Even { count, .. } => *count,
        }
    }

    pub fn at(&self, index: u64) -> Q {
        match self {
            Self::Listed(values) | Self::Logarithmic { values, .. } => values[index as usize].clone(),
            Self::Even { from, step, .. } => from + step * Q::from(index),
        }
    }

    /// `None` for a list.
    pub fn spacing(&self) -> Option<Spacing> {
        match self {
            Self::Listed(_) => None,
            Self::Even { .. } => Some(Spacing::Linear),
            Self::Logarithmic { .. } => Some(Spacing::Log),
        }
    }

    pub fn rounding(&self) -> Option<Rounding> {
        if let Self::Logarithmic { rounding, .. } = self { *rounding } else { None }
    }

    /// Rounds a logarithmic series between whole ends to whole numbers, if `is_allowed` refuses the others.
    pub fn round_if_needed(&mut self, is_allowed: impl Fn(&Q) -> bool) {
        let Self::Logarithmic { values, rounding } = self else { return };
        let fractional: Vec<&Q> = values.iter().filter(|value| !value.is_int()).collect();
        let Some(last) = fractional.len().checked_sub(1) else { return };
        let tried = [0, last / 2, last].map(|index| fractional[index]);
        let whole = |value: &Q| Q::from(value.round());
        if values[0].is_int()
            && values[values.len() - 1].is_int()
            && !tried.iter().any(|value| is_allowed(value))
            && tried.iter().filter(|value| is_allowed(&whole(value))).count() >= 2
        {
            *values = values.iter().map(whole).collect();
            values.dedup();
            *rounding = Some(Rounding::Whole);
        }
    }
}
