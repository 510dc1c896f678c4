//! Recursive descent over the text of an expression.

use std::cmp::Ordering;

use dashu_int::{IBig, UBig};
use unicode_normalization::char::is_combining_mark;

use super::exact::{MAX_DIGITS, too_many_digits};
use super::tree::{Comparison, Expr, Function, Operator};
use crate::error::{Error, Result, shorten};
use crate::math::Q;
use crate::slips;

const MAX_NESTING: usize = 64;
const FUNCTIONS: [&str; 7] = ["if", "min", "max", "abs", "exp", "ln", "sqrt"];
const MINUS_SIGNS: [&str; 3] = ["-", "\u{2212}", "\u{2013}"];
const COMPARISONS: [(&[&str], [bool; 3]); 6] = [
    (&["<=", "\u{2264}"], [true, true, false]),
    (&[">=", "\u{2265}"], [false, true, true]),
    (&["==", "="], [false, true, false]),
    (&["!=", "\u{2260}"], [true, false, true]),
    (&["<"], [true, false, false]),
    (&[">"], [false, false, true]),
];

/// An accent may be a character of its own, as in text from macOS.
fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || is_combining_mark(c)
}

/// Whether `text` can stand in an expression as a name.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && text.chars().all(is_name_character)
}

/// A signed decimal literal or a fraction of two, exactly.
pub fn parse_number(text: &str) -> Result<Q> {
    if let Ok(integer) = text.parse::<i64>() {
        return Ok(integer.into());
    }
    let mut parser = Parser::new(text, false);
    let is_negative = parser.take(&MINUS_SIGNS);
    let _ = is_negative || parser.take(&["+"]);
    let mut value = parser.literal()?;
    if parser.take(&["/"]) {
        value = super::exact::divide(value, parser.literal()?)?;
    }
    parser.finish()?;
    Ok(if is_negative { -value } else { value })
}

impl Expr {
    pub fn parse(text: &str) -> Result<Self> {
        parse(Parser::new(text, false))
    }

    /// Here a name may be a dotted path, such as `analysis.ess.1.'Tit-for-tat'`. The quotes are not part of it.
    pub fn parse_with_paths(text: &str) -> Result<Self> {
        parse(Parser::new(text, true))
    }
}

