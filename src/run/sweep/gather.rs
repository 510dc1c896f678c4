//! Joins the chunks of a sweep into its tables and totals.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::checkpoint::Checkpoint;
use super::chunk::{Chunk, Problem, note_problem, note_warning};
use super::labels::quantity;
use super::rows::Part;
use super::sample::{Headline, Sample};
use crate::error::{Error, Result};
use crate::report::table::{Store, Table};
use crate::scenario::grid::Grid;

#[derive(Default)]
pub struct Totals {
    pub done: u64,
    pub failed: u64,
    pub errors: u64,
    pub problems: Vec<Problem>,
    pub warnings: Vec<String>,
    pub tables: Vec<String>,
    /// What every sample's `value` is.
    pub headline: Option<Headline>,
    pub first_strategy: Option<String>,
    pub samples: Vec<Sample>,
    pub failed_cells: BTreeSet<u64>,
}

/// Each headline by its name, with the places of the samples that have it.
type Headlines = IndexMap<String, (Headline, Vec<usize>)>;

impl Totals {
    pub fn plotted(&self) -> Option<&String> {
        self.headline.as_ref().map(|headline| &headline.name)
    }

    /// The same in words.
    pub fn plotted_label(&self) -> Option<String> {
        self.plotted().map(|column| quantity(column).label)
    }

    pub fn plotted_phrase(&self) -> Option<String> {
        self.plotted().map(|column| quantity(column).phrase)
    }

    fn add(&mut self, chunk: Chunk, headlines: &mut Headlines) {
        let shared = chunk.headline();
        self.done += chunk.count;
        self.failed += chunk.failed;
        self.errors += chunk.errors;
        for problem in chunk.problems {
            note_problem(&mut self.problems, problem);
        }
        for warning in &chunk.warnings {
            note_warning(&mut self.warnings, warning);
        }
        for mut sample in chunk.samples {
            let own = sample.headline.take();
            if let Some(headline) = own.as_ref().or(shared.as_ref()).filter(|_| sample.value.is_some()) {
                let entry = headlines.entry(headline.name.clone());
                let (known, places) = entry.or_insert_with(|| (headline.clone(), Vec::new()));
                if known.kind.is_none() {
                    known.kind.clone_from(&headline.kind);
                }
                places.push(self.samples.len());
            }
            self.samples.push(sample);
        }
        self.first_strategy = self.first_strategy.take().or(chunk.first_strategy);
        self.failed_cells.extend(chunk.failed_cells);
    }

    /// Points may differ in their foremost result, as where a game happens to be zero-sum.
    /// A chart shows one quantity, so it takes the commonest, and has gaps at the other points.
    fn keep_commonest(&mut self, headlines: Headlines) {
        let mut headlines: Vec<_> = headlines.into_values().collect();
        headlines.sort_by_key(|(_, places)| Reverse(places.len()));
        let mut headlines = headlines.into_iter();
        self.headline = headlines.next().map(|commonest| commonest.0);
        for place in headlines.flat_map(|other| other.1) {
            let sample = &mut self.samples[place];
            (sample.value, sample.standard_error, sample.interval, sample.neutral) = (None, None, None, None);
        }
    }
}

/// Writes a part's rows under the table's full set of columns.
fn append(table: &mut Table, columns: &[String], part: &Part) -> Result<()> {
    if part.columns == columns {
        return table.append(part.rows.as_bytes());
    }
    let places: Vec<Option<usize>> =
        columns.iter().map(|column| part.columns.iter().position(|own| own == column)).collect();
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(part.rows.as_bytes());
    let mut cells = csv::StringRecord::new();
    while reader.read_record(&mut cells).map_err(|_| damaged())? {
        table.row(|row| {
            places
                .iter()
                .fold(row, |row, place| row.verbatim(place.and_then(|place| cells.get(place)).unwrap_or("")))
        })?;
    }
    Ok(())
}

fn damaged() -> Error {
    Error::input("the sweep's checkpoint is damaged").help("run the sweep afresh, without --resume")
}

pub fn gather(grid: &Grid, checkpoint: &mut Checkpoint, store: &Store) -> Result<Totals> {
    let columns = checkpoint.columns.clone();
    let is_plain = |name: &String| name.starts_with("sweep") && !name.contains(['/', '\\']);
    if !columns.keys().all(is_plain) {
        return Err(damaged());
    }
    let mut tables =
        columns.iter().map(|(name, header)| store.table(name, header)).collect::<Result<Vec<_>>>()?;
    let mut totals = Totals { tables: columns.keys().cloned().collect(), ..Totals::default() };
    let mut headlines = Headlines::new();
    for chunk in checkpoint.chunks()? {
        let chunk = chunk?;
        for part in &chunk.parts {
            if let Some((index, _, header)) = columns.get_full(&part.table) {
                append(&mut tables[index], header, part)?;
            }
        }
        totals.add(chunk, &mut headlines);
    }
    tables.into_iter().try_for_each(Table::finish)?;
    totals.keep_commonest(headlines);
    if let Some(plot) = &grid.plot
        && totals.headline.is_none()
        && !totals.samples.is_empty()
    {
        let slip = Error::unknown("number", plot, columns.values().flatten());
        totals.warnings.push(format!("`sweep.plot`: {}", slip.brief()));
    }
    Ok(totals)
}
