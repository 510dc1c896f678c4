//! The names of one player's strategies, and mixes of them.

use rustc_hash::FxHashMap;

use super::math;
use super::table::Cell;
use super::text::{escape, is_transliterated};
use crate::math::Q;
use crate::report::notation::{Notation, decimal_share};
use crate::report::prose;

const TERMS_PER_LINE: usize = 3;
const MOST_TERMS: usize = 12;

pub struct Labels<'a> {
    names: &'a [String],
    pub cells: Vec<Cell>,
}

impl<'a> Labels<'a> {
    pub fn new(names: &'a [String]) -> Self {
        Self::shortened(names, prose::name)
    }

    /// Names that would print alike, or not at all, get their numbers.
    pub fn shortened(names: &'a [String], shorten: fn(&str) -> String) -> Self {
        let printed: Vec<String> = names.iter().map(|name| escape(&shorten(name))).collect();
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        for tex in &printed {
            *counts.entry(tex).or_default() += 1;
        }
        let cell = |(index, tex): (usize, &String)| {
            let number = if counts[&**tex] > 1 || tex.is_empty() {
                format!(" ({})", index + 1)
            } else {
                String::new()
            };
            let plain = deunicode::deunicode(&shorten(&names[index]));
            let width = plain.len() + plain.matches(char::is_uppercase).count() / 2 + number.len();
            Cell { tex: format!("{tex}{number}"), width, more_lines: 0 }
        };
        Self { names, cells: printed.iter().enumerate().map(cell).collect() }
    }

    /// "Ястреб as Iastreb", for each name that LaTeX lacks letters for.
    pub fn transliterations(&self) -> impl Iterator<Item = String> {
        let pairs = self.names.iter().map(|name| prose::name(name)).zip(&self.cells);
        pairs
            .filter(|(name, _)| is_transliterated(name))
            .map(|(name, cell)| format!("{name} as {}", cell.tex))
    }

    pub fn mix(&self, x: &[Q], notation: Notation) -> Cell {
        let keeps_fractions = notation.keeps_fractions(x);
        let term = |(label, share): (&Cell, &Q)| match share {
            _ if share.is_one() => label.clone(),
            _ if keeps_fractions => Cell::joined(&[number(&share.to_string()), label.clone()], " "),
            _ => Cell::joined(&[number(&decimal_share(share)), label.clone()], " "),
        };
        let mut present = self.cells.iter().zip(x).filter(|(_, share)| !share.is_zero());
        let mut terms: Vec<Cell> = present.by_ref().take(MOST_TERMS).map(term).collect();
        terms.extend(
            Some(present.count()).filter(|&more| more > 0).map(|more| Cell::plain(format!("{more} more"))),
        );
        let line = |(index, terms): (usize, &[Cell])| {
            let line = Cell::joined(terms, " $+$ ");
            if index == 0 { line } else { Cell { tex: format!("\\quad $+$ {}", line.tex), ..line } }
        };
        Cell::stacked(terms.chunks(TERMS_PER_LINE).enumerate().map(line).collect())
    }
}

pub fn number(text: &str) -> Cell {
    Cell { tex: math::inline(text), width: text.len(), more_lines: 0 }
}

/// A formula in lines of about this `width`.
pub fn wrapped(text: &str, width: usize) -> Cell {
    let lines = math::lines(text, width);
    let width = text.len() / lines.len();
    Cell::stacked(lines.into_iter().map(|tex| Cell { tex, width, more_lines: 0 }).collect())
}
