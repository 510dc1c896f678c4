//! A network's results as values and as warnings.

use super::edge_list;
use super::input::{Evolution, Input};
use super::solve::{GraphFacts, Output};
use crate::engines::population::network::Update;
use crate::engines::population::network::history::History;
use crate::game::Names;
use crate::models::common::Wanted;
use crate::models::common::invasions;
use crate::models::common::plotted::{Kind, Measure, Plotted};
use crate::named::Named;
use crate::report::{Value, record};

pub fn values(input: &Input, output: &Output, wanted: Wanted) -> Value {
    let (mut values, names) = (record! {}, &input.game.strategies);
    if let Some(file) = input.habitat.file()
        && wanted.has("edge_list")
    {
        values.put("edge_list", edge_list::values(file));
    }
    if let Some(graph) = output.graph {
        values.merge(settings(input, graph));
    }
    if let (Some(plan), Some(history)) = (&input.evolution, &output.history) {
        values.merge(run_values(names, plan, history));
    }
    if let Some(estimate) = &output.invasions {
        values.put("invasion", invasions::values(names, estimate));
    }
    values
}

fn settings(input: &Input, graph: GraphFacts) -> Value {
    let (rules, lattice) = (&input.rules, input.habitat.lattice());
    let has_fitness = matches!(rules.update, Update::DeathBirth | Update::BirthDeath);
    record! {
        "size" => graph.size,
        "edges" => graph.edges,
        "neighbours" => lattice.map(|lattice| lattice.neighbours()),
        "wrap" => lattice.map(|lattice| lattice.wraps),
        "update" => rules.update.name(),
        "selection" => (rules.update != Update::ImitateBest).then_some(&rules.selection),
        "fitness" => has_fitness.then(|| rules.fitness.name()),
        "self_play" => rules.self_play,
    }
}

fn run_values(names: &Names, plan: &Evolution, history: &History) -> Value {
    record! {
        "initial" => Value::vector(names, &plan.initial),
        "centre" => plan.centre.map(|strategy| &names[strategy]),
        "generations" => history.generation,
        "burn_in" => plan.burn_in,
        "final_counts" => Value::vector(names, history.counts.iter().copied()),
        "mean" => Value::vector(names, history.mean()),
    }
}

pub fn warnings(output: &Output) -> Vec<String> {
    let mut warnings = Vec::new();
    if output.has_rounded_payoffs {
        warnings.push("the payoffs have too many digits for the network, and were rounded to 10 or more; a tie between different sums may be missed".to_owned());
    }
    if output.graph.is_some_and(|graph| !graph.is_connected) {
        warnings
            .push("the graph falls into separate parts, so no strategy can spread to all of it".to_owned());
    }
    warnings.extend(output.invasions.as_ref().and_then(invasions::warning));
    warnings
}

pub fn plotted(input: &Input, output: &Output) -> Plotted {
    let mut measures = Vec::new();
    if let Some(history) = &output.history {
        let path = format!("mean.{}", input.game.strategies[0]);
        measures.push(Measure::new(path, Kind::SampledMean, history.mean()[0]));
    }
    if let (Some(graph), Some(estimate)) = (output.graph, &output.invasions) {
        measures.push(invasions::measure(estimate, input.drifts().then_some(graph.size)));
    }
    Plotted { measures, ..Plotted::default() }
}
