//! The definition of an ESS, and which strategies meet it.

use super::input::{Input, Part};
use super::output::{MOST_EXPLAINED, Output};
use super::present_symmetric::protected_pairs;
use super::text_verdict::{Working, plainest_invader};
use crate::engines::analysis::classify::ClassifiedPoint;
use crate::engines::analysis::stability::Stability;
use crate::game::MatrixGame;
use crate::math::rational::support;
use crate::report::notation::Notation;
use crate::report::{Section, prose};

/// Of the mixes that are best replies to themselves, and yet not an ESS.
const MOST_NEAR_MISSES: usize = 3;

fn define(section: &mut Section) {
    section.text("G(a, b) is the mean payoff of strategy a when it meets b. A resident strategy s* is an evolutionarily stable strategy (ESS) if every rare mutant s fails in one of two ways:");
    section.text("  First condition: G(s*, s*) > G(s, s*). Against residents, the mutant does worse.");
    section.text("  Second condition: G(s*, s*) = G(s, s*) and G(s*, s) > G(s, s). Against residents the mutant ties, but against other mutants it does worse.");
}

pub fn section(game: &MatrixGame, input: &Input, output: &Output) -> Option<Section> {
    let (explained, framing) = (output.explained.as_ref()?, &output.framing);
    let mut section = framing.section("Evolutionary stability", input, Part::Ess);
    let invasions = output.invasions.as_deref().unwrap_or_default();
    let name = |i: usize| prose::name(&game.strategies[i]);
    let near_misses = output
        .rest_points()
        .iter()
        .rev()
        .map(|found| (&found.point.x, &found.verdict))
        .filter(|(x, verdict)| verdict.is_nash && !verdict.is_ess() && support(x).len() > 1);
    define(&mut section);
    for (x, verdict) in
        explained.iter().map(|(x, verdict)| (x, verdict)).chain(near_misses.take(MOST_NEAR_MISSES))
    {
        Working { game, payoffs: framing.payoffs, shares: Notation::Fractions, x, verdict }
            .tell(&mut section);
        let attracts = |found: &ClassifiedPoint| {
            found.point.x == *x && found.linearisation.stability == Stability::Stable
        };
        if !verdict.is_ess() && support(x).len() > 1 && output.rest_points().iter().any(attracts) {
            section.text("  That test is of residents who each play the mix. A population of pure types in the same shares is still stable here, because its shares can shift in reply to a push.");
        }
        if let [resident] = support(x)[..] {
            let named = plainest_invader(game, x, verdict);
            let is_named = |i: usize| named.as_ref().is_some_and(|y| y[i].is_one());
            let others: Vec<String> = invasions
                .iter()
                .filter(|pair| pair.1 == resident && !is_named(pair.0))
                .map(|pair| name(pair.0))
                .collect();
            if !others.is_empty() {
                section.text(format!("  {} can invade it too.", prose::listed(others, "and")));
            }
        }
    }
    match output.ess().len() {
        0 => section.text("Every strategy and every mix fails against some mutant, so the game has no ESS."),
        count if count > MOST_EXPLAINED => {
            section.text(format!("The game has {count} ESSs; all are in report.json."))
        }
        _ => {}
    }
    let pairs =
        prose::joined(protected_pairs(invasions).map(|(i, j)| format!("{} and {}", name(i), name(j))), "; ");
    if !pairs.is_empty() {
        let alone = if game.strategies.len() > 2 { " while the two are alone" } else { "" };
        section.text(format!(
            "Two strategies form a protected polymorphism if each invades the other when rare, so that neither dies out{alone}. That holds for {pairs}."
        ));
    }
    Some(section)
}

pub fn tested(game: &MatrixGame, input: &Input, output: &Output) -> Option<Section> {
    let (verdicts, framing) = (output.tests.as_ref().filter(|all| !all.is_empty())?, &output.framing);
    let mut section = Section::new(framing.title("Tested strategies"));
    let is_defined_above =
        output.explained.is_some() && (framing.leads() || input.asks_for(|part| part == Part::Ess));
    if !is_defined_above {
        define(&mut section);
    }
    for (x, verdict) in input.tests.iter().zip(verdicts).take(MOST_EXPLAINED) {
        Working { game, payoffs: framing.payoffs.max(framing.tested), shares: framing.tested, x, verdict }
            .tell(&mut section);
    }
    section.more(verdicts.len(), MOST_EXPLAINED);
    Some(section)
}
