//! The payoffs as they were written, beside their values, and the game that is derived from them.

use super::written::{Base, MOST_SHOWN, Written};
use crate::game::{Game, MatrixGame};
use crate::math::Matrix;
use crate::report::{Block, Section, prose};

pub fn sections(game: &Game, written: &Written) -> Vec<Section> {
    let title = if written.rules.is_some() { "The game in each round" } else { "The game" };
    let mut section = Section::new(title);
    let Some(base) = &written.base else {
        section.text(too_large(game));
        return vec![section];
    };
    section.text(match (game, base.values.len()) {
        (Game::TwoRoles(_), 1) => "One player chooses a row, and the other a column. The column player then pays the row player what the cell says.",
        (Game::TwoRoles(_), _) => "One player chooses a row, and the other a column. Each cell has the row player's payoff, and then the column player's.",
        _ => "Each cell is what the strategy of its row earns when it meets the strategy of its column.",
    });
    if let Some(formulas) = &base.formulas {
        section.blocks.push(Block::Formulas(labelled(&base.rows, &base.columns, formulas)));
    }
    section.blocks.push(Block::Table(labelled(&base.rows, &base.columns, &base.values)));
    section.text(read_aloud(game, base));
    let derived = match game {
        Game::Matrix(game) if written.rules.is_some() || !written.mixed.is_empty() => {
            Some(derived(game, written))
        }
        _ => None,
    };
    std::iter::once(section).chain(derived).collect()
}

fn too_large(game: &Game) -> String {
    let rows = game.strategies();
    let (rows, columns) = (rows.len(), game.columns().unwrap_or(rows).len());
    format!(
        "The payoff matrix has {rows} rows and {columns} columns, too many to print. It is in report.json."
    )
}

fn labelled(rows: &[String], columns: &[String], matrices: &[Matrix<String>]) -> Vec<Vec<String>> {
    let cell =
        |i: usize, j: usize| matrices.iter().map(|matrix| &*matrix[(i, j)]).collect::<Vec<_>>().join(", ");
    let row = |i: usize| {
        std::iter::once(prose::name(&rows[i])).chain((0..columns.len()).map(|j| cell(i, j))).collect()
    };
    let header = std::iter::once(String::new()).chain(columns.iter().map(|name| prose::name(name))).collect();
    std::iter::once(header).chain((0..rows.len()).map(row)).collect()
}

/// A cell that would be another if the matrix were transposed, so that the reader notices that slip.
fn telling_cell(values: &Matrix<String>) -> (usize, usize) {
    let n = values.rows().min(values.columns());
    let mut cells = (0..n).flat_map(|i| (i + 1..n).map(move |j| (i, j)));
    cells.find(|&(i, j)| values[(i, j)] != values[(j, i)]).unwrap_or((0, values.columns().min(2) - 1))
}

fn read_aloud(game: &Game, Base { rows, columns, values, .. }: &Base) -> String {
    let (i, j) = telling_cell(&values[0]);
    let (row, column, earned) = (prose::name(&rows[i]), prose::name(&columns[j]), &values[0][(i, j)]);
    match (game, values.get(1)) {
        (Game::TwoRoles(_), Some(other)) => format!(
            "For example, when {row} meets {column}, the row player earns {earned} and the column player earns {}.",
            other[(i, j)]
        ),
        (Game::TwoRoles(_), None) => {
            format!("For example, when {row} meets {column}, the row player earns {earned}.")
        }
        _ if i == j => format!("{row} meeting {row} earns {earned}."),
        _ => format!(
            "For example, {row} meeting {column} earns {earned}, and {column} meeting {row} earns {}.",
            values[0][(j, i)]
        ),
    }
}

fn derived(game: &MatrixGame, Written { notation, mixed, rules, .. }: &Written) -> Section {
    let names = &game.strategies;
    let mut section =
        Section::new(if rules.is_some() { "The repeated game" } else { "The game with its mixed types" });
    if let Some(rules) = rules {
        rules.tell(&mut section, names);
    }
    if !mixed.is_empty() {
        section.text("A mixed type draws its strategy anew for each opponent, and passes its chances on to its offspring.");
    }
    for mixed in mixed.iter().take(MOST_SHOWN) {
        let (name, mix) = (prose::name(&names[mixed.index]), mixed.notation.mix(names, &mixed.weights));
        section.text(format!("  {name} plays {mix}."));
    }
    if names.len() > MOST_SHOWN {
        section.text(format!(
            "The {} strategies are too many to print their payoffs, which are in report.json.",
            names.len()
        ));
        return section;
    }
    let unit = if rules.is_some() { " per round" } else { "" };
    section.text(format!(
        "Each cell is the row's mean payoff{unit} against the column. This is the game that is analysed."
    ));
    section.blocks.push(Block::Table(labelled(
        names,
        names,
        &[game.payoffs.map(|payoff| notation.show(payoff))],
    )));
    section
}
