//! The results for two players in their roles: Nash equilibria, Pareto optima, dominance and zero-sum values.

use super::bench::Bench;
use super::planner::Planner;
use crate::analysis::dominance::{Dominated, dominated, eliminate, pareto_optima};
use crate::analysis::nash::{Equilibrium, extreme_equilibria, maximal_sets};
use crate::analysis::zero_sum::{ZeroSum, solve_zero_sum};
use crate::error::Result;
use crate::game::{Names, TwoRoleGame};
use crate::math::Q;
use crate::math::rational::{dot, support};
use crate::report::prose::{self, exact, mix};
use crate::report::{Section, Value, record};

const MOST_TOLD: usize = 10;
/// By default, these are not tried on more cells than this.
const NASH_CELLS: usize = 900;
const DOMINANCE_CELLS: usize = 400;
const PARETO_CELLS: usize = 10_000;

pub fn run(
    bench: &mut Bench,
    game: &TwoRoleGame,
    is_symmetric: bool,
    planner: &mut Planner,
    out: &mut Value,
) -> Result<()> {
    let cells = game.payoffs.entries().len();
    let mut section = Section::new("Two players, each in a role");
    let nash = planner.run("nash", cells <= NASH_CELLS, |control| extreme_equilibria(game, control))?;
    let pareto = planner.run("pareto", cells <= PARETO_CELLS, |_| Ok(pareto_optima(game)))?;
    if let Some(nash) = &nash {
        out.put("nash", Value::set(nash.iter().map(|found| nash_value(game, found))));
        if bench.is_full_run() {
            tell_nash(&mut section, game, nash, pareto.as_deref());
        }
    }
    if let Some(pareto) = &pareto {
        out.put("pareto", Value::set(pareto.iter().map(|&cell| cell_value(game, cell))));
        section.text(match pareto.len() == cells {
            true => "Every pure outcome is Pareto optimal.".to_owned(),
            false => format!(
                "Pareto optimal: {}.",
                prose::joined(pareto.iter().map(|&cell| cell_text(game, cell)), ", ")
            ),
        });
    }
    if planner.is_named("dominance") || bench.wants("analysis", "dominance") {
        let found = planner
            .run("dominance", cells <= DOMINANCE_CELLS, |control| dominance(game, is_symmetric, control))?;
        if let Some((value, sentences)) = found {
            out.put("dominance", value);
            sentences.into_iter().for_each(|sentence| section.text(sentence));
        }
    }
    bench.add(section);
    if game.constant_sum().is_some()
        && let Some(solved) =
            planner.run("zero_sum", true, |control| solve_zero_sum(&game.payoffs, control))?
    {
        out.put("zero_sum", zero_sum_value(game, &solved));
        bench.tell("Zero-sum game, in the row's payoffs", |section| tell_zero_sum(section, game, &solved));
    }
    Ok(())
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
    for number in 1..=count.min(MOST_TOLD) {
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
        for (rows, columns) in maximal_sets(&members, MOST_TOLD).unwrap_or_default() {
            section.text(format!("  {} against {}", hull(&game.rows, &rows), hull(&game.columns, &columns)));
        }
    }
    section.more(count, MOST_TOLD);
}

fn dominance(
    game: &TwoRoleGame,
    is_symmetric: bool,
    control: &crate::control::Control,
) -> Result<(Value, Vec<String>)> {
    let names = [&game.rows, &game.columns];
    let found = [dominated(&game.payoffs, control)?, dominated(&game.column_payoffs.transpose(), control)?];
    let elimination = eliminate(game, control)?;
    let listed = |player: usize| {
        let entry = |d: &Dominated| record! { "strategy" => &names[player][d.strategy], "by" => Value::vector(names[player], &d.by), "is_strict" => d.is_strict };
        Value::set(found[player].iter().map(entry))
    };
    let both = |[rows, columns]: &[Vec<usize>; 2]| record! { "rows" => chosen(names[0], rows), "columns" => chosen(names[1], columns) };
    let value = record! {
        "rows" => listed(0),
        "columns" => listed(1),
        "rounds" => Value::list(elimination.rounds.iter().map(both)),
        "survivors" => both(&elimination.survivors),
    };
    let mut sentences = Vec::new();
    for (player, role) in if is_symmetric { &[""][..] } else { &["Row ", "Column "] }.iter().enumerate() {
        for Dominated { strategy, by, is_strict } in found[player].iter().take(MOST_TOLD) {
            let (name, how) =
                (prose::name(&names[player][*strategy]), if *is_strict { "strictly" } else { "weakly" });
            sentences.push(format!("{role}{name} is {how} dominated by {}.", mix(names[player], by)));
        }
    }
    if !elimination.rounds.is_empty() {
        let [rows, columns] = [0, 1].map(|player| chosen_text(names[player], &elimination.survivors[player]));
        let rounds = prose::count(elimination.rounds.len(), "round", "rounds");
        sentences.push(format!(
            "Eliminating strictly dominated strategies leaves {rows} against {columns}, after {rounds}."
        ));
    }
    Ok((value, sentences))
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
