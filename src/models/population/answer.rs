//! What becomes of a finite population, with the results that one could observe first.

use super::input::Input;
use super::long_run::{is_slow, limit_applies, log_generations, mutation, schaffer};
use super::solve::Output;
use crate::engines::population::fixation::{Fixation, Pairwise};
use crate::models::common::{finite_population, invasions};
use crate::report::{Section, prose};

/// A chance whose logarithm is nearer than this to that of a neutral mutant differs from it only by rounding.
const NEUTRAL_LOG_RATIO: f64 = 1e-9;

pub fn section(input: &Input, output: &Output) -> Section {
    let (mut answer, names, size) = (Section::answer(), input.names(), input.population.size);
    match (output.stationary_mean(), &input.simulation, &output.simulation) {
        (Some(mean), ..) => answer.text(format!(
            "With a chance of mutation of {}, a population of {size} averages {} over a very long time.",
            mutation(input),
            prose::percentages(names, mean)
        )),
        (None, Some(plan), Some(sampled)) => answer.text(format!(
            "In {} of {} steps, a population of {size} averaged {}.",
            prose::count(plan.runs, "simulated run", "simulated runs"),
            plan.steps,
            prose::percentages(names, &sampled.mean)
        )),
        _ => {}
    }
    match (&output.fixation, &output.invasions) {
        (Some(pairwise), _) => tell_invasions(&mut answer, input, pairwise),
        (None, Some(estimate)) => answer.text(invasions::answer(names, estimate, size as usize)),
        (None, None) => {}
    }
    if let Some(shares) = output.limit_shares()
        && output.stationary.is_none()
        && limit_applies(input, output)
    {
        answer.text(format!(
            "If mutations are very rare, everyone plays the same strategy nearly all the time, and that time is divided into {}.",
            prose::percentages(names, shares)
        ));
    }
    let finite = output
        .ess
        .as_ref()
        .filter(|ess| Some(*ess) != output.infinite_ess.as_ref())
        .map(|ess| schaffer(input, ess));
    let infinite = output.infinite_ess.as_ref().map(|ess| finite_population::comparison(names, ess));
    let sentences: Vec<String> = infinite.into_iter().chain(finite).collect();
    if !sentences.is_empty() {
        answer.text(sentences.join(" "));
    }
    answer
}

fn tell_invasions(answer: &mut Section, input: &Input, pairwise: &Pairwise) {
    let (name, size) = (|i: usize| prose::name(&input.names()[i]), input.population.size);
    let log_ratio = |found: &Fixation| found.log_probability + libm::log(size.into());
    let slow = || pairwise.iter().filter(|(.., found)| is_slow(input, found));
    if let Some((i, j, slowest)) =
        slow().max_by(|a, b| a.2.log_fixation_time.total_cmp(&b.2.log_fixation_time))
    {
        answer.text(format!(
            "Even without mutation, selection keeps {} and {} together for a very long time: a takeover needs about {} generations.",
            name(i.min(j)),
            name(i.max(j)),
            prose::roughly_from_log(log_generations(input, slowest))
        ));
    }
    let quick = || pairwise.iter().filter(|(.., found)| !is_slow(input, found));
    if input.names().len() == 2 {
        for (i, j, found) in quick() {
            let verdict = match log_ratio(found) {
                log if log > NEUTRAL_LOG_RATIO => "more than",
                log if log < -NEUTRAL_LOG_RATIO => "less than",
                _ => "the same as",
            };
            answer.text(format!(
                "A single {} in a population of {} takes over with chance {}, which is {verdict} the 1/{size} of a neutral mutant.",
                name(i),
                name(j),
                prose::roughly_from_log(found.log_probability)
            ));
        }
    } else if quick().next().is_some() {
        let favoured = quick().filter(|(.., found)| log_ratio(found) > NEUTRAL_LOG_RATIO);
        let favoured =
            prose::listed(favoured.map(|(i, j, _)| format!("{} among {}", name(i), name(j))), "and");
        let neutral = format!(
            "Without selection, one mutant would take over a population of {size} with chance 1/{size}."
        );
        answer.text(match (favoured.is_empty(), slow().next()) {
            (false, _) => format!("{neutral} Selection raises that chance for {favoured}."),
            (true, None) => format!("{neutral} Selection raises that chance for no mutant."),
            (true, Some(_)) => {
                format!("{neutral} Selection raises that chance for no mutant that takes over quickly.")
            }
        });
    }
}
