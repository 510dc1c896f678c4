//! What a table of a scenario must provide, so that it can be run, expected, swept and drawn.

use super::context::{ChartSetup, Context, Reading, Wanted};
use super::plotted::Plotted;
use super::table::Table;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::report::chart::{Animation, Chart};
use crate::report::play::Playable;
use crate::report::table::Store;
use crate::report::{Section, Value};
use crate::scenario::field::Field;

/// Only `read` and `solve` do any work. The rest present the result, and are called only if it is needed.
pub trait Model: 'static {
    const TABLE: Table;

    /// The checked settings. None of them can be invalid.
    type Input: 'static;
    /// The typed result, which the models after this one find with [`Context::earlier`].
    type Output: 'static;

    /// Whether the scenario `root` calls for this model. If its table is absent, it reads an empty one.
    fn applies(root: Field) -> bool {
        root.get(Self::TABLE.key.name).is_some()
    }

    fn read(table: Field, reading: &mut Reading) -> Result<Self::Input>;

    fn solve(input: &Self::Input, context: &Context) -> Partial<Self::Output>;

    /// The record in `report.json`, which `[expect]` checks and which gives a sweep its columns.
    fn values(input: &Self::Input, output: &Self::Output, wanted: Wanted) -> Value;

    /// A section without blocks is left out.
    fn text(input: &Self::Input, output: &Self::Output) -> Vec<Section>;

    /// What the reader should know before trusting the result. Sweeps gather these too.
    fn warnings(_input: &Self::Input, _output: &Self::Output) -> Vec<String> {
        Vec::new()
    }

    fn charts(_input: &Self::Input, _output: &Self::Output, _setup: &ChartSetup) -> Vec<Chart> {
        Vec::new()
    }

    fn animations(_input: &Self::Input, _output: &Self::Output) -> Vec<Animation> {
        Vec::new()
    }

    /// The game, if the live page may let its reader play it.
    fn playable(_input: &Self::Input) -> Option<Playable> {
        None
    }

    /// Writes the tables that follow from the result. Rows too many to keep are written by `solve` instead.
    fn files(_input: &Self::Input, _output: &Self::Output, _store: &Store, _control: &Control) -> Result<()> {
        Ok(())
    }

    /// What the charts of a sweep may draw of this point.
    fn plotted(_input: &Self::Input, _output: &Self::Output) -> Plotted {
        Plotted::default()
    }

    /// The conventions that its results rest on. A sweep, which has no text for its points, states those of the first.
    fn conventions(_input: &Self::Input) -> Option<Section> {
        None
    }

    /// How its edge list was read. A sweep says this once, and not at each point.
    fn edge_list(_input: &Self::Input) -> Option<(Value, Section)> {
        None
    }
}

/// A result, or why the work stopped. With `?`, an error stops it with nothing reached.
pub type Partial<T> = Result<T, Stopped<T>>;

pub struct Stopped<T> {
    pub cause: Error,
    /// What was found until then, which is still reported.
    pub reached: Option<Box<T>>,
}

impl<T> From<Error> for Stopped<T> {
    fn from(cause: Error) -> Self {
        Self { cause, reached: None }
    }
}

/// Keeps `output` whether or not the work that filled it came to its end.
pub fn keeping<T>(output: T, work: Result<()>) -> Partial<T> {
    match work {
        Ok(()) => Ok(output),
        Err(cause) => Err(Stopped { cause, reached: Some(Box::new(output)) }),
    }
}

/// The same result, with what was reached put through `wrap`.
pub fn wrapped<T, U>(partial: Partial<T>, wrap: impl Fn(T) -> U) -> Partial<U> {
    let stopped = |Stopped { cause, reached }: Stopped<T>| Stopped {
        cause,
        reached: reached.map(|output| Box::new(wrap(*output))),
    };
    partial.map(&wrap).map_err(stopped)
}
