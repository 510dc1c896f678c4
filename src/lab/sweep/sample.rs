//! What the charts keep of a point. A large grid is thinned, so that memory stays flat.

use serde::{Deserialize, Serialize};

use super::branches::{Branch, branches, list, support};
use super::chunk::Chunk;
use super::flatten::{Step, joined, walk};
use crate::control::Control;
use crate::error::Result;
use crate::math::Real;
use crate::report::{Value, prose};
use crate::scenario::Checked;
use crate::scenario::field::Field;
use crate::scenario::sweep::Grid;

const MOST_ON_A_LINE: u64 = 2000;
const MOST_ON_A_SIDE: u64 = 256;
/// With no `plot`, the first result under one of these keys is charted, the earlier key the better.
const HEADLINES: [&str; 10] = [
    "final",
    "stationary_mean",
    "mean",
    "probability",
    "small_mutation_limit",
    "value",
    "lower",
    "scores",
    "attractor_size",
    "position_count",
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Sample {
    pub point: u64,
    pub value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub branches: Vec<Branch>,
    /// The supports of the ESS.
    pub regime: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standard_error: Option<f64>,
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

/// The charted number, and its name if that is still wanted.
fn headline(grid: &Grid, data: &Value, name: &mut Option<String>) -> Option<f64> {
    let mut best: Option<(usize, f64)> = None;
    let is_unnamed = name.is_none();
    walk(data, grid.plot.is_some(), &mut Vec::with_capacity(8), &mut |path, value| {
        let rank = match (&grid.plot, value, path) {
            (Some(plot), ..) => (joined(path) == *plot).then_some(0),
            (None, Value::Set(ess), [_, Step::Key("ess")]) if ess.len() == 1 => Some(HEADLINES.len()),
            _ => path.iter().find_map(|step| {
                HEADLINES.iter().position(|key| matches!(step, Step::Key(found) if found == key))
            }),
        };
        let Some(rank) = rank.filter(|&rank| best.is_none_or(|best| rank < best.0)) else { return };
        let ess = value.items().and_then(<[Value]>::first).filter(|_| rank == HEADLINES.len());
        if let Some(number) = ess.map_or(value.float(), |x| x.items()?.first()?.float()) {
            best = Some((rank, number));
            if is_unnamed {
                *name = Some(
                    joined(path)
                        + &ess.and_then(|x| Some(format!(".{}", x.keys().first()?))).unwrap_or_default(),
                );
            }
        }
    });
    best.map(|best| best.1)
}

/// The first number that the scenario expects of the simulation, or else of the ESS.
fn expected(root: Field) -> Option<f64> {
    let expect = root.get("expect")?;
    let mut field = expect
        .get("dynamics")
        .and_then(|table| table.get("final"))
        .or_else(|| expect.get("analysis")?.get("ess"))?;
    while let Some(inner) = field.get("near").or_else(|| field.list().ok()?.next()) {
        field = inner;
    }
    field.number().ok().map(|number| number.float())
}

/// What is at a dotted path, which may end in the name of a strategy.
fn find<'a>(data: &'a Value, path: &str) -> Option<&'a Value> {
    data.get(path).or_else(|| path.split_once('.').and_then(|(key, rest)| find(data.get(key)?, rest)))
}

/// The standard error of the plotted result if it is sampled, and its neutral value if it is a chance of fixation.
fn yardsticks(data: &Value, plotted: &str) -> (Option<f64>, Option<f64>) {
    let number = |path: String| find(data, &path)?.float();
    match (plotted.strip_suffix(".invasion.probability"), plotted.strip_prefix("population.simulation.mean."))
    {
        (Some(table), _) => (
            number(format!("{table}.invasion.standard_error")),
            number(format!("{table}.size")).map(f64::recip),
        ),
        (_, name) => {
            (name.and_then(|name| number(format!("population.simulation.standard_error.{name}"))), None)
        }
    }
}

pub fn take(
    grid: &Grid,
    point: u64,
    checked: &Checked,
    data: &Value,
    chunk: &mut Chunk,
    control: &Control,
) -> Result<Sample> {
    let value = headline(grid, data, &mut chunk.plotted);
    if grid.axes.len() == 1 {
        let first_strategy = || checked.game.as_ref()?.strategies().first().cloned();
        chunk.first_strategy = chunk.first_strategy.take().or_else(first_strategy);
        let (standard_error, neutral) = yardsticks(data, chunk.plotted.as_deref().unwrap_or(""));
        let (expected, branches) = (expected(checked.root), branches(checked, data, control)?);
        return Ok(Sample { point, value, expected, branches, regime: None, standard_error, neutral });
    }
    let strategies = |x: &Value| {
        let names = x.keys();
        prose::joined(support(x).map(|i| prose::name(names[i])), " + ")
    };
    let regime = list(data, "analysis", "ess").map(|ess| {
        if ess.is_empty() {
            "no ESS".to_owned()
        } else {
            prose::joined(ess.iter().rev().map(strategies), " or ")
        }
    });
    Ok(Sample { point, value, regime, ..Sample::default() })
}
