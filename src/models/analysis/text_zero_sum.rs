//! A zero-sum game worked as by hand: the margins, the saddle point, and else the mixed value.

use super::present_two_roles::deviation;
use crate::engines::analysis::zero_sum::ZeroSum;
use crate::game::TwoRoleGame;
use crate::math::Q;
use crate::models::game::MOST_SHOWN;
use crate::report::notation::Notation;
use crate::report::prose::{self, mix};
use crate::report::{Block, Section};

pub fn cell_text(game: &TwoRoleGame, (i, j): (usize, usize)) -> String {
    format!("({}, {})", prose::name(&game.rows[i]), prose::name(&game.columns[j]))
}

pub fn chosen_text(names: &[String], indices: &[usize], conjunction: &str) -> String {
    prose::listed(indices.iter().map(|&i| prose::name(&names[i])), conjunction)
}

pub fn answer(game: &TwoRoleGame, solved: &ZeroSum, notation: Notation) -> String {
    let (row, column) = (mix(&game.rows, &solved.row_strategy), mix(&game.columns, &solved.column_strategy));
    let mixing = if solved.maximin == solved.minimax {
        "Neither needs to mix strategies"
    } else {
        "No pair of pure strategies is an equilibrium"
    };
    format!(
        "The value of the game is {}. The row player earns at least that on average by playing {row}, and the column player concedes no more by playing {column}. {mixing}.",
        notation.with_size(&solved.value)
    )
}

pub fn section(game: &TwoRoleGame, solved: &ZeroSum, notation: Notation) -> Section {
    let (mut section, show) = (Section::new("Maximin and minimax"), |value: &Q| notation.show(value));
    let kind = match game.constant_sum().filter(|sum| !sum.is_zero()) {
        Some(sum) => {
            format!("The two payoffs always add up to {}, so the game is in effect zero-sum", show(&sum))
        }
        None => "The game is zero-sum".to_owned(),
    };
    section.text(format!("{kind}: whatever one player gains, the other loses. The row player wants the row's payoff high, and the column player wants it low."));
    if game.rows.len().max(game.columns.len()) <= MOST_SHOWN {
        section.blocks.push(Block::Table(with_margins(game, notation)));
    }
    section.text(format!(
        "The maximin is the largest of the row minima: with {}, the row player earns at least {}.",
        chosen_text(&game.rows, &solved.maximin_rows, "or"),
        show(&solved.maximin)
    ));
    section.text(format!(
        "The minimax is the smallest of the column maxima: with {}, the column player concedes at most {}.",
        chosen_text(&game.columns, &solved.minimax_columns, "or"),
        show(&solved.minimax)
    ));
    if solved.maximin == solved.minimax {
        let points = prose::listed(solved.saddle_points().map(|cell| cell_text(game, cell)), "and");
        section.text(format!(
            "The two are equal, so the game has a saddle point, a cell that neither player gains by leaving: {points}. Its payoff, {}, is the value of the game.",
            show(&solved.value)
        ));
        return section;
    }
    let (cell, gains) = deviation(game, solved);
    let gainers = ["row", "column"].iter().zip(&gains).filter(|(_, gain)| !gain.is_zero());
    section.text(format!(
        "The two differ, so there is no saddle point, no cell that both players would stay in. At {}, {} by switching.",
        cell_text(game, cell),
        prose::listed(gainers.map(|(who, gain)| format!("the {who} player would gain {}", show(gain))), "and")
    ));
    let (row, column) = (mix(&game.rows, &solved.row_strategy), mix(&game.columns, &solved.column_strategy));
    section.text(format!(
        "Choosing at random closes the gap: {row} against {column} pays {} on average, and neither player can do better.",
        show(&solved.value)
    ));
    section
}

fn with_margins(game: &TwoRoleGame, notation: Notation) -> Vec<Vec<String>> {
    let line =
        |label: String, cells: Vec<String>, margin: String| [vec![label], cells, vec![margin]].concat();
    let extreme = |value: Option<&Q>| value.map(|value| notation.show(value)).unwrap_or_default();
    let names = game.columns.iter().map(|name| prose::name(name)).collect();
    let mut table = vec![line(String::new(), names, "row minimum".to_owned())];
    for (name, row) in game.rows.iter().zip(game.payoffs.each_row()) {
        let cells = row.iter().map(|payoff| notation.show(payoff)).collect();
        table.push(line(prose::name(name), cells, extreme(row.iter().min())));
    }
    let maxima = game.payoffs.transpose().each_row().map(|column| extreme(column.iter().max())).collect();
    table.push(line("column maximum".to_owned(), maxima, String::new()));
    table
}
