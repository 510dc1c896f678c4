//! `[group]`: a game of many players. Its keys are in `scenario/game/`, since every model of a game needs it read.

use super::common::{Context, Model, Partial, Reading, Role, Table, Wanted};
use crate::error::{Error, Result};
use crate::game::{Game, Names};
use crate::report::{Section, Value, prose, record};
use crate::scenario::field::Field;
use crate::scenario::game::group::KEYS;

pub struct GroupModel;

pub struct Input {
    strategies: Names,
    size: usize,
}

impl Model for GroupModel {
    const TABLE: Table = Table {
        report_key: "game",
        ..Table::new(Role::Subject, "group", KEYS, "a game of many players, in place of [game]")
    };

    type Input = Input;
    type Output = ();

    fn read(_: Field, reading: &mut Reading) -> Result<Input> {
        match &**reading.game()? {
            Game::Group(game) => Ok(Input { strategies: game.strategies.clone(), size: game.size }),
            _ => Err(Error::input("the scenario's game is not played in groups")),
        }
    }

    fn solve(_: &Input, _: &Context) -> Partial<()> {
        Ok(())
    }

    fn values(input: &Input, (): &(), _: Wanted) -> Value {
        record! { "strategies" => Value::list(input.strategies.iter()), "size" => input.size }
    }

    fn text(input: &Input, (): &()) -> Vec<Section> {
        let names = prose::joined(input.strategies.iter().map(|name| prose::name(name)), ", ");
        let mut section = Section::new("Game");
        section.text(format!("Groups of {} choose among {names}.", input.size));
        vec![section]
    }
}
