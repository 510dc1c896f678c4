//! Formulas in HTML and CSS. What the layout says without a character, such as a fraction's slash, is there at
//! size zero, so that copied text is the same expression.

use crate::output::escape::escape;
use crate::output::typeset::{Piece, Sign, is_tall};

pub fn html(pieces: &[Piece]) -> String {
    set(pieces, true)
}

fn unseen(text: &str) -> String {
    format!("<span class=\"unseen\">{text}</span>")
}

/// An exponent has no room to stack its fractions.
fn set(pieces: &[Piece], stacks: bool) -> String {
    pieces.iter().map(|piece| one(piece, stacks)).collect()
}

fn one(piece: &Piece, stacks: bool) -> String {
    let fenced = |open: &str, inner: &[Piece], close: &str| match stacks && is_tall(inner) {
        true => format!(
            "<span class=\"tall\">{open}</span>{}<span class=\"tall\">{close}</span>",
            set(inner, stacks)
        ),
        false => format!("{open}{}{close}", set(inner, stacks)),
    };
    let unseen_brackets = |inner: &[Piece], stacks: bool| match inner {
        [Piece::Digits(_) | Piece::Variable(_)] => set(inner, stacks),
        _ => format!("{}{}{}", unseen("("), set(inner, stacks), unseen(")")),
    };
    match piece {
        Piece::Digits(digits) => digits.clone(),
        Piece::Variable(name) => format!("<var>{}</var>", escape(name)),
        Piece::Function(name) => (*name).to_owned(),
        Piece::Negative => "−".to_owned(),
        Piece::Infix(sign) => infix(*sign),
        Piece::Fraction(above, below) if stacks => format!(
            "<span class=\"fraction\"><span>{}{}</span><span>{}</span></span>",
            unseen_brackets(above, true),
            unseen("/"),
            unseen_brackets(below, true)
        ),
        Piece::Fraction(above, below) => {
            [above, below]
                .map(|part| {
                    if part.len() == 1 && !is_tall(part) { set(part, false) } else { fenced("(", part, ")") }
                })
                .join("/")
        }
        Piece::Power(exponent) => {
            let raised = match exponent[..] {
                [Piece::Negative, Piece::Digits(_)] => set(exponent, false),
                _ => unseen_brackets(exponent, false),
            };
            format!("<sup>{}{raised}</sup>", unseen("^"))
        }
        Piece::Brackets(inner) => fenced("(", inner, ")"),
        Piece::Bars(inner) => fenced("|", inner, "|"),
        Piece::Root(inner) if stacks && is_tall(inner) => format!("√{}", fenced("(", inner, ")")),
        Piece::Root(inner) => format!("√<span class=\"root\">{}</span>", unseen_brackets(inner, stacks)),
    }
}

fn infix(sign: Sign) -> String {
    let symbol = match sign {
        Sign::Beside => return unseen("*"),
        Sign::Comma => return ", ".to_owned(),
        Sign::Times => return "\u{a0}×\u{a0}".to_owned(),
        Sign::Dot => return "\u{202f}·\u{202f}".to_owned(),
        Sign::Plus => "+",
        Sign::Minus => "−",
        Sign::Less => "&lt;",
        Sign::AtMost => "≤",
        Sign::Equal => "=",
        Sign::Unequal => "≠",
        Sign::AtLeast => "≥",
        Sign::Greater => "&gt;",
    };
    format!(" {symbol} ")
}
