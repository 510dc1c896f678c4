//! How large a game of roles may be, in a scenario or in a file.

use crate::error::{Error, Result};

const MAX_ROLES: usize = 20;
const MAX_OUTCOMES: usize = 20_000;
/// The outcomes times the strategies of all roles, which is the size of the tables that are made of a game.
const MAX_SWITCHES: usize = 2_000_000;

/// Refuses a game whose roles have these `counts` of strategies, if it is too large.
pub fn check_size(counts: impl Iterator<Item = usize> + Clone) -> Result<()> {
    let outcomes = counts.clone().fold(1, usize::saturating_mul);
    let error = if counts.clone().count() > MAX_ROLES {
        Error::limit("the number of roles", MAX_ROLES)
    } else if outcomes > MAX_OUTCOMES {
        Error::limit("the number of outcomes", MAX_OUTCOMES)
    } else if outcomes * counts.sum::<usize>() > MAX_SWITCHES {
        Error::limit("the number of outcomes times the number of strategies", MAX_SWITCHES)
    } else {
        return Ok(());
    };
    Err(error.help(
        "use fewer roles or strategies; a larger game of two roles can be given by `rows` and `columns`",
    ))
}
