//! What a model is given at each step of a run.

use std::any::Any;
use std::sync::Arc;

use crate::control::Control;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::math::random::Seed;
use crate::report::chart::ChartStyle;
use crate::report::table::Store;
use crate::scenario::field::Field;
use crate::scenario::game::Definition;
use crate::scenario::source::Inputs;

pub struct Reading<'a> {
    /// Whether the scenario is about a finite population, so that an infinite one is only a comparison.
    pub has_finite_population: bool,
    pub definition: Option<&'a Definition>,
    /// The whole scenario.
    pub root: Field<'a>,
    /// The files that the scenario names.
    pub inputs: &'a Inputs,
    pub warnings: Vec<String>,
}

impl<'a> Reading<'a> {
    /// A table that acts on a game is read only if the scenario has one.
    pub fn definition(&self) -> Result<&'a Definition> {
        self.definition.ok_or_else(|| Error::input("the scenario has no game"))
    }

    /// The scenario's final game.
    pub fn game(&self) -> Result<&'a Arc<Game>> {
        Ok(&self.definition()?.game)
    }
}

/// Why a scenario is run, which decides how much is worth computing.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// A whole report, with text and tables.
    Report { store: &'a Store, with_charts: bool },
    /// A point of a sweep, where only the values count. `plotted` has the paths of those that it charts.
    SweepPoint { is_in_bifurcation_diagram: bool, plotted: &'a [String] },
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub purpose: Purpose<'a>,
    pub control: &'a Control,
    pub seed: Seed,
    /// The seed of what all the points of a sweep have in common, such as a random graph.
    pub shared_seed: Seed,
    /// The whole scenario and its files, for work on its expressions.
    pub root: Field<'a>,
    pub inputs: &'a Inputs,
    pub wanted: Wanted<'a>,
    pub outputs: &'a [Box<dyn Any>],
}

impl<'a> Context<'a> {
    /// Where tables go; `None` at a point of a sweep.
    pub fn store(&self) -> Option<&'a Store> {
        match self.purpose {
            Purpose::Report { store, .. } => Some(store),
            Purpose::SweepPoint { .. } => None,
        }
    }

    pub fn has_text(&self) -> bool {
        matches!(self.purpose, Purpose::Report { .. })
    }

    pub fn has_charts(&self) -> bool {
        matches!(self.purpose, Purpose::Report { with_charts: true, .. })
    }

    pub fn is_in_bifurcation_diagram(&self) -> bool {
        matches!(self.purpose, Purpose::SweepPoint { is_in_bifurcation_diagram: true, .. })
    }

    /// The output of a model that stands earlier in the registry, if it ran.
    pub fn earlier<T: 'static>(&self) -> Option<&'a T> {
        self.outputs.iter().find_map(|output| output.downcast_ref())
    }
}

/// Which of a model's bulky results are needed.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    All,
    /// At a point of a sweep, those in the model's table under `[expect]`, and those at these paths within it.
    Named {
        expected: Option<Field<'a>>,
        plotted: &'a [&'a str],
    },
}

impl Wanted<'_> {
    pub fn has(self, key: &str) -> bool {
        match self {
            Self::All => true,
            Self::Named { expected, plotted } => {
                expected.is_some_and(|table| table.get(key).is_some())
                    || plotted.iter().any(|path| path.split('.').next() == Some(key))
            }
        }
    }

    pub fn has_any(self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.has(key))
    }

    /// Like [`Self::has_any`], for keys that may stand inside lists and records.
    pub fn has_any_inside(self, keys: &[&str]) -> bool {
        match self {
            Self::All => true,
            Self::Named { expected, plotted } => {
                let mut fields = expected.into_iter().flat_map(Field::descendants);
                fields.any(|field| keys.iter().any(|key| field.get(key).is_some()))
                    || plotted.iter().flat_map(|path| path.split('.')).any(|step| keys.contains(&step))
            }
        }
    }
}

pub struct ChartSetup<'a> {
    pub title: &'a str,
    /// For a chart of an infinite, well-mixed population, which may not be what the scenario is about.
    pub well_mixed_title: &'a str,
    pub style: &'a ChartStyle,
}
