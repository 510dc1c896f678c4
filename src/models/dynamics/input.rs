//! The keys of `[dynamics]`: the rule, the starts and the schedule.

use std::ops::Range;
use std::sync::Arc;

use crate::engines::dynamics::{Introduction, Rule, RuleKind, Schedule};
use crate::error::{Error, Result, shorten};
use crate::game::{Game, Names, RoleGame};
use crate::math::rational::ratio;
use crate::math::{Matrix, Q};
use crate::models::common::{Reading, mutation};
use crate::named::Named;
use crate::scenario::field::Field;
use crate::scenario::schema::{Key, Literal, MATRIX, NUMBERS, Shape, key};
use crate::sorting::Sorting;

const MAX_SAMPLES: usize = 100_000_000;
const MAX_TIME: f64 = 1e18;
const MAX_GENERATIONS: u64 = 1_000_000_000;
const MAX_STARTS: u64 = 1_000_000_000;
const MAX_RUNS: usize = 1000;
/// Settling cannot be told from drifting by a rougher integration, so a run with no `time` is at least this accurate.
const ACCURACY_TO_SETTLE: f64 = 1e-10;

const STARTS: Shape = Shape::List(&Shape::Either(&[Shape::Number, NUMBERS]));

const INTRODUCTION: &[Key] = &[
    key("time", Shape::Number, "when the newcomers arrive"),
    key("strategy", Shape::Text, "what they play"),
    key("share", Shape::Number, "their share of the population once they have arrived"),
    key(
        "role",
        Shape::Text,
        "their population, where several roles have this strategy: its name, or row or column",
    ),
];

pub const KEYS: &[Key] = &[
    key("kind", Shape::Choice(RuleKind::NAMES), "the rule").or(Literal::Word("replicator")),
    key("initial", STARTS, "the starting frequencies, or a list of several starts; uniform by default"),
    key("column_initial", STARTS, "the same for the second of two roles"),
    key("time", Shape::Number, "how long to run; left out, until the population settles"),
    key("samples", Shape::Count, "the rows of frequencies.csv for each run").or(Literal::Integer(501)),
    key("starts", Shape::Count, "how many more starts to draw, uniform on the simplex")
        .or(Literal::Integer(0)),
    key("accuracy", Shape::Number, "the integrator's tolerance").or(Literal::Decimal("1e-10")),
    key("baseline", Shape::Number, "added to every payoff to make a fitness").or(Literal::Integer(0)),
    key(
        "mutation",
        Shape::Either(&[Shape::Number, MATRIX]),
        "the chance of mutating, or a matrix of chances",
    ),
    key("temperature", Shape::Number, "the noise of the logit rule"),
    key(
        "introduce",
        Shape::List(&Shape::Table(INTRODUCTION)),
        "newcomers, each with time, strategy and share",
    )
    .with_long_lists(),
];

pub struct Input {
    /// The scenario's game, or that game between two populations if `column_initial` asks for it.
    pub game: Arc<Game>,
    pub rule: Rule,
    /// The populations of several roles follow each other.
    pub initial: Vec<Vec<Q>>,
    pub schedule: Schedule,
    pub samples: usize,
    pub starts: u64,
    /// Whether the scenario is about a finite population, so that these results must not lead.
    pub is_comparison: bool,
}

impl Input {
    /// The strategies of all populations; with two roles, each under its role.
    pub fn labels(&self) -> Names {
        self.game.labels(|role, name| format!("{role}.{name}"))
    }
}

pub fn read(table: Field, reading: &mut Reading) -> Result<Input> {
    if reading.definition()?.assortment.is_some() {
        table.forbid(
            &["column_initial"],
            "makes two populations, but `assortment` pairs the members of one",
        )?;
    }
    let game = reading.game()?;
    let game = match &**game {
        Game::Matrix(game) if table.get("column_initial").is_some() => {
            Arc::new(Game::TwoRoles(game.in_two_roles().into()))
        }
        _ => game.clone(),
    };
    let rule = read_rule(table, &game)?;
    Ok(Input {
        schedule: read_schedule(table, &game, &rule)?,
        initial: read_initial(table, &game, &mut reading.warnings)?,
        samples: table.setting("samples")?.size(2..=MAX_SAMPLES)?,
        starts: table.setting("starts")?.count(0..=MAX_STARTS)?,
        is_comparison: reading.has_finite_population,
        rule,
        game,
    })
}

fn read_schedule(table: Field, game: &Game, rule: &Rule) -> Result<Schedule> {
    let read_time = |time: Field| {
        if rule.is_discrete() {
            Ok(time.count(0..=MAX_GENERATIONS)? as f64)
        } else {
            time.float(0.0..=MAX_TIME)
        }
    };
    let time = table.optional("time", read_time)?;
    if time.is_none() && matches!(game, Game::Field(field) if field.depends_on_time()) {
        return Err(table.error(
            "the game depends on the time t, so there is no telling when the population has settled",
            "say how long the run lasts, as in `time = 100`",
        ));
    }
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
    introductions.order_by(|a, b| a.time.total_cmp(&b.time));
    let accuracy = table.setting("accuracy")?.float(1e-14..=1e-3)?;
    let accuracy = if time.is_some() { accuracy } else { accuracy.min(ACCURACY_TO_SETTLE) };
    Ok(Schedule { time, common_end: None, accuracy, introductions })
}

