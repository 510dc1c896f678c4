//! Numbers, mixes and lists as a reader wants them.

use super::notation::{Notation, rounded_at_any_size};
use crate::error::{printable, shorten};
use crate::math::{Q, Real};
use crate::sorting::Sorting;

const LONGEST_FRACTION_BITS: usize = 40;
/// The characters that are kept of a long name.
const NAME_START: usize = 18;
const NAME_END: usize = 12;
const LONGEST_OUTCOME: usize = 200;
const MOST_NAMED: usize = 10;

/// About six significant digits, without trailing zeros.
pub fn decimal(value: f64) -> String {
    significant(value, 6)
}

pub fn significant(value: f64, digits: usize) -> String {
    let trim = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    if value == 0.0 || !value.is_finite() {
        return format!("{}", value + 0.0);
    }
    if (1e-4..1e9).contains(&value.abs()) {
        let decimals = (digits as f64 - 1.0 - value.abs().log10().floor()).max(0.0) as usize;
        return trim(&format!("{value:.decimals$}"));
    }
    let text = format!("{value:.*e}", digits - 1);
    text.split_once('e')
        .map_or_else(|| text.clone(), |(mantissa, exponent)| format!("{}e{exponent}", trim(mantissa)))
}

/// The significant digits that show the width of an interval to two.
pub fn interval_digits([low, high]: [f64; 2]) -> usize {
    (2.0 + libm::log10(high.max(-low) / (high - low)).ceil()).clamp(3.0, 15.0) as usize
}

/// A standard error of 0 does not mean certainty: the runs were too few to differ.
pub fn standard_error_text(error: f64) -> String {
    if error > 0.0 { significant(error, 2) } else { "unknown: all runs agree".to_owned() }
}

/// The number whose natural logarithm is `log`, also far beyond floats.
pub fn from_log(log: f64) -> String {
    from_log_to(log, 6)
}

/// The same to three digits.
pub fn roughly_from_log(log: f64) -> String {
    // `significant` alone would keep every digit before the point.
    match format!("{:.2e}", libm::exp(log)).parse::<f64>() {
        Ok(rounded) if rounded.is_normal() => significant(rounded, 3),
        _ => from_log_to(log, 3),
    }
}

/// The same, to at most so many significant digits.
pub fn from_log_to(log: f64, digits: usize) -> String {
    let log10 = log / std::f64::consts::LN_10;
    match log10.abs() {
        size if size < 300.0 || size.is_infinite() => significant(libm::exp(log), digits),
        size if size < 1e9 => {
            format!("{}e{}", significant(libm::exp10(log10 - log10.floor()), digits.min(3)), log10.floor())
        }
        _ => format!("10^({})", decimal(log10)),
    }
}

/// A number of which it is not known how its kind was typed.
pub fn exact(value: &Q) -> String {
    Notation::Fractions.show(value)
}

/// For what is stored and may be read by programs: a fraction in full, unless it is very long.
pub fn fraction(value: &Q) -> String {
    if value.bits() <= if value.is_int() { 64 } else { LONGEST_FRACTION_BITS } {
        return value.to_string();
    }
    rounded_at_any_size(value)
}

/// A long name keeps its end too, which is where such names mostly differ.
pub fn name(text: &str) -> String {
    match text
        .char_indices()
        .nth_back(NAME_END - 1)
        .filter(|_| text.chars().nth(NAME_START + NAME_END + 3).is_some())
    {
        Some((end, _)) => shorten(text, NAME_START) + &printable(&text[end..]),
        None => printable(text),
    }
}

/// An outcome such as `Check.Dirty`. Each of its names is shortened on its own, so that none is lost.
pub fn dotted(text: &str) -> String {
    shorten(&text.split('.').map(name).collect::<Vec<_>>().join("."), LONGEST_OUTCOME)
}

/// The paragraphs of a text, which blank lines separate, each on one line.
pub fn paragraphs(text: &str) -> Vec<String> {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    lines
        .split(|line| line.is_empty())
        .filter(|lines| !lines.is_empty())
        .map(|lines| lines.join(" "))
        .collect()
}

pub fn strings<const N: usize>(items: [&str; N]) -> Vec<String> {
    items.map(str::to_owned).to_vec()
}

/// Joins the first few of `parts`.
pub fn joined(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    let mut parts = parts.into_iter();
    let shown = parts.by_ref().take(MOST_NAMED).collect::<Vec<_>>().join(separator);
    match parts.count() {
        0 => shown,
        more => format!("{shown}{separator}... ({more} more)"),
    }
}

/// "A", "A and B", or "A, B and C". Past the first few, the rest are counted.
pub fn listed(parts: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut parts = parts.into_iter();
    let mut shown: Vec<String> = parts.by_ref().take(MOST_NAMED).collect();
    let last = match parts.count() {
        0 => shown.pop().unwrap_or_default(),
        more => format!("{more} more"),
    };
    if shown.is_empty() { last } else { format!("{} {conjunction} {last}", shown.join(", ")) }
}

/// "Hawk", or "2/5 Hawk + 3/5 Dove".
pub fn mix(names: &[String], x: &[Q]) -> String {
    Notation::Fractions.mix(names, x)
}

/// To a tenth, but only none and all are called 0% and 100%.
pub fn percent(share: f64) -> String {
    match share {
        _ if 0.0 < share && share < 0.0005 => "under 0.1%".to_owned(),
        _ if share < 1.0 && (1000.0 * share).round() == 1000.0 => "over 99.9%".to_owned(),
        _ => format!("{}%", decimal((1000.0 * share).round() / 10.0)),
    }
}

/// "40% Hawk and 60% Dove", without the absent. The commonest come first if there are too many to name all.
pub fn percentages(names: &[String], x: &[f64]) -> String {
    let mut present: Vec<(&String, f64)> =
        names.iter().zip(x.iter().copied()).filter(|pair| pair.1 > 0.0).collect();
    if present.len() > MOST_NAMED {
        present.order_by(|a, b| b.1.total_cmp(&a.1));
    }
    // A share may have been rounded to 1 while others are left.
    let most = if present.len() > 1 { 1f64.next_down() } else { 1.0 };
    listed(
        present.into_iter().map(|(label, share)| format!("{} {}", percent(share.min(most)), name(label))),
        "and",
    )
}

/// "Hawk 0.4, Dove 0.6".
pub fn shares(names: &[String], x: &[f64]) -> String {
    named_values(names, x, decimal)
}

/// In their order, or the largest first if there are too many to name all.
pub fn named_values(names: &[String], values: &[f64], shown: fn(f64) -> String) -> String {
    let mut pairs: Vec<(&String, &f64)> = names.iter().zip(values).collect();
    if pairs.len() > MOST_NAMED {
        pairs.order_by(|a, b| b.1.total_cmp(a.1));
    }
    joined(pairs.into_iter().map(|(label, &value)| format!("{} {}", name(label), shown(value))), ", ")
}

pub fn count(number: impl TryInto<u64>, one: &str, many: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {}", if number == 1 { one } else { many })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short_at_any_size() {
        assert_eq!([0.4, 1200.0, 1.0 / 3.0, -2.5e-9].map(decimal), ["0.4", "1200", "0.333333", "-2.5e-9"]);
        assert_eq!(from_log(-1000.0), "5.08e-435");
    }
}
