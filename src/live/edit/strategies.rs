//! Adding, removing and renaming a strategy, with everything else in the scenario that lists the strategies.

use serde::Deserialize;
use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{Array, DocumentMut, Item, KeyMut, Value};

use super::no_such_place;
use super::values::{self, item_at, list_at, number_or_formula, replace};
use crate::error::{Error, Result, shorten};
use crate::expr::parse_number;
use crate::live::controls::MOST_STRATEGIES;
use crate::math::rational::sum;
use crate::math::{Q, Real};
use crate::report::notation::exact_decimal;

/// The list of names that a change is about.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Strategies,
    Rows,
    Columns,
}

/// The keys whose value is the name of a strategy.
const NAMING_KEYS: [&str; 4] = ["strategy", "invader", "resident", "cooperate"];
const SHORT_DECIMAL_DIGITS: usize = 4;

impl Side {
    fn names(self, document: &mut DocumentMut) -> Result<&mut Array> {
        let key = match self {
            Self::Strategies => "strategies",
            Self::Rows => "rows",
            Self::Columns => "columns",
        };
        list_at(document, &["game", key]).ok_or_else(no_such_place)
    }

    /// The keys that hold one list of shares of these strategies, or several.
    fn shares(self) -> &'static [&'static [&'static str]] {
        match self {
            Self::Strategies => &[
                &["dynamics", "initial"],
                &["dynamics", "column_initial"],
                &["analysis", "test"],
                &["network", "initial"],
            ],
            Self::Rows => &[&["dynamics", "initial"]],
            Self::Columns => &[&["dynamics", "column_initial"]],
        }
    }
}

fn has_name(names: &Array, name: &str) -> bool {
    names.iter().any(|known| known.as_str().map(str::trim) == Some(name))
}

/// Calls `change` on a list of numbers, or on each one in a list of such, if it has a place `index`.
fn each_vector(list: &mut Array, index: usize, change: &mut impl FnMut(&mut Array)) {
    match list.get(0) {
        Some(Value::Array(_)) => {
            list.iter_mut()
                .filter_map(Value::as_array_mut)
                .filter(|inner| inner.len() >= index)
                .for_each(change);
        }
        Some(_) if list.len() >= index => change(list),
        _ => {}
    }
}

/// Calls `change` on every list of shares that is at least `length` long, and says whether there was one.
fn each_mix(
    document: &mut DocumentMut,
    side: Side,
    length: usize,
    mut change: impl FnMut(&mut Array),
) -> bool {
    let mut has_any = false;
    for path in side.shares() {
        if let Some(list) = list_at(document, path) {
            each_vector(list, length, &mut change);
            has_any = true;
        }
    }
    let mixed = item_at(document, &["game", "mixed"]).and_then(Item::as_table_like_mut);
    for (_, weights) in mixed.into_iter().flat_map(|table| table.iter_mut()) {
        weights.as_array_mut().into_iter().for_each(|weights| each_vector(weights, length, &mut change));
    }
    has_any
}

const COUNTS: &[&str] = &["population", "simulation", "initial_counts"];
const MUTATION: &[&str] = &["dynamics", "mutation"];

pub fn add(document: &mut DocumentMut, side: Side, notes: &mut Vec<String>) -> Result<()> {
    let names = side.names(document)?;
    let index = names.len();
    if index >= MOST_STRATEGIES {
        return Err(Error::limit("one more strategy in the grid", MOST_STRATEGIES)
            .help("add it in the scenario's text"));
    }
    let numbered = (2..).map(|number| format!("New{number}"));
    let name = std::iter::once("New".to_owned()).chain(numbered).find(|name| !has_name(names, name));
    values::push(names, name.unwrap_or_default().into());
    let mut add_zero = |list: &mut Array| values::insert(list, index, 0.into());
    for path in [&["game", "payoffs"], &["game", "column_payoffs"], MUTATION] {
        let Some(matrix) =
            list_at(document, path).filter(|matrix| matrix.len() >= index || side == Side::Columns)
        else {
            continue;
        };
        if side != Side::Rows {
            each_vector(matrix, index, &mut add_zero);
        }
        if side != Side::Columns {
            let width = matrix.get(0).and_then(Value::as_array).map_or(0, Array::len);
            // A newcomer's offspring do not mutate.
            let row = (0..width).map(|column| i64::from(path == MUTATION && column == index));
            values::insert(matrix, index, row.collect());
        }
    }
    list_at(document, COUNTS).into_iter().for_each(|counts| each_vector(counts, index, &mut add_zero));
    if each_mix(document, side, index, add_zero) {
        notes.push("The new strategy has a share of 0 in the starts that were already listed.".to_owned());
    }
    retire_expectations(document, notes);
    Ok(())
}

