//! What one cell of a matrix file holds.

use crate::error::{Error, Result, shorten};
use crate::expr::{Expr, is_name};
use crate::scenario::node::names_infinity;
use crate::scenario::parameters::Parameters;
use crate::slips::PAIR_CURE;

const GROUPING_SPACES: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}'];
/// How R, pandas, databases and people write that there is no value.
const MISSING: [&str; 16] = [
    "na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", "none", "missing", "?", ".", "-", "--", "\u{2013}",
    "\u{2014}", "\u{2212}",
];
/// Any decimal of fewer digits survives the trip through a double, so it is its own shortest form.
const DIGITS_OF_A_DOUBLE: usize = 16;
/// Past this many, the digits of any double have ended.
const LONGEST_EXPANSION: usize = 767;

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Empty,
    /// A number, or an expression in known parameters.
    Payoff,
    /// A stand-in for a payoff that has no finite value.
    Missing,
    /// A name, or else a faulty payoff, such as `55%` or a formula in unknown letters.
    Doubtful,
    Word,
}

pub fn content(text: &str, parameters: &Parameters) -> Content {
    if text.is_empty() {
        return Content::Empty;
    }
    if is_numeral(text) {
        return Content::Payoff;
    }
    let parsed = Expr::parse(text);
    let names = parsed.as_ref().map(Expr::names);
    match names {
        Ok(names) if names.iter().all(|name| parameters.has(name)) => Content::Payoff,
        _ if is_missing(text) || is_infinite(text) => Content::Missing,
        Ok(names) if names.iter().all(|name| name.chars().count() <= 2) => Content::Doubtful,
        Ok(_) if text.contains(['+', '*', '^', '(']) => Content::Doubtful,
        _ if text.contains(|c: char| c.is_ascii_digit()) && !text.contains(char::is_alphabetic) => {
            Content::Doubtful
        }
        _ => Content::Word,
    }
}

fn is_missing(text: &str) -> bool {
    // A spreadsheet's errors, in any language: #N/A, #DIV/0!, #NV, #WERT!
    let is_error = text.strip_prefix('#').is_some_and(|rest| {
        rest.ends_with(['!', '?'])
            || ["N/A", "N/D", "N/B", "NV", "Н/Д"].contains(&rest)
            || rest.starts_with("##")
    });
    is_error || MISSING.iter().any(|marker| marker.eq_ignore_ascii_case(text))
}

fn is_infinite(text: &str) -> bool {
    names_infinity(text.trim_start_matches(['+', '-']))
}

/// Whether the cell could be a strategy's name, though perhaps a parameter has that name too.
pub fn can_be_name(text: &str, content: Content) -> bool {
    matches!(content, Content::Word | Content::Doubtful) || content == Content::Payoff && is_name(text)
}

