//! Verdicts on the strategies and rest points of a symmetric game, as values.

use super::input::Input;
use super::output::Output;
use super::present_closed_forms;
use crate::engines::analysis::classify::ClassifiedPoint;
use crate::engines::analysis::stability::Linearisation;
use crate::engines::analysis::verdict::Verdict;
use crate::game::MatrixGame;
use crate::math::Q;
use crate::models::common::Wanted;
use crate::named::Named;
use crate::report::{Value, record};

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
pub fn protected_pairs(invasions: &[(usize, usize)]) -> impl Iterator<Item = (usize, usize)> {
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
        "stability_reason" => reason.name(),
        "formulas" => formulas.map(|all| Value::vector(&game.strategies, all.iter().map(Value::formula))),
    });
    values
}
