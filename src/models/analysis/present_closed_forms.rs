//! Closed forms as values and as sentences.

use super::closed_forms::{ClosedForms, WrittenEss};
use super::framing::Framing;
use super::input::{Input, Part};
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

pub fn section(game: &MatrixGame, input: &Input, forms: &ClosedForms, framing: &Framing) -> Section {
    let mut section = framing.section("Formulas for other parameter values", input, Part::Formulas);
    match &forms.conditions {
        Some(conditions) => tell_conditions(&mut section, game, conditions),
        None => tell_points(&mut section, game, forms),
    }
    if !forms.provisos.is_empty() {
        section.text(format!(
            "These formulas hold only if {}. At other values the repeated game may have other payoffs.",
            forms.provisos.join(" and ")
        ));
    }
    if let Some(note) = &forms.note {
        section.text(format!("Not every formula could be derived, because {note}. The numbers in this report do not depend on the formulas."));
    }
    section
}

fn assignments(names: &[String], formulas: &[String]) -> String {
    let shown = |formula: &String| {
        if formula.len() > LONGEST_SHOWN { "(long; see report.json)".to_owned() } else { formula.clone() }
    };
    let used = names.iter().zip(formulas).filter(|(_, formula)| *formula != "0");
    prose::listed(used.map(|(name, formula)| format!("{} = {}", prose::name(name), shown(formula))), "and")
}

fn has_letters(formulas: &[String]) -> bool {
    formulas.iter().any(|formula| formula.contains(char::is_alphabetic))
}

/// The shares of a rest point, if they depend on the parameters and are short enough for an answer.
pub fn in_letters(names: &[String], formulas: &[String]) -> Option<String> {
    let is_short = formulas.iter().map(String::len).sum::<usize>() <= LONGEST_SHOWN;
    (is_short && has_letters(formulas)).then(|| assignments(names, formulas))
}

fn tell_points(section: &mut Section, game: &MatrixGame, forms: &ClosedForms) {
    let telling: Vec<_> = forms.of_points().rev().filter(|formulas| has_letters(formulas)).collect();
    for formulas in telling.iter().take(MOST_POINTS_SHOWN) {
        section.text(format!("There is a rest point at {}.", assignments(&game.strategies, formulas)));
    }
    section.more(telling.len(), MOST_POINTS_SHOWN);
    if !telling.is_empty() {
        section.text("Such a point exists wherever its shares lie between 0 and 1. Its stability may change with the parameters.");
    }
}

fn tell_conditions(section: &mut Section, game: &MatrixGame, conditions: &[WrittenEss]) {
    for WrittenEss { used, x, when } in
        conditions.iter().filter(|ess| ess.when.iter().all(|all| !all.is_empty()))
    {
        let state = match used[..] {
            [pure] => prose::name(&game.strategies[pure]),
            _ => format!("The mix with {}", assignments(&game.strategies, x)),
        };
        let condition =
            when.iter().map(|all| all.join(" and ").replace("==", "=")).collect::<Vec<_>>().join(", or if ");
        section.text(if condition.len() > 3 * LONGEST_SHOWN {
            format!("{state} is an ESS under a long condition, which is in report.json.")
        } else {
            format!("{state} is an ESS if {condition}.")
        });
    }
}
