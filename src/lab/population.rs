//! `[population]`: what is computed, what is sampled, and the two side by side.

use std::f64::consts::LN_10;

use rayon::prelude::*;

use super::bench::Bench;
use super::known::Known;
use super::planner::{Planner, SMALL_GAME};
use super::population_charts as charts;
use crate::analysis::ess::all_ess;
use crate::control::Control;
use crate::error::Result;
use crate::game::{Game, MatrixGame, Names};
use crate::math::{Matrix, Q};
use crate::population::fixation::{self, Fates, Fixation, listed, small_mutation_limit};
use crate::population::invasion::{self, Invasions, Tally};
use crate::population::simulation::{Simulation, simulate};
use crate::population::{Fitness, Population, Process, stationary};
use crate::report::{Value, prose, record};
use crate::scenario::population::{MAX_WRIGHT_FISHER_FIXATION, PROCESSES, PopulationRequest};

/// By default, a result is computed if it takes about this many machine operations or fewer: some seconds.
const QUICK_WORK: f64 = 1e10;
/// With fewer runs, a standard error is too rough to judge by.
const FEWEST_RUNS_TO_JUDGE: u64 = 5;
const MOST_TOLD: usize = 12;

pub fn fitness_name(fitness: Fitness) -> &'static str {
    if fitness == Fitness::Linear { "linear" } else { "exponential" }
}

pub fn run(
    bench: &mut Bench,
    game: &Game,
    request: &PopulationRequest,
    known: &Known,
    out: &mut Value,
) -> Result<()> {
    let (population, names, n) = (&request.population, game.strategies(), request.population.strategies);
    let process = PROCESSES[population.process as usize];
    out.merge(record! {
        "size" => population.size,
        "process" => process,
        "fitness" => (population.process != Process::Fermi).then(|| fitness_name(population.fitness)),
        "selection" => &request.selection,
        "mutation" => &request.mutation,
    });
    let mut planner = Planner::new(request.compute.as_deref(), bench.control, n <= SMALL_GAME);
    if population.process == Process::WrightFisher && population.size > MAX_WRIGHT_FISHER_FIXATION {
        let limit = format!("size {MAX_WRIGHT_FISHER_FIXATION}; sample with [population.invasion]");
        planner.rules_out("fixation", Some(limit.clone()));
        planner.rules_out("small_mutation_limit", Some(limit));
    }
    let is_quick = fixation::cost(&population.pair(0, 1)) * (n * (n - 1)) as f64 <= QUICK_WORK;
    let fates = planner.run("fixation", is_quick, |control| all_fates(population, control))?;
    let limit = planner.run("small_mutation_limit", is_quick, |control| {
        let logs = fates
            .clone()
            .map_or_else(|| all_fates(population, control), Ok)?
            .map(|fate| fate.map_or(0.0, |fate| fate.probability));
        small_mutation_limit(&logs, control)
    })?;
    if let Some(fates) = &fates {
        out.put(
            "fixation",
            Value::set(listed(fates).map(|(i, j, fate)| fate_value(&names[i], &names[j], fate))),
        );
        bench.tell(
            &format!("Population of {}, {process} process: one invader, computed", population.size),
            |section| {
                let row = |(i, j, fate): (usize, usize, &Fixation)| {
                    let shown = |log: f64| if log.is_nan() { "-".to_owned() } else { prose::from_log(log) };
                    let relative = fate.probability + libm::log(population.size.into());
                    vec![
                        format!("{} among {}", prose::name(&names[i]), prose::name(&names[j])),
                        shown(fate.probability),
                        shown(relative),
                        shown(fate.fixation_time),
                    ]
                };
                section.table(
                    prose::strings(["invader", "fixes with chance", "times neutral", "mean steps to fix"]),
                    listed(fates).map(row),
                    n * (n - 1),
                    MOST_TOLD,
                );
            },
        );
    }
    let mut sentences = Vec::new();
    if let Some(limit) = &limit {
        out.put("small_mutation_limit", limit.as_ref().map(|shares| Value::vector(names, shares)));
        sentences.push(limit.as_ref().map_or(
            "With rare mutations the outcome depends on the start, since some invaders never fix.".to_owned(),
            |shares| {
                format!(
                    "With rare mutations, the share of time at each strategy is: {}.",
                    prose::shares(names, shares)
                )
            },
        ));
    }
    let mut solved = None;
    if population.mutation > 0.0 {
        let cost = stationary::cost(population);
        let limit = "size or of selection; sample with [population.simulation]";
        planner.rules_out("stationary_mean", cost.is_err().then(|| limit.to_owned()));
        let is_quick = cost.is_ok_and(|work| work <= QUICK_WORK);
        solved =
            planner.run("stationary_mean", is_quick, |control| stationary::solve(population, control))?;
    }
    let mean = solved.as_ref().map(stationary::Stationary::mean);
    if let Some(mean) = &mean {
        out.put("stationary_mean", Value::vector(names, mean));
        sentences.push(format!(
            "With mutation {}, the mean frequencies are: {}.",
            prose::decimal(population.mutation),
            prose::shares(names, mean)
        ));
    }
    if let Game::Matrix(game) = game
        && let Some(ess) =
            planner.run("ess", n <= 200, |control| all_ess(&spiteful(game, population.size), control))?
    {
        out.put("ess", Value::set(ess.iter().map(|x| Value::vector(names, x))));
        let list = |ess: &[Vec<Q>]| {
            if ess.is_empty() {
                "none".to_owned()
            } else {
                prose::joined(ess.iter().map(|x| prose::mix(names, x)), "; ")
            }
        };
        let infinite = if known.ess.is_empty() {
            String::new()
        } else {
            format!(" In an infinite population: {}.", list(&known.ess))
        };
        sentences.push(format!("Schaffer's ESS at this size: {}.{infinite}", list(&ess)));
    }
    if !sentences.is_empty() {
        bench.tell("In the long run, computed", |section| {
            sentences.into_iter().for_each(|sentence| section.text(sentence))
        });
    }
    planner.report(bench, "population", out);
    if let Some(plan) = &request.invasions {
        let tally =
            invasion::sample(population, plan, bench.seed.named("population.invasion"), bench.control)?;
        let exact = fates
            .as_ref()
            .and_then(|fates| fates[(plan.invader, plan.resident)])
            .map(|fate| fate.probability);
        out.put("invasion", report_invasions(bench, names, plan, tally, exact));
    }
    if let Some(plan) = &request.simulation {
        out.put("simulation", simulation(bench, game, request, plan, mean.as_deref())?);
    }
    solved.map_or(Ok(()), |solved| charts::stationary(bench, names, &solved))?;
    fates.inspect(|fates| {
        charts::invasion_diagram(bench, names, population.size, fates, limit.flatten().as_deref())
    });
    Ok(())
}

