//! The answer for a symmetric game: its ESSs, and what a reader should know where there is none.

use super::input::Input;
use super::output::{MOST_EXPLAINED, Output};
use super::text_conditions::headline;
use super::text_formulas::in_letters;
use super::text_verdict::plainest_invader;
use crate::engines::analysis::stability::{Reason, Stability};
use crate::game::MatrixGame;
use crate::math::Q;
use crate::math::rational::{floats, support};
use crate::report::Section;
use crate::report::prose::{self, mix};
use crate::sorting::Sorting;

pub fn section(game: &MatrixGame, input: &Input, output: &Output) -> Section {
    let mut answer = Section::answer();
    let forms = output.closed_forms.as_ref();
    let headline = forms.and_then(|forms| headline(&game.strategies, forms, output.ess()));
    match output.ess.as_deref() {
        Some([]) => tell_absence(&mut answer, game, output),
        Some([only]) => tell_only(&mut answer, game, output, only, headline.is_some()),
        Some(several) => answer.text(format!(
            "The game has {} evolutionarily stable strategies (ESSs): {}. Once a population plays one of them, no rare mutant can invade. Under the replicator equation, the outcome therefore depends on where the population starts.",
            several.len(),
            states(game, several.iter().rev())
        )),
        None => {}
    }
    if let Some(headline) = headline {
        answer.text(headline);
    }
    if let [only] = output.ess() {
        tell_cost(&mut answer, game, output, only);
    }
    for x in &output.hidden_by_mixed_types {
        answer.text(hidden_ess(game, output, x));
    }
    tell_rest_points(&mut answer, game, output);
    for (x, verdict) in input.tests.iter().zip(output.tests.iter().flatten()).take(MOST_EXPLAINED) {
        let tested = output.framing.tested.mix(&game.strategies, x);
        answer.text(match plainest_invader(game, x, verdict) {
            None => format!("The tested strategy {tested} is an ESS."),
            Some(y) => {
                let how = if verdict.is_neutrally_stable { "can drift in" } else { "invades it" };
                format!("The tested strategy {tested} is not an ESS: {} {how}.", state(game, &y))
            }
        });
    }
    answer
}

/// Marks a mix as one, so that it stands out in a list.
fn state(game: &MatrixGame, x: &[Q]) -> String {
    format!("{}{}", if support(x).len() > 1 { "the mix " } else { "" }, mix(&game.strategies, x))
}

/// Pure strategies come first, since "the mix A + B and C" could be read as one mix.
fn states<'a>(game: &MatrixGame, all: impl Iterator<Item = &'a Vec<Q>>) -> String {
    let mut all: Vec<&Vec<Q>> = all.collect();
    all.order_by_key(|x| support(x).len() > 1);
    prose::listed(all.into_iter().map(|x| state(game, x)), "and")
}

fn tell_only(answer: &mut Section, game: &MatrixGame, output: &Output, x: &[Q], has_headline: bool) {
    let names = &game.strategies;
    answer.text(format!(
        "{} is an ESS, an evolutionarily stable strategy: once a population plays it, no rare mutant can invade. The game has no other ESS.",
        mix(names, x)
    ));
    if support(x).len() > 1 {
        let letters =
            output.formulas_at(x).filter(|_| !has_headline).and_then(|formulas| in_letters(names, formulas));
        let letters = letters.map(|text| format!(" In terms of the parameters, {text}.")).unwrap_or_default();
        answer.text(format!("That is {}.{letters}", prose::percentages(names, &floats(x))));
    }
}

/// Where all would be better off with a strategy that is not the only ESS `x`.
fn tell_cost(answer: &mut Section, game: &MatrixGame, output: &Output, x: &[Q]) {
    let names = &game.strategies;
    let mean =
        output.explained.iter().flatten().find(|(state, _)| state == x).map(|found| &found.1.mean_payoff);
    let best = (0..names.len()).rev().max_by_key(|&i| &game.payoffs[(i, i)]);
    if let (Some(mean), Some(best)) = (mean, best)
        && game.payoffs[(best, best)] > *mean
    {
        let (name, notation, more) =
            (prose::name(&names[best]), output.framing.payoffs, &game.payoffs[(best, best)]);
        answer.text(format!(
            "At the ESS the mean payoff is {}. If all played {name}, each would earn {}, which is more{}, but {name} is not an ESS.",
            notation.show(mean),
            notation.show(more),
            notation.hidden_gap(mean, more)
        ));
    }
}

fn tell_absence(answer: &mut Section, game: &MatrixGame, output: &Output) {
    answer.text("The game has no evolutionarily stable strategy (ESS): whatever a population plays, some rare mutant does at least as well.");
    let mut neutral: Vec<&Vec<Q>> = Vec::new();
    let of_rest_points = output.rest_points().iter().rev().map(|found| (&found.point.x, &found.verdict));
    for (x, verdict) in
        output.explained.iter().flatten().map(|(x, verdict)| (x, verdict)).chain(of_rest_points)
    {
        if verdict.is_neutrally_stable && neutral.len() < MOST_EXPLAINED && !neutral.contains(&x) {
            neutral.push(x);
        }
    }
    if !neutral.is_empty() {
        answer.text(format!(
            "However, {} {} neutrally stable: some mutants do as well, and can drift in, but none does better.",
            states(game, neutral.iter().copied()),
            if neutral.len() == 1 { "is" } else { "are" }
        ));
    }
}

/// `x` is an ESS of the game without its mixed types.
fn hidden_ess(game: &MatrixGame, output: &Output, x: &[Q]) -> String {
    let (names, mixed) = (&game.strategies, &output.framing.mixed);
    let ways = match mixed.iter().find(|mixed| mixed.weights == x) {
        Some(twin) => format!(
            "in two ways: all its members can be of the type {}, or they can be pure types in those shares",
            prose::name(&names[twin.index])
        ),
        None => "in several ways, with more or fewer of the mixed types".to_owned(),
    };
    format!(
        "Without the mixed types, {} is an ESS, and that behaviour is still stable: no mutant that behaves differently can invade. But a population can now show it {ways}. Such populations tie in every contest, so neither drives out the other, and none counts as an ESS.",
        mix(names, x)
    )
}

/// Where the replicator equation says more than the ESS does.
fn tell_rest_points(answer: &mut Section, game: &MatrixGame, output: &Output) {
    let points = || output.rest_points().iter().rev();
    let is_told = |is_ess: bool| is_ess && output.ess.is_some();
    let stable: Vec<String> = points()
        .filter(|found| {
            found.linearisation.stability == Stability::Stable && !is_told(found.verdict.is_ess())
        })
        .map(|found| state(game, &found.point.x))
        .collect();
    if !stable.is_empty() {
        let (states, is_one) = (prose::listed(stable.iter().cloned(), "or"), stable.len() == 1);
        let contrast = match output.ess {
            Some(_) if is_one => ", although that is not an ESS",
            Some(_) => ", although those are not ESSs",
            None => "",
        };
        answer.text(format!(
            "Under the replicator equation, a population that is near {states} returns to it{contrast}."
        ));
    } else if output.ess.as_ref().is_some_and(Vec::is_empty)
        && points().next().is_some()
        && points()
            .all(|found| found.point.is_isolated && found.linearisation.stability == Stability::Unstable)
    {
        answer.text("Under the replicator equation, no mix of the strategies withstands small disturbances: every rest point is unstable.");
    }
    if let Some(centre) = points().find(|found| found.linearisation.reason == Reason::ClosedOrbits) {
        answer.text(format!("Near {}, the frequencies go round in cycles.", state(game, &centre.point.x)));
    }
}
