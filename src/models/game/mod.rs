//! `[game]`: the final payoff matrix. Its keys are in `scenario/game/`, since every model of a game needs it read.

mod present;

use std::sync::Arc;

use super::common::{Context, Model, Partial, Reading, Role, Table, Wanted};
use crate::error::Result;
use crate::game::Game;
use crate::report::{Section, Value};
use crate::scenario::field::Field;
use crate::scenario::game::matrix::KEYS;

pub struct GameModel;

impl Model for GameModel {
    const TABLE: Table =
        Table::new(Role::Subject, "game", KEYS, "a two-player game").exact(&["payoffs", "column_payoffs"]);

    type Input = Arc<Game>;
    type Output = ();

    fn read(_: Field, reading: &mut Reading) -> Result<Arc<Game>> {
        reading.game().cloned()
    }

    fn solve(_: &Arc<Game>, _: &Context) -> Partial<()> {
        Ok(())
    }

    fn values(game: &Arc<Game>, (): &(), wanted: Wanted) -> Value {
        present::values(game, wanted)
    }

    fn text(game: &Arc<Game>, (): &()) -> Vec<Section> {
        Vec::from_iter(present::text(game))
    }
}
