//! `sweep.plot`: the results to chart, and formulas in them.

use super::look_up;
use crate::error::{Error, Result};
use crate::expr::{Exact, Expr};
use crate::math::Q;
use crate::report::Value;
use crate::report::notation::Notation;
use crate::scenario::field::Field;
use crate::scenario::parameters::{Parameters, Scope};

const MAX_PLOTS: usize = 12;

/// A strategy may be called `x=1` or `Tit-for-tat`, so only a point's results show whether the text is a path.
pub struct Plot {
    pub text: String,
    /// The user's own name for it.
    pub label: Option<String>,
    formula: Result<Expr>,
}

/// A plot at one point.
pub struct Plotted {
    pub number: Q,
    pub is_formula: bool,
    /// The place of a result in its vector.
    pub place: Option<usize>,
}

fn is_path(name: &str) -> bool {
    name.contains('.')
}

/// Each plot's place in the scenario, with its label.
pub fn fields<'a>(sweep: Field<'a>) -> Result<Vec<(Option<&'a str>, Field<'a>)>> {
    let Some(field) = sweep.get("plot") else { return Ok(Vec::new()) };
    let all: Vec<_> = match field.list() {
        Ok(items) => items.map(|item| (None, item)).collect(),
        _ if field.node.is_table() => field.entries().map(|(label, item)| (Some(label), item)).collect(),
        _ => vec![(None, field)],
    };
    match all.len() {
        0 => Err(field.error("`sweep.plot` is empty", "name a result, or remove it")),
        1..=MAX_PLOTS => Ok(all),
        _ => {
            Err(field
                .locate(Error::limit("the number of plots", MAX_PLOTS).help("all results are in sweep.csv")))
        }
    }
}

fn parse(text: &str, parameters: &Parameters) -> Result<Expr> {
    let expr = Expr::parse_with_paths(text)?;
    for name in expr.names().into_iter().filter(|name| !is_path(name)) {
        parameters.find(name).map_err(|error| {
            let cure = "a result is written with its table, as in dynamics.final.Hawk or dynamics.final.'Tit-for-tat'";
            Error::input(error.message()).help(cure).also(error.cure().unwrap_or_default())
        })?;
    }
    Ok(expr)
}

impl Plot {
    pub fn read((label, field): (Option<&str>, Field)) -> Result<Self> {
        let text = &field
            .text()
            .map(str::to_owned)
            .or_else(|_| field.number().map(|number| Notation::Decimals.show(&number)))?;
        let formula = parse(text, field.scope.parameters).map_err(|error| field.locate(error));
        let table = text.split_once('.').map(|parts| parts.0);
        match formula {
            Err(error) if !table.is_some_and(crate::expr::is_name) => Err(error),
            formula => Ok(Self { text: text.to_owned(), label: label.map(str::to_owned), formula }),
        }
    }

    /// The results that its formula uses.
    pub fn paths(&self) -> Vec<&str> {
        self.formula.iter().flat_map(Expr::names).filter(|name| is_path(name)).collect()
    }

    /// Whether it is a formula in the parameters alone, to compare the results with.
    pub fn is_reference(&self) -> bool {
        self.formula.is_ok() && self.paths().is_empty()
    }

    /// The result that it is, if it is one result written with quotes.
    pub fn lone_path(&self) -> Option<&str> {
        match &self.formula {
            Ok(Expr::Name(name)) if is_path(name) && self.text.contains(['\'', '"']) => Some(name),
            _ => None,
        }
    }

    /// `None` if it has no value at this point.
    pub fn at(&self, data: &Value, scope: &Scope) -> Option<Plotted> {
        match look_up::number(data, &self.text)
            .or_else(|miss| look_up::number(data, self.lone_path().ok_or(miss)?))
        {
            Ok(found) => Some(Plotted { number: found.number, is_formula: false, place: found.place }),
            Err(_) => {
                Some(Plotted { number: self.formula_at(data, scope, None)?, is_formula: true, place: None })
            }
        }
    }

    /// The formula's value, with another number in place of one result if that is given.
    pub fn formula_at(&self, data: &Value, scope: &Scope, replaced: Option<(&str, Q)>) -> Option<Q> {
        let look_up = |name: &str| match &replaced {
            Some((path, number)) if *path == name => Ok(number.clone()),
            _ if is_path(name) => {
                look_up::number(data, name).map(|found| found.number).map_err(|_| Error::input(name))
            }
            _ => scope.value(name),
        };
        self.formula.as_ref().ok()?.evaluate(&Exact::new(look_up)).ok()
    }

    /// What is wrong with it, to judge by the results at these points.
    pub fn fault(&self, points: &[Value]) -> Option<Error> {
        let as_path = look_up::fault(points, &self.text);
        let looks_like_formula =
            self.text.contains(['*', '/', '(', '^', '+', '\'', '"']) || self.text.contains(" -");
        match &self.formula {
            _ if points.iter().any(|data| look_up::number(data, &self.text).is_ok()) => None,
            Ok(_) => self.paths().into_iter().find_map(|path| look_up::fault(points, path)),
            Err(error) if looks_like_formula => Some(error.clone()),
            Err(_) => as_path,
        }
    }
}
