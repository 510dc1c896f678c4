//! What is known of a model before any scenario is read.

use crate::scenario::schema::{Key, Shape, key};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It describes something to solve. A scenario needs at least one such table.
    Subject,
    /// It changes the game of `[game]`.
    ChangesGame,
    /// It needs a `[game]` or a `[group]`.
    ActsOnGame,
    /// It is not written in scenarios, and adds only charts to the report.
    Illustration,
}

#[derive(Clone, Copy)]
pub struct Table {
    /// The table as a key of the scenario, with its own keys.
    pub key: Key,
    pub role: Role,
    /// The key of its results in the report.
    pub report_key: &'static str,
    /// The results under which a string in a stored report is a fraction, as dotted paths without list positions.
    /// Elsewhere a string is text, even a strategy named "1".
    pub exact: &'static [&'static str],
    /// What a chart calls the results at these dotted paths. A `*` stands for the name of a strategy, or for two
    /// such names if the words have two stars.
    pub quantities: &'static [(&'static str, &'static str)],
    /// The keys of its results that come from random runs.
    pub sampled: &'static [&'static str],
    /// Whether its population is finite, so that a picture of an infinite, well-mixed one is only for comparison.
    pub has_finite_population: bool,
}

impl Table {
    pub const fn new(role: Role, name: &'static str, keys: &'static [Key], about: &'static str) -> Self {
        Self {
            key: key(name, Shape::Table(keys), about),
            role,
            report_key: name,
            exact: &[],
            quantities: &[],
            sampled: &[],
            has_finite_population: false,
        }
    }

    pub const fn exact(self, exact: &'static [&'static str]) -> Self {
        Self { exact, ..self }
    }

    pub const fn quantities(self, quantities: &'static [(&'static str, &'static str)]) -> Self {
        Self { quantities, ..self }
    }

    pub const fn sampled(self, sampled: &'static [&'static str]) -> Self {
        Self { sampled, ..self }
    }

    pub const fn with_finite_population(self) -> Self {
        Self { has_finite_population: true, ..self }
    }

    /// Its lists may be longer than one item for each strategy.
    pub const fn with_long_lists(self) -> Self {
        Self { key: self.key.with_long_lists(), ..self }
    }
}
