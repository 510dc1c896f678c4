//! A payoff matrix, as a spreadsheet or a program saves it. A reading is accepted only if every row
//! fits it, and comes with sentences that say what was read.

mod account;
mod cell;
mod lines;
mod long;
mod pairs;
mod payoffs;
mod reader;
mod table;
mod wide;

use std::sync::Arc;

use cell::Content;
use lines::{Line, Lines};
use reader::{Layout, Reader};
use table::Table;

use crate::control::Control;
use crate::error::{Error, Result};
use crate::expr::is_name;
use crate::game::Names;
use crate::math::Matrix;
use crate::scenario::node::Node;
use crate::scenario::parameters::Parameters;
use crate::scenario::source::Source;

pub struct MatrixFile {
    pub rows: Names,
    /// The same as the rows, unless the game has two roles.
    pub columns: Names,
    pub cells: Matrix<Node>,
    /// What was read, for the summary.
    pub account: Vec<String>,
    pub warnings: Vec<String>,
}

pub fn read(
    source: &Arc<Source>,
    parameters: &Parameters,
    has_two_roles: bool,
    control: &Control,
) -> Result<MatrixFile> {
    let Lines { mut lines, delimiter, comments } = lines::read(source, parameters, control)?;
    let reader = Reader { source, has_two_roles, delimiter, comments, control, path: "game.file".into() };
    let fault = match reader.arrange(&lines) {
        Ok((table, layout)) => return reader.fill(&lines, &table, layout),
        Err(fault) => fault,
    };
    // If the table fits once the doubtful cells count as payoffs, the fault lies in one of those.
    let is_formula = |line: &Line, k: usize| match line.content(k) {
        Content::Doubtful => !is_name(line.text(k)),
        content => {
            content == Content::Payoff
                && line.text(k).contains(char::is_alphabetic)
                && !cell::is_numeral(line.text(k))
        }
    };
    let has_formula = lines.iter().any(|line| (0..line.len()).any(|k| is_formula(line, k)));
    if !has_formula && lines.iter().any(|line| line.payoffs() > 0) {
        return Err(fault);
    }
    for content in lines.iter_mut().flat_map(|line| &mut line.contents) {
        if *content == Content::Doubtful {
            *content = Content::Payoff;
        }
    }
    let (table, layout) = reader.arrange(&lines).map_err(|_| fault)?;
    reader.fill(&lines, &table, layout)
}

impl Reader<'_> {
    fn arrange<'a>(&self, lines: &'a [Line]) -> Result<(Table<'a>, Layout<'a>)> {
        let table = table::find(lines, self.has_two_roles).ok_or_else(|| {
            Error::input(format!("`{}` holds no row of payoffs", self.source.name))
                .help("save one row of numbers for each strategy")
                .at(|| self.source.place(lines.last().map_or(0..0, |line| line.row.span.clone())))
        })?;
        let layout = match long::first_name_column(&table) {
            Some(first) => long::read(self, &table, first)?,
            None => wide::read(self, &table)?,
        };
        Ok((table, layout))
    }

    fn fill(&self, lines: &[Line], table: &Table, layout: Layout) -> Result<MatrixFile> {
        let is_factor = |line: &&Line| {
            line.row.cells.concat().strip_suffix('*').is_some_and(|factor| cell::is_numeral(factor.trim()))
        };
        if let Some(line) = table.others(lines).find(is_factor) {
            let help = "multiply the payoffs by it; in MATLAB, save the matrix with writematrix";
            return Err(line.fault(
                self.source,
                "this line looks like a factor that is common to all the payoffs",
                help,
            ));
        }
        let may_be_pairs = pairs::check_pairs(self.source, &layout.cells)?;
        let (cells, liberties) = payoffs::read(self, &layout.cells)?;
        let account = self.account(lines, table, &layout, &liberties);
        let warnings = self.doubts(lines, table, &layout, liberties.with_comma.filter(|_| may_be_pairs));
        Ok(MatrixFile { rows: layout.rows, columns: layout.columns, cells, account, warnings })
    }
}