fn parse(mut parser: Parser) -> Result<Expr> {
    let expr = parser.comparison()?;
    parser.finish()?;
    Ok(expr)
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    depth: usize,
    has_paths: bool,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, has_paths: bool) -> Self {
        Self { text, rest: text, depth: 0, has_paths }
    }

    fn take(&mut self, spellings: &[&str]) -> bool {
        self.rest = self.rest.trim_start();
        spellings.iter().find_map(|s| self.rest.strip_prefix(s)).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn expected(&self, what: &str) -> Error {
        if self.text.trim().is_empty() {
            return Error::input("this value is empty").help("write a number or a formula");
        }
        let found = match self.rest.trim_start() {
            "" => "at its end".to_owned(),
            rest => format!("before `{}`", shorten(rest, 12)),
        };
        let help = slips::expression_cure(self.text, self.rest.trim_start());
        Error::input(format!("`{}` needs {what} {found}", shorten(self.text, 40))).help(help)
    }

    fn finish(&self) -> Result<()> {
        if self.rest.trim().is_empty() { Ok(()) } else { Err(self.expected("an operator")) }
    }

    fn take_comparison(&mut self) -> Option<Comparison> {
        COMPARISONS.iter().find(|(spellings, _)| self.take(spellings)).map(|(_, holds)| Comparison(*holds))
    }

    fn comparison(&mut self) -> Result<Expr> {
        let left = self.sum()?;
        let Some(comparison) = self.take_comparison() else { return Ok(left) };
        let right = self.sum()?;
        if self.take_comparison().is_some() {
            return Err(Error::input("comparisons do not chain").help("write (a < b) * (b < c)"));
        }
        Ok(Expr::Compare(Box::new([left, right]), comparison))
    }

    fn chain(
        &mut self,
        operators: [(&[&str], Operator); 2],
        part: fn(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let first = part(self)?;
        let mut rest = Vec::new();
        while let Some((_, operator)) = operators.iter().find(|(spellings, _)| self.take(spellings)) {
            rest.push((*operator, part(self)?));
        }
        Ok(if rest.is_empty() { first } else { Expr::Chain(Box::new(first), rest) })
    }

    fn sum(&mut self) -> Result<Expr> {
        self.chain([(&["+"], Operator::Add), (&MINUS_SIGNS, Operator::Subtract)], Self::product)
    }

    fn product(&mut self) -> Result<Expr> {
        let (times, over) = (["*", "\u{d7}", "\u{b7}"], ["/", "\u{f7}"]);
        self.chain([(&times, Operator::Multiply), (&over, Operator::Divide)], Self::signed)
    }

    /// Every way to nest passes through here, so this is where depth is bounded.
    fn signed(&mut self) -> Result<Expr> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(Error::limit("the nesting of this expression", format!("{MAX_NESTING} levels"))
                .help("name its parts in [parameters]"));
        }
        let expr = if self.take(&MINUS_SIGNS) {
            Expr::Negate(Box::new(self.signed()?))
        } else if self.take(&["+"]) {
            self.signed()?
        } else {
            let base = self.atom()?;
            if self.take(&["^"]) {
                Expr::Chain(Box::new(base), vec![(Operator::Power, self.signed()?)])
            } else {
                base
            }
        };
        self.depth -= 1;
        Ok(expr)
    }

    fn close(&mut self) -> Result<()> {
        if self.take(&[")"]) { Ok(()) } else { Err(self.expected("`)`")) }
    }

    fn atom(&mut self) -> Result<Expr> {
        if self.take(&["("]) {
            let inner = self.comparison()?;
            return self.close().map(|()| inner);
        }
        if !self.rest.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return self.literal().map(Expr::Number);
        }
        let name = self.take_while(is_name_character);
        if self.take(&["("]) { self.call(name) } else { self.path(name).map(Expr::Name) }
    }

    fn path(&mut self, first: &str) -> Result<String> {
        let mut path = first.to_owned();
        while self.has_paths && self.take(&["."]) {
            let step = match ["'", "\""].into_iter().find(|quote| self.take(&[quote])) {
                Some(quote) => {
                    let step = self.take_while(|c| !quote.contains(c));
                    self.take(&[quote]).then_some(step).ok_or_else(|| self.expected("a closing quote"))?
                }
                None => self.take_while(is_name_character),
            };
            path.extend([".", step]);
        }
        Ok(path)
    }

    fn call(&mut self, name: &str) -> Result<Expr> {
        if !FUNCTIONS.contains(&name) {
            let help = match name.to_lowercase().as_str() {
                "log" | "log10" | "log2" => {
                    "write ln(x) for the natural logarithm, or ln(x)/ln(10) for base 10".into()
                }
                "pow" | "power" => "write a power with `^`, as in R^2".into(),
                _ => format!("the functions are {}; a product needs `*`", FUNCTIONS.join(", ")),
            };
            return Err(Error::unknown("function", name, FUNCTIONS).help(help));
        }
        let first = Box::new(self.comparison()?);
        let mut rest = Vec::new();
        while self.take(&[","]) {
            rest.push(self.comparison()?);
        }
        self.close()?;
        let wrong_count =
            |wanted: &str| Error::input(format!("`{name}` takes {wanted}, not {}", rest.len() + 1));
        match (name, &rest[..]) {
            ("if", [then, otherwise]) => Ok(Expr::If(Box::new([*first, then.clone(), otherwise.clone()]))),
            ("if", _) => Err(wrong_count("3 arguments").help("write if(test, then, otherwise)")),
            ("min", _) => Ok(Expr::Extreme(Ordering::Less, first, rest)),
            ("max", _) => Ok(Expr::Extreme(Ordering::Greater, first, rest)),
            ("abs", []) => Ok(Expr::Abs(first)),
            ("exp", []) => Ok(Expr::Call(Function::Exp, first)),
            ("ln", []) => Ok(Expr::Call(Function::Ln, first)),
            ("sqrt", []) => Ok(Expr::Call(Function::Sqrt, first)),
            _ => Err(wrong_count("1 argument").help("write decimals with a point, as in 1.5")),
        }
    }

    fn literal(&mut self) -> Result<Q> {
        self.rest = self.rest.trim_start();
        let whole = self.take_while(|c| c.is_ascii_digit());
        let mut fraction = "";
        if let Some(rest) = self.rest.strip_prefix('.') {
            self.rest = rest;
            fraction = self.take_while(|c| c.is_ascii_digit());
        }
        if whole.len() + fraction.len() > MAX_DIGITS {
            return Err(too_many_digits());
        }
        let digits: IBig =
            [whole, fraction].concat().parse().map_err(|_| self.expected("a number or a name"))?;
        let exponent = self.exponent()? - fraction.len() as i64;
        let power = UBig::from(10u8).pow(exponent.unsigned_abs() as usize);
        super::check_size(if exponent < 0 { Q::from_parts(digits, power) } else { Q::from(digits * power) })
    }

    fn exponent(&mut self) -> Result<i64> {
        let Some(after) = self.rest.strip_prefix(['e', 'E']) else { return Ok(0) };
        let negative = MINUS_SIGNS.iter().find_map(|sign| after.strip_prefix(sign));
        let unsigned = negative.or(after.strip_prefix('+')).unwrap_or(after);
        if !unsigned.starts_with(|c: char| c.is_ascii_digit()) {
            return Ok(0);
        }
        self.rest = unsigned;
        let size =
            self.take_while(|c| c.is_ascii_digit()).parse::<usize>().ok().filter(|&size| size <= MAX_DIGITS);
        size.map(|size| size as i64 * if negative.is_some() { -1 } else { 1 }).ok_or_else(too_many_digits)
    }
}
