//! `[expect]`: holds the report against the values that the scenario foretells.

use crate::error::{Error, Result, shorten};
use crate::math::rational::from_float;
use crate::math::{Q, Real};
use crate::report::{Section, Value, prose, record};
use crate::scenario::field::Field;
use crate::scenario::node::Kind;
use crate::scenario::symbolic::Letters;

const APPROXIMATE: f64 = 1e-6;
/// The relative tolerance of exact values once an irrational number has been rounded.
const AFTER_ROUNDING: f64 = 1e-25;
const OPERATORS: [&str; 5] = ["near", "within", "between", "contains", "null"];
const MOST_TOLD: usize = 8;

pub struct Failure {
    pub key: String,
    pub expected: String,
    pub found: String,
}

#[derive(Default)]
pub struct Verdicts<'a> {
    pub held: Vec<Field<'a>>,
    pub failures: Vec<Failure>,
}

/// The expectation as the user wrote it.
pub fn written(field: Field) -> String {
    match &field.node.kind {
        Kind::Table(_) => format!(
            "{{ {} }}",
            field
                .entries()
                .map(|(key, value)| format!("{key} = {}", written(value)))
                .collect::<Vec<_>>()
                .join(", ")
        ),
        _ => {
            let text = field.node.source.text.get(field.node.span.clone()).unwrap_or("");
            shorten(&text.split_whitespace().collect::<Vec<_>>().join(" ").replace('"', ""), 80)
        }
    }
}

pub fn key_of<'a>(field: Field<'a>) -> &'a str {
    field.path().trim_start_matches("expect.")
}

fn shown(value: &Value) -> String {
    match value {
        Value::Exact(exact) => prose::exact(exact),
        Value::Float(float) => prose::significant(*float, 9),
        Value::Record(entries) => format!(
            "{{ {} }}",
            prose::joined(entries.iter().map(|(key, value)| format!("{key} = {}", shown(value))), ", ")
        ),
        _ => match value.items() {
            Some(items) => format!("[{}]", prose::joined(items.iter().map(shown), ", ")),
            None => serde_json::to_string(value).unwrap_or_default(),
        },
    }
}

impl Failure {
    pub fn sentence(&self) -> String {
        format!("{} should be {}, but is {}", self.key, self.expected, self.found)
    }
}

impl Verdicts<'_> {
    pub fn value(&self) -> Value {
        let failure =
            |f: &Failure| record! { "key" => &f.key, "expected" => &f.expected, "found" => &f.found };
        record! { "checked" => self.held.len() + self.failures.len(), "failures" => Value::list(self.failures.iter().map(failure)) }
    }

    pub fn section(&self) -> Option<Section> {
        let mut section = Section::new("Expectations");
        self.failures.iter().for_each(|failure| section.text(format!("FAILS: {}.", failure.sentence())));
        self.held
            .iter()
            .take(MOST_TOLD)
            .for_each(|&field| section.text(format!("holds: {} = {}", key_of(field), written(field))));
        if self.held.len() > MOST_TOLD {
            section.text(format!("... and {} more hold.", self.held.len() - MOST_TOLD));
        }
        (!section.blocks.is_empty()).then_some(section)
    }
}

/// Refuses an expectation on a table that will not run, before any long work starts.
pub fn check_tables(root: Field) -> Result<()> {
    let always =
        ["version", "format", "title", "description", "seed", "parameters", "rounded", "game", "analysis"];
    let known = || {
        always
            .into_iter()
            .chain(root.entries().map(|entry| entry.0))
            .filter(|key| !["expect", "charts"].contains(key))
    };
    match root
        .get("expect")
        .and_then(|expect| expect.node.entries().iter().find(|entry| !known().any(|key| key == entry.key)))
    {
        Some(entry) => {
            let distinct = known().collect::<indexmap::IndexSet<&str>>();
            Err(entry.locate(
                Error::unknown("report key", &entry.key, distinct)
                    .also("a table's results are there only if the scenario has that table"),
            ))
        }
        None => Ok(()),
    }
}

fn missing(key: &str, known: Vec<&str>) -> Error {
    Error::unknown("report key", key, known).also("a result that is not asked for, or is skipped, has no key")
}

pub fn check<'a>(root: Field<'a>, report: &Value) -> Result<Verdicts<'a>> {
    let mut verdicts = Verdicts::default();
    root.get("expect").map_or(Ok(()), |expect| descend(expect, report, &mut verdicts))?;
    Ok(verdicts)
}

fn is_operator(field: Field, found: &Value) -> bool {
    field.entries().any(|(key, _)| OPERATORS.contains(&key) && found.get(key).is_none())
}

/// The pairs of an expected table's values and the report's.
fn paired<'a, 'v>(
    table: Field<'a>,
    found: &'v Value,
) -> impl Iterator<Item = Result<(Field<'a>, &'v Value)>> {
    table.node.entries().iter().map(move |entry| {
        let value = found.get(&entry.key).ok_or_else(|| entry.locate(missing(&entry.key, found.keys())))?;
        Ok((table.with(&entry.value), value))
    })
}

