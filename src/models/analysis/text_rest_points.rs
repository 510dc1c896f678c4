//! The rest points of a symmetric game as a table, with the terms that it uses.

use super::input::{Input, Part};
use super::output::Output;
use crate::engines::analysis::classify::ClassifiedPoint;
use crate::engines::analysis::stability::{Reason, Stability};
use crate::game::MatrixGame;
use crate::math::eigen::Eigenvalue;
use crate::models::common::PORTRAITS;
use crate::named::Named;
use crate::report::Section;
use crate::report::prose::{self, mix};
use crate::sorting::Sorting;

const MOST_ROWS: usize = 16;

/// Says what a rest point is, and what the `stabilities` that occur mean.
pub fn define(section: &mut Section, stabilities: impl Iterator<Item = Stability> + Clone) {
    let mut text = "Under the replicator equation, a strategy spreads while it earns more than the population's mean. A rest point is a population that does not change. It is stable if the population returns to it after any small push, and unstable if some small push grows.".to_owned();
    for (stability, meaning) in [
        (Stability::Neutral, " It is neutral if the population stays near, but need not return."),
        (Stability::Undecided, " Undecided means that egtlab's tests could not tell."),
    ] {
        if stabilities.clone().any(|found| found == stability) {
            text += meaning;
        }
    }
    section.text(text);
}

pub fn section(game: &MatrixGame, input: &Input, output: &Output) -> Option<Section> {
    let (points, framing) = (&output.rest_points.as_ref()?.points, &output.framing);
    let mut section =
        framing.section("Rest points", input, Part::RestPoints).illustrated_by(framing.portraits(PORTRAITS));
    let mut shown: Vec<&ClassifiedPoint> = points.iter().rev().collect();
    if points.len() > MOST_ROWS {
        shown.order_by_key(|found| {
            (found.linearisation.stability == Stability::Unstable, !found.verdict.is_nash)
        });
        shown.truncate(MOST_ROWS);
    }
    define(&mut section, shown.iter().map(|found| found.linearisation.stability));
    let row = |found: &&ClassifiedPoint| {
        let set =
            if found.point.is_isolated { String::new() } else { format!(" [set {}]", found.point.component) };
        vec![
            mix(&game.strategies, &found.point.x) + &set,
            found.linearisation.stability.name().to_owned(),
            why(game, found),
            eigenvalues(&found.linearisation.eigenvalues),
        ]
    };
    let header = prose::strings(["rest point", "stability", "why", "eigenvalues"]);
    section.table(header, shown.iter().map(row), points.len(), MOST_ROWS);
    explain_eigenvalues(&mut section, shown.iter().flat_map(|found| &found.linearisation.eigenvalues));
    if shown.iter().any(|found| !found.point.is_isolated) {
        section.text("Points with the same set number are the corners of a continuum: a whole line or region of rest points, along which stability may vary.");
    }
    Some(section)
}

pub fn explain_eigenvalues<'a>(section: &mut Section, shown: impl Iterator<Item = &'a Eigenvalue> + Clone) {
    let has = |test: fn(&Eigenvalue) -> bool| shown.clone().any(test);
    section.text(format!(
        "Each eigenvalue is the rate, rounded, at which a small push in one direction grows (if it is positive) or dies away (if negative).{}{}",
        if has(|z| z.re == 0.0 && z.im == 0.0) { " A zero means that the push stays, or changes far more slowly." } else { "" },
        if has(|z| z.im != 0.0) { " A pair a \u{b1} bi means that the population circles the point, while its distance changes at the rate a." } else { "" }
    ));
}

fn why(game: &MatrixGame, found: &ClassifiedPoint) -> String {
    match (found.linearisation.reason, &found.verdict.invader) {
        (Reason::Invaded, Some(y)) => return format!("{} invades", mix(&game.strategies, y)),
        (Reason::Invaded, None) => "an absent strategy invades",
        (Reason::Ess, _) => "it is an ESS",
        (Reason::PositiveEigenvalue, _) => "a small push grows",
        (Reason::NegativeEigenvalues, _) => "every small push dies away",
        (Reason::TiedGrows, _) => "a mutant ties, then slowly spreads",
        (Reason::TiedGrowTogether, _) => "mutants tie, then spread together",
        (Reason::TiedDieOut, _) => "mutants tie, then slowly die out",
        (Reason::NeutrallyStable, _) => "no mutant does better",
        (Reason::AttractingLine, _) => "it is on a line that attracts",
        (Reason::ClosedOrbits, _) => "cycles surround it",
        (Reason::Undecided, _) => "the eigenvalues do not decide",
    }
    .to_owned()
}

pub fn eigenvalues(all: &[Eigenvalue]) -> String {
    let shown =
        all.iter().filter(|z| z.im >= 0.0 || z.im.is_nan()).map(|z| match prose::significant(z.re, 3) {
            re if z.im == 0.0 => re,
            re => format!("{re} \u{b1} {}i", prose::significant(z.im, 3)),
        });
    prose::joined(shown, ", ")
}
