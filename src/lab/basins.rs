//! `[dynamics] starts`: where uniform random starts end, and how often.

use rand::RngExt;
use rayon::prelude::*;

use super::bench::Bench;
use super::runs::{NEAR, labels};
use crate::dynamics::{Landing, Model, Schedule, land};
use crate::error::Result;
use crate::game::{Game, Names};
use crate::math::float::{distance, exponentials, normalise_logs};
use crate::math::random::Seed;
use crate::report::table::Rows;
use crate::report::{Value, prose, record};

const BATCH: u64 = 512;
const BATCHES_AT_ONCE: u64 = 128;
const MOST_BASINS: usize = 100;
const LOOSEST_TO_SETTLE: f64 = 1e-5;
const MOST_TOLD: usize = 8;
const MOST_DRAWN: usize = 8000;

/// The first starts, for a picture, each with its basin.
pub struct Cloud {
    pub starts: Vec<(Vec<f64>, Option<usize>)>,
    pub labels: Vec<String>,
}

/// The logarithms of a uniform point in each population's simplex: exponential weights, scaled.
fn uniform_start(model: &Model, seed: Seed) -> Vec<f64> {
    let mut generator = seed.generator();
    let weight = |_| libm::log(-libm::log(generator.sample::<f64, _>(rand::distr::Open01)));
    let mut logs: Vec<f64> = (0..model.flow.len()).map(weight).collect();
    model.flow.populations.iter().for_each(|block| normalise_logs(&mut logs[block.clone()]));
    logs
}

#[derive(Default)]
struct Tally {
    /// The first end point seen in each basin, and its count.
    basins: Vec<(Vec<f64>, u64)>,
    unsettled: u64,
    scattered: u64,
    done: u64,
}

impl Tally {
    fn add(&mut self, landing: Landing) -> Option<usize> {
        self.done += 1;
        if !landing.is_settled {
            self.unsettled += 1;
            return None;
        }
        let known = self.basins.iter().position(|(x, _)| distance(x, &landing.x) < NEAR);
        match known {
            Some(index) => self.basins[index].1 += 1,
            None if self.basins.len() < MOST_BASINS => self.basins.push((landing.x, 1)),
            None => {
                self.scattered += 1;
                return None;
            }
        }
        known.or(Some(self.basins.len() - 1))
    }
}

pub fn run(
    bench: &mut Bench,
    game: &Game,
    model: &Model,
    schedule: &Schedule,
    count: u64,
    out: &mut Value,
) -> Result<Cloud> {
    let names: Names = labels(game).into();
    let header = ["initial", "final"]
        .into_iter()
        .flat_map(|when| names.iter().map(move |name| format!("{when}.{name}")));
    let mut table = bench.store.map(|store| store.table("starts.csv", header)).transpose()?;
    let (seed, quiet, task) =
        (bench.seed.named("starts"), bench.control.quiet(), bench.control.task("random starts", count));
    let has_table = table.is_some();
    let batch = |index: u64| -> Result<_> {
        let starts: Vec<Vec<f64>> = (index * BATCH..count.min((index + 1) * BATCH))
            .map(|k| uniform_start(model, seed.part(k)))
            .collect();
        let landings = land(model, &starts, schedule, &quiet)?;
        let mut rows = Rows::default();
        for (start, landing) in starts.iter().zip(&landings).filter(|_| has_table) {
            rows.floats(&exponentials(start)).floats(&landing.x).end();
        }
        task.advance(starts.len() as u64)?;
        Ok((landings, rows))
    };
    let (mut tally, mut starts, mut failure) = (Tally::default(), Vec::new(), None);
    let batches = count.div_ceil(BATCH);
    'all: for first in (0..batches).step_by(BATCHES_AT_ONCE as usize) {
        for done in
            (first..batches.min(first + BATCHES_AT_ONCE)).into_par_iter().map(batch).collect::<Vec<_>>()
        {
            let Ok((landings, rows)) = done.map_err(|error| failure = Some(error)) else { break 'all };
            table.iter_mut().try_for_each(|table| table.append(&rows.bytes))?;
            for landing in landings {
                let basin = tally.add(landing);
                if bench.with_charts && starts.len() < MOST_DRAWN {
                    starts.push((exponentials(&uniform_start(model, seed.part(tally.done - 1))), basin));
                }
            }
        }
    }
    table.map_or(Ok(()), |table| table.finish())?;
    if tally.unsettled > 0 && schedule.accuracy > LOOSEST_TO_SETTLE {
        bench.warn("`accuracy` is too loose to tell whether every start has settled; use 1e-5 or less");
    }
    let labels = report(bench, &names, &tally, out);
    failure.map_or(Ok(Cloud { starts, labels }), Err)
}

/// Gives a label for each basin, in the order found.
fn report(bench: &mut Bench, names: &Names, tally: &Tally, out: &mut Value) -> Vec<String> {
    let share = |count: u64| count as f64 / tally.done as f64;
    let error = |count: u64| (share(count) * (1.0 - share(count)) / tally.done as f64).sqrt();
    let rounded = |x: &[f64]| x.iter().map(|share| (share * 1000.0).round() / 1000.0).collect::<Vec<f64>>();
    let label = |x: &[f64]| {
        let present = names.iter().zip(rounded(x)).filter(|(_, share)| *share > 0.0);
        prose::joined(
            present.map(|(name, share)| {
                if share == 1.0 { prose::name(name) } else { format!("{share} {}", prose::name(name)) }
            }),
            " + ",
        )
    };
    let mut sorted: Vec<&(Vec<f64>, u64)> = tally.basins.iter().collect();
    sorted.sort_by(|a, b| rounded(&a.0).partial_cmp(&rounded(&b.0)).unwrap_or(std::cmp::Ordering::Equal));
    let entry = |(x, count): &&(Vec<f64>, u64)| record! { "x" => Value::vector(names, x), "share" => share(*count), "standard_error" => error(*count) };
    out.merge(record! {
        "starts" => tally.done,
        "basins" => Value::set(sorted.iter().map(entry)),
        "unsettled" => tally.unsettled,
        "scattered" => tally.scattered,
    });
    bench.tell(&format!("Basins of attraction, sampled from {} uniform starts", tally.done), |section| {
        sorted.sort_by_key(|basin| std::cmp::Reverse(basin.1));
        let row = |(x, count): &&(Vec<f64>, u64)| {
            vec![label(x), prose::significant(share(*count), 4), prose::significant(error(*count), 2)]
        };
        if !sorted.is_empty() {
            section.table(
                prose::strings(["ends at", "share", "standard error"]),
                sorted.iter().map(row),
                sorted.len(),
                MOST_TOLD,
            );
        }
        if tally.unsettled > 0 {
            section
                .text(format!("{} had not settled by the end, so a share may be too low.", tally.unsettled));
        }
        if tally.scattered > 0 {
            section.text(format!(
                "{} settled at yet other points, as they do along a continuum of rest points.",
                tally.scattered
            ));
        }
    });
    tally.basins.iter().map(|(x, _)| label(x)).collect()
}
