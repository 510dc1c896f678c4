//! How an expression is written by hand: which parts stand over a bar, and which need brackets.
//! The page and the LaTeX export both set these pieces.

use std::cmp::Ordering;

use crate::expr::{Comparison, Expr, Function, Operator};
use crate::report::notation::exact_decimal;

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Digits(String),
    Variable(String),
    Function(&'static str),
    /// The minus of a negative quantity.
    Negative,
    Infix(Sign),
    Fraction(Vec<Piece>, Vec<Piece>),
    /// The exponent of the piece before it.
    Power(Vec<Piece>),
    Brackets(Vec<Piece>),
    Bars(Vec<Piece>),
    Root(Vec<Piece>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    Plus,
    Minus,
    Times,
    Dot,
    /// A product without a sign, as in 3R.
    Beside,
    Comma,
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

/// A number as it is written, or else an expression; `None` if `text` is neither.
pub fn read(text: &str) -> Option<Vec<Piece>> {
    numeral(text.trim()).or_else(|| Some(pieces(&Expr::parse(text).ok()?)))
}

pub fn pieces(expr: &Expr) -> Vec<Piece> {
    match expr {
        Expr::Number(value) => {
            // A literal is a decimal, though it may be too long to be worked out as one.
            let text = exact_decimal(value, usize::MAX).unwrap_or_else(|| value.to_string());
            numeral(&text).unwrap_or_else(|| digits(&text))
        }
        Expr::Name(name) => vec![Piece::Variable(name.clone())],
        Expr::Negate(inner) => [vec![Piece::Negative], term(inner)].concat(),
        Expr::Chain(first, rest) => match rest.as_slice() {
            [(Operator::Power, exponent)] => power(first, exponent),
            _ if is_sum(expr) => sum(first, rest),
            _ => product(first, rest),
        },
        Expr::Compare(sides, comparison) => {
            let [left, right] =
                sides.each_ref().map(|side| bracketed(side, matches!(side, Expr::Compare(..))));
            [left, vec![Piece::Infix(relation(*comparison))], right].concat()
        }
        Expr::If(parts) => call("if", parts.iter()),
        Expr::Call(Function::Exp, argument) => call("exp", [&**argument]),
        Expr::Call(Function::Ln, argument) => call("ln", [&**argument]),
        Expr::Call(Function::Sqrt, argument) => vec![Piece::Root(pieces(argument))],
        Expr::Abs(inner) => vec![Piece::Bars(pieces(inner))],
        Expr::Extreme(keep, first, rest) => {
            call(if keep.is_lt() { "min" } else { "max" }, std::iter::once(&**first).chain(rest))
        }
    }
}

/// Whether a fraction makes these pieces higher than a line.
pub fn is_tall(pieces: &[Piece]) -> bool {
    pieces.iter().any(|piece| match piece {
        Piece::Fraction(..) => true,
        Piece::Brackets(inner) | Piece::Bars(inner) | Piece::Root(inner) => is_tall(inner),
        _ => false,
    })
}

/// A signed decimal, fraction or power of ten, with its digits as they are.
pub fn numeral(text: &str) -> Option<Vec<Piece>> {
    let is_whole = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_decimal = |text: &str| text.splitn(2, '.').all(is_whole);
    let (sign, size) = split_sign(text);
    let size = match (size.split_once('/'), size.split_once('e')) {
        (Some((above, below)), _) if is_whole(above) && is_whole(below) => {
            vec![Piece::Fraction(digits(above), digits(below))]
        }
        (_, Some((mantissa, exponent))) if is_decimal(mantissa) => {
            let (sign, size) = Some(split_sign(exponent)).filter(|(_, size)| is_whole(size))?;
            let factor = [Piece::Digits(mantissa.to_owned()), Piece::Infix(Sign::Times)];
            let power = [Piece::Digits("10".to_owned()), Piece::Power([sign, digits(size)].concat())];
            if mantissa == "1" { power.to_vec() } else { [factor, power].concat() }
        }
        _ if is_decimal(size) => digits(size),
        _ => return None,
    };
    Some([sign, size].concat())
}

fn split_sign(text: &str) -> (Vec<Piece>, &str) {
    text.strip_prefix('-').map_or((Vec::new(), text), |size| (vec![Piece::Negative], size))
}

fn digits(text: &str) -> Vec<Piece> {
    vec![Piece::Digits(text.to_owned())]
}

fn relation(comparison: Comparison) -> Sign {
    match [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|order| comparison.holds(order)) {
        [true, false, false] => Sign::Less,
        [true, true, _] => Sign::AtMost,
        [true, false, true] => Sign::Unequal,
        [false, true, true] => Sign::AtLeast,
        [false, _, false] => Sign::Equal,
        [false, false, true] => Sign::Greater,
    }
}

fn call<'a>(name: &'static str, arguments: impl IntoIterator<Item = &'a Expr>) -> Vec<Piece> {
    let arguments: Vec<Vec<Piece>> = arguments.into_iter().map(pieces).collect();
    vec![Piece::Function(name), Piece::Brackets(arguments.join(&Piece::Infix(Sign::Comma)))]
}

fn is_sum(expr: &Expr) -> bool {
    matches!(expr, Expr::Chain(_, rest) if matches!(rest.first(), Some((Operator::Add | Operator::Subtract, _))))
}

/// Whether it binds less tightly than a product.
fn is_loose(expr: &Expr) -> bool {
    is_sum(expr) || matches!(expr, Expr::Compare(..))
}

fn bracketed(expr: &Expr, is_needed: bool) -> Vec<Piece> {
    if is_needed { vec![Piece::Brackets(pieces(expr))] } else { pieces(expr) }
}

/// As it stands after a sign.
fn term(expr: &Expr) -> Vec<Piece> {
    let inner = pieces(expr);
    if is_loose(expr) || inner.first() == Some(&Piece::Negative) {
        vec![Piece::Brackets(inner)]
    } else {
        inner
    }
}

fn sum(first: &Expr, rest: &[(Operator, Expr)]) -> Vec<Piece> {
    let mut all = bracketed(first, is_loose(first));
    for (operator, next) in rest {
        all.push(Piece::Infix(if *operator == Operator::Add { Sign::Plus } else { Sign::Minus }));
        all.extend(term(next));
    }
    all
}

fn power(base: &Expr, exponent: &Expr) -> Vec<Piece> {
    let mut all = pieces(base);
    if !matches!(all[..], [Piece::Digits(_) | Piece::Variable(_) | Piece::Bars(_)]) {
        all = vec![Piece::Brackets(all)];
    }
    all.push(Piece::Power(pieces(exponent)));
    all
}

/// Each run of factors stands over the divisors that follow it, so `a*b/c*d` is ab over c, times d.
fn product(first: &Expr, rest: &[(Operator, Expr)]) -> Vec<Piece> {
    let (sign, first) = match first {
        Expr::Negate(inner) => (vec![Piece::Negative], &**inner),
        _ => (Vec::new(), first),
    };
    let mut runs = vec![(vec![first], Vec::new())];
    for (operator, next) in rest {
        match (operator, runs.last_mut()) {
            (Operator::Divide, Some((_, below))) => below.push(next),
            (_, Some((above, below))) if below.is_empty() => above.push(next),
            _ => runs.push((vec![next], Vec::new())),
        }
    }
    let factors = |all: &[&Expr]| multiplied(all.iter().map(|factor| term(factor)));
    let storey = |all: &[&Expr]| if let [only] = all { pieces(only) } else { factors(all) };
    let parts = runs.iter().map(|(above, below)| match below.is_empty() {
        true => factors(above),
        false => vec![Piece::Fraction(storey(above), storey(below))],
    });
    [sign, multiplied(parts)].concat()
}

fn multiplied(factors: impl Iterator<Item = Vec<Piece>>) -> Vec<Piece> {
    let is_word = |piece: &Piece| matches!(piece, Piece::Variable(name) if name.chars().count() > 1);
    let mut all: Vec<Piece> = Vec::new();
    for factor in factors {
        if let (Some(left), Some(right)) = (all.last(), factor.first()) {
            all.push(Piece::Infix(match (left, right) {
                (_, Piece::Digits(_) | Piece::Fraction(..)) => Sign::Times,
                (Piece::Digits(_), _) => Sign::Beside,
                _ if is_word(left) || is_word(right) || matches!(right, Piece::Function(_)) => Sign::Dot,
                _ => Sign::Beside,
            }));
        }
        all.extend(factor);
    }
    all
}
