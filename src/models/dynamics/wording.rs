//! The rules and the states of `[dynamics]` in words.

use super::input::Input;
use crate::engines::dynamics::Rule;
use crate::game::{Game, Names};
use crate::models::common::{roles, variables};
use crate::report::notation::Notation;
use crate::report::prose;

pub fn rule_name(rule: &Rule) -> &'static str {
    match rule {
        Rule::Replicator => "the replicator equation",
        Rule::Discrete { .. } => "the replicator equation with discrete generations",
        Rule::Mutator { .. } => "the replicator equation with mutation",
        Rule::Logit { .. } => "the logit rule",
        Rule::Smith => "Smith's rule",
        Rule::Bnn => "the Brown-von Neumann-Nash rule",
        Rule::BestResponse => "the best-response rule",
    }
}

pub fn rule_meaning(rule: &Rule) -> String {
    let show = |value| Notation::Decimals.show(value);
    let fitness = |baseline| match show(baseline) {
        zero if zero == "0" => "its payoff".to_owned(),
        baseline => format!("{baseline} plus its payoff"),
    };
    match rule {
        Rule::Replicator => "Each strategy grows, per head, at a rate equal to its payoff minus the population's mean payoff.".to_owned(),
        Rule::Discrete { baseline } => format!("In each generation, a strategy leaves offspring in proportion to {}.", fitness(baseline)),
        Rule::Mutator { baseline, .. } => {
            format!("A strategy has offspring in proportion to {}, and some of them mutate to other strategies.", fitness(baseline))
        }
        Rule::Logit { temperature } => format!(
            "Individuals switch to the strategy that pays best, but make mistakes. The higher the temperature, here {}, the more they make.",
            show(temperature)
        ),
        Rule::Smith => "Individuals switch to any strategy that pays more than their own, at a rate equal to the difference.".to_owned(),
        Rule::Bnn => "Individuals switch to any strategy that pays more than the mean, at a rate equal to the difference.".to_owned(),
        Rule::BestResponse => "Each individual revises its strategy about once in a unit of time, and takes the one that then pays best.".to_owned(),
    }
}

/// The strategies of all populations; with two roles, each after its role.
pub fn names(input: &Input) -> Names {
    input.game.labels(|role, name| format!("{role} {name}"))
}

/// "40% Hawk and 60% Dove", for each population.
pub fn state(input: &Input, x: &[f64]) -> String {
    if let Game::Roles(game) = &*input.game {
        return roles::state(game, x, prose::percentages);
    }
    let rows = input.game.strategies();
    match input.game.columns() {
        None => prose::percentages(rows, x),
        Some(columns) => format!(
            "{} in the row role, against {} in the column role",
            prose::percentages(rows, &x[..rows.len()]),
            prose::percentages(columns, &x[rows.len()..])
        ),
    }
}

/// The variables that have a rate, given the `values` of all, to follow a state; or else all of them.
pub fn with_variables(input: &Input, values: &[f64]) -> String {
    match &*input.game {
        Game::Field(game) if !game.stocks.is_empty() => {
            let stocks: Vec<f64> = game.stocks.iter().map(|stock| values[stock.variable]).collect();
            variables::beside(&game.stock_names(), &stocks)
        }
        game => variables::beside(&game.variables(), values),
    }
}