/// What one earns above the rival, whose payoff one also lowers (Schaffer 1988).
fn spiteful(game: &MatrixGame, size: u32) -> Matrix<Q> {
    let a = &game.payoffs;
    Matrix::from_fn(a.rows(), a.rows(), |i, j| &a[(i, j)] - &a[(j, i)] / Q::from(size - 1))
}

fn all_fates(population: &Population, control: &Control) -> Result<Fates> {
    let n = population.strategies;
    let (task, quiet) = (control.task("fixation chances", (n * n) as u64), control.quiet());
    let fate = |cell: usize| {
        let found = (cell / n != cell % n)
            .then(|| fixation::fixation(&population.pair(cell / n, cell % n), &quiet))
            .transpose()?;
        task.advance(1).map(|()| found)
    };
    // A Wright-Fisher chain is large, so only one is held at a time.
    let together =
        if population.process == Process::WrightFisher && population.size > 1000 { n * n } else { 1 };
    Ok(Matrix::new(n, n, (0..n * n).into_par_iter().with_min_len(together).map(fate).collect::<Result<_>>()?))
}

fn fate_value(invader: &str, resident: &str, fate: &Fixation) -> Value {
    record! {
        "invader" => invader,
        "resident" => resident,
        "probability" => libm::exp(fate.probability),
        "log10_probability" => fate.probability / LN_10,
        "mean_fixation_time" => libm::exp(fate.fixation_time),
        "log10_mean_fixation_time" => fate.fixation_time / LN_10,
        "mean_absorption_time" => libm::exp(fate.absorption_time),
        "log10_mean_absorption_time" => fate.absorption_time / LN_10,
    }
}

