//! Changes to a scenario's text, as the page's controls ask for them. Comments and layout stay as they are.

mod expectations;
mod renaming;
mod starts;
mod strategies;
mod values;

use serde::Deserialize;
use toml_edit::{DocumentMut, Item, Table};

use strategies::Side;
use values::{list_at, number_or_formula, replace, value_at};

use crate::error::{Error, Result};
use crate::expr::is_name;
use crate::scenario::parameters::bad_name;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Edit {
    /// Sets a parameter, which may be new.
    Parameter {
        name: String,
        value: String,
    },
    Cell {
        matrix: String,
        row: usize,
        column: usize,
        value: String,
    },
    Rename {
        side: Side,
        index: usize,
        name: String,
    },
    Add {
        side: Side,
    },
    Remove {
        side: Side,
        index: usize,
    },
    /// For each population, the shares of its strategies in hundredths.
    Start {
        shares: Vec<Vec<u32>>,
    },
    KeepFirstStart,
}

/// The new text, and sentences on what else had to change.
pub fn apply(text: &str, edit: &Edit) -> Result<(String, Vec<String>)> {
    let mut document: DocumentMut = text.parse().map_err(|cause: toml_edit::TomlError| {
        Error::input(format!("the controls cannot change this text: {}", cause.message()))
            .help("mend the scenario's text first")
    })?;
    let mut notes = Vec::new();
    match edit {
        Edit::Parameter { name, value } => set_parameter(&mut document, name, value)?,
        Edit::Cell { matrix, row, column, value } => {
            let line =
                list_at(&mut document, &["game", matrix]).and_then(|rows| rows.get_mut(*row)?.as_array_mut());
            replace(
                line.and_then(|line| line.get_mut(*column)).ok_or_else(no_such_place)?,
                number_or_formula(value),
            );
        }
        Edit::Rename { side, index, name } => {
            renaming::rename(&mut document, *side, *index, name, &mut notes)?
        }
        Edit::Add { side } => strategies::add(&mut document, *side, &mut notes)?,
        Edit::Remove { side, index } => strategies::remove(&mut document, *side, *index, &mut notes)?,
        Edit::Start { shares } => starts::add(&mut document, shares)?,
        Edit::KeepFirstStart => starts::keep_first(&mut document),
    }
    Ok((document.to_string(), notes))
}

fn no_such_place() -> Error {
    Error::input("the scenario's text does not have the shape that this control needs")
        .help("change the text itself")
}

fn set_parameter(document: &mut DocumentMut, name: &str, value: &str) -> Result<()> {
    if let Some(old) = value_at(document, &["parameters", name]) {
        replace(old, number_or_formula(value));
        return Ok(());
    }
    if !is_name(name) {
        return Err(bad_name(name));
    }
    let table = document.entry("parameters").or_insert_with(|| Item::Table(Table::new()));
    table.as_table_like_mut().ok_or_else(no_such_place)?.insert(name, Item::Value(number_or_formula(value)));
    Ok(())
}
