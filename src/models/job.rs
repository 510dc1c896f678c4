//! A model with its types hidden, so that one loop can run them all.

use std::any::Any;

use super::common::plotted::Plotted;
use super::common::{ChartSetup, Context, Model, Reading, Table, Wanted};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::report::chart::{Animation, Chart};
use crate::report::play::Playable;
use crate::report::table::Store;
use crate::report::{Section, Value};
use crate::scenario::field::Field;

/// An entry of the registry.
pub struct Registered {
    pub table: &'static Table,
    pub applies: fn(Field) -> bool,
    pub read: fn(Field, &mut Reading) -> Result<Box<dyn Job>>,
}

pub const fn register<M: Model>() -> Registered {
    Registered {
        table: &M::TABLE,
        applies: M::applies,
        read: |table, reading| Ok(Box::new(Read::<M>(M::read(table, reading)?))),
    }
}

/// A model with its input.
pub trait Job {
    fn table(&self) -> &'static Table;

    /// What was reached, and why the work stopped if it did.
    fn solve(&self, context: &Context) -> (Option<Box<dyn Any>>, Option<Error>);

    /// `output` must come from this job's own [`Self::solve`].
    fn with<'a>(&'a self, output: &'a dyn Any) -> Box<dyn Solved + 'a>;

    fn conventions(&self) -> Option<Section>;

    fn edge_list(&self) -> Option<(Value, Section)>;
}

/// A model with its input and its output. The methods are those of [`Model`].
pub trait Solved {
    fn values(&self, wanted: Wanted) -> Value;
    fn text(&self) -> Vec<Section>;
    fn warnings(&self) -> Vec<String>;
    fn charts(&self, setup: &ChartSetup) -> Vec<Chart>;
    fn animations(&self) -> Vec<Animation>;
    fn playable(&self) -> Option<Playable>;
    fn files(&self, store: &Store, control: &Control) -> Result<()>;
    fn plotted(&self) -> Plotted;
}

struct Read<M: Model>(M::Input);

impl<M: Model> Job for Read<M> {
    fn table(&self) -> &'static Table {
        &M::TABLE
    }

    fn solve(&self, context: &Context) -> (Option<Box<dyn Any>>, Option<Error>) {
        match M::solve(&self.0, context) {
            Ok(output) => (Some(Box::new(output)), None),
            Err(stopped) => (stopped.reached.map(|output| output as Box<dyn Any>), Some(stopped.cause)),
        }
    }

    fn with<'a>(&'a self, output: &'a dyn Any) -> Box<dyn Solved + 'a> {
        Box::new(Pair::<M>(&self.0, output.downcast_ref().expect("the output is this job's own")))
    }

    fn conventions(&self) -> Option<Section> {
        M::conventions(&self.0)
    }

    fn edge_list(&self) -> Option<(Value, Section)> {
        M::edge_list(&self.0)
    }
}

struct Pair<'a, M: Model>(&'a M::Input, &'a M::Output);

impl<M: Model> Solved for Pair<'_, M> {
    fn values(&self, wanted: Wanted) -> Value {
        M::values(self.0, self.1, wanted)
    }

    fn text(&self) -> Vec<Section> {
        M::text(self.0, self.1)
    }

    fn warnings(&self) -> Vec<String> {
        M::warnings(self.0, self.1)
    }

    fn charts(&self, setup: &ChartSetup) -> Vec<Chart> {
        M::charts(self.0, self.1, setup)
    }

    fn animations(&self) -> Vec<Animation> {
        M::animations(self.0, self.1)
    }

    fn playable(&self) -> Option<Playable> {
        M::playable(self.0)
    }

    fn files(&self, store: &Store, control: &Control) -> Result<()> {
        M::files(self.0, self.1, store, control)
    }

    fn plotted(&self) -> Plotted {
        M::plotted(self.0, self.1)
    }
}