pub fn remove(document: &mut DocumentMut, side: Side, index: usize, notes: &mut Vec<String>) -> Result<()> {
    let names = Some(side.names(document)?).filter(|names| index < names.len()).ok_or_else(no_such_place)?;
    if names.len() == 1 {
        return Err(Error::input("a game needs at least one strategy").help("add another one first"));
    }
    values::remove(names, index);
    let mut drop_item = |list: &mut Array| values::remove(list, index);
    for path in [&["game", "payoffs"], &["game", "column_payoffs"], MUTATION] {
        let Some(matrix) = list_at(document, path) else { continue };
        if side != Side::Columns && index < matrix.len() {
            drop_item(matrix);
        }
        if side != Side::Rows {
            each_vector(matrix, index + 1, &mut drop_item);
        }
    }
    list_at(document, COUNTS).into_iter().for_each(|counts| each_vector(counts, index + 1, &mut drop_item));
    list_at(document, MUTATION)
        .into_iter()
        .for_each(|matrix| each_vector(matrix, 1, &mut |row| _ = rescale(row)));
    list_at(document, &["charts", "colors"])
        .into_iter()
        .for_each(|colours| each_vector(colours, index + 1, &mut drop_item));
    let mut has_rescaled = false;
    each_mix(document, side, index + 1, |shares| {
        drop_item(shares);
        has_rescaled |= rescale(shares);
    });
    if has_rescaled {
        notes.push("The shares of the remaining strategies were scaled to sum to 1.".to_owned());
    }
    retire_expectations(document, notes);
    Ok(())
}

fn literal(value: &Value) -> Option<Q> {
    let text = value.as_str().map_or_else(|| value.clone().decorated("", "").to_string(), str::to_owned);
    let (top, bottom) = text.split_once('/').unwrap_or((&text, "1"));
    let bottom = parse_number(bottom.trim()).ok().filter(Q::is_above_zero)?;
    Some(parse_number(top.trim()).ok()? / bottom)
}

/// Makes shares that are plain numbers sum to 1, and says whether that changed them. If none is left, they are even.
fn rescale(shares: &mut Array) -> bool {
    let Some(mut weights) = shares.iter().map(literal).collect::<Option<Vec<Q>>>() else { return false };
    if sum(&weights).is_one() || weights.iter().any(Q::is_below_zero) {
        return false;
    }
    if weights.iter().all(Q::is_zero) {
        weights.fill(Q::ONE);
    }
    let total = sum(&weights);
    for (old, share) in shares.iter_mut().zip(weights.iter().map(|weight| weight / &total)) {
        replace(
            old,
            number_or_formula(
                &exact_decimal(&share, SHORT_DECIMAL_DIGITS).unwrap_or_else(|| share.to_string()),
            ),
        );
    }
    true
}

pub fn rename(
    document: &mut DocumentMut,
    side: Side,
    index: usize,
    new: &str,
    notes: &mut Vec<String>,
) -> Result<()> {
    let (names, new) = (side.names(document)?, new.trim());
    let old = names.get(index).and_then(Value::as_str).ok_or_else(no_such_place)?.to_owned();
    if old == new {
        return Ok(());
    }
    if new.is_empty() {
        return Err(Error::input("a strategy needs a name").help("type one"));
    }
    if has_name(names, new) {
        return Err(Error::input(format!("another strategy is named `{}`", shorten(new, 60)))
            .help("give each its own name"));
    }
    replace(names.get_mut(index).ok_or_else(no_such_place)?, new.into());
    // The same name in the other role may be the one that is meant.
    let is_shared = [Side::Rows, Side::Columns]
        .iter()
        .any(|other| other.names(document).is_ok_and(|names| has_name(names, &old)));
    if expectations(document)
        .is_some_and(|text| text.split(|c: char| ".=\"'".contains(c)).any(|word| word.trim() == old))
    {
        retire_expectations(document, notes);
    }
    if !is_shared {
        Renaming { old: &old, new }.visit_document_mut(document);
    }
    Ok(())
}

struct Renaming<'a> {
    old: &'a str,
    new: &'a str,
}

impl VisitMut for Renaming<'_> {
    fn visit_table_like_kv_mut(&mut self, key: KeyMut, item: &mut Item) {
        match item.as_value_mut() {
            _ if key.get() == "parameters" => {}
            Some(name) if NAMING_KEYS.contains(&key.get()) && name.as_str() == Some(self.old) => {
                replace(name, self.new.into())
            }
            _ => visit_mut::visit_table_like_kv_mut(self, key, item),
        }
    }
}

/// The text of `[expect]`, with the comments in and above it.
fn expectations(document: &DocumentMut) -> Option<String> {
    let ((key, item), mut alone) = (document.get_key_value("expect")?, DocumentMut::new());
    alone.insert_formatted(key, item.clone());
    Some(alone.to_string())
}

/// Predictions about the old strategies could no longer even be compared, so they become comments.
fn retire_expectations(document: &mut DocumentMut, notes: &mut Vec<String>) {
    let Some(text) = expectations(document) else { return };
    document.remove("expect");
    let comments: String = text.trim().lines().map(|line| format!("# {line}\n")).collect();
    let end = document.trailing().as_str().unwrap_or_default().to_owned();
    document.set_trailing(format!("\n{comments}{end}"));
    notes.push("The scenario's predictions were about the old strategies, so they are now comments and are not checked.".to_owned());
}
