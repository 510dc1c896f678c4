//! A network, its rule and its results in words.

use super::edge_list;
use super::habitat::Habitat;
use super::input::{Evolution, Input};
use super::solve::{GraphFacts, Output};
use crate::engines::population::network::Update;
use crate::engines::population::network::graphs::Family;
use crate::engines::population::network::history::History;
use crate::models::common::finite_population::{comparison, fitness_text, selection_text};
use crate::models::common::invasions::{self, Comparison};
use crate::report::{Section, prose};

const MOST_ROWS: usize = 12;

pub fn sections(input: &Input, output: &Output) -> Vec<Section> {
    let mut sections = Vec::from_iter(input.habitat.file().map(edge_list::section));
    let Some(graph) = output.graph else { return sections };
    let (mut answer, names) = (Section::answer(), &input.game.strategies);
    sections.push(setting(input, graph));
    if let (Some(plan), Some(history)) = (&input.evolution, &output.history) {
        let span = match history.generation > plan.burn_in {
            true => format!(
                "averages {} over generations {} to {}",
                prose::percentages(names, &history.mean()),
                plan.burn_in + 1,
                history.generation
            ),
            false => {
                let shares: Vec<f64> =
                    history.counts.iter().map(|&count| count as f64 / graph.size as f64).collect();
                format!("has {} in generation {}", prose::percentages(names, &shares), history.generation)
            }
        };
        answer.text(format!(
            "In one run on this network of {} individuals, the population {span}.",
            graph.size
        ));
        sections.push(run(names, plan, history));
    }
    if let Some(estimate) = &output.invasions {
        let comparison = if graph.is_connected {
            let size = input.drifts().then_some(graph.size);
            answer.text(invasions::answer(names, estimate, size));
            size.map(|size| Comparison::Neutral { size })
        } else {
            answer.text("No mutant can take over, because the network falls into separate parts.");
            Some(Comparison::Computed { log_probability: f64::NEG_INFINITY })
        };
        sections.push(invasions::section(names, estimate, comparison));
    }
    if let Some(ess) = &output.infinite_ess {
        answer.text(format!(
            "{} That need not hold on a network, where individuals meet only their neighbours.",
            comparison(names, ess)
        ));
    }
    sections.push(answer);
    sections
}

fn setting(Input { habitat, rules, .. }: &Input, graph: GraphFacts) -> Section {
    let size = graph.size;
    let place = match *habitat {
        Habitat::Lattice(lattice) => format!(
            "the cells of a grid of {} by {}. Each has {} neighbours, {}",
            lattice.width,
            lattice.height,
            lattice.neighbours(),
            if lattice.wraps { "and opposite edges of the grid are joined" } else { "or fewer at the edges" }
        ),
        Habitat::File(_) => "the nodes of the network in the file".to_owned(),
        Habitat::Generated { degree, .. } if degree as usize + 1 == size => {
            "a complete network, where all are neighbours".to_owned()
        }
        Habitat::Generated { family: Family::Ring, degree, .. } => {
            format!("a ring, where each has the nearest {degree} as neighbours")
        }
        Habitat::Generated { family: Family::RandomRegular, degree, .. } => {
            format!("a random network, where each has {}", prose::count(degree, "neighbour", "neighbours"))
        }
        Habitat::Generated { family: Family::BarabasiAlbert, degree, .. } => {
            format!("a random network with hubs, where the mean number of neighbours is about {degree}")
        }
    };
    let mut section = Section::new("The network");
    section.text(format!(
        "The {size} individuals live on {place}. Each plays all its neighbours{}, and adds up the payoffs.",
        if rules.self_play { " and itself" } else { "" }
    ));
    let (fitness, selection) = (fitness_text(rules.fitness), selection_text(&rules.selection));
    section.text(match rules.update {
        Update::ImitateBest => "In each generation, all at once copy the best earner among themselves and their neighbours.".to_owned(),
        Update::DeathBirth => format!("At each step, a random individual dies, and its neighbours compete to fill the gap in proportion to their fitness (death-birth updating). {fitness}, {selection}."),
        Update::BirthDeath => format!("At each step, a parent is drawn in proportion to its fitness, and its offspring replaces a random neighbour (birth-death updating). {fitness}, {selection}."),
        Update::Fermi => format!("At each step, a random individual copies a random neighbour with chance 1/(1 + exp(-w*d)) (the Fermi rule). Here d is how much more the neighbour earns, {selection}."),
    });
    section
}

fn run(names: &[String], plan: &Evolution, history: &History) -> Section {
    let mut section = Section::new("One run on the network").illustrated_by(&["network", "lattice"]);
    let mean = history.mean();
    let row = |i: usize| {
        vec![prose::name(&names[i]), history.counts[i].to_string(), prose::significant(mean[i], 4)]
    };
    let header = vec![
        "strategy".to_owned(),
        format!("individuals after {}", prose::count(history.generation, "generation", "generations")),
        format!("mean share from generation {} on", plan.burn_in + 1),
    ];
    section.table(header, (0..names.len()).map(row), names.len(), MOST_ROWS);
    section
}
