//! Computes what is asked for or quick, and then samples.

use super::input::{Input, MAX_WRIGHT_FISHER_FIXATION, Part, is_past_fixation_limit};
use crate::engines::population::fixation::{self, Pairwise};
use crate::engines::population::invasion::{self, Estimate, Invasions};
use crate::engines::population::mean_field::{self, MeanField};
use crate::engines::population::simulation::{Sampled, simulate};
use crate::engines::population::stationary::{self, Stationary};
use crate::engines::population::{Population, gradient, schaffer};
use crate::error::Result;
use crate::game::Game;
use crate::math::Q;
use crate::models::analysis;
use crate::models::common::planner::{MOST_STRATEGIES_FOR_ESS, Plan, Planner, QUICK_OPERATIONS, SMALL_GAME};
use crate::models::common::{Context, Partial, keeping};

/// A result is `None` if it was not asked for, was skipped, or was not reached.
#[derive(Default)]
pub struct Output {
    pub fixation: Option<Pairwise>,
    /// The share of time at each pure state; the inner `None` means that it depends on the start.
    pub small_mutation_limit: Option<Option<Vec<f64>>>,
    pub stationary: Option<Stationary>,
    /// Whether there is mutation, but of a kind that leaves the long run to depend on the start.
    pub remembers_start: bool,
    pub gradient: Option<Vec<f64>>,
    /// Schaffer's.
    pub ess: Option<Vec<Vec<Q>>>,
    /// Those of an infinite population, if the analysis sought them; for the text only.
    pub infinite_ess: Option<Vec<Vec<Q>>>,
    /// What became of the parts above, once all were decided.
    pub plan: Option<Plan<Part>>,
    pub invasions: Option<Estimate>,
    pub simulation: Option<Sampled>,
    /// For the chart of the sample paths only.
    pub mean_field: Option<MeanField>,
    /// The large table and the charts of the computed results are left out of a run that was cut short.
    pub is_complete: bool,
}

impl Output {
    /// The logarithm of the computed chance of these invasions.
    pub fn log_probability_of(&self, plan: &Invasions) -> Option<f64> {
        Some(self.fixation.as_ref()?.get(plan.invader, plan.resident)?.log_probability)
    }

    pub fn limit_shares(&self) -> Option<&[f64]> {
        self.small_mutation_limit.as_ref()?.as_deref()
    }

    pub fn stationary_mean(&self) -> Option<&[f64]> {
        self.stationary.as_ref().map(|stationary| &stationary.mean[..])
    }
}

pub fn solve(input: &Input, context: &Context) -> Partial<Output> {
    let mut output = Output::default();
    let work = compute(input, context, &mut output).and_then(|()| sample(input, context, &mut output));
    output.is_complete = work.is_ok();
    keeping(output, work)
}

fn compute(input: &Input, context: &Context, output: &mut Output) -> Result<()> {
    let (population, n) = (&input.population, input.population.strategies);
    let mut planner = Planner::new(input.compute.as_deref(), context.control, n <= SMALL_GAME);
    compute_fixation(population, &mut planner, output)?;
    if stationary::is_unique(population, context.control)? {
        output.stationary = compute_stationary(population, &mut planner)?;
    } else {
        output.remembers_start = population.mutation.occurs();
    }
    if planner.is_named(Part::Gradient) {
        output.gradient =
            planner.run(Part::Gradient, true, |control| gradient::gradient(population, control))?;
    }
    if let Game::Matrix(game) = &*input.game {
        output.ess = planner.run(Part::Ess, n <= MOST_STRATEGIES_FOR_ESS, |control| {
            schaffer::ess(&game.payoffs, population.size, control)
        })?;
    }
    if context.has_text()
        && let Some(analysis) = context.earlier::<analysis::Output>()
    {
        output.infinite_ess = analysis.known_ess().map(<[_]>::to_vec);
    }
    output.plan = Some(planner.plan);
    Ok(())
}

/// The fixation of each pair, and the small-mutation limit that follows from it.
fn compute_fixation(population: &Population, planner: &mut Planner<Part>, output: &mut Output) -> Result<()> {
    if is_past_fixation_limit(population) {
        for part in [Part::Fixation, Part::SmallMutationLimit] {
            planner.rule_out(
                part,
                format!("size {MAX_WRIGHT_FISHER_FIXATION}; sample with [population.invasion]"),
            );
        }
    }
    let pairs = population.strategies * (population.strategies - 1);
    let is_quick = fixation::cost(&population.pair(0, 1)) * pairs as f64 <= QUICK_OPERATIONS;
    let pairwise = planner.run(Part::Fixation, is_quick, |control| Pairwise::new(population, control))?;
    output.small_mutation_limit = planner.run(Part::SmallMutationLimit, is_quick, |control| {
        fixation::rare_mutations(population, pairwise.as_ref(), control)
    })?;
    output.fixation = pairwise;
    Ok(())
}

fn compute_stationary(population: &Population, planner: &mut Planner<Part>) -> Result<Option<Stationary>> {
    let cost = stationary::cost(population);
    if cost.is_err() {
        let limit = "size or of selection; sample with [population.simulation]";
        planner.rule_out(Part::StationaryMean, limit.to_owned());
    }
    let is_quick = cost.is_ok_and(|operations| operations <= QUICK_OPERATIONS);
    planner.run(Part::StationaryMean, is_quick, |control| stationary::solve(population, control))
}

fn sample(input: &Input, context: &Context, output: &mut Output) -> Result<()> {
    let (population, control) = (&input.population, context.control);
    if let Some(plan) = &input.invasions {
        let tally = invasion::sample(population, plan, context.seed.named("population.invasion"), control)?;
        let can_fix = output.log_probability_of(plan) != Some(f64::NEG_INFINITY);
        output.invasions = Some(Estimate::new(*plan, tally, can_fix));
    }
    if let Some(plan) = &input.simulation {
        let seed = context.seed.named("population.simulation");
        output.simulation = Some(simulate(population, plan, seed, control)?);
        if context.has_charts() {
            output.mean_field =
                Some(mean_field::follow(&input.game, population, &input.selection, plan, &control.quiet())?);
        }
    }
    Ok(())
}
