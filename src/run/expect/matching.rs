//! Whether a value of the report is what an expectation says.

use std::cell::OnceCell;

use super::numbers::Numbers;
use crate::error::{Error, Result};
use crate::math::Q;
use crate::report::{Meaning, Value, infinity, is_infinity};
use crate::scenario::field::Field;
use crate::scenario::node::Kind;
use crate::scenario::symbolic::Letters;

const OPERATORS: [&str; 5] = ["near", "within", "between", "contains", "null"];

/// What a value takes over from a `near` around it.
#[derive(Default)]
pub struct Tolerance {
    is_near: bool,
    within: Option<Q>,
}

pub struct Matcher<'a> {
    root: Field<'a>,
    numbers: Numbers<'a>,
    letters: OnceCell<Letters<'a>>,
}

pub fn is_operator(field: Field, found: &Value) -> bool {
    field.entries().any(|(key, _)| OPERATORS.contains(&key) && found.get(key).is_none())
}

/// The pairs of an expected table's values and the report's.
pub fn paired<'a, 'v>(
    table: Field<'a>,
    found: &'v Value,
) -> impl Iterator<Item = Result<(Field<'a>, &'v Value)>> {
    table.node.entries().iter().map(move |entry| {
        let value = found.get(&entry.key).ok_or_else(|| {
            let error = Error::unknown("report key", &entry.key, found.keys());
            entry.locate(error.also("a result that is not asked for, or is skipped, has no key"))
        })?;
        Ok((table.with(&entry.value), value))
    })
}

impl<'a> Matcher<'a> {
    pub fn new(root: Field<'a>) -> Self {
        Self { root, numbers: Numbers::new(root), letters: OnceCell::new() }
    }

    pub fn matches(&self, field: Field<'a>, found: &Value, tolerance: &Tolerance) -> Result<bool> {
        match (&field.node.kind, found) {
            (Kind::Table(_), _) if is_operator(field, found) => self.operator(field, found, tolerance),
            (Kind::Table(entries), _) if entries.is_empty() => {
                Err(field.error("this expectation is empty, and could never fail", "list a key in it"))
            }
            (_, Value::Null) => Ok(false),
            (Kind::Table(_), _) => paired(field, found).try_fold(true, |all, pair| {
                let (field, value) = pair?;
                Ok(self.matches(field, value, tolerance)? && all)
            }),
            (Kind::Infinite { is_negative }, _) => Ok(*found == infinity(*is_negative)),
            (Kind::Number(_), _) if is_infinity(found) => Ok(false),
            (Kind::Text(..), Value::Flag(flag)) => Ok(field.number()?.is_zero() != *flag),
            (_, Value::Flag(flag)) => Ok(field.flag()? == *flag),
            (_, Value::Text(text)) => Ok(field.text()? == text),
            (_, Value::Algebra(meaning, text)) => self.means_the_same(field, *meaning, text),
            (_, Value::Record(_)) => Err(field.node.mismatch("a table")),
            (_, Value::Set(items)) => {
                Ok(self.holds_all(field, items, tolerance)? && field.list()?.len() == items.len())
            }
            (_, Value::List(items) | Value::Vector(_, items)) => {
                field.list()?.zip(items).try_fold(field.list()?.len() == items.len(), |all, (field, item)| {
                    Ok(self.matches(field, item, tolerance)? && all)
                })
            }
            (_, Value::Integer(_) | Value::Exact(_)) if !tolerance.is_near => {
                self.numbers.is_between([field; 2], found)
            }
            _ => self.numbers.is_near(field, tolerance.within.as_ref(), found),
        }
    }

    fn means_the_same(&self, field: Field, meaning: Meaning, text: &str) -> Result<bool> {
        if field.node.as_text() == Some(text) {
            return Ok(true);
        }
        let control = &self.root.scope.control;
        let letters = self.letters.get_or_init(|| Letters::new(self.root, control));
        let is_same = match meaning {
            Meaning::Formula => letters.is_same_formula(field.node, text),
            Meaning::Condition => letters.is_same_condition(field.node, text),
        };
        control.check().and(is_same.map_err(|error| field.locate(error)))
    }

    fn operator(&self, table: Field<'a>, found: &Value, tolerance: &Tolerance) -> Result<bool> {
        if let Some(entry) =
            table.node.entries().iter().find(|entry| !OPERATORS.contains(&entry.key.as_str()))
        {
            return Err(entry.locate(Error::unknown("comparison", &entry.key, OPERATORS)));
        }
        let mut holds = true;
        if table.get("near").or(table.get("within")).is_some() {
            let within = table.optional("within", Field::not_negative)?.or_else(|| tolerance.within.clone());
            let near = Tolerance { is_near: true, within };
            holds &= self.matches(table.require("near", "0.5")?, found, &near)?;
        }
        if let Some(between) = table.get("between") {
            let ends = between.exactly(2, "end of the interval", Ok)?;
            if ends[0].number()? > ends[1].number()? {
                return Err(between.error("this interval is empty", "write the lower end first"));
            }
            if is_infinity(found) {
                return Ok(false);
            }
            if *found != Value::Null && found.float().is_none() {
                return Err(between
                    .error("`between` is for a single number", "put it on an item or a key of this result"));
            }
            holds &= self.numbers.is_between([ends[0], ends[1]], found)?;
        }
        if let Some(contains) = table.get("contains") {
            if contains.list()?.len() == 0 {
                return Err(contains.error("this expectation could never fail", "list an item in it"));
            }
            holds &= match found.items() {
                Some(items) => self.holds_all(contains, items, tolerance)?,
                None if *found == Value::Null => false,
                None => return Err(contains.error("`contains` is for a list", "write the value itself")),
            };
        }
        Ok(table.optional("null", Field::flag)?.is_none_or(|null| null == (*found == Value::Null)) && holds)
    }

    /// Whether each expected item can have a matching item of its own.
    fn holds_all(&self, expected: Field<'a>, items: &[Value], tolerance: &Tolerance) -> Result<bool> {
        let fitting = expected.each(|field| {
            let (mut fits, mut misfit) = (Vec::new(), None);
            for (k, item) in items.iter().enumerate() {
                self.root.scope.control.check()?;
                match self.matches(field, item, tolerance) {
                    Ok(true) => fits.push(k),
                    Ok(false) => {}
                    Err(error) => misfit = misfit.or(Some(error)),
                }
            }
            // Items may differ in shape, so an error counts only if no item fits.
            misfit.filter(|_| fits.is_empty()).map_or(Ok(fits), Err)
        })?;
        let mut owners = vec![None; items.len()];
        Ok((0..fitting.len())
            .all(|wanted| assign(wanted, &fitting, &mut owners, &mut vec![false; items.len()])))
    }
}

/// An augmenting path: a loose pattern gives up its item to a tighter one.
fn assign(wanted: usize, fitting: &[Vec<usize>], owners: &mut [Option<usize>], tried: &mut [bool]) -> bool {
    let free = fitting[wanted].iter().find(|&&k| owners[k].is_none());
    let taken = free.or_else(|| {
        fitting[wanted].iter().find(|&&k| {
            !std::mem::replace(&mut tried[k], true)
                && owners[k].is_some_and(|owner| assign(owner, fitting, owners, tried))
        })
    });
    taken.map(|&k| owners[k] = Some(wanted)).is_some()
}
