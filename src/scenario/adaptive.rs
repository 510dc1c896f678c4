//! `[trait]`: a continuous strategy.

use super::field::Field;
use super::schema::{Key, NUMBERS, Shape, key};
use crate::adaptive::Trait;
use crate::adaptive::simulation::Plan;
use crate::error::{Error, Result};
use crate::expr::Expr;
use crate::math::{Q, Real};
use crate::report::prose;

const SIMULATION: &[Key] = &[
    key("size", Shape::Number, "the number of individuals; 200 by default"),
    key("generations", Shape::Number, "1000 by default"),
    key("initial", Shape::Number, "everyone's first trait; a tenth of the way up the range by default"),
    key("mutation", Shape::Number, "the chance that a copy mutates; 0.05 by default"),
    key("step", Shape::Number, "the standard deviation of a mutation; a hundredth of the range by default"),
];

pub const KEYS: &[Key] = &[
    key("payoff", Shape::Number, "what a mutant x earns among residents y"),
    key("range", NUMBERS, "the lowest and highest trait, as in [0, 1]"),
    key("simulation", Shape::Table(SIMULATION), "a population that evolves by small mutations"),
];

pub struct TraitRequest {
    pub model: Trait,
    pub plan: Option<Plan>,
}

pub fn read(table: Field) -> Result<TraitRequest> {
    let (field, range_field, scope) =
        (table.require("payoff", "\"x*(1 - x - y)\"")?, table.require("range", "[0, 1]")?, table.scope);
    let letters = ["x", "y"].map(String::from);
    if let Some(name) = letters.iter().find(|name| scope.parameters.has(name)) {
        return Err(field.error(format!("`{name}` is both a trait and a parameter"), "rename the parameter"));
    }
    let payoff = field.node.expression()?.cloned().map_or_else(|| field.number().map(Expr::Number), Ok)?;
    scope.check_names(field.node, &payoff, &letters)?;
    let ends = range_field.exactly(2, "end of the range", Field::number)?;
    let (low, high) = (ends[0].float(), ends[1].float());
    if ends[0] >= ends[1] {
        return Err(range_field.error("the range is empty", "write the lower end first"));
    }
    if !(high - low).is_normal() || high - low < 1e-9 * high.abs() || high.abs().max(low.abs()) > 1e100 {
        return Err(range_field.locate(
            Error::limit("this range", "what floats can resolve").help("rescale or shift the trait"),
        ));
    }
    let parameters = scope.parameters.names.iter().cloned().zip(scope.values.iter().cloned()).collect();
    let model = Trait { payoff, parameters, range: [ends[0].clone(), ends[1].clone()] };
    if let Some((x, y)) = model.undefined_at() {
        let message = format!(
            "the payoff is undefined at x = {}, y = {}, inside the range",
            prose::decimal(x),
            prose::decimal(y)
        );
        return Err(field.error(message, "narrow `range`, or guard the payoff with if(test, a, b)"));
    }
    let plan = table.optional("simulation", |table| read_plan(table, &model.range))?;
    Ok(TraitRequest { model, plan })
}

fn read_plan(table: Field, range: &[Q; 2]) -> Result<Plan> {
    let width = (&range[1] - &range[0]).float();
    let inside = |field: Field| match field.number()? {
        value if value < range[0] || value > range[1] => {
            Err(field.error("this trait is outside `range`", "choose one inside it"))
        }
        value => Ok(value.float()),
    };
    Ok(Plan {
        size: table.optional("size", |size| size.size(2..=1_000_000))?.unwrap_or(200),
        generations: table.optional("generations", |count| count.count(1..=1_000_000_000))?.unwrap_or(1000),
        initial: table.optional("initial", inside)?.unwrap_or(range[0].float() + width / 10.0),
        mutation: table.optional("mutation", Field::chance)?.map_or(0.05, |chance| chance.float()),
        step: table.optional("step", |step| step.float(0.0..=1e100))?.unwrap_or(width / 100.0),
    })
}
