//! A game that the reader of the live page can play against its solution.

use std::sync::Arc;

use super::Value;
use crate::control::Control;
use crate::error::Result;

/// Describes the position with a number, of which the start is 0. `Turn` in `web/page/protocol.js` lists the keys.
pub type Turns = Box<dyn Fn(usize) -> Option<Value> + Send + Sync>;

type Solve = dyn Fn(&Control) -> Result<Option<Turns>> + Send + Sync;

/// Solves all positions of the game, unless it has too many. This is put off, because most runs are never played.
#[derive(Clone)]
pub struct Playable(pub Arc<Solve>);

impl std::fmt::Debug for Playable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Playable")
    }
}
