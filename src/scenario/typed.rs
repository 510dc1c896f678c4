//! Whether numbers were typed as decimals or as fractions, so that a report can answer in kind.

use super::field::Field;
use super::node::{Kind, Node};
use super::parameters::Scope;
use crate::error::shorten;
use crate::expr::parse_number;
use crate::math::{Q, Real};
use crate::report::notation::{Notation, exact_decimal};

/// A longer numeral was printed by a program, and is tidied.
const LONGEST_ECHOED: usize = 14;
const LONGEST_WRITTEN: usize = 200;
const MOST_TYPED_DIGITS: usize = 25;

pub struct Typed<'a> {
    scope: &'a Scope<'a>,
    /// For each parameter, whether a decimal went into it.
    is_decimal: Vec<bool>,
}

/// Whether an expression has a number such as 0.5 or 1e-3. A name can hold no point.
fn has_decimal(text: &str) -> bool {
    let is_tiny = |part: &[u8]| part[0].is_ascii_digit() && part[1..].eq_ignore_ascii_case(b"e-");
    text.contains('.') || text.as_bytes().windows(3).any(is_tiny)
}

fn is_fraction(text: &str) -> bool {
    let is_whole = |part: &str| part.trim().parse::<i64>().is_ok();
    text.split_once('/').is_some_and(|(top, bottom)| is_whole(top) && is_whole(bottom))
}

/// The expression or the number at `node`, as it stands in the scenario.
pub fn text_of(node: &Node) -> &str {
    node.as_text().or_else(|| node.source.text.get(node.span.clone())).unwrap_or("").trim()
}

/// The same on one line, and cut off if it is very long.
pub fn as_written(node: &Node) -> String {
    shorten(&text_of(node).split_whitespace().collect::<Vec<_>>().join(" "), LONGEST_WRITTEN)
}

/// Whether `node` holds more than a number or a fraction.
pub fn is_formula(node: &Node) -> bool {
    node.as_text().is_some_and(|text| !is_fraction(text) && parse_number(text.trim()).is_err())
}

impl<'a> Typed<'a> {
    pub fn new(scope: &'a Scope<'a>) -> Self {
        let mut typed = Self { scope, is_decimal: vec![false; scope.values.len()] };
        for &index in &scope.parameters.order {
            typed.is_decimal[index] = typed.uses_decimal(scope.parameters.definition(index));
        }
        typed
    }

    fn uses_decimal(&self, node: &Node) -> bool {
        let is_decimal = |name: &&str| {
            let parameters = self.scope.parameters;
            parameters.has(name) && parameters.find(name).is_ok_and(|index| self.is_decimal[index])
        };
        match (&node.kind, node.expression()) {
            (Kind::Number(value), _) => !value.is_int(),
            (Kind::Text(text, _), Ok(Some(expr))) => has_decimal(text) || expr.names().iter().any(is_decimal),
            _ => false,
        }
    }

    /// Decimals, if one went into any of these numbers.
    pub fn notation<'n>(&self, nodes: impl IntoIterator<Item = &'n Node>) -> Notation {
        if nodes.into_iter().any(|node| self.uses_decimal(node)) {
            Notation::Decimals
        } else {
            Notation::Fractions
        }
    }

    /// The same for all the numbers inside `field`.
    pub fn notation_of(&self, field: Option<Field>) -> Notation {
        self.notation(field.into_iter().flat_map(Field::descendants).map(|field| field.node))
    }

    /// The `value` of `node`: a number as it was typed, and a formula's result in its notation or that of its `fellows`.
    pub fn show(&self, node: &Node, value: &Q, fellows: Notation) -> String {
        let text = text_of(node);
        if is_formula(node) {
            return self.notation([node]).max(fellows).show(value);
        }
        if is_fraction(text) {
            return value.to_string();
        }
        let is_plainly_whole = value.is_int() && value.bits() <= 64 && !text.contains(['e', 'E']);
        if is_plainly_whole {
            return value.to_string();
        }
        if text.len() <= LONGEST_ECHOED && parse_number(text).is_ok_and(|read| read == *value) {
            return text.to_owned();
        }
        exact_decimal(value, MOST_TYPED_DIGITS).unwrap_or_else(|| Notation::Decimals.show(value))
    }

    /// The same for a number that stands alone.
    pub fn echo(&self, node: &Node, value: &Q) -> String {
        self.show(node, value, Notation::Fractions)
    }
}
