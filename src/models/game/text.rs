//! The payoffs as they were written, beside their values, and the game that is derived from them.

use super::written::{Base, MOST_SHOWN, Written};
use crate::game::{Game, MatrixGame};
use crate::math::Matrix;
use crate::report::{Block, Section, prose};
use crate::scenario::game::Definition;

pub fn sections(definition: &Definition, written: &Written) -> Vec<Section> {
    let game = &**definition.unassorted();
    let mut sections = vec![as_given(game, written)];
    if let Game::Matrix(game) = game
        && written.base.is_some()
        && (written.rules.is_some() || !written.mixed.is_empty())
    {
        sections.push(derived(game, written));
    }
    if let (Game::Matrix(game), Some(chance)) = (&*definition.game, &written.assortment) {
        sections.push(assorted(game, chance, written));
    }
    sections
}

fn as_given(game: &Game, written: &Written) -> Section {
    let title = if written.rules.is_some() { "The game in each round" } else { "The game" };
    let mut section = Section::new(title);
    if let Some(payoff) = &written.payoff {
        section.text("Each strategy is a number. A player with the number x earns the following against one with the number y:");
        section.blocks.push(Block::Formulas(vec![
            prose::strings(["", "payoff"]),
            vec!["x against y".to_owned(), payoff.clone()],
        ]));
    }
    let Some(base) = &written.base else {
        section.text(too_large(game));
        return section;
    };
    section.text(match (game, base.values.len()) {
        (Game::Roles(_), _) => "Each role is a population of its own, and one member of each takes part in a game. A row is an outcome, which names the strategy of each role in turn. Its cells are what the roles earn.",
        (Game::TwoRoles(_), 1) => "One player chooses a row, and the other a column. The column player then pays the row player what the cell says.",
        (Game::TwoRoles(_), _) => "One player chooses a row, and the other a column. Each cell has the row player's payoff, and then the column player's.",
        _ => "Each cell is what the strategy of its row earns when it meets the strategy of its column.",
    });
    let label = if matches!(game, Game::Roles(_)) { prose::dotted } else { prose::name };
    if let Some(formulas) = &base.formulas {
        section.blocks.push(Block::Formulas(labelled(&base.rows, label, &base.columns, formulas)));
    }
    section.blocks.push(Block::Table(labelled(&base.rows, label, &base.columns, &base.values)));
    section.text(read_aloud(game, base));
    section
}

fn too_large(game: &Game) -> String {
    if let Game::Roles(game) = game {
        let (roles, outcomes) = (game.roles.len(), game.outcomes.count());
        return format!(
            "The game has {roles} roles and {outcomes} outcomes, too many to print. Its payoffs are in report.json."
        );
    }
    let rows = game.strategies();
    let (rows, columns) = (rows.len(), game.columns().unwrap_or(rows).len());
    format!(
        "The payoff matrix has {rows} rows and {columns} columns, too many to print. It is in report.json."
    )
}

fn labelled(
    rows: &[String],
    label: fn(&str) -> String,
    columns: &[String],
    matrices: &[Matrix<String>],
) -> Vec<Vec<String>> {
    let cell =
        |i: usize, j: usize| matrices.iter().map(|matrix| &*matrix[(i, j)]).collect::<Vec<_>>().join(", ");
    let row =
        |i: usize| std::iter::once(label(&rows[i])).chain((0..columns.len()).map(|j| cell(i, j))).collect();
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
    if let Game::Roles(game) = game {
        let outcome = rows.len().min(2) - 1;
        let plays =
            |(role, name): (&String, &String)| format!("{} plays {}", prose::name(role), prose::name(name));
        let earns = |(role, payoff): (&String, &String)| format!("{} earns {payoff}", prose::name(role));
        return format!(
            "For example, when {}, {}.",
            prose::listed(game.roles.iter().zip(game.names_in(outcome)).map(plays), "and"),
            prose::listed(game.roles.iter().zip(values[0].row(outcome)).map(earns), "and")
        );
    }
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

fn derived(game: &MatrixGame, written: &Written) -> Section {
    let (names, Written { mixed, rules, .. }) = (&game.strategies, written);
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
    tabulate(&mut section, game, written, written.assortment.is_none());
    section
}

fn assorted(game: &MatrixGame, chance: &str, written: &Written) -> Section {
    let mut section = Section::new("The game with assortment");
    section.text(format!(
        "With a chance of {chance}, a player meets its own type, as a relative might. Otherwise it meets a random member of the population."
    ));
    tabulate(&mut section, game, written, true);
    section.text("An ESS that mixes strategies here means a population with those shares of pure types. It is not a single type that plays the mix, whose relatives would play the mix too, so that its payoff would be another.");
    section
}

fn tabulate(section: &mut Section, game: &MatrixGame, written: &Written, is_final: bool) {
    let names = &game.strategies;
    if names.len() > MOST_SHOWN {
        let place = if is_final { ", which are in report.json" } else { "" };
        return section
            .text(format!("The {} strategies are too many to print their payoffs{place}.", names.len()));
    }
    let unit = if written.rules.is_some() { " per round" } else { "" };
    section.text(match (is_final, written.assortment.is_some()) {
        (true, true) => format!("Each cell is the row's mean payoff{unit} when the random partner is the column. This is the game that is analysed."),
        (true, false) => format!("Each cell is the row's mean payoff{unit} against the column. This is the game that is analysed."),
        (false, _) => format!("Each cell is the row's mean payoff{unit} against the column."),
    });
    section.blocks.push(Block::Table(labelled(
        names,
        prose::name,
        names,
        &[game.payoffs.map(|payoff| written.notation.show(payoff))],
    )));
}
