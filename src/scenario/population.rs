//! `[population]`: a finite, well-mixed population.

use super::field::Field;
use super::schema::{Key, NUMBERS, Shape, key};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::math::{Q, Real};
use crate::population::invasion::Invasions;
use crate::population::simulation::Simulation;
use crate::population::{Fitness, Population, Process, stationary};

const MAX_SIZE: u64 = 10_000_000;
pub const MAX_WRIGHT_FISHER_FIXATION: u32 = 4000;
pub const USUAL_MAX_STEPS: u64 = 100_000_000;
const MAX_RUNS: u64 = 1_000_000_000_000;
const MAX_STEPS: u64 = 1_000_000_000_000_000;

pub const PROCESSES: [&str; 3] = ["fermi", "moran", "wright-fisher"];
pub const FITNESS_KEY: Key = key(
    "fitness",
    Shape::Choice(&["linear", "exponential"]),
    "1 - w + w*payoff by default, or exp(w*payoff)",
);

pub const INVASION: &[Key] = &[
    key("invader", Shape::Text, "the strategy of the one newcomer"),
    key("resident", Shape::Text, "the strategy of everyone else"),
    key("runs", Shape::Number, "how many invasions to sample; 10000 by default"),
    key("max_steps", Shape::Number, "the steps after which a run counts as unfinished"),
];

const SIMULATION: &[Key] = &[
    key("runs", Shape::Number, "how many independent runs; 10 by default"),
    key("steps", Shape::Number, "the length of each, with the burn-in; 1000 generations by default"),
    key("burn_in", Shape::Number, "the first steps, which are left out of the mean; 0 by default"),
    key("initial_counts", NUMBERS, "how many play each strategy at first; by default as even as can be"),
];

pub const KEYS: &[Key] = &[
    key("size", Shape::Number, "the number of individuals"),
    key("process", Shape::Choice(&PROCESSES), "how they are replaced"),
    key("selection", Shape::Number, "the strength of selection, w"),
    key("mutation", Shape::Number, "the chance of becoming one of the other strategies; 0 by default"),
    FITNESS_KEY,
    key(
        "compute",
        Shape::List(&Shape::Choice(&["fixation", "small_mutation_limit", "stationary_mean", "ess"])),
        "left out, all that are quick",
    ),
    key("invasion", Shape::Table(INVASION), "sampled invasions"),
    key("simulation", Shape::Table(SIMULATION), "sampled time series"),
];

pub struct PopulationRequest<'a> {
    pub population: Population,
    pub selection: Q,
    pub mutation: Q,
    pub compute: Option<Vec<&'a str>>,
    pub invasions: Option<Invasions>,
    pub simulation: Option<Simulation>,
}

/// The Fermi rule has no fitness to choose: it compares payoffs.
pub fn read_fitness(table: Field, is_fermi: bool) -> Result<Fitness> {
    match table.optional("fitness", Field::text)? {
        Some("linear") if is_fermi => table
            .forbid(&["fitness"], "has no part in the Fermi rule, which compares payoffs")
            .map(|()| Fitness::Linear),
        Some("linear") | None if !is_fermi => Ok(Fitness::Linear),
        _ => Ok(Fitness::Exponential),
    }
}

