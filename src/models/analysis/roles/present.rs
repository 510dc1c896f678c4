//! The results of a game of roles, as values.

use super::solve::Roles;
use crate::engines::analysis::roles::corners::Corner;
use crate::engines::analysis::roles::equations::Equation;
use crate::engines::dynamics::role_search::MixedPoint;
use crate::models::analysis::present_group::point_value;
use crate::models::common::Wanted;
use crate::named::Named;
use crate::report::{Value, record};

pub fn values(found: &Roles, wanted: Wanted) -> Value {
    let (game, letters, mut values) = (&found.game, found.letters.as_ref(), record! {});
    if let Some(ess) = &found.ess {
        values.put(
            "ess",
            Value::set(ess.iter().map(|&outcome| Value::vector(&game.labels, game.outcomes.state(outcome)))),
        );
    }
    if let Some(corners) = found.corners.as_ref().filter(|_| wanted.has("pure_states")) {
        let entries =
            corners.iter().enumerate().map(|(outcome, corner)| corner_value(found, outcome, corner));
        values.put("pure_states", Value::list(entries));
    }
    if let Some(mixed) =
        found.mixed.as_ref().filter(|_| wanted.has_any(&["rest_points", "rest_points_are_complete"]))
    {
        let entry = |(k, MixedPoint { point, exact, .. }): (usize, &MixedPoint)| {
            let mut entry = point_value(&game.labels, point);
            if let Some(x) = exact {
                entry.replace("x", Value::vector(&game.labels, x));
            }
            let formulas = letters.and_then(|letters| letters.points.get(k)?.as_ref());
            entry.put("is_exact", exact.is_some());
            entry.put(
                "formulas",
                formulas.map(|all| Value::vector(&game.labels, all.iter().map(Value::formula))),
            );
            entry
        };
        values.put("rest_points", Value::set(mixed.points.iter().enumerate().map(entry)));
        values.put("rest_points_are_complete", mixed.has_all_faces && !mixed.is_searched);
    }
    if let Some(letters) = letters {
        let equation = |Equation { strategy, letter, rate }: &Equation| {
            record! { "strategy" => &game.labels[*strategy], "letter" => letter, "rate" => rate }
        };
        values.put("equations", letters.equations.as_ref().map(|all| Value::list(all.iter().map(equation))));
        values.put("formulas_note", letters.note.as_ref());
        values.merge(letters.assumptions.values());
    }
    values
}

fn corner_value(found: &Roles, outcome: usize, corner: &Corner) -> Value {
    let formulas = found.letters.as_ref().and_then(|letters| match &letters.gains {
        Some(all) => Some(Value::list(all[outcome].iter().map(Value::formula))),
        None => (!letters.has_parameters)
            .then(|| Value::list(corner.gains.iter().map(|gain| Value::formula(gain.to_string())))),
    });
    let mut entry = record! {
        "strategies" => Value::list(found.game.names_in(outcome)),
        "is_nash" => corner.is_nash(),
        "is_strict" => corner.is_strict(),
        "stability" => corner.stability.name(),
        "gains" => Value::list(&corner.gains),
        "gain_formulas" => formulas,
    };
    if let Some(conditions) = found.letters.as_ref().and_then(|letters| letters.conditions.as_ref()) {
        let found = conditions[outcome].as_ref();
        entry.put(
            "stable_if",
            Value::set(found.map(|found| Value::set(found.all.iter().map(Value::condition)))),
        );
        entry.put("may_be_impossible", found.is_some_and(|found| found.may_be_impossible));
    }
    entry
}
