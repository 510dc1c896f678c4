//! The cures for slips that people make when they type numbers and formulas.

use crate::error::shorten;

pub const PAIR_CURE: &str = "give only the row player's payoff in each cell; for two different roles, name `rows` and `columns` in [game], and put the second payoffs in `column_payoffs`";
pub const DECIMAL_CURE: &str = "a decimal has a point, not a comma, as in 1.5";

const SUPERSCRIPTS: &str =
    "\u{2070}\u{b9}\u{b2}\u{b3}\u{2074}\u{2075}\u{2076}\u{2077}\u{2078}\u{2079}\u{207b}\u{207f}";
const ON_THE_LINE: &str = "0123456789-n";

/// The cure for raised digits, as in `R²`, if the text has any.
pub fn power_cure(text: &str) -> Option<String> {
    let (mut plain, mut was_raised) = (String::new(), false);
    for c in shorten(text, 40).chars() {
        let lowered =
            SUPERSCRIPTS.chars().zip(ON_THE_LINE.chars()).find(|pair| pair.0 == c).map(|pair| pair.1);
        if lowered.is_some() && !was_raised {
            plain.push('^');
        }
        plain.push(lowered.unwrap_or(c));
        was_raised = lowered.is_some();
    }
    text.contains(|c| SUPERSCRIPTS.contains(c)).then(|| format!("write a power with `^`, as in \"{plain}\""))
}

/// Whether a comma stands directly between two digits.
pub fn has_decimal_comma(text: &str) -> bool {
    text.as_bytes().windows(3).any(|w| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit())
}

/// Whether the text is a number with commas between its thousands.
pub fn has_thousands(text: &str) -> bool {
    let mut groups = text.trim().split(',');
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && is_digits(first) && first != "0")
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// The cure for an expression that cannot go on at `rest`.
pub fn expression_cure(text: &str, rest: &str) -> String {
    let next = rest.chars().next().unwrap_or(' ');
    if let Some(cure) = power_cure(text).filter(|_| SUPERSCRIPTS.contains(next)) {
        return cure;
    }
    if ["and ", "or ", "&", "||"].iter().any(|word| rest.starts_with(word)) {
        return "a comparison is 1 or 0, so write (a > 1)*(b > 2) for \"and\", and max(a > 1, b > 2) for \"or\"".to_owned();
    }
    match next {
        ',' if has_decimal_comma(text) && !text.starts_with('(') => {
            return format!("{DECIMAL_CURE}; if this is a pair of payoffs, {PAIR_CURE}");
        }
        ',' | ';' => return format!("if this is a pair of payoffs, {PAIR_CURE}"),
        '%' => "write a percentage as a number, as in 0.05",
        '*' => "write a power with `^`",
        '\u{221a}' => "write a square root as sqrt(2)",
        '\u{bc}'..='\u{be}' | '\u{2150}'..='\u{215e}' => "write a fraction with `/`, as in 1/2",
        '[' | '{' => "group with round parentheses, as in (R - P)/2",
        '|' => "write an absolute value as abs(R)",
        ':' => "write a division with `/`",
        '=' => "leave out the `=` that a spreadsheet's formula begins with",
        '$' | '\u{a3}' | '\u{20ac}' => "leave out the unit",
        ')' if text.matches(')').count() > text.matches('(').count() => "this `)` has no `(` before it",
        ' ' if text.matches('(').count() > text.matches(')').count() => "close every `(` with a `)`",
        c if c.is_alphanumeric() || c == '_' || c == '(' => "write a product with `*`, as in 2*R",
        _ => "an expression has numbers, parameters, + - * / ^, comparisons and parentheses",
    }
    .to_owned()
}

/// The cure for a name that is not `known`, where it seems to stand for something else than a name.
pub fn name_cure(name: &str, known: impl Fn(&str) -> bool) -> Option<String> {
    let is_product = |&(at, _): &(usize, char)| known(&name[..at]) && known(&name[at..]);
    match name {
        "e" => Some("write exp(1) for the number e, and exp(x) for e^x".to_owned()),
        "pi" | "\u{3c0}" => Some("there is no built-in pi; define it under [parameters]".to_owned()),
        _ => power_cure(name).or_else(|| {
            let (at, _) = name.char_indices().take(40).find(is_product)?;
            Some(format!("write a product with `*`, as in {}*{}", &name[..at], shorten(&name[at..], 40)))
        }),
    }
}
