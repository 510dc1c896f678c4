//! The results of a run as plain data: values for programs, sections for people, and charts.

pub mod chart;
pub mod formats;
pub mod labels;
mod layer;
pub mod notation;
pub mod origin;
pub mod play;
pub mod prose;
pub mod stored;
pub mod table;
mod value;

pub use value::{Meaning, Value};
pub(crate) use value::{infinity, is_infinity, record};

use chart::{Animation, Chart, ChartStyle};

use crate::error::Error;
use crate::sorting::Sorting;

/// The version of the scenario, report and checkpoint formats.
pub const FORMAT: u32 = 1;

/// The refusal of something stored by a later release.
pub fn newer_format(what: &str, format: impl std::fmt::Display) -> Error {
    Error::input(format!(
        "{what} has format {format}, which is newer than the format {FORMAT} of this egtlab"
    ))
    .help("upgrade egtlab")
}

#[derive(Clone, Debug)]
pub enum Block {
    Text(String),
    /// The first row is the header.
    Table(Vec<Vec<String>>),
    /// A table whose cells, apart from the first row and column, are expressions as a scenario writes them.
    /// A cell with a payoff for each of two players has ", " between them.
    Formulas(Vec<Vec<String>>),
    /// Lines whose spacing matters.
    Drawing(String),
}

/// Where a section stands in a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prominence {
    /// The result in a sentence or two. A report leads with all of these, under one heading.
    Answer,
    /// The model, and the working behind the answer.
    Main,
    /// What most readers of this scenario did not ask for. It comes last.
    Detail,
}

#[derive(Clone, Debug)]
pub struct Section {
    pub title: String,
    pub blocks: Vec<Block>,
    pub prominence: Prominence,
    /// The names of the charts and animations that the page shows with this text, if they exist and
    /// no earlier section has them.
    pub figures: &'static [&'static str],
}

impl Section {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), blocks: Vec::new(), prominence: Prominence::Main, figures: &[] }
    }

    pub fn answer() -> Self {
        Self { prominence: Prominence::Answer, ..Self::new("Answer") }
    }

    pub fn detail(title: impl Into<String>) -> Self {
        Self { prominence: Prominence::Detail, ..Self::new(title) }
    }

    pub fn illustrated_by(self, figures: &'static [&'static str]) -> Self {
        Self { figures, ..self }
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Text(text.into()));
    }

    /// A table of at most `most` of the rows; `count` says how many there are in all.
    pub fn table(
        &mut self,
        header: Vec<String>,
        rows: impl Iterator<Item = Vec<String>>,
        count: usize,
        most: usize,
    ) {
        self.blocks.push(Block::Table(std::iter::once(header).chain(rows.take(most)).collect()));
        self.more(count, most);
    }

    pub fn more(&mut self, count: usize, shown: usize) {
        if count > shown {
            self.text(format!("... and {} more, in the files.", count - shown));
        }
    }
}

/// Everything that a run produced, except its tables, which are streamed.
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub title: String,
    pub description: Option<String>,
    pub data: Value,
    pub sections: Vec<Section>,
    pub charts: Vec<Chart>,
    pub animations: Vec<Animation>,
    pub game: Option<play::Playable>,
    pub style: ChartStyle,
    pub warnings: Vec<String>,
    pub origin: Option<origin::Origin>,
}

impl Document {
    pub fn has_deferred_charts(&self) -> bool {
        self.charts.iter().any(|chart| chart.deferred.is_some())
    }

    /// Adds a section, if it says anything.
    pub fn add(&mut self, section: Section) {
        if !section.blocks.is_empty() {
            self.sections.push(section);
        }
    }

    /// Puts first the untitled lines that belong to the heading, then all the answers as one section,
    /// then the working, and last the details. Sections of one kind keep their order.
    pub fn put_in_reading_order(&mut self) {
        self.sections.order_by_key(|section| (!section.title.is_empty(), section.prominence));
        self.sections.dedup_by(|later, first| {
            let are_answers = [later.prominence, first.prominence] == [Prominence::Answer; 2];
            if are_answers {
                first.blocks.append(&mut later.blocks);
            }
            are_answers
        });
    }

    /// Adds each warning that it does not have yet.
    pub fn warn(&mut self, warnings: impl IntoIterator<Item = impl Into<String>>) {
        for warning in warnings.into_iter().map(Into::into) {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }
}