/// `exact` is the logarithm of the computed chance, if there is one.
pub fn report_invasions(
    bench: &mut Bench,
    names: &Names,
    plan: &Invasions,
    tally: Tally,
    exact: Option<f64>,
) -> Value {
    let runs = plan.runs as f64;
    let probability = tally.fixed as f64 / runs;
    let standard_error = (probability * (1.0 - probability) / runs).sqrt();
    if tally.unfinished > 0 && exact != Some(f64::NEG_INFINITY) {
        let most = prose::decimal((tally.fixed + tally.unfinished) as f64 / runs);
        bench.warn(format!("{} invasions did not end within `max_steps`; they count as not fixed, so the chance may be as high as {most}", tally.unfinished));
    }
    bench.tell("Invasions, sampled", |section| {
        let (invader, resident) = (prose::name(&names[plan.invader]), prose::name(&names[plan.resident]));
        let estimate = match tally.fixed {
            0 => format!("below {} with 95% confidence", prose::significant((3.0 / runs).min(1.0), 2)),
            _ => format!(
                "{} \u{b1} {}",
                prose::significant(probability, 4),
                prose::significant(standard_error, 2)
            ),
        };
        let outcome = if tally.unfinished > 0 {
            format!("{} are unfinished", tally.unfinished)
        } else {
            format!("the chance is {estimate}")
        };
        section.text(format!(
            "One {invader} among {resident} took over in {} of {} runs; {outcome}.",
            tally.fixed, plan.runs
        ));
        exact
            .into_iter()
            .for_each(|log| section.text(format!("The computed chance is {}.", prose::from_log(log))));
    });
    record! {
        "invader" => &names[plan.invader],
        "resident" => &names[plan.resident],
        "runs" => plan.runs,
        "max_steps" => plan.max_steps,
        "fixed" => tally.fixed,
        "unfinished" => tally.unfinished,
        "probability" => probability,
        "standard_error" => standard_error,
    }
}

fn simulation(
    bench: &mut Bench,
    game: &Game,
    request: &PopulationRequest,
    plan: &Simulation,
    computed: Option<&[f64]>,
) -> Result<Value> {
    let names = game.strategies();
    let sampled =
        simulate(&request.population, plan, true, bench.seed.named("population.simulation"), bench.control)?;
    bench.tell(
        &format!(
            "Mean frequencies, sampled from {} of {} steps",
            prose::count(plan.runs, "run", "runs"),
            plan.steps
        ),
        |section| {
            let row = |i: usize| {
                let error = if plan.runs > 1 {
                    prose::significant(sampled.standard_error[i], 2)
                } else {
                    "needs 2 runs".to_owned()
                };
                [prose::name(&names[i]), prose::significant(sampled.mean[i], 4), error]
                    .into_iter()
                    .chain(computed.map(|mean| prose::significant(mean[i], 4)))
                    .collect()
            };
            let header = prose::strings(["strategy", "mean", "standard error", "computed"])
                [..3 + usize::from(computed.is_some())]
                .to_vec();
            section.table(header, (0..names.len()).map(row), names.len(), MOST_TOLD);
        },
    );
    let is_far =
        |i: usize, mean: &[f64]| (sampled.mean[i] - mean[i]).abs() > 0.02 + 6.0 * sampled.standard_error[i];
    if plan.runs >= FEWEST_RUNS_TO_JUDGE
        && computed.is_some_and(|mean| (0..names.len()).any(|i| is_far(i, mean)))
    {
        bench.warn("the sampled mean is far from the computed one: the runs are too short to forget their start, so raise `steps` and `burn_in`");
    }
    charts::paths(bench, game, request, plan, &sampled.paths)?;
    Ok(record! {
        "runs" => plan.runs,
        "steps" => plan.steps,
        "burn_in" => plan.burn_in,
        "initial_counts" => Value::vector(names, plan.initial_counts.iter().copied()),
        "mean" => Value::vector(names, &sampled.mean),
        "standard_error" => Value::vector(names, &sampled.standard_error),
    })
}
