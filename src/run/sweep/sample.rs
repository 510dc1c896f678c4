//! What the charts keep of a point.

use serde::{Deserialize, Serialize};

use super::look_up;
use super::plan::Plan;
use super::plot::{self, Plot};
use crate::engines::adaptive::Class;
use crate::engines::analysis::stability::Stability;
use crate::math::Real;
use crate::math::rational::from_float;
use crate::models::common::plotted::{self, Kind, Measure, Plotted, Uncertainty};
use crate::named::Named;
use crate::report::Value;
use crate::run::keys::tables;
use crate::scenario::field::Field;
use crate::scenario::parameters::Scope;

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

/// One charted number at one point.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    pub value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standard_error: Option<f64>,
    /// The 95% interval of a sampled chance, or of the mean of the repeats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
    /// Beside a chance of fixation, that without selection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub neutral: Option<f64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_formula: bool,
    /// The place of a result in its vector.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<usize>,
    /// Whether it comes from random runs, whether or not its error is known.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_sampled: bool,
    /// Whether only its interval allows for some runs that did not end.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_undecided: bool,
    /// The summed lengths of the lists from which it takes an item by its place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choices: Option<usize>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Sample {
    pub point: u64,
    #[serde(flatten)]
    pub first: Reading,
    /// For the plots after the first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<Reading>,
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
}

/// What one run found.
pub struct Findings<'a> {
    pub root: Field<'a>,
    pub data: &'a Value,
    pub offers: Vec<Offer>,
    /// One for each of the plan's plots.
    pub plotted: &'a [Option<plot::Plotted>],
}

impl Sample {
    pub fn reading(&self, plot: usize) -> Reading {
        plot.checked_sub(1).map_or(self.first, |other| self.others.get(other).copied().unwrap_or_default())
    }

    /// The sample, and the strategy whose frequency its branches show.
    pub fn take(plan: &Plan, point: u64, findings: Findings) -> (Self, Option<String>) {
        let Findings { root, data, offers, plotted } = findings;
        let mut sample = Self { point, ..Self::default() };
        let mut readings = plan.plots.iter().zip(plotted).map(|(plot, found)| {
            found
                .as_ref()
                .map(|found| Reading::of_plot(plot, found, data, root.scope, &offers))
                .unwrap_or_default()
        });
        if let Some(first) = readings.next() {
            sample.headline = first.value.map(|_| Headline { name: plan.plots[0].text.clone(), kind: None });
            (sample.first, sample.others) = (first, readings.collect());
        } else if let Some((key, measure)) = measures(&offers)
            .filter(|(_, measure)| measure.value.is_finite())
            .min_by_key(|found| found.1.kind)
        {
            sample.first = Reading::of_measure(measure, Some);
            let (name, kind) = (format!("{key}.{}", measure.path), Some(measure.kind.name().to_owned()));
            sample.headline = Some(Headline { name, kind });
        }
        if let Some((_, plotted)) = offers.iter().find(|(_, plotted)| plotted.regime.is_some()) {
            (sample.regime, sample.regime_strategy) = (plotted.regime.clone(), plotted.regime_strategy);
            sample.has_roles = plotted.has_roles;
        }
        if !plan.layout.has_diagram() {
            return (sample, None);
        }
        sample.expected = expected_state(root, &offers);
        let with_branches =
            offers.into_iter().map(|offer| offer.1).filter(|plotted| plotted.branches.is_some());
        let diagram =
            with_branches.reduce(|first, later| if later.replaces_branches { later } else { first });
        let Plotted { branches, first_strategy, .. } = diagram.unwrap_or_default();
        sample.branches = branches.into_iter().flatten().map(Branch::new).collect();
        (sample, first_strategy)
    }
}

/// Whether the result at this path comes from random runs.
fn is_sampled(path: &str) -> bool {
    let mut steps = path.split('.');
    let (Some(table), Some(key)) = (steps.next(), steps.next()) else { return false };
    tables(|_| true).any(|known| known.report_key == table && known.sampled.contains(&key))
}

fn measures(offers: &[Offer]) -> impl Iterator<Item = (&'static str, &Measure)> {
    offers.iter().flat_map(|(key, plotted)| plotted.measures.iter().map(|measure| (*key, measure)))
}

impl Reading {
    /// A measure and its error, put through `formula`.
    fn of_measure(measure: &Measure, formula: impl Fn(f64) -> Option<f64>) -> Self {
        let (value, neutral) = (formula(measure.value), measure.neutral.and_then(&formula));
        let image = |[low, high]: [f64; 2]| {
            let (low, middle, high) = (formula(low)?, value?, formula(high)?);
            Some([low.min(middle).min(high), low.max(middle).max(high)])
        };
        let reading = Self {
            value,
            neutral,
            is_sampled: measure.kind.is_sampled(),
            is_undecided: measure.is_undecided,
            ..Self::default()
        };
        match measure.uncertainty {
            Uncertainty::None => reading,
            Uncertainty::Interval(ends) => Self { interval: image(ends), ..reading },
            Uncertainty::StandardError(error) => {
                let ends = image([measure.value - error, measure.value + error]);
                Self { standard_error: ends.map(|[low, high]| (high - low) / 2.0), ..reading }
            }
        }
    }

    /// The errors of several sampled results may be correlated, so only that of a single one is carried through a formula.
    fn of_plot(plot: &Plot, found: &plot::Plotted, data: &Value, scope: &Scope, offers: &[Offer]) -> Self {
        let paths =
            if found.is_formula { plot.paths() } else { vec![plot.lone_path().unwrap_or(&plot.text)] };
        let sampled: Vec<&str> = paths.iter().copied().filter(|path| is_sampled(path)).collect();
        let only =
            sampled.first().filter(|&path| sampled.iter().all(|other| other == path)).and_then(|&path| {
                let is_it =
                    |(key, measure): &(&str, &Measure)| path.split_once('.') == Some((key, &measure.path));
                Some((path, measures(offers).find(is_it)?.1))
            });
        let finite = |number: f64| Some(number).filter(|number| number.is_finite());
        let reading = match only {
            Some((_, measure)) if !found.is_formula => Self::of_measure(measure, Some),
            Some((path, measure)) => Self::of_measure(measure, |number| {
                finite(plot.formula_at(data, scope, Some((path, from_float(finite(number)?))))?.float())
            }),
            None => Self { is_sampled: !sampled.is_empty(), ..Self::default() },
        };
        let choices =
            paths.iter().filter_map(|path| look_up::number(data, path).ok()).map(|found| found.choices).sum();
        Self {
            value: finite(found.number.float()),
            is_formula: found.is_formula,
            place: found.place,
            choices: Some(choices).filter(|&choices| choices > 0),
            ..reading
        }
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
