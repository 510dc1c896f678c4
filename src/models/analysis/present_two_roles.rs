//! Nash equilibria, Pareto optima, dominance and zero-sum values, as values and as sentences.

use super::output::{Dominance, TwoRoles};
use crate::engines::analysis::dominance::Dominated;
use crate::engines::analysis::nash::{Equilibrium, maximal_sets};
use crate::engines::analysis::zero_sum::ZeroSum;
use crate::game::{Names, TwoRoleGame};
use crate::math::Q;
use crate::math::rational::{dot, support};
use crate::report::prose::{self, exact, mix};
use crate::report::{Section, Value, record};

const MOST_SHOWN: usize = 10;

pub fn values(found: &TwoRoles) -> Value {
    let (mut values, game) = (record! {}, &found.game);
    if let Some(nash) = &found.nash {
        values.put("nash", Value::set(nash.iter().map(|equilibrium| nash_value(game, equilibrium))));
    }
    if let Some(pareto) = &found.pareto {
        values.put("pareto", Value::set(pareto.iter().map(|&cell| cell_value(game, cell))));
    }
    if let Some(dominance) = &found.dominance {
        values.put("dominance", dominance_value(game, dominance));
    }
    if let Some(solved) = &found.zero_sum {
        values.put("zero_sum", zero_sum_value(game, solved));
    }
    values
}

pub fn sections(found: &TwoRoles) -> Vec<Section> {
    let (mut roles, game) = (Section::new("Two players, each in a role"), &found.game);
    if let Some(nash) = &found.nash {
        tell_nash(&mut roles, game, nash, found.pareto.as_deref());
    }
    match &found.pareto {
        Some(pareto) if pareto.len() == game.payoffs.entries().len() => {
            roles.text("Every pure outcome is Pareto optimal.");
        }
        Some(pareto) => {
            let cells = prose::joined(pareto.iter().map(|&cell| cell_text(game, cell)), ", ");
            roles.text(format!("Pareto optimal: {cells}."));
        }
        None => {}
    }
    if let Some(dominance) = &found.dominance {
        tell_dominance(&mut roles, game, dominance, found.is_symmetric);
    }
    let mut zero_sum = Section::new("Zero-sum game, in the row's payoffs");
    if let Some(solved) = &found.zero_sum {
        tell_zero_sum(&mut zero_sum, game, solved);
    }
    vec![roles, zero_sum]
}

fn cell_value(game: &TwoRoleGame, (i, j): (usize, usize)) -> Value {
    Value::list([&game.rows[i], &game.columns[j]])
}

fn cell_text(game: &TwoRoleGame, (i, j): (usize, usize)) -> String {
    format!("({}, {})", prose::name(&game.rows[i]), prose::name(&game.columns[j]))
}

fn chosen(names: &Names, indices: &[usize]) -> Value {
    Value::set(indices.iter().map(|&i| &names[i]))
}

fn chosen_text(names: &Names, indices: &[usize]) -> String {
    prose::joined(indices.iter().map(|&i| prose::name(&names[i])), ", ")
}

fn payoffs(game: &TwoRoleGame, found: &Equilibrium) -> [Q; 2] {
    [&game.payoffs, &game.column_payoffs].map(|a| dot(&found.row, &a.times(&found.column)))
}

fn nash_value(game: &TwoRoleGame, found: &Equilibrium) -> Value {
    let [row_payoff, column_payoff] = payoffs(game, found);
    record! {
        "row" => Value::vector(&game.rows, &found.row),
        "column" => Value::vector(&game.columns, &found.column),
        "component" => found.component,
        "row_payoff" => row_payoff,
        "column_payoff" => column_payoff,
    }
}

fn tell_nash(
    section: &mut Section,
    game: &TwoRoleGame,
    nash: &[Equilibrium],
    pareto: Option<&[(usize, usize)]>,
) {
    let count = nash.iter().map(|found| found.component).max().unwrap_or(0);
    for number in 1..=count.min(MOST_SHOWN) {
        let members: Vec<&Equilibrium> = nash.iter().filter(|found| found.component == number).collect();
        if let [found] = members[..] {
            let [row_payoff, column_payoff] = payoffs(game, found).map(|payoff| exact(&payoff));
            let remark = match (&support(&found.row)[..], &support(&found.column)[..], pareto) {
                (&[i], &[j], Some(pareto)) if !pareto.contains(&(i, j)) => "; not Pareto optimal",
                _ => "",
            };
            let (row, column) = (mix(&game.rows, &found.row), mix(&game.columns, &found.column));
            section.text(format!(
                "Nash: {row} against {column}, paying {row_payoff} and {column_payoff}{remark}."
            ));
            continue;
        }
        section.text(format!("Nash: a connected set, with {} extreme points.", members.len()));
        let hull = |names: &Names, corners: &[Vec<Q>]| match corners {
            [only] => mix(names, only),
            _ => format!("any mix of {{{}}}", prose::joined(corners.iter().map(|x| mix(names, x)), "; ")),
        };
        for (rows, columns) in maximal_sets(&members, MOST_SHOWN).unwrap_or_default() {
            section.text(format!("  {} against {}", hull(&game.rows, &rows), hull(&game.columns, &columns)));
        }
    }
    section.more(count, MOST_SHOWN);
}

