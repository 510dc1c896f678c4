//! The file that `[game]` names: which format it has, and its contents, read once.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::Game;
use crate::scenario::field::Field;
use crate::scenario::import::matrix::{self, MatrixFile};
use crate::scenario::import::nfg;
use crate::scenario::source::{Inputs, MAX_TEXT_BYTES, Source};

pub enum GameFile {
    Gambit(Game),
    Sheet(MatrixFile),
}

/// Text that holds a game in a format that egtlab does not read: how it starts, what it is, and the cure.
const OTHER_FORMATS: [(&[&str], &str, &str); 6] = [
    (
        &["EFG 2"],
        "a game tree in Gambit's extensive form",
        "export its strategic form from Gambit as an .nfg file",
    ),
    (&["#AGG", "#BAGG"], "an action-graph game", "export its strategic form from Gambit as an .nfg file"),
    (
        &["<?xml", "<!DOCTYPE", "<html", "<table"],
        "XML or HTML",
        "save the game as CSV, or from Gambit as an .nfg file",
    ),
    (&["%%MatrixMarket"], "in the Matrix Market format", "save the matrix as CSV"),
    (
        &["[[", "{\"", "{\n", "[\n", "array(["],
        "JSON or a printed array",
        "save it as CSV, or paste its rows into `payoffs`",
    ),
    (&["\\begin{", "\\documentclass"], "LaTeX", "save the matrix as CSV"),
];

fn parse_file(file: Field, inputs: &Inputs, has_two_roles: bool) -> Result<GameFile> {
    let name = file.text()?;
    let (source, remark) =
        Source::read_with_remark(inputs.shown(name), inputs.open(name, MAX_TEXT_BYTES)?, MAX_TEXT_BYTES)?;
    let start = source.text.trim_start();
    if let Some((_, format, cure)) =
        OTHER_FORMATS.iter().find(|format| format.0.iter().any(|mark| start.starts_with(mark)))
    {
        let error = Error::input(format!("`{}` is {format}, which egtlab does not read", source.name));
        return Err(error.help(*cure).at(|| source.place(0..0)));
    }
    if nfg::is_nfg(&source) {
        return nfg::read(&source).map(GameFile::Gambit);
    }
    let mut sheet = matrix::read(&source, file.scope.parameters, has_two_roles, &file.scope.control)?;
    sheet.account.extend(remark);
    Ok(GameFile::Sheet(sheet))
}

/// The file of a game without `zero_sum = true`.
pub fn cached_file(file: Field, inputs: &Inputs) -> Result<Arc<GameFile>> {
    inputs.cached(file.text()?, || parse_file(file, inputs, false))
}

pub fn is_zero_sum(table: Field) -> Result<bool> {
    table.setting("zero_sum")?.flag()
}

/// The file that `table` names, read as the table says. A scenario reads it in one way only, so one cache serves.
pub fn file_of(table: Field, file: Field, inputs: &Inputs) -> Result<Arc<GameFile>> {
    let has_two_roles = is_zero_sum(table)?;
    inputs.cached(file.text()?, || parse_file(file, inputs, has_two_roles))
}
