//! `[field]`: payoffs as any expressions. Its keys are in `scenario/game/`, since every model of a game needs it read.

use std::sync::Arc;

use super::common::{Context, Model, Partial, Reading, Role, Table, Wanted};
use crate::error::Result;
use crate::game::Game;
use crate::report::{Block, Section, Value, prose, record};
use crate::scenario::field::Field;
use crate::scenario::game::field::{KEYS, is_stock};
use crate::scenario::typed::as_written;

const MOST_SHOWN: usize = 12;

pub struct FieldModel;

/// The rows of three tables, with the expressions as they were written; for the text only.
#[derive(Default)]
pub struct Written {
    payoffs: Vec<Vec<String>>,
    names: Vec<Vec<String>>,
    stocks: Vec<Vec<String>>,
}

impl Model for FieldModel {
    const TABLE: Table = Table {
        report_key: "game",
        ..Table::new(Role::Subject, "field", KEYS, "payoffs as any expressions, in place of [game]")
    };

    type Input = Arc<Game>;
    type Output = Written;

    fn read(_: Field, reading: &mut Reading) -> Result<Arc<Game>> {
        reading.game().cloned()
    }

    fn solve(game: &Arc<Game>, context: &Context) -> Partial<Written> {
        let mut written = Written::default();
        let Some(table) = context.root.get("field").filter(|_| context.has_text()) else {
            return Ok(written);
        };
        let row = |name: &str, cells: &[Field]| {
            std::iter::once(prose::name(name)).chain(cells.iter().map(|cell| as_written(cell.node))).collect()
        };
        let payoffs = game.strategies().iter().zip(table.setting("payoffs")?.list()?);
        written.payoffs = payoffs.map(|(name, payoff)| row(name, &[payoff])).collect();
        for (name, variable) in table.get("variables").into_iter().flat_map(Field::entries) {
            if is_stock(variable) {
                written.stocks.push(row(name, &[variable.setting("initial")?, variable.setting("rate")?]));
            } else {
                written.names.push(row(name, &[variable]));
            }
        }
        Ok(written)
    }

    fn values(game: &Arc<Game>, _: &Written, _: Wanted) -> Value {
        record! {
            "strategies" => Value::list(game.strategies().iter()),
            "variables" => Value::list(game.variables().iter()),
        }
    }

    fn text(game: &Arc<Game>, written: &Written) -> Vec<Section> {
        let mut section = Section::new("The game");
        let time = match &**game {
            Game::Field(field) if field.depends_on_time() => " The letter t is the time.",
            _ => "",
        };
        let opening = format!(
            "Each individual plays against the population as a whole, which is called playing the field. In an expression, a strategy's name stands for its frequency.{time}"
        );
        for (text, header, rows) in [
            (&*opening, &["", "payoff"][..], &written.payoffs),
            (
                "These variables change over time, beside the frequencies:",
                &["", "at the start", "rate of change"],
                &written.stocks,
            ),
            ("These variables are short names for expressions:", &["", "stands for"], &written.names),
        ] {
            if !rows.is_empty() {
                section.text(text);
                let header = header.iter().map(|&word| word.to_owned()).collect();
                section
                    .blocks
                    .push(Block::Formulas([&[header], &rows[..rows.len().min(MOST_SHOWN)]].concat()));
                section.more(rows.len(), MOST_SHOWN);
            }
        }
        vec![section]
    }
}
