//! A trait's singular points and its simulated population, as values and as text.

use super::solve::{Output, Simulation};
use crate::engines::adaptive::simulation::Cluster;
use crate::engines::adaptive::{Landscape, SingularPoint};
use crate::engines::analysis::stability::Stability;
use crate::models::common::plotted::{Branch, Kind, Measure, Plotted};
use crate::named::Named;
use crate::report::{Section, Value, prose, record};

pub const MOST_POINTS_SHOWN: usize = 12;

pub fn values(output: &Output) -> Value {
    let landscape = &output.landscape;
    let stretch = |[from, to]: &[f64; 2]| record! { "from" => from, "to" => to };
    let mut values = record! {
        "singular_points" => Value::set(landscape.points.iter().map(point_values)),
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

pub fn text(output: &Output) -> Vec<Section> {
    let mut section = Section::new("Continuous trait");
    describe_selection(&mut section, &output.landscape);
    add_caveats(&mut section, &output.landscape);
    std::iter::once(section).chain(output.simulation.as_ref().map(simulation_section)).collect()
}

fn point_sentence(point: &SingularPoint) -> String {
    let approach = if point.is_convergence_stable {
        "selection leads to it"
    } else {
        "selection does not lead to it from both sides"
    };
    let standing = match (
        point.is_ess,
        point.condition.map(|condition| condition.number()),
        point.is_global_ess,
    ) {
        (None, ..) => "second derivatives do not decide whether it is an ESS".to_owned(),
        (_, Some(condition), Some(true)) => {
            format!("it is an ESS by condition {condition}, against every trait in the range")
        }
        (_, Some(condition), Some(false)) => {
            format!(
                "it is an ESS by condition {condition}, but only locally: some distant mutant does at least as well"
            )
        }
        (_, Some(condition), None) => {
            format!(
                "it is a local ESS by condition {condition}, but rounding hides whether a distant mutant invades"
            )
        }
        _ => "nearby mutants invade it".to_owned(),
    };
    format!(
        "Singular point {} ({}): {approach}; {standing}.",
        prose::decimal(point.value),
        point.class().name()
    )
}

fn describe_selection(section: &mut Section, landscape: &Landscape) {
    for point in landscape.points.iter().take(MOST_POINTS_SHOWN) {
        section.text(point_sentence(point));
    }
    section.more(landscape.points.len(), MOST_POINTS_SHOWN);
    if landscape.has_neutral_stretch == Some(true) {
        section.text(
            "The selection gradient is zero over a stretch of the range: every trait there is singular.",
        );
    } else if landscape.points.is_empty() {
        section.text("No singular point was found inside the range.");
    }
    for end in &landscape.attracting_ends {
        section.text(format!("Selection pushes toward the end {}.", prose::exact(end)));
    }
}

fn add_caveats(section: &mut Section, landscape: &Landscape) {
    if !landscape.jumps.is_empty() {
        section.text(format!(
            "The payoff jumps at {}. A jump can stop a population, or be an ESS, whatever the gradient says; the chart and [trait.simulation] show what happens there.",
            prose::joined(landscape.jumps.iter().map(|&at| prose::decimal(at)), " and at ")
        ));
    }
    if !landscape.unresolved.is_empty() {
        let stretch =
            |[from, to]: &[f64; 2]| format!("from {} to {}", prose::decimal(*from), prose::decimal(*to));
        section.text(format!(
            "The direction of selection is undecided {}, where the gradient cannot be told from zero in floats.",
            prose::joined(landscape.unresolved.iter().map(stretch), " and ")
        ));
    }
    if !landscape.is_exact {
        section.text("The payoff is not a small ratio of polynomials, so it was analysed in floats with error bounds. A difference within those bounds counts as a tie.");
    }
    if landscape.is_sampled {
        section.text("Part of the range could only be sampled, so singular points that lie very close together may be missed.");
    }
}

fn simulation_section(Simulation { plan, clusters, .. }: &Simulation) -> Section {
    let place = |cluster: &Cluster| {
        format!("{} ({:.0}%)", prose::significant(cluster.mean, 3), 100.0 * cluster.share)
    };
    let mut section = Section::new("One simulated population");
    section.text(format!(
        "After {} generations, its {} individuals gather around {}.",
        plan.generations,
        plan.size,
        prose::joined(clusters.iter().map(place), " and ")
    ));
    section
}

pub fn plotted(output: &Output) -> Plotted {
    let branch = |point: &SingularPoint| Branch {
        support: Vec::new(),
        height: point.value,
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
