//! Closed forms as values and as sentences.

use super::closed_forms::{ClosedForms, WrittenEss};
use crate::game::MatrixGame;
use crate::report::{Section, Value, prose, record};

const LONGEST_SHOWN: usize = 120;
const MOST_POINTS_SHOWN: usize = 8;

pub fn values(game: &MatrixGame, forms: &ClosedForms, is_repeated: bool) -> Value {
    let conditions = |all: &Vec<String>| Value::set(all.iter().map(Value::condition));
    let entry = |ess: &WrittenEss| {
        record! {
            "x" => Value::vector(&game.strategies, ess.x.iter().map(Value::formula)),
            "when" => Value::set(ess.when.iter().map(conditions)),
        }
    };
    let mut values = record! {
        "ess_conditions" => forms.conditions.as_ref().map(|all| Value::set(all.iter().map(entry))),
        "formulas_note" => forms.note.as_ref(),
    };
    if is_repeated {
        values.put("formulas_hold_if", conditions(&forms.provisos));
    }
    values
}

pub fn section(game: &MatrixGame, forms: &ClosedForms) -> Section {
    let mut section = Section::new("Closed forms");
    match &forms.conditions {
        Some(conditions) => tell_conditions(&mut section, game, conditions),
        None => tell_points(&mut section, game, forms),
    }
    if !forms.provisos.is_empty() {
        section.text(format!(
            "The closed forms cover only values with {}. At other values the repeated game may have other payoffs.",
            forms.provisos.join(" and ")
        ));
    }
    if let Some(note) = &forms.note {
        section.text(format!("Not all could be derived: {note}. The numbers stand."));
    }
    section
}

fn assignments(names: &[String], formulas: &[String]) -> String {
    let shown = |formula: &String| {
        if formula.len() > LONGEST_SHOWN { "(long; see report.json)".to_owned() } else { formula.clone() }
    };
    let used = names.iter().zip(formulas).filter(|(_, formula)| *formula != "0");
    used.map(|(name, formula)| format!("{} = {}", prose::name(name), shown(formula)))
        .collect::<Vec<_>>()
        .join(", ")
}

fn tell_points(section: &mut Section, game: &MatrixGame, forms: &ClosedForms) {
    let has_letters =
        |formulas: &&Vec<String>| formulas.iter().any(|formula| formula.contains(char::is_alphabetic));
    let telling: Vec<_> = forms.of_points().rev().filter(has_letters).collect();
    for formulas in telling.iter().take(MOST_POINTS_SHOWN) {
        section.text(format!("At rest: {}.", assignments(&game.strategies, formulas)));
    }
    section.more(telling.len(), MOST_POINTS_SHOWN);
}

fn tell_conditions(section: &mut Section, game: &MatrixGame, conditions: &[WrittenEss]) {
    for WrittenEss { used, x, when } in
        conditions.iter().filter(|ess| ess.when.iter().all(|all| !all.is_empty()))
    {
        let state = match used[..] {
            [pure] => prose::name(&game.strategies[pure]),
            _ => assignments(&game.strategies, x),
        };
        let condition =
            when.iter().map(|all| all.join(" and ").replace("==", "=")).collect::<Vec<_>>().join(", or ");
        section.text(if condition.len() > 3 * LONGEST_SHOWN {
            format!("{state} is an ESS under a long condition, which is in report.json.")
        } else {
            format!("{state} is an ESS if {condition}.")
        });
    }
}
