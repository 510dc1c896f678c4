//! The rules and the states of `[dynamics]` in words.

use super::input::Input;
use crate::engines::dynamics::Rule;
use crate::game::Names;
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
    }
}

/// The strategies of all populations; with two roles, each after its role.
pub fn names(input: &Input) -> Names {
    input.game.labels(|role, name| format!("{role} {name}"))
}

/// "40% Hawk and 60% Dove", for each population.
pub fn state(input: &Input, x: &[f64]) -> String {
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
