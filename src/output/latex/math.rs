//! Numbers and formulas in math mode.

use super::text::{escape, greek};
use crate::output::typeset::{self, Piece, Sign, is_tall};

/// An expression as a scenario writes it, or a number as the summary shows it, with its `$` signs.
pub fn inline(text: &str) -> String {
    dollars("", text)
}

/// The same with fractions at full size.
pub fn display(text: &str) -> String {
    dollars("\\displaystyle ", text)
}

fn dollars(style: &str, text: &str) -> String {
    let (about, exact) = text.strip_prefix('~').map_or(("", text), |rest| ("{\\approx}{", rest));
    let Some(pieces) = typeset::read(exact) else { return escape(text) };
    let style = if is_tall(&pieces) { style } else { "" };
    format!("${style}{about}{}{}$", set(&pieces), if about.is_empty() { "" } else { "}" })
}

fn set(pieces: &[Piece]) -> String {
    pieces.iter().map(one).collect()
}

fn one(piece: &Piece) -> String {
    match piece {
        Piece::Digits(digits) => digits.clone(),
        Piece::Variable(name) => variable(name),
        Piece::Function("if") => "\\mathrm{if}".to_owned(),
        Piece::Function(name) => format!("\\{name}"),
        Piece::Negative => "-".to_owned(),
        Piece::Infix(sign) => infix(*sign).to_owned(),
        Piece::Fraction(above, below) => format!("\\frac{{{}}}{{{}}}", set(above), set(below)),
        Piece::Power(exponent) => format!("^{{{}}}", set(exponent)),
        Piece::Brackets(inner) if is_tall(inner) => format!("\\left({}\\right)", set(inner)),
        Piece::Brackets(inner) => format!("({})", set(inner)),
        Piece::Bars(inner) => format!("\\left|{}\\right|", set(inner)),
        Piece::Root(inner) => format!("\\sqrt{{{}}}", set(inner)),
    }
}

fn variable(name: &str) -> String {
    match name.parse::<char>() {
        Ok(letter) if letter.is_ascii_alphabetic() => name.to_owned(),
        letter => letter.ok().and_then(greek).unwrap_or_else(|| format!("\\textit{{{}}}", escape(name))),
    }
}

fn infix(sign: Sign) -> &'static str {
    match sign {
        Sign::Plus => " + ",
        Sign::Minus => " - ",
        Sign::Times => " \\times ",
        Sign::Dot => " \\cdot ",
        Sign::Beside => " ",
        Sign::Comma => ", ",
        Sign::Less => " < ",
        Sign::AtMost => " \\le ",
        Sign::Equal => " = ",
        Sign::Unequal => " \\ne ",
        Sign::AtLeast => " \\ge ",
        Sign::Greater => " > ",
    }
}
