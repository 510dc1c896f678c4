//! Any text as ASCII that LaTeX prints without a package, whatever its engine and font encoding.

use unicode_normalization::UnicodeNormalization;

use crate::error::printable;

const GREEK: [&str; 25] = [
    "alpha",
    "beta",
    "gamma",
    "delta",
    "varepsilon",
    "zeta",
    "eta",
    "theta",
    "iota",
    "kappa",
    "lambda",
    "mu",
    "nu",
    "xi",
    "mathit{o}",
    "pi",
    "rho",
    "varsigma",
    "sigma",
    "tau",
    "upsilon",
    "varphi",
    "chi",
    "psi",
    "omega",
];
const ACCENTS: [(char, char); 13] = [
    ('\u{300}', '`'),
    ('\u{301}', '\''),
    ('\u{302}', '^'),
    ('\u{303}', '~'),
    ('\u{304}', '='),
    ('\u{306}', 'u'),
    ('\u{307}', '.'),
    ('\u{308}', '"'),
    ('\u{30a}', 'r'),
    ('\u{30b}', 'H'),
    ('\u{30c}', 'v'),
    ('\u{323}', 'd'),
    ('\u{327}', 'c'),
];

/// A line that TeX skips.
pub fn comment(text: &str) -> String {
    textwrap::wrap(&printable(text), 100).iter().map(|line| format!("% {line}\n")).collect()
}

/// What LaTeX has no letter for is transliterated.
pub fn escape(text: &str) -> String {
    let plain = |c: char| deunicode::deunicode_char(c).unwrap_or("?").chars().filter_map(letter).collect();
    let escaped: String = printable(text).nfc().map(|c| letter(c).unwrap_or_else(|| plain(c))).collect();
    // Fonts join hyphens into dashes, and some make quotation marks of two commas.
    escaped.trim().replace("--", "-{}-{}").replace(",,", ",{},{}")
}

pub fn is_transliterated(text: &str) -> bool {
    printable(text).nfc().any(|c| letter(c).is_none())
}

/// The command for a Greek letter in a formula.
pub fn greek(c: char) -> Option<String> {
    let name = match c {
        'α'..='ω' => GREEK[c as usize - 'α' as usize],
        'µ' => "mu",
        'Γ' => "Gamma",
        'Δ' => "Delta",
        'Θ' => "Theta",
        'Λ' => "Lambda",
        'Ξ' => "Xi",
        'Π' => "Pi",
        'Σ' => "Sigma",
        'Υ' => "Upsilon",
        'Φ' => "Phi",
        'Ψ' => "Psi",
        'Ω' => "Omega",
        _ => return None,
    };
    Some(format!("\\{name}"))
}

fn letter(c: char) -> Option<String> {
    let command = match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => return Some(format!("\\{c}")),
        // At the start of a row, the `\\` before it would take these for its own.
        '[' | '*' => return Some(format!("{{{c}}}")),
        '\\' => "textbackslash",
        '~' => "textasciitilde",
        '^' => "textasciicircum",
        '<' => "textless",
        '>' => "textgreater",
        '|' => "textbar",
        '`' => "`",
        // Some languages of babel make this character a command.
        '"' => return Some("\\texttt{\\char34}".to_owned()),
        ' '..='~' => return Some(c.to_string()),
        'ß' => "ss",
        'æ' => "ae",
        'Æ' => "AE",
        'œ' => "oe",
        'Œ' => "OE",
        'ø' => "o",
        'Ø' => "O",
        'ł' => "l",
        'Ł' => "L",
        'ı' => "i",
        '–' => "textendash",
        '—' => "textemdash",
        _ => return greek(c).map(|name| format!("\\ensuremath{{{name}}}")).or_else(|| accented(c)),
    };
    Some(format!("\\{command}{{}}"))
}

fn accented(c: char) -> Option<String> {
    let [base, mark] = <[char; 2]>::try_from(std::iter::once(c).nfd().collect::<Vec<_>>()).ok()?;
    let (_, command) = ACCENTS.iter().find(|accent| accent.0 == mark && base.is_ascii_alphabetic())?;
    Some(format!("\\{command}{{{base}}}"))
}
