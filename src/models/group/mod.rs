//! `[group]`: a game of many players. Its keys are in `scenario/game/`, since every model of a game needs it read.

use super::common::{Context, Model, Partial, Reading, Role, Table, Wanted};
use crate::error::Result;
use crate::game::Names;
use crate::report::{Block, Section, Value, prose, record};
use crate::scenario::field::Field;
use crate::scenario::game::group::{self, KEYS};
use crate::scenario::typed::as_written;

const MOST_SHOWN: usize = 12;

pub struct GroupModel;

pub struct Input {
    strategies: Names,
    /// `None` if a network decides it.
    size: Option<usize>,
    is_on_network: bool,
}

impl Model for GroupModel {
    const TABLE: Table = Table {
        report_key: "game",
        ..Table::new(Role::Subject, "group", KEYS, "a game of many players, in place of [game]")
    };

    type Input = Input;
    /// Each strategy's payoff as it was written, unless it is a list; for the text only.
    type Output = Vec<Option<String>>;

    fn read(table: Field, reading: &mut Reading) -> Result<Input> {
        let strategies = group::strategies(table)?;
        group::payoffs(table, &strategies)?;
        let size = table.optional("size", |size| size.size(0..=usize::MAX))?;
        Ok(Input { strategies, size, is_on_network: reading.root.get("network").is_some() })
    }

    fn solve(_: &Input, context: &Context) -> Partial<Self::Output> {
        let Some(table) = context.root.get("group").filter(|_| context.has_text()) else {
            return Ok(Vec::new());
        };
        let written = |field: Field| (!field.is_list()).then(|| as_written(field.node));
        Ok(table.setting("payoffs")?.list()?.take(MOST_SHOWN).map(written).collect())
    }

    fn values(input: &Input, _: &Self::Output, _: Wanted) -> Value {
        record! { "strategies" => Value::list(input.strategies.iter()), "size" => input.size }
    }

    fn text(input: &Input, payoffs: &Self::Output) -> Vec<Section> {
        let mut section = Section::new("The game");
        let groups = match (input.size, input.is_on_network) {
            (Some(size), false) => format!("randomly formed groups of {size}"),
            (Some(size), true) => format!("groups of {size}"),
            (None, _) => "groups, each made up of a node of the network and its neighbours".to_owned(),
        };
        if payoffs.iter().all(Option::is_none) {
            section.text(format!(
                "The game is played in {groups}. The scenario lists each strategy's payoff for every way in which the other members can choose."
            ));
            return vec![section];
        }
        section.text(format!(
            "The game is played in {groups}. In a payoff, a strategy's name stands for the number in the group who play it, the player included."
        ));
        let rows = input.strategies.iter().zip(payoffs).map(|(name, payoff)| {
            vec![prose::name(name), payoff.clone().unwrap_or_else(|| "listed".to_owned())]
        });
        section
            .blocks
            .push(Block::Formulas(std::iter::once(prose::strings(["", "payoff"])).chain(rows).collect()));
        section.more(input.strategies.len(), MOST_SHOWN);
        vec![section]
    }
}
