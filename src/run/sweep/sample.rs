//! What the charts keep of a point. A large grid is thinned, so that memory stays flat.

use serde::{Deserialize, Serialize};

use super::flatten::{joined, walk};
use crate::engines::adaptive::Class;
use crate::engines::analysis::stability::Stability;
use crate::math::Real;
use crate::models::common::plotted::{self, Kind, Measure, Plotted, Uncertainty};
use crate::named::Named;
use crate::report::Value;
use crate::scenario::field::Field;
use crate::scenario::grid::Grid;

const MOST_ON_A_LINE: u64 = 2000;
const MOST_ON_A_SIDE: u64 = 256;

/// What a model offers, under its key in the report.
pub type Offer = (&'static str, Plotted);

/// Which number is charted. Like the other types here, it is stored in checkpoints.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Headline {
    /// Its column in `sweep.csv`.
    pub name: String,
    /// `None` if `plot` chose it, or in a checkpoint of the first release.
    pub kind: Option<String>,
}

impl Headline {
    pub fn kind(&self) -> Option<Kind> {
        Kind::from_name(self.kind.as_ref()?)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Branch {
    pub support: Vec<usize>,
    pub height: f64,
    /// As the legend words it.
    pub stability: String,
    /// The name of a singular point's class.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
}

impl Branch {
    fn new(plotted::Branch { support, height, stability, class }: plotted::Branch) -> Self {
        let stability = stability.map_or("rest point", Stability::name).to_owned();
        Self { support, height, stability, class: class.map(|class| class.name().to_owned()) }
    }

    pub fn class(&self) -> Option<Class> {
        Class::from_name(self.class.as_ref()?)
    }

    /// `None` if it was not assessed.
    pub fn stability(&self) -> Option<Stability> {
        Stability::from_name(&self.stability)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Sample {
    pub point: u64,
    pub value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub headline: Option<Headline>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub branches: Vec<Branch>,
    /// The supports of the ESS.
    pub regime: Option<String>,
    /// The strategy that is the only ESS, if one is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regime_strategy: Option<usize>,
    /// Whether an ESS names a strategy for each role.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_roles: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standard_error: Option<f64>,
    /// The 95% interval of a sampled chance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
    /// Beside a chance of fixation, that without selection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub neutral: Option<f64>,
}

/// Every how many values of an axis are drawn.
pub fn stride(grid: &Grid, axis: usize) -> u64 {
    grid.axes[axis].count.div_ceil(if grid.axes.len() == 1 { MOST_ON_A_LINE } else { MOST_ON_A_SIDE })
}

/// The drawn point whose cell covers this one, if the sweep has charts. The last axis varies fastest.
pub fn drawn_for(grid: &Grid, point: u64) -> Option<u64> {
    (grid.axes.len() <= 2).then(|| {
        let indices = grid.indices(point).enumerate();
        indices.fold(0, |drawn, (axis, index)| {
            drawn * grid.axes[axis].count + index - index % stride(grid, axis)
        })
    })
}

/// The sample, and the strategy whose frequency its branches show.
pub fn take(
    grid: &Grid,
    point: u64,
    root: Field,
    data: &Value,
    offers: Vec<Offer>,
) -> (Sample, Option<String>) {
    let mut sample = Sample { point, ..Sample::default() };
    let measure = match &grid.plot {
        Some(plot) => sample.chart_column(plot, data, &offers),
        None => sample.chart_foremost(&offers),
    };
    if let Some((_, plotted)) = offers.iter().find(|(_, plotted)| plotted.regime.is_some()) {
        (sample.regime, sample.regime_strategy) = (plotted.regime.clone(), plotted.regime_strategy);
        sample.has_roles = plotted.has_roles;
    }
    if grid.axes.len() > 1 {
        return (sample, None);
    }
    if let Some(measure) = measure {
        sample.neutral = measure.neutral;
        match measure.uncertainty {
            Uncertainty::None => {}
            Uncertainty::StandardError(error) => sample.standard_error = Some(error),
            Uncertainty::Interval(ends) => sample.interval = Some(ends),
        }
    }
    sample.expected = expected_state(root, &offers);
    let with_branches = offers.into_iter().map(|offer| offer.1).filter(|plotted| plotted.branches.is_some());
    let diagram = with_branches.reduce(|first, later| if later.replaces_branches { later } else { first });
    let Plotted { branches, first_strategy, .. } = diagram.unwrap_or_default();
    sample.branches = branches.into_iter().flatten().map(Branch::new).collect();
    (sample, first_strategy)
}

fn measures(offers: &[Offer]) -> impl Iterator<Item = (&'static str, &Measure)> {
    offers.iter().flat_map(|(key, plotted)| plotted.measures.iter().map(|measure| (*key, measure)))
}

impl Sample {
    /// Takes the number at the path `plot`, and gives its measure if a model offers one.
    fn chart_column<'a>(&mut self, plot: &str, data: &Value, offers: &'a [Offer]) -> Option<&'a Measure> {
        walk(data, true, &mut Vec::with_capacity(8), &mut |path, value| {
            if self.value.is_none() && joined(path) == plot {
                self.value = value.float();
            }
        });
        self.headline = self.value.map(|_| Headline { name: plot.to_owned(), kind: None });
        let (table, path) = plot.split_once('.')?;
        measures(offers).find(|(key, measure)| *key == table && measure.path == path).map(|found| found.1)
    }

    /// Takes the first measure of the earliest kind, and gives it.
    fn chart_foremost<'a>(&mut self, offers: &'a [Offer]) -> Option<&'a Measure> {
        let finite = measures(offers).filter(|(_, measure)| measure.value.is_finite());
        let (key, measure) = finite.min_by_key(|(_, measure)| measure.kind)?;
        self.value = Some(measure.value);
        self.headline = Some(Headline {
            name: format!("{key}.{}", measure.path),
            kind: Some(measure.kind.name().to_owned()),
        });
        Some(measure)
    }
}

/// The first number of the state that the scenario expects.
fn expected_state(root: Field, offers: &[Offer]) -> Option<f64> {
    let expect = root.get("expect")?;
    let mut field =
        offers.iter().rev().find_map(|(key, plotted)| expect.get(key)?.get(plotted.expected_state?))?;
    while let Some(inner) = field.get("near").or_else(|| field.list().ok()?.next()) {
        field = inner;
    }
    field.number().ok().map(|number| number.float())
}
