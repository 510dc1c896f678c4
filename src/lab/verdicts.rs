//! Verdicts on strategies and rest points, as report values and as sentences.

use super::known::ClassifiedPoint;
use crate::analysis::stability::{Linearisation, Stability};
use crate::analysis::verdict::{Verdict, invades};
use crate::game::MatrixGame;
use crate::math::Q;
use crate::math::eigen::Eigenvalue;
use crate::math::rational::{dot, support};
use crate::report::prose::{self, exact, mix};
use crate::report::{Section, Value, record};

pub const MOST_TOLD: usize = 8;
const MOST_REST_POINTS: usize = 16;

pub fn value(game: &MatrixGame, x: &[Q], verdict: &Verdict) -> Value {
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

pub fn eigenvalues_value(eigenvalues: &[Eigenvalue]) -> Value {
    Value::set(eigenvalues.iter().map(|z| record! { "re" => z.re, "im" => z.im }))
}

pub fn rest_point_value(game: &MatrixGame, found: &ClassifiedPoint) -> Value {
    let mut out = value(game, &found.point.x, &found.verdict);
    out.merge(record! {
        "is_isolated" => found.point.is_isolated,
        "component" => found.point.component,
        "eigenvalues" => eigenvalues_value(&found.linearisation.eigenvalues),
        "stability" => found.linearisation.stability.name(),
        "stability_reason" => found.linearisation.reason,
        "formulas" => found.formulas.as_ref().map(|formulas| Value::vector(&game.strategies, formulas)),
    });
    out
}

/// One verdict, with the payoffs that bear it out.
pub fn tell(section: &mut Section, game: &MatrixGame, x: &[Q], verdict: &Verdict) {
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

pub fn tell_ess(
    section: &mut Section,
    game: &MatrixGame,
    judged: &[(Verdict, Vec<Q>)],
    count: usize,
    protected: &[(usize, usize)],
) {
    let names = &game.strategies;
    for (verdict, x) in judged {
        tell(section, game, x, verdict);
        if let [resident] = support(x)[..]
            && !verdict.is_ess()
        {
            let invaders: Vec<String> = (0..x.len())
                .filter(|&i| invades(&game.payoffs, i, resident))
                .map(|i| prose::name(&names[i]))
                .collect();
            if invaders.len() > 1 {
                section.text(format!("  When rare, each of these spreads: {}.", invaders.join(", ")));
            }
        }
    }
    match count {
        0 => section.text("The game has no ESS."),
        count if count > MOST_TOLD => {
            section.text(format!("The game has {count} ESS; all are in report.json."))
        }
        _ => {}
    }
    if !protected.is_empty() {
        let pairs = protected
            .iter()
            .map(|&(i, j)| format!("{} and {}", prose::name(&names[i]), prose::name(&names[j])));
        section.text(format!(
            "Protected polymorphism, since each invades the other when rare: {}.",
            prose::joined(pairs, "; ")
        ));
    }
}

pub fn eigenvalues_text(eigenvalues: &[Eigenvalue]) -> String {
    let shown =
        eigenvalues.iter().filter(|z| z.im >= 0.0 || z.im.is_nan()).map(|z| {
            match prose::significant(z.re, 3) {
                re if z.im == 0.0 => re,
                re => format!("{re} \u{b1} {}i", prose::significant(z.im, 3)),
            }
        });
    prose::joined(shown, ", ")
}

pub fn tell_rest_points(section: &mut Section, game: &MatrixGame, points: &[ClassifiedPoint]) {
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
}
