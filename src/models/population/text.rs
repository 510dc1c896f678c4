//! A population's results as sections of the summary.

use super::input::Input;
use super::solve::Output;
use crate::engines::population::fixation::{Fixation, Pairwise};
use crate::engines::population::simulation::{Sampled, Simulation};
use crate::math::Q;
use crate::models::common::invasions::{self, Comparison};
use crate::named::Named;
use crate::report::{Section, prose};

const MOST_ROWS: usize = 12;

pub fn sections(input: &Input, output: &Output) -> Vec<Section> {
    let mut sections = Vec::new();
    if let Some(pairwise) = &output.fixation {
        sections.push(fixation(input, pairwise));
    }
    if let Some(plan) = &output.plan {
        sections.extend([long_run(input, output), plan.section("population")]);
    }
    if let Some(estimate) = &output.invasions {
        let computed = output.log_probability_of(&estimate.plan);
        let comparison = computed.map(|log_probability| Comparison::Computed { log_probability });
        sections.push(invasions::section(input.names(), estimate, comparison));
    }
    if let (Some(plan), Some(sampled)) = (&input.simulation, &output.simulation) {
        sections.push(simulation(input.names(), plan, sampled, output.stationary_mean()));
    }
    sections
}

fn fixation(input: &Input, pairwise: &Pairwise) -> Section {
    let (names, size, process) = (input.names(), input.population.size, input.population.process.name());
    let shown = |log: f64| if log.is_nan() { "-".to_owned() } else { prose::from_log(log) };
    let row = |(invader, resident, fixation): (usize, usize, &Fixation)| {
        vec![
            format!("{} among {}", prose::name(&names[invader]), prose::name(&names[resident])),
            shown(fixation.log_probability),
            shown(fixation.log_probability + libm::log(size.into())),
            shown(fixation.log_fixation_time),
        ]
    };
    let mut section = Section::new(format!("Population of {size}, {process} process: one invader, computed"));
    section.table(
        prose::strings(["invader", "fixes with chance", "times neutral", "mean steps to fix"]),
        pairwise.iter().map(row),
        names.len() * (names.len() - 1),
        MOST_ROWS,
    );
    section
}

fn long_run(input: &Input, output: &Output) -> Section {
    let (mut section, names) = (Section::new("In the long run, computed"), input.names());
    match &output.small_mutation_limit {
        Some(Some(shares)) => section.text(format!(
            "With rare mutations, the share of time at each strategy is: {}.",
            prose::shares(names, shares)
        )),
        Some(None) => {
            section
                .text("With rare mutations the outcome depends on the start, since some invaders never fix.");
        }
        None => {}
    }
    if let Some(mean) = output.stationary_mean() {
        section.text(format!(
            "With mutation {}, the mean frequencies are: {}.",
            prose::decimal(input.population.mutation),
            prose::shares(names, mean)
        ));
    }
    if let Some(ess) = &output.ess {
        let mut sentences = format!("Schaffer's ESS at this size: {}.", mixes(names, ess));
        if !output.infinite_ess.is_empty() {
            sentences += &format!(" In an infinite population: {}.", mixes(names, &output.infinite_ess));
        }
        section.text(sentences);
    }
    section
}

fn mixes(names: &[String], states: &[Vec<Q>]) -> String {
    if states.is_empty() {
        return "none".to_owned();
    }
    prose::joined(states.iter().map(|x| prose::mix(names, x)), "; ")
}

fn simulation(names: &[String], plan: &Simulation, sampled: &Sampled, computed: Option<&[f64]>) -> Section {
    let mut header = prose::strings(["strategy", "mean", "standard error"]);
    header.extend(computed.map(|_| "computed".to_owned()));
    let row = |i: usize| {
        let error = match plan.runs {
            1 => "needs 2 runs".to_owned(),
            _ => prose::standard_error_text(sampled.standard_error[i]),
        };
        let mut row = vec![prose::name(&names[i]), prose::significant(sampled.mean[i], 4), error];
        row.extend(computed.map(|mean| prose::significant(mean[i], 4)));
        row
    };
    let runs = prose::count(plan.runs, "run", "runs");
    let mut section = Section::new(format!("Mean frequencies, sampled from {runs} of {} steps", plan.steps));
    section.table(header, (0..names.len()).map(row), names.len(), MOST_ROWS);
    section
}
