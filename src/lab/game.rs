//! The report's section on the game itself.

use super::bench::Bench;
use crate::game::repeated::Horizon;
use crate::game::{Game, MatrixGame};
use crate::math::rational::sum;
use crate::math::{Matrix, Q, Real};
use crate::report::{Section, Value, prose, record};
use crate::scenario::repeated::RepeatedPlay;

const MOST_SHOWN: usize = 12;

pub fn describe(bench: &mut Bench, game: &Game) -> Value {
    let names = game.strategies();
    let mut out = record! {};
    let with_matrix = bench.wants("game", "payoffs") || bench.wants("game", "column_payoffs");
    match game {
        Game::Matrix(game) => {
            if bench.wants("game", "strategies") {
                out.put("strategies", Value::list(names.iter()));
            }
            if with_matrix {
                out.put("payoffs", Value::matrix(names, names, &game.payoffs));
            }
            bench.tell("Payoffs to the row, against the column", |section| {
                tabulate(section, names, names, &[&game.payoffs])
            });
        }
        Game::TwoRoles(game) => {
            if with_matrix || bench.wants("game", "rows") || bench.wants("game", "columns") {
                out.merge(record! {
                    "rows" => Value::list(names.iter()),
                    "columns" => Value::list(game.columns.iter()),
                    "payoffs" => Value::matrix(names, &game.columns, &game.payoffs),
                    "column_payoffs" => Value::matrix(names, &game.columns, &game.column_payoffs),
                });
            }
            if game.constant_sum().is_some_and(|sum| sum.is_zero()) {
                bench.tell("Payoffs to the row, paid by the column", |section| {
                    tabulate(section, names, &game.columns, &[&game.payoffs])
                });
            } else {
                let both = [&game.payoffs, &game.column_payoffs];
                bench.tell("Payoffs to the row, and to the column", |section| {
                    tabulate(section, names, &game.columns, &both)
                });
            }
        }
        Game::Group(game) => {
            out.merge(record! { "strategies" => Value::list(names.iter()), "size" => game.size });
            bench.tell("Game", |section| {
                section.text(format!(
                    "Groups of {} choose among {}.",
                    game.size,
                    prose::joined(names.iter().map(|n| prose::name(n)), ", ")
                ));
            });
        }
    }
    out
}

/// The settings of repeated play, and a round robin in which each strategy meets all, itself too.
pub fn describe_repeated(bench: &mut Bench, play: &RepeatedPlay, game: &MatrixGame) -> Value {
    let (rounds, continuation, length) = match &play.rules.horizon {
        Horizon::Rounds(rounds) => {
            (Some(*rounds), None, format!("over {}", prose::count(*rounds, "round", "rounds")))
        }
        Horizon::Continuation(d) => {
            (None, Some(d), format!("when play goes on with chance {}", prose::exact(d)))
        }
        Horizon::Forever => (None, None, "in the long run".to_owned()),
    };
    let scores = game.payoffs.each_row().map(|row| sum(row) / Q::from(row.len()));
    let mut ranking: Vec<(&String, Q)> = game.strategies.iter().zip(scores).collect();
    ranking.sort_by(|a, b| b.1.cmp(&a.1));
    let rank = |score: &Q| 1 + ranking.partition_point(|other| other.1 > *score);
    bench.tell("Repeated play", |section| {
        let (cooperate, noise) = (prose::name(&play.cooperate), prose::exact(&play.rules.noise));
        section.text(format!("Payoffs are means per round, {length}. To cooperate is to play {cooperate}; the noise is {noise}."));
        let rows = ranking.iter().map(|(name, score)| vec![format!("{}. {}", rank(score), prose::name(name)), prose::decimal(score.float())]);
        section.table(prose::strings(["round robin", "mean payoff"]), rows, ranking.len(), MOST_SHOWN);
    });
    record! {
        "cooperate" => &play.cooperate,
        "rounds" => rounds,
        "continuation" => continuation,
        "noise" => &play.rules.noise,
        "ranking" => Value::list(ranking.iter().map(|(name, score)| record! { "rank" => rank(score), "strategy" => *name, "score" => score })),
    }
}

fn tabulate(section: &mut Section, rows: &[String], columns: &[String], matrices: &[&Matrix<Q>]) {
    if rows.len().max(columns.len()) > MOST_SHOWN {
        return section.text(format!(
            "{} rows and {} columns; the matrix is in report.json.",
            rows.len(),
            columns.len()
        ));
    }
    let cell = |i: usize, j: usize| {
        matrices.iter().map(|matrix| prose::exact(&matrix[(i, j)])).collect::<Vec<_>>().join(", ")
    };
    let row = |i: usize| {
        std::iter::once(prose::name(&rows[i])).chain((0..columns.len()).map(|j| cell(i, j))).collect()
    };
    let header = std::iter::once(String::new()).chain(columns.iter().map(|name| prose::name(name))).collect();
    section.table(header, (0..rows.len()).map(row), rows.len(), MOST_SHOWN);
}
