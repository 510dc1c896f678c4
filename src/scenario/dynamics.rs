//! `[dynamics]`: the rule, the starts and the schedule.

use super::field::Field;
use super::schema::{Key, NUMBERS, Shape, key};
use crate::dynamics::{Introduction, Rule, Schedule};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::math::rational::{ratio, sum};
use crate::math::{Matrix, Q};

const MAX_SAMPLES: usize = 100_000_000;
const MAX_TIME: f64 = 1e18;
const MAX_GENERATIONS: u64 = 1_000_000_000;
const MAX_STARTS: u64 = 1_000_000_000;
const MAX_RUNS: usize = 1000;

const KINDS: &[&str] = &["replicator", "discrete", "replicator-mutator", "logit", "smith", "bnn"];
const STARTS: Shape = Shape::List(&Shape::Either(&[Shape::Number, NUMBERS]));

const INTRODUCTION: &[Key] = &[
    key("time", Shape::Number, "when the newcomers arrive"),
    key("strategy", Shape::Text, "what they play"),
    key("share", Shape::Number, "their share of the population once they have arrived"),
    key("role", Shape::Choice(&["row", "column"]), "their population, where both roles have this strategy"),
];

pub const KEYS: &[Key] = &[
    key("kind", Shape::Choice(KINDS), "the rule; replicator by default"),
    key("initial", STARTS, "the starting frequencies, or a list of several starts; uniform by default"),
    key("column_initial", STARTS, "the same for the second of two roles"),
    key("time", Shape::Number, "how long to run; left out, until the population settles"),
    key("samples", Shape::Number, "the rows of frequencies.csv for each run; 501 by default"),
    key("starts", Shape::Number, "how many more starts to draw, uniform on the simplex"),
    key("accuracy", Shape::Number, "the integrator's tolerance; 1e-10 by default"),
    key("baseline", Shape::Number, "added to every payoff to make a fitness; 0 by default"),
    key(
        "mutation",
        Shape::Either(&[Shape::Number, super::schema::MATRIX]),
        "the chance of mutating, or a matrix of chances",
    ),
    key("temperature", Shape::Number, "the noise of the logit rule"),
    key(
        "introduce",
        Shape::List(&Shape::Table(INTRODUCTION)),
        "newcomers, each with time, strategy and share",
    ),
];

pub struct DynamicsRequest {
    /// The symmetric game as one between two populations, if `column_initial` asks for that.
    pub in_two_roles: Option<Game>,
    pub rule: Rule,
    /// With two roles, the columns follow the rows.
    pub initial: Vec<Vec<Q>>,
    pub schedule: Schedule,
    pub samples: usize,
    pub starts: u64,
}

pub fn read(table: Field, game: &Game, warnings: &mut Vec<String>) -> Result<DynamicsRequest> {
    let in_two_roles = match game {
        Game::Matrix(game) if table.get("column_initial").is_some() => {
            Some(Game::TwoRoles(game.in_two_roles()))
        }
        _ => None,
    };
    let game = in_two_roles.as_ref().unwrap_or(game);
    let rule = read_rule(table, game)?;
    let is_discrete = matches!(rule, Rule::Discrete { .. });
    let read_time = |time: Field| {
        if is_discrete { Ok(time.count(0..=MAX_GENERATIONS)? as f64) } else { time.float(0.0..=MAX_TIME) }
    };
    let time = table.optional("time", read_time)?;
    let mut introductions = Vec::new();
    for item in table.optional("introduce", |list| list.each(Ok))?.unwrap_or_default() {
        let when = item.require("time", "10")?;
        let arrival = read_time(when)?;
        if time.is_some_and(|end| arrival > end) {
            return Err(
                when.error("these newcomers would arrive after the run has ended", "raise `dynamics.time`")
            );
        }
        introductions.push(Introduction {
            time: arrival,
            strategy: newcomer(item, game)?,
            share: item.require("share", "0.01")?.chance()?,
        });
    }
    introductions.sort_by(|a, b| a.time.total_cmp(&b.time));
    let accuracy = table.optional("accuracy", |accuracy| accuracy.float(1e-14..=1e-3))?.unwrap_or(1e-10);
    // Settling cannot be told from drifting by a rough integration.
    let accuracy = if time.is_some() { accuracy } else { accuracy.min(1e-10) };
    Ok(DynamicsRequest {
        initial: read_initial(table, game, warnings)?,
        samples: table.optional("samples", |samples| samples.size(2..=MAX_SAMPLES))?.unwrap_or(501),
        starts: table.optional("starts", |starts| starts.count(0..=MAX_STARTS))?.unwrap_or(0),
        schedule: Schedule { time, common_end: None, accuracy, introductions },
        rule,
        in_two_roles,
    })
}