pub fn read<'a>(table: Field<'a>, game: &Game) -> Result<PopulationRequest<'a>> {
    let size = table.require("size", "100")?.count(2..=MAX_SIZE)? as u32;
    let process = [Process::Fermi, Process::Moran, Process::WrightFisher]
        [table.require("process", "\"moran\"")?.choice("process", &PROCESSES)?];
    let selection_field = table.require("selection", "0.1")?;
    let (selection, fitness) =
        (selection_field.not_negative()?, read_fitness(table, process == Process::Fermi)?);
    let mutation = table.optional("mutation", Field::chance)?.unwrap_or_default();
    if !mutation.is_zero() && mutation.float() < 1e-200 {
        return Err(
            table.locate(Error::limit("so small a `mutation`", "1e-200").help("use `small_mutation_limit`"))
        );
    }
    if game.strategies().len() < 2 {
        return Err(
            table.error("a population of one strategy cannot change", "give the game a second strategy")
        );
    }
    let population =
        Population::new(game, size, process, fitness, &selection, mutation.float()).map_err(|error| {
            match error.message().contains("payoff") {
                true => selection_field.locate(error),
                false => table.locate(error),
            }
        })?;
    let part = |field: Field<'a>| match field.text()? {
        "stationary_mean" if mutation.is_zero() => {
            Err(field
                .error("`stationary_mean` needs mutation", "add `mutation`, or use `small_mutation_limit`"))
        }
        "stationary_mean" => {
            stationary::cost(&population).map(|_| "stationary_mean").map_err(|error| field.locate(error))
        }
        "ess" if !matches!(game, Game::Matrix(_)) => {
            Err(field.error("`ess` needs a two-player game", "remove it from `compute`"))
        }
        "fixation" | "small_mutation_limit"
            if process == Process::WrightFisher && size > MAX_WRIGHT_FISHER_FIXATION =>
        {
            let error = Error::limit(
                format!("computing Wright-Fisher fixation at size {size}"),
                MAX_WRIGHT_FISHER_FIXATION,
            );
            Err(field.locate(error.help("sample it with [population.invasion], or use the Moran process")))
        }
        part => Ok(part),
    };
    Ok(PopulationRequest {
        compute: table.optional("compute", |list| list.each(part))?,
        invasions: table
            .optional("invasion", |table| read_invasions(table, game.strategies(), USUAL_MAX_STEPS))?,
        simulation: table.optional("simulation", |table| read_simulation(table, &population))?,
        population,
        selection,
        mutation,
    })
}

pub fn read_invasions(table: Field, names: &[String], max_steps: u64) -> Result<Invasions> {
    let invader = table.require("invader", "\"Hawk\"")?.choice("strategy", names)?;
    let field = table.require("resident", "\"Dove\"")?;
    let resident = field.choice("strategy", names)?;
    if resident == invader {
        return Err(field.error("a strategy cannot invade itself", "name two different strategies"));
    }
    Ok(Invasions {
        invader,
        resident,
        runs: table.optional("runs", |runs| runs.count(1..=MAX_RUNS))?.unwrap_or(10_000),
        max_steps: table.optional("max_steps", |steps| steps.count(1..=MAX_STEPS))?.unwrap_or(max_steps),
    })
}

fn read_simulation(table: Field, population: &Population) -> Result<Simulation> {
    let (size, n) = (population.size, population.strategies as u32);
    let generation = if population.process == Process::WrightFisher { 1 } else { u64::from(size) };
    let steps = table.optional("steps", |steps| steps.count(1..=MAX_STEPS))?.unwrap_or(1000 * generation);
    let counts = |list: Field| {
        let counts = list.exactly(n as usize, "strategy", |count| count.count(0..=MAX_SIZE))?;
        match counts.iter().sum::<u64>() {
            total if total == u64::from(size) => Ok(counts.into_iter().map(|count| count as u32).collect()),
            total => {
                Err(list
                    .error(format!("these counts sum to {total}, but the size is {size}"), "make them agree"))
            }
        }
    };
    Ok(Simulation {
        runs: table.optional("runs", |runs| runs.count(1..=1_000_000_000))?.unwrap_or(10),
        steps,
        burn_in: read_burn_in(table, steps, "steps")?,
        initial_counts: table
            .optional("initial_counts", counts)?
            .unwrap_or_else(|| (0..n).map(|i| size / n + u32::from(i < size % n)).collect()),
    })
}

pub fn read_burn_in(table: Field, length: u64, key: &str) -> Result<u64> {
    let read = |field: Field| match field.count(0..=MAX_STEPS)? {
        burn_in if burn_in > 0 && burn_in >= length => Err(field
            .error("the burn-in leaves nothing to average", format!("`{key}` includes it, so raise that"))),
        burn_in => Ok(burn_in),
    };
    Ok(table.optional("burn_in", read)?.unwrap_or(0))
}
