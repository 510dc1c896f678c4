//! The scenario's one game, which `[game]` and `[repeated]`, or else `[group]`, describe.

pub mod file;
pub mod group;
pub mod matrix;
pub mod repeated;

use std::sync::Arc;

use repeated::RepeatedPlay;

use super::field::Field;
use super::source::Inputs;
use crate::error::Result;
use crate::game::Game;

#[derive(Clone)]
pub struct Definition {
    /// The final game, with its repeated-play and mixed strategies.
    pub game: Arc<Game>,
    pub repeated: Option<Arc<RepeatedPlay>>,
}

/// Whether the scenario `root` describes a game.
pub fn is_defined(root: Field) -> bool {
    root.get("game").or(root.get("group")).is_some()
}

pub fn read(root: Field, inputs: &Inputs, warnings: &mut Vec<String>) -> Result<Option<Definition>> {
    let (game, repeated) = match (root.get("game"), root.get("group")) {
        (Some(table), _) => {
            root.forbid(&["group"], "cannot stand beside [game]: a scenario has one game")?;
            matrix::read(table, root.get("repeated"), inputs, warnings)?
        }
        (None, Some(table)) => (Game::Group(group::read(table)?), None),
        (None, None) => return Ok(None),
    };
    Ok(Some(Definition { game: Arc::new(game), repeated: repeated.map(Arc::new) }))
}
