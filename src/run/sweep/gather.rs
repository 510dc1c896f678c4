//! Joins the chunks of a sweep into its tables and totals.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::checkpoint::Checkpoint;
use super::chunk::{Chunk, Problem, note_problem, note_warning};
use super::labels::Quantity;
use super::plan::Plan;
use super::rows::Part;
use super::sample::{Headline, Reading, Sample};
use crate::error::{Error, Result, shorten};
use crate::math::float::largest;
use crate::math::sampling::Spread;
use crate::models::common::plotted::Kind;
use crate::report::table::{Store, Table};
use crate::sorting::Sorting;

#[derive(Default)]
pub struct Totals {
    /// These three count runs.
    pub done: u64,
    pub failed: u64,
    pub errors: u64,
    pub problems: Vec<Problem>,
    pub warnings: Vec<String>,
    pub tables: Vec<String>,
    /// What every sample's first reading is.
    pub headline: Option<Headline>,
    /// The plots that have a value somewhere.
    pub quantities: Vec<Quantity>,
    pub first_strategy: Option<String>,
    /// One for each drawn point that could be evaluated, in order, with the means of its repeats.
    pub samples: Vec<Sample>,
    /// Whether some mean is over fewer values than there are repeats.
    pub has_partial_means: bool,
    pub failed_cells: BTreeSet<u64>,
}

impl Totals {
    pub fn kind(&self) -> Option<Kind> {
        self.headline.as_ref()?.kind()
    }

    pub fn sample(&self, point: u64) -> Option<&Sample> {
        Some(&self.samples[self.samples.binary_search_by_key(&point, |sample| sample.point).ok()?])
    }

    /// The readings of a quantity that have a value.
    pub fn readings(&self, quantity: &Quantity) -> impl Iterator<Item = (u64, Reading)> {
        let readings = self.samples.iter().map(|sample| (sample.point, sample.reading(quantity.plot)));
        readings.filter(|(_, reading)| reading.value.is_some())
    }
}

struct Gatherer<'a> {
    plan: &'a Plan,
    totals: Totals,
    /// Each headline by its name, with the places of the samples that have it.
    headlines: IndexMap<String, (Headline, Vec<usize>)>,
    /// The repeats of the point that is being read.
    repeats: Vec<Sample>,
}

impl Gatherer<'_> {
    fn add(&mut self, chunk: Chunk) {
        let (shared, totals) = (chunk.headline(), &mut self.totals);
        totals.done += chunk.count;
        totals.failed += chunk.failed;
        totals.errors += chunk.errors;
        for problem in chunk.problems {
            note_problem(&mut totals.problems, problem);
        }
        for warning in &chunk.warnings {
            note_warning(&mut totals.warnings, warning);
        }
        totals.first_strategy = totals.first_strategy.take().or(chunk.first_strategy);
        totals.failed_cells.extend(chunk.failed_cells);
        for mut sample in chunk.samples {
            if self.repeats.last().is_some_and(|last| last.point != sample.point) {
                self.close_point();
            }
            sample.headline =
                sample.headline.or_else(|| shared.clone()).filter(|_| sample.first.value.is_some());
            self.repeats.push(sample);
        }
    }

    fn close_point(&mut self) {
        let Some(leader) =
            self.repeats.iter().find(|sample| sample.headline.is_some()).or(self.repeats.first())
        else {
            return;
        };
        let mut sample = leader.clone();
        let (headline, repeats) = (sample.headline.take(), self.plan.grid.repeats);
        if repeats > 1 {
            let name = |headline: &Option<Headline>| headline.as_ref().map(|headline| headline.name.clone());
            for (plot, mean) in [&mut sample.first].into_iter().chain(&mut sample.others).enumerate() {
                let alike =
                    self.repeats.iter().filter(|other| plot > 0 || name(&other.headline) == name(&headline));
                let count;
                (*mean, count) = mean_of(alike.map(|other| other.reading(plot)));
                self.totals.has_partial_means |= (1..repeats).contains(&count);
            }
        }
        if let Some(headline) = headline {
            let entry = self.headlines.entry(headline.name.clone());
            let (known, places) = entry.or_insert_with(|| (headline.clone(), Vec::new()));
            known.kind = known.kind.take().or(headline.kind);
            places.push(self.totals.samples.len());
        }
        self.totals.samples.push(sample);
        self.repeats.clear();
    }

    /// Points may differ in their foremost result, as where a game happens to be zero-sum.
    /// A chart shows one quantity, so it takes the commonest, and has gaps at the other points.
    fn finish(mut self) -> Totals {
        self.close_point();
        let Self { plan, mut totals, headlines, .. } = self;
        let mut headlines: Vec<_> = headlines.into_values().collect();
        headlines.order_by_key(|(_, places)| Reverse(places.len()));
        let mut headlines = headlines.into_iter();
        totals.headline = headlines.next().map(|commonest| commonest.0);
        for place in headlines.flat_map(|other| other.1) {
            totals.samples[place].first = Reading::default();
        }
        if let (Some(headline), []) = (&totals.headline, &plan.plots[..]) {
            totals.quantities.push(Quantity::of_column(&headline.name));
        }
        for (index, plot) in plan.plots.iter().enumerate() {
            match totals
                .samples
                .iter()
                .map(|sample| sample.reading(index))
                .find(|reading| reading.value.is_some())
            {
                Some(reading) => totals.quantities.push(Quantity::of_plot(index, plot, reading)),
                None if totals.samples.is_empty() => {}
                None => totals.warnings.push(format!(
                    "`{}` in `sweep.plot` has no value at any point that is charted, so it is not drawn",
                    shorten(&plot.text, 100)
                )),
            }
        }
        let has_shifting_list = |quantity: &&Quantity| {
            let mut choices = totals.readings(quantity).filter_map(|(_, reading)| reading.choices);
            choices.next().is_some_and(|first| choices.any(|other| other != first))
        };
        let shifting: Vec<String> = totals
            .quantities
            .iter()
            .filter(has_shifting_list)
            .map(|quantity| shorten(&quantity.text, 100))
            .collect();
        if !shifting.is_empty() {
            totals.warnings.push(format!(
                "`{}` takes an item by its place in a list whose length changes along the sweep, so it may not be the same item at every point",
                shifting.join("`, `")
            ));
        }
        let is_first_run_missing =
            totals.sample(0).is_none() && !totals.problems.iter().any(|problem| problem.run == 0);
        if plan.layout.is_drawn() && totals.done > 0 && is_first_run_missing {
            totals.warnings.push("the checkpoint comes from a version that did not chart such a sweep, so the charts lack its points; the tables are whole".to_owned());
        }
        totals
    }
}

