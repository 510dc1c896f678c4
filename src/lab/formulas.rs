//! Closed forms of the rest points, and the conditions for each ESS of two strategies.

use super::known::ClassifiedPoint;
use crate::analysis::formulas::{ess_conditions, rest_point};
use crate::control::Control;
use crate::error::Result;
use crate::game::MatrixGame;
use crate::math::formula::Formula;
use crate::math::rational::support;
use crate::math::{Matrix, Q};
use crate::report::{Section, Value, prose, record};
use crate::scenario::{Checked, symbolic};

const LONGEST_FORMULA: usize = 10_000;
const LONGEST_TOLD: usize = 120;
const MOST_TOLD: usize = 8;

pub struct Derived {
    pub values: Value,
    pub section: Section,
}

/// Fills in the formulas of the isolated `points`.
pub fn derive(
    checked: &Checked,
    game: &MatrixGame,
    points: &mut [ClassifiedPoint],
    control: &Control,
) -> Result<Derived> {
    let (letters, values) = (&checked.root.scope.parameters.names, &checked.root.scope.values);
    let mut section = Section::new("Closed forms");
    let mut note = None;
    let mut conditions = Value::Null;
    match symbolic::payoffs(checked) {
        Err(error) => note = Some(error.message().to_owned()),
        Ok(a) => {
            for found in points.iter_mut().filter(|found| found.point.is_isolated) {
                let formulas = rest_point(&a, &support(&found.point.x), control)?;
                // The formula of a general case may not reach these very values.
                let is_true = formulas
                    .iter()
                    .zip(&found.point.x)
                    .all(|(formula, share)| formula.at(values).as_ref() == Some(share));
                found.formulas = written(&formulas, letters, values).filter(|_| is_true);
                if found.formulas.is_none() {
                    note = Some(format!(
                        "a formula grew past the limit of {LONGEST_FORMULA} characters, or is undefined at these values"
                    ));
                }
            }
            if a.rows() == 2 {
                conditions = two_strategies(&a, game, letters, values, &mut section, control)?;
            } else {
                tell_points(&mut section, game, points);
            }
        }
    }
    if let Some(note) = &note {
        section.text(format!("Not all could be derived: {note}. The numbers stand."));
    }
    Ok(Derived { values: record! { "ess_conditions" => conditions, "formulas_note" => note }, section })
}

fn written(formulas: &[Formula], letters: &[String], values: &[Q]) -> Option<Vec<String>> {
    formulas
        .iter()
        .map(|formula| formula.written(letters, values).filter(|text| text.len() <= LONGEST_FORMULA))
        .collect()
}

fn assignments(names: &[String], formulas: &[String]) -> String {
    let shown = |formula: &String| {
        if formula.len() > LONGEST_TOLD { "(long; see report.json)".to_owned() } else { formula.clone() }
    };
    let used = names.iter().zip(formulas).filter(|(_, formula)| *formula != "0");
    used.map(|(name, formula)| format!("{} = {}", prose::name(name), shown(formula)))
        .collect::<Vec<_>>()
        .join(", ")
}

fn tell_points(section: &mut Section, game: &MatrixGame, points: &[ClassifiedPoint]) {
    let has_letters =
        |formulas: &&Vec<String>| formulas.iter().any(|formula| formula.contains(char::is_alphabetic));
    let telling: Vec<_> =
        points.iter().rev().filter_map(|found| found.formulas.as_ref().filter(has_letters)).collect();
    telling
        .iter()
        .take(MOST_TOLD)
        .for_each(|formulas| section.text(format!("At rest: {}.", assignments(&game.strategies, formulas))));
    section.more(telling.len(), MOST_TOLD);
}

fn two_strategies(
    a: &Matrix<Formula>,
    game: &MatrixGame,
    letters: &[String],
    values: &[Q],
    section: &mut Section,
    control: &Control,
) -> Result<Value> {
    let mut entries = Vec::new();
    for (used, conditions) in ess_conditions(a).into_iter().filter(|(_, conditions)| !conditions.is_empty()) {
        let texts = conditions.iter().map(|all| {
            all.iter().map(|(formula, order)| formula.compared(*order, letters, values)).collect()
        });
        let (Some(when), Some(x)) = (
            texts.collect::<Option<Vec<Vec<String>>>>(),
            written(&rest_point(a, &used, control)?, letters, values),
        ) else {
            section.text("The conditions for an ESS grew too large to write.");
            return Ok(Value::Null);
        };
        if when.iter().all(|all| !all.is_empty()) {
            let state = if let [pure] = used[..] {
                prose::name(&game.strategies[pure])
            } else {
                assignments(&game.strategies, &x)
            };
            let condition =
                when.iter().map(|all| all.join(" and ").replace("==", "=")).collect::<Vec<_>>().join(", or ");
            section.text(format!(
                "{state} is an ESS if {}.",
                crate::error::shorten(&condition, 3 * LONGEST_TOLD)
            ));
        }
        entries.push(record! { "x" => Value::vector(&game.strategies, x), "when" => Value::set(when.into_iter().map(Value::set)) });
    }
    Ok(Value::set(entries))
}
