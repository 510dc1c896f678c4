//! The conditions for each ESS as sentences: a headline for the answer, and the full account.

use super::closed_forms::ClosedForms;
use super::text_formulas::{LONGEST_SHOWN, assignments};
use super::written_conditions::{Alternative, WrittenConditions, WrittenEss};
use crate::math::Q;
use crate::math::rational::support;
use crate::report::{Section, prose};

/// A headline has at most so many candidates, each with one alternative of so many comparisons.
const MOST_IN_HEADLINE: usize = 4;
const LONGEST_HEADLINE: usize = 200;
/// With more comparisons in all, the reader is told of `assume`.
const MOST_WITHOUT_ADVICE: usize = 6;

fn all_of<'a>(comparisons: impl IntoIterator<Item = &'a String>) -> String {
    comparisons.into_iter().map(|text| text.replace("==", "=")).collect::<Vec<_>>().join(" and ")
}

/// `article` begins the name of a mix.
fn state(names: &[String], ess: &WrittenEss, article: &str) -> String {
    match ess.used[..] {
        [pure] => prose::name(&names[pure]),
        _ => format!("{article} mix with {}", assignments(names, &ess.x)),
    }
}

fn clause(alternative: &Alternative) -> String {
    match &alternative.comparisons[..] {
        [] => "whatever their values".to_owned(),
        comparisons if alternative.is_proved_possible => format!("if {}", all_of(comparisons)),
        comparisons => format!("if {} (which may be impossible)", all_of(comparisons)),
    }
}

/// The conditions in a sentence or two, if they are short. The `present` ESSs come first.
pub fn headline(names: &[String], forms: &ClosedForms, present: &[Vec<Q>]) -> Option<String> {
    let conditions = forms.conditions.as_ref().filter(|conditions| conditions.has_letters)?;
    let mut candidates: Vec<&WrittenEss> = conditions.candidates.iter().collect();
    candidates.sort_by_key(|ess| !present.iter().any(|x| support(x) == ess.used));
    let mut parts = Vec::new();
    for ess in &candidates {
        let [only] = &ess.shortest[..] else { return None };
        let is_short =
            only.comparisons.len() <= MOST_IN_HEADLINE && ess.x.iter().all(|x| x.len() <= LONGEST_SHOWN);
        if !is_short || !only.is_proved_possible {
            return None;
        }
        let verb = match conditions.is_ess_unique {
            _ if !parts.is_empty() => "",
            true => " is the ESS",
            false => " is an ESS",
        };
        parts.push(format!("{}{verb} {}", state(names, ess, "the"), clause(only)));
    }
    let mut text = match &parts[..] {
        [] => "No values of the parameters give the game an ESS.".to_owned(),
        [only] => format!("In terms of the parameters, {only}."),
        [first @ .., last] => format!("In terms of the parameters, {}, and {last}.", first.join(", ")),
    };
    let given = all_of(forms.assumptions.written.iter().chain(&conditions.ranges).chain(&forms.provisos));
    let is_misleading = parts.is_empty() && conditions.omits_boundaries;
    if is_misleading || parts.len() > MOST_IN_HEADLINE || text.len().max(given.len()) > LONGEST_HEADLINE {
        return None;
    }
    if !given.is_empty() {
        text += &format!(" This assumes that {given}.");
    }
    if conditions.omits_boundaries {
        text +=
            " Boundary values, at which a rare mutant earns exactly as much as the residents, are left out.";
    }
    Some(text)
}

pub fn tell(section: &mut Section, names: &[String], forms: &ClosedForms, conditions: &WrittenConditions) {
    for ess in &conditions.candidates {
        let state = state(names, ess, "The");
        let condition = ess.shortest.iter().map(clause).collect::<Vec<_>>().join(", or ");
        let doubt =
            if ess.shortest.iter().any(|all| all.is_proved_possible) { "" } else { " It may be impossible." };
        section.text(if ess.shortest.iter().any(|all| all.comparisons.is_empty()) {
            format!("{state} is always an ESS.")
        } else if condition.len() > 3 * LONGEST_SHOWN {
            format!("{state} is an ESS under a long condition, which is in report.json.{doubt}")
        } else {
            format!("{state} is an ESS {condition}.")
        });
    }
    section.text(never(names, conditions));
    if conditions.omits_boundaries {
        section.text("These conditions leave out the boundary values, at which a strategy that the residents do not use happens to earn exactly as much as they do. There may be a further ESS at such values. To find out, run the scenario with them.");
    } else if names.len() > 2 {
        section.text("These statements also cover the boundary values, at which payoffs tie.");
    }
    let alternatives = || conditions.candidates.iter().flat_map(|ess| &ess.shortest);
    if alternatives().any(|all| !all.is_proved_possible) {
        section.text("Where a condition may be impossible, egtlab found neither values that meet it nor a proof that there are none.");
    }
    if !conditions.ranges.is_empty() {
        section.text(format!(
            "Only values with {} are considered, because the scenario accepts no others.",
            all_of(&conditions.ranges)
        ));
    }
    let is_long = alternatives().map(|all| all.comparisons.len()).sum::<usize>() > MOST_WITHOUT_ADVICE;
    if is_long && forms.assumptions.written.is_empty() {
        section.text("The conditions may become shorter if you list what you know of the parameters, such as which are positive, in `assume` under [analysis].");
    }
}

/// What is not listed.
fn never(names: &[String], conditions: &WrittenConditions) -> String {
    let is_listed = |i: usize| conditions.candidates.iter().any(|ess| ess.used == [i]);
    let pure: Vec<String> =
        (0..names.len()).filter(|&i| !is_listed(i)).map(|i| prose::name(&names[i])).collect();
    let has_mix = conditions.candidates.iter().any(|ess| ess.used.len() > 1);
    let other = if has_mix { "other " } else { "" };
    let claim = match pure.len() {
        _ if conditions.candidates.is_empty() => "The game never has an ESS".to_owned(),
        0 => format!("No {other}mix is ever an ESS"),
        count => format!(
            "{} {} never an ESS, and nor is any {other}mix",
            prose::listed(pure, "and"),
            if count == 1 { "is" } else { "are" }
        ),
    };
    format!("{claim}{}.", if conditions.omits_boundaries { ", except perhaps on a boundary" } else { "" })
}
