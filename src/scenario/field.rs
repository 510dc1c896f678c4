//! Reading checked values from the tree. Every refusal carries the value's place.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::node::{Kind, Node};
use super::parameters::Scope;
use crate::error::{Error, Result, shorten};
use crate::expr::Expr;
use crate::game::Names;
use crate::math::rational::{normalised, sum};
use crate::math::{Matrix, Q, Real};
use crate::named::Named;
use crate::report::prose;
use crate::slips::{DECIMAL_CURE, PAIR_CURE};

pub const MAX_STRATEGIES: usize = 1000;
/// Weights whose sum is this near to 1 were only rounded, perhaps to single precision.
const ROUNDED_WEIGHTS: f64 = 1e-6;

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub node: &'a Node,
    pub scope: &'a Scope<'a>,
}

impl<'a> Field<'a> {
    pub fn with(self, node: &'a Node) -> Self {
        Self { node, ..self }
    }

    pub fn path(self) -> &'a str {
        &self.node.path
    }

    pub fn locate(self, error: Error) -> Error {
        self.node.locate(error)
    }

    pub fn error(self, message: impl Into<String>, help: impl Into<String>) -> Error {
        self.locate(Error::input(message).help(help))
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.node.get(key).map(|node| self.with(node))
    }

    pub fn require(self, key: &str, example: &str) -> Result<Self> {
        self.get(key).ok_or_else(|| {
            self.error(
                format!("`{}` needs `{key}`", self.path()),
                format!("add it, as in `{key} = {example}`"),
            )
        })
    }

    /// The value of `key`, or else the default that its [`Key`](super::schema::Key) states.
    pub fn setting(self, key: &str) -> Result<Self> {
        self.node.setting(key).map_or_else(|| self.require(key, "..."), |node| Ok(self.with(node)))
    }

    /// Reads the value of `key`, if it is given.
    pub fn optional<T>(self, key: &str, read: impl FnOnce(Self) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Refuses keys that would otherwise be ignored.
    pub fn forbid(self, keys: &[&str], reason: &str) -> Result<()> {
        match self.node.entries().iter().find(|entry| keys.contains(&entry.key.as_str())) {
            Some(entry) => {
                Err(entry.locate(Error::input(format!("`{}` {reason}", entry.value.path)).help("remove it")))
            }
            None => Ok(()),
        }
    }

    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.node.entries().iter().map(move |entry| (entry.key.as_str(), self.with(&entry.value)))
    }

    /// This value, and all those inside it.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let field = pending.pop()?;
            if let Kind::List(items) = &field.node.kind {
                pending.extend(items.iter().map(|node| field.with(node)));
            }
            pending.extend(field.entries().map(|entry| entry.1));
            Some(field)
        })
    }

    pub fn is_list(self) -> bool {
        matches!(self.node.kind, Kind::List(_))
    }

    pub fn list(self) -> Result<impl ExactSizeIterator<Item = Self>> {
        match &self.node.kind {
            Kind::List(items) => Ok(items.iter().map(move |node| self.with(node))),
            _ => Err(self.node.mismatch("a list in [brackets]")),
        }
    }

    pub fn each<T>(self, read: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        self.list()?.map(read).collect()
    }

    /// A list of exactly `length` items, one for each `what`.
    pub fn exactly<T>(
        self,
        length: usize,
        what: &str,
        read: impl FnMut(Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let found = self.list()?.len();
        if found != length {
            let message = format!(
                "`{}` has {} where it needs {length}",
                self.path(),
                prose::count(found, "item", "items")
            );
            let error = self.error(message, format!("give one for each {what}"));
            return Err(if self.may_have_decimal_commas(length) { error.also(DECIMAL_CURE) } else { error });
        }
        self.each(read)
    }

    /// Whether this list would have the right `length` if some of its commas were decimal marks.
    fn may_have_decimal_commas(self, length: usize) -> bool {
        let commas = self.node.commas_between_digits();
        (length..2 * length).contains(&commas.len())
            && commas.len() < length + commas.iter().filter(|&&is_so| is_so).count()
    }

    pub fn text(self) -> Result<&'a str> {
        self.node.as_text().ok_or_else(|| self.node.mismatch("a string in quotes"))
    }

    pub fn flag(self) -> Result<bool> {
        match self.node.kind {
            Kind::Flag(flag) => Ok(flag),
            _ => Err(self.node.mismatch("true or false")),
        }
    }

    pub fn number(self) -> Result<Q> {
        self.scope.number(self.node)
    }

    /// The expression in a string, or a number as an expression.
    pub fn expression(self) -> Result<Expr> {
        self.node.expression()?.cloned().map_or_else(|| self.number().map(Expr::Number), Ok)
    }

    /// An expression in the parameters and in `x` and `y`, each of which is `what` it says.
    pub fn in_x_and_y(self, what: &str) -> Result<Expr> {
        let (letters, expr) = (["x", "y"].map(String::from), self.expression()?);
        if let Some(name) = letters.iter().find(|name| self.scope.parameters.has(name)) {
            return Err(
                self.error(format!("`{name}` is both {what} and a parameter"), "rename the parameter")
            );
        }
        self.scope.check_names(self.node, &expr, &letters).map(|()| expr)
    }

    fn number_that(self, holds: impl Fn(&Q) -> bool, rule: &str) -> Result<Q> {
        let value = self.number()?;
        if holds(&value) {
            return Ok(value);
        }
        Err(self.error(
            format!("`{}` cannot be {}", self.path(), prose::exact(&value)),
            format!("it must be {rule}"),
        ))
    }

    pub fn positive(self) -> Result<Q> {
        self.number_that(Q::is_above_zero, "positive")
    }

    pub fn not_negative(self) -> Result<Q> {
        self.number_that(|value| !value.is_below_zero(), "at least 0, never negative")
    }

    pub fn chance(self) -> Result<Q> {
        self.number_that(|value| !value.is_below_zero() && *value <= Q::ONE, "a probability, between 0 and 1")
    }

    fn past_limit(self, value: &Q, limit: impl std::fmt::Display) -> Error {
        self.locate(
            Error::limit(format!("`{}` = {}", self.path(), prose::exact(value)), limit)
                .help("choose a value within it"),
        )
    }

    /// A whole number; the end of the range is a limit of egtlab's.
    pub fn count(self, range: RangeInclusive<u64>) -> Result<u64> {
        let least = Q::from(*range.start());
        let value = self.number_that(
            |v| v.is_int() && *v >= least,
            &format!("a whole number, at least {}", range.start()),
        )?;
        let count = value.integer().and_then(|integer| u64::try_from(integer).ok());
        count.filter(|count| range.contains(count)).ok_or_else(|| self.past_limit(&value, range.end()))
    }

    pub fn size(self, range: RangeInclusive<usize>) -> Result<usize> {
        Ok(self.count(*range.start() as u64..=*range.end() as u64)? as usize)
    }

    /// A number that is not negative, within limits of egtlab's.
    pub fn float(self, range: RangeInclusive<f64>) -> Result<f64> {
        let value = if *range.start() > 0.0 { self.positive()? } else { self.not_negative()? };
        let limit = || format!("{} to {}", prose::decimal(*range.start()), prose::decimal(*range.end()));
        Some(value.float())
            .filter(|float| range.contains(float))
            .ok_or_else(|| self.past_limit(&value, limit()))
    }

    /// The position of this name among `names`.
    pub fn choice(self, what: &str, names: &[impl AsRef<str>]) -> Result<usize> {
        let text = self.text()?;
        names
            .iter()
            .position(|name| name.as_ref() == text)
            .ok_or_else(|| self.locate(Error::unknown(what, text, names)))
    }

    /// The variant that this word names. The schema has already refused any other word.
    pub fn variant<T: Named>(self) -> Result<T> {
        let text = self.text()?;
        T::from_name(text).ok_or_else(|| self.locate(Error::unknown("value", text, T::NAMES)))
    }

    pub fn names(self) -> Result<Names> {
        distinct_names(self.list()?.map(|item| Ok((item.text()?.to_owned(), item.node))), self.node)
    }

    /// Weights for `n` strategies, scaled to sum to 1 with a warning if they miss it by more than rounding.
    pub fn weights(self, n: usize, warnings: &mut Vec<String>) -> Result<Vec<Q>> {
        self.scaled(self.exactly(n, "strategy", Self::not_negative)?, "", warnings)
    }

    /// The same for some of the weights in this list. `whose` says which, as in " for Male".
    pub fn scaled(self, weights: Vec<Q>, whose: &str, warnings: &mut Vec<String>) -> Result<Vec<Q>> {
        let total = sum(&weights);
        if total.is_zero() {
            return Err(self.error(
                format!("the weights{whose} in `{}` are all zero", self.path()),
                "make at least one positive",
            ));
        }
        if total.is_one() {
            return Ok(weights);
        }
        if (&total - Q::ONE).float().abs() < ROUNDED_WEIGHTS {
            return Ok(normalised(&weights));
        }
        let opening = format!("the weights{whose} in `{}` sum to ", self.path());
        match warnings.iter_mut().rfind(|last| last.starts_with(&opening)) {
            // A thousand starts must not give a thousand warnings.
            Some(last) => {
                *last =
                    format!("{opening}other totals than 1 in several lists, and each was scaled to sum to 1")
            }
            None => {
                warnings.push(format!("{opening}{}, and were scaled to sum to 1", prose::fraction(&total)))
            }
        }
        Ok(normalised(&weights))
    }

    /// The cells of a list of rows.
    pub fn cells(self, rows: usize, columns: usize) -> Result<Matrix<&'a Node>> {
        let mut cells = Vec::with_capacity(rows * columns);
        for (i, row) in self.exactly(rows, "strategy of the rows", Ok)?.into_iter().enumerate() {
            let found = row.list()?.len();
            if found != columns {
                let message = format!(
                    "row {} of `{}` has {}, not {columns}",
                    i + 1,
                    self.path(),
                    prose::count(found, "entry", "entries")
                );
                let mut error = row.error(message, "give one entry for each column");
                if row.may_have_decimal_commas(columns) {
                    error = error.also(DECIMAL_CURE);
                }
                if found == 2 * columns && self.path() == "game.payoffs" {
                    error = error.also(&format!("if these are pairs of payoffs, {PAIR_CURE}"));
                }
                return Err(error);
            }
            cells.extend(row.list()?.map(|cell| cell.node));
        }
        Ok(Matrix::new(rows, columns, cells))
    }

    pub fn matrix(self, rows: usize, columns: usize) -> Result<Matrix<Q>> {
        self.scope.numbers(&self.cells(rows, columns)?)
    }
}

/// Strategy names, each with the place where it stands: at least one, none blank, none twice.
pub fn distinct_names<'a>(
    items: impl Iterator<Item = Result<(String, &'a Node)>>,
    whole: &Node,
) -> Result<Names> {
    let mut names = Vec::new();
    let mut seen = FxHashSet::default();
    for item in items {
        let (name, node) = item?;
        if name.trim().is_empty() {
            return Err(node.locate(Error::input("a strategy has no name").help("give it one")));
        }
        if !seen.insert(name.trim().to_owned()) {
            let message = format!("two strategies are named `{}`", shorten(&name, 60));
            return Err(node.locate(Error::input(message).help("give each its own name")));
        }
        if names.len() == MAX_STRATEGIES {
            return Err(node.locate(Error::limit("the number of strategies", MAX_STRATEGIES)));
        }
        names.push(name);
    }
    if names.is_empty() {
        return Err(whole
            .locate(Error::input(format!("`{}` is empty", whole.path)).help("name at least one strategy")));
    }
    Ok(names.into())
}
