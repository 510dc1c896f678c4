//! `[group]`: a game of many players. Its keys are in `scenario/game/`, since every model of a game needs it read.

use super::common::{Context, Model, Partial, Reading, Role, Table, Wanted};
use crate::error::{Error, Result};
use crate::game::{Game, Names};
use crate::report::{Block, Section, Value, prose, record};
use crate::scenario::field::Field;
use crate::scenario::game::group::KEYS;
use crate::scenario::typed::as_written;

const MOST_SHOWN: usize = 12;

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
    /// Each strategy's payoff as it was written; for the text only.
    type Output = Vec<String>;

    fn read(_: Field, reading: &mut Reading) -> Result<Input> {
        match &**reading.game()? {
            Game::Group(game) => Ok(Input { strategies: game.strategies.clone(), size: game.size }),
            _ => Err(Error::input("the scenario's game is not played in groups")),
        }
    }

    fn solve(_: &Input, context: &Context) -> Partial<Vec<String>> {
        let Some(table) = context.root.get("group").filter(|_| context.has_text()) else {
            return Ok(Vec::new());
        };
        Ok(table.setting("payoffs")?.list()?.take(MOST_SHOWN).map(|field| as_written(field.node)).collect())
    }

    fn values(input: &Input, _: &Vec<String>, _: Wanted) -> Value {
        record! { "strategies" => Value::list(input.strategies.iter()), "size" => input.size }
    }

    fn text(input: &Input, payoffs: &Vec<String>) -> Vec<Section> {
        let mut section = Section::new("The game");
        section.text(format!(
            "The game is played in randomly formed groups of {}. In a payoff, a strategy's name stands for the number in the group who play it, the player included.",
            input.size
        ));
        let rows = input
            .strategies
            .iter()
            .zip(payoffs)
            .map(|(name, payoff)| vec![prose::name(name), payoff.clone()]);
        section
            .blocks
            .push(Block::Formulas(std::iter::once(prose::strings(["", "payoff"])).chain(rows).collect()));
        section.more(input.strategies.len(), MOST_SHOWN);
        vec![section]
    }
}