fn read_rule(table: Field, game: &Game) -> Result<Rule> {
    let kind: RuleKind = table.setting("kind")?.variant()?;
    let baseline = || table.setting("baseline")?.number();
    let (rule, foreign): (Rule, &[&str]) = match kind {
        RuleKind::Discrete => {
            (Rule::Discrete { baseline: baseline()? }, &["mutation", "temperature", "accuracy"])
        }
        RuleKind::Mutator => {
            let mutation = read_mutation(table.require("mutation", "0.01")?, game)?;
            (Rule::Mutator { baseline: baseline()?, mutation }, &["temperature"])
        }
        RuleKind::Logit => (
            Rule::Logit { temperature: table.require("temperature", "0.1")?.positive()? },
            &["baseline", "mutation"],
        ),
        RuleKind::Smith => (Rule::Smith, &["baseline", "mutation", "temperature"]),
        RuleKind::Bnn => (Rule::Bnn, &["baseline", "mutation", "temperature"]),
        RuleKind::BestResponse => (Rule::BestResponse, &["baseline", "mutation", "temperature"]),
        RuleKind::Replicator => (Rule::Replicator, &["baseline", "mutation", "temperature"]),
    };
    if foreign.iter().any(|key| table.get(key).is_some()) {
        table.forbid(foreign, &format!("has no part in the `kind` \"{}\"", kind.name()))?;
    }
    Ok(rule)
}

/// The chances that an offspring of the row is the column. Each role mutates within itself.
fn read_mutation(field: Field, game: &Game) -> Result<Matrix<Q>> {
    let populations = game.populations();
    let own: Vec<&Range<usize>> =
        populations.iter().flat_map(|block| block.clone().map(move |_| block)).collect();
    let all = own.len();
    if !field.is_list() {
        let chance = field.chance()?;
        return Ok(Matrix::from_fn(all, all, |i, j| match own[i].len() {
            _ if !own[i].contains(&j) => Q::ZERO,
            1 => Q::ONE,
            _ if i == j => Q::ONE - &chance,
            size => &chance / Q::from(size - 1),
        }));
    }
    if game.has_roles() {
        return Err(field.error(
            "a matrix of mutation chances is for one population",
            "with roles, give a single chance",
        ));
    }
    mutation::read_matrix(field, all)
}

fn newcomer(item: Field, game: &Game) -> Result<usize> {
    let strategy = item.require("strategy", "\"Hawk\"")?;
    let (roles, lists): (Names, Vec<&Names>) = match game {
        Game::Roles(game) => (game.roles.clone(), game.strategies.iter().collect()),
        Game::TwoRoles(game) => (["row", "column"].map(String::from).into(), vec![&game.rows, &game.columns]),
        _ => {
            item.forbid(&["role"], "is for a game with roles")?;
            return strategy.choice("strategy", game.strategies());
        }
    };
    let populations = game.populations();
    let in_role = |role: usize| strategy.choice("strategy", lists[role]).map(|i| populations[role].start + i);
    if let Some(role) = item.get("role") {
        return in_role(role.choice("role", &roles)?);
    }
    let having: Vec<usize> = (0..roles.len()).filter(|&role| in_role(role).is_ok()).collect();
    match having[..] {
        [] => strategy.choice("strategy", game.strategies()),
        [only] => in_role(only),
        [first, second, ..] => Err(strategy.error(
            format!("{} roles have this strategy", if roles.len() == 2 { "both" } else { "several" }),
            format!(
                "add `role = {:?}` or `role = {:?}`",
                shorten(&roles[first], 60),
                shorten(&roles[second], 60)
            ),
        )),
    }
}

/// `one` reads a single start, and `even` stands in if none is given.
fn read_starts(
    field: Option<Field>,
    even: Vec<Q>,
    mut one: impl FnMut(Field) -> Result<Vec<Q>>,
) -> Result<Vec<Vec<Q>>> {
    let Some(field) = field else { return Ok(vec![even]) };
    if !field.list()?.next().is_some_and(Field::is_list) {
        return Ok(vec![one(field)?]);
    }
    if field.list()?.len() > MAX_RUNS {
        return Err(field
            .locate(Error::limit("the number of listed starts", MAX_RUNS).help("draw more with `starts`")));
    }
    field.each(one)
}

fn even(n: usize) -> Vec<Q> {
    vec![ratio(1, n as u64); n]
}

/// One list with the strategies of all roles, whose weights sum to 1 in each.
fn read_roles_start(start: Field, game: &RoleGame, warnings: &mut Vec<String>) -> Result<Vec<Q>> {
    let what = format!("strategy, one role after another: {}", shorten(&game.labels.join(", "), 200));
    let weights = start.exactly(game.labels.len(), &what, Field::not_negative)?;
    let of_role = |(role, block): (&String, &Range<usize>)| {
        start.scaled(weights[block.clone()].to_vec(), &format!(" for {}", shorten(role, 60)), warnings)
    };
    Ok(game.roles.iter().zip(&game.outcomes.populations).map(of_role).collect::<Result<Vec<_>>>()?.concat())
}

fn read_initial(table: Field, game: &Game, warnings: &mut Vec<String>) -> Result<Vec<Vec<Q>>> {
    if let Game::Roles(roles) = game {
        table
            .forbid(&["column_initial"], "is for `rows` and `columns`; `initial` lists all roles in turn")?;
        let even = roles.strategies.iter().flat_map(|names| even(names.len())).collect();
        return read_starts(table.get("initial"), even, |start| read_roles_start(start, roles, warnings));
    }
    let mut starts =
        |key: &str, n: usize| read_starts(table.get(key), even(n), |start| start.weights(n, warnings));
    let rows = starts("initial", game.strategies().len())?;
    let Some(names) = game.columns() else {
        table.forbid(&["column_initial"], "is for a game of two players")?;
        return Ok(rows);
    };
    let columns = starts("column_initial", names.len())?;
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
