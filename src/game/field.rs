//! Playing the field: payoffs as any expressions in the frequencies, the time and further variables.

use super::Names;
use crate::error::Place;
use crate::expr::{Program, Register};

/// The inputs of the program are the time, then the frequencies, and then the variables that have a rate.
#[derive(Clone, Debug)]
pub struct FieldGame {
    pub strategies: Names,
    pub program: Program,
    pub payoffs: Vec<Output>,
    /// The variables that change at a rate of their own.
    pub stocks: Vec<Stock>,
    /// All variables as the scenario lists them, with those that only name an expression.
    pub variables: Names,
    pub values: Vec<Register>,
}

/// An expression of the scenario, in the program.
#[derive(Clone, Debug)]
pub struct Output {
    pub register: Register,
    /// What a message calls it, such as "the payoff of `A`".
    pub name: String,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub struct Stock {
    /// Its place among all variables.
    pub variable: usize,
    pub initial: f64,
    pub rate: Output,
    pub domain: Domain,
    /// The rate without the factors that the domain accounts for.
    pub reduced_rate: Register,
}

/// The values that a variable n can never leave, as the form of its rate shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Domain {
    Any,
    /// The rate is n times something, and n starts above 0.
    Positive,
    /// The rate is n (1 - n) times something, and n starts between 0 and 1.
    Share,
}

impl FieldGame {
    /// Whether a payoff or a rate uses `t`.
    pub fn depends_on_time(&self) -> bool {
        self.outputs().any(|output| self.program.uses_time(output.register))
    }

    /// The payoffs, and then the rates.
    pub fn outputs(&self) -> impl Iterator<Item = &Output> {
        self.payoffs.iter().chain(self.stocks.iter().map(|stock| &stock.rate))
    }

    /// The names of the variables that have a rate.
    pub fn stock_names(&self) -> Names {
        self.stocks.iter().map(|stock| self.variables[stock.variable].clone()).collect()
    }
}