fn dominance_value(game: &TwoRoleGame, Dominance { dominated, elimination }: &Dominance) -> Value {
    let listed = |names: &Names, found: &[Dominated]| {
        Value::set(found.iter().map(|Dominated { strategy, by, is_strict }| {
            record! { "strategy" => &names[*strategy], "by" => Value::vector(names, by), "is_strict" => *is_strict }
        }))
    };
    let both = |[rows, columns]: &[Vec<usize>; 2]| {
        record! { "rows" => chosen(&game.rows, rows), "columns" => chosen(&game.columns, columns) }
    };
    record! {
        "rows" => listed(&game.rows, &dominated[0]),
        "columns" => listed(&game.columns, &dominated[1]),
        "rounds" => Value::list(elimination.rounds.iter().map(both)),
        "survivors" => both(&elimination.survivors),
    }
}

fn tell_dominance(section: &mut Section, game: &TwoRoleGame, dominance: &Dominance, is_symmetric: bool) {
    let (names, elimination) = ([&game.rows, &game.columns], &dominance.elimination);
    let roles: &[&str] = if is_symmetric { &[""] } else { &["Row ", "Column "] };
    for ((role, names), found) in roles.iter().zip(names).zip(&dominance.dominated) {
        for Dominated { strategy, by, is_strict } in found.iter().take(MOST_SHOWN) {
            let (name, how) =
                (prose::name(&names[*strategy]), if *is_strict { "strictly" } else { "weakly" });
            section.text(format!("{role}{name} is {how} dominated by {}.", mix(names, by)));
        }
    }
    if !elimination.rounds.is_empty() {
        let [rows, columns] = [0, 1].map(|player| chosen_text(names[player], &elimination.survivors[player]));
        let rounds = prose::count(elimination.rounds.len(), "round", "rounds");
        section.text(format!(
            "Eliminating strictly dominated strategies leaves {rows} against {columns}, after {rounds}."
        ));
    }
}

/// The cell that both safe rules lead to, and what each player would gain by leaving it alone.
fn deviation(game: &TwoRoleGame, solved: &ZeroSum) -> ((usize, usize), [Q; 2]) {
    let cell = (solved.maximin_rows[0], solved.minimax_columns[0]);
    (cell, [&solved.minimax - &game.payoffs[cell], &game.payoffs[cell] - &solved.maximin])
}

fn zero_sum_value(game: &TwoRoleGame, solved: &ZeroSum) -> Value {
    let (cell, [row_gain, column_gain]) = deviation(game, solved);
    record! {
        "maximin" => &solved.maximin,
        "minimax" => &solved.minimax,
        "maximin_rows" => chosen(&game.rows, &solved.maximin_rows),
        "minimax_columns" => chosen(&game.columns, &solved.minimax_columns),
        "saddle_points" => Value::set(solved.saddle_points().map(|cell| cell_value(game, cell))),
        "deviation" => record! { "row" => &game.rows[cell.0], "column" => &game.columns[cell.1], "row_gain" => row_gain, "column_gain" => column_gain },
        "value" => &solved.value,
        "row_strategy" => Value::vector(&game.rows, &solved.row_strategy),
        "column_strategy" => Value::vector(&game.columns, &solved.column_strategy),
    }
}

fn tell_zero_sum(section: &mut Section, game: &TwoRoleGame, solved: &ZeroSum) {
    let (rows, columns) =
        (chosen_text(&game.rows, &solved.maximin_rows), chosen_text(&game.columns, &solved.minimax_columns));
    section.text(format!("Maximin: the row secures {} with {rows}.", exact(&solved.maximin)));
    section.text(format!("Minimax: the column concedes at most {} with {columns}.", exact(&solved.minimax)));
    if solved.maximin == solved.minimax {
        let points = prose::joined(solved.saddle_points().map(|cell| cell_text(game, cell)), ", ");
        return section.text(format!(
            "The game is stable, with value {}: neither gains by leaving the saddle point {points}.",
            exact(&solved.value)
        ));
    }
    let (cell, gains) = deviation(game, solved);
    let gainers = ["row", "column"]
        .iter()
        .zip(&gains)
        .filter(|(_, gain)| !gain.is_zero())
        .map(|(who, gain)| format!("the {who} gains {}", exact(gain)));
    section.text(format!(
        "There is no saddle point: at {}, {} by deviating.",
        cell_text(game, cell),
        prose::joined(gainers, " or ")
    ));
    let (row, column) = (mix(&game.rows, &solved.row_strategy), mix(&game.columns, &solved.column_strategy));
    section.text(format!("The mixed value is {}, from {row} against {column}.", exact(&solved.value)));
}
