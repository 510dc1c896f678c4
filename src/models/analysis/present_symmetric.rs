//! Verdicts on the strategies and rest points of a symmetric game, as values and as sentences.

use super::input::Input;
use super::output::{MOST_EXPLAINED, Output};
use super::present_closed_forms;
use crate::engines::analysis::classify::ClassifiedPoint;
use crate::engines::analysis::stability::{Linearisation, Stability};
use crate::engines::analysis::verdict::Verdict;
use crate::game::MatrixGame;
use crate::math::Q;
use crate::math::eigen::Eigenvalue;
use crate::math::rational::{dot, support};
use crate::models::common::Wanted;
use crate::named::Named;
use crate::report::prose::{self, exact, mix};
use crate::report::{Section, Value, record};

const MOST_REST_POINTS: usize = 16;

pub fn values(game: &MatrixGame, input: &Input, output: &Output, wanted: Wanted) -> Value {
    let (mut values, names) = (record! {}, &game.strategies);
    if let Some(ess) = &output.ess {
        values.put("ess", Value::set(ess.iter().map(|x| Value::vector(names, x))));
    }
    if let Some(invasions) = &output.invasions {
        let invasion = |&(i, j): &(usize, usize)| record! { "invader" => &names[i], "resident" => &names[j] };
        values.put("invasions", Value::set(invasions.iter().map(invasion)));
        let pairs = protected_pairs(invasions).map(|(i, j)| Value::list([&names[i], &names[j]]));
        values.put("protected_polymorphisms", Value::set(pairs));
    }
    if let Some(verdicts) = &output.tests
        && (!verdicts.is_empty() || wanted.has("tests"))
    {
        let tests = input.tests.iter().zip(verdicts).map(|(x, verdict)| verdict_values(game, x, verdict));
        values.put("tests", Value::list(tests));
    }
    if let Some(found) = &output.rest_points {
        let forms = output.closed_forms.as_ref();
        let point = |(k, found)| rest_point_values(game, found, forms.and_then(|forms| forms.of_point(k)));
        values.put("rest_points", Value::set(found.points.iter().enumerate().map(point)));
    }
    if let Some(forms) = &output.closed_forms {
        values.merge(present_closed_forms::values(game, forms, input.definition.repeated.is_some()));
    }
    values
}

/// The pairs of strategies of which each invades the other.
fn protected_pairs(invasions: &[(usize, usize)]) -> impl Iterator<Item = (usize, usize)> {
    invasions.iter().copied().filter(|&(i, j)| i < j && invasions.contains(&(j, i)))
}

fn verdict_values(game: &MatrixGame, x: &[Q], verdict: &Verdict) -> Value {
    let names = &game.strategies;
    record! {
        "x" => Value::vector(names, x),
        "is_nash" => verdict.is_nash,
        "is_ess" => verdict.is_ess(),
        "is_neutrally_stable" => verdict.is_neutrally_stable,
        "condition" => verdict.condition,
        "payoffs" => Value::vector(names, &verdict.payoffs),
        "mean_payoff" => &verdict.mean_payoff,
        "bishop_cannings" => verdict.bishop_cannings,
        "invader" => verdict.invader.as_ref().map(|y| Value::vector(names, y)),
    }
}

fn rest_point_values(game: &MatrixGame, found: &ClassifiedPoint, formulas: Option<&[String]>) -> Value {
    let Linearisation { eigenvalues, stability, reason } = &found.linearisation;
    let mut values = verdict_values(game, &found.point.x, &found.verdict);
    values.merge(record! {
        "is_isolated" => found.point.is_isolated,
        "component" => found.point.component,
        "eigenvalues" => Value::set(eigenvalues.iter().map(|z| record! { "re" => z.re, "im" => z.im })),
        "stability" => stability.name(),
        "stability_reason" => *reason,
        "formulas" => formulas.map(|all| Value::vector(&game.strategies, all.iter().map(Value::formula))),
    });
    values
}

pub fn sections(game: &MatrixGame, input: &Input, output: &Output) -> Vec<Section> {
    let mut sections = Vec::new();
    if let Some(explained) = &output.explained {
        let invasions = output.invasions.as_deref().unwrap_or_default();
        sections.push(ess_section(game, explained, output.ess().len(), invasions));
    }
    if let Some(verdicts) = &output.tests {
        let mut section = Section::new("Tested strategies");
        for (x, verdict) in input.tests.iter().zip(verdicts).take(MOST_EXPLAINED) {
            explain(&mut section, game, x, verdict);
        }
        section.more(verdicts.len(), MOST_EXPLAINED);
        sections.push(section);
    }
    sections.extend(output.rest_points.as_ref().map(|found| rest_points_section(game, &found.points)));
    sections.extend(output.closed_forms.as_ref().map(|forms| present_closed_forms::section(game, forms)));
    sections
}

