//! `[sweep]`: runs the whole scenario at each point of a grid. Its tables come from report values alone,
//! so a new engine needs no code here.

mod branches;
mod charts;
mod checkpoint;
mod chunk;
mod flatten;
mod gather;
pub mod ranges;
mod sample;

use std::ops::Range;
use std::time::{Duration, Instant};

pub use checkpoint::{Checkpoint, Header, discard};
pub use chunk::Chunk;
use rayon::prelude::*;

use super::bench::Bench;
use super::{Findings, Settings};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::math::random::Seed;
use crate::report::Value;
use crate::scenario::Template;
use crate::scenario::sweep::Grid;

/// Waves of chunks grow until one takes about this long: little is lost to a kill, and little to waiting.
const WAVE_TIME: Duration = Duration::from_millis(400);
const LARGEST_CHUNK: u64 = 256;
const CHUNKS_PER_THREAD: u64 = 32;

pub struct Sweep<'a> {
    pub template: &'a Template,
    pub grid: &'a Grid,
    pub seed: Seed,
}

impl Sweep<'_> {
    /// Evaluates the points, and hands over their chunks in order, each with its line of JSON.
    pub fn compute(
        &self,
        points: Range<u64>,
        control: &Control,
        mut take: impl FnMut(Chunk, String) -> Result<()>,
    ) -> Result<()> {
        let (task, quiet) = (control.task("sweep points", self.grid.points), control.quiet());
        task.advance(points.start)?;
        let threads = rayon::current_num_threads() as u64;
        let (mut next, mut wave) = (points.start, threads);
        while next < points.end {
            let (began, end) = (Instant::now(), points.end.min(next + wave));
            let size = wave.div_ceil(threads * CHUNKS_PER_THREAD);
            let ranges: Vec<Range<u64>> =
                (next..end).step_by(size as usize).map(|first| first..end.min(first + size)).collect();
            let chunk = |range| {
                self.chunk(range, &quiet, &task)
                    .map(|chunk| (serde_json::to_string(&chunk).unwrap_or_default(), chunk))
            };
            for done in ranges.into_par_iter().with_max_len(1).map(chunk).collect::<Vec<_>>() {
                let (line, chunk) = done?;
                if chunk.first == 0 && chunk.errors > 0 {
                    self.refuse_if_wrong_everywhere(&quiet)?;
                }
                take(chunk, line)?;
            }
            next = end;
            if began.elapsed() < WAVE_TIME {
                wave = (4 * wave).min(threads * CHUNKS_PER_THREAD * LARGEST_CHUNK);
            }
        }
        Ok(())
    }

    /// A fault that shows at the scenario's own values and all over the grid lies in the scenario, not in a point.
    fn refuse_if_wrong_everywhere(&self, control: &Control) -> Result<()> {
        let spread = (0..16).map(|k| {
            self.grid.values(if k == 0 { self.grid.points - 1 } else { Seed(0).part(k).0 % self.grid.points })
        });
        let mut faults = [Vec::new(), self.grid.values(0)]
            .into_iter()
            .chain(spread)
            .map(|values| self.evaluate(0, &values, control, |_, _, _| Ok(())).err());
        match faults.next().flatten().filter(Error::is_bad_input) {
            Some(fault)
                if faults.all(|other| other.is_some_and(|other| other.message() == fault.message())) =>
            {
                Err(fault)
            }
            _ => Ok(()),
        }
    }
}

/// Runs what the checkpoint still lacks, and reports all of it.
pub fn run(
    mut bench: Bench,
    sweep: &Sweep,
    mut checkpoint: Checkpoint,
    mut data: Value,
    settings: &Settings,
) -> Result<Findings> {
    let stopped = match sweep.compute(checkpoint.done..sweep.grid.points, settings.control, |chunk, line| {
        checkpoint.add(&chunk, &line)
    }) {
        Err(error) if error.is_bad_input() => {
            checkpoint.abandon();
            return Err(error);
        }
        other => other.err(),
    };
    let is_resumable = settings.folder.is_some();
    let stopped = stopped.map(|error| if is_resumable { error.help("go on with --resume") } else { error });
    let totals = gather::gather(&mut bench, sweep.grid, &mut checkpoint, settings.store)?;
    data.put("sweep", totals.value(sweep.grid));
    data.put("expect", Value::Null);
    bench.tell("Sweep", |section| {
        totals.tell(section, sweep.grid, sweep.template.root.get("expect").is_some())
    });
    if bench.with_charts {
        charts::draw(&mut bench, sweep.grid, &totals);
    }
    let unevaluated = || {
        Error::unfinished(format!("{} of the points could not be evaluated", totals.errors))
            .help("sweep.csv has the reasons")
    };
    Ok(Findings {
        document: crate::report::Document { data, ..bench.document },
        has_failed_expectation: totals.failed > 0,
        is_cut_short: stopped.is_some(),
        stopped: stopped.or_else(|| (totals.errors > 0).then(unevaluated)),
    })
}
