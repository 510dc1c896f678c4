//! The names of up to hundreds of millions of positions. What is plain is not stored.

use std::borrow::Cow;

#[derive(Default)]
pub struct PositionNames {
    count: usize,
    /// Empty while each position's number is its index.
    pub numbers: Vec<u32>,
    pub labels: String,
    /// Empty while no position has a label.
    label_ends: Vec<usize>,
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
        label
            .filter(|label| !label.is_empty())
            .ok_or_else(|| self.numbers.get(position).copied().unwrap_or(position as u32))
    }

    pub fn get(&self, position: usize) -> Cow<'_, str> {
        self.label(position).map_or_else(|number| number.to_string().into(), Cow::Borrowed)
    }
}
