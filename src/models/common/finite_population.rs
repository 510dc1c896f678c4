//! What the tables of finite populations read and say alike.

use crate::engines::population::Fitness;
use crate::error::Result;
use crate::math::Q;
use crate::named::Named;
use crate::report::notation::Notation;
use crate::report::prose;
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

pub fn fitness_text(fitness: Fitness) -> &'static str {
    match fitness {
        Fitness::Linear => "Fitness is 1 - w + w*payoff",
        Fitness::Exponential => "Fitness is exp(w*payoff)",
    }
}

/// The end of a sentence that has used the letter w.
pub fn selection_text(selection: &Q) -> String {
    format!("and w = {} is the strength of selection", Notation::Decimals.show(selection))
}

/// What the exact analysis found, and of which population it speaks.
pub fn comparison(names: &[String], infinite_ess: &[Vec<Q>]) -> String {
    let mixes = prose::listed(infinite_ess.iter().rev().map(|x| prose::mix(names, x)), "and");
    let found = match infinite_ess.len() {
        0 => "no evolutionarily stable strategy (ESS)".to_owned(),
        1 => format!("one evolutionarily stable strategy (ESS): {mixes}"),
        count => format!("{count} evolutionarily stable strategies (ESSs): {mixes}"),
    };
    format!("For comparison, an infinite, well-mixed population has {found}.")
}
