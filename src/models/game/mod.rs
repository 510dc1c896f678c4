//! `[game]`: the final payoffs. Its keys are in `scenario/game/`, since every model of a game needs it read.

mod present;
mod repeated_play;
mod text;
pub mod written;

pub use written::{MOST_SHOWN, MixedType};

use super::common::{Context, Model, Partial, Reading, Role, Table, Wanted};
use crate::error::Result;
use crate::report::{Section, Value};
use crate::scenario::field::Field;
use crate::scenario::game::Definition;
use crate::scenario::game::matrix::KEYS;

pub struct GameModel;

/// `None` at a point of a sweep, which has no text.
pub type Output = Option<written::Written>;

impl Model for GameModel {
    const TABLE: Table =
        Table::new(Role::Subject, "game", KEYS, "a game of two players, or of several roles").exact(&[
            "payoffs",
            "column_payoffs",
            "outcomes.payoffs",
            "assortment",
        ]);

    type Input = Definition;
    type Output = Output;

    fn read(_: Field, reading: &mut Reading) -> Result<Definition> {
        reading.definition().cloned()
    }

    fn solve(definition: &Definition, context: &Context) -> Partial<Output> {
        Ok(context
            .has_text()
            .then(|| written::recall(definition, context.root, context.inputs))
            .transpose()?)
    }

    fn values(definition: &Definition, _: &Output, wanted: Wanted) -> Value {
        present::values(definition, wanted)
    }

    fn text(definition: &Definition, written: &Output) -> Vec<Section> {
        written.iter().flat_map(|written| text::sections(definition, written)).collect()
    }
}
