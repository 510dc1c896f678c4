//! A whole sweep, from its checkpoint to its report.

use std::path::Path;

use super::checkpoint::{Checkpoint, Header};
use super::evaluate::Sweep;
use super::gather::gather;
use super::plan::Plan;
use super::{answer, charts, present};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::math::Q;
use crate::math::random::Seed;
use crate::models::job::Job;
use crate::report::{Document, FORMAT, Section, Value, record};
use crate::run::findings::{Findings, Settings, chart_setup, heading, rounding_warning};
use crate::run::keys::has_finite_population;
use crate::run::template::Template;

pub fn run(template: &Template, settings: &Settings) -> Result<Findings> {
    let Settings { control, with_charts, folder, resumes, .. } = *settings;
    Begun::new(template, folder, resumes, with_charts, control)?.finish(template, settings)
}

/// A sweep that has been checked, and has a checkpoint.
pub struct Begun {
    pub(super) plan: Plan,
    pub(super) checkpoint: Checkpoint,
    document: Document,
}

impl Begun {
    /// The checkpoint is kept in the `folder`, or else in memory.
    pub fn new(
        template: &Template,
        folder: Option<&Path>,
        resumes: bool,
        with_charts: bool,
        control: &Control,
    ) -> Result<Self> {
        let (plan, scope) = (Plan::read(template, control)?, template.parameters.scope(&[])?);
        let (stated, fingerprint) = (template.stated_seed(&scope)?, template.fingerprint()?);
        let resumed = match folder {
            Some(folder) if resumes => Checkpoint::resume(folder, &fingerprint, stated)?,
            _ => None,
        };
        let seed = match &resumed {
            Some(checkpoint) => checkpoint.header.seed,
            None => template.seed_or_drawn(&scope)?,
        };
        let mut document = heading(template, &scope, seed)?;
        if resumes && resumed.is_none() {
            document.warn(["there is no checkpoint to resume, so the sweep starts from its beginning"]);
        }
        // This comes before the points, so that the wrong name of a chart is refused early.
        if with_charts {
            let sweep = Sweep { template, plan: &plan, seed: Seed(seed) };
            let multiples = charts::multiples(&sweep, &chart_setup(template, &document), control)?;
            document.charts.extend(multiples);
        }
        let checkpoint = match resumed {
            Some(checkpoint) => checkpoint,
            None => Checkpoint::start(
                Header { format: FORMAT, fingerprint, seed },
                folder,
                &mut document.warnings,
            )?,
        };
        document.warn(rounding_warning(&scope));
        Ok(Self { plan, checkpoint, document })
    }

    pub fn seed(&self) -> u64 {
        self.checkpoint.header.seed
    }

    /// The runs that the checkpoint does not hold yet.
    pub fn missing(&self) -> std::ops::Range<u64> {
        self.checkpoint.done..self.plan.grid.runs()
    }

    /// Leaves the checkpoint for a later run, if it holds anything.
    pub fn abandon(self) {
        self.checkpoint.abandon();
    }

    /// Runs what the checkpoint still lacks, and reports all of it.
    pub fn finish(self, template: &Template, settings: &Settings) -> Result<Findings> {
        let (seed, missing) = (Seed(self.seed()), self.missing());
        let Self { plan, mut checkpoint, mut document } = self;
        let sweep = Sweep { template, plan: &plan, seed };
        let jobs = first_jobs(&sweep, settings.control);
        let conventions: Vec<Section> = jobs.iter().filter_map(|job| job.conventions()).collect();
        let edge_lists = edge_lists(jobs);
        let stopped =
            match sweep.compute(missing, settings.control, |chunk, line| checkpoint.add(&chunk, &line)) {
                Err(error) if error.is_bad_input() => {
                    checkpoint.abandon();
                    return Err(error);
                }
                Err(error) if settings.folder.is_some() => Some(error.help("go on with --resume")),
                work => work.err(),
            };
        let totals = gather(&plan, &mut checkpoint, settings.store)?;
        let mut values = present::values(&totals, &plan);
        if let Some((lists, section)) = edge_lists {
            values.put("edge_lists", lists);
            document.add(section);
        }
        document.data.merge(record! { "sweep" => values, "expect" => Value::Null });
        document.warn(&totals.warnings);
        for section in present::sections(&totals, &plan, template.root.get("expect").is_some()) {
            document.add(section);
        }
        for mut section in conventions {
            section.text("A setting that depends on a swept parameter is given here for one point only.");
            document.add(section);
        }
        if settings.with_charts {
            let charts = charts::all(&chart_setup(template, &document), &plan, &totals);
            document.charts.extend(charts);
            document
                .warn(template.root.get("sweep").and_then(|sweep| charts::warning(&plan, sweep, &document)));
        }
        let unevaluated = || {
            Error::unfinished(match plan.grid.repeats {
                1 => format!("{} of the points could not be evaluated", totals.errors),
                _ => format!("{} could not be evaluated", answer::rows(&plan.grid, totals.errors)),
            })
            .help("sweep.csv has the reasons")
        };
        Ok(Findings {
            document,
            has_failed_expectation: totals.failed > 0,
            is_cut_short: stopped.is_some(),
            stopped: stopped.or_else(|| (totals.errors > 0).then(unevaluated)),
        })
    }
}

/// The models at one point, for what is said once about all. This also reads the files that the points share, with progress shown.
/// A fault is left for the points to report.
fn first_jobs(
    Sweep { template, plan: Plan { grid, .. }, .. }: &Sweep,
    control: &Control,
) -> Vec<Box<dyn Job>> {
    if template.file_names().next().is_none() && !has_finite_population(&template.root) {
        return Vec::new();
    }
    let jobs_at = |values: Vec<(usize, Q)>| {
        let scope = template.parameters.scope(&values).ok()?.under(control);
        Some(template.bind(&scope).ok()?.jobs)
    };
    [grid.values(0), grid.values(grid.points - 1), Vec::new()]
        .into_iter()
        .find_map(jobs_at)
        .unwrap_or_default()
}

/// Says how the edge lists were read.
fn edge_lists(jobs: Vec<Box<dyn Job>>) -> Option<(Value, Section)> {
    let (mut lists, mut section) = (record! {}, Section::new("Edge lists"));
    for job in jobs {
        if let Some((values, own)) = job.edge_list() {
            lists.put(job.table().report_key, values);
            section.blocks.extend(own.blocks);
        }
    }
    (!section.blocks.is_empty()).then_some((lists, section))
}