/// Whether the text is digits and the marks that group or split them, with perhaps an exponent.
pub fn is_numeral(text: &str) -> bool {
    let signs = ['+', '-', '\u{2212}', '\u{2013}'];
    let unsigned = text.trim_start_matches(signs);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    mantissa.contains(|c: char| c.is_ascii_digit())
        && mantissa
            .chars()
            .all(|c| c.is_ascii_digit() || c == '.' || c == ',' || GROUPING_SPACES.contains(&c))
        && is_digits(exponent.trim_start_matches(signs))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether one of `marks` could separate thousands here, as in 12,345.
fn could_group(text: &str, marks: &[char]) -> bool {
    let mut groups =
        text.trim_start_matches(|c: char| !c.is_ascii_digit() && !marks.contains(&c)).split(marks);
    let first = groups.next().unwrap_or("");
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// The decimal mark that this numeral proves, if it proves one.
pub fn proven_mark(text: &str) -> Option<char> {
    let last = text.chars().rev().find(|&c| c == '.' || c == ',')?;
    let other = if last == '.' { ',' } else { '.' };
    if text.matches(last).count() > 1 {
        return Some(other);
    }
    (text.contains(other) || !could_group(text, &[last])).then_some(last)
}

/// The two numbers of a cell such as `3,0`, if it could hold a payoff for each player.
pub fn as_pair(text: &str) -> Option<[&str; 2]> {
    split_pair(text, &[',', ';', '|', ':'])
}

/// The two numbers on either side of one of the `marks`.
pub fn split_pair<'a>(text: &'a str, marks: &[char]) -> Option<[&'a str; 2]> {
    let is_number = |part: &str| {
        let unsigned = part.trim_start_matches(['-', '\u{2212}']);
        let (whole, fraction) = unsigned.split_once(['.', '/']).unwrap_or((unsigned, "0"));
        is_digits(whole) && is_digits(fraction) && (whole == "0" || !whole.starts_with('0')) && part != "-0"
    };
    let (first, second) = text.split_once(marks)?;
    Some([first.trim(), second.trim()]).filter(|parts| parts.iter().all(|part| is_number(part)))
}

/// As in `2-Jan` or `Jan-02`.
fn is_day_of_a_month(text: &str) -> bool {
    let months = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let fits = |day: &str, month: &str| is_digits(day) && months.contains(&month.to_lowercase().as_str());
    text.split_once('-').is_some_and(|(first, second)| fits(first, second) || fits(second, first))
}

/// Refuses a cell that has no value, or that would pass for arithmetic but was probably not meant so.
pub fn check(text: &str, content: Content) -> Result<()> {
    let is_date = |mark: char| text.split(mark).count() == 3 && text.split(mark).all(is_digits);
    let inner = text.strip_prefix(['(', '[']).and_then(|rest| rest.strip_suffix([')', ']']));
    let is_spaced_pair = || text.contains(", ") && as_pair(text).is_some();
    let (doubt, cure) = match inner {
        _ if content == Content::Missing && is_infinite(text) => {
            ("is not a finite number", "write a large number in its place")
        }
        _ if content == Content::Missing => (
            "marks a missing value",
            "every pair of strategies needs a payoff, also a strategy against itself; fill it in, or remove the strategy",
        ),
        _ if is_date('-') || is_date('/') || content != Content::Payoff && is_day_of_a_month(text) => {
            ("looks like a date", "a spreadsheet turns 1/2 into one; write 0.5")
        }
        _ if is_spaced_pair() => ("looks like a pair of payoffs", PAIR_CURE),
        Some(inner) if inner.contains([',', ';']) && !inner.contains('(') => {
            ("looks like a pair of payoffs", PAIR_CURE)
        }
        Some(inner) if is_numeral(inner) && !inner.starts_with('-') => {
            ("may be negative, as in accounts", "write it with a minus sign, or without the brackets")
        }
        None if content != Content::Payoff && as_pair(text).is_some() => {
            ("looks like a pair of payoffs", PAIR_CURE)
        }
        _ => return Ok(()),
    };
    Err(Error::input(format!("`{}` {doubt}", shorten(text, 40))).help(cure))
}

/// A numeral with a decimal point and no grouping, given the `mark` that the whole matrix agrees on.
pub fn plain_numeral(text: &str, mark: Option<char>, delimiter: u8) -> Result<String> {
    let fault = |what: &str, help: &str| Error::input(format!("`{}` {what}", shorten(text, 40))).help(help);
    let customary = match (delimiter, text.contains(',')) {
        (b';', true) => Some(','),
        (b';', false) if text.contains('.') => None,
        (_, true) => None,
        (_, false) => Some('.'),
    };
    let mark = proven_mark(text).or(mark).or(customary).ok_or_else(|| {
        fault(
            "is ambiguous: its mark may split decimals or thousands",
            "save the numbers without thousands separators, or with one more decimal",
        )
    })?;
    let (whole, fraction) = text.split_once(mark).map_or((text, None), |(whole, rest)| (whole, Some(rest)));
    let is_grouping = |c: char| GROUPING_SPACES.contains(&c) || c == '.' || c == ',';
    if whole.contains(is_grouping) && !could_group(whole, &[&GROUPING_SPACES[..], &['.', ',']].concat()) {
        return Err(match as_pair(text).or_else(|| split_pair(text, &[' '])) {
            Some(_) => fault("looks like a pair of payoffs", PAIR_CURE),
            None => fault("is not one number", "put one number in each cell"),
        });
    }
    let mut plain = whole.replace(is_grouping, "");
    if let Some(fraction) = fraction {
        plain.extend([".", fraction]);
    }
    Ok(plain)
}

/// The shortest decimal of the double that `numeral` prints in full, as 5.500000000000000444e-01 does 0.55.
/// `None` if it is that already, or if no double prints so, since then somebody typed it.
pub fn shortest_decimal(numeral: &str) -> Option<f64> {
    let significant = |text: &str| -> String {
        let mantissa = text.split(['e', 'E']).next().unwrap_or("");
        mantissa.chars().filter(char::is_ascii_digit).skip_while(|&digit| digit == '0').collect()
    };
    if numeral.len() <= DIGITS_OF_A_DOUBLE || !numeral.contains('.') {
        return None;
    }
    let double = numeral.parse::<f64>().ok().filter(|double| *double != 0.0 && double.is_finite())?;
    let digits = significant(numeral);
    let length = digits.trim_end_matches('0').len();
    if !(DIGITS_OF_A_DOUBLE..=LONGEST_EXPANSION).contains(&length) {
        return None;
    }
    let printed = |count: usize| significant(&format!("{double:.*e}", count.min(LONGEST_EXPANSION) - 1));
    // A binary fraction that is written out to its end, without an exponent, is exact as it stands.
    let is_exact = || printed(LONGEST_EXPANSION).trim_end_matches('0').len() == length;
    let is_printed = printed(digits.len()) == digits && (numeral.contains(['e', 'E']) || !is_exact());
    (is_printed && significant(&format!("{double:e}")) != digits[..length]).then_some(double)
}
