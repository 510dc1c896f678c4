//! The text of an edge list as rows of cells. Equal cells get the same number, so that every possible
//! reading can be tried on all the rows quickly.

mod grid;
mod remarks;

use grid::Progress;
pub use grid::{Cells, EMPTY, FRACTION, Style, at};

use super::delimiter;
use crate::control::Control;
use crate::error::Result;
use crate::scenario::source::Source;

pub fn read<'a>(source: &'a Source, style: Style, control: &Control) -> Result<Cells<'a>> {
    let mut cells = Cells::new(source, delimiter::choose(&remarks::first_rows(&source.text)));
    let task = control.task("reading the edge list", 2 * source.text.len() as u64);
    let text = cells.without_remarks(style, Progress::new(&task))?;
    cells.fill(&Source { name: source.name.clone(), text }, style, Progress::new(&task))?;
    Ok(cells)
}
