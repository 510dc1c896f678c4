//! Evaluates the points of a sweep, in chunks and on all threads.

use std::ops::Range;
use std::time::Duration;

use rayon::prelude::*;

use super::chunk::{Chunk, Problem, note_problem, note_warning};
use super::plan::Plan;
use super::plot::{self, Plot};
use super::rows::Tables;
use super::sample::{Findings, Sample};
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
use crate::sorting::distinct;
use crate::stopwatch::Stopwatch;

/// Waves of chunks grow until one takes about this long: little is lost to a kill, and little to waiting.
const WAVE_TIME: Duration = Duration::from_millis(400);
const LARGEST_CHUNK: u64 = 256;
const CHUNKS_PER_THREAD: u64 = 32;

pub struct Sweep<'a> {
    pub template: &'a Template,
    pub plan: &'a Plan,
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
    /// Evaluates the runs, and hands over their chunks in order, each with its line of JSON.
    pub fn compute(
        &self,
        runs: Range<u64>,
        control: &Control,
        mut take: impl FnMut(Chunk, String) -> Result<()>,
    ) -> Result<()> {
        let (task, quiet) = (control.task("sweep points", self.plan.grid.runs()), control.quiet());
        task.advance(runs.start)?;
        let threads = rayon::current_num_threads() as u64;
        let (mut next, mut wave) = (runs.start, threads);
        while next < runs.end {
            let (began, end) = (Stopwatch::start(), runs.end.min(next + wave));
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
                if chunk.doubts_plots {
                    self.refuse_unknown_plots(&quiet)?;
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

    fn chunk(&self, runs: Range<u64>, control: &Control, task: &Task) -> Result<Chunk> {
        let Plan { grid, layout, plots, .. } = self.plan;
        let mut chunk = Chunk { first: runs.start, count: runs.end - runs.start, ..Chunk::default() };
        let mut tables = Tables::new(grid);
        for run in runs {
            let (point, repeat) = grid.split(run);
            let (values, cell) = (grid.values(point), layout.drawn_for(grid, point));
            match self.evaluate(run, &values, cell == Some(point), control) {
                Ok(Evaluated { data, failure, warnings, drawn }) => {
                    for warning in &warnings {
                        note_warning(&mut chunk.warnings, warning);
                    }
                    if let Some((sample, first_strategy)) = drawn {
                        let is_doubtful = |(index, plot): (usize, &Plot)| {
                            sample.reading(index).value.is_none()
                                || plot.fault(std::slice::from_ref(&data)).is_some()
                        };
                        chunk.doubts_plots |= run == 0 && plots.iter().enumerate().any(is_doubtful);
                        chunk.add_sample(sample);
                        chunk.first_strategy = chunk.first_strategy.or(first_strategy);
                    }
                    let status = if failure.is_some() { "failed" } else { "ok" };
                    tables.add(&values, repeat, status, failure.as_deref().unwrap_or(""), &data);
                    if let Some(reason) = failure {
                        chunk.failed += 1;
                        chunk.failed_cells.extend(cell);
                        note_problem(&mut chunk.problems, Problem { run, is_error: false, reason });
                    }
                }
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(error) => {
                    let reason =
                        error.line().map_or(error.brief(), |line| format!("line {line}: {}", error.brief()));
                    chunk.doubts_plots |= run == 0 && !plots.is_empty();
                    add_error(&mut chunk, &mut tables, grid, run, reason);
                }
            }
            task.advance(1)?;
        }
        Ok(Chunk { parts: tables.parts, ..chunk })
    }

    /// How a run is solved. The points of one repeat share their random graphs, and each repeat has new ones.
    pub fn executor<'a>(&self, run: u64, purpose: Purpose<'a>, control: &'a Control) -> Executor<'a> {
        let shared_seed = match self.plan.grid.split(run).1 {
            0 => self.seed,
            repeat => self.seed.named("repeat").part(repeat),
        };
        Executor { purpose, control, seed: self.seed.part(run), shared_seed }
    }

    /// Runs the scenario at `values`, with the random streams of `run`.
    fn evaluate(
        &self,
        run: u64,
        values: &[(usize, Q)],
        is_drawn: bool,
        control: &Control,
    ) -> Result<Evaluated> {
        let Plan { grid, layout, plots, paths } = self.plan;
        let scope = self.template.parameters.scope(values)?.under(control);
        let mut checked = self.template.bind(&scope)?;
        let (root, mut warnings) = (checked.root, std::mem::take(&mut checked.warnings));
        warnings.extend(rounding_warning(&scope));
        let (mut data, mut offers) = (record! {}, Vec::new());
        if root.get("expect").is_some_and(|expect| expect.get("parameters").is_some()) {
            data.put("parameters", parameters(&scope));
        }
        let purpose = Purpose::SweepPoint {
            is_in_bifurcation_diagram: is_drawn && layout.has_diagram(),
            plotted: paths,
        };
        self.executor(run, purpose, control).solve_all(&checked, &mut data, |table, solved| {
            warnings.extend(solved.warnings());
            if is_drawn {
                offers.push((table.report_key, solved.plotted()));
            }
            Ok(())
        })?;
        let failure = expect::check(root, &data)?.failures.first().map(Failure::sentence);
        let plotted: Vec<_> = plots.iter().map(|plot| plot.at(&data, &scope)).collect();
        let findings = Findings { root, data: &data, offers, plotted: &plotted };
        let drawn = is_drawn.then(|| Sample::take(self.plan, grid.split(run).0, findings));
        for (plot, found) in plots.iter().zip(plotted) {
            if let Some(found) = found.filter(|found| found.is_formula) {
                data.put(format!("plot.{}", plot.label.as_ref().unwrap_or(&plot.text)), found.number);
            }
        }
        Ok(Evaluated { data, failure, warnings, drawn })
    }

    /// Points from all over the grid, with the first and the last.
    fn spread(&self, count: u64) -> Vec<u64> {
        let points = self.plan.grid.points;
        distinct((1..count - 1).map(|k| Seed(0).part(k).0 % points).chain([0, points - 1]))
    }

    /// A fault that shows at the scenario's own values and all over the grid lies in the scenario, not in a point.
    fn refuse_if_wrong_everywhere(&self, control: &Control) -> Result<()> {
        let spread = self.spread(17).into_iter().map(|point| self.plan.grid.values(point));
        let mut faults = [Vec::new()]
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

    /// A result may exist at only some points, so a plot is refused if it is unknown all over the grid.
    fn refuse_unknown_plots(&self, control: &Control) -> Result<()> {
        let results_at = |point| {
            self.evaluate(0, &self.plan.grid.values(point), false, control).ok().map(|found| found.data)
        };
        let points: Vec<Value> = self.spread(10).into_par_iter().filter_map(results_at).collect();
        control.check()?;
        let scope = self.template.parameters.scope(&[])?;
        let fields = plot::fields(self.template.field(&scope).setting("sweep")?)?;
        let mut faults = self
            .plan
            .plots
            .iter()
            .zip(fields)
            .filter_map(|(plot, (_, field))| Some(field.locate(plot.fault(&points)?)));
        faults.next().map_or(Ok(()), Err)
    }
}

fn add_error(chunk: &mut Chunk, tables: &mut Tables, grid: &Grid, run: u64, reason: String) {
    let (point, repeat) = grid.split(run);
    tables.add(&grid.values(point), repeat, "error", &reason, &record! {});
    chunk.errors += 1;
    note_problem(&mut chunk.problems, Problem { run, is_error: true, reason });
}

/// The chunk of one run that could not be evaluated.
pub fn lost(grid: &Grid, run: u64, reason: &str) -> Chunk {
    let (mut chunk, mut tables) = (Chunk { first: run, count: 1, ..Chunk::default() }, Tables::new(grid));
    add_error(&mut chunk, &mut tables, grid, run, reason.to_owned());
    Chunk { parts: tables.parts, ..chunk }
}
