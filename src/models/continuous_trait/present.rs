//! A trait's singular points and its simulated population, as values.

use super::solve::{Output, Simulation};
use crate::engines::adaptive::SingularPoint;
use crate::engines::adaptive::simulation::Cluster;
use crate::engines::analysis::stability::Stability;
use crate::models::common::plotted::{Branch, Kind, Measure, Plotted};
use crate::named::Named;
use crate::report::{Value, record};

pub const MOST_POINTS_SHOWN: usize = 12;

pub fn values(output: &Output) -> Value {
    let landscape = &output.landscape;
    let stretch = |[from, to]: &[f64; 2]| record! { "from" => from, "to" => to };
    let point = |(k, point)| {
        let mut values = point_values(point);
        if output.formulas.is_some() {
            values.put("formula", output.formula(k).map(Value::formula));
        }
        values
    };
    let mut values = record! {
        "singular_points" => Value::set(landscape.points.iter().enumerate().map(point)),
        "attracting_ends" => Value::set(&landscape.attracting_ends),
        "is_exact" => landscape.is_exact,
        "has_neutral_stretch" => landscape.has_neutral_stretch,
        "unresolved" => Value::set(landscape.unresolved.iter().map(stretch)),
        "jumps" => Value::set(&landscape.jumps),
    };
    if let Some(simulation) = &output.simulation {
        values.put("simulation", simulation_values(simulation));
    }
    values
}

fn point_values(point: &SingularPoint) -> Value {
    record! {
        "value" => point.value,
        "is_ess" => point.is_ess,
        "condition" => point.condition.map(|condition| condition.number()),
        "is_global_ess" => point.is_global_ess,
        "is_convergence_stable" => point.is_convergence_stable,
        "class" => point.class().name(),
    }
}

fn simulation_values(Simulation { plan, moments, clusters, .. }: &Simulation) -> Value {
    let cluster = |cluster: &Cluster| record! { "mean" => cluster.mean, "share" => cluster.share };
    record! {
        "size" => plan.size,
        "generations" => plan.generations,
        "initial" => plan.initial,
        "mutation" => plan.mutation,
        "step" => plan.step,
        "mean" => moments.mean,
        "standard_deviation" => moments.standard_deviation,
        "clusters" => Value::set(clusters.iter().map(cluster)),
    }
}

pub fn warnings(output: &Output) -> Vec<String> {
    let warning = "the payoff jumps inside the range, at `trait.jumps`; the selection gradient cannot see a jump, so an ESS there is missed";
    if output.landscape.jumps.is_empty() { Vec::new() } else { vec![warning.to_owned()] }
}

pub fn plotted(output: &Output) -> Plotted {
    let branch = |point: &SingularPoint| Branch {
        support: Vec::new(),
        height: point.value,
        class: Some(point.class()),
        stability: Some(if point.is_convergence_stable { Stability::Stable } else { Stability::Unstable }),
    };
    let mean =
        |simulation: &Simulation| Measure::new("simulation.mean", Kind::SampledMean, simulation.moments.mean);
    Plotted {
        measures: output.simulation.iter().map(mean).collect(),
        branches: Some(output.landscape.points.iter().map(branch).collect()),
        ..Plotted::default()
    }
}
