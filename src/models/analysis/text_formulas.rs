//! Formulas and comparisons in a sentence.

use crate::report::prose;

pub const LONGEST_SHOWN: usize = 120;

/// A formula that is longer than `most` is left to the report.
pub fn up_to(most: usize, formula: &str) -> String {
    if formula.len() > most { "(long; see report.json)".to_owned() } else { formula.to_owned() }
}

/// "R > 0 and P = 2".
pub fn comparisons<'a>(all: impl IntoIterator<Item = &'a String>) -> String {
    prose::listed(all.into_iter().map(|text| text.replace("==", "=")), "and")
}

pub fn assignments(names: &[String], formulas: &[String]) -> String {
    let used = names.iter().zip(formulas).filter(|(_, formula)| *formula != "0");
    prose::listed(
        used.map(|(name, formula)| format!("{} = {}", prose::name(name), up_to(LONGEST_SHOWN, formula))),
        "and",
    )
}

pub fn has_letters(formulas: &[String]) -> bool {
    formulas.iter().any(|formula| formula.contains(char::is_alphabetic))
}

/// The shares of a rest point, if they depend on the parameters and are short enough for an answer.
pub fn in_letters(names: &[String], formulas: &[String]) -> Option<String> {
    let is_short = formulas.iter().map(String::len).sum::<usize>() <= LONGEST_SHOWN;
    (is_short && has_letters(formulas)).then(|| assignments(names, formulas))
}