/// One verdict, with the payoffs that bear it out.
fn explain(section: &mut Section, game: &MatrixGame, x: &[Q], verdict: &Verdict) {
    let (names, mean) = (&game.strategies, exact(&verdict.mean_payoff));
    let resident = mix(names, x);
    section.text(match &verdict.invader {
        None if verdict.condition == Some(1) => {
            format!("{resident} is an ESS, by the first condition: it is a strict best reply to itself.")
        }
        None => format!("{resident} is an ESS, by the second condition: it wins the ties."),
        Some(y) if !verdict.is_nash => {
            format!("{resident} is no ESS: {} invades it, earning {} against its {mean}.", mix(names, y), exact(&dot(y, &verdict.payoffs)))
        }
        Some(y) if verdict.is_neutrally_stable => {
            format!("{resident} is neutrally stable, but no ESS: {} ties with it throughout, and can drift in.", mix(names, y))
        }
        Some(y) => {
            let against = game.payoffs.times(y);
            let (own, resident_gets) = (exact(&dot(y, &against)), exact(&dot(x, &against)));
            format!("{resident} is no ESS: {} ties with it, then earns {own} among its own kind, against {resident_gets}.", mix(names, y))
        }
    });
    let used = support(x);
    if used.len() > 1 {
        let sides = used
            .iter()
            .map(|&i| format!("G({}, x) = {}", prose::name(&names[i]), exact(&verdict.payoffs[i])));
        let result = if verdict.bishop_cannings { "holds" } else { "fails" };
        section.text(format!(
            "  Bishop-Cannings {result}: {}, and G(x, x) = {mean}.",
            prose::joined(sides, ", ")
        ));
    }
}

fn ess_section(
    game: &MatrixGame,
    explained: &[(Vec<Q>, Verdict)],
    count: usize,
    invasions: &[(usize, usize)],
) -> Section {
    let (mut section, name) =
        (Section::new("Evolutionary stability"), |i: usize| prose::name(&game.strategies[i]));
    for (x, verdict) in explained {
        explain(&mut section, game, x, verdict);
        if let [resident] = support(x)[..] {
            let invaders: Vec<String> =
                invasions.iter().filter(|pair| pair.1 == resident).map(|pair| name(pair.0)).collect();
            if invaders.len() > 1 {
                section.text(format!("  When rare, each of these spreads: {}.", invaders.join(", ")));
            }
        }
    }
    if count == 0 {
        section.text("The game has no ESS.");
    } else if count > MOST_EXPLAINED {
        section.text(format!("The game has {count} ESS; all are in report.json."));
    }
    let pairs =
        prose::joined(protected_pairs(invasions).map(|(i, j)| format!("{} and {}", name(i), name(j))), "; ");
    if !pairs.is_empty() {
        section.text(format!("Protected polymorphism, since each invades the other when rare: {pairs}."));
    }
    section
}

fn eigenvalues_text(eigenvalues: &[Eigenvalue]) -> String {
    let shown =
        eigenvalues.iter().filter(|z| z.im >= 0.0 || z.im.is_nan()).map(|z| {
            match prose::significant(z.re, 3) {
                re if z.im == 0.0 => re,
                re => format!("{re} \u{b1} {}i", prose::significant(z.im, 3)),
            }
        });
    prose::joined(shown, ", ")
}

fn rest_points_section(game: &MatrixGame, points: &[ClassifiedPoint]) -> Section {
    let mut section = Section::new("Rest points of the continuous replicator equation");
    let mut sorted: Vec<&ClassifiedPoint> = points.iter().rev().collect();
    if points.len() > MOST_REST_POINTS {
        sorted.sort_by_key(|found| {
            (found.linearisation.stability == Stability::Unstable, !found.verdict.is_nash)
        });
    }
    let row = |found: &&ClassifiedPoint| {
        let set =
            if found.point.is_isolated { String::new() } else { format!(" [set {}]", found.point.component) };
        let Linearisation { eigenvalues, stability, reason } = &found.linearisation;
        vec![
            mix(&game.strategies, &found.point.x) + &set,
            eigenvalues_text(eigenvalues),
            format!("{}: {reason}", stability.name()),
        ]
    };
    section.table(
        prose::strings(["state", "eigenvalues", "stability"]),
        sorted.iter().map(row),
        points.len(),
        MOST_REST_POINTS,
    );
    if points.iter().any(|found| !found.point.is_isolated) {
        section.text("The points of a set are the corners of one continuum of rest points; stability may vary along it.");
    }
    section
}
