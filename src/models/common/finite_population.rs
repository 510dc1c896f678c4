//! What the tables of finite populations read alike: the fitness function, and the burn-in.

use crate::engines::population::Fitness;
use crate::error::Result;
use crate::named::Named;
use crate::scenario::field::Field;
use crate::scenario::schema::{Key, Literal, Shape, key};

pub const MAX_STEPS: u64 = 1_000_000_000_000_000;

pub const FITNESS_KEY: Key =
    key("fitness", Shape::Choice(Fitness::NAMES), "1 - w + w*payoff, or exp(w*payoff)")
        .or(Literal::Word("linear"));

/// The Fermi rule has no fitness to choose: it compares payoffs, as exponential fitness does.
pub fn read_fitness(table: Field, is_fermi: bool) -> Result<Fitness> {
    if !is_fermi {
        return table.setting("fitness")?.variant();
    }
    if table.optional("fitness", Field::variant)? == Some(Fitness::Linear) {
        table.forbid(&["fitness"], "has no part in the Fermi rule, which compares payoffs")?;
    }
    Ok(Fitness::Exponential)
}

/// The burn-in of a run whose whole `length` stands under `length_key`.
pub fn read_burn_in(table: Field, length: u64, length_key: &str) -> Result<u64> {
    let field = table.setting("burn_in")?;
    let burn_in = field.count(0..=MAX_STEPS)?;
    if burn_in > 0 && burn_in >= length {
        let help = format!("`{length_key}` includes it, so raise that");
        return Err(field.error("the burn-in leaves nothing to average", help));
    }
    Ok(burn_in)
}
