//! `[trait]`: a continuous strategy.

use crate::engines::adaptive::Trait;
use crate::engines::adaptive::simulation::Plan;
use crate::error::{Error, Result};
use crate::math::{Q, Real};
use crate::report::prose;
use crate::scenario::field::Field;
use crate::scenario::schema::{Key, Literal, NUMBERS, Shape, key};

/// The least width of the range, relative to the size of its upper end.
const NARROWEST_RANGE: f64 = 1e-9;
const LARGEST_TRAIT: f64 = 1e100;

const SIMULATION: &[Key] = &[
    key("size", Shape::Count, "the number of individuals").or(Literal::Integer(200)),
    key("generations", Shape::Count, "how long the population evolves").or(Literal::Integer(1000)),
    key("initial", Shape::Number, "everyone's first trait; a tenth of the way up the range by default"),
    key("mutation", Shape::Number, "the chance that a copy mutates").or(Literal::Decimal("0.05")),
    key("step", Shape::Number, "the standard deviation of a mutation; a hundredth of the range by default"),
];

pub const KEYS: &[Key] = &[
    key("payoff", Shape::Number, "what a mutant x earns among residents y"),
    key("range", NUMBERS, "the lowest and highest trait, as in [0, 1]"),
    key("simulation", Shape::Table(SIMULATION), "a population that evolves by small mutations"),
];

pub struct Input {
    pub model: Trait,
    pub plan: Option<Plan>,
}

pub fn read(table: Field) -> Result<Input> {
    let (field, range_field, scope) =
        (table.require("payoff", "\"x*(1 - x - y)\"")?, table.require("range", "[0, 1]")?, table.scope);
    let (payoff, range) = (field.in_x_and_y("a trait")?, read_range(range_field)?);
    let parameters = scope.parameters.names.iter().cloned().zip(scope.values.iter().cloned()).collect();
    let model = Trait { payoff, parameters, range };
    if let Some((x, y)) = model.undefined_at() {
        let message = format!(
            "the payoff is undefined, or beyond the range of floats, at x = {}, y = {}, inside the range",
            prose::decimal(x),
            prose::decimal(y)
        );
        return Err(field.error(message, "narrow `range`, or guard the payoff with if(test, a, b)"));
    }
    let plan = table.optional("simulation", |table| read_plan(table, &model.range))?;
    Ok(Input { model, plan })
}

fn read_range(field: Field) -> Result<[Q; 2]> {
    let ends = field.exactly(2, "end of the range", Field::number)?;
    if ends[0] >= ends[1] {
        return Err(field.error("the range is empty", "write the lower end first"));
    }
    let (low, high) = (ends[0].float(), ends[1].float());
    let is_too_narrow = !(high - low).is_normal() || high - low < NARROWEST_RANGE * high.abs();
    if is_too_narrow || high.abs().max(low.abs()) > LARGEST_TRAIT {
        return Err(field.locate(
            Error::limit("this range", "what floats can resolve").help("rescale or shift the trait"),
        ));
    }
    Ok([ends[0].clone(), ends[1].clone()])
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
        size: table.setting("size")?.size(2..=1_000_000)?,
        generations: table.setting("generations")?.count(1..=1_000_000_000)?,
        initial: table.optional("initial", inside)?.unwrap_or(range[0].float() + width / 10.0),
        mutation: table.setting("mutation")?.chance()?.float(),
        step: table.optional("step", |step| step.float(0.0..=LARGEST_TRAIT))?.unwrap_or(width / 100.0),
    })
}