fn read_rule(table: Field, game: &Game) -> Result<Rule> {
    let kind = table.optional("kind", Field::text)?.unwrap_or("replicator");
    let baseline = || Ok::<Q, Error>(table.optional("baseline", Field::number)?.unwrap_or_default());
    let (rule, foreign): (Rule, &[&str]) = match kind {
        "discrete" => (Rule::Discrete { baseline: baseline()? }, &["mutation", "temperature", "accuracy"]),
        "replicator-mutator" => {
            let mutation = read_mutation(table.require("mutation", "0.01")?, game)?;
            (Rule::Mutator { baseline: baseline()?, mutation }, &["temperature"])
        }
        "logit" => (
            Rule::Logit { temperature: table.require("temperature", "0.1")?.positive()? },
            &["baseline", "mutation"],
        ),
        "smith" => (Rule::Smith, &["baseline", "mutation", "temperature"]),
        "bnn" => (Rule::Bnn, &["baseline", "mutation", "temperature"]),
        _ => (Rule::Replicator, &["baseline", "mutation", "temperature"]),
    };
    if foreign.iter().any(|key| table.get(key).is_some()) {
        table.forbid(foreign, &format!("has no part in the `kind` \"{kind}\""))?;
    }
    Ok(rule)
}

/// The chances that an offspring of the row is the column. With two roles, each mutates within itself.
fn read_mutation(field: Field, game: &Game) -> Result<Matrix<Q>> {
    let first = game.strategies().len();
    let all = first + game.columns().map_or(0, |columns| columns.len());
    if !field.is_list() {
        let chance = field.chance()?;
        return Ok(Matrix::from_fn(all, all, |i, j| match if i < first { first } else { all - first } {
            _ if (i < first) != (j < first) => Q::ZERO,
            1 => Q::ONE,
            _ if i == j => Q::ONE - &chance,
            size => &chance / Q::from(size - 1),
        }));
    }
    if all > first {
        return Err(field.error(
            "a matrix of mutation chances is for one population",
            "with two roles, give a single chance",
        ));
    }
    let matrix = field.cells(all, all)?.try_map(|cell| field.with(cell).chance())?;
    for (i, row) in field.list()?.enumerate() {
        let total = sum(matrix.row(i));
        if !total.is_one() {
            let message = format!("row {} of `dynamics.mutation` sums to {total}, not to 1", i + 1);
            return Err(row.error(message, "a row holds the chances of all that a parent's offspring can be; fractions such as \"1/3\" are exact"));
        }
    }
    Ok(matrix)
}

fn newcomer(item: Field, game: &Game) -> Result<usize> {
    let (strategy, rows) = (item.require("strategy", "\"Hawk\"")?, game.strategies());
    let Some(columns) = game.columns() else {
        item.forbid(&["role"], "is for a game with two roles")?;
        return strategy.choice("strategy", rows);
    };
    let (as_row, as_column) =
        (strategy.choice("strategy", rows), strategy.choice("strategy", columns).map(|j| rows.len() + j));
    match item.optional("role", Field::text)? {
        Some("row") => as_row,
        Some(_) => as_column,
        None if as_row.is_ok() && as_column.is_ok() => {
            Err(strategy
                .error("both roles have this strategy", "add `role = \"row\"` or `role = \"column\"`"))
        }
        None => as_column.or(as_row),
    }
}

fn read_starts(field: Option<Field>, n: usize, warnings: &mut Vec<String>) -> Result<Vec<Vec<Q>>> {
    let Some(field) = field else { return Ok(vec![vec![ratio(1, n as u64); n]]) };
    if !field.list()?.next().is_some_and(Field::is_list) {
        return Ok(vec![field.weights(n, warnings)?]);
    }
    if field.list()?.len() > MAX_RUNS {
        return Err(field
            .locate(Error::limit("the number of listed starts", MAX_RUNS).help("draw more with `starts`")));
    }
    field.each(|start| start.weights(n, warnings))
}

fn read_initial(table: Field, game: &Game, warnings: &mut Vec<String>) -> Result<Vec<Vec<Q>>> {
    let rows = read_starts(table.get("initial"), game.strategies().len(), warnings)?;
    let Some(names) = game.columns() else {
        table.forbid(&["column_initial"], "is for a game of two players")?;
        return Ok(rows);
    };
    let columns = read_starts(table.get("column_initial"), names.len(), warnings)?;
    if rows.len() != columns.len() && rows.len().min(columns.len()) > 1 {
        let message =
            format!("`initial` lists {} starts, but `column_initial` {}", rows.len(), columns.len());
        return Err(table
            .get("column_initial")
            .unwrap_or(table)
            .error(message, "list as many of each, or a single one for all runs"));
    }
    Ok((0..rows.len().max(columns.len()))
        .map(|k| [&rows[k % rows.len()][..], &columns[k % columns.len()]].concat())
        .collect())
}
