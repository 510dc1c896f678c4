//! The names of up to hundreds of millions of positions. What is plain is not stored.

use std::borrow::Cow;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::control::Control;
use crate::engines::graph::stretches;
use crate::error::{Result, printable};

/// Stands between the number and the label of a vertex whose label is not its own.
const NUMBER_END: &str = ": ";

#[derive(Default)]
pub struct PositionNames {
    count: usize,
    /// Empty while each position's number is its index.
    pub numbers: Vec<u32>,
    labels: String,
    /// Empty while no position has a label.
    label_ends: Vec<usize>,
    /// Which labels have had their number put before them. Empty while none has.
    is_renamed: Vec<bool>,
    pub first_renamed: Option<usize>,
}

impl PositionNames {
    #[inline]
    pub fn push(&mut self, number: u32, label: &str) {
        if number as usize != self.count || !self.numbers.is_empty() {
            self.numbers.extend((self.numbers.len() as u32..self.count as u32).chain([number]));
        }
        if !label.is_empty() || !self.labels.is_empty() {
            self.labels += label;
            self.label_ends.resize(self.count, 0);
            self.label_ends.push(self.labels.len());
        }
        self.count += 1;
    }

    /// A position's label, or else its number.
    #[inline]
    pub fn label(&self, position: usize) -> Result<&str, u32> {
        let label = self
            .label_ends
            .get(position)
            .map(|&end| &self.labels[position.checked_sub(1).map_or(0, |p| self.label_ends[p])..end]);
        label.filter(|label| !label.is_empty()).ok_or_else(|| self.number(position))
    }

    #[inline]
    fn number(&self, position: usize) -> u32 {
        self.numbers.get(position).copied().unwrap_or(position as u32)
    }

    /// The label that a position had, if it was renamed because another has it too.
    pub fn shared_label(&self, position: usize) -> Option<&str> {
        let name = self
            .is_renamed
            .get(position)
            .filter(|&&is_renamed| is_renamed)
            .and_then(|_| self.label(position).ok())?;
        name.split_once(NUMBER_END).map(|(_, label)| label)
    }

    /// For each position, whether another's name looks the same in a table. Empty if there is no such pair.
    fn clashes(&self, control: &Control) -> Result<Vec<bool>> {
        let (mut first_with, mut clashes) =
            (FxHashMap::with_capacity_and_hasher(self.count, FxBuildHasher), Vec::new());
        stretches::each(
            0..self.count,
            &control.task("comparing the labels", self.count as u64),
            |position| {
                let name = self.get(position);
                let shown = if name.bytes().all(|byte| byte.is_ascii_graphic()) {
                    name
                } else {
                    printable(&name).into()
                };
                // A table guards a name like `=a` with an apostrophe. Hashes that collide only cost a needless number.
                let hash = FxBuildHasher.hash_one(shown.trim_start_matches('\'').trim());
                let first = *first_with.entry(hash).or_insert(position as u32) as usize;
                if first != position {
                    clashes.resize(self.count, false);
                    (clashes[first], clashes[position]) = (true, true);
                }
            },
        )?;
        Ok(clashes)
    }

    fn renamed(&self, is_chosen: impl Fn(usize) -> bool, control: &Control) -> Result<Self> {
        let mut names = Self::default();
        stretches::each(
            0..self.count,
            &control.task("naming the positions", self.count as u64),
            |position| {
                let (number, label) = (self.number(position), self.label(position).unwrap_or(""));
                let is_renamed = !label.is_empty() && is_chosen(position);
                if is_renamed {
                    names.push(number, &format!("{number}{NUMBER_END}{label}"));
                    names.first_renamed.get_or_insert(position);
                } else {
                    names.push(number, label);
                }
                names.is_renamed.push(is_renamed);
            },
        )?;
        Ok(names)
    }

    /// Puts the number before each label that does not tell its position from all others.
    pub fn made_distinct(self, control: &Control) -> Result<Self> {
        let clashes = if self.labels.is_empty() { Vec::new() } else { self.clashes(control)? };
        if clashes.is_empty() {
            return Ok(self);
        }
        let names = self.renamed(|position| clashes[position], control)?;
        // A new name may be another vertex's label. With every number in front, no two can be the same.
        if names.clashes(control)?.is_empty() { Ok(names) } else { self.renamed(|_| true, control) }
    }

    pub fn get(&self, position: usize) -> Cow<'_, str> {
        self.label(position).map_or_else(|number| number.to_string().into(), Cow::Borrowed)
    }
}
