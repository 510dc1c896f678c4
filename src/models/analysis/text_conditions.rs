//! The conditions for each ESS as sentences: a headline for the answer, and the full account.

use super::closed_forms::ClosedForms;
use super::text_formulas::{LONGEST_SHOWN, assignments, comparisons};
use super::written_conditions::{Alternative, WrittenConditions, WrittenEss};
use crate::math::Q;
use crate::math::rational::support;
use crate::report::{Section, prose};
use crate::sorting::Sorting;

/// A headline has at most so many candidates, each with one alternative of so many comparisons.
const MOST_IN_HEADLINE: usize = 4;
const LONGEST_HEADLINE: usize = 200;
/// With more comparisons in all, the reader is told of `assume`.
const MOST_WITHOUT_ADVICE: usize = 6;

fn all_of(comparisons: &[String]) -> String {
    comparisons.join(" and ").replace("==", "=")
}

/// `article` begins the name of a mix.
fn state(names: &[String], ess: &WrittenEss, article: &str) -> String {
    match ess.used[..] {
        [pure] => prose::name(&names[pure]),
        _ if ess.x.iter().any(|share| share.len() > LONGEST_SHOWN) => {
            format!("A mix of {}", prose::listed(ess.used.iter().map(|&i| prose::name(&names[i])), "and"))
        }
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
    let conditions =
        Some(&forms.conditions).filter(|found| found.has_letters && found.most_used == names.len())?;
    let mut candidates: Vec<&WrittenEss> = conditions.candidates.iter().collect();
    candidates.order_by_key(|ess| !present.iter().any(|x| support(x) == ess.used));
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
    let given =
        comparisons(forms.assumptions.written.iter().chain(&conditions.ranges).chain(&forms.provisos));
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

pub fn tell(section: &mut Section, names: &[String], forms: &ClosedForms) {
    let conditions = &forms.conditions;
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
    if let Some(text) = never(names, conditions) {
        section.text(text);
    }
    if conditions.most_used < names.len() {
        section.text(format!("The conditions for a mix of {} or more strategies could not be derived, so such a mix may be an ESS too.", conditions.most_used + 1));
    }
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
            comparisons(&conditions.ranges)
        ));
    }
    let is_long = alternatives().map(|all| all.comparisons.len()).sum::<usize>() > MOST_WITHOUT_ADVICE;
    if is_long && forms.assumptions.written.is_empty() {
        section.text("The conditions may become shorter if you list what you know of the parameters, such as which are positive, in `assume` under [analysis].");
    }
}

/// What is not listed.
fn never(names: &[String], conditions: &WrittenConditions) -> Option<String> {
    let is_listed = |i: usize| conditions.candidates.iter().any(|ess| ess.used == [i]);
    let pure: Vec<String> =
        (0..names.len()).filter(|&i| !is_listed(i)).map(|i| prose::name(&names[i])).collect();
    let has_mix = conditions.candidates.iter().any(|ess| ess.used.len() > 1);
    let other = if has_mix { "other " } else { "" };
    let mix = match conditions.most_used {
        // Two strategies have only one mix that could be an ESS.
        2 if names.len() == 2 && has_mix => None,
        most if most == names.len() => Some(format!("{other}mix")),
        1 => None,
        most => Some(format!("{other}mix of up to {most} strategies")),
    };
    let never = format!(
        "{} {} never an ESS",
        prose::listed(pure.clone(), "and"),
        if pure.len() == 1 { "is" } else { "are" }
    );
    let claim = match mix {
        _ if conditions.candidates.is_empty() && conditions.most_used == names.len() => {
            "The game never has an ESS".to_owned()
        }
        None if pure.is_empty() => return None,
        None => never,
        Some(mix) if pure.is_empty() => format!("No {mix} is ever an ESS"),
        Some(mix) => format!("{never}, and nor is any {mix}"),
    };
    Some(claim + if conditions.omits_boundaries { ", except perhaps on a boundary." } else { "." })
}
