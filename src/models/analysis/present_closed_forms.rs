//! Closed forms as values and as sentences.

use super::closed_forms::ClosedForms;
use super::framing::Framing;
use super::input::{Input, Part};
use super::text_conditions;
use super::text_formulas::{assignments, has_letters};
use super::written_conditions::{Alternative, WrittenEss};
use crate::game::MatrixGame;
use crate::report::{Section, Value, record};

const MOST_POINTS_SHOWN: usize = 8;

pub fn values(game: &MatrixGame, forms: &ClosedForms, is_repeated: bool) -> Value {
    let comparisons = |all: &[String]| Value::set(all.iter().map(Value::condition));
    let alternative = |all: &Alternative| comparisons(&all.comparisons);
    let entry = |ess: &WrittenEss| {
        record! {
            "x" => Value::vector(&game.strategies, ess.x.iter().map(Value::formula)),
            "when" => Value::set(ess.when.iter().map(alternative)),
            "may_be_impossible" => Value::set(ess.when.iter().filter(|all| !all.is_proved_possible).map(alternative)),
        }
    };
    let (found, n) = (&forms.conditions, game.strategies.len());
    let entries = || Value::set(found.candidates.iter().map(entry));
    let mut values = record! {
        "ess_conditions" => (found.most_used == n).then(entries),
        "ess_conditions_omit_boundaries" => (found.most_used > 0).then_some(found.omits_boundaries),
        "formulas_note" => forms.note.as_ref(),
    };
    if (1..n).contains(&found.most_used) {
        values.put(
            "partial_ess_conditions",
            record! { "most_strategies" => found.most_used, "ess" => entries() },
        );
    }
    if is_repeated {
        values.put("formulas_hold_if", comparisons(&forms.provisos));
    }
    values.merge(forms.assumptions.values());
    values
}

pub fn section(game: &MatrixGame, input: &Input, forms: &ClosedForms, framing: &Framing) -> Section {
    let mut section = framing.section("Formulas for other parameter values", input, Part::Formulas);
    if forms.conditions.has_letters {
        forms.assumptions.tell(&mut section);
    }
    if forms.conditions.has_letters && forms.conditions.most_used > 0 {
        text_conditions::tell(&mut section, &game.strategies, forms);
    }
    tell_points(&mut section, game, forms);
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

fn tell_points(section: &mut Section, game: &MatrixGame, forms: &ClosedForms) {
    // The only mix of two strategies need not be given twice.
    let is_told = |formulas: &[String]| {
        formulas.len() == 2 && forms.conditions.candidates.iter().any(|ess| ess.x == formulas)
    };
    let telling: Vec<_> = forms.of_points().rev().filter(|x| has_letters(x) && !is_told(x)).collect();
    for formulas in telling.iter().take(MOST_POINTS_SHOWN) {
        section.text(format!("There is a rest point at {}.", assignments(&game.strategies, formulas)));
    }
    section.more(telling.len(), MOST_POINTS_SHOWN);
    if !telling.is_empty() {
        section.text("Such a point exists wherever its shares lie between 0 and 1. Its stability may change with the parameters.");
    }
}
