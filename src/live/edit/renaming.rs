//! Renaming a strategy, and every key that names it.

use toml_edit::{DocumentMut, Item, TableLike, Value};

use super::strategies::{Side, has_name};
use super::values::{item_at, replace, value_at};
use super::{expectations, no_such_place};
use crate::error::{Error, Result, shorten};

/// Beside the introductions, these name a strategy of the final game.
const REFERENCES: [&[&str]; 5] = [
    &["population", "invasion", "invader"],
    &["population", "invasion", "resident"],
    &["network", "invasion", "invader"],
    &["network", "invasion", "resident"],
    &["network", "centre"],
];

pub fn rename(
    document: &mut DocumentMut,
    side: Side,
    index: usize,
    new: &str,
    notes: &mut Vec<String>,
) -> Result<()> {
    let (new, mixed) = (new.trim(), item_at(document, &["game", "mixed"]));
    let is_mixed_type = mixed.is_some_and(|mixed| mixed.get(new).is_some());
    let names = side.names(document)?;
    let old = names.get(index).and_then(Value::as_str).ok_or_else(no_such_place)?.to_owned();
    if old.trim() == new {
        return Ok(());
    }
    if new.is_empty() {
        return Err(Error::input("a strategy needs a name").help("type one"));
    }
    if is_mixed_type || has_name(names, new) {
        let message = format!("another strategy is named `{}`", shorten(new, 60));
        return Err(Error::input(message).help("give each its own name"));
    }
    replace(names.get_mut(index).ok_or_else(no_such_place)?, new.into());
    if expectations::mention(document, &old) {
        expectations::retire(document, notes);
    }
    // Under [repeated] the grid has the moves of one round, and all else names the strategies of a match.
    if document.contains_key("repeated") {
        follow(value_at(document, &["repeated", "cooperate"]), &old, new);
        return Ok(());
    }
    for path in REFERENCES {
        follow(value_at(document, path), &old, new);
    }
    follow_in_introductions(document, side, &old, new)
}

fn follow(reference: Option<&mut Value>, old: &str, new: &str) {
    if let Some(name) = reference.filter(|name| name.as_str() == Some(old)) {
        replace(name, new.into());
    }
}

fn introductions(document: &mut DocumentMut) -> Vec<&mut dyn TableLike> {
    match item_at(document, &["dynamics", "introduce"]) {
        Some(Item::ArrayOfTables(tables)) => tables.iter_mut().map(|table| table as _).collect(),
        Some(Item::Value(Value::Array(list))) => {
            list.iter_mut().filter_map(Value::as_inline_table_mut).map(|table| table as _).collect()
        }
        _ => Vec::new(),
    }
}

fn follow_in_introductions(document: &mut DocumentMut, side: Side, old: &str, new: &str) -> Result<()> {
    let other = match side {
        Side::Strategies => None,
        Side::Rows => Some((Side::Columns, "row", "column")),
        Side::Columns => Some((Side::Rows, "column", "row")),
    };
    let is_shared =
        other.map_or(Ok(false), |(other, ..)| other.names(document).map(|names| has_name(names, new)))?;
    for newcomers in introductions(document) {
        let text = |key: &str| newcomers.get(key).and_then(Item::as_str).map(str::to_owned);
        let (strategy, role) = (text("strategy").unwrap_or_default(), text("role"));
        if let Some((_, own_role, other_role)) = other {
            if role.as_deref() == Some(other_role) {
                continue;
            }
            // Once both roles have the name, it no longer says which of them is meant.
            if is_shared && role.is_none() && [old, new].contains(&&*strategy) {
                newcomers
                    .insert("role", toml_edit::value(if strategy == old { own_role } else { other_role }));
            }
        }
        follow(newcomers.get_mut("strategy").and_then(Item::as_value_mut), old, new);
    }
    Ok(())
}
