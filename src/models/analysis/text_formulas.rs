//! The shares of a state as formulas in a sentence.

use crate::report::prose;

pub const LONGEST_SHOWN: usize = 120;

pub fn assignments(names: &[String], formulas: &[String]) -> String {
    let shown = |formula: &String| {
        if formula.len() > LONGEST_SHOWN { "(long; see report.json)".to_owned() } else { formula.clone() }
    };
    let used = names.iter().zip(formulas).filter(|(_, formula)| *formula != "0");
    prose::listed(used.map(|(name, formula)| format!("{} = {}", prose::name(name), shown(formula))), "and")
}

pub fn has_letters(formulas: &[String]) -> bool {
    formulas.iter().any(|formula| formula.contains(char::is_alphabetic))
}

/// The shares of a rest point, if they depend on the parameters and are short enough for an answer.
pub fn in_letters(names: &[String], formulas: &[String]) -> Option<String> {
    let is_short = formulas.iter().map(String::len).sum::<usize>() <= LONGEST_SHOWN;
    (is_short && has_letters(formulas)).then(|| assignments(names, formulas))
}