/// The mean of the readings that have a value, with its 95% interval, and their number.
fn mean_of(readings: impl Iterator<Item = Reading>) -> (Reading, u64) {
    let readings: Vec<Reading> = readings.filter(|reading| reading.value.is_some()).collect();
    let mut spread = Spread::default();
    readings.iter().filter_map(|reading| reading.value).for_each(|value| spread.add(value));
    let (mean, margin, last) = (spread.mean, spread.margin(), readings.last().copied().unwrap_or_default());
    let by_student = (margin > 0.0 && margin.is_finite()).then_some([mean - margin, mean + margin]);
    let own: Option<Vec<[f64; 2]>> = readings.iter().map(|reading| reading.interval).collect();
    let interval = match (own.filter(|own| !own.is_empty()), by_student) {
        (None, _) => by_student,
        // A chance cannot lie beyond the intervals of all its repeats.
        (Some(own), Some([low, high])) if readings.iter().all(|reading| !reading.is_undecided) => Some([
            low.max(-largest(own.iter().map(|ends| -ends[0]))),
            high.min(largest(own.iter().map(|ends| ends[1]))),
        ]),
        // The spread shows neither unfinished runs nor the doubt about a chance that was always 0.
        (Some(own), _) => {
            Some([0, 1].map(|end| own.iter().map(|ends| ends[end]).sum::<f64>() / own.len() as f64))
        }
    };
    let is_sampled = last.is_sampled || margin > 0.0;
    (
        Reading { value: last.value.map(|_| mean), standard_error: None, interval, is_sampled, ..last },
        spread.count,
    )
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

pub fn gather(plan: &Plan, checkpoint: &mut Checkpoint, store: &Store) -> Result<Totals> {
    let columns = checkpoint.columns.clone();
    let is_plain = |name: &String| name.starts_with("sweep") && !name.contains(['/', '\\']);
    if !columns.keys().all(is_plain) {
        return Err(damaged());
    }
    let mut tables =
        columns.iter().map(|(name, header)| store.table(name, header)).collect::<Result<Vec<_>>>()?;
    let totals = Totals { tables: columns.keys().cloned().collect(), ..Totals::default() };
    let mut gatherer = Gatherer { plan, totals, headlines: IndexMap::new(), repeats: Vec::new() };
    for chunk in checkpoint.chunks()? {
        let chunk = chunk?;
        for part in &chunk.parts {
            if let Some((index, _, header)) = columns.get_full(&part.table) {
                append(&mut tables[index], header, part)?;
            }
        }
        gatherer.add(chunk);
    }
    tables.into_iter().try_for_each(Table::finish)?;
    Ok(gatherer.finish())
}