fn descend<'a>(table: Field<'a>, found: &Value, verdicts: &mut Verdicts<'a>) -> Result<()> {
    for pair in paired(table, found) {
        let (field, value) = pair?;
        if !field.node.entries().is_empty() && !is_operator(field, value) && *value != Value::Null {
            descend(field, value, verdicts)?;
        } else if matches(field, value, None)
            .map_err(|error| error.also(&format!("the report has {}", shorten(&shown(value), 100))))?
        {
            verdicts.held.push(field);
        } else {
            let key = key_of(field).to_owned();
            verdicts.failures.push(Failure {
                key,
                expected: written(field),
                found: shorten(&shown(value), 200),
            });
        }
    }
    Ok(())
}

fn exact_value(found: &Value) -> Option<Q> {
    match found {
        Value::Integer(integer) => Some((*integer).into()),
        Value::Exact(exact) => Some(exact.clone()),
        Value::Float(float) => Some(from_float(*float)),
        _ => None,
    }
}

fn matches(field: Field, found: &Value, within: Option<&Q>) -> Result<bool> {
    match (&field.node.kind, found) {
        (Kind::Table(_), _) if is_operator(field, found) => operator(field, found),
        (_, Value::Null) => Ok(false),
        (Kind::Table(entries), _) if entries.is_empty() => {
            Err(field.error("this expectation is empty, and could never fail", "list a key in it"))
        }
        (Kind::Table(_), _) => paired(field, found).try_fold(true, |all, pair| {
            let (field, value) = pair?;
            Ok(matches(field, value, within)? && all)
        }),
        (Kind::Text(..), Value::Flag(flag)) => Ok(field.number()?.is_zero() != *flag),
        (_, Value::Flag(flag)) => Ok(field.flag()? == *flag),
        (_, Value::Text(text))
            if field.path().ends_with("formulas") || field.path().contains("formulas.") =>
        {
            Letters::new(field).are_equal(field.node, text).map_err(|error| field.locate(error))
        }
        (_, Value::Text(text)) => Ok(field.text()? == text),
        (_, Value::Record(_)) => Err(field.node.mismatch("a table")),
        (_, Value::Set(items)) => Ok(holds_all(field, items, within)? && field.list()?.len() == items.len()),
        (_, Value::List(items) | Value::Vector(_, items)) => {
            field.list()?.zip(items).try_fold(field.list()?.len() == items.len(), |all, (field, item)| {
                Ok(matches(field, item, within)? && all)
            })
        }
        (_, Value::Float(float)) => {
            Ok((field.number()?.float() - float).abs() <= within.map_or(APPROXIMATE, Q::float))
        }
        (_, Value::Integer(_) | Value::Exact(_)) => {
            let (expected, found) = (field.number()?, exact_value(found).unwrap_or_default());
            Ok(expected == found
                || match within {
                    Some(within) => (expected - found).magnitude() <= *within,
                    None if field.scope.rounded().is_empty() => false,
                    None => {
                        (&expected - found).magnitude().float()
                            <= AFTER_ROUNDING * expected.float().abs().max(1.0)
                    }
                })
        }
    }
}

fn operator(table: Field, found: &Value) -> Result<bool> {
    if let Some(entry) = table.node.entries().iter().find(|entry| !OPERATORS.contains(&entry.key.as_str())) {
        return Err(entry.locate(Error::unknown("comparison", &entry.key, OPERATORS)));
    }
    let mut holds = true;
    if table.get("near").or(table.get("within")).is_some() {
        let within =
            table.optional("within", Field::not_negative)?.unwrap_or_else(|| from_float(APPROXIMATE));
        holds &= matches(table.require("near", "0.5")?, found, Some(&within))?;
    }
    if let Some(between) = table.get("between") {
        let ends = between.exactly(2, "end of the interval", Field::number)?;
        if ends[0] > ends[1] {
            return Err(between.error("this interval is empty", "write the lower end first"));
        }
        holds &= match (found, exact_value(found)) {
            (Value::Null, _) => false,
            (Value::Float(float), _) => (ends[0].float()..=ends[1].float()).contains(float),
            (_, Some(value)) => ends[0] <= value && value <= ends[1],
            (_, None) => {
                return Err(between
                    .error("`between` is for a single number", "put it on an item or a key of this result"));
            }
        };
    }
    if let Some(contains) = table.get("contains") {
        holds &= match found.items() {
            Some(_) if contains.list()?.len() == 0 => {
                return Err(contains.error("this expectation could never fail", "list an item in it"));
            }
            Some(items) => holds_all(contains, items, None)?,
            None if *found == Value::Null => false,
            None => return Err(contains.error("`contains` is for a list", "write the value itself")),
        };
    }
    Ok(holds && table.optional("null", Field::flag)?.is_none_or(|null| null == (*found == Value::Null)))
}

/// Whether each expected item can have a matching item of its own.
fn holds_all(expected: Field, items: &[Value], within: Option<&Q>) -> Result<bool> {
    let fitting = expected.each(|field| {
        let fits = |k: usize| matches(field, &items[k], within).map(|fits| fits.then_some(k)).transpose();
        (0..items.len()).filter_map(fits).collect::<Result<Vec<usize>>>()
    })?;
    let mut owners = vec![None; items.len()];
    Ok((0..fitting.len()).all(|wanted| assign(wanted, &fitting, &mut owners, &mut vec![false; items.len()])))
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
