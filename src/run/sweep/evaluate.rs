//! Evaluates the points of a sweep, in chunks and on all threads.

use std::ops::Range;
use std::time::Duration;

use rayon::prelude::*;

use super::chunk::{Chunk, Problem, note_problem, note_warning};
use super::rows::Tables;
use super::sample::{self, Sample};
use crate::control::{Control, Task};
use crate::error::{Error, ErrorKind, Result};
use crate::math::Q;
use crate::math::random::Seed;
use crate::models::common::Purpose;
use crate::report::{Value, record};
use crate::run::expect::{self, Failure};
use crate::run::findings::{parameters, rounding_warning};
use crate::run::solve::Executor;
use crate::run::template::Template;
use crate::scenario::grid::Grid;
use crate::stopwatch::Stopwatch;

/// Waves of chunks grow until one takes about this long: little is lost to a kill, and little to waiting.
const WAVE_TIME: Duration = Duration::from_millis(400);
const LARGEST_CHUNK: u64 = 256;
const CHUNKS_PER_THREAD: u64 = 32;

pub struct Sweep<'a> {
    pub template: &'a Template,
    pub grid: &'a Grid,
    pub seed: Seed,
}

struct Evaluated {
    data: Value,
    /// The first false expectation.
    failure: Option<String>,
    warnings: Vec<String>,
    /// If the point is drawn: its sample, and the strategy that its branches show.
    drawn: Option<(Sample, Option<String>)>,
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
            let (began, end) = (Stopwatch::start(), points.end.min(next + wave));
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

    fn chunk(&self, points: Range<u64>, control: &Control, task: &Task) -> Result<Chunk> {
        let mut chunk = Chunk { first: points.start, count: points.end - points.start, ..Chunk::default() };
        let mut tables = Tables::new(self.grid);
        for point in points {
            let (values, cell) = (self.grid.values(point), sample::drawn_for(self.grid, point));
            match self.evaluate(point, &values, cell == Some(point), control) {
                Ok(Evaluated { data, failure, warnings, drawn }) => {
                    for warning in &warnings {
                        note_warning(&mut chunk.warnings, warning);
                    }
                    if let Some((sample, first_strategy)) = drawn {
                        chunk.add_sample(sample);
                        chunk.first_strategy = chunk.first_strategy.or(first_strategy);
                    }
                    let status = if failure.is_some() { "failed" } else { "ok" };
                    tables.add(&values, status, failure.as_deref().unwrap_or(""), &data);
                    if let Some(reason) = failure {
                        chunk.failed += 1;
                        chunk.failed_cells.extend(cell);
                        note_problem(&mut chunk.problems, Problem { point, is_error: false, reason });
                    }
                }
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(error) => {
                    let reason =
                        error.line().map_or(error.brief(), |line| format!("line {line}: {}", error.brief()));
                    tables.add(&values, "error", &reason, &record! {});
                    chunk.errors += 1;
                    note_problem(&mut chunk.problems, Problem { point, is_error: true, reason });
                }
            }
            task.advance(1)?;
        }
        Ok(Chunk { parts: tables.parts, ..chunk })
    }

    /// Runs the scenario at `values`, with the random streams of `point`.
    fn evaluate(
        &self,
        point: u64,
        values: &[(usize, Q)],
        is_drawn: bool,
        control: &Control,
    ) -> Result<Evaluated> {
        let scope = self.template.parameters.scope(values)?.under(control);
        let mut checked = self.template.bind(&scope)?;
        let mut warnings = std::mem::take(&mut checked.warnings);
        warnings.extend(rounding_warning(&scope));
        let (mut data, mut offers) = (record! {}, Vec::new());
        if checked.root.get("expect").is_some_and(|expect| expect.get("parameters").is_some()) {
            data.put("parameters", parameters(&scope));
        }
        let purpose =
            Purpose::SweepPoint { is_in_bifurcation_diagram: is_drawn && self.grid.axes.len() == 1 };
        let executor = Executor { purpose, control, seed: self.seed.part(point), shared_seed: self.seed };
        executor.solve_all(&checked, &mut data, |table, solved| {
            warnings.extend(solved.warnings());
            if is_drawn {
                offers.push((table.report_key, solved.plotted()));
            }
            Ok(())
        })?;
        let failure = expect::check(checked.root, &data)?.failures.first().map(Failure::sentence);
        let drawn = is_drawn.then(|| sample::take(self.grid, point, checked.root, &data, offers));
        Ok(Evaluated { data, failure, warnings, drawn })
    }

    /// A fault that shows at the scenario's own values and all over the grid lies in the scenario, not in a point.
    fn refuse_if_wrong_everywhere(&self, control: &Control) -> Result<()> {
        let spread = (0..16).map(|k| {
            self.grid.values(if k == 0 { self.grid.points - 1 } else { Seed(0).part(k).0 % self.grid.points })
        });
        let mut faults = [Vec::new(), self.grid.values(0)]
            .into_iter()
            .chain(spread)
            .map(|values| self.evaluate(0, &values, false, control).err());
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
