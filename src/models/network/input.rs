//! The keys of `[network]`, and their checks.

use super::habitat::{self, GraphName, Habitat};
use crate::engines::population::invasion::Invasions;
use crate::engines::population::network::{MAX_STRATEGIES, Rules, Update};
use crate::error::{Error, Result};
use crate::game::{Game, MatrixGame};
use crate::math::Q;
use crate::math::rational::ratio;
use crate::models::common::Reading;
use crate::models::common::finite_population::{FITNESS_KEY, read_burn_in, read_fitness};
use crate::models::common::invasions::{self, USUAL_MAX_STEPS};
use crate::named::Named;
use crate::scenario::field::Field;
use crate::scenario::import::edge_list;
use crate::scenario::schema::{COUNTS, Key, Literal, NUMBERS, Shape, key};

const MAX_GENERATIONS: u64 = 1_000_000_000;
/// The default of `max_steps` under imitate-best, where a step is a whole generation.
const IMITATE_BEST_MAX_STEPS: u64 = 10_000;
/// Beside `invasion`, one of these keys is needed to ask for a run over generations too.
const EVOLUTION_KEYS: [&str; 4] = ["initial", "centre", "generations", "burn_in"];

pub const KEYS: &[Key] = &[
    key("lattice", COUNTS, "its width and height, as in [100, 100]"),
    key("neighbours", Shape::Count, "on a lattice, 4 or 8").or(Literal::Integer(8)),
    key("wrap", Shape::Flag, "whether the lattice's edges join").or(Literal::Flag(true)),
    key("graph", Shape::Choice(GraphName::NAMES), "a generated graph"),
    key("size", Shape::Count, "the nodes of a generated graph"),
    key("degree", Shape::Count, "its mean number of neighbours"),
    key("file", Shape::Text, "an edge list"),
    edge_list::HEADER_KEY,
    edge_list::COLUMNS_KEY,
    edge_list::LAYOUT_KEY,
    key("update", Shape::Choice(Update::NAMES), "how strategies spread"),
    key("selection", Shape::Number, "the strength of selection, w"),
    FITNESS_KEY,
    key("self_play", Shape::Flag, "whether each node also plays itself").or(Literal::Flag(false)),
    key("initial", NUMBERS, "the chance that a node starts with each strategy; uniform by default"),
    key("centre", Shape::Text, "a strategy to put in the middle of a lattice"),
    key("generations", Shape::Count, "how long to run, with the burn-in").or(Literal::Integer(100)),
    key("burn_in", Shape::Count, "the first generations, which are left out of the mean")
        .or(Literal::Integer(0)),
    invasions::KEY,
];

/// One run over generations.
pub struct Evolution {
    pub initial: Vec<Q>,
    pub centre: Option<usize>,
    pub generations: u64,
    pub burn_in: u64,
}

pub struct Input {
    pub game: MatrixGame,
    pub habitat: Habitat,
    pub rules: Rules,
    pub evolution: Option<Evolution>,
    pub invasions: Option<Invasions>,
}

impl Input {
    /// Whether a neutral mutant can take over by chance. Where the best is imitated, a tie changes nothing.
    pub fn drifts(&self) -> bool {
        self.rules.update != Update::ImitateBest
    }
}

pub fn read(table: Field, reading: &mut Reading) -> Result<Input> {
    let Game::Matrix(game) = &**reading.game()? else {
        return Err(table.error(
            "[network] needs a symmetric two-player game",
            "give a [game] by `strategies` and `payoffs`",
        ));
    };
    let names = &game.strategies;
    if names.len() > MAX_STRATEGIES {
        return Err(table.locate(Error::limit("the number of strategies on a network", MAX_STRATEGIES)));
    }
    let rules = read_rules(table)?;
    let habitat = habitat::read(table, reading)?;
    let max_steps =
        if rules.update == Update::ImitateBest { IMITATE_BEST_MAX_STEPS } else { USUAL_MAX_STEPS };
    let invasions = table.optional("invasion", |table| invasions::read(table, names, max_steps))?;
    let evolves = invasions.is_none() || EVOLUTION_KEYS.iter().any(|key| table.get(key).is_some());
    let evolution = if evolves { Some(read_evolution(table, names, &mut reading.warnings)?) } else { None };
    Ok(Input { game: game.clone(), habitat, rules, evolution, invasions })
}

fn read_rules(table: Field) -> Result<Rules> {
    let update = table.require("update", "\"death-birth\"")?.variant()?;
    let selection = if update == Update::ImitateBest {
        table
            .forbid(&["selection", "fitness"], "has no part in imitate-best, which always takes the best")?;
        Q::ONE
    } else {
        table.require("selection", "0.1")?.not_negative()?
    };
    let self_play = table.setting("self_play")?.flag()?;
    Ok(Rules { update, fitness: read_fitness(table, update == Update::Fermi)?, selection, self_play })
}

fn read_evolution(table: Field, names: &[String], warnings: &mut Vec<String>) -> Result<Evolution> {
    let (generations, n) = (table.setting("generations")?.count(0..=MAX_GENERATIONS)?, names.len());
    Ok(Evolution {
        initial: table
            .optional("initial", |shares| shares.weights(n, warnings))?
            .unwrap_or_else(|| vec![ratio(1, n as u64); n]),
        centre: table.optional("centre", |name| name.choice("strategy", names))?,
        burn_in: read_burn_in(table, generations, "generations")?,
        generations,
    })
}
