//! `[population]` with a game of roles: a finite population for each role, and the share of time at each outcome.

use super::input::{Part, read_process};
use crate::engines::population::Process;
use crate::engines::population::alpha_rank::Replacement;
use crate::error::{Error, Result};
use crate::game::{Names, RoleGame};
use crate::models::common::finite_population::{fitness_text, selection_text};
use crate::models::common::planner::{Plan, Planner, QUICK_OPERATIONS};
use crate::models::common::plotted::{Kind, Measure, Plotted};
use crate::models::common::roles::{order, outcome};
use crate::models::common::{ChartSetup, Context, Partial, Wanted, bars};
use crate::named::Named;
use crate::report::chart::{Chart, Ink};
use crate::report::{Section, Value, prose, record};
use crate::scenario::field::Field;
use crate::sorting::Sorting;

/// The chain is not solved, even if it is asked for, past this many machine operations: about an hour.
const MAX_OPERATIONS: f64 = 2e12;
const MAX_OUTCOMES: usize = 20_000;
const MOST_IN_ANSWER: usize = 3;
const MOST_ROWS: usize = 12;

pub struct Input {
    game: RoleGame,
    populations: Replacement,
    compute: Option<Vec<Part>>,
}

pub struct Output {
    /// The inner `None` means that the shares depend on the start.
    shares: Option<Option<Vec<f64>>>,
    plan: Plan<Part>,
}

pub fn read(table: Field, game: RoleGame) -> Result<Input> {
    let reason = "is for a single population; with roles, egtlab computes `small_mutation_limit`";
    table.forbid(&["mutation", "invasion", "simulation"], reason)?;
    let part = |field: Field| match field.variant()? {
        Part::SmallMutationLimit => Ok(Part::SmallMutationLimit),
        other => Err(field.error(format!("`{}` {reason}", other.name()), "remove it from `compute`")),
    };
    let compute = table.optional("compute", |list| list.each(part))?;
    let populations = read_process(table)?;
    let payoffs = game.payoffs.entries();
    if let Some((lowest, highest)) = payoffs.iter().min().zip(payoffs.iter().max()) {
        let check = populations.fitness.check(&populations.selection, lowest, highest);
        check.map_err(|error| table.get("selection").unwrap_or(table).locate(error))?;
    }
    if game.outcomes.count() > MAX_OUTCOMES || populations.cost(&game) > MAX_OPERATIONS {
        let error = Error::limit(
            "the chain between these outcomes",
            format!("{MAX_OUTCOMES} outcomes, or an hour's work"),
        );
        return Err(table.locate(error.help("use fewer strategies, or a process other than Wright-Fisher")));
    }
    Ok(Input { game, populations, compute })
}

pub fn solve(Input { game, populations, compute }: &Input, context: &Context) -> Partial<Output> {
    let mut planner = Planner::new(compute.as_deref(), context.control, true);
    let is_quick = populations.cost(game) <= QUICK_OPERATIONS;
    let shares = planner
        .run(Part::SmallMutationLimit, is_quick, |control| populations.small_mutation_limit(game, control))?;
    Ok(Output { shares, plan: planner.plan })
}

impl Output {
    fn shares(&self) -> Option<&[f64]> {
        self.shares.as_ref()?.as_deref()
    }
}

pub fn values(Input { game, populations, .. }: &Input, output: &Output, wanted: Wanted) -> Value {
    let mut values = record! {
        "size" => populations.size,
        "process" => populations.process.name(),
        "fitness" => (populations.process != Process::Fermi).then(|| populations.fitness.name()),
        "selection" => &populations.selection,
    };
    if let Some(shares) = &output.shares {
        let names = game.outcome_names();
        values.put("outcomes", Value::list(names.iter().filter(|_| wanted.has("outcomes"))));
        values.put("small_mutation_limit", shares.as_ref().map(|shares| Value::vector(&names, shares)));
    }
    values.merge(output.plan.values(wanted));
    values
}

pub fn text(Input { game, populations, .. }: &Input, output: &Output) -> Vec<Section> {
    let (mut answer, mut section) =
        (Section::answer(), Section::new("Finite populations").illustrated_by(&["abundance"]));
    let Replacement { size, process, fitness, selection } = populations;
    let rule = match process {
        Process::Fermi => {
            "An individual copies another of its role with the chance 1/(1 + exp(-w*d)), where d is how much more the other earns"
        }
        _ => fitness_text(*fitness),
    };
    section.text(format!(
        "Each role is a population of {size} individuals, which follows the `{}` process. {rule}, {}.",
        process.name(),
        selection_text(selection)
    ));
    section.text("Suppose that mutations are so rare that each mutant dies out or takes over its role before the next appears, and that every kind of mutant appears equally often. Then each role plays a single strategy nearly all the time, and the populations jump from one outcome to another. The ranking of the outcomes by their share of the time is called alpha-Rank.");
    if let Some(shares) = output.shares() {
        let mut ranked: Vec<usize> = (0..shares.len()).collect();
        ranked.order_by(|&a, &b| shares[b].total_cmp(&shares[a]));
        let part = |&k: &usize| format!("{} for {} of the time", outcome(game, k), prose::percent(shares[k]));
        answer.text(format!(
            "With {size} individuals in each role and rare mutations, {} play {}.",
            order(game),
            prose::listed(ranked.iter().take(MOST_IN_ANSWER).map(part), "and")
        ));
        let row = |&k: &usize| vec![outcome(game, k), prose::significant(shares[k], 4)];
        section.table(
            vec![order(game), "share of time".to_owned()],
            ranked.iter().map(row),
            ranked.len(),
            MOST_ROWS,
        );
        section.text("These shares are computed, not simulated. Under strong selection, the populations can stay at one outcome for far longer than anyone would watch.");
    } else if output.shares.is_some() {
        answer.text("With rare mutations, the outcome depends on the start, because some mutants can never take over.");
    }
    vec![answer, section, output.plan.section("population")]
}

pub fn charts(Input { game, .. }: &Input, output: &Output, setup: &ChartSetup) -> Vec<Chart> {
    let chart = |shares: &[f64]| {
        let names: Names = game.outcome_names().iter().map(|name| prose::dotted(name)).collect();
        let ink = |_| Ink::Category(2);
        let mut chart =
            bars::with_labels("abundance", setup.title, &names, shares, "share of time", ink, |_| None);
        chart.tell(
            "The share of the time that the populations spend at each outcome, when mutations are rare.",
        );
        chart
    };
    output.shares().map(chart).into_iter().collect()
}

pub fn plotted(Input { game, .. }: &Input, output: &Output) -> Plotted {
    let path = || format!("small_mutation_limit.{}", game.outcome_names()[0]);
    let measure = |shares: &[f64]| Measure::new(path(), Kind::SmallMutationLimit, shares[0]);
    Plotted { measures: output.shares().map(measure).into_iter().collect(), ..Plotted::default() }
}
