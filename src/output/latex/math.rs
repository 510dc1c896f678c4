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

/// A letter may have a subscript, as in `C_g` and `C1`.
fn variable(name: &str) -> String {
    let (stem, index) = name
        .split_once('_')
        .unwrap_or(name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len()));
    let word = |text: &str| format!("\\textit{{{}}}", escape(text));
    match letter(stem) {
        Some(letter) if stem == name => letter,
        Some(first) if !index.is_empty() => {
            let is_number = index.chars().all(|c| c.is_ascii_digit());
            let index =
                if is_number { index.to_owned() } else { letter(index).unwrap_or_else(|| word(index)) };
            format!("{first}_{{{index}}}")
        }
        _ => word(name),
    }
}

/// A Latin or a Greek letter, or the name of a Greek one.
fn letter(name: &str) -> Option<String> {
    match name.parse::<char>() {
        Ok(letter) if letter.is_ascii_alphabetic() => Some(name.to_owned()),
        Ok(letter) => greek(letter),
        Err(_) => ('Γ'..='ω')
            .filter_map(greek)
            .find(|command| command[1..].trim_start_matches("var") == name && command != "\\varsigma"),
    }
}

/// The same as [`inline`], broken before a plus or a minus once a line has about `width` characters.
pub fn lines(text: &str, width: usize) -> Vec<String> {
    let whole = inline(text);
    if !whole.starts_with('$') {
        return vec![whole];
    }
    let (mut lines, mut line, mut depth) = (Vec::new(), String::new(), 0);
    for word in whole.split(' ') {
        if depth == 0 && ["+", "-"].contains(&word) && line.len() >= width {
            lines.push(std::mem::replace(&mut line, "$\\quad{} ".to_owned()).trim_end().to_owned() + "$");
        }
        let count = |parts: [&str; 2]| parts.iter().map(|part| word.matches(part).count()).sum::<usize>();
        depth = depth + count(["{", "\\left"]) - count(["}", "\\right"]);
        line += &format!("{word} ");
    }
    lines.push(line.trim_end().to_owned());
    lines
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_get_their_symbols_and_subscripts() {
        assert_eq!(
            inline("alpha + C_g + C1 + sigma_max + phi + cost + x_"),
            "$\\alpha + C_{g} + C_{1} + \\sigma_{\\textit{max}} + \\varphi + \\textit{cost} + \\textit{x\\_}$"
        );
    }

    #[test]
    fn a_long_formula_is_never_broken_inside_a_fraction() {
        assert_eq!(lines("(a + b)/(c - d) - e", 1), ["$\\frac{a + b}{c - d}$", "$\\quad{} - e$"]);
    }
}
