use std::ops::Range;

use super::{Report, RunOptions, Scenario};
use crate::error::Result;
use crate::run::{Template, sweep};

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

    /// The size of the sweep's grid; an error if there is no sweep.
    pub fn sweep_points(&self) -> Result<u64> {
        Ok(sweep::ranges::grid(&self.template)?.points)
    }

    /// Evaluates some points of the sweep, for [`Self::merge_sweep`]. The scenario must have a seed.
    pub fn run_sweep_range(&self, points: Range<u64>, options: &RunOptions) -> Result<Vec<u8>> {
        options.on_threads(|| sweep::ranges::run(&self.template, points, &options.control))
    }

    /// Joins ranges of this scenario's sweep, in any order. Each point must be in exactly one.
    pub fn merge_sweep(
        &self,
        parts: impl IntoIterator<Item = impl AsRef<[u8]>>,
        options: &RunOptions,
    ) -> Result<Report> {
        let parts: Vec<_> = parts.into_iter().collect();
        let parts: Vec<&[u8]> = parts.iter().map(AsRef::as_ref).collect();
        self.report(options, |settings| sweep::merge(&self.template, &parts, settings))
    }
}
