//! The outcomes and states of a game of roles, in words.

use crate::game::RoleGame;
use crate::report::prose;

/// "(Faithful, Coy)".
pub fn outcome(game: &RoleGame, outcome: usize) -> String {
    format!("({})", game.names_in(outcome).map(|name| prose::name(name)).collect::<Vec<_>>().join(", "))
}

/// "(Male, Female)", to say the order of an outcome.
pub fn order(game: &RoleGame) -> String {
    format!("({})", game.roles.iter().map(|name| prose::name(name)).collect::<Vec<_>>().join(", "))
}

/// What `describe` makes of each role's strategies and their part of the state `x`, with the role's name after it.
pub fn state<T>(game: &RoleGame, x: &[T], describe: impl Fn(&[String], &[T]) -> String) -> String {
    let of_role = |role: usize| {
        let own = describe(&game.strategies[role], &x[game.outcomes.populations[role].clone()]);
        format!("{own} ({})", prose::name(&game.roles[role]))
    };
    prose::joined(game.outcomes.roles().map(of_role), ", ")
}
