//! All that `[sweep]` says: the grid, what to plot, and how to lay it out.

use super::layout::Layout;
use super::plot::{self, Plot};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::run::template::Template;
use crate::run::{bind, expect};
use crate::scenario::grid::{self, Grid};

pub struct Plan {
    pub grid: Grid,
    /// If there are none, the models offer one.
    pub plots: Vec<Plot>,
    /// The results that the plots may need.
    pub paths: Vec<String>,
    pub layout: Layout,
}

impl Plan {
    pub fn read(template: &Template, control: &Control) -> Result<Self> {
        let scope = template.parameters.scope(&[])?.under(control);
        let root = template.field(&scope);
        bind::check_tables(root)?;
        expect::check_tables(root)?;
        let sweep = root.get("sweep").ok_or_else(|| {
            Error::input("only a sweep can be shared among workers, and this scenario has none")
                .help("add [sweep.grid], or run it in one place")
        })?;
        let grid = grid::read(sweep, |values| {
            template.parameters.scope(values).is_ok_and(|scope| template.bind(&scope.under(control)).is_ok())
        })?;
        let plots: Vec<Plot> = plot::fields(sweep)?.into_iter().map(Plot::read).collect::<Result<_>>()?;
        let paths =
            plots.iter().flat_map(|plot| plot.paths().into_iter().chain([&*plot.text])).map(str::to_owned);
        Ok(Self { layout: Layout::read(sweep, &grid)?, paths: paths.collect(), grid, plots })
    }
}
