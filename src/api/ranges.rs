use std::ops::Range;

use super::{Report, RunOptions, Scenario};
use crate::control::Control;
use crate::error::Result;
use crate::output::folder::Folder;
use crate::run::Template;
use crate::run::sweep::ranges::{self, Collector};
use crate::run::sweep::{Begun, Plan};

/// A sweep can be run in ranges, on other machines too, and merged into the report that one run would give.
///
/// ```
/// use egtlab::{RunOptions, Scenario};
///
/// let packed = Scenario::example("hawk-dove-bifurcation")?.pack()?;
/// let (scenario, options) = (Scenario::unpack(&packed)?, RunOptions::new().charts(false));
/// let points = scenario.sweep_points()?;
/// let parts = [scenario.run_sweep_range(50..points, &options)?, scenario.run_sweep_range(0..50, &options)?];
/// assert_eq!(scenario.merge_sweep(parts, &options)?.to_json(), scenario.run(&options)?.to_json());
/// # Ok::<(), egtlab::Error>(())
/// ```
impl Scenario {
    /// The scenario with its input files, its overridden parameters and a seed, which is drawn if it has none.
    pub fn pack(&self) -> Result<Vec<u8>> {
        self.template.pack(self.template.seed_or_drawn(&self.template.parameters.scope(&[])?)?)
    }

    /// Reads what [`Self::pack`] gave. The scenario then reads no file.
    pub fn unpack(packed: &[u8]) -> Result<Self> {
        Ok(Self { template: Template::unpack(packed)? })
    }

    /// The size of the sweep's grid; an error if there is no sweep. Here and in ranges, each repeat counts as a point.
    pub fn sweep_points(&self) -> Result<u64> {
        Ok(Plan::read(&self.template, &Control::default())?.grid.runs())
    }

    /// Evaluates some points of the sweep, for [`Self::merge_sweep`]. The scenario must have a seed.
    pub fn run_sweep_range(&self, points: Range<u64>, options: &RunOptions) -> Result<Vec<u8>> {
        options.on_threads(|| ranges::run(&self.template, points, &options.control))
    }

    /// Joins ranges of this scenario's sweep, in any order. Each point must be in exactly one.
    pub fn merge_sweep(
        &self,
        parts: impl IntoIterator<Item = impl AsRef<[u8]>>,
        options: &RunOptions,
    ) -> Result<Report> {
        let parts: Vec<_> = parts.into_iter().collect();
        let parts: Vec<&[u8]> = parts.iter().map(AsRef::as_ref).collect();
        self.report(options, |settings| {
            ranges::seed(&self.template)?;
            let mut collector = Collector::new(Begun::new(
                &self.template,
                None,
                false,
                settings.with_charts,
                settings.control,
            )?);
            parts.iter().try_for_each(|part| collector.add(part))?;
            collector.whole()?.finish(&self.template, settings)
        })
    }

    /// Begins a sweep whose ranges are computed elsewhere and handed in as they arrive. With an output folder,
    /// they go into the same checkpoint as those of [`Self::run`], and [`RunOptions::resume`] goes on from it.
    pub fn collect_sweep(&self, options: &RunOptions) -> Result<SweepCollector> {
        let folder = options.output.as_ref().map(|out| Folder::open(out.join(self.name()))).transpose()?;
        let path = folder.as_ref().map(|folder| folder.path.as_path());
        let begun = options.on_threads(|| {
            Begun::new(&self.template, path, options.resumes, !options.skips_charts, &options.control)
        })?;
        let mut scenario = self.clone();
        scenario.set_seed(begun.seed());
        Ok(SweepCollector { scenario, collector: Collector::new(begun), folder })
    }
}

/// Takes in the ranges of a sweep as they arrive, so that they need not be kept in memory.
///
/// ```
/// use egtlab::{RunOptions, Scenario};
///
/// let options = RunOptions::new().charts(false);
/// let mut collector = Scenario::example("hawk-dove-bifurcation")?.collect_sweep(&options)?;
/// let worker = Scenario::unpack(&collector.scenario().pack()?)?;
/// for points in [50..collector.missing().end, 0..50] {
///     collector.add(&worker.run_sweep_range(points, &options)?)?;
/// }
/// assert!(collector.missing().is_empty() && collector.finish(&options)?.expectations_hold());
/// # Ok::<(), egtlab::Error>(())
/// ```
pub struct SweepCollector {
    scenario: Scenario,
    collector: Collector,
    /// Held so that no other run writes there meanwhile.
    folder: Option<Folder>,
}

impl SweepCollector {
    /// The scenario from which to compute the ranges. It has the sweep's seed.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// From the first point that is not in the checkpoint to the end of the sweep.
    pub fn missing(&self) -> Range<u64> {
        self.collector.begun.missing()
    }

    /// Takes what [`Scenario::run_sweep_range`] gave. A range that comes early is kept in memory until those before it are in.
    pub fn add(&mut self, part: &[u8]) -> Result<()> {
        self.collector.add(part)
    }

    /// Records that a point could not be evaluated, as when it kills every worker that tries.
    pub fn give_up(&mut self, point: u64, reason: &str) -> Result<()> {
        self.collector.give_up(point, reason)
    }

    /// Stops without a report. The checkpoint stays if it holds anything, and otherwise an earlier one comes back.
    pub fn abandon(self) {
        self.collector.begun.abandon();
    }

    /// Computes any points that are still [missing](Self::missing), and reports the sweep.
    /// The `options` should have the output folder with which it was begun.
    pub fn finish(self, options: &RunOptions) -> Result<Report> {
        let Self { scenario, collector, folder } = self;
        drop(folder);
        scenario.report(options, |settings| collector.begun.finish(&scenario.template, settings))
    }
}

impl std::fmt::Debug for SweepCollector {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SweepCollector").field("missing", &self.missing()).finish_non_exhaustive()
    }
}
